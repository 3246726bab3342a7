"""Four seated phones against six foes, in a real browser, with every press counted."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

import rollsheet
from rollsheet.campaign.seats import Seats
from tests.effort import usually
from tests.fighters import own, someone
from tests.web.browsing import settle

PHONE = {"viewport": {"width": 380, "height": 740}, "has_touch": True}
NAMES = ("Ila", "Bo", "Cy", "Dee")
SURE = {
    "traveller": ("Gun Combat", "+9", "Medical", "1D6+5", "Dodge"),
    "stargate": ("Firearms", "+12D", "First Aid", "1D+30", "Dodge"),
    "dark-conspiracy": ("Pistol", "+9", "First Aid", "1D6+5", "Block"),
}
"""A weapon's skill and what makes it nearly sure, first aid's, a grenade's damage, a defence."""


class Presses:
    def __init__(self):
        self.count = 0

    def __call__(self, page, selector):
        page.locator(selector).first.click()
        settle(page)
        assert page.locator(".notice.bad:visible").all_inner_texts() == []
        self.count += 1

    def since(self):
        count, self.count = self.count, 0
        return count


# test_attacks.py makes each game's attacks through the same pages, with no browser.
@pytest.mark.parametrize("game", usually(["stargate"], thorough=SURE))
def test_four_phones_against_six_foes(hosting, table, tabs, game):
    skill, level, aid, damage, defence = SURE[game]
    gun = own("Gun", damage="1D6", skill=skill, ranges="50/100", rounds=9)
    grenade = own("Grenade", damage=damage, skill=skill, ranges="50/100", blast=5)
    made = someone(game, gun, grenade, **{skill: level, aid: level}).now
    for name in (*NAMES, "Guard"):
        labels = {"role": "npc"} if name == "Guard" else {"role": "pc", "player": name}
        character = replace(made.character.with_answer("name", name), **labels)
        table.campaign.add(rollsheet.evaluate(made.rules, character))
    keys = [Seats(table.folder).invite(name) for name in NAMES]
    table.post("/encounter", "join", file=[f"{n.lower()}.toml" for n in NAMES])
    table.post("/encounter", "join", **{"copies.guard.toml": 6})
    fighters = {each.name: each.key for each in table.workshop.fight.now().order}
    table.post("/encounter", "reveal", fighter=list(fighters.values()))
    for name, initiative in {**dict.fromkeys(fighters, 1), "Ila": 6, "Guard 1": 5, "Cy": 4}.items():
        table.post("/encounter", "initiative", fighter=fighters[name], value=initiative + 10)
    press = Presses()

    with hosting(table.folder, with_table=True) as server:
        referee = tabs(f"{server.address}/encounter")
        phones = [tabs(f"{server.table}/join#{key}", **PHONE) for key in keys]
        for phone in phones:
            phone.locator("#own a").click()
            phone.locator("#status-bar").wait_for()
        ila, bo, cy, dee = phones
        referee.get_by_label("Range between the sides").fill("20")
        referee.keyboard.press("Enter")
        referee.get_by_label("Cover of Guard 2").select_option("half")
        settle(referee)
        press(referee, "#next:text('Start')")

        # A player's attack, from declaring it to the wound.
        expect(ila.locator("#turn")).to_contain_text("Your turn")
        press.since()
        press(ila, ".arms .pick:has-text('Gun')")
        expect(ila.locator("button.target:has-text('Guard 2')")).to_contain_text("half cover")
        press(ila, "button.target:has-text('Guard 2')")
        expect(ila.locator("#latest")).to_contain_text(re.compile("(Hits|Misses) Guard 2"))
        assert press.since() == 2
        press(ila, "[value=end-turn]")

        # An NPC's whole turn. In Dark Conspiracy only a blow can be met, which takes a press more.
        expect(referee.locator("#hand h2")).to_contain_text("Guard 1")
        press.since()
        if defence == "Block":
            press(referee, ".arms .pick:has-text('Unarmed')")
        press(referee, "button.target:has-text('Bo')")
        Presses()(bo, f".attack-question button:has-text('{defence}')")
        expect(bo.locator("#news")).to_contain_text(re.compile("Guard 1 (hits|misses) you"))
        expect(bo.locator("#status-bar")).to_be_in_viewport()
        press(referee, "#next")
        assert press.since() == (3 if defence == "Block" else 2)

        # A grenade among three.
        expect(cy.locator("#turn")).to_contain_text("Your turn")
        press(cy, ".arms .pick:has-text('Grenade')")
        for number in (3, 4, 5):
            press(cy, f"[aria-label='Catch Guard {number} in the blast']")
        press(cy, "#blast")
        expect(cy.locator("#latest strong")).to_have_count(3)
        assert press.since() == 5

        table.post("/encounter", "hurt", fighter=fighters["Ila"], amount="4")
        press(dee, "#first-aid summary")
        press(dee, "#treating button:has-text('Ila')")
        expect(ila.locator("#news")).to_contain_text("First aid.")
        for phone in phones:
            assert phone.evaluate("document.documentElement.scrollWidth") == 380
        for page in (referee, *phones):
            page.close()


def test_typing_a_range_or_an_initiative_leaves_the_targets_in_place(hosting, table, tabs):
    made = someone("stargate", "M-16").now
    guard = replace(made.character.with_answer("name", "Guard"), role="npc")
    table.campaign.add(rollsheet.evaluate(made.rules, guard))
    table.post("/encounter", "join", **{"copies.guard.toml": 2})
    first, _ = table.workshop.fight.now().order
    table.post("/encounter", "side", fighter=first.key, side="party")
    table.post("/encounter", "next")
    with hosting(table.folder) as server:
        page = tabs(f"{server.address}/encounter")
        for label in ("Range between the sides", "Initiative of Guard 1"):
            page.get_by_label(label).fill("20")
            page.keyboard.press("Enter")
            settle(page)
            expect(page.locator("button.target:has-text('Guard 2')")).to_be_visible()
            assert "?" not in page.url, "a field of the script's was taken for the page's"
        page.close()
