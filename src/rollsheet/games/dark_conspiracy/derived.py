"""Derived values: hits, load, throw, weight, unarmed damage, initiative and weapon accuracy."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from rollsheet.core.sheet import Part, Stat, total
from rollsheet.games.dark_conspiracy.draft import Hero
from rollsheet.games.dark_conspiracy.model import (
    AGILITY,
    CONSTITUTION,
    INITIATIVE,
    STANDING,
    STRENGTH,
    Equipment,
)

DOLLARS = "${}"
KG, METRES = "{} kg", "{} m"


class Build(NamedTuple):
    """What weight is reckoned from."""

    name: str
    blurb: str
    kg: int


BUILDS = {
    "large": Build("Large", "Weight is reckoned from 80 kg.", 80),
    "slight": Build("Slight", "Weight is reckoned from 65 kg.", 65),
}


class Formula(NamedTuple):
    """A value that is so many times each of some attributes."""

    label: str
    unit: str
    times: dict[str, int]

    def of(self, levels: Mapping[str, int]) -> int:
        """Its value for these attributes."""
        return sum([levels[each] * n for each, n in self.times.items()])


WEIGHT = "weight_kg"
FORMULAS = {
    "hits_head": Formula("Head hits", "", {CONSTITUTION: 2}),
    "hits_chest": Formula("Chest hits", "", {STRENGTH: 3, CONSTITUTION: 3}),
    "hits_other": Formula("Other hits", "", {STRENGTH: 2, CONSTITUTION: 2}),
    "load_kg": Formula("Load", KG, {STRENGTH: 3, CONSTITUTION: 3}),
    "throw_m": Formula("Throw", METRES, {STRENGTH: 4}),
    WEIGHT: Formula("Weight", KG, {STRENGTH: 4, AGILITY: -4}),
}

RANGE_BANDS = (
    ("short", Fraction(2)),
    ("medium", Fraction(1)),
    ("long", Fraction(1, 2)),
    ("extreme", Fraction(1, 4)),
)


def body(hero: Hero) -> list[Stat]:
    """Hits, load, throw and weight. Each is unknown until what it rests on is settled."""
    levels, names, stats = hero.levels, hero.pack.trait_names, []
    for key, (label, unit, times) in FORMULAS.items():
        if not times.keys() <= levels.keys() or (key == WEIGHT and not hero.build):
            stats.append(Stat(key, None, (), label, unit))
            continue
        working: list[Part] = [
            (f"{names[each]} {levels[each]} × {abs(n)}", levels[each] * n)
            for each, n in times.items()
        ]
        if key == WEIGHT:
            working.insert(0, (f"{hero.build} build", BUILDS[hero.build].kg))
        stats.append(Stat(key, total(working), working, label, unit))
    return stats


def unarmed_damage(hero: Hero) -> Stat:
    """Skill × Strength ÷ 10, rounded down, and at least 1."""
    if STRENGTH not in hero.levels:
        return Stat("unarmed_damage", None, (), "Unarmed damage")
    skill, names = hero.pack.basics.unarmed_skill, hero.pack.trait_names
    level, strength = hero.level(skill), hero.level(STRENGTH)
    damage = level * strength // 10
    working = [(f"{names[skill]} {level} × {names[STRENGTH]} {strength} ÷ 10", damage)]
    if damage < 1:
        working.append(("at least 1", 1 - damage))
    return Stat("unarmed_damage", total(working), working, "Unarmed damage")


def initiative(hero: Hero) -> Stat:
    """1, or 2 with military service, plus each career's bonus."""
    working = [("base", 1)]
    if any(service.career.kind == "military" for service in hero.services.values()):
        working.append(("military service", 1))
    working += hero.working.get(INITIATIVE, ())
    return Stat("initiative", total(working), working, STANDING[INITIATIVE], trait=INITIATIVE)


def accuracy(hero: Hero, weapon: Equipment) -> list[Stat]:
    """The weapon's accuracy in each of its range bands, rounded down."""
    if not weapon.ranges or not weapon.skill:
        return []
    level, name = hero.level(weapon.skill), hero.pack.trait_names[weapon.skill]
    stats = []
    for metres, (band, times) in zip(weapon.ranges, RANGE_BANDS, strict=False):
        value = level * times.numerator // times.denominator
        working = [(f"{name} {level} × {times}", value)]
        stats.append(Stat(band, value, working, f"{band.capitalize()} ({metres:,} m)"))
    return stats


def describe(item: Equipment) -> str:
    """An item's blurb, damage and weight."""
    parts = [item.blurb, item.damage and f"Damage {item.damage}.", item.kg and f"{item.kg:,} kg."]
    return " ".join([part for part in parts if part])
