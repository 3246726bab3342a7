"""`rollsheet party`: who is best at what, and what nobody has."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.parties import party_members, party_tables
from rollsheet.cli import console, flags
from rollsheet.cli.output import reported
from rollsheet.formats.json_lines import plain_value
from rollsheet.formats.text import Page
from rollsheet.referee.party import PartyTable, Strength


@click.command("party")
@click.argument(
    "folder", default=".", type=click.Path(path_type=Path, exists=True, file_okay=False)
)
@click.option("--tag", default="", help="A tagged group, in place of the player characters.")
@flags.report_format_flag
@reported
def party_command(folder: Path, tag: str, format_name: str) -> None:
    """Set the player characters against their skills."""
    campaign = Campaign(folder)
    members, broken = party_members(campaign, tag)
    for table in party_tables(campaign, members):
        if format_name == "json":
            console.print_json(_as_dict(table))
        else:
            console.print_lines(_lines(table, console.page()))
    for member in members:
        if member.waiting or member.trouble:
            console.tell(f"{member.path} is shown as last accepted; `rollsheet check` says why.")
    for row in broken:
        console.tell(f"Passed over: {row.error}")


def _lines(table: PartyTable, page: Page) -> Iterator[str]:
    yield from page.heading(f"The party ({table.sheets[0].game})")
    yield from page.table(
        [(f"{n}.", sheet.title, sheet.summary) for n, sheet in enumerate(table.sheets, 1)]
    )
    names = [f"{n}.{sheet.title.split()[0][:8]}" for n, sheet in enumerate(table.sheets, 1)]
    for title, strengths in (("Attributes", table.attributes), ("Skills", table.skills)):
        if strengths:
            unlearnt = any("(" in cell for each in strengths for cell in each.cells)
            yield from page.heading(f"{title} (* best{'; in brackets, not learnt' * unlearnt})")
            yield from page.table([("", *names), *map(_row, strengths)], header=True)
    if table.lacking:
        yield from page.heading("Nobody has")
        yield from page.flowed(sorted(key.rpartition("/")[2] for key in table.lacking))
    if table.pooled:
        yield from page.heading("Pooled")
        for stat in table.pooled:
            yield from page.wrapped(stat.explained)


def _row(strength: Strength) -> Sequence[str]:
    cells = [cell + "*" * (place in strength.best) for place, cell in enumerate(strength.cells)]
    return ("  " * max(strength.key.count("/") - 1, 0) + strength.name, *cells)


def _as_dict(table: PartyTable) -> dict[str, object]:
    names = [sheet.title for sheet in table.sheets]

    def compared(strengths: Sequence[Strength]) -> dict[str, object]:
        return {
            key: {
                "values": [stat and plain_value(stat.value, stat.unit) for stat in stats],
                "best": [names[place] for place in best],
            }
            for key, stats, _, best in strengths
        }

    return {
        "game": table.sheets[0].game,
        "members": names,
        "attributes": compared(table.attributes),
        "skills": compared(table.skills),
        "lacking": table.lacking,
        "pooled": {stat.key: stat.value for stat in table.pooled},
    }
