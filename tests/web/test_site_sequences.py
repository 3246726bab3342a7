"""The static site through reloads, second tabs, lost storage and ended service workers.

What iOS and Firefox do is imitated in Chromium.
"""

import json
import re
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from rollsheet.campaign.disk import fingerprint
from rollsheet.campaign.sending import link_to
from rollsheet.web.site import build
from tests.effort import only_if_thorough
from tests.pictures import photo
from tests.web.browsing import settle
from tests.web.site_support import (
    DATABASE,
    SLOW_MS,
    downloaded,
    go,
    published,
    rolled,
    started,
    unzipped,
    write,
)

CORPUS = Path(__file__).parents[1] / "corpus"
AN_IPHONE = """Object.defineProperties(Navigator.prototype, {
    standalone: { value: %s }, maxTouchPoints: { value: 5 },
})"""


@pytest.fixture
def unvisited(built, browser, tmp_path):
    with published(built, browser, tmp_path / "www") as site:
        yield site


@pytest.fixture
def empty(unvisited, first_visit):
    """A site that has yet to be installed and holds no character, but starts from bytecode."""
    unvisited.store_bytecode(first_visit)
    return unvisited


def named(site, name):
    """Rolls a character, names it, and gives the address of its Build tab."""
    address = rolled(site)
    write(site.frame, "Name", name)
    expect(site.frame.locator("h1").first).to_have_text(name)
    settle(site.frame)
    return address


def reload(page):
    page.reload()
    return started(page)


def follow(site, name):
    if name in ("Odds", "Settings"):
        site.frame.get_by_role("button", name="More", exact=True).click()
    site.frame.get_by_role("link", name=name, exact=True).first.click()
    expect(site.page).to_have_title(re.compile(name))


@contextmanager
def python_held_up(site):
    """No tab's Python can start or answer, as on a slow phone, since another tab has the lock."""
    holder = site.context.new_page()
    holder.goto(f"{site.address}licences.txt")
    hold = """name => new Promise((held) => {
        navigator.locks.request(name, () => new Promise(() => held()));
    })"""
    holder.evaluate(hold, DATABASE)
    try:
        yield
    finally:
        holder.close()


