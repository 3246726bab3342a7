"""The commands that build a character: answers, rows, waivers and the labels on its file."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from random import Random
from typing import cast

from rollsheet.campaign.opening import WAITING, Opened
from rollsheet.core.character import ROLES, Answer, Character, Role
from rollsheet.core.errors import BadInput, Refusal
from rollsheet.core.evaluate import Evaluation, evaluate, is_answer_key
from rollsheet.core.fitting import fit_number
from rollsheet.core.names import match
from rollsheet.core.questions import Question, Row, stored
from rollsheet.core.sheet import PIPS, Problem
from rollsheet.core.words import listed, whole_number
from rollsheet.editor import changes, displacing
from rollsheet.editor.affording import trimmed, within_budgets
from rollsheet.editor.command import Command, Result
from rollsheet.editor.standing_dice import dice_stand, keys_before_dice
from rollsheet.editor.typed_input import read_money
from rollsheet.editor.view import waits_for
from rollsheet.referee.orders import Order
from rollsheet.referee.requirements import measures, read_amount, read_tags

_TRIES_AT_FINISHING = 30


class Barred(Refusal):
    """A step up in a row that the rules bar.

    A typed value is still taken, and shown as a problem.
    """


@dataclass(frozen=True)
class QuestionCommand(Command):
    """Acts on the question with this `key`. It is stale if the answer has changed."""

    key: str

    def target(self, opened: Opened) -> object:
        return self.question(opened.now).answer

    def question(self, now: Evaluation, *kinds: str) -> Question:
        """The question, if it is being asked and is of one of these kinds."""
        question = now.question(self.key)
        if question is None or (kinds and question.kind not in kinds):
            raise Refusal("that question is not being asked now")
        return question


@dataclass(frozen=True)
class Choose(QuestionCommand):
    """Picks a choice. To pick a barred one, the referee gives a `reason`, which waives the bar."""

    choice: str
    reason: str = ""

    def run(self, opened: Opened) -> Result:
        now = opened.now
        choices = {each.id: each for each in self.question(now, "choose").choices}
        choice = choices[match(self.choice, list(choices), "choice")]
        chosen = changes.answer(now, self.key, choice.id)
        if choice.barred:
            tried = now.of(chosen.character)
            for problem in tried.sheet.problems:
                if problem.where == self.key and problem.waivable:
                    return Result(changes.waive(tried, problem.id, self.reason), chosen.notice)
        return Result(*chosen)


@dataclass(frozen=True)
class Roll(QuestionCommand):
    """Takes real dice as typed, or with none throws fair ones."""

    dice: str = ""
    rng: Random = field(default_factory=Random, compare=False)

    def run(self, opened: Opened) -> Result:
        dice = self.question(opened.now, "roll").dice
        assert dice
        faces = dice.read(self.dice) if self.dice.strip() else dice.roll(self.rng)
        return Result(*changes.answer(opened.now, self.key, faces))


@dataclass(frozen=True)
class RollOn(QuestionCommand):
    """Rolls until there is something to decide, or the chapter ends."""

    rng: Random = field(default_factory=Random, compare=False)

    def run(self, opened: Opened) -> Result:
        now = opened.now
        question: Question | None = self.question(now, "roll")
        notices = []
        while question and question.dice and question.open:
            chapter = question.chapter
            rolled = changes.answer(now, question.key, question.dice.roll(self.rng))
            now = now.of(rolled.character)
            notices.append(rolled.notice)
            question = now.pending if now.pending and now.pending.chapter == chapter else None
        return Result(now.character, " ".join(filter(None, notices)))


@dataclass(frozen=True)
class SetNumber(QuestionCommand):
    """Gives a number, with or without its unit, or with nothing typed goes back to the default."""

    value: str = ""

    def run(self, opened: Opened) -> Result:
        question, number = self.question(opened.now, "number"), None
        if self.value.strip():
            number = fit_number(
                self.key, self._without_unit(opened.now), question.low, question.high
            )
        if isinstance(number, Problem):
            raise BadInput(number.message, question.prompt)
        return Result(*changes.answer(opened.now, self.key, number))

    def _without_unit(self, now: Evaluation) -> int | str:
        """The typed number without its unit, as 5000 for `Cr5,000`; or else the text itself."""
        with suppress(BadInput):
            return whole_number(self.value)
        if self.key.rpartition(".")[2] == now.rules.game.money:
            with suppress(BadInput):
                return read_money(now, self.value)
        units = {stat.unit for stat in now.sheet.stats()}
        units |= {measure.unit for measure in measures(now.rules).values()}
        for unit in sorted(units - {PIPS}):
            with suppress(BadInput):
                return read_amount(self.value.strip(), unit)
        return self.value


@dataclass(frozen=True)
class Write(QuestionCommand):
    """Gives a text, or with nothing typed takes it away."""

    text: str = ""

    def run(self, opened: Opened) -> Result:
        self.question(opened.now, "text")
        return Result(*changes.answer(opened.now, self.key, self.text))


@dataclass(frozen=True)
class RowCommand(QuestionCommand):
    """Acts on one row of an allocation. It is stale if that row's value has changed."""

    row: str

    def target(self, opened: Opened) -> object:
        rows = self.question(opened.now).rows
        return next((row.value for row in rows if row.id == self.row and not row.heading), None)


