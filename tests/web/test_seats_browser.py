"""A referee and three phones build, fight and end a night, in a real browser."""

import re

from playwright.sync_api import expect

from tests.web.browsing import settle

PHONE = {"viewport": {"width": 380, "height": 740}, "has_touch": True}
TABLE = ("--table", "--table-address", "127.0.0.1:0")


def press(page, selector):
    # The guard against double clicks would take a test's pace for one.
    page.evaluate("lastPress = null")
    page.locator(selector).first.click()
    settle(page)
    page.wait_for_load_state()


def seat(tabs, referee, player):
    referee.get_by_label("A player's name").fill(player)
    press(referee, "#invite button")
    phone = tabs(referee.get_by_label(f"{player}'s link").input_value(), **PHONE)
    expect(phone.locator("h1")).to_have_text(re.compile("tonight|Your characters"))
    assert "#" not in phone.url
    expect(referee.locator(".seats h3", has_text=player)).to_contain_text("here")
    return phone


def build(phone, name):
    press(phone, "[data-game=stargate] [value=new]")
    press(phone, ".choice[value=marine]")
    phone.locator("[data-key=name] [name=text]").fill(name)
    phone.keyboard.press("Enter")
    expect(phone.locator("h1")).to_have_text(name)
    press(phone, ".tabs a:text('Play')")
    expect(phone.locator("#skills")).to_be_visible()


def test_a_referee_and_three_phones_play_a_night(tabs, table, serving):
    table.rolled("stargate", "guard.toml", name="Serpent Guard", role="npc")
    with serving(table.folder, *TABLE) as server:
        referee = tabs(f"{server.address}/table")
        ann, bo, cy = phones = [seat(tabs, referee, player) for player in ("Ann", "Bo", "Cy")]
        for phone, name in zip(phones, ("Adler", "Brandt", "Cho"), strict=True):
            build(phone, name)
        expect(referee.locator(".seats a")).to_have_text(["Adler", "Brandt", "Cho"])

        press(referee, ".site a:text('Encounter')")
        referee.get_by_label("Copies of Serpent Guard").fill("1")
        press(referee, "[value=join]")
        for name, number in {"Adler": 40, "Serpent Guard": 30, "Brandt": 20, "Cho": 10}.items():
            referee.get_by_label(f"Initiative of {name}").fill(str(number))
            referee.keyboard.press("Enter")
            settle(referee)
        press(referee, "#next:text('Start')")
        expect(ann.locator("#turn")).to_contain_text("Your turn")
        expect(bo.locator("#turns li")).to_have_text(["40 Adler", "20 Brandt", "10 Cho"])

        # Cy is half-way through a note while the rest happens.
        note = cy.get_by_label("A note for the journal")
        note.press_sequentially("We were ambu")
        press(ann, ".attributes .pick:has-text('Muscle')")
        press(ann, "#roll")
        for screen in (referee, bo, cy):
            expect(screen.locator(".log li").first).to_contain_text("Adler Muscle")
        press(referee, "#next")
        expect(bo.locator("#turn")).to_contain_text("Your turn")
        press(referee, "[aria-label='Reveal Serpent Guard']")
        expect(bo.locator("#turn")).to_contain_text("Serpent Guard's turn")
        press(referee, ".fighter .name:has-text('Cho')")
        press(referee, "#their-wounds summary")
        referee.get_by_label("Amount").fill("5")
        press(referee, "[value=hurt]")
        expect(cy.locator("#status-bar")).to_contain_text("Wounded")
        cy.keyboard.type("shed")
        expect(note).to_have_value("We were ambushed")
        press(cy, "#life [value=live]")
        expect(cy.locator("#journal")).to_contain_text("We were ambushed")

        bo.get_by_label("Ask the referee").fill("A point for the plan?")
        press(bo, "button[value=ask]")
        expect(referee.locator(".site .count")).to_have_text("1")
        press(referee, "[value=end]")
        press(bo, ".tabs a:text('Advance')")
        press(referee, ".site a:text('Party')")
        referee.get_by_label("Points each").fill("12")
        referee.get_by_label("What happened").fill("The ambush")
        press(referee, "#night .primary")
        expect(bo.locator("#ledger")).to_contain_text("The ambush")
        press(bo, ".offer button.toggle:not([aria-disabled])")
        assert [entry.kind for entry in table.open("brandt.toml").character.ledger] == [
            "night",
            "buy",
        ]
        for page in (referee, *phones):
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
            page.close()


