"""Stat blocks of every game through the shared reader of typed text."""

import json
import re
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rollsheet
from rollsheet.core.errors import BadInput
from rollsheet.formats.json_lines import as_dict
from rollsheet.formats.pasted import find_blocks
from tests.effort import usually

RULES = cache(rollsheet.load_rules)
FOLDER = Path(__file__).parent / "typed_blocks"
EXPECTED = json.loads((FOLDER / "expected.json").read_text("utf-8"))


def blocks(game, text):
    return find_blocks(text, RULES, game)


def everyone(game, text):
    read = []
    for block in blocks(game, text):
        assert block.error is None
        sheet = as_dict(rollsheet.evaluate(RULES(game), block.found.character).sheet)
        read.append(sheet | {"remarks": "\n".join(block.found.remarks)})
    return read


def one(game, text):
    (read,) = everyone(game, text)
    return read


def holds(actual, expected):
    """Whether all that is expected is there. A list has nothing more, and may be in any order."""
    if isinstance(expected, dict):
        return all(holds(actual.get(key), each) for key, each in expected.items())
    if isinstance(expected, list):
        return len(actual) == len(expected) and all(
            any(holds(each, wanted) for each in actual) for wanted in expected
        )
    return (actual or "") == (expected or "") and (actual is None) <= (expected in (None, ""))


RETYPED = {
    "as it is": lambda text: text,
    "from a word processor": lambda text: text.replace("\n", " \r\n").replace("'", "’"),
    "quoted": lambda text: re.sub("(?m)^", "> ", text),
    "indented": lambda text: re.sub("(?m)^(?=.)", "    ", text),
    "in a code block": lambda text: f"```\n{text}```",
    "with bold labels": lambda text: re.sub(r"(?m)^([A-Z][a-z]+:)", r"**\1**", text),
    "with labels in capitals": lambda text: re.sub(r"(?m)^\w+:", lambda m: m[0].upper(), text),
    "with tabs": lambda text: re.sub(r"(?<=\S)  +", "\t", text),
    "with semicolons": lambda text: re.sub(r"(?<=[0-9]), (?=[A-Z][a-z]+[ -][0-9])", "; ", text),
    "in a post": lambda text: f"Here is what I rolled last night:\n\n{text}\nHope this helps!",
}


@pytest.mark.parametrize("retyped", RETYPED)
@pytest.mark.parametrize("name", EXPECTED)
def test_a_block_gives_its_values_however_it_is_retyped(name, retyped):
    game, wanted = EXPECTED[name]["game"], EXPECTED[name]["characters"]
    read = everyone(game, RETYPED[retyped]((FOLDER / name).read_text("utf-8")))
    assert len(read) == len(wanted)
    for actual, expected in zip(read, wanted, strict=True):
        assert holds(actual, expected), actual
        assert actual["skills"] == expected.get("skills", actual["skills"])


@pytest.mark.parametrize("name", EXPECTED)
def test_a_block_reads_the_same_beside_a_copy_of_itself(name):
    game, text = EXPECTED[name]["game"], (FOLDER / name).read_text("utf-8")
    read = everyone(game, f"{text}\n{text}")
    for actual, expected in zip(read, EXPECTED[name]["characters"] * 2, strict=True):
        assert holds(actual, expected), actual


ATTRIBUTES = {
    "traveller": "UPP 777777",
    "stargate": "Muscle 3D, Flex 3D, Savvy 2D",
    "dark-conspiracy": "STR 5 CON 6 AGL 8 INT 7 EDU 6 CHR 4 EMP 2",
    "dcs": "Physical 11, Mental 9, Social 10",
}


@pytest.mark.parametrize(
    ("head", "gender", "age"),
    [
        ("Ila Voss, age 37", None, 37),
        ("Ila Voss (37)", None, 37),
        ("Ila Voss (F, 37)", "Female", 37),
        ("Ila Voss, female, 37", "Female", 37),
        ("Ila Voss [F] 37 years old", "Female", 37),
        ("Female Sergeant Ila Voss", "Female", None),
        ("Lt. Colonel Ila Voss", None, None),
        ("Ila Voss (Bounty Hunter)", None, None),
        ("NPC 3 - Ila Voss", None, None),
        ("Character Sheet\n\nIla Voss", None, None),
        ("Ila Voss\n\nVital Statistics", None, None),
        ("# Ila Voss\n\nShip's Cook\n", None, None),
        ("Ila Voss\n\nTall, quiet, and grey.\n", None, None),
        ("Ila Voss:", None, None),
        ("Name: Ila Voss  Sex: Female  Age: 37", "Female", 37),
    ],
)
@pytest.mark.parametrize("game", ATTRIBUTES)
def test_a_name_is_only_a_name(game, head, gender, age):
    read = one(game, f"{head}\n{ATTRIBUTES[game]}")
    facts = read["facts"]
    assert (read["name"], facts.get("gender"), facts.get("age")) == ("Ila Voss", gender, age)


