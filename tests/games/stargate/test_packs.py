"""The shipped pack, homebrew, and the four-attribute example."""

import json
from pathlib import Path

import pytest

from rollsheet import BadInput, Unmet, as_dict, evaluate, load_rules, roll
from rollsheet.conformance import Conformance
from rollsheet.core.figures import differences
from rollsheet.core.sheet import OWN_WORDS
from rollsheet.games.stargate import GAME
from rollsheet.games.stargate.draft import tree_of
from rollsheet.referee.orders import crew_members
from tests.effort import only_if_thorough

FOUR_ATTRIBUTES = Path(__file__).parents[3] / "examples" / "four-attribute-d6.toml"


@only_if_thorough
class TestTheFourAttributes(Conformance):
    game = "stargate"
    packs = (FOUR_ATTRIBUTES,)
    round_trips = 30


def test_the_pack_is_large_enough_and_every_template_has_all_its_parts():
    pack = load_rules("stargate").pack
    assert len(pack.skills) >= 35
    assert len(pack.templates) >= 12
    assert len(pack.species) >= 4
    assert len(pack.archetypes) >= 8
    for each in pack.templates.values():
        assert all((each.backgrounds, each.personalities, each.objectives, each.quotes))
        assert all((each.equipment, each.archetypes, each.specializations))
        known = {name for skill in each.skills for name in pack.skills[skill].specializations}
        assert set(each.specializations) <= known
        assert {pack.skills[skill].attribute for skill in each.skills} == set(pack.attributes)
    for names in pack.names.values():
        assert len(set(names.given)) >= (60 if len(set(names.family)) >= 60 else 120)


def test_no_two_traits_share_a_name_so_any_can_be_required_by_it():
    names = [trait.name for trait in tree_of(load_rules("stargate").pack).traits.values()]
    assert len(set(names)) == len(names)


def test_the_starter_adds_a_template_and_its_removals_work(homebrew):
    starter = (GAME.folder / "starter.toml").read_text(encoding="utf-8")
    changes = starter.replace('extends = "stargate"', "").replace("# remove", "remove")
    rules = load_rules("stargate", packs=homebrew(changes))
    sheet = roll(rules, seed=1, require=["Geology>=5D"]).sheet
    assert (sheet.stat("template").value, sheet.state) == ("Geologist", "legal")
    assert "nox" not in rules.pack.species


@pytest.mark.parametrize(
    ("toml", "mistake"),
    [
        ('templates.marine.attributes.savvy = "3D"', "add up to 10D, not 9D"),
        ('templates.marine.attributes.savvy = "1D"', "Human Savvy is 2D to 5D"),
        ('templates.marine.skills = ["brawl"]', "takes 4 skills, not 1"),
        ('templates.marine.specializations = ["M-61"]', "did you mean 'M-16'"),
        ('archetypes.medic.skills = ["frist-aid"]', "did you mean 'first-aid'"),
        ('attributes.luck.name = "Luck"', "gives no rating for Luck"),
        ('species.human.attribute-dice = "20D"', "ranges take 6D to 15D"),
        ("species.human.max-move = 9", "under the Move of 10"),
        ('species.human.range = ["5D", "2D"]', "lower one first"),
        ('creation.skill-dice = "7D+1"', "expected whole dice"),
        ('skills.swim.name = "Swim/Dive"', "no slash"),
        ('skills.swim.name = "Run"', "already used by run"),
        ('skills.dodge.specializations = ["Acrobatics"]', "more than once"),
        ('templates.marine.name = "Custom"', "already used by the rules"),
    ],
)
def test_a_pack_against_the_rules_is_refused(homebrew, toml, mistake):
    with pytest.raises(BadInput, match=mistake):
        load_rules("stargate", packs=homebrew(toml))


@pytest.mark.parametrize(
    "toml",
    [
        'skills.firearms.specializations = ["Crossbow Pistol"]',
        'templates.marine.skills = ["drive", "pilot", "ride", "swim"]',
    ],
)
def test_a_changed_list_leaves_the_templates_favourites_alone(homebrew, toml):
    rules = load_rules("stargate", packs=homebrew(toml))
    assert roll(rules, seed=1, settings={"template": "marine"}).sheet.state == "legal"


@pytest.mark.parametrize(
    "entry",
    [
        *("skills.firearms", "skills.jump", "equipment.pistol", "archetypes.scholar"),
        *("species.human", "names.jaffa", "templates.marine", "equipment", "archetypes", "names"),
    ],
)
def test_a_removal_needs_no_other_change(homebrew, entry):
    packs = homebrew(f'remove = ["{entry}"]')
    rules = load_rules("stargate", packs=packs)
    members = [each for crew in rules.pack.crews.values() for each in crew_members(rules, crew, 1)]
    assert {m.order.character(1, n).sheet.state for n, m in enumerate(members)} == {"legal"}


