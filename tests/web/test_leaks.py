"""What the players must not come by: imported secrets, hidden names, seats and old pictures."""

import html
import io
import os
import re
import zipfile

import pytest

from rollsheet.campaign.backup import backup
from rollsheet.editor.joining import Joiner
from rollsheet.editor.restoring import plan_to_restore
from tests.pictures import picture

SPREADSHEET = "Name,UPP,Notes,Private notes\nAna Bell,777777,Likes tea,A spy"


def chosen(page, title):
    """What the other choice of who can read a text sends."""
    select = page.text.partition(f'aria-label="Who can read {html.escape(title)}')[2]
    return re.findall(r'<option value="([^"]*)"', select)[1]


@pytest.mark.parametrize(
    ("switch", "notes", "secret"),
    [
        ([], "Likes tea", "Private notes: A spy"),
        (["Notes"], None, "Private notes: A spy\nNotes: Likes tea"),
        (["Referee"], "Likes tea\nPrivate notes: A spy", None),
        (["Notes", "Referee"], "Private notes: A spy", "Notes: Likes tea"),
    ],
)
def test_the_preview_says_who_can_read_each_text_and_can_switch_it(table, switch, notes, secret):
    page = table.post("/import", "preview", text=SPREADSHEET)
    assert re.findall(r'<option value="">(The players|Only the referee)', page.text) == [
        "The players",
        "Only the referee",
    ]
    shown = re.search(r'name="shown" value="([^"]*)"', page.text)[1]
    sent = [chosen(page, title) for title in switch]
    table.post("/import", "keep", text=SPREADSHEET, shown=shown, add=shown, switch=sent)
    answers = table.open("ana-bell.toml").character.answers
    assert (answers.get("notes"), answers.get("referee-notes")) == (notes, secret)


def test_setting_up_a_fight_with_hidden_foes_shows_nothing(room):
    room.character("stargate", "Ann")
    room.table.rolled("stargate", "guard.toml", role="npc")
    ann, fight = room.phone("Ann"), room.table.workshop.fight
    fight.join([Joiner(room.table.open()), Joiner(room.table.open("guard.toml"), 2)])
    assert 'id="turns"' not in ann.get("/").text
    fight.hide([fight.now().order[-1].key], False)
    assert "A fight is about to start" in ann.get("/").text


def test_a_trade_from_before_any_seat_does_not_name_a_hidden_npc(room):
    table = room.table
    table.rolled("stargate", "vex.toml", role="npc", name="Lord Vex")
    table.rolled("stargate", "bo.toml", name="Bo", player="Bob")
    home = room.character("stargate", "Ann", name="Ila")
    for giver in ("vex.toml", "bo.toml"):
        table.edit("receive", "/play", file=giver, count="90")
        table.edit("hand-over", "/play", file=giver, count="40", to="hero.toml", reason=giver)
    table.edit("write", file="bo.toml", key="name", text="Bodo")
    ann = room.phone("Ann")
    ann.post(f"{home}/play", data={"do": "spend", "count": "5"})
    table.edit("hand-over", "/play", file="vex.toml", count="9", to="hero.toml", reason="From Vex")
    for tab in ("play", "advance", "send"):
        received = ann.get(f"{home}/{tab}").text
        assert ("vex" in received.lower(), "someone" in received) == (False, True)
    assert "by Bo<" in ann.get(f"{home}/play").text
    assert [entry.other for entry in table.open().character.ledger] == [
        "Lord Vex",
        "Bo",
        "",
        "someone",
    ]

    upload = {"upload": ("ila.toml", ann.get(f"{home}/send").content)}
    assert "already has all that it has" in table.post("/import", "inspect", files=upload).text
    table.post("/table", "reveal", file="vex.toml")
    assert "Lord Vex" in ann.get(f"{home}/play").text


def test_a_hidden_npcs_gift_from_a_terminal_carries_no_reason_to_the_player(room, cli):
    table = room.table
    table.rolled("stargate", "vex.toml", role="npc", name="Lord Vex")
    home, ann = room.character("stargate", "Ann", name="Ila"), room.phone("Ann")
    vex, hero = table.folder / "vex.toml", table.folder / "hero.toml"
    cli(f"play {vex} --cash 90")
    cli(f'play {vex} --give-money 9 --to {hero} --reason "From Vex"')
    assert table.open("vex.toml").character.ledger[-1].reason == "From Vex"
    assert table.open().character.ledger[-1].reason == ""

    # Release 2.0 stored the reason on both sides.
    text = hero.read_text("utf-8").replace('other = "someone"', 'other = "someone"\nreason = "Vex"')
    hero.write_text(text, "utf-8")
    assert table.open().character.ledger[-1].reason == "Vex"
    for address in (f"{home}/play", f"{home}/advance", f"{home}/send", "/journal"):
        received = ann.get(address).text
        assert ("vex" in received.lower(), "someone" in received) == (False, True)


