from itertools import product
from random import Random

import pytest

from rollsheet import BadInput, Unmet, load_rules
from rollsheet.core.character import Entry
from rollsheet.referee.orders import cheapest
from rollsheet.referee.requirements import read_requirement

KATANA = "agility/melee-attack/sword/katana"
COMPARISONS = [">=", ">=", ">=", ">=", "=", "<=", "!="]
SHAPES = {
    "two subskills": ["Agility/Melee Attack/Sword/Katana", "Agility/Melee Attack/Axe"],
    "two specialties": ["Agility/Melee Attack/Sword/Katana", "Agility/Melee Attack/Sword/Sabre"],
    "glyphics": ["Intelligence/Japanese Glyphics/Literacy", "Intelligence/Science/Physics"],
    "size": ["Size", "Strength/Wrestling", "Toughness/Damage Endurance"],
    "a free language": ["Intelligence/Slavic/Russian/Moscow", "Intelligence/Slavic/Polish"],
}
TOP = 4


def solved(require, start=None, **settings):
    rules = start.rules if start else load_rules("exemplar")
    return cheapest(rules, start.character if start else rules.blank(), settings, require)


def spent(made):
    return made.sheet.stat("points_spent").value


def test_the_cheapest_katana():
    made = solved(["Katana>=10"])
    assert (spent(made), made.sheet.stat("Agility/Melee Attack/Sword/Katana").value) == (18, 10)
    assert spent(solved(["Katana>=10", "Punching>=7", "Charge>=8"])) == 27


@pytest.mark.parametrize(
    ("require", "cost"),
    [
        (["Strength>=3"], 12),
        (["Strength>=3", "Size<=0"], 18),
        (["lift_lb>=300"], 20),
        (["Japanese Glyphics/Literacy>=3"], 4),
        (["Kansai>=9"], 0),
        (["Kansai>=9", "Quebec>=3"], 1),
        (["Sword/Falchion>=10"], 18),
        (["Creativity/Poetry>=3"], 5),
    ],
)
def test_size_glyphics_languages_and_new_names_are_counted(require, cost):
    made = solved(require)
    assert (spent(made), made.sheet.problems) == (cost, [])


def test_a_native_language_that_is_set_takes_the_free_one():
    # Nine levels over three tiers: Intelligence +1, then +3/+3/+2 with two free levels.
    assert spent(solved(["Kansai>=9"], language="french")) == 2 + 6 + 5 + 2


def test_the_free_language_goes_where_it_saves_most(build, line):
    start = build(line("intelligence/slavic/russian/moscow", 2, 2, 2))
    made = solved(["Slavic>=5"], start)
    assert (spent(made), made.sheet.stat("native_language").value) == (2 + 4, "Russian")


def test_a_free_level_is_taken_where_it_is_asked_for():
    assert [stat.bought for stat in solved(["Katana>=1"]).sheet.skills] == [1, 1, 1]


def test_a_build_past_the_budget_is_given_with_its_problem():
    assert [problem.amount for problem in solved(["Will>=6"]).sheet.problems] == [12]


def test_a_character_that_meets_the_order_is_left_alone(build, line):
    start = build(line(KATANA, 1, 1, 5) | {"size": -1, "strength": 2})
    assert solved(["Katana>=7", "Strength>=2"], start).character == start.character


@pytest.mark.parametrize(
    ("require", "reason"),
    [
        (["Will>=7"], "between -6 and \\+6"),
        (["lift_lb>=500", "Strength<=2"], "cannot be both"),
        (["Will<=-1"], "no rating is lowered"),
        (["Sword>=5", "Katana<=4"], "no levels give"),
        (["Katana>=1000000000"], "more than 100"),
        ([f"Sword/Blade {n}>=99" for n in range(31)], "more than 3,000 in all"),
        (["weight_lb=151"], "no level of Size"),
        (["Katana>=10", "points_spent<=17"], "has points_spent 18"),
    ],
)
def test_what_cannot_be_had(require, reason):
    with pytest.raises(Unmet, match=reason):
        solved(require)


