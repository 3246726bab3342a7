"""Pasted stat blocks into answers. What is not understood is kept in the notes, and reported."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from rollsheet.core.errors import located
from rollsheet.core.game import AnyRules, Reading
from rollsheet.core.reading.lines import looks_like_a_name
from rollsheet.core.vocabulary import NOTHING
from rollsheet.core.words import counted
from rollsheet.games.traveller.model import NAMES
from rollsheet.games.traveller.paste.blocks import Block, blocks, has_skills, heads_with_a_name
from rollsheet.games.traveller.paste.findings import Findings, Words, trimmed
from rollsheet.games.traveller.paste.lines import PROSE, Cell, Field, PastedLine, Piece, skills_in

_LISTS = ("skills", "equipment", "career", *PROSE, "other", "unknown", "name")
"""The labels whose content may go on over the next lines."""
_OPENS_A_SENTENCE = re.compile(
    r"(?:he|she|they|his|her|their|has|had|is|was|owes|wants|hates|likes|knows|lives|works|born"
    r"|married|wanted|served|speaks|never|always) ",
    re.IGNORECASE,
)
_SIGN_OFF = re.compile(r"(?i)(?:(?:many |kind |best )?(?:thanks|regards|cheers)|enjoy|sent from)\b")
_NEARLY_A_UPP = re.compile(r"(?i)(?<![\w,.-])(?!cr)(?=[a-z]{0,6}[0-9])[0-9a-z]{5,7}(?![\w-])")


def read(rules: AnyRules, text: str) -> list[Reading]:
    """Every character in `text`, or `BadInput` if there is none or a number is past the limits."""
    words = Words(rules)
    return [_Reader(block, words).read() for block in blocks(text, words)]


class _Reader:
    """Reads one block from top to bottom."""

    def __init__(self, block: Block, words: Words) -> None:
        self.block, self.words = block, words
        self.found = Findings(block.upp, words)
        self.line, self._place = block.lines[0], 0
        self.section = ""
        """The list that an unlabelled line would continue."""
        self.awaited = False
        """Whether that list's label stood alone, and so heads all the lines beneath it."""
        self.dangling, self.dangling_line = "", 0
        """The end of a line of skills, which the next line may finish."""
        self.spaced = False
        """Whether a blank line came before the skills, as one then may before the equipment."""
        self.blank_before = False
        self.adrift = False
        """Whether other text has followed the skills, so that what comes next may be anyone's."""
        self.stranger = False

    def read(self) -> Reading:
        for place, line in enumerate(self.block.lines):
            self.line, self._place, self.found.line = line, place, line.number
            with located(f"line {line.number}"):
                self._read_line(line)
        self._let_go()
        self.found.part_name(self.block.name_line or self.block.first)
        return self.found.reading(f"line {self.block.first}")

    def _read_line(self, line: PastedLine) -> None:
        if line.private:
            self.found.private.append(line.private)
            count = counted(line.private.count("\n") + 1, "line")
            self.found.remark(f"{count} kept private, as the referee's notes")
        if not line.fields:
            self.blank_before = True
            filled = self.found.skills if self.section == "skills" else self.found.equipment
            if self.section not in ("skills", "equipment") or (filled and not self.spaced):
                self.section = ""
            self.awaited = self.awaited and bool(self.section) and not filled
            return
        if self._is_about_another(line):
            self.found.keep(line.typed)
        elif self.found.take_own_line(line.typed):
            self._let_go()
            self.section = ""
        else:
            for field in line.fields:
                self._read_field(field)
        self.blank_before = False

    def _is_about_another(self, line: PastedLine) -> bool:
        """Whether the line is a preamble, or part of someone who has no characteristics."""
        block = self.block
        if line.number < min(block.name_line, block.first):
            between = block.lines[self._place : self._place + block.name_line - line.number]
            apart = len(between) > 20 or not all(each.fields for each in between)
            labelled = line.fields[0].kind and not line.has("name")
            return apart or not labelled or bool(self.found.unread)
        if line.number > block.last and not self.stranger and self._starts_another(line):
            self.stranger = True
            self.found.remark("this may be another character, but it has no UPP that can be read")
        return self.stranger

    def _starts_another(self, line: PastedLine) -> bool:
        """Whether someone else starts here: by a mistyped UPP, or by a second name and record."""
        found, below = self.found, self._below()
        renamed = line.has("name") and found.name and (found.skills or self.blank_before)
        if renamed or (self.adrift and line.has("skills")):
            return True
        head = line.pieces[0].typed if heads_with_a_name(line) and line.pieces else ""
        named = not any(map(self.words.is_role, [head, *(s.name for s in skills_in(head)[0])]))
        beside = [*line.pieces, *(below[0].pieces[:1] if named and below else ())]
        mistyped = any(_NEARLY_A_UPP.search(p.typed) for p in beside if p.kind in ("text", "code"))
        if mistyped and (named or line.has("age", "terms")):
            return True
        has_age = "age" in found.numbers
        if line.has("age") and (named or line.has("terms")):
            return has_age or (named and (self.blank_before or bool(found.skills)))
        listing = self.dangling or self.awaited or self.section in PROSE
        if not named or listing or has_skills(line, self.words):
            return False
        if found.skills and (line.has("terms") or any(has_skills(b, self.words) for b in below)):
            return True
        return has_age and any(each.has("age") for each in below)

    def _below(self) -> list[PastedLine]:
        """The next few lines that are not blank."""
        return [line for line in self.block.lines[self._place + 1 : self._place + 4] if line.fields]

    def _read_field(self, field: Field) -> None:
        anchored = any(self._is_anchor(p) for cell in field.cells for p in cell.pieces)
        names = not self.found.name and self.line.number == self.block.name_line
        if not field.kind and not anchored and not names and self._continue(field):
            return
        self._let_go()
        kind = field.kind
        self.section, self.awaited = kind if kind in _LISTS else "", not field.body
        if self.section and ":" not in self.line.typed and not field.body and self._heads_nothing():
            thing = self.words.mentions_gear(self.line.typed)
            (self.found.take_item if thing else self.found.keep)(self.line.typed)
        elif kind == "unknown" and anchored:
            self.section, first = "", field.cells[0].pieces[0]
            if names and first.kind != "text":
                self.found.name = trimmed(field.label)
            else:
                self.found.keep(field.label)
        elif kind in ("other", "unknown") or (kind == "name" and self.found.name):
            if not self.found.take_labelled(field.label, field.body.rstrip(",;")):
                self.found.keep(f"{field.label} {field.body}".strip())
            return
        elif self.adrift and not kind and not anchored:
            self.found.keep(field.body)
            return
        self._read_body(kind, field)

    def _heads_nothing(self) -> bool:
        """Whether this line's heading has no list under it, and so is a word like any other."""
        head = next((line.fields[0] for line in self._below()), None)
        facts = head and head.cells and self.section != "career" and _all_facts(head.cells)
        return not head or head.kind not in ("", self.section) or bool(facts)

    def _read_body(self, kind: str, field: Field) -> None:
        if kind == "notes":
            self.found.notes.append((self.line.number, field.body))
        elif kind == "secrets":
            self.found.private += filter(None, [field.body])
        elif kind in ("skills", "equipment") and field.body.casefold().rstrip(".") in NOTHING:
            self.section = ""
        elif kind == "skills":
            self._read_skills(field.cells, labelled=True)
        elif kind == "equipment":
            self._read_equipment(field.cells)
        else:
            self._read_header(kind, field.cells)

    def _continue(self, field: Field) -> bool:
        """Reads an unlabelled line as more of the list above it, or as skills, if it is."""
        section, cells = self.section, field.cells
        if not cells:
            return True
        facts = _all_facts(cells)
        if section == "skills" and self.dangling and self._mend(cells):
            return True
        self._let_go()
        if self.awaited and section in ("other", "unknown"):
            self.found.keep(field.body)
        elif self.awaited and section and not (facts and section in ("skills", "equipment")):
            self._read_body(section, field)
            self.awaited = section != "name"
        elif self._are_skills(cells):
            self.spaced = self.spaced or (self.blank_before and not self.found.skills)
            self._read_skills(cells, labelled=False)
        elif section in PROSE:
            self._read_body(section, field)
        elif not facts and self._are_equipment(field):
            self._read_equipment(cells)
        else:
            self.adrift = self.adrift or (bool(self.found.skills) and not facts)
            return False
        return True

    def _are_skills(self, cells: Sequence[Cell]) -> bool:
        if self.adrift or any(p.kind != "text" for p in cells[0].pieces):
            return False
        if not skills_in(cells[0].typed)[0] and not self.words.familiar(cells[0].typed):
            return False
        found = [skills_in(cell.typed) for cell in cells]
        # `Computer 3 is broken` is a sentence.
        skills = [skill for skills, rest in found if not rest[:1].islower() for skill in skills]
        if any(self.words.familiar(skill.name) for skill in skills):
            return True
        whole = all(skills and not rest for skills, rest in found[:-1]) and bool(skills)
        if not whole or any(len(skill.level) > 1 for skill in skills):
            return False
        if self.found.skills:
            above = self.block.lines[self._place - 1]
            listed_alike = skills[0].mark == "hyphen" or len(skills) > 1
            return self.section == "skills" and (listed_alike or above.typed.endswith(","))
        return skills[0].mark == "hyphen" or (len(skills) > 1 and skills[0].mark == "space")

    def _are_equipment(self, field: Field) -> bool:
        above = self.block.lines[self._place - 1]
        wrapped = self.section == "equipment" and above.typed.endswith(",")
        names = [cell.typed.partition("(")[0] for cell in field.cells]
        sentence = field.body.endswith((":", "?", "!")) or any(len(n.split()) > 4 for n in names)
        sentence |= field.body.endswith(".") and len(names) == 1 and len(names[0].split()) > 2
        sentence |= bool(_OPENS_A_SENTENCE.match(field.body))
        if sentence or _SIGN_OFF.match(field.body) or not (wrapped or self.section == "skills"):
            return False
        if wrapped or self.words.mentions_gear(field.body):
            return True
        if capitals := all(map(looks_like_a_name, names)):
            self.found.remark(f"taken as equipment: {field.body[:70]}")
        return capitals

    def _mend(self, cells: Sequence[Cell]) -> bool:
        """Joins a skill that a line break cut in two."""
        start, first = self.dangling, cells[0].typed
        joined = start + ("" if start.endswith("-") else " ") + first
        skills = skills_in(joined)[0]
        if not skills:
            return False
        familiar, apart = self.words.familiar, skills_in(first)[0]
        if apart and not familiar(skills[0].name) and (familiar(start) or familiar(apart[0].name)):
            return False
        self.dangling = ""
        self._read_skills([Cell("", joined, [Piece("text", joined)]), *cells[1:]], labelled=True)
        return True

    def _let_go(self) -> None:
        if self.dangling:
            self.found.keep(self.dangling, self.dangling_line)
            self.dangling = ""

    def _read_skills(self, cells: Sequence[Cell], labelled: bool) -> None:
        self.section = "skills"
        for cell, following in zip_longest(cells, cells[1:]):
            typed = cell.typed
            if self.dangling and typed.isdigit() and "," not in cell.gap:
                # Names and levels in columns.
                typed, self.dangling = f"{self.dangling} {typed}", ""
            self._let_go()
            if self._take_plain_facts(cell, ("credits", "pension", "age", "psionics")):
                continue
            skills, rest = skills_in(typed)
            for skill in skills:
                if labelled or len(skill.level) == 1 or self.words.familiar(skill.name):
                    self.found.take_skill(skill)
                else:
                    joint = "-" if skill.mark == "hyphen" else " "
                    self.found.keep(skill.name + joint + skill.level)
            last = cell.pieces[-1]
            if last.kind == "credits" and rest.rstrip(".") == last.typed and self.found.take(last):
                continue
            if rest and not following and self.line.typed.endswith(","):
                self.found.keep(rest)
            elif rest:
                self.dangling, self.dangling_line = rest, self.line.number

    def _read_equipment(self, cells: Sequence[Cell]) -> None:
        self.section = "equipment"
        for cell in cells:
            if not self._take_plain_facts(cell, ("credits", "pension")):
                self.found.take_item(cell.typed)

    def _read_header(self, kind: str, cells: Sequence[Cell]) -> None:
        """Reads a name, careers, a rank and facts, up to any skills on the same line."""
        heads = kind in ("", "unknown") and self.line.number == self.block.name_line
        naming = not self.found.name and (kind == "name" or heads)
        self.found.service.start_line(kind)
        for index, cell in enumerate(cells):
            if not naming and self._are_skills(cells[index : index + 20]):
                self._read_skills(cells[index:], labelled=False)
                return
            if not naming and self._is_prose(cell, kind):
                self.found.keep(cell.typed)
                continue
            for piece, following in zip_longest(cell.pieces, cell.pieces[1:]):
                if self._is_anchor(piece):
                    if piece is not self.block.upp and not self.found.take(piece):
                        self.found.remark(f"{piece.typed} disagrees with the UPP, which is used")
                elif naming and piece.kind in ("text", "code"):
                    gap = cell.gap if piece is cell.pieces[0] else " "
                    naming = self.found.take_name(piece.typed, gap, following)
                    continue
                elif piece.kind == "terms":
                    self.found.service.take_terms(piece)
                elif piece.kind != "text":
                    self.found.take(piece)
                elif skills := self._skills_among_facts(piece, cell, cells[index + 1 : index + 20]):
                    rest = [Cell("", skills, [Piece("text", skills)])]
                    if following is None:
                        self._read_skills([*rest, *cells[index + 1 :]], labelled=False)
                        return
                    self._read_skills(rest, labelled=False)
                elif left := self.found.service.take_text(piece.typed, following):
                    self.found.keep(left if len(cell.pieces) > 1 else cell.typed)
                naming = naming and not self.found.name
        if not self.found.name and not self.block.name_line and self.block.upp in self.line.pieces:
            self.found.name_after_the_upp()

    def _skills_among_facts(self, piece: Piece, cell: Cell, later: Sequence[Cell]) -> str:
        """The text, if it starts the skills; a career that runs into them is taken off it."""
        typed = piece.typed.strip(" .)")
        typed += ")" * (typed.count("(") - typed.count(")") == 1 and piece.typed.endswith(")"))
        skills = skills_in(typed)[0]
        if not skills or piece is cell.pieces[0]:
            return ""
        career, _, rest = typed.partition(" ")
        if self.words.is_career(career) and self.words.familiar(skills[0].name[len(career) :]):
            self.found.service.take_text(career, None)
            return rest
        return typed if self._are_skills([Cell("", typed, [piece]), *later]) else ""

    def _is_prose(self, cell: Cell, kind: str) -> bool:
        """Whether the cell's facts belong to a sentence, as in `owes Cr500` or `left at age 18`."""
        kinds = {piece.kind for piece in cell.pieces}
        if "text" not in kinds or len(kinds) == 1 or any(map(self._is_anchor, cell.pieces)):
            return False
        texts = [piece.typed for piece in cell.pieces if piece.kind == "text"]
        strange = [text for text in filter(self.words.unexplained, texts) if not skills_in(text)[0]]
        if "terms" in kinds and (kind == "career" or "(" in cell.typed):
            return False
        if strange and kinds - {"text"} <= {"credits", "pension", *NAMES, "code"}:
            return True
        return any(not looks_like_a_name(text) for text in strange)

    def _is_anchor(self, piece: Piece) -> bool:
        return piece is self.block.upp or piece is self.block.scores.get(piece.kind)

    def _take_plain_facts(self, cell: Cell, kinds: Sequence[str]) -> bool:
        if any(piece.kind not in kinds and trimmed(piece.typed) for piece in cell.pieces):
            return False
        for piece in cell.pieces:
            if piece.kind != "text":
                self.found.take(piece)
        return True


def _all_facts(cells: Sequence[Cell]) -> bool:
    return all(any(piece.kind != "text" for piece in cell.pieces) for cell in cells)
