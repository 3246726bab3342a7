"""The log of the table's rolls."""

import datetime
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple, Protocol

from rollsheet.core.character import Character, new_id
from rollsheet.core.dice import Faces
from rollsheet.core.errors import Missing
from rollsheet.core.play import Outcome, Task
from rollsheet.editor.turns import Participant

MOST_ROLLS = 200
NOT_IN_THE_LOG = "that roll is no longer in the log; roll again"


class Target(NamedTuple):
    """Who took a hit, and what the players knew of them at the time.

    `was_hidden` is whether they were hidden in the fight, and `was_seen` whether their sheet
    showed.
    """

    name: str
    character: Character
    was_hidden: bool
    was_seen: bool


class Line(NamedTuple):
    """One roll of an `Account`, such as the roll to hit.

    Its `faces`, with what is `added` to them, come to its `total`. `whose` names its target, in an
    attack on several.
    """

    label: str
    faces: Faces
    total: int | None
    text: str = ""
    success: bool | None = None
    added: str = ""
    whose: str = ""


class Account(NamedTuple):
    """An event in words, where one roll does not tell it: an attack, first aid, a change of wounds.

    `about` has the news for each character that it happened to, by their id.
    """

    title: str
    verdicts: Sequence[str]
    lines: Sequence[Line] = ()
    success: bool | None = None
    about: Mapping[str, str] = {}
    remark: str = ""

    @property
    def is_long(self) -> bool:
        """Whether it has several targets or several shots, as a blast or a burst does."""
        labels = [line.label for line in self.lines]
        return len(self.verdicts) > 1 or len(set(labels)) < len(labels)


@dataclass
class Roll:
    """One line of the log: a roll, or an event with an `account`."""

    id: str
    who: str
    """The id of the character who rolled."""
    name: str
    outcome: Outcome
    typed: bool = False
    """Whether real dice were typed in."""
    secret: bool = False
    """Whether only the referee sees it."""
    copy: str = ""
    """The roller's key in the fight, if it was a copy of an NPC."""
    task: Task | None = None
    """What was attempted, by this roll or by the one that it follows up."""
    followed: bool = False
    """Whether a later roll has followed it up, and so replaces its total."""
    landed: str = ""
    """What its damage did to its `target`, once that has been applied."""
    target: Target | None = None
    account: Account | None = None
    """What to show in place of the `outcome`. The players are shown the `public` one."""
    public: Account | None = None
    withdrawn: str = ""
    """Why it no longer counts, if it was taken back or changed."""
    lapsed: bool = False
    """Whether its fight ended before its damage was applied."""
    private: bool = False
    """Whether only the referee and `player`, who then had the character, see it."""
    player: str = ""
    call: str = ""
    """The id of the call that it answers."""
    landed_in_public: str | None = None
    """What the players were told of its damage. Only a roll from the archive has this."""
    at: datetime.datetime = field(default_factory=datetime.datetime.now)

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
        """A line for something that happened to a fighter.

        Only those who see its sheet see this.
        """
        about = {} if who.combatant.is_copy else {who.combatant.character: words}
        account = Account(f"{who.name}: {what}", [words], about=about)
        return cls.of(who, account, account if who.is_seen and not who.hidden else None)

    @property
    def can_land(self) -> bool:
        """Whether it is damage that has yet to be applied, and that no later total replaces."""
        return bool(self.outcome.hit) and not (self.landed or self.followed or self.lapsed)

    def news_for(self, character_id: str) -> str:
        """What it did to the character with this id, or an empty text."""
        if self.account and not self.withdrawn:
            return self.account.about.get(character_id, "")
        return self.landed if self.target and self.target.character.id == character_id else ""


class Archive(Protocol):
    """Where rolls are stored, so that they last after the workshop stops."""

    def add(self, roll: Roll) -> None:
        """Stores a new roll."""

    def change(self, roll: Roll) -> None:
        """Stores a recent roll again, after a change to it."""


class RollLog:
    """The whole table's latest rolls since the workshop started, newest first.

    Only these can be followed up or taken back. Each is also put in the `archive`.
    """

    def __init__(self, archive: Archive | None = None) -> None:
        self._archive = archive
        self._rolls: deque[Roll] = deque(maxlen=MOST_ROLLS)
        self._last_before_the_fight: Roll | None = None

    def __iter__(self) -> Iterator[Roll]:
        return iter(self._rolls.copy())

    def add(self, roll: Roll) -> Roll:
        """Notes a roll that has been made."""
        self._rolls.appendleft(roll)
        if self._archive:
            self._archive.add(roll)
        return roll

    def withdraw(self, roll: Roll, why: str) -> None:
        """Marks a roll as no longer counting, for this reason. An empty reason reverses that."""
        roll.withdrawn = why
        self._changed(roll)

    def land(self, roll: Roll, words: str, target: Target | None = None) -> None:
        """Records what a roll's damage did. Empty `words` mark it as not yet applied."""
        roll.landed, roll.target = words, target
        self._changed(roll)

    def _changed(self, roll: Roll) -> None:
        if self._archive:
            self._archive.change(roll)

    def find(self, roll_id: str) -> Roll:
        """The roll with this id, or `Missing`."""
        if (roll := self.get(roll_id)) is None:
            raise Missing(NOT_IN_THE_LOG)
        return roll

    def get(self, roll_id: str) -> Roll | None:
        """The roll with this id, if it is still here."""
        return next((roll for roll in self if roll.id == roll_id), None)

    def latest_of_the_fight(self) -> Roll | None:
        """The newest roll of this fight that has not been withdrawn."""
        since = takewhile(lambda roll: roll is not self._last_before_the_fight, self)
        return next((roll for roll in since if not roll.withdrawn), None)

    def close_fight(self) -> None:
        """Marks all rolls so far as being from before this fight. Unapplied damage lapses."""
        self._last_before_the_fight = next(iter(self), None)
        for roll in self:
            if roll.can_land:
                roll.lapsed = True
