"""A DCS character under construction."""

from typing import NamedTuple

from rollsheet.core import limits
from rollsheet.core.game import Rules
from rollsheet.core.names import find, fold, is_name
from rollsheet.core.sheet import Budget, Part, total
from rollsheet.core.words import one_line, plain
from rollsheet.games.dcs.learning import Pursuit, Tally, improvement_total
from rollsheet.games.dcs.model import (
    NATIVE_LANGUAGE,
    OTHER_LANGUAGE,
    OWN_LIFE,
    Ability,
    DcsPack,
    Kind,
)

NATIVE_MARK = " (native)"
"""Tells the native language from another ability of the same name."""


class Knack(NamedTuple):
    """An aspect that the character has. `amount` is below zero for a penalty."""

    name: str
    levels: int
    cost: int
    on: str = ""
    changes: Kind = "score"
    amount: int = 0
    blurb: str = ""


class Hero:
    """`scores` holds abilities before aspects; `workings` holds their terms and the aptitudes'."""

    def __init__(self, rules: Rules[DcsPack]) -> None:
        self.rules = rules
        self.pack = rules.pack
        self.concept = ""
        self.background = OWN_LIFE
        self.starting_age = 0
        self.months_old = 0
        self.aptitudes: dict[str, int] = {}
        self.aspects: list[Knack] = []
        self.changes: dict[tuple[Kind, str], list[Part]] = {}
        self.slow_groups: set[str] = set()
        self.abilities = dict(self.pack.catalogue)
        self.by_path = dict(self.pack.by_path)
        self.scores: dict[str, int] = {}
        self.workings: dict[str, dict[str, int]] = {}
        self.tallies = {aptitude: Tally() for aptitude in self.pack.aptitudes}
        self.pools: list[Budget] = []
        self.listed_native = ""
        """The listed language that is this character's native one, and so is not for learning."""

    @property
    def native(self) -> Ability:
        """The native language."""
        return self.abilities[NATIVE_LANGUAGE]

    def speak(self, language: str, typed: str = "") -> None:
        """Takes one of the pack's native languages. A name typed for another is only a label."""
        name = one_line(plain(typed).replace("/", "-"))[: limits.NAME_LENGTH]
        if language != OTHER_LANGUAGE:
            self.listed_native, name = language, self.pack.native_languages[language]
        elif not fold(name):
            return
        path = f"{self.pack.headings[self.native.aptitude]}/{name}"
        if language == OTHER_LANGUAGE and fold(path) in self.by_path:
            path += NATIVE_MARK
        self.abilities[NATIVE_LANGUAGE] = self.native._replace(name=name, path=path)

    def at(self, path: str) -> Ability | None:
        """The ability that a path on the sheet names."""
        if fold(path) == fold(self.native.path):
            return self.native
        return self.abilities.get(self.by_path.get(fold(path), ""))

    def unlisted(self, typed: str) -> Ability | None:
        """The ability that `Combat/Whip` or `Mental/Heraldry` would be, if that is well-formed."""
        heading, _, name = plain(typed).partition("/")
        parent, name = find(heading, self.pack.headings), one_line(name)
        if parent is None or not is_name(name):
            return None
        return self.pack.ability(f"{parent}/{name}", name, parent)

    def name_of(self, target: str) -> str:
        """The name of an aptitude, group or ability."""
        return self.pack.headings.get(target) or self.abilities[target].name

    def aptitude_of(self, target: str) -> str:
        """The aptitude that an aptitude, group or ability falls under."""
        return self.pack.aptitude_of.get(target) or self.abilities[target].aptitude

    def aspects_on(self, target: str, kind: Kind) -> list[Part]:
        """What aspects add to a group, or to an ability and its group."""
        if not self.changes:
            return []
        group = self.abilities[target].group if target in self.abilities else ""
        return self.changes.get((kind, target), []) + self.changes.get((kind, group), [])

    def pursuit(self, target: str, activity: str, quality: int = 0) -> Pursuit:
        """Months given to the target in this way, at today's improvement total."""
        aptitude = self.aptitudes[self.aptitude_of(target)]
        aspects = total(self.aspects_on(target, "improvement"))
        rate = improvement_total(self.pack.learning, activity, aptitude, quality, aspects)
        return Pursuit(target, activity, rate)

    def purses(self, ability: Ability) -> tuple[str, ...]:
        """The months that can pay for an ability, narrowest first."""
        if ability.group in self.slow_groups:
            return ability.id, ability.group
        return ability.id, ability.group, ability.aptitude

    def raise_score(self, ability: Ability, levels: int, source: str) -> None:
        """Adds to an ability, which may be new."""
        if ability.id not in self.abilities:
            self.abilities[ability.id] = ability
            self.by_path[fold(ability.path)] = ability.id
        self.scores[ability.id] = self.scores.get(ability.id, 0) + levels
        self._record(ability.id, levels, source)

    def raise_aptitude(self, aptitude: str, amount: int, source: str) -> None:
        """Adds to an aptitude."""
        self.aptitudes[aptitude] = self.aptitudes.get(aptitude, 0) + amount
        self._record(aptitude, amount, source)

    def _record(self, trait: str, amount: int, source: str) -> None:
        working = self.workings.setdefault(trait, {})
        working[source] = working.get(source, 0) + amount
