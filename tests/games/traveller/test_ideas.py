from dataclasses import replace

import pytest

from rollsheet import evaluate, load_rules
from rollsheet.core import to_order as engine
from rollsheet.games.traveller.wording import purposes
from rollsheet.referee.orders import Order

RULES = load_rules("traveller")
SEEDS = range(20)

TYPED = {
    "hotshot starship pilot": "pilot",
    "smuggler with a heart of gold": "trader",
    "grizzled space marine": "marine",
    "ship's doctor": "doctor",
    "chief engineer": "engineer",
    "bounty hunter": "bounty-hunter",
    "exiled princess": "noble",
    "asteroid miner": "belter",
    "space pirate": "pirate",
    "retired admiral": "navy",
    "mad scientist": "scientist",
    "xenobiologist": "scientist",
    "charming con artist": "rogue",
    "cat burglar": "rogue",
    "imperial spy": "spy",
    "teenage hacker": "hacker",
    "mercenary sniper": "soldier",
    "free trader captain": "trader",
    "deep space explorer": "scout",
    "alien ambassador": "diplomat",
    "ex-cop turned private eye": "detective",
    "big game hunter": "hunter",
    "warrior from a primitive world": "barbarian",
    "combat medic": "doctor",
    "corporate lawyer": "official",
}


def imagined(words, rules=RULES, **answers):
    return replace(rules.blank(), answers={"idea": words, **answers})


def finished(words, seed, settings=None, **answers):
    made = Order(RULES, settings, start=imagined(words, **answers)).character(seed)
    return evaluate(RULES, made.character)


def marks(now, key):
    return now.suited(now.question(key))


def test_a_newcomers_words_find_a_card():
    assert {words: RULES.idea_of({"idea": words}).id for words in TYPED} == TYPED


def test_the_cards_are_few_and_short():
    assert len(RULES.ideas) == 24
    assert len({idea.group for idea in RULES.ideas.values()}) == 4
    assert all(len(i.blurb) < 90 and len(i.keywords) >= 8 for i in RULES.ideas.values())


@pytest.mark.parametrize(
    ("words", "careers", "skill", "least_in_20"),
    [
        ("ship's doctor", {"doctor"}, "medical", 20),
        ("grizzled space marine", {"marines"}, "gun-combat", 19),
        ("hotshot starship pilot", {"scouts", "navy", "merchant"}, "pilot", 18),
        ("alien ambassador", {"diplomat"}, "liaison", 18),
        ("big game hunter", {"hunter"}, "hunting", 18),
        ("warrior from a primitive world", {"barbarian"}, "blade-combat", 18),
        ("asteroid miner", {"belter"}, "prospecting", 17),
        # These have one face of a die in each table, so a short career may miss them.
        ("chief engineer", {"scouts", "navy", "merchant"}, "engineering", 14),
        ("cat burglar", {"rogue"}, "intrusion", 13),
        ("smuggler with a heart of gold", {"merchant"}, "pilot", 14),
    ],
)
def test_a_concept_gives_someone_who_is_that(words, careers, skill, least_in_20):
    made = [finished(words, seed) for seed in SEEDS]
    assert all(each.sheet.finished and not each.sheet.problems for each in made)
    assert {each.character.answers["career"] for each in made} <= careers
    assert sum(each.draft.level(skill) > 0 for each in made) >= least_in_20


def test_a_card_does_not_change_the_characteristics_that_are_rolled():
    def rolls(start, seed):
        answers = Order(RULES, start=start).character(seed).character.answers
        return {key: faces for key, faces in answers.items() if key.startswith("characteristic.")}

    for seed, idea in enumerate(RULES.ideas):
        assert len(rolls(RULES.blank(), seed)) == 6
        assert rolls(imagined(idea), seed) == rolls(RULES.blank(), seed)


def test_the_first_terms_roll_still_averages_seven():
    order = Order(RULES, start=imagined("noble"))
    totals = [sum(order.character(1, n).character.answers["term.1.outcome"]) for n in range(400)]
    # The standard error is 0.12.
    assert 6.6 < sum(totals) / len(totals) < 7.4


def test_only_one_life_is_lived(monkeypatch):
    lives, generate = [], engine.generate
    monkeypatch.setattr(engine, "generate", lambda *given: lives.append(1) or generate(*given))
    for idea in RULES.ideas:
        Order(RULES, {"career": "noble"}, start=imagined(idea)).character(1)
    assert len(lives) == len(RULES.ideas)


@pytest.mark.parametrize("idea", ["pilot", "doctor", "rogue", "soldier"])
def test_finishing_makes_the_choices_that_are_marked(idea):
    made, so_far, compared = finished(idea, 3), imagined(idea), 0
    while question := (now := evaluate(RULES, so_far)).pending:
        answer = made.character.answers[question.key]
        is_story = question.key.endswith(("-term", "-setback"))
        if not is_story and (marked := now.suited(question)):
            assert answer in marked, question.key
            compared += 1
        so_far = so_far.with_answer(question.key, answer)
    assert compared >= 5
    assert marks(made, "kit") == set(made.character.answers.get("kit", {}))


