"""Every button that changes something acts once for a double click, and says so at most once."""

import time
from urllib.parse import parse_qsl, urlsplit

import pytest
from PIL import Image
from playwright.sync_api import expect

from rollsheet.campaign.sharing import shared_rules
from rollsheet.editor.building import Describe
from rollsheet.web import attacking as attacks
from rollsheet.web import encounter, encounter_page, play, play_page, rolling, spoils
from rollsheet.web.app import PAGES
from tests.effort import only_if_thorough, usually
from tests.web.browsing import settle

CHANGE_NOTHING = {"download", "blank", "print", "inspect", "preview", "follow", "compare", "check"}
RECORD_POSTS = """{
    const real = window.fetch;
    window.fetch = (address, given) => {
        if (given.method === "POST") posted(String(address), given.body.getAll("do"));
        return real(address, given);
    };
}"""

AIM = """async (button) => {
    button.scrollIntoView({block: "center"});
    // A menu follows its anchor only once the page is drawn.
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    lastPress = null; // The user has had time to see the page.
    const { x, y, width, height } = button.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
}"""


class Hurried:
    """Double-clicks, and checks that one post was sent and changed the folder.

    The clicks carry their own times, so a busy machine cannot stretch the gap. With any gap, the
    second comes after the page is redrawn.
    """

    def __init__(self, page, table, gap):
        self.page, self.table, self.gap = page, table, gap
        self.posts, self.done = [], set()
        self.devtools = page.context.new_cdp_session(page)
        page.expose_function("posted", self._posted)
        page.add_init_script(RECORD_POSTS)

    def _posted(self, address, named):
        self.posts.append(named[-1] if named else dict(parse_qsl(urlsplit(address).query))["do"])

    def go(self, path):
        self.page.goto(self.table.address + path)

    def settle(self):
        settle(self.page)
        self.page.wait_for_load_state()

    def files(self):
        return {path: path.read_bytes() for path in self.table.folder.rglob("*.toml")}

    def click(self, x, y, count, when):
        for kind in ("mousePressed", "mouseReleased"):
            event = {"type": kind, "x": x, "y": y, "button": "left", "clickCount": count}
            self.devtools.send("Input.dispatchMouseEvent", {**event, "timestamp": when})

    def twice(self, name, within="body", *, changes=True, counted=False):
        button = self.page.locator(within).get_by_role("button", name=name).first
        self.settle()
        (x, y), before, self.posts = button.evaluate(AIM), self.files(), []
        self.click(x, y, 1, start := time.time())
        if self.gap:
            self.settle()
        # With a gap the clicks are not counted for the page, as on some touch screens.
        self.click(x, y, 1 if self.gap and not counted else 2, start + self.gap / 1000)
        self.settle()
        assert len(self.posts) == 1, (name, self.posts)
        assert (self.files() != before) == changes, name
        assert self.page.locator(".notice.bad:visible").all_inner_texts() == [], name
        self.done |= set(self.posts)

    def said(self, words):
        (notice,) = self.page.locator(".notice:visible p").inner_text().splitlines()
        assert words in notice

    def fill(self, within, **fields):
        self.page.locator(within).evaluate("each => { each.open = true; }")
        for name, value in fields.items():
            self.page.locator(f"{within} [name={name}]").fill(value)


def building(user, table):
    table.begun("traveller", {"origin": "rolled", "agee": 3}, "life.toml")
    user.go("/c/life.toml/build?chapter=all")
    user.twice("Remove it")
    user.twice("Roll 2D6")
    user.fill(".pending", dice="12")
    user.twice("Use my dice")
    assert table.open("life.toml").now.pending.key == "characteristic.endurance"
    user.twice("Roll to the next choice")
    user.twice("Merchant")
    user.twice("Finish for me")
    table.begun("exemplar", {"budget": 1, "ratings": {"will": 1}}, "sly.toml")
    user.go("/c/sly.toml/build?chapter=all")
    user.page.get_by_text("Waive…").click()
    user.page.get_by_label("The referee's reason").fill("A chosen one")
    user.twice("Waive", ".flag")
    user.twice("Take back")
    user.twice("Trim to fit")
    user.page.get_by_label("My own disadvantage").fill("Hiccups")
    user.twice("Add", "form:has([placeholder='My own disadvantage'])")
    table.begun("dcs", file="aspects.toml")
    user.go("/c/aspects.toml/build?chapter=all")
    user.twice("Light Sleeper")
    user.twice("Reroll: Manner")
    Image.new("RGB", (8, 8)).save(picture := table.folder.parent / "face.png")
    user.page.get_by_label("Add a portrait").set_input_files(picture)
    user.twice("Remove the portrait")
    table.begun("stargate", file="idea.toml")
    user.go("/c/idea.toml/build")
    user.twice("Marine")
    user.page.get_by_role("link", name="Idea").click()
    user.twice("Surprise me")


