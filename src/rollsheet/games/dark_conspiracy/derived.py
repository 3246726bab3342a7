"""The derived values: hits, load, throw, weight, unarmed damage and accuracy."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from rollsheet.core.existing import ENTERED
from rollsheet.core.pack import Gear
from rollsheet.core.sheet import Part, Stat, total
from rollsheet.games.dark_conspiracy.draft import Hero
from rollsheet.games.dark_conspiracy.ids import AGILITY, CONSTITUTION, STRENGTH
from rollsheet.games.dark_conspiracy.model import DarkPack


class Build(NamedTuple):
    """A body's build, with the weight that it starts from."""

    name: str
    kg: int

    @property
    def blurb(self) -> str:
        """What the choice means."""
        return f"Weight is reckoned from {self.kg} kg."


class Formula(NamedTuple):
    """A value that is the sum of a multiple of each of some attributes."""

    label: str
    unit: str
    times: Mapping[str, int]


BUILDS = {"large": Build("Large", 80), "slight": Build("Slight", 65)}
LOAD, WEIGHT = "load_kg", "weight_kg"
RANGE_BANDS = ("short", "medium", "long", "extreme")
ONE_STEP_HARDER = Fraction(1, 2)


@lru_cache(maxsize=32)
def formulas(pack: DarkPack) -> Mapping[str, Formula]:
    """Each by the key of its fact. Hits differ by edition, so the pack has them."""
    return {
        "hits_head": Formula("Head hits", "", pack.hits.head),
        "hits_chest": Formula("Chest hits", "", pack.hits.chest),
        "hits_other": Formula("Other hits", "", pack.hits.other),
        LOAD: Formula("Load", "{} kg", {STRENGTH: 3, CONSTITUTION: 3}),
        "throw_m": Formula("Throw", "{} m", {STRENGTH: 4}),
        WEIGHT: Formula("Weight", "{} kg", {STRENGTH: 4, AGILITY: -4}),
    }


def derived(hero: Hero, key: str) -> Stat:
    """Hits, load, throw or weight. Each is unknown until what it rests on is settled."""
    levels, names = hero.levels, hero.pack.trait_names
    label, unit, times = formulas(hero.pack)[key]
    weighed = hero.build or key in hero.offsets
    if not times.keys() <= levels.keys() or (key == WEIGHT and not weighed):
        return Stat(key, None, (), label, unit)
    working = []
    if key == WEIGHT and hero.build:
        working.append((f"{hero.build} build", BUILDS[hero.build].kg))
    working += _entered(hero, key)
    for each, n in times.items():
        working.append((f"{names[each]} {levels[each]} × {abs(n)}", levels[each] * n))
    return Stat(key, total(working), working, label, unit)


def unarmed_damage(hero: Hero) -> Stat:
    """Skill × Strength ÷ 10, rounded down, and at least 1."""
    if STRENGTH not in hero.traits:
        return Stat("unarmed_damage", None, (), "Unarmed damage")
    skill, names = hero.pack.basics.unarmed_skill, hero.pack.trait_names
    level, strength = hero.level(skill), hero.level(STRENGTH)
    damage = level * strength // 10
    working = [(f"{names[skill]} {level} × {names[STRENGTH]} {strength} ÷ 10", damage)]
    if damage < 1:
        working.append(("at least 1", 1 - damage))
    working += _entered(hero, "unarmed_damage")
    return Stat("unarmed_damage", total(working), working, "Unarmed damage")


def _entered(hero: Hero, key: str) -> list[Part]:
    return [(ENTERED, hero.offsets[key])] if hero.offsets.get(key) else []


class Asset(NamedTuple):
    """The rating that a difficulty or a range multiplies. `times` is under 1 for the unskilled."""

    traits: Collection[str]
    value: int
    words: str
    times: Fraction = Fraction(1)

    @classmethod
    def of(cls, traits: Mapping[str, tuple[str, int]]) -> "Asset":
        """The sum of these, each with its name and level."""
        words = " + ".join([f"{name} {level}" for name, level in traits.values()])
        return cls(traits, total(traits.values()), words)

    def target(self, times: Fraction) -> int:
        """What the die must not pass, rounded down."""
        return (
            self.value
            * self.times.numerator
            * times.numerator
            // (self.times.denominator * times.denominator)
        )


def asset(pack: DarkPack, skill: str, level: int | None, attribute: str, score: int) -> Asset:
    """The skill, with its attribute in an edition that adds it. The unskilled have no level."""
    own = {skill: (pack.trait_names.get(skill) or skill.rpartition("/")[2], level or 0)}
    if not (pack.accuracy.adds_attribute and attribute):
        return Asset.of(own)
    added = {attribute: (pack.trait_names[attribute], score)}
    if level is None:
        return Asset.of(added)._replace(times=ONE_STEP_HARDER)
    return Asset.of(own | added)


def accuracy(hero: Hero, weapon: Gear) -> Sequence[Stat]:
    """The target of an attack in each of the weapon's range bands."""
    if not weapon.ranges or not (skill := weapon.skill) or skill not in hero.pack.skills:
        return []
    level, attribute = hero.level(skill) if hero.has(skill) else None, hero.attribute_of(skill)
    return _accuracy(hero.pack, weapon.ranges, skill, level, attribute, hero.level(attribute))


@lru_cache(maxsize=4096)
def _accuracy(
    pack: DarkPack, ranges: Sequence[int], skill: str, level: int | None, attribute: str, score: int
) -> Sequence[Stat]:
    rating, stats = asset(pack, skill, level, attribute, score), []
    words = f"({rating.words})" if len(rating.traits) > 1 else rating.words
    unskilled = f" × {rating.times}, unskilled" if rating.times != 1 else ""
    for band, metres, times in zip(RANGE_BANDS, ranges, pack.accuracy.times, strict=False):
        value = rating.target(times)
        working = [(f"{words} × {times}{unskilled}", value)]
        stats.append(Stat(band, value, working, f"{band.capitalize()} ({metres:,} m)"))
    return tuple(stats)
