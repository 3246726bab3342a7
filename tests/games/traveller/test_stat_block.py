"""Our own stat block, and reading it back."""

import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rollsheet
from rollsheet.games.traveller.model import NAMES
from rollsheet.games.traveller.stat_block import stat_block
from tests.effort import usually
from tests.pasting import read_pasted

RULES = rollsheet.load_rules("traveller")


def entered(scores, name="Ila Voss", **answers):
    answers = {f"existing.{key}": value for key, value in answers.items()}
    answers |= {"existing.characteristics": dict(zip(NAMES, scores, strict=True))}
    character = replace(RULES.blank(), answers={"origin": "existing", "name": name, **answers})
    return rollsheet.evaluate(RULES, character).sheet


def essentials(sheet):
    facts = {fact.key: fact.value for fact in sheet.facts}
    gear = [i for each in sheet.listings if each.title == "Equipment" for i in each.items]
    return (
        sheet.name,
        {stat.key: stat.value for stat in (*sheet.attributes, *sheet.skills)},
        [facts.get(key) for key in ("career", "rank", "age", "terms", "credits", "pension")],
        facts.get("psionics"),
        [item.shown for item in gear],
    )


def assert_reads_back(sheet):
    ((made, remarks),) = read_pasted(RULES, stat_block(sheet))
    assert essentials(made.sheet) == essentials(sheet)
    expected = "Whittling is not on|<b>.* the name|taken as a name.*: (AK-47|Blade-1)$"
    assert not [each for each in remarks if not re.search(expected, each)]


def test_the_usual_form():
    sheet = entered(
        [9, 4, 9, 11, 9, 8],
        psionics=10,
        age=38,
        career="Merchant",
        terms=5,
        title="Purser",
        credits=10_000,
        pension=4_000,
        skills={"vacc-suit": 1, "admin": 0, "Melee (Axe)": 2},
        equipment="Cutlass\nLow Passage x2",
    )
    assert stat_block(sheet) == (
        "Ila Voss  949B98-A  Age 38\n"
        "Merchant (5 terms)  Rank: Purser  Cr10,000  Pension Cr4,000\n"
        "Admin-0, Melee (Axe)-2, Vacc Suit-1\n"
        "Cutlass, Low Passage x2\n"
        "Combat: Cutlass (2D6+2)\n"
    )


def test_a_draft_prints_what_it_has():
    assert stat_block(rollsheet.evaluate(RULES, RULES.blank()).sheet).startswith("Unnamed")


@settings(max_examples=usually(100, thorough=300))
@given(st.integers(0, 10**9))
def test_any_rolled_character_reads_back(seed):
    assert_reads_back(rollsheet.roll(RULES, seed=seed).sheet)


@given(
    scores=st.lists(st.integers(0, 33), min_size=6, max_size=6),
    answers=st.fixed_dictionaries(
        {},
        optional={
            "age": st.integers(0, 999),
            "psionics": st.integers(0, 33),
            "credits": st.integers(0, 10**12),
            "career": st.sampled_from(["Navy", "Chef"]),
            "terms": st.integers(0, 50),
            "skills": st.dictionaries(
                st.sampled_from(["pilot", "Whittling", "Art (Harp)"]), st.integers(0, 20)
            ),
            "equipment": st.sampled_from(
                ["AK-47", "Blade-1 x2", "Rope\nA very old brass ship's bell"]
            ),
        },
    ),
)
def test_any_entered_character_reads_back(scores, answers):
    assert_reads_back(entered(scores, **answers))


@pytest.mark.parametrize("name", ['#panic("x") <b>$1$', "DECADE", "Ivo the Hunter", "R2-D2", "Ng"])
def test_an_odd_name_is_printed_as_typed_and_read_back(name):
    sheet = entered([7] * 6, name, age=30, skills={"pilot": 1})
    assert stat_block(sheet).startswith(name + "  777777")
    assert_reads_back(sheet)


def test_figures_that_the_catalogue_lacks_are_the_gears_own():
    block = stat_block(entered([7] * 6, age=30, equipment="Pistol\nFlak Vest"))
    assert block.endswith("Combat: Pistol (2D6+2, 15/50 m, 12 rounds); Flak Vest (armour 4)\n")
    ((made, remarks),) = read_pasted(RULES, block.replace("armour 4", "armour 9"))
    assert remarks
    protection = {item.name: item.gear.protection for item in made.sheet.listed("Equipment")}
    assert protection["Flak Vest"] == 9
