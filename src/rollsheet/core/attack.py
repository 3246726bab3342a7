"""An attack in a fight, as pure functions: its chances, and its result."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from rollsheet.core.attack_rules import (
    UNARMED,
    Attack,
    AttackInputs,
    AttackRules,
    Chances,
    Exchange,
    Harm,
    Rolled,
)
from rollsheet.core.attempts import after_rolling, require_ready
from rollsheet.core.errors import Refusal
from rollsheet.core.fight import Fight, Fighter, spend_next_turn
from rollsheet.core.items import EquipmentRow
from rollsheet.core.play import Play, Task
from rollsheet.core.state import Lot
from rollsheet.core.words import listed

AnyRules = AttackRules[Any]
AnyExchange = Exchange[AnyRules]


class Shot(NamedTuple):
    """One roll to hit, and what followed. `afterwards` has any rolls that the wound called for."""

    roll: Rolled
    is_hit: bool
    harm: Harm | None = None
    afterwards: Sequence[Rolled] = ()


class TargetResult(NamedTuple):
    """What an attack did to one target. `exchange.target` is them before it, and `after` since."""

    exchange: AnyExchange
    shots: Sequence[Shot]
    after: AnyRules

    @property
    def is_hit(self) -> bool:
        """Whether any shot hit."""
        return any(shot.is_hit for shot in self.shots)

    @property
    def had_effect(self) -> bool:
        """Whether anything got through."""
        return any(shot.harm and shot.harm.through is not None for shot in self.shots)

    def rolls(self) -> list[Rolled]:
        """Every roll, in order."""
        found = [self.exchange.defended] if self.exchange.defended else []
        for shot in self.shots:
            found += [shot.roll, *(shot.harm.rolls if shot.harm else ()), *shot.afterwards]
        return found


class Resolved(NamedTuple):
    """The fight after an attack, and the result for each target."""

    fight: Fight
    struck: Sequence[TargetResult]


def arsenal(rules: AnyRules) -> list[EquipmentRow]:
    """The rows of a character's weapons, and last its bare hands."""
    return [*rules.equipment.weapons, bare_hands(rules)]


def bare_hands(rules: AnyRules) -> EquipmentRow:
    """Fighting unarmed, as a row of equipment."""
    item = rules.unarmed()
    return EquipmentRow(item, UNARMED, 0, Lot(1), item.name)


def weapon_named(rules: Play[Any], typed: str) -> EquipmentRow:
    """The row with this key or name. Of several, it is the first that is ready."""
    if natural := rules.equipment.natural_named(typed):
        return natural
    is_unarmed = typed.strip().lower() == UNARMED and not rules.equipment.named(typed)
    if is_unarmed and isinstance(rules, AttackRules):
        return bare_hands(rules)
    return rules.equipment.find(typed, suits=lambda row: row.is_ready)


def weapon_in_hand(rules: AnyRules, last_used: str = "") -> EquipmentRow:
    """The weapon last used, if it is ready. Otherwise, the longest-ranged one with no blast."""
    if last_used == UNARMED:
        return bare_hands(rules)
    if natural := rules.equipment.natural_named(last_used):
        return natural
    if last_used:
        for row in rules.equipment.named(last_used):
            if row.is_weapon and row.is_ready:
                return row

    def reach(row: EquipmentRow) -> int:
        return max(row.item.gear.ranges, default=0) if row.item.gear else 0

    ready = [row for row in arsenal(rules) if row.is_ready]
    return max((row for row in ready if row.item.gear and not row.item.gear.blast), key=reach)


def rules_of(fighter: Fighter) -> AnyRules:
    """A fighter's rules for attacks, or `Refusal`."""
    if fighter.play is None:
        raise Refusal("cannot be played just now", fighter.name)
    if not isinstance(fighter.play, AttackRules):
        raise Refusal("is of a game that has no rules for attacks", fighter.name)
    return fighter.play


def untargeted_exchange(fight: Fight, attack: Attack) -> AnyExchange:
    """Checks that the attacker can make this attack, or raises `Refusal`.

    The exchange has no target yet, so the attacker's own rules stand in for one.
    """
    attacker = fight.fighter(attack.attacker)
    rules = rules_of(attacker)
    if attacker.is_out:
        raise Refusal("is out of the fight, and cannot attack", attacker.name)
    weapon = weapon_named(rules, attack.weapon)
    gear = weapon.item.gear
    if gear is None or not gear.damage:
        raise Refusal("does no damage", weapon.label)
    if attack.burst != 1 and attack.burst not in gear.bursts:
        sizes = f"bursts of {listed(map(str, gear.bursts), 'or')}" if gear.bursts else "no bursts"
        raise Refusal(f"fires {sizes}", weapon.label)
    require_ready(weapon, attack.burst)
    if not gear.blast and (len(attack.targets) > 1 or attack.from_blast):
        raise Refusal("has no blast, so it takes one target", weapon.label)
    return Exchange(attack, weapon.item, gear, attacker.stance, "", rules, metres=fight.metres)


