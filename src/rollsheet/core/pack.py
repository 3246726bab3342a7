"""The building blocks of a game's pack model. A pack is data: literals and small records."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    ValidationInfo,
    WithJsonSchema,
    model_validator,
)

from rollsheet.core import limits
from rollsheet.core.dice import PIPS_PER_DIE, Dice, read_dice, read_die_code
from rollsheet.core.errors import BadInput
from rollsheet.core.names import find, fold, slug, unknown
from rollsheet.core.removals import HangsFrom, Table, contents
from rollsheet.core.words import listed


def _id(typed: str) -> str:
    if not slug(typed):
        raise ValueError("an id needs a letter or a digit")
    return slug(typed)


def _step(name: str) -> str:
    if "/" in name:
        raise ValueError("this name is a step of a path, so it holds no slash")
    return name


def _pips(typed: object) -> int:
    try:
        pips = read_die_code(str(typed))
    except BadInput as error:
        raise ValueError(error.cause) from None
    if pips > limits.DICE * PIPS_PER_DIE:
        raise ValueError(f"a die code is at most {limits.DICE}D")
    return pips


Id = Annotated[str, Field(max_length=limits.NAME_LENGTH), AfterValidator(_id)]
"""An id, however typed: `Ship's Boat` becomes `ships-boat`. Ids are part of the file format."""

Name = Annotated[str, Field(min_length=1, max_length=limits.NAME_LENGTH)]

Step = Annotated[Name, AfterValidator(_step)]
"""A name that is a step of a path, such as a skill's."""

Pips = Annotated[
    int, BeforeValidator(_pips), WithJsonSchema({"type": "string", "examples": ["3D+1"]})
]
"""A die code in the pack, and its pips in the model."""

WORDING = PlainSerializer(lambda _: None, when_used="json")
"""Marks a field on which no saved character's figures hang: prose, or taste for rolled ones."""

Keywords = Annotated[
    tuple[Name, ...],
    Field(exclude=True, description="Other words for it, by which a player's own idea finds it"),
]
Group = Annotated[
    str,
    Field(exclude=True, max_length=limits.NAME_LENGTH, description="Its heading in a long list"),
]

Source = Literal["text", "borrowed", "ours"]
"""Where an entry's figures come from: the rule text, a related game, or Rollsheet."""


class UnknownId(ValueError):
    """A name that is in none of these `sections` of the pack."""

    def __init__(self, typed: str, known: Iterable[str], sections: Sequence[str]) -> None:
        super().__init__(unknown(typed, known, f"id in [{'] or ['.join(sections)}]:"))
        self.typed, self.sections = typed, sections


def ref(*sections: str) -> AfterValidator:
    """Marks a string as the id of an entry in one of these top-level tables of the pack.

    `SkillId = Annotated[str, ref("skills")]` takes a skill's id or its name, gives the id, and
    reports any other word, along with every other mistake in the pack.
    """

    return AfterValidator(lambda typed, info: resolved(typed, info, sections))


def resolved(typed: str, info: ValidationInfo, sections: Sequence[str]) -> str:
    """The id of the entry in one of these tables that has this id or name."""
    names = contents(info).names
    for section in sections:
        if slug(typed) in names.get(section, ()):
            return slug(typed)
    known = {key: name for section in sections for key, name in names.get(section, {}).items()}
    if found := find(typed, known):
        return found
    raise UnknownId(typed, known, sections)


