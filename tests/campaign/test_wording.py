"""Wording is always today's and holds nobody up; a saved story stays; own text is stored once."""

import difflib
import re
import shutil
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

import rollsheet
from rollsheet import games
from rollsheet.campaign.folder import Campaign, open_character
from rollsheet.campaign.roster import Roster
from rollsheet.campaign.toml_writing import toml_text
from rollsheet.core.sheet import Line
from rollsheet.editor.advancing import Adjust, Buy, Grant
from rollsheet.editor.building import Roll, Write
from rollsheet.editor.editor import Editor

CORPUS = Path(__file__).parent.parent / "corpus"


def reworded(value, key=""):
    """Every blurb and every sentence has other words, and each list of sentences has one more."""
    if isinstance(value, dict):
        return {k: reworded(v, k) for k, v in value.items()}
    if isinstance(value, list):
        after = [reworded(each) for each in value]
        return (
            [*after, after[0] + " Again."]
            if after != value and isinstance(value[0], str)
            else after
        )
    is_prose = isinstance(value, str) and (key == "blurb" or re.search(r" \S+ .*[.!?]$", value))
    return f"In other words: {value}" if is_prose else value


@pytest.fixture
def rewording(tmp_path, monkeypatch):
    """Calling it rewords every shipped pack, and every line of story that the code writes."""

    def reword():
        found = {}
        for game in map(games.find_game, games.SHIPPED):
            (folder := tmp_path / "reworded" / game.id / "pack").mkdir(parents=True)
            for path in (game.folder / "pack").rglob("*.toml"):
                table = reworded(tomllib.loads(path.read_text("utf-8")))
                (copy := folder / path.relative_to(game.folder / "pack")).parent.mkdir(
                    exist_ok=True
                )
                copy.write_text(toml_text(table), "utf-8")
            found[game.id] = replace(game, folder=folder.parent)
        for module in ("table_rules", "packs"):
            monkeypatch.setattr(f"rollsheet.campaign.{module}.find_game", found.__getitem__)
        monkeypatch.setattr(
            "rollsheet.core.ask.Line",
            lambda chapter, text, *rest: Line(chapter, f"So: {text}", *rest),
        )

    return reword


@pytest.mark.parametrize("folder", sorted(CORPUS.glob("format-*")), ids=lambda folder: folder.name)
def test_rewording_everything_leaves_the_corpus_as_it_was_and_able_to_buy(
    folder, rewording, tmp_path
):
    campaign = Campaign(Path(shutil.copytree(folder, tmp_path / "table")))
    before = {each.path: each.sheet for each in Roster(campaign).members()}
    rewording()
    bought = 0
    for path, sheet in before.items():
        opened = campaign.open(path)
        assert (list(opened.changes), opened.sheet.state) == ([], sheet.state), path.name
        assert [line.text for line in opened.sheet.story] == [line.text for line in sheet.story]
        if sheet.finished and sheet.game in ("stargate", "exemplar"):
            opened = Editor().do(opened, Grant("night", "99")).after
            offer = next(each for each in opened.now.offers() if not each.barred)
            assert Editor().do(opened, Buy([offer.trait])).after.character.ledger[-1].price
            bought += 1
    assert bought
    kit = campaign.open(campaign.folder / "stargate-rolled.toml").sheet.listings[0].items
    assert any(item.note.startswith("In other words") for item in kit)


def test_a_story_stays_as_written_until_its_answers_change(rewording, tmp_path):
    path = rollsheet.save(rollsheet.roll("traveller", seed=1), tmp_path)
    written = open_character(path).sheet.story
    rewording()
    Editor().do(open_character(path), Write("name", "A"), Write("notes", "The"))
    assert open_character(path).sheet.story == written
    Editor().do(open_character(path), Roll("characteristic.strength", "6 6"))
    assert all(line.text.startswith("So: ") for line in open_character(path).sheet.story)


def test_text_deleted_by_hand_is_gone_from_the_file(tmp_path):
    opened = open_character(rollsheet.save(rollsheet.roll("traveller", seed=1), tmp_path))
    texts = [Write(key, f"Sesame {key}") for key in ("name", "homeworld", "referee-notes")]
    Editor().do(opened, *texts, Adjust("Pilot", "+1", reason="Sesame school"))
    lines = [line for line in opened.path.read_text("utf-8").splitlines() if "Sesame" in line]
    assert [line.split()[0] for line in lines] == ["homeworld", "name", "referee-notes", "reason"]


@pytest.mark.parametrize("game", ["stargate", "exemplar"])
@pytest.mark.parametrize("experience", [0, 60])
def test_a_one_point_award_is_a_small_difference(game, experience, tmp_path):
    for seed in range(10):
        made = rollsheet.roll(game, seed=seed, settings={"experience": experience})
        before = open_character(rollsheet.save(made, tmp_path))
        after = Editor().do(before, Grant("award", "1")).after
        lines = (each.data.decode().splitlines(keepends=True) for each in (before, after))
        # git's headers take about 150 bytes more than these.
        assert 0 < len("".join(difflib.unified_diff(*lines)).encode()) < 1_350
