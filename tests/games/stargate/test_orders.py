"""Rolled characters: the population, requirements, veterans and crews."""

from collections import Counter
from dataclasses import replace
from itertools import product

import pytest

from rollsheet import Unmet, as_dict, evaluate, load_rules, roll
from rollsheet.core.dice import die_code
from rollsheet.games.stargate.draft import tree_of
from rollsheet.referee.orders import Order, crew_members

RULES = load_rules("stargate")
PACK = RULES.pack


def rolled(*require, count=8, **settings):
    order = Order(RULES, settings, require)
    return [order.character(1, serial) for serial in range(count)]


def test_two_thousand_are_legal_varied_and_need_no_approval():
    sheets = [made.sheet for made in rolled(count=2_000)]
    assert {sheet.state for sheet in sheets} == {"legal"}
    assert not any(sheet.approvals for sheet in sheets)
    templates = Counter(sheet.stat("template").value for sheet in sheets)
    assert set(templates) == {template.name for template in PACK.templates.values()}
    assert max(templates.values()) < 2 * min(templates.values())
    seen = {stat.trait for sheet in sheets for stat in sheet.skills}
    assert {t.id for t in tree_of(PACK).of_kind("skill", "plus skill")} <= seen
    assert len({sheet.name for sheet in sheets[:100]}) == 100
    assert all(len(sheet.passages) == 6 and sheet.stat("Flex").note for sheet in sheets)
    assert len({tuple(sheet.passages) for sheet in sheets}) == 2_000


def test_a_doctor_always_knows_first_aid():
    for made in rolled(template="field-doctor", count=30):
        assert made.sheet.stat("Savvy/First Aid").value > made.sheet.stat("Savvy").value


@pytest.mark.parametrize("archetype", PACK.archetypes)
def test_an_archetype_takes_its_own_templates_with_variety(archetype):
    made = rolled(archetype=archetype)
    assert all(archetype in each.draft.template.archetypes for each in made)
    assert len({str(each.character.answers["skills"]) for each in made}) >= 6


@pytest.mark.parametrize(
    "require",
    [
        ["Firearms>=5D"],
        ["M-16=5D+1"],
        ["Acrobatics>=3D"],
        ["Firearms>=4D", "Firearms<=6D", "Dodge!=3D+1"],
        ["First Aid>=6D", "Stealth>=4D", "Muscle<=2D"],
        ["species!=human", "template!=unas-hunter", "move=9"],
        ["age>=70", "gender=female", "height_cm<=150", "weight_kg!=50"],
        ["experience>=20", "character_points>=5"],
    ],
)
def test_requirements_are_met_first_time_on_a_stock_template(require, monkeypatch):
    monkeypatch.setattr("rollsheet.core.limits.ATTEMPTS", 1)
    for made in rolled(*require):
        assert (made.sheet.state, list(made.sheet.approvals)) == ("legal", [])
        assert not made.draft.custom


def test_a_required_specialization_is_on_the_sheet():
    assert all(made.sheet.stat("Flex/Firearms/M-16") for made in rolled("M-16>=4D"))


def test_approval_is_asked_only_where_it_must_be():
    for made in rolled("Swim>=4D", template="anthropologist"):
        assert [approval.row for approval in made.sheet.approvals] == ["muscle/swim"]
    for made in rolled("Muscle>=5D", species="human"):
        assert [approval.id for approval in made.sheet.approvals] == ["template:custom"]
        assert as_dict(made.sheet)["attributes"] == {"Muscle": "5D", "Flex": "2D", "Savvy": "2D"}


def test_an_order_is_refused_exactly_when_no_human_could_fill_it(monkeypatch):
    monkeypatch.setattr("rollsheet.core.limits.ATTEMPTS", 1)
    splits = [(m, f) for m, f in product(range(6, 16), repeat=2) if 6 <= 27 - m - f <= 15]
    # A second die on Dodge adds two to its roll, because Acrobatics comes with it.
    dice_added = (0, 1, 3, 4, 5)
    for swim, dodge in product(range(13, 24, 2), range(14, 32, 3)):
        possible = any(
            muscle + 6 >= swim and flex + 3 * added == dodge
            for (muscle, flex), added in product(splits, dice_added)
        )
        require = [f"Swim>={die_code(swim)}", f"Dodge={die_code(dodge)}"]
        if possible:
            assert rolled(*require, species="human", count=1)[0].sheet.state == "legal"
        else:
            with pytest.raises(Unmet, match="cannot be met"):
                Order(RULES, {"species": "human"}, require)


