"""Prepared encounters: making plans, and starting them."""

import re
from dataclasses import replace
from itertools import islice
from pathlib import Path

import pytest
from playwright.sync_api import expect

from rollsheet.campaign.backup import backup
from rollsheet.campaign.plans import plan_files, read_plan
from rollsheet.editor import playing
from rollsheet.editor.building import Write
from rollsheet.editor.command import mark
from rollsheet.editor.for_players import public_rolls
from rollsheet.editor.lineups import plan_as_turns
from rollsheet.editor.planning import group_mark
from rollsheet.editor.restoring import plan_to_restore
from rollsheet.editor.unique import SetUnique
from rollsheet.web.http import REFRESH
from tests.fighters import fight_of, someone

PLANS, PLAN = "/encounter/plans", "/encounter/plans/ambush.toml"
GUARDS = "creature.stargate.temple-guard"


@pytest.fixture
def table(table):
    """A party of one, an NPC, and a plan with three of a pack's guards."""
    table.rolled("stargate", name="Ila")
    table.rolled("stargate", "baron.toml", seed=5, role="npc", name="Baron")
    table.post(PLANS, "create", name="Ambush").raise_for_status()
    table.post(PLAN, "add-foes", **{GUARDS: "3"}).raise_for_status()
    return table


def plan_of(table, file="ambush.toml"):
    return read_plan(table.folder, file).contents


def files(table):
    return {path: path.read_bytes() for path in table.folder.rglob("*.toml")}


def names(table):
    return [each.name for each in table.workshop.fight.now().fight.fighters]


def test_a_plan_as_turns_is_the_fight_that_starting_it_gives_and_saves_nothing(table):
    table.post(PLAN, "add-allies", **{"copies.baron.toml": "2"})
    table.post(PLAN, "scene", metres="30", surprised="foes", cover="half")
    table.workshop.editor.do(table.open(), playing.Hurt("5"))
    before, roster = files(table), table.workshop.roster
    planned, again = (plan_as_turns(table.campaign, roster, plan_of(table)) for _ in range(2))
    assert files(table) == before
    assert planned.encounter == again.encounter

    table.post(PLAN, "start")
    for now in (planned, table.workshop.fight.now()):
        assert (now.fight.metres, now.fight.surprised, now.round) == (30, "foes", 0)
        assert [(f.name, f.side, f.stance.cover) for f in now.fight.fighters] == [
            ("Ila", "party", "half"),
            *((f"Temple guard {n}", "foes", "") for n in (1, 2, 3)),
            *((f"Baron {n}", "party", "") for n in (1, 2)),
        ]
        assert len({each.character for each in now.encounter.combatants}) == 3
        assert now.fight.fighters[0].play.state == table.open().character.play.wounds != {}
    assert "Ambush" in table.get("/encounter").text


def restart(table):
    """What the workshop remembered is gone, and only the files are left."""
    table.workshop.__init__(table.campaign)


def key_of(table, name):
    return next(each.key for each in table.workshop.fight.now().order if each.name == name)


def test_a_plan_is_a_readable_file_that_keeps_its_comments_and_its_name(table):
    path = table.folder / "table" / "plans" / "ambush.toml"
    assert path.read_text("utf-8") == (
        'format = 2\nname = "Ambush"\n\n[[foes]]\nname = "Temple guard"\ncount = 3\n'
        'game = "stargate"\ncreature = "temple-guard"\n'
    )
    path.write_text("# Mind the ring\n" + path.read_text("utf-8"), "utf-8")
    table.post(PLAN, "rename", name="At the <b>gate</b>")
    table.post(PLAN, "notes", text='Say "kree".\r\nThen <run>.')
    assert plan_of(table).notes == 'Say "kree".\nThen <run>.'
    assert path.read_text("utf-8").startswith("# Mind the ring\n")
    table.post(PLAN, "start")
    for page in (table.get(each).text for each in (PLANS, PLAN, "/encounter")):
        assert "At the &lt;b&gt;gate" in page
        assert "<run>" not in page
    assert "Then &lt;run&gt;." in table.get("/encounter").text


