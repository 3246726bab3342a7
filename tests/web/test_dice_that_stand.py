"""With rerolls off, a player cannot change what a die was rolled for, and is not offered to."""

import html
import re
from random import Random

import pytest

from rollsheet.editor.building import Finish

TRAITS = ("strength", "dexterity", "endurance", "intelligence", "education", "social-standing")
YOUTH = {"origin": "rolled", **{f"characteristic.{trait}": (4, 4) for trait in TRAITS}}
POINTS = dict.fromkeys(("strength", "constitution", "agility", "intelligence", "education"), 6)


def post(client, address, do, **fields):
    return client.post(address, data={"do": do, **fields})


def offered(page):
    buttons = re.findall(r'<button name="choice" value="([^"]+)" class="choice"([^>]*)>', page)
    return [choice for choice, rest in buttons if "disabled" not in rest]


def steppers(page, key):
    """Each step of an allocation that the page offers, as the row and the direction."""
    for action, form in re.findall(
        r'<form method="post" id="row[^>]*action="([^"]*)"(.*?)</form>', page, re.S
    ):
        if f"key={key}&" in html.unescape(action):
            for step, rest in re.findall(r'<button name="step" value="(-?1)"([^>]*)>', form):
                if "disabled" not in rest:
                    yield action.rpartition("row=")[2], step


@pytest.fixture
def seated(room):
    def made(game, answers=None, **settings):
        if answers is None:
            room.table.rolled(game, **settings)
        else:
            room.table.begun(game, answers)
        return room.phone("Ann"), room.give("Ann")

    return made


def test_the_career_stands_once_its_first_term_is_rolled(seated):
    phone, home = seated("traveller", {**YOUTH, "career": "noble", "term.1.outcome": (3, 3)})
    assert offered(phone.get(f"{home}/build?at=career").text)[:1] == ["noble"]
    assert "navy" not in offered(phone.get(f"{home}/build?at=career").text)
    assert post(phone, home, "choose", key="career", choice="navy").status_code == 403


@pytest.mark.parametrize("key", ["term.1.noble.pick.2.table", "muster.1.reward"])
def test_a_table_stands_once_its_die_is_rolled(room, seated, key):
    phone, home = seated("traveller", career="noble", terms=2)
    before = room.table.open()
    question = before.now.question(key)
    assert offered(phone.get(f"{home}/build?at={key}").text) == [question.answer]
    for choice in question.choices:
        if choice.id != question.answer and not choice.barred:
            sent = post(phone, home, "choose", key=key, choice=choice.id, confirmed=1)
            assert sent.status_code == 403
    assert room.table.open().character == before.character


def test_what_no_die_hangs_on_can_still_be_changed(room, seated):
    phone, home = seated("dark-conspiracy", seed=4, terms=5)
    assert post(phone, home, "choose", key="build", choice="slight").is_success
    assert post(phone, home, "allocate", key="background", row="chemistry", step=-1).is_success
    assert "chemistry" not in room.table.open().character.answers["background"]


def test_the_score_behind_an_ageing_check_stands_and_only_other_steps_are_offered(room, seated):
    answers = {"attributes.points": {**POINTS, "charisma": 6}}
    room.table.begun("dark-conspiracy", answers)
    room.table.workshop.editor.do(room.table.open(), Finish(settings={"terms": 6}, rng=Random(1)))
    phone, home, key = room.phone("Ann"), room.give("Ann"), "attributes.points"
    assert room.table.open().now.question("term.6.ageing.agility")
    refused = post(phone, home, "allocate", key=key, row="agility", step=-1, confirmed=1)
    assert refused.status_code == 403
    steps = list(steppers(phone.get(f"{home}/build?at={key}").text, key))
    assert steps
    assert not [each for each in steps if each[0] == "agility"]
    for row, step in steps:
        assert post(phone, home, "allocate", key=key, row=row, step=step, confirmed=1).is_success
        assert post(phone, home, "undo").is_success


def test_points_that_must_be_spent_come_before_the_next_die(room, seated):
    answers = {"attributes.points": POINTS, "build": "large", "shadow": "miracle"}
    answers |= {"term.1.serve": "serve", "term.1.career": "paramedic"}
    phone, home = seated("dark-conspiracy", answers)
    key = "term.1.paramedic.event"
    assert room.table.open().now.question(key).open
    assert "first finish" in phone.get(f"{home}/build?chapter=all").text
    assert post(phone, home, "roll", key=key).status_code == 403
    assert post(phone, home, "finish").is_success


def test_undo_does_not_refund_a_point_that_improved_a_roll(room, seated):
    phone, home = seated("stargate", template="marine")
    room.table.post("/c/hero.toml/advance", "grant", kind="award", amount=3)
    post(phone, f"{home}/play", "roll", trait="Dodge")
    roll = next(iter(room.table.workshop.rolls))
    page = post(phone, f"{home}/play", "follow", roll=roll.id, sequel="point")
    assert re.search(r'id="undo"[^>]* disabled', page.text)
    for address in (home, f"{home}/play"):
        post(phone, address, "undo")
    assert room.table.open().sheet.stat("character_points").value == 2


def test_typed_dice_are_refused_for_a_purchase(room, seated):
    phone, home = seated("stargate", template="marine")
    room.table.post("/c/hero.toml/advance", "grant", kind="night", amount=900)
    offer = next(each for each in room.table.open().now.offers() if each.rolls and not each.barred)
    dice = {f"dice.{n}": str(each.number) for n, (_, each) in enumerate(offer.rolls)}
    assert post(phone, f"{home}/advance", "buy", trait=offer.trait, **dice).status_code == 403
    assert len(room.table.open().character.ledger) == 1
    room.allow(own_dice=True)
    assert post(phone, f"{home}/advance", "buy", trait=offer.trait, **dice).is_success
