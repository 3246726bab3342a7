"""The life story's sentences. Nothing here changes a number."""

from collections.abc import Sequence

from rollsheet.core.ask import Told
from rollsheet.core.questions import Values
from rollsheet.core.words import in_turn, listed, with_article
from rollsheet.games.dark_conspiracy.career_model import TIME
from rollsheet.games.dark_conspiracy.draft import Hero
from rollsheet.games.dark_conspiracy.ids import EMPATHY, PRIMARY

_GIFTS = ("strong", "tough", "quick", "clever", "bookish", "charming")
_FAILINGS = ("puny", "sickly", "clumsy", "slow on the uptake", "a truant", "hard to like")
_GIFTED, _POOR, _SENSITIVE = 7, 3, 4
_SIGNS_OF_EMPATHY = (
    "Always knew who was at the door before the knock",
    "Cried at other people's bad news a day before it came",
    "Was followed home by animals, and would not enter certain rooms",
    "Answered questions that nobody had asked aloud",
    "Could find anything lost, and was not thanked for all of it",
    "Felt the neighbours' quarrels as headaches",
    "Was banned from family card games, without ever having cheated",
)
_STAYED = ("Put in four more years as {}", "Stayed on as {}", "Carried on as {}")
_PASTIMES = ("Spare time went on {}.", "Filled the evenings with {}.", "Made time for {}.")
_MET = ("Got to know {}.", "Did a good turn for {}.", "Fell in with {}.", "Earned the trust of {}.")
_PASSED_OVER = (
    "Got no further.",
    "Watched somebody else get ahead.",
    "Was promised that next year would be different.",
    "Ended the four years no better placed.",
    "Came close to a step up.",
)
_UNAGED = ("Wore the years lightly.", "Could still keep up with the young ones.")


def of_attributes(hero: Hero) -> str:
    """What stood out in the child."""
    levels = [hero.level(attribute) for attribute in PRIMARY]
    gifts = [word for word, level in zip(_GIFTS, levels, strict=True) if level >= _GIFTED]
    text = f"Was {with_article(listed(gifts or ['ordinary']))} child"
    if min(levels) <= _POOR:
        text += f", {'but' if gifts else 'and'} {_FAILINGS[levels.index(min(levels))]}"
    if hero.level(EMPATHY) >= _SENSITIVE:
        text += f". {in_turn(_SIGNS_OF_EMPATHY, sum(levels))}"
    return f"{text}."


def of_background(hero: Hero, skills: Values) -> Told | str:
    """The hobbies behind the background skills."""
    if pastimes := _pastimes(hero, skills):
        return f"Grew up on {pastimes}.", _levels(hero, skills)
    return ""


def needs_a_reason(hero: Hero) -> bool:
    """Whether the career just taken up does not follow from the last."""
    if len(hero.terms) < 2:
        return False
    old, new = hero.terms[-2:]
    if old is new:
        return False
    prepared = any(old.id in way.after for way in new.career.ways_in)
    posted = old.career.kind == new.career.kind == "military"
    return not (prepared or posted or new.id in (*old.career.leads_to, *old.career.trains_for))


def of_work(hero: Hero, learned: Values) -> Told:
    """Entering a career, staying in it, or going back to it."""
    service, term = hero.terms[-1], len(hero.terms)
    if service.terms == 1:
        text = service.career.begins or f"Started out as {with_article(service.rank)}."
    else:
        if hero.terms[-2] is not service:
            text = "Went back to life as {}"
        elif service.promoted_by == TIME and service.terms <= len(service.career.ranks):
            text = "Stayed on, now as {}"
        else:
            text = in_turn(_STAYED, term)
        text = text.format(with_article(service.rank))
        names = [hero.pack.trait_names[skill] for skill, n in learned.items() if n > 0]
        text += f", and got better at {listed(names)}." if names else "."
    return text, _levels(hero, learned)


def of_growth(hero: Hero, raised: Values) -> str:
    """The attributes that a career raised."""
    names = hero.pack.trait_names
    rises = [f"{names[each]} rose to {hero.level(each)}" for each, n in raised.items() if n]
    return f"It left its mark: {listed(rises)}." if rises else ""


def of_promotion(hero: Hero, old_rank: str, learned: Values) -> Told:
    """A step up, or more standing at the top."""
    rank = hero.terms[-1].rank
    what = "Made a name as" if rank == old_rank else "Rose to be"
    return f"{what} {with_article(rank)}.", _levels(hero, learned)


def of_no_promotion(hero: Hero) -> str:
    """A term without a step up. No two terms running are told alike."""
    return in_turn(_PASSED_OVER, len(hero.terms) + hero.level(EMPATHY))


def of_pastimes(hero: Hero, learned: Values) -> Told | str:
    """The term's secondary activities."""
    if pastimes := _pastimes(hero, learned):
        return in_turn(_PASTIMES, len(hero.terms) - 1).format(pastimes), _levels(hero, learned)
    return ""


def of_contact(hero: Hero) -> str:
    """The contact just made."""
    contact = hero.contacts[-1]
    who = f"{contact.name}, {contact.who}" if contact.name else contact.who
    if contact.foreign:
        who += ", from abroad"
    return in_turn(_MET, len(hero.contacts) - 1).format(who)


def of_last_string(hero: Hero) -> str:
    """A Pulling String that came with no choice, so that it is not missed."""
    string = hero.pack.pulling_strings[hero.pulling_strings[-1]]
    return f"Came away with a string to pull: {string.name}."


def of_ageing(hero: Hero, lost: Sequence[str]) -> str:
    """What the ageing checks took."""
    if not lost:
        return in_turn(_UNAGED, len(hero.terms))
    names = hero.pack.trait_names
    falls = listed([f"{names[each]} fell to {hero.level(each)}" for each in lost])
    return f"The years told: {falls}."


def of_shadow(hero: Hero) -> str:
    """The shadow comes a step closer each term."""
    term = len(hero.terms)
    if hero.shadow and term <= len(hero.shadow.signs):
        return hero.shadow.signs[term - 1].replace("{haunt}", hero.terms[-1].career.haunt)
    return ""


def of_recruitment(hero: Hero, age: int) -> str:
    """How the old life ended."""
    reckoning = hero.shadow.reckoning if hero.shadow else ""
    return f"{reckoning} {hero.pack.basics.closing.replace('{age}', str(age))}".strip()


def _pastimes(hero: Hero, learned: Values) -> str:
    skills, words = hero.pack.skills, []
    for key, levels in learned.items():
        if levels > 0:
            words.append(skills[key].pastime or skills[key].name.lower())
    return listed(words)


def _levels(hero: Hero, learned: Values) -> str:
    names, words = hero.pack.trait_names, []
    for skill, levels in learned.items():
        if levels:
            words.append(f"{names[skill]} {levels:+}")
    return ", ".join(words)
