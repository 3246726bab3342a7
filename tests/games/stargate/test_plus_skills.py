"""Plus skills: who can roll one, at what, and what they add to. The marine has Flex 3D+1."""

import shutil
from pathlib import Path

import pytest

from rollsheet import BadInput, load_rules, roll
from rollsheet.campaign.folder import open_character
from rollsheet.campaign.opening import Opened
from rollsheet.core.character import Entry
from rollsheet.core.sheet import total
from rollsheet.core.throws import fair
from rollsheet.editor import rolls
from rollsheet.editor.accepting import Accept
from rollsheet.editor.editor import Editor

RIFLEMAN = {"firearms": "2D", "m-16": "1D"}


def opened(made):
    return Opened(Path("hero.toml"), b"", made.character, made.sheet, made)


def dice(made, trait="", weapon=""):
    return rolls.ready(opened(made), trait, weapon).check.needs


def test_an_anthropologist_cannot_operate(build):
    with pytest.raises(BadInput) as refusal:
        dice(build(template="anthropologist"), "+Surgery")
    assert str(refusal.value) == (
        "+Surgery: cannot be used until it is learnt, which needs First Aid 2D over Savvy"
    )


def test_a_plus_skill_that_came_within_reach_in_play_must_still_be_learnt(build):
    ledger = [Entry("adjust", trait="flex/dodge", amount=6), Entry("night", amount=2)]
    with pytest.raises(BadInput, match=r"until it is learnt$"):
        dice(build(template="marine", ledger=ledger), "+Acrobatics")
    ledger.append(Entry("buy", trait="flex/dodge/+acrobatics", price=2))
    assert dice(build(template="marine", ledger=ledger), "+Acrobatics") == "1D"


def test_the_texts_acrobat_rolls_2d_for_acrobatics_and_5d_to_dodge(build):
    made = build("3D", "1D", "3D", skills={"dodge": "2D", "+acrobatics": "1D"})
    assert (dice(made, "+Acrobatics"), dice(made, "Dodge")) == ("2D", "5D")


def test_a_plus_skill_takes_two_character_points_even_under_dodge(build):
    made = opened(
        build(template="marine", skills={"dodge": "2D"}, ledger=[Entry("award", amount=9)])
    )
    outcome, spent = rolls.ready(made, "+Acrobatics").check.roll(fair()), 0
    while "point" in outcome.sequels:
        outcome, spent = outcome.sequels["point"].roll(fair()), spent + 1
    assert spent == 2


@pytest.mark.parametrize(
    ("adding", "firearms", "m_16"), [("all", "7D+1", "8D+1"), ("best", "6D+1", "7D+1")]
)
def test_a_specialist_shoots_a_die_better_with_the_m_16(build, adding, firearms, m_16):
    made = build(template="marine", skills=RIFLEMAN, options={"plus-skills": adding})
    assert (dice(made, "Firearms"), dice(made, "Zat")) == (firearms, firearms)
    assert dice(made, weapon="M-16") == m_16


def test_plus_skills_add_once_to_a_specialization_that_its_skill_has_passed(build):
    ledger = [Entry("adjust", trait="flex/firearms", amount=4)]
    made = build(template="marine", skills=RIFLEMAN, ledger=ledger)
    m_16 = made.sheet.stat("Flex/Firearms/M-16")
    assert dice(made, "Firearms") == m_16.shown == "8D+2"
    assert total(m_16.working) == m_16.value
    assert made.quote("m-16").note == "No gain yet: Firearms rolls as well."


def test_a_step_in_a_specialization_is_a_gain_beside_plus_skills(build):
    made = build(template="marine", skills=RIFLEMAN, ledger=[Entry("night", amount=3)])
    offer = made.quote("m-16")
    assert (offer.now, offer.then, offer.price, offer.note) == ("6D+1", "6D+2", 3, "")
    assert made.rules.game.advancement.advise(made.draft, offer).text == "Rolling 8D+2"


def test_a_new_marine_can_be_ordered_who_is_better_with_the_m_16():
    wanted = ["Firearms=7D+1", "M-16>=8D+1"]
    made = roll(load_rules("stargate"), seed=1, settings={"template": "marine"}, require=wanted)
    assert made.sheet.stat("Flex/Firearms/M-16").shown == "8D+1"


def test_a_specialist_saved_by_an_earlier_release_waits_for_the_better_roll(tmp_path):
    saved = Path(__file__).parent / "saved" / "marine-by-2.0.toml"
    waiting = open_character(Path(shutil.copy(saved, tmp_path)))
    assert [str(each) for each in waiting.changes] == [
        "Flex/Firearms/M-16: 7D+1 (6D+1 bought) -> 8D+1 (6D+1 bought)",
        "Flex/Firearms/Pistol: 7D+1 (6D+1 bought) -> 8D+1 (6D+1 bought)",
    ]
    assert rolls.ready(waiting, weapon="M-16").check.needs == "7D+1"
    accepted = Editor().do(waiting, Accept()).after
    assert rolls.ready(accepted, weapon="M-16").check.needs == "8D+1"