@contextmanager
def download_held_up(site, name):
    """The host does not send this file until the block ends. It gives a wait for the request."""
    asked, released = threading.Event(), threading.Event()

    def hold(path):
        if name in path:
            asked.set()
            released.wait()

    def wait_until_asked(page):
        for _ in range(SLOW_MS // 100):
            if asked.is_set():
                return
            page.wait_for_timeout(100)
        pytest.fail(f"{name} was not asked for")

    site.server.before_answering = hold
    try:
        yield wait_until_asked
    finally:
        released.set()


def end_service_workers(page):
    """What Firefox does a minute after a worker's last event, whatever it is in the middle of."""
    session = page.context.new_cdp_session(page)
    session.send("ServiceWorker.enable")
    session.send("ServiceWorker.stopAllWorkers")
    session.detach()


def publish_edition(site, edition):
    """Puts a new version on the host, whose style sheet names its edition."""
    worker, style = site.folder / build.SERVICE_WORKER, site.folder / "shell.css"
    listing, _, code = worker.read_text().partition(";\n")
    files = json.loads(listing.removeprefix("const FILES = "))
    data = style.read_bytes() + f"body {{ --edition: {edition}; }}".encode()
    style.write_bytes(data)
    files["shell.css"] |= {"integrity": build.integrity(data), "size": len(data)}
    worker.write_text(f"const FILES = {json.dumps(files)};\n{code}")


def look_for_a_version(page):
    page.evaluate("navigator.serviceWorker.ready.then((it) => { it.update() })")


def edition_of(page):
    return page.evaluate("getComputedStyle(document.body).getPropertyValue('--edition')")


def close_connection(page, *, for_good=False):
    """What iOS does to a tab in the background. With `for_good`, none opens until `mend()`."""
    script = """(forGood) => {
        const { transaction } = IDBDatabase.prototype;
        IDBDatabase.prototype.transaction = function (...given) {
            IDBDatabase.prototype.transaction = transaction;
            this.close();
            return this.transaction(...given);
        };
        self.mend = () => delete indexedDB.open;
        if (!forGood) return;
        indexedDB.open = () => {
            throw new DOMException("Connection to Indexed Database server lost", "UnknownError");
        };
    }"""
    page.workers[-1].evaluate(script, for_good)


# Storage that goes out of reach


def test_a_connection_that_was_closed_is_opened_again(site):
    address = named(site, "Sleeper")
    close_connection(site.page)
    write(site.frame, "Notes", "Written on waking")
    expect(site.frame.locator("#sheet")).to_contain_text("Written on waking")
    page, frame = site.tab(address)
    expect(frame.locator("#sheet")).to_contain_text("Written on waking")
    page.close()


def test_with_no_storage_a_backup_comes_from_memory_and_a_change_can_be_tried_again(site):
    page, frame = site.page, site.frame
    named(site, "Stranded")
    go(page, "/?sort=name")
    frame.get_by_role("button", name="New folder…").click()
    frame.get_by_label("The folder's name").fill("refused")
    close_connection(page, for_good=True)
    try:
        frame.get_by_role("button", name="Make it").click()
        expect(frame.locator("#notices")).to_contain_text("nothing was saved")
        trouble = page.locator("#unreachable")
        backup = downloaded(page, trouble.get_by_role("button", name="Back up"))
        assert any(b"Stranded" in data for data in unzipped(backup).values())
        trouble.get_by_role("button", name="Try again").click()
        expect(page.locator("#working")).to_be_hidden()
        expect(trouble).to_be_visible()
    finally:
        page.workers[-1].evaluate("mend()")
    trouble.get_by_role("button", name="Try again").click()
    expect(trouble).to_be_hidden()
    frame.get_by_role("button", name="Make it").click()
    expect(frame.locator("#notices")).to_contain_text("Made the folder refused")


def test_leaving_text_that_could_not_be_saved_asks_first(site):
    page, frame = site.page, site.frame
    address = named(site, "Wary")
    close_connection(page, for_good=True)
    try:
        write(frame, "Notes", "Nowhere to go")
        expect(frame.locator("#notices")).to_contain_text("nothing was saved")
        with page.expect_event("dialog") as question:
            page.once("dialog", lambda dialog: dialog.dismiss())
            page.evaluate("history.back()")
        assert "has not been saved" in question.value.message
        expect(page).to_have_url(site.address + address)
    finally:
        page.workers[-1].evaluate("mend()")
    frame.locator("form[data-held] .save").click()
    expect(frame.locator("#sheet")).to_contain_text("Nowhere to go")


def test_storage_that_was_emptied_is_filled_again_from_an_open_tab(site, first_visit):
    address = named(site, "Last Copy")
    session = site.context.new_cdp_session(site.page)
    origin = site.address.removesuffix("/our/table/")
    session.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "indexeddb"})
    follow(site, "Roster")
    # The bytecode went too, and every later start would compile it again.
    site.store_bytecode(first_visit)
    page, frame = site.tab(address)
    expect(frame.locator("h1").first).to_have_text("Last Copy")
    page.close()


# Reloads


@only_if_thorough
def test_back_and_forward_work_after_a_reload(site):
    page = site.page
    go(page, "/party")
    for name in ("Odds", "Settings", "Encounter"):
        follow(site, name)
    page.evaluate("history.back()")
    expect(page).to_have_title(re.compile("Settings"))
    reload(page)
    for steps, title in [(-1, "Odds"), (-1, "Party"), (1, "Odds"), (2, "Encounter")]:
        page.evaluate("steps => history.go(steps)", steps)
        expect(page).to_have_title(re.compile(title, re.I))


@only_if_thorough
def test_each_batch_of_npcs_is_a_step_that_outlasts_a_reload(site):
    page, frame = site.page, site.frame
    go(page, "/npcs?game=traveller&count=1&seed=1")
    first = frame.locator("#npc-0").inner_text()
    frame.locator("#order button.primary").click()
    expect(frame.locator("#npc-0")).not_to_have_text(first, use_inner_text=True)
    second = frame.locator("#npc-0").inner_text()
    expect(reload(page).locator("#npc-0")).to_have_text(second, use_inner_text=True)
    page.evaluate("history.back()")
    expect(frame.locator("#npc-0")).to_have_text(first, use_inner_text=True)


def test_back_saves_what_was_being_typed(site):
    rolled(site)
    site.frame.get_by_label("Notes", exact=True).fill("Typed in haste")
    site.page.evaluate("history.go(-2)")
    expect(site.page).to_have_title(re.compile("Roster"))
    site.page.evaluate("history.go(2)")
    expect(site.frame.locator("#sheet")).to_contain_text("Typed in haste")


