"""The end of a fight: its summary, and sharing out the gear of the fallen."""

import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from rollsheet.campaign.backup import backup
from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.spoils import read_spoils
from rollsheet.core.character import Entry
from rollsheet.core.errors import Repeated
from rollsheet.editor import spoils
from rollsheet.editor.aftermath import Owner, adding_to_spoils, as_things
from rollsheet.editor.editor import Editor
from rollsheet.editor.gear import gaining
from rollsheet.editor.restoring import plan_to_restore
from rollsheet.editor.trading import Gain
from rollsheet.games import SHIPPED
from tests.fighters import after, own, someone

FIGHT = "/encounter"
GUN, VEST = "9 mm pistol", "Kevlar vest"


class Aftermath:
    """Ann's Ila and Bo's Rho, who fight hired guns. Each of those has a pistol, vest and radio."""

    def __init__(self, room):
        self.table, self.room, self.phones, self.tabs = room.table, room, {}, {}
        for player, name in (("Ann", "Ila"), ("Bo", "Rho")):
            made = someone("stargate").now
            self.table.campaign.add_as(made, self.table.folder / f"{name}.toml")
            self.tabs[name] = room.give(player, f"{name}.toml", texts={"name": name}) + "/play"
            self.phones[name] = room.phone(player)

    def fight(self, foes=1, fallen=1, end=True):
        guns = {"creature.stargate.hired-gun": str(foes)}
        self.table.post(FIGHT, "join", file=["Ila.toml", "Rho.toml"], **guns).raise_for_status()
        self.table.post(FIGHT, "next")
        keys = [each.key for each in self.table.workshop.fight.now().fight.fighters[2:]]
        for key in keys[:fallen]:
            self.table.post(FIGHT, "hurt", fighter=key, amount="40")
        if end:
            self.table.post(FIGHT, "end").raise_for_status()
        return keys

    def piles(self):
        return read_spoils(self.table.folder).contents.piles()

    def key(self, name):
        return next(pile.key for pile in self.piles() if pile.item.name == name)

    def mark_all(self, do):
        things = [thing.key for pile in self.piles() for thing in pile.things]
        self.table.post(FIGHT, do, thing=things).raise_for_status()

    def press(self, who, do, name, **more):
        form = {"do": do, "pile": self.key(name), **more}
        return self.phones[who].post(self.tabs[who], data=form)

    def where(self, name):
        """How many of one item each has, and the spoils."""
        found = Counter()
        for who in self.tabs:
            rows = self.table.open(f"{who}.toml").play().equipment.named(name)
            found[who] = sum(row.lot.quantity for row in rows)
        found["spoils"] = sum(pile.remaining for pile in self.piles() if pile.item.name == name)
        return dict(+found)


@pytest.fixture
def scene(room, unhurried):
    return Aftermath(room)


def test_the_summary_says_who_fell_and_only_their_gear_is_left(scene):
    table, keys = scene.table, scene.fight(foes=3, end=False)
    table.post(FIGHT, "down", fighter=keys[1])
    table.post("/c/Ila.toml/play", "hurt", amount="5")
    for _ in range(2):
        page = table.post(FIGHT, "end").text
    summary = table.workshop.fight.now().encounter.summary
    assert [each.fate for each in summary.on("foes")] == ["dead", "down", "standing"]
    assert [each.wounds for each in summary.on("party")] == ["Wounded", ""]
    assert "It broke off in round 1." in page
    assert [pile.item.shown for pile in scene.piles()] == [f"{GUN} ×2", f"{VEST} ×2", "Radio ×2"]
    scene.fight()
    assert "The party won in round 1." in table.get(FIGHT).text


def test_the_players_see_and_take_nothing_until_it_is_released(scene):
    scene.fight()
    pages = ("/", scene.tabs["Ila"])
    assert not any(VEST in scene.phones["Ila"].get(page).text for page in pages)
    assert scene.press("Ila", "claim", VEST).status_code == 409
    for do in ("release", "strip"):
        assert scene.press("Ila", do, VEST).status_code == 400
    scene.mark_all("release")
    for page in (scene.phones["Ila"].get(page).text for page in pages):
        assert (VEST in page, "Hired gun" in page) == (True, False)
    assert f"Took {VEST} from the spoils" in scene.press("Ila", "claim", VEST).text
    assert "Ila took 1" in scene.phones["Rho"].get(scene.tabs["Rho"]).text
    assert scene.table.open("Ila.toml").play().best_armour()[0].name == VEST


def test_of_two_who_claim_one_thing_at_once_one_gets_it(scene):
    scene.fight()
    scene.mark_all("release")
    with ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(lambda who: scene.press(who, "claim", GUN), scene.tabs))
    assert sorted(each.status_code for each in answers) == [200, 409]
    assert any("someone else has taken the last" in each.text for each in answers)
    assert scene.where(GUN) in ({"Ila": 1}, {"Rho": 1})


