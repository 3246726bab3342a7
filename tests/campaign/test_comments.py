"""A save keeps the user's comments and layout, and stores what a plain save would."""

import tomllib
from dataclasses import replace
from random import Random

import pytest

import rollsheet
from rollsheet.campaign.character_file import as_duplicate
from rollsheet.campaign.folder import Campaign, save_all
from rollsheet.campaign.toml_files import with_line_ends
from rollsheet.campaign.toml_rewriting import rewritten
from rollsheet.campaign.toml_statements import comments_in, split_statements
from rollsheet.core import limits
from rollsheet.core.character import Entry, new_id
from rollsheet.core.errors import BadInput
from rollsheet.core.state import PlayState

REASONS = ["Pay", 'a "# b', "two\n[[ledger]]\n# lines", "back\\", "[x]"]
BY_HAND = """\
game = "traveller"
[answers]
origin = "existing"

# The heist
[[ledger]]
kind = "Money"
amount = 5_000  # after the fence's cut
# Still owed: 200

  [[ ledger ]]   # The bribe
  kind = 'money'
  amount = -20
"""


def some_entry(rng):
    return Entry("money", amount=rng.randint(1, 99), reason=rng.choice(REASONS), id=new_id())


def with_comments(rng, text, label):
    """Adds comments above, beside and below some statements, and at the very end."""
    statements, ending = split_statements(text)
    inputs = [each for each in statements if each.path[0] != "accepted"]
    for number, statement in enumerate([*rng.sample(inputs, 6), rng.choice(statements)]):
        comment, where = f"# {label}.{number} 'odd\" [[ledger]]\n", rng.randrange(3)
        if where == 0:
            statement.gap += comment
        elif where == 1 and statement.end == "\n":
            statement.end = f"  {comment}"
        else:
            statement.end += comment
    return "".join(map(str, statements)) + ending + f"# {label} ends\n"


def changed(rng, character):
    ledger, place = list(character.ledger), rng.randrange(len(character.ledger))
    match rng.randrange(7):
        case 0:
            ledger.append(some_entry(rng))
        case 1:
            ledger.insert(place, some_entry(rng))
        case 2:
            del ledger[place]
        case 3:
            ledger[place] = ledger[place]._replace(reason=rng.choice(["", *REASONS]))
        case 4:
            rng.shuffle(ledger)
        case 5:
            character = character.with_answer("notes", rng.choice(REASONS))
        case 6:
            play = PlayState(conditions=("Prone",), counters={"Luck": 2})
            character = replace(character, play=PlayState() if character.play else play)
    return character.with_ledger(ledger)


def data_in(file):
    """Each save draws its own stamps for the lineage."""
    table = tomllib.loads(file.decode())
    del table["accepted"]["lineage"]
    return table


@pytest.mark.parametrize("seed", range(6))
def test_any_save_keeps_every_comment_and_stores_what_a_plain_save_does(tmp_path, seed):
    rng, campaign = Random(seed), Campaign(tmp_path)
    made = rollsheet.roll("traveller", seed=seed)
    ledger = [some_entry(rng) for _ in range(12)]
    path = campaign.add(rollsheet.evaluate(made.rules, made.character.with_ledger(ledger)))
    for step in range(10):
        before = with_comments(rng, path.read_text("utf-8"), step)
        before = before.replace('game = "traveller"', "game   =   'traveller'")
        path.write_bytes(before.encode())
        opened = campaign.open(path)
        edited = opened.edited(changed(rng, opened.character))
        plain = replace(edited, data=b"").written().data
        (saved,) = save_all([edited])
        assert data_in(saved.data) == data_in(plain)
        after = saved.data.decode()
        assert sorted(comments_in(after)) == sorted(comments_in(before))
        assert "game   =   'traveller'" in after


def test_comments_go_with_their_entries_which_keep_their_spelling(tmp_path):
    (path := tmp_path / "ila.toml").write_bytes(BY_HAND.encode())
    opened = Campaign(tmp_path).open(path)
    heist, bribe = opened.character.ledger
    ledger = [bribe, heist, Entry("money", amount=1, id="tip")]
    (saved,) = save_all([opened.edited(opened.character.with_ledger(ledger))])
    assert (
        "\n  [[ ledger ]]   # The bribe\n  kind = 'money'\n  amount = -20\n"
        f'id = "{bribe.id}"\n'
        '\n# The heist\n[[ledger]]\nkind = "Money"\namount = 5_000  # after the fence\'s cut\n'
        f'# Still owed: 200\nid = "{heist.id}"\n'
        '\n[[ledger]]\nkind = "money"\namount = 1\n'
    ) in saved.data.decode()


