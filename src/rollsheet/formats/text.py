"""A sheet as plain text, and the pieces of wording that the other formats share."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from rollsheet.core import sheet as sheets
from rollsheet.core.sheet import (
    Budget,
    Item,
    LedgerLine,
    Listing,
    Sheet,
    Stat,
    Track,
    show,
    show_sum,
)
from rollsheet.core.typed_gear import unlisted_statistics

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_STYLES = {"bold": "1", "dim": "2", "heading": "1;36", "bad": "1;31", "warning": "1;33"}


def printable(text: str) -> str:
    """`text` with each control character but tab and newline spelt out, as in `\\x1b`."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


@dataclass(frozen=True)
class Page:
    """How text is laid out. Every method takes users' text and makes it printable."""

    width: int = 80
    colour: bool = False

    def styled(self, text: str, style: str = "") -> str:
        """One piece of text, in a style if there is colour."""
        text = printable(text)
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if self.colour and style else text

    def heading(self, text: str, style: str = "heading") -> list[str]:
        """A blank line, then a heading."""
        return ["", self.styled(text, style)]

    def wrapped(self, text: str, indent: int = 2, lead: str = "", style: str = "") -> list[str]:
        """Wraps paragraphs at an indent.

        `lead` starts the first line, and the rest hang from it.
        """
        first, rest = " " * indent + lead, " " * (indent + len(lead))
        lines = []
        for paragraph in printable(text).splitlines() or [""]:
            lines += textwrap.wrap(
                paragraph,
                max(self.width, len(rest) + 20),
                initial_indent=first,
                subsequent_indent=rest,
                break_long_words=False,
                break_on_hyphens=False,
            ) or [first.rstrip()]
            first = rest
        return [self.styled(line, style) for line in lines]

    def each(self, texts: Iterable[object], lead: str = "") -> list[str]:
        """A wrapped paragraph for each of these, starting with `lead`."""
        return [line for text in texts for line in self.wrapped(str(text), lead=lead)]

    def flowed(self, pieces: Iterable[str], gap: str = ", ", lead: str = "") -> list[str]:
        """Pieces in a row, with lines broken only between them."""
        lines, hang = [f"  {lead}"], " " * (2 + len(lead))
        for place, piece in enumerate(pieces):
            if place and len(lines[-1]) + len(gap) + len(piece) >= self.width:
                lines[-1] += gap.rstrip()
                lines.append(hang + piece)
            else:
                lines[-1] += gap + piece if place else piece
        return [printable(line) for line in lines]

    def table(self, rows: Sequence[Sequence[str]], header: bool = False) -> list[str]:
        """Columns that line up. The last one wraps."""
        cells = [[printable(" ".join(cell.split("\n"))) for cell in row] for row in rows]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        lines = []
        for place, (*most, last) in enumerate(cells):
            lead = "".join(f"{cell:{size}}  " for cell, size in zip(most, widths, strict=False))
            lines += self.wrapped(last, lead=lead, style="dim" if header and not place else "")
        return lines


def text(
    sheet: Sheet, page: Page | None = None, *, explain: bool = False, tags: Sequence[str] = ()
) -> str:
    """The whole sheet. `explain` shows every number's working and every line's dice."""
    return "\n".join(_lines(sheet, page or Page(), explain, tags)) + "\n"


def problem_lines(sheet: Sheet, page: Page, *, ids: bool = False) -> Iterator[str]:
    """Problems, approvals and waivers under their headings."""
    styles = {sheets.PROBLEMS: "bad", sheets.APPROVALS: "warning", sheets.WAIVED: "heading"}
    for title, problems in sheet.problem_lists():
        yield from page.heading(title, styles[title])
        for problem in problems:
            place = problem.id if ids and problem.waivable else problem.place
            reason = f" Waived: {problem.waived}" if problem.waived else ""
            yield from page.wrapped(f"{problem.message} [{place}]{reason}", lead="- ")


def entry_lines(entries: Sequence[LedgerLine], page: Page) -> list[str]:
    """Some lines of a ledger."""
    return page.table([(f"{line.number}.", line.date, line.shown) for line in entries])


def ledger_lines(sheet: Sheet, page: Page) -> list[str]:
    """The ledger under its heading, if there is one."""
    return [*page.heading("Ledger"), *entry_lines(sheet.ledger, page)] if sheet.ledger else []


