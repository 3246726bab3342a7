"""JSON, Foundry actors and tables: their values, their gear's figures, and how they stand."""

import csv
import io
import json
from functools import cache
from pathlib import Path

import pytest

import rollsheet
from rollsheet.core.errors import BadInput
from rollsheet.formats.export import Export
from rollsheet.formats.json_lines import as_dict
from rollsheet.formats.pasted import find_blocks, read_characters
from rollsheet.formats.reading.encoding import decoded

RULES = cache(rollsheet.load_rules)
FILES = Path(__file__).parent / "data_files"
EXPECTED = json.loads((FILES / "expected.json").read_text())
RO = {"name": "Ro", "upp": "789A87"}


def one(content, game=""):
    text = content if isinstance(content, str | bytes) else json.dumps(content)
    ((made, remarks),) = read_characters(text, RULES, game)
    assert made.sheet.state == "legal"
    return made, "\n".join(remarks)


def gear(made):
    return {i.shown: i.gear.statistics() if i.gear else {} for i in made.sheet.listed("Equipment")}


def actor(name, *items, **system):
    data = json.loads((FILES / name).read_text())
    data["system"] |= system
    data["items"] += [{"name": n, "type": kind, "system": fields} for n, kind, fields in items]
    return data


def assert_within(wanted, found):
    if isinstance(wanted, dict):
        for key, value in wanted.items():
            assert_within(value, found[key])
    elif isinstance(wanted, list):
        by_name = {each["name"]: each for each in found}
        for each in wanted:
            assert_within(each, by_name[each["name"]])
    else:
        assert found == wanted


@pytest.mark.parametrize("name", EXPECTED)
def test_each_file_gives_its_values(name):
    game, characters = EXPECTED[name]["game"], EXPECTED[name]["characters"]
    found = read_characters((FILES / name).read_bytes(), RULES, game)
    for wanted, (made, _) in zip(characters, found, strict=True):
        assert_within(wanted, as_dict(made.sheet))


def test_a_weapon_from_foundry_attacks_with_its_own_skill_and_dice():
    made, remarks = one(actor("twodsix-gear-figures.json"))
    play = made.play()
    carbine = next(each for each in play.weapons() if each.name == "Needle Carbine")
    # Gun Combat 2, and Dexterity 10 is +1.
    assert (play.to_hit(carbine), play.damage(carbine).needs) == ("2D6+3", "4D6")
    assert play.best_armour()[1].armour == 7
    assert "Cutlass differs from the catalogue's, and keeps its damage 3D6 (not 2D6+2)" in remarks
    assert not made.character.locked


def test_a_figure_that_the_game_cannot_use_is_reported_and_kept():
    rifle = ("Rifle", "weapon", {"damage": "3d6+@mod", "rateOfFire": "1/4", "features": "Stun"})
    made, remarks = one(actor("twodsix-actor.json", rifle))
    for figure in ("damage: 3D6+@MOD", "rate of fire: 1/4", "stun: true"):
        assert f"Rifle, {figure}" in remarks
        assert f"Rifle, {figure}" in made.character.answers["notes"]
    assert f"The catalogue's {gear(made)['Rifle']['damage']} is used" in remarks


def test_twodsix_damage_is_wounds():
    data = actor("twodsix-actor.json")
    data["system"]["characteristics"]["endurance"]["damage"] = 5
    data["system"]["characteristics"]["education"]["damage"] = 1
    made, remarks = one(data)
    assert [track.now for track in made.sheet.tracks] == [8, 11, 2]
    assert "Education lost: 1" in remarks


@pytest.mark.parametrize(("score", "psionics"), [(7, None), (9, 9)])
def test_the_psionic_strength_that_every_twodsix_actor_starts_with_is_only_noted(score, psionics):
    data = actor("twodsix-actor.json")
    data["system"]["characteristics"]["psionicStrength"] = {"value": score}
    made, remarks = one(data)
    assert as_dict(made.sheet)["facts"].get("psionics") == psionics
    assert ("Psionic strength 7" in remarks) == (psionics is None)


def test_an_mgt2e_actor_has_its_specialities_gear_and_wounds():
    weapon = {"damage": "3D6-3", "range": 10, "magazine": 15, "skill": "guncombat.slug"}
    data = actor(
        "mgt2e-actor.json",
        ("Autopistol", "weapon", {"weight": 1, "weapon": weapon | {"traits": "AP 2, Auto 2"}}),
        ("Padding", "armour", {"armour": {"protection": 5, "otherProtection": 0}}),
        ("Navy", "term", {}),
        damage={"END": {"value": 3}},
    )
    data["system"]["skills"]["guncombat"] |= {
        "trained": True,
        "specialities": {"slug": {"value": 2}, "energy": {"value": 0}},
    }
    made, remarks = one(data)
    sheet = as_dict(made.sheet)
    skills = {"Admin": 1, "Gun Combat": 0, "Gun Combat (Slug)": 2, "Recon": 2, "Vacc Suit": 0}
    assert (sheet["skills"], sheet["facts"]["career"]) == (skills, "Navy")
    assert sheet["tracks"]["Endurance"] == {"now": 5, "most": 8}
    pistol = {"damage": "3D6-3", "rounds": 15, "piercing": 2, "kg": 1}
    assert_within({"Autopistol": pistol, "Padding": {"protection": 5}}, gear(made))
    assert gear(made)["Autopistol"]["ranges"] == [10, 20]
    assert "Autopistol has Auto 2 in its description" in remarks


