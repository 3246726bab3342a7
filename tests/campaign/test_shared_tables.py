"""`pack show`, and the tables that a pack can add to any game."""

import json
import tomllib
from pathlib import Path

import pytest

import rollsheet
from rollsheet.campaign.packs import shipped_tables
from rollsheet.games import SHIPPED, find_game

every_game = pytest.mark.parametrize("game", SHIPPED)


def pack(text, game="traveller"):
    (path := Path("ours.toml")).write_text(f'extends = "{game}"\n{text}', "utf-8")
    return path


@every_game
def test_all_that_is_shown_is_what_ships_and_loads_when_pasted(cli, game):
    text = cli(f"pack show {game}").stdout
    assert tomllib.loads(text) == shipped_tables(find_game(game))
    pasted = rollsheet.load_rules(game, packs=[pack(text, game).absolute()])
    assert pasted.pack.model_dump() == rollsheet.load_rules(game).pack.model_dump()


def test_entries_are_found_by_id_name_or_path_and_paste_side_by_side(cli):
    navy = cli("pack show traveller Navy").stdout
    assert navy == cli("pack show traveller careers.navy").stdout
    both = (
        navy.replace("careers.navy", "careers.fleet").replace('"Navy"', '"Fleet"')
        + cli("pack show traveller army").stdout
    )
    careers = rollsheet.load_rules("traveller", packs=[pack(both)]).pack.careers
    assert careers["fleet"] == careers["navy"].model_copy(update={"name": "Fleet"})
    assert "did you mean 'navy'" in cli("pack show traveller nvy", 2).stderr


def test_an_unknown_skill_is_reported_once_with_how_to_add_it(cli):
    careers = '[careers.navy]\nbasic = ["Tea", "tea", "Tea", "Pilot", "Pilot", "Pilot"]\n'
    careers += '[careers.army]\nbasic = ["Tea", "Pilot", "Pilot", "Pilot", "Pilot", "Pilot"]\n'
    said = cli(f"pack check {pack(careers)}", 2).stderr
    assert said.count("unknown") == 1
    assert "careers.army.basic[1]" in said
    assert "[skills.tea]" in said
    assert rollsheet.load_rules("traveller", packs=[pack(careers + '[skills.tea]\nname = "Tea"')])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[derived.a]\nof = { Strenth = 1 }", "derived.a.of.Strenth: unknown attribute, skill"),
        ("[derived.a]\nof = { career = 1 }", "derived.a.of.career: 'career' is words"),
        ("[derived.a]\nof = { a = 1 }", "derived.a.of.a: 'a' is not worked out yet"),
        ('[derived.b]\nname = "B"\nof = { c = 1 }\n[derived.c]', "b.of.c: 'c' is not worked out"),
        ("[derived.age]", "derived.age: the sheet already has 'age'"),
        ('[counters.a]\nstart = "Luck"', "counters.a.start: unknown attribute, skill or fact"),
        ('[counters.a]\nstart = "End"', "counters.a.start: write 'Endurance' in full"),
        ("[counters.a]\nstart = 3\nmost = 2", "counters.a.start: is more than its most"),
        ('[lists.a]\npaid-with = "gold"', "lists.a.paid-with: cannot be 'gold'"),
    ],
)
def test_a_mistake_in_a_shared_table_is_reported_with_its_place(cli, text, said):
    pack(text + '\nname = "A"')
    assert said in cli("pack check ours.toml", 2).stderr


@every_game
def test_values_may_use_attributes_and_earlier_values_and_damage_may_be_words(cli, cli_json, game):
    name = next(iter(cli_json(f"roll {game} --seed 1")[0]["attributes"]))
    text = f'[derived.a]\nname = "A"\nof = {{ "{name}" = 0 }}\nplus = 2\n'
    text += '[derived.b]\nname = "B"\nof = { A = 3 }\n[counters.c]\nname = "C"\nstart = "b"\n'
    pack(text + '[equipment.hex]\nname = "Hex"\ndamage = "see text"\nprice = 1\nkg = 1', game)
    (sheet,) = cli_json(f"roll {game} --seed 1 --pack ours.toml")
    assert (sheet["facts"]["b"], sheet["tracks"]["C"]["now"]) == (6, 6)


@pytest.mark.parametrize(
    ("points", "outcomes"),
    [
        (2, {("Quick",), ("Lucky", "Wanted"), ("Quick", "Wanted")}),
        (-1, {("Wanted",)}),
        (0, {()}),
    ],
)
def test_a_rolled_character_spends_a_list_and_ends_legal(cli_json, points, outcomes):
    prices = {"Quick": 2, "Lucky": 3, "Wanted": -1}
    entries = [f'entries.{k} = {{ name = "{k}", price = {v} }}' for k, v in prices.items()]
    pack("\n".join(["[lists.perks]", 'name = "Perks"', f"points = {points}", *entries]))
    sheets = cli_json("roll traveller -n 40 --seed 1 --pack ours.toml")
    assert all(each["finished"] and not each["problems"] for each in sheets)
    perks = [each["lists"].get("Perks", ()) for each in sheets]
    assert {tuple(sorted(item["name"] for item in each)) for each in perks} == outcomes


def test_every_shared_key_is_described_in_the_schema(cli):
    schema = json.loads(cli("pack schema dcs").stdout)
    tables = ("derived", "lists", "counters", "conditions", "equipment")
    keys = {name: schema["properties"][name] for name in tables}
    for record in ("Derived", "PricedList", "ListEntry", "Counter", "Gear"):
        keys |= {(record, key): each for key, each in schema["$defs"][record]["properties"].items()}
    bare = [key for key, each in keys.items() if "description" not in each]
    assert [key for key in bare if key[1] not in ("name", "blurb")] == []
