"""The commands that write in the ledger."""

import datetime
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random

from rollsheet.campaign.opening import WAITING, Opened
from rollsheet.core import limits
from rollsheet.core.character import Entry, new_id
from rollsheet.core.dice import read_die_code
from rollsheet.core.entries import ADJUST, CANCEL, CORRECT, CORRECTIONS, MONEY, NIGHT
from rollsheet.core.errors import BadInput, Conflict, Refusal, Repeated, located
from rollsheet.core.evaluate import Evaluation, evaluate
from rollsheet.core.ledger import BUY, Offer
from rollsheet.core.names import match, names_of
from rollsheet.core.options import read_options
from rollsheet.core.sheet import PIPS
from rollsheet.core.words import plain
from rollsheet.editor import changes
from rollsheet.editor.command import Command, Result
from rollsheet.editor.typed_input import find_trait, read_money, read_number


@dataclass(frozen=True, kw_only=True)
class LedgerCommand(Command):
    """A command that adds an entry to the ledger.

    The entry gets this `id`. Front ends pass their request's id, so that a repeat is refused.
    """

    id: str = field(default_factory=new_id)
    date: str = ""
    reason: str = ""

    def require_new(self, opened: Opened) -> None:
        """Raises `Repeated` if the ledger has this entry already."""
        if opened.character.entry(self.id):
            raise Repeated("that is in the ledger already, so nothing more was entered")

    def run(self, opened: Opened) -> Result:
        self.require_new(opened)
        after = opened.edited(changes.enter(opened.now, self.dated(self.entry(opened.now))))
        return Result(after, after.sheet.ledger[-1].text)

    def dated(self, entry: Entry) -> Entry:
        """The entry with this command's id, date and reason."""
        try:
            date = datetime.date.fromisoformat(self.date.strip() or str(datetime.date.today()))
        except ValueError:
            raise BadInput("expected a date such as 2026-05-17", "date") from None
        if len(self.reason.strip()) > limits.TEXT_LENGTH:
            raise BadInput(f"a text is at most {limits.TEXT_LENGTH:,} characters", "reason")
        return entry._replace(id=self.id, date=date, reason=self.reason.strip())

    @abstractmethod
    def entry(self, now: Evaluation) -> Entry:
        """The entry to add, without its id, date and reason."""


@dataclass(frozen=True)
class Grant(LedgerCommand):
    """One of the game's own entries, such as an award, a game night or months of study."""

    kind: str
    amount: str = ""
    trait: str = ""
    quality: str = ""

    def entry(self, now: Evaluation) -> Entry:
        game = now.rules.game
        if self.kind == NIGHT and not game.awards_nights:
            if read_number(self.amount or "0", "amount", limits.NUMBER):
                raise Refusal(f"{game.name} has no experience points; end the night with 0")
            return Entry(NIGHT)
        if game.advancement is None:
            raise Refusal(f"{game.name} has no experience; a referee can adjust a trait")
        kind = match(self.kind, names_of(game.advancement.grants), "kind of entry")
        grant, trait = game.advancement.grants[kind], self.trait.strip()
        for part, typed, meaning in (
            ("amount", self.amount, grant.amount),
            ("trait", trait, grant.target),
            ("quality", self.quality, grant.quality),
        ):
            if meaning and not typed.strip():
                raise BadInput(f"needs its {part}: {meaning}", grant.name)
            if typed.strip() and not meaning:
                raise BadInput(f"takes no {part}", grant.name)
        if trait and grant.targets:
            trait = find_trait(now, trait, grant.targets(now.draft), new="/" in trait)
        amount = read_number(self.amount or "0", "amount", limits.NUMBER)
        quality = read_number(self.quality or "0", "quality")
        if kind == NIGHT and amount < 0:
            raise BadInput("an award cannot be below zero; correct the earlier entry instead")
        return Entry(kind, trait=trait, amount=amount, quality=quality)


@dataclass(frozen=True)
class Buy(LedgerCommand):
    """Buys the next step of each trait in turn. `seen` covers the offer for the first.

    `dice` has one text of real dice for each roll that the purchases need; an empty text is rolled
    here. `new` allows a trait of the player's own naming. `options` are house rules of play for
    these purchases alone.
    """

    traits: Sequence[str]
    dice: Sequence[str] = ()
    new: bool = False
    options: Mapping[str, str] = field(default_factory=dict)
    rng: Random = field(default_factory=Random, compare=False)

    def target(self, opened: Opened) -> object:
        offer = self._offer(opened.now, self.traits[0])
        return offer.now, offer.price

    def entry(self, now: Evaluation) -> Entry:
        return Entry(BUY, trait=self._offer(now, self.traits[0]).trait)

    def run(self, opened: Opened) -> Result:
        self.require_new(opened)
        if opened.changes:
            raise Refusal(WAITING)
        dated = self.dated(Entry(BUY))
        typed, after = list(self.dice), opened
        for place, trait in enumerate(self.traits):
            now = under_options(after.now, self.options)
            offer = self._offer(now, trait)
            if self.dice and len(typed) < len(offer.rolls):
                wanted = "; ".join(f"{purpose} ({dice})" for purpose, dice in offer.rolls)
                raise BadInput(f"give dice once for each roll: {wanted}", offer.name)
            thrown = []
            for _, dice in offer.rolls:
                faces = typed.pop(0).strip() if typed else ""
                thrown.append(dice.read(faces) if faces else dice.roll(self.rng))
            entry_id = self.id if place == 0 else new_id()
            bought = changes.buy(now, offer, thrown, dated.date, dated.reason, entry_id)
            after = after.edited(bought)
        if typed:
            raise BadInput("there are more dice than the purchases need")
        return Result(after, after.sheet.ledger[-1].text)

    def _offer(self, now: Evaluation, typed: str) -> Offer:
        return find_offer(now, typed, self.new)


