"""The rules of the machines for a fight."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from random import Random

from hypothesis import strategies as st
from hypothesis.stateful import precondition, rule

from rollsheet.conformance.attacks import TO_HIT, chances_by_brute_force
from rollsheet.conformance.machines.base import RANDOM, Machine, assert_same_figures
from rollsheet.core.attack import arsenal, defences, exchange_with, rules_of, weapon_named
from rollsheet.core.attack_rules import Attack, AttackRules
from rollsheet.core.character import new_id
from rollsheet.core.errors import Conflict, Refusal
from rollsheet.core.fight import FOES, PARTY
from rollsheet.core.play import Hit, Outcome
from rollsheet.core.stance import COVERS
from rollsheet.editor import attacking, healing, playing
from rollsheet.editor.encounter import FightEditor
from rollsheet.editor.for_players import public_order
from rollsheet.editor.joining import Joiner
from rollsheet.editor.roll_archive import RollArchive
from rollsheet.editor.roll_log import Roll, RollLog
from rollsheet.editor.targets import targets
from rollsheet.editor.turns import Turns

_MOST_FIGHTERS = 6
_RAREST = Fraction(1, 200)
"""No rarer run of dice is followed, which keeps a step quick."""


class FightingRules(Machine):
    """The party against copies of an NPC."""

    foe: Path

    def __init__(self) -> None:
        super().__init__()
        self._dice = Random()
        self.archive = RollArchive(self.campaign.folder)
        self.log = RollLog(self.archive)
        self.fight = FightEditor(self.campaign, self.roster, self.referee, self.log, self._dice)
        self._has_had_a_fight = False

    @rule(rng=RANDOM)
    def join_the_fight(self, rng: Random) -> None:
        """The players are told of nobody whom they may not know."""
        joining = [Joiner(self.any_character(rng)), Joiner(self.open(self.foe), rng.randint(0, 2))]
        if len(self.fight.now().order) >= _MOST_FIGHTERS:
            return
        if not self.request(lambda: self.fight.join(joining), rng):
            return
        self._has_had_a_fight = True
        assert not joining[0].opened.play().is_dead(), "the dead joined a fight"
        now = self.fight.now()
        order = public_order(now)
        told = {place.who for place in order.places} if order else set()
        for each in now.order:
            is_untold = each.combatant.hidden is None and not each.combatant.is_copy
            if each.opened and is_untold and each.combatant.character in told:
                assert each.opened.character.player, "a hidden character is in the order"

    @precondition(lambda self: self._has_had_a_fight)
    @rule(rng=RANDOM)
    def fight_on(self, rng: Random) -> None:
        """Property 1: a step changes only whom it names, and can be undone."""
        before, foe = self.fight.now(), self.foe.read_bytes()
        if not before.order:
            return
        self._dice.seed(rng.random())
        key = rng.choice(before.order).key
        hit = Outcome("Damage", (), (), hit=Hit(rng.randint(1, 20), dice=(4, 3, 5)))
        for_one: list[Callable[[], object]] = [
            lambda: self.fight.land(Roll(new_id(), "", "Someone", hit), key),
            lambda: self.fight.do(key, playing.Heal("all"), "healing"),
            lambda: self.fight.do(key, playing.SetCondition("Prone"), "condition"),
            lambda: self.fight.set_initiative(key, str(int(self._dice.random() * 9))),
            lambda: self.fight.hide([key], self._dice.random() < 0.5),
            lambda: self.fight.remove(key),
            lambda: self.fight.set_cover(key, self._dice.choice(list(COVERS))),
            lambda: self.fight.set_down(key, self._dice.random() < 0.3),
            lambda: self.fight.set_condition(key, "Dazzled", "1"),
            lambda: self.fight.set_side(key, self._dice.choice([PARTY, FOES])),
            lambda: self.fight.rename(key, "Renamed"),
            lambda: attacking.aim(self.fight, key),
        ]
        for_all: list[Callable[[], object]] = [self.fight.next_turn] * 3
        for_all.append(self.fight.roll_initiative)
        for_all.append(lambda: self.fight.set_range(self._dice.choice(["", "2", "12", "40"])))
        for_all.append(lambda: self.fight.set_surprise(self._dice.choice(["", PARTY, FOES])))
        for_all.append(lambda: self.fight.end_own_turn(key))
        step = rng.choice([*for_one, *for_all])
        last = self.fight.last_step(before)
        if not self.request(step, rng):
            return
        self.tally["a step of a fight"] += 1
        after = self.fight.now()
        self.remember_characters()
        assert self.foe.read_bytes() == foe, "the NPC's own file was changed"
        if step in for_one:
            assert _states(after, but=key) == _states(before, but=key), "another was changed"
        if rng.random() < 0.4 and self.fight.last_step(after) is not last:
            self.fight.undo()
            self._assert_fight_is(before)

    @rule(rng=RANDOM)
    def attack(self, rng: Random) -> None:
        """Properties 1 to 4: its chance is true, and it changes only those that it names, once."""
        if len(self.fight.now().order) < 2:
            self.join_the_fight(rng)
        self._dice.seed(rng.random())
        before = self.fight.now()
        if (attack := self.any_attack(before, rng)) is None:
            return
        shown = {each.key: each for each in targets(before, attack)}
        if not self.request(lambda: self.carry_out(attack, rng), rng):
            return
        assert not any(shown[key].refusal for key in attack.targets), "it was shown as refused"
        self.tally["an attack"] += 1
        first = before.participant(attack.targets[0])
        exchange = exchange_with(before.fight, attack, first.key)
        defence = attacking.standing_of(first).defence(exchange, defences(before.fight, exchange))
        if attack.burst == 1 and not attack.from_blast:
            alone = attack._replace(targets=(first.key,))
            hit, _ = chances_by_brute_force(before.fight, alone, defence, TO_HIT, _RAREST)
            assert hit.hold(shown[first.key].hit), "the chance to hit is not the real one"

        after, named = self.fight.now(), {attack.attacker, *attack.targets}
        for key in _states(before).keys() - named:
            assert _states(after)[key] == _states(before)[key], "a bystander was changed"
        left = weapon_named(before.participant(attack.attacker).play, attack.weapon).rounds_left
        fired = _rounds(before, attack.attacker) - _rounds(after, attack.attacker)
        assert fired == (0 if left is None else attack.burst), "rounds went astray"
        self._perhaps_overrule(before, attack, rng)
        if rng.random() < 0.4:
            self.fight.undo()
            self._assert_fight_is(before)

    def any_attack(self, now: Turns, rng: Random) -> Attack | None:
        """A random attack that a page could offer, though the rules may refuse it."""
        able = [each for each in now.order if isinstance(each.fighter.play, AttackRules)]
        if len(able) < 2:
            return None
        attacker, *others = rng.sample(able, len(able))
        weapon = rng.choice(arsenal(rules_of(attacker.fighter)))
        gear = weapon.item.gear
        assert gear is not None
        keys = tuple(each.key for each in others[: 3 if gear.blast else 1])
        burst = rng.choice([1, 1, *gear.bursts])
        return Attack(attacker.key, weapon.key, keys, burst, modifier=rng.choice([0, 4]))

    def carry_out(self, attack: Attack, rng: Random) -> None:
        """Makes an attack, and answers whatever it asks."""
        attacking.declare(self.fight, attack, [attack.attacker] if rng.random() < 0.2 else [])
        self._answer_everything(rng)

    def _answer_everything(self, rng: Random) -> None:
        while waiting := self.fight.waiting:
            if waiting.dice:
                attacking.give_dice(self.fight, waiting.id, "")
            else:
                key, options = waiting.defenders[0]
                defence, points = rng.choice(["", *options]), str(rng.randint(0, 2))
                attacking.answer(self.fight, waiting.id, [key], defence, points)
        self.remember_characters()

    def _perhaps_overrule(self, before: Turns, attack: Attack, rng: Random) -> None:
        """A miss leaves no wound, and Undo gives back the first result."""
        made, key, first = self.fight.latest, attack.targets[0], self.fight.now()
        if made is None or rng.random() < 0.6:
            return
        attacking.overrule(self.fight, made.roll_id, key, "miss")
        self._answer_everything(rng)
        wounds = self.fight.now().participant(key).play.state
        assert wounds == before.participant(key).play.state, "an overruled wound stayed"
        self.fight.undo()
        self._assert_fight_is(first)

    @precondition(lambda self: self._has_had_a_fight)
    @rule(rng=RANDOM)
    def heal_someone(self, rng: Random) -> None:
        """Property 1: healing changes only wounds, raises nobody, and can be undone."""
        before = self.fight.now()
        able = [each for each in before.order if each.fighter.play]
        if not able:
            return
        self._dice.seed(rng.random())
        medic, patient = rng.choice(able), max(able, key=lambda each: len(each.play.state))
        steps: list[Callable[[], object]] = [
            lambda: healing.treat(self.fight, medic, patient),
            lambda: healing.days_pass(self.fight, able, self._dice.choice(["1", "5", "40"])),
        ]
        last = self.fight.last_step(before)
        if not self.request(rng.choice(steps), rng):
            return
        after = self.fight.now()
        self.remember_characters()
        for each in able:
            was, now = each.play, after.participant(each.key).play
            assert now.is_dead() or not was.is_dead(), "healing raised the dead"
            assert now.record.items == was.record.items
        if self.fight.last_step(after) is not last:
            self.tally["healing"] += 1
            if rng.random() < 0.4:
                self.fight.undo()
                self._assert_fight_is(before)

    def _assert_fight_is(self, before: Turns) -> None:
        self.remember_characters()
        now = self.fight.now()
        assert now.encounter.model_dump() == before.encounter.model_dump()
        assert _states(now) == _states(before), "Undo left something changed"
        for was in before.order:
            if was.opened:
                assert_same_figures(now.participant(was.key).require_opened(), was.opened, "Undo")

    @precondition(lambda self: self._has_had_a_fight)
    @rule(ending=st.booleans())
    def undo_or_end_the_fight(self, ending: bool) -> None:
        """Property 1: whatever has happened to the party outside the fight stays."""
        before = [self.open(path).character for path in self.paths]
        step = self.fight.last_step(self.fight.now())
        paid = [entry for each in step.effects for entry in each.paid] if step else []
        try:
            if ending:
                self.fight.end()
            else:
                self.fight.undo()
        except (Conflict, Refusal):
            return
        for was, path in zip(before, self.paths, strict=True):
            now = self.open(path).character
            assert (now.answers, now.play.counters) == (was.answers, was.play.counters)
            assert all(e in now.ledger or e in paid for e in was.ledger), (
                "Undo took back another entry"
            )
            if ending:
                state = replace(now.play, wounds=was.play.wounds, conditions=was.play.conditions)
                kept = replace(now, play=state)
                assert kept == was, "ending the fight changed more than stuns and conditions"
                assert set(now.play.wounds.items()) <= set(was.play.wounds.items())


def _rounds(now: Turns, key: str) -> int:
    rows = now.participant(key).play.equipment.rows
    return sum((row.rounds_left or 0) * row.lot.quantity for row in rows)


def _states(now: Turns, but: str = "") -> dict[str, object]:
    return {
        each.key: (each.combatant.initiative, each.opened and each.opened.character.play.parts())
        for each in now.order
        if each.key != but
    }
