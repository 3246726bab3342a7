"""Each item is itself: its figures are the ones that play uses, and its rounds go where it goes."""

from dataclasses import replace

import pytest

import rollsheet
from rollsheet.campaign.folder import open_character
from rollsheet.core import extras
from rollsheet.core.character import Entry, new_id
from rollsheet.core.errors import BadInput, Conflict
from rollsheet.core.extras import with_gear_stats
from rollsheet.core.pack import Gear
from rollsheet.core.sheet import Item
from rollsheet.editor import rolls
from rollsheet.editor.accepting import Keep
from rollsheet.editor.advancing import Cancel, Correct, TakeBack
from rollsheet.editor.command import mark
from rollsheet.editor.editor import Editor
from rollsheet.editor.gear import fault_in_row
from rollsheet.editor.playing import PutDown, Reload, Strike
from rollsheet.editor.trading import Cash, EditItem, Gain, PartWith, handing_over


@pytest.fixture
def bare(saved):
    """Someone who has money and nothing else."""

    def made(game="traveller"):
        hero = saved(game, {"origin": "existing"})
        hero.do(Cash("9000"))
        return hero

    return made


def rows(hero):
    return [(row.shown, row.rounds_left) for row in hero.opened.play().equipment.rows]


def figures(hero, name):
    return {s.key: s.value for s in hero.opened.play().equipment.find(name).item.stats}


def fire(hero, weapon):
    hero.do(rolls.throw(hero.opened, rolls.ready(hero.opened, weapon=weapon))[1])


def hand(giver, taker, what, count="1"):
    Editor().do_each(handing_over(giver.opened, taker.opened, what, count, new_id()))


def test_loot_with_only_a_weight_leaves_the_vest_that_is_worn(bare):
    hero = bare()
    hero.do(Gain("Flak Vest"), Gain("Flak Vest", price="0", figures={"kg": "3"}))
    assert figures(hero, "Flak Vest #1") == {"protection": 4, "weight": "2.5 kg"}
    assert figures(hero, "Flak Vest #2") == {"protection": 4, "weight": "3 kg"}
    for down in ("Flak Vest #2", "Flak Vest #1"):
        hero.do(Strike("4"))
        assert "4 less 4 for Flak Vest" in hero.said
        hero.do(PutDown(down))
    hero.do(Strike("1"))
    assert "No armour" in hero.said


def test_a_looted_rifle_is_not_the_characters_own(bare):
    hero = bare()
    hero.do(Gain("Rifle"), Gain("Rifle", figures={"damage": "6d6"}))
    hero.do(Gain("rifle", figures={"damage": "6D6"}))
    assert rows(hero) == [("Rifle", 10), ("Rifle #2 ×2", 10)]
    needs = [rolls.ready_damage(hero.opened, each).check.needs for each in ("Rifle", "Rifle #2")]
    assert needs == ["3D6+1", "6D6"]
    with pytest.raises(BadInput, match=r'"Rifle #1" \(Damage 3D6\+1.*"Rifle #2" \(Damage 6D6'):
        hero.do(PartWith("Rifle"))
    hero.do(PartWith("Rifle #2", "2"))
    assert (rows(hero), figures(hero, "Rifle")["damage"]) == ([("Rifle", 10)], "3D6+1")


def test_dark_conspiracys_loot_with_a_catalogue_name_can_be_sold_and_dropped(bare):
    hero = bare("dark-conspiracy")
    hero.do(Gain("Revolver", "2", figures={"damage": "5D6"}))
    sheet = hero.do(PartWith("Revolver", price="10"), PartWith("Revolver"))
    assert (rows(hero), sheet.stat("money").value) == ([], 9010)


def test_protection_with_a_plus_protects(bare):
    hero = bare()
    hero.do(Gain("Quilt", figures={"protection": "+5"}), Strike("6"))
    assert (figures(hero, "Quilt"), "6 less 5 for Quilt" in hero.said) == ({"protection": 5}, True)


