"""A short journey in Firefox and WebKit, by WebDriver. `scripts/check --all-browsers` runs it."""

import json
import os
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress

import httpx2
import pytest

pytestmark = pytest.mark.skipif(
    not os.environ.get("ROLLSHEET_ALL_BROWSERS"), reason="needs scripts/check --all-browsers"
)
ENTER = "\ue007"
PATIENCE_SECONDS = 60


def eventually(look):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(OSError, httpx2.TransportError):
            if found := look():
                return found
        time.sleep(0.1)
    raise AssertionError("it did not happen")


@contextmanager
def running(command, home):
    options = {"env": {**os.environ, "HOME": str(home)}, "start_new_session": True}
    with subprocess.Popen(command, **options) as process:
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def firefox(stack, home):
    """Debian has no geckodriver, so WebDriver's commands go straight to Firefox's Marionette."""
    (home / "user.js").write_text('user_pref("marionette.port", 0);', encoding="utf-8")
    command = ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", home]
    stack.enter_context(running(command, home))
    port = int(eventually(lambda: (home / "MarionetteActivePort").read_text(encoding="utf-8")))
    connection = stack.enter_context(
        socket.create_connection(("127.0.0.1", port), PATIENCE_SECONDS)
    )
    incoming = stack.enter_context(connection.makefile("rb"))

    def receive():
        length = b"".join(iter(lambda: incoming.read(1) or b":", b":"))
        return json.loads(incoming.read(int(length)))

    def send(name, _, body):
        packet = json.dumps([0, 1, f"WebDriver:{name}", body]).encode()
        connection.sendall(b"%d:%s" % (len(packet), packet))
        _, _, error, result = receive()
        assert not error, error
        return result.get("value", result)

    receive()
    send("NewSession", "", {})
    return send


def webkit(stack, home):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    stack.enter_context(running(["xvfb-run", "-a", "WebKitWebDriver", f"--port={port}"], home))
    address = f"http://127.0.0.1:{port}"
    client = stack.enter_context(
        httpx2.Client(base_url=address, timeout=PATIENCE_SECONDS, trust_env=False)
    )
    eventually(lambda: client.get("/status").is_success)
    session = client.post("/session", json={"capabilities": {}}).json()["value"]
    assert "sessionId" in session, session

    def send(_, path, body):
        answer = client.post(f"/session/{session['sessionId']}/{path}", json=body)
        assert answer.is_success, answer.text
        return answer.json()["value"]

    return send


class Browser:
    """`send` takes a command's name for Marionette, its path for HTTP, and its body."""

    def __init__(self, send):
        self.send = send

    def go(self, address):
        self.send("Navigate", "url", {"url": address})

    def run(self, script, *args):
        return self.send("ExecuteScript", "execute/sync", {"script": script, "args": args})

    def find(self, selector):
        script = (
            "return document.querySelector('html:not([aria-busy])')?.querySelector(arguments[0])"
        )
        return eventually(lambda: self.run(script, selector))

    def act(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self.send("PerformActions", "actions", {"actions": [source]})

    def click(self, selector, times=1):
        element = self.find(selector)
        self.run("arguments[0].scrollIntoView({block: 'center'})", element)
        # The pause makes it a gesture of its own.
        actions = [{"type": "pause", "duration": 600}]
        actions += [{"type": "pointerMove", "origin": element, "x": 0, "y": 0}]
        click = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.act("pointer", [*actions, *[*click, {"type": "pause", "duration": 60}] * times])
        self.find("body")

    def type(self, text):
        self.act(
            "key", [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        )
        self.find("body")


@pytest.mark.parametrize("start", [firefox, webkit])
def test_a_character_is_built_advanced_and_binned(start, table, serving, tmp_path):
    (home := tmp_path / "home").mkdir()
    with serving(table.folder) as server, ExitStack() as stack:
        browser = Browser(start(stack, home))
        browser.go(server.address)
        browser.click("[data-game=traveller] [value=new]", times=2)
        browser.click("[data-key=name] [name=text]")
        browser.type(f"ila{ENTER}")
        assert table.files() == ["ila.toml"]
        browser.click(".choice[value=rolled]", times=2)
        browser.click(".pending [name=dice]")
        for dice in ("12", "3 5"):
            browser.type(dice + ENTER)
        browser.click(".pending [data-first]", times=2)
        now = table.open("ila.toml").now
        assert [stat.value for stat in now.sheet.attributes[:2]] == [12, 8]
        assert now.pending.key == "characteristic.intelligence"
        browser.click("#undo", times=2)
        assert table.open("ila.toml").now.pending.key == "characteristic.dexterity"
        browser.click("#finish")
        browser.click("#sheet .tiles button.number")
        browser.find(".working:popover-open")

        table.begun("exemplar")
        browser.go(f"{server.address}/c/hero.toml/build?chapter=all")
        browser.click("[aria-label^='Raise Will,']", times=3)
        browser.click("input[aria-label=Charm]")
        browser.run("document.activeElement.select()")
        browser.type(f"2{ENTER}")
        assert [table.open().sheet.stat(key).value for key in ("Will", "Charm")] == [3, 2]

        for reason in ("One", "Two", "Three"):
            table.edit("pay", file="ila.toml", amount=100, reason=reason)
        browser.go(f"{server.address}/c/ila.toml/advance")
        browser.click("#take-back button", times=2)
        assert len(table.open("ila.toml").character.ledger) == 2
        browser.go(server.address)
        browser.click("[aria-label='More for ila']")
        browser.click(":popover-open [value=delete]", times=2)
        assert (table.files(), table.files("bin")) == (["hero.toml"], ["ila.toml"])
