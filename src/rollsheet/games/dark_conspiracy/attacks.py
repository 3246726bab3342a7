"""Attacks: a die at or under the accuracy for each shot, and then damage to one place."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, Self

from rollsheet.core.attack_rules import (
    DAMAGE,
    DEFENCE,
    HIT,
    PLACE,
    SHOCK,
    Attack,
    AttackInputs,
    AttackRules,
    Defended,
    Exchange,
    Harm,
    Rolled,
    Stage,
    without_zeros,
)
from rollsheet.core.dice import Dice, Faces
from rollsheet.core.errors import Refusal
from rollsheet.core.forecasting import Blow
from rollsheet.core.odds import marginal, percent, totals
from rollsheet.core.pack import Gear
from rollsheet.core.play import Check, Hit, Outcome, Task, damage_dice
from rollsheet.core.sheet import Item, Part, total
from rollsheet.core.stance import BLOCK, COVERS, Cover, Stance
from rollsheet.core.state import Wounds
from rollsheet.core.throws import RecordingThrow, Throw
from rollsheet.games.dark_conspiracy.derived import RANGE_BANDS, Asset
from rollsheet.games.dark_conspiracy.draft import Hero
from rollsheet.games.dark_conspiracy.healing import DarkHealing
from rollsheet.games.dark_conspiracy.play import past_armour
from rollsheet.games.dark_conspiracy.tactics import TACTICS


class _Odds(NamedTuple):
    """The chance that one shot is an ordinary hit, and that it is an outstanding one."""

    plain: Fraction
    outstanding: Fraction


class _Place(NamedTuple):
    """A place's share of the hits, the dice that its armour stops, and the damage it has
    room for."""

    share: Fraction
    armour: int
    room: int


@dataclass(frozen=True, slots=True)
class _DamageRule:
    """All that decides a hit's damage.

    `places` has the place for each face of the `place_die`. `armour` has the dice that are stopped
    at each place that cover does not hide. `share` is a blast's, as a numerator and a denominator.
    """

    dice: Dice
    place_die: Dice
    places: Sequence[str]
    armour: Mapping[str, int]
    share: tuple[int, int]
    outstanding_from: int
    outstanding_times: int

    def steps(self, faces: Faces, where: str, margin: int) -> tuple[int, int, int, int]:
        """The damage as rolled, past armour, at its distance from a blast, and in the end.

        Ruling: damage with no dice, as from a fist, counts as one die against armour.
        """
        rolled = max(self.dice.total(faces), 0)
        left = past_armour(rolled, faces, self.armour[where])
        at_distance = left * self.share[0] // self.share[1]
        times = self.outstanding_times if 0 < self.outstanding_from <= margin else 1
        return rolled, left, at_distance, at_distance * times


@dataclass(frozen=True, slots=True)
class _Strike:
    """An attack as numbers. `first` and `later` are each a shot's target and highest
    hitting face."""

    die: Dice
    first: tuple[int, int]
    later: tuple[int, int]
    damage: _DamageRule

    def roll(self, number: int, defence: int, throw: Throw) -> Blow | None:
        target, most = self.later if number else self.first
        (face,) = throw(self.die)
        if face > most:
            return None
        damage = self.damage
        faces = throw(damage.dice) if damage.dice.number else ()
        where = damage.places[throw(damage.place_die)[0] - 1]
        if where not in damage.armour:
            return None
        through = damage.steps(faces, where, target - face)[-1]
        return (through, where) if through else None


class DarkAttacks(DarkHealing, AttackRules[Hero]):
    """Nobody dodges a shot. A burst is several shots in a phase, and only the first is aimed."""

    rolls_under = True
    sheets_aim = 1
    tactics = TACTICS

    def unarmed(self) -> Item:
        return _fists(self._rating("unarmed_damage"), self.pack.basics.unarmed_skill)

    def most_aim(self) -> int:
        return 1

    def blast_zones(self, gear: Gear) -> Sequence[int]:
        return sorted({gear.blast, gear.blast * self.pack.attacks.outer_blast})

    def to_hit(self, weapon: Item, stance: Stance | None = None, metres: int | None = None) -> str:
        """In a fight a shot is a quick one, until it is aimed."""
        plain = super().to_hit(weapon)
        if not (plain and stance and weapon.gear):
            return plain
        exchange = Exchange(Attack("", ""), weapon, weapon.gear, stance, "", self, metres=metres)
        try:
            return f"{self._needs(exchange, 0)[1]} or under"
        except Refusal:
            return ""

    def damage(self, weapon: Item, attack: Outcome | None = None) -> Check:
        """A fist's is not rolled, and counts as one die against armour."""
        if (dice := self._damage_dice(weapon)).number:
            return super().damage(weapon, attack)
        title, hit = f"{weapon.name}: damage", Hit(dice.plus, dice=(dice.plus,))
        outcome = Outcome(title, (), [(weapon.name, dice.plus)], hit=hit)
        return Check(title, f"{dice.plus}, not rolled", roll=lambda _: outcome)

    # Defending

    def defences(self, exchange: Exchange[Any]) -> Sequence[str]:
        is_able = exchange.has_turn_to_spend and self.pack.attacks.block
        return [BLOCK] if is_able and not self.is_shot(exchange.weapon) else []

    def usual_defence(self, exchange: Exchange[Any]) -> str:
        """A block costs a turn, so an NPC needs an even chance, and keeps a turn to fight in."""
        has_a_turn_to_spare = not exchange.guard.defences and total(self.initiative_now()) > 1
        return BLOCK if has_a_turn_to_spare and 2 * self._block() >= self.pack.task.die else ""

    def defend(self, exchange: Exchange[Any], inputs: AttackInputs) -> Defended:
        stage, die, most = Stage(exchange.key, DEFENCE), Dice(1, self.pack.task.die), self._block()
        faces = inputs.dice(stage)(die)
        roll = Rolled(stage, faces, [(str(die), faces[0])], [(BLOCK, most)], faces[0] <= most)
        guard = exchange.guard._replace(aim=0, defences=exchange.guard.defences + 1)
        return Defended(guard, roll, costs_a_turn=True)

    def suffer(
        self, exchange: Exchange[Any], harm: Harm, number: int, inputs: AttackInputs
    ) -> tuple[Wounds, Sequence[Rolled]]:
        """The shots of one attack are in one phase, so they knock down together."""
        amount, places = harm.through or 0, self.pack.places
        earlier = sum(self.number(key) - exchange.target.number(key) for key in places)
        stage = Stage(exchange.key, SHOCK, number)
        throw = RecordingThrow(inputs.dice(stage))
        wounds = self.body.after(self.state, (amount, harm.where), False, throw, earlier)
        shocks = [
            Rolled(stage, faces, [(str(die), faces[0]), ("damage", amount)])
            for die, faces in throw.thrown
        ]
        return wounds, shocks

    def _block(self) -> int:
        """The highest face that blocks, with the best of whatever is in hand."""
        times = self.pack.difficulties[self.pack.attacks.block or self.pack.task.usual].times
        best = max(self._asset_with(item).target(times) for item in self.parrying_with())
        return self._highest_success(best, is_shot=False)

    # Attacking

    def require_able(self, exchange: Exchange[Self]) -> None:
        self._damage_dice(exchange.weapon)
        exchange.target._require_hits()
        if not self.skill_for(exchange.weapon):
            raise Refusal("is used with no skill; edit it to give it one", exchange.weapon.name)
        for number in range(min(exchange.attack.burst, 2)):
            self._needs(exchange, number)

    def shots(self, attack: Attack) -> int:
        return attack.burst

    def strike(self, exchange: Exchange[Self]) -> _Strike:
        first, later = (
            self._hits_on(exchange, number) for number in self._first_and_later_shot(exchange)
        )
        return _Strike(Dice(1, self.pack.task.die), first, later, self._damage(exchange))

    def _hits_on(self, exchange: Exchange[Self], number: int) -> tuple[int, int]:
        """A shot's target, and the highest face that hits. None does, once it is blocked."""
        target, most = self._needs(exchange, number)
        is_blocked = exchange.defended and exchange.defended.success
        return target, 0 if is_blocked else most

    def roll_to_hit(self, exchange: Exchange[Self], number: int, inputs: AttackInputs) -> Rolled:
        stage, die = Stage(exchange.attack.attacker, HIT, number), Dice(1, self.pack.task.die)
        target, most = self._needs(exchange, number)
        faces = inputs.dice(stage)(die)
        success = faces[0] <= self._hits_on(exchange, number)[1]
        working = [(str(die), faces[0])]
        roll = Rolled(stage, faces, working, self._against(exchange, number), success)
        best = min(target - self.pack.task.margin, most)
        outstanding = best if self.pack.task.margin and best > 0 else None
        return roll._replace(margin=target - faces[0], outstanding=outstanding)

    def _against(self, exchange: Exchange[Self], number: int) -> list[Part]:
        """The parts that add up to a shot's highest hitting face."""
        asset, times = self._asset_with(exchange.weapon), Fraction(1)
        steps = [(f"unskilled × {asset.times}", asset.target(times) - asset.value)]
        for name, multiple in self._multipliers(exchange, number):
            change = asset.target(times * multiple) - asset.target(times)
            steps.append((f"{name} × {multiple}", change))
            times *= multiple
        target, most = self._needs(exchange, number)
        limit = f"{most + 1} or more always misses" if most < target else "the least it can be"
        steps += [("modifier", exchange.attack.modifier), (limit, most - target)]
        return [(asset.words, asset.value), *without_zeros(*steps)]

    def roll_damage(self, exchange: Exchange[Self], hit: Rolled, inputs: AttackInputs) -> Harm:
        attacker, number = exchange.attack.attacker, hit.stage.number
        stage, damage = Stage(attacker, DAMAGE, number), self._damage(exchange)
        dice = damage.dice
        faces = inputs.dice(stage)(dice) if dice.number else ()
        working = without_zeros((str(dice), sum(faces)), (exchange.weapon.name, dice.plus))
        rolls = [Rolled(stage, faces, working)]

        stage = Stage(attacker, PLACE, number, exchange.key)
        landing = inputs.dice(stage)(damage.place_die)
        where = damage.places[landing[0] - 1]
        rolls.append(Rolled(stage, landing, [(str(damage.place_die), landing[0])]))
        if where not in damage.armour:
            return Harm(rolls, [("cover", -rolls[0].total)], None, where, is_covered=True)

        rolled, left, at_distance, through = damage.steps(faces, where, hit.margin)
        changes = without_zeros(
            (exchange.target._armour[where][1], left - rolled),
            ("distance", at_distance - left),
            ("outstanding hit", through - at_distance),
        )
        return Harm(rolls, changes, through or None, where)

    def _damage(self, exchange: Exchange[Self]) -> _DamageRule:
        target, cover = exchange.target, self._cover(exchange)
        places = target._places_by_face()
        return _DamageRule(
            dice=self._damage_dice(exchange.weapon),
            place_die=Dice(1, len(places)),
            places=places,
            armour={
                where: max(points - exchange.gear.pierces, 0)
                for where, (points, _) in target._armour.items()
                if not target._is_hidden(where, cover)
            },
            share=self._share_of_blast(exchange).as_integer_ratio(),
            outstanding_from=self.pack.task.margin,
            outstanding_times=self.pack.attacks.outstanding,
        )

    def chance_to_hit(self, exchange: Exchange[Self]) -> Fraction:
        first, later = (
            sum(self._odds(exchange, number)) for number in self._first_and_later_shot(exchange)
        )
        all_miss: Fraction = Fraction(1 - first) * (1 - later) ** (exchange.attack.burst - 1)
        return (1 - all_miss) * self._chance_unblocked(exchange)

    def chance_to_drop(self, exchange: Exchange[Self]) -> Fraction:
        target, damage = exchange.target, self._damage(exchange)
        overs = [wound.over for wound in target.pack.wounds.values() if wound.drops]
        if not overs:
            return Fraction()
        places = []
        for key, armour in damage.armour.items():
            share = Fraction(damage.places.count(key), len(damage.places))
            room = math.floor(min(overs) * target._capacity(key)) - target.number(key)
            places.append(_Place(share, armour, room))
        first, later = (
            self._odds(exchange, number) for number in self._first_and_later_shot(exchange)
        )
        stands = _chance_to_stand(
            tuple(places),
            damage.dice,
            self._share_of_blast(exchange),
            self.pack.attacks.outstanding,
            (first, later),
            exchange.attack.burst - 1,
        )
        return (1 - stands) * self._chance_unblocked(exchange)

    @staticmethod
    def _first_and_later_shot(exchange: Exchange[Any]) -> tuple[int, int]:
        """The numbers of the first shot and of a later one. All later shots have the same odds."""
        return 0, min(exchange.attack.burst - 1, 1)

    def _odds(self, exchange: Exchange[Self], number: int) -> _Odds:
        rule, (target, most) = self.pack.task, self._needs(exchange, number)
        outstanding = min(max(target - rule.margin, 0), most) if rule.margin else 0
        return _Odds(Fraction(most - outstanding, rule.die), Fraction(outstanding, rule.die))

    def _chance_unblocked(self, exchange: Exchange[Self]) -> Fraction:
        blocks = exchange.target._block() if exchange.defence else 0
        return 1 - Fraction(blocks, exchange.target.pack.task.die)

    def _needs(self, exchange: Exchange[Self], number: int) -> tuple[int, int]:
        """A shot's target, and the highest face that hits."""
        times = math.prod(each for _, each in self._multipliers(exchange, number))
        target = self._asset_with(exchange.weapon).target(Fraction(times))
        target += exchange.attack.modifier
        return target, self._highest_success(target, self.is_shot(exchange.weapon))

    def _multipliers(self, exchange: Exchange[Self], number: int) -> list[tuple[str, Fraction]]:
        """What multiplies the skill: the difficulty or range, and a half for a shot that is not
        aimed."""
        weapon, ranges = exchange.weapon, exchange.gear.ranges
        if not (ranges and self.is_shot(weapon)):
            level = self.pack.difficulties[self.weapon_difficulty(weapon)]
            return [(level.name, level.times)]
        band = sum((exchange.metres or 0) > end for end in ranges)
        if band >= min(len(ranges), len(RANGE_BANDS)):
            raise Refusal(f"reaches no further than {ranges[-1]:,} m", weapon.name)
        at_range = f"{RANGE_BANDS[band]} range", self.pack.accuracy.times[band]
        if exchange.stance.aim and number == 0:
            return [at_range]
        if band == len(RANGE_BANDS) - 1:
            raise Refusal("only an aimed shot reaches extreme range", weapon.name)
        return [at_range, ("quick shot", self.pack.attacks.quick_shot)]

    def _asset_with(self, weapon: Item) -> Asset:
        skill = self.skill_for(weapon)
        return self._asset(Task(skill, self.pack.trait_names.get(skill, skill)))

    def _share_of_blast(self, exchange: Exchange[Self]) -> Fraction:
        is_outer = exchange.from_blast > exchange.gear.blast
        return self.pack.attacks.outer_damage if is_outer else Fraction(1)

    def _cover(self, exchange: Exchange[Self]) -> Cover:
        return exchange.guard.cover if self.is_shot(exchange.weapon) else ""

    def _is_hidden(self, where: str, cover: Cover) -> bool:
        least, covers = self.pack.places[where].hidden_by, list(COVERS)
        return least is not None and covers.index(cover) >= covers.index(least)

    @staticmethod
    def _damage_dice(weapon: Item) -> Dice:
        if weapon.gear and weapon.gear.damage.isdecimal():
            return Dice(0, plus=int(weapon.gear.damage))
        return damage_dice(weapon)

    # In words

    def explain(self, exchange: Exchange[Self]) -> Check:
        asset, attack = self._asset_with(exchange.weapon), exchange.attack
        reasons = [asset.words, *(f"{name} × {n}" for name, n in self._multipliers(exchange, 0))]
        if asset.times != 1:
            reasons.append(f"unskilled × {asset.times}")
        if attack.modifier:
            reasons.append(f"modifier {attack.modifier:+}")
        needs = f"{Dice(1, self.pack.task.die)}, for {self._needs(exchange, 0)[1]} or under"
        if attack.burst > 1:
            needs += f"; then {attack.burst - 1} more at {self._needs(exchange, 1)[1]}"
        return Check(exchange.weapon.name, needs, reasons)

    def defence_in_words(self, defence: str, exchange: Exchange[Any]) -> str:
        chance = percent(Fraction(self._block(), self.pack.task.die))
        return f"Stops the blow on {self._block()} or under ({chance}); costs your next turn"

    def defence_summary(self) -> str:
        return f"Block {self._block()} or under" if self.pack.attacks.block else ""

    def cover_in_words(self, exchange: Exchange[Self]) -> str:
        faces = exchange.target._places_by_face()
        hidden = sum(exchange.target._is_hidden(key, self._cover(exchange)) for key in faces)
        return f"stops {hidden} hits in {len(faces)}" if hidden else ""


