"""Traveller's attacks: 2D6 for 8 or more, and then the weapon's dice + effect - armour."""

from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Self

from rollsheet.core.attack_rules import (
    DAMAGE,
    DIVE,
    HIT,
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
from rollsheet.core.dice import TWO_D6, Dice
from rollsheet.core.errors import Refusal
from rollsheet.core.forecasting import Blow
from rollsheet.core.odds import at_least, totals
from rollsheet.core.play import Check, Task, damage_dice
from rollsheet.core.sheet import Item, Part, total
from rollsheet.core.stance import DODGE, PARRY, Stance
from rollsheet.core.state import Wounds
from rollsheet.core.throws import Throw
from rollsheet.games.traveller.draft import Hero
from rollsheet.games.traveller.healing import TravellerHealing
from rollsheet.games.traveller.play import reasons, succeeds
from rollsheet.games.traveller.play_model import Burst, Equipment
from rollsheet.games.traveller.tactics import TACTICS
from rollsheet.games.traveller.wounds import DEAD, UNCONSCIOUS


class _DamageRule(NamedTuple):
    """All that decides a hit's damage.

    `dice` include any that a burst adds. `dive` are the dice that a dodge takes off a blast. A hit
    whose effect is at least `exceptional` does `least` damage or more.
    """

    dice: Dice
    adds_effect: bool
    armour: int
    dive: Dice
    exceptional: int
    least: int

    def through(self, rolled: int, effect: int, dived: int) -> int:
        """Dice + effect - armour. An exceptional hit does something, whatever the armour."""
        left = rolled + (effect if self.adds_effect else 0) - self.armour - dived
        return max(left, self.least if effect >= self.exceptional else 0)


class _Strike(NamedTuple):
    """An attack as numbers. `needs` is what the bare 2D6 must show, and the effect is any
    excess."""

    needs: int
    damage: _DamageRule

    def roll(self, number: int, defence: int, throw: Throw) -> Blow | None:
        effect = sum(throw(TWO_D6)) - self.needs
        if not succeeds(effect):
            return None
        damage = self.damage
        rolled = damage.dice.total(throw(damage.dice))
        dived = sum(throw(damage.dive)) if damage.dive.number else 0
        through = damage.through(rolled, effect, dived)
        return (through, "") if through else None


class TravellerAttacks(TravellerHealing, AttackRules[Hero]):
    """Cover and range count against a shot, and not against a blow."""

    bursts_can_add_damage = True
    adds_effect = True
    tactics = TACTICS

    def unarmed(self) -> Item:
        rules = self.draft.pack.attacks
        return _fists(rules.unarmed_damage, rules.unarmed_skill)

    def to_hit(self, weapon: Item, stance: Stance | None = None, metres: int | None = None) -> str:
        plain = super().to_hit(weapon, stance)
        if not (plain and stance and weapon.gear):
            return plain
        if weapon.gear.ranges and (metres or 0) > weapon.gear.ranges[-1]:
            return ""
        exchange = Exchange(Attack("", ""), weapon, weapon.gear, stance, "", self, metres=metres)
        return TWO_D6._replace(plus=total(self._to_hit(exchange))).code

    def most_aim(self) -> int:
        return self.draft.pack.attacks.most_aim

    # Defending

    def defences(self, exchange: Exchange[Any]) -> Sequence[str]:
        """Anyone can dodge. A blow can be parried by one who has the skill."""
        if not self.is_shot(exchange.weapon) and self._parry():
            is_better = self._parry() >= -self.draft.pack.attacks.dodge
            return [PARRY, DODGE] if is_better else [DODGE, PARRY]
        return [DODGE]

    def usual_defence(self, exchange: Exchange[Any]) -> str:
        """Since each one costs, an NPC defends once in a round."""
        return "" if exchange.guard.defences else self.defences(exchange)[0]

    def defend(self, exchange: Exchange[Any], inputs: AttackInputs) -> Defended:
        return Defended(exchange.guard._replace(defences=exchange.guard.defences + 1))

    def suffer(
        self, exchange: Exchange[Any], harm: Harm, number: int, inputs: AttackInputs
    ) -> tuple[Wounds, Sequence[Rolled]]:
        throw = inputs.dice(Stage(exchange.key, SHOCK))
        return self.body.after(self.state, (harm.through or 0, ""), False, throw), ()

    def _parry(self) -> int:
        """The best skill that the character has with any melee weapon in hand."""
        skills = [self.stat(self.skill_for(item)) for item in self.parrying_with()]
        return max((stat.rating for stat in skills if stat), default=0)

    def _dodge(self, exchange: Exchange[Any]) -> int:
        rules = self.draft.pack.attacks
        is_in_cover = exchange.guard.cover and self.is_shot(exchange.weapon)
        return rules.dodge_in_cover if is_in_cover else rules.dodge

    # Attacking

    def require_able(self, exchange: Exchange[Self]) -> None:
        damage_dice(exchange.weapon)
        exchange.target._scores()
        ranges = exchange.gear.ranges
        if ranges and (exchange.metres or 0) > ranges[-1]:
            raise Refusal(f"reaches no further than {ranges[-1]:,} m", exchange.weapon.name)

    def strike(self, exchange: Exchange[Self]) -> _Strike:
        return _Strike(-self._effect(exchange).plus, self._damage(exchange))

    def roll_to_hit(self, exchange: Exchange[Self], number: int, inputs: AttackInputs) -> Rolled:
        stage, against = Stage(exchange.attack.attacker, HIT), self._against(exchange)
        faces = inputs.dice(stage)(TWO_D6)
        working = [("2D6", sum(faces)), *self._to_hit(exchange)]
        effect = total(working) - total(against)
        return Rolled(stage, faces, working, against, succeeds(effect), effect, len(against) > 1)

    def roll_damage(self, exchange: Exchange[Self], hit: Rolled, inputs: AttackInputs) -> Harm:
        damage, effect = self._damage(exchange), max(hit.margin, 0)
        stage, dice = Stage(exchange.attack.attacker, DAMAGE), damage.dice
        own = damage_dice(exchange.weapon).plus
        faces = inputs.dice(stage)(dice)
        working = [(str(dice), sum(faces))]
        working += without_zeros(
            (exchange.weapon.name, own),
            ("burst", dice.plus - own),
            ("effect", effect if damage.adds_effect else 0),
        )
        rolls, dived = [Rolled(stage, faces, working)], 0
        if damage.dive.number:
            stage = Stage(exchange.key, DIVE)
            dive = inputs.dice(stage)(damage.dive)
            dived = sum(dive)
            rolls.append(Rolled(stage, dive, [(str(damage.dive), dived)]))
        through = damage.through(dice.total(faces), effect, dived)
        changes = [("dodge", -dived)]
        armour = [(item.name, -gear.armour) for item, gear in exchange.target.armour()]
        changes += [*armour, ("pierced", -total(armour) - damage.armour)]
        if through:
            changes.append(("exceptional hit", through - total(working) - total(changes)))
        return Harm(rolls, without_zeros(*changes), through or None)

    def chance_to_hit(self, exchange: Exchange[Self]) -> Fraction:
        return at_least(self._effect(exchange), 0)

    def chance_to_drop(self, exchange: Exchange[Self]) -> Fraction:
        enough = exchange.target._damage_that_drops
        return _chance_of_damage(self._effect(exchange), self._damage(exchange), enough)

    def _to_hit(self, exchange: Exchange[Self]) -> list[Part]:
        rules, weapon, attack = self.draft.pack.attacks, exchange.weapon, exchange.attack
        task = Task(
            self.skill_for(weapon),
            weapon.name,
            modifier=attack.modifier,
            choices={"with": self._attacks_with(weapon)},
            stance=exchange.stance,
        )
        parts = []
        if self.is_shot(weapon):
            if exchange.gear.ranges and (exchange.metres or 0) > exchange.gear.ranges[0]:
                parts.append(("range", rules.far_range))
            if exchange.guard.cover:
                parts.append(("cover", rules.cover.get(exchange.guard.cover, 0)))
            parts.append(("aim", min(exchange.stance.aim, rules.most_aim)))
        if (burst := self._burst(exchange)) and not attack.burst_for_damage:
            parts.append(("burst", burst.to_hit))
        if exchange.defence == DODGE and not exchange.gear.blast:
            parts.append(("dodge", self._dodge(exchange)))
        return self._modifiers(task) + without_zeros(*parts)

    def _against(self, exchange: Exchange[Self]) -> list[Part]:
        """What the roll must reach. A parry adds the defender's skill to it."""
        against = [("target", self.draft.pack.tasks.target)]
        if exchange.defence == PARRY:
            against.append(("parry", exchange.target._parry()))
        return against

    def _effect(self, exchange: Exchange[Self]) -> Dice:
        """The dice whose total is the attack's effect."""
        return TWO_D6._replace(plus=total(self._to_hit(exchange)) - total(self._against(exchange)))

    def _burst(self, exchange: Exchange[Self]) -> Burst | None:
        rows = self.draft.pack.bursts.values()
        reached = [row for row in rows if row.rounds <= exchange.attack.burst]
        return max(reached, key=lambda row: row.rounds, default=None)

    def _damage(self, exchange: Exchange[Self]) -> _DamageRule:
        rules, gear, dice = self.draft.pack.attacks, exchange.gear, damage_dice(exchange.weapon)
        if (burst := self._burst(exchange)) and exchange.attack.burst_for_damage:
            dice = dice._replace(
                number=dice.number + burst.damage_dice, plus=dice.plus + burst.damage
            )
        armour = sum(worn.armour for _, worn in exchange.target.armour())
        is_diving = gear.blast and exchange.defence == DODGE
        return _DamageRule(
            dice=dice,
            adds_effect=not gear.blast,
            armour=max(armour - gear.pierces, 0),
            dive=Dice(rules.blast_dodge_dice if is_diving else 0),
            exceptional=self.draft.pack.tasks.exceptional,
            least=rules.least_damage,
        )

    @cached_property
    def _damage_that_drops(self) -> int:
        """The least damage that would leave the character unconscious or dead."""

        def drops(amount: int) -> bool:
            states = self.body.states(self.body.scores_after(self._scores(), amount))
            return UNCONSCIOUS in states or DEAD in states

        # A binary search for the first amount that drops them.
        return bisect_left(range(sum(self._scores().values())), True, lo=1, key=drops)

    # In words

    def explain(self, exchange: Exchange[Self]) -> Check:
        parts, target = self._to_hit(exchange), self.draft.pack.tasks.target
        needs = f"{TWO_D6._replace(plus=total(parts)).code}, for {target} or more"
        return Check(exchange.weapon.name, needs, reasons(parts))

    def defence_in_words(self, defence: str, exchange: Exchange[Any]) -> str:
        rules = self.draft.pack.attacks
        cost = f"{rules.defending:+} to your rolls this round"
        if exchange.gear.blast:
            return f"{Dice(rules.blast_dodge_dice)} less damage; {cost}"
        penalty = -self._parry() if defence == PARRY else self._dodge(exchange)
        return f"{penalty:+} to hit you; {cost}"

    def defence_summary(self) -> str:
        dodge = f"Dodge {self.draft.pack.attacks.dodge:+}"
        return f"{dodge}, parry {-parry:+}" if (parry := self._parry()) else dodge


@lru_cache(maxsize=16)
def _fists(damage: str, skill: str | None) -> Item:
    gear = Equipment.model_construct(name="Unarmed", damage=damage, skill=skill)
    return Item(gear.name, gear=gear)


@lru_cache(maxsize=4096)
def _chance_of_damage(effects: Dice, damage: _DamageRule, enough: int) -> Fraction:
    """The chance of a hit that gets at least `enough` damage through."""
    dice, chance = damage.dice, Fraction()
    for effect, of_effect in totals(effects).items():
        if not succeeds(effect):
            continue
        for dived, of_dive in totals(damage.dive).items():
            rolls = [each for each in totals(dice) if damage.through(each, effect, dived) >= enough]
            if rolls:
                chance += of_effect * of_dive * at_least(dice, min(rolls))
    return chance
