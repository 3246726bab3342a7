"""Reading a requirement: a name, a comparison and a value. There is no expression language."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from random import Random
from typing import Literal

from rollsheet.core.dice import read_die_code
from rollsheet.core.errors import BadInput, Unmet
from rollsheet.core.evaluate import generate
from rollsheet.core.game import AnyRules, Brief
from rollsheet.core.names import abbreviated, match, match_tail
from rollsheet.core.order import Measure, Requirement
from rollsheet.core.sheet import BONUS, PIPS, Sheet, show
from rollsheet.core.words import listed, plain, whole_number

_SHEETS_TO_LEARN_FROM = 200
_COMPARISON = re.compile(r"(>=|<=|!=|==|=>|=<|[=<>≥≤≠])")
_BETWEEN = re.compile(r"[\n;,](?![0-9]{3})(?=[^\n;,<>=≥≤≠]*[<>=≥≤≠])")
_SPELLINGS = {"==": "=", "=>": ">=", "=<": "<=", "≥": ">=", "≤": "<=", "≠": "!="}


def read_requirements(rules: AnyRules, typed: Iterable[str]) -> list[Requirement]:
    """Each text may hold several, with commas or lines between. `10,000` is one number."""
    parts = [part for text in typed for part in _BETWEEN.split(text.strip(" \r\n,;"))]
    return [read_requirement(rules, part.strip()) for part in parts]


def read_requirement(rules: AnyRules, typed: str) -> Requirement:
    """`Pilot>=2`, `career=pirate` or `Firearms>=5D`."""
    try:
        parts = [part.strip() for part in _COMPARISON.split(plain(typed))]
        if len(parts) != 3 or not all(parts):
            raise BadInput(
                'expected a name, a comparison and a value, as in "age<=34"; '
                "in a shell, put it in double quotes"
            )
        name, comparison, value = parts
        return requirement(find_measure(rules, name), comparison, value)
    except BadInput as error:
        raise error.at(f"requirement {typed[:60]!r}") from None


def requirement(measure: Measure, comparison: str, value: str) -> Requirement:
    """A requirement on a known measure, with the value as typed."""
    comparison = _SPELLINGS.get(comparison, comparison)
    if measure.words is not None:
        if comparison not in ("=", "!="):
            raise BadInput(f"{measure.key} is not a number, so it takes only = or !=")
        if measure.words:
            value = measure.words[match(value, measure.words, measure.key)]
        return Requirement(measure, comparison, value)
    number = read_amount(value, measure.unit)
    if comparison in ("<", ">"):
        return Requirement(measure, comparison + "=", number + (1 if comparison == ">" else -1))
    return Requirement(measure, comparison, number)


def read_amount(typed: str, unit: str) -> int:
    """A number in a stat's unit, with or without the unit: `5D`, `Cr1,000`, `1000`."""
    if unit == PIPS:
        return read_die_code(typed)
    before, _, after = ("" if unit == BONUS else unit).lower().partition("{}")
    return whole_number(typed.lower().removeprefix(before).removesuffix(after.strip()))


def read_change(typed: str, sheet: Sheet) -> int:
    """A trait's rise or fall: `+1`, `-2` or, on a sheet of die codes, `+1D`."""
    text = plain(typed).strip()
    if "d" not in text.lower() or all(stat.unit != PIPS for stat in sheet.stats()):
        return whole_number(text)
    return read_die_code(text.lstrip("+-")) * (-1 if text.startswith("-") else 1)


def find_measure(rules: AnyRules, name: str) -> Measure:
    """The attribute, skill or fact that `name` is, ends the path of, or (`Edu`) abbreviates."""
    known = measures(rules)
    try:
        return known[match_tail(name, {key: key for key in known}, "attribute, skill or fact")]
    except BadInput:
        if attribute := abbreviated(name, (k for k, m in known.items() if m.kind == "attribute")):
            return known[attribute]
        if rules.game.open_measure and (measure := rules.game.open_measure(rules, name)):
            return measure
        raise


@lru_cache(maxsize=32)
def measures(rules: AnyRules) -> Mapping[str, Measure]:
    """All that can be required or sampled under these rules, by key."""
    if rules.game.measures:
        return {measure.key: measure for measure in rules.game.measures(rules)}
    found = {}
    kinds: tuple[Literal["attribute", "skill", "fact"], ...] = ("attribute", "skill", "fact")
    for serial in range(_SHEETS_TO_LEARN_FROM):
        sheet = generate(rules.blank(), Brief(rules, Random(serial), {}, {})).sheet
        for kind, stats in zip(kinds, (sheet.attributes, sheet.skills, sheet.facts), strict=True):
            for stat in stats:
                words: Mapping[str, str] | None = {} if isinstance(stat.value, str) else None
                found[stat.key] = Measure(stat.key, kind, stat.unit, words=words)
    return found


def refuse_impossible(requirements: Sequence[Requirement]) -> None:
    """Raises `Unmet` if no value within a measure's bounds meets every requirement on it."""
    for measure in {each.measure.key: each.measure for each in requirements}.values():
        own = [each for each in requirements if each.measure.key == measure.key]
        if any(all(each.allows(value) for each in own) for value in _candidates(measure, own)):
            continue
        for each in own:
            if measure.words is None and not any(map(each.allows, _candidates(measure, [each]))):
                raise Unmet(f"{each} cannot be met: the rules keep {_bounds(measure)}")
        raise Unmet(f"{listed(map(str, own))} cannot all be met at once")


def _candidates(measure: Measure, own: Sequence[Requirement]) -> list[int | str | None]:
    """Enough values that, if any value meets the requirements, one of these does."""
    if measure.words is not None:
        named = [str(each.value) for each in own]
        return [*(measure.words.values() or [*named, None])]
    edges = [int(each.value) + step for each in own for step in (-1, 0, 1)]
    edges += [bound for bound in (measure.low, measure.high) if bound is not None]
    within: list[int | str | None] = [
        value
        for value in edges
        if (measure.low is None or value >= measure.low)
        and (measure.high is None or value <= measure.high)
    ]
    lacking = measure.kind == "skill" and measure.absent != "parent"
    return [*within, None if measure.absent == "none" else 0] if lacking else within


def _bounds(measure: Measure) -> str:
    low, high = show(measure.low, measure.unit), show(measure.high, measure.unit)
    if measure.low is None:
        return f"{measure.key} at {high} or less"
    if measure.high is None:
        return f"{measure.key} at {low} or more"
    return f"{measure.key} between {low} and {high}"
