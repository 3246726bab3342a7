import pytest

from rollsheet import evaluate, roll
from rollsheet.core.character import Entry
from rollsheet.core.errors import Refusal
from rollsheet.editor.changes import enter


@pytest.fixture
def soldier(life):
    """Strength 7, Constitution 9, Rifle 5, Unarmed Combat 3, and a shotgun."""
    made = life().serve("infantry", secondary={"occult": 1}).stop()
    made.answers |= {"equipment": {"shotgun": 1}, "name": "Ada Voss"}
    return made.now()


def after(now, *entries):
    for kind, trait, amount in entries:
        entry = Entry(kind, trait=trait, amount=amount, reason="the cellar")
        now = evaluate(now.rules, enter(now, entry))
    return now.sheet


def accuracy(sheet):
    bands, items = ("short", "medium", "long", "extreme"), sheet.listed("Equipment")
    return {i.name: [stat.value for stat in i.stats if stat.key in bands] for i in items}


def test_derived_values_follow_an_adjustment(soldier):
    sheet = after(soldier, ("adjust", "strength", 3), ("adjust", "rifle", 3))
    keys = ("hits_chest", "load_kg", "throw_m", "weight_kg", "unarmed_damage")
    assert [sheet.stat(key).value for key in keys] == [57, 57, 40, 100, 3]
    assert accuracy(sheet) == {"Pump shotgun": [16, 8, 4, 2]}
    assert sheet.stat("Strength").working[-1] == ("referee: the cellar", 3)
    assert sheet.ledger[0].text == "Strength 7 to 10"


def test_skills_can_be_given_invented_and_taken_away(soldier):
    sheet = after(
        soldier,
        ("adjust", "Foreboding", 2),
        ("adjust", "agility/Juggling", 1),
        ("adjust", "juggling", 1),
        ("adjust", "stealth", -2),
    )
    assert sheet.stat("Empathy/Foreboding").value == sheet.stat("Agility/Juggling").value == 2
    keys = [skill.key for skill in sheet.skills if skill.key.startswith("Agility")]
    assert keys == ["Agility/Driving", "Agility/Juggling"]


def test_initiative_resource_points_and_money_can_be_adjusted(soldier):
    sheet = after(
        soldier, ("adjust", "initiative", 1), ("adjust", "resource-points", -1), ("money", "", -600)
    )
    keys = ("initiative", "resource_points", "money")
    assert [sheet.stat(key).value for key in keys] == [3, 0, 3000]


@pytest.mark.parametrize(
    ("entries", "money", "left"),
    [
        ([("gear", "Idol", 1), ("gear", "shotgun", -1)], 3600, [3600]),
        ([("money", "", -600)], 3000, []),
        ([("gear", "hunting rifle", 1), ("money", "", 480)], 4080, []),
    ],
)
def test_the_sheet_has_one_sum_of_money(soldier, entries, money, left):
    sheet = after(soldier, *entries)
    assert sheet.stat("money").value == money
    assert [budget.left for budget in sheet.budgets if budget.unit == "${}"] == left
    block = soldier.rules.game.stat_block(sheet)
    assert (block.count("$"), f"Money ${money:,}" in block) == (1, True)


def test_a_weapon_from_the_referee_has_its_accuracy(soldier):
    sheet = after(
        soldier, ("gear", "hunting rifle", 1), ("gear", "Pump shotgun", -1), ("gear", "Idol", 1)
    )
    assert accuracy(sheet) == {"Hunting rifle": [10, 5, 2, 1], "Idol": []}
    assert sheet.stat("money").value == 3600


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        (("adjust", "strength", -7), "cannot go under 1"),
        (("adjust", "medicine", -1), "cannot go under 0"),
        (("adjust", "initiative", -2), "cannot go under 1"),
        (("adjust", "Stelth", 1), "did you mean 'Stealth'"),
        (("adjust", "Luck/Dice", 1), "takes its attribute"),
        (("adjust", "Strength/Stealth", 1), "already there, as Agility/Stealth"),
        (("gear", "shotgun", -2), "with 1 held"),
    ],
)
def test_refusals(soldier, entry, reason):
    with pytest.raises(Refusal, match=reason):
        after(soldier, entry)


@pytest.mark.parametrize(
    ("rifle", "expected"),
    [(3, [6, 3, 1, 0]), (4, [8, 4, 2, 1]), (7, [14, 7, 3, 1]), (12, [24, 12, 6, 3])],
)
def test_accuracy_is_double_whole_half_and_a_quarter_rounded_down(soldier, rifle, expected):
    sheet = after(soldier, ("adjust", "rifle", rifle - 5))
    assert accuracy(sheet) == {"Pump shotgun": expected}


@pytest.mark.parametrize("typed", ["Athletics", "damage", "Luck"])
def test_only_a_near_miss_is_suggested(soldier, typed):
    with pytest.raises(Refusal) as refusal:
        after(soldier, ("adjust", typed, 1))
    assert "did you mean" not in str(refusal.value)


def test_the_stat_block(soldier):
    assert soldier.rules.game.stat_block(soldier.sheet).splitlines() == [
        "Ada Voss (Army private, 21)",
        "Strength 7, Constitution 9, Agility 5, Intelligence 5, Education 5, Charisma 5, Empathy 0",
        "Skills: Driving 2, First Aid 1, Heavy Weapons 1, Occult 1, Rifle 5, Running 1, Stealth 2,"
        " Survival 1, Thrown Weapons 1, Unarmed Combat 3",
        "Initiative 2, Head hits 18, Chest hits 48, Other hits 32, Load 48 kg, Throw 28 m,"
        " Weight 88 kg, Unarmed damage 2, Resource Points 1, Money $3,600",
        "Careers: Infantry (1 term, army private)",
        "Contacts: Unnamed, from term 1 (Military contact, a supply sergeant for whom things fall"
        " off trucks)",
        "Pulling Strings: Quartermaster",
        "Equipment: Pump shotgun (accuracy 10/5/2/1, damage 4D6, range 10/20/40/80 m, rounds 6)",
    ]


def test_resource_points_are_pooled():
    made = roll("dark-conspiracy", seed=1, settings={"career": "executive"})
    assert [made.sheet.stat(key).name for key in made.rules.game.pooled] == ["Resource Points"]
