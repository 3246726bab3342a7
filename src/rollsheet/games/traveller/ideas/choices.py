"""The choices that suit a plan. The builder marks them, and Finish for me makes them."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from rollsheet.core.kit import go_shopping
from rollsheet.core.questions import Question
from rollsheet.games.traveller.creation import CASH_ROLLS
from rollsheet.games.traveller.draft import Hero
from rollsheet.games.traveller.idea_model import Plan
from rollsheet.games.traveller.ideas.cards import plan_for, refused_skills
from rollsheet.games.traveller.model import BENEFITS, CASH, EFFECT_LISTS, OWN, PHYSICAL, SERVICE
from rollsheet.games.traveller.tables import Tables
from rollsheet.games.traveller.term import YEARS

MOST_MARKED = 8
HOLDS_BACK = ("war", "routine", "chased-out")
"""The term effects that cost training in one's own career."""

_CHIEF_SKILL = (60, 10, 3, 1)
_OTHER_SKILL = (5, 2, 1)
"""What one more level is worth, by the level held."""
_FIRST_WEAPON, _ANYTHING_ELSE = 10, 0.5
_OVERDUE_WEAPON = 50
"""What a first weapon skill is worth once the chief skill is had: more than any other."""
_KIT_MONEY, _WEAPON_GRAMS = 3_000, 1_500
_USUAL_TERMS = 3
_MORE_TERMS_FOR_THE_CHIEF_SKILL, _MORE_TERMS_FOR_A_WEAPON = 4, 2


def suited(hero: Hero, idea: str, question: Question) -> list[str]:
    """The ids of the choices or rows to mark. With no card, only long lists have marks."""
    plan = plan_for(hero.pack, idea, hero.imagined)
    key, kind = question.key, question.key.rpartition(".")[2]
    legal = [choice.id for choice in question.choices if not choice.barred]
    if key == "kit" and question.budget:
        return list(kit(hero, plan, question.budget.total))[:MOST_MARKED]
    if key in ("existing.skills", "existing.level-0"):
        return list(plan.skills[:MOST_MARKED])
    if key == "career":
        return list(plan.careers[:MOST_MARKED])
    if kind in EFFECT_LISTS:
        return _effects(hero, kind, question)
    if not idea or not legal:
        return []
    if kind in ("skill", "speciality"):
        held = hero.skills if question.open else {}
        return [best_skill(hero, plan, legal, held)] if set(legal) & set(plan.skills) else []
    if kind == "table":
        career = hero.book.careers[key.split(".")[2]]
        return [best_table(hero, plan, career, legal, now=question.open)]
    # The rest depend on how things stood at the time, which is known only while they are open.
    if question.open and (advised := advised_choice(hero, plan, kind)):
        return [advised]
    return []


def advised_choice(hero: Hero, plan: Plan, kind: str) -> str:
    """The advised answer to a short question, known by the last word of its key; or ""."""
    credits = hero.credits.value
    match kind:
        case "origin":
            return "rolled"
        case "next":
            return "stay" if _should_serve_on(hero, plan) else "retire"
        case "wound":
            return max(PHYSICAL, key=hero.characteristics.__getitem__)
        case "reward":
            wants_cash = credits < _KIT_MONEY or _might_be_overloaded(hero)
            return CASH if wants_cash and hero.cash_rolls < CASH_ROLLS else BENEFITS
        case "repair":
            return "repair" if credits - hero.pack.repair_price >= _KIT_MONEY else "keep"
    return ""


def best_career(hero: Hero, plan: Plan, careers: Sequence[Tables]) -> Tables:
    """The career likeliest to teach the plan's skills. A better DM brings more picks."""

    def expected_worth(career: Tables) -> float:
        tables = [_worth_of_table(hero, plan, career, key, {}) for key in career.picks_on_duty]
        return sum(tables) / len(tables) * (2 + career.dm(hero.characteristics, 1))

    return max(careers, key=expected_worth)


def best_table(hero: Hero, plan: Plan, career: Tables, legal: Collection[str], *, now: bool) -> str:
    """The table that is worth most on average: to the hero `now`, or else to a beginner."""
    if now and hero.at_skill_limit():
        return "personal"
    held = hero.skills if now else {}
    return max(legal, key=lambda key: _worth_of_table(hero, plan, career, key, held))


def best_skill(hero: Hero, plan: Plan, legal: Collection[str], held: Mapping[str, int]) -> str:
    """The skill in which another level is worth most."""
    return max(legal, key=lambda skill: _worth(hero, plan, skill, held))


def kit(hero: Hero, plan: Plan, credits: int) -> dict[str, int]:
    """What to buy with these credits, beside what mustering out gave, within a light load."""
    book = hero.book
    grams = book.light_load * hero.characteristics["strength"]
    known = book.wares_by_name
    owned = [(known[name], count) for name, count in hero.benefits.items() if name in known]
    return go_shopping(book.wares, _wish_list(hero, plan), credits, grams, owned=owned)


