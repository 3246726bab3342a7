"""An attack in words, for a reader who may know all or only some of the fighters' figures."""

from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from typing import Any

from rollsheet.core.attack import Shot, Struck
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
    Rolled,
    Stage,
)
from rollsheet.core.play import Play
from rollsheet.core.sheet import show_sum, total
from rollsheet.core.stance import BLOCK, DODGE, FULL_DODGE, PARRY
from rollsheet.core.words import capitalised, counted, listed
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
_DEFENDS = {DODGE: "dodges", FULL_DODGE: "dodges", PARRY: "parries", BLOCK: "tries to block"}


class Known(IntEnum):
    """How much a reader may know of a fighter."""

    NOTHING = 0
    NAME = 1
    SHEET = 2


Knows = Callable[[Participant], Known]


def knows_all(_: Participant) -> Known:
    """The referee."""
    return Known.SHEET


def attack_title(
    attack: Attack, weapon: str, attacker: Participant, targets: Sequence[Participant], knows: Knows
) -> str:
    """`Ila attacks Guard 1: M-16, burst of 10`."""
    names = listed(each.name for each in targets if knows(each))
    if not knows(attacker):
        return f"Someone attacks {names}"
    burst = f", burst of {attack.burst}" if attack.burst > 1 else ""
    return f"{attacker.name} attacks {names}: {weapon}{burst}"


def account_of(
    attack: Attack,
    script: Script,
    attacker: Participant,
    struck: Sequence[tuple[Participant, Struck]],
    knows: Knows = knows_all,
) -> Account | None:
    """What happened, or None if the reader would have noticed nothing."""
    struck = [(target, each) for target, each in struck if knows(target)]
    if not knows(attacker):
        struck = [(who, each) for who, each in struck if each.is_hit or each.exchange.defence]
    if not struck:
        return None
    weapon = struck[0][1].exchange.weapon.name
    title = attack_title(attack, weapon, attacker, [target for target, _ in struck], knows)
    by = attacker.name if knows(attacker) else "Someone"
    verdicts, lines, about = [], list[Line](), {}
    for target, each in struck:
        verdict = _verdict(each, knows(target))
        if target.key in script.hits or target.key in script.damage:
            verdict += " The referee's ruling."
        verdicts.append(f"{target.name}: {verdict}")
        if not target.combatant.is_copy:
            about[target.combatant.character] = f"{by} attacked you. {verdict}"
        reader = _Lines(each, script, knows(attacker), knows(target))
        whose = target.name if len(struck) > 1 else ""
        lines += [line._replace(whose=whose) for line in reader.lines()]
    return Account(title, verdicts, lines, any(each.is_hit for _, each in struck), about)


def wounds_in_words(before: Play[Any], after: Play[Any]) -> str:
    """`Endurance 7 to 2; seriously wounded`. Nothing, if nothing shows."""
    moved = []
    if not after.names_its_wounds:
        for was, now in zip(before.tracks(), after.tracks(), strict=True):
            if was.now != now.now:
                moved.append(f"{now.name} {was.now} to {now.now}")
    states = [each.lower() for each in after.states() if each not in before.states()]
    if not states and after.names_its_wounds and after.state != before.state:
        states = [each.lower() for each in after.states()] or ["unhurt"]
    return capitalised("; ".join(filter(None, [", ".join(moved), listed(states)])))


def _verdict(struck: Struck, known: Known) -> str:
    exchange, hits = struck.exchange, [shot for shot in struck.shots if shot.is_hit]
    defence = f"{capitalised(_DEFENDS[exchange.defence])}. " if exchange.defence else ""
    if not hits:
        is_blocked = exchange.defended and exchange.defended.success
        return "Blocked." if is_blocked else f"{defence}Missed."
    hit = f"{defence}Hit"
    if len(struck.shots) > 1:
        hit = f"{defence}{counted(len(hits), 'hit')} of {len(struck.shots)}"
    if all(shot.harm and shot.harm.is_covered for shot in hits):
        return f"{hit}, but cover stopped it."
    if not struck.had_effect:
        return f"{hit}, with no effect."
    if known < Known.SHEET:
        is_dropped = struck.after.is_out() and not exchange.target.is_out()
        return f"{hit}, and goes down." if is_dropped else f"{hit}, and it told."
    wounds = wounds_in_words(exchange.target, struck.after) or listed(struck.after.states())
    return f"{hit}. {capitalised(wounds)}."


class _Lines:
    """The rolls against one target, without those that would give away an unknown sheet."""

    def __init__(self, struck: Struck, script: Script, attacker: Known, target: Known) -> None:
        self._struck, self._script = struck, script
        self._sees_attacker, self._sees_target = attacker == Known.SHEET, target == Known.SHEET

    def lines(self) -> Iterator[Line]:
        exchange = self._struck.exchange
        if exchange.defended and self._sees_target:
            yield self._line(exchange.defended)._replace(label=DEFENCES[exchange.defence])
        for shot in self._struck.shots:
            yield from self._of_shot(shot)

    def _of_shot(self, shot: Shot) -> Iterator[Line]:
        # What was needed, and so the effect that adds to damage, would tell of their defence.
        is_telling = shot.roll.is_opposed and not self._sees_target
        if self._sees_attacker:
            yield self._line(shot.roll._replace(against=()) if is_telling else shot.roll)
        if (harm := shot.harm) is None:
            return
        for roll in harm.rolls:
            if roll.stage.kind == PLACE:
                place = self._struck.after.places()[harm.where]
                yield Line(STAGES[PLACE], roll.faces, None, place)
            elif roll.stage.kind != DAMAGE:
                if self._sees_target:
                    yield self._line(roll)
            elif self._sees_attacker and is_telling and self._struck.after.adds_effect:
                yield Line(STAGES[DAMAGE], roll.faces, None, "and the effect")
            elif self._sees_attacker:
                yield self._line(roll)
            elif self._sees_target:
                yield Line(STAGES[DAMAGE], (), roll.total)
        if self._sees_target:
            if harm.changes:
                working = show_sum([("damage", harm.rolls[0].total), *harm.changes])
                yield Line("Gets through", (), harm.through or 0, working)
            yield from map(self._line, shot.afterwards)

    def _line(self, roll: Rolled) -> Line:
        said = [show_sum(roll.working)] if len(roll.working) > 1 else []
        if roll.against:
            way = "under" if self._struck.after.rolls_under else "more"
            needs = f"needs {total(roll.against)} or {way}"
            is_plain = len(roll.against) == 1 and roll.against[0][0] in ("target", BLOCK)
            said.append(needs if is_plain else f"{needs}: {show_sum(roll.against)}")
        if self._is_complicated(roll.stage):
            said.append("there is a complication")
        return Line(STAGES[roll.stage.kind], roll.faces, roll.total, "; ".join(said), roll.success)

    def _is_complicated(self, stage: Stage) -> bool:
        return self._script.rulings.get(stage) == COMPLICATION
