"""A fight made ready for a forecast: who is in it, on which side, and how each will fight."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from rollsheet.core import attack as rules
from rollsheet.core.attack import AnyRules
from rollsheet.core.attack_rules import AttackRules
from rollsheet.core.errors import Refusal
from rollsheet.core.fight import FOES, PARTY, Fight, Fighter, with_spent_turns_moved
from rollsheet.core.forecasting import Tactic, Tactics
from rollsheet.core.names import match
from rollsheet.core.words import listed
from rollsheet.referee.forecast.routine import Routine, Step

MOST_ROUNDS = 100
"""A fight that is not decided in so many is a draw."""
ENEMY_OF = {PARTY: FOES, FOES: PARTY}
SIDES = {PARTY: "the party", FOES: "the foes"}


@dataclass(frozen=True, eq=False)
class FighterKind:
    """Combatants who start with the same values, gear and wound effects, as copies do.

    They share their caches. `fighter` is the first of them, and picks the weapons for all.
    """

    fighter: Fighter

    @property
    def play(self) -> AnyRules:
        """Their rules."""
        return rules.rules_of(self.fighter)


class Scenario:
    """A fight to forecast, and each side's tactics. Raises `Refusal` if it cannot be played.

    `tactics` gives a tactic's id for any side that does not use the default. The dead, and those
    whose files cannot be opened, take no part and are listed in `left_out`.
    """

    def __init__(self, fight: Fight, tactics: Mapping[str, str] = {}) -> None:
        fighters = [each for each in fight.fighters if each.play and not each.play.is_dead()]
        self.left_out = [each for each in fight.fighters if each not in fighters]
        self.fight = _between_turns(replace(fight, fighters=tuple(fighters)))
        _require_two_sides(self.fight)
        self.offered = _tactics_of_one_game(self.fight)
        tactics_on_offer = self.offered.offered
        default = next(iter(tactics_on_offer))
        self.tactic_ids = {
            side: match(tactics.get(side) or default, tactics_on_offer, "tactics") for side in SIDES
        }
        self._kinds: dict[object, FighterKind] = {}
        self._routines: dict[FighterKind, Routine] = {}

    def tactic_of(self, side: str) -> Tactic:
        """How one side fights."""
        return self.offered.offered[self.tactic_ids[side]]

    def kind_of(self, fighter: Fighter) -> FighterKind:
        """The combatant's kind, which it shares with any identical copies."""
        play = rules.rules_of(fighter)
        state = frozenset(play.record.items.items()), play.body.hindrance(play.state)
        key = id(play.draft), state, fighter.side, fighter.is_out
        return self._kinds.setdefault(key, FighterKind(fighter))

    def first_step(self, fighter: Fighter) -> Step:
        """The combatant's first turn in the forecast."""
        kind = self.kind_of(fighter)
        if kind not in self._routines:
            enemy = self._commonest(ENEMY_OF[fighter.side])
            self._routines[kind] = Routine(kind.fighter, enemy, self.tactic_of(fighter.side))
        return self._routines[kind].step(kind.play.record, self.fight.metres)

    def _commonest(self, side: str) -> Fighter:
        standing = [each for each in self.fight.fighters if each.side == side and not each.is_out]
        return Counter(map(self.kind_of, standing)).most_common(1)[0][0].fighter


def _tactics_of_one_game(fight: Fight) -> Tactics:
    plays = {each.play.sheet.game_title: each.play for each in fight.fighters if each.play}
    if lacking := [game for game, play in plays.items() if not isinstance(play, AttackRules)]:
        verb = "has" if len(lacking) == 1 else "have"
        raise Refusal(f"{listed(lacking)} {verb} no rules for wounds, so there is no forecast")
    if len(plays) > 1:
        raise Refusal(f"a forecast is for one game, and this fight has {listed(plays)}")
    return rules.rules_of(fight.fighters[0]).tactics


def _require_two_sides(fight: Fight) -> None:
    if not fight.fighters:
        raise Refusal("there is nobody in the fight")
    for side in SIDES:
        if all(each.is_out for each in fight.fighters if each.side == side):
            raise Refusal(nobody_stands(side))


def nobody_stands(side: str) -> str:
    """Why there is no forecast, when nobody on this side can fight."""
    return f"a forecast needs somebody standing among {SIDES[side]}"


def _between_turns(fight: Fight) -> Fight:
    """The fight moved to a point between two turns, from which a forecast can start.

    If a turn was put off, the fight goes back to it. Timed conditions are dropped, since they
    change no roll.
    """
    fight = replace(fight, fighters=tuple(replace(each, timers=()) for each in fight.fighters))
    if not fight.round:
        return replace(fight, turn="", acted=(), spent=(), owed=())
    due, keys = fight.due, [each.key for each in fight.fighters]
    if (due.round, due.phase) == (fight.round, fight.phase):
        acted, acting = [key for key in fight.acted if not fight.is_owed_a_turn(key)], fight.turn
    else:
        acted, acting = [key for key in keys if due._replace(key=key) not in fight.owed], due.key
    for each in fight.fighters:
        if each.key in (due.key, acting) and _has_acted(fight, each):
            fight = fight.with_fighter(replace(each, stance=each.stance.after_its_turn()))
            acted.append(each.key)
        elif each.stance.is_full_dodge:
            acted.append(each.key)
    spent = tuple(turn for turn in fight.spent if turn != due)
    fight = replace(fight, round=due.round, phase=due.phase, turn="", acted=tuple(acted), owed=())
    return with_spent_turns_moved(replace(fight, spent=spent))


def _has_acted(fight: Fight, acting: Fighter) -> bool:
    """Whether the combatant whose turn it is has already used it.

    A stance counts the attacks of a whole round, so that count helps only if a round has one phase.
    """
    has_attacked = acting.stance.attacks > 0 and fight.phases == 1
    is_spent = acting.key == fight.due.key and fight.due in fight.spent
    return has_attacked or is_spent or acting.stance.is_aiming
