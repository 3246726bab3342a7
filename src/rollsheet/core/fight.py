"""The turns of a fight, as pure functions. Each takes a fight, and returns the next and its events.

A round counts down through phases, and in each phase the fighters act in order of initiative. Most
games have one phase. Nothing here knows of files, of who may see what, or of Undo.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from rollsheet.core.attempts import take_hit
from rollsheet.core.dice import Dice, Faces
from rollsheet.core.errors import Missing, Refusal
from rollsheet.core.play import Change, Check, Hit, Outcome, Play
from rollsheet.core.stance import DEFAULT_STANCE, Stance
from rollsheet.core.state import Wounds, with_name
from rollsheet.core.throws import Throw, fair

PARTY, FOES = "party", "foes"
"""The two sides."""


class Turn(NamedTuple):
    """The turn of the fighter with this key, in one phase of one round."""

    round: int
    phase: int
    key: str


class Timer(NamedTuple):
    """A condition that ends when the fight reaches a certain turn."""

    condition: str
    ends: Turn


@dataclass(frozen=True)
class Fighter:
    """One combatant. With no `play`, as when its file has gone, it only keeps its place in the
    order.

    `given` is an initiative that was rolled or typed.
    """

    key: str
    name: str
    play: Play[Any] | None = None
    given: int | None = None
    side: str = PARTY
    stance: Stance = DEFAULT_STANCE
    timers: tuple[Timer, ...] = ()

    @property
    def initiative(self) -> int | None:
        """The given initiative; or else the game's fixed one, which wounds may lower."""
        return self._fixed_initiative if self.given is None else self.given

    @property
    def rolls(self) -> bool:
        """Whether its game throws dice for initiative."""
        return bool(self._check and self._check.roll) and self._fixed_initiative is None

    @property
    def phases(self) -> int:
        """How many phases a round of its game counts down."""
        return self.play.phases() if self.play else 1

    @cached_property
    def is_out(self) -> bool:
        """Whether it is out of the fight, and so has no turn."""
        return self.play is None or self.stance.is_down or self.play.is_out()

    def acts_in(self, phase: int) -> bool:
        """Whether it has a turn in this phase. If its game has no phases, it acts in the last."""
        if self.is_out:
            return False
        if self.phases == 1:
            return phase == 1
        return phase <= min(self.initiative or 0, self.phases)

    @cached_property
    def _check(self) -> Check | None:
        return self.play.initiative() if self.play else None

    @cached_property
    def _fixed_initiative(self) -> int | None:
        """Its initiative, if a trial roll shows that its game throws no dice for that."""
        if not (self._check and self._check.roll):
            return None
        thrown: list[Dice] = []

        def lowest(dice: Dice) -> Faces:
            thrown.append(dice)
            return (1,) * dice.number

        total = self._check.roll(lowest).total
        return None if thrown else total


