"""Character creation: attributes, background, career length and equipment.

What happens within each four-year term is in `term.py`, and derived values in `derived.py`.
"""

from collections.abc import Mapping
from functools import lru_cache, partial
from typing import NamedTuple

from rollsheet.core.ask import Ask
from rollsheet.core.dice import D10, Dice
from rollsheet.core.existing import ORIGIN, is_existing
from rollsheet.core.ideas import starting_idea
from rollsheet.core.names import slug
from rollsheet.core.questions import PriceList, Row, Values
from rollsheet.core.sheet import Budget
from rollsheet.games.dark_conspiracy import existing, term
from rollsheet.games.dark_conspiracy.derived import BUILDS
from rollsheet.games.dark_conspiracy.draft import Hero
from rollsheet.games.dark_conspiracy.ids import (
    BACKGROUND_SKILLS,
    DOLLARS,
    EMPATHY,
    HIGHEST,
    PRIMARY,
)
from rollsheet.games.dark_conspiracy.model import DarkPack
from rollsheet.games.dark_conspiracy.wording import advice, purposes, story

KEYS = (
    *(ORIGIN, *existing.KEYS),
    "attributes.method",
    "attributes.roll.#",
    "attributes.roll.empathy",
    "attributes.assign.*",
    "attributes.top-up",
    "attributes.points",
    "build",
    "background",
    "shadow",
    "career-length",
    "term.#.serve",
    "term.#.career",
    "term.#.*.reason",
    "term.#.*.skills",
    "term.#.*.levels.#",
    "term.#.*.subject.#",
    "term.#.*.service",
    "term.#.*.event",
    "term.#.*.promotion",
    "term.#.*.promotion-skill",
    "term.#.*.secondary",
    "term.#.*.contact.#",
    "term.#.*.contact.#.name",
    "term.#.*.contact.#.foreign",
    "term.#.*.pulling-string",
    "term.#.ageing.*",
    "term.#.another",
    "equipment",
)


def create(hero: Hero, ask: Ask) -> None:
    """The whole procedure."""
    hero.imagined = starting_idea(ask.answers)
    ask.chapter("Attributes", purposes.ATTRIBUTES)
    if is_existing(ask):
        existing.enter_existing(hero, ask)
        return
    if method(hero, ask, ATTRIBUTE_METHOD) == ROLL:
        roll_attributes(hero, ask)
        top_up(hero, ask)
    else:
        allocate_attributes(hero, ask)
    hero.build = ask.choose("build", BUILDS, "Build")
    ask.tell(story.of_attributes, hero)

    ask.chapter("Growing up", purposes.GROWING_UP)
    grow_up(hero, ask)

    hero.rolls_for_terms = method(hero, ask, LENGTH_METHOD) == ROLL
    another_term = roll_for_term if hero.rolls_for_terms else choose_term
    while another_term(hero, ask):
        term.serve_term(hero, ask)

    ask.chapter(hero.pack.basics.closing_title, purposes.CLOSING)
    hero.recruited = True
    ask.tell(story.of_recruitment, hero, term.age_after(len(hero.terms)))

    ask.chapter("Equipment", purposes.EQUIPMENT)
    buy_equipment(hero, ask)


# The text leaves two things to each player: to roll them, or to decide.

ASK, ROLL, ALLOCATE, CHOOSE = "ask", "roll", "allocate", "choose"


class Method(NamedTuple):
    """A choice between two ways of doing a step, which the house rule `option` can fix.

    `signs` has, for each way, the key of an answer that only that way asks for.
    """

    option: str
    key: str
    prompt: str
    ways: Mapping[str, str]
    signs: Mapping[str, str]


ATTRIBUTE_METHOD = Method(
    "attributes",
    "attributes.method",
    "How are the attributes settled?",
    {ROLL: "Roll them, and assign the rolls", ALLOCATE: "Share out points"},
    {ROLL: "attributes.roll.1", ALLOCATE: "attributes.points"},
)
LENGTH_METHOD = Method(
    "career-length",
    "career-length",
    "What decides how old they are when play begins?",
    {ROLL: "Roll after each term, for 1 to 10 terms", CHOOSE: "Decide as you go, from age 17"},
    {ROLL: "term.1.another", CHOOSE: "term.1.serve"},
)