@dataclass(frozen=True)
class Adjust(LedgerCommand):
    """A referee's change to a trait. It needs its sign, because `2` could mean "becomes 2"."""

    trait: str
    change: str
    new: bool = False

    def entry(self, now: Evaluation) -> Entry:
        # Only a game that adjusts by its own rules can take a new name.
        trait = find_trait(now, self.trait, now.traits(), self.new and bool(now.rules.game.adjust))
        typed = plain(self.change).strip()
        if typed[:1] not in ("+", "-"):
            raise BadInput(f"give the change with its sign, as in +1 or -1, not {typed[:60]!r}")
        if "d" in typed.lower() and is_in_dice(now, trait):
            pips = read_die_code(typed[1:])
            amount = -pips if typed.startswith("-") else pips
        else:
            amount = read_number(typed, now.traits().get(trait, trait))
        return Entry(ADJUST, trait=trait, amount=amount)


@dataclass(frozen=True)
class Pay(LedgerCommand):
    """Money received, or with a minus paid."""

    amount: str

    def entry(self, now: Evaluation) -> Entry:
        return Entry(MONEY, amount=read_money(now, self.amount))


@dataclass(frozen=True)
class Correct(LedgerCommand):
    """Gives the earlier entry with this number another amount."""

    number: str
    amount: str

    def entry(self, now: Evaluation) -> Entry:
        earlier = _entry_numbered(now, self.number)
        if earlier.kind == MONEY:
            with located("amount"):
                amount = read_money(now, self.amount)
        else:
            amount = read_number(self.amount, "amount", limits.NUMBER)
        return Entry(CORRECT, amount=amount, corrects=earlier.id)


@dataclass(frozen=True)
class Cancel(LedgerCommand):
    """Strikes out the earlier entry with this number."""

    number: str

    def entry(self, now: Evaluation) -> Entry:
        return Entry(CANCEL, corrects=_entry_numbered(now, self.number).id)


def require_one_entry(everyone: Sequence[Opened], typed: str) -> None:
    """Refuses an entry's number unless it means the same entry, such as one night, for them all."""
    ids = set()
    for opened in everyone:
        with located(opened.path):
            ids.add(_entry_numbered(opened.now, typed).id)
    if len(ids) > 1:
        raise Refusal(
            f"entry {typed} is not the same entry in each ledger, so nothing was changed. "
            "Run the command for each character; --list shows their numbers"
        )


def _entry_numbered(now: Evaluation, typed: str) -> Entry:
    """The entry with the number that a user typed, if it can be corrected or cancelled."""
    number, ledger = read_number(typed, "entry"), now.character.ledger
    if not 0 < number <= len(ledger) or ledger[number - 1].kind in CORRECTIONS:
        raise Refusal(f"there is no earlier entry {number} that can be corrected")
    return ledger[number - 1]


@dataclass(frozen=True)
class TakeBack(Command):
    """Removes the ledger's last entry. If `entry` is given, the last one must have that id."""

    entry: str = ""

    def run(self, opened: Opened) -> Result:
        if self.entry and opened.character.entry(self.entry) is None:
            return Result(opened, "That entry has been taken back already.")
        without, lines = changes.take_back(opened.now), opened.sheet.ledger
        if other := opened.character.ledger[-1].other:
            raise Refusal(f"that was a trade with {other}, so trade it back instead")
        if self.entry not in ("", opened.character.ledger[-1].id):
            raise Conflict("has a later entry now; take that back first, or cancel this one")
        return Result(without, f"Took back: {lines[-1].text}" if lines else "Took it back.")


def find_offer(now: Evaluation, typed: str, new: bool) -> Offer:
    """The offer for the next step of the trait that was typed."""
    advancement = now.rules.game.advancement
    names = {offer.trait: offer.name for offer in now.offers()}
    if advancement is None or not names:
        return now.quote(typed)
    if advancement.sells_new_traits:
        return now.quote(find_trait(now, typed, names, new))
    # Traits that are not for sale are matched too, so that the game can say why they are not.
    return now.quote(find_trait(now, typed, {**now.traits(), **names}))


def is_in_dice(now: Evaluation, trait: str) -> bool:
    """Whether a trait is written as a die code. For one that is not held, the attributes decide."""
    if held := now.sheet.trait(trait):
        return held.unit == PIPS
    return any(stat.unit == PIPS for stat in now.sheet.attributes)


def under_options(now: Evaluation, options: Mapping[str, str]) -> Evaluation:
    """The character evaluated with these house rules of play in place of the campaign's."""
    given = read_options(now.rules.game.options, options)
    if fixed := [name for name in given if name in now.rules.creation_options]:
        raise BadInput("is a rule of creation, which a character keeps", f"option {fixed[0]}")
    rules = replace(now.rules, options={**now.rules.options, **given})
    return evaluate(rules, now.character) if given else now
