"""Every route and action of both apps, sent to the players' listener by every kind of visitor."""

import datetime
import io
import re
import zipfile

import pytest
from pypdf import PdfReader

from rollsheet.campaign.journal.waiting import read_waiting
from rollsheet.conformance.machines.base import MAY_CHANGE
from rollsheet.editor import seated
from rollsheet.editor.command import Command
from rollsheet.formats.export import formats_for
from rollsheet.web import app as referees
from rollsheet.web.table import app as players
from tests.pictures import picture

SHARED = {
    "/": ["/", "/?q=SECRET"],
    "/c/(?P<who>[^/]+)/send": ["/c/WHO/send"],
    "/c/(?P<who>[^/]+)": ["/c/WHO"],
    "/c/(?P<who>[^/]+)/(?P<tab>play)": ["/c/WHO/play"],
    "/c/(?P<who>[^/]+)/(?P<tab>[^/]+)": ["/c/WHO/build", "/c/WHO/advance", "/c/WHO/export"],
    "/portrait/(?P<who>[^/]+)": ["/portrait/WHO"],
    "/journal": ["/journal", "/journal?q=secret", "/journal?from=2000-01-01"],
    "/journal/contents": ["/journal/contents"],
    "/journal/picture/(?P<entry>[^/]+)": ["/journal/picture/private-map"],
    "/journal/rolls": ["/journal/rolls"],
    "/export": ["/export?file=WHO"],
    r"/games\.css": ["/games.css"],
    r"/static/(?P<name>[a-z-]+\.(css|js|svg))": ["/static/live.js"],
}
PLAYERS_ALONE = {
    "/join": ["/join"],
    "/other-browser": ["/other-browser"],
    "/sheet/(?P<id>[^/]+)": ["/sheet/WHO"],
}
REFEREES_ALONE = {
    "/arrival": ["/arrival"],
    "/arrival/portrait": ["/arrival/portrait"],
    "/backup": ["/backup"],
    r"/backup/campaign\.zip": ["/backup/campaign.zip"],
    "/c/(?P<who>[^/]+)/file": ["/c/WHO/file"],
    "/c/(?P<who>[^/]+)/link": ["/c/WHO/link"],
    "/bin": ["/bin"],
    r"/bin/(?P<name>[^/]+\.replaced)": ["/bin/campaign.replaced"],
    "/call": ["/call"],
    "/encounter": ["/encounter"],
    "/encounter/plans": ["/encounter/plans"],
    "/encounter/plans/(?P<plan>[^/]+)": ["/encounter/plans/secret-plan.toml"],
    "/forecast": ["/forecast"],
    "/homebrew": ["/homebrew"],
    "/homebrew/entry": ["/homebrew/entry?table=skills&id=brawl"],
    "/homebrew/paste": ["/homebrew/paste?table=skills"],
    "/homebrew/text": ["/homebrew/text?game=stargate"],
    "/import": ["/import"],
    "/npcs": ["/npcs"],
    "/party": ["/party"],
    "/odds": ["/odds"],
    "/odds/career": ["/odds/career"],
    "/odds/sample": ["/odds/sample"],
    "/settings": ["/settings"],
    r"/settings/rules\.zip": ["/settings/rules.zip"],
    "/table": ["/table"],
}
ROUTES = SHARED | PLAYERS_ALONE | REFEREES_ALONE
FREE_TO_ALL = ("/games.css", "/static/live.js", "/join", "/other-browser")

REFEREES_COMMANDS = {
    *("Accept", "Keep", "Rebuild", "Describe", "Waive", "Unwaive", "Unlock", "Lock", "Merge"),
    *("Grant", "Adjust", "Pay", "Give", "Correct", "Cancel", "TakeBack", "TakeBackNight"),
    *("ApplyStateChange", "EndFight", "SetUnique"),
}
PLAYERS_COMMANDS = {
    *("Choose", "Roll", "RollOn", "SetNumber", "Write", "Step", "SetRow", "AddRow", "Forget"),
    *("Finish", "Buy", "Undo", "SetCondition", "SetCounter", "EndRound", "Hurt", "Heal", "Strike"),
    *("NoteRoll", "MarkUsed", "Reload", "PutDown", "UseUp", "Spend", "LifeEvent", "Rest"),
    *("Gain", "PartWith", "EditItem", "Cash", "Transfer", "Reroll", "SetPortrait"),
    *("StartFrom", "Surprise", "Trim"),
}
REFEREES_ACTIONS = {
    *("describe", "waive", "unwaive", "unlock", "lock", "grant", "adjust", "pay", "give"),
    *("correct", "take-back", "accept", "rebuild", "hand-over"),
    *("overrule", "call-off", "undo-step"),
}
"""Those on a character's own pages."""

