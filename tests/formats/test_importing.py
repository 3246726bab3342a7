"""Other people's files and typed blocks, through the shared readers."""

import io
import json
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

import rollsheet
from rollsheet.core.character import Entry
from rollsheet.core.entries import DEATH, RETIRE
from rollsheet.core.errors import BadInput
from rollsheet.formats import pasted
from rollsheet.formats.export import Export
from rollsheet.formats.json_lines import as_dict
from rollsheet.formats.markdown import markdown
from rollsheet.formats.pasted import read_characters
from tests.effort import usually

RULES = cache(rollsheet.load_rules)


def everyone(content, game=""):
    found = read_characters(content, RULES, game)
    assert all(made.sheet.state == "legal" for made, _ in found)
    return [as_dict(made.sheet) | {"remarks": "\n".join(told)} for made, told in found]


def one(content, game=""):
    (character,) = everyone(content, game)
    return character


def values(characters):
    return [{key: value for key, value in each.items() if key != "remarks"} for each in characters]


def workbook(*pages):
    book, out = Workbook(), io.BytesIO()
    for rows in pages:
        page = book.create_sheet()
        for row in rows:
            page.append(row)
    book.save(out)
    return out.getvalue()


ROSTER = [
    ["Name", "STR", "DEX", "END", "INT", "EDU", "SOC", "Age", "Cash", "Skills"],
    ["Zoë Marr", 7, 10, 8, 9, 6, 5, 30, 12000, "Gunnery-2, Zero-G-1"],
    ["Lev Oss", 9, 6, "B", 7, 8, 7, 34, "Cr1,500", "Recon 3"],
]


def csv(rows, mark=","):
    quoted = [[f'"{cell}"' if mark in str(cell) else str(cell) for cell in row] for row in rows]
    return "\r\n".join(map(mark.join, quoted))


def test_a_clean_table():
    zoe, lev = everyone(csv(ROSTER))
    assert (zoe["game"], zoe["name"], zoe["remarks"]) == ("traveller", "Zoë Marr", "")
    assert zoe["skills"] == {"Gunnery": 2, "Zero-G": 1}
    assert [zoe["facts"][key] for key in ("upp", "age", "credits")] == ["7A8965", 30, 12_000]
    assert [lev["facts"][key] for key in ("upp", "credits")] == ["96B787", 1_500]


