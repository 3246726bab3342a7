"""`rollsheet import`: characters from typed text and other programs' files."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import click
from click.shell_completion import CompletionItem

from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.roster import Member, Roster
from rollsheet.campaign.toml_files import read_bytes, within_size
from rollsheet.cli import console, flags
from rollsheet.cli.output import Output, output_flags
from rollsheet.core import limits
from rollsheet.core.character import Character
from rollsheet.core.errors import located
from rollsheet.core.evaluate import Evaluation, evaluate
from rollsheet.core.names import find, fold, match
from rollsheet.core.words import counted, listed
from rollsheet.editor.lookalikes import Lookalikes
from rollsheet.formats.pasted import find_blocks
from rollsheet.formats.reading.columns import likely_headings
from rollsheet.formats.reading.encoding import decoded, is_workbook
from rollsheet.games import find_game, game_ids
from rollsheet.referee.orders import preset
from rollsheet.referee.requirements import COMMON, read_settings


def _complete(ctx: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    games = [] if ctx.params.get("named") else flags.complete_game(ctx, parameter, typed)
    return [CompletionItem(each) for each in games] or [CompletionItem(typed, type="file")]


@click.command("import")
@click.argument(
    "named",
    type=flags.ANY_BYTES,
    nargs=-1,
    required=True,
    metavar="[GAME] FILE",
    shell_complete=_complete,
)
@flags.pairs_flag("--set", "settings", "Set their role, player, tags or name.", "KEY=VALUE")
@click.option("--encoding", default="", help="The file's encoding, such as windows-1250.")
@flags.pairs_flag("--column", "columns", "What a table's column holds.", "HEADING=MEANING")
@flags.rules_flags
@flags.save_flag
@output_flags
def import_command(
    named: tuple[str, ...],
    settings: dict[str, object],
    encoding: str,
    columns: dict[str, str],
    options: dict[str, str],
    packs: Sequence[Path],
    save: Path | None,
    **chosen: Any,
) -> None:
    """Read stat blocks, sheets, spreadsheets or Foundry actors. FILE may be - for standard input.

    GAME is needed only where the file does not show it. A block or row that cannot be read is
    reported, the rest come in, and the exit status is 1.
    """
    if len(named) > 2 or (find(named[-1], game_ids()) and not Path(named[-1]).exists()):
        raise click.UsageError("expected one FILE, with or without a GAME before it")
    output, file = Output(**chosen), Path(named[-1])
    rules_for = cache(partial(flags.rules_for_new, options=options, packs=packs, folder=save))
    game = rules_for(find_game(named[0]).id).game.id if len(named) == 2 else ""
    if game:
        output.require_format(game)
    labels = {match(key, list(COMMON), "setting"): value for key, value in settings.items()}
    if file == Path("-"):
        place = "standard input"
        data = within_size(sys.stdin.buffer.read(limits.FILE_BYTES + 1), place)
    else:
        place, data = str(file), read_bytes(file)
    with located(place):
        content = _content(data, encoding, place)
        meanings = _meanings(content, columns)
        blocks = find_blocks(content, rules_for, game, meanings=meanings, progress=console.reading)
        found = [block.found for block in blocks if block.found]
        errors = [block.error for block in blocks if block.error]
        places = [block.place for block in blocks if block.found]
        unread = dict.fromkeys(each for block in blocks for each in block.unread_columns())
        if not found:
            raise errors[0]
    # A file's records take much memory, and are not needed again.
    del blocks
    output.require_room(len(found))
    rules_found = dict.fromkeys(each.rules for each in found)
    settled = {rules: read_settings(rules, labels) for rules in rules_found}
    for rules in settled:
        output.require_format(rules.game.id)
    characters = [preset(each.rules, each.character, settled[each.rules]) for each in found]
    if save:
        # Saving would give the entries these ids, and then have to work out each sheet again.
        characters = [each.with_entry_ids() for each in characters]
    lookalikes = Lookalikes(_namesakes(save, characters) if save else [])
    messages: list[str] = []

    def evaluated() -> Iterator[Evaluation]:
        """Evaluates them one at a time, since thousands of sheets would fill the memory."""
        for (rules, _, remarks), character, where in zip(found, characters, places, strict=True):
            made = evaluate(rules, character)
            twin = lookalikes.of(made.character)
            notes = [f"seems to be a duplicate of {twin.path}"] if twin else []
            notes += [*remarks, *(problem.message for problem in made.sheet.problems)]
            who = made.sheet.title if made.character.name or not where else f"Unnamed, {where}"
            messages.extend(f"{who}: {each}" for each in notes)
            yield made

    shown = console.with_progress(evaluated(), len(found), printing=not output.to_files)
    output.deliver(shown, save)
    for line in messages:
        console.tell(line)
    if unread:
        console.tell(
            f"To say what is under {listed(unread)}, give --column HEADING=MEANING. "
            "A meaning is a heading that the game knows, such as Name, Skills or a skill's name."
        )
    for error in errors:
        console.tell(f"Not imported: {error.at(place)}")
    if errors:
        console.tell(
            f"Imported {len(found):,} of {counted(len(found) + len(errors), 'character')}."
        )
        sys.exit(1)


def _namesakes(folder: Path, characters: Sequence[Character]) -> list[Member]:
    """Those in the folder who share a name with any of these. Only their sheets are worked out."""
    names = {fold(each.name) for each in characters}
    roster = Roster(Campaign(folder), progress=console.reading)
    rows = [row for row in roster.characters() if fold(row.character.name) in names]
    return [row for row in roster.with_sheets(console.reading(rows)) if isinstance(row, Member)]


def _content(data: bytes, encoding: str, place: str) -> str | bytes:
    if is_workbook(data):
        return data
    read = decoded(data, encoding)
    if read.is_a_guess and not encoding:
        advice = "If its letters come out wrong, name another with --encoding"
        console.tell(f"{place} was read as {read.encoding_name}. {advice}.")
    return read.text


def _meanings(content: str | bytes, columns: Mapping[str, str]) -> dict[str, str]:
    if not columns:
        return {}
    headings = likely_headings(content)
    return {fold(match(key, headings, "column")): said.strip() for key, said in columns.items()}
