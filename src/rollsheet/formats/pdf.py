"""Sheets, the party and the journal as PDFs. Users' text reaches typst only as JSON."""

import base64
import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from rollsheet.core.errors import BadInput
from rollsheet.core.existing import NO_HISTORY
from rollsheet.core.sheet import (
    EQUIPMENT,
    LEFT_OUT,
    NATURAL_WEAPONS,
    Budget,
    Family,
    Item,
    Listing,
    PrintedRolls,
    Sheet,
    Stat,
    Track,
    show,
)
from rollsheet.core.words import listed
from rollsheet.formats.pdf_batches import Part, in_batches
from rollsheet.formats.text import (
    budget_working,
    depth,
    ledger_note,
    ledger_price,
    printable,
    problem_messages,
)
from rollsheet.games import installed_game
from rollsheet.referee.chapters import Chapter, Line
from rollsheet.referee.party import PartyTable, Strength

TEMPLATES = Path(__file__).parent / "typst"
MOST_FITTED = 30
"""Fitting each sheet to its page doubles the time and memory, so longer files skip it."""
_MOST_NAMED = 8
_NOT_EMBEDDABLE = re.compile(r'license of font `(".*")` is too restrictive')
_NO_GLYPH = re.compile(r'the text `"(.*)"` could not be displayed', re.DOTALL)
_LONG_WORD = re.compile(r"\S{21,}")
_PIECE = 10
_BOX = "□"
_MAY_BREAK = "\u200b"


def pdf(
    sheets: Sequence[Sheet],
    *,
    paper: Literal["a4", "letter"] = "a4",
    layout: Literal["sheet", "cards", "blank"] = "sheet",
    explain: bool = False,
    progress: Callable[[Sequence[Sheet]], Iterable[Sheet]] = iter,
) -> bytes:
    """A PDF of full sheets, of cards several to a page, or of blank sheets.

    `progress` wraps the sheets as they are typeset. Text that no font can print raises `BadInput`.
    """
    if not sheets:
        raise BadInput("there are no characters to print")
    games = list(dict.fromkeys(sheet.game for sheet in sheets))
    files = _typst_files(games)

    def part(sheet: Sheet) -> Part:
        data = sheet_data(sheet, blank=layout == "blank", explain=explain and layout == "sheet")
        data |= {"design": games.index(sheet.game), "game": sheet.game_title}
        return f"the sheet of {sheet.title}", data

    def typeset(batch: Sequence[Part]) -> bytes:
        job = {"paper": paper, "layout": layout, "alone": len(sheets) == 1}
        job["fit"] = len(sheets) <= MOST_FITTED
        return _typeset(files, job | {"characters": [data for _, data in batch]}, batch)

    return in_batches(map(part, progress(sheets)), typeset, share_pages=layout == "cards")


def party_pdf(tables: Sequence[PartyTable], *, paper: Literal["a4", "letter"] = "a4") -> bytes:
    """A handout of who is best at what, with each game's party from a new page."""
    files = _typst_files([table.sheets[0].game for table in tables])
    parties = [_party_data(table) for table in tables]
    job = {"paper": paper, "parties": parties}
    return _typeset(files | {"main.typ": files["party.typ"]}, job, [("the party", parties)])


