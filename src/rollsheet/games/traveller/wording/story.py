"""The life story, and the prompts and options that draw it out.

A function that returns two strings gives a line of the story and its working. Where there are
several ways to say a thing, the traveller's own numbers pick one, so the same answers always
tell the same story.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import cache, lru_cache

from rollsheet.core.ask import Told
from rollsheet.core.sheet import show
from rollsheet.core.words import counted, in_turn, listed, with_article
from rollsheet.games.traveller import term as terms
from rollsheet.games.traveller.draft import Hero
from rollsheet.games.traveller.model import CREDITS, NAMES, SHORT
from rollsheet.games.traveller.tables import Event, Offered, Tables
from rollsheet.games.traveller.term import BASE, BEST_ROLL, Term

ORIGINS = {
    "rolled": Offered("Roll the dice", "Two dice for each of six characteristics, then a career."),
    "given": Offered("Set the characteristics", "Enter all six (a UPP), then play the career."),
    "existing": Offered("An existing character", "Enter finished values, with no history."),
}
STAY_OR_GO = {
    "stay": Offered("Serve another term"),
    "retire": Offered("Retire and muster out", "Collect what the career owes you, and begin play."),
}
MEND_OR_NOT = {"repair": Offered("Pay for the repair"), "keep": Offered("Keep the money")}
LEVEL_0 = "Skills held at level 0 (mark each with a 1)"
CALLED_TO_ACCOUNT = "Demotion", "Was called to account for one disaster too many."
MADE_TO_RESIGN = "Forced retirement", "Was handed a resignation letter, already typed."
NO_CAREER = "Signed on with nobody, and set out at once."
HOMECOMING = "Was released when the fighting stopped, and went back to the old life."

_GIFTED, _WANTING = 9, 5
_LOOKS = {
    "strength": ("strong as a cargo loader", "slightly built"),
    "dexterity": ("quick with both hands", "all thumbs"),
    "endurance": ("hard to tire", "often ill"),
    "intelligence": ("sharper than the teachers", "slow to catch on"),
    "education": ("well schooled", "barely schooled"),
    "social-standing": ("born to a good name", "from a family that nobody had heard of"),
}
_CHANGES = {
    "strength": ("more muscle", "a weak arm"),
    "dexterity": ("quicker hands", "a stiff hand"),
    "endurance": ("more stamina", "a bad lung"),
    "intelligence": ("sharper wits", "gaps in the memory"),
    "education": ("more schooling", "blanks where the schooling had been"),
    "social-standing": ("a better name", "a face that people avoid"),
}
_GAINING = (
    "Came away with",
    "Picked up",
    "Those years brought",
    "Had something to show for it:",
    "Ended the term with",
    "Along the way came",
    "Gained",
)
_POSTED = ("Special duty meant", "The work took in", "Duties included")
_AGED = (
    "the years were telling",
    "the mileage showed",
    "old aches had come to stay",
    "age had taken a cut",
    "the mornings were harder",
)
_RETIRING = (
    "Quit while ahead at {age}, with the rank of {title}.",
    "Retired as {title} at {age}, to see what else the stars had to offer.",
    "Turned down another four years at {age}, and left as {title}.",
    "Left on good terms at {age}, as {title}.",
    "Decided at {age} that {title} was far enough, and packed a bag.",
)
_UNCOUNTED = ("Binoculars", "Boarding Armour")
_UNAGED = ("and was no worse for it", "with no new complaints", "and hardly noticed")


def youth(hero: Hero) -> Told:
    """Who the traveller was at 18."""
    values = hero.characteristics
    best, worst = max(NAMES, key=values.__getitem__), min(NAMES, key=values.__getitem__)
    traits = []
    if values[best] >= _GIFTED:
        traits.append(_LOOKS[best][0])
    if values[worst] <= _WANTING:
        traits.append(_LOOKS[worst][1])
    home = f" on {hero.homeworld}" if hero.homeworld else ""
    looks = " but ".join(traits) or "with nothing to stand out in a crowd"
    return f"Came of age{home}, {looks}.", f"UPP {hero.upp} at 18"


def beginning(hero: Hero, career: Tables, written: str) -> str:
    """How the career opened."""
    if written:
        return _as_sentence(written)
    ways = career.entry.beginnings or (f"Took up a career: {career.name}.",)
    return in_turn(ways, sum(hero.characteristics.values()))


@cache
def what_happened(term: Term) -> str:
    """The prompt for a term effect."""
    return f"Margin {_margin(term, ': ')}. What happened?"


def own_words(written: str, term: Term) -> str:
    """A player's own effect as a sentence, or a stand-in while it is blank."""
    return _as_sentence(written or f"The record says only: {term.result}")


def _as_sentence(text: str) -> str:
    return f"{text}." if text[-1].isalnum() else text


def referees_call(event: Event, term: int) -> str:
    """What a referee is asked to approve."""
    return f"{event.name} in place of term {term}'s major setback is the referee's call"


