"""The page that brings characters in, and pasted text, which is shown before it is added."""

from collections import Counter
from collections.abc import Mapping

from rollsheet.core.errors import BadInput
from rollsheet.core.game import AnyGame
from rollsheet.core.words import counted
from rollsheet.editor.command import mark
from rollsheet.editor.merging import lookalike
from rollsheet.formats.pasted import Imported, decoded, read_pasted
from rollsheet.games import all_games
from rollsheet.web import receiving
from rollsheet.web.http import Response
from rollsheet.web.visit import Action, Visit

MOST_PASTED = 500


def show(visit: Visit, text: str | None = None, found: Mapping[str, Imported] = {}) -> Response:
    """The upload form and the paste box. Someone who seems to be here already starts unticked."""
    members = list(visit.workshop.roster.members()) if found else []
    twins = {label: lookalike(each.made.character, members) for label, each in found.items()}
    new_twins = {label for label in found if twins[label]} - set(visit.text("shown").split())
    return visit.page(
        "import.html",
        games=_readers(),
        text=visit.fields.get("text", "") if text is None else text,
        found=found,
        twins=twins,
        unticked=_unticked(visit) | new_twins,
    )


def _readers() -> list[AnyGame]:
    return [game for game in all_games() if game.read]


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


ACTIONS: dict[str, Action] = {**receiving.ACTIONS, "preview": _preview, "keep": _keep}
