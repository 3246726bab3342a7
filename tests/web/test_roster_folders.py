"""The roster's folders, order, search and pages."""

import html
import os
import re
from urllib.parse import parse_qsl

import pytest
from click.testing import CliRunner

import rollsheet
from rollsheet.campaign.character_file import as_duplicate
from rollsheet.campaign.folder import Campaign, open_character
from rollsheet.campaign.purse import read_purse
from rollsheet.campaign.roster import Member
from rollsheet.cli.main import rollsheet as command
from rollsheet.editor.building import Write
from rollsheet.web.app import respond
from rollsheet.web.http import Request
from rollsheet.web.workshop import Workshop


def names(table, **query):
    page = table.get("/", params=query).raise_for_status().text
    return [html.unescape(each) for each in re.findall(r'class="who"> <a [^>]*>([^<]*)', page)]


def filed(table, game="traveller", **settings):
    """The id of a character who has been moved to villains/."""
    table.rolled(game, "vex.toml", name="Vex", **settings)
    who = table.open("vex.toml").character.id
    table.post("/", "make-folder", folder="Villains").raise_for_status()
    table.post("/", "move", file=who, to="villains").raise_for_status()
    return who


def test_a_filed_character_is_listed_in_its_folder_and_found_from_above(table):
    table.rolled("dcs", name="Ila")
    who = filed(table)
    assert (table.files(), table.files("villains")) == (["hero.toml"], ["vex.toml"])
    assert (names(table), names(table, **{"in": "villains"})) == (["Ila"], ["Vex"])
    assert (names(table, q="vex"), names(table, q="ila", **{"in": "villains"})) == (["Vex"], [])
    table.post("/", "move", file=who, to="")
    assert names(table) == ["Ila", "Vex"]


def test_it_is_edited_played_and_binned_where_it_is(table):
    who = filed(table)
    table.post(f"/c/{who}/build", "write", key="notes", text="Sly").raise_for_status()
    table.post(f"/c/{who}/play", "receive", count="50").raise_for_status()
    table.post(f"/c/{who}/play", "pay-in", count="50").raise_for_status()
    assert read_purse(table.folder).contents.balance("traveller") == 50
    table.post(f"/c/{who}/build", "unlock")
    table.post("/", "rename", file=who, text="Lord Vex")
    table.post("/", "duplicate", file=who)
    assert table.files("villains") == ["lord-vex-copy.toml", "lord-vex.toml"]
    assert "Sly" in table.post("/export", "download", file=who, format="text").text
    table.post("/", "delete", file=who)
    binned = re.findall(r'form="ticked" name="file" value="([^"]+)"', table.get("/bin").text)
    assert [each.partition("@")[0] for each in binned] == [
        "villains:lord-vex.toml",
        "villains:vex.toml",
    ]
    table.post("/bin", "restore", file=binned[0])
    assert "Saved in villains/lord-vex.toml" in table.get(f"/c/{who}/build").text
    table.post("/?in=villains", "new", game="dcs")
    assert ("unnamed.toml" in table.files("villains"), table.files()) == (True, [])


def test_the_party_and_a_fight_take_in_subfolders_and_so_does_the_command(table):
    table.rolled("traveller", name="Ila")
    who = filed(table)
    assert "Vex" in table.get("/party").text
    table.post("/encounter", "join", file=who)
    assert [each.opened.sheet.title for each in table.workshop.fight.now().order] == ["Vex"]
    result = CliRunner().invoke(command, ["party", str(table.folder)])
    assert ("Ila" in result.stdout, "Vex" in result.stdout) == (True, True)


def test_a_player_keeps_a_character_that_is_filed(room):
    ann, who = room.phone("Ann"), filed(room.table, player="Ann")
    ann.post(f"/c/{who}/build", data={"do": "write", "key": "notes", "text": "Mine"})
    assert room.table.open("villains/vex.toml").character.answers["notes"] == "Mine"
    assert "villains" not in ann.get(f"/c/{who}/build").text + ann.get("/").text


def test_a_moved_character_still_finds_its_pack_with_no_campaign_file(table):
    table.pack("traveller", 'extends = "traveller"\n')
    table.rolled("traveller")
    (table.folder / "campaign.toml").unlink()
    table.post("/", "make-folder", folder="old")
    table.post("/", "move", file="hero.toml", to="old")
    opened = open_character(table.folder / "old" / "hero.toml")
    assert (opened.character.packs, opened.trouble) == (("ours.toml",), None)


def test_a_move_replaces_nobody_and_a_file_with_no_id_has_an_address(table):
    filed(table)
    (table.folder / "vex.toml").write_text('game = "dcs"\n[answers]\nname = "Other"\n', "utf-8")
    table.post("/", "move", file="vex.toml", to="villains")
    assert table.files("villains") == ["vex-2.toml", "vex.toml"]
    link = re.search(r'href="([^"]+)">Other<', table.get("/?in=villains").text)[1]
    assert "Saved in villains/vex-2.toml" in table.get(link).text


