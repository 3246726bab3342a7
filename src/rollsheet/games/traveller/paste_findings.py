"""What has been found of one pasted character, and the answers that it comes to."""

import re

from rollsheet.core import limits
from rollsheet.core.character import Answer
from rollsheet.core.errors import BadInput
from rollsheet.core.game import Reading
from rollsheet.core.names import fold
from rollsheet.core.words import counted, listed, one_line
from rollsheet.games.traveller.existing import can_name_a_skill
from rollsheet.games.traveller.paste_blocks import Block
from rollsheet.games.traveller.paste_careers import Service, Words, split_rank
from rollsheet.games.traveller.paste_lines import CHARACTERISTICS, Piece, bounded
from rollsheet.games.traveller.paste_skills import SkillNames, TypedSkill

_TOO_MUCH = f"a character has more than {limits.TEXT_LENGTH:,} characters of text"
_QUANTITY = re.compile(r"(?i)^([0-9]++) ?[x×] | \(?[x×] ?([0-9]++)\)?$| ?\(([0-9]++)\)$")


class Findings:
    """The first value given for anything stands. `line` is the number of the line being read."""

    def __init__(self, block: Block, skill_names: SkillNames, words: Words) -> None:
        self.block, self.skill_names = block, skill_names
        self.line = 0
        self.kept = 0
        self.name = ""
        digits = block.upp.values if block.upp else ()
        self.numbers = dict(zip((*CHARACTERISTICS, "psionics"), digits, strict=False))
        self.service = Service(words)
        self.skills: dict[str, int] = {}
        self.skill_rows: dict[str, str] = {}
        self.equipment: list[str] = []
        self.notes: list[tuple[int, str]] = []
        self.unread: dict[int, list[str]] = {}
        self.remarks: list[tuple[int, str]] = []

    def take_skill(self, skill: TypedSkill) -> None:
        """Takes a skill, as the pack's if it has one of that name."""
        name = one_line(skill.name)
        row = self.skill_names.pack_id(name) or name.replace("/", "-")
        row = self.skill_rows.setdefault(fold(row), row)
        if not can_name_a_skill(row):
            self.keep(f"{name}-{skill.level}")
        elif self.skills.setdefault(row, skill.number) != skill.number:
            self.keep(f"{name}-{skill.level}")
            self.remark(f"{name} is given twice; the first level, {self.skills[row]}, is used")
        elif "/" in name and not self.skill_names.pack_id(name):
            self.remark(f"{name} is named {row}, because a skill's name cannot hold a slash")
        if len(self.skills) > limits.ROWS:
            raise BadInput(f"a character has at most {limits.ROWS:,} skills")

    def take_item(self, typed: str) -> None:
        """Takes a piece of equipment, with any quantity."""
        item = typed.removesuffix(".").removeprefix("and ")
        if (quantity := _QUANTITY.search(item)) and (name := item.replace(quantity[0], "", 1)):
            number = bounded(quantity[quantity.lastindex or 0], limits.LEVEL, "a quantity")
            item = f"{name} x{number}" if number else item
        self.equipment.append(one_line(item))

    def take(self, piece: Piece) -> bool:
        """Takes a number, unless another was given first."""
        taken = piece.kind not in ("upp", "code") and (
            self.numbers.setdefault(piece.kind, piece.values[0]) == piece.values[0]
        )
        if not taken:
            self.keep(piece.typed)
        return taken

    def keep(self, typed: str, line: int = 0) -> None:
        """Keeps for the notes something that was not understood."""
        self.unread.setdefault(line or self.line, []).append(typed)
        self.kept += len(typed) + 1
        if self.kept > limits.TEXT_LENGTH:
            raise BadInput(_TOO_MUCH)

    def remark(self, remark: str) -> None:
        """Tells the user something about this line."""
        self.remarks.append((self.line, remark))

    def reading(self) -> Reading:
        """The answers and remarks, or `BadInput` if they are incomplete or past the limits."""
        place = f"line {self.block.first}"
        numbers, service = self.numbers, self.service
        for number, unread in self.unread.items():
            if typed := ", ".join(unread):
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
            raise BadInput(_TOO_MUCH, place)
        answers: dict[str, Answer] = {
            "origin": "existing",
            "existing.characteristics": {row: numbers.pop(row) for row in CHARACTERISTICS},
            **{f"existing.{key}": number for key, number in numbers.items()},
            "existing.skills": self.skills,
            **{key: text for key, text in texts.items() if text},
        }
        return Reading(answers, remarks)
