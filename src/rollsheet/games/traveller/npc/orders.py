"""What a referee can set and require of a traveller, and what the rules forbid."""

from collections.abc import Sequence
from functools import lru_cache

from rollsheet.core.errors import Unmet
from rollsheet.core.game import AnyRules, Brief, Rules
from rollsheet.core.names import find, names_of
from rollsheet.core.order import Allowed, Measure, Requirement, Setting
from rollsheet.core.sheet import EQUIPMENT, Sheet, show
from rollsheet.core.words import counted, listed
from rollsheet.games.traveller import term
from rollsheet.games.traveller.creation import CASH_ROLLS, PENSION_A_TERM, PENSION_TERMS
from rollsheet.games.traveller.model import CREDITS, NAMES, NO_CAREER, PHYSICAL, TravellerPack
from rollsheet.games.traveller.options import house_rules
from rollsheet.games.traveller.tables import Tables, book, read_upp
from rollsheet.games.traveller.term import FIRST_AGE, HIGHEST, LOWEST, YEARS, age_after

_TERMS_RULES = {
    "terms": "",
    "age": f"age is {FIRST_AGE} plus {YEARS} a term",
    "pension": f"a pension is Cr{PENSION_A_TERM:,} a term from {PENSION_TERMS} terms",
}
"""The facts that follow from the number of terms, each with its rule in words."""


class BestOf(Measure):
    """A cascade, which is as good as the best of its skills."""

    skills: Sequence[str] = ()

    def of(self, sheet: Sheet) -> int:
        return max([s.rating for s in sheet.skills if s.key in (self.key, *self.skills)], default=0)


class Weapons(Measure):
    """How many kinds of weapon a traveller has."""

    def of(self, sheet: Sheet) -> int:
        return sum([bool(item.gear and item.gear.damage) for item in sheet.listed(EQUIPMENT)])


class Conditions(Measure):
    """How many conditions a traveller has. Before play, only a load brings one."""

    def of(self, sheet: Sheet) -> int:
        return len(sheet.conditions)


def settings(rules: Rules[TravellerPack]) -> dict[str, Setting]:
    """What `--set` takes."""
    terms, careers = house_rules(rules).max_terms, names_of(rules.pack.careers)
    peoples = names_of(rules.pack.species)
    species = {"species": Setting("The species.", peoples, lambda key: {"species": key})}
    return {
        **(species if len(peoples) > 1 else {}),
        "career": Setting("The career served.", careers, lambda key: {"career": key}),
        "upp": Setting(
            "The characteristics at 18, such as 949B98. The career then changes them.",
            answers=lambda upp: {"origin": "given", "given.characteristics": read_upp(upp)},
        ),
        "age": Setting(
            f"The age on mustering out: {FIRST_AGE}, and {YEARS} more for each term.",
            range(FIRST_AGE, age_after(terms) + 1, YEARS),
            measure="age",
        ),
        "terms": Setting("The terms served.", range(terms + 1), measure="terms"),
        "homeworld": Setting("The world of birth.", answers=lambda name: {"homeworld": name}),
    }


def measures(rules: Rules[TravellerPack]) -> list[Measure]:
    """All that can be required, within the bounds of a played career."""
    house, careers = house_rules(rules), book(rules.pack).careers
    terms, levels = house.max_terms, _most_levels(rules, house.max_terms)
    titles = [title for each in careers.values() for title in each.every_title]
    its_book, peoples = book(rules.pack), names_of(rules.pack.species)
    skills = {
        key: Measure(name, "skill", "", 0, levels, absent="zero")
        for key, name in its_book.skills.items()
    }
    for key, cascade in its_book.cascades.items():
        skills[key] = best = BestOf(*skills[key])
        best.skills = [skill.name for skill in cascade.values()]
    species = [Measure("species", "fact", words=peoples)] if len(peoples) > 1 else []
    top_rank = max(career.ladders[1] for career in careers.values())
    cash = CASH_ROLLS * max(max(career.entry.cash) for career in careers.values())
    return [
        *[Measure(name, "attribute", low=LOWEST, high=HIGHEST) for name in NAMES.values()],
        *[
            Measure(
                its_book.characteristics[key],
                "attribute",
                low=0,
                high=max(HIGHEST, d.number * d.sides + d.plus),
            )
            for key, d in its_book.dice.items()
        ],
        *skills.values(),
        *species,
        Measure("career", "fact", words=names_of(careers)),
        Measure("rank", "fact", words={title: title for title in titles}),
        Measure("officer_rank", "fact", low=0, high=top_rank, absent="zero"),
        Measure("age", "fact", low=FIRST_AGE, high=age_after(terms)),
        Measure("terms", "fact", low=0, high=terms),
        Measure("setbacks", "fact", low=0, high=2 * terms),
        Measure("upp", "fact", words={}),
        Measure("homeworld", "fact", words={}),
        Measure("gender", "fact", words={}),
        Measure("credits", "fact", CREDITS, 0, cash),
        Measure("pension", "fact", CREDITS, 0, PENSION_A_TERM * terms, absent="zero"),
    ]


