"""The rules of single-roll careers, from coming of age to mustering out.

What a roll does to setbacks, rank and picks is in `term.py`, with the table of ageing.
"""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import TypeVar

from rollsheet.core.ask import NO_BARS, Ask
from rollsheet.core.dice import D6, TWO_D6, Dice
from rollsheet.core.ideas import starting_idea
from rollsheet.core.questions import Values
from rollsheet.core.sheet import Budget, Item, total
from rollsheet.games.traveller import model
from rollsheet.games.traveller import term as terms
from rollsheet.games.traveller.draft import Hero
from rollsheet.games.traveller.existing import enter_characteristics, enter_existing
from rollsheet.games.traveller.keys import TermKeys, keys_of_term
from rollsheet.games.traveller.model import CASH, CREDITS, NAMES, OWN, MusterDm
from rollsheet.games.traveller.tables import OTHERWISE, Event, Reward, Tables
from rollsheet.games.traveller.term import HIGHEST, LOWEST, Term
from rollsheet.games.traveller.wording import advice, purposes, rows, story

Row = TypeVar("Row")

ADVANCED_EDUCATION = 8
CASH_ROLLS = 3
RANKS_A_ROLL, MOST_ROLLS_FOR_RANK = 2, 3
PENSION_TERMS, PENSION_A_TERM = 5, 2_000

MAJOR, MINOR, QUIET, GOOD = model.EFFECT_LISTS
EFFECTS = {terms.MAJOR_SETBACK: MAJOR, terms.MINOR_SETBACK: MINOR, terms.REENLISTS: QUIET}
REFEREES_MERCY = {
    model.DEMOTION: Event(*story.CALLED_TO_ACCOUNT, rule="demoted", group=OTHERWISE),
    model.FORCED_RETIREMENT: Event(*story.MADE_TO_RESIGN, rule="retired", group=OTHERWISE),
}
UNSCHOOLED = {model.ADVANCED: f"needs Education {ADVANCED_EDUCATION} or more"}
NO_MORE_CASH = {CASH: f"at most {CASH_ROLLS} rolls are for cash"}

ROLLED = dict.fromkeys(NAMES, TWO_D6)


def create(hero: Hero, ask: Ask) -> None:
    """A whole life, up to the day that play begins."""
    hero.imagined = starting_idea(ask.answers)
    ask.chapter("Youth", purposes.YOUTH)
    origin = ask.choose("origin", story.ORIGINS, "How does this traveller begin?")
    if origin == "existing":
        enter_existing(hero, ask)
        return
    come_of_age(hero, ask, origin)
    if (career := enlist(hero, ask)) is None:
        return
    term = serve_term(hero, ask, career)
    while another_term(hero, ask, career, term):
        term = serve_term(hero, ask, career)
    muster_out(hero, ask, career)
    buy_kit(hero, ask)


def _predates_species(ask: Ask) -> bool:
    """Whether dice were rolled for it while there was only one species, which it then still is."""
    has_rolled = any(key.startswith(("characteristic.", "term.")) for key in ask.answers)
    return has_rolled and "species" not in ask.answers


def come_of_age(hero: Hero, ask: Ask, origin: str) -> None:
    """The species and the characteristics, at 18. A given UPP has its species' modifiers in it."""
    peoples, rolls = hero.pack.species, hero.book.dice
    if len(peoples) <= 1:
        hero.species = next(iter(peoples), "")
    elif _predates_species(ask):
        hero.species = ask.prefer("species", peoples, "Species")
    else:
        hero.species = ask.choose(
            "species", peoples, "Species", advise=partial(advice.species, hero)
        )
    hero.chose_species = len(peoples) > 1 and "species" in ask.answers
    if origin == "rolled":
        rolls = ROLLED | rolls
    else:
        enter_characteristics(hero, ask, "given", "Characteristics at 18", LOWEST, HIGHEST)
    species = peoples.get(hero.species)
    modifiers = species.modifiers if species else {}
    for trait, dice in rolls.items():
        name = hero.book.characteristics[trait]
        roll = ask.roll(f"characteristic.{trait}", dice, name, against=hero.species)
        hero.add(trait, roll, "rolled")
        if species and trait in modifiers:
            hero.change(trait, modifiers[trait], species.name)
    hero.homeworld = ask.text("homeworld", "Homeworld")
    ask.tell(story.youth, hero)


