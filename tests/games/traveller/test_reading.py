"""Stat blocks as people type them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rollsheet
from rollsheet.core.errors import BadInput
from tests.effort import usually
from tests.pasting import read_pasted

RULES = rollsheet.load_rules("traveller")


def everyone(text):
    return [
        {
            "name": made.sheet.name,
            "skills": {skill.key: skill.value for skill in made.sheet.skills},
            **{fact.key: fact.value for fact in made.sheet.facts},
            "equipment": made.character.answers.get("existing.equipment", "").splitlines(),
            "notes": made.character.answers.get("notes", ""),
            "remarks": "\n".join(remarks),
            "state": made.sheet.state,
        }
        for made, remarks in read_pasted(RULES, text)
    ]


def one(text):
    (character,) = everyone(text)
    assert character["state"] == "legal"
    return character


KESH = {
    "name": "Kesh Aldana",
    "upp": "8A6B75",
    "age": 34,
    "terms": 4,
    "career": "Navy",
    "credits": 15_000,
    "skills": {"Admin": 0, "Pilot": 2, "Vacc Suit": 1},
    "equipment": [],
    "notes": "",
    "remarks": "",
}
SKILLS = "Admin-0, Pilot-2, Vacc Suit-1"
HEAD = "Kesh Aldana  8A6B75  Age 34\nNavy (4 terms)  Cr15,000\n"


@pytest.mark.parametrize(
    "text",
    [
        HEAD + SKILLS,
        (HEAD + SKILLS).replace("\n", "\r\n\r\n").replace("-", "–").replace(" ", "\u00a0"),
        (HEAD + SKILLS).replace("  ", "\t"),
        (HEAD + SKILLS).replace("  ", " ").replace("\n", " "),
        "> " + (HEAD + SKILLS).replace("\n", "\n> "),
        f"[code]{HEAD}{SKILLS}[/code]",
        f"```\n{HEAD}{SKILLS}\n```",
        f"Kesh Aldana, 8A6B75, age 34, Navy, 4 terms, Cr15,000, {SKILLS}.",
        f"Kesh Aldana; Navy; 8a6b75; aged 34; 4 terms; 15000 credits; {SKILLS}",
        f"Kesh Aldana (Navy) 8A6B75 Age 34 4 terms Cr15000 {SKILLS}",
        f"Kesh Aldana 8A6B75 Age 34 4 terms Cr15k Navy {SKILLS}",
        f"Kesh Aldana - Navy - 8A6B75 - 34 years old - four terms - Cr 15 000\n{SKILLS}",
        f"Kesh Aldana | 8A6B75 | Age 34 | Navy (4 terms) | 15.000 Cr\n{SKILLS}",
        f"Kesh Aldana: 8A6B75\nAge 34, 4 terms in the Navy, KCr15\n{SKILLS}",
        f"8A6B75 Kesh Aldana, Age 34\nNavy 4 terms, MCr0.015\n{SKILLS}",
        f"Kesh Aldana\n8A6B75\nNavy\nAge 34\n4 terms\nCr15,000\n{SKILLS}",
        f"Kesh Aldana\nNavy (4 terms)\nAge 34 UPP 8A6B75\n{SKILLS}\nCash: 15,000",
        f"Kesh Aldana 8A6B75 Age 34 Navy (4 terms)\n{SKILLS}, Cr15,000",
        f"Kesh Aldana 8A6B75 Age 34 Navy (4 terms)\n{SKILLS} Cr15,000",
        f"Name: Kesh Aldana UPP: 8A6B75 Age: 34 Terms: 4 Career: Navy Cash: 15000 Skills: {SKILLS}",
        "NAME:     Kesh Aldana\nUPP:      8 A 6 B 7 5\nAGE:      34\nSERVICE:  Navy\n"
        f"TERMS:    4\nCREDITS:  15,000\nSKILLS:   {SKILLS}\nGEAR:     none",
        f"UPP: 8A6B75\nName: Kesh Aldana\nCareer: Navy (4)\nAge: 34\nFunds: Cr15,000\n{SKILLS}",
        "## Kesh Aldana\n\n**UPP:** 8A6B75\n**Age:** 34\n**Career:** Navy (4 terms)\n"
        "**Money:** Cr15,000\n\n### Skills\n\n- Admin 0\n- Pilot 2\n- Vacc Suit 1",
        "[b]Kesh Aldana[/b]\nStr 8, Dex 10, End 6, Int 11, Edu 7, Soc 5\n"
        f"Age 34, Navy, 4 terms, Cr15,000\n{SKILLS}",
        "Kesh Aldana, Age 34\nStrength: 8 (+0)\nDexterity: 10 (+1)\nEndurance: 6 (0)\n"
        "Intellect: 11 (+1)\nEducation: 7 (+0)\nSocial Standing: 5 (-1)\n"
        f"Navy (4 terms) Cr15,000\n{SKILLS}",
        f"Kesh Aldana STR-8 DEX-A END-6 INT-B EDU-7 SOC-5 Age 34\n"
        f"Navy (4 terms) Cr15,000\n{SKILLS}",
        f"{HEAD}Str 8 Dex 10 (A) End 6 Int 11 (B) Edu 7 Soc 5\n{SKILLS}",
        "Kesh Aldana\n\n| STR | DEX | END | INT | EDU | SOC |\n|---|---|---|---|---|---|\n"
        f"| 8 | 10 (+1) | 6 | 11 (+1) | 7 | 5 (-1) |\n\nAge 34, Navy (4 terms), Cr15,000\n{SKILLS}",
        HEAD + "Admin-0 Pilot-2 Vacc Suit-1",
        HEAD + "admin 0 pilot 2 vacc suit 1",
        HEAD + "Admin - 0; Pilot - 2; Vacc-Suit - 1",
        HEAD + "Admin: 0, Pilot: 2, Vacc Suit: 1",
        HEAD + "Admin (0), Pilot (2) and Vacc Suit (1)",
        HEAD + "Admin+0 / Pilot+2 / VaccSuit+1",
        HEAD + "Admin0, Pilot2, Vacc Suit1",
        HEAD + "Admin-0,Pilot-2,Vacc Suit-1",
        HEAD + "Admin-0, Pilot-2, Vacc\nSuit-1",
        HEAD + "Admin-0, Pilot-\n2, Vacc Suit\n1",
        HEAD + "Admin-0\nPilot-2\nVacc Suit-1",
        HEAD + "Skills\nAdmin\t0\nPilot\t2\nVacc Suit\t1",
        HEAD + "Skills:\nAdmin: 0\nPilot: 2\nVacc Suit: 1",
        HEAD + "Skills Admin 0, Pilot 2, Vacc Suit 1",
    ],
)
def test_one_character_typed_many_ways(text):
    read = one(text)
    assert {key: read[key] for key in KESH} == KESH


@pytest.mark.parametrize(
    ("typed", "skills"),
    [
        ("Melee (Axe)-2, Drive(Wheel) 0", {"Melee (Axe)": 2, "Drive(Wheel)": 0}),
        ("Melee-2 (Axe), Pilot-1", {"Melee (Axe)": 2, "Pilot": 1}),
        ("Melee (Axe 2, Club 1), Pilot 1", {"Melee (Axe)": 2, "Melee (Club)": 1, "Pilot": 1}),
        ("Art (Flute, Harp)-1", {"Art (Flute, Harp)": 1}),
        ("Athletics (Dexterity) 1, Pilot 1", {"Athletics (Dexterity)": 1, "Pilot": 1}),
        (
            "Pilot 1, Athletics (Strength 1, Endurance 2)",
            {"Pilot": 1, "Athletics (Strength)": 1, "Athletics (Endurance)": 2},
        ),
        ("0-G Tumbling-1 Pilot-12", {"0-G Tumbling": 1, "Pilot": 12}),
        ("Whittling-1", {"Whittling": 1}),
        ("Whittling 1, Yodelling 3", {"Whittling": 1, "Yodelling": 3}),
        ("Pilot-1\nWhittling-2", {"Pilot": 1, "Whittling": 2}),
        ("Pilot 1,\nWhittling 2", {"Pilot": 1, "Whittling": 2}),
        ("Пилот-2, Навигация-1", {"Пилот": 2, "Навигация": 1}),
        ("Pilot-1, pilot-1", {"Pilot": 1}),
    ],
)
def test_skills(typed, skills):
    read = one(HEAD + typed)
    assert (read["skills"], read["notes"]) == (skills, "")


def test_a_slash_cannot_stay_in_a_skills_name_and_that_is_said():
    read = one(HEAD + "Pilot-1, Sled/Skiff-2")
    assert read["skills"] == {"Pilot": 1, "Sled-Skiff": 2}
    assert "Sled-Skiff is not on the game's lists" in read["remarks"]


@pytest.mark.parametrize(
    "extra",
    [
        "Contacts: Ally-2, Rival-1",
        "UWP: Tessel B565776-9",
        "Ship: 123456",
        "Owes Cr5,000 to Varro",
        "Debt Cr5,000",
        "Salary Cr2,000/month",
        "She left home at age 16 and never wrote.",
        "Computer 3 is broken again.",
        "Call her broker on 555123 about the 2 crates",
        "Age 50",
        "Status: retired",
        "Rivals:\nDuke-2\nPilot-9",
    ],
)
@pytest.mark.parametrize("layout", ["{head}{extra}\n\n{skills}", "{head}{skills}\n\n{extra}"])
def test_what_is_not_understood_is_kept_and_reported_and_changes_nothing(extra, layout):
    read = one(layout.format(head=HEAD, extra=extra, skills=SKILLS))
    assert read["notes"] == extra
    assert all(line in read["remarks"] for line in extra.splitlines())
    assert {**read, "notes": "", "remarks": ""} == one(HEAD + SKILLS)


@pytest.mark.parametrize("odd", ["Brawling", "Blade-1/2", "Pilot-3", "AK-47", "Education-1"])
def test_a_skill_with_no_clear_level_is_not_guessed(odd):
    read = one(f"{HEAD}Admin-0, Pilot-2, {odd}, Vacc Suit-1")
    assert (read["skills"], read["notes"], read["upp"]) == (KESH["skills"], odd, "8A6B75")


def test_a_skill_with_no_level_is_not_joined_to_the_next_line():
    read = one(HEAD + "Pilot-2, Brawling\nAdmin-1")
    assert (read["skills"], read["notes"]) == ({"Pilot": 2, "Admin": 1}, "Brawling")


@pytest.mark.parametrize(
    ("typed", "equipment"),
    [
        ("Cutlass, Mid Passage (x3)", ["Cutlass", "Mid Passage ×3"]),
        ("2x Flare, Rope,\nMedkit ×2", ["Flare ×2", "Rope", "Medkit ×2"]),
        ("AK-47, Cloth Armour 5", ["AK-47", "Cloth Armour 5"]),
        ("Gear: Oboe (TL 7, rare); Jump-2 yacht", ["Oboe (TL 7, rare)", "Jump-2 yacht"]),
        ("\nEquipment:\n* Blade-1\n* Torch", ["Blade-1", "Torch"]),
        ("Weapons: Carbine\nArmor: Mesh", ["Carbine", "Mesh"]),
    ],
)
def test_equipment(typed, equipment):
    read = one(f"{HEAD}{SKILLS}\n{typed}")
    assert (read["equipment"], read["skills"], read["notes"]) == (equipment, KESH["skills"], "")
    assert read["credits"] == 15_000


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ro 575868 Cr100000 Age 22", {"upp": "575868", "credits": 100_000}),
        ("Ro 575868 Age 22 250000Cr", {"upp": "575868", "credits": 250_000}),
        ("Ro 575868\nPilot-1", {"upp": "575868", "age": None, "terms": None, "credits": None}),
        ("MARCUS DECADE 575868 Age 22", {"name": "MARCUS DECADE", "upp": "575868"}),
        ("HUNTER\nAABCBA Age 22", {"name": "HUNTER", "upp": "AABCBA"}),
        ("Ro UPP FACADE", {"upp": "FACADE"}),
        ("Ro 0G7Z77-B Age 22", {"upp": "0G7Z77", "psionics": 11}),
        ("Ro 777777 Age 22\nPsi 9\nPilot-1", {"psionics": 9}),
        ("Ro 777777 Age 19 7 terms", {"age": 19, "terms": 7}),
        ("Ro 777777 Age 50\nCr200, Pension Cr8,000/year", {"credits": 200, "pension": 8_000}),
        ("Ro 777777 Age 50\nCr8,000 pension, Cr200", {"credits": 200, "pension": 8_000}),
        ("Ro Vale, Jr. 777777 Age 22", {"name": "Ro Vale, Jr."}),
        ("Sam Noble 777777 Age 22", {"name": "Sam Noble", "career": None}),
        (
            "Marine Captain Ro Vale 777777 Age 30",
            {"name": "Ro Vale", "career": "Marine", "rank": "Captain"},
        ),
        ("Ro 777777 Age 30\nNavy Commander 4 Terms", {"career": "Navy", "rank": "Commander"}),
        ("Ro 777777 Age 30\nHomeworld: Tessel B565776-9", {"homeworld": "Tessel B565776-9"}),
        ("Ro\nUPP: 957-8A6\nBribery -II", {"upp": "9578A6", "skills": {"Bribery": 2}}),
        ("Ro 777777\nSkills\nRecon 1 :Stealth 2", {"skills": {"Recon": 1, "Stealth": 2}}),
        (
            "Ro 777777 Age 30\nMelee-2 (Axe-1, Club-3)",
            {"skills": {"Melee": 2, "Melee (Axe)": 1, "Melee (Club)": 3}},
        ),
        (
            "Ro\nSPECIES AGE\nVargr 38\nSTR 6 INT 10\nDEX 9 EDU 8\nEND 7 SOC 5",
            {"name": "Ro", "species": "Vargr", "age": 38, "upp": "697A85"},
        ),
        ("Ro 777777 Age 30\nPilot-1\nThanks, Jo", {"equipment": [], "notes": "Thanks, Jo"}),
        ("Ro 777777 FİVE TERMS\nPilot-1, Vacc\n, Notes: hm", {"terms": 5, "notes": "hm\nVacc"}),
        ("Major Tom 777777 Age 22", {"name": "Major Tom"}),
        ("Lt. Commander Ro Vale 777777 Age 30", {"name": "Ro Vale", "rank": "Lt. Commander"}),
        ("Ro 777777 Age 30\nArmy (3 terms), Sergeant", {"career": "Army", "rank": "Sergeant"}),
        ("Ro 777777 Age 30\nRank: Purser  Cr5", {"rank": "Purser", "credits": 5}),
        ("Ro 777777 Age 30\nChef (3 terms)", {"career": "Chef", "terms": 3}),
        ("Ro 777777 Age 30, Navy, retired", {"career": "Navy", "notes": "retired"}),
        ("Ro 777777 Age 30 [F]", {"age": 30, "gender": "Female"}),
        ("Ro 777777 Age 10000", {"age": None, "notes": "Age 10000"}),
        ("Ro 777777 Age 30\nMCr1,000,001", {"credits": None, "notes": "MCr1,000,001"}),
        ("Ro 777777 Age 30\nPilot-" + "9" * 50, {"skills": {}, "notes": "Pilot-" + "9" * 50}),
        ("ro vale 777777 age 30", {"name": "ro vale", "age": 30}),
        ("Pilot: Ro Vale 777777 Age 30", {"name": "Ro Vale", "notes": "Pilot"}),
        ("777777 Age 30", {"name": "", "remarks": "no name was found"}),
        (
            "Ro 777777 Age 34\nArmy (1 term), Belter (3 terms)",
            {"career": "Army (1 term), Belter (3 terms)", "terms": 4},
        ),
        (
            "Ro 777777 Age 34\n1 term Army, 3 terms Belter",
            {"career": "Army (1 term), Belter (3 terms)", "terms": 4},
        ),
        (
            "Ro 777777 Age 34 5 terms\nArmy (1 term) Belter (3 terms)",
            {"terms": 5, "remarks": "the careers add up to 4 terms, not 5"},
        ),
        (
            "Ro 777777 Age 30\nNotes: Age 12 was hard.\nSo was 13.",
            {"age": 30, "notes": "Age 12 was hard.\nSo was 13.", "remarks": ""},
        ),
        (
            "Here is my character for Friday:\n\nRo Vale\n777777 Age 30",
            {"name": "Ro Vale", "notes": "Here is my character for Friday:"},
        ),
        (
            "Ro 777777 Age 30\nStr 9 Dex 7 End 7 Int 7 Edu 7 Soc 7",
            {"upp": "777777", "notes": "Str 9"},
        ),
    ],
)
def test_facts(text, expected):
    read = one(text)
    assert {key: read.get(key) for key in expected} == expected


STYLES = [
    "{name} {upp} Age {age}\nNavy (2 terms)\n{skill}-1\nCutlass",
    "{name}, {upp}, age {age}, {skill}-1",
    "{name}\n{upp}\nAge {age}\n{skill} 1",
    "{name}, Age {age}, 2 terms.\n{upp}\n{skill}-1\nCr500",
    "Name: {name}\nAge: {age}\nUPP: {upp}\nSkills: {skill}-1\nGear: Rope",
    "Name: {name}\nSkills: {skill}-1\nAge: {age}\nUPP: {upp}",
    "{name}\nAge {age}\n{scores}\nSkills: {skill} 1",
]
CREW = [
    {"name": "Una Pell", "upp": "456789", "age": 26, "skill": "Pilot"},
    {"name": "Ivo Strand", "upp": "987654", "age": 42, "skill": "Admin"},
]


@pytest.mark.parametrize("gap", ["\n", "\n\n", "\n-----\n"])
@pytest.mark.parametrize("second", STYLES)
@pytest.mark.parametrize("first", STYLES)
def test_several_characters_in_any_mix_of_styles(first, second, gap):
    scores = "Str {} Dex {} End {} Int {} Edu {} Soc {}".format
    text = gap.join(
        style.format(**who, scores=scores(*who["upp"]))
        for style, who in zip((first, second), CREW, strict=True)
    )
    assert [(c["name"], c["upp"], c["age"], c["skills"], c["notes"]) for c in everyone(text)] == [
        (who["name"], who["upp"], who["age"], {who["skill"]: 1}, "") for who in CREW
    ]


def test_skills_may_come_before_the_upp():
    text = f"{HEAD}{SKILLS}\n\nIvo Strand\nPilot-3\nUPP 987654"
    read = [(each["name"], each["skills"]) for each in everyone(text)]
    assert read == [("Kesh Aldana", KESH["skills"]), ("Ivo Strand", {"Pilot": 3})]


@pytest.mark.parametrize(
    "stranger", ["Jo Nobody, Age 60\nGunnery-3\nCr9", "Name: Jo Nobody\nSkills: Gunnery-3\nCash: 9"]
)
def test_someone_with_no_characteristics_is_not_merged_into_a_neighbour(stranger):
    read = one(f"Kesh Aldana 8A6B75 4 terms\n{SKILLS}\n\n{stranger}")
    assert (read["skills"], read["age"], read["credits"]) == (KESH["skills"], None, None)
    assert read["notes"] == stranger


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "there is no text"),
        ("Shall we play on Friday?", "no character found: a character has a UPP"),
        ("Tessel B565776-9 Ag Ri", "B565776-9 is a world's profile"),
        ("BEWARE THE FACADE", "no character found"),
        ("Invoice 123456", "if it is a UPP, write UPP 123456"),
        ("Ro 78A769 Age 30; Jo A99654 Age 26", "line 1: 78A769 and A99654 both look like UPPs"),
        ("Ro, Age 30\nPilot-1", "no character found"),
        ("Ro\nUPP: 7O7777", "line 2: a UPP is six digits"),
        ("Ro\nUPP: 77777", "line 2: a UPP is six digits"),
        ("Ro\nStr 7 Dex 7 End 7 Int 7", "line 2: the attributes lack Education and Social"),
        ("Ro\nStr 34 Dex 7 End 7 Int 7 Edu 7 Soc 7", "line 2: Strength is 0 to 33"),
        (HEAD + "Pilot-10000", "line 3: Pilot: a rating is at most 9,999"),
        ("R" * 201 + " 777777 Age 30", "line 1: a name is at most 200"),
        (HEAD + "word " * 30_000, "line 3: a line is at most 100,000"),
        (HEAD + ("\n" + "word " * 10_000) * 3, "more than 100,000 characters of text"),
        ("\n" * 200_000 + HEAD, "at most 100,000 lines"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals_give_the_place_and_the_reason(text, message):
    with pytest.raises(BadInput, match=message):
        everyone(text)


FRAGMENTS = st.sampled_from(
    [
        *("Ro", "8A6B75", "777777", "UPP", "Age", "34", "terms", "4", "Cr", "5,000", "1.5", "M"),
        *("Pilot", "Navy", "Str", "Dex", "Psi", "A", "x", "Ensign", "pension", "Odd:", "Ship:"),
        *("Name:", "Skills:", "Gear:", "Notes:", "Career:", "Rank:", "²", "٣", "İnt", "ſtr"),
        *" \n\t-,.:;()[]/*_>#+",
        "Str 7 Dex 7 End 7 Int 7 Edu 7 Soc 7",
        "\nRo 8A6B75 Age 30\n",
        "\nPilot-1, ",
    ]
)


@settings(max_examples=usually(150, thorough=600))
@given(st.lists(FRAGMENTS | FRAGMENTS.map(" {}".format) | st.text(max_size=3), max_size=40))
def test_any_text_gives_sound_characters_or_a_reason(fragments):
    try:
        characters = everyone("".join(fragments))
    except BadInput as error:
        characters = [{"state": "legal" if error.cause else "no reason"}]
    assert {character["state"] for character in characters} == {"legal"}


@pytest.mark.parametrize("unit", ["1", "1,000", " ", "a ", "(", "Str ", "a-1 ", "Cr1 ", "[b", "A:"])
def test_a_long_repetitive_line_comes_to_an_end(unit):
    read = one(HEAD + "Skills: Pilot-2\n\nz" + unit * (40_000 // len(unit)))
    assert read["skills"] == {"Pilot": 2}
