"""A player's live page hears of every change that they may see, and of nothing else."""

import os
import re

import pytest

from rollsheet.web import file_watch
from rollsheet.web.http import IN_PLACE, REFRESH


class LivePage:
    """Polls as `live.js` does."""

    def __init__(self, phone, address):
        self.phone, self.address, self.etag = phone, address, "none"
        assert self.poll()

    def poll(self):
        """The new page, or nothing if it has not changed."""
        response = self.phone.get(self.address, headers={IN_PLACE: "1", REFRESH: self.etag})
        if response.status_code != 204:
            self.etag = re.search(r'data-etag="(\w+)"', response.text)[1]
        return response.text


@pytest.mark.usefixtures("unhurried")
def test_no_hidden_change_reaches_a_players_poll(room):
    table, phone = room.table, room.phone("Ann")
    home = room.character("stargate", "Ann")
    friend = room.character("stargate", "Bo", "bo.toml").removeprefix("/c/")
    room.character("stargate", "", "npc.toml", "npc", name="Apep")
    addresses = ["/", f"{home}/play", f"{home}/build", "/journal", f"/sheet/{friend}"]
    pages = [LivePage(phone, address) for address in addresses]
    etags = [page.etag for page in pages]
    for change in (
        lambda: table.edit("write", file="npc.toml", key="notes", text="A spy"),
        lambda: table.edit("write", key="referee-notes", text="Is being followed"),
        lambda: table.edit("write", file="bo.toml", key="referee-notes", text="Owes Apep"),
        lambda: table.edit("roll", "/play", "npc.toml", trait="Muscle"),
        lambda: table.post("/encounter", "join", **{"copies.npc.toml": "2"}),
        lambda: table.post("/journal", "add-note", text="An ambush", audience="referee"),
        lambda: table.rolled("stargate", "another.toml", role="npc"),
    ):
        assert getattr(change(), "status_code", 200) == 200
        assert [page.poll() for page in pages] == [""] * len(pages)
    assert [LivePage(phone, address).etag for address in addresses] == etags


def test_a_save_reaches_a_phone_at_its_next_poll(room, monkeypatch):
    monkeypatch.setattr(file_watch, "SECONDS_BETWEEN_SCANS", 3_600)
    phone = room.phone("Ann")
    room.character("stargate", "Bo")
    os.utime(room.table.folder, (0, 0))
    os.utime(room.table.folder / "table", (0, 0))
    page = LivePage(phone, "/")
    room.table.edit("write", key="name", text="Bodo Vance")
    assert "Bodo Vance" in page.poll()
    assert not page.poll()


def test_a_file_that_is_written_in_place_reaches_a_phone_at_the_next_scan(room, monkeypatch):
    monkeypatch.setattr(file_watch, "SECONDS_BETWEEN_SCANS", 0)
    phone = room.phone("Ann")
    room.character("stargate", "Bo", name="Bodo")
    page, path = LivePage(phone, "/"), room.table.folder / "hero.toml"
    path.write_bytes(path.read_bytes().replace(b"Bodo", b"Bodo Vance"))
    assert "Bodo Vance" in page.poll()