class Record(BaseModel):
    """Any table in a pack. Keys are written with hyphens, and an unknown key is a mistake."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        defer_build=True,
        alias_generator=lambda name: name.replace("_", "-"),
    )


class Described(Record):
    """An entry that a player sees."""

    name: Annotated[Name, WORDING]
    blurb: Annotated[str, WORDING] = ""


def _multiple(typed: object) -> Fraction:
    if not re.fullmatch(r"-?[0-9]{1,4}(\.[0-9]{1,4}|/[1-9][0-9]{0,3})?", str(typed).strip()):
        raise ValueError('expected a multiple such as 2, 0.5 or "1/3"')
    return Fraction(str(typed))


def _price(typed: object) -> object:
    if isinstance(typed, str) and "d" in typed.lower():
        return _pips(typed.strip().lstrip("-")) * (-1 if typed.strip().startswith("-") else 1)
    return typed


def _kilograms(typed: object) -> object:
    if not isinstance(typed, str):
        return typed
    text = typed.lower().removesuffix("kg").strip()
    # Some keypads have only a decimal comma. But `1,500` could be either, and is refused.
    could_be_thousands = re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", text)
    return text if could_be_thousands else text.replace(",", ".")


Amount = Annotated[int, Field(ge=-limits.LEVEL, le=limits.LEVEL)]
Multiple = Annotated[
    Fraction,
    PlainValidator(_multiple),
    PlainSerializer(str),
    WithJsonSchema({"type": ["number", "string"]}),
]
Price = Annotated[Amount, BeforeValidator(_price), WithJsonSchema({"type": ["integer", "string"]})]
"""A number, or where points are dice a die code such as `1D` or `-1D`."""


class Derived(Described):
    """A value that follows from others: multiples of them, plus a constant, rounded."""

    of: dict[Name, Multiple] = Field(
        {}, max_length=20, description="Each attribute, skill or fact, with its multiple"
    )
    plus: Amount = Field(0, description="A constant; for a die code, in pips")
    round: Literal["down", "up", "nearest"] = Field("down", description="Done once, to the sum")
    unit: Annotated[str, Field(max_length=20, pattern=r"^(|dice|.*\{\}.*)$"), WORDING] = Field(
        "", description='"dice" for a die code, or a pattern such as "{} m"'
    )


class ListEntry(Described):
    """Something on a list. A price below zero gives points back."""

    price: Price = Field(0, description='Points, or a die code such as "1D" where points are dice')
    most: int = Field(1, ge=1, le=100, description="How many times it can be taken")


class PricedList(Described):
    """Things to take at creation, such as perks. With no `points` or `paid-with`, they are free."""

    points: Amount | None = Field(None, description="A budget of its own")
    paid_with: str = Field("", description="One of the game's own budgets, where it allows that")
    open: bool = Field(False, description="Whether a player may add entries of their own")
    entries: dict[Id, ListEntry] = Field({}, max_length=500, description="What can be taken")


class Counter(Described):
    """A number that goes up and down at the table, such as hero points."""

    start: Annotated[int, Field(ge=0, le=limits.LEVEL)] | Name = Field(
        0, description="A number, or the attribute, skill or fact that gives it"
    )
    most: Annotated[int, Field(ge=1, le=limits.LEVEL)] | None = Field(None, description="Its limit")


class Gear(Described):
    """A weapon, armour or other equipment. A game's model may add to it."""

    labels: ClassVar[Sequence[str]] = ("name", "category", "source")
    """The fields that only say how it is listed."""

    category: Annotated[Name, WORDING] = Field("Gear", description="Its heading in the catalogue")
    price: Annotated[int, Field(ge=0, le=limits.NUMBER)] | None = Field(
        None, description="What it costs, if it is for sale"
    )
    kg: Annotated[float, Field(ge=0, le=100_000), BeforeValidator(_kilograms)] = Field(
        0, description="Its weight, such as 3.5"
    )
    skill: str | None = Field(
        None, max_length=limits.NAME_LENGTH, description="What it is used with"
    )
    damage: str = Field(
        "", max_length=40, description="Dice such as 2D6+1. With it, it is a weapon"
    )
    ranges: tuple[Annotated[int, Field(ge=1, le=100_000)], ...] = Field(
        (), max_length=6, description="The far end of each range band, in metres"
    )
    rounds: int = Field(0, ge=0, le=limits.LEVEL, description="Shots between reloads")
    # These five are left out of the pack's fingerprint, since no figure of a sheet hangs on them.
    reloads: bool = Field(
        True, exclude=True, description="False where the rounds are the thing itself, as grenades"
    )
    piercing: Annotated[int, Field(ge=0, le=limits.LEVEL)] | Name = Field(
        0, exclude=True, description="The armour that it ignores, in the terms of `protection`"
    )
    bursts: tuple[Annotated[int, Field(ge=2, le=limits.BURST)], ...] = Field(
        (), max_length=10, exclude=True, description="The sizes of burst that it fires"
    )
    blast: int = Field(0, ge=0, le=10_000, exclude=True, description="Its radius in metres")
    stun: bool = Field(False, exclude=True, description="True if it knocks out, with no wound")
    protection: Annotated[int, Field(ge=0, le=limits.LEVEL)] | Name = Field(
        0, description="What it stops, in the game's own terms"
    )
    covers: tuple[Name, ...] = Field((), max_length=20, description="Where, in a game that asks")
    extra: dict[Name, int | Name] = Field(
        {}, max_length=20, description="Any other figures, by label"
    )
    source: Annotated[Source, WORDING] = Field("ours", description="Where its figures are from")

    @property
    def grams(self) -> int:
        """Its weight, as a whole number."""
        return round(self.kg * 1000)

    @property
    def shots(self) -> int:
        """Its rounds. With none given, what explodes, is thrown or is used up has one."""
        is_thrown = re.search(r"\bthrow(n|ing)?\b", self.skill or "", re.IGNORECASE)
        if not self.rounds and self.damage and (self.blast or is_thrown or not self.reloads):
            return 1
        return self.rounds

    @property
    def is_refilled(self) -> bool:
        """Whether its shots come back. A thrown knife is picked up, but a grenade is gone."""
        return self.reloads and bool(self.rounds or not self.blast)

    @cached_property
    def dice(self) -> Dice | None:
        """Its damage, unless that is in words."""
        with suppress(BadInput):
            return read_dice(self.damage)
        return None

    @cached_property
    def armour(self) -> int:
        """Its protection as a number. Words stop nothing."""
        return self.in_armour_units(self.protection)

    @cached_property
    def pierces(self) -> int:
        """Its piercing as a number."""
        return self.in_armour_units(self.piercing)

    @staticmethod
    def in_armour_units(written: int | str) -> int:
        """An amount of armour as a number, or 0 if it is in words."""
        found = re.fullmatch(r"\+? *([0-9]{1,4})", str(written).strip())
        return int(found[1]) if found else 0

    def traits(self) -> list[str]:
        """What a weapon does that its figures on a sheet leave out, in words."""
        sizes = listed(map(str, self.bursts), "or")
        if len(self.bursts) > 2 and self.bursts == tuple(
            range(min(self.bursts), max(self.bursts) + 1)
        ):
            sizes = f"{self.bursts[0]} to {self.bursts[-1]}"
        said = {
            f"pierces {self.piercing}": self.piercing,
            f"bursts of {sizes}": self.bursts,
            f"blast {self.blast:,} m": self.blast,
            "stuns": self.stun,
        }
        return [words for words, is_so in said.items() if is_so]

    def figures(self) -> dict[str, object]:
        """What it is and does, by a pack's keys, leaving out whatever is as usual."""
        found: dict[str, object] = {}
        for key, field in type(self).model_fields.items():
            value = getattr(self, key)
            if key not in self.labels and value != field.default:
                found[key] = list(value) if isinstance(value, tuple) else value
        return found

    def __hash__(self) -> int:
        return hash((self.name, self.damage, self.kg))


