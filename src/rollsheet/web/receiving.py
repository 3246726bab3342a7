"""A character that arrives as a file or a link: shown first, then added or merged."""

import base64
from dataclasses import replace
from pathlib import Path

from rollsheet.campaign.opening import Opened, open_bytes
from rollsheet.campaign.roster import Member
from rollsheet.campaign.sending import file_in_link
from rollsheet.core.errors import BadInput, Conflict
from rollsheet.editor import merging
from rollsheet.editor.command import mark
from rollsheet.editor.merging import Merge
from rollsheet.web.http import Response
from rollsheet.web.visit import Action, Visit

_TAKE = "take."


def _inspect(visit: Visit) -> Response:
    return _arrived(visit, _opened(visit, *visit.upload("upload", "a character's file")))


def _follow(visit: Visit) -> Response:
    return _arrived(visit, _opened(visit, "the link", file_in_link(visit.text("link"))))


def _opened(visit: Visit, name: str, data: bytes) -> Opened:
    return open_bytes(visit.campaign.table, Path(name), data)


def _sent(visit: Visit) -> Opened:
    """What a preview's form carries: a file's bytes, or the name of a copy in the folder."""
    if visit.text("copy"):
        return visit.open(visit.text("copy"))
    return _opened(visit, "the file", visit.carried("carried"))


def _carrying(visit: Visit, sent: Opened) -> dict[str, str]:
    if visit.text("copy"):
        return {"copy": visit.text("copy")}
    return {"carried": base64.urlsafe_b64encode(sent.data).decode()}


def _arrived(visit: Visit, sent: Opened) -> Response:
    if path := visit.workshop.find(sent.character.id):
        return _comparison(visit, visit.opened(path), sent)
    members = list(visit.workshop.roster.members())
    likely = merging.Lookalikes(members).of(sent.character)

    def may_be_it(member: Member) -> bool:
        has_ids = merging.is_identified(sent) and member.handle == member.character.id
        return member is likely or (member.character.game == sent.character.game and not has_ids)

    return visit.page(
        "arrival.html",
        sent=sent,
        departures=visit.campaign.table.departures(sent.character) if sent.fresh else [],
        claims=merging.claims(sent.sheet, sent.character),
        candidates=sorted(filter(may_be_it, members), key=lambda member: member is not likely),
        likely=likely,
        carrying=_carrying(visit, sent),
    )


def _add(visit: Visit) -> Response:
    sent = _sent(visit)
    path = visit.campaign.add_copy(sent, duplicate=bool(visit.workshop.find(sent.character.id)))
    visit.say(f"Added to the roster as {path.name}.")
    return replace(visit.go(visit.home_of(path)), copied=[path])


def _command(visit: Visit, sent: Opened) -> Merge:
    return Merge(sent, {key: word == "theirs" for key, word in visit.prefixed(_TAKE).items()})


def _compare(visit: Visit) -> Response:
    return _comparison(visit, visit.open(visit.text("into")), _sent(visit))


def _comparison(visit: Visit, ours: Opened, sent: Opened) -> Response:
    merge, after = _command(visit, sent), ours
    merged = merge.outcome(ours)
    with visit.refusals():
        after = visit.workshop.editor.attempt(ours, merge).after
    return visit.page(
        "merge.html",
        ours=ours,
        incoming=merged.incoming,
        after=after.sheet,
        figures=merging.changed_figures(ours.sheet, after.sheet),
        problems=merging.new_problems(ours.sheet, after.sheet),
        carrying=_carrying(visit, sent)
        | {"into": visit.campaign.name_of(ours.path), "shown": _mark(ours, sent)},
    )


def _merge(visit: Visit) -> Response:
    ours, sent, editor = visit.open(visit.text("into")), _sent(visit), visit.workshop.editor
    if ours.path == sent.path:
        raise BadInput("a character cannot be merged with its own file")
    with visit.refusals():
        change = editor.attempt(ours, _command(visit, sent))
        if change.does_anything and visit.text("shown") != _mark(ours, sent):
            raise Conflict("has changed since you saw this, so look again", ours.sheet.title)
        if change.does_anything:
            editor.save(change)
        if visit.text("copy"):
            visit.campaign.delete(sent.path)
        visit.say(*change.notices)
        return visit.go(visit.home_of(ours.path))
    return _comparison(visit, ours, sent)


def _mark(ours: Opened, sent: Opened) -> str:
    return mark([ours.version, sent.data.hex()])


ACTIONS: dict[str, Action] = {
    "inspect": _inspect,
    "follow": _follow,
    "add": _add,
    "compare": _compare,
    "merge": _merge,
}
