"""`rollsheet play --at`, `--treat` and `--rest`."""

import json

import pytest

from rollsheet.campaign.folder import Campaign, open_character
from tests.fighters import own, someone


@pytest.fixture
def files(cli, tmp_path, monkeypatch):
    """Saves the same character as al.toml, bo.toml and cy.toml."""
    monkeypatch.chdir(tmp_path)

    def save(game, *kit, **changes):
        for name in ("al", "bo", "cy"):
            made = someone(game, *kit, **changes).now
            Campaign(tmp_path).add_as(made, tmp_path / f"{name}.toml")
        return lambda name: open_character(tmp_path / f"{name}.toml")

    return save


def test_the_chance_counts_range_cover_and_a_dodge_and_saves_nothing(cli, files):
    opened = files("traveller", "Pistol", Gun_Combat="+1")
    before = opened("al").data
    shot = "play al.toml --weapon Pistol --at bo.toml --chance --format json"
    for flags, chance in [("--range 15 --cover half", "5/12"), ("--range 16 --dodge", "1/6")]:
        assert json.loads(cli(f"{shot} {flags}").stdout)["chance"] == chance
    assert opened("al").data == before


def test_an_attack_saves_the_round_and_the_wound(cli, files):
    opened = files("traveller", "Carbine", "Flak Vest", Gun_Combat="+1", Strength="+1")
    shot = 'play al.toml --weapon Carbine --at bo.toml --burst 3 --dice "3 4" --dice "2 2 5"'
    assert "Endurance 7 to 1" in cli(shot).stdout
    assert opened("al").play().equipment.find("Carbine").rounds_left == 12
    assert opened("bo").character.play.wounds == {"endurance": 6}


def test_a_blast_takes_each_file(cli, files):
    bomb = own("Bomb", damage="4D", skill="Flex", ranges=9, blast=10)
    opened = files("stargate", bomb)
    dice = "--dice 10 --dice 14 --dice 2 --dice 6 --dice 6"
    aimed = "--at bo.toml --at cy.toml --from-blast 0 --from-blast 5"
    made = json.loads(cli(f"play al.toml --weapon Bomb {aimed} {dice} --format json").stdout)
    assert [(each["through"], each["down"]) for each in made["targets"]] == [(12, True), (0, False)]
    assert [opened(n).sheet.conditions for n in ("bo", "cy")] == [["Incapacitated"], ["Stunned"]]
    cli("play cy.toml --end-fight")
    assert not opened("cy").character.play.wounds


@pytest.mark.parametrize(
    ("flags", "why"),
    [
        ("--at bo.toml --range 51", "no further than 50 m"),
        ("--at bo.toml --range -1", "below zero"),
        ("--at bo.toml --cover most", "cover"),
        ("--at bo.toml --burst 3", "fires no bursts"),
        ("--at bo.toml --at cy.toml", "takes one target"),
        ("--at bo.toml --at bo.toml", "twice"),
        ("--at al.toml", "cannot attack themselves"),
        ('--at bo.toml --dice "6 6" --dice "9 9"', "damage: a D6 shows 1 to 6"),
        ("--at bo.toml --then damage", "separate commands"),
        ("--dodge", "goes with --at"),
    ],
)
def test_a_refused_attack_changes_neither_file(cli, files, flags, why):
    opened = files("traveller", "Pistol")
    before = opened("al").data, opened("bo").data
    assert why in cli(f"play al.toml --weapon Pistol {flags}", 2).stderr
    assert (opened("al").data, opened("bo").data) == before


def test_a_game_with_no_rules_for_attacks_or_healing_says_so(cli, files):
    files("dcs", own("Club", damage="1D6"))
    for flags in ("--weapon Club --at bo.toml", "--treat bo.toml", "--rest 3"):
        assert "no rule" in cli(f"play al.toml {flags}", 2).stderr


def test_first_aid_and_rest_take_dice(cli, files):
    opened = files("traveller", Medical="+1")
    cli("play bo.toml --hurt 7")
    assert "Endurance 0 to 4" in cli('play al.toml --treat bo.toml --dice "4 5"').stdout
    assert "Endurance 4 to 6" in cli("play bo.toml --rest 1 --dice 3").stdout
    assert opened("al").character.play.used == ("medical",)
