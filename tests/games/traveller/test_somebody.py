"""Rolled travellers who can do their job, have a face, and do not repeat one another."""

import re
from collections import Counter
from dataclasses import replace

import pytest

from rollsheet import evaluate, load_rules
from rollsheet.core.evaluate import generate
from rollsheet.referee.orders import Order, connected, crew_members

RULES = load_rules("traveller")
PACK = RULES.pack


def rolled(count, settings=None, require=(), seed=1, rules=RULES, **how):
    order = Order(rules, settings, require, **how)
    return [order.character(seed, serial) for serial in range(count)]


def crew(name, seed):
    places = enumerate(crew_members(RULES, PACK.crews[name], seed))
    return connected([member.order.character(seed, n) for n, member in places], seed)


def sentences(made):
    """Of the hooks, the face and how the career began."""
    texts = [item.note for item in made.sheet.listed("Loose ends")]
    texts += [passage.text for passage in made.sheet.passages] + [made.sheet.story[1].text]
    return [sentence for text in texts for sentence in re.split(r"(?<=\.) ", text)]


def repeats(members):
    counts = Counter(sentence for made in members for sentence in sentences(made))
    return [sentence for sentence, count in counts.items() for _ in range(count - 1)]


@pytest.mark.parametrize(
    ("settings", "require", "skill"),
    [
        ({"career": "scouts"}, [], "Pilot"),
        ({"career": "army"}, [], "Gun Combat"),
        ({"career": "marines", "terms": 1}, [], "Gun Combat"),
        ({}, ["career=doctor"], "Medical"),
        ({"archetype": "engineer"}, [], "Engineering"),
    ],
)
def test_one_ordered_for_a_job_has_its_skill_and_a_light_load(settings, require, skill):
    for made in rolled(100, settings, require):
        assert made.sheet.stat(skill).value >= 1
        assert made.play().load().carried <= 2_000 * made.sheet.stat("Strength").value


def test_a_requirement_wins_over_a_core_skill():
    for made in rolled(20, {"career": "scouts"}, ["Pilot=0"]):
        assert made.sheet.stat("Pilot") is None


def test_a_wish_that_cannot_be_met_refuses_nothing(life):
    retired = life("scouts", "777777").term(8, pick=("personal", 1)).muster().character
    [made] = rolled(1, {"career": "scouts"}, start=retired)
    assert (made.sheet.state, made.sheet.stat("Pilot")) == ("legal", None)


def test_sampled_odds_take_every_first_attempt_and_buy_nothing():
    start = replace(RULES.blank(), answers={"career": "scouts"})
    sampled = rolled(200, {"career": "scouts"}, sampled=True)
    unsteered = rolled(200, start=start)
    assert [made.sheet.skills for made in sampled] == [made.sheet.skills for made in unsteered]
    assert any(made.sheet.stat("Pilot") is None for made in sampled)
    assert not any("kit" in made.character.answers for made in sampled)


@pytest.mark.parametrize("seed", range(5))
def test_a_pirate_band_is_armed_and_knows_its_own(seed):
    band = crew("pirate-band", seed)
    for made in band:
        assert made.play().weapons()
        ties = made.character.answers["connections"]
        assert sum(other.sheet.name in ties for other in band if other is not made) == 2


def test_a_kit_is_paid_for_and_never_makes_a_load():
    for made in rolled(200):
        kit = made.character.answers.get("kit", {})
        without = evaluate(RULES, made.character.with_answer("kit", None)).sheet
        bill = sum(PACK.equipment[key].price for key in kit)
        assert 0 <= made.sheet.stat("credits").value == without.stat("credits").value - bill
        assert made.sheet.conditions == without.conditions


def test_a_kit_leaves_the_credits_that_were_required():
    made = rolled(6, {"career": "navy"}, ["credits=12000"])
    assert {each.sheet.stat("credits").value for each in made} == {12_000}
    # An order tries again until it is met, so only single attempts show how the kit was bought.
    order = Order(RULES, {"career": "navy"}, ["credits>=12000"])
    attempts = [generate(order.start, order.brief(1, serial)) for serial in range(100)]
    shoppers = [each for each in attempts if each.character.answers.get("kit")]
    assert min(each.sheet.stat("credits").value for each in shoppers) >= 12_000


def test_a_player_buys_at_the_catalogues_prices(life):
    retired = life("army", "777777").term(8).muster("cash", 1).character  # Cr1,000
    sheet = evaluate(RULES, retired.with_answer("kit", {"pistol": 1, "torch": 2})).sheet
    assert (sheet.stat("credits").value, sheet.state) == (1_000 - 240 - 2 * 10, "legal")
    assert sheet.story[-1].text == "Spent Cr260 on a Pistol and a Torch (×2)."
    [problem] = evaluate(RULES, retired.with_answer("kit", {"laser-pistol": 1})).sheet.problems
    assert (problem.id, problem.amount) == ("kit:overspent", 600)


@pytest.mark.parametrize("seed", range(6))
def test_nothing_repeats_in_a_crew_or_a_batch_of_ten(seed):
    batches = [rolled(10, each, seed=seed) for each in ({}, {"career": "army"})]
    for members in (*batches, *[crew(name, seed) for name in PACK.crews]):
        assert not repeats(members)


def test_repeats_are_rare_in_fifty():
    batches = [rolled(50, seed=seed) for seed in range(10)]
    written = sum(len(sentences(made)) for members in batches for made in members)
    assert sum(len(repeats(members)) for members in batches) < 0.04 * written


@pytest.mark.parametrize("gender", ["female", "male"])
def test_a_hundred_given_names_suit_the_gender_and_differ(gender):
    given = {made.sheet.name.split()[0] for made in rolled(100, {"gender": gender})}
    assert len(given) == 100
    assert given <= {name for names in PACK.names.values() for name in getattr(names, gender)}


def test_looks_agree_with_the_sheet():
    for made in rolled(300) + rolled(20, {"terms": 8}):
        looks, strength = made.character.answers["looks"].lower(), made.sheet.stat("Strength").value
        build = looks.partition(", with ")[0]
        assert (build in PACK.phrases["build-weak"]) == (strength <= 4)
        assert strength >= 10 or build not in PACK.phrases["build-strong"]
        old = any(feature in looks for feature in PACK.phrases["feature-old"])
        assert old == (made.sheet.stat("age").value >= 50)
        assert "{" not in "".join(sentences(made))


def test_an_alien_has_no_human_features(homebrew):
    rules = load_rules("traveller", packs=homebrew('[species.crab]\nname = "Crab"'))
    for made in rolled(20, {"species": "crab"}, rules=rules):
        assert not any(each in made.character.answers["looks"] for each in PACK.phrases["feature"])


def test_a_pack_can_remove_what_kits_hold(homebrew):
    rules = load_rules("traveller", packs=homebrew('remove = ["equipment"]'))
    for made in rolled(5, {"career": "army"}, rules=rules):
        assert (made.sheet.state, made.character.answers.get("kit")) == ("legal", None)


def test_no_hook_opens_by_pointing_at_its_story():
    lists = [
        each for holder in (PACK, *PACK.careers.values()) for each in holder.effect_lists().values()
    ]
    hooks = [effect.hook for effects in lists for effect in effects.values() if effect.hook]
    assert len(set(hooks)) == len(hooks)
    assert not [hook for hook in hooks if re.match(r"(It|Its|They|That|There)\b", hook)]
