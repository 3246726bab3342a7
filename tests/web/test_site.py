"""The static site, built once with the real runtime and served under a sub-path."""

import gzip
import io
import json
import re
import runpy
import shutil
import zipfile
from importlib.metadata import version
from pathlib import Path

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from rollsheet.formats.export import formats_for
from rollsheet.games import SHIPPED
from rollsheet.web.site import build, runtime
from tests.effort import only_if_thorough, usually
from tests.pictures import RED, colour_of, photo
from tests.web.browsing import settle
from tests.web.site_support import (
    HOUSE_RULES,
    PACK,
    downloaded,
    go,
    post,
    rolled,
    started,
    unzipped,
    write,
)

ROOT = Path(__file__).parents[2]


def test_the_first_page_needs_at_most_ten_megabytes_and_no_typesetter(built, first_visit):
    asked = json.loads((first_visit / "asked.json").read_text())
    paths = (path.partition("?")[0] for path in asked)
    names = {path.removeprefix("/our/table/") or "index.html" for path in paths}
    assert "parts/pyodide.asm.wasm" in names
    assert not any("typst" in name for name in names)
    files = [built / name for name in names]
    assert sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) <= 10_000_000


def test_the_library_behind_the_odds_is_compiled_though_the_first_visit_never_used_it(first_visit):
    kept = json.loads((first_visit / "bytecode.json").read_text())["files"]
    assert any("/icepool/__pycache__/" in path for path, _ in kept)


def test_it_carries_the_rules_and_licences_but_no_character(built):
    shared = zipfile.ZipFile(built / "parts/rules.zip")
    assert sorted(shared.namelist()) == ["campaign.toml", "packs/ours.toml"]
    licences = (built / "licences.txt").read_text(encoding="utf-8")
    assert "Mozilla Public License Version 2.0" in licences
    assert [pin for pin in runtime.read_pins()[1] if f"{pin[0]} {pin[1]}\n" not in licences] == []


@only_if_thorough
def test_a_phone_can_install_it(site, launch):
    # The headless shell installs nothing, and finds no fault with any site.
    with launch() as browser:
        page = browser.new_page()
        page.goto(site.address)
        session = page.context.new_cdp_session(page)
        errors = session.send("Page.getInstallabilityErrors")["installabilityErrors"]
        assert {each["errorId"] for each in errors} <= {"in-incognito"}
        assert session.send("Page.getAppManifest")["manifest"]["scope"] == site.address


def test_build_reload_offline_print_and_send_to_a_desktop_and_back(site, served, tabs, request):
    request.addfinalizer(lambda: setattr(site.server, "is_down", False))
    page, frame = site.page, site.frame
    workers = list(page.workers)
    frame.get_by_role("button", name="Build a Stargate D6 character").first.click()
    frame.locator(".ideas [value=marine]").click()
    write(frame, "Name", "Kim")
    expect(frame.locator(".file")).to_contain_text("kim.toml")
    # Each step of the builder is a step in the browser's history.
    page.go_back()
    expect(frame.locator("#step-title")).to_have_text("Idea")
    page.go_forward()
    expect(frame.locator("#step-title")).to_have_text("Review")
    expect(frame.locator(".title .badge")).to_have_text("legal")
    expect(page.locator("#unsent")).to_contain_text("Kim")
    # Chromium promises no lasting storage to a site that it has never seen.
    expect(page.locator("#unsent summary")).to_contain_text("may be cleared")
    assert page.workers == workers

    site.server.is_down = True
    # A start from bytecode is quicker. One before any was kept needs the program too.
    assert page.evaluate("fetch('parts/program', {cache: 'no-store'}).then((it) => it.ok)")
    page.goto("about:blank")
    page.goto(site.address)
    started(page).get_by_role("link", name="Kim", exact=True).click()
    frame.get_by_role("link", name="Export", exact=True).click()
    frame.get_by_role("button", name="Download", exact=True).click()
    expect(frame.locator("main")).to_contain_text("needs the typesetter")
    site.server.is_down = False
    page.frames[1].evaluate("history.back()")
    pdf = downloaded(page, frame.get_by_role("button", name="Download", exact=True))
    assert "Kim" in PdfReader(io.BytesIO(pdf)).pages[0].extract_text()
    site.server.is_down = True
    page.reload()
    pdf = downloaded(page, started(page).get_by_role("button", name="Download", exact=True))
    assert "Kim" in PdfReader(io.BytesIO(pdf)).pages[0].extract_text()
    site.server.is_down = False

    served.pack("stargate", PACK)
    frame.get_by_role("link", name="Send as a link").click()
    link = frame.locator("#link").input_value()
    assert link.startswith(f"{site.address}#character=")
    page.frames[1].wait_for_load_state()
    frame.get_by_role("button", name="Copy").click()
    expect(page.locator("#names")).not_to_contain_text("Kim")
    desk = tabs(f"{served.address}/import#{link.partition('#')[2]}")
    desk.get_by_role("button", name="Add to the roster").click()
    desk.wait_for_url("**/c/**")
    served.edit("write", file="kim.toml", key="referee-notes", text="A spy")
    served.edit("grant", "/advance", file="kim.toml", kind="award", amount="6", reason="Abydos")
    desk.goto(f"{served.address}/c/kim.toml/link?site={site.address}")
    page.goto(desk.locator("#link").input_value())
    expect(frame.locator("#merge")).to_contain_text("Abydos")
    frame.get_by_role("button", name="Merge", exact=True).click()
    expect(frame.locator("#notices")).to_contain_text("Merged")
    go(page, "/c/kim.toml/export")
    back = downloaded(page, frame.get_by_role("link", name="Download kim.toml"))
    assert b"Abydos" in back
    assert b"A spy" not in back
    assert not any("character=" in path for path in site.server.asked)


