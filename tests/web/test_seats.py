"""Seats, what the referee allows, two people at one character, live pages, and the limits."""

import re
import shutil
import socket

import pytest
from starlette.testclient import TestClient

from rollsheet.campaign.seats import MOST_REQUESTS, Seats
from rollsheet.core.errors import BadInput
from rollsheet.editor.building import Write
from rollsheet.editor.command import mark
from rollsheet.editor.seated import SeatedEditor
from rollsheet.games import SHIPPED
from rollsheet.web.http import BODY_BYTES, IN_PLACE, REFRESH
from rollsheet.web.table import address, queues
from rollsheet.web.table.app import MOST_CHARACTERS
from rollsheet.web.table.server import PlayerServer, players_application


def post(client, address, do, **fields):
    return client.post(address, data={"do": do, **fields})


def test_a_key_is_long_and_is_in_no_file(room):
    room.table.house_rules("[traveller]\nmax-terms = 7\n")
    page = room.table.post("/table", "invite", player="Ann").text
    key = re.search(r"http://192\.168\.1\.20:8366/join#([\w-]+)", page)[1]
    assert len(key) >= 43
    assert "<svg" in page.partition("Ann's code")[2]
    joined = room.phone().post("/join", data={"do": "join", "key": key}, follow_redirects=False)
    assert joined.headers["location"] == "/"
    assert "HttpOnly; SameSite=Lax" in joined.headers["set-cookie"]
    kept = [path.read_bytes() for path in room.table.folder.rglob("*") if path.is_file()]
    assert not any(key.encode() in each for each in kept)


def test_a_seat_outlasts_a_restart_and_every_kind_of_renaming(room, tmp_path):
    phone, home = room.phone("Ann"), room.character("dcs", "ann")
    room.table.post("/", "rename", file="hero.toml", text="Lady Vane")
    room.table.post("/table", "rename", player="Ann", name="Annie")
    moved = type(room.table)(shutil.move(room.table.folder, tmp_path / "moved"))
    again = type(room)(moved, room.clients).phone()
    again.cookies = phone.cookies
    assert [word in again.get(home).text for word in ("Lady Vane", "Annie")] == [True, True]


def test_the_invite_command_works_beside_a_running_table(room, cli):
    link = cli("invite Ann campaign").stdout.strip()
    phone = room.phone()
    assert post(phone, "/join", "join", key=link).is_success
    assert cli("invite --list campaign").stdout == "Ann\n"
    cli("invite ann campaign --revoke")
    assert phone.get("/").status_code == 403
    room.seats.invite("Ann")
    assert phone.get("/").status_code == 403


def test_an_invitation_can_name_its_address_and_leaves_the_tables_alone(room, cli):
    link = cli("invite Ann campaign --table-address 10.0.0.5:9000").stdout
    assert link.startswith("http://10.0.0.5:9000/join#")
    assert cli("invite Bo campaign").stdout.startswith("http://192.168.1.20:8366/join#")


def test_a_hit_tells_the_players_no_figure_of_an_npc_whose_sheet_they_cannot_see(room):
    table, phone, home = room.table, room.phone("Ann"), room.character("traveller", "Ann")
    table.rolled("traveller", "thug.toml", seed=5, name="Thug", role="npc")
    table.post("/c/thug.toml/play", "loot", name="Quilt", **{"figure.protection": "40"})
    table.post(f"{home}/play", "loot", name="Pipe", **{"figure.damage": "2D6"})
    table.post("/encounter", "join", file="hero.toml", **{"copies.thug.toml": 1})
    hero, thug = table.workshop.fight.now().order

    def told():
        table.post("/encounter", "roll", who=hero.key, weapon="Pipe", only="damage", dice="1 4")
        table.post("/encounter", "land", roll=next(iter(table.workshop.rolls)).id, fighter=thug.key)
        page = phone.get(f"{home}/play").text
        return ["It hit Thug." in page, "5 less 40 for Quilt" in page]

    assert told() == [False, False]
    table.post("/encounter", "reveal", fighter=thug.key)
    assert told() == [True, False]
    room.seats.change(lambda _: {"revealed": (table.open("thug.toml").character.id,)})
    assert told() == [True, True]
    assert "5 less 40 for Quilt" in table.get("/encounter").text