def advancing(user, table):
    table.rolled("stargate", template="archaeologist")
    user.go("/c/hero.toml/advance")
    user.fill("#grant\\~night", amount="40")
    user.twice("Record")
    user.twice("Buy Savvy/Archaeology for")
    user.said("Archaeology")
    user.fill("#adjust-trait", trait="Muscle", amount="+1", reason="Drill")
    user.twice("Adjust", "#adjust-trait")
    user.fill("#adjust-gear", trait="Rope", reason="Found")
    user.twice("Record", "#adjust-gear")
    user.fill("#correct", entry="1", amount="50", reason="A slip")
    user.twice("Correct", "#correct")
    user.twice("Take back the last entry")
    user.said("Took back")
    assert len(table.open().character.ledger) == 4
    user.go("/c/hero.toml/build?chapter=all")
    user.twice("Unlock creation")
    user.twice("Lock creation")
    user.go("/party")
    user.fill("#night", points="5")
    user.twice("Award the party", changes=False)
    user.twice("Award a second night")
    user.said("Awarded 5")
    assert [entry.amount for entry in table.open().character.ledger[4:]] == [5]
    user.twice("Take that night back")
    assert len(table.open().character.ledger) == 4


def rules(user, table):
    pack = 'extends = "traveller"\n[careers.navy]\ncash = {}\n'.format
    table.pack("traveller", pack([1] * 6))
    table.rolled("traveller", "navy.toml", career="navy", terms=4)
    zipped = shared_rules(table.campaign.table)
    table.pack("traveller", pack([2] * 6))
    user.go("/c/navy.toml/advance")
    user.twice("Accept the change")
    user.fill("#adjust-money", amount="Cr5,000", reason="Cargo")
    user.twice("Record", "#adjust-money")
    user.go("/settings")
    user.page.get_by_role("textbox", name="The most terms in a career").fill("9")
    user.twice("Save the rules")
    user.said("Saved the rules")
    user.go("/c/navy.toml/build?chapter=all")
    user.twice("See a rebuild", changes=False)
    user.twice("Rebuild", "dialog")
    user.go("/settings")
    user.page.get_by_label("Take in a table's rules").set_input_files(
        {"name": "rules.zip", "mimeType": "application/zip", "buffer": zipped}
    )
    user.page.get_by_label("Replace my own").check()
    user.twice("Take them in")
    user.said("Took in")
    user.page.get_by_role("checkbox", name="Dark Conspiracy").uncheck()
    user.twice("Save the games", counted=True)
    user.said("This campaign plays Traveller, Exemplar, Stargate D6 and DCS.")


