"""Exact odds of a whole life."""

from collections.abc import Mapping
from fractions import Fraction

from rollsheet.core.errors import BadInput
from rollsheet.core.game import Rules
from rollsheet.core.names import match, names_of
from rollsheet.core.odds import Distribution, Outlook, marginal, totals
from rollsheet.core.words import listed
from rollsheet.games.dark_conspiracy import creation
from rollsheet.games.dark_conspiracy.career_model import ROLL, TEST
from rollsheet.games.dark_conspiracy.ids import PRIMARY
from rollsheet.games.dark_conspiracy.model import DarkPack
from rollsheet.games.dark_conspiracy.term import (
    age_after,
    chance_of_another,
    chance_of_rolling,
    target_of_test,
)

_MIDDLING = 5


def career_lengths() -> Distribution:
    """How many terms a rolled career lasts."""
    lengths, still_serving = {}, Fraction(1)
    for terms in range(1, creation.MOST_ROLLED_TERMS + 1):
        another = chance_of_another(terms)
        lengths[terms], still_serving = still_serving * (1 - another), still_serving * another
    return lengths


def attribute_totals(pack: DarkPack) -> Distribution:
    """What the rolls come to, before any top-up."""
    sums = {0: Fraction(1)}
    for key in pack.attribute_ids:
        each = totals(creation.ATTRIBUTE_DICE if key in PRIMARY else creation.EMPATHY_DICE)
        sums = marginal((had + n, p * q) for had, p in sums.items() for n, q in each.items())
    return sums


def career_odds(rules: Rules[DarkPack], settings: Mapping[str, str | int]) -> list[Outlook]:
    """Terms, age and the attribute total, as far as the table's options leave them to the dice."""
    if others := [name for name in settings if name != "career"]:
        raise BadInput(f"only career can be set for these odds, not {listed(others, 'or')}")
    title = "A life before the conspiracy"
    distributions: dict[str, Distribution] = {}
    chances: dict[str, Fraction] = {}
    assumptions = []
    if rules.word("career-length") != creation.CHOOSE:
        distributions["terms"] = terms = career_lengths()
        distributions["age"] = {age_after(n): weight for n, weight in terms.items()}
        assumptions.append("Rolled terms count the whole life, and are the same for every career.")
    if rules.word("attributes") != creation.ALLOCATE:
        distributions["attribute_total"] = totals = attribute_totals(rules.pack)
        low = [weight for each, weight in totals.items() if each < rules.pack.basics.top_up_to]
        chances["top_up"] = sum(low, Fraction())
        assumptions.append("The attribute total is as rolled, before the top-up and ageing.")
    if "career" in settings:
        names = names_of(rules.pack.careers)
        key = match(str(settings["career"]), names, "career")
        career = rules.pack.careers[key]
        title = career.name
        chances["promotion"] = Fraction()
        if rules.pack.promoted_by[key] == ROLL:
            chances["promotion"] = chance_of_rolling(career.promotion)
            assumptions.append("Promotion is for one term, without the attribute's bonus.")
        elif rules.pack.promoted_by[key] == TEST and (test := rules.pack.military_promotion):
            chances["promotion"] = Fraction(target_of_test(test, _MIDDLING, eased=False), test.die)
            tested = rules.pack.trait_names[test.attribute]
            assumptions.append(
                f"Promotion is for one term, at {tested} {_MIDDLING}, with no academy."
            )
    if not distributions and not chances:
        raise BadInput("with attributes=allocate and career-length=choose, no dice decide these")
    return [Outlook(title, distributions, chances, assumptions)]
