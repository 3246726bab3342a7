"""The shape of a Traveller pack: skills, careers, term effects and gear."""

import re
from collections.abc import Iterator, Mapping
from itertools import cycle, islice
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo

from rollsheet.core.names import fold, unknown
from rollsheet.core.pack import Described, Id, Mistake, Name, Pack, Record, ref
from rollsheet.core.removals import contents, less_removed
from rollsheet.games.traveller.characteristics import HIGHEST, NAMES, SHORT, find_characteristic

FACTS = (
    *("career", "rank", "officer_rank", "age", "terms", "setbacks"),
    *("upp", "psionics", "homeworld", "credits", "pension"),
)
RESERVED = frozenset(map(fold, (*NAMES, *SHORT.values(), *FACTS)))
"""What no skill may be called, folded, since the sheet has it already."""

OWN, DEMOTION, FORCED_RETIREMENT = "own", "referee-demotion", "referee-retirement"
"""Ids of the term effects that are offered beside the pack's."""


def _characteristic(typed: str) -> str:
    if trait := find_characteristic(typed):
        return trait
    raise ValueError(unknown(typed, SHORT.values(), "characteristic"))


def read_raise(entry: str) -> tuple[str, int] | None:
    """The characteristic and amount of an entry such as `+2 Edu`; None for any other kind."""
    if not entry.startswith("+"):
        return None
    found = re.fullmatch(r"\+([1-9]) *(\D+)", entry)
    if not found:
        raise ValueError(f'expected a raise such as "+1 Edu", not {entry!r}')
    return _characteristic(found[2]), int(found[1])


def _pick(typed: str, info: ValidationInfo) -> str:
    raised = read_raise(typed)
    if raised and raised[1] != 1:
        raise ValueError("a pick raises a characteristic by 1")
    if trait := raised[0] if raised else find_characteristic(typed):
        return trait
    return str(ref("skills").func(typed, info))  # type: ignore[call-arg]


def _benefit(typed: str) -> str:
    read_raise(typed)
    return typed


def _refilled(table: object, info: ValidationInfo) -> object:
    """A table for a die, in which the first entries come again in place of removed skills."""
    if not isinstance(table, list):
        return table
    left = [each for each in table if not contents(info).is_removed("skills", each)]
    return list(islice(cycle(left), len(table))) if left else table


_SIX = Field(min_length=6, max_length=6)
SkillId = Annotated[str, ref("skills")]
Skills = Annotated[
    tuple[SkillId, ...], Field(min_length=1, max_length=50), BeforeValidator(_refilled)
]
SkillTable = Annotated[
    tuple[Annotated[str, AfterValidator(_pick)], ...], _SIX, BeforeValidator(_refilled)
]
Titles = Annotated[tuple[Name, ...], Field(min_length=1, max_length=10)]
Credits = Annotated[int, Field(ge=0, le=100_000_000)]
Sentence = Annotated[str, Field(min_length=1, max_length=2_000)]


class Effect(Record):
    """What happened in a term."""

    story: Sentence = Field(description="A sentence or two in the past tense, with no subject.")
    name: str = Field("", description="What the choice is called. The id will do.")
    hook: str = Field("", description="What it left unfinished, for the referee to use.")
    rule: Literal["wounded", "demoted", "chased-out", "routine", "war", "bad-investment", ""] = ""


class Effects(Record):
    """A list of term effects for each kind of term."""

    major_setbacks: dict[Id, Effect] = {}
    minor_setbacks: dict[Id, Effect] = {}
    quiet_terms: dict[Id, Effect] = Field({}, description="For a margin of 0.")
    good_terms: dict[Id, Effect] = Field({}, description="For a margin of +1 or more.")


