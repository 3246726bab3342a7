"""The table's rolls: making one, following it up, landing its hit, and the log of them all."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rollsheet.campaign.opening import Opened
from rollsheet.core import play
from rollsheet.core.dice import Faces
from rollsheet.core.errors import Refusal
from rollsheet.core.play import Hit, Outcome, Task, Throw
from rollsheet.editor.command import Command, Result
from rollsheet.editor.playing import Hurt, Ready, Spend, item_called, throw

MOST_ROLLS = 200


class Actor(NamedTuple):
    """Who rolls: a character, or with a `copy` key one copy of an NPC in the encounter.

    `do` carries out a command for them, wherever their state is kept.
    """

    opened: Opened
    name: str
    do: Callable[[Command], object]
    copy: str = ""


@dataclass
class Roll:
    """One line of the log. `who` is a character's id, and `copy` its key if it was an NPC's copy.

    `task` is what was attempted, by it or by the roll that it follows.
    `followed` is set once one of its sequels is taken, and `landed` says what its hit did.
    `landed_in_public` is as much of that as the players may know.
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
    landed_in_public: str = ""

    def is_for(self, actor: Actor) -> bool:
        """Whether it was rolled for this character, or this very copy."""
        return (self.who, self.copy) == (actor.opened.character.id, actor.copy)


class RollLog:
    """The latest rolls of the whole table, newest first. No file holds them."""

    def __init__(self) -> None:
        self._rolls: deque[Roll] = deque(maxlen=MOST_ROLLS)

    def __iter__(self) -> Iterator[Roll]:
        return iter(self._rolls.copy())

    def add(
        self, roll_id: str, actor: Actor, outcome: Outcome, typed: bool, secret: bool = False
    ) -> Roll:
        """Notes a roll that has been made."""
        who = actor.opened.character.id
        roll = Roll(roll_id, who, actor.name, outcome, typed, secret, actor.copy)
        self._rolls.appendleft(roll)
        return roll

    def roll(
        self, roll_id: str, actor: Actor, made: Ready, dice: str = "", secret: bool = False
    ) -> Roll:
        """Makes a roll, with fair dice or typed ones, and marks what it used."""
        outcome, marks = throw(actor.opened, made, dice)
        actor.do(marks)
        roll = self.add(roll_id, actor, outcome, bool(dice.strip()), secret)
        roll.task = made.task
        return roll

    def follow(self, roll_id: str, actor: Actor, earlier: Roll, key: str, dice: str = "") -> Roll:
        """Takes one of a roll's sequels, and pays for it. Any others pass to the new roll."""
        if not earlier.is_for(actor) or key not in earlier.outcome.sequels:
            raise Refusal(f"that cannot follow a roll of {actor.name}'s")
        if earlier.followed:
            raise Refusal("that roll has been followed up already")
        sequel = earlier.outcome.sequels[key]
        outcome = play.rolled(sequel.roll, dice, False)
        if sequel.entry:
            actor.do(Spend(sequel.entry, id=roll_id))
        earlier.followed = True
        typed = bool(dice.strip()) or (earlier.typed and not outcome.hit)
        roll = self.add(roll_id, actor, outcome, typed, earlier.secret)
        roll.task = earlier.task
        return roll


def ready_damage(opened: Opened, weapon: str) -> Ready:
    """A weapon's damage by itself, which fires no round."""
    item = item_called(opened, weapon)
    return Ready(Task("", item.name), {}, opened.play().damage(item))


def ready_initiative(opened: Opened) -> Ready:
    """The roll for a place in a fight."""
    if (check := opened.play().initiative()) is None:
        raise Refusal("this game has no rule for initiative")
    return Ready(Task("", check.title), {}, check)


@dataclass(frozen=True)
class Strike(Hurt):
    """Damage that armour and toughness have yet to meet.

    `faces` are those of the damage, and `dice` any real ones that were rolled to resist it.
    """

    faces: Faces = ()
    dice: str = ""

    def run(self, opened: Opened) -> Result:
        hit = Hit(self._amount(), self._place(opened), self.faces)

        def resist(dice: Throw) -> Outcome:
            through, words = opened.play().resist(hit, dice)
            return Outcome("", (), (), words=words, hit=through)

        resisted = play.rolled(resist, self.dice, False, self.rng)
        through = resisted.hit or hit
        after, words = Result(opened, "No harm done")
        if through.amount >= 0:
            after, words = Hurt(str(through.amount), through.where, self.rng).run(opened)
        said = [f"{each.rstrip('.')}." for each in (resisted.words, words) if each]
        return Result(after, " ".join(said))