def fate_mark(sheet: Sheet, page: Page) -> str:
    """ "(dead)" or "(retired)", to follow a name; or "" for a character in play."""
    return page.styled(f"  ({sheet.fate})", "warning") if sheet.fate else ""


def track_lines(sheet: Sheet, page: Page) -> Iterator[str]:
    """Tracks, counters and conditions, under their headings."""
    for title, tracks in track_lists(sheet):
        yield from page.heading(title)
        yield from page.flowed((f"{track.name} {track.shown}" for track in tracks), gap="   ")
    if sheet.conditions:
        yield from (*page.heading("Conditions", "warning"), *page.flowed(sheet.conditions))


def _lines(sheet: Sheet, page: Page, explain: bool, tags: Sequence[str]) -> Iterator[str]:
    draft = "" if sheet.finished else page.styled("  (draft)", "warning")
    labels = page.styled(f"  [{', '.join(tags)}]", "dim") if tags else ""
    yield page.styled(sheet.title, "bold") + labels + draft + fate_mark(sheet, page)
    if sheet.summary:
        yield from page.wrapped(sheet.summary, indent=0)
    for title, stats in (
        ("Attributes", sheet.attributes),
        ("Skills", sheet.skills),
        ("Details", [fact for fact in sheet.facts if fact.value is not None]),
    ):
        if stats:
            yield from page.heading(title)
            if explain:
                yield from page.table(list(_explained_rows(stats)))
            elif title == "Skills":
                yield from _skills(stats, page)
            elif title == "Attributes" and any(stat.note for stat in stats):
                yield from page.table([(stat.name, stat.shown, stat.note) for stat in stats])
            else:
                joint = ": " if title == "Details" else " "
                pieces = (with_note(f"{s.name}{joint}{s.shown}", s.note) for s in stats)
                yield from page.flowed(pieces, gap="   ")
    yield from track_lines(sheet, page)
    if sheet.budgets:
        yield from page.heading("Points")
        for budget in sheet.budgets:
            yield from page.wrapped(f"{budget.label}: {budget.shown}")
            if explain and budget.working:
                yield from page.wrapped(budget_working(budget), 4)
    for listing in sheet.listings:
        yield from _listing(listing, page, explain)
    for passage in sheet.passages:
        yield from page.heading(passage.title + private_mark(passage))
        yield from page.wrapped(passage.text)
    yield from _story(sheet, page, explain)
    yield from ledger_lines(sheet, page)
    yield from problem_lines(sheet, page)


def _explained_rows(stats: Sequence[Stat]) -> Iterator[tuple[str, str, str]]:
    """A row for each value with its working, and a heading row for each skill's attribute."""
    for attribute, group in groupby(stats, _attribute_above):
        if attribute is not None:
            yield f"{attribute}:", "", ""
        yield from map(_explained, group)


def _attribute_above(stat: Stat) -> str | None:
    return stat.path[0] if len(stat.path) > 1 else None


def _explained(stat: Stat) -> tuple[str, str, str]:
    working = f"= {show_sum(stat.working, stat.unit)}" if stat.working else ""
    indent = "  " * depth(stat)
    if isinstance(stat.value, str):
        return indent + stat.name, "", "; ".join(filter(None, [stat.value, stat.note]))
    return indent + stat.name, stat.shown, "; ".join(filter(None, [working, skill_note(stat)]))


def _skills(skills: Sequence[Stat], page: Page) -> Iterator[str]:
    """Skills by attribute. Plain ones share lines, and one with narrower skills gets its own."""
    if all(len(skill.path) == 1 for skill in skills):
        yield from page.flowed(f"{skill.name} {skill.shown}" for skill in skills)
        return
    margin = max(len(skill.path[0]) for skill in skills) + 2
    for attribute, group in groupby(skills, lambda skill: skill.path[0]):
        lead = f"{attribute:{margin}}"
        trees = [list(tree) for _, tree in groupby(group, lambda skill: skill.path[:2])]
        for are_plain, alike in groupby(trees, lambda tree: len(tree) == 1):
            rows = [_tree(tree) for tree in alike]
            if are_plain:
                rows = [[piece for row in rows for piece in row]]
            for row in rows:
                yield from page.flowed(row, ", " if are_plain else " ", lead)
                lead = " " * margin


