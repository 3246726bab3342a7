"""`rollsheet check`, `waive` and `accept`: whether characters are legal, and settling that."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from rollsheet.campaign.folder import open_character
from rollsheet.campaign.opening import Opened
from rollsheet.cli import console, flags
from rollsheet.cli.files import character_paths, notices, open_all
from rollsheet.core.errors import BadInput, Missing
from rollsheet.core.figures import differences
from rollsheet.core.words import counted
from rollsheet.editor.accepting import Accept, Keep, Rebuild, WouldBecomeDraft
from rollsheet.editor.building import Unwaive, Waive
from rollsheet.editor.command import Command
from rollsheet.editor.editor import Editor
from rollsheet.formats.json_lines import as_dict
from rollsheet.formats.text import Page, problem_lines


@click.command("check")
@click.argument("files", nargs=-1, required=True, type=flags.FILE)
@flags.report_format_flag
def check_command(files: Sequence[Path], format_name: str) -> None:
    """Say whether characters are finished and legal.

    The exit status is 1 for a problem, a draft, a missing pack or a change of rules that has not
    been accepted, and 2 for a file that cannot be read.
    """
    status = 0
    paths = character_paths(files)
    for path in console.with_progress(paths, len(paths), printing=True, label="Checking"):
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
    """Allow a problem, or give an approval. `check` shows each one's id in brackets."""
    change = Editor().do(open_character(file), Unwaive(problem) if undo else Waive(problem, reason))
    console.print_lines(_verdict(change.after, console.page()))


@click.command("accept")
@click.argument("files", nargs=-1, required=True, type=flags.FILE)
@click.option("--keep", is_flag=True, help="Hold the old values, as referee adjustments.")
@click.option("--rebuild", is_flag=True, help="Also take the table's present options and packs.")
@click.option("--unfinish", is_flag=True, help="Even if a finished character becomes a draft.")
def accept_command(files: Sequence[Path], keep: bool, rebuild: bool, unfinish: bool) -> None:
    """Accept a change of rules. A character whose values change is first copied to the bin."""
    if keep and rebuild:
        raise BadInput("--keep holds the old values and --rebuild drops them; give one")
    everyone = open_all(character_paths(files))
    command: Command = Accept(unfinish)
    if keep:
        command = Keep()
    elif rebuild:
        command = Rebuild(unfinish)
    try:
        changes = Editor().do_all(everyone, command)
    except WouldBecomeDraft as error:
        advice = "Nothing was changed; give --keep to hold its values, or --unfinish to go ahead"
        raise BadInput(f"{error.cause}. {advice}", error.place) from None
    page = console.page()
    for opened, after, _, _ in changes:
        done = "accepted" if opened.changes or not opened.accepted else "nothing to accept"
        if added := len(after.character.ledger) - len(opened.character.ledger):
            done += f"; old values kept by {counted(added, 'entry', 'entries')}"
        elif after.character != opened.character:
            done = "rebuilt, with a copy in the bin"
        changed = differences(opened.sheet, after.sheet)
        lines = [page.styled(f"{opened.path}: {done}"), *page.each(changed, "- ")]
        console.print_lines([*lines, *_open_question(after, page)])


def _verdict(opened: Opened, page: Page) -> Iterator[str]:
    sheet = opened.sheet
    state = counted(len(sheet.problems), "problem") if sheet.problems else sheet.state
    yield page.styled(f"{opened.path}: {sheet.title}: {state}", "bold")
    yield from _open_question(opened, page)
    yield from filter(None, problem_lines(sheet, page, ids=True))
    if opened.accepted is None and not opened.trouble:
        yield "A change of rules would go unnoticed until `rollsheet accept` records its values."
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
