"""The Homebrew page, as a browser with no script uses it."""

import re

import pytest

from rollsheet.campaign.creatures import CreatureKind
from rollsheet.games import SHIPPED
from tests.web.conftest import Table
from tests.web.homebrew_forms import Form

PISTOL = {"name": "Gauss Pistol", "damage": "3D6", "skill": "Gun Combat", "price": "Cr500"}
BASIC = ["Pilot", "Navigation", "Streetwise", "Bribery", "Vacc Suit", "+1 Dex"]
COURIER = {"name": "Courier", **{f"basic.{n}": each for n, each in enumerate(BASIC)}}
BY_HAND = """\
# Our table's pack.
extends = "traveller"

[equipment.ray-gun]  # From the pulp night.
name = "Ray gun"
price = 1_000  # Too cheap?
skill = "gun-combat"
damage = "3D6+1"

# The scouts deserve it.
[careers.scouts]
pension = true
"""


def form(table, section, game="traveller", **query):
    return Form.at(table, game, table=section, **query)


def pack_of(table, game="traveller"):
    return table.campaign.table.for_new(game).pack


def text_of(table, name="traveller-homebrew.toml"):
    return (table.folder / "packs" / name).read_text("utf-8")


def test_a_new_weapon_is_written_as_a_person_would_and_the_party_can_buy_it_at_once(table):
    table.rolled("traveller")
    page = form(table, "equipment").press(typed=PISTOL | {"ranges": "10, 40", "piercing": "3"})
    assert page.listed["Gauss Pistol"] == "ours"
    assert page.listed["Pistol"] == "shipped"
    assert text_of(table).endswith(
        'extends = "traveller"\n\n[equipment.gauss-pistol]\nname = "Gauss Pistol"\nprice = 500\n'
        'skill = "Gun Combat"\ndamage = "3D6"\nranges = [10, 40]\npiercing = 3\n'
    )
    table.edit("receive", "/play", count="500")
    table.edit("buy", "/play", name="gauss-pistol").raise_for_status()
    assert table.open().play().equipment.find("Gauss Pistol").item.gear.pierces == 3
    assert not table.open().changes


def test_a_change_keeps_comments_order_and_spelling(table):
    table.pack("traveller", BY_HAND)
    form(table, "equipment", id="ray-gun").press(typed={"damage": "4D6", "rounds": "6"})
    assert text_of(table, "ours.toml") == BY_HAND.replace('"3D6+1"\n', '"4D6"\nrounds = 6\n')


def test_a_form_that_is_saved_unchanged_writes_nothing(table):
    assert "Nothing was changed" in form(table, "careers", id="navy").press().words
    assert list(table.folder.rglob("*.toml")) == []


def test_a_shipped_entry_is_changed_removed_and_put_back(table):
    page = form(table, "careers", id="navy").press(typed={"pension": None, "dm-per-term": "1"})
    navy = pack_of(table).careers["navy"]
    assert (page.listed["Navy"], navy.pension, navy.dm_per_term) == ("changed", False, 1)
    asked = form(table, "careers", id="navy").press("remove")
    assert "Pilot Cards" in asked.question
    assert "navy" in pack_of(table).careers
    assert asked.confirm().listed["Navy"] == "removed"
    assert "navy" not in pack_of(table).careers
    assert form(table, "careers", id="navy").press("put-back").listed["Navy"] == "shipped"
    assert text_of(table).endswith('extends = "traveller"\n')


def test_a_renamed_row_keeps_its_place_since_a_die_picks_it(table):
    before = list(pack_of(table).careers["navy"].services)
    form(table, "careers", id="navy").press(typed={"services.1.key": "the gun deck"})
    assert list(pack_of(table).careers["navy"].services) == [before[0], "the gun deck", *before[2:]]


def test_a_changed_list_of_names_keeps_the_lists_that_were_not_touched(table):
    key, before = next(iter(pack_of(table).names.items()))
    form(table, "names", id=key).press(typed={"given": "Wen\r\nAsh"})
    after = pack_of(table).names[key]
    assert (after.given, after.female) == (("Wen", "Ash"), before.female)
    assert before.female


