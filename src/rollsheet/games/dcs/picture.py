"""What a player's words say of a character's times and tastes: "a Viking who hates boats"."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from rollsheet.core.ideas import best_fit, every_fit, refused
from rollsheet.games.dcs.era_model import Era, People
from rollsheet.games.dcs.model import DcsPack


class Picture(NamedTuple):
    """What a player's words imply.

    `avoided` has the abilities that are refused or do not exist in the era, and `aspects` the
    aspects that are named. `unwanted` has the keywords of the refused abilities, by which their
    equipment is left out.
    """

    era: Era | None = None
    people: People | None = None
    avoided: frozenset[str] = frozenset()
    instead: Mapping[str, str] = {}
    aspects: Sequence[str] = ()
    unwanted: Sequence[str] = ()

    def suiting(self, abilities: Iterable[str]) -> list[str]:
        """These abilities, each replaced by its stand-in for the era, less any that are avoided."""
        in_period = dict.fromkeys(self.instead.get(key, key) for key in abilities)
        return [key for key in in_period if key not in self.avoided]

    def carried(self, things: Iterable[str]) -> list[str]:
        """The things that exist in the era and are not refused, under the era's names for them."""
        if era := self.era:
            belonging = [each for each in things if each in era.kit or each in era.called]
            things = [era.called.get(each, each) for each in belonging]
        return [each for each in things if not (self.unwanted and _mentions(each, self.unwanted))]

    def phrases(self, pack: DcsPack) -> Mapping[str, Sequence[str]]:
        """The pack's tables, but for those that the era has its own of."""
        return pack.phrases | self.era.phrases if self.era else pack.phrases


@lru_cache(maxsize=256)
def pictured(pack: DcsPack, words: str) -> Picture:
    """What the pack makes of these words."""
    keywords = {key: (each.name, *each.keywords) for key, each in pack.aspects.items()}
    aspects = [fit.id for fit in every_fit(words, keywords)]
    shunned = refused(words, pack.abilities)
    unwanted = [word for key in sorted(shunned) for word in pack.abilities[key].keywords]
    for era in pack.eras.values():
        people = best_fit(words, {key: each.keywords for key, each in era.peoples.items()})
        if (people or _mentions(words, era.keywords)) and not _mentions(words, era.unless):
            instead = {old: new for old, new in era.instead.items() if new in pack.abilities}
            avoided = shunned.union(era.lacks)
            return Picture(era, era.peoples.get(people or ""), avoided, instead, aspects, unwanted)
    return Picture(avoided=shunned, aspects=aspects, unwanted=unwanted)


def _mentions(words: str, keywords: Iterable[str]) -> bool:
    return best_fit(words, {"any": keywords}) is not None
