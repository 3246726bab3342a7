"""What a pack can add to Traveller. The pack here uses only what the game's page describes."""

from dataclasses import replace
from fractions import Fraction

import pytest

from rollsheet import evaluate, load_rules, roll
from rollsheet.core.errors import BadInput, Unmet
from rollsheet.core.play import Task
from rollsheet.games.traveller.foundry import actor
from rollsheet.games.traveller.stat_block import stat_block
from tests.pasting import read_pasted

CAREERS = """
[careers.salvor]
name = "Salvor"
basic = ["Mechanical", "Gun Combat", "Gambling", "Zero-G", "Trader", "Sensor Ops"]
enlisted = ["Cutter", "Rigger"]
officers = ["Mate", "Wreck Master"]
starting-skills = ["Zero-G"]
rank-skills = { Cutter = "Vacc Suit", Mate = ["Pilot", "+1 Soc"], "Wreck Master" = "Legal" }
cash = [100, 200, 300, 400, 500, 600, 7_000]
cash-dm = [{ skill = "Gambling", terms = 2 }]
benefits = [
    "Torch", "+1 Edu", { choose = ["Blade", "+1 Dex"] }, "Tool Kit", "Vacc Suit", "Low Passage",
    { name = "Tug Share", dice = "1D6+1" },
]
benefits-dm = [{ rank = 2, dm = 2 }]

[careers.hermit]
name = "Hermit"
basic = ["Survival", "Survival", "Hunting", "Artisan", "Medical", "History"]
enlisted = []
officers = []
"""
CASCADE = """
[skills]
slugs = { name = "Slugs" }
lasers = { name = "Lasers" }
masers = { name = "Masers" }
beams = { name = "Beams", cascade = ["Lasers", "Masers"], others-at-0 = true }
gun-combat = { cascade = ["Slugs", "Beams"] }
"""
PEOPLES = """
[characteristics]
psi = { name = "Psi", dice = "2D6-2" }
luck = { name = "Luck" }

[species.highlander]
name = "Highlander"
modifiers = { End = 2, Dex = -3, Psi = 1 }

[careers.seer]
name = "Seer"
dm = { Psi = 9 }
basic = ["+1 Psi", "Luck", "Admin", "Admin", "Admin", "Admin"]
benefits = ["+2 Luc", "Watch", "Watch", "Watch", "Watch", "Watch"]
"""


@pytest.fixture
def pack(tmp_path):
    def write(*texts):
        (path := tmp_path / "ours.toml").write_text('extends = "traveller"\n' + "".join(texts))
        return [path]

    return write


def skills(sheet):
    return {skill.name: skill.value for skill in sheet.skills}


def gear(sheet):
    return [item.shown for item in sheet.listed("Equipment")]


def test_a_career_with_rank_skills_and_seven_row_tables(life, pack):
    salvor = life("salvor", "777FF7", pack(CAREERS))
    assert skills(salvor.sheet) == {"Vacc Suit": 1, "Zero-G": 1}
    salvor.term(11).term(9)
    assert (salvor["rank"], salvor["Social Standing"]) == ("Wreck Master", 8)
    assert skills(salvor.sheet) == {
        "Legal": 1,
        "Mechanical": 9,
        "Pilot": 1,
        "Vacc Suit": 1,
        "Zero-G": 1,
    }
    assert salvor.sheet.stat("Pilot").working == [("rank: Mate", 1)]
    # Two terms and officer rank 2 give three rolls, at +1 for cash and +2 for benefits.
    salvor.give("retire", "cash", 6, "benefits", 6, 3, "benefits", 1, "1-dexterity")
    assert (salvor["credits"], salvor["Dexterity"]) == (7_000, 8)
    assert (gear(salvor.sheet), salvor.sheet.state) == (["Tug Share ×4"], "legal")
    assert "DM +1 for cash; DM +2 for benefits" in salvor.sheet.story[-1].working


@pytest.mark.parametrize(("face", "terms", "cash"), [(1, 1, 100), (3, 1, 200), (3, 2, 200)])
def test_a_dm_counts_once_for_any_of_its_conditions(life, pack, face, terms, cash):
    salvor = life("salvor", "777FF7", pack(CAREERS))
    for _ in range(terms):
        salvor.term(8, pick=("basic", face))
    assert salvor.give("retire", "cash", 1)["credits"] == cash


def test_a_rank_that_is_won_back_gives_nothing_again(life, pack):
    salvor = life(
        "salvor", "777FF7", pack(CAREERS, "[minor-setbacks.x]\nstory = 'Fell.'\nrule = 'demoted'")
    )
    assert salvor.term(11).term(9).term(6, "x")["rank"] == "Mate"
    assert (salvor.term(10)["rank"], salvor["Legal"]) == ("Wreck Master", 1)


def test_a_career_with_no_ranks_has_no_title_and_no_rolls_for_rank(life, pack):
    hermit = life("hermit", "777FF7", pack(CAREERS)).term(9).term(11)
    assert hermit.picks == 5
    assert (hermit.muster().rolls, hermit["rank"], hermit["officer_rank"]) == (2, None, None)
    assert hermit.sheet.summary == "Hermit, age 26, 2 terms"
    assert "Left on good terms at 26." in [line.text for line in hermit.sheet.story]