def test_a_claim_counts_once_through_a_restart_and_the_players_undo_does_not_reach_it(scene):
    scene.fight(foes=3, fallen=3)
    scene.mark_all("release")
    folder, pile = scene.table.folder, scene.key(GUN)
    spoils.take(Editor(), folder, scene.table.open("Ila.toml"), pile, "1", "request")
    with pytest.raises(Repeated):
        spoils.take(Editor(), folder, scene.table.open("Ila.toml"), pile, "1", "request")
    for _ in range(2):
        scene.press("Rho", "claim", GUN, once="one page")
    scene.press("Rho", "undo", GUN)
    scene.table.post("/c/Rho.toml/advance", "take-back")
    assert "only 1" in scene.press("Ila", "claim", GUN, count="2").text
    assert scene.where(GUN) == {"Ila": 1, "Rho": 1, "spoils": 1}


def test_the_end_of_a_fight_is_undone_only_once_its_spoils_are_back(scene):
    table = scene.table
    scene.fight()
    table.post(FIGHT, "claim", pile=scene.key(GUN), to="Ila.toml").raise_for_status()
    assert "put those back first" in table.post(FIGHT, "undo").text
    assert scene.where(GUN) == {"Ila": 1}
    for _ in range(2):
        table.post(FIGHT, "put-back", pile=scene.key(GUN), to="Ila.toml")
    table.post(FIGHT, "undo").raise_for_status()
    assert (scene.where(GUN), len(table.workshop.fight.now().order)) == ({}, 3)
    table.post(FIGHT, "end")
    assert scene.where(GUN) == {"spoils": 1}


def test_a_second_fight_adds_to_the_spoils_and_releases_nothing(scene):
    scene.fight(foes=2, fallen=2)
    scene.mark_all("release")
    scene.press("Ila", "claim", GUN)
    keys = scene.fight(foes=2, fallen=2, end=False)
    scene.table.post(FIGHT, "remove", fighter=keys[0])
    scene.table.post(FIGHT, "end")
    guns = [(pile.status, pile.remaining) for pile in scene.piles() if pile.item.name == GUN]
    assert guns == [("held", 2), ("released", 1)]
    scene.mark_all("release")
    scene.press("Rho", "claim", GUN, count="3").raise_for_status()
    assert scene.where(GUN) == {"Ila": 1, "Rho": 3}
    scene.press("Rho", "put-back", GUN)
    assert scene.where(GUN) == {"Ila": 1, "spoils": 3}


def test_what_is_left_behind_can_be_fetched_until_the_next_fight_ends(scene):
    scene.fight()
    for do in ("release", "leave"):
        scene.mark_all(do)
    assert VEST not in scene.phones["Ila"].get(scene.tabs["Ila"]).text
    scene.mark_all("hold")
    assert scene.where(VEST) == {"spoils": 1}
    scene.mark_all("leave")
    scene.fight(fallen=0)
    assert scene.piles() == []


def test_a_weapon_keeps_its_rounds_and_goes_back_only_as_it_was(scene):
    table, (foe,) = scene.table, scene.fight(fallen=0, end=False)
    table.post(FIGHT, "roll", fighter=foe, weapon=GUN).raise_for_status()
    table.post(FIGHT, "down", fighter=foe)
    table.post(FIGHT, "end")
    scene.mark_all("release")
    scene.press("Ila", "claim", GUN)
    assert table.open("Ila.toml").play().equipment.find(GUN).lot.fired == 1
    table.post("/c/Ila.toml/play", "roll", weapon=GUN)
    assert "cannot go back" in scene.press("Ila", "put-back", GUN).text
    assert scene.press("Rho", "put-back", GUN).status_code == 409
    assert scene.where(GUN) == {"Ila": 1}


def test_a_fallen_unique_npc_keeps_their_gear_until_the_referee_takes_it(scene):
    table = scene.table
    keys = scene.fight(end=False)
    table.post(FIGHT, "unique", fighter=keys[0])
    assert "keeps their gear" in table.post(FIGHT, "strip", fallen="hired-gun.toml").text
    assert "Still on Hired gun" in table.post(FIGHT, "end").text
    assert scene.piles() == []
    for _ in range(2):
        table.post(FIGHT, "strip", fallen="hired-gun.toml")
    assert table.open("hired-gun.toml").play().equipment.rows == []
    table.post(FIGHT, "undo")
    assert (table.workshop.fight.now().order, scene.where(GUN)) == ([], {"spoils": 1})


def test_gear_can_be_given_back_to_a_unique_npc_who_is_only_down(scene):
    table, (foe,) = scene.table, scene.fight(fallen=0, end=False)
    for do in ("unique", "down", "end"):
        table.post(FIGHT, do, fighter=foe)
    assert ">Hired gun</option>" in table.post(FIGHT, "strip", fallen="hired-gun.toml").text
    table.post(FIGHT, "claim", pile=scene.key(GUN), to="hired-gun.toml")
    assert [row.label for row in table.open("hired-gun.toml").play().equipment.rows] == [GUN]


