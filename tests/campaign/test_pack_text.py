"""A pack's text is changed no more than it takes, however its author laid it out."""

from copy import deepcopy
from random import Random

import pytest
import tomli

from rollsheet.campaign.pack_text import changed_text, line_of
from rollsheet.campaign.toml_statements import comments_in
from rollsheet.games import all_games

ODD = '''\
extends = "traveller"  # 1
equipment.bow.price = 5  # 2

[skills]  # 3
inline = { name = "In # line", kit = ["a]", 'b"'] }  # 4
"odd.key".name = """Two
[lines] # of text"""

# 5
[[crews.team.roles]]
title = "Boss"  # 6
[careers.navy.services]
"a = b" = [  # 7
  "Pilot",  # 8
]
[ careers . navy ]
dm.Edu = 8
[[crews.team.roles]]
title = "Hand"
# 9'''
VALUES = [
    7,
    True,
    1.5,
    'a "b"\nc',
    ["x" * 60, "y" * 60],
    {"a": 1},
    [{"a": 1}, "b"],
    {"a": {"b": []}},
]


def tables_in(table):
    yield table
    for value in table.values():
        if isinstance(value, dict):
            yield from tables_in(value)


def test_random_changes_lose_no_comment_and_leave_the_first_line_alone():
    rng = Random(1)
    starters = [(game.folder / "starter.toml").read_text("utf-8") for game in all_games()]
    for start in [ODD] * 30 + starters * 2:
        text = start
        for step in range(8):
            old = tomli.loads(text)
            table = rng.choice(list(tables_in(new := deepcopy(old))))
            key = rng.choice([key for key in (*table, f"new {step}") if key != "extends"])
            table[key] = deepcopy(rng.choice(VALUES))
            if rng.random() < 0.3:
                del table[key]
            text = changed_text(text, old, new)
            assert tomli.loads(text) == new
            assert comments_in(text) == comments_in(start)
            assert text.startswith(start.partition("\n")[0])


@pytest.mark.parametrize(
    ("change", "was", "becomes"),
    [
        (lambda t: t["equipment"]["bow"].update(price=6), "= 5  # 2\n", "= 6  # 2\n"),
        (lambda t: t["equipment"]["bow"].update(kg=1), "# 2\n", "# 2\nequipment.bow.kg = 1\n"),
        (lambda t: t["careers"]["navy"]["dm"].update(Int=7), "Edu = 8\n", "Edu = 8\ndm.Int = 7\n"),
        (lambda t: t.update(remove=["a.b"]), "# 2\n", '# 2\nremove = ["a.b"]\n'),
        (
            lambda t: t["skills"].update(new={"name": "New"}),
            'text"""\n',
            'text"""\n\n[skills.new]\nname = "New"\n',
        ),
    ],
)
def test_only_what_differs_is_written(change, was, becomes):
    change(new := tomli.loads(ODD))
    assert changed_text(ODD, tomli.loads(ODD), new) == ODD.replace(was, becomes) + "\n"


def test_the_line_of_a_key():
    assert line_of(ODD, ["careers", "navy", "dm", "edu"]) == 17
    assert line_of(ODD, ["skills", "inline", "kit", 0]) == 5


ARRAY = """\
kit = [  # in order
  # Arms
  "a, #1", # first

  "b", 'c',  # two on a line
  # "spare",
  { name = "d", counts = [1, 2] } # last
]
"""
D = {"name": "d", "counts": [1, 2]}


@pytest.mark.parametrize(
    ("kit", "lines"),
    [
        (
            ["a, #1", "new", "b", "c", D],
            ["# Arms", '"a, #1", # first', '"new",', "", '"b",', "'c',  # two on a line"],
        ),
        (
            ["c", "b", "a, #1", D],
            ["'c',  # two on a line", "", '"b",', "# Arms", '"a, #1", # first'],
        ),
        (["A", "b", "c", D], ["# Arms", '"A", # first', "", '"b",', "'c',  # two on a line"]),
        (["b", D], ["# Arms", "# first", "", '"b",', "# two on a line"]),
    ],
    ids=["added", "reordered", "edited", "removed"],
)
def test_the_items_of_a_long_array_keep_their_lines_and_comments(kit, lines):
    lines = [*lines, '# "spare",', '{ name = "d", counts = [1, 2] }, # last']
    body = "".join(f"  {line}\n" if line else "\n" for line in lines)
    assert (
        changed_text(ARRAY, tomli.loads(ARRAY), {"kit": kit}) == f"kit = [  # in order\n{body}]\n"
    )


@pytest.mark.parametrize(
    ("before", "kit", "after"),
    [
        ('"a", # A|"b", # B|"c",', ["new", "c"], '"new",|# A|# B|"c",'),
        ("1, 1, # low|2, 2, # mid", [1, 2, 2, 3], "1,|2, # low|2,|3, # mid"),
        ('"g", # 1|"g", # 2', ["new", "g", "g"], '"new",|"g", # 1|"g", # 2'),
        ('"g", # 1|"g", # 2|"g", # 3', ["new", "g", "g"], '"new", # 1|"g", # 2|"g", # 3'),
        (
            '{ name = "x", dm = 1 }, # X|{ name = "y", dm = 2 }, # Y',
            [{"name": "y", "dm": 3}],
            '# X|{ name = "y", dm = 3 }, # Y',
        ),
    ],
)
def test_a_comment_never_moves_beside_another_item(before, kit, after):
    def written(lines):
        return "kit = [\n  " + lines.replace("|", "\n  ") + "\n]\n"

    text = written(before)
    assert changed_text(text, tomli.loads(text), {"kit": kit}) == written(after)


def test_any_change_to_a_long_array_is_made_in_place_and_loses_no_comment():
    rng = Random(1)
    items = [
        '"a"',
        "'#b'",
        '"""\nc\n"""',
        "1",
        "[1, # inner\n2]",
        "{ d = [] }",
        "2020-01-02 03:04:05",
    ]
    gaps = ["", " ", "\n", " # one\n", "\n\n# two\n  # three\n"]
    for _ in range(300):
        written = [rng.choice(gaps) + each + rng.choice(gaps) for each in rng.sample(items, 4)]
        text = f"first = 1\nkit = [\n{','.join(written)}{rng.choice(['', ','])}]  # end\n"
        old = tomli.loads(text)
        new = old | {"kit": rng.choices([*old["kit"], "new", 7], k=rng.randint(1, 6))}
        changed = changed_text(text, old, new)
        assert tomli.loads(changed) == new
        assert changed.startswith("first = 1\nkit = [")
        assert sorted(comments_in(changed)) == sorted(comments_in(text))
