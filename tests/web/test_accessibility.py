"""No page has anything that axe-core calls serious, or text under 12 px, in either theme."""

import datetime

import pytest
from playwright.sync_api import expect

from rollsheet.campaign.backup import backup
from rollsheet.campaign.journal.waiting import read_waiting
from rollsheet.campaign.spoils import read_spoils
from rollsheet.editor.building import Describe
from rollsheet.games import SHIPPED
from rollsheet.web.table.server import PlayerServer
from tests.effort import only_if_thorough, usually
from tests.fighters import own as own_gear
from tests.fighters import someone
from tests.pictures import picture
from tests.web.accessibility import accessibility_faults
from tests.web.browsing import settle

PHONE = {"width": 380, "height": 760}
DESKTOP = {"width": 1280, "height": 800}
SKILLS = {"traveller": "Gun Combat", "stargate": "Throw", "dark-conspiracy": "Pistol"}


class Tour:
    """Checks page after page in one tab, and gathers what is wrong with each."""

    def __init__(self, page, address):
        self.page, self.address, self.faults = page, address, []

    def check(self, name, leave_out=()):
        settle(self.page)
        self.faults += [f"{name}: {fault}" for fault in accessibility_faults(self.page, leave_out)]

    def visit(self, *paths, leave_out=()):
        for path in paths:
            assert self.page.goto(self.address + path).ok, path
            self.check(path, leave_out)

    def upload(self, path, label, name, data, heading):
        self.page.goto(self.address + path)
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
        self.page.get_by_label(label).set_input_files(file)
        expect(self.page.get_by_role("heading", name=heading)).to_be_visible()
        self.check(heading)


@pytest.fixture
def tour(hosted, tabs):
    return Tour(tabs("about:blank", viewport=PHONE), hosted.address)


def test_the_checker_finds_faults_in_each_theme(tabs):
    page = tabs("about:blank")
    page.set_content(
        """<html lang="en"><title>Faults</title>
        <body style="color-scheme: light dark; background: white; color: black">
        <p id="pale" style="color: light-dark(black, #eee)">Pale in the dark</p>
        <p style="font-size: 11px">Small</p><p style="font-size: 12px">Large enough</p><input>"""
    )
    unlabelled, pale, small = accessibility_faults(page)
    assert unlabelled.startswith("label: input")
    assert (pale.startswith("color-contrast: #pale"), pale.endswith("in the dark")) == (True, True)
    assert small == "small-text: body > p (11 px)"


def test_the_referees_pages(hosted, tour):
    tour.visit("/")
    for game in SHIPPED:
        hosted.rolled(game, f"{game}.toml", tags="crew")
    hosted.rolled("stargate", "foe.toml", seed=4, role="npc")
    hosted.begun("dcs", file="draft.toml")
    hosted.campaign.bin_copy(hosted.open("dcs.toml"))
    (hosted.folder / "broken.toml").write_text("game = ", encoding="utf-8")
    hosted.post("/encounter", "join", file="stargate.toml", **{"copies.foe.toml": "2"})
    hosted.post("/encounter", "roll-initiative")
    hosted.post("/table", "invite", player="Ann")
    tour.visit("/party", "/encounter", "/table", "/bin", "/backup", "/import", "/c/dcs.toml/link")
    tour.visit("/odds", "/odds/career", "/odds/sample?of=age&samples=5&change.b=max-terms=2")
    tour.visit("/settings?game=dcs", "/?role=pc")
    tour.page.get_by_label("All", exact=True).check()
    tour.page.get_by_role("button", name="More", exact=True).click()
    tour.check("ticked rows and the menu")
    tour.page.set_viewport_size(DESKTOP)
    tour.visit("/", "/settings?game=exemplar", "/export?file=dcs.toml")
    assert tour.faults == [], "\n".join(tour.faults)


