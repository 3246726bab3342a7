"""Character creation: attributes, background, careers in four-year terms, then equipment."""

from collections.abc import Sequence
from functools import partial

from rollsheet.core.ask import Ask
from rollsheet.core.dice import D10, Dice
from rollsheet.core.questions import Values
from rollsheet.core.sheet import total
from rollsheet.core.spelling import one_line
from rollsheet.games.dark_conspiracy import odds, rolls, spending, story
from rollsheet.games.dark_conspiracy.derived import BUILDS
from rollsheet.games.dark_conspiracy.draft import Contact, Recruit, Service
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


def create(recruit: Recruit, ask: Ask) -> None:
    """The whole procedure."""
    ask.chapter("Attributes")
    if recruit.rules.word("attributes") == "roll":
        roll_attributes(recruit, ask)
        top_up(recruit, ask)
    else:
        allocate_attributes(recruit, ask)
    recruit.build = ask.choose("build", BUILDS, "Build")
    story.of_attributes(recruit, ask)

    ask.chapter("Growing up")
    grow_up(recruit, ask)

    another_term = roll_for_term if recruit.rules.word("career-length") == "roll" else choose_term
    while another_term(recruit, ask):
        serve_term(recruit, ask)

    ask.chapter("Into the conspiracy")
    recruit.recruited = True
    story.of_recruitment(recruit, ask)

    ask.chapter("Equipment")
    buy_equipment(recruit, ask)


def roll_attributes(recruit: Recruit, ask: Ask) -> None:
    """Six rolls of 2D6-2, assigned freely, and 1D6-1 for Empathy."""
    scores = recruit.unassigned
    for number in range(1, len(PRIMARY) + 1):
        key, prompt = f"attributes.roll.{number}", f"Roll {number} of 6 (2D6-2)"
        roll = ask.roll(key, rolls.ATTRIBUTE_DICE, prompt, advise=partial(odds.on_rolling, scores))
        scores[f"roll-{number}"] = rolls.attribute_score(roll)
    roll = ask.roll("attributes.roll.empathy", rolls.EMPATHY_DICE, "Empathy (1D6-1)")
    recruit.gain(EMPATHY, rolls.empathy_score(roll), "rolled")

    best_first = sorted(scores, key=scores.__getitem__, reverse=True)
    left = {key: f"{scores[key]} ({key.replace('-', ' ')})" for key in best_first}
    for attribute in PRIMARY:
        taken = next(iter(left))
        if len(left) > 1:
            taken = ask.choose(
                f"attributes.assign.{attribute}",
                left,
                f"Which roll goes to {recruit.pack.trait_names[attribute]}?",
                advise=partial(odds.on_assigning, recruit, attribute),
            )
        del left[taken]
        recruit.gain(attribute, scores.pop(taken), "rolled")


def top_up(recruit: Recruit, ask: Ask) -> None:
    """A total under 33 may be made up to 33."""
    short = rolls.TOP_UP_TO - sum([recruit.levels[attribute] for attribute in ATTRIBUTES])
    if short > 0:
        added = ask.allocate(
            "attributes.top-up",
            f"The rolls come to {rolls.TOP_UP_TO - short}: top them up to {rolls.TOP_UP_TO}",
            partial(spending.top_up_rows, recruit),
            partial(spending.top_up_budget, short),
        )
        _gain_all(recruit, added, "top-up")


def allocate_attributes(recruit: Recruit, ask: Ask) -> None:
    """36 points, with Empathy costing double."""
    budget = partial(spending.attribute_budget, recruit)
    values = ask.allocate(
        "attributes.points",
        "Share out the attribute points",
        partial(spending.attribute_rows, recruit),
        budget,
    )
    for attribute, level in (spending.LEAST | dict(values)).items():
        recruit.gain(attribute, level, "allocated")
    recruit.budgets.append(budget(values))


def grow_up(recruit: Recruit, ask: Ask) -> None:
    """Four background skills at level 2."""
    skills = ask.allocate(
        "background",
        "Choose four background skills, each at level 2",
        partial(spending.background_rows, recruit),
        spending.background_budget,
    )
    _gain_all(recruit, skills, "background")
    story.of_background(recruit, ask, skills)
    if shadows := recruit.pack.shadows:
        prompt = "What has followed you since childhood? (story only)"
        recruit.shadow = shadows[ask.choose("shadow", shadows, prompt)]
        story.tell(ask, recruit.shadow.youth)


