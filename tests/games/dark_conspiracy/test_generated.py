from collections import Counter
from dataclasses import replace
from statistics import mean

import pytest

from rollsheet import BadInput, Unmet, load_rules
from rollsheet.games.dark_conspiracy.ids import PRIMARY
from rollsheet.referee.orders import Order, crew_members

RULES = load_rules("dark-conspiracy")
FREE = load_rules("dark-conspiracy", {"attributes": "allocate", "career-length": "choose"})
ROLLED = load_rules("dark-conspiracy", {"attributes": "roll", "career-length": "roll"})
FIRST = load_rules("dark-conspiracy", {"edition": "first"})
PACK = RULES.pack


def several(count, rules=RULES, require=(), start=None, **settings):
    order = Order(rules, settings, require, start)
    return [order.character(7, serial) for serial in range(count)]


@pytest.fixture(scope="module")
def crowd():
    return several(2000)


def test_everyone_is_finished_and_legal_and_the_whole_pack_appears(crowd):
    assert {made.sheet.state for made in crowd} == {"legal"}
    drafts = [made.draft for made in crowd]
    assert {key for draft in drafts for key in draft.services} == set(PACK.careers)
    assert {key for draft in drafts for key in draft.traits} >= set(PACK.skills)
    assert {key for draft in drafts for key in draft.equipment} == set(PACK.equipment)
    assert {key for draft in drafts for key in draft.pulling_strings} == set(PACK.pulling_strings)
    assert {made.character.answers["shadow"] for made in crowd} == set(PACK.shadows)
    assert len({c.circle for draft in drafts for c in draft.contacts}) == len(PACK.circles)
    assert len({made.sheet.name for made in crowd[:100]}) == 100


def test_the_dice_follow_the_exact_figures(crowd):
    # Each margin is about three standard errors.
    totals = [sum(stat.working[0][1] for stat in made.sheet.attributes) for made in crowd]
    assert mean(totals) == pytest.approx(467 / 14, abs=0.4)
    assert mean(total < 33 for total in totals) == pytest.approx(0.4453, abs=0.035)
    terms = Counter(len(made.draft.terms) for made in crowd)
    assert mean(terms.elements()) == pytest.approx(5719087 / 1562500, abs=0.12)
    shares = [terms[n] / len(crowd) for n in (1, 2, 3, 4)]
    assert shares == pytest.approx([1 / 10, 9 / 50, 27 / 125, 126 / 625], abs=0.028)


def test_money_is_about_5000_a_term(crowd):
    pay = [service.career.money for made in crowd for service in made.draft.terms]
    assert 4000 < mean(pay) < 6000


@pytest.mark.parametrize(
    ("school", "work"), [("medical-school", "doctor"), ("law-school", "lawyer")]
)
def test_school_leads_to_its_work(crowd, school, work):
    lives = [[service.id for service in made.draft.terms] for made in crowd]
    following = [life[life.index(school) + 1] for life in lives if school in life[:-1]]
    assert following.count(work) > 0.6 * len(following) > 0


def test_people_buy_weapons_they_can_use_and_practise_gifts_they_have(crowd):
    for draft in (made.draft for made in crowd):
        weapons = [PACK.equipment[key] for key in draft.equipment if PACK.equipment[key].ranges]
        assert all(draft.level(weapon.skill) >= 2 for weapon in weapons)
        if not draft.level("empathy"):
            assert not draft.level("foreboding") + draft.level("animal-empathy")


def test_a_medic_has_medical_skills():
    medics = [made.draft for made in several(100, archetype="medic")]
    assert sum(d.level("medicine") + d.level("first-aid") >= 4 for d in medics) >= 85


def test_left_to_choose_they_stop_when_the_roll_would_have():
    crowd = several(400, FREE)
    assert {made.sheet.state for made in crowd} == {"legal"}
    assert mean(len(made.draft.terms) for made in crowd) == pytest.approx(3.66, abs=0.3)


@pytest.mark.parametrize("rules", [RULES, FREE], ids=["rolled", "chosen"])
def test_every_career_and_skill_can_be_ordered(rules):
    for key, career in PACK.careers.items():
        [made] = several(1, rules, career=key)
        assert (made.sheet.stat("career").value, made.sheet.state) == (career.name, "legal")
    for key in PACK.skills:
        [made] = several(1, rules, [f"{PACK.paths[key]}>=7"])
        assert made.draft.level(key) >= 7


@pytest.mark.parametrize(
    "require",
    [
        ["Strength>=9", "Charisma<=2"],
        ["Empathy=8"],
        ["Pistol=3"],
        ["Stealth!=0"],
        ["Streetwise<=0"],
        ["Pistol>=5", "Medicine>=5"],
        ["career=doctor", "age=45"],
        ["career!=unemployed"],
        ["terms=0"],
        ["terms=15"],
        ["initiative>=4"],
        ["resource_points>=12"],
        ["money>=30000"],
        ["money<=100"],
        ["unarmed_damage>=5"],
        ["weight_kg<=55"],
    ],
    ids=" ".join,
)
def test_steering_mostly_succeeds_at_the_first_attempt(require, monkeypatch):
    monkeypatch.setattr("rollsheet.core.limits.ATTEMPTS", 1)
    order, met = Order(FREE, require=require), 0
    for serial in range(10):
        try:
            met += order.character(7, serial).sheet.state == "legal"
        except Unmet:
            continue
    assert met >= 6


