from dataclasses import replace
from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rollsheet import BadInput, as_dict, evaluate, load_rules, roll
from rollsheet.core.character import Entry
from rollsheet.formats.export import Export
from tests.effort import usually

FERRYMAN = """Old "Eel" Hanrahan (40 pts)
-1 Size = 9
+1 Strength = 2
+1FeatofStrength/+1Pushing/+1offSandbanks = 1
+2Melee/+1Polearms/+1BoatHook = 3
/+2Unarmed/+1Headbutt =3
+2Control/+2Steer/+1Barge = 5
+3(Language Group)/+3(Language)/+3Accent = free
+1(Language)Glyphics/+2Literacy/+1(Dialect) = 3 * 2 = 6
+1Focus/+1Visual/+1"Fog, at 1 = dawn"
-2Charm = -3
+1Personality =2
+2Haggling/+1Fares/+2"No refunds" = 5
+1Control/+1Bluff/+1Customs = 1
"""
ODD = st.text("\"/=+-()*#:;, 019aZé\t'\\", max_size=8) | st.sampled_from(
    ["Stealth", "Melee", "Control", "Bluff", "Slashing", "bigSword", "Old Glyphics", "x (3 pts)"]
)


def ratings(sheet):
    data = as_dict(sheet)
    return data["attributes"], data["skills"]


def test_a_loosely_typed_block_is_priced_line_by_line(paste):
    [(sheet, remarks)] = paste(FERRYMAN)
    assert sheet.name == 'Old "Eel" Hanrahan'
    assert (sheet.stat("budget").value, sheet.stat("points_spent").value) == (40, 30)
    assert not sheet.problems
    assert {
        "Strength/Feat of Strength/Push/off Sandbanks": 4,
        "Agility/Melee Attack/Polearm/Boat Hook": 4,
        "Agility/Melee Attack/Unarmed/Headbutt": 5,
        "Dexterity/Control/Steer/Barge": 5,
        "Intelligence/(Language Group)/(Language)/Accent": 9,
        "Intelligence/(Language) Glyphics/Literacy/(Dialect)": 4,
        "Intuition/Focus/Sight/Fog, at 1 = dawn": 3,
        "Personality/Haggling/Fares/No refunds": 6,
        "Leadership/Control/Bluff/Customs": 3,
    }.items() <= as_dict(sheet)["totals"].items()
    assert remarks == [
        "line 2: Size is printed as 9 and costs 4",
        "line 4: read Pushing as Push",
        "line 5: read Melee as Melee Attack",
        "line 5: read Polearms as Polearm",
        "line 10: read Visual as Sight",
        "line 13: put the new skill Haggling under Personality, the attribute above it",
    ]


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: text.replace("\n", "\r\n\r\n"),
        lambda text: "\ufeff" + text.replace("-", "–").replace(" ", "\u00a0"),
        lambda text: text.replace("/", " / ").replace(" = ", "\t=\t"),
        lambda text: "".join(f"> {line}  \n" for line in text.splitlines()),
        lambda text: "**" + text.replace("\n", "**\n\n", 1).strip().replace("\n", "\n- "),
        lambda text: f"```text\n{text}```\n---\n",
    ],
)
def test_it_reads_the_same_however_it_was_saved(paste, retype):
    assert paste(retype(FERRYMAN))[0][0] == paste(FERRYMAN)[0][0]


@pytest.mark.parametrize(
    "typed",
    [
        "+2Will (6)",
        "0 Size\n+2Will\nTotal: 6 pts",
        "Will +2",
        "will: +2 = 6",
        "+2Will (6 pts)",
        "+ 2 WILL\t6",
        "Will +2 [6 points]",
    ],
)
def test_other_ways_to_write_a_rating(paste, typed):
    [(sheet, remarks)] = paste(f"Bo (30 points)\n{typed}")
    assert (sheet.stat("Will").value, remarks) == (2, [])