def test_an_entry_of_an_edition_can_be_renamed(table):
    before = pack_of(table, "dark-conspiracy").careers["politician"]
    page = form(table, "careers", "dark-conspiracy", id="politician")
    page.press(typed={"name": "Senator", "begins": ""})
    after = pack_of(table, "dark-conspiracy").careers["politician"]
    assert (after.name, after.first_term, after.begins) == ("Senator", before.first_term, "")


def test_a_copy_has_all_of_its_original_and_a_name_of_its_own(table):
    copy = form(table, "careers", copy="navy")
    assert "already" in copy.press(typed={"name": "navy"}).mistakes["name"]
    copy.press(typed={"name": "Star Guard"})
    careers = pack_of(table).careers
    assert dict(careers["star-guard"]) == dict(careers["navy"]) | {"name": "Star Guard"}


def test_a_new_entry_never_takes_the_id_of_one_that_was_renamed(table):
    form(table, "equipment", id="bow").press(typed={"name": "Longbow"})
    form(table, "equipment").press(typed={"name": "Bow"})
    equipment = pack_of(table).equipment
    assert (equipment["bow"].name, equipment["bow-2"].name) == ("Longbow", "Bow")


def test_each_mistake_is_beside_its_box_and_all_that_was_typed_is_still_there(table):
    typed = COURIER | {"basic.1": "Navigaton", "cash": "1 / two / 3 / 4 / 5 / 6", "blurb": "<b>"}
    page = form(table, "careers").press(typed=typed | {"dm.1.value": "99"})
    assert page.response.status_code == 400
    assert page.mistakes.keys() == {"basic.1", "cash", "dm.1"}
    assert page.mistakes["basic.1"].endswith("did you mean Navigation?")
    assert page.mistakes["cash"].startswith("Number 2: expected a whole number")
    assert {f"entry.{key}": text for key, text in typed.items()}.items() <= page.fields().items()
    assert list(table.folder.rglob("*.toml")) == []


def test_a_figure_that_could_not_be_rolled_is_refused(table):
    page = form(table, "equipment", "stargate").press(typed={"name": "Zap", "damage": "5D stun"})
    assert "stun" in page.mistakes["damage"]


def test_a_blank_form_has_no_mistakes_until_it_is_saved(table):
    blank = form(table, "careers")
    assert blank.mistakes == blank.press("check", {"basic.0": "Pilot"}).mistakes == {}
    assert blank.press().mistakes.keys() == {"name", "basic"}


def test_a_missing_skill_is_added_on_the_spot_and_undone_with_its_career(table):
    page = form(table, "careers", "dark-conspiracy", copy="trucker")
    page = page.press("check", {"later-terms.0": "Dowsing"})
    assert 'name="add" value="skills:Dowsing"' in page.text
    page = page.press("check", add="skills:Dowsing").press()
    assert "also.0.entry.attribute" in page.mistakes
    page = page.press(**{"also.0.entry.attribute": "Empathy"})
    pack = pack_of(table, "dark-conspiracy")
    assert pack.skills["dowsing"].attribute == "empathy"
    assert pack.careers["trucker-copy"].later_terms[0] == "dowsing"
    page.step()
    assert "dowsing" not in pack_of(table, "dark-conspiracy").skills


def test_rows_are_added_and_taken_out_with_no_id_typed(table):
    rows = {"entries.0.value.name": "Lucky Star", "entries.0.value.price": "3", "name": "Perks"}
    page = form(table, "lists").press("check", rows)
    assert page.press("check").fields().keys() == page.fields().keys()
    assert page.words.count("Add one") == 1
    page = page.press("check", {"entries.1.value.name": "Tough"})
    page = page.press("check", {"entries.2.value.name": "Wanted", "entries.2.value.price": "−1"})
    page.press("check", drop="entry.entries.1").press()
    entries = pack_of(table).lists["perks"].entries
    assert {key: each.price for key, each in entries.items()} == {"lucky-star": 3, "wanted": -1}