@pytest.mark.parametrize(
    ("game", "typed", "why"),
    [
        ("dark-conspiracy", {"protection": "2", "covers": "torso"}, "unknown place 'torso'"),
        ("dark-conspiracy", {"protection": "1D"}, "how many dice"),
        ("dark-conspiracy", {"damage": "1D6", "ranges": "1/2/3/4/5"}, "at most 4"),
        ("traveller", {"protection": "2", "covers": "chest"}, "no rule for “covers”"),
        ("traveller", {"protection": "thick"}, "points that it stops"),
        ("traveller", {"protection": "-2"}, "from 0"),
        ("traveller", {"damage": "2D6", "skill": "Zapping"}, "unknown trait 'Zapping'"),
        ("traveller", {"damage": "2D6+"}, "dice such as"),
        ("traveller", {"damage": "2D6", "ranges": "30/10"}, "longer than the last"),
        ("traveller", {"kg": "heavy"}, "weight in kilograms"),
        ("traveller", {"dammage": "2D6"}, "did you mean 'damage'"),
        ("stargate", {"damage": "Charm+1D"}, "adds Charm"),
        ("stargate", {"damage": "2D8"}, "die code"),
        ("dcs", {"damage": "1D8", "skill": "Zapping"}, "unknown trait"),
    ],
)
def test_a_figure_that_cannot_work_is_refused(bare, game, typed, why):
    hero = bare(game)
    with pytest.raises(BadInput, match=why):
        hero.do(Gain("Thing", figures=typed))
    assert rows(hero) == []


def test_an_item_is_edited_and_edited_back(bare):
    hero = bare()
    hero.do(Gain("Pistol", "2"))
    fire(hero, "Pistol")
    hero.do(EditItem("pistol", "Lucky", {"damage": "4D6", "ranges": ""}))
    assert rows(hero) == [("Pistol", 12), ("Lucky", 11)]
    assert figures(hero, "Lucky") == {"damage": "4D6", "rounds": 12, "weight": "0.9 kg"}
    assert rolls.ready(hero.opened, weapon="Lucky").task.name == "Gun Combat"
    its_id = hero.opened.play().equipment.find("Lucky").id
    hero.do(EditItem("Lucky", figures={"damage": "5D6"}))
    assert hero.opened.play().equipment.find("Lucky").id == its_id
    sheet = hero.do(EditItem("Lucky", "Pistol", {"damage": "2D6+2", "ranges": "15/50"}))
    assert [item.shown for item in sheet.listed("Equipment")] == ["Pistol ×2"]
    assert rows(hero) == [("Pistol", 12), ("Pistol #2", 11)]


def test_two_pistols_have_their_own_rounds_and_stack_again_when_alike(bare):
    hero = bare()
    hero.do(Gain("Pistol", "2"))
    assert rows(hero) == [("Pistol ×2", 12)]
    for _ in range(13):
        fire(hero, "Pistol")
    assert rows(hero) == [("Pistol", 0), ("Pistol #2", 11)]
    hero.do(Reload("Pistol"), Reload("Pistol"))
    assert rows(hero) == [("Pistol ×2", 12)]


def test_a_weapon_keeps_its_rounds_when_handed_over_and_back(bare):
    ila, bo = bare(), bare()
    for each in (ila, bo):
        each.do(Gain("Pistol"))
    fire(ila, "Pistol")
    hand(ila, bo, "Pistol")
    assert (rows(ila), rows(bo)) == ([], [("Pistol", 12), ("Pistol #2", 11)])
    hand(bo, ila, "Pistol #2")
    assert (rows(ila), rows(bo)) == ([("Pistol", 11)], [("Pistol", 12)])


@pytest.mark.parametrize("back", [TakeBack(), Cancel("3", reason="A slip")])
def test_a_sale_that_is_taken_back_returns_the_weapon_as_it_was(bare, back):
    hero = bare()
    hero.do(Gain("Pistol"))
    fire(hero, "Pistol")
    hero.do(PartWith("Pistol", price="5"), back)
    assert rows(hero) == [("Pistol", 11)]
    hero.do(PartWith("Pistol"), Gain("Pistol"))
    assert rows(hero) == [("Pistol", 12)]


def test_grenades_are_used_up(bare):
    hero = bare("stargate")
    hero.do(Gain("Pouch of grenades"))
    for _ in range(4):
        fire(hero, "grenades")
    with pytest.raises(BadInput, match="cannot be reloaded"):
        hero.do(Reload("grenades"))
    with pytest.raises(BadInput, match="is used up"):
        fire(hero, "grenades")


def test_loot_that_was_handed_on_cannot_be_cancelled_into_two(bare):
    ila, bo = bare(), bare()
    ila.do(Gain("Idol"))
    hand(ila, bo, "Idol")
    with pytest.raises(BadInput, match="entry 3 depends on that"):
        ila.do(Cancel("2", reason="A slip"))


def test_armour_from_another_game_says_that_it_does_not_work(bare):
    marine, ila = bare("stargate"), bare()
    marine.do(Gain("Kevlar vest"))
    hand(marine, ila, "Kevlar vest")
    (row,) = ila.opened.play().equipment.rows
    assert "not '1D'" in fault_in_row(ila.opened.now, row)


