"""The character sheet, with the working behind each die code, and its stat block."""

from rollsheet.core.dice import die_code
from rollsheet.core.existing import ENTERED
from rollsheet.core.play import Play, Task
from rollsheet.core.sheet import (
    EQUIPMENT,
    OWN_WORDS,
    PIPS,
    Budget,
    Item,
    Listing,
    Problem,
    Sheet,
    Stat,
)
from rollsheet.games.stargate.draft import Hero, Trait, in_order
from rollsheet.games.stargate.model import MOVE
from rollsheet.games.stargate.wording.rows import needs_approval

BRAWL = "brawl"
MEASUREMENT_FACTS = {
    "age": ("age", ""),
    "height": ("height_cm", "{} cm"),
    "weight": ("weight_kg", "{} kg"),
}
"""The key and unit of the fact that each of these answers becomes."""
_OWN_FACTS = {
    *("template", "type", "rank", "species", "gender", MOVE, "character_points", "experience"),
    *("money", *(key for key, _ in MEASUREMENT_FACTS.values())),
}


def sheet(hero: Hero) -> Sheet:
    """The sheet as far as creation got."""
    skills = in_order(trait for trait in map(hero.trait, hero.held) if trait.skill)
    budgets = list(hero.budgets)
    if earned := hero.earned.value:
        spent, working = hero.spent.value, hero.spent.working
        budgets.append(Budget("Character points", earned, spent, working=working, id="points"))
    return Sheet(
        summary=_summary(hero, skills),
        attributes=[_stat(hero, hero.trait(key)) for key in hero.pack.attributes],
        skills=[_stat(hero, trait) for trait in skills],
        facts=_facts(hero),
        budgets=budgets,
        listings=[Listing(EQUIPMENT, hero.equipment)] if hero.equipment else [],
        passages=hero.passages,
        approvals=[
            Problem(f"ledger/{t.id}:approval", "ledger", f"{t.name} {needs_approval(hero.pack, t)}")
            for t in hero.invented
        ],
    )


def _stat(hero: Hero, trait: Trait) -> Stat:
    if trait.id not in hero.held:
        return Stat(trait.path, None, unit=PIPS, trait=trait.id)
    working = list(hero.held[trait.id].working)
    rating, roll, note = hero.rating(trait), hero.roll(trait), hero.snaps.get(trait.id, "")
    if trait.kind in ("skill", "specialization"):
        working.insert(0, (hero.trait(trait.attribute).name, hero.pips(trait.attribute)))
    if behind := hero.overtaken_by(trait):
        working.append((f"{trait.parent.name} is better", behind))
    working += hero.bonuses(trait)
    bought = None if roll == rating else rating
    return Stat(trait.path, roll, working or [("nothing yet", 0)], "", PIPS, trait.id, bought, note)


def _facts(hero: Hero) -> list[Stat]:
    template = None
    if hero.template:
        template = hero.template.name
    elif hero.custom:
        template = "Custom"
    facts = [Stat("template", template, label="Template", code=hero.template_id)]
    if hero.former_template:
        facts = [Stat("template", hero.former_template, label="Template", code=OWN_WORDS)]
    if hero.type:
        facts.append(Stat("type", hero.type, label="Type", code=OWN_WORDS))
    if hero.rank:
        facts.append(Stat("rank", hero.rank, label="Rank", code=OWN_WORDS))
    species = hero.species.name if hero.species else None
    code = hero.species_id if not species or hero.species_id in hero.pack.species else OWN_WORDS
    facts.append(Stat("species", species or None, label="Species", code=code))
    if hero.gender:
        facts.append(Stat("gender", hero.gender, label="Gender", code=OWN_WORDS))
    for answer, number in hero.measurements.items():
        key, unit = MEASUREMENT_FACTS[answer]
        facts.append(Stat(key, number.value, number.working, answer.title(), unit))
    move, working = (hero.pips(MOVE), hero.held[MOVE].working) if hero.species else (None, [])
    facts.append(Stat(MOVE, move, working, "Move", hero.pack.creation.move_unit, MOVE))
    earned, spent = hero.earned, hero.spent
    working = [("earned", earned.value), ("spent", -spent.value)]
    facts.append(Stat("character_points", hero.points, working, "Character points"))
    if earned.value:
        facts.append(Stat("experience", earned.value, earned.working, "Points earned"))
    if hero.money is not None:
        facts.append(Stat("money", hero.money, [(ENTERED, hero.money)], "Money"))
    return facts