def of_term(event: Event, term: Term, career: Tables, roll: int, dm: int) -> Told:
    """What happened in a term and what came of it, with the arithmetic of its roll."""
    return event.blurb + result(term, career), reckoning(term, roll, dm)


def result(term: Term, career: Tables) -> str:
    """What the term did for the traveller's rank, to follow its effect."""
    before, after = term.before, term.after
    if term.result == terms.SPECIAL_DUTY and before.routine:
        return " Then it was back to the same routine."
    if term.result not in (terms.COMMISSION, terms.PROMOTION):
        return ""
    title = career.title(after)
    if term.result == terms.COMMISSION and after.officer and not before.officer:
        slate = ", with the slate wiped clean" if before.setbacks else ""
        return f" {'Won a commission as' if career.entry.military else 'Rose to'} {title}{slate}."
    if term.result == terms.COMMISSION:
        return " Old mistakes were forgiven." if before.setbacks else ""
    if not title:
        return ""
    if before.chased_out:
        return " Old enemies blocked the promotion that it deserved."
    if after.rank == before.rank:
        return f" There was no step up from {title}."
    return f" Made {title}." if after.rank % 2 else f" A promotion to {title} followed."


@cache
def reckoning(term: Term, roll: int, dm: int) -> str:
    """The arithmetic of a term's roll."""
    before, after = term.before.setbacks, term.after.setbacks
    target = f"{BASE + before} ({BASE} + {counted(before, 'setback')})" if before else BASE
    now = f"; now {counted(after, 'setback')}" if after != before else ""
    return f"{roll} + DM {dm} against {target}: margin {_margin(term, ', ')}{now}"


def wound(hero: Hero, trait: str, lost: int) -> Told:
    """What a wound left behind."""
    if not lost:
        least = hero.characteristics[trait]
        return "It could make nothing worse.", f"{SHORT[trait]} goes no lower than {least}"
    return f"It left {_CHANGES[trait][1]} ({_now(hero, trait)}).", f"wounded: {SHORT[trait]} -1"


def demotion(hero: Hero, fell: bool) -> Told:
    """A rank lost, unless there was none to lose."""
    if fell:
        return f"Was broken to {hero.title}.", "demoted: one rank down"
    kept = "Kept the post, but only just." if hero.standing.officer else "Had no rank to lose."
    return kept, "demoted: already at the foot of the ladder"


def gains(hero: Hero, gained: Mapping[str, int]) -> list[str]:
    """What each trait has risen to: `Pilot-2`, `quicker hands (Dex 5)`."""
    book, words = hero.book, []
    for trait, level in gained.items():
        if trait not in hero.characteristics:
            words.append(f"{book.skills[trait]}-{level}")
        elif trait in _CHANGES:
            words.append(f"{_CHANGES[trait][0]} ({book.short[trait]} {level})")
        else:
            words.append(f"more {book.characteristics[trait]} ({book.short[trait]} {level})")
    return words


def grants(hero: Hero, gained: Mapping[str, int], lost: Sequence[str]) -> Told:
    """What came with the job or the rank."""
    text = ""
    if gained:
        text = f"With the {'rank' if hero.terms else 'job'} came {listed(gains(hero, gained))}."
    return _with_losses(hero, text, "given, with no pick spent", lost)


def picks(
    hero: Hero,
    count: int,
    term: Term,
    postings: Collection[str],
    gained: Mapping[str, int],
    lost: Sequence[str],
) -> Told:
    """All that a term's picks brought."""
    working = _picks_given(count, term.extra_picks)
    opening = in_turn(_GAINING, hero.terms * 3 + hero.characteristics["education"])
    text = f"{opening} {listed(gains(hero, gained))}." if gained else ""
    if postings:
        text = f"{in_turn(_POSTED, hero.terms)} {listed(postings)}. {text}".rstrip()
    return _with_losses(hero, text, working, lost) if lost else (text, working)


def _with_losses(hero: Hero, text: str, working: str, lost: Sequence[str]) -> Told:
    names = hero.book.characteristics
    skills = [hero.book.skills[trait] for trait in dict.fromkeys(lost) if trait not in names]
    if skills:
        text += f" Further lessons in {listed(skills)} did not stick."
        working += "; skill levels are at the limit of Int + Edu"
    if peaked := {names[trait]: hero.characteristics[trait] for trait in lost if trait in names}:
        text += f" {listed(peaked)} could not be bettered."
        working += f"; no characteristic passes {min(peaked.values())}"
    return text.lstrip(), working


@cache
def ageing_roll(trait: str, loss: int, save: int) -> str:
    """The prompt for an ageing roll."""
    return f"Ageing: {save}+ avoids {SHORT[trait]} -{loss}"


