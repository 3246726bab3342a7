"""Pages act on who they show, keep what was typed, and can be followed."""

import io
import re

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from rollsheet.games import SHIPPED
from rollsheet.web import bin as bin_page
from rollsheet.web import roster as roster_page
from tests.effort import only_if_thorough
from tests.web.browsing import settle


def press(page, name):
    page.get_by_role("button", name=name).first.click()
    settle(page)


@pytest.fixture
def visit(hosted, tabs):
    """Opens a page of a workshop that this test has to itself."""
    return lambda path, **options: tabs(hosted.address + path, **options)


# Who is acted on


def test_a_stale_roster_and_a_step_back_still_mean_the_same_character(visit, table):
    table.begun("exemplar", file="unnamed.toml")
    roster = visit("/")
    page = visit("/c/unnamed.toml/build?chapter=all", viewport={"width": 380, "height": 700})
    page.locator("nav.steps").get_by_role("link", name="Review").click()
    settle(page)
    page.get_by_label("Name", exact=True).fill("Ila")
    page.keyboard.press("Enter")
    expect(page.locator(".file")).to_contain_text("ila.toml")
    page.go_back()
    press(page, "Raise Will,")
    assert table.open("ila.toml").sheet.stat("Will").value == 1

    table.begun("dcs", file="unnamed.toml")
    press(roster, "More for")
    press(roster, "Move to the bin")
    assert (table.files(), table.files("bin")) == (["unnamed.toml"], ["ila.toml"])


def test_a_batch_keeps_its_ticks_paper_and_tags_and_back_returns_to_it(visit, table):
    page = visit("/npcs")
    page.get_by_label("How many").fill("3")
    press(page, "Roll")
    names, everyone = page.locator(".card h2"), page.get_by_label("All", exact=True)
    everyone.check()
    page.get_by_role("link", name="Reroll").last.click()
    expect(everyone).not_to_be_checked()
    first = names.all_inner_texts()
    press(page, "Print…")
    page.get_by_label("Paper").select_option("letter")
    page.keyboard.press("Escape")
    page.get_by_label("Tags").fill("corsairs")
    press(page, "Keep the ticked ones")
    expect(page.locator(".card:has(.badge:text('kept')) h2")).to_have_text(first[:2])
    assert [table.open(file).character.tags for file in table.files()] == [("corsairs",)] * 2
    press(page, "Print…")
    with page.expect_download() as printing:
        page.get_by_role("button", name="Print", exact=True).click()
    (paper,) = PdfReader(io.BytesIO(printing.value.path().read_bytes())).pages
    text = " ".join(paper.extract_text().lower().split())
    assert [name.lower() in text for name in first] == [True, True, False]
    assert paper.mediabox.width == 612

    press(page, "Roll")
    expect(names).not_to_have_text(first)
    page.go_back()
    expect(names).to_have_text(first)


def test_an_untick_stays_with_its_person_and_add_takes_the_corrected_text(visit, table):
    page = visit("/import")
    box, ana, bo = (
        page.get_by_label("Or paste one"),
        "Ana Bell 777777 Pilot-1",
        "Bo Cole 888888 Admin-",
    )
    box.fill(f"{ana}\n\n{bo}1")
    page.get_by_label("Add Ana Bell").uncheck()
    box.fill(f"Cy Dunn 999999 Pilot-2\n\n{ana}\n\n{bo}1")
    expect(page.locator(".card:has(:checked) h2")).to_have_text(["Cy Dunn", "Bo Cole"])
    box.fill(f"Cy Dunn 999999 Pilot-2\n\n{ana}\n\n{bo}3")
    page.get_by_role("button", name="Add the ticked ones").dispatch_event("click")
    expect(page.locator("h1")).to_have_text("Roster")
    assert table.files() == ["bo-cole.toml", "cy-dunn.toml"]
    assert table.open("bo-cole.toml").sheet.stat("Admin").value == 3

    page.get_by_label("Tick Bo Cole").check()
    page.get_by_label("Search").fill("dunn")
    expect(page).to_have_url(re.compile("q=dunn"))
    page.get_by_label("Tick Cy Dunn").check()
    press(page, "Bin ticked")
    assert table.files() == []