def test_no_two_plans_get_one_name_and_a_deleted_one_comes_back(table):
    assert "Another plan is called" in table.post(PLANS, "create", name=" AMBUSH ").text
    assert 'name="name" value="Ambush 2"' in table.get(PLAN).text
    for _ in range(2):
        table.post(PLAN, "duplicate", name="Ambush 2")
    assert plan_of(table, "ambush-2.toml").foes == plan_of(table).foes
    assert "Another plan is called" in table.post(PLAN, "rename", name="ambush 2").text

    table.post(PLAN, "delete")
    assert table.get(PLAN).status_code == 404
    table.post(PLANS, "create", name="Ambush")
    table.post(PLANS, "restore", plan="ambush.toml")
    assert table.post(PLANS, "restore", plan="ambush.toml").status_code == 404
    sizes = {each.title: each.plan.size for each in plan_files(table.folder)}
    assert sizes == {"Ambush": 0, "Ambush 2": 3, "Ambush 3": 3}


def test_a_stale_page_changes_no_other_line_and_overwrites_no_text(table):
    table.post(PLAN, "add-foes", **{"copies.baron.toml": "1"})
    guards, baron = map(group_mark, plan_of(table).foes)
    table.post(PLAN, "take-off", side="foes", seen=guards)
    table.post(PLAN, "notes", text="From one tab", seen=mark(""))
    before = files(table)
    for do, form in (
        ("take-off", {"side": "foes", "seen": guards}),
        ("group", {"side": "foes", "seen": guards, "copies": "9"}),
        ("notes", {"text": "From another", "seen": mark("")}),
        ("rename", {"name": "Raid", "seen": mark("An older name")}),
    ):
        assert table.post(PLAN, do, **form).status_code == 409
    assert "among the foes already" in table.post(PLAN, "add-foes", **{"copies.baron.toml": 1}).text
    assert files(table) == before
    table.post(PLAN, "group", side="foes", seen=baron, copies="2", cover="half")
    assert [(each.count, each.cover) for each in plan_of(table).foes] == [(2, "half")]


def test_a_plan_follows_a_renamed_npc_and_goes_on_without_a_deleted_one(table):
    table.post(PLAN, "add-foes", **{"copies.baron.toml": "1"})
    table.workshop.editor.do(table.open("baron.toml"), Write("name", "Count"))
    table.campaign.rename_after_character(table.open("baron.toml"))
    assert "<b>Count</b>" in table.get(PLAN).text
    table.post("/", "delete", file="count.toml")
    assert "Will not come: is no longer in the folder" in table.get(PLAN).text
    assert "Baron did not come" in table.post(PLAN, "start").text
    assert len(names(table)) == 4
    table.post("/encounter", "end")
    table.post("/bin", "restore", file="count.toml")
    table.post(PLAN, "start")
    assert names(table)[-1] == "Count"


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ('name = "A', "is not valid TOML at line 1"),
        ("metres = 5", "name: is missing"),
        ('name = "A"\nsurprized = "foes"', "surprised"),
        ('name = "A"\n[[foes]]\nfile = "a.toml"\ncount = 0', "foes[1].count: expected 1 or more"),
        ('name = "A"\n[[foes]]\ncount = 2', "foes[1]: give either a creature"),
        ('name = "A"\n[[foes]]\ncreature = "lodger"', "foes[1]: a creature needs the game"),
        ('name = "A"' + '\n[[foes]]\nfile = "a.toml"\ncount = 40' * 2, "toml: has 80 foes"),
    ],
)
def test_a_broken_plan_is_reported_with_its_place_and_stops_no_other(table, written, cause):
    (table.folder / "table" / "plans" / "bad.toml").write_text(written, "utf-8")
    before = files(table)
    for page in (table.get(PLANS), table.post(f"{PLANS}/bad.toml", "start")):
        assert "bad.toml: " in page.text
        assert cause in page.text
    assert files(table) == before
    assert table.post(PLAN, "start").is_success
    table.post(PLANS, "delete", plan="bad.toml")
    assert (table.folder / "table/plans/bin/bad.toml").read_text("utf-8") == written


