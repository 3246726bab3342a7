"""Sending characters to the terminal, a pipe, a file or a campaign folder."""

import io
import os
import re
import signal
import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, redirect_stdout
from dataclasses import dataclass, field
from functools import partial, wraps
from itertools import chain, islice, takewhile
from pathlib import Path
from types import SimpleNamespace
from typing import Any, BinaryIO, Literal, TypeVar, cast

import click

from rollsheet.campaign.disk import FreeNames, locked, real, replacing, write_whole
from rollsheet.campaign.table_rules import CAMPAIGN_FILE
from rollsheet.cli import console
from rollsheet.cli.flags import ANY_BYTES, FILE, together
from rollsheet.core import limits
from rollsheet.core.errors import BadInput
from rollsheet.core.evaluate import Evaluation
from rollsheet.core.printed_rolls import with_rolls
from rollsheet.core.sheet import Sheet
from rollsheet.core.words import counted, listed
from rollsheet.formats.export import FORMATS, Export, Exported, Written, foundry_actor
from rollsheet.formats.text import Page
from rollsheet.referee.batches import Batch

Each = TypeVar("Each")
Taken = TypeVar("Taken")

_TELLING_KEYS = {"game": "a character", "extends": "a pack"}


def _format_flag(offered: Sequence[str]) -> Callable[[Any], Any]:
    return click.option(
        "--format",
        "format_name",
        type=click.Choice(offered, case_sensitive=False),
        help="Text, unless the file of -o ends in another format's suffix.",
    )


force_flag = click.option("--force", is_flag=True, help="Let -o replace a file.")
file_flags = together(
    click.option("-o", "--output", "path", type=FILE, metavar="FILE", help="Write to a file."),
    force_flag,
)
paper_flag = click.option(
    "--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), default="a4"
)
output_flags = together(
    _format_flag(list(FORMATS)),
    click.option(
        "-o",
        "--output",
        "target",
        type=ANY_BYTES,
        metavar="FILE|FOLDER/",
        help="Write to a file, or to a file each in a folder.",
    ),
    force_flag,
    click.option("--explain", is_flag=True, help="Show each number's working, and the dice."),
    click.option("--private", is_flag=True, help="Include private text."),
    paper_flag,
    click.option("--cards", is_flag=True, help="A PDF of compact cards, several to a page."),
)


