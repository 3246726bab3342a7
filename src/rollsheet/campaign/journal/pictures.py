"""The pictures of handouts. Like portraits, each is a JPEG that is named after its contents."""

import re
from contextlib import suppress
from pathlib import Path

from rollsheet.campaign.all_or_none import Replacement, recover
from rollsheet.campaign.disk import file_in, fingerprint
from rollsheet.campaign.journal.pages import journal_folder
from rollsheet.campaign.portraits import JPEG
from rollsheet.core.errors import BadInput, Refusal

PICTURES = "pictures"
SIDE = 1_600
"""The longer side of a picture, in pixels."""
PICTURE_BYTES = 3_000_000
ALL_BYTES = 100_000_000
"""The limit for all pictures together, which is half of what a backup can hold."""

_NAME = re.compile(r"[0-9a-f]{16}\.jpg")


def pictures_folder(folder: Path) -> Path:
    """Where a campaign keeps the pictures of its handouts."""
    return file_in(journal_folder(folder), PICTURES)


def name_of(picture: bytes) -> str:
    """A picture's file name, which journal entries refer to it by."""
    return f"{fingerprint(picture)}.jpg"


def changes_to_store(folder: Path, picture: bytes) -> list[Replacement]:
    """The change that stores a picture, or none if it is there already."""
    if not picture.startswith(JPEG) or len(picture) > PICTURE_BYTES:
        raise BadInput(f"is not a JPEG of at most {PICTURE_BYTES:,} bytes", "the picture")
    recover(pictures := pictures_folder(folder))
    if (path := file_in(pictures, name_of(picture))).exists():
        return []
    if sum(each.stat().st_size for each in pictures.glob("*.jpg")) + len(picture) > ALL_BYTES:
        raise Refusal(f"the journal holds {ALL_BYTES:,} bytes of pictures; remove some first")
    return [Replacement(path, None, picture)]


def changes_to_delete(folder: Path, name: str) -> list[Replacement]:
    """The change that deletes a picture, or none if it is not there."""
    picture = read_picture(folder, name)
    return [Replacement(pictures_folder(folder) / name, picture, None)] if picture else []


def read_picture(folder: Path, name: str) -> bytes:
    """A stored picture. It is empty if the file is missing or has been altered."""
    if _NAME.fullmatch(name):
        with suppress(BadInput, OSError):
            path = file_in(pictures_folder(folder), name)
            if path.stat().st_size <= PICTURE_BYTES and name_of(data := path.read_bytes()) == name:
                return data
    return b""