@lru_cache(maxsize=64)
def _fists(damage: int, skill: str) -> Item:
    gear = Gear.model_validate({"name": "Unarmed", "damage": str(max(damage, 0)), "skill": skill})
    return Item(gear.name, gear=gear)


@lru_cache(maxsize=1024)
def _chance_to_stand(
    places: Sequence[_Place],
    dice: Dice,
    share: Fraction,
    times: int,
    odds: tuple[_Odds, _Odds],
    later_shots: int,
) -> Fraction:
    """The chance that no place takes more damage than it has room for, from a burst of shots.

    The places are counted one at a time. `ways[first, later]` is the chance that the first shot (if
    `first` is 1) and some `later` ones hit the places so far, and that those bear it. At the end,
    every shot that is left must have missed or hit cover.
    """
    ways = {(0, 0): Fraction(1)}
    for place in places:
        borne = _chances_to_bear(place, dice, share, times, odds, later_shots)
        after: defaultdict[tuple[int, int], Fraction] = defaultdict(Fraction)
        for (first, later), chance in ways.items():
            for (first_here, later_here), here in borne.items():
                if first + first_here <= 1 and later + later_here <= later_shots:
                    picks = math.comb(later_shots - later, later_here)
                    after[first + first_here, later + later_here] += chance * here * picks
        ways = after
    exposed = sum(place.share for place in places)
    first_misses, later_misses = (1 - exposed * sum(each, Fraction()) for each in odds)
    return sum(
        (
            chance * first_misses ** (1 - first) * later_misses ** (later_shots - later)
            for (first, later), chance in ways.items()
        ),
        Fraction(),
    )


