"""Markdown notes, read back with a YAML parser and a CommonMark parser."""

import re
from dataclasses import replace

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import rollsheet
from rollsheet.core.sheet import PIPS, Item, LedgerLine, Listing, Passage, Problem, Sheet, Stat
from rollsheet.formats.markdown import markdown
from rollsheet.games import SHIPPED
from tests.effort import usually

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def halves(note):
    _, front, body = re.split("(?m)^---$", note, maxsplit=2)
    return yaml.safe_load(front), body


def shape(body):
    """The kinds of block and span in the body, and its text."""
    blocks = PARSER.parse(body)
    spans = [span for block in blocks for span in block.children or ()]
    return [token.type for token in (*blocks, *spans)], [span.content for span in spans]


def everywhere(text):
    return Sheet(
        game="game",
        name=text,
        summary=text,
        finished=True,
        skills=[Stat("skill", 1, label=text)],
        facts=[Stat("fact", text)],
        listings=[Listing(text, [Item(text)])],
        passages=[Passage(text, text)],
        problems=[Problem("id", "where", text)],
        ledger=[LedgerLine(1, "today", text)],
    )


def test_front_matter_is_flat_typed_and_prefixed():
    sheet = Sheet(
        game="dark-conspiracy",
        name="No",
        attributes=[Stat("Social Standing", 8), Stat("Flex", 10, unit=PIPS)],
        skills=[Stat("Flex/Ship's Boat", 0), Stat("Flex/Ships Boat", 2)],
        facts=[Stat("upp", "7778E7"), Stat("credits", 1_500, unit="Cr{}"), Stat("age", None)],
    )
    front, body = halves(markdown(sheet, tags=["Old Crew", "#npc", "npc"]))
    assert front == {
        "name": "No",
        "game": "dark-conspiracy",
        "state": "draft",
        "summary": "",
        "tags": ["dark-conspiracy", "Old-Crew", "npc"],
        "dark_conspiracy_social_standing": 8,
        "dark_conspiracy_flex": "3D+1",
        "dark_conspiracy_upp": "7778E7",
        "dark_conspiracy_credits": 1_500,
        "dark_conspiracy_flex_ships_boat": 0,
        "dark_conspiracy_flex_ships_boat_": 2,
    }
    assert "**Draft.**" in body
    assert "upp: '7778E7'" in markdown(sheet)


@pytest.mark.parametrize("game", SHIPPED)
def test_a_note_holds_the_whole_sheet(game):
    sheet = rollsheet.roll(game, seed=1).sheet
    plain, explained = (
        "\n".join(shape(halves(markdown(sheet, explain=explain))[1])[1])
        for explain in (False, True)
    )
    expected = [f"{skill.name} {skill.shown}" for skill in sheet.skills]
    expected += [item.shown for listing in sheet.listings for item in listing.items]
    expected += [each.text for each in (*sheet.passages, *sheet.story)]
    assert [text for text in expected if text not in plain] == []
    assert sheet.skills[0].explained in explained
    assert sheet.skills[0].explained not in plain


def test_skills_nest_under_their_attributes():
    skills = [Stat(key, 1) for key in ("Flex/Guns", "Flex/Guns/Rifle", "Flex/Run", "Wit/Lie")]
    assert markdown(Sheet(skills=skills)).endswith(
        "- **Flex**\n    - Guns 1\n        - Rifle 1\n    - Run 1\n- **Wit**\n    - Lie 1\n"
    )


MARKS = st.sampled_from([*"\\`*_[]<>#$|~^&=%:-+.)!1a' \"", "1. ", "&amp;", "---", "<b>", "é", "😀"])


@settings(max_examples=usually(100, thorough=300))
@given(
    st.lists(MARKS, min_size=1, max_size=6).map(lambda m: " ".join("".join(m).split())).filter(bool)
)
def test_users_text_stays_text(text):
    front, body = halves(markdown(everywhere(text)))
    assert front["name"] == front["game_fact"] == text
    kinds, texts = shape(halves(markdown(everywhere("TEXT")))[1])
    assert shape(body) == (kinds, [each.replace("TEXT", text) for each in texts])


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ('#panic("x") <b>$1$', r'\#panic("x") \<b\>\$1\$'),
        ("![[Secret]] #tag", r"!\[\[Secret\]\] \#tag"),
        ("a %%hidden%% ==lit== ^block", r"a \%\%hidden\%\% \=\=lit\=\= \^block"),
    ],
)
def test_obsidians_own_marks_are_escaped(text, written):
    assert f"\n# {written}\n" in markdown(everywhere(text))


def test_line_breaks_cannot_start_a_key_or_a_block():
    sheet = replace(everywhere("x"), summary="a\n---\nb: 'c\"\u2028    code\n\n===")
    front, body = halves(markdown(sheet))
    assert front["summary"] == sheet.summary
    assert not {"hr", "code_block"} & set(shape(body)[0])


def test_tags_and_keys_keep_combining_marks_and_a_tag_is_more_than_digits():
    sheet = Sheet(game="dcs", skills=[Stat("टीम", 1)])
    front, _ = halves(markdown(sheet, tags=["टीम", "ทีม หนึ่ง", "2026", "⚔️"]))
    assert front["tags"] == ["dcs", "टीम", "ทีม-หนึ่ง", "_2026"]
    assert front["dcs_टीम"] == 1
