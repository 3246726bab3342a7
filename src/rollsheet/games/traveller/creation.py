"""The rules of single-roll careers, from coming of age to mustering out.

What a roll does to setbacks, rank and picks is in `term.py`, with the table of ageing.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache, partial

from rollsheet.core import limits
from rollsheet.core.ask import NO_BARS, Ask
from rollsheet.core.dice import D6, TWO_D6, Dice
from rollsheet.core.names import fold, own_names
from rollsheet.core.questions import PriceList, Row, Values
from rollsheet.core.sheet import Item
from rollsheet.core.words import one_line, plain, split_count
from rollsheet.games.traveller import model
from rollsheet.games.traveller import term as terms
from rollsheet.games.traveller.draft import Hero
from rollsheet.games.traveller.model import CASH, NAMES, OWN, TOP_DIGIT, Event, Tables
from rollsheet.games.traveller.term import AVERAGE, HIGHEST, LOWEST, Term
from rollsheet.games.traveller.wording import advice, story

ADVANCED_EDUCATION = 8
CASH_ROLLS = 3
RANKS_A_ROLL, MOST_ROLLS_FOR_RANK = 2, 3
PENSION_TERMS, PENSION_A_TERM = 5, 2_000

MAJOR, MINOR, QUIET, GOOD = model.EFFECT_LISTS
EFFECTS = {terms.MAJOR_SETBACK: MAJOR, terms.MINOR_SETBACK: MINOR, terms.REENLISTS: QUIET}
REFEREES_MERCY = {
    model.DEMOTION: Event(*story.CALLED_TO_ACCOUNT, rule="demoted"),
    model.FORCED_RETIREMENT: Event(*story.MADE_TO_RESIGN, rule="retired"),
}
UNSCHOOLED = {model.ADVANCED: f"needs Education {ADVANCED_EDUCATION} or more"}
NO_MORE_CASH = {CASH: f"at most {CASH_ROLLS} rolls are for cash"}
ENTERED = "as entered"

KEYS = (
    *("origin", "characteristic.*", "given.characteristics", "homeworld", "career"),
    *("term.#.outcome", "term.#.wound", "term.#.ageing.*", "term.#.draft", "term.#.next"),
    *[f"term.#.{k}{own}" for k in model.EFFECT_LISTS for own in ("", ".own")],
    *("term.#.*.pick.#.table", "term.#.*.pick.#.roll", "term.#.*.pick.#.skill"),
    *("muster.#.reward", "muster.#.roll", "term.#.repair"),
    *[f"existing.{key}" for key in ("characteristics", "psionics", "career", "title", "age")],
    *[f"existing.{k}" for k in ("terms", "credits", "pension", "skills", "level-0", "equipment")],
)


def create(hero: Hero, ask: Ask) -> None:
    """A whole life, up to the day that play begins."""
    ask.chapter("Youth")
    origin = ask.choose("origin", story.ORIGINS, "How does this traveller begin?")
    if origin == "existing":
        enter_existing(hero, ask)
        return
    come_of_age(hero, ask, origin)
    career = enlist(hero, ask)
    term = serve_term(hero, ask, career)
    while another_term(hero, ask, career, term):
        term = serve_term(hero, ask, career)
    muster_out(hero, ask, career)


def come_of_age(hero: Hero, ask: Ask, origin: str) -> None:
    """The six characteristics, at 18."""
    if origin == "rolled":
        for trait, name in NAMES.items():
            hero.add(trait, ask.roll(f"characteristic.{trait}", TWO_D6, name), "rolled")
    else:
        _enter_characteristics(hero, ask, "given", "Characteristics at 18", LOWEST, HIGHEST)
    hero.homeworld = ask.text("homeworld", "Homeworld")
    ask.note(*story.youth(hero))


def enlist(hero: Hero, ask: Ask) -> Tables:
    """Any career may be entered. The DMs are what make it a good or a bad idea."""
    careers = hero.book.careers
    choice = ask.choose("career", careers, "Career", advise=lambda key: advice.career(hero, key))
    hero.career = hero.serving = career = careers[choice]
    ask.note(story.beginning(hero, career))
    return career


def serve_term(hero: Hero, ask: Ask, career: Tables) -> Term:
    """Four years on a single roll: its result, what happened, the picks, and ageing."""
    number = hero.terms + 1
    key = f"term.{number}"
    ask.chapter(f"Term {number}")
    dm = hero.serving.dm(hero.characteristics, number)
    roll = ask.roll(
        f"{key}.outcome", TWO_D6, "How the term went", advise=lambda: advice.next_term(hero)
    )
    term = terms.serve(hero.standing, roll + dm, career.ladders, hero.house.minus_two_is_major)
    hero.terms, hero.age, hero.standing = number, terms.age_after(number), term.after
    if change := term.after.setbacks - term.before.setbacks:
        hero.setbacks.append(f"term {number}, {term.result}", change)

    choice, event = choose_effect(hero, ask, key, term)
    ask.note(event.blurb + story.result(term, career), story.reckoning(term, roll, dm))
    if event.hook:
        hero.hooks.append(Item(f"{event.name} (term {number})", event.hook, id=f"{key}.{choice}"))
    if event.rule and (hero.house.effects_enforced or choice in REFEREES_MERCY):
        suffer(hero, ask, key, event.rule)
    take_picks(hero, ask, term)
    grow_older(hero, ask, key)
    return term


def choose_effect(hero: Hero, ask: Ask, key: str, term: Term) -> tuple[str, Event]:
    """What exactly happened: never the same thing twice, until the list is used up."""
    kind = EFFECTS.get(term.result, GOOD)
    key = f"{key}.{kind}"
    events, happened = hero.serving.events[kind], hero.happened[kind]
    if len(happened) >= len(events) - 1 and events.keys() - happened.keys() == {OWN}:
        happened.clear()
    if term.result == terms.MAJOR_SETBACK:
        hero.major_setbacks += 1
        if hero.major_setbacks > 1:
            events = {**events, **REFEREES_MERCY}

    choice = ask.choose(
        key,
        events,
        story.what_happened(term),
        barred=happened,
        advise=lambda each: advice.effect(hero, events.get(each), each in REFEREES_MERCY),
    )
    event = events[choice]
    if choice == OWN:
        written = ask.text(f"{key}.own", "What happened, in your own words")
        event = Event(event.name, story.own_words(written, term))
    elif choice in REFEREES_MERCY:
        ask.approval(key, choice, story.referees_call(event, hero.terms))
    else:
        happened[choice] = f"it happened in term {hero.terms}"
    return choice, event


def suffer(hero: Hero, ask: Ask, key: str, rule: str) -> None:
    """What a term effect does to the traveller."""
    match rule:
        case "wounded":
            trait = ask.choose(f"{key}.wound", NAMES, "Which characteristic does the wound lower?")
            lost = hero.change(trait, -1, f"term {hero.terms}, wounded")
            if lost:
                hero.wounds.append((hero.terms, trait))
            ask.note(*story.wound(hero, trait, lost))
        case "demoted":
            before, hero.standing = hero.standing, hero.standing.demoted()
            ask.note(*story.demotion(hero, hero.standing != before))
        case "chased-out":
            hero.standing = hero.standing._replace(chased_out=True)
        case "routine":
            hero.standing = hero.standing._replace(routine=True)
        case "war":
            hero.called_up = bool(hero.book.military)
        case "bad-investment":
            hero.bad_investments += 1
        case "retired":
            hero.made_to_retire = True


def take_picks(hero: Hero, ask: Ask, term: Term) -> None:
    """Each pick rolls on a table or, on special duty, rolls a service and chooses its skill."""
    career, number, characteristics = hero.serving, hero.terms, hero.characteristics
    tables = career.picks_on_duty if term.special_duty else career.picks
    picks = terms.base_picks(number) + term.extra_picks
    gained: dict[str, str] = {}
    lost: list[str] = []
    postings: dict[str, None] = {}
    advise, when = partial(advice.pick, hero, gained), f"term {number}, "
    for table_key, roll_key, skill_key, prompt in _pick_questions(number, career.id, picks):
        barred = NO_BARS if characteristics["education"] >= ADVANCED_EDUCATION else UNSCHOOLED
        choice = ask.choose(table_key, tables, prompt, barred=barred, advise=advise)
        source, _, entries = tables[choice]
        roll = ask.roll(roll_key, D6, source)
        if choice == model.SERVICE:
            source, skills = career.services[roll - 1]
            postings[source] = None
            trait = ask.choose(skill_key, skills, f"Posted to {source}. Which skill?")
        else:
            trait = entries[roll - 1]

        if trait in characteristics:
            if hero.change(trait, 1, when + source):
                gained[trait] = story.bettered(trait, characteristics[trait])
            else:
                lost.append(trait)
        elif hero.at_skill_limit():
            lost.append(trait)
        else:
            level = hero.learn(trait, 1, when + source)
            gained[trait] = f"{hero.book.skills[trait]}-{level}"
    ask.note(*story.picks(hero, picks, term, postings, gained, lost))


def grow_older(hero: Hero, ask: Ask, key: str) -> None:
    """From 34, each characteristic at risk rolls to avoid a loss."""
    if risks := terms.ageing(age := hero.age):
        fell = []
        for trait, loss, save in risks:
            roll = ask.roll(f"{key}.ageing.{trait}", TWO_D6, story.ageing_roll(trait, loss, save))
            if roll < save and hero.change(trait, -loss, f"ageing at {age}"):
                fell.append(trait)
        ask.note(*story.ageing(hero, age, fell))


def another_term(hero: Hero, ask: Ask, career: Tables, term: Term) -> bool:
    """Whether the career goes on. Only a good term leaves the traveller a say in it."""
    house, key = hero.house, f"term.{hero.terms}"
    if hero.made_to_retire or hero.terms == house.max_terms:
        ask.note(*story.ending(hero))
        return False

    drafted, hero.called_up = hero.called_up, False
    if drafted:
        military = hero.book.military
        roll = ask.roll(f"{key}.draft", Dice(1, len(military)), "The draft")
        hero.serving = military[roll - 1]
        ask.note(*story.call_up(hero, career))
    elif hero.serving is not career:
        hero.serving = career
        ask.note(story.HOMECOMING)

    next_dm = hero.serving.dm(hero.characteristics, hero.terms + 1)
    if terms.must_quit(hero.standing.setbacks, next_dm, house.quit_on_tie):
        ask.note(*story.forced_out(hero, next_dm))
        return False
    if drafted or not (term.margin > 0 or house.retire_after_any):
        return True
    advise = partial(advice.stay, hero)
    choice = ask.choose(f"{key}.next", story.STAY_OR_GO, "Another term?", advise=advise)
    if choice == "retire":
        ask.note(story.retirement(hero))
    return choice == "stay"


def muster_out(hero: Hero, ask: Ask, career: Tables) -> None:
    """A roll for each term and more for rank, then any pension, then the surgeon."""
    ask.chapter("Mustering out")
    for_rank = min(-(-hero.standing.officer_rank // RANKS_A_ROLL), MOST_ROLLS_FOR_RANK)
    rolls = hero.terms + for_rank - hero.bad_investments
    cash_rolls = 0
    raised: dict[str, str] = {}
    for reward_key, roll_key, prompt in _muster_questions(rolls):
        barred = NO_MORE_CASH if cash_rolls >= CASH_ROLLS else NO_BARS
        if ask.choose(reward_key, career.rewards, prompt, barred=barred) == CASH:
            cash_rolls += 1
            cash = career.entry.cash[ask.roll(roll_key, D6, "Cash") - 1]
            hero.credits.append("mustering out", cash)
            continue
        benefit = career.benefits[ask.roll(roll_key, D6, "Benefits") - 1]
        if isinstance(benefit, str):
            hero.gear[benefit] = hero.gear.get(benefit, 0) + 1
        elif hero.change(*benefit, "mustering out"):
            raised[benefit[0]] = story.bettered(benefit[0], hero.characteristics[benefit[0]])
    if career.entry.pension and hero.terms >= PENSION_TERMS:
        hero.pension.add(f"{hero.terms} terms at Cr{PENSION_A_TERM:,}", PENSION_A_TERM * hero.terms)
    ask.note(*story.mustered_out(hero, rolls, for_rank, raised))

    price = hero.pack.repair_price
    for number, trait in hero.wounds:
        if hero.characteristics[trait] >= HIGHEST:
            continue
        choice, prompt = "too-dear", story.repair_offer(number, trait, price)
        if hero.credits.value >= price:
            choice = ask.choose(f"term.{number}.repair", story.MEND_OR_NOT, prompt)
        if choice == "repair":
            hero.credits.append(f"repair of term {number}'s wound", -price)
            hero.change(trait, 1, "wound repaired")
        ask.note(*story.repair(hero, trait, choice, price))


def enter_existing(hero: Hero, ask: Ask) -> None:
    """A character made elsewhere keeps what is given, even an age that does not fit the terms."""
    ask.chapter("Characteristics")
    _enter_characteristics(hero, ask, "existing", "Characteristics", 0, TOP_DIGIT)
    psionics = ask.number("existing.psionics", "Psionic strength", None, 0, TOP_DIGIT)

    ask.chapter("Career")
    hero.entered = {
        "career": ask.text("existing.career", "Career") or None,
        "rank": ask.text("existing.title", "Rank or title") or None,
        "age": ask.number("existing.age", "Age", None, 0, limits.LEVEL),
        "terms": ask.number("existing.terms", "Terms", None, 0, limits.LEVEL),
        "psionics": psionics,
        "credits": ask.number("existing.credits", "Credits", None, -limits.NUMBER, limits.NUMBER),
        "pension": ask.number("existing.pension", "Pension a year", None, 0, limits.NUMBER),
    }

    ask.chapter("Skills")
    rows = partial(_skill_rows, hero.book.skills, limits.LEVEL, ())
    levels = ask.allocate("existing.skills", "Skills", rows, add="skill")
    rows, prompt = partial(_skill_rows, hero.book.skills, 1, levels), story.LEVEL_0
    marks = ask.allocate("existing.level-0", prompt, rows, add="skill")
    for skill, level in {**{each: 0 for each in marks if marks[each] > 0}, **levels}.items():
        hero.learn(skill, level, ENTERED)

    ask.chapter("Equipment")
    carried = ask.text("existing.equipment", "Equipment, an item a line", long=True)
    for item in filter(None, map(one_line, plain(carried).splitlines())):
        name, count = split_count(item)
        hero.gear[name] = hero.gear.get(name, 0) + count


def can_name_a_skill(name: str) -> bool:
    """Whether a skill that the pack lacks could be called this. Air/Raft may keep its slash."""
    return fold(name) not in ("", *model.RESERVED) and len(name) <= limits.NAME_LENGTH


def _enter_characteristics(
    hero: Hero, ask: Ask, origin: str, prompt: str, low: int, high: int
) -> None:
    rows = {trait: Row(trait, name, AVERAGE, low, high) for trait, name in NAMES.items()}
    values = ask.spend(f"{origin}.characteristics", prompt, PriceList(rows))
    for trait in NAMES:
        hero.add(trait, values.get(trait, AVERAGE), ENTERED if origin == "existing" else origin)


def _skill_rows(
    known: Mapping[str, str], high: int, held: Iterable[str], values: Values
) -> list[Row]:
    """The pack's skills and the player's own. Another spelling of a skill gets no second row."""
    typed = {name.replace("/", "-"): name for name in reversed([*held, *values])}
    spelt = [name.replace("/", "-") for name in (*held, *values) if can_name_a_skill(name)]
    names = {**known, **{typed[name]: typed[name] for name in own_names(known, spelt, bool)}}
    return [
        Row(skill, name, values.get(skill, 0), high=high, spare=skill not in values)
        for skill, name in sorted(names.items(), key=lambda pair: pair[1].casefold())
    ]


@lru_cache(maxsize=4_096)
def _pick_questions(term: int, career: str, picks: int) -> list[tuple[str, str, str, str]]:
    """The three keys and the prompt of each pick. They are the same for every traveller."""
    places = {pick: f"term.{term}.{career}.pick.{pick}" for pick in range(1, picks + 1)}
    return [
        (f"{place}.table", f"{place}.roll", f"{place}.skill", f"Pick {n} of {picks}: which table?")
        for n, place in places.items()
    ]


@lru_cache(maxsize=64)
def _muster_questions(rolls: int) -> list[tuple[str, str, str]]:
    return [
        (f"muster.{n}.reward", f"muster.{n}.roll", f"Roll {n} of {rolls}: cash or benefits?")
        for n in range(1, rolls + 1)
    ]
