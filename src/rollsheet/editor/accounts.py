"""An attack in words, for a reader who may know all or only some of the fighters' numbers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import IntEnum
from typing import Any

from rollsheet.core.attack import Shot, TargetResult
from rollsheet.core.attack_rules import (
    COMPLICATION,
    DAMAGE,
    DEFENCE,
    DIVE,
    HIT,
    MINUTES,
    PLACE,
    POINT,
    RESIST,
    SHOCK,
    Attack,
    Harm,
    Rolled,
    Stage,
)
from rollsheet.core.dice import Faces
from rollsheet.core.play import Play, signed
from rollsheet.core.sheet import Part, show_sum, total
from rollsheet.core.stance import BLOCK, DODGE, FULL_DODGE, PARRY
from rollsheet.core.words import capitalised, listed
from rollsheet.editor.roll_log import Account, Line
from rollsheet.editor.script import Script
from rollsheet.editor.turns import Participant

STAGES = {
    DEFENCE: "Defence",
    HIT: "To hit",
    DAMAGE: "Damage",
    PLACE: "Where",
    RESIST: "Resist",
    DIVE: "Dodge",
    SHOCK: "Shock",
    MINUTES: "Minutes out",
    POINT: "Character point",
}
DEFENCES = {DODGE: "Dodge", FULL_DODGE: "Full dodge", PARRY: "Parry", BLOCK: "Block"}
_DEFENDS = {DODGE: "dodge", FULL_DODGE: "dodge", PARRY: "parry", BLOCK: "block"}


class Known(IntEnum):
    """How much a reader may know of a fighter."""

    NOTHING = 0
    NAME = 1
    SHEET = 2


Knows = Callable[[Participant], Known]
"""Says how much one reader knows of each fighter."""


def knows_all(_: Participant) -> Known:
    """What the referee knows of any fighter: everything."""
    return Known.SHEET


def attack_title(
    attack: Attack, weapon: str, attacker: Participant, targets: Sequence[Participant], knows: Knows
) -> str:
    """A heading such as `Ila attacks Guard 1: M-16, burst of 10`."""
    names = listed(each.name for each in targets if knows(each))
    if not knows(attacker):
        return f"Someone attacks {names}"
    burst = f", burst of {attack.burst}" if attack.burst > 1 else ""
    return f"{attacker.name} attacks {names}: {weapon}{burst}"


def account_of(
    attack: Attack,
    script: Script,
    attacker: Participant,
    struck: Sequence[tuple[Participant, TargetResult]],
    knows: Knows = knows_all,
) -> Account | None:
    """What happened, or None if the reader would have noticed nothing."""
    struck = [(target, each) for target, each in struck if knows(target)]
    if not knows(attacker):
        struck = [(who, each) for who, each in struck if each.is_hit or each.exchange.defence]
    if not struck:
        return None
    _, first = struck[0]
    weapon = first.exchange.weapon.name
    title = attack_title(attack, weapon, attacker, [target for target, _ in struck], knows)
    by = attacker.name if knows(attacker) else "Someone"
    verdicts, about, lines = [], {}, {}
    for target, each in struck:
        is_ruled = target.key in script.hits or target.key in script.damage
        ruling = " The referee has ruled it so." if is_ruled else ""
        verdict = verdict_of(
            each, target.name + defence_clause(each.exchange.defence), knows(target)
        )
        verdicts.append(capitalised(verdict) + ruling)
        if not target.combatant.is_copy:
            about[target.combatant.character] = f"{by} {verdict_of(each, 'you', knows(target))}"
        lines[target.name] = list(
            _LinesForTarget(each, script, knows(attacker), knows(target)).lines()
        )
    hurt = [target for target, each in struck if each.had_effect]
    is_own_side = knows(attacker) and attacker.fighter.side in [each.fighter.side for each in hurt]
    is_success = bool(hurt) and not is_own_side
    return Account(title, verdicts, _combined_lines(lines), is_success, about)


def _combined_lines(lines: Mapping[str, Sequence[Line]]) -> list[Line]:
    """One list from each target's lines, which are given by its name.

    The attacker's rolls that all targets share come first. The rest are marked with whose they are.
    """
    first, *others = lines.values()
    if not others:
        return list(first)
    attackers_labels = (STAGES[HIT], STAGES[DAMAGE])
    shared = [
        line
        for line in first
        if line.label in attackers_labels and all(line in other for other in others)
    ]
    combined = list(shared)
    for name, its_lines in lines.items():
        combined += [line._replace(whose=name) for line in its_lines if line not in shared]
    return combined


def wounds_in_words(before: Play[Any], after: Play[Any]) -> str:
    """A change of wounds, such as `Endurance 7 to 2; seriously wounded`. Empty if none shows."""
    moved = []
    if not after.names_its_wounds:
        for was, now in zip(before.tracks(), after.tracks(), strict=True):
            if was.now != now.now:
                moved.append(f"{now.name} {was.now} to {now.now}")
    states = [each.lower() for each in after.states() if each not in before.states()]
    if not states and after.names_its_wounds and after.state != before.state:
        states = [each.lower() for each in after.states()] or ["unhurt"]
    return "; ".join(filter(None, [", ".join(moved), listed(states)]))


def working_beyond_dice(faces: Faces, working: Sequence[Part]) -> str:
    """A roll's working, to show beside its faces.

    A first part that is just their sum is left out.
    """
    if not faces and len(working) == 1:
        return ""
    if faces and working:
        _, first_amount = working[0]
        if first_amount == sum(faces):
            return ", ".join(signed(working[1:]))
    return show_sum(working)


def defence_clause(defence: str) -> str:
    """Words to follow a target's name, such as `, who tries to dodge`."""
    return f", who tries to {_DEFENDS[defence]}" if defence else ""


