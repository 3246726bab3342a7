"""The journal as text, Markdown and JSON. Its PDF is in `pdf.py`."""

from collections.abc import Iterator, Sequence

from rollsheet.formats.markdown import inline, paragraphs
from rollsheet.formats.text import Page
from rollsheet.referee.chapters import Chapter, Line

PICTURES = "table/journal/pictures"
"""Where a picture is, from the campaign's folder."""


def journal_lines(chapters: Sequence[Chapter], page: Page) -> Iterator[str]:
    """The nights for a terminal."""
    for chapter in chapters:
        yield from page.heading(chapter.heading)
        if chapter.byline:
            yield from page.wrapped(chapter.byline, style="dim")
        for line in chapter.recap:
            yield from ["", *page.wrapped(_in_words(line))]
        for section in chapter.sections:
            yield from ["", *page.wrapped(section.title, style="bold")]
            yield from page.each(map(_in_words, section.lines), lead="- ")


def journal_markdown(title: str, chapters: Sequence[Chapter]) -> str:
    """The journal as one note. Its pictures show if it is saved in the campaign's folder."""
    blocks = [f"# {inline(title)}"]
    for chapter in chapters:
        blocks.append(f"## {inline(chapter.heading)}")
        if chapter.byline:
            blocks.append(f"*{inline(chapter.byline)}*")
        for line in chapter.recap:
            blocks += paragraphs(line.whole)
        for section in chapter.sections:
            blocks += [f"### {section.title}", "\n".join(map(_list_item, section.lines))]
    return "\n\n".join(blocks) + "\n"


def chapter_as_dict(chapter: Chapter) -> dict[str, object]:
    """One night for JSON. A section with nothing in it is left out."""

    def line(each: Line) -> dict[str, str]:
        fields = {"who": each.who, "text": each.text, "why": each.why, "only_for": each.only_for}
        return fields | {"picture": f"{PICTURES}/{each.picture}" if each.picture else ""}

    return {
        "night": chapter.number,
        "date": str(chapter.date),
        "title": chapter.title,
        "there": list(chapter.there),
        "recap": "\n\n".join(each.text for each in chapter.recap),
        "sections": {each.id: list(map(line, each.lines)) for each in chapter.sections},
    }


def _in_words(line: Line) -> str:
    return f"{line.whole} [{PICTURES}/{line.picture}]".strip() if line.picture else line.whole


def _list_item(line: Line) -> str:
    blocks = list(paragraphs(line.whole))
    if line.picture:
        blocks.append(f"![A picture]({PICTURES}/{line.picture})")
    return "- " + "\n\n".join(blocks).replace("\n", "\n  ")
