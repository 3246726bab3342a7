"""A character so far, in a few lines: its answers, its story and the latest results."""

from collections.abc import Iterator

from rollsheet.cli.builder.asking import shown_faces
from rollsheet.cli.builder.lines import ACCENT, BOLD, DIM, GOOD, Line, cells, wrap
from rollsheet.core.questions import Question
from rollsheet.core.sheet import Sheet, show

_SHORT_NAME = 3


def titled(question: Question) -> str:
    """A question with its chapter."""
    return f"{question.chapter}: {question.prompt}" if question.chapter else question.prompt


def answered(question: Question) -> str:
    """The answer in force, in words."""
    given = question.answer
    if question.kind == "allocate":
        budget = question.budget
        rows = [
            f"{row.label} {row.shown or show(row.value, question.unit)}"
            for row in question.rows
            if row.value and not row.heading
        ]
        left = [budget.shown] if budget and budget.left else []
        return ", ".join([*left, *rows]) or "-"
    if given is None:
        return "-" if question.default is None else f"{question.default:,}"
    if isinstance(given, tuple):
        return shown_faces(given)
    return next((choice.name for choice in question.choices if choice.id == given), str(given))


def recap(
    sheet: Sheet, before: Sheet, rolled: Question | None, width: int, height: int, numbers: bool
) -> list[Line]:
    """The attributes, the end of the story, and what the latest change did, which stands out."""
    top = [_attributes(sheet, before, width)] if numbers and sheet.attributes else []
    told = 0
    for old, new in zip(before.story, sheet.story, strict=False):
        if old != new:
            break
        told += 1
    earlier = [
        line for each in sheet.story[:told][-height:] for line in wrap(each.text, width, DIM)
    ]
    dice = wrap(f"{rolled.prompt}: {answered(rolled)}", width, ACCENT) if rolled else []
    news = [line for each in sheet.story[told:][-height:] for line in wrap(each.text, width)]
    gains = wrap(", ".join(_gains(sheet, before)), width, GOOD)[:1]
    room = height - len(top)
    if len(dice) + len(news) + len(gains) > room:
        gains = []
        if len(dice) + len(news) > room:
            news = news[len(news) - max(room - len(dice), 0) :]
    latest = [*earlier, *dice, *news, *gains]
    return [*top, *latest[max(len(latest) - room, 0) :]]


def _attributes(sheet: Sheet, before: Sheet, width: int) -> Line:
    was = {stat.key: stat.value for stat in before.attributes}

    def line(letters: int | None) -> Line:
        return [
            piece
            for stat in sheet.attributes
            for piece in (
                (DIM, f"{stat.name[:letters]} "),
                (BOLD if was.get(stat.key) == stat.value else f"{BOLD} {GOOD}", stat.shown),
                ("", "  "),
            )
        ][:-1]

    return line(None) if cells(line(None)) <= width else line(_SHORT_NAME)


def _gains(sheet: Sheet, before: Sheet) -> Iterator[str]:
    """Numbers that the story changed. A player who steps a row can see what that did."""
    if sheet.story != before.story:
        was = {stat.key: stat for stat in (*before.attributes, *before.skills)}
        for stat in (*sheet.attributes, *sheet.skills):
            old = was.get(stat.key)
            if old is None or old.value is None:
                yield from [f"{stat.name} {stat.shown}"] if stat.value is not None else []
            elif old.value != stat.value:
                yield f"{stat.name} {old.shown} → {stat.shown}"
