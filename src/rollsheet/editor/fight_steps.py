"""Saving a change to the fight as one step, and taking steps back."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import NamedTuple

from rollsheet.campaign.all_or_none import Replacement
from rollsheet.campaign.encounter import Cost, Encounter
from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.journal.pages import EntryOnPage
from rollsheet.campaign.roster import Roster
from rollsheet.campaign.seats import seating_for
from rollsheet.campaign.standing import is_hidden_from_players
from rollsheet.core import fight as rules
from rollsheet.core.character import Entry, new_id
from rollsheet.core.errors import Conflict, Refusal, located
from rollsheet.core.fight import Fight
from rollsheet.core.state import PlayState
from rollsheet.core.words import capitalised
from rollsheet.editor.advancing import TakeBack
from rollsheet.editor.aftermath import removing_from_spoils
from rollsheet.editor.command import Command, mark
from rollsheet.editor.editor import UNDO_STEPS, Editor
from rollsheet.editor.playing import ApplyStateChange
from rollsheet.editor.roll_log import Roll, RollLog
from rollsheet.editor.rolls import Actor
from rollsheet.editor.script import MadeAttack, WaitingAttack
from rollsheet.editor.turns import Participant, Turns, turns, with_changes

FighterCommands = Sequence[tuple[Participant, Sequence[Command]]]
"""Some fighters, each with the commands to carry out on its character."""


class StepEffect(NamedTuple):
    """What a step did to one fighter: its state of play before and after, and what it `paid`."""

    who: Participant
    before: PlayState
    after: PlayState
    paid: Sequence[Entry]


class Step(NamedTuple):
    """One step of the fight's Undo: the encounter `before` it, and all else that it changed.

    `logged` has the ids of its lines in the roll log, and `dropped` those of the spoils that it
    added. `journal_entry` is what it wrote in the journal. `on_undo` is called once it is undone.
    """

    id: str
    what: str
    before: Encounter
    effects: Sequence[StepEffect]
    logged: Sequence[str]
    on_undo: Callable[[], None] | None
    dropped: Sequence[str] = ()
    journal_entry: EntryOnPage | None = None


class FightSteps:
    """Loads and saves a campaign's one fight. Each change writes all of its files, or none.

    `waiting` is an attack that needs an answer, and `latest` is the last attack that was made. Like
    the Undo history, they are kept in memory, and so are lost when the workshop stops.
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
        self._steps: list[Step] = []
        self._last_written: bytes | None = None

    def now(self) -> Turns:
        """The fight as the files have it."""
        self._last_read = now = turns(self._campaign, self._roster, self._last_read)
        return now

    def last_step(self, now: Turns) -> Step | None:
        """What Undo would take back. The steps lapse if anything else changes the file."""
        return self._steps[-1] if self._steps and now.file.data == self._last_written else None

    def undo_mark(self, now: Turns) -> str:
        """A fingerprint of what Undo would take back, which a front end sends back as `seen`."""
        latest = self.waiting or self.last_step(now)
        return mark(latest.id if latest else "")

    def forget_steps(self) -> None:
        """Clears the Undo history."""
        self._steps = []

    def require_nothing_waiting(self) -> None:
        """Raises `Refusal` while an attack waits for an answer."""
        if self.waiting:
            raise Refusal("an attack is still waiting for an answer; the referee can give it")

    def actor(self, now: Turns, participant: Participant) -> Actor:
        """A fighter as an `Actor`, to roll for.

        What its rolls use up is saved, but not for Undo.
        """

        def do(command: Command) -> None:
            self._save(now, now.encounter, "", [(participant, [command])])

        copy = participant.key if participant.combatant.is_copy else ""
        return Actor(participant.require_opened(), participant.name, do, copy, participant.stance)

    def save_commands(
        self,
        commands_for_each: FighterCommands,
        what: str,
        rolls: Sequence[Roll] = (),
        noted_as: str = "",
    ) -> list[str]:
        """Carries out commands as one step, logs the `rolls`, and returns what happened to whom.

        With `noted_as`, what happened is logged too, under that heading.
        """
        now = self.now()
        return self._save(
            now, now.encounter, what, commands_for_each, rolls=rolls, noted_as=noted_as
        )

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
        """Saves what the rules have changed in a fight, as one step.

        The result is compared with the fight `since`, or by default with the present one. `costs`
        has a command for each fighter who pays points, and `in_hand` the weapons that were used.
        The result's rolls are logged, and its other events are returned in words.
        """
        before, commands_for_each = since or now.fight, []
        encounter = with_changes(now.encounter, before, result.fight, in_hand)
        for was, fighter in zip(before.fighters, result.fight.fighters, strict=True):
            commands = [costs[was.key]] if was.key in costs else []
            if was.play and fighter.play and fighter.play.record != was.play.record:
                commands.insert(0, ApplyStateChange(was.play.record, fighter.play.record))
            if commands:
                commands_for_each.append((now.participant(was.key), commands))
        self._save(now, encounter, what, commands_for_each, rolls=rolls, on_undo=on_undo)

        said, seating = [], seating_for(self._campaign.folder)
        for event in result.events:
            who = now.participant(event.key)
            if event.roll:
                actor = self.actor(now, who)
                is_secret = who.hidden or is_hidden_from_players(actor.opened.character, seating)
                self.log.add(actor.logged(event.roll, None, typed=False, secret=is_secret))
            else:
                said.append(f"{who.name}: {event.words}")
        return said

    def undo(self, seen: str = "") -> str:
        """Takes back the last step, and says what it was. `seen` marks the one that was shown."""
        now = self.now()
        if seen and seen != self.undo_mark(now):
            raise Conflict("the fight has moved on since you saw it, so nothing was taken back")
        if self.waiting:
            self.waiting = None
            return "the attack that was waiting"
        if (step := self.last_step(now)) is None:
            raise Refusal("there is nothing to undo")
        encounter = _encounter_before(step, now.encounter)
        commands_for_each = []
        for effect in step.effects:
            if undoing := self._commands_to_undo(now, effect):
                commands_for_each.append(undoing)
        spoils = removing_from_spoils(self._campaign.folder, step.dropped)
        journal = (
            [step.journal_entry.change_to_remove(self._campaign.folder)]
            if step.journal_entry
            else []
        )
        try:
            self._save(now, encounter, "", commands_for_each, also=[*spoils, *journal])
        except Conflict:
            # This step can never be undone now. Drop it, or it would block all the earlier ones.
            self._steps.pop()
            raise
        self._steps.pop()
        for roll in filter(None, map(self.log.get, step.logged)):
            self.log.withdraw(roll, "taken back")
        if step.on_undo:
            step.on_undo()
        return step.what

    def _commands_to_undo(
        self, now: Turns, effect: StepEffect
    ) -> tuple[Participant, list[Command]] | None:
        """The fighter as it is now and the commands that reverse an effect; None if it is gone.

        Points that it spent are given back, unless its ledger has later entries.
        """
        who = next((each for each in now.order if each.key == effect.who.key), None)
        if who is None and not effect.who.combatant.is_copy:
            path = effect.who.require_opened().path
            if path.is_file():
                who = effect.who._replace(opened=self._campaign.open(path, showing=True))
        if who is None or who.opened is None:
            return None
        commands: list[Command] = [ApplyStateChange(effect.after, effect.before)]
        paid = [entry.id for entry in effect.paid]
        ledger = [entry.id for entry in who.opened.character.ledger]
        if paid and not who.combatant.is_copy and ledger[-len(paid) :] == paid:
            commands += map(TakeBack, reversed(paid))
        return who, commands

    def _save(
        self,
        now: Turns,
        encounter: Encounter,
        what: str,
        commands_for_each: FighterCommands = (),
        *,
        rolls: Sequence[Roll] = (),
        noted_as: str = "",
        on_undo: Callable[[], None] | None = None,
        also: Sequence[Replacement] = (),
        dropped: Sequence[str] = (),
        journal_entry: EntryOnPage | None = None,
    ) -> list[str]:
        """Saves the encounter, the fighters' commands and the files in `also`: all, or none.

        The change becomes a step of Undo if it has a name, `what`, and did anything. For `on_undo`,
        `dropped` and `journal_entry`, see `Step`. It returns the commands' notices.
        """
        changes, effects, notices = [], [], []
        for who, commands in commands_for_each:
            opened = who.require_opened()
            with located(who.name):
                change = self._editor.attempt(opened, *commands)
            before, after = opened.character, change.after.character
            notices += [(who, capitalised(notice)) for notice in change.notices]
            paid = after.ledger[len(before.ledger) :]
            if before.play != after.play or paid:
                effects.append(StepEffect(who, before.play, after.play, paid))
            if who.combatant.is_copy:
                copy = next(each for each in encounter.combatants if each.key == who.key)
                copy = copy.but(costs=[*copy.costs, *map(Cost.of, paid)])
                encounter = encounter.with_combatant(copy.in_state(after.play))
            else:
                changes.append(change)
        is_changed = encounter != now.encounter
        written = [now.file.change_to(encounter)] if is_changed else []
        journal = [journal_entry.change_to_add(self._campaign.folder)] if journal_entry else []
        self._editor.save_all(changes, what, also=[*written, *also, *journal])
        if now.file.data != self._last_written:
            # Something else has changed the fight, so the earlier steps no longer apply.
            self._steps = []
        self._last_written = written[0].new if written else now.file.data
        notes = [Roll.note(who, noted_as, words) for who, words in notices] if noted_as else []
        logged = [self.log.add(roll).id for roll in (*rolls, *notes)]
        if what and (effects or is_changed or logged or on_undo):
            step = Step(
                new_id(), what, now.encounter, effects, logged, on_undo, dropped, journal_entry
            )
            self._steps = [*self._steps, step][-UNDO_STEPS:]
        return [f"{who.name}: {words}" for who, words in notices]


def _encounter_before(step: Step, present: Encounter) -> Encounter:
    """The encounter as it was before a step, except for what may have changed outside any step.

    Each combatant keeps its standing answer and its present state of play, which commands then
    put right. A copy gets back the points that it spent in this step.
    """
    encounter = step.before
    combatants = {each.key: each for each in present.combatants}
    paid = {effect.who.key: effect.paid for effect in step.effects}
    for was in step.before.combatants:
        if now := combatants.get(was.key):
            costs = list(now.costs)
            for cost in map(Cost.of, paid.get(was.key, ())):
                if cost in costs:
                    costs.remove(cost)
            kept = was.but(play=now.play, costs=costs, answer=now.answer, points=now.points)
            encounter = encounter.with_combatant(kept)
    return encounter
