"""Splits typed lines into fields, cells and tokens, by the labels and shorthand that a game knows.

>>> from rollsheet import load_rules
>>> from rollsheet.core.reading.lexicon import lexicon_for
>>> lexicon = lexicon_for(load_rules("traveller"))
>>> [line] = scan_lines(lexicon, ["**Ila Voss**, Age 30; Skills: Pilot-2"])
>>> [(field.kind, field.body) for field in line.fields]
[('', 'Ila Voss, Age 30;'), ('skills', 'Pilot-2')]
>>> [(token.label, token.value) for token in line.tokens if token.label], line.possible_name
([('age', '30')], 'Ila Voss')
"""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from rollsheet.core.reading.lexicon import SKILLS, Lexicon
from rollsheet.core.reading.lines import EMPTY_CELL, split_outside_brackets, strip_markup, trimmed
from rollsheet.core.reading.naming import before_bracket, choose_name, looks_like_a_name
from rollsheet.core.reading.privacy import is_private
from rollsheet.core.reading.ratings import ratings_in
from rollsheet.core.reading.synonyms import is_heading
from rollsheet.core.tokens import Cell, Field, FieldKind, Line, Token

_CELL_SEPARATORS = (
    r"\s{2,}+|\t|[;•·]"
    r"|(?<![0-9]),"
    r"| [/-] (?![0-9]{1,2}(?:[Dd]|\b(?! [a-z])))"  # A dash or slash, but not in `Pilot - 2`
    r"|,(?![0-9]{3}(?![0-9]))(?!(?<=\b[0-9],)5 (?i:term))"  # Not in `1,000` or `2,5 terms`
)
_ALIGNING_GAP = re.compile(
    r"(?<=[^\W\d]|[):.])"  # After a name,
    r"(?:\s{2,}+|\t|\.{3,}+ ?)"  # spaces, a tab or a row of dots,
    r"(?=[-+]?[0-9]|[A-Z]\b(?! ?[\w'.]))"  # and before a number or a letter that stands for one.
    r"|(?<=[:=])\s++"
)
"""A wide gap between a name and its value only lines them up. It does not end a cell."""
_BRACKETED = re.compile(r"\([^()]*+\)")
_AFTER_A_LABEL = re.compile(
    r" ?[:=]|\t|  ++| - |$"
    r"|^(?:[A-Z]{4,12}|Skills)(?= [A-Z][a-z])"  # The label itself, in `SKILLS Pilot-2`
)
_WORDS_AT_THE_END = re.compile(r"(?<![^\W_])[^\W\d_](?:[^\W\d_]|['/-]|\.(?! )| (?! ))*+$")
"""The words that could be a label. They go back as far as a digit, a full stop or a wide gap."""
_LONE_NUMBER = re.compile(
    r"\s*+[-+]?[0-9]{1,4}"
    r"(?:[Dd]\b|[Dd]6|\.?$|\. |[,;:\t]| [^\W\d]| \(|  )"  # Dice, or anything that ends a value
)
_END_OF_A_TEXT = re.compile(r"(?P<wide>\t|(?<![.!?])  )\s*+|[,;.] ++")
_UNFINISHED_SKILL = re.compile(r"(?<=[0-9)])[,;] ([^\W\d][^,;:0-9]{0,40})$")
"""The `Gun` of a line that ends `Pilot-2, Gun`."""
_STEP_OF_A_HISTORY = re.compile(r"(?i)((?:term|roll|step|year|event) [0-9]{1,2})(?::|$|(?= \())")
"""What such a line gives is one step on the way, and not what the character has now."""
_LONGEST_LABEL = 40


def scan_lines(lexicon: Lexicon, typed: Sequence[str]) -> list[Line]:
    """A `Line` for each typed line, with its markup stripped and its parts found."""
    stripped = [strip_markup(line) for line in typed]
    texts = [text for _, text in stripped]
    for index in range(len(texts)):
        _label_table_cells(lexicon, texts, index)
    for index in range(len(texts) - 1):
        _join_wrapped(lexicon, texts, index)
    lines = [
        _scan(lexicon, Line(index + 1, texts[index], margin))
        for index, (margin, _) in enumerate(stripped)
    ]
    label_code = lexicon.vocabulary.label_code
    for index, (margin, original) in enumerate(stripped):
        line = lines[index]
        if label_code and (labelled := label_code(lines, index)):
            lines[index] = _scan(lexicon, Line(line.number, labelled, margin))
        if original.startswith(line.text):
            lines[index].moved_below = original.removeprefix(line.text)
    return lines


