"""The terminal screens for growth in play: purchases, awards, adjustments and corrections."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.opening import Opened
from rollsheet.cli.builder import dialogues
from rollsheet.cli.builder import lines as draw
from rollsheet.cli.builder.asking import dice_prompt
from rollsheet.cli.builder.base import Builder, Shortcut
from rollsheet.cli.builder.lines import BAD, BOLD, DIM, GOOD, WARNING, Line, wrap
from rollsheet.cli.builder.menu import Item, Menu
from rollsheet.cli.builder.screen import Drawing, Prompt, Screen, stacked, words
from rollsheet.core.character import Entry
from rollsheet.core.dice import Faces
from rollsheet.core.entries import CORRECTIONS
from rollsheet.core.errors import Refusal
from rollsheet.core.ledger import Grant, Offer
from rollsheet.core.sheet import LedgerLine
from rollsheet.core.words import capitalised, plain
from rollsheet.editor import advancing, trading
from rollsheet.editor.changes import has_amount_to_correct
from rollsheet.editor.command import Command
from rollsheet.editor.view import Offers, balances

Field = Callable[[Sequence[str], Callable[[str], None]], Screen]
"""Makes the screen for one part of a command, from the parts so far and what to call next."""

_BUYING = "buy"
_OWN = "Something that is not listed"


class Advancing(Builder):
    """The builder for the ledger. Its `place` is `_BUYING`, or "" for the main menu."""

    def __init__(self, campaign: Campaign, opened: Opened) -> None:
        if not opened.sheet.finished and not opened.character.ledger:
            cause = "is still a draft; finish it with `rollsheet edit` first"
            raise Refusal(cause, str(opened.path))
        super().__init__(campaign, opened)
        self._bought = ""

    def go(self, place: str) -> None:
        self.place = place
        self.show(self._offers() if place == _BUYING else self._main())

    def shortcuts(self) -> Mapping[str, Shortcut]:
        return {"c-o": Shortcut("^O", "menu", partial(self.go, ""))}

    def context(self, width: int, height: int, beside_sheet: bool) -> list[Line]:
        sheet = self.opened.sheet
        amounts = [(budget.label, budget.shown) for budget in balances(sheet)]
        if (money := sheet.stat(self.now.rules.game.money)) and money.value is not None:
            amounts.append((money.name, money.shown))
        pieces = ([(DIM, f"{label}: "), (BOLD, amount)] for label, amount in amounts)
        top = draw.flowed(pieces, width)
        entries = [
            [(DIM if line in self.before.ledger else "", f"{line.date}  {_numbered(line)}")]
            for line in sheet.ledger[-max(height - len(top), 1) :]
        ]
        return [*top, *(entries or [[(DIM, "The ledger is empty.")]])]

    def _main(self) -> Menu:
        game, ledger, items = self.now.rules.game, self.opened.sheet.ledger, []
        if game.advancement:
            affordable = sum(not offer.barred for offer in self.now.offers())
            items.append(Item("Buy", partial(self.go, _BUYING), f"{affordable} can be bought now"))
            for kind, grant in game.advancement.listed.items():
                form = self._grant_form(kind, grant)
                items.append(Item(grant.name, form, grant.blurb, words(grant.blurb)))
        items += dialogues.items(self)
        traits = self._pick("Which trait?", self.now.traits, allow_own=bool(game.adjust))
        how_many = _typed("How many?", "Below zero takes some away. Leave it empty for 1.")
        how_much = _typed("How much?", "Below zero is a payment.")
        adjust = self._form(partial(advancing.Adjust, new=True), [traits, self._ask_by_how_much])
        give = self._form(trading.Give, [_typed("Which gear?", "", takes_text=True), how_many])
        items += [
            Item("The referee"),
            Item("Adjust a trait", adjust, "up or down"),
            Item("Give or take money", self._form(advancing.Pay, [how_much])),
            Item("Give or take gear", give),
        ]
        if ledger:
            last = _numbered(ledger[-1])
            items += [
                Item("The ledger"),
                Item("Take back the last entry", self._take_back, last, words(last)),
                Item("Correct or cancel an entry", self._corrections, "by a new entry"),
            ]
        items.append(Item("Leave", self.leave, "everything is saved"))
        return Menu("What has happened?", items, chapter="Advancement")

    def _offers(self) -> Menu:
        offers, items = Offers(self.now).in_view("all"), []
        now_width = draw.widest(offer.now for offer in offers)
        then_width = draw.widest(offer.then for offer in offers)
        for title in ("Raise", "Learn", "Cannot be learnt now"):
            group = [offer for offer in offers if _heading(offer) == title]
            if group:
                items.append(Item(title))
            for offer in group:
                note = f"{offer.now:>{now_width}} → {offer.then:{then_width}}  "
                mark, style = ("×", DIM) if offer.barred else ("", "")
                act, about = partial(self._buy, offer), self._about(offer)
                note += offer.barred or f"costs {offer.price:,}"
                items.append(Item(offer.name, act, note, about, mark, style, offer.trait))
        example = next((offer.name for offer in reversed(offers) if "/" in offer.name), "")
        about = words(f"Give its whole path, such as {example}" if example else "", DIM)
        own = Prompt("Name the new trait", self._offer_new_trait, about)
        advancement = self.now.rules.game.advancement
        if advancement and advancement.sells_new_traits:
            items.append(Item(_OWN, partial(self.push, own), mark="+", always=True))
        # The cursor stays on what was just bought, so that one Enter too many buys nothing else.
        at = self._bought or next((item.id for item in items if item.id and not item.mark), "")
        return Menu("What to buy?", items, at=at, enter="buy", detail_rows=6, chapter="Advancement")

    def _about(self, offer: Offer) -> Drawing:
        # If an offer is barred by its price, the reason for the bar gives that price.
        price = "" if offer.barred else f", for {offer.price:,}"
        return lambda width: [
            *wrap(f"{offer.name}: {offer.now} → {offer.then}{price}", width),
            *wrap(offer.barred, width, WARNING),
            *wrap(offer.note, width, DIM),
            *draw.advice_lines(Offers(self.now).advice(offer), width),
        ]

    def _offer_new_trait(self, typed: str) -> None:
        offer = advancing.find_offer(self.now, plain(typed).strip(), new=True)
        choices = [Item("Buy it", partial(self._buy, offer)), Item("Not now", self.pop)]
        self.push(Menu(f"Buy {offer.name}?", choices, self._about(offer)))

    def _buy(self, offer: Offer, thrown: Sequence[Faces] = ()) -> None:
        """Buys an offer, after asking for each of its rolls that has not been `thrown` yet."""
        if offer.barred:
            raise Refusal(offer.barred, offer.name)
        rolls = zip(offer.rolls, thrown, strict=False)
        fallen = "; ".join(f"{purpose}: {dice.shown(faces)}" for (purpose, dice), faces in rolls)
        if len(thrown) == len(offer.rolls):
            self._bought = offer.trait
            typed = [" ".join(map(str, faces)) for faces in thrown]
            self._record(advancing.Buy([offer.trait], typed, new=True), fallen)
            return
        purpose, dice = offer.rolls[len(thrown)]

        def then(typed: str) -> None:
            self._buy(offer, [*thrown, dice.read(typed) if typed.strip() else dice.roll(Random())])

        about = stacked(words(fallen, BOLD), self._about(offer))
        self.push(dice_prompt(purpose, dice, then, about))

    def _grant_form(self, kind: str, grant: Grant[Any]) -> Callable[[], None]:
        fields: dict[str, Field] = {}
        if targets := grant.targets:
            names = partial(targets, self.now.draft)
            fields["trait"] = self._pick(capitalised(grant.target), names, allow_own=True)
        elif grant.target:
            fields["trait"] = _typed(capitalised(grant.target), "", takes_text=True)
        for part, label in (("amount", grant.amount), ("quality", grant.quality)):
            if label:
                fields[part] = _typed(capitalised(label), grant.blurb)

        def command(*typed: str) -> advancing.LedgerCommand:
            return advancing.Grant(kind, **dict(zip(fields, typed, strict=True)))

        return self._form(command, list(fields.values()), "What for? This can be left empty")

    def _ask_by_how_much(self, typed: Sequence[str], then: Callable[[str], None]) -> Screen:
        held = self.now.sheet.trait(typed[0])
        how = "Give its sign, as in +1 or -1."
        if advancing.is_in_dice(self.now, typed[0]):
            how += " That counts pips; +1D is a die."
        about = words(f"{held.explained}\n{how}" if held else how, DIM)
        return Prompt("By how much?", then, about, takes_text=False)

    def _pick(
        self, title: str, names: Callable[[], Mapping[str, str]], *, allow_own: bool
    ) -> Field:
        """A field that picks a trait from a menu, with those that the character has first."""

        def field(typed: Sequence[str], then: Callable[[str], None]) -> Screen:
            sheet = self.now.sheet
            held = {stat.id: stat.shown for stat in (*sheet.attributes, *sheet.skills)}
            items = [
                Item(name, partial(then, trait), held.get(trait, ""))
                for trait, name in sorted(names().items(), key=lambda pair: pair[0] not in held)
            ]
            if allow_own:
                ask_name = partial(self.push, Prompt("Name it", then))
                items.append(Item(_OWN, ask_name, mark="+", always=True))
            return Menu(title, items)

        return field

    def _form(
        self,
        command: Callable[..., advancing.LedgerCommand],
        fields: Sequence[Field],
        why: str = "Why?",
    ) -> Callable[[], None]:
        """Asks for each of a command's parts in turn, and then for a reason. Esc goes back one."""

        def fill(*typed: str) -> None:
            if len(typed) < len(fields):
                self.push(fields[len(typed)](typed, partial(fill, *typed)))
                return
            # Try it now, so that a mistake is refused while its prompt is still open.
            entering = command(*typed)
            entering.entry(self.now)

            def enter(reason: str) -> None:
                self._record(replace(entering, reason=reason))

            self.push(Prompt(why, enter, words("The reason goes in the ledger.", DIM)))

        return fill

    def _record(self, command: Command, dice: str = "") -> None:
        said = self.do(command, f"entry {len(self.opened.character.ledger) + 1} of the ledger")
        self.go(self.place)
        said = "; ".join(filter(None, [dice, said]))
        if new := [each for each in self.opened.sheet.problems if each not in self.before.problems]:
            self.say(f"{said}. Now a problem: {new[0].message}", BAD)
        else:
            self.say(said, GOOD)

    def _take_back(self) -> None:
        line = self.opened.sheet.ledger[-1]
        self.do(advancing.TakeBack(line.id), f"taking back {_numbered(line)}")
        self.go("")
        self.say(f"Took back {_numbered(line)}. Ctrl-Z puts it back.")

    def _corrections(self) -> None:
        lines = zip(self.opened.sheet.ledger, self.now.character.ledger, strict=False)
        items = [
            Item(
                _numbered(line), partial(self._correct, line, entry), detail=words(_numbered(line))
            )
            for line, entry in lines
            if entry.kind not in CORRECTIONS
        ]
        self.push(Menu("Which entry?", items[::-1]))

    def _correct(self, line: LedgerLine, entry: Entry) -> None:
        cancel = self._form(partial(advancing.Cancel, str(line.number)), [])
        choices = [Item("Cancel it", cancel, "it stops counting")]
        if has_amount_to_correct(self.now, entry):
            amount = _typed("What should the amount be?", f"It was {entry.amount:,}.")
            correct = self._form(partial(advancing.Correct, str(line.number)), [amount])
            choices.insert(0, Item("Correct it", correct))
        self.push(Menu(_numbered(line), choices))


def _heading(offer: Offer) -> str:
    if offer.held:
        return "Raise"
    return "Cannot be learnt now" if offer.barred else "Learn"


def _numbered(line: LedgerLine) -> str:
    return f"{line.number}. {line.shown}"


def _typed(title: str, how: str, takes_text: bool = False) -> Field:
    """A field that is typed, with `how` as its help."""
    return lambda _, then: Prompt(title, then, words(how, DIM), takes_text=takes_text)
