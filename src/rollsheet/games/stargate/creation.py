"""Making a character: a template, skill dice, and the details that make it somebody."""

from collections.abc import Sequence

from rollsheet.core.ask import Ask
from rollsheet.core.sheet import PIPS, Item, Passage
from rollsheet.core.spelling import one_line
from rollsheet.games.stargate import odds, rows
from rollsheet.games.stargate.draft import Recruit, Tally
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


def create(recruit: Recruit, ask: Ask) -> None:
    """The whole of character creation."""
    pack = recruit.pack
    ask.chapter("Template")
    choice = ask.choose(
        "template",
        pack.template_choices,
        "Choose a template",
        advise=lambda key: odds.template_advice(pack, key),
    )
    if choice == CUSTOM:
        create_template(recruit, ask)
    else:
        copy_template(recruit, pack.templates[choice])
    pick_skills(recruit, ask)
    detail(recruit, ask)


def copy_template(recruit: Recruit, template: Template) -> None:
    """A template gives the species, the attributes, a list of skills and the equipment."""
    pack = recruit.pack
    recruit.template = template
    _be_born(recruit, pack.species[template.species])
    for attribute, pips in template.attributes.items():
        recruit.held[attribute] = Tally((f"{template.name} template", pips))
    _list_skills(recruit, [pack.skill_ids[skill] for skill in template.skills])
    for gear in map(pack.equipment.__getitem__, dict.fromkeys(template.equipment)):
        if not gear.basic:
            recruit.equipment.append(Item(gear.name, gear.blurb))


def create_template(recruit: Recruit, ask: Ask) -> None:
    """The optional rule for building a template from the ground up."""
    pack = recruit.pack
    recruit.custom = True
    ask.approval("template", "custom", f"A custom template needs {rows.approval(pack)}")
    choice = ask.choose(
        "species",
        pack.species,
        "Choose a species",
        advise=lambda key: odds.species_advice(pack, key),
    )
    species = pack.species[choice]
    _be_born(recruit, species)
    recruit.type = " ".join(
        ask.text("type", "Type", hint="A short title for this character.").split()
    )

    ask.chapter("Attributes")
    ratings = ask.allocate(
        "attributes",
        "Share out the attribute dice",
        lambda values: rows.attribute_rows(pack, species, values),
        lambda values: rows.attribute_budget(pack, species, values),
        unit=PIPS,
    )
    recruit.budgets.append(rows.attribute_budget(pack, species, ratings))
    for attribute in pack.attributes:
        least = species.bounds(attribute)[0]
        recruit.held[attribute] = Tally(
            (f"{species.name} minimum", least),
            ("attribute dice", ratings.get(attribute, least) - least),
        )

    ask.chapter("Template skills")
    listed = ask.allocate(
        "listed-skills",
        "List several skills under each attribute",
        lambda values: rows.listing_rows(pack, values),
    )
    _list_skills(recruit, [skill for skill, marked in listed.items() if marked > 0])

    ask.chapter("Equipment")
    carried = ask.allocate(
        "equipment",
        "Choose equipment beyond the basic issue",
        lambda values: rows.equipment_rows(pack, values),
        add="item",
    )
    recruit.equipment += rows.chosen_equipment(pack, carried)


def pick_skills(recruit: Recruit, ask: Ask) -> None:
    """Skill dice go on skills, on plus skills, and on specializations at three to the die."""
    ask.chapter("Skills")
    dice = ask.allocate(
        "skills",
        "Spend the skill dice",
        lambda values: rows.skill_rows(recruit, values),
        lambda values: rows.skill_budget(recruit, values),
        unit=PIPS,
        advise=odds.skill_adviser(recruit),
    )
    recruit.budgets.append(rows.skill_budget(recruit, dice))
    recruit.own = recruit.own_with(dice)
    recruit.spend_skill_dice(dice)

    for trait in map(recruit.trait, list(recruit.held)):
        if reason := rows.needs_approval(recruit, trait):
            message = f"{trait.name} {reason}, and needs {rows.approval(recruit.pack)}"
            ask.approval("skills", "approval", message, trait.id)


def detail(recruit: Recruit, ask: Ask) -> None:
    """The written parts. None of them changes a number."""

    def write(key: str, prompt: str, examples: Sequence[str] = (), private: bool = False) -> None:
        hint = f"For example: {examples[0]}" if examples else ""
        if text := ask.text(key, prompt, long=key != "quote", private=private, hint=hint).strip():
            recruit.passages.append(Passage(key.title(), text, private))

    ask.chapter("Appearance")
    recruit.gender = one_line(ask.text("gender", "Gender"))
    for key, (prompt, most) in MEASUREMENTS.items():
        if number := ask.number(key, prompt, None, 1, most):
            recruit.measurements[key] = number
    write("description", "Physical description")

    ask.chapter("Snaps")
    for key, attribute in recruit.pack.attributes.items():
        snap = ask.text(f"snap.{key}", f"Your {attribute.name} in ten words or fewer")
        recruit.snaps[key] = one_line(snap)

    ask.chapter("Who you are")
    template, referee = recruit.template, recruit.pack.creation.referee
    backgrounds = template.backgrounds if template else ()
    write("background", f"Background, for you and the {referee} only", backgrounds, private=True)
    write("personality", "Personality", template.personalities if template else ())
    write("objectives", "Objectives", template.objectives if template else ())
    write("quote", "A quote", template.quotes if template else ())
    write("connections", "Connections with the other characters")


def _be_born(recruit: Recruit, species: Species) -> None:
    recruit.species = species
    recruit.move.add(species.name, species.move)
    recruit.equipment = [Item(g.name, g.blurb) for g in recruit.pack.equipment.values() if g.basic]


def _list_skills(recruit: Recruit, skills: list[str]) -> None:
    recruit.listed = list(dict.fromkeys(skills))
    for skill in skills:
        recruit.held[skill] = Tally()
