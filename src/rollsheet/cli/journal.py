"""`rollsheet journal`: the campaign's nights."""

from functools import partial
from pathlib import Path
from typing import Literal

import click

from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.journal.pictures import read_picture
from rollsheet.campaign.roster import Broken, Roster
from rollsheet.cli import console
from rollsheet.cli.output import paper_flag, reported
from rollsheet.core.errors import BadInput
from rollsheet.editor.for_players import Reader
from rollsheet.editor.journal.reading import Journal
from rollsheet.formats.journal import chapter_as_dict, journal_lines, journal_markdown


@click.command("journal")
@click.argument(
    "folder", default=".", type=click.Path(path_type=Path, exists=True, file_okay=False)
)
@click.option("--private", is_flag=True, help="Include what is not for the whole table.")
@click.option("--search", default="", metavar="WORDS", help="Only the lines with these words.")
@paper_flag
@reported("markdown", "pdf")
def journal_command(
    folder: Path, private: bool, search: str, paper: Literal["a4", "letter"], format_name: str
) -> None:
    """Tell the campaign's story, night by night."""
    roster = Roster(Campaign(folder), deep=True, showing=True, progress=console.reading)
    journal = Journal(roster, Reader(is_referee=private))
    chapters = journal.whole(search)
    if not chapters:
        cause = "has nothing with those words" if search else "has nothing in its journal yet"
        if not private:
            cause += " that all the players may read; --private includes the rest"
        raise BadInput(cause, str(folder))
    if format_name == "pdf":
        from rollsheet.formats.pdf import journal_pdf

        picture = partial(read_picture, folder)
        console.emit(journal_pdf(journal.title, chapters, picture, journal.game, paper))
    elif format_name == "markdown":
        console.emit(journal_markdown(journal.title, chapters).encode(errors="replace"))
    elif format_name == "json":
        for chapter in chapters:
            console.print_json(chapter_as_dict(chapter))
    else:
        console.print_lines(journal_lines(chapters, console.page()))
    for row in roster.files():
        if isinstance(row, Broken):
            console.tell(f"Passed over: {row.error}")