@dataclass(frozen=True)
class Step(RowCommand):
    """Moves a row up or down. If it needs the rows above it first, they are raised too."""

    steps: int = 1

    def run(self, opened: Opened) -> Result:
        now = opened.now
        question = self.question(now, "allocate")
        row = question.row(self.row)
        if self.steps <= 0 or not row.barred:
            stepped = question.stepped(row.id, self.steps)
            return Result(*changes.answer(now, self.key, stepped or None))
        if result := _with_parents(now, question, question.with_row(row.id, row.value + row.step)):
            return result
        raise Barred(row.barred, row.label)


@dataclass(frozen=True)
class SetRow(RowCommand):
    """Sets a row to a typed number or die code, even one that breaks its rules."""

    value: str = ""

    def run(self, opened: Opened) -> Result:
        question = self.question(opened.now, "allocate")
        value = 0 if self.value.strip() in ("", "0") else read_amount(self.value, question.unit)
        answer = question.with_row(question.row(self.row).id, value)
        return Result(*changes.answer(opened.now, self.key, answer or None))


@dataclass(frozen=True)
class AddRow(QuestionCommand):
    """Adds a row of the player's own naming: beneath `parent`, or else at the top level."""

    parent: str
    name: str

    def run(self, opened: Opened) -> Result:
        now = opened.now
        question = self.question(now, "allocate")
        answer = question.with_own_row(self.parent, self.name)
        if result := _with_parents(now, question, answer):
            return result
        added = changes.answer(now, self.key, answer)
        after, old_rows = now.of(added.character), {row.id for row in question.rows}
        for row in self.question(after).rows:
            if row.duplicate and row.id not in old_rows:
                raise Refusal(row.barred, row.label)
        for problem in after.sheet.problems:
            if not problem.waivable and problem not in now.sheet.problems:
                raise Refusal("cannot be added there, or is on the list already", self.name[:60])
        return Result(*added)


@dataclass(frozen=True)
class Trim(QuestionCommand):
    """Lowers an overspent allocation's rows until it is paid for."""

    def run(self, opened: Opened) -> Result:
        now = opened.now
        after, notice = trimmed(now, self.question(now, "allocate"))
        if not notice:
            raise Refusal("nothing here is over budget, or nothing can be lowered")
        answered = changes.answer(now, self.key, after.character.answers.get(self.key))
        return Result(answered.character, f"{notice} {answered.notice}".strip())


