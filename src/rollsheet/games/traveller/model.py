"""A Traveller pack, and its careers laid out as the tables that the rules roll on."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import cycle, islice
from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, ValidationInfo

from rollsheet.core.errors import BadInput
from rollsheet.core.names import find, fold, names_of, slug, unknown
from rollsheet.core.pack import WORDING, Described, Id, Mistake, Name, Pack, Record, ref
from rollsheet.core.removals import contents, less_removed
from rollsheet.core.sheet import show
from rollsheet.core.words import plain
from rollsheet.games.traveller.play_model import Burden, Difficulty, Equipment, Tasks
from rollsheet.games.traveller.term import HIGHEST, LOWEST

NAMES = {
    "strength": "Strength",
    "dexterity": "Dexterity",
    "endurance": "Endurance",
    "intelligence": "Intelligence",
    "education": "Education",
    "social-standing": "Social Standing",
}
SHORT = {trait: name[:3] for trait, name in NAMES.items()}
PHYSICAL = "strength", "dexterity", "endurance"
DIGITS = "0123456789ABCDEFGHJKLMNPQRSTUVWXYZ"
TOP_DIGIT = len(DIGITS) - 1
CREDITS = "Cr{}"

FACTS = (
    *("career", "rank", "officer_rank", "age", "terms", "setbacks"),
    *("upp", "psionics", "homeworld", "credits", "pension"),
)
RESERVED = frozenset(map(fold, (*NAMES, *SHORT.values(), *FACTS)))
"""What no skill may be called, folded, since the sheet has it already."""

JACK_OF_ALL_TRADES = frozenset(["jackofalltrades", "jackoftrades", "jackot", "joat", "jot"])
"""The ways in which that skill is spelt, folded."""

EFFECT_LISTS = "major-setback", "minor-setback", "quiet-term", "good-term"
OWN, DEMOTION, FORCED_RETIREMENT = "own", "referee-demotion", "referee-retirement"
"""Ids of the term effects that are offered beside the pack's."""
ADVANCED, SERVICE, CASH, BENEFITS = "advanced", "special-duty", "cash", "benefits"
"""Ids of the tables that the rules single out."""


def find_characteristic(typed: str) -> str | None:
    """The id that a name or its three letters mean."""
    return find(typed, NAMES) or find(typed, SHORT)


def write_upp(values: Iterable[int]) -> str:
    """`949B98`. A value that has no digit shows as a question mark."""
    return "".join([DIGITS[value] if 0 <= value <= TOP_DIGIT else "?" for value in values])


def read_upp(typed: str) -> dict[str, int]:
    """The characteristics with which a career may begin."""
    digits = plain(typed).strip().upper()
    if len(digits) != len(NAMES) or not set(digits) <= set(DIGITS[LOWEST : HIGHEST + 1]):
        raise BadInput(
            f"a UPP is six digits from 1 to F (Str Dex End Int Edu Soc), such as 949B98, "
            f"not {typed[:60]!r}"
        )
    return dict(zip(NAMES, map(DIGITS.index, digits), strict=True))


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
# The figures hang on how many titles there are, on what each service teaches and on whether an
# effect has a hook, but not on their words.
Titles = Annotated[
    tuple[Name, ...], Field(min_length=1, max_length=10), PlainSerializer(len, int, "json")
]
Services = Annotated[dict[Name, Skills], PlainSerializer(lambda s: [*s.values()], list, "json")]
Hook = Annotated[str, PlainSerializer(bool, bool, "json")]
Words = Annotated[str, WORDING]
Credits = Annotated[int, Field(ge=0, le=100_000_000)]
Sentence = Annotated[str, Field(min_length=1, max_length=2_000), WORDING]


class Effect(Record):
    """What happened in a term."""

    story: Sentence = Field(description="A sentence or two in the past tense, with no subject.")
    name: Words = Field("", description="What the choice is called. The id will do.")
    hook: Hook = Field("", description="What it left unfinished, for the referee to use.")
    rule: Literal["wounded", "demoted", "chased-out", "routine", "war", "bad-investment", ""] = ""


