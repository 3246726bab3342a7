"""Dialogues that both builders share: problems, waivers, changed rules and changed files."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from rollsheet.campaign.folder import save_all
from rollsheet.campaign.opening import Opened
from rollsheet.cli.builder.base import Builder, SaveConflict
from rollsheet.cli.builder.lines import BAD, WARNING
from rollsheet.cli.builder.menu import Item, Menu
from rollsheet.cli.builder.screen import Action, Drawing, Prompt, stacked, words
from rollsheet.core.errors import Refusal
from rollsheet.core.figures import differences
from rollsheet.core.sheet import Problem
from rollsheet.core.words import counted
from rollsheet.editor.accepting import Accept, Keep, Rebuild, can_keep
from rollsheet.editor.building import Forget, Lock, Unlock, Unwaive, Waive
from rollsheet.editor.command import Command, mark


def bullets(lead: str, points: Iterable[object]) -> Drawing:
    """Some words, then a list."""
    return stacked(words(lead), *(words(str(point), lead="  - ") for point in points))


def items(builder: Builder) -> list[Item]:
    """The main menu's items for changed rules and problems, if the character has any."""
    opened, found = builder.opened, []
    if opened.changes:
        note = counted(len(opened.changes), "difference")
        act = partial(changed_rules, builder)
        found.append(Item("The rules have changed", act, note, mark="!", style=WARNING))
    sheet = opened.sheet
    counts = {"to mend": sheet.problems, "to approve": sheet.approvals, "allowed": sheet.waived}
    if note := ", ".join(f"{len(each)} {what}" for what, each in counts.items() if each):
        mark, style = ("!", BAD) if sheet.problems else ("", "")
        act = partial(_problem_list, builder)
        found.append(Item("Problems and approvals", act, note, mark=mark, style=style))
    if departures := opened.departures(builder.campaign.table):
        about = bullets("It was made under other rules than the table has now:", departures)
        act = partial(_rebuild, builder, departures)
        found.append(Item("Rebuild under the table's rules", act, departures[0], about))
    return found


def problems(builder: Builder) -> None:
    """Shows a waiting change of rules, or else the problems."""
    builder.save_typed_text()
    if builder.opened.changes:
        changed_rules(builder)
    else:
        _problem_list(builder)


def changed_rules(builder: Builder) -> None:
    """Shows what the present rules would change, and offers to accept or keep."""
    opened = builder.opened
    draft = opened.is_unfinished_by(opened.require_editable())
    note = "it becomes a draft again" if draft else "the sheet takes the new values"
    choices = [
        Item("Decide later", builder.pop, "until then, no choice or purchase can be made"),
        Item("Accept the change", partial(_start_again, builder, Accept(draft)), note),
    ]
    if can_keep(opened):
        keep = partial(_start_again, builder, Keep())
        choices.append(Item("Keep the old values", keep, "as a referee's entries in the ledger"))
    about = bullets("Under the present rules the sheet would differ:", opened.changes)
    title = "The rules have changed since this character was saved"
    builder.push(Menu(title, choices, about, whole=True))


def unlock(builder: Builder, then: Action) -> None:
    """Offers to open a veteran's creation again."""

    def unlocked() -> None:
        said = builder.do(Unlock(), "unlocking creation")
        then()
        builder.say(said)

    about = words(
        "The ledger has entries, which were made on these answers. If you unlock creation, an "
        "entry that no longer fits is kept and flagged. A copy goes to the bin first."
    )
    choices = [Item("Leave it locked", builder.pop), Item("Unlock creation", unlocked)]
    builder.push(Menu("Creation is locked", choices, about, whole=True))


def relock(builder: Builder) -> None:
    """Closes a veteran's creation."""
    builder.do(Lock(), "locking creation")
    builder.go("")


