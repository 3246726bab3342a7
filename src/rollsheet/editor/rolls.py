"""Making a roll: reading what was typed, throwing the dice, and following the roll up."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from random import Random
from typing import NamedTuple

from rollsheet.campaign.opening import Opened
from rollsheet.core import attempts
from rollsheet.core.attack import weapon_named
from rollsheet.core.character import new_id
from rollsheet.core.checks import rolled, usual_choices
from rollsheet.core.errors import Forbidden, Refusal
from rollsheet.core.gear_faults import rollable
from rollsheet.core.items import EquipmentRow
from rollsheet.core.names import abbreviated, find, match
from rollsheet.core.play import Check, Outcome, Task, Variation
from rollsheet.core.stance import DEFAULT_STANCE, Stance
from rollsheet.editor.command import Command
from rollsheet.editor.playing import NoteRoll, Spend
from rollsheet.editor.roll_log import Roll, RollLog
from rollsheet.editor.typed_input import find_trait, read_number


class Ready(NamedTuple):
    """A roll that is ready to be thrown: its `task`, and the `check` that the rules make of it.

    `variations` are the other choices that could be made for it. `weapon` is the row of equipment
    that it uses, if any.
    """

    task: Task
    variations: Mapping[str, Variation]
    check: Check
    weapon: EquipmentRow | None = None


class Actor(NamedTuple):
    """Who rolls: a character, or one copy of an NPC in the fight, whose key is then `copy`.

    `do` carries out a command for them. It saves to the character's file, or for a copy to the
    fight's.
    """

    opened: Opened
    name: str
    do: Callable[[Command], object]
    copy: str = ""
    stance: Stance = DEFAULT_STANCE

    def made(self, roll: Roll) -> bool:
        """Whether they made this roll. Another copy of the same NPC does not count."""
        return (roll.who, roll.copy) == (self.opened.character.id, self.copy)

    def logged(self, outcome: Outcome, task: Task | None, *, typed: bool, secret: bool) -> Roll:
        """One of their rolls, as a line for the log."""
        who = self.opened.character.id
        return Roll(new_id(), who, self.name, outcome, typed, secret, self.copy, task)


def ready(
    opened: Opened,
    trait: str = "",
    weapon: str = "",
    difficulty: str = "",
    modifier: str = "",
    choices: Mapping[str, str] | None = None,
    stance: Stance = DEFAULT_STANCE,
    *,
    as_an_attack: bool = False,
) -> Ready:
    """The roll for a trait or a weapon, from what a player typed or pressed. It changes nothing.

    With `as_an_attack`, a weapon's roll starts from the difficulty and choices that the rules pick
    for that weapon, as shown on its button.
    """
    now, play = opened.now, opened.play()
    _require_alive(opened)
    held = weapon_named(play, weapon) if weapon else None
    item = held.item._replace(quantity=1) if held else None
    if item and not trait:
        trait = play.skill_for(item)
        if not trait:
            # No skill is rolled for this weapon, so there is only its damage.
            return Ready(Task("", item.name, weapon=item), {}, play.damage(item), held)

    # While a change of rules waits, the sheet may have skills that today's rules have not.
    shown = {stat.id: stat.key for stat in (*opened.sheet.attributes, *opened.sheet.skills)}
    known = rollable(now) | shown
    trait = find_trait(now, trait, known)
    level: str | int | None = play.usual_difficulty()
    given: Mapping[str, str] = {}
    if item and as_an_attack:
        level, given = play.weapon_difficulty(item), play.weapon_choices(item)
    if difficulty.strip()[-1:].isdigit():
        level = read_number(difficulty, "difficulty")
    elif difficulty.strip():
        level = match(difficulty, play.difficulties(), "difficulty")
    stat = play.stat(trait)
    name = stat.name if stat else known[trait].rpartition("/")[2]
    task = Task(trait, name, level, read_number(modifier or "0", "modifier"), item, stance=stance)
    variations = play.variations(task)
    picked = usual_choices(variations, given) | _picked(variations, choices or {})
    task = task._replace(choices=picked)
    return Ready(task, variations, play.check(task), held)


def ready_damage(opened: Opened, weapon: str) -> Ready:
    """A weapon's damage by itself, which fires no round."""
    play = opened.play()
    item = weapon_named(play, weapon).item
    return Ready(Task("", item.name), {}, play.damage(item))


def ready_initiative(opened: Opened) -> Ready:
    """The character's initiative roll, or `Refusal` if the game has none."""
    _require_alive(opened)
    if (check := opened.play().initiative()) is None:
        raise Refusal("this game has no rule for initiative")
    return Ready(Task("", check.title), {}, check)


def throw(
    opened: Opened, made: Ready, dice: str = "", rng: Random | None = None
) -> tuple[Outcome, NoteRoll]:
    """Throws fair dice, or reads typed ones. Nothing is saved or logged.

    It returns the outcome, and the command that records the skills and the round that were used.
    """
    if made.check.roll is None:
        raise Refusal(f"there are no dice to roll: {made.check.needs}")
    note = NoteRoll(made.task, made.weapon.key if made.weapon else "")
    # An empty weapon is refused before any die is thrown.
    note.state(opened)
    outcome = rolled(made.check.roll, dice, made.check.sums, rng)
    return attempts.with_damage(opened.play(), made.task.weapon, outcome), note


def roll(log: RollLog, actor: Actor, made: Ready, dice: str = "", secret: bool = False) -> Roll:
    """Throws the dice, saves what the roll used, and logs it."""
    outcome, note = throw(actor.opened, made, dice)
    actor.do(note)
    return log.add(actor.logged(outcome, made.task, typed=bool(dice.strip()), secret=secret))


def follow(
    log: RollLog, actor: Actor, earlier: Roll, key: str, dice: str = "", *, may_rule: bool = True
) -> Roll:
    """Follows a roll up with one of its sequels, such as a point spent for an extra die.

    It pays any cost, and logs a new roll, which takes over the remaining sequels. `may_rule` is
    false for a player, who cannot make the referee's rulings.
    """
    if not actor.made(earlier) or key not in earlier.outcome.sequels:
        raise Refusal(f"that cannot follow a roll of {actor.name}'s")
    if earlier.followed:
        raise Refusal("that roll has been followed up already")
    if earlier.landed:
        raise Refusal("that damage has been applied already; undo that first")
    sequel = earlier.outcome.sequels[key]
    if sequel.is_a_ruling and not may_rule:
        raise Forbidden("a ruling on the wild die is the referee's")
    outcome = rolled(sequel.roll, dice, False)
    if sequel.entry:
        actor.do(Spend(sequel.entry))
    earlier.followed = True
    typed = bool(dice.strip()) or (earlier.typed and not outcome.hit)
    later = actor.logged(outcome, earlier.task, typed=typed, secret=earlier.secret)
    return log.add(
        replace(later, private=earlier.private, player=earlier.player, call=earlier.call)
    )


def _require_alive(opened: Opened) -> None:
    if opened.play().is_dead():
        raise Refusal("is dead, and cannot act", opened.sheet.title)


def _picked(variations: Mapping[str, Variation], typed: Mapping[str, str]) -> dict[str, str]:
    """The id of the option that was typed for each variation. It may be abbreviated."""
    picked = {}
    for typed_key, option in typed.items():
        if not option.strip():
            continue
        key = match(typed_key, list(variations), "choice for this roll:")
        names = variations[key].options
        if find(option, names) is None and (in_full := abbreviated(option, names)):
            picked[key] = in_full
        else:
            picked[key] = match(option, names, variations[key].label.lower())
    return picked
