"""The DCS sheet, and its stat block."""

from collections.abc import Iterator
from functools import lru_cache

from rollsheet.core.existing import ENTERED, NO_HISTORY
from rollsheet.core.names import fold
from rollsheet.core.play import Play, Task
from rollsheet.core.sheet import BONUS, EQUIPMENT, OWN_WORDS, Item, Listing, Sheet, Stat, total
from rollsheet.core.words import counted
from rollsheet.games.dcs.creation import points_budget
from rollsheet.games.dcs.draft import NATIVE_MARK, Hero
from rollsheet.games.dcs.model import FLUENT, NATIVE_LANGUAGE, YEAR, Ability, DcsPack
from rollsheet.games.dcs.wording.rows import affected

ASPECTS = "Aspects"
COMBAT = "combat"


def sheet(hero: Hero) -> Sheet:
    """Abilities come under their aptitudes, best first."""
    skills = _abilities(hero)
    listings = [Listing(ASPECTS, list(_aspects(hero))), _everyday(hero.pack)]
    listings.append(Listing(EQUIPMENT, hero.equipment))
    return Sheet(
        summary=_summary(hero, skills),
        attributes=[
            Stat(hero.name_of(key), score.value, score.working, trait=key)
            for key, score in hero.aptitudes.items()
        ],
        skills=skills,
        facts=list(_facts(hero)),
        budgets=hero.pools + [points_budget(hero, *each) for each in hero.tallies.items()],
        listings=[listing for listing in listings if listing.items],
        passages=[NO_HISTORY] if hero.past else (),
    )


def points_key(aptitude: str) -> str:
    """The key of the fact that holds an aptitude's tally."""
    return f"{aptitude.replace('-', '_')}_points"


@lru_cache(maxsize=32)
def _everyday(pack: DcsPack) -> Listing:
    skills = [
        Item(name, id=f"{key}-{number}")
        for key, each in pack.aptitudes.items()
        for number, name in enumerate(each.childhood, 1)
    ]
    return Listing("Everyday skills", skills)


def _abilities(hero: Hero) -> list[Stat]:
    gifted = [each.on for each in hero.aspects if each.changes == "score" and each.amount > 0]
    held = [key for key, score in hero.scores.items() if score.value]
    held += [key for key in gifted if key in hero.abilities and key != hero.listed_native]
    abilities = [hero.abilities[key] for key in dict.fromkeys(held)]
    native = hero.native.path
    # Keys are unique, even if a player has given another ability the native language's name.
    others = {fold(each.path) for each in abilities if each.id != NATIVE_LANGUAGE}
    while fold(native) in others:
        native += NATIVE_MARK
    by_aptitude: dict[str, list[Stat]] = {aptitude: [] for aptitude in hero.aptitudes}
    for each in abilities:
        path = native if each.id == NATIVE_LANGUAGE else each.path
        by_aptitude[each.aptitude].append(_ability(hero, each, path))
    return [stat for stats in by_aptitude.values() for stat in sorted(stats, key=_best_first)]


def _best_first(stat: Stat) -> tuple[int, str]:
    return -int(stat.value or 0), stat.key


def _ability(hero: Hero, ability: Ability, key: str) -> Stat:
    aspects = hero.aspects_on(ability.id, "score")
    bought, working = 0, aspects
    if learnt := hero.scores.get(ability.id):
        bought, working = learnt.value, learnt.working + aspects
    score, note = bought, ""
    if aspects:
        score += total(aspects)
    if ability.group == hero.pack.languages:
        if ability.id == NATIVE_LANGUAGE:
            note = "native"
        elif score >= FLUENT:
            note = "fluent"
    return Stat(key, score, working, "", "", ability.id, bought if aspects else None, note)


def _aspects(hero: Hero) -> Iterator[Item]:
    for each in hero.aspects:
        levels = abs(each.amount)
        name = each.name if each.on or levels == 1 else f"{each.name} {levels}"
        stats = []
        if each.on:
            working = [("levels", each.amount)]
            stats.append(Stat("modifier", each.amount, working, affected(hero, each), BONUS))
        yield Item(name, each.blurb, stats, id=f"{each.id}{each.amount:+}")


