"""Two nights with a restart between them, as a referee and two phones play them."""

import re

from playwright.sync_api import expect

from tests.pictures import picture
from tests.web.test_seats_browser import PHONE, TABLE, press, seat


def night_on(page, number):
    """A pattern minds the capital, or "Tonight 2 January" would be found too."""
    return page.locator(".night", has_text=re.compile(f"Night {number}"))


def test_two_nights_with_a_restart_between_them(tabs, table, serving):
    for seed, (name, player) in enumerate([("Ila", "Ann"), ("Rho", "Bo")]):
        table.rolled("traveller", f"{name}.toml", seed, name=name, player=player)
    with serving(table.folder, *TABLE) as server:
        referee = tabs(f"{server.address}/table")
        ann, bo = (seat(tabs, referee, player) for player in ("Ann", "Bo"))
        link = referee.get_by_label("Bo's link").input_value().partition("#")[2]
        press(ann, "#own a")
        ann.mouse.wheel(0, 600)

        # Everyone rolls Recon: four presses for the referee, and one for each player.
        for control in (".site a:text('Call')", ".pick:has-text('Recon')", "[value=difficult]"):
            press(referee, control)
        press(referee, "[value=call]")
        for phone in (ann, bo):
            expect(phone.locator("#prompts .primary")).to_be_in_viewport()
            expect(phone.locator("#prompts")).to_contain_text("Difficult")
            press(phone, "#prompts .primary")
            expect(phone.locator("#prompts")).to_be_hidden()
        expect(referee.locator(".winner")).to_have_text(re.compile("[0-2] of 2 succeeded"))
        press(bo, "[aria-label='Keep in the journal: Rho, Recon']")

        press(referee, ".tabs a:text('A word or a handout')")
        referee.get_by_label("Words").fill("The captain's last message")
        file = {"name": "note.png", "mimeType": "image/png", "buffer": picture()}
        referee.get_by_label("A picture").set_input_files(file)
        referee.get_by_label("For", exact=True).select_option(label="Only Ann")
        press(referee, "[value=hand-out]")
        expect(ann.locator("#prompts img")).to_have_js_property("naturalWidth", 40)
        expect(referee.get_by_label("A picture")).to_have_value("")
        press(ann, "[value=put-away]")

        press(ann, "#money summary")
        ann.locator("#paying [name=count]").fill("10")
        ann.locator("#paying [name=to]").select_option(label="Rho")
        press(ann, "#paying [value=offer]")
        press(bo, "[value=accept-offer]")
        expect(ann.locator("#offers-made")).to_be_hidden()

        press(referee, ".site a:text('Party')")
        press(referee, "#night .primary:text('End the night')")
        press(referee, "a:text('Write it up')")
        expect(referee.get_by_label("Title")).to_be_in_viewport()
        night = night_on(referee, 1)
        night.get_by_label("Title").fill("The wreck")
        night.get_by_label("Recap").fill("We boarded it, and regretted it.")
        night.get_by_label("Notes for next time").fill("The captain lives.")
        press(referee, ".night:has(:text-matches('Night 1')) [value=sum-up]")
        expect(bo.locator("#last-time")).to_contain_text("regretted")
        for page in (referee, ann, bo):
            page.close()

    with serving(table.folder, *TABLE) as server:
        referee = tabs(f"{server.address}/journal")
        expect(referee.locator(".night").first).to_contain_text("The captain lives.")
        bo = tabs(f"{server.table}/join#{link}", **PHONE)
        expect(bo.locator("#last-time")).to_be_in_viewport()
        expect(bo.locator("#rolls .log li")).to_have_count(2)
        press(bo, "a:text('Read the whole night')")
        story = bo.locator("main")
        for told in ("The wreck", "With Ila and Rho", "Rho rolled", "Gave Cr10 to Rho"):
            expect(story).to_contain_text(told)
        expect(story).not_to_contain_text("captain")

        press(bo, ".tabs a:text('Story')")
        bo.get_by_label("The note").first.fill("Back to the wreck")
        press(bo, "[value=add-note]")
        expect(referee.locator(".night").first).to_contain_text("Bo: Back to the wreck")
        press(referee, "a:text('End the night')")
        press(referee, "#night .primary")
        press(referee, "[name=again]")
        expect(night_on(bo, 2)).to_contain_text("Back to the wreck")
        for page in (referee, bo):
            page.close()
