"""A fight of four against six, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.effort import only_if_thorough
from tests.web.browsing import settle


def press(page, selector):
    page.locator(selector).first.click()
    settle(page)


@only_if_thorough
def test_four_against_six_on_a_phone(hosted, tabs, table):
    for number in range(4):
        table.rolled("traveller", f"pc{number}.toml", seed=number, name=f"Crew {number}")
    table.rolled("traveller", "pirate.toml", name="Pirate", role="npc")
    table.post(
        "/c/pc0.toml/play", "loot", name="Pipe", **{"figure.damage": "2D6", "figure.skill": "Pilot"}
    )
    page = tabs(f"{hosted.address}/encounter", viewport={"width": 380, "height": 740})
    page.get_by_label("Copies of Pirate").fill("6")
    press(page, "[value=join]")
    expect(page.locator(".fighter")).to_have_count(10)
    page.get_by_label("Initiative of Crew 0").fill("20")
    page.keyboard.press("Enter")
    expect(page.locator(".fighter").first).to_contain_text("Crew 0")
    press(page, "#next:text('Roll initiative')")
    page.reload()
    press(page, "#next:text('Start')")
    press(page, ".arms .pick:has-text('Pipe')")
    press(page, "a:text('No target')")
    page.get_by_label("Own target").fill("2")
    expect(page.locator("#needs")).to_contain_text("for 2 or more")
    page.get_by_label("Real dice", exact=True).fill("6 6")
    expect(page.locator("#roll")).to_be_in_viewport(ratio=1)
    page.locator("#roll").dblclick()
    expect(page.locator(".log li", has_text="Pipe")).to_have_count(1)
    page.get_by_label("Real dice for what follows").fill("6 6")
    press(page, "[name=sequel][value=damage]")
    press(page, "[aria-label='Apply it to Pirate 4']")
    expect(page.locator(".fighter:has(.worn)")).to_contain_text("Pirate 4")
    press(page, "#undo")
    expect(page.locator(".fighter .worn")).to_have_count(0)
    press(page, "#next")
    expect(page.locator("#round")).not_to_contain_text("Crew 0")
    assert page.evaluate("document.documentElement.scrollWidth") == 380


@pytest.mark.parametrize("script", [True, False])
def test_the_chance_follows_the_difficulty_and_gear_is_sold(tabs, served, script):
    file = f"player-{script}.toml"
    served.rolled("traveller", file, name=f"Ila {script}")
    served.edit("adjust", "/advance", file, trait="Pilot", amount="+2", reason="School")
    served.post(f"/c/{file}/play", "loot", name="Spanner")
    page = tabs(f"{served.address}/c/{file}", java_script_enabled=script)
    press(page, ".pick:has-text('Pilot')")
    expect(page.locator("#chance")).to_have_text("72%")
    page.locator("[name=difficulty][value=difficult]").check()
    if not script:
        page.get_by_role("button", name="Update the chance").click()
    expect(page.locator("#chance")).to_have_text("42%")
    page.get_by_label("Real dice", exact=True).fill("3 4")
    page.keyboard.press("Enter")
    expect(page.locator(".result.failure .total")).to_have_text("7")
    press(page, "#gear > summary")
    press(page, "#equipment a:has-text('Spanner')")
    page.get_by_label("For, in all").fill("5")
    press(page, "[value=sell]")
    expect(page.locator("#journal")).to_contain_text("Sold Spanner for Cr5")
    served.post(f"/c/{file}/play", "receive", count="5000")
    press(page, "#catalogue summary")
    press(page, "#categories a:has-text('Weapons')")
    press(page, "[aria-label='Buy Pistol']")
    expect(page.locator("#journal")).to_contain_text("Bought Pistol")
