"""The character sheet, with the working behind each die code."""

from rollsheet.core.dice import die_code
from rollsheet.core.sheet import EQUIPMENT, PIPS, Budget, Listing, Part, Sheet, Stat
from rollsheet.games.stargate.draft import Recruit
from rollsheet.games.stargate.model import MOVE
from rollsheet.games.stargate.traits import Trait

METRES = "{} m"
MEASUREMENTS = {
    "age": ("age", ""),
    "height": ("height_cm", "{} cm"),
    "weight": ("weight_kg", "{} kg"),
}
"""The key and unit of the fact that each of these answers becomes."""


def build_sheet(recruit: Recruit) -> Sheet:
    """The sheet as far as creation got."""
    held = sorted(map(recruit.trait, recruit.held), key=lambda trait: trait.order)
    stats = [(trait.kind, _stat(recruit, trait)) for trait in held]
    skills = [stat for kind, stat in stats if kind != "attribute"]
    budgets = list(recruit.budgets)
    if recruit.earned.value:
        spent, working = recruit.spent.value, list(recruit.spent.parts.items())
        budgets.append(Budget("Character points", recruit.earned.value, spent, working=working))
    return Sheet(
        summary=_summary(recruit, [stat for kind, stat in stats if kind == "skill"]),
        attributes=[stat for kind, stat in stats if kind == "attribute"] or _unrated(recruit),
        skills=skills,
        facts=_facts(recruit),
        budgets=budgets,
        listings=[Listing(EQUIPMENT, recruit.equipment)] if recruit.equipment else [],
        passages=recruit.passages,
    )


def _unrated(recruit: Recruit) -> list[Stat]:
    """The attributes before a template or species gives them ratings."""
    return [Stat(each.name, None, unit=PIPS) for each in recruit.pack.attributes.values()]


def _stat(recruit: Recruit, trait: Trait) -> Stat:
    working: list[Part] = list(recruit.held[trait.id].parts.items())
    rating, roll, note = recruit.rating(trait), recruit.roll(trait), ""
    if trait.kind in ("skill", "specialization"):
        working.insert(0, (recruit.trait(trait.attribute).name, recruit.pips(trait.attribute)))
    if trait.kind == "attribute":
        note = recruit.snaps.get(trait.id, "")
    elif trait.kind == "skill":
        working += recruit.bonuses(trait)
    elif roll > rating:
        working.append((f"{recruit.trait(trait.skill).name} is better", roll - rating))
    bought = None if roll == rating else rating
    return Stat(trait.path, roll, working or [("nothing yet", 0)], "", PIPS, trait.id, bought, note)


def _facts(recruit: Recruit) -> list[Stat]:
    template = recruit.template.name if recruit.template else "Custom" if recruit.custom else None
    facts = [Stat("template", template, label="Template")]
    if recruit.type:
        facts.append(Stat("type", recruit.type, label="Type"))
    facts.append(
        Stat("species", recruit.species.name if recruit.species else None, label="Species")
    )
    if recruit.gender:
        facts.append(Stat("gender", recruit.gender, label="Gender"))
    for answer, number in recruit.measurements.items():
        key, unit = MEASUREMENTS[answer]
        facts.append(Stat(key, number, [("chosen", number)], answer.title(), unit))
    move = recruit.move.value if recruit.species else None
    facts.append(Stat(MOVE, move, list(recruit.move.parts.items()), "Move", METRES, MOVE))
    earned, spent = recruit.earned, recruit.spent
    working = [("earned", earned.value), ("spent", -spent.value)]
    facts.append(Stat("character_points", recruit.points, working, "Character points"))
    if earned.value:
        facts.append(Stat("experience", earned.value, list(earned.parts.items()), "Points earned"))
    return facts


def _summary(recruit: Recruit, skills: list[Stat]) -> str:
    if not recruit.species:
        return "No species yet" if recruit.custom else "No template yet"
    title = recruit.template.name if recruit.template else recruit.type or "Custom template"
    parts = [title if recruit.species.name in title else f"{title}, {recruit.species.name}"]
    if "age" in recruit.measurements:
        parts.append(f"age {recruit.measurements['age']}")
    rolls = {s.name: s.value for s in skills if isinstance(s.value, int) and recruit.pips(s.trait)}
    best = [f"{name} {die_code(rolls[name])}" for name in sorted(rolls, key=lambda n: -rolls[n])]
    return ", ".join(parts) + (f"; {', '.join(best[:2])}" if best else "")
