"""An entry in a pack's catalogue of equipment."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Annotated, ClassVar, Self

from pydantic import (
    BeforeValidator,
    Field,
    model_validator,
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
from rollsheet.core.pack.schema import Hint, suggests
from rollsheet.core.words import listed


def _kilograms(typed: object) -> object:
    if not isinstance(typed, str):
        return typed
    text = typed.lower().removesuffix("kg").strip()
    # Some keypads have only a decimal comma. But `1,500` could be either, and is refused.
    could_be_thousands = re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", text)
    return text if could_be_thousands else text.replace(",", ".")


def _sizes_in_words(sizes: Sequence[int]) -> str:
    """`3 or 10`; or for a run of sizes, `2 to 5`."""
    if len(sizes) > 2 and list(sizes) == list(range(min(sizes), max(sizes) + 1)):
        return f"{sizes[0]} to {sizes[-1]}"
    return listed(map(str, sizes), "or")


SkillName = Annotated[str, Field(max_length=limits.NAME_LENGTH), suggests("skills", "abilities")]
Category = Annotated[Name, WORDING, Hint(examples=["Weapons", "Armour", "Gear"])]
Ranges = Annotated[tuple[Annotated[int, Field(ge=1, le=limits.METRES)], ...], Field(max_length=6)]
Armour = Annotated[int, Field(ge=0, le=limits.LEVEL)] | Name
"""An amount of protection, in the game's own terms."""


class Gear(Described):
    """Item: a weapon, armour or other equipment."""

    common = frozenset(
        {"category", "price", "kg", "skill", "damage", "ranges", "rounds", "protection"}
    )

    labels: ClassVar[Sequence[str]] = ("name", "category", "source")
    """The fields that only say how it is listed."""

    category: Category = ""
    """Category: its heading in the catalogue. With none, it goes under Weapons, Armour or Gear,
    according to its statistics."""
    price: Annotated[int, Field(ge=0, le=limits.NUMBER)] | None = None
    """Price: what it costs, in the game's money. With none, it is not for sale."""
    kg: Annotated[float, Field(ge=0, le=100_000), BeforeValidator(_kilograms)] = 0
    """Weight: in kilograms, such as 3.5."""
    skill: SkillName | None = None
    """Skill: what is rolled to attack with it."""
    damage: str = Field("", max_length=40)
    """Damage: dice such as 2D6+1, which make it a weapon. Words alone are shown, and not rolled."""
    ranges: Ranges = ()
    """Ranges: the far end of each range band in metres, nearest first, such as 10 and 40. A weapon
    with none is for close combat."""
    rounds: int = Field(0, ge=0, le=limits.LEVEL)
    """Rounds: the shots between reloads. If you leave it out, a weapon that is thrown, explodes or
    cannot be reloaded has one round."""
    # These five are left out of the pack's fingerprint, since no value on a sheet needs them.
    reloads: bool = Field(True, exclude=True)
    """Can be reloaded: turn this off if firing uses up the item itself, as with grenades."""
    piercing: Armour = Field(0, exclude=True)
    """Armour piercing: how much of a target's protection it ignores, such as 3. Piercing, bursts
    and blasts need a game with rules for attacks."""
    bursts: tuple[Annotated[int, Field(ge=2, le=limits.BURST)], ...] = Field(
        (), max_length=10, exclude=True
    )
    """Bursts: the rounds in each size of burst that it fires, such as 3 and 10."""
    blast: int = Field(0, ge=0, le=10_000, exclude=True)
    """Blast radius: in metres. A weapon with a blast can hit several targets."""
    stun: bool = Field(False, exclude=True)
    """Stuns: it knocks out, and leaves no wound. Only Stargate has a rule for that."""
    protection: Armour = 0
    """Protection: the points of damage that it stops, such as 5, which make it armour."""
    covers: tuple[Name, ...] = Field((), max_length=20)
    """Covers: the parts of the body that it protects, in a game with hit locations."""
    extra: dict[Name, int | Name] = Field({}, max_length=20)
    """Other statistics: any others, each with a label, such as Recoil 2. They are shown, and change
    no roll."""
    source: Annotated[Source, WORDING] = "ours"

    @model_validator(mode="after")
    def _with_a_category(self) -> Self:
        if not self.category:
            if self.damage:
                usual = "Weapons"
            elif self.protection:
                usual = "Armour"
            else:
                usual = "Gear"
            # The record is frozen, and its category must not count as one that was given.
            object.__setattr__(self, "category", usual)
        return self

    @cached_property
    def grams(self) -> int:
        """Its weight, as a whole number."""
        return round(self.kg * 1000)

    @property
    def shots(self) -> int:
        """The attacks between reloads. If no rounds are given, a thrown or one-use weapon
        has one."""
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
        """What a weapon does that its stats on a sheet leave out, such as `pierces 3`."""
        found = []
        if self.piercing:
            found.append(f"pierces {self.piercing}")
        if self.bursts:
            found.append(f"bursts of {_sizes_in_words(self.bursts)}")
        if self.blast:
            found.append(f"blast {self.blast:,} m")
        if self.stun:
            found.append("stuns")
        return found

    def extras(self) -> list[str]:
        """Its `extra` statistics, each as `AP 3`."""
        return [f"{label} {value}" for label, value in self.extra.items()]

    def statistics(self) -> dict[str, object]:
        """Its statistics by a pack's keys, leaving out any that has its default value."""
        found: dict[str, object] = {}
        for key, field in type(self).model_fields.items():
            value = getattr(self, key)
            if key not in self.labels and value != field.default:
                found[key] = list(value) if isinstance(value, tuple) else value
        return found

    def __hash__(self) -> int:
        return hash((self.name, self.damage, self.kg))
