"""A character so far, in a few lines: its answers, its story and the latest results."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import takewhile
from operator import eq

from rollsheet.cli.builder.asking import shown_faces
from rollsheet.cli.builder.lines import ACCENT, BOLD, DIM, GOOD, Line, flowed, wrap
from rollsheet.core.questions import Question
from rollsheet.core.sheet import Sheet, show

_SHORT_NAME = 3
_MOST_SENTENCES = 30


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
        return shown_faces(given, question.prompt)
    return next((choice.name for choice in question.choices if choice.id == given), str(given))


def recap(
    sheet: Sheet, before: Sheet, given: Question | None, ahead: Collection[str], width: int
) -> tuple[list[list[Line]], list[Line]]:
    """The story's older sentences, and then the latest results, which stand out.

    `given` is the question just answered. The story stops short of the chapters `ahead`.
    """
    story = list(takewhile(lambda line: line.chapter not in ahead, sheet.story))
    told = sum(1 for _ in takewhile(lambda pair: eq(*pair), zip(before.story, story, strict=False)))
    earlier = [wrap(line.text, width, DIM) for line in story[:told][-_MOST_SENTENCES:]]
    news = [row for line in story[told:][-_MOST_SENTENCES:] for row in wrap(line.text, width)]
    if given is None or given.kind not in ("roll", "choose"):
        return earlier, news
    dice = f"{given.prompt}: {answered(given)}   " if given.dice else ""
    gains = ", ".join(gain for name, gain in _gains(sheet, before) if name != given.prompt)
    result = [[(ACCENT, dice), (GOOD, gains)]] if dice or gains else []
    return earlier, [*result, *news] if dice else [*news, *result]


def attribute_lines(sheet: Sheet, before: Sheet, width: int) -> list[Line]:
    """The attributes, under short names if the whole ones take more than a line."""
    was = {stat.key: stat.value for stat in before.attributes}
    names = [stat.name for stat in sheet.attributes]

    def lines(labels: Iterable[str]) -> list[Line]:
        pieces: list[Line] = []
        for label, stat in zip(labels, sheet.attributes, strict=True):
            style = BOLD if was.get(stat.key) == stat.value else f"{BOLD} {GOOD}"
            pieces.append([(DIM, f"{label} "), (style, "?" if stat.value is None else stat.shown)])
        return flowed(pieces, width)

    whole = lines(names)
    return whole if len(whole) < 2 else lines(_short(name, names) for name in names)


def _short(name: str, names: Sequence[str]) -> str:
    starts = (name[:size] for size in range(_SHORT_NAME, len(name)))
    return next((s for s in starts if sum(each.startswith(s) for each in names) == 1), name)


def _gains(sheet: Sheet, before: Sheet) -> Iterator[tuple[str, str]]:
    was = {stat.key: stat for stat in (*before.attributes, *before.skills)}
    for stat in (*sheet.attributes, *sheet.skills):
        old = was.get(stat.key)
        if stat.value is not None and (old is None or old.value != stat.value):
            first = f"{old.shown} → " if old and old.value is not None else ""
            yield stat.name, f"{stat.name} {first}{stat.shown}"