@pytest.mark.parametrize("gap", ["\n\n", "\n", ""])
def test_several_characters_in_one_paste(paste, gap):
    sheets = [sheet for sheet, _ in paste(f"Ann (10 pts)\n+1Will = 2{gap}Bo (5 pts)\n+2Will = 6")]
    assert [(s.name, [p.amount for p in s.problems]) for s in sheets] == [("Ann", []), ("Bo", [1])]


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        ("Bo\n+1Will", "line 1: no points are given, so the budget is 30"),
        ("+1Strenght = 2", "took Strenght for a new attribute; did you mean Strength?"),
        ("+1Will\n+2Sulking = 3", "put the new skill Sulking under Will"),
        ("+1Control/+1Kites", "Control could be under Dexterity or Leadership; took Dexterity"),
        ("+3Anglic/+3English/+3British", "English/British for the free language"),
        ("+3Elvish = free\n+3Orcish = free", "no free language is left"),
        ("Bo (9 pts), by Ann\n+1Will", "kept 'by Ann' in the notes"),
        ("+1Craft = free", "Craft is printed as 0 and costs 1"),
        ("+2Strength = 6", "Size is not given; +0 costs 3"),
        ("+1Will = 2 (stubborn)", "kept '(stubborn)' in the notes"),
    ],
)
def test_assumptions_are_remarked_on(paste, text, remark):
    assert any(remark in each for each in paste(text)[0][1])


@pytest.mark.parametrize(
    "headline",
    ["Bo - 50 points", "Bo, 50 pts", "Bo\nPoints: 50", "Bo\n50 pts", "[b]Bo (50 pts)[/b]"],
)
def test_other_ways_to_write_a_headline(paste, headline):
    [(sheet, remarks)] = paste(f"{headline}\n+1Will")
    assert (sheet.name, sheet.stat("budget").value, remarks) == ("Bo", 50, [])


def test_a_name_in_quotes_keeps_what_looks_like_markup(paste):
    assert paste('"[b]Bo" (9 pts)')[0][0].name == "[b]Bo"


def test_listed_names_with_no_slash_or_label(paste):
    [(sheet, _)] = paste(
        "+2 Craft\n  +2 Cooking\n    +1 Fish\n+3English/+3British = free\n+3 Ally\n+1 Magic"
    )
    assert sheet.stat("Dexterity/Craft/Cooking/Fish").value == 5
    assert sheet.stat("Intelligence/Anglic/English/British").value == 9
    assert sheet.stat("Magic") in sheet.attributes
    assert sheet.stat("points_spent").value == 3 + 2 + 3 + 2


def test_lists_as_people_type_them(paste):
    [(sheet, _)] = paste(
        "Bo (9 pts)\nAdvantages:\n- Ally (3 pts)\n- Contacts 2\n- Agent 47\nAdvantages: none\n"
        "Disadvantages: Phobia (rats, bats), Debt (2)\nEquipment:\n- Pole\n- Lamp\nMoney: $50"
    )
    assert (sheet.stat("points_spent").value, sheet.stat("money").value) == (6, 50)
    assert [[item.name for item in items] for _, items in sheet.listings] == [
        ["Ally", "Contacts", "Agent 47"],
        ["Debt", "Phobia (rats, bats)"],
        ["Pole", "Lamp"],
    ]


def test_labelled_lines_and_comments_are_kept(paste):
    [(sheet, _)] = paste(
        "Bo (9 pts)\n+1Will = 2 stubborn\nAdvantages: Ally = 3, Barge = 2\nDisadvantage: debt\n"
        "Equipment: Pole; Lamp\nMoney: 1,200\nNotes: Owes the miller."
    )
    assert (sheet.stat("points_spent").value, sheet.stat("money").value) == (7, 1200)
    assert [[item.name for item in items] for _, items in sheet.listings] == [
        ["Ally", "Barge"],
        ["Debt"],
        ["Pole", "Lamp"],
    ]
    assert sheet.passages[0].text == "Will: stubborn\nOwes the miller."


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("+1000000000Will", "a level is at most 9,999"),
        ("+1,000,000,000Will", "a level is at most 9,999"),
        ("+10^9Will", "expected a whole level"),
        ("+1.5Will", "expected a whole level"),
        ("+1Craft/Cooking", "expected a whole level"),
        ("+1Will +2Charm", "two levels"),
        ("/+1Sword", "there is none"),
        ("+1Craft/+1A/+1B/+1C", "nothing goes under one"),
        ("+1Knitting/+1Socks", "needs its attribute"),
        ("he is very strong", "cannot read"),
        ("+1" + "x" * 300, "1 to 200 characters"),
        ("+1x" * 1000, "at most 2,000 characters"),
        ("Al (99999 pts)", "a budget is from 0 to 10,000"),
    ],
)
def test_a_line_that_cannot_be_read_is_named(paste, typed, cause):
    with pytest.raises(BadInput, match=cause) as raised:
        paste(f"Bo (30 pts)\n\n{typed}\n")
    assert raised.value.place == "line 3"