@dataclass(frozen=True)
class Fight:
    """The state of a fight: who is in it, and whose turn it is."""

    fighters: tuple[Fighter, ...] = ()
    """In the order of joining."""
    round: int = 0
    """0 until the fight starts."""
    phase: int = 1
    turn: str = ""
    """The key of the fighter who is acting."""
    acted: tuple[str, ...] = ()
    """The keys of those who have had their turn in this phase."""
    spent: tuple[Turn, ...] = ()
    """Later turns that are used up already, as on a block."""
    metres: int | None = None
    """The range between the sides. Until it is set, every shot is at its weapon's first range."""
    owed: tuple[Turn, ...] = ()
    """Earlier turns that were put off, and come next. A fighter's round does not end until they
    have taken their turns in it."""
    surprised: str = ""
    """The side that takes no turn and makes no defence in the first round. That rule is ours."""

    @property
    def now(self) -> Turn:
        """The current turn."""
        return Turn(self.round, self.phase, self.turn)

    @property
    def due(self) -> Turn:
        """The turn to take next: the first that is owed, or else the current one."""
        return self.owed[0] if self.owed else self.now

    def is_owed_a_turn(self, key: str) -> bool:
        """Whether a turn of this fighter's has been put off."""
        return any(turn.key == key for turn in self.owed)

    def is_surprised(self, fighter: Fighter) -> bool:
        """Whether a fighter is still caught off guard."""
        return fighter.side == self.surprised and self.round <= 1

    @cached_property
    def order(self) -> list[Fighter]:
        """The order in which they act. Of two who tie, the first to join goes first."""
        return sorted(self.fighters, key=lambda each: precedence(each.initiative))

    @property
    def phases(self) -> int:
        """How many phases a round counts down."""
        return max((each.phases for each in self.fighters), default=1)

    def fighter(self, key: str) -> Fighter:
        """The fighter with this key, or `Missing`."""
        for each in self.fighters:
            if each.key == key:
                return each
        raise Missing("that combatant is no longer in the fight")

    def with_fighter(self, changed: Fighter) -> "Fight":
        """The fight with this fighter in place of the one that has its key."""
        fighters = tuple(changed if each.key == changed.key else each for each in self.fighters)
        return replace(self, fighters=fighters)

    def with_wounds(self, key: str, wounds: Wounds) -> "Fight":
        """The fight with other wounds on one fighter."""
        fighter = self.fighter(key)
        play = _play_of(fighter)
        if wounds == play.state:
            return self
        after = play.in_state(replace(play.record, wounds=wounds))
        return self.with_fighter(replace(fighter, play=after))

    def turns_to_come(self) -> Iterator[Turn]:
        """The turns after this one, if nothing changes, far enough ahead for everyone to
        have one."""
        last_round = max(1, *(turn.round for turn in (self.now, *self.spent))) + 1
        for round_number in range(max(self.round, 1), last_round + 1):
            is_under_way = round_number == self.round
            first_phase = min(self.phase, self.phases) if is_under_way else self.phases
            able = [each for each in self.order if round_number > 1 or each.side != self.surprised]
            for phase in range(first_phase, 0, -1):
                done = (*self.acted, self.turn) if is_under_way and phase == first_phase else ()
                for each in able:
                    turn = Turn(round_number, phase, each.key)
                    if each.acts_in(phase) and each.key not in done and turn not in self.spent:
                        yield turn

    def has_reached(self, turn: Turn) -> bool:
        """Whether this turn has come, or its place in the order has gone by."""
        if (self.round, self.phase) != (turn.round, turn.phase):
            return (self.round, -self.phase) > (turn.round, -turn.phase)
        places = {each.key: place for place, each in enumerate(self.order)}
        return places.get(self.turn, 0) >= places.get(turn.key, 0)


def precedence(initiative: int | None) -> tuple[bool, int]:
    """A sort key that puts the highest initiative first, and fighters with none last."""
    return initiative is None, -(initiative or 0)


class Event(NamedTuple):
    """Something that happened to the fighter with this key: in words, or as a roll."""

    key: str
    words: str = ""
    roll: Outcome | None = None


class Result(NamedTuple):
    """The fight afterwards, and what happened."""

    fight: Fight
    events: Sequence[Event] = ()


def set_initiative(fight: Fight, key: str, initiative: int | None) -> Result:
    """Gives a fighter this initiative. None goes back to the rules' own."""
    return Result(fight.with_fighter(replace(fight.fighter(key), given=initiative)))


def roll_initiative(fight: Fight, throw: Throw) -> Result:
    """Rolls for those who have none yet; or, if all have, for everyone afresh."""
    able = [each for each in fight.order if each.rolls and not each.is_out]
    newcomers = [each for each in able if each.initiative is None]
    events = []
    for each in newcomers or able:
        check = _play_of(each).initiative()
        if check and check.roll:
            outcome = check.roll(throw)._replace(sequels={})
            fight = fight.with_fighter(replace(each, given=outcome.total))
            events.append(Event(each.key, roll=outcome))
    return Result(fight, events)


def next_turn(fight: Fight, throw: Throw | None = None) -> Result:
    """Ends the turn that is due."""
    return end_turn(fight, fight.due, throw or fair())


def end_turn(fight: Fight, turn: Turn, throw: Throw, put_off: Collection[str] = ()) -> Result:
    """Ends a turn that is owed, or the one that the fight has come to.

    The fight does not stop at the fighters with the keys in `put_off`, if anyone else can act. It
    goes on as it would without them, and their turns are owed.
    """
    if turn in fight.owed:
        return _end_owed_turn(fight, turn, throw)
    fight, events = _advance_one_turn(fight, throw)
    fight, more = pass_put_off_turns(fight, throw, put_off)
    return Result(fight, [*events, *more])


