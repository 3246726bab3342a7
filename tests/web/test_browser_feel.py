"""What the script promises: nothing jumps, every click counts, and nothing typed is lost."""

import re

import pytest
from playwright.sync_api import expect

from rollsheet.games import SHIPPED
from tests.effort import only_if_thorough
from tests.web.browsing import settle


def hold_back(page):
    """Keeps the server's answers from the page until the returned function is called."""
    page.evaluate(
        """() => {
            const gate = new Promise((open) => { window.openGate = open; });
            const real = window.fetch;
            window.fetch = (...given) => real(...given).finally(() => gate);
        }"""
    )
    return lambda: page.evaluate("openGate()")


def test_quick_clicks_all_count_and_the_button_stays_under_the_pointer(tabs, served):
    served.begun("exemplar", {"budget": 10}, "quick.toml")
    page = tabs(f"{served.address}/c/quick.toml?chapter=all")
    plus = page.get_by_role("button", name="Raise Will,")
    plus.evaluate("button => button.scrollIntoView({block: 'center'})")
    place = plus.bounding_box()
    release = hold_back(page)
    plus.click(click_count=5)
    release()
    # 30 points of 10, so a problem appears above the button.
    expect(page.locator("#budgets")).to_contain_text("20 over 10")
    assert served.open("quick.toml").sheet.stat("Will").value == 5
    expect(plus).to_be_focused()
    assert plus.bounding_box()["y"] == pytest.approx(place["y"], abs=1)

    page.get_by_text("Waive…").click()
    page.get_by_label("The referee's reason").fill("A chosen one")
    page.keyboard.press("Enter")
    expect(page.locator(".title .badge")).to_have_text("legal")


def test_typing_goes_on_while_it_is_saved(tabs, served):
    served.begun("exemplar", file="typing.toml")
    page = tabs(f"{served.address}/c/typing.toml?chapter=all")
    page.get_by_label("My own disadvantage").fill("Half a thou")
    notes = page.get_by_label("Notes", exact=True)
    notes.press_sequentially("Owes money ")
    expect(page.locator("#sheet")).to_contain_text("Owes money")
    page.keyboard.type("to everyone")
    expect(page.locator("#sheet")).to_contain_text("Owes money to everyone")
    expect(notes).to_be_focused()
    expect(page.get_by_label("My own disadvantage")).to_have_value("Half a thou")

    page.get_by_role("button", name="Undo").click()
    expect(notes).to_have_value("")
    assert "notes" not in served.open("typing.toml").character.answers


def test_a_second_tab_overwrites_nothing_and_keeps_its_text(tabs, served):
    served.begun("exemplar", file="shared.toml")
    first, second = (tabs(f"{served.address}/c/shared.toml?chapter=all") for _ in range(2))
    first.get_by_label("Notes", exact=True).fill("From the first tab")
    expect(first.locator("#sheet")).to_contain_text("From the first tab")

    notes = second.get_by_label("Notes", exact=True)
    notes.fill("From the second")
    expect(second.get_by_role("alert")).to_contain_text("another tab")
    expect(second.locator("#sheet")).to_contain_text("From the first tab")
    notes.press_sequentially(" tab")
    notes.blur()
    settle(second)
    assert served.open("shared.toml").character.answers["notes"] == "From the first tab"

    second.get_by_role("button", name="Save").click()
    expect(second.locator("#sheet")).to_contain_text("From the second tab")


def test_text_outlives_a_file_that_has_gone(tabs, served):
    served.begun("exemplar", file="gone.toml")
    page = tabs(f"{served.address}/c/gone.toml?chapter=all")
    (served.folder / "gone.toml").unlink()
    page.get_by_label("Notes", exact=True).fill("An hour's work")
    expect(page.get_by_role("alert")).to_contain_text("is not here")
    expect(page.get_by_label("Notes", exact=True)).to_have_value("An hour's work")


def test_a_lifepath_by_keyboard_alone(tabs, served):
    served.begun("traveller", file="keys.toml")
    page = tabs(f"{served.address}/c/keys.toml?chapter=youth")
    page.locator("#step-title").focus()
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    for _ in range(6):
        settle(page)
        expect(page.get_by_role("button", name="Roll 2D6")).to_be_focused()
        page.keyboard.press("Enter")
    expect(page.locator('[data-key="career"]')).to_be_focused()
    # The first stop is the search box.
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    settle(page)
    assert "career" in served.open("keys.toml").character.answers
    page.keyboard.press("Control+z")
    expect(page.locator('.pending[data-key="career"]')).to_be_visible()


