"""Previews of an entry in use: a piece of gear's row, or a character who was rolled with it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from rollsheet.core.character import Character
from rollsheet.core.errors import RollsheetError
from rollsheet.core.evaluate import Evaluation, evaluate
from rollsheet.core.extras import with_gear_stats
from rollsheet.core.game import AnyRules
from rollsheet.core.ideas import IDEA
from rollsheet.core.names import near_miss, slug
from rollsheet.core.odds import Outlook, mean, percent
from rollsheet.core.pack import Gear, Names
from rollsheet.core.printed_rolls import with_rolls
from rollsheet.core.reading.lexicon import lexicon_for
from rollsheet.core.sheet import EQUIPMENT, Item, Sheet, show
from rollsheet.core.variety import FEMALE, MALE, BatchPosition
from rollsheet.core.words import capitalised
from rollsheet.editor.homebrew.shapes import in_words
from rollsheet.referee.orders import Order, crew_members
from rollsheet.referee.requirements import read_creature, settings_of

_ON_EVERY_SHEET = ("attributes", "aptitudes", "characteristics", "derived", "lists", "counters")
_NAMES_SHOWN = 6


@dataclass
class Preview:
    """Only the fields that suit the entry are set. `trouble` says why nobody could be rolled."""

    item: Item | None = None
    words: Sequence[str] = ()
    """The item's traits and price, which its statistics do not show."""
    sheet: Sheet | None = None
    odds: Mapping[str, str] = field(default_factory=dict)
    assumptions: Sequence[str] = ()
    """What the odds assume."""
    premise: str = ""
    lines: Sequence[str] = ()
    blurb: str = ""
    trouble: str = ""
    doubts: Sequence[str] = ()
    """Possible typing mistakes in a creature's values."""


def preview(rules: AnyRules, path: Sequence[str], seed: int = 1) -> Preview:
    """A preview of the entry at this path in the rules' pack. Each seed rolls another character."""
    table, key = path[0], slug(path[-1])
    entries = getattr(rules.pack, table.replace("-", "_"), None)
    entry = entries.get(key) if isinstance(entries, Mapping) else None
    if isinstance(entry, Gear):
        return gear_preview(rules, entry)
    if isinstance(entry, Names):
        genders = (FEMALE, MALE)
        names = [BatchPosition(seed, n).name(entry, genders[n % 2]) for n in range(_NAMES_SHOWN)]
        return Preview(lines=list(dict.fromkeys(names)))
    try:
        made = _rolled(rules, table, key, seed) if entry else None
        if made is None:
            return Preview(blurb=getattr(entry, "blurb", ""))
        problems = made.sheet.problems
        trouble = problems[0].message if problems else ""
        found = Preview(sheet=with_rolls(made), trouble=trouble)
        if table == "creatures":
            found.doubts = _doubts(rules, key, made.sheet)
        if table == "careers" and rules.game.career_odds and _setting_for(rules, table, key):
            outlook = rules.game.career_odds(rules, {"career": key})[0]
            found.odds, found.assumptions = _odds(outlook), outlook.assumptions
            found.premise = outlook.premise
        return found
    except RollsheetError as error:
        return Preview(trouble=str(error))


def _doubts(rules: AnyRules, key: str, sheet: Sheet) -> list[str]:
    """What was not understood in a creature, and each skill or item that may be misspelt."""
    words = lexicon_for(rules)
    doubts = [capitalised(each) for each in read_creature(rules, key).remarks]
    skills = [path.rpartition("/")[2] for path in words.vocabulary.skills]
    gear = [each.name for each in rules.pack.extras.equipment.values()]
    unlisted = [(each.name, skills) for each in sheet.skills if not words.is_skill(each.name)]
    unlisted += [(each.name, gear) for each in sheet.listed(EQUIPMENT) if each.gear is None]
    for name, known in unlisted:
        if near := near_miss(name, known):
            doubts.append(f"The game has no {name}; is {near} meant?")
    return doubts


def gear_preview(rules: AnyRules, gear: Gear) -> Preview:
    """A piece of gear's row, as the catalogue shows it."""
    words = gear.traits()
    if gear.price is not None:
        words.append(f"costs {show(gear.price, _money_unit(rules))}")
    return Preview(item=with_gear_stats(Item(gear.name, gear.blurb), gear), words=words)


@lru_cache(maxsize=1)
def _money_unit(rules: AnyRules) -> str:
    money = evaluate(rules, rules.blank()).sheet.stat(rules.game.money)
    return money.unit if money else ""


def _rolled(rules: AnyRules, table: str, key: str, seed: int) -> Evaluation | None:
    """A character who uses this entry, or None if no sheet would show it."""
    start: Character | None = None
    settings = {}
    if setting := _setting_for(rules, table, key):
        settings = {setting: key}
    elif table == "crews":
        members = crew_members(rules, rules.pack.crews[key], seed)
        return members[(seed - 1) % len(members)].order.character(seed)
    elif table == "ideas":
        start = replace(rules.blank(), role="npc").with_answer(IDEA, key)
    elif table not in _ON_EVERY_SHEET:
        return None
    made = Order(rules, settings, start=start).character(seed)
    return evaluate(rules, made.character)


def _setting_for(rules: AnyRules, table: str, key: str) -> str:
    """The setting that orders a character by this entry: `career`, for one of `careers`."""
    for name, setting in settings_of(rules).items():
        if table in (name, f"{name}s") and key in (setting.values or ()):
            return name
    return ""


def _odds(outlook: Outlook) -> dict[str, str]:
    odds = {in_words(name): percent(chance) for name, chance in outlook.chances.items()}
    for name, distribution in outlook.distributions.items():
        odds[f"{in_words(name)}, on average"] = f"{float(mean(distribution)):,.1f}"
    return odds
