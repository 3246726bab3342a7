"""CSV that a spreadsheet opens as it was meant."""

import csv
import io
import tracemalloc

import pytest

import rollsheet
from rollsheet.core.sheet import PIPS, Item, Listing, Passage, Sheet, Stat
from rollsheet.formats.spreadsheet import write_csv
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
        *[(t, f'="{t}"') for t in ("7778E7", "007777", "777777", "7DEC77", "1/2", "+3", "TRUE")],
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
