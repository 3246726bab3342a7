"""A character built by hand in each game, in Chromium."""

import os
import re
from pathlib import Path

from playwright.sync_api import expect

from tests.effort import only_if_thorough
from tests.web.browsing import settle


def press(page, name, within=None):
    (within or page).get_by_role("button", name=name).first.click()
    settle(page)


def question(page, key):
    return page.locator(f'[data-key="{key}"]')


def start(tabs, address, game, name):
    page = tabs(address)
    page.get_by_role("button", name=re.compile(f"Build an? {game} character")).click()
    page.locator("nav.steps").get_by_role("link", name="Review").click()
    page.get_by_role("link", name="See every answer on one page").click()
    settle(page)
    page.get_by_label("Name", exact=True).fill(name)
    page.keyboard.press("Enter")
    expect(page.locator(".file")).to_contain_text(name.lower().replace(" ", "-"))
    return page


def throw(page, faces):
    page.locator(".pending [name=dice]").fill(faces)
    page.keyboard.press("Enter")
    settle(page)


def choose(page, name, key=None):
    """Takes a choice, after opening its group if it is folded away in one."""
    within = question(page, key) if key else page.locator(".pending")
    named = page.locator(".choice", has=page.locator("> b", has_text=name))
    if not within.locator(named).first.is_visible():
        within.locator("details", has=named).locator("summary").click()
    within.locator(named).first.click()
    settle(page)


def set_row(page, key, label, value):
    question(page, key).get_by_role("textbox", name=label, exact=True).fill(value)
    page.keyboard.press("Enter")
    settle(page)


def live_out(page, faces):
    """Answers what is pending until nothing is: these dice, and the plainest choice."""
    while (pending := page.locator(".pending")).count():
        kind = pending.get_attribute("class").split()[1]
        if kind == "roll":
            throw(page, faces(pending.locator("[data-first]").inner_text().split()[1]))
            continue
        options = pending.locator(
            ".choice"
            if kind == "choose"
            else ":is(.up, .toggle[aria-pressed=false]):not([aria-disabled])"
        )
        retire = pending.locator(".choice[value=retire]")
        (retire if retire.count() else options.first).click()
        settle(page)


def expect_legal(page):
    expect(page.locator(".title .badge")).to_have_text("legal")


@only_if_thorough
def test_traveller_by_hand_then_an_early_answer_changed_and_undone(tabs, served):
    page = start(tabs, served.address, "Traveller", "Ila Voss")
    choose(page, "Roll the dice")
    for faces in ("4 5", "2 2", "3,6", "5+6", "9", "4 4"):
        throw(page, faces)
    expect(page.locator("#sheet .upp")).to_contain_text("949B98")
    expect(page.locator(".choice[value=merchant]")).to_contain_text(re.compile(r"DM .*%", re.S))
    choose(page, "Merchant")
    live_out(page, {"2D6": "4 4", "1D6": "2"}.get)
    expect_legal(page)
    lived = served.open("ila-voss.toml")
    assert (lived.sheet.stat("career").value, lived.sheet.stat("age").value) == ("Merchant", 22)

    page.locator(".chapter", has_text="Youth").get_by_text("Change an answer").click()
    question(page, "career").get_by_role("link").click()
    settle(page)
    choose(page, "Scout", "career")
    expect(page.get_by_role("dialog")).to_contain_text("Term 1")
    press(page, "Leave it")
    assert served.open("ila-voss.toml").data == lived.data

    choose(page, "Scout", "career")
    press(page, "Change it")
    expect(page.locator("#sheet")).to_contain_text("Scout")
    expect(page.locator(".title .badge")).not_to_have_text("legal")
    press(page, "Undo")
    expect_legal(page)
    assert served.open("ila-voss.toml").character == lived.character
    press(page, "Redo")
    assert served.open("ila-voss.toml").character.answers["career"] == "scouts"


@only_if_thorough
def test_dark_conspiracy_by_hand(tabs, served):
    page = start(tabs, served.address, "Dark Conspiracy", "Mona Reyes")
    choose(page, "Roll them, and assign the rolls")
    for faces in ["4 4"] * 6 + ["3"]:
        throw(page, faces)
    live_out(page, lambda dice: "1")
    expect_legal(page)
    sheet = served.open("mona-reyes.toml").sheet
    assert (sheet.stat("terms").value, sheet.stat("age").value) == (1, 21)
    page.get_by_role("button", name="Constitution 6: show the working").click()
    expect(page.locator(":popover-open")).to_contain_text("rolled")