@pytest.mark.parametrize(
    ("old", "wanted", "new"),
    [
        ("# Ours\n", {"a": 1}, "# Ours\na = 1\n"),
        ("# Ours\n[t]\nb = 2", {"a": 1, "t": {"b": 2}}, "# Ours\na = 1\n[t]\nb = 2\n"),
        ("a = 1\nb = 2  # Gone\nc = 3\n", {"a": 1, "c": 3}, "a = 1\n# Gone\nc = 3\n"),
        (
            "[[t]]\nn = 1  # One\n[[t]]\nn = 2  # Two\n[t.u]\nv = 1\n",
            {"t": [{"n": 1}, {"n": 3, "u": {"v": 2}}]},
            "[[t]]\nn = 1  # One\n[[t]]\nn = 3  # Two\n[t.u]\nv = 2\n",
        ),
    ],
)
def test_only_the_lines_that_differ_change(old, wanted, new):
    assert rewritten(old, wanted, dict) == new


def test_a_duplicate_differs_only_in_its_id_and_player():
    copy = as_duplicate(b'id = "a"  # Hers\nplayer = "Sam"\n' + BY_HAND.encode()).decode()
    its_id = tomllib.loads(copy)["id"]
    assert its_id != "a"
    assert copy == f'id = "{its_id}"  # Hers\n{BY_HAND}'


def commented(tmp_path, ledger, change=lambda text: text):
    made, campaign = rollsheet.roll("traveller", seed=1), Campaign(tmp_path)
    path = campaign.add(rollsheet.evaluate(made.rules, made.character.with_ledger(ledger)))
    path.write_bytes(change(path.read_text("utf-8")).replace("\ngame", "\n# Mine\ngame").encode())
    return campaign.open(path)


def payments(count):
    return [Entry("money", amount=number, id=f"e{number}") for number in range(1, count + 1)]


def test_an_entry_with_no_blank_line_after_it_can_be_taken_out(tmp_path):
    opened = commented(tmp_path, payments(5), lambda text: text.replace('"e3"\n\n', '"e3"\n'))
    ledger = [entry for entry in opened.character.ledger if entry.id != "e3"]
    text = opened.edited(opened.character.with_ledger(ledger)).written().data.decode()
    assert "\n# Mine\ngame" in text
    assert [entry["amount"] for entry in tomllib.loads(text)["ledger"]] == [1, 2, 4, 5]


def test_a_correction_that_cites_a_number_still_means_that_entry(tmp_path):
    ledger = [*payments(5), Entry("correct", amount=9, corrects="e4", reason="Slip", id="c")]
    opened = commented(tmp_path, ledger, lambda t: t.replace('corrects = "e4"', "corrects = 4"))
    (saved,) = save_all([opened.edited(opened.character.with_answer("notes", "Later"))])
    assert b"corrects = 4\n" in saved.data
    assert Campaign(tmp_path).open(saved.path).character.ledger[-1].corrects == "e4"


def test_a_ledger_that_grows_past_its_limit_is_not_saved(tmp_path):
    opened = commented(tmp_path, payments(limits.LEDGER_ENTRIES))
    longer = opened.character.with_ledger(payments(limits.LEDGER_ENTRIES + 1))
    with pytest.raises(BadInput, match="ledger: expected at most 5,000"):
        opened.edited(longer).written()


def test_one_pasted_windows_line_end_does_not_spread():
    assert with_line_ends("a\nb\nc\n", like=b"a\nb\r\nc\n") == "a\nb\nc\n"


@pytest.mark.parametrize("comment", ["", "# Ours\n"])
def test_a_file_with_windows_line_ends_keeps_them(tmp_path, comment):
    path, campaign = (
        rollsheet.save(rollsheet.roll("traveller", seed=1), tmp_path),
        Campaign(tmp_path),
    )
    rules_file = tmp_path / "campaign.toml"
    path.write_text(comment + path.read_text("utf-8"), "utf-8", newline="\r\n")
    rules_file.write_text(f"{comment}[traveller]\nmax-terms = 9\n", "utf-8", newline="\r\n")

    opened = campaign.open(path)
    save_all([opened.edited(opened.character.with_answer("notes", "Two\nlines"))])
    campaign.table.set_games(["traveller"], campaign.table.source())

    assert campaign.open(path).character.answers["notes"] == "Two\nlines"
    assert [game.id for game in campaign.table.games()] == ["traveller"]
    for data in (path.read_bytes(), rules_file.read_bytes(), as_duplicate(path.read_bytes())):
        assert data.count(b"\n") == data.count(b"\r\n")
