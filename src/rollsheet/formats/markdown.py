"""A sheet as a Markdown note, with front matter for Obsidian."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from rollsheet.core.sheet import PIPS, Sheet, Stat, show_sum
from rollsheet.core.words import lower_words, one_line, words_in
from rollsheet.formats import text as wording
from rollsheet.formats.text import importable_item_text, ledger_note, printable

# Marks of CommonMark, and Obsidian's for tags, maths, highlights, comments, blocks and links.
_MARKS = re.compile(r"[\\`*_\[\]<>#$|~^]|&(?=#?\w+;)|(?<==)=|=(?==)|(?<=%)%|%(?=%)|:(?=//|:)")
_STARTS_A_BLOCK = re.compile(r"^([0-9]*)((?<=[0-9])[.)](?= |$)|(?<![0-9])[-+=](?![0-9]))")


def markdown(sheet: Sheet, *, explain: bool = False, tags: Iterable[str] = ()) -> str:
    """The note. `explain` adds every number's working and every line's dice."""
    front = "\n".join(["---", *_front_matter(sheet, tags), "---"])
    return "\n\n".join([front, *_blocks(sheet, explain)]) + "\n"


def _front_matter(sheet: Sheet, tags: Iterable[str]) -> Iterator[str]:
    words = {"name": sheet.title, "game": sheet.game, "state": sheet.state}
    for key, value in (words | {"summary": sheet.summary}).items():
        yield f"{key}: {_quoted(value)}"
    if sheet.fate:
        yield f"fate: {_quoted(sheet.fate)}"
    yield "tags:"
    for tag in dict.fromkeys(map(_tag, (sheet.game, *tags))):
        if tag:
            yield f"  - {_quoted(tag)}"
    # Obsidian gives a key one type in all notes, so each key starts with its game's id.
    taken = set()
    for stat in (*sheet.attributes, *sheet.facts, *sheet.skills):
        key = _key(f"{sheet.game} {stat.key}")
        while key in taken:
            key += "_"
        taken.add(key)
        if isinstance(stat.value, int) and stat.unit != PIPS:
            yield f"{key}: {stat.value}"
        elif stat.value is not None:
            yield f"{key}: {_quoted(stat.shown)}"


def _tag(text: str) -> str:
    """An Obsidian tag has no spaces or punctuation, and is more than digits."""
    tag = "-".join(words_in(text, also="_/\u200c\u200d"))
    return f"_{tag}" if tag.isdecimal() else tag


def _key(text: str) -> str:
    return "_".join(lower_words(text))


def _quoted(text: str) -> str:
    text = printable(text)
    if text.isprintable():
        return "'" + text.replace("'", "''") + "'"
    return '"' + text.encode("unicode_escape").decode().replace('"', '\\"') + '"'


def inline(text: str) -> str:
    """Text on one line, with every mark escaped."""
    escaped = _MARKS.sub(r"\\\g<0>", one_line(printable(text)))
    return _STARTS_A_BLOCK.sub(r"\1\\\2", escaped)


def paragraphs(text: str) -> Iterator[str]:
    """Like `inline`, for each paragraph of a longer text. Line breaks are kept."""
    for filled, lines in groupby(map(inline, printable(text).splitlines()), bool):
        if filled:
            yield "  \n".join(lines)


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """A Markdown table, without any columns that are empty."""
    used = [place for place in range(len(header)) if any(row[place] for row in rows)]
    lines = [[inline(row[place]) for place in used] for row in (header, *rows)]
    lines.insert(1, ["---"] * len(used))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _blocks(sheet: Sheet, explain: bool) -> Iterator[str]:
    yield f"# {inline(sheet.title)}"
    if not sheet.finished:
        yield "**Draft.** This character is not finished."
    if sheet.fate:
        yield f"**{sheet.fate.capitalize()}.** This character has left play."
    yield from paragraphs(sheet.summary)
    facts = [fact for fact in sheet.facts if fact.value is not None]
    for title, stats in (("Attribute", sheet.attributes), ("Detail", facts)):
        if stats:
            rows = [(s.name, s.shown, _working(s, explain), s.note) for s in stats]
            yield from (f"## {title}s", _table((title, "Value", "Working", "Note"), rows))
    if sheet.skills:
        yield from ("## Skills", "\n".join(_skills(sheet.skills, explain)))
    for title, tracks in wording.track_lists(sheet):
        yield f"## {title}"
        yield "\n".join(f"- {inline(f'{each.name} {each.shown}')}" for each in tracks)
    if sheet.conditions:
        yield from ("## Conditions", "\n".join(f"- {inline(each)}" for each in sheet.conditions))
    if sheet.budgets:
        points = [
            (budget.label, budget.shown, wording.budget_working(budget) if explain else "")
            for budget in sheet.budgets
        ]
        yield from ("## Points", _table(("Budget", "Points", "Working"), points))
    for listing in sheet.listings:
        if listing.items:
            yield f"## {inline(listing.title)}"
            yield "\n".join(
                f"- {inline(importable_item_text(each, explain))}" for each in listing.items
            )
    for passage in sheet.passages:
        yield f"## {inline(passage.title)}{wording.private_mark(passage)}"
        yield from paragraphs(passage.text)
    yield from _story(sheet, explain)
    if sheet.ledger:
        entries = [
            (str(line.number), line.date, line.text, wording.ledger_price(line), ledger_note(line))
            for line in sheet.ledger
        ]
        yield from ("## Ledger", _table(("No.", "Date", "Entry", "Price", "Note"), entries))
    for title, messages in wording.problem_messages(sheet):
        yield from (f"## {title}", "\n".join(f"- {inline(message)}" for message in messages))


def _working(stat: Stat, explain: bool) -> str:
    return show_sum(stat.working, stat.unit) if explain else ""


def _skills(skills: Sequence[Stat], explain: bool) -> Iterator[str]:
    """The skills as a nested list. A parent that is not a skill, such as an attribute, is bold."""
    above: tuple[str, ...] = ()
    for skill in skills:
        *parents, _ = path = skill.path
        for depth, parent in enumerate(parents):
            if above[: depth + 1] != path[: depth + 1]:
                yield f"{'    ' * depth}- **{inline(parent)}**"
        above = path
        text = skill.explained if explain else f"{skill.name} {skill.shown}"
        text = wording.with_note(text, wording.skill_note(skill))
        yield f"{'    ' * len(parents)}- {inline(text)}"


def _story(sheet: Sheet, explain: bool) -> Iterator[str]:
    if sheet.story:
        yield "## Life story"
    for title, lines in sheet.chapters():
        if title:
            yield f"### {inline(title)}"
        if not explain:
            yield inline(" ".join(line.text for line in lines))
            continue
        yield "\n".join(
            f"- {inline(line.text)}" + (f" *{inline(line.explained)}*" if line.explained else "")
            for line in lines
        )
