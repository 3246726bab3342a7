"""PDFs, checked by the text that can be taken back out of them."""

import io
import re
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import pytest
import typst
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from pypdf import PdfReader

import rollsheet
from rollsheet.core.errors import BadInput
from rollsheet.core.sheet import (
    Budget,
    Item,
    LedgerLine,
    Line,
    Listing,
    Passage,
    Problem,
    Stat,
    Track,
)
from rollsheet.formats import pdf as pdf_module
from rollsheet.formats.export import blank
from rollsheet.formats.pdf import pdf
from rollsheet.games import SHIPPED, find_game

every_game = pytest.mark.parametrize("game", SHIPPED)
ODD_NAME = '#panic("x") <b>$1$'


@pytest.fixture(autouse=True)
def no_system_fonts(monkeypatch):
    monkeypatch.setattr(typst, "compile", partial(typst.compile, ignore_system_fonts=True))


@cache
def rolled(game, seed=1):
    return rollsheet.roll(game, seed=seed).sheet


def unanswered(game):
    rules = rollsheet.load_rules(game)
    return rollsheet.evaluate(rules, rules.blank()).sheet


def pages(document):
    return PdfReader(io.BytesIO(document)).pages


def squeezed(text):
    return re.sub(r"[\s\u200b]", "", text)


def printed(sheets, **choices):
    """Each page's text, without spaces. Text that is set outside the margins does not count."""
    texts = []
    for page in pages(pdf(sheets, **choices)):
        seen = []

        def visit(text, outer, inner, *_, seen=seen, box=page.mediabox):
            x = inner[4] * outer[0] + inner[5] * outer[2] + outer[4]
            y = inner[4] * outer[1] + inner[5] * outer[3] + outer[5]
            if 20 < x < box.width - 20 and 20 < y < box.height - 20:
                seen.append(text)

        page.extract_text(visitor_text=visit)
        texts.append(squeezed("".join(seen)))
    return texts


def absent(texts, text):
    return [each for each in texts if squeezed(each) not in text]


@every_game
@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_a_typical_character_is_whole_on_one_page_with_the_story_after(game, paper):
    sheet = rolled(game)
    first, *rest = printed([sheet], paper=paper)
    items = [item for listing in sheet.listings for item in listing.items]
    expected = [sheet.name, sheet.summary, *(item.shown for item in items)]
    expected += [stat.name for stat in (*sheet.attributes, *sheet.skills)]
    expected += [stat.shown for stat in sheet.stats() if stat.value is not None]
    assert not absent([*expected, *(passage.text for passage in sheet.passages)], first)
    assert len(rest) <= bool(sheet.story)
    assert not absent([line.text for line in sheet.story], first + "".join(rest))
    assert "DRAFT" not in first


@every_game
def test_each_skill_is_printed_beside_its_own_number(game):
    sheet = rolled(game)
    first = printed([sheet])[0]
    for skill in sheet.skills:
        between = r"(\(.*?\))?((rated|bought)?[-+0-9D]+?)?"
        assert re.search(re.escape(squeezed(skill.name)) + between + re.escape(skill.shown), first)


@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_paper_sizes(paper, size):
    box = pages(pdf([rolled("traveller")], paper=paper))[0].mediabox
    assert (round(box.width), round(box.height)) == size


def stuffed(game):
    """A sheet with far more on it than any design expects, and the marks that must all print."""
    sheet = rolled(game)
    parent = f"{sheet.attributes[0].key}/" * ("/" in sheet.skills[0].key)
    skills = [Stat(f"{parent}Knack{n:03}x", n) for n in range(120)]
    skills += [Stat("Luck/Dicing", 1), Stat("Nowhere/Orphan", 2), Stat("Rootless", 3)]
    words = [f"word{n:04}x" for n in range(1_500)]
    gear = [
        Item(f"Thing{n:02}x", stats=[Stat("heft", n, label="Heft")] * (n % 2)) for n in range(70)
    ]
    sheet = replace(
        sheet,
        name="Wm" * 100,
        attributes=[*sheet.attributes, Stat("Luck", 4), Stat("Grit", None)],
        skills=[*sheet.skills, *skills],
        facts=[*sheet.facts, Stat("shoe", "Enormous", label="Shoes")],
        budgets=[Budget("Favours", 9, 2)],
        listings=[Listing("Equipment", gear), Listing("Pets", [Item("Heron")])],
        passages=[Passage("Description", " ".join(words)), Passage("Motto", "Unbroken" * 40)],
        story=[Line("Infancy", "Found in a crate.")],
        problems=[Problem("a", "a", "Too tall.")],
        approvals=[Problem("b", "b", "Owns a moon.")],
        waived=[Problem("c", "c", "Too rich.", waived="inherited")],
        ledger=[LedgerLine(1, "2031-04-05", "Bought a hat", 1_234, "vanity", "corrected")],
    )
    marks = [sheet.name, *(each.name for each in (*skills, *gear)), *words, "Unbroken" * 40]
    marks += ["Luck", "Grit", "Shoes", "Enormous", "Pets", "Heron", "Heft 69", "Motto"]
    return sheet, [*marks, "Too tall.", "Owns a moon.", "Too rich.", "inherited", "HAS PROBLEMS"]


