"""A character on its way to someone else: as a file, or in the fragment of a link."""

import base64
import binascii
import zlib
from urllib.parse import unquote

from rollsheet.core import limits
from rollsheet.core.errors import BadInput

FRAGMENT = "#character="
LINK_LENGTH = 100_000

_DAMAGED = "this link is damaged or was cut short; ask for it again, or for the file"


def link_to(address: str, data: bytes) -> str:
    """A link that holds a whole file. It follows the `#`, which a browser never sends to a host."""
    packed = base64.urlsafe_b64encode(zlib.compress(data, 9)).decode().rstrip("=")
    if len(packed) > LINK_LENGTH:
        raise BadInput("this character is too large for a link; send the file instead")
    return address.partition("#")[0] + FRAGMENT + packed


def file_in_link(link: str) -> bytes:
    """The file that a link holds. Line breaks that a mail program put in are passed over."""
    _, found, packed = "".join(unquote(link).split()).partition(FRAGMENT)
    if not found:
        raise BadInput(f"this link holds no character: it has no {FRAGMENT}")
    if len(packed) > LINK_LENGTH:
        raise BadInput(f"a link is at most {LINK_LENGTH:,} characters; ask for the file instead")
    unpacker = zlib.decompressobj()
    try:
        compressed = base64.urlsafe_b64decode(packed.encode() + b"==")
        data = unpacker.decompress(compressed, limits.FILE_BYTES + 1)
    except (binascii.Error, zlib.error):
        raise BadInput(_DAMAGED) from None
    if len(data) > limits.FILE_BYTES:
        raise BadInput(f"this link holds more than a file's {limits.FILE_BYTES:,} bytes")
    if not unpacker.eof:
        raise BadInput(_DAMAGED)
    return data
