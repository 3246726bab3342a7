"""New gear, skills and creatures reach characters who are already made, with nothing to accept."""

import pytest

from rollsheet.campaign.creatures import CreatureKind
from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.table_rules import HouseRules
from rollsheet.core.errors import BadInput
from rollsheet.editor.advancing import Adjust
from rollsheet.editor.editor import Editor, Undo
from rollsheet.editor.trading import Gain, Give
from rollsheet.games import SHIPPED
from rollsheet.referee.orders import Order

SKILLS = {
    "traveller": '[skills.zapping]\nname = "Zapping"\n',
    "stargate": '[skills.zapping]\nname = "Zapping"\nattribute = "flex"\n',
    "dark-conspiracy": '[skills.zapping]\nname = "Zapping"\nattribute = "agility"\n',
    "exemplar": '[skills.zapping]\nname = "Zapping"\nattribute = "intelligence"\n',
    "dcs": '[abilities.zapping]\nname = "Zapping"\ngroup = "combat"\n',
}
GUN = '[equipment.zap-gun]\nname = "Zap gun"\nprice = 0\ndamage = "3D6"\n'
SKILLED_GUN = GUN + 'skill = "Zapping"\n'
COURIER = """[careers.courier]
name = "Courier"
military = true
basic = ["Pilot", "Pilot", "Pilot", "Admin", "Admin", "Admin"]
"""
each_game = pytest.mark.parametrize("game", SHIPPED)


class Table:
    def __init__(self, folder, game):
        self.campaign, self.game, self.file = Campaign(folder), game, folder / "packs" / "ours.toml"
        self.file.parent.mkdir()

    def switch_on(self, text):
        self.file.write_text(f'extends = "{self.game}"\n{text}', "utf-8")
        self.use("ours.toml")

    def use(self, *packs):
        table = self.campaign.table
        table.set_house_rules(self.game, HouseRules({}, packs), table.source())

    def roll(self, serial=0, **settings):
        rules = self.campaign.table.for_new(self.game)
        return self.campaign.add(Order(rules, settings).character(1, serial))

    def do(self, path, *commands):
        Editor().do(self.campaign.open(path), *commands)
        return self.campaign.open(path)

    def departures(self, path):
        return self.campaign.open(path).departures(self.campaign.table)


def gift(name):
    return Give(name, reason="Found")


def damage_of(opened, name="Zap gun"):
    gear = opened.play().equipment.find(name).item.gear
    return gear and gear.damage


@each_game
@pytest.mark.parametrize("had_the_pack", [False, True])
def test_a_character_takes_new_gear_and_skills_at_once(tmp_path, game, had_the_pack):
    table = Table(tmp_path, game)
    if had_the_pack:
        table.switch_on("")
    path = table.roll()
    before = path.read_bytes()
    table.switch_on(SKILLS[game] + SKILLED_GUN)
    assert not table.campaign.open(path).changes
    assert (table.departures(path), path.read_bytes()) == ([], before)

    opened = table.do(
        path, Gain("Zap gun"), gift("zap gun"), Adjust("Zapping", "+1", reason="Drill")
    )
    assert (damage_of(opened), opened.changes, opened.sheet.problems) == ("3D6", (), [])
    assert opened.play().equipment.find("Zap gun").item.quantity == 2
    assert "Zapping" in [skill.name for skill in opened.sheet.skills]


@each_game
@pytest.mark.parametrize("had_the_pack", [False, True])
def test_gear_that_was_only_a_name_gains_its_figures(tmp_path, game, had_the_pack):
    table = Table(tmp_path, game)
    if had_the_pack:
        table.switch_on("")
    given, entered = table.roll(), table.roll(1)
    key = "equipment" if game == "exemplar" else "existing.equipment"
    answers = f'origin = "existing"\n"{key}" = "Zap gun"'
    entered.write_text(f'format = 3\ngame = "{game}"\n[answers]\n{answers}\n')
    table.do(given, gift("Zap gun"))
    if had_the_pack:
        entered.write_text('packs = ["ours.toml"]\n' + entered.read_text())
    table.do(entered, gift("Rope"))
    table.switch_on(GUN)
    for path in (given, entered):
        opened = table.campaign.open(path)
        assert (opened.changes, damage_of(opened)) == ((), "3D6")


@each_game
def test_loot_with_figures_keeps_them_when_the_catalogue_gains_its_name(tmp_path, game):
    table = Table(tmp_path, game)
    path = table.roll()
    table.do(path, Gain("Zap gun", figures={"damage": "2D6"}))
    table.switch_on(GUN)
    opened = table.campaign.open(path)
    assert (opened.changes, damage_of(opened)) == ((), "2D6")


def test_undo_reaches_back_past_the_switching_on(tmp_path):
    table, editor = Table(tmp_path, "traveller"), Editor()
    path = table.roll()
    before = table.campaign.open(path).character
    editor.do(table.campaign.open(path), gift("Rope"))
    table.switch_on(GUN)
    editor.do(table.campaign.open(path), Gain("Zap gun"))
    for _ in range(2):
        editor.do(table.campaign.open(path), Undo())
    assert table.campaign.open(path).character == before