@pytest.mark.parametrize("game", SHIPPED)
def test_no_reason_of_the_referees_is_on_a_sheet_that_the_table_sees(room, game):
    table, phone = room.table, room.phone("Ann")
    table.rolled(game, name="Apep", role="npc")
    trait = table.open().sheet.attributes[0]
    table.edit("adjust", "/advance", trait=trait.id, amount="+1", reason="A host in secret")
    table.edit("pay", "/advance", amount="5", reason="A bribe in secret").raise_for_status()
    table.post("/table", "reveal", file="hero.toml")
    assert "A host in secret" in table.get("/c/hero.toml/export").text
    page = phone.get(f"/sheet/{table.open().character.id}").text
    assert [each in page for each in ("Apep", trait.name, "in secret")] == [True, True, False]


def test_a_hidden_npc_is_someone_in_a_players_trades_and_in_the_purse(room):
    table, phone, home = room.table, room.phone("Ann"), room.character("traveller", "Ann")
    table.rolled("traveller", "spy.toml", seed=5, name="Apep", role="npc")
    spy = "/c/spy.toml/play"
    table.edit("pay", "/advance", "spy.toml", amount="500", reason="Wages")
    table.post(spy, "hand-over", count="7", to="hero.toml")
    table.post(f"{home}/play", "hand-over", count="2", to="spy.toml")
    table.post(spy, "pay-in", count="9")
    assert [entry.other for entry in table.open().character.ledger] == ["someone", "someone"]
    page = phone.get(f"{home}/play").text
    assert ("Someone paid in Cr9" in page, "Apep" in page) == (True, False)
    assert "Apep paid in Cr9" in table.get(spy).text
    table.post("/table", "reveal", file="spy.toml")
    table.post(spy, "hand-over", count="1", to="hero.toml")
    assert table.open().character.ledger[-1].other == "Apep"
    assert "Apep paid in Cr9" in phone.get(f"{home}/play").text


def test_dice_stand_unless_the_referee_allows_otherwise(room):
    phone = room.phone("Ann")
    home = post(phone, "/", "new", game="traveller").url.path
    assert post(phone, home, "choose", key="origin", choice="existing").status_code == 403
    post(phone, home, "choose", key="origin", choice="rolled")
    strength = {"key": "characteristic.strength"}
    assert post(phone, home, "roll", dice="6 6", **strength).status_code == 403
    assert post(phone, home, "roll", **strength).is_success
    assert post(phone, home, "undo").status_code == 403
    room.allow(own_dice=True)
    fell = room.table.open("unnamed.toml").character.answers["characteristic.strength"]
    other = "1 1" if fell == (6, 6) else "6 6"
    assert post(phone, home, "roll", dice=other, **strength).status_code == 403
    assert post(phone, home, "roll", dice="5 6", key="characteristic.dexterity").is_success
    room.allow(rerolls=True)
    assert post(phone, home, "roll", dice="3 4", confirmed="1", **strength).is_success
    assert [each.value for each in room.table.open("unnamed.toml").sheet.attributes[:2]] == [7, 11]


def test_a_budget_and_a_barred_choice_are_the_referees_to_give(room):
    phone = room.phone("Ann")
    home = post(phone, "/", "new", game="exemplar").url.path
    assert post(phone, home, "number", key="budget", value="500").status_code == 403
    answers = {
        "origin": "given",
        "given.characteristics": dict.fromkeys(
            ("strength", "dexterity", "endurance", "intelligence", "education", "social"), 2
        ),
    }
    room.table.begun("traveller", answers)
    home = room.give("Ann")
    post(phone, home, "finish")
    question = next(q for q in room.table.open().now.questions if any(c.barred for c in q.choices))
    barred = next(choice.id for choice in question.choices if choice.barred)
    room.allow(rerolls=True)
    form = {"key": question.key, "choice": barred, "reason": "I say so", "confirmed": "1"}
    assert post(phone, home, "choose", **form).status_code == 403
    assert room.table.open().character.waivers == ()


