"""A sheet or a party as the plain data that the typst templates print."""

import base64
import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from rollsheet.core.existing import NO_HISTORY
from rollsheet.core.sheet import (
    EQUIPMENT,
    LEFT_OUT,
    NATURAL_WEAPONS,
    Budget,
    Family,
    Item,
    Listing,
    PrintedRolls,
    Sheet,
    Stat,
    Track,
    show,
)
from rollsheet.formats.text import (
    budget_working,
    depth,
    ledger_note,
    ledger_price,
    printable,
    problem_messages,
)
from rollsheet.games import installed_game
from rollsheet.referee.party import PartyTable, Strength

_LONG_WORD = re.compile(r"\S{21,}")
_LETTERS_BETWEEN_BREAKS = 10
_MAY_BREAK = "\u200b"


def sheet_data(sheet: Sheet, *, blank: bool, explain: bool) -> dict[str, Any]:
    """Everything on the sheet, ready to print. A `blank` one keeps only its labels."""
    if blank:
        sheet = Sheet(
            attributes=[Stat(each.key, None, label=each.label) for each in sheet.attributes],
            facts=[Stat(each.key, None, label=each.label) for each in sheet.facts],
            budgets=sheet.budgets,
            tracks=sheet.tracks,
            listings=[listing for listing in sheet.listings if not listing.items],
            finished=True,
        )
    rolls = sheet.rolls or PrintedRolls()
    return {
        "blank": blank,
        "finished": sheet.finished and not blank,
        "portrait": _square(sheet.portrait) if sheet.portrait else None,
        "name": "" if blank else breakable_text(sheet.title),
        "summary": breakable_text(sheet.summary),
        "stamps": _stamps(sheet),
        "tracks": [_track(track, blank) for track in sheet.tracks],
        "conditions": [breakable_text(name) for name in sheet.conditions],
        "attributes": [_stat(stat) for stat in sheet.attributes],
        "groups": [_group(family) for family in sheet.families()],
        "facts": [_stat(stat) for stat in sheet.facts],
        "budgets": [
            _stat(Stat(budget.label, None if blank else budget.shown, label=budget.label))
            for budget in sheet.budgets
            if _is_worth_printing(budget, sheet)
        ],
        "listings": [
            {
                "title": breakable_text(title),
                "items": [_item(item, rolls if title == EQUIPMENT else None) for item in items],
            }
            for title, items in _listings(sheet)
        ],
        "rolls": [_stat(stat) for stat in rolls.others],
        "rolls-note": breakable_text(rolls.note),
        "passages": [
            {
                "title": breakable_text(p.title),
                "text": breakable_text(p.text.strip()),
                "private": p.private,
            }
            for p in sheet.passages
            if p != NO_HISTORY and p.text != LEFT_OUT
        ],
        "left-out": [breakable_text(p.title) for p in sheet.passages if p.text == LEFT_OUT],
        "rulings": [
            {"title": title, "messages": [breakable_text(message) for message in messages]}
            for title, messages in problem_messages(sheet)
        ],
        "story": [
            {
                "title": breakable_text(title),
                "lines": [
                    (breakable_text(x.text), breakable_text(x.explained) if explain else "")
                    for x in lines
                ],
            }
            for title, lines in sheet.chapters()
        ],
        "ledger": [
            {
                "number": str(line.number),
                "date": breakable_text(line.date),
                "text": breakable_text(line.text),
                "price": ledger_price(line),
                "note": breakable_text(ledger_note(line)),
            }
            for line in sheet.ledger
        ],
        "working": [breakable_text(line) for line in _working(sheet)] if explain else [],
    }


def _stamps(sheet: Sheet) -> list[str]:
    """The warnings that are stamped at the top of a sheet."""
    stamps = []
    if not sheet.finished:
        stamps.append("Draft")
    if sheet.problems:
        stamps.append("Has problems")
    if sheet.fate:
        stamps.append(sheet.fate.capitalize())
    return stamps


def _listings(sheet: Sheet) -> Sequence[Listing]:
    """The listings, with natural weapons among the equipment, where designs look for weapons."""
    natural = sheet.listed(NATURAL_WEAPONS)
    if not natural or not all(item.stats for item in natural):
        return sheet.listings
    others = [each for each in sheet.listings if each.title not in (EQUIPMENT, NATURAL_WEAPONS)]
    return [Listing(EQUIPMENT, [*sheet.listed(EQUIPMENT), *natural]), *others]