def test_a_pack_that_also_changes_things_gives_its_gear_and_offers_the_rest(tmp_path):
    table = Table(tmp_path, "traveller")
    path = table.roll()
    table.switch_on(GUN + '[equipment.pistol]\ndamage = "9D6"\n')
    opened = table.do(path, Gain("Zap gun"), gift("Pistol"))
    assert (damage_of(opened), damage_of(opened, "Pistol")) == ("3D6", "2D6+2")
    assert table.departures(path) == ["packs are none (the table: ours.toml)"]


def test_only_a_draft_is_offered_a_rebuild_for_a_new_career(tmp_path):
    table = Table(tmp_path, "traveller")
    finished = table.roll()
    draft = tmp_path / "draft.toml"
    draft.write_text('format = 3\ngame = "traveller"\n')
    table.switch_on(COURIER)
    assert (bool(table.departures(finished)), bool(table.departures(draft))) == (False, True)


def test_new_standard_issue_changes_nobody_who_was_made_without_it(tmp_path):
    table = Table(tmp_path, "stargate")
    path = table.roll()
    table.switch_on(GUN + "basic = true\n")
    opened = table.campaign.open(path)
    assert (opened.changes, opened.play().equipment.named("Zap gun")) == ((), [])
    assert table.departures(path)


def test_a_skill_that_needs_a_new_attribute_is_left_out_and_the_gear_is_not(tmp_path):
    table = Table(tmp_path, "exemplar")
    path = table.roll()
    luck = '[attributes.luck]\nname = "Luck"\n[skills.omens]\nname = "Omens"\nattribute = "luck"\n'
    table.switch_on(luck + GUN)
    opened = table.do(path, Gain("Zap gun"))
    assert (damage_of(opened), "omens" in opened.now.rules.pack.skills) == ("3D6", False)


def test_a_new_subskill_of_a_listed_skill_is_an_addition(tmp_path):
    table = Table(tmp_path, "exemplar")
    path = table.roll()
    table.switch_on('[skills.melee-attack]\nsubskills.Whip = ["Bullwhip"]\n')
    assert "Whip" in table.campaign.open(path).now.rules.pack.skills["melee-attack"].subskills
    assert table.departures(path) == []


def test_a_broken_pack_holds_up_nobody_who_was_made_without_it(tmp_path):
    table = Table(tmp_path, "traveller")
    path = table.roll()
    table.switch_on(GUN)
    table.file.write_text("[")
    with pytest.raises(BadInput):
        table.campaign.table.for_new("traveller")
    assert table.do(path, gift("Rope")).changes == ()


def test_gear_from_a_pack_that_is_switched_off_stands_until_the_change_is_accepted(tmp_path):
    table = Table(tmp_path, "traveller")
    path = table.roll()
    table.switch_on(GUN)
    table.do(path, Gain("Zap gun"))
    table.use()
    opened = table.campaign.open(path)
    (held,) = [item for item in opened.sheet.listed("Equipment") if item.name == "Zap gun"]
    assert (bool(opened.changes), held.stats[0].value) == (True, "3D6")
    table.use("ours.toml")
    assert table.campaign.open(path).changes == ()


def test_a_new_species_and_a_military_career_change_no_traveller(tmp_path):
    table = Table(tmp_path, "traveller")
    table.switch_on("")
    paths = [table.roll(serial, terms=6) for serial in range(40)]
    assert any(b'.draft"' in path.read_bytes() for path in paths), "nobody was drafted"
    table.switch_on(COURIER + '[species.aslan]\nname = "Aslan"\nmodifiers = { Str = 2 }\n')
    assert [each for path in paths for each in table.campaign.open(path).changes] == []


def test_a_new_creature_can_join_a_fight_at_once(tmp_path):
    table = Table(tmp_path, "stargate")
    values = '{ Muscle = "5D", Flex = "2D", Savvy = "1D", Equipment = "Zap gun" }'
    table.switch_on(f'{GUN}[creatures.crab]\nname = "Crab"\nvalues = {values}')
    assert damage_of(CreatureKind("stargate", "crab").opened(table.campaign)) == "3D6"


@each_game
def test_a_skill_of_ones_own_naming_stays_when_the_pack_lists_it(tmp_path, game):
    table = Table(tmp_path, game)
    table.switch_on("")
    path = table.roll()
    under = {
        "stargate": "Flex/",
        "dark-conspiracy": "Agility/",
        "exemplar": "Intelligence/",
        "dcs": "Combat/",
    }
    table.do(path, Adjust(under.get(game, "") + "Zapping", "+2", new=True, reason="Drill"))
    table.switch_on(SKILLS[game])
    assert list(map(str, table.campaign.open(path).changes)) == []
