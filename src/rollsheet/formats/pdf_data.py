"""A sheet as the plain data that the typst templates lay out."""

import re
import unicodedata
from typing import Any

from rollsheet.core.sheet import Family, Item, Sheet, Stat, show
from rollsheet.formats.safe_text import printable
from rollsheet.formats.wording import budget_working, ledger_note, problem_messages

_LONG_WORD = re.compile(r"\S{21,}")
_PIECE = 10
_MAY_BREAK = "\u200b"


def sheet_data(sheet: Sheet, *, blank: bool, explain: bool) -> dict[str, Any]:
    """Everything on the sheet, ready to print. A `blank` one keeps only its labels."""
    if blank:
        sheet = Sheet(
            attributes=[Stat(each.key, None, label=each.label) for each in sheet.attributes],
            facts=[Stat(each.key, None, label=each.label) for each in sheet.facts],
            budgets=sheet.budgets,
            finished=True,
        )
    return {
        "blank": blank,
        "name": "" if blank else _text(sheet.title),
        "summary": _text(sheet.summary),
        "stamps": ["Draft"] * (not sheet.finished) + ["Has problems"] * bool(sheet.problems),
        "attributes": [_stat(stat) for stat in sheet.attributes],
        "groups": [_group(family) for family in sheet.families()],
        "facts": [_stat(stat) for stat in sheet.facts],
        "budgets": [
            _stat(Stat(budget.label, None if blank else budget.shown, label=budget.label))
            for budget in sheet.budgets
        ],
        "listings": [
            {"title": _text(listing.title), "items": [_item(item) for item in listing.items]}
            for listing in sheet.listings
        ],
        "passages": [
            {"title": _text(p.title), "text": _text(p.text.strip()), "private": p.private}
            for p in sheet.passages
        ],
        "rulings": [
            {"title": title, "messages": [_text(message) for message in messages]}
            for title, messages in problem_messages(sheet)
        ],
        "story": [
            {
                "title": _text(title),
                "lines": [(_text(x.text), _text(x.explained) if explain else "") for x in lines],
            }
            for title, lines in sheet.chapters()
        ],
        "ledger": [
            {
                "number": str(line.number),
                "date": _text(line.date),
                "text": _text(line.text),
                "price": show(line.price) if line.price else "",
                "note": _text(ledger_note(line)),
            }
            for line in sheet.ledger
        ],
        "working": [_text(line) for line in _working(sheet)] if explain else [],
    }


def _text(text: str) -> str:
    """Text with places to break a word that is too long for a narrow column."""
    return _LONG_WORD.sub(_breakable, printable(text.replace("\r\n", "\n")).replace("\t", " "))


def _breakable(word: re.Match[str]) -> str:
    pieces = [""]
    for letter in word[0]:
        joins = unicodedata.category(letter)[0] in "MC" or pieces[-1].endswith("\u200d")
        if len(pieces[-1]) >= _PIECE and not joins:
            pieces.append("")
        pieces[-1] += letter
    return _MAY_BREAK.join(pieces)


def _stat(stat: Stat) -> dict[str, Any]:
    return {
        "key": stat.key,
        "name": _text(stat.name),
        "value": "" if stat.value is None else _text(stat.shown),
        "number": stat.value if isinstance(stat.value, int) else None,
        "bought": "" if stat.bought is None else show(stat.bought, stat.unit),
        "note": _text(stat.note),
        "depth": max(stat.key.count("/") - 1, 0),
    }


def _item(item: Item) -> dict[str, Any]:
    stats = [_stat(stat) for stat in item.stats]
    return {"name": _text(item.shown), "note": _text(item.note), "stats": stats}


def _group(family: Family) -> dict[str, Any]:
    head = family.attribute or Stat(family.title, None)
    return _stat(head) | {"skills": [_stat(skill) for skill in family.skills]}


def _working(sheet: Sheet) -> list[str]:
    lines = [stat.explained for stat in sheet.stats() if stat.working]
    lines += [f"{b.label}: {budget_working(b)}" for b in sheet.budgets if b.working]
    items = [item for listing in sheet.listings for item in listing.items]
    return lines + [
        f"{i.name}: {stat.explained}" for i in items for stat in i.stats if stat.working
    ]
