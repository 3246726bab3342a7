"""The roster, files in and out, and the referee's pages."""

import html
import io
import json
import re
import zipfile

import pytest
from openpyxl import load_workbook
from pypdf import PdfReader

from rollsheet.campaign.sharing import bin_rules_file
from rollsheet.formats.export import formats_for
from rollsheet.games import all_games


def hidden(answer, name):
    return html.unescape(re.search(rf'name="{name}" value="([^"]*)"', answer.text)[1])


def listed_names(answer):
    return re.findall(r'class="who"> <a [^>]+>([^<]+)', answer.text)


def test_an_empty_folder_welcomes_with_every_game_and_is_left_empty(table):
    page = html.unescape(table.get("/").text)
    assert all(game.blurb in page for game in all_games())
    assert list(table.folder.iterdir()) == []
    answer = table.post("/", "roll", game="stargate")
    assert table.open(*table.files()).sheet.state == "legal"
    assert answer.url.path == f"/c/{table.open(*table.files()).character.id}"


def test_the_roster_filters_and_one_broken_file_is_one_row(table):
    table.rolled("traveller", "a.toml", name="Ana", tags="Crew", player="Sam")
    table.rolled("dcs", "b.toml", name="Bo", role="npc")
    table.begun("stargate", {"name": "Cy"}, "c.toml")
    (table.folder / "d.toml").write_text("game = ", encoding="utf-8")
    for query, names in {
        "": ["Ana", "Cy", "Bo"],
        "q=sam+TRAV": ["Ana"],
        "role=npc": ["Bo"],
        "tag=crew": ["Ana"],
        "state=draft": ["Cy"],
    }.items():
        assert listed_names(table.get(f"/?{query}")) == names
    assert table.get("/").text.count('class="broken"') == 1


def test_duplicate_rename_bin_and_restore(table):
    table.rolled("traveller", name="Ana")
    table.post("/", "duplicate", file="hero.toml")
    table.post("/", "rename", file="ana-copy.toml", text="花子 / CON")
    assert table.files() == ["hero.toml", "花子-con.toml"]
    saved = table.get("/c/花子-con.toml/file").content
    table.post("/", "delete", file=table.files())
    assert table.files() == []
    assert "花子 / CON" in table.get("/bin").text
    table.post("/bin", "restore", file="花子-con.toml")
    assert table.open("花子-con.toml").data == saved


def test_an_upload_shows_waivers_and_departures_before_it_is_added(table):
    table.begun("exemplar", {"name": "Sly", "budget": 1, "ratings": {"will": 1}})
    table.edit("waive", problem="ratings:overspent", reason="The referee winked")
    sent = table.open().data
    table.open().path.unlink()
    table.house_rules("[exemplar]\nnegative-refund = false\n")
    preview = table.post("/import", "inspect", files={"upload": ("../sly.toml", sent)})
    assert "The referee winked" in preview.text
    assert "below +0: gives points back (the table: gives nothing back)" in preview.text
    assert table.files() == ["campaign.toml"]
    table.post("/import", "add", arriving=hidden(preview, "arriving"))
    assert table.open("sly.toml").data == sent
    refused = table.post("/import", "inspect", files={"upload": ("photo.toml", b"\xff\xd8")})
    assert "photo.toml: line 1 is not UTF-8" in refused.text


def test_pasting_keeps_only_the_ticked(table):
    text = "Ana Bell 777777 Age 22\nPilot-1\n\nBo Cole 888888 Age 26\nMedical-2"
    preview = table.post("/import", "preview", text=text)
    assert "2 characters found" in preview.text
    assert table.files() == []
    shown = hidden(preview, "shown")
    table.post("/import", "keep", text=text, shown=shown, add=shown.split()[1])
    assert table.files() == ["bo-cole.toml"]
    refused = table.post("/import", "preview", text="Dear diary")
    assert refused.status_code == 400
    assert "Dear diary</textarea>" in refused.text


def printed(answer):
    assert answer.status_code == 200
    if "spreadsheetml" in answer.headers["Content-Type"]:
        return str(list(load_workbook(io.BytesIO(answer.content)).active.values))
    if answer.headers["Content-Type"] != "application/pdf":
        return answer.text
    return " ".join(page.extract_text() for page in PdfReader(io.BytesIO(answer.content)).pages)


@pytest.mark.parametrize("name", formats_for("stargate"))
def test_an_export_leaves_private_text_out(table, name):
    table.rolled("stargate", name="Noor")
    table.edit("write", key="background", text="Doubleagent")
    text = printed(table.post("/export", "download", file="hero.toml", format=name))
    assert "noor" in text.lower()
    assert "Doubleagent" not in text


