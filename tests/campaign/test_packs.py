"""Homebrew packs and `campaign.toml`."""

import json
import zipfile
from pathlib import Path

import pytest

from rollsheet import games, load_rules
from rollsheet.campaign.table_rules import HouseRules, TableRules
from rollsheet.core.errors import Conflict
from rollsheet.games import SHIPPED

TRAVELLER = 'extends = "traveller"\n'


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return Path(name)


def test_a_pack_adds_changes_and_removes_by_id_and_may_extend_another(cli):
    write("base.toml", TRAVELLER + 'remove = ["Careers.Barbarian"]\n[careers.NAVY]\nname = "Fleet"')
    top = write("top.toml", '\ufeffextends = "base.toml"\r\n[skills.tea]\r\nname = "Tea"')
    shipped, pack = load_rules("traveller").pack, load_rules("traveller", packs=[top]).pack
    assert shipped.careers.keys() - pack.careers.keys() == {"barbarian"}
    assert pack.careers["navy"] == shipped.careers["navy"].model_copy(update={"name": "Fleet"})
    assert pack.skills.keys() - shipped.skills.keys() == {"tea"}


@pytest.mark.parametrize("game", SHIPPED)
def test_the_starter_pack_works(cli, game):
    cli(f"pack new {game}")
    assert "playable" in cli(f"pack check packs/my-{game}.toml").stdout
    cli(f"pack new {game}", 2)


@pytest.mark.parametrize("game", SHIPPED)
def test_the_schema_takes_a_pack_that_holds_only_what_differs(cli, game):
    text = cli(f"pack schema {game}").stdout
    assert text.count('"required": [') == 1
    assert {"extends", "remove", "crews", "names"} <= json.loads(text)["properties"].keys()


def test_check_reports_every_mistake_at_once(cli):
    write(
        "ours.toml",
        """extends = "stargate"
remove = ["templates.marin"]
[skills.geology]
name = "Geology"
atribute = "savvy"
[templates.clumsy]
name = "Clumsy"
attributes = { muscle = "lots", flex = "3D", savvy = "3D" }
skills = ["climb", "swimm", "dodge", "drive"]
[templates.giant]
name = "Giant"
attributes = { muscle = "5D", flex = "5D", savvy = "5D" }
skills = ["climb", "swim", "dodge", "drive"]
""",
    )
    errors = cli("pack check ours.toml", 2).stderr
    for expected in (
        "ours.toml: remove[1]: unknown id 'marin'; did you mean 'marine'?",
        "ours.toml: skills.geology.atribute: unknown key 'atribute'; did you mean 'attribute'?",
        "ours.toml: skills.geology.attribute: is missing",
        "ours.toml: templates.clumsy.attributes.muscle: expected a die code such as 3D+1",
        "ours.toml: templates.clumsy.skills[2]: unknown id in [skills]: 'swimm'; did you mean",
        "ours.toml: templates.giant",
    ):
        assert expected in errors


def test_check_finds_a_crew_that_cannot_be_rolled(cli):
    crew = '[crews.elders]\nname = "Elders"\nroles = [{ title = "Sage", require = ["Pilto>=1"] }]'
    write("ours.toml", TRAVELLER + crew)
    assert "did you mean 'Pilot'" in " ".join(cli("pack check ours.toml", 1).stdout.split())


def test_packs_that_extend_each_other_in_a_loop_are_refused(cli):
    write("a.toml", 'extends = "b.toml"')
    write("b.toml", 'extends = "a.toml"')
    assert "a.toml extends b.toml extends a.toml" in cli("pack check a.toml", 2).stderr


def test_a_pack_for_another_game_is_refused(cli):
    write("a.toml", TRAVELLER)
    assert "for traveller, not for dcs" in cli("roll dcs --pack a.toml", 2).stderr


@pytest.mark.parametrize("name", ["../secret.toml", "..\\\\secret.toml", "link.toml"])
def test_no_pack_or_campaign_reads_outside_its_folder(cli, monkeypatch, name):
    secret = write("secret.toml", TRAVELLER).resolve()
    write("table/packs/a.toml", f'extends = "{name}"')
    write("table/campaign.toml", f'[traveller]\npacks = ["{name}"]')
    Path("table/packs/link.toml").symlink_to(secret)
    monkeypatch.chdir("table")
    for command in ("pack check packs/a.toml", "roll traveller"):
        assert "is not a file in the folder" in cli(command, 2).stderr


