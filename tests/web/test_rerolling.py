"""Rerolling one text of a character, and one card of a crew."""

import html
import re
from dataclasses import replace

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from rollsheet import evaluate, load_rules, roll
from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.roster import Roster
from rollsheet.cli.main import rollsheet as command
from rollsheet.core.variety import FEMALE, MALE
from rollsheet.editor.rerolling import rerollable
from rollsheet.games import SHIPPED


def offered(page):
    forms = re.findall(r'<form [^>]*do=write&amp;key=([^"&]+)"(.*?)</form>', page, re.S)
    return {key for key, inside in forms if 'value="reroll"' in inside}


def test_the_buttons_do_not_hang_on_who_was_opened_first():
    def buttons(*seeds):
        rules = replace(load_rules("exemplar"))
        return [rerollable(evaluate(rules, roll(rules, seed=n).character)) for n in seeds][-1]

    assert buttons(28, 3) == buttons(3)


@pytest.mark.parametrize("game", SHIPPED)
@pytest.mark.parametrize("state", ["blank", "finished", "locked"])
def test_each_button_changes_its_own_text_and_nothing_else(table, game, state):
    table.begun(game) if state == "blank" else table.rolled(game)
    home = f"/c/{table.open().character.id}"
    if state == "locked":
        table.post(f"{home}/advance", "pay", amount="+5", reason="Wages")
        assert table.open().character.locked

    def character():
        return next(table.workshop.roster.members()).character

    keys = offered(table.get(f"{home}/build?chapter=all").text)
    assert "name" in keys
    assert not keys & {"notes", "referee-notes"}
    if table.campaign.table.for_new(game).game.face:
        assert keys >= {"gender", "looks", "manner", "motive"}
    for key in sorted(keys):
        before = character()
        table.post(f"{home}/build", "reroll", key=key).raise_for_status()
        after = character()
        assert after.answers[key] not in ("", before.answers.get(key)), key
        assert after == before.with_answer(key, after.answers[key])


def test_an_existing_character_takes_no_button_from_the_next(table):
    table.house_rules("[traveller]\nmax-terms = 13\n")
    table.begun("traveller", {"origin": "existing"}, "entered.toml")
    table.rolled("traveller")
    assert "looks" not in offered(table.get("/c/entered.toml/build?chapter=all").text)
    assert "looks" in offered(table.get("/c/hero.toml/build?chapter=all").text)


def test_a_gender_is_rerolled_under_a_name_and_a_name_suits_the_gender(table):
    names = table.rolled("dark-conspiracy").rules.pack.names.values()
    for was, now, given in ((MALE, FEMALE, "female"), (FEMALE, MALE, "male")):
        table.edit("write", key="gender", text=was)
        table.edit("reroll", key="gender")
        table.edit("reroll", key="name")
        answers = table.open().character.answers
        assert answers["gender"] == now
        assert any(answers["name"].startswith(getattr(each, given)) for each in names)


def test_what_the_game_cannot_write_is_left_alone(table):
    table.rolled("traveller")
    table.edit("write", key="notes", text="Mine")
    before = table.open().data
    assert "yours to write" in table.edit("reroll", key="notes").text
    assert table.edit("reroll", key="career").status_code == 400
    assert table.open().data == before


def test_a_player_rerolls_a_name_though_dice_must_stand(room):
    ann, home = room.phone("Ann"), room.character("traveller", "Ann", texts={"name": "Ila"})
    room.allow(rerolls=False)
    ann.post(f"{home}/build", data={"do": "reroll", "key": "name"}).raise_for_status()
    assert room.table.open().sheet.name not in ("", "Ila")


def test_enter_saves_and_the_button_rerolls_what_was_being_typed(served, tabs):
    served.rolled("stargate")
    page = tabs(f"{served.address}/c/hero.toml/build?chapter=all")
    box, title = page.locator("#in\\~name"), page.locator("h1")
    box.fill("Ila")
    box.press("Enter")
    expect(title).to_have_text("Ila")
    box.fill("Ila Vo")
    page.get_by_label("Reroll: Name").click()
    expect(title).not_to_contain_text("Ila")
    expect(box).to_have_value(served.open().sheet.name)
    page.click("#undo")
    expect(box).to_have_value("Ila Vo")


def keep_all(table, address):
    labels = re.findall(r'name="card" value="(\w+)"', table.get(address).text)
    table.post(address, "keep", card=labels).raise_for_status()
    return list(table.workshop.roster.members())


def rerolled(table, address, place):
    """The page's address once a card's Reroll has been pressed."""
    link = re.search(rf'id="reroll-{place}" data-here href="([^"]+)"', table.get(address).text)
    page = table.get(f"/npcs{html.unescape(link[1])}").text
    return "/npcs" + html.unescape(re.search(r'data-address="([^"]+)"', page)[1])


CREW = "/npcs?game=dark-conspiracy&crew=cell&count=1&seed=5"


def test_the_page_rolls_the_crew_that_the_command_does(table, tmp_path):
    arguments = [
        "roll",
        "dark-conspiracy",
        "--crew",
        "cell",
        "--seed",
        "5",
        "--save",
        tmp_path / "cli",
    ]
    assert CliRunner().invoke(command, list(map(str, arguments))).exit_code == 0
    theirs, ours = Roster(Campaign(tmp_path / "cli")).members(), keep_all(table, CREW)
    assert [replace(m.character, id="") for m in ours] == [
        replace(m.character, id="") for m in theirs
    ]


def test_after_any_rerolls_a_crew_names_its_own_members_and_repeats_nothing(table):
    address = CREW
    for presses in range(16):
        address = rerolled(table, address, presses % 2)
        crew = keep_all(table, address)
        for key in ("name", "looks", "manner", "motive"):
            assert len({m.character.answers[key] for m in crew}) == len(crew), (presses, key)
        for member in crew:
            ties = member.character.answers["connections"]
            assert sum(m.sheet.name in ties for m in crew if m is not member) == 2
            member.path.unlink()


def test_rerolling_one_card_does_not_keep_its_neighbours_twice(table):
    size = len(keep_all(table, CREW))
    assert len(keep_all(table, rerolled(table, CREW, 1))) == size + 1