def method(hero: Hero, ask: Ask, which: Method) -> str:
    """The table's way, or else the player's. Answers written for one way need not also name it."""
    if (fixed := hero.rules.word(which.option)) != ASK:
        return fixed
    taken = [way for way, key in which.signs.items() if key in ask.answers]
    if len(taken) == 1 and which.key not in ask.answers:
        return taken[0]
    return ask.choose(which.key, which.ways, which.prompt)


# Attributes

ATTRIBUTE_DICE = Dice(2, 6, least=3, plus=-2)
"""2D6-2 with a result of 0 rolled again."""
EMPATHY_DICE = Dice(1, 6, plus=-1)
HIGHEST_ROLLED = dict.fromkeys(PRIMARY, HIGHEST) | {EMPATHY: 5}
LEAST = dict.fromkeys(PRIMARY, 1) | {EMPATHY: 0}
PRICE = dict.fromkeys(PRIMARY, 1) | {EMPATHY: 2}


def roll_attributes(hero: Hero, ask: Ask) -> None:
    """Six rolls, assigned freely, and one for Empathy."""
    scores = hero.unassigned
    advise = partial(advice.on_rolling, scores)
    for number in range(1, len(PRIMARY) + 1):
        key, prompt = f"attributes.roll.{number}", f"Roll {number} of 6 (2D6-2)"
        scores[f"roll-{number}"] = ask.roll(key, ATTRIBUTE_DICE, prompt, advise=advise, against=())
    if EMPATHY in hero.pack.attributes:
        empathy = ask.roll("attributes.roll.empathy", EMPATHY_DICE, "Empathy (1D6-1)", against=())
        hero.gain(EMPATHY, empathy, "rolled")

    best_first = sorted(scores, key=scores.__getitem__, reverse=True)
    left = {key: f"{scores[key]} ({key.replace('-', ' ')})" for key in best_first}
    for attribute in PRIMARY:
        taken = next(iter(left))
        if len(left) > 1:
            prompt = f"Which roll goes to {hero.pack.trait_names[attribute]}?"
            about = partial(advice.on_assigning, hero, attribute)
            taken = ask.choose(f"attributes.assign.{attribute}", left, prompt, advise=about)
        del left[taken]
        hero.gain(attribute, scores.pop(taken), "rolled")


def top_up(hero: Hero, ask: Ask) -> None:
    """A low total may be made up, with no attribute going higher than its dice could make it."""
    attributes, least = hero.pack.attribute_ids, hero.pack.basics.top_up_to
    rolled = sum(map(hero.level, attributes))
    if rolled < least:
        added = ask.allocate(
            "attributes.top-up",
            f"The rolls come to {rolled}: top them up to {least}",
            partial(advice.rises, hero, attributes, lambda k: HIGHEST_ROLLED[k] - hero.level(k)),
            lambda added: Budget("Top-up", least - rolled, sum(added.values())),
        )
        hero.gain_all(added, "top-up")


def allocate_attributes(hero: Hero, ask: Ask) -> None:
    """Every level is paid for, the first included."""
    attributes, points = hero.pack.attribute_ids, hero.pack.basics.attribute_points
    lines = {key: advice.row(hero.pack, key, LEAST[key], HIGHEST, PRICE[key]) for key in attributes}
    prices = PriceList(lines, "Attribute points", points, must_spend=True, id="points")
    values = ask.allocate(
        "attributes.points",
        "Share out the attribute points",
        lambda values: advice.with_meanings(prices.rows(values)),
        prices.budget,
    )
    for attribute in attributes:
        hero.gain(attribute, values.get(attribute, LEAST[attribute]), "allocated")
    hero.budgets.append(prices.budget(values))


