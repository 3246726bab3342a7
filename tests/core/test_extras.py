"""What a pack can add to any game: derived values, lists, counters and gear."""

import pytest

import rollsheet
from rollsheet.games import SHIPPED

PACK = """
[lists.perks]
name = "Perks"
points = 2
entries.lucky = { name = "Lucky", price = 3 }
entries.wanted = { name = "Wanted", price = -1 }

[counters.luck]
name = "Luck"
start = 1
most = 3

[equipment.blunderbuss]
name = "Blunderbuss"
kg = "3.5 kg"
damage = "3D6"
ranges = [5, 10]
rounds = 1
extra = { Recoil = 4 }
"""


def rules_with(tmp_path, game, text):
    (path := tmp_path / "ours.toml").write_text(f'extends = "{game}"\n{text}', "utf-8")
    return rollsheet.load_rules(game, packs=[path])


@pytest.mark.parametrize(("rounding", "value"), [("down", 18), ("up", 19), ("nearest", 19)])
def test_a_derived_value_is_multiples_plus_a_constant_and_shows_its_working(
    tmp_path, rounding, value
):
    guard = f'name = "Guard"\nplus = 2\nround = "{rounding}"\n'
    guard += 'of = { Str = "1/2", Dexterity = 1, Pilot = 2 }'
    rules = rules_with(tmp_path, "traveller", f"[derived.guard]\n{guard}")
    answers = {"origin": "existing", "existing.characteristics": {"dexterity": 9}}
    made = rollsheet.evaluate(
        rules, rollsheet.Character("traveller", answers | {"existing.skills": {"pilot": 2}})
    )
    # 7/2 + 9 + 2 x 2 + 2 is 18.5.
    stat = made.sheet.stat("guard")
    assert stat.value == sum(amount for _, amount in stat.working) == value
    assert "3 (1/2 × Strength 7)" in stat.explained


@pytest.mark.parametrize("game", SHIPPED)
def test_every_game_takes_a_list_a_counter_and_gear(tmp_path, cli, cli_json, game):
    rules = rules_with(tmp_path, game, PACK)
    made = rollsheet.roll(rules, seed=1, settings={"name": "Al"})
    over = rollsheet.evaluate(rules, made.character.with_answer("list.perks", {"lucky": 1}))
    assert [problem.amount for problem in over.sheet.problems] == [1]
    both = made.character.with_answer("list.perks", {"lucky": 1, "wanted": 1})
    rollsheet.save(rollsheet.evaluate(rules, both), tmp_path / "t")
    cli("advance t/al.toml --gear Blunderbuss --reason Loot")
    (sheet,) = cli_json("show t/al.toml")
    assert (sheet["problems"], sheet["tracks"]["Luck"]) == ([], {"now": 1, "most": 3})
    assert [item["name"] for item in sheet["lists"]["Perks"]] == ["Lucky", "Wanted"]
    gun = next(item for item in sheet["lists"]["Equipment"] if item["name"] == "Blunderbuss")
    assert (gun["damage"], gun["values"]["weight"], gun["values"]["extra-recoil"]) == (
        "3D6",
        "3.5 kg",
        4,
    )
