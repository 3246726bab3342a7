"""A character: everything that a player or referee has put in, and nothing worked out."""

import datetime
import hashlib
import json
import secrets
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import Literal, NamedTuple, get_args

from rollsheet.core.dice import Faces
from rollsheet.core.options import OptionValue
from rollsheet.core.state import UNTOUCHED, Lots, PlayState
from rollsheet.core.words import one_line

Answer = str | int | Faces | Mapping[str, int | str]
"""A choice or a text; a number; the faces of dice; or an allocation, in numbers or die codes."""

Role = Literal["pc", "npc", "retired"]
ROLES: tuple[Role, ...] = get_args(Role)

NAME = "name"
"""The key of the one answer that is a character's name."""
UNNAMED = "Unnamed"

_as_json = json.JSONEncoder(default=str).encode


class Waiver(NamedTuple):
    """A referee's permission for one problem. It lapses when the problem's amount changes."""

    problem: str
    amount: int
    reason: str


class Entry(NamedTuple):
    """One line of the ledger. What `amount` and `quality` count depends on the `kind`.

    `date` is None for what happened before play. The entries that one command makes for several
    characters, as at the end of a night, share an `id`.
    """

    kind: str
    date: datetime.date | None = None
    trait: str = ""
    amount: int = 0
    quality: int = 0
    price: int = 0
    dice: tuple[Faces, ...] = ()
    reason: str = ""
    corrects: str = ""
    """The id of the entry that it corrects or cancels."""
    value: str = ""
    options: Mapping[str, OptionValue] = MappingProxyType({})
    """The house rules then in play that were not at their defaults. A later change cannot alter
    them."""
    pending: str = ""
    """The key of a question that a change of rules left unanswered.

    The entry keeps a value from the life that was cut short there, and counts only until that
    question is answered.
    """
    id: str = ""
    money: int = 0
    """What a trade brought in. It is negative for a cost."""
    figures: Mapping[str, object] = MappingProxyType({})
    """The statistics of gear that is not in the catalogue, as a pack would give them."""
    other: str = ""
    """Who else a trade was with. Their own record has it too."""
    used: tuple[str, ...] = ()
    """The skills that were used in a night."""
    item: str = ""
    """The id of the item that is gained or lost. With none, it is found by its name in `trait`."""
    lots: Lots = ()
    """The state that those items were in, which goes where they go."""
    replaces: str = ""
    """The id of the item that an edit turns into `item`."""
    was: str = ""
    """What that item was called."""

    @property
    def day(self) -> str:
        """Its date as printed."""
        return str(self.date or "before play")


class Displaced(NamedTuple):
    """The later answers that stopped fitting when the answer to `key` changed from `was`.

    They are restored if it changes back. `instead` has the answers given since in place of some of
    them, where "" stands for a question left unanswered.
    """

    key: str
    was: Answer
    answers: Mapping[str, Answer]
    instead: Mapping[str, Answer] = MappingProxyType({})


@dataclass(frozen=True, slots=True)
class Character:
    """A map of named answers, with the rules it was made under. Every change makes a new one.

    `id` is given when it is first saved. `play` holds what changes in play without being
    growth, such as wounds, and `portrait` names a picture. No value on the sheet depends on either.
    """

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
    id: str = ""
    displaced: tuple[Displaced, ...] = ()
    play: PlayState = UNTOUCHED
    portrait: str = ""

    @property
    def name(self) -> str:
        """Its name as the sheet shows it, without evaluating the rules."""
        given = self.answers.get(NAME, "")
        return one_line(str(given)) if isinstance(given, str | int) else ""

    @property
    def title(self) -> str:
        """The name, or a stand-in for it."""
        return self.name or UNNAMED

    @property
    def locked(self) -> bool:
        """Whether creation is closed. The first ledger entry closes it."""
        return bool(self.ledger) and not self.unlocked

    @property
    def fate(self) -> str:
        """`retired` or `dead`, once it has left play."""
        kinds = {entry.kind for entry in self.uncancelled_entries()} if self.ledger else ()
        if "death" in kinds:
            return "dead"
        if "retire" in kinds or self.role == "retired":
            return "retired"
        return ""

    def uncancelled_entries(self) -> list[Entry]:
        """The entries that are not cancelled, each with its amount as last corrected."""
        corrections = {entry.corrects: entry for entry in self.ledger if entry.corrects}
        entries = []
        for entry in self.ledger:
            correction = corrections.get(entry.id)
            if correction is None:
                entries.append(entry)
            elif correction.kind != "cancel":
                entries.append(entry._replace(amount=correction.amount))
        return entries

    def entry(self, entry_id: str) -> Entry | None:
        """The entry with this id."""
        return next((entry for entry in self.ledger if entry.id == entry_id), None)

    def with_answer(self, key: str, answer: Answer | None) -> "Character":
        """This character with one answer changed, or taken away by None."""
        if answer is None:
            return replace(self, answers={k: v for k, v in self.answers.items() if k != key})
        return replace(self, answers={**self.answers, key: answer})

    def with_answers_and_ledger(
        self, answers: Mapping[str, Answer], ledger: tuple[Entry, ...]
    ) -> "Character":
        """This character with other answers and another ledger, twice as fast as by `replace`."""
        return Character(
            self.game,
            answers,
            self.options,
            self.packs,
            self.role,
            self.player,
            self.tags,
            self.waivers,
            ledger,
            self.unlocked,
            self.id,
            self.displaced,
            self.play,
            self.portrait,
        )

    def with_ledger(self, entries: Iterable[Entry]) -> "Character":
        """This character with another ledger."""
        return replace(self, ledger=tuple(entries))

    def with_entry_ids(self) -> "Character":
        """This character with an id for each entry that has none of its own.

        The id is a hash of the entry, so the same night has the same id in every member's ledger.
        """
        ledger = list(self.ledger)
        taken: set[str] = set()
        alike: Counter[str] = Counter()
        for place, entry in enumerate(ledger):
            if not entry.id or entry.id in taken:
                what = [entry.kind, entry.date, entry.trait, entry.amount, entry.quality]
                content = digest([*what, entry.price, entry.dice, entry.reason, entry.id])
                alike[content] += 1
                ledger[place] = entry._replace(id=digest([content, alike[content]]))
            taken.add(ledger[place].id)
        return self.with_ledger(ledger)


def new_id() -> str:
    """An id that nothing else has."""
    return secrets.token_hex(6)


def digest(data: object) -> str:
    """A short fingerprint of plain data."""
    return hashlib.sha256(_as_json(data).encode()).hexdigest()[:12]
