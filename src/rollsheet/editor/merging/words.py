"""The parts of a character in a player's words, for the preview of a merge."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from rollsheet.campaign.opening import Opened
from rollsheet.campaign.parts import (
    ANSWER,
    ENTRY,
    ITEMS,
    LABEL,
    ROW,
    RULES,
    TAG,
    WAIVER,
    Part,
    Parts,
)
from rollsheet.core.character import Entry
from rollsheet.core.entries import CONTACT, EDIT, NOTE, TRADE, own_gear
from rollsheet.core.errors import Refusal
from rollsheet.core.extras import with_gear_stats
from rollsheet.core.ideas import IDEA
from rollsheet.core.ledger import BUY
from rollsheet.core.names import fold
from rollsheet.core.questions import Question
from rollsheet.core.sheet import Item, Sheet, Track, show
from rollsheet.core.state import Lots
from rollsheet.core.words import counted, listed

_MOST_NAMED = 6
_LABELS = {"role": "Role", "player": "Player", "portrait": "Portrait", "unlocked": "Creation"}
_ROLES = {"pc": "a player character", "npc": "an NPC", "retired": "retired"}


def is_claim(entry: Entry) -> bool:
    """Whether an entry gives what only a referee grants, or something for nothing."""
    if entry.kind == TRADE:
        return entry.money > 0 or (entry.amount > 0 and entry.money == 0)
    return entry.kind not in (BUY, EDIT, NOTE, CONTACT)


def play_state_in_words(sheet: Sheet) -> str:
    """A sheet's wounds, counters and conditions."""
    return _state_in_words(sheet.tracks, sheet.conditions) or "unhurt"


def wounds_of(opened: Opened) -> str:
    """A character's wounds, with the conditions that they cause."""
    sheet, state = opened.sheet, opened.character.play
    tracks = [each for each in sheet.tracks if not each.counter]
    following = [each for each in sheet.conditions if each not in state.conditions]
    return _state_in_words(tracks, following) or ("hurt" if state.wounds else "unhurt")