def _tree(tree: Sequence[Stat]) -> list[str]:
    """A skill and those beneath it. `>` goes a tier down, `,` stays, and `;` comes back up.

    For example: `Melee Attack +3`, `> Sword +5`, `> Katana +6,`, `Sabre +6;`, `Unarmed +4`.
    """
    pieces: list[str] = []
    previous_depth = 0
    for stat in tree:
        piece = f"{stat.name} {stat.shown}"
        if bought := bought_rating(stat):
            piece += f" (bought {bought})"
        if pieces:
            if len(stat.path) > previous_depth:
                piece = f"> {piece}"
            else:
                pieces[-1] += ";" if len(stat.path) < previous_depth else ","
        pieces.append(piece)
        previous_depth = len(stat.path)
    return pieces


def _listing(listing: Listing, page: Page, explain: bool) -> Iterator[str]:
    if not listing.items:
        return
    yield from page.heading(listing.title)
    if not any(item.note or item.stats for item in listing.items):
        yield from page.flowed(item.shown for item in listing.items)
        return
    for item in listing.items:
        yield from page.wrapped(importable_item_text(item), lead="- ")
        for stat in item.stats:
            if explain and stat.working:
                yield from page.wrapped(stat.explained, 6, style="dim")


def _story(sheet: Sheet, page: Page, explain: bool) -> Iterator[str]:
    if sheet.story:
        yield from page.heading("Life story")
    for title, lines in sheet.chapters():
        if title:
            yield "  " + page.styled(title, "bold")
        if not explain:
            yield from page.wrapped(" ".join(line.text for line in lines), 4)
            continue
        for line in lines:
            yield from page.wrapped(line.text, 4)
            if line.explained:
                yield from page.wrapped(line.explained, 8, style="dim")


def problem_messages(sheet: Sheet) -> list[tuple[str, list[str]]]:
    """Problems, approvals and waivers: a title and messages for each kind that the sheet has."""
    return [(title, list(map(_message, problems))) for title, problems in sheet.problem_lists()]


def _message(problem: sheets.Problem) -> str:
    return f"{problem.message} (waived: {problem.waived})" if problem.waived else problem.message


def track_lists(sheet: Sheet) -> list[tuple[str, list[Track]]]:
    """The sheet's wound tracks and its counters, each after a title, if it has any."""
    health = [track for track in sheet.tracks if not track.counter]
    counters = [track for track in sheet.tracks if track.counter]
    return [pair for pair in (("Tracks", health), ("Counters", counters)) if pair[1]]


def budget_working(budget: Budget) -> str:
    """`9 spent = 6 (attributes) + 3 (skills)`, or nothing."""
    if not budget.working:
        return ""
    return f"{show(budget.spent, budget.unit)} spent = {show_sum(budget.working, budget.unit)}"


def item_text(item: Item, explain: bool = False) -> str:
    """An item with its numbers and its note."""
    numbers = [stat.explained if explain else f"{stat.name} {stat.shown}" for stat in item.stats]
    details = "; ".join(filter(None, [", ".join(numbers), item.note]))
    return f"{item.shown}: {details}" if details else item.shown


def importable_item_text(item: Item, explain: bool = False) -> str:
    """Like `item_text`, plus any statistics that an import needs and the sheet does not list."""
    unlisted = unlisted_statistics(item)
    if "skill" in unlisted:
        unlisted["skill"] = unlisted["skill"].replace("-", " ").title()
    more = [Stat(key, text, label=key.title()) for key, text in unlisted.items()]
    return item_text(item._replace(stats=[*item.stats, *more]), explain)


def bought_rating(skill: Stat) -> str:
    """A narrow skill's die code as bought, if it is rolled at its broader skill's; or else ""."""
    if skill.bought is not None and skill.unit == sheets.PIPS and depth(skill):
        return show(skill.bought, skill.unit)
    return ""


def skill_note(skill: Stat) -> str:
    """What goes in brackets after a skill."""
    bought = bought_rating(skill)
    return f"bought {bought}" if bought else skill.note


def with_note(text: str, note: str) -> str:
    """The text, followed by the note in brackets if there is one."""
    return f"{text} ({note})" if note else text


def private_mark(passage: sheets.Passage) -> str:
    """What follows a passage's title to show that it is private."""
    return " (private)" if passage.private else ""


def depth(stat: Stat) -> int:
    """How many broader skills are above it."""
    return max(len(stat.path) - 2, 0)


def ledger_price(line: LedgerLine) -> str:
    """An entry's price, or "" if it cost nothing."""
    return show(line.price) if line.price else ""


def ledger_note(line: LedgerLine) -> str:
    """An entry's reason, and any remark on it."""
    return "; ".join(filter(None, [line.reason, line.remark]))
