"""What the referee sees of each fighter: their row in the order, and their stat block."""

from collections.abc import Sequence
from typing import NamedTuple

from rollsheet.core.attack_rules import AttackRules
from rollsheet.core.evaluate import REFEREE_TITLE
from rollsheet.core.sheet import Passage
from rollsheet.editor.turns import Participant
from rollsheet.web.attack_panel import weapon_in_hand

_NOTES = ("Notes", REFEREE_TITLE)


class Row(NamedTuple):
    """`figures` are its weapon, defence and armour, each under its label."""

    who: Participant
    figures: Sequence[tuple[str, str]]
    badges: Sequence[str]
    has_attacks: bool


def row_of(who: Participant) -> Row:
    """One fighter's."""
    play, figures = who.fighter.play, []
    if play is None:
        return Row(who, [], [], False)
    if isinstance(play, AttackRules) and (weapon := weapon_in_hand(who)):
        to_hit = "" if who.is_out else play.to_hit(weapon.item, who.stance)
        figures.append(("Weapon", f"{weapon.label} {to_hit}".strip()))
        figures.append(("Defence", play.defence_summary()))
        worn = play.best_armour()
        figures.append(("Armour", f"{worn[0].name} {worn[1].protection}" if worn else "none"))
    counters = [f"{each.name} {each.now}" for each in play.sheet.tracks if each.counter]
    badges = [play.sheet.fate, *stance_in_words(who), *counters]
    return Row(who, figures, [each for each in badges if each], isinstance(play, AttackRules))


def stance_in_words(who: Participant) -> list[str]:
    """What it is doing this round, and when its timed conditions end."""
    stance, said = who.stance, []
    if stance.is_down:
        said.append("down")
    if stance.aim:
        said.append("aiming" if stance.aim == 1 else f"aiming ×{stance.aim}")
    if stance.dodge is not None:
        said.append(f"{'full dodge' if stance.is_full_dodge else 'dodge'} {stance.dodge}")
    if stance.parry is not None:
        said.append(f"parry {stance.parry}")
    if stance.defences and stance.dodge is None and stance.parry is None:
        said.append("has defended" if stance.defences == 1 else f"defended ×{stance.defences}")
    held = who.fighter.play.record.conditions if who.fighter.play else ()
    for condition, ends in who.fighter.timers:
        if condition in held:
            said.append(f"{condition} ends in round {ends.round}")
    return said


class StatBlock(NamedTuple):
    """A fighter's figures as their game writes them, a line each, and what is noted of them."""

    lines: Sequence[str]
    notes: Sequence[Passage]


def stat_block_of(who: Participant) -> StatBlock | None:
    """None, if its file cannot be opened."""
    if who.opened is None or who.opened.fresh is None:
        return None
    sheet, write = who.opened.sheet, who.opened.fresh.rules.game.stat_block
    if write:
        lines = [line for line in write(sheet).splitlines() if line.strip()]
    else:
        stats = sheet.attributes, sheet.skills
        lines = [", ".join(f"{stat.name} {stat.shown}" for stat in each) for each in stats]
    return StatBlock(lines, [each for each in sheet.passages if each.title in _NOTES])
