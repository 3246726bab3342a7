"""What a player would want to know at each choice, with exact chances."""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache

from rollsheet.core.dice import TWO_D6
from rollsheet.core.odds import chance, mean, ways
from rollsheet.core.questions import Advice
from rollsheet.core.words import counted, listed
from rollsheet.games.traveller.characteristics import SHORT
from rollsheet.games.traveller.draft import Hero
from rollsheet.games.traveller.odds import dms_by_term, prospects
from rollsheet.games.traveller.options import House
from rollsheet.games.traveller.tables import Event
from rollsheet.games.traveller.term import (
    BASE,
    RESULTS,
    Ladders,
    Standing,
    age_after,
    ageing,
    must_quit,
    serve,
)

OUTLOOK_TERMS = 4

_CONSEQUENCES = {
    "wounded": "Lowers a characteristic by 1, unless a surgeon is paid on mustering out.",
    "demoted": "Loses a rank.",
    "chased-out": "No promotion until a commission.",
    "routine": "No special duty until a promotion or a commission.",
    "war": "Brings a call-up: one term in the armed services.",
    "bad-investment": "Loses this term's mustering-out roll.",
    "retired": "Ends the career after this term.",
}


def career(hero: Hero, key: str) -> Advice:
    """A career's DM for this traveller, and how its first terms are likely to go."""
    terms = min(OUTLOOK_TERMS, hero.house.max_terms)
    if not key:
        return Advice(
            f"Each term is 2D6 + DM against {BASE} + setbacks. The outlook is for "
            f"{counted(terms, 'term')} with these characteristics, leaving out term effects."
        )
    tables, values = hero.book.careers[key], hero.characteristics
    met = [f"{SHORT[trait]} {n}+" for trait, n in tables.thresholds if values[trait] >= n]
    unmet = [f"{SHORT[trait]} {n}+" for trait, n in tables.thresholds if values[trait] < n]
    reasons = [
        f"has {listed(met)}" * bool(met),
        f"lacks {listed(unmet)}" * bool(unmet),
        f"rises by {tables.dm_per_term} each term" * bool(tables.dm_per_term),
    ]
    why = "; ".join(filter(None, reasons)) or "for everyone"
    outlook = _outlook(dms_by_term(tables, values, terms), tables.ladders[1], hero.house)
    return outlook._replace(text=f"DM {tables.dm(values, 1):+}, {outlook.text} ({why}).")


def next_term(hero: Hero) -> Advice:
    """The chance of each result of the coming term, and of ageing at its end."""
    number, values = hero.terms + 1, hero.characteristics
    dm, next_dm = hero.serving.dm(values, number), hero.serving.dm(values, number + 1)
    return _term(hero.standing, number, dm, next_dm, hero.serving.ladders, hero.house)


def stay(hero: Hero, choice: str) -> Advice | None:
    """What another term risks."""
    if choice == "stay":
        return next_term(hero)
    if choice == "retire":
        return Advice(f"Leaves at {age_after(hero.terms)} as {hero.title}.")
    if hero.house.retire_after_any:
        return None
    return Advice("The next chance to retire comes only with a margin of +1 or more.")


def effect(hero: Hero, event: Event | None, referees: bool) -> Advice | None:
    """What a term effect would do."""
    if event and referees:
        return Advice(f"{_CONSEQUENCES[event.rule]} The referee must agree.")
    if event and event.rule and hero.house.effects_enforced:
        return Advice(_CONSEQUENCES[event.rule])
    return None


def pick(hero: Hero, gained: Mapping[str, str], table: str) -> Advice | None:
    """What the term has brought so far, and how near the skill limit is."""
    if table:
        return None
    notes = [f"So far this term: {listed(gained.values())}."] if gained else []
    if hero.at_skill_limit():
        notes.append("Skills are at the limit of Int + Edu, so only characteristics can rise.")
    elif hero.house.skill_limit:
        notes.append(f"Holds {counted(hero.levels, 'skill level')}; the limit is Int + Edu.")
    return Advice(" ".join(notes)) if notes else None


@lru_cache(maxsize=256)
def _outlook(dms: tuple[int, ...], top_rank: int, house: House) -> Advice:
    odds = prospects(dms, top_rank, house)
    return Advice(
        f"about {float(mean(odds.picks)):.1f} picks in {counted(len(dms), 'term')}",
        (
            ("a commission", 1 - odds.rank.get(0, Fraction())),
            ("forced out early", 1 - odds.terms.get(len(dms), Fraction())),
        ),
    )


@lru_cache(maxsize=1_024)
def _term(
    standing: Standing, number: int, dm: int, next_dm: int, ladders: Ladders, house: House
) -> Advice:
    chances = defaultdict(Fraction, dict.fromkeys(RESULTS.values(), Fraction()))
    rolls = ways(TWO_D6)
    for roll, count in rolls.items():
        term = serve(standing, roll + dm, ladders, house.minus_two_is_major)
        chances[term.result] += (share := Fraction(count, sum(rolls.values())))
        if number < house.max_terms and must_quit(term.after.setbacks, next_dm, house.quit_on_tie):
            chances["forced out after it"] += share
    if risks := ageing(age := age_after(number)):
        spared = Fraction(1)
        for _, _, save in risks:
            spared *= chance(TWO_D6, save.__le__)
        chances[f"a loss to ageing at {age}"] = 1 - spared

    text = f"2D6 + DM {dm} against {BASE + standing.setbacks}."
    if standing.routine:
        text += f" Routine: {_CONSEQUENCES['routine'].lower()}"
    if standing.chased_out:
        text += f" Chased out: {_CONSEQUENCES['chased-out'].lower()}"
    return Advice(text, tuple(chances.items()))
