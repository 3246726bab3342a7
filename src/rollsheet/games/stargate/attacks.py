"""Attacks: a skill against the range or a dodge, and then damage against Muscle and armour."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, NamedTuple, Self

from rollsheet.core.attack_rules import (
    DAMAGE,
    DEFENCE,
    HIT,
    MINUTES,
    RESIST,
    AttackInputs,
    AttackRules,
    Defended,
    Exchange,
    Harm,
    Rolled,
    Stage,
    without_zeros,
)
from rollsheet.core.character import Entry
from rollsheet.core.dice import die_code
from rollsheet.core.die_code_odds import chance_against, chance_at_least
from rollsheet.core.errors import BadInput, Refusal
from rollsheet.core.forecasting import Blow
from rollsheet.core.names import find
from rollsheet.core.pack import Gear
from rollsheet.core.play import Check, Task
from rollsheet.core.sheet import Item, Part, Stat, total
from rollsheet.core.stance import DODGE, FULL_DODGE, PARRY, Stance
from rollsheet.core.state import Wounds
from rollsheet.core.throws import RecordingThrow, Throw
from rollsheet.games.stargate.advancement import SPEND
from rollsheet.games.stargate.draft import DIE, Hero
from rollsheet.games.stargate.healing import StargateHealing
from rollsheet.games.stargate.play import in_words
from rollsheet.games.stargate.play_model import OwnGear
from rollsheet.games.stargate.pool import BareDice, Pool, Thrown, open_ended
from rollsheet.games.stargate.tactics import TACTICS
from rollsheet.games.stargate.wounds import INCAPACITATED, is_dying

_MEAN_OF_A_DIE = 3.5


class _Difficulty(NamedTuple):
    """What an attack must reach: that of its range or its weapon, and `others` such as cover."""

    base: Part
    others: Sequence[Part]

    def parts(self, defence: Part | None, is_full: bool, is_blast: bool) -> list[Part]:
        """What the attack must reach, given the target's dodge or parry.

        A full dodge adds to the difficulty. Any other defence replaces its base, except that
        against a blast the higher of the two counts.
        """
        plain = [self.base, *self.others]
        if defence is None:
            return plain
        if is_full:
            return [*plain, defence]
        if is_blast:
            return [defence] if defence[1] > total(plain) else plain
        return [defence, *self.others]


@dataclass(frozen=True, slots=True)
class _Strike:
    """An attack as numbers. Given the target's dodge or parry, `needs` returns the total
    that hits."""

    attack: BareDice
    needs: Callable[[int], int]
    damage: BareDice
    resisting: BareDice
    stunned: int

    def roll(self, number: int, defence: int, throw: Throw) -> Blow | None:
        if self.attack.total(throw) < self.needs(defence):
            return None
        through = _through(self.damage.total(throw), self.resisting.total(throw), self.stunned)
        return None if through is None else (through, "")


class StargateAttacks(StargateHealing, AttackRules[Hero]):
    """A dodge is against shots and a parry against blows. Each is rolled once for the round."""

    counts_actions = True
    tactics = TACTICS

    def is_dying(self) -> bool:
        return is_dying(self.state)

    def unarmed(self) -> Item:
        muscle = self.stat(self.pack.rolls.resist or "")
        return _fists(muscle.name if muscle else "", self.pack.attacks.unarmed_skill)

    def blast_zones(self, gear: Gear) -> Sequence[int]:
        inner = [gear.blast * tenths // 10 for tenths in self.pack.attacks.blast_tenths]
        return sorted({*inner, gear.blast})

    def points_in_hand(self) -> int:
        return self._most_points(takes_more_points=True)

    def point_cost(self, points: int) -> Entry:
        return Entry(SPEND, amount=points)

    # Defending

    def defences(self, exchange: Exchange[Any]) -> Sequence[str]:
        guard = exchange.guard
        if guard.is_full_dodge or self._defence_already_rolled(exchange) is not None:
            return []
        if not self.is_shot(exchange.weapon):
            return [PARRY] if self._defends_with(PARRY) else []
        if not self._defends_with(DODGE):
            return []
        return [DODGE] if guard.attacks or guard.defences else [DODGE, FULL_DODGE]

    def usual_defence(self, exchange: Exchange[Any]) -> str:
        """A bad dodge is worse than none, so an NPC's must on average beat the difficulty."""
        defence = self.defences(exchange)[0]
        base = self._difficulty_of(exchange).base[1]
        return defence if self._average(defence, exchange.guard) > base else ""

    def _average(self, defence: str, guard: Stance) -> float:
        dice, pips = divmod(self._defence_pool(defence, guard).pips, DIE)
        return dice * _MEAN_OF_A_DIE + pips

    def defend(self, exchange: Exchange[Any], inputs: AttackInputs) -> Defended:
        pool = self._defence_pool(exchange.defence, exchange.guard)
        roll = _roll(pool, Stage(exchange.key, DEFENCE), inputs)
        guard = exchange.guard._replace(defences=exchange.guard.defences + 1)
        if exchange.defence == PARRY:
            return Defended(guard._replace(parry=roll.total), roll)
        is_full = exchange.defence == FULL_DODGE
        return Defended(guard._replace(dodge=roll.total, is_full_dodge=is_full), roll)

    def suffer(
        self, exchange: Exchange[Any], harm: Harm, number: int, inputs: AttackInputs
    ) -> tuple[Wounds, Sequence[Rolled]]:
        """A weapon that knocks out calls for a roll of the minutes that this lasts."""
        stage = Stage(exchange.key, MINUTES)
        throw = RecordingThrow(inputs.dice(stage))
        wounds = self.body.after(self.state, (harm.through or 0, ""), exchange.gear.stun, throw)
        rolls = [Rolled(stage, faces, [(str(dice), sum(faces))]) for dice, faces in throw.thrown]
        return wounds, rolls

    def _defends_with(self, defence: str) -> Stat | None:
        """Dodge; or to parry, the best skill of anything in hand that strikes a blow."""
        if defence == PARRY:
            skills = [self.skill_for(item) for item in self.parrying_with()]
        else:
            skills = [self.pack.skill_ids.get(self.pack.rolls.dodge or "", "")]
        stats = filter(None, map(self._die_code_for, skills))
        return max(stats, key=lambda stat: self._dice_of(stat)[1], default=None)

    def _die_code_for(self, skill: str) -> Stat | None:
        try:
            return self._rolled_for(Task(skill, skill)) if skill else None
        except BadInput:
            return None

    def _defence_pool(self, defence: str, guard: Stance) -> Pool:
        """The dice for a defence, which counts as one more action than those taken or declared."""
        if (stat := self._defends_with(defence)) is None:
            raise Refusal(f"has nothing to {defence} with", self.sheet.title)
        taken = guard._replace(attacks=max(guard.attacks, guard.declared))
        takes_more_points = defence != PARRY or self._is_specialization_or_dodge(
            Task(stat.id, ""), stat
        )
        pool = self._pool(stat.name, self._dice_for(stat, taken))
        return pool._replace(points=self._most_points(takes_more_points))

    def _defence_already_rolled(self, exchange: Exchange[Any]) -> Part | None:
        """The dodge or parry that the target has rolled this round, if it meets this attack."""
        guard = exchange.guard
        if self.is_shot(exchange.weapon):
            return None if guard.dodge is None else (DODGE, guard.dodge)
        return None if guard.parry is None else (PARRY, guard.parry)

    # Attacking

    def require_able(self, exchange: Exchange[Self]) -> None:
        if exchange.stance.is_full_dodge:
            raise Refusal("a full dodge is the round's only action")
        self._attack_pool(exchange)
        self._damage_pool(exchange)
        self._difficulty_of(exchange)

    def strike(self, exchange: Exchange[Self]) -> _Strike:
        difficulty, standing = self._difficulty_of(exchange), self._defence_already_rolled(exchange)

        @cache
        def needs(rolled: int) -> int:
            defence = (standing[0], rolled) if standing else None
            return total(self._to_reach(exchange, difficulty, defence))

        return _Strike(
            attack=self._attack_pool(exchange).bare_dice,
            needs=needs,
            damage=self._damage_pool(exchange).bare_dice,
            resisting=exchange.target._resisting_pool(exchange.gear).bare_dice,
            stunned=exchange.target.pack.wounds.stunned,
        )

    def roll_to_hit(self, exchange: Exchange[Self], number: int, inputs: AttackInputs) -> Rolled:
        roll = _roll(self._attack_pool(exchange), Stage(exchange.attack.attacker, HIT), inputs)
        against = self._against(exchange)
        margin = roll.total - total(against)
        is_opposed = self._defence_already_rolled(exchange) is not None
        return roll._replace(
            against=against, success=margin >= 0, margin=margin, is_opposed=is_opposed
        )

    def roll_damage(self, exchange: Exchange[Self], hit: Rolled, inputs: AttackInputs) -> Harm:
        """Those in one ring of a blast take the same damage, and each resists it."""
        stage = Stage(exchange.attack.attacker, DAMAGE, self._blast_ring(exchange))
        damage = _roll(self._damage_pool(exchange), stage, inputs)
        target, bands = exchange.target, exchange.target.pack.wounds
        pool = target._resisting_pool(exchange.gear)
        if exchange.defended:
            in_hand = stat.rating if (stat := target.stat("character_points")) else 0
            pool = pool._replace(points=min(pool.points, in_hand - exchange.defended.points))
        safe_from = damage.total - bands.wounded + 1
        resisted = _roll(pool, Stage(exchange.key, RESIST), inputs, safe_from)
        through = _through(damage.total, resisted.total, bands.stunned)
        return Harm([damage, resisted], [(pool.title, -resisted.total)], through)

    def chance_to_hit(self, exchange: Exchange[Self]) -> Fraction:
        pool = self._attack_pool(exchange)
        if not exchange.defence:
            needs = total(self._against(exchange)) - pool.modifier
            return chance_at_least(pool.pips, needs, pool.wild)
        base, others = self._difficulty_of(exchange)
        rival = exchange.target._defence_pool(exchange.defence, exchange.guard).pips
        lead = total(others) - pool.modifier
        if exchange.defence == FULL_DODGE:
            return chance_against(pool.pips, rival, pool.wild, lead + base[1])
        if exchange.gear.blast:
            return _beats_both(pool.pips, lead + base[1], rival, pool.modifier, pool.wild)
        return chance_against(pool.pips, rival, pool.wild, lead)

    def chance_to_drop(self, exchange: Exchange[Self]) -> Fraction:
        target, damage = exchange.target, self._damage_pool(exchange)
        bands, resisting = target.pack.wounds, target._resisting_pool(exchange.gear)
        after_a_wound = target.body.level_after(target.level, bands.wounded)
        any_wound_drops = exchange.gear.stun or after_a_wound >= INCAPACITATED
        enough = bands.wounded if any_wound_drops else bands.incapacitated
        wounding = chance_against(damage.pips, resisting.pips, damage.wild, enough)
        return self.chance_to_hit(exchange) * wounding

    def _attack_dice(self, exchange: Exchange[Self]) -> tuple[list[Part], bool]:
        """The dice to hit, and whether they are a specialization's."""
        if not (skill := self.skill_for(exchange.weapon)):
            raise Refusal("is used with no skill; edit it to give it one", exchange.weapon.name)
        task = Task(skill, exchange.weapon.name)
        stat = self._rolled_for(task)
        parts = self._dice_for(stat, exchange.stance, exchange.attack.actions)
        return parts, self._is_specialization_or_dodge(task, stat)

    def _attack_pool(self, exchange: Exchange[Self]) -> Pool:
        parts, takes_more_points = self._attack_dice(exchange)
        pool = self._pool(exchange.weapon.name, parts)
        return pool._replace(
            modifier=exchange.attack.modifier, points=self._most_points(takes_more_points)
        )

    def _against(self, exchange: Exchange[Self]) -> list[Part]:
        difficulty, defence = self._difficulty_of(exchange), self._defence_already_rolled(exchange)
        return self._to_reach(exchange, difficulty, defence)

    def _to_reach(
        self, exchange: Exchange[Self], difficulty: _Difficulty, defence: Part | None
    ) -> list[Part]:
        is_full = exchange.guard.is_full_dodge and self.is_shot(exchange.weapon)
        return difficulty.parts(defence, is_full, bool(exchange.gear.blast))

    def _difficulty_of(self, exchange: Exchange[Any]) -> _Difficulty:
        rules, gear, cover = self.pack.attacks, exchange.gear, exchange.guard.cover
        others = [("burst", -rules.burst_eases if exchange.attack.burst > 1 else 0)]
        if cover and self.is_shot(exchange.weapon):
            others.append(("cover", rules.cover.get(cover, 0)))
        if gear.ranges:
            return _Difficulty(self._at_range(exchange), without_zeros(*others))
        own = gear.difficulty if isinstance(gear, OwnGear) else None
        if not (key := find(own or rules.blow or "", self.difficulties())):
            raise Refusal("the pack gives it no difficulty; see its [attacks]", gear.name)
        level = self.pack.difficulties[key]
        return _Difficulty((level.name, level.number), without_zeros(*others))

    def _at_range(self, exchange: Exchange[Any]) -> Part:
        ends, metres = list(exchange.gear.ranges), exchange.metres
        for band in self.pack.ranges.values():
            if band.under:
                is_within = metres is not None and metres < band.under
            else:
                is_within = bool(ends) and (metres or 0) <= ends.pop(0)
            if is_within:
                return f"{band.name} range", self.pack.difficulties[band.difficulty].number
        furthest = exchange.gear.ranges[-1]
        raise Refusal(f"reaches no further than {furthest:,} m", exchange.weapon.name)

    def _blast_ring(self, exchange: Exchange[Self]) -> int:
        """Which ring of a blast the target is in, counting from 0 at the centre."""
        radius, steps = exchange.gear.blast, self.pack.attacks.blast_tenths
        return sum(exchange.from_blast * 10 > radius * tenths for tenths in steps)

    def _damage_pool(self, exchange: Exchange[Self]) -> Pool:
        rules, parts = self.pack.attacks, self._damage_dice(exchange.weapon)
        parts += without_zeros(
            ("burst", rules.burst_damage if exchange.attack.burst > 1 else 0),
            ("distance", -rules.blast_loses * self._blast_ring(exchange)),
        )
        return self._pool(exchange.weapon.name, parts)

    def _resisting_pool(self, weapon: Gear) -> Pool:
        parts = self._resistance(weapon.pierces) or [("nothing", 0)]
        title = " and ".join(name for name, pips in parts if pips >= 0)
        return self._pool(title, parts)._replace(points=self.points_in_hand())

    # In words

    def explain(self, exchange: Exchange[Self]) -> Check:
        pool = self._attack_pool(exchange)
        (base_name, base), others = self._difficulty_of(exchange)
        dice, _ = self._attack_dice(exchange)
        reasons = [*in_words(dice), f"{base_name}: {base}"]
        reasons += [f"{source} {amount:+}" for source, amount in others]
        check = pool._replace(difficulty=base + total(others)).check(reasons)
        return check._replace(chance=None, roll=None)

    def defence_in_words(self, defence: str, exchange: Exchange[Any]) -> str:
        code = die_code(self._defence_pool(defence, exchange.guard).pips)
        base, cost = self._difficulty_of(exchange).base[1], self.pack.rolls.action_penalty
        if defence == FULL_DODGE:
            return f"{code} on top of {base}; your only action this round"
        effect = "to beat the throw" if exchange.gear.blast else f"in place of {base}"
        return f"{code} {effect}; {die_code(-cost)} to your later rolls this round"

    def defence_warning(self, defence: str, exchange: Exchange[Any]) -> str:
        """A full dodge, or one against a blast, can never make the attack easier."""
        if defence == FULL_DODGE or exchange.gear.blast:
            return ""
        average = self._average(defence, exchange.guard)
        if average >= (base := self._difficulty_of(exchange).base[1]):
            return ""
        return f"It averages {average:g}, short of {base}, so it is likely to help the attacker"

    def defence_summary(self) -> str:
        stats = {"Dodge": self._defends_with(DODGE), "parry": self._defends_with(PARRY)}
        return ", ".join(f"{name} {stat.shown}" for name, stat in stats.items() if stat)