def pass_put_off_turns(fight: Fight, throw: Throw, put_off: Collection[str]) -> Result:
    """Moves on to the first fighter who is not in `put_off`. The turns passed over become owed."""
    events: list[Event] = []
    while fight.turn in put_off and any(t.key not in put_off for t in fight.turns_to_come()):
        fight, more = _advance_one_turn(replace(fight, owed=(*fight.owed, fight.now)), throw)
        events += more
    return Result(fight, events)


def _end_owed_turn(fight: Fight, turn: Turn, throw: Throw) -> Result:
    """Ends an owed turn, and skips any owed after it whose fighters have fallen or left."""
    events: list[Event] = []
    while True:
        fight = replace(fight, owed=tuple(each for each in fight.owed if each != turn))
        if any(each.key == turn.key for each in fight.fighters):
            fight, ended = _catch_up(_after_a_turn(fight, turn.key), turn, throw)
            events += ended
        able = [each.key for each in fight.fighters if not each.is_out]
        if not fight.owed or fight.due.key in able:
            return Result(fight, events)
        turn = fight.due


def _catch_up(fight: Fight, turn: Turn, throw: Throw) -> Result:
    """Ends the rounds between a fighter's owed turn and their next, for them alone."""
    events: list[Event] = []
    its_next = next((each for each in fight.owed if each.key == turn.key), fight.now)
    for _ in range(turn.round, its_next.round):
        fight, ended = _end_round_for(fight, turn.key, throw)
        events += ended
    fight, ended = _end_timers(fight, turn.key)
    return Result(fight, [*events, *ended])


def _after_a_turn(fight: Fight, key: str) -> Fight:
    for each in fight.fighters:
        if each.key == key and each.stance.aim:
            return fight.with_fighter(replace(each, stance=each.stance.after_its_turn()))
    return fight


def _advance_one_turn(fight: Fight, throw: Throw) -> Result:
    """Moves to the next turn. At a round's end, short effects wear off and the dying roll."""
    fight = with_spent_turns_moved(fight)
    if (turn := next(fight.turns_to_come(), None)) is None:
        raise Refusal("nobody in the fight can act")
    if fight.now not in fight.owed:
        fight = _after_a_turn(fight, fight.turn)
    events: list[Event] = []
    for ending in range(fight.round, turn.round):
        fight, ended = _end_round(fight, throw) if ending else _start(fight)
        events += ended
    is_same_phase = (turn.round, turn.phase) == (fight.round, fight.phase)
    acted = (*fight.acted, fight.turn) if is_same_phase else ()
    fight = replace(fight, round=turn.round, phase=turn.phase, turn=turn.key, acted=acted)
    if gone := [each for each in fight.spent if fight.has_reached(each)]:
        this_phase = (turn.round, turn.phase)
        skipped = [each.key for each in gone if (each.round, each.phase) == this_phase]
        spent = tuple(each for each in fight.spent if each not in gone)
        fight = replace(fight, spent=spent, acted=(*acted, *skipped))
    for each in fight.fighters:
        if each.timers:
            fight, ended = _end_timers(fight, each.key)
            events += ended
    return Result(fight, events)


def spend_next_turn(fight: Fight, key: str) -> Fight:
    """Takes away a fighter's next turn."""
    turn = next((each for each in fight.turns_to_come() if each.key == key), None)
    return replace(fight, spent=(*fight.spent, turn)) if turn else fight


def with_spent_turns_moved(fight: Fight) -> Fight:
    """If a wound has taken away a turn that was already spent, the next one is spent instead."""
    standing = [each for each in fight.fighters if not each.is_out]
    for turn in fight.spent:
        if any(each.key == turn.key and not each.acts_in(turn.phase) for each in standing):
            others = tuple(each for each in fight.spent if each != turn)
            fight = spend_next_turn(replace(fight, spent=others), turn.key)
    return fight


def time_condition(fight: Fight, key: str, condition: str, rounds: int | None) -> Fight:
    """Sets a condition to end on this same turn, so many rounds on. None removes its timer."""
    fighter = fight.fighter(key)
    timers = [timer for timer in fighter.timers if timer.condition != condition]
    if rounds is not None:
        start = fight.now if fight.round else Turn(1, fight.phases, "")
        if fight.round and all(each.key != start.key for each in fight.fighters):
            # Whoever had the turn has left, so the next turn stands in for theirs.
            start = next(fight.turns_to_come(), start)
        timers.append(Timer(condition, start._replace(round=start.round + rounds)))
    return fight.with_fighter(replace(fighter, timers=tuple(timers)))


