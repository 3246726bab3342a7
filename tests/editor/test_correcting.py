"""Corrections to an imported character, in every game."""

import io

import pytest

import rollsheet
from rollsheet.core.figures import figures
from rollsheet.editor.correcting import boxes_of, corrected
from rollsheet.editor.import_preview import current_labels
from rollsheet.formats.export import Export
from rollsheet.games import SHIPPED
from tests.pasting import read_pasted


def imported(game, seed=1, form="json"):
    made, out = rollsheet.roll(game, seed=seed), io.BytesIO()
    Export(format=form).write([(made.sheet, made.character)], out)
    return read_pasted(made.rules, out.getvalue())[0].made


@pytest.mark.parametrize("game", SHIPPED)
@pytest.mark.parametrize("form", ["json", "statblock"])
def test_each_box_sent_back_as_it_was_changes_nothing(game, form):
    for seed in range(4):
        made = imported(game, seed, form)
        after, faults, _ = corrected(made, {box.key: box.value for box in boxes_of(made)})
        assert faults == {}
        assert figures(after.sheet) == figures(made.sheet)


@pytest.mark.parametrize("game", SHIPPED)
def test_gear_is_given_figures_and_they_can_be_read_again(game):
    made = imported(game)
    key = next(box.key for box in boxes_of(made) if box.label == "Equipment")
    dice = "4D+1" if game == "stargate" else "4D6+1"
    armed, faults, _ = corrected(
        made, {key: f"Zip (mark 2) x3 (damage {dice}, range 5/20 m)\nQuill"}
    )
    assert faults == {}
    quill, weapon = armed.sheet.listed("Equipment")
    assert (quill.name, weapon.shown) == ("Quill", "Zip (mark 2) ×3")
    assert (weapon.gear.damage, weapon.gear.ranges) == (dice, (5, 20))
    again, _, _ = corrected(
        armed, {box.key: box.value for box in boxes_of(armed) if box.key == key}
    )
    assert again.character == armed.character


@pytest.mark.parametrize(
    ("key", "typed", "fault"),
    [
        ("name", "x" * 500, "at most"),
        ("existing.age", "old", "whole number"),
        ("existing.characteristics:strength", "", "whole number"),
        ("existing.skills", "Pilot", "a name and then a rating"),
        ("existing.skills", "Pilot 1\npilot-2", "listed twice"),
        ("existing.skills", "Strength 2", "Strength"),
        ("existing.equipment", "Zip (damage 2D6, range 50/10)", "longer than the last"),
        ("existing.equipment", "Zip (damage 2D6, rounts 6)", "'rounts 6' is not a statistic"),
    ],
)
def test_a_correction_that_cannot_be_made_says_why_and_changes_nothing(key, typed, fault):
    made = imported("traveller")
    after, faults, _ = corrected(made, {key: typed})
    assert fault in faults[key]
    assert after.character == made.character


def test_a_namesake_is_followed_only_when_there_is_no_doubt():
    ana, other = "a-ana-r-1", "b-ana-s-1"
    assert current_labels([ana, other], [], [other]) == {other: other}
    assert current_labels([ana, other], [], ["c-ana-t-1"]) == {}
    assert current_labels([other], [ana], ["c-ana-t-1"]) == {other: "c-ana-t-1"}
    assert current_labels(["a---1"], [], ["b---1"]) == {}


def test_a_rating_may_be_corrected_with_its_digit():
    after, faults, _ = corrected(imported("traveller"), {"existing.characteristics:strength": "B"})
    assert (faults, after.sheet.stat("Strength").value) == ({}, 11)


def test_a_private_label_in_a_correction_goes_to_the_referee():
    answers = corrected(
        imported("traveller"), {"notes": "Tall. GM notes: drunk"}
    ).made.character.answers
    assert answers["notes"] == "Tall."
    assert "drunk" in answers["referee-notes"]


def test_the_skills_that_a_corrected_attribute_leaves_behind_are_named():
    text = "Ro\nMuscle 4D: Brawl 5D\nFlex 2D\nSavvy 2D"
    made = read_pasted(rollsheet.load_rules("stargate"), text)[0].made
    (remark,) = corrected(made, {"existing.attributes:muscle": "5D"}).remarks
    assert "Muscle is now 5D, but its skills stay as they were read: Brawl 5D" in remark


@pytest.mark.parametrize("game", SHIPPED)
def test_no_box_is_labelled_with_a_question(game):
    assert [box.label for box in boxes_of(imported(game)) if "?" in box.label] == []
