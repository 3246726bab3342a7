"""The rules of a career. The Navy gives 777777 a DM of +1, and 444444 none."""

import re
from dataclasses import replace

import pytest

from rollsheet.core.character import Waiver
from rollsheet.games.traveller.tables import book, read_upp

PLAIN = "766666"
"""No DM in the Navy, and room for twelve skill levels."""


def test_the_merchant_of_the_text(life):
    steroi = life("merchant", "A38B78", effects="story")
    steroi.give(4, "bad-investment", "personal", 2, "basic", 1)
    steroi.give(5, "routine", "basic", 3)
    steroi.give(10, "blockade", "personal", 3, "special-duty", 3, "computer")
    steroi.give("special-duty", 2, "engineering", "personal", 2, "stay")
    steroi.give(4, "misjump", "personal", 3, 8, 7, 7)
    steroi.give(10, "new-market", "special-duty", 1, "ships-boat", "special-duty", 1, "tactics")
    steroi.give(7, 6, 8, "retire")
    steroi.give("cash", 1, "cash", 2, "cash", 3, "benefits", 2, "benefits", 2)

    sheet = steroi.sheet
    assert sheet.state == "legal"
    facts = ("upp", "age", "terms", "setbacks", "credits")
    assert [steroi[key] for key in facts] == ["949B98", 38, 5, 4, 10_000]
    assert {skill.key: skill.value for skill in sheet.skills} == dict.fromkeys(
        ["Vacc Suit", "Electronics", "Computer", "Engineering", "Ship's Boat", "Tactics"], 1
    )
    working = "\n".join(line.working for line in sheet.story)
    assert re.findall(r"DM 2 against (\d+)", working) == ["7", "8", "9", "9", "11"]
    assert re.findall(r"margin ([-+]\d)", working) == ["-1", "-1", "+3", "-3", "+1"]
    assert re.findall(r"(\d) pick", working) == ["2", "1", "4", "1", "2"]


DMS = {
    "navy": "Edu 8, Int 7, Soc 9",
    "marines": "Edu 7, End 8, Soc 8",
    "army": "Dex 7, Edu 7, End 8",
    "scouts": "Str 8, End 9, Int 6",
    "flyer": "Dex 7, Edu 6, End 7",
    "sailor": "Edu 6, End 6, Int 7",
    "law-enforcer": "Edu 7, Int 7, Dex 10",
    "doctor": "Dex 8, Int 7",
    "diplomat": "Edu 8, Int 6, Soc 9",
    "bureaucrat": "Edu 6, Int 6, Soc 5",
    "scientist": "Int 7, Edu 7",
    "noble": "Edu 9, Int 10",
    "merchant": "Str 6, Int 6",
    "pirate": "Str 9, Int 8, Soc 7",
    "rogue": "End 7, Int 9, Soc 8",
    "hunter": "Str 7, Dex 7, End 7",
    "barbarian": "Str 7, End 9, Int 6",
}


@pytest.mark.parametrize("career", DMS)
def test_each_modifier_begins_at_the_number_in_the_text(life, career):
    tables = book(life(career, PLAIN).rules.pack).careers[career]
    lowest = read_upp("111111")
    for short, number in map(str.split, DMS[career].split(", ")):
        [trait] = [each for each in lowest if each.startswith(short.lower())]
        assert tables.dm({**lowest, trait: int(number) - 1}, 1) == 0
        assert tables.dm({**lowest, trait: int(number)}, 1) == 1
    assert tables.dm(read_upp("FFFFFF"), 9) == DMS[career].count(",") + 1


def test_a_belters_dm_is_the_number_of_the_term(life):
    belter = life("belter", "FFFFFF").term(6).term(5).term(4)
    dms = re.findall(r"DM (\d) against 7: margin 0", str(belter.sheet.story))
    assert dms == ["1", "2", "3"]


def test_dms_follow_the_characteristics_as_they_change(life):
    merchant = life("merchant", "444444").term(7, pick=("personal", 1)).term(6)
    assert "6 + DM 1 against 7: margin 0" in str(merchant.sheet.story)


