"""Who is in the party, in play and in the players' sight is the same on every page."""

import html
import re

import pytest

NAMES = ("Al", "Bo", "Cy")


def words(page, inside=""):
    text = page.text.partition(f'id="{inside}"')[2] if inside else page.text
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", text)).split())


def ticked(page):
    return re.findall(r'name="file" value="[^"]*" checked> <span>([^<]*)', page.text)


def points(table):
    sheets = [table.open(f"{name}.toml").sheet for name in NAMES]
    return [each.stat("character_points").value for each in sheets]


def award(table, amount, **more):
    return table.post(
        "/party", "end-night", file=[f"{n}.toml" for n in NAMES], points=amount, **more
    )


@pytest.fixture
def party(table):
    for name in NAMES:
        table.rolled("stargate", f"{name}.toml", name=name, tags="crew", template="marine")
    return table


@pytest.mark.parametrize("address", ["/party", "/party?tag=crew"])
@pytest.mark.parametrize(("kind", "why"), [("death", "is dead"), ("retire", "is retired")])
def test_whoever_leaves_play_through_life_is_named_and_not_ticked(party, address, kind, why):
    party.post("/c/Cy.toml/play", "live", kind=kind)
    page = party.get(address)
    assert ticked(page) == ["Al", "Bo"]
    assert f"Cy {why}." in words(page, "left-out")
    listed = [f"Tick {name}" in party.get("/?role=retired").text for name in ("Al", "Cy")]
    assert listed == [False, True]
    assert "Tick Cy" not in party.get("/?role=pc").text


def test_a_page_from_before_a_death_awards_nobody(party):
    party.post("/c/Cy.toml/play", "live", kind="death")
    assert "is dead, so nobody was awarded" in words(award(party, 5))
    assert points(party) == [0, 0, 0]


def test_a_traveller_killed_by_wounds_cannot_act_or_fight_and_is_offered_a_death(table):
    table.rolled("traveller", name="Ila")
    page = table.post("/c/hero.toml/play", "hurt", amount="99")
    assert "Record the death" in words(page, "death").partition("Roll")[0]
    assert "is dead, and cannot act" in words(
        table.post("/c/hero.toml/play", "roll", trait="Pilot")
    )
    assert ticked(table.get("/encounter")) == []
    assert "dead of wounds" in words(table.post("/encounter", "join", file="hero.toml"))
    assert "Ila is dead of wounds. Record the death" in words(table.get("/party"))
    assert "Tick Ila" in table.get("/?role=retired").text
    assert "Tick Ila" not in table.get("/?role=pc").text
    table.post("/c/hero.toml/play", "heal-all")
    assert ticked(table.get("/encounter")) == ["Ila"]


def test_a_character_with_no_player_is_hidden_in_the_party_and_in_a_fight(room):
    table = room.table
    table.rolled("stargate", "spy.toml", name="Mole")
    table.post("/encounter", "join", file="spy.toml")
    phone, home = room.phone("Ann"), room.character("stargate", "Ann", name="Kim")
    table.post("/encounter", "join", file="hero.toml")
    table.workshop.fight.next_turn()
    assert "Kim" in words(phone.get(home), "turns")
    assert "Mole" not in phone.get(home).text + phone.get("/").text
    assert ticked(page := table.get("/party")) == ["Kim"]
    assert "Mole has no player" in words(page)
    room.give("Bea", "spy.toml")
    assert "Mole" in words(phone.get(home), "turns")


def test_a_duplicate_has_no_player(room):
    phone, _ = room.phone("Ann"), room.character("stargate", "Ann", name="Kim")
    room.table.post("/", "duplicate", file="hero.toml")
    assert room.table.open("kim-copy.toml").character.player == ""
    assert "(copy)" not in phone.get("/").text


def test_an_unreadable_file_stops_the_award(party):
    (party.folder / "di.toml").write_text("game = ", "utf-8")
    assert "nobody was changed" in words(award(party, 5)).lower()
    assert points(party) == [0, 0, 0]


def test_a_night_is_taken_back_unless_its_points_are_spent(party):
    award(party, 30)
    party.post("/c/Al.toml/play", "receive", count="5")
    party.post("/c/Bo.toml/advance", "buy", trait="Dodge")
    night = party.open("Al.toml").character.ledger[0].id
    refused = words(party.post("/party", "take-back-night", night=night))
    assert "has a later entry that depends on that night (Dodge" in refused
    assert points(party)[::2] == [30, 30]
    party.post("/c/Bo.toml/advance", "take-back")
    assert "back from Al, Bo and Cy" in words(party.post("/party", "take-back-night", night=night))
    assert (points(party), party.open("Al.toml").sheet.stat("money").value) == ([0, 0, 0], 5)
    assert "taken back already" in words(party.post("/party", "take-back-night", night=night))


def test_a_cancelled_night_is_not_counted(party):
    award(party, 30)
    for name in NAMES:
        party.post(f"/c/{name}.toml/advance", "correct", kind="cancel", entry=1, reason="A slip")
    assert "The last night" not in party.get("/party").text
    assert "A second night" not in award(party, 3).text
    assert points(party) == [3, 3, 3]


@pytest.mark.parametrize("game", ["traveller", "stargate", "dark-conspiracy", "dcs"])
def test_the_headline_has_the_age_after_growing_older(table, game):
    age = table.rolled(game).sheet.stat("age").value
    for years in (100, 3):
        table.post("/c/hero.toml/play", "live", kind="age", words=years)
    sheet = table.open().sheet
    assert (sheet.stat("age").value, str(age + 103) in sheet.summary) == (age + 103, True)
    assert sheet.stat("age").working[-1] == ("in play", 103)
