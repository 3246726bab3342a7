"""NPCs to order, crews and the party, across all five games."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rollsheet import BadInput, Unmet, load_rules, roll
from rollsheet.core import limits
from rollsheet.core.sheet import show
from rollsheet.games import SHIPPED
from rollsheet.referee.orders import Order
from rollsheet.referee.requirements import measures, read_requirement


@pytest.mark.parametrize("game", SHIPPED)
@settings(max_examples=25)
@given(seed=st.integers(0, 9_999), data=st.data())
def test_every_character_meets_every_requirement_and_has_no_problems(game, monkeypatch, seed, data):
    # An order that 500 attempts miss, such as a whole UPP, is seldom met in the usual number.
    monkeypatch.setattr(limits, "ATTEMPTS", 500)
    rules = load_rules(game)
    # Each requirement is true of one rolled character, so that together they can be met.
    stats = [s for s in roll(rules, seed=seed).sheet.stats() if s.key in measures(rules)]
    wanted = []
    for stat in data.draw(st.lists(st.sampled_from(stats), min_size=1, max_size=2, unique_by=id)):
        sign = "=" if isinstance(stat.value, str) else data.draw(st.sampled_from([">=", "<="]))
        wanted.append((stat, sign))
    require = [f"{stat.key}{sign}{show(stat.value, stat.unit)}" for stat, sign in wanted]
    try:
        sheet = roll(rules, seed=seed + 1, require=require).sheet
    except Unmet as error:
        sheet = error
    if isinstance(sheet, Unmet):
        assert "attempts" in str(sheet), "only rarity may stop what the rules allow"
        return
    assert sheet.state == "legal"
    for stat, sign in wanted:
        value = measures(rules)[stat.key].of(sheet)
        if sign == "=":
            assert value == stat.value
        else:
            assert value >= stat.value if sign == ">=" else (value or 0) <= stat.value


@pytest.mark.parametrize(
    ("game", "typed", "meant"),
    [
        ("traveller", "vacc-suit > 1", "Vacc Suit>=2"),
        ("traveller", "edu≥9", "Education>=9"),
        ("traveller", "career == PIRATE", "career=Pirate"),
        ("traveller", "credits<Cr10,000", "credits<=Cr9,999"),
        ("stargate", "firearms>=5d + 1", "Flex/Firearms>=5D+1"),
        ("exemplar", "Katana>=8", "Agility/Melee Attack/Sword/Katana>=+8"),
    ],
)
def test_a_requirement_reads_as_typed(game, typed, meant):
    assert str(read_requirement(load_rules(game), typed)) == meant


@pytest.mark.parametrize(
    ("game", "typed", "message"),
    [
        ("traveller", "Pilot", "double quotes"),
        ("traveller", "Pilot>=1 and age<30", "a name, a comparison and a value"),
        ("traveller", "Pilto>=1", "did you mean 'Pilot'"),
        ("traveller", "career>pirate", "only = or !="),
        ("stargate", "Firearms>=5", "expected a die code"),
        ("dcs", "Endurance>=5", "could be Physical/Endurance"),
    ],
)
def test_a_requirement_that_cannot_be_read_says_why(game, typed, message):
    with pytest.raises(BadInput, match=message):
        read_requirement(load_rules(game), typed)


@pytest.mark.parametrize(
    "require", [["Strength>=16"], ["Pilot>=3", "Pilot<2"], ["career=navy", "career=army"]]
)
def test_what_the_rules_forbid_is_refused_before_any_attempt(require):
    with pytest.raises(Unmet):
        Order(load_rules("traveller"), require=require)


def test_what_is_too_rare_names_the_requirement_that_failed_most(monkeypatch):
    monkeypatch.setattr(limits, "ATTEMPTS", 20)
    with pytest.raises(Unmet, match=r"none of 20 attempts.*upp=FFFFFF failed most, 20 times"):
        roll("traveller", seed=1, require=["Strength>=2", "upp=FFFFFF"])


@pytest.mark.parametrize("game", SHIPPED)
def test_a_hundred_npcs_do_not_repeat_a_name(game):
    order = Order(load_rules(game))
    for seed in (1, 2, "tonight"):
        assert len({order.character(seed, serial).sheet.name for serial in range(100)}) == 100


@pytest.mark.parametrize("game", SHIPPED)
def test_every_game_has_eight_archetypes_with_variety_inside(game):
    rules = load_rules(game)
    assert len(rules.pack.archetypes) >= 8
    for archetype in rules.pack.archetypes:
        order = Order(rules, {"archetype": archetype})
        sheets = [order.character(1, serial).sheet for serial in range(10)]
        assert len({str([(s.key, s.value) for s in sheet.skills]) for sheet in sheets}) >= 8


def test_a_crew_from_a_file(cli_json, tmp_path):
    (tmp_path / "gang.toml").write_text(
        '[[roles]]\ntitle = "Pilot"\nrequire = ["Pilot>=2"]\nset = { career = "pirate" }\n'
        '[[roles]]\ntitle = "Hand"\ncount = 2\nset = { career = ["rogue", "belter"] }'
    )
    pilot, *hands = cli_json("roll traveller --crew gang.toml --seed 1")
    assert (pilot["tags"], pilot["facts"]["career"]) == (["gang", "Pilot"], "Pirate")
    assert pilot["totals"]["Pilot"] >= 2
    assert sorted(hand["facts"]["career"] for hand in hands) == ["Belter", "Rogue"]


def test_the_party_is_the_player_characters(cli, cli_json, tmp_path):
    for name, skills, role in (
        ("Ann", "pilot = 2, medical = 1", "pc"),
        ("Bo", "pilot = 1, medical = 1", "pc"),
        ("Cy", "pilot = 5, gambling = 1", "npc"),
    ):
        with (tmp_path / f"{name}.toml").open("w", encoding="utf-8") as file:
            file.write(f'game = "traveller"\nrole = "{role}"\ntags = ["{role}s"]\n[answers]\n')
            file.write(f'name = "{name}"\norigin = "existing"\n"existing.skills" = {{ {skills} }}')
    (party,) = cli_json("party .")
    assert party["skills"] == {
        "Medical": {"values": [1, 1], "best": ["Ann", "Bo"]},
        "Pilot": {"values": [2, 1], "best": ["Ann"]},
    }
    assert "Gambling" in party["lacking"]
    assert cli_json("party . --tag NPCs")[0]["members"] == ["Cy"]
    assert "did you mean 'npcs'" in cli("party . --tag nps", 2).stderr


def test_a_cell_pools_its_resource_points(cli_json):
    cell = cli_json("roll dark-conspiracy --crew cell --seed 1 --set role=pc --save .")
    pooled = sum(member["facts"]["resource_points"] for member in cell)
    assert cli_json("party .")[0]["pooled"] == {"resource_points": pooled}


def test_an_attribute_can_beat_a_learnt_skill(cli_json):
    for name, template in (("Ann", "anthropologist"), ("Bo", "test-pilot")):
        Path(f"{name}.toml").write_text(
            f'game = "stargate"\n[answers]\nname = "{name}"\ntemplate = "{template}"'
        )
    # Ann's template has Ride, at her Flex of 2D+2. Bo has no Ride, and Flex 3D+2.
    assert cli_json("party .")[0]["skills"]["Flex/Ride"] == {
        "values": ["2D+2", None],
        "best": ["Bo"],
    }