def _scan(lexicon: Lexicon, line: Line) -> Line:
    """Fills in what the line's text holds."""
    line.fields = list(_fields(lexicon, line.text))
    line.tokens = [token for each in line.fields if each.kind != SKILLS for token in each.tokens]
    line.has_skills = any(_has_skills(lexicon, field) for field in line.fields)
    line.possible_name = _possible_name(lexicon, line)
    return line


def _has_skills(lexicon: Lexicon, field: Field) -> bool:
    """Whether it is labelled as skills, or has no label and rates a known skill."""
    if field.kind:
        return field.kind == SKILLS
    for token in field.tokens:
        if not token.label:
            ratings, _ = ratings_in(token.typed.strip())
            if any(lexicon.is_skill(rating.name) for rating in ratings):
                return True
    return False


def _possible_name(lexicon: Lexicon, line: Line) -> str:
    """The words that the line starts with, if they could be a character's name."""
    if line.is_blank or line.fields[0].kind not in ("", "unknown"):
        return ""
    first, has_attributes = line.fields[0], line.has_attributes
    if first.kind and not has_attributes:
        return ""
    leading = [token.typed for token in takewhile(lambda token: not token.label, first.tokens)]
    name = before_bracket(choose_name(lexicon, [first.label, *leading]))
    ratings = ratings_in(name)[0]
    is_rated = any(
        each.is_dice or each.separator.strip() or lexicon.is_skill(each.name) for each in ratings
    )
    if is_heading(name) or (is_rated and not has_attributes) or not any(map(str.isalpha, name)):
        return ""
    # `Tall, willowy and elegant`
    is_a_sentence = " " not in name and len(leading) > 2 and leading[1].islower()
    is_a_name = looks_like_a_name(name) and ":" not in name and not is_a_sentence
    return name if has_attributes or is_a_name else ""


def _label_table_cells(lexicon: Lexicon, texts: list[str], index: int) -> None:
    """If this line is a table's headings, moves each in front of its value in the rows below.

    `Str Dex` over `7 8` becomes a blank line over `Str: 7`, a tab, and `Dex: 8`.
    """
    is_tabbed = "\t" in texts[index]
    headings = _table_headings(lexicon, texts[index])
    if not headings:
        return
    just_below = range(index + 1, min(index + 4, len(texts)))
    first_row = next((place for place in just_below if texts[place]), len(texts))
    for place in range(first_row, len(texts)):
        row = re.sub(r" ?\([-+]?[0-9]\)", "", texts[place])  # Without the modifier in `9 (+1)`
        if row:
            values = row.split("\t") if is_tabbed and "\t" in row else row.split()
            if len(values) != len(headings) or any(map(lexicon.is_label, values)):
                return
            cells = zip(headings, values, strict=True)
            labelled = [f"{heading}: {value}" for heading, value in cells if value != EMPTY_CELL]
            texts[index], texts[place] = "", "\t".join(labelled)
        if not is_tabbed or (row and "\t" not in row):
            return  # Only a table with tabs can have several rows.


def _table_headings(lexicon: Lexicon, text: str) -> list[str]:
    """The headings, if this line is the top row of a table. With tabs, some may be unknown."""
    is_tabbed = "\t" in text
    row = text[:2_000].replace("Social Standing", "Soc")
    cells = row.split("\t") if is_tabbed else row.split()
    names = [cell.strip(" :") for cell in cells]
    if len(names) < 2 or re.search(r"[0-9]|: ", row) or lexicon.kind_of(names[0]) == SKILLS:
        return []
    known = [name for name in names if lexicon.is_label(name)]
    if not is_tabbed:
        is_a_table = known == names and "list" not in map(lexicon.kind_of, names)
    elif len(known) == 1:
        is_a_table = all(name in known or is_heading(name) for name in names)
    else:
        is_a_table = len(known) > 1
    return names if is_a_table else []


