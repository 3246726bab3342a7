"""`rollsheet send` and `merge`: a character goes to someone else, and comes back."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from rollsheet.campaign.disk import real
from rollsheet.campaign.folder import Campaign, open_character
from rollsheet.campaign.opening import Opened, open_bytes
from rollsheet.campaign.roster import is_conflict_copy
from rollsheet.campaign.sending import link_to
from rollsheet.campaign.toml_files import read_bytes
from rollsheet.cli import console, flags
from rollsheet.cli.output import destination, file_flags, require_free
from rollsheet.core.errors import BadInput
from rollsheet.core.names import fold, match
from rollsheet.editor.editor import Change, Editor
from rollsheet.editor.for_players import file_to_send
from rollsheet.editor.lookalikes import is_identified
from rollsheet.editor.merging.command import Merge
from rollsheet.editor.merging.offers import Incoming, Side
from rollsheet.editor.merging.preview import changed_figures, new_problems
from rollsheet.formats.text import Page, printable


@click.command("send")
@click.argument("file", type=flags.FILE)
@click.option("--link", "site", metavar="SITE", help="As a link to the site at this address.")
@file_flags
def send_command(file: Path, site: str | None, path: Path | None, force: bool) -> None:
    """Print a character's file without the referee's notes or any comments, or a link to it."""
    if path and real(path) == real(file):
        raise BadInput("is the character's own file; name another", str(path))
    require_free(path, force)
    data = file_to_send(open_character(file), with_portrait=site is None)
    with destination(path) as out:
        out.write(data if site is None else f"{link_to(site, data)}\n".encode())


@click.command("merge")
@click.argument("file", type=flags.FILE)
@click.argument("other", type=flags.FILE)
@click.option("--yes", is_flag=True, help="Merge without asking any questions.")
@click.option("--take", multiple=True, metavar="KEY", help="Take this from OTHER; or `all`.")
@click.option("--leave", multiple=True, metavar="KEY", help="Leave this out.")
@click.option("--both", multiple=True, metavar="KEY", help="Keep the lines of both texts.")
@click.option("--same", is_flag=True, help="They are one character, though their ids differ.")
def merge_command(
    file: Path,
    other: Path,
    yes: bool,
    take: Sequence[str],
    leave: Sequence[str],
    both: Sequence[str],
    same: bool,
) -> None:
    """Merge another copy's changes into FILE. A copy of FILE as it was goes to the bin.

    It asks only about what both copies changed. The preview gives each KEY in brackets.
    """
    if str(other).startswith(("http:", "https:")):
        raise BadInput("needs the other copy's file; paste a link into the workshop instead")
    if real(file) == real(other):
        raise BadInput("is the same file twice; name another copy", str(other))
    campaign, page = Campaign(file.parent), console.page()
    ours, theirs = campaign.open(file), open_bytes(campaign.table, other, read_bytes(other))
    merge = Merge(theirs)
    found = merge.outcome(ours).incoming
    if not same:
        _require_same(ours, theirs, yes)
    # With nothing left to merge, the keys are ignored, so that the same command can be run twice.
    choices = _choices(found, take, leave, both) if found else {}
    if not yes:
        for each in found:
            if each.is_clash and each.sides and each.key not in choices:
                console.tell(f"{each.what}\n  here:  {each.ours}\n  there: {each.theirs}")
                choices[each.key] = "theirs" if _agrees("Take theirs?", each.is_taken) else "ours"

    if choices:
        merge = Merge(theirs, choices)
    editor = Editor()
    change = editor.attempt(ours, merge)
    console.print_lines(_preview(change, merge.outcome(ours).incoming, page))
    if change.does_anything and not yes and not _agrees("Merge?"):
        raise BadInput("nothing was merged; --yes goes ahead without asking")
    if change.after is not ours:
        editor.save(change)
    console.tell("\n".join(change.notices))
    is_stray = real(other.parent) == real(file.parent) and is_conflict_copy(other)
    if is_stray and (yes or change.does_anything or _agrees(f"Move {other} to the bin?")):
        console.tell(f"Moved {other} to {campaign.delete(other)}.")


def _choices(
    found: Sequence[Incoming], take: Sequence[str], leave: Sequence[str], both: Sequence[str]
) -> dict[str, Side]:
    keys = [each.key for each in found]
    choices: dict[str, Side] = dict.fromkeys(keys if "all" in take else (), "theirs")
    for key in take:
        if key != "all":
            choices[match(key, keys, "key")] = "theirs"
    for key in leave:
        choices[match(key, keys, "key")] = "ours"
    texts = [each.key for each in found if "both" in each.sides]
    for key in both:
        choices[match(key, texts, "text that both copies changed:")] = "both"
    return choices


def _require_same(ours: Opened, theirs: Opened, yes: bool) -> None:
    """Refuses two files unless their ids match, or one has none and the user vouches for them."""
    if ours.character.id == theirs.character.id:
        return
    refusal = BadInput(
        f"is not known to be a copy of {ours.sheet.title}; if it is one, give --same",
        str(theirs.path),
    )
    if is_identified(ours) and is_identified(theirs):
        raise refusal
    question = f"One has no id. Is {theirs.sheet.title} the same character as {ours.sheet.title}?"
    is_same = fold(ours.sheet.name) == fold(theirs.sheet.name) if yes else _agrees(question)
    if not is_same:
        raise refusal


def _agrees(question: str, default: bool = False) -> bool:
    """Asks a yes-or-no question. With no answer, as in a script, it gives the default."""
    click.echo(printable(f"{question} [{'Y/n' if default else 'y/N'}] "), nl=False, err=True)
    answer = sys.stdin.readline().strip().lower()
    return answer.startswith("y") if answer else default


def _preview(change: Change, incoming: Sequence[Incoming], page: Page) -> Iterator[str]:
    before, after = change.before.sheet, change.after.sheet
    yield page.styled(f"{change.before.path}: {before.title}", "bold")
    for heading, lines in {
        "Taken from the other copy": [_line(each) for each in incoming if each.is_taken],
        "Left out": [_line(each) for each in incoming if not each.is_taken],
        "On the sheet": list(map(str, changed_figures(before, after))),
        "New problems": [problem.message for problem in new_problems(before, after)],
    }.items():
        if lines:
            yield from (page.styled(f"{heading}:"), *page.each(lines, "- "))


def _line(each: Incoming) -> str:
    flags = {"CLASH": each.is_clash, "THEIR OWN CLAIM": each.is_claim}
    warning = ", ".join(word for word, applies in flags.items() if applies)
    ours = "" if each.is_new else f" (here: {each.ours})"
    line = f"{each.what}: {each.theirs}{ours} [{each.key}] {each.note}".strip()
    return f"{warning}: {line}" if warning else line