@pytest.mark.parametrize(
    ("rules", "require", "reason"),
    [
        (RULES, ["age=30"], "17 plus 4"),
        (RULES, ["age=29", "terms=2"], "17 plus 4"),
        (ROLLED, ["terms=0"], "1 to 10 terms"),
        (ROLLED, ["Empathy>=7"], "between 0 and 6"),
        (RULES, ["career=doctor", "age<=25"], "before term 3"),
        (RULES, ["Medicine>=8", "terms=1"], "cannot pass 2 in 1 term"),
        (RULES, ["hits_head>=21"], "no attributes from 1 to 10 give hits_head>=21"),
        (FREE, ["Empathy>=10", "Strength>=10", "Agility>=10"], "Empathy 9 cost 42 points"),
        (FREE, ["terms=0", "career=police"], "before term 1"),
        (FIRST, ["hits_head=7"], "hits_head is 2 × Constitution"),
        (FIRST, ["Strength>=6", "hits_chest<=20"], "3 × Strength . 3 × Constitution"),
        (RULES, ["weight_kg>=110", "Agility>=3"], "80 or 65 . 4 × Strength - 4 × Agility"),
        (RULES, ["terms=1", "resource_points>=11"], "resource_points cannot pass . in 1 term"),
        (RULES, ["terms=1", "money>=50000"], "money cannot pass"),
        (RULES, ["terms=1", "initiative>=5"], "initiative cannot pass"),
        (RULES, ["career=doctor", "Education<=3"], "No road there is open with Education<=3"),
        (RULES, ["career=medium", "Empathy=0"], "Medium needs Empathy"),
        (FREE, ["terms=1", *[f"{name}<=2" for name in PRIMARY]], "room for 32"),
    ],
)
def test_what_the_rules_forbid_is_refused_at_once(rules, require, reason):
    with pytest.raises(Unmet, match=reason):
        Order(rules, require=require)


def test_no_character_passes_a_measures_bounds(crowd):
    for measure in RULES.game.measures(RULES):
        if measure.words is None:
            values = [measure.of(made.sheet) for made in crowd[:150]]
            assert measure.low <= min(values) <= max(values) <= measure.high, measure.key


def test_settings():
    [made] = several(1, age=33, build="slight", shadow="The hum")
    assert len(made.draft.terms) == 4
    assert (made.draft.build, made.draft.shadow.name) == ("slight", "The hum")


@pytest.mark.parametrize("crew", PACK.crews)
def test_every_crew_can_be_rolled(crew):
    members = crew_members(RULES, PACK.crews[crew], 7)
    assert {b.order.character(7, n).sheet.state for n, b in enumerate(members)} == {"legal"}


def test_finishing_suits_what_the_player_began():
    points = {"education": 8, "intelligence": 7}
    answers = {"attributes.points": points, "term.1.career": "undergraduate"}
    answers |= {"term.2.career": "medical-school"}
    finished = several(20, FREE, ["terms=3"], replace(FREE.blank(), answers=answers))
    assert all(made.draft.terms[1].id == "medical-school" for made in finished)
    assert all(made.sheet.stat("Education").value >= 8 for made in finished)
    assert sum(made.draft.terms[2].id == "doctor" for made in finished) >= 18


def test_finishing_leaves_later_choices_as_they_were():
    for made in several(30):
        answers = dict(made.character.answers)
        del answers["attributes.assign.strength"]
        [again] = several(1, start=replace(made.character, answers=answers))
        assigned = {key: roll for key, roll in answers.items() if ".assign." in key}
        assert assigned.items() < again.character.answers.items()


def test_finishing_does_not_push_later_points_past_10():
    answers = {f"term.{n}.career": "trucker" for n in (1, 2, 3)}
    answers |= {"term.2.trucker.skills": {"driving": 4}, "term.3.trucker.skills": {"driving": 2}}
    for made in several(20, FREE, ["terms=3"], replace(FREE.blank(), answers=answers)):
        assert (made.draft.level("driving"), made.sheet.state) == (10, "legal")


def begun(*careers, **more):
    """A life of these careers, in which None is a term left to fill."""
    answers = {f"term.{n}.career": key for n, key in enumerate(careers, 1) if key}
    answers |= {f"term.{n}.serve": "serve" for n in range(1, len(careers) + 1)}
    answers |= {f"term.{len(careers) + 1}.serve": "stop", "attributes.points": AVERAGE}
    return replace(FREE.blank(), answers=answers | more)


AVERAGE = dict.fromkeys(PRIMARY, 6)


