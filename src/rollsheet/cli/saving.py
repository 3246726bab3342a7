"""`--save`: writing new characters in a campaign folder, on their way to being printed."""

from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar

from rollsheet.campaign.folder import Campaign, NewFile, ready_to_add
from rollsheet.cli import console
from rollsheet.core.evaluate import Evaluation
from rollsheet.core.words import counted

Kept = TypeVar("Kept")
Ready = Generator[tuple[Kept, NewFile], None, None]

_MOST_NAMED = 20


def with_its_file(
    keep: Callable[[Evaluation], Kept], folder: Path, made: Evaluation
) -> tuple[Kept, NewFile]:
    """What `keep` takes from a character once it has an id, and its file. A worker may do this."""
    with_id, file = ready_to_add(made, folder)
    return keep(with_id), file


@contextmanager
def saving(ready: Ready[Kept], folder: Path) -> Iterator[Iterator[Kept]]:
    """Gives what was kept of each character, once its file is written.

    Any that the block leaves unread are saved too: printing stops at a closed pipe, but saving
    does not.
    """
    with closing(_saved(ready, folder)) as saved:
        yield saved
        deque(saved, maxlen=0)


def _saved(ready: Ready[Kept], folder: Path) -> Generator[Kept, None, None]:
    add = Campaign(folder).file_adder()
    count, paths = 0, list[Path]()
    try:
        for kept, file in ready:
            path = add(file)
            count += 1
            if count <= _MOST_NAMED:
                paths.append(path)
            yield kept
    finally:
        # Any progress bar ends first.
        ready.close()
        if count > _MOST_NAMED:
            console.tell(f"Saved {counted(count, 'character')} in {folder}.")
        elif count:
            console.tell("\n".join(f"Saved {path}" for path in paths))
