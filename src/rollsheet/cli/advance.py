"""`rollsheet advance`: awards, purchases and adjustments, by flags or by prompts."""

import datetime
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from rollsheet.campaign.disk import real
from rollsheet.campaign.folder import Campaign, open_character
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.parties import party_members
from rollsheet.cli import console, flags
from rollsheet.cli.entries import Request
from rollsheet.cli.files import notices
from rollsheet.cli.offers import balance_lines, offer_lines, offers_as_dict
from rollsheet.core.errors import BadInput
from rollsheet.editor.game_night import end_night
from rollsheet.formats.export import without_private
from rollsheet.formats.json_lines import as_dict
from rollsheet.formats.text import Page, entry_lines, ledger_lines


@click.command("advance")
@click.argument("files", nargs=-1, required=True, type=flags.FILE, metavar="FILE...")
@click.option("--list", "listing", is_flag=True, help="Show what can be bought, and the ledger.")
@click.option(
    "--all", "everything", is_flag=True, help="List every trait, and why it cannot be bought."
)
@click.option(
    "--end-night",
    "night",
    type=int,
    metavar="N",
    help="Award N points and open the break. FILE may be a folder, for its party.",
)
@click.option("--tag", default="", help="With a folder: a tagged group, in place of the party.")
@click.option("--award", type=int, metavar="N", help="Give N points, and open no break.")
@click.option("--record", metavar="KIND", help="Another kind of entry; see `rollsheet rules GAME`.")
@click.option("--for", "target", metavar="TRAIT", help="What that entry is for.")
@click.option(
    "--amount",
    type=int,
    metavar="N",
    help="Its points or months; a count of --gear; the right amount for --correct.",
)
@click.option(
    "--quality", type=int, default=0, metavar="N", help="Its teacher's or book's quality."
)
@click.option("--buy", multiple=True, metavar="TRAIT", help="Buy the next step. May be repeated.")
@click.option(
    "--dice", multiple=True, metavar="FACES", help="Real dice, once for each roll of a purchase."
)
@click.option("--adjust", multiple=True, metavar="TRAIT=+N", help="A referee's change to a trait.")
@click.option("--new", is_flag=True, help="The trait is not on the game's list; add it as typed.")
@click.option("--money", type=int, metavar="N", help="Give money, or take it with a minus.")
@click.option("--gear", metavar="NAME", help="Give gear, or take it with --amount -1.")
@click.option(
    "--correct", type=int, metavar="ENTRY", help="Give an earlier entry another --amount."
)
@click.option("--cancel", type=int, metavar="ENTRY", help="Strike out an earlier entry.")
@click.option("--undo", is_flag=True, help="Take back the last entry.")
@click.option("--reason", default="", help="Why; needed for adjustments and corrections.")
@click.option("--date", type=click.DateTime(["%Y-%m-%d"]), help="If not today.")
@flags.seed_flag
@flags.option_flag
@flags.report_format_flag
def advance_command(
    files: Sequence[Path],
    listing: bool,
    everything: bool,
    night: int | None,
    tag: str,
    date: datetime.datetime | None,
    format_name: str,
    **asked: Any,
) -> None:
    """Award and spend experience, or record a referee's adjustment. With no flags, it prompts.

    \b
    rollsheet advance . --end-night 8
    rollsheet advance kim.toml --buy Firearms --buy Dodge
    rollsheet advance ila.toml --adjust Pilot=+1 --reason "Flight school"
    """
    request = Request(date=date.date() if date else datetime.date.today(), **asked)
    everyone = _open(files, tag)
    if night is not None:
        if request.acts:
            raise BadInput("end the night in a command of its own")
        _end_night(everyone, night, request, format_name)
    elif request.acts:
        # Every character is checked before any is saved.
        changes = [(opened, request.applied_to(opened)) for opened in everyone]
        for opened, character in changes:
            _report(opened, Campaign(opened.path.parent).save(opened, character), format_name)
    elif listing or everything or format_name == "json" or len(everyone) > 1:
        for opened in everyone:
            _list(opened, request, everything, format_name)
    else:
        from rollsheet.cli.builder import advance

        (opened,) = everyone
        opened.require_editable()
        console.require_terminal("give flags such as --list, --award or --buy")
        _report(opened, advance(Campaign(opened.path.parent), opened), format_name)


def _open(files: Sequence[Path], tag: str) -> list[Opened]:
    paths = []
    for path in files:
        if not path.is_dir():
            paths.append(path)
            continue
        members, broken = party_members(Campaign(path), tag)
        paths += [member.path for member in members]
        for row in broken:
            console.tell(f"Passed over: {row.error}")
    return [open_character(path) for path in {real(path): path for path in paths}.values()]


def _end_night(party: Sequence[Opened], points: int, request: Request, format_name: str) -> None:
    awarded = 0
    for before in party:
        campaign = Campaign(before.path.parent)
        ((after, passed_over),) = end_night(
            campaign, [before], points, request.date, request.reason
        )
        if passed_over:
            console.tell(f"Passed over {before.path}: {passed_over}")
        else:
            awarded += 1
            _report(before, after, format_name)
    if not awarded:
        raise BadInput("nobody could take the award")


def _report(before: Opened, after: Opened, format_name: str) -> None:
    if format_name == "json":
        console.print_json(as_dict(without_private(after.sheet), after.character))
    else:
        page, old, new = console.page(), before.sheet.ledger, after.sheet.ledger
        lines = [page.styled(after.sheet.title, "bold")]
        lines += [ln for gone in old[len(new) :] for ln in page.wrapped(f"Took back: {gone.text}")]
        lines += entry_lines(new[len(old) :], page)
        console.print_lines([*lines, *balance_lines(after.sheet, page)])
    for problem in after.sheet.problems:
        if problem not in before.sheet.problems:
            console.tell(f"{after.path}: {problem.place} no longer fits: {problem.message}")
    for line in notices(after, Page()) if after.changes else ():
        console.tell(line)


def _list(opened: Opened, request: Request, everything: bool, format_name: str) -> None:
    now, page = request.evaluation(opened), console.page()
    if format_name == "json":
        console.print_json({"file": str(opened.path), **offers_as_dict(now, opened.sheet)})
        return
    lines = [page.styled(opened.sheet.title, "bold"), *balance_lines(opened.sheet, page)]
    lines += offer_lines(now, page, everything)
    console.print_lines([*lines, *ledger_lines(opened.sheet, page)])