def _wish_list(hero: Hero, plan: Plan) -> Iterator[Sequence[str]]:
    """What to buy, in order. Each wish is a list, of which the first affordable item is bought."""
    pack, career = hero.pack, hero.career.entry if hero.career else None
    yield from ([key] for key in plan.kit if _can_use(hero, key))

    usual = career.weapons if career else ()
    willing = [
        skill for skill in hero.book.weapons if skill not in refused_skills(pack, hero.imagined)
    ]
    trained = [skill for skill in willing if hero.level(skill)]
    trained.sort(key=hero.level, reverse=True)
    for skill in trained[:1] + [skill for skill in trained[1:] if skill in plan.skills]:
        liked = (*usual, *pack.skills[skill].kit, *hero.book.weapons[skill])
        yield [key for key in liked if pack.equipment[key].skill == skill]

    tools = [key for skill in plan.skills if hero.level(skill) for key in pack.skills[skill].kit]
    rest = (*tools, *(career.kit if career else ()), *pack.anybody.kit)
    yield from ([key] for key in rest if not pack.equipment[key].damage)


def _can_use(hero: Hero, key: str) -> bool:
    """Only a weapon needs training."""
    gear = hero.pack.equipment[key]
    return not (gear.damage and gear.skill) or hero.level(gear.skill) > 0


def _might_be_overloaded(hero: Hero) -> bool:
    """Whether some benefit would leave too little of a light load for a weapon."""
    known, rows = hero.book.wares_by_name, hero.career.benefits if hero.career else ()
    weights = [known[name].grams for row in rows for name in row.options.values() if name in known]
    return max(weights, default=0) + _WEAPON_GRAMS > hero.load_to_spare()


def _should_serve_on(hero: Hero, plan: Plan) -> bool:
    """Whether to stay: until any age in the words, or else for the usual terms and any lacking
    skill."""
    # Imported here, since it would slow every command's start.
    from rollsheet.core.ages import age_in

    unready = bool(plan.skills) and not hero.level(plan.skills[0]) and not hero.at_skill_limit()
    if age := age_in(hero.imagined):
        return age.calls_for_a_term(hero.age, hero.age + YEARS, unready=unready)
    if unready:
        return hero.terms < _USUAL_TERMS + _MORE_TERMS_FOR_THE_CHIEF_SKILL
    return hero.terms < _USUAL_TERMS + (_MORE_TERMS_FOR_A_WEAPON if _could_be_armed(hero) else 0)


def _could_be_armed(hero: Hero) -> bool:
    """Whether they have no weapon skill yet, and the career teaches one that they would take."""
    if hero.at_skill_limit() or any(map(hero.level, hero.book.weapons)):
        return False
    willing = hero.book.weapons.keys() - refused_skills(hero.pack, hero.imagined)
    return any(any(hero.serving.places(skill).values()) for skill in willing)


def _effects(hero: Hero, kind: str, question: Question) -> list[str]:
    """The first few harmless term effects, which are the career's own, and "Something else"."""
    rules = {
        key: event.rule
        for career in (*hero.book.military, hero.career)
        if career
        for key, event in career.events[kind].items()
    }
    legal = [choice.id for choice in question.choices if not choice.barred and choice.id != OWN]
    harmless = [key for key in legal if key in rules and rules[key] not in HOLDS_BACK]
    return [*harmless[:5], OWN]


def _worth_of_table(
    hero: Hero, plan: Plan, career: Tables, table: str, held: Mapping[str, int]
) -> float:
    """The sum over the die's faces. A service offers a choice, so it is worth its best skill."""
    if table == SERVICE:
        faces = [list(skills) for _, skills in career.services]
    else:
        faces = [[entry] for entry in career.picks[table].entries]
    return sum([max([_worth(hero, plan, trait, held) for trait in face]) for face in faces])


def _worth(hero: Hero, plan: Plan, trait: str, held: Mapping[str, int]) -> float:
    """What one more level is worth to the plan. A cascade is worth its best skill."""
    cascades = hero.book.cascades
    if trait in cascades:
        return max([_worth(hero, plan, skill, held) for skill in cascades[trait]])
    if trait in refused_skills(hero.pack, hero.imagined):
        return 0
    if trait in hero.book.weapons and not any(map(held.get, hero.book.weapons)):
        return max(
            _worth_to_the_trade(hero, plan, trait, 0),
            _worth_of_first_weapon(hero, plan, trait, held),
        )
    return _worth_to_the_trade(hero, plan, trait, held.get(trait, 0))


def _worth_to_the_trade(hero: Hero, plan: Plan, trait: str, level: int) -> float:
    for place, wanted in enumerate(plan.skills):
        if trait == wanted or trait in hero.book.cascades.get(wanted, ()):
            by_level = _OTHER_SKILL if place else _CHIEF_SKILL
            return by_level[level] if level < len(by_level) else 0
    return _ANYTHING_ELSE / (1 + level)


def _worth_of_first_weapon(hero: Hero, plan: Plan, skill: str, held: Mapping[str, int]) -> float:
    """What a first weapon skill is worth. One that the plan lists is worth twice any other."""
    has_the_chief_skill = bool(held) and all(map(hero.level, plan.skills[:1]))
    worth = _OVERDUE_WEAPON if has_the_chief_skill else _FIRST_WEAPON
    return worth if skill in (*plan.skills, *hero.pack.anybody.skills) else worth / 2
