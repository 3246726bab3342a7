"""The life story's sentences. Nothing here changes a number."""

from collections.abc import Sequence

from rollsheet.core.ask import Ask
from rollsheet.core.questions import Values
from rollsheet.core.spelling import listed
from rollsheet.games.dark_conspiracy.draft import Recruit
from rollsheet.games.dark_conspiracy.model import EMPATHY, PRIMARY
from rollsheet.games.dark_conspiracy.rolls import TALENTED, age_after

_GIFTS = ("strong", "tough", "quick", "clever", "bookish", "charming")
_FAILINGS = ("puny", "sickly", "clumsy", "slow on the uptake", "a truant", "hard to like")
_POOR = 3
_SENSITIVE = 4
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


def one(title: str) -> str:
    """`an intern`, `a surgeon`."""
    return f"{'an' if title[0].lower() in 'aeiou' else 'a'} {title}"


def of_attributes(recruit: Recruit, ask: Ask) -> None:
    """What stood out in the child."""
    levels = [recruit.levels[attribute] for attribute in PRIMARY]
    gifts = [word for word, level in zip(_GIFTS, levels, strict=True) if level >= TALENTED]
    text = f"Was {one(listed(gifts or ['ordinary']))} child"
    if min(levels) <= _POOR:
        text += f", {'but' if gifts else 'and'} {_FAILINGS[levels.index(min(levels))]}"
    if recruit.level(EMPATHY) >= _SENSITIVE:
        text += f". {_in_turn(_GLIMMERS, sum(levels))}"
    ask.note(f"{text}.")


def of_background(recruit: Recruit, ask: Ask, skills: Values) -> None:
    """The hobbies behind the background skills."""
    if pastimes := _pastimes(recruit, skills):
        ask.note(f"Grew up on {pastimes}.", _levels(recruit, skills))


def of_work(recruit: Recruit, ask: Ask, learned: Values) -> None:
    """Entering a career, staying in it, or going back to it."""
    service, term = recruit.terms[-1], len(recruit.terms)
    if service.terms == 1:
        text = service.career.begins or f"Started out as {one(service.rank)}."
    else:
        if recruit.terms[-2] is not service:
            text = "Went back to life as {}"
        elif service.career.kind != "civilian" and service.terms <= len(service.career.ranks):
            text = "Stayed on, now as {}"
        else:
            text = _in_turn(_STAYED, term)
        text = text.format(one(service.rank))
        names = [recruit.pack.trait_names[skill] for skill, n in learned.items() if n > 0]
        text += f", and got better at {listed(names)}." if names else "."
    ask.note(text, _levels(recruit, learned))


def of_promotion(recruit: Recruit, ask: Ask, old_rank: str, learned: Values) -> None:
    """A step up, or more standing at the top."""
    rank = recruit.terms[-1].rank
    text = f"Made a name as {one(rank)}." if rank == old_rank else f"Rose to be {one(rank)}."
    ask.note(text, _levels(recruit, learned))


def of_no_promotion(recruit: Recruit, ask: Ask) -> None:
    """A term without a step up. No two terms running are told alike."""
    ask.note(_in_turn(_PASSED_OVER, len(recruit.terms) + recruit.level(EMPATHY)))


def of_pastimes(recruit: Recruit, ask: Ask, learned: Values) -> None:
    """The term's secondary activities."""
    if pastimes := _pastimes(recruit, learned):
        text = _in_turn(_PASTIMES, len(recruit.terms) - 1).format(pastimes)
        ask.note(text, _levels(recruit, learned))


def of_contact(recruit: Recruit, ask: Ask) -> None:
    """The contact just made."""
    contact = recruit.contacts[-1]
    who = f"{contact.name}, {contact.who}" if contact.name else contact.who
    ask.note(_in_turn(_MET, len(recruit.contacts) - 1).format(who))


def of_last_string(recruit: Recruit, ask: Ask) -> None:
    """A Pulling String that came with no choice, so that it is not missed."""
    string = recruit.pack.pulling_strings[recruit.pulling_strings[-1]]
    ask.note(f"Came away with a string to pull: {string.name}.")


def of_ageing(recruit: Recruit, ask: Ask, lost: Sequence[str]) -> None:
    """What the ageing checks took."""
    names = recruit.pack.trait_names
    falls = listed([f"{names[each]} fell to {recruit.level(each)}" for each in lost])
    ask.note(f"The years told: {falls}." if lost else _in_turn(_UNAGED, len(recruit.terms)))


def of_shadow(recruit: Recruit, ask: Ask) -> None:
    """The shadow comes a step closer each term."""
    term = len(recruit.terms)
    if recruit.shadow and term <= len(recruit.shadow.signs):
        haunt = recruit.terms[-1].career.haunt
        tell(ask, recruit.shadow.signs[term - 1].replace("{haunt}", haunt))


def of_recruitment(recruit: Recruit, ask: Ask) -> None:
    """How the old life ended."""
    reckoning = recruit.shadow.reckoning if recruit.shadow else ""
    ask.note(f"{reckoning} Joined the conspiracy at {age_after(len(recruit.terms))}.".lstrip())


def _in_turn(wordings: Sequence[str], turn: int) -> str:
    return wordings[turn % len(wordings)]


def _pastimes(recruit: Recruit, learned: Values) -> str:
    skills = [recruit.pack.skills[key] for key, levels in learned.items() if levels > 0]
    return listed([skill.pastime or skill.name.lower() for skill in skills])


def _levels(recruit: Recruit, learned: Values) -> str:
    names = recruit.pack.trait_names
    return ", ".join([f"{names[skill]} {levels:+}" for skill, levels in learned.items() if levels])
