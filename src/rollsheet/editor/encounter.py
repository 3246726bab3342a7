"""The encounter's editor: it loads the fight, has the rules work out a change, and saves that."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from rollsheet.campaign.encounter import (
    MOST_COMBATANTS,
    MOST_METRES,
    MOST_POINTS,
    STANDING_ANSWERS,
    Combatant,
    Cost,
    Encounter,
    StanceModel,
)
from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.roster import Roster
from rollsheet.campaign.standing import out_of_play
from rollsheet.core import fight as rules
from rollsheet.core import limits
from rollsheet.core.character import Entry, new_id
from rollsheet.core.errors import BadInput, Conflict, Refusal, located
from rollsheet.core.fight import FOES, PARTY, Fight
from rollsheet.core.names import match, tidy
from rollsheet.core.play import RealDice, fair
from rollsheet.core.stance import COVERS, Stance
from rollsheet.core.state import PlayState
from rollsheet.core.words import capitalised
from rollsheet.editor.advancing import TakeBack, read_number
from rollsheet.editor.command import Command, mark
from rollsheet.editor.editor import UNDO_STEPS, Editor
from rollsheet.editor.for_players import public_turn
from rollsheet.editor.playing import Restate, SetCondition, Wounding
from rollsheet.editor.roll_log import Roll, RollLog, Target
from rollsheet.editor.rolls import Actor
from rollsheet.editor.script import Made, Waiting
from rollsheet.editor.turns import Participant, Turns, turns, with_changes

Orders = Sequence[tuple[Participant, Sequence[Command]]]
_MOVED_ON = "the fight has moved on since you saw it, so the turn was not passed again"


class Befell(NamedTuple):
    """What a step did to one character: the states that it took from and to, and what it cost."""

    who: Participant
    before: PlayState
    after: PlayState
    paid: Sequence[Entry]


class Step(NamedTuple):
    """The encounter before a change, what befell whom, and what else to do if it is undone.

    `logged` has the ids of its lines in the log.
    """

    what: str
    before: Encounter
    befell: Sequence[Befell]
    logged: Sequence[str]
    on_undo: Callable[[], None] | None


class FightEditor:
    """The one encounter of a campaign. Each change writes every file that it touches, or none.

    `waiting` is an attack that has yet to be answered, and `latest` the last that was made. Like
    the log and Undo, they last until the workshop stops.
    """

    def __init__(
        self,
        campaign: Campaign,
        roster: Roster,
        editor: Editor,
        log: RollLog,
        rng: Random | None = None,
    ) -> None:
        self._campaign, self._roster, self._editor = campaign, roster, editor
        self.log, self.rng = log, rng or Random()
        self.waiting: Waiting | None = None
        self.latest: Made | None = None
        self._last_read: Turns | None = None
        self._past: list[Step] = []
        self._written: bytes | None = None

    def now(self) -> Turns:
        """The fight as the files have it."""
        self._last_read = now = turns(self._campaign, self._roster, self._last_read)
        return now

    def last_step(self, now: Turns) -> Step | None:
        """What Undo would take back. The steps lapse if anything else changes the file."""
        return self._past[-1] if self._past and now.file.data == self._written else None

    def require_nothing_waiting(self) -> None:
        """Raises `Refusal` while an attack waits for an answer."""
        if self.waiting:
            raise Refusal("an attack is still waiting for an answer; the referee can give it")

    # Who is in it

    def join(self, joining: Sequence[tuple[Opened, int]]) -> None:
        """Adds player characters, once each, and so many hidden copies of each NPC."""
        now = self.now()
        combatants = list(now.encounter.combatants)
        for opened, copies in joining:
            character = opened.character
            if gone := out_of_play(character, opened.sheet):
                raise Refusal(f"is {gone}, so nobody was added", opened.sheet.title)
            numbers = [each.number for each in combatants if each.character == character.id]
            if character.role == "npc":
                first = max(numbers, default=0) + 1
                for number in range(first, first + copies):
                    copy = self._combatant(opened, number=number, hidden=True)
                    combatants.append(copy.in_state(opened.play().record))
            elif 0 not in numbers:
                combatants.append(self._combatant(opened))
        if len(combatants) > MOST_COMBATANTS:
            raise Refusal(f"a fight holds at most {MOST_COMBATANTS} combatants")
        self._save(now, now.encounter.but(combatants=combatants), "joining the fight")
        if not now.order:
            self.log.close_hits()

    def remove(self, key: str) -> None:
        """Takes someone out of the fight. If it was their turn, nobody has it until the next."""
        now = self.now()
        left = [each for each in now.encounter.combatants if each.key != key]
        what = f"removing {now.participant(key).name}"
        self._save(now, now.encounter.but(combatants=left), what, _leaving(now, [key]))
        if self.waiting and key in (self.waiting.attack.attacker, *self.waiting.attack.targets):
            self.waiting = None

    def end(self) -> None:
        """Clears the encounter. The party keeps its wounds, but not its stuns."""
        now = self.now()
        orders = _leaving(now, [each.key for each in now.order])
        self._save(now, Encounter(), "ending the fight", orders)
        self.log.close_hits()
        self.waiting = self.latest = None

    def hide(self, keys: Sequence[str], hidden: bool) -> None:
        """Hides some fighters from the players, or reveals them."""
        now = self.now()
        encounter = now.encounter
        for key in keys:
            encounter = encounter.with_combatant(now.participant(key).combatant.but(hidden=hidden))
        self._save(now, encounter, "hiding" if hidden else "revealing")

    def rename(self, key: str, typed: str) -> None:
        """Gives a copy a name of its own, or with none typed takes that away."""
        if not self.now().participant(key).combatant.is_copy:
            raise Refusal("only a copy of an NPC can be renamed here")
        if len(name := tidy(typed)) > limits.NAME_LENGTH:
            raise BadInput(f"a name has at most {limits.NAME_LENGTH} characters")
        self._set(key, "name", called=name)

    def set_side(self, key: str, side: str) -> None:
        """Puts a fighter with the party or with its foes."""
        self._set(key, "side", side=match(side, (PARTY, FOES), "side"))

    def set_standing(self, key: str, answer: str, points: str = "") -> None:
        """Sets how a fighter answers attacks. That is no step for Undo."""
        most = _within(points or "0", "points", 0, MOST_POINTS)
        self._set(key, "", answer=match(answer, STANDING_ANSWERS, "answer"), points=most)

    # How they stand

    def set_range(self, typed: str) -> None:
        """Sets the metres between the sides, or with none typed forgets them."""
        now = self.now()
        metres = _within(typed, "range", 0, MOST_METRES) if typed.strip() else None
        self._save(now, now.encounter.but(metres=metres), "the range")

    def set_cover(self, key: str, cover: str) -> None:
        """Puts a fighter behind so much cover, or with none typed in the open."""
        typed = match(cover, filter(None, COVERS), "cover") if cover else ""
        chosen = next(each for each in COVERS if each == typed)
        stance = self.now().participant(key).stance
        self._set_stance(key, "cover", stance._replace(cover=chosen))

    def set_down(self, key: str, is_down: bool) -> None:
        """Marks a fighter as down whatever their wounds, or takes that mark off."""
        stance = self.now().participant(key).stance
        self._set_stance(key, "fall" if is_down else "rise", stance._replace(is_down=is_down))

    def set_condition(self, key: str, name: str, rounds: str = "") -> None:
        """Gives a fighter a condition, which may end by itself after so many rounds."""
        now, command = self.now(), SetCondition(name)
        who = now.participant(key)
        lasting = _within(rounds, "rounds", 1, limits.DAYS) if rounds.strip() else None
        timed = rules.time_condition(now.fight, key, command.named(who.require_opened()), lasting)
        encounter = with_changes(now.encounter, now.fight, timed)
        self._save(now, encounter, f"{who.name}'s condition", [(who, [command])])

    # Turns

    def set_initiative(self, key: str, typed: str) -> None:
        """Gives a fighter this initiative; or with none typed, leaves it to the rules."""
        now, number = self.now(), read_number(typed, "initiative") if typed.strip() else None
        what = f"{now.participant(key).name}'s initiative"
        self.save_result(now, rules.set_initiative(now.fight, key, number), what)

    def roll_initiative(self) -> None:
        """Rolls for those who have none yet; or, if all have, for everyone afresh."""
        now = self.now()
        self.save_result(now, rules.roll_initiative(now.fight, fair(self.rng)), "initiative")

    def next_turn(self, seen: str = "") -> list[str]:
        """Passes the turn on, and says what wore off. `seen` marks the turn that was shown."""
        now = self.now()
        if seen and seen != mark(now.fight.now):
            raise Conflict(_MOVED_ON)
        self.require_nothing_waiting()
        result = rules.next_turn(now.fight, fair(self.rng))
        what = "the next turn" if result.fight.round == now.round else "the next round"
        notes = [Roll.note(now.participant(e.key), "time passes", e.words) for e in result.events]
        return self.save_result(now, result, what, rolls=notes)

    def end_own_turn(self, key: str, seen: str = "") -> None:
        """Ends the turn that the players see. If a hidden fighter's comes first, that stays."""
        now = self.now()
        turn = public_turn(now)
        if turn is None or turn.key != key or (seen and seen != mark(turn)):
            raise Conflict("it is not your turn now")
        self.require_nothing_waiting()
        if turn == now.fight.now:
            self.next_turn()
        else:
            ahead = replace(now.fight, spent=(*now.fight.spent, turn))
            self.save_result(now, rules.Result(ahead), f"{now.participant(key).name}'s turn")

    # Rolls and wounds

    def land(self, roll: Roll, key: str, dice: str = "") -> None:
        """Applies a rolled hit to nobody, or to a target who resists with fair dice or these."""
        if (hit := roll.outcome.hit) is None or roll.landed:
            raise Refusal("that hit has been applied already" if hit else "that roll is no hit")
        if roll.followed:
            raise Refusal("that total has been replaced by a later one")
        if roll.lapsed:
            raise Refusal("that damage was rolled before this fight")
        if not key:
            roll.landed = "It was applied to nobody."
            return
        now = self.now()
        target, resisting = now.participant(key), RealDice(dice, rng=self.rng)
        character = target.require_opened().character
        with located(target.name):
            result = rules.land_hit(now.fight, key, hit, resisting, fair(self.rng))
            resisting.require_all_used()

        def on_undo() -> None:
            roll.landed, roll.target = "", None

        said = self.save_result(now, result, f"the hit on {target.name}", on_undo=on_undo)
        roll.target = Target(target.name, character, target.hidden, target.is_seen)
        roll.landed = " ".join(said) or f"{target.name} is unhurt."

    def actor(self, now: Turns, participant: Participant) -> Actor:
        """A fighter, to roll for. What a roll uses up is no step for Undo."""

        def do(command: Command) -> None:
            self._save(now, now.encounter, "", [(participant, [command])])

        copy = participant.key if participant.combatant.is_copy else ""
        return Actor(participant.require_opened(), participant.name, do, copy, participant.stance)

    def do(self, key: str, command: Command, what: str) -> list[str]:
        """Carries out a command of play, such as a wound, for one fighter."""
        who = self.now().participant(key)
        is_news = isinstance(command, Wounding) and not who.combatant.is_copy
        noted_as = what if is_news else ""
        return self.save_orders([(who, [command])], f"{who.name}'s {what}", noted_as=noted_as)

    # Saving, and taking back

    def save_orders(
        self, orders: Orders, what: str, rolls: Sequence[Roll] = (), noted_as: str = ""
    ) -> list[str]:
        """Carries out commands as one step, logs its `rolls`, and says what happened to whom.

        With `noted_as`, that goes in the log too.
        """
        now = self.now()
        return self._save(now, now.encounter, what, orders, rolls=rolls, noted_as=noted_as)

    def save_result(
        self,
        now: Turns,
        result: rules.Result,
        what: str,
        *,
        since: Fight | None = None,
        costs: Mapping[str, Command] = {},
        in_hand: Mapping[str, str] = {},
        rolls: Sequence[Roll] = (),
        on_undo: Callable[[], None] | None = None,
    ) -> list[str]:
        """Saves what the rules changed `since` a fight, which is the present one unless given.

        It logs the rolls among the events, and gives the others in words. `costs` are what some
        fighters pay, and `in_hand` the weapons that they used.
        """
        before, orders = since or now.fight, []
        encounter = with_changes(now.encounter, before, result.fight, in_hand)
        for was, fighter in zip(before.fighters, result.fight.fighters, strict=True):
            commands = [costs[was.key]] if was.key in costs else []
            if was.play and fighter.play and fighter.play.record != was.play.record:
                commands.insert(0, Restate(was.play.record, fighter.play.record))
            if commands:
                orders.append((now.participant(was.key), commands))
        self._save(now, encounter, what, orders, rolls=rolls, on_undo=on_undo)

        said = []
        for event in result.events:
            who = now.participant(event.key)
            if event.roll:
                actor = self.actor(now, who)
                self.log.add(actor.logged(event.roll, None, typed=False, secret=who.hidden))
            else:
                said.append(f"{who.name}: {event.words}")
        return said

    def undo(self) -> str:
        """Takes back the last step, and says what it was."""
        now = self.now()
        if self.waiting:
            self.waiting = None
            return "the attack that was waiting"
        if (step := self.last_step(now)) is None:
            raise Refusal("there is nothing to undo")
        # A copy's state goes back as anyone's does: only as far as that step changed it.
        encounter, present = step.before, {each.key: each for each in now.encounter.combatants}
        paid = {each.who.key: each.paid for each in step.befell}
        for each in step.before.combatants:
            if own := present.get(each.key):
                costs = list(own.costs)
                for cost in map(Cost.of, paid.get(each.key, ())):
                    if cost in costs:
                        costs.remove(cost)
                kept = each.but(play=own.play, costs=costs, answer=own.answer, points=own.points)
                encounter = encounter.with_combatant(kept)
        orders = [order for each in step.befell if (order := self._undoing(now, each))]
        try:
            self._save(now, encounter, "", orders)
        except Conflict:
            # It would stand in the way of every earlier step.
            self._past.pop()
            raise
        self._past.pop()
        for roll in filter(None, map(self.log.get, step.logged)):
            roll.withdrawn = "taken back"
        if step.on_undo:
            step.on_undo()
        return step.what

    def _undoing(self, now: Turns, befell: Befell) -> tuple[Participant, list[Command]] | None:
        """Points come back too, unless the ledger has gone on since."""
        who = next((each for each in now.order if each.key == befell.who.key), None)
        if who is None and not befell.who.combatant.is_copy:
            path = befell.who.require_opened().path
            if path.is_file():
                who = befell.who._replace(opened=self._campaign.open(path, showing=True))
        if who is None or who.opened is None:
            return None
        commands: list[Command] = [Restate(befell.after, befell.before)]
        ids = [entry.id for entry in befell.paid]
        ledger = [entry.id for entry in who.opened.character.ledger]
        if ids and not who.combatant.is_copy and ledger[-len(ids) :] == ids:
            commands += map(TakeBack, reversed(ids))
        return who, commands

    def _combatant(self, opened: Opened, number: int = 0, hidden: bool | None = None) -> Combatant:
        return Combatant(
            key=new_id(),
            character=opened.character.id,
            file=self._campaign.name_of(opened.path),
            name=opened.sheet.title,
            number=number,
            hidden=hidden,
        )

    def _set(self, key: str, what: str, **fields: object) -> None:
        now = self.now()
        who = now.participant(key)
        encounter = now.encounter.with_combatant(who.combatant.but(**fields))
        self._save(now, encounter, what and f"{who.name}'s {what}")

    def _set_stance(self, key: str, what: str, stance: Stance) -> None:
        self._set(key, what, stance=StanceModel.of(stance))

    def _save(
        self,
        now: Turns,
        encounter: Encounter,
        what: str,
        orders: Orders = (),
        *,
        rolls: Sequence[Roll] = (),
        noted_as: str = "",
        on_undo: Callable[[], None] | None = None,
    ) -> list[str]:
        """A change is a step for Undo if it has a name, `what`, and leaves any trace."""
        changes, befell, notices = [], [], []
        for who, commands in orders:
            opened = who.require_opened()
            with located(who.name):
                change = self._editor.attempt(opened, *commands)
            before, after = opened.character, change.after.character
            notices += [(who, capitalised(notice)) for notice in change.notices]
            paid = after.ledger[len(before.ledger) :]
            if before.play != after.play or paid:
                befell.append(Befell(who, before.play, after.play, paid))
            if who.combatant.is_copy:
                copy = next(each for each in encounter.combatants if each.key == who.key)
                copy = copy.but(costs=[*copy.costs, *map(Cost.of, paid)])
                encounter = encounter.with_combatant(copy.in_state(after.play))
            else:
                changes.append(change)
        is_changed = encounter != now.encounter
        written = [now.file.holding(encounter)] if is_changed else []
        self._editor.save_all(changes, what, also=written)
        if now.file.data != self._written:
            self._past = []
        self._written = written[0].new if written else now.file.data
        notes = [Roll.note(who, noted_as, words) for who, words in notices if noted_as]
        logged = [self.log.add(roll).id for roll in (*rolls, *notes)]
        if what and (befell or is_changed or logged or on_undo):
            step = Step(what, now.encounter, befell, logged, on_undo)
            self._past = [*self._past, step][-UNDO_STEPS:]
        return [f"{who.name}: {words}" for who, words in notices]


def _leaving(now: Turns, keys: Sequence[str]) -> Orders:
    """What ends for these as they leave the fight. A copy goes altogether."""
    orders = []
    for who in map(now.participant, keys):
        if who.fighter.play and not who.combatant.is_copy:
            after = rules.leave(now.fight, who.key).fight.fighter(who.key).play
            if after and after.record != who.play.record:
                orders.append((who, [Restate(who.play.record, after.record)]))
    return orders


def _within(typed: str, what: str, least: int, most: int) -> int:
    if not least <= (number := read_number(typed, what)) <= most:
        raise BadInput(f"goes from {least} to {most:,}", what)
    return number
