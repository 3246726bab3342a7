"""A DCS character under construction."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rollsheet.core import limits
from rollsheet.core.character import Answer
from rollsheet.core.game import Rules
from rollsheet.core.life import Life
from rollsheet.core.names import fold, names_of, tidy
from rollsheet.core.sheet import Budget, Item, Part, Tally, total
from rollsheet.games.dcs import model
from rollsheet.games.dcs.model import NATIVE_LANGUAGE, OTHER_LANGUAGE, Ability, DcsPack, Kind

WHOLE = 100
"""Improvement totals are held in hundredths, since work and research can give part of a point."""
NATIVE_MARK = " (native)"
"""Tells the native language from another ability of the same name."""


def given(answers: Mapping[str, Answer], key: str) -> dict[str, int]:
    """The numbers that a player has put in an allocation, before it is asked."""
    answer = answers.get(key)
    if not answer or not isinstance(answer, Mapping):
        return {}
    return {row: n for row, n in answer.items() if isinstance(n, int)}


class TakenAspect(NamedTuple):
    """An aspect that the character has. `amount` is its levels, below zero for a penalty."""

    id: str
    name: str
    cost: int
    on: str
    changes: Kind
    amount: int
    blurb: str


class Pursuit(NamedTuple):
    """An aptitude, group or ability, followed in one way at one improvement total."""

    target: str
    activity: str
    rate: int

    @property
    def shown_rate(self) -> str:
        """`22`, `6.5`."""
        return f"{self.rate // WHOLE}.{self.rate % WHOLE:02}".rstrip("0").rstrip(".")


@dataclass(slots=True)
class Points:
    """The points of one aptitude. `paid` holds what each ability has cost.

    `unspent` holds what is left for the aptitude, and for anything else that was given months.
    """

    months: dict[Pursuit, int] = field(default_factory=dict)
    earned: int = 0
    written_off: int = 0
    unspent: dict[str, int] = field(default_factory=dict)
    paid: dict[str, int] = field(default_factory=dict)

    def points(self, pursuit: Pursuit) -> int:
        """What all its months have given. Only the total is rounded down."""
        return self.months.get(pursuit, 0) * pursuit.rate // WHOLE

    def earn(self, pursuit: Pursuit, months: int) -> int:
        """Adds months, and gives the points they bring."""
        before = self.points(pursuit)
        self.months[pursuit] = self.months.get(pursuit, 0) + months
        points = self.points(pursuit) - before
        self.earned += points
        self.unspent[pursuit.target] = self.unspent.get(pursuit.target, 0) + points
        return points

    def available(self, payers: Sequence[str]) -> int:
        """The unspent points that were earned by months given to any of these payers."""
        available = 0
        for payer, left in self.unspent.items():
            if left > 0 and payer in payers:
                available += left
        return available

    def pay(self, ability_id: str, payers: Sequence[str], price: int) -> None:
        """Takes the price from each payer in order. The last one goes into debt if it must."""
        self.paid[ability_id] = self.paid.get(ability_id, 0) + price
        unspent, last = self.unspent, payers[-1]
        if len(unspent) > 1:
            for payer in payers[:-1]:
                if payer in unspent and (taken := min(unspent[payer], price)) > 0:
                    unspent[payer] -= taken
                    price -= taken
        unspent[last] = unspent.get(last, 0) - price

    def write_off(self) -> None:
        """Clears any debt from creation. It shows as a problem there, and play never pays it."""
        self.written_off -= sum(min(left, 0) for left in self.unspent.values())
        self.unspent = {payer: max(left, 0) for payer, left in self.unspent.items()}

    def copy(self) -> "Points":
        """A copy to try purchases on."""
        return Points(self.months, self.earned, 0, dict(self.unspent), dict(self.paid))


class Past(NamedTuple):
    """What was entered for an existing character, in place of its periods."""

    background: str
    has_age: bool
    has_language: bool


class Hero:
    """A DCS character. `scores` has abilities before aspects, and `changes` what aspects add."""

    def __init__(self, rules: Rules[DcsPack]) -> None:
        self.rules = rules
        self.pack = rules.pack
        self.concept = ""
        self.background = model.OWN_LIFE
        self.starting_age = 0
        self.months_old = 0
        self.life = Life()
        self.aptitudes: dict[str, Tally] = {}
        self.aspects: list[TakenAspect] = []
        self.changes: dict[tuple[Kind, str], list[Part]] = {}
        self.abilities = dict(self.pack.catalogue)
        self.by_path = dict(self.pack.by_path)
        self.scores: dict[str, Tally] = {}
        self.tallies = {key: Points(unspent={key: 0}) for key in self.pack.aptitudes}
        self.equipment: Sequence[Item] = ()
        self.pools: list[Budget] = []
        self.past: Past | None = None
        self.listed_native = ""
        """The listed language that is this character's native one, and so is not for learning."""

    @property
    def native(self) -> Ability:
        """The native language."""
        return self.abilities[NATIVE_LANGUAGE]

    def speak(self, language: str, typed: str = "") -> None:
        """Takes one of the pack's native languages. A name typed for another is only a label."""
        name = tidy(typed.replace("/", "-"))[: limits.NAME_LENGTH]
        if language != OTHER_LANGUAGE:
            self.listed_native, name = language, self.pack.native_languages[language]
        elif not fold(name):
            return
        path = f"{self.pack.headings[self.native.aptitude]}/{name}"
        if language == OTHER_LANGUAGE and fold(path) in self.by_path:
            path += NATIVE_MARK
        self.abilities[NATIVE_LANGUAGE] = self.native._replace(name=name, path=path)

    def at(self, path: str) -> Ability | None:
        """The ability that a path names: one on the sheet or on the list, or else a new one."""
        if fold(path) == fold(self.native.path):
            return self.native
        return self.abilities.get(self.by_path.get(fold(path), "")) or self.pack.unlisted(path)

    def subjects(self) -> dict[str, str]:
        """The name of each group and ability that an aspect can change."""
        abilities = {k: a.title if a.from_childhood else a.name for k, a in self.abilities.items()}
        return names_of(self.pack.groups) | abilities | {NATIVE_LANGUAGE: "Native Language"}

    def name_of(self, target: str) -> str:
        """The name of an aptitude, group or ability."""
        return self.pack.headings.get(target) or self.abilities[target].name

    def aptitude_of(self, target: str) -> str:
        """The aptitude that an aptitude, group or ability falls under."""
        return self.pack.aptitude_of.get(target) or self.abilities[target].aptitude

    def have(self, aspects: Sequence[TakenAspect]) -> None:
        """Makes these the character's aspects."""
        self.aspects, self.changes = list(aspects), {}
        for each in aspects:
            if each.on:
                part = each.name, each.amount
                self.changes.setdefault((each.changes, each.on), []).append(part)

    def aspects_on(self, target: str, kind: Kind) -> list[Part]:
        """What aspects add to a group, or to an ability and its group."""
        if not self.changes:
            return []
        group = self.abilities[target].group if target in self.abilities else ""
        return self.changes.get((kind, target), []) + self.changes.get((kind, group), [])

    def score(self, ability_id: str) -> int:
        """An ability's score before aspects."""
        return self.scores[ability_id].value if ability_id in self.scores else 0

    def with_aspects(self, ability: Ability) -> int:
        """The score used at the table."""
        subject = ability.id if ability.id in self.abilities else ability.group
        return self.score(ability.id) + total(self.aspects_on(subject, "score"))

    def know(self, ability: Ability) -> None:
        """Makes an ability of the player's own one that can be named, as a listed one can."""
        if ability.id not in self.abilities:
            self.abilities[ability.id] = ability
            self.by_path[fold(ability.path)] = ability.id

    def raise_score(self, ability: Ability, levels: int, source: str) -> None:
        """Adds to an ability, which may be new."""
        self.know(ability)
        if ability.id not in self.scores:
            self.scores[ability.id] = Tally()
        self.scores[ability.id].add(source, levels)
