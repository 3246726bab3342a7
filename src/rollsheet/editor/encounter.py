"""Running a fight: who joins, initiative, turns, wounds, and Undo for all of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from rollsheet.campaign.encounter import MOST_COMBATANTS, Combatant, Cost, Encounter
from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.roster import Roster
from rollsheet.campaign.seats import Seats
from rollsheet.core import play
from rollsheet.core.character import new_id
from rollsheet.core.errors import Conflict, Refusal, located
from rollsheet.core.play import State
from rollsheet.editor.advancing import read_number
from rollsheet.editor.command import Command, Result
from rollsheet.editor.editor import UNDO_STEPS, Editor
from rollsheet.editor.playing import EndRound
from rollsheet.editor.rolls import Actor, Roll, RollLog, Strike, ready_initiative
from rollsheet.editor.turns import Fighter, Turns, turns


class Step(NamedTuple):
    """The encounter before a change, the states that it took from and to, and any hit it landed."""

    what: str
    before: Encounter
    states: Mapping[str, tuple[State, State]]
    hit: Roll | None = None


@dataclass(frozen=True)
class PutBack(Command):
    """Takes back one change of state, and leaves whatever else has changed since."""

    before: State
    after: State

    def run(self, opened: Opened) -> Result:
        now, before, after = opened.character.play, self.before, self.after
        keys = [key for key in {**before, **after} if before.get(key) != after.get(key)]
        if any(now.get(key) not in (before.get(key), after.get(key)) for key in keys):
            raise Conflict("has changed again since, so that was not undone", opened.sheet.title)
        state = {key: value for key, value in now.items() if key not in keys}
        state |= {key: before[key] for key in keys if key in before}
        return Result(replace(opened.character, play=state))


class Fight:
    """The one encounter of a campaign. Each change writes every file that it touches, or none."""

    def __init__(self, campaign: Campaign, roster: Roster, editor: Editor, log: RollLog) -> None:
        self._campaign, self._roster, self._editor, self._log = campaign, roster, editor, log
        self._past: list[Step] = []
        self._written: bytes | None = None

    def now(self) -> Turns:
        """The fight as the files have it."""
        return turns(self._campaign, self._roster)

    def last_step(self, now: Turns) -> Step | None:
        """What Undo would take back. The steps lapse if anything else changes the file."""
        return self._past[-1] if self._past and now.file.data == self._written else None

    def join(self, joining: Sequence[tuple[Opened, int]]) -> None:
        """Adds player characters, once each, and so many hidden copies of each NPC."""
        now = self.now()
        combatants = list(now.encounter.combatants)
        for opened, copies in joining:
            its_id, is_npc = opened.character.id, opened.character.role == "npc"
            state = dict(opened.play().state) if is_npc else {}
            numbers = [each.number for each in combatants if each.character == its_id]
            first = max(numbers, default=0) + 1
            for number in range(first, first + copies) if is_npc else [0] * (0 not in numbers):
                combatants.append(
                    Combatant(
                        key=new_id(),
                        character=its_id,
                        file=self._campaign.name_of(opened.path),
                        name=opened.sheet.title,
                        number=number,
                        hidden=is_npc,
                        play=state,
                    )
                )
        if len(combatants) > MOST_COMBATANTS:
            raise Refusal(f"a fight holds at most {MOST_COMBATANTS} combatants")
        self._save(now, now.encounter.but(combatants=combatants), "joining the fight")

    def remove(self, key: str) -> None:
        """Takes someone out of the fight. If it was their turn, nobody has it until the next."""
        now = self.now()
        left = [each for each in now.encounter.combatants if each.key != key]
        self._save(now, now.encounter.but(combatants=left), f"removing {now.fighter(key).name}")

    def end(self) -> None:
        """Clears the encounter. The party keeps its wounds."""
        self._save(self.now(), Encounter(), "ending the fight")

    def hide(self, keys: Sequence[str], hidden: bool) -> None:
        """Hides some fighters from the players, or reveals them."""
        now = self.now()
        encounter = now.encounter
        for key in keys:
            encounter = encounter.with_combatant(now.fighter(key).key, hidden=hidden)
        self._save(now, encounter, "hiding" if hidden else "revealing")

    def set_initiative(self, key: str, typed: str) -> None:
        """Gives a fighter this initiative; or with none typed, leaves it to the rules."""
        now, number = self.now(), read_number(typed, "initiative") if typed.strip() else None
        what = f"{now.fighter(key).name}'s initiative"
        self._save(now, now.encounter.with_combatant(key, initiative=number), what)

    def roll_initiative(self) -> None:
        """Rolls for those who have none yet; or, if all have, for everyone afresh."""
        now = self.now()
        rolling = [each for each in now.order if each.rolls and not each.is_out]
        encounter, outcomes = now.encounter, []
        for each in [each for each in rolling if each.initiative is None] or rolling:
            if roll := ready_initiative(each.require_opened()).check.roll:
                outcomes.append((each, outcome := roll(play.fair())._replace(sequels={})))
                encounter = encounter.with_combatant(each.key, initiative=outcome.total)
        self._save(now, encounter, "initiative")
        for each, outcome in outcomes:
            self._log.add(new_id(), self.actor(now, each), outcome, False, each.hidden)

    def next_turn(self) -> list[str]:
        """Passes the turn on. At the end of a round, what lasts a round wears off."""
        now = self.now()
        if stepped := now.stepped():
            return self._save(now, stepped, "the next turn")
        ending = [(each, EndRound()) for each in now.order if each.opened and now.round]
        return self._save(now, now.next_round(), "the next round", ending)

    def actor(self, now: Turns, fighter: Fighter) -> Actor:
        """A fighter, to roll for. What a roll uses up is no step for Undo."""

        def do(command: Command) -> None:
            self._save(now, now.encounter, "", [(fighter, command)])

        copy = fighter.key if fighter.combatant.number else ""
        return Actor(fighter.require_opened(), fighter.name, do, copy)

    def do(self, key: str, command: Command, what: str) -> list[str]:
        """Carries out a command of play, such as a wound, for one fighter."""
        now = self.now()
        fighter = now.fighter(key)
        return self._save(now, now.encounter, f"{fighter.name}'s {what}", [(fighter, command)])

    def land(self, roll: Roll, key: str, dice: str = "") -> None:
        """Applies a rolled hit to nobody, or to a target who resists with fair dice or these."""
        if (hit := roll.outcome.hit) is None or roll.landed:
            raise Refusal("that hit has been applied already" if hit else "that roll is no hit")
        if not key:
            roll.landed = roll.landed_in_public = "It was applied to nobody."
            return
        now = self.now()
        target = now.fighter(key)
        where = hit.where if hit.where in target.require_opened().play().places() else ""
        strike = Strike(str(hit.amount), where, faces=hit.dice, dice=dice)
        said = self._save(now, now.encounter, f"the hit on {target.name}", [(target, strike)], roll)
        roll.landed = " ".join(said) or f"{target.name} is unhurt."
        if not target.hidden:
            # Only those who see its sheet may hear of its armour and its wounds.
            known = Seats(self._campaign.folder).shows(target.require_opened().character)
            roll.landed_in_public = roll.landed if known else f"It hit {target.name}."

    def undo(self) -> str:
        """Takes back the last step, and says what it was."""
        now = self.now()
        if (step := self.last_step(now)) is None:
            raise Refusal("there is nothing to undo")
        encounter = step.before
        for each in now.encounter.combatants:
            encounter = encounter.with_combatant(each.key, play=each.play, costs=each.costs)
        orders = [(now.fighter(key), PutBack(*states)) for key, states in step.states.items()]
        try:
            self._save(now, encounter, "", [order for order in orders if order[0].opened])
        except Conflict:
            # It would stand in the way of every earlier step.
            self._past.pop()
            raise
        self._past.pop()
        if step.hit:
            step.hit.landed = step.hit.landed_in_public = ""
        return step.what

    def _save(
        self,
        now: Turns,
        encounter: Encounter,
        what: str,
        orders: Sequence[tuple[Fighter, Command]] = (),
        hit: Roll | None = None,
    ) -> list[str]:
        changes, states, notices = [], {}, []
        for fighter, command in orders:
            opened = fighter.require_opened()
            with located(fighter.name):
                change = self._editor.attempt(opened, command)
            before, after = opened.character, change.after.character
            notices += [f"{fighter.name}: {notice}" for notice in change.notices]
            if before.play != after.play:
                states[fighter.key] = before.play, after.play
            if fighter.combatant.number:
                paid = [
                    Cost(kind=each.kind, trait=each.trait, amount=each.amount, price=each.price)
                    for each in after.ledger[len(before.ledger) :]
                ]
                costs = [*fighter.combatant.costs, *paid]
                encounter = encounter.with_combatant(
                    fighter.key, play=dict(after.play), costs=costs
                )
            else:
                changes.append(change)
        written = now.file.holding(encounter)
        self._editor.save_all(changes, what, also=[written])
        if now.file.data != self._written:
            self._past = []
        self._written = written.new
        if what and (states or hit or encounter != now.encounter):
            self._past = [*self._past, Step(what, now.encounter, states, hit)][-UNDO_STEPS:]
        return notices
