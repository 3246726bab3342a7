"""Sheets as one PDF. Users' text reaches typst only as JSON, so it is never markup."""

import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from rollsheet.core.errors import BadInput
from rollsheet.core.sheet import Sheet
from rollsheet.core.words import listed
from rollsheet.formats.pdf_data import sheet_data
from rollsheet.games import installed_game

TEMPLATES = Path(__file__).parent / "typst"
_MOST_NAMED = 8
_NO_GLYPH = re.compile(r'the text `"(.*)"` could not be displayed', re.DOTALL)


def pdf(
    sheets: Sequence[Sheet],
    *,
    paper: Literal["a4", "letter"] = "a4",
    layout: Literal["sheet", "cards", "blank"] = "sheet",
    explain: bool = False,
) -> bytes:
    """Full sheets, cards several to a page, or each sheet's labels with nothing filled in.

    A character that no font can print is `BadInput`.
    """
    if not sheets:
        raise BadInput("there are no characters to print")
    games = list(dict.fromkeys(sheet.game for sheet in sheets))
    characters = [
        sheet_data(sheet, blank=layout == "blank", explain=explain and layout == "sheet")
        | {"design": games.index(sheet.game), "game": sheet.game_title}
        for sheet in sheets
    ]
    job = {"paper": paper, "layout": layout, "characters": characters}
    try:
        return _compile(_project(games), json.dumps(job))
    except _NoGlyph as failure:
        raise _unprintable(failure.text, sheets, characters) from None


class _NoGlyph(Exception):
    def __init__(self, text: str) -> None:
        self.text = text


def _project(games: Sequence[str]) -> dict[str, bytes]:
    """The shared files and each game's, side by side wherever they are installed."""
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
        raise
    return made


def _unprintable(text: str, sheets: Sequence[Sheet], characters: Sequence[object]) -> BadInput:
    """Names the first sheet that holds `text`, and each character on it that has no glyph."""
    foreign = {letter for letter in text if not letter.isascii()}
    held = (json.dumps(character, ensure_ascii=False) for character in characters)
    sheet, words = next(pair for pair in zip(sheets, held, strict=True) if foreign & set(pair[1]))
    # typst stops at the first, so try what is left until all of it prints.
    suspects = [letter for letter in dict.fromkeys(words) if not letter.isascii()]
    missing: list[str] = []
    while len(missing) < _MOST_NAMED:
        try:
            _compile({"main.typ": b"#sys.inputs.job"}, " ".join(suspects))
            break
        except _NoGlyph as failure:
            if not (found := [letter for letter in suspects if letter in failure.text]):
                break
            missing += found
            suspects = [letter for letter in suspects if letter not in found]
    named = [_described(letter) for letter in missing or sorted(foreign)]
    cause = (
        f"no font on this computer can print {listed(named, 'or')}; "
        "install a font that can, such as one of the Noto family, or change the text"
    )
    return BadInput(cause, f"the sheet of {sheet.title}")


def _described(letter: str) -> str:
    code = f"U+{ord(letter):04X} {unicodedata.name(letter, '')}".strip()
    return f"{letter} ({code})" if letter.isprintable() else code
