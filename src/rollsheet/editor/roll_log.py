"""The log of the table's rolls."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from rollsheet.core.character import Character, new_id
from rollsheet.core.dice import Faces
from rollsheet.core.errors import Missing
from rollsheet.core.play import Outcome, Task
from rollsheet.editor.turns import Participant

MOST_ROLLS = 200
NOT_IN_THE_LOG = "that roll is no longer in the log; roll again"


class Target(NamedTuple):
    """Who took a hit, as they were then: `was_hidden` in the fight, and `was_seen` as a sheet."""

    name: str
    character: Character
    was_hidden: bool
    was_seen: bool


class Line(NamedTuple):
    """One step of an account, such as the roll to hit.

    Its `faces` and what is `added` to them come to its `total`. `whose` names its target.
    """

    label: str
    faces: Faces
    total: int | None
    text: str = ""
    success: bool | None = None
    added: str = ""
    whose: str = ""


class Account(NamedTuple):
    """Something that is more than one roll, in words: an attack, first aid, a change of wounds.

    `about` has what to tell each character whom it befell, by their id.
    """

    title: str
    verdicts: Sequence[str]
    lines: Sequence[Line] = ()
    success: bool | None = None
    about: Mapping[str, str] = {}
    remark: str = ""

    @property
    def is_long(self) -> bool:
        """Whether it has more rolls than one shot at one target makes, as a burst or a blast."""
        labels = [line.label for line in self.lines]
        return len(self.verdicts) > 1 or len(set(labels)) < len(labels)


@dataclass
class Roll:
    """One line of the log. `who` is a character's id, and `copy` its key if it was an NPC's copy.

    `task` is what was attempted, by it or by the roll that it follows. `followed` is set once one
    of its sequels is taken, and `landed` says what its hit did to its `target`. A hit
    that was never applied has `lapsed` once its fight is over.

    One with an `account` is shown by that, and to the players by its `public` one. It may since
    have been `withdrawn`: taken back, or changed.
    """

    id: str
    who: str
    name: str
    outcome: Outcome
    typed: bool = False
    secret: bool = False
    copy: str = ""
    task: Task | None = None
    followed: bool = False
    landed: str = ""
    target: Target | None = None
    account: Account | None = None
    public: Account | None = None
    withdrawn: str = ""
    lapsed: bool = False

    @classmethod
    def of(
        cls, who: Participant, account: Account, public: Account | None, typed: bool = False
    ) -> "Roll":
        """A line for something that this fighter did. With no public account, it is secret."""
        copy = who.key if who.combatant.is_copy else ""
        outcome, is_secret = Outcome("", (), ()), public is None
        roll = cls(new_id(), who.combatant.character, who.name, outcome, typed, is_secret, copy)
        roll.account, roll.public = account, public
        return roll

    @classmethod
    def note(cls, who: Participant, what: str, words: str) -> "Roll":
        """A line for what befell someone. It is for those who can see their sheet."""
        about = {} if who.combatant.is_copy else {who.combatant.character: words}
        account = Account(f"{who.name}: {what}", [words], about=about)
        return cls.of(who, account, account if who.is_seen and not who.hidden else None)

    @property
    def can_land(self) -> bool:
        """Whether it is damage that has yet to be applied, and that no later total replaces."""
        return bool(self.outcome.hit) and not (self.landed or self.followed or self.lapsed)

    def news_for(self, character_id: str) -> str:
        """What it did to this character, if anything."""
        if self.account and not self.withdrawn:
            return self.account.about.get(character_id, "")
        return self.landed if self.target and self.target.character.id == character_id else ""


class RollLog:
    """The latest rolls of the whole table, newest first. No file holds them."""

    def __init__(self) -> None:
        self._rolls: deque[Roll] = deque(maxlen=MOST_ROLLS)
        self._last_before_the_fight: Roll | None = None

    def __iter__(self) -> Iterator[Roll]:
        return iter(self._rolls.copy())

    def add(self, roll: Roll) -> Roll:
        """Notes a roll that has been made."""
        self._rolls.appendleft(roll)
        return roll

    def find(self, roll_id: str) -> Roll:
        """The roll with this id, or `Missing`."""
        if (roll := self.get(roll_id)) is None:
            raise Missing(NOT_IN_THE_LOG)
        return roll

    def get(self, roll_id: str) -> Roll | None:
        """The roll with this id, if it is still here."""
        return next((roll for roll in self if roll.id == roll_id), None)

    def latest_of_the_fight(self) -> Roll | None:
        """The newest roll that stands, unless that is from before this fight."""
        since = takewhile(lambda roll: roll is not self._last_before_the_fight, self)
        return next((roll for roll in since if not roll.withdrawn), None)

    def close_fight(self) -> None:
        """Draws a line under the rolls so far. Damage that has not been applied lapses."""
        self._last_before_the_fight = next(iter(self), None)
        for roll in self:
            if roll.can_land:
                roll.lapsed = True
