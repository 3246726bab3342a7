"""Sending a character to someone, as a file or a link, without the referee's notes."""

from dataclasses import replace

from rollsheet.campaign.disk import file_stem
from rollsheet.campaign.sending import link_to
from rollsheet.core.errors import BadInput
from rollsheet.editor.for_players import file_to_send
from rollsheet.web.http import Response, download
from rollsheet.web.visit import Action, Visit


def file(visit: Visit) -> Response:
    """The file to send."""
    opened = visit.open(visit.parts["who"])
    # The referee may have given its file a telling name.
    name = f"{file_stem(opened.sheet.name)}.toml"
    response = download(file_to_send(opened), name, "application/toml")
    return replace(response, copied=[opened.path])


def link(visit: Visit) -> Response:
    """The link, to the site that this runs in or to one that the user names."""
    opened, site = visit.open(visit.parts["who"]), visit.workshop.site or visit.text("site")
    if site and not site.startswith(("https://", "http://")):
        visit.error, site = BadInput("starts with https://", "the site's address"), ""
    address = link_to(site, file_to_send(opened, with_portrait=False))
    return visit.page("link.html", opened=opened, link=address)


def _copied(visit: Visit) -> Response:
    """The link was copied. It counts as sent unless the character has changed since it was made."""
    opened = visit.open(visit.parts["who"])
    if visit.text("version") != opened.version:
        return Response(status=204)
    return Response(status=204, copied=[opened.path])


LINK_ACTIONS: dict[str, Action] = {"copied": _copied}
