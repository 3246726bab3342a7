"""The rules of the machines for building a character."""

from collections.abc import Mapping
from pathlib import Path
from random import Random

from hypothesis.stateful import rule

from rollsheet.campaign.opening import Opened
from rollsheet.conformance.machines.base import PLAYER, RANDOM, TAG, Machine, assert_same_figures
from rollsheet.core.character import Answer
from rollsheet.core.evaluate import NOTES, REFEREE_NOTES
from rollsheet.core.ideas import IDEA
from rollsheet.core.questions import Question
from rollsheet.core.sheet import show
from rollsheet.editor import building, starting
from rollsheet.editor.command import Command
from rollsheet.editor.editor import Change, Editor, Undo
from rollsheet.editor.portraying import SetPortrait
from rollsheet.editor.rerolling import Reroll

_TEXTS = ("", "Rope", "Rope\nA “lamp”", " Zoë {{name}} ", "Knife x2; 3D+1")


class BuildingRules(Machine):
    """Answers, changes of mind, and changes back."""

    def __init__(self) -> None:
        super().__init__()
        self._clock = 0
        self._decided: dict[tuple[Path, str], int] = {}
        """When each question was last given an answer that nothing forced."""
        self._changed_from: dict[tuple[Path, str, str], int] = {}
        """When each question was last changed from each of its answers."""
        self._earlier: dict[Path, list[Command]] = {}
        """Commands that would give a question an answer which it once had."""

    @rule(rng=RANDOM)
    def answer_what_is_asked(self, rng: Random) -> None:
        """Answers the next question, or one that has a problem."""
        opened = self.any_character(rng)
        at_fault = [opened.now.question(problem.where) for problem in opened.sheet.problems]
        if waiting := [each for each in (opened.now.pending, *at_fault) if each]:
            self.send_and_perhaps_undo(opened.path, _some_answer(rng.choice(waiting), rng), rng)

    @rule(rng=RANDOM)
    def change_an_answer(self, rng: Random) -> None:
        """Changes the answer to any question that is not for text."""
        opened = self.any_character(rng)
        question = _some_question(opened, rng)
        self.send_and_perhaps_undo(opened.path, _some_answer(question, rng), rng)

    @rule(rng=RANDOM)
    def change_an_answer_and_change_it_back(self, rng: Random) -> None:
        """Property 1: the opposite command gives back the same figures."""
        before = self.any_character(rng)
        question = _some_question(before, rng)
        change_it = _some_answer(question, rng)
        back = _command_to_restore(question, change_it, rng)
        change = self.send(self.referee, before.path, change_it, rng)
        if not (change and back and _changed_keys(change) == {question.key}) or change.notices:
            return
        if question.kind in ("choose", "roll") and not change.after.sheet.finished:
            if not before.sheet.finished or before.sheet.problems or rng.random() < 0.5:
                return
            finish = self.send(self.referee, before.path, building.Finish(rng=rng), rng)
            unspent = {q.key for q in before.now.questions if q.budget and q.budget.left > 0}
            if finish and unspent & _changed_keys(finish):
                # It spent points that had been left over, which is a change of its own.
                return
        if self.send(self.referee, before.path, back, rng):
            answer = self.open(before.path).character.answers.get(question.key)
            was = before.character.answers.get(question.key)
            if isinstance(answer, Mapping) and isinstance(was, Mapping) and [*answer] != [*was]:
                # A row that is taken again comes last, and a game may go by the order of taking.
                return
            assert_same_figures(self.open(before.path), before, f"{change_it}, then {back}")

    @rule(rng=RANDOM)
    def go_back_to_an_earlier_answer(self, rng: Random) -> None:
        """Gives a question an answer that it had before, with other work in between."""
        path = rng.choice(self.paths)
        if earlier := self._earlier.get(path):
            self.send(self.referee, path, rng.choice(earlier[-6:]), rng)

    @rule(rng=RANDOM)
    def leave_it_to_rollsheet(self, rng: Random) -> None:
        """Rolls on, or lets Rollsheet fill one gap or all of them."""
        opened = self.any_character(rng)
        key = (opened.now.pending or rng.choice(opened.now.questions)).key
        commands = [building.RollOn(key, rng), building.Finish(key, rng=rng)]
        command = rng.choice([*commands, building.Finish(rng=rng)])
        self.send_and_perhaps_undo(opened.path, command, rng)

    @rule(rng=RANDOM)
    def start_from_an_idea(self, rng: Random) -> None:
        """Property 1: the notes stay, and in a lifepath a card changes no other answer."""
        before = self.any_character(rng)
        ideas = before.now.rules.ideas.values()
        words = ["", "xyzzy", *(word for idea in ideas for word in (idea.id, *idea.keywords[:1]))]
        card = starting.StartFrom(rng.choice(words), keeps_words=rng.random() < 0.7)
        command = rng.choice([card, card, starting.Surprise(rng=rng)])
        self.send_and_perhaps_undo(before.path, command, rng)
        was, now = before.character.answers, self.open(before.path).character.answers
        kept = [NOTES, REFEREE_NOTES]
        if before.now.rules.game.lifepath and command is card:
            kept = [key for key in {*was, *now} if key != IDEA]
        assert [was.get(key) for key in kept] == [now.get(key) for key in kept], command

    @rule(rng=RANDOM)
    def write_or_label(self, rng: Random) -> None:
        """Changes a text, the tags or the portrait."""
        opened = self.any_character(rng)
        key = rng.choice([each.key for each in opened.now.questions if each.kind == "text"])
        commands = [
            building.Write(key, rng.choice(_TEXTS)),
            building.Write(key, rng.choice(_TEXTS)),
            Reroll("name", rng),
            building.Describe("pc", PLAYER, rng.choice([TAG, f"{TAG}, Tuesday"])),
            SetPortrait(rng.choice(["", "0123456789abcdef.jpg"])),
        ]
        self.send_and_perhaps_undo(opened.path, rng.choice(commands), rng)

    @rule(rng=RANDOM)
    def settle_a_problem(self, rng: Random) -> None:
        """Waives a problem, takes a waiver back, or trims or forgets the answer at fault."""
        opened, commands = self.any_character(rng), list[Command]()
        for problem in (*opened.sheet.problems, *opened.sheet.approvals):
            commands.append(building.Waive(problem.id, "Just this once"))
            commands.append(building.Trim(problem.where))
            commands.append(building.Forget(problem.where, problem.row))
        commands += [building.Unwaive(each.problem) for each in opened.character.waivers]
        if commands:
            self.send_and_perhaps_undo(opened.path, rng.choice(commands), rng)

    def check_change(self, editor: Editor, command: Command, change: Change) -> None:
        super().check_change(editor, command, change)
        was, now = change.before.character, change.after.character
        if editor is self.player and (was.answers != now.answers or isinstance(command, Undo)):
            _assert_the_dice_stand(command, change)
        if isinstance(command, Undo | starting.StartFrom | starting.Surprise):
            # It is no longer known here what was decided when.
            self._decided.clear()
            self._changed_from.clear()
        elif isinstance(command, building.QuestionCommand) and not isinstance(
            command, building.RollOn
        ):
            self._check_one_answer(command, change)

    def _check_one_answer(self, command: building.QuestionCommand, change: Change) -> None:
        """Property 1: another answer changes only if it is restored, and was not decided since."""
        path, key = change.before.path, command.key
        asked, answered = change.before.now.question(key), change.after.now.question(key)
        assert asked
        self._clock += 1
        for other in _changed_keys(change) - {key}:
            assert change.notices, f"{command} changed {other}, and did not say so"
            changed_at = self._changed_from.get((path, key, _answer_as_text(answered)), self._clock)
            assert self._decided.get((path, other), 0) < changed_at, (
                f"{command} undid a later {other}"
            )
        if not _is_forced(asked, change):
            self._decided[path, key] = self._clock
        self._changed_from[path, key, _answer_as_text(asked)] = self._clock
        if back := _command_to_restore(asked, command, Random(self._clock)):
            self._earlier.setdefault(path, []).append(back)


