"""Starting from a card or a few words, and what the builder says about the result."""

from dataclasses import replace

import pytest

import rollsheet
from rollsheet.editor.review import remarks
from rollsheet.referee.orders import Order

RULES = rollsheet.load_rules("dcs")
SEEDS = range(6)


def finish(answers, seed=0, settings=None, rules=RULES):
    start = replace(rules.blank(), answers=answers)
    return rollsheet.evaluate(rules, Order(rules, settings, start=start).character(seed).character)


def scores(made):
    return {skill.name: skill.value for skill in made.sheet.skills}


def suited(made, key):
    return made.suited(made.question(key))


@pytest.mark.parametrize(
    ("words", "best", "also", "carries"),
    [
        ("Victorian cat burglar", "Lockpicking", ["Stealth", "Climbing"], "Lockpicks"),
        ("grizzled private eye", "Observation", ["Investigation", "Stealth"], "Pocket camera"),
        ("army doctor", "Medicine", ["First Aid", "Pharmacy"], "Black bag"),
        ("dashing pirate captain", "Sailing", ["Fencing", "Leadership"], "Sabre"),
        ("mad scientist", "Engineering", ["Chemistry", "Mechanics"], "Case of reagents"),
        ("knight in shining armour", "Fencing", ["Riding", "Etiquette"], "Armour"),
        ("wandering bard", "Music", ["Storytelling", "Charm"], "Fiddle"),
        ("a con artist who robs doctors", "Lying", ["Charm", "Disguise"], "Forged references"),
        ("retired boxer", "Brawling", ["Dodging", "Running"], "Boxing gloves"),
        ("cowboy", "Riding", ["Shooting", "Survival"], "Lasso"),
    ],
)
def test_a_concept_gives_someone_who_is_recognisably_that(words, best, also, carries):
    for seed in SEEDS:
        made = finish({"idea": words}, seed)
        assert made.draft.concept.lower() == words.lower()
        assert scores(made)[best] >= 12
        assert min(scores(made)[name] for name in also) >= 6
        assert carries in [item.name for item in made.draft.equipment]


@pytest.mark.parametrize("card", RULES.ideas)
def test_each_concept_of_a_card_is_a_whole_working_adult(card):
    assert len(RULES.ideas[card].blurb) < 90
    assert len(RULES.ideas[card].keywords) >= 8
    for concept, abilities in RULES.pack.archetypes[card].concepts.items():
        for seed in range(3):
            made = finish({"idea": card, "concept": concept}, seed)
            assert (made.sheet.state, made.gaps()) == ("legal", []), concept
            assert 25 <= made.sheet.stat("age").value <= 45
            assert made.draft.score(abilities[0]) >= 10, concept
            assert remarks(made) == [], concept


@pytest.mark.parametrize("tone", ["good", "superb"])
def test_a_card_leaves_nothing_to_spend_in_any_tone(tone):
    rules = rollsheet.load_rules("dcs", {"tone": tone})
    for seed, card in enumerate(rules.ideas):
        assert remarks(finish({"idea": card}, seed, rules=rules)) == [], card


def test_the_words_can_give_an_age_a_gender_and_a_language():
    for seed in SEEDS:
        facts = rollsheet.as_dict(finish({"idea": "old French nun"}, seed).sheet)["facts"]
        assert (facts["gender"], facts["native_language"]) == ("Female", "French")
        assert facts["age"] >= 55
        assert finish({"idea": "thief who robs old ladies"}, seed).sheet.stat("age").value < 40


def test_a_setting_beats_the_idea():
    made = finish({"idea": "old nun"}, settings={"archetype": "sailor", "age": 30, "gender": "m"})
    assert (made.draft.background, made.draft.starting_age) == ("sea", 30)
    assert made.sheet.stat("gender").value == "m"


def test_a_half_made_character_keeps_its_answers_and_follows_the_idea():
    begun = {"idea": "burglar", "background": "society", "abilities.mental": {"latin": 3}}
    for seed in SEEDS:
        made = finish(begun, seed)
        assert (made.sheet.state, made.draft.background) == ("legal", "society")
        assert (made.draft.score("latin"), made.draft.score("lockpicking") >= 12) == (3, True)


def test_a_homebrew_archetype_is_a_card_and_keeps_its_own_words(request):
    pack = request.config.rootpath / "examples/fourth-aptitude.toml"
    rules = rollsheet.load_rules("dcs", packs=[pack])
    assert rules.idea_of({"idea": "village witch"}).id == "witch"
    assert finish({"idea": "fortune teller"}, rules=rules).draft.score("omens") >= 12


def test_what_suits_a_card(build):
    made = build({"idea": "rogue", "concept": "Cat burglar"})
    assert suited(made, "background") == {"underworld"}
    assert suited(made, "abilities.physical") >= {"lockpicking", "stealth", "climbing"}
    assert "cat-footed" in suited(made, "aspects")
    assert "bad-knee" not in suited(made, "aspects")