@pytest.mark.parametrize(
    ("require", "settings", "reason"),
    [
        (["Muscle>=6D"], {"species": "human"}, "cannot be met: Human Muscle is 2D to 5D"),
        (["Swim>=8D"], {"species": "human"}, "a new Human character has at most 7D"),
        (["Savvy>=3D"], {"template": "marine"}, "a new Marine character has at most 2D"),
        ([], {"template": "marine", "species": "jaffa"}, "the Marine template is Human"),
        (["Muscle>=5D", "Savvy>=3D"], {"species": "human"}, "cannot be met together"),
        (["move>=12"], {"species": "human"}, "an experience of at least 21"),
        (["Swim>=200D"], {"experience": 2_000}, "20 attempts allowed .* rules may permit it"),
        (["character_points>=9"], {"experience": 5}, "do not fit an experience of 5"),
    ],
)
def test_an_impossible_order_is_explained(require, settings, reason):
    with pytest.raises(Unmet, match=reason):
        Order(RULES, settings, require)


def test_a_veteran_spends_its_experience_through_the_ledger():
    for made in rolled(experience=150):
        assert made.sheet.state == "legal"
        assert sum(entry.amount for entry in made.character.ledger) == 150
        assert made.sheet.stat("character_points").value < 6
        assert as_dict(evaluate(RULES, made.character).sheet) == as_dict(made.sheet)


def test_a_veteran_buys_what_no_recruit_could_have():
    for made in rolled("Swim>=7D", "move=12", "Flex>=3D+2", template="marine", experience=150):
        assert (made.sheet.state, list(made.sheet.approvals)) == ("legal", [])


@pytest.mark.parametrize("require", [["Muscle!=3D+2"], ["Swim>=6D", "Swim!=6D"]])
def test_a_veteran_steps_past_a_barred_rating(require):
    for made in rolled(*require, template="marine", experience=100):
        assert made.sheet.state == "legal"


def test_finishing_keeps_what_was_begun_and_suits_it():
    begun = {"savvy/demolitions": "1D", "savvy/engineering/bridges": "1D", "flex/Yo-yo": "1D"}
    start = replace(RULES.blank(), answers={"skills": begun, "name": "Sam"})
    for seed in range(8):
        made = Order(RULES, start=start).character(seed)
        assert made.sheet.state == "legal"
        assert made.character.answers["template"] in ("combat-engineer", "gate-technician")
        assert all(made.character.answers["skills"][row] >= "1D" for row in begun)
        assert made.sheet.stat("gender") is None


def test_finishing_a_custom_template_only_adds():
    answers = {"template": "custom", "species": "human", "attributes": {"savvy": "4D+1"}}
    for seed in range(8):
        made = Order(RULES, start=replace(RULES.blank(), answers=answers)).character(seed)
        assert made.sheet.state == "legal"
        assert made.sheet.stat("Savvy").value >= 13


@pytest.mark.parametrize("crew", PACK.crews)
def test_a_crew_needs_no_approval(crew):
    for seed in range(10):
        members = crew_members(RULES, PACK.crews[crew], seed)
        sheets = [each.order.character(seed, n).sheet for n, each in enumerate(members)]
        assert not any(sheet.problems or sheet.approvals for sheet in sheets)
        if crew == "sg-team":
            assert len({sheet.stat("template").value for sheet in sheets}) == 4
            assert len({sheet.passages[-1] for sheet in sheets}) == 4


def test_a_name_suits_the_species_and_gender():
    assert (
        roll(RULES, seed=1, settings={"species": "jaffa"}).sheet.name in PACK.names["jaffa"].given
    )
    for made in rolled(species="human", gender="female"):
        assert made.sheet.name.split()[0] in PACK.names["earth-women"].given
