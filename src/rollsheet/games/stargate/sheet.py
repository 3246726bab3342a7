"""The character sheet, with the working behind each die code."""

from rollsheet.core.dice import die_code
from rollsheet.core.sheet import EQUIPMENT, PIPS, Budget, Listing, Part, Sheet, Stat
from rollsheet.games.stargate.draft import Hero
from rollsheet.games.stargate.model import MOVE
from rollsheet.games.stargate.traits import Trait

METRES = "{} m"
MEASUREMENT_FACTS = {
    "age": ("age", ""),
    "height": ("height_cm", "{} cm"),
    "weight": ("weight_kg", "{} kg"),
}
"""The key and unit of the fact that each of these answers becomes."""


def sheet(hero: Hero) -> Sheet:
    """The sheet as far as creation got."""
    held = sorted(map(hero.trait, hero.held), key=lambda trait: trait.order)
    stats = [(trait.kind, _stat(hero, trait)) for trait in held]
    skills = [stat for kind, stat in stats if kind != "attribute"]
    budgets = list(hero.budgets)
    if hero.earned.value:
        spent, working = hero.spent.value, list(hero.spent.parts.items())
        budgets.append(Budget("Character points", hero.earned.value, spent, working=working))
    return Sheet(
        summary=_summary(hero, [stat for kind, stat in stats if kind == "skill"]),
        attributes=[stat for kind, stat in stats if kind == "attribute"] or _unrated(hero),
        skills=skills,
        facts=_facts(hero),
        budgets=budgets,
        listings=[Listing(EQUIPMENT, hero.equipment)] if hero.equipment else [],
        passages=hero.passages,
    )


def _unrated(hero: Hero) -> list[Stat]:
    """The attributes before a template or species gives them ratings."""
    return [Stat(each.name, None, unit=PIPS) for each in hero.pack.attributes.values()]


def _stat(hero: Hero, trait: Trait) -> Stat:
    working: list[Part] = list(hero.held[trait.id].parts.items())
    rating, roll, note = hero.rating(trait), hero.roll(trait), ""
    if trait.kind in ("skill", "specialization"):
        working.insert(0, (hero.trait(trait.attribute).name, hero.pips(trait.attribute)))
    if trait.kind == "attribute":
        note = hero.snaps.get(trait.id, "")
    elif trait.kind == "skill":
        working += hero.bonuses(trait)
    elif roll > rating:
        working.append((f"{hero.trait(trait.skill).name} is better", roll - rating))
    bought = None if roll == rating else rating
    return Stat(trait.path, roll, working or [("nothing yet", 0)], "", PIPS, trait.id, bought, note)


def _facts(hero: Hero) -> list[Stat]:
    template = hero.template.name if hero.template else "Custom" if hero.custom else None
    facts = [Stat("template", template, label="Template")]
    if hero.type:
        facts.append(Stat("type", hero.type, label="Type"))
    facts.append(Stat("species", hero.species.name if hero.species else None, label="Species"))
    if hero.gender:
        facts.append(Stat("gender", hero.gender, label="Gender"))
    for answer, number in hero.measurements.items():
        key, unit = MEASUREMENT_FACTS[answer]
        facts.append(Stat(key, number, [("chosen", number)], answer.title(), unit))
    move = hero.move.value if hero.species else None
    facts.append(Stat(MOVE, move, list(hero.move.parts.items()), "Move", METRES, MOVE))
    earned, spent = hero.earned, hero.spent
    working = [("earned", earned.value), ("spent", -spent.value)]
    facts.append(Stat("character_points", hero.points, working, "Character points"))
    if earned.value:
        facts.append(Stat("experience", earned.value, list(earned.parts.items()), "Points earned"))
    return facts


def _summary(hero: Hero, skills: list[Stat]) -> str:
    if not hero.species:
        return "No species yet" if hero.custom else "No template yet"
    title = hero.template.name if hero.template else hero.type or "Custom template"
    parts = [title if hero.species.name in title else f"{title}, {hero.species.name}"]
    if "age" in hero.measurements:
        parts.append(f"age {hero.measurements['age']}")
    rolls = {s.name: s.value for s in skills if isinstance(s.value, int) and hero.pips(s.trait)}
    best = [f"{name} {die_code(rolls[name])}" for name in sorted(rolls, key=lambda n: -rolls[n])]
    return ", ".join(parts) + (f"; {', '.join(best[:2])}" if best else "")
