"""Workbooks and CSV that a spreadsheet opens as they were meant."""

import csv
import io
import tracemalloc

import pytest
from openpyxl import load_workbook

import rollsheet
from rollsheet.core.errors import BadInput
from rollsheet.core.sheet import PIPS, Item, Listing, Passage, Sheet, Stat
from rollsheet.formats.spreadsheet import write_csv, write_xlsx
from rollsheet.games import SHIPPED


def written(sheets):
    out = io.BytesIO()
    write_csv(iter(sheets), out)
    return out.getvalue()


def rows(sheets):
    return list(csv.DictReader(io.StringIO(written(sheets).decode("utf-8-sig"), newline="")))


def test_the_file_has_one_byte_order_mark_quoted_text_and_bare_numbers():
    first = Sheet(
        game="a",
        name="Zoë; 林",
        attributes=[Stat("Size", -2), Stat("Flex", 10, unit=PIPS)],
        skills=[Stat("Pilot", 0)],
        listings=[Listing("Equipment", [Item("Rope", quantity=2), Item("Hat")])],
    )
    second = Sheet(game="b", skills=[Stat("Admin", 1), Stat("Equipment", 2)], finished=True)
    assert written([first, second]).decode() == (
        '\ufeff"name","game","state","summary","Size","Flex","Admin","Equipment","Pilot",'
        '"Equipment (list)"\r\n'
        '"Zoë; 林","a","draft","",-2,"3D+1","","",0,"Rope ×2; Hat"\r\n'
        '"Unnamed","b","legal","","","",1,2,"",""\r\n'
    )


def test_games_mix_and_every_skill_has_its_column():
    sheets = [rollsheet.roll(game, seed=1).sheet for game in SHIPPED]
    for sheet, row in zip(sheets, rows(sheets), strict=True):
        assert (row["name"], row["game"]) == (sheet.name, sheet.game)
        for skill in sheet.skills:
            assert row[skill.key] == skill.shown.removeprefix("+")


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        *[(t, f'="{t}"') for t in ("7778E7", "007777", "7DEC77", "1/2", "+3", "TRUE")],
        *[(t, f'="{t}"') for t in ("7pm", "7:30 a", "2026-05-17T20:00", "123456789012", "5%")],
        *[(t, t) for t in ("772399", "77A777", "77777A", "7E77E7", "E77777", "77777E", "-3")],
        *[(t, f"'{t}") for t in ("=1+A1", "+B1", "-B1", "@SUM(1)", '\t=T("x")', "\n=A1")],
        *[(t, t) for t in ('#panic("x") <b>$1$', "78A7B9", "May", "Ann, 3rd\nof her name")],
    ],
)
def test_text_stays_text_in_cells_and_headers(text, cell):
    (row,) = rows([Sheet(facts=[Stat("upp", text)], skills=[Stat(text, 1)])])
    assert (row["upp"], row[cell]) == (cell, "1")


def test_text_too_long_for_a_cell_goes_on_in_the_next():
    (row,) = rows([Sheet(passages=[Passage("Notes", "ab" * 20_000)])])
    assert row["Notes"] + row["Notes (2)"] + row["Notes (3)"] == "ab" * 20_000
    assert max(map(len, row.values())) < 32_767


def workbook(sheets):
    write_xlsx(iter(sheets), out := io.BytesIO())
    return load_workbook(out).active


def test_a_workbook_has_numbers_as_numbers_and_nothing_where_a_skill_is_not_held():
    first = Sheet(
        game="a",
        attributes=[Stat("Size", -2), Stat("Flex", 10, unit=PIPS)],
        facts=[Stat("upp", "772399"), Stat("credits", 1_500, unit="Cr{}")],
        skills=[Stat("Pilot", 0)],
    )
    assert list(workbook([first, Sheet(game="b", name="林")]).values) == [
        ("name", "game", "state", "summary", "Size", "Flex", "upp", "credits", "Pilot"),
        ("Unnamed", "a", "draft", None, -2, "3D+1", "772399", 1_500, 0),
        ("林", "b", "draft", None, None, None, None, None, None),
    ]


@pytest.mark.parametrize(
    "text",
    ["=1+A1", "{=A1}", "7778E7", "007777", "https://example.com", "<r><t>&</t></r>", " a\nb "],
)
def test_text_in_a_workbook_is_never_a_formula_a_link_or_markup(text):
    titles, cells = workbook([Sheet(facts=[Stat(text, text)])]).rows
    for cell in (titles[-1], cells[-1]):
        assert (cell.value, cell.data_type, cell.hyperlink) == (text, "s", None)


def test_a_workbook_cuts_no_text_even_when_controls_are_spelt_out():
    _, cells = workbook([Sheet(passages=[Passage("Notes", "\x1b" * 15_000)])]).values
    assert "".join(cells[4:]) == "\\x1b" * 15_000


def test_more_columns_than_a_workbook_holds_are_refused():
    with pytest.raises(BadInput, match="16,384 columns"):
        workbook([Sheet(skills=[Stat(f"s{n}", 1) for n in range(16_381)])])


def test_the_suffix_chooses_a_workbook(cli, cli_json):
    cli("roll traveller -n 3 --seed 1 -o crew.xlsx")
    titles, *cells = load_workbook("crew.xlsx").active.values
    upps = [each["facts"]["upp"] for each in cli_json("roll traveller -n 3 --seed 1")]
    assert [row[titles.index("upp")] for row in cells] == upps


def test_no_characters_give_a_header():
    assert written([]).decode("utf-8-sig") == '"name","game","state","summary"\r\n'


def test_rows_are_not_held_in_memory(tmp_path):
    sheets = (Sheet(name=f"{n} " + "x" * 2_000) for n in range(2_000))
    with (tmp_path / "all.csv").open("wb") as out:
        tracemalloc.start()
        write_csv(sheets, out)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < out.tell() / 8
