import logging
import os
import re
import shutil
import subprocess
import threading
from contextlib import ExitStack, contextmanager
from functools import partial
from logging.handlers import BufferingHandler
from types import SimpleNamespace

import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright
from starlette.testclient import TestClient

import rollsheet
from rollsheet.campaign.folder import Campaign
from rollsheet.editor.building import Describe, Write
from rollsheet.web.asgi import server_for
from rollsheet.web.server import LOOPBACK, application, listen
from rollsheet.web.table import queues
from rollsheet.web.table.server import PlayerServer, players_application
from rollsheet.web.workshop import Workshop
from tests.luck import seeded_rollsheet
from tests.web.browsing import UNHURRIED
from tests.web.site_support import build_site, published, record_first_visit

PATIENCE_MS = 30_000
WHOLE_CHROMIUM = ("chromium", "chromium-browser", "google-chrome")
# Each start of the site's Python would spend more on these optimisations than they win back.
V8_FLAGS = "--js-flags=--no-wasm-inlining --no-wasm-loop-unrolling --no-wasm-loop-peeling"


class Table:
    """A campaign folder, and the workshop on it as a browser with no script would use it."""

    def __init__(self, folder):
        self.folder = folder
        self.campaign = Campaign(folder)
        self.workshop = Workshop(self.campaign)
        self.client = TestClient(application(self.workshop), base_url="http://localhost")
        self.get = self.client.get

    def rolled(self, game, file="hero.toml", seed=3, **settings):
        rules = self.campaign.table.for_new(game)
        made = rollsheet.roll(rules, seed=seed, settings={"role": "pc", **settings})
        self.campaign.add_as(made, self.folder / file)
        return made

    def begun(self, game, answers=None, file="hero.toml"):
        rules = self.campaign.table.for_new(game)
        character = rules.blank()
        for key, answer in (answers or {}).items():
            character = character.with_answer(key, answer)
        self.campaign.add_as(rollsheet.evaluate(rules, character), self.folder / file)

    def open(self, file="hero.toml"):
        return self.campaign.open(self.folder / file)

    def post(self, address, do, files=None, **fields):
        return self.client.post(address, data={"do": do, **fields}, files=files)

    def edit(self, do, tab="", file="hero.toml", **fields):
        return self.post(f"/c/{file}{tab}", do, **fields)

    def pack(self, game, text, name="ours.toml"):
        (self.folder / "packs").mkdir(exist_ok=True)
        (self.folder / "packs" / name).write_text(text, encoding="utf-8")
        self.house_rules(f'[{game}]\npacks = ["{name}"]\n')

    def house_rules(self, text):
        (self.folder / "campaign.toml").write_text(text, encoding="utf-8")

    def files(self, inside=""):
        return sorted(path.name for path in (self.folder / inside).glob("*.toml"))


@pytest.fixture
def table(tmp_path):
    (tmp_path / "campaign").mkdir()
    table = Table(tmp_path / "campaign")
    # An open client keeps one event loop for all its requests.
    with table.client:
        yield table


class OpenServer:
    """Stands in for the listener, which these tests do not need."""

    address = "http://192.168.1.20:8366"
    listening = ("192.168.1.20", 8366)
    proxy = ""
    can_move = False

    def open(self):
        pass

    def move(self, host):
        pass

    def shut(self):
        pass


class Room:
    """The players at a table, as browsers with no script would reach it."""

    def __init__(self, table, clients):
        self.table, self.seats, self.clients = table, table.workshop.seats, clients
        table.workshop.player_server = OpenServer()
        self.seats.change(lambda _: {"address": OpenServer.address})
        self.app = players_application(table.workshop, "192.168.1.20")
        self.keys = {}

    def phone(self, player=None):
        client = self.clients.enter_context(TestClient(self.app, base_url=OpenServer.address))
        if player:
            self.keys[player] = self.seats.invite(player)
            client.post("/join", data={"do": "join", "key": self.keys[player]}).raise_for_status()
        return client

    def character(self, game, player, file="hero.toml", role="pc", texts=None, **settings):
        """Rolls one for a player, and gives the address of its pages."""
        self.table.rolled(game, file, **settings)
        return self.give(player, file, role, texts)

    def give(self, player, file="hero.toml", role="pc", texts=None):
        written = [Write(key, text) for key, text in (texts or {}).items()]
        change = self.table.workshop.editor.do(
            self.table.open(file), Describe(role, player), *written
        )
        return f"/c/{change.after.character.id}"

    def allow(self, **liberties):
        self.seats.change(lambda _: liberties)