@only_if_thorough
def test_exemplar_by_hand(tabs, served):
    page = start(tabs, served.address, "Exemplar", "Brother Ash")
    ratings = question(page, "ratings")
    set_row(page, "ratings", "Agility", "3")
    ratings.get_by_role("searchbox").fill("katana")
    expect(ratings.locator(".row")).to_have_count(4)
    for name in ("Melee Attack", "Melee Attack", "Sword", "Katana"):
        press(page, f"Raise {name}")
    ratings.get_by_role("link", name="Sword").click()
    ratings.get_by_label("My own specialty").fill("Bread knife")
    page.keyboard.press("Enter")
    # 12 for Agility, 3 for the skill, and 1 for the one specialty that is not free.
    expect(page.locator("#budgets")).to_contain_text("14 of 30 left")
    expect(page.locator("#sheet")).to_contain_text("Bread knife")
    expect_legal(page)
    katana = served.open("brother-ash.toml").sheet.stat("Agility/Melee Attack/Sword/Katana")
    assert katana.value == 7


@only_if_thorough
def test_dcs_by_hand(tabs, served):
    page = start(tabs, served.address, "DCS", "Edda Lind")
    for aptitude, score in {"Physical": "9", "Mental": "12", "Social": "9"}.items():
        set_row(page, "aptitudes", aptitude, score)
    choose(page, "Underworld", "background")
    set_row(page, "abilities.physical", "Running", "3")
    press(page, "Raise Running")
    live_out(page, faces=None)
    expect_legal(page)
    assert served.open("edda-lind.toml").sheet.stat("Physical/Running").value == 4


def test_stargate_by_hand_is_advanced_and_outlives_the_server(tabs, table, serving):
    with serving(table.folder) as server:
        page = start(tabs, server.address, "Stargate D6", "Noor Haddad")
        choose(page, "Archaeologist")
        for skill in ["Archaeology", "Languages", "Mythology"] * 2 + ["Dodge"]:
            press(page, f"Raise {skill}")
        page.get_by_label("Objectives", exact=True).fill("Find the ninth chevron.")
        page.get_by_role("link", name="Advance").click()
        expect_legal(page)
        page.locator("#grant\\~night").get_by_label("Character points").fill("10")
        page.keyboard.press("Enter")
        # A pip costs as many points as the skill has dice: Savvy 4D and 2D bought.
        press(page, "Buy Savvy/Archaeology for 6")
        expect(page.locator("#budgets")).to_contain_text("4 of 10 left")
        before = page.locator("#sheet").inner_text(), page.locator(".ledger").inner_text()
        page.close()

    with serving(table.folder) as server:
        page = tabs(server.address)
        page.get_by_role("link", name="Noor Haddad").click()
        page.get_by_role("link", name="Build").click()
        expect(page.locator("#locked")).to_be_visible()
        page.get_by_role("link", name="Advance").click()
        expect(page.locator("#ledger")).to_contain_text("6D+1")
        assert (page.locator("#sheet").inner_text(), page.locator(".ledger").inner_text()) == before
        assert "Find the ninth chevron." in before[0]
        page.close()


def test_an_installed_game_gets_the_default_page(tabs, table, serving, tmp_path, monkeypatch):
    (info := tmp_path / "mudlarks-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: mudlarks\nVersion: 1\n", encoding="utf-8")
    points = "[rollsheet.games]\nmudlarks = mudlarks:GAME\n"
    (info / "entry_points.txt").write_text(points, encoding="utf-8")
    example = Path(__file__).parents[2] / "examples" / "tiny-game"
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}{os.pathsep}{example}")
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    with serving(table.folder) as server:
        page = start(tabs, server.address, "Mudlarks", "Tib")
        press(page, "Finish for me")
        expect_legal(page)
        page.locator("#sheet .tiles .number").first.click()
        expect(page.locator(":popover-open")).to_contain_text("In all")
        page.get_by_role("link", name="Play", exact=True).click()
        page.locator(".attributes .pick").first.click()
        page.locator("#roll").click()
        expect(page.locator(".result .die")).to_have_count(2)
        for address in ("/c/tib.toml/advance", "/npcs?game=mudlarks&count=2", "/party"):
            assert page.goto(server.address + address).ok
        page.close()
