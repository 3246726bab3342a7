"""A character as its pages need it: questions by chapter, and each problem beside its cause."""

from functools import cached_property
from typing import NamedTuple
from urllib.parse import urlencode

from rollsheet.campaign.opening import Opened
from rollsheet.campaign.portraits import SIDE
from rollsheet.core.character import NAME
from rollsheet.core.errors import BadInput, Conflict, Missing
from rollsheet.core.evaluate import REFEREE_NOTES, is_answer_key
from rollsheet.core.questions import Question
from rollsheet.core.sheet import PIPS, Budget, Problem
from rollsheet.editor import review
from rollsheet.editor.accepting import Accept, can_keep
from rollsheet.editor.command import mark
from rollsheet.editor.rerolling import rerollable
from rollsheet.web.lists import ListView
from rollsheet.web.permissions import Permissions
from rollsheet.web.small_questions import BOXES, Box, SmallQuestion, short_answer
from rollsheet.web.steps import IDEA, Chapter, Nearby, Steps
from rollsheet.web.templating import look, token
from rollsheet.web.visit import Visit

TABS = {"play": "Play", "build": "Build", "advance": "Advance", "export": "Export"}
_VIEW = ("at", "open", "find", "all", "quote", "on")
"""The fields of the address that say what is unfolded: a question, rows in it, a search, etc."""


class Flag(NamedTuple):
    """A `problem`, an `approval` that is awaited, or either one `waived`."""

    kind: str
    problem: Problem


class WaitingChange(NamedTuple):
    """What the referee can do about a change of rules that waits to be accepted."""

    seen: str
    """The mark of the change, which the form sends back."""
    makes_a_draft: bool
    can_keep_values: bool


