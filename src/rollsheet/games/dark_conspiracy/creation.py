"""Character creation: attributes, background, careers in four-year terms, then equipment."""

from collections.abc import Sequence
from functools import partial

from rollsheet.core.ask import Ask
from rollsheet.core.dice import D10, Dice
from rollsheet.core.questions import Values
from rollsheet.core.sheet import total
from rollsheet.core.words import one_line
from rollsheet.games.dark_conspiracy import advice, rolls, rows, story
from rollsheet.games.dark_conspiracy.derived import BUILDS
from rollsheet.games.dark_conspiracy.draft import Contact, Hero, Service
from rollsheet.games.dark_conspiracy.model import (
    ATTRIBUTES,
    EMPATHY,
    INITIATIVE,
    PRIMARY,
    RESOURCE_POINTS,
)

KEYS = (
    "attributes.roll.#",
    "attributes.roll.empathy",
    "attributes.assign.*",
    "attributes.top-up",
    "attributes.points",
    "build",
    "background",
    "shadow",
    "term.#.serve",
    "term.#.career",
    "term.#.*.skills",
    "term.#.*.event",
    "term.#.*.promotion",
    "term.#.*.promotion-skill",
    "term.#.*.secondary",
    "term.#.*.contact.#",
    "term.#.*.contact.#.name",
    "term.#.*.pulling-string",
    "term.#.ageing.*",
    "term.#.another",
    "equipment",
)
SERVE, STOP = "serve", "stop"


def create(hero: Hero, ask: Ask) -> None:
    """The whole procedure."""
    ask.chapter("Attributes")
    if hero.rules.word("attributes") == "roll":
        roll_attributes(hero, ask)
        top_up(hero, ask)
    else:
        allocate_attributes(hero, ask)
    hero.build = ask.choose("build", BUILDS, "Build")
    story.of_attributes(hero, ask)

    ask.chapter("Growing up")
    grow_up(hero, ask)

    another_term = roll_for_term if hero.rules.word("career-length") == "roll" else choose_term
    while another_term(hero, ask):
        serve_term(hero, ask)

    ask.chapter("Into the conspiracy")
    hero.recruited = True
    story.of_recruitment(hero, ask)

    ask.chapter("Equipment")
    buy_equipment(hero, ask)


def roll_attributes(hero: Hero, ask: Ask) -> None:
    """Six rolls of 2D6-2, assigned freely, and 1D6-1 for Empathy."""
    scores = hero.unassigned
    for number in range(1, len(PRIMARY) + 1):
        key, prompt = f"attributes.roll.{number}", f"Roll {number} of 6 (2D6-2)"
        roll = ask.roll(
            key, rolls.ATTRIBUTE_DICE, prompt, advise=partial(advice.on_rolling, scores)
        )
        scores[f"roll-{number}"] = roll
    roll = ask.roll("attributes.roll.empathy", rolls.EMPATHY_DICE, "Empathy (1D6-1)")
    hero.gain(EMPATHY, roll, "rolled")

    best_first = sorted(scores, key=scores.__getitem__, reverse=True)
    left = {key: f"{scores[key]} ({key.replace('-', ' ')})" for key in best_first}
    for attribute in PRIMARY:
        taken = next(iter(left))
        if len(left) > 1:
            taken = ask.choose(
                f"attributes.assign.{attribute}",
                left,
                f"Which roll goes to {hero.pack.trait_names[attribute]}?",
                advise=partial(advice.on_assigning, hero, attribute),
            )
        del left[taken]
        hero.gain(attribute, scores.pop(taken), "rolled")


def top_up(hero: Hero, ask: Ask) -> None:
    """A total under 33 may be made up to 33."""
    short = rolls.TOP_UP_TO - sum([hero.levels[attribute] for attribute in ATTRIBUTES])
    if short > 0:
        added = ask.allocate(
            "attributes.top-up",
            f"The rolls come to {rolls.TOP_UP_TO - short}: top them up to {rolls.TOP_UP_TO}",
            partial(rows.top_up_rows, hero),
            partial(rows.top_up_budget, short),
        )
        _gain_all(hero, added, "top-up")


def allocate_attributes(hero: Hero, ask: Ask) -> None:
    """36 points, with Empathy costing double."""
    budget = partial(rows.attribute_budget, hero)
    values = ask.allocate(
        "attributes.points",
        "Share out the attribute points",
        partial(rows.attribute_rows, hero),
        budget,
    )
    for attribute, level in (rows.LEAST | dict(values)).items():
        hero.gain(attribute, level, "allocated")
    hero.budgets.append(budget(values))