def _join_wrapped(lexicon: Lexicon, texts: list[str], index: int) -> None:
    """Joins a bracket or a skill that the end of a line cut in two."""
    above, below = texts[index], texts[index + 1]
    if above.count("(") == above.count(")") + 1 and below.count(")") == below.count("(") + 1:
        inside, _, rest = below.partition(")")
        texts[index + 1] = f"{above} {inside}){rest}"
        texts[index] = ""
    elif (unfinished := _UNFINISHED_SKILL.search(above[-100:])) and below:
        joined = unfinished[1] + ("" if unfinished[1].endswith("-") else " ") + below
        whole = ratings_in(re.split("[,;]", joined)[0])[0]
        if whole and lexicon.is_skill(whole[0].name) and ":" not in whole[0].name:
            texts[index], texts[index + 1] = above.removesuffix(unfinished[1]).rstrip(), joined


def _fields(lexicon: Lexicon, text: str) -> Iterator[Field]:
    """Splits a line at its labels."""
    if step := _STEP_OF_A_HISTORY.match(text):
        yield from _make_fields(lexicon, "unknown", step[1], text, step.end())
        return
    # These four describe the field that is open. Each label closes it, and opens another.
    kind: FieldKind = ""
    label, start, body_start = "", 0, 0
    # Nothing in a bracket is a label.
    masked = _BRACKETED.sub(lambda bracket: "_" * len(bracket[0]), text)
    for mark in _AFTER_A_LABEL.finditer(masked):
        end = mark.end() if mark[0].isalpha() else mark.start()
        phrase = _WORDS_AT_THE_END.search(masked, max(body_start, end - _LONGEST_LABEL), end)
        if kind == "private" or not phrase:
            continue
        if found := _label(lexicon, text, phrase, mark, kind):
            next_kind, next_label = found
            label_start = end - len(next_label)
            yield from _make_fields(
                lexicon, kind, label, text[start:label_start], body_start - start
            )
            kind, start = next_kind, label_start
            if kind:
                label, body_start = next_label, mark.end()
            else:
                label, body_start = "", start
    yield from _make_fields(lexicon, kind, label, text[start:], body_start - start)


def _label(
    lexicon: Lexicon, text: str, phrase: re.Match[str], mark: re.Match[str], current: FieldKind
) -> tuple[FieldKind, str] | None:
    """The kind and the label of the field that this phrase starts, if it starts one.

    `mark` is what follows the phrase, such as a colon, and `current` is the kind of the open field.
    The label of a number, such as `Age`, has the kind "". It only ends a labelled field.
    """
    label = phrase[0]
    before = text[max(0, phrase.start() - 2) : phrase.start()]
    follows_a_tab = before.endswith("\t")
    has_number = bool(_LONE_NUMBER.match(text, mark.end()))
    if current == "passage" and not follows_a_tab:
        # Prose is full of colons, so only a private label ends it.
        starts_a_clause = mark[0].endswith(":") and before.endswith(" ")
        if starts_a_clause and not has_number and is_private(label, ""):
            return "private", label
        return None
    if has_number and lexicon.is_skill(label):
        return None

    kind = lexicon.kind_of(label)
    if not mark[0].endswith((":", "=")):
        # With no colon, a label must be a known one, and stand first in its column.
        stands_first = not before or follows_a_tab
        has_digit_next = text[mark.end() : mark.end() + 1].isdigit()
        if kind and stands_first and (kind == "text" or not has_digit_next):
            runs_into_its_value = mark[0].isalpha()
            if kind in ("list", SKILLS) or not runs_into_its_value:
                return kind, label
        elif kind == "" and current and follows_a_tab:
            return "", label
        return None
    if kind is not None:
        return (kind, label) if kind or current else None

    # In `Name: Ila Voss Age: 30` the label is the last word, but not in `Ship Name: Heron`.
    follows_a_value = current in ("text", "mixed", SKILLS) or bool(re.match("[0-9D] ", before))
    for count in (2, 1):
        ending = " ".join(label.split()[-count:])
        kind = lexicon.kind_of(ending)
        if ending.lower() in (SKILLS, "skill"):
            return "skills", label if is_heading(label) else ending
        if kind is not None and follows_a_value and (kind or current):
            return kind, ending
        if kind == "" and lexicon.is_required(ending) and not is_private(label, ""):
            return None

    # The game knows no such label. It may be private, or the name of something that is rated.
    rest = text[mark.end() : mark.end() + 200]
    if not rest.strip() and lexicon.is_skill(label):
        return None
    seems_private = is_private(label, rest) and not has_number
    if seems_private and not _is_a_name_before_attributes(lexicon, label, rest):
        return "private", label
    if has_number or mark[0].endswith("="):
        return None
    if lexicon.vocabulary.depth > 2 and (before or lexicon.is_skill(label)):
        # `Firearms: Pistol 4D` is a narrower skill.
        ratings, _ = ratings_in(re.split("[,;]", f"{label}:{rest}")[0])
        if ratings and ratings[0].is_dice:
            return None
    follows_a_gap = before in ("", "  ", "; ") or follows_a_tab
    if follows_a_gap or (before in (", ", ". ") and current in ("", SKILLS)):
        return "unknown", label
    return None


