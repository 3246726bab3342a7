"""Turns imported items into gear that the character can use in play.

An `Item` may have statistics after its name, in its `note`, or as `stats` under the keys of a
pack's gear. If they are not the catalogue's, it becomes gear of its own, which a ledger entry
holds.

>>> from rollsheet import load_rules
>>> rules = load_rules("traveller")
>>> items = [Item("Rope"), Item("Harpoon (3D6)")]
>>> equipment = sort_equipment(items, rules, rules.blank(), ImportReport())
>>> [item.name for item in equipment.listed]
['Rope']
>>> [(entry.trait, entry.figures["damage"]) for entry in equipment.entries]
[('Harpoon', '3D6')]
"""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from rollsheet.core import limits
from rollsheet.core.character import Character, Entry, digest
from rollsheet.core.entries import GEAR
from rollsheet.core.errors import BadInput
from rollsheet.core.evaluate import NOTES, REFEREE_NOTES, Evaluation, evaluate
from rollsheet.core.extras import OWN_ITEM
from rollsheet.core.game import AnyRules
from rollsheet.core.items import is_same_gear
from rollsheet.core.names import fold
from rollsheet.core.pack import Gear, Pack
from rollsheet.core.reading.arms import Arms
from rollsheet.core.reading.lexicon import lexicon_for
from rollsheet.core.reading.lines import split_outside_brackets
from rollsheet.core.reading.privacy import with_private_parts_moved
from rollsheet.core.reading.statistics import MAY_BE_A_STATISTIC, SEPARATORS, with_statistics
from rollsheet.core.sheet import Item, Stat
from rollsheet.core.typed_gear import as_typed, read_gear, statistics_as_typed, supported_statistics
from rollsheet.core.vocabulary import TOO_MUCH, ImportReport
from rollsheet.core.words import listed, one_line

IMPORTED = "imported"
"""The reason of each ledger entry that an import makes."""

_PLAIN_NAME = re.compile(r"(?:[^\W\d_]|[ '.&/-]|\((?:[^\W\d_]|[ ',.&/-])++\))++")
"""Only letters and ordinary punctuation, also in any bracket."""
_NUMBER_IN_A_NAME = re.compile(
    r"(?i)\b[0-9]+d[0-9]*\b"  # Dice
    r"|[(\[][^)\]]*[0-9]"  # A number in a bracket
    r"| [-+][0-9]"  # A modifier
)
_ROUTINE_VALUE = re.compile(
    r"(?i)(tl|tech level|law level|legality|availability|equipped|carried|type|category)\b:? .*"
    r"|([^:]+): (?:-|none)"
)
"""What other programs say of every item, and no fight needs: `TL 9`, `Traits: none`."""


class SortedEquipment(NamedTuple):
    """Items for the plain list of equipment, and an entry for each with statistics of its own."""

    listed: list[Item]
    entries: list[Entry]
    unusable: dict[str, str]
    """Each statistic that the game cannot use, as `key: value`, with a message that says why."""
    unread: list[str]
    """The words that were reported, and so are not marked as understood."""
    routine_labels: list[str]
    """The label of each routine value in a description."""
    with_numbers_in_prose: list[str]
    """The name of each item with a number in a sentence of its description."""