@pytest.mark.parametrize("head", ["Captain Craig", "The Quiet Ones\n\nIla Voss"])
@pytest.mark.parametrize("game", ATTRIBUTES)
def test_a_name_that_is_in_doubt_is_reported(game, head):
    read = one(game, f"{head}\n{ATTRIBUTES[game]}")
    assert f"{read['name']} is taken as the name" in read["remarks"]


def test_a_career_and_a_rank_alone_are_no_name():
    read = one("traveller", "Retired Merchant Captain 616668 Age 50")
    assert not read["name"]
    assert (read["facts"]["career"], read["facts"]["rank"]) == ("Retired Merchant", "Captain")


@pytest.mark.parametrize(
    ("benefit", "pension"),
    [
        *(("Cr6,000/yr pension", 6_000), ("Pension (Cr6,000)", 6_000), ("Pension 6000", 6_000)),
        *(("Retirement Pay: Cr6000 per year", 6_000), ("Pension", None), ("Cr6000/year", None)),
        *(("a small pension", None), ("+1 Edu", None)),
    ],
)
def test_a_pension_is_no_item(benefit, pension):
    read = one("traveller", f"Ro 777777 Age 50\nBenefits: Blade, {benefit}")
    assert [item["name"] for item in read["lists"]["Equipment"]] == ["Blade"]
    assert read["facts"].get("pension") == pension
    assert pension or benefit in read["remarks"]


def test_gear_in_a_d6_block_keeps_its_figures_and_money_is_no_gear():
    gear = "Equipment: Hand device (damage 5D), 500 credits\nArmor: Scale Coat (2D)"
    read = one("stargate", f"Ro\n{ATTRIBUTES['stargate']}\n{gear}")
    wanted = [
        {"name": "Hand device", "damage": "5D"},
        {"name": "Scale Coat", "values": {"protection": "2D"}},
    ]
    assert holds(read["lists"]["Equipment"], wanted)
    assert read["facts"]["money"] == 500


@pytest.mark.parametrize(
    "skills",
    [
        "Skills:\n  Combat: Gun Combat (Slug) 2\n  Background: Admin 0",
        "Homeworld skills: Admin 0\nService Skills: Gun Combat (Slug) 2",
        "Skills\nAdmin 0\nGun Combat:\n  - Slug 2",
        "Skills\n* Admin: 0\n* Gun Combat\n  * Slug: 2",
        "| Skill | Level |\n|--|--|\n| Admin | 0 |\n| Gun Combat (Slug) | 2 |",
        "Admin.......0\nGun Combat (Slug)...2",
        "Admin-0, Gun Combat\n(Slug)-2",
    ],
)
def test_skills_in_groups(skills):
    assert one("traveller", f"Ro 777777\n{skills}")["skills"] == {
        "Admin": 0,
        "Gun Combat (Slug)": 2,
    }


@pytest.mark.parametrize(
    "block",
    [
        "DEX 3D (Dodge 4D, Sling 5D), KNO 2D, PER 3D (Con 4D), STR 4D",
        "DEXTERITY 3D\nDodge 4D, sling 5D\nPERCEPTION 3D\nCon 4D\nKNOWLEDGE 2D\nSTRENGTH 4D",
        "Might 4D\nAgility 3D - Dodge 4D, Sling 5D\nWit 2D\nCharm 3D - Con 4D",
    ],
)
def test_another_d6_games_attributes_and_only_their_own_skills(block):
    read = one("stargate", f"Ro\n{block}")
    assert read["attributes"] == {"Muscle": "4D", "Flex": "3D", "Savvy": "2D"}
    skills = {key.lower(): value for key, value in read["skills"].items()}
    assert skills == {"flex/dodge": "4D", "flex/sling": "5D"}
    assert "Con 4D" in read["text"]["Notes"]


