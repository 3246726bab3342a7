"""`rollsheet advance` with flags."""

from pathlib import Path

import pytest

from rollsheet.games import SHIPPED
from tests.saved_files import without_lineage


@pytest.fixture
def kim(cli, cli_json):
    """A marine after one night of 20 points. Calling it gives her JSON."""
    cli("roll stargate --seed 1 --set template=marine --set role=pc --set name=Kim --save .")
    cli("advance . --end-night 20 --date 2026-05-17")
    return lambda: cli_json("show kim.toml")[0]


def refused(cli, command):
    before = Path("kim.toml").read_bytes()
    errors = cli(command, 2).stderr
    assert Path("kim.toml").read_bytes() == before
    return errors


def test_the_price_listed_is_charged_and_undo_restores_the_file(kim, cli, cli_json):
    before, dice = Path("kim.toml").read_bytes(), int(kim()["skills"]["Flex/Firearms"][0])
    offers = {o["name"]: o for o in cli_json("advance kim.toml --list")[0]["offers"]}
    cli("advance kim.toml --buy firearms")
    assert offers["Flex/Firearms"]["price"] == kim()["ledger"][-1]["price"] == dice
    assert kim()["facts"]["character_points"] == 20 - dice
    cli("advance kim.toml --undo")
    assert without_lineage(Path("kim.toml").read_bytes()) == without_lineage(before)


def test_an_overspend_or_a_second_step_is_refused_and_nothing_is_bought(kim, cli):
    assert "20" in refused(cli, "advance kim.toml --buy Flex")
    assert "break" in refused(cli, "advance kim.toml --buy Dodge --buy Dodge")
    assert "did you mean 'Dodge'" in refused(cli, "advance kim.toml --buy Dogde")


def test_an_earlier_entry_is_corrected_by_a_new_one(kim, cli):
    cli("advance kim.toml --correct 1 --amount 12 --reason 'Misheard'")
    assert kim()["facts"]["character_points"] == 12
    first, _ = kim()["ledger"]
    assert (first["date"], first["remark"]) == ("2026-05-17", "was 20; corrected by entry 2")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--adjust Flex=2 --reason Why", "with its sign"),
        ("--adjust Flex=+1", "needs a reason"),
        ("--adjust Flex=+1000000000 --reason Why", "at most 9,999"),
        ("--correct 1 --reason Why", "needs the right --amount"),
        ("--record nihgt --amount 3", "did you mean 'night'"),
        ("--record lull --amount 3", "takes no amount"),
        ("--cancel 0 --reason Why", "no earlier entry 0"),
        ("--buy Dodge --dice '1 2'", "more dice than"),
    ],
)
def test_flags_that_make_no_sense_are_refused(kim, cli, flags, message):
    assert message in refused(cli, f"advance kim.toml {flags}")


def test_the_night_awards_the_party_and_names_who_it_passed_over(kim, cli, cli_json):
    cli("roll stargate --set name=Extra --save .")
    cli("roll exemplar --set name=Eve --set role=pc --save .")
    Path("draft.toml").write_text('game = "stargate"')
    assert "draft.toml: the character is still a draft" in cli("advance . --end-night 5").stderr
    entries = {each["name"]: len(each["ledger"]) for each in cli_json("show .")}
    assert entries == {"Kim": 2, "Eve": 1, "Extra": 0, "": 0}


@pytest.mark.parametrize("game", SHIPPED)
def test_every_game_takes_a_referees_adjustment(cli, cli_json, game):
    (before,) = cli_json(f"roll {game} --seed 1 --set name=Ann --save .")
    name = next(iter(before["attributes"]))
    cli(f"advance ann.toml --adjust {name[:4]}=-1 --money 50 --gear 'Brass key' --reason Fall")
    (after,) = cli_json("show ann.toml")
    assert after["attributes"][name] != before["attributes"][name]
    assert "Brass key" in [item["name"] for item in after["lists"]["Equipment"]]
    assert [line["reason"] for line in after["ledger"]] == ["Fall"] * 3


def test_months_of_school_are_recorded_and_spent(cli, cli_json):
    (before,) = cli_json("roll dcs --seed 1 --set name=Ann --save .")
    cli("advance ann.toml --record training --for Mental --amount 24 --quality 10")
    assert cli_json("show ann.toml")[0]["facts"]["age"] == before["facts"]["age"] + 2


@pytest.mark.parametrize(
    "mend", ["--correct {} --amount 6 --reason Slip", "--cancel {} --reason Slip"]
)
def test_one_number_mends_several_ledgers_only_if_it_is_one_entry(cli, tmp_path, mend):
    for name in ("Kim", "Lee"):
        cli(f"roll stargate --seed 1 --set name={name} --set role=pc --save crew")
    cli("advance crew --end-night 8 --date 2020-01-01")
    cli("advance crew/kim.toml --award 3")
    cli("advance crew --end-night 8 --date 2020-01-08")
    before = [path.read_bytes() for path in sorted(tmp_path.glob("crew/*.toml"))]
    assert "not the same entry" in cli(f"advance crew {mend.format(2)}", 2).stderr
    assert [path.read_bytes() for path in sorted(tmp_path.glob("crew/*.toml"))] == before
    cli(f"advance crew {mend.format(1)}")
    assert all(b"corrects" in path.read_bytes() for path in tmp_path.glob("crew/*.toml"))