def verdict_of(struck: TargetResult, whom: str, known: Known) -> str:
    """The result against one target, such as `hits Guard 1: wounded.`"""
    exchange, hits = struck.exchange, [shot for shot in struck.shots if shot.is_hit]
    if not hits:
        is_blocked = exchange.defended and exchange.defended.success
        return f"misses {whom}: blocked." if is_blocked else f"misses {whom}."
    if all(shot.harm and shot.harm.is_covered for shot in hits):
        effect = "stopped by cover"
    elif not struck.had_effect:
        effect = "no effect"
    elif known < Known.SHEET:
        is_dropped = struck.after.is_out() and not exchange.target.is_out()
        effect = "they go down" if is_dropped else "it hurts them"
    else:
        effect = wounds_in_words(exchange.target, struck.after) or "no worse than before"
    shots = f" ({len(hits)} of {len(struck.shots)} shots)" if len(struck.shots) > 1 else ""
    return f"hits {whom}{shots}: {effect}."


def _damage_through_line(harm: Harm) -> Line:
    """The line for the damage that got past armour.

    In some games a tie hurts, so 0 is shown apart from nothing at all.
    """
    damage = next(roll for roll in harm.rolls if roll.stage.kind == DAMAGE)
    added = show_sum([("damage", damage.total), *harm.changes])
    if harm.through is None:
        return Line("Through", (), None, "nothing", added=added)
    return Line("Through", (), harm.through, "" if harm.through else "a tie counts", added=added)


class _LinesForTarget:
    """The lines for the rolls against one target, without any that would reveal a hidden sheet."""

    def __init__(
        self, struck: TargetResult, script: Script, attacker: Known, target: Known
    ) -> None:
        self._struck, self._script = struck, script
        self._sees_attacker, self._sees_target = attacker == Known.SHEET, target == Known.SHEET

    def lines(self) -> Iterator[Line]:
        exchange = self._struck.exchange
        if exchange.defended and self._sees_target:
            yield self._line(exchange.defended)._replace(label=DEFENCES[exchange.defence])
        for shot in self._struck.shots:
            yield from self._lines_of_shot(shot)

    def _lines_of_shot(self, shot: Shot) -> Iterator[Line]:
        # The number needed to hit would reveal the target's defence. So would the damage, in a game
        # that adds the roll's effect to it.
        would_reveal_defence = shot.roll.is_opposed and not self._sees_target
        if self._sees_attacker:
            yield self._line(shot.roll._replace(against=()) if would_reveal_defence else shot.roll)
        if (harm := shot.harm) is None:
            return
        for roll in harm.rolls:
            if roll.stage.kind == PLACE:
                place = self._struck.after.places()[harm.where]
                yield Line(STAGES[PLACE], roll.faces, None, place)
            elif roll.stage.kind != DAMAGE:
                # Any other roll is the target's own.
                if self._sees_target:
                    yield self._line(roll)
            elif self._sees_attacker and would_reveal_defence and self._struck.after.adds_effect:
                yield Line(STAGES[DAMAGE], roll.faces, None, "and the effect")
            elif self._sees_attacker:
                yield self._line(roll)
            elif self._sees_target:
                yield Line(STAGES[DAMAGE], (), roll.total)
        if self._sees_target:
            if harm.changes:
                yield _damage_through_line(harm)
            yield from map(self._line, shot.afterwards)

    def _line(self, roll: Rolled) -> Line:
        said = []
        if roll.against:
            way = "under" if self._struck.after.rolls_under else "more"
            needs = f"needs {total(roll.against)} or {way}"
            (source, _), *others = roll.against
            if others:
                needs += f": {show_sum(roll.against)}"
            elif source not in ("target", BLOCK):
                needs += f" ({source})"
            said.append(needs)
        if roll.outstanding:
            said.append(f"outstanding at {roll.outstanding} or under")
        if self._is_complicated(roll.stage):
            said.append("there is a complication")
        label, added = STAGES[roll.stage.kind], working_beyond_dice(roll.faces, roll.working)
        return Line(label, roll.faces, roll.total, "; ".join(said), roll.success, added)

    def _is_complicated(self, stage: Stage) -> bool:
        return self._script.rulings.get(stage) == COMPLICATION
