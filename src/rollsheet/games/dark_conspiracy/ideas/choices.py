"""The choices that suit a plan. The builder marks them, and Finish for me makes them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from rollsheet.core.questions import Question, Values
from rollsheet.games.dark_conspiracy import creation
from rollsheet.games.dark_conspiracy.draft import Hero
from rollsheet.games.dark_conspiracy.idea_model import Plan
from rollsheet.games.dark_conspiracy.ideas import road
from rollsheet.games.dark_conspiracy.ideas.cards import plan_for, refused_skills
from rollsheet.games.dark_conspiracy.ids import EMPATHY, HIGHEST
from rollsheet.games.dark_conspiracy.npc import kit
from rollsheet.games.dark_conspiracy.npc.goals import empathic_skills, needs_of

MOST_MARKED = 8
_SKILLS_MARKED, _CONTACTS_MARKED, _LONG_LIST = 6, 4, 8
_NEEDED, _FIRST_WEAPON, _HANDY, _ANYTHING_ELSE = 100.0, 6.5, 2.5, 0.5
"""What a level is worth. For scale, the plan's chief skill is worth 10, and its others about 5."""


def suited(hero: Hero, idea: str, question: Question) -> list[str]:
    """The ids of the choices or rows to mark. With no card, only long lists have marks."""
    plan = plan_for(hero.pack, idea, hero.imagined)
    key, kind = question.key, kind_of(question.key)
    legal = [choice.id for choice in question.choices if not choice.barred]
    ids = legal or [row.id for row in question.rows if not row.heading]
    if key.startswith("list."):
        return []
    if key == "equipment" and question.budget:
        bought = kit.essentials(hero, wish_list(hero, plan), question.budget.total)
        return list(bought)[:MOST_MARKED]
    if kind == "shadow":
        return shadows(hero, plan, legal)[:MOST_MARKED]
    if kind == "career":
        return _careers(hero, idea, plan, question, legal)
    if not idea and len(ids) <= _LONG_LIST:
        return []
    if kind == "contact":
        return contacts(legal)
    if kind in ("top-up", "points"):
        needed = road.needs(hero, plan, plan.aim).items()
        short = [trait for trait, least in needed if hero.level(trait) < least]
        return [trait for trait in ids if trait in (*plan.attributes, *short)]
    if key == "existing.skills":
        return list(plan.skills[:MOST_MARKED])
    if kind in ("background", "levels", "skills", "promotion-skill", "secondary", "subject"):
        return _skills(hero, idea, plan, question, ids)
    if idea and (question.open or kind in ("method", "career-length")):
        advised = advised_choice(hero, plan, key, legal)
        return [advised] if advised else []
    return []


def kind_of(key: str) -> str:
    """The last word of a question's key."""
    return key.rstrip(".0123456789").rpartition(".")[2]


def advised_choice(hero: Hero, plan: Plan, key: str, legal: Sequence[str]) -> str:
    """The advised answer to a short question, or "" if the plan has no preference."""
    if key == creation.ATTRIBUTE_METHOD.key:
        return creation.ALLOCATE if road.needs_empathy(plan) else creation.ROLL
    if key == creation.LENGTH_METHOD.key:
        return creation.CHOOSE
    kind = kind_of(key)
    if key.startswith("attributes.assign."):
        meant = road.assignment(hero, plan)[kind]
        return min(legal, key=lambda roll: abs(hero.unassigned[roll] - meant))
    if kind == "serve":
        return creation.SERVE if road.should_serve_on(hero, plan) else creation.STOP
    if kind == "service":
        return next((career for career in plan.careers if career in legal), "")
    return ""


def shadows(hero: Hero, plan: Plan, legal: Sequence[str]) -> list[str]:
    """The shadows that suit the plan, or else those that suit anybody."""
    return list(plan.shadows or hero.pack.anybody.shadows or legal)


def contacts(legal: Sequence[str]) -> list[str]:
    """A few contacts, taken in turn from each type on offer. Any would do."""
    circles: dict[str, list[str]] = {}
    for each in legal:
        circles.setdefault(each.partition("/")[0], []).append(each)
    by_turn = sorted(legal, key=lambda each: circles[each.partition("/")[0]].index(each))
    return by_turn[:_CONTACTS_MARKED]


