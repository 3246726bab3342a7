"""The Encounter page: a fight's order, its wounds, and its file."""

import re
import zipfile
from pathlib import Path

import pytest

from rollsheet.campaign.encounter import CombatantResult, Summary
from rollsheet.editor.for_players import public_order
from rollsheet.editor.joining import Joiner
from rollsheet.web.workshop import Workshop

PAGE = "/encounter"


def fight(table, game, copies=2):
    table.rolled(game, name="Ila")
    table.rolled(game, "thug.toml", seed=5, name="Thug", role="npc")
    table.post(PAGE, "join", file="hero.toml", **{"copies.thug.toml": copies})
    return {each.name: each.key for each in now(table).order}


def now(table):
    """The fight as a workshop that has just started finds it."""
    return Workshop(table.campaign).fight.now()


def place(table, keys, *initiatives):
    for key, value in zip(keys.values(), initiatives, strict=True):
        table.post(PAGE, "initiative", fighter=key, value=value)


def steps(table, count):
    for _ in range(count):
        table.post(PAGE, "next")
        stands = now(table)
        yield stands.round, stands.encounter.phase, stands.turn.name


def lost(table):
    return {f.name: sum(t.most - t.now for t in f.opened.sheet.tracks) for f in now(table).order}


def test_each_copy_has_its_own_wounds_and_a_players_are_in_their_file(table):
    keys = fight(table, "traveller")
    assert [each.hidden for each in now(table).order] == [False, True, True]
    original = table.open("thug.toml").data
    for _ in range(2):
        table.post(PAGE, "hurt", fighter=keys["Thug 2"], amount="3", once="f")
    table.post(PAGE, "hurt", fighter=keys["Ila"], amount="1")
    assert lost(table) == {"Ila": 1, "Thug 1": 0, "Thug 2": 3}
    assert table.open("thug.toml").data == original
    assert table.open().character.play
    table.post("/c/hero.toml/play", "condition", name="Prone")
    table.post(PAGE, "undo")
    table.post(PAGE, "undo")
    assert lost(table) == {"Ila": 0, "Thug 1": 0, "Thug 2": 0}
    assert table.open().sheet.conditions == ["Prone"]


def test_turns_go_by_initiative_and_pass_the_dead_by(table):
    keys = fight(table, "traveller")
    table.post(PAGE, "roll-initiative")
    assert None not in [each.initiative for each in now(table).order]
    assert sorted(roll.secret for roll in table.workshop.rolls) == [False, True, True]
    place(table, keys, 7, 9, 3)
    assert list(steps(table, 2)) == [(1, 1, "Thug 1"), (1, 1, "Ila")]
    table.post(PAGE, "hurt", fighter=keys["Thug 2"], amount="99")
    assert list(steps(table, 1)) == [(2, 1, "Thug 1")]
    table.post(PAGE, "remove", fighter=keys["Thug 1"])
    assert list(steps(table, 1)) == [(2, 1, "Ila")]


def test_dark_conspiracy_counts_phases_down(table):
    keys = fight(table, "dark-conspiracy", 1)
    assert None not in [each.initiative for each in now(table).order]
    place(table, keys, 3, 1)
    expected = [(1, 3, "Ila"), (1, 2, "Ila"), (1, 1, "Ila"), (1, 1, "Thug"), (2, 3, "Ila")]
    assert list(steps(table, 5)) == expected


def test_a_stun_wears_off_at_the_end_of_the_next_round(table):
    keys = fight(table, "stargate", 1)
    place(table, keys, 9, 3)
    list(steps(table, 1))
    table.post(PAGE, "hurt", fighter=keys["Thug"], amount="1")
    stunned = [bool(now(table).order[1].opened.sheet.conditions) for _ in steps(table, 4)]
    assert stunned == [True, True, True, False]