class Describer:
    """Puts one copy's parts into words. What only the `other` copy has is named as it is there."""

    def __init__(self, opened: Opened, parts: Parts, other: Opened, other_parts: Parts) -> None:
        self._opened, self._other = opened, other
        self._parts, self._other_parts = parts, other_parts
        self._lines = {line.id: line for line in opened.sheet.ledger}
        self._asked, self._asked_of_other = _questions(opened), _questions(other)

    def heading(self, part: Part) -> tuple[str, str]:
        """The key by which a user chooses a side of this part, and what the part is called."""
        kind, name = part
        if kind == ANSWER:
            return f"text.{name}", self._prompt(name)
        if kind == LABEL:
            return name, _LABELS[name]
        if kind == ENTRY:
            is_here = part in self._parts
            return f"entry.{name}", f"Entry {self._numbers[name]}" if is_here else "New entry"
        if kind == WAIVER:
            return f"waiver.{name}", "Waiver"
        if kind == TAG:
            return f"tag.{name}", f"The tag “{self._parts.get(part) or self._other_parts[part]}”"
        if kind == "conditions":
            return f"condition.{name}", f"The condition “{name}”"
        if kind == "used":
            return f"used.{name}", f"{self._names.get(name, name)}, used tonight"
        return f"{kind.removesuffix('s')}.{name}", self._names.get(name, name)

    def value(self, part: Part) -> str:
        """One part's value in this copy, in words."""
        value = self._parts.get(part)
        if part.kind == ENTRY:
            line = self._lines.get(part.name)
            if value is None:
                return "not entered"
            return (
                f"{value.day}: {line.shown if line else value.kind}{self._edited_statistics(value)}"
            )
        if part.kind == WAIVER and value:
            messages = {problem.id: problem.message for problem in self._opened.sheet.waived}
            return f"{messages.get(part.name, part.name)} ({value.reason})"
        if part.kind in (TAG, "conditions"):
            return "has it" if value else "does not have it"
        if part.kind == "used":
            return "marked" if value else "not marked"
        if part.kind == ITEMS:
            return lots_in_words(value or ())
        if part.kind == "spent":
            return f"{value or 0:,} used up"
        if part.kind == "counters":
            tracks = [each for each in self._opened.sheet.tracks if each.counter == part.name]
            return tracks[0].shown if tracks else "none"
        if part == (LABEL, "role"):
            return _ROLES[self._opened.character.role]
        if part == (LABEL, "portrait"):
            return "a picture" if value else "no picture"
        if part == (LABEL, "unlocked"):
            return "open again" if value else "closed"
        return "none" if value is None else str(value)

    def entries(self, parts: Sequence[Part]) -> str:
        """Those of these entries that this copy has, a line each."""
        return _first_few([self.value(part) for part in parts if part in self._parts]) or "nothing"

    def answers(self, parts: Sequence[Part]) -> str:
        """These answers of creation, a line each."""
        order = {key: place for place, key in enumerate(self._asked | self._asked_of_other)}
        by_question: dict[str, list[Part]] = defaultdict(list)
        for part in sorted(parts, key=lambda part: order.get(part.question, -1)):
            by_question[part.question].append(part)
        return _first_few([self._answer(key, its) for key, its in by_question.items()])

    def _answer(self, key: str, parts: Sequence[Part]) -> str:
        character, question = self._opened.character, self._asked.get(key)
        if parts[0].kind == RULES:
            options = [f"{name} = {value}" for name, value in character.options.items()]
            return f"House rules and packs: {listed([*options, *character.packs]) or 'none'}"
        given = character.answers.get(key)
        if isinstance(given, Mapping) or (question and question.kind == "allocate"):
            said = self._rows(question, [part for part in parts if part.kind == ROW])
        elif isinstance(given, tuple):
            said = " ".join(map(str, given))
        elif given is None:
            said = "not answered"
        else:
            choices = question.choices if question else ()
            said = next((each.name for each in choices if each.id == given), str(given))
        return f"{self._prompt(key)}: {said}"

    def _rows(self, question: Question | None, parts: Sequence[Part]) -> str:
        known = {row.id: row for row in question.rows} if question else {}
        rows = []
        for part in parts:
            if question and (row := known.get(part.row)):
                rows.append(f"{row.label} ({row.shown or show(row.value, question.unit)})")
            elif part in self._parts:
                rows.append(f"{part.row} ({self._parts[part]})")
        return ", ".join(rows) or "none"

    def _edited_statistics(self, entry: Entry) -> str:
        """The statistics that an edit gave its item, in brackets. Other entries have none."""
        if entry.kind != EDIT or self._opened.fresh is None:
            return ""
        with suppress(Refusal):
            item = with_gear_stats(Item(entry.trait), own_gear(entry, self._opened.now.rules.pack))
            if item.stats:
                return f" ({', '.join(f'{stat.name} {stat.shown}' for stat in item.stats)})"
        return ""

    def _prompt(self, key: str) -> str:
        question = self._asked.get(key) or self._asked_of_other.get(key)
        if question is None:
            return "Idea" if key == IDEA else key
        return question.prompt

    @cached_property
    def _numbers(self) -> Mapping[str, int]:
        return {entry.id: n for n, entry in enumerate(self._opened.character.ledger, 1)}

    @cached_property
    def _names(self) -> Mapping[str, str]:
        """The names of skills, counters and belongings, by their keys in the state of play."""
        names: dict[str, str] = {}
        for side in (self._other, self._opened):
            names |= {skill.id: skill.name for skill in side.sheet.skills}
            names |= {track.counter: track.name for track in side.sheet.tracks}
            names |= {item.key: item.name for _, items in side.sheet.listings for item in items}
            if side.fresh:
                names |= {row.id: row.item.name for row in side.play().equipment.rows}
        return names


def _questions(opened: Opened) -> dict[str, Question]:
    return {each.key: each for each in opened.fresh.questions} if opened.fresh else {}


def _state_in_words(tracks: Sequence[Track], conditions: Sequence[str]) -> str:
    below_full = [each for each in tracks if each.now != each.most]
    said = {fold(each.state) for each in below_full}
    others = [each for each in conditions if fold(each) not in said]
    return listed([*(f"{each.name} {each.shown}" for each in below_full), *others])


def _first_few(lines: Sequence[str]) -> str:
    shown = list(lines[:_MOST_NAMED])
    if len(lines) > _MOST_NAMED:
        shown.append(f"and {len(lines) - _MOST_NAMED:,} more")
    return "\n".join(shown)


def lots_in_words(lots: Lots) -> str:
    """The rounds fired from a stack of items, and whether any has been put down."""
    words = []
    if fired := sum(lot.fired * lot.quantity for lot in lots):
        words.append(f"{counted(fired, 'round')} fired")
    if any(lot.put_down for lot in lots):
        words.append("put down")
    return listed(words) or "carried, with no rounds fired"
