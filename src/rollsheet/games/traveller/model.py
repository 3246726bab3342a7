"""What a Traveller pack holds."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import cycle, islice
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainSerializer,
    ValidationInfo,
    model_validator,
)

from rollsheet.core.dice import read_dice
from rollsheet.core.errors import BadInput
from rollsheet.core.names import find, fold, names_of, unknown
from rollsheet.core.pack import (
    WORDING,
    Described,
    Group,
    Id,
    Keywords,
    Mistake,
    Name,
    Pack,
    Record,
    ref,
    resolved,
)
from rollsheet.core.removals import contents, less_removed
from rollsheet.games.traveller.idea_model import Card, Plan
from rollsheet.games.traveller.play_model import (
    Attacks,
    Burden,
    Burst,
    Core,
    Difficulty,
    Equipment,
    Healing,
    Kit,
    Tasks,
)
from rollsheet.games.traveller.term import HIGHEST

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

PSIONICS = frozenset(["psi", "psionics", "psionicstrength"])
"""The names of the one further characteristic that stat blocks and Foundry know, folded."""

NO_CAREER = "none"
EFFECT_LISTS = "major-setback", "minor-setback", "quiet-term", "good-term"
OWN, DEMOTION, FORCED_RETIREMENT = "own", "referee-demotion", "referee-retirement"
"""Ids of the term effects that are offered beside the pack's."""
ADVANCED, SERVICE, CASH, BENEFITS = "advanced", "special-duty", "cash", "benefits"
"""Ids of the tables that the rules single out."""


def write_upp(values: Iterable[int]) -> str:
    """`949B98`. A value that has no digit shows as a question mark."""
    return "".join([DIGITS[value] if 0 <= value <= TOP_DIGIT else "?" for value in values])


def _characteristic(typed: str, info: ValidationInfo) -> str:
    """The id that a name or its abbreviation means, among the six and the pack's own."""
    if trait := _spellings(info).get(fold(typed)):
        return trait
    raise ValueError(unknown(typed, _abbreviations(info).values(), "characteristic"))


def _abbreviations(info: ValidationInfo) -> dict[str, str]:
    added = contents(info).names.get("characteristics", {})
    return SHORT | {key: name[:3] for key, name in added.items()}


def _spellings(info: ValidationInfo) -> dict[str, str]:
    return _spellings_with(*contents(info).names.get("characteristics", {}).items())


@lru_cache(maxsize=8)
def _spellings_with(*added: tuple[str, str]) -> dict[str, str]:
    """Each characteristic's id, by every way to write it. A name beats an abbreviation."""
    names = NAMES | dict(added)
    short = ((key, name[:3]) for key, name in names.items())
    ways = [*((key, key) for key in names), *names.items(), *short]
    return {fold(text): key for key, text in reversed(ways)}


def _raise(entry: str, info: ValidationInfo) -> tuple[str, int]:
    found = re.fullmatch(r"\+([1-9]) *(\D+)", entry)
    if not found:
        raise ValueError(f'expected a raise such as "+1 Edu", not {entry!r}')
    return _characteristic(found[2], info), int(found[1])


def _pick(typed: str, info: ValidationInfo) -> str:
    if typed.startswith("+"):
        trait, amount = _raise(typed, info)
        if amount != 1:
            raise ValueError("a pick raises a characteristic by 1")
        return trait
    return _spellings(info).get(fold(typed)) or resolved(typed, info, ("skills",))


def _thing(typed: str, info: ValidationInfo) -> str:
    """A name, or a raise with its characteristic's id: `+2 education`."""
    return "+{1} {0}".format(*_raise(typed, info)) if typed.startswith("+") else typed


def _dice(lowest: int, highest: int) -> AfterValidator:
    def check(typed: str) -> str:
        try:
            dice = read_dice(typed)
        except BadInput as error:
            raise ValueError(error.cause) from None
        if not lowest <= dice.number + dice.plus <= dice.number * dice.sides + dice.plus <= highest:
            raise ValueError(f"expected dice that always come to between {lowest} and {highest}")
        return dice.code

    return AfterValidator(check)


def _as_list(typed: object) -> object:
    return typed if isinstance(typed, list) else [typed]


