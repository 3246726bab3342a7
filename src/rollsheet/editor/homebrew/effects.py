"""What a change of rules would do to a campaign's characters, and to the creatures in its fight."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from rollsheet.campaign.character_file import read_character
from rollsheet.campaign.opening import open_bytes
from rollsheet.campaign.roster import Roster, RosterRow
from rollsheet.campaign.table_rules import PACKS, RememberedRules, TableRules
from rollsheet.campaign.toml_files import read_bytes
from rollsheet.core.errors import BadInput, RollsheetError
from rollsheet.core.evaluate import Evaluation, evaluate
from rollsheet.core.figures import Difference, differences
from rollsheet.core.game import AnyGame, AnyRules
from rollsheet.core.holding import holding, to_hold
from rollsheet.core.names import fold
from rollsheet.core.pack import Gear
from rollsheet.core.sheet import Item, Sheet
from rollsheet.editor.homebrew.references import creatures_fighting
from rollsheet.editor.homebrew.shapes import Record, Rows, in_words, shape_of
from rollsheet.referee.orders import Order

_NOT_OF_PLAY = ("blurb", "price", "category", "source", "extra")


class Change(NamedTuple):
    """A change that affects play but is on no sheet, such as to a weapon's piercing."""

    what: str
    before: str
    after: str


class Affected(NamedTuple):
    """A character who would change, or who could no longer be opened because of `trouble`.

    The `changes` to its sheet wait until they are accepted. Those `at_once` do not wait.
    """

    who: RosterRow
    changes: Sequence[Difference | Change]
    at_once: Sequence[Change] = ()
    only_if_rebuilt: bool = False
    trouble: str = ""


class AffectedCreature(NamedTuple):
    """A kind of creature in the fight, which would change at once, or be gone."""

    name: str
    changes: Sequence[Difference | Change] = ()
    is_gone: bool = False


def characters_affected(
    game: AnyGame, roster: Roster, now: TableRules, after: TableRules
) -> list[Affected]:
    """The characters that would change: as they are, or when rebuilt under the campaign's packs."""
    found = []
    now, after = RememberedRules(now), RememberedRules(after)
    for who in roster.characters():
        if who.character.game == game.id and not who.copy_of:
            # One who cannot be opened now has nothing to lose.
            with suppress(BadInput):
                found.append(_effect_on(who, now, after))
    return [each for each in found if each.changes or each.at_once or each.trouble]


def players_left_behind(game: AnyGame, roster: Roster, table: TableRules) -> list[str]:
    """The player characters who get the homebrew's changes, such as prices, only if rebuilt."""
    names, table = [], RememberedRules(table)
    for who in roster.characters():
        character = who.character
        if character.game == game.id and character.role == "pc" and not who.copy_of:
            with suppress(BadInput):
                if table.keeps_old_entries(character):
                    names.append(character.title)
    return names


def creatures_affected(folder: Path, now: AnyRules, after: AnyRules) -> list[AffectedCreature]:
    """The creatures in the fight that would change. With no file to accept, they do so at once."""
    found = []
    for key in creatures_fighting(folder, now.game.id):
        if not (kind := now.pack.creatures.get(key)):
            continue
        if key not in after.pack.creatures:
            found.append(AffectedCreature(kind.name, is_gone=True))
            continue
        with suppress(RollsheetError):
            old = evaluate(now, Order(now, {"creature": key}).start)
            new = evaluate(after, Order(after, {"creature": key}).start)
            if changes := _all_changes(old, new):
                found.append(AffectedCreature(kind.name, changes))
    return found


def without_folders(error: object, table: TableRules) -> str:
    """An error's text with no folder in its paths, since a draft's scratch folder is soon gone."""
    text = str(error)
    for folder in (table.root / PACKS, table.root):
        with_separator = str(folder / "_").removesuffix("_")
        text = text.replace(with_separator, "")
    return text


