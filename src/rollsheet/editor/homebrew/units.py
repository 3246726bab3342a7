"""Reading the unit in a pasted heading or cell, and converting to the unit that a pack uses."""

import re
from collections.abc import Mapping
from fractions import Fraction

from rollsheet.core.errors import BadInput
from rollsheet.core.words import listed, plain
from rollsheet.editor.homebrew.typed import split_numbers

_POUND, _FOOT = Fraction("0.45359237"), Fraction("0.3048")


def _sizes(spellings: Mapping[str, Fraction | int]) -> dict[str, Fraction]:
    return {word: Fraction(size) for words, size in spellings.items() for word in words.split()}


_METRES = _sizes(
    {
        "m metre metres meter meters": 1,
        "km": 1_000,
        "ft foot feet": _FOOT,
        "yd yds yard yards": 3 * _FOOT,
    }
)
_KILOGRAMS = _sizes(
    {
        "kg kgs kilos kilograms": 1,
        "g gram grams": Fraction(1, 1_000),
        "lb lbs pound pounds": _POUND,
        "oz ounces": _POUND / 16,
    }
)
_UNITS = {
    "price": _sizes({"cr credits $ £ € dollars": 1, "kcr": 1_000, "mcr": 1_000_000}),
    "kg": _KILOGRAMS,
    "ranges": _METRES,
    "blast": _METRES,
}
"""For each key that has a unit, the size of every unit that it can be typed in."""
_OFFERED = {"price": ("Cr", "kCr", "MCr", "$"), "kg": ("kg", "g", "lb", "oz")}
_LENGTHS = ("m", "km", "ft", "yd")
_HARMLESS_WORDS = {"rounds": ("rds", "rounds", "shots"), "damage": ("dice",)}
_NEVER_MEASURED = ("name", "blurb", "category", "skill")

BRACKET = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_WORD = re.compile(r"([^\W\d]+|[$£€])\.?")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}([, ][0-9]{3}){1,3}(\.[0-9]{1,9})?")
_DECIMAL = re.compile(r"[0-9]{1,12}|[0-9]{0,12}[.,][0-9]{1,9}")


def unit_of(heading: str, key: str) -> str:
    """The unit in a heading's brackets, if any. It is `BadInput` if that cannot measure `key`."""
    typed = " ".join(BRACKET.findall(heading)).strip()
    unit = typed.lower().removeprefix("in ").removesuffix(".")
    if unit in _UNITS.get(key, ()):
        return unit
    if unit in ("", "s", *_HARMLESS_WORDS.get(key, ())) or key in _NEVER_MEASURED:
        return ""
    advice = "take the bracket out if the numbers are in the form's own unit"
    if key in _UNITS:
        advice = f"use {listed(_OFFERED.get(key, _LENGTHS), 'or')}, or {advice}"
    raise BadInput(f"“{typed[:60]}” is no unit known for the column {heading[:60]}; {advice}")


def converted(cell: str, key: str, heading_unit: str) -> str | None:
    """A cell's numbers in the pack's unit, or None if there is nothing to convert.

    A unit in the cell overrides that of its heading.
    """
    sizes, text = _UNITS.get(key, {}), plain(cell)
    units = {word.lower() for word in _WORD.findall(text)} or {heading_unit}
    if not units <= sizes.keys():
        return None
    size, *others = {sizes[unit] for unit in units}
    if others:
        raise BadInput(f"has more than one unit in {cell[:60]!r}")
    if size == 1:
        return None
    text = _WORD.sub("", text).strip()
    numbers = split_numbers(text) if key == "ranges" else [text]
    return " / ".join(_rounded(_number(each) * size, key) for each in numbers)


def with_unit(numbers: str, key: str) -> str:
    """The result of `converted` with its unit, for showing to the user."""
    if key == "price":
        return numbers
    return f"{numbers} kg" if key == "kg" else f"{numbers} m"


def _number(text: str) -> Fraction:
    if _THOUSANDS.fullmatch(text):
        return Fraction(re.sub("[, ]", "", text))
    if _DECIMAL.fullmatch(text):
        return Fraction(text.replace(",", "."))
    raise BadInput(f"expected a number, not {text[:60]!r}")


def _rounded(amount: Fraction, key: str) -> str:
    """A weight to the nearest gram, or anything else to a whole number, but never down to 0."""
    if key == "kg":
        return f"{float(amount):.3f}".rstrip("0").rstrip(".")
    return str(max(int(amount + Fraction(1, 2)), 1) if amount else 0)