def test_two_entries_of_a_catalogue_with_one_name_are_two_items(tmp_path):
    (pack := tmp_path / "twins.toml").write_text(
        'extends = "traveller"\n[equipment.old-rifle]\nname = "Rifle"\ndamage = "1D6"\n', "utf-8"
    )
    rules = rollsheet.load_rules("traveller", packs=[pack])
    made = rollsheet.evaluate(rules, rules.blank().with_answer("origin", "existing"))
    opened = open_character(rollsheet.save(made, tmp_path / "table"))
    after = Editor().do(opened, Gain("rifle", price="0"), Gain("old-rifle")).after
    assert [each.gear.damage for each in after.play().weapons()] == ["3D6+1", "1D6"]


def test_a_game_that_takes_gear_into_its_draft_gets_none_with_figures_of_its_own():
    made, taken = rollsheet.roll("dcs", seed=1), []

    def equip(_draft, name, count):
        taken.append((name, count))
        return True

    rules = replace(made.rules, game=replace(made.rules.game, equip=equip))
    ledger = [
        Entry("gear", trait="Oar", amount=2),
        Entry("trade", trait="Oar", amount=1, figures={"kg": 1}),
    ]
    sheet = rollsheet.evaluate(rules, made.character.with_ledger(ledger)).sheet
    assert taken == [("Oar", 2)]
    assert [each.shown for each in sheet.listed("Equipment") if each.name == "Oar"] == ["Oar"]


def seen(hero, name):
    return mark(hero.opened.play().equipment.find(name).identity)


def test_a_stale_edit_does_not_wipe_another(bare):
    hero = bare()
    hero.do(Gain("Pistol"))
    stale = EditItem(
        "Pistol", figures={"damage": "2D6+2", "rounds": "20"}, seen=seen(hero, "Pistol")
    )
    hero.do(EditItem("Pistol", figures={"damage": "6D6"}))
    with pytest.raises(Conflict):
        hero.do(stale)
    assert figures(hero, "Pistol")["damage"] == "6D6"


def test_a_stale_sale_does_not_sell_the_next_pistol(bare):
    hero = bare()
    hero.do(Gain("Pistol", "2"))
    fire(hero, "Pistol")
    fired = seen(hero, "pistol")
    hero.do(PartWith("pistol", seen=fired))
    with pytest.raises(Conflict):
        hero.do(PartWith("pistol", seen=fired))
    assert rows(hero) == [("Pistol", 12)]


def test_taking_an_edit_back_brings_no_round_back(bare):
    hero = bare()
    hero.do(Gain("Pistol"))
    fire(hero, "Pistol")
    hero.do(EditItem("Pistol", figures={"damage": "5D6"}))
    fire(hero, "Pistol")
    hero.do(TakeBack())
    assert rows(hero) == [("Pistol", 10)]


@pytest.mark.parametrize("keeps", [False, True])
def test_a_weapon_rolls_the_damage_that_was_accepted(bare, keeps):
    hero = bare()
    (pack := hero.path.parent / "packs/ours.toml").parent.mkdir()
    pack.write_text('extends = "traveller"\n')
    text = hero.path.read_text("utf-8").replace("\nrole =", '\npacks = ["ours.toml"]\nrole =')
    hero.path.write_text(text, "utf-8")
    hero.do(Gain("Pistol"))
    fire(hero, "Pistol")
    before = (
        figures(hero, "Pistol"),
        hero.opened.play().equipment.find("Pistol").item.gear.statistics(),
    )
    pack.write_text('extends = "traveller"\nequipment.pistol = {damage = "9D6", kg = 30}\n')
    assert hero.opened.changes
    if keeps:
        hero.do(Keep())
    row = hero.opened.play().equipment.find("Pistol")
    assert (figures(hero, "Pistol"), row.item.gear.statistics(), row.rounds_left) == (*before, 11)


def test_a_correction_that_would_do_nothing_is_refused(bare):
    with pytest.raises(BadInput, match="no amount to correct"):
        bare().do(Correct("1", "90", reason="A slip"))


@pytest.mark.parametrize("game", ["traveller", "stargate", "dark-conspiracy"])
def test_every_items_stored_figures_read_back_as_its_gear(game):
    pack = rollsheet.roll(game, seed=1).rules.pack
    for gear in pack.extras.equipment.values():
        stats = with_gear_stats(Item(gear.name), gear).stats
        read = Gear(name=gear.name, **extras._statistics_from_stats(stats))
        assert all(getattr(read, key) == getattr(gear, key) for key in read.model_fields_set)