def test_a_cascade_asks_which_skill_and_is_played_with_the_best(life, pack):
    salvor = life("salvor", "777FF7", pack(CAREERS, CASCADE)).give(8, "own", "basic", 2)
    assert {choice.id for choice in salvor.now.pending.choices} == {"slugs", "lasers", "masers"}
    table = salvor.give("lasers", "basic", 2, "lasers").now.play()
    assert (salvor["Lasers"], salvor["Gun Combat"]) == (2, None)
    chances = [table.check(Task(each, each)).chance for each in ("gun-combat", "masers", "slugs")]
    assert chances == [Fraction(26, 36), Fraction(15, 36), Fraction(3, 36)]


def test_orders_reach_cascades_rank_skills_and_species(pack):
    rules = load_rules("traveller", packs=pack(CAREERS, CASCADE, PEOPLES))
    for seed in range(5):
        wanted = ["Gun Combat>=2", "Legal>=1", "Psi>=6", "species=Highlander"]
        sheet = roll(rules, seed=seed, settings={"career": "salvor"}, require=wanted).sheet
        assert max(skills(sheet).get(each, 0) for each in ("Slugs", "Lasers", "Masers")) >= 2
        assert (sheet.stat("species").value, sheet.state) == ("Highlander", "legal")
        assert skills(sheet)["Legal"]


def test_a_species_changes_what_is_rolled_and_further_characteristics_grow(life, pack):
    seer = life("seer", "777777", pack(PEOPLES))
    assert seer.give("highlander", 10, 5)["upp"] == "777777"
    seer = life("seer", "777777", pack(PEOPLES))
    seer.character = replace(seer.character, answers={"origin": "rolled", "career": "seer"})
    seer.give("highlander", 7, 2, 7, 7, 7, 7, 10, 5)
    assert (seer["upp"], seer["Psi"], seer["Luck"]) == ("719777", 9, 5)
    assert seer.sheet.stat("Endurance").explained == "Endurance 9 = 7 (rolled) + 2 (Highlander)"
    # 7 + 1 for Psi 9 is a margin of +1: three picks.
    seer.term(7).muster()
    assert (seer["upp"], seer["Psi"], seer["Luck"]) == ("719777", 12, 7)
    assert seer.now.play().check(Task("psi", "Psi")).needs == "2D6+2, for 8 or more"

    ((back, remarks),) = read_pasted(seer.rules, stat_block(seer.sheet))
    assert list(remarks) == []
    for sheet in (seer.sheet, back.sheet):
        system = actor(sheet)["system"]
        assert system["species"] == "Highlander"
        assert system["characteristics"]["psionicStrength"] == {"value": 12}
        assert system["characteristics"]["alternative1"] == {"value": 7, "displayShortLabel": "LUC"}
    assert read_pasted(seer.rules, "Ro UPP 777777-B")[0].made.sheet.stat("Psi").value == 11


@pytest.mark.parametrize("settings", [{"terms": 0}, {"age": 18}])
def test_a_traveller_can_have_no_terms(settings):
    made = roll("traveller", seed=1, settings=settings)
    sheet = evaluate(made.rules, made.character).sheet
    assert (sheet.state, sheet.summary, skills(sheet)) == ("legal", "No career, age 18", {})
    assert (sheet.stat("terms").value, sheet.stat("credits").value) == (0, 0)
    with pytest.raises(Unmet, match="at least one term"):
        roll("traveller", settings=settings | {"career": "navy"})
    with pytest.raises(Unmet, match="at least one term"):
        roll("traveller", settings=settings, require=["Pilot>=1"])


def test_a_ceiling_on_terms_still_gives_a_career():
    for seed in range(10):
        assert roll("traveller", seed=seed, require=["terms<=1"]).sheet.stat("terms").value == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("careers.navy.cash = [1, 2, 3, 4, 5, 6, 7]", "cash: no roll reaches row 7"),
        ("careers.navy.rank-skills = { Captian = 'Pilot' }", "did you mean 'Captain'"),
        ("careers.navy.benefits = [{}, 'a', 'b', 'c', 'd', 'e']", "either `name` or `choose`"),
        ("careers.navy.benefits = ['+1 Psi', 'a', 'b', 'c', 'd', 'e']", "unknown characteristic"),
        ("skills.pilot.cascade = ['Pilot']", "cannot lead back to itself"),
        ("characteristics.x.name = 'Strangeness'", "first three letters must be its own"),
        ("characteristics.x = { name = 'Luck', dice = '1D6-2' }", "between 0 and 33"),
        ("equipment.pistol.skill = 'Gun Combt'", "did you mean 'gun-combat'"),
    ],
)
def test_a_mistake_is_reported(pack, text, message):
    with pytest.raises(BadInput, match=message):
        load_rules("traveller", packs=pack(text))


@pytest.mark.parametrize("career", ["salvor", "hermit", "seer"])
def test_a_rolled_traveller_is_rebuilt_with_advice_and_read_back(pack, career):
    rules = load_rules("traveller", packs=pack(CAREERS, CASCADE, PEOPLES))
    for seed in range(8):
        made = roll(rules, seed=seed, settings={"career": career})
        again = evaluate(rules, made.character, advise=True).sheet
        assert (again.state, list(again.stats())) == ("legal", list(made.sheet.stats()))
        ((back, remarks),) = read_pasted(rules, stat_block(again))
        assert (list(remarks), skills(back.sheet)) == ([], skills(again))
