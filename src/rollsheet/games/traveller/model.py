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
    LINES,
    WORDING,
    Described,
    Group,
    Hint,
    Id,
    Keywords,
    Mistake,
    Name,
    Nature,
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
_DIGIT_OF = dict(enumerate(DIGITS))
CREDITS = "Cr{}"

FACTS = (
    *("career", "rank", "officer_rank", "age", "terms", "setbacks"),
    *("upp", "psionics", "homeworld", "credits", "pension"),
)
RESERVED = frozenset(map(fold, (*NAMES, *SHORT.values(), *FACTS)))
"""The folded names that no skill may have, since the sheet already uses them."""

JACK_OF_ALL_TRADES = frozenset(["jackofalltrades", "jackoftrades", "jackot", "joat", "jot"])
"""The ways in which that skill is spelt, folded."""

PSIONICS = frozenset(["psi", "psionics", "psionicstrength"])
"""The folded names for psionic strength, the one extra characteristic that exports know."""

NO_CAREER = "none"
EFFECT_LISTS = "major-setback", "minor-setback", "quiet-term", "good-term"
OWN, DEMOTION, FORCED_RETIREMENT = "own", "referee-demotion", "referee-retirement"
"""Ids of the term effects that are offered beside the pack's."""
ADVANCED, SERVICE, CASH, BENEFITS = "advanced", "special-duty", "cash", "benefits"
"""Ids of the tables that the rules single out."""


def write_upp(values: Iterable[int]) -> str:
    """`949B98`. A value that has no digit shows as a question mark."""
    return "".join([_DIGIT_OF.get(value, "?") for value in values])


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
    if not typed.startswith("+"):
        return typed
    trait, amount = _raise(typed, info)
    return f"+{amount} {trait}"


def _dice(lowest: int, highest: int) -> AfterValidator:
    def check(typed: str) -> str:
        try:
            dice = read_dice(typed)
        except BadInput as error:
            raise ValueError(error.cause) from None
        least, most = dice.number + dice.plus, dice.number * dice.sides + dice.plus
        if least < lowest or most > highest:
            raise ValueError(f"expected dice that always come to between {lowest} and {highest}")
        return dice.code

    return AfterValidator(check)


def _as_list(typed: object) -> object:
    return typed if isinstance(typed, list) else [typed]


def _refilled(table: object, info: ValidationInfo) -> object:
    """A table for a die without its removed skills. The first entries repeat to fill the gaps."""
    if not isinstance(table, list):
        return table
    left = [each for each in table if not contents(info).is_removed("skills", each)]
    return list(islice(cycle(left), len(table))) if left else table


_SIX = Field(min_length=6, max_length=6)
_SIX_OR_MORE = Field(min_length=6, max_length=12)
_RAISES = [f"+1 {short}" for short in SHORT.values()]
CharacteristicId = Annotated[
    str,
    AfterValidator(_characteristic),
    Hint(
        refers_to=["characteristics"],
        examples=list(SHORT.values()),
        labels={SHORT[trait]: name for trait, name in NAMES.items()},
    ),
]
Pick = Annotated[
    str, AfterValidator(_pick), Hint(refers_to=["skills", "characteristics"], examples=_RAISES)
]
Grants = Annotated[
    tuple[Pick, ...],
    Field(max_length=10),
    less_removed("skills"),
    BeforeValidator(
        _as_list, json_schema_input_type=Pick | Annotated[list[Pick], Field(max_length=10)]
    ),
]
Thing = Annotated[
    Name,
    AfterValidator(_thing),
    Hint(suggests=["equipment", "gear"], by_id=["equipment"], examples=_RAISES),
]
SkillId = Annotated[str, ref("skills")]
Skills = Annotated[
    tuple[SkillId, ...], Field(min_length=1, max_length=50), BeforeValidator(_refilled)
]
SkillTable = Annotated[tuple[Pick, ...], _SIX, Hint(die=True), BeforeValidator(_refilled)]
# The figures hang on how many titles there are, on what each service teaches and on whether an
# effect has a hook, but not on their words.
Titles = Annotated[tuple[Name, ...], Field(max_length=10), PlainSerializer(len, int, "json")]
Services = Annotated[dict[Name, Skills], PlainSerializer(lambda s: [*s.values()], list, "json")]
Hook = Annotated[str, LINES, PlainSerializer(bool, bool, "json")]
Words = Annotated[str, WORDING]
Credits = Annotated[int, Field(ge=0, le=100_000_000)]
Sentence = Annotated[str, Field(min_length=1, max_length=2_000), WORDING, LINES]
Rule = Annotated[
    Literal["wounded", "demoted", "chased-out", "routine", "war", "bad-investment", ""],
    Hint(
        labels={
            "": "Only story",
            "wounded": "Wounded: a characteristic falls",
            "demoted": "Demoted: a rank is lost",
            "chased-out": "Chased out: no promotion until a commission",
            "routine": "Routine: no special duty until a promotion",
            "war": "War: a term in a military career",
            "bad-investment": "Bad investment: no mustering-out roll for the term",
        }
    ),
]


