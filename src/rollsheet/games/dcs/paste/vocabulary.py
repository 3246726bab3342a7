"""The names in a DCS stat block, and how its scores become answers.

>>> re.fullmatch(_HEADLINE, "Ann Bell, a country doctor, age 41").groupdict()
{'name': 'Ann Bell', 'concept': 'a country doctor', 'age': '41'}
"""

import re
from collections.abc import Iterator
from functools import partial

from rollsheet.core.character import Answer
from rollsheet.core.game import Rules
from rollsheet.core.names import find, fold, names_of
from rollsheet.core.sheet import Item, total
from rollsheet.core.vocabulary import Found, Vocabulary
from rollsheet.games.dcs.aspects import OWN_ASPECTS, aspect_at, aspect_bar
from rollsheet.games.dcs.draft import Hero, TakenAspect
from rollsheet.games.dcs.model import OTHER_LANGUAGE, DcsPack
from rollsheet.games.dcs.sheet import ASPECTS

_HEADLINE = (
    r"(?P<name>[^,(]+)(?=,)(?:, (?!age [0-9])(?P<concept>.+?))??"
    r"(?:, age (?P<age>[0-9]+))?"
)
_MODIFIER = re.compile(r"(?:^|(?<= ))[-+]?([0-9]{1,4})\b")


def vocabulary(rules: Rules[DcsPack]) -> Vocabulary:
    """The scores in a stat block already include what aspects add, so they count as `rolled`."""
    return Vocabulary(
        attributes=names_of(rules.pack.aptitudes),
        skills=[ability.path for ability in rules.pack.catalogue.values()],
        answers=partial(_answers, rules),
        lists=[ASPECTS],
        headline=_HEADLINE,
        sentences=["concept"],
        rolled=True,
    )


def _answers(rules: Rules[DcsPack], found: Found) -> dict[str, Answer]:
    hero, answers = Hero(rules), dict[str, Answer]()
    if name := _native_language(found):
        language = find(name, rules.pack.native_languages) or OTHER_LANGUAGE
        hero.speak(language, name)
        answers["existing.language"] = language
        if language == OTHER_LANGUAGE:
            answers["language.name"] = name
    abilities = {path: ability for path in found.skills if (ability := hero.at(path))}
    for ability in abilities.values():
        hero.know(ability)
    hero.have(list(_aspects(hero, found)))
    scores: dict[str, int] = {}
    for path, score in found.skills.items():
        if path not in abilities or abilities[path].id in scores:
            found.keep_skill(path)
            continue
        key = abilities[path].id
        scores[key] = score
        if path in found.rolled:
            scores[key] -= total(hero.aspects_on(key, "score"))
    answers |= {"existing.attributes": found.attributes, "existing.skills": scores}
    if hero.aspects:
        answers["aspects"] = {each.id: abs(each.amount) for each in hero.aspects}
    return answers


def _native_language(found: Found) -> str:
    """The language that is given as native, or else the ability that has the note `native`."""
    if fact := found.facts.pop("nativelanguage", None):
        return fact.value
    marked = (pair for pair in found.facts.values() if fold(pair.value) == "native")
    return next((pair.label.rpartition("/")[2] for pair in marked), "")


def _aspects(hero: Hero, found: Found) -> Iterator[TakenAspect]:
    """Takes the aspects that the rules know out of `found`, and leaves the rest to be reported."""
    items, unknown = found.lists.pop(fold(ASPECTS), []), []
    for item in items:
        aspect = aspect_at(hero, *_key_and_levels(hero, item))
        if aspect and aspect.amount and not aspect_bar(hero, aspect):
            yield aspect
        else:
            unknown.append(item)
    if unknown:
        found.lists[ASPECTS] = unknown


def _key_and_levels(hero: Hero, item: Item) -> tuple[str, int]:
    """Reads `Cat-Footed: Stealth +1`, `Wealth 2` or `Bonus to a score (Law): Law +2`."""
    listed = names_of(hero.pack.aspects)
    modifier = _MODIFIER.search(item.note.partition(";")[0])
    levels = int(modifier[1]) if modifier else 1
    if key := find(item.name, listed):
        return key, levels if hero.pack.aspects[key].on else 1
    name, _, count = item.name.rpartition(" ")
    if re.fullmatch("[0-9]{1,4}", count) and (key := find(name, listed)):
        return key, int(count)
    title, _, subject = item.name.removesuffix(")").partition(" (")
    kind = find(title, {kind: each[0] for kind, each in OWN_ASPECTS.items()})
    return f"{kind}/{subject}", levels
