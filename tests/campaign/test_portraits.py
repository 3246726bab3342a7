import io
import struct
import subprocess
import sys
import zlib

import pytest
from click.testing import CliRunner
from PIL import Image
from pypdf import PdfReader

import rollsheet
from rollsheet.campaign import portraits
from rollsheet.campaign.folder import open_character
from rollsheet.cli.main import rollsheet as command
from rollsheet.core.errors import BadInput
from rollsheet.games import SHIPPED
from tests.pictures import BLUE, ORIENTATION, RED, WHITE, colour_of, photo, picture


def run(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)


def test_a_photo_comes_out_upright_small_and_bare():
    assert photo().count(b"SECRET") == 5
    portrait = portraits.scaled(photo(), "")
    image = Image.open(io.BytesIO(portrait))
    assert image.size == (256, 512)
    assert (colour_of(portrait, (128, 10)), colour_of(portrait, (128, 500))) == (RED, BLUE)
    assert b"SECRET" not in portrait
    assert [marker for marker, _ in image.applist] == ["APP0"]


@pytest.mark.parametrize(
    ("data", "colour"),
    [
        (picture(kind="GIF"), RED),
        (picture(kind="WEBP"), RED),
        (picture((0, 255, 255, 0), kind="JPEG", mode="CMYK"), RED),
        (picture((0, 0, 0, 0), mode="RGBA"), WHITE),
        (picture(10_000, mode="I;16"), (False, False, False)),
    ],
    ids=["gif", "webp", "cmyk", "transparent", "deep grey"],
)
def test_every_kind_of_picture_keeps_its_colour(data, colour):
    assert colour_of(portraits.scaled(data, "")) == colour


@pytest.mark.parametrize(
    "data",
    [b"", b"<svg onload='x()'/>", b"%!PS-Adobe-3.0 EPSF-3.0", photo()[:3000], picture(kind="TIFF")],
    ids=["empty", "svg", "postscript", "cut short", "tiff"],
)
def test_what_is_no_picture_is_refused(data):
    with pytest.raises(BadInput, match=r"me\.jpg: is not a JPEG, PNG, WebP or GIF"):
        portraits.scaled(data, "me.jpg")


@pytest.mark.parametrize("side", [8_001, 10_000, 60_000])
def test_too_many_pixels_are_refused_by_the_header_alone(side):
    small = picture()
    header = b"IHDR" + struct.pack(">II", side, side) + small[24:29]
    claiming = small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]
    with pytest.raises(BadInput, match="over 64,000,000 pixels"):
        portraits.scaled(claiming, "")


def test_too_many_bytes_are_refused():
    with pytest.raises(BadInput, match="over 40,000,000 bytes"):
        portraits.scaled(picture() + bytes(40_000_000), "")


def test_no_name_or_link_reads_a_file_elsewhere(tmp_path):
    portrait, ours, theirs = portraits.scaled(picture(), ""), tmp_path / "a", tmp_path / "b"
    name = portraits.store(theirs, portrait)
    outside = theirs / "portraits" / name
    assert portraits.read_portrait(theirs, name) == portrait
    (ours / "portraits").mkdir(parents=True)
    (ours / "portraits" / name).symlink_to(outside)
    for each in (name, str(outside), f"../../b/portraits/{name}", "\0", ".."):
        assert portraits.read_portrait(ours, each) == b""
    (linked := tmp_path / "c").mkdir()
    (linked / "portraits").symlink_to(outside.parent)
    assert portraits.read_portrait(linked, name) == b""
    with pytest.raises(BadInput):
        portraits.store(linked, portraits.scaled(picture("blue"), ""))
    outside.write_bytes(photo())
    assert portraits.read_portrait(theirs, name) == b""


@pytest.mark.parametrize("game", SHIPPED)
def test_the_command_sets_a_portrait_that_prints_and_removes_it(game, tmp_path):
    path = rollsheet.save(rollsheet.roll(game, seed=1), tmp_path)
    (tmp_path / "me.jpg").write_bytes(photo())

    def printed(*flags):
        pdf = run("show", path, "--format", "pdf", *flags).stdout_bytes
        return [each.image.size for each in PdfReader(io.BytesIO(pdf)).pages[0].images]

    assert run("portrait", path, tmp_path / "me.jpg").exit_code == 0
    assert printed() == printed("--cards") == [(256, 512)]
    assert run("portrait", path, "--remove").exit_code == 0
    assert (printed(), open_character(path).character.portrait) == ([], "")


def test_the_command_refuses_bad_input_and_says_when_a_picture_is_lost(tmp_path):
    path = rollsheet.save(rollsheet.roll("traveller", seed=1), tmp_path)
    before = path.read_bytes()
    for arguments in ([], [path], [tmp_path / "absent.jpg"], [path, "--remove"]):
        assert run("portrait", path, *arguments).exit_code == 2
    assert path.read_bytes() == before
    path.write_bytes(b'portrait = "/etc/hostname"\n' + before)
    assert "its portrait is missing" in run("show", path).stderr


def test_nothing_but_taking_a_picture_in_needs_pillow():
    code = "import sys, rollsheet.web.app, rollsheet.cli.show; sys.exit('PIL' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


PEAK = """
import re, sys
from pathlib import Path
from PIL import Image
from rollsheet.campaign.portraits import scaled
def peak():
    return int(re.search(r"VmHWM:\\s+(\\d+)", Path("/proc/self/status").read_text())[1]) * 1024
before = peak()
scaled(sys.stdin.buffer.read(), "")
print(peak() - before)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the peak of memory from /proc")
def test_a_large_picture_is_in_memory_only_once():
    large = picture(size=(5_000, 5_000), mode="RGBA", compress_level=1)
    run = subprocess.run([sys.executable, "-c", PEAK], input=large, capture_output=True, check=True)
    one_copy = 5_000 * 5_000 * 4
    assert int(run.stdout) < 1.5 * one_copy


@pytest.mark.parametrize("mode", ["RGB", "P"])
def test_a_large_png_comes_out_whole_and_upright(mode):
    image, exif = Image.new("RGB", (4_099, 2_050), "blue"), Image.Exif()
    image.paste("red", (0, 0, 2_050, 2_050))
    exif[ORIENTATION] = 6
    image.convert(mode).save(png := io.BytesIO(), "PNG", exif=exif, compress_level=1)
    portrait = portraits.scaled(png.getvalue(), "")
    assert Image.open(io.BytesIO(portrait)).size == (256, 512)
    for x in range(256):
        assert (colour_of(portrait, (x, 0)), colour_of(portrait, (x, 511))) == (RED, BLUE)