@pytest.mark.parametrize("game", usually(["traveller", "stargate"], thorough=SHIPPED))
def test_seeded_characters_and_their_exports_are_cpythons(site, table, game):
    table.pack("stargate", PACK)
    order = {"game": game, "seed": "7", "count": "8"}
    for name in formats_for(game):
        ours = post(site.page, "npcs", do="print", format=name, **order)
        theirs = table.post("/npcs", "print", format=name, **order).content
        if ours.startswith(b"PK"):
            ours, theirs = (unzipped(each) for each in (ours, theirs))
        elif name == "pdf":
            ours, theirs = (len(PdfReader(io.BytesIO(each)).pages) for each in (ours, theirs))
        assert ours == theirs, name


def test_a_page_shows_that_a_download_is_being_made(site):
    # The tests share a tab, and `go` needs another address than the one that it is on.
    go(site.page, "/backup?download")
    root = site.frame.locator("html")
    root.evaluate(
        """root => {
            root.states = [];
            const note = () => root.states.push(root.hasAttribute("data-loading"));
            new MutationObserver(note).observe(root, { attributeFilter: ["data-loading"] });
        }"""
    )
    downloaded(site.page, site.frame.get_by_role("link", name="Download a backup"))
    assert root.evaluate("root => root.states") == [True, False]


def test_the_next_page_may_reuse_the_styles(site):
    go(site.page, "/party?styles")
    ask = "link => fetch(link.href).then((answer) => answer.headers.get('Cache-Control'))"
    assert "max-age" in site.frame.locator("link[href*='/static/base.css']").evaluate(ask)


def test_play_and_odds_work(site):
    go(site.page, rolled(site)[1:].replace("build?chapter=all", "play"))
    site.frame.locator("a.pick[id^=pick]").last.click()
    site.frame.locator("#roll").click()
    expect(site.frame.locator("main .total").first).to_have_text(re.compile(r"-?[0-9]+"))
    for path, said in {
        "/odds?code=3D": "%",
        "/odds/career?game=traveller": "%",
        "/party": "Player characters",
        "/encounter": "Encounter",
    }.items():
        go(site.page, path)
        expect(site.frame.locator("main")).to_contain_text(said)


@pytest.mark.parametrize("name", ["text", "xlsx", "markdown"])
def test_every_reader_works(site, table, name):
    order = {"game": "traveller", "seed": "7", "count": "1", "set.name": "Zoë Bell"}
    data = "Zoë Bell 777777 Age 22".encode("utf-16")
    if name != "text":
        data = table.post("/npcs", "print", format=name, **order).content
    go(site.page, f"/import?reading={name}")
    notes = {"name": "notes", "mimeType": "application/octet-stream", "buffer": data}
    site.frame.locator("[name=notes]").set_input_files(notes)
    expect(site.frame.locator("#found")).to_contain_text("Zoë Bell")