VARIANTS = {
    "semicolons": csv(ROSTER, ";"),
    "tabs": csv(ROSTER, "\t"),
    "title": csv([["Crew of the Heron", "", ""], [], *ROSTER]),
    "empty rows": csv([ROSTER[0], [""] * 10, ROSTER[1], [], ROSTER[2], [""] * 10]),
    "lower case": csv([[cell.lower() for cell in ROSTER[0]], *ROSTER[1:]]),
    "other order": csv([row[::-1] for row in ROSTER]),
    "repeated headings": csv([*ROSTER[:2], ROSTER[0], ROSTER[2]]),
    "total": csv([*ROSTER, ["Total", 16, 16, 19, 16, 14, 12, 64]]),
    "utf-16": csv(ROSTER).encode("utf-16"),
    "windows": csv(ROSTER).encode("cp1252"),
    "markdown": "# Crew\n\n" + csv([ROSTER[0], ["---"] * 10, *ROSTER[1:]], "|"),
    "xlsx": workbook([["Crew"], [], *ROSTER[:2]], [["Shopping"]], [ROSTER[0], ROSTER[2]]),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_table_as_people_save_it_reads_like_the_clean_one(variant):
    assert values(everyone(VARIANTS[variant], "traveller")) == values(everyone(csv(ROSTER)))


def test_what_a_table_has_no_place_for_is_kept_and_reported():
    read = one("Name,UPP,Age,Ship,GM notes\nRo,777777,about 30,Heron,A spy,extra")
    assert read["facts"]["age"] is None
    assert set(read["text"]["Notes"].splitlines()) == {"Age: about 30", "Ship: Heron", "extra"}
    assert "Ship: Heron" in read["remarks"]
    assert read["text"]["Referee's notes"] == "A spy"


def test_each_row_is_read_as_the_game_that_it_names():
    table = "Game,Name,UPP,Muscle,Flex,Savvy\nTraveller,Ro,777777,,,\nStargate D6,Jo,,3d,2D+1,2D"
    ro, jo = everyone(table, "traveller")
    assert (ro["game"], jo["game"], jo["attributes"]["Muscle"]) == ("traveller", "stargate", "3D")
    assert "for Stargate D6" in jo["remarks"]


D6 = {"Muscle": "3D+1", "Flex": "3D", "Savvy": "2D"}
SKILLS = {"Muscle/Brawl": "4D", "Flex/Firearms": "5D+2", "Flex/Firearms/M-16": "6D"}


@pytest.mark.parametrize(
    "block",
    [
        "Ida Roe\nMUSCLE 3D+1\nbrawl 4D\nFLEX 3D\nFirearms 5D+2, firearms: M-16 6D\nSAVVY 2D",
        "Ida Roe\nMuscle: 3D+1, Flex: 3D, Savvy: 2D\n"
        "Skills: Brawl 4D, Firearms 5d + 2,\nFirearms (M-16) 6D",
        "**Ida Roe**\n\n| Muscle | Flex | Savvy |\n|--|--|--|\n| 3D+1 | 3D | 2D |\n\n"
        "Skills\n- Brawl 4D\n- Firearms 5D+2\n- Firearms: M-16 6D",
        "Ida Roe: Muscle 3D+1, brawl 4D, Flex 3D, firearms 5D+2, firearms: M-16 6D, Savvy 2D.",
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_d6_blocks(block, gap):
    for read in (found := everyone(block + gap + block.replace("Ida", "Ada"))):
        assert (read["attributes"], read["skills"], read["remarks"]) == (D6, SKILLS, "")
    assert [read["name"] for read in found] == ["Ida Roe", "Ada Roe"]


def test_an_unlisted_skill_needs_its_attribute():
    under = one("Ida\nMuscle 3D+1\nFlex 3D\nJuggling 4D\nSavvy 2D")
    assert under["skills"] == {"Flex/Juggling": "4D"}
    for attributes in ("Muscle 3D+1, Flex 3D, Savvy 2D", "Muscle 3D+1\nFlex 3D\nSavvy 2D"):
        loose = one(f"Ida\n{attributes}\nSkills: Dodge 4D, Juggling 4D")
        assert (loose["skills"], loose["text"]["Notes"]) == ({"Flex/Dodge": "4D"}, "Juggling 4D")
        assert "Juggling" in loose["remarks"]


DARK = "Lorna\nSTR 5 CON 6 AGL 8 INT 7 EDU 6 CHR 4 EMP 2\n"


def test_a_dark_conspiracy_block():
    read = one(DARK + "Initiative: 3\nChest hits: 40\nSanity: 5\nSkills: Pistol 4, Agility/Judo 2")
    assert list(read["attributes"].values()) == [5, 6, 8, 7, 6, 4, 2]
    assert read["skills"] == {"Strength/Pistol": 4, "Agility/Judo": 2}
    assert [read["facts"][key] for key in ("initiative", "hits_chest", "load_kg")] == [3, 40, 33]
    assert read["text"]["Notes"] == "Sanity: 5"


def test_prose_gives_no_figures():
    prose = "She once had Stealth 9 and lost it"
    read = one(f"{DARK}Notes: Strength 9, Agility 1 when changed\n\n{prose}\nStealth 2 is a lie")
    assert (read["attributes"]["Strength"], read["skills"]) == (5, {})
    assert all(words in read["text"]["Notes"] for words in (prose, "Stealth 2 is a lie"))


def test_a_dcs_block_has_its_aspects_in_its_scores():
    read = one(
        "Max, Thief, age 30\nPhysical 11: Endurance 10, Stealth 8\nMental 9: Heraldry 4, "
        "Welsh 9 (native)\nSocial 10: Endurance 7\nAspects: Cat-Footed (+2 to Stealth)"
    )
    assert read["totals"] == {
        "Physical/Endurance": 10,
        "Physical/Stealth": 8,
        "Social/Endurance": 7,
        "Mental/Heraldry": 4,
        "Mental/Welsh": 9,
    }
    assert read["skills"]["Physical/Stealth"] == 6
    assert [read["facts"][k] for k in ("concept", "age", "native_language")] == [
        "Thief",
        30,
        "Welsh",
    ]


def test_an_opend6_space_actor():
    slots = {"str": {"base": 9}, "agi": {"base": 7, "label": "OD6S.CHAR_AGILITY"}}
    slots |= {"kno": {"base": 6}, "per": {"base": 8}}
    secret = '<p>Tall.</p><section class="secret">A spy</section>'
    items = [
        {"name": "Melee Combat", "type": "skill", "system": {"attribute": "agi", "base": 4}},
        {"name": "Rope", "type": "gear", "system": {"quantity": 2}},
    ]
    system = {"attributes": slots, "move": {"value": 12}, "description": {"content": secret}}
    read = one(json.dumps({"name": "Jo", "type": "npc", "system": system, "items": items}))
    assert read["attributes"] == {"Muscle": "3D", "Flex": "2D+1", "Savvy": "2D"}
    assert (read["skills"], read["facts"]["move"]) == ({"Flex/Melee": "3D+2"}, 12)
    assert [(i["name"], i["quantity"]) for i in read["lists"]["Equipment"]] == [("Rope", 2)]
    assert read["text"]["Notes"] == "Perception: 2D+2"
    assert [title for title, text in read["text"].items() if "spy" in text] == ["Referee's notes"]


def test_a_twodsix_actor():
    keys = ("strength", "dexterity", "endurance", "intelligence", "education", "socialStanding")
    scores = {key: {"value": value} for value, key in enumerate(keys, 6)}
    levels = {"Untrained": -2, "Pilot": 2, "Recon": 0, "Admin": -3}
    items = [{"name": k, "type": "skills", "system": {"value": n}} for k, n in levels.items()]
    system = {"characteristics": scores, "finances": {"cash": "2,600", "debt": "900"}}
    read = one(json.dumps({"name": "Jo", "type": "traveller", "system": system, "items": items}))
    assert (read["facts"]["upp"], read["facts"]["credits"]) == ("6789AB", 2_600)
    assert read["skills"] == {"Jack-of-all-Trades": 1, "Pilot": 2, "Recon": 0}
    assert read["text"]["Notes"] == "debt: 900"


def test_somebody_elses_note():
    read = one("---\nname: Ro\nupp: 7778E7\nskills:\n  Pilot: 2\n---\nOwes money.", "traveller")
    assert (read["facts"]["upp"], read["skills"]) == ("7778E7", {"Pilot": 2})
    assert read["text"]["Notes"] == "Owes money."


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ('{"name": "Heron", "type": "ship", "system": {}, "sort": 100000}', "of type 'ship'"),
        ('{"name": "rollsheet", "version": 100000}', "no character found: a character has UPP"),
        ('{"name": "Ro",\n', "line 2: the JSON is not valid"),
        ("[]", "JSON is an empty list"),
        ('{"game": "traveller", "attributes": 3, "skills": 1, "facts": 1}', "wrong shape"),
        ("---\na: [\nb: 1\n---\n", "front matter is not YAML"),
        ("Name,UPP\nRo,777777\nJo,7.778E+10", "row 3: a UPP .* took it for a number"),
        ("Name,Str,Dex\nRo,7,7", "row 2: the attributes lack Endurance"),
        ("Name,Str,Dex\nRo,high,7", "row 2: Str: expected a whole number"),
        ("Name,UPP\n", "no character under the headings"),
        ("Guard:::Nils Oss:8A6753:M:Recon-1,Pilot-2", "line 1 has fields between colons"),
        ('format = 2\ngame = "dcs"\n', "character file already"),
        (b"%PDF-1.7", "is a PDF"),
        (b"PK\x03\x04 and no more", "spreadsheet is damaged"),
        (workbook([["Eggs", 6]]), "no page has a row of headings"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_what_is_no_character_is_refused_with_the_true_reason(content, reason):
    with pytest.raises(BadInput, match=reason):
        everyone(content, "traveller")


@pytest.mark.parametrize(
    ("game", "text"),
    [
        ("traveller", "Ro 78A769 Age 30\nPilot-1\n\n" * 4),
        ("exemplar", "Ro (30 pts)\n+1Agility = 2\n\n" * 4),
        ("stargate", "Ro\nMuscle 2D, Flex 2D, Savvy 2D\n\n" * 4),
        ("traveller", "Name,UPP\n" + "Ro,777777\n" * 4),
    ],
)
def test_a_paste_past_its_limit_is_refused_before_it_is_read(game, text, monkeypatch):
    assert len(read_characters(text, RULES, game, most=4)) == 4
    for reader in ("read_blocks", "answers_from", "evaluate"):
        monkeypatch.delattr(pasted, reader)
    with pytest.raises(BadInput, match="at most 3 characters come in at a time, not 4"):
        read_characters(text, RULES, game, most=3)


@cache
def written(game, form):
    made, out = rollsheet.roll(RULES(game), seed=5), io.BytesIO()
    Export(format=form).write([(made.sheet, made.character)], out)
    return out.getvalue().decode()


@settings(derandomize=True, database=None, deadline=None, max_examples=usually(75, thorough=300))
@given(
    game=st.sampled_from(["traveller", "exemplar", "stargate", "dark-conspiracy", "dcs"]),
    form=st.sampled_from(["text", "json", "markdown", "csv", "statblock"]),
    rng=st.randoms(use_true_random=True),
    slip=st.sampled_from([*'\n,:;/()"-+ #|', "", "\n\n", "99999", "  ", "x"]),
)
def test_a_damaged_export_is_read_or_refused_and_never_crashes(game, form, rng, slip):
    text = written(game, form)
    start = rng.randrange(len(text))
    try:
        found = read_characters(text[:start] + slip + text[start + rng.randrange(9) :], RULES, game)
    except BadInput as error:
        found = error.cause
    assert found


def test_with_no_game_named_the_one_that_comes_near_gives_its_reason():
    with pytest.raises(BadInput, match=r"line 2: the attributes lack Flex \(read as Stargate"):
        everyone("Ida\nMuscle 3D, Savvy 2D")
    with pytest.raises(BadInput, match="no game finds a whole character"):
        everyone("Shall we play on Friday?")


def test_a_budget_that_the_levels_have_outgrown_is_reported():
    read = one("Name,Agility,Budget\nRo,3,10", "exemplar")
    assert (read["facts"]["budget"], read["text"]["Notes"]) == (12, "Budget: 10")
    assert "cost 12" in read["remarks"]


def test_a_table_with_a_bad_cell_is_not_taken_for_another_games():
    with pytest.raises(BadInput, match="row 2: STR: expected a whole number"):
        everyone(csv([ROSTER[0], ["Ro", "#REF!", *ROSTER[1][2:]]]))
    assert one(written("exemplar", "text"))["game"] == "exemplar"


@pytest.mark.parametrize(
    "doubtful",
    [
        "\nCaptain\nBrawl 5D",
        "Juggling 4D",
        "Dodge 3D\nPERCEPTION 2D\nSearch 3D",
        "Age: 30   Height: 6 ft",
        "Equipment: Radio\nCapsule: A big man",
    ],
)
def test_what_could_be_somebody_or_something_else_goes_to_the_notes(doubtful):
    read = one(f"Guard\nMuscle 3D\nFlex 2D\nSavvy 2D\n{doubtful}")
    assert set(read["skills"]) <= {"Flex/Dodge"}
    assert "height_cm" not in read["facts"]
    assert [item["name"] for item in read["lists"].get("Equipment", [])] in ([], ["Radio"])
    assert doubtful.split()[-1] in read["text"]["Notes"]


def test_a_face_is_read_from_exemplars_notation():
    read = one("Ro (30 pts)\n+1Agility = 2\nGender: Female\nLooks: Tall.", "exemplar")
    assert (read["facts"]["gender"], read["text"]["Looks"]) == ("Female", "Tall.")


JUNK = ["lorem ipsum dolor sit amet\n", "a,b,c,d,e,f,g,h,i,j,k\n", "| a | b | c | d |\n|-|-|-|-|\n"]


@pytest.mark.parametrize("line", JUNK)
def test_long_junk_is_refused_from_its_opening(line, monkeypatch):
    text, read = line * (1_000_000 // len(line)), []
    monkeypatch.setattr(pasted, "plain", lambda text: read.append(len(text)) or text)
    monkeypatch.setattr(pasted.notes, "tables", lambda text: read.append(len(text)) or [])
    with pytest.raises(BadInput, match="Traveller"):
        read_characters(text, RULES, "traveller")
    assert 0 < max(read) < len(text) / 5


def test_a_long_paste_is_read_to_its_end():
    text = "".join(
        f"Ro {n} (30 pts)\n+1Agility = 2\nNotes: {'word ' * 4_000}\n\n" for n in range(20)
    )
    assert [each["name"] for each in everyone(text, "exemplar")] == [f"Ro {n}" for n in range(20)]


TYPED = {
    "traveller": "Ila Voss 78A769 Age 30\nPilot-1\n",
    "exemplar": "Mara (30 pts)\n+1Strength = 2\n",
    "stargate": "Kim\nMuscle 3D\nFlex 3D\nSavvy 3D\n",
}


def assert_private(game, text):
    ((made, _),) = read_characters(TYPED[game] + text, RULES, game)
    assert [each.private for each in made.sheet.passages if "spy" in each.text] == [True]


@pytest.mark.parametrize("game", TYPED)
@pytest.mark.parametrize("before", ["", "Notes:\nKind.\n", "Notes: Kind. "])
@pytest.mark.parametrize("label", ["GM notes:", "**Gamemaster's note:**", "Referee's notes:"])
def test_the_same_labels_make_text_private_in_every_game(game, before, label):
    assert_private(game, f"{before}{label} A spy.")


@pytest.mark.parametrize("game", ["traveller", "stargate"])  # Exemplar's Secret is a disadvantage.
@pytest.mark.parametrize(
    "text", ["Secret: A spy.", "Notes:\nKind.\nSecrets: A spy.", "Secrets:\n- Rich\n- A spy"]
)
def test_a_secret_is_private(game, text):
    assert_private(game, text)


@pytest.mark.parametrize("game", TYPED)
@pytest.mark.parametrize("word", ["None", "nothing.", "n/a"])
def test_a_word_for_nothing_is_no_equipment(game, word):
    ((made, _),) = read_characters(f"{TYPED[game]}Equipment: {word}", RULES, game)
    assert not made.sheet.listed("Equipment")


@pytest.mark.parametrize(("kind", "fate"), [(RETIRE, "retired"), (DEATH, "dead")])
def test_a_note_of_someone_who_left_play_brings_the_fate_back(kind, fate):
    made = rollsheet.roll("traveller", seed=1)
    sheet = rollsheet.evaluate(made.rules, made.character.with_ledger([Entry(kind)])).sheet
    back = one(markdown(sheet))
    assert back["fate"] == fate
    assert fate not in back["remarks"].lower()