def _is_worth_printing(budget: Budget, sheet: Sheet) -> bool:
    """Unless it is overspent, a budget is left out once it is used up, or if a fact repeats it."""
    if budget.left < 0:
        return True
    game = installed_game(sheet.game)
    is_the_purse = game is not None and budget.id == game.money
    if is_the_purse or any(fact.name == budget.label for fact in sheet.facts):
        return False
    return budget.left > 0 or not sheet.finished


def _square(jpeg: bytes) -> str:
    """A picture cropped square, inside an SVG because typst takes only text from memory."""
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">'
        '<image width="100" height="100" preserveAspectRatio="xMidYMid slice" '
        f'href="{_data_url(jpeg)}"/></svg>'
    )


def uncropped_picture(jpeg: bytes) -> str:
    """An uncropped picture inside an SVG, which takes its size from the picture."""
    return f'<svg xmlns="http://www.w3.org/2000/svg"><image href="{_data_url(jpeg)}"/></svg>'


def _data_url(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"


def party_data(table: PartyTable) -> dict[str, Any]:
    """Who is best at what in one game's party, ready to print."""

    def row(strength: Strength) -> dict[str, Any]:
        best = strength.best if len(strength.best) < len(table.sheets) else ()
        cells = [
            {"text": breakable_text(cell), "held": bool(stat), "best": place in best}
            for place, (cell, stat) in enumerate(zip(strength.cells, strength.stats, strict=True))
        ]
        return _stat(strength.stat) | {"cells": cells}

    return {
        "game": breakable_text(table.sheets[0].game_title),
        "members": [
            {"name": breakable_text(s.title), "summary": breakable_text(s.summary)}
            for s in table.sheets
        ],
        "attributes": [row(strength) for strength in table.attributes],
        "skills": [row(strength) for strength in table.skills],
        "stand-ins": any(strength.has_stand_in for strength in table.skills),
        "lacking": [breakable_text(name) for name in table.lacking_names],
        "pooled": [breakable_text(stat.explained) for stat in table.pooled],
    }


def breakable_text(text: str) -> str:
    """Text with places to break a word that is too long for a narrow column."""
    return _LONG_WORD.sub(_with_breaks, printable(text.replace("\r\n", "\n")).replace("\t", " "))


def _with_breaks(word: re.Match[str]) -> str:
    pieces = [""]
    for letter in word[0]:
        joins = unicodedata.category(letter)[0] in "MC" or pieces[-1].endswith("\u200d")
        if len(pieces[-1]) >= _LETTERS_BETWEEN_BREAKS and not joins:
            pieces.append("")
        pieces[-1] += letter
    return _MAY_BREAK.join(pieces)


def _stat(stat: Stat) -> dict[str, Any]:
    return {
        "key": stat.key,
        "name": breakable_text(stat.name),
        "value": "" if stat.value is None else breakable_text(stat.shown),
        "number": stat.value if isinstance(stat.value, int) else None,
        "bought": "" if stat.bought is None else show(stat.bought, stat.unit),
        "note": breakable_text(stat.note),
        "depth": depth(stat),
    }


def _track(track: Track, blank: bool) -> dict[str, Any]:
    return {
        "name": breakable_text(track.name),
        "value": "" if blank else breakable_text(track.shown),
        "boxes": track.most,
        "crossed": 0 if blank or track.most is None else track.most - track.now,
        "counter": bool(track.counter),
    }


def _item(item: Item, rolls: PrintedRolls | None) -> dict[str, Any]:
    attack = rolls.attacks.get(item.key) if rolls else None
    return {
        "name": breakable_text(item.shown),
        "note": breakable_text(item.note),
        "stats": [_stat(stat) for stat in item.stats],
        "attack": [_stat(stat) for stat in attack.stats] if attack else [],
    }


def _group(family: Family) -> dict[str, Any]:
    head = family.attribute or Stat(family.title, None)
    return _stat(head) | {"skills": [_stat(skill) for skill in family.skills]}


def _working(sheet: Sheet) -> list[str]:
    lines = [stat.explained for stat in sheet.stats() if stat.working]
    lines += [f"{each.label}: {budget_working(each)}" for each in sheet.budgets if each.working]
    for listing in sheet.listings:
        for item in listing.items:
            lines += [f"{item.name}: {stat.explained}" for stat in item.stats if stat.working]
    return lines
