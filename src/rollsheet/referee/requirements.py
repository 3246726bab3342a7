"""Reading an order: its settings, and its requirements. There is no expression language."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial, reduce
from operator import and_
from random import Random
from typing import Literal

from rollsheet.core import limits
from rollsheet.core.character import NAME, ROLES, Answer
from rollsheet.core.dice import read_die_code
from rollsheet.core.errors import BadInput, Unmet, located
from rollsheet.core.evaluate import GENDER, NOTES, generate, is_answer_key
from rollsheet.core.game import NO_GENDER, AnyRules, Brief, Reading
from rollsheet.core.names import match, names_of
from rollsheet.core.natures import CREATURE, has_nature
from rollsheet.core.order import ANY, Allowed, Measure, Requirement, Setting, match_measure
from rollsheet.core.sheet import BONUS, PIPS, show
from rollsheet.core.words import listed, one_line, plain, whole_number

_SHEETS_TO_LEARN_FROM = 200
COMPARISON = re.compile(r"(>=|<=|!=|==|=>|=<|[=<>≥≤≠])")
_SEPARATOR = re.compile(r"[\n;,](?![0-9]{3})(?=[^\n;,<>=≥≤≠]*[<>=≥≤≠])")
"""A comma, semicolon or new line that another comparison follows, but not the comma in 10,000."""
_CURRENCY = re.compile(r"^([+-]?) ?[$£€¥]")
_SPELLINGS = {"==": "=", "=>": ">=", "=<": "<=", "≥": ">=", "≤": "<=", "≠": "!="}


def read_requirements(rules: AnyRules, typed: Iterable[str]) -> list[Requirement]:
    """Each text may hold several, with commas or lines between. `10,000` is one number."""
    return [read_requirement(rules, part) for text in typed for part in split_up(text)]


def split_up(text: str) -> list[str]:
    """Each requirement in a text."""
    return [part.strip() for part in _SEPARATOR.split(text.strip(" \r\n,;"))]


def read_requirement(rules: AnyRules, typed: str) -> Requirement:
    """`Pilot>=2`, `career=pirate` or `Firearms>=5D`."""
    with located(f"requirement {typed[:60]!r}"):
        parts = [part.strip() for part in COMPARISON.split(plain(typed))]
        if len(parts) != 3 or not all(parts):
            raise BadInput(
                'expected a name, a comparison and a value, as in "age<=34"; '
                "in a shell, put it in double quotes"
            )
        name, comparison, value = parts
        measure = find_measure(rules, name)
        if measure.key == rules.game.money and not measure.unit:
            value = without_currency(value)
        return requirement(measure, comparison, value)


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
    """A number in a stat's unit, with or without the unit: `5D`, `-Cr1,000`, `1000`."""
    if unit == PIPS:
        return read_die_code(typed)
    before, _, after = ("" if unit == BONUS else unit).lower().partition("{}")
    text = plain(typed).strip().lower()
    sign = text[0] if text.startswith(("+", "-")) else ""
    number = text.removeprefix(sign).strip().removeprefix(before).removesuffix(after.strip())
    return whole_number(sign + number)


def without_currency(typed: str) -> str:
    """Turns `$500` into `500`, for a game whose money has no unit and so accepts any symbol."""
    return _CURRENCY.sub(r"\1", plain(typed).strip())


def find_measure(rules: AnyRules, name: str) -> Measure:
    """The attribute, skill or fact that `name` means, or one that an open list could hold."""
    try:
        return match_measure(name, measures(rules))
    except BadInput:
        if rules.game.open_measure and (measure := rules.game.open_measure(rules, name)):
            return measure
        raise


@lru_cache(maxsize=32)
def measures(rules: AnyRules) -> Mapping[str, Measure]:
    """All that can be required or sampled under these rules, by key."""
    if rules.game.measures:
        derived = [
            Measure(k, "fact", PIPS if d.unit == "dice" else d.unit)
            for k, d in rules.pack.extras.derived.items()
        ]
        return {measure.key: measure for measure in (*rules.game.measures(rules), *derived)}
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
        if _can_meet(measure, own):
            continue
        for each in own:
            if measure.words is None and not _can_meet(measure, [each]):
                raise Unmet(f"{each} cannot be met: {_bounds(measure, int(each.value))}")
        raise Unmet(f"{listed(map(str, own))} cannot all be met at once")