def roster(user, table):
    for button in ("Build a DCS character", "Roll one: a DCS character"):
        user.go("/")
        user.twice(button, counted=True)
    user.go("/npcs?count=2&seed=1")
    user.page.get_by_label("All", exact=True).check()
    user.twice("Keep the ticked ones")
    user.said("Added")
    user.go("/import")
    user.page.get_by_label("Or paste one").fill("Ana Bell 777777 Pilot-1")
    expect(user.page.locator(".card")).to_be_visible()
    user.twice("Add the ticked ones", counted=True)
    sent = table.open("hero.toml").data
    for data, button in (
        (b'game = "dcs"\n[answers]\nname = "Newcomer"', "Add to the roster"),
        (sent.replace(b"[answers]\n", b'[answers]\nnotes = "From home"\n'), "Merge"),
    ):
        user.go("/import")
        file = {"name": "sent.toml", "mimeType": "application/toml", "buffer": data}
        user.page.get_by_label("Character file").set_input_files(file)
        user.twice(button, counted=True)
    assert table.open("hero.toml").character.answers["notes"] == "From home"
    user.go("/")
    user.page.get_by_role("button", name="New folder").click()
    user.page.get_by_label("The folder's name").fill("villains")
    user.twice("Make it", changes=False)
    user.go("/")
    user.page.get_by_label("Tick Newcomer").check()
    user.page.get_by_label("The folder to move them to").select_option("villains")
    user.twice("Move ticked to")
    assert table.files("villains") == ["newcomer.toml"]
    for button in ("Rename", "Duplicate", "Move to the bin"):
        user.go("/")
        user.page.get_by_role("button", name="More for Ana").first.click()
        user.page.locator(":popover-open [name=text]").fill("Ana Cole")
        user.twice(button, ":popover-open")
    user.page.get_by_label("All", exact=True).check()
    user.twice("Bin ticked")
    user.go("/bin")
    user.twice("Restore ana-cole.toml")
    user.said("Restored ana-cole.toml to")
    user.page.get_by_label("All", exact=True).check()
    user.twice("Restore ticked")
    assert table.files("bin") == []


def seating(user, table):
    user.go("/table")
    user.page.get_by_label("A player's name").fill("Ann")
    user.twice("Seat them")
    assert len(table.workshop.seats.read().seat_of("Ann").hashes) == 1
    user.twice("Give it to them")
    user.twice("Reveal")
    user.twice("Hide")
    table.workshop.seats.ask(table.workshop.seats.read().seat_of("Ann"), "", "A point?")
    user.go("/table")
    user.twice("Answered")
    user.twice("A new link for Ann")
    assert len(table.workshop.seats.read().seat_of("Ann").hashes) == 2
    for fold, button in (
        ("Replace a lost phone", "Make the only link"),
        ("Revoke", "Revoke every link"),
        ("Remove", "Remove the seat"),
    ):
        user.page.get_by_text(fold, exact=True).click()
        user.twice(button)


def preparing(user, table):
    table.house_rules('games = ["stargate"]')
    table.rolled("stargate", "baron.toml", seed=5, role="npc", name="Baron")
    user.go("/encounter/plans")
    user.fill("#new-plan", name="Raid")
    user.twice("Prepare it", counted=True)
    for name, button in (("Baron", "Add as foes"), ("Village levy", "Add as allies")):
        user.page.get_by_label(f"Copies of {name}").fill("2")
        user.twice(button)
    for button in ("Make unique", "Use copies", "Remove Village levy"):
        user.twice(button)
    user.fill("#managing")
    user.fill("#renaming", name="Night raid")
    user.twice("Rename")
    user.twice("Duplicate", counted=True)
    user.fill("#managing")
    user.twice("Delete", counted=True)
    user.fill("#deleted")
    user.twice("Restore Night raid 2")
    for button, barons in (("Start this fight", 2), ("Send these", 4), ("End it, and start", 2)):
        user.go("/encounter/plans/raid.toml")
        user.twice(button, counted=True)
        assert sum(each.is_npc for each in table.workshop.fight.now().order) == barons


def speaking(user, table):
    one, other = (table.open(name).character.id for name in ("hero.toml", "baron.toml"))
    table.workshop.editor.do(table.open("baron.toml"), Describe("pc"))
    user.go("/call?game=stargate&trait=muscle")
    user.twice("Call for the roll")
    user.twice("Skip Baron")
    user.twice("Ask Baron after all")
    user.twice("Roll for them all")
    user.twice("Close")
    user.go(f"/call?form=opposed&first={one}&first.trait=flex&second={other}&second.trait=flex")
    user.twice("Call for the rolls")
    user.twice("Roll for Baron")
    user.go("/call?form=handout")
    user.fill("#handing-out", text="A knock at the door")
    user.twice("Hand it out")
    user.go("/journal/rolls")
    user.twice("Keep")
    user.go("/journal")
    user.fill(".night:first-of-type details[id^=note]", text="It rained")
    user.twice("Add it")
    user.fill("li:has-text('It rained') .changing", text="It poured")
    user.twice("Save", "li:has-text('It rained')")
    user.fill("li:has-text('It poured') .changing")
    user.twice("Remove for good", "li:has-text('It poured')")
    user.fill(".night:first-of-type [id^=write-up]", title="Rain")
    user.twice("Save", ".night:first-of-type [id^=write-up]")


