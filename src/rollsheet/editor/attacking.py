"""Attacks in the encounter: declaring one, answering what it asks, and changing its result.

Nothing is saved until an attack has all its answers. It is then one step, for one Undo.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import NamedTuple

from rollsheet.campaign.encounter import ALWAYS, NEVER
from rollsheet.core import attack as rules
from rollsheet.core import limits
from rollsheet.core.attack_rules import DEFENCE, HIT, RESIST, RULINGS, Attack, Rolled, Stage
from rollsheet.core.character import new_id
from rollsheet.core.errors import BadInput, Conflict
from rollsheet.core.fight import Result
from rollsheet.core.names import match
from rollsheet.editor.accounts import STAGES, account_of
from rollsheet.editor.encounter import FightEditor
from rollsheet.editor.for_players import players_know, public_turn
from rollsheet.editor.playing import Spend
from rollsheet.editor.roll_log import Roll
from rollsheet.editor.script import (
    Answer,
    MadeAttack,
    Script,
    ScriptedTable,
    StandingDefence,
    WaitingAttack,
)
from rollsheet.editor.turns import Participant, Turns
from rollsheet.editor.typed_input import read_number

_SETTLED = "that has been settled already"
_NOT_WAITING = (
    "that attack is no longer waiting: it was answered or called off, or the workshop restarted."
    " If it is not among the recent rolls, it did nothing, and has to be made again"
)
_HURT_SINCE = "has been hurt or healed since the dice were thrown, so call the attack off"
POINT = "point"


class RollOffer(NamedTuple):
    """A change that can be made to one roll of the latest attack: `POINT`, or a ruling's key."""

    stage: Stage
    change: str
    label: str

    @property
    def id(self) -> str:
        """What a front end sends to take it."""
        return f"{self.stage.roller} {self.stage.kind} {self.stage.number} {self.change}"


def standing_of(who: Participant) -> StandingDefence:
    """How a fighter answers attacks."""
    return StandingDefence(who.combatant.standing_answer, who.combatant.points)


def points_spent(resolved: rules.Resolved) -> Counter[str]:
    """The character points that each fighter spent on an attack's rolls, if any."""
    # Several targets can share one roll, which must be counted once.
    rolls = {roll.stage: roll for struck in resolved.struck for roll in struck.rolls()}
    spent = Counter[str]()
    for roll in rolls.values():
        if roll.points:
            spent[roll.stage.roller] += roll.points
    return spent


def declare(
    editor: FightEditor, attack: Attack, real: Sequence[str] = (), now: Turns | None = None
) -> None:
    """Starts an attack, and saves it unless it has to wait for an answer.

    `real` has the keys of the fighters who throw real dice.
    """
    editor.require_nothing_waiting()
    _run(editor, now or editor.now(), attack, Script(frozenset(real)))


def waiting_now(editor: FightEditor) -> WaitingAttack | None:
    """The waiting attack, if any, brought up to date with the fight as it is now.

    Once a die has been thrown it stays as it was.
    """
    waiting = editor.waiting
    if waiting is None or waiting.script.thrown or waiting.made:
        return waiting
    now = editor.now()
    try:
        # This is only a trial, so it must not use up the editor's own dice.
        table, trial = _resolve(now, now, waiting.attack, waiting.script, Random())
    except BadInput as error:
        return waiting._replace(obstacle=str(error))
    if table.script().thrown or bool(table.defenders) != bool(waiting.defenders):
        return waiting._replace(is_overtaken=True)
    return waiting._replace(
        before=now, defenders=table.defenders, dice=table.dice_asked, trial=trial
    )


def answer(
    editor: FightEditor,
    asked: str,
    keys: Sequence[str],
    defence: str,
    points: str = "",
    *,
    real: bool = False,
    always: bool = False,
) -> None:
    """Answers the question whose id is `asked`, for the defenders with these `keys`.

    With `real` they will throw real dice. With `always`, this becomes their standing answer. When
    several answer at once, one who lacks that defence uses their best instead.
    """
    waiting = _require_waiting(editor, asked)
    options_of = {each.key: each.options for each in waiting.defenders if each.key in keys}
    if not options_of:
        raise Conflict(_SETTLED)
    spend = read_number(points or "0", "points")
    if spend < 0:
        raise BadInput("cannot be below zero", "points")
    answers = dict(waiting.script.answers)
    for key, options in options_of.items():
        if len(keys) > 1 and defence and defence not in options:
            answers[key] = Answer(next(iter(options), ""), spend)
        else:
            answers[key] = Answer(match(defence, options, "defence") if defence else "", spend)
    throwers = waiting.script.real
    if real:
        throwers = throwers.union(options_of)
    _carry_on(editor, waiting, waiting.script._replace(answers=answers, real=throwers))
    if always:
        for key in options_of:
            editor.set_standing(key, ALWAYS if defence else NEVER, str(spend))


