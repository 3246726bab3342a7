"""A game's tables, to browse and search, with Undo for the last change to its pack."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rollsheet.campaign.disk import fingerprint
from rollsheet.core.errors import BadInput, Conflict
from rollsheet.core.game import AnyRules
from rollsheet.core.names import slug
from rollsheet.editor.homebrew.choices import Choices
from rollsheet.editor.homebrew.drafts import Verdict
from rollsheet.editor.homebrew.entries import Entry, all_entries, search, sections_of
from rollsheet.editor.homebrew.pasting import can_be_pasted
from rollsheet.editor.homebrew.previews import Preview, gear_preview
from rollsheet.editor.homebrew.saving import Step
from rollsheet.editor.homebrew.summaries import summary_of
from rollsheet.web.homebrew.frame import Confirmation, Frame
from rollsheet.web.http import Response
from rollsheet.web.paging import paged
from rollsheet.web.visit import Action, Visit

_ON_A_PAGE = 100


class Listed(NamedTuple):
    """An entry's line in a list: the statistics of `gear`, or else a `summary`."""

    entry: Entry
    summary: str
    gear: Preview | None


def show(visit: Visit) -> Response:
    """One table, what a search finds, or else all that the table has changed."""
    return _page(Frame(visit))


def _page(frame: Frame, confirmation: Confirmation | None = None) -> Response:
    visit, typed = frame.visit, frame.visit.text("q")
    try:
        everything = list(all_entries(frame.pack))
    except BadInput:
        return visit.go(frame.url("/text"))
    section = frame.section if visit.text("table") and not typed else None
    if frame.mistakes and not visit.fields.keys() - {"game"}:
        first = frame.mistakes[0].entry
        return visit.go(frame.url_of(first) if first else frame.url("/text"))
    own = [entry for entry in everything if entry.standing != "shipped"]
    if typed:
        entries = search(everything, typed)
    elif section:
        entries = [entry for entry in everything if entry.section.id == section.id]
        entries.sort(key=lambda entry: (entry.standing == "shipped", entry.name.casefold()))
    else:
        entries = own
    page, sections = paged(visit, entries, _ON_A_PAGE), sections_of(frame.game).values()
    return frame.page(
        "browse.html",
        confirmation,
        section=section,
        main_sections=[each for each in sections if each.is_main],
        other_sections=[each for each in sections if not each.is_main],
        sizes=Counter(entry.section.id for entry in everything if entry.standing != "removed"),
        own_count=len(own),
        page=page,
        lines=_lines(frame, page.rows),
        can_paste=section and can_be_pasted(section),
        steps=_steps(frame),
    )


def _lines(frame: Frame, entries: Sequence[Entry]) -> list[Listed]:
    rules, choices, lines = _rules_as_listed(frame), Choices(frame.pack.tables), []
    for entry in entries:
        is_gear = entry.section.id == "equipment"
        gear = rules.pack.extras.equipment.get(slug(entry.id)) if rules and is_gear else None
        if rules and gear:
            lines.append(Listed(entry, gear.blurb, gear_preview(rules, gear)))
        else:
            lines.append(Listed(entry, summary_of(entry, choices), None))
    return lines


def _rules_as_listed(frame: Frame) -> AnyRules | None:
    """The rules with the table's own pack in them, even while that is switched off."""
    if not frame.pack.is_switched_off:
        return frame.verdict.rules
    with frame.pack.trial_rules(frame.pack.changes_to_switch_on()) as table:
        return Verdict.on(table, frame.game.id).rules


def _steps(frame: Frame) -> dict[str, tuple[str, str]]:
    """What Undo and Redo would do, each with its mark, if there is anything."""
    found = {}
    for action in ("undo", "redo"):
        if step := frame.visit.workshop.packs.next_step(frame.pack, redo=action == "redo"):
            found[action] = step.what, _mark(step)
    return found


def _mark(step: Step) -> str:
    return fingerprint((step.file.old or b"") + (step.file.new or b""))


def _step(visit: Visit) -> Response | None:
    frame, editor, redo = Frame(visit), visit.workshop.packs, visit.text("do") == "redo"
    frame.require_writable()
    step = editor.next_step(frame.pack, redo=redo)
    if not step or visit.text("was") != _mark(step):
        raise Conflict("the pack has changed since you saw it, so it was left as it is")
    draft = editor.stepping(frame.pack, redo=redo)
    verb = "Redo" if redo else "Undo"
    # Going back to a pack that was broken is allowed, so no mistake blocks it.
    confirmation = frame.confirmation(draft, f"{verb} it")._replace(blockers=())
    if frame.must_ask(confirmation):
        return _page(frame, confirmation._replace(what=f"{verb} “{step.what}”"))
    editor.step(draft, redo=redo)
    visit.say(f"{'Done again' if redo else 'Undone'}: {step.what}.")
    return None


ACTIONS: dict[str, Action] = {"undo": _step, "redo": _step}