def test_a_plan_can_be_written_by_hand(table):
    (table.folder / "table" / "plans" / "My raid.toml").write_text(
        'name = "Raid"\n[[foes]]\ngame = "Stargate"\ncreature = "Hired gun"\ncount = 2\n'
        '[[foes]]\ngame = "stargate"\ncreature = "hired-gnu"\n[[allies]]\nfile = "baron.toml"\n',
        "utf-8",
    )
    page = table.post(f"{PLANS}/My%20raid.toml", "start").text
    assert names(table) == ["Ila", "Hired gun 1", "Hired gun 2", "Baron"]
    assert "hired-gnu did not come: unknown creature" in page


def test_the_manuals_example_starts(table):
    manual = (Path(__file__).parents[2] / "docs" / "encounters.md").read_text("utf-8")
    plan, chest = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    (table.folder / "table" / "plans" / "ambush.toml").write_text(plan, "utf-8")
    (table.folder / "table" / "spoils.toml").write_text(chest, "utf-8")
    assert "Gold idol ×2" in table.post(PLAN, "start").text
    assert names(table) == ["Ila", *(f"Temple guard {n}" for n in (1, 2, 3, 4)), "Baron"]


def test_a_second_press_of_start_doubles_nobody_even_after_a_restart(table):
    for _ in range(2):
        for _ in range(2):
            table.post(PLAN, "start", once="one page")
        assert len(names(table)) == 4
        restart(table)
    for _ in range(2):
        table.post(PLAN, "send-in", once="another")
        restart(table)
    assert names(table) == ["Ila", *(f"Temple guard {n}" for n in range(1, 7))]


def test_a_running_fight_is_ended_only_by_one_who_saw_it_and_undo_brings_it_back(table):
    table.post("/encounter", "join", file="hero.toml")
    seen = table.workshop.fight.now().mark
    table.post("/encounter", "join", **{"copies.baron.toml": "1"})
    table.post("/encounter", "next")
    running = table.workshop.fight.now()
    assert "Another fight</a> is in round 1" in table.get(PLAN).text
    assert table.post(PLAN, "start").status_code == 409
    assert table.post(PLAN, "start", ending=seen).status_code == 409
    assert table.post("/encounter", "end", fight=seen).status_code == 409
    table.post(PLAN, "start", ending=running.mark)
    assert len(names(table)) == 4
    for _ in range(2):
        table.post("/encounter", "undo")
    assert table.workshop.fight.now().encounter == running.encounter


def test_a_fight_holds_sixty_with_the_party(table):
    assert "at most 60" in table.post(PLAN, "add-allies", **{GUARDS: "58"}).text
    table.post(PLAN, "add-allies", **{GUARDS: "57"})
    assert "With the party that makes 61" in table.get(PLAN).text
    assert "at most 60" in table.post(PLAN, "start").text
    assert names(table) == []


def test_only_the_living_of_the_foes_game_come(table):
    table.rolled("traveller", "pilot.toml", name="Pilot")
    table.rolled("stargate", "late.toml", name="Late")
    table.post("/c/late.toml/play", "live", kind="death")
    page = table.get(PLAN).text
    assert "Pilot is from another game than the foes." in page
    assert "Late is dead." in page
    table.post(PLAN, "start")
    assert names(table)[:2] == ["Ila", "Temple guard 1"]


def test_a_creature_joins_the_live_fight_with_no_file_and_has_its_own_wounds(table):
    table.post("/encounter", "join", file="hero.toml", **{GUARDS: "2"})
    first = key_of(table, "Temple guard 1")
    table.post("/encounter", "hurt", fighter=first, amount="5").raise_for_status()
    table.post("/encounter", "standing", fighter=key_of(table, "Ila"), answer="never")
    shot = {"fighter": first, "weapon": "staff-weapon", "at": key_of(table, "Ila")}
    table.post("/encounter", "attack", **shot, modifier="-99").raise_for_status()
    restart(table)
    assert table.get(f"/encounter?who={first}").is_success
    hurt = [bool(each.play.state) for each in table.workshop.fight.now().fight.fighters]
    assert hurt == [False, True, False]
    assert table.files() == ["baron.toml", "hero.toml"]


