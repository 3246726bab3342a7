"""The ledger: a game's rules for advancement, and how entries are carried out in order."""

import datetime
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from random import Random
from typing import Generic, NamedTuple, Protocol, TypeVar

from rollsheet.core import entries as common
from rollsheet.core import life, limits
from rollsheet.core.belongings import Belongings
from rollsheet.core.character import Entry
from rollsheet.core.dice import Dice, Faces
from rollsheet.core.entries import (
    ADJUST,
    AGE,
    CANCEL,
    CONTACT,
    CORRECTIONS,
    EDIT,
    GEAR,
    KEEP,
    LIFE,
    MONEY,
    NIGHT,
    RANK,
    TRADE,
    Move,
)
from rollsheet.core.errors import BadInput, Refusal
from rollsheet.core.extras import OWN_ITEM
from rollsheet.core.holding import keep
from rollsheet.core.names import unknown
from rollsheet.core.options import OptionValue
from rollsheet.core.pack import Gear, Pack
from rollsheet.core.questions import Advice
from rollsheet.core.sheet import LedgerLine, Problem, Sheet, Stat

Draft = TypeVar("Draft")

BUY = "buy"
"""The kind of entry that buys an `Offer`."""
AWARD = "award"
"""The grant of plain experience, in a game that has it."""


class Offer(NamedTuple):
    """The next step of one trait. `barred` says why it cannot be bought now.

    `name` is the trait's path. `rolls` are the dice to throw once it is paid for, each with its
    purpose. `held` is false for a trait that would be new.
    """

    trait: str
    name: str
    now: str
    then: str
    price: int
    barred: str = ""
    note: str = ""
    held: bool = True
    rolls: Sequence[tuple[str, Dice]] = ()


class Charged(NamedTuple):
    """A purchase in words, with what was really paid, where that is not the quoted price."""

    text: str
    paid: int


@dataclass(frozen=True)
class Grant(Generic[Draft]):
    """A kind of entry that gives something for no price: experience, a lull, months of study.

    `amount` and `quality` name what those numbers count, and `target` what the entry's trait is, if
    it has them. `targets` lists those traits: id to name. A grant that is not `listed` is left out
    of the forms, since only a roll makes it, as when a point is spent on one.
    """

    name: str
    blurb: str
    amount: str = ""
    quality: str = ""
    target: str = ""
    targets: Callable[[Draft], Mapping[str, str]] | None = None
    listed: bool = True


@dataclass(frozen=True, kw_only=True)
class Advancement(Generic[Draft]):
    """A game's rules for growth in play."""

    grants: Mapping[str, Grant[Draft]]
    """Each grant, by its kind of entry."""
    offers: Callable[[Draft], Sequence[Offer]]
    """A step for every trait that the pack or the character has, the barred ones too."""
    offer: Callable[[Draft, str], Offer]
    """The step for one trait id, or for a new path as typed; or `Refusal`."""
    apply: Callable[[Draft, Entry], str | Charged]
    """Carries out a grant or a purchase, in constant time, and returns it in words; or raises
    `Refusal` and changes nothing. It charges `entry.price`, whatever the price would be now, and
    reads options in play from `entry.options`."""
    advise: Callable[[Draft, Offer], Advice | None] | None = None
    """The odds of an offer, before the points are spent."""
    sells_new_traits: bool = True
    """Whether a trait of the player's own naming can be bought."""

    @property
    def listed(self) -> Mapping[str, Grant[Draft]]:
        """The grants that a player is shown."""
        return {kind: grant for kind, grant in self.grants.items() if grant.listed}


class Hooks(Protocol[Draft]):
    """The fields of `Game` that a ledger uses."""

    @property
    def advancement(self) -> Advancement[Draft] | None: ...
    @property
    def adjust(self) -> Callable[[Draft, str, int, str], str] | None: ...
    @property
    def equip(self) -> Callable[[Draft, str, int], bool] | None: ...
    @property
    def item_stats(self) -> Callable[[Draft, Gear], Sequence[Stat]] | None: ...
    @property
    def live(self) -> Callable[[Draft, Entry], bool] | None: ...
    @property
    def traits(self) -> Callable[[Draft], Mapping[str, str]] | None: ...
    @property
    def money(self) -> str: ...


class _Amendment(NamedTuple):
    """An entry that still has to change the sheet, once that is made.

    `moves` are the gear that the game's own rules did not take. `is_in_draft` says that they did
    take a change of age or rank.
    """

    number: int
    entry: Entry
    moves: Sequence[Move]
    is_in_draft: bool


