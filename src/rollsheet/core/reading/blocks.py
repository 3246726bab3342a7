"""Finds where each character starts and ends in a paste.

Every character has attributes, by name or as a code. Its block starts at the name that goes with
them, and ends where the next block starts.

>>> from rollsheet import load_rules
>>> from rollsheet.core.reading.lexicon import lexicon_for
>>> from rollsheet.core.reading.scanning import scan_lines
>>> lexicon = lexicon_for(load_rules("traveller"))
>>> typed = ["Ila Voss", "UPP 789A87", "Pilot-2", "", "Ulf Marr", "UPP 777777"]
>>> [(block.start, block.end) for block in find_extents(lexicon, scan_lines(lexicon, typed))]
[(0, 4), (4, 6)]
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from rollsheet.core.character import NAME
from rollsheet.core.reading.lexicon import Lexicon
from rollsheet.core.reading.lines import trimmed
from rollsheet.core.reading.naming import is_role, looks_like_a_name
from rollsheet.core.reading.synonyms import is_heading
from rollsheet.core.tokens import Line

_FEW_WORDS = re.compile(r"(?:[^\s\d:]++ ?){1,3}:?")
_FURTHEST_NAME = 18
"""How many lines above its attributes a name may be."""


@dataclass(slots=True)
class Extent:
    """Where one character is, in indexes of lines. Its block is `lines[start:end]`."""

    first_attribute: int
    last_attribute: int
    attributes: set[str]
    """The ids of the attributes that are given by name."""
    has_code: bool = False
    """Whether one code, such as a UPP, gives them all."""
    name_line: int | None = None
    start: int = 0
    end: int = 0

    @property
    def heading_line(self) -> int:
        """The line of its name, or with no name that of its first attribute."""
        return self.first_attribute if self.name_line is None else self.name_line


def find_extents(lexicon: Lexicon, lines: Sequence[Line]) -> list[Extent]:
    """The extent of each character, in order."""
    groups = list(_attribute_groups(lexicon, lines))
    # One or two attributes are more likely a passing mention, unless there is nothing better.
    half = len(lexicon.required) / 2
    likely = [each for each in groups if each.has_code or len(each.attributes) > half]
    likely = likely or [each for each in groups if len(each.attributes) > 1]
    found: list[Extent] = []
    for extent in likely:
        previous = found[-1] if found else None
        if previous and _is_given_both_ways(lexicon, lines, previous, extent):
            previous.last_attribute, previous.has_code = extent.last_attribute, True
            previous.attributes |= extent.attributes
            continue
        if name_line := next(_name_lines(lexicon, lines, extent, previous), None):
            extent.name_line = name_line.number - 1
        extent.end = len(lines)
        if previous:
            extent.start = previous.end = _start_of_block(lines, extent, previous)
        found.append(extent)
    return found


def _attribute_groups(lexicon: Lexicon, lines: Sequence[Line]) -> Iterator[Extent]:
    """Groups the lines that have attributes, a character to a group.

    A new group starts at a code, at an attribute that comes again, or at a name with a full set.
    """
    found = [
        _attributes_on(lexicon, line, index)
        for index, line in enumerate(lines)
        if line.has_attributes
    ]
    if not found:
        return
    group = found[0]
    for place, each in enumerate(found[1:], 1):
        is_another = group.has_code or each.has_code or bool(group.attributes & each.attributes)
        if not is_another:
            between = lines[group.last_attribute + 1 : each.first_attribute + 1]
            following = found[place : place + len(lexicon.required)]
            is_named = any(line.possible_name for line in between)
            is_another = is_named and _make_a_full_set(lexicon, following)
        if is_another:
            yield group
            group = each
        else:
            group.last_attribute = each.last_attribute
            group.attributes |= each.attributes
    yield group


def _attributes_on(lexicon: Lexicon, line: Line, index: int) -> Extent:
    given = {lexicon.attribute(token.label) for token in line.tokens if token.is_attribute}
    # A code's label is no one attribute's, and so has no id.
    return Extent(index, index, given - {""}, has_code="" in given)


def _make_a_full_set(lexicon: Lexicon, following: Sequence[Extent]) -> bool:
    """Whether these lines give every required attribute before they repeat one."""
    seen: set[str] = set()
    for each in following:
        if seen & each.attributes:
            break
        seen |= each.attributes
    return seen >= lexicon.required


def _is_given_both_ways(
    lexicon: Lexicon, lines: Sequence[Line], previous: Extent, extent: Extent
) -> bool:
    """Whether two groups are one character's attributes, once as a code and once by name."""
    if (previous.has_code and extent.has_code) or (previous.attributes and extent.attributes):
        return False
    between = lines[previous.last_attribute + 1 : extent.first_attribute + 1]
    if any(
        line.has(NAME) or (line.possible_name and not is_role(lexicon, line.possible_name))
        for line in between
    ):
        return False
    has_skills = any(
        line.has_skills for line in lines[previous.last_attribute : extent.first_attribute]
    )
    return not has_skills or not any(line.is_blank for line in between)