@lru_cache(maxsize=16)
def _fists(attribute: str, skill: str | None) -> Item:
    damage = f"{attribute}+0D" if attribute else "0D"
    return Item("Unarmed", gear=OwnGear.model_construct(name="Unarmed", damage=damage, skill=skill))


def _through(damage: int, resisted: int, stunned: int) -> int | None:
    """Damage less the roll against it, if that is at least enough to stun."""
    margin = damage - resisted
    return margin if margin >= stunned else None


def _roll(pool: Pool, stage: Stage, inputs: AttackInputs, safe_from: int | None = None) -> Rolled:
    """Rolls a pool, and then a die for each character point that is spent.

    `safe_from` is the total that avoids a wound, if this is a roll to resist one.
    """
    throw = inputs.dice(stage)
    thrown: Thrown = pool.thrown(throw)
    takes_a_ruling = thrown.wild == (1,)
    if takes_a_ruling:
        thrown = thrown._replace(ruling=inputs.ruling(stage))
    while len(thrown.bought) < pool.points:
        wanted = inputs.points(stage)
        if safe_from is not None and total(thrown.working()) < safe_from:
            wanted = max(wanted, inputs.points_against_a_wound(stage.roller))
        if len(thrown.bought) >= wanted:
            break
        bought = open_ended(inputs.dice(stage.for_a_point(len(thrown.bought))))
        thrown = thrown._replace(bought=(*thrown.bought, bought))
    return Rolled(
        stage,
        thrown.faces,
        thrown.working(),
        points=len(thrown.bought),
        takes_a_point=len(thrown.bought) < pool.points,
        takes_a_ruling=takes_a_ruling,
    )


@lru_cache(maxsize=1024)
def _beats_both(pips: int, difficulty: int, rival: int, modifier: int, wild: bool) -> Fraction:
    """The chance that dice reach a difficulty, and with their modifier match a rival's dice."""
    chance = chance_against(pips, rival, wild, -modifier)
    for short in range(difficulty):
        of_total = chance_at_least(pips, short, wild) - chance_at_least(pips, short + 1, wild)
        chance -= of_total * (1 - chance_at_least(rival, short + modifier + 1, wild))
    return chance
