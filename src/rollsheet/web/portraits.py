"""A character's portrait: taking one in, and showing it."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from rollsheet.campaign import portraits
from rollsheet.campaign.character_file import read_character
from rollsheet.campaign.toml_files import read_bytes
from rollsheet.core.character import Character
from rollsheet.core.errors import BadInput, Missing
from rollsheet.editor.portraying import SetPortrait
from rollsheet.web.http import Response
from rollsheet.web.visit import Visit

_SCALED = "scaled-by-the-page"
"""The file name that `workshop.js` gives a picture that it has scaled.

The site has no Pillow to scale pictures with, so it takes only those.
"""
_scaling = ThreadPoolExecutor(max_workers=1)
"""Opens one picture at a time. A lock would not do: each thread keeps the memory that it freed."""


def show(visit: Visit) -> Response:
    """The portrait of any character in the folder."""
    path = visit.path(visit.parts["who"])
    return picture(path, read_character(read_bytes(path), path).character)


def picture(path: Path, character: Character) -> Response:
    """The portrait of the character in this file."""
    if not (portrait := portraits.read_portrait(path.parent, character.portrait)):
        raise Missing("there is no such portrait")
    return Response(portrait, "image/jpeg")


def uploaded(visit: Visit) -> SetPortrait:
    """Stores the picture that was sent, and gives the command that makes it the portrait."""
    folder = visit.path(visit.parts["who"]).parent
    return SetPortrait(portraits.store(folder, scaled_upload(visit, portraits.SIDE)))


def scaled_upload(visit: Visit, side: int) -> bytes:
    """The picture that was sent, as a JPEG of at most so many pixels a side."""
    name, data = visit.upload("picture", "a picture")
    if not visit.workshop.site:
        most_pixels = portraits.PICTURE_PIXELS if visit.referee else portraits.SEAT_PIXELS
        return _scaling.submit(portraits.scaled, data, "the file", most_pixels, side).result()
    if name != _SCALED:
        raise BadInput("this browser cannot read that file as a picture; try a JPEG or a PNG")
    return data
