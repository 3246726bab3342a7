"""The examples in the README and under docs/ run, and print what they say.

Each page runs in an empty folder with a copy of examples/. A `toml` block that starts with
`# file: NAME` is written there, as is a `text` block after a sentence that ends in "`NAME`:".
In a `console` block each `$ ` line is run, and the lines under it must be its output, where `...`
stands for anything. `python` blocks with `>>>` are doctests.
"""

import doctest
import os
import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from rollsheet.cli.main import rollsheet
from rollsheet.games import SHIPPED, find_game
from tests import key_tables

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
NAMED_TEXT = re.compile(r"`(\w+\.\w+)`:\n\n```text\n(.*?)^```$", re.MULTILINE | re.DOTALL)
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def run(command, expected):
    program, *arguments = shlex.split(command, comments=True)
    assert program == "rollsheet"
    result = CliRunner().invoke(rollsheet, arguments, catch_exceptions=False)
    output = result.output.replace("\\", "/") if "\\" not in expected else result.output
    if expected.strip():
        matches = doctest.OutputChecker().check_output(expected, output, LOOSELY)
        assert matches, f"$ {command}\n{output}"
    else:
        assert result.exit_code == 0, f"$ {command}\n{output}"


@each_page
def test_examples(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    text = page.read_text(encoding="utf-8")
    for name, body in NAMED_TEXT.findall(text):
        Path(name).write_text(body, encoding="utf-8")
    for language, body in BLOCK.findall(text):
        if named := re.match(r"# file: (\S+)", body):
            Path(named[1]).parent.mkdir(exist_ok=True)
            Path(named[1]).write_text(body, encoding="utf-8")
        elif language == "console":
            for example in re.split(r"^\$ ", body.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
                run(*example.split("\n", 1))
        elif language == "python" and ">>>" in body:
            test = doctest.DocTestParser().get_doctest(body, {}, page.name, str(page), 0)
            assert doctest.DocTestRunner(optionflags=LOOSELY).run(test).failed == 0


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """Those that GitHub makes of its headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


@each_page
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", prose(page)):
        target = page.parent / (name or page.name)
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_every_picture_is_shown():
    shown = "".join(map(prose, PAGES))
    assert [each for each in ROOT.glob("docs/images/*") if f"/{each.name})" not in shown] == []


@each_page
def test_commands_use_double_quotes_which_cmd_exe_understands(page):
    text = page.read_text(encoding="utf-8").replace("\\\n", "")
    commands = re.findall(
        r"^(?:\$ )?rollsheet [^#\n]*|`(?:rollsheet |--)[^`]*`", text, re.MULTILINE
    )
    assert [each for each in commands if "'" in re.sub(r'"[^"]*"', "", each)] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    names = [page.relative_to(ROOT).as_posix() for page in PAGES if page.name != "README.md"]
    assert [name for name in names if f"({name})" not in readme] == []


def assert_generated(page, name, wanted):
    """Checks the part of a page between two markers. `UPDATE_GOLDEN=1` writes it first."""
    start, end = f"<!-- generated: {name} -->\n", "<!-- end -->\n"
    before, found, rest = page.read_text("utf-8").partition(start)
    assert found
    written, _, after = rest.partition(end)
    wanted = f"\n{wanted}\n\n"
    if os.environ.get("UPDATE_GOLDEN"):
        written = wanted
        page.write_text(before + start + written + end + after, "utf-8", newline="\n")
    assert written == wanted


@pytest.mark.parametrize("game", SHIPPED)
def test_a_games_page_has_its_keys(game):
    page = ROOT / "docs" / "games" / f"{game}.md"
    assert_generated(page, "keys", key_tables.game_keys(find_game(game).pack))


def test_the_homebrew_page_has_the_keys_of_any_game():
    assert_generated(ROOT / "docs" / "homebrew.md", "keys", key_tables.shared_keys())


@pytest.mark.parametrize("game", SHIPPED)
def test_a_games_page_has_its_rulings_and_where_its_text_contradicts_itself(game):
    rulings, contradictions = [], []
    for question, reading in find_game(game).readings().items():
        subject = question.removeprefix("Contradiction: ")
        lead = subject[0].upper() + subject[1:]
        if not lead.endswith("?"):
            lead += "."
        if subject == question:
            rulings.append(f"- **{lead}** {reading}")
        else:
            contradictions.append(f"- **{lead}** {reading}")
    assert contradictions
    page = ROOT / "docs" / "games" / f"{game}.md"
    assert_generated(page, "rulings", "\n".join(rulings))
    assert_generated(page, "contradictions", "\n".join(contradictions))


@each_page
def test_no_page_has_the_marks_of_an_unfinished_merge(page):
    lines = page.read_text(encoding="utf-8").splitlines()
    assert [line for line in lines if line.startswith(("<" * 7, ">" * 7))] == []