FORM = {
    "key": "referee-notes",
    "text": "Mine now",
    "kind": "night",
    "amount": "+5",
    "value": "1",
    "trait": "Muscle",
    "reason": "Because",
    "role": "npc",
    "player": "Eve",
    "entry": "1",
    "confirmed": "1",
    "points": "9",
    "private": "1",
    "format": "text",
    "count": "1",
    "name": "Rope",
    "game": "stargate",
    "secret": "1",
    "idea": "Nothing that a card fits",
    "audience": "everyone",
    "call": "private-call",
    "offer": "others-offer",
}


@pytest.fixture
def planted(room, tmp_path):
    """The ids of each character, at a table where every private place holds a marked word."""
    table = room.table
    table.pack("stargate", '# SECRET-PACK\nextends = "stargate"\n')
    homes = {}
    for file, player, role, own in [
        ("SECRET-FILE.toml", "Ann", "pc", "ANNS-OWN"),
        ("bo.toml", "Bo", "pc", "BOS-OWN"),
        ("known.toml", "Ann", "npc", "SECRET-PAST"),
        ("hidden.toml", "Ann", "npc", "SECRET-PAST"),
        ("binned.toml", "Ann", "pc", "SECRET-PAST"),
    ]:
        name = "SECRET-NAME" if file in ("hidden.toml", "binned.toml") else f"Sergeant {len(homes)}"
        texts = {"name": name, "referee-notes": "SECRET-NOTES", "background": own}
        homes[file] = room.character("stargate", player, file, role, texts, template="marine")[3:]
        text = (table.folder / file).read_text("utf-8")
        text = text.replace("[answers]\n", '[answers]\nreferee_notes = "SECRET-MISSPELT"\n')
        (table.folder / file).write_text(f"# SECRET-COMMENT\n{text}", "utf-8")
    table.post("/", "delete", file="binned.toml")
    (table.folder / "bin" / "campaign.replaced").write_text("# SECRET-RULES", "utf-8")
    (table.folder / "SECRET-BROKEN.toml").write_text("game = SECRET-TEXT", "utf-8")
    (table.folder / "table" / "spoils.toml").write_text(
        '[[things]]\nname = "SECRET-HELD"\n'
        '[[things]]\nname = "Idol"\nstatus = "released"\nsource = "SECRET-OWNER"\n',
        "utf-8",
    )
    table.post("/table", "reveal", file="known.toml")
    table.post("/encounter/plans", "create", name="SECRET-PLAN")
    table.post("/encounter/plans/secret-plan.toml", "notes", text="SECRET-TACTICS")
    table.post("/encounter", "join", file="bo.toml", **{"copies.hidden.toml": "2"})
    table.post("/encounter", "roll-initiative")
    table.post("/encounter", "next")
    table.post("/c/known.toml/play", "loot", name="Stick")
    table.post("/c/bo.toml/play", "roll", trait="Muscle", secret="1")
    for roll in table.workshop.rolls:
        if roll.secret:
            roll.name = "SECRET-ROLL"
            table.workshop.archive.change(roll)
            table.post("/journal/rolls", "keep-roll", roll=roll.id).raise_for_status()
    assert sum(roll.secret for roll in table.workshop.rolls) == 3
    room.seats.invite("Cy")
    room.seats.ask(room.seats.read().seat_of("Cy"), "", "SECRET-REQUEST")
    table.post("/encounter", "end")
    table.post("/encounter", "undo")
    plant_in_the_journal(room, homes)
    return homes