def _is_a_name_before_attributes(lexicon: Lexicon, label: str, rest: str) -> bool:
    """Whether this is a name such as `Temple Warden:`, with attributes after it."""
    cells = _cells(lexicon, rest)
    return " " in label and label.istitle() and bool(cells) and cells[0][0].is_attribute


def _make_fields(
    lexicon: Lexicon, kind: FieldKind, label: str, typed: str, body_start: int
) -> Iterator[Field]:
    """The field for a label and its body. A short text with more after it gives two fields."""
    body = typed[body_start:].strip()
    if kind == "text":
        body_start = typed.find(body, body_start)
        for gap in _END_OF_A_TEXT.finditer(body[:500]):
            following = _cells(lexicon, body[gap.end() : 600])
            if gap["wide"] or (following and following[0][0].label):
                text, as_typed = body[: gap.start()], typed[: body_start + gap.end()]
                yield Field(kind, lexicon.folded(label), text, as_typed)
                yield from _make_fields(lexicon, "", "", body[gap.end() :], 0)
                return
    if label or trimmed(body):
        cells = () if kind in ("list", "passage", "private", "text") else _cells(lexicon, body)
        label = lexicon.folded(label) if kind in ("text", "mixed") else label
        yield Field(kind, label, body, typed.strip(), cells)


def _cells(lexicon: Lexicon, body: str) -> list[Cell]:
    parts = [
        typed
        for _, typed in split_outside_brackets(_ALIGNING_GAP.sub(" ", body), _CELL_SEPARATORS)
        if trimmed(typed)
    ]
    return [list(_tokens(lexicon, typed)) for typed in parts]


def _tokens(lexicon: Lexicon, cell: str) -> Iterator[Token]:
    """Splits a cell into facts and the words between them."""
    start = 0
    for found, shorthand in lexicon.shorthand_in(cell):
        yield from _labelled_facts(lexicon, cell[start : found.start()])
        label, value = "?", ""  # Too unclear to use, so it will be reported.
        if shorthand.label:
            label, value = shorthand.label, shorthand.value(found[0])
        yield Token(found[0], label, value, is_attribute=lexicon.is_required(label))
        start = found.end()
    yield from _labelled_facts(lexicon, cell[start:])


def _labelled_facts(lexicon: Lexicon, text: str) -> Iterator[Token]:
    """The attributes and numbers that the game knows by name, and the words between them."""
    start = 0
    for rating in ratings_in(text.strip())[0]:
        # The label may be only the last words of the name, as in `Ila Voss Age 30`.
        name = rating.name.split(" ")
        endings = (" ".join(name[-count:]) for count in (3, 2, 1))
        label = next((each for each in endings if lexicon.kind_of(each) == ""), "")
        typed = rating.typed[len(rating.name) - len(label) :]
        place = text.find(typed, start)
        is_a_code = len(rating.value) > 4 and rating.value.isdigit() and lexicon.attribute(label)
        # `Soc +1` is a gain, and no score.
        is_no_score = is_a_code or ("+" in rating.separator and lexicon.attribute(label))
        if label and place >= 0 and not is_no_score and not lexicon.is_skill(rating.name):
            if text[start:place]:
                yield Token(text[start:place])
            meant = label if lexicon.attribute(label) else lexicon.folded(label)
            yield Token(typed, meant, rating.value, rating.note, lexicon.is_required(label))
            start = place + len(typed)
    if text[start:]:
        yield Token(text[start:])