class Names(Record):
    """Names for one people or place. Any given name goes with any family name."""

    given: tuple[Name, ...] = Field((), description="Given names that suit anyone")
    female: tuple[Name, ...] = ()
    male: tuple[Name, ...] = ()
    family: tuple[Name, ...] = ()

    @model_validator(mode="after")
    def _has_some(self) -> Self:
        if not (self.given or self.female or self.male):
            raise ValueError("needs at least one name in `given`, `female` or `male`")
        return self


class Post(Record):
    """A place in a crew. A setting may list several values, and one is taken by chance."""

    title: Name
    count: Annotated[int, Field(ge=1, le=100)] = 1
    set: dict[str, str | int | Annotated[tuple[str | int, ...], Field(min_length=1)]] = {}
    require: tuple[str, ...] = ()


class Crew(Described):
    """Characters rolled together."""

    roles: Annotated[tuple[Post, ...], Field(min_length=1, max_length=100)]


class Mistake(NamedTuple):
    """Something wrong in a pack, at a path of keys."""

    path: tuple[str | int, ...]
    message: str


class Extras(NamedTuple):
    """The tables that a pack can add to any game."""

    derived: Mapping[str, Derived]
    lists: Mapping[str, PricedList]
    counters: Mapping[str, Counter]
    conditions: Mapping[str, Described]
    equipment: Mapping[str, Gear]


class Creature(Described):
    """A creature or a nameless foe, ready to be copied as an existing character."""

    values: dict[Name, int | str] = Field(
        max_length=200, description="Each attribute, skill and detail under its name on the sheet"
    )