def enlist(hero: Hero, ask: Ask) -> Tables | None:
    """Any career may be entered, or none. The DMs are what make it a good or a bad idea."""
    choice = ask.choose("career", hero.book.callings, "Career", advise=partial(advice.career, hero))
    if (career := hero.book.careers.get(choice)) is None:
        hero.took_no_career = True
        ask.note(story.NO_CAREER)
        return None
    hero.career = hero.serving = career
    written = ask.text(f"beginning.{choice}", "How it began, in your own words")
    ask.tell(story.beginning, hero, career, written)
    take_grants(hero, ask, career, career.entry.starting_skills)
    return career


def serve_term(hero: Hero, ask: Ask, career: Tables) -> Term:
    """Four years on a single roll: its result, what happened, the picks, and ageing."""
    number = hero.terms + 1
    keys = keys_of_term(number)
    ask.chapter(keys.title, purposes.TERM)
    dm = hero.serving.dm(hero.characteristics, number)
    roll = ask.roll(
        keys.outcome,
        TWO_D6,
        "How the term went",
        advise=lambda: advice.next_term(hero),
        against=(career.id, hero.serving.id, dm, hero.standing),
    )
    term = terms.serve(hero.standing, roll + dm, career.ladders, hero.house.minus_two_is_major)
    hero.terms, hero.age, hero.standing = number, terms.age_after(number), term.after
    if change := term.after.setbacks - term.before.setbacks:
        hero.setbacks.append(f"{keys.name}, {term.result}", change)

    choice, event = choose_effect(hero, ask, keys, term)
    ask.tell(story.of_term, event, term, career, roll, dm)
    if event.hook:
        title = f"{event.name} ({keys.name})"
        hero.hooks.append(Item(title, event.hook, id=f"{keys.start}.{choice}"))
    if career.rank_skills:
        take_grants(hero, ask, career)
    if event.rule and (hero.house.effects_enforced or choice in REFEREES_MERCY):
        suffer(hero, ask, keys, event.rule)
    take_picks(hero, ask, keys, term)
    grow_older(hero, ask, keys)
    return term


def choose_effect(hero: Hero, ask: Ask, keys: TermKeys, term: Term) -> tuple[str, Event]:
    """What exactly happened: never the same thing twice, until the list is used up."""
    kind = EFFECTS.get(term.result, GOOD)
    events, happened = hero.serving.events[kind], hero.happened[kind]
    if len(happened) >= len(events) - 1 and events.keys() - happened.keys() == {OWN}:
        happened.clear()
    if term.result == terms.MAJOR_SETBACK:
        hero.major_setbacks += 1
        if hero.major_setbacks > 1:
            events = {**events, **REFEREES_MERCY}

    choice = ask.choose(
        keys.effect[kind],
        events,
        story.what_happened(term),
        barred=happened,
        advise=lambda each: advice.effect(hero, events.get(each), each in REFEREES_MERCY),
    )
    event = events[choice]
    if choice == OWN:
        written = ask.text(f"{keys.effect[kind]}.own", "What happened, in your own words")
        event = Event(event.name, story.own_words(written, term))
    elif choice in REFEREES_MERCY:
        ask.approval(keys.effect[kind], choice, story.referees_call(event, hero.terms))
    else:
        happened[choice] = f"it happened in {keys.name}"
    return choice, event


def suffer(hero: Hero, ask: Ask, keys: TermKeys, rule: str) -> None:
    """What a term effect does to the traveller."""
    match rule:
        case "wounded":
            trait = ask.choose(keys.wound, NAMES, "Which characteristic does the wound lower?")
            lost = hero.change(trait, -1, f"{keys.name}, wounded")
            if lost:
                hero.wounds.append((hero.terms, trait))
            ask.tell(story.wound, hero, trait, lost)
        case "demoted":
            before, hero.standing = hero.standing, hero.standing.demoted()
            ask.tell(story.demotion, hero, hero.standing != before)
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


def take_grants(hero: Hero, ask: Ask, career: Tables, on_joining: Sequence[str] = ()) -> None:
    """The skills that come with joining, and with a title that is held for the first time."""
    grants = [(trait, f"joining: {career.name}") for trait in on_joining]
    if (title := hero.title) not in hero.titles_held:
        hero.titles_held.add(title)
        grants += [(trait, f"rank: {title}") for trait in career.rank_skills.get(title, ())]
    gained: dict[str, int] = {}
    lost: list[str] = []
    for number, (trait, source) in enumerate(grants, 1):
        gain(
            hero, ask, f"term.{hero.terms}.{career.id}.grant.{number}", trait, source, gained, lost
        )
    if grants:
        ask.tell(story.grants, hero, gained, lost)