def test_a_creature_that_leaves_the_pack_keeps_its_place_until_it_is_back(table):
    ours = 'extends = "stargate"\n[creatures.imp]\nname = "Imp"\n'
    ours += 'values = { Muscle = "1D", Flex = "4D", Savvy = "2D" }\n'
    table.pack("stargate", ours)
    table.post("/encounter", "join", **{"creature.stargate.imp": "1"}).raise_for_status()
    table.pack("stargate", 'extends = "stargate"\n')
    assert "unknown creature" in table.get("/encounter").text
    table.pack("stargate", ours)
    assert not table.workshop.fight.now().order[0].is_out


def test_a_unique_npc_returns_with_their_wounds_and_their_gear(table):
    table.post(PLAN, "add-foes", **{"copies.baron.toml": "3"})
    table.post(PLAN, "unique", npc_id="baron.toml")
    table.post(PLAN, "start")
    baron = table.workshop.fight.now().participant(key_of(table, "Baron"))
    assert (baron.hidden, baron.fighter.side, len(names(table))) == (True, "foes", 5)
    table.post("/encounter", "join", **{"copies.baron.toml": "1"})
    assert len(names(table)) == 5
    table.post("/encounter", "hurt", fighter=baron.key, amount="5")
    table.post("/c/baron.toml/play", "loot", name="Sceptre")
    table.post("/encounter", "end")
    table.post(PLAN, "start")
    play = table.workshop.fight.now().participant(key_of(table, "Baron")).play
    assert "Wounded" in play.states()
    assert play.equipment.named("Sceptre")

    table.post("/encounter", "hurt", fighter=key_of(table, "Baron"), amount="40")
    table.post("/encounter", "end")
    assert "Will not come: is dead of wounds" in table.get(PLAN).text


@pytest.mark.parametrize(
    ("name", "file"), [("Baron", "baron.toml"), ("Temple guard 2", "temple-guard-2.toml")]
)
def test_a_copy_can_be_made_unique_in_the_middle_of_a_fight(table, name, file):
    table.post(PLAN, "add-foes", **{"copies.baron.toml": "1"})
    table.post(PLAN, "start")
    key, before = key_of(table, name), names(table)
    table.post("/encounter", "hurt", fighter=key, amount="5")
    for _ in range(2):
        table.post("/encounter", "unique", fighter=key)
    assert names(table) == before
    table.post("/encounter", "end")
    assert table.files() == sorted({"baron.toml", "hero.toml", file})
    kept = table.open(file)
    assert (kept.character.tags, list(kept.sheet.conditions)) == (("unique",), ["Wounded"])


def test_a_phone_catches_up_when_a_unique_npc_falls_and_learns_no_more(room):
    table, phone, tab = room.table, room.phone("Ann"), room.give("Ann") + "/play"
    table.workshop.editor.do(table.open("baron.toml"), SetUnique())
    table.post("/encounter", "join", file="hero.toml", **{"copies.baron.toml": "1"})
    assert "Baron" not in phone.get(tab).text
    table.post("/encounter", "reveal", fighter=key_of(table, "Baron"))
    page = phone.get(tab).text
    assert "Baron" in page
    table.post("/encounter", "hurt", fighter=key_of(table, "Baron"), amount="40")
    etag = re.search('data-etag="([^"]+)"', page)[1]
    assert phone.get(tab, headers={REFRESH: etag}).status_code == 200
    assert list(public_rolls(table.workshop.rolls, room.seats.read())) == []


def test_surprise_costs_a_side_its_first_turn_and_is_settled_before_the_start(table):
    table.post(PLAN, "start")
    table.post("/encounter", "initiative", fighter=key_of(table, "Temple guard 1"), value="99")
    table.post("/encounter", "surprise", surprised="foes")
    assert table.get("/encounter").text.count(">surprised</span>") == 3
    turns = []
    for _ in range(2):
        table.post("/encounter", "next")
        now = table.workshop.fight.now()
        turns.append((now.round, now.turn.name))
    assert turns == [(1, "Ila"), (2, "Temple guard 1")]
    assert ">surprised</span>" not in table.get("/encounter").text
    assert "before the first round" in table.post("/encounter", "surprise", surprised="").text