@only_if_thorough
def test_the_export_page_outlasts_a_reload(site):
    named(site, "Exported")
    go(site.page, "/?q=Exported")
    site.frame.get_by_label("Tick Exported").check()
    site.frame.get_by_role("button", name="Export ticked…").click()
    expect(site.frame.locator("h1")).to_have_text("Export 1 character")
    expect(reload(site.page).locator("h1")).to_have_text("Export 1 character")
    site.frame.locator("[name=format][value=text]").check()
    assert b"Exported" in downloaded(site.page, site.frame.get_by_role("button", name="Download"))


@only_if_thorough
def test_a_link_outlasts_a_reload_while_python_starts_and_another_once_it_is_shown(site, table):
    title = table.rolled("traveller", name="Linked Lee").sheet.title
    page = site.context.new_page()
    page.set_default_timeout(SLOW_MS)
    with python_held_up(site):
        page.goto(link_to(site.address, table.open().data))
        expect(page.locator("#working")).to_contain_text("Opening the workshop")
        page.reload()
    expect(started(page).locator("#sent")).to_contain_text(f"Before you add {title}")
    reload(page).get_by_role("button", name="Add to the roster").click()
    expect(started(page).locator("h1").first).to_have_text(title)
    page.close()


@only_if_thorough
def test_the_preview_of_pasted_text_outlasts_a_reload_until_it_is_added(site):
    page, frame = site.page, site.frame
    pasted = "Ann Paste 777777 Age 22\n\nBob Paste 888888 Age 26"
    go(page, "/import")
    frame.get_by_label("Or paste one or many").fill(pasted)
    frame.get_by_label("Add Bob Paste").uncheck()
    settle(frame)
    expect(reload(page).get_by_label("Add Ann Paste")).to_be_checked()
    expect(frame.get_by_label("Add Bob Paste")).not_to_be_checked()
    expect(frame.get_by_label("Or paste one or many")).to_have_value(pasted)
    frame.get_by_role("button", name="Add the ticked ones").click()
    expect(frame.locator("h1").first).to_have_text("Ann Paste")
    page.evaluate("history.back()")
    expect(frame.get_by_label("Or paste one or many")).to_have_value("")


def test_a_desktop_keeps_pasted_text_and_the_comparison_of_a_copy_through_a_reload(hosted, tabs):
    hosted.rolled("traveller", name="Twin")
    (hosted.folder / "second.toml").write_bytes(hosted.open().data)
    page = tabs(f"{hosted.address}/import")
    page.get_by_label("Or paste one or many").fill("Ann Paste 777777 Age 22")
    expect(page.locator("#found")).to_contain_text("Ann Paste")
    page.reload()
    expect(page.locator("#found")).to_contain_text("Ann Paste")
    page.goto(hosted.address)
    page.get_by_role("button", name="Merge…").click()
    expect(page.locator("h1")).to_have_text("Another copy of Twin")
    page.goto(page.url)
    page.get_by_role("button", name="Done", exact=True).click()
    page.wait_for_url("**/c/**")
    assert len(hosted.files()) == 1


# What is stored, and what counts as sent


@only_if_thorough
def test_an_empty_folder_is_stored(site):
    rolled(site)
    go(site.page, "/?sort=game")
    site.frame.get_by_role("button", name="New folder…").click()
    site.frame.get_by_label("The folder's name").fill("villains")
    site.frame.get_by_role("button", name="Make it").click()
    expect(site.frame.get_by_role("link", name="villains/")).to_be_visible()
    page, frame = site.tab()
    expect(frame.get_by_role("link", name="villains/")).to_be_visible()
    page.close()


@pytest.mark.parametrize("way", ["button", "keys"])
def test_a_link_counts_as_sent_only_once_it_is_copied(site, way):
    page, frame = site.page, site.frame
    site.context.grant_permissions(["clipboard-write", "clipboard-read"])
    address = named(site, f"Sent by {way}")
    go(page, address[1:].replace("build?chapter=all", "link"))
    # The reminder that names a later character was drawn after the link was shown.
    named(site, f"After {way}")
    expect(page.locator("#names")).to_contain_text(f"After {way}")
    expect(page.locator("#names")).to_contain_text(f"Sent by {way}")
    go(page, address[1:].replace("build?chapter=all", "link"))
    if way == "button":
        frame.get_by_role("button", name="Copy").click()
    else:
        frame.locator("#link").press("ControlOrMeta+a")
        frame.locator("#link").press("ControlOrMeta+c")
    expect(page.locator("#names")).not_to_contain_text(f"Sent by {way}")
    assert page.evaluate("navigator.clipboard.readText()") == frame.locator("#link").input_value()