def journal_pdf(
    title: str,
    chapters: Sequence[Chapter],
    jpeg_of: Callable[[str], bytes],
    game: str = "",
    paper: Literal["a4", "letter"] = "a4",
) -> bytes:
    """The campaign's nights, in a game's colours. `jpeg_of` gives a picture by its name.

    Players type emoji, so a character that no font has is printed as a box, and the PDF says so.
    """

    def line(each: Line) -> dict[str, Any]:
        jpeg = jpeg_of(each.picture) if each.picture else b""
        texts = {"who": each.who, "text": each.text, "why": each.why, "only-for": each.only_for}
        picture = {"picture": _uncropped(jpeg) if jpeg else None}
        return {key: _text(text) for key, text in texts.items()} | picture

    def night(chapter: Chapter) -> dict[str, Any]:
        return {
            "label": chapter.label,
            "title": _text(chapter.title),
            "heading": _text(chapter.heading),
            "byline": _text(chapter.byline),
            "recap": list(map(line, chapter.recap)),
            "sections": [
                {"title": each.title, "lines": list(map(line, each.lines))}
                for each in chapter.sections
            ],
        }

    files, nights = _typst_files([game]), list(map(night, chapters))
    span = " to ".join(dict.fromkeys([chapters[0].day, chapters[-1].day]))
    job = {"paper": paper, "title": _text(title), "span": span, "chapters": nights}
    text = json.dumps(job, ensure_ascii=False)
    boxes = dict.fromkeys(map(ord, _without_glyphs(text)), _BOX)
    job = json.loads(text.translate(boxes)) | {"box": _BOX if boxes else None}
    return _typeset(files | {"main.typ": files["journal.typ"]}, job, [("the journal", job)])


def _typeset(files: Mapping[str, bytes], job: object, parts: Sequence[Part]) -> bytes:
    """Compiles a job. `parts` has its data by place, so that an error can say where a fault is."""
    try:
        return _compile(files, json.dumps(job))
    except _NoGlyph as failure:
        raise _unprintable(str(failure), parts) from None


class _NoGlyph(Exception):
    """Its message is the text that no font has."""


def _typst_files(games: Sequence[str]) -> dict[str, bytes]:
    """The typst files by name: the shared ones, and a design for each of these games."""
    files = {path.name: path.read_bytes() for path in TEMPLATES.glob("*.typ")}
    for place, game in enumerate(games):
        own = (found.folder if (found := installed_game(game)) else TEMPLATES) / "sheet.typ"
        files[f"design{place}.typ"] = own.read_bytes() if own.is_file() else files["default.typ"]
    imports = "".join(f'#import "design{place}.typ"\n' for place in range(len(games)))
    designs = "".join(f"design{place}," for place in range(len(games)))
    return files | {"designs.typ": f"{imports}#let designs = ({designs})".encode()}


def _compile(files: Mapping[str, bytes], job: str) -> bytes:
    import typst

    try:
        # Only under PDF/A is a missing glyph an error; otherwise typst prints a box.
        made: bytes = typst.compile(  # type: ignore[call-overload]
            dict(files), sys_inputs={"job": job}, pdf_standards=["a-2b"]
        )
    except typst.TypstError as error:
        if found := _NO_GLYPH.search(error.message):
            text = re.sub(r"\\u\{(\w+)\}", lambda code: chr(int(code[1], 16)), found[1])
            raise _NoGlyph(text) from None
        if found := _NOT_EMBEDDABLE.search(error.message):
            raise BadInput(
                f"the font {found[1]} is needed for some of the text, but its licence forbids "
                "putting it in a PDF; replace it with one of the Noto family, or change the text"
            ) from None
        raise BadInput(f"the PDF cannot be made: {error.message}") from None
    return made


def _unprintable(text: str, parts: Sequence[Part]) -> BadInput:
    """An error that names the first part with this `text`, and its letters that no font has."""
    foreign = {letter for letter in text if not letter.isascii()}
    held = ((place, json.dumps(data, ensure_ascii=False)) for place, data in parts)
    place, words = next(pair for pair in held if foreign & set(pair[1]))
    missing = list(islice(_without_glyphs(words), _MOST_NAMED))
    named = [_described(letter) for letter in missing or sorted(foreign)]
    cause = (
        f"no font on this computer can print {listed(named, 'or')}; "
        "install a font that can, such as one of the Noto family, or change the text"
    )
    return BadInput(cause, place)


def _without_glyphs(words: str) -> Iterator[str]:
    """The letters that no font has. typst stops at the first, so the rest are tried again."""
    suspects = [letter for letter in dict.fromkeys(words) if not letter.isascii()]
    while suspects:
        try:
            _compile({"main.typ": b"#sys.inputs.job"}, " ".join(suspects))
            return
        except _NoGlyph as failure:
            if not (found := [letter for letter in suspects if letter in str(failure)]):
                return
            yield from found
            suspects = [letter for letter in suspects if letter not in found]