def gain(
    hero: Hero, ask: Ask, key: str, trait: str, source: str, gained: dict[str, int], lost: list[str]
) -> None:
    """A point of a characteristic or a level of a skill, unless that is at its limit.

    What it has risen to goes in `gained`. If it could not rise, it goes in `lost`.
    """
    if trait in hero.characteristics:
        if hero.change(trait, 1, source):
            gained[trait] = hero.characteristics[trait]
        else:
            lost.append(trait)
    elif hero.at_skill_limit():
        lost.append(trait)
    else:
        if cascade := hero.book.cascades.get(trait):
            trait = ask.choose(f"{key}.speciality", cascade, f"{hero.book.skills[trait]}: which?")
        gained[trait] = hero.learn(trait, 1, source)


def take_picks(hero: Hero, ask: Ask, keys: TermKeys, term: Term) -> None:
    """Each pick rolls on a table or, on special duty, rolls a service and chooses its skill."""
    career, number, characteristics = hero.serving, hero.terms, hero.characteristics
    tables = career.picks_on_duty if term.special_duty else career.picks
    picks = terms.base_picks(number) + term.extra_picks
    gained: dict[str, int] = {}
    lost: list[str] = []
    postings: dict[str, None] = {}
    advise, when = partial(advice.pick, hero, gained), f"{keys.name}, "
    start = f"{keys.start}.{career.id}.pick."
    for place, prompt in _pick_prompts(picks):
        pick = start + place
        barred = NO_BARS if characteristics["education"] >= ADVANCED_EDUCATION else UNSCHOOLED
        choice = ask.choose(f"{pick}.table", tables, prompt, barred=barred, advise=advise)
        table = tables[choice]
        source = table.name
        roll = ask.roll(f"{pick}.roll", D6, source, against=choice)
        if choice == model.SERVICE:
            source, skills = career.services[roll - 1]
            postings[source] = None
            trait = ask.choose(f"{pick}.skill", skills, f"Posted to {source}. Which skill?")
        else:
            trait = table.entries[roll - 1]
        gain(hero, ask, pick, trait, when + source, gained, lost)
    ask.tell(story.picks, hero, picks, term, postings, gained, lost)


def grow_older(hero: Hero, ask: Ask, keys: TermKeys) -> None:
    """From 34, each characteristic at risk rolls to avoid a loss."""
    if risks := terms.ageing(age := hero.age):
        fell = []
        for trait, loss, save in risks:
            prompt = story.ageing_roll(trait, loss, save)
            roll = ask.roll(keys.ageing[trait], TWO_D6, prompt, against=(loss, save))
            if roll < save and hero.change(trait, -loss, f"ageing at {age}"):
                fell.append(trait)
        ask.tell(story.ageing, hero, age, fell)


def another_term(hero: Hero, ask: Ask, career: Tables, term: Term) -> bool:
    """Whether the career goes on. Only a good term leaves the traveller a say in it."""
    house, keys = hero.house, keys_of_term(hero.terms)
    if hero.made_to_retire or hero.terms == house.max_terms:
        ask.tell(story.ending, hero)
        return False

    drafted, hero.called_up = hero.called_up, False
    if drafted:
        military = hero.book.military
        roll = ask.roll(keys.draft, Dice(1, len(military)), "The draft", against=())
        hero.serving = military[roll - 1]
        ask.tell(story.call_up, hero, career)
    elif hero.serving is not career:
        hero.serving = career
        ask.note(story.HOMECOMING)

    next_dm = hero.serving.dm(hero.characteristics, hero.terms + 1)
    if terms.must_quit(hero.standing.setbacks, next_dm, house.quit_on_tie):
        ask.tell(story.forced_out, hero, next_dm)
        return False
    if drafted or not (term.margin > 0 or house.retire_after_any):
        return True
    advise = partial(advice.stay, hero)
    choice = ask.choose(keys.next, story.STAY_OR_GO, "Another term?", advise=advise)
    if choice == "retire":
        ask.tell(story.retirement, hero)
    return choice == "stay"