class Career(Described, Effects):
    """A career. Its own term effects are offered ahead of those that every career has."""

    dm: dict[
        Annotated[str, AfterValidator(_characteristic)], Annotated[int, Field(ge=1, le=HIGHEST)]
    ] = Field({}, description="DM +1 for each characteristic at its number or above.")
    dm_per_term: int = Field(0, ge=0, le=3, description="A DM of this, times the term's number.")
    military: bool = Field(False, description="Whether a war can draft a traveller into it.")
    pension: bool = False

    personal: SkillTable = Field(
        ("strength", "dexterity", "endurance", "endurance", "intelligence", "education"),
        description='Personal Development: six skills, or raises such as "+1 Str".',
    )
    basic: SkillTable = Field(description="Basic Training.")
    specialist: SkillTable | None = Field(None, description="Specialist Training.")
    advanced: SkillTable | None = Field(None, description="Advanced Education, for Edu 8+.")
    services: dict[Name, Skills] = Field(
        {}, description="Special duty: 1, 2, 3 or 6 services, each with its skills."
    )

    enlisted: Titles = ("Recruit", "Hand", "Senior Hand", "Leading Hand", "Chief Hand")
    officers: Titles = ("Junior Officer", "Officer", "Senior Officer", "Deputy", "Chief", "Head")
    cash: Annotated[tuple[Credits, ...], _SIX] = (1_000, 2_000, 5_000, 10_000, 20_000, 30_000)
    benefits: Annotated[tuple[Annotated[Name, AfterValidator(_benefit)], ...], _SIX] = Field(
        ("Low Passage", "+1 Int", "+1 Edu", "Pistol", "Middle Passage", "High Passage"),
        description='Six things by name, or raises such as "+2 Edu".',
    )

    beginnings: tuple[Sentence, ...] = Field((), description="Ways that the career may open.")
    effect_weight: int = Field(
        3, ge=1, le=100, description="How strongly a rolled traveller prefers its own term effects."
    )
    call_up: str = Field("", description="The story of being drafted into it.")
    forced_out: str = Field("", description="The story of having to quit it.")


class Archetype(Described):
    """A kind of rolled traveller, who leans to the careers and tables that teach its skills."""

    skills: Annotated[tuple[SkillId, ...], Field(max_length=50), less_removed("skills")]


class TravellerPack(Pack, Effects):
    """Everything that Traveller's rules look up."""

    skills: dict[Id, Described]
    careers: dict[Id, Career] = Field(min_length=1, max_length=500)
    gear: dict[Id, Described] = Field({}, description="What the things among the benefits are.")
    archetypes: dict[Id, Archetype] = {}
    homeworlds: tuple[Name, ...] = Field((), description="For rolled travellers.")
    repair_price: Credits = Field(10_000, description="To mend one wound at mustering out.")

    def mistakes(self) -> Iterator[Mistake]:
        yield from _namesakes("skills", self.skills)
        yield from _namesakes("careers", self.careers)
        for skill, entry in self.skills.items():
            if {fold(skill), fold(entry.name)} & RESERVED or "/" in entry.name:
                message = "a skill's name has no slash, and is not that of a characteristic or fact"
                yield Mistake(("skills", skill), message)
        for key, effects in effect_lists(self).items():
            if not effects:
                yield Mistake((key + "s",), "every career needs at least one of these")
        yield from _taken_ids((), self)
        for key, career in self.careers.items():
            yield from _taken_ids(("careers", key), career)
            if career.services and 6 % len(career.services):
                message = f"1D6 picks among 1, 2, 3 or 6 services, not {len(career.services)}"
                yield Mistake(("careers", key, "services"), message)


def effect_lists(holder: Effects) -> dict[str, Mapping[str, Effect]]:
    """Each list, by the last word of its question's key."""
    return {
        "major-setback": holder.major_setbacks,
        "minor-setback": holder.minor_setbacks,
        "quiet-term": holder.quiet_terms,
        "good-term": holder.good_terms,
    }


def _taken_ids(path: tuple[str, ...], holder: Effects) -> Iterator[Mistake]:
    for kind, effects in effect_lists(holder).items():
        for key in (OWN, DEMOTION, FORCED_RETIREMENT):
            if key in effects:
                yield Mistake((*path, kind + "s", key), "the rules keep this id for themselves")


def _namesakes(section: str, entries: Mapping[str, Described]) -> Iterator[Mistake]:
    first: dict[str, str] = {}
    for key, entry in entries.items():
        if (other := first.setdefault(fold(entry.name), key)) != key:
            yield Mistake((section, key, "name"), f"{other} has this name already")
