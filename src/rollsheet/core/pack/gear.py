"""An entry in a pack's catalogue of equipment."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Annotated, ClassVar

from pydantic import (
    BeforeValidator,
    Field,
)

from rollsheet.core import limits
from rollsheet.core.dice import Dice, read_dice
from rollsheet.core.errors import BadInput
from rollsheet.core.pack.fields import (
    WORDING,
    Described,
    Name,
    Source,
)
from rollsheet.core.words import listed


def _kilograms(typed: object) -> object:
    if not isinstance(typed, str):
        return typed
    text = typed.lower().removesuffix("kg").strip()
    # Some keypads have only a decimal comma. But `1,500` could be either, and is refused.
    could_be_thousands = re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", text)
    return text if could_be_thousands else text.replace(",", ".")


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