@only_if_thorough
def test_the_homebrew_pages(hosted, tour):
    hosted.pack("stargate", 'extends = "stargate"\n[skills.brawl]\nname = "Fisticuffs"\n')
    hosted.pack("exemplar", "extends = ", "broken.toml")
    hosted.house_rules('stargate.packs = ["ours.toml"]\nexemplar.packs = ["broken.toml"]\n')
    hosted.rolled("stargate", template="marine")
    tour.visit("/homebrew?game=stargate", "/homebrew?game=exemplar")
    tour.visit("/homebrew/paste?game=stargate&table=skills&rows=Name,Attribute%0AJuggling,Luck")
    tour.page.goto(f"{hosted.address}/homebrew/entry?game=stargate&table=templates&id=marine")
    tour.page.get_by_label("Skills 1", exact=True).fill("Juggling")
    tour.page.keyboard.press("Tab")
    tour.page.get_by_role("button", name="Add “Juggling” to Skills").click()
    tour.page.locator("#entry-more > summary").click()
    tour.check("a form with a mistake")
    tour.page.get_by_role("button", name="Remove").click()
    tour.check("who would change")
    tour.page.on("dialog", lambda dialog: dialog.accept())
    tour.page.set_viewport_size(DESKTOP)
    tour.visit("/homebrew/entry?game=dcs&table=aptitudes&id=mental")
    assert tour.faults == [], "\n".join(tour.faults)


@only_if_thorough
def test_the_pages_that_bring_things_in(hosted, tour):
    hosted.rolled("dcs")
    sent, zipped = hosted.open().data, backup(hosted.campaign)
    changed = sent.replace(b"[answers]\n", b'[answers]\nnotes = "From home"\n')
    tour.upload("/import", "Character file", "sent.toml", changed, "Another copy of")
    (hosted.folder / "hero.toml").unlink()
    tour.upload("/import", "Character file", "sent.toml", sent, "Before you add")
    tour.upload("/import", "Read a file", "notes.txt", b"Ana Bell 777777 Pilot-1", "found")
    tour.upload("/backup", "Backup file", "campaign.zip", zipped, "What this backup would do")
    assert tour.faults == [], "\n".join(tour.faults)


@pytest.mark.parametrize("game", usually(["traveller"], thorough=SHIPPED))
def test_each_games_pages(hosted, tour, game):
    hosted.begun(game, file="draft.toml")
    hosted.rolled(game)
    tour.visit(f"/npcs?game={game}&count=1&seed=1", "/c/hero.toml/play")
    tour.visit("/c/hero.toml/advance", leave_out=["#sheet"])
    tour.visit("/c/hero.toml/export")
    tour.visit("/c/draft.toml", leave_out=["#sheet"])
    tour.page.set_viewport_size(DESKTOP)
    tour.visit("/c/hero.toml/build", leave_out=["#sheet"])
    assert tour.faults == [], "\n".join(tour.faults)


def test_the_players_pages(hosted, tour):
    hosted.rolled("stargate")
    hosted.rolled("stargate", "other.toml", seed=4, player="Bo")
    tour.page.goto(f"{hosted.address}/table")
    tour.page.get_by_role("button", name="Open the table").click()
    tour.page.get_by_label("A player's name").fill("Ann")
    tour.page.get_by_role("button", name="Seat them").click()
    link = tour.page.get_by_label("Ann's link").input_value()
    tour.check("the open table")
    tour.address = link.partition("/join")[0]
    tour.visit("/join")
    tour.page.goto("about:blank")
    tour.page.goto(link)
    expect(tour.page.get_by_role("heading", name="Who will you be tonight?")).to_be_visible()
    tour.check("a new seat")
    own = hosted.workshop.editor.do(hosted.open(), Describe("pc", "Ann")).after.character.id
    tour.visit("/", f"/c/{own}/play", f"/sheet/{hosted.open('other.toml').character.id}")
    tour.visit("/other-browser")
    tour.page.goto(f"{hosted.address}/table")
    tour.page.get_by_role("button", name="Shut the table").click()
    settle(tour.page)
    assert tour.faults == [], "\n".join(tour.faults)


