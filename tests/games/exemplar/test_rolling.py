from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rollsheet import BadInput, Unmet, evaluate, load_rules, roll
from rollsheet.core.evaluate import generate
from rollsheet.referee.orders import Order

MEASURES = [
    "Size",
    "Strength",
    "Wrestling",
    "Agility",
    "Sword",
    "Katana",
    "Sabre",
    "Kansai",
    "Speed",
]


def test_two_thousand_rolled_characters():
    rules = load_rules("exemplar")
    orders = [Order(rules, {"setting": each}) for each in rules.pack.settings]
    made = [orders[serial // 700].character(1, serial) for serial in range(2000)]
    sheets = [each.sheet for each in made]
    assert {(s.state, s.budgets[0].left, len(s.approvals)) for s in sheets} == {("legal", 0, 0)}
    assert len({sheet.name for sheet in sheets[:100]}) == 100
    concepts = Counter(each.idea.id for each in made)
    assert set(concepts) == {key for key, each in rules.pack.archetypes.items() if each.by_chance}
    assert min(concepts.values()) > 100
    held = {stat.trait for sheet in sheets for stat in sheet.skills}
    assert {t.id for t in rules.pack.traits.values() if t.tier in (1, 2)} - held == set()
    listed = {item.name for sheet in sheets for _, items in sheet.listings for item in items}
    kinds = (*rules.pack.advantages.values(), *rules.pack.disadvantages.values())
    assert {each.name for each in kinds} <= listed


def test_an_archetype_is_good_at_its_trade_in_many_ways():
    order = Order(load_rules("exemplar"), {"archetype": "physician"})
    sheets = [order.character(1, serial).sheet for serial in range(40)]
    assert min(sheet.stat("Intelligence/Science/Medicine").value for sheet in sheets) >= 3
    assert all(sheet.stat("Dexterity/Craft/Medical") for sheet in sheets)
    assert len({tuple(stat.key for stat in sheet.skills) for sheet in sheets}) == 40


@pytest.mark.parametrize(
    ("require", "settings"),
    [
        (["Katana>=8"], {}),
        (["Katana=4", "Agility!=0"], {"archetype": "duellist"}),
        (["Melee Attack<=0"], {"archetype": "duellist"}),
        (["Melee Attack<=1", "Sword<=1", "Katana>=5"], {}),
        (["Size<=-6", "Speed!=0"], {}),
        (["weight_lb>=300", "carry_lb<=60"], {}),
        (["Kansai>=11"], {}),
        (["sprint<=200", "walk>=60"], {}),
        (["English<=0"], {"language": "english"}),
        (["Katana>=14", "experience<=50"], {}),
        (["Katana>=5"], {"experience": 7, "budget": 0}),
        (["English<=0", "native_language!=French"], {}),
        (["Quebec>=9"], {"language": "french"}),
        (["points_spent=25", "money>=500"], {}),
        (["budget>=45", "experience>=12"], {}),
        (["Sword/Falchion>=9", "Creativity/Poetry>=2"], {}),
        (["Katana>=15", "Strength>=2"], {"experience": 25}),
        (["Katana=6"], {"experience": 200, "budget": 0}),
    ],
)
def test_requirements_are_met_at_the_first_attempt(require, settings):
    order = Order(load_rules("exemplar"), settings, require)
    for serial in range(8):
        made = generate(order.start, order.brief(1, serial))
        assert all(each.allows(each.measure.of(made.sheet)) for each in order.requirements)
        assert made.sheet.state == "legal"
        assert evaluate(made.rules, made.character).sheet == made.sheet


@given(
    st.lists(
        st.builds(
            "{}{}{}".format,
            st.sampled_from(MEASURES),
            st.sampled_from([">=", "<=", "=", "!="]),
            st.integers(-3, 7),
        ),
        min_size=1,
        max_size=3,
    )
)
def test_any_order_is_refused_at_once_or_met_at_once(require):
    try:
        order = Order(load_rules("exemplar"), require=require)
    except Unmet:
        return
    sheet = generate(order.start, order.brief(1)).sheet
    assert all(each.allows(each.measure.of(sheet)) for each in order.requirements)
    assert sheet.state == "legal"


@pytest.mark.parametrize(
    ("require", "reason"),
    [
        ("Katana>=14", "costs 34 points, and there are 30"),
        ("Strength>=7", "Strength is at most"),
        ("Hide<=-7", "Hide is at least -6"),
    ],
)
def test_an_order_that_cannot_be_met_says_why(require, reason):
    with pytest.raises(Unmet, match=reason):
        roll("exemplar", require=[require])


@pytest.mark.parametrize(
    ("require", "settings", "reason"),
    [
        ("budget>=50", {"budget": 30}, "budget is set to 30"),
        ("experience>=5", {"experience": 2}, "experience is set to 2"),
        ("sprint>=301", {}, "Speed is at most"),
        # With nothing free: Agility and three tiers at +1 are 5, and a second level is 2.
        ("Katana>=5", {"experience": 6, "budget": 0}, "comes to 7 points"),
    ],
)
def test_an_order_at_odds_with_its_settings_is_refused_at_once(require, settings, reason):
    with pytest.raises(Unmet, match=reason):
        Order(load_rules("exemplar"), settings, [require])


@pytest.mark.parametrize("path", ["Sword/Katanna", "Mele Attack/Sword"])
def test_a_slip_of_the_keys_makes_no_new_trait(path):
    with pytest.raises(BadInput, match="did you mean"):
        roll("exemplar", require=[f"{path}>=3"])


@pytest.mark.parametrize(
    ("language", "script"), [("italian", "Italian Alphabet"), ("cantonese", "Cantonese Glyphics")]
)
def test_a_scholar_reads_a_language_whose_script_is_not_listed(language, script):
    sheet = roll("exemplar", seed=1, settings={"archetype": "scholar", "language": language}).sheet
    assert sheet.stat(f"Intelligence/{script}/Literacy")
    assert not sheet.approvals


def test_a_veteran_spends_its_experience_through_the_ledger():
    made = roll("exemplar", seed=3, settings={"experience": 60, "budget": 40})
    award, *purchases = made.character.ledger
    assert (award.amount, sum(entry.price for entry in purchases)) == (60, 60)
    assert made.sheet.stat("points_spent").value == 40


def test_finish_for_me_suits_what_was_begun(build, line):
    begun = build(line("dexterity/prestidigitation/lockpicking", 2, 3) | {"charm": -1})
    order = Order(begun.rules, start=begun.character)
    done = [order.character(1, serial).character.answers for serial in range(20)]
    assert Counter(answers["concept"] for answers in done)["Thief"] >= 17
    assert all(
        answers["ratings"]["dexterity/prestidigitation/lockpicking"] >= 3 for answers in done
    )
