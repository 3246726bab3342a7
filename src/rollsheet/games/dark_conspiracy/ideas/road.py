"""How to reach a plan's career: what it needs, where the rolls go, and which term comes next."""

from collections.abc import Sequence

from rollsheet.core.ages import age_in
from rollsheet.games.dark_conspiracy.draft import Hero
from rollsheet.games.dark_conspiracy.idea_model import Plan
from rollsheet.games.dark_conspiracy.ids import ATTRIBUTES, EMPATHY, PRIMARY
from rollsheet.games.dark_conspiracy.npc.attributes import assign_scores
from rollsheet.games.dark_conspiracy.npc.goals import needs_of, steps_towards, teaches
from rollsheet.games.dark_conspiracy.term import age_after, closed_careers

_EMPATHY_WANTED = 5
"""The Empathy to aim for, where the plan rests on it."""
_MOST_TERMS_TO_WAIT = 5
"""The terms after which a career that is still out of reach is given up."""


def needs_empathy(plan: Plan) -> bool:
    """Whether the plan rests on Empathy, which cannot be had by placing a good roll."""
    return plan.attributes[:1] == (EMPATHY,)


def goal(hero: Hero, plan: Plan) -> str:
    """The first of the plan's careers that the attributes leave within reach; or nothing."""
    if not set(PRIMARY) <= hero.traits.keys():
        return plan.aim
    closed = closed_careers(hero)
    legal = [key for key in hero.pack.careers if key not in closed]
    for key in plan.careers:
        if key in legal or (
            len(hero.terms) < _MOST_TERMS_TO_WAIT and steps_towards(hero, key, legal)
        ):
            return key
    return ""


def needs(hero: Hero, plan: Plan, career: str) -> dict[str, int]:
    """The least level of each trait that the way into this career asks for."""
    asked = {} if not career or career in hero.services else dict(needs_of(hero.pack, career))
    if needs_empathy(plan):
        asked[EMPATHY] = _EMPATHY_WANTED
    return asked


def needs_now(hero: Hero, plan: Plan) -> dict[str, int]:
    """What to train for now. At school, an attribute may be about to rise, so aim high."""
    asked = needs(hero, plan, goal(hero, plan))
    if hero.terms and hero.terms[-1].career.kind == "education":
        asked |= needs(hero, plan, plan.aim)
    return asked


def careers_on_the_way(hero: Hero, plan: Plan) -> list[str]:
    """The plan's careers, and every career that leads to one of them."""
    found = list(plan.careers)
    for career in found:  # The list grows as it is walked.
        for way in hero.pack.careers[career].ways_in:
            found += [key for key in way.after if key not in found]
    return found


def attribute_weights(plan: Plan) -> dict[str, float]:
    """How much each attribute matters: the plan's own, in their order, and then the rest."""
    found = dict.fromkeys(ATTRIBUTES, 0.5) | {EMPATHY: 0.0}
    for place, key in enumerate(plan.attributes):
        found[key] = 1 + 1 / (1 + place)
    return found


def assignment(hero: Hero, plan: Plan) -> dict[str, int]:
    """The score meant for each attribute that has none yet."""
    scores = sorted(hero.unassigned.values(), reverse=True)
    waiting = [key for key in PRIMARY if key not in hero.traits]
    return assign_scores(
        scores, waiting, needs(hero, plan, goal(hero, plan)), attribute_weights(plan)
    )


def next_career(hero: Hero, plan: Plan, legal: Sequence[str]) -> str:
    """The goal or a step towards it. With none in reach, the work that teaches most of the plan."""
    careers = hero.pack.careers
    if (aim := goal(hero, plan)) and (steps := steps_towards(hero, aim, legal)):
        # A career lists its usual schooling first.
        schools = [key for key in steps if careers[key].kind == "education"]
        return schools[0] if schools else max(steps, key=lambda key: _teaching(hero, plan, key))
    work = [key for key in legal if careers[key].kind != "education"] or legal
    return max(work, key=lambda key: _teaching(hero, plan, key))


def should_serve_on(hero: Hero, plan: Plan) -> bool:
    """Whether to serve again: until any age in the words, or else until the plan's goal is met."""
    terms, aim = len(hero.terms), goal(hero, plan)
    unready = bool(aim) and aim not in hero.services and terms <= _MOST_TERMS_TO_WAIT
    if age := age_in(hero.imagined):
        # With no term at all there would be no trade, and no money.
        now, after = age_after(terms), age_after(terms + 1)
        return not terms or age.calls_for_a_term(now, after, unready=unready)
    return terms < plan.terms or unready


def _teaching(hero: Hero, plan: Plan, career: str) -> float:
    """How much of the plan's skills a career teaches. The chief one counts for most."""
    first, later = teaches(hero.pack, career), hero.pack.careers[career].later_skills
    worth = 0.0
    for place, skill in enumerate(plan.skills):
        levels = first.get(skill, 0)
        if skill in later:
            levels += 2
        worth += levels / (1 + place)
    return worth
