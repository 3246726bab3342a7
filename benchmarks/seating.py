"""A full table: eight seats editing at once, on a real server."""

import http.client
import re
import statistics
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from itertools import cycle, product
from urllib.parse import urlencode

import psutil

from benchmarks.fighting import armed
from benchmarks.keeping import scratch_campaign
from benchmarks.timing import Result
from rollsheet import evaluate, load_rules, roll
from rollsheet.campaign.seats import Seats
from rollsheet.core.character import new_id
from rollsheet.editor.command import mark
from rollsheet.games import SHIPPED
from rollsheet.games.stargate.tactics import TACTICS
from rollsheet.web.http import IN_PLACE, REFRESH

SEATS = 8
SECONDS = 60
EDIT_SECONDS = 0.5
POLL_SECONDS = 0.4
IDLE_SECONDS = 15
CHARACTERS = 1_000


class Phone:
    """A seat with its character's Build tab open. An edit names the text that the last one left."""

    def __init__(self, campaign, address, number, game):
        made = roll(load_rules(game), seed=number, settings={"role": "pc"})
        character = replace(made.character, player=f"Player {number}")
        character = character.with_answer("referee-notes", "Knows more than they say")
        self.path = campaign.add(evaluate(made.rules, character))
        self.page = f"/c/{campaign.open(self.path).character.id}/build"
        seats = Seats(campaign.folder)
        key = seats.invite(character.player)
        self.headers = {"Cookie": f"{seats.read().cookie}={key}", IN_PLACE: "1"}
        self.address, self.notes, self.etag = address, character.answers.get("notes"), "none"
        self.times, self.lost, self.number = [], 0, number

    def send(self, connection, method, body=None, **headers):
        connection.request(method, self.page, body, self.headers | headers)
        page = connection.getresponse().read().decode()
        self.etag = found[1] if (found := re.search(r'data-etag="(\w+)"', page)) else self.etag
        return page

    def edit(self, start, seconds):
        connection = http.client.HTTPConnection(self.address)
        kind = {"Content-Type": "application/x-www-form-urlencoded"}
        for count in range(int(seconds / EDIT_SECONDS)):
            # Timed from when it was due, so that a late answer counts against the next edit too.
            due = start + (count + self.number / SEATS) * EDIT_SECONDS
            time.sleep(max(0, due - time.monotonic()))
            text = f"Edit {count}"
            form = {"do": "write", "key": "notes", "text": text, "seen": mark(self.notes)}
            page = self.send(connection, "POST", urlencode(form), **kind)
            self.times.append(time.monotonic() - due)
            self.lost += "data-refused" in page or text not in page
            self.notes = text

    def poll(self, done):
        connection = http.client.HTTPConnection(self.address)
        while not done.wait(POLL_SECONDS):
            self.send(connection, "GET", **{REFRESH: self.etag})

    def flood(self, done):
        connection = http.client.HTTPConnection(self.address)
        while not done.is_set():
            self.send(connection, "GET")


@contextmanager
def _table(folder):
    """The addresses of the workshop and of the players' table, and the server's process."""
    command = [sys.executable, "-m", "rollsheet", "serve", folder, "--port", "0", "--no-browser"]
    command += ["--table", "--table-address", "127.0.0.1:0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            lines = server.stderr.readline(), server.stderr.readline()
            workshop, table = (re.search(r"127\.0\.0\.1:[0-9]+", line)[0] for line in lines)
            yield workshop, table, psutil.Process(server.pid)
        finally:
            server.kill()


def _keep_forecasting(workshop, done):
    """Asks as the page does, and moves on to other tactics when a forecast is finished."""
    connection = http.client.HTTPConnection(workshop)
    for party, foes in cycle(product(TACTICS.offered, repeat=2)):
        page = "data-more"
        while "data-more" in page:
            if done.is_set():
                return
            connection.request("GET", f"/forecast?party={party}&foes={foes}", None, {IN_PLACE: "1"})
            if 'id="party-wins"' not in (page := connection.getresponse().read().decode()):
                raise RuntimeError("the forecast gave no figures")


def _evening(seconds, flooding=0, forecasting=False):
    with scratch_campaign() as campaign, _table(campaign.folder) as (workshop, address, _):
        if forecasting:
            armed(campaign, "stargate", party=4, foes=1, copies=6)
        games = zip(range(SEATS + 1), cycle(SHIPPED))
        *phones, rogue = [Phone(campaign, address, number, game) for number, game in games]
        for phone in phones:
            phone.send(http.client.HTTPConnection(address), "GET")
        done, start = threading.Event(), time.monotonic()
        with ThreadPoolExecutor(3 * SEATS) as pool:
            others = [pool.submit(phone.poll, done) for phone in phones]
            others += [pool.submit(rogue.flood, done) for _ in range(flooding)]
            if forecasting:
                others.append(pool.submit(_keep_forecasting, workshop, done))
            try:
                list(pool.map(lambda phone: phone.edit(start, seconds), phones))
            finally:
                done.set()
            for each in others:
                each.result()
        lost = sum(
            phone.lost + (campaign.open(phone.path).character.answers["notes"] != phone.notes)
            for phone in phones
        )
        times = [each for phone in phones for each in phone.times]
        return lost, statistics.quantiles(times, n=20)[-1] * 1000


def _add_npcs(campaign, count):
    """Copies of one NPC from each game, each with an id of its own."""
    rolled = [campaign.open(campaign.add(roll(game, seed=0))) for game in SHIPPED]
    for number, npc in zip(range(count - len(rolled)), cycle(rolled)):
        data = npc.data.replace(npc.character.id.encode(), new_id().encode())
        npc.path.with_stem(f"npc-copy-{number}").write_bytes(data)


def _cpu_seconds(process):
    times = process.cpu_times()
    return times.user + times.system


def idle_phones():
    with scratch_campaign() as campaign:
        _add_npcs(campaign, CHARACTERS - SEATS)
        with _table(campaign.folder) as (_, address, server):
            games = zip(range(SEATS), cycle(SHIPPED))
            phones = [Phone(campaign, address, number, game) for number, game in games]
            for phone in phones:
                phone.page = "/"
                phone.send(http.client.HTTPConnection(address), "GET", **{REFRESH: phone.etag})
            done = threading.Event()
            with ThreadPoolExecutor(SEATS) as pool:
                polling = [pool.submit(phone.poll, done) for phone in phones]
                before = _cpu_seconds(server)
                time.sleep(IDLE_SECONDS)
                share = (_cpu_seconds(server) - before) / IDLE_SECONDS
                done.set()
            for each in polling:
                each.result()
    work = f"Eight idle phones on their home page, {CHARACTERS:,} characters"
    yield Result(work, share * 100, 5, "% of a core")


def seats():
    lost, slow = _evening(SECONDS)
    yield Result("Eight seats, each editing twice a second for a minute: edits lost", lost, 0, "")
    yield Result("The same: 95% of edits are answered within", slow, 200, " ms")
    _, slow = _evening(SECONDS / 4, flooding=4)
    yield Result("The same, while a ninth seat sends all that it can", slow, 500, " ms")
    _, slow = _evening(SECONDS / 4, forecasting=True)
    yield Result("The same, while the referee runs one forecast after another", slow, 200, " ms")
