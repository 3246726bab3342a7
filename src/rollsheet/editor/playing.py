"""The commands used during play: changes of state, wounds and healing, and life events."""

from abc import abstractmethod
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from rollsheet.campaign.opening import Opened
from rollsheet.core import attempts, entries, limits
from rollsheet.core.attack import weapon_named
from rollsheet.core.character import Entry
from rollsheet.core.dice import Faces
from rollsheet.core.errors import BadInput, Conflict, Refusal
from rollsheet.core.evaluate import Evaluation
from rollsheet.core.names import abbreviated, find, match, names_of, own_name, tidy
from rollsheet.core.play import Change, Hit, Play, Task
from rollsheet.core.state import PlayState, with_name
from rollsheet.core.throws import RealDice, fair
from rollsheet.core.words import split_faces
from rollsheet.editor import changes
from rollsheet.editor.advancing import LedgerCommand
from rollsheet.editor.command import Command, Result
from rollsheet.editor.typed_input import find_trait, read_number


@dataclass(frozen=True)
class StateCommand(Command):
    """Changes the state of play, and nothing else."""

    def run(self, opened: Opened) -> Result:
        return Result(changes.with_play_state(opened.character, self.state(opened)))

    @abstractmethod
    def state(self, opened: Opened) -> PlayState:
        """The state of play after the command."""


@dataclass(frozen=True)
class NoteRoll(StateCommand):
    """Records what a roll used: it marks its skills, and fires a round from any `weapon`."""

    task: Task
    weapon: str = ""

    def state(self, opened: Opened) -> PlayState:
        play = opened.play()
        weapon = weapon_named(play, self.weapon) if self.weapon else None
        return attempts.after_rolling(play, self.task, weapon)


@dataclass(frozen=True)
class MarkUsed(StateCommand):
    """Marks a skill as used tonight, or takes that mark off."""

    skill: str
    on: bool = True

    def state(self, opened: Opened) -> PlayState:
        state, skill = opened.character.play, self.skill
        if skill not in state.used:
            held = {each.id: each.key for each in opened.sheet.skills}
            marked = {
                each: path for each, path in opened.now.traits().items() if each in state.used
            }
            skill = find_trait(opened.now, skill, held | marked)
        return replace(state, used=with_name(state.used, skill, self.on))


@dataclass(frozen=True)
class Reload(StateCommand):
    """Reloads every weapon in a row of equipment."""

    item: str

    def state(self, opened: Opened) -> PlayState:
        equipment = opened.play().equipment
        row = equipment.find(self.item, suits=lambda each: each.can_reload)
        if row.rounds_left is None:
            raise Refusal("takes no rounds", row.label)
        if row.lot.fired and not row.can_reload:
            raise Refusal("cannot be reloaded; buy or find another", row.label)
        return equipment.reloaded(row)


@dataclass(frozen=True)
class PutDown(StateCommand):
    """Stops carrying a row of equipment, or without `down` picks it up again."""

    item: str
    down: bool = True

    def state(self, opened: Opened) -> PlayState:
        equipment = opened.play().equipment
        row = equipment.find(self.item, suits=lambda each: each.lot.put_down != self.down)
        return equipment.with_lot(row, row.lot._replace(put_down=self.down))


@dataclass(frozen=True)
class UseUp(StateCommand):
    """Uses up one of something such as a Pulling String, or with `back` restores one."""

    item: str
    back: bool = False

    def target(self, opened: Opened) -> object:
        return opened.character.play.spent.get(self.item, 0)

    def state(self, opened: Opened) -> PlayState:
        state, titles = opened.character.play, opened.play().spendable
        items = {item.key: item for title in titles for item in opened.sheet.listed(title)}
        key = match(self.item, {key: item.name for key, item in items.items()}, "thing to use up:")
        spent = dict(state.spent)
        number = spent.pop(key, 0) + (-1 if self.back else 1)
        if not self.back and number > items[key].quantity:
            raise Refusal("is used up already", items[key].name)
        if number > 0:
            spent[key] = number
        return replace(state, spent=spent)