def _refilled(table: object, info: ValidationInfo) -> object:
    """A table for a die, in which the first entries come again in place of removed skills."""
    if not isinstance(table, list):
        return table
    left = [each for each in table if not contents(info).is_removed("skills", each)]
    return list(islice(cycle(left), len(table))) if left else table


_SIX = Field(min_length=6, max_length=6)
_SIX_OR_MORE = Field(min_length=6, max_length=12)
CharacteristicId = Annotated[str, AfterValidator(_characteristic)]
Pick = Annotated[str, AfterValidator(_pick)]
Grants = Annotated[
    tuple[Pick, ...],
    Field(max_length=10),
    less_removed("skills"),
    BeforeValidator(_as_list, json_schema_input_type=str | list[str]),
]
Thing = Annotated[Name, AfterValidator(_thing)]
SkillId = Annotated[str, ref("skills")]
Skills = Annotated[
    tuple[SkillId, ...], Field(min_length=1, max_length=50), BeforeValidator(_refilled)
]
SkillTable = Annotated[tuple[Pick, ...], _SIX, BeforeValidator(_refilled)]
# The figures hang on how many titles there are, on what each service teaches and on whether an
# effect has a hook, but not on their words.
Titles = Annotated[tuple[Name, ...], Field(max_length=10), PlainSerializer(len, int, "json")]
Services = Annotated[dict[Name, Skills], PlainSerializer(lambda s: [*s.values()], list, "json")]
Hook = Annotated[str, PlainSerializer(bool, bool, "json")]
Words = Annotated[str, WORDING]
Credits = Annotated[int, Field(ge=0, le=100_000_000)]
Sentence = Annotated[str, Field(min_length=1, max_length=2_000), WORDING]


class Characteristic(Described):
    """One beside the six. The first three letters of its name abbreviate it."""

    dice: Annotated[str, _dice(0, TOP_DIGIT)] = Field("2D6", description="What is rolled at 18.")


class Species(Described):
    """A people. Where a pack has several, each traveller is of one."""

    modifiers: dict[CharacteristicId, Annotated[int, Field(ge=-14, le=14)]] = Field(
        {}, description="What is added to each characteristic as it is rolled."
    )
    weight: Annotated[int, WORDING] = Field(
        1, ge=1, le=1_000, description="How common it is among rolled travellers."
    )


class Skill(Described):
    """A skill, or a cascade that stands for a choice of others."""

    keywords: Keywords = ()
    cascade: Annotated[tuple[SkillId, ...], Field(max_length=50), less_removed("skills")] = Field(
        (), description="The skills among which a player chooses on gaining this one."
    )
    others_at_0: Annotated[bool, WORDING] = Field(
        False, description="Whether one skill of the cascade lets the rest be used at level 0."
    )
    kit: Kit = Field((), description="What a rolled traveller buys to use it.")


class Benefit(Record):
    """A row of a table of benefits: one thing, or a choice of things."""

    name: Thing | None = Field(None, description='A thing, or a raise such as "+2 Edu".')
    choose: tuple[Thing, ...] = Field((), max_length=50, description="The player takes one.")
    dice: Annotated[str, _dice(1, 1_000)] | None = Field(None, description="How many, as 1D6.")

    @property
    def things(self) -> Sequence[str]:
        """All that it could give."""
        return (self.name,) if self.name else self.choose

    @model_validator(mode="after")
    def _gives_something(self) -> Self:
        if bool(self.name) == bool(self.choose):
            raise ValueError("a benefit has either `name` or `choose`")
        if self.dice and any(thing.startswith("+") for thing in self.things):
            raise ValueError("`dice` counts things, and cannot go with a raise")
        return self


def _benefit(typed: object, info: ValidationInfo) -> object:
    if isinstance(typed, str):
        _thing(typed, info)  # So that a mistake is reported at the row, which has no `name`.
        return {"name": typed}
    return typed


BenefitRow = Annotated[Benefit, BeforeValidator(_benefit, json_schema_input_type=str | Benefit)]


class MusterDm(Record):
    """A DM on mustering out. It counts once if any of its conditions holds, or if it has none."""

    dm: int = Field(1, ge=-6, le=6, description="What it adds to the die.")
    skill: SkillId | None = Field(None, description="For this skill at level 1 or more.")
    rank: int | None = Field(None, ge=1, le=10, description="For this officer rank or higher.")
    terms: int | None = Field(None, ge=1, le=50, description="For this many terms or more.")


