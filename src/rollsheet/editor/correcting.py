"""Corrections to a character that has been read from a file, before it is added."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from rollsheet.core import limits
from rollsheet.core.character import NAME, Character
from rollsheet.core.entries import GEAR, own_gear
from rollsheet.core.errors import BadInput, located
from rollsheet.core.evaluate import Evaluation
from rollsheet.core.existing import ORIGIN
from rollsheet.core.fitting import fit_number
from rollsheet.core.names import find, fold, match, match_tail, own_name, tidy
from rollsheet.core.questions import Question, Row, stored
from rollsheet.core.reading.gear import sort_equipment
from rollsheet.core.reading.lexicon import lexicon_for
from rollsheet.core.reading.privacy import with_private_parts_moved
from rollsheet.core.reading.statistics import with_statistics
from rollsheet.core.sheet import EQUIPMENT, PIPS, Item, Problem, Sheet, show
from rollsheet.core.typed_gear import as_typed
from rollsheet.core.vocabulary import ImportReport, Pair
from rollsheet.core.words import listed, split_count
from rollsheet.referee.requirements import read_amount, without_currency

_MOST_BOXES = 12
"""An allocation with more rows than this gets one long box, with a rating on each line."""
_HOW_TO_TYPE_GEAR = (
    "An item a line, as in Carbine x2 (damage 3D, range 20/80). "
    "Other statistics are skill, rounds, protection and kg"
)
_RATED = re.compile(r"(.*?\S)(?::? +|:|(?<=[^\d\s])-)([-+]?[0-9]+(?:[Dd]6?(?: ?\+ ?[0-9])?)?)")


class Box(NamedTuple):
    """A box for correcting one `value`, as it was read. It is for a question, or for one `row`."""

    question: Question
    label: str
    value: str
    is_long: bool = False
    hint: str = ""
    row: str = ""

    @property
    def key(self) -> str:
        """The key under which a correction to it is kept."""
        return f"{self.question.key}:{self.row}" if self.row else self.question.key


class Corrected(NamedTuple):
    """The character with its corrections. `faults` says why any could not be made, by box."""

    made: Evaluation
    faults: Mapping[str, str]
    remarks: Sequence[str] = ()
    """What else follows from the corrections."""


def boxes_of(made: Evaluation) -> list[Box]:
    """A character's boxes: its name, then its other short values, then its lists and passages."""
    boxes, listed_chapters = list[Box](), set[str]()
    for question in (each for each in made.questions if each.key != ORIGIN):
        label, given = _label(question), made.character.answers.get(question.key)
        if _is_equipment(question):
            hint = _HOW_TO_TYPE_GEAR
            boxes.append(
                Box(question, EQUIPMENT, "\n".join(_gear_lines(made, question)), True, hint)
            )
        elif question.kind == "choose":
            boxes.append(Box(question, label, str(question.answer or "")))
        elif question.kind in ("text", "number"):
            boxes.append(Box(question, label, "" if given is None else str(given), question.long))
        elif question.kind == "allocate" and _has_a_box_for_each_row(question):
            for row in question.rows:
                boxes.append(Box(question, row.label, show(row.value, question.unit), row=row.id))
        elif question.kind == "allocate" and (given or question.chapter not in listed_chapters):
            listed_chapters.add(question.chapter)
            hint = "A name and its rating a line"
            boxes.append(Box(question, label, "\n".join(_ratings(question)), True, hint))
    return sorted(boxes, key=lambda box: (box.is_long, box.key != NAME, not box.row))


def corrected(made: Evaluation, typed: Mapping[str, str]) -> Corrected:
    """Applies what was typed in some boxes, by their keys. Gear comes last: it may name a skill."""
    faults, read = {}, made
    boxes = [box for box in boxes_of(made) if box.key in typed] if typed else []
    for box in sorted(boxes, key=lambda each: _is_equipment(each.question)):
        try:
            after = made.of(_changed(made, box, typed[box.key]))
            for problem in after.sheet.problems:
                if not problem.waivable and problem not in made.sheet.problems:
                    raise BadInput(problem.message)
            made = after
        except BadInput as error:
            faults[box.key] = str(error)
    passages = [box for box in boxes if box.question.long and not box.question.is_list]
    public = [box.key for box in passages if not box.question.private]
    answers, remarks = with_private_parts_moved(made.character.answers, public)
    if remarks:
        made = made.of(replace(made.character, answers=answers))
    return Corrected(made, faults, [*remarks, *_skills_left_behind(read.sheet, made.sheet)])


def _skills_left_behind(read: Sheet, now: Sheet) -> Iterator[str]:
    """A warning for each corrected attribute whose skills have not moved with it.

    In a game of die codes, a skill's code includes its attribute's.
    """
    was = {stat.key: stat.value for stat in (*read.attributes, *read.skills)}
    for attribute in now.attributes:
        if attribute.unit == PIPS and was.get(attribute.key) != attribute.value:
            beneath = [skill for skill in now.skills if skill.path[0] == attribute.key]
            unmoved = [skill for skill in beneath if was.get(skill.key) == skill.value]
            if same := [f"{skill.name} {skill.shown}" for skill in unmoved]:
                yield (
                    f"{attribute.name} is now {attribute.shown}, but its skills stay as they were "
                    f"read: {listed(same)}. Correct them too if they should move with it"
                )


