"""Names and phrases for rolled characters, picked so that a batch does not repeat itself."""

import re
import zlib
from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import gcd, lcm
from typing import NamedTuple, TypeVar

from rollsheet.core.pack import Names
from rollsheet.core.words import capitalised

Each = TypeVar("Each")

FEMALE, MALE = "Female", "Male"
_GENDERS = dict.fromkeys(("female", "woman", "girl", "f"), FEMALE)
_GENDERS |= dict.fromkeys(("male", "man", "boy", "m"), MALE)
_SLOT = re.compile(r"\{([A-Za-z][a-z0-9-]*)\}")
_MOST_NESTING = 4
_NO_SLOTS: Mapping[str, str] = {}


class BatchPosition(NamedTuple):
    """A character's place in a batch. `run` identifies the batch, and `serial` counts from 0.

    Each place picks a different entry from a table, until every entry has been used.
    """

    run: int
    serial: int

    def pick(self, options: Sequence[Each], table: str) -> Each:
        """This character's entry of a table. Each table, by its name, has an order of its own."""
        serial, size = self.serial, len(options)
        start, stride, shift = _table_order(self.run, table, size)
        # Each pass shifts a table by its own amount, so that entries meet in new combinations.
        return options[(start + serial * stride + serial // size * shift) % size]

    def in_rotation(self, options: Sequence[Each]) -> Each:
        """The next entry in listed order, so that characters who share one are evenly spaced."""
        return options[(self.run + self.serial) % len(options)]

    def phrase(
        self,
        tables: Mapping[str, Sequence[str]],
        table: str,
        slots: Mapping[str, str] = _NO_SLOTS,
        depth: int = 0,
    ) -> str:
        """An entry of a table, with each `{slot}` filled from `slots` or the table of that name.

        `{Slot}` starts with a capital. A table that is missing or empty gives nothing.
        """
        entries = tables.get(table)
        if not entries:
            return ""
        entry = self.pick(entries, table) if len(entries) > 1 else entries[0]
        if "{" not in entry:
            return entry
        text, parts = _template(entry)
        for name, slot, has_capital, after in parts:
            if name in slots:
                filling = slots[name]
            elif name in tables and depth < _MOST_NESTING:
                filling = self.phrase(tables, name, slots, depth + 1)
            else:
                filling = f"{{{slot}}}"
            text += (capitalised(filling) if has_capital else filling) + after
        return text

    def name(self, names: Names, gender: str = "") -> str:
        """A name from this list, which suits the gender if the list can tell."""
        given, family = _given_names(names, gender), names.family or ("",)
        # When the pairs of names would start to repeat, the family names shift by one place.
        shift = self.serial // lcm(len(given), len(family))
        start, stride, _ = _table_order(self.run, "family", len(family))
        first, step, _ = _table_order(self.run, "given", len(given))
        last = family[(start + self.serial * stride + shift) % len(family)]
        return f"{given[(first + self.serial * step) % len(given)]} {last}".strip()

    def name_among(self, lists: Sequence[Names], gender: str = "") -> str:
        """A name from one of the lists. They are used in turn, to put off any repeat."""
        return BatchPosition(self.run, self.serial // len(lists)).name(
            self.pick(lists, "names"), gender
        )


def usual_gender(typed: str) -> str:
    """`FEMALE` or `MALE`, if that is what was typed in one way or another."""
    return _GENDERS.get(typed.lower(), "")


@lru_cache(maxsize=4096)
def _template(entry: str) -> tuple[str, list[tuple[str, str, bool, str]]]:
    """The words before the first slot, and then the slots.

    Each has its table, its spelling, whether that starts with a capital, and the words after it.
    """
    start, *rest = _SLOT.split(entry)
    pairs = zip(rest[::2], rest[1::2], strict=True)
    return start, [(slot.lower(), slot, slot[0].isupper(), after) for slot, after in pairs]


def _given_names(names: Names, gender: str) -> Sequence[str]:
    """The given names for this gender; or else the neutral ones; or else all of them."""
    if gender:
        own = {FEMALE: names.female, MALE: names.male}.get(usual_gender(gender))
        if suiting := own or names.given:
            return suiting
    return names.given + names.female + names.male


@lru_cache(maxsize=4096)
def _table_order(run: int, table: str, size: int) -> tuple[int, int, int]:
    """The start, stride and shift for a table. The stride visits each entry once in a pass."""
    mixed = zlib.crc32(f"{run}/{table}".encode())
    stride = size // 4 + mixed // 1_000 % (size // 2 + 1)
    while gcd(stride, size) != 1:
        stride += 1
    return mixed % size, stride, mixed // 1_000_000
