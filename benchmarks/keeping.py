"""Characters on disk: edits in the workshop, rosters and ledgers."""

import gc
import statistics
import tempfile
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from starlette.testclient import TestClient

from benchmarks.timing import Result, median_seconds, seconds
from rollsheet import evaluate, load_rules, roll
from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.opening import open_bytes
from rollsheet.cli.main import ALLOCATIONS_BETWEEN_COLLECTIONS
from rollsheet.core.character import Entry, new_id
from rollsheet.editor.editor import Editor
from rollsheet.editor.merging.command import Merge
from rollsheet.editor.rolls import ready
from rollsheet.editor.trading import Gain
from rollsheet.games import SHIPPED
from rollsheet.web.app import respond
from rollsheet.web.http import Request
from rollsheet.web.server import application
from rollsheet.web.workshop import Workshop

LARGEST = {
    "traveller": ({"retire": "any"}, {"terms": 12}),
    "exemplar": ({"budget": 200}, {}),
    "stargate": ({}, {"experience": 200}),
    "dark-conspiracy": ({"career-length": "choose"}, {"terms": 10}),
    "dcs": ({"tone": "superb"}, {"age": 70}),
}


@contextmanager
def scratch_campaign():
    with tempfile.TemporaryDirectory() as folder:
        yield Campaign(Path(folder))


def client_of(campaign):
    return TestClient(application(Workshop(campaign)), base_url="http://127.0.0.1")


def edits():
    for work, tab, forms, target in (
        (
            "An edit in the workshop, saved and drawn, on the largest character",
            "build",
            _notes,
            18.6,
        ),
        ("A step up or down in its longest list", "build", _steps, 33),
        ("A roll on its Play tab", "play", _rolls, 13.6),
        ("A wound there, or its healing", "play", _wounds, 15.6),
    ):
        medians = {game: _post_seconds(game, tab, forms) for game in SHIPPED}
        slowest = max(medians, key=medians.get)
        yield Result(f"{work} ({slowest})", medians[slowest] * 1000, target, " ms")


def _notes(opened):
    return [{"do": "write", "key": "notes", "text": f"Edit {number}"} for number in range(41)]


def _steps(opened):
    lists = [q for q in opened.now.questions if any(row.can_fall for row in q.rows)]
    if opened.character.locked or not lists:
        return []
    question = max(lists, key=lambda each: len(each.rows))
    row = [each for each in question.rows if each.can_fall][-1]
    form = {"do": "allocate", "at": question.key, "key": question.key, "row": row.id}
    return [{**form, "step": step, "confirmed": "1"} for step in ("-1", "1") * 20]


def _rolls(opened):
    skills = [s.id for s in opened.sheet.skills if ready(opened, s.id).check.roll]
    return [{"do": "roll", "trait": skill} for skill in islice(cycle(skills), 41)]


def _wounds(opened):
    if not opened.play().hurt_by:
        return []
    return [{"do": "hurt", "amount": "4"}, {"do": "heal-all"}] * 20


def _post_seconds(game, tab, forms):
    options, settings = LARGEST[game]
    with scratch_campaign() as campaign:
        opened = campaign.open(
            campaign.add(roll(load_rules(game, options), seed=1, settings=settings))
        )
        workshop, times, pages = Workshop(campaign), [], []

        def post(form):
            address = f"/c/{opened.character.id}/{tab}"
            pages.append(respond(workshop, Request("POST", address, form=form, in_place=True)))

        for form in forms(opened):
            times.append(seconds(partial(post, list(form.items()))))
            if b"data-refused" in pages.pop().body:
                raise RuntimeError(f"{form} was refused")
    return statistics.median(times or [0])


def rosters():
    with _filled(500) as campaign:
        first, again = _roster_seconds(campaign)
    with _filled(5_000) as campaign:
        first_large, again_large = _roster_seconds(campaign)
        sizes = _page_bytes(campaign)
    yield Result("A roster of 500, with every file to read", first, 1, " s")
    yield Result("A roster of 500, again", again, 1, " s")
    yield Result("A roster of 5,000 against 500", first_large / first, 11, "×")
    yield Result("A roster of 5,000, again", again_large, 1, " s")
    for name, size in sizes.items():
        yield Result(f"The {name} page of 5,000 player characters", size / 1e6, 1, " MB")


