"""A character that arrives as a file or a link: shown first, then added or merged."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlencode

from rollsheet.campaign.opening import Opened, open_bytes
from rollsheet.campaign.portraits import portrait_of
from rollsheet.campaign.roster import Member, RosterRow
from rollsheet.campaign.sending import file_in_link
from rollsheet.core.character import Character
from rollsheet.core.errors import BadInput, Conflict, Missing
from rollsheet.core.names import fold
from rollsheet.editor.command import mark
from rollsheet.editor.lookalikes import Lookalikes, is_identified
from rollsheet.editor.merging.command import Merge
from rollsheet.editor.merging.offers import SIDES
from rollsheet.editor.merging.preview import changed_figures, claims, new_problems
from rollsheet.web.http import Response
from rollsheet.web.visit import Action, Visit

_TAKE = "take."
_MOST_LISTED = 300


def show(visit: Visit) -> Response:
    """The character that waits in the inbox: beside its copy here, or else as a newcomer."""
    return _arrived(visit, _sent(visit))


def portrait(visit: Visit) -> Response:
    """The other copy's portrait."""
    beside = visit.path(visit.text("into")).parent
    if not (picture := portrait_of(_sent(visit), or_in=beside)):
        raise Missing("there is no such portrait")
    return Response(picture, "image/jpeg")


def _inspect(visit: Visit) -> Response:
    return _put_in_inbox(visit, *visit.upload("upload", "a character's file"))


def _follow(visit: Visit) -> Response:
    return _put_in_inbox(visit, "the link", file_in_link(visit.text("link")))


def _put_in_inbox(visit: Visit, name: str, data: bytes) -> Response:
    # Opening it now reports any mistake under the file's own name.
    open_bytes(visit.campaign.table, Path(name), data)
    query = urlencode({"arriving": visit.workshop.inbox.put(data), "name": name})
    return visit.go(visit.url(f"/arrival?{query}"))


def _sent(visit: Visit) -> Opened:
    """What a preview's form names: a file in the inbox, or a copy in the folder."""
    if visit.text("copy"):
        return visit.open(visit.text("copy"))
    data = visit.workshop.inbox.get(visit.text("arriving"))
    return open_bytes(visit.campaign.table, Path(Path(visit.text("name", "the file")).name), data)


def _naming_fields(visit: Visit) -> dict[str, str]:
    """The fields that name the other copy, for the next form to send again."""
    names = ["copy"] if visit.text("copy") else ["arriving", "name"]
    return {name: visit.text(name) for name in names}


def _arrived(visit: Visit, sent: Opened) -> Response:
    if path := visit.workshop.find(sent.character.id):
        return _comparison(visit, visit.opened(path), sent)
    likely = lookalikes_of(visit, [sent.character]).of(sent.character)
    candidates: list[RosterRow] = [likely] if likely else []
    for each in visit.workshop.roster.characters():
        # Two files that both hold ids, and different ones, are of different characters.
        both_have_ids = is_identified(sent) and each.handle == each.character.id
        is_listed = likely is not None and each.path == likely.path
        if each.character.game == sent.character.game and not both_have_ids and not is_listed:
            candidates.append(each)
    in_use = {problem.id for problem in sent.sheet.waived}
    return visit.page(
        "arrival.html",
        sent=sent,
        departures=sent.departures(visit.campaign.table) if sent.fresh else [],
        claims=claims(sent.sheet, sent.character),
        unused_waivers=[each for each in sent.character.waivers if each.problem not in in_use],
        candidates=candidates,
        likely=likely,
        naming_fields=_naming_fields(visit),
    )


def lookalikes_of(visit: Visit, characters: Sequence[Character]) -> Lookalikes:
    """Finds who on the roster seems to be one of these. Only namesakes' sheets are worked out."""
    roster, names = visit.workshop.roster, {fold(each.name) for each in characters}
    files = roster.characters() if names else ()
    namesakes = roster.with_sheets(each for each in files if fold(each.character.name) in names)
    return Lookalikes([each for each in namesakes if isinstance(each, Member)])


def _add(visit: Visit) -> Response:
    sent = _sent(visit)
    path = visit.campaign.add_copy(sent, duplicate=bool(visit.workshop.find(sent.character.id)))
    visit.say(f"Added to the roster as {path.name}.")
    return replace(visit.go(visit.home_of(path)), copied=[path])


def _command(visit: Visit, sent: Opened) -> Merge:
    return Merge(sent, {key: visit.word(_TAKE + key, SIDES) for key in visit.prefixed(_TAKE)})


def _compare(visit: Visit) -> Response:
    return _comparison(visit, visit.open(visit.text("into")), _sent(visit))


def _comparison(visit: Visit, ours: Opened, sent: Opened) -> Response:
    merge, after = _command(visit, sent), ours
    merged = merge.outcome(ours)
    with visit.refusals():
        after = visit.workshop.editor.attempt(ours, merge).after
    naming_fields = _naming_fields(visit) | {"into": visit.campaign.name_of(ours.path)}
    pictures = {"ours": visit.portrait(ours)}
    if sent.character.portrait:
        pictures["theirs"] = visit.url(f"/arrival/portrait?{urlencode(naming_fields)}")
    # What most needs a look comes first, in case there is too much to list.
    listed = sorted(merged.incoming, key=lambda each: (not each.is_clash, each.is_new))
    page = visit.page(
        "merge.html",
        ours=ours,
        clashes=[each for each in listed[:_MOST_LISTED] if each.is_clash],
        brought=[each for each in listed[:_MOST_LISTED] if not each.is_clash],
        unlisted=len(listed[_MOST_LISTED:]),
        pictures=pictures,
        after=after.sheet,
        changed_values=changed_figures(ours.sheet, after.sheet),
        problems=new_problems(ours.sheet, after.sheet),
        naming_fields=naming_fields | {"shown": _mark(ours, sent)},
    )
    return replace(page, is_preview=True)


def _merge(visit: Visit) -> Response:
    ours, sent, editor = visit.open(visit.text("into")), _sent(visit), visit.workshop.editor
    if ours.path == sent.path:
        raise BadInput("a character cannot be merged with its own file")
    with visit.refusals():
        change = editor.attempt(ours, _command(visit, sent))
        if change.after is not ours:
            if visit.text("shown") != _mark(ours, sent):
                raise Conflict(f"{ours.sheet.title} has changed since you saw this, so look again")
            editor.save(change)
        if visit.text("copy"):
            visit.campaign.delete(sent.path)
        visit.say(*change.notices)
        return visit.go(visit.home_of(ours.path))
    return _comparison(visit, ours, sent)


def _mark(ours: Opened, sent: Opened) -> str:
    """Changes with either copy, so that a merge is only made as it was shown."""
    return mark([ours.version, sent.data.hex()])


ACTIONS: dict[str, Action] = {
    "inspect": _inspect,
    "follow": _follow,
    "add": _add,
    "compare": _compare,
    "merge": _merge,
}