@dataclass(frozen=True)
class SetCondition(StateCommand):
    """Gives the character a condition of the pack's or the table's naming, or ends it."""

    name: str
    on: bool = True

    def state(self, opened: Opened) -> PlayState:
        state = opened.character.play
        return replace(state, conditions=with_name(state.conditions, self.named(opened), self.on))

    def named(self, opened: Opened) -> str:
        """The condition, as the character or the pack spells it."""
        if name := find(self.name, opened.character.play.conditions):
            return name
        in_pack = names_of(opened.play().pack.extras.conditions)
        key = find(self.name, in_pack)
        return in_pack[key] if key else own_name(self.name)


@dataclass(frozen=True)
class SetCounter(StateCommand):
    """Sets a counter to `value`, or moves it if that has a sign, as in `+1`.

    An unknown name starts a new counter, and an empty value removes one.
    """

    name: str
    value: str = ""

    def target(self, opened: Opened) -> object:
        _, now, _ = self._counter(opened)
        return now

    def state(self, opened: Opened) -> PlayState:
        key, now, most = self._counter(opened)
        counters = dict(opened.character.play.counters)
        if typed := self.value.strip():
            value = read_number(typed, self.name)
            if not typed[0].isdigit():
                value += now or 0
            if not 0 <= value <= most:
                raise Refusal(f"goes from 0 to {most:,}, not to {value:,}", self.name)
            counters[key] = value
        else:
            counters.pop(key, None)
        return replace(opened.character.play, counters=counters)

    def _counter(self, opened: Opened) -> tuple[str, int | None, int]:
        """The counter's key, its present value if it exists, and its highest value."""
        counters = {each.counter: each for each in opened.play().counters()}
        if key := find(self.name, {key: each.name for key, each in counters.items()}):
            return key, counters[key].now, counters[key].most or limits.LEVEL
        return own_name(self.name), None, limits.LEVEL


@dataclass(frozen=True)
class ApplyStateChange(StateCommand):
    """Applies the difference between two states of play to the character's present state.

    Other parts of the state are left alone. It raises `Conflict` if a part that differs has since
    changed to a third value.
    """

    before: PlayState
    after: PlayState

    def state(self, opened: Opened) -> PlayState:
        parts = opened.character.play.parts()
        before, after = self.before.parts(), self.after.parts()
        for key in before | after:
            if before.get(key) == after.get(key):
                continue
            if parts.get(key) not in (before.get(key), after.get(key)):
                raise Conflict("has changed again since, so it was left alone", opened.sheet.title)
            if key in after:
                parts[key] = after[key]
            else:
                parts.pop(key, None)
        return PlayState.from_parts(parts)


@dataclass(frozen=True)
class WoundCommand(Command):
    """Changes the wounds, by the game's rules."""

    def target(self, opened: Opened) -> object:
        return sorted(opened.character.play.wounds.items())

    def run(self, opened: Opened) -> Result:
        wounds, words = self.change(opened.play())
        state = replace(opened.character.play, wounds=wounds)
        return Result(changes.with_play_state(opened.character, state), words)

    @abstractmethod
    def change(self, play: Play[Any]) -> Change:
        """The wounds afterwards, and what happened."""


@dataclass(frozen=True)
class Hurt(WoundCommand):
    """Damage that has already got past armour, in the game's own terms."""

    amount: str
    where: str = ""
    rng: Random = field(default_factory=Random, compare=False)

    def change(self, play: Play[Any]) -> Change:
        return play.hurt(
            _read_damage(self.amount), _read_body_part(play, self.where), fair(self.rng)
        )


@dataclass(frozen=True)
class Strike(Hurt):
    """Damage that armour and toughness may still reduce.

    `faces` are the damage's dice, and `dice` any real dice that were rolled to resist it. With no
    `amount`, the damage is the sum of the faces.
    """

    faces: Faces = ()
    dice: str = ""

    def change(self, play: Play[Any]) -> Change:
        amount = _read_damage(self.amount) if self.amount or not self.faces else sum(self.faces)
        hit = Hit(amount, _read_body_part(play, self.where), self.faces)
        resisting = RealDice(self.dice, rng=self.rng)
        change = attempts.take_hit(play, hit, resisting, fair(self.rng))
        resisting.require_all_used()
        return change


