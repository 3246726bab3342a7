"""Changes to the running fight. Each loads it, has the rules work out the change, and saves."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from rollsheet.campaign.encounter import (
    MOST_POINTS,
    STANDING_ANSWERS,
    Encounter,
    StanceModel,
)
from rollsheet.campaign.journal.pages import EntryOnPage
from rollsheet.campaign.plans import Plan, read_plan
from rollsheet.campaign.seats import seating_for
from rollsheet.core import fight as rules
from rollsheet.core import limits
from rollsheet.core.character import digest, new_id
from rollsheet.core.errors import BadInput, Conflict, Refusal, Repeated, located
from rollsheet.core.fight import PARTY
from rollsheet.core.names import match, tidy
from rollsheet.core.stance import Stance, cover_named
from rollsheet.core.throws import RealDice, fair
from rollsheet.editor.aftermath import adding_to_spoils, departure_of, dropped_by, summary_of
from rollsheet.editor.command import Command, mark
from rollsheet.editor.fight_input import read_metres, read_side, read_surprise
from rollsheet.editor.fight_steps import FighterCommands, FightSteps
from rollsheet.editor.for_players import public_order, public_turn
from rollsheet.editor.joining import Joiner, with_joiners
from rollsheet.editor.journal.fights import fight_for_the_journal
from rollsheet.editor.lineups import Lineup, lineup_for
from rollsheet.editor.playing import ApplyStateChange, SetCondition, WoundCommand
from rollsheet.editor.roll_log import Roll, Target
from rollsheet.editor.turns import Participant, Turns, with_changes
from rollsheet.editor.typed_input import read_number, read_number_between
from rollsheet.editor.unique import make_copy_unique

_MOVED_ON = "the fight has moved on since you saw it, so the turn was not passed again"


class FightEditor(FightSteps):
    """The referee's changes to the fight. See also `attacking.py` and `healing.py`."""

    # Who is in it

    def join(self, joiners: Sequence[Joiner]) -> None:
        """Adds player characters and unique NPCs, once each, and so many copies of other NPCs."""
        now = self.now()
        self._save(now, self._with_joiners(now.encounter, joiners), "joining the fight")
        if not now.order:
            self.log.close_fight()

    def start(self, file_name: str, ending: str = "") -> list[str]:
        """Sets up a plan's fight with today's party, and says who could not come.

        If there is a fight already, `ending` must be its mark, and it is ended first.
        """
        now, lineup = self.now(), self._lineup(file_name)
        if now.order and ending != now.mark:
            raise Conflict("a fight is under way, so this plan was not started")
        plan, joiners = lineup.plan, [*lineup.party_joining(), *lineup.others_joining()]
        scene = Encounter(plan=file_name, metres=plan.metres, surprised=plan.surprised)
        encounter = self._with_joiners(scene, joiners)
        if now.order:
            self.end()
            now = self.now()
        self._save(now, encounter.but(summary=now.encounter.summary), f"starting {plan.name}")
        self.log.close_fight()
        down = [each.name for each in self.now().order if each.is_out]
        return [*lineup.absences(), *(f"{name} is down from earlier wounds." for name in down)]

    def reinforce(self, file_name: str, request_id: str) -> list[str]:
        """Sends a plan's foes and allies into the running fight, and says who could not come.

        Their keys are made from the request's id, so a repeat is caught even after a restart.
        """
        now, lineup = self.now(), self._lineup(file_name)
        keys = [digest([request_id, number]) for number in range(lineup.size)]
        if not now.order:
            raise Conflict("that fight has ended, so nobody was sent into it")
        if any(each.key in keys for each in now.order):
            raise Repeated("they have been sent in already")
        encounter = self._with_joiners(now.encounter, lineup.others_joining(), iter(keys).__next__)
        self._save(now, encounter, f"sending in {lineup.plan.name}")
        there = [each.opened for each in lineup.others_joining() if now.playing(each.opened.path)]
        return [
            *lineup.absences(),
            *(f"{one.sheet.title} is in the fight already." for one in there),
        ]

    def _lineup(self, file_name: str) -> Lineup:
        plan = read_plan(self._campaign.folder, file_name).contents
        lineup = lineup_for(self._campaign, self._roster, plan)
        if not lineup.others_joining():
            raise Refusal("has no foe or ally who can come", plan.name)
        return lineup

    def _with_joiners(
        self, encounter: Encounter, joiners: Sequence[Joiner], new_key: Callable[[], str] = new_id
    ) -> Encounter:
        combatants = with_joiners(self._campaign, encounter, joiners, new_key)
        if len(combatants) > limits.FIGHTERS:
            raise Refusal(f"a fight holds at most {limits.FIGHTERS} combatants")
        return encounter.but(combatants=combatants)

    def remove(self, key: str) -> None:
        """Takes someone out of the fight. If it was their turn, nobody has it until the next.

        A copy who has fallen leaves its gear among the spoils.
        """
        now = self.now()
        who = now.participant(key)
        retimed = rules.with_timers_moved_from(now.fight, key)
        encounter = with_changes(now.encounter, now.fight, retimed)
        left = [each for each in encounter.combatants if each.key != key]
        encounter = encounter.but(combatants=left)
        if not left:
            encounter = encounter.but(plan="", surprised="", departed=[])
        elif now.round or who.is_out:
            encounter = encounter.with_departed(departure_of(who))
        self._save_leaving(now, [who], encounter, f"removing {who.name}")
        if self.waiting and key in (self.waiting.attack.attacker, *self.waiting.attack.targets):
            self.waiting = None

    def end(self, seen: str = "") -> None:
        """Ends the fight. It leaves a summary, a journal entry and the gear of the fallen copies.

        The party keeps its wounds, but stuns wear off. `seen` is the `mark` of the fight that was
        shown.
        """
        now = self.now()
        if seen and now.order and seen != now.mark:
            raise Conflict("others are in the fight since you saw it, so it was not ended")
        summary, journal_entry = now.encounter.summary, None
        if now.order:
            plan = self.plan_of(now)
            summary = summary_of(now, plan.name if plan else "")
            journal_entry = fight_for_the_journal(self._roster, now, summary)
        # Clearing old spoils away shows on the players' phones, which would give away a fight that
        # they never saw.
        was_seen = public_order(now) is not None
        after = Encounter(summary=summary)
        self._save_leaving(
            now,
            now.as_joined,
            after,
            "ending the fight",
            tidying=was_seen,
            journal_entry=journal_entry,
        )
        self.log.close_fight()
        self.waiting = self.latest = None

    def _save_leaving(
        self,
        now: Turns,
        leaving: Sequence[Participant],
        encounter: Encounter,
        what: str,
        *,
        tidying: bool = False,
        journal_entry: EntryOnPage | None = None,
    ) -> None:
        """Saves a step in which some fighters leave, and the fallen copies drop their gear."""
        things = dropped_by(self._campaign.folder, leaving)
        commands_for_each = _ending_effects(now, leaving)
        spoils = adding_to_spoils(self._campaign.folder, things, tidying=tidying)
        self._save(
            now,
            encounter,
            what,
            commands_for_each,
            also=spoils,
            dropped=[t.id for t in things],
            journal_entry=journal_entry,
        )

    def plan_of(self, now: Turns) -> Plan | None:
        """The plan that the fight was started from, if it is still there to be read."""
        if now.encounter.plan:
            with suppress(BadInput):
                return read_plan(self._campaign.folder, now.encounter.plan).contents
        return None

    def make_unique(self, key: str) -> str:
        """Turns a copy into a unique NPC with its wounds and gear, and says so.

        There is no Undo.
        """
        now = self.now()
        self.require_nothing_waiting()
        said = make_copy_unique(self._campaign, now, now.participant(key))
        self.latest = None
        return said

    def hide(self, keys: Sequence[str], hidden: bool) -> None:
        """Hides some fighters from the players, or reveals them."""
        now = self.now()
        encounter = now.encounter
        for key in keys:
            encounter = encounter.with_combatant(now.participant(key).combatant.but(hidden=hidden))
        self._save(now, encounter, "hiding" if hidden else "revealing")
        if hidden and now.round and now.fight.turn in keys and not self.waiting:
            now = self.now()
            result = rules.pass_put_off_turns(
                now.fight, fair(self.rng), self._postponed(now, now.fight)
            )
            self._save_time_passing(now, result, "going on past them")

    def rename(self, key: str, typed: str) -> None:
        """Gives a copy a name of its own. An empty name brings back its numbered one."""
        now = self.now()
        if not now.participant(key).combatant.is_copy:
            raise Refusal("only a copy of an NPC can be renamed here")
        if len(name := tidy(typed)) > limits.NAME_LENGTH:
            raise BadInput(f"a name has at most {limits.NAME_LENGTH} characters")
        for other in now.order:
            if name and other.key != key and name.casefold() in _names_of(other):
                raise Refusal("is the name of another in the fight; pick a different one", name)
        self._set_fields(key, "name", called=name)

    def set_side(self, key: str, side: str) -> None:
        """Puts a fighter with the party or with its foes."""
        self._set_fields(key, "side", side=read_side(side))

    def set_standing(self, key: str, answer: str, points: str = "") -> None:
        """Sets a fighter's standing answer to attacks. This is not a step of Undo."""
        most = read_number_between(points or "0", "points", 0, MOST_POINTS)
        self._set_fields(key, "", answer=match(answer, STANDING_ANSWERS, "answer"), points=most)

    # Range, surprise, cover and conditions

    def set_range(self, typed: str) -> None:
        """Sets the metres between the sides. An empty text leaves the range unset."""
        now = self.now()
        self._save(now, now.encounter.but(metres=read_metres(typed)), "the range")

    def set_surprise(self, typed: str) -> None:
        """Sets which side is surprised. An empty text means neither."""
        now, side = self.now(), read_surprise(typed)
        if now.round and side != now.fight.surprised:
            raise Refusal("surprise is settled before the first round; undo the start to change it")
        self._save(now, now.encounter.but(surprised=side), "surprise")

    def set_cover(self, key: str, cover: str) -> None:
        """Sets a fighter's cover. An empty text puts it in the open."""
        stance = self.now().participant(key).stance
        self._set_stance(key, "cover", stance._replace(cover=cover_named(cover)))

    def set_down(self, key: str, is_down: bool) -> None:
        """Marks a fighter as down whatever their wounds, or takes that mark off."""
        stance = self.now().participant(key).stance
        self._set_stance(key, "fall" if is_down else "rise", stance._replace(is_down=is_down))

    def set_condition(self, key: str, name: str, rounds: str = "") -> None:
        """Gives a fighter a condition, which may end by itself after so many rounds."""
        now, command = self.now(), SetCondition(name)
        who = now.participant(key)
        lasting = read_number_between(rounds, "rounds", 1, limits.DAYS) if rounds.strip() else None
        timed = rules.time_condition(now.fight, key, command.named(who.require_opened()), lasting)
        encounter = with_changes(now.encounter, now.fight, timed)
        self._save(now, encounter, f"{who.name}'s condition", [(who, [command])])

    # Turns

    def set_initiative(self, key: str, typed: str) -> None:
        """Sets a fighter's initiative. An empty text leaves it to the rules."""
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
        if seen and seen != mark(now.fight.due):
            raise Conflict(_MOVED_ON)
        return self._end_turn(now, now.fight.due)

    def end_own_turn(self, key: str, seen: str = "") -> None:
        """Ends a player's own turn. A hidden fighter whose turn comes earlier does not lose it."""
        now = self.now()
        turn = public_turn(now)
        if turn is None or turn.key != key or (seen and seen != mark(turn)):
            raise Conflict("it is not your turn now")
        self._end_turn(now, turn)

    def _end_turn(self, now: Turns, turn: rules.Turn) -> list[str]:
        self.require_nothing_waiting()
        throw = fair(self.rng)
        result = rules.end_turn(now.fight, turn, throw, self._postponed(now, now.fight))
        if is_an_ambush(now.fight):
            after = rules.pass_put_off_turns(
                result.fight, throw, self._postponed(now, result.fight)
            )
            result = rules.Result(after.fight, [*result.events, *after.events])
        if not now.round:
            what = "the start"
        elif result.fight.due.round == now.fight.due.round:
            what = "the next turn"
        else:
            what = "the next round"
        return self._save_time_passing(now, result, what)

    def _postponed(self, now: Turns, fight: rules.Fight) -> list[str]:
        """The keys of the hidden fighters whose turns are postponed until they are revealed.

        Otherwise the players' phones would show the fight waiting for someone unseen. In an ambush
        nobody is postponed, or the party would reach round 2 before the first shot.
        """
        if is_an_ambush(fight):
            return []
        has_phones = bool(seating_for(self._campaign.folder).seats)
        return [each.key for each in now.order if each.hidden and has_phones]

    def _save_time_passing(self, now: Turns, result: rules.Result, what: str) -> list[str]:
        notes = [Roll.note(now.participant(e.key), "time passes", e.words) for e in result.events]
        return self.save_result(now, result, what, rolls=notes)

    # Rolls and wounds

    def land(self, roll: Roll, key: str, dice: str = "") -> None:
        """Applies a damage roll to the fighter with this key, or with no key to nobody.

        The target resists with fair dice, or with the typed `dice`.
        """
        if (hit := roll.outcome.hit) is None:
            raise Refusal("that roll is no hit")
        if roll.landed:
            raise Refusal("that hit has been applied already")
        if roll.followed:
            raise Refusal("that total has been replaced by a later one")
        if roll.lapsed:
            raise Refusal("that damage was rolled before this fight")
        if not key:
            self.log.land(roll, "It was applied to nobody.")
            return
        now = self.now()
        target, resisting = now.participant(key), RealDice(dice, rng=self.rng)
        character = target.require_opened().character
        with located(target.name):
            result = rules.land_hit(now.fight, key, hit, resisting, fair(self.rng))
            resisting.require_all_used()

        def on_undo() -> None:
            self.log.land(roll, "")

        said = self.save_result(now, result, f"the hit on {target.name}", on_undo=on_undo)
        struck = Target(target.name, character, target.hidden, target.is_seen)
        self.log.land(roll, " ".join(said) or f"{target.name} is unhurt.", struck)

    def do(self, key: str, command: Command, what: str) -> list[str]:
        """Carries out a command of play, such as a wound, for one fighter."""
        who = self.now().participant(key)
        is_news = isinstance(command, WoundCommand) and not who.combatant.is_copy
        noted_as = what if is_news else ""
        return self.save_commands([(who, [command])], f"{who.name}'s {what}", noted_as=noted_as)

    def _set_fields(self, key: str, what: str, **fields: object) -> None:
        """Changes some fields of a combatant. With no `what`, it is not a step of Undo."""
        now = self.now()
        who = now.participant(key)
        encounter = now.encounter.with_combatant(who.combatant.but(**fields))
        self._save(now, encounter, f"{who.name}'s {what}" if what else "")

    def _set_stance(self, key: str, what: str, stance: Stance) -> None:
        self._set_fields(key, what, stance=StanceModel.of(stance))


def is_an_ambush(fight: rules.Fight) -> bool:
    """Whether the party is still caught off guard."""
    return fight.surprised == PARTY and fight.round <= 1


def _names_of(who: Participant) -> set[str]:
    """Its name in lower case, and for a copy also the numbered name that it could go back to."""
    names = {who.name}
    if who.combatant.is_copy and who.opened:
        names.add(f"{who.opened.sheet.title} {who.combatant.number}")
    return {each.casefold() for each in names}


def _ending_effects(now: Turns, leaving: Sequence[Participant]) -> FighterCommands:
    """Commands that end stuns and timed conditions for those who leave. A copy needs none."""
    commands_for_each = []
    for who in leaving:
        if who.fighter.play and not who.combatant.is_copy:
            after = rules.leave(now.fight, who.key).fight.fighter(who.key).play
            if after and after.record != who.play.record:
                commands_for_each.append((who, [ApplyStateChange(who.play.record, after.record)]))
    return commands_for_each