def _some_question(opened: Opened, rng: Random) -> Question:
    """A random question. Early ones come up more, since the others depend on them."""
    asked = [each for each in opened.now.questions if each.kind != "text"]
    return rng.choice(asked[: rng.choice([4, 12, len(asked), len(asked)])])


def _some_answer(question: Question, rng: Random) -> Command:
    key = question.key
    if question.kind == "choose":
        return building.Choose(key, rng.choice(question.choices).id, "The referee agrees")
    if question.dice:
        typed = " ".join(map(str, question.dice.roll(rng)))
        return building.Roll(key, rng.choice(["", typed]), rng)
    if question.kind == "number":
        number = int(str(question.answer or question.default or question.low))
        return building.SetNumber(key, str(number + rng.choice([-20, -1, 1, 20])))
    rows = [row for row in question.rows if not row.heading]
    if not rows:
        return building.Write(key, rng.choice(_TEXTS))
    parents = [row.id for row in question.rows if row.add]
    if parents and rng.random() < 0.1:
        return building.AddRow(key, rng.choice(parents), rng.choice(["Whittling", "Mimicry"]))
    held = [row for row in rows if row.can_fall]
    if held and rng.random() < 0.5:
        return building.Step(key, rng.choice(held).id, -1)
    row = rng.choice(rows)
    if rng.random() < 0.15:
        return building.SetRow(key, row.id, show(row.value + 2 * row.step, question.unit))
    return building.Step(key, row.id)


