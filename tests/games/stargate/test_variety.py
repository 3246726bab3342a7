"""Rolled characters are somebody: able at their part, named to suit, and not the same twice."""

import re
from collections import Counter

import pytest

from rollsheet import load_rules
from rollsheet.referee.orders import Order, connected, crew_members

RULES = load_rules("stargate")
PACK = RULES.pack
WRITTEN = ("description", "background", "personality", "objectives", "quote", "connections")


def batch(count, seed=1, rules=RULES, sampled=False, **settings):
    order = Order(rules, settings, sampled=sampled)
    return [order.character(seed, serial) for serial in range(count)]


def crew(name, seed):
    members = crew_members(RULES, PACK.crews[name], seed)
    return connected([each.order.character(seed, n) for n, each in enumerate(members)], seed)


def repeats(characters):
    """The sentences said more than once. A quote counts whole, as some start with one word."""
    said = Counter(
        sentence
        for made in characters
        for key in WRITTEN
        for text in [made.texts[key]]
        for sentence in ([text] if key == "quote" else re.split(r"(?<=\.) ", text))
    )
    return [sentence for sentence, times in said.items() for _ in range(times - 1)]


def has_dice(made, skill):
    return made.draft.pips(PACK.skill_ids[skill]) > 0


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"template": "custom"},
        *({"template": key} for key in PACK.templates),
        *({"archetype": key} for key in PACK.archetypes),
    ],
    ids=str,
)
def test_no_sentence_comes_twice_in_ten(settings):
    for seed in range(3):
        assert repeats(batch(10, seed, **settings)) == []


@pytest.mark.parametrize("seed", range(5))
def test_repeats_are_rare_in_fifty(seed):
    fifty = batch(50, seed)
    assert len(repeats(fifty)) <= 5
    assert len({made.texts["background"].partition(". ")[0] for made in fifty}) == 50


def test_a_template_has_every_line_even_if_there_are_as_many_templates(homebrew):
    others = [f"templates.{key}" for key in PACK.templates if key not in ("marine", "sniper")]
    changes = f'remove = {others}\ntemplates.marine.objectives = ["Win.", "Sleep."]'
    four = batch(4, rules=load_rules("stargate", packs=homebrew(changes)))
    marines = [made for made in four if made.draft.template_id == "marine"]
    assert sorted(made.texts["objectives"].split()[0] for made in marines) == ["Sleep.", "Win."]


@pytest.mark.parametrize("name", PACK.crews)
def test_a_crews_connections_name_its_members_and_nothing_repeats(name):
    for seed in range(10):
        members = crew(name, seed)
        assert repeats(members) == []
        for made in members:
            named = [each for each in members if each.sheet.name in made.texts["connections"]]
            assert len(named) == 2
            assert made not in named


@pytest.mark.parametrize(
    "settings",
    [
        {},
        *({"species": key} for key in PACK.species),
        *({"species": "human", "gender": gender} for gender in ("female", "male", "none")),
    ],
    ids=str,
)
def test_no_given_name_comes_twice_in_a_hundred(settings):
    assert len({made.sheet.name.split()[0] for made in batch(100, **settings)}) == 100


@pytest.mark.parametrize(("gender", "names"), [("woman", "earth-women"), ("M", "earth-men")])
def test_a_gender_is_kept_as_typed_and_the_name_suits_it(gender, names):
    for made in batch(10, species="human", gender=gender):
        assert made.sheet.stat("gender").value == gender
        assert made.sheet.name.split()[0] in PACK.names[names].given


def test_gender_can_be_left_out():
    for made in batch(10, gender="None"):
        assert made.sheet.name
        assert made.sheet.stat("gender") is None
        assert "gender" not in made.character.answers


def test_a_packs_own_names_are_the_only_ones_and_can_be_sorted_by_gender(homebrew):
    changes = (
        'names.earth-women.given = ["Ann"]\nnames.earth-men.given = ["Bob"]\n'
        'names.hill = { female = ["Ysolde"], male = ["Tristram"] }\nspecies.nox.names = ["hill"]'
    )
    rules = load_rules("stargate", packs=homebrew(changes))
    for species, (hers, his) in {"human": ("Ann", "Bob"), "nox": ("Ysolde", "Tristram")}.items():
        made = batch(12, rules=rules, species=species)
        found = {(each.texts["gender"], each.sheet.name.split()[0]) for each in made}
        assert found == {("Female", hers), ("Male", his)}


@pytest.mark.parametrize(
    ("archetype", "skills"),
    [
        ("commander", ["command", "tactics"]),
        ("scout", ["tracking", "survival"]),
        ("sapper", ["demolitions", "engineering"]),
        ("infiltrator", ["stealth"]),
        ("medic", ["first-aid"]),
        ("envoy", ["persuasion"]),
    ],
)
def test_one_ordered_for_a_part_has_dice_on_its_core_skills(archetype, skills):
    assert all(has_dice(made, s) for made in batch(30, archetype=archetype) for s in skills)


def test_a_requirement_wins_over_a_core_skill():
    order = Order(RULES, {"archetype": "scout", "template": "sniper"}, ["Tracking<=2D+2"])
    assert not any(has_dice(order.character(1, serial), "tracking") for serial in range(10))


def test_sampled_odds_are_not_steered():
    scouts = batch(60, sampled=True, archetype="scout")
    assert not all(has_dice(made, "tracking") for made in scouts)
    templates = [made.draft.template_id for made in batch(len(PACK.templates), sampled=True)]
    assert len(set(templates)) < len(templates)


def test_a_child_is_given_no_adults_height_or_weight():
    child, adult = (Order(RULES, {"age": age}).character(1).character.answers for age in (10, 30))
    assert child.keys().isdisjoint({"height", "weight"})
    assert adult.keys() >= {"height", "weight"}