def test_a_rolled_hit_meets_armour_lands_once_and_can_be_aimed_again(table):
    keys = fight(table, "traveller")
    for item in table.open().sheet.listed("Equipment"):
        table.post("/c/hero.toml/play", "stow", key=item.key, value=1)
    table.post("/c/hero.toml/play", "loot", name="Quilt", **{"figure.protection": "2"})
    table.post("/c/thug.toml/play", "loot", name="Pipe", **{"figure.damage": "2D6"})
    table.post(PAGE, "roll", who=keys["Thug 1"], weapon="Pipe", only="damage", dice="1 4")
    (roll,) = table.workshop.rolls
    assert (roll.name, roll.copy, roll.secret) == ("Thug 1", keys["Thug 1"], True)
    table.post(PAGE, "land", roll=roll.id, fighter=keys["Thug 2"])
    assert "applied already" in table.post(PAGE, "land", roll=roll.id, fighter=keys["Ila"]).text
    table.post(PAGE, "undo")
    table.post(PAGE, "land", roll=roll.id, fighter=keys["Ila"])
    assert lost(table) == {"Ila": 3, "Thug 1": 0, "Thug 2": 0}


def test_a_copy_spends_its_own_character_points(table):
    keys = fight(table, "stargate")
    table.edit("grant", "/advance", "thug.toml", kind="award", amount="3")
    original = table.open("thug.toml")
    table.post(PAGE, "roll", who=keys["Thug 1"], trait=original.sheet.attributes[0].id)
    (roll,) = table.workshop.rolls
    paid = next(key for key, sequel in roll.outcome.sequels.items() if sequel.entry)
    table.post(PAGE, "follow", roll=roll.id, sequel=paid)
    sheets = {each.name: each.opened.sheet for each in now(table).order}
    left = {name: sheet.stat("character_points").value for name, sheet in sheets.items()}
    assert (left["Thug 1"], left["Thug 2"]) == (2, 3)
    assert table.open("thug.toml").data == original.data


def test_a_game_with_no_initiative_takes_it_typed(table):
    keys = fight(table, "dcs", 1)
    assert "Roll initiative" not in table.get(PAGE).text
    place(table, keys, 1, 2)
    assert list(steps(table, 2)) == [(1, 1, "Thug"), (1, 1, "Ila")]


def test_the_fight_outlasts_a_rename_and_the_bin(table):
    keys = fight(table, "traveller")
    table.post(PAGE, "hurt", fighter=keys["Thug 1"], amount="2")
    table.post("/", "rename", file="thug.toml", text="Bruiser")
    assert lost(table) == {"Ila": 0, "Bruiser 1": 2, "Bruiser 2": 0}
    binned = table.campaign.delete(table.folder / "bruiser.toml")
    assert "restore it from the bin" in table.get(PAGE).text
    assert list(steps(table, 2)) == [(1, 1, "Ila"), (2, 1, "Ila")]
    table.campaign.restore(binned)
    assert lost(table)["Bruiser 1"] == 2


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("hidden = true", "hiden = true", "combatants[2].hiden"),
        ("number = 1", 'number = "one"', "expected a whole number"),
        ("format = 2", "format = ", "not valid TOML at line 1"),
    ],
)
def test_a_bad_edit_is_explained_and_never_written_over(table, old, new, why):
    fight(table, "traveller")
    path = table.folder / "table" / "encounter.toml"
    path.write_text(text := path.read_text().replace(old, new))
    for page in (table.get(PAGE), table.post(PAGE, "end")):
        assert "encounter.toml" in page.text
        assert why in page.text
    assert path.read_text() == text


def test_a_comment_in_the_file_is_kept(table):
    keys = fight(table, "traveller")
    path = table.folder / "table" / "encounter.toml"
    path.write_text("# The docks\n" + path.read_text())
    table.post(PAGE, "hurt", fighter=keys["Thug 2"], amount="2")
    table.post(PAGE, "reveal", fighter=keys["Thug 2"])
    assert "# The docks" in path.read_text()
    assert lost(table)["Thug 2"] == 2
    assert [each.hidden for each in now(table).order] == [False, True, False]


