"""Pictures to make portraits from."""

import io

from PIL import Image

ORIENTATION, MAKE, GPS = 0x0112, 0x010F, 0x8825


def picture(colour="red", size=(40, 30), kind="PNG", mode="RGB", **saving):
    Image.new(mode, size, colour).save(out := io.BytesIO(), kind, **saving)
    return out.getvalue()


def photo():
    """As a phone stores it: on its side, and with where it was taken. Upright, its top is red."""
    image, exif = Image.new("RGB", (2000, 1000), "blue"), Image.Exif()
    image.paste("red", (0, 0, 1000, 1000))
    exif[ORIENTATION], exif[MAKE] = 6, "SECRET-PHONE"
    exif.get_ifd(GPS)[0x12] = "SECRET-PLACE"
    hidden = {"comment": "SECRET-COMMENT", "xmp": b"SECRET-XMP", "icc_profile": b"SECRET-PROFILE"}
    image.save(out := io.BytesIO(), "JPEG", exif=exif, **hidden)
    return out.getvalue()


def colour_of(data, at=(5, 5)):
    """Which of red, green and blue are lit at a pixel."""
    return tuple(part > 127 for part in Image.open(io.BytesIO(data)).convert("RGB").getpixel(at))


RED, BLUE, WHITE = (True, False, False), (False, False, True), (True, True, True)