def attacking(user, in_a_fight=False):
    logged = user.page.locator(".log li", has_text="Ram: damage").count()
    user.page.locator(".arms .pick", has_text="Ram").click()
    if in_a_fight:
        user.settle()
        user.page.get_by_role("link", name="No target").click()
    user.fill(".roller", dice="5 5")
    user.twice("Roll", ".roller")
    user.twice("Damage", ".sequels", changes=False)
    assert user.page.locator(".log li", has_text="Ram: damage").count() == logged + 1


def playing(user, table):
    user.go("/c/hero.toml/play")
    user.fill("#wounding", amount="2")
    user.twice("Hurt")
    user.twice("End the round")
    user.fill("#wounding", amount="1")
    user.twice("Heal")
    user.fill("#wounding", amount="6")
    user.twice("Hurt")
    user.fill("#resting")
    user.twice("Rest", "#rest")
    user.twice("Heal all")
    user.fill("#own-marks")
    user.fill("#new-condition", name="Soaked")
    user.twice("Add it", "#new-condition")
    user.twice("End Soaked")
    user.fill("#new-counter", name="Luck")
    user.twice("Set it")
    user.twice("Remove Luck")
    user.fill("#used")
    user.twice("", "#used")
    attacking(user)
    user.twice("Keep in the journal")
    user.twice("Reload Ram")
    user.fill("#gear")
    user.fill("#money")
    user.twice("Put down Ram")
    user.twice("Pick up Ram")
    for button, form, count in (
        ("Receive", "#paying", "9000"),
        ("Spend", "#paying", "1"),
        ("Pay in", "#pooling", "20"),
        ("Take out", "#pooling", "5"),
    ):
        user.fill(form, count=count)
        user.twice(button, form)
    user.fill("#loot", name="Oar", count="4")
    user.twice("Add it", "#loot")
    user.page.locator("#equipment a", has_text="Oar").click()
    user.fill("#equipment", price="3")
    user.twice("Sell")
    user.twice("Use up or lose")
    user.page.locator("#equipment [name=to]").select_option(label="Cy")
    user.twice("Hand over", "#equipment")
    user.fill("#equipment .editing", name="Paddle")
    user.twice("Save the item")
    user.fill("#catalogue")
    user.page.locator("#categories a").first.click()
    user.twice("Buy", "#buying")
    user.page.get_by_label("A note for the journal").fill("Rowed home")
    user.twice("Write it")
    user.go("/c/cy.toml/play")
    user.twice("Use up", "#wounds")
    user.twice("Restore", "#wounds")


def pick(user, name):
    user.go("/encounter")
    user.page.locator(".fighter .name", has_text=name).click()
    user.settle()


def key_of(table, name):
    return next(each.key for each in table.workshop.fight.now().order if each.name == name)


def exchanging_blows(user, table):
    table.post("/encounter", "standing", fighter=key_of(table, "Guard"), answer="ask")
    table.edit("grant", "/advance", kind="award", amount="1")
    user.go(f"/encounter?who={key_of(table, 'Ila')}&weapon=unarmed&real=1&modifier=-99")
    user.twice("Attack Guard", changes=False)
    user.twice("Call it off", changes=False)
    user.go(f"/encounter?who={key_of(table, 'Ila')}&weapon=unarmed&real=1&modifier=-99")
    user.twice("Attack Guard", changes=False)
    user.twice("No defence", changes=False)
    user.twice("Go on")
    user.twice("spend a point", changes=False)
    user.twice("Go on")
    user.fill("#overruling")
    user.twice("It misses Guard", changes=False)


