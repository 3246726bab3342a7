"""One four-year term: a career, its skills, promotion, pastimes, contacts and ageing."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, partial

from rollsheet.core.ask import Ask
from rollsheet.core.dice import D10, Dice
from rollsheet.core.odds import chance
from rollsheet.core.questions import Advice, Values
from rollsheet.core.sheet import Budget, Tally
from rollsheet.games.dark_conspiracy.draft import Contact, Hero
from rollsheet.games.dark_conspiracy.model import HIGHEST, INITIATIVE, MOST_EVENTS, RESOURCE_POINTS
from rollsheet.games.dark_conspiracy.wording import advice, story

FIRST_AGE = 17
YEARS_IN_A_TERM = 4
TALENTED = 7
"""The level of a career's named attribute that adds 1 to the roll for promotion."""
BASE_INITIATIVE, MILITARY_INITIATIVE = 1, 2


def age_after(terms: int) -> int:
    """The character's age after so many terms."""
    return FIRST_AGE + YEARS_IN_A_TERM * terms


def serve_term(hero: Hero, ask: Ask) -> None:
    """Four years in one career."""
    term, careers = len(hero.terms) + 1, hero.pack.careers
    ask.chapter(f"Term {term}, age {age_after(term - 1)} to {age_after(term)}")
    barred, advise = closed_careers(hero), partial(_prospects, hero)
    key, prompt = f"term.{term}.career", "Career or education"
    service = hero.begin_term(ask.choose(key, careers, prompt, barred=barred, advise=advise))
    career, key = service.career, f"term.{term}.{service.id}"
    source = f"{career.name}, term {term}"

    learned: Values
    if service.terms == 1:
        learned = {skill: min(n, room(hero, skill)) for skill, n in career.first_term.items()}
        hero.gain_all({INITIATIVE: career.initiative}, career.name)
    else:
        points = hero.pack.age_band(term).skill_points
        learned = train(hero, ask, f"{key}.skills", "Skill points", points, career.later_skills)
    hero.gain_all({**learned, RESOURCE_POINTS: career.resource_points}, source)
    hero.money.append(source, career.money)
    story.of_work(hero, ask, learned)

    roll_for_event(hero, ask, key)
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
        if key != current and not meets(careers[key].ways_in)
    }


def room(hero: Hero, skill: str) -> int:
    """How many more levels a skill can take."""
    return max(HIGHEST - hero.level(skill), 0)


def train(hero: Hero, ask: Ask, key: str, label: str, points: int, skills: Sequence[str]) -> Values:
    """Asks where some points go. A point buys a level, and one with nowhere to go lapses."""
    if not any(room(hero, skill) >= points for skill in skills):
        points = min(points, sum([room(hero, skill) for skill in skills]))
    if not points:
        return {}
    return ask.allocate(
        key,
        f"{label}: {points} to spend, at one a level",
        partial(advice.rises, hero, skills, partial(room, hero)),
        lambda added: Budget(label, points, sum(added.values()), must_spend=True),
    )


def initiative(hero: Hero) -> Tally:
    """The base, which military service raises, and each career's bonus."""
    tally = Tally(("base", BASE_INITIATIVE))
    if any(service.career.kind == "military" for service in hero.services.values()):
        tally.append("military service", MILITARY_INITIATIVE - BASE_INITIATIVE)
    for source, amount in hero.traits[INITIATIVE].working:
        tally.append(source, amount)
    return tally


def roll_for_event(hero: Hero, ask: Ask, key: str) -> None:
    """Our own table, which changes no number. Nothing happens to anyone twice.

    Its phrases may come and go, so the die is never too small for the face already rolled, and a
    term that went by without the roll is not called back for it.
    """
    service, face = hero.terms[-1], ask.answers.get(f"{key}.event")
    fresh = [event for event in service.career.events if event not in service.events]
    if not fresh or (face is None and _has_gone_by(hero, ask, key)):
        return
    sides = len(service.career.events)
    if face:
        sides = next((n for n in range(sides, MOST_EVENTS + 1) if face in (n, (n,))), sides)
    roll = ask.roll(f"{key}.event", Dice(1, sides), "What happened (story only)")
    service.events.append(fresh[(roll - 1) % len(fresh)])
    story.tell(ask, service.events[-1])


