"""Exemplar's names in a structured file, and how its levels become answers.

>>> from rollsheet import load_rules
>>> found = Found()
>>> found.attributes["strength"] = 2
>>> vocabulary(load_rules("exemplar")).answers(found)
{'ratings': {'strength': 2}}
"""

import re
from functools import partial

from rollsheet.core.character import Answer
from rollsheet.core.errors import Refusal
from rollsheet.core.game import Rules
from rollsheet.core.names import find, fold, is_name, names_of
from rollsheet.core.sheet import BONUS
from rollsheet.core.vocabulary import Found, Vocabulary
from rollsheet.games.exemplar import draft
from rollsheet.games.exemplar.creation import (
    ADVANTAGE_PRICE,
    NATIVE_LEVEL,
    can_be_spoken,
    speak,
    spent,
)
from rollsheet.games.exemplar.draft import Build
from rollsheet.games.exemplar.model import ExemplarPack
from rollsheet.games.exemplar.paste.notation import rated
from rollsheet.games.exemplar.traits import ADVANTAGES, DISADVANTAGES, HEADINGS, SKILL, SPECIALTY

_POINTS = re.compile(r"(?i)(?:points |seriousness )?([0-9]{1,4})\b")


def vocabulary(rules: Rules[ExemplarPack]) -> Vocabulary:
    """An attribute that is not given is +0, as in the notation."""
    root = rules.pack.tree().root
    attributes = {trait.id: trait.name for trait in root.children}
    return Vocabulary(
        attributes=attributes,
        skills=[trait.path for trait in root.descendants() if trait.tier],
        answers=partial(_answers, rules),
        depth=SPECIALTY + 1,
        unit=BONUS,
        optional=list(attributes),
        open_attributes=True,
        lists=HEADINGS,
        sentences=[draft.CONCEPT, "setting"],
        mark=r"(?im)(?:\A|\n\n).{1,200}\([0-9]++ ?p(?:oin)?ts?\)$",
    )


def _answers(rules: Rules[ExemplarPack], found: Found) -> dict[str, Answer]:
    build = Build(rules)
    typed = {**found.attributes, **found.skills}
    for path in sorted(typed, key=lambda path: path.count("/")):
        try:
            trait = build.tree.at(path)
        except Refusal:
            found.keep(f"{path} {typed[path]:+}")
            continue
        above = build.total(trait.parent) if path in found.rolled else 0
        build.set(trait, typed[path] - above)
    ratings = {trait.id: level for trait, level in build.levels.items() if level}
    advantages, tongues = _picks(rules, found, ADVANTAGES), _free_language(rules, build, found)
    ratings |= {f"{ADVANTAGES}/{key}": points for key, points in advantages.items()}
    cost = spent(build) + ADVANTAGE_PRICE * sum(advantages.values())
    if isinstance(budget := found.answers.get(draft.BUDGET), int) and budget < cost:
        del found.answers[draft.BUDGET]
        found.notes.append((0, f"Budget: {budget:,}"))
        found.remark(f"its levels cost {cost:,}, so that is its budget, and not {budget:,}")
    tables = {
        draft.LANGUAGES: tongues,
        draft.RATINGS: ratings,
        DISADVANTAGES: _picks(rules, found, DISADVANTAGES),
    }
    return {key: table for key, table in tables.items() if table}


def _free_language(rules: Rules[ExemplarPack], build: Build, found: Found) -> dict[str, int]:
    """The dialect of the native language that has the levels of a free one."""
    native = found.facts.get("nativelanguage")
    if native is None or not rules.number("free-languages"):
        return {}
    for trait in build.levels:
        fluent = all(build.level(each) >= NATIVE_LEVEL for each in trait.line[SKILL:])
        spoken = trait.tier == SPECIALTY and can_be_spoken(trait.line[SKILL])
        if fluent and spoken and fold(trait.parent.name) == fold(native.value):
            speak(build, trait)
            return {trait.tail: 1}
    return {}


def _picks(rules: Rules[ExemplarPack], found: Found, heading: str) -> dict[str, int]:
    """Takes the advantages or the disadvantages out of `found`, each with its points."""
    picks, listed = {}, rules.pack.picks(heading)
    for item in found.lists.pop(heading, []):
        # `Ally (3)` is an ally worth 3, and not three allies.
        name, value = rated(item.name)
        given = _POINTS.match(item.note)
        if given:
            name, value = item.name, int(given[1])
        elif item.quantity > 1:
            value = item.quantity
        if value and is_name(name):
            key = find(name, names_of(listed))
            picks[key or name] = value
            about = item.note.partition("; ")[2] if given else item.note
            if key and listed[key].asks and about not in ("", listed[key].blurb):
                found.answers[f"{draft.ABOUT}.{heading}.{key}"] = about
        else:
            found.keep(f"{heading.title()}: {item.name} {item.note}".strip())
    return picks
