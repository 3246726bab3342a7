"""The builder when the file, the disk or the rules change under it."""

import errno
import os

import pytest

from rollsheet.campaign.folder import Campaign
from rollsheet.editor.building import SetNumber
from rollsheet.editor.editor import Editor

from .builder_rig import (
    DOWN,
    ENTER,
    LEAVE,
    finished,
    playing,
)
from .builder_rig import kites as kites


def edit_elsewhere(path):
    campaign = Campaign(path.parent)
    opened = campaign.open(path)
    Editor().do(opened, SetNumber("age", "40"))


@pytest.mark.parametrize(("way", "mine"), [("copy", "wren-2.toml"), ("load", "bin/wren-2.toml")])
def test_a_conflict_loses_neither_version(tmp_path, way, mine):
    path = finished(tmp_path)
    with playing(path) as player:
        player.press("referee", ENTER, "Mine")
        edit_elsewhere(path)
        assert "changed by someone else" in " ".join(player.press(ENTER).split())
        player.press(way, ENTER)
    assert player.answers["age"] == 40
    assert "referee-notes" not in player.answers
    assert Campaign(tmp_path).open(tmp_path / mine).character.answers["referee-notes"] == "Mine"
    assert player.result.path == (tmp_path / mine if way == "copy" else path)


def fill_the_disk(patch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    patch.setattr(os, "fsync", full)


def test_a_full_disk_is_shown_and_the_text_waits(tmp_path, monkeypatch):
    with playing(finished(tmp_path)) as player:
        with monkeypatch.context() as patch:
            fill_the_disk(patch)
            screen = player.press("referee", ENTER, "Precious", ENTER)
        assert "Not saved: cannot be written: No space left" in screen
        assert "> Precious" in screen
        player.press(ENTER)
    assert player.answers["referee-notes"] == "Precious"


def test_text_that_cannot_be_saved_is_printed_on_leaving(tmp_path, monkeypatch, capsys):
    path = finished(tmp_path)
    before = path.read_bytes()
    fill_the_disk(monkeypatch)
    with playing(path) as player:
        assert "Ctrl-C again" in player.press("referee", ENTER, "Precious", LEAVE)
    assert "Precious" in capsys.readouterr().err
    assert path.read_bytes() == before


def under_changed_rules(folder):
    pack = folder / "windy.toml"
    pack.write_text('extends = "kites"\nwind = 1\n', encoding="utf-8")
    path = finished(folder, packs=[pack])
    pack.write_text('extends = "kites"\nwind = 3\n', encoding="utf-8")
    return path


@pytest.mark.parametrize(("way", "nerve"), [("accept", 10), ("keep", 8)])
def test_a_change_of_rules_is_shown_and_accepted_or_kept(tmp_path, way, nerve):
    with playing(under_changed_rules(tmp_path)) as player:
        assert "Nerve: 8 -> 10" in player.press()
        player.press(way, ENTER)
    assert not player.saved.changes
    assert player.saved.sheet.stat("Nerve").value == nerve


def test_no_edit_takes_a_change_of_rules_in_passing(tmp_path):
    with playing(under_changed_rules(tmp_path)) as player:
        player.press(ENTER, "referee", ENTER, "A note", ENTER)
        assert "Not saved: the rules have changed" in player.press("age", ENTER, "30", ENTER)
    assert player.answers["referee-notes"] == "A note"
    assert player.saved.changes
    assert player.saved.sheet.stat("Nerve").value == 8


def test_a_new_house_rule_offers_a_rebuild(tmp_path):
    path = finished(tmp_path)
    (tmp_path / "campaign.toml").write_text("[kites]\nlessons = 6\n", encoding="utf-8")
    with playing(path) as player:
        assert "lessons: 4 (the table: 6)" in player.press("rebuild", ENTER)
        assert "Lessons: 2 of 6 left" in player.press(DOWN, ENTER)
    assert [each.name for each in (tmp_path / "bin").iterdir()] == ["wren.toml"]


def test_locked_creation_takes_text_and_offers_to_unlock(tmp_path):
    path = finished(tmp_path)
    with playing(path, advancing=True) as player:
        player.press("money", ENTER, "5", ENTER, "A prize", ENTER)
    with playing(path) as player:
        player.press("referee", ENTER, "Still free", ENTER)
        assert "Creation is locked" in player.press("age", ENTER)
        player.press(DOWN, ENTER, "30", ENTER)
        assert not player.saved.character.locked
        player.press("lock creation", ENTER)
    assert (player.answers["age"], player.answers["referee-notes"]) == (30, "Still free")
    assert player.saved.character.locked