@dataclass(frozen=True)
class Forget(Command):
    """Removes from the file an answer, or one row of it, that does not fit."""

    key: str
    row: str = ""

    def run(self, opened: Opened) -> Result:
        now = opened.now
        if now.character.locked and is_answer_key(now.rules.game, self.key):
            raise Refusal(changes.LOCKED)
        given, rest = now.character.answers.get(self.key), None
        if self.row and isinstance(given, Mapping):
            rest = {row: value for row, value in given.items() if row != self.row} or None
        elif not any(problem.where == self.key for problem in now.sheet.problems) and given:
            raise Refusal("this answer fits; change it instead", self.key)
        return Result(now.character.with_answer(self.key, rest))


@dataclass(frozen=True)
class Finish(Command):
    """Finish for me: answers what is open, and keeps the player's answers that can be paid for.

    With `only`, it answers just the question with that key. `settings` are those of an order.
    """

    only: str = ""
    settings: Mapping[str, object] = field(default_factory=dict)
    rng: Random = field(default_factory=Random, compare=False)

    def target(self, opened: Opened) -> object:
        return opened.sheet.finished

    def run(self, opened: Opened) -> Result:
        now = opened.now
        if opened.changes:
            raise Refusal(WAITING)
        if now.character.locked:
            raise Refusal(changes.LOCKED)
        if self.only:
            if (question := now.question(self.only)) is None:
                raise Refusal("that question is not being asked now")
            return self._answer_one(now, question)
        made, put_back = self._finished(now, now.character), ""
        if made.sheet.problems:
            made, put_back = within_budgets(now, evaluate(now.rules, made.character))
        if put_back and not made.sheet.finished:
            # A skill that was put back may have been the way into a later career.
            made = self._finished(now, made.character)
        character = displacing.filled_in(now, made.character)
        if made.sheet.problems:
            left = f"Your choices stay, so this is yours to mend: {made.sheet.problems[0].message}."
            return Result(character, f"{put_back} {left}".strip())
        if put_back:
            return Result(character, put_back)
        if character == now.character:
            return Result(character, "There was nothing left to fill in.")
        begun = [each for each in now.questions if each.kind == "allocate" and each.answer]
        if added := [each for each in begun if character.answers.get(each.key) != each.answer]:
            where = listed(f"“{each.prompt}”" for each in added)
            return Result(character, f"Spent what was left in {where}, on top of what you had.")
        return Result(character)

    def _answer_one(self, now: Evaluation, question: Question) -> Result:
        """Chooses afresh for one question. An allocation keeps its points, and is added to."""
        adding = question.kind == "allocate"
        start = now.character if adding else now.character.with_answer(question.key, None)
        given = self._finished(now, start).character.answers.get(question.key)
        if given is None or (adding and given == question.answer):
            raise Refusal("this one is yours to answer, or to leave as it is")
        return Result(*changes.answer(now, question.key, given))

    def _finished(self, now: Evaluation, start: Character) -> Evaluation:
        """`start` with every gap filled.

        The player's answers may fit one random way of going on and not another. So this takes the
        first try that adds no problem and changes no die's meaning, or else the best try.
        """
        order = Order(now.rules, self.settings, start=start)
        if self.only:
            # Only this answer will be kept, so it must not count on any other being filled in.
            order.settled = {question.key for question in now.questions} - {self.only}
        old_problems = {problem.id for problem in now.sheet.problems}
        before_dice = keys_before_dice(now)
        tries = []
        for _ in range(_TRIES_AT_FINISHING):
            made = order.character(self.rng.getrandbits(64))
            alters_dice = False
            if before_dice and not self.only:
                alters_dice = not dice_stand(now, evaluate(now.rules, made.character))
            if alters_dice:
                # From now on, leave optional points unspent, so that the dice mean what they did.
                order.settled = before_dice - {each.key for each in now.questions if each.open}
            elif {problem.id for problem in made.sheet.problems} <= old_problems:
                return made
            faults = alters_dice, len(made.sheet.problems)
            tries.append((faults, made))
        _, best = min(tries, key=lambda each: each[0])
        return best