def _changed(made: Evaluation, box: Box, text: str) -> Character:
    question, character = box.question, made.character
    most = limits.NAME_LENGTH if question.key == NAME else limits.TEXT_LENGTH
    if len(text) > most:
        raise BadInput(f"this takes at most {most:,} characters")
    if _is_equipment(question):
        return _with_gear(made, question, text)
    if box.row:
        given = character.answers.get(question.key)
        others = dict(given) if isinstance(given, Mapping) else {}
        value = _rating(question, question.row(box.row), _expanded_shorthand(made, box, text))
        return character.with_answer(question.key, others | dict(value))
    if not text:
        return character.with_answer(question.key, None)
    if question.kind == "allocate":
        return character.with_answer(question.key, _allocation(question, text))
    if question.kind == "choose":
        ids = [choice.id for choice in question.choices]
        return character.with_answer(question.key, match(text, ids, "choice"))
    if question.kind == "number":
        number = read_amount(without_currency(text), "")
        if isinstance(fitted := fit_number(box.key, number, question.low, question.high), Problem):
            raise BadInput(fitted.message)
        return character.with_answer(question.key, number)
    return character.with_answer(question.key, text)


def _label(question: Question) -> str:
    """A box's label. If the prompt is a question, the last part of the key is used instead."""
    if question.label or not question.prompt.endswith("?"):
        return question.label or question.prompt
    return question.key.rpartition(".")[2].replace("-", " ").capitalize()


def _expanded_shorthand(made: Evaluation, box: Box, text: str) -> str:
    """A rating as a plain number, if it was typed in the game's shorthand, such as `B` for 11."""
    expand = lexicon_for(made.rules).vocabulary.expand if made.rules.game.vocabulary else None
    parts = expand(Pair(box.label, text)) if expand else None
    return parts[0].value if parts else text


def _has_a_box_for_each_row(question: Question) -> bool:
    is_fixed = not question.add and not any(row.spare or row.heading for row in question.rows)
    return is_fixed and len(question.rows) <= _MOST_BOXES


def _paths(rows: Sequence[Row]) -> dict[str, str]:
    """Each row's path of labels, such as `Agility/Dodge`, by id."""
    paths, above = {}, list[str]()
    for row in rows:
        above[row.depth :] = [row.label]
        paths[row.id] = "/".join(above)
    return paths


def _ratings(question: Question) -> Iterator[str]:
    paths = _paths(question.rows)
    given = question.answer if isinstance(question.answer, Mapping) else {}
    for row in question.rows:
        if not row.heading and (row.id in given or row.value):
            yield f"{paths[row.id]} {show(row.value, question.unit)}"


def _allocation(question: Question, text: str) -> dict[str, int | str]:
    paths, answer = _paths(question.rows), dict[str, int | str]()
    for line in filter(None, map(tidy, text.splitlines())):
        with located(line[:60]):
            if not (rated := _RATED.fullmatch(line[: limits.NAME_LENGTH * 4])):
                raise BadInput("expected a name and then a rating")
            row = _row(question, paths, rated[1])
            if row.id in answer:
                raise BadInput("this is listed twice")
            answer |= _rating(question, row, rated[2])
    return answer


def _row(question: Question, paths: Mapping[str, str], typed: str) -> Row:
    """The row that is named, or a new one where the question takes any."""
    rated = {row.id: paths[row.id] for row in question.rows if not row.heading}
    if key := find(typed, rated):
        return question.row(key)
    above, _, name = typed.rpartition("/")
    parent = find(above, paths)
    ends_a_path = any(fold(path).endswith("/" + fold(typed)) for path in rated.values())
    if any(row.id == parent and row.add for row in question.rows):
        key = f"{parent}/{own_name(name)}"
    elif question.add and not ends_a_path:
        key = own_name(typed)
    else:
        return question.row(match_tail(typed, rated, "name"))
    return Row(key, name)


def _rating(question: Question, row: Row, text: str) -> Mapping[str, int | str]:
    value = read_amount(text, question.unit)
    if value != row.value and not row.low <= value <= row.high:
        low, high = (show(each, question.unit) for each in (row.low, row.high))
        raise BadInput(f"{row.label} goes from {low} to {high}")
    return stored({row.id: value}, question.unit)


def _is_equipment(question: Question) -> bool:
    return question.is_list and question.label == EQUIPMENT


def _gear_lines(made: Evaluation, question: Question) -> Iterator[str]:
    yield from str(question.answer or "").splitlines()
    for entry in made.character.ledger:
        if gear := own_gear(entry, made.rules.pack):
            figures = [f"{key} {text}" for key, text in as_typed(gear).items() if key != "blurb"]
            yield f"{Item(gear.name, quantity=entry.amount).shown} ({', '.join(figures)})"


def _with_gear(made: Evaluation, question: Question, text: str) -> Character:
    """The character with the typed gear in place of its own. An item keeps its old description."""
    character, report = made.character, ImportReport()
    blurbs = {fold(each.trait): str(each.figures.get("blurb", "")) for each in character.ledger}
    items = []
    for line in filter(None, map(tidy, text.splitlines())):
        name, quantity = split_count(line)
        item = with_statistics(Item(name, quantity=quantity), made.rules.pack)
        if item.note:
            raise BadInput(f"{item.note!r} is not a statistic that gear can have", item.name)
        items.append(item)
    kit = sort_equipment(items, made.rules, character, report)
    if kit.unusable:
        raise BadInput(next(iter(kit.unusable.values())))
    described = []
    for entry in kit.entries:
        if blurb := blurbs.get(fold(entry.trait)):
            entry = entry._replace(figures={**entry.figures, "blurb": blurb})
        described.append(entry)
    ledger = (*described, *(entry for entry in character.ledger if entry.kind != GEAR))
    plain = "\n".join(item.shown for item in kit.listed)
    changed = character.with_answer(question.key, plain or None)
    return replace(changed, ledger=ledger, unlocked=bool(ledger))
