r"""Turns typed stat blocks into labelled values. What is not understood gets no label.

>>> from rollsheet import load_rules
>>> from rollsheet.core.reading.lexicon import lexicon_for
>>> lexicon = lexicon_for(load_rules("traveller"))
>>> [record] = read_blocks(lexicon, "Ila Voss 789A87 Age 30\nPilot-2\nShe hates the rain.")
>>> [(pair.label, pair.value) for pair in record.pairs]
[('name', 'Ila Voss'), ('UPP', '789A87'), ('age', '30'), ('Pilot', '2'),
 ('', 'She hates the rain.')]
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby

from rollsheet.core import limits
from rollsheet.core.character import NAME
from rollsheet.core.errors import BadInput
from rollsheet.core.evaluate import NOTES, REFEREE_TITLE
from rollsheet.core.reading import naming
from rollsheet.core.reading.blocks import Extent, find_extents
from rollsheet.core.reading.cells import CellReader, is_unrated, starts_a_group
from rollsheet.core.reading.lexicon import EQUIPMENT, SKILLS, Lexicon
from rollsheet.core.reading.privacy import private_remark, without_private_passages
from rollsheet.core.reading.scanning import scan_lines
from rollsheet.core.reading.synonyms import is_heading
from rollsheet.core.sheet import PIPS
from rollsheet.core.source import SourceLine
from rollsheet.core.tokens import Cell, Field, Line, Token, text_of
from rollsheet.core.vocabulary import NOTHING, Pair, Record
from rollsheet.core.words import listed, lower_words

_STARTS_A_SENTENCE = re.compile(
    r"(?i)(?:he|she|they|his|her|their|has|had|is|was|owes|wants|hates|likes|knows|lives|works|born"
    r"|married|wanted|served|speaks|never|always|many|kind|best|thanks|regards|cheers|enjoy|sent)\b"
)
"""Words that start a sentence about a character, or a letter's closing, and never an item."""
_NO_FIELD = Field("", "", "", "")


def read_blocks(lexicon: Lexicon, text: str) -> list[Record]:
    """A record for each character, or `BadInput` if there is none."""
    typed = text.split("\n")
    for number, each in enumerate(typed, 1):
        if len(each) > limits.TEXT_LENGTH:
            raise BadInput(f"a line is at most {limits.TEXT_LENGTH:,} long", f"line {number}")

    @cache
    def block_starts() -> set[int]:
        """This takes a second scan, which only a private passage with no marked end needs."""
        extents = find_extents(lexicon, scan_lines(lexicon, typed))
        return {extent.heading_line for extent in extents}

    public, passages = without_private_passages(typed, lambda index: index in block_starts())
    lines = scan_lines(lexicon, public)
    for index, passage in passages.items():
        lines[index].private = passage
    extents = find_extents(lexicon, lines)
    if not extents:
        raise BadInput(f"no character found: {_what_is_wanted(lexicon, text)}")
    unclosed = [index for index, passage in passages.items() if not passage.is_closed]
    first_unclosed = min(unclosed, default=len(lines))
    return [
        Record(
            _BlockReader(lexicon, lines, extent).read(),
            place=f"line {extent.first_attribute + 1}",
            lines=[SourceLine(i + 1, typed[i]) for i in range(extent.start, extent.end)],
            fault=_why_two_on_a_line(lexicon, lines[extent.first_attribute]),
            may_be_private=first_unclosed < extent.first_attribute,
        )
        for extent in extents
    ]


def _what_is_wanted(lexicon: Lexicon, text: str) -> str:
    vocabulary = lexicon.vocabulary
    if vocabulary.why_none:
        return vocabulary.why_none(text)
    names = list(vocabulary.attributes.values())
    rating = "3D+1" if vocabulary.unit == PIPS else "6"
    return f"a character has {listed(names)}, each with its rating, such as {names[0]} {rating}"


def _why_two_on_a_line(lexicon: Lexicon, line: Line) -> str:
    """The message for a line that has two characters' attributes, or "" for any other line."""
    given = [token for token in line.tokens if token.is_attribute]
    codes = list(dict.fromkeys(each.value for each in given if not lexicon.attribute(each.label)))
    if len(codes) > 1:
        both = f"{codes[0]} and {codes[1]} both look like {lexicon.vocabulary.codes[0]}s"
        return f"{both}; give each character a line"
    counts = Counter(lexicon.attribute(each.label) for each in given)
    repeated = [attribute for attribute, count in counts.items() if count > 1]
    if len(repeated) > 1:
        return "an attribute is given twice; give each character lines of its own"
    return ""


