"""The armour, weapons and powers of a character's species or kind of creature, on its sheet."""

from collections.abc import Callable, Sequence
from typing import Any

from rollsheet.core.ask import Ask
from rollsheet.core.existing import Offered
from rollsheet.core.extras import with_gear_stats
from rollsheet.core.items import NATURAL
from rollsheet.core.names import fold
from rollsheet.core.pack import Creature, Gear, NaturalWeapon, Nature, Pack
from rollsheet.core.sheet import NATURAL_WEAPONS, SPECIAL_ABILITIES, Item, Listing, Stat

CREATURE = "existing.creature"
"""The key of the answer that says which of the pack's creatures an existing character is."""
_NO_CREATURE = "-"
_ARMOUR = "Natural armour"


def has_nature(nature: Nature) -> bool:
    """Whether it has anything to put on a sheet."""
    return bool(nature.protection or nature.weapons or nature.abilities)


def ask_which_creature(pack: Pack, ask: Ask) -> Creature | None:
    """Asks what kind of creature this is, if any of the pack's has armour, weapons or abilities."""
    kinds = {key: each for key, each in pack.creatures.items() if has_nature(each)}
    if not kinds:
        return None
    ask.chapter("Nature", "A creature has the natural armour, weapons and abilities of its kind.")
    options = {_NO_CREATURE: Offered("None of these")}
    options |= {key: Offered(each.name, each.blurb) for key, each in kinds.items()}
    return kinds.get(ask.prefer(CREATURE, options, "What kind of creature is it?"))


def as_gear(weapon: NaturalWeapon, pack: Pack) -> Gear:
    """A natural weapon as the rules of attacks take it."""
    statistics: dict[str, Any] = dict(weapon) | {"skill": weapon.skill or pack.unarmed_skill}
    return pack.own_gear.model_construct(**statistics)


def armour_as_gear(protection: int | str, pack: Pack) -> Gear:
    """Natural armour as the rules of attacks take it."""
    return pack.own_gear.model_construct(name=_ARMOUR, protection=protection)


def natural_listings(
    natures: Sequence[Nature], pack: Pack, stats_of: Callable[[Gear], Sequence[Stat]]
) -> list[Listing]:
    """The listings that these natures give. Where two give the same thing, the later wins.

    `stats_of` gives the numbers that the game works out for a weapon, such as its accuracy.
    """
    weapons: dict[str, Item] = {}
    abilities: dict[str, Item] = {}
    for nature in natures:
        for key, weapon in nature.weapons.items():
            gear = as_gear(weapon, pack)
            item = Item(gear.name, gear.blurb, stats_of(gear), id=NATURAL + key)
            weapons[key] = with_gear_stats(item, gear)
        if nature.protection:
            item = Item(_ARMOUR, id=NATURAL + "armour")
            abilities[item.id] = with_gear_stats(item, armour_as_gear(nature.protection, pack))
        for name, words in nature.abilities.items():
            abilities[fold(name)] = Item(name, words, id=f"ability.{fold(name)}")
    listings = {NATURAL_WEAPONS: weapons, SPECIAL_ABILITIES: abilities}
    return [Listing(title, list(items.values())) for title, items in listings.items() if items]
