"""A player's Build tab offers what the table allows, and nothing that would only be refused."""

import re

import pytest

from rollsheet.games import SHIPPED

TRAITS = ("strength", "dexterity", "endurance", "intelligence", "education", "social-standing")
YOUTH = {"origin": "rolled", **{f"characteristic.{trait}": (4, 4) for trait in TRAITS}}


def post(client, address, do, **fields):
    return client.post(address, data={"do": do, **fields})


def offered(page):
    buttons = re.findall(r'<button name="choice" value="([^"]+)" class="choice"([^>]*)>', page)
    return [choice for choice, rest in buttons if "disabled" not in rest]


def can_undo(page):
    return re.search(r'id="undo"[^>]* aria-disabled="(\w+)"', page)[1] in ("no", "false")


@pytest.mark.parametrize("game", SHIPPED)
def test_a_player_cannot_begin_an_existing_character(room, game):
    phone = room.phone("Ann")
    home = post(phone, "/", "new", game=game).url.path
    assert "existing" not in offered(phone.get(f"{home}?at=origin").text)
    assert post(phone, home, "choose", key="origin", choice="existing").status_code == 403


@pytest.mark.parametrize(
    ("game", "origin"), [*((game, "existing") for game in SHIPPED), ("traveller", "given")]
)
def test_values_that_the_referee_entered_stay_the_referees(room, game, origin):
    room.table.begun(game, {"origin": origin})
    phone, home = room.phone("Ann"), room.give("Ann")
    room.allow(rerolls=True, own_dice=True)
    before = room.table.open()
    values = [each for each in before.now.questions if each.kind == "allocate"]
    question, row = next((q, r) for q in values for r in q.rows if r.can_rise and not r.heading)
    page = phone.get(f"{home}/build?chapter=all&at={question.key}").text
    steppers = re.findall(r'<button name="step"[^>]*>', page)
    assert steppers
    assert all(" disabled" in each for each in steppers)
    assert post(phone, home, "allocate", key=question.key, row=row.id, step=1).status_code == 403
    # There would be no way back.
    other = before.now.question("origin").choices[0].id
    assert post(phone, home, "choose", key="origin", choice=other).status_code == 403
    assert room.table.open().character == before.character
    assert post(phone, home, "write", key="name", text="Mine").is_success


def test_undo_and_other_choices_are_offered_only_until_dice_hang_on_them(room):
    room.table.begun("traveller", YOUTH)
    phone, home = room.phone("Ann"), room.give("Ann")
    for career in ("navy", "scouts", "navy"):
        assert can_undo(post(phone, home, "choose", key="career", choice=career).text)
    assert "scouts" in offered(phone.get(f"{home}?at=career").text)
    assert not can_undo(post(phone, home, "roll", key="term.1.outcome").text)
    post(phone, home, "finish")
    page = phone.get(f"{home}/build?at=career").text
    assert "Only the referee can change it to" in page
    careers = {choice.id for choice in room.table.open().now.question("career").choices}
    for career in careers.intersection(offered(page)):
        assert post(phone, home, "choose", key="career", choice=career).is_success
    room.allow(rerolls=True)
    page = phone.get(f"{home}/build?at=career").text
    assert ("scouts" in offered(page), can_undo(page)) == (True, True)


def test_a_player_who_may_roll_again_need_not_be_allowed_to_type_dice(room, monkeypatch):
    room.table.begun("traveller", {**YOUTH, "career": "navy", "term.1.outcome": (6, 6)})
    phone, home = room.phone("Ann"), room.give("Ann")
    post(phone, home, "finish")
    room.allow(rerolls=True)
    monkeypatch.setattr("rollsheet.core.dice.Dice.roll", lambda *_: (1, 1))
    assert "<dialog" not in post(phone, home, "roll", key="term.1.outcome").text
    assert room.table.open().character.answers["term.1.outcome"] == (1, 1)


def test_a_players_file_follows_their_name_and_not_the_cards(room):
    phone = room.phone("Ann")
    home = phone.post("/", data={"do": "new", "game": "stargate"}).url.path
    post(phone, home, "start", idea="marine").raise_for_status()
    post(phone, home, "write", key="name", text="Ila Voss").raise_for_status()
    assert room.table.files() == ["ila-voss.toml"]


def test_a_player_can_undo_a_card(room):
    phone = room.phone("Ann")
    home = phone.post("/", data={"do": "new", "game": "stargate"}).url.path
    post(phone, home, "start", idea="marine").raise_for_status()
    post(phone, home, "undo").raise_for_status()
    assert room.table.open(*room.table.files()).character.answers == {}