def test_shared_rules_put_nothing_outside_the_folder(cli):
    with zipfile.ZipFile("odd.zip", "w") as archive:
        archive.writestr("campaign.toml", "")
        archive.writestr("packs/../../escaped.toml", TRAVELLER)
    cli("join odd.zip table", 2)
    assert [path.name for path in Path().iterdir()] == ["odd.zip"]


def test_a_saved_character_takes_its_packs_along(cli):
    write("mine/base.toml", TRAVELLER)
    write("mine/top.toml", 'extends = "base.toml"')
    cli("roll traveller --pack mine/top.toml --save table")
    assert {path.name for path in Path("table/packs").iterdir()} == {"base.toml", "top.toml"}
    cli("check table")
    write("mine/base.toml", TRAVELLER + "# changed")
    assert "same name" in cli("roll traveller --pack mine/top.toml --save table", 2).stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[traveler]", "did you mean 'traveller'"),
        ("[traveller]\nmax-term = 5", "[traveller]: unknown option 'max-term'; did you mean"),
        ("[traveller]\nmax-terms = 99", "expected 1 to 50"),
        ("[traveller]\nmax-terms = 5\nMax-Terms = 6", "given twice"),
        ("max-terms = 5", "belongs under a game's heading"),
        ("format = 2", "newer Rollsheet"),
    ],
)
def test_a_mistake_in_the_campaign_file_is_named(cli, text, message):
    write("campaign.toml", text)
    errors = cli("roll traveller", 2).stderr
    assert "campaign.toml: " in errors
    assert message in errors


def test_setting_house_rules_keeps_comments_and_other_games(cli):
    write(
        "campaign.toml",
        "# Tuesdays\n[Traveller]\nmax-terms = 7  # short lives\n[dcs]\ntone = 'good'\n",
    )
    table = TableRules(Path())
    before = table.source()
    table.set_house_rules("traveller", HouseRules({"max-terms": 5, "retire": "any"}), before)
    assert "max-terms = 5  # short lives" in table.source().decode()
    assert table.house_rules("traveller").options == {"max-terms": 5, "retire": "any"}
    assert table.house_rules("dcs").options == {"tone": "good"}
    with pytest.raises(Conflict):
        table.set_house_rules("dcs", HouseRules(), before)


@pytest.mark.parametrize(
    ("game", "section"),
    [(game, "abilities" if game == "dcs" else "skills") for game in SHIPPED],
)
def test_a_crew_does_without_what_a_later_pack_removes(cli, game, section):
    key, entry = next(iter(getattr(load_rules(game).pack, section).items()))
    level = "5D" if game == "stargate" else 1
    role = f'{{ title = "Expert", require = ["{entry.name}>={level}"] }}'
    write("base.toml", f'extends = "{game}"\n[crews.ours]\nname = "Ours"\nroles = [{role}]')
    top = write("top.toml", f'extends = "base.toml"\nremove = ["{section}.{key}"]')
    assert load_rules(game, packs=[Path("base.toml")]).pack.crews["ours"].roles[0].require
    assert load_rules(game, packs=[top]).pack.crews["ours"].roles[0].require == ()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TRAVELLER + "[skills.tea]\nname = 'A'\n[skills.Tea]\nname = 'B'", "same id as 'tea'"),
        (TRAVELLER + "[careers.navy]\nremove = ['careers.army']", "above the first table"),
        ('extends = "ours"', "did you mean 'ours.toml'"),
    ],
)
def test_a_common_slip_is_named(cli, text, message):
    write("ours.toml", text)
    assert message in cli("pack check ours.toml", 2).stderr


def test_an_installed_game_that_does_not_load_is_named_and_stops_no_other(cli, monkeypatch):
    monkeypatch.setattr(games, "_installed", lambda: {"broken": "no_such_module:GAME"})
    listing = cli("rules")
    assert "traveller" in listing.stdout
    assert "broken does not load" in listing.stderr
    assert "broken does not load" in cli("roll broken", 2).stderr
