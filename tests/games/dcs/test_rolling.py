from collections import Counter
from dataclasses import replace
from statistics import median

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rollsheet
from rollsheet.core.evaluate import generate
from rollsheet.referee.orders import Order, crew_members

RULES = rollsheet.load_rules("dcs")
PACK = RULES.pack


@pytest.fixture(scope="module")
def population():
    order = Order(RULES)
    return [order.character(1, serial) for serial in range(2000)]


def best_learnt(made):
    hero = made.draft
    return max(n.value for key, n in hero.scores.items() if not hero.abilities[key].from_childhood)


def finish(answers, seed=0):
    return Order(RULES, start=replace(RULES.blank(), answers=answers)).character(seed)


def test_everyone_is_legal(population):
    assert {made.sheet.state for made in population} == {"legal"}


def test_the_whole_pack_appears(population):
    answers = [made.character.answers for made in population]
    assert {each["background"] for each in answers} == set(PACK.backgrounds)
    assert {key for each in answers for key in each.get("aspects", ())} == set(PACK.aspects)
    assert {key for made in population for key in made.draft.scores} >= set(PACK.abilities)
    unasked = [each for each in PACK.archetypes.values() if each.by_chance]
    concepts = {name for each in unasked for name in each.concepts}
    assert {each["concept"] for each in answers} == concepts
    told = {line.text for made in population for line in made.sheet.story}
    assert told >= {event for period in PACK.periods.values() for event in period.events}


def test_the_best_score_is_10_to_15(population):
    best = [best_learnt(made) for made in population]
    assert sum(10 <= score <= 15 for score in best) >= 0.99 * len(best)


def test_most_points_are_spent(population):
    tallies = [made.sheet.budgets[2:] for made in population]
    kept = [sum(b.left for b in each) / sum(b.total for b in each) for each in tallies]
    assert median(kept) < 0.05


def test_a_surgeon_can_operate(population):
    surgeons = [made for made in population if made.draft.concept == "Surgeon"]
    assert min(made.draft.score("surgery") for made in surgeons) >= 10


def test_no_name_repeats_in_a_hundred(population):
    assert len({made.sheet.name for made in population[:100]}) == 100


def test_the_pack_is_big_enough():
    assert len(PACK.abilities) >= 45
    assert min(len(PACK.backgrounds), len(PACK.archetypes)) >= 8


@pytest.mark.parametrize("tone", ["good", "superb"])
def test_other_tones_are_legal(tone):
    order = Order(rollsheet.load_rules("dcs", {"tone": tone}))
    assert {order.character(2, serial).sheet.state for serial in range(100)} == {"legal"}


def test_settings():
    chosen = {"age": 41, "background": "Sea", "language": "welsh", "concept": "Castaway"}
    facts = rollsheet.as_dict(rollsheet.roll("dcs", seed=1, settings=chosen).sheet)["facts"]
    assert (facts["age"], facts["background"]) == (41, "Sea")
    assert (facts["native_language"], facts["concept"]) == ("welsh", "Castaway")


@pytest.mark.parametrize("age", [3, 4, 12, 90, 200])
def test_any_age_can_be_rolled(age):
    made = rollsheet.roll("dcs", seed=age, settings={"age": age})
    assert (made.sheet.state, made.sheet.stat("age").value) == ("legal", age)


@pytest.mark.parametrize(
    "require",
    [
        ["Teaching>=18"],
        ["Surgery=7", "Fencing=13", "Oratory>=12", "age<=24"],
        ["Mental=5", "Law>=14"],
        ["Physical>=20", "Social!=5", "Physical/Endurance=22"],
        ["Social/Endurance<=4", "Charm>=10"],
        ["Driving=0", "Cooking<=2", "Swimming!=0", "Running!=5"],
        ["Mental/Heraldry>=9"],
        ["native_language=French", "French>=16", "English>=5"],
        ["background=stage", "Chemistry>=12", "age!=27"],
        ["mental_points>=6000"],
        # Mental 20 earns 30 a month at school, so 360 in a year; a score of 11 costs 330.
        ["Law>=11", "age=4"],
    ],
)
def test_requirements_are_met_at_the_first_attempt(require):
    order = Order(RULES, require=require)
    for serial in range(10):
        made = generate(order.start, order.brief(3, serial))
        assert made.sheet.state == "legal"
        assert all(each.allows(each.measure.of(made.sheet)) for each in order.requirements)


def test_a_language_may_have_to_be_native():
    made = rollsheet.roll("dcs", seed=1, require=["Latin>=15", "age=3"])
    assert (made.sheet.state, made.sheet.stat("native_language").value) == ("legal", "Latin")


@pytest.mark.parametrize(
    ("require", "reason"),
    [
        (["Law>=12", "age=4"], "13 months of school at best, and by age 4 there have been 12"),
        (["Physical>=15", "Mental>=15"], "add up to 30"),
        (["Mental>=21"], "1 to 20"),
        (["Mental>=12", "Mental/Endurance<=11"], "childhood gives each Endurance"),
        (["Law>=12", "age=4"], "by hand with a bonus aspect"),
        (["Law<=-1"], "only a penalty takes an ability below 0"),
        (["native_language=English", "English<=3", "Mental>=12"], "only a penalty"),
        (["Law>=5", "Law<=3"], "cannot all be met at once"),
        (["Law>=9999"], "months of school"),
        (["age<=2"], "between 3 and 200"),
    ],
)
def test_what_the_rules_forbid_is_refused_with_the_reason(require, reason):
    with pytest.raises(rollsheet.Unmet, match=reason):
        Order(RULES, require=require)