@pytest.mark.parametrize("game", ["traveller", "exemplar", "stargate", "dark-conspiracy", "dcs"])
def test_a_player_finishes_a_character_of_any_game(room, game):
    phone = room.phone("Ann")
    home = post(phone, "/", "new", game=game).url.path
    assert 'value="existing"' not in phone.get(f"{home}?at=origin").text
    assert post(phone, home, "choose", key="origin", choice="existing").status_code == 403
    assert post(phone, home, "finish").is_success
    (member,) = room.table.workshop.roster.members()
    assert (member.sheet.finished, member.character.player) == (True, "Ann")
    assert all(phone.get(f"{home}/{tab}").is_success for tab in ("play", "build", "advance"))


def test_a_character_that_the_referee_starts_is_hidden_until_it_has_a_player(room):
    phone = room.phone("Ann")
    home = room.table.post("/", "roll", game="stargate").url.path
    room.table.post(home, "write", key="name", text="Apep")
    room.table.post(f"{home}/play", "roll", trait="Muscle")
    assert "Apep" not in phone.get("/").text
    room.table.post("/table", "give", file=home[3:], player="Bo")
    assert "Apep" in phone.get("/").text


def test_requests_and_approvals_wait_in_one_place(room):
    room.table.begun("exemplar", {"budget": 1, "ratings": {"will": 1}})
    phone, home = room.phone("Ann"), room.give("Ann")
    for _ in range(2):
        post(phone, home, "ask", text="<b>One more point?</b>")
    page = room.table.get("/table").text
    assert page.count("&lt;b&gt;One more point?") == 1
    problem = re.search(r'name="problem" value="([^"]+)"', page)[1]
    room.table.post("/table", "waive", file=home[3:], problem=problem, reason="Just once")
    room.table.post("/table", "answered", request=room.seats.read().requests[0].id)
    assert "Just once" in phone.get(f"{home}/build").text
    assert "One more point" not in phone.get("/").text


def test_both_changes_stay_when_one_overtakes_the_other(room, monkeypatch):
    phone, home = room.phone("Ann"), room.character("dcs", "Ann")
    saving, notes = SeatedEditor.save_all, ["Cursed"]

    def overtaken(*arguments):
        while notes:
            room.table.workshop.editor.do(room.table.open(), Write("referee-notes", notes.pop()))
        return saving(*arguments)

    monkeypatch.setattr(SeatedEditor, "save_all", overtaken)
    assert post(phone, home, "write", key="notes", text="Mine", seen=mark(None)).is_success
    answers = room.table.open().character.answers
    assert (answers["notes"], answers["referee-notes"]) == ("Mine", "Cursed")
    post(phone, home, "undo")
    assert room.table.open().character.answers.keys() == answers.keys() - {"notes"}


@pytest.mark.parametrize("tab", ["build", "play"])
def test_the_referee_can_write_a_first_note_after_a_players_change(room, tab):
    phone, home = room.phone("Ann"), room.character("dcs", "Ann")
    do = "write" if tab == "build" else "condition"
    assert post(phone, f"{home}/{tab}", do, key="notes", text="Mine", name="Prone").is_success
    assert room.table.edit("write", key="referee-notes", text="Cursed").is_success
    assert room.table.open().character.answers["referee-notes"] == "Cursed"
    assert "Cursed" not in phone.get(f"{home}/build").text


def test_changes_that_clash_overwrite_nothing(room):
    phone, home = room.phone("Ann"), room.character("dcs", "Ann")
    room.table.edit("write", key="notes", text="The referee's")
    assert post(phone, home, "write", key="notes", text="Mine", seen=mark(None)).status_code == 409
    post(phone, home, "undo")
    assert room.table.open().character.answers["notes"] == "The referee's"


def test_a_live_page_is_drawn_again_only_for_what_its_reader_may_know(room):
    phone, home = room.phone("Ann"), room.character("stargate", "Ann")
    room.character("stargate", "", "npc.toml", "npc", name="Apep")

    def poll(etag="none"):
        response = phone.get(home, headers={IN_PLACE: "1", REFRESH: etag})
        return response.text and re.search('data-etag="(\\w+)"', response.text)[1]

    etag = poll()
    room.table.edit("roll", "/play", "npc.toml", trait="Muscle")
    room.table.post("/encounter", "join", file="hero.toml")
    assert not poll(etag)
    for change in (
        lambda: room.table.edit("roll", "/play", "npc.toml", trait="Muscle", secret="0"),
        lambda: room.table.edit("grant", kind="night", amount="3"),
        lambda: room.table.post("/encounter", "roll-initiative"),
    ):
        change()
        assert (etag := poll(etag))
        assert not poll(etag)