class Effect(Record):
    """What happened in a term."""

    story: Sentence = Field(description="A sentence or two in the past tense, with no subject.")
    name: Words = Field("", description="What the choice is called. The id will do.")
    hook: Hook = Field("", description="What it left unfinished, for the referee to use.")
    group: Group = ""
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


class Throw(Record):
    """One of the parent game's rolls of 2D6."""

    target: int = Field(ge=2, le=20, description="What the roll and its DMs must reach.")
    dm: dict[CharacteristicId, Annotated[int, Field(ge=1, le=HIGHEST)]] = Field(
        {}, description="For each at its number or above: +2 to survival, or +1 to another roll."
    )
    dm_per_term: int = Field(0, ge=0, le=3, description="A DM of this, times the term's number.")


class FourRolls(Record):
    """A term in the parent game: its four rolls, and the roll to serve another."""

    survival: Throw
    commission: Throw | None = Field(None, description="A career without it has no ranks.")
    promotion: Throw | None = None
    special_duty: Throw
    re_enlist: Throw

    @model_validator(mode="after")
    def _promotes_only_officers(self) -> Self:
        if self.promotion and not self.commission:
            raise ValueError("only officers are promoted, so `promotion` needs `commission`")
        return self


class Career(Described, Effects):
    """A career. Its own term effects are offered ahead of those that every career has."""

    group: Group = ""
    keywords: Keywords = ()
    dm: dict[CharacteristicId, Annotated[int, Field(ge=1, le=HIGHEST)]] = Field(
        {}, description="DM +1 for each characteristic at its number or above."
    )
    dm_per_term: int = Field(0, ge=0, le=3, description="A DM of this, times the term's number.")
    military: bool = Field(False, description="Whether a war can draft a traveller into it.")
    pension: bool = False
    four_rolls: FourRolls | None = Field(
        None, exclude=True, description="The parent game's targets, which only the odds use."
    )

    personal: SkillTable = Field(
        ("strength", "dexterity", "endurance", "endurance", "intelligence", "education"),
        description='Personal Development: six skills, or raises such as "+1 Str".',
    )
    basic: SkillTable = Field(description="Basic Training.")
    specialist: SkillTable | None = Field(None, description="Specialist Training.")
    advanced: SkillTable | None = Field(None, description="Advanced Education, for Edu 8+.")
    services: Services = Field({}, description="Special duty: 1, 2, 3 or 6, each with its skills.")

    enlisted: Titles = Field(
        ("Recruit", "Hand", "Senior Hand", "Leading Hand", "Chief Hand"),
        description="Titles, lowest first, or [] for none.",
    )
    officers: Titles = Field(
        ("Junior Officer", "Officer", "Senior Officer", "Deputy", "Chief", "Head"),
        description="Titles, lowest first, or [] for none.",
    )
    starting_skills: Grants = Field((), description="Skills or raises gained on joining.")
    rank_skills: dict[Name, Grants] = Field(
        {}, description="By title, the skills or raises gained on first holding it."
    )
    cash: Annotated[tuple[Credits, ...], _SIX_OR_MORE] = Field(
        (1_000, 2_000, 5_000, 10_000, 20_000, 30_000), description="Six to twelve amounts."
    )
    benefits: Annotated[tuple[BenefitRow, ...], _SIX_OR_MORE] = Field(
        ("Low Passage", "+1 Int", "+1 Edu", "Pistol", "Middle Passage", "High Passage"),
        validate_default=True,
        description='Six to twelve things by name, raises such as "+2 Edu", or records.',
    )
    cash_dm: tuple[MusterDm, ...] = Field((), max_length=10, description="DMs to rolls for cash.")
    benefits_dm: tuple[MusterDm, ...] = Field(
        (), max_length=10, description="DMs to rolls for benefits."
    )

    core: Core = Field((), description="The skills that one ordered by this career should have.")
    suits: Annotated[dict[CharacteristicId, Annotated[int, Field(ge=1, le=HIGHEST)]], WORDING] = (
        Field({}, description="The least that a rolled traveller who picks it has. It bars nobody.")
    )
    weapons: Kit = Field((), description="A rolled traveller buys one for each skill held.")
    kit: Kit = Field((), description="What else a rolled traveller buys, most wanted first.")
    beginnings: Annotated[tuple[Sentence, ...], WORDING] = Field((), description="How it may open.")
    effect_weight: Annotated[int, WORDING] = Field(
        3, ge=1, le=100, description="How strongly a rolled traveller prefers its own term effects."
    )
    call_up: Words = Field("", description="The story of being drafted into it.")
    forced_out: Words = Field("", description="The story of having to quit it.")

    def mistakes(self, *path: str) -> Iterator[Mistake]:
        """What no die or promotion could reach."""
        yield from self.taken_ids(*path)
        if self.services and 6 % len(self.services):
            message = f"1D6 picks among 1, 2, 3 or 6 services, not {len(self.services)}"
            yield Mistake((*path, "services"), message)
        titles = (*self.enlisted, *self.officers)
        for title in self.rank_skills:
            if not find(title, titles):
                yield Mistake((*path, "rank-skills", title), unknown(title, titles, "title"))
        tables = (CASH, self.cash, self.cash_dm), (BENEFITS, self.benefits, self.benefits_dm)
        for key, rows, dms in tables:
            if len(rows) > (best := 6 + sum(max(each.dm, 0) for each in dms)):
                message = (
                    f"no roll reaches row {best + 1}; add a DM, as in {key}-dm = [{{ rank = 5 }}]"
                )
                yield Mistake((*path, key), message)