@pytest.mark.parametrize("card", [None, *RULES.ideas])
def test_every_long_list_has_a_few_that_suit(build, card):
    made = build({"idea": card, "aspects": {"tin-ear": 1}})
    for question in made.questions:
        if len(question.rows) > 12:
            assert 2 <= len(made.suited(question)) <= 8, question.key
    assert 1 <= len(suited(made, "background")) <= 8
    assert all(choice.group for choice in made.question("background").choices)


def test_every_step_has_a_purpose_and_each_list_of_abilities_is_a_step(build):
    for made in (build(), build({"origin": "existing"})):
        assert {question.chapter for question in made.questions} <= made.purposes.keys()
    chapters = [each.chapter for each in build().questions if each.key.startswith("abilities.")]
    assert chapters == ["Physical abilities", "Mental abilities", "Social abilities"]


@pytest.mark.parametrize(
    ("row", "levels", "key", "words"),
    [
        ("law", 3, "Mental/Law", "a beginner"),
        ("law", 8, "Mental/Law", "a capable amateur"),
        # 9 + 1D10 reaches 14, a reasonable result, six times in ten.
        ("law", 9, "Mental/Law", "good enough to do it for a living"),
        ("law", 16, "Mental/Law", "a master"),
        ("french", 4, "Mental/French", "enough to get by"),
        ("french", 5, "Mental/French", "fluent"),
        ("mental-endurance", 1, "Mental/Endurance", "well above average"),
    ],
)
def test_a_score_means_the_same_in_its_row_and_on_the_sheet(build, row, levels, key, words):
    made = build({"abilities.mental": {row: levels}})
    assert made.question("abilities.mental").row(row).meaning == words
    assert made.meaning(made.sheet.stat(key)) == words


def test_an_aptitude_is_compared_with_the_average(build):
    made = build({"aptitudes": {"physical": 1, "mental": 19}})
    said = ["far below average", "exceptional", "average"]
    assert [row.meaning for row in made.question("aptitudes").rows] == said
    assert [made.meaning(stat) for stat in made.sheet.attributes] == said


def test_a_row_says_what_its_level_has_cost_and_prices_the_next(build):
    question = build({"abilities.mental": {"law": 10, "native-language": 1}}).question(
        "abilities.mental"
    )
    law, native = question.row("law"), question.row("native-language")
    assert (law.value, law.price) == (10, 55)
    assert law.note.endswith("Level 10 has cost 275 points.")
    assert native.note.endswith("Level 13 has cost 65 points.")
    assert "cost" not in question.row("history").note


def test_gaps_name_what_is_lacking_and_go_when_it_is_mended(build):
    bare = build({"language": "other", "abilities.mental": {"law": 8}})
    assert [(gap.text.split(",")[0], gap.key) for gap in bare.gaps()] == [
        ("No ability is good enough to rely on. That takes a level of 9.", "abilities.mental"),
        ("They have no Writing", "abilities.mental"),
        ("They have no Combat ability", "abilities.physical"),
        ("Their native language has no name.", "language.name"),
        ("They own nothing: no tools", "equipment"),
    ]
    mended = {
        "period.own.1.months": {"mental/school": 10, "physical/work": 2},
        "abilities.mental": {"law": 9, "writing": 1},
        "abilities.physical": {"combat/Whip": 1},
        "equipment": "Whip",
    }
    assert build(mended).gaps() == []


@pytest.mark.parametrize(
    ("words", "language"),
    [
        ("Roman gladiator", "Latin"),
        ("samurai", "Japanese"),
        ("Viking", "Old Norse"),
        ("medieval soldier", "English"),
        ("French knight", "French"),
    ],
)
def test_an_age_before_guns_has_nothing_of_a_later_one(words, language):
    for seed in SEEDS:
        made = finish({"idea": words}, seed)
        assert made.sheet.stat("native_language").value == language
        assert not {"Shooting", "Driving", "Flying", "Mechanics"} & scores(made).keys()
        told = str(made.character.answers).lower()
        for thing in ("tweed", "cigarette", "revolver", "rifle", "newspaper", "telephone", "tram"):
            assert thing not in told
        assert remarks(made) == []


def test_a_people_has_its_own_names_and_some_words_name_no_era():
    romans = RULES.pack.eras["before-guns"].peoples["roman"].names
    assert finish({"idea": "Roman gladiator"}).sheet.name.split()[-1] in romans.family
    for words in ("Roman Catholic priest", "historian of ancient Rome"):
        assert finish({"idea": words}).sheet.stat("native_language").value == "English"


@pytest.mark.parametrize(
    ("words", "aspect", "trade"),
    [
        ("squeamish doctor", "squeamish", "Medicine"),
        ("clumsy burglar", "all-thumbs", "Lockpicking"),
        ("athletic priest", "natural-athlete", "Theology"),
        ("sniper with sharp eyes", "sharp-eyes", "Shooting"),
    ],
)
def test_an_aspect_that_is_named_is_taken_and_paid_for(words, aspect, trade):
    for seed in SEEDS:
        made = finish({"idea": words}, seed)
        assert made.character.answers["aspects"][aspect] >= 1
        assert scores(made)[trade] >= 9
        assert not made.sheet.problems
