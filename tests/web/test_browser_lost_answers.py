"""What was not saved never looks saved, on the workshop and on a seated phone.

Each page's clock stands still until a test moves it on.
"""

import pytest
from playwright.sync_api import expect

from rollsheet.campaign.purse import read_purse
from tests.web.browsing import UNHURRIED, settle

PHONE = {"viewport": {"width": 380, "height": 740}, "has_touch": True}
NOTES, NAME = "[data-key=notes] textarea", "[data-key=name] [name=text]"
WARNINGS = ".notice.bad:visible, [data-held]"


class Screen:
    """A page, and a network that does with each post what `posts` says."""

    def __init__(self, page, home, is_live):
        self.page, self.home, self.is_live = page, home, is_live
        self.posts, self.hanging = "pass", []
        page.route("**/c/**", self._carry)

    def _carry(self, route):
        if route.request.method != "POST" or self.posts == "pass":
            route.continue_()
        elif self.posts == "hang":
            self.hanging.append(route)
        else:
            if self.posts == "lose the answer":
                route.fetch()
            route.abort()

    def open(self, tab):
        self.page.goto(f"{self.home}/{tab}")
        return self.page

    def wait(self, seconds):
        self.page.clock.run_for(seconds * 1000)

    def press(self, name):
        self.page.get_by_role("button", name=name).first.click()
        settle(self.page)

    def write(self, box, text):
        self.page.locator(box).fill(text)
        self.wait(1)
        settle(self.page)

    def catch_up(self):
        """Has a live page drawn afresh. Any other is redrawn only by its own forms."""
        if self.is_live:
            self.page.evaluate("refresh()")


@pytest.fixture(params=["workshop", "phone"])
def screen(request, table, hosting, browser):
    table.rolled("traveller", name="Vane")
    table.edit("describe", role="pc", player="Ann")
    table.edit("write", key="notes", text="At first")
    is_phone, errors = request.param == "phone", []
    with (
        hosting(table.folder, with_table=is_phone) as server,
        browser.new_context(**PHONE) as context,
    ):
        context.add_init_script(UNHURRIED)
        context.clock.install(time=0)
        context.clock.pause_at(3600)
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        if is_phone:
            page.goto(f"{server.table}/join#{table.workshop.seats.invite('Ann')}")
            page.locator("#own").wait_for()
        host = server.table if is_phone else server.address
        yield Screen(page, f"{host}/c/{table.open().character.id}", is_phone)
    assert errors == []


def notes(table):
    return table.open().character.answers["notes"]


def pooled(table):
    return read_purse(table.folder).contents.balance("traveller")


def sum_box(page):
    """The purse's, which starts folded away."""
    page.locator("#money").evaluate("each => { each.open = true; }")
    return page.locator("#pooling [name=count]")


def pay_in(screen, amount):
    sum_box(screen.page).fill(amount)
    screen.press("Pay in")


def test_text_whose_save_hangs_is_marked_and_then_sent_again(screen, table):
    page = screen.open("build?chapter=all")
    screen.posts = "hang"
    page.locator(NOTES).fill("Owes the Duke")
    screen.wait(9)
    expect(page.locator("#unreachable")).to_contain_text("is not saved yet", use_inner_text=True)
    expect(page.locator("[data-key=notes] .save")).to_be_visible()
    screen.posts = "pass"
    screen.wait(3)
    expect(page.locator(WARNINGS)).to_have_count(0)
    assert notes(table) == "Owes the Duke"


def test_a_press_that_hangs_is_warned_of_and_counts_once_if_it_arrives_late(screen, table):
    page = screen.open("play")
    screen.posts = "hang"
    sum_box(page).fill("5")
    page.get_by_role("button", name="Pay in").click()
    screen.wait(9)
    expect(page.locator(".notice.bad:visible")).to_contain_text("may not have been saved")
    (first,), screen.posts = screen.hanging, "pass"
    page.get_by_role("button", name="Pay in").click()
    expect(page.locator("#pooled")).to_have_text("Cr5")
    assert "That was done already." in first.fetch().text()
    expect(page.locator(WARNINGS)).to_have_count(0)
    assert pooled(table) == 5


