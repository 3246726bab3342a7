"""Pasted stat blocks into answers. What is not understood is kept in the notes, and reported."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rollsheet.core import limits
from rollsheet.core.character import Answer
from rollsheet.core.errors import BadInput
from rollsheet.core.game import AnyRules, Reading
from rollsheet.core.spelling import counted, fold, listed
from rollsheet.games.traveller.existing import can_name_a_skill
from rollsheet.games.traveller.paste_blocks import Block, blocks, looks_like_a_name
from rollsheet.games.traveller.paste_careers import Service, Words, split_rank, tidy
from rollsheet.games.traveller.paste_lines import (
    CHARACTERISTICS,
    Cell,
    Field,
    PastedLine,
    Piece,
    bounded,
)
from rollsheet.games.traveller.paste_skills import SkillNames, TypedSkill, skills_in

_LISTS = ("skills", "equipment", "career", "notes", "other", "unknown", "name")
"""The labels whose content may go on over the next lines."""
_QUANTITY = re.compile(r"(?i)^([0-9]++) ?[x×] | \(?[x×] ?([0-9]++)\)?$| ?\(([0-9]++)\)$")
_NOTHING = ("none", "nil", "n/a", "-")


def read_stat_blocks(rules: AnyRules, text: str) -> list[Reading]:
    """Every character in `text`, or `BadInput` if there is none or a number is past the limits."""
    skills = SkillNames({key: skill.name for key, skill in rules.pack.skills.items()})
    words = Words([career.name for career in rules.pack.careers.values()])
    return [_Reader(block, skills, words).read() for block in blocks(text, skills)]


class _Dangling(NamedTuple):
    """The end of a line of skills, which the next line may finish."""

    line: int
    typed: str


class _Reader:
    """Reads one block from top to bottom."""

    def __init__(self, block: Block, skill_names: SkillNames, words: Words) -> None:
        self.block, self.skill_names, self.words = block, skill_names, words
        self.name = ""
        self.numbers: dict[str, int] = {}
        self.service = Service(words)
        self.skills: dict[str, int] = {}
        self.skill_rows: dict[str, str] = {}
        self.equipment: list[str] = []
        self.notes: list[tuple[int, str]] = []
        self.unread: dict[int, list[str]] = {}
        self.remarks: list[tuple[int, str]] = []
        self.line = block.lines[0]
        self.section = ""
        """The list that an unlabelled line would continue."""
        self.awaited = False
        """Whether that list's label stood alone, and so heads all the lines beneath it."""
        self.dangling: _Dangling | None = None
        self.spaced = False
        """Whether a blank line came before the skills, as one then may before the equipment."""
        self.blank_before = False
        self.adrift = False
        """Whether other text has followed the skills, so that what comes next may be anyone's."""
        self.stranger = False

    def read(self) -> Reading:
        block = self.block
        if block.upp:
            rows = (*CHARACTERISTICS, "psionics")
            self.numbers = dict(zip(rows, block.upp.values, strict=False))
        for self.line in block.lines:
            try:
                self._read_line(self.line)
            except BadInput as error:
                raise error.at(f"line {self.line.number}") from None
        self._let_go()
        return self._reading()

    def _read_line(self, line: PastedLine) -> None:
        if not line.fields:
            self.blank_before = True
            filled = self.skills if self.section == "skills" else self.equipment
            if self.section not in ("skills", "equipment") or (filled and not self.spaced):
                self.section = ""
            self.awaited = self.awaited and bool(self.section) and not filled
            return
        if self._is_about_another(line):
            self._keep(line.typed)
        else:
            for field in line.fields:
                self._read_field(field)
        self.blank_before = False

    def _is_about_another(self, line: PastedLine) -> bool:
        """Whether the line is a preamble, or part of someone who has no characteristics."""
        block, labels = self.block, {field.kind for field in line.fields}
        if line.number < min(block.name_line, block.first):
            start = block.lines[0].number
            between = range(line.number - start, block.name_line - start)
            apart = len(between) > 20 or not all(block.lines[i].fields for i in between)
            return apart or "name" in labels or labels == {""}
        if line.number > block.last and self.skills:
            again = (self.name and "name" in labels) or (self.adrift and "skills" in labels)
            self.stranger = self.stranger or bool(again)
        return self.stranger

    def _read_field(self, field: Field) -> None:
        anchored = any(self._is_anchor(p) for cell in field.cells for p in cell.pieces)
        names = not self.name and self.line.number == self.block.name_line
        if not field.kind and not anchored and not names and self._continue(field):
            return None
        self._let_go()
        kind = field.kind
        self.section, self.awaited = kind if kind in _LISTS else "", not field.body
        if kind == "unknown" and anchored:
            self.section, first = "", field.cells[0].pieces[0]
            if names and first.kind != "text":
                self.name = tidy(field.label)
            else:
                self._keep(field.label)
        elif kind in ("other", "unknown") or (kind == "name" and self.name):
            return self._keep(f"{field.label} {field.body}".strip())
        elif self.adrift and not kind and not anchored:
            return self._keep(field.body)
        self._read_body(kind, field)

    def _read_body(self, kind: str, field: Field) -> None:
        if kind == "notes":
            self.notes.append((self.line.number, field.body))
        elif kind in ("skills", "equipment") and field.body.casefold().rstrip(".") in _NOTHING:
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
        facts = all(any(piece.kind != "text" for piece in cell.pieces) for cell in cells)
        if section == "skills" and self.dangling and self._mend(cells):
            return True
        self._let_go()
        if self.awaited and section in ("other", "unknown"):
            self._keep(field.body)
        elif self.awaited and section and not (facts and section in ("skills", "equipment")):
            self._read_body(section, field)
            self.awaited = section != "name"
        elif self._are_skills(cells):
            self.spaced = self.spaced or (self.blank_before and not self.skills)
            self._read_skills(cells, labelled=False)
        elif section == "notes":
            self._read_body(section, field)
        elif not facts and self._are_equipment(field):
            self._read_equipment(cells)
        else:
            self.adrift = self.adrift or (bool(self.skills) and not facts)
            return False
        return True

    def _are_skills(self, cells: Sequence[Cell]) -> bool:
        if self.adrift or any(p.kind != "text" for p in cells[0].pieces):
            return False
        found = [skills_in(cell.typed) for cell in cells]
        if not found[0][0] and not self.skill_names.familiar(cells[0].typed):
            return False
        # `Computer 3 is broken` is a sentence.
        skills = [skill for skills, rest in found if not rest[:1].islower() for skill in skills]
        if any(self.skill_names.familiar(skill.name) for skill in skills):
            return True
        whole = all(skills and not rest for skills, rest in found[:-1]) and bool(skills)
        if not whole or any(len(skill.level) > 1 for skill in skills):
            return False
        if self.skills:
            above = self.block.lines[self.line.number - self.block.lines[0].number - 1]
            listed_alike = skills[0].mark == "hyphen" or len(skills) > 1
            return self.section == "skills" and (listed_alike or above.typed.endswith(","))
        return skills[0].mark == "hyphen" or (len(skills) > 1 and skills[0].mark == "space")

    def _are_equipment(self, field: Field) -> bool:
        above = self.block.lines[self.line.number - self.block.lines[0].number - 1]
        wrapped = self.section == "equipment" and above.typed.endswith(",")
        names = [cell.typed.partition("(")[0] for cell in field.cells]
        sentence = field.body.endswith((":", "?", "!")) or any(len(n.split()) > 4 for n in names)
        sentence |= field.body.endswith(".") and len(names) == 1 and len(names[0].split()) > 2
        return (wrapped or self.section == "skills") and not sentence

    def _mend(self, cells: Sequence[Cell]) -> bool:
        """Joins a skill that a line break cut in two."""
        assert self.dangling
        start, first = self.dangling.typed, cells[0].typed
        joined = start + ("" if start.endswith("-") else " ") + first
        skills = skills_in(joined)[0]
        if not skills:
            return False
        familiar, apart = self.skill_names.familiar, skills_in(first)[0]
        if apart and not familiar(skills[0].name) and (familiar(start) or familiar(apart[0].name)):
            return False
        self.dangling = None
        self._read_skills([Cell("", joined, [Piece("text", joined)]), *cells[1:]], labelled=True)
        return True

    def _let_go(self) -> None:
        if self.dangling:
            self.unread.setdefault(self.dangling.line, []).append(self.dangling.typed)
            self.dangling = None

    def _read_skills(self, cells: Sequence[Cell], labelled: bool) -> None:
        self.section = "skills"
        for cell, following in zip(cells, [*cells[1:], None], strict=False):
            typed = cell.typed
            if self.dangling and typed.isdigit() and "," not in cell.gap:
                # Names and levels in columns.
                typed, self.dangling = f"{self.dangling.typed} {typed}", None
            self._let_go()
            if self._take_plain_facts(cell, ("credits", "pension", "age", "psionics")):
                continue
            skills, rest = skills_in(typed)
            for skill in skills:
                if labelled or len(skill.level) == 1 or self.skill_names.familiar(skill.name):
                    self._take_skill(skill)
                else:
                    self._keep(f"{skill.name}{'-' if skill.mark == 'hyphen' else ' '}{skill.level}")
            last = cell.pieces[-1]
            if last.kind == "credits" and rest.rstrip(".") == last.typed and self._take(last):
                continue
            if rest and not following and self.line.typed.endswith(","):
                self._keep(rest)
            elif rest:
                self.dangling = _Dangling(self.line.number, rest)

    def _take_skill(self, skill: TypedSkill) -> None:
        name = " ".join(skill.name.split())
        row = self.skill_names.pack_id(name) or name.replace("/", "-")
        row = self.skill_rows.setdefault(fold(row), row)
        if not can_name_a_skill(row):
            self._keep(f"{name}-{skill.level}")
        elif self.skills.setdefault(row, skill.number) != skill.number:
            self._keep(f"{name}-{skill.level}")
            self._remark(f"{name} is given twice; the first level, {self.skills[row]}, is used")
        elif "/" in name and not self.skill_names.pack_id(name):
            self._remark(f"{name} is named {row}, because a skill's name cannot hold a slash")
        if len(self.skills) > limits.ROWS:
            raise BadInput(f"a character has at most {limits.ROWS:,} skills")

    def _read_equipment(self, cells: Sequence[Cell]) -> None:
        self.section = "equipment"
        for cell in cells:
            if self._take_plain_facts(cell, ("credits", "pension")):
                continue
            item = cell.typed.removesuffix(".").removeprefix("and ")
            if (quantity := _QUANTITY.search(item)) and (name := item.replace(quantity[0], "", 1)):
                number = bounded(quantity[quantity.lastindex or 0], limits.LEVEL, "a quantity")
                item = f"{name} x{number}" if number else item
            self.equipment.append(" ".join(item.split()))

    def _read_header(self, kind: str, cells: Sequence[Cell]) -> None:
        """Reads a name, careers, a rank and facts, up to any skills on the same line."""
        naming = not self.name and (kind == "name" or self.line.number == self.block.name_line)
        naming = naming and kind in ("", "name", "unknown")
        self.service.start_line(kind)
        for index, cell in enumerate(cells):
            if not naming and self._are_skills(cells[index : index + 20]):
                return self._read_skills(cells[index:], labelled=False)
            if not naming and self._is_prose(cell, kind):
                self._keep(cell.typed)
                continue
            for place, piece in enumerate(cell.pieces):
                following = cell.pieces[place + 1] if place + 1 < len(cell.pieces) else None
                if self._is_anchor(piece):
                    self._take_anchor(piece)
                elif naming and piece.kind in ("text", "code"):
                    naming = self._take_name(piece.typed, cell.gap if not place else " ", following)
                    continue
                elif piece.kind == "terms":
                    self.service.take_terms(piece)
                elif piece.kind != "text":
                    self._take(piece)
                elif skills := self._skills_among_facts(piece, cell, cells[index + 1 : index + 20]):
                    rest = [Cell("", skills, [Piece("text", skills)])]
                    if following is None:
                        return self._read_skills([*rest, *cells[index + 1 :]], labelled=False)
                    self._read_skills(rest, labelled=False)
                elif left := self.service.take_text(piece.typed, following):
                    self._keep(left if len(cell.pieces) > 1 else cell.typed)
                naming = naming and not self.name
        if not self.name and not self.block.name_line and self.line.number <= self.block.last:
            self._name_after_the_upp()

    def _skills_among_facts(self, piece: Piece, cell: Cell, later: Sequence[Cell]) -> str:
        """The text, if it starts the skills; a career that runs into them is taken off it."""
        typed = piece.typed.strip(" .)")
        typed += ")" * (typed.count("(") - typed.count(")") == 1 and piece.typed.endswith(")"))
        skills = skills_in(typed)[0]
        if not skills or piece is cell.pieces[0]:
            return ""
        career, _, rest = typed.partition(" ")
        if self.words.is_career(career) and self.skill_names.familiar(
            skills[0].name[len(career) :]
        ):
            self.service.take_text(career, None)
            return rest
        return typed if self._are_skills([Cell("", typed, [piece]), *later]) else ""

    def _is_prose(self, cell: Cell, kind: str) -> bool:
        """Whether the cell's facts belong to a sentence, as in `owes Cr500` or `left at age 18`."""
        kinds = {piece.kind for piece in cell.pieces}
        if "text" not in kinds or len(kinds) == 1 or any(map(self._is_anchor, cell.pieces)):
            return False
        texts = [piece.typed for piece in cell.pieces if piece.kind == "text"]
        strange = [
            text for text in texts if self.words.unexplained(text) and not skills_in(text)[0]
        ]
        if kinds & {"terms"} and (kind == "career" or "(" in cell.typed):
            return False
        if strange and kinds - {"text"} <= {"credits", "pension", *CHARACTERISTICS, "code"}:
            return True
        return any(not looks_like_a_name(text) for text in strange)

    def _take_name(self, typed: str, gap: str, following: Piece | None) -> bool:
        """Takes the name, or more of it, and says whether yet more may follow."""
        if not self.name:
            head, bracket, inside = typed.partition("(")
            if bracket and tidy(head) and tidy(inside) and not self.words.unexplained(inside):
                self.name = tidy(head)
                self.service.take_text(inside, following)
                return False
            self.name = tidy(typed)
            return True
        if self.words.unexplained(typed) and gap in (",", " ") and looks_like_a_name(typed):
            if not (following and following.kind == "terms"):
                self.name += f"{gap.strip()} {tidy(typed)}"
                return True
        if left := self.service.take_text(typed, following):
            self._keep(left)
        return False

    def _name_after_the_upp(self) -> None:
        unread = self.unread.get(self.line.number, [])
        if unread and looks_like_a_name(unread[0]) and unread[0][0].isalpha():
            self.name = unread.pop(0)

    def _is_anchor(self, piece: Piece) -> bool:
        return piece is self.block.upp or piece is self.block.scores.get(piece.kind)

    def _take_anchor(self, piece: Piece) -> None:
        if piece is not self.block.upp and not self._take(piece):
            self._remark(f"{piece.typed} disagrees with the UPP, which is used")

    def _take_plain_facts(self, cell: Cell, kinds: Sequence[str]) -> bool:
        if all(piece.kind in kinds or not tidy(piece.typed) for piece in cell.pieces):
            for piece in cell.pieces:
                if piece.kind != "text":
                    self._take(piece)
            return True
        return False

    def _take(self, piece: Piece) -> bool:
        """Takes a number, unless another was given first."""
        taken = piece.kind not in ("upp", "code") and (
            self.numbers.setdefault(piece.kind, piece.values[0]) == piece.values[0]
        )
        if not taken:
            self._keep(piece.typed)
        return taken

    def _keep(self, typed: str) -> None:
        self.unread.setdefault(self.line.number, []).append(typed)

    def _remark(self, remark: str) -> None:
        self.remarks.append((self.line.number, remark))

    def _reading(self) -> Reading:
        place = f"line {self.block.first}"
        numbers, service = self.numbers, self.service
        for number, texts in self.unread.items():
            if typed := ", ".join(texts):
                self.notes.append((number, typed))
                shown = typed if len(typed) <= 70 else typed[:70] + "…"
                self.remarks.append((number, f"not understood, and kept in the notes: {shown}"))
        remarks = [f"line {number}: {remark}" for number, remark in sorted(self.remarks)]
        notes = [text for _, text in sorted(self.notes, key=lambda note: note[0])]
        for typed in service.spare_terms():
            notes.append(typed)
            remarks.append(f"{typed!r} fits no career or total, and is kept in the notes")
        if missing := [
            row.replace("-", " ").title() for row in CHARACTERISTICS if row not in numbers
        ]:
            raise BadInput(f"the characteristics lack {listed(missing)}", place)
        rank, name = ("", self.name) if service.title else split_rank(self.name)
        if rank:
            remarks.append(f"{rank} is taken as a rank, and not as part of the name")
        if not name:
            remarks.append("no name was found")
        if len(name) > limits.NAME_LENGTH:
            raise BadInput(f"a name is at most {limits.NAME_LENGTH} characters", place)
        if (terms := service.terms()) is not None:
            numbers["terms"] = terms
            if (in_careers := service.terms_in_careers()) not in (None, terms):
                remarks.append(
                    f"the careers add up to {counted(in_careers or 0, 'term')}, not {terms}"
                )
        texts = {
            "name": name,
            "existing.career": service.careers(),
            "existing.title": rank or service.title,
            "existing.equipment": "\n".join(self.equipment),
            "notes": "\n".join(notes).strip(),
        }
        if max(map(len, texts.values())) > limits.TEXT_LENGTH:
            cause = f"more than {limits.TEXT_LENGTH:,} characters of text go with this character"
            raise BadInput(cause, place)
        answers: dict[str, Answer] = {
            "origin": "existing",
            "existing.characteristics": {row: numbers.pop(row) for row in CHARACTERISTICS},
            **{f"existing.{key}": number for key, number in numbers.items()},
            "existing.skills": self.skills,
            **{key: text for key, text in texts.items() if text},
        }
        return Reading(answers, remarks)