@dataclass(kw_only=True)
class Output:
    """What `output_flags` asked for. Making one refuses a file that may not be replaced."""

    format_name: str | None = None
    target: str | None = None
    force: bool = False
    explain: bool = False
    private: bool = False
    paper: Literal["a4", "letter"] = "a4"
    cards: bool = False
    blank: bool = False

    format: str = field(init=False)
    path: Path | None = field(init=False, default=None)
    folder: Path | None = field(init=False, default=None)

    def __post_init__(self) -> None:
        if self.target and (self.target.endswith(("/", os.sep)) or Path(self.target).is_dir()):
            self.folder = Path(self.target)
        elif self.target and self.target != "-":
            self.path = Path(self.target)
        offered = list(FORMATS)
        if self.blank:
            offered = ["pdf"]
        elif self.cards:
            offered.insert(0, "pdf")
        self.format = format_for(self.path, self.format_name, offered)
        require_free(self.path, self.force)
        if self.cards and self.format != "pdf":
            raise BadInput("--cards is a layout of --format pdf")
        if not self.to_files:
            _require_showable(self.format)

    @property
    def to_files(self) -> bool:
        """Whether the results go anywhere but standard output."""
        return bool(self.path or self.folder)

    def require_format(self, game_id: str) -> None:
        """Refuses a format that the game lacks, before any work is done."""
        if self.format == "foundry":
            foundry_actor(game_id)

    def require_room(self, count: int) -> None:
        """Refuses more characters than the file holds, before any is made or saved."""
        if not self.folder:
            Export(format=self.format).require_room(count)

    def write(self, characters: Iterable[Exported]) -> None:
        """Writes the characters."""
        export = self._export()
        if self.folder:
            withheld = _write_each(export, characters, self.folder)
        else:
            if self._holds_one_character:
                characters = _only_one(characters)
            with destination(self.path) as out:
                withheld = export.write(_while_read(characters), out)
        _tell_of(withheld)

    def deliver(self, characters: Iterable[Evaluation], folder: Path | None) -> None:
        """Writes new characters, and saves each in the folder if there is one."""
        keep = partial(_exported, format_name=self.format)
        if folder:
            from rollsheet.cli.saving import saving, with_its_file

            with saving(
                (with_its_file(keep, folder, made) for made in characters), folder
            ) as saved:
                self.write(saved)
        else:
            self.write(map(keep, characters))

    def deliver_batch(self, batch: Batch, folder: Path | None) -> None:
        """The same for a batch that is still to be rolled, on every core if it is large."""
        export = self._export()
        if self.folder or self._holds_one_character or not export.is_one_by_one:
            keep = partial(_exported, format_name=self.format)
            with self._rolling(batch, keep, folder) as characters:
                self.write(characters)
            return
        with self._rolling(batch, partial(_as_text, export), folder) as texts:
            with destination(self.path) as out:
                withheld = export.write_texts(_while_read(texts), out)
            _tell_of(withheld)

    def _rolling(
        self, batch: Batch, keep: Callable[[Evaluation], Each], folder: Path | None
    ) -> AbstractContextManager[Iterator[Each]]:
        """What `keep` takes from each character, which is first saved if there is a folder."""

        def rolled(take: Callable[[Evaluation], Taken]) -> Generator[Taken, None, None]:
            each = chain.from_iterable(batch.rolled(take))
            return console.with_progress(each, batch.size, printing=not self.to_files)

        if folder:
            from rollsheet.cli.saving import saving, with_its_file

            return saving(rolled(partial(with_its_file, keep, folder)), folder)
        return nullcontext(rolled(keep))

    @property
    def _holds_one_character(self) -> bool:
        return self.path is not None and self.format == "foundry"

    def _export(self) -> Export:
        """Only text on a terminal shows private text unasked."""
        on_terminal = self.format == "text" and not self.to_files and sys.stdout.isatty()
        layout: Literal["sheet", "cards", "blank"] = "cards" if self.cards else "sheet"
        return Export(
            format=self.format,
            private=self.private or on_terminal,
            explain=self.explain,
            paper=self.paper,
            layout="blank" if self.blank else layout,
            page=Page() if self.to_files else console.page(),
            progress=_typesetting,
        )


def _exported(made: Evaluation, format_name: str) -> Exported:
    sheet = with_rolls(made) if format_name == "pdf" else made.sheet
    return sheet, made.character


def _as_text(export: Export, made: Evaluation) -> Written:
    return export.as_text(made.sheet, made.character)


def _typesetting(sheets: Sequence[Sheet]) -> Iterator[Sheet]:
    return console.with_progress(sheets, len(sheets), printing=False, label="Typesetting")


def _while_read(items: Iterable[Each]) -> Iterator[Each]:
    """The items, until the pipe that they are printed to is closed."""
    return takewhile(lambda _: console.is_read(), items)


def _tell_of(withheld: Sequence[str]) -> None:
    if withheld:
        console.tell(f"Left out as private: {listed(withheld)}. --private includes it.")


def format_for(path: Path | None, named: str | None, offered: Sequence[str]) -> str:
    """The format that was named, or the one that the file's suffix suggests, or the first offered.

    A suffix that would mislead about what is in the file is refused.
    """
    suffix = path.suffix.lower() if path else ""
    if suffix == ".toml":
        cause = "-o writes no .toml file, since those are characters and rules"
        raise BadInput(f"{cause}; to keep a new character, use --save FOLDER", str(path))
    owners = [name for name, each in FORMATS.items() if each.suffix == suffix]
    fitting = [name for name in owners if name in offered]
    if not suffix or (named and (named in owners or not owners)):
        return named or offered[0]
    if not owners:
        raise BadInput(f"no format ends in {suffix}; name one with --format", str(path))
    if not fitting:
        raise BadInput(f"this command cannot fill a {suffix} file", str(path))
    if named and FORMATS[fitting[0]].binary:
        raise BadInput(f"--format {named} cannot fill a {suffix} file", str(path))
    return named or fitting[0]