def marking_fighters(user, table):
    table.post("/encounter", "hurt", fighter=key_of(table, "Ila"), amount="4")
    table.post("/c/cy.toml/play", "loot", name="Revolver")
    pick(user, "Ila")
    user.fill("#first-aid")
    user.twice("Treat Ila")
    table.post("/c/cy.toml/play", "hurt", amount="1", where="chest")
    pick(user, "Cy")
    user.twice("Aim")
    user.twice("Days pass")
    table.post("/c/hero.toml/play", "heal-all")
    pick(user, "Guard")
    user.fill("#their-place", name="Guard Oss")
    for button in ("Rename", "Mark as down", "Back on their feet", "Change sides", "Change sides"):
        user.twice(button, "#their-place")


def playing_in_a_fight(user, table):
    table.post("/encounter", "standing", fighter=key_of(table, "Guard Oss"), answer="never")
    table.post("/encounter", "reveal", fighter=key_of(table, "Guard Oss"))
    while table.workshop.fight.now().turn.name != "Ila":
        table.post("/encounter", "next")
    user.go("/c/hero.toml/play?weapon=unarmed&modifier=-99")
    user.twice("Attack Guard")
    user.twice("Undo Ila")
    user.twice("End my turn")
    # A new round gives her back the dice that her actions took.
    for _ in range(20):
        table.post("/encounter", "next")


def fighting(user, table):
    user.go("/encounter")
    user.page.get_by_label("Copies of Guard").fill("1")
    user.twice("Add them")
    user.twice("Roll initiative")
    user.twice("Start")
    user.twice("Next turn")
    user.twice("Reveal Guard")
    user.twice("Hide Guard")
    exchanging_blows(user, table)
    marking_fighters(user, table)
    playing_in_a_fight(user, table)
    pick(user, "Ila")
    attacking(user, in_a_fight=True)
    user.twice("Apply it to Guard")
    user.twice("Keep in the journal")
    user.fill("#their-wounds", amount="16")
    user.twice("Hurt")
    user.twice("Record the death")
    user.fill("#their-place")
    user.twice("Take out of the fight")
    table.post("/encounter", "join", **{"creature.stargate.hired-gun": "2"})
    for name in ("Hired gun 1", "Hired gun 2"):
        table.post("/encounter", "down", fighter=key_of(table, name))
    pick(user, "Hired gun 2")
    user.fill("#their-place")
    user.twice("Make unique")
    user.twice("End the fight")
    sharing_out(user, table)


def sharing_out(user, table):
    for button in ("Add to the spoils", "Leave the rest", "Go back for it", "Release all"):
        user.twice(button)
    user.twice("Hold back Radio")
    user.page.get_by_label("Who gets Radio").select_option(label="Cy")
    user.twice("Give Radio")
    user.twice("Take back Radio")
    user.go("/c/cy.toml/play")
    user.twice("Take Kevlar vest")
    user.said("Took Kevlar vest from the spoils")
    user.twice("Put back Kevlar vest")


def homebrewing(user, table):
    user.go("/homebrew/entry?game=exemplar&table=advantages&copy=ally")
    user.twice("Save")
    user.said("Saved Ally (copy)")
    user.twice("Undo")
    user.done.discard("undo")
    user.go("/homebrew/entry?game=dcs&table=qualities&id=good")
    user.twice("Remove")
    user.go("/homebrew/entry?game=dcs&table=qualities&id=good")
    user.twice("Put back as shipped")


# The second click is hardest to tell from a new one once the page has been redrawn.
each_gap = pytest.mark.parametrize("gap", usually([200], thorough=[0, 200]))


