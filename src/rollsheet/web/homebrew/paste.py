"""Rows pasted from a spreadsheet, to add many entries at once."""

from rollsheet.core.errors import BadInput, Conflict
from rollsheet.core.words import counted
from rollsheet.editor.homebrew.pasting import Paste, keys_of
from rollsheet.editor.homebrew.typed import from_fields
from rollsheet.web.homebrew.frame import Confirmation, Frame
from rollsheet.web.http import Response
from rollsheet.web.visit import Action, Visit

_MOST_SHOWN = 100


def show(visit: Visit) -> Response:
    """The box, and how each of its rows is read."""
    frame = Frame(visit)
    return _page(frame, _read(frame))


def _read(frame: Frame) -> Paste | None:
    visit = frame.visit
    with visit.refusals():
        if visit.text("rows"):
            posted = from_fields(visit.request.form)
            drop, add = visit.text("drop"), visit.text("add")
            return Paste(frame.pack, frame.section, visit.fields["rows"], posted, drop, add)
    return None


def _page(frame: Frame, paste: Paste | None, confirmation: Confirmation | None = None) -> Response:
    rows = sorted(paste.rows, key=lambda row: not row.mistakes) if paste else []
    keys = keys_of(frame.section)
    return frame.page(
        "paste.html",
        confirmation,
        common=[key.label for key in keys if key.is_common],
        others=[key.label for key in keys if not key.is_common],
        paste=paste,
        rows=rows[:_MOST_SHOWN],
        more=len(rows[_MOST_SHOWN:]),
    )


def _save(visit: Visit) -> Response:
    frame = Frame(visit)
    paste = _read(frame)
    with visit.refusals():
        if paste is None:
            raise visit.error or BadInput("paste some rows first")
        if paste.draft is None:
            raise BadInput("nothing was saved: mend the rows that are marked in red")
        if visit.text("was", paste.replaces) != paste.replaces:
            raise Conflict("these rows now change other entries than were shown; look again")
        if frame.must_ask(confirmation := frame.confirmation(paste.draft, "Save them")):
            return _page(frame, paste, confirmation)
        said = f"Saved {counted(len(paste.rows), 'row')}."
        if paste.passed_over:
            said += f" Passed over {counted(len(paste.passed_over), 'heading')}."
        frame.save(paste.draft, said)
        return visit.go(frame.url(table=frame.section.id))
    return _page(frame, paste)


ACTIONS: dict[str, Action] = {"check": show, "save": _save}
