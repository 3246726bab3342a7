"""Making an Exemplar character. The prices are in `build`, and the limits in `rows`."""

import re
from collections.abc import Callable
from functools import partial

from rollsheet.core.ask import Ask
from rollsheet.core.questions import Advice, Values
from rollsheet.core.sheet import Budget
from rollsheet.core.words import listed, one_line
from rollsheet.games.exemplar import keys
from rollsheet.games.exemplar.advice import Adviser
from rollsheet.games.exemplar.build import IN_ORDER, Build
from rollsheet.games.exemplar.draft import ADVANTAGE, POCKET_MONEY, Hero, picks
from rollsheet.games.exemplar.languages import dialect_of
from rollsheet.games.exemplar.options import MOST_MONEY, MOST_POINTS
from rollsheet.games.exemplar.rows import disadvantage_rows, language_rows, rating_rows
from rollsheet.games.exemplar.traits import SKILL, TIERS, is_script, lookalike

KEYS = (
    keys.CONCEPT,
    keys.BUDGET,
    keys.LANGUAGES,
    keys.RATINGS,
    keys.DISADVANTAGES,
    keys.EQUIPMENT,
    keys.MONEY,
)


def create(hero: Hero, ask: Ask) -> None:
    """No dice are rolled: a character is whatever its points buy."""
    ask.chapter("Concept")
    hero.concept = one_line(ask.text(keys.CONCEPT, "Who is this, in a few words?"))
    hint = "The referee adds some for a latecomer or a replacement."
    hero.budget = ask.number(keys.BUDGET, "Points to spend", hero.budget, 0, MOST_POINTS, hint=hint)
    take_free_languages(hero, ask)

    ask.chapter("Attributes, skills and advantages")
    buy_ratings(hero, ask)
    seek_agreement(hero, ask)

    ask.chapter("Disadvantages")
    take_disadvantages(hero, ask)

    ask.chapter("Equipment")
    equip(hero, ask)


def take_free_languages(hero: Hero, ask: Ask) -> None:
    """Group, language and dialect at +3 each, for no points."""
    pack, allowed = hero.rules.pack, hero.rules.number("free-languages")
    if not allowed and keys.LANGUAGES not in ask.answers:
        return
    taken = ask.allocate(
        keys.LANGUAGES,
        "Which language did you grow up with?",
        partial(language_rows, pack),
        lambda values: Budget("Free languages", allowed, _count(values)),
        add="language",
        advise=_overall("Speaking it is free. Reading and writing it are bought with points."),
    )
    for typed, value in taken.items():
        if value > 0 and (dialect := dialect_of(pack, hero.build.tree, typed)):
            hero.build.speak(dialect)


def buy_ratings(hero: Hero, ask: Ask) -> None:
    """Attributes, all three tiers of skill and advantages come out of the one budget."""
    ratings = ask.allocate(
        keys.RATINGS,
        "Spend your points",
        partial(rating_rows, hero),
        lambda values: hero.priced(*hero.rated(values)),
        add="attribute",
        advise=Adviser(hero),
    )
    hero.build, hero.advantages = hero.rated(ratings)
    hero.points = hero.priced(hero.build, hero.advantages)


def seek_agreement(hero: Hero, ask: Ask) -> None:
    """The lists are open, but a new attribute, skill or advantage is agreed with the referee."""
    build = hero.build
    new = [trait for trait in build.levels if not trait.listed and trait.tier <= SKILL]
    for trait in sorted(new, key=IN_ORDER):
        taken = build.level(trait) or build.held.get(trait)
        if taken and trait not in build.native and not is_script(trait.name):
            message = f"{trait.path} is a new {TIERS[trait.tier]}"
            message += lookalike(trait.name, trait.parent.children)
            ask.approval(keys.RATINGS, "new", message, trait.id)
    for key, advantage in hero.advantages.items():
        if advantage.value > 0 and not advantage.listed:
            message = f"{advantage.name} is a new advantage"
            ask.approval(keys.RATINGS, "new", message, ADVANTAGE + key)


def take_disadvantages(hero: Hero, ask: Ask) -> None:
    """They give no points now, but earn experience when they cause trouble in play."""
    pack, required = hero.rules.pack, hero.rules.number("required-disadvantages")

    def owed(values: Values) -> Budget:
        taken = min(_count(values), required)
        return Budget("Disadvantages to take", required, taken, must_spend=True)

    ratings = ask.allocate(
        keys.DISADVANTAGES,
        "What makes life hard?",
        partial(disadvantage_rows, pack),
        owed if required else None,
        add="disadvantage",
        advise=_overall("Rate each from 1 to 6. They earn experience in play, not points now."),
    )
    taken = picks(pack.disadvantages, ratings)
    hero.disadvantages = {key: each for key, each in taken.items() if each.value > 0}


def equip(hero: Hero, ask: Ask) -> None:
    """The usual equipment for the skills, and a little money, unless something else is agreed."""
    kit = standard_kit(hero.build)
    usual = f" Leave this empty for the usual kit: {listed(kit)}." if kit else ""
    owned = ask.text(
        keys.EQUIPMENT, "What do you own?", long=True, hint=f"One thing a line.{usual}"
    )
    things = [one_line(thing) for thing in re.split(r"[;\r\n]", owned)]
    hero.equipment = [thing for thing in things if thing] or kit
    hero.money = ask.number(keys.MONEY, "Money in hand", POCKET_MONEY, 0, MOST_MONEY)


def standard_kit(build: Build) -> list[str]:
    """What goes with the tiers held. A specialty's kit takes the place of its subskill's."""
    held = [trait for trait, level in build.levels.items() if trait.kit and level > 0]
    replaced = {trait.parent for trait in held}
    return list(dict.fromkeys(t.kit for t in sorted(held, key=IN_ORDER) if t not in replaced))


def _overall(text: str) -> Callable[[Values, str], Advice | None]:
    return lambda _, row_id: None if row_id else Advice(text)


def _count(values: Values) -> int:
    return sum(value > 0 for value in values.values())
