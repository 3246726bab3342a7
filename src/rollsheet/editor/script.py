"""An attack's script: every die and answer so far, from which the rules can run it again.

The rules never pause. An attack that lacks an answer is run with stand-in dice, only to find out
what to ask, and that result is thrown away. Spending a point, ruling on a die or overruling the
result adds to the script, and the attack is run again with the same dice.
"""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

from rollsheet.campaign.encounter import ALWAYS, ASK, AUTO, StandingAnswer
from rollsheet.core.attack import AnyExchange, Resolved
from rollsheet.core.attack_rules import Attack, AttackInputs, Exchange, Stage
from rollsheet.core.dice import Dice, Faces
from rollsheet.core.errors import BadInput
from rollsheet.core.throws import RealDice, fair
from rollsheet.editor.turns import Turns

_STAND_IN = 2
"""The face of a stand-in die. A 1 could call for a ruling, and a 6 could be rolled again."""


class Answer(NamedTuple):
    """A defender's answer to one attack: a defence, and the most points to spend on a wound."""

    defence: str = ""
    points: int = 0


class StandingDefence(NamedTuple):
    """How a fighter answers every attack, and the most points to spend against each wound."""

    answer: StandingAnswer = ASK
    points: int = 0

    def defence(self, exchange: AnyExchange, options: Sequence[str]) -> str:
        """Which of these defences it picks. It picks none if the fighter is to be asked."""
        if options and self.answer == AUTO:
            return exchange.target.usual_defence(exchange)
        return options[0] if options and self.answer == ALWAYS else ""


class Script(NamedTuple):
    """All that has been settled about one attack.

    `real` has the keys of the fighters who throw real dice, and `was_typed` says whether any have
    been typed yet. `thrown` has each stage's dice, and `points` the character points spent on it.
    `rulings`, `hits` and `damage` are the referee's decisions: on a wild die, and on each target.
    """

    real: frozenset[str] = frozenset()
    answers: Mapping[str, Answer] = {}
    thrown: Mapping[Stage, Sequence[Faces]] = {}
    was_typed: bool = False
    points: Mapping[Stage, int] = {}
    rulings: Mapping[Stage, str] = {}
    hits: Mapping[str, bool] = {}
    damage: Mapping[str, int] = {}


class DefenceAsked(NamedTuple):
    """A question for a defender. With no `options`, it is only whether to spend points."""

    key: str
    options: Sequence[str] = ()


class DiceAsked(NamedTuple):
    """Real dice that a stage needs."""

    stage: Stage
    dice: Dice


class MadeAttack(NamedTuple):
    """An attack that has been saved, and logged as `roll_id`. `before` is the fight before it.

    `paid` has the character points that each fighter has been charged for it.
    """

    before: Turns
    attack: Attack
    script: Script
    resolved: Resolved
    paid: Mapping[str, int]
    roll_id: str


class WaitingAttack(NamedTuple):
    """An attack that waits for the `defenders` to answer, or for real `dice`.

    `id` changes with each question. `trial` is how the attack went with stand-in dice. `made` is
    set if this is a change to an attack that was saved earlier.

    It `is_overtaken` if the fight has changed so that the question no longer arises. `obstacle`
    says why it cannot be made at all now. That may name a hidden weapon, so only the referee sees
    it.
    """

    id: str
    before: Turns
    attack: Attack
    script: Script
    defenders: Sequence[DefenceAsked]
    dice: DiceAsked | None
    trial: Resolved
    made: MadeAttack | None
    is_overtaken: bool = False
    obstacle: str = ""


class ScriptedTable(AttackInputs):
    """Gives the rules their dice and answers from a script, and notes the first that it lacks.

    `typed` has real dice for the next stages that need them, one text for each; an empty text means
    fair dice. Once those run out it asks for more, or without `asks_for_dice` throws fair ones.
    `takes_totals` lets a total be typed in place of the faces.
    """

    def __init__(
        self,
        script: Script,
        standing: Mapping[str, StandingDefence],
        rng: Random,
        typed: Sequence[str] = (),
        *,
        takes_totals: bool,
        asks_for_dice: bool = True,
    ) -> None:
        super().__init__(fair(rng))
        self.thrown = {stage: list(faces) for stage, faces in script.thrown.items()}
        self.defenders: list[DefenceAsked] = []
        self.dice_asked: DiceAsked | None = None
        self._script, self._standing, self._rng = script, standing, rng
        self._answers, self._typed = dict(script.answers), list(typed)
        self._takes_totals, self._asks_for_dice = takes_totals, asks_for_dice
        self._real: dict[Stage, RealDice] = {}
        self._with_stand_ins: set[Stage] = set()
        self._was_typed = script.was_typed or any(each.strip() for each in typed)

    @property
    def is_waiting(self) -> bool:
        """Whether anything has to be asked."""
        return bool(self.defenders or self.dice_asked)

    def script(self) -> Script:
        """The script with all that has now been settled; or `BadInput`, if dice were left over."""
        for dice in self._real.values():
            dice.require_all_used()
        thrown = {
            stage: tuple(faces)
            for stage, faces in self.thrown.items()
            if stage not in self._with_stand_ins
        }
        return self._script._replace(
            answers=self._answers, thrown=thrown, was_typed=self._was_typed
        )

    @property
    def unused_dice(self) -> int:
        """How many of the typed texts no stage took."""
        return len(self._typed)

    def fresh(self, stage: Stage, dice: Dice) -> Faces:
        if not self.is_waiting:
            if stage.roller in self._script.real and stage not in self._real and self._typed:
                self._real[stage] = RealDice(self._typed.pop(0), self._takes_totals, self._rng)
            if stage in self._real:
                try:
                    return self._real[stage](dice)
                except BadInput as error:
                    raise error.at(stage.kind) from None
            if stage.roller not in self._script.real or not self._asks_for_dice:
                return super().fresh(stage, dice)
            self.dice_asked = DiceAsked(stage, dice._replace(number=0, plus=0))
        # The attack is waiting. Count up the dice that this stage needs, and go on with stand-ins.
        if (asked := self.dice_asked) and asked.stage == stage:
            more = asked.dice._replace(number=asked.dice.number + dice.number)
            self.dice_asked = asked._replace(dice=more)
        self._with_stand_ins.add(stage)
        return (min(_STAND_IN, dice.sides),) * dice.number

    def defence(self, exchange: Exchange[Any], options: Sequence[str]) -> str:
        key, standing = exchange.key, self._standing[exchange.key]
        if key not in self._answers:
            if standing.answer == ASK:
                self.defenders.append(DefenceAsked(key, options))
                return ""
            self._answers[key] = Answer(standing.defence(exchange, options), standing.points)
        defence = self._answers[key].defence
        return defence if defence in options else ""

    def points_against_a_wound(self, key: str) -> int:
        if key in self._script.damage:
            return 0
        if key not in self._answers:
            if self._standing[key].answer == ASK:
                if not self.is_waiting:
                    self.defenders.append(DefenceAsked(key))
                return 0
            self._answers[key] = Answer(points=self._standing[key].points)
        return self._answers[key].points

    def points(self, stage: Stage) -> int:
        return self._script.points.get(stage, 0)

    def ruling(self, stage: Stage) -> str:
        return self._script.rulings.get(stage, "")

    def overruled_hit(self, key: str) -> bool | None:
        return self._script.hits.get(key)

    def overruled_damage(self, key: str) -> int | None:
        return self._script.damage.get(key)
