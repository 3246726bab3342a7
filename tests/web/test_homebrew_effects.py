"""What a change to a pack does to those who use it, and how they are told."""

import re

import pytest

from rollsheet.campaign.creatures import CreatureKind
from rollsheet.campaign.encounter import read_encounter
from rollsheet.games.traveller.tables import book
from tests.web.homebrew_forms import Form, words_in
from tests.web.test_homebrew import PISTOL, form, pack_of
from tests.web.test_travelling import hidden, looked_at

OURS = """\
extends = "traveller"

[equipment.gauss-pistol]
name = "Gauss Pistol"
price = 1
skill = "Gun Combat"
damage = "3D6"
rounds = 12
piercing = 3

[careers.navy]
benefits = [{row}, {row}, {row}, {row}, {row}, {row}]
benefits-dm = []

[creatures.deputy]
name = "Deputy"
protection = 1
values.UPP = "777777"
values.Skills = "Brawling 1, Gun Combat 2"
values.Equipment = "Gauss Pistol ×2; Gauss Pistol case"
""".format(row='{ choose = ["Gauss Pistol", "Gauss Pistol case"] }')


def buyer(table, file="hero.toml", name="Wen"):
    table.rolled("traveller", file, name=name, career="scouts")
    table.edit("receive", "/play", file, count="500")
    return lambda: table.edit("buy", "/play", file, name="gauss-pistol").raise_for_status()


def in_the_fight(table):
    table.post("/encounter", "join", **{"creature.traveller.deputy": "2"}).raise_for_status()


def settings(table, game="traveller", **fields):
    page = Form(table, f"/settings?game={game}")
    version = re.search(r'name="version" value="(\w*)"', page.text)[1]
    return page.send({"do": "save", "game": game, "version": version, **fields})


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ({"piercing": "6"}, "Armour piercing 3 6"),
        ({"bursts": "3"}, "Bursts none 3"),
        ({"blast": "4"}, "Blast radius none 4"),
        ({"reloads": None}, "Can be reloaded yes no"),
        ({"skill": "Brawling"}, "Skill Gun Combat Brawling"),
    ],
)
def test_a_figure_that_no_sheet_holds_back_is_asked_about(table, typed, told):
    table.pack("traveller", OURS)
    buyer(table)()
    asked = form(table, "equipment", id="gauss-pistol").press(typed=typed)
    assert re.search(f"Wen Takes effect at once.* Gauss Pistol: {told}", asked.question)
    assert "until you accept" not in asked.question
    asked.confirm()
    assert not table.open().changes


def test_damage_waits_and_a_price_asks_nothing(table):
    table.pack("traveller", OURS)
    buyer(table)()
    asked = form(table, "equipment", id="gauss-pistol").press(typed={"damage": "4D6"})
    assert "until you accept" in asked.question
    assert "at once" not in asked.question
    assert not form(table, "equipment", id="gauss-pistol").press(typed={"price": "9"}).question


def test_a_rule_of_play_takes_effect_at_once(table):
    table.pack("traveller", OURS)
    buyer(table)
    asked = form(table, "_general", id="tasks").press(typed={"target": "9+"})
    assert re.search("Wen Takes effect at once.* Tasks", asked.question)
    asked.confirm()
    assert pack_of(table).tasks.target == 9


def test_the_fight_shows_piercing_and_is_told_of_a_change_to_its_creatures(table):
    table.pack("traveller", OURS)
    in_the_fight(table)
    deputy = read_encounter(table.folder).contents.combatants[0].key
    page = table.get("/encounter", params={"who": deputy}).text
    assert "Gauss Pistol pierces 3" in words_in(page.partition('id="stat-block"')[2])
    asked = form(table, "creatures", id="deputy").press(typed={"protection": "4"})
    assert re.search("Deputy in the fight Takes effect at once.*Protection 4", asked.question)
    asked = form(table, "equipment", id="gauss-pistol").press(typed={"piercing": "1"})
    assert re.search("Deputy in the fight .*Armour piercing 3 1", asked.question)


def test_a_creature_in_the_fight_cannot_be_removed_by_any_route(table):
    table.pack("traveller", OURS)
    made = form(table, "creatures", copy="deputy").press()
    table.post("/encounter", "join", **{"creature.traveller.deputy-copy": "1"})
    page = form(table, "creatures", id="deputy-copy")
    assert "Named by The fight that is running" in page.words
    text = Form.at(table, "traveller", "/text")
    for answer in (
        page.press("remove", confirmed="1"),
        made.step(),
        text.press(source=OURS, confirmed="1"),
        settings(table, confirmed="1"),
    ):
        assert "fight that is running has Deputy (copy) in it" in answer.words
        assert "deputy-copy" in pack_of(table).creatures


