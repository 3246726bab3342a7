"""The ledger: a character's entries, carried out in order on its draft."""

import datetime
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Generic, TypeVar

from rollsheet.core import limits
from rollsheet.core.advancement import BUY, Advancement, Charged, Offer
from rollsheet.core.amendments import ADJUST, GEAR, KEEP, MONEY, amend, describe_gear
from rollsheet.core.character import Entry
from rollsheet.core.dice import Faces
from rollsheet.core.errors import Refusal
from rollsheet.core.names import unknown
from rollsheet.core.options import OptionValue
from rollsheet.core.sheet import LedgerLine, Problem, Sheet

Draft = TypeVar("Draft")

AMEND = "correct"
"""The kind of entry that gives an earlier one another amount."""
CANCEL = "cancel"
"""The kind of entry that strikes out an earlier one."""
CORRECTIONS = (AMEND, CANCEL)


class Ledger(Generic[Draft]):
    """Carries out entries on a draft. One that does not fit is kept, flagged and not counted."""

    def __init__(
        self,
        draft: Draft,
        advancement: Advancement[Draft] | None,
        adjust: Callable[[Draft, str, int, str], str] | None,
        equip: Callable[[Draft, str, int], bool] | None,
        money: str,
        options: Mapping[str, OptionValue],
    ) -> None:
        self.draft = draft
        self._advancement, self._adjust, self._equip = advancement, adjust, equip
        self._money, self._options = money, options
        self.entries: list[Entry] = []
        self._lines: list[LedgerLine] = []
        self._problems: list[Problem] = []
        self._for_the_sheet: list[tuple[int, Entry]] = []

    def replay(self, entries: Sequence[Entry], pending: str = "") -> None:
        """Carries out stored entries, after a creation that waits at the question `pending`.

        The last correction of an entry is the one that holds.
        """
        corrections = {
            entry.corrects: (number, entry)
            for number, entry in enumerate(entries, 1)
            if entry.kind in CORRECTIONS and _corrects_an_earlier(entry, number, entries)
        }
        for number, entry in enumerate(entries, 1):
            self.entries.append(entry)
            line = _line(number, entry, f"{entry.kind} {entry.trait}".strip())
            if entry.pending not in ("", pending):
                self._lines.append(line._replace(remark="lapsed, as creation has moved on"))
                continue
            if number in corrections:
                by, correction = corrections[number]
                if correction.kind == CANCEL:
                    self._lines.append(line._replace(remark=f"cancelled by entry {by}"))
                    continue
                line = line._replace(remark=f"was {entry.amount:,}; corrected by entry {by}")
                entry = entry._replace(amount=correction.amount)
            self._lines.append(line)
            try:
                self._lines[-1] = _worded(line, self._carry_out(number, entry))
            except Refusal as refusal:
                self._flag(number, refusal)

    def enter(self, entry: Entry) -> None:
        """Adds a grant or purchase for a policy; or raises `Refusal` and adds nothing."""
        number = len(self.entries) + 1
        self._lines.append(_worded(_line(number, entry, ""), self._carry_out(number, entry)))
        self.entries.append(entry)

    def buy(self, offer: Offer, rng: Random) -> None:
        """Takes up an offer for a policy, rolling any dice."""
        self.enter(purchase(self._options, offer, [dice.roll(rng) for _, dice in offer.rolls]))

    def write_on(self, sheet: Sheet) -> list[Problem]:
        """Puts the ledger on the sheet, makes the changes that need no rules, and gives flags."""
        for number, entry in self._for_the_sheet:
            try:
                text = amend(sheet, entry, self._money, _source(number, entry))
                self._lines[number - 1] = self._lines[number - 1]._replace(text=text)
            except Refusal as refusal:
                self._flag(number, refusal)
        sheet.ledger = self._lines
        return self._problems

    def _carry_out(self, number: int, entry: Entry) -> str | Charged:
        advancement = self._advancement
        if entry.kind in CORRECTIONS:
            if not _corrects_an_earlier(entry, number, self.entries):
                raise Refusal(f"there is no earlier entry {entry.corrects} that can be corrected")
            if entry.kind == CANCEL:
                return f"Cancelled entry {entry.corrects}"
            return f"Corrected the amount of entry {entry.corrects} to {entry.amount:,}"
        if entry.kind == ADJUST and self._adjust:
            return self._adjust(self.draft, entry.trait, entry.amount, _source(number, entry))
        if (
            entry.kind == GEAR
            and self._equip
            and self._equip(self.draft, entry.trait, entry.amount)
        ):
            return describe_gear(entry)
        if entry.kind in (ADJUST, MONEY, GEAR, KEEP):
            self._for_the_sheet.append((number, entry))
            return f"{entry.kind} {entry.trait}".strip()
        kinds = [BUY, *advancement.grants] if advancement else []
        if advancement and entry.kind in kinds:
            return advancement.apply(self.draft, entry)
        raise Refusal(unknown(entry.kind, [*kinds, ADJUST, MONEY, GEAR, *CORRECTIONS], "kind"))

    def _flag(self, number: int, refusal: Refusal) -> None:
        line = self._lines[number - 1]
        self._lines[number - 1] = line._replace(remark=f"not counted: {refusal.cause}")
        where = f"ledger.{number}"
        self._problems.append(Problem(f"{where}:misfit", where, refusal.cause, waivable=False))


def purchase(
    options: Mapping[str, OptionValue],
    offer: Offer,
    dice: Sequence[Faces],
    date: datetime.date | None = None,
) -> Entry:
    """The entry that takes up an offer at the price quoted, or `Refusal` if it is barred."""
    if offer.barred:
        raise Refusal(offer.barred, offer.name)
    return Entry(BUY, date, offer.trait, price=offer.price, dice=tuple(dice), options=options)


def limit_on_amount(entry: Entry) -> int:
    """The greatest amount that an entry of this kind may have."""
    return limits.LEVEL if entry.kind in (ADJUST, GEAR) else limits.NUMBER


def _corrects_an_earlier(entry: Entry, number: int, entries: Sequence[Entry]) -> bool:
    return 0 < entry.corrects < number and entries[entry.corrects - 1].kind not in CORRECTIONS


def _line(number: int, entry: Entry, text: str) -> LedgerLine:
    return LedgerLine(number, str(entry.date or "before play"), text, entry.price, entry.reason)


def _worded(line: LedgerLine, outcome: str | Charged) -> LedgerLine:
    if isinstance(outcome, str):
        return line._replace(text=outcome)
    return line._replace(text=outcome.text, price=outcome.paid)


def _source(number: int, entry: Entry) -> str:
    return f"referee: {entry.reason}" if entry.reason else f"ledger entry {number}"
