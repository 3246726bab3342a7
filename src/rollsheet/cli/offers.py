"""What a character can buy, as text and as JSON."""

from collections.abc import Iterator

from rollsheet.core.advancement import Offer
from rollsheet.core.evaluate import Evaluation
from rollsheet.core.odds import percent
from rollsheet.core.sheet import Sheet
from rollsheet.core.words import counted
from rollsheet.formats.text import Page


def balance_lines(sheet: Sheet, page: Page) -> list[str]:
    """Each budget that is not simply used up."""
    return [
        line
        for budget in sheet.budgets
        if budget.left or not budget.must_spend
        for line in page.wrapped(f"{budget.label}: {budget.shown}")
    ]


def offer_lines(now: Evaluation, page: Page, everything: bool) -> Iterator[str]:
    """What can be bought now, and why a held trait cannot. `everything` adds the rest."""
    if now.rules.game.advancement is None:
        yield from page.wrapped(
            f"{now.rules.game.name} has nothing to buy. A referee can --adjust a trait, "
            "or give --money or --gear, with a --reason."
        )
        return
    offers = now.offers()
    known = {offer.name for offer in offers if offer.held}
    # A new trait is listed if it stands next to what the character has, and can be bought.
    near = [
        offer
        for offer in offers
        if offer.held
        or (
            not offer.barred
            and (offer.name.count("/") < 2 or offer.name.rpartition("/")[0] in known)
        )
    ]
    shown = offers if everything else near
    for title, held in (("Can be raised now", True), ("Can be learnt now", False)):
        if available := [o for o in shown if not o.barred and o.held == held]:
            yield from page.heading(title)
            rows = [
                (o.name, f"{o.now} to {o.then}", f"{o.price:>5,}", _note(now, o)) for o in available
            ]
            yield from page.table([("", "Step", "Price", ""), *rows], header=True)
    if barred := [offer for offer in shown if offer.barred]:
        yield from page.heading("Cannot be bought now")
        yield from page.table([(offer.name, offer.barred) for offer in barred])
    if hidden := len(offers) - len(shown):
        yield from ["", f"--all lists {counted(hidden, 'other new trait')}."]


def offers_as_dict(now: Evaluation, sheet: Sheet) -> dict[str, object]:
    """The balances, every offer and the ledger."""
    shown = ("trait", "name", "now", "then", "price", "barred")
    return {
        "points": {budget.label: budget.left for budget in sheet.budgets},
        "offers": [{key: getattr(offer, key) for key in shown} for offer in now.offers()],
        "ledger": [line._asdict() for line in sheet.ledger],
    }


def _note(now: Evaluation, offer: Offer) -> str:
    advise = now.rules.game.advancement and now.rules.game.advancement.advise
    advice = advise(now.draft, offer) if advise and offer.rolls else None
    chances = [f"{label} {percent(chance)}" for label, chance in advice.chances] if advice else []
    return "; ".join(filter(None, [offer.note.rstrip("."), *chances]))