def test_the_games_own_numbers_and_name_can_be_changed(table):
    form(table, "_general", id="title").press(typed={"contents": "Far Trader"})
    form(table, "_general", id="tasks").press(typed={"target": "7"})
    assert (pack_of(table).title, pack_of(table).tasks.target) == ("Far Trader", 7)
    form(table, "_general", id="title").press("put-back")
    assert pack_of(table).title is None


def test_the_preview_shows_a_weapons_row_and_a_careers_character_and_odds(table):
    row = form(table, "equipment").press("check", PISTOL | {"piercing": "3"}).words
    assert "Damage 3D6 · pierces 3 · costs Cr500" in row
    career = form(table, "careers").press("check", COURIER | {"officers": ""}).words
    assert re.search(r"\(Courier\), age \d+", career)
    assert "Rank, on average 0.0" in career
    assert list(table.folder.rglob("*.toml")) == []


def test_who_would_change_is_shown_before_saving(table):
    table.rolled("traveller", "old.toml", name="Old Hand")
    table.pack("traveller", BY_HAND)
    table.rolled("traveller", name="Wen")
    guard = {"name": "Guard", "plus": "4"}
    asked = form(table, "derived").press(typed=guard)
    assert "2 characters would change" in asked.question
    assert re.search("Wen What Now Would be Guard .*4 Old Hand only if rebuilt", asked.question)
    assert not table.open().changes
    asked.confirm()
    assert table.open().changes
    assert not table.open("old.toml").changes
    assert "Wen" not in Form.at(table, "traveller", "").step().question


def test_an_entry_of_ours_that_another_needs_cannot_be_removed(table):
    form(table, "skills").press(typed={"name": "Reporting"})
    form(table, "careers").press(typed=COURIER | {"basic.0": "Reporting"})
    asked = form(table, "skills", id="reporting").press("remove", confirmed="1")
    assert "Courier , in Careers: it names “Reporting”" in asked.question
    assert "reporting" in pack_of(table).skills


def test_removing_a_creature_names_the_plans_that_bring_it(table):
    table.post("/encounter/plans", "create", name="Raid")
    table.post("/encounter/plans/raid.toml", "add-foes", **{"creature.stargate.hired-gun": 2})
    asked = form(table, "creatures", "stargate", id="hired-gun").press("remove")
    assert "These plans bring it: Raid." in asked.question


def test_a_stale_form_is_refused_but_a_change_to_another_entry_is_no_clash(table):
    first, second, other = (form(table, "equipment", id=each) for each in ("bow", "bow", "blade"))
    first.press(typed={"price": "1"})
    other.press(typed={"price": "3"})
    refused = second.press("check", {"price": "2"}).press()
    assert (refused.response.status_code, refused.fields()["entry.price"]) == (409, "2")
    assert second.press("remove").response.status_code == 409
    assert [pack_of(table).equipment[each].price for each in ("bow", "blade")] == [1, 3]
    refused.press(over=re.search(r'name="over" value="(\w+)"', refused.text)[1])
    assert pack_of(table).equipment["bow"].price == 2


def test_a_save_that_is_sent_twice_adds_one_entry(table):
    page = form(table, "equipment")
    assert page.press(typed=PISTOL).listed == page.press(typed=PISTOL).listed
    assert text_of(table).count("[equipment.") == 1


def test_undo_and_redo(table):
    form(table, "equipment").press(typed=PISTOL)
    first = text_of(table)
    page = form(table, "equipment", id="gauss-pistol").press(typed={"price": "9"})
    undone = page.step()
    assert text_of(table) == first
    assert (
        page.send(page.fields("undoing") | {"do": "undo", "once": "x"}).response.status_code == 409
    )
    undone = undone.step()
    assert (table.files("packs"), table.campaign.table.house_rules("traveller").packs) == ([], ())
    undone.step("redo").step("redo")
    assert pack_of(table).equipment["gauss-pistol"].price == 9
    (table.folder / "packs" / "traveller-homebrew.toml").write_text(BY_HAND, "utf-8")
    assert "Undo:" not in Form.at(table, "traveller", "").words