@pytest.mark.parametrize("setting", [{"archetype": "thief"}, {"experience": 10}])
def test_a_setting_that_only_a_roll_can_spend_is_refused(setting):
    with pytest.raises(BadInput, match="`roll`"):
        solved(["Katana>=5"], **setting)


def test_a_native_language_is_not_changed(build):
    start = build(free_languages={"anglic/english/british": 1})
    assert spent(solved(["Will>=1"], start, language="english")) == 2
    with pytest.raises(Unmet, match="native language is settled"):
        solved(["Will>=1"], start, language="french")


def test_a_veteran_buys_the_levels_with_experience(build, line):
    def veteran(*ledger):
        return build(line(KATANA, 2, 2, 2), budget=7, ledger=ledger)

    start = veteran(Entry("award", amount=5))
    after = solved(["Katana>=8"], start)
    assert after.character.answers == start.character.answers
    assert sorted(entry.price for entry in after.character.ledger[1:]) == [2, 3]
    with pytest.raises(Unmet, match="costs 8 points, and the character has 5"):
        solved(["Katana>=9"], start)
    after = solved(["Katana>=8"], veteran(Entry("bonus", trait=KATANA, amount=7)))
    assert [(e.trait, e.price) for e in after.character.ledger[1:]] == [(KATANA, 3), (KATANA, 4)]


def triangle(n):
    return max(n, 0) * (n + 1) // 2


def size_cost(levels):
    size = levels.get("Size", 0)
    return sum(triangle(levels.get(other, 0) - size) for other in ("Strength", "Toughness"))


def price(levels, native, least_for_size):
    """The rules again, written the slow way. None is an illegal build."""
    cost = max(size_cost(levels), least_for_size)
    discounted = {path.rpartition("/")[0] for path in native}
    for path, level in levels.items():
        parent, depth = path.rpartition("/")[0], path.count("/")
        if (depth > 1 and level and not levels[parent]) or (path in native and level < 3):
            return None
        if depth == 0:
            cost += (2 * triangle(level) - triangle(-level)) * (path != "Size")
        elif path in native:
            cost += max(triangle(level) - 6, 0)
        else:
            free = depth > 1 and level > 0 and parent not in discounted
            discounted |= {parent} if free else set()
            cost += (triangle(level) - free) * (2 if "Glyphics" in path else 1)
    return cost


def lineage(path):
    steps = path.split("/")
    return ["/".join(steps[:n]) for n in range(1, len(steps) + 1)]


def brute_force(start, requirements):
    tongues = [()]
    for each in requirements:
        for dialect in ("Intelligence/Slavic/Russian/Moscow", "Intelligence/Slavic/Polish/Warsaw"):
            if "Slavic" in each.measure.key and each.measure.key in lineage(dialect):
                tongues.append(tuple(lineage(dialect)[1:]))
    wanted = [(each, lineage(each.measure.key)) for each in requirements]
    costs = []
    for choice in product(*[range(level, TOP + 1) for level in start.values()]):
        levels = dict(zip(start, choice, strict=True))
        if all(each.allows(sum(levels[p] for p in paths)) for each, paths in wanted):
            costs += [price(levels, native, size_cost(start)) for native in set(tongues)]
    return min((cost for cost in costs if cost is not None), default=None)


def a_case(rng, paths):
    """Some levels to start from, and what is required."""
    start = {}
    for path in paths:
        parent = path.rpartition("/")[0]
        choices = [-1, 0, 0, 1] if not parent else [0, 0, 1, 2]
        start[path] = rng.choice(choices) if "/" not in parent or start[parent] else 0
    return start, [
        f"{path}{rng.choice(COMPARISONS)}{rng.randint(1, 3 + 2 * path.count('/'))}"
        for path in rng.sample(paths, rng.randint(1, 3))
    ]


