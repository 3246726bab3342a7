"""One character between the referee's desktop and a player's site, merged as offered each time."""

from pathlib import Path
from zipfile import ZipFile

from playwright.sync_api import expect

from rollsheet.campaign.folder import open_character
from rollsheet.core.entries import purse
from tests.effort import only_if_thorough
from tests.web.browsing import settle
from tests.web.site_support import downloaded, go, write

SENT_BY_2_0 = Path(__file__).parents[1] / "corpus/sent-by-2.0"


class Place:
    """Ila's pages, in a `frame`. `open` goes to an address of the workshop."""

    def __init__(self, frame, open_page):
        self.frame, self.open = frame, open_page

    def press(self, tab, form, button, fold=None, **fields):
        self.open(f"/c/ila.toml/{tab}")
        if fold:
            self.frame.locator(f"{fold}:not([open]) > summary").click()
        form = self.frame.locator(form)
        for name, text in fields.items():
            form.locator(f"[name={name}]").fill(text)
        form.get_by_role("button", name=button, exact=True).click()
        settle(self.frame)

    def hurt(self, amount):
        self.press("play", "form.wounding", "Hurt", amount=amount)

    def heal(self):
        self.press("play", "form.wounding", "Heal all")

    def spend(self, amount):
        self.press("play", "#paying", "Spend", fold="#money", count=amount)

    def buy(self, name):
        self.press(f"play?shop={name}", "#buying", f"Buy {name}")

    def give(self, amount):
        fold = "#adjust-money"
        self.press("advance", fold, "Record", fold, amount=amount, reason="Pay")

    def write(self, label, text):
        self.open("/c/ila.toml/build?chapter=all")
        write(self.frame, label, text)
        expect(self.frame.locator("#sheet")).to_contain_text(text)

    def link(self, site):
        self.open(f"/c/ila.toml/link?site={site.address}")
        return self.frame.locator("#link").input_value()

    def merge(self):
        """Presses the default, and gives what it was asked to choose."""
        expect(self.frame.locator("#merge")).to_be_visible()
        asked = self.frame.locator("#merge h3:has(.problems)").all_inner_texts()
        self.frame.locator("#merge .primary").click()
        expect(self.frame.locator("#notices")).to_contain_text("Merged")
        return [heading.split()[0] for heading in asked]


def belongings(opened):
    gear = [row.shown for row in opened.play().equipment.rows]
    return purse(opened.sheet, opened.now.rules.game.money).value, gear


@only_if_thorough
def test_three_weeks_end_the_same_and_right(site, hosted, tabs, tmp_path):
    answers = {"origin": "existing", "name": "Ila", "notes": "Likes tea. Owes Bo."}
    hosted.begun("traveller", answers, "ila.toml")
    page = tabs(hosted.address)
    table = Place(page, lambda path: page.goto(hosted.address + path))
    home = Place(site.frame, lambda path: go(site.page, path))

    def send_home():
        site.page.goto(table.link(site))

    def bring_back():
        table.open(f"/import#{home.link(site).partition('#')[2]}")
        return table.merge()

    # The first week: each side changes things of its own.
    table.hurt("3")
    table.give("5000")
    send_home()
    site.frame.get_by_role("button", name="Add to the roster").click()
    site.page.wait_for_url("**/#/c/**")
    table.heal()
    table.press("advance", "#take-back", "Take back the last entry")
    table.give("2000")
    table.write("Notes", "Likes tea.")
    home.write("Homeworld", "Regina")
    home.buy("Pistol")
    assert bring_back() == []
    assert belongings(hosted.open("ila.toml")) == (2000 - 240, ["Pistol"])
    assert not hosted.open("ila.toml").character.play.wounds

    # The second: the same payment on both sides, a correction, and a wound at home.
    send_home()
    assert home.merge() == []
    home.spend("500")
    home.hurt("2")
    table.spend("500")
    fold = "#correct"
    table.press("advance", fold, "Correct", fold, entry="1", amount="3000", reason="A slip")
    assert bring_back() == []
    assert hosted.open("ila.toml").character.play.wounds

    # The third: the copy at home is a week behind, and both write over one text.
    home.heal()
    home.write("Notes", "Likes coffee.")
    table.write("Notes", "Wanted on Efate.")
    table.buy("Flak Vest")
    assert bring_back() == ["Notes"]
    send_home()
    assert home.merge() == []

    home.open("/c/ila.toml/export")
    sent = downloaded(site.page, site.frame.get_by_role("link", name="Download ila.toml"))
    (tmp_path / "ila.toml").write_bytes(sent)
    ours, theirs = hosted.open("ila.toml"), open_character(tmp_path / "ila.toml")
    assert ours.character == theirs.character
    vest = ours.now.rules.pack.gear_called("Flak Vest").price
    assert belongings(ours) == (3000 - 240 - 500 - 500 - vest, ["Pistol", "Flak Vest"])
    assert ours.character.answers == answers | {"notes": "Wanted on Efate.", "homeworld": "Regina"}
    assert not ours.character.play.wounds
    assert not ours.sheet.problems


def test_a_link_and_a_backup_from_2_0_open_whole(site, tmp_path):
    original = open_character(SENT_BY_2_0.parent / "format-2/traveller-played.toml")
    fragment = (SENT_BY_2_0 / "link.txt").read_text("utf-8").strip().partition("#")[2]
    site.page.goto(f"{site.address}#{fragment}")
    site.frame.get_by_role("button", name="Add to the roster").click()
    site.page.wait_for_url("**/#/c/**")
    site.frame.get_by_role("link", name="Export", exact=True).click()
    sent = downloaded(site.page, site.frame.locator("a[href$='/file']"))
    (tmp_path / "sent.toml").write_bytes(sent)
    arrived = open_character(tmp_path / "sent.toml")
    assert (arrived.character.ledger, arrived.sheet.tracks, arrived.changes) == (
        original.character.ledger,
        original.sheet.tracks,
        (),
    )

    go(site.page, "/backup")
    site.frame.get_by_label("Backup file").set_input_files(SENT_BY_2_0 / "backup.zip")
    site.frame.get_by_role("button", name="Take it back").click()
    with ZipFile(SENT_BY_2_0 / "backup.zip") as backup:
        characters = sum("/" not in name and name.endswith(".toml") for name in backup.namelist())
    expect(site.frame.locator("#notices")).to_contain_text(f"{characters - 1} characters added")
