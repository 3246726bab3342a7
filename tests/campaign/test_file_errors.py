"""A mistake in a file is told in our own words, and never by repeating the file's."""

import re
import tomllib
from pathlib import Path

import pytest
import tomlkit

from rollsheet.campaign.packs import load_rules
from rollsheet.campaign.toml_files import parse_toml
from rollsheet.core.errors import BadInput
from rollsheet.games import SHIPPED, find_game
from tests.effort import usually

HEAD = 'game = "traveller"\n'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('notes = "the "traitor" is Lee"', "line 2, column 15: more follows the value"),
        ('notes = "the traitor\n', "line 2, column 21: the quotes round a text do not close"),
        ("notes = 'the traitor", "line 2, column 21: the quotes round a text do not close"),
        ('notes = """a\ntraitor', "line 3, column 8: the quotes round a text do not close"),
        ("notes = traitor", "line 2, column 9: expected text in quotes"),
        ("notes = “traitor”", "line 2, column 9: that is a curly quote"),
        ('notes = "C:\\xtraitor"\n', "write a backslash"),
        ("the traitor is Lee", "line 2, column 5: expected key = value"),
        ("[traitor]\n[traitor]\n", "line 3, column 9: a key or a table is given twice"),
        ("[the traitor]", "a heading is not closed"),
        ('notes = ["traitor" "Lee"]', "a comma or a closing bracket"),
        ("traitor = " + "9" * 5_000, "thousands of digits"),
        ("<<<<<<< HEAD\ntraitor = 1\n=======\ntraitor = 2\n>>>>>>> b", "markers, from line 2"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_bad_toml_gives_the_place_and_cause_but_not_the_line(text, cause):
    with pytest.raises(BadInput) as caught:
        parse_toml((HEAD + text).encode(), "lee.toml")
    assert cause in str(caught.value)
    assert "traitor" not in str(caught.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('answers = "traitor"', "answers: expected a table, not text"),
        ('player = ["traitor"]', "player: expected text in quotes, not a list"),
        ('role = "traitor"', "role: expected 'pc', 'npc' or 'retired'"),
        ('unlocked = "traitor"', "unlocked: expected true or false, not text"),
        (f'player = "{"traitor" * 30}"', "player: expected at most 200 characters, not 210"),
        ('ledger = ["traitor"]', "ledger[1]: expected a table, not text"),
        ('[[ledger]]\nkind = "money"\ndate = "traitor"', "date: expected a date such as"),
        ('[[ledger]]\nkind = "money"\namount = "traitor"', "expected a whole number, not text"),
        ('[[ledger]]\nkind = "money"\namount = 1.5', "expected a whole number, not 1.5"),
        ('[[ledger]]\nkind = "money"\nprice = -1', "price: expected 0 or more, not -1"),
        (f"tags = {['traitor'] * 101}", "tags: expected at most 100 items, not 101"),
    ],
    ids=lambda value: value[:30],
)
def test_a_wrong_value_is_described_and_not_repeated(cli, text, message):
    Path("lee.toml").write_text(HEAD + text)
    errors = cli("show lee.toml", 2).stderr
    assert message in errors
    assert "traitor" not in errors


def test_too_many_entries_in_a_pack_are_counted(tmp_path):
    skills = "".join(f'[skills.s{n}]\nname = "S{n}"\nattribute = "flex"\n' for n in range(501))
    (pack := tmp_path / "big.toml").write_text(f'extends = "stargate"\n{skills}')
    with pytest.raises(BadInput, match="skills: expected at most 500 items, not 5"):
        load_rules("stargate", packs=[pack])


def spoilt(value, wrong, depth):
    """The tables with everything at one depth replaced."""
    if depth == 0:
        return wrong
    if isinstance(value, dict):
        return {key: spoilt(each, wrong, depth - 1) for key, each in list(value.items())[:12]}
    return [spoilt(each, wrong, depth - 1) for each in value[:2]] if type(value) is list else value


@pytest.mark.parametrize("game", usually(["traveller", "stargate"], thorough=SHIPPED))
def test_no_wrong_value_in_a_pack_is_told_in_pydantics_words(tmp_path, game):
    theirs = re.compile(
        r"should|\b(Input|valid|Dictionary|Tuple|instance|validation|error)\b|function-|cannot be "
    )
    table = {}
    for path in (find_game(game).folder / "pack").glob("*.toml"):
        table |= tomllib.loads(path.read_text(encoding="utf-8"))
    said = set()
    for depth in range(1, 5):
        for wrong in ("", "x" * 300, -(10**9), 10**9, 1.5, True, [], [[]], {}, {"x": 1}):
            (pack := tmp_path / "p.toml").write_text(
                tomlkit.dumps({"extends": game} | spoilt(table, wrong, depth)), encoding="utf-8"
            )
            try:
                load_rules(game, packs=[pack])
            except BadInput as error:
                said |= {line.partition("p.toml: ")[2] for line in str(error).splitlines()}
    assert len(said) > 100
    assert [line for line in said if theirs.search(line)] == []