def require_free(path: Path | None, force: bool, *, may_be: str = "") -> None:
    """Refuses to replace a file without `--force`, and a campaign's own files even with it."""
    if path is None or not path.exists() or path.is_char_device():
        return
    if (held := _kind_of_file(path)) and held != may_be:
        raise BadInput(f"is {held}, and is never replaced; choose another name", str(path))
    if not force:
        raise BadInput("is already there; give --force to replace it", str(path))


def _kind_of_file(path: Path) -> str:
    """What of a campaign's a file holds, if anything, though it be renamed, linked or broken."""
    target = real(path)
    if not target.is_file():
        return ""
    if target.name.lower() == CAMPAIGN_FILE:
        return "the campaign file"
    with target.open("rb") as file:
        text = file.read(limits.FILE_BYTES).decode("utf-8-sig", errors="replace")
    if key := re.search(rf"^({'|'.join(_TELLING_KEYS)}) *= *[\"']", text, re.MULTILINE):
        return _TELLING_KEYS[key[1]]
    return "a character or rules file" if target.suffix.lower() == ".toml" else ""


def _require_showable(format_name: str) -> None:
    if (kind := FORMATS[format_name]).binary and sys.stdout.isatty():
        advice = f"add -o FILE{kind.suffix}"
        raise BadInput(f"{format_name.upper()} cannot be shown in a terminal; {advice}")


@contextmanager
def destination(path: Path | None, *, make_folder: bool = False) -> Iterator[BinaryIO]:
    """Standard output, or a file that appears only once it is whole."""
    if path is None:
        yield cast(BinaryIO, SimpleNamespace(write=console.emit))
        console.flush()
    elif path.is_char_device() or path.is_fifo():
        with path.open("wb") as device:
            yield device
    else:
        with _tidy_if_terminated(), replacing(path, make_folder=make_folder) as file:
            yield file
        console.tell(f"Wrote {path}.")


@contextmanager
def _tidy_if_terminated() -> Iterator[None]:
    """Makes `kill` end the block as an error does, so that no half-written file is left."""
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def reported(*more_formats: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Gives a command that prints a report `--format`, and the flags to write it to a file."""
    offered = ["text", "json", *more_formats]

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def redirected(
            format_name: str | None, path: Path | None, force: bool, **rest: Any
        ) -> None:
            path = None if path == Path("-") else path
            format_name = format_for(path, format_name, offered)
            require_free(path, force)
            if path is None:
                _require_showable(format_name)
                command(format_name=format_name, **rest)
                return
            with redirect_stdout(io.TextIOWrapper(report := io.BytesIO(), encoding="utf-8")):
                command(format_name=format_name, **rest)
                data = report.getvalue()
            with destination(path) as out:
                out.write(data)

        return together(_format_flag(offered), file_flags)(redirected)

    return decorate


def _write_each(export: Export, characters: Iterable[Exported], folder: Path) -> list[str]:
    """A new file for each character. None that is there is replaced."""
    withheld: dict[str, None] = {}
    names, count = None, 0
    for sheet, character in characters:
        withheld |= dict.fromkeys(export.write([(sheet, character)], out := io.BytesIO()))
        with locked(folder):
            names = names or FreeNames(folder)
            write_whole(names.take(sheet.name, FORMATS[export.format].suffix), out.getvalue())
        count += 1
    console.tell(f"Wrote {counted(count, 'file')} in {folder}.")
    return list(withheld)


def _only_one(characters: Iterable[Exported]) -> list[Exported]:
    first = list(islice(characters, 2))
    if len(first) > 1:
        raise BadInput("Foundry takes one actor to a file; give -o FOLDER/ for a file each")
    return first
