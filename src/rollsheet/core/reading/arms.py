"""Guesses from an item's name whether it is a weapon or armour, and which weapon it is most like.

>>> from rollsheet import load_rules
>>> arms = Arms(load_rules("traveller").pack)
>>> arms.is_armour("Flak vest"), arms.sounds_like_arms("Gauss autopistol")
(True, True)
>>> arms.sounds_like_arms("Rope")
False
"""

import re
from collections import Counter
from functools import cached_property

from rollsheet.core.pack import Gear, Pack
from rollsheet.core.reading.synonyms import JOINING_WORDS, words_of
from rollsheet.core.words import lower_words

_GUNS = words_of("blaster cannon carbine gun laser launcher pistol revolver rifle smg stunner")
_HAND_WEAPONS = words_of(
    """axe baton bayonet blade club cudgel cutlass dagger halberd katana knife mace machete pike
    rapier saber sabre spear sword whip"""
)
_OTHER_WEAPONS = words_of("grenade weapon")
_ARMOUR = words_of("ablat armor armour helmet mail mesh reflec shield vest")
_SHORTEST_ENDING = 4
"""A word this long is also known at the end of another, as in `autopistol`."""
_MELEE_METRES = 5
"""A weapon that reaches no further is swung, in a game that gives every weapon a range."""


def _singular_words(name: str) -> list[str]:
    """The main words of a name, in the singular, and without what is in brackets."""
    words = lower_words(re.split(r"[(\[]", name[:200])[0])
    singular = (re.sub("ives$", "ife", word).removesuffix("s") for word in words)
    return [word for word in singular if len(word) > 2 and word not in JOINING_WORDS]


def _ends_with_word(word: str, known: str) -> bool:
    return word == known or (len(known) >= _SHORTEST_ENDING and word.endswith(known))


def _is_called(weapon: Gear, noun: str) -> bool:
    """Whether the last word of the weapon's name is this noun."""
    its_words = _singular_words(weapon.name)
    return bool(its_words) and _ends_with_word(noun, its_words[-1])


def _words_shared(weapon: Gear, words: list[str]) -> int:
    return len(set(words) & set(_singular_words(weapon.name)))


def _adds_strength(gear: Gear) -> bool:
    """Whether its damage starts with an attribute, as in `Muscle+1D`."""
    return bool(re.match(r"[^\W\d]{3}[^+]*\+", gear.damage))


def _is_ranged(gear: Gear) -> bool:
    return max(gear.ranges, default=0) > _MELEE_METRES and not _adds_strength(gear)


class Arms:
    """The weapons and armour of a pack's catalogue."""

    def __init__(self, pack: Pack) -> None:
        self.catalogue = pack.extras.equipment.values()

    @cached_property
    def _armour_words(self) -> frozenset[str]:
        return _ARMOUR.union(
            *(_singular_words(each.name) for each in self.catalogue if each.protection)
        )

    @cached_property
    def _all_words(self) -> frozenset[str]:
        weapons = (_singular_words(each.name) for each in self.catalogue if each.damage)
        return self._armour_words.union(_GUNS, _HAND_WEAPONS, _OTHER_WEAPONS, *weapons)

    def is_armour(self, name: str) -> bool:
        """Whether the name says so, or ends as an armour's does."""
        words = _singular_words(name)
        return bool({"armor", "armour"} & set(words) or self._armour_words & set(words[-1:]))

    def sounds_like_arms(self, name: str) -> bool:
        """Whether the name shares a word with any known weapon or armour."""
        return any(
            _ends_with_word(word, known)
            for word in _singular_words(name)
            for known in self._all_words
        )

    def most_like(self, gear: Gear) -> Gear | None:
        """The catalogue's weapon to borrow a skill from.

        That is one called by the same noun. Failing that, it is one that is also fired, or also
        swung, and has the commonest skill among those.
        """
        weapons = [each for each in self.catalogue if each.damage and each.skill]
        adding_strength = [each for each in weapons if _adds_strength(each)]
        if _adds_strength(gear):
            weapons = adding_strength or weapons
        words = _singular_words(gear.name)
        for word in reversed(words):
            if same_noun := [each for each in weapons if _is_called(each, word)]:
                return max(same_noun, key=lambda each: _words_shared(each, words))
        is_swung = _adds_strength(gear) or any(
            _ends_with_word(word, known) for word in words for known in _HAND_WEAPONS
        )
        # In a game where blows add strength, a weapon that adds none is fired.
        seems_fired = bool(adding_strength or gear.rounds or _GUNS.intersection(words))
        is_ranged = _is_ranged(gear) or (seems_fired and not is_swung)
        alike = [each for each in weapons if _is_ranged(each) == is_ranged]
        skills = Counter(each.skill for each in alike)
        return max(alike, key=lambda each: skills[each.skill], default=None)
