"""What a pack's JSON Schema says beyond types. The forms and the docs' tables are made from it.

A record's docstring, and the one under each of its fields, reads `Label: what it means.` They
give `title` and `description`, and are read only when a schema is asked for. The other keys are:

- `refers-to`: the tables of which a string must name an entry. Any `examples` are allowed too.
- `suggests`: the tables of which free text usually names an entry. `examples` are offered too.
- `labels`: the words for each value of an `enum`, or of `examples`.
- `common`: an optional key that a form shows first.
- `lines`: prose that needs more than one line.
- `by-id`: those of the suggested tables whose entries are known by id, and so can be renamed.
- `die`: a list in which a die picks a row.
- `is-id`: a key of a table that is an entry's id, which a form makes from the entry's name.
"""

import ast
import inspect
import sys
from collections.abc import Mapping
from functools import cache
from itertools import pairwise

from pydantic import BaseModel, GetJsonSchemaHandler
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import CoreSchema


class Hint:
    """Adds keys to the schema of an `Annotated` type, and checks nothing.

    An underscore in a key is written as a hyphen.

    >>> from typing import Annotated
    >>> from pydantic import TypeAdapter
    >>> TypeAdapter(Annotated[str, Hint(examples=["2D6"])]).json_schema()
    {'examples': ['2D6'], 'type': 'string'}
    """

    def __init__(self, **keys: object) -> None:
        self.keys = {key.replace("_", "-"): value for key, value in keys.items()}

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> JsonSchemaValue:
        return {**handler(schema), **self.keys}


LINES = Hint(lines=True)


def suggests(*tables: str) -> Hint:
    """Marks free text that usually names an entry of one of these tables. Any text is accepted.

    >>> from typing import Annotated
    >>> from pydantic import TypeAdapter
    >>> skill = TypeAdapter(Annotated[str, suggests("skills")])
    >>> skill.json_schema()["suggests"], skill.validate_python("Eel-catching")
    (['skills'], 'Eel-catching')
    """
    return Hint(suggests=list(tables))


def add_words(model: type[BaseModel], schema: JsonSchemaValue) -> None:
    """Puts a model's labels and descriptions in its schema, and marks its `common` keys."""
    schema.update(_labelled(model.__doc__ or ""))
    docstrings: dict[str, str] = {}
    common: set[str] = set()
    for base in reversed(model.__mro__):
        if issubclass(base, BaseModel) and base is not BaseModel:
            docstrings |= _field_docstrings(base.__module__).get(base.__name__, {})
            common.update(vars(base).get("common", ()))
    for name, field in model.model_fields.items():
        if (its := schema.get("properties", {}).get(field.alias or name)) is None:
            continue
        its.update(_labelled(docstrings.get(name, "")))
        if name in common:
            its["common"] = True
        if field.title:
            its["title"] = field.title
        if field.description:
            its["description"] = field.description


def unlabelled(model: type[BaseModel]) -> list[str]:
    """The places in a model's schema that lack a label, a description or words for a choice."""

    class WithoutGuesses(GenerateJsonSchema):
        def field_title_should_be_set(self, schema: object) -> bool:
            return False

    schema = model.model_json_schema(schema_generator=WithoutGuesses)
    found = []
    for name, record in {**schema.get("$defs", {}), model.__name__: schema}.items():
        for key, field in record.get("properties", {}).items():
            if not (field.get("title") and field.get("description") and _has_labels(field)):
                found.append(f"{name}.{key}")
    return found


def _has_labels(node: object) -> bool:
    """Whether every `enum` in this part of a schema has words for each of its values."""
    if isinstance(node, list):
        return all(map(_has_labels, node))
    if not isinstance(node, dict):
        return True
    if any(str(value) not in node.get("labels", {}) for value in node.get("enum", ())):
        return False
    return all(map(_has_labels, node.values()))


def _labelled(docstring: str) -> dict[str, str]:
    """`Cash: six amounts.` gives the title `Cash` and the description `Six amounts.`"""
    label, colon, meaning = " ".join(docstring.split()).partition(": ")
    if not colon:
        return {"description": label} if label else {}
    return {"title": label, "description": meaning[0].upper() + meaning[1:]}


@cache
def _field_docstrings(module: str) -> Mapping[str, dict[str, str]]:
    """The docstring under each field of each class in a module, if its source can be had."""
    try:
        tree = ast.parse(inspect.getsource(sys.modules[module]))
    except (KeyError, OSError, TypeError):
        return {}
    found: dict[str, dict[str, str]] = {}
    for its_class in ast.walk(tree):
        if isinstance(its_class, ast.ClassDef):
            for pair in pairwise(its_class.body):
                match pair:
                    case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                        found.setdefault(its_class.name, {})[name] = text
    return found
