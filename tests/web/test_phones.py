"""What a phone's keypads, file picker and zoom ask of the pages."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.browsing import settle

PHONE = {"viewport": {"width": 380, "height": 740}, "has_touch": True, "is_mobile": True}
PIPE = {"figure.damage": "2D6", "figure.skill": "Brawling"}


def tap(page, selector):
    page.locator(selector).first.tap()
    settle(page)


def press_faces(page, *faces):
    for face in faces:
        page.locator(".face-pad[open]").get_by_role("button", name=face, exact=True).tap()


def test_real_dice_are_entered_by_pressing_their_faces(hosted, tabs):
    hosted.rolled("traveller", name="Ila")
    hosted.post("/c/hero.toml/play", "loot", name="Pipe", **PIPE)
    # Taps come as fast as they can, and a double is not to be taken for a double tap.
    page = tabs(f"{hosted.address}/c/hero.toml/play?weapon=Pipe&target=2", hurried=True, **PHONE)
    box = page.get_by_label("Real dice", exact=True)
    box.tap()
    expect(box).not_to_be_focused()
    press_faces(page, "6", "2", "Take the last die back", "6")
    expect(box).to_have_value("6 6")
    expect(page.locator("#roll")).to_be_in_viewport(ratio=1)
    tap(page, "#roll")
    expect(page.locator(".result .die")).to_have_text(["6", "6"])
    expect(box).to_have_value("")
    page.evaluate("lastPress = null")
    page.get_by_label("Real dice for what follows").tap()
    press_faces(page, "3", "4")
    tap(page, "[name=sequel][value=damage]")
    expect(page.locator(".result .die")).to_have_text(["3", "4"])
    assert page.evaluate("document.documentElement.scrollWidth") == 380


def test_a_second_tap_on_the_box_brings_the_keyboard(hosted, tabs):
    hosted.rolled("traveller")
    page = tabs(f"{hosted.address}/c/hero.toml/play?trait=Brawling", **PHONE)
    box = page.get_by_label("Real dice", exact=True)
    box.tap()
    box.tap()
    expect(box).to_be_focused()


def test_pressed_faces_outlast_what_others_do_meanwhile(table, hosting, tabs):
    table.rolled("traveller")
    with hosting(table.folder, with_table=True) as server:
        page = tabs(f"{server.address}/c/hero.toml/play?trait=Brawling", **PHONE)
        page.get_by_label("Real dice", exact=True).tap()
        with page.expect_response(re.compile(r"dice=3\+5")):
            press_faces(page, "3", "5")
        settle(page)
        table.post("/c/hero.toml/play", "loot", name="Spanner")
        expect(page.locator("#equipment")).to_contain_text("Spanner")
        expect(page.get_by_label("Real dice", exact=True)).to_have_value("3 5")
        expect(page.locator(".face-pad")).to_be_visible()
        page.close()


def test_faces_can_be_pressed_in_creation(hosted, tabs):
    hosted.begun("traveller", {"origin": "rolled"})
    page = tabs(f"{hosted.address}/c/hero.toml/build?chapter=all", **PHONE)
    page.get_by_label("Your own dice").tap()
    press_faces(page, "4")
    expect(page.get_by_label("Your own dice")).to_have_value("4,")
    press_faces(page, "4")
    tap(page, "button:text('Use my dice')")
    assert [4, 4] in [list(each) for each in hosted.open().character.answers.values()]


def test_one_pressed_face_is_not_taken_for_a_total(table):
    table.rolled("traveller")
    assert "1 more of 2D6" in table.edit("roll", "/play", trait="Brawling", dice="6,").text
    table.begun("traveller", {"origin": "rolled"}, "new.toml")
    key = table.open("new.toml").now.pending.key
    assert "is one face" in table.edit("roll", file="new.toml", key=key, dice="6,").text


def faces_on_offer(page):
    return [int(face) for face in re.findall(r'data-face="([0-9]+)"', page.text)]


@pytest.mark.parametrize(
    ("game", "trait", "sides"),
    [("traveller", "Brawling", 6), ("stargate", "Muscle", 6), ("dark-conspiracy", "Strength", 20)],
)
def test_the_faces_are_those_of_the_games_dice(table, game, trait, sides):
    table.rolled(game)
    page = table.get(f"/c/hero.toml/play?trait={trait}")
    assert faces_on_offer(page) == list(range(1, sides + 1))
    # With no script they are typed, and none of an iPhone's keypads has a space.
    assert "inputmode" not in re.search(r'<input name="dice"[^>]*>', page.text)[0]


def test_the_dice_that_resist_a_hit_can_be_pressed(table):
    table.rolled("stargate", name="Ila")
    ram = {"figure.damage": "4D", "figure.skill": "Muscle"}
    table.post("/c/hero.toml/play", "loot", name="Ram", **ram)
    table.post("/encounter", "join", file="hero.toml")
    table.post("/c/hero.toml/play", "roll", weapon="Ram", only="damage")
    page = table.get("/encounter")
    assert faces_on_offer(page) == [1, 2, 3, 4, 5, 6]
    assert "inputmode" not in re.search(r'<input name="faces"[^>]*>', page.text)[0]


@pytest.mark.parametrize(
    ("typed", "kg"),
    [("0,5", 0.5), (",5", 0.5), ("12,25 kg", 12.25), ("0,125", 0.125), ("3.5", 3.5)],
)
def test_a_weight_may_have_a_decimal_comma(table, typed, kg):
    table.rolled("traveller")
    table.post("/c/hero.toml/play", "loot", name="Flask", **{"figure.kg": typed}).raise_for_status()
    assert table.open().play().equipment.find("Flask").item.gear.kg == kg


def test_a_comma_that_could_mark_thousands_is_not_guessed_at(table):
    table.rolled("traveller")
    page = table.post("/c/hero.toml/play", "loot", name="Crate", **{"figure.kg": "1,500"})
    assert (page.status_code, "a weight in kilograms" in page.text) == (400, True)


def test_a_number_that_may_be_negative_asks_for_no_keypad_that_lacks_a_minus(table):
    table.rolled("dcs", name="Ila")
    table.post("/encounter", "join", file="hero.toml")
    # An aspect is lost by a minus, and an opponent's ability or an initiative may be below zero.
    for address, box in [
        ("/c/hero.toml/advance", r'Levels</span><input name="amount"[^>]*>'),
        (
            f"/c/hero.toml/play?trait={table.open().sheet.skills[0].id}",
            '<input name="target"[^>]*>',
        ),
        ("/encounter", '<input name="value"[^>]*Initiative[^>]*>'),
    ]:
        assert "inputmode" not in re.search(box, table.get(address).text)[0]


def test_no_file_picker_asks_for_a_type_that_ios_does_not_know(table):
    # iOS greys out every file that is not of a media type that it knows, and TOML is not one.
    table.rolled("traveller")
    pages = ["/import", "/backup", "/settings", "/c/hero.toml/build?chapter=all"]
    accepted = {page: re.findall(r'accept="(.*?)"', table.get(page).text) for page in pages}
    assert accepted.pop("/import") == []
    for (types,) in accepted.values():
        assert {"application/zip", "image/*"} & set(types.split(","))
    photo = table.post("/import", "inspect", files={"upload": ("photo.jpg", b"\xff\xd8\xff\xe0\0")})
    assert (photo.status_code, "photo.jpg" in photo.text) == (400, True)


@pytest.mark.parametrize("width", [380, 844])
def test_no_box_has_text_so_small_that_ios_zooms_in(hosted, tabs, width):
    hosted.rolled("stargate", name="Ila")
    hosted.begun("exemplar", file="draft.toml")
    hosted.post("/encounter", "join", file="hero.toml")
    page = tabs("about:blank", **{**PHONE, "viewport": {"width": width, "height": 740}})
    find_small = """boxes => boxes
        .filter((box) => parseFloat(getComputedStyle(box).fontSize) < 16)
        .map((box) => box.outerHTML.slice(0, 80))"""
    boxes = "textarea, select, input:not([type=hidden], [type=checkbox], [type=radio], [type=file])"
    for address in [
        *("/", "/npcs", "/party", "/encounter", "/table", "/odds", "/settings", "/import"),
        *(f"/c/hero.toml/{tab}" for tab in ("build", "advance", "export", "play?trait=Muscle")),
        "/c/draft.toml/build",
    ]:
        page.goto(hosted.address + address)
        assert page.locator(boxes).evaluate_all(find_small) == [], address
        assert page.evaluate("document.documentElement.scrollWidth") == width, address