def test_switching_a_pack_off_says_who_loses_what_and_so_does_the_play_tab(table):
    buy = buyer(table)
    form(table, "equipment").press(typed=PISTOL)
    buy()
    asked = settings(table)
    assert re.search("Wen .*Gauss Pistol can be used only a name", asked.question)
    assert "gauss-pistol" in pack_of(table).equipment
    asked.confirm()
    play = words_in(table.get("/c/hero.toml/play").text)
    assert "except that Gauss Pistol cannot be used until" in play
    settings(table, pack="traveller-homebrew.toml")
    assert table.open().play().equipment.find("Gauss Pistol").is_weapon


def test_a_rename_reaches_everyone_and_the_old_name_is_free_again(table):
    table.pack("traveller", OURS)
    buyer(table)()
    table.rolled("traveller", "navy.toml", name="Ash", career="navy", terms=6)
    assert table.open("navy.toml").play().equipment.find("Gauss Pistol").is_weapon
    page = form(table, "equipment", id="gauss-pistol")
    assert re.search("Named by .*Deputy Creatures .*Navy Careers", page.words)
    asked = page.press(typed={"name": "Needler"})
    assert "2 characters would change" in asked.question
    asked.confirm()
    form(table, "equipment").press(typed=PISTOL | {"damage": "1D6"})

    deputy = CreatureKind("traveller", "deputy").opened(table.campaign)
    assert [row.shown for row in deputy.play().equipment.rows] == [
        "Needler ×2",
        "Gauss Pistol case",
    ]
    for opened in (table.open(), table.open("navy.toml"), deputy):
        assert not opened.changes
        assert opened.play().equipment.find("Needler").item.gear.damage == "3D6"
    assert book(pack_of(table)).careers["navy"].benefits[0].name == "Needler or Gauss Pistol case"
    navy = form(table, "careers", id="navy")
    assert navy.fields()["entry.benefits.0.more.choose.0"] == "Needler"
    navy.press(typed={"benefits.0.more.choose.1": "Gauss Pistol"}, confirmed="1")
    assert pack_of(table).careers["navy"].benefits[0].choose[1] == "gauss-pistol-2"


CREW = """
[[crews.patrol.roles]]
title = "Driver"
set = { career = ["Scouts", "Merchant"], name = "Scouts" }
require = ["Pilot >= 1, career!=Navy", "pilot<=6"]
"""


def test_a_crew_follows_a_rename_of_its_career_and_of_its_skill(table):
    table.pack("traveller", OURS + '[crews.patrol]\nname = "Patrol"\n' + CREW)
    for section, key, name in [
        ("careers", "scouts", "Rangers"),
        ("careers", "navy", "Fleet"),
        ("skills", "pilot", "Aviator"),
    ]:
        form(table, section, id=key).press(typed={"name": name}, confirmed="1")
    (role,) = pack_of(table).crews["patrol"].roles
    assert role.set == {"career": ("Rangers", "Merchant"), "name": "Scouts"}
    assert role.require == ("Aviator >= 1, career!=Fleet", "Aviator<=6")
    for crew in pack_of(table).crews:
        assert not re.findall("went wrong.*", form(table, "crews", id=crew).words)


def test_a_creature_has_its_gear_under_a_new_name_with_a_comma(table):
    table.pack("traveller", OURS.replace(" ×2; Gauss", " ×2, Rope, Gauss"))
    form(table, "equipment", id="gauss-pistol").press(typed={"name": "Gun, light"}, confirmed="1")
    held = CreatureKind("traveller", "deputy").opened(table.campaign).play().equipment
    assert [row.shown for row in held.rows][:2] == ["Gun, light ×2", "Rope"]
    assert held.find("Gun, light").is_weapon


def test_a_creatures_preview_points_out_a_misspelt_skill_or_item(table):
    table.pack("traveller", OURS.replace("; Gauss Pistol case", "; Lucky coin"))
    assert "The game has no" not in form(table, "creatures", id="deputy").words
    table.pack("traveller", OURS.replace("Brawling", "Brawlng").replace("Pistol ×2", "Pistl"))
    words = form(table, "creatures", id="deputy").words
    assert "no Brawlng; is Brawling meant?" in words
    assert "no Gauss Pistl; is Gauss Pistol meant?" in words


