"""Sheets, the party and the journal as PDFs. Users' text reaches typst only as JSON."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from rollsheet.core.errors import BadInput
from rollsheet.core.sheet import (
    Sheet,
)
from rollsheet.core.words import listed
from rollsheet.formats.pdf_batches import Part, in_batches
from rollsheet.formats.pdf_data import breakable_text, party_data, sheet_data, uncropped_picture
from rollsheet.games import installed_game
from rollsheet.referee.chapters import Chapter, Line
from rollsheet.referee.party import PartyTable

TEMPLATES = Path(__file__).parent / "typst"
MOST_FITTED, MOST_BYTES_FITTED = 30, 1_000_000
"""Fitting each sheet to its page doubles the time and memory, so a file skips it if it has more
sheets than this, or more bytes of JSON."""
_MOST_NAMED = 8
_NOT_EMBEDDABLE = re.compile(r'license of font `(".*")` is too restrictive')
_NO_GLYPH = re.compile(r'the text `"(.*)"` could not be displayed', re.DOTALL)
_BOX = "□"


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
        job["fit"] = len(sheets) <= MOST_FITTED and len(json.dumps(batch)) <= MOST_BYTES_FITTED
        return _typeset(files, job | {"characters": [data for _, data in batch]}, batch)

    return in_batches(map(part, progress(sheets)), typeset, share_pages=layout == "cards")


def party_pdf(tables: Sequence[PartyTable], *, paper: Literal["a4", "letter"] = "a4") -> bytes:
    """A handout of who is best at what, with each game's party from a new page."""
    files = _typst_files([table.sheets[0].game for table in tables])
    parties = [party_data(table) for table in tables]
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
        picture = {"picture": uncropped_picture(jpeg) if jpeg else None}
        return {key: breakable_text(text) for key, text in texts.items()} | picture

    def night(chapter: Chapter) -> dict[str, Any]:
        return {
            "label": chapter.label,
            "title": breakable_text(chapter.title),
            "heading": breakable_text(chapter.heading),
            "byline": breakable_text(chapter.byline),
            "recap": list(map(line, chapter.recap)),
            "sections": [
                {"title": each.title, "lines": list(map(line, each.lines))}
                for each in chapter.sections
            ],
        }

    files, nights = _typst_files([game]), list(map(night, chapters))
    span = " to ".join(dict.fromkeys([chapters[0].day, chapters[-1].day]))
    job = {"paper": paper, "title": breakable_text(title), "span": span, "chapters": nights}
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