@pytest.mark.parametrize(
    ("roll", "setbacks", "picks", "on_duty", "rank", "may_retire"),
    [
        (2, 2, 2, False, "Spacehand", False),
        (4, 2, 2, False, "Spacehand", False),
        (5, 1, 2, False, "Spacehand", False),
        (6, 1, 2, False, "Spacehand", False),
        (7, 0, 2, False, "Spacehand", False),
        (8, 0, 3, True, "Spacehand", True),
        (9, 0, 4, True, "Able Spacehand", True),
        (10, 0, 5, True, "Spacehand", True),
        (11, 0, 6, False, "Ensign", True),
        (12, 0, 6, False, "Ensign", True),
    ],
)
def test_the_result_table(life, roll, setbacks, picks, on_duty, rank, may_retire):
    hero = life("navy", PLAIN).term(roll)
    assert (hero["setbacks"], hero.picks, hero.on_duty) == (setbacks, picks, on_duty)
    assert hero["rank"] == rank
    assert hero.asked == ("term.1.next" if may_retire else "term.2.outcome")


def test_minus_two_may_be_major(life):
    assert life("navy", PLAIN, minus_two="major").term(5)["setbacks"] == 2
    assert life("navy", PLAIN, minus_two="major").term(6)["setbacks"] == 1


def test_a_promotion_removes_one_setback_and_a_commission_all(life):
    assert life("navy", PLAIN).term(2).term(11)["setbacks"] == 1
    assert life("navy", "777888").term(2).term(12)["setbacks"] == 0


def test_only_the_first_commission_gives_rank(life):
    hero = life("navy", PLAIN).term(9).term(11).term(9).term(6).term(12)
    assert (hero["rank"], hero["officer_rank"], hero["setbacks"]) == ("Lieutenant", 2, 0)


def test_a_ladder_has_a_top_and_a_foot(life):
    hero = life("navy", PLAIN)
    for _ in range(6):
        hero.term(9)
    assert hero["rank"] == "Master Chief"
    assert life("navy", PLAIN).term(11).term(6, "demoted")["rank"] == "Ensign"
    assert life("navy", PLAIN).term(9).term(6, "demoted")["rank"] == "Spacehand"


def test_a_career_ends_when_the_best_roll_falls_short(life):
    tied = life("navy", PLAIN).term(2).term(2).term(10)
    assert (tied["setbacks"], tied.asked) == (5, "term.4.outcome")
    assert tied.term(11).asked == "muster.1.reward"
    assert life("navy", PLAIN, quit_on_tie=True).term(2).term(2).term(10).asked == "muster.1.reward"


def test_having_to_quit_goes_by_the_next_terms_dm(life):
    hero = life("merchant", "544444").term(2, pick=("personal", 2)).term(2, pick=("personal", 2))
    hero.term(2, pick=("personal", 1))
    assert (hero["setbacks"], hero.asked) == (6, "term.4.outcome")


def test_retiring_after_any_term(life):
    assert life("navy", PLAIN, retire="any").term(2).asked == "term.1.next"


def test_the_hard_stop(life):
    assert life("navy", PLAIN, max_terms=2).term(7).term(7).asked == "muster.1.reward"


def test_routine_holds_back_special_duty_until_a_promotion_or_commission(life):
    for lifting in (10, 12):
        hero = life("navy", PLAIN).term(6, "routine")
        for roll in (9, 11):
            hero.term(roll)
            assert (hero.picks, hero.on_duty, hero.asked[-4:]) == (1, False, "next")
        assert hero.term(lifting).picks == lifting - 7
        assert (hero.term(8).picks, hero.on_duty) == (2, True)


def test_chased_out_blocks_promotion_until_a_commission(life):
    hero = life("navy", PLAIN).term(6, "chased-out").term(10)
    assert (hero.picks, hero.on_duty, hero["rank"], hero["setbacks"]) == (2, True, "Spacehand", 1)
    assert hero.term(12).term(9)["rank"] == "Lieutenant"


def test_war_takes_one_term_with_the_other_careers_dm_and_tables(life):
    hero = life("rogue", "777777", retire="any").term(5, "war").give(5)
    assert hero.asked == "term.2.outcome"
    hero.term(7)
    assert "7 + DM 3 against 8" in str(hero.sheet.story)
    assert (hero["Aircraft"], hero["career"], hero["rank"]) == (3, "Rogue", "Runner")
    assert hero.give("stay", 6, "own").asked == "term.3.rogue.pick.1.table"