def test_an_ambush_by_hidden_foes_is_fought_in_the_first_round(room):
    table, phone, home = room.table, room.phone("Ann"), room.give("Ann")
    table.post(PLAN, "scene", surprised="party")
    table.post(PLAN, "start")
    table.post("/encounter", "initiative", fighter=key_of(table, "Temple guard 1"), value="99")
    table.post("/encounter", "next")
    page = phone.get(f"{home}/play").text
    assert ("surprised" in page, "End my turn" in page, "guard" in page) == (True, False, False)
    shot = {"weapon": "staff-weapon", "at": key_of(table, "Ila"), "modifier": "-99"}
    table.post("/encounter", "attack", fighter=key_of(table, "Temple guard 1"), **shot)
    fight = table.workshop.fight
    assert fight.latest is not None, "she was asked for a defence"
    for _ in range(3):
        assert fight.now().round == 1
        table.post("/encounter", "next")
    # From the second round on, the phones wait for no hidden fighter.
    assert (fight.now().round, fight.now().turn.name) == (2, "Temple guard 1")
    assert "End my turn" in phone.get(f"{home}/play").text


def test_a_plans_boxes_and_the_surprise_save_themselves(table, hosted, tabs):
    page = tabs(hosted.address + PLAN)
    page.get_by_label("How many of Temple guard").fill("5")
    page.get_by_label("Cover of Temple guard").focus()
    page.get_by_label("Cover of Temple guard").select_option("half")
    page.get_by_label("Range in metres").fill("25")
    page.get_by_label("Surprised").focus()
    page.get_by_label("Surprised").select_option("foes")
    page.get_by_label("Notes").fill("They run.")
    page.get_by_role("button", name="Start this fight").click()
    expect(page.locator("#plan-notes")).to_contain_text("They run.")
    fight = table.workshop.fight.now().fight
    assert [each.stance.cover for each in fight.fighters] == ["", *["half"] * 5]
    assert (fight.metres, fight.surprised) == (25, "foes")
    page.get_by_label("Surprised").select_option("party")
    expect(page.locator(".fighter", has_text="surprised")).to_have_count(1)


def test_a_backup_brings_back_a_lost_plan_and_doubles_no_renamed_one(table):
    table.post(PLAN, "duplicate", name="Raid")
    zipped = backup(table.campaign)
    table.post(PLAN, "rename", name="At the gate")
    (table.folder / "table" / "plans" / "raid.toml").unlink()
    plan_to_restore(table.campaign, zipped, "backup.zip").carry_out()
    assert [each.title for each in plan_files(table.folder)] == ["At the gate", "Raid"]


def test_a_new_fight_does_not_open_on_the_last_fights_attack(table):
    table.post(PLAN, "start")
    ila, guard, *_ = (each.key for each in table.workshop.fight.now().fight.fighters)
    page = table.post("/encounter", "attack", who=ila, weapon="unarmed", at=guard).text
    assert "Ila attacks" in re.search(r'id="latest".*?id="rolls"', page, re.S)[0]
    page = table.post(PLAN, "start", ending=table.workshop.fight.now().mark).text
    assert "Ila attacks" not in re.search(r'id="latest".*?id="rolls"', page, re.S)[0]


def test_the_last_of_several_copies_becomes_a_new_npc_and_leaves_the_pattern_alone(table):
    table.post(PLAN, "add-foes", **{"copies.baron.toml": "2"})
    table.post(PLAN, "start")
    table.post("/encounter", "next")
    pattern = table.open("baron.toml").data
    table.post("/encounter", "remove", fighter=key_of(table, "Baron 2"))
    table.workshop.fight.make_unique(key_of(table, "Baron 1"))
    assert (table.open("baron.toml").data, table.open("baron-1.toml").sheet.title) == (
        pattern,
        "Baron 1",
    )
    table.post(PLAN, "add-foes", **{"copies.baron-1.toml": "1"})
    table.post(PLAN, "start", ending=table.workshop.fight.now().mark)
    assert names(table)[-3:] == ["Baron 2", "Baron 3", "Baron 1"]
    assert "Baron 1 is in the fight already." in table.post(PLAN, "send-in").text


def test_the_surprised_take_no_turn_in_any_phase_of_the_first_round():
    agent = someone("dark-conspiracy")
    fight = replace(fight_of(agent, agent), surprised="party")
    assert list(islice(fight.turns_to_come(), 2)) == [(1, 1, "b"), (2, 2, "a")]