def test_exports_of_many_of_private_text_and_of_a_blank_sheet(table):
    table.rolled("stargate", name="Noor")
    table.rolled("dcs", "other.toml", name="Edda")
    table.edit("write", key="background", text="Doubleagent")
    assert 'value="foundry"' in table.get("/export?file=hero.toml").text
    choices = table.post("/export", "choose", file=table.files()).text
    assert 'value="foundry"' not in choices
    assert "Foundry VTT actor is only for characters of Traveller and Stargate D6" in choices
    both = table.post("/export", "download", file=table.files(), format="markdown", private=1)
    notes = zipfile.ZipFile(io.BytesIO(both.content))
    text = "".join(notes.read(name).decode() for name in notes.namelist())
    assert all(word in text for word in ("Noor", "Edda", "Doubleagent"))
    blank = table.post(
        "/export", "blank", game="stargate", format="pdf", layout="blank", paper="letter"
    )
    assert PdfReader(io.BytesIO(blank.content)).pages[0].mediabox.width == 612


def test_a_crew_is_shown_printed_and_kept_as_shown(table):
    address = "/npcs?game=traveller&count=1&crew=free-trader&seed=7"
    page = table.get(address).text
    names = [html.unescape(name) for name in re.findall(r"</p> <h2>([^<]+)", page)]
    cards = re.findall(r'name="card" value="([^"]+)"', page)
    assert len(set(names)) == len(cards) == 6
    paper = printed(table.post(address, "print", format="pdf", layout="cards")).lower()
    assert all(name.split()[0].lower() in paper for name in names)
    assert table.post(address.replace("=7", "=8"), "keep", card=cards[2]).status_code == 409
    table.post(address, "keep", card=cards[2])
    assert [table.open(file).sheet.name for file in table.files()] == [names[2]]


def test_an_order_that_cannot_be_met_is_explained(table):
    order = {"game": "stargate", "count": 1, "require": "Muscle>=6D", "set.species": "human"}
    answer = table.get("/npcs", params=order)
    assert answer.status_code == 200
    assert "Muscle" in answer.text.partition('id="unmet"')[2]
    assert "expected 1 to 60" in table.get("/npcs?count=61").text
    assert table.get("/npcs", params={"count": 1, "require": "credits>=1,000, age<50"}).is_success


def test_a_game_night_awards_the_party_and_names_who_was_passed_over(table):
    table.rolled("stargate", name="Noor")
    table.begun("stargate", {"name": "Late"}, "late.toml")
    page = table.get("/party").text
    assert re.findall(r'name="file" value="([^"]+)"', page) == [table.open().character.id]
    assert "Left out until finished: Late." in page
    assert "late.toml" in table.post("/party", "end-night", file=table.files(), points=7).text
    answer = table.post("/party", "end-night", file="hero.toml", points=7, reason="Abydos")
    assert "Awarded 7 to Noor" in answer.text
    assert table.open().sheet.stat("character_points").value == 7


def test_career_odds_by_the_parent_games_rolls(table):
    address = "/odds/career?set.terms=4&set.method=four-rolls"
    ranking = table.get(address).text
    assert "Picks a term: <b>3.137</b>" in ranking
    assert '<option value="four-rolls" selected>' in ranking
    assert "<b>2.889</b> picks a term" in table.get(f"{address}&set.career=doctor").text
    assert "expected single-roll or four-rolls" in table.get("/odds/career?set.method=five").text


def test_the_odds_pages(table):
    assert "Exactly 35/216" in table.get("/odds?code=3D&target=14").text
    assert "Exactly 7/12" in table.get("/odds?code=1D&target=1D").text
    assert "Exactly 1/4" in table.get("/odds?code=1D20&target=16").text
    assert "Exactly 5/12" in table.get("/odds?code=1D-1&target=1d6").text
    assert "at most 100 dice" in table.get("/odds?code=101D").text
    assert "Mean terms" in table.get("/odds/career?set.upp=777777").text
    assert 'class="histogram' in table.get("/odds/career?set.career=navy").text
    sides = {"change.a": "budget=10", "change.b": "budget=20"}
    page = table.get(
        "/odds/sample", params={"game": "exemplar", "of": "budget", "samples": 5, **sides}
    )
    assert re.findall(r"Mean ([\d.]+)", page.text) == ["10.00", "20.00"]
    assert table.get("/odds/sample?of=age&samples=10001").status_code == 400