class Characteristic(Described):
    """Characteristic: one beside the six. The first three letters of its name abbreviate it."""

    common = frozenset({"dice"})

    dice: Annotated[str, _dice(0, TOP_DIGIT)] = "2D6"
    """Dice: what is rolled for it at 18, such as 2D6 or 2D6-2."""


class Species(Nature, Described):
    """Species: a people. Where a pack has several, each traveller is of one."""

    common = frozenset({"modifiers"})

    modifiers: dict[CharacteristicId, Annotated[int, Field(ge=-14, le=14)]] = {}
    """Characteristic modifiers: what is added to each as it is rolled, such as Str 2 and Dex -1."""
    weight: Annotated[int, WORDING] = Field(1, ge=1, le=1_000)
    """How common: how often a rolled traveller is of this species. Humans have 10."""


class Skill(Described):
    """Skill: something learnt, or a cascade that stands for a choice of other skills."""

    common = frozenset({"cascade"})

    keywords: Keywords = ()
    cascade: Annotated[tuple[SkillId, ...], Field(max_length=50), less_removed("skills")] = ()
    """Cascade: the skills among which a player chooses on gaining this one."""
    others_at_0: Annotated[bool, WORDING] = False
    """Others at level 0: holding one skill of the cascade lets the rest be used at level 0."""
    kit: Kit = ()
    """Kit: what a rolled traveller buys to use it."""


class Benefit(Record):
    """Benefit: a row of the table, with one thing or a choice of things."""

    common = frozenset({"name", "choose"})

    name: Thing | None = None
    """Thing: what is gained, or a raise such as +2 Edu."""
    choose: tuple[Thing, ...] = Field((), max_length=50)
    """Choice: things or raises of which the player takes one, in place of a single thing."""
    dice: Annotated[str, _dice(1, 1_000)] | None = None
    """How many: dice for the number of things, such as 1D6."""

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


BenefitRow = Annotated[Benefit, BeforeValidator(_benefit, json_schema_input_type=Thing | Benefit)]


class BenefitNote(Described):
    """Note on a benefit: what the sheet says of the benefit that has this name."""


class MusterDm(Record):
    """DM on mustering out: it counts once if any of its conditions holds, or if it has none."""

    common = frozenset({"dm", "skill", "rank", "terms"})

    dm: int = Field(1, ge=-6, le=6)
    """DM: what it adds to the die."""
    skill: SkillId | None = None
    """With skill: for this skill at level 1 or more."""
    rank: int | None = Field(None, ge=1, le=10)
    """From rank: for this officer rank or higher, counting from 1."""
    terms: int | None = Field(None, ge=1, le=50)
    """From terms: for this many terms or more."""


class Effect(Record):
    """Term effect: what happened in a term."""

    common = frozenset({"name", "hook", "rule"})

    story: Sentence
    """Story: a sentence or two in the past tense, with no subject, such as "Lost a ship to
    pirates"."""
    name: Words = ""
    """Name: what the choice is called in the builder."""
    hook: Hook = ""
    """Loose end: what it left unfinished, for the referee to use."""
    group: Group = ""
    rule: Rule = ""
    """Rule: what it does to the traveller."""


class Effects(Record):
    """Term effects: a list of term effects for each kind of term."""

    major_setbacks: dict[Id, Effect] = {}
    """Major setbacks: what can happen in a term with a margin of -3 or less."""
    minor_setbacks: dict[Id, Effect] = {}
    """Minor setbacks: what can happen in a term with a margin of -2 or -1."""
    quiet_terms: dict[Id, Effect] = {}
    """Quiet terms: what can happen in a term with a margin of 0."""
    good_terms: dict[Id, Effect] = {}
    """Good terms: what can happen in a term with a margin of +1 or more."""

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
    """Throw: one of the parent game's rolls of 2D6."""

    common = frozenset({"dm"})

    target: int = Field(ge=2, le=20)
    """Target: what the roll and its DMs must reach."""
    dm: dict[CharacteristicId, Annotated[int, Field(ge=1, le=HIGHEST)]] = {}
    """DMs: thresholds such as End 8. Each one that is reached adds 2 to survival, or 1 to another
    throw."""
    dm_per_term: int = Field(0, ge=0, le=3)
    """DM per term: multiplied by the term's number, and added."""


