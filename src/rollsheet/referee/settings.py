"""What `--set` takes: a game's own settings, and those that every game has."""

from collections.abc import Mapping
from functools import lru_cache

from rollsheet.core import limits
from rollsheet.core.character import ROLES
from rollsheet.core.errors import BadInput
from rollsheet.core.evaluate import NAME
from rollsheet.core.game import AnyRules
from rollsheet.core.names import match, names_of
from rollsheet.core.order import Setting
from rollsheet.core.words import one_line, whole_number

COMMON = {
    "name": Setting("The character's name", answers=lambda name: {NAME: name}),
    "role": Setting("Who it is for", {role: role for role in ROLES}),
    "player": Setting("Who plays it"),
    "tags": Setting("Labels to group it by, with commas between"),
}


@lru_cache(maxsize=32)
def settings_of(rules: AnyRules) -> Mapping[str, Setting]:
    """Every setting under these rules, by name."""
    settings = dict(rules.game.settings(rules)) if rules.game.settings else {}
    if archetypes := getattr(rules.pack, "archetypes", None):
        settings.setdefault("archetype", Setting("The kind of person", names_of(archetypes)))
    return settings | {name: each for name, each in COMMON.items() if name not in settings}


def read_settings(rules: AnyRules, given: Mapping[str, object]) -> dict[str, str | int]:
    """The settings under their proper names, each with an id, a number or its text."""
    known = settings_of(rules)
    settings = {}
    for typed, value in given.items():
        name = match(typed, list(known), "setting")
        try:
            settings[name] = _read(known[name], name, str(value).strip())
        except BadInput as error:
            raise error.at(f"setting {name}") from None
    return settings


def read_tags(typed: str) -> tuple[str, ...]:
    """`crew, pirates` gives two tags."""
    return tuple(dict.fromkeys(filter(None, map(one_line, typed.split(",")))))


def _read(setting: Setting, name: str, text: str) -> str | int:
    value: str | int = text
    if isinstance(span := setting.values, range):
        value = whole_number(text)
        if value not in span:
            steps = f" in steps of {span.step}" if span.step > 1 else ""
            raise BadInput(f"expected {span[0]:,} to {span[-1]:,}{steps}, not {value:,}")
    elif span is not None:
        value = match(text, span, name)
    elif len(text) > limits.NAME_LENGTH:
        raise BadInput(f"expected at most {limits.NAME_LENGTH} characters")
    if setting.answers:
        setting.answers(value)
    return value
