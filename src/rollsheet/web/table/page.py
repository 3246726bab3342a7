"""The Table page: the referee seats the players, and answers what they ask."""

from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from rollsheet.campaign.all_or_none import Replacement
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.roster import Member, RosterRow
from rollsheet.campaign.seats import Request, Seat, Seating
from rollsheet.campaign.standing import is_played, is_seen_by_players
from rollsheet.core.errors import Refusal
from rollsheet.core.sheet import Problem
from rollsheet.editor.building import Describe, Waive
from rollsheet.editor.journal.writing import renaming_player
from rollsheet.referee.search import searchable
from rollsheet.web import live
from rollsheet.web.http import Response
from rollsheet.web.table import networks
from rollsheet.web.visit import Action, Visit
from rollsheet.web.workshop import PlayerListener


class SeatRow(NamedTuple):
    """One seat. `status` is "here", "away" or "revoked".

    It has a `link` only if that was made since the workshop started. Its QR code stays open until
    the player `has_connected`.
    """

    seat: Seat
    status: str
    characters: Sequence[Member]
    link: str
    has_connected: bool


class RequestRow(NamedTuple):
    """A player's request, with the name and address of any character that it is about."""

    request: Request
    character: str = ""
    address: str = ""


class ToSettle(NamedTuple):
    """A character who needs the referee, with each of their problems and its button's label."""

    member: Member
    problems: Sequence[tuple[str, Problem]]


def show(visit: Visit) -> Response:
    """The seats, what waits for the referee, and what the players may do and see."""
    roster, seating = visit.workshop.roster, visit.workshop.seats.read()
    everyone = [each for each in roster.characters() if not each.copy_of]
    everyone.sort(key=lambda each: searchable(each.character.title))
    # Only the player characters' sheets are needed, and there may be a thousand NPCs.
    with_sheets = roster.with_sheets(each for each in everyone if each.character.role == "pc")
    party = [each for each in with_sheets if isinstance(each, Member)]
    players = {each.character.player for each in party}
    npcs = [each for each in everyone if not is_played(each.character)]
    hidden = [each for each in npcs if not is_seen_by_players(each.character, seating)]
    return visit.page(
        "table/table.html",
        server=_server(visit),
        networks=networks.networks(_server(visit)),
        seating=seating,
        requests=[_request_row(visit, each, everyone) for each in seating.requests],
        to_settle=[_to_settle(each) for each in party],
        seats=[_seat_row(visit, seating, seat, party) for seat in seating.seats],
        qr_code=_qr_code,
        unseated=sorted(name for name in players if name and not seating.has_seat(name)),
        party_options=[(each.handle, each.sheet.title) for each in party],
        player_options=[(seat.player, seat.player) for seat in seating.seats],
        revealed=[each for each in npcs if is_seen_by_players(each.character, seating)],
        hidden_options=[(each.handle, each.character.title) for each in hidden],
    )


def _seat_row(visit: Visit, seating: Seating, seat: Seat, party: Sequence[Member]) -> SeatRow:
    if not seat.hashes:
        status = "revoked"
    elif seat.player in live.present(visit.workshop):
        status = "here"
    else:
        status = "away"
    own = [each for each in party if seat.owns(each.character)]
    has_connected = seat.player in visit.workshop.heard
    return SeatRow(seat, status, own, _link(visit, seating, seat), has_connected)


def _request_row(visit: Visit, request: Request, everyone: Sequence[RosterRow]) -> RequestRow:
    for each in everyone:
        if each.character.id == request.character:
            tab = "advance" if each.character.locked else "build"
            return RequestRow(request, each.character.title, f"{visit.home(each.handle)}/{tab}")
    return RequestRow(request)


def _to_settle(member: Member) -> ToSettle:
    approvals = [("Approve", each) for each in member.sheet.approvals if each.waivable]
    problems = [("Waive", each) for each in member.sheet.problems if each.waivable]
    return ToSettle(member, [*approvals, *problems])


def _server(visit: Visit) -> PlayerListener:
    if visit.workshop.player_server is None:
        raise Refusal("players can be seated only by `rollsheet serve`, on a computer")
    return visit.workshop.player_server


