"""A character: everything that a player or referee has put in, and nothing worked out."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import Literal, NamedTuple, get_args

from rollsheet.core.dice import Faces
from rollsheet.core.options import OptionValue

Answer = str | int | Faces | Mapping[str, int | str]
"""A choice or a text; a number; the faces of dice; or an allocation, in numbers or die codes."""

Role = Literal["pc", "npc", "retired"]
ROLES: tuple[Role, ...] = get_args(Role)


class Waiver(NamedTuple):
    """A referee's leave for one problem. It lapses when the problem's amount changes."""

    problem: str
    amount: int
    reason: str


class Entry(NamedTuple):
    """One line of the ledger. What `amount` and `quality` count depends on the `kind`.

    `date` is None for what happened before play. `options` holds those options in play that
    were not at their defaults, so that a later house rule cannot rewrite the entry. An entry that
    stands in for a life cut short by a change of rules names the question then `pending`, and
    counts only while that is so.
    """

    kind: str
    date: datetime.date | None = None
    trait: str = ""
    amount: int = 0
    quality: int = 0
    price: int = 0
    dice: tuple[Faces, ...] = ()
    reason: str = ""
    corrects: int = 0
    value: str = ""
    options: Mapping[str, OptionValue] = MappingProxyType({})
    pending: str = ""


@dataclass(frozen=True, slots=True)
class Character:
    """A map of named answers, with the rules it was made under. Every change makes a new one."""

    game: str
    answers: Mapping[str, Answer] = field(default_factory=dict)
    options: Mapping[str, OptionValue] = field(default_factory=dict)
    packs: tuple[str, ...] = ()
    role: Role = "pc"
    player: str = ""
    tags: tuple[str, ...] = ()
    waivers: tuple[Waiver, ...] = ()
    ledger: tuple[Entry, ...] = ()
    unlocked: bool = False

    @property
    def locked(self) -> bool:
        """Whether creation is closed. The first ledger entry closes it."""
        return bool(self.ledger) and not self.unlocked

    def with_answer(self, key: str, answer: Answer | None) -> "Character":
        """This character with one answer changed, or taken away by None."""
        if answer is None:
            return replace(self, answers={k: v for k, v in self.answers.items() if k != key})
        return replace(self, answers={**self.answers, key: answer})
