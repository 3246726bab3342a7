"""Reads the cells of a line: facts, skills with the attribute that they stand under, and loose
words.

>>> from rollsheet import load_rules
>>> from rollsheet.core.reading.lexicon import lexicon_for
>>> from rollsheet.core.reading.scanning import scan_lines
>>> lexicon = lexicon_for(load_rules("stargate"))
>>> [line] = scan_lines(lexicon, ["Flex 3D, Dodge 4D+1"])
>>> pairs = CellReader(lexicon).read(line.fields[0].cells, line, "", "", False)
>>> [(pair.label, pair.value, pair.under) for pair in pairs]
[('Flex', '3D', ''), ('Dodge', '4D+1', 'Flex')]
"""

import re
from collections.abc import Iterator, Sequence

from rollsheet.core.names import fold
from rollsheet.core.reading.arms import Arms
from rollsheet.core.reading.lexicon import EQUIPMENT, SKILLS, Lexicon
from rollsheet.core.reading.lines import split_outside_brackets, trimmed
from rollsheet.core.reading.naming import description_pairs, is_a_description, looks_like_a_name
from rollsheet.core.reading.ratings import Rating, ratings_in
from rollsheet.core.sheet import PIPS
from rollsheet.core.tokens import Cell, Field, FieldKind, Line, Token, text_of
from rollsheet.core.vocabulary import Pair

_CELLS_TO_JUDGE_BY = 20
"""How many cells are enough to tell whether a list is one of skills."""
_BRACKETED = re.compile(r" \((.+)\)")
_GROUP_HEADING = re.compile(r"\[([^\W\d][^\[\]0-9]{2,40})\]:?|([^\W\d][^:0-9]{2,40}):")
"""`[Gun Combat]` or `Gun Combat:`."""


def starts_a_group(line: Line) -> bool:
    """Whether the line heads a group of skills, as `[Gun Combat]` does."""
    return bool(_GROUP_HEADING.fullmatch(line.text))


def is_unrated(line: Line) -> bool:
    """Whether the line is a skill that a form leaves empty, as in `Lifting -`."""
    return line.text.endswith(" -")


