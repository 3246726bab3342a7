"""A card, or a few words, gives somebody who is recognisably that."""

import pytest

from rollsheet import evaluate, load_rules, roll
from rollsheet.referee.orders import Order

RULES = load_rules("exemplar")
SWORD = "agility/melee-attack/sword"

# The words, their card, the setting if only one makes sense, and what anyone would expect of them.
CONCEPTS = [
    ("Victorian cat burglar", "thief", "Gaslight", ["Sneak", "Climbing", "Lockpicking"]),
    ("wandering samurai", "duellist", "Medieval", ["Katana"]),
    ("elven archer", "scout", "Medieval", ["Longbow", "Forest"]),
    ("grizzled private eye", "detective", "", ["Lies", "Small Details"]),
    ("army doctor", "physician", "", ["Medicine", "Medical"]),
    ("cyberpunk hacker", "tinkerer", "Modern", ["Breaking In", "Programming"]),
    ("pirate captain", "sailor", "", ["Sabre", "Sailing Boat"]),
    ("Wild West sheriff", "gunslinger", "Gaslight", ["Revolver", "Horse"]),
    ("knight in shining armour", "knight", "Medieval", ["Longsword", "Plate"]),
    ("old wizard", "wizard", "Medieval", ["The Occult", "Magic Resistance"]),
    ("ninja", "assassin", "Medieval", ["Hide", "Knife"]),
    ("charming con artist", "swindler", "", ["Persuade", "Bluff"]),
    ("Cold War spy", "spy", "Modern", ["Bluff", "Sneak"]),
    ("viking berserker", "bruiser", "Medieval", ["Battleaxe"]),
    ("getaway driver", "pilot", "Modern", ["Drive"]),
    ("kung fu monk", "martial-artist", "", ["Unarmed", "Parry/Bare-Handed"]),
    ("travelling bard", "entertainer", "Medieval", ["Music"]),
    ("village priest", "priest", "", ["Religion", "Sermons"]),
    ("ex-marine sniper", "soldier", "Modern", ["Rifle"]),
    ("steampunk inventor", "tinkerer", "Gaslight", ["Mechanism"]),
    ("spoiled princess", "courtier", "", ["Persuade", "Nobility"]),
    ("street urchin", "thief", "", ["Pick Pocket", "Sneak"]),
    ("archaeologist", "scholar", "", ["History"]),
    ("nosy reporter", "detective", "", ["Reportage"]),
    ("silk merchant", "merchant", "", ["Haggling", "Appraisal"]),
]


def made_from(idea, seed=1, rules=RULES, settings=None, **answers):
    start = rules.blank()
    for key, answer in {"idea": idea, **answers}.items():
        start = start.with_answer(key, answer)
    return evaluate(rules, Order(rules, settings, start=start).character(seed).character)


def best(made, name):
    """The highest bonus in this tier or any under it."""
    return max((s.value for s in made.sheet.skills if f"/{name}/" in f"{s.key}/"), default=0)


def lacking(made):
    return [(gap.text.partition(".")[0], gap.key) for gap in made.gaps()]


@pytest.mark.parametrize(("words", "card", "setting", "skills"), CONCEPTS)
def test_words_give_somebody_who_is_that(words, card, setting, skills):
    for seed in range(5):
        made = made_from(words, seed)
        assert (made.idea.id, made.draft.concept) == (card, words)
        assert setting in ("", made.draft.setting)
        assert best(made, skills[0]) >= 5
        assert all(best(made, skill) >= 4 for skill in skills)
        assert not made.gaps()


@pytest.mark.parametrize("card", RULES.ideas)
def test_a_card_is_ready_to_play_in_any_setting(card):
    assert len(RULES.ideas[card].blurb) < 90
    for seed, setting in enumerate([None, None, None, *RULES.pack.settings]):
        made = made_from(card, seed, setting=setting)
        assert (made.sheet.state, made.draft.points.left) == ("legal", 0)
        assert not made.gaps()
        assert not made.sheet.approvals
        assert 18 <= made.draft.age <= 60
        for key in ("ratings", "free-languages", "disadvantages"):
            assert 2 <= len(made.suited(made.question(key))) <= 8


@pytest.mark.parametrize(
    ("card", "setting", "skill"),
    [
        ("knight", "Medieval", "Plate"),
        ("pilot", "Modern", "Pilot"),
        ("gunslinger", "Gaslight", "Revolver"),
    ],
)
def test_a_card_alone_gets_a_setting_in_which_it_makes_sense(card, setting, skill):
    for seed in range(6):
        made = made_from(card, seed)
        assert made.draft.setting == setting
        assert best(made, skill) >= 5


def test_words_can_name_a_period_and_a_language():
    assert made_from("modern samurai").draft.setting == "Modern"
    assert made_from("samurai").sheet.stat("native_language").value == "Japanese"
    assert "Jemmy" in made_from("thief", setting="Victorian London").draft.equipment


@pytest.mark.parametrize("words", ["novelist", "army screenwriter", "novelsit"])
def test_a_narrower_word_brings_the_card_and_the_skill_of_a_broader_one(words):
    made = made_from(words)
    assert made.idea.id == "scholar"
    assert best(made, "Prose") >= 5