def grow_up(hero: Hero, ask: Ask) -> None:
    """Four background skills at level 2."""
    skills = ask.allocate(
        "background",
        "Choose four background skills, each at level 2",
        partial(rows.background_rows, hero),
        rows.background_budget,
    )
    _gain_all(hero, skills, "background")
    story.of_background(hero, ask, skills)
    if shadows := hero.pack.shadows:
        prompt = "What has followed you since childhood? (story only)"
        hero.shadow = shadows[ask.choose("shadow", shadows, prompt)]
        story.tell(ask, hero.shadow.youth)


def roll_for_term(hero: Hero, ask: Ask) -> bool:
    """After each term, 1D10 must beat the number of terms so far."""
    terms = len(hero.terms)
    if terms == rolls.MOST_ROLLED_TERMS:
        return False
    if terms:
        roll = ask.roll(
            f"term.{terms}.another",
            D10,
            f"Another term (over {terms})",
            advise=partial(advice.on_another_term, terms),
        )
        if not rolls.goes_on(roll, terms):
            return False
    return True


def choose_term(hero: Hero, ask: Ask) -> bool:
    """The player decides, and may begin play at 17."""
    terms = len(hero.terms)
    if terms == rolls.MOST_TERMS:
        return False
    choices = {
        SERVE: f"Live four more years, to {rolls.age_after(terms + 1)}",
        STOP: f"Begin play at {rolls.age_after(terms)}",
    }
    prompt = "Another term?" if terms else "Take up a career or an education?"
    advise = partial(advice.on_serving, hero)
    return ask.choose(f"term.{terms + 1}.serve", choices, prompt, advise=advise) == SERVE


def serve_term(hero: Hero, ask: Ask) -> None:
    """Four years in one career."""
    term = len(hero.terms) + 1
    ask.chapter(f"Term {term}, age {rolls.age_after(term - 1)} to {rolls.age_after(term)}")
    service = hero.begin_term(
        ask.choose(
            f"term.{term}.career",
            hero.pack.careers,
            "Career or education",
            barred=closed_careers(hero),
            advise=partial(advice.on_career, hero),
        )
    )
    career, key = service.career, f"term.{term}.{service.id}"
    source = f"{career.name}, term {term}"

    learned: Values
    if service.terms == 1:
        learned = {
            skill: min(levels, hero.room(skill)) for skill, levels in career.first_term.items()
        }
        _gain_all(hero, learned, source)
        _gain_all(hero, {INITIATIVE: career.initiative}, career.name)
    else:
        points = hero.pack.age_band(term).skill_points
        learned = _train(hero, ask, f"{key}.skills", "Skill points", points, career.later_skills)
        _gain_all(hero, learned, source)
    _gain_all(hero, {RESOURCE_POINTS: career.resource_points}, source)
    hero.money.append((source, career.money))
    story.of_work(hero, ask, learned)

    live_through_event(service, ask, key)
    if career.kind == "civilian":
        roll_for_promotion(hero, ask, key)
    take_secondary_activities(hero, ask, key)
    make_contacts(hero, ask, key)
    select_pulling_string(hero, ask, key)
    grow_older(hero, ask)
    story.of_shadow(hero, ask)


def closed_careers(hero: Hero) -> dict[str, str]:
    """The careers whose prerequisites are not met, each with what it needs."""
    careers, meets = hero.pack.careers, hero.meets
    # Prerequisites are checked on entry only, so ageing never forces anyone out.
    current = hero.terms[-1].id if hero.terms else ""
    return {
        key: needs
        for key, needs in hero.pack.prerequisites.items()
        if key != current and not any(map(meets, careers[key].ways_in))
    }


def live_through_event(service: Service, ask: Ask, key: str) -> None:
    """Our own table, which changes no number. Nothing happens to anyone twice."""
    events = service.career.events
    if fresh := [event for event in events if event not in service.events]:
        roll = ask.roll(f"{key}.event", Dice(1, len(events)), "What happened (story only)")
        service.events.append(fresh[(roll - 1) % len(fresh)])
        story.tell(ask, service.events[-1])