def _link(visit: Visit, seating: Seating, seat: Seat) -> str:
    keys = reversed(visit.workshop.keys)
    key = next((each for each in keys if seating.seat_with(each) == seat), "")
    return seating.link(key) if key and visit.workshop.is_live else ""


def _qr_code(link: str) -> Markup:
    import segno

    code = segno.make_qr(link, error="m")
    return Markup(code.svg_inline(omitsize=True, light="#fff", svgclass="qr", lineclass=None))


def _invite(visit: Visit) -> None:
    _show_code(visit, visit.workshop.seats.seat(visit.text("player")))


def _new_link(visit: Visit) -> None:
    _show_code(visit, visit.workshop.seats.invite(_seat(visit).player))


def _replace_phone(visit: Visit) -> None:
    _show_code(visit, visit.workshop.seats.invite(_seat(visit).player, alone=True))
    visit.say(f"Only this new link seats {_seat(visit).player} now.")


def _seat(visit: Visit) -> Seat:
    return visit.workshop.seats.read().seat_of(visit.text("player"))


def _show_code(visit: Visit, key: str) -> None:
    """Shows a new key's QR code, which stays open until that player's phone connects."""
    if not visit.workshop.is_live:
        visit.say("Their link shows here once the table is open.")
    visit.workshop.keys.append(key)
    visit.workshop.heard.pop(_seat(visit).player, None)


def _revoke(visit: Visit) -> None:
    visit.workshop.seats.revoke(visit.text("player"))
    visit.say(f"No link to {visit.text('player')}'s seat works now. Their characters stay.")


def _rename(visit: Visit) -> None:
    seats, seat = visit.workshop.seats, _seat(visit)
    name = seats.read().free_name(visit.text("name"), seat)
    _reassign(visit, seat, name, seats.change_to_rename(seat.player, name))


def _remove(visit: Visit) -> None:
    seat = _seat(visit)
    _reassign(visit, seat, "", visit.workshop.seats.change_to_remove(seat.player))
    visit.say(f"{seat.player}'s seat is gone, and their characters have no player.")


def _reassign(visit: Visit, seat: Seat, player: str, seats: Replacement) -> None:
    """Gives a seat's characters and journal entries to `player`, and saves `seats` with them."""
    files = visit.workshop.roster.characters()
    own = [visit.opened(each.path) for each in files if seat.owns(each.character)]
    editor, journal = visit.workshop.editor, renaming_player(visit.campaign.folder, seat, player)
    editor.save_all(
        [editor.attempt(each, _set_player(each, player)) for each in own], also=[seats, *journal]
    )


def _give(visit: Visit) -> None:
    opened = visit.open(visit.text("file"))
    visit.workshop.editor.do(opened, _set_player(opened, visit.text("player")))


def _set_player(opened: Opened, player: str) -> Describe:
    return Describe(opened.character.role, player, ", ".join(opened.character.tags))


def _allow(visit: Visit) -> None:
    allowed = {name: bool(visit.text(name)) for name in ("rerolls", "own_dice")}
    visit.workshop.seats.change(lambda _: {**allowed})


def _waive(visit: Visit) -> None:
    waive = Waive(visit.text("problem"), visit.text("reason"), seen=visit.text("seen"))
    visit.workshop.editor.do(visit.open(visit.text("file")), waive)


def _open(visit: Visit) -> Response:
    _server(visit).open()
    return visit.go(visit.url("/table"))


def _shut(visit: Visit) -> Response:
    _server(visit).shut()
    return visit.go(visit.url("/table"))


ACTIONS: dict[str, Action] = {
    "open": _open,
    "shut": _shut,
    "move-table": lambda v: networks.move(v, _server(v)),
    "invite": _invite,
    "new-link": _new_link,
    "replace-phone": _replace_phone,
    "revoke": _revoke,
    "remove": _remove,
    "rename": _rename,
    "give": _give,
    "allow": _allow,
    "waive": _waive,
    "answered": lambda v: v.workshop.seats.close_request(v.text("request")),
    "reveal": lambda v: v.workshop.seats.reveal(v.open(v.text("file")).character.id, True),
    "hide": lambda v: v.workshop.seats.reveal(v.text("id"), False),
}
