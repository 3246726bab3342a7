"""A listed ability belongs to one aptitude, and cannot be taken again as a player's own."""

import pytest

import rollsheet
from rollsheet.campaign.folder import open_character
from rollsheet.core.character import Entry
from rollsheet.core.errors import BadInput
from rollsheet.editor.advancing import Buy
from rollsheet.editor.building import AddRow
from rollsheet.editor.editor import Editor

WELL_ROUNDED = {"period.own.1.months": {"mental/school": 6, "physical/school": 6}}


@pytest.fixture
def send(build, tmp_path):
    def send(command):
        opened = open_character(rollsheet.save(build(WELL_ROUNDED), tmp_path))
        return Editor().do(opened, command).after

    return send


def test_typing_a_listed_name_under_its_own_group_takes_the_listed_ability(send):
    after = send(AddRow("abilities.physical", "athletics", "climbing"))
    assert after.character.answers["abilities.physical"] == {"climbing": 1}
    assert after.sheet.problems == []


@pytest.mark.parametrize(
    ("group", "name", "said"),
    [
        ("combat", "Climbing", "on the list already"),
        ("physical", "Climbing", "on the list already"),
        ("combat", "law", "on the list already, as Mental/Law"),
    ],
)
def test_a_listed_name_is_refused_anywhere_else(send, group, name, said):
    with pytest.raises(BadInput, match=said):
        send(AddRow("abilities.physical", group, name))


def test_a_listed_name_cannot_be_bought_or_ordered_under_another_aptitude(send):
    with pytest.raises(BadInput, match="Law is on the list already, as Mental/Law"):
        send(Buy(["Physical/Law"], new=True))
    with pytest.raises(BadInput, match="Physical/Law"):
        rollsheet.roll("dcs", seed=1, require=["Physical/Law>=3"])


def test_a_name_that_is_not_listed_is_still_taken(send):
    after = send(AddRow("abilities.physical", "combat", "Whip"))
    assert (after.sheet.stat("Physical/Whip").value, after.sheet.problems) == (1, [])


def test_one_taken_at_creation_keeps_its_score_and_is_a_problem_that_can_be_waived(build):
    sheet = build(WELL_ROUNDED | {"abilities.physical": {"combat/Law": 2}}).sheet
    assert sheet.stat("Physical/Law").value == 2
    assert [(each.row, each.waivable) for each in sheet.problems] == [("combat/Law", True)]


def test_one_bought_earlier_in_play_stays_and_can_rise(build):
    now = build(WELL_ROUNDED)
    bought = rollsheet.Character(
        "dcs", now.character.answers, ledger=(Entry("buy", trait="physical/Law", price=5),)
    )
    after = now.of(bought)
    assert (after.sheet.stat("Physical/Law").value, after.sheet.problems) == (1, [])
    assert after.quote("physical/Law").price == 10


@pytest.mark.parametrize(
    ("parent", "name"), [("combat", "Combat"), ("physical", "athletics"), ("crafts", "Mental")]
)
def test_the_name_of_a_group_or_an_aptitude_is_refused(send, parent, name):
    for command in (
        AddRow("abilities.physical", parent, name),
        Buy([f"{parent}/{name}"], new=True),
    ):
        with pytest.raises(BadInput, match="a whole group, not one ability"):
            send(command)
    with pytest.raises(BadInput, match=f"{parent}/{name}"):
        rollsheet.roll("dcs", seed=1, require=[f"{parent}/{name}>=3"])


def test_one_that_was_saved_under_a_groups_name_stays_legal(build):
    sheet = build(WELL_ROUNDED | {"abilities.physical": {"physical/Athletics": 3}}).sheet
    assert (sheet.stat("Physical/Athletics").value, sheet.state) == (3, "legal")