def conflict(builder: Builder, unsaved: SaveConflict) -> None:
    """Asks what to do about a file that changed on disk. Every choice keeps both versions."""
    campaign, theirs = builder.campaign, builder.opened.path

    def copy() -> Opened:
        mine = campaign.open(campaign.add_copy(builder.opened))
        return save_all([mine.edited(replace(unsaved.character, id=mine.character.id))])[0]

    def carry_on(opened: Opened, said: str) -> None:
        builder.reopen(opened)
        builder.screens = []
        builder.go(builder.place)
        builder.say(said)

    def in_a_copy() -> None:
        mine = copy()
        carry_on(mine, f"Yours is now {mine.path.name}. {theirs.name} is as they left it.")

    def with_theirs() -> None:
        opened = campaign.open(theirs)
        if opened.trouble or opened.character.game != builder.opened.character.game:
            raise Refusal("their version cannot be edited here; carry on in a copy")
        binned = campaign.delete(copy().path)
        carry_on(opened, f"This is their version. Yours is in the bin, as {binned.name}.")

    choices = [
        Item("Carry on in a copy", in_a_copy, "a new file, with your latest change"),
        Item("Load their version", with_theirs, "yours goes to the bin"),
        Item("Go back", builder.pop, "and try again"),
    ]
    about = words(str(unsaved.conflict), BAD)
    builder.push(Menu("Your latest change is not saved", choices, about, whole=True))


def ask_reason(builder: Builder, about: str, then: Callable[[str], None]) -> None:
    """Asks why the referee allows something."""
    lines = words(f"{about}\nThe reason is stored, and printed on the sheet.")
    builder.push(Prompt("Why does the referee allow it?", then, lines))


def _start_again(builder: Builder, command: Command) -> None:
    builder.save_typed_text()
    said = builder.do(command)
    builder.start()
    builder.say(said)


def _rebuild(builder: Builder, departures: Iterable[str]) -> None:
    opened = builder.opened
    rebuild = Rebuild(unfinish=True, seen=mark(Rebuild().target(opened)))
    changes = differences(opened.sheet, rebuild.outcome(opened).sheet)
    act = partial(_start_again, builder, rebuild)
    choices = [
        Item("Leave it as it is", builder.pop),
        Item("Rebuild", act, "the answers stay, and a copy goes to the bin first"),
    ]
    about = bullets("Its rules and its values would change:", [*departures, *changes])
    builder.push(Menu("Rebuild under the table's rules?", choices, about, whole=True))


def _problem_list(builder: Builder) -> None:
    found = []
    for title, group in builder.opened.sheet.problem_lists():
        found.append(Item(title))
        for each in group:
            detail = words(each.message + (f"\nReason: {each.waived}" if each.waived else ""))
            found.append(Item(each.message, partial(_problem, builder, each), detail=detail))
    if found:
        builder.push(Menu("Which one?", found))
    else:
        builder.say("There are no problems.")


def _problem(builder: Builder, problem: Problem) -> None:
    now, choices = builder.now, []

    def change(command: Command, what: str) -> None:
        builder.do(command, f"{what} {problem.message}")
        builder.go(builder.place)
        _problem_list(builder)

    def waive(reason: str) -> None:
        change(Waive(problem.id, reason), "allowing")

    question = now.question(problem.where)
    if question and builder.creating:
        choices.append(Item("Go to it", partial(builder.go, problem.place), question.prompt))
    if problem.waived:
        without = Unwaive(problem.id)
        choices.append(Item("Take the waiver back", partial(change, without, "no longer allowing")))
    elif problem.waivable:
        label = "Approve it" if problem in builder.opened.sheet.approvals else "Waive it"
        ask = partial(ask_reason, builder, problem.message, waive)
        choices.append(Item(label, ask, "as the referee, with a reason"))
    elif problem.where in now.character.answers and not (question and now.character.locked):
        forget = Forget(problem.where, problem.row)
        choices.append(Item("Remove it from the file", partial(change, forget, "removing")))
    elif not question:
        raise Refusal("cancel or correct that entry of the ledger, with `rollsheet advance`")
    builder.push(Menu(problem.message, [*choices, Item("Leave it", builder.pop)]))
