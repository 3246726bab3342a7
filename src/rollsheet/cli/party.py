"""`rollsheet party`: who is best at what, and what nobody has."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

import click

from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.party import party_in, party_tables
from rollsheet.campaign.roster import Roster
from rollsheet.cli import console
from rollsheet.cli.output import paper_flag, reported
from rollsheet.formats.json_lines import plain_value
from rollsheet.formats.text import Page, depth
from rollsheet.referee.party import PartyTable, Strength


@click.command("party")
@click.argument(
    "folder", default=".", type=click.Path(path_type=Path, exists=True, file_okay=False)
)
@click.option("--tag", default="", help="A tagged group, in place of the player characters.")
@paper_flag
@reported("pdf")
def party_command(folder: Path, tag: str, paper: Literal["a4", "letter"], format_name: str) -> None:
    """Compare the party's attributes and skills, and list what nobody has."""
    campaign = Campaign(folder)
    party = party_in(Roster(campaign, deep=True, showing=True, progress=console.reading), tag)
    tables = party_tables(campaign, party.members)
    if format_name == "pdf":
        from rollsheet.formats.pdf import party_pdf

        console.emit(party_pdf(tables, paper=paper))
    elif format_name == "json":
        for table in tables:
            console.print_json(_as_dict(table))
    else:
        console.print_lines(line for table in tables for line in _lines(table, console.page()))
    for member in party.members:
        if member.waiting or member.trouble:
            console.tell(f"{member.path} is shown as last accepted; `rollsheet check` says why.")
    for line in party.not_members():
        console.tell(f"Passed over: {line}")


def _lines(table: PartyTable, page: Page) -> Iterator[str]:
    yield from page.heading(f"The party ({table.sheets[0].game})")
    yield from page.table(
        [(f"{n}.", sheet.title, sheet.summary) for n, sheet in enumerate(table.sheets, 1)]
    )
    names = [f"{n}.{sheet.title.split()[0][:8]}" for n, sheet in enumerate(table.sheets, 1)]
    for title, strengths in (("Attributes", table.attributes), ("Skills", table.skills)):
        if strengths:
            legend = "* best"
            if any(each.has_stand_in for each in strengths):
                legend += "; in brackets, not learnt"
            yield from page.heading(f"{title} ({legend})")
            yield from page.table([("", *names), *map(_row, strengths)], header=True)
    if table.lacking:
        yield from page.heading("Nobody has")
        yield from page.flowed(table.lacking_names)
    if table.pooled:
        yield from page.heading("Pooled")
        yield from page.each(stat.explained for stat in table.pooled)


def _row(strength: Strength) -> Sequence[str]:
    cells = [
        f"{cell}*" if place in strength.best else cell for place, cell in enumerate(strength.cells)
    ]
    return ("  " * depth(strength.stat) + strength.stat.name, *cells)


def _as_dict(table: PartyTable) -> dict[str, object]:
    names = [sheet.title for sheet in table.sheets]

    def compared(strengths: Sequence[Strength]) -> dict[str, object]:
        return {
            strength.key: {
                "values": [stat and plain_value(stat.value, stat.unit) for stat in strength.stats],
                "best": [names[place] for place in strength.best],
            }
            for strength in strengths
        }

    return {
        "game": table.sheets[0].game,
        "members": names,
        "attributes": compared(table.attributes),
        "skills": compared(table.skills),
        "lacking": table.lacking,
        "pooled": {stat.key: stat.value for stat in table.pooled},
    }