def _name_lines(
    lexicon: Lexicon, lines: Sequence[Line], extent: Extent, previous: Extent | None
) -> Iterator[Line]:
    """The lines that could hold this character's name, the likeliest first."""

    def has_a_name(line: Line) -> bool:
        return bool(line.possible_name) and not is_role(lexicon, line.possible_name)

    own = lines[extent.first_attribute]
    highest = previous.last_attribute + 1 if previous else 0
    highest = max(highest, extent.first_attribute - _FURTHEST_NAME)
    upwards = reversed(lines[highest : extent.first_attribute])
    within_reach = list(takewhile(lambda line: not line.private, upwards))
    # Skills up there are most likely the previous character's, and so is all above them.
    above = list(takewhile(lambda line: not (previous and line.has_skills), within_reach))

    # A line with the label `Name:`.
    labelled = [line for line in (own, *within_reach) if line.has(NAME)]
    if previous and previous.name_line is None and not own.has(NAME):
        # The previous character has no name above its attributes, so the first below is its own.
        labelled = labelled[:-1]
    yield from (line for line in labelled if line is own or line in above)

    # A name on the same line as the attributes.
    if has_a_name(own):
        yield own

    # A name above: a heading, or the first in the nearest name's paragraph, or the nearest.
    named = [line for line in above if has_a_name(line)]
    if named and not (own.possible_name and named[0].number < own.number - 2):
        yield from (line for line in named if "#" in line.margin)
        top = _paragraph_top(lines, named[0].number - 1, highest)
        if top is not None and lines[top] in above:
            yield from (line for line in reversed(named) if line.number > top)
        yield named[0]

    # For want of better: a role, what comes after a code, or a few words in lower case.
    if own.possible_name or (extent.has_code and _has_a_name_anywhere(lexicon, own)):
        yield own
    for line in above[:2]:
        if line.is_blank or is_heading(line.text):
            continue
        has_no_known_label = line.fields[0].kind in ("", "unknown")
        if line.possible_name or (has_no_known_label and _FEW_WORDS.fullmatch(line.text)):
            yield line

    # The skills above may be this character's after all.
    yield from labelled
    top = _paragraph_top(lines, extent.first_attribute, highest)
    if top is not None and lines[top].possible_name:
        yield lines[top]


def _has_a_name_anywhere(lexicon: Lexicon, line: Line) -> bool:
    texts = [trimmed(token.typed) for token in line.tokens if not token.label]
    return any(
        looks_like_a_name(text) and not is_heading(text) and not is_role(lexicon, text)
        for text in texts
    )


def _paragraph_top(lines: Sequence[Line], index: int, highest: int) -> int | None:
    """The index of the first line of a line's paragraph; or None, if that is above `highest`."""
    while index > 0 and not lines[index - 1].is_blank and index >= highest:
        index -= 1
    return index if index >= highest else None


def _start_of_block(lines: Sequence[Line], extent: Extent, previous: Extent) -> int:
    """A block starts at its name, or at the top of that paragraph if that is nobody else's."""
    start = extent.heading_line
    top = _paragraph_top(lines, start, previous.last_attribute + 1)
    if top is None:
        return start
    for line in lines[top:start]:
        is_listed = line.has_skills or line.fields[0].kind in ("list", "passage", "private")
        if line.private or (is_listed and extent.name_line is not None):
            return start
    return top