def give_dice(editor: FightEditor, asked: str, typed: str) -> None:
    """Gives the real dice that were asked for. An empty text has fair ones thrown instead."""
    waiting = _require_waiting(editor, asked)
    if waiting.dice is None:
        raise Conflict(_SETTLED)
    _carry_on(editor, waiting, waiting.script, [typed])


def set_standing(editor: FightEditor, key: str, standing: str, points: str = "") -> None:
    """Sets a fighter's standing answer, and applies it to any attack that is waiting for them."""
    editor.set_standing(key, standing, points)
    waiting = waiting_now(editor)
    if waiting and not waiting.obstacle and any(each.key == key for each in waiting.defenders):
        _carry_on(editor, waiting, waiting.script)


def call_off(editor: FightEditor, asked: str) -> None:
    """Forgets the attack that waits. Nothing of it was saved."""
    _require_waiting(editor, asked)
    editor.waiting = None


def offers(made: MadeAttack) -> Iterator[RollOffer]:
    """The changes on offer for an attack: a point on a roll that it could help, or a ruling."""
    seen: set[Stage] = set()
    for struck in made.resolved.struck:
        is_overruled = struck.exchange.key in {*made.script.hits, *made.script.damage}
        could_help = {HIT: not struck.is_hit, DEFENCE: struck.had_effect, RESIST: struck.had_effect}
        for roll in struck.rolls():
            name, stage = made.before.participant(roll.stage.roller).name, roll.stage
            what = STAGES[stage.kind].lower()
            if stage in seen:
                continue
            if roll.takes_a_point and could_help.get(stage.kind) and not is_overruled:
                seen.add(stage)
                yield RollOffer(
                    stage, POINT, f"{name}: spend a point, for 1D more {_purpose_of(roll)}"
                )
            if roll.takes_a_ruling and stage not in made.script.rulings:
                seen.add(stage)
                for key, label in RULINGS.items():
                    yield RollOffer(stage, key, f"{name}'s wild 1 ({what}): {label.lower()}")


def take_offer(editor: FightEditor, roll_id: str, offer_id: str) -> None:
    """Runs the latest attack again with the same dice, and with one more point or ruling."""
    made = _require_latest(editor, roll_id)
    offer = next((each for each in offers(made) if each.id == offer_id), None)
    if offer is None:
        raise Conflict("that is no longer on offer")
    script, stage = made.script, offer.stage
    if offer.change == POINT:
        rolls = [roll for each in made.resolved.struck for roll in each.rolls()]
        spent = next(roll.points for roll in rolls if roll.stage == stage)
        script = script._replace(points={**script.points, stage: spent + 1})
    else:
        script = script._replace(rulings={**script.rulings, stage: offer.change})
    _run(editor, made.before, made.attack, script, made=made)


def overrulable(made: MadeAttack, now: Turns) -> list[str]:
    """The keys of the targets for whom the referee can still overrule an attack.

    Their wounds must be as it left them, and everyone who took part must still be in the fight.
    """
    present = {each.key: each.play for each in now.fight.fighters if each.play}
    if any(key not in present for key in (made.attack.attacker, *made.attack.targets)):
        return []
    wounds_after = {each.exchange.key: each.after.state for each in made.resolved.struck}
    return [key for key, wounds in wounds_after.items() if present[key].state == wounds]


def overrule(editor: FightEditor, roll_id: str, key: str, result: str, amount: str = "") -> None:
    """Overrules the latest attack on one target.

    `result` is `miss`, `hit`, or `damage`, which does that `amount` whatever their armour.
    """
    made = _require_latest(editor, roll_id)
    if key not in made.attack.targets:
        raise BadInput("that fighter was not a target of this attack")
    if key not in overrulable(made, editor.now()):
        raise Conflict("things have changed since that attack; use Hurt or Heal instead")
    hits = {each: said for each, said in made.script.hits.items() if each != key}
    damage = {each: said for each, said in made.script.damage.items() if each != key}
    if match(result, ("miss", "hit", "damage"), "result") == "damage":
        damage[key] = read_number(amount, "damage", limits.LEVEL)
        if damage[key] < 0:
            raise BadInput("cannot be below zero", "damage")
    else:
        hits[key] = result == "hit"
    script = made.script._replace(hits=hits, damage=damage)
    _run(editor, made.before, made.attack, script, made=made)


def aim(editor: FightEditor, key: str) -> None:
    """A fighter spends an action on aiming."""
    now = editor.now()
    editor.save_result(now, Result(rules.aim(now.fight, key)), f"{now.participant(key).name}'s aim")


def _purpose_of(roll: Rolled) -> str:
    return {HIT: "to hit", DEFENCE: "on the defence", RESIST: "to resist"}[roll.stage.kind]


def _require_waiting(editor: FightEditor, asked: str) -> WaitingAttack:
    waiting = waiting_now(editor)
    if waiting is None:
        raise Conflict(_NOT_WAITING)
    if waiting.id != asked:
        raise Conflict(_SETTLED)
    return waiting