@pytest.mark.parametrize(
    ("kind", "number", "conditions"),
    [
        ("character", 1, ["Stunned"]),
        ("character", "2", ["Wounded"]),
        ("character", 6, ["Dead"]),
        ("npc", 1, ["Wounded"]),
        ("creature", 3, ["Incapacitated"]),
    ],
)
def test_opend6_wounds_are_numbered_by_the_kind_of_actor(kind, number, conditions):
    data = actor("od6s-gear-figures.json", wounds={"value": number}, fatepoints={"value": 2})
    made, _ = one(data | {"type": kind})
    assert list(made.sheet.conditions) == conditions
    assert made.character.play.counters == {"Fate points": 2}
    assert not made.character.play.conditions


def test_opend6_blows_stunners_and_uneven_armour():
    made, remarks = one(
        actor(
            "od6s-gear-figures.json",
            ("Maul", "weapon", {"subtype": "Melee", "damage": {"score": 4}}),
            ("Dazer", "weapon", {"stun": {"stun_only": True, "score": 12}}),
            ("Vest", "armor", {"pr": 3, "er": 1}),
            ("Climbing/Jumping", "skill", {"attribute": "str", "base": 2}),
            ("Surgery", "skill", {"attribute": "kno", "base": 3, "isAdvancedSkill": True}),
        )
    )
    assert gear(made)["Maul"] == {"damage": "Muscle+1D+1", "skill": "flex/melee"}
    assert gear(made)["Dazer"] == {
        "damage": "4D",
        "stun": True,
        "skill": "flex/firearms",
        "ranges": [10, 30, 120],
    }
    assert gear(made)["Vest"] == {"protection": "1D"}
    assert as_dict(made.sheet)["skills"] == {"Muscle/Climbing-Jumping": "4D", "Flex/Dodge": "4D"}
    assert "Vest, protection against energy: 0D+1" in remarks
    assert "Surgery: 1D" in remarks


@pytest.mark.parametrize("name", ["od6s-gear-figures.json", "twodsix-gear-figures.json"])
@pytest.mark.parametrize("rating", ['"base"', '"score"'])
def test_an_older_actor_has_data_for_system(name, rating):
    text = (FILES / name).read_text()
    older = text.replace('"system"', '"data"').replace('"base"', rating)
    assert as_dict(one(older)[0].sheet) == as_dict(one(text)[0].sheet)


@pytest.mark.parametrize(
    "wrapped",
    [
        {"character": RO},
        {"name": "The crew", "members": [RO]},
        {"data": {"results": [RO]}},
        {"Ro": {"upp": "789A87"}},
    ],
)
def test_json_may_have_a_wrapper(wrapped):
    made, _ = one(wrapped)
    assert (made.sheet.name, made.sheet.stat("upp").value) == ("Ro", "789A87")


def test_json_may_have_nested_objects():
    scores = dict(zip(["STR", "DEX", "END", "INT", "EDU", "SOC"], range(5, 11), strict=True))
    made, remarks = one(
        {
            "identity": {"name": "Ro", "age": 30},
            "characteristics": {key: {"value": n, "dm": 0} for key, n in scores.items()},
            "skills": [
                {"name": "Pilot", "level": 2},
                {"skill": "Melee", "specialty": "Axe", "level": 1},
            ],
            "ship": {"name": "Heron", "age": 80},
            "equipment": {
                "weapons": [{"name": "Zip", "damage": "3D-3", "magazine": 15}],
                "Rope": 2,
            },
            "armor": "Quilt (5)",
        }
    )
    sheet = as_dict(made.sheet)
    assert (sheet["name"], sheet["facts"]["upp"], sheet["facts"]["age"]) == ("Ro", "56789A", 30)
    assert sheet["skills"] == {"Melee (Axe)": 1, "Pilot": 2}
    assert gear(made)["Zip"] == {
        "damage": "3D6-3",
        "rounds": 15,
        "skill": "gun-combat",
        "ranges": [5, 20],
    }
    assert gear(made)["Quilt"] == {"protection": 5}
    assert "Rope ×2" in gear(made)
    assert "ship: Heron" in remarks


