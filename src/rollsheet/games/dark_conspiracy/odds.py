"""Exact odds: of a whole life, and at the moment of each choice and roll."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache, lru_cache

from rollsheet.core.dice import D10
from rollsheet.core.errors import BadInput
from rollsheet.core.fitting import option_names
from rollsheet.core.game import Rules
from rollsheet.core.odds import Distribution, Outlook, chance, fold_rolls, marginal, ways
from rollsheet.core.questions import Advice
from rollsheet.core.sheet import show
from rollsheet.core.spelling import counted, listed, match
from rollsheet.games.dark_conspiracy import rolls
from rollsheet.games.dark_conspiracy.derived import DOLLARS
from rollsheet.games.dark_conspiracy.draft import Recruit
from rollsheet.games.dark_conspiracy.model import PRIMARY, Career, DarkPack


@cache
def chance_of_another_term(terms: int) -> Fraction:
    """The chance of going on after so many terms."""
    return chance(D10, lambda roll: rolls.goes_on(roll, terms))


@cache
def chance_of_promotion(bonus: int, target: int) -> Fraction:
    """The chance of promotion in one term."""
    return chance(D10, lambda roll: rolls.is_promoted(roll, bonus, target))


def chance_of_ageing(attribute: int) -> Fraction:
    """The chance that one check takes a point."""
    return chance(D10, lambda roll: rolls.loses_a_point(roll, attribute))


def career_lengths() -> Distribution:
    """How many terms a rolled career lasts."""

    def after_term(state: tuple[int, bool], roll: int) -> tuple[int, bool]:
        terms, _ = state
        return (terms + 1, False) if rolls.goes_on(roll, terms) else (terms, True)

    ends = fold_rolls((1, False), D10, after_term, lambda state: state[1])
    return marginal((terms, weight) for (terms, _), weight in ends.items())


def attribute_totals() -> Distribution:
    """What the seven rolls come to, before any top-up."""
    sums = fold_rolls(
        (0, 0),
        rolls.ATTRIBUTE_DICE,
        lambda state, roll: (state[0] + 1, state[1] + rolls.attribute_score(roll)),
        lambda state: state[0] == len(PRIMARY),
    )
    empathy = ways(rolls.EMPATHY_DICE)
    return marginal(
        (primary + rolls.empathy_score(roll), weight * count / sum(empathy.values()))
        for (_, primary), weight in sums.items()
        for roll, count in empathy.items()
    )


def career_odds(rules: Rules[DarkPack], settings: Mapping[str, str | int]) -> list[Outlook]:
    """Terms, age and the attribute total, as far as the table's options leave them to the dice."""
    if others := [name for name in settings if name != "career"]:
        raise BadInput(f"only career can be set for these odds, not {listed(others, 'or')}")
    title = "A life before the conspiracy"
    distributions: dict[str, Distribution] = {}
    chances: dict[str, Fraction] = {}
    assumptions = []
    if rules.word("career-length") == "roll":
        distributions["terms"] = terms = career_lengths()
        distributions["age"] = {rolls.age_after(n): weight for n, weight in terms.items()}
        assumptions.append("Terms count the whole life, and are the same for every career.")
    if rules.word("attributes") == "roll":
        distributions["attribute_total"] = totals = attribute_totals()
        low = [weight for each, weight in totals.items() if each < rolls.TOP_UP_TO]
        chances["top_up"] = sum(low, Fraction())
        assumptions.append("The attribute total is as rolled, before the top-up and ageing.")
    if "career" in settings:
        names = option_names(rules.pack.careers)
        career = rules.pack.careers[match(str(settings["career"]), names, "career")]
        title = career.name
        chances["promotion"] = Fraction()
        if career.kind == "civilian":
            chances["promotion"] = chance_of_promotion(0, career.promotion)
            assumptions.append("Promotion is for one term, without the attribute's bonus.")
    if not distributions and not chances:
        raise BadInput("with attributes=allocate and career-length=choose, no dice decide these")
    return [Outlook(title, distributions, chances, assumptions)]


def on_rolling(scores: Mapping[str, int]) -> Advice:
    """What the attribute rolls are for, and what they have come to."""
    so_far = f" So far: {listed(map(str, scores.values()))}." if scores else ""
    return Advice(f"You assign them afterwards.{so_far}")


def on_assigning(recruit: Recruit, attribute: str, choice: str) -> Advice | None:
    """What the attribute is for."""
    return None if choice else Advice(recruit.pack.attributes[attribute].blurb)


def on_career(recruit: Recruit, choice: str) -> Advice | None:
    """What a term in this career would bring, and the chance of promotion."""
    pack, term = recruit.pack, len(recruit.terms) + 1
    if not choice:
        if recruit.rules.word("career-length") != "roll":
            return None
        return Advice(chances=[("Another term after this", chance_of_another_term(term))])
    career = pack.careers[choice]
    first, later, rest = _prospects(pack, choice)
    if choice in recruit.services:
        first = f"{counted(pack.age_band(term).skill_points, 'skill point')} for {later}."
    promotion = on_promotion(recruit, career).chances if career.kind == "civilian" else ()
    return Advice(f"{first} {rest}", promotion)


def on_promotion(recruit: Recruit, career: Career) -> Advice:
    """The chance of promotion, and what helps."""
    bonus = rolls.promotion_bonus(career, recruit.levels)
    text = "A promotion brings one more skill point."
    if career.promotion_attribute:
        talent = f"{recruit.pack.trait_names[career.promotion_attribute]} {rolls.TALENTED} or more"
        text += f" {talent} {'has made' if bonus else 'would make'} it one easier."
    return Advice(text, [("Promotion", chance_of_promotion(bonus, career.promotion))])


def on_another_term(terms: int) -> Advice:
    """The chance that the roll gives another term."""
    text = f"Otherwise play begins, at {rolls.age_after(terms)}."
    return Advice(text, [("Another term", chance_of_another_term(terms))])


def on_serving(recruit: Recruit, choice: str) -> Advice | None:
    """What another term would give, and what ageing might take."""
    if choice or not recruit.terms:
        return None
    band, names = recruit.pack.age_band(len(recruit.terms) + 1), recruit.pack.trait_names
    points = counted(band.skill_points, "skill point")
    return Advice(
        f"A career already served would give {points}; a new one, its first-term skills.",
        [(f"Lose 1 {names[each]}", chance_of_ageing(recruit.level(each))) for each in band.checks],
    )


def on_ageing(attribute: int) -> Advice:
    """The chance of losing the point."""
    return Advice(chances=[("Lose a point", chance_of_ageing(attribute))])


@lru_cache(maxsize=1024)
def _prospects(pack: DarkPack, career_id: str) -> tuple[str, str, str]:
    """A career's first term, its later skills and all else that it gives, in words."""
    career, names = pack.careers[career_id], pack.trait_names
    first = listed([f"{names[skill]} +{levels}" for skill, levels in career.first_term.items()])
    gains = [
        show(career.money, DOLLARS),
        counted(career.resource_points, "Resource Point"),
        counted(career.contacts, "contact"),
        counted(career.secondary_activities, "secondary activity", "secondary activities"),
    ]
    rest = f"Each term: {listed(gains)}."
    if career.kind == "military":
        rest += " Military service makes base Initiative 2."
    if career.initiative:
        rest += f" Initiative +{career.initiative}, once."
    later = listed([names[skill] for skill in career.later_skills], "or")
    return f"First term: {first or 'no skills'}.", later or "no skills", rest