class Archetype(Described):
    """A kind of rolled traveller, who leans to the careers and tables that teach its skills."""

    skills: Annotated[tuple[SkillId, ...], Field(max_length=50), less_removed("skills")]
    core: Core = Field((), description="The skills that one ordered as this should have.")


class TravellerPack(Pack, Effects):
    """Everything that Traveller's rules look up."""

    skills: dict[Id, Skill]
    characteristics: dict[Id, Characteristic] = Field(
        {}, max_length=6, description="Those beside the six, such as Psi."
    )
    species: dict[Id, Species] = Field({}, max_length=100, description="Who travellers can be.")
    careers: dict[Id, Career] = Field(min_length=1, max_length=500)
    gear: Annotated[dict[Id, Described], WORDING] = Field({}, description="What the benefits are.")
    archetypes: Annotated[dict[Id, Archetype], WORDING] = {}
    ideas: dict[Id, Card] = Field({}, exclude=True, description="The cards to start from.")
    anybody: Plan = Field(
        default_factory=Plan.model_construct,
        exclude=True,
        description="What is suggested with no card.",
    )
    homeworlds: Annotated[tuple[Name, ...], WORDING] = Field(
        (), description="For rolled travellers."
    )
    repair_price: Credits = Field(10_000, description="To mend one wound at mustering out.")
    equipment: Mapping[Id, Equipment] = Field(
        {}, max_length=2_000, description="What can be bought, with its figures."
    )
    tasks: Annotated[Tasks, WORDING] = Field(description="The figures of a task roll.")
    difficulties: Annotated[dict[Id, Difficulty], WORDING] = Field(
        {}, max_length=20, description="The DMs for how hard a task is."
    )
    loads: Annotated[dict[Id, Burden], WORDING] = Field(
        {}, max_length=20, description="What carrying so much does."
    )
    attacks: Attacks = Field(exclude=True, description="The figures of an attack.")
    bursts: dict[Id, Burst] = Field({}, max_length=20, exclude=True, description="What each adds.")
    healing: Healing = Field(exclude=True, description="The figures of first aid and of rest.")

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
            yield from career.mistakes("careers", key)
        for key in self.skills:
            if key in self.below(key):
                yield Mistake(("skills", key, "cascade"), "a cascade cannot lead back to itself")
        taken = set(RESERVED - PSIONICS)
        taken |= {fold(text) for pair in names_of(self.skills).items() for text in pair}
        for key, name in names_of(self.characteristics).items():
            if (spellings := {fold(key), fold(name), fold(name[:3])}) & taken or "/" in name:
                message = "its id, name and first three letters must be its own, with no slash"
                yield Mistake(("characteristics", key), message)
            taken |= spellings

    def below(self, skill: str) -> list[str]:
        """The skills in a cascade, and in any cascades among those."""
        found = list(dict.fromkeys(self.skills[skill].cascade))
        for each in found:
            found += [other for other in self.skills[each].cascade if other not in found]
        return found
