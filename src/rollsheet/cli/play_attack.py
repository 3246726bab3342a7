"""`rollsheet play --at` and `--treat`: attacks and first aid, which involve several files."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from types import SimpleNamespace

from rollsheet.campaign.folder import open_character
from rollsheet.campaign.opening import Opened
from rollsheet.cli import console, play_report
from rollsheet.core import attack as rules
from rollsheet.core import attempts, limits
from rollsheet.core.attack_rules import Attack, Rolled
from rollsheet.core.errors import BadInput, Refusal
from rollsheet.core.fight import FOES, Fight
from rollsheet.core.names import match
from rollsheet.core.odds import percent
from rollsheet.core.stance import DODGE, Stance, cover_named
from rollsheet.core.words import counted
from rollsheet.editor import healing
from rollsheet.editor.accounts import account_of, wounds_in_words
from rollsheet.editor.editor import Editor
from rollsheet.editor.playing import ApplyStateChange
from rollsheet.editor.roll_log import Account
from rollsheet.editor.script import Answer, Script, ScriptedTable, StandingDefence
from rollsheet.editor.turns import Participant
from rollsheet.editor.typed_input import read_number
from rollsheet.formats.text import Page

_OWN_KEY = "attacker"
"""The key in the fight of the character whose file the command names."""


def attack(opened: Opened, asked: SimpleNamespace, as_json: bool) -> None:
    """One attack, through armour to the wound. Every file is saved, or none."""
    attacker = Participant.bystander(opened, _OWN_KEY)
    targets = [_other(attacker, path, f"target {n}") for n, path in enumerate(asked.at, 1)]
    if len({each.require_opened().path.resolve() for each in targets}) < len(targets):
        raise BadInput("names one file twice", "--at")
    fight, declared = _fight(attacker, targets, asked), _declared(targets, asked)
    exchanges = [_exchange(fight, declared, each, asked.dodge) for each in targets]
    chances = [rules.chances(fight, each) for each in exchanges]
    check = rules.rules_of(attacker.fighter).explain(exchanges[0])._replace(chance=chances[0].hit)
    about: list[dict[str, object]] = [
        {"name": who.name, "defence": each.defence or None, "chance": str(hit), "drop": str(drop)}
        for who, each, (hit, drop) in zip(targets, exchanges, chances, strict=True)
    ]
    page = console.page()
    lines = list(play_report.check_lines(check._replace(chance=None), page))
    for who, each, (hit, drop) in zip(targets, exchanges, chances, strict=True):
        defence = f", who will {each.defence}" if each.defence else ""
        exact = f"{play_report.exactly(hit)} to hit, {percent(drop)} to drop"
        lines += page.wrapped(f"Chance against {who.name}{defence}: {exact}")
    data = play_report.unrolled_as_dict(check)
    if not asked.chance:
        resolved, script = _resolve(fight, declared, exchanges, asked)
        _save([attacker, *(each for each in targets if each is not attacker)], resolved.fight)
        struck = list(zip(targets, resolved.struck, strict=True))
        account, first = account_of(declared, script, attacker, struck), resolved.struck[0]
        assert account is not None
        lines += _account_lines(account, page)
        roll = first.shots[0].roll
        data |= {"dice": roll.faces, "total": roll.total, "success": account.success}
        about = [a | _struck_as_dict(each) for a, each in zip(about, resolved.struck, strict=True)]
    if as_json:
        console.print_json(data | {"targets": about})
    else:
        console.print_lines(lines)


def treat(opened: Opened, asked: SimpleNamespace, as_json: bool) -> None:
    """First aid, for another character or for this one. Both files are saved, or neither."""
    medic = Participant.bystander(opened, _OWN_KEY)
    patient, page = _other(medic, asked.treat, "patient"), console.page()
    if len(asked.dice) > 1:
        raise BadInput("give --dice once for first aid")
    if asked.chance:
        _, check = attempts.first_aid(medic.play, patient.play, patient is medic)
        if as_json:
            console.print_json(play_report.unrolled_as_dict(check))
        else:
            console.print_lines(play_report.check_lines(check, page))
        return
    done = healing.first_aid(medic, patient, " ".join(asked.dice), Random(asked.seed))
    Editor().do_each([(who.require_opened(), *commands) for who, commands in done.commands])
    play_report.rolls(done.check, [done.outcome], as_json, f"{patient.name}: {done.words}")


def _other(own: Participant, path: Path, key: str) -> Participant:
    """The character in another file, or `own` if that is the same file."""
    opened = open_character(path)
    if opened.path.samefile(own.require_opened().path):
        return own
    return Participant.bystander(opened, key)


def _count(typed: str | None, flag: str, most: int) -> int | None:
    if typed is None:
        return None
    if (number := read_number(typed, flag, most)) < 0:
        raise BadInput("cannot be below zero", flag)
    return number


def _fight(attacker: Participant, targets: Sequence[Participant], asked: SimpleNamespace) -> Fight:
    """A fight of just these characters. With no --aim, the attacker aims as the sheet assumes."""
    play = rules.rules_of(attacker.fighter)
    aim = _count(asked.aim, "--aim", limits.LEVEL)
    if aim and not play.most_aim():
        raise Refusal("this game has no rule for aiming", "--aim")
    guard = Stance(cover_named(asked.cover))
    stance = Stance(aim=play.sheets_aim if aim is None else aim)
    others = [replace(e.fighter, side=FOES, stance=guard) for e in targets if e is not attacker]
    metres = _count(asked.range, "--range", limits.NUMBER)
    return Fight((replace(attacker.fighter, stance=stance), *others), metres=metres)


def _declared(targets: Sequence[Participant], asked: SimpleNamespace) -> Attack:
    if len(asked.from_blast) > len(targets):
        raise BadInput("give it at most once for each --at", "--from-blast")
    metres = [_count(each, "--from-blast", limits.NUMBER) or 0 for each in asked.from_blast]
    chosen = {match(key, ("burst", "actions"), "choice:"): v for key, v in asked.choose.items()}
    burst_for = match(chosen.get("burst", "hit"), ("hit", "damage"), "use of a burst:")
    burst = _count(asked.burst, "--burst", limits.BURST)
    return Attack(
        attacker=_OWN_KEY,
        weapon=asked.weapon,
        targets=tuple(each.key for each in targets),
        burst=1 if burst is None else burst,
        burst_for_damage=burst_for == "damage",
        actions=_count(chosen.get("actions"), "actions", limits.DICE) or 1,
        modifier=read_number(asked.modifier or "0", "--modifier"),
        from_blast={who.key: each for who, each in zip(targets, metres, strict=False)},
    )


def _exchange(
    fight: Fight, declared: Attack, target: Participant, dodges: bool
) -> rules.AnyExchange:
    """The attack on one target. --dodge is a dodge if possible, and otherwise a parry or block."""
    exchange = rules.exchange_with(fight, declared, target.key)
    if not dodges or target.key == _OWN_KEY:
        return exchange
    if not (options := rules.defences(fight, exchange)):
        raise Refusal("has no defence against this attack", target.name)
    return exchange._replace(defence=DODGE if DODGE in options else options[0])


def _resolve(
    fight: Fight, declared: Attack, exchanges: Sequence[rules.AnyExchange], asked: SimpleNamespace
) -> tuple[rules.Resolved, Script]:
    everyone = frozenset(each.key for each in fight.fighters)
    table = ScriptedTable(
        Script(everyone, {each.key: Answer(each.defence) for each in exchanges}),
        dict.fromkeys(everyone, StandingDefence()),
        Random(asked.seed),
        asked.dice,
        takes_totals=not exchanges[0].target.armour_stops_dice,
        asks_for_dice=False,
    )
    resolved = rules.resolve(fight, declared, table)
    if table.unused_dice:
        console.tell(f"The last {counted(table.unused_dice, 'set')} of --dice was not needed.")
    return resolved, table.script()


def _save(everyone: Sequence[Participant], after: Fight) -> None:
    orders = []
    for who in everyone:
        record = rules.rules_of(after.fighter(who.key)).record
        orders.append((who.require_opened(), ApplyStateChange(who.play.record, record)))
    Editor().do_each(orders)


def _account_lines(account: Account, page: Page) -> Iterator[str]:
    for line in account.lines:
        label = f"{line.whose}, {line.label.lower()}" if line.whose else line.label
        faces = [f"[{face}]" for face in line.faces]
        said = " ".join([*faces, line.added]).strip()
        if line.total is not None:
            said = f"{said} = {line.total}" if said else str(line.total)
        yield from page.wrapped(f"{label}: {'; '.join(filter(None, [said, line.text]))}")
    for verdict in account.verdicts:
        yield from page.wrapped(verdict, style="bold")


def _struck_as_dict(struck: rules.TargetResult) -> dict[str, object]:
    def as_dict(roll: Rolled) -> dict[str, object]:
        about: dict[str, object] = {"kind": roll.stage.kind, "dice": roll.faces}
        return about | {"total": roll.total, "working": roll.working, "success": roll.success}

    harms = [shot.harm for shot in struck.shots if shot.harm]
    return {
        "hit": struck.is_hit,
        "through": sum(harm.through or 0 for harm in harms),
        "rolls": [as_dict(roll) for roll in struck.rolls()],
        "words": wounds_in_words(struck.exchange.target, struck.after),
        "down": struck.after.is_out(),
        "dead": struck.after.is_dead(),
    }