def roll_for_term(recruit: Recruit, ask: Ask) -> bool:
    """After each term, 1D10 must beat the number of terms so far."""
    terms = len(recruit.terms)
    if terms == rolls.MOST_ROLLED_TERMS:
        return False
    if terms:
        roll = ask.roll(
            f"term.{terms}.another",
            D10,
            f"Another term (over {terms})",
            advise=partial(odds.on_another_term, terms),
        )
        if not rolls.goes_on(roll, terms):
            return False
    return True


def choose_term(recruit: Recruit, ask: Ask) -> bool:
    """The player decides, and may begin play at 17."""
    terms = len(recruit.terms)
    if terms == rolls.MOST_TERMS:
        return False
    choices = {
        SERVE: f"Live four more years, to {rolls.age_after(terms + 1)}",
        STOP: f"Begin play at {rolls.age_after(terms)}",
    }
    prompt = "Another term?" if terms else "Take up a career or an education?"
    advise = partial(odds.on_serving, recruit)
    return ask.choose(f"term.{terms + 1}.serve", choices, prompt, advise=advise) == SERVE


def serve_term(recruit: Recruit, ask: Ask) -> None:
    """Four years in one career."""
    term = len(recruit.terms) + 1
    ask.chapter(f"Term {term}, age {rolls.age_after(term - 1)} to {rolls.age_after(term)}")
    service = recruit.begin_term(
        ask.choose(
            f"term.{term}.career",
            recruit.pack.careers,
            "Career or education",
            barred=closed_careers(recruit),
            advise=partial(odds.on_career, recruit),
        )
    )
    career, key = service.career, f"term.{term}.{service.id}"
    source = f"{career.name}, term {term}"

    learned: Values
    if service.terms == 1:
        learned = {
            skill: min(levels, recruit.room(skill)) for skill, levels in career.first_term.items()
        }
        _gain_all(recruit, learned, source)
        _gain_all(recruit, {INITIATIVE: career.initiative}, career.name)
    else:
        points = recruit.pack.age_band(term).skill_points
        learned = _train(recruit, ask, f"{key}.skills", "Skill points", points, career.later_skills)
        _gain_all(recruit, learned, source)
    _gain_all(recruit, {RESOURCE_POINTS: career.resource_points}, source)
    recruit.money.append((source, career.money))
    story.of_work(recruit, ask, learned)

    live_through_event(service, ask, key)
    if career.kind == "civilian":
        roll_for_promotion(recruit, ask, key)
    take_secondary_activities(recruit, ask, key)
    make_contacts(recruit, ask, key)
    select_pulling_string(recruit, ask, key)
    grow_older(recruit, ask)
    story.of_shadow(recruit, ask)


def closed_careers(recruit: Recruit) -> dict[str, str]:
    """The careers whose prerequisites are not met, each with what it needs."""
    careers, meets = recruit.pack.careers, recruit.meets
    # Prerequisites are checked on entry only, so ageing never forces anyone out.
    current = recruit.terms[-1].id if recruit.terms else ""
    return {
        key: needs
        for key, needs in recruit.pack.prerequisites.items()
        if key != current and not any(map(meets, careers[key].ways_in))
    }


def live_through_event(service: Service, ask: Ask, key: str) -> None:
    """Our own table, which changes no number. Nothing happens to anyone twice."""
    events = service.career.events
    if fresh := [event for event in events if event not in service.events]:
        roll = ask.roll(f"{key}.event", Dice(1, len(events)), "What happened (story only)")
        service.events.append(fresh[(roll - 1) % len(fresh)])
        story.tell(ask, service.events[-1])


def roll_for_promotion(recruit: Recruit, ask: Ask, key: str) -> None:
    """A promotion brings one more point, for the subsequent terms list."""
    service = recruit.terms[-1]
    career, rank = service.career, service.rank
    bonus = rolls.promotion_bonus(career, recruit.levels)
    roll = ask.roll(
        f"{key}.promotion",
        D10,
        f"Promotion ({career.promotion - bonus} or more)",
        advise=partial(odds.on_promotion, recruit, career),
    )
    if not rolls.is_promoted(roll, bonus, career.promotion):
        story.of_no_promotion(recruit, ask)
        return
    service.promotions += 1
    label = "Promotion point"
    learned = _train(recruit, ask, f"{key}.promotion-skill", label, 1, career.later_skills)
    _gain_all(recruit, learned, f"promotion, term {len(recruit.terms)}")
    story.of_promotion(recruit, ask, rank, learned)


