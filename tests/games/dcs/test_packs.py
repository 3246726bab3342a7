from pathlib import Path

import pytest

import rollsheet
from rollsheet.conformance import Conformance
from rollsheet.games.dcs import GAME
from rollsheet.referee.orders import Order, crew_members
from tests.effort import only_if_thorough

FOURTH = [Path(__file__).parents[3] / "examples" / "fourth-aptitude.toml"]


@only_if_thorough
class TestTheFourthAptitude(Conformance):
    game = "dcs"
    packs = tuple(FOURTH)
    round_trips = 30


def rolled(packs, count=100, **settings):
    order = Order(rollsheet.load_rules("dcs", packs=packs), settings)
    made = [order.character(1, serial) for serial in range(count)]
    assert {each.sheet.state for each in made} == {"legal"}
    return made


@pytest.mark.parametrize(
    ("tone", "four", "two"), [("average", 40, 20), ("good", 47, 23), ("superb", 60, 30)]
)
def test_the_pool_follows_the_number_of_aptitudes(build, homebrew, tone, four, two):
    fewer = homebrew('remove = ["aptitudes.social"]')
    assert build(options={"tone": tone}, packs=FOURTH).sheet.budgets[0].total == four
    assert build(options={"tone": tone}, packs=fewer).sheet.budgets[0].total == two


def test_a_fourth_aptitude_learns_like_the_others(build):
    answers = {
        "aptitudes": {"physical": 9, "mental": 10, "social": 9, "uncanny": 12},
        "period.own.1.months": {"uncanny/school": 10, "uncanny/work": 2},
        "abilities.uncanny": {"omens": 10, "weatherworking": 10},
    }
    sheet = build(answers, packs=FOURTH).sheet
    assert (sheet.state, sheet.stat("Uncanny/Endurance").value) == ("legal", 12)
    assert sheet.game_title == "The Last House in the Lane"
    assert (sheet.budgets[-1].total, sheet.budgets[-1].spent) == (2784, 275 + 440)


def test_the_fourth_aptitudes_world_is_peopled():
    assert {"hedge", "parlour", "army"} <= {made.draft.background for made in rolled(FOURTH)}
    witches = rolled(FOURTH, archetype="witch")
    assert any("seventh-child" in made.character.answers.get("aspects", ()) for made in witches)
    for made in witches:
        assert max(made.draft.score(k) for k in ("mending", "weatherworking", "cursing")) > 9


@pytest.mark.parametrize("aptitude", ["social", "physical"])
def test_a_removed_aptitude_takes_all_that_hangs_from_it(homebrew, aptitude):
    for made in rolled(homebrew(f'remove = ["aptitudes.{aptitude}"]')):
        assert sum(stat.value for stat in made.sheet.attributes) == 20
        assert not [stat for stat in made.sheet.stats() if stat.key.lower().startswith(aptitude)]
        assert rollsheet.evaluate(made.rules, made.character, advise=True).sheet == made.sheet


@pytest.mark.parametrize(
    "entry",
    [
        *("abilities.shooting", "groups.healing", "aptitudes.physical", "periods.town"),
        *("backgrounds.army", "archetypes.rogue", "periods", "archetypes"),
    ],
)
def test_a_removal_needs_no_other_change(homebrew, entry):
    rules = rollsheet.load_rules("dcs", packs=homebrew(f'remove = ["{entry}"]'))
    members = [each for crew in rules.pack.crews.values() for each in crew_members(rules, crew, 1)]
    assert {m.order.character(1, n).sheet.state for n, m in enumerate(members)} == {"legal"}


def test_a_removed_group_takes_its_abilities_and_their_aspects(homebrew):
    pack = rollsheet.load_rules("dcs", packs=homebrew('remove = ["groups.healing"]')).pack
    assert not {"medicine", "surgery"} & set(pack.catalogue)
    assert not {"healing-hands", "squeamish"} & set(pack.aspects)
    assert [role.require for role in pack.crews["expedition"].roles[3:]] == [(), ("Shooting>=11",)]


def test_groups_can_outlive_their_aptitude(homebrew):
    packs = homebrew('remove = ["aptitudes.mental"]\ngroups.languages.aptitude = "social"')
    (made,) = rolled(packs, 1, language="English")
    assert made.sheet.stat("Social/English").value == made.sheet.stat("Social").value


def test_our_own_two_rules_can_be_changed(build, homebrew):
    packs = homebrew("[learning]\nlevel-step = 0\nfirst-level = 2\nwork-percent = 100")
    points = build({"abilities.mental": {"law": 10}}, packs=packs).sheet.budgets[3]
    assert (points.total, points.spent) == (2640 + 288, 100)


def test_a_background_needs_no_archetype(homebrew):
    packs = homebrew(
        'periods.pit = { name = "Down the pit", work.physical = 12, teaches = ["lifting"] }\n'
        'backgrounds.mine = { name = "Mine", periods = ["village", "pit"] }'
    )
    assert min(made.draft.score("lifting") for made in rolled(packs, 10, background="mine")) > 9


def test_a_bare_world_is_playable(homebrew):
    bare = homebrew(
        'remove = ["archetypes", "backgrounds", "periods", "aspects", "names", "crews"]'
    )
    assert {made.draft.background for made in rolled(bare, 20)} == {"own"}


def test_the_starter_works():
    made = rolled([GAME.folder / "starter.toml"])
    assert any(each.sheet.stat("Physical/Photography") for each in made)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('remove = ["aptitudes.mental"]', "languages need an aptitude"),
        ('groups.wits.aptitude = "mentl"', "did you mean 'mental'"),
        ('periods.town.teaches = ["shoting"]', "did you mean 'shooting'"),
        ("periods.town.school.mental = 5", "13 months of a year"),
        ('aspects.x = { name = "X", on = "law", penalty = true }', "whole group"),
        ('aspects.x = { name = "X" }', "needs `on`"),
        ('abilities.x = { name = "LAW", group = "wits" }', "taken already"),
        ('abilities.x = { name = "Endurance", group = "wits" }', "taken already"),
        ('abilities.wits = { name = "X", group = "wits" }', "different ids"),
        ('abilities.x = { name = "A/B", group = "wits" }', "no slash"),
        ('abilities.other = { name = "X", group = "languages" }', "kept for"),
        ('backgrounds.own = { name = "X", periods = ["town"] }', "kept for"),
    ],
)
def test_mistakes(homebrew, text, message):
    with pytest.raises(rollsheet.BadInput, match=message):
        rollsheet.load_rules("dcs", packs=homebrew(text))
