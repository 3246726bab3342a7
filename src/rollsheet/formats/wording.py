"""Parts of a sheet in the words that the PDF, Markdown and the spreadsheet share."""

from rollsheet.core.sheet import Budget, LedgerLine, Sheet, show, show_sum


def problem_messages(sheet: Sheet) -> list[tuple[str, list[str]]]:
    """Problems, approvals and waivers: a title and messages for each kind that the sheet has."""
    return [
        (title, [p.message + (f" (waived: {p.waived})" if p.waived else "") for p in problems])
        for title, problems in sheet.problem_lists()
    ]


def budget_working(budget: Budget) -> str:
    """`9 spent = 6 (attributes) + 3 (skills)`, or nothing."""
    if not budget.working:
        return ""
    return f"{show(budget.spent, budget.unit)} spent = {show_sum(budget.working, budget.unit)}"


def ledger_note(line: LedgerLine) -> str:
    """An entry's reason, and any remark on it."""
    return "; ".join(filter(None, [line.reason, line.remark]))