def test_two_levels_for_one_trait_are_refused(paste):
    with pytest.raises(BadInput, match=r"line 2: Will is \+2 here and \+1 above"):
        paste("+1Will\n+2Will")


@pytest.mark.parametrize("text", ["", " \n\n", "Dear diary", "Notes: none"])
def test_text_with_no_character_is_refused(paste, text):
    with pytest.raises(BadInput, match="no character here"):
        paste(text)


def test_the_block_that_we_write(build, line):
    made = build(
        line("agility/melee-attack/sword/katana", 2, 2, 1)
        | {"agility/melee-attack/sword/sabre": 1, "agility/melee-attack/axe": 1}
        | {"will/Sulking": 2, "advantages/ally": 2, "intelligence/anglic": 4},
        name="Bo",
        free_languages={"anglic/english/british": 1},
    )
    assert made.rules.game.stat_block(made.sheet).splitlines() == [
        "Bo (30 pts)",
        "+2Melee Attack/+2Sword/+1Katana = 5",
        "//+1Sabre = 1",
        "/+1Axe = 1",
        "+4Anglic/+3English/+3British = free + 4",
        "+0Will = 0",
        '+2"Sulking"/ = 3',
        "Advantage: Ally = 2",
        "Equipment: Katana; Sabre; Axe",
        "Money: 20",
    ]


NOTATED = [
    "name",
    "concept",
    "budget",
    "free-languages",
    "ratings",
    "disadvantages",
    "equipment",
    "money",
]


@given(seed=st.integers(0, 10_000))
def test_a_rolled_character_comes_back_whole(paste, seed):
    made = roll("exemplar", seed=seed)
    [(sheet, remarks)] = paste(made.rules.game.stat_block(made.sheet))
    # The notation has no place for a face or a story, and the other particulars go in the notes.
    answers = made.character.answers
    kept = {key: answers[key] for key in NOTATED if key in answers} | {
        "notes": sheet.passages[0].text
    }
    bare = evaluate(made.rules, replace(made.character, answers=kept))
    assert (sheet, remarks) == (bare.sheet, [])
    for key, answer in answers.items():
        if key in ("setting", "age", "gender") or key.startswith("about."):
            assert f": {answer}" in kept["notes"]


@settings(max_examples=usually(50, thorough=150))
@given(seed=st.integers(0, 1000), name=ODD | st.text(max_size=20), data=st.data())
def test_veterans_adjustments_and_odd_names_come_back(paste, seed, name, data):
    made = roll("exemplar", seed=seed, settings={"experience": seed % 40})
    parents = ["", "dexterity/control/", "leadership/control/", "will/"]
    parents += [f"{stat.trait}/" for stat in (*made.sheet.attributes, *made.sheet.skills)]
    paths = st.builds(str.__add__, st.sampled_from(parents), ODD)
    own = data.draw(st.dictionaries(paths, st.integers(-2, 4), max_size=5))
    changes = st.tuples(paths | st.sampled_from([p[:-1] for p in parents]), st.integers(-3, 9))
    extra = [Entry("adjust", None, *each) for each in data.draw(st.lists(changes, max_size=4))]
    character = made.character.with_answer("ratings", made.character.answers["ratings"] | own)
    character = replace(character.with_answer("name", name), ledger=(*character.ledger, *extra))
    before = evaluate(made.rules, character).sheet
    [(after, _)] = paste(made.rules.game.stat_block(before))
    assert ratings(after) == ratings(before)


@settings(max_examples=usually(100, thorough=300))
@given(
    st.lists(
        st.sampled_from([*'+-/="\n\n ()*,19', "+1", "+3", "Will", "Craft", "Anglic", "= free"])
        | st.sampled_from(["(3 pts)", "Advantage:", "Money:", "Name:", "Glyphics", "Advantages"])
        | st.text(max_size=3)
    ).map("".join)
)
def test_any_text_gives_characters_or_a_reason(paste, text):
    try:
        sheets = [sheet for sheet, _ in paste(text)]
    except BadInput as error:
        sheets = []
        reason = error.cause
    assert sheets or reason
    assert all(problem.waivable for sheet in sheets for problem in sheet.problems)
    assert all(load_rules("exemplar").game.stat_block(sheet) for sheet in sheets)


SECRET = "Spy for the duke\n\nNotes: hates Bo\n+6Will\n> quoted\n\nTwin (50 pts)\n+1Charm\nMoney: 5"


