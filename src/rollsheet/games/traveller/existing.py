"""A character made elsewhere: finished values, entered or imported, with no history."""

import re
from collections.abc import Iterable, Mapping

from rollsheet.core import limits
from rollsheet.core.ask import Ask, Rows
from rollsheet.core.names import fold
from rollsheet.core.questions import Row, Values
from rollsheet.core.words import one_line, plain
from rollsheet.games.traveller.characteristics import AVERAGE, DIGITS, NAMES
from rollsheet.games.traveller.draft import Hero
from rollsheet.games.traveller.model import RESERVED

ENTERED = "as entered"
TOP_DIGIT = len(DIGITS) - 1

KEYS = tuple(
    f"existing.{key}"
    for key in (
        *("characteristics", "psionics", "career", "title", "age", "terms"),
        *("credits", "pension", "skills", "level-0", "equipment"),
    )
)

_COUNTED = re.compile(r"(.+?) (?:[x×] ?([1-9][0-9]{0,5})|\([x×] ?([1-9][0-9]{0,5})\))", re.I)


def enter_existing(hero: Hero, ask: Ask) -> None:
    """Keeps what is given, even an age that does not fit the terms."""
    ask.chapter("Characteristics")
    rows = characteristic_rows(0, TOP_DIGIT)
    values = ask.allocate("existing.characteristics", "Characteristics", rows)
    for trait in NAMES:
        hero.begin(trait, values.get(trait, AVERAGE), ENTERED)
    psionics = ask.number("existing.psionics", "Psionic strength", None, 0, TOP_DIGIT)

    ask.chapter("Career")
    hero.entered = {
        "career": one_line(ask.text("existing.career", "Career")) or None,
        "rank": one_line(ask.text("existing.title", "Rank or title")) or None,
        "age": ask.number("existing.age", "Age", None, 0, limits.LEVEL),
        "terms": ask.number("existing.terms", "Terms", None, 0, limits.LEVEL),
        "psionics": psionics,
        "credits": ask.number("existing.credits", "Credits", None, -limits.NUMBER, limits.NUMBER),
        "pension": ask.number("existing.pension", "Pension a year", None, 0, limits.NUMBER),
    }

    ask.chapter("Skills")
    known = hero.book.skills
    levels = ask.allocate(
        "existing.skills",
        "Skills",
        lambda values: _skill_rows(known, values, values, limits.LEVEL),
        add="skill",
    )
    familiar = ask.allocate(
        "existing.level-0",
        "Skills held at level 0 (mark each with a 1)",
        lambda values: _skill_rows(known, [*levels, *values], values, 1),
        add="skill",
    )
    for skill, level in levels.items():
        hero.learn(skill, level, ENTERED)
    for skill, marked in familiar.items():
        if marked > 0 and skill not in levels:
            hero.learn(skill, 0, ENTERED)

    ask.chapter("Equipment")
    carried = ask.text("existing.equipment", "Equipment, an item a line", long=True)
    for line in plain(carried).splitlines():
        if item := one_line(line):
            found = _COUNTED.fullmatch(item)
            name, count = (found[1], int(found[2] or found[3])) if found else (item, 1)
            hero.gear[name] = hero.gear.get(name, 0) + count


def characteristic_rows(low: int, high: int) -> Rows:
    """The six characteristics, each average until it is changed."""
    return lambda values: [
        Row(trait, name, values.get(trait, AVERAGE), low, high) for trait, name in NAMES.items()
    ]


def can_name_a_skill(name: str) -> bool:
    """Whether a skill that the pack lacks could be called this."""
    return bool(fold(name)) and fold(name) not in RESERVED and len(name) <= limits.NAME_LENGTH


def unslashed(name: str) -> str:
    """The sheet key of a skill such as Air/Raft, in which a slash would be read as a path."""
    return name.replace("/", "-")


def _skill_rows(
    known: Mapping[str, str], typed: Iterable[str], values: Values, high: int
) -> list[Row]:
    """The pack's skills and the player's own. Another spelling of a skill gets no second row."""
    names = dict(known)
    taken = {fold(text) for pair in known.items() for text in pair}
    for name in typed:
        if (spelling := fold(unslashed(name))) not in taken and can_name_a_skill(name):
            taken.add(spelling)
            names[name] = name
    return [
        Row(skill, name, values.get(skill, 0), high=high, spare=skill not in values)
        for skill, name in sorted(names.items(), key=lambda pair: pair[1].casefold())
    ]
