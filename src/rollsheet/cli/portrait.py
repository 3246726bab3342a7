"""`rollsheet portrait`: a picture for a character."""

from pathlib import Path

import click

from rollsheet.campaign import portraits
from rollsheet.campaign.folder import open_character
from rollsheet.cli import console, flags
from rollsheet.core.errors import BadInput
from rollsheet.editor.editor import Editor
from rollsheet.editor.portraying import SetPortrait


@click.command("portrait")
@click.argument("file", type=flags.FILE)
@click.argument("picture", type=flags.FILE, required=False)
@click.option("--remove", is_flag=True, help="Take the portrait away.")
def portrait_command(file: Path, picture: Path | None, remove: bool) -> None:
    """Give a character a portrait, from a JPEG, PNG, WebP or GIF."""
    if bool(picture) == remove:
        raise BadInput("give either a picture or --remove")
    opened, name = open_character(file), ""
    opened.require_editable()
    if picture:
        with picture.open("rb") as source:
            data = source.read(portraits.PICTURE_BYTES + 1)
        name = portraits.store(file.parent, portraits.scaled(data, str(picture)))
    Editor().do(opened, SetPortrait(name))
    if name:
        kept = file.parent / portraits.PORTRAITS / name
        console.tell(f"{opened.sheet.title} has the portrait {kept}.")
    else:
        console.tell(f"{opened.sheet.title} has no portrait.")