class FourRolls(Record):
    """Four rolls: a term in the parent game, and the roll to serve another."""

    common = frozenset({"commission", "promotion"})

    survival: Throw
    """Survival: the throw to come through the term."""
    commission: Throw | None = None
    """Commission: the throw to become an officer. A career without it has no ranks."""
    promotion: Throw | None = None
    """Promotion: an officer's throw for the next rank."""
    special_duty: Throw
    """Special duty: the throw for an extra skill."""
    re_enlist: Throw
    """Re-enlistment: the throw to serve another term."""

    @model_validator(mode="after")
    def _promotes_only_officers(self) -> Self:
        if self.promotion and not self.commission:
            raise ValueError("only officers are promoted, so `promotion` needs `commission`")
        return self


class Career(Described, Effects):
    """Career: a service or a trade. Its own term effects are offered ahead of the general ones."""

    common = frozenset(
        {"dm", "personal", "specialist", "advanced", "enlisted", "officers", "cash", "benefits"}
    )

    group: Group = ""
    keywords: Keywords = ()
    dm: dict[CharacteristicId, Annotated[int, Field(ge=1, le=HIGHEST)]] = {}
    """DMs: thresholds such as Edu 8. Each one that a traveller reaches adds 1 to every term's
    roll."""
    dm_per_term: int = Field(0, ge=0, le=3)
    """DM per term: multiplied by the term's number, and added to its roll."""
    military: bool = False
    """Military: a war can draft a traveller into it."""
    pension: bool = False
    """Pays a pension: whether five terms or more earn a pension."""
    four_rolls: FourRolls | None = Field(None, exclude=True)
    """Parent game's throws: the career's targets when each term takes four rolls. They are used
    only to compare odds."""

    personal: SkillTable = Field(
        ("+1 Str", "+1 Dex", "+1 End", "+1 End", "+1 Int", "+1 Edu"), validate_default=True
    )
    """Personal Development: six skills or raises such as +1 Str, one for each face of the die."""
    basic: SkillTable
    """Basic Training: six skills or raises such as +1 Dex, one for each face of the die."""
    specialist: SkillTable | None = None
    """Specialist Training: six skills or raises, if the career has this table."""
    advanced: SkillTable | None = None
    """Advanced Education: six skills or raises, open to those with Education 8 or more."""
    services: Services = {}
    """Special duty: 1, 2, 3 or 6 services by name, each with the skills to choose from."""

    enlisted: Titles = ("Recruit", "Hand", "Senior Hand", "Leading Hand", "Chief Hand")
    """Enlisted ranks: their titles, lowest first. An empty list means that there are none."""
    officers: Titles = ("Junior Officer", "Officer", "Senior Officer", "Deputy", "Chief", "Head")
    """Officer ranks: their titles, lowest first. With none, a commission still gives its picks and
    clears setbacks."""
    starting_skills: Grants = ()
    """Starting skills: the skills or raises that everyone gains on joining."""
    rank_skills: dict[Name, Grants] = {}
    """Skills from rank: under a rank's title, the skills or raises gained on first holding it."""
    cash: Annotated[tuple[Credits, ...], _SIX_OR_MORE] = (
        1_000,
        2_000,
        5_000,
        10_000,
        20_000,
        30_000,
    )
    """Cash table: six to twelve amounts in credits, for mustering out. Rows past the sixth need a
    DM."""
    benefits: Annotated[tuple[BenefitRow, ...], _SIX_OR_MORE, Hint(die=True)] = Field(
        ("Low Passage", "+1 Int", "+1 Edu", "Pistol", "Middle Passage", "High Passage"),
        validate_default=True,
    )
    """Benefits table: six to twelve rows, each a thing, a raise such as +2 Edu, or a choice. Rows
    past the sixth need a DM."""
    cash_dm: tuple[MusterDm, ...] = Field((), max_length=10)
    """DMs for cash: what is added to the 1D6 on the cash table."""
    benefits_dm: tuple[MusterDm, ...] = Field((), max_length=10)
    """DMs for benefits: what is added to the 1D6 on the benefits table."""

    core: Core = ()
    """Core skills: the skills that an NPC should have when it is ordered by this career."""
    suits: Annotated[dict[CharacteristicId, Annotated[int, Field(ge=1, le=HIGHEST)]], WORDING] = {}
    """Suits: the lowest characteristics with which a rolled traveller picks this career, such as
    Soc 8. Players are not bound by them."""
    weapons: Kit = ()
    """Weapons: those that a rolled traveller may buy. It takes one for each weapon skill that it
    has, or else the first in the list."""
    kit: Kit = ()
    """Kit: what else a rolled traveller buys, most wanted first."""
    beginnings: Annotated[tuple[Sentence, ...], WORDING] = ()
    """Beginnings: opening sentences for the story of joining this career."""
    effect_weight: Annotated[int, WORDING] = Field(3, ge=1, le=100)
    """Weight of own effects: how strongly a rolled traveller prefers this career's term effects to
    the general ones."""
    call_up: Words = ""
    """Call-up: the story's sentence for being drafted into it."""
    forced_out: Words = ""
    """Forced out: the story's sentence for having to quit it."""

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
                message = f"no roll reaches row {best + 1}; add a DM under `{key}-dm`"
                yield Mistake((*path, key), message)


