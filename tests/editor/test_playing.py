"""The commands of a night's play that need no game's rules."""

import pytest

import rollsheet
from rollsheet.campaign.folder import open_character
from rollsheet.core.errors import BadInput, Repeated
from rollsheet.core.state import PlayState
from rollsheet.editor import rolls, trading
from rollsheet.editor.advancing import Grant, TakeBack
from rollsheet.editor.editor import Editor
from rollsheet.editor.playing import LifeEvent, Reload, SetCounter
from rollsheet.editor.trading import Cash, Gain, PartWith

LOOT = {"damage": "2D6", "kg": "1.5", "ranges": "10/20 m", "rounds": "2", "skill": ""}


@pytest.fixture
def pair(tmp_path):
    """Two characters with 100 in money, a crossbow of their own finding, and an editor."""
    made = [rollsheet.roll("dcs", seed=n, settings={"name": name}) for n, name in enumerate("AB")]
    paths = [rollsheet.save(each, tmp_path) for each in made]
    for path in paths:
        do(path, Cash("100"))
    do(paths[0], Gain("Bolt thrower", figures=LOOT))
    return paths


def do(path, *commands):
    return Editor().do(open_character(path), *commands).after


def has(path):
    sheet = open_character(path).sheet
    own = [i.shown for i in sheet.listed("Equipment") if i.name in ("Bolt thrower", "Oar")]
    return sheet.stat("money").value, own


def test_buying_is_charged_selling_pays_and_an_overspend_changes_nothing(pair):
    do(pair[1], Gain("Oar", "3", "60"), PartWith("oar", "1", "5"))
    assert has(pair[1]) == (45, ["Oar ×2"])
    for command in (
        Gain("Oar", "1", "46"),
        PartWith("Oar", "3"),
        Gain("Oar", "-1"),
        PartWith("Oar", "-1"),
        Cash("-46"),
        Gain("Oar", "10000"),
    ):
        with pytest.raises(BadInput):
            do(pair[1], command)
    assert has(pair[1]) == (45, ["Oar ×2"])


def test_handing_over_is_one_step_that_carries_the_figures_and_happens_once(pair):
    Editor().do_each(trading.handing_over(*map(open_character, pair), "bolt thrower", "", "x"))
    with pytest.raises(Repeated):
        Editor().do_each(trading.handing_over(*map(open_character, pair), "", "5", "x"))
    assert list(map(has, pair)) == [(100, []), (100, ["Bolt thrower"])]
    item = open_character(pair[1]).play().equipment.find("bolt thrower").item
    assert (item.gear.grams, item.gear.ranges) == (1500, (10, 20))
    with pytest.raises(BadInput, match="cannot pay"):
        Editor().do_each(trading.handing_over(*map(open_character, pair), "", "101", "y"))
    with pytest.raises(BadInput, match="trade it back"):
        do(pair[0], TakeBack())
    assert list(map(has, pair)) == [(100, []), (100, ["Bolt thrower"])]


def test_a_weapon_rolls_its_damage_until_its_rounds_are_gone(pair):
    opened = open_character(pair[0])
    for dice in ("3 5", "8"):
        outcome, marks = rolls.throw(opened, rolls.ready(opened, weapon="Bolt thrower"), dice)
        assert outcome.hit.amount == 8
        opened = do(pair[0], marks)
    with pytest.raises(BadInput, match="no rounds left"):
        rolls.throw(opened, rolls.ready(opened, weapon="Bolt thrower"))
    opened = do(pair[0], Reload("Bolt thrower"))
    for dice in ("7 1", "1 2 3", "13"):
        with pytest.raises(BadInput):
            rolls.throw(opened, rolls.ready(opened, weapon="Bolt thrower"), dice)


def test_a_counter_moves_and_stays_within_its_bounds(pair):
    opened = do(pair[0], SetCounter("Luck", "2"), SetCounter("luck", "+1"))
    assert [each.shown for each in opened.sheet.tracks] == ["3"]
    with pytest.raises(BadInput, match="from 0"):
        do(pair[0], SetCounter("Luck", "-4"))
    assert not do(pair[0], SetCounter("Luck")).sheet.tracks


def test_changes_of_life_are_entries_and_their_words_are_stored_once(pair):
    age = open_character(pair[0]).sheet.stat("age").value
    life = [
        LifeEvent("age", "2"),
        LifeEvent("rank", "Sesame Major"),
        LifeEvent("contact", "Sesame Jo", reason="Sesame debt"),
    ]
    sheet = do(pair[0], *life, LifeEvent("note", reason="Sesame day"), LifeEvent("death")).sheet
    assert (sheet.stat("age").value, sheet.stat("rank").value) == (age + 2, "Sesame Major")
    assert (sheet.listed("Contacts")[-1].name, sheet.fate) == ("Sesame Jo", "dead")
    assert pair[0].read_text("utf-8").count("Sesame") == 4
    assert do(pair[0], TakeBack()).sheet.fate == ""


def test_a_night_takes_the_marks_of_the_skills_used_and_gives_them_back(tmp_path):
    path = rollsheet.save(
        rollsheet.roll("stargate", seed=1, settings={"template": "marine"}), tmp_path
    )
    opened = open_character(path)
    do(path, rolls.throw(opened, rolls.ready(opened, "Dodge"))[1])
    after = do(path, Grant("night", "3")).character
    assert (after.ledger[-1].used, after.play) == (("flex/dodge",), PlayState())
    assert do(path, TakeBack()).character.play == PlayState(used=("flex/dodge",))