def _can_meet(measure: Measure, own: Sequence[Requirement]) -> bool:
    def meets(value: int | str | None) -> bool:
        return all(each.allows(value) for each in own)

    if measure.words is not None:
        return any(map(meets, measure.words.values() or [*(each.value for each in own), None]))
    may_lack = measure.kind == "skill" and measure.absent != "parent"
    if may_lack and meets(None if measure.absent == "none" else 0):
        return True
    low = ANY.low if measure.low is None else measure.low
    high = ANY.high if measure.high is None else measure.high
    return reduce(and_, map(Allowed.by, own)).nearest(0, low, high) is not None


def _bounds(measure: Measure, asked: int) -> str:
    """Why the number asked for is out of reach."""
    if not ANY.low < asked < ANY.high:
        return "no value goes that far"
    low, high = show(measure.low, measure.unit), show(measure.high, measure.unit)
    if measure.low is None:
        return f"the rules keep {measure.key} at {high} or less"
    if measure.high is None:
        return f"the rules keep {measure.key} at {low} or more"
    return f"the rules keep {measure.key} between {low} and {high}"


COMMON = {
    "name": Setting("The character's name", answers=lambda name: {NAME: name}),
    "role": Setting("Who it is for", {role: role for role in ROLES}),
    "player": Setting("Who plays it"),
    "tags": Setting("Labels to group it by, with commas between"),
}
_GENDER = Setting(
    f"A gender, or {NO_GENDER} to leave it out",
    answers=lambda gender: {} if str(gender).lower() == NO_GENDER else {GENDER: gender},
)


@lru_cache(maxsize=32)
def settings_of(rules: AnyRules) -> Mapping[str, Setting]:
    """Every setting under these rules, by name."""
    settings = dict(rules.game.settings(rules)) if rules.game.settings else {}
    if is_answer_key(rules.game, GENDER):
        settings.setdefault(GENDER, _GENDER)
    if archetypes := getattr(rules.pack, "archetypes", None):
        settings.setdefault("archetype", Setting("The kind of person", names_of(archetypes)))
    if rules.game.vocabulary and rules.pack.creatures:
        names, copy = names_of(rules.pack.creatures), partial(_creature, rules)
        settings["creature"] = Setting("A ready-made creature or foe", names, copy)
    return settings | {name: each for name, each in COMMON.items() if name not in settings}


def _creature(rules: AnyRules, key: str | int) -> Mapping[str, Answer]:
    answers = read_creature(rules, key).answers
    return {**answers, CREATURE: key} if has_nature(rules.pack.creatures[key]) else answers


def read_creature(rules: AnyRules, key: str | int) -> Reading:
    """One of the pack's creatures, which is read as a row of a table would be."""
    from rollsheet.core.reading.answering import answers_from
    from rollsheet.core.reading.lexicon import lexicon_for
    from rollsheet.core.vocabulary import Pair, Record

    creature = rules.pack.creatures[key]
    pairs = [Pair(NAME, creature.name), Pair(NOTES, creature.blurb)]
    pairs += [Pair(label, str(value)) for label, value in creature.values.items()]
    return answers_from(lexicon_for(rules), Record(pairs, place=creature.name, is_a_creature=True))


def read_settings(rules: AnyRules, given: Mapping[str, object]) -> dict[str, str | int]:
    """The settings under their proper names, each with an id, a number or its text."""
    rules.game.refuse_odds_settings(given)
    return _read_all(settings_of(rules), given)


def read_odds_settings(rules: AnyRules, given: Mapping[str, object]) -> dict[str, str | int]:
    """Like `read_settings`, with the extra settings that only exact career odds take."""
    return _read_all({**settings_of(rules), **rules.game.odds_settings}, given)


def _read_all(known: Mapping[str, Setting], given: Mapping[str, object]) -> dict[str, str | int]:
    settings = {}
    for typed, value in given.items():
        name = match(typed, list(known), "setting")
        with located(f"setting {name}"):
            settings[name] = _read(known[name], name, str(value).strip())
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