def _described(letter: str) -> str:
    code = f"U+{ord(letter):04X} {unicodedata.name(letter, '')}".strip()
    return f"{letter} ({code})" if letter.isprintable() else code


def sheet_data(sheet: Sheet, *, blank: bool, explain: bool) -> dict[str, Any]:
    """Everything on the sheet, ready to print. A `blank` one keeps only its labels."""
    if blank:
        sheet = Sheet(
            attributes=[Stat(each.key, None, label=each.label) for each in sheet.attributes],
            facts=[Stat(each.key, None, label=each.label) for each in sheet.facts],
            budgets=sheet.budgets,
            tracks=sheet.tracks,
            listings=[listing for listing in sheet.listings if not listing.items],
            finished=True,
        )
    rolls = sheet.rolls or PrintedRolls()
    return {
        "blank": blank,
        "finished": sheet.finished and not blank,
        "portrait": _square(sheet.portrait) if sheet.portrait else None,
        "name": "" if blank else _text(sheet.title),
        "summary": _text(sheet.summary),
        "stamps": _stamps(sheet),
        "tracks": [_track(track, blank) for track in sheet.tracks],
        "conditions": [_text(name) for name in sheet.conditions],
        "attributes": [_stat(stat) for stat in sheet.attributes],
        "groups": [_group(family) for family in sheet.families()],
        "facts": [_stat(stat) for stat in sheet.facts],
        "budgets": [
            _stat(Stat(budget.label, None if blank else budget.shown, label=budget.label))
            for budget in sheet.budgets
            if _is_worth_printing(budget, sheet)
        ],
        "listings": [
            {
                "title": _text(title),
                "items": [_item(item, rolls if title == EQUIPMENT else None) for item in items],
            }
            for title, items in _listings(sheet)
        ],
        "rolls": [_stat(stat) for stat in rolls.others],
        "rolls-note": _text(rolls.note),
        "passages": [
            {"title": _text(p.title), "text": _text(p.text.strip()), "private": p.private}
            for p in sheet.passages
            if p != NO_HISTORY and p.text != LEFT_OUT
        ],
        "left-out": [_text(p.title) for p in sheet.passages if p.text == LEFT_OUT],
        "rulings": [
            {"title": title, "messages": [_text(message) for message in messages]}
            for title, messages in problem_messages(sheet)
        ],
        "story": [
            {
                "title": _text(title),
                "lines": [(_text(x.text), _text(x.explained) if explain else "") for x in lines],
            }
            for title, lines in sheet.chapters()
        ],
        "ledger": [
            {
                "number": str(line.number),
                "date": _text(line.date),
                "text": _text(line.text),
                "price": ledger_price(line),
                "note": _text(ledger_note(line)),
            }
            for line in sheet.ledger
        ],
        "working": [_text(line) for line in _working(sheet)] if explain else [],
    }


def _stamps(sheet: Sheet) -> list[str]:
    """The warnings that are stamped at the top of a sheet."""
    stamps = []
    if not sheet.finished:
        stamps.append("Draft")
    if sheet.problems:
        stamps.append("Has problems")
    if sheet.fate:
        stamps.append(sheet.fate.capitalize())
    return stamps


def _listings(sheet: Sheet) -> Sequence[Listing]:
    """The listings, with natural weapons among the equipment, where designs look for weapons."""
    natural = sheet.listed(NATURAL_WEAPONS)
    if not natural or not all(item.stats for item in natural):
        return sheet.listings
    others = [each for each in sheet.listings if each.title not in (EQUIPMENT, NATURAL_WEAPONS)]
    return [Listing(EQUIPMENT, [*sheet.listed(EQUIPMENT), *natural]), *others]


