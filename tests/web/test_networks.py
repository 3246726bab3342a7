"""How phones reach the table. Every adapter here is a stand-in, and only loopback is used."""

import os
import re
import socket
import subprocess
import sys
from types import SimpleNamespace

import httpx2
import psutil
import pytest
import segno
from playwright.sync_api import expect

from rollsheet.core.errors import BadInput
from rollsheet.web import asgi
from rollsheet.web.table import server
from rollsheet.web.table.address import Address
from rollsheet.web.table.server import PlayerServer


@pytest.fixture
def plug_in(monkeypatch):
    """Sets the adapters. After its address, one may be "down" or a "tunnel", with no hardware."""

    def plug(adapters):
        addresses, states = {}, {}
        for name, about in adapters.items():
            host, *marks = about.split()
            addresses[name] = [SimpleNamespace(family=socket.AF_INET, address=host)]
            if ":" in name:
                continue
            if "tunnel" not in marks:
                hardware = SimpleNamespace(family=psutil.AF_LINK, address="02:00:00:00:00:01")
                addresses[name].append(hardware)
            states[name] = SimpleNamespace(isup="down" not in marks)
        monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
        monkeypatch.setattr(psutil, "net_if_stats", lambda: states)

    return plug


@pytest.mark.parametrize(
    "adapters",
    [
        # Linux
        {"wlan0": "10.0.0.7", "lo": "127.0.0.1", "docker0": "172.17.0.1"},
        {"wlp2s0": "172.20.10.2", "virbr0": "192.168.122.1", "lxdbr0": "10.5.3.1"},
        {"wlp2s0": "10.0.0.7", "enp3s0": "192.168.1.5 down"},
        {"enp3s0": "10.0.0.7", "wlp2s0": "192.168.1.5 down", "office": "192.168.9.2 tunnel"},
        {"wlan0": "10.42.0.1", "docker0": "172.17.0.1", "tun0": "10.8.0.6 tunnel"},
        {"eth0:1": "10.0.0.7", "eth0": "169.254.3.3", "docker0": "172.17.0.1"},
        # macOS
        {"en0": "172.20.10.3", "bridge100": "192.168.64.1", "utun4": "10.8.0.2 tunnel"},
        {"en0": "10.0.1.9", "bridge101": "10.211.55.2", "feth1234": "192.168.196.4"},
        {"en8": "172.20.10.4", "en0": "192.168.1.5"},
        # Windows
        {"Wi-Fi": "172.20.10.5", "Ethernet 2": "192.168.56.1", "Ethernet": "192.168.0.9 down"},
        {"WLAN": "10.0.0.7", "Ethernet 3": "192.168.200.14", "NordLynx": "10.5.0.2 tunnel"},
        {"Ethernet": "10.0.0.7", "Ethernet 2": "192.168.56.1", "Radmin VPN": "192.168.7.7"},
        {"vEthernet (External)": "10.0.0.7", "vEthernet (WSL)": "192.168.32.1"},
    ],
)
def test_the_rooms_network_is_picked(plug_in, adapters):
    """The first in each case is the room's."""
    plug_in(dict(reversed(adapters.items())))
    assert Address.read(":9000") == (next(iter(adapters.values())), 9000)


def test_no_address_is_picked_that_a_room_cannot_have(plug_in):
    plug_in(
        {
            "lo": "127.0.0.1",
            "eth0": "93.184.216.34",
            "eth1": "169.254.3.3",
            "eth2": "192.168.1.5 down",
            "en0": "192.0.0.2",
        }
    )
    with pytest.raises(BadInput, match="no local network"):
        Address.read("")


LAPTOP = {"wlan0": "10.0.0.7", "eth0": "192.168.1.5", "docker0": "172.17.0.1"}


@pytest.fixture
def laptop(table, plug_in, monkeypatch):
    """The players' server on that laptop. Whatever address it asks for, it listens on loopback."""
    plug_in(LAPTOP)
    monkeypatch.setattr(
        server, "listening_socket", lambda *_: asgi.listening_socket("127.0.0.1", 0)
    )
    table.workshop.player_server = PlayerServer(table.workshop)
    yield table.workshop.player_server
    table.workshop.player_server.shut()


def offered(page):
    return re.findall(r'name="host" value="(.*?)"', page.text)


def test_the_table_page_offers_the_other_networks_and_moves_there(table, laptop):
    table.post("/table", "open")
    assert offered(table.post("/table", "invite", player="Ann")) == ["192.168.1.5", "172.17.0.1"]
    old_port = laptop.listening[1]
    page = table.post("/table", "move-table", host="192.168.1.5")
    port = laptop.listening[1]
    assert offered(page) == ["10.0.0.7", "172.17.0.1"]
    assert f"http://192.168.1.5:{port}/join#" in page.text
    joining = f"http://127.0.0.1:{port}/join"
    assert httpx2.get(joining, headers={"Host": "192.168.1.5"}, trust_env=False).is_success
    # The old port can be taken again only once nothing listens there.
    socket.create_server(("127.0.0.1", old_port)).close()


