"""Characters in: a file that a player sent, or pasted text. Each is shown before it is added."""

import base64
from collections import Counter
from pathlib import Path

from rollsheet.campaign.opening import Opened, open_bytes
from rollsheet.core.errors import BadInput
from rollsheet.core.game import AnyGame
from rollsheet.core.words import counted
from rollsheet.editor.command import mark
from rollsheet.formats.pasted import Imported, decoded, read_pasted
from rollsheet.games import all_games
from rollsheet.web.http import Response
from rollsheet.web.visit import Action, Visit

MOST_PASTED = 500


def show(visit: Visit, **preview: object) -> Response:
    """The upload form and the paste box."""
    blank: dict[str, object] = {"text": visit.fields.get("text", ""), "found": {}, "sent": None}
    return visit.page("import.html", games=_readers(), unticked=_unticked(visit), **blank | preview)


def _readers() -> list[AnyGame]:
    return [game for game in all_games() if game.read]


def _opened(visit: Visit, name: str, data: bytes) -> Opened:
    return open_bytes(visit.campaign.table, Path(name), data)


def _inspect(visit: Visit) -> Response:
    if "upload" not in visit.request.uploads:
        raise BadInput("choose a character's file first")
    sent = _opened(visit, *visit.request.uploads["upload"])
    departures = visit.campaign.table.departures(sent.character) if sent.fresh else []
    carried = base64.urlsafe_b64encode(sent.data).decode()
    return show(visit, sent=sent, departures=departures, carried=carried)


def _add(visit: Visit) -> Response:
    try:
        data = base64.urlsafe_b64decode(visit.text("carried"))
    except ValueError:
        raise BadInput("the file did not arrive whole; choose it again") from None
    sent = _opened(visit, "the file", data)
    path = visit.campaign.add_copy(sent, duplicate=bool(visit.workshop.find(sent.character.id)))
    visit.say(f"Added to the roster as {path.name}.")
    return visit.go(visit.home_of(path))


def _read(visit: Visit, text: str) -> dict[str, Imported]:
    """Each character by what its tick sends: its name, which outlasts a correction to the text."""
    found = read_pasted(visit.rules(_readers()), text)
    if len(found) > MOST_PASTED:
        raise BadInput(f"the box takes {MOST_PASTED} characters at a time, not {len(found):,}")
    labelled, namesakes = {}, Counter[str]()
    for each in found:
        who = each.made.sheet.name or mark(each.made.character.answers)
        namesakes[who] += 1
        labelled[mark([who, namesakes[who]])] = each
    return labelled


def _unticked(visit: Visit) -> set[str]:
    return set(visit.text("shown").split()) - set(visit.every("add"))


def _preview(visit: Visit) -> Response:
    upload = visit.request.uploads.get("notes")
    text = decoded(upload.data) if upload else visit.fields.get("text", "")
    return show(visit, text=text, found=_read(visit, text) if text.strip() else {})


def _keep(visit: Visit) -> Response:
    """Adds from the text as it is now, if the ticks still say who is meant."""
    found, unticked = _read(visit, visit.fields.get("text", "")), _unticked(visit)
    if len(found) != len(visit.text("shown").split()) or not unticked <= found.keys():
        visit.say("The text now has other characters, so none was added. Check the ticks.")
        return show(visit, found=found)
    kept = [each.made for label, each in found.items() if label not in unticked]
    if not kept:
        visit.error = BadInput("tick at least one character first")
        return show(visit, found=found)
    paths = [path for _, path in visit.campaign.add_all(kept)]
    visit.say(f"Added {counted(len(paths), 'character')} to the roster.")
    return visit.go(visit.home_of(paths[0]) if len(paths) == 1 else visit.url("/"))


ACTIONS: dict[str, Action] = {"inspect": _inspect, "add": _add, "preview": _preview, "keep": _keep}
