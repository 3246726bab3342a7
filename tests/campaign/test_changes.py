"""What happens to a saved character when its inputs, its rules or its table change."""

from pathlib import Path

import pytest

from rollsheet.campaign.folder import Campaign
from rollsheet.core.errors import Conflict, Refusal
from rollsheet.editor.accepting import Accept, Rebuild
from rollsheet.editor.building import Choose, Write
from rollsheet.editor.command import mark
from rollsheet.editor.editor import Editor

PACK = """\
extends = "stargate"
[templates.geologist]
name = "Geologist"
attributes = {{ muscle = "{muscle}", flex = "{flex}", savvy = "3D" }}
skills = ["climb", "swim", "dodge", "drive", "survival"]
"""
KIM = """\
game = "stargate"
packs = ["ours.toml"]
[answers]
name = "Kym"
template = "geologist"
skills = { "muscle/climb" = "2d", "muscle/swim" = "2D", "flex/drive" = "2D", "flex/dodge" = "1D" }
"""
SCOUTS = 'extends = "traveller"\n[careers.scouts]\n'


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def edit(name, old, new):
    write(name, Path(name).read_text("utf-8").replace(old, new, 1))


def move_a_die_to_flex():
    write("packs/ours.toml", PACK.format(muscle="2D", flex="4D"))


@pytest.fixture
def kim(cli, cli_json):
    """A geologist of Muscle 3D and Flex 3D, saved and accepted. Calling it gives her JSON."""
    write("packs/ours.toml", PACK.format(muscle="3D", flex="3D"))
    write("campaign.toml", '[stargate]\npacks = ["ours.toml"]\n')
    write("kim.toml", KIM)
    cli("accept kim.toml")
    return lambda: cli_json("show kim.toml")[0]


def test_an_edit_by_hand_takes_effect(kim, cli):
    edit("kim.toml", '"flex/dodge" = "1D"', '"savvy/survival" = "1D"')
    assert kim()["totals"]["Savvy/Survival"] == "4D"
    cli("check kim.toml")


def test_a_change_that_leaves_the_sheet_alone_is_nothing(kim, cli):
    before = Path("kim.toml").read_bytes()
    edit("packs/ours.toml", "[templates", "[species.jaffa]\nmax-move = 14\n[templates")
    assert cli("show kim.toml --private").stderr == ""
    cli("check kim.toml")
    assert Path("kim.toml").read_bytes() == before


def test_a_change_that_alters_the_sheet_waits_for_accept(kim, cli):
    move_a_die_to_flex()
    assert kim()["attributes"]["Muscle"] == "3D"
    assert "Muscle: 3D -> 2D" in cli("show kim.toml").stderr
    assert "Muscle/Climb: 5D -> 4D" in cli("check kim.toml", 1).stdout
    assert "Flex: 3D -> 4D" in cli("accept kim.toml").stdout
    assert kim()["attributes"] == {"Muscle": "2D", "Flex": "4D", "Savvy": "3D"}
    cli("check kim.toml")


def test_no_typo_fix_award_or_adjustment_takes_the_change_in_passing(kim, cli):
    move_a_die_to_flex()
    edit("kim.toml", 'name = "Kym"', 'name = "Kim"')
    cli("advance . --end-night 9")
    cli("advance kim.toml --adjust Savvy=+1 --reason Training")
    now = kim()
    assert (now["name"], now["facts"]["character_points"]) == ("Kim", 9)
    assert now["attributes"] == {"Muscle": "3D", "Flex": "3D", "Savvy": "3D+1"}
    assert now["totals"]["Savvy/Survival"] == "3D+1"
    for flags in ("--buy Survival", "--adjust Climb=+1 --reason Training"):
        assert "accept the change first" in cli(f"advance kim.toml {flags}", 2).stderr
    cli("accept kim.toml")
    assert kim()["attributes"] == {"Muscle": "2D", "Flex": "4D", "Savvy": "3D+1"}


