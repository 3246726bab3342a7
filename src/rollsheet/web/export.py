"""Downloads: a character's own file, and one or many characters in any format."""

import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import urlencode

from rollsheet.campaign.disk import file_stem
from rollsheet.campaign.portraits import printable_sheet
from rollsheet.campaign.sharing import zipped
from rollsheet.campaign.toml_files import read_bytes
from rollsheet.formats.export import FORMATS, Export, Exported, blank, formats_for
from rollsheet.games import all_games
from rollsheet.web.http import Response, download
from rollsheet.web.visit import Action, Visit

_A_FILE_EACH = ("markdown", "foundry")
"""Obsidian and Foundry take one character to a file."""


class FormatChoices(NamedTuple):
    """What an export's form lists."""

    offered: Mapping[str, str]
    """The title of each format that can be chosen, by its name."""
    not_offered: Mapping[str, Sequence[str]]
    """The names of the games that have each other format, by its title."""


def character_file(visit: Visit) -> Response:
    """The file as it is on disk, even if it cannot be read as a character."""
    path = visit.path(visit.parts["who"])
    return replace(download(read_bytes(path), path.name, "application/toml"), copied=[path])


def show(visit: Visit) -> Response:
    """The choices for exporting the ticked characters."""
    chosen = [visit.open(who) for who in visit.ticked()]
    formats = format_choices(opened.character.game for opened in chosen)
    return visit.page("export.html", chosen=chosen, formats=formats)


def format_choices(game_ids: Iterable[str]) -> FormatChoices:
    """The formats that all of these games have, and the rest."""
    each_games = [formats_for(game_id) for game_id in set(game_ids)]
    titles, not_offered = {}, {}
    for name, kind in FORMATS.items():
        if all(name in own for own in each_games):
            titles[name] = kind.title
        else:
            having_it = [game.name for game in all_games() if name in formats_for(game.id)]
            not_offered[kind.title] = having_it
    by_title = sorted(titles, key=lambda name: titles[name].lower())
    return FormatChoices({name: titles[name] for name in by_title}, not_offered)


def exported(visit: Visit, characters: Sequence[Exported]) -> Response:
    """A download of these characters, with the choices of the export form."""
    export = Export(
        format=visit.word("format", FORMATS),
        private=bool(visit.text("private")),
        explain=bool(visit.text("explain")),
        paper=visit.word("paper", ("a4", "letter")),
        layout=visit.word("layout", ("sheet", "cards", "blank")),
    )
    sheet, kind = characters[0][0], FORMATS[export.format]
    if len(characters) > 1 and export.format in _A_FILE_EACH:
        return download(_zipped(export, characters), "characters.zip", "application/zip")
    export.write(characters, out := io.BytesIO())
    stem = "characters" if len(characters) > 1 else file_stem(sheet.name or sheet.game)
    if export.format == "pdf" and export.layout == "blank":
        stem = file_stem(sheet.game)
    return download(out.getvalue(), stem + kind.suffix, kind.media_type)


def _zipped(export: Export, characters: Sequence[Exported]) -> bytes:
    files: dict[str, bytes] = {}
    for number, (sheet, character) in enumerate(characters, 1):
        export.write([(sheet, character)], out := io.BytesIO())
        name = file_stem(sheet.name) + FORMATS[export.format].suffix
        files[f"{number}_{name}" if name in files else name] = out.getvalue()
    return zipped(files)


def _choose(visit: Visit) -> Response:
    """Goes to an address that names the ticked characters, so that it can be reloaded."""
    query = urlencode({"file": visit.ticked()}, doseq=True, errors="replace")
    return visit.go(visit.url(f"/export?{query}"))


def _download(visit: Visit) -> Response:
    chosen = map(visit.open, visit.ticked())
    return exported(visit, [(printable_sheet(opened), opened.character) for opened in chosen])


def _blank(visit: Visit) -> Response:
    rules = visit.rules()
    return exported(visit, [(blank(rules).sheet, rules.blank())])


ACTIONS: dict[str, Action] = {"choose": _choose, "download": _download, "blank": _blank}
