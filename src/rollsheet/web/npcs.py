"""NPCs to order. The address holds the order and the seed, so a batch is never stored."""

import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from rollsheet.core.character import Character
from rollsheet.core.errors import BadInput, Conflict, Unmet
from rollsheet.core.evaluate import Evaluation, evaluate
from rollsheet.core.existing import is_entered
from rollsheet.core.figures import figures
from rollsheet.core.game import AnyRules
from rollsheet.core.printed_rolls import with_rolls
from rollsheet.core.sheet import PIPS, Sheet
from rollsheet.core.words import listed
from rollsheet.editor.command import mark
from rollsheet.referee.orders import (
    CONNECTIONS,
    CrewMember,
    Order,
    connected,
    crew_members,
    find_crew,
    fresh_seed,
    repeats,
    unconnected,
)
from rollsheet.referee.requirements import measures, settings_of
from rollsheet.web.export import exported
from rollsheet.web.http import Response
from rollsheet.web.order_fields import setting_fields
from rollsheet.web.visit import Action, Visit

MOST = 60
SECONDS = 8
"""After this long, the page shows the cards that it has."""
_TRIES_AT_SOMEONE_NEW = 30
_NOT_ASKED = ("name", "role", "player")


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
    def sheet(self) -> Sheet:
        """Its sheet, with the rolls of a fight."""
        return with_rolls(self.made)

    @property
    def reroll_fields(self) -> dict[str, int]:
        """What the address of its Reroll link changes."""
        return {"fresh": self.place, f"rerolls.{self.place}": self.rerolls + 1}

    @property
    def label(self) -> str:
        """What a tick sends. It changes with the character, but not with the rest of its crew."""
        answers = unconnected(self.made.character).answers
        return mark([self.place, answers, figures(self.made.sheet)])


def show(visit: Visit) -> Response:
    """The order form and, once it is sent, the cards."""
    rules, seed = visit.rules(), visit.text("seed", str(fresh_seed()))
    cards: list[Card] = []
    unmet = None
    if "count" in visit.fields:
        if not visit.text("seed") and not visit.request.in_place:
            return visit.go(f"{visit.url(visit.request.path)}?{visit.query(seed=seed)}")
        with visit.refusals():
            try:
                # One at a time, so that those found before an `Unmet` are shown.
                for card in _cards(visit, rules, seed):
                    cards.append(card)
            except Unmet as error:
                unmet = error
            if cards and visit.text("fresh"):
                _reroll_until_new(visit, _batch(visit, rules, seed), cards)
    kept = _kept(visit, cards, seed)
    every_field = setting_fields(visit, settings_of(rules))
    fields = [each for each in every_field if each.name not in _NOT_ASKED]
    # What is picked from a menu is in sight, and what has to be typed is folded away.
    boxes = [each for each in fields if not each.is_menu]
    boxes_but_tags = [each for each in boxes if each.name != "tags"]
    folded = ["require", "of_one", *(each.key for each in boxes_but_tags)]
    return visit.page(
        "npcs.html",
        rules=rules,
        crews={crew_id: crew.name for crew_id, crew in rules.pack.crews.items()},
        fields=fields,
        menus=[each for each in fields if each.is_menu],
        # Once there are cards, the box for tags is beside the button that keeps them.
        boxes=boxes_but_tags if cards else boxes,
        is_particular=any(map(visit.text, folded)),
        measures=measures(rules),
        example_requirement=_example_requirement(rules),
        seed=seed,
        cards=_as_shown(visit, cards, seed, kept),
        kept=kept,
        unmet=unmet,
        most=MOST,
    )


def _example_requirement(rules: AnyRules) -> str:
    for measure in measures(rules).values():
        if measure.kind == "skill":
            return f"{measure.key}>=4D" if measure.unit == PIPS else f"{measure.key}>=2"
    return ""


def _reroll_until_new(visit: Visit, batch: Batch, cards: list[Card]) -> None:
    """Rerolls the card that the field `fresh` names until it repeats least of the other cards.

    The address then says how many rerolls that took, so that a reload shows the same card.
    """
    first = cards[visit.number("fresh", 0, len(cards) - 1)]
    others = [card.made for card in cards if card is not first]
    best, fewest_repeats = first, None
    deadline = time.monotonic() + SECONDS / 4
    with suppress(Unmet):
        for rerolls in range(first.rerolls, first.rerolls + _TRIES_AT_SOMEONE_NEW):
            made = _rolled(batch, first.place, rerolls)
            repeated = repeats(made, others)
            if fewest_repeats is None or repeated < fewest_repeats:
                best, fewest_repeats = first._replace(made=made, rerolls=rerolls), repeated
            if not repeated or time.monotonic() > deadline:
                break
    cards[first.place] = best
    field = f"rerolls.{best.place}"
    query = [(name, value) for name, value in visit.request.query if name not in ("fresh", field)]
    visit.request = replace(visit.request, query=[*query, (field, str(best.rerolls))])


def _connected(
    visit: Visit, cards: Sequence[Card], seed: str, absent: Collection[int] = ()
) -> list[Card]:
    """The cards with a crew's connections to each other, but none to the places in `absent`."""
    if not visit.text("crew"):
        return list(cards)
    crew = connected([card.made for card in cards], seed, absent)
    return [card._replace(made=made) for card, made in zip(cards, crew, strict=True)]