def test_entries_made_while_a_change_waits_outlive_the_pack(kim, cli):
    move_a_die_to_flex()
    cli("advance kim.toml --award 9 --adjust Savvy=+1 --reason Training")
    waiting = kim()
    write("packs/ours.toml", 'extends = "stargate"')
    assert kim() == waiting
    Path("packs/ours.toml").unlink()
    assert kim() == waiting


def test_a_hand_edit_of_a_trait_that_the_change_alters_waits_with_it(kim):
    before = kim()
    move_a_die_to_flex()
    edit("kim.toml", '"muscle/climb" = "2d", ', "")
    assert kim() == before


def test_keep_follows_a_renamed_skill_and_a_removed_one_follows_its_attribute(kim, cli):
    renaming = 'remove = ["skills.swim"]\n[skills.climb]\nname = "Scramble"\n[templates'
    edit("packs/ours.toml", "[templates", renaming)
    cli("accept kim.toml --keep")
    cli("advance kim.toml --adjust Muscle=+1 --reason Training")
    muscle = {key: total for key, total in kim()["totals"].items() if key.startswith("Muscle/")}
    # No figure changed, so nothing was kept: the lost skill goes by what the file calls it.
    assert muscle == {"Muscle/Scramble": "5D+1", "Muscle/swim": "5D+1"}


def test_a_purchase_that_the_new_rules_do_not_count_cannot_be_taken_back_meanwhile(kim, cli):
    cli("advance . --end-night 9")
    cli("advance kim.toml --buy Climb")
    write("packs/ours.toml", 'extends = "stargate"')
    assert "alters entry 2 too" in cli("advance kim.toml --undo", 2).stderr


def test_values_kept_for_a_life_cut_short_lapse_when_the_career_comes_back(cli, cli_json):
    write("packs/ours.toml", SCOUTS)
    cli(
        "roll traveller --seed 1 --set career=scouts --set name=Vet --pack packs/ours.toml --save ."
    )
    (before,) = cli_json("show vet.toml")
    write("packs/ours.toml", 'extends = "traveller"\nremove = ["careers.scouts"]')
    cli("accept vet.toml --keep")
    write("packs/ours.toml", SCOUTS)
    cli("accept vet.toml")
    (after,) = cli_json("show vet.toml")
    assert after | {"ledger": []} == before


def test_a_broken_or_renamed_pack_does_not_stop_printing_and_a_rebuild_mends_it(kim, cli):
    before = kim()
    Path("packs/ours.toml").rename("packs/new.toml")
    write("packs/ours.toml", "extends = ")
    assert kim() == before
    assert "not valid TOML" in cli("check kim.toml", 2).stderr
    edit("campaign.toml", "ours", "new")
    cli("accept kim.toml --rebuild")
    cli("check kim.toml")


def test_a_builder_cannot_change_a_choice_while_a_change_waits(kim):
    move_a_die_to_flex()
    campaign = Campaign(Path())
    opened = campaign.open(Path("kim.toml"))
    with pytest.raises(Refusal, match="accept the change first"):
        Editor().do(opened, Choose("template", "marine"))
    assert Editor().do(opened, Write("name", "Kim")).after.changes


def test_keep_holds_the_old_values_as_adjustments_and_prices_follow_them(kim, cli):
    before = kim()
    move_a_die_to_flex()
    cli("accept kim.toml --keep")
    after = kim()
    assert (after["attributes"], after["totals"]) == (before["attributes"], before["totals"])
    assert {line["reason"] for line in after["ledger"]} == {"kept through a change of rules"}
    cli("check kim.toml")
    cli("advance . --end-night 9")
    cli("advance kim.toml --buy Climb")
    assert (kim()["totals"]["Muscle/Climb"], kim()["ledger"][-1]["price"]) == ("5D+1", 5)