def finished(start, count=15):
    crowd = several(count, FREE, start=start)
    for made in crowd:
        assert start.answers.items() <= made.character.answers.items()
    return crowd


def test_finishing_finds_a_career_that_pays_for_the_equipment_already_chosen():
    # $1,000 from the first term, and 17 phones at $400.
    start = begun("unemployed", None, equipment={"mobile-phone": 17})
    assert {made.sheet.state for made in finished(start)} == {"legal"}


def test_finishing_copes_when_only_a_career_with_prerequisites_would_pay():
    answers = {"attributes.points": AVERAGE | {"charisma": 8, "agility": 4}}
    start = replace(FREE.blank(), answers=answers | {"equipment": {"mobile-phone": 20}})
    first = {made.draft.terms[0].id for made in finished(start, 40)}
    assert first == {"politician"}


def test_finishing_lives_on_until_the_equipment_is_paid_for():
    answers = {"term.1.career": "unemployed", "equipment": {"mobile-phone": 75}}
    crowd = finished(replace(FREE.blank(), answers=answers))
    assert {made.sheet.state for made in crowd} == {"legal"}


def test_finishing_puts_a_later_career_before_the_money():
    start = begun(None, "graduate-school", equipment={"mobile-phone": 20})
    for made in finished(start):
        assert [problem.id for problem in made.sheet.problems] == ["equipment:overspent"]


def test_finishing_takes_no_career_that_pushes_later_points_past_10():
    # Driving: 2 from the background, 4 from Trucker's first term, and 4 more in its second.
    start = begun("trucker", None, "trucker", "trucker", background={"driving": 2})
    points = {"term.3.trucker.skills": {"driving": 3}, "term.4.trucker.skills": {"driving": 1}}
    crowd = several(150, FREE, start=replace(start, answers={**start.answers, **points}))
    assert {made.sheet.state for made in crowd} == {"legal"}


def test_finishing_adds_nothing_to_a_bill_that_it_cannot_meet():
    for made in finished(begun("unemployed", equipment={"mobile-phone": 3})):
        assert [(p.id, p.amount) for p in made.sheet.problems] == [("equipment:overspent", 200)]


def test_the_pack_is_big_enough_to_play():
    assert len(PACK.skills) >= 50
    assert len(PACK.careers) >= 24
    assert {career.secondary_activities for career in PACK.careers.values()} == {0, 1, 2}
    assert {career.contacts for career in PACK.careers.values()} == {1, 2, 3}
    assert {len(career.events) for career in PACK.careers.values()} == {6}


def test_a_career_needs_only_a_name(homebrew):
    rules = load_rules("dark-conspiracy", packs=homebrew('[careers.hermit]\nname = "Hermit"'))
    assert {made.sheet.state for made in several(10, rules, career="hermit")} == {"legal"}


def test_the_story_and_the_generator_do_without_their_tables(homebrew):
    packs = homebrew('remove = ["shadows", "archetypes", "ageing", "names"]')
    rules = load_rules("dark-conspiracy", packs=packs)
    assert {made.sheet.state for made in several(30, rules)} == {"legal"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[attributes.luck]\nname = "Luck"', "expected exactly"),
        ('[skills.strength]\nname = "Lifting"\nattribute = "strength"', "another trait"),
        ('[skills.sneak]\nname = "Stealth"\nattribute = "agility"', "another trait"),
        ('[careers.a]\nname = "A"\nways-in = [{ after = ["a"] }]', "no run of careers"),
        ('[equipment.gun]\nname = "Gun"\nskill = "pistl"', "did you mean 'pistol'"),
        ('[equipment.hat]\nname = "Hat"\ncovers = ["hed"]', "unknown place"),
        ("[equipment.shotgun]\nranges = [20, 10]", "longer than the last"),
        ("[ageing.again]\nfrom-term = 4", "another row"),
        ('[ageing.term-4]\nchecks = ["agility", "agility"]', "listed twice"),
        (
            "".join(
                f"[careers.{key}]\nways-in = [{{ at-least = {{ strength = 2 }} }}]\n"
                for key in ("gang", "convict", "unemployed")
            ),
            "anyone can enter",
        ),
        (
            "".join(f"[skills.{key}]\nbackground = false\n" for key in PACK.background_skills[3:]),
            "at least 4",
        ),
    ],
    ids=lambda text: text[:20],
)
def test_an_unplayable_pack_is_refused(homebrew, text, message):
    with pytest.raises(BadInput, match=message):
        load_rules("dark-conspiracy", packs=homebrew(text))


@pytest.mark.parametrize("rules", [RULES, FREE])
def test_no_order_that_a_character_meets_is_refused(rules):
    for serial in range(25):
        sheet = Order(rules, {"gender": "none"}).character(9, serial).sheet
        stats = (*sheet.attributes, *sheet.skills, *sheet.facts)
        exact = [f"{stat.key}={stat.value}" for stat in stats]
        assert len(Order(rules, require=exact).requirements) == len(stats)