def test_undoing_the_first_save_leaves_the_pack_for_a_character_made_under_it(table):
    page = form(table, "skills").press(typed={"name": "Reporting"})
    table.rolled("traveller")
    page.step()
    assert "reporting" not in pack_of(table).skills
    assert table.open().trouble is None


def test_saving_switches_the_pack_on_and_keeps_the_other_house_rules(table):
    table.pack("traveller", BY_HAND, "traveller-homebrew.toml")
    table.house_rules("[traveller]\nmax-terms = 7  # Agreed.\n")
    page = form(table, "equipment")
    assert "is switched off" in page.words
    page.press(typed=PISTOL)
    assert {"ray-gun", "gauss-pistol"} <= pack_of(table).equipment.keys()
    assert "max-terms = 7  # Agreed." in (table.folder / "campaign.toml").read_text("utf-8")


def test_the_last_pack_is_written_even_to_put_back_what_an_earlier_one_changed(table):
    table.pack("traveller", BY_HAND, "base.toml")
    table.pack("traveller", 'extends = "base.toml"\n', "top.toml")
    form(table, "careers", id="scouts").press("put-back")
    form(table, "equipment", id="ray-gun").press("remove")
    assert (pack_of(table).careers["scouts"].pension, text_of(table, "base.toml")) == (
        False,
        BY_HAND,
    )
    assert "ray-gun" not in pack_of(table).equipment


def test_search_looks_in_every_table_with_names_first(table):
    found = Form.at(table, "traveller", "", q="ships BOAT").listed
    assert next(iter(found)) == "Ship's Boat"
    assert "Navy" in found
    assert "Bow" not in found


@pytest.mark.parametrize("mark", ["\t", ";", " | "])
def test_pasted_rows_add_and_change_entries(table, mark):
    rows = [
        ["Weapon", "Cost (Cr)", "Weight", "Dmg", "Range", "AP", "Skill", "TL"],
        ["Needler, light", "Cr1,200", "0,5 kg", "2D6", "10/30", "2", "gun combat", "11"],
        [],
        ["Pistol", "1 099", "", "", "", "-", "", ""],
        ["Total", "2 299"],
    ]
    page = Form.at(table, "traveller", "/paste", table="equipment")
    page = page.press("check", rows="\r\n".join(mark.join(row) for row in rows))
    assert re.search("2 new Needler.* 4 changes Pistol", page.words)
    page.press()
    needler, pistol = (pack_of(table).equipment[key] for key in ("needler-light", "pistol"))
    assert (needler.price, needler.kg, needler.ranges, needler.pierces) == (1200, 0.5, (10, 30), 2)
    assert (needler.skill, needler.extra) == ("gun-combat", {"TL": 11})
    assert (pistol.price, pistol.damage) == (1099, "2D6+2")
    assert "total" not in pack_of(table).equipment


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ("Skill,Attribute\nJuggling,Flex\nDowsing,Luck", "there is no “Luck” in Attributes"),
        ("Name,Attribute\nJuggling,Flex\njuggling,Flex", "one called that in Skills already"),
        ("Name,Attribute\nJuggling,Flex,Extra", "more cells than there are headings"),
        ("Juggling,Flex", "row of headings"),
    ],
)
def test_one_bad_row_saves_none(table, rows, said):
    page = Form.at(table, "stargate", "/paste", table="skills").press(rows=rows)
    assert said in page.words
    assert page.fields()["rows"].split() == rows.split()
    assert table.files("packs") == []


@pytest.mark.parametrize("game", SHIPPED)
def test_an_npc_is_kept_as_a_creature_with_its_ratings_and_gear(table, game):
    sheet = table.rolled(game, seed=4, role="npc", name="Foe").sheet
    link = re.search(r'href="([^"]*)">Keep as a creature', table.get("/").text)[1]
    Form(table, link.replace("&amp;", "&")).press()
    kept = CreatureKind(game, "foe").opened(table.campaign).sheet
    for stat in (*sheet.attributes, *sheet.skills):
        assert kept.stat(stat.key).value == stat.value, stat.key
    gear = [sorted(item.shown for item in each.listed("Equipment")) for each in (sheet, kept)]
    assert gear[0] == gear[1]