def test_a_removed_species_takes_its_templates(homebrew):
    packs = homebrew('remove = ["species.nox"]')
    left = load_rules("stargate", packs=packs).pack.templates
    assert set(load_rules("stargate").pack.templates) - set(left) == {"nox-healer"}


def test_a_pack_with_no_templates_rolls_custom_ones(homebrew):
    packs = homebrew('remove = ["templates", "crews"]')
    for seed in range(10):
        sheet = roll(load_rules("stargate", packs=packs), seed=seed).sheet
        assert (sheet.stat("template").value, sheet.state) == ("Custom", "legal")


@pytest.fixture
def fens():
    return load_rules("stargate", packs=[FOUR_ATTRIBUTES])


@pytest.mark.parametrize("settings", [{}, {"template": "custom"}])
def test_four_attributes_of_one_to_four_dice_share_twelve(fens, settings):
    for serial in range(40):
        sheet = roll(fens, seed=1, serial=serial, settings=settings).sheet
        assert sheet.state == "legal"
        assert [each.name for each in sheet.attributes] == ["Brawn", "Grace", "Wits", "Nerve"]
        assert all(3 <= each.value <= 12 for each in sheet.attributes)
        assert sum(each.value for each in sheet.attributes) == 36


def test_the_other_game_has_no_trace_of_this_one(fens):
    shipped = load_rules("stargate").pack
    made = roll(fens, seed=1, settings={"template": "custom", "experience": 40})
    questions = evaluate(fens, made.character, advise=True).questions
    words = json.dumps([fens.pack.model_dump(), as_dict(made.sheet), str(questions)])
    tables = (shipped.attributes, shipped.equipment, shipped.species, shipped.templates)
    for word in ["Stargate", "Supervisor", *(e.name for table in tables for e in table.values())]:
        assert word not in words


def test_the_other_game_advances_within_its_own_limits(fens):
    made = roll(fens, seed=1, settings={"template": "wreck-diver", "experience": 60})
    assert made.sheet.stat("character_points").value < 6
    assert made.quote("brawn").barred == "Fenfolk Brawn is at most 4D"
    assert made.quote("wits").rolls[1][0] == "The Referee's roll of 4D"
    with pytest.raises(Unmet, match="Fenfolk Nerve is 1D to 4D"):
        roll(fens, seed=1, require=["Nerve>=5D"])
    assert len(crew_members(fens, fens.pack.crews["salvage-crew"], 1)) == 4


@pytest.mark.parametrize(
    ("toml", "is_wording"),
    [
        ('skills.swim.name = "Swimming"\nattributes.flex.name = "Grace"', True),
        ('creation.referee = "GM"\ndifficulties.easy.name = "Simple"', True),
        ('templates.marine.quotes = ["Oorah."]\ntemplates.marine.age = [30, 31]', True),
        ('species.human.looks = ["Tall."]\ncolour.flaws = ["Vain."]', True),
        ('archetypes.medic.skills = ["swim"]\nequipment.radio.blurb = "Crackles."', True),
        ("species.human.move = 9", False),
        ("equipment.pistol.basic = true", False),
        ('skills.swim.attribute = "flex"', False),
        ('skills.swim.plus-skills = ["Free Diving"]', False),
    ],
)
def test_only_what_figures_hang_on_is_in_the_packs_json(homebrew, toml, is_wording):
    changed, shipped = (load_rules("stargate", packs=each).pack for each in (homebrew(toml), ()))
    assert (changed.model_dump_json() == shipped.model_dump_json()) == is_wording


def test_facts_and_equipment_are_known_by_id_whatever_they_are_called(build, homebrew):
    renamed = 'templates.marine.name = "Grunt"\nequipment.radio.name = "Walkie-talkie"'
    sheet = build(template="marine", gender="female", packs=homebrew(renamed)).sheet
    codes = [sheet.stat(key).code for key in ("template", "species", "gender")]
    assert codes == ["marine", "human", OWN_WORDS]
    assert {item.name: item.id for item in sheet.listings[0].items}["Walkie-talkie"] == "radio"


def test_typed_gear_that_a_pack_comes_to_list_is_no_change(build, homebrew):
    gear = {"template": "custom", "species": "human", "equipment": {"ice axe": 2}}
    packs = homebrew('equipment.ice-axe = { name = "Ice Axe", damage = "Muscle+1D" }')
    before, after = build(**gear).sheet, build(packs=packs, **gear).sheet
    assert after.listed("Equipment")[-1].shown == "Ice Axe ×2"
    assert not differences(before, after)


def test_each_weapon_has_a_die_code_and_names_a_specialization_of_its_skill():
    pack = load_rules("stargate").pack
    for gear in (each for each in pack.equipment.values() if each.damage):
        assert gear.code
        assert gear.specialization in (None, *pack.skills[gear.skill].specializations)
