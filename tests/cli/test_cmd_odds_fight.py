"""`rollsheet odds fight`."""

import pytest

from rollsheet import load_rules, roll
from rollsheet.campaign.folder import Campaign
from rollsheet.editor.building import Write
from tests.fighters import after, own, someone

DUEL = "odds fight al.toml --against guard.toml -n 300"


@pytest.fixture(autouse=True)
def _files(cli, tmp_path):
    """Al and a guard are alike: they never miss, and each hit kills."""
    gun = own("Gun", damage="1D6+30", skill="Gun Combat", ranges="50/100")
    for name in ("Al", "Guard"):
        made = after(someone("traveller", gun, Gun_Combat="+9"), Write("name", name)).now
        Campaign(tmp_path).add_as(made, tmp_path / f"{name.lower()}.toml")


def test_json_has_the_shares_and_each_copy_and_no_file_changes(cli_json, tmp_path):
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    (found,) = cli_json(f"{DUEL} --against ./guard.toml --surprised party --seed 1")
    del found["assumptions"]
    assert found == {
        "fights": 300,
        "win": 0,
        "loss": 1,
        "draw": 0,
        "interval": [0, pytest.approx(1.96**2 / (300 + 1.96**2), abs=1e-5)],
        "rounds": 1,
        "anyone_dies": 1,
        "anyone_left_dying": 0,
        "fighters": [
            {"name": "Al", "side": "party", "down": 1, "dead": 1},
            {"name": "Guard 1", "side": "foes", "down": 0, "dead": 0},
            {"name": "Guard 2", "side": "foes", "down": 0, "dead": 0},
        ],
    }
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before


def test_the_seed_that_it_tells_gives_the_same_report_again(cli):
    first = cli(f"{DUEL} --sample")
    seed = first.stderr.removeprefix("Seed: ").strip()
    assert cli(f"{DUEL} --sample --seed {seed}").stdout == first.stdout


def test_the_text_has_the_chart_the_assumptions_and_a_sample(cli):
    text = cli(f"{DUEL} --surprised foes --range 30 --foe-cover half --sample --seed 1").stdout
    text = " ".join(text.split())
    assert text.startswith("The party wins: >99% The foes win: <1% Somebody in the party dies: <1%")
    assert "By the number of Guard The party wins A member dies now 1 >99%" in text
    assert "The range is 30 m." in text
    assert "The foes keep half cover. The foes are surprised." in text
    assert "round 1 - Al (Gun) hits Guard:" in text
    assert text.endswith("dead. The party win.")


def test_json_has_a_chart_and_a_sample_when_asked(cli_json):
    (found,) = cli_json(f"{DUEL} --surprised foes --chart --sample --seed 1")
    points = found["chart"]["points"]
    assert (found["chart"]["of"], points[0]["number"], points[0]["win"]) == ("Guard", 1, 1)
    assert [each["round"] for each in found["sample"]["rounds"]] == [1]


def test_one_file_can_fight_itself(cli_json):
    (found,) = cli_json("odds fight al.toml --against al.toml -n 400 --seed 1")
    assert [each["name"] for each in found["fighters"]] == ["Al 1", "Al 2"]
    assert found["interval"][0] < 0.5 < found["interval"][1]
    assert "Gun: Al 1 and Al 2." in found["assumptions"][1]


def test_no_two_fighters_are_given_one_name(cli_json, tmp_path):
    made = after(someone("traveller"), Write("name", "Guard 1")).now
    Campaign(tmp_path).add_as(made, tmp_path / "first.toml")
    (found,) = cli_json(f"{DUEL} --against guard.toml --against first.toml")
    assert [each["name"] for each in found["fighters"]] == ["Al", "Guard 2", "Guard 3", "Guard 1"]


@pytest.mark.parametrize(
    ("flags", "why"),
    [
        ("--tactics sly", "sly"),
        ("--foe-cover wall", "wall"),
        ("--surprised both", "both"),
        ("--range -1", "--range"),
        ("--against nobody.toml", "nobody.toml"),
        ("--against guard.toml " * 59, "at most 60 fighters, not 61"),
        ("--against draft.toml", "draft.toml: is not finished"),
        ("--against dcs.toml", "DCS has no rules for wounds"),
    ],
)
def test_bad_input_is_named(cli, tmp_path, flags, why):
    Campaign(tmp_path).add_as(roll(load_rules("dcs"), seed=1), tmp_path / "dcs.toml")
    (tmp_path / "draft.toml").write_text('format = 2\ngame = "traveller"\n', encoding="utf-8")
    assert why in cli(f"{DUEL} {flags}", 2).stderr


def test_a_folder_stands_for_its_party(cli, cli_json):
    cli("roll traveller --seed 1 -n 2 --set role=pc --set name=Twin --save team")
    cli("roll traveller --seed 2 --save team")
    (found,) = cli_json("odds fight team --against guard.toml -n 10")
    assert [each["name"] for each in found["fighters"]] == ["Twin 1", "Twin 2", "Guard"]