def test_storage_as_release_2_0_wrote_it_opens_whole(unvisited):
    sources = sorted((CORPUS / "format-2").glob("*.toml"))[:3]
    files = {path.name: path.read_bytes() for path in sources[:2]}
    files[f"villains/{sources[2].name}"] = sources[2].read_bytes()
    files["bin/gone.toml"] = sources[0].read_bytes()
    stored = {f"/stored/campaign/{name}": list(data) for name, data in files.items()}
    sent = [fingerprint(path.read_bytes()) for path in sources[1:]]
    stored["/stored/copied.json"] = list(json.dumps(sent).encode())
    as_2_0 = """([name, files]) => new Promise((resolve) => {
        const request = indexedDB.open(name, 1);
        request.onupgradeneeded = () => {
            const store = request.result.createObjectStore("files");
            for (const path in files) store.put(Uint8Array.from(files[path]), path);
            const notes = request.result.createObjectStore("notes");
            notes.put(crypto.randomUUID(), "revision");
            notes.put({ program: "2.0", library: new Uint8Array(1), files: [] }, "compiled");
        };
        request.onsuccess = () => resolve(request.result.close());
    })"""
    page = unvisited.context.new_page()
    page.goto(f"{unvisited.address}licences.txt")
    page.evaluate(as_2_0, [DATABASE, stored])
    page, frame = unvisited.tab()
    expect(frame.locator("#roster > li:not(.broken)")).to_have_count(2)
    expect(page.locator("#unsent summary")).to_contain_text("1 unsent")
    backup = unzipped(downloaded(page, page.get_by_role("button", name="Back up")))
    assert {name: backup.get(name) for name in files} == files


# The home screen


@only_if_thorough
def test_an_iphone_is_led_to_the_home_screen_with_its_characters(
    built, browser, first_visit, tmp_path
):
    with published(built, browser, tmp_path / "safari") as safari:
        safari.store_bytecode(first_visit)
        safari.context.add_init_script(AN_IPHONE % "false")
        safari.page, safari.frame = safari.tab()
        named(safari, "Traveller Tam")
        safari.page.get_by_text("Adding this to your home screen?").click()
        backup = downloaded(safari.page, safari.page.get_by_role("button", name="Save a backup"))
    with published(built, browser, tmp_path / "app") as app:
        app.store_bytecode(first_visit)
        app.context.add_init_script(AN_IPHONE % "true")
        page, frame = app.tab()
        expect(page.locator("#from-browser")).to_contain_text(app.address)
        page.get_by_role("button", name="Choose the backup").click()
        field = frame.get_by_label("Backup file")
        field.element_handle().owner_frame().wait_for_load_state()
        field.set_input_files({"name": "c.zip", "mimeType": "application/zip", "buffer": backup})
        frame.get_by_role("button", name="Take it back").click()
        expect(frame.locator("#roster")).to_contain_text("Traveller Tam")
        expect(page.locator("#from-browser")).to_be_hidden()


def test_other_browsers_are_told_nothing_of_separate_storage(site):
    named(site, "Stay At Home")
    expect(site.page.locator("#names")).to_contain_text("Stay At Home")
    expect(site.page.locator("#to-home-screen")).to_be_hidden()
    expect(site.page.locator("#from-browser")).to_be_hidden()


# Service workers that are ended


@only_if_thorough
def test_the_first_visit_outlasts_the_service_worker(empty):
    page = empty.context.new_page()
    page.set_default_timeout(SLOW_MS)
    with python_held_up(empty):
        with download_held_up(empty, "pyodide.asm.wasm") as wait_until_asked:
            page.goto(empty.address)
            wait_until_asked(page)
            end_service_workers(page)
        expect(page.locator("#working")).to_contain_text("Opening the workshop", timeout=SLOW_MS)
        end_service_workers(page)
    expect(started(page).locator(".brand")).to_have_text("Rollsheet")


@only_if_thorough
def test_the_typesetter_outlasts_the_service_worker_and_holds_up_no_other_page(site):
    page, frame = site.page, site.frame
    go(page, named(site, "Patient")[1:].replace("build?chapter=all", "export"))
    with page.expect_download() as download, download_held_up(site, "typst") as wait_until_asked:
        frame.get_by_role("button", name="Download", exact=True).click(no_wait_after=True)
        wait_until_asked(page)
        end_service_workers(page)
        follow(site, "Roster")
    pdf = PdfReader(download.value.path())
    assert "Patient" in pdf.pages[0].extract_text()