def test_a_wound_lowers_the_chosen_characteristic_until_it_is_paid_for(life):
    def wounded():
        return life("navy", PLAIN).term(6, "wounded", "dexterity").term(9)

    assert wounded()["Dexterity"] == 5
    mended = wounded().muster("cash", 4).give("repair")
    assert (mended["Dexterity"], mended["credits"]) == (6, 14_000)
    kept = wounded().muster("cash", 4).give("keep")
    assert (kept["Dexterity"], kept["credits"]) == (5, 24_000)
    poor = wounded().muster("cash", 2)
    assert (poor["Dexterity"], poor["credits"], poor.sheet.finished) == (5, 8_000, True)


def test_a_bad_investment_loses_a_roll(life):
    assert life("navy", PLAIN).term(6, "bad-investment").term(9).muster().rolls == 1


@pytest.mark.parametrize(
    "effect", ["wounded", "demoted", "chased-out", "routine", "war", "bad-investment"]
)
def test_effects_as_story_change_no_number(life, effect):
    def played(choice):
        hero = life("navy", PLAIN, effects="story").term(9).term(6, choice).term(9).term(10)
        sheet = hero.muster().sheet
        return sheet.attributes, sheet.skills, sheet.facts, hero.rolls

    assert played(effect) == played("own")


def test_never_the_same_effect_twice_until_the_list_is_used_up(life):
    hero = life("navy", PLAIN).term(7, "backwater").give(7)
    barred = {choice.id: choice.barred for choice in hero.now.pending.choices if choice.barred}
    assert barred == {"backwater": "it happened in term 1"}
    others = [c.id for c in hero.now.pending.choices if c.id not in ("own", "backwater")]

    hero = life("navy", PLAIN)
    for effect in ["backwater", *others, "backwater"]:
        hero.term(7, effect)
    assert not hero.sheet.problems


def test_a_player_may_write_their_own_effect(life):
    hero = life("navy", PLAIN).term(9)
    hero.character = hero.character.with_answer("term.1.good-term.own", "Tamed a comet")
    assert "Tamed a comet. A promotion to Able Spacehand followed." in [
        ln.text for ln in hero.sheet.story
    ]


def test_every_major_setback_leaves_a_hook(life):
    hero = life("navy", PLAIN).term(2, "died")
    [hooks] = hero.sheet.listings
    assert [item.name for item in hooks.items] == ["Died, for a while (term 1)"]
    pack = hero.rules.pack
    for holder in (pack, *pack.careers.values()):
        assert all(effect.hook for effect in holder.major_setbacks.values())


def test_the_referee_may_soften_a_second_major_setback(life):
    first = life("navy", PLAIN).give(2)
    assert "referee-demotion" not in [choice.id for choice in first.now.pending.choices]

    demoted = life("navy", PLAIN).term(9).term(2).term(2, "referee-demotion")
    assert (demoted["rank"], demoted["setbacks"]) == ("Spacehand", 4)
    [approval] = demoted.sheet.approvals
    demoted.character = replace(demoted.character, waivers=(Waiver(approval.id, 0, "agreed"),))
    assert not demoted.sheet.approvals

    retired = life("navy", PLAIN, effects="story").term(2).term(2, "referee-retirement")
    assert (retired["setbacks"], retired.asked) == (4, "muster.1.reward")


def test_the_skill_limit_stops_skills_but_not_characteristics(life):
    hero = life("navy", "777127").term(11)
    assert (hero.picks, hero["Vacc Suit"]) == (6, 3)
    assert hero.term(7, pick=("personal", 4)).term(8)["Vacc Suit"] == 4
    assert life("navy", "777127", skill_limit=False).term(11)["Vacc Suit"] == 6


def test_characteristics_stay_from_1_to_15(life):
    assert life("navy", "E66666").term(11, pick=("personal", 1))["Strength"] == 15
    assert life("navy", "166666").term(6, "wounded", "strength")["Strength"] == 1


def test_the_fourth_table_needs_education_8_at_the_moment_of_the_pick(life):
    def barred(hero):
        return [choice.id for choice in hero.now.pending.choices if choice.barred]

    hero = life("navy", "777677").give(7, "own")
    assert barred(hero) == ["advanced"]
    assert barred(hero.give("personal", 5)) == []