def sort_equipment(
    items: Sequence[Item],
    rules: AnyRules,
    character: Character,
    report: ImportReport,
    listed_as_arms: Collection[str] = (),
) -> SortedEquipment:
    """Sorts a character's equipment. Whatever was not fully understood goes in `report`.

    `listed_as_arms` has the names of the items that the file lists as weapons or armour.
    """
    equipment, arms = SortedEquipment([], [], {}, [], [], []), Arms(rules.pack)
    evaluated = cache(lambda: evaluate(rules, character))  # Only gear with statistics needs it.
    useless_arms, unclear_names = list[str](), list[str]()
    for given in items:
        item = with_statistics(given, rules.pack)
        known = rules.pack.gear_called(item.name)
        gear = None
        if _statistics_to_read(item, known):
            gear = _usable_gear(evaluated(), item, equipment, report)

        if gear is None or is_same_gear(gear, known):
            equipment.listed.append(item._replace(stats=()))
        else:
            if gear.damage and not re.search("[0-9]", gear.damage):
                report.remark(f"{gear.name} has the damage {gear.damage}, which no dice can roll")
            if known:
                report.remark(_difference_remark(evaluated(), gear, known, item))
            gear = _with_description(evaluated(), gear, item, equipment, report)
            gear = _with_a_skill(gear, evaluated(), arms, report)
            position = len(equipment.entries)
            equipment.entries.append(_entry(gear, item.quantity, rules.pack, position))

        if known:
            if item.quantity > 1 and known.rounds > 1 and not known.reloads:
                report.remark(f"{item.shown}: each is the catalogue's, which holds {known.rounds}")
        elif _may_hide_a_statistic(item.name, has_others=gear is not None):
            unclear_names.append(item.name)
        elif not (gear and (gear.damage or gear.protection)) and (
            given.name in listed_as_arms or arms.sounds_like_arms(item.name)
        ):
            useless_arms.append(item.name)

    if unclear_names:
        report.remark(
            f"taken as a name, with no statistic read from it: {'; '.join(unclear_names)}"
        )
    if useless_arms:
        what = "not in the catalogue, and given no damage or protection, so of no use in a fight"
        report.remark(f"{what}: {'; '.join(useless_arms)}")
    if labels := list(dict.fromkeys(equipment.routine_labels)):
        report.remark(f"the equipment's descriptions keep {listed(labels)}, which no rule uses")
    if names := list(dict.fromkeys(equipment.with_numbers_in_prose)):
        report.remark(f"no rule uses the numbers in the sentences about {listed(names)}")
    equipment.unread.extend([*unclear_names, *useless_arms, *equipment.unusable])
    return equipment


def _may_hide_a_statistic(name: str, has_others: bool) -> bool:
    """Whether a name may hold a statistic that was not read. With others read, it is unlikely."""
    if has_others:
        return bool(_NUMBER_IN_A_NAME.search(name))
    return not _PLAIN_NAME.fullmatch(name)


def _statistics_to_read(item: Item, known: Gear | None) -> list[Stat]:
    """The item's statistics, but for those that are written just as the catalogue has them."""
    in_the_catalogue = as_typed(known) if known and item.stats else {}
    return [
        stat
        for stat in item.stats
        if in_the_catalogue.get(stat.key, "").lower() != str(stat.value).lower()
    ]


def _usable_gear(
    made: Evaluation, item: Item, equipment: SortedEquipment, report: ImportReport
) -> Gear | None:
    """The catalogue's entry, if there is one, with each of the item's statistics that can work."""
    if len(item.name) > limits.NAME_LENGTH or item.quantity > limits.LEVEL:
        most = f"{limits.NAME_LENGTH} characters, and its quantity at most {limits.LEVEL:,}"
        raise BadInput(f"the name of gear with statistics is at most {most}")
    known: Gear | None = made.rules.pack.gear_called(item.name)
    typed = {stat.key: _in_the_games_terms(made, stat) for stat in _statistics_to_read(item, known)}
    with suppress(BadInput):
        return read_gear(made, item.name, known, typed)
    # At least one cannot work, so they are tried one at a time.
    gear = known
    for key, text in typed.items():
        try:
            if key not in made.rules.pack.own_gear.model_fields:
                raise BadInput("this game has no such statistic")
            gear = read_gear(made, item.name, gear, {key: text})
        except BadInput as error:
            said = f"{item.name}, {key}: {text}"
            cause = "there is no such skill here" if key == "skill" else error.cause
            equipment.unusable[f"{key}: {text}"] = why = f"{said} ({cause})"
            instead = as_typed(known).get(key) if known else ""
            used = f". The catalogue's {instead} is used" if instead else ""
            report.notes.append((report.line, said))
            report.remark(f"kept in the notes, since it cannot be used: {why}{used}")
    return gear


def _in_the_games_terms(made: Evaluation, stat: Stat) -> str:
    """A statistic's value. In Stargate, the damage `STR+1D` becomes `Muscle+1D`."""
    text = str(stat.value)
    adds = re.fullmatch(r"([A-Za-z]+) ?(\+.*)", text)
    if stat.key == "damage" and adds and made.rules.game.vocabulary:
        lexicon = lexicon_for(made.rules)
        return lexicon.vocabulary.attributes.get(lexicon.attribute(adds[1]), adds[1]) + adds[2]
    return text


