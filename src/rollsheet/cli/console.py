"""Results go to standard output, and all else to standard error."""

import errno
import io
import os
import sys
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO, TypeVar

import click

from rollsheet.core.errors import BadInput
from rollsheet.formats.json_lines import json_line
from rollsheet.formats.text import Page, printable

Each = TypeVar("Each")

_WIDEST = 100
_WORTH_A_BAR = 200
_SECONDS_WORTH_A_BAR = 1
_unread: list[TextIO] = []


def prepare() -> None:
    """Makes a console obey colour codes, and print `?` for any letter that it cannot show."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    if sys.platform == "win32":
        # The classic console prints the codes until it is asked not to, and click does not ask.
        from colorama import just_fix_windows_console

        just_fix_windows_console()


def page() -> Page:
    """The layout for standard output: a terminal's width and colour, or plain at 80 columns."""
    if not sys.stdout.isatty():
        return Page()
    from shutil import get_terminal_size  # It brings in the archivers, which a pipe can do without.

    colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return Page(min(get_terminal_size().columns, _WIDEST), colour)


def emit(data: bytes) -> None:
    """Writes UTF-8 to a pipe or file, and the console's own encoding to a terminal."""
    if sys.stdout.isatty():
        click.echo(data.decode(), nl=False)
        return
    with _quietly_on_a_closed_pipe(sys.stdout):
        sys.stdout.buffer.write(data)


def flush() -> None:
    """Sends what is waiting on standard output."""
    with _quietly_on_a_closed_pipe(sys.stdout):
        sys.stdout.flush()


def is_read() -> bool:
    """Whether anybody still reads standard output. Work that only prints can stop if not."""
    return sys.stdout not in _unread


def print_lines(lines: Iterable[str]) -> None:
    """Prints lines that a `Page` has laid out."""
    emit(("\n".join(lines).strip("\n") + "\n").encode())
    flush()


def print_json(data: object) -> None:
    """Prints one object on one line."""
    emit(json_line(data).encode())
    flush()


def tell(message: str) -> None:
    """Prints a message that is not a result, on standard error."""
    flush()
    with _quietly_on_a_closed_pipe(sys.stderr):
        click.echo(printable(message), err=True)


def complain(error: object) -> None:
    """Prints an error, with no traceback."""
    tell(f"Error: {error}")


def with_progress(
    items: Iterable[Each],
    count: int,
    *,
    printing: bool,
    label: str = "",
    may_end_early: bool = False,
) -> Generator[Each, None, None]:
    """Gives the items, with a progress bar if standard error is a terminal.

    A few items get one only once they have proved slow, as does work that `may_end_early`. There
    is no bar if the caller is `printing` results to that terminal.
    """
    if not sys.stderr.isatty() or (printing and sys.stdout.isatty()):
        yield from items
        return
    rest, done = iter(items), 0
    if count < _WORTH_A_BAR or may_end_early:
        slow_at = time.monotonic() + _SECONDS_WORTH_A_BAR
        for done, item in enumerate(rest, 1):
            yield item
            if done < count and time.monotonic() > slow_at:
                break
        else:
            return
    steps = max(count // 200, 1)
    with click.progressbar(
        rest, count, label, file=sys.stderr, show_pos=True, update_min_steps=steps
    ) as bar:
        bar.update(done)
        yield from bar


def attempts(numbers: range) -> Iterator[int]:
    """Gives the numbers of the attempts at an order, with a progress bar if they are slow."""
    return with_progress(numbers, len(numbers), printing=False, label="Trying", may_end_early=True)


def reading(items: Sequence[Each]) -> Iterator[Each]:
    """Gives the items, with a progress bar for reading files or characters."""
    return with_progress(items, len(items), printing=False, label="Reading")


@contextmanager
def progress(count: int, label: str) -> Iterator[Callable[[int], None]]:
    """Shows a progress bar on a terminal, and gives a function that moves it to a number."""
    hidden = count < _WORTH_A_BAR or not sys.stderr.isatty()
    with click.progressbar(
        length=count, label=label, file=sys.stderr, show_pos=True, hidden=hidden
    ) as bar:
        yield lambda reached: bar.update(reached - bar.pos)


def require_terminal(instead: str) -> None:
    """Refuses to prompt where nobody could answer."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise BadInput(f"this needs a terminal; in a script, {instead}")


@contextmanager
def _quietly_on_a_closed_pipe(stream: TextIO) -> Iterator[None]:
    """If the pipe closes, discards the rest. The command goes on, as it may have files to save."""
    try:
        yield
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        _unread.append(stream)
        # Windows reports a closed pipe as an invalid argument.
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise BadInput(f"cannot be written: {error.strerror}", str(stream.name)) from None