class Builder:
    """One character on one of its tabs. The templates know it as `b`."""

    def __init__(
        self, visit: Visit, opened: Opened, *, previewing: bool = False, go_to: str = ""
    ) -> None:
        """`go_to` is the id of a step to show in place of the one that the visit names."""
        self.visit, self.opened = visit, opened
        self.sheet, self.character = opened.sheet, opened.character
        self.tab = visit.parts.get("tab", "build")
        if self.tab not in TABS:
            raise Missing("there is no such page")
        self.tabs = TABS if opened.fresh else {"export": TABS["export"]}
        if self.tab not in self.tabs:
            self.tab = "export"
        self.building = self.tab == "build"
        self.handle = visit.handle(opened)
        self.home = visit.home(self.handle)
        self.history = visit.workshop.editor.history(opened)
        asked = opened.fresh.questions if opened.fresh else ()
        self.questions = [each for each in asked if visit.referee or each.key != REFEREE_NOTES]
        self.permissions = Permissions(visit, opened)
        self.pending = None if self.permissions.only_text else opened.now.pending
        """The first question that keeps the character unfinished."""
        self.view = {name: visit.fields[name] for name in _VIEW if visit.text(name)}
        if (previewing or visit.error) and visit.text("do") in ("choose", "roll"):
            self.view["at"] = visit.text("key")
        self.at = self.view.get("at", "")
        """The key of the question that the visitor has unfolded, if any."""
        self.steps: Steps | None = None
        if self.building:
            wanted = go_to or visit.text("chapter")
            self.steps = Steps(opened.now, self.questions, wanted, self.at, self._active_key)
            self.view["chapter"] = self.steps.shown_id

    @property
    def address(self) -> str:
        """This page as it is unfolded now."""
        address = f"{self.home}/{self.tab}"
        return f"{address}?{urlencode(self.view)}" if self.view else address

    def tab_address(self, tab: str) -> str:
        """The address of one of the tabs. A finished character's own address opens on Play."""
        return self.home if tab == "play" and self.sheet.finished else f"{self.home}/{tab}"

    def link(self, **view: str) -> str:
        """The address of this step with only these things unfolded."""
        step = {"chapter": self.steps.shown_id} if self.steps else {}
        return "?" + urlencode({**step, **view})

    def link_to(self, key: str) -> str:
        """The address of a question, in whichever step it is."""
        return f"{self.link(at=key)}#{token('q', key)}"

    def action(self, do: str, *, fold_up: bool = False, **fields: object) -> str:
        """Where a form posts. It is relative, so that it still holds if the file is renamed."""
        view = {} if fold_up else self.view
        as_text = {name: str(value) for name, value in fields.items()}
        return self.link(**{**view, "do": do, **as_text})

    @property
    def focus(self) -> str:
        """The id of what should have the focus, if the control that had it has gone."""
        key = self.at or self._numbers_after_the_answer or self._active_key
        if not key or self.steps is None:
            return ""
        return token("q", key) if self.steps.shows(key) else "next-step"

    @property
    def _numbers_after_the_answer(self) -> str:
        """The key of a question for numbers that comes straight after the one just answered.

        Such a question has defaults, so it is never pending, but it should still get the focus.
        """
        key, keys = self.visit.text("key"), [question.key for question in self.questions]
        if self.visit.text("do") not in ("choose", "roll") or self.visit.error or key not in keys:
            return ""
        later = (each for each in self.questions[keys.index(key) + 1 :] if each.kind != "text")
        first = next(later, None)
        if first and first.kind in ("allocate", "number") and first.key in self._newest_keys:
            return first.key
        return ""

    @property
    def still_due(self) -> str:
        """The game's advice on what is left of the budget that this page spends."""
        pending = self.pending
        if not (pending and pending.budget and self.is_waiting_here):
            return ""
        advice = pending.advice.get("")
        return advice.text if advice and not advice.chances else ""

    @property
    def is_waiting_here(self) -> bool:
        """Whether the pending question is on this page."""
        return bool(self.pending and self.steps and self.steps.shows(self.pending.key))

    @property
    def is_ready_for_next_step(self) -> bool:
        """Whether Next is the thing to press: creation has begun, and nothing here is amiss."""
        has_problem = self.steps is not None and self.steps.current.state == "problem"
        return bool(self.character.answers) and not has_problem and not self.is_waiting_here

    @property
    def offers_to_finish(self) -> bool:
        """Whether "Finish for me" is shown. The idea's step has its own ways to finish."""
        if self.steps is None or self.permissions.only_text:
            return False
        return self.steps.shown_id != IDEA

    @property
    def controls_tell_the_story(self) -> bool:
        """Whether the whole life story is among the questions, so the sheet leaves it out."""
        return self.steps is not None and self.steps.all_at_once and self.timeline

    def must_wait_to_roll(self, question: Question) -> bool:
        """Whether dice stand, and something before this roll has yet to be finished."""
        return question.open and question is not self.pending and not self.visit.may("rerolls")

    def clashed(self, what: str) -> bool:
        """Whether the form for this question or action has just met a change made elsewhere."""
        visit = self.visit
        return isinstance(visit.error, Conflict) and what == visit.text("key", visit.text("do"))

    @cached_property
    def departures(self) -> list[str]:
        """How its rules differ from the table's. Empty for a player, or if those do not load."""
        table = self.visit.campaign.table
        if not self.visit.referee:
            return []
        try:
            table.for_new(self.character.game)
        except BadInput:
            return []
        return self.opened.departures(table)

    @property
    def waiting_change(self) -> WaitingChange:
        """The choices for a change of rules. Ask only if `opened.changes` has any."""
        opened = self.opened
        return WaitingChange(
            seen=mark(Accept().target(opened)),
            makes_a_draft=opened.is_unfinished_by(opened.require_editable()),
            can_keep_values=can_keep(opened),
        )

    @cached_property
    def rerollable(self) -> set[str]:
        """The keys of the texts that have a Reroll button."""
        return rerollable(self.opened.now)

    @cached_property
    def portrait(self) -> str:
        """The address of its portrait, if it has one."""
        return self.visit.portrait(self.opened)

    @property
    def portrait_upload_side(self) -> int:
        """The size in pixels to which the browser scales a picture before sending it.

        The site stores it as it comes. A server scales it again, better, from twice the size.
        """
        return SIDE if self.visit.workshop.site else 2 * SIDE

    @property
    def name(self) -> Question | None:
        """The question that asks for the name."""
        return next((question for question in self.questions if question.key == NAME), None)

    @property
    def counts_in_pips(self) -> bool:
        """Whether its attributes are die codes."""
        return any(each.unit == PIPS for each in self.sheet.attributes)

    @cached_property
    def timeline(self) -> bool:
        """Whether the questions are drawn as a life, with its story."""
        return self.opened.now.rules.game.lifepath or look(self.character.game).timeline

    def is_unfolded(self, question: Question) -> bool:
        """Whether a question shows its controls. A step has room for one list at a time."""
        if self.reopened and question.kind not in BOXES:
            return question is self.reopened
        if question.kind in ("choose", "allocate") and self.steps and not self.steps.all_at_once:
            return question is self._unfolded_list
        return self._would_unfold(question)

    @cached_property
    def reopened(self) -> Question | None:
        """An earlier answer of a lifepath that the visitor has unfolded. All others then fold."""
        if not self.timeline or self.steps is None or self.steps.all_at_once:
            return None
        settled = [
            each
            for each in self.steps.current.questions
            if not (each.open or each.kind in BOXES or each.key in self._newest_keys)
        ]
        return next((each for each in settled if each.key == self.at), None)

    def _would_unfold(self, question: Question) -> bool:
        """Whether it is unfolded when there is room. A timeline folds what has been answered."""
        if question.kind in BOXES or question.key == self.at or question.open:
            return True
        if self._is_a_step_alone(question):
            return True
        return question.kind == "allocate" and (
            not self.timeline or question.key in self._newest_keys
        )

    @cached_property
    def _unfolded_list(self) -> Question | None:
        """The list that the visitor opened; or the first that needs attention; or the last."""
        asked = self.steps.current.questions if self.steps else []
        lists = [q for q in asked if q.kind in ("choose", "allocate") and self._would_unfold(q)]
        for each in lists:
            if each.key == self.at:
                return each
        for each in lists:
            if each.open or each.answer is None or each.key in self.flagged:
                return each
        return lists[-1] if lists else None

    def can_be_closed(self, question: Question) -> bool:
        """Whether an unfolded question has a link that folds it again."""
        if question.key != self.at or question.open or self._is_a_step_alone(question):
            return False
        return self.timeline or question.kind != "allocate"

    def _is_a_step_alone(self, question: Question) -> bool:
        """Whether it is the only question of the step on show, unless that is the idea."""
        steps = self.steps
        if steps is None or steps.all_at_once or steps.current is steps.all[0]:
            return False
        return steps.current.questions == [question]

    def small_question(self, question: Question) -> SmallQuestion | None:
        """The question as a box or a line, unless it is unfolded into a panel."""
        box = None
        if question.kind in BOXES:
            box = Box(
                action=self.action(BOXES[question.kind], key=question.key),
                answer=question.answer,
                default=question.default,
                private=question.private,
                rerollable=question.key in self.rerollable,
                clashed=self.clashed(question.key),
            )
        elif self.is_unfolded(question):
            return None
        return SmallQuestion(
            kind=question.kind,
            key=question.key,
            prompt=question.prompt,
            hint=question.hint,
            long=question.long,
            dice=question.dice,
            pending=question is self.pending,
            fixed=self.permissions.is_fixed(question),
            answer="" if box else short_answer(question),
            box=box,
            link=self.link_to(question.key),
        )

    def must_show_answers(self, chapter: Chapter) -> bool:
        """Whether a chapter of a timeline must show its answers, and not only its story."""
        return not chapter.story or any(
            question.key == self._active_key
            or question.key in self.flagged
            or (question.kind not in BOXES and self._would_unfold(question))
            for question in chapter.questions
        )

    def nearby(self, chapter: Chapter) -> Nearby:
        """Splits off the answers far from an unfolded question, for a narrow screen to hide.

        That is done only where the story tells of them. A lifepath's first step hides none,
        since its choices are made by looking at its dice.
        """
        steps, questions = self.steps, chapter.questions
        is_a_later_step = steps and not steps.all_at_once and not steps.is_on_first_chapter
        if not (is_a_later_step and self.timeline and chapter.story) or "all" in self.view:
            return Nearby.of(questions, ())
        keys = {each.key for each in questions if each.kind not in BOXES and self.is_unfolded(each)}
        if keys:
            keys |= {self._active_key, *self.flagged}
            keys |= {each.key for each in questions if self.clashed(each.key)}
        return Nearby.of(questions, keys)

    @property
    def link_to_every_answer(self) -> str:
        """The address of this page with none of its answers folded away."""
        return self.link(**{**self.view, "all": "1"})

    @property
    def explains_numbers(self) -> bool:
        """Whether "What the numbers mean" starts open: on the first chapter, if no list is."""
        return bool(self.steps and self.steps.is_on_first_chapter) and self._unfolded_list is None

    def list_view(self, question: Question) -> ListView:
        """How a question's choices or rows are laid out."""
        view = self.view if question.key == self.at else {}
        # A row stays in sight while it is at fault, and just after it is changed.
        pinned = {flag.problem.row for flag in self.flagged.get(question.key, ())}
        if self.visit.text("key") == question.key:
            pinned.add(self.visit.text("row"))
        suited = set() if self.permissions.is_fixed(question) else self.opened.now.suited(question)
        opened = view.get("open", "").splitlines()
        return ListView(
            question, self.permissions, suited, view.get("find", ""), opened, pinned, self.link
        )

    def balancing(self, key: str) -> str:
        """The action on offer for an allocation's budget: `trim`, `finish` or nothing."""
        question = self.opened.now.question(key)
        if question is None or question.budget is None or self.permissions.is_fixed(question):
            return ""
        if question.budget.left < 0:
            is_at_fault = any(flag.kind == "problem" for flag in self.flagged.get(key, ()))
            return "trim" if is_at_fault else ""
        return "finish" if review.can_spend_more(self.opened.now, question) else ""

    def row_action(self, question: Question, do: str = "allocate") -> str:
        """Where an allocation's forms post. Each form adds its own `row`."""
        return self.action(do, fold_up=question.key != self.at, at=question.key, key=question.key)

    def row_flags(self, question: Question) -> dict[str, list[Flag]]:
        """The flags of a question, by the id of the row that each is about."""
        by_row: dict[str, list[Flag]] = {}
        for flag in self.flagged.get(question.key, ()):
            by_row.setdefault(flag.problem.row, []).append(flag)
        return by_row

    def question_flags(self, question: Question) -> list[Flag]:
        """The flags of a question, without those that are shown beside its rows."""
        flags = self.flagged.get(question.key, [])
        rows = {row.id for row in question.rows if not row.heading} if flags else ()
        return [flag for flag in flags if flag.problem.row not in rows]

    @property
    def flags_without_a_question(self) -> list[Flag]:
        """The flags that are about something else, such as a misspelt key or a ledger entry."""
        asked = {question.key for question in self.questions}
        return [flag for key, flags in self.flagged.items() if key not in asked for flag in flags]

    def is_unknown_answer(self, problem: Problem) -> bool:
        """Whether it is about an answer in the file to a question that the game never asks."""
        game = self.opened.now.rules.game
        return problem.where in self.character.answers and not is_answer_key(game, problem.where)

    @property
    def budgets(self) -> list[Budget]:
        """The sheet's budgets that hold anything, and any other that is not exactly spent."""
        budgets = {budget.label: budget for budget in self.sheet.budgets}
        if not self.permissions.only_text:
            for question in self.questions:
                if question.budget and question.budget.left:
                    budgets.setdefault(question.budget.label, question.budget)
        in_use = [budget for budget in budgets.values() if budget.total or budget.spent]
        # Away from building, a budget that creation had to use up says nothing.
        return [each for each in in_use if each.left or self.building or not each.must_spend]

    @property
    def _active_key(self) -> str:
        """The question being worked on: the unfolded one, the pending one, or the last sent."""
        if self.at:
            return self.at
        return self.pending.key if self.pending else self.visit.text("key")

    @cached_property
    def flagged(self) -> dict[str, list[Flag]]:
        """The flags of each question, by its key."""
        sheet, flags = self.sheet, dict[str, list[Flag]]()
        kinds = {"problem": sheet.problems, "approval": sheet.approvals, "waived": sheet.waived}
        for kind, problems in kinds.items():
            for problem in problems:
                flags.setdefault(problem.where, []).append(Flag(kind, problem))
        return flags

    @cached_property
    def _newest_keys(self) -> set[str]:
        """The keys of the questions after the last choice or roll that was answered."""
        latest: set[str] = set()
        for question in self.questions:
            if question.kind in ("choose", "roll") and not question.open:
                latest.clear()
            else:
                latest.add(question.key)
        return latest
