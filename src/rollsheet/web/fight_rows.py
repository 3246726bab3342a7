"""What the referee sees of each fighter: their row in the order, and their stat block."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from rollsheet.core import limits
from rollsheet.core.attack import weapon_in_hand
from rollsheet.core.attack_rules import AttackRules
from rollsheet.core.evaluate import REFEREE_TITLE
from rollsheet.core.fight import Fight
from rollsheet.core.pack import Gear
from rollsheet.core.play import Play
from rollsheet.core.sheet import SPECIAL_ABILITIES, Passage
from rollsheet.core.stance import DEFAULT_STANCE, Stance
from rollsheet.editor.turns import Participant, Turns

_NOTES = ("Notes", REFEREE_TITLE)


class Row(NamedTuple):
    """A combatant's row. `arming` has their weapon, defence and armour, each with its label."""

    who: Participant
    is_picked: bool
    has_turn: bool
    arming: Sequence[tuple[str, str]] = ()
    badges: Sequence[str] = ()
    has_attacks: bool = False

    @property
    def classes(self) -> str:
        """Its CSS classes."""
        names = ["fighter", self.who.fighter.side]
        if self.who.is_out:
            names.append("out")
        if self.is_picked:
            names.append("open")
        return " ".join(names)

    @property
    def can_take_cover(self) -> bool:
        """Whether the row has a list of cover."""
        return self.has_attacks and not self.who.is_out


def rows_of(now: Turns, picked: Participant | None) -> list[Row]:
    """A row for each combatant, in the order of the fight."""
    due, picked_key = now.fight.due.key, picked.key if picked else None
    return [_row(who, now.fight, who.key == picked_key, who.key == due) for who in now.order]


def _row(who: Participant, fight: Fight, is_picked: bool, has_turn: bool) -> Row:
    if (play := who.fighter.play) is None:
        return Row(who, is_picked, has_turn)
    counters = [f"{each.name} {each.now}" for each in play.sheet.tracks if each.counter]
    badges = [each for each in (play.sheet.fate, *stance_in_words(who, fight), *counters) if each]
    if not isinstance(play, AttackRules):
        return Row(who, is_picked, has_turn, badges=badges)
    arming = _arming(play, who.combatant.weapon, who.stance, fight.metres)
    return Row(who, is_picked, has_turn, arming, badges, has_attacks=True)


def arming_of(play: Play[Any], metres: int | None) -> Sequence[tuple[str, str]]:
    """The weapon, defence and armour that a character's row starts a fight with."""
    return _arming(play, "", DEFAULT_STANCE, metres) if isinstance(play, AttackRules) else []


@lru_cache(maxsize=2 * limits.FIGHTERS)
def _arming(
    play: AttackRules[Any], last_weapon: str, stance: Stance, metres: int | None
) -> list[tuple[str, str]]:
    """Cached, since most rows are as they were on the last page."""
    weapon = weapon_in_hand(play, last_weapon)
    wielded = f"{weapon.label} {play.to_hit(weapon.item, stance, metres)}".strip()
    worn = [_with_extras(f"{item.name} {gear.protection}", gear) for item, gear in play.armour()]
    return [
        ("Weapon", _with_extras(wielded, weapon.item.gear)),
        ("Defence", play.defence_summary()),
        ("Armour", " and ".join(worn) or "none"),
    ]


def _with_extras(words: str, gear: Gear | None) -> str:
    """`Gauss pistol 2D6+1 (AP 3)`."""
    return f"{words} ({', '.join(gear.extras())})" if gear and gear.extra else words


def stance_in_words(who: Participant, fight: Fight) -> list[str]:
    """What a combatant is doing this round, such as aiming or dodging."""
    stance, said = who.stance, []
    if fight.is_surprised(who.fighter):
        said.append("surprised")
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
    return said


class StatBlock(NamedTuple):
    """A combatant's values as their game writes them, a line each, and what is noted of them."""

    lines: Sequence[str]
    notes: Sequence[Passage]


def stat_block_of(who: Participant) -> StatBlock | None:
    """A combatant's stat block, or None if their file cannot be opened."""
    if who.opened is None or who.opened.fresh is None:
        return None
    sheet, write = who.opened.sheet, who.opened.fresh.rules.game.stat_block
    if write:
        lines = [line for line in write(sheet).splitlines() if line.strip()]
    else:
        stats = sheet.attributes, sheet.skills
        lines = [", ".join(f"{stat.name} {stat.shown}" for stat in each) for each in stats]
    weapons = [row.item for row in who.opened.play().equipment.weapons]
    does = {each.name: each.gear.traits() for each in weapons if each.gear}
    notes = [Passage(name, ", ".join(words)) for name, words in does.items() if words]
    notes += [
        Passage(each.name, str(each.gear.protection) if each.gear else each.note)
        for each in sheet.listed(SPECIAL_ABILITIES)
    ]
    return StatBlock(lines, notes + [each for each in sheet.passages if each.title in _NOTES])
