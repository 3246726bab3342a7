"""What a player would want to know at each choice, with exact chances."""

from collections.abc import Mapping
from fractions import Fraction

from rollsheet.core.odds import mean
from rollsheet.core.questions import Advice
from rollsheet.core.words import counted, listed
from rollsheet.games.traveller.draft import Hero
from rollsheet.games.traveller.odds import dms_by_term, prospects, term_chances
from rollsheet.games.traveller.tables import Event
from rollsheet.games.traveller.term import BASE
from rollsheet.games.traveller.wording.story import as_title, gains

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


def species(hero: Hero, key: str) -> Advice | None:
    """What a species does to the rolls."""
    modifiers = hero.pack.species[key].modifiers.items() if key else ()
    changes = [f"{hero.book.short[trait]} {amount:+}" for trait, amount in modifiers]
    return Advice(f"{listed(changes)}, where rolled.") if changes else None


def career(hero: Hero, key: str) -> Advice | None:
    """A career's DM for this traveller, and how its first terms are likely to go."""
    terms = min(OUTLOOK_TERMS, hero.house.max_terms)
    if not key:
        return Advice(
            f"Each four-year term is a roll of 2D6 + DM against {BASE} + setbacks so far. The DM "
            "is a bonus for characteristics that suit, and a pick is a chance to learn a skill. "
            "The outlook is for "
            f"{counted(terms, 'term')} with these characteristics, leaving out term effects."
        )
    if key not in hero.book.careers:
        return None
    tables, values, short = hero.book.careers[key], hero.characteristics, hero.book.short
    met = [f"{short[trait]} {n}+" for trait, n in tables.thresholds if values[trait] >= n]
    unmet = [f"{short[trait]} {n}+" for trait, n in tables.thresholds if values[trait] < n]
    reasons = []
    if met:
        reasons.append(f"has {listed(met)}")
    if unmet:
        reasons.append(f"lacks {listed(unmet)}")
    if tables.dm_per_term:
        reasons.append(f"rises by {tables.dm_per_term} each term")
    why = "; ".join(reasons) or "for everyone"
    odds = prospects(dms_by_term(tables, values, terms), tables.ladders[1], hero.house)
    picks = f"about {float(mean(odds.picks)):.1f} picks in {counted(terms, 'term')}"
    chances = [("forced out early", 1 - odds.terms.get(terms, Fraction()))]
    if tables.entry.officers:
        chances.insert(0, ("a commission", 1 - odds.rank.get(0, Fraction())))
    return Advice(f"DM {tables.dm(values, 1):+}, {picks} ({why}).", tuple(chances))


def next_term(hero: Hero) -> Advice:
    """The chance of each result of the coming term, and of ageing at its end."""
    number, values, standing = hero.terms + 1, hero.characteristics, hero.standing
    dm, next_dm = hero.serving.dm(values, number), hero.serving.dm(values, number + 1)
    text = f"2D6 + DM {dm} against {BASE + standing.setbacks}."
    if standing.routine:
        text += f" Routine: {_CONSEQUENCES['routine'].lower()}"
    if standing.chased_out:
        text += f" Chased out: {_CONSEQUENCES['chased-out'].lower()}"
    return Advice(text, term_chances(standing, number, dm, next_dm, hero.house))


def stay(hero: Hero, choice: str) -> Advice | None:
    """What another term risks."""
    if choice == "stay":
        return next_term(hero)
    if choice == "retire":
        return Advice(f"Leaves at {hero.age}{as_title(hero)}.")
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


def pick(hero: Hero, gained: Mapping[str, int], table: str) -> Advice | None:
    """What the term has brought so far, and how near the skill limit is."""
    if table:
        return None
    notes = [f"So far this term: {listed(gains(hero, gained))}."] if gained else []
    if hero.terms == 1 and not gained:
        notes.append("You choose the list, and a die says which of its entries you gain.")
    if hero.at_skill_limit():
        notes.append("Skills are at the limit of Int + Edu, so only characteristics can rise.")
    elif hero.house.skill_limit:
        notes.append(f"Holds {counted(hero.levels, 'skill level')}; the limit is Int + Edu.")
    return Advice(" ".join(notes)) if notes else None