@dataclass(frozen=True)
class Heal(WoundCommand):
    """Heals an amount of damage, or `all` of it."""

    amount: str
    where: str = ""

    def change(self, play: Play[Any]) -> Change:
        amount = None if self.amount.strip().lower() == "all" else _read_damage(self.amount)
        return play.heal(amount, _read_body_part(play, self.where))


@dataclass(frozen=True)
class EndRound(WoundCommand):
    """Ends the effects that last one round, and makes any roll for a dying character."""

    rng: Random = field(default_factory=Random, compare=False)

    def change(self, play: Play[Any]) -> Change:
        worn_off = play.end_round()
        bled = play.in_state(replace(play.record, wounds=worn_off.state)).bleed(fair(self.rng))
        return Change(bled.state, f"{worn_off.words} {bled.words}".strip())


@dataclass(frozen=True)
class EndFight(WoundCommand):
    """Ends what lasts no longer than a fight, such as a stun."""

    def change(self, play: Play[Any]) -> Change:
        return play.end_fight()


@dataclass(frozen=True)
class Rest(WoundCommand):
    """So many days of rest, with fair dice or with these real ones."""

    days: str
    dice: str = ""
    rng: Random = field(default_factory=Random, compare=False)

    def change(self, play: Play[Any]) -> Change:
        days = read_days(self.days)
        if play.is_dead():
            raise Refusal("is dead, and no rest will help", play.sheet.title)
        dice = RealDice(self.dice, sums=True, rng=self.rng)
        change = play.rest(days, dice)
        dice.require_all_used()
        return change


@dataclass(frozen=True)
class Spend(LedgerCommand):
    """Pays for a follow-up to a roll, such as a character point for an extra die."""

    cost: Entry

    # Undo cannot take the die off the roll, so it must not give back what was paid for it.
    can_be_undone = False

    def entry(self, now: Evaluation) -> Entry:
        return self.cost


@dataclass(frozen=True)
class LifeEvent(LedgerCommand):
    """A life event: ageing, a new rank, a contact, a note, retirement or death.

    `text` has the years, the rank or the contact's name. A note's words are in `reason`.
    """

    kind: str
    text: str = ""

    def entry(self, now: Evaluation) -> Entry:
        kind, text = match(self.kind, entries.LIFE, "change"), tidy(self.text)
        if kind == entries.AGE:
            if (years := read_number(text, "years")) <= 0:
                raise BadInput("expected 1 or more", "years")
            return Entry(kind, amount=years)
        if kind in (entries.RANK, entries.CONTACT):
            if not 0 < len(text) <= limits.NAME_LENGTH:
                raise BadInput(f"needs a name of 1 to {limits.NAME_LENGTH} characters", kind)
            return Entry(kind, trait=text)
        if kind == entries.NOTE and not self.reason.strip():
            raise BadInput("a note needs some words")
        return Entry(kind)


def read_days(typed: str) -> int:
    """A number of days of rest."""
    if not 1 <= (days := read_number(typed, "days")) <= limits.DAYS:
        raise BadInput(f"goes from 1 to {limits.DAYS}", "days")
    return days


def read_faces(typed: str, place: str) -> Faces:
    """The typed faces of a damage roll. The dice may have any number of sides."""
    faces = tuple(read_number(each, place, limits.SIDES) for each in split_faces(typed) if each)
    if min(faces, default=1) < 1:
        raise BadInput("a die shows 1 or more", place)
    return faces


def _read_damage(typed: str) -> int:
    if (amount := read_number(typed, "damage")) < 0:
        raise BadInput("cannot be below zero", "damage")
    return amount


def _read_body_part(play: Play[Any], typed: str) -> str:
    if not typed.strip():
        return ""
    if not (places := play.places()):
        raise BadInput("wounds have no place in this game")
    return abbreviated(typed, places) or match(typed, places, "place")