def test_a_backup_cannot_take_away_a_creature_that_is_fighting(table):
    table.pack("traveller", 'extends = "traveller"\n')
    data = table.get("/backup/campaign.zip").content
    table.pack("traveller", OURS)
    in_the_fight(table)
    preview = looked_at(table, data)
    pack = re.search(r'name="replace" value="([^"]*)"', preview.text)[1]
    answer = table.post(str(preview.url), "restore", replace=pack, **hidden(preview))
    assert "fight that is running has Deputy in it" in answer.text
    assert "deputy" in pack_of(table).creatures


def test_kit_that_was_bought_in_creation_keeps_working_through_two_renames(table):
    table.pack("traveller", OURS)
    made = table.rolled("traveller", "rolled.toml", career="scouts", terms=4)
    table.begun("traveller", {**made.character.answers, "kit": {"gauss-pistol": 1}})
    for name in ("Needler", "Dart gun"):
        form(table, "equipment", id="gauss-pistol").press(typed={"name": name}, confirmed="1")
        assert not table.open().changes
        assert table.open().play().equipment.find(name).is_weapon


def test_a_file_that_knows_kit_by_its_name_opens_whole_and_is_told_of_a_rename(table):
    table.pack("traveller", OURS.replace('name = "Gauss Pistol"', 'name = "Needler"'))
    made = table.rolled("traveller", "rolled.toml", career="scouts", terms=4)
    table.begun("traveller", {**made.character.answers, "kit": {"gauss-pistol": 1}})
    answers, heading, accepted = (
        (table.folder / "hero.toml").read_text("utf-8").partition("\n[accepted]")
    )
    assert "gauss-pistol" in accepted
    older = answers + heading + accepted.replace("gauss-pistol", "needler")
    (table.folder / "hero.toml").write_text(older, "utf-8")
    assert not table.open().changes
    asked = form(table, "equipment", id="gauss-pistol").press(typed={"name": "Dart gun"})
    assert "Needler can be used only a name" in asked.question


def test_shipped_creatures_follow_a_rename_and_its_reversal(table):
    form(table, "skills", "stargate", id="brawl").press(typed={"name": "Fisticuffs"})
    values = pack_of(table, "stargate").creatures["temple-guard"].values
    assert values["Skills"].startswith("Fisticuffs 4D+1, Melee 4D")
    form(table, "skills", "stargate", id="brawl").press("put-back")
    assert Form.at(table, "stargate", "").listed == {}


def test_switching_editions_names_the_entry_that_builds_on_one(table):
    page = form(table, "careers", "dark-conspiracy", id="politician")
    page.press(typed={"blurb": "Shakes hands."})
    wanted = {"option.edition": "first", "pack": "dark-conspiracy-homebrew.toml"}
    told = "“Politician” in careers builds on what only edition = campaign has"
    assert told in settings(table, "dark-conspiracy", **wanted).words
    assert "politician" in pack_of(table, "dark-conspiracy").careers
    table.house_rules(f'[dark-conspiracy]\nedition = "first"\npacks = ["{wanted["pack"]}"]\n')
    assert told in words_in(table.get("/settings").text)


def test_a_pack_that_is_switched_on_beside_another_goes_where_the_referee_says(table):
    for name in ("base.toml", "ours.toml"):
        table.pack("traveller", 'extends = "traveller"\n', name)
    house_rules = table.campaign.table.house_rules
    for button, order in [(0, ("base.toml", "ours.toml")), (1, ("ours.toml", "base.toml"))]:
        settings(table, pack="ours.toml")
        asked = settings(table, pack=["ours.toml", "base.toml"])
        assert re.search("base.toml.* later one wins.*Before ours.toml Last", asked.question)
        assert house_rules("traveller").packs == ("ours.toml",)
        ticked = {"pack": ["ours.toml", "base.toml"], "place": str(button)}
        asked.send(asked.fields("confirming") | ticked)
        assert house_rules("traveller").packs == order


def test_settings_say_that_an_unticked_pack_applies_if_a_ticked_one_extends_it(table):
    table.pack("traveller", 'extends = "traveller"\n', "base.toml")
    table.pack("traveller", 'extends = "base.toml"\n', "ours.toml")
    assert "base.toml still applies" in table.get("/settings?game=traveller").text
    assert "still applies" not in settings(table, pack="base.toml").text


def test_a_new_price_says_who_keeps_the_old_one(table):
    table.rolled("traveller", name="Wen", role="pc")
    table.rolled("traveller", "npc.toml", name="Oss", role="npc")
    assert "after a rebuild" not in form(table, "equipment").press(typed=PISTOL).words
    table.rolled("traveller", "later.toml", name="Ash", role="pc")
    saved = form(table, "equipment", id="dagger").press(typed={"price": "77"})
    assert "reach Wen only after a rebuild" in saved.words
