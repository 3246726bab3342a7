"""The worked example of a new game, found through its entry point as if it were installed."""

import json
import os
import re
import subprocess
import sys
import tomllib
from dataclasses import MISSING, fields
from pathlib import Path

import pytest

from rollsheet.core.game import Game
from tests.effort import usually

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "examples" / "tiny-game"
MODULE = EXAMPLE / "mudlarks" / "__init__.py"
GUIDE = (ROOT / "docs" / "new-game.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """Runs Python where the example's package and metadata can be found."""
    site = tmp_path_factory.mktemp("site")
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    info = site / f"{project['name']}-{project['version']}.dist-info"
    info.mkdir()
    metadata = f"Metadata-Version: 2.1\nName: {project['name']}\nVersion: {project['version']}\n"
    (info / "METADATA").write_text(metadata, encoding="utf-8")
    lines = []
    for group, points in project["entry-points"].items():
        lines += [f"[{group}]", *(f"{name} = {target}" for name, target in points.items())]
    (info / "entry_points.txt").write_text("\n".join(lines), encoding="utf-8")
    path = os.pathsep.join([str(site), str(EXAMPLE)])

    def python(*arguments):
        done = subprocess.run(
            [sys.executable, "-B", *arguments],
            cwd=site,
            env={
                **os.environ,
                "PYTHONPATH": path,
                "ROLLSHEET_STEPS": usually("50", thorough="200"),
            },
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return python


def as_json(python, command):
    main = "from rollsheet.cli.main import main; main()"
    printed = python("-c", main, *command.split(), "--seed", "1", "--format", "json")
    return [json.loads(line) for line in printed.splitlines()]


def test_it_rolls(python):
    larks = as_json(python, "roll mudlarks -n 20")
    assert len({lark["name"] for lark in larks}) == 20
    for lark in larks:
        assert (lark["game"], lark["finished"], lark["problems"]) == ("mudlarks", True, [])
        assert sum(lark["skills"].values()) == lark["attributes"]["Wits"] // 2 + 1


def test_it_meets_requirements(python):
    larks = as_json(python, "roll mudlarks -n 5 --require Wading>=3 --require reach=mint-steps")
    assert [lark["totals"]["Wading"] for lark in larks] == [3] * 5
    assert {lark["facts"]["reach"] for lark in larks} == {"Mint Steps"}


def test_its_odds_can_be_sampled(python):
    (odds,) = as_json(python, "odds sample mudlarks --of Grit")
    assert odds["mean"] == pytest.approx(7, abs=0.3)
    assert odds["distribution"]["7"] == pytest.approx(1 / 6, abs=0.04)


def test_it_passes_the_conformance_suite(python):
    printed = python("-m", "pytest", "-q", "-p", "no:cacheprovider", EXAMPLE / "test_mudlarks.py")
    # The round trips are skipped, since the example has no readers.
    assert re.search(r"^[1-9][0-9]+ passed, 18 skipped in ", printed, re.MULTILINE)


def test_the_module_is_under_100_lines():
    assert len(MODULE.read_text(encoding="utf-8").splitlines()) < 100


@pytest.mark.parametrize("path", [MODULE, EXAMPLE / "test_mudlarks.py"], ids=["module", "test"])
def test_the_guide_shows_the_file_exactly(path):
    assert f"```python\n{path.read_text(encoding='utf-8')}```" in GUIDE


def test_the_guide_names_every_field_of_game_and_the_example_sets_only_the_required():
    set_here = re.findall(r"^    (\w+)=", MODULE.read_text("utf-8").split("GAME = ")[1], re.M)
    assert set_here == [f.name for f in fields(Game) if f.default is f.default_factory is MISSING]
    assert not [f.name for f in fields(Game) if f"`{f.name}`" not in GUIDE]