class Effects(Record):
    """A list of term effects for each kind of term."""

    major_setbacks: dict[Id, Effect] = {}
    minor_setbacks: dict[Id, Effect] = {}
    quiet_terms: dict[Id, Effect] = Field({}, description="For a margin of 0.")
    good_terms: dict[Id, Effect] = Field({}, description="For a margin of +1 or more.")

    def effect_lists(self) -> dict[str, Mapping[str, Effect]]:
        """Each list, by the last word of its question's key."""
        lists = self.major_setbacks, self.minor_setbacks, self.quiet_terms, self.good_terms
        return dict(zip(EFFECT_LISTS, lists, strict=True))

    def taken_ids(self, *path: str) -> Iterator[Mistake]:
        """The effects that have an id which the rules use."""
        for kind, effects in self.effect_lists().items():
            for key in filter(effects.__contains__, (OWN, DEMOTION, FORCED_RETIREMENT)):
                yield Mistake((*path, kind + "s", key), "the rules keep this id for themselves")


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
    services: Services = Field({}, description="Special duty: 1, 2, 3 or 6, each with its skills.")

    enlisted: Titles = ("Recruit", "Hand", "Senior Hand", "Leading Hand", "Chief Hand")
    officers: Titles = ("Junior Officer", "Officer", "Senior Officer", "Deputy", "Chief", "Head")
    cash: Annotated[tuple[Credits, ...], _SIX] = (1_000, 2_000, 5_000, 10_000, 20_000, 30_000)
    benefits: Annotated[tuple[Annotated[Name, AfterValidator(_benefit)], ...], _SIX] = Field(
        ("Low Passage", "+1 Int", "+1 Edu", "Pistol", "Middle Passage", "High Passage"),
        description='Six things by name, or raises such as "+2 Edu".',
    )

    beginnings: Annotated[tuple[Sentence, ...], WORDING] = Field((), description="How it may open.")
    effect_weight: Annotated[int, WORDING] = Field(
        3, ge=1, le=100, description="How strongly a rolled traveller prefers its own term effects."
    )
    call_up: Words = Field("", description="The story of being drafted into it.")
    forced_out: Words = Field("", description="The story of having to quit it.")


class Archetype(Described):
    """A kind of rolled traveller, who leans to the careers and tables that teach its skills."""

    skills: Annotated[tuple[SkillId, ...], Field(max_length=50), less_removed("skills")]


class TravellerPack(Pack, Effects):
    """Everything that Traveller's rules look up."""

    skills: dict[Id, Described]
    careers: dict[Id, Career] = Field(min_length=1, max_length=500)
    gear: Annotated[dict[Id, Described], WORDING] = Field({}, description="What the benefits are.")
    archetypes: Annotated[dict[Id, Archetype], WORDING] = {}
    homeworlds: Annotated[tuple[Name, ...], WORDING] = Field(
        (), description="For rolled travellers."
    )
    repair_price: Credits = Field(10_000, description="To mend one wound at mustering out.")
    equipment: Mapping[Id, Equipment] = Field({}, max_length=2_000)
    tasks: Annotated[Tasks, WORDING] = Field(description="The figures of a task roll.")
    difficulties: Annotated[dict[Id, Difficulty], WORDING] = Field(
        {}, max_length=20, description="The DMs for how hard a task is."
    )
    loads: Annotated[dict[Id, Burden], WORDING] = Field(
        {}, max_length=20, description="What carrying so much does."
    )

    def mistakes(self) -> Iterator[Mistake]:
        for section, entries in (("skills", self.skills), ("careers", self.careers)):
            first: dict[str, str] = {}
            for key, name in names_of(entries).items():
                if (other := first.setdefault(fold(name), key)) != key:
                    yield Mistake((section, key, "name"), f"{other} has this name already")
        for skill, entry in self.skills.items():
            if {fold(skill), fold(entry.name)} & RESERVED or "/" in entry.name:
                message = "a skill's name has no slash, and is not that of a characteristic or fact"
                yield Mistake(("skills", skill), message)
        for key, effects in self.effect_lists().items():
            if not effects:
                yield Mistake((key + "s",), "every career needs at least one of these")
        yield from self.taken_ids()
        for key, career in self.careers.items():
            yield from career.taken_ids("careers", key)
            if career.services and 6 % len(career.services):
                message = f"1D6 picks among 1, 2, 3 or 6 services, not {len(career.services)}"
                yield Mistake(("careers", key, "services"), message)


