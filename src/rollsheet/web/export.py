"""Characters out: a character's own file, and one or many in any format."""

import io
from collections.abc import Iterable, Sequence

from starlette.responses import Response

from rollsheet.campaign.disk import file_stem
from rollsheet.campaign.toml_files import read_bytes
from rollsheet.core.evaluate import evaluate
from rollsheet.formats.export import FORMATS, Export, Exported, Format, formats_for
from rollsheet.web.roster import ticked
from rollsheet.web.routing import Action
from rollsheet.web.visit import Visit, download


def character_file(visit: Visit) -> Response:
    """The file as it is on disk, even if it cannot be read as a character."""
    path = visit.path(visit.request.path_params["file"])
    return download(read_bytes(path), path.name, "application/toml")


def show(visit: Visit) -> Response:
    """The choices for exporting the ticked characters."""
    chosen = [visit.campaign.open(path) for path in ticked(visit)]
    formats = shared_formats(opened.character.game for opened in chosen)
    return visit.page("export.html", chosen=chosen, formats=formats)


def shared_formats(game_ids: Iterable[str]) -> dict[str, Format]:
    """The formats that all of these games have."""
    each_games = [formats_for(game_id) for game_id in set(game_ids)]
    return {name: it for name, it in FORMATS.items() if all(name in own for own in each_games)}


def exported(visit: Visit, characters: Sequence[Exported]) -> Response:
    """A download of these characters, with the choices of the export form."""
    export = Export(
        format=visit.word("format", FORMATS),
        private=bool(visit.text("private")),
        explain=bool(visit.text("explain")),
        paper=visit.word("paper", ("a4", "letter")),
        layout=visit.word("layout", ("sheet", "cards", "blank")),
    )
    export.write(characters, out := io.BytesIO())
    sheet, kind = characters[0][0], FORMATS[export.format]
    stem = "characters" if len(characters) > 1 else file_stem(sheet.name or sheet.game)
    return download(out.getvalue(), stem + kind.suffix, kind.media_type)


def _download(visit: Visit) -> Response:
    chosen = map(visit.campaign.open, ticked(visit))
    return exported(visit, [(opened.sheet, opened.character) for opened in chosen])


def _blank(visit: Visit) -> Response:
    rules = visit.campaign.table.for_new(visit.game().id)
    return exported(visit, [(evaluate(rules, rules.blank()).sheet, rules.blank())])


ACTIONS: dict[str, Action] = {"choose": show, "download": _download, "blank": _blank}
