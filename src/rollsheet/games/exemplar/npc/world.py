"""The setting that a rolled character lives in, and what the pack holds for it."""

from collections.abc import Sequence
from functools import lru_cache

from rollsheet.core.game import Brief
from rollsheet.core.ideas import best_fit
from rollsheet.core.names import find, names_of
from rollsheet.core.pack import Names
from rollsheet.games.exemplar.draft import LANGUAGES, RATINGS, SETTING
from rollsheet.games.exemplar.model import Archetype, Era, ExemplarPack, People
from rollsheet.games.exemplar.npc.picture import picture_for
from rollsheet.games.exemplar.traits import SKILL, Trait


class World:
    """The part of a pack that exists in one setting. An unknown setting has all of it.

    `lacks` has the traits that are out of period, and any that this character has `shunned`.
    `trades` are the ids of the archetypes that can be followed here, and `usual_trades` those of
    them that come up by chance.
    """

    def __init__(
        self, pack: ExemplarPack, key: str, shunned: frozenset[Trait] = frozenset()
    ) -> None:
        self.pack, self.key, self.shunned = pack, key, shunned
        self.era = era = pack.settings.get(key) or Era.model_construct(name="")
        heads = [*(pack.followed[path] for path in era.lacks), *shunned]
        self.lacks = frozenset(trait for head in heads for trait in (head, *head.descendants()))
        self.spellings = {name for t in self.lacks for name in (t.id, t.path, t.tail)}
        self.pastimes = self.suiting(pack.pastimes)
        archetypes = pack.archetypes
        followed = [key for key, each in archetypes.items() if self.has_work_for(each)]
        self.trades = followed or list(archetypes)
        self.usual_trades = [key for key in self.trades if archetypes[key].by_chance] or self.trades
        self.occupations = {k: era.occupations.get(k, each.name) for k, each in archetypes.items()}
        self.phrases = pack.phrases | {
            table: (*pack.phrases.get(table, ()), *more) for table, more in era.phrases.items()
        }

    def suiting(self, traits: Sequence[Trait]) -> Sequence[Trait]:
        """The traits that are in period, or all of them if none is."""
        return [trait for trait in traits if trait not in self.lacks] or traits

    def has_work_for(self, archetype: Archetype) -> bool:
        """Whether each of the archetype's core skills exists in this period."""
        followed = self.pack.followed
        return all(any(followed[p] not in self.lacks for p in paths) for paths in archetype.core)

    def best_at(self, archetype: Archetype, called_for: Sequence[Trait]) -> list[Trait]:
        """What a player's idea is best at: what its words call for, then the rest of the core."""
        best = list(called_for)
        skills = {trait.line[SKILL] for trait in called_for}
        for paths in archetype.core:
            choices = self.suiting([t for t in self.pack.traits_at(paths) if not self._shuns(t)])
            if choices and not any(choice.line[SKILL] in skills for choice in choices):
                best.append(choices[0])
        return best

    def shunning(self, traits: frozenset[Trait]) -> "World":
        """The same setting, for someone who will have nothing to do with these."""
        return _world(self.pack, self.key, traits) if traits else self

    def _shuns(self, trait: Trait) -> bool:
        return not self.shunned.isdisjoint(trait.line)

    def names_of(self, people: People) -> Names:
        """A people's names in this period."""
        own = None if people.given else people.in_era.get(self.key)
        return _with_family(own, people.family) if own else people


def world_for(brief: Brief) -> World:
    """The setting that was given, or else one of those that best suit the order.

    A whole batch or crew gets the same one. A sample for odds goes through them all.
    """
    pack: ExemplarPack = brief.rules.pack
    if SETTING in brief.answers or not pack.settings:
        return world_called(pack, str(brief.answers.get(SETTING, "")))
    picture = picture_for(brief)
    if named := _setting_in(pack, picture.words):
        return _world(pack, named)
    required = (*brief.requirements, *brief.crew_requirements)
    wanted = {each.measure.key for each in required if each.comparison in (">=", "=")}
    for key in (RATINGS, LANGUAGES):
        if isinstance(begun := brief.answers.get(key), dict):
            wanted.update(row for row, level in begun.items() if level)
    trade = brief.settings.get("archetype")
    worlds = [_world(pack, key) for key in pack.settings]
    misfits = []
    for world in worlds:
        misfit = len(wanted & world.spellings)
        if trade and trade not in world.trades:
            misfit += 1
        misfits.append(misfit)
    fewest = min(misfits)
    best = [world for world, misfit in zip(worlds, misfits, strict=True) if misfit == fewest]
    best = [world for world in best if world.lacks.isdisjoint(picture.skills)] or best
    for homes in picture.homes:
        best = [world for world in best if world.key in homes] or best
    place = brief.run + brief.serial if brief.sampled else brief.run
    return best[place % len(best)]


def world_called(pack: ExemplarPack, setting: str) -> World:
    """The setting that these words name or describe, such as `Victorian London`."""
    return _world(pack, find(setting, names_of(pack.settings)) or _setting_in(pack, setting))


def _setting_in(pack: ExemplarPack, words: str) -> str:
    if not words:
        return ""
    keywords = {key: (era.name, *era.keywords) for key, era in pack.settings.items()}
    return best_fit(words, keywords) or ""


_world = lru_cache(maxsize=64)(World)


@lru_cache(maxsize=256)
def _with_family(names: Names, family: tuple[str, ...]) -> Names:
    return names if names.family else names.model_copy(update={"family": family})