def _facts(hero: Hero) -> Iterator[Stat]:
    age, months = divmod(hero.months_old, YEAR)
    start = hero.starting_age
    working = [("at creation", start)]
    if age > start:
        working.append(("in play", age - start))
    past, note = hero.past, f"and {counted(months, 'month')}" if months else ""
    aged = Stat("age", age, working, "Age", note=note)
    yield aged if not past or past.has_age else Stat("age", None, label="Age")
    language = hero.listed_native or OWN_WORDS
    spoken = hero.native.name if not past or past.has_language else None
    yield Stat("native_language", spoken, label="Native language", code=language)
    yield Stat("concept", hero.concept or None, label="Concept", code=OWN_WORDS)
    sample = hero.pack.backgrounds.get(hero.background)
    name, code = (sample.name, hero.background) if sample else (None, "")
    if past and past.background:
        name, code = past.background, OWN_WORDS
    yield Stat("background", name, label="Background", code=code)
    for aptitude, tally in hero.tallies.items():
        working = []
        for pursuit, months in tally.months.items():
            target = "" if pursuit.target == aptitude else f"{hero.name_of(pursuit.target)} "
            doing = f"{target}{pursuit.activity} at {pursuit.shown_rate}"
            working.append((f"{counted(months, 'month')} of {doing}", tally.points(pursuit)))
        if past and (rest := tally.earned - total(working)):
            working.append((ENTERED, rest))
        yield Stat(points_key(aptitude), tally.earned, working, f"{hero.name_of(aptitude)} tally")


def _summary(hero: Hero, skills: list[Stat]) -> str:
    sample = hero.pack.backgrounds.get(hero.background)
    who = hero.concept or (sample.name if sample else "")
    age = hero.months_old // YEAR + hero.life.years
    learnt = [each for each in skills if not hero.abilities[each.trait].from_childhood]
    best = sorted(learnt, key=lambda each: -int(each.value or 0))[:3]
    scores = ", ".join(f"{each.name} {each.shown}" for each in best)
    if hero.past and not hero.past.has_age:
        return "; ".join(filter(None, [who, scores]))
    headline = f"{who}, age {age}" if who else f"Age {age}"
    return f"{headline}; {scores}" if scores else headline


def fighting_tasks(play: Play[Hero]) -> list[Task]:
    """The abilities of combat that have been learnt."""
    combat = {key for key, each in play.draft.abilities.items() if each.group == COMBAT}
    return [Task(skill.id, skill.name) for skill in play.sheet.skills if skill.id in combat]


def stat_block(sheet: Sheet) -> str:
    """For a forum post: who it is, a line for each aptitude, and then any aspects."""
    facts = {fact.key: fact.value for fact in sheet.facts}
    age = f"age {facts['age']}" if facts["age"] else ""
    lines = [", ".join(str(part) for part in (sheet.title, facts.get("concept"), age) if part)]
    for aptitude in sheet.attributes:
        abilities = [
            f"{skill.name} {skill.shown}{NATIVE_MARK if skill.note == 'native' else ''}"
            for skill in sheet.skills
            if skill.path[0] == aptitude.key
        ]
        lines.append(f"{aptitude.name} {aptitude.shown}: {', '.join(abilities) or 'nothing'}")
    for listing in sheet.listings:
        if listing.title == ASPECTS:
            lines.append(f"{ASPECTS}: {'; '.join(map(_aspect_in_words, listing.items))}")
        elif listing.title == EQUIPMENT:
            lines.append(f"{EQUIPMENT}: {', '.join(map(_gear_in_words, listing.items))}")
    return "\n".join(lines)


def _aspect_in_words(item: Item) -> str:
    does = ", ".join(f"{stat.shown} to {stat.name}" for stat in item.stats) or item.note
    return f"{item.name} ({does})" if does else item.name


def _gear_in_words(item: Item) -> str:
    statistics = "; ".join(f"{stat.name} {stat.shown}" for stat in item.stats)
    return f"{item.in_a_list} ({statistics})" if statistics else item.in_a_list