# Initial experience

BACKGROUND_LEVEL = 2


def grow_up(hero: Hero, ask: Ask) -> None:
    """Four different background skills, each taken whole or not at all."""

    def rows(levels: Values) -> list[Row]:
        level, skills = BACKGROUND_LEVEL, hero.pack.background_skills
        lines = {key: advice.row(hero.pack, key, 0, level, step=level) for key in skills}
        hero.levels_at["background"] = dict(hero.levels)
        return advice.by_attribute(hero.pack, advice.with_meanings(PriceList(lines).rows(levels)))

    def budget(levels: Values) -> Budget:
        taken = sum([level > 0 for level in levels.values()])
        return Budget("Background skills", BACKGROUND_SKILLS, taken, must_spend=True)

    prompt = f"Choose four background skills, each at level {BACKGROUND_LEVEL}"
    skills = ask.allocate("background", prompt, rows, budget)
    hero.gain_all(skills, "background")
    ask.tell(story.of_background, hero, skills)
    if shadows := hero.pack.shadows:
        prompt = "What has followed you since childhood? (story only)"
        hero.shadow = shadows[ask.choose("shadow", shadows, prompt)]
        ask.note(hero.shadow.youth)


# Career length

MOST_ROLLED_TERMS = 10
MOST_TERMS = 20
"""Where a chosen career has to stop, at 97."""
SERVE, STOP = "serve", "stop"


def roll_for_term(hero: Hero, ask: Ask) -> bool:
    """There is always a first term. After each, the dice say whether there is another."""
    terms = len(hero.terms)
    if terms == 0:
        return True
    if terms == MOST_ROLLED_TERMS:
        return False
    advise = partial(advice.on_another_term, term.age_after(terms), term.chance_of_another(terms))
    prompt = f"Another term (over {terms})"
    return ask.roll(f"term.{terms}.another", D10, prompt, advise=advise, against=terms) > terms


def choose_term(hero: Hero, ask: Ask) -> bool:
    """The player decides, and may begin play at 17."""
    terms = len(hero.terms)
    if terms == MOST_TERMS:
        return False
    choices = {
        SERVE: f"Live four more years, to {term.age_after(terms + 1)}",
        STOP: f"Begin play at {term.age_after(terms)}",
    }
    prompt = "Another term?" if terms else "Take up a career or an education?"
    advise = partial(advice.on_serving, hero, term.chance_of_ageing)
    return ask.choose(f"term.{terms + 1}.serve", choices, prompt, advise=advise) == SERVE


# Equipment

MOST_OF_AN_ITEM = 999


def buy_equipment(hero: Hero, ask: Ask) -> None:
    """The money put by in each term buys equipment. What is left is kept."""
    catalogue, money = _catalogue(hero.pack), hero.money.value

    def budget(bought: Values) -> Budget:
        lines = {item: catalogue[item] for item in bought}
        prices = PriceList(lines, "Money for equipment", money, DOLLARS, id="money")
        return prices.budget(bought)

    rows = partial(advice.with_weapon_skills, hero, PriceList(catalogue).rows)
    bought = ask.allocate("equipment", "Buy equipment", rows, budget)
    hero.equipment = {item: number for item, number in bought.items() if number > 0}
    hero.budgets.append(bill := budget(bought))
    hero.money.add("equipment", -bill.spent)


@lru_cache(maxsize=32)
def _catalogue(pack: DarkPack) -> Mapping[str, Row]:
    """Every item with a price, under a heading for its category."""
    shelves: dict[str, list[Row]] = {}
    for key, item in pack.equipment.items():
        if item.price is None:
            continue
        heading = Row(f"category:{slug(item.category)}", item.category, heading=True)
        row = Row(key, item.name, high=MOST_OF_AN_ITEM, price=item.price, depth=1)
        shelves.setdefault(heading.id, [heading]).append(row._replace(note=advice.describe(item)))
    return {row.id: row for shelf in shelves.values() for row in shelf}
