"""A character as one line of JSON. The keys are a contract with other programs."""

import json
from collections.abc import Iterable
from typing import Any

from rollsheet.core.character import Character
from rollsheet.core.dice import die_code
from rollsheet.core.sheet import PIPS, Item, Problem, Sheet, Stat
from rollsheet.core.typed_gear import unlisted_statistics

_ENCODER = json.JSONEncoder(check_circular=False)


def as_dict(
    sheet: Sheet, character: Character | None = None, *, explain: bool = False
) -> dict[str, Any]:
    """The sheet as plain data. `explain` adds each number's working and each line's dice."""
    totals = _values(sheet.skills)
    bought = {s.key: plain_value(s.bought, s.unit) for s in sheet.skills if s.bought is not None}
    data: dict[str, Any] = {
        "game": sheet.game,
        "name": sheet.name,
        "summary": sheet.summary,
        "finished": sheet.finished,
        "attributes": _values(sheet.attributes),
        "skills": totals | bought,
        "totals": totals,
        "facts": _values(sheet.facts),
        "lists": {title: list(map(_item, items)) for title, items in sheet.listings},
        "text": {passage.title: passage.text for passage in sheet.passages},
        "problems": _problems(sheet.problems),
        "approvals": _problems(sheet.approvals),
        "waived": _problems(sheet.waived),
        "story": [
            f"{title}: {' '.join([line.text for line in lines])}".removeprefix(": ")
            for title, lines in sheet.chapters()
        ],
        "ledger": [line._asdict() for line in sheet.ledger],
        "id": sheet.id or None,
        "tracks": {track.name: {"now": track.now, "most": track.most} for track in sheet.tracks},
        "conditions": list(sheet.conditions),
        "fate": sheet.fate or None,
    }
    if character:
        data |= {"role": character.role, "player": character.player, "tags": [*character.tags]}
    if explain:
        data["working"] = {
            stat.key: [[source, plain_value(amount, stat.unit)] for source, amount in stat.working]
            for stat in sheet.stats()
            if stat.working
        }
        data["dice"] = [line._asdict() for line in sheet.story]
    return data


def json_line(data: object) -> str:
    """One line of ASCII, so that it is the same on any console."""
    return _ENCODER.encode(data) + "\n"


def plain_value(value: int | str | None, unit: str) -> int | str | None:
    """A stat's value as other programs get it: a number, a die code, text or None."""
    return die_code(value) if unit == PIPS and isinstance(value, int) else value


def _values(stats: Iterable[Stat]) -> dict[str, int | str | None]:
    return {s.key: plain_value(s.value, PIPS) if s.unit == PIPS else s.value for s in stats}


def _item(item: Item) -> dict[str, object]:
    values = _values(item.stats) if item.stats else {}
    data = {"name": item.name, "quantity": item.quantity, "note": item.note, "values": values}
    if "damage" in values:
        data["damage"] = [stat.value for stat in item.stats if stat.key == "damage"][-1]
    if figures := unlisted_statistics(item):
        data["figures"] = figures
    return data


def _problems(problems: Iterable[Problem]) -> list[dict[str, object]]:
    return [
        {"where": problem.place, "message": problem.message, "id": problem.id}
        | ({"reason": problem.waived} if problem.waived else {})
        for problem in problems
    ]