def ageing(hero: Hero, age: int, fell: Sequence[str]) -> Told:
    """What the years took."""
    turn = hero.terms + hero.characteristics["social-standing"]
    if not fell:
        return f"Turned {age} {in_turn(_UNAGED, turn)}.", "nothing lost"
    losses = ", ".join([_now(hero, trait) for trait in fell])
    return f"By {age}, {in_turn(_AGED, turn)} ({losses}).", ""


def call_up(hero: Hero, career: Tables) -> Told:
    """Where the draft sent the traveller."""
    unit = hero.serving
    working = f"war: the next term's career is {unit.name}"
    if unit is career:
        return "Was ordered to the front, in the same uniform.", working
    return unit.entry.call_up or f"Was drafted: {unit.name}.", working


def as_title(hero: Hero) -> str:
    """` as Captain`, or nothing for one with no rank."""
    return f" as {hero.title}" if hero.title else ""


def ending(hero: Hero) -> Told:
    """The end of a career that neither the dice nor the player ended."""
    left = f"left{as_title(hero)} at {hero.age}"
    if hero.made_to_retire:
        return f"Signed it, and {left}.", "forced retirement"
    limit = f"the limit is {counted(hero.terms, 'term')}"
    return f"Served to the last day allowed, and {left}.", limit


def forced_out(hero: Hero, next_dm: int) -> Told:
    """The end of a career that could bring nothing more."""
    how = hero.serving.entry.forced_out or "Ran out of second chances."
    setbacks = hero.standing.setbacks
    short = "only equals" if BEST_ROLL + next_dm == BASE + setbacks else "is less than"
    working = f"must quit: {BEST_ROLL} + DM {next_dm} {short} {BASE} + {setbacks} setbacks"
    return f"{how} It was over at {hero.age}.", working


def retirement(hero: Hero) -> str:
    """The end of a career by choice."""
    age, title = hero.age, hero.title
    if not title:
        return f"Left on good terms at {age}."
    way = in_turn(_RETIRING, hero.terms + hero.characteristics["strength"])
    return way.format(age=age, title=title)


def mustered_out(
    hero: Hero, rolls: int, for_rank: int, raised: Mapping[str, int], cash_dm: int, benefits_dm: int
) -> Told:
    """All that the traveller left with."""
    things = [f"Cr{hero.credits.value:,}"] if hero.credits.value else []
    things += map(thing, hero.gear, hero.gear.values())
    things += gains(hero, raised)
    if hero.pension.value:
        things.append(f"a pension of Cr{hero.pension.value:,} a year")
    text = f"Walked away with {listed(things) or 'nothing but the story'}."
    rank = f" + {for_rank} for rank" if for_rank else ""
    lost = f" - {hero.bad_investments} for bad investments" if hero.bad_investments else ""
    dms = f"; DM {cash_dm:+} for cash" if cash_dm else ""
    if benefits_dm:
        dms += f"; DM {benefits_dm:+} for benefits"
    return text, f"{counted(rolls, 'roll')}: {hero.terms} for terms{rank}{lost}{dms}"


@lru_cache(maxsize=1_024)
def thing(name: str, count: int) -> str:
    """`an Instrument Case`, `a Low Passage (×2)`, or a name that takes no article."""
    one = name if name.endswith(_UNCOUNTED) else with_article(name)
    return f"{one} (×{count})" if count > 1 else one


def shopping(things: Sequence[str], cost: int) -> str:
    """What was bought before setting out."""
    return f"Spent Cr{cost:,} on {listed(things)}."


@lru_cache(maxsize=256)
def repair_offer(term: int, trait: str, price: int) -> str:
    """The prompt for mending a wound."""
    return f"Repair the wound of term {term} ({SHORT[trait]} +1) for {show(price, CREDITS)}?"


def repair(hero: Hero, trait: str, choice: str, price: int) -> Told:
    """What became of a wound."""
    text = {
        "repair": f"Paid a surgeon to undo the old wound ({_now(hero, trait)}).",
        "keep": "Kept the old wound, and the surgeon's fee.",
        "too-dear": "Could not afford to have the old wound seen to.",
    }
    return text[choice], f"a repair costs {show(price, CREDITS)}"


def _margin(term: Term, joint: str) -> str:
    outcome = "promotion and special duty" if term.result == terms.PROMOTION else term.result
    if term.result == terms.PROMOTION and term.before.chased_out:
        outcome = "special duty but no promotion (chased out)"
    elif term.result == terms.SPECIAL_DUTY and term.before.routine:
        outcome = "no special duty (routine)"
    return f"{term.margin:+}{joint}{outcome}" if term.margin else f"0{joint}{outcome}"


def _now(hero: Hero, trait: str) -> str:
    return f"{hero.book.short[trait]} {hero.characteristics[trait]}"


@cache
def _picks_given(count: int, extra: int) -> str:
    why = f": {count - extra} for the term + {extra} for the margin" if extra else ""
    return counted(count, "pick") + why