@lru_cache(maxsize=1024)
def _chances_to_bear(
    place: _Place,
    dice: Dice,
    share: Fraction,
    times: int,
    odds: tuple[_Odds, _Odds],
    later_shots: int,
) -> Mapping[tuple[int, int], Fraction]:
    """The chance that some shots all hit one place and it bears them, keyed as `ways` is above."""
    left = {0: Fraction(1)}
    if not place.armour or dice.number > place.armour:
        left = dict(totals(dice._replace(number=dice.number - place.armour)))

    def with_a_shot(taken: Mapping[int, Fraction], shot: _Odds) -> dict[int, Fraction]:
        damage = marginal(
            (math.floor(max(amount, 0) * share) * multiple, chance * of_hit * place.share)
            for amount, chance in left.items()
            for multiple, of_hit in ((1, shot.plain), (times, shot.outstanding))
            if of_hit
        )
        return marginal(
            (before + more, chance * of_more)
            for before, chance in taken.items()
            for more, of_more in damage.items()
            if before + more <= place.room
        )

    borne, taken = {}, {0: Fraction(1)}
    for later in range(later_shots + 1):
        if later:
            taken = with_a_shot(taken, odds[1])
        borne[0, later] = sum(taken.values(), Fraction())
        borne[1, later] = sum(with_a_shot(taken, odds[0]).values(), Fraction())
    return borne
