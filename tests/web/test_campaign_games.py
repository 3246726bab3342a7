"""A campaign's games: the key in `campaign.toml`, and what the pages then offer."""

import html
import re

import pytest
from playwright.sync_api import expect

from rollsheet.campaign.backup import backup, unpacked
from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.sharing import join, shared_rules
from rollsheet.campaign.table_rules import HouseRules
from rollsheet.core.errors import BadInput
from rollsheet.games import SHIPPED

ASKS = "Which games do you play?"


def played(table):
    return [game.id for game in table.campaign.table.games()]


def offered(page):
    """The games that a page links to or has a form for."""
    return set(re.findall(r'(?:\?game=|name="game" value=")([a-z-]+)', page.text))


def version(table):
    return re.search(r'name="version" value="([^"]*)"', table.get("/settings").text)[1]


@pytest.mark.parametrize(
    ("text", "games"),
    [
        ("", list(SHIPPED)),
        ("[traveller]\nmax-terms = 3", list(SHIPPED)),
        ('games = ["dcs", "traveller"]', ["dcs", "traveller"]),
        ('games = "stargate"', ["stargate"]),
        ('Games = ["Dark Conspiracy", "dark_conspiracy"]', ["dark-conspiracy"]),
    ],
)
def test_the_key_is_read_as_people_write_it(table, text, games):
    table.house_rules(text)
    assert played(table) == games


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('games = ["stargat"]', "games: unknown game 'stargat'; did you mean 'stargate'?"),
        ("games = []", "games: names no game"),
        ("games = [1]", "games: expected a list of games"),
        ("[games]\nstargate = true", "games: expected a list of games"),
        ('game = "dcs"', "game: write games"),
        ('games = ["dcs"]\nGAMES = ["dcs"]', "GAMES: is given twice"),
        ('[dcs]\ngames = ["dcs"]', "[dcs]: games: belongs at the top of the file"),
    ],
)
def test_a_bad_key_is_named_with_its_cause_and_the_roster_still_opens(table, text, said):
    table.rolled("dcs", name="Ana")
    table.house_rules(text)
    with pytest.raises(BadInput, match=re.escape(f"campaign.toml: {said}")):
        played(table)
    assert said in html.unescape(table.get("/settings").text)
    assert "Ana" in table.get("/").text
    refused = table.post("/settings", "games", played="dcs", version=version(table))
    assert (refused.status_code, table.campaign.table.source()) == (400, text.encode())


def test_comments_and_house_rules_outlast_a_change_of_games_and_the_reverse(table):
    rules = table.campaign.table
    table.house_rules("# Tuesdays\n[traveller]\nmax-terms = 7  # Short lives\n")
    rules.set_games(["stargate"], rules.source())
    rules.set_house_rules("dcs", HouseRules({"tone": "good"}), rules.source())
    assert played(table) == ["stargate"]
    text = rules.file.read_text("utf-8").replace('["stargate"]', '["stargate"]  # For now')
    table.house_rules(text)
    rules.set_games(["dcs", "stargate"], rules.source())
    text = rules.file.read_text("utf-8")
    assert 'games = ["dcs", "stargate"]  # For now' in text
    assert text.startswith("# Tuesdays\n")
    assert "[traveller]\nmax-terms = 7  # Short lives\n" in text


def test_an_empty_folder_asks_once(table):
    assert ASKS in table.get("/").text
    assert "Tick at least one game" in table.post("/", "games").text
    assert table.files() == []
    page = table.post("/", "games", played=["stargate", "dcs"])
    assert (ASKS in page.text, offered(page)) == (False, {"stargate", "dcs"})
    assert played(table) == ["stargate", "dcs"]


def test_the_question_can_be_skipped(table):
    table.post("/", "new", game="exemplar")
    page = table.get("/")
    assert (ASKS in page.text, offered(page)) == (False, set(SHIPPED))
    assert table.files() == ["unnamed.toml"]


def test_settings_changes_them_unless_the_page_is_stale(table):
    seen = version(table)
    table.post("/settings", "games", played="dcs", version=seen)
    assert table.post("/settings", "games", played="exemplar", version=seen).status_code == 409
    assert table.post("/", "games", played="exemplar").status_code == 409
    assert played(table) == ["dcs"]


def test_only_they_are_offered_and_other_characters_still_open(table, room):
    table.rolled("traveller", name="Ana")
    table.house_rules('games = ["stargate", "dcs"]\n[traveller]\nmax-terms = 3')
    phone = room.phone("Ann")
    for page in (*map(table.get, ("/", "/npcs", "/odds/sample", "/settings")), phone.get("/")):
        assert offered(page) == {"stargate", "dcs"}, page.url
    assert "Traveller" not in table.get("/import").text
    assert "/odds/career" not in table.get("/odds").text
    assert table.get("/odds/career").status_code == 404
    for client in (table.client, phone):
        refused = client.post("/", data={"do": "new", "game": "traveller"})
        assert (refused.status_code, "does not play Traveller" in refused.text) == (400, True)
    assert table.files() == ["campaign.toml", "hero.toml"]
    for tab in ("build", "play", "advance", "export"):
        assert table.get(f"/c/hero.toml/{tab}").status_code == 200
    assert "House rules for Traveller" in table.get("/settings?game=traveller").text


def test_they_travel_in_a_backup_and_in_shared_rules(table, tmp_path):
    table.pack("dcs", 'extends = "dcs"')
    table.house_rules('games = ["stargate"]\n[dcs]\npacks = ["ours.toml"]')
    assert b'games = ["stargate"]' in unpacked(backup(table.campaign))["campaign.toml"]
    (player := tmp_path / "player").mkdir()
    join(Campaign(player), shared_rules(table.campaign.table), "rules.zip")
    assert [game.id for game in Campaign(player).table.games()] == ["stargate"]
    assert (player / "packs" / "ours.toml").exists()


@pytest.mark.parametrize("games", [list(SHIPPED), ["stargate"]])
def test_a_phone_has_one_row_of_menu_then_the_characters_and_build_in_reach(hosted, tabs, games):
    page = tabs(hosted.address, viewport={"width": 380, "height": 700})
    for box in page.get_by_role("checkbox").all():
        box.set_checked(box.get_attribute("value") in games)
    page.get_by_role("button", name="Play the ticked games").click()
    expect(page.get_by_role("heading", name="Who will you be tonight?")).to_be_visible()
    for number in range(12):
        hosted.begun("dcs", file=f"{number}.toml")
    page.reload()
    assert page.locator(".site").bounding_box()["height"] < 50
    assert page.locator(".roster > li").first.bounding_box()["y"] < 700 / 3
    builds = page.get_by_role("button", name="Build a")
    expect(builds).to_have_count(len(games))
    for button in builds.all():
        expect(button).to_be_in_viewport(ratio=0.5)
    page.get_by_role("button", name="More", exact=True).click()
    page.get_by_role("link", name="Settings").click()
    expect(page.locator("h1")).to_have_text("The table's rules")


def test_a_phones_first_screen_says_what_each_game_is_and_why_none_will_not_do(hosted, tabs):
    page = tabs(hosted.address, viewport={"width": 380, "height": 700})
    expect(page.get_by_text("A system for any world")).to_be_visible()
    button = page.get_by_role("button", name="Play the ticked games")
    expect(button).to_be_in_viewport()
    button.click()
    notice = page.get_by_role("alert").filter(has_text="Tick at least one game")
    expect(notice).to_be_in_viewport()
    assert notice.bounding_box()["y"] + notice.bounding_box()["height"] < 700 - 66