def with_timers_moved_from(fight: Fight, key: str) -> Fight:
    """What was to end on the turn of a fighter who is leaving ends at that place in the order."""
    keys = [each.key for each in fight.order]
    following = keys[keys.index(key) + 1 :]

    def moved(turn: Turn) -> Turn:
        if turn.key != key:
            return turn
        if following:
            return turn._replace(key=following[0])
        # They came last, so it is the start of the next phase.
        if turn.phase > 1:
            return Turn(turn.round, turn.phase - 1, "")
        return Turn(turn.round + 1, fight.phases, "")

    for each in fight.fighters:
        if each.timers:
            timers = tuple(Timer(condition, moved(ends)) for condition, ends in each.timers)
            fight = fight.with_fighter(replace(each, timers=timers))
    return fight


def leave(fight: Fight, key: str) -> Result:
    """Ends all that lasts no longer than the fight for one fighter: stuns, and timed conditions."""
    fighter = fight.fighter(key)
    if fighter.play is None:
        return Result(fight)
    fight, events = _apply_change(fight, fighter, fighter.play.end_fight())
    fight, ended = _end_conditions(fight, key, fighter.timers)
    return Result(fight, [*events, *ended])


def land_hit(fight: Fight, key: str, hit: Hit, resisting: Throw, throw: Throw) -> Result:
    """Applies a hit to a fighter. A place that its game lacks is ignored."""
    target = fight.fighter(key)
    play = _play_of(target)
    if hit.where not in play.places():
        hit = hit._replace(where="")
    return _apply_change(fight, target, take_hit(play, hit, resisting, throw))


def _start(fight: Fight) -> Result:
    """Clears what was done before the first round, so that it costs no actions in it."""
    fighters = [replace(each, stance=each.stance.in_a_new_round()) for each in fight.fighters]
    return Result(replace(fight, fighters=tuple(fighters)))


def _end_round(fight: Fight, throw: Throw) -> Result:
    events: list[Event] = []
    for each in fight.order:
        if not fight.is_owed_a_turn(each.key):
            fight, ended = _end_round_for(fight, each.key, throw)
            events += ended
    return Result(fight, events)


def _end_round_for(fight: Fight, key: str, throw: Throw) -> Result:
    fighter = fight.fighter(key)
    if (stance := fighter.stance.in_a_new_round()) != fighter.stance:
        fight = fight.with_fighter(replace(fighter, stance=stance))
    if not (fighter.play and fighter.play.state):
        return Result(fight)
    fight, worn_off = _apply_change(fight, fighter, fighter.play.end_round())
    fight, bled = _apply_change(fight, fighter, _play_of(fight.fighter(key)).bleed(throw))
    return Result(fight, [*worn_off, *bled])


def _end_timers(fight: Fight, key: str) -> Result:
    """Ends a fighter's conditions whose time has come, unless they have an earlier turn to take."""
    if fight.is_owed_a_turn(key):
        return Result(fight)
    over = [timer for timer in fight.fighter(key).timers if fight.has_reached(timer.ends)]
    return _end_conditions(fight, key, over)


def _end_conditions(fight: Fight, key: str, over: Sequence[Timer]) -> Result:
    fighter, events = fight.fighter(key), []
    if not over or (play := fighter.play) is None:
        return Result(fight)
    conditions = play.record.conditions
    for timer in over:
        if timer.condition in conditions:
            conditions = with_name(conditions, timer.condition, False)
            events.append(Event(key, f"No longer {timer.condition}."))
    play = play.in_state(replace(play.record, conditions=conditions))
    timers = tuple(timer for timer in fighter.timers if timer not in over)
    return Result(fight.with_fighter(replace(fighter, play=play, timers=timers)), events)


def _apply_change(fight: Fight, fighter: Fighter, change: Change) -> Result:
    events = [Event(fighter.key, change.words)] if change.words else []
    return Result(fight.with_wounds(fighter.key, change.state), events)


def _play_of(fighter: Fighter) -> Play[Any]:
    if fighter.play is None:
        raise Refusal("cannot be played just now", fighter.name)
    return fighter.play
