"""A pack's own text. One that is broken opens at its first mistake."""

from rollsheet.core.errors import BadInput, Conflict
from rollsheet.editor.homebrew.drafts import Verdict
from rollsheet.editor.homebrew.pack_file import PackFile, find_file, line_at_fault, pack_files
from rollsheet.web.homebrew.frame import Confirmation, Frame
from rollsheet.web.http import Response
from rollsheet.web.visit import Action, Visit


def show(visit: Visit) -> Response:
    """The text of the file that `pack` names."""
    frame = Frame(visit)
    return _page(frame, _file(frame), frame.verdict)


def _file(frame: Frame) -> PackFile:
    return find_file(frame.pack, frame.visit.text("pack"), frame.verdict)


def _page(
    frame: Frame, file: PackFile, verdict: Verdict, confirmation: Confirmation | None = None
) -> Response:
    visit = frame.visit
    text = visit.fields.get("source", file.text).replace("\r\n", "\n")
    was, line = visit.text("was", file.version), line_at_fault(text, verdict)
    return frame.page(
        "text.html",
        confirmation,
        file=file,
        names=[each.path.name for each in pack_files(frame.pack)],
        text=text,
        was=was,
        is_stale=was != file.version,
        error=verdict.error,
        line=line,
        at_fault="".join(text.split("\n")[line - 1 : line])[:200],
    )


def _save(visit: Visit) -> Response:
    frame = Frame(visit)
    file, verdict = _file(frame), frame.verdict
    with visit.refusals():
        if file.version not in (visit.text("was"), visit.text("over")):
            raise Conflict("was changed elsewhere, so nothing was overwritten", file.path.name)
        draft = file.with_text(visit.fields.get("source", ""))
        verdict = draft.verdict
        # A pack that is broken already may be mended a bit at a time.
        if draft.new_mistakes() or (frame.verdict.rules and not verdict.rules):
            raise BadInput("not saved yet: the text has a mistake")
        if frame.must_ask(confirmation := frame.confirmation(draft, "Save it")):
            return _page(frame, file, verdict, confirmation)
        still = "" if verdict.rules else " It still has a mistake."
        frame.save(draft, f"Saved {file.path.name}.{still}")
        return visit.go(frame.url("" if verdict.rules else "/text"))
    return _page(frame, file, verdict)


ACTIONS: dict[str, Action] = {"save": _save}