def test_a_new_creature_starts_with_the_games_attributes(table):
    page = form(table, "creatures", "stargate")
    assert page.mistakes == {}
    dice = {f"values.{n}.value": code for n, code in enumerate(["5D", "2D", "1D", "Brawl 6D"])}
    page.press(typed={"name": "Dune crab", "protection": "2D", **dice})
    crab = CreatureKind("stargate", "dune-crab").opened(table.campaign).sheet
    assert [crab.stat(key).shown for key in ("Savvy", "Muscle/Brawl")] == ["1D", "6D"]


def test_loot_is_added_to_the_catalogue(table):
    table.rolled("stargate")
    figures = {"figure.damage": "5D", "figure.skill": "Firearms", "figure.ranges": "5/10/30"}
    table.edit("loot", "/play", name="Sun lance", **figures).raise_for_status()
    key = table.open().play().equipment.find("Sun lance").key
    page = table.get("/c/hero.toml/play", params={"item": key}).text
    link = re.search(r'href="([^"]*)">Add to the catalogue', page)[1]
    Form(table, link.replace("&amp;", "&")).press(typed={"price": "900"})
    gear = pack_of(table, "stargate").equipment["sun-lance"]
    assert (gear.damage, gear.skill, gear.ranges, gear.price) == (
        "5D",
        "firearms",
        (5, 10, 30),
        900,
    )
    assert not table.open().changes


def test_the_text_is_saved_only_without_a_mistake_and_over_what_was_seen(table):
    table.pack("traveller", BY_HAND)
    page = Form.at(table, "traveller", "/text")
    refused = page.press(source=BY_HAND.replace("1_000", "-5"))
    assert 'data-line="6"' in refused.text
    assert "-5" in refused.fields()["source"]
    page.press(source=BY_HAND.replace("1_000", "5").replace("\n", "\r\n"))
    assert page.press(source=BY_HAND).response.status_code == 409
    assert (table.folder / "packs" / "ours.toml").read_text("utf-8") == BY_HAND.replace(
        "1_000", "5"
    )


def test_a_pack_that_cannot_be_read_opens_at_its_line(table):
    table.pack("traveller", BY_HAND.replace('"Ray gun"', "“Ray gun”"))
    assert "/homebrew?game=traveller" in table.get("/settings").text
    page = Form.at(table, "traveller", "")
    assert "Look at line 5 name = “Ray gun”" in page.words
    Form(table, str(page.response.url)).press(source=BY_HAND)
    assert "ray-gun" in pack_of(table).equipment


def test_a_missing_pack_can_be_started_afresh(table):
    table.house_rules('[traveller]\npacks = ["lost.toml"]\n')
    page = Form(table, str(Form.at(table, "traveller", "").response.url))
    assert "there is no such pack" in page.words
    page.press()
    assert table.campaign.table.for_new("traveller").packs == ("lost.toml",)


def test_a_pack_with_mistakes_opens_at_the_first_and_is_mended_an_entry_at_a_time(table):
    broken = BY_HAND.replace("gun-combat", "guns").replace("pension = true", "dm-per-term = 9")
    table.pack("traveller", broken)
    page = Form(table, str(Form.at(table, "traveller", "").response.url))
    assert page.mistakes.keys() == {"skill"}
    page.press(typed={"skill": "Gun Combat"})
    page = Form(table, str(Form.at(table, "traveller", "").response.url))
    assert page.mistakes == {"dm-per-term": "Expected 3 or less, not 9"}
    page.press(typed={"dm-per-term": "3"})
    assert pack_of(table).careers["scouts"].dm_per_term == 3


def test_the_rules_of_a_folder_above_are_only_shown(table):
    table.pack("traveller", BY_HAND)
    (table.folder / "away").mkdir()
    page = form(Table(table.folder / "away"), "equipment").press(typed=PISTOL)
    assert "open the workshop there" in page.words
    assert text_of(table, "ours.toml") == BY_HAND


