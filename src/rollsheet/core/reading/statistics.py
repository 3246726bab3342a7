"""Reads the statistics of gear: those written beside its name, and those that come by key.

>>> from rollsheet import load_rules
>>> pack = load_rules("traveller").pack
>>> item = with_statistics(Item("Harpoon (3D6, range 10/20 m, rusty)"), pack)
>>> item.name, {stat.key: stat.value for stat in item.stats}, item.note
('Harpoon', {'damage': '3D6', 'ranges': '10/20'}, 'rusty')
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from rollsheet.core.names import fold
from rollsheet.core.pack import Pack
from rollsheet.core.reading.arms import Arms
from rollsheet.core.reading.lines import name_and_quantity, split_outside_brackets
from rollsheet.core.sheet import Item, Stat
from rollsheet.core.words import one_line

_ROLL = r"(?:[a-z]{3,20} ?\+ ?)?(?:[0-9]{1,3} ?d[0-9]{0,3}|d[0-9]{1,3})(?: ?[-+] ?[0-9]{1,3})?"
"""`2D6`, `d10`, `3D+1` or `STR+1D`."""
_AMOUNT = rf"\+?(?:{_ROLL}|[0-9]{{1,4}})"
_NUMBER = r"[0-9][0-9.,]{0,12}"
_AND = r" ?(?:/|&|and) ?"
_SPELLINGS = {
    "damage": [
        r"(?:damage|dmg|dam)\b[.:]? ?([a-z]{0,20} ?\+? ?[0-9]\S*(?: ?[-+] ?[0-9]+)?)",
        rf"({_ROLL}) (?:damage|dmg)",
    ],
    "protection": [
        rf"(?:protection|prot|armou?r(?: value| rating)?|av|ar)[.:]? ?({_AMOUNT})",
        rf"({_AMOUNT}) (?:protection|armou?r)",
        rf"({_AMOUNT}) (?:vs\.? |against )?(?:energy{_AND})?phys(?:ical)?\.?(?:{_AND}energy)?",
    ],
    "ranges": [r"(?:ranges?|rng)[.:]? ?([0-9][0-9,/ m-]{0,60})", r"([0-9]+(?:/[0-9]+)+) ?m"],
    "rounds": [rf"(?:rounds|ammo|magazine|mag|shots):? ({_NUMBER})", r"([0-9]+) (?:rounds?|shots)"],
    "kg": [rf"(?:weight|mass|kg):? ({_NUMBER})(?: ?kg)?", rf"({_NUMBER}) ?kg"],
    "price": [rf"(?:price|cost):? ({_NUMBER})"],
    "piercing": [rf"(?:pierces|piercing|ap):? ?({_AMOUNT})"],
    "bursts": [r"bursts:? ([0-9][0-9/]*)"],
    "blast": [rf"blast:? ({_NUMBER}) ?m?"],
    "stun": [r"stun:? (true|false)", r"(stun)s?"],
    "reloads": [r"reloads:? (true|false)"],
}
"""The ways to write each statistic that cannot be mistaken for prose. Group 1 is the value."""
_GIVEN_IN_WORDS = re.compile(
    r"(?i)(damage|protection|covers|skill|specialization|difficulty):? (.*[^.])"
)
"""A sentence could also start like this, so it counts as a statistic only before any prose."""
MAY_BE_A_STATISTIC = re.compile(r"(?=.*[0-9:]).{1,30}")
"""A short text with a digit or a colon."""
SEPARATORS = r"[;\n]|,(?![0-9])|/(?= ?[-+][0-9])"
"""What stands between one statistic and the next."""
_NAME_AND_BRACKET = re.compile(
    r"(.+?) ?"  # The name
    r"(?:\(((?:[^()]|\([^()]*+\))*+)\)|\[([^\[\]]*+)\])"  # What is in round or square brackets
    r"(?:[,:]? ((?=.*[0-9])[^()\[\]]*+))?"  # Anything after them that has a number
)
_AFTER_A_NAME = re.compile(
    r"(?i)(?: -|[:=,]) (?=\S)"  # Punctuation
    r"| (?!armou?r\b|[0-9]+$|(?!str|muscle)[a-z]+ \+)"  # A space
)
"""Where statistics may start. A name keeps a bare number, `armour`, and the word before ` +1D`."""
_STUNNING = re.compile(rf"(?i)({_ROLL}) stun(?: damage)?")
_TRAITS_LABEL = re.compile(r"(?i)^(?:traits?|features?|special): ")
_UNIT = (
    r"(?:[mck]?m|kg|ft|cal|gauge|inch|feet|foot|met[er]+|yard|lit[er]+"
    r"|kilo|ton|pound|hour|day|week|month|year)(?:e?s)?\b"
)
_PLURAL_NAME = r"[a-z][^(\[]*?(?<!s)s\b.*"
_LEADING_COUNT = re.compile(rf"(?i)([1-9][0-9]?) (?!{_UNIT})({_PLURAL_NAME})")
"""`3 grenades`, but not `9 mm shells` or `10 days of rations`."""
_NUMERIC = re.compile(rf"(?i)-?{_AMOUNT}")
_LONGEST = 2_000


def item_from_data(
    name: str, statistics: Mapping[str, object], quantity: object = 1, note: str = ""
) -> Item:
    """An item whose statistics come by key. Those that are empty or zero are left out."""
    typed = {
        key: one_line(str(value)).removesuffix(".0") for key, value in statistics.items() if value
    }
    stats = [Stat(key, text) for key, text in typed.items() if text not in ("", "0")]
    count = int(float(str(quantity or 1)))
    return Item(one_line(name), note, stats, max(count, 1))


def other_numbers(
    data: Mapping[str, object], known: Collection[str], above: str = ""
) -> Iterator[tuple[str, str]]:
    """Finds the numbers in nested data that a reader has no use for, so that they can be reported.

    It gives each number but 0, with its keys in words. `known` has the dotted paths to pass over.
    """
    for key, value in data.items():
        path = f"{above}{key}"
        if path in known or key in ("min", "max", "label"):
            continue
        if isinstance(value, Mapping):
            yield from other_numbers(value, known, f"{path}.")
        elif _NUMERIC.fullmatch(text := str(value).partition(".")[0]) and text.strip("+-0"):
            words = re.sub(r"[._]|(?<=[a-z])(?=[A-Z])", " ", path.removesuffix(".value"))
            yield words.lower(), str(value)


def tidy_list(items: Sequence[Item], pack: Pack) -> list[Item]:
    """Mends the items of a typed list that was split at its commas.

    Damage or ranges that became an item of their own rejoin the item before: `Rifle, 3D6`. A
    leading count becomes the quantity: `3 grenades`.
    """
    joined: list[Item] = []
    for item in items:
        statistics = _statistics_in(item.name, is_armour=False)
        if joined and statistics.keys() & {"damage", "ranges"}:
            last = joined.pop()
            if last.note:
                joined.append(last._replace(note=f"{last.note}, {item.name}"))
            else:
                joined.append(last._replace(name=f"{last.name}, {item.name}"))
        elif (count := _LEADING_COUNT.fullmatch(item.name[:_LONGEST])) and not pack.gear_called(
            item.name
        ):
            joined.append(item._replace(name=count[2], quantity=item.quantity * int(count[1])))
        else:
            joined.append(item)
    return joined


def with_statistics(item: Item, pack: Pack, *, is_armour: bool = False) -> Item:
    """The item with the statistics that follow its name or are in its note, as `stats`.

    Dice with no label are damage, or for armour protection.
    """
    known = pack.gear_called(item.name)
    if not (known or item.note or item.stats):
        for name, note in _name_and_note_splits(item.name[:_LONGEST]):
            name, quantity = name_and_quantity(name)
            candidate = _with_statistics_from_note(
                Item(name, note, (), item.quantity * quantity), pack, is_armour
            )
            if candidate.stats:
                return candidate
    return _with_statistics_from_note(item, pack, is_armour)


def _name_and_note_splits(text: str) -> Iterator[tuple[str, str]]:
    """Each way in which the text could be a name and then its statistics."""
    before_brackets = re.split(r"[(\[]", text[:200])[0]
    for gap in _AFTER_A_NAME.finditer(before_brackets):
        rest = re.sub(r" ?[(\[]([^()]*)[)\]]", r", \1", text[gap.end() :])
        first = re.split(SEPARATORS, rest)[0]
        if re.search("[0-9]", first) and _statistics_in(first, is_armour=True):
            yield text[: gap.start()], rest
    if found := _NAME_AND_BRACKET.fullmatch(text):
        yield found[1], ", ".join(filter(None, found.groups()[1:]))


def _with_statistics_from_note(item: Item, pack: Pack, is_armour: bool) -> Item:
    """Moves the statistics in an item's note to its `stats`. The prose stays in the note."""
    if not item.note:
        return item
    if known := pack.gear_called(item.name):
        is_armour = is_armour or bool(known.protection)
    else:
        is_armour = is_armour or Arms(pack).is_armour(item.name)
    statistics = {stat.key: str(stat.value) for stat in item.stats}
    note, last_key, has_prose = "", "", False
    for separator, part in split_outside_brackets(item.note, SEPARATORS):
        found = _statistics_in(_TRAITS_LABEL.sub("", part), is_armour)
        if not found and not has_prose and (in_words := _GIVEN_IN_WORDS.fullmatch(part)):
            found = {in_words[1].lower(): in_words[2]}
        if found and _add_unless_contradicted(statistics, found):
            last_key = next(iter(found))
        elif last_key == "covers" and separator == "," and not any(map(str.isdigit, part)):
            # `covers chest, abdomen`
            statistics["covers"] += f", {part}"
        else:
            note = note + _tidy_separator(separator) + part if note else part
            last_key = ""
            has_prose = has_prose or not MAY_BE_A_STATISTIC.fullmatch(part)
    if not statistics:
        return item
    return item._replace(note=note, stats=[Stat(key, text) for key, text in statistics.items()])


