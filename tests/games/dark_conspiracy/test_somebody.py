"""Rolled characters can do their job, have a face, and do not repeat one another."""

import re
from collections import Counter
from dataclasses import replace

import pytest

from rollsheet import evaluate, load_rules
from rollsheet.core.evaluate import generate
from rollsheet.referee.orders import Order, connected, crew_members

RULES = load_rules("dark-conspiracy")
FIRST = load_rules("dark-conspiracy", {"edition": "first"})
PACK = RULES.pack
editions = pytest.mark.parametrize("rules", [RULES, FIRST], ids=["campaign", "first"])


def batch(count, rules=RULES, seed=3, require=(), **settings):
    order = Order(rules, settings, require)
    return [order.character(seed, serial) for serial in range(count)]


def crew(name, seed, rules=RULES):
    members = crew_members(rules, rules.pack.crews[name], seed)
    return connected([each.order.character(seed, n) for n, each in enumerate(members)], seed)


def reasons(made):
    return [text for key, text in made.character.answers.items() if key.endswith(".reason")]


def repeats(people, with_reasons=True):
    texts = [passage.text for made in people for passage in made.sheet.passages]
    texts += [made.draft.shadow.youth for made in people]
    texts += [text for made in people for text in reasons(made) if with_reasons]
    sentences = Counter(each for text in texts for each in re.split(r"(?<=\.) ", text))
    return [sentence for sentence, times in sentences.items() if times > 1]


@pytest.fixture(scope="module")
def crowd():
    return batch(200)


@editions
@pytest.mark.parametrize("seed", range(4))
def test_nothing_is_said_twice_in_a_batch(rules, seed):
    people = batch(50, rules, seed)
    assert repeats(people[:10]) == []
    assert repeats(people, with_reasons=False) == []


@pytest.mark.parametrize("name", PACK.crews)
def test_a_crew_repeats_nothing_and_its_members_name_one_another(name):
    for seed in range(5):
        members = crew(name, seed)
        assert repeats(members) == []
        for made in members:
            ties = made.character.answers["connections"]
            assert sum(other.sheet.name in ties for other in members if other is not made) == 2


def test_a_crew_seldom_knows_the_same_sort_of_person_twice():
    known = [
        Counter(contact.id for made in crew("cell", seed) for contact in made.draft.contacts)
        for seed in range(10)
    ]
    assert sum(each.total() - len(each) for each in known) < sum(map(Counter.total, known)) / 20


def test_every_slot_is_filled(crowd):
    for made in crowd:
        titles = [passage.title for passage in made.sheet.passages]
        assert titles == ["Looks", "Manner", "Motive", "Connections", "Loose end"]
        for text in [*reasons(made), *[passage.text for passage in made.sheet.passages]]:
            assert re.fullmatch(r'[A-Z][^{}]+\."?', text)
            assert not re.search(r" [ ,.]", text)


def test_names_suit_the_gender_and_do_not_repeat_in_a_hundred(crowd):
    assert len({made.sheet.name.split()[0] for made in crowd[:100]}) == 100
    for made in crowd:
        gender, given = made.character.answers["gender"].lower(), made.sheet.name.split()[0]
        assert any(given in getattr(names, gender) for names in PACK.names.values())


def test_contacts_draw_on_every_list_of_names(crowd):
    given = {contact.name.split()[0] for made in crowd for contact in made.draft.contacts}
    for names in PACK.names.values():
        assert all(given & {*each} for each in (names.female, names.male, names.given))


def test_a_gender_can_be_set_or_left_out():
    assert {made.sheet.stat("gender").value for made in batch(5, gender="Female")} == {"Female"}
    assert {made.sheet.stat("gender") for made in batch(5, gender="none")} == {None}


def test_a_pack_that_replaces_given_names_gets_only_its_own(homebrew):
    text = "".join(f'[names.{key}]\ngiven = ["Zed"]\n' for key in PACK.names)
    for made in batch(8, load_rules("dark-conspiracy", packs=homebrew(text))):
        people = [made.sheet.name, *[contact.name for contact in made.draft.contacts]]
        assert {name.split()[0] for name in people} == {"Zed"}


def test_a_pack_can_do_without_phrases(homebrew):
    for made in batch(20, load_rules("dark-conspiracy", packs=homebrew('remove = ["phrases"]'))):
        assert [passage.title for passage in made.sheet.passages] == ["Loose end"]