def roll_for_promotion(hero: Hero, ask: Ask, key: str) -> None:
    """A promotion brings one more point, for the subsequent terms list."""
    service = hero.terms[-1]
    career, rank = service.career, service.rank
    bonus = rolls.promotion_bonus(career, hero.levels)
    roll = ask.roll(
        f"{key}.promotion",
        D10,
        f"Promotion ({career.promotion - bonus} or more)",
        advise=partial(advice.on_promotion, hero, career),
    )
    if not rolls.is_promoted(roll, bonus, career.promotion):
        story.of_no_promotion(hero, ask)
        return
    service.promotions += 1
    label = "Promotion point"
    learned = _train(hero, ask, f"{key}.promotion-skill", label, 1, career.later_skills)
    _gain_all(hero, learned, f"promotion, term {len(hero.terms)}")
    story.of_promotion(hero, ask, rank, learned)


def take_secondary_activities(hero: Hero, ask: Ask, key: str) -> None:
    """A level for each activity that the career allows. They may all go to one skill."""
    allowed = hero.terms[-1].career.secondary_activities
    skills = hero.pack.secondary_skills
    learned = _train(hero, ask, f"{key}.secondary", "Secondary activities", allowed, skills)
    _gain_all(hero, learned, f"secondary activity, term {len(hero.terms)}")
    story.of_pastimes(hero, ask, learned)


def make_contacts(hero: Hero, ask: Ask, key: str) -> None:
    """The career says how many, and of which types."""
    service, pack = hero.terms[-1], hero.pack
    on_offer = pack.contacts_on_offer[service.id]
    for number in range(1, service.career.contacts + 1 if on_offer else 0):
        strangers = {each: who for each, who in on_offer.items() if each not in hero.people_met}
        met = ask.choose(f"{key}.contact.{number}", strangers or on_offer, "A new contact")
        name = ask.text(f"{key}.contact.{number}.name", "The contact's name")
        circle, _, person = met.partition("/")
        hero.people_met.add(met)
        hero.contacts.append(
            Contact(
                pack.circles[circle].name,
                pack.circles[circle].people[person],
                one_line(name),
                len(hero.terms),
            )
        )
        story.of_contact(hero, ask)


def select_pulling_string(hero: Hero, ask: Ask, key: str) -> None:
    """One a term from the career's list, while there is one not yet held."""
    career = hero.terms[-1].career
    on_offer = {
        each: hero.pack.pulling_strings[each]
        for each in career.pulling_strings
        if each not in hero.pulling_strings
    }
    if len(on_offer) == 1:
        hero.pulling_strings += on_offer
        story.of_last_string(hero, ask)
    elif on_offer:
        prompt = "Pulling String: a favour that you can call in"
        hero.pulling_strings.append(ask.choose(f"{key}.pulling-string", on_offer, prompt))


def grow_older(hero: Hero, ask: Ask) -> None:
    """Each attribute that the Ageing Chart names falls by one if 1D10 is under it."""
    term = len(hero.terms)
    checks, lost = hero.pack.age_band(term).checks, []
    for attribute in checks:
        level = hero.level(attribute)
        roll = ask.roll(
            f"term.{term}.ageing.{attribute}",
            D10,
            f"Ageing: keep {hero.pack.trait_names[attribute]} ({level} or more)",
            advise=partial(advice.on_ageing, level),
        )
        if rolls.loses_a_point(roll, level):
            hero.gain(attribute, -1, f"ageing, term {term}")
            lost.append(attribute)
    if checks:
        story.of_ageing(hero, ask, lost)


def buy_equipment(hero: Hero, ask: Ask) -> None:
    """The money put by in each term buys equipment. What is left is kept."""
    budget = partial(rows.equipment_budget, hero, total(hero.money))
    bought = ask.allocate("equipment", "Buy equipment", partial(rows.equipment_rows, hero), budget)
    hero.equipment = {item: number for item, number in bought.items() if number > 0}
    hero.budgets.append(bill := budget(bought))
    if bill.spent:
        hero.money.append(("equipment", -bill.spent))


def _train(
    hero: Hero, ask: Ask, key: str, label: str, points: int, skills: Sequence[str]
) -> Values:
    """Asks where some points go. A point buys a level, and one with nowhere to go lapses."""
    points = rows.usable(hero, points, skills)
    if not points:
        return {}
    return ask.allocate(
        key,
        f"{label}: {points} to spend, at one a level",
        partial(rows.skill_rows, hero, skills),
        partial(rows.skill_budget, label, points),
    )


def _gain_all(hero: Hero, amounts: Values, source: str) -> None:
    for trait, amount in amounts.items():
        if amount:
            hero.gain(trait, amount, source)
