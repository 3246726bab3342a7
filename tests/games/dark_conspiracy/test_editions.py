"""What was saved or written before the campaign's edition, and what a pack can make of either."""

import tomllib

import pytest

from rollsheet import BadInput, load_rules, roll
from rollsheet.campaign.folder import open_character
from rollsheet.campaign.table_rules import TableRules
from rollsheet.editor.building import Write
from rollsheet.editor.editor import Editor

BY_HAND = """# My own comment.
game = "dark-conspiracy"
[options]
attributes = "allocate"
[answers]
"attributes.points" = { strength = 7, constitution = 9, agility = 5, intelligence = 5 }
"""
EDITIONS = pytest.mark.parametrize("edition", ["campaign", "first"])


def hits(opened):
    return [opened.sheet.stat(f"hits_{place}").value for place in ("head", "chest", "other")]


@pytest.mark.parametrize(
    ("head", "expected"),
    [("", [18, 48, 32]), ("format = 1\n", [18, 48, 32]), ("format = 2\n", [9, 25, 16])],
)
def test_a_file_that_names_no_edition_has_that_of_its_format_for_good(tmp_path, head, expected):
    (path := tmp_path / "ada.toml").write_text(head + BY_HAND, "utf-8")
    assert hits(open_character(path)) == expected
    Editor().do(open_character(path), Write("name", "Ada"))
    assert tomllib.loads(path.read_text("utf-8"))["format"] == 3
    assert (hits(open_character(path)), open_character(path).changes) == (expected, ())


def test_only_the_tables_own_word_offers_a_rebuild(tmp_path):
    (path := tmp_path / "ada.toml").write_text('game = "dark-conspiracy"', "utf-8")
    old, table = open_character(path).character, TableRules(tmp_path)
    assert table.departures(old) == []
    assert table.rebuilt(old).options == {
        "edition": "first",
        "attributes": "roll",
        "career-length": "roll",
    }
    table.file.write_text('[dark-conspiracy]\nedition = "campaign"', "utf-8")
    assert table.departures(old) == [
        "The rules are those of: the first edition, with 1D10 (the table: the campaign, with 1D20)"
    ]
    assert table.rebuilt(old).options["edition"] == "campaign"


@EDITIONS
def test_a_packs_changes_and_removals_hold_in_either_edition(homebrew, edition):
    removed = ["careers.journalist.first-term.writing", "careers.politician"]
    packs = homebrew(f"remove = {removed}\n[careers.journalist]\ncontacts = 5")
    careers = load_rules("dark-conspiracy", {"edition": edition}, packs).pack.careers
    assert careers["journalist"].contacts == 5
    assert "writing" not in careers["journalist"].first_term
    assert "politician" not in careers


def test_a_removal_that_no_edition_has_is_still_a_mistake(homebrew):
    with pytest.raises(BadInput, match="did you mean 'politician'"):
        load_rules("dark-conspiracy", packs=homebrew('remove = ["careers.politican"]'))


@pytest.mark.parametrize(
    ("key", "name"),
    [("politician", "Mayor"), ("shrink", "Psychiatrist"), ("attorney", "Attorney")],
)
def test_a_packs_own_career_is_not_mixed_with_the_campaigns(homebrew, key, name):
    packs = homebrew(f'[careers.{key}]\nname = "{name}"\nfirst-term = {{ bluff = 1 }}')
    career = load_rules("dark-conspiracy", packs=packs).pack.careers[key]
    assert (career.first_term, career.ways_in) == ({"bluff": 1}, ())


@EDITIONS
@pytest.mark.parametrize("method", ["roll", "allocate"])
def test_empathy_can_be_removed(homebrew, edition, method):
    packs = homebrew('remove = ["attributes.empathy"]\n[basics]\ntop-up-to = 30')
    rules = load_rules("dark-conspiracy", {"edition": edition, "attributes": method}, packs)
    assert "foreboding" not in rules.pack.skills
    for seed in range(20):
        made = roll(rules, seed=seed)
        assert (len(made.sheet.attributes), made.sheet.state) == (6, "legal")
        assert not [key for key in made.character.answers if "empathy" in key]


MARINE = """
[basics]
closing-title = "The war"
closing = "Was called up at {age}."
[skills.swimming]
familiar = true
[careers.marine]
name = "Marine"
kind = "military"
first-term = { boating = 0 }
choices = [{ levels = 2, skills = ["pistol", "demolitions"], together = true }]
raises = { constitution = 2 }
promoted-by = "roll"
promotion = 7
ranks = ["marine", "corporal"]
"""


@EDITIONS
@pytest.mark.parametrize(("face", "summary"), [(6, "Marine, 21"), (7, "Corporal, 21")])
def test_a_career_of_the_tables_own(life, homebrew, edition, face, summary):
    sheet = life(packs=homebrew(MARINE), edition=edition).serve("marine", face).stop().now().sheet
    skills = {skill.name: skill.value for skill in sheet.skills}
    assert (skills["Boating"], skills["Swimming"], skills["Pistol"]) == (0, 0, 2)
    assert (sheet.stat("Constitution").value, sheet.summary) == (10, summary)
    assert sheet.story[-1].chapter == "The war"
    assert sheet.story[-1].text.endswith(". Was called up at 21.")


def test_a_skill_at_level_0_is_not_unskilled(life, homebrew):
    def accuracy(packs):
        made = life(packs=packs, edition="campaign").serve("unemployed").stop()
        made.answers["equipment"] = {"revolver": 1}
        return [stat.value for stat in made.listing("Equipment")[0].stats[-4:]]

    assert accuracy(()) == [7, 3, 1, 0]
    assert accuracy(homebrew("[skills.pistol]\nfamiliar = true")) == [14, 7, 3, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('remove = ["attributes.charisma"]', "expected exactly"),
        ('[careers.gang]\nchoices = [{ levels = "luck" }]', "expected 1 to 100, or strength"),
        (
            'remove = ["military-promotion"]\n[careers.gang]\npromoted-by = "test"',
            "needs .military",
        ),
        ("[difficulties.average]\ntimes = 0", "above zero"),
    ],
)
def test_mistakes(homebrew, text, message):
    with pytest.raises(BadInput, match=message):
        load_rules("dark-conspiracy", packs=homebrew(text))