def test_an_import_is_read_in_another_encoding_and_corrected(site):
    go(site.page, "/import?correcting")
    data = "Name,UPP\nŁucja Wąs,777777".encode("cp1250")
    notes = {"name": "crew.csv", "mimeType": "text/csv", "buffer": data}
    site.frame.locator("[name=notes]").set_input_files(notes)
    site.frame.get_by_label("Read as").select_option("cp1250")
    site.frame.get_by_role("button", name="Correct Łucja Wąs").click()
    site.frame.get_by_label("Strength", exact=True).fill("12")
    expect(site.frame.locator("#found")).to_contain_text("C77777")
    site.frame.get_by_role("button", name="Add the ticked ones").click()
    expect(site.frame.locator("#notices")).to_contain_text("Added 1 character")
    expect(site.frame.locator("main")).to_contain_text("C77777")


def test_two_tabs_keep_each_others_edits(site):
    other_page, other = site.tab(rolled(site))
    write(site.frame, "Notes", "From the first tab")
    write(other, "Player", "From the second")
    expect(site.frame.locator("#sheet")).to_contain_text("From the first tab")
    settle(other)
    write(other, "Name", "Both Tabs")
    expect(other.locator("h1").first).to_have_text("Both Tabs")
    expect(other.locator("#sheet")).to_contain_text("From the first tab")
    other_page.close()
    site.page.frames[1].evaluate("location.reload()")
    expect(site.frame.locator("h1").first).to_have_text("Both Tabs")
    expect(site.frame.get_by_label("Player", exact=True)).to_have_value("From the second")


def test_full_storage_refuses_a_change_and_still_gives_a_backup(site, table):
    rolled(site)
    session = site.context.new_cdp_session(site.page)
    origin = {"origin": site.address.removesuffix("/our/table/")}
    session.send("Storage.overrideQuotaForOrigin", origin | {"quotaSize": 1})
    try:
        # Chromium trusts what it last knew of the free room, until a write needs more than that.
        site.page.workers[-1].evaluate("""() => {
            const { put } = IDBObjectStore.prototype;
            self.mend = () => { IDBObjectStore.prototype.put = put };
            IDBObjectStore.prototype.put = function (...given) {
                this.transaction.abort();
                throw new DOMException("", "QuotaExceededError");
            };
        }""")
        write(site.frame, "Notes", "No room for this")
        expect(site.frame.locator("#notices")).to_contain_text("storage is full")
        expect(site.frame.locator("#sheet")).not_to_contain_text("No room for this")
        backup = downloaded(site.page, site.page.get_by_role("button", name="Back up"))
    finally:
        session.send("Storage.overrideQuotaForOrigin", origin)
        site.page.workers[-1].evaluate("mend()")
    zipfile.ZipFile(io.BytesIO(backup)).extractall(table.folder)
    characters = [table.open(name) for name in table.files() if name != "campaign.toml"]
    assert characters
    assert not any(each.trouble or b"No room" in each.data for each in characters)
    site.frame.locator("form[data-held] .save").click()
    expect(site.frame.locator("#sheet")).to_contain_text("No room for this")


def test_a_desktops_backup_comes_in_with_an_old_file_and_ends_the_reminder(site, table):
    old = min((ROOT / "tests/corpus/format-1").rglob("*dcs*.toml"))
    shutil.copy(old, table.folder / "old.toml")
    data = table.get("/backup/campaign.zip").content
    go(site.page, "/backup")
    upload = {"name": "c.zip", "mimeType": "application/zip", "buffer": data}
    site.frame.get_by_label("Backup file").set_input_files(upload)
    site.frame.get_by_role("button", name="Take it back").click()
    expect(site.frame.locator("#roster")).to_contain_text(table.open("old.toml").sheet.title)
    go(site.page, "/backup")
    back = downloaded(site.page, site.frame.get_by_role("link", name="Download a backup"))
    assert unzipped(back)["old.toml"] == old.read_bytes()
    expect(site.page.locator("#unsent")).to_be_hidden()