@pytest.mark.parametrize("seed", range(6))
def test_a_veteran_outlives_a_change_that_would_rewrite_its_life(cli, cli_json, seed):
    write("packs/ours.toml", SCOUTS)
    who = "--set career=scouts --set name=Vet"
    cli(f"roll traveller --seed {seed} {who} --pack packs/ours.toml --save .")
    kept = ("finished", "attributes", "skills", "facts", "lists", "story", "conditions")
    (before,) = cli_json("show vet.toml")
    write("packs/ours.toml", SCOUTS + "dm = { Dex = 2, Edu = 2, Soc = 2 }\npension = true")
    cli("check vet.toml", 1)
    assert cli_json("show vet.toml") == [before]
    cli("accept vet.toml --keep")
    (after,) = cli_json("show vet.toml")
    assert {key: after[key] for key in kept} == {key: before[key] for key in kept}
    cli("advance vet.toml --adjust Strength=+1 --money 7 --reason Training")
    (later,) = cli_json("show vet.toml")
    assert later["attributes"]["Strength"] == before["attributes"]["Strength"] + 1
    assert int(later["facts"]["upp"][0], 16) == later["attributes"]["Strength"]
    assert later["facts"]["credits"] == before["facts"]["credits"] + 7


def test_a_choice_that_became_illegal_is_kept_and_flagged(kim, cli):
    write("packs/ours.toml", 'extends = "stargate"')
    assert kim()["facts"]["template"] == "Geologist"
    cli("accept kim.toml --unfinish")
    assert [p["where"] for p in kim()["problems"]] == ["template"]
    assert 'template = "geologist"' in Path("kim.toml").read_text("utf-8")


def test_keeping_private_text_does_not_copy_it_into_the_ledger(kim, cli):
    edit("kim.toml", "[answers]", '[answers]\nbackground = "Sesame"')
    cli("accept kim.toml")
    write("packs/ours.toml", 'extends = "stargate"')
    cli("accept kim.toml --keep")
    assert "Sesame" in cli("show kim.toml --private").stdout
    assert "Sesame" not in cli("show kim.toml").output
    assert Path("kim.toml").read_text("utf-8").count("Sesame") == 1


def test_a_change_that_would_leave_dice_to_spend_does_not_stop_an_award(kim, cli):
    edit("packs/ours.toml", "[templates", '[creation]\nskill-dice = "8D"\n[templates')
    cli("advance . --end-night 9")
    assert (kim()["finished"], kim()["facts"]["character_points"]) == (True, 9)
    cli("advance kim.toml --undo")
    assert kim()["ledger"] == []


def test_a_character_keeps_its_creation_options_and_is_offered_a_rebuild(cli, cli_json):
    write("campaign.toml", "[exemplar]\nbudget = 40\n")
    cli("roll exemplar --seed 1 --set name=Old --save .")
    assert cli_json("roll exemplar --option budget=25")[0]["facts"]["budget"] == 25
    write("campaign.toml", "[exemplar]\nbudget = 50\n")
    assert cli_json("show old.toml")[0]["facts"]["budget"] == 40
    assert "Points for a new character: 40 (the table: 50)" in cli("check old.toml").stdout
    cli("accept old.toml --rebuild")
    assert cli_json("show old.toml")[0]["facts"]["budget"] == 50
    assert cli_json("show bin/old.toml")[0]["facts"]["budget"] == 40


def test_an_option_in_play_reaches_only_future_entries(kim, cli):
    low_roll = "--dice '1 1 1' --dice '6 6 6 6 6'"
    cli("advance . --end-night 99")
    cli(f"advance kim.toml --buy Muscle {low_roll}")
    edit("campaign.toml", "]\n", ']\nattribute-roll = "example"\n')
    cli(f"advance kim.toml --buy Flex {low_roll}")
    assert kim()["attributes"] == {"Muscle": "3D+1", "Flex": "3D", "Savvy": "3D"}
    assert kim()["facts"]["character_points"] == 99 - 30 - 15


def test_with_its_pack_missing_a_character_is_listed_shown_and_printed_untouched(kim, cli):
    before, data = kim(), Path("kim.toml").read_bytes()
    Path("packs/ours.toml").unlink()
    assert kim() == before
    assert "read-only" in cli("show . -o kim.pdf").stderr
    assert "Kym" in cli("party .").stdout
    for command in ("accept kim.toml", "advance kim.toml --award 3", "edit kim.toml"):
        assert "read-only" in cli(command, 2).stderr
    assert Path("kim.toml").read_bytes() == data


