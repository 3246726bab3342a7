"""A long list on a small screen: what is held and what is suggested, with the rest folded away."""

from collections.abc import Collection
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from rollsheet.core.questions import Choice, Question
from rollsheet.editor.view import Branch, search_score

_MOST_CHOICES = 8
_MOST_ROWS = 14
"""A list that is no longer than these is shown whole."""
_MOST_LETTERS = 900
"""Choices whose blurbs and advice come to more than this make a long list, however few they are."""
_ROWS_UNFOLDED = 12
"""How many rows are in sight before the remaining groups start folded."""
_FIRST_FEW = 6
"""How many of a long list are shown: its first suggestions, or with none its first entries."""
_FIRST_FEW_WITH_ODDS = 3
"""A choice that shows its odds takes twice the room."""


class ChoicesInView(NamedTuple):
    """The choices that are shown `first`, those folded away by group, and the barred ones."""

    first: list[Choice]
    groups: dict[str, list[Choice]]
    barred: list[Choice]
    is_long: bool


def choices_in_view(
    question: Question, left_out: Collection[str], suited: Collection[str], sought: str = ""
) -> ChoicesInView:
    """Lays out a question's choices. `suited` has the ids of those to suggest.

    Those `left_out` are not listed unless one is the answer. A search shows all that it fits,
    unfolded.
    """
    answer = question.answer
    choices = [each for each in question.choices if each.id == answer or each.id not in left_out]
    is_long = _is_long(question, choices)
    if sought:
        choices = [
            each
            for each in choices
            if search_score(sought, each.name, f"{each.group} {each.blurb}")
        ]
    barred = [each for each in choices if each.barred and each.id != answer]
    others = [each for each in choices if each not in barred]
    if sought or not _is_long(question, others):
        return ChoicesInView(others, {}, barred, is_long)

    has_odds = any(advice.chances for key, advice in question.advice.items() if key)
    few = _FIRST_FEW_WITH_ODDS if has_odds else _FIRST_FEW
    suggested = [each for each in others if each.id in suited][:few]
    if has_odds and answer and answer not in [each.id for each in suggested]:
        suggested = suggested[: few - 1]
    first = [each for each in others if each.id == answer or each in suggested]
    if not suited and not any(each.group for each in others):
        first = [each for each in others if each in first or each in others[:few]]
    groups: dict[str, list[Choice]] = {}
    for each in others:
        if each not in first:
            groups.setdefault(each.group, []).append(each)
    return ChoicesInView(first, groups, barred, is_long)


def groups_to_fold(top: Branch) -> set[str]:
    """The ids of the top-level rows that start folded, for lack of room.

    Room goes first to the groups with the most rows taken, and then in the list's order.
    """
    room = _ROWS_UNFOLDED - sum(not group.row.heading for group in top.branches)
    folded = set()
    for group in sorted(top.branches, key=_rows_held, reverse=True):
        beneath = len(list(group.walk()))
        if beneath <= room:
            room -= beneath
        elif beneath:
            folded.add(group.row.id)
    return folded


def with_rows_folded(question: Question, suited: Collection[str]) -> Question:
    """The allocation with its childless rows marked as spare, if it is a long list.

    A list that is more than two levels deep is left alone, since its game marks the spare rows.
    """
    if len(question.rows) <= _MOST_ROWS or any(row.depth > 1 for row in question.rows):
        return question
    rows = question.rows
    is_flat = all(row.depth == 0 for row in rows)
    in_sight = _FIRST_FEW if is_flat and not suited else 0
    folded = list(rows[:in_sight])
    for row, next_row in zip_longest(rows[in_sight:], rows[in_sight + 1 :]):
        has_children = next_row is not None and next_row.depth > row.depth
        folded.append(row if row.heading or has_children else row._replace(spare=True))
    return replace(question, rows=folded)


def _is_long(question: Question, choices: Collection[Choice]) -> bool:
    texts = [each.blurb for each in choices]
    texts += [question.advice[each.id].text for each in choices if each.id in question.advice]
    return len(choices) > _MOST_CHOICES or sum(map(len, texts)) > _MOST_LETTERS


def _rows_held(group: Branch) -> int:
    return sum(branch.row.value > 0 for branch in group.walk())