def test_the_party_keeps_unticks_and_asks_before_a_second_night(visit, table):
    for name, role, tags in (
        ("Al", "pc", ""),
        ("Bo", "pc", "sg"),
        ("Cy", "pc", "sg"),
        ("Di", "retired", "sg"),
    ):
        table.rolled("stargate", f"{name.lower()}.toml", name=name, role=role, tags=tags)
    (table.folder / "ed.toml").write_text("game = ", encoding="utf-8")
    page = visit("/party", viewport={"width": 900, "height": 400})
    expect(page.locator("main")).to_contain_text("Passed over: ed.toml")
    (table.folder / "ed.toml").unlink()
    page.get_by_label("Bo", exact=True).uncheck()
    page.get_by_label("Who", exact=True).select_option("sg")
    expect(page.locator("#night .tick")).to_have_text(["Bo", "Cy"])
    expect(page.locator("#left-out")).to_contain_text("Di is retired.")
    expect(page.locator("#night .tick:has(:checked)")).to_have_text(["Cy"])
    for points in ("4", "6"):
        page.get_by_label("Points each").fill(points)
        page.get_by_label("Date").fill("2026-05-17")
        page.get_by_label("Bo", exact=True).uncheck()
        page.get_by_label("Points each").press("Enter")
        settle(page)
    expect(page.locator("#last-night")).to_contain_text("2026-05-17: 4 to Cy")
    expect(page.get_by_role("alert")).to_contain_text("Nothing has been saved yet")
    press(page, "Award a second night")
    awards = [
        [e.amount for e in table.open(f"{n}.toml").character.ledger] for n in ("bo", "cy", "di")
    ]
    assert awards == [[], [4, 6], []]

    page.locator(".party > tbody > tr").last.scroll_into_view_if_needed()
    page.locator(".headed").evaluate("table => table.scrollIntoView()")
    expect(page.locator(".party thead")).to_be_in_viewport()
    expect(page.locator(".key")).to_contain_text("the best in the party")


# What is typed


def test_own_dice_are_typed_one_after_another_and_a_total_is_a_total(visit, table):
    table.begun("traveller", {"origin": "rolled"})
    page = visit("/c/hero.toml/build?chapter=all")
    page.get_by_role("button", name="Roll 2D6").focus()
    for dice in ("12", "11", "3 5"):
        page.keyboard.type(f"{dice}\n")
        settle(page)
        expect(page.locator(".pending [name=dice]")).to_be_focused()
    assert [stat.value for stat in table.open().sheet.attributes[:3]] == [12, 11, 8]


def test_undo_brings_back_text_that_was_typed_over(visit, table):
    table.begun("exemplar")
    page = visit("/c/hero.toml/build?chapter=all")
    notes = page.get_by_label("Notes", exact=True)
    for text, reloads in (("A long backstory", True), ("Oops", False), ("Again", False)):
        notes.fill(text)
        expect(page.locator("#sheet")).to_contain_text(text)
        if reloads:
            page.reload()
    for text in ("Oops", "A long backstory"):
        press(page, "Undo")
        expect(notes).to_have_value(text)


def test_a_box_never_saves_over_text_that_it_has_not_shown(visit, table):
    table.begun("exemplar")
    page = visit("/c/hero.toml/build?chapter=all")
    notes = page.get_by_label("Notes", exact=True)
    notes.fill("Mine")
    expect(page.locator("#sheet")).to_contain_text("Mine")
    table.edit("write", key="notes", text="Theirs")
    # Another form's answer redraws the page, while the box still holds its own text.
    page.get_by_role("button", name="Raise Will,").dispatch_event("click")
    expect(page.locator("#sheet")).to_contain_text("Theirs")
    page.keyboard.type(", and more")
    expect(page.locator(".theirs")).to_have_text("Saved elsewhere: Theirs")
    assert table.open().character.answers["notes"] == "Theirs"
    press(page, "Save")
    assert table.open().character.answers["notes"] == "Mine, and more"


def test_a_box_shows_what_is_saved_or_that_it_is_not(visit, table):
    table.begun("traveller", {"origin": "existing"})
    page = visit("/c/hero.toml/build?chapter=all")
    page.evaluate("() => { history.replaceState = () => { throw new Error('100 times'); }; }")
    page.get_by_role("searchbox").first.fill("pilot")
    page.get_by_role("button", name="Raise Pilot").click()
    credits = page.get_by_role("textbox", name="Credits")
    credits.fill("lots")
    page.keyboard.press("Enter")
    expect(page.locator("[data-held]").get_by_role("button", name="Save")).to_be_visible()
    credits.fill("Cr5,000")
    credits.blur()
    expect(page.locator("[data-held], .notice.bad:visible")).to_have_count(0)
    assert [table.open().sheet.stat(key).value for key in ("credits", "Pilot")] == [5_000, 1]

    strength = page.get_by_role("textbox", name="Strength", exact=True)
    table.open().path.rename(away := table.folder / "away")
    strength.fill("9")
    strength.blur()
    expect(page.get_by_role("alert")).to_contain_text("is not here")
    expect(strength).to_have_value("7")
    away.rename(table.folder / "hero.toml")
    strength.fill("10")
    strength.blur()
    page.get_by_label("Player", exact=True).fill("Sam")
    page.get_by_label("Tags").focus()
    settle(page)
    page.get_by_label("Tags").fill("crew")
    # Leaving sends what is being typed, and asks. Whoever stays a moment has it saved.
    page.on("dialog", lambda dialog: dialog.dismiss())
    page.evaluate("dispatchEvent(new Event('beforeunload'))")
    settle(page)
    page.reload()
    expect(page.locator("#sheet .upp")).to_contain_text("A77777")
    assert (table.open().character.player, table.open().character.tags) == ("Sam", ("crew",))