def _summary(hero: Hero, skills: list[Trait]) -> str:
    if not hero.species:
        return "No species yet" if hero.custom else "No template yet"
    if hero.template:
        title = hero.template.name
    elif hero.existing:
        title = hero.type or hero.former_template or "Existing character"
    else:
        title = hero.type or "Custom template"
    parts = [title if hero.species.name in title else f"{title}, {hero.species.name}"]
    if rank := hero.life.rank or hero.rank:
        parts.insert(0, rank)
    if "age" in hero.measurements:
        parts.append(f"age {hero.measurements['age'].value + hero.life.years}")
    rolls = {s.name: hero.roll(s) for s in skills if hero.pips(s.id) and s.kind == "skill"}
    best = [f"{name} {die_code(rolls[name])}" for name in sorted(rolls, key=lambda n: -rolls[n])]
    return ", ".join(parts) + (f"; {', '.join(best[:2])}" if best else "")


def fighting_tasks(play: Play[Hero]) -> list[Task]:
    """Brawling, the dodge, and the roll of Muscle and armour against damage."""
    hero, rolls = play.draft, play.draft.pack.rolls
    skills = [hero.pack.skill_ids.get(key or "") for key in (BRAWL, rolls.dodge)]
    tasks = [Task(skill, hero.trait(skill).name) for skill in skills if skill]
    if rolls.resist:
        tasks.append(Task(rolls.resist, "Resist damage", choices={"for": "resist"}))
    return tasks


def stat_block(sheet: Sheet) -> str:
    """The customary D6 block: each attribute and its skills, and no written part but the quote."""
    facts = {fact.key: fact for fact in sheet.facts if fact.value is not None}
    lines = [sheet.title]
    if kind := facts.get("type") or facts.get("template"):
        lines.append(f"Type: {kind.shown}")
    lines += [f"{facts[k].name}: {facts[k].shown}" for k in ("rank", "species") if k in facts]
    for attribute in (each for each in sheet.attributes if each.value is not None):
        skills = [_entry(s) for s in sheet.skills if s.key.startswith(f"{attribute.key}/")]
        heading = f"{attribute.name.upper()} {attribute.shown}"
        lines.append(f"{heading}: {', '.join(skills)}" if skills else heading)
    lines += [
        f"{facts[key].name}: {facts[key].value}"
        for key in ("move", "character_points", "money")
        if key in facts
    ]
    lines += [f"{name}: {shown}" for name, shown in pack_values(sheet)]
    lines += [f"{title}: {', '.join(map(_item, items))}" for title, items in sheet.listings]
    for passage in sheet.passages:
        if passage.title == "Quote" and not passage.private:
            lines.append(f"Quote: {passage.text}")
    return "\n".join(lines)


def pack_values(sheet: Sheet) -> list[tuple[str, str]]:
    """The name and value of each derived value and each counter."""
    derived = [f for f in sheet.facts if f.key not in _OWN_FACTS and f.value is not None]
    counters = [track for track in sheet.tracks if track.counter]
    return [(f.name, f.shown) for f in derived] + [(t.name, t.shown) for t in counters]


def _item(item: Item) -> str:
    """`9 mm pistol (damage 4D, range 10/30/120 m, rounds 15)`."""
    statistics = [
        f"{stat.name.lower()} {stat.shown}" for stat in item.stats if stat.key != "weight"
    ]
    return f"{item.in_a_list} ({', '.join(statistics)})" if statistics else item.in_a_list


def _entry(skill: Stat) -> str:
    """`Dodge 5D (roll 6D)`, `+Acrobatics 1D`, `Swim: SCUBA Diving 4D`."""
    name = skill.name if skill.name.startswith("+") else ": ".join(skill.path[1:])
    if skill.bought is None:
        return f"{name} {skill.shown}"
    return f"{name} {die_code(skill.bought)} (roll {skill.shown})"