@pytest.mark.parametrize("border", ["│─┼", "║═╬", "|-+", "|=+"])
def test_a_table_with_drawn_borders(border):
    bar, dash, cross = border
    rows = [["Name", "UPP", "Age", "Skills"], ["Ro Vale", "68A977", "", "Pilot-3, Admin-1"]]
    rows.append(["Al Ray", "975864", "22", "Recon-1"])
    rule = cross + (dash * 20 + cross) * 4
    lines = [bar + "".join(f" {cell:19}{bar}" for cell in row) for row in rows]
    read = everyone("traveller", f"{rule}\n" + f"\n{rule}\n".join(lines) + f"\n{rule}")
    assert [(each["name"], each["facts"]["age"], each["skills"]) for each in read] == [
        ("Ro Vale", None, {"Pilot": 3, "Admin": 1}),
        ("Al Ray", 22, {"Recon": 1}),
    ]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("slip", ["MUSLCE", "FLXE", "SAVY"])
@pytest.mark.parametrize("bad", range(3))
def test_a_mistyped_attribute_is_blamed_on_its_own_line_and_stops_no_other(bad, slip, gap):
    names = ["Ann Roe", "Bo Lee", "Cy Poe"]
    texts = [f"{name}\nMUSCLE 3D\nFLEX 3D\nDodge 4D\nSAVVY 2D\nMove: 10" for name in names]
    texts[bad] = re.sub(rf"\b{slip[0]}[A-Z]{{3,}}", slip, texts[bad])
    text = gap.join(texts)
    read = blocks("stargate", text)
    assert read[bad].error.place == f"line {text[: text.index(slip)].count(chr(10)) + 1}"
    assert f"is {slip} meant for" in read[bad].error.cause
    assert [each.found.character.answers["name"] for each in read if each.found] == [
        name for name in names if name != names[bad]
    ]


def test_a_bad_line_of_exemplars_notation_stops_only_its_own_block():
    bo, al, cy = blocks("exemplar", "Bo (9 pts)\n+1Will\n\nAl (9 pts)\n+1.5Will\n\nCy (9 pts)")
    assert (al.error.place, [line.number for line in al.lines]) == ("line 5", [4, 5])
    assert [each.found.character.answers["name"] for each in (bo, cy)] == ["Bo", "Cy"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Ana 77A896 Age 30 Pilot-1 Rolf A96574 Age 34", "77A896 and A96574 both look like UPPs"),
        ("Ana\nStr 7 Dex 7 End 7 Int 7 Edu 7 Soc 7 | Str 8 Dex 8", "an attribute is given twice"),
    ],
)
def test_two_characters_on_a_line_are_refused(text, cause):
    (block,) = blocks("traveller", text)
    assert cause in block.error.cause


@pytest.mark.parametrize("game", ATTRIBUTES)
def test_blocks_after_the_referees_notes_come_in_and_none_of_their_text_is_public(game):
    rated = ATTRIBUTES[game]
    text = (
        f"Al Ray\n{rated}\nGM notes: a spy\n\nwho sells\n\nBea Stroud\n{rated}\n\nShe is a spy too."
    )
    al, bea = everyone(game, f"{text}\nNotes: A spy's friend.")
    assert (al["name"], bea["name"]) == ("Al Ray", "Bea Stroud")
    assert al["text"]["Referee's notes"] == "a spy\n\nwho sells"
    assert [title for title, text in bea["text"].items() if "spy" in text] == ["Referee's notes"]
    assert "may be more of the private text above" in bea["remarks"]


@pytest.mark.parametrize("game", ATTRIBUTES)
def test_a_block_that_runs_on_from_the_referees_notes_stays_private_and_is_reported(game):
    read = one(game, f"Al Ray\n{ATTRIBUTES[game]}\nGM notes: a spy\nBea Stroud\n{ATTRIBUTES[game]}")
    assert "Bea Stroud" in read["text"]["Referee's notes"]
    assert "if line 4 starts another character" in read["remarks"]


def test_what_was_understood_is_marked_in_the_lines_as_they_were_typed():
    (block,) = blocks("traveller", "**Ro Vale**  777777  Age 30\n- Pilot-1, Whistling\nShip: Heron")
    assert [
        [(line.text[mark.start : mark.end], mark.meaning) for mark in line.marks]
        for line in block.lines
    ] == [
        [("Ro Vale", "Name"), ("777777", "UPP"), ("Age 30", "Age")],
        [("Pilot-1", "Skill: Pilot")],
        [],
    ]