def test_a_subfolder_plays_under_the_campaign_above_it(kim, cli):
    cli("roll stargate --set template=geologist --set name=Sub --save npcs")
    move_a_die_to_flex()
    assert "Muscle: 3D -> 2D" in cli("check npcs", 1).stdout


def test_a_player_who_joins_gets_the_same_totals_and_no_characters(kim, cli, cli_json):
    cli("share -o rules.zip")
    cli("join rules.zip player")
    files = {path.name for path in Path("player").rglob("*.toml")}
    assert files == {"campaign.toml", "ours.toml"}
    write("player/kim.toml", KIM)
    assert cli_json("show player/kim.toml") == [kim()]
    move_a_die_to_flex()
    cli("share -o rules.zip --force")
    assert "--force" in cli("join rules.zip player", 2).stderr
    cli("join rules.zip player --force")
    cli("accept player/kim.toml")
    assert cli_json("show player/kim.toml")[0]["attributes"]["Flex"] == "4D"
    assert '"3D"' in Path("player/bin/ours.replaced").read_text("utf-8")


def test_a_character_of_a_game_that_is_not_installed_is_still_shown_and_printed(kim, cli):
    Path("kim.toml").write_bytes(Path("kim.toml").read_bytes().replace(b"stargate", b"elsewhere"))
    for name in ("text", "statblock", "pdf"):
        assert "read-only" in cli(f"show kim.toml --format {name} -o out --force").stderr


def test_a_builder_that_was_already_open_does_not_take_a_change_in_passing(kim, cli):
    campaign = Campaign(Path())
    opened = campaign.open(Path("kim.toml"))
    move_a_die_to_flex()
    Editor().do(opened, Write("name", "Kim"))
    assert (kim()["name"], kim()["attributes"]["Muscle"]) == ("Kim", "3D")
    assert "Muscle: 3D -> 2D" in cli("check kim.toml", 1).stdout


def test_accept_takes_only_the_change_that_was_shown(kim, cli):
    move_a_die_to_flex()
    campaign = Campaign(Path())
    opened = campaign.open(Path("kim.toml"))
    write("packs/ours.toml", PACK.format(muscle="4D", flex="2D"))
    assert campaign.open(opened.path).version != opened.version
    Editor().do(opened, Accept())
    assert "Muscle: 2D -> 4D" in cli("check kim.toml", 1).stdout


def test_a_difference_does_not_quote_private_text(kim, cli):
    edit("kim.toml", "[answers]", '[answers]\nbackground = "Sesame"')
    cli("accept kim.toml")
    write("packs/ours.toml", 'extends = "stargate"')
    report = cli("check kim.toml", 1).output + cli("check kim.toml --format json", 1).output
    assert "Finished: yes -> no" in report
    assert "Sesame" not in report + cli("show kim.toml").output


def test_keep_on_a_folder_changes_no_file_if_it_refuses_one(kim, cli):
    write("zed.toml", KIM.partition("skills =")[0])
    cli("accept zed.toml")
    move_a_die_to_flex()
    before = Path("kim.toml").read_bytes()
    assert "zed.toml: a draft" in cli("accept . --keep", 2).stderr
    assert Path("kim.toml").read_bytes() == before


def test_keep_holds_a_native_language_that_the_pack_lost(cli, cli_json):
    write("packs/ours.toml", 'extends = "dcs"')
    cli("roll dcs --seed 1 --set language=spanish --set name=Ana --pack packs/ours.toml --save .")
    (before,) = cli_json("show ana.toml")
    write("packs/ours.toml", 'extends = "dcs"\nremove = ["abilities.spanish"]')
    cli("accept ana.toml --keep")
    assert cli_json("show ana.toml")[0]["totals"] == before["totals"]


def test_a_characters_own_option_in_play_is_named_unless_the_table_overrules_it(kim, cli):
    edit("kim.toml", "[answers]", '[options]\nnew-skill-cost = "half"\n[answers]')
    departure = "A new skill's first step costs: half the price (the table: the full price)"
    assert departure in cli("check kim.toml").stdout
    edit("campaign.toml", "]\n", ']\nnew-skill-cost = "full"\n')
    assert "half" not in cli("check kim.toml").stdout


