"""The import page takes every kind of file."""

import html
import io
import re

import rollsheet
from rollsheet.formats.export import Export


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
