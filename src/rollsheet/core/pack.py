"""The building blocks of a game's pack model. A pack is data: literals and small records."""

import re
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

import pydantic
from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, WithJsonSchema

from rollsheet.core import limits
from rollsheet.core.dice import PIPS_PER_DIE, read_die_code
from rollsheet.core.errors import BadInput
from rollsheet.core.names import find, slug, unknown
from rollsheet.core.removals import HangsFrom, Table, contents


def _id(typed: str) -> str:
    if not slug(typed):
        raise ValueError("an id needs a letter or a digit")
    return slug(typed)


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

Pips = Annotated[
    int, BeforeValidator(_pips), WithJsonSchema({"type": "string", "examples": ["3D+1"]})
]
"""A die code in the pack, and its pips in the model."""

WORDING = pydantic.PlainSerializer(lambda _: None, when_used="json")
"""Marks a field on which no saved character's figures hang: prose, or taste for rolled ones."""

Source = Literal["text", "borrowed", "ours"]
"""Where an entry's figures come from: the rule text, a related game, or Rollsheet."""


def ref(*sections: str) -> AfterValidator:
    """Marks a string as the id of an entry in one of these top-level tables of the pack.

    `SkillId = Annotated[str, ref("skills")]` takes a skill's id or its name, gives the id, and
    reports any other word, along with every other mistake in the pack.
    """

    def resolve(typed: str, info: ValidationInfo) -> str:
        names = contents(info).names
        for section in sections:
            if slug(typed) in names.get(section, ()):
                return slug(typed)
        known = {key: name for section in sections for key, name in names.get(section, {}).items()}
        if found := find(typed, known):
            return found
        raise ValueError(unknown(typed, known, f"id in [{'] or ['.join(sections)}]:"))

    return AfterValidator(resolve)


class Record(pydantic.BaseModel):
    """Any table in a pack. Keys are written with hyphens, and an unknown key is a mistake."""

    model_config = pydantic.ConfigDict(
        frozen=True,
        extra="forbid",
        defer_build=True,
        alias_generator=lambda name: name.replace("_", "-"),
    )


class Described(Record):
    """An entry that a player sees."""

    name: Annotated[Name, WORDING]
    blurb: Annotated[str, WORDING] = ""


class Names(Record):
    """Names for one people or place. Any given name goes with any family name."""

    given: Annotated[tuple[Name, ...], Field(min_length=1)]
    family: tuple[Name, ...] = ()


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


class Pack(Record):
    """What every game's pack has. A game's model adds its tables, each keyed by `Id`."""

    title: Annotated[Name | None, WORDING] = Field(
        default=None, description="A name for the game, if not its own"
    )
    names: Annotated[dict[Id, Names], WORDING] = {}
    crews: Annotated[dict[Id, Crew], WORDING] = {}

    hanging: ClassVar[Sequence[HangsFrom]] = ()
    """What goes when homebrew removes what it hangs from. Parents come before their children."""
    trait_tables: ClassVar[Sequence[str]] = ("attributes", "skills")
    """The tables whose entries a crew can require."""

    @staticmethod
    def inner(entry: Table) -> Iterable[str]:
        """The paths of what an unchecked entry holds that homebrew can remove one by one."""
        return ()

    def mistakes(self) -> Iterable[Mistake]:
        """What is well-formed but against the rules, such as a template that overspends."""
        return ()

    @pydantic.model_validator(mode="after")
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
        return self.model_copy(update={"crews": crews})

    def __hash__(self) -> int:
        # By identity, so that a pack can key a cache.
        return id(self)

    def __eq__(self, other: Any) -> bool:
        return self is other