def test_a_seats_limits(room, monkeypatch):
    phone, other = room.phone("Ann"), room.phone("Bo")
    for number in range(MOST_CHARACTERS + 1):
        made = post(phone, "/", "new", game="dcs")
        asked = post(phone, "/", "ask", text=f"Request {number}")
    assert ("at most 10 characters" in made.text, len(room.table.files())) == (True, 10)
    assert (asked.status_code, len(room.seats.read().requests)) == (400, MOST_REQUESTS)
    assert phone.post("/", content=b"x" * (BODY_BYTES + 1)).status_code == 413
    assert post(phone, "/", "ask", text="x" * (queues.FIELD_BYTES + 1)).status_code == 400
    monkeypatch.setattr(queues, "REQUESTS_A_SECOND", 0)
    statuses = [phone.get("/static/icon.svg").status_code for _ in range(queues.BURST)]
    assert (statuses[0], statuses[-1], other.get("/").status_code) == (200, 429, 200)


def test_the_guards_hold_at_the_table_and_behind_a_proxy(room):
    phone = room.phone("Ann")
    for host in ("evil.example", "localhost"):
        assert phone.get("/", headers={"Host": host}).status_code == 400
    form = {"do": "new", "game": "dcs"}
    assert phone.post("/", data=form, headers={"Origin": "http://evil.example"}).status_code == 403
    proxy = "https://table.example.org"
    room.seats.change(lambda _: {"address": proxy})
    behind = TestClient(
        players_application(room.table.workshop, "127.0.0.1", proxy), base_url=proxy
    )
    behind.headers.update({"Origin": proxy, "X-Forwarded-For": "127.0.0.1"})
    joined = post(behind, "/join", "join", key=room.keys["Ann"])
    assert "; Secure" in joined.history[0].headers["set-cookie"]
    assert (behind.post("/", data=form).status_code, behind.get("/table").status_code) == (200, 404)


def test_the_players_server_listens_only_while_it_is_open(table):
    table.workshop.player_server = own = PlayerServer(table.workshop, "127.0.0.1:0")
    assert "data-etag" not in table.get("/").text
    table.post("/table", "open")
    place = ("127.0.0.1", int(own.address.rpartition(":")[2]))
    with socket.create_connection(place) as connection:
        connection.sendall(b"GET /table HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
        assert connection.recv(12) == b"HTTP/1.1 403"
    assert Seats(table.folder).read().address == own.address
    table.post("/table", "shut")
    # The port can be taken again only once nothing listens there.
    with socket.create_server(place):
        assert own.address == ""


@pytest.mark.parametrize("typed", ["0.0.0.0", "table", "10.0.0.7:x", "10.0.0.7:70000"])
def test_a_bad_address_is_refused(typed):
    with pytest.raises(BadInput, match="the table's address"):
        address.Address.read(typed)


def test_what_follows_a_secret_roll_is_secret(room):
    table, phone, _ = room.table, room.phone("Ann"), room.character("traveller", "Ann")
    pipe = {"figure.damage": "2D6", "figure.skill": "Brawling"}
    table.post("/c/hero.toml/play", "loot", name="Lead pipe", **pipe)
    for secret, is_told in (("1", False), ("0", True)):
        table.post(
            "/c/hero.toml/play", "roll", weapon="Lead pipe", target="2", dice="6 6", secret=secret
        )
        attack = next(iter(table.workshop.rolls))
        table.post("/c/hero.toml/play", "follow", roll=attack.id, sequel="damage")
        assert next(iter(table.workshop.rolls)).outcome.hit
        assert ("Lead pipe: damage" in phone.get("/").text) == is_told


def test_a_sheet_that_the_table_sees_has_no_ledger(room):
    phone, _ = room.phone("Bo"), room.character("stargate", "Ann")
    room.table.post("/c/hero.toml/play", "live", kind="note", reason="Sold the others out")
    assert "Sold the others out" in room.table.get("/c/hero.toml/export").text
    page = phone.get(f"/sheet/{room.table.open().character.id}")
    assert (page.status_code, "Sold the others out" in page.text) == (200, False)