@contextmanager
def _filled(count):
    with scratch_campaign() as campaign:
        rolled = (
            roll(game, seed=n, settings={"role": "pc"}) for game in SHIPPED for n in range(20)
        )
        paths = [campaign.add(made) for made in rolled]
        for opened in map(campaign.open, paths):
            for copy in range(1, count // len(paths)):
                data = opened.data.replace(opened.character.id.encode(), new_id().encode())
                opened.path.with_stem(f"{opened.path.stem}-copy-{copy}").write_bytes(data)
        yield campaign


def _roster_seconds(campaign):
    first, again = [], []
    for _ in range(3):
        with client_of(campaign) as client:
            first.append(seconds(lambda: client.get("/").raise_for_status()))
            again.append(seconds(lambda: client.get("/").raise_for_status()))
    return statistics.median(first), statistics.median(again)


def _page_bytes(campaign):
    """The largest of ten pages, spread through each list. It leaves everyone in the bin."""
    with client_of(campaign) as client:

        def largest(address, pages):
            some = (client.get(f"{address}?page={n}") for n in range(1, pages, pages // 10))
            return max(len(each.raise_for_status().content) for each in some)

        sizes = {"Roster": largest("/", 50), "Party": largest("/party", 125)}
        campaign.bin.mkdir()
        for path in list(campaign.folder.glob("*.toml")):
            path.rename(campaign.bin / path.name)
        return sizes | {"Bin": largest("/bin", 50)}


def ledgers():
    with _collecting_cycles_as_the_command_does():
        opening_ratio = _ledger_seconds(2_000) / _ledger_seconds(200)
        short, long = _entry_seconds(500), _entry_seconds(4_990)
        plain = _save_seconds("")
        commented = max(_save_seconds(place) for place in COMMENT_PLACES)
    yield Result("Opening a ledger of 2,000 entries against 200", opening_ratio, 11, "×")
    yield Result(
        "One entry on a ledger of 5,000 with distinct gear, opened and saved", long, 1, " s"
    )
    yield Result("The same against a ledger of 500", long / short, 11, "×")
    yield Result("A save of 2,000 ledger entries", plain * 1000, 200, " ms")
    yield Result("The same, in a file with one comment of the user's", commented * 1000, 200, " ms")


@contextmanager
def _collecting_cycles_as_the_command_does():
    """`rollsheet`, its server and the site all run the cycle collector less often than usual."""
    usual = gc.get_threshold()
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


COMMENT_PLACES = {
    "top": ("format = ", "# Mine\nformat = "),
    "answers": ("[answers]\n", "[answers]\n# Mine\n"),
    "inside an entry": ('"Thing 1000"\n', '"Thing 1000"  # Mine\n'),
    "between entries": ("[[ledger]]\n", "# Mine\n[[ledger]]\n"),
    "end": ("\n[accepted.figures]\n", "\n# Mine\n[accepted.figures]\n"),
}
"""For each place, some text in a file and the same text with a comment."""


def _save_seconds(comment_place):
    """Each save adds an entry, so none can use the text of the one before."""
    with scratch_campaign() as campaign:
        path = campaign.add(_looter(2_000))
        if comment_place:
            plain, commented = COMMENT_PLACES[comment_place]
            path.write_text(path.read_text("utf-8").replace(plain, commented, 1), "utf-8")
        times = [
            seconds(partial(Editor().do, campaign.open(path), Gain("Rope", price="0")))
            for _ in range(5)
        ]
        if comment_place and "# Mine" not in path.read_text("utf-8"):
            raise RuntimeError(f"the comment was lost: {comment_place}")
    return statistics.median(times)


def _looter(count):
    made = roll("stargate", seed=1)
    loot = [Entry("trade", trait=f"Thing {number}", amount=1, money=1) for number in range(count)]
    return evaluate(made.rules, made.character.with_ledger(loot))


def _entry_seconds(count):
    with scratch_campaign() as campaign:
        path = campaign.add(_looter(count))
        return median_seconds(lambda: Editor().do(campaign.open(path), Gain("Rope", price="0")))


def _ledger_seconds(count):
    made = roll("stargate", seed=1, settings={"template": "marine"})
    night = (Entry("night", amount=500), Entry("buy", trait="flex/firearms", price=5))
    veteran = evaluate(made.rules, replace(made.character, ledger=night * (count // 2)))
    if veteran.sheet.problems:
        raise RuntimeError(veteran.sheet.problems[0].message)
    with scratch_campaign() as campaign:
        path = campaign.add(veteran)
        return median_seconds(lambda: campaign.open(path), runs=11)


def merges():
    short, long = _merge_seconds(240), _merge_seconds(2_400)
    yield Result("Merging ledgers of 2,400 entries with none in common, and saving", long, 2, " s")
    yield Result("The same against ledgers of 240", long / short, 11, "×")


def _merge_seconds(count):
    made, times = roll("stargate", seed=1), []
    for _ in range(3):
        with scratch_campaign() as campaign:
            ours = campaign.open(campaign.add(made))
            copies = []
            for first in (1, count + 1):
                sums = range(first, first + count)
                ledger = [Entry("trade", money=each, id=new_id()) for each in sums]
                copies.append(ours.edited(ours.character.with_ledger(ledger)).written().data)
            ours.path.write_bytes(copies[0])
            times.append(seconds(partial(_merge, campaign, ours.path, copies[1])))
    return statistics.median(times)


def _merge(campaign, path, data):
    Editor().do(campaign.open(path), Merge(open_bytes(campaign.table, path, data)))
