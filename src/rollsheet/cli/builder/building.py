"""The builder for creation: it moves through a game's questions, and has an overview of them."""

from collections.abc import Mapping
from functools import partial

from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.opening import Opened
from rollsheet.cli.builder import asking, dialogues
from rollsheet.cli.builder.allocating import Allocating
from rollsheet.cli.builder.base import Shortcut
from rollsheet.cli.builder.frame import answer_text, attribute_lines, question_title, recap
from rollsheet.cli.builder.lines import WARNING, Line, hints
from rollsheet.cli.builder.menu import Item, Menu
from rollsheet.cli.builder.screen import Action, Screen, words
from rollsheet.core.character import Character
from rollsheet.core.evaluate import Evaluation
from rollsheet.core.questions import Question
from rollsheet.core.words import counted
from rollsheet.editor import changes
from rollsheet.editor.building import Finish, QuestionCommand

_MOST_NEWS = 6
"""The lines that the latest results may take, even on a short terminal."""


class Building(asking.Flow):
    """The builder for creation. Its `place` is a question's key, or "" for the overview."""

    creating = True

    def __init__(self, campaign: Campaign, opened: Opened, settings: Mapping[str, object]) -> None:
        super().__init__(campaign, opened)
        self.reopen(opened)
        self._settings = settings
        self._shown = self.opened
        """The character as it was when a screen was last shown."""
        self._passed: set[str] = set()
        """The keys of questions that the player has gone past, answered or not."""
        self._jumped = False
        """Whether the player has picked a question from the overview."""
        self._in_turn = False
        """Whether to stop at answered questions too, as after a step back."""
        self._given: tuple[str, Character | None] = ("", None)
        """The key of the question last answered, and the character that resulted."""

    def start(self) -> None:
        now = self.now
        first = now.pending
        if _barely_begun(now):
            first = next((question for question in now.questions if question.answer is None), None)
        keys = [question.key for question in now.questions]
        self._passed = set(keys[: keys.index(first.key)] if first else keys)
        self.go(first.key if first and not now.character.locked else "")

    def go(self, place: str) -> None:
        key, _, row = (place, "", "") if self.now.question(place) else place.partition("/")
        question = (self.now.question(key) or self.now.pending) if key else None
        if self._shown is self.opened and key != self.place:
            # The player moved on without a change, so the latest results stop being highlighted.
            self.before, self._given = self.opened.sheet, ("", None)
        self._shown = self.opened
        if question is None or (self.now.character.locked and question.kind != "text"):
            self.show(self._overview(question.key if question else ""))
            self.place = ""
            if question:
                dialogues.unlock(self, partial(self.go, place))
        else:
            screen = self._screen(question, row)
            screen.chapter = question.chapter
            self.show(screen)
            self.place = question.key

    def back(self) -> None:
        if not self.place:
            super().back()
        elif (position := self._position(self.place)) and not self.now.character.locked:
            self._in_turn = True
            self.go(self.now.questions[position - 1].key)
        else:
            self._to_overview()

    def onward(self) -> None:
        """Goes to the next question that wants an answer, or else to the overview."""
        self._passed.add(self.place)
        for question in self.now.questions[self._position(self.place) + 1 :]:
            fresh = question.answer is None and question.key not in self._passed
            if (self._in_turn or question.open or fresh) and not self.now.character.locked:
                self.go(question.key)
                return
        if self._jumped and self.now.sheet.finished:
            self._to_overview()
        else:
            self._to_overview("leave" if self.now.sheet.finished else "carry on")

    def answer(self, command: QuestionCommand | Finish, then: Action | None = None) -> None:
        """Saves a changed answer, once the player has seen what it would undo, and goes on."""
        change = self.editor.attempt(self.opened, command)
        place = self._position(command.only if isinstance(command, Finish) else command.key)
        question, *later = self.now.questions[place:]

        def save() -> None:
            said = self.do(change, question_title(question))
            if change.does_anything:
                self._given = (question.key, self.opened.character)
            (then or self.onward)()
            self.say(said)

        at_stake = any(each.answer is not None and not each.long for each in later)
        if not at_stake or not (lost := changes.dropped_answers(self.now, change.after.character)):
            save()
            return
        about = dialogues.bullets(
            "They stay in the file, and count again if they come to fit.",
            (f"{question_title(each)} → {answer_text(each)}" for each in lost),
        )
        title = f"This change sets aside {counted(len(lost), 'later answer')}"
        choices = [Item("Change it", save), Item("Leave it as it was", self.pop)]
        self.push(Menu(title, choices, about, whole=True))

    def shortcuts(self) -> Mapping[str, Shortcut]:
        return {
            "c-o": Shortcut("^O", "overview", self._to_overview),
            "c-f": Shortcut("^F", "finish", self._offer_to_finish),
        }

    def context(self, width: int, height: int, beside_sheet: bool) -> list[Line]:
        sheet, questions = self.opened.sheet, self.now.questions

        top = [] if beside_sheet else attribute_lines(sheet, self.before, width)
        if not self.place:
            return top
        key, made = self._given
        given = self.now.question(key) if made is self.opened.character else None
        reached = self._position(self.place) + 1
        ahead = {q.chapter for q in questions} - {q.chapter for q in questions[:reached]}
        earlier, news = recap(sheet, self.before, given, ahead, width)
        room = max(height - len(top), _MOST_NEWS if given else 1)
        lines = news if len(news) <= room else [*news[: room - 1], hints([("Tab", "the rest")])]
        # Earlier sentences of the story fill any room that is left, latest first.
        while earlier and len(top) + len(earlier[-1]) + len(lines) <= height:
            lines = earlier.pop() + lines
        return top + lines

    def _position(self, key: str) -> int:
        return [question.key for question in self.now.questions].index(key)

    def _screen(self, question: Question, row: str) -> Screen:
        if question.kind == "allocate":
            held = self.screens[0] if self.screens else None
            if not (isinstance(held, Allocating) and held.question.key == question.key):
                held = Allocating(self, question, self._allocated)
            held.refresh(question, row)
            return held
        if question.dice:
            return asking.roll(self, question, question.dice)
        if question.kind == "choose":
            return asking.choose(self, question)
        if question.kind == "number":
            return asking.number(self, question)
        return asking.Writing(self, question)

    def _allocated(self) -> None:
        """Moves on from spending points, but asks first if some are left or overspent."""
        question = self.now.questions[self._position(self.place)]
        budget = question.budget
        if budget is None or not (question.open or budget.left < 0 or _can_spend(question)):
            self.onward()
            return
        choices = [Item("Stay here", self.pop)]
        if budget.left > 0:
            choices.append(Item("Spend the rest for me", partial(self._decide, question)))
        if question.open or budget.left < 0:
            later = f"until then it is a {'draft' if question.open else 'problem'}"
            choices.append(Item("Go on, and come back later", self.onward, later))
        else:
            choices.insert(0, Item("Go on", self.onward, "the rest need not be spent"))
        self.push(Menu(f"{budget.label}: {budget.shown}", choices))

    def _to_overview(self, at: str = "") -> None:
        self.save_typed_text()
        self.show(self._overview(at or self.place))
        self.place = ""

    def _jump(self, key: str) -> None:
        self._in_turn, self._jumped = False, True
        self.go(key)

    def _overview(self, at: str = "") -> Menu:
        now, items = self.now, []
        unspent = (q for q in now.questions if _can_spend(q) and not now.character.ledger)
        if pending := now.pending or next(unspent, None):
            label = "Carry on" if now.pending else "Spend what is left"
            jump = partial(self._jump, pending.key)
            items.append(Item(label, jump, question_title(pending), id="carry on"))
            items.append(Item("Finish for me", self._finish, "fills every gap; your answers stay"))
        items.append(Item("Leave", self.leave, "everything is saved", id="leave"))
        items += dialogues.items(self)
        if now.character.locked:
            unlock = partial(dialogues.unlock, self, partial(self.go, ""))
            items.append(Item("Unlock creation", unlock, "the ledger has locked all but the text"))
        elif now.character.ledger:
            items.append(Item("Lock creation again", partial(dialogues.relock, self)))
        at_fault, chapter = {problem.where for problem in now.sheet.problems}, None
        for question in now.questions:
            if question.chapter != chapter:
                chapter = question.chapter
                items.append(Item(chapter or "Questions"))
            mark = "?" if question.open else ""
            if question.key in at_fault:
                mark = "!"
            given, jump = answer_text(question), partial(self._jump, question.key)
            detail = words(f"{question.prompt} → {given}")
            style = WARNING if mark else ""
            items.append(Item(question.prompt, jump, given, detail, mark, style, question.key))
        title = "Pick any answer to change it"
        return Menu(title, items, at=at, enter="open", detail_rows=2, chapter="Overview")

    def _offer_to_finish(self) -> None:
        self.save_typed_text()
        choices = [Item("Finish the character", self._finish, "fills every gap; your answers stay")]
        if question := self.now.question(self.place):
            decide = partial(self._decide, question)
            choices.append(Item("Only this question", decide, question.prompt))
        self.push(Menu("Finish for me", choices))

    def _finish(self) -> None:
        said = self.do(Finish(settings=self._settings), "finishing for you")
        self._passed = {question.key for question in self.now.questions}
        self._to_overview("leave")
        if pending := self.now.pending:
            self.say(
                f"All is filled in but this, which needs you: {question_title(pending)}", WARNING
            )
        elif said and self.now.sheet.problems:
            self.say(said, WARNING)
        else:
            self.say(f"Finished. Tab shows the sheet, and Ctrl-Z takes it all back. {said}".strip())

    def _decide(self, question: Question) -> None:
        """Answers one question for the player, and shows them the answer."""
        if question.kind == "text":
            self.reroll(question)
        else:
            self.answer(Finish(question.key, self._settings), partial(self.go, question.key))


def _barely_begun(now: Evaluation) -> bool:
    """Whether it has only answers that `--set` could have given, and so starts at the top."""
    work = ("roll", "allocate", "choose") if now.sheet.finished else ("roll", "allocate")
    worked = any(q.answer is not None and q.kind in work for q in now.questions)
    return not worked and not now.character.ledger


def _can_spend(question: Question) -> bool:
    left = question.budget.left if question.budget else 0
    return any(row.can_rise and 0 < (row.price or row.step) <= left for row in question.rows)
