"""A PDF joined from batches reads as the same PDF made in one go."""

import io
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image
from pypdf import PdfReader

import rollsheet
from rollsheet.core.errors import BadInput
from rollsheet.core.sheet import Passage
from rollsheet.formats import pdf_batches
from rollsheet.formats.pdf import pdf
from rollsheet.games import SHIPPED


@pytest.fixture(scope="module")
def sheets():
    return [rollsheet.roll(game, seed=seed).sheet for seed in range(3) for game in SHIPPED]


def as_read(document):
    reader = PdfReader(io.BytesIO(document), strict=True)
    return {
        "text": [page.extract_text() for page in reader.pages],
        "marks": [
            (mark.title, reader.get_destination_page_number(mark), mark.left, round(mark.top))
            for mark in reader.outline
        ],
        "title": (reader.metadata.title, reader.xmp_metadata.dc_title),
        "standard": (reader.xmp_metadata.pdfaid_part, len(reader.root_object["/OutputIntents"])),
    }


@pytest.mark.parametrize(("layout", "size"), [("sheet", 30_000), ("cards", 1), ("cards", 45_000)])
def test_pages_and_bookmarks_are_the_same(sheets, monkeypatch, layout, size):
    whole = pdf(sheets, layout=layout)
    monkeypatch.setattr(pdf_batches, "BATCH_BYTES", size)
    joined = pdf(sheets, layout=layout)
    assert as_read(joined) == as_read(whole)
    assert "/StructTreeRoot" not in PdfReader(io.BytesIO(joined)).root_object, "it was not joined"


def test_a_portrait_does_not_move_a_cards_bookmark(sheets):
    Image.new("RGB", (8, 8)).save(jpeg := io.BytesIO(), "JPEG")
    pair = [replace(sheets[0], portrait=jpeg.getvalue()), sheets[1]]
    (*_, left), (*_, right) = as_read(pdf(pair, layout="cards"))["marks"]
    assert left == right


def test_cards_longer_than_a_page_lose_nothing(sheets, monkeypatch):
    long = [Passage("Notes", "word " * 2_500 + "finis")]
    cards = [replace(s, passages=long) if n % 3 == 1 else s for n, s in enumerate(sheets)]
    monkeypatch.setattr(pdf_batches, "BATCH_BYTES", 45_000)
    read = as_read(pdf(cards, layout="cards"))
    assert [mark[0] for mark in read["marks"]] == [sheet.name for sheet in sheets]
    assert "".join(read["text"]).count("finis") == 5


def test_a_glyph_in_a_later_batch_is_named_with_its_sheet(sheets, monkeypatch):
    monkeypatch.setattr(pdf_batches, "BATCH_BYTES", 1)
    with pytest.raises(BadInput, match=r"the sheet of Odd.*U\+10FFFD"):
        pdf([*sheets[:2], replace(sheets[0], name="Odd \U0010fffd")])


def test_a_short_pdf_needs_no_joining(sheets, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdf", None)
    assert pdf(sheets[:2]).startswith(b"%PDF")


def test_typesetting_shows_progress_only_on_a_terminal(cli, monkeypatch):
    monkeypatch.setattr("rollsheet.cli.console._WORTH_A_BAR", 2)
    assert "Typesetting" not in cli("roll dcs -n 2 -o quiet.pdf").stderr
    monkeypatch.setattr("click.testing._NamedTextIOWrapper.isatty", lambda _: True, raising=False)
    assert "2/2" in cli("roll dcs -n 2 -o shown.pdf").stderr.partition("Typesetting")[2]


def test_too_many_for_one_pdf_is_refused_before_any_is_saved(cli):
    assert "at most 2,000" in cli("roll dcs -n 2001 -o all.pdf --save kept", 2).stderr
    assert not Path("kept").exists()
