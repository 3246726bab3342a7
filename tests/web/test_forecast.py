"""The forecast beside a plan and beside the running fight."""

import re

import pytest
from playwright.sync_api import expect

from rollsheet.core.attack_rules import Attack
from rollsheet.editor import attacking, recent_forecasts
from rollsheet.editor.building import Describe, Write
from rollsheet.editor.forecasting import from_now_on
from rollsheet.editor.joining import Joiner
from rollsheet.editor.playing import Hurt
from rollsheet.editor.trading import Gain
from rollsheet.referee.forecast import forecast
from rollsheet.referee.forecast.forecast import Effort
from rollsheet.referee.forecast.sample import Sample
from rollsheet.referee.forecast.scenario import Scenario
from rollsheet.referee.forecast.seeded_dice import SeededDice
from rollsheet.web import forecast as page
from rollsheet.web.http import IN_PLACE
from tests.fighters import own, someone
from tests.referee.forecast.forecasts import GAMES
from tests.web.accessibility import accessibility_faults

PLAN, OF_PLAN = "/encounter/plans/raid.toml", "/forecast?plan=raid.toml"


@pytest.fixture
def table(table, monkeypatch):
    """Al, and a plan with one guard. Both never miss, and each hit kills."""
    monkeypatch.setattr(recent_forecasts, "EFFORT", Effort(200, 60, 60))
    monkeypatch.setattr(forecast, "FIGHTS_PER_POINT", 50)
    gun = own("Gun", damage="1D6+30", skill="Gun Combat", ranges="50/100")
    made = someone("traveller", gun, Gun_Combat="+9").now
    for file, name, role in (("hero.toml", "Al <b>", "pc"), ("guard.toml", "Guard", "npc")):
        table.campaign.add_as(made, table.folder / file)
        table.workshop.editor.do(table.open(file), Write("name", name), Describe(role, "Ann"))
    table.post("/encounter/plans", "create", name="Raid").raise_for_status()
    table.post(PLAN, "add-foes", **{"copies.guard.toml": "1"}).raise_for_status()
    table.post(PLAN, "scene", surprised="foes").raise_for_status()
    return table


def wins(table, address):
    return re.search(r'id="party-wins">\s*(.*?)\s*<', table.get(f"{address}&whole=1").text)[1]


def test_it_follows_the_plan_the_party_and_the_running_fight_and_saves_nothing(table):
    before = {path: path.read_bytes() for path in table.folder.rglob("*.toml")}
    assert wins(table, OF_PLAN) == "&gt;99%"
    assert {path: path.read_bytes() for path in table.folder.rglob("*.toml")} == before
    table.post(PLAN, "start")
    table.post(PLAN, "scene", surprised="party")
    assert (wins(table, OF_PLAN), wins(table, "/forecast?")) == ("&lt;1%", "&gt;99%")
    table.workshop.editor.do(table.open(), Gain("Hull", figures={"protection": "90"}))
    assert wins(table, OF_PLAN) == "&gt;99%"
    table.workshop.editor.do(table.open(), Hurt("14"))
    assert "somebody standing among the party" in table.get(OF_PLAN).text


def test_it_says_why_the_party_is_empty(table):
    table.workshop.editor.do(table.open(), Hurt("99"))
    assert "among the party, and Al &lt;b&gt; is " in table.get(OF_PLAN).text


def test_each_request_takes_it_further_and_leaves_the_notices_alone(table, monkeypatch):
    monkeypatch.setattr(page, "_SECONDS_A_REQUEST", 0)
    table.workshop.notices = ["For the next page."]
    for played in ("1 fight;", "2 fights;"):
        part = table.get(OF_PLAN, headers={IN_PLACE: "1"}).text
        assert f"From {played}" in part
        assert "data-more" in part
        assert "<html" not in part
    assert table.workshop.notices == ["For the next page."]
    table.post(PLAN, "notes", text="This changes no odds.")
    assert "From 3 fights;" in table.get(OF_PLAN).text
    assert "From 1 fight;" in table.get(f"{OF_PLAN}&foes=all-out").text
    whole = table.get(f"{OF_PLAN}&whole=1").text
    assert "From 200 fights;" in whole
    assert "data-more" not in whole
    assert "Al &lt;b&gt; (Gun) hits Guard" in whole
    assert "Al <b>" not in whole


def test_allies_who_are_copies_share_a_line_and_only_foes_are_charted(table):
    table.post(PLAN, "add-allies", **{"copies.guard.toml": "3"})
    page = table.get(f"{OF_PLAN}&whole=1").text
    assert page.count("Guard, each of 3") == 1
    assert re.search(r'aria-current="true">\s*<th scope="row">1 ', page)


def test_a_wounded_copy_has_a_line_of_its_own(table):
    table.post(PLAN, "start")
    table.post("/encounter", "join", **{"copies.guard.toml": "2"})
    first = table.workshop.fight.now().fight.fighters[1]
    table.post("/encounter", "hurt", fighter=first.key, amount="3")
    page = table.get("/forecast").text
    assert re.findall(r'scope="row">(Guard[^<]*)', page) == ["Guard 1", "Guard, each of 2"]


