"""The names in a D6 stat block, and how its die codes become answers.

>>> from rollsheet import load_rules
>>> aliases = vocabulary(load_rules("stargate")).aliases
>>> aliases["strength"], aliases["dex"]
('muscle', 'flex')
"""

from functools import partial

from rollsheet.core.character import Answer
from rollsheet.core.dice import die_code
from rollsheet.core.game import Rules
from rollsheet.core.names import find, fold, names_of
from rollsheet.core.questions import stored
from rollsheet.core.reading.play_state import CONDITIONS, in_play
from rollsheet.core.sheet import PIPS, Tally
from rollsheet.core.vocabulary import Found, Pair, Vocabulary
from rollsheet.core.words import listed
from rollsheet.games.stargate.draft import Hero, in_order, tree_of
from rollsheet.games.stargate.foundry import ACTION_SKILLS, FATE_POINTS, SLOTS
from rollsheet.games.stargate.model import StargatePack
from rollsheet.games.stargate.play import HEALTH, STUNNED
from rollsheet.games.stargate.wounds import DEAD, LEVELS

_WOUNDS = "wounds"
_ONE_DIE = 3
_ALIASES = {
    "wound level": _WOUNDS,
    "wound status": _WOUNDS,
    "height_cm": "height",
    "weight_kg": "weight",
    "cp": "character points",
    "char points": "character points",
    "height in centimetres": "height",
    "weight in kilograms": "weight",
    "might": "muscle",
    "wit": "savvy",
    "know": "savvy",
    "physical description": "description",
    "appearance": "description",
    "a quote": "quote",
    **{theirs: ours for ours, theirs in ACTION_SKILLS.items() if fold(theirs) != ours},
}


def vocabulary(rules: Rules[StargatePack]) -> Vocabulary:
    """Another D6 game's name for an attribute stands for the one that shares its Foundry slot."""
    names = names_of(rules.pack.attributes)
    other_names, without_a_match = dict[str, str](), list[str]()
    for slot in SLOTS.values():
        ours = [key for key in names if key in slot]
        if ours:
            other_names |= dict.fromkeys(slot, ours[-1])
        else:
            without_a_match += slot
    other_names |= {name[:3]: key for name, key in other_names.items()}
    without_a_match += ["acumen", "charisma", "charm", "coordination", "presence"]
    traits = tree_of(rules.pack).of_kind("skill", "specialization", "plus skill")
    return Vocabulary(
        attributes=names,
        skills=[trait.path for trait in traits],
        answers=partial(_answers, rules),
        depth=3,
        unit=PIPS,
        # Other games' beasts have no Knowledge.
        stand_ins={"savvy": _ONE_DIE},
        sentences=["quote", *(f"snap.{key}" for key in names)],
        other_labels={FATE_POINTS: "", _WOUNDS: "text"},
        expand=_in_play,
        # Each in full, and cut to three letters and to four.
        other_attributes=frozenset(name[:end] for name in without_a_match for end in (3, 4, None)),
        aliases=_ALIASES | other_names,
        units={
            "height": "cm",
            "weight": "kg",
            "existing.move": "m|met(?:re|er)s",
            "existing.money": r"\$",
        },
    )


def _in_play(pair: Pair) -> list[Pair] | None:
    """Fate points are a counter, and wounds are given by the name of their level."""
    label = _ALIASES.get(pair.label.lower(), fold(pair.label))
    if label == fold(FATE_POINTS) and pair.value.isdecimal() and not pair.note:
        return [in_play(FATE_POINTS, pair.value)]
    state = find(pair.value, [*LEVELS, STUNNED]) if label == _WOUNDS else None
    if state == STUNNED:
        return [in_play(CONDITIONS, STUNNED)]
    return [in_play(HEALTH, DEAD - LEVELS.index(state))] if state else None


def _answers(rules: Rules[StargatePack], found: Found) -> dict[str, Answer]:
    hero = Hero(rules).knowing(found.skills)
    ratings: dict[str, int] = {}
    rolled = []
    for path, pips in found.skills.items():
        trait = hero.tree.follow(path, hero.own)
        if trait is None or not trait.skill or pips <= 0 or trait.id in ratings:
            found.keep_skill(path)
            continue
        if trait.kind != "plus skill" and found.sources[path].value.startswith("+"):
            base = ratings.get(trait.parent.id) or found.attributes[trait.attribute]
            added = f"{trait.name} +{die_code(pips).removeprefix('0D+')}"
            pips += base
            found.remark(f"{added} is added to {die_code(base)}, and so is {die_code(pips)}")
        elif path in found.rolled:
            rolled.append(trait)
        ratings[trait.id], hero.held[trait.id] = pips, Tally(("", pips))
    for trait in rolled:
        bonuses = hero.bonuses(trait)
        if bonuses and trait.kind == "specialization":
            # Only release 2.0 gives no rating beside such a roll, and it added no plus skill.
            found.remark(
                f"{trait.name} {die_code(ratings[trait.id])} is taken as its own rating, "
                f"and its rolls now add {listed(name for name, _ in bonuses)}"
            )
        else:
            ratings[trait.id] -= sum(pips for _, pips in bonuses)
    answers: dict[str, Answer] = {
        "existing.attributes": stored(found.attributes, PIPS),
        "existing.skills": stored(
            {trait.id: ratings[trait.id] for trait in in_order(map(hero.trait, ratings))}, PIPS
        ),
    }
    named = str(found.answers.get("existing.species.name", ""))
    if species := find(named, names_of(rules.pack.species)):
        del found.answers["existing.species.name"]
        answers["existing.species"] = species
    return answers