def _statistics_in_words(made: Evaluation, gear: Gear) -> dict[str, str]:
    """The gear's statistics as they are typed, with its skill by name and not by id."""
    named = statistics_as_typed(made, gear)
    return {key: named.get(key, text) for key, text in as_typed(gear).items()}


def _difference_remark(made: Evaluation, gear: Gear, known: Gear, item: Item) -> str:
    ours, listed_as = _statistics_in_words(made, gear), _statistics_in_words(made, known)
    given = {stat.key for stat in item.stats}
    differing = [
        f"{key} {ours.get(key, 'none')} (not {listed_as.get(key, 'none')})"
        for key in sorted(given)
        if ours.get(key) != listed_as.get(key)
    ]
    remark = f"{gear.name} differs from the catalogue's, and keeps its {listed(differing)}"
    if taken := [key for key in ours if key not in given and key != "blurb"]:
        remark += f". From the catalogue it has {listed(taken)}"
    return remark


def _with_a_skill(gear: Gear, made: Evaluation, arms: Arms, report: ImportReport) -> Gear:
    """Gives a weapon that names no skill that of the catalogue's weapon most like it."""
    if gear.skill or not gear.damage:
        return gear
    if most_alike := arms.most_like(gear):
        skill = _statistics_in_words(made, most_alike)["skill"]
        with suppress(BadInput):
            taken, what = {"skill": str(most_alike.skill)}, f"the skill {skill}"
            # Without ranges, a fight would take a gun for a club.
            if most_alike.ranges and not gear.ranges:
                taken["ranges"] = as_typed(most_alike)["ranges"]
                what += f" and the ranges {taken['ranges']} m"
            with_skill = read_gear(made, gear.name, gear, taken)
            report.remark(f"{gear.name} is given {what}, as the catalogue's {most_alike.name} has")
            return with_skill
    report.remark(f"{gear.name} names no skill; give it one to attack with it")
    return gear


def _with_description(
    made: Evaluation, gear: Gear, item: Item, equipment: SortedEquipment, report: ImportReport
) -> Gear:
    """The gear with the item's note as its description, less any numbers that the game
    works out."""
    note, stats_of = item.note, made.rules.game.item_stats
    worked_out = stats_of(made.draft, gear) if stats_of else ()
    for stat in worked_out:
        note = re.sub(rf"(?i)^(?:{re.escape(stat.name)}|{stat.key}) [^,;]*(?:[,;] |$)", "", note)
    texts, remarks = with_private_parts_moved({NOTES: note}, [NOTES])
    if remarks:
        note = str(texts.get(NOTES, ""))
        report.private.append(f"{gear.name}: {texts[REFEREE_NOTES]}")
        report.remark(f"{gear.name}: {remarks[0]}")
    if not note or note == gear.blurb:
        return gear
    unused = []
    for _, part in split_outside_brackets(note, SEPARATORS):
        if routine := _ROUTINE_VALUE.fullmatch(part):
            equipment.routine_labels.append((routine[1] or routine[2]).lower())
            equipment.unread.append(part)
        elif MAY_BE_A_STATISTIC.fullmatch(part):
            unused.append(part)
            equipment.unread.append(part)
        elif re.search("[0-9]", part):
            equipment.with_numbers_in_prose.append(gear.name)
            equipment.unread.append(part)
    if unused:
        report.remark(f"{gear.name} has {listed(unused)} in its description, where no rule uses it")
    if len(note) > limits.TEXT_LENGTH:
        raise BadInput(TOO_MUCH)
    return gear.model_copy(update={"blurb": one_line(re.sub(r"(?<![.!?])\n", "; ", note))})


def _entry(gear: Gear, quantity: int, pack: Pack, position: int) -> Entry:
    """The ledger entry that gives a character this gear before play. Equal gear gets one id."""
    statistics = supported_statistics(gear, pack)
    item = OWN_ITEM + digest([fold(gear.name), statistics])
    entry = Entry(GEAR, None, gear.name, quantity, reason=IMPORTED, figures=statistics, item=item)
    return entry._replace(id=digest([item, position]))