def levels_on(sheet, paths):
    stats = {path: sheet.stat(path) for path in paths}
    return {
        path: (stat.value if stat.bought is None else stat.bought) if stat else 0
        for path, stat in stats.items()
    }


@pytest.mark.parametrize("shape", SHAPES)
def test_it_agrees_with_brute_force(build, shape):
    rng, compared = Random(shape), 0
    paths = list(dict.fromkeys(path for end in SHAPES[shape] for path in lineage(end)))
    for _ in range(25):
        start, require = a_case(rng, paths)
        begun = build({path: level for path, level in start.items() if level}, budget=500)
        requirements = [read_requirement(begun.rules, each) for each in require]
        best = brute_force(start, requirements)
        try:
            made = solved(require, begun)
        except Unmet:
            assert best is None, (start, require)
            continue
        levels = levels_on(made.sheet, paths)
        assert not made.sheet.problems
        assert all(each.allows(each.measure.of(made.sheet)) for each in requirements)
        assert all(levels[path] >= start[path] for path in paths)
        cost = spent(made) + max(size_cost(start) - size_cost(levels), 0)
        if max(levels.values()) <= TOP:
            assert cost == best, (start, require)
            compared += 1
        else:
            assert best is None or cost <= best, (start, require)
    assert compared >= 12


def price_in_play(start, levels, bonus):
    """The general experience from one build to another. None is a build that cannot be bought."""
    cost = size_cost(levels) - size_cost(start)
    for path, level in levels.items():
        was, depth = start[path], path.count("/")
        if level == was:
            continue
        if path == "Size" or (depth > 1 and not levels[path.rpartition("/")[0]]):
            return None
        if depth == 0:
            cost += 2 * (triangle(level) - triangle(was)) + triangle(-was) - triangle(-level)
        else:
            whole = (triangle(level) - triangle(was)) * (2 if "Glyphics" in path else 1)
            cost += max(whole - bonus.get(path, 0), 0)
    return cost


def brute_force_in_play(start, requirements, bonus):
    wanted = [(each, lineage(each.measure.key)) for each in requirements]
    costs = []
    for choice in product(*[range(level, TOP + 1) for level in start.values()]):
        levels = dict(zip(start, choice, strict=True))
        if all(each.allows(sum(levels[p] for p in paths)) for each, paths in wanted):
            costs.append(price_in_play(start, levels, bonus))
    return min((cost for cost in costs if cost is not None), default=None)


@pytest.mark.parametrize("shape", SHAPES)
def test_in_play_it_agrees_with_brute_force(build, shape):
    rng, compared = Random(f"{shape} in play"), 0
    paths = list(dict.fromkeys(path for end in SHAPES[shape] for path in lineage(end)))
    for _ in range(25):
        start, require = a_case(rng, paths)
        bonus = {
            p: rng.randint(1, 8) for p in paths if "/" in p and start[p] and rng.random() < 0.5
        }
        ledger = [
            Entry("award", amount=1),
            *(Entry("bonus", None, *each) for each in bonus.items()),
        ]
        ratings = {path: level for path, level in start.items() if level}
        begun = build(ratings, ledger=ledger, budget=500)
        requirements = [read_requirement(begun.rules, each) for each in require]
        best = brute_force_in_play(start, requirements, bonus)
        try:
            made = solved(require, begun)
        except Unmet:
            assert best is None, (start, require)
            continue
        levels = levels_on(made.sheet, paths)
        paid = next(each.spent for each in made.sheet.budgets if each.label == "Experience")
        assert not made.sheet.problems
        assert all(each.allows(each.measure.of(made.sheet)) for each in requirements)
        assert paid == price_in_play(start, levels, bonus)
        if max(levels.values()) <= TOP:
            assert paid == best, (start, require, bonus)
            compared += 1
        else:
            assert best is None or paid <= best, (start, require, bonus)
    assert compared >= 8
