"""Work over many characters or items is not repeated, and its results stay the same."""

import sys

import pytest

import rollsheet
from rollsheet.campaign.character_file import read_character
from rollsheet.campaign.folder import Campaign, ready_to_add
from rollsheet.campaign.own_pack import OwnPack
from rollsheet.campaign.packs import load_rules, shipped_tables
from rollsheet.campaign.roster import Roster
from rollsheet.campaign.unusable import unusable_statistics
from rollsheet.core.evaluate import evaluate
from rollsheet.core.gear_faults import faults_in
from rollsheet.editor.homebrew.drafts import Draft
from rollsheet.games import all_games, find_game

HEADCOUNT = 4
CLUB = '[equipment.war-club]\nname = "War club"\ndamage = "2D6 or so"\n'


@pytest.fixture
def calls_of(monkeypatch):
    """Gives a list that gains the arguments of each later call of a function, from any module."""

    def watch(function):
        calls = []

        def counting(*arguments, **named):
            calls.append(arguments)
            return function(*arguments, **named)

        for name, module in list(sys.modules.items()):
            if name.startswith("rollsheet.") and vars(module).get(function.__name__) is function:
                monkeypatch.setattr(module, function.__name__, counting)
        return calls

    return watch


@pytest.fixture
def campaign(tmp_path):
    """Stargate's humans, made before the table had any homebrew."""
    campaign = Campaign(tmp_path)
    for seed in range(HEADCOUNT):
        campaign.add(rollsheet.roll("stargate", seed=seed, settings={"species": "human"}))
    return campaign


def set_pack(campaign, text):
    campaign.table.pack_folder.mkdir(exist_ok=True)
    (campaign.table.pack_folder / "ours.toml").write_text(f'extends = "stargate"\n{text}')
    campaign.table.file.write_text('[stargate]\npacks = ["ours.toml"]\n')


def draft_of(campaign, path, entry):
    pack = OwnPack(campaign.table, find_game("stargate"))
    return Draft.of_entries(pack, "A step", {path: entry})


def test_a_search_looks_up_shared_rules_once_and_the_next_sees_an_edit(campaign, calls_of):
    set_pack(campaign, "species.human.move = 11\n")
    for seed in range(HEADCOUNT):
        rules = campaign.table.for_new("stargate")
        campaign.add(rollsheet.roll(rules, seed=seed, settings={"species": "human"}))
    roster = Roster(Campaign(campaign.folder))
    with_the_pack = [each for each in roster.characters() if each.character.packs]
    loads = calls_of(load_rules)
    assert [each.waiting for each in roster.with_sheets(with_the_pack)] == [False] * HEADCOUNT
    assert len(loads) == 1

    set_pack(campaign, "species.human.move = 12\n")
    assert [each.waiting for each in roster.with_sheets(with_the_pack)] == [True] * HEADCOUNT


def test_a_new_item_reads_each_character_once_and_rebuilds_nobody(campaign, calls_of):
    set_pack(campaign, '[equipment.lute]\nname = "Lute"\n')
    draft = draft_of(campaign, ("equipment", "drum"), {"name": "Drum"})
    roster = Roster(Campaign(campaign.folder))
    roster.files()
    reads, evaluations = calls_of(read_character), calls_of(evaluate)
    assert draft.affected(roster) == []
    assert len(reads) == HEADCOUNT
    assert len(evaluations) == 2 * HEADCOUNT


def test_a_changed_rule_still_names_those_whom_a_rebuild_would_change(campaign):
    human = shipped_tables(find_game("stargate"))["species"]["human"] | {"move": 11}
    affected = draft_of(campaign, ("species", "human"), human).affected(Roster(campaign))
    assert [each.only_if_rebuilt for each in affected] == [True] * HEADCOUNT
    assert all("Move" in [change.what for change in each.changes] for each in affected)


def faulty_places(tmp_path, text):
    (path := tmp_path / "ours.toml").write_text(f'extends = "traveller"\n{text}')
    return [each.path[1:] for each in unusable_statistics(load_rules("traveller", packs=[path]))]


