"""What a fight needs on paper, and what a printed sheet does without."""

from dataclasses import replace
from pathlib import Path

import pytest
from pypdf import PdfReader

import rollsheet
from rollsheet.campaign.folder import open_character
from rollsheet.campaign.portraits import printable_sheet
from rollsheet.core.printed_rolls import with_rolls
from rollsheet.core.sheet import Budget, Problem
from rollsheet.editor import rolls
from rollsheet.games import SHIPPED
from tests.formats.test_pdf import absent, printed, rolled, squeezed

GUARD = """Guard
Species: Jaffa
MUSCLE 3D+2: Brawl 4D+1
FLEX 3D: Firearms 4D+2, Dodge 4D
SAVVY 2D
Equipment: Staff weapon, Jaffa mail
"""


@pytest.fixture
def guard(cli):
    cli("import stargate - --save .", stdin=GUARD)
    return "guard.toml"


def on_paper(cli, arguments):
    cli(f"{arguments} -o paper.pdf --force")
    return squeezed("".join(page.extract_text() for page in PdfReader("paper.pdf").pages))


def test_stargates_table_has_the_skill_and_the_rolls_of_a_fight(cli, guard):
    # Damage is resisted with Muscle 3D+2 and the mail's 1D+2.
    wanted = ["Firearms 4D+2 6D", "Initiative 2D", "Dodge 4D", "Resist damage 5D+1"]
    assert not absent(wanted, on_paper(cli, f"show {guard}"))


def test_a_card_starts_with_the_fight_and_has_no_filler(cli, guard):
    fight, _, rest = on_paper(cli, f"show {guard} --cards").partition("Muscle")
    assert not absent(["Staff weapon 4D+2 6D", "Dodge 4D", "Jaffa mail 1D+2", "Health"], fight)
    assert "history" not in rest.lower()


def test_a_wound_is_counted_and_the_sheet_says_so(cli, guard):
    cli(f"play {guard} --hurt 5")
    assert not absent(["Firearms 3D+2 6D", "Wounded: -1D"], on_paper(cli, f"show {guard}"))


def test_someone_who_cannot_act_has_their_rolls_as_if_unhurt(cli, guard):
    cli(f"play {guard} --hurt 30")
    text = on_paper(cli, f"show {guard}")
    assert not absent(["Firearms 4D+2 6D", "as if unhurt", "0 of 5 (dead)"], text)


def test_travellers_table_has_skilled_and_unskilled_rolls(cli):
    cli("import traveller - --save .", stdin="Ann 777777 Age 30\nGun Combat-2")
    cli("play ann.toml --loot Harpoon --figure damage=3D6 --figure 'skill=Gun Combat'")
    cli("play ann.toml --loot Hook --figure damage=1D6 --figure 'skill=Blade Combat'")
    wanted = ["Gun Combat 2D6+2, for 8 or more 3D6", "Blade Combat 2D6-3, for 8 or more 1D6"]
    assert not absent(wanted, on_paper(cli, "show ann.toml"))


def test_a_character_that_is_not_saved_has_its_rolls_too(cli):
    assert "Resistdamage" in on_paper(cli, "roll stargate --seed 1 --cards")


@pytest.mark.parametrize("game", ["stargate", "traveller", "dark-conspiracy"])
def test_the_printed_rolls_are_the_play_tabs(game, tmp_path):
    compared = 0
    for seed in range(12):
        opened = open_character(rollsheet.save(rollsheet.roll(game, seed=seed), tmp_path))
        for attack in printable_sheet(opened).rolls.attacks.values():
            shown = {stat.key: stat.shown for stat in attack.stats}
            if "to_hit" in shown:
                pressed = rolls.ready(opened, weapon=attack.name, as_an_attack=True)
                assert shown["to_hit"] == pressed.check.needs
                compared += 1
            if "damage" in shown:
                assert shown["damage"] == rolls.ready_damage(opened, attack.name).check.needs
    assert compared >= 5


def test_every_stored_character_has_rolls_to_print_and_keeps_its_sheet():
    for path in (Path(__file__).parents[1] / "corpus").glob("format-*/*.toml"):
        opened = open_character(path)
        sheet = printable_sheet(opened)
        assert sheet.rolls is not None, path
        assert replace(sheet, rolls=None, portrait=b"") == opened.sheet, path


@pytest.mark.parametrize("game", SHIPPED)
def test_a_character_with_no_answers_has_no_attack(game):
    rules = rollsheet.load_rules(game)
    assert with_rolls(rollsheet.evaluate(rules, rules.blank())).rolls.attacks == {}


def test_character_points_are_printed_once_and_spent_dice_not_at_all():
    sheet = rollsheet.roll("stargate", seed=1, settings={"experience": 40}).sheet
    assert {"Character points", "Skill dice"} <= {budget.label for budget in sheet.budgets}
    first = printed([sheet])[0]
    assert first.count("Characterpoints") == 1
    assert "Skilldice" not in first


def test_a_budget_stays_on_a_draft_and_when_it_is_overspent():
    draft = replace(rolled("stargate"), finished=False, budgets=[Budget("Favours", 9, 9)])
    in_debt = replace(rolled("stargate"), budgets=[Budget("Character points", 9, 11)])
    assert "0of9left" in printed([draft])[0]
    assert "2over9" in printed([in_debt])[0]


def test_dark_conspiracys_money_is_printed_once():
    assert "Moneyforequipment" not in printed([rolled("dark-conspiracy")])[0]


@pytest.mark.parametrize("game", SHIPPED)
def test_an_approval_adds_no_page(game):
    approval = Problem("moon", "moon", "Owns a moon.")
    for seed in range(4):
        sheet = replace(with_rolls(rollsheet.roll(game, seed=seed)), story=(), approvals=[approval])
        assert len(printed([sheet], paper="letter")) == 1, seed


def test_what_is_private_is_named_in_the_footer(cli):
    assert "Background:private,andleftout" in on_paper(cli, "roll stargate --seed 3")