def _as_shown(
    visit: Visit, cards: Sequence[Card], seed: str, kept: Mapping[int, Character]
) -> list[Card]:
    """The cards with their connections. One that is kept has the connections that were saved."""
    shown = _connected(visit, cards, seed)
    for place, saved in kept.items():
        made = shown[place].made
        if (ties := saved.answers.get(CONNECTIONS)) != made.character.answers.get(CONNECTIONS):
            as_kept = evaluate(made.rules, made.character.with_answer(CONNECTIONS, ties))
            shown[place] = shown[place]._replace(made=as_kept)
    return shown


def _batch(visit: Visit, rules: AnyRules, seed: str) -> Batch:
    size, settings = visit.number("count", 1, MOST, 1), tuple(visit.prefixed("set.").items())
    require = (visit.text("require"),) if visit.text("require") else ()
    of_one = (visit.text("of_one"),) if visit.text("of_one") else ()
    return Batch(rules, seed, size, visit.text("crew"), settings, require, of_one)


def _cards(visit: Visit, rules: AnyRules, seed: str) -> Iterator[Card]:
    batch, deadline = _batch(visit, rules, seed), time.monotonic() + SECONDS
    for place, member in enumerate(_members(batch)):
        if place and time.monotonic() > deadline:
            raise Unmet(f"such characters are rare, and the search stopped after {SECONDS} seconds")
        rerolls = visit.number(f"rerolls.{place}", 0, 10_000, 0)
        yield Card(place, member.title, _rolled(batch, place, rerolls), rerolls)


@lru_cache(maxsize=16)
def _members(batch: Batch) -> list[CrewMember]:
    rules, settings = batch.rules, dict[str, object](batch.settings)
    if not batch.crew:
        first = CrewMember("", Order(rules, settings, batch.require + batch.of_one))
        other = CrewMember("", Order(rules, settings, batch.require))
        return [first] + [other] * (batch.size - 1)
    if batch.of_one:
        raise BadInput("a crew's roles say who needs what; empty “One of them must have”")
    crew = find_crew(rules, batch.crew)
    if sum(post.count for post in crew.roles) > MOST:
        raise BadInput(f"the page rolls at most {MOST} at a time; use `rollsheet roll`", crew.name)
    return crew_members(rules, crew, batch.seed, settings, batch.require)


@lru_cache(maxsize=4 * MOST)
def _rolled(batch: Batch, place: int, rerolls: int) -> Evaluation:
    crew = _members(batch)
    return crew[place].order.character(batch.seed, place + rerolls * len(crew))


def _kept(visit: Visit, cards: Sequence[Card], seed: str) -> dict[int, Character]:
    """The characters on the roster that these cards became, by the cards' places.

    A rolled person is known by their answers too. Creatures of one kind all have the same answers.
    """
    if not cards:
        return {}
    game = cards[0].made.character.game
    everyone = (each.character for each in visit.workshop.roster.characters())
    roster = [each for each in everyone if each.game == game]
    by_id = {each.id: each for each in roster}
    by_answers = {mark(unconnected(each).answers): each for each in roster}
    kept = {}
    for card in cards:
        its_id = visit.workshop.kept_cards.get((seed, card.label))
        saved = by_id.get(its_id) if its_id else None
        answers = unconnected(card.made.character).answers
        if saved is None and not is_entered(card.made.rules.game, answers):
            saved = by_answers.get(mark(answers))
        if saved:
            kept[card.place] = saved
    return kept


def _on_the_page(visit: Visit) -> list[Card]:
    """The cards of the page that sent this form."""
    count = visit.number("shown", 1, MOST, MOST)
    return list(islice(_cards(visit, visit.rules(), visit.text("seed")), count))


def _ticked(visit: Visit, cards: Sequence[Card]) -> list[Card]:
    """The ticked cards, or all. The form says who was seen, in case the rules have changed."""
    shown = {card.label: card for card in cards}
    labels = visit.every("card") or visit.text("cards").split() or list(shown)
    if not shown.keys() >= set(labels):
        raise Conflict("the table's rules have changed since these were rolled; look again")
    return [shown[label] for label in labels]


def _keep(visit: Visit) -> Response:
    if "card" not in visit.fields:
        raise BadInput("tick the cards to keep first")
    seed, cards = visit.text("seed"), _on_the_page(visit)
    kept = _kept(visit, cards, seed)
    adding = {card.place for card in _ticked(visit, cards) if card.place not in kept}
    # Whoever is left behind may be rerolled or never kept, so nobody's connections name them.
    left_behind = {card.place for card in cards} - adding - kept.keys()
    new = [card for card in _connected(visit, cards, seed, left_behind) if card.place in adding]
    paths = visit.campaign.add_together([card.made for card in new])
    for card, path in zip(new, paths, strict=True):
        visit.workshop.kept_cards[seed, card.label] = visit.opened(path).character.id
    names = [card.made.sheet.title for card in new]
    visit.say(
        f"Added {listed(names)} to the roster." if names else "Those are on the roster already."
    )
    return show(visit)


def _print(visit: Visit) -> Response:
    seed, cards = visit.text("seed"), _on_the_page(visit)
    ticked = _ticked(visit, _as_shown(visit, cards, seed, _kept(visit, cards, seed)))
    return exported(visit, [(card.sheet, card.made.character) for card in ticked])


ACTIONS: dict[str, Action] = {"keep": _keep, "print": _print}