def _has_gone_by(hero: Hero, ask: Ask, key: str) -> bool:
    """Whether the next question that cannot be left open has its answer."""
    service, term = hero.terms[-1], len(hero.terms)
    if service.career.kind == "civilian":
        return f"{key}.promotion" in ask.answers
    if service.career.contacts and hero.pack.contacts_on_offer[service.id]:
        return f"{key}.contact.1" in ask.answers
    ends = (f"term.{term}.another", f"term.{term}.ageing.", f"term.{term + 1}.")
    return any(each.startswith(ends) for each in ask.answers)


def promotion_roll(hero: Hero, career_id: str) -> int:
    """The least that 1D10 must show."""
    career = hero.pack.careers[career_id]
    return career.promotion - (hero.level(career.promotion_attribute or "") >= TALENTED)


@cache
def chance_of_rolling(least: int) -> Fraction:
    """The chance that 1D10 shows this or more."""
    return chance(D10, lambda roll: roll >= least)


def roll_for_promotion(hero: Hero, ask: Ask, key: str) -> None:
    """A promotion brings one more point, for the subsequent terms list."""
    service = hero.terms[-1]
    career, rank, least = service.career, service.rank, promotion_roll(hero, service.id)
    advise = partial(advice.on_promotion, hero, career, TALENTED, chance_of_rolling(least))
    if ask.roll(f"{key}.promotion", D10, f"Promotion ({least} or more)", advise=advise) < least:
        story.of_no_promotion(hero, ask)
        return
    service.promotions += 1
    learned = train(hero, ask, f"{key}.promotion-skill", "Promotion point", 1, career.later_skills)
    hero.gain_all(learned, f"promotion, term {len(hero.terms)}")
    story.of_promotion(hero, ask, rank, learned)


def take_secondary_activities(hero: Hero, ask: Ask, key: str) -> None:
    """A level for each activity that the career allows. They may all go to one skill."""
    allowed, skills = hero.terms[-1].career.secondary_activities, hero.pack.secondary_skills
    learned = train(hero, ask, f"{key}.secondary", "Secondary activities", allowed, skills)
    hero.gain_all(learned, f"secondary activity, term {len(hero.terms)}")
    story.of_pastimes(hero, ask, learned)


def make_contacts(hero: Hero, ask: Ask, key: str) -> None:
    """The career says how many, and of which types."""
    service = hero.terms[-1]
    on_offer = hero.pack.contacts_on_offer[service.id]
    for number in range(1, service.career.contacts + 1 if on_offer else 0):
        asked, strangers = f"{key}.contact.{number}", dict(on_offer)
        for contact in hero.contacts:
            strangers.pop(contact.id, None)
        met = ask.choose(asked, strangers or on_offer, "A new contact")
        name = ask.text(f"{asked}.name", "The contact's name")
        circle_id, _, person = met.partition("/")
        circle = hero.pack.circles[circle_id]
        who = circle.people[person]
        hero.contacts.append(Contact(met, asked, circle.name, who, name, len(hero.terms)))
        story.of_contact(hero, ask)


def select_pulling_string(hero: Hero, ask: Ask, key: str) -> None:
    """One a term from the career's list, while there is one not yet held."""
    strings, listed = hero.pack.pulling_strings, hero.terms[-1].career.pulling_strings
    on_offer = {each: strings[each] for each in listed if each not in hero.pulling_strings}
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
        prompt = f"Ageing: keep {hero.pack.trait_names[attribute]} ({level} or more)"
        advise = partial(Advice, chances=[("Lose a point", chance_of_ageing(level))])
        if ask.roll(f"term.{term}.ageing.{attribute}", D10, prompt, advise=advise) < level:
            hero.gain(attribute, -1, f"ageing, term {term}")
            lost.append(attribute)
    if checks:
        story.of_ageing(hero, ask, lost)


@cache
def chance_of_ageing(level: int) -> Fraction:
    """The chance that one check takes a point."""
    return 1 - chance_of_rolling(level)


def chance_of_another(terms: int) -> Fraction:
    """The chance of another term, for which 1D10 must show more than the terms so far."""
    return chance_of_rolling(terms + 1)


def _prospects(hero: Hero, choice: str) -> Advice | None:
    if choice:
        promotion = chance_of_rolling(promotion_roll(hero, choice))
        return advice.on_career(hero, choice, promotion, MILITARY_INITIATIVE)
    if hero.rules.word("career-length") != "roll":
        return None
    return Advice(chances=[("Another term after this", chance_of_another(len(hero.terms) + 1))])
