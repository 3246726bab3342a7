"""What a character's file remembers of its changes, so that a merge can tell who changed what.

Each part of a character has a line of stamps, one for each change that led to its value. Two copies
share the stamps from before they were separated. So if one copy has the other's latest stamp, it is
the newer of the two for that part. No clock is used, and a stamp holds only fingerprints.
"""

import re
import secrets
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from rollsheet.campaign.parts import PLAY_KINDS, Part, key_of, parts_of, value_fingerprint
from rollsheet.core import limits
from rollsheet.core.character import Character

_MARK = r"[0-9A-Za-z+/]{6,7}"
_STAMP = rf"(?:-|{_MARK}(?:\.[1-9][0-9]{{0,8}}\.(?:{_MARK})?)?)"
_LINE = re.compile(rf"{_MARK}(?: {_STAMP}){{1,{limits.STAMPS}}}")


class Stamp(NamedTuple):
    """Change number `step` of a `run`, which left the part with the fingerprint `value`.

    A run is one program's unbroken series of changes to a part, and only its latest step is kept.
    So many edits to one text take one stamp. Step 0 is the part as it was when the lineage began.
    """

    run: str
    step: int
    value: str

    def __str__(self) -> str:
        if self.step == 0:
            return self.value or "-"
        return f"{self.run}.{self.step}.{self.value}"


Stamps = Sequence[Stamp]
_ABSENT = Stamp("", 0, "")
_continuable_runs: set[tuple[str, int]] = set()
"""The last step of each run that this program may continue. Each is used once, so none forks."""


class ChangedBy(Enum):
    """Which of two copies changed a part since they last agreed on it."""

    OURS = auto()
    THEIRS = auto()
    BOTH = auto()
    UNKNOWN = auto()


@dataclass(frozen=True)
class Lineage:
    """The `lines` that a file holds, by part, and the `character` that it holds with them.

    Unless they are `up_to_date`, the file may have been edited by hand since they were written.
    """

    character: Character | None = None
    lines: Mapping[str, str] = field(default_factory=dict, repr=False)
    up_to_date: bool = False

    def text(self) -> str:
        """The lineage as it is stored: each part's key and its stamps, the newest part first."""
        return "".join(f"{key} {self.lines[key]}\n" for key in reversed(list(self.lines)))

    def stamps(self, part: Part) -> Stamps:
        """The changes that led to a part's value, oldest first."""
        return _parse_line(self._current_lines.get(key_of(part), ""))

    def who_changed(self, part: Part, theirs: "Lineage") -> ChangedBy:
        """Which of this copy and theirs changed a part in which they differ."""
        ours, other = self.stamps(part), theirs.stamps(part)
        # A character who was healed and then hurt as badly again has a new wound, not the old one.
        can_change_back = not (part.kind in PLAY_KINDS and self.agreed_on(part, theirs))
        return _who_changed(ours, other, can_change_back)

    def agreed_on(self, part: Part, theirs: "Lineage") -> str | None:
        """The fingerprint of a part's value when the copies last agreed on it, if that is known."""
        shared = _last_shared(self.stamps(part), theirs.stamps(part))
        return shared.value if shared else None

    def after(self, character: Character) -> "Lineage":
        """The lineage once the file has been changed to hold this character."""
        if self.character is None:
            return Lineage(character, Lineage(character)._current_lines, up_to_date=True)
        lines, old, new = dict(self._current_lines), parts_of(self.character), parts_of(character)
        for part in old | new:
            if old.get(part) != new.get(part):
                key = key_of(part)
                _store_line(
                    lines,
                    key,
                    _stamped(_parse_line(lines.get(key, "")), value_fingerprint(new.get(part))),
                )
        return Lineage(character, _within_limit(lines), up_to_date=True)

    def merged(
        self, theirs: "Lineage", character: Character, undecided: Collection[Part]
    ) -> "Lineage":
        """The lineage of the `character` that came of merging two copies.

        It has the stamps of both, except in the `undecided` parts. Where a clash was settled, a new
        stamp records the decision, so that the other copy follows it when it is merged in turn.
        """
        lines, values = dict(self._current_lines), _fingerprints(character)
        skipped = set(map(key_of, undecided))
        for key in {**theirs._current_lines, **self._current_lines}:
            own, other = (
                _parse_line(lines.get(key, "")),
                _parse_line(theirs._current_lines.get(key, "")),
            )
            stamps, value, is_decision = own, values.get(key, ""), False
            if key not in skipped and not _has_seen(own, other[-1]):
                who = _who_changed(own, other)
                stamps = _joined(own, other) if who is ChangedBy.THEIRS else _joined(other, own)
                is_clash = who in (ChangedBy.BOTH, ChangedBy.UNKNOWN)
                is_decision = is_clash and own[-1].value != other[-1].value
            if is_decision or stamps[-1].value != value:
                stamps = [*stamps, _new_run(value)]
            if stamps is not own:
                _store_line(lines, key, stamps)
        if lines == self._current_lines and character == self.character:
            return self
        return Lineage(character, _within_limit(lines), up_to_date=True)

    def without(self, parts: Collection[Part], character: Character) -> "Lineage":
        """This lineage with no trace of some secret parts, for a copy that goes to a player."""
        hidden = set(map(key_of, parts))
        lines = {key: line for key, line in self._current_lines.items() if key not in hidden}
        return Lineage(character, lines, up_to_date=True)

    @cached_property
    def _current_lines(self) -> Mapping[str, str]:
        """The lines, plus a stamp for each edit by hand. Every reader works out the same stamp."""
        if self.up_to_date or self.character is None:
            return self.lines
        values = _fingerprints(self.character)
        if not self.lines:
            return values
        lines = dict(self.lines)
        for key in lines | values:
            line, value = lines.get(key, ""), values.get(key, "")
            if _last_value(line) != value:
                _store_line(
                    lines,
                    key,
                    [*_parse_line(line), Stamp(value_fingerprint([line, value]), 1, value)],
                )
        return lines


