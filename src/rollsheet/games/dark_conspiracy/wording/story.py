"""The life story's sentences. Nothing here changes a number."""

from collections.abc import Sequence

from rollsheet.core.ask import Ask
from rollsheet.core.questions import Values
from rollsheet.core.words import in_turn, listed, with_article
from rollsheet.games.dark_conspiracy.career_model import TIME
from rollsheet.games.dark_conspiracy.draft import Hero
from rollsheet.games.dark_conspiracy.ids import EMPATHY, PRIMARY

_GIFTS = ("strong", "tough", "quick", "clever", "bookish", "charming")
_FAILINGS = ("puny", "sickly", "clumsy", "slow on the uptake", "a truant", "hard to like")
_GIFTED, _POOR, _SENSITIVE = 7, 3, 4
_GLIMMERS = (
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


def tell(ask: Ask, text: str) -> None:
    """Writes a line from the pack, if it has one."""
    if text:
        ask.note(text)


def of_attributes(hero: Hero, ask: Ask) -> None:
    """What stood out in the child."""
    levels = [hero.level(attribute) for attribute in PRIMARY]
    gifts = [word for word, level in zip(_GIFTS, levels, strict=True) if level >= _GIFTED]
    text = f"Was {with_article(listed(gifts or ['ordinary']))} child"
    if min(levels) <= _POOR:
        text += f", {'but' if gifts else 'and'} {_FAILINGS[levels.index(min(levels))]}"
    if hero.level(EMPATHY) >= _SENSITIVE:
        text += f". {in_turn(_GLIMMERS, sum(levels))}"
    ask.note(f"{text}.")


def of_background(hero: Hero, ask: Ask, skills: Values) -> None:
    """The hobbies behind the background skills."""
    if pastimes := _pastimes(hero, skills):
        ask.note(f"Grew up on {pastimes}.", _levels(hero, skills))


def of_turn(hero: Hero, ask: Ask, key: str) -> None:
    """Why the character took up a career that does not follow from the last."""
    if len(hero.terms) < 2 or (old := hero.terms[-2]) is (new := hero.terms[-1]):
        return
    prepared = any(old.id in way.after for way in new.career.ways_in)
    posted = old.career.kind == new.career.kind == "military"
    if not (prepared or posted or new.id in (*old.career.leads_to, *old.career.trains_for)):
        tell(ask, ask.text(f"{key}.reason", "What brought the change? (story only)"))


def of_work(hero: Hero, ask: Ask, learned: Values) -> None:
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
    ask.note(text, _levels(hero, learned))


def of_growth(hero: Hero, ask: Ask, raised: Values) -> None:
    """The attributes that a career raised."""
    names = hero.pack.trait_names
    if rises := [f"{names[each]} rose to {hero.level(each)}" for each, n in raised.items() if n]:
        ask.note(f"It left its mark: {listed(rises)}.")


def of_promotion(hero: Hero, ask: Ask, old_rank: str, learned: Values) -> None:
    """A step up, or more standing at the top."""
    rank = hero.terms[-1].rank
    what = "Made a name as" if rank == old_rank else "Rose to be"
    ask.note(f"{what} {with_article(rank)}.", _levels(hero, learned))


def of_no_promotion(hero: Hero, ask: Ask) -> None:
    """A term without a step up. No two terms running are told alike."""
    ask.note(in_turn(_PASSED_OVER, len(hero.terms) + hero.level(EMPATHY)))


def of_pastimes(hero: Hero, ask: Ask, learned: Values) -> None:
    """The term's secondary activities."""
    if pastimes := _pastimes(hero, learned):
        text = in_turn(_PASTIMES, len(hero.terms) - 1).format(pastimes)
        ask.note(text, _levels(hero, learned))


def of_contact(hero: Hero, ask: Ask) -> None:
    """The contact just made."""
    contact = hero.contacts[-1]
    who = f"{contact.name}, {contact.who}" if contact.name else contact.who
    who += ", from abroad" * contact.foreign
    ask.note(in_turn(_MET, len(hero.contacts) - 1).format(who))


def of_last_string(hero: Hero, ask: Ask) -> None:
    """A Pulling String that came with no choice, so that it is not missed."""
    string = hero.pack.pulling_strings[hero.pulling_strings[-1]]
    ask.note(f"Came away with a string to pull: {string.name}.")


def of_ageing(hero: Hero, ask: Ask, lost: Sequence[str]) -> None:
    """What the ageing checks took."""
    names = hero.pack.trait_names
    falls = listed([f"{names[each]} fell to {hero.level(each)}" for each in lost])
    ask.note(f"The years told: {falls}." if lost else in_turn(_UNAGED, len(hero.terms)))


def of_shadow(hero: Hero, ask: Ask) -> None:
    """The shadow comes a step closer each term."""
    term = len(hero.terms)
    if hero.shadow and term <= len(hero.shadow.signs):
        haunt = hero.terms[-1].career.haunt
        tell(ask, hero.shadow.signs[term - 1].replace("{haunt}", haunt))


def of_recruitment(hero: Hero, ask: Ask, age: int) -> None:
    """How the old life ended."""
    reckoning = hero.shadow.reckoning if hero.shadow else ""
    tell(ask, f"{reckoning} {hero.pack.basics.closing.replace('{age}', str(age))}".strip())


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
            words.append(f"{names[skill]} {'+' * (levels > 0)}{levels}")
    return ", ".join(words)
