"""A ledger as TOML. A long one is most of its file, and a save changes few of its entries.

So the text of recent ledgers is remembered, and a file with comments is edited without parsing the
entries that stay as they are.
"""

import re
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from rollsheet.campaign.file_model import character_from, entry_table
from rollsheet.campaign.toml_files import parse_toml
from rollsheet.campaign.toml_writing import section_text
from rollsheet.core import limits
from rollsheet.core.character import Character, Entry
from rollsheet.core.errors import located

_HEADING = "\n[[ledger]]\n"
_PLACEHOLDER_KIND = "rollsheet-placeholder"
_PLACEHOLDER = re.compile(rf'(?<=\n)kind = "{_PLACEHOLDER_KIND}"\nid = "run-([0-9]+)"\n')
_CITES_BY_NUMBER = re.compile(r"""corrects["' \t]*=["' \t]*[0-9]{1,4}\b|ledger\.[0-9]{1,4}:""")

_recent: deque[tuple[Sequence[Entry], list[str]]] = deque(maxlen=8)
"""The last few ledgers that were written, each with the texts of its entries."""


def entry_texts(character: Character, place: str) -> list[str]:
    """Each entry under its heading, or `BadInput` if one could not be read again."""
    texts: list[str] = []
    for earlier, its_texts in list(_recent):
        if len(earlier) > len(texts) and earlier == character.ledger[: len(earlier)]:
            texts = its_texts
    if added := character.ledger[len(texts) :]:
        new_texts = [_entry_text(entry) for entry in added]
        texts = texts + new_texts
        # The ledger's length, and the amount of a correction, can be checked only with the rest.
        needs_all = len(texts) > limits.LEDGER_ENTRIES or any(entry.corrects for entry in added)
        table = parse_toml("".join(texts if needs_all else new_texts).encode(), place)
        with located(place):
            character_from(table | {"game": character.game})
        _recent.appendleft((character.ledger, texts))
    return texts


class Abridged(NamedTuple):
    """A file's old `text` and its new `ledger`, each with a placeholder for each of the `runs`.

    A run is some neighbouring entries that the file already has exactly as a save writes them. Its
    text starts after its first heading, which the placeholder keeps.
    """

    text: str
    ledger: list[Entry]
    runs: list[str]

    def expanded(self, edited: str) -> str | None:
        """The `edited` text with the runs put back, or None if a placeholder cannot be found."""
        text, count = _PLACEHOLDER.subn(lambda found: self.runs[int(found[1])], edited)
        return text if count == len(self.runs) else None


def abridged(old: str, ledger: Sequence[Entry], texts: Sequence[str]) -> Abridged:
    """Shortens the file `old` and the `ledger` to be saved in it, whose entries have `texts`."""
    has_lookalike = any(_PLACEHOLDER_KIND in text for text in (old, *texts))
    # Placeholders would change what an entry's number means, and a person may cite one.
    if has_lookalike or _CITES_BY_NUMBER.search(old):
        return Abridged(old, list(ledger), [])
    places = {text: place for place, text in enumerate(texts)}
    head, *sections = old.split(_HEADING)
    pieces = [head]
    runs: list[list[int]] = []
    previous = None
    for section in sections:
        place = places.pop(_HEADING + section, None)
        if place is None:
            pieces.append(_HEADING + section)
        elif previous == place - 1:
            runs[-1].append(place)
        else:
            pieces.append(_entry_text(_placeholder(len(runs))))
            runs.append([place])
        previous = place

    entries: list[Entry | None] = list(ledger)
    for number, run in enumerate(runs):
        for place in run:
            entries[place] = None
        entries[run[0]] = _placeholder(number)
    return Abridged(
        "".join(pieces),
        [entry for entry in entries if entry is not None],
        ["".join(texts[place] for place in run).removeprefix(_HEADING) for run in runs],
    )


def _placeholder(number: int) -> Entry:
    return Entry(_PLACEHOLDER_KIND, id=f"run-{number}")


def _entry_text(entry: Entry) -> str:
    return section_text(["ledger"], [entry_table(entry)])