def resharpen_the_sniper():
    sniper = '[templates.sniper]\nattributes = { muscle = "4D", flex = "2D", savvy = "3D" }\n'
    edit("packs/ours.toml", "[templates", sniper + "[templates")


@pytest.mark.parametrize(("shown_between", "flex"), [(False, "3D"), (True, "4D")])
def test_when_a_file_and_its_rules_have_both_changed_it_says_so_and_waits(
    kim, cli, shown_between, flex
):
    edit("kim.toml", 'template = "geologist"', 'template = "sniper"')
    if shown_between:
        assert kim()["attributes"]["Flex"] == "4D"
    resharpen_the_sniper()
    report = cli("check kim.toml", 1).stdout
    assert f"Flex: {flex} -> 2D" in report
    assert ("the file and its rules have both changed" in report) != shown_between
    cli("advance kim.toml --money 5 --reason Pay")
    assert kim()["attributes"]["Flex"] == flex
    cli("accept kim.toml")
    assert kim()["attributes"]["Flex"] == "2D"


def test_a_hand_written_file_is_guarded_once_it_has_been_shown_and_is_not_rewritten(kim, cli):
    write("kim.toml", KIM)
    assert kim()["attributes"]["Flex"] == "3D"
    move_a_die_to_flex()
    assert kim()["attributes"]["Flex"] == "3D"
    assert "Flex: 3D -> 4D" in cli("check kim.toml", 1).stdout
    assert Path("kim.toml").read_text("utf-8") == KIM


def test_a_hand_edit_takes_effect_though_a_pack_was_reworded(kim):
    edit("kim.toml", '"flex/dodge" = "1D"', '"savvy/survival" = "1D"')
    edit("packs/ours.toml", 'name = "Geologist"', 'name = "Rock Doctor"\nblurb = "Taps things."')
    assert (kim()["totals"]["Savvy/Survival"], kim()["facts"]["template"]) == ("4D", "Rock Doctor")


def test_a_rebuild_takes_only_the_pack_that_was_previewed(kim):
    write("packs/new.toml", PACK.format(muscle="2D", flex="4D"))
    edit("campaign.toml", "ours", "new")
    opened = Campaign(Path()).open(Path("kim.toml"))
    previewed = Rebuild(seen=mark(Rebuild().target(opened)))
    write("packs/new.toml", PACK.format(muscle="4D", flex="2D"))
    with pytest.raises(Conflict):
        Editor().do(opened, previewed)
    assert Path("kim.toml").read_bytes() == opened.data


def test_accept_keeps_a_copy_and_never_makes_a_draft_unasked(kim, cli):
    cli("roll stargate --seed 1 --set template=marine --set name=Al --save .")
    edit("packs/ours.toml", "[templates", '[creation]\nskill-dice = "8D"\n[templates')
    files = {path: path.read_bytes() for path in Path().glob("*.toml")}
    assert "--unfinish" in cli("accept .", 2).stderr
    assert {path: path.read_bytes() for path in files} == files
    cli("accept . --unfinish")
    assert not kim()["finished"]
    assert Path("bin/kim.toml").read_bytes() == files[Path("kim.toml")]


def test_a_skill_kept_through_a_move_to_another_attribute_is_one_skill(kim, cli):
    edit("packs/ours.toml", "[templates", '[skills.swim]\nattribute = "flex"\n[templates')
    edit("packs/ours.toml", 'muscle = "3D", flex = "3D"', 'muscle = "4D", flex = "2D"')
    cli("accept kim.toml --keep")
    cli("advance . --end-night 9")
    cli("advance kim.toml --buy Swim")
    assert {k: v for k, v in kim()["totals"].items() if "Swim" in k} == {"Flex/Swim": "5D+1"}


def test_party_shows_what_show_does_whatever_is_stored(kim, cli, cli_json):
    edit("kim.toml", '"attribute:muscle" = 9', '"attribute:muscle" = 15')
    (party,) = cli_json("party .")
    assert party["attributes"]["Muscle"]["values"] == [kim()["attributes"]["Muscle"]]
    assert "shown as last accepted" in cli("party .").stderr
