"""`table/journal/waiting.toml`: the calls, offers and handouts that wait for someone's answer."""

import datetime
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from rollsheet.campaign.all_or_none import recover
from rollsheet.campaign.disk import file_in
from rollsheet.campaign.file_model import Number, Text, Word
from rollsheet.campaign.journal.pages import WAITING, journal_folder
from rollsheet.campaign.table_files import TableFile, parse_table_file
from rollsheet.campaign.toml_files import read_if_there
from rollsheet.core import limits
from rollsheet.core.pack import Record

WAITING_FILE = f"{WAITING}.toml"

Secrecy = Literal["open", "private", "blind"]
"""Who sees a result besides the referee: the whole table, the player who rolled, or nobody."""
SECRECIES: tuple[Secrecy, ...] = get_args(Secrecy)
OPEN, PRIVATE, BLIND = SECRECIES

Share = Annotated[float, Field(ge=0, le=1)]


class Answer(Record):
    """How a roll went. `roll` is its id in the log, and `score` what an opposed roll compares."""

    roll: Word
    total: Number
    score: Number
    dice: list[Number] = []
    success: bool | None = None
    words: Text = ""
    typed: bool = False

    def verdict_alone(self) -> "Answer":
        """This answer with only its success or failure, which reveals nothing of the sheet."""
        return Answer(roll="", total=0, score=0, success=self.success)


class CalledCharacter(Record):
    """A character who is called on to roll a `trait`. `what` is that trait's name.

    `character` is their id, and `handle` finds their file. For a copy of an NPC, `fighter` is its
    key in the fight. The players learn nothing of a `hidden` character, and no values of a `masked`
    one. `chance` is their chance of success; in an opposed roll, of winning as it stood when
    called.
    """

    character: Word
    handle: Text = ""
    fighter: Word = ""
    name: Text
    hidden: bool = False
    masked: bool = False
    trait: Text
    what: Text
    modifier: Word = ""
    choices: dict[Word, Word] = {}
    chance: Share | None = None
    skipped: bool = False
    answer: Answer | None = None

    @property
    def key(self) -> str:
        """What tells them apart from the others in the same call."""
        return self.fighter or self.handle

    @property
    def is_awaited(self) -> bool:
        """Whether they have still to roll."""
        return self.answer is None and not self.skipped

    def but(self, **changes: object) -> "CalledCharacter":
        """This record with some fields changed."""
        return self.model_copy(update=changes)


class Call(Record):
    """A call for a roll. `difficulty` is as the rules take it, and `how_hard` as it is shown."""

    id: Word
    date: datetime.date
    secrecy: Secrecy = OPEN
    opposed: bool = False
    difficulty: Word = ""
    how_hard: Text = ""
    asked: Annotated[list[CalledCharacter], Field(min_length=1, max_length=limits.FIGHTERS)]

    @model_validator(mode="after")
    def _has_two_sides_if_opposed(self) -> Self:
        if self.opposed and len(self.asked) != 2:
            raise ValueError("an opposed roll is between two")
        return self

    @property
    def is_answered(self) -> bool:
        """Whether everyone has rolled or been skipped."""
        return not any(each.is_awaited for each in self.asked)

    @property
    def tally(self) -> str:
        """Such as "2 of 3 succeeded.", once everyone has answered a call to several."""
        answers = [each.answer for each in self.asked if each.answer]
        results = [answer.success for answer in answers if answer.success is not None]
        if len(results) < 2 or not self.is_answered:
            return ""
        return f"{results.count(True)} of {len(results)} succeeded."

    def verdict(self, name_of: Callable[[CalledCharacter], str] = lambda each: each.name) -> str:
        """Who has won an opposed roll, once both sides have rolled."""
        scores = [each.answer.score for each in self.asked if each.answer]
        if not self.opposed or len(scores) < len(self.asked):
            return ""
        if scores.count(max(scores)) > 1:
            return "It is a tie."
        return f"{name_of(self.asked[scores.index(max(scores))])} wins."

    def with_asked(self, changed: CalledCharacter) -> "Call":
        """This call with one of those who are asked changed."""
        asked = [changed if each.key == changed.key else each for each in self.asked]
        return self.model_copy(update={"asked": asked})


class Gift(Record):
    """An item or a sum of money that one character has offered to another.

    `giver` and `taker` are their ids. `count` is how many of the `item`, or with no item how much
    money. `seen` is a fingerprint of the item when it was offered. `what` and `figures` are its
    name and its statistics, in words.
    """

    id: Word
    giver: Word
    taker: Word
    item: Text = ""
    count: Word = ""
    seen: Word = ""
    reason: Text = ""
    what: Text = ""
    figures: Text = ""
    declined: bool = False


class UnreadHandout(Record):
    """A handout that a player has not yet dismissed: the key of an `entry` on a journal `page`."""

    player: Word
    page: Word
    entry: Word


class Waiting(Record):
    """What the file holds, oldest first."""

    calls: list[Call] = []
    gifts: list[Gift] = []
    unread: list[UnreadHandout] = []

    def but(self, **changes: object) -> "Waiting":
        """These lists with some of them replaced."""
        return self.model_copy(update=changes)


def read_waiting(folder: Path) -> TableFile[Waiting]:
    """A campaign's waiting calls, offers and handouts. With no file, there are none."""
    path = file_in(journal_folder(folder), WAITING_FILE)
    recover(path.parent)
    data = read_if_there(path)
    return TableFile(path, data, _waiting(path, data or b""))


@lru_cache(maxsize=8)
def _waiting(path: Path, data: bytes) -> Waiting:
    return parse_table_file(path, data, Waiting)