def test_a_hidden_taker_is_not_named_to_the_players(scene):
    scene.table.rolled("stargate", "spy.toml", role="npc", name="Spy")
    scene.fight()
    scene.mark_all("release")
    scene.table.post(FIGHT, "claim", pile=scene.key(GUN), to="spy.toml").raise_for_status()
    assert "Spy" not in scene.phones["Ila"].get(scene.tabs["Ila"]).text


def test_a_backup_neither_doubles_nor_loses_spoils(scene, tmp_path):
    table = scene.table
    scene.fight(foes=2, fallen=2)
    scene.mark_all("release")
    older, laptop = backup(table.campaign), shutil.copytree(table.folder, tmp_path / "laptop")
    away = Campaign(laptop)
    spoils.take(Editor(), laptop, away.open(laptop / "Rho.toml"), scene.key(GUN), "1", "there")
    scene.press("Ila", "claim", GUN)
    for zipped in (older, backup(away), backup(away)):
        plan_to_restore(table.campaign, zipped, "backup.zip").carry_out()
    assert scene.where(GUN) == {"Ila": 1, "Rho": 1}
    scene.fight(fallen=0)
    plan_to_restore(table.campaign, older, "backup.zip").carry_out()
    assert scene.where(GUN) == {"Ila": 1, "Rho": 1}


def test_a_mistake_in_the_spoils_is_shown_to_the_referee_and_never_written_over(scene):
    table, path = scene.table, scene.table.folder / "table" / "spoils.toml"
    path.write_text(written := '[[things]]\nname = "SECRET"\nfigures = {kg = "much"}\n', "utf-8")
    scene.fight(end=False)
    assert "spoils.toml: things[1]: kg" in table.post(FIGHT, "end").text
    assert (path.read_text("utf-8"), len(table.workshop.fight.now().order)) == (written, 3)
    assert "SECRET" not in scene.phones["Ila"].get(scene.tabs["Ila"]).text
    path.write_text('# The chest\n[[things]]\nname = "Gold idol"\nquantity = 2\n', "utf-8")
    table.post(FIGHT, "end").raise_for_status()
    scene.mark_all("release")
    scene.press("Ila", "claim", "Gold idol")
    assert scene.where("Gold idol") == {"Ila": 1, "spoils": 1}
    assert "# The chest" in path.read_text("utf-8")
    older = backup(table.campaign)
    scene.press("Rho", "claim", "Gold idol")
    scene.fight(fallen=0)
    plan_to_restore(table.campaign, older, "backup.zip").carry_out()
    assert scene.where("Gold idol") == {"Ila": 1, "Rho": 1}


@pytest.mark.parametrize("game", SHIPPED)
def test_every_item_comes_through_the_spoils_as_it_was(table, game):
    table.rolled(game)
    hero = table.open()
    wares = [Gain(key, price="0") for key in hero.now.rules.pack.extras.equipment]
    foe = after(hero, *wares, own("Odd stick", kg=2.5, rounds=3))
    (file,) = adding_to_spoils(table.folder, as_things([Owner("Foe", foe)]))
    file.path.parent.mkdir()
    file.path.write_bytes(file.new)
    rows = {row.item.name: row for row in foe.play().equipment.rows}
    for thing in read_spoils(table.folder).contents.things:
        entry = gaining(hero.now, Entry("trade", trait=thing.name), thing.gear, "new")
        row = rows.pop(thing.name)
        assert entry.item == row.id or entry.figures == {"kg": 2.5, "rounds": 3}
    assert not rows


def test_one_who_fell_and_was_taken_out_is_in_the_summary_and_the_rest_keep_their_names(scene):
    first, second = scene.fight(foes=2, fallen=0, end=False)
    scene.table.post(FIGHT, "hurt", fighter=second, amount="40")
    scene.table.post(FIGHT, "remove", fighter=second)
    assert scene.table.workshop.fight.now().participant(first).name == "Hired gun 1"
    scene.table.post(FIGHT, "end")
    foes = scene.table.workshop.fight.now().encounter.summary.on("foes")
    assert [(each.name, each.fate) for each in foes] == [
        ("Hired gun 1", "standing"),
        ("Hired gun 2", "dead"),
    ]


def test_a_fight_that_a_backup_brings_back_leaves_its_gear_once(scene):
    scene.fight(foes=2, fallen=1, end=False)
    file = scene.table.folder / "table" / "encounter.toml"
    earlier = file.read_bytes()
    scene.table.post(FIGHT, "end")
    file.write_bytes(earlier)
    survivor = scene.table.workshop.fight.now().fight.fighters[-1].key
    scene.table.post(FIGHT, "hurt", fighter=survivor, amount="40")
    scene.table.post(FIGHT, "end").raise_for_status()
    assert {pile.remaining for pile in scene.piles()} == {2}
