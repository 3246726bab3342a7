"""The sheet of an Exemplar character."""

from collections import Counter
from collections.abc import Iterable, Mapping

from rollsheet.core.sheet import BONUS, EQUIPMENT, Budget, Item, Listing, Part, Sheet, Stat, total
from rollsheet.core.words import counted
from rollsheet.games.exemplar.build import IN_ORDER
from rollsheet.games.exemplar.draft import ADVANTAGES_TITLE, DISADVANTAGES_TITLE, Hero, Pick
from rollsheet.games.exemplar.scale import FIGURES, figure
from rollsheet.games.exemplar.traits import ADVANTAGES, ATTRIBUTE, SKILL, Trait

NATIVE = "free language"


def sheet(hero: Hero) -> Sheet:
    """Every attribute, each tier held with its total, and what follows from them."""
    build = hero.build
    attributes = [
        _attribute(hero, trait)
        for trait in build.children(build.tree.root)
        if trait.listed or build.level(trait) or any(map(build.level, build.walk(trait)))
    ]
    held = [trait for trait, level in build.levels.items() if level and trait.tier > ATTRIBUTE]
    skills = {trait: _tier(hero, trait) for trait in sorted(held, key=IN_ORDER)}
    return Sheet(
        summary=_summary(hero, skills),
        attributes=attributes,
        skills=list(skills.values()),
        facts=_facts(hero),
        budgets=_budgets(hero),
        listings=[listing for listing in _listings(hero) if listing.items],
    )


def _attribute(hero: Hero, trait: Trait) -> Stat:
    level = hero.build.levels.get(trait, 0)
    working = _sources(hero, trait, "at creation")
    return Stat(trait.path, level, working, unit=BONUS, trait=trait.id)


def _tier(hero: Hero, trait: Trait) -> Stat:
    levels = hero.build.levels
    working = [(each.name, levels[each]) for each in trait.line[:-1]]
    working += _sources(hero, trait, trait.name)
    note = NATIVE if trait in hero.build.native else ""
    return Stat(trait.path, total(working), working, "", BONUS, trait.id, levels[trait], note)


def _sources(hero: Hero, trait: Trait, first: str) -> list[Part]:
    level = hero.build.levels.get(trait, 0)
    if trait not in hero.gains:
        return [(first, level)]
    later = list(hero.gains[trait].items())
    return [(first, level - total(later)), *later]


def _summary(hero: Hero, skills: Mapping[Trait, Stat]) -> str:
    """The concept, and the best use of each of the three best skills."""
    best: dict[Trait, Stat] = {}
    # Training says more of a person than aptitude does, so the attribute is left out of this.
    for trait in sorted(skills, key=lambda trait: -total(skills[trait].working[SKILL:])):
        if trait.line[SKILL] not in hero.build.native and trait.line[SKILL] not in best:
            # A specialty's name seldom stands alone: `Parry (With Sword)`.
            label = f"{trait.parent.name} ({trait.name})" if trait.tier > SKILL else trait.name
            best[trait.line[SKILL]] = skills[trait]._replace(label=label)
            if len(best) == 3:
                break
    worth = counted(hero.budget + total(_experience(hero)), "point")
    who = f"{hero.concept}, {worth}" if hero.concept else worth
    ranked = sorted(best.values(), key=lambda stat: -total(stat.working))
    talents = ", ".join([f"{stat.name} {stat.shown}" for stat in ranked])
    return f"{who}: {talents}" if talents else who


def _experience(hero: Hero) -> list[Part]:
    bonus = sum(hero.bonus.values()) + sum(hero.bonus_paid.values())
    others = [("bonus experience", bonus), ("penalties", -hero.lost)]
    return [*hero.earned.items(), *[part for part in others if part[1]]]


def _facts(hero: Hero) -> list[Stat]:
    build, traits = hero.build, hero.rules.pack.traits
    usual = hero.rules.number("budget")
    added = [("from the referee", hero.budget - usual)] if hero.budget != usual else []
    spent = {"attributes": 0, "skills": 0}
    for source, cost in hero.points.working:
        kind = "skills" if "/" in source else "attributes"
        kind = ADVANTAGES if source.startswith(f"{ADVANTAGES_TITLE}/") else kind
        spent[kind] = spent.get(kind, 0) + cost
    earned = _experience(hero) or [("none yet", 0)]
    language = build.tongues[0].parent.name if build.tongues else None
    return [
        *([Stat("concept", hero.concept, label="Concept")] if hero.concept else []),
        Stat("budget", hero.budget, [("a new character", usual), *added], "Budget"),
        Stat("points_spent", hero.points.spent, list(spent.items()), "Points spent"),
        Stat("experience", total(earned), earned, "Experience earned"),
        Stat("native_language", language, label="Native language"),
        *[figure(key, build.level(traits[each.attribute])) for key, each in FIGURES.items()],
        Stat("money", hero.money, [("at the start", hero.money)], "Money"),
    ]


def _budgets(hero: Hero) -> list[Budget]:
    points = hero.points
    if not (hero.earned or hero.lost or hero.paid or hero.bonus):
        return [points]
    if hero.kept:
        working = [*points.working, ("kept as experience", hero.kept)]
        points = points._replace(spent=points.total, working=working)
    gone = {**hero.paid, "penalties": hero.lost}
    budgets = [points, _account("Experience", hero.experience, gone)]
    if hero.bonus:
        budgets.append(_account("Bonus experience", sum(hero.bonus.values()), hero.bonus_paid))
    return budgets


def _account(label: str, left: int, paid: Mapping[str, int]) -> Budget:
    working = [(path, price) for path, price in paid.items() if price]
    return Budget(label, total(working) + left, total(working), working=working)


def _listings(hero: Hero) -> list[Listing]:
    tied = [Pick(trait.path, "", points, True) for trait, points in hero.bonus.items()]
    owned = Counter(hero.equipment)
    return [
        _rated(ADVANTAGES_TITLE, hero.advantages.values(), "points", "put in"),
        _rated(DISADVANTAGES_TITLE, hero.disadvantages.values(), "seriousness", "rated"),
        _rated("Bonus experience to spend", tied, "points", "unspent"),
        Listing(EQUIPMENT, [Item(name, quantity=number) for name, number in owned.items()]),
    ]


def _rated(title: str, picks: Iterable[Pick], key: str, source: str) -> Listing:
    items = []
    for pick in picks:
        if pick.value > 0:
            working = [(source, pick.value - total(pick.gains)), *pick.gains]
            stat = Stat(key, pick.value, [part for part in working if part[1]], key.title())
            items.append(Item(pick.name, pick.blurb, [stat]))
    return Listing(title, items)
