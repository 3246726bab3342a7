"""A command over several files is all or nothing."""

import multiprocessing
import shutil
import sys
from pathlib import Path

import pytest

from rollsheet.campaign.folder import open_character
from rollsheet.campaign.seats import Seats
from rollsheet.editor.building import Describe
from rollsheet.editor.editor import Editor

NAMES = ("al", "bo", "cy")
DYING = """
import os, sys
from rollsheet.cli.main import main
sys.argv[1:] = arguments
def counted(call):
    def die_in_turn(*arguments, **named):
        global left
        left -= 1
        return call(*arguments, **named) if left else os._exit(9)
    return die_in_turn
os.replace, os.unlink = counted(os.replace), counted(os.unlink)
main()
"""
# A fork is spared the imports, which are most of the command's time.
PROCESSES = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")


@pytest.fixture
def points(cli):
    """A party of three in `t`. Calling it gives their character points."""
    for name in NAMES:
        cli(f"roll stargate --set template=marine --set role=pc --set name={name} --save t")
    return lambda paths=None: [
        open_character(path).sheet.stat("character_points").value
        for path in paths or [Path(f"t/{name}.toml") for name in NAMES]
    ]


@pytest.mark.parametrize("folders", [1, 2])
def test_a_kill_at_any_write_leaves_everyone_paid_or_nobody(points, folders):
    paths = [Path(f"t/{name}.toml") for name in NAMES]
    if folders == 2:
        Path("u").mkdir()
        paths[0] = paths[0].rename("u/al.toml")
    PROCESSES.set_forkserver_preload(["rollsheet.cli.advance", "rollsheet.games.stargate"])
    paid, arguments = 0, ["advance", *map(str, paths), "--end-night", "1"]
    for step in range(1, 40):
        names = {"left": step, "arguments": arguments}
        (process := PROCESSES.Process(target=exec, args=(DYING, names))).start()
        process.join()
        status = process.exitcode
        assert points(paths) in ([paid] * 3, [paid + 1] * 3)
        paid = points(paths)[0]
        if status != 9:
            break
    assert (status, step > 5, paid > 0) == (0, True, True)
    assert not [
        path for path in Path().rglob(".rollsheet.*") if path.suffix in (".tmp", ".journal")
    ]


@pytest.mark.parametrize("trouble", ["unreadable", "empty", "read-only", "lost pack"])
def test_a_member_who_cannot_take_part_stops_the_night(points, cli, trouble):
    last, data = Path("t/cy.toml"), Path("t/cy.toml").read_bytes()
    broken = {"unreadable": b"game = ", "empty": b"", "lost pack": b'packs = ["x.toml"]\n' + data}
    last.write_bytes(broken.get(trouble, data))
    last.chmod(0o444 if trouble == "read-only" else 0o644)
    assert "cy.toml" in cli("advance t --end-night 8", 2).stderr
    last.chmod(0o644)
    last.write_bytes(data)
    assert points() == [0, 0, 0]


def test_undo_on_a_folder_takes_back_that_night_alone(points, cli):
    cli("advance t --end-night 9")
    cli("advance t/cy.toml --buy Dodge")
    before = points()
    cli("advance t/al.toml t/bo.toml --end-night 5")
    nights = {open_character(Path(f"t/{name}.toml")).character.ledger[-1].id for name in NAMES[:2]}
    assert len(nights) == 1
    cli("advance t --undo")
    assert points() == before
    assert "cy.toml: has a later entry" in cli("advance t --undo", 2).stderr
    assert points() == before


@pytest.mark.parametrize(
    "copy", ["al (Sam's conflicted copy 2026-05-17)", "al.sync-conflict-20260517-1", "al-LAPTOP"]
)
def test_a_sync_conflict_copy_is_named_and_does_not_join_the_party(points, cli, cli_json, copy):
    shutil.copy("t/al.toml", f"t/{copy}.toml")
    assert f"{copy}.toml: is another copy of" in cli("advance t --end-night 8").stderr
    assert cli_json("party t")[0]["members"] == list(NAMES)
    assert [*points(), *points([Path(f"t/{copy}.toml")])] == [8, 8, 8, 0]


def test_a_copied_file_that_is_given_another_name_is_another_character(points, cli_json):
    Path("t/di.toml").write_bytes(Path("t/al.toml").read_bytes().replace(b'"al"', b'"di"'))
    assert cli_json("party t")[0]["members"] == [*NAMES, "di"]


def test_links_and_other_campaigns_are_not_skipped_in_silence(points, cli):
    cli("roll stargate --set role=pc --set name=Far --save t/away")
    Path("t/away/campaign.toml").touch()
    Path("t/far.toml").symlink_to("away/far.toml")
    Path("t/lost.toml").symlink_to("nowhere.toml")
    said = cli("party t").stderr
    assert all(
        name in said for name in ("away: is a separate folder", "far.toml: is a link", "lost.toml")
    )
    assert "away: is a separate folder" in cli("check t", 2).stderr


def test_members_in_subfolders_are_listed_awarded_and_have_the_night_taken_back(
    points, cli, cli_json
):
    Path("t/away").mkdir()
    paths = [Path("t/al.toml"), Path("t/bo.toml"), Path("t/cy.toml").rename("t/away/cy.toml")]
    assert cli_json("party t")[0]["members"] == list(NAMES)
    cli("advance t --end-night 8")
    assert points(paths) == [8, 8, 8]
    cli("advance t --undo")
    assert points(paths) == [0, 0, 0]


@pytest.mark.parametrize("tag", ["", "--tag crew"])
@pytest.mark.parametrize(
    ("flags", "why"),
    [("--die", "is dead"), ("--retire", "is retired"), ("--hurt 16", "is dead of wounds")],
)
def test_whoever_has_left_play_is_named_and_not_awarded(cli, cli_json, points, tag, flags, why):
    for name in NAMES:
        Editor().do(open_character(Path(f"t/{name}.toml")), Describe("pc", tags="crew"))
    cli(f"play t/cy.toml {flags}")
    assert f"cy {why}\n" in cli(f"advance t --end-night 8 {tag}").stderr
    assert points() == [8, 8, 0]
    assert cli_json(f"party t {tag}")[0]["members"] == ["al", "bo"]


def test_a_night_is_taken_back_from_one_who_has_died_since(points, cli):
    cli("advance t --end-night 8")
    cli("play t/cy.toml --die")
    cli("advance t --undo")
    assert points() == [0, 0, 0]
    assert open_character(Path("t/cy.toml")).sheet.fate == "dead"


def test_a_cancelled_night_is_not_the_last_one(points, cli):
    cli("advance t --end-night 8")
    cli("advance t --end-night 5")
    cli("advance t --cancel 2 --reason Slip")
    cli("advance t --undo")
    assert points() == [0, 0, 0]
    assert "no game night" in cli("advance t --undo", 2).stderr


def test_once_there_are_seats_a_character_with_no_player_is_not_in_the_party(points, cli):
    for name in NAMES[:2]:
        Editor().do(open_character(Path(f"t/{name}.toml")), Describe("pc", player=name))
    Seats(Path("t")).invite("al")
    assert "cy has no player" in cli("advance t --end-night 8").stderr
    assert points() == [8, 8, 0]
