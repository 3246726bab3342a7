"""Saving a change to the fight as one step, and taking steps back."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import NamedTuple

from rollsheet.campaign.all_or_none import Replacement
from rollsheet.campaign.encounter import (
    Cost,
    Encounter,
)
from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.journal.pages import Placed
from rollsheet.campaign.roster import Roster
from rollsheet.campaign.seats import seating_over
from rollsheet.campaign.standing import is_kept_from_players
from rollsheet.core import fight as rules
from rollsheet.core.character import Entry
from rollsheet.core.errors import Conflict, Refusal, located
from rollsheet.core.fight import Fight
from rollsheet.core.state import PlayState
from rollsheet.core.words import capitalised
from rollsheet.editor.advancing import TakeBack
from rollsheet.editor.aftermath import removing_from_spoils
from rollsheet.editor.command import Command
from rollsheet.editor.editor import UNDO_STEPS, Editor
from rollsheet.editor.playing import ApplyStateChange
from rollsheet.editor.roll_log import Roll, RollLog
from rollsheet.editor.rolls import Actor
from rollsheet.editor.script import MadeAttack, WaitingAttack
from rollsheet.editor.turns import Participant, Turns, turns, with_changes

FighterCommands = Sequence[tuple[Participant, Sequence[Command]]]


class StepEffect(NamedTuple):
    """What a step did to one character: the states that it took from and to, and what it cost."""

    who: Participant
    before: PlayState
    after: PlayState
    paid: Sequence[Entry]


class Step(NamedTuple):
    """The encounter before a change, what befell whom, and what else to do if it is undone.

    `logged` has the ids of its lines in the log, and `dropped` those of its spoils. `told` is
    its entry in the journal.
    """

    what: str
    before: Encounter
    befell: Sequence[StepEffect]
    logged: Sequence[str]
    on_undo: Callable[[], None] | None
    dropped: Sequence[str] = ()
    told: Placed | None = None


class FightSteps:
    """The one encounter of a campaign. Each change writes every file that it touches, or none.

    `waiting` is an attack that has yet to be answered, and `latest` the last that was made. Like
    Undo, they last until the workshop stops.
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
        self.waiting: WaitingAttack | None = None
        self.latest: MadeAttack | None = None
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

    def forget_steps(self) -> None:
        """Has Undo go no further back than now."""
        self._past = []

    def require_nothing_waiting(self) -> None:
        """Raises `Refusal` while an attack waits for an answer."""
        if self.waiting:
            raise Refusal("an attack is still waiting for an answer; the referee can give it")

    def actor(self, now: Turns, participant: Participant) -> Actor:
        """A fighter, to roll for. What a roll uses up is no step for Undo."""

        def do(command: Command) -> None:
            self._save(now, now.encounter, "", [(participant, [command])])

        copy = participant.key if participant.combatant.is_copy else ""
        return Actor(participant.require_opened(), participant.name, do, copy, participant.stance)

    def save_orders(
        self, orders: FighterCommands, what: str, rolls: Sequence[Roll] = (), noted_as: str = ""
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
                commands.insert(0, ApplyStateChange(was.play.record, fighter.play.record))
            if commands:
                orders.append((now.participant(was.key), commands))
        self._save(now, encounter, what, orders, rolls=rolls, on_undo=on_undo)

        said, seating = [], seating_over(self._campaign.folder)
        for event in result.events:
            who = now.participant(event.key)
            if event.roll:
                actor = self.actor(now, who)
                is_secret = who.hidden or is_kept_from_players(actor.opened.character, seating)
                self.log.add(actor.logged(event.roll, None, typed=False, secret=is_secret))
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
        spoils = removing_from_spoils(self._campaign.folder, step.dropped)
        journal = [step.told.removing(self._campaign.folder)] if step.told else []
        try:
            self._save(now, encounter, "", orders, also=[*spoils, *journal])
        except Conflict:
            # It would stand in the way of every earlier step.
            self._past.pop()
            raise
        self._past.pop()
        for roll in filter(None, map(self.log.get, step.logged)):
            self.log.withdraw(roll, "taken back")
        if step.on_undo:
            step.on_undo()
        return step.what

    def _undoing(self, now: Turns, befell: StepEffect) -> tuple[Participant, list[Command]] | None:
        """Points come back too, unless the ledger has gone on since."""
        who = next((each for each in now.order if each.key == befell.who.key), None)
        if who is None and not befell.who.combatant.is_copy:
            path = befell.who.require_opened().path
            if path.is_file():
                who = befell.who._replace(opened=self._campaign.open(path, showing=True))
        if who is None or who.opened is None:
            return None
        commands: list[Command] = [ApplyStateChange(befell.after, befell.before)]
        ids = [entry.id for entry in befell.paid]
        ledger = [entry.id for entry in who.opened.character.ledger]
        if ids and not who.combatant.is_copy and ledger[-len(ids) :] == ids:
            commands += map(TakeBack, reversed(ids))
        return who, commands

    def _save(
        self,
        now: Turns,
        encounter: Encounter,
        what: str,
        orders: FighterCommands = (),
        *,
        rolls: Sequence[Roll] = (),
        noted_as: str = "",
        on_undo: Callable[[], None] | None = None,
        also: Sequence[Replacement] = (),
        dropped: Sequence[str] = (),
        told: Placed | None = None,
    ) -> list[str]:
        """A change is a step for Undo if it has a name, `what`, and leaves any trace.

        Other files are written `also`. For `dropped` and `told`, see `Step`.
        """
        changes, befell, notices = [], [], []
        for who, commands in orders:
            opened = who.require_opened()
            with located(who.name):
                change = self._editor.attempt(opened, *commands)
            before, after = opened.character, change.after.character
            notices += [(who, capitalised(notice)) for notice in change.notices]
            paid = after.ledger[len(before.ledger) :]
            if before.play != after.play or paid:
                befell.append(StepEffect(who, before.play, after.play, paid))
            if who.combatant.is_copy:
                copy = next(each for each in encounter.combatants if each.key == who.key)
                copy = copy.but(costs=[*copy.costs, *map(Cost.of, paid)])
                encounter = encounter.with_combatant(copy.in_state(after.play))
            else:
                changes.append(change)
        is_changed = encounter != now.encounter
        written = [now.file.holding(encounter)] if is_changed else []
        journal = [told.adding(self._campaign.folder)] if told else []
        self._editor.save_all(changes, what, also=[*written, *also, *journal])
        if now.file.data != self._written:
            self._past = []
        self._written = written[0].new if written else now.file.data
        notes = [Roll.note(who, noted_as, words) for who, words in notices if noted_as]
        logged = [self.log.add(roll).id for roll in (*rolls, *notes)]
        if what and (befell or is_changed or logged or on_undo):
            step = Step(what, now.encounter, befell, logged, on_undo, dropped, told)
            self._past = [*self._past, step][-UNDO_STEPS:]
        return [f"{who.name}: {words}" for who, words in notices]