class Archetype(Described):
    """Archetype: a kind of NPC, who leans to the careers and tables that teach its skills."""

    common = frozenset({"core"})

    skills: Annotated[tuple[SkillId, ...], Field(max_length=50), less_removed("skills")]
    """Skills: the skills that an NPC of this archetype tries to learn."""
    core: Core = ()
    """Core skills: the skills that an NPC of this archetype should have."""


class TravellerPack(Pack, Effects):
    """Traveller: everything that its rules look up."""

    skills: dict[Id, Skill]
    """Skills: what travellers can learn."""
    characteristics: dict[Id, Characteristic] = Field({}, max_length=6)
    """Further characteristics: characteristics beyond the usual six, such as Psi."""
    species: dict[Id, Species] = Field({}, max_length=100)
    """Species: the peoples that travellers can belong to."""
    careers: dict[Id, Career] = Field(min_length=1, max_length=500)
    """Careers: the services and trades, with their tables and ranks."""
    gear: Annotated[dict[Id, BenefitNote], WORDING] = {}
    """Notes on benefits: what passages, memberships and the like are."""
    archetypes: Annotated[dict[Id, Archetype], WORDING] = {}
    """Archetypes: the kinds of NPC that can be ordered."""
    ideas: dict[Id, Card] = Field({}, exclude=True)
    """Cards: ideas to start from. A card is made automatically for any career that no card names,
    and for any archetype whose id is not a card's keyword."""
    anybody: Plan = Field(default_factory=Plan.model_construct, exclude=True)
    """Suggestions: what the builder suggests to a player who has taken no card."""
    homeworlds: Annotated[tuple[Name, ...], WORDING] = ()
    """Homeworlds: the names of worlds that rolled travellers come from."""
    repair_price: Credits = 10_000
    """Price of a repair: the credits that it costs to mend one wound at mustering out."""
    equipment: Mapping[Id, Equipment] = Field({}, max_length=2_000)
    """Equipment: weapons, armour and other gear, priced in credits."""
    tasks: Annotated[Tasks, WORDING]
    """Tasks: the numbers for a task roll."""
    difficulties: Annotated[dict[Id, Difficulty], WORDING] = Field({}, max_length=20)
    """Difficulties: the DMs for how hard a task is."""
    loads: Annotated[dict[Id, Burden], WORDING] = Field({}, max_length=20)
    """Loads: what carrying too much does."""
    attacks: Attacks = Field(exclude=True)
    """Attacks: the DMs for range, cover, aim and defence."""
    bursts: dict[Id, Burst] = Field({}, max_length=20, exclude=True)
    """Bursts: what automatic fire adds."""
    healing: Healing = Field(exclude=True)
    """Healing: the numbers for first aid and rest."""

    @property
    def unarmed_skill(self) -> str | None:
        return self.attacks.unarmed_skill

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
        for each in found:  # The list grows as it is walked.
            found += [other for other in self.skills[each].cascade if other not in found]
        return found