@pytest.mark.parametrize(
    ("term", "losses"),
    [
        (3, {}),
        (4, {"Strength": (1, 8), "Dexterity": (1, 7), "Endurance": (1, 8)}),
        (7, {"Strength": (1, 8), "Dexterity": (1, 7), "Endurance": (1, 8)}),
        (8, {"Strength": (1, 9), "Dexterity": (1, 8), "Endurance": (1, 9)}),
        (11, {"Strength": (1, 9), "Dexterity": (1, 8), "Endurance": (1, 9)}),
        (
            12,
            dict.fromkeys(["Strength", "Dexterity", "Endurance"], (2, 9))
            | {"Intelligence": (1, 9)},
        ),
    ],
)
def test_ageing(life, term, losses):
    hero = life("navy", "666666")
    for _ in range(term - 1):
        hero.term(7)
    before = hero.character
    for roll in (6, 7, 8, 9):
        hero.character = before
        lost = {stat.key: 6 - stat.value for stat in hero.term(7, ageing=roll).sheet.attributes}
        expected = {name: loss for name, (loss, save) in losses.items() if roll < save}
        assert {name: loss for name, loss in lost.items() if loss} == expected


@pytest.mark.parametrize(("rank", "extra"), [(1, 1), (2, 1), (3, 2), (4, 2), (5, 3), (6, 3)])
def test_mustering_out_gives_a_roll_a_term_and_more_for_rank(life, rank, extra):
    hero = life("navy", PLAIN).term(11)
    for _ in range(rank - 1):
        hero.term(9)
    assert hero.muster().rolls == rank + extra
    [equipment] = hero.sheet.listings
    assert [(item.name, item.quantity) for item in equipment.items] == [
        ("Middle Passage", hero.rolls)
    ]


def test_at_most_three_rolls_are_for_cash(life):
    hero = life("navy", PLAIN).term(7).term(7).term(7).term(8).give("retire", *["cash", 1] * 3)
    assert [choice.id for choice in hero.now.pending.choices if choice.barred] == ["cash"]


@pytest.mark.parametrize(
    ("career", "terms", "pension"),
    [("navy", 4, None), ("navy", 5, 10_000), ("navy", 6, 12_000), ("rogue", 6, None)],
)
def test_pensions(life, career, terms, pension):
    hero = life(career, PLAIN)
    for _ in range(terms):
        hero.term(8)
    assert hero.muster()["pension"] == pension


def test_facts_in_words_and_items_are_known_by_ids(life):
    sheet = life("navy", PLAIN).term(4, "mutiny").term(12).muster().sheet
    assert [sheet.stat(key).code for key in ("career", "rank")] == ["navy", "enlisted-1"]
    ids = [item.id for listing in sheet.listings for item in listing.items]
    assert ids == ["middle-passage", "term.1.mutiny"]


@pytest.mark.parametrize(
    ("change", "is_wording"),
    [
        ('name = "Fleet"\nbeginnings = ["Joined."]\ncall-up = "Went."\neffect-weight = 9', True),
        ('officers = ["A", "B", "C", "D", "E", "F"]', True),
        ('major-setbacks.mutiny = { name = "Revolt", story = "Rose.", hook = "Hunted." }', True),
        ('officers = ["A", "B"]', False),
        ('major-setbacks.mutiny.hook = ""', False),
        ('services."Flight School" = ["Pilot"]', False),
    ],
)
def test_only_figures_are_in_a_dump_of_the_pack(life, tmp_path, change, is_wording):
    pack = tmp_path / "ours.toml"
    pack.write_text(f'extends = "traveller"\n[careers.navy]\n{change}\n')
    ours, theirs = (life("navy", PLAIN, packs).rules.pack for packs in ([pack], []))
    assert (ours.model_dump_json(warnings="error") == theirs.model_dump_json()) == is_wording


@pytest.mark.parametrize(("price", "offered"), [(7_999, True), (8_000, True), (8_001, False)])
def test_a_repair_can_take_the_last_credit(life, tmp_path, price, offered):
    pack = tmp_path / "ours.toml"
    pack.write_text(f'extends = "traveller"\nrepair-price = {price}\n')
    hero = life("navy", PLAIN, [pack]).term(6, "wounded", "dexterity").term(9).muster("cash", 2)
    assert (hero["credits"], hero.asked) == (8_000, "term.1.repair" if offered else "")
    if offered:
        assert (hero.give("repair")["credits"], hero["Dexterity"]) == (8_000 - price, 6)