def vet(brief: Brief) -> None:
    """Refuses requirements that no career can meet together."""
    if not brief.requirements or brief.answers.get("origin") == "existing":
        return
    terms = terms_allowed(brief)
    if not terms:
        asked = [each for each in brief.requirements if each.measure.key in _TERMS_RULES]
        reasons = dict.fromkeys([_TERMS_RULES[each.measure.key] for each in asked])
        longest = counted(house_rules(brief.rules).max_terms, "term")
        why = listed([f"a career lasts 1 to {longest}", *filter(None, reasons)])
        raise Unmet(f"no career gives {listed(map(str, asked))}: {why}")
    if terms[-1] == 0:
        _vet_no_career(brief)
        return
    within = counted(terms[-1], "term")
    floors = brief.floors()
    _vet_upp_and_homeworld(brief)
    if floors.get("officer_rank", 0) > terms[-1]:
        raise Unmet(f"officer rank {floors['officer_rank']} takes more than {within}")
    if floors.get("setbacks", 0) > 2 * terms[-1]:
        raise Unmet(f"a term brings at most two setbacks, so {within} cannot bring that many")
    its_book = book(brief.rules.pack)
    skills = [name for key, name in its_book.skills.items() if key not in its_book.cascades]
    levels = sum([floors[name] for name in skills if floors.get(name, 0) > 0])
    if levels > (most := _most_levels(brief.rules, terms[-1])):
        raise Unmet(f"that is {levels} skill levels, and {within} can give at most {most}")
    if not careers_open(brief):
        careers = _careers_ordered(brief)
        titled = [c for c in careers if any(brief.allows("rank", title) for title in c.every_title)]
        example = (titled or careers)[0]
        objection = f"the {example.name} career {_objection(brief, example)}"
        if len(careers) == 1:
            raise Unmet(objection)
        order = listed(map(str, brief.requirements))
        raise Unmet(f"no career can give {order}; {objection}, for one")


def wishes(brief: Brief) -> list[Requirement]:
    """One ordered by career or archetype has its core skills, any weapon, and a light load.

    One ordered by career also has the wits, schooling and standing that suit it.
    """
    rules, careers = brief.rules, _careers_ordered(brief)
    by_career = "career" in brief.settings or any(
        (each.measure.key, each.comparison) == ("career", "=") for each in brief.requirements
    )
    archetype = rules.pack.archetypes.get(brief.settings.get("archetype"))
    if not (by_career or archetype) or not any(terms_allowed(brief)):
        return []
    core = [*careers[0].entry.core] if by_career else []
    core += archetype.core if archetype else ()
    names = dict.fromkeys(book(rules.pack).skills[skill] for skill in core)
    wished = [
        Requirement(measure, ">=", 1)
        for name in names
        if (measure := rules.measure(name)) and any(_teaches(each, name) for each in careers)
    ]
    if by_career and brief.answers.get("origin") != "given":
        for trait, least in careers[0].entry.suits.items():
            # Age wears the body down, so wishing for that would weed out the old.
            if trait not in PHYSICAL and (measure := rules.measure(NAMES[trait])):
                wished.append(Requirement(measure, ">=", least))
    if by_career and careers[0].entry.weapons:
        wished.append(Requirement(Weapons("weapons", "fact"), ">=", 1))
    return [*wished, Requirement(Conditions("conditions", "fact"), "=", 0)]


def terms_allowed(brief: Brief) -> Sequence[int]:
    """The lengths of career that the requirements leave."""
    return _terms_allowed(house_rules(brief.rules).max_terms, *map(brief.allowed, _TERMS_RULES))


def careers_open(brief: Brief) -> list[Tables]:
    """The careers in which the requirements can be met."""
    return [each for each in _careers_ordered(brief) if not _objection(brief, each)]


def _vet_no_career(brief: Brief) -> None:
    if NO_CAREER in brief.rules.pack.careers:
        raise Unmet(f"this pack has a career called {NO_CAREER!r}, so everyone serves a term")
    if brief.answers.get("career", NO_CAREER) != NO_CAREER:
        raise Unmet("a career lasts at least one term; leave it unset for a traveller with none")
    _vet_upp_and_homeworld(brief)
    for each in brief.requirements:
        earned = each.measure.key in ("career", "rank", "officer_rank", "setbacks", "credits")
        if (earned or each.measure.kind == "skill") and not each.allows(0):
            raise Unmet(f"{each} takes at least one term")


def _vet_upp_and_homeworld(brief: Brief) -> None:
    for each in brief.requirements:
        if each.measure.key == "upp" and each.comparison == "=":
            for trait, value in read_upp(str(each.value)).items():
                if not brief.allows(NAMES[trait], value):
                    raise Unmet(f"{each} has {NAMES[trait]} {value}, which the order rules out")
    if (home := brief.answers.get("homeworld")) and not brief.allows("homeworld", str(home)):
        raise Unmet(f"the homeworld was set to {home}, which the order rules out")