@each_gap
@only_if_thorough
def test_a_double_click_on_any_button_acts_once(hosted, tabs, gap):
    user = Hurried(tabs("about:blank", hurried=True), hosted, gap)
    for part in (building, advancing, rules, roster, seating, preparing, speaking, homebrewing):
        part(user, hosted)
    # Boxes and pictures save themselves, and Undo and Redo count every click.
    others = CHANGE_NOTHING | {"write", "number", "describe", "portrait", "undo", "redo"}
    # So do ticks. To open, move or shut the table twice, or copy a link twice, is to do it once.
    others |= {"allow", "open", "move-table", "shut", "copied"}
    # A plan's numbers and notes save themselves too.
    others |= {"group", "scene", "notes"}
    # An offer is closed once, and a die is ruled on once, whatever is sent.
    others |= {"accept-offer", "cancel-offer", "rule"}
    pages = [page for page in PAGES if page.show not in (play_page.show, encounter_page.show)]
    assert user.done == {action for page in pages for action in page.actions} - others


@each_gap
def test_a_double_click_in_play_acts_once(hosted, tabs, gap):
    hosted.rolled("stargate", name="Ila", template="marine")
    ram = {"figure.damage": "2D+50", "figure.skill": "Savvy", "figure.rounds": "2"}
    hosted.post("/c/hero.toml/play", "loot", name="Ram", **ram).raise_for_status()
    hosted.rolled("stargate", "guard.toml", name="Guard", role="npc")
    hosted.rolled("dark-conspiracy", "cy.toml", name="Cy", terms=5)
    user = Hurried(tabs("about:blank", hurried=True), hosted, gap)
    playing(user, hosted)
    in_a_fight = {*attacks.ACTS, *spoils.FOR_PLAYERS, "end-turn", "undo-step"}
    assert user.done == set(play.ACTIONS) - {"undo", "redo", *in_a_fight}
    user.done.clear()
    fighting(user, hosted)
    # These save themselves, and a fighter's wounds and marks have the Play tab's forms.
    unpressed = {"undo", "initiative", "range", "surprise", "cover", "standing", *rolling.CHANGES}
    assert user.done == {*encounter.ACTIONS, *in_a_fight} - unpressed | {"hurt"}


@pytest.mark.parametrize("gap", [0, 600])
def test_a_quick_or_slow_double_click_acts_once_if_the_system_counts_it_as_one(hosted, tabs, gap):
    hosted.begun("dcs")
    user = Hurried(tabs("about:blank", hurried=True), hosted, gap)
    user.go("/c/hero.toml/build?chapter=all")
    user.twice("Light Sleeper", counted=True)
    user.go("/")
    user.twice("Roll one: a DCS character", counted=True)


def test_steppers_undo_and_redo_count_every_click(tabs, served):
    served.begun("exemplar", file="counts.toml")
    page = tabs(f"{served.address}/c/counts.toml/build?chapter=all", hurried=True)
    for name, clicks, value in (("Raise Will,", 4, 4), ("Undo", 3, 1), ("Redo", 2, 3)):
        page.get_by_role("button", name=name).click(click_count=clicks)
        settle(page)
        assert served.open("counts.toml").sheet.stat("Will").value == value


def test_a_held_enter_and_a_double_tap_roll_once(tabs, served):
    served.begun("traveller", {"origin": "rolled"}, "held.toml")
    page = tabs(f"{served.address}/c/held.toml/build?chapter=all", hurried=True, has_touch=True)
    roll = page.get_by_role("button", name="Roll 2D6")
    roll.focus()
    for _ in range(4):
        page.keyboard.down("Enter")
        settle(page)
    page.keyboard.up("Enter")
    assert served.open("held.toml").now.pending.key == "characteristic.dexterity"

    devtools, start = page.context.new_cdp_session(page), time.time()
    box = roll.bounding_box()
    for gap, drift in ((0, 0), (0.2, 6)):
        for kind, points in (
            ("Start", [{"x": box["x"] + 30 + drift, "y": box["y"] + 15}]),
            ("End", []),
        ):
            event = {"type": f"touch{kind}", "touchPoints": points, "timestamp": start + gap}
            devtools.send("Input.dispatchTouchEvent", event)
        expect(page.locator('.pending[data-key$="endurance"]')).to_be_visible()
        settle(page)
        # The next Roll button comes under the finger.
        roll.evaluate("(button, y) => scrollBy(0, button.getBoundingClientRect().y - y)", box["y"])
    assert served.open("held.toml").now.pending.key == "characteristic.endurance"