@dataclass(frozen=True)
class Describe(Command):
    """Sets the character's role, player and tags."""

    role: str
    player: str = ""
    tags: str = ""

    def target(self, opened: Opened) -> object:
        return opened.character.role, opened.character.player, opened.character.tags

    def run(self, opened: Opened) -> Result:
        role, tags = cast(Role, match(self.role, ROLES, "role")), read_tags(self.tags)
        character = opened.character
        if role != character.role:
            character = displacing.with_role_overruled(character)
        player, notice = self.player.strip(), ""
        if role == "npc" and player and not character.player:
            notice = "It is still an NPC. Change its role, and its player will have it."
        return Result(replace(character, role=role, player=player, tags=tags), notice)


@dataclass(frozen=True)
class Waive(Command):
    """Waives a problem, or grants an approval. It is stale if the problem's amount has changed."""

    problem: str
    reason: str = ""

    def target(self, opened: Opened) -> object:
        problems = (*opened.now.sheet.problems, *opened.now.sheet.approvals)
        return next((each.amount for each in problems if each.id == self.problem), None)

    def run(self, opened: Opened) -> Result:
        return Result(changes.waive(opened.now, self.problem, self.reason))


@dataclass(frozen=True)
class Unwaive(Command):
    """Takes a waiver back."""

    problem: str

    def target(self, opened: Opened) -> object:
        return any(each.problem == self.problem for each in opened.character.waivers)

    def run(self, opened: Opened) -> Result:
        waivers = opened.character.waivers
        problem = match(self.problem, [each.problem for each in waivers], "waiver")
        left = tuple(each for each in waivers if each.problem != problem)
        return Result(replace(opened.character, waivers=left))


@dataclass(frozen=True)
class Unlock(Command):
    """Opens creation again, for a character whose ledger has locked it."""

    keeps_a_copy = True

    def run(self, opened: Opened) -> Result:
        notice = "Creation is open again. A copy of the character as it was is in the bin."
        return Result(replace(opened.character, unlocked=True), notice)


@dataclass(frozen=True)
class Lock(Command):
    """Locks creation again after `Unlock`."""

    def run(self, opened: Opened) -> Result:
        return Result(replace(opened.character, unlocked=False))


def _with_parents(now: Evaluation, question: Question, answer: Answer) -> Result | None:
    """Gives an answer that takes a barred row, with a first step in the rows above that row.

    For example, taking a speciality also takes its skill. It returns None if the answer takes no
    barred row, or if raising the rows above would not lift the bar.
    """

    def asked_again(answer: Answer) -> Question:
        tried = evaluate(now.rules, now.character.with_answer(question.key, answer))
        return tried.questions[now.questions.index(question)]

    held = {row.id for row in question.rows if row.value}
    rows = asked_again(answer).rows
    row = next((r for r in rows if r.barred and r.value > 0 and r.id not in held), None)
    if row is None or not isinstance(answer, dict):
        return None
    if not (parents := _untaken_parents(rows, row)):
        return None
    whole = {**answer, **stored({each.id: each.step for each in parents}, question.unit)}
    after = asked_again(whole)
    if any(after.row(each.id).barred for each in (*parents, row)):
        return None
    character, restored = changes.answer(now, question.key, whole)
    raised = f"Raised {listed(each.label for each in parents)} too, for {row.label}."
    return Result(character, f"{raised} {restored}".strip())


def _untaken_parents(rows: Sequence[Row], row: Row) -> list[Row]:
    """The rows above this one that must be taken before it, outermost first."""
    parents: list[Row] = []
    for above in reversed(rows[: rows.index(row)]):
        if above.depth < row.depth:
            if not waits_for(row, above):
                break
            parents.insert(0, above)
            row = above
    return parents
