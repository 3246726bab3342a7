"""Crews: several orders, rolled together."""

from collections import Counter
from dataclasses import replace
from random import Random
from typing import NamedTuple

from rollsheet.core.errors import RollsheetError
from rollsheet.core.game import AnyRules
from rollsheet.core.names import fold, match, names_of
from rollsheet.core.pack import Crew
from rollsheet.referee.orders import Order, Seed


class Berth(NamedTuple):
    """One member's title and order. Its place in the crew is its serial."""

    title: str
    order: Order


def find_crew(rules: AnyRules, name: str) -> Crew:
    """The pack's crew with this id or name."""
    crews: dict[str, Crew] = rules.pack.crews
    return crews[match(name, names_of(crews), "crew")]


def berths(
    rules: AnyRules,
    crew: Crew,
    seed: Seed,
    settings: dict[str, object] | None = None,
    require: tuple[str, ...] = (),
) -> list[Berth]:
    """An order for each member, tagged with the crew and the title.

    `settings` and `require` hold for everyone. Of a role's listed values, one that the crew has
    used least is taken, which keeps the members apart.
    """
    rng = Random(f"{seed}/crew")
    used: Counter[tuple[str, str]] = Counter()
    members = []
    for post in crew.roles:
        for _ in range(post.count):
            own: dict[str, object] = {}
            for name, listed in post.set.items():
                values = list(listed) if isinstance(listed, tuple) else [listed]
                rng.shuffle(values)
                own[name] = min(values, key=lambda value: used[name, fold(str(value))])
                used[name, fold(str(own[name]))] += 1
            try:
                order = Order(rules, own | (settings or {}), (*post.require, *require))
            except RollsheetError as error:
                raise type(error)(str(error), f"{crew.name}, {post.title}") from None
            tags = dict.fromkeys((*order.start.tags, crew.name, post.title))
            order.start = replace(order.start, tags=tuple(tags))
            members.append(Berth(post.title, order))
    return members
