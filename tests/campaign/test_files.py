"""Character files: as people edit them, and through every kind of accident."""

import errno
import os
import subprocess
import sys
import tomllib
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rollsheet
from rollsheet.campaign.disk import file_stem
from rollsheet.campaign.folder import Campaign, save_all
from rollsheet.campaign.roster import Broken, Member, Roster, RosterRow
from rollsheet.campaign.toml_statements import comments_in
from rollsheet.campaign.toml_writing import toml_text
from rollsheet.core.character import Entry
from rollsheet.core.errors import BadInput, Conflict
from rollsheet.core.state import PlayState
from rollsheet.editor import changes
from rollsheet.editor.building import Unlock
from rollsheet.editor.editor import Editor

BY_HAND = """\
# Ila, for the Tuesday game
game = "traveller"   # not Exemplar

[answers]
name = "Ila Voss"  # spelt with one l
origin = "existing"
"existing.age" = 30

# as rolled at the table
[answers."existing.characteristics"]
strength = 9   # was 10

[answers."existing.skills"]
pilot = 2  # her pride
gambling = 1  # her shame
"""


@pytest.fixture
def campaign(tmp_path):
    return Campaign(tmp_path)


def written(campaign, text, encoding="utf-8"):
    (path := campaign.folder / "ila.toml").write_bytes(text.encode(encoding))
    return path


def save(opened, character):
    return save_all([opened.edited(character)])[0]


def renamed(opened, name):
    return opened.character.with_answer("name", name)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + BY_HAND,
        BY_HAND.replace("\n", "\r\n"),
        BY_HAND.replace('"traveller"', '"Traveller"').replace("pilot", "PILOT"),
        BY_HAND.replace("origin", "Origin").replace('"existing"', '"Existing"'),
        BY_HAND.replace('"existing.age"', "existing.age").replace("= 30", '= "30"'),
        BY_HAND.replace('"existing.skills"', "existing.skills"),
    ],
    ids=["bom", "crlf", "ids", "keys", "dotted key", "dotted table"],
)
def test_a_file_reads_as_people_write_it_and_keeps_their_comments(campaign, text):
    opened = campaign.open(written(campaign, text))
    assert opened.sheet.state == "legal"
    assert [opened.sheet.stat(key).value for key in ("Strength", "Pilot", "age")] == [9, 2, 30]
    changed = opened.character.with_answer("existing.age", 34)
    save(opened, changed.with_answer("existing.skills", {"pilot": 3}))
    assert campaign.open(opened.path).sheet.stat("age").value == 34
    assert sorted(comments_in(opened.path.read_text("utf-8"))) == sorted(comments_in(BY_HAND))


def test_comments_stay_on_their_lines_through_edits_and_entries(campaign):
    opened = campaign.open(written(campaign, BY_HAND))
    opened = save(opened, renamed(opened, "Ilah Voss"))
    for amount in (5, 6):
        entry = Entry("money", amount=amount, reason="Pay")
        opened = save(opened, changes.enter(opened.now, entry))
    opened = save(opened, changes.take_back(opened.now))
    text = opened.path.read_text("utf-8")
    assert 'name = "Ilah Voss"  # spelt with one l' in text
    assert text.startswith("# Ila, for the Tuesday game\ngame")
    assert "pilot = 2  # her pride" in text
    assert list(tomllib.loads(text))[-2:] == ["ledger", "accepted"]
    assert campaign.open(opened.path).sheet.stat("credits").value == 5


