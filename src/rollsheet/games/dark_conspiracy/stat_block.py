"""The plain stat block that referees paste into notes and forums."""

from collections.abc import Iterable

from rollsheet.core.sheet import Item, Sheet, Stat
from rollsheet.games.dark_conspiracy.sheet import CAREERS, CONTACTS

_IN_THE_SUMMARY = ("age", "terms", "career")


def stat_block(sheet: Sheet) -> str:
    """Name, attributes, skills in alphabetical order, derived values, then the listings."""
    lines = [
        f"{sheet.title} ({sheet.summary})",
        _stats(sheet.attributes),
        f"Skills: {_stats(sorted(sheet.skills, key=lambda skill: skill.name)) or 'none'}",
        _stats(fact for fact in sheet.facts if fact.key not in _IN_THE_SUMMARY),
    ]
    for title, items in sheet.listings:
        lines.append(f"{title}: " + "; ".join(_item(title, item) for item in items))
    return "\n".join(lines)


def _stats(stats: Iterable[Stat]) -> str:
    return ", ".join(f"{stat.name} {stat.shown}" for stat in stats)


def _item(title: str, item: Item) -> str:
    if item.stats:
        return f"{item.shown} (accuracy {'/'.join(stat.shown for stat in item.stats)})"
    if title == CAREERS:
        return f"{item.shown} ({item.note})"
    if title == CONTACTS:
        return f"{item.shown} ({item.note.partition(' contact,')[0]})"
    return item.shown