def test_house_rules_are_saved_shared_and_taken_in(table, tmp_path):
    table.pack("traveller", 'extends = "traveller"\n')
    table.house_rules("# Ours\n")
    form = {"version": hidden(table.get("/settings"), "version"), "pack": "ours.toml"}
    table.post(
        "/settings", "save", **form, **{"option.max-terms": "7", "option.retire": "positive"}
    )
    assert table.campaign.table.house_rules("traveller") == ({"max-terms": 7}, ("ours.toml",))
    assert b"# Ours" in table.campaign.table.source()
    assert table.post("/settings", "save", **form).status_code == 409

    (tmp_path / "player").mkdir()
    player = type(table)(tmp_path / "player")
    player.house_rules("[traveller]\nmax-terms = 2\n")
    zipped = {"rules": ("rules.zip", table.get("/settings/rules.zip").content)}
    assert "would replace campaign.toml" in player.post("/settings", "join", files=zipped).text
    player.post("/settings", "join", files=zipped, replace=1)
    assert player.campaign.table.for_new("traveller").options["max-terms"] == 7


def test_a_broken_campaign_file_is_named_and_the_roster_still_opens(table):
    table.rolled("traveller", name="Ana")
    table.house_rules("[traveller]\nmax-trems = 2\n")
    assert listed_names(table.get("/")) == ["Ana"]
    for address in ("/settings", "/npcs", "/c/hero.toml"):
        assert "max-trems" in table.get(address).text


def test_one_npc_can_have_more_and_keeping_it_twice_adds_it_once(table):
    address = "/npcs?game=traveller&count=3&seed=1&of_one=Pilot>=3"
    first = re.search(r'name="card" value="([^"]+)"', table.get(address).text)[1]
    table.post(address, "keep", card=first)
    assert "already" in table.post(address, "keep", card=first).text
    (file,) = table.files()
    assert table.open(file).sheet.stat("Pilot").value >= 3


def test_a_slow_order_shows_and_keeps_the_cards_found_so_far(table, monkeypatch):
    monkeypatch.setattr("rollsheet.web.npcs.SECONDS", -1)
    address = "/npcs?game=traveller&count=3&seed=1"
    page = table.get(address).text
    assert "Only 1 could be found" in page
    table.post(address, "keep", shown=1, card=re.search(r'name="card" value="([^"]+)"', page)[1])
    assert len(table.files()) == 1


def test_several_foundry_actors_come_as_a_file_each(table):
    for file in ("a.toml", "b.toml"):
        table.rolled("traveller", file, name="Ann")
    answer = table.post("/export", "download", file=["a.toml", "b.toml"], format="foundry")
    with zipfile.ZipFile(io.BytesIO(answer.content)) as archive:
        assert [json.loads(archive.read(name))["name"] for name in archive.namelist()] == [
            "Ann"
        ] * 2


def test_a_double_click_ends_one_night(table):
    table.rolled("stargate")
    night = hidden(table.get("/party"), "once")
    for _ in range(2):
        table.post("/party", "end-night", file="hero.toml", points=8, once=night)
    assert len(table.open().character.ledger) == 1


def test_text_typed_as_a_pack_goes_stays_in_sight_and_a_rebuild_mends_a_renamed_pack(table):
    table.pack("dcs", 'extends = "dcs"')
    table.rolled("dcs")
    (table.folder / "packs" / "ours.toml").unlink()
    table.pack("dcs", 'extends = "dcs"', "renamed.toml")
    page = table.edit("write", key="notes", text="A long thought").text
    assert 'id="unsaved">A long thought' in page
    assert "See a rebuild" in page
    table.edit("rebuild", confirmed=1)
    assert (table.open().trouble, table.open().character.packs) == (None, ("renamed.toml",))


def test_a_packs_list_and_derived_value_reach_the_builder(table):
    table.pack(
        "stargate",
        'extends = "stargate"\n[derived.guard]\nname = "Guard"\nplus = 77\n'
        '[lists.perks]\nname = "Perks"\npoints = 2\nentries.lucky = { name = "Lucky", price = 2 }',
    )
    table.begun("stargate", {"template": "marine"})
    page = table.get("/c/hero.toml?chapter=all").text
    assert [each for each in ("list.perks", "Lucky", "Guard", "77") if each not in page] == []


def test_a_form_sent_twice_with_no_script_acts_once(table):
    once = hidden(table.get("/"), "once")
    first, second = (table.post("/", "roll", game="dcs", once=once) for _ in range(2))
    assert (first.url, len(table.files())) == (second.url, 1)
    form = {"version": hidden(table.get("/settings"), "version"), "option.max-terms": "7"}
    assert all("Saved the" in table.post("/settings", "save", **form).text for _ in range(2))