def test_a_copy_that_comes_back_is_merged_into_the_filed_character(table):
    filed(table)
    (table.folder / "copy.toml").write_bytes(table.open("villains/vex.toml").data)
    sent = table.workshop.editor.do(table.open("copy.toml"), Write("notes", "Back")).after
    sent.path.unlink()
    page = table.post("/import", "inspect", files={"upload": ("vex.toml", sent.data)}).text
    fields = dict(re.findall(r'name="(into|arriving|name|shown)" value="([^"]*)"', page))
    table.post("/import", "merge", **fields).raise_for_status()
    assert table.open("villains/vex.toml").character.answers["notes"] == "Back"


@pytest.mark.parametrize("name", ["", "..", "Bin", "packs", "portraits", "table", "VILLAINS"])
def test_a_folder_needs_a_name_of_its_own(table, name):
    filed(table)
    before = sorted(table.folder.iterdir())
    assert table.post("/", "make-folder", folder=name).status_code == 400
    assert sorted(table.folder.iterdir()) == before


def test_no_name_leads_out_of_the_campaign_or_into_another(table):
    table.rolled("traveller")
    data = table.open().data
    for folder in (outside := table.folder.parent / "outside", own := table.folder / "own"):
        folder.mkdir()
        (folder / "x.toml").write_bytes(as_duplicate(data))
    (own / "campaign.toml").write_text("", "utf-8")
    (table.folder / "link").symlink_to(outside)
    (table.folder / "tools").mkdir()
    (table.folder / "tools" / "pyproject.toml").write_text("[project]\n", "utf-8")
    for to in ("..", "..:outside", "../outside", str(outside), "link", "own", "bin", ":", "a\0"):
        assert table.post("/", "move", file="hero.toml", to=to).status_code == 404, to
        assert table.post("/export", "choose", file=f"{to}:x.toml").status_code == 404, to
    assert [row.path.name for row in table.workshop.roster.rows()] == ["hero.toml"]
    assert "more characters in link and own" in table.get("/").text


def test_each_order(table):
    cast = [("Zed", "dcs", "pc"), ("Émile", "traveller", "npc"), ("fay", "exemplar", "npc")]
    for day, (name, game, role) in zip((2, 1, 3), cast, strict=True):
        table.rolled(game, f"{game}.toml", name=name, role=role)
        os.utime(table.folder / f"{game}.toml", (0, day * 86_400))
    assert names(table) == ["Zed", "Émile", "fay"]
    assert names(table, sort="name") == ["Émile", "fay", "Zed"]
    assert names(table, sort="game") == ["Zed", "fay", "Émile"]
    assert names(table, sort="changed") == ["fay", "Zed", "Émile"]


@pytest.fixture
def crew(table):
    for name, age, skills in [
        ("Zoë", 30, "pilot = 2"),
        ("Łukasz", 50, 'pilot = 3, "Gun Combat" = 1'),
        ("Ben", 30, "pilot = 1"),
    ]:
        text = f"""game = "traveller"\n[answers]\nname = "{name}"\norigin = "existing"
            referee-notes = "A traitor"
            "existing.age" = {age}\n"existing.skills" = {{ {skills} }}"""
        (table.folder / f"{age}{len(name)}{skills[8]}.toml").write_text(text, "utf-8")
    table.rolled("stargate", name="Sam", template="marine")
    return table


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("zoe", ["Zoë"]),
        ("ZOË", ["Zoë"]),
        ("lukasz", ["Łukasz"]),
        ("traveller pilot", ["Ben", "Łukasz", "Zoë"]),
        ("traitor", []),
        ("Pilot>=2", ["Łukasz", "Zoë"]),
        ("pilot >= 2, age<=38", ["Zoë"]),
        ("Gun Combat>0", ["Łukasz"]),
        ("zoe Pilot>=2", ["Zoë"]),
        ("ben Pilot>=2", []),
        ("Muscle>=1D", ["Sam"]),
        ("Pilot-2", ["Łukasz", "Zoë"]),
        ("pilot\N{EN DASH}3", ["Łukasz"]),
        ("pilot 3+", ["Łukasz"]),
        ("Gun Combat 1", ["Łukasz"]),
        ("Pilot-2, zoe", ["Zoë"]),
        ("Pilot-1, Gun Combat-1", ["Łukasz"]),
        ("age<=38, Pilot-2", ["Zoë"]),
        ("Pilot-2 Gun Combat>0", ["Łukasz"]),
        ("Firearms-3D+1", ["Sam"]),
    ],
)
def test_search(crew, typed, found):
    assert names(crew, q=typed) == found


