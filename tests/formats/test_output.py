"""What may be written where, and how it reaches a console."""

import io
import json
import re
import stat
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import click
import pytest
from colorama import ansitowin32, initialise, winterm

import rollsheet
from rollsheet.cli import console
from rollsheet.cli.main import rollsheet as commands
from rollsheet.core.errors import BadInput
from rollsheet.core.sheet import Passage
from rollsheet.formats.export import Export

WRITERS = [
    "party t",
    "party t --format json",
    "rules",
    "odds dice 3D",
    "show t/lee.toml --format text",
    "roll dcs --format json",
    "blank dcs",
    "share t",
    "pack schema dcs",
    "pack new dcs",
]


@pytest.fixture
def table(cli):
    cli("roll dcs --seed 1 --set name=Lee --set role=pc --save t")
    cli("pack new dcs t/packs/ours.toml")
    Path("t/campaign.toml").write_text('[dcs]\npacks = ["ours.toml"]\n')


@pytest.mark.parametrize("command", WRITERS)
def test_no_output_replaces_a_character_a_pack_or_the_campaign_file(cli, table, command):
    Path("link").symlink_to("t/lee.toml")
    Path("backup").write_bytes(Path("t/lee.toml").read_bytes())
    Path("t/broken.toml").write_text("<<<<<<< ours\n")
    targets = ["t/lee.toml", "link", "backup", "t/broken.toml", "t/campaign.toml"]
    for target in targets + ["t/packs/ours.toml"] * (command != "pack new dcs"):
        before = Path(target).read_bytes()
        cli(f"{command} -o {target} --force", 2)
        assert Path(target).read_bytes() == before


def test_force_replaces_an_earlier_report(cli):
    cli("odds dice 3D -o odds.txt")
    cli("odds dice 4D -o odds.txt", 2)
    cli("odds dice 4D -o odds.txt --force")
    assert "Totals of 4D" in Path("odds.txt").read_text(encoding="utf-8")


def test_a_replaced_pack_goes_to_the_bin_with_its_permissions(cli, table):
    pack = Path("t/packs/ours.toml")
    pack.write_text('extends = "dcs"\n# months of work')
    pack.chmod(0o600)
    cli(f"pack new dcs {pack} --force")
    (copy,) = Path("t/bin").iterdir()
    assert "months of work" in copy.read_text()
    assert "months of work" not in pack.read_text(encoding="utf-8")
    assert stat.S_IMODE(copy.stat().st_mode) == stat.S_IMODE(pack.stat().st_mode)


@pytest.mark.parametrize(
    "command",
    [
        "rules -o out.pdf",
        "odds dice 3D --format text -o out.pdf",
        "odds dice 3D -o out.docx",
        "party t -o out.xlsx",
        "party t --format text -o out.pdf",
        "roll dcs --format csv -o out.xlsx",
        "blank dcs -o out.csv",
        "share t -o out.pdf",
        "pack schema dcs -o out.pdf",
    ],
)
def test_a_suffix_that_cannot_be_filled_is_refused(cli, table, command):
    assert "out." in cli(command, 2).stderr
    assert list(Path().glob("out.*")) == []


def test_a_reports_suffix_chooses_its_format(cli):
    cli("odds dice 1D --at-least 6 -o odds.json")
    assert json.loads(Path("odds.json").read_text())["chance"] == "1/6"


@pytest.mark.parametrize("command", ["roll dcs --format xlsx", "party t --format pdf"])
def test_a_terminal_is_sent_no_binary_file(table, monkeypatch, command):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    name, *arguments = command.split()
    with pytest.raises(BadInput, match="cannot be shown in a terminal"):
        commands.get_command(None, name).main(arguments, standalone_mode=False)


def test_a_seed_that_is_not_utf_8_is_a_seed_like_any_other(cli_json):
    assert cli_json("roll dcs --seed \udcff") == cli_json("roll dcs --seed \udcff")
    assert cli_json("roll dcs --seed \udcff") != cli_json("roll dcs --seed \udcfe")


def test_what_roll_returns_is_the_commands_json(cli_json):
    made = rollsheet.roll("stargate", seed=5)
    assert [json.loads(json.dumps(rollsheet.as_dict(made)))] == cli_json("roll stargate --seed 5")


def test_every_private_line_after_a_stat_block_is_marked():
    made = rollsheet.roll("traveller", seed=1)
    secret = Passage("Referee's notes", "A spy.\r\n\nPilot-6\u2028Cr500", private=True)
    sheet = replace(made.sheet, passages=[secret])
    Export(format="statblock", private=True).write([(sheet, made.character)], out := io.BytesIO())
    lines = out.getvalue().decode().splitlines()
    assert lines[-4:] == ["Referee's notes (private): A spy.", "> ", "> Pilot-6", "> Cr500"]


def test_the_classic_windows_console_is_asked_to_obey_colour(monkeypatch):
    modes = {1: 3, 2: 3}
    kernel = SimpleNamespace(
        windll=True,
        winapi_test=lambda: True,
        GetConsoleMode=modes.get,
        SetConsoleMode=modes.__setitem__,
        ENABLE_VIRTUAL_TERMINAL_PROCESSING=4,
    )
    with monkeypatch.context() as windows:
        windows.setattr(winterm, "win32", kernel)
        windows.setattr(winterm, "get_osfhandle", int)
        windows.setattr(ansitowin32, "os", SimpleNamespace(name="nt", environ={}))
        windows.setattr(initialise, "fixed_windows_console", False)
        windows.setattr(sys, "platform", "win32")
        for number, name in enumerate(("stdout", "stderr"), 1):
            stream = SimpleNamespace(fileno=number.__int__, isatty=lambda: True, closed=False)
            windows.setattr(sys, name, stream)
        console.prepare()
    assert modes == {1: 7, 2: 7}


def test_help_quotes_commands_as_cmd_exe_needs(cli):
    names = commands.list_commands(None)
    groups = [n for n in names if isinstance(commands.get_command(None, n), click.Group)]
    names += [f"{n} {inner}" for n in groups for inner in commands.get_command(None, n).commands]
    texts = [cli(f"{name} --help").stdout for name in names]
    texts += [cli("rules dcs").stdout, cli("cheapest exemplar", 2).stderr]
    assert re.findall(r"--[\w-]+ '.*", "".join(texts)) == []