@pytest.mark.parametrize("inside", ["", "villains"])
def test_the_file_that_joined_fights_though_another_has_its_id(table, inside):
    (folder := table.folder / inside).mkdir(exist_ok=True)
    table.rolled("traveller", folder / "a.toml", name="Ila")
    (folder / "b.toml").write_bytes((folder / "a.toml").read_bytes().replace(b"Ila", b"Oss"))
    table.workshop.fight.join([Joiner(table.open(folder / "b.toml"))])
    assert [(each.name, each.opened.path.name) for each in now(table).order] == [("Oss", "b.toml")]


def test_undo_leaves_a_later_change_alone(table):
    keys = fight(table, "traveller")
    table.post(PAGE, "hurt", fighter=keys["Ila"], amount="2")
    table.post("/c/hero.toml/play", "condition", name="Prone")
    table.post(PAGE, "undo")
    assert (lost(table)["Ila"], table.open().sheet.conditions) == (0, ["Prone"])
    table.post(PAGE, "hurt", fighter=keys["Ila"], amount="2")
    table.post("/c/hero.toml/play", "hurt", amount="1")
    assert "has changed again since" in table.post(PAGE, "undo").text
    assert lost(table)["Ila"] == 3


def test_a_fight_that_the_released_version_saved_opens_whole_and_goes_on(table):
    with zipfile.ZipFile(Path(__file__).parents[1] / "corpus/sent-by-2.0/backup.zip") as backup:
        backup.extractall(table.folder)
    stands = now(table)
    rows = [(f.initiative, f.hidden, f.fighter.side, f.opened.changes) for f in stands.order]
    assert rows == [(30, False, "party", ()), (20, True, "foes", ()), (10, True, "foes", ())]
    hero, wounded, other = stands.order
    assert (stands.round, stands.turn, wounded.play.states()) == (1, hero, ["Wounded"])
    table.post(PAGE, "attack", who=hero.key, weapon="unarmed", at=other.key).raise_for_status()
    assert now(table).participant(wounded.key).play.states() == ["Wounded"]


def undo_mark(table):
    return re.search(r'id="undoing".*?name="seen" value="(\w+)"', table.get(PAGE).text, re.S)[1]


def test_undo_takes_back_only_the_step_that_its_button_named(table):
    keys = fight(table, "traveller")
    table.post(PAGE, "hurt", fighter=keys["Thug 1"], amount="1")
    stale = undo_mark(table)
    table.post(PAGE, "hurt", fighter=keys["Thug 2"], amount="2")
    assert "nothing was taken back" in table.post(PAGE, "undo", seen=stale).text
    assert lost(table) == {"Ila": 0, "Thug 1": 1, "Thug 2": 2}
    latest = undo_mark(table)
    for _ in range(2):
        table.post(PAGE, "undo", seen=latest)
    assert lost(table) == {"Ila": 0, "Thug 1": 1, "Thug 2": 0}
    table.post(PAGE, "undo", seen=stale)
    assert lost(table) == {"Ila": 0, "Thug 1": 0, "Thug 2": 0}


@pytest.mark.parametrize(
    ("leaving", "is_given_first", "dazed_turns"),
    [
        ("Thug 1", True, [(1, "Thug 2"), (2, "Ila")]),
        ("Thug 1", False, [(1, "Thug 2"), (2, "Ila")]),
        ("Thug 2", True, [(2, "Ila"), (2, "Thug 1")]),
    ],
)
def test_a_condition_lasts_its_round_though_whoever_had_the_turn_leaves(
    table, leaving, is_given_first, dazed_turns
):
    keys = fight(table, "traveller")
    place(table, keys, 9, 5, 1)
    while (now(table).turn or now(table).order[0]).name != leaving:
        table.post(PAGE, "next")
    posts = [
        ("condition", {"fighter": keys["Ila"], "name": "Dazed", "rounds": "1"}),
        ("remove", {"fighter": keys[leaving]}),
    ]
    for action, fields in posts if is_given_first else reversed(posts):
        table.post(PAGE, action, **fields)
    turns = [(round, name) for round, _, name in steps(table, 4) if table.open().sheet.conditions]
    assert turns == dazed_turns


