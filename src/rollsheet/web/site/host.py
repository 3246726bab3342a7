"""The host that runs the pages in a browser's worker. `shell/python.js` is its other half."""

import importlib
import io
import json
import sys
import traceback
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, unquote

from rollsheet.campaign.disk import fingerprint
from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.sharing import join
from rollsheet.campaign.toml_files import ANY_TOML
from rollsheet.core.errors import RollsheetError
from rollsheet.web.app import refuse, respond
from rollsheet.web.http import IN_PLACE, Request, Response, Upload
from rollsheet.web.inbox import StoredInbox
from rollsheet.web.visit import Visit
from rollsheet.web.workshop import Workshop

Message = Mapping[str, Any]

_FAULT = "a fault in Rollsheet stopped this; the browser's console has the details"


class NotFetched(BaseException):
    """Stops a request that needs a package which is still on the site. No page may catch it."""


class Host:
    """The workshop on `stored`, a folder that the worker mirrors in the browser's storage.

    `later` names the packages that are fetched when first imported, and unpacked in `scratch`.
    """

    def __init__(self, stored: str, scratch: str, address: str, later: Iterable[str]) -> None:
        self._stored, self._packages, self._later = Path(stored), Path(scratch), set(later)
        self._workshop = Workshop(Campaign(self._stored / "campaign"))
        self._workshop.site = address
        self._workshop.inbox = StoredInbox(self._stored / "inbox")
        self._workshop.campaign.folder.mkdir(parents=True, exist_ok=True)
        sys.path.append(scratch)
        sys.meta_path.append(self)

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        """Python asks here last, for a module that it has not found."""
        if name in self._later:
            raise NotFetched(name)

    def install(self, wheel: bytes) -> None:
        """Unpacks a package that has now been fetched."""
        zipfile.ZipFile(io.BytesIO(wheel)).extractall(self._packages)
        importlib.invalidate_caches()

    def take_rules(self, rules: bytes) -> None:
        """Takes in the site's house rules, once for each edition. Those they replace are binned."""
        self._workshop.has_published_rules = True
        taken, edition = self._stored / "rules-taken", fingerprint(rules)
        if taken.exists() and taken.read_text() == edition:
            return
        try:
            changed = join(self._workshop.campaign, rules, "the table's rules", force=True)
        except RollsheetError as error:
            self._workshop.notices.append(f"The table's rules were not taken in: {error}")
            return
        if changed and taken.exists():
            self._workshop.notices.append("The table's rules have changed; see Settings.")
        taken.write_text(edition)

    def answer(self, message: Message) -> Message:
        """A response; or `needs`, the package to install before asking again; or `failed`."""
        try:
            response = respond(self._workshop, _request(message))
        except NotFetched as package:
            return {"needs": str(package)}
        except Exception:
            traceback.print_exc()
            return {"failed": _FAULT}
        if response.copied:
            self._note_copied(response.copied)
        return _reply(response)

    def refuse(self, message: Message, cause: str) -> Message:
        """The page for a request whose changes have been rolled back. It may be sent again."""
        request = _request(message)
        self._workshop.notices.clear()
        self._workshop.requests.forget(Visit(self._workshop, request).request_id)
        return _reply(replace(refuse(self._workshop, request, cause, 500), status=200))

    def count(self) -> int:
        """How many characters there are."""
        return len(list(self._workshop.roster.characters()))

    def unsent(self) -> list[str]:
        """The characters that have changed since they were last sent, received or backed up."""
        copied = self._copied()
        return [
            each.character.title
            for each in self._workshop.roster.characters()
            if fingerprint(each.path.read_bytes()) not in copied
        ]

    def _copied(self) -> set[str]:
        """The fingerprints of the files that also exist outside the browser."""
        path = self._stored / "copied.json"
        return set(json.loads(path.read_bytes())) if path.exists() else set()

    def _note_copied(self, paths: Sequence[Path]) -> None:
        """Records that these files, as they are now, also exist outside the browser."""
        copied, kept = self._copied(), []
        for path in self._workshop.campaign.folder.rglob(ANY_TOML):
            mark = fingerprint(path.read_bytes())
            if mark in copied or path in paths:
                kept.append(mark)
        (self._stored / "copied.json").write_text(json.dumps(kept))


def _request(message: Message) -> Request:
    return Request(
        message["method"],
        unquote(message["path"]),
        parse_qsl(message["query"], keep_blank_values=True),
        [(name, value) for name, value in message["form"]],
        {name: Upload(file, bytes(data)) for name, file, data in message["uploads"]},
        IN_PLACE.lower() in message["headers"],
        message["base"],
    )


def _reply(response: Response) -> Message:
    headers = [["Content-Type", response.media_type], *map(list, response.headers.items())]
    return {"body": response.body, "status": response.status, "headers": headers}
