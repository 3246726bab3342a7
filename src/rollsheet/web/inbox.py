"""Files that have arrived and wait to be looked at, so that their preview can be reloaded."""

from pathlib import Path

from rollsheet.campaign.disk import fingerprint
from rollsheet.core.errors import Missing

_MOST_WAITING = 6
_GONE = "that file is not waiting here any more; choose it again"


class Inbox:
    """The latest few files, in memory, each under a token that follows from its contents."""

    def __init__(self) -> None:
        self._files: dict[str, bytes] = {}

    def put(self, data: bytes) -> str:
        """Keeps a file, and gives its token."""
        token = fingerprint(data)
        others = [(key, kept) for key, kept in self._files.items() if key != token]
        self._files = dict([*others, (token, data)][-_MOST_WAITING:])
        return token

    def get(self, token: str) -> bytes:
        """The file with this token, or `Missing`."""
        if (data := self._files.get(token)) is None:
            raise Missing(_GONE)
        return data

    def drop(self, token: str) -> None:
        """Forgets a file that has been dealt with."""
        self._files.pop(token, None)


class StoredInbox(Inbox):
    """An inbox kept in a folder, for the site, where a reload starts Python afresh."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def put(self, data: bytes) -> str:
        self._folder.mkdir(exist_ok=True)
        self.drop(token := fingerprint(data))
        waiting = self._waiting()
        number = int(waiting[-1].stem) + 1 if waiting else 1
        (self._folder / f"{number}.{token}").write_bytes(data)
        for path in self._waiting()[:-_MOST_WAITING]:
            path.unlink()
        return token

    def get(self, token: str) -> bytes:
        for path in self._waiting():
            if path.suffix == f".{token}":
                return path.read_bytes()
        raise Missing(_GONE)

    def drop(self, token: str) -> None:
        for path in self._waiting():
            if path.suffix == f".{token}":
                path.unlink()

    def _waiting(self) -> list[Path]:
        return sorted(self._folder.glob("[0-9]*.*"), key=lambda path: int(path.stem))
