"""The DCS sheet."""

from collections.abc import Iterator

from rollsheet.core.names import fold
from rollsheet.core.sheet import Item, Listing, Sheet, Stat, total
from rollsheet.core.words import counted
from rollsheet.games.dcs.abilities import FLUENT, points_budget
from rollsheet.games.dcs.aspects import effect
from rollsheet.games.dcs.draft import NATIVE_MARK, Hero
from rollsheet.games.dcs.learning import shown_rate
from rollsheet.games.dcs.model import NATIVE_LANGUAGE, OWN_LIFE, YEAR, Ability

ASPECTS = "Aspects"
EVERYDAY_SKILLS = "Everyday skills"


def sheet(hero: Hero) -> Sheet:
    """Abilities come under their aptitudes, best first."""
    skills = _abilities(hero)
    everyday = [Item(name) for each in hero.pack.aptitudes.values() for name in each.childhood]
    listings = [Listing(ASPECTS, list(_aspects(hero))), Listing(EVERYDAY_SKILLS, everyday)]
    return Sheet(
        summary=_summary(hero, skills),
        attributes=[
            Stat(hero.name_of(key), score, list(hero.workings[key].items()), trait=key)
            for key, score in hero.aptitudes.items()
        ],
        skills=skills,
        facts=list(_facts(hero)),
        budgets=hero.pools + [points_budget(hero, *each) for each in hero.tallies.items()],
        listings=[listing for listing in listings if listing.items],
    )


def points_key(aptitude: str) -> str:
    """The key of the fact that holds an aptitude's tally."""
    return f"{aptitude.replace('-', '_')}_points"


def _abilities(hero: Hero) -> list[Stat]:
    gifted = [knack.on for knack in hero.aspects if knack.changes == "score" and knack.amount > 0]
    held = [key for key, score in hero.scores.items() if score]
    held += [key for key in gifted if key in hero.abilities and key != hero.listed_native]
    abilities = [hero.abilities[key] for key in dict.fromkeys(held)]
    native = hero.native.path
    # Keys are unique, even if a player has given another ability the native language's name.
    others = {fold(each.path) for each in abilities if each.id != NATIVE_LANGUAGE}
    while fold(native) in others:
        native += NATIVE_MARK
    order = {aptitude: place for place, aptitude in enumerate(hero.aptitudes)}
    ranked = []
    for ability in abilities:
        stat = _ability(hero, ability, native if ability.id == NATIVE_LANGUAGE else ability.path)
        ranked.append((order[ability.aptitude], -int(stat.value or 0), stat.key, stat))
    return [each[-1] for each in sorted(ranked)]


def _ability(hero: Hero, ability: Ability, key: str) -> Stat:
    bought = hero.scores.get(ability.id, 0)
    aspects = hero.aspects_on(ability.id, "score")
    score = bought + total(aspects) if aspects else bought
    working = [*hero.workings.get(ability.id, {}).items(), *aspects]
    note = ""
    if ability.group == hero.pack.languages:
        note = "native" if ability.id == NATIVE_LANGUAGE else "fluent" * (score >= FLUENT)
    return Stat(key, score, working, "", "", ability.id, bought if aspects else None, note)


def _aspects(hero: Hero) -> Iterator[Item]:
    for knack in hero.aspects:
        name = knack.name if knack.on or knack.levels == 1 else f"{knack.name} {knack.levels}"
        yield Item(name, effect(hero, knack) or knack.blurb)


def _facts(hero: Hero) -> Iterator[Stat]:
    age, months = divmod(hero.months_old, YEAR)
    start = hero.starting_age
    working = [("at creation", start)] + [("in play", age - start)] * (age > start)
    yield Stat("age", age, working, "Age", note=f"and {counted(months, 'month')}" * bool(months))
    yield Stat("native_language", hero.native.name, label="Native language")
    yield Stat("concept", hero.concept or None, label="Concept")
    background = None if hero.background == OWN_LIFE else hero.pack.lives[hero.background].name
    yield Stat("background", background, label="Background")
    for aptitude, tally in hero.tallies.items():
        working = []
        for pursuit, months in tally.months.items():
            target = "" if pursuit.target == aptitude else f"{hero.name_of(pursuit.target)} "
            doing = f"{target}{pursuit.activity} at {shown_rate(pursuit.rate)}"
            working.append((f"{counted(months, 'month')} of {doing}", tally.points(pursuit)))
        yield Stat(points_key(aptitude), tally.earned, working, f"{hero.name_of(aptitude)} tally")


def _summary(hero: Hero, skills: list[Stat]) -> str:
    sample = "" if hero.background == OWN_LIFE else hero.pack.lives[hero.background].name
    who, age = hero.concept or sample, hero.months_old // YEAR
    learnt = [each for each in skills if not hero.abilities[each.trait].from_childhood]
    best = sorted(learnt, key=lambda each: -total(each.working))[:3]
    parts = [f"{who}, age {age}" if who else f"Age {age}"]
    parts += [", ".join(f"{each.name} {each.shown}" for each in best)] * bool(best)
    return "; ".join(parts)
