"""Growth in play: purchases, the game's grants, and a referee's adjustments and corrections."""

import datetime
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.opening import Opened
from rollsheet.cli.builder import upkeep
from rollsheet.cli.builder.asking import dice_prompt, shown_faces
from rollsheet.cli.builder.lines import (
    BAD,
    BOLD,
    DIM,
    GOOD,
    WARNING,
    Line,
    advice_lines,
    flowed,
    wrap,
)
from rollsheet.cli.builder.menu import Item, Menu
from rollsheet.cli.builder.screen import Drawing, Prompt, Screen, words
from rollsheet.cli.builder.sitting import Command, Sitting
from rollsheet.core.advancement import BUY, Grant, Offer
from rollsheet.core.amendments import ADJUST, GEAR, MONEY
from rollsheet.core.character import Character, Entry
from rollsheet.core.dice import Faces
from rollsheet.core.errors import Refusal
from rollsheet.core.ledger import AMEND, CANCEL, CORRECTIONS
from rollsheet.core.names import tidy
from rollsheet.core.sheet import PIPS, LedgerLine
from rollsheet.core.words import capitalised, plain, whole_number
from rollsheet.editor import changes
from rollsheet.referee.requirements import read_change

Field = Callable[[Entry, Callable[[Entry], None]], Screen]
"""A screen that fills in one more part of an entry, and hands it on."""

_SHOP = "buy"
_OWN = "Something that is not listed"