def test_text_is_sent_again_when_only_its_save_failed(screen, table):
    page = screen.open("build?chapter=all")
    screen.posts = "drop"
    screen.write(NOTES, "Owes the Duke")
    expect(page.locator("[data-key=notes] .save")).to_be_visible()
    assert notes(table) == "At first"
    screen.posts = "pass"
    screen.wait(3)
    expect(page.locator(WARNINGS)).to_have_count(0)
    assert notes(table) == "Owes the Duke"


def test_text_typed_offline_is_saved_though_another_box_clashes(screen, table):
    page = screen.open("build?chapter=all")
    page.context.set_offline(True)
    screen.write(NAME, "Lady Vane")
    screen.write(NOTES, "Owes the Duke")
    table.edit("write", key="name", text="Lord Vane")
    page.context.set_offline(False)
    for _ in range(2):
        screen.wait(3)
        settle(page)
    assert (table.open().sheet.name, notes(table)) == ("Lord Vane", "Owes the Duke")
    expect(page.locator(".theirs")).to_have_text("Saved elsewhere: Lord Vane")
    expect(page.locator(NAME)).to_have_value("Lady Vane")


def test_text_does_not_clash_with_its_own_save_whose_answer_was_lost(screen, table):
    page = screen.open("build?chapter=all")
    screen.posts = "lose the answer"
    screen.write(NOTES, "Owes")
    assert notes(table) == "Owes"
    screen.catch_up()
    screen.posts = "pass"
    screen.write(NOTES, "Owes the Duke")
    assert notes(table) == "Owes the Duke"
    expect(page.locator(WARNINGS)).to_have_count(0)


def test_text_whose_answer_was_lost_still_clashes_with_someone_elses(screen, table):
    page = screen.open("build?chapter=all")
    screen.posts = "lose the answer"
    screen.write(NOTES, "Owes")
    table.edit("write", key="notes", text="Theirs")
    screen.posts = "pass"
    screen.write(NOTES, "Owes the Duke")
    expect(page.locator(".theirs")).to_have_text("Saved elsewhere: Theirs")
    assert notes(table) == "Theirs"


@pytest.mark.parametrize("trouble", ["drop", "lose the answer"])
def test_a_payment_that_is_repeated_for_want_of_an_answer_is_made_once(screen, table, trouble):
    page = screen.open("play")
    screen.posts = trouble
    pay_in(screen, "5")
    screen.posts = "pass"
    screen.catch_up()
    page.get_by_label("A note for the journal").fill("Landed")
    screen.press("Write it")
    screen.wait(30)
    expect(page.locator("#unreachable")).to_be_visible()
    expect(page.locator("#unreachable")).to_contain_text("“Pay in” may not have been saved")
    assert pooled(table) == {"drop": 0, "lose the answer": 5}[trouble]
    screen.press("Pay in")
    assert pooled(table) == 5
    expect(page.locator(WARNINGS)).to_have_count(0)
    pay_in(screen, "5")
    assert pooled(table) == 10


def test_a_payment_after_the_lost_one_was_reversed_is_a_new_one(screen, table):
    page = screen.open("play")
    screen.posts = "lose the answer"
    pay_in(screen, "9")
    screen.posts = "pass"
    sum_box(page).fill("9")
    screen.press("Take out")
    pay_in(screen, "9")
    assert pooled(table) == 9


def test_the_other_side_of_a_clash_stays_until_it_is_settled(screen, table):
    page = screen.open("build?chapter=all")
    page.locator(NOTES).fill("Mine")
    table.edit("write", key="notes", text="Theirs")
    screen.wait(1)
    theirs = page.locator(".theirs")
    expect(theirs).to_have_text("Saved elsewhere: Theirs")
    screen.write(NAME, "Lady Vane")
    table.edit("describe", role="pc", player="Ann", tags="crew")
    screen.catch_up()
    screen.wait(30)
    assert theirs.all_inner_texts() == ["Saved elsewhere: Theirs"]
    table.edit("write", key="notes", text="Theirs again")
    screen.write(NAME, "Lady Vale")
    expect(theirs).to_have_text("Saved elsewhere: Theirs again")
    screen.press("Save")
    assert (theirs.count(), notes(table)) == (0, "Mine")