@only_if_thorough
def test_calls_and_the_journal(hosted, tour):
    hosted.rolled("stargate", player="Ann")
    hosted.rolled("stargate", "other.toml", seed=4, player="Bo")
    own, other = (hosted.open(file).character.id for file in ("hero.toml", "other.toml"))
    hosted.post("/party", "end-night", file=[own, other], points="3")
    hosted.post("/journal", "sum-up", night=str(datetime.date.today()), title="Gate", recap="Rain")
    hosted.workshop.player_server = PlayerServer(hosted.workshop, "127.0.0.1:0")
    hosted.workshop.player_server.open()
    key = hosted.workshop.seats.invite("Ann")
    hosted.post("/call", "call", trait="muscle")
    hosted.post(
        "/call", "roll-for", call=read_waiting(hosted.folder).contents.calls[0].id, asked=other
    )
    hosted.post("/call", "hand-out", {"picture": ("a.png", picture())}, audience="everyone")
    contest = f"first={own}&first.trait=muscle&second={other}&second.trait=flex"
    tour.visit("/call", "/call?trait=muscle", f"/call?form=opposed&{contest}", "/call?form=handout")
    tour.visit("/journal", "/journal/contents", "/journal/rolls")
    seating = hosted.workshop.seats.read()
    tour.page.goto(seating.link(key))
    expect(tour.page.locator("#last-time")).to_be_visible()
    tour.check("what waits for a player")
    tour.page.goto("about:blank")
    hosted.workshop.player_server.shut()
    assert tour.faults == [], "\n".join(tour.faults)


@only_if_thorough
def test_plans_and_what_a_fight_leaves(hosted, tour):
    plans, plan = "/encounter/plans", "/encounter/plans/raid.toml"
    hosted.rolled("stargate")
    hosted.rolled("stargate", "baron.toml", seed=5, role="npc", tags="unique")
    for name in ("Raid", "Old"):
        hosted.post(plans, "create", name=name)
    hosted.post(plans, "delete", plan="old.toml")
    (hosted.folder / "table" / "plans" / "bad.toml").write_text("name = ", encoding="utf-8")
    tour.visit(plan)
    hosted.post(plan, "add-foes", **{"copies.baron.toml": 1, "creature.stargate.hired-gun": 2})
    tour.visit(plans, plan, "/encounter")
    hosted.post(plan, "start")
    tour.visit(plan)
    for each in hosted.workshop.fight.now().order:
        if each.is_npc:
            hosted.post("/encounter", "down", fighter=each.key)
    hosted.post("/encounter", "end")
    pile = read_spoils(hosted.folder).contents.piles()[0]
    hosted.post("/encounter", "claim", pile=pile.key, to="hero.toml")
    hosted.post("/encounter", "release", thing=pile.things[0].key)
    tour.visit("/encounter", "/c/hero.toml/play")
    tour.page.set_viewport_size(DESKTOP)
    tour.visit("/encounter", plan)
    assert tour.faults == [], "\n".join(tour.faults)


@pytest.mark.parametrize(
    "game", usually(["stargate"], thorough=["traveller", "stargate", "dark-conspiracy"])
)
def test_a_fights_pages(hosted, tour, game):
    made = someone(
        game, own_gear("Bomb", damage="1D6", skill=SKILLS[game], ranges="9/20", blast=5)
    ).now
    for file, role in (("hero.toml", "pc"), ("foe.toml", "npc")):
        hosted.campaign.add_as(made, hosted.folder / file)
        hosted.workshop.editor.do(hosted.open(file), Describe(role, "Ann"))
    hosted.post("/encounter", "join", file="hero.toml", **{"copies.foe.toml": "2"})
    hero, foe, _ = (each.key for each in hosted.workshop.fight.now().fight.fighters)
    where = "chest" if game == "dark-conspiracy" else ""
    hosted.post("/encounter", "hurt", fighter=hero, amount="4", where=where)
    hosted.post("/encounter", "next")
    tour.visit("/c/hero.toml/play?weapon=Bomb", f"/encounter?who={foe}&weapon=unarmed")
    tour.page.locator("button.target").first.click()
    tour.check("a question")
    tour.page.get_by_role("button", name="No defence").click()
    tour.page.locator("#overruling summary").click()
    tour.check("a result")
    tour.page.set_viewport_size(DESKTOP)
    tour.visit("/encounter", "/c/hero.toml/play")
    assert tour.faults == [], "\n".join(tour.faults)