def _command_to_restore(question: Question, changing: Command, rng: Random) -> Command | None:
    """A command that gives the question its present answer again. Dice may be spelt in any way."""
    key, answer = question.key, question.answer
    if isinstance(changing, building.RowCommand):
        value = question.row(changing.row).value
        return building.SetRow(key, changing.row, show(value, question.unit))
    if question.kind == "number":
        return building.SetNumber(key, "" if answer is None else str(answer))
    if question.kind == "choose" and answer:
        return building.Choose(key, str(answer), "The referee agrees")
    if isinstance(answer, tuple):
        spellings = [answer, answer[::-1], (sum(answer),)]
        return building.Roll(key, " ".join(map(str, rng.choice(spellings))))
    return None


def _answer_as_text(question: Question | None) -> str:
    """A question's answer, in a form that is the same however it was typed."""
    if question is None:
        return ""
    if question.rows:
        return str(sorted((row.id, row.value) for row in question.rows if row.value))
    answer: Answer | None = question.answer
    return str(sum(answer) if isinstance(answer, tuple) else answer or question.default)


def _is_forced(question: Question, change: Change) -> bool:
    """Whether the old answer had to go. Buying something is never forced."""
    at_fault = any(problem.where == question.key for problem in change.before.sheet.problems)
    if isinstance(question.answer, Mapping) or question.rows:
        after = change.after.now.question(question.key)
        was = {row.id: row.value for row in question.rows}
        bought = after and any(row.value > was.get(row.id, 0) for row in after.rows)
        return at_fault and not bought
    return at_fault or question.open


def _changed_keys(change: Change) -> set[str]:
    before, after = change.before.character.answers, change.after.character.answers
    return {key for key in {*before, *after} if before.get(key) != after.get(key)}


def _assert_the_dice_stand(command: Command, change: Change) -> None:
    """Property 7: each die still counts, and was rolled for the same thing at the same odds."""
    before, after = _dice_in_words(change.before), _dice_in_words(change.after)
    for key, words in before.items():
        assert after.get(key) == words, f"{command} made {after.get(key)} of {words}"


def _dice_in_words(opened: Opened) -> dict[str, object]:
    """What a player is shown of each die. It does not trust the `against` that a game gives."""
    advised = opened.now.of(opened.character, advise=True)
    found: dict[str, object] = {}
    for each in advised.questions:
        if each.dice and each.answer:
            chances = [advice.chances for advice in each.advice.values()]
            found[each.key] = (each.prompt, each.dice, each.answer, chances)
    found.update((entry.id, entry.dice) for entry in opened.character.ledger if entry.dice)
    return found
