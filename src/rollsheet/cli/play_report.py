"""What `rollsheet play` prints: a chance, some rolls, or how a character stands."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby
from typing import Any

from rollsheet.campaign.opening import Opened
from rollsheet.campaign.standing import KILLED, out_of_play
from rollsheet.cli import console
from rollsheet.core.entries import purse
from rollsheet.core.extras import kilograms, with_gear_stats
from rollsheet.core.odds import percent
from rollsheet.core.play import Check, Outcome, Play
from rollsheet.core.sheet import SPECIAL_ABILITIES, Item, show, show_sum
from rollsheet.editor.editor import Change
from rollsheet.editor.gear import fault_in_row
from rollsheet.editor.rolls import Ready
from rollsheet.formats.export import without_private
from rollsheet.formats.json_lines import as_dict, plain_value
from rollsheet.formats.text import Page, fate_mark, item_text, track_lines, with_note

_LONGEST_FRACTION = 20


def chance(opened: Opened, made: Ready, as_json: bool) -> None:
    """Prints the chance of a roll that has not been made, and the choices that it offers."""
    levels = opened.play().difficulties() if made.task.trait else {}
    choices = {key: dict(each.options) for key, each in made.variations.items()}
    if as_json:
        offered = {"difficulties": dict(levels), "choices": choices}
        console.print_json(unrolled_as_dict(made.check) | offered)
        return
    page = console.page()
    rows = [("--difficulty", ", ".join(levels))] if levels else []
    for key, variation in made.variations.items():
        flag = "--with" if key == "with" else f"--choose {key}="
        options = (each or name for each, name in variation.options.items())
        rows.append((flag, f"{variation.label}: {', '.join(options)}"))
    lines = [*page.heading("Choices"), *page.table(rows)] if rows else []
    console.print_lines([*check_lines(made.check, page), *lines])


def rolls(check: Check, outcomes: Sequence[Outcome], as_json: bool, news: str = "") -> None:
    """Prints a roll, those that followed it, and any `news` of what it did."""
    first, *rest = outcomes
    if as_json:
        then: dict[str, object] = {"then": [_outcome_as_dict(each) for each in rest]}
        if news:
            then["news"] = [news]
        console.print_json(_outcome_as_dict(first) | check_as_dict(check) | then)
        return
    page = console.page()
    lines = [*check_lines(check, page), *_outcome_lines(first, page)]
    for outcome in rest:
        lines += [page.styled(outcome.title, "bold"), *_outcome_lines(outcome, page)]
    for key, sequel in outcomes[-1].sequels.items():
        lines += page.wrapped(f"--then {key}: {sequel.label}", style="dim")
    if news:
        lines += page.wrapped(news, style="bold")
    console.print_lines(lines)


def changes(made: Sequence[Change], as_json: bool) -> None:
    """Prints what happened to each character, and how they stand now."""
    for place, change in enumerate(made):
        if place and not as_json:
            console.print_lines([])
        standing(change.after, as_json, change.notices)


def standing(opened: Opened, as_json: bool, news: Sequence[str] = ()) -> None:
    """Prints tracks, conditions, load and weapons. JSON has the rest of the character too."""
    sheet = opened.sheet
    play_rules = opened.play() if opened.fresh else None
    if as_json:
        data = as_dict(without_private(sheet), opened.character)
        data["play"] = _play_as_dict(play_rules, news) if play_rules else None
        console.print_json(data)
        return
    page = console.page()
    lines = [page.styled(sheet.title, "bold") + fate_mark(sheet, page), *page.each(news)]
    if out_of_play(opened.character, sheet) == KILLED:
        lines += page.wrapped("The wounds are fatal. --die records the death.", style="bad")
    lines += track_lines(sheet, page)
    if play_rules:
        lines += _play_lines(opened, play_rules, page)
    console.print_lines(lines)


def catalogue(opened: Opened, as_json: bool) -> None:
    """Prints the pack's gear that has a price."""
    rules, page = opened.now.rules, console.page()
    unit = purse(opened.sheet, rules.game.money).unit
    priced = [gear for gear in rules.pack.extras.equipment.values() if gear.price is not None]
    items = {gear: with_gear_stats(Item(gear.name), gear) for gear in priced}
    if as_json:
        for gear, item in items.items():
            values = {stat.key: plain_value(stat.value, stat.unit) for stat in item.stats}
            about = {"name": gear.name, "category": gear.category, "price": gear.price}
            console.print_json(about | {"values": values})
        return
    lines = [] if priced else ["Nothing has a listed price. --buy takes any name, with a --price."]
    for category, group in groupby(sorted(priced, key=lambda g: g.category), lambda g: g.category):
        rows = [(show(gear.price, unit), item_text(items[gear])) for gear in group]
        lines += [*page.heading(category), *page.table(rows)]
    console.print_lines(lines)


def check_as_dict(check: Check) -> dict[str, object]:
    """A roll that is ready, for JSON."""
    exact = None if check.chance is None else str(check.chance)
    return {"title": check.title, "needs": check.needs, "reasons": check.reasons, "chance": exact}