def test_the_referees_notes_do_not_end_a_players_undo(room):
    home, ann = room.character("stargate", "Ann"), room.phone("Ann")
    ann.post(f"{home}/build", data={"do": "write", "key": "notes", "text": "Mine"})
    room.table.edit("write", key="referee-notes", text="A spy")
    ann.post(f"{home}/build", data={"do": "undo"})
    answers = room.table.open().character.answers
    assert (answers.get("notes"), answers["referee-notes"]) == (None, "A spy")


# Seats


def test_a_second_sam_is_not_given_the_first_ones_seat(room):
    room.phone("Sam")
    for _ in range(2):
        before = room.seats.read()
        assert "has a seat already" in room.table.post("/table", "invite", player=" sam").text
        assert room.seats.read() == before
        room.table.post("/table", "revoke", player="Sam")


def test_replacing_a_lost_phone_shuts_it_out_and_a_new_link_does_not(room):
    home, lost = room.character("stargate", "Sam"), room.phone("Sam")
    room.table.post("/table", "new-link", player="Sam")
    assert lost.get(home).status_code == 200
    page = room.table.post("/table", "replace-phone", player="Sam").text
    assert lost.get(home).status_code == 403
    found = room.phone()
    found.post("/join", data={"do": "join", "key": re.search(r"/join#([\w-]+)", page)[1]})
    assert found.get(home).status_code == 200


def test_a_revoked_seat_keeps_its_name_and_a_removed_one_leaves_nothing_to_a_namesake(room):
    home = room.character("stargate", "Sam")
    room.phone("Sam").post("/", data={"do": "ask", "text": "A horse"})
    assert ">revoked<" in room.table.post("/table", "revoke", player="Sam").text
    room.table.post("/table", "remove", player="Sam")
    assert (room.seats.read().requests, room.table.open().character.player) == ((), "")
    assert room.phone("Sam").get(home).status_code == 404


def test_the_terminal_replaces_a_lost_phone(room, cli):
    room.phone("Sam")
    assert "--replace would end them" in cli("invite sam campaign").stderr
    assert room.seats.read().seat_with(room.keys["Sam"])
    key = cli("invite sam campaign --replace").stdout.strip().partition("#")[2]
    seating = room.seats.read()
    assert (seating.seat_with(room.keys["Sam"]), seating.seat_with(key).player) == (None, "Sam")


# Portraits


def portray(table, colour, file="hero.toml"):
    table.edit("portrait", "/build", file=file, files={"picture": ("a", picture(colour))})


def pictures(table):
    """How many there are on the disk, and in a backup."""
    names = zipfile.ZipFile(io.BytesIO(table.get("/backup/campaign.zip").content)).namelist()
    return len(list(table.folder.rglob("*.jpg"))), sum(name.endswith(".jpg") for name in names)


def test_a_removed_portrait_is_deleted_and_undo_brings_it_back(table):
    table.rolled("dcs")
    portray(table, "red")
    portray(table, "blue")
    blue = table.get("/portrait/hero.toml").content
    assert pictures(table) == (1, 1)
    table.edit("no-portrait", "/build")
    assert pictures(table) == (0, 0)
    for step in ("undo", "undo", "redo"):
        table.edit(step, "/build")
        assert table.get("/portrait/hero.toml").status_code == 200
    assert (table.get("/portrait/hero.toml").content, pictures(table)) == (blue, (1, 1))


def test_a_portrait_stays_while_anyone_has_it_even_in_the_bin(table):
    table.rolled("dcs")
    table.rolled("dcs", "twin.toml")
    portray(table, "red")
    portray(table, "red", "twin.toml")
    table.post("/", "delete", file="twin.toml")
    table.edit("no-portrait", "/build")
    table.post("/bin", "restore", file="twin.toml")
    assert table.get("/portrait/twin.toml").status_code == 200
    table.post("/", "make-folder", folder="away")
    table.post("/", "move", file="twin.toml", to="away")
    assert pictures(table) == (1, 1)


def test_a_backup_does_not_bring_back_a_portrait_that_was_removed_since(table):
    table.rolled("dcs")
    portray(table, "red")
    data = backup(table.campaign)
    table.edit("no-portrait", "/build")
    plan_to_restore(table.campaign, data, "it").carry_out()
    assert pictures(table) == (0, 0)


def test_a_picture_left_from_before_is_in_no_backup_and_goes_with_the_next(table):
    table.rolled("dcs")
    portray(table, "red")
    (left,) = table.folder.rglob("*.jpg")
    os.utime(left, (0, 0))
    table.open().path.unlink()
    (left.parent / "mine.jpg").write_bytes(b"The user's own")
    table.rolled("dcs")
    assert pictures(table) == (2, 1)
    portray(table, "blue")
    table.edit("no-portrait", "/build")
    assert [path.name for path in table.folder.rglob("*.jpg")] == ["mine.jpg"]