class Advancing(Sitting):
    """Its `place` is the list of offers, or "" for the main menu."""

    def __init__(self, campaign: Campaign, opened: Opened) -> None:
        if not opened.sheet.finished and not opened.character.ledger:
            cause = "is still a draft; finish it with `rollsheet edit` first"
            raise Refusal(cause, str(opened.path))
        super().__init__(campaign, opened)
        self._bought = ""

    def start(self) -> None:
        self.go("")

    def go(self, place: str) -> None:
        self.place = place
        self.show(self._shop() if place == _SHOP else self._main())

    def back(self) -> None:
        if self.place:
            self.go("")
        else:
            self.say("Everything is saved. Ctrl-C leaves.")

    def commands(self) -> Mapping[str, Command]:
        return {"c-o": Command("^O", "menu", partial(self.go, ""))}

    def context(self, width: int, height: int, beside_sheet: bool) -> list[Line]:
        sheet = self.opened.sheet
        purses = [(b.label, b.shown) for b in sheet.budgets if b.left or not b.must_spend]
        if (money := sheet.stat(self.now.rules.game.money)) and money.value is not None:
            purses.append((money.name, money.shown))
        top = flowed(([(DIM, f"{label}: "), (BOLD, amount)] for label, amount in purses), width)
        entries = [
            [(DIM if line in self.before.ledger else "", f"{line.date}  {_said(line)}")]
            for line in sheet.ledger[-max(height - len(top), 1) :]
        ]
        return [*top, *(entries or [[(DIM, "The ledger is empty.")]])]

    def _main(self) -> Menu:
        game, ledger, items = self.now.rules.game, self.opened.sheet.ledger, []
        if game.advancement:
            affordable = sum(not offer.barred for offer in self.now.offers())
            items.append(Item("Buy", partial(self.go, _SHOP), f"{affordable} can be bought now"))
            for kind, grant in game.advancement.grants.items():
                form = self._form(kind, self._grant_fields(grant))
                items.append(Item(grant.name, form, grant.blurb, words(grant.blurb)))
        items += upkeep.items(self)
        traits = _pick("Which trait?", lambda: self.now.traits(), self, bool(game.adjust))
        how_many = _number("amount", "How many?", "Below zero takes some away.", "1")
        how_much = _number("amount", "How much?", "Below zero is a payment.")
        items += [
            Item("The referee"),
            Item("Adjust a trait", self._form(ADJUST, [traits, self._by, _why]), "up or down"),
            Item("Give or take money", self._form(MONEY, [how_much, _why])),
            Item("Give or take gear", self._form(GEAR, [_name("Which gear?"), how_many, _why])),
        ]
        if ledger:
            last = _said(ledger[-1])
            items += [
                Item("The ledger"),
                Item("Take back the last entry", self._take_back, last, words(last)),
                Item("Correct or cancel an entry", self._corrections, "by a new entry"),
            ]
        menu = Menu(
            "What has happened?", [*items, Item("Leave", self.leave, "everything is saved")]
        )
        menu.chapter = "Advancement"
        return menu

    def _shop(self) -> Menu:
        offers, items = self.now.offers(), []
        nows = max((len(offer.now) for offer in offers), default=0)
        thens = max((len(offer.then) for offer in offers), default=0)
        for title, group in (
            ("Raise", [offer for offer in offers if offer.held]),
            ("Learn", [offer for offer in offers if not offer.held and not offer.barred]),
            (
                "Cannot be learnt now",
                [offer for offer in offers if not offer.held and offer.barred],
            ),
        ):
            items += [Item(title)] if group else []
            for offer in group:
                note = f"{offer.now:>{nows}} → {offer.then:{thens}}  costs {offer.price:<3,}"
                mark, style = ("×", DIM) if offer.barred else ("", "")
                act, about = partial(self._buy, offer), self._about(offer)
                note = f"{note} {offer.barred}"
                items.append(Item(offer.name, act, note, about, mark, style, offer.trait))
        like = next((offer.name for offer in reversed(offers) if "/" in offer.name), "")
        about = words(f"Give its whole path, such as {like}" if like else "", DIM)
        own = Prompt("Name the new trait", self._quote, about)
        items.append(Item(_OWN, partial(self.push, own), mark="+", always=True))
        # The cursor stays on what was just bought, so that one Enter too many buys nothing else.
        at = self._bought or next((item.id for item in items if item.id and not item.mark), "")
        menu = Menu("What to buy?", items, at=at, enter="buy", detail_rows=6)
        menu.chapter = "Advancement"
        return menu

    def _about(self, offer: Offer) -> Drawing:
        advancement, draft = self.now.rules.game.advancement, self.now.draft

        def lines(width: int) -> list[Line]:
            advice = (
                advancement.advise(draft, offer) if advancement and advancement.advise else None
            )
            return [
                *wrap(f"{offer.name}: {offer.now} → {offer.then}, for {offer.price:,}", width),
                *wrap(offer.barred, width, WARNING),
                *wrap(offer.note, width, DIM),
                *advice_lines(advice, width),
            ]

        return lines

    def _quote(self, typed: str) -> None:
        offer = self.now.quote(plain(typed).strip())
        choices = [Item("Buy it", partial(self._buy, offer)), Item("Not now", self.pop)]
        self.push(Menu(f"Buy {offer.name}?", choices, self._about(offer)))

    def _buy(self, offer: Offer, thrown: Sequence[Faces] = ()) -> None:
        if offer.barred:
            raise Refusal(offer.barred, offer.name)
        rolls = zip(offer.rolls, thrown, strict=False)
        fallen = "; ".join(
            f"{purpose}: {shown_faces(faces, purpose)}" for (purpose, _), faces in rolls
        )
        if len(thrown) == len(offer.rolls):
            self._bought = offer.trait
            self._record(changes.buy(self.now, offer, thrown, datetime.date.today()), fallen)
            return
        purpose, dice = offer.rolls[len(thrown)]

        def about(width: int) -> list[Line]:
            return [*wrap(fallen, width, BOLD), *self._about(offer)(width)]

        self.push(dice_prompt(purpose, dice, lambda new: self._buy(offer, [*thrown, new]), about))

    def _grant_fields(self, grant: Grant[Any]) -> list[Field]:
        fields = []
        if targets := grant.targets:
            fields.append(
                _pick(capitalised(grant.target), lambda: targets(self.now.draft), self, True)
            )
        elif grant.target:
            fields.append(_name(capitalised(grant.target)))
        for part, counts in (("amount", grant.amount), ("quality", grant.quality)):
            fields += [_number(part, capitalised(counts), grant.blurb)] if counts else []
        return [*fields, partial(_why, title="What for? This can be left empty")]

    def _by(self, entry: Entry, then: Callable[[Entry], None]) -> Screen:
        """How far to adjust a trait: in die codes, where the trait is counted in them."""
        stats = [*self.now.sheet.attributes, *self.now.sheet.skills]
        held = next((stat for stat in stats if entry.trait == (stat.trait or stat.key)), None)
        in_dice = any(stat.unit == PIPS for stat in ([held] if held else stats))
        how = "A die code such as 1D, or a number of pips. " * in_dice + "A minus sign lowers it."

        def submit(typed: str) -> None:
            then(entry._replace(amount=read_change(typed, self.now.sheet)))

        about = words(f"{held.explained}\n{how}" if held else how, DIM)
        return Prompt("By how much?", submit, about, takes_text=False)

    def _form(self, kind: str, fields: Sequence[Field], corrects: int = 0) -> Callable[[], None]:
        """Asks for each field in turn. Esc goes back one."""

        def fill(place: int, entry: Entry) -> None:
            if place < len(fields):
                self.push(fields[place](entry, partial(fill, place + 1)))
            else:
                self._record(changes.enter(self.now, entry._replace(date=datetime.date.today())))

        return partial(fill, 0, Entry(kind, corrects=corrects))

    def _record(self, character: Character, dice: str = "") -> None:
        self.save(character, f"entry {len(character.ledger)} of the ledger")
        self.go(self.place)
        sheet = self.opened.sheet
        said = "; ".join(filter(None, [dice, sheet.ledger[-1].text]))
        if new := [problem for problem in sheet.problems if problem not in self.before.problems]:
            self.say(f"{said}. Now a problem: {new[0].message}", BAD)
        else:
            self.say(said, GOOD)

    def _take_back(self) -> None:
        last = _said(self.opened.sheet.ledger[-1])
        self.save(changes.take_back(self.now.character), f"taking back {last}")
        self.go("")
        self.say(f"Took back {last}. Ctrl-Z puts it back.")

    def _corrections(self) -> None:
        lines = zip(self.opened.sheet.ledger, self.now.character.ledger, strict=False)
        items = [
            Item(_said(line), partial(self._correct, line, entry), detail=words(_said(line)))
            for line, entry in lines
            if entry.kind not in CORRECTIONS
        ]
        self.push(Menu("Which entry?", items[::-1]))

    def _correct(self, line: LedgerLine, entry: Entry) -> None:
        choices = [Item("Cancel it", self._form(CANCEL, [_why], line.number), "it stops counting")]
        if entry.kind != BUY and entry.amount:
            amount = _number("amount", "What should the amount be?", f"It was {entry.amount:,}.")
            choices.insert(0, Item("Correct it", self._form(AMEND, [amount, _why], line.number)))
        self.push(Menu(_said(line), choices))