def answers_in(text):
    rules = load_rules("exemplar")
    readings = rules.game.read(rules, text)
    for each in readings:
        if each.error:
            raise each.error
    return [(each.answers, each.remarks) for each in readings]


@pytest.mark.parametrize("margin", ["", "> "])
def test_private_notes_come_back_private(build, margin):
    made = [build({"will": 1}, name=name, referee_notes=SECRET) for name in ("Ann", "Bo")]
    out = BytesIO()
    Export(format="statblock", private=True).write([(m.sheet, m.character) for m in made], out)
    text = "".join(margin + line for line in out.getvalue().decode().splitlines(keepends=True))
    same = {"budget": 30, "money": 20, "ratings": {"will": 1}, "referee-notes": SECRET}
    assert answers_in(text) == [(same | {"name": name}, []) for name in ("Ann", "Bo")]


@pytest.mark.parametrize("last", ["Money: 20", "Notes:"])
def test_unmarked_referees_notes_run_to_a_gap_and_a_headline(last):
    text = f"Bo (9 pts)\n+1Will\n{last}\nReferee's notes: {SECRET}\nNotes: A double."
    [(bo, remarks), (twin, _)] = answers_in(text)
    assert bo["referee-notes"] == SECRET.partition("\n\nTwin")[0]
    assert (bo["ratings"], bo.get("notes")) == ({"will": 1}, None)
    assert remarks == ["line 4: 5 lines kept private, as the referee's notes"]
    assert (twin["name"], twin["referee-notes"], twin.get("notes")) == ("Twin", "A double.", None)


def test_private_lines_that_lost_their_marks_stay_private():
    text = "Bo (9 pts)\nReferee's notes (private): Spy\nNotes: for the duke"
    [(answers, _)] = answers_in(text)
    assert (answers["referee-notes"], answers.get("notes")) == ("Spy\nNotes: for the duke", None)


def test_a_language_below_the_free_levels_is_paid_for(paste):
    [(sheet, remarks)] = paste("Bo (30 pts)\n+1Anglic/+3English/+3British = free")
    assert [stat.bought for stat in sheet.skills] == [1, 3, 3]
    assert sheet.stat("native_language").value is None
    assert "so it is paid for" in remarks[0]


def test_two_sums_of_money_are_refused(paste):
    with pytest.raises(BadInput, match="line 3: money is 7 here and 5 above"):
        paste("Bo (9 pts)\nMoney: 5\nMoney: 7")


def test_a_list_ends_with_its_bullets(paste):
    with pytest.raises(BadInput, match="line 4: cannot read 'Hope this helps'"):
        paste("Bo (9 pts)\nEquipment:\n- Pole\nHope this helps")


SHAPES = [
    *("{}", "{} (9 pts)", "Al (9 pts) {}", "Name: {}", "Concept: {}", "Notes: {}", "- {}", ""),
    *("+1{}", "+0{}", "/+0{}", "/+1{}", "//+1{}", "+1Craft/+1{}", "+1Craft/+0{}", "+3{} = free"),
    *("+1Will = 2 {}", "+1Will = 2{}", "+1Will = 2, 77 {}", "+1Will = {}", "+2 Ally = 2 {}"),
    *("Equipment:", "Advantages:", "Equipment: {}", "Advantage: {} = 0", "Disadvantages: {}, Debt"),
    *("Money: 5 {}", "Total: 9 {}", "Plans (private): {}", "> {}", "Referee's notes: {}"),
]
WORDS = ["pointy", "xebec", "freedom", "ptsd", "oar", "Zinc"]


@settings(max_examples=usually(150, thorough=600), derandomize=True)
@given(st.lists(st.tuples(st.sampled_from(SHAPES), st.sampled_from(WORDS)), max_size=4))
def test_every_word_pasted_is_kept_or_the_paste_is_refused(lines):
    words = [word + "q" * place for place, (_, word) in enumerate(lines, 1)]
    typed = [shape.format(word) for (shape, _), word in zip(lines, words, strict=True)]
    text = "\n".join(["Bo (30 pts)", "+1Agility", "+1Stealth/+1Hide", *typed])
    try:
        kept = str([answers for answers, _ in answers_in(text)])
    except BadInput as error:
        refusal = error.place
    else:
        refusal = ""
        assert [word for word in (*words, "77") if word in text and word not in kept] == []
    assert not refusal or refusal.startswith("line ")
