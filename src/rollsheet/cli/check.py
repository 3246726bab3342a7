"""`rollsheet check`, `waive` and `accept`: is a character legal, and what the referee lets by."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from rollsheet.campaign.folder import Campaign, open_character
from rollsheet.campaign.opening import Opened
from rollsheet.cli import console, flags
from rollsheet.cli.files import character_paths, difference_lines, notices
from rollsheet.core.errors import BadInput, Missing
from rollsheet.core.facets import differences
from rollsheet.core.names import match
from rollsheet.core.words import counted
from rollsheet.editor import changes
from rollsheet.formats.json_lines import as_dict
from rollsheet.formats.text import Page, problem_lines


@click.command("check")
@click.argument("files", nargs=-1, required=True, type=flags.FILE)
@flags.report_format_flag
def check_command(files: Sequence[Path], format_name: str) -> None:
    """Say whether characters are finished and legal.

    The exit status is 1 for a problem, a draft, a missing pack or a change of rules that waits,
    and 2 for a file that cannot be read.
    """
    status = 0
    for path in character_paths(files):
        try:
            opened = open_character(path)
            if opened.trouble and not isinstance(opened.trouble, Missing):
                raise opened.trouble
        except BadInput as error:
            console.complain(error)
            status = 2
            continue
        if opened.sheet.state != "legal" or opened.changes or opened.trouble:
            status = max(status, 1)
        if format_name == "json":
            console.print_json(_report(opened))
        else:
            console.print_lines(_verdict(opened, console.page()))
    raise click.exceptions.Exit(status)


@click.command("waive")
@click.argument("file", type=flags.FILE)
@click.argument("problem")
@click.option("--reason", default="", help="Why; it is stored and printed.")
@click.option("--undo", is_flag=True, help="Take the waiver back.")
def waive_command(file: Path, problem: str, reason: str, undo: bool) -> None:
    """Let a problem stand, or give an approval. `check` shows each one's id in brackets."""
    opened = open_character(file)
    if undo:
        waived = [waiver.problem for waiver in opened.character.waivers]
        changed = changes.unwaive(opened.character, match(problem, waived, "waiver"))
    else:
        changed = changes.waive(opened.now, problem, reason)
    console.print_lines(_verdict(Campaign(file.parent).save(opened, changed), console.page()))


@click.command("accept")
@click.argument("files", nargs=-1, required=True, type=flags.FILE)
@click.option("--keep", is_flag=True, help="Hold the old values, as referee adjustments.")
@click.option("--rebuild", is_flag=True, help="Also take the table's present options and packs.")
def accept_command(files: Sequence[Path], keep: bool, rebuild: bool) -> None:
    """Take in a change of rules."""
    if keep and rebuild:
        raise BadInput("--keep holds the old values and --rebuild drops them; give one")
    everyone = [open_character(path) for path in character_paths(files)]
    # Whatever would refuse one character does so before any file is written.
    for opened in everyone:
        if rebuild:
            Campaign(opened.path.parent).table.rebuilt(opened.character)
        elif keep and opened.changes:
            opened.require_keepable()
        else:
            opened.require_editable()
    page = console.page()
    for opened in everyone:
        campaign = Campaign(opened.path.parent)
        if rebuild and campaign.table.departures(opened.character):
            after, done = campaign.rebuild(opened), "rebuilt, with a copy in the bin"
        else:
            after = campaign.accept(opened, keep=keep)
            added = len(after.character.ledger) - len(opened.character.ledger)
            done = "accepted" if opened.changes or not opened.accepted else "nothing to accept"
            done += f"; old values kept by {counted(added, 'entry', 'entries')}" * bool(added)
        changes = differences(opened.sheet, after.sheet)
        lines = [page.styled(f"{opened.path}: {done}"), *difference_lines(changes, page)]
        console.print_lines([*lines, *_open_question(after, page)])


def _verdict(opened: Opened, page: Page) -> Iterator[str]:
    sheet = opened.sheet
    state = counted(len(sheet.problems), "problem") if sheet.problems else sheet.state
    yield page.styled(f"{opened.path}: {sheet.title}: {state}", "bold")
    yield from _open_question(opened, page)
    yield from filter(None, problem_lines(sheet, page, ids=True))
    if opened.accepted is None:
        yield "No accepted sheet guards it against a change of rules; `rollsheet accept` adds one."
    yield from map(page.styled, notices(opened, Page(page.width)))


def _open_question(opened: Opened, page: Page) -> list[str]:
    question = opened.fresh.pending if opened.fresh and not opened.sheet.finished else None
    if question is None:
        return []
    left = f" ({question.budget.shown})" if question.budget else ""
    return page.wrapped(f"Still to answer: {question.prompt}{left} [{question.key}]")


def _report(opened: Opened) -> dict[str, object]:
    data = as_dict(opened.sheet)
    shown = ("game", "name", "finished", "problems", "approvals", "waived")
    return {
        "file": str(opened.path),
        **{key: data[key] for key in shown},
        "read_only": str(opened.trouble) if opened.trouble else None,
        "changes": [{"what": c.what, "before": c.before, "after": c.after} for c in opened.changes],
    }
