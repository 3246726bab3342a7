"""The import page takes every kind of file."""

import html
import io
import re

import pytest

import rollsheet
from rollsheet.formats.export import Export
from rollsheet.games import SHIPPED


def hidden(page, name):
    return html.unescape(re.search(rf'name="{name}" value="([^"]*)"', page)[1])


def test_a_spreadsheet_is_previewed_and_added_as_the_game_that_it_names(table):
    made, out = rollsheet.roll(rollsheet.load_rules("dcs"), seed=1), io.BytesIO()
    Export(format="xlsx").write([(made.sheet, made.character)], out)
    page = table.post("/import", "preview", files={"notes": ("npcs.xlsx", out.getvalue())}).text
    assert "1 character found" in page
    assert table.files() == []
    shown = hidden(page, "shown")
    table.post("/import", "keep", workbook=hidden(page, "workbook"), shown=shown, add=shown)
    sheet = table.open(*table.files()).sheet
    assert (sheet.game, sheet.name) == ("dcs", made.sheet.name)


def test_the_preview_shows_all_the_text_that_will_be_saved(table):
    notes = "Long ago. " * 20 + "<b>The end.</b>"
    text = f"Name,UPP,Notes,Secrets,Gear\nRo,777777,{notes},A spy,Brass bell"
    page = table.post("/import", "preview", text=text).text.partition('id="found"')[2]
    assert all(words in page for words in (html.escape(notes), "A spy", "Brass bell"))


@pytest.mark.parametrize("game", SHIPPED)
def test_an_existing_character_has_every_tab(table, game):
    table.begun(game, {"origin": "existing", "name": "Old Grey"})
    assert table.open().sheet.state == "legal"
    for tab in ("", "/build", "/play", "/advance"):
        page = table.get(f"/c/hero.toml{tab}")
        assert (page.status_code, "Old Grey" in page.text) == (200, True)


@pytest.mark.parametrize("game", SHIPPED)
def test_an_existing_character_joins_an_encounter(table, game):
    table.begun(game, {"origin": "existing", "name": "Old Grey"})
    table.post("/encounter", "join", file="hero.toml")
    assert table.post("/encounter", "roll-initiative").status_code == 200
    assert [each.name for each in table.workshop.fight.now().order] == ["Old Grey"]