def test_a_new_version_comes_whole_or_not_at_all(site):
    page, worker = site.page, site.folder / build.SERVICE_WORKER
    rolled(site)
    write(site.frame, "Name", "Survivor")
    expect(site.frame.locator("h1").first).to_have_text("Survivor")
    listing, _, code = worker.read_text().partition(";\n")
    files = json.loads(listing.removeprefix("const FILES = "))
    with zipfile.ZipFile(rules := io.BytesIO(), "w") as archive:
        games = 'games = ["traveller", "dcs"]\n'
        archive.writestr("campaign.toml", games + HOUSE_RULES + "[traveller]\nmax-terms = 3\n")
        archive.writestr("ours.toml", PACK)
    style = (site.folder / "shell.css").read_bytes() + b"body { --edition: second; }"
    for name, data in {"shell.css": style, "parts/rules.zip": rules.getvalue()}.items():
        files[name] |= {"integrity": build.integrity(data), "size": len(data)}
    worker.write_text(f"const FILES = {json.dumps(files)};\n{code}")
    update = """async () => {
        const { installing } = await (await navigator.serviceWorker.ready).update();
        await new Promise((settled) => { installing.onstatechange = settled });
        return installing.state;
    }"""
    edition = "getComputedStyle(document.body).getPropertyValue('--edition')"

    (site.folder / "shell.css").write_bytes(style)
    assert page.evaluate(update) == "redundant"
    assert "--edition" not in page.evaluate("fetch('shell.css').then((it) => it.text())")
    (site.folder / "parts/rules.zip").write_bytes(rules.getvalue())
    assert page.evaluate(update) == "installed"
    with page.expect_event("load"):
        page.get_by_role("button", name="Restart").click()
    expect(started(page).locator("h1").first).to_have_text("Survivor")
    expect(site.frame.locator("#departures")).to_contain_text("the table: 3")
    assert page.evaluate(edition) == "second"
    go(page, "/?sort=game")
    expect(site.frame.locator("#starts h3")).to_have_text(["Traveller", "DCS"])


def test_a_portrait_is_taken_in_with_no_pillow_and_is_in_the_backup(site):
    go(site.page, "/?sort=name")
    site.frame.get_by_label("Roll one: a DCS character").click()
    site.frame.get_by_role("link", name="Build", exact=True).click()
    site.frame.locator("#previous-step").click()
    field = site.frame.locator("[name=picture]")
    field.element_handle().owner_frame().wait_for_load_state()
    field.set_input_files({"name": "a.jpg", "mimeType": "image/jpeg", "buffer": b"\xff\xd8\xff"})
    expect(site.frame.locator("#notices")).to_contain_text("cannot read that file as a picture")
    field.set_input_files({"name": "a.jpg", "mimeType": "image/jpeg", "buffer": photo()})
    expect(site.frame.locator(".title .portrait")).to_have_js_property("naturalHeight", 512)
    go(site.page, "/backup")
    data = downloaded(site.page, site.frame.locator("a[href$='.zip']"))
    archive = zipfile.ZipFile(io.BytesIO(data))
    (kept,) = (archive.read(name) for name in archive.namelist() if name.startswith("portraits/"))
    assert (b"SECRET" in kept, colour_of(kept, (250, 5))) == (False, RED)


def test_the_pins_are_the_projects_dependencies():
    """If this fails, run scripts/pin-site."""
    needed = runpy.run_path(ROOT / "scripts/pin-site")["needed"]()
    pinned = {pin.name: pin.version for pin in runtime.read_pins()[1]}
    assert pinned == {name: version(name) for name in needed}


def test_a_runtime_with_another_hash_is_refused(cli, tmp_path, monkeypatch):
    pyodide, wheels = runtime.read_pins()
    monkeypatch.setattr(runtime, "read_pins", lambda: (pyodide._replace(sha256="0"), wheels))
    assert "whose hash is not the pinned one" in cli("site out", 2).stderr
    assert not (tmp_path / "out").exists()


def test_what_is_missing_or_in_the_way_is_named(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "without npm (it comes with Node.js)" in cli("site out", 2).stderr
    assert "no house rules to share" in cli("site out --rules .", 2).stderr
    (tmp_path / "kim.toml").write_text('game = "dcs"')
    assert "holds other files" in cli("site .", 2).stderr


def test_homebrew_is_entered_and_undone(site):
    page, frame = site.page, site.frame
    go(page, "/homebrew/entry?game=exemplar&table=skills")
    expect(frame.get_by_text("What players see it called.")).to_be_visible()
    write(frame, "Name", "Falconry")
    write(frame, "Attribute", "Intuition")
    frame.get_by_role("button", name="Save").click()
    expect(frame.locator(".entries li").first).to_contain_text("Falconry ours")
    go(page, "/homebrew?game=exemplar")
    frame.get_by_role("button", name="Undo: Add Falconry").click()
    expect(frame.locator("#entries")).to_contain_text("is as it ships")