@pytest.fixture
def room(table):
    with ExitStack() as clients:
        yield Room(table, clients)


@pytest.fixture
def unhurried(monkeypatch):
    """Lifts the limit on requests, for a test that sends hundreds."""
    monkeypatch.setattr(queues, "REQUESTS_A_SECOND", 10**9)


@contextmanager
def _serving(folder, *flags):
    command = [*seeded_rollsheet(), "serve", folder, "--port", "0", "--no-browser", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            first = process.stderr.readline()
            found = re.search(r"http://127\.0\.0\.1:[0-9]+", first)
            assert found, first + process.stderr.read()
            process.address = found[0]
            if "--table" in flags:
                process.table = re.search(r"http://[0-9.:]+[0-9]", process.stderr.readline())[0]
            yield process
        finally:
            process.kill()
        assert process.stderr.read() == ""


@pytest.fixture(scope="session")
def serving():
    """Runs `rollsheet serve` on a folder, and fails if it prints more than its address."""
    return _serving


@contextmanager
def _hosting(folder, *, with_table=False):
    workshop = Workshop(Campaign(folder))
    workshop.player_server = PlayerServer(workshop, f"{LOOPBACK}:0")
    server = server_for(application(workshop))
    log, faults = logging.getLogger("uvicorn.error"), BufferingHandler(10_000)
    log.addHandler(faults)
    with listen(0) as listener:
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}"
        if with_table:
            workshop.player_server.open()
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield SimpleNamespace(address=address, table=workshop.player_server.address)
        finally:
            server.should_exit = True
            workshop.player_server.shut()
            thread.join()
    log.removeHandler(faults)
    assert [faults.format(each) for each in faults.buffer] == []


@pytest.fixture(scope="session")
def hosting():
    """Like `serving`, but on a thread, which starts at once and has the templates compiled."""
    return _hosting


@pytest.fixture
def hosted(table):
    """The table, with a workshop of its own at `address`.

    Ask for it before `tabs`: a page that outlived its server would log a failed request.
    """
    with _hosting(table.folder) as server:
        table.address = server.address
        yield table


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """One running workshop for a module's tests, which each use files of their own."""
    table = Table(tmp_path_factory.mktemp("campaign"))
    with _hosting(table.folder) as server:
        table.address = server.address
        yield table


@pytest.fixture(scope="module")
def launch():
    """Starts the first of these programs that is on PATH, or else Playwright's own Chromium."""

    def start(*programs):
        found = filter(None, map(shutil.which, (*programs, *WHOLE_CHROMIUM)))
        return playwright.chromium.launch(executable_path=next(found, None), args=[V8_FLAGS])

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield start


@pytest.fixture(scope="module")
def browser(launch):
    """Chromium without its windows, if that is here: a tab then takes a third of the time."""
    return launch("chromium-headless-shell")


@pytest.fixture
def tabs(browser):
    """Opens pages. Any error in the console of one fails the test."""
    errors, contexts = [], []

    def open_tab(address, hurried=False, **options):
        contexts.append(browser.new_context(**options))
        if not hurried:
            contexts[-1].add_init_script(UNHURRIED)
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", lambda line: line.type != "log" and errors.append(line.text))
        page.on("pageerror", errors.append)
        page.goto(address)
        return page

    yield open_tab
    for context in contexts:
        context.close()
    assert errors == []


def _made_once(tmp_path_factory, name, make):
    """A folder that all of a run's workers share. The first to ask calls `make` with its path."""
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        shared = shared.parent
    folder = shared / name
    with FileLock(shared / f"{name}.lock"):
        if not folder.exists():
            unfinished = tmp_path_factory.mktemp("unfinished") / name
            make(unfinished)
            unfinished.rename(folder)
    return folder


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """The static site's folder, built once with the real runtime."""
    make = partial(build_site, tmp_path_factory.mktemp("rules"))
    return _made_once(tmp_path_factory, "site", make)


@pytest.fixture(scope="module")
def first_visit(built, browser, tmp_path_factory):
    """The folder that `record_first_visit` has filled."""
    make = partial(record_first_visit, built, browser, tmp_path_factory.mktemp("www"))
    return _made_once(tmp_path_factory, "first-visit", make)


@pytest.fixture(scope="module")
def site(built, browser, first_visit, tmp_path_factory):
    """The static site under a sub-path, open in a tab that a module's tests share."""
    with published(built, browser, tmp_path_factory.mktemp("www")) as site:
        site.store_bytecode(first_visit)
        site.page, site.frame = site.tab()
        yield site