@pytest.mark.parametrize(
    "sent",
    [
        {"entry": "x"},
        {"entry.basic": "x", "entry.name.deep": "x", "entry.dm.x.key": "y"},
        {"add": "nowhere:Thing"},
        {"add": "_general:Thing"},
        {"also.0.table": "skills", "also.0.entry": "?"},
        {"entry.name": "!!!", "entry.effect-weight": "9" * 5000},
    ],
)
def test_a_form_that_was_tampered_with_is_only_refused(table, sent):
    assert form(table, "careers").send({"do": "save", **sent}).response.is_client_error
    assert table.files("packs") == []


@pytest.mark.parametrize(
    ("typed", "category"),
    [
        (PISTOL, "Weapons"),
        ({"protection": "2"}, "Armour"),
        ({}, "Gear"),
        (PISTOL | {"category": "Gear"}, "Gear"),
    ],
)
def test_an_item_with_no_category_is_sold_with_its_like(table, typed, category):
    form(table, "equipment").press(typed=typed | {"name": "Thing"})
    assert pack_of(table).equipment["thing"].category == category


@pytest.mark.parametrize(
    ("typed", "saved"),
    [
        ("Goshawk, Sparrowhawk", ("Goshawk", "Sparrowhawk")),
        ("Hawk, red\r\nKite", ("Hawk, red", "Kite")),
        ("Hawk, red;", ("Hawk, red",)),
    ],
)
def test_names_are_parted_by_lines_or_on_one_line_by_commas(table, typed, saved):
    page = form(table, "skills", "exemplar")
    assert "One to a line, or all on one line" in page.words
    rows = {"subskills.0.key": "Hawks", "subskills.0.value": typed}
    page.press(typed={"name": "Falconry", "attribute": "Intuition", **rows})
    assert pack_of(table, "exemplar").skills["falconry"].subskills == {"Hawks": saved}


def test_a_pack_that_is_switched_off_is_listed_as_its_forms_have_it(table):
    form(table, "equipment", id="blade").press(typed={"price": "70"})
    table.house_rules("")
    assert "costs Cr70" in Form.at(table, "traveller", "").words


def test_a_list_labels_the_figures_of_an_entry_with_no_description(table):
    born = 'protection = 2\nweapons.claws = { name = "Claws", damage = "1D6" }\n'
    table.pack("traveller", f'extends = "traveller"\n[species.cat]\nname = "Cat"\n{born}')
    assert "Natural armour: 2 · Natural weapons: Claws" in Form.at(table, "traveller", "").words
    skills = Form.at(table, "exemplar", "", table="skills").words
    assert "Attribute: Intelligence" in skills
    assert not re.search("True|False", skills)


def test_a_message_names_a_box_by_its_label_and_unfolds_it(table):
    page = form(table, "careers").press(typed=COURIER | {"cash": "1/2/3/4/5/6/7"})
    assert page.mistakes["cash"].endswith("add a DM under “DMs for cash”")
    assert 'id="entry-more" open' in page.text
    page = form(table, "equipment").press(typed=PISTOL | {"damage": "3D6 stun"})
    assert page.mistakes["damage"].endswith("so put that under “Other statistics”")
    assert 'id="entry-more" open' in page.text


def test_a_figure_with_no_rule_has_a_box_only_to_take_it_out(table):
    assert 'name="entry.stun"' in form(table, "equipment", "stargate").text
    assert ".stun" not in form(table, "equipment").text + form(table, "species").text
    table.pack("traveller", BY_HAND.replace('"3D6+1"', '"3D6+1"\nstun = true'))
    form(table, "equipment", id="ray-gun").press(typed={"stun": None})
    assert "stun" not in text_of(table, "ours.toml")


def test_a_careers_form_reads_like_its_book(table):
    page = form(table, "careers").press("check", COURIER | {"dm.1.value": "8+"})
    faces = re.findall(r'id="entry\.basic\.\d-cell">\s*<b[^>]*>(\d)</b>', page.text)
    assert faces == list("123456")
    assert "For one who never retires" in page.words.partition("Exact, assuming")[0]
    page.press()
    assert pack_of(table).careers["courier"].dm == {"dexterity": 8}


def test_a_new_aptitude_says_how_it_comes_into_play(table):
    assert "give it months in one of" in form(table, "aptitudes", "dcs").words
