"""The flags, the terminal and the pages send the same commands, and so write the same file."""

import re
import shutil
from pathlib import Path

import pytest

from rollsheet.campaign.folder import Campaign
from rollsheet.web.app import respond
from rollsheet.web.http import Request
from rollsheet.web.workshop import Workshop
from tests.saved_files import without_lineage

from .builder_rig import ENTER, ESC, playing

STEPS = {
    "stargate": [
        ("--end-night 60", ["game night", "60", ""], "grant kind=night amount=60"),
        ("--buy Swim", ["buy", "swim", ESC], "buy trait=Swim"),
        (
            '--buy Flex --dice 4 --dice "6 6 6 6 6"',
            ["buy", "Flex", "4", "6 6 6 6 6", ESC],
            "buy trait=Flex dice.0=4 dice.1=6,6,6,6,6",
        ),
        (
            "--adjust Sav=-1D --reason Why",
            ["adjust", "savvy", "-1D", "Why"],
            "adjust trait=Sav amount=-1D reason=Why",
        ),
        (
            "--correct 1 --amount 70 --reason Why",
            ["correct", "1.", "correct", "70", "Why"],
            "correct entry=1 amount=70 reason=Why",
        ),
    ],
    "traveller": [
        (
            "--adjust Edu=+1 --reason Why",
            ["adjust", "edu", "+1", "Why"],
            "adjust trait=Edu amount=+1 reason=Why",
        ),
        (
            "--money Cr5,000 --reason Why",
            ["money", "Cr5,000", "Why"],
            "pay amount=Cr5,000 reason=Why",
        ),
        (
            "--gear Rope --amount 2 --reason Why",
            ["gear", "Rope", "2", "Why"],
            "give trait=Rope amount=2 reason=Why",
        ),
        ("--undo", ["take back"], "take-back"),
        (
            "--cancel 1 --reason Why",
            ["correct", "1.", "cancel", "Why"],
            "correct kind=cancel entry=1 reason=Why",
        ),
    ],
}
"""Each step as flags, as what is typed before each Enter, and as a form."""


def copies(cli, game):
    cli(
        f"roll {game} --seed 1 --set name=Kim --save flags"
        + " --set template=marine" * (game == "stargate")
    )
    return [Path(shutil.copytree("flags", name)) / "kim.toml" for name in ("terminal", "pages")]


def post(path, form):
    do, *fields = form.split()
    pairs = [("do", do), *(tuple(each.split("=")) for each in fields)]
    return respond(Workshop(Campaign(path.parent)), Request("POST", "/c/kim.toml", form=pairs))


@pytest.mark.parametrize("game", STEPS)
def test_the_same_commands_through_each_front_end_give_the_same_file(cli, game):
    terminal, pages = copies(cli, game)
    with playing(terminal.absolute(), advancing=True) as player:
        for flags, keys, form in STEPS[game]:
            cli(f"advance flags/kim.toml {flags}")
            player.press(*(each if each == ESC else each + ENTER for each in keys))
            assert post(pages, form).status == 303
    paths = (Path("flags/kim.toml"), terminal, pages)
    texts = [without_lineage(path.read_bytes()).decode() for path in paths]
    # Ids are random, and so is the fingerprint that covers them.
    assert len({re.sub("[0-9a-f]{12}", "", text) for text in texts}) == 1
    assert texts[0].count("[[ledger]]") == {"stargate": 5, "traveller": 3}[game]


def test_each_front_end_refuses_a_change_with_no_sign(cli):
    terminal, pages = copies(cli, "traveller")
    said = [
        cli("advance flags/kim.toml --adjust Pilot=2 --reason Why", 2).stderr,
        post(pages, "adjust trait=Pilot amount=2 reason=Why").body.decode(),
    ]
    with playing(terminal.absolute(), advancing=True) as player:
        said.append(player.press("adjust", ENTER, "pilot", ENTER, "2", ENTER))
    assert all("the change with its sign" in each for each in said)