def test_a_slow_save_outlasts_the_service_worker(site):
    rolled(site)
    with python_held_up(site):
        write(site.frame, "Notes", "Worth the wait")
        # Until the save is waiting for the lock.
        site.page.evaluate("""async () => {
            while (!(await navigator.locks.query()).pending.length);
        }""")
        end_service_workers(site.page)
    expect(site.frame.locator("#sheet")).to_contain_text("Worth the wait")


# New versions


@only_if_thorough
def test_a_new_version_outlasts_the_service_worker(site, monkeypatch):
    publish_edition(site, "slow")
    with download_held_up(site, "shell.css") as wait_until_asked:
        look_for_a_version(site.page)
        wait_until_asked(site.page)
        # On a slow line, each later worker would be ended too.
        monkeypatch.setattr(site.server, "is_down_for_service_workers", True)
        end_service_workers(site.page)
    with site.page.expect_event("load"):
        site.page.get_by_role("button", name="Restart").click()
    started(site.page)
    assert edition_of(site.page) == "slow"


@only_if_thorough
def test_restart_in_one_tab_leaves_the_text_typed_in_another(site):
    named(site, "Typist")
    other_page, other = site.tab("#/")
    other.get_by_role("button", name="New folder…").click()
    other.get_by_label("The folder's name").fill("half-typed")
    publish_edition(site, "restarted")
    look_for_a_version(site.page)
    with site.page.expect_event("load"):
        site.page.get_by_role("button", name="Restart").click()
    started(site.page)
    assert edition_of(site.page) == "restarted"
    expect(other.get_by_label("The folder's name")).to_have_value("half-typed")
    other.get_by_role("button", name="Make it").click()
    with other_page.expect_event("load"):
        other.get_by_role("link", name="half-typed/").click()
    expect(started(other_page).locator(".trail")).to_contain_text("half-typed")
    assert edition_of(other_page) == "restarted"
    other_page.close()


@only_if_thorough
def test_a_plan_has_its_forecast_and_outlasts_a_reload_and_its_fight_leaves_spoils(empty):
    page, frame = empty.tab()
    go(page, "/encounter/plans")
    write(frame, "A new plan", "Raid")
    frame.get_by_role("button", name="Prepare it").click()
    frame.locator("summary", has_text="Stargate").click()
    for side, creature, copies in (("allies", "Temple guard", "12"), ("foes", "Hired gun", "1")):
        write(frame, f"Copies of {creature}", copies)
        frame.get_by_role("button", name=f"Add as {side}").click()
        expect(frame.locator(f"#{side}")).to_contain_text(creature)
    expect(frame.locator("#party-wins")).to_have_text(">99%")
    expect(frame.locator("#sample")).to_contain_text("The party win.")
    page.reload()
    frame.get_by_role("button", name="Start this fight").click()
    frame.locator(".fighter .name", has_text="Hired gun").click()
    expect(frame.locator("#hand h2")).to_contain_text("Hired gun")
    frame.locator("#their-place summary").click()
    frame.get_by_role("button", name="Mark as down").click()
    expect(frame.get_by_role("button", name="Back on their feet")).to_be_visible()
    frame.get_by_role("button", name="End the fight").click()
    expect(frame.locator("#spoils")).to_contain_text("Kevlar vest")


@only_if_thorough
def test_a_call_a_handout_and_the_journal_outlast_a_reload(empty):
    site = empty
    site.page, site.frame = site.tab()
    named(site, "Ila")
    go(site.page, "/call")
    site.frame.locator("#sending .pick").first.click()
    site.frame.get_by_role("button", name="Call for the roll").click()
    site.frame.get_by_role("button", name="Roll for Ila").click()
    expect(site.frame.locator(".answer-given")).to_be_visible()
    go(site.page, "/call?form=handout")
    field = site.frame.get_by_label("A picture")
    field.element_handle().owner_frame().wait_for_load_state()
    field.set_input_files({"name": "a.jpg", "mimeType": "image/jpeg", "buffer": photo()})
    expect(field).to_have_value(re.compile("scaled"))
    site.frame.get_by_role("button", name="Hand it out").click()
    expect(site.frame.locator("#notices")).to_contain_text("Handed out")
    go(site.page, "/journal/rolls")
    site.page.reload()
    site.frame.get_by_role("button", name="Keep in the journal").click()
    expect(site.frame.locator("#notices")).to_contain_text("in the journal now")
    go(site.page, "/journal")
    expect(site.frame.locator(".night")).to_contain_text("Ila rolled")
    expect(site.frame.locator(".night img")).to_have_js_property("naturalHeight", 1600)
