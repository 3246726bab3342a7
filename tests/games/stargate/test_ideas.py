"""A card, or a few words, gives somebody who is recognisably that."""

from pathlib import Path

import pytest

from rollsheet import evaluate, load_rules, roll
from rollsheet.referee.orders import Order

RULES = load_rules("stargate")

# The words, their template, and a skill that anyone would expect of them.
CONCEPTS = [
    ("wisecracking colonel", "air-force-officer", "command"),
    ("team leader", "air-force-officer", "command"),
    ("tough marine", "marine", "firearms"),
    ("heavy weapons guy", "marine", "firearms"),
    ("ex Navy SEAL", "special-forces-sergeant", "stealth"),
    ("quiet sniper", "sniper", "firearms"),
    ("explosives expert", "combat-engineer", "demolitions"),
    ("combat medic", "pararescue-medic", "first-aid"),
    ("hotshot fighter pilot", "test-pilot", "pilot"),
    ("CIA agent", "intelligence-officer", "deception"),
    ("reformed thief", "intelligence-officer", "sleight-of-hand"),
    ("linguist", "anthropologist", "languages"),
    ("smooth diplomat", "anthropologist", "persuasion"),
    ("nerdy Egyptologist", "archaeologist", "archaeology"),
    ("brilliant scientist", "astrophysicist", "physics"),
    ("army doctor", "field-doctor", "first-aid"),
    ("xenobiologist", "field-doctor", "biology"),
    ("computer hacker", "gate-technician", "computer-hacking"),
    ("mechanic", "gate-technician", "engineering"),
    ("tracker from Abydos", "desert-guide", "tracking"),
    ("rebel Jaffa", "jaffa-warrior", "melee"),
    ("Jaffa pilot", "jaffa-warrior", "pilot"),
    ("Tokra spy", "tokra-operative", "deception"),
    ("big lizard alien", "unas-hunter", "brawl"),
    ("pacifist healer", "nox-healer", "first-aid"),
]


def made_from(idea, seed=1, rules=RULES, settings=None, **answers):
    start = rules.blank()
    for key, answer in {"idea": idea, **answers}.items():
        start = start.with_answer(key, answer)
    return evaluate(rules, Order(rules, settings, start=start).character(seed).character)


def rolled(made, skill):
    return made.draft.roll(made.draft.trait(made.rules.pack.skill_ids[skill]))


@pytest.mark.parametrize(("words", "template", "skill"), CONCEPTS)
def test_words_give_somebody_who_is_that(words, template, skill):
    for seed in range(5):
        made = made_from(words, seed)
        assert made.draft.template_id == template
        assert rolled(made, skill) >= 4 * 3
        assert not made.gaps()
        assert not made.sheet.approvals


@pytest.mark.parametrize("card", RULES.ideas)
def test_a_card_is_ready_to_play(card):
    assert len(RULES.ideas[card].blurb) < 90
    trade = RULES.pack.skill_ids[RULES.pack.templates[card].skills[0]]
    for seed in range(6):
        made = made_from(card, seed)
        assert (made.draft.template_id, made.sheet.state) == (card, "legal")
        assert made.character.answers["skills"][trade] == "2D"
        assert not made.gaps()
        assert not made.sheet.approvals
        assert made.suited(made.question("template")) == {card}
        assert trade in made.suited(made.question("skills"))


def test_answers_and_settings_beat_the_idea():
    assert made_from("sniper", template="marine").draft.template_id == "marine"
    assert made_from("sniper", settings={"species": "nox"}).draft.template_id == "nox-healer"
    medic = made_from("sniper", settings={"archetype": "medic"})
    assert "medic" in medic.draft.template.archetypes


def test_finishing_keeps_the_dice_spent_and_follows_the_idea():
    made = made_from("sniper", skills={"muscle/climb": "2D"})
    dice = made.character.answers["skills"]
    assert (made.draft.template_id, dice["muscle/climb"], dice["flex/firearms"]) == (
        "sniper",
        "2D",
        "2D",
    )


def test_a_custom_template_is_modelled_on_the_card():
    made = made_from("jaffa-warrior", template="custom")
    assert made.draft.species_id == "jaffa"
    assert made.suited(made.question("species")) == {"jaffa"}
    assert "staff-weapon" in made.suited(made.question("equipment"))
    assert "flex/melee" in made.suited(made.question("listed-skills"))
    assert made.character.answers["skills"]["flex/melee"] == "2D"


def test_with_no_card_one_template_of_each_group_is_suggested(build):
    made = build()
    question = made.question("template")
    groups = {choice.id: choice.group for choice in question.choices}
    assert all(groups.values())
    assert len({groups[key] for key in made.suited(question)}) == 4


def test_another_games_templates_are_cards_too():
    rules = load_rules(
        "stargate", packs=[Path(__file__).parents[3] / "examples/four-attribute-d6.toml"]
    )
    made = made_from("a marsh poacher", rules=rules)
    assert (made.draft.template_id, made.sheet.state) == ("marsh-poacher", "legal")


def test_ratings_mean_what_the_texts_scale_says(build):
    made = build("2D", "3D", "4D", skills={"flex/dodge": "2D", "flex/drive": "1D"})
    rows = {row.id: row.meaning for row in made.question("skills").rows}
    assert rows["muscle"] == "about the human average"
    assert rows["muscle/swim"] == "about average"
    assert rows["flex/drive"] == "good enough to do it for a living"
    assert rows["flex/dodge/+acrobatics"] == "a bonus to Dodge"
    assert rows["flex/drive/trucks"] == ""
    for stat in (*made.sheet.attributes, *made.sheet.skills):
        assert made.meaning(stat) == rows[stat.trait] != ""
    assert made.question("attributes").row("muscle").meaning == rows["muscle"]


def test_a_custom_character_is_told_of_no_weapon_and_no_good_skill(build):
    skills = ["muscle/swim", "muscle/run", "muscle/jump", "flex/ride", "flex/drive", "flex/throw"]
    dice = dict.fromkeys([*skills, "muscle/lift"], "1D")
    made = build("2D", "2D", "5D", skills=dice)
    assert [gap.key for gap in made.gaps()] == ["skills", "equipment"]


def test_a_scientist_is_told_of_a_pistol_that_they_cannot_use(build):
    dice = {"savvy/physics": "2D", "savvy/electronics": "2D", "savvy/notice": "2D"}
    [gap] = build(template="astrophysicist", skills=dice | {"muscle/run": "1D"}).gaps()
    assert gap.text == "Carries a weapon, but rolls only 2D+1 with it. Put a die on Firearms."
    assert not build(template="astrophysicist", skills=dice | {"flex/firearms": "1D"}).gaps()


def test_a_small_child_has_no_adults_past():
    assert set(roll(RULES, seed=1, settings={"age": 3}).texts) == {"gender", "name"}