def test_a_name_that_looks_like_a_skills_level_is_still_found(crew):
    crew.rolled("stargate", "drone.toml", name="Pilot-9", tags="SG-1")
    assert names(crew, q="Pilot-9") == names(crew, q="SG-1") == ["Pilot-9"]


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("Pilot>=2", ["1 character of Stargate D6, which counts Pilot in dice, as in Pilot>=2D"]),
        ("Pilot-2", ["1 character of Stargate D6, which counts Pilot in dice, as in Pilot>=2D"]),
        ("Pilot>=4D", ["3 characters of Traveller, which does not count Pilot in dice"]),
        ("Social Standing>=7", ["1 character of Stargate D6, which has no Social Standing"]),
        ("zoe Pilot>=2", []),
        ("age<=38", []),
    ],
)
def test_a_search_says_whom_it_could_not_judge(crew, typed, said):
    page = html.unescape(crew.get("/", params={"q": typed}).text)
    assert re.findall(r"Left out: (.*?)\.</p>", page) == said


def test_a_requirement_that_no_game_can_read_says_why(crew):
    assert "expected a name, a comparison and a value" in crew.get("/?q=Pilot>=").text


def test_search_finds_a_career_that_was_left_long_ago(table):
    for seed in range(50):
        made = rollsheet.roll("dark-conspiracy", seed=seed)
        careers = [v for k, v in made.character.answers.items() if k.endswith(".career")]
        first = made.rules.pack.careers[careers[0]].name
        if careers[0] != careers[-1] and first.lower() not in made.sheet.summary.lower():
            break
    else:
        pytest.fail("nobody changed career")
    table.campaign.add(made)
    assert names(table, q=first) == [made.sheet.title]


@pytest.fixture
def crowd(table):
    """130 player characters, of whom the last is the best pilot."""
    for n in range(130):
        text = f"""format = 2\nid = "id{n}x"\ngame = "traveller"\nplayer = "Bo"
            [answers]\nname = "No. {n:03}"
            origin = "existing"\n"existing.skills" = {{ pilot = {1 + (n == 129)} }}"""
        (table.folder / f"{n:03}.toml").write_text(text, "utf-8")
    return table


def test_the_roster_and_the_bin_come_a_page_at_a_time(crowd):
    first, second = names(crowd), names(crowd, page=2)
    assert (len(first), first + second) == (100, [f"No. {n:03}" for n in range(130)])
    assert names(crowd, page=9) == second
    assert 'href="?sort=name&amp;page=2">Next' in crowd.get("/?sort=name").text
    crowd.post("/", "delete", file=[f"{n:03}.toml" for n in range(130)])
    assert [crowd.get(f"/bin?page={n}").text.count(">Restore<") for n in (1, 2)] == [100, 30]


def test_the_players_home_comes_a_page_at_a_time(crowd, room):
    ann = room.phone("Ann")
    assert [ann.get(f"/?page={n}").text.count("/sheet/") for n in (1, 3)] == [50, 30]


def test_the_best_of_a_party_is_the_best_of_every_page(crowd):
    first, last = crowd.get("/party").text, crowd.get("/party?page=4").text
    assert [page.count('<th scope="col">') for page in (first, last)] == [40, 10]
    rows = [re.search(r"</small> Pilot.*?(<th |$)", page)[0] for page in (first, last)]
    assert [row.count('class="best"') for row in rows] == [0, 1]


def test_long_lists_of_people_are_cut_short_and_searched(crowd):
    crowd.workshop.editor.do(crowd.open("129.toml"), Write("name", "Zoë"))
    assert crowd.get("/c/id0x/play").text.count('<option value="id') == 100
    assert re.findall('<option value="(id.*?)"', crowd.get("/c/id0x/play?whom=zoe").text) == [
        "id129x"
    ]
    assert crowd.get("/encounter").text.count('name="file"') == 40
    assert re.findall('name="file" value="(.*?)"', crowd.get("/encounter?npc=zoe").text) == [
        "id129x"
    ]


@pytest.mark.parametrize(
    ("address", "fields"),
    [
        ("/npcs?game=traveller&count=1&seed=1", {}),
        ("/import", {"do": "preview", "text": "Ana Bell 777777 Age 22\nPilot-1"}),
    ],
)
def test_new_characters_are_compared_with_the_roster_without_its_sheets(table, address, fields):
    table.rolled("traveller")
    workshop = Workshop(Campaign(table.folder))
    path, _, query = address.partition("?")
    request = Request("POST" if fields else "GET", path, parse_qsl(query), list(fields.items()))
    assert b'class="sheet card"' in respond(workshop, request).body
    assert [isinstance(each, Member) for each in workshop.roster.characters()] == [False]