def plant_in_the_journal(room, homes):
    table, folder = room.table, room.table.folder / "table" / "journal"
    map_for_cy = {"text": "SECRET-MAP", "audience": "player:Cy"}
    table.post("/call", "hand-out", {"picture": ("map.png", picture())}, **map_for_cy)
    table.post("/journal", "add-note", text="SECRET-NOTE", audience="referee").raise_for_status()
    table.post("/journal", "sum-up", **{"next-time": "SECRET-NEXT"}).raise_for_status()
    room.phone("Cy").post(
        "/journal", data={"do": "add-note", "text": "SECRET-CY", "audience": "player"}
    )
    (jpeg,) = (folder / "pictures").glob("*.jpg")
    (folder / "2020-01-01.toml").write_text(
        '[[entries]]\nkind = "title"\ntext = "SECRET-TITLE"\n'
        f'[[entries]]\nid = "private-map"\nkind = "handout"\npicture = "{jpeg.name}"\n',
        "utf-8",
    )
    (folder / "2020-01-02.toml").write_text("SECRET-KEY = SECRET-TEXT", "utf-8")
    hidden, known = homes["hidden.toml"], homes["known.toml"]
    with (folder / "waiting.toml").open("a", encoding="utf-8") as waiting:
        waiting.write(
            f'[[calls]]\nid = "private-call"\ndate = {datetime.date.today()}\n'
            f'asked = [{{character = "{hidden}", handle = "{hidden}", name = "SECRET-NAME", '
            'hidden = true, trait = "muscle", what = "SECRET-SKILL"}]\n'
            f'[[gifts]]\nid = "others-offer"\ngiver = "{hidden}"\ntaker = "{known}"\n'
            'count = "1"\nwhat = "SECRET-GIFT"\n'
        )
    assert "SECRET-SKILL" in table.get("/call").text
    assert table.get("/journal/picture/private-map").content == jpeg.read_bytes()


def all_text(response):
    data = response.content
    if data.startswith(b"%PDF"):
        data = " ".join(page.extract_text() for page in PdfReader(io.BytesIO(data)).pages).encode()
    elif data.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        data = b"".join(name.encode() + archive.read(name) for name in archive.namelist())
    return f"{data.decode()} {response.headers}"


def files(table):
    paths = table.folder.rglob("*.toml")
    return {p.name: p.read_bytes() for p in paths if p.parent.name not in ("table", "journal")}


def walk(client, targets):
    """Each address, by GET and with each action that either app has there."""
    pages = [*referees.PAGES, *players.PAGES]
    for pattern, addresses in ROUTES.items():
        actions = sorted({do for page in pages if page.address == pattern for do in page.actions})
        for place, address in enumerate(addresses):
            for who in targets if "WHO" in address or actions else targets[:1]:
                path = address.replace("WHO", who)
                yield pattern, path, "", client.get(path)
                for do in actions if not place else []:
                    form = {**FORM, "do": do, "file": who, "to": targets[-1]}
                    yield pattern, path, do, client.post(path, data=form)


def test_the_walk_knows_every_route_and_every_command():
    assert {page.address for page in referees.PAGES} == {*SHARED, *REFEREES_ALONE}
    assert {page.address for page in (*players.PAGES, *players.OPEN)} == {*SHARED, *PLAYERS_ALONE}

    def kinds(parent):
        return {k for each in parent.__subclasses__() for k in (each, *kinds(each))}

    commands = {each.__name__ for each in kinds(Command) if not each.__abstractmethods__}
    assert commands == REFEREES_COMMANDS | PLAYERS_COMMANDS
    assert {each.__name__ for each in MAY_CHANGE} == commands - {"Undo"}
    assert {each.__name__ for each in seated.ALLOWED} == PLAYERS_COMMANDS


@pytest.mark.parametrize("visitor", ["stranger", "revoked", "guesser"])
def test_without_a_seat_there_is_nothing(room, planted, unhurried, visitor):
    client = room.phone("Ann" if visitor != "stranger" else None)
    if visitor == "revoked":
        room.table.post("/table", "revoke", player="Ann")
    elif visitor == "guesser":
        stored = room.seats.read().seat_of("Ann").hashes[0]
        client.cookies = {room.seats.read().cookie: stored}
    before, seating = files(room.table), room.seats.read()
    for _, path, do, response in walk(client, [planted["SECRET-FILE.toml"]]):
        assert response.status_code == (200 if path in FREE_TO_ALL else 403), (path, do)
        assert not re.search("SECRET-|-OWN|Sergeant", all_text(response)), (path, do)
    assert (files(room.table), room.seats.read()) == (before, seating)


