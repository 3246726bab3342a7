"""The customary stat block."""

import re

from rollsheet.core.pack import Gear
from rollsheet.core.sheet import EQUIPMENT, NATURAL_WEAPONS, SPECIAL_ABILITIES, Sheet
from rollsheet.core.words import counted, in_a_list
from rollsheet.games.traveller.model import DIGITS, NAMES

SPECIES, ALSO, COMBAT = "Species: ", "Also: ", "Combat: "
"""The labels of the lines that we add: species, other characteristics, and gear's statistics."""
_PLAIN_ITEM = re.compile(r"[^\W\d]+(?:(?:['-]| (?=of |[^a-z]))[^\W\d]+){0,2}")


def stat_block(sheet: Sheet) -> str:
    """Name, UPP and age; career and cash; skills; gear. Labels go only where they are needed."""
    facts = {fact.key: fact for fact in sheet.facts if fact.value is not None}
    shown = {key: fact.shown for key, fact in facts.items()}
    who = [sheet.title, _characteristics(sheet, shown)]
    if "age" in facts:
        who.append(f"Age {facts['age'].value}")

    career = shown.get("career", "")
    terms = facts["terms"].value if "terms" in facts else None
    if isinstance(terms, int) and not re.search(r"[0-9] terms?\)", career):
        career = f"{career} ({counted(terms, 'term')})" if career else counted(terms, "term")
    elif career and terms is None:
        career = f"Career: {career}"
    service = [
        career,
        f"Rank: {shown['rank']}" if "rank" in shown else "",
        shown.get("credits", ""),
        f"Pension {shown['pension']}" if "pension" in shown else "",
    ]

    skills = sorted(sheet.skills, key=lambda skill: skill.name.casefold())
    levels = ", ".join(f"{skill.name}-{skill.value}" for skill in skills)
    if any(not isinstance(skill.value, int) or skill.value > 9 for skill in skills):
        levels = f"Skills: {levels}"

    items = [item for each in sheet.listings if each.title == EQUIPMENT for item in each.items]
    gear = ", ".join(
        in_a_list(i.name) + (f" x{i.quantity}" if i.quantity != 1 else "") for i in items
    )
    # A benefit or a gun marks the line as equipment, but `Spear, Padded Jacket` could be names.
    is_plainly_gear = any(item.gear is None or item.gear.rounds > 1 for item in items)
    if items and not (
        skills and is_plainly_gear and all(_PLAIN_ITEM.fullmatch(i.name) for i in items)
    ):
        gear = f"Equipment: {gear}"

    also = [
        f"{s.name} {s.value}" for s in sheet.attributes if s.id not in NAMES and s.value is not None
    ]
    natural = [*sheet.listed(NATURAL_WEAPONS), *sheet.listed(SPECIAL_ABILITIES)]
    combat = [words for i in (*items, *natural) if i.gear and (words := in_combat(i.gear))]
    own = {SPECIES: shown.get("species", ""), ALSO: "; ".join(also), COMBAT: "; ".join(combat)}

    lines = ["  ".join(filter(None, who)), "  ".join(filter(None, service)), levels, gear]
    lines += [label + body for label, body in own.items() if body]
    return "\n".join(filter(None, lines)) + "\n"


def in_combat(gear: Gear) -> str:
    """`Pistol (2D6+2, 15/50 m, 12 rounds)`, or nothing for what is neither weapon nor armour."""
    if not (gear.damage or gear.protection):
        return ""
    return f"{in_a_list(gear.name)} ({combat_statistics(gear)})"


def combat_statistics(gear: Gear) -> str:
    """A weapon's or armour's statistics in brief: `2D6+2, 15/50 m, 12 rounds`."""
    statistics = [
        gear.damage,
        "/".join(map(str, gear.ranges)) + " m" if gear.ranges else "",
        counted(gear.rounds, "round") if gear.rounds else "",
        f"armour {gear.protection}" if gear.protection else "",
        *gear.extras(),
    ]
    return ", ".join(filter(None, statistics))


def _characteristics(sheet: Sheet, shown: dict[str, str]) -> str:
    upp, psionics = shown.get("upp", "?"), sheet.stat("psionics")
    strength = psionics.value if psionics else None
    if "?" in upp or (isinstance(strength, int) and not 0 <= strength < len(DIGITS)):
        six = [stat for stat in sheet.attributes if stat.id in NAMES]
        known = [stat for stat in (*six, psionics) if stat and stat.value is not None]
        return " ".join(f"{stat.name[:3]} {stat.value}" for stat in known)
    label = "UPP " if upp.isalpha() or "age" not in shown else ""
    return label + upp + (f"-{DIGITS[strength]}" if isinstance(strength, int) else "")