def muster_out(hero: Hero, ask: Ask, career: Tables) -> None:
    """A roll for each term and more for rank, then any pension, then the surgeon."""
    ask.chapter("Mustering out", purposes.MUSTERING_OUT)
    for_rank = min(-(-hero.standing.officer_rank // RANKS_A_ROLL), MOST_ROLLS_FOR_RANK)
    rolls = hero.terms + for_rank - hero.bad_investments
    entry = career.entry
    raised: dict[str, int] = {}
    cash_dm, benefits_dm = muster_dm(hero, entry.cash_dm), muster_dm(hero, entry.benefits_dm)
    for key, reward_key, prompt in _muster_questions(rolls):
        barred = NO_MORE_CASH if hero.cash_rolls >= CASH_ROLLS else NO_BARS
        if ask.choose(reward_key, career.rewards, prompt, barred=barred) == CASH:
            hero.cash_rolls += 1
            hero.credits.append("mustering out", _roll_on(entry.cash, cash_dm, ask, key, "Cash"))
        else:
            reward = _roll_on(career.benefits, benefits_dm, ask, key, "Benefits")
            take_benefit(hero, ask, key, reward, raised)
    if entry.pension and hero.terms >= PENSION_TERMS:
        hero.pension.add(f"{hero.terms} terms at Cr{PENSION_A_TERM:,}", PENSION_A_TERM * hero.terms)
    ask.tell(story.mustered_out, hero, rolls, for_rank, raised, cash_dm, benefits_dm)

    price = hero.pack.repair_price
    for number, trait in hero.wounds:
        if hero.characteristics[trait] >= HIGHEST:
            continue
        choice, prompt = "too-dear", story.repair_offer(number, trait, price)
        if hero.credits.value >= price:
            choice = ask.choose(keys_of_term(number).repair, story.MEND_OR_NOT, prompt)
        if choice == "repair":
            hero.credits.append(f"repair of term {number}'s wound", -price)
            hero.change(trait, 1, "wound repaired")
        ask.tell(story.repair, hero, trait, choice, price)


def buy_kit(hero: Hero, ask: Ask) -> None:
    """Ruling: what is left of the cash may be spent in the catalogue, at its prices."""
    wares, cash = hero.book.wares, hero.credits.value
    hero.benefits = dict(hero.gear)

    def bill(kit: Values) -> Budget:
        working = [(wares[key].name, wares[key].price * n) for key, n in kit.items() if n > 0]
        return Budget("Credits", cash, total(working), CREDITS, False, working, id="credits")

    kit = ask.allocate("kit", "Buy any equipment", partial(rows.catalogue, hero.book), bill)
    bought, cost = [], 0
    for key, count in kit.items():
        if count > 0:
            ware = wares[key]
            hero.gear[ware.name] = hero.gear.get(ware.name, 0) + count
            hero.gear_ids.setdefault(ware.name, key)
            hero.credits.append(ware.name, -ware.price * count)
            bought.append(story.thing(ware.name, count))
            cost += ware.price * count
    if bought:
        ask.note(story.shopping(bought, cost))


def muster_dm(hero: Hero, dms: Sequence[MusterDm]) -> int:
    """What is added to each roll on one of the tables."""
    dm = 0
    for each in dms:
        if (
            not (each.skill or each.rank or each.terms)
            or (each.skill and hero.level(each.skill) > 0)
            or (each.rank and hero.standing.officer_rank >= each.rank)
            or (each.terms and hero.terms >= each.terms)
        ):
            dm += each.dm
    return dm


def take_benefit(hero: Hero, ask: Ask, key: str, reward: Reward, raised: dict[str, int]) -> None:
    """What one row gives, after any choice that it offers and any dice that count it."""
    options = reward.options
    choice = next(iter(options))
    if len(options) > 1:
        choice = ask.choose(f"{key}.benefit", options, "Which benefit?")
    if choice in reward.raises:
        trait, amount = reward.raises[choice]
        if hero.change(trait, amount, "mustering out"):
            raised[trait] = hero.characteristics[trait]
    else:
        name = options[choice]
        count = 1
        if reward.dice:
            count = ask.roll(f"{key}.count", reward.dice, f"{name}: how many", against=name)
        hero.gear[name] = hero.gear.get(name, 0) + count
        hero.gear_ids[name] = choice


def _roll_on(table: Sequence[Row], dm: int, ask: Ask, key: str, name: str) -> Row:
    """Ruling: a total past either end of a table takes that end's row."""
    roll = ask.roll(f"{key}.roll", Dice(1, plus=dm) if dm else D6, name, against=table)
    if roll > len(table):
        return table[-1]
    return table[roll - 1] if roll > 0 else table[0]


@lru_cache(maxsize=64)
def _pick_prompts(picks: int) -> list[tuple[str, str]]:
    """For each pick: its number, as the end of a key, and its prompt."""
    return [(str(n), f"Pick {n} of {picks}: which training?") for n in range(1, picks + 1)]


@lru_cache(maxsize=64)
def _muster_questions(rolls: int) -> list[tuple[str, str, str]]:
    """For each roll: the start of its keys, the key of its choice, and its prompt."""
    return [
        (f"muster.{n}", f"muster.{n}.reward", f"Roll {n} of {rolls}: cash or benefits?")
        for n in range(1, rolls + 1)
    ]