@lru_cache(maxsize=256)
def _terms_allowed(most: int, terms: Allowed, age: Allowed, pension: Allowed) -> Sequence[int]:
    lengths = [
        number
        for number in terms.within(0, most)
        if age.allows(age_after(number))
        if pension.allows(0)
        or (number >= PENSION_TERMS and pension.allows(PENSION_A_TERM * number))
    ]
    # Nobody goes without a career unless the order leaves no other way.
    return [number for number in lengths if number] or lengths


def _careers_ordered(brief: Brief) -> list[Tables]:
    """The career that was set; or else those that the requirements name or allow; or else all."""
    careers = book(brief.rules.pack).careers
    if "career" in brief.answers and (key := find(str(brief.answers["career"]), careers)):
        return [careers[key]]
    return [c for c in careers.values() if brief.allows("career", c.name)] or [*careers.values()]


def _objection(brief: Brief, career: Tables) -> str:
    """Why this career cannot meet a requirement, worded to follow its name; or "" if it can."""
    for each in brief.requirements:
        key = each.measure.key
        if each.measure.kind == "skill":
            if key not in _learnable_skills(brief.rules, career) and not each.allows(0):
                return f"has no table or service that teaches {key}"
        elif key == "career" and not each.allows(career.name):
            return f"was set, which rules out {each}"
        elif key == "rank" and not any(map(each.allows, _ranks_of(career))):
            return f"has no rank of {each.value}"
        elif key == "rank" and not _can_end_with_rank(brief, career):
            return f"cannot end with {each} at the age and officer rank ordered"
        elif key == "officer_rank" and not any(map(each.allows, range(career.ladders[1] + 1))):
            return f"has {counted(career.ladders[1], 'officer rank')}"
        elif key == "setbacks" and each.comparison in (">=", "="):
            # The most setbacks with which a term can begin, plus two for a major setback in it.
            best = dict.fromkeys(career.book.characteristics, HIGHEST)
            last = house_rules(brief.rules).max_terms
            dm = max(served.dm(best, last) for served in _possible_careers(brief.rules, career))
            if int(each.value) > (most := term.BEST_ROLL + dm - term.BASE + 2):
                return f"ends by {most} setbacks"
        elif key == "pension" and not career.entry.pension and not each.allows(0):
            return "pays no pension"
        elif key == "credits" and each.comparison in (">=", "="):
            most = CASH_ROLLS * max(career.entry.cash)
            if int(each.value) > most:
                return f"pays at most {show(most, CREDITS)}"
    return ""


def _ranks_of(career: Tables) -> list[str | None]:
    """Its titles, and None if its enlisted people have no rank."""
    enlisted, _ = career.titles
    return [*career.every_title] if enlisted else [*career.every_title, None]


def _can_end_with_rank(brief: Brief, career: Tables) -> bool:
    """Whether an allowed rank can be reached in the terms allowed, at one promotion a term."""
    terms = max(terms_allowed(brief), default=0)
    enlisted, officers = career.titles
    if brief.allows("officer_rank", 0):
        # Enlisted rank 1 is free, whereas officer rank 1 takes a term.
        reachable = enlisted[: terms + 1] or [None]
        if any(brief.allows("rank", title) for title in reachable):
            return True
    return any(
        brief.allows("rank", title) and brief.allows("officer_rank", rank)
        for rank, title in enumerate(officers[:terms], 1)
    )


@lru_cache(maxsize=1_024)
def _possible_careers(rules: AnyRules, career: Tables) -> list[Tables]:
    """The career, and those into which a war could draft from it."""
    events = [event for events in career.events.values() for event in events.values()]
    at_war = house_rules(rules).effects_enforced and any(event.rule == "war" for event in events)
    return [career, *book(rules.pack).military] if at_war else [career]


@lru_cache(maxsize=1_024)
def _learnable_skills(rules: AnyRules, career: Tables) -> frozenset[str]:
    """The names of the skills that a career teaches, or that being drafted in a war could."""
    careers, names = _possible_careers(rules, career), set()
    for skill, name in book(rules.pack).skills.items():
        if career.grants(skill) or any(any(each.places(skill).values()) for each in careers):
            names.add(name)
    return frozenset(names)


def _teaches(career: Tables, name: str) -> bool:
    """Whether the career's own tables teach the skill of this name, with no war to help."""
    skill = find(name, career.book.skills) or ""
    return career.grants(skill) or any(career.places(skill).values())


def _most_levels(rules: AnyRules, terms: int) -> int:
    """An upper bound on the skill levels, in all, that this many terms can give."""
    house, careers = house_rules(rules), rules.pack.careers.values()
    given = max(len(c.starting_skills) + sum(map(len, c.rank_skills.values())) for c in careers)
    picks = given + sum(
        term.base_picks(number) + max(term.RESULTS) for number in range(1, terms + 1)
    )
    return min(picks, 2 * HIGHEST) if house.skill_limit else picks