def take_secondary_activities(recruit: Recruit, ask: Ask, key: str) -> None:
    """A level for each activity that the career allows. They may all go to one skill."""
    allowed = recruit.terms[-1].career.secondary_activities
    skills = recruit.pack.secondary_skills
    learned = _train(recruit, ask, f"{key}.secondary", "Secondary activities", allowed, skills)
    _gain_all(recruit, learned, f"secondary activity, term {len(recruit.terms)}")
    story.of_pastimes(recruit, ask, learned)


def make_contacts(recruit: Recruit, ask: Ask, key: str) -> None:
    """The career says how many, and of which types."""
    service, pack = recruit.terms[-1], recruit.pack
    on_offer = pack.contacts_on_offer[service.id]
    for number in range(1, service.career.contacts + 1 if on_offer else 0):
        strangers = {each: who for each, who in on_offer.items() if each not in recruit.people_met}
        met = ask.choose(f"{key}.contact.{number}", strangers or on_offer, "A new contact")
        name = ask.text(f"{key}.contact.{number}.name", "The contact's name")
        circle, _, person = met.partition("/")
        recruit.people_met.add(met)
        recruit.contacts.append(
            Contact(
                pack.circles[circle].name,
                pack.circles[circle].people[person],
                one_line(name),
                len(recruit.terms),
            )
        )
        story.of_contact(recruit, ask)


def select_pulling_string(recruit: Recruit, ask: Ask, key: str) -> None:
    """One a term from the career's list, while there is one not yet held."""
    career = recruit.terms[-1].career
    on_offer = {
        each: recruit.pack.pulling_strings[each]
        for each in career.pulling_strings
        if each not in recruit.pulling_strings
    }
    if len(on_offer) == 1:
        recruit.pulling_strings += on_offer
        story.of_last_string(recruit, ask)
    elif on_offer:
        prompt = "Pulling String: a favour that you can call in"
        recruit.pulling_strings.append(ask.choose(f"{key}.pulling-string", on_offer, prompt))


def grow_older(recruit: Recruit, ask: Ask) -> None:
    """Each attribute that the Ageing Chart names falls by one if 1D10 is under it."""
    term = len(recruit.terms)
    checks, lost = recruit.pack.age_band(term).checks, []
    for attribute in checks:
        level = recruit.level(attribute)
        roll = ask.roll(
            f"term.{term}.ageing.{attribute}",
            D10,
            f"Ageing: keep {recruit.pack.trait_names[attribute]} ({level} or more)",
            advise=partial(odds.on_ageing, level),
        )
        if rolls.loses_a_point(roll, level):
            recruit.gain(attribute, -1, f"ageing, term {term}")
            lost.append(attribute)
    if checks:
        story.of_ageing(recruit, ask, lost)


def buy_equipment(recruit: Recruit, ask: Ask) -> None:
    """The money put by in each term buys equipment. What is left is kept."""
    budget = partial(spending.equipment_budget, recruit, total(recruit.money))
    bought = ask.allocate(
        "equipment", "Buy equipment", partial(spending.equipment_rows, recruit), budget
    )
    recruit.equipment = {item: number for item, number in bought.items() if number > 0}
    recruit.budgets.append(bill := budget(bought))
    if bill.spent:
        recruit.money.append(("equipment", -bill.spent))


def _train(
    recruit: Recruit, ask: Ask, key: str, label: str, points: int, skills: Sequence[str]
) -> Values:
    """Asks where some points go. A point buys a level, and one with nowhere to go lapses."""
    points = spending.usable(recruit, points, skills)
    if not points:
        return {}
    return ask.allocate(
        key,
        f"{label}: {points} to spend, at one a level",
        partial(spending.skill_rows, recruit, skills),
        partial(spending.skill_budget, label, points),
    )


def _gain_all(recruit: Recruit, amounts: Values, source: str) -> None:
    for trait, amount in amounts.items():
        if amount:
            recruit.gain(trait, amount, source)