def exchange_with(fight: Fight, attack: Attack, key: str) -> AnyExchange:
    """The attack against the target with this key, before any defence; or `Refusal`."""
    exchange = untargeted_exchange(fight, attack)
    attacker, target, gear = fight.fighter(attack.attacker), fight.fighter(key), exchange.gear
    rules, defender = rules_of(attacker), rules_of(target)
    if type(defender) is not type(rules):
        raise Refusal("is of another game; roll the damage alone, and apply it", target.name)
    if not gear.blast and target is attacker:
        raise Refusal("cannot attack themselves", attacker.name)
    if gear.blast and attack.from_blast.get(key, 0) > rules.blast_zones(gear)[-1]:
        raise Refusal(f"is beyond the blast's {rules.blast_zones(gear)[-1]:,} m", target.name)
    exchange = exchange._replace(
        key=key,
        target=defender,
        guard=target.stance,
        metres=fight.metres if gear.blast or attacker.side != target.side else None,
        has_turn_to_spend=all(turn.key != key for turn in fight.spent),
    )
    rules.require_able(exchange)
    return exchange


def defences(fight: Fight, exchange: AnyExchange) -> Sequence[str]:
    """The defences that the target can make, best first."""
    target = fight.fighter(exchange.key)
    if target.is_out or fight.is_surprised(target) or target.key == exchange.attack.attacker:
        return ()
    return exchange.target.defences(exchange)


def chances(fight: Fight, exchange: AnyExchange) -> Chances:
    """The chances of an exchange, with the defence that it names. One who is out cannot drop."""
    rules = rules_of(fight.fighter(exchange.attack.attacker))
    is_out = fight.fighter(exchange.key).is_out
    drop = Fraction() if is_out else rules.chance_to_drop(exchange)
    return Chances(rules.chance_to_hit(exchange), drop)


def aim(fight: Fight, key: str) -> Fight:
    """A fighter spends an action on aiming."""
    fighter = fight.fighter(key)
    if not (most := rules_of(fighter).most_aim()):
        raise Refusal("this game has no rule for aiming")
    if fighter.is_out:
        raise Refusal("is out of the fight, and cannot aim", fighter.name)
    stance = fighter.stance._replace(aim=min(fighter.stance.aim + 1, most), is_aiming=True)
    return fight.with_fighter(replace(fighter, stance=stance))


def resolve(fight: Fight, attack: Attack, inputs: AttackInputs) -> Resolved:
    """Takes an attack through defence, hit, damage and armour to the wound, for each target."""
    if not attack.targets:
        raise Refusal("pick a target")
    if len(set(attack.targets)) < len(attack.targets):
        raise Refusal("a blast takes each target once")
    rules = rules_of(fight.fighter(attack.attacker))
    exchanges = [exchange_with(fight, attack, key) for key in attack.targets]
    for place, exchange in enumerate(exchanges):
        if options := defences(fight, exchange):
            exchanges[place] = exchange._replace(defence=inputs.defence(exchange, options))
    fight = _after_attacking(fight, attack, rules)
    for place, exchange in enumerate(exchanges):
        if exchange.defence:
            fight, exchanges[place] = _defend(fight, exchange, inputs)
    struck = [_attack_target(rules, exchange, inputs) for exchange in exchanges]
    for each in struck:
        if each.had_effect:
            fight = fight.with_wounds(each.exchange.key, each.after.state)
    return Resolved(fight, struck)


def _after_attacking(fight: Fight, attack: Attack, rules: AnyRules) -> Fight:
    """The fight once the attacker has spent rounds, aim and an action, and marked the
    skill used."""
    attacker, weapon = fight.fighter(attack.attacker), weapon_named(rules, attack.weapon)
    task = Task(rules.skill_for(weapon.item), weapon.label)
    record = after_rolling(rules, task, weapon, attack.burst)
    stance = attacker.stance.after_attacking(attack.actions)
    play = rules if record == rules.record else rules.in_state(record)
    return fight.with_fighter(replace(attacker, play=play, stance=stance))


def _defend(fight: Fight, exchange: AnyExchange, inputs: AttackInputs) -> tuple[Fight, AnyExchange]:
    guard, roll, costs_a_turn = exchange.target.defend(exchange, inputs)
    fight = fight.with_fighter(replace(fight.fighter(exchange.key), stance=guard))
    if costs_a_turn:
        fight = spend_next_turn(fight, exchange.key)
    return fight, exchange._replace(guard=guard, defended=roll)


def _attack_target(rules: AnyRules, exchange: AnyExchange, inputs: AttackInputs) -> TargetResult:
    """Rolls each shot at one target. What the referee overrules applies to the first shot."""
    ruled_hit = inputs.overruled_hit(exchange.key)
    ruled_damage = inputs.overruled_damage(exchange.key)
    target, shots = exchange.target, []
    for number in range(rules.shots(exchange.attack)):
        roll = rules.roll_to_hit(exchange, number, inputs)
        is_hit = bool(roll.success) and ruled_hit is not False
        if ruled_damage is not None:
            is_hit = number == 0
        elif ruled_hit and number == 0:
            is_hit = True
        if not is_hit:
            shots.append(Shot(roll, False))
            continue
        harm = rules.roll_damage(exchange._replace(target=target), roll, inputs)
        if ruled_damage is not None:
            harm = harm._replace(through=ruled_damage or None, changes=(), is_covered=False)
        afterwards: Sequence[Rolled] = ()
        if harm.through is not None:
            wounds, afterwards = target.suffer(exchange, harm, number, inputs)
            target = target.in_state(replace(target.record, wounds=wounds))
        shots.append(Shot(roll, True, harm, afterwards))
    return TargetResult(exchange, shots, target)