# What can be followed


def test_the_focus_goes_to_what_is_next_and_is_never_lost(visit, table):
    table.begun("traveller", {"name": "Ann"})
    table.rolled("dcs", "other.toml", name="Bo")
    page = visit("/c/hero.toml/build?chapter=all", viewport={"width": 380, "height": 600})
    press(page, "Set the characteristics")
    expect(page.locator('[data-key="given.characteristics"]')).to_be_focused()
    expect(page.get_by_role("textbox", name="Strength")).to_be_in_viewport()
    page.keyboard.press("Control+z")
    expect(page.locator('.pending[data-key="origin"]')).to_be_focused()

    page = visit("/")
    press(page, "More for Bo")
    page.locator(":popover-open [name=text]").fill("Abe")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="More for Abe")).to_be_focused()


def test_a_purchase_takes_the_date_in_its_box(visit, table):
    table.rolled("stargate", template="archaeologist")
    table.edit("grant", kind="night", amount=40)
    page = visit("/c/hero.toml/advance")
    page.get_by_label("Date of purchases").fill("2026-05-17")
    for skill in ("Archaeology", "Languages"):
        press(page, f"Buy Savvy/{skill} for")
    assert [entry.day for entry in table.open().character.ledger[1:]] == ["2026-05-17"] * 2


TOO_WIDE = """() => document.documentElement.scrollWidth <= 380 ? [] :
    [...document.querySelectorAll("body *")]
    .filter((each) => each.getBoundingClientRect().right > 381 && !each.closest(".across"))
    .map((each) => each.outerHTML.slice(0, 90)).slice(0, 4).concat("the page")"""


@only_if_thorough
def test_no_page_scrolls_sideways_with_large_text_and_a_long_tag(visit, table):
    paths = ["/", "/bin", "/import", "/party", "/odds", "/odds/career", "/settings", "/odds/sample"]
    for game in SHIPPED:
        table.rolled(game, f"{game}.toml", tags="Wolfeschlegelsteinhausen" * 3)
        table.campaign.bin_copy(table.open(f"{game}.toml"))
        table.begun(game, file=f"new-{game}.toml")
        paths += [f"/c/{game}.toml{tab}" for tab in ("/build", "/play", "/advance", "/export")]
        paths += [f"/c/new-{game}.toml", f"/npcs?game={game}&count=1"]
    page = visit("/", viewport={"width": 380, "height": 700})
    page.context.new_cdp_session(page).send("Page.setFontSizes", {"fontSizes": {"standard": 32}})
    home, too_wide = page.url.rstrip("/?"), {}
    for path in paths:
        page.goto(home + path)
        assert page.evaluate("getComputedStyle(document.body).fontSize") == "32px"
        too_wide[path] = page.evaluate(TOO_WIDE)
    assert {path: found for path, found in too_wide.items() if found} == {}


@pytest.mark.parametrize(("path", "button"), [("/", "Bin ticked"), ("/bin", "Restore ticked")])
def test_ticks_stay_through_the_pages_of_a_list(visit, table, monkeypatch, path, button):
    for module in (roster_page, bin_page):
        monkeypatch.setattr(module, "ROWS", 2)
    for name in ("Al", "Bo", "Cy", "Di"):
        table.begun("dcs", {"name": name}, f"{name.lower()}.toml")
    if path == "/bin":
        table.campaign.delete_all(list(table.folder.glob("*.toml")))
    page = visit(path)
    page.get_by_label("Tick Al").check()
    page.get_by_role("link", name="Next").click()
    page.get_by_label("Tick Di").check()
    expect(page).to_have_url(re.compile("page=2"))
    press(page, button)
    assert table.files("" if path == "/bin" else "bin") == ["al.toml", "di.toml"]
