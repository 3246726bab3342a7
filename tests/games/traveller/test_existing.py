"""Characters with no history, and a referee's adjustments."""

from dataclasses import replace

import pytest

from rollsheet import evaluate, load_rules, roll
from rollsheet.core.character import Entry
from rollsheet.games.traveller.tables import read_upp

RULES = load_rules("traveller")


def existing(*ledger, **given):
    answers = {f"existing.{key.replace('_', '-')}": value for key, value in given.items()}
    character = replace(RULES.blank(), answers={"origin": "existing", **answers}, ledger=ledger)
    return evaluate(RULES, character).sheet


def values(stats):
    return {stat.key: stat.value for stat in stats}


def test_what_is_entered_is_kept_even_if_it_does_not_fit():
    sheet = existing(
        characteristics={**read_upp("111111"), "strength": 0, "education": 33},
        psionics=4,
        career="Scout (2 terms), Rogue (3 terms)",
        title="Baron",
        age=19,
        terms=5,
        credits=0,
        pension=4_000,
        skills={"pilot": 40},
    )
    assert sheet.state == "legal"
    assert values(sheet.facts) == {
        "upp": "0111Z1",
        "career": "Scout (2 terms), Rogue (3 terms)",
        "rank": "Baron",
        "age": 19,
        "terms": 5,
        "psionics": 4,
        "credits": 0,
        "pension": 4_000,
    }
    assert values(sheet.skills) == {"Pilot": 40}
    assert not sheet.story
    assert "no history" in sheet.passages[0].text


def test_what_is_not_entered_is_unknown():
    unknown = dict.fromkeys(["career", "age", "terms", "credits"])
    assert values(existing().facts) == {"upp": "777777", **unknown}


def test_skills_may_be_the_players_own_and_at_level_0():
    sheet = existing(
        skills={"Gun Combat (Slug)": 2, "ship's boat": 1, "recon": 0, "Air/Raft": 1},
        level_0={"gun combat (slug)": 1, "medical": 1, "Juggling": 1, "admin": 0},
    )
    assert not sheet.problems
    assert [(skill.name, skill.value) for skill in sheet.skills] == [
        *[("Air/Raft", 1), ("Gun Combat (Slug)", 2), ("Juggling", 0)],
        *[("Medical", 0), ("Recon", 0), ("Ship's Boat", 1)],
    ]
    # With its slash, every format would print Raft as a skill under Air.
    assert sheet.skills[0].key == "Air-Raft"


@pytest.mark.parametrize("skills", [{"Strength": 1}, {"age": 1}, {"Yoga": 1, "yoga": 2}, {"-": 1}])
def test_a_skill_that_would_be_mistaken_for_something_else_is_flagged(skills):
    sheet = existing(skills=skills)
    assert len(sheet.problems) == 1
    assert len({stat.key.lower() for stat in sheet.stats()}) == len(list(sheet.stats()))


def test_equipment_is_an_item_a_line():
    [listing] = existing(equipment="High Passage (x2)\r\n\nRope x3\nRope\nMk 2 x-ray").listings
    items = [(item.name, item.quantity) for item in listing.items]
    assert items == [("High Passage", 2), ("Rope", 4), ("Mk 2 x-ray", 1)]


def test_adjustments_reach_the_upp_the_skills_and_the_purse():
    sheet = existing(
        Entry("adjust", trait="strength", amount=3, reason="implant"),
        Entry("adjust", trait="pilot", amount=1),
        Entry("adjust", trait="Juggling", amount=2),
        Entry("adjust", trait="juggling", amount=-1),
        Entry("money", amount=-400),
        credits=1_000,
    )
    assert not sheet.problems
    assert (sheet.stat("upp").value, sheet.stat("credits").value) == ("A77777", 600)
    assert values(sheet.skills) == {"Juggling": 1, "Pilot": 1}
    assert sheet.stat("Strength").explained == "Strength 10 = 7 (as entered) + 3 (referee: implant)"


@pytest.mark.parametrize(
    ("trait", "amount", "reason"),
    [
        ("strength", -8, "a UPP holds 0 to 33"),
        ("strength", 27, "a UPP holds 0 to 33"),
        ("pilot", -2, "Pilot would be -1"),
        ("medical", -1, "no Medical skill"),
        ("age", 1, "cannot be the name of a skill"),
    ],
)
def test_an_impossible_adjustment_is_refused_and_changes_nothing(trait, amount, reason):
    sheet = existing(Entry("adjust", trait=trait, amount=amount), skills={"pilot": 1})
    assert reason in sheet.problems[0].message
    assert list(sheet.stats()) == list(existing(skills={"pilot": 1}).stats())


def test_an_adjustment_does_not_rewrite_the_career():
    made = roll("traveller", seed=3, settings={"career": "navy", "upp": "777677"})
    adjusted = replace(made.character, ledger=(Entry("adjust", trait="intelligence", amount=5),))
    assert evaluate(RULES, adjusted).sheet.story == made.sheet.story