def worths(
    hero: Hero, plan: Plan, skills: Iterable[str], needs: Mapping[str, int], added: Values
) -> dict[str, float]:
    """What another level is worth in each skill that has room, after those just `added`."""

    def level(skill: str) -> int:
        return hero.level(skill) + added.get(skill, 0)

    common_skills, weapons = hero.pack.anybody.skills, kit.catalogue_for_shopping(hero.pack).weapons
    arms = [skill for skill in plan.skills if skill in weapons]
    unwanted = refused_skills(hero.pack, hero.imagined)
    arms = arms or [skill for skill in common_skills if skill in weapons and skill not in unwanted]
    unarmed = all(level(skill) < kit.HANDY for skill in weapons)
    runner_up = max(map(level, plan.skills[1:]), default=0)
    found = {}
    for skill in skills:
        if level(skill) >= HIGHEST:
            continue
        worth = _HANDY if skill in common_skills else _ANYTHING_ELSE
        if skill in plan.skills:
            worth = 4 + 6 / (1 + plan.skills.index(skill))
        if unarmed and skill in arms:
            worth = max(worth, _FIRST_WEAPON + level(skill))
        if skill in unwanted or (skill in empathic_skills(hero.pack) and not hero.level(EMPATHY)):
            worth = _ANYTHING_ELSE / 10
        # From level 3, each level is worth less than the last, so that others get their turn.
        # The chief skill waits for them only while it is ahead.
        if skill not in plan.skills[:1] or level(skill) > runner_up:
            worth *= 0.8 ** max(level(skill) - 2, 0)
        found[skill] = _NEEDED if level(skill) < needs.get(skill, 0) else worth
    return found


def wish_list(hero: Hero, plan: Plan) -> Iterator[Sequence[str]]:
    """The plan's own kit, a weapon that can be used, the tools of the trade, and basics."""
    for_sale, catalogue = kit.catalogue_for_shopping(hero.pack), hero.pack.equipment
    usual = hero.terms[-1].career.kit if hero.terms else ()
    yield from ([key] for key in plan.kit if _can_use(hero, key))

    willing = [
        skill for skill in for_sale.weapons if skill not in refused_skills(hero.pack, hero.imagined)
    ]
    if trained := [skill for skill in willing if hero.level(skill)]:
        arms = for_sale.weapons[max(trained, key=hero.level)]
        yield [key for key in usual if key in arms]
        yield [key for key in arms if catalogue[key].everyday]
    yield from ([key] for key in usual if not catalogue[key].ranges)
    for skill in plan.skills:
        if hero.level(skill) >= kit.HANDY and skill in for_sale.tools:
            yield for_sale.tools[skill]
    yield from ([key] for key in hero.pack.anybody.kit)


def _can_use(hero: Hero, key: str) -> bool:
    item = hero.pack.equipment[key]
    if item.skill in refused_skills(hero.pack, hero.imagined):
        return False
    return not (item.ranges and item.skill) or hero.has(item.skill or "")


def _careers(
    hero: Hero, idea: str, plan: Plan, question: Question, legal: Sequence[str]
) -> list[str]:
    """The careers to mark: the next on the way to the goal, or a past choice if it was on
    the way."""
    if not idea:
        current = [service.id for service in hero.terms[-1:] if question.open]
        following = [key for each in current for key in hero.pack.careers[each].leads_to]
        liked = dict.fromkeys([*current, *following, *plan.careers])
        return [key for key in liked if key in legal][:MOST_MARKED]
    if question.open:
        return [road.next_career(hero, plan, legal)]
    fitting = [key for key in road.careers_on_the_way(hero, plan) if key in legal]
    return [str(question.answer)] if question.answer in fitting else fitting[:1]


def _skills(hero: Hero, idea: str, plan: Plan, question: Question, ids: Sequence[str]) -> list[str]:
    """The best few skills, judged before this question's points, so that the marks do not move.

    An allocation does not stop creation, so the draft may hold later gains as well.
    """
    levels = hero.levels_at.get(question.key, hero.levels)
    before = {skill: levels.get(skill, 0) - hero.level(skill) for skill in hero.levels}
    aim = road.goal(hero, plan) if idea else ""
    worth = worths(hero, plan, ids, needs_of(hero.pack, aim) if aim else {}, before)
    best_first = sorted(worth, key=worth.__getitem__, reverse=True)
    if question.kind == "choose":
        return best_first[:1]
    liked = [skill for skill in best_first if worth[skill] > _ANYTHING_ELSE]
    return liked[:_SKILLS_MARKED] if len(liked) > 1 else best_first[:2]