def test_a_check_tries_only_the_item_that_changed_and_still_reports_the_others(tmp_path, calls_of):
    lute = '[equipment.lute]\nname = "Lute"\n'
    bad_dice = ("war-club", "damage")
    assert faulty_places(tmp_path, CLUB + lute) == [bad_dice]
    tried = calls_of(faults_in)
    assert faulty_places(tmp_path, f"{CLUB}{lute}blast = 3\n") == [bad_dice, ("lute", "blast")]
    names = {gear.name for _, gear in tried}
    assert "Lute" in names
    assert not names & {"War club", "Dagger"}
    assert faulty_places(tmp_path, CLUB + lute) == [bad_dice]
    assert faulty_places(tmp_path, lute) == []


def test_a_change_to_another_table_has_every_item_tried_again(tmp_path, calls_of):
    faulty_places(tmp_path, CLUB)
    tried = calls_of(faults_in)
    faulty_places(tmp_path, f'{CLUB}[skills.falconry]\nname = "Falconry"\n')
    assert {"War club", "Dagger"} <= {gear.name for _, gear in tried}


def test_saving_an_import_works_out_no_sheet_again(cli, tmp_path, calls_of):
    (tmp_path / "crew.csv").write_text("Name,UPP\nAda Bell,777777\nBo Cole,888888\n")
    # The first run loads the command and the game's vocabulary.
    cli("import traveller crew.csv")
    evaluations = calls_of(evaluate)
    cli("import traveller crew.csv")
    unsaved = len(evaluations)
    cli("import traveller crew.csv --save crew")
    assert len(evaluations) == 2 * unsaved

    members = list(Roster(Campaign(tmp_path / "crew")).members())
    assert [(each.sheet.name, each.waiting) for each in members] == [
        ("Ada Bell", False),
        ("Bo Cole", False),
    ]


@pytest.mark.parametrize("game", [each.id for each in all_games()])
def test_a_sheet_that_is_saved_as_it_stands_is_the_one_that_its_file_gives(tmp_path, game):
    rolled, campaign = rollsheet.roll(game, seed=1), Campaign(tmp_path)
    made = evaluate(rolled.rules, rolled.character.with_entry_ids())
    saved, file = ready_to_add(made, tmp_path)
    path = campaign.file_adder()(file)
    assert saved.sheet == campaign.open(path).fresh.sheet
    assert made.sheet.id != saved.sheet.id


def test_a_sheet_that_a_script_has_changed_is_not_what_is_saved(tmp_path):
    rolled, campaign = rollsheet.roll("traveller", seed=1), Campaign(tmp_path)
    made = evaluate(rolled.rules, rolled.character.with_entry_ids())
    made.sheet.attributes = []
    assert not campaign.open(campaign.add(made)).changes


def test_a_change_of_rules_drops_the_rosters_sheets_but_reads_no_file_again(campaign, calls_of):
    set_pack(campaign, "species.human.move = 11\n")
    rules = campaign.table.for_new("stargate")
    path = campaign.add(rollsheet.roll(rules, seed=1, settings={"species": "human"}))
    roster = Roster(Campaign(campaign.folder))
    assert not any(each.waiting for each in roster.members())

    set_pack(campaign, "species.human.move = 12\n")
    reads = calls_of(read_character)
    listed = roster.files()
    assert (len(listed), reads) == (HEADCOUNT + 1, [])
    assert [each.path for each in roster.with_sheets(listed) if each.waiting] == [path]


def test_a_file_with_nothing_accepted_is_listed_as_broken_while_its_pack_is_gone(campaign):
    set_pack(campaign, "")
    (campaign.folder / "typed.toml").write_text('game = "stargate"\npacks = ["ours.toml"]\n')
    roster = Roster(campaign)
    assert len(list(roster.members())) == HEADCOUNT + 1
    (campaign.table.pack_folder / "ours.toml").unlink()
    assert len(list(roster.characters())) == HEADCOUNT
    set_pack(campaign, "")
    assert len(list(roster.characters())) == HEADCOUNT + 1