@dataclass(slots=True)
class Ledger(Generic[Draft]):
    """Carries out entries on a draft. One that does not fit is kept, flagged and not counted.

    `options` are those of play, which a purchase records.
    """

    draft: Draft
    game: Hooks[Draft]
    pack: Pack
    options: Mapping[str, OptionValue]
    entries: list[Entry] = field(default_factory=list)
    _lines: list[LedgerLine] = field(default_factory=list)
    _problems: list[Problem] = field(default_factory=list)
    _numbers: dict[str, int] = field(default_factory=dict)
    """The number of each entry that can be corrected, by its id."""
    _for_the_sheet: list[_Amendment] = field(default_factory=list)
    _uncounted: dict[int, str] = field(default_factory=dict)
    """Why each entry that does not count does not, by its number."""

    def replay(self, entries: Sequence[Entry], pending: str = "") -> None:
        """Carries out stored entries. `pending` is the key of any question still unanswered."""
        corrections = self._find_corrections(entries)
        # For each trait: the last of its entries that was corrected, and its latest correction.
        corrected: dict[str, tuple[int, int]] = {}
        for number, entry in enumerate(entries, 1):
            self.entries.append(entry)
            self._lines.append(_line(number, entry))
            by, correction = corrections.get(entry.id, (0, None))
            earlier, latest_correction = corrected.get(entry.trait, (0, 0))
            if correction:
                earlier, latest_correction = number, max(by, latest_correction)
                corrected[entry.trait] = earlier, latest_correction
            if entry.pending not in ("", pending):
                self._uncounted[number] = "no longer counts, since the missing answer was given"
                continue
            if correction and correction.kind == CANCEL:
                self._uncounted[number] = f"cancelled by entry {by}"
                continue
            if correction:
                remark = f"was {entry.amount:,}; corrected by entry {by}"
                self._lines[-1] = self._lines[-1]._replace(remark=remark)
                entry = entry._replace(amount=correction.amount)
            try:
                if entry.kind == BUY and earlier < number < latest_correction:
                    self._require_same_price(entry, earlier)
                self._set_text(number, self._carry_out(number, entry))
            except Refusal as refusal:
                self._flag(number, refusal)

    def _find_corrections(self, entries: Sequence[Entry]) -> dict[str, tuple[int, Entry]]:
        """The last correction of each entry, with its number, by the id of the entry."""
        corrections = {}
        for number, entry in enumerate(entries, 1):
            if entry.kind in CORRECTIONS:
                if entry.corrects in self._numbers:
                    corrections[entry.corrects] = number, entry
            elif entry.id:
                self._numbers[entry.id] = number
        return corrections

    def enter(self, entry: Entry) -> None:
        """Adds a grant or purchase for a policy; or raises `Refusal` and adds nothing."""
        number = len(self.entries) + 1
        outcome = self._carry_out(number, entry)
        self.entries.append(entry)
        self._lines.append(_line(number, entry))
        self._set_text(number, outcome)

    def buy(self, offer: Offer, rng: Random) -> None:
        """Takes up an offer for a policy, rolling any dice."""
        self.enter(purchase(self.options, offer, [dice.roll(rng) for _, dice in offer.rolls]))

    def written_on(self, sheet: Sheet) -> Sheet:
        """Puts the ledger on the sheet: its lines, its problems, and its changes to money
        and gear."""
        # A kept value may be the money or a listing, so those are written out before it.
        for are_kept, run in groupby(self._for_the_sheet, lambda each: each.entry.kind == KEEP):
            belongings = Belongings(sheet, self.game.money, self.pack, self._item_stats)
            for amendment in run:
                number, entry = amendment.number, amendment.entry
                try:
                    if are_kept:
                        sheet, text = keep(sheet, entry.trait, entry.value)
                    else:
                        text = self._amend(sheet, belongings, amendment)
                    self._set_text(number, text)
                except Refusal as refusal:
                    self._flag(number, refusal)
            belongings.write()
        names = self.game.traits(self.draft) if self.game.traits and self._uncounted else {}
        for number, remark in self._uncounted.items():
            line = self._lines[number - 1]
            text = self._uncounted_text(self.entries[number - 1], names, sheet)
            if line.price:
                remark += f"; its price of {line.price:,} is not charged"
            self._lines[number - 1] = line._replace(text=text, price=0, remark=remark)
        sheet.ledger, sheet.problems = self._lines, [*sheet.problems, *self._problems]
        return sheet

    def _carry_out(self, number: int, entry: Entry) -> str | Charged:
        if entry.kind in CORRECTIONS:
            if (earlier := self._numbers.get(entry.corrects, number)) >= number:
                raise Refusal(f"there is no earlier entry {entry.corrects} that can be corrected")
            if entry.kind == CANCEL:
                return f"Cancelled entry {earlier}"
            return f"Corrected the amount of entry {earlier} to {entry.amount:,}"
        game, kind = self.game, entry.kind
        if game.advancement and (kind == BUY or kind in game.advancement.grants):
            return game.advancement.apply(self.draft, entry)
        if kind == NIGHT:
            return common.in_words(entry, "")
        if kind == ADJUST and game.adjust:
            return game.adjust(self.draft, entry.trait, entry.amount, _source(number, entry))
        if kind not in (ADJUST, MONEY, GEAR, KEEP, TRADE, EDIT, *LIFE):
            games_kinds = [BUY, *game.advancement.grants] if game.advancement else []
            raise Refusal(
                unknown(
                    kind, [*games_kinds, ADJUST, MONEY, GEAR, TRADE, *LIFE, *CORRECTIONS], "kind"
                )
            )
        moves = [move for move in common.moves(entry) if not self._is_equipped(entry, move)]
        is_in_draft = bool(kind in (AGE, RANK) and game.live and game.live(self.draft, entry))
        self._for_the_sheet.append(_Amendment(number, entry, moves, is_in_draft))
        return ""

    def _is_equipped(self, entry: Entry, move: Move) -> bool:
        """Offers gear to the game's own rules, unless it has its own statistics. Says if they took
        it."""
        is_own = move.item.startswith(OWN_ITEM) if move.item else bool(entry.figures)
        if is_own or self.game.equip is None:
            return False
        return self.game.equip(self.draft, move.name, move.quantity)

    def _item_stats(self, gear: Gear) -> Sequence[Stat]:
        return self.game.item_stats(self.draft, gear) if self.game.item_stats else ()

    def _amend(self, sheet: Sheet, belongings: Belongings, amendment: _Amendment) -> str:
        number, entry, moves, is_in_draft = amendment
        source = _source(number, entry)
        if entry.kind == ADJUST:
            return common.adjust(sheet, entry, source)
        if entry.kind == MONEY:
            belongings.require_money(entry.amount)
            belongings.pay(entry.amount, source)
        elif entry.kind == CONTACT:
            belongings.meet(entry)
        elif entry.kind in LIFE and not is_in_draft:
            life.write_on(sheet, entry)
        elif moves:
            belongings.carry_out(entry, moves)
        if entry.kind == TRADE and entry.money:
            # The gear has changed hands, so a trade that overspends stands, as a problem.
            try:
                belongings.require_money(entry.money)
            except Refusal as refusal:
                problem = Problem(overspent_id(entry.id), f"ledger.{number}", refusal.cause)
                self._problems.append(problem)
            belongings.pay(entry.money, f"ledger entry {number}")
        return common.in_words(entry, belongings.unit)

    def _require_same_price(self, purchase: Entry, earlier: int) -> None:
        """Refuses a purchase whose price has changed, now that an earlier entry is corrected."""
        if self.game.advancement is None:
            return
        offer = self.game.advancement.offer(self.draft, purchase.trait)
        if offer.price != purchase.price:
            raise Refusal(
                f"it was priced on top of entry {earlier}; {offer.name} would now go from "
                f"{offer.now} to {offer.then}, for {offer.price:,}. Cancel it and buy again"
            )

    def _uncounted_text(self, entry: Entry, names: Mapping[str, str], sheet: Sheet) -> str:
        """Describes what an entry that does not count would have done."""
        stat = sheet.trait(entry.trait)
        name = stat.key if stat else names.get(entry.trait, entry.trait)
        if grant := self.game.advancement and self.game.advancement.grants.get(entry.kind):
            return f"{grant.name}: {entry.amount:,} {name}".strip() if grant.amount else grant.name
        if entry.kind in (MONEY, GEAR, TRADE, EDIT, NIGHT, *LIFE):
            return common.in_words(entry, common.purse(sheet, self.game.money).unit)
        if entry.kind == KEEP:
            return "A kept value"
        change = f" by {entry.amount:+,}" if entry.kind == ADJUST else ""
        return f"{entry.kind.capitalize()} {name}{change}".strip()

    def _set_text(self, number: int, outcome: str | Charged) -> None:
        line = self._lines[number - 1]
        text, paid = (outcome, line.price) if isinstance(outcome, str) else outcome
        self._lines[number - 1] = LedgerLine(
            number, line.date, text, paid, line.reason, line.remark, line.id
        )

    def _flag(self, number: int, refusal: Refusal) -> None:
        self._uncounted[number] = f"not counted: {refusal.cause}"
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


def overspent_id(entry_id: str) -> str:
    """The id of the problem of a trade that paid more than there was, which a waiver can cite."""
    return f"ledger.{entry_id}:overspent"


def require_amount_in_limit(entry: Entry, corrected: Entry | None) -> None:
    """Refuses an amount that is too great for the entry's kind, or for the one that it corrects."""
    kind = (corrected or entry).kind
    most = limits.LEVEL if kind in (ADJUST, GEAR, TRADE, EDIT, AGE) else limits.NUMBER
    if abs(entry.amount) > most:
        raise BadInput(f"is at most {most:,}, not {entry.amount:,}", "amount")


def _line(number: int, entry: Entry) -> LedgerLine:
    return LedgerLine(number, entry.day, "", entry.price, entry.reason, "", entry.id)


def _source(number: int, entry: Entry) -> str:
    return f"referee: {entry.reason}" if entry.reason else f"ledger entry {number}"