class Offered(NamedTuple):
    """An option as a player sees it. A table has a skill or characteristic for each face."""

    name: str
    blurb: str = ""
    entries: Sequence[str] = ()


class Event(NamedTuple):
    """A term effect on offer. Its blurb is the story."""

    name: str
    blurb: str
    hook: str = ""
    rule: str = ""


class Tables:
    """One career. `services` and `benefits` have an entry for each face of the die."""

    def __init__(self, key: str, career: Career, pack: TravellerPack) -> None:
        def table(name: str, entries: Sequence[str]) -> Offered:
            shown = [f"+1 {SHORT[e]}" if e in SHORT else pack.skills[e].name for e in entries]
            return Offered(name, ", ".join(shown), entries)

        self.id, self.name, self.blurb, self.entry = key, career.name, career.blurb, career
        self.pack = pack
        self.thresholds, self.dm_per_term = tuple(career.dm.items()), career.dm_per_term
        self.titles = career.enlisted, career.officers
        self.every_title = (*career.enlisted, *career.officers)
        self.ladders = len(career.enlisted), len(career.officers)
        common, own = pack.effect_lists(), Event("Something else", "Write your own.")
        self.events = {
            # A career's effects come first, and stand in for common ones with the same id.
            kind: {**_events({**effects, **common[kind], **effects}), OWN: own}
            for kind, effects in career.effect_lists().items()
        }
        tables = {
            "personal": table("Personal Development", career.personal),
            "basic": table("Basic Training", career.basic),
            "specialist": table("Specialist Training", career.specialist or ()),
            ADVANCED: table("Advanced Education", career.advanced or ()),
        }
        self.picks = {key: each for key, each in tables.items() if each.entries}
        self.services = [
            (name, {skill: pack.skills[skill] for skill in taught})
            for name, taught in career.services.items()
            for _ in range(6 // len(career.services))
        ]
        how = f"Roll a service, then choose a skill: {', '.join(career.services)}"
        duty = {SERVICE: Offered("Special Duty", how)} if self.services else {}
        self.picks_on_duty = duty | self.picks
        self.rewards = {
            CASH: Offered("Cash", ", ".join([show(cash, CREDITS) for cash in career.cash])),
            BENEFITS: Offered("Benefits", ", ".join(career.benefits)),
        }
        self.benefits = [read_raise(benefit) or benefit for benefit in career.benefits]

    def dm(self, characteristics: Mapping[str, int], term: int) -> int:
        """The DM for the term with this number."""
        dm = self.dm_per_term * term
        for trait, least in self.thresholds:
            if characteristics[trait] >= least:
                dm += 1
        return dm

    def places(self, trait: str) -> dict[str, int]:
        """How many faces of the die can raise a trait, on each table."""
        places = {key: table.entries.count(trait) for key, table in self.picks.items()}
        return {**places, SERVICE: sum([trait in skills for _, skills in self.services])}


class Book:
    """A whole pack, ready to play. `skills` has names by id, and `gear` blurbs by slug."""

    def __init__(self, pack: TravellerPack) -> None:
        self.careers = {key: Tables(key, career, pack) for key, career in pack.careers.items()}
        self.military = [career for career in self.careers.values() if career.entry.military]
        self.skills = names_of(pack.skills)
        self.gear = {slug(g.name): g.blurb for g in (*pack.equipment.values(), *pack.gear.values())}
        self.loads = sorted(pack.loads.values(), key=lambda load: load.kg)


book = lru_cache(maxsize=32)(Book)


def _events(effects: Mapping[str, Effect]) -> dict[str, Event]:
    return {
        key: Event(e.name or key.replace("-", " ").capitalize(), e.story, e.hook, e.rule)
        for key, e in effects.items()
    }
