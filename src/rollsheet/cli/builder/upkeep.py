"""Dialogues that both sittings share: problems, waivers, changed rules and changed files."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial

from rollsheet.campaign.opening import Opened
from rollsheet.cli.builder.lines import BAD, WARNING, Line, wrap
from rollsheet.cli.builder.menu import Item, Menu
from rollsheet.cli.builder.screen import Action, Drawing, Prompt, words
from rollsheet.cli.builder.sitting import Sitting, Unsaved
from rollsheet.core.character import Character
from rollsheet.core.errors import Refusal
from rollsheet.core.sheet import Problem
from rollsheet.core.words import counted
from rollsheet.editor import changes


def bullets(lead: str, points: Iterable[object]) -> Drawing:
    """Some words, then a list."""
    listed = [str(point) for point in points]

    def lines(width: int) -> list[Line]:
        return wrap(lead, width) + [line for p in listed for line in wrap(p, width, lead="  - ")]

    return lines


def greet(sitting: Sitting) -> None:
    """Raises a waiting change of rules before anything else."""
    if sitting.opened.changes:
        changed_rules(sitting)


def items(sitting: Sitting) -> list[Item]:
    """What a main menu offers for the state that the file is in."""
    opened, found = sitting.opened, []
    if opened.changes:
        note = counted(len(opened.changes), "difference")
        act = partial(changed_rules, sitting)
        found.append(Item("The rules have changed", act, note, mark="!", style=WARNING))
    sheet = opened.sheet
    counts = (
        (sheet.problems, "to mend"),
        (sheet.approvals, "to approve"),
        (sheet.waived, "allowed"),
    )
    if note := ", ".join(f"{len(each)} {what}" for each, what in counts if each):
        mark, style = ("!", BAD) if sheet.problems else ("", "")
        act = partial(_problem_list, sitting)
        found.append(Item("Problems and approvals", act, note, mark=mark, style=style))
    if departures := sitting.campaign.table.departures(opened.character):
        about = bullets("It was made under other rules than the table has now:", departures)
        act = partial(_rebuild, sitting, about)
        found.append(Item("Rebuild under the table's rules", act, departures[0], about))
    return found


def problems(sitting: Sitting) -> None:
    """Shows a waiting change of rules, or else the problems."""
    sitting.keep_writing()
    if sitting.opened.changes:
        changed_rules(sitting)
    else:
        _problem_list(sitting)


def changed_rules(sitting: Sitting) -> None:
    """Shows what the present rules would change, and offers to accept or keep."""
    accept, opened = sitting.campaign.accept, sitting.opened
    take = _overhaul(sitting, accept, "The change is accepted.")
    keep = _overhaul(sitting, partial(accept, keep=True), "The old values are kept.")
    choices = [
        Item("Decide later", sitting.pop, "until then, no choice or purchase can be made"),
        Item("Accept the change", take, "the sheet takes the new values"),
    ]
    if opened.sheet.finished or opened.character.ledger:
        choices.append(Item("Keep the old values", keep, "as a referee's entries in the ledger"))
    about = bullets("Under the present rules the sheet would differ:", opened.changes)
    _ask(sitting, "The rules have changed since this character was saved", choices, about)


def unlock(sitting: Sitting, then: Action) -> None:
    """Offers to open a veteran's creation again."""

    def unlocked() -> None:
        sitting.overhaul(sitting.campaign.unlock)
        then()
        sitting.say("Unlocked. A copy of the character as it was is in the bin.")

    about = words(
        "The ledger has entries, which were made on these answers. If you unlock creation, an "
        "entry that no longer fits is kept and flagged. A copy goes to the bin first."
    )
    choices = [Item("Leave it locked", sitting.pop), Item("Unlock creation", unlocked)]
    _ask(sitting, "Creation is locked", choices, about)


def relock(sitting: Sitting) -> None:
    """Closes a veteran's creation."""
    sitting.save(replace(sitting.opened.character, unlocked=False), "locking creation")
    sitting.go("")