def test_a_player_learns_no_secret_of_others_and_changes_nothing_of_theirs(
    room, planted, unhurried
):
    client, before = room.phone("Bo"), files(room.table)
    targets = [each for file, each in planted.items() if file != "bo.toml"]
    for pattern, path, do, response in walk(client, [*targets, "hidden.toml", "known.toml"]):
        text = all_text(response)
        assert not re.search(r"SECRET-|ANNS-OWN", text), (path, do)
        assert str(room.table.folder.parent) not in text, (path, do)
        is_not_theirs = path.startswith(("/c/", "/journal/picture/")) and do != "put-away"
        if pattern in REFEREES_ALONE or is_not_theirs:
            assert response.status_code in (400, 404, 405), (path, do)
    assert files(room.table).items() >= before.items()
    waiting = read_waiting(room.table.folder).contents
    assert (waiting.calls[0].is_answered, waiting.gifts[0].declined) == (False, False)
    seen = {file for file, who in planted.items() if client.get(f"/sheet/{who}").is_success}
    assert seen == {"SECRET-FILE.toml", "bo.toml", "known.toml"}


def test_the_owner_has_their_character_and_none_of_the_referees_part(room, planted, unhurried):
    client, who = room.phone("Ann"), planted["SECRET-FILE.toml"]
    before, was = files(room.table), room.table.open("SECRET-FILE.toml").character
    has_own = set()
    for pattern, path, do, response in walk(client, [who]):
        text = all_text(response)
        assert not re.search("(?i)SECRET-|BOS-OWN|referee.(39;)?s notes", text), (path, do)
        assert str(room.table.folder.parent) not in text, (path, do)
        assert response.status_code < 500, (path, do)
        if pattern in REFEREES_ALONE or (do in REFEREES_ACTIONS and path.startswith("/c/")):
            assert response.is_client_error, (path, do)
        has_own |= {path.replace(who, "WHO")} if "ANNS-OWN" in text else set()
    assert has_own >= {"/c/WHO/send", "/c/WHO/build", "/export?file=WHO"}
    now = room.table.open("SECRET-FILE.toml").character
    assert now.answers == was.answers
    assert (now.role, now.player, now.waivers, now.unlocked) == ("pc", "Ann", (), False)
    assert {entry.kind for entry in now.ledger} == {"trade"}
    assert b"SECRET-COMMENT" in files(room.table)["SECRET-FILE.toml"]
    del before["SECRET-FILE.toml"]
    assert files(room.table).items() >= before.items()
    assert not any(roll.secret for roll in room.table.workshop.rolls if roll.who == who)


@pytest.mark.parametrize("state", ["as saved", "rules changed", "pack missing", "pack broken"])
def test_no_page_or_export_holds_a_secret_whatever_befalls_the_rules(room, planted, state):
    client, who, pack = room.phone("Ann"), planted["SECRET-FILE.toml"], "packs/ours.toml"
    if state == "rules changed":
        changed = 'extends = "stargate"\n[derived.guard]\nname = "Guard"\nplus = 3\n'
        (room.table.folder / pack).write_text(changed, "utf-8")
        assert room.table.open("SECRET-FILE.toml").changes
    elif state == "pack missing":
        (room.table.folder / pack).unlink()
    elif state == "pack broken":
        (room.table.folder / pack).write_text("SECRET-KEY = SECRET-TEXT", "utf-8")
    (room.table.folder / "table" / "purse.toml").write_text("SECRET-KEY = 1", "utf-8")
    pages = ["/", *(f"/c/{who}/{tab}" for tab in ("play", "build", "advance", "export", "send"))]
    responses = [client.get(page) for page in pages]
    responses.append(client.post("/", data={"do": "new", "game": "stargate"}))
    responses.append(client.post(f"/c/{who}", data={"do": "write", "key": "notes", "text": "Hi"}))
    for name in formats_for("stargate"):
        form = {"do": "download", "file": who, "format": name, "private": "1", "explain": "1"}
        responses.append(exported := client.post("/export", data=form))
        assert "attachment" in exported.headers["content-disposition"]
    for response in responses:
        text = all_text(response)
        assert response.status_code < 500
        assert not re.search("(?i)SECRET-|BOS-OWN", text), response.url
        assert str(room.table.folder.parent) not in text, response.url