def _effect_on(who: RosterRow, now: TableRules, after: TableRules) -> Affected:
    data = read_bytes(who.path)
    stored = read_character(data, who.path)
    before, opened = (open_bytes(table, who.path, data, stored=stored) for table in (now, after))
    fresh = before.require_editable()
    if opened.fresh is None:
        return Affected(who, (), trouble=without_folders(opened.trouble, after))
    at_once = [
        *_gear_changes(before.play().sheet, opened.play().sheet, fresh.rules),
        *_rule_changes(fresh.rules, opened.fresh.rules),
    ]
    changes = _differences(fresh.sheet, opened.fresh.sheet)
    if opened.changes and not before.changes:
        # Its file may know an item by a name that the rules no longer have.
        changes = list(opened.changes)
    if changes and not opened.changes:
        # The new rules give the values that it last accepted, so its sheet will not change.
        return Affected(who, (), at_once)
    if changes or at_once or who.character.packs == after.house_rules(who.character.game).packs:
        return Affected(who, changes, at_once)
    old, new = _rebuilt(now, fresh), _rebuilt(after, opened.fresh)
    return Affected(who, _all_changes(old, new), only_if_rebuilt=True)


def _rebuilt(table: TableRules, made: Evaluation) -> Evaluation:
    """The character under the table's packs, which it may have the whole of already."""
    if table.lacks_nothing(made.character, made.rules):
        return made
    character = replace(made.character, packs=table.house_rules(made.character.game).packs)
    return evaluate(table.for_character(character), character)


def _differences(before: Sheet, after: Sheet) -> list[Difference]:
    """Most sheets are left just as they were, which is far quicker to see than what differs."""
    return [] if before == after else differences(before, after)


def _all_changes(old: Evaluation, new: Evaluation) -> list[Difference | Change]:
    found: list[Difference | Change] = []
    if old.sheet != new.sheet:
        held = new.play(holding(new.sheet, to_hold(old.sheet, new.sheet))).sheet
        found += differences(old.sheet, new.sheet)
        found += _gear_changes(old.sheet, held, old.rules)
    return [*found, *_rule_changes(old.rules, new.rules)]


def _gear_changes(before: Sheet, after: Sheet, rules: AnyRules) -> Iterator[Change]:
    """How the gear used in play differs between two sheets that show the same values."""
    later = _items(after)
    by_name = {(title, item.name): item for (title, _), item in later.items()}
    for (title, key), item in _items(before).items():
        new = later.get((title, key)) or by_name.get((title, item.name))
        if item.gear is None or new is None or new.gear == item.gear:
            continue
        if new.gear:
            yield from _statistic_changes(item.gear, new.gear, rules)
        elif item.gear.damage or item.gear.protection:
            yield Change(item.name, "can be used", "only a name, of no use in a fight")


def _items(sheet: Sheet) -> dict[tuple[str, str], Item]:
    return {(title, fold(item.key)): item for title, items in sheet.listings for item in items}


def _statistic_changes(old: Gear, new: Gear, rules: AnyRules) -> Iterator[Change]:
    table = shape_of(rules.game).keys["equipment"].shape
    keys = table.value.keys if isinstance(table, Rows) and isinstance(table.value, Record) else {}
    for field in type(old).model_fields:
        was, now = getattr(old, field), getattr(new, field, None)
        if was != now and field not in _NOT_OF_PLAY:
            label = keys[field].label if field in keys else in_words(field)
            shown = [_shown(each, field, rules) for each in (was, now)]
            yield Change(f"{old.name}: {label}", *shown)


def _shown(value: object, field: str, rules: AnyRules) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return " / ".join(map(str, value)) or "none"
    if field == "skill" and (skill := getattr(rules.pack, "skills", {}).get(value)):
        return str(skill.name)
    return str(value or "none")


def _rule_changes(old: AnyRules, new: AnyRules) -> Iterator[Change]:
    for name, key in shape_of(old.game).keys.items():
        field = name.replace("-", "_")
        if name in old.pack.play_tables and getattr(old.pack, field) != getattr(new.pack, field):
            yield Change(key.label, "the old rules", "the new rules")