def test_what_cannot_be_rolled_without_aspects_can_be_built_with_them(build):
    answers = {
        "aptitudes": {"physical": 5, "mental": 20, "social": 5},
        "age": 4,
        "period.own.1.months": {"mental/school": 12},
        "aspects": {"score-bonus/Law": 1, "bad-knee": 1},
        "abilities.mental": {"law": 11},
    }
    sheet = build(answers).sheet
    assert (sheet.state, sheet.stat("Mental/Law").value) == ("legal", 12)


@pytest.mark.parametrize(
    ("chosen", "require"), [({"language": "Welsh"}, []), ({}, ["native_language=Welsh"])]
)
def test_an_unlisted_native_language_can_be_ordered(chosen, require):
    made = Order(RULES, chosen, [*require, "Mental/Welsh>=16", "English>=5"]).character(1)
    assert (made.sheet.state, made.sheet.stat("Mental/Welsh").note) == ("legal", "native")


def test_no_score_is_a_plateau(population):
    scores = Counter(score.value for made in population for score in made.draft.scores.values())
    assert max(scores.values()) < scores.total() / 6


def test_a_setting_that_a_requirement_rules_out_is_refused():
    with pytest.raises(rollsheet.Unmet, match="set to French"):
        Order(RULES, {"language": "french"}, ["native_language!=French"])


NAMES = ["Physical", "Mental", "age", "Mental/Endurance", "French", "English", "Law", "Shooting"]


@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(NAMES), st.sampled_from([">=", "<=", "=", "!="]), st.integers(0, 24)
        ),
        max_size=4,
    )
)
def test_any_order_that_passes_the_vet_is_met(parts):
    try:
        order = Order(RULES, require=[f"{name}{sign}{n}" for name, sign, n in parts])
    except rollsheet.Unmet:
        return
    assert order.character(1).sheet.state == "legal"


@pytest.mark.parametrize("crew", PACK.crews)
def test_crews(crew):
    members = crew_members(RULES, PACK.crews[crew], 1)
    assert {m.order.character(1, n).sheet.state for n, m in enumerate(members)} == {"legal"}


@pytest.mark.parametrize("seed", range(5))
def test_finishing_suits_what_a_player_began(seed):
    made = finish({"abilities.mental": {"surgery": 13}}, seed)
    assert (made.sheet.state, made.draft.concept) == ("legal", "Surgeon")
    assert made.draft.score("surgery") == 13
    assert finish({"concept": "A retired burglar"}, seed).draft.background == "underworld"


@pytest.mark.parametrize("seed", range(5))
def test_finishing_leaves_a_chosen_life_as_it_was_shown(build, seed):
    begun = build(
        {"language": None, "background": "army", "age": None, "period.own.1.months": None}
    )
    made = finish(begun.character.answers, seed)
    assert made.sheet.state == "legal"
    for key in ("age", "native_language", "physical_points", "mental_points", "social_points"):
        assert made.sheet.stat(key) == begun.sheet.stat(key)


def test_finishing_fills_a_life_of_ones_own():
    made = finish({"period.own.1.months": {"social/work": 5}, "abilities.physical": {"flying": 9}})
    assert (made.sheet.state, made.draft.background) == ("legal", "own")
    assert made.character.answers["period.own.1.months"]["social/work"] == 5


@pytest.mark.parametrize(
    "answers",
    [
        {"aptitudes": {"mental": 8}},
        {"aptitudes": {"physical": 3, "social": 7}},
        {"abilities.physical": {"shooting": 2}, "abilities.social": {"lying": 3, "charm": 1}},
        {"abilities.mental": {"english": 4}},
        {"background": "army", "abilities.mental": {"law": 30}},
        {"background": "army", "age": 40, "abilities.mental": {"law": 25}},
        {"background": "sea", "period.sea.3.years": 40, "abilities.social": {"oratory": 30}},
        {"period.own.1.months": {"mental/school": 1}, "abilities.mental": {"law": 25}},
        {"aspects": {"tin-ear": 1}, "abilities.mental": {"french": 9}},
    ],
)
def test_finishing_keeps_every_value_and_ends_legal(answers):
    rules = rollsheet.load_rules("dcs", {"aspect-points": 10})
    start = replace(rules.blank(), answers=answers)
    for seed in range(12):
        made = Order(rules, start=start).character(seed)
        assert made.sheet.state == "legal"
        shown = {stat.id: stat.value for stat in made.sheet.stats()}
        for key, answer in answers.items():
            after = made.character.answers[key]
            assert after.items() >= answer.items() if isinstance(answer, dict) else after == answer
            if key.startswith("abilities."):
                assert shown.items() >= answer.items()


def test_finishing_raises_a_chosen_aptitude_only_when_the_pool_has_nowhere_else_to_go():
    scores = finish({"aptitudes": {"physical": 4, "mental": 4}}).character.answers["aptitudes"]
    assert (scores["social"], scores["physical"] + scores["mental"]) == (20, 10)


def test_no_rolled_character_has_more_aspect_points_left_than_the_pool(population):
    assert {made.sheet.budgets[1].shown for made in population} == {"0 of 0 left"}


def test_every_measure_is_taken_by_its_full_key():
    for measure in RULES.game.measures(RULES):
        if measure.words is None:
            (read,) = Order(RULES, require=[f"{measure.key}>=3"]).requirements
            assert read.measure.key == measure.key