def test_two_npcs_of_one_name_are_told_apart_without_giving_a_hidden_one_away(table):
    def names():
        return [each.name for each in now(table).order]

    def public_names():
        return [each.name for each in public_order(now(table)).places]

    table.rolled("traveller", "a.toml", seed=1, name="Guard", role="npc")
    table.rolled("traveller", "b.toml", seed=2, name="Guard", role="npc")
    table.post(PAGE, "join", **{"copies.a.toml": 2})
    table.post(PAGE, "join", **{"copies.b.toml": 1})
    *as_keys, b_key = [each.key for each in now(table).order]
    all_hidden = names()
    assert len(set(all_hidden)) == 3
    table.post(PAGE, "reveal", fighter=as_keys[0])
    assert names() == ["Guard", *all_hidden[1:]]
    table.post(PAGE, "undo")
    table.post(PAGE, "reveal", fighter=b_key)
    assert public_names() == ["Guard"]
    assert names() == [*all_hidden[:2], "Guard"]

    table.post(PAGE, "reveal", fighter=as_keys)
    told_apart = public_names()
    assert told_apart == all_hidden
    assert told_apart in (
        ["Guard (A) 1", "Guard (A) 2", "Guard (B)"],
        ["Guard (B) 1", "Guard (B) 2", "Guard (A)"],
    )
    table.post(PAGE, "next")
    table.post(PAGE, "remove", fighter=b_key)
    assert public_names() == told_apart[:2]
    table.post(PAGE, "unique", fighter=as_keys[1])
    assert table.open("guard-2.toml").sheet.name == "Guard 2"


def test_a_newcomer_does_not_take_the_number_of_one_who_left(table):
    keys = fight(table, "traveller")
    table.post(PAGE, "reveal", fighter=list(keys.values()))
    table.post(PAGE, "next")
    table.post(PAGE, "remove", fighter=keys["Thug 2"])
    table.post(PAGE, "join", **{"copies.thug.toml": 1})
    assert [each.name for each in now(table).order] == ["Ila", "Thug 1", "Thug 3"]


@pytest.mark.parametrize(
    ("party", "foes", "verdict"),
    [
        ("standing down", "dead left", "The party won"),
        ("left", "dead", "The party won"),
        ("dead", "left", "The party fell"),
        ("dead down", "standing dead", "The party fell"),
        ("dead left", "standing", "The party lost"),
        ("left", "standing down", "The party withdrew"),
        ("standing", "left", "The foes withdrew"),
        ("standing", "standing dead", "It broke off"),
        ("down", "dead", "Nobody was left standing"),
    ],
)
def test_the_verdict_follows_how_each_side_ended(party, foes, verdict):
    fighters = [
        CombatantResult(name="Someone", side=side, fate=fate)
        for side, fates in (("party", party), ("foes", foes))
        for fate in fates.split()
    ]
    assert Summary(rounds=2, fighters=fighters).verdict == f"{verdict} in round 2."


@pytest.mark.parametrize(
    ("leaving", "verdict", "fates"),
    [
        ("Thug 2", "The party won", {"Ila": "standing", "Thug 1": "dead", "Thug 2": "left"}),
        ("Ila", "The party withdrew", {"Ila": "left", "Thug 1": "dead", "Thug 2": "standing"}),
    ],
)
def test_one_who_flees_is_in_the_summary_and_the_journal(table, leaving, verdict, fates):
    keys = fight(table, "traveller")
    place(table, keys, 9, 5, 1)
    table.post(PAGE, "next")
    table.post(PAGE, "hurt", fighter=keys["Thug 1"], amount="99")
    table.post(PAGE, "remove", fighter=keys[leaving])
    if leaving == "Ila":
        table.post(PAGE, "join", file="hero.toml")
        table.post(PAGE, "remove", fighter=now(table).playing(table.open().path).key)
    table.post(PAGE, "end")
    summary = now(table).encounter.summary
    assert sorted((each.name, each.fate) for each in summary.fighters) == sorted(fates.items())
    assert summary.verdict == f"{verdict} in round 1."
    assert f"{leaving} (left)" in table.get("/journal").text