def test_a_row_that_is_known_by_its_file_never_means_a_later_file(table):
    (path := table.folder / "unnamed.toml").write_text('game = "dcs"', encoding="utf-8")
    listed = hidden(table.get("/"), "file")
    path.unlink()
    table.post("/", "new", game="exemplar")
    assert table.post("/", "delete", file=listed).status_code == 409
    assert table.files() == ["unnamed.toml"]


def test_a_batch_is_not_kept_or_printed_under_other_rules(table):
    address = "/npcs?game=exemplar&count=2&seed=1"
    page = table.get(address)
    table.house_rules("[exemplar]\nbudget = 31\n")
    assert table.post(address, "keep", card=hidden(page, "card")).status_code == 409
    form = {"cards": hidden(page, "cards"), "format": "pdf"}
    assert table.post(address, "print", **form).status_code == 409
    assert table.files() == ["campaign.toml"]


@pytest.mark.parametrize("game", [game.id for game in all_games()])
def test_the_example_requirement_is_one_that_is_taken(table, game):
    page = table.get(f"/npcs?game={game}").text
    example = html.unescape(re.search(r'name="require"[^>]*placeholder="([^"]+)"', page)[1])
    rolled = table.get("/npcs", params={"game": game, "count": 1, "require": example})
    assert 'name="card"' in rolled.text


def test_a_duplicate_is_marked_and_a_name_is_not_lost(table):
    table.rolled("dcs", "ana.toml", name="Ana")
    assert listed_names(table.post("/", "duplicate", file="ana.toml")) == ["Ana", "Ana (copy)"]
    assert table.post("/", "rename", file="ana.toml", text=" ").status_code == 400
    assert table.open("ana.toml").sheet.name == "Ana"
    table.post("/", "rename", file="ana.toml", text="???")
    for notes in ("One", "Two", "Three"):
        assert table.edit("write", file="unnamed.toml", key="notes", text=notes).is_success
    assert table.files() == ["ana-copy.toml", "unnamed.toml"]


def test_the_bin_is_searched_and_holds_replaced_rules(table):
    table.house_rules("[traveller]\nmax-terms = 7\n")
    zipped = {"rules": ("rules.zip", table.get("/settings/rules.zip").content)}
    table.house_rules(mine := "[traveller]\nmax-terms = 2\n")
    table.post("/settings", "join", files=zipped, replace=1)
    page = table.get("/bin").text
    assert "is empty" not in page
    assert table.get(re.search(r'href="(/bin/[^"]+)"', page)[1]).text == mine
    for name in ("Ana", "Bo"):
        table.rolled("dcs", f"{name.lower()}.toml", name=name)
        table.post("/", "delete", file=f"{name.lower()}.toml")
    assert re.findall(r'class="who"> <b>([^<]+)', table.get("/bin?q=bo.toml").text) == ["Bo"]


def test_a_missing_pack_is_named_in_settings_and_other_pages_lead_there(table):
    table.house_rules('[dcs]\npacks = ["lost.toml"]\n')
    assert "lost.toml is missing" in table.get("/settings?game=dcs").text
    assert "lost.toml" in table.get("/settings?game=traveller").text
    for page in (table.get("/npcs?game=dcs"), table.post("/", "new", game="dcs")):
        assert "lost.toml" in page.text
        assert 'href="/settings?game=dcs"' in page.text


def test_a_list_says_why_a_game_is_not_in_it(table):
    table.rolled("traveller")
    for address, reason in {
        "/odds/career": "no careers .*Stargate",
        "/party": "awards nothing in .*Traveller",
    }.items():
        assert re.search(reason, table.get(address).text)


def test_replaced_rules_download_under_the_names_that_they_had(table):
    table.pack("dcs", 'extends = "dcs"', "Our_Pack.toml")
    rules = [table.folder / "campaign.toml", table.folder / "packs" / "Our_Pack.toml"]
    for path in (*rules, rules[0]):
        bin_rules_file(table.campaign, path)
    # Release 2 gave it this name.
    (table.folder / "bin" / "campaign-character.replaced").touch()
    links = re.findall(r'href="(/bin/[^"]*)" download', table.get("/bin").text)
    names = [table.get(link).headers["content-disposition"].split("''")[1] for link in links]
    assert sorted(names) == ["Our_Pack.toml", *["campaign.toml"] * 3]