def test_a_doctor_is_shown_the_career_and_the_table_with_most_medicine(life):
    doctor = life("doctor", "777777")
    doctor.character = doctor.character.with_answer("idea", "surgeon")
    doctor.give(6, "own")
    assert marks(doctor.now, "career") == {"doctor"}
    assert marks(doctor.now, doctor.asked) == {"basic"}


@pytest.mark.parametrize("idea", ["", "pirate"])
def test_long_lists_have_groups_and_a_few_marks(idea):
    for seed in range(5):
        now = finished(idea, seed)
        for question in now.questions:
            assert now.purposes[question.chapter]
            if len(question.choices) > 8:
                groups = [choice.group for choice in question.choices]
                assert all(groups)
                assert max(map(groups.count, groups)) <= 12
                assert 1 <= len(now.suited(question)) <= 8


def test_nobody_buys_a_weapon_that_they_cannot_use():
    armed, untrained = 0, 0
    for idea in RULES.ideas:
        for seed in range(4):
            made = finished(idea, f"{idea} {seed}")
            bought = [RULES.pack.equipment[key] for key in made.character.answers.get("kit", {})]
            weapons = [gear for gear in bought if gear.damage]
            assert all(made.draft.level(gear.skill) for gear in weapons), (idea, seed)
            armed += bool(weapons)
            untrained += not any(map(made.draft.level, made.draft.book.weapons))
    assert armed > untrained > 0


def test_most_learn_a_weapon_where_the_career_teaches_one():
    heroes = [finished("noble", seed).draft for seed in SEEDS]
    assert sum(any(map(hero.level, hero.book.weapons)) for hero in heroes) >= 16


@pytest.mark.parametrize(
    ("words", "career"),
    [
        ("marine sniper", "marines"),
        ("army doctor", "army"),
        ("army scout", "army"),
        ("engineer in the scouts", "scouts"),
        ("merchant navy gunner", "merchant"),
        ("marine biologist", "scientist"),
        ("pirate hunted by the navy", "pirate"),
    ],
)
def test_a_service_that_is_named_wins(words, career):
    assert {finished(words, seed).character.answers["career"] for seed in range(4)} == {career}


def test_answers_and_settings_beat_the_idea():
    assert finished("doctor", 1, career="army").character.answers["career"] == "army"
    assert finished("doctor", 1, {"career": "navy"}).character.answers["career"] == "navy"
    short = finished("doctor", 1, {"terms": 2})
    assert (short.character.answers["career"], short.draft.terms) == ("doctor", 2)


def test_the_old_serve_longer_than_the_young():
    young, old = (
        sum(finished(words, seed).draft.terms for seed in SEEDS)
        for words in ("young doctor", "retired doctor")
    )
    assert old > young + 2 * len(SEEDS)


def test_homebrew_gains_and_loses_cards(tmp_path):
    pack = tmp_path / "own.toml"
    pack.write_text(
        'extends = "traveller"\nremove = ["careers.pirate", "skills.pilot"]\n'
        '[careers.journalist]\nname = "Journalist"\n'
        'basic = ["Persuasion", "Persuasion", "Legal", "Admin", "Carousing", "+1 End"]\n'
        '[archetypes.jockey]\nname = "Jockey"\nskills = ["Equestrian"]\n'
    )
    rules = load_rules("traveller", packs=[pack])
    assert set(rules.ideas) ^ set(RULES.ideas) == {"pirate", "journalist", "jockey"}
    made = Order(rules, start=imagined("star journalist", rules)).character(1)
    assert made.character.answers["career"] == "journalist"
    for idea in rules.ideas:
        assert Order(rules, start=imagined(idea, rules)).character(1).sheet.finished


def test_what_ratings_mean(life):
    doctor = life("doctor", "2479CF").term(5, pick=("basic", 1))
    now = doctor.now
    meanings = [now.meaning(stat) for stat in now.sheet.attributes]
    assert meanings == [
        "very poor: -2 to rolls",
        "below average: -1 to rolls",
        "about average",
        "above average: +1 to rolls",
        "exceptional: +2 to rolls",
        "as high as people go: +3 to rolls",
    ]
    assert [row.meaning for row in now.question("given.characteristics").rows] == meanings
    # 2D6 + 2 reaches 8 in 26 throws of 36.
    assert now.meaning(now.sheet.stat("Medical")) == "a professional: 72% at an average task"


def test_gaps(life):
    def gaps(traveller, **answers):
        character = replace(traveller.character, answers=traveller.character.answers | answers)
        return [tuple(gap) for gap in evaluate(RULES, character).gaps()]

    assert gaps(life("none", "777777")) == [
        ("With no career, they have no skills, money or equipment.", "career")
    ]
    soldier = life("army", "277777").term(8, pick=("basic", 1)).muster("cash", 6)
    assert gaps(soldier) == [("They have no weapon to use their Gun Combat with.", "kit")]
    assert gaps(soldier, kit={"pistol": 1}) == []
    assert gaps(soldier, kit={"rifle": 2}) == [
        ("They carry so much that every task is harder.", "kit")
    ]
    assert gaps(soldier, kit={"pistol": 1}, idea="doctor") == [
        ("They never learned Medical, which your idea calls for.", "")
    ]


def test_the_purposes_explain_the_jargon_of_the_story():
    assert "The UPP is" in purposes.YOUTH
    assert "The DM is" in purposes.TERM
    assert "the margin is" in purposes.TERM