def unrolled_as_dict(check: Check) -> dict[str, object]:
    """A roll that has not been made, for JSON, with empty values where its result would be."""
    return check_as_dict(check) | {"dice": [], "total": None, "success": None}


def _outcome_as_dict(outcome: Outcome) -> dict[str, object]:
    hit = outcome.hit
    return {
        "title": outcome.title,
        "dice": outcome.dice,
        "total": outcome.total,
        "success": outcome.success,
        "working": outcome.working,
        "words": outcome.words,
        "hit": hit and {"amount": hit.amount, "where": hit.where or None, "dice": hit.dice},
        "sequels": {key: each.label for key, each in outcome.sequels.items()},
    }


def exactly(chance: Fraction) -> str:
    """A chance such as `42% (5/12)`. A long fraction is left out."""
    is_short = len(str(chance)) <= _LONGEST_FRACTION
    return f"{percent(chance)} ({chance})" if is_short else percent(chance)


def check_lines(check: Check, page: Page) -> Iterator[str]:
    """A roll that is ready, with its reasons and its chance."""
    yield from page.wrapped(f"{check.title}: {check.needs}", indent=0, style="bold")
    if check.reasons:
        yield from page.wrapped("; ".join(check.reasons), style="dim")
    if check.chance is not None:
        yield from page.wrapped(f"Chance: {exactly(check.chance)}")


def _outcome_lines(outcome: Outcome, page: Page) -> Iterator[str]:
    faces = "".join(f"[{face}] " for face in outcome.dice)
    yield from page.wrapped(f"{faces} {outcome.total} = {show_sum(outcome.working)}".strip())
    verdict = {True: "Success", False: "Failure", None: ""}[outcome.success]
    if words := ". ".join(dict.fromkeys(filter(None, [verdict, outcome.words]))):
        yield from page.wrapped(words, style="bad" if outcome.success is False else "bold")


def _play_as_dict(play_rules: Play[Any], news: Sequence[str]) -> dict[str, object]:
    load = play_rules.load()
    rounds = {row.label: row.rounds_left for row in play_rules.equipment.weapons}
    return {
        "news": news,
        "penalties": list(play_rules.penalties()),
        "load": {"grams": load.carried, "free": load.free, "state": load.state},
        "rounds": {name: left for name, left in rounds.items() if left is not None},
        **_marked(play_rules),
    }


def _marked(play_rules: Play[Any]) -> dict[str, list[str]]:
    """The names of what is put down, what is used up, and the skills that were used tonight."""
    sheet, record = play_rules.sheet, play_rules.record
    used_up = []
    for title in play_rules.spendable:
        for item in sheet.listed(title):
            used_up += [item.name] * record.spent.get(item.key, 0)
    return {
        "put_down": [row.label for row in play_rules.equipment.rows if row.lot.put_down],
        "used_up": used_up,
        "skills_used": [skill.name for skill in sheet.skills if skill.id in record.used],
    }


def _play_lines(opened: Opened, play_rules: Play[Any], page: Page) -> Iterator[str]:
    if penalties := play_rules.penalties():
        yield from (*page.heading("Penalties"), *page.each(penalties))
    yield from page.heading("Carried")
    load = play_rules.load()
    limit = "" if load.free is None else f" of {kilograms(load.free)}"
    yield from page.wrapped(with_note(f"Load: {kilograms(load.carried)}{limit}", load.state))
    if (money := opened.sheet.stat(opened.now.rules.game.money)) and money.value is not None:
        yield from page.wrapped(f"{money.name}: {money.shown}")
    yield from _weapon_and_armour_lines(play_rules, page)
    if abilities := opened.sheet.listed(SPECIAL_ABILITIES):
        yield from page.heading(SPECIAL_ABILITIES)
        yield from page.each(map(item_text, abilities), lead="- ")
    for row in (*play_rules.equipment.rows, *play_rules.equipment.natural):
        if fault := fault_in_row(opened.now, row):
            yield from page.wrapped(f"{row.label} does not work as shown: {fault}", style="bad")
    for key, names in _marked(play_rules).items():
        if names:
            yield from (*page.heading(key.replace("_", " ").capitalize()), *page.flowed(names))


def _weapon_and_armour_lines(play_rules: Play[Any], page: Page) -> Iterator[str]:
    armour = [
        row
        for row in play_rules.equipment.rows
        if row.item.gear and row.item.gear.protection and not (row.is_weapon or row.lot.put_down)
    ]
    for title, rows in (("Weapons", play_rules.equipment.weapons), ("Armour", armour)):
        if rows:
            yield from page.heading(title)
        for row in rows:
            notes = list(row.item.gear.traits()) if row.item.gear else []
            if row.rounds_left is not None:
                notes.append(f"{row.rounds_left:,} left")
            item = row.item._replace(name=row.label, note="; ".join(filter(None, notes)))
            yield from page.wrapped(item_text(item), lead="- ")