def _require_latest(editor: FightEditor, roll_id: str) -> MadeAttack:
    editor.require_nothing_waiting()
    if editor.latest is None or editor.latest.roll_id != roll_id:
        raise Conflict("only the latest attack can be changed")
    return editor.latest


def _carry_on(
    editor: FightEditor, waiting: WaitingAttack, script: Script, typed: Sequence[str] = ()
) -> None:
    """Runs a waiting attack again with a longer script.

    Until a die has been thrown it uses the fight as it is now. After that, it keeps the earlier
    one.
    """
    if waiting.obstacle:
        raise Conflict("the attack cannot be made as things stand; the referee can call it off")
    now = editor.now()
    before = waiting.before if script.thrown or waiting.made else now
    if not waiting.made:
        for key in waiting.attack.targets:
            who = now.participant(key)
            # The new wound would be worked out from wounds that the target no longer has.
            if who.play.state != before.participant(key).play.state:
                raise Conflict(_HURT_SINCE, who.name)
    _run(editor, before, waiting.attack, script, typed, waiting.made)


def _resolve(
    before: Turns,
    now: Turns,
    attack: Attack,
    script: Script,
    rng: Random,
    typed: Sequence[str] = (),
) -> tuple[ScriptedTable, rules.Resolved]:
    """Runs an attack in the fight `before` it, with the standing answers of `now`."""
    standing = {key: standing_of(now.participant(key)) for key in attack.targets}
    takes_totals = not rules.rules_of(before.fight.fighter(attack.attacker)).armour_stops_dice
    table = ScriptedTable(script, standing, rng, typed, takes_totals=takes_totals)
    return table, rules.resolve(before.fight, attack, table)


def _run(
    editor: FightEditor,
    before: Turns,
    attack: Attack,
    script: Script,
    typed: Sequence[str] = (),
    made: MadeAttack | None = None,
) -> None:
    """Runs an attack, and saves it or leaves it waiting. `made` is the attack that it changes."""
    now = editor.now() if script.thrown or made else before
    table, resolved = _resolve(before, now, attack, script, editor.rng, typed)
    script = table.script()
    if table.is_waiting:
        # Defenders answer one by one. The id stays, so that one's answer leaves the others' valid.
        was = editor.waiting
        is_same = was and was.defenders and table.defenders and script.thrown == was.script.thrown
        editor.waiting = WaitingAttack(
            id=was.id if was and is_same else new_id(),
            before=before,
            attack=attack,
            script=script,
            defenders=table.defenders,
            dice=table.dice_asked,
            trial=resolved,
            made=made,
        )
    else:
        # A point that was paid for stays spent, even if a later change makes it needless. So each
        # fighter has paid the larger of the two counts.
        paid = points_spent(resolved) | Counter(made.paid if made else {})
        _save(editor, now, MadeAttack(before, attack, script, resolved, paid, new_id()), made)


def _save(editor: FightEditor, now: Turns, made: MadeAttack, earlier: MadeAttack | None) -> None:
    """Saves an attack as one step, in place of any `earlier` version of it, and logs it."""
    attacker, attack = made.before.participant(made.attack.attacker), made.attack
    owed = Counter(made.paid) - Counter(earlier.paid if earlier else {})
    costs: Mapping[str, Spend] = {
        key: Spend(rules.rules_of(now.fight.fighter(key)).point_cost(points))
        for key, points in owed.items()
    }
    roll, was_latest = _log_line(made, attacker), editor.latest
    replaced = editor.log.get(earlier.roll_id) if earlier else None

    def on_undo() -> None:
        editor.latest = was_latest
        if replaced:
            editor.log.withdraw(replaced, "")

    weapon = made.resolved.struck[0].exchange.weapon.name
    editor.save_result(
        now,
        Result(made.resolved.fight),
        f"the change to {attacker.name}'s attack" if earlier else f"{attacker.name}'s {weapon}",
        since=earlier.resolved.fight if earlier else made.before.fight,
        costs=costs,
        in_hand={attack.attacker: _weapon_used(made)},
        rolls=[roll],
        on_undo=on_undo,
    )
    if replaced:
        editor.log.withdraw(replaced, "changed")
    editor.waiting, editor.latest = None, made


def _weapon_used(made: MadeAttack) -> str:
    """The key of the weapon that was used, however it was named."""
    play = made.before.participant(made.attack.attacker).play
    return rules.weapon_named(play, made.attack.weapon).key


def _log_line(made: MadeAttack, attacker: Participant) -> Roll:
    struck = [(made.before.participant(each.exchange.key), each) for each in made.resolved.struck]
    account = account_of(made.attack, made.script, attacker, struck)
    public = account_of(made.attack, made.script, attacker, struck, players_know)
    assert account is not None
    turn = public_turn(made.before)
    if turn and turn.key != attacker.key and not attacker.hidden:
        account = account._replace(remark="out of turn")
        if public:
            public = public._replace(remark="out of turn")
    roll = Roll.of(attacker, account, public, typed=made.script.was_typed)
    roll.id = made.roll_id
    return roll