@pytest.mark.parametrize(
    ("require", "key", "table"),
    [
        (["Strength>=8", "Constitution>=5"], "looks", "frame-large-strong"),
        (["Strength<=2", "Constitution<=5"], "looks", "frame-large-weak"),
        (["age=21"], "looks", "years-young"),
        (["age=65"], "looks", "years-old"),
        (["career=clergy"], "looks", "dress-clergy"),
        (["Charisma<=2"], "manner", "speech-awkward"),
    ],
)
def test_the_face_suits_the_sheet(require, key, table):
    for made in batch(4, require=require, build="large"):
        text = made.character.answers[key].lower()
        assert any(phrase.lower() in text for phrase in PACK.phrases[table])


def test_a_finished_character_can_be_dealt_other_words(crowd):
    made = next(each for each in crowd if reasons(each))
    answers = made.character.answers
    brief = Order(RULES, start=made.character).brief(0)
    for key in ("name", "looks", "manner", "motive", *[k for k in answers if ".reason" in k]):
        policies = [RULES.game.policy(made.draft, replace(brief, run=run)) for run in range(6)]
        assert len({policy.text(key) for policy in policies} - {""}) > 2


def lived(*careers):
    answers = {f"term.{n}.career": key for n, key in enumerate(careers, 1)}
    answers["attributes.points"] = dict.fromkeys(PACK.attribute_ids[:6], 6)
    order = Order(RULES, {"terms": len(careers)}, start=replace(RULES.blank(), answers=answers))
    return order.character(1)


def test_a_sharp_turn_has_a_cause_and_a_natural_step_needs_none():
    made = lived("gang", "convict", "convict", "mechanic", "unemployed")
    key = "term.5.unemployed.reason"
    assert reasons(made) == [cause := made.character.answers[key]]
    assert cause in [line.text for line in made.sheet.story]
    without = evaluate(RULES, made.character.with_answer(key, None)).sheet
    assert without.state == "legal"
    assert [line.text for line in without.story] == [
        line.text for line in made.sheet.story if line.text != cause
    ]


@editions
def test_nobody_carries_more_than_their_load(rules):
    for made in batch(200, rules) + batch(20, rules, require=["money<=100"]):
        kg = sum(rules.pack.equipment[key].kg * n for key, n in made.draft.equipment.items())
        assert kg <= made.sheet.stat("load_kg").value


@editions
def test_one_ordered_by_career_has_its_chief_skill(rules):
    for key, career in rules.pack.careers.items():
        for made in batch(2, rules, career=key):
            assert made.draft.level(career.later_skills[0]) >= 3, key


@pytest.mark.parametrize("key", PACK.archetypes)
def test_one_ordered_by_archetype_has_its_work_and_its_chief_skill(key):
    archetype = PACK.archetypes[key]
    for made in batch(6, archetype=key):
        assert made.draft.terms[-1].id in archetype.careers
        assert made.draft.level(archetype.skills[0]) >= 3


@pytest.mark.parametrize(
    ("name", "place", "skill"),
    [
        ("cell", 1, "rifle"),
        ("cell", 2, "first-aid"),
        ("cell", 4, "electronics"),
        ("news-team", 1, "photography"),
        ("news-team", 2, "driving"),
    ],
)
def test_a_role_owns_what_its_skill_needs(name, place, skill):
    for seed in range(6):
        made = crew_members(RULES, PACK.crews[name], seed)[place].order.character(seed, place)
        assert skill in {PACK.equipment[key].skill for key in made.draft.equipment}


def test_a_requirement_wins_over_what_goes_without_saying():
    for made in batch(5, require=["Writing=0"], career="journalist"):
        assert made.draft.level("writing") == 0
    assert {len(made.draft.terms) for made in batch(2, archetype="scholar", terms=1)} == {1}


def test_a_sample_takes_every_life_as_it_comes():
    order = Order(RULES, {"archetype": "scholar"}, sampled=True)
    people = [order.character(3, serial) for serial in range(40)]
    assert [made.sheet for made in people] == [
        generate(order.start, order.brief(3, serial)).sheet for serial in range(40)
    ]
    assert any(made.draft.terms[-1].career.kind == "education" for made in people)