def read_lines(text: str) -> dict[str, str]:
    """Parses `Lineage.text` into lines by part, or raises `ValueError`."""
    lines = {}
    for line in reversed(text.splitlines()):
        if not _LINE.fullmatch(line):
            raise ValueError(line)
        key, _, stamps = line.partition(" ")
        lines[key] = stamps
    return lines


def _who_changed(ours: Stamps, theirs: Stamps, can_change_back: bool = True) -> ChangedBy:
    we_have_seen, they_have_seen = _has_seen(ours, theirs[-1]), _has_seen(theirs, ours[-1])
    if we_have_seen != they_have_seen:
        return ChangedBy.OURS if we_have_seen else ChangedBy.THEIRS
    shared = _last_shared(ours, theirs)
    if shared is None or ours[-1] == theirs[-1]:
        return ChangedBy.UNKNOWN
    # A line at its limit has dropped old stamps, which may be where the copies separated.
    is_full = limits.STAMPS in (len(ours), len(theirs))
    is_sure = shared == _last_shared(theirs, ours) and not (is_full and shared.step == 0)
    if is_sure and can_change_back:
        # A part that was changed and changed back has not changed.
        if ours[-1].value == shared.value:
            return ChangedBy.THEIRS
        if theirs[-1].value == shared.value:
            return ChangedBy.OURS
    return ChangedBy.BOTH


def _has_seen(stamps: Stamps, change: Stamp) -> bool:
    return any(each.run == change.run and each.step >= change.step for each in stamps)


def _last_shared(ours: Stamps, theirs: Stamps) -> Stamp | None:
    by_run = {each.run: each for each in theirs}
    for each in reversed(ours):
        if each.run in by_run:
            return min(each, by_run[each.run])
    return None


def _joined(earlier: Stamps, later: Stamps) -> Stamps:
    """The latest step of each run that either line has, ending with the last of `later`."""
    latest: dict[str, Stamp] = {}
    for each in (*earlier, *later):
        latest[each.run] = max(each, latest.get(each.run, each))
    last = latest.pop(later[-1].run)
    return [*latest.values(), last]


def _stamped(stamps: Stamps, value: str) -> Stamps:
    """The stamps after one more change. It continues the last run if this program made that."""
    last = stamps[-1]
    with suppress(KeyError):
        _continuable_runs.remove((last.run, last.step))
        _continuable_runs.add((last.run, last.step + 1))
        return [*stamps[:-1], Stamp(last.run, last.step + 1, value)]
    first = _new_run(value)
    _continuable_runs.add((first.run, first.step))
    return [*stamps, first]


def _new_run(value: str) -> Stamp:
    return Stamp(value_fingerprint(secrets.token_hex()), 1, value)


def _fingerprints(character: Character) -> dict[str, str]:
    """The fingerprint of each part's value, by the part's key."""
    marks = {key_of(part): value_fingerprint(value) for part, value in parts_of(character).items()}
    return dict(sorted(marks.items()))


def _parse_line(line: str) -> Stamps:
    stamps = []
    for word in line.split():
        if "." in word:
            run, step, value = word.split(".")
            stamps.append(Stamp(run, int(step), value))
        else:
            stamps.append(_ABSENT if word == "-" else Stamp(word, 0, word))
    # To save room, a line leaves out the first stamp of a part that was absent at the start.
    if not stamps or stamps[0].step:
        stamps.insert(0, _ABSENT)
    return stamps


def _store_line(lines: dict[str, str], key: str, stamps: Stamps) -> None:
    """Stores a part's line. A removed part's line moves to the end, so the oldest come first."""
    first, *rest = stamps
    kept = [first, *rest[1 - limits.STAMPS :]]
    if first == _ABSENT and rest and kept[1].step:
        del kept[0]
    if not kept[-1].value:
        lines.pop(key, None)
    lines[key] = " ".join(map(str, kept))


def _last_value(line: str) -> str:
    """The fingerprint in a line's last stamp, found without parsing the line."""
    return line.rpartition(" ")[2].rpartition(".")[2].removeprefix("-")


def _within_limit(lines: dict[str, str]) -> dict[str, str]:
    """Forgets the oldest removals, once there are too many."""
    gone = [key for key, line in lines.items() if line.endswith((".", "-"))]
    for key in gone[: -limits.REMOVALS]:
        del lines[key]
    return lines