def _add_unless_contradicted(statistics: dict[str, str], found: Mapping[str, str]) -> bool:
    """Adds what was found. It stops, and returns False, at one that has another value already."""
    for key, text in found.items():
        statistics.setdefault(key, text)
        if fold(statistics[key]) != fold(text):
            return False
    return True


def _tidy_separator(separator: str) -> str:
    if separator.startswith("\n"):
        return "\n"
    return "; " if separator.startswith(";") else ", "


def _statistics_in(part: str, is_armour: bool) -> dict[str, str]:
    """What one phrase gives, such as `dmg 2D6`, by key. It is empty for prose."""
    text = part.removesuffix(".")
    if stunning := _STUNNING.fullmatch(text):
        return {"damage": stunning[1], "stun": "true"}
    for key, patterns in _SPELLINGS.items():
        for pattern in patterns:
            if found := re.fullmatch(pattern, text, re.IGNORECASE):
                return {key: _tidied(key, found[1])}
    if is_armour and re.fullmatch(_AMOUNT, text, re.IGNORECASE):
        return {"protection": _tidied("protection", text)}
    if re.fullmatch(_ROLL, text, re.IGNORECASE):
        return {"damage": text}
    return {}


def _tidied(key: str, text: str) -> str:
    """A statistic's value, written as the editor's boxes take it."""
    if key == "ranges":
        # `3-10/30/120` starts with the nearest band, of which only the far end counts.
        return "/".join(band.rpartition("-")[2] for band in re.sub("[, m]", "", text).split("/"))
    if key == "stun":
        return str(text.lower() != "false").lower()
    if key in ("protection", "piercing"):
        return text.removeprefix("+").upper()
    return text.replace(",", "") if key in ("rounds", "blast") else text