@pytest.mark.parametrize(
    ("last", "next_time"), [("192.168.1.5", "192.168.1.5"), ("172.17.0.1", "10.0.0.7")]
)
def test_the_table_opens_where_it_was_unless_that_is_virtual(table, laptop, last, next_time):
    table.workshop.seats.change(lambda _: {"address": f"http://{last}:8366"})
    table.post("/table", "open")
    assert laptop.listening[0] == next_time


def test_the_page_says_when_the_computer_has_left_the_tables_network(table, laptop, plug_in):
    assert "has left the network" not in table.post("/table", "open").text
    plug_in({"wlan0": "172.20.10.2"})
    page = table.get("/table")
    assert ("has left the network" in page.text, offered(page)) == (True, ["172.20.10.2"])


def test_a_move_that_cannot_be_made_leaves_the_table_open(table, laptop, monkeypatch):
    def busy(*_):
        raise OSError

    table.post("/table", "open")
    before = laptop.address
    monkeypatch.setattr(server, "listening_socket", busy)
    assert "no longer on that network" in table.post("/table", "move-table", host="10.0.0.8").text
    assert "port is busy" in table.post("/table", "move-table", host="192.168.1.5").text
    assert laptop.address == table.workshop.seats.read().address == before


def test_a_table_behind_a_proxy_says_where_it_listens_and_stays_there(table, laptop):
    own = table.workshop.player_server = PlayerServer(
        table.workshop, url="https://table.example.org"
    )
    page = table.post("/table", "open")
    assert (f"127.0.0.1:{own.listening[1]}" in page.text, offered(page)) == (True, [])
    assert table.post("/table", "move-table", host="10.0.0.7").status_code == 400
    assert own.listening[0] == "127.0.0.1"


def test_serve_prints_the_port_for_the_proxy(tmp_path):
    command = [sys.executable, "-m", "rollsheet", "serve", tmp_path, "--port", "0", "--no-browser"]
    command += ["--table", "--table-url", "https://table.example.org"]
    command += ["--table-address", "127.0.0.1:0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            said = process.stderr.readline() + process.stderr.readline()
            listener = re.search(r"proxy points at (127\.0\.0\.1:[0-9]+)", said)
            assert listener, said
            page = httpx2.get(f"http://{listener[1]}/join", trust_env=False, timeout=60)
            assert "Take your seat" in page.text
        finally:
            process.kill()


def test_the_terminals_code_is_dark_on_light_in_any_theme(tmp_path):
    pty = pytest.importorskip("pty")
    command = [sys.executable, "-m", "rollsheet", "invite", "Sam", tmp_path]
    command += ["--table-address", "127.0.0.1:8366"]
    screen, terminal = pty.openpty()
    with subprocess.Popen(command, stdout=terminal), os.fdopen(screen, encoding="utf-8") as shown:
        os.close(terminal)
        lines = []
        while (line := shown.readline().rstrip("\n")) and not line.startswith("http"):
            lines.append(line)
    # A block is drawn in the text's colour. In xterm's palette, 231 is white and 16 is black.
    halves = {"█": (0, 0), "▀": (0, 1), "▄": (1, 0), " ": (1, 1)}
    dark = []
    for each in lines:
        blocks = re.fullmatch(r"\x1b\[38;5;231m\x1b\[48;5;16m(.+)\x1b\[0m", each)
        assert blocks, each
        dark += zip(*(halves[block] for block in blocks[1]), strict=True)
    assert dark[:-1] == list(map(tuple, segno.make_qr(line, error="m").matrix_iter()))


def test_a_seat_goes_from_a_scanners_browser_to_safari(table, serving, tabs):
    with serving(table.folder, "--table", "--table-address", "127.0.0.1:0") as server:
        keys = {player: table.workshop.seats.invite(player) for player in ("Ann", "Bo")}
        scanner = tabs(f"{server.table}/join#{keys['Ann']}")
        scanner.get_by_role("button", name="Use Safari or another browser").click()
        expect(scanner.get_by_label("copy this link")).to_have_value(
            f"{server.table}/join#{keys['Ann']}"
        )
        scanner.wait_for_load_state()
        # "Open in Safari" passes on the address, and no cookie.
        safari = tabs(scanner.url)
        expect(safari.locator(".site .seat")).to_have_text("Ann")
        assert "#" not in safari.url
        borrowed = tabs(f"{server.table}/join#{keys['Bo']}")
        expect(borrowed.locator(".site .seat")).to_have_text("Bo")
        borrowed.goto(scanner.url)
        expect(borrowed.locator(".site .seat")).to_have_text("Ann")
        for page in (scanner, safari, borrowed):
            page.close()


def test_the_way_across_needs_no_script_and_shows_only_ones_own_key(room):
    ann, _ = room.phone("Ann"), room.phone("Bo")
    assert room.keys["Ann"] not in ann.get("/").text
    page = ann.post("/", data={"do": "other-browser"}).text
    assert (f"/join#{room.keys['Ann']}" in page, room.keys["Bo"] in page) == (True, False)
