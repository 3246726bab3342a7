"""Healing that passes between characters: first aid, and days of rest for the party."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from random import Random
from typing import NamedTuple

from rollsheet.core import attempts
from rollsheet.core.checks import rolled
from rollsheet.core.errors import BadInput
from rollsheet.core.play import Check, Outcome
from rollsheet.editor.accounts import Known, Knows, knows_all, working_beyond_dice
from rollsheet.editor.command import Command
from rollsheet.editor.encounter import FightEditor
from rollsheet.editor.for_players import players_know
from rollsheet.editor.playing import ApplyStateChange, NoteRoll, Rest, read_days
from rollsheet.editor.roll_log import Account, Line, Roll
from rollsheet.editor.turns import Participant


class Patient(NamedTuple):
    """Someone who is hurt, with the roll to treat them or the `refusal` of one."""

    key: str
    name: str
    check: Check | None
    refusal: str = ""

    @property
    def chance(self) -> Fraction | None:
        """The chance that the roll succeeds."""
        return self.check.chance if self.check else None


class Treatment(NamedTuple):
    """A roll for first aid, what it did in words, and the commands that would save it."""

    check: Check
    outcome: Outcome
    words: str
    commands: Sequence[tuple[Participant, Sequence[Command]]]


def patients(medic: Participant, among: Sequence[Participant]) -> list[Patient]:
    """Those `among` these who are alive and hurt, and from the medic's game."""
    found = []
    for each in among:
        play = each.fighter.play
        is_same_game = type(play) is type(medic.fighter.play)
        if play and is_same_game and play.state and not play.is_dead():
            try:
                _, check = attempts.first_aid(medic.play, play, each is medic, medic.stance)
                found.append(Patient(each.key, each.name, check))
            except BadInput as error:
                found.append(Patient(each.key, each.name, None, error.cause))
    return found


def first_aid(medic: Participant, patient: Participant, dice: str, rng: Random) -> Treatment:
    """Makes the roll, with fair dice or typed ones. Nothing is saved."""
    is_own = medic.key == patient.key
    task, check = attempts.first_aid(medic.play, patient.play, is_own, medic.stance)
    assert check.roll is not None
    outcome = rolled(check.roll, dice, check.sums, rng)._replace(sequels={})
    wounds, words = patient.play.treated(task, outcome)
    healing = ApplyStateChange(patient.play.record, replace(patient.play.record, wounds=wounds))
    if is_own:
        return Treatment(check, outcome, words, [(medic, [NoteRoll(task), healing])])
    return Treatment(check, outcome, words, [(medic, [NoteRoll(task)]), (patient, [healing])])


def treat(editor: FightEditor, medic: Participant, patient: Participant, dice: str = "") -> None:
    """Gives first aid, saves it as one step, and logs it. Neither need be in the fight."""
    treatment = first_aid(medic, patient, dice, editor.rng)
    account = _account(treatment, medic, patient, knows_all)
    public = _account(treatment, medic, patient, players_know)
    assert account is not None
    roll = Roll.of(medic, account, public, typed=bool(dice.strip()))
    editor.save_commands(treatment.commands, f"first aid for {patient.name}", [roll])


def days_pass(editor: FightEditor, party: Sequence[Participant], typed: str) -> list[str]:
    """Gives the party's hurt members the typed days of rest, as one step. It says what healed."""
    editor.require_nothing_waiting()
    days = read_days(typed)
    hurt = [each for each in party if each.play.heals and each.play.state]
    commands = [
        (each, [Rest(str(days), rng=editor.rng)]) for each in hurt if not each.play.is_dead()
    ]
    what = "a day's rest" if days == 1 else f"{days} days' rest"
    return editor.save_commands(commands, what, noted_as=what) or ["Nobody needed the rest."]


def _account(
    treatment: Treatment, medic: Participant, patient: Participant, knows: Knows
) -> Account | None:
    if not knows(patient):
        return None
    outcome, words = treatment.outcome, treatment.words.rstrip(".") + "."
    by = medic.name if knows(medic) else "Someone"
    whom = "themselves" if medic.key == patient.key else patient.name
    title = f"{by} gives first aid to {whom}"
    if knows(patient) < Known.SHEET:
        return Account(title, [f"{patient.name} has been seen to."])
    lines = []
    if knows(medic) == Known.SHEET:
        added, needs = working_beyond_dice(outcome.dice, outcome.working), treatment.check.needs
        line = Line(
            outcome.title, outcome.dice, outcome.total, f"({needs})", outcome.success, added
        )
        lines.append(line)
    about = {}
    if not patient.combatant.is_copy:
        about[patient.combatant.character] = f"First aid. {words}"
    return Account(title, [f"{patient.name}: {words}"], lines, outcome.success, about)