def test_a_phone_that_loses_the_network_says_so_and_catches_up(browser, tabs, table, hosting):
    table.rolled("dcs", name="Vane")
    table.edit("describe", role="pc", player="Ann")
    with hosting(table.folder, with_table=True) as server, browser.new_context(**PHONE) as context:
        phone = context.new_page()
        phone.goto(f"{server.table}/join#{table.workshop.seats.invite('Ann')}")
        press(phone, "#own a")
        press(phone, ".tabs a:text('Build')")
        press(phone, "#previous-step")
        context.set_offline(True)
        expect(phone.locator("#disconnected")).to_be_visible()
        phone.locator("[data-key=notes] textarea").fill("Owes the Duke")
        expect(phone.locator("[data-key=notes] [data-held] .save")).to_be_visible()
        table.edit("write", key="name", text="Lady Vane")
        context.set_offline(False)
        expect(phone.locator("h1")).to_have_text("Lady Vane")
        expect(phone.locator("#sheet")).to_contain_text("Owes the Duke")
        expect(
            phone.locator("#disconnected, #unreachable, [data-held]").locator("visible=true")
        ).to_have_count(0)
        assert table.open().character.answers["notes"] == "Owes the Duke"
        table.workshop.seats.revoke("Ann")
        expect(phone.locator("h1")).to_have_text("Take your seat")


def test_undo_and_redo_in_play_take_every_press_and_stop_at_creation(hosted, tabs, table):
    def hammer(button, times):
        page.locator(button).evaluate(f"button => {{ {'button.click();' * times} }}")
        settle(page)

    table.rolled("traveller")
    page = tabs(f"{hosted.address}/c/hero.toml/build?chapter=all")
    page.locator("[data-key=notes] textarea").fill("Owes the Duke")
    expect(page.locator("#sheet")).to_contain_text("Owes the Duke")
    press(page, ".tabs a:text('Play')")
    for note in ("Landed", "Fought", "Fled"):
        page.get_by_label("A note for the journal").fill(note)
        press(page, "#life [value=live]")
    for button, times, left in (("#undo", 2, 1), ("#redo", 4, 3), ("#undo", 5, 0)):
        hammer(button, times)
        assert page.locator("#journal li").count() == left
        expect(page.locator(".notice.bad:visible")).to_have_count(0)
    assert table.open().character.answers["notes"] == "Owes the Duke"

    table.post("/encounter", "join", file="hero.toml")
    press(page, ".site a:text('Encounter')")
    for _ in range(4):
        press(page, "#next")
    expect(page.locator("#round")).to_contain_text("Round 3")
    hammer("#undo", 2)
    assert "Round 1" in page.locator("#round").inner_text()


def test_a_phone_has_room_to_write_and_to_read_why_a_press_failed(browser, table, hosting):
    table.rolled("traveller", career="navy")
    table.edit("describe", role="pc", player="Ann")
    with hosting(table.folder, with_table=True) as server, browser.new_context(**PHONE) as context:
        phone = context.new_page()
        phone.goto(f"{server.table}/join#{table.workshop.seats.invite('Ann')}")
        press(phone, "#own a")
        home = phone.url
        phone.goto(f"{home}/build?at=career")
        assert phone.get_by_role("textbox", name="How it began").bounding_box()["width"] > 120
        phone.goto(home)
        context.set_offline(True)
        expect(phone.locator("#disconnected")).to_be_visible()
        press(phone, "#skills .pick")
        banner, notice = (
            phone.locator(id).bounding_box() for id in ("#disconnected", "#unreachable")
        )
        assert notice["y"] >= banner["y"] + banner["height"]
