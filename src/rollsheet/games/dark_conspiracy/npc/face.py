"""A generated character's own words: a name, looks and a manner to suit the sheet, and motives."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from rollsheet.core.looks import Suits, described, suiting
from rollsheet.core.variety import BatchPosition
from rollsheet.games.dark_conspiracy.draft import Hero, Service
from rollsheet.games.dark_conspiracy.ids import CHARISMA, CONSTITUTION, STRENGTH
from rollsheet.games.dark_conspiracy.model import DarkPack
from rollsheet.games.dark_conspiracy.term import age_after

_HIGH, _LOW = 7, 3
_BODIES = (
    Suits("-strong", at_least={STRENGTH: _HIGH, CONSTITUTION: _LOW + 1}),
    Suits("-weak", at_most={STRENGTH: _LOW, CONSTITUTION: _HIGH - 1}),
    Suits(""),
)
"""These are the ends of the tables' names, which start with the build: `frame-slight-weak`."""
_YEARS = (
    Suits("years-old", at_least={"age": 61}),
    Suits("years-middle", at_least={"age": 41}),
    Suits("years-prime", at_least={"age": 26}),
    Suits("years-young"),
)
_SPEECH = (
    Suits("speech-winning", at_least={CHARISMA: _HIGH}),
    Suits("speech-awkward", at_most={CHARISMA: _LOW}),
    Suits("speech"),
)
_CREW_SIZE, _BATCH_SIZE = 5, 10
_MOST_CONTACTS = 31


def name(hero: Hero, position: BatchPosition, gender: str) -> str:
    """A name from the pack's lists, if it has any."""
    lists = list(hero.pack.names.values())
    return position.name_among(lists, gender) if lists else ""


def contact_name(hero: Hero, position: BatchPosition) -> str:
    """A name of any gender, drawn apart from the characters' own so that few names repeat."""
    serial = position.serial * _MOST_CONTACTS + len(hero.contacts)
    return name(hero, BatchPosition(position.run + 1, serial), "")


def contacts_for_crew_member(
    hero: Hero, position: BatchPosition, on_offer: Sequence[str]
) -> Sequence[str]:
    """The contacts on offer that are reserved for this place in a crew, or else all of them.

    This keeps the members of one crew from knowing the same people.
    """
    place_of = _crew_place_of_contacts(hero.pack)
    own_place = (position.run + position.serial) % _CREW_SIZE
    return [each for each in on_offer if place_of[each] == own_place] or on_offer


@lru_cache(maxsize=32)
def _crew_place_of_contacts(pack: DarkPack) -> Mapping[str, int]:
    people = [f"{key}/{person}" for key, circle in pack.circles.items() for person in circle.people]
    return {each: place % _CREW_SIZE for place, each in enumerate(people)}


def looks(hero: Hero, position: BatchPosition) -> str:
    """A frame to suit the build and the body, the right years, and the dress of the last career."""
    if (age := hero.past.age if hero.past else age_after(len(hero.terms))) is None:
        # What was entered with no age may not be a person at all.
        return ""
    body = {trait: hero.level(trait) for trait in (STRENGTH, CONSTITUTION)}
    return described(
        position,
        hero.pack.phrases,
        "looks",
        frame=f"frame-{hero.build or 'large'}{suiting(_BODIES, body)}",
        years=suiting(_YEARS, {"age": age + hero.life.years}),
        dress=_table(hero, "dress", hero.terms[-1]) if hero.terms else "dress-civilian",
    )


def manner(hero: Hero, position: BatchPosition) -> str:
    """A way of talking to suit the Charisma, and a habit."""
    speech = suiting(_SPEECH, {CHARISMA: hero.level(CHARISMA)})
    return described(position, hero.pack.phrases, "manner", speech=speech)


def reason(hero: Hero, position: BatchPosition, term: int) -> str:
    """What ended the career before this term, and what opened the next."""
    phrases, entered = hero.pack.phrases, hero.terms[term - 1]
    changes = [old for old, new in pairwise(hero.terms[:term]) if old is not new]
    *earlier, table = [_table(hero, "leaving", old) for old in changes]
    # Someone who uses a table twice takes a later entry, which nobody nearby in the batch has.
    own = BatchPosition(position.run, position.serial + _BATCH_SIZE * earlier.count(table))
    if not (leaving := own.phrase(phrases, table)):
        return ""
    way_in = "turn" if entered in hero.terms[: term - 1] else _table(hero, "turn-to", entered)
    return own.phrase(phrases, way_in if way_in in phrases else "turn", {"leaving": leaving})


def _table(hero: Hero, subject: str, service: Service) -> str:
    """The career's own table on a subject, or else that of its kind."""
    own = f"{subject}-{service.id}"
    return own if own in hero.pack.phrases else f"{subject}-{service.career.kind}"
