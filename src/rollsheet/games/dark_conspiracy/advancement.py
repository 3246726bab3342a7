"""A referee's adjustments. The text has no advancement, and derived values follow by themselves."""

from rollsheet.core import limits
from rollsheet.core.character import Entry
from rollsheet.core.entries import AGE
from rollsheet.core.errors import Refusal
from rollsheet.core.names import find, names_of, own_path, unknown
from rollsheet.games.dark_conspiracy.draft import Hero
from rollsheet.games.dark_conspiracy.model import INITIATIVE, PRIMARY, STANDING
from rollsheet.games.dark_conspiracy.term import initiative


def traits(hero: Hero) -> dict[str, str]:
    """Every attribute and skill, with Initiative and Resource Points."""
    return {**hero.pack.paths, **hero.own_skills, **STANDING}


def adjust(hero: Hero, typed: str, amount: int, source: str) -> str:
    """Changes a trait. A new skill is named with its attribute, and a referee may go past 10."""
    paths = traits(hero)
    names = {key: path.rpartition("/")[2] for key, path in paths.items()}
    trait = typed if typed in paths else find(typed, paths) or find(typed, names)
    path = paths[trait] if trait else _new_path(hero, typed, names)
    trait, name = trait or path, path.rpartition("/")[2]
    before = initiative(hero).value if trait == INITIATIVE else hero.level(trait)
    least = int(trait in (*PRIMARY, INITIATIVE))
    if not least <= before + amount <= limits.LEVEL:
        bound = f"under {least}" if before + amount < least else f"over {limits.LEVEL:,}"
        raise Refusal(f"{name} is {before}, and cannot go {bound}")
    if trait not in paths:
        hero.own_skills[trait] = path
    hero.gain(trait, amount, source)
    return f"{name} {before} to {before + amount}"


def equip(hero: Hero, typed: str, number: int) -> bool:
    """Gives or takes something from the catalogue, so that a weapon shows its accuracy."""
    names = names_of(hero.pack.equipment)
    if (key := find(typed, names)) is None:
        return False
    held = hero.equipment.get(key, 0)
    if held + number < 0:
        raise Refusal(f"cannot lose {-number} of {names[key]}, with {held} held")
    hero.equipment[key] = held + number
    return True


def live(hero: Hero, entry: Entry) -> bool:
    """Years or a rank gained in play. The Ageing Chart is for terms, so nothing is rolled."""
    if entry.kind == AGE:
        hero.years_in_play += entry.amount
    else:
        hero.rank = entry.trait
    return True


def _new_path(hero: Hero, typed: str, names: dict[str, str]) -> str:
    attributes = names_of(hero.pack.attributes)
    if not (path := own_path(typed, attributes)):
        reason = unknown(typed, names.values(), "trait")
        raise Refusal(f"{reason} (a new skill takes its attribute, as in Agility/Juggling)")
    attribute, name = path
    if known := find(name, names):
        raise Refusal(f"{name} is already there, as {traits(hero)[known]}")
    return f"{attributes[attribute]}/{name}"