def conflict(sitting: Sitting, unsaved: Unsaved) -> None:
    """Offers ways on from a file that changed on disk. Each keeps both versions."""
    campaign, theirs = sitting.campaign, sitting.opened.path

    def copy() -> Opened:
        path = campaign.add_copy(sitting.opened)
        return campaign.save(campaign.open(path), unsaved.character)

    def carry_on(opened: Opened, said: str) -> None:
        sitting.reopen(opened)
        sitting.screens = []
        sitting.go(sitting.place)
        sitting.say(said)

    def in_a_copy() -> None:
        mine = copy()
        carry_on(mine, f"Yours is now {mine.path.name}. {theirs.name} is as they left it.")

    def with_theirs() -> None:
        opened = campaign.open(theirs)
        if opened.trouble or opened.character.game != sitting.opened.character.game:
            raise Refusal("their version cannot be edited here; carry on in a copy")
        binned = campaign.delete(copy().path)
        carry_on(opened, f"This is their version. Yours is in the bin, as {binned.name}.")

    choices = [
        Item("Carry on in a copy", in_a_copy, "a new file, with your latest change"),
        Item("Load their version", with_theirs, "yours goes to the bin"),
        Item("Go back", sitting.pop, "and try again"),
    ]
    _ask(sitting, "Your latest change is not saved", choices, words(str(unsaved.conflict), BAD))


def ask_reason(sitting: Sitting, title: str, about: str, then: Callable[[str], None]) -> None:
    """Asks why the referee allows something."""
    lines = words(f"{about}\nThe reason is stored, and printed on the sheet.")
    sitting.push(Prompt(title, then, lines))


def _ask(sitting: Sitting, title: str, choices: list[Item], about: Drawing) -> None:
    menu = Menu(title, choices, about)
    menu.whole = True
    sitting.push(menu)


def _overhaul(sitting: Sitting, change: Callable[[Opened], Opened], said: str) -> Action:
    def act() -> None:
        sitting.overhaul(change)
        sitting.start()
        sitting.say(said)

    return act


def _rebuild(sitting: Sitting, about: Drawing) -> None:
    rebuild = _overhaul(sitting, sitting.campaign.rebuild, "Rebuilt under the table's rules.")
    choices = [
        Item("Leave it as it is", sitting.pop),
        Item("Rebuild", rebuild, "the answers stay, and a copy goes to the bin first"),
    ]
    _ask(sitting, "Rebuild under the table's rules?", choices, about)


def _problem_list(sitting: Sitting) -> None:
    found = []
    for title, group in sitting.opened.sheet.problem_lists():
        found.append(Item(title))
        for each in group:
            detail = words(each.message + (f"\nReason: {each.waived}" if each.waived else ""))
            found.append(Item(each.message, partial(_problem, sitting, each), detail=detail))
    if found:
        sitting.push(Menu("Which one?", found))
    else:
        sitting.say("There are no problems.")


def _problem(sitting: Sitting, problem: Problem) -> None:
    now, choices = sitting.now, []

    def change(character: Character, what: str) -> None:
        sitting.save(character, f"{what} {problem.message}")
        sitting.go(sitting.place)
        _problem_list(sitting)

    def waive(reason: str) -> None:
        change(changes.waive(now, problem.id, reason), "allowing")

    question = now.question(problem.where)
    if question and sitting.creating:
        choices.append(Item("Go to it", partial(sitting.go, problem.place), question.prompt))
    if problem.waived:
        without = changes.unwaive(now.character, problem.id)
        choices.append(Item("Take the waiver back", partial(change, without, "no longer allowing")))
    elif problem.waivable:
        label = "Approve it" if problem in sitting.opened.sheet.approvals else "Waive it"
        ask = partial(ask_reason, sitting, "Why does the referee allow it?", problem.message, waive)
        choices.append(Item(label, ask, "as the referee, with a reason"))
    elif problem.where in now.character.answers and not (question and now.character.locked):
        given, rest = now.character.answers[problem.where], None
        if problem.row and isinstance(given, Mapping):
            rest = {row: value for row, value in given.items() if row != problem.row}
        without = now.character.with_answer(problem.where, rest)
        choices.append(Item("Remove it from the file", partial(change, without, "removing")))
    elif not question:
        raise Refusal("cancel or correct that entry of the ledger, with `rollsheet advance`")
    sitting.push(Menu(problem.message, [*choices, Item("Leave it", sitting.pop)]))