class Pack(Record):
    """What every game's pack has. A game's model adds its tables, each keyed by `Id`."""

    title: Annotated[Name | None, WORDING] = Field(
        default=None, description="A name for the game, if not its own"
    )
    names: Annotated[dict[Id, Names], WORDING] = {}
    crews: Annotated[dict[Id, Crew], WORDING] = {}
    phrases: Annotated[dict[Id, tuple[str, ...]], WORDING] = Field(
        {},
        description="Lines for rolled characters. {other-table} in one is filled from that table",
    )
    creatures: Annotated[dict[Id, Creature], WORDING] = Field(
        {}, max_length=500, description="What `--set creature=ID` gives"
    )
    derived: dict[Id, Derived] = Field(
        {}, max_length=100, description="Values that follow from others, in order"
    )
    lists: dict[Id, PricedList] = Field({}, max_length=20, description="Things to take at creation")
    counters: Annotated[dict[Id, Counter], WORDING] = Field(
        {}, max_length=20, description="Numbers that change at the table"
    )
    conditions: Annotated[dict[Id, Described], WORDING] = Field(
        {}, max_length=100, description="States to offer at the table, such as Prone"
    )
    equipment: Mapping[Id, Gear] = Field(
        {}, max_length=2_000, description="Weapons, armour and other gear"
    )

    own_gear: ClassVar[type[Gear]] = Gear
    """What reads the figures of gear that is found in play."""
    currencies: ClassVar[Sequence[str]] = ()
    """The game's own budgets that a list can be `paid-with`."""
    hanging: ClassVar[Sequence[HangsFrom]] = ()
    """What goes when homebrew removes what it hangs from. Parents come before their children."""
    trait_tables: ClassVar[Sequence[str]] = ("attributes", "skills")
    """The tables whose entries a crew can require."""

    @staticmethod
    def inner(entry: Table) -> Iterable[str]:
        """The paths of what an unchecked entry holds that homebrew can remove one by one."""
        return ()

    @cached_property
    def extras(self) -> Extras:
        """Those tables, but for any whose name a game's model uses for something of its own."""

        def of(table: object, kind: type[Any]) -> dict[str, Any]:
            entries = table.items() if isinstance(table, Mapping) else ()
            return {key: entry for key, entry in entries if isinstance(entry, kind)}

        kinds = zip(Extras._fields, (Derived, PricedList, Counter, Described, Gear), strict=True)
        return Extras(*(of(getattr(self, name), kind) for name, kind in kinds))

    def gear_called(self, *names: str) -> Gear | None:
        """The catalogue's entry with the first of these ids or names that it has."""
        for name in names:
            if gear := self.extras.equipment.get(name) or self._gear.get(fold(name)):
                return gear
        return None

    def key_of(self, gear: Gear) -> str:
        """The id of an entry of the catalogue, or nothing for any other gear."""
        return self._keys.get(gear, "")

    @cached_property
    def _keys(self) -> Mapping[Gear, str]:
        return {gear: key for key, gear in self.extras.equipment.items()}

    @cached_property
    def _gear(self) -> Mapping[str, Gear]:
        return {fold(name): g for key, g in self.extras.equipment.items() for name in (g.name, key)}

    def mistakes(self) -> Iterable[Mistake]:
        """What is well-formed but against the rules, such as a template that overspends."""
        return ()

    @model_validator(mode="after")
    def _ease_crews(self, info: ValidationInfo) -> Self:
        """Each role stops asking for whatever was removed, and keeps the rest of its order."""
        held = contents(info)

        def is_gone(section: str, typed: object) -> bool:
            # A game's model may also drop an entry that hung from a removed one.
            key = slug(str(typed))
            dropped = key in held.names.get(section, ()) and key not in getattr(self, section)
            return dropped or held.is_removed(section, typed)

        def eased(post: Post) -> Post:
            settings = {}
            for name, given in post.set.items():
                values = given if isinstance(given, tuple) else (given,)
                if left := tuple(each for each in values if not is_gone(f"{name}s", each)):
                    settings[name] = given if left == values else left
            names = [re.split("[<>=!]", each)[0].strip() for each in post.require]
            kept = [
                r
                for r, n in zip(post.require, names, strict=True)
                if not held.has_lost(n, self.trait_tables)
            ]
            return post.model_copy(update={"set": settings, "require": tuple(kept)})

        if not held.has_removals:
            return self
        crews = {
            key: crew.model_copy(update={"roles": tuple(map(eased, crew.roles))})
            for key, crew in self.crews.items()
        }
        # A creature that is rated in something removed belongs to another game.
        creatures = {
            key: each
            for key, each in self.creatures.items()
            if not any(held.has_lost(name, self.trait_tables) for name in each.values)
        }
        return self.model_copy(update={"crews": crews, "creatures": creatures})

    def __hash__(self) -> int:
        # By identity, so that a pack can key a cache.
        return id(self)

    def __eq__(self, other: Any) -> bool:
        return self is other