class _BlockReader:
    """Reads one block from top to bottom."""

    def __init__(self, lexicon: Lexicon, lines: Sequence[Line], extent: Extent) -> None:
        self.lexicon, self.lines, self.extent = lexicon, lines, extent
        self.cells = CellReader(lexicon)
        self.pairs: list[Pair] = []
        self.labels_seen: set[str] = set()
        """Each pair's label so far, with `skill` for any skill."""
        self.index = extent.start
        self.open_field = _NO_FIELD
        """The last labelled field, which a line with no label may continue."""
        self.is_past_the_block = False
        """Whether prose has followed the skills. Unlabelled lines are then no longer trusted."""
        self.is_in_another_character = False

    @property
    def line(self) -> Line:
        return self.lines[self.index]

    def read(self) -> list[Pair]:
        while self.index < self.extent.end:
            self._read_line(self.line)
            self.index += 1
        refine = self.lexicon.vocabulary.refine
        return list(self._with_whole_lines(refine(self.pairs) if refine else self.pairs))

    def _with_whole_lines(self, pairs: Iterable[Pair]) -> Iterator[Pair]:
        """A line of which nothing was understood is kept just as it was typed."""
        for number, group in groupby(pairs, lambda pair: pair.line):
            on_the_line = list(group)
            if any(pair.label for pair in on_the_line) or not number:
                yield from on_the_line
            else:
                yield on_the_line[0]._replace(value=self.lines[number - 1].text)

    def _add(self, *pairs: Pair) -> None:
        self.pairs += [pair._replace(line=self.line.number) for pair in pairs]
        self.labels_seen |= {pair.kind if pair.kind == "skill" else pair.label for pair in pairs}

    def _add_unlabelled(self, typed: str, remark: str = "") -> None:
        self._add(Pair("", typed, remark=remark))

    def _read_line(self, line: Line) -> None:
        if line.moved_below:
            self._add(Pair("Read with the line below", typed=line.moved_below))
        if private := line.private:
            pair = Pair(private.title, private.text, "text", private=True)
            self._add(pair._replace(typed=private.typed, remark=private.remark))
        if line.is_blank:
            if not self._stays_open_after_a_gap():
                self.open_field = _NO_FIELD
        elif self.open_field.kind == "private" and not self._has_a_known_label(line):
            self._add(Pair(REFEREE_TITLE, line.text, "text", typed=line.text))
        elif not self._keep_if_anothers(line):
            for field in line.fields:
                self._read_field(field)
            self.cells.end_line()

    def _has_a_known_label(self, line: Line) -> bool:
        """Whether the line ends the private text above it."""
        if self.index == self.extent.name_line or line.fields[0].kind not in ("", "unknown"):
            return True
        if self._is_among_the_attributes() and line.has_attributes:
            return True
        return ":" in line.text and self.lexicon.is_label(line.text.partition(":")[0])

    def _stays_open_after_a_gap(self) -> bool:
        """Whether the open field can still be continued after this blank line."""
        field = self.open_field
        awaits_its_content = field.is_heading and self.pairs[-1].typed == field.typed
        # Where a gap came before a line of skills, one may come before the equipment too.
        are_blank = [line.is_blank for line in self.lines[max(0, self.index - 2) : self.index]]
        is_double_spaced = field.kind == SKILLS and are_blank == [True, False]
        return awaits_its_content or is_double_spaced or field.kind == "private"

    def _keep_if_anothers(self, line: Line) -> bool:
        """Sets aside a line that is not about this character, and says whether it did.

        That is a preamble above the name, or any line of a second character with no attributes.
        """
        name_line, remark = self.extent.name_line, ""
        if name_line is not None and self.index < name_line:
            has_a_gap = any(each.is_blank for each in self.lines[self.index : name_line])
            is_labelled = line.fields[0].kind and not line.has(NAME)
            if is_labelled and not has_a_gap and "" not in self.labels_seen:
                return False
        elif not self.is_in_another_character:
            if self.index <= self.extent.last_attribute or not self._starts_another(line):
                return False
            self.is_in_another_character = True
            remark = "this may be another character, but it has no attributes that can be read"
        self._add_unlabelled(line.text, remark)
        return True

    def _starts_another(self, line: Line) -> bool:
        """Whether a second name comes here, with an age or skills of its own."""
        below = self._lines_below()
        has_skills, has_age = "skill" in self.labels_seen, "age" in self.labels_seen
        is_set_apart = has_skills or self.lines[self.index - 1].is_blank
        if line.has(NAME):
            return NAME in self.labels_seen and is_set_apart
        # Only some games write a career or equipment on a line with no label.
        name = line.possible_name
        is_role = self.lexicon.vocabulary.refine and naming.is_role(self.lexicon, name)
        is_named = bool(name) and not (is_role or is_unrated(line))
        if line.has("age") and (is_named or line.has("terms")):
            return has_age or (is_named and is_set_apart)
        is_under_a_heading = self.open_field.is_heading or self.open_field.kind == "passage"
        if not is_named or is_under_a_heading or line.has_skills or starts_a_group(line):
            return False
        skills_below = [each for each in below if each.has_skills]
        if has_skills and (line.has("terms") or skills_below):
            return True
        if is_set_apart and any(not each.fields[0].kind for each in skills_below):
            return True
        return has_age and any(each.has("age") for each in below)

    def _lines_below(self) -> list[Line]:
        """The next few lines that are not blank."""
        following = self.lines[self.index + 1 : min(self.index + 4, self.extent.end)]
        return [line for line in following if not line.is_blank]

    def _read_field(self, field: Field) -> None:
        has_attributes = any(token.is_attribute for token in field.tokens)
        has_attributes = has_attributes and self._is_among_the_attributes()
        has_the_name = self.index == self.extent.name_line and not self.line.has(NAME)
        if field.kind == "unknown" and (has_attributes or (has_the_name and not field.body)):
            # What looked like a label is the character's name: `Ila Voss: 789A87`.
            field = Field("", "", field.typed, field.typed, [[Token(field.label)], *field.cells])
        may_be_a_continuation = not (field.kind or has_attributes or has_the_name)
        if may_be_a_continuation and self._read_as_continuation(field):
            return
        is_under_the_skills_heading = self.open_field.kind == SKILLS and self.open_field.is_heading
        if is_under_the_skills_heading and self.cells.is_a_group(field):
            label = field.typed.removesuffix(field.body).strip()
            self._add(Pair(SKILLS, typed=label) if is_heading(label) else Pair("", label))
            self._add(*self.cells.read_skills(field.body, self.line, is_labelled=True))
            return
        self.open_field = field
        if field.kind not in ("", SKILLS):
            self.cells.under = ""
        if field.kind in ("unknown", "private") or field.body:
            self._read_body(field, field, has_the_name=has_the_name and not field.kind)
        elif field.typed.endswith(":") or self._has_content_below(field):
            self._add(Pair(field.label, typed=field.typed))
        elif self._mentions_gear(field.typed):
            self._add(Pair(EQUIPMENT, field.typed, "list", typed=field.typed))
        else:
            self._add_unlabelled(field.typed)

    def _is_among_the_attributes(self) -> bool:
        return self.extent.first_attribute <= self.index <= self.extent.last_attribute

    def _has_content_below(self, heading: Field) -> bool:
        """Whether the lines below belong to this heading. If not, it is a word like any other."""
        first = next((line.fields[0] for line in self._lines_below()), None)
        if not first or (heading.kind == "list" and not first.kind and _is_a_sentence(first)):
            return False
        if heading.kind in ("list", "passage") and _is_all_facts(first):
            return False
        return first.kind in ("", heading.kind) or heading.kind == SKILLS

    def _read_as_continuation(self, field: Field) -> bool:
        """Reads an unlabelled line as more of the open field, or as equipment. Says if it did."""
        kind, line = self.open_field.kind, self.line
        is_something_else = _is_all_facts(field) or (kind == "list" and _is_a_sentence(field))
        if field is not line.fields[0] or is_something_else:
            return False
        is_a_list = kind in ("list", SKILLS)
        is_wrapped = is_a_list and self.lines[self.index - 1].text.endswith((",", ";"))
        is_headed = self.open_field.is_heading and kind != "attributes"
        if is_wrapped or is_headed or (kind == "passage" and not line.has_skills):
            self._read_body(self.open_field, field)
            if kind in ("text", "mixed"):
                self.open_field = _NO_FIELD
        elif self.is_past_the_block:
            self._add_unlabelled(field.body)
        elif is_a_list and self._is_gear(field):
            label = self.open_field.label if kind == "list" else EQUIPMENT
            is_sure = self._mentions_gear(field.body)
            remark = "" if is_sure else f"taken as {label.lower()}: {field.body[:70]}"
            self._add(Pair(label, field.body, "list", typed=field.body, remark=remark))
            self.open_field = Field("list", label, field.body, field.body)
        else:
            return False
        return True

    def _is_gear(self, field: Field) -> bool:
        """Whether a line after the skills or the equipment is a list of things."""
        if self.cells.are_skills(field.cells, self.line) or _is_a_sentence(field):
            return False
        names = [text_of(cell).partition("(")[0] for cell in field.cells]
        if is_heading(field.body) or any(len(name.split()) > 4 or ":" in name for name in names):
            return False
        if not self.lexicon.vocabulary.gear_words:
            return self.open_field.kind == "list"
        return self._mentions_gear(field.body) or all(map(naming.looks_like_a_name, names))

    def _mentions_gear(self, typed: str) -> bool:
        words = {each for word in lower_words(typed) for each in (word, word.removesuffix("s"))}
        return not words.isdisjoint(self.lexicon.vocabulary.gear_words)

    def _read_body(self, heading: Field, field: Field, *, has_the_name: bool = False) -> None:
        """Reads a field's body under its `heading`: the field itself, or one on a line above."""
        kind, label = heading.kind, heading.label
        if kind == "unknown":
            self._add_unlabelled(field.typed.rstrip(",;"))
            # The skills under `Term 1:`, or under `Al Ray:` after a gap, are not more of the list.
            is_below_a_blank = self.lines[self.index - 1].is_blank
            follows_a_gap = is_below_a_blank and not self._is_among_the_attributes()
            if "skill" in self.labels_seen and (follows_a_gap or label[-1:].isdigit()):
                self.is_past_the_block = True
        elif kind == "private":
            remark = private_remark(label)
            text = field.body if self.lexicon.question(label) else field.typed
            self._add(Pair(REFEREE_TITLE, text, "text", typed=field.typed, remark=remark))
        elif kind in ("list", "passage", "text"):
            label = NOTES if kind == "passage" and not self.lexicon.question(label) else label
            body = field.body.rstrip(",;") if kind == "text" else field.body
            self._add(Pair(label, body, "list" if kind == "list" else "text", typed=field.typed))
        elif has_the_name and (headline := naming.headline(self.lexicon, self.line)):
            self._add(*headline)
        else:
            if field.label:
                self._add(Pair(label, typed=field.typed.removesuffix(field.body)))
            if field.body.lower().rstrip(".") not in NOTHING:
                self._read_cells(heading, field.cells, has_the_name=has_the_name or label == NAME)

    def _has_other_candidate(self) -> bool:
        """Whether a line above could be the name too, or a label for the name was left empty."""
        for line in self.lines[self.extent.start : self.index]:
            if line.possible_name and not naming.is_role(self.lexicon, line.possible_name):
                return True
        below = self.lines[self.index : self.extent.end]
        return any(field.label == NAME for line in below for field in line.fields)

    def _read_cells(self, heading: Field, cells: Sequence[Cell], *, has_the_name: bool) -> None:
        has_attributes, had_skills = self._is_among_the_attributes(), "skill" in self.labels_seen
        if not has_attributes:
            # Elsewhere, an attribute is only mentioned, as in `Athletics (Strength 1)`.
            cells = [_without_attributes(cell) for cell in cells]
        if has_the_name:
            pairs, cells = naming.take_name(
                self.lexicon, cells, heading.label == NAME, self._has_other_candidate()
            )
            self._add(*pairs)
        label = heading.label if heading.kind == "mixed" and not has_the_name else ""
        is_beside_name = has_the_name or has_attributes
        self._add(*self.cells.read(cells, self.line, heading.kind, label, is_beside_name))
        if self.cells.last_skill_line == self.line.number or heading.kind == SKILLS:
            self.open_field = heading if heading.kind == SKILLS else Field("skills", "", "", "")
        has_facts = any(token.label for cell in cells for token in cell)
        is_prose = not (self.open_field.kind or has_facts)
        if has_attributes:
            self.is_past_the_block = False
        elif had_skills and is_prose and not is_heading(self.line.text):
            self.is_past_the_block = True


def _without_attributes(cell: Cell) -> Cell:
    """A cell that mentions an attribute becomes plain words."""
    if any(token.is_attribute for token in cell):
        return [Token(text_of(cell))]
    return cell


def _is_a_sentence(field: Field) -> bool:
    has_a_stop = field.body.endswith(".") and len(field.cells) == 1 and field.body.count(" ") > 2
    return (
        has_a_stop
        or field.body.endswith((":", "?", "!"))
        or bool(_STARTS_A_SENTENCE.match(field.body))
    )


def _is_all_facts(field: Field) -> bool:
    """Whether every cell is a short fact, such as `Age 30`, and is not an attribute."""
    return bool(field.cells) and all(
        any(token.label and not token.is_attribute for token in cell)
        and "(" not in cell[0].typed[1:]
        and len(text_of(cell).split()) <= 4 * len(cell)
        for cell in field.cells
    )