PIECES = st.sampled_from(
    [
        *("{w}", "{W}", "{W}", "{W} {W}", "{n}", "({n})", "({w})", "[{W}]", "{W}:", "{W} {n}"),
        *("{W}-{n}", "{W}: {n}", "{W} {n}D", "{W} ({n}D)", "{W} x{n}", "{W} ({w} {n})", "+{n}"),
        *("Stealth {n}", "Stealth-{n}", "Dodge {n}D", "Age {n}", "{n} terms", "Cr{n}", "${n}"),
        *("Pension {n}", "Move: {n}", "Initiative {n}", "Navy", "Captain", "female", "Cutlass"),
        *("Name:", "Skills:", "Gear:", "Notes:", "Career:", "Rank:", "Ship:", "WEAPONS", "Secret:"),
        *("Special Abilities:", "Skills", "Weapon", "History", "GM notes:", "the", "and"),
        *("\n", "\n", "\n", "\n", "\n\n", *"\t-,,.:;()[]/*>#|"),
    ]
)
JOINING = {"the", "and", "x"}


@settings(max_examples=usually(300, thorough=2_000), derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(list(ATTRIBUTES)), st.lists(PIECES, max_size=8), st.lists(PIECES, max_size=16)
)
def test_every_word_and_number_ends_in_a_field_or_a_report(game, before, after):
    # Each made-up word and number is used once, so that one copy cannot stand for another.
    parts, made_up = [], []
    for place, piece in enumerate([*before, f"\nRo Vale\n{ATTRIBUTES[game]}\n", *after]):
        word, number = f"zq{'abcdefghijklmnopqrstuvwxyz'[place]}x", str(41 + place)
        parts.append(piece.format(w=word, W=word.title(), n=number))
        made_up += [each for each in (word, number) if each in parts[-1].lower()]
    try:
        (block,) = blocks(game, " ".join(parts))
    except BadInput:
        return  # The whole text is refused, with a reason.
    if block.error:
        assert block.error.place.startswith("line ")
        return
    character, remarks = block.found.character, "\n".join(block.found.remarks)
    kept = f"{character.answers} {character.ledger}".lower()
    assert [each for each in made_up if each not in kept] == []
    reported = (
        f"{character.answers.get('notes')} {character.answers.get('referee-notes')} {remarks}"
    )
    for line in block.lines:
        for word in re.finditer(r"[^\W_]+", line.text):
            is_marked = any(mark.start <= word.start() < mark.end for mark in line.marks)
            assert is_marked or word[0] in JOINING or (remarks and word[0] in reported), word[0]


def test_a_specialization_that_release_2_wrote_keeps_its_rating_and_the_bonus_is_reported():
    headings = "name,game,state,summary,Muscle,Flex,Savvy,Savvy/Languages,Savvy/Languages/Latin"
    table = f"{headings},Savvy/Languages/+Decipherment\nRo,stargate,legal,,2D,2D,4D,7D,8D,1D"
    read = one("stargate", table)
    assert [read["skills"][f"Savvy/Languages{end}"] for end in ("", "/Latin")] == ["6D", "8D"]
    assert "Latin 8D is taken as its own rating, and its rolls now add +Deci" in read["remarks"]


def test_gear_at_the_end_of_a_line_is_not_joined_to_the_next():
    read = one("traveller", "Ro 777777\nPilot-1\nBlade x2, Bow\nCombat: Blade (2D6)")
    assert [item["name"] for item in read["lists"]["Equipment"]] == ["Blade", "Bow"]


def test_a_career_under_the_label_for_a_name():
    read = one("traveller", "Name: Navy 4 terms\nUPP 777777")
    assert (read["facts"]["career"], read["facts"]["terms"]) == ("Navy", 4)


def test_a_number_after_armour_is_its_protection_and_no_quantity():
    read = one("traveller", "Ro UPP 777777\nGear: Cloth armour (5), Flare (5)\n*Armor*: Mesh (2)")
    wanted = [
        {"name": "Flare", "quantity": 5},
        {"name": "Cloth armour", "quantity": 1, "values": {"protection": 5}},
        {"name": "Mesh", "quantity": 1, "values": {"protection": 2}},
    ]
    assert holds(read["lists"]["Equipment"], wanted)


@pytest.mark.parametrize("height", ["6'3\"", "6 ft", "1.9m", "6 Feet"])
def test_a_height_in_other_units_is_reported(height):
    read = one("stargate", f"Ro\n{ATTRIBUTES['stargate']}\nHeight: {height}")
    assert "height_cm" not in read["facts"]
    assert height in read["remarks"]