ONLY_ON_SHEETS = ["Favours", "7 of 9 left", "Found in a crate.", "2031-04-05", "Bought a hat"]


@every_game
def test_nothing_is_lost_however_much_there_is(game):
    sheet, marks = stuffed(game)
    text = "".join(printed([sheet]))
    assert not absent([*marks, *ONLY_ON_SHEETS, "1,234", "vanity", "corrected"], text)


def test_a_card_with_too_much_on_it_flows_on():
    sheet, marks = stuffed("stargate")
    assert not absent(marks, "".join(printed([sheet, rolled("dcs")], layout="cards")))


def test_a_game_with_no_design_gets_the_default(monkeypatch, tmp_path):
    plain = replace(find_game("dcs"), folder=tmp_path)
    monkeypatch.setattr(pdf_module, "installed_game", lambda _: plain)
    sheet, marks = stuffed("dcs")
    assert not absent([*marks, *ONLY_ON_SHEETS], "".join(printed([sheet])))
    assert not absent(["Name", "Mental", "Skills"], printed([sheet], layout="blank")[0])


@every_game
def test_a_blank_sheet_is_one_page_of_labels(game):
    sheet = blank(rollsheet.load_rules(game)).sheet
    (text,) = printed([sheet], layout="blank", paper="letter")
    wounds = [track.name for track in rolled(game).tracks] or ["Harm"]
    assert not absent([*wounds, "Conditions"], text)
    assert not absent(["Name", *(stat.name for stat in sheet.attributes)], text)
    assert not re.search("[0-9]|DRAFT|Unnamed|unknown", text.replace("D6", "")[:-1])


def test_a_draft_says_so():
    drafts = [replace(unanswered(game), finished=False) for game in SHIPPED]
    assert ["DRAFT" in text for text in printed(drafts)] == [True] * len(drafts)
    assert "".join(printed(drafts, layout="cards")).count("DRAFT") == len(drafts)


def test_cards_come_several_to_a_page_with_every_skill():
    sheets = [rolled(game, seed) for game in SHIPPED for seed in (1, 2)]
    texts = printed(sheets, layout="cards")
    assert len(texts) == 3, "ten cards, at four or more to a page"
    for sheet in sheets:
        (text,) = [text for text in texts if squeezed(sheet.name) in text]
        assert not absent([skill.name + skill.shown for skill in sheet.skills], text)


def test_each_of_many_characters_starts_a_page_and_has_a_bookmark():
    sheets = [rolled(game) for game in (*SHIPPED, "traveller")]
    reader = PdfReader(io.BytesIO(pdf(sheets)))
    assert [mark.title for mark in reader.outline] == [sheet.name for sheet in sheets]
    starts = [reader.get_destination_page_number(mark) for mark in reader.outline]
    assert starts == sorted(set(starts))
    assert all(reader.pages[start].extract_text().endswith("· 1") for start in starts)


def test_explain_adds_the_working_and_the_dice():
    sheet = rolled("traveller")
    working = [sheet.skills[0].explained, next(x.explained for x in sheet.story if x.rolls)]
    assert absent(working, "".join(printed([sheet]))) == working
    assert not absent(working, "".join(printed([sheet], explain=True)))


@pytest.mark.parametrize("layout", ["sheet", "cards"])
@pytest.mark.parametrize("name", [ODD_NAME, "*a* _b_ -- 'c' \\ ]", "Zoë Łęcka Ǆễ Щукин Ψυχή"])
def test_a_name_prints_as_typed_with_no_system_fonts(name, layout):
    sheets = [replace(rolled(game), name=name, story=()) for game in SHIPPED]
    text = "".join(page.extract_text() for page in pages(pdf(sheets, layout=layout)))
    assert text.count(name) >= len(sheets)


def test_control_characters_are_spelt_out():
    assert "a\\x1b[0m\\ud800" in printed([replace(rolled("dcs"), name="a\x1b[0m\ud800")])[0]


def test_a_glyph_that_no_font_has_is_named_with_its_sheet():
    odd = replace(rolled("dcs"), name="Zoë 林", passages=[Passage("Notes", "é \U0010fffd")])
    with pytest.raises(BadInput) as caught:
        pdf([rolled("traveller"), odd])
    assert caught.value.place == "the sheet of Zoë 林"
    assert "print 林 (U+6797 CJK UNIFIED IDEOGRAPH-6797) or U+10FFFD;" in caught.value.cause


