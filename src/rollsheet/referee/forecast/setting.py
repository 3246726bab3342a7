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
class Kind:
    """Fighters who start alike in their figures, their gear and what hinders them, as copies do.

    `fighter` is the first of them, and picks the weapons for all.
    """

    fighter: Fighter

    @property
    def play(self) -> AnyRules:
        """Their rules."""
        return rules.rules_of(self.fighter)


class Setting:
    """`tactics` has the id of each side's, if not the usual. It raises `Refusal` for no fight.

    The dead take no part, and nor do those whose files cannot be opened: they are `left_out`.
    """

    def __init__(self, fight: Fight, tactics: Mapping[str, str] = {}) -> None:
        fighters = [each for each in fight.fighters if each.play and not each.play.is_dead()]
        self.left_out = [each for each in fight.fighters if each not in fighters]
        self.fight = _from_here(replace(fight, fighters=tuple(fighters)))
        _require_two_sides(self.fight)
        self.offered = _tactics_of_one_game(self.fight)
        self.tactic_ids = {
            side: match(
                tactics.get(side) or next(iter(self.offered.offered)),
                self.offered.offered,
                "tactics",
            )
            for side in SIDES
        }
        self._kinds: dict[object, Kind] = {}
        self._routines: dict[Kind, Routine] = {}

    def tactic_of(self, side: str) -> Tactic:
        """How one side fights."""
        return self.offered.offered[self.tactic_ids[side]]

    def kind_of(self, fighter: Fighter) -> Kind:
        """What it shares with any copies."""
        play = rules.rules_of(fighter)
        state = frozenset(play.record.items.items()), play.body.hindrance(play.state)
        key = id(play.draft), state, fighter.side, fighter.is_out
        return self._kinds.setdefault(key, Kind(fighter))

    def first_step(self, fighter: Fighter) -> Step:
        """Its next turn."""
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
    for side, name in SIDES.items():
        if all(each.is_out for each in fight.fighters if each.side == side):
            raise Refusal(f"a forecast needs somebody standing among {name}")


def _from_here(fight: Fight) -> Fight:
    """The fight between two turns, so that the next is the first that is still to be taken.

    It goes back to any turn that was put off. Timed conditions change no roll, and go.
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
    """A stance counts a round's attacks, and so cannot tell of this turn's if there are phases."""
    has_attacked = acting.stance.attacks > 0 and fight.phases == 1
    is_spent = acting.key == fight.due.key and fight.due in fight.spent
    return has_attacked or is_spent or acting.stance.is_aiming
