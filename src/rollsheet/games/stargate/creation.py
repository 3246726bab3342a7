"""Making a character: a template, skill dice, and the details that make it somebody."""

from collections.abc import Sequence

from rollsheet.core.ask import Ask
from rollsheet.core.sheet import PIPS, Item, Passage
from rollsheet.core.words import one_line
from rollsheet.games.stargate import advice, rows
from rollsheet.games.stargate.draft import Hero, Tally
from rollsheet.games.stargate.model import CUSTOM, HEAVIEST, OLDEST, TALLEST, Species, Template

KEYS = (
    *("template", "type", "species", "attributes", "listed-skills", "equipment", "skills"),
    *("gender", "age", "height", "weight", "description", "snap.*"),
    *("background", "personality", "objectives", "quote", "connections"),
)
MEASUREMENTS = {
    "age": ("Age", OLDEST),
    "height": ("Height in centimetres", TALLEST),
    "weight": ("Weight in kilograms", HEAVIEST),
}


def create(hero: Hero, ask: Ask) -> None:
    """The whole of character creation."""
    pack = hero.pack
    ask.chapter("Template")
    choice = ask.choose(
        "template",
        pack.template_choices,
        "Choose a template",
        advise=lambda key: advice.template_advice(pack, key),
    )
    if choice == CUSTOM:
        create_template(hero, ask)
    else:
        copy_template(hero, pack.templates[choice])
    pick_skills(hero, ask)
    detail(hero, ask)


def copy_template(hero: Hero, template: Template) -> None:
    """A template gives the species, the attributes, a list of skills and the equipment."""
    pack = hero.pack
    hero.template = template
    _be_born(hero, pack.species[template.species])
    for attribute, pips in template.attributes.items():
        hero.held[attribute] = Tally((f"{template.name} template", pips))
    _list_skills(hero, [pack.skill_ids[skill] for skill in template.skills])
    for gear in map(pack.equipment.__getitem__, dict.fromkeys(template.equipment)):
        if not gear.basic:
            hero.equipment.append(Item(gear.name, gear.blurb))


def create_template(hero: Hero, ask: Ask) -> None:
    """The optional rule for building a template from the ground up."""
    pack = hero.pack
    hero.custom = True
    ask.approval("template", "custom", f"A custom template needs {rows.approval(pack)}")
    choice = ask.choose(
        "species",
        pack.species,
        "Choose a species",
        advise=lambda key: advice.species_advice(pack, key),
    )
    species = pack.species[choice]
    _be_born(hero, species)
    hero.type = " ".join(ask.text("type", "Type", hint="A short title for this character.").split())

    ask.chapter("Attributes")
    ratings = ask.allocate(
        "attributes",
        "Share out the attribute dice",
        lambda values: rows.attribute_rows(pack, species, values),
        lambda values: rows.attribute_budget(pack, species, values),
        unit=PIPS,
    )
    hero.budgets.append(rows.attribute_budget(pack, species, ratings))
    for attribute in pack.attributes:
        least = species.bounds(attribute)[0]
        hero.held[attribute] = Tally(
            (f"{species.name} minimum", least),
            ("attribute dice", ratings.get(attribute, least) - least),
        )

    ask.chapter("Template skills")
    listed = ask.allocate(
        "listed-skills",
        "List several skills under each attribute",
        lambda values: rows.listing_rows(pack, values),
    )
    _list_skills(hero, [skill for skill, marked in listed.items() if marked > 0])

    ask.chapter("Equipment")
    carried = ask.allocate(
        "equipment",
        "Choose equipment beyond the basic issue",
        lambda values: rows.equipment_rows(pack, values),
        add="item",
    )
    hero.equipment += rows.chosen_equipment(pack, carried)


def pick_skills(hero: Hero, ask: Ask) -> None:
    """Skill dice go on skills, on plus skills, and on specializations at three to the die."""
    ask.chapter("Skills")
    dice = ask.allocate(
        "skills",
        "Spend the skill dice",
        lambda values: rows.skill_rows(hero, values),
        lambda values: rows.skill_budget(hero, values),
        unit=PIPS,
        advise=advice.skill_adviser(hero),
    )
    hero.budgets.append(rows.skill_budget(hero, dice))
    hero.own = hero.own_with(dice)
    hero.spend_skill_dice(dice)

    for trait in map(hero.trait, list(hero.held)):
        if reason := rows.needs_approval(hero, trait):
            message = f"{trait.name} {reason}, and needs {rows.approval(hero.pack)}"
            ask.approval("skills", "approval", message, trait.id)


def detail(hero: Hero, ask: Ask) -> None:
    """The written parts. None of them changes a number."""

    def write(key: str, prompt: str, examples: Sequence[str] = (), private: bool = False) -> None:
        hint = f"For example: {examples[0]}" if examples else ""
        if text := ask.text(key, prompt, long=key != "quote", private=private, hint=hint).strip():
            hero.passages.append(Passage(key.title(), text, private))

    ask.chapter("Appearance")
    hero.gender = one_line(ask.text("gender", "Gender"))
    for key, (prompt, most) in MEASUREMENTS.items():
        if number := ask.number(key, prompt, None, 1, most):
            hero.measurements[key] = number
    write("description", "Physical description")

    ask.chapter("Snaps")
    for key, attribute in hero.pack.attributes.items():
        snap = ask.text(f"snap.{key}", f"Your {attribute.name} in ten words or fewer")
        hero.snaps[key] = one_line(snap)

    ask.chapter("Who you are")
    template, referee = hero.template, hero.pack.creation.referee
    backgrounds = template.backgrounds if template else ()
    write("background", f"Background, for you and the {referee} only", backgrounds, private=True)
    write("personality", "Personality", template.personalities if template else ())
    write("objectives", "Objectives", template.objectives if template else ())
    write("quote", "A quote", template.quotes if template else ())
    write("connections", "Connections with the other characters")


def _be_born(hero: Hero, species: Species) -> None:
    hero.species = species
    hero.move.add(species.name, species.move)
    hero.equipment = [Item(g.name, g.blurb) for g in hero.pack.equipment.values() if g.basic]


def _list_skills(hero: Hero, skills: list[str]) -> None:
    hero.listed = list(dict.fromkeys(skills))
    for skill in skills:
        hero.held[skill] = Tally()
