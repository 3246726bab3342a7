"""One four-year term: a career, its skills, promotion, pastimes, contacts and ageing."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, partial
from typing import NamedTuple

from rollsheet.core.ask import Ask
from rollsheet.core.dice import D10, Dice
from rollsheet.core.odds import at_least
from rollsheet.core.questions import Advice, Row, Values
from rollsheet.core.sheet import Budget, Tally
from rollsheet.games.dark_conspiracy.career_model import ROLL, TEST, TIME, PromotionTest
from rollsheet.games.dark_conspiracy.draft import Contact, Hero
from rollsheet.games.dark_conspiracy.ids import HIGHEST, INITIATIVE, MOST_EVENTS, RESOURCE_POINTS
from rollsheet.games.dark_conspiracy.wording import advice, purposes, story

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
    ask.chapter(f"Term {term}, age {age_after(term - 1)} to {age_after(term)}", purposes.TERM)
    barred, advise = closed_careers(hero), partial(_prospects, hero)
    key, prompt = f"term.{term}.career", "Career or education"
    service = hero.begin_term(ask.choose(key, careers, prompt, barred=barred, advise=advise))
    career, key = service.career, f"term.{term}.{service.id}"
    source = f"{career.name}, term {term}"

    if story.needs_a_reason(hero):
        ask.note(ask.text(f"{key}.reason", "What brought the change? (story only)"))
    if service.terms == 1 and career.initiative:
        hero.gain(INITIATIVE, career.initiative, career.name)
    if service.id in hero.trained:
        points = hero.pack.age_band(term).skill_points
        learned = train(hero, ask, f"{key}.skills", "Skill points", points, career.later_skills)
        hero.gain_all(learned, source)
    else:
        learned = learn_first_term(hero, ask, key, source)
    if career.resource_points:
        hero.gain(RESOURCE_POINTS, career.resource_points, source)
    hero.money.append(source, career.money)
    ask.tell(story.of_work, hero, learned)
    if service.terms == 1 and career.raises:
        raised = {each: room(hero, each, n) for each, n in career.raises.items()}
        hero.gain_all(raised, source)
        ask.tell(story.of_growth, hero, raised)

    roll_for_event(hero, ask, key)
    roll_for_promotion(hero, ask, key)
    take_secondary_activities(hero, ask, key)
    make_contacts(hero, ask, key)
    select_pulling_string(hero, ask, key)
    grow_older(hero, ask)
    ask.tell(story.of_shadow, hero)


def closed_careers(hero: Hero) -> dict[str, str]:
    """The careers whose prerequisites are not met, each with what it needs."""
    closed, levels, served = dict(hero.pack.prerequisites), hero.levels, set(hero.services)
    for career, after, needs in hero.pack.ways_in:
        if after and served.isdisjoint(after):
            continue
        for trait, least in needs:
            if levels.get(trait, 0) < least:
                break
        else:
            closed.pop(career, None)
    # Prerequisites are checked on entry only, so ageing never forces anyone out.
    if hero.terms:
        closed.pop(hero.terms[-1].id, None)
    return closed


def learn_first_term(hero: Hero, ask: Ask, key: str, source: str) -> Values:
    """The listed skills, then the player's choices, and at an academy a service's first term."""
    service, careers = hero.terms[-1], hero.pack.careers
    learned: dict[str, int] = {}

    def learn(levels: Values) -> None:
        hero.gain_all(levels, source)
        for skill, n in levels.items():
            learned[skill] = learned.get(skill, 0) + n

    def learn_listed(career_id: str) -> None:
        listed = careers[career_id].first_term
        hero.trained.add(career_id)
        hero.familiar.update([skill for skill, n in listed.items() if not n])
        learn({skill: room(hero, skill, n) for skill, n in listed.items()})

    learn_listed(service.id)
    for number, choice in enumerate(service.career.choices, 1):
        skills = service.career.skills_of(choice)
        levels = hero.level(choice.levels) if isinstance(choice.levels, str) else choice.levels
        if not choice.together:
            learn(train(hero, ask, f"{key}.levels.{number}", "Levels", levels, skills, choice.most))
        elif skills and (levels := min(levels, choice.most)):
            subjects = {skill: hero.pack.skills[skill] for skill in skills}
            skill = ask.choose(f"{key}.subject.{number}", subjects, f"One skill at +{levels}")
            learn({skill: room(hero, skill, levels)})
    if services := {k: careers[k] for k in service.career.trains_for if k not in hero.trained}:
        advise = partial(advice.on_service, hero)
        learn_listed(ask.choose(f"{key}.service", services, "Training for", advise=advise))
    return learned


def room(hero: Hero, trait: str, most: int = HIGHEST) -> int:
    """How many more levels a skill or attribute can take."""
    left = HIGHEST - hero.levels.get(trait, 0)
    return most if left > most else max(left, 0)


def train(
    hero: Hero,
    ask: Ask,
    key: str,
    label: str,
    points: int,
    skills: Sequence[str],
    most: int = HIGHEST,
) -> Values:
    """Asks where some points go. A point buys a level, and one with nowhere to go lapses."""

    def room_in(skill: str) -> int:
        return room(hero, skill, most)

    if not skills or room_in(skills[0]) < points:
        points = min(points, sum(map(room_in, skills)))
    if not points:
        return {}

    def rows(added: Values) -> list[Row]:
        hero.levels_at[key] = dict(hero.levels)
        return advice.by_attribute(hero.pack, advice.rises(hero, skills, room_in, added))

    prompt = f"{label}: {points} to spend, at one a level"
    if most < HIGHEST:
        prompt += f", up to {most} in a skill"
    return ask.allocate(
        key,
        prompt,
        rows,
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
    """An event from our own table, which changes no number. None happens to anyone twice.

    A pack may gain or lose events after a character is saved. So the die is made large enough for a
    face that was already rolled, and a term that is over is never asked for the roll.
    """
    service, face = hero.terms[-1], ask.answers.get(f"{key}.event")
    unused = [event for event in service.career.events if event not in service.events]
    if not unused or (face is None and _is_past_the_event(hero, ask, key)):
        return
    sides = len(service.career.events)
    if face:
        sides = next((n for n in range(sides, MOST_EVENTS + 1) if face in (n, (n,))), sides)
    roll = ask.roll(f"{key}.event", Dice(1, sides), "What happened (story only)", against=unused)
    service.events.append(unused[(roll - 1) % len(unused)])
    ask.note(service.events[-1])


def _is_past_the_event(hero: Hero, ask: Ask, key: str) -> bool:
    """Whether the first compulsory question after the event already has an answer."""
    service, term = hero.terms[-1], len(hero.terms)
    if service.promoted_by != TIME:
        return f"{key}.promotion" in ask.answers
    if service.career.contacts and hero.pack.contacts_on_offer[service.id]:
        return f"{key}.contact.1" in ask.answers
    ends = (f"term.{term}.another", f"term.{term}.ageing.", f"term.{term + 1}.")
    return any(each.startswith(ends) for each in ask.answers)


class Promotion(NamedTuple):
    """A roll for promotion: its die, the faces that win it, and those in words."""

    die: Dice
    faces: range
    needs: str

    @property
    def chance(self) -> Fraction:
        """How likely it is."""
        return Fraction(len(self.faces), self.die.sides)


def promotion_in(hero: Hero, career_id: str) -> Promotion | None:
    """The career's own 1D10, or the military's test. Promotion by time served has no roll."""
    career, test = hero.pack.careers[career_id], hero.pack.military_promotion
    if hero.pack.promoted_by[career_id] == ROLL:
        least = career.promotion
        if hero.level(career.promotion_attribute or "") >= TALENTED:
            least -= 1
        return Promotion(D10, range(max(least, 1), D10.sides + 1), f"{least} or more")
    if hero.pack.promoted_by[career_id] == TEST and test:
        eased = not hero.services.keys().isdisjoint(test.eased_by)
        most = target_of_test(test, hero.level(test.attribute), eased=eased)
        return Promotion(Dice(1, test.die), range(1, most + 1), f"{most} or under")
    return None


def target_of_test(test: PromotionTest, level: int, *, eased: bool) -> int:
    """The highest face that passes. 1 always does, and the top face never."""
    return min(max(level * (test.eased_times if eased else test.times), 1), test.die - 1)


@cache
def chance_of_rolling(least: int) -> Fraction:
    """The chance that 1D10 shows this or more."""
    return at_least(D10, least)


def roll_for_promotion(hero: Hero, ask: Ask, key: str) -> None:
    """A promotion brings one more point, for the subsequent terms list."""
    service = hero.terms[-1]
    if not (roll := promotion_in(hero, service.id)):
        return
    career, rank, source = service.career, service.rank, f"promotion, term {len(hero.terms)}"
    face = ask.roll(
        f"{key}.promotion",
        roll.die,
        f"Promotion ({roll.needs})",
        advise=lambda: advice.on_promotion(hero, TALENTED, roll.chance),
        against=roll.faces,
    )
    if face not in roll.faces:
        ask.tell(story.of_no_promotion, hero)
        return
    service.promotions += 1
    learned = train(hero, ask, f"{key}.promotion-skill", "Promotion point", 1, career.later_skills)
    hero.gain_all({**learned, RESOURCE_POINTS: career.promotion_resource_points}, source)
    ask.tell(story.of_promotion, hero, rank, learned)


def take_secondary_activities(hero: Hero, ask: Ask, key: str) -> None:
    """A level for each activity that the career allows. They may all go to one skill."""
    allowed, skills = hero.terms[-1].career.secondary_activities, hero.pack.secondary_skills
    learned = train(hero, ask, f"{key}.secondary", "Secondary activities", allowed, skills)
    hero.gain_all(learned, f"secondary activity, term {len(hero.terms)}")
    ask.tell(story.of_pastimes, hero, learned)


def make_contacts(hero: Hero, ask: Ask, key: str) -> None:
    """The career says how many, and of which types."""
    service = hero.terms[-1]
    on_offer = hero.pack.contacts_on_offer[service.id]
    if not on_offer:
        return
    for number in range(1, service.career.contacts + 1):
        asked, strangers = f"{key}.contact.{number}", dict(on_offer)
        for contact in hero.contacts:
            strangers.pop(contact.id, None)
        met = ask.choose(asked, strangers or on_offer, "A new contact, who would help if asked")
        name = ask.text(f"{asked}.name", "The contact's name")
        foreign = False
        if least := service.career.foreign_on:
            advise = partial(Advice, chances=[("Foreign", chance_of_rolling(least))])
            prompt = f"A foreign contact ({least} or more)"
            roll = ask.roll(f"{asked}.foreign", D10, prompt, advise=advise, against=(met, least))
            foreign = roll >= least
        circle_id, _, person = met.partition("/")
        circle = hero.pack.circles[circle_id]
        who = circle.people[person]
        hero.contacts.append(Contact(met, asked, circle.name, who, name, len(hero.terms), foreign))
        ask.tell(story.of_contact, hero)


def select_pulling_string(hero: Hero, ask: Ask, key: str) -> None:
    """One a term from the career's list, while there is one not yet held."""
    strings, listed = hero.pack.pulling_strings, hero.terms[-1].career.pulling_strings
    on_offer = {each: strings[each] for each in listed if each not in hero.pulling_strings}
    if len(on_offer) == 1:
        hero.pulling_strings += on_offer
        ask.tell(story.of_last_string, hero)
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
        roll = ask.roll(
            f"term.{term}.ageing.{attribute}", D10, prompt, advise=advise, against=level
        )
        if roll < level:
            hero.gain(attribute, -1, f"ageing, term {term}")
            lost.append(attribute)
    if checks:
        ask.tell(story.of_ageing, hero, lost)


@cache
def chance_of_ageing(level: int) -> Fraction:
    """The chance that one check takes a point."""
    return 1 - chance_of_rolling(level)


def chance_of_another(terms: int) -> Fraction:
    """The chance of another term, for which 1D10 must show more than the terms so far."""
    return chance_of_rolling(terms + 1)


def _prospects(hero: Hero, choice: str) -> Advice | None:
    if choice:
        roll = promotion_in(hero, choice)
        return advice.on_career(hero, choice, roll.chance if roll else None, MILITARY_INITIATIVE)
    if not hero.rolls_for_terms:
        return None
    return Advice(chances=[("Another term after this", chance_of_another(len(hero.terms) + 1))])
