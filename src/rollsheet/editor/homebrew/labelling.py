"""A mistake's message as a form shows it, with the label of each box in place of its key.

A message marks a key that it names with backticks or curly quotes: `rounds` or “rounds”.
"""

import re
from collections.abc import Iterator, Sequence

from rollsheet.core.game import AnyGame
from rollsheet.core.pack import Mistake
from rollsheet.editor.homebrew.shapes import Either, Many, Record, Rows, Shape, in_words, shape_of

_KEY = re.compile(r"`([a-z][a-z0-9-]*)`|“([a-z][a-z0-9-]*)”")


def keys_named(mistake: Mistake) -> list[str]:
    """The keys that a mistake's message names."""
    return [plain or quoted for plain, quoted in _KEY.findall(mistake.message)]


def with_labels(mistake: Mistake, game: AnyGame) -> str:
    """A mistake's message with labels for keys.

    If two records have a key, the inner one is used.
    """
    labels = {
        name: key.label
        for record in _records_on(shape_of(game), mistake.path)
        for name, key in record.keys.items()
    }

    def label(found: re.Match[str]) -> str:
        in_backticks, in_quotes = found.groups()
        if in_backticks:
            return f"“{labels.get(in_backticks, in_words(in_backticks))}”"
        return f"“{labels.get(in_quotes, in_quotes)}”"

    return _KEY.sub(label, mistake.message)


def _records_on(shape: Shape, path: Sequence[str | int]) -> Iterator[Record]:
    """Each record that a path leads through or to, outermost first."""
    match shape:
        case Record():
            yield shape
            if path and (key := shape.keys.get(str(path[0]))):
                yield from _records_on(key.shape, path[1:])
        case Either():
            yield from _records_on(shape.record, path)
        case Rows(_, inner) | Many(inner) if path:
            yield from _records_on(inner, path[1:])