def next_turn_in_a_forecast(editor):
    sample = Sample(Scenario(from_now_on(editor).fight), SeededDice(1), 0)
    return next(sample.moves()).before.now


@pytest.mark.parametrize("game", GAMES)
def test_it_goes_on_from_the_turn_that_is_due_or_the_next_if_its_attack_is_made(room, game):
    """With a phone at the table, the hidden foes' turns are owed, even past a round's end."""
    editor, table = room.table.workshop.fight, room.table
    room.phone("Ann")
    for file, role in (("one.toml", "pc"), ("other.toml", "npc")):
        table.campaign.add_as(someone(game, own("Hull", protection=90)).now, table.folder / file)
        table.workshop.editor.do(table.open(file), Describe(role, "Ann" * (role == "pc")))
    editor.join([Joiner(table.open("one.toml")), Joiner(table.open("other.toml"), 2)])
    keys = [each.key for each in editor.now().fight.fighters]
    for key, initiative in zip(keys, "231", strict=True):
        editor.set_initiative(key, initiative)
        editor.set_standing(key, "never")
    editor.next_turn()
    for _ in range(8):
        due = editor.now().fight.due
        assert next_turn_in_a_forecast(editor) == due
        attacking.declare(editor, Attack(due.key, "unarmed", (keys[due.key == keys[0]],)))
        expected = next_turn_in_a_forecast(editor)
        editor.next_turn()
        assert editor.now().fight.due == expected


@pytest.mark.parametrize(
    ("address", "why"),
    [
        ("/forecast", "There is nobody in the fight."),
        ("/forecast?plan=gone.toml", "is not here"),
        (f"{OF_PLAN}&party=sly", "sly"),
        (f"{OF_PLAN}&sample=0", "xpected 1 to"),
    ],
)
def test_it_says_why_there_is_none(table, address, why):
    assert why in re.search(r'id="no-forecast">(.*?)</p>', table.get(address).text, re.S)[1]


@pytest.mark.parametrize(("game", "name"), [("exemplar", "Exemplar"), ("dcs", "DCS")])
def test_a_game_with_no_wounds_says_so(table, game, name):
    table.rolled(game, "one.toml")
    table.rolled(game, "other.toml", seed=4, role="npc")
    table.post("/encounter", "join", file="one.toml", **{"copies.other.toml": "2"})
    assert f"{name} has no rules for wounds" in table.get("/forecast").text


def test_the_panel_keeps_up_with_a_plan_and_keeps_the_choice_of_tactics(hosted, tabs):
    tab = tabs(hosted.address + PLAN, viewport={"width": 380, "height": 760})
    expect(tab.locator("#party-wins")).to_have_text(">99%")
    tab.get_by_label("The foes' tactics").select_option("all-out")
    expect(tab.locator("#assumed")).to_contain_text("The foes fire their best bursts")
    tab.get_by_text("Read one fight").click()
    tab.get_by_role("button", name="Another").click()
    expect(tab.locator("#sample")).to_contain_text("Fight 2. The party win.")
    assert accessibility_faults(tab) == []

    tab.locator("#scene [name=surprised]").select_option("party")
    expect(tab.locator("#party-wins")).to_have_text("<1%")
    expect(tab.locator("#assumed")).to_contain_text("The foes fire their best bursts")
    tab.get_by_label("How many of Guard").fill("3")
    tab.get_by_label("How many of Guard").blur()
    expect(tab.locator("#by-number [aria-current] th")).to_have_text("3 now")
    expect(tab.get_by_role("button", name="Another")).to_be_visible()
    assert tab.url == hosted.address + PLAN


def test_a_running_fights_panel_asks_for_nothing_until_it_is_opened(hosted, tabs):
    hosted.post(PLAN, "start")
    tab, asked = tabs("about:blank"), []
    tab.on("request", lambda request: asked.append(request.url))
    tab.goto(f"{hosted.address}/encounter")
    tab.get_by_role("button", name="Roll initiative").click()
    tab.get_by_role("button", name="Start").click()
    expect(tab.locator("#round")).to_contain_text("Round 1")
    assert [each for each in asked if "/forecast?" in each] == []
    tab.locator("#forecast > summary").click()
    expect(tab.locator("#assumed")).to_contain_text("goes on from round 1")
    expect(tab.locator("#party-wins")).to_have_text(">99%")


def test_it_works_with_no_script(hosted, tabs):
    tab = tabs(hosted.address + PLAN, java_script_enabled=False)
    tab.get_by_role("link", name="Play this fight out").click()
    tab.get_by_label("The party's tactics").select_option("focused")
    tab.get_by_role("button", name="Play them all").click()
    expect(tab.locator("#forecast-error")).to_contain_text("From 200 fights")
    expect(tab.locator("#assumed")).to_contain_text("The party all fire single shots at one enemy")
