"""The builder's steps: an idea, then each chapter that the game declares, then a review."""

from collections.abc import Collection, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from rollsheet.core.evaluate import Evaluation
from rollsheet.core.existing import ORIGIN
from rollsheet.core.names import slug
from rollsheet.core.questions import Question
from rollsheet.core.sheet import Budget, Line
from rollsheet.editor.review import Remark, remarks
from rollsheet.editor.starting import can_start

IDEA, REVIEW = "idea", "review"
ALL = "all"
"""In place of a step's id, this asks for every chapter on one page."""
FIRST = "first"
"""This asks for the game's first chapter."""

_KEPT_NEAR = 2
"""How many answers stay in sight on each side of the question being worked on."""
_FEWEST_FOLDED = 3

State = Literal["done", "to do", "problem", "untouched"]


class Chapter(NamedTuple):
    """A run of questions, with the part of the life story that they made."""

    title: str
    questions: Sequence[Question]
    story: Sequence[Line]

    @property
    def first_key(self) -> str:
        """What tells it from another chapter of the same title."""
        return self.questions[0].key if self.questions else ""


class Nearby(NamedTuple):
    """A chapter's questions, in three runs. A narrow screen folds `earlier` and `later` away."""

    earlier: Sequence[Question]
    near: Sequence[Question]
    later: Sequence[Question]

    @classmethod
    def of(cls, questions: Sequence[Question], active: Collection[str]) -> "Nearby":
        """Those near the questions with these keys. With no keys, all are near."""
        places = [place for place, each in enumerate(questions) if each.key in active]
        if not places:
            return cls((), questions, ())
        start, end = places[0] - _KEPT_NEAR, places[-1] + 1 + _KEPT_NEAR
        if start < _FEWEST_FOLDED:
            start = 0
        if len(questions) - end < _FEWEST_FOLDED:
            end = len(questions)
        return cls(questions[:start], questions[start:end], questions[end:])


class BuildStep(NamedTuple):
    """One screen. One of its chapters has the questions; those before and after are only story."""

    id: str
    title: str
    purpose: str
    state: State
    chapters: Sequence[Chapter] = ()

    @property
    def questions(self) -> list[Question]:
        """All that it asks."""
        return [question for chapter in self.chapters for question in chapter.questions]

    @property
    def has_story(self) -> bool:
        """Whether its answers have added to the life story."""
        return any(chapter.story for chapter in self.chapters)


class Steps:
    """Every step that has been reached, and the `current` one.

    That is the step of the question whose key is `at`; or else the step whose id is `wanted`; or
    else the step of the question whose key is `active`. A blank character starts at the idea.
    """

    def __init__(
        self, now: Evaluation, questions: Sequence[Question], wanted: str, at: str, active: str
    ) -> None:
        self.remarks = remarks(now)
        self.all = _steps(now, questions, self.remarks)
        self._by_key = {each.key: step for step in self.all for each in step.questions}
        named = {FIRST: self.all[1], **{step.id: step for step in self.all}}.get(wanted)
        usual = self._by_key.get(active, self.all[-1]) if now.character.answers else self.all[0]
        self.current = self._by_key.get(at) or named or usual
        self.all_at_once = wanted == ALL
        place = self.all.index(self.current)
        self.previous = self.all[place - 1] if place > 0 else None
        self.next = self.all[place + 1] if place + 1 < len(self.all) else None

    @property
    def shown_id(self) -> str:
        """The id that names this page in an address: the current step's, or `ALL`."""
        return ALL if self.all_at_once else self.current.id

    @property
    def is_on_first_chapter(self) -> bool:
        """Whether the step on show is the one after the idea."""
        return self.current is self.all[1]

    def shows(self, key: str) -> bool:
        """Whether the question with this key is on this page."""
        return self.all_at_once or self._by_key.get(key) is self.current

    def asking(self, key: str) -> BuildStep | None:
        """The step that has the question with this key."""
        return self._by_key.get(key)

    def spends(self, budget: Budget) -> bool:
        """Whether this page is where a budget is spent."""
        budgets = [each.budget for each in self.current.questions if each.budget]
        return self.all_at_once or any(each.label == budget.label for each in budgets)


def _chapters(now: Evaluation, questions: Sequence[Question]) -> list[Chapter]:
    """The questions in order. A chapter that is only story follows the one before it."""
    runs = groupby(questions, lambda question: question.chapter)
    chapters = [Chapter(title, list(run), []) for title, run in runs]
    place = 0
    for title, lines in now.sheet.chapters():
        later = [chapter.title for chapter in chapters[place:]]
        if title in later:
            place += later.index(title)
            chapters[place] = chapters[place]._replace(story=lines)
        else:
            chapters.insert(place, Chapter(title, [], lines))
        place += 1
    return chapters


def _steps(
    now: Evaluation, questions: Sequence[Question], remarks: Sequence[Remark]
) -> list[BuildStep]:
    # Hardly anyone changes how a character begins, so that is kept out of the first chapter's way.
    origin = [each for each in questions if each.key == ORIGIN and each.has_a_usual_answer]
    has_begun = bool(now.character.answers)
    steps = [
        BuildStep(
            IDEA,
            "Idea",
            _purpose_of_an_idea(now),
            "done" if has_begun else "to do",
            [Chapter("", origin, [])],
        )
    ]

    runs: list[list[Chapter]] = []
    for chapter in _chapters(now, [each for each in questions if each not in origin]):
        # A step has one chapter with questions. Chapters that are only story join it.
        if not runs or (chapter.questions and any(each.questions for each in runs[-1])):
            runs.append([])
        runs[-1].append(chapter)
    for run in runs:
        asking = next(each for each in run if each.questions)
        title = asking.title or "Creation"
        step_id = _unused(slug(title) or "step", {ALL, FIRST, REVIEW, *(step.id for step in steps)})
        purpose = now.purposes.get(asking.title, "")
        steps.append(BuildStep(step_id, title, purpose, _state(now, asking, remarks), run))

    state: State = "done"
    if now.sheet.problems:
        state = "problem"
    elif not has_begun or not now.sheet.finished:
        state = "untouched"
    elif any(remark.kind != "approval" for remark in remarks):
        state = "to do"
    return [*steps, BuildStep(REVIEW, "Review", "A last look before you play.", state)]


def _purpose_of_an_idea(now: Evaluation) -> str:
    if not can_start(now):
        return "How this character began."
    if not now.rules.ideas:
        return "Make each choice yourself, or have them all made for you."
    if now.rules.game.lifepath:
        return "Who do you hope to be? Choices that suit are marked, and the dice do the rest."
    return "Who do you want to play? You get a whole character, and can change any part of it."


def _state(now: Evaluation, chapter: Chapter, remarks: Sequence[Remark]) -> State:
    keys = {question.key for question in chapter.questions}
    kinds = {remark.kind for remark in remarks if remark.key in keys}
    if "problem" in kinds:
        return "problem"
    if "unfinished" in kinds:
        return "to do"
    if keys.isdisjoint(now.character.answers):
        return "untouched"
    return "to do" if "unspent" in kinds else "done"


def _unused(name: str, taken: Collection[str]) -> str:
    """The name, with a number added if it is taken."""
    found, count = name, 1
    while found in taken:
        count += 1
        found = f"{name}-{count}"
    return found
