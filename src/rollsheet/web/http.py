"""A request and a response as plain values, so that any host can carry them to the pages."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

BODY_BYTES = 8_000_000
"""The largest request: room for the largest file, in the form that an upload's preview sends."""
IN_PLACE = "Rollsheet-In-Place"
"""The header with which the script asks for a page, to lay over the one that is showing."""
REFRESH = "Rollsheet-Refresh"
"""The header with which a live page asks for itself again, giving the etag that it has."""
GO = "Rollsheet-Go"
"""The header that sends the script to another page."""


class Upload(NamedTuple):
    """A file that was sent."""

    name: str
    data: bytes


ASSET_QUERY = ("started", str(time.time_ns()))
"""Follows the address of a style or a script, which a browser then keeps until a restart."""


@dataclass(frozen=True)
class Request:
    """`path` is the address beneath `base`, which is wherever the host serves the pages."""

    method: str
    path: str
    query: Sequence[tuple[str, str]] = ()
    form: Sequence[tuple[str, str]] = ()
    uploads: Mapping[str, Upload] = field(default_factory=dict)
    in_place: bool = False
    base: str = ""
    refresh: str = ""


@dataclass(frozen=True)
class Response:
    """The answer to a request. `copied` lists the campaign's files that a download holds.

    A page that `is_preview` shows what a form would do, and nothing has been done yet.
    """

    body: bytes = b""
    media_type: str = "text/html; charset=utf-8"
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)
    copied: Sequence[Path] = ()
    is_preview: bool = False

    @property
    def is_download(self) -> bool:
        """Whether it is a file for the browser to save."""
        return "Content-Disposition" in self.headers


def download(data: bytes, file_name: str, media_type: str) -> Response:
    """A file for the browser to save. Its name goes percent-encoded, so it cannot end a header."""
    disposition = f"attachment; filename*=UTF-8''{quote(file_name, safe='', errors='replace')}"
    if media_type.startswith("text/"):
        media_type += "; charset=utf-8"
    return Response(data, media_type, headers={"Content-Disposition": disposition})
