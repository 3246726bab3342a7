"""Gives a player's live page an etag that depends only on what the page shows them.

The fingerprints in `web/live.py` also change with hidden files and secret rolls, so they stay on
the server. When one changes, the page is drawn again, and is sent only if it came out differently.
"""

import re
from collections.abc import Callable
from dataclasses import replace

from rollsheet.campaign.disk import fingerprint
from rollsheet.web.http import Response
from rollsheet.web.table.visit import PlayersVisit

_ETAG_ATTRIBUTE = re.compile(rb'data-etag="\w+"')
_MOST_REMEMBERED = 32


class PublicEtags:
    """One seat's latest etags, each with the private fingerprint for which it is still right."""

    def __init__(self) -> None:
        self._fingerprints: dict[str, str] = {}

    def answer(self, visit: PlayersVisit, respond: Callable[[PlayersVisit], Response]) -> Response:
        """Calls `respond`, which knows only of private fingerprints, and translates both ways."""
        polled_with = visit.request.refresh
        if polled_with:
            private = self._fingerprints.get(polled_with, "unknown")
            visit.request = replace(visit.request, refresh=private)
        response = respond(visit)
        attribute = None if response.is_download else _ETAG_ATTRIBUTE.search(response.body)
        if not visit.etag or not attribute:
            return response

        before, after = response.body[: attribute.start()], response.body[attribute.end() :]
        etag = fingerprint((before + after).replace(visit.page_id.encode(), b""))
        # Other answers may hold notices. If one of those were remembered, the next secret change
        # would bring the player a page that differed from it.
        if polled_with:
            self._remember(etag, visit.etag)
        if etag == polled_with:
            return Response(status=204)
        return replace(response, body=before + f'data-etag="{etag}"'.encode() + after)

    def _remember(self, etag: str, private: str) -> None:
        self._fingerprints.pop(etag, None)
        self._fingerprints[etag] = private
        if len(self._fingerprints) > _MOST_REMEMBERED:
            oldest = next(iter(self._fingerprints))
            del self._fingerprints[oldest]
