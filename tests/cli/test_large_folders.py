"""Commands over a whole folder read each file once, and show their progress on a terminal."""

from collections import Counter
from pathlib import Path

import pytest

from rollsheet.campaign import folder, roster


@pytest.fixture
def crowd(cli):
    cli("roll stargate --seed 1 --set role=pc --save .")
    cli("roll stargate --seed 2 -n 2 --save .")
    cli("show . --format json -o all.json")
    cli("advance . --end-night 1")


@pytest.mark.parametrize(
    "command",
    [
        "party .",
        "journal .",
        "advance . --end-night 1 --date 2020-01-01",
        "advance . --undo",
        "accept .",
        "show . --format json",
        "import all.json --format json",
    ],
)
@pytest.mark.parametrize("on_terminal", [False, True])
def test_reading_many_files_shows_progress_only_on_a_terminal(
    cli, crowd, monkeypatch, command, on_terminal
):
    monkeypatch.setattr("rollsheet.cli.console._WORTH_A_BAR", 3)
    monkeypatch.setattr(
        "click.testing._NamedTextIOWrapper.isatty", lambda _: on_terminal, raising=False
    )
    assert ("3/3" in cli(command).stderr.partition("Reading")[2]) == on_terminal


@pytest.mark.parametrize("command", ["check .", "show .", "advance . --undo"])
def test_an_npc_is_parsed_once(cli, crowd, monkeypatch, command):
    parsed, read_character = Counter(), folder.read_character

    def counting(data, path):
        if b'role = "npc"' in data:
            parsed[path.name] += 1
        return read_character(data, path)

    for module in (folder, roster):
        monkeypatch.setattr(module, "read_character", counting)
    cli(command)
    assert list(parsed.values()) == [1, 1]


def test_a_folder_stands_for_its_characters_and_not_its_packs(cli, cli_json, crowd):
    Path("ours.toml").write_text('extends = "stargate"\n', "utf-8")
    Path("team.toml").write_text('[[roles]]\ntitle = "Boss"\n', "utf-8")
    Path("actor.toml").write_text('# Plays many roles\ngame = "stargate"\n', "utf-8")
    checked = {each["file"] for each in cli_json("check .", 1)}
    assert checked == {path.name for path in Path().glob("*.toml")} - {"ours.toml", "team.toml"}


@pytest.mark.parametrize(("patience", "has_a_bar"), [(-1, True), (1_000, False)])
def test_a_few_characters_get_a_bar_once_they_prove_slow(cli, monkeypatch, patience, has_a_bar):
    monkeypatch.setattr("rollsheet.cli.console._SECONDS_WORTH_A_BAR", patience)
    monkeypatch.setattr("click.testing._NamedTextIOWrapper.isatty", lambda _: True, raising=False)
    assert ("5/5" in cli("roll dcs -n 5 -o five.json").stderr) == has_a_bar
    assert len(Path("five.json").read_text("utf-8").splitlines()) == 5


@pytest.mark.parametrize(("patience", "has_a_bar"), [(-1, True), (1_000, False)])
@pytest.mark.parametrize("crew", ["", "--crew free-trader"])
def test_the_attempts_at_a_slow_order_get_a_bar(cli, monkeypatch, patience, has_a_bar, crew):
    monkeypatch.setattr("rollsheet.cli.console._SECONDS_WORTH_A_BAR", patience)
    monkeypatch.setattr("click.testing._NamedTextIOWrapper.isatty", lambda _: True, raising=False)
    told = cli(f"roll traveller --seed 1 --require Education<=4 {crew}").stderr
    assert ("/3000" in told.partition("Trying")[2]) == has_a_bar