def test_the_forms_work_with_no_script(tabs, served):
    served.begun("exemplar", file="plain.toml")
    page = tabs(f"{served.address}/c/plain.toml?chapter=all", java_script_enabled=False)
    page.get_by_role("button", name="Raise Will,").click()
    page.get_by_role("textbox", name="Charm", exact=True).fill("2")
    page.keyboard.press("Enter")
    expect(page.locator("#budgets")).to_contain_text("22 of 30 left")


def test_npcs_are_rerolled_kept_and_found_on_the_roster(tabs, served):
    page = tabs(f"{served.address}/npcs")
    page.get_by_text("Be more particular").click()
    page.get_by_label("Requirements").fill("Pilot>=1, age<=38")
    page.get_by_label("Tags").fill("corsairs")
    page.get_by_role("button", name="Roll", exact=True).click()
    names = page.locator(".card h2")
    expect(names).to_have_count(6)
    before = names.all_inner_texts()
    page.get_by_role("checkbox", name=before[0]).check()
    page.get_by_role("link", name=f"Reroll {before[1]}").click()
    expect(names.nth(1)).not_to_have_text(before[1])
    after = names.all_inner_texts()
    assert after[:1] + after[2:] == before[:1] + before[2:]
    page.get_by_role("checkbox", name=after[1]).check()
    page.get_by_role("button", name="Keep the ticked ones").click()
    page.get_by_role("link", name="Roster").click()
    page.get_by_label("Search").fill("corsairs")
    expect(page.locator(".who a")).to_have_text(sorted(after[:2], key=str.casefold))

    page.get_by_role("button", name=f"More for {after[0]}").click()
    page.get_by_role("button", name="Move to the bin").click()
    expect(page.locator(".who a")).to_have_text([after[1]])
    expect(page.get_by_label("Search")).to_have_value("corsairs")


def test_pasted_text_and_a_chosen_file_are_previewed(tabs, served):
    page = tabs(f"{served.address}/import")
    page.get_by_label("Or paste one").fill("Ana Bell 777777 Pilot-1")
    expect(page.locator(".card h2")).to_have_text("Ana Bell")
    saved = "José Muñoz 949B98 Age 30\r\nPilot-2".encode("utf-16")
    page.get_by_label("Read a file").set_input_files(
        {"name": "notes.txt", "mimeType": "text/plain", "buffer": saved}
    )
    expect(page.get_by_label("Or paste one")).to_have_value(re.compile("Muñoz"))
    page.get_by_role("button", name="Add the ticked ones").click()
    expect(page.locator("h1")).to_have_text("José Muñoz")


UNLABELLED = """() =>
    [...document.querySelectorAll("input:not([type=hidden]), select, textarea, button, a")]
    .filter((each) => !each.hidden && !each.labels?.length && !each.ariaLabel
        && !(each.matches("button, a") && each.textContent.trim()))
    .map((each) => each.outerHTML)"""
REPEATED_IDS = """() =>
    [...Map.groupBy(document.querySelectorAll("[id]"), (each) => each.getAttribute("id"))]
    .filter(([, each]) => each.length > 1).map(([id]) => id)"""


@only_if_thorough
def test_every_page_fits_a_phone_and_labels_its_controls(tabs, served):
    addresses = ["/", "/bin", "/import", "/party", "/odds", "/odds/career", "/settings"]
    addresses += ["/odds/sample?of=age&samples=20"]
    for game in SHIPPED:
        served.rolled(game, f"{game}.toml", name="Wolfeschlegelsteinhausenbergerdorff" * 2)
        addresses += [f"/c/{game}.toml", f"/c/{game}.toml/build"]
        addresses += [f"/c/{game}.toml/advance", f"/npcs?game={game}&count=2"]
    page = tabs(served.address, viewport={"width": 380, "height": 700})
    for address in addresses:
        assert page.goto(served.address + address).ok
        assert page.evaluate("document.documentElement.scrollWidth") <= 380, address
        assert page.evaluate(UNLABELLED) == [], address
        assert page.evaluate(REPEATED_IDS) == [], address
