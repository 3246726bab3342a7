import re
from collections import Counter
from dataclasses import replace

import pytest

from rollsheet import evaluate, load_rules, roll
from rollsheet.referee.orders import Order, connected, crew_members

RULES = load_rules("dcs")
PACK = RULES.pack
FACE = ("looks", "manner", "motive", "connections")


def batch(count, seed=1, **settings):
    order = Order(RULES, settings)
    return [order.character(seed, serial) for serial in range(count)]


def repeats(people, keys=FACE):
    texts = [text for each in people for key, text in each.texts.items() if key in keys]
    said = Counter(sentence for text in texts for sentence in re.split(r"(?<=\.) ", text))
    return [sentence for sentence, times in said.items() if times > 1]


def events_twice(people):
    told = [text for each in people for key, text in each.texts.items() if key.endswith(".story")]
    return [text for text, times in Counter(told).items() if times > 1]


def owned(made):
    return [item.name for item in dict(made.sheet.listings)["Equipment"]]


@pytest.fixture(scope="module")
def population():
    return batch(400)


def test_nobody_keeps_the_price_of_a_score_of_ten(population):
    assert max(tally.left for made in population for tally in made.sheet.budgets[2:]) < 275


def test_everyone_has_a_face_and_gear(population):
    for made in population:
        assert all(made.texts[key] and "{" not in made.texts[key] for key in FACE)
        assert len(owned(made)) >= 2


@pytest.mark.parametrize(
    ("concept", "things"),
    [
        ("Surgeon", {"Surgical instruments", "Stethoscope"}),
        ("Burglar", {"Lockpicks", "Jemmy"}),
        ("Gamekeeper", {"Snares", "Shotgun"}),
    ],
)
def test_the_gear_suits_the_trade(concept, things):
    assert all(things <= set(owned(made)) for made in batch(10, concept=concept))


def test_a_child_has_no_tools_or_motives_of_an_adult():
    for made in batch(5, concept="Burglar", age=8):
        assert "Jemmy" not in owned(made)
        assert not made.sheet.passages


def test_a_player_lists_equipment(build):
    made = build({"equipment": "Rope\nCandle x3"})
    items = dict(made.sheet.listings)["Equipment"]
    assert [(item.name, item.quantity) for item in items] == [("Rope", 1), ("Candle", 3)]
    assert "Equipment" not in dict(build().sheet.listings)


@pytest.mark.parametrize("seed", range(4))
def test_nothing_is_told_twice(seed):
    hundred, alike = batch(100, seed), batch(10, seed, archetype="rogue")
    assert repeats(hundred[:10]) == repeats(alike) == []
    assert events_twice(hundred[:50]) == events_twice(alike) == []
    assert len({made.draft.background for made in hundred[:10]}) == 10
    assert len({made.sheet.name.split()[0] for made in hundred}) == 100


def test_few_sentences_come_twice_in_fifty():
    # Each character has five.
    assert sum(len(repeats(batch(50, seed))) for seed in range(8)) < 0.04 * 8 * 50 * 5


@pytest.mark.parametrize("crew", PACK.crews)
def test_a_crew_knows_its_own(crew):
    for seed in range(5):
        members = enumerate(crew_members(RULES, PACK.crews[crew], seed))
        made = connected([member.order.character(seed, n) for n, member in members], seed)
        assert made[1].sheet.name in made[0].texts["connections"]
        assert repeats(made) == events_twice(made) == []


def test_looks_agree_with_physical(population):
    for made in population:
        physical, looks = made.draft.aptitudes["physical"].value, made.texts["looks"]
        assert looks.startswith(PACK.phrases["build-strong"]) == (physical >= 13)
        assert looks.startswith(PACK.phrases["build-slight"]) == (physical <= 7)


def test_a_name_suits_the_gender():
    for made in batch(10, gender="male", language="german"):
        assert made.sheet.name.split()[0] in PACK.names["german"].male
    assert roll(RULES, seed=1, settings={"gender": "none"}).sheet.stat("gender") is None


def test_a_text_is_rolled_again_for_a_finished_character():
    [made] = batch(1, concept="Surgeon")
    brief, draft = (
        Order(RULES, start=made.character).brief(1),
        evaluate(RULES, made.character).draft,
    )
    policies = [RULES.game.policy(draft, replace(brief, run=run)) for run in range(10)]
    assert len({policy.text("looks") for policy in policies}) == 10
    assert all("Surgical instruments" in policy.text("equipment") for policy in policies)
