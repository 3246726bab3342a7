"""Portraits: small JPEGs in `portraits/` beside the characters, each named after its contents.

So a picture never changes, and a character still finds it after a rename, a copy or an undo.
"""

import io
import re
import warnings
from contextlib import closing, suppress
from dataclasses import replace
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING

from rollsheet.campaign.all_or_none import Replacement, recover, replace_all
from rollsheet.campaign.disk import file_in, fingerprint
from rollsheet.campaign.opening import Opened
from rollsheet.core.errors import BadInput
from rollsheet.core.printed_rolls import with_rolls
from rollsheet.core.sheet import Sheet

if TYPE_CHECKING:
    from PIL import Image

PORTRAITS = "portraits"
SIDE = 512
"""The longer side of a portrait, in pixels."""
PICTURE_BYTES = 40_000_000
PICTURE_PIXELS = 64_000_000
SEAT_PIXELS = 16_000_000
"""A seated player's limit. Their page scales a picture down before it is sent."""

_STORED_BYTES = 1_000_000
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
_NAME = re.compile(r"[0-9a-f]{16}\.jpg")
JPEG = b"\xff\xd8\xff"
_NO_PICTURE = "is not a JPEG, PNG, WebP or GIF picture, or is damaged"
_STRIP_ROWS = 64


def scaled(
    picture: bytes, place: str, most_pixels: int = PICTURE_PIXELS, side: int = SIDE
) -> bytes:
    """A picture as a JPEG: upright, at most `side` pixels long, and with no metadata."""
    from PIL import ExifTags, Image, ImageOps

    if len(picture) > PICTURE_BYTES:
        raise BadInput(f"is over {PICTURE_BYTES:,} bytes; scale it down first", place)
    too_many_pixels = f"has over {most_pixels:,} pixels; scale it down first"
    try:
        # Pillow warns of odd metadata, which is dropped, and of sizes that are refused here.
        with (
            warnings.catch_warnings(action="ignore"),
            closing(Image.open(io.BytesIO(picture), formats=_FORMATS)) as opened,
        ):
            if opened.width * opened.height > most_pixels:
                raise BadInput(too_many_pixels, place)
            opened.draft(None, (2 * side, 2 * side))
            image = _reduced(opened, side)
            image.getexif()[ExifTags.Base.Orientation] = opened.getexif().get(
                ExifTags.Base.Orientation, 1
            )
            image = ImageOps.exif_transpose(image)
    except Image.DecompressionBombError:
        raise BadInput(too_many_pixels, place) from None
    except (OSError, ValueError, SyntaxError, TypeError):
        raise BadInput(_NO_PICTURE, place) from None
    image.thumbnail((side, side))
    bare = Image.new("RGB", image.size, "white")
    bare.paste(image, mask=image)
    bare.save(portrait := io.BytesIO(), "JPEG", quality=85)
    return portrait.getvalue()


def _reduced(opened: "Image.Image", side: int) -> "Image.Image":
    """The picture in RGBA, at no more than a few times `side` long.

    It is converted a strip at a time, to save the memory of whole copies.
    """
    from PIL import Image

    factor = max(1, max(opened.size) // (2 * side))
    reduced = Image.new("RGBA", (ceil(opened.width / factor), ceil(opened.height / factor)))
    for top in range(0, reduced.height, _STRIP_ROWS):
        bottom = min((top + _STRIP_ROWS) * factor, opened.height)
        strip = opened.crop((0, top * factor, opened.width, bottom))
        if strip.mode == "I;16":
            strip = strip.point(lambda grey: grey / 256)
        reduced.paste(strip.convert("RGBA").reduce(factor), (0, top))
    return reduced


def store(folder: Path, portrait: bytes) -> str:
    """Stores a portrait for the characters in this folder, and gives the name that finds it."""
    replace_all(changes_to_store(folder, portrait))
    return _name_of(portrait)


def changes_to_store(folder: Path, portrait: bytes) -> list[Replacement]:
    """The change that stores a portrait for this folder, or none if it is there already."""
    if not _can_be_stored(portrait):
        raise BadInput(_NO_PICTURE, "the portrait")
    recover(folder / PORTRAITS)
    if read_portrait(folder, name := _name_of(portrait)):
        return []
    path = file_in(file_in(folder, PORTRAITS), name)
    return [Replacement(path, path.read_bytes() if path.is_file() else None, portrait)]


def find_portrait(folder: Path, name: str) -> Path | None:
    """The path of a stored portrait, or None. It never leads outside `portraits/`."""
    if _NAME.fullmatch(name):
        with suppress(BadInput, OSError):
            path = file_in(file_in(folder, PORTRAITS), name)
            return path if path.is_file() and path.stat().st_size <= _STORED_BYTES else None
    return None


def read_portrait(folder: Path, name: str) -> bytes:
    """A stored portrait. It is empty if the file is missing or has been altered."""
    data = path.read_bytes() if (path := find_portrait(folder, name)) else b""
    return data if _is_portrait(data, name) else b""


def portrait_of(opened: Opened, or_in: Path | None = None) -> bytes:
    """A character's portrait: embedded in its file, stored for its folder, or else for `or_in`."""
    name = opened.character.portrait
    if _is_portrait(opened.picture, name):
        return opened.picture
    found = read_portrait(opened.path.parent, name)
    return read_portrait(or_in, name) if or_in and not found else found


def store_embedded(opened: Opened, folder: Path) -> None:
    """Stores the portrait that is embedded in a character's file, if there is one."""
    if _is_portrait(opened.picture, opened.character.portrait):
        store(folder, opened.picture)


def printable_sheet(opened: Opened) -> Sheet:
    """The sheet with its portrait and its rolls, for printing."""
    sheet = with_rolls(opened.fresh, opened.sheet) if opened.fresh else opened.sheet
    return replace(sheet, portrait=portrait_of(opened))


def _is_portrait(data: bytes, name: str) -> bool:
    return _can_be_stored(data) and _name_of(data) == name


def _can_be_stored(data: bytes) -> bool:
    return data.startswith(JPEG) and len(data) <= _STORED_BYTES


def _name_of(portrait: bytes) -> str:
    return f"{fingerprint(portrait)}.jpg"
