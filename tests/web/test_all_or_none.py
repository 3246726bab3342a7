"""A press that changes several files changes all of them or none, and loses no character's id."""

import itertools
import shutil
from pathlib import Path

import pytest

import rollsheet
from rollsheet.campaign import folder, lineage, portraits
from rollsheet.campaign.folder import Campaign, open_character
from rollsheet.campaign.roster import Roster
from rollsheet.campaign.seats import Seats
from rollsheet.campaign.sharing import join, zipped
from rollsheet.campaign.subfolders import shown_figures_path
from tests.killing import assert_all_or_none, contents, each_interruption

FORMAT_1 = Path(__file__).parents[1] / "corpus" / "format-1"
PORTRAIT = b"\xff\xd8\xff a portrait"
BOTH = ["ana.toml", "Old Hand.toml"]
PRESSES = {
    "move": ("/", "move", {"file": BOTH, "to": "away"}),
    "delete": ("/", "delete", {"file": BOTH}),
    "restore": ("/bin", "restore", {"file": ["ana.toml", "gone.toml"]}),
    "duplicate": ("/", "duplicate", {"file": BOTH}),
    "rename a seat": ("/table", "rename", {"player": "Ann", "name": "Annie"}),
}


@pytest.fixture
def full(table):
    """Two of Ann's characters, one with a portrait and one in format 1, and two in the bin."""
    for file in ("ana.toml", "gone.toml"):
        table.rolled("dcs", file)
        table.campaign.delete(table.folder / file)
    table.rolled("dcs", "ana.toml", name="Ana", player="Ann")
    ana, portrait = table.folder / "ana.toml", portraits.store(table.folder, PORTRAIT)
    ana.write_bytes(f'portrait = "{portrait}"\n'.encode() + ana.read_bytes())
    old = (FORMAT_1 / "dcs-rolled.toml").read_bytes()
    (table.folder / BOTH[1]).write_bytes(old.replace(b'"npc"', b'"pc"\nplayer = "Ann"', 1))
    (table.folder / "away").mkdir()
    table.workshop.seats.invite("Ann")
    table.get("/")
    return table


def use(top):
    Roster(Campaign(top), deep=True).files()


@pytest.mark.parametrize("kill", [True, False])
@pytest.mark.parametrize("press", PRESSES)
def test_a_press_that_is_interrupted_is_all_or_none(full, monkeypatch, press, kill):
    address, action, fields = PRESSES[press]

    def command(top):
        ids = (f"{number:012}" for number in itertools.count())
        monkeypatch.setattr(folder, "new_id", lambda: next(ids))
        monkeypatch.setattr(lineage, "_new_run", lambda value: lineage.Stamp("always", 1, value))
        type(full)(top).post(address, action, **fields)

    assert_all_or_none(full.folder, command, use, kill=kill)


@pytest.mark.parametrize(
    ("press", "file"),
    [("move", BOTH[1]), ("delete", BOTH[1]), ("rename a seat", "table/seats.toml")],
)
def test_a_file_that_must_be_written_and_is_read_only_stops_the_press(full, press, file):
    (full.folder / file).chmod(0o400)
    before, (address, action, fields) = contents(full.folder), PRESSES[press]
    assert "is read-only" in full.post(address, action, **fields).text
    assert contents(full.folder) == before


def test_a_link_stops_a_move(full):
    (full.folder / "link.toml").symlink_to(BOTH[1])
    before = contents(full.folder)
    assert "is a link" in full.post("/", "move", file=["ana.toml", "link.toml"], to="away").text
    assert contents(full.folder) == before


def test_a_renamed_seat_keeps_its_requests(full):
    seats = Seats(full.folder)
    seats.ask(seats.read().seat_of("Ann"), "", "A horse")
    full.post("/table", "rename", player="Ann", name="Annie")
    assert [each.player for each in seats.read().requests] == ["Annie"]


@pytest.mark.parametrize("kill", [True, False])
def test_joining_a_table_is_all_or_none(table, kill):
    table.house_rules("[traveller]\nmax-terms = 7\n")
    rules = {"campaign.toml": b'[dcs]\npacks = ["a.toml"]\n', "packs/a.toml": b'extends = "dcs"\n'}

    def command(top):
        join(Campaign(top), zipped(rules), "rules.zip", force=True)

    assert_all_or_none(table.folder, command, use, kill=kill)


def test_keeping_several_new_characters_is_all_or_none(table, monkeypatch):
    monkeypatch.setattr(folder, "new_id", lambda: "0123456789ab")
    made = [rollsheet.roll("dcs", seed=seed) for seed in (1, 2)]
    assert_all_or_none(table.folder, lambda top: Campaign(top).add_together(made), use)


def test_opening_one_character_clears_what_a_killed_portrait_left(full):
    left = 0
    for copy in each_interruption(full.folder, lambda top: portraits.store(top, PORTRAIT + b"!")):
        left += len(list(copy.rglob("*.tmp")))
        open_character(copy / "ana.toml")
        assert not list(copy.rglob("*.tmp"))
    assert left


def moved(campaign, path):
    return campaign.move(path, campaign.make_folder(campaign.folder, "away"))


def retitled(campaign, path):
    opened = campaign.rename_after_character(campaign.open(path))
    assert opened.data == opened.path.read_bytes()
    return opened.path


def restored_beside_another(campaign, path):
    binned = campaign.delete(path)
    shutil.copy(FORMAT_1 / "dcs-draft.toml", campaign.folder / binned.name)
    return campaign.restore(binned)


@pytest.mark.parametrize("rename", [moved, retitled, restored_beside_another])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"format = 1", b"format = 1 # Mine"),
        (b"format = 1", b'format = 1\nid = ""'),
        (b"format = 1", b'format = 1\npacks = ["lost.toml"]'),
        (b"\n", b"\r\n"),
        (b"# A Rollsheet", b"\xef\xbb\xbf# A Rollsheet"),
    ],
)
def test_a_file_with_no_id_is_the_same_character_under_a_new_name(table, rename, before, after):
    data = (FORMAT_1 / "dcs-veteran.toml").read_bytes().replace(before, after)
    (path := table.folder / "Old Hand.toml").write_bytes(data)
    was = table.campaign.open(path)
    now = table.campaign.open(rename(table.campaign, path))
    assert now.path.name != path.name
    assert (now.character, now.accepted, now.sheet) == (was.character, was.accepted, was.sheet)
    assert set(data.splitlines()) - set(now.data.splitlines()) <= {b'id = ""'}


@pytest.mark.parametrize("rename", [moved, retitled, restored_beside_another])
def test_the_figures_shown_for_a_hand_written_file_follow_it(table, rename):
    (path := table.folder / "mine.toml").write_text('game = "dcs"\n[answers]\nname = "Ana"\n')
    table.campaign.open(path, showing=True)
    shown = shown_figures_path(path).read_bytes()
    assert shown_figures_path(rename(table.campaign, path)).read_bytes() == shown
    assert not shown_figures_path(path).exists()