def test_a_setting_beats_the_idea():
    made = made_from("Victorian burglar", settings={"archetype": "physician", "setting": "modern"})
    assert (made.draft.concept, made.draft.setting) == ("Doctor", "Modern")
    assert best(made, "Medicine") > best(made, "Sneak")


def test_finishing_keeps_what_was_begun_and_follows_the_idea(line):
    begun = line(SWORD, 2, 1) | {"charm": -1}
    made = made_from("physician", ratings=begun, age=61)
    assert all(made.character.answers["ratings"][row] >= n for row, n in begun.items())
    assert made.draft.age == 61
    assert best(made, "Medicine") >= 5


def test_a_homebrew_archetype_is_a_card_and_removed_skills_are_not_called_for(homebrew):
    changes = """
    remove = ["skills.stealth", "skills.melee-defense", "skills.ranged-defense", "settings.modern"]
    [archetypes.drover]
    name = "Drover"
    keywords = ["cowherd"]
    core = [["animal/Care/Livestock"]]
    """
    rules = load_rules("exemplar", packs=homebrew(changes))
    assert best(made_from("a cowherd", rules=rules), "Livestock") >= 5
    burglar = made_from("burglar", rules=rules)
    assert best(burglar, "Climbing") >= 5
    assert not burglar.gaps()


def test_what_suits_a_thief_and_what_suits_anybody(build):
    thief = build(idea="thief")
    rows = {
        "dexterity/prestidigitation/lockpicking",
        "intuition/stealth",
        "intuition/stealth/sneak",
    }
    assert rows <= thief.suited(thief.question("ratings"))
    anybody = build(free_languages={"romance/french/parisian": 1})
    assert "intelligence/french-alphabet" in anybody.suited(anybody.question("ratings"))


@pytest.mark.parametrize(
    ("level", "meaning"),
    [
        # The text's chart gives 0.52, 1, 1.92, 4.16 and 16.
        (-3, "about half the average"),
        (0, "average"),
        (3, "about twice the average"),
        (6, "about four times the average"),
        (10, "about 16 times the average"),
        (-10, "about 1/16 of the average"),
    ],
)
def test_an_attribute_means_its_ratio_to_the_average(build, level, meaning):
    made = build({"will": level})
    assert made.meaning(made.sheet.stat("Will")) == meaning
    assert made.question("ratings").row("will").meaning == meaning


def test_a_tier_means_its_total(build, line):
    ratings = {"agility": 2} | line(f"{SWORD}/Falchion", 1, 2, 3)
    made = build(ratings, free_languages={"anglic/english/british": 1})
    meanings = {stat.name: made.meaning(stat) for stat in made.sheet.skills}
    assert meanings["Melee Attack"] == "a capable amateur"
    assert meanings["Sword"] == "as good as a professional"
    assert meanings["Falchion"] == "an expert"
    assert meanings["English"] == "a native speaker"
    question = made.question("ratings")
    assert all(question.row(s.trait).meaning == meanings[s.name] for s in made.sheet.skills)
    assert question.row("agility/athletics").meaning == ""


def test_somebody_with_nothing_is_told_what_is_missing(build):
    assert lacking(build({"will": 1})) == [
        ("Speaks no language", "free-languages"),
        ("Cannot read or write", "ratings"),
        ("No skill is good enough to rely on", "ratings"),
        ("No fighting skill", "ratings"),
        ("No skill at avoiding harm", "ratings"),
    ]


def test_a_written_list_of_equipment_can_lack_the_weapon():
    knight = made_from("knight").character
    [gap] = evaluate(RULES, knight.with_answer("equipment", "Lute")).gaps()
    assert gap.key == "equipment"
    assert "Longsword" in gap.text
    assert not evaluate(RULES, knight.with_answer("equipment", "My father's longsword")).gaps()


@pytest.mark.parametrize("budget", [2, 3, 5])
def test_a_modern_person_reads_on_a_tiny_budget(budget):
    order = Order(RULES, {"setting": "modern", "budget": budget})
    assert all(best(order.character(1, serial), "Literacy") for serial in range(60))


def test_a_small_child_has_no_trade_vice_or_weapon():
    for seed in range(10):
        made = roll(RULES, seed=seed, settings={"age": 3})
        assert made.draft.concept == "Child"
        assert [title for title, _ in made.sheet.listings] == ["Equipment"]
        assert made.draft.equipment[0] in RULES.pack.phrases["keepsake"]


def test_a_word_that_calls_for_a_skill_finds_a_card():
    for cue in RULES.pack.cues.values():
        if not all(trait.language for trait in RULES.pack.traits_at(cue.paths)):
            assert [word for word in cue.keywords if not RULES.idea_of({"idea": word})] == []


@pytest.mark.parametrize(
    ("words", "key", "about"),
    [
        ("blind monk", "old-wound", "Blind."),
        ("pilot afraid of heights", "phobia", "Heights."),
        ("alcoholic detective", "addiction", "Alcoholic."),
        ("thief wanted for murder", "wanted", "Murder."),
    ],
)
def test_a_disadvantage_that_is_named_is_taken(words, key, about):
    answers = made_from(words).character.answers
    assert list(answers["disadvantages"]) == [key]
    assert answers[f"about.disadvantages.{key}"] == about


def test_the_blind_take_no_skill_of_sight():
    for seed in range(6):
        assert not [s for s in made_from("blind detective", seed).sheet.skills if "Sight" in s.path]