class CellReader:
    """Reads the cells of one block, from top to bottom."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self._arms = lexicon, Arms(lexicon.rules.pack)
        self.under = ""
        """The attribute that the next skills stand beneath."""
        self.last_skill_line = -1
        """The number of the last line that had a skill."""
        self._attributes_seen = self._attributes_on_line = 0
        self._follows_an_attribute = False
        self._last_skill = ""
        """The path of the last skill. A plus skill, such as `+Acrobatics`, belongs to it."""
        self._group: tuple[str, Line] | None = None
        """A skill on a line of its own, with narrower ones indented beneath it."""

    def read(
        self, cells: Sequence[Cell], line: Line, kind: FieldKind, label: str, is_beside_name: bool
    ) -> Iterator[Pair]:
        """The pairs in the cells of a field of this kind.

        Words that are neither a fact nor a skill get `label`, if there is one.
        """
        is_labelled = are_skills = kind == SKILLS
        for place, cell in enumerate(cells):
            if not (are_skills or kind == "mixed") and self._is_a_sentence(cell):
                yield Pair("", text_of(cell))
                continue
            for token in cell:
                if token.label:
                    yield self._fact(token)
                    continue
                # The bracket of `DEX 3D (Dodge 4D)` holds that attribute's skills.
                inside = _BRACKETED.fullmatch(token.typed) if cell[0].is_attribute else None
                typed = inside[1] if inside else token.typed
                later = [[Token(typed)], *cells[place + 1 : place + _CELLS_TO_JUDGE_BY]]
                are_skills = are_skills or self.are_skills(later, line)
                if are_skills:
                    follows_a_fact = token is not cell[0] and not is_labelled
                    yield from self.read_skills(typed, line, is_labelled, follows_a_fact)
                elif label and (text := trimmed(typed)):
                    yield Pair(label, text, "text", typed=text)
                else:
                    yield from description_pairs(token.typed, is_beside_name=is_beside_name)

    def _is_a_sentence(self, cell: Cell) -> bool:
        """Whether the cell's facts are only part of a sentence: `owes Cr500`, `left at age 18`."""
        facts = [token for token in cell if token.label]
        if not facts or any(fact.is_attribute or fact.typed.startswith("(") for fact in facts):
            return False
        if len(cell) == 2 and ":" in cell[0].typed and _BRACKETED.fullmatch(cell[1].typed):
            # `Cash: Cr500 (after debts)`
            return False
        texts = [token.typed for token in cell if not token.label]
        texts = [trimmed(text) for text in texts if any(map(str.isalpha, text))]
        # In `Pilot-1 Bounty: Cr500`, the words after the last rating say what the sum is.
        unrated = filter(None, (trimmed(ratings_in(text)[1]) for text in texts))
        other_words = [text for text in unrated if not is_a_description(self.lexicon, text)]
        if any(fact.label in ("age", "terms") for fact in facts):
            return not all(map(looks_like_a_name, other_words))
        return bool(other_words)

    def _fact(self, token: Token) -> Pair:
        """The pair for a fact. An attribute heads the skills after it, unless it is one
        of a row."""
        if token.is_attribute:
            is_in_a_row = self._follows_an_attribute and self._attributes_on_line
            self.under = "" if is_in_a_row else token.label
            self._follows_an_attribute = True
            self._attributes_seen += 1
            self._attributes_on_line += 1
        if not token.value:
            return Pair("", token.typed)
        return Pair(token.label, token.value, note=token.note, typed=token.typed)

    def end_line(self) -> None:
        """Ends a line. If the attributes came all together, the last one heads no skills."""
        together = (
            self.last_skill_line < 0 and self._attributes_seen >= len(self.lexicon.required) > 1
        )
        if together or self._attributes_on_line > 1:
            self.under = ""
        self._attributes_on_line = 0

    def are_skills(self, cells: Sequence[Cell], line: Line) -> bool:
        """Whether a list with no label is one of skills: by a known name, or else by its form."""
        if starts_a_group(line):
            return True
        follows_skills = self.last_skill_line == line.number - 1
        if is_unrated(line) and (follows_skills or self.under):
            return True
        by_cell = [ratings_in(text_of(cell).strip(" :")) for cell in cells[:_CELLS_TO_JUDGE_BY]]
        if not by_cell:
            return False
        in_first_cell, _ = by_cell[0]
        if not (in_first_cell or self.lexicon.is_skill(text_of(cells[0]))):
            return False
        ratings = [rating for in_cell, _ in by_cell for rating in in_cell]
        if any(self._is_known(rating.name) for rating in ratings):
            return True
        if follows_skills and self._is_in_group(line):
            return True

        # No name is known, so only the form can tell. The last cell may have more after its rating.
        if not ratings or not all(in_cell and not rest for in_cell, rest in by_cell[:-1]):
            return False
        vocabulary, first = self.lexicon.vocabulary, ratings[0]
        has_a_colon = ":" in first.separator
        if vocabulary.depth > 1:
            if vocabulary.unit == PIPS and first.is_dice:
                return True
            is_under_an_attribute = self.under and (self._attributes_on_line or follows_skills)
            return bool(is_under_an_attribute) and not has_a_colon
        if any(len(rating.value.lstrip("-")) > 1 for rating in ratings):
            return False
        looks_like_a_list = not has_a_colon and ("-" in first.separator or len(ratings) > 1)
        return looks_like_a_list and (follows_skills or self.last_skill_line < 0)

    def is_a_group(self, field: Field) -> bool:
        """Whether a label under the heading of the skills only sorts them: `Combat: Recon 1`."""
        if field.kind in ("", SKILLS, "private") or self.lexicon.folded(field.label) == EQUIPMENT:
            return False
        found = [ratings_in(cell) for _, cell in split_outside_brackets(field.body[:2_000], "[,;]")]
        is_known = any(self._is_known(each.name) for in_cell, _ in found for each in in_cell)
        return is_known and all(in_cell and not rest for in_cell, rest in found)

    def read_skills(
        self, typed: str, line: Line, is_labelled: bool, follows_a_fact: bool = False
    ) -> Iterator[Pair]:
        """The skills in these words. Any other words come as pairs with no label."""
        if group := _GROUP_HEADING.fullmatch(line.text):
            self._group, self.last_skill_line = (group[1] or group[2], line), line.number
            is_known = self.lexicon.is_skill(self._group[0])
            yield Pair(SKILLS, typed=line.text) if is_known else Pair("", line.text)
            return
        if is_unrated(line):
            self.last_skill_line = line.number
        for _, cell in split_outside_brackets(typed, "[,;](?![0-9]{3})"):
            # `Age 30 Navy Pilot-2`
            career, _, rest = cell.lstrip(") ").partition(" ")
            if follows_a_fact and rest and self.lexicon.is_service(career):
                yield Pair("", career, "loose")
                cell = rest
            ratings, rest = ratings_in(cell)
            yield from (self._skill(each, line, is_labelled) for each in ratings)
            if trimmed(rest):
                yield Pair("", rest.strip(" :"))
            if not self._is_in_group(line) and cell == line.text:
                name = ratings[0].name if len(ratings) == 1 else rest
                self._group = (name, line) if self.lexicon.is_skill(name) else None

    def _is_known(self, name: str) -> bool:
        """Whether this is a skill's name, perhaps after a career: `Navy Pilot`."""
        first, _, rest = name.partition(" ")
        is_after_a_career = self.lexicon.is_service(first) and self.lexicon.is_skill(rest)
        return self.lexicon.is_skill(name) or is_after_a_career

    def _is_in_group(self, line: Line) -> bool:
        """Whether the line is indented beneath a skill, and so holds a narrower one."""
        if not self._group:
            return False
        heading = self._group[1]
        is_bulleted = bool(line.margin.strip("> \t"))
        is_right_aligned = len(line.margin + line.text) == len(heading.margin + heading.text)
        is_indented = len(line.margin) > len(heading.margin) and not is_right_aligned
        is_known = any(self.lexicon.is_skill(each.name) for each in ratings_in(line.text)[0])
        return is_indented and (is_bulleted or not is_known)

    def _is_a_weapon(self, rating: Rating) -> bool:
        """Whether the rating is damage, as in `heavy blaster (5D)` or `baton (STR+1D)`."""
        is_bracketed = rating.is_dice and (not rating.separator or rating.name.endswith("(STR)"))
        return is_bracketed and self._arms.sounds_like_arms(rating.name)

    def _skill(self, rating: Rating, line: Line, is_labelled: bool) -> Pair:
        """The pair for a rating in a list of skills. If it is no skill, the pair has no label."""
        lexicon, vocabulary, name = self.lexicon, self.lexicon.vocabulary, rating.name
        not_understood = Pair("", rating.typed)
        is_known = lexicon.is_skill(name)
        is_in_capitals = name.isupper() and line.text.startswith(name) and not is_known
        if fold(name) in vocabulary.other_attributes or (is_in_capitals and self.under):
            # This is another game's attribute, and the skills after it are its own.
            self.under = ""
            return not_understood

        digits = rating.value.lstrip("-")
        is_in_group = vocabulary.depth != 2 and self._is_in_group(line)
        is_an_attribute = lexicon.attribute(name) and not is_in_group
        is_too_narrow = ":" in name and vocabulary.depth < 3
        if is_an_attribute or is_too_narrow or not (rating.is_dice or digits.isdigit()):
            return not_understood
        is_too_high = vocabulary.depth == 1 and len(digits) > 1 and not is_labelled
        if not is_known and (is_too_high or self._is_a_weapon(rating)):
            return not_understood

        if name.startswith("+") and self._last_skill:
            name = f"{self._last_skill}/{name}"
        elif self._group and is_in_group:
            name = f"{self._group[0]} ({name})"
        else:
            path = lexicon.skill(name, self.under)
            self._last_skill = "/".join(path.split("/")[:2]) or f"{self.under}/{name}"
        self.last_skill_line, self._follows_an_attribute = line.number, False
        names_its_attribute = "/" in name and lexicon.attribute(name.partition("/")[0])
        is_added = vocabulary.unit == PIPS and "+" in rating.separator
        return Pair(
            name,
            f"+{rating.value}" if is_added else rating.value,
            "skill",
            rating.note,
            under="" if names_its_attribute else self.under,
            rolled=vocabulary.rolled,
            typed=rating.typed,
        )
