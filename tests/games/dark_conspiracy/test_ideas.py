from dataclasses import replace

import pytest

from rollsheet import evaluate, load_rules
from rollsheet.core import to_order as engine
from rollsheet.referee.orders import Order

RULES = load_rules("dark-conspiracy")
SEEDS = range(12)

TYPED = {
    "burnt-out homicide detective": "police",
    "FBI agent who wants to believe": "federal-agent",
    "hard-boiled private eye": "private-eye",
    "tabloid reporter": "journalist",
    "ER doctor": "doctor",
    "night nurse": "paramedic",
    "defrocked priest": "priest",
    "psychic teenager": "psychic",
    "reluctant medium": "psychic",
    "vampire hunter": "monster-hunter",
    "paranormal investigator": "occultist",
    "professor of folklore": "professor",
    "teenage hacker": "hacker",
    "Gulf War veteran": "soldier",
    "ex-navy seal": "soldier",
    "cat burglar": "burglar",
    "outlaw biker": "gang",
    "long-haul trucker": "trucker",
    "crooked lawyer": "lawyer",
    "washed-up rock star": "entertainer",
    "college student": "student",
    "escaped test subject": "psychic",
    "small-town sheriff": "police",
    "homeless drifter": "trucker",
    "corporate whistleblower": "executive",
}


def imagined(words, rules=RULES, **answers):
    return replace(rules.blank(), answers={"idea": words, **answers})


def finished(start, seed, settings=None, rules=RULES):
    return evaluate(rules, Order(rules, settings, start=start).character(seed).character)


