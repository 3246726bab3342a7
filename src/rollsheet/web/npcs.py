"""NPCs to order. The address holds the order and the seed, so a batch is never stored."""

import time
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from rollsheet.core.errors import BadInput, Conflict, Unmet
from rollsheet.core.evaluate import Evaluation
from rollsheet.core.game import AnyRules
from rollsheet.core.words import listed
from rollsheet.referee.orders import Berth, Order, berths, find_crew, fresh_seed
from rollsheet.referee.requirements import measures, settings_of
from rollsheet.web.export import exported
from rollsheet.web.http import Response
from rollsheet.web.templating import token
from rollsheet.web.visit import Action, Visit

MOST = 60
SECONDS = 8
"""After this long, the page shows the cards that it has."""


class Batch(NamedTuple):
    """All that decides who is rolled."""

    rules: AnyRules
    seed: str
    size: int
    crew: str
    settings: tuple[tuple[str, str], ...]
    require: tuple[str, ...]
    of_one: tuple[str, ...]


class Card(NamedTuple):
    """One NPC, with its title in the crew and how often its place was rolled again."""

    place: int
    title: str
    made: Evaluation
    rerolls: int

    @property
    def label(self) -> str:
        """What a tick sends."""
        return token(self.place, self.made.sheet.title, self.made.sheet.summary)


def show(visit: Visit) -> Response:
    """The order form and, once it is sent, the cards."""
    rules = visit.campaign.table.for_new(visit.game().id)
    seed, cards, unmet = visit.text("seed", str(fresh_seed())), list[Card](), None
    with visit.refusals():
        try:
            for card in _cards(visit, rules, seed) if "count" in visit.fields else ():
                cards.append(card)
        except Unmet as error:
            unmet = error
    return visit.page(
        "npcs.html",
        rules=rules,
        settings=settings_of(rules),
        measures=measures(rules),
        seed=seed,
        cards=cards,
        unmet=unmet,
        most=MOST,
    )


def _cards(visit: Visit, rules: AnyRules, seed: str) -> Iterator[Card]:
    size, settings = visit.number("count", 1, MOST, 1), tuple(visit.prefixed("set.").items())
    require, of_one = (tuple(filter(None, [visit.text(name)])) for name in ("require", "of_one"))
    batch = Batch(rules, seed, size, visit.text("crew"), settings, require, of_one)
    deadline = time.monotonic() + SECONDS
    for place, berth in enumerate(_berths(batch)):
        if place and time.monotonic() > deadline:
            raise Unmet(f"such characters are rare, and the search stopped after {SECONDS} seconds")
        rerolls = visit.number(f"rerolls.{place}", 0, 10_000, 0)
        yield Card(place, berth.title, _rolled(batch, place, rerolls), rerolls)


@lru_cache(maxsize=16)
def _berths(batch: Batch) -> list[Berth]:
    rules, settings = batch.rules, dict[str, object](batch.settings)
    if not batch.crew:
        first = Berth("", Order(rules, settings, batch.require + batch.of_one))
        return [first, *[Berth("", Order(rules, settings, batch.require))] * (batch.size - 1)]
    if batch.of_one:
        raise BadInput("a crew's roles say who needs what; empty “One of them must have”")
    crew = find_crew(rules, batch.crew)
    if sum(post.count for post in crew.roles) > MOST:
        raise BadInput(f"the page rolls at most {MOST} at a time; use `rollsheet roll`", crew.name)
    return berths(rules, crew, batch.seed, settings, batch.require)


@lru_cache(maxsize=4 * MOST)
def _rolled(batch: Batch, place: int, rerolls: int) -> Evaluation:
    return _berths(batch)[place].order.character(batch.seed, place + rerolls * MOST)


def _ticked(visit: Visit) -> list[Evaluation]:
    """The ticked cards, or all. A tick says who was seen, in case the rules have changed since."""
    rules = visit.campaign.table.for_new(visit.game().id)
    labels = dict.fromkeys(visit.every("card"))
    shown = islice(_cards(visit, rules, visit.text("seed")), visit.number("shown", 1, MOST, MOST))
    by_label = {card.label: card.made for card in shown}
    if not labels.keys() <= by_label.keys():
        raise Conflict("the table's rules have changed since these were rolled; look again")
    return [by_label[label] for label in labels or by_label]


def _keep(visit: Visit) -> None:
    if "card" not in visit.fields:
        raise BadInput("tick the cards to keep first")
    present = [member.character.answers for member in visit.workshop.roster.members()]
    new = [made for made in _ticked(visit) if made.character.answers not in present]
    names = [made.sheet.title for made, _ in visit.campaign.add_all(new)]
    visit.say(
        f"Added {listed(names)} to the roster." if names else "Those are on the roster already."
    )


def _print(visit: Visit) -> Response:
    return exported(visit, [(made.sheet, made.character) for made in _ticked(visit)])


ACTIONS: dict[str, Action] = {"keep": _keep, "print": _print}
