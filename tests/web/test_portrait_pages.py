import io
import random
import re

from PIL import Image
from playwright.sync_api import expect
from pypdf import PdfReader

from rollsheet.campaign.backup import backup
from rollsheet.campaign.folder import Campaign, open_character
from rollsheet.campaign.portraits import printable_sheet
from rollsheet.editor.restoring import plan_to_restore
from tests.pictures import BLUE, RED, colour_of, photo, picture


def upload(client, home, data):
    return client.post(f"{home}/build", data={"do": "portrait"}, files={"picture": ("a", data)})


def shown(client, address):
    """The colour of each portrait on a page."""
    sources = re.findall(r'class="portrait" src="([^"]+)"', client.get(address).text)
    return [colour_of(client.get(source).raise_for_status().content) for source in sources]


def test_a_portrait_is_on_every_page_and_follows_the_character(table):
    table.rolled("traveller")
    who = table.open().character.id
    home, client = f"/c/{who}", table.client
    upload(client, home, picture())
    for address in ("/", home, f"{home}/build", f"{home}/advance", f"{home}/export"):
        assert set(shown(client, address)) == {RED}, address
    upload(client, home, picture("blue"))
    assert shown(client, home) == [BLUE]
    table.post(f"{home}/build", "no-portrait")
    assert shown(client, home) == []
    table.post(f"{home}/build", "undo")
    table.post(f"{home}/build", "undo")
    assert shown(client, home) == [RED]

    table.post("/", "rename", file=who, text="Ila")
    table.post("/", "make-folder", folder="crew")
    table.post("/", "move", file=who, to="crew")
    table.post("/", "duplicate", file=who)
    table.post("/", "delete", file=who)
    table.post("/bin", "restore", file="crew:ila.toml")
    assert shown(client, "/?in=crew") == [RED, RED]
    pdf = table.post("/export", "download", file=who, format="pdf").content
    assert len(PdfReader(io.BytesIO(pdf)).pages[0].images) == 1


def test_a_backup_brings_back_the_portraits_of_every_folder(table, tmp_path):
    table.rolled("dcs")
    upload(table.client, "/c/hero.toml", picture())
    table.post("/", "make-folder", folder="crew")
    table.post("/", "move", file="hero.toml", to="crew")
    plan_to_restore(Campaign(tmp_path / "elsewhere"), backup(table.campaign), "").carry_out()
    restored = open_character(tmp_path / "elsewhere" / "crew" / "hero.toml")
    assert colour_of(printable_sheet(restored).portrait) == RED


def test_what_is_no_picture_changes_nothing(table):
    table.rolled("dcs")
    before = table.open().data
    assert "is not a JPEG, PNG" in upload(table.client, "/c/hero.toml", b"<svg/>").text
    assert "hoose a picture first" in table.edit("portrait", "/build").text
    assert table.open().data == before
    assert not (table.folder / "portraits").exists()


def test_a_portrait_written_by_hand_serves_no_other_file(table):
    table.rolled("dcs")
    (outside := table.folder.parent / "secret.jpg").write_bytes(photo())
    data = table.open().data
    for name in (outside.as_posix(), "../secret.jpg", "../../secret.jpg", "../hero.toml"):
        (table.folder / "hero.toml").write_bytes(f'portrait = "{name}"\n'.encode() + data)
        assert table.get("/portrait/hero.toml").status_code == 404
        assert "The picture did not come" in table.get("/c/hero.toml/build?chapter=all").text
        pdf = table.post("/export", "download", file="hero.toml", format="pdf").content
        assert not PdfReader(io.BytesIO(pdf)).pages[0].images


def test_a_player_sets_their_own_and_sees_only_those_whom_they_know(room):
    table, ann = room.table, room.phone("Ann")
    cast = [("ann", "Ann", "pc"), ("bo", "Bo", "pc"), ("met", "", "npc"), ("foe", "Ann", "npc")]
    homes = {
        file: room.character("traveller", player, f"{file}.toml", role, {"name": file})
        for file, player, role in cast
    }
    table.post("/table", "reveal", file="met.toml")
    for home in homes.values():
        upload(table.client, home, picture("blue"))
    statuses = [upload(ann, home, picture()).status_code for home in homes.values()]
    assert statuses == [200, 404, 404, 404]
    assert shown(ann, "/") == shown(table.client, "/")[:3] == [RED, BLUE, BLUE]
    assert shown(ann, homes["met"].replace("/c/", "/sheet/")) == [BLUE]
    for who in (homes["foe"][3:], "foe.toml", table.open("foe.toml").character.portrait):
        assert ann.get(f"/portrait/{who}").status_code == 404
    assert room.phone().get(f"/portrait/{homes['ann'][3:]}").status_code == 403


def test_the_page_scales_a_photo_that_is_larger_than_a_request(served, tabs):
    served.rolled("stargate")
    noise = Image.frombytes("RGB", (2000, 1500), random.Random(1).randbytes(9_000_000))
    noise.save(large := io.BytesIO(), "PNG", compress_level=0)
    assert len(large.getvalue()) > 8_000_000
    page = tabs(f"{served.address}/c/hero.toml/build?chapter=all")
    for data, size in ((large.getvalue(), (512, 384)), (photo(), (256, 512))):
        page.set_input_files("[name=picture]", {"name": "a", "mimeType": "image/*", "buffer": data})
        expect(page.locator(".title .portrait")).to_have_js_property("naturalWidth", size[0])
        kept = served.folder / "portraits" / served.open().character.portrait
        assert Image.open(kept).size == size
    assert colour_of(kept.read_bytes(), (250, 5)) == RED


def test_a_seat_cannot_have_as_large_a_picture_opened_as_the_referee(room):
    home = room.character("dcs", "Ann")
    files = {"picture": ("me.png", picture(0, (4_001, 4_000), mode="1"))}
    refused = room.phone("Ann").post(f"{home}/build", data={"do": "portrait"}, files=files)
    assert "over 16,000,000 pixels" in refused.text
    assert not room.table.open().character.portrait
    room.table.post(f"{home}/build", "portrait", files=files)
    assert room.table.open().character.portrait
