"""The commands' contract: output, exit status, and files left alone."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from rollsheet.games import SHIPPED

FACTS = {
    "traveller": {"age", "terms", "career", "upp", "credits"},
    "exemplar": {"points_spent", "budget"},
    "stargate": {"template", "species", "move"},
    "dark-conspiracy": {"age", "terms", "hits_head", "hits_chest", "load_kg", "throw_m"},
    "dcs": {"age", "native_language"},
}
COMMAND = [sys.executable, "-m", "rollsheet"]


def process(*arguments, **environment):
    done = subprocess.run(
        [*COMMAND, *arguments], env=os.environ | environment, capture_output=True, check=True
    )
    return done.stdout


@pytest.mark.parametrize("game", SHIPPED)
def test_json_has_the_promised_keys_and_survives_a_save(cli_json, game):
    (made,) = cli_json(f"roll {game} --seed 1 --save .")
    assert {"name", "attributes", "skills", "totals", "story"} <= made.keys()
    assert (made["game"], made["finished"], made["problems"]) == (game, True, [])
    assert FACTS[game] <= made["facts"].keys()
    assert cli_json("show .") == [made]
    assert cli_json(f"rules {game}")[0]["rulings"]


@pytest.mark.parametrize("game", SHIPPED)
def test_a_seed_gives_the_same_characters_in_every_process_whatever_the_count(game):
    roll = ("roll", game, "--seed", "1", "--format", "json", "-n")
    many = process(*roll, "40", PYTHONHASHSEED="1").splitlines()
    assert process(*roll, "30", PYTHONHASHSEED="2").splitlines() == many[:30]


def test_a_run_without_a_seed_reports_the_one_it_used(cli):
    first = cli("roll traveller")
    assert (
        cli(f"roll traveller --seed {first.stderr.removeprefix('Seed: ')}").stdout == first.stdout
    )


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("rol traveller", "did you mean 'roll'"),
        ("roll traveler", "did you mean 'traveller'"),
        ("roll traveller --set career=navvy", "did you mean 'navy'"),
        ("roll traveller --set upp=12", "setting upp"),
        ("roll traveller --set carer=navy", "did you mean 'career'"),
        ("roll traveller --set career", "expected NAME=VALUE"),
        ("roll traveller --option max-terms=51", "expected 1 to 50"),
        ("roll traveller -n 1000001", "1000000"),
        ("roll traveller --crew nobody", "unknown crew"),
        ("roll traveller --pack absent.toml", "absent.toml: there is no such pack"),
        ("roll dcs --format foundry", "only traveller and stargate"),
        ("import dcs -", "there is no text to read"),
        ("cheapest dcs --require 'Mental>=3'", "exemplar"),
        ("show absent.toml", "absent.toml: cannot be read"),
        ("new traveller", "needs a terminal"),
        ("odds dice 101D", "at most 100 dice"),
        ("odds career dcs", "only traveller and dark-conspiracy"),
        ("roll dcs -o out.docx", "no format ends in .docx"),
        pytest.param(f"show {'x' * 300}.toml", "xxx.toml: ", id="a path too long"),
        ("party .", "has no player characters"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(cli, command, message):
    saving = " --save npcs" if command.startswith("roll") else ""
    result = cli(command + saving, 2)
    assert message in result.stderr
    assert result.stdout == ""
    assert list(Path().iterdir()) == []


def test_what_the_rules_forbid_exits_1_with_the_reason(cli):
    result = cli("roll stargate --require 'Muscle>=6D' --set species=human", 1)
    assert "5D" in result.stderr


def test_a_file_is_replaced_only_with_force(cli):
    Path("out.md").write_text("mine")
    cli("roll dcs -o out.md", 2)
    assert Path("out.md").read_text() == "mine"
    cli("roll dcs -o out.md --force")
    assert Path("out.md").read_text("utf-8").startswith("---\n")


def test_saving_never_replaces_a_character_nor_does_an_export(cli):
    for _ in range(2):
        cli("roll dcs --seed 1 --set name=Ann --save .")
    assert sorted(path.name for path in Path().glob("*.toml")) == ["ann-2.toml", "ann.toml"]
    cli("show ann.toml -o ann.toml --force", 2)
    cli("check ann.toml ann-2.toml")


@pytest.mark.parametrize("name", ["text", "json", "markdown", "csv", "foundry", "statblock"])
def test_private_text_stays_out_unless_asked_for(cli, name):
    Path("spy.toml").write_text(
        'game = "stargate"\n[answers]\ntemplate = "marine"\n'
        'background = "Sesame"\nreferee-notes = "Rosebud"'
    )
    public = cli(f"show spy.toml --format {name} --explain")
    assert "Sesame" not in public.output
    assert "Rosebud" not in public.output
    assert "--private" in public.stderr
    assert "Sesame" in cli(f"show spy.toml --format {name} --private").stdout


def test_users_text_cannot_drive_the_terminal(cli):
    Path("odd.toml").write_text('game = "dcs"\n[answers]\nname = "A\\u001b[2JB"\n"x\\u0007" = 1')
    for command in ("show odd.toml", "party .", "advance odd.toml --list"):
        assert "A\\x1b[2JB" in cli(command).stdout
    assert "\x07" not in cli("check odd.toml", 1).output


def test_check_names_a_problem_and_a_waiver_lets_it_stand(cli, cli_json):
    cli("import exemplar - --save .", stdin="Big Ox (5 pts)\n+2Will\n")
    assert "1 over budget" in cli("show big-ox.toml").stdout
    (report,) = cli_json("check big-ox.toml", 1)
    (problem,) = report["problems"]
    cli(f"waive big-ox.toml {problem['id']}", 2)
    cli(f"waive big-ox.toml {problem['id']} --reason 'A late entrant'")
    assert "Waived: A late entrant" in " ".join(cli("check big-ox.toml").stdout.split())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_imports_like_a_clean_one(cli_json, encoding):
    text = "José Muñoz\u00a0 78A769  Age 30\r\nShip’s Boat–2, Pilot-1\r\n"
    Path("crew.txt").write_bytes(text.encode(encoding))
    (made,) = cli_json("import traveller crew.txt")
    assert (made["name"], made["skills"]) == ("José Muñoz", {"Ship's Boat": 2, "Pilot": 1})


def test_odds_are_exact_fractions(cli_json):
    assert cli_json("odds dice 3D+1 --at-least 15")[0]["chance"] == "35/216"
    (contest,) = cli_json("odds dice 3d+1 --against 5D")
    assert contest["at_most"] == "84853/93312"
    (career,) = cli_json("odds career dark-conspiracy")
    assert career["terms"]["mean"] == "5719087/1562500"
    assert career["terms"]["distribution"]["2"] == "9/50"
    assert len(cli_json("odds career traveller --set upp=666666 --option max-terms=4")) == 18


def test_cheapest_prints_a_character(cli_json):
    (made,) = cli_json("cheapest exemplar --require 'Katana>=10'")
    assert made["facts"]["points_spent"] == 18


def test_a_closed_pipe_ends_the_run_quietly():
    arguments = [*COMMAND, "roll", "traveller", "-n", "1000000", "--seed", "1", "--format", "json"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        assert json.loads(run.stdout.readline())["finished"]
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == (b"", 0)


def test_a_console_that_is_not_utf8_loses_nothing_to_a_pipe():
    out = process("roll", "dcs", "--set", "name=Жанна", PYTHONIOENCODING="ascii")
    assert out.decode("utf-8").startswith("Жанна")


def test_version_and_shell_completion(cli):
    assert cli("--version").stdout.startswith("rollsheet, version 2.")
    words = {"_ROLLSHEET_COMPLETE": "bash_complete", "COMP_WORDS": "rollsheet roll d"}
    assert process(**words, COMP_CWORD="2").split() == [b"plain,dark-conspiracy", b"plain,dcs"]


@pytest.mark.parametrize(("no_colour", "coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_no_color_is_set(monkeypatch, no_colour, coloured):
    from rollsheet.cli.console import page

    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", no_colour)
    assert ("\x1b" in page().styled("Name", "bold")) == coloured


def test_a_closed_pipe_does_not_cut_saving_short(tmp_path):
    arguments = [*COMMAND, "roll", "traveller", "-n", "120", "--save", tmp_path]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as run:
        run.stdout.readline()
        run.stdout.close()
        assert run.wait() == 0
    assert len(list(tmp_path.glob("*.toml"))) == 120


def test_a_folder_takes_a_file_each_and_one_foundry_file_takes_one_actor(cli):
    assert "FOLDER/" in cli("roll traveller -n 2 --format foundry -o two.json", 2).stderr
    cli("roll traveller -n 2 --set name=Ann --format foundry -o actors/")
    files = sorted(Path().rglob("*.json"))
    assert [path.as_posix() for path in files] == ["actors/ann-2.json", "actors/ann.json"]
    assert {json.loads(path.read_bytes())["name"] for path in files} == {"Ann"}


def test_a_report_goes_to_a_file(cli):
    cli("odds dice 3D+1 --at-least 15 --format json -o odds.json")
    assert json.loads(Path("odds.json").read_bytes())["chance"] == "35/216"


def test_six_pirates_and_one_a_good_pilot(cli_json):
    command = "roll traveller -n 6 --seed 1 --require 'career=pirate, credits<=900,000'"
    pilot, *rest = cli_json(f"{command} --require-one 'Pilot>=3'")
    assert pilot["totals"]["Pilot"] >= 3
    assert rest == cli_json(command)[1:]
    assert {each["facts"]["career"] for each in (pilot, *rest)} == {"Pirate"}


def test_a_crews_spreadsheet_says_who_is_who(cli):
    assert "Team leader" in cli("roll stargate --crew sg-team --format csv").stdout


def test_an_imported_player_joins_the_party_and_a_speciality_counts(cli, cli_json):
    block = "Bo Kestrin 777A87 Age 34\nPilot (Spacecraft)-3, Medic-2"
    cli("import traveller - --set role=pc --save .", stdin=block)
    lacking = set(cli_json("party .")[0]["lacking"])
    assert lacking & {"Pilot", "Medical", "Gambling"} == {"Gambling"}


def test_prose_after_the_skills_is_kept_as_a_note_and_reported(cli):
    block = "Bo Kestrin 777A87 Age 34\nPilot-3\nHas a daughter, age 12"
    result = cli("import traveller - --format json", stdin=block)
    assert "Equipment" not in json.loads(result.stdout)["lists"]
    assert "Has a daughter" in result.stderr


@pytest.mark.parametrize("game", ["traveller", "stargate"])
def test_foundry_finds_no_roll_or_link_in_users_text(cli, game):
    Path("odd.toml").write_text(f'game = "{game}"\n[answers]\nnotes = "[[1d6]] @UUID[Actor.x]"')
    actor = cli("show odd.toml --format foundry").stdout
    assert "<wbr>[<wbr>[1d6]] @UUID<wbr>[Actor.x]" in actor