def with_rolls(idea, *totals):
    """Attribute rolls of 2D6-2 that come to these, and an Empathy of 0."""
    rolls = {
        f"attributes.roll.{number}": (total // 2 + 1, total - total // 2 + 1)
        for number, total in enumerate(totals, 1)
    }
    return imagined(idea, **rolls, **{"attributes.roll.empathy": (1,)})


def careers(made):
    return [service.id for service in made.draft.terms]


def test_a_newcomers_words_find_a_card():
    assert {words: RULES.idea_of({"idea": words}).id for words in TYPED} == TYPED


@pytest.mark.parametrize("edition", ["campaign", "first"])
def test_the_cards_are_few_and_short(edition):
    ideas = load_rules("dark-conspiracy", {"edition": edition}).ideas
    assert len(ideas) == 24
    assert len({idea.group for idea in ideas.values()}) == 5
    assert all(len(i.blurb) < 90 and len(i.keywords) >= 7 for i in ideas.values())


@pytest.mark.parametrize(
    ("words", "lasts", "skill", "tool"),
    [
        ("ER doctor", {"doctor", "paramedic"}, "medicine", "doctors-bag"),
        ("burnt-out homicide detective", {"police"}, "observation", "service-pistol"),
        ("war photographer", {"journalist"}, "photography", "camera"),
        ("defrocked priest", {"clergy"}, "theology", "ritual-kit"),
        ("reluctant medium", {"medium"}, "foreboding", "ritual-kit"),
        ("teenage hacker", {"hacker"}, "computers", "laptop"),
        ("Gulf War veteran", {"infantry"}, "rifle", "assault-rifle"),
        ("cat burglar", {"burglar"}, "lockpicking", "lockpicks"),
        ("outlaw biker", {"gang"}, "motorcycle", "motorbike"),
        ("crooked lawyer", {"lawyer"}, "law", "good-suit"),
    ],
)
def test_a_concept_gives_someone_who_is_that(words, lasts, skill, tool):
    for seed in SEEDS:
        made = finished(imagined(words), seed)
        assert made.sheet.finished
        assert not made.sheet.problems
        assert careers(made)[-1] in lasts
        assert made.draft.level(skill) >= 3
        assert tool in made.draft.equipment
        assert not made.gaps()


def test_a_doctor_goes_by_university_and_medical_school():
    made = finished(with_rolls("doctor", 5, 5, 7, 6, 5, 5), 1)
    assert made.character.answers["attributes.assign.education"] == "roll-3"
    assert careers(made) == ["undergraduate", "medical-school", "doctor", "doctor"]


def test_when_the_dice_bar_medical_school_the_nearest_career_is_taken():
    made = finished(with_rolls("doctor", 6, 6, 6, 5, 5, 5), 1)
    assert set(careers(made)) == {"paramedic"}
    assert made.draft.level("medicine") >= 3


def test_the_way_in_is_marked_while_the_career_is_barred():
    answers = finished(with_rolls("doctor", 5, 5, 7, 6, 5, 5), 1).character.answers
    for term, marked in enumerate(["undergraduate", "medical-school", "doctor"], 1):
        now = evaluate(
            RULES, imagined("doctor", **answers).with_answer(f"term.{term}.career", None)
        )
        assert now.suited(now.pending) == {marked}
    # Medical School asks for both, and the marks stay once they are taken.
    assert {"biology", "chemistry"} <= now.suited(now.question("background"))
    assert "biology" in now.suited(now.question("term.1.undergraduate.secondary"))


@pytest.mark.parametrize("idea", ["doctor", "burglar", "psychic", "pilot"])
def test_finishing_makes_the_choices_that_are_marked(idea):
    made, compared = finished(imagined(idea), 3), 0
    for question in made.questions:
        if question.kind == "choose" and ".contact." not in question.key:
            now = evaluate(RULES, made.character.with_answer(question.key, None))
            if now.pending and (marked := now.suited(now.pending)):
                assert question.answer in marked, question.key
                compared += 1
    assert compared >= 6
    assert made.suited(made.question("equipment")) <= set(made.draft.equipment)


def test_a_card_does_not_change_the_attribute_rolls():
    rules = load_rules("dark-conspiracy", {"attributes": "roll"})

    def rolls(start, seed):
        answers = Order(rules, start=start).character(seed).character.answers
        return {key: faces for key, faces in answers.items() if key.startswith("attributes.roll.")}

    for seed, idea in enumerate(rules.ideas):
        assert len(rolls(rules.blank(), seed)) == 7
        assert rolls(imagined(idea, rules), seed) == rolls(rules.blank(), seed)


def test_only_one_life_is_lived(monkeypatch):
    lives, generate = [], engine.generate
    monkeypatch.setattr(engine, "generate", lambda *given: lives.append(1) or generate(*given))
    rules = load_rules("dark-conspiracy", {"attributes": "roll", "career-length": "roll"})
    for seed, idea in enumerate(rules.ideas):
        Order(rules, start=imagined(idea, rules)).character(seed)
    assert len(lives) == len(rules.ideas)


@pytest.mark.parametrize("idea", ["", "journalist"])
def test_long_lists_have_groups_and_a_few_marks(idea):
    for seed in range(5):
        now = finished(imagined(idea), seed)
        for question in now.questions:
            assert now.purposes[question.chapter]
            if len(question.choices) > 12:
                groups = [choice.group for choice in question.choices]
                assert all(groups)
                assert max(map(groups.count, groups)) <= 12
            if len(question.rows) > 12:
                assert question.rows[0].heading
            if len(question.choices) > 8 or len(question.rows) > 12:
                assert 1 <= len(now.suited(question)) <= 8, question.key


def test_answers_and_settings_beat_the_idea():
    begun = finished(imagined("priest", **{"term.1.career": "convict"}), 1)
    assert (careers(begun)[0], careers(begun)[-1]) == ("convict", "clergy")
    assert careers(finished(imagined("priest"), 1, {"career": "trucker"}))[-1] == "trucker"
    aged = finished(imagined("priest"), 1, {"age": 25})
    assert (len(careers(aged)), careers(aged)[-1]) == (2, "clergy")


def test_words_can_give_an_age():
    ages = [
        finished(imagined(words), 1).sheet.stat("age").value
        for words in ("rookie cop", "cop", "retired cop")
    ]
    assert ages == [21, 29, 57]


def test_homebrew_gains_and_loses_cards(tmp_path):
    pack = tmp_path / "own.toml"
    pack.write_text(
        'extends = "dark-conspiracy"\n'
        'remove = ["attributes.empathy", "careers.medium", "careers.test-subject", "shadows",'
        ' "archetypes.empath"]\n'
        '[careers.firefighter]\nname = "Firefighter"\nfirst-term = { climbing = 3 }\n'
    )
    rules = load_rules("dark-conspiracy", packs=[pack])
    assert set(rules.ideas) ^ set(RULES.ideas) == {"psychic", "firefighter"}
    made = finished(imagined("brave firefighter", rules), 1, rules=rules)
    assert set(careers(made)) == {"firefighter"}
    for idea in rules.ideas:
        assert finished(imagined(idea, rules), 1, rules=rules).sheet.finished


def test_an_age_is_followed_when_homebrew_has_removed_the_usual_careers(tmp_path):
    removed = [f"careers.{key}" for key in RULES.pack.anybody.careers]
    (tmp_path / "own.toml").write_text(f'extends = "dark-conspiracy"\nremove = {removed}\n')
    rules = load_rules("dark-conspiracy", packs=[tmp_path / "own.toml"])
    made = finished(imagined("aged 49", rules), 1, rules=rules)
    assert made.sheet.finished
    # Careers start at 17, and a term is four years.
    assert len(careers(made)) == 8


def test_what_ratings_mean(life):
    now = life(levels=(7, 9, 5, 3, 1, 5), empathy=3).serve("infantry").stop().now()
    meanings = [now.meaning(stat) for stat in now.sheet.attributes]
    assert meanings == [
        *("above average", "exceptional", "about average", "below average", "very poor"),
        *("about average", "a real psychic gift"),
    ]
    assert [row.meaning for row in now.question("attributes.points").rows] == meanings
    assert now.question("background").row("rifle").meaning == "a keen amateur"
    assert now.question("background").row("archery").meaning == ""
    # Two levels from the background, and three from the Infantry.
    assert now.meaning(now.sheet.stat("Strength/Rifle")) == "a seasoned professional"
    assert now.meaning(now.sheet.stat("age")) == ""


def test_gaps(life):
    def gaps(person, **answers):
        person.answers |= answers
        return [tuple(gap) for gap in person.now().gaps()]

    assert gaps(life().stop()) == [
        ("They have no skill good enough to make a living by.", "term.1.serve"),
        ("They have no weapon, and with no career no money to buy one.", "term.1.serve"),
    ]
    trucker = life().serve("trucker", secondary={"running": 1}).stop()
    assert gaps(trucker) == [("They have no weapon to use their Rifle skill with.", "equipment")]
    assert gaps(trucker, equipment={"shotgun": 1}) == []
    assert gaps(trucker, equipment={"shotgun": 1, "reference-library": 2}) == [
        ("Their equipment weighs more than they can carry freely.", "equipment")
    ]
    assert gaps(trucker, equipment={"shotgun": 1}, idea="doctor") == [
        ("They never learned Medicine, which your idea calls for.", "term.1.career")
    ]