def test_a_font_that_forbids_embedding_is_named(tmp_path, monkeypatch):
    font, glyphs, pen = FontBuilder(1000), [".notdef", "wood"], TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((0, 500))
    pen.lineTo((500, 0))
    pen.closePath()
    font.setupGlyphOrder(glyphs)
    font.setupCharacterMap({ord("林"): "wood", ord(" "): "wood"})
    font.setupGlyf(dict.fromkeys(glyphs, pen.glyph()))
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (500, 0)))
    font.setupHorizontalHeader()
    font.setupNameTable({"familyName": "Locked", "styleName": "Regular", "psName": "Locked"})
    font.setupOS2(fsType=2)
    font.setupPost()
    font.save(tmp_path / "locked.ttf")
    monkeypatch.setattr(typst, "compile", partial(typst.compile, font_paths=[tmp_path]))
    with pytest.raises(BadInput, match=r'font "Locked" .* licence forbids'):
        pdf([replace(rolled("dcs"), name="林")])


@every_game
def test_the_partys_handout_has_every_member_and_skill_and_no_secret(cli, cli_json, game):
    cli(f"roll {game} -n 9 --seed 1 --set role=pc --save .")
    cli(f"roll {game} --seed 2 --set role=pc --set 'name={ODD_NAME}' --save .")
    cli("party . -o party.pdf")
    text = squeezed("".join(page.extract_text() for page in PdfReader("party.pdf").pages))
    (party,) = cli_json("party .")
    for name in (*party["members"], *party["skills"], *party["lacking"]):
        assert squeezed(name if name == ODD_NAME else name.rpartition("/")[2]) in text
    sheets = map(rollsheet.load, Path().glob("*.toml"))
    assert not [p for s in sheets for p in s.passages if p.private and squeezed(p.text) in text]


def test_the_handout_marks_the_best_and_takes_the_paper(cli):
    block = "Ann 777777 Age 30\nPilot-3, Admin-1\n\nBo 877777 Age 30\nPilot-1"
    cli("import traveller - --set role=pc --save .", stdin=block)
    (page,) = pages(cli("party --format pdf --paper letter").stdout_bytes)
    assert page.mediabox.width == 612
    for row in ("Strength78*", "Admin1*-", "Pilot3*1"):
        assert row in squeezed(page.extract_text())


def test_no_characters_is_refused():
    with pytest.raises(BadInput, match="no characters"):
        pdf([])


def test_a_blank_sheet_takes_its_title_and_attributes_from_the_pack():
    pack = Path(__file__).parents[2] / "examples" / "four-attribute-d6.toml"
    rules = rollsheet.load_rules("stargate", packs=[pack])
    (text,) = printed([rollsheet.evaluate(rules, rules.blank()).sheet], layout="blank")
    assert not absent(["The Drowned Counties", "Brawn", "Grace"], text)
    assert "Muscle" not in text


@every_game
@pytest.mark.parametrize("layout", ["sheet", "cards"])
def test_what_play_needs_is_printed(game, layout):
    gun = Item("Zapper", "hums", [Stat("damage", "7D6+1", label="Damage")])
    sheet = replace(
        rolled(game),
        listings=[Listing("Equipment", [gun]), Listing("Hooks", [Item("Debt", "Owes the Duke")])],
        tracks=[Track("Grit", 2, 9, "shaken"), Track("Luck", 3, None, counter="luck")],
        conditions=["Prone"],
        fate="dead",
    )
    wanted = ["7D6+1", "Owes the Duke", "Grit", "2 of 9 (shaken)", "Luck3", "Prone", "DEAD"]
    assert not absent(wanted, "".join(printed([sheet], layout=layout)))


def test_a_blank_sheet_has_room_for_a_packs_list_value_and_counter(tmp_path):
    names = {"lists": "Perks", "derived": "Guard", "counters": "Luck"}
    tables = "".join(f'[{table}.x]\nname = "{name}"\n' for table, name in names.items())
    (pack := tmp_path / "ours.toml").write_text(f'extends = "traveller"\n{tables}', "utf-8")
    (text,) = printed(
        [blank(rollsheet.load_rules("traveller", packs=[pack])).sheet], layout="blank"
    )
    assert not absent(names.values(), text)


@every_game
def test_nothing_is_lost_in_a_file_too_long_to_fit_each_sheet(game, monkeypatch):
    monkeypatch.setattr(pdf_module, "MOST_FITTED", 0)
    sheet, marks = stuffed(game)
    assert not absent([*marks, *ONLY_ON_SHEETS], "".join(printed([sheet])))