def _is_worth_printing(budget: Budget, sheet: Sheet) -> bool:
    """Unless it is overspent, a budget is left out once it is used up, or if a fact repeats it."""
    if budget.left < 0:
        return True
    game = installed_game(sheet.game)
    is_the_purse = game is not None and budget.id == game.money
    if is_the_purse or any(fact.name == budget.label for fact in sheet.facts):
        return False
    return budget.left > 0 or not sheet.finished


def _square(jpeg: bytes) -> str:
    """A picture cropped square, inside an SVG because typst takes only text from memory."""
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">'
        '<image width="100" height="100" preserveAspectRatio="xMidYMid slice" '
        f'href="{_data_url(jpeg)}"/></svg>'
    )


def _uncropped(jpeg: bytes) -> str:
    """An uncropped picture inside an SVG, which takes its size from the picture."""
    return f'<svg xmlns="http://www.w3.org/2000/svg"><image href="{_data_url(jpeg)}"/></svg>'


def _data_url(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"


def _party_data(table: PartyTable) -> dict[str, Any]:
    def row(strength: Strength) -> dict[str, Any]:
        best = strength.best if len(strength.best) < len(table.sheets) else ()
        cells = [
            {"text": _text(cell), "held": bool(stat), "best": place in best}
            for place, (cell, stat) in enumerate(zip(strength.cells, strength.stats, strict=True))
        ]
        return _stat(strength.stat) | {"cells": cells}

    return {
        "game": _text(table.sheets[0].game_title),
        "members": [{"name": _text(s.title), "summary": _text(s.summary)} for s in table.sheets],
        "attributes": [row(strength) for strength in table.attributes],
        "skills": [row(strength) for strength in table.skills],
        "stand-ins": any(strength.has_stand_in for strength in table.skills),
        "lacking": [_text(name) for name in table.lacking_names],
        "pooled": [_text(stat.explained) for stat in table.pooled],
    }


def _text(text: str) -> str:
    """Text with places to break a word that is too long for a narrow column."""
    return _LONG_WORD.sub(_breakable, printable(text.replace("\r\n", "\n")).replace("\t", " "))


def _breakable(word: re.Match[str]) -> str:
    pieces = [""]
    for letter in word[0]:
        joins = unicodedata.category(letter)[0] in "MC" or pieces[-1].endswith("\u200d")
        if len(pieces[-1]) >= _PIECE and not joins:
            pieces.append("")
        pieces[-1] += letter
    return _MAY_BREAK.join(pieces)


def _stat(stat: Stat) -> dict[str, Any]:
    return {
        "key": stat.key,
        "name": _text(stat.name),
        "value": "" if stat.value is None else _text(stat.shown),
        "number": stat.value if isinstance(stat.value, int) else None,
        "bought": "" if stat.bought is None else show(stat.bought, stat.unit),
        "note": _text(stat.note),
        "depth": depth(stat),
    }


def _track(track: Track, blank: bool) -> dict[str, Any]:
    return {
        "name": _text(track.name),
        "value": "" if blank else _text(track.shown),
        "boxes": track.most,
        "crossed": 0 if blank or track.most is None else track.most - track.now,
        "counter": bool(track.counter),
    }


def _item(item: Item, rolls: PrintedRolls | None) -> dict[str, Any]:
    attack = rolls.attacks.get(item.key) if rolls else None
    return {
        "name": _text(item.shown),
        "note": _text(item.note),
        "stats": [_stat(stat) for stat in item.stats],
        "attack": [_stat(stat) for stat in attack.stats] if attack else [],
    }


def _group(family: Family) -> dict[str, Any]:
    head = family.attribute or Stat(family.title, None)
    return _stat(head) | {"skills": [_stat(skill) for skill in family.skills]}


def _working(sheet: Sheet) -> list[str]:
    lines = [stat.explained for stat in sheet.stats() if stat.working]
    lines += [f"{each.label}: {budget_working(each)}" for each in sheet.budgets if each.working]
    for listing in sheet.listings:
        for item in listing.items:
            lines += [f"{item.name}: {stat.explained}" for stat in item.stats if stat.working]
    return lines