@pytest.mark.parametrize(
    "data",
    [
        RO | {"ship": {"name": "Heron", "secret": "xyzzy"}},
        RO | {"family": {"aunt": "Mo", "gmNotes": "xyzzy"}},
        RO | {"gear": [{"name": "Zip", "damage": "2D6", "gmNotes": "xyzzy"}]},
        RO | {"gear": [{"name": "Zip", "damage": "2D6", "description": "Old. GM notes: xyzzy"}]},
        RO | {"skills": [{"name": "Pilot", "level": 1, "secret": "xyzzy"}]},
        actor(
            "twodsix-actor.json",
            ("Zip", "weapon", {"damage": "2d6", "description": '<p class="secret">xyzzy</p>'}),
        ),
    ],
)
def test_a_secret_in_a_nested_object_stays_private(data):
    made, _ = one(data)
    assert "xyzzy" in made.character.answers["referee-notes"]
    Export(format="json").write([(made.sheet, made.character)], public := io.BytesIO())
    assert b"xyzzy" not in public.getvalue()


@pytest.mark.parametrize("game", ["traveller", "stargate", "dark-conspiracy", "dcs", "exemplar"])
@pytest.mark.parametrize("recased", [str.title, str.upper, str.capitalize])
def test_our_spreadsheet_is_read_with_its_headings_in_capitals(game, recased):
    rolled, out = [rollsheet.roll(RULES(game), seed=seed) for seed in range(5)], io.BytesIO()
    Export(format="csv").write([(each.sheet, each.character) for each in rolled], out)
    headings, *rows = csv.reader(io.StringIO(out.getvalue().decode("utf-8-sig")))
    csv.writer(changed := io.StringIO()).writerows([list(map(recased, headings)), *rows])
    both = read_characters(out.getvalue(), RULES), read_characters(changed.getvalue(), RULES)
    for (plain, _), (capitals, _) in zip(*both, strict=True):
        assert gear(capitals) == gear(plain)
        values = [
            {s.key.lower(): s.value for s in each.sheet.stats()} for each in (plain, capitals)
        ]
        assert values[1] == values[0]


def test_a_markdown_table_may_have_emphasis_breaks_and_figures():
    made, _ = one("|**Name**|UPP|Gear|\n|-|-|-|\n|*Ro*|789A87|Zip (2d6+1, 10/40 m)<br>Quill|")
    assert made.sheet.name == "Ro"
    assert gear(made) == {
        "Quill": {},
        "Zip": {"damage": "2D6+1", "ranges": [10, 40], "skill": "gun-combat"},
    }


def test_a_stray_quotation_mark_in_csv_is_reported():
    found = read_characters('Name,UPP\n"Jo "Jim" Ray",789A87\n"Al ""Ace""",789A87', RULES)
    assert ["quotation mark" in "".join(remarks) for _, remarks in found] == [True, False]


def test_a_bad_entry_does_not_stop_the_others():
    ship = {"name": "Heron", "type": "ship", "system": {}}
    blocks = find_blocks(json.dumps([ship, actor("twodsix-actor.json"), 7]), RULES)
    assert [block.error and block.error.place for block in blocks] == ["entry 1", None, "entry 3"]


def test_each_value_of_data_is_marked_unless_it_was_not_understood():
    (block,) = find_blocks('Name,UPP,Hat,Skills\nRo,789A87,Red,"Pilot-1, whistling"', RULES)
    marked = [[line.text[start:end] for start, end, _ in line.marks] for line in block.lines]
    assert marked == [["Name: Ro"], ["UPP: 789A87"], [], ["Skills: Pilot-1, "]]


@pytest.mark.parametrize(("name", "encoding"), [("Zoë", "mac-roman"), ("Łucja", "windows-1250")])
def test_an_encoding_is_a_guess_until_it_is_named(name, encoding):
    guessed = decoded(name.encode(encoding))
    assert (guessed.encoding_name, guessed.is_a_guess) == ("Windows-1252", True)
    assert decoded(name.encode(encoding), encoding).text == name


@pytest.mark.parametrize("encoding", ["klingon", "base64", "\0", "utf-8", "undefined"])
def test_a_wrong_encoding_is_refused(encoding):
    with pytest.raises(BadInput, match=r"there is no encoding|the file is not text in"):
        decoded("Zoë".encode("cp1252"), encoding)


def test_json_may_be_fenced_and_have_whole_numbers_with_a_point():
    data = actor("twodsix-actor.json", ("Quilt", "armor", {"armor": 7.0}))
    assert gear(one(f"```json\n{json.dumps(data)}\n```")[0])["Quilt"] == {"protection": 7}


def test_a_row_with_no_game_goes_with_the_others():
    blocks = find_blocks("Name,Game,UPP\nAl,traveller,777777\nBo,,888888\nCy,chess,777777", RULES)
    assert [bool(block.found) for block in blocks] == [True, True, False]
