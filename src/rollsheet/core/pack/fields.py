"""The kinds of value that a pack holds, and the record that holds them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, ClassVar, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
    PlainSerializer,
    PlainValidator,
    ValidationInfo,
    WithJsonSchema,
)
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import CoreSchema

from rollsheet.core import limits
from rollsheet.core.dice import PIPS_PER_DIE, read_die_code
from rollsheet.core.errors import BadInput
from rollsheet.core.names import find, slug, unknown
from rollsheet.core.pack.schema import LINES, Hint, add_words
from rollsheet.core.removals import contents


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


Id = Annotated[str, Field(max_length=limits.NAME_LENGTH), AfterValidator(_id), Hint(is_id=True)]
"""An id, however typed: `Ship's Boat` becomes `ships-boat`. Ids are part of the file format."""

Name = Annotated[str, Field(min_length=1, max_length=limits.NAME_LENGTH)]

Step = Annotated[Name, AfterValidator(_step)]
"""A name that is a step of a path, such as a skill's."""

Pips = Annotated[
    int, BeforeValidator(_pips), WithJsonSchema({"type": "string", "examples": ["3D+1"]})
]
"""A die code in the pack, and its pips in the model."""

WORDING = PlainSerializer(lambda _: None, when_used="json")
"""Marks a field that no saved character's values depend on: prose, or what NPCs prefer."""

Keywords = Annotated[
    tuple[Name, ...],
    Field(
        exclude=True,
        title="Keywords",
        description="Other words for it, by which a player's own idea finds it.",
    ),
]
Group = Annotated[
    str,
    Field(
        exclude=True,
        max_length=limits.NAME_LENGTH,
        title="Heading",
        description="What it is listed under in the builder.",
    ),
]

SOURCES = {"text": "The rule text", "borrowed": "A related game", "ours": "Our own"}
Source = Annotated[
    Literal["text", "borrowed", "ours"],
    Field(title="Source", description="Where its numbers come from. It changes no rule."),
    Hint(labels=SOURCES),
]

Cover = Annotated[
    Literal["quarter", "half", "three-quarters"],
    Hint(labels={"quarter": "A quarter", "half": "Half", "three-quarters": "Three quarters"}),
]


def _multiple(typed: object) -> Fraction:
    if not re.fullmatch(r"-?[0-9]{1,4}(\.[0-9]{1,4}|/[1-9][0-9]{0,3})?", str(typed).strip()):
        raise ValueError('expected a multiple such as 2, 0.5 or "1/3"')
    return Fraction(str(typed))


def _price(typed: object) -> object:
    if isinstance(typed, str) and "d" in typed.lower():
        code = typed.strip()
        return -_pips(code.lstrip("-")) if code.startswith("-") else _pips(code)
    return typed


Amount = Annotated[int, Field(ge=-limits.LEVEL, le=limits.LEVEL)]
Multiple = Annotated[
    Fraction,
    PlainValidator(_multiple),
    PlainSerializer(str),
    WithJsonSchema({"type": ["number", "string"], "examples": [2, 0.5, "1/3"]}),
]
Price = Annotated[Amount, BeforeValidator(_price), WithJsonSchema({"type": ["integer", "string"]})]
"""A number, or where points are dice a die code such as `1D` or `-1D`."""


class UnknownId(ValueError):
    """Raised for a name that is in none of these `sections` of the pack."""

    def __init__(self, typed: str, known: Iterable[str], sections: Sequence[str]) -> None:
        super().__init__(unknown(typed, known, f"id in [{'] or ['.join(sections)}]:"))
        self.typed, self.sections = typed, sections


@dataclass(frozen=True)
class Reference:
    """Says in the schema, as `refers-to`, which of the pack's tables a string names an entry of."""

    sections: Sequence[str]

    def __get_pydantic_core_schema__(
        self, source: object, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        check = AfterValidator(lambda typed, info: resolved(typed, info, self.sections))
        return check.__get_pydantic_core_schema__(source, handler)

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> JsonSchemaValue:
        return {**handler(schema), "refers-to": list(self.sections)}


def ref(*sections: str) -> Reference:
    """Marks a string as the id of an entry in one of these top-level tables of the pack.

    `SkillId = Annotated[str, ref("skills")]` takes a skill's id or its name, gives the id, and
    reports any other word, along with every other mistake in the pack.

    >>> class Reach(Described):
    ...     teaches: Annotated[str, ref("skills")]
    >>> Reach.model_json_schema()["properties"]["teaches"]["refers-to"]
    ['skills']
    """
    return Reference(sections)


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
    """Any table in a pack. Keys are written with hyphens, and an unknown key is a mistake.

    Its docstring, and one under each field, reads `Label: what it means.` See `schema.py`.
    """

    common: ClassVar[frozenset[str]] = frozenset()
    """The optional fields that a form shows first, beside those that its bases name."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        defer_build=True,
        alias_generator=lambda name: name.replace("_", "-"),
        json_schema_extra=lambda schema, model: add_words(model, schema),
    )


class Described(Record):
    """Entry: something with a name, which a player sees."""

    common = frozenset({"blurb"})

    name: Annotated[Name, WORDING]
    """Name: what players see it called."""
    blurb: Annotated[str, WORDING, LINES] = ""
    """Description: a sentence or two, shown beside its name."""
