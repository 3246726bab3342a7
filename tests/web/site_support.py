"""What the tests of the static site share. Their fixtures are in conftest.py."""

import http.server
import io
import json
import shutil
import threading
import zipfile
from contextlib import contextmanager
from functools import partial

from click.testing import CliRunner

from rollsheet.cli.main import rollsheet
from tests.web.browsing import UNHURRIED

SLOW_MS = 180_000
HOUSE_RULES = '[stargate]\npacks = ["ours.toml"]\n'
PACK = 'extends = "stargate"\nspecies.human.move = 11\n'
DATABASE = "rollsheet /our/table/"

_DOWNLOAD_BYTECODE = """async (name) => {
    const result = (request) => new Promise((done) => {
        request.onsuccess = () => done(request.result);
    });
    const database = await result(indexedDB.open(name));
    const note = await result(database.transaction("notes").objectStore("notes").get("compiled"));
    const text = JSON.stringify(note, (_, value) =>
        value instanceof Uint8Array ? { base64: value.toBase64() } : value);
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([text]));
    link.download = "bytecode.json";
    link.click();
}"""
_STORE_BYTECODE = """async (name) => {
    const text = await (await fetch("bytecode.json")).text();
    const note = JSON.parse(text, (_, value) =>
        value?.base64 === undefined ? value : Uint8Array.fromBase64(value.base64));
    const request = indexedDB.open(name, 1);
    request.onupgradeneeded = () => {
        for (const store of ["files", "notes"]) request.result.createObjectStore(store);
    };
    await new Promise((done) => { request.onsuccess = done });
    const transaction = request.result.transaction("notes", "readwrite");
    transaction.objectStore("notes").put(note, "compiled");
    await new Promise((done) => { transaction.oncomplete = done });
    request.result.close();
}"""


class Site:
    """The site's folder, a static host for it, and one browser's storage."""

    def __init__(self, folder, server, context):
        self.folder, self.server, self.context = folder, server, context
        self.address = f"http://127.0.0.1:{server.server_port}/our/table/"

    def tab(self, fragment=""):
        page = self.context.new_page()
        page.set_default_timeout(SLOW_MS)
        page.goto(self.address + fragment)
        return page, started(page)

    def store_bytecode(self, first_visit):
        """Gives this browser the bytecode from `record_first_visit`."""
        shutil.copy(first_visit / "bytecode.json", self.folder)
        with self.context.new_page() as page:
            page.goto(f"{self.address}licences.txt")
            page.evaluate(_STORE_BYTECODE, DATABASE)


class Host(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        is_for_a_file = "?sha256-" in self.path
        by_worker = is_for_a_file and self.headers.get("Referer", "").endswith("service-worker.js")
        if not (self.server.is_down or (by_worker and self.server.is_down_for_service_workers)):
            self.server.asked.append(self.path)
            self.server.before_answering(self.path)
            super().do_GET()

    def log_message(self, *_):
        pass


def started(page):
    page.locator("#starting").wait_for(state="detached")
    return page.frame_locator("iframe")


def go(page, path):
    """Opens a page by its address, and waits for the new frame that shows it."""
    page.evaluate("document.querySelector('iframe').dataset.old = ''")
    page.evaluate("path => { location.hash = path }", path)
    loaded = """() => {
        const page = document.querySelector("iframe:not([data-old])")?.contentDocument;
        return page?.URL.startsWith("http") && page.readyState === "complete";
    }"""
    page.wait_for_function(loaded)


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path().read_bytes()


def post(page, path, **fields):
    """Sends a form from the workshop's frame, and gives the file that the page would save."""
    # It is taken on its way, because Chromium drops any download after the tenth in a second.
    catch = """() => {
        const real = URL.createObjectURL;
        window.caught = new Promise((resolve) => {
            URL.createObjectURL = (blob) => {
                URL.createObjectURL = real;
                resolve(blob.arrayBuffer());
                return real(blob);
            };
        });
    }"""
    script = """([path, fields]) => fetch(document.querySelector(".brand").href + path,
        {method: "POST", body: new URLSearchParams(fields)}).then((answer) => answer.status)"""
    page.evaluate(catch)
    assert page.frames[1].evaluate(script, [path, fields]) == 204
    return bytes.fromhex(page.evaluate("caught.then((data) => new Uint8Array(data).toHex())"))


def write(frame, label, text):
    box = frame.get_by_label(label, exact=True)
    box.element_handle().owner_frame().wait_for_load_state()
    box.fill(text)
    box.blur()


def unzipped(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    return {name: archive.read(name) for name in archive.namelist() if "docProps" not in name}


def rolled(site):
    go(site.page, "/?role=")
    site.frame.get_by_role("button", name="Roll one: a Traveller character").first.click()
    site.page.wait_for_url("**/#/c/**")
    building = "/".join([*site.page.url.partition("#")[2].split("/")[:3], "build?chapter=all"])
    go(site.page, building)
    return f"#{building}"


def build_site(rules, folder):
    (rules / "campaign.toml").write_text(HOUSE_RULES)
    (rules / "ours.toml").write_text(PACK)
    (rules / "villain.toml").write_text('game = "stargate"\n')
    result = CliRunner().invoke(rollsheet, ["site", str(folder), "--rules", str(rules)])
    assert result.exit_code == 0, result.output


def record_first_visit(built, browser, www, folder):
    """Notes the files that a first page asks for, and keeps the bytecode that the visit compiles.

    Compiling takes three times as long as all the rest of a start, so other browsers are given it.
    """
    folder.mkdir()
    with published(built, browser, www) as site:
        site.page, site.frame = site.tab()
        (folder / "asked.json").write_text(json.dumps(site.server.asked))
        # The workshop answers while it compiles.
        rolled(site)
        write(site.frame, "Name", "Early Bird")
        site.frame.locator("h1", has_text="Early Bird").first.wait_for()
        site.page.locator("body[data-compiled]").wait_for()
        with site.page.expect_download() as download:
            site.page.evaluate(_DOWNLOAD_BYTECODE, DATABASE)
        download.value.save_as(folder / "bytecode.json")


@contextmanager
def published(built, browser, www, **options):
    """A copy of the site on a host of its own, and a browser that has not yet been there."""
    folder = shutil.copytree(built, www / "our/table")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=www)) as server:
        server.asked, server.is_down, requests = [], False, []
        server.is_down_for_service_workers = False
        server.before_answering = lambda path: None
        threading.Thread(target=server.serve_forever, daemon=True).start()
        context = browser.new_context(viewport={"width": 380, "height": 760}, **options)
        context.add_init_script(UNHURRIED)
        context.on("request", lambda request: requests.append(request.url))
        site = Site(folder, server, context)
        try:
            yield site
        finally:
            context.close()
            server.shutdown()
    assert [url for url in requests if not url.startswith((site.address, "blob:"))] == []