@given(st.dictionaries(st.text(), st.text() | st.dictionaries(st.text(), st.text(), max_size=2)))
def test_any_text_is_written_as_itself(table):
    text = toml_text(table)
    assert tomllib.loads(text) == table
    assert comments_in(text) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('game = "traveller"\nname = ', "not valid TOML"),
        ('game = "traveller"\nplayr = "Sam"', "playr: unknown key 'playr'; did you mean 'player'"),
        ('game = "traveller"\n[options]\nretier = "any"', "did you mean 'retire'"),
        ("game = “traveller”", "line 1, column 8.*curly quote"),
        ('game =\u00a0"traveller"', "no-break space"),
        ('game = "travler"', "did you mean 'traveller'"),
        ('format = 4\ngame = "traveller"\nnovelty = 1', "newer Rollsheet.*Upgrade"),
        (BY_HAND.replace("Ila Voss", "I" * 201), "answers.name: is at most 200"),
        ('title = "Shopping"', "not a character file"),
        (BY_HAND.replace("pilot = 2", f"pilot = {10**9}"), "existing.skills: pilot: a level is"),
        (BY_HAND + "[[ledger]]\nkind = 'money'\namont = 5", r"ledger\[1\].amont.*'amount'"),
        (BY_HAND + "[accepted]\nsheet = 3", "accepted.: cannot be read; delete it"),
        ("a = " + "[" * 5000 + "]" * 5000, "nested more than 12"),
        ("#" * 4_000_001, "larger than the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_named_with_the_cause_and_left_alone(campaign, text, message):
    path = written(campaign, text)
    with pytest.raises(BadInput, match=f"ila.toml: .*{message}"):
        campaign.open(path)
    assert path.read_bytes() == text.encode()
    assert list(campaign.folder.iterdir()) == [path]


def test_another_encoding_is_named(campaign):
    with pytest.raises(BadInput, match="line 5 is not UTF-8"):
        campaign.open(written(campaign, BY_HAND.replace("Ila Voss", "Muñoz"), "cp1252"))


def test_a_line_added_below_the_accepted_sheet_is_not_ignored(campaign):
    path = campaign.add(rollsheet.roll("traveller", seed=1))
    path.write_bytes(path.read_bytes() + b'notes = "Owes money"\n')
    with pytest.raises(BadInput, match=r"notes: does not belong here; move it above \[accepted\]"):
        campaign.open(path)


def test_a_full_disk_leaves_the_old_file(campaign, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    opened = campaign.open(written(campaign, BY_HAND))
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(BadInput, match=r"ila\.toml: cannot be written: No space"):
        save(opened, renamed(opened, "Lost"))
    assert opened.path.read_text("utf-8") == BY_HAND
    assert not list(campaign.folder.glob("*.tmp"))


def test_a_process_killed_in_mid_save_leaves_the_old_file_and_no_lock(campaign):
    path = written(campaign, BY_HAND)
    dying = """
import os, pathlib, sys
from rollsheet.campaign.folder import Campaign, save_all
path = pathlib.Path(sys.argv[1])
opened = Campaign(path.parent).open(path)
os.fsync = lambda descriptor: os._exit(9)
save_all([opened.edited(opened.character.with_answer("name", "Lost"))])
"""
    assert subprocess.run([sys.executable, "-c", dying, path], check=False).returncode == 9
    assert [row.sheet.name for row in Roster(campaign).rows()] == ["Ila Voss"]
    opened = campaign.open(path)
    assert save(opened, renamed(opened, "Found")).sheet.name == "Found"
    assert not list(campaign.folder.glob("*.tmp"))


def test_of_several_writers_one_wins_and_the_rest_are_told(campaign):
    opened = campaign.open(written(campaign, BY_HAND))

    def write(name):
        try:
            return save(opened, renamed(opened, name)).sheet.name
        except Conflict:
            return None

    with ThreadPoolExecutor(4) as pool:
        winners = [name for name in pool.map(write, "ABCD") if name]
    assert winners == [campaign.open(opened.path).sheet.name]


def test_any_name_gives_a_safe_and_distinct_file(campaign):
    names = ["../../etc/passwd", "CON", "山田 太郎", "Ila", "ILA", "?*", "Campaign", "é" * 200]
    made = [rollsheet.roll("traveller", seed=1, settings={"name": name}) for name in names]
    paths = [campaign.add(each) for each in made]
    assert [path.stem for path in paths] == [
        *("etc-passwd", "con-character", "山田-太郎", "ila", "ila-2", "unnamed"),
        *("campaign-character", "é" * 40),
    ]
    assert [campaign.open(path).sheet.name for path in paths] == names


@given(st.text())
def test_no_file_name_has_a_character_that_a_system_forbids(name):
    assert all(unicodedata.category(c)[0] in "LMN" or c == "-" for c in file_stem(name))


@pytest.mark.parametrize("name", ["../x.toml", "a/b.toml", "a\\b.toml", "campaign.toml", "x.txt"])
def test_no_name_leads_out_of_the_folder(campaign, name):
    with pytest.raises(BadInput):
        campaign.path(name)


def test_the_bin_gives_back_what_it_took(campaign):
    binned = campaign.delete(written(campaign, BY_HAND))
    id_line = f'id = "{campaign.open(binned).character.id}"\n'
    written(campaign, "game = 'dcs'")
    assert campaign.restore(binned).read_text("utf-8") == BY_HAND.replace("\n", f"\n{id_line}", 1)
    assert len(Roster(campaign).rows()) == 2


def test_unlocking_puts_a_copy_in_the_bin(campaign):
    opened = campaign.open(written(campaign, BY_HAND))
    opened = save(opened, changes.enter(opened.now, Entry("money", amount=5, reason="Pay")))
    assert not Editor().do(opened, Unlock()).after.character.locked
    assert [path.read_bytes() for path in campaign.bin.iterdir()] == [opened.data]


def test_the_roster_shows_a_broken_file_as_one_row_and_rereads_only_changes(campaign):
    kept = campaign.add(rollsheet.roll("traveller", seed=1, settings={"name": "Ann"}))
    written(campaign, "game = ")
    (campaign.folder / "pack.toml").write_text('extends = "dcs"')
    roster = Roster(campaign)
    ann, broken = roster.rows()
    assert isinstance(broken, Broken)
    written(campaign, BY_HAND)
    same, mended = roster.rows()
    assert same is ann
    assert mended.sheet.name == "Ila Voss"
    opened = campaign.open(kept)
    save(opened, replace(opened.character, player="Sam"))
    assert roster.rows()[0].character.player == "Sam"


def test_a_link_to_itself_is_bad_input(campaign):
    (campaign.folder / "loop.toml").symlink_to("loop.toml")
    with pytest.raises(BadInput, match="cannot be read"):
        campaign.open(campaign.path("loop.toml"))


def test_a_file_name_keeps_its_combining_marks():
    assert file_stem("टीम") == "टीम"


def test_a_read_only_file_is_not_replaced(campaign):
    (path := written(campaign, BY_HAND)).chmod(0o444)
    opened = campaign.open(path)
    with pytest.raises(BadInput, match="read-only"):
        save(opened, renamed(opened, "Lost"))
    assert path.read_text("utf-8") == BY_HAND


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_a_copy_is_as_private_as_its_file(campaign):
    (path := written(campaign, BY_HAND)).chmod(0o600)
    opened = campaign.open(path)
    copies = [campaign.bin_copy(opened), campaign.add_copy(opened)]
    assert [copy.stat().st_mode & 0o777 for copy in copies] == [0o600, 0o600]


def test_a_replace_that_is_blocked_for_a_moment_is_tried_again(campaign, monkeypatch):
    opened, replace_file, refusals = campaign.open(written(campaign, BY_HAND)), os.replace, [1, 2]

    def blocked(source, target):
        if refusals and refusals.pop():
            raise PermissionError(errno.EACCES, "In use by another process")
        replace_file(source, target)

    monkeypatch.setattr(os, "replace", blocked)
    save(opened, renamed(opened, "Found"))
    assert (campaign.open(opened.path).sheet.name, refusals) == ("Found", [])


def test_what_an_export_left_behind_long_ago_is_swept_up(campaign):
    old, growing = (campaign.folder / f".{digit * 12}.tmp" for digit in "01")
    old.touch(), growing.touch()
    os.utime(old, (0, 0))
    campaign.add(rollsheet.roll("dcs", seed=1))
    assert list(campaign.folder.glob("*.tmp")) == [growing]


def test_a_character_keeps_its_id_through_a_rename_and_a_duplicate_gets_another(campaign):
    first = campaign.open(written(campaign, BY_HAND))
    moved = campaign.open(campaign.rename_after_character(save(first, renamed(first, "Bo"))).path)
    assert (moved.path.name, moved.character.id) == ("bo.toml", first.character.id)
    twin = campaign.open(campaign.add_copy(moved))
    assert twin.character.id != moved.character.id
    assert replace(twin.character, id=moved.character.id) == moved.character


def test_play_state_and_a_portrait_are_kept_and_change_no_figure(campaign):
    text = 'format = 2\nportrait = "ila.jpg"\n' + BY_HAND + '[play]\n"counter:Luck" = 2\n'
    opened = campaign.open(written(campaign, text))
    again = campaign.open(save(opened, renamed(opened, "Bo")).path)
    assert (again.character.portrait, again.character.play) == (
        "ila.jpg",
        PlayState(counters={"Luck": 2}),
    )


def test_listing_the_files_works_out_only_the_sheets_that_are_asked_for(campaign):
    for name in ("Ann", "Bo"):
        campaign.add(rollsheet.roll("traveller", seed=1, settings={"name": name}))
    roster = Roster(campaign)
    ann, bo = roster.files()
    assert [(type(each), each.character.title) for each in (ann, bo)] == [
        (RosterRow, "Ann"),
        (RosterRow, "Bo"),
    ]
    assert [each.sheet.name for each in roster.with_sheets([bo])] == ["Bo"]
    assert [type(each) for each in roster.files()] == [RosterRow, Member]
    assert [each.sheet.name for each in roster.rows()] == ["Ann", "Bo"]


def test_a_sheet_asked_for_late_is_that_of_the_file_as_it_is_then(campaign):
    ann, bo = (
        campaign.add(rollsheet.roll("traveller", seed=1, settings={"name": name}))
        for name in ("Ann", "Bo")
    )
    (campaign.folder / "ann (conflicted copy).toml").write_bytes(ann.read_bytes())
    roster = Roster(campaign)
    listed = roster.files()
    ann.write_text(ann.read_text("utf-8").replace('name = "Ann"', 'name = "Anna"'), "utf-8")
    bo.write_text("game = ")
    copy, renamed, broken = roster.with_sheets(listed)
    assert (copy.copy_of, renamed.sheet.name, type(broken)) == (ann, "Anna", Broken)


def test_a_change_of_rules_makes_a_roster_work_out_sheets_again_but_not_reread_files(campaign):
    campaign.add_together([rollsheet.roll("traveller", seed=seed) for seed in (1, 2)])
    roster = Roster(campaign)
    first, second = roster.files()
    (with_sheet,) = roster.with_sheets([second])
    (campaign.folder / "campaign.toml").write_text("[traveller]\nmax-terms = 2\n", "utf-8")
    rows = roster.files()
    assert rows[0] is first
    assert roster.with_sheets(rows[1:])[0].sheet is not with_sheet.sheet


def test_a_slow_listing_of_the_roster_does_not_replace_a_newer_one(tmp_path):
    rollsheet.save(rollsheet.roll("dcs", seed=1), tmp_path)
    waiting = [rollsheet.roll("dcs", seed=2)]

    def overtaken(to_read):
        """Another request saves a character and lists the roster, while this one is reading."""
        if waiting:
            rollsheet.save(waiting.pop(), tmp_path)
            roster.files()
        return to_read

    roster = Roster(Campaign(tmp_path), progress=overtaken)
    assert len(roster.files()) == 1
    assert len(list(roster.as_last_read())) == 2