def _said(line: LedgerLine) -> str:
    return f"{line.number}. {line.shown}"


def _why(entry: Entry, then: Callable[[Entry], None], title: str = "Why?") -> Screen:
    about = words("The reason goes in the ledger.", DIM)
    return Prompt(title, lambda typed: then(entry._replace(reason=typed.strip())), about)


def _name(title: str) -> Field:
    return lambda entry, then: Prompt(title, lambda typed: then(entry._replace(trait=tidy(typed))))


def _number(part: str, title: str, how: str, usual: str = "") -> Field:
    def field(entry: Entry, then: Callable[[Entry], None]) -> Screen:
        def submit(typed: str) -> None:
            number = whole_number(typed.strip() or usual)
            then(
                entry._replace(amount=number)
                if part == "amount"
                else entry._replace(quality=number)
            )

        about = words(how + f" Leave it empty for {usual}." * bool(usual), DIM)
        return Prompt(title, submit, about, takes_text=False)

    return field


def _pick(title: str, names: Callable[[], Mapping[str, str]], sitting: Sitting, own: bool) -> Field:
    def field(entry: Entry, then: Callable[[Entry], None]) -> Screen:
        sheet = sitting.now.sheet
        held = {stat.trait or stat.key: stat.shown for stat in (*sheet.attributes, *sheet.skills)}
        items = [
            Item(name, partial(then, entry._replace(trait=trait)), held.get(trait, ""))
            for trait, name in sorted(names().items(), key=lambda pair: pair[0] not in held)
        ]
        named = partial(sitting.push, _name("Name it")(entry, then))
        return Menu(title, [*items, *[Item(_OWN, named, mark="+", always=True)] * own])

    return field
