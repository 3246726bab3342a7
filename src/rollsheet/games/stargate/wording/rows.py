"""The prompts of creation, and the labels and notes of its rows."""

from collections.abc import Mapping

from rollsheet.core.dice import die_code
from rollsheet.core.names import fold, names_of, own_names
from rollsheet.core.questions import PriceList, Row, Values
from rollsheet.games.stargate.draft import Hero, Trait, Tree
from rollsheet.games.stargate.model import Attribute, StargatePack
from rollsheet.games.stargate.play_model import Gear
from rollsheet.games.stargate.wording import meanings

PROMPTS = {
    "age": "Age",
    "height": "Height in centimetres",
    "weight": "Weight in kilograms",
    "description": "Physical description",
    "background": "Background, for you and the {referee} only",
    "personality": "Personality",
    "objectives": "Objectives",
    "quote": "A quote",
    "connections": "Connections with the other characters",
}
_PIPS_IN_WORDS = {1: "a third of a die", 2: "two thirds of a die", 3: "a die"}


def needs_approval(pack: StargatePack, trait: Trait) -> str:
    """What follows the name of a trait that the referee must agree to."""
    reason = f"is a new {trait.kind}" if trait.own else "is not on the template"
    return f"{reason}, and needs {pack.approval}"


def skill(built: Hero, trait: Trait, row: Row, lead: int, approval: bool) -> Row:
    """A skill's row with its notes. `lead` is the pips on a skill that bring its plus
    skills free."""
    rating, roll, parent = built.rating(trait), built.roll(trait), trait.parent
    shown = die_code(rating) if roll == rating else f"{die_code(rating)} (roll {die_code(roll)})"
    notes = [trait.blurb]
    spare, narrow = trait.id not in built.held, trait.kind != "skill"
    if plus_skills := built.tree.plus_skills.get(trait.id):
        names = " and ".join(plus_skill.name for plus_skill in plus_skills)
        notes.append(f"Putting {die_code(lead)} here brings {names} free, as a bonus to its rolls.")
    elif trait.kind == "plus skill":
        best = ", if it is the best of them" if built.best_plus_skill else ""
        notes.append(f"Rolled by itself, and adds to {parent.name} and its specializations{best}.")
    elif trait.kind == "specialization":
        price = _PIPS_IN_WORDS[row.price or 0]
        notes.append(f"{die_code(row.high)} over {parent.name}. It costs {price}.")
    if approval:
        notes.append(f"This {needs_approval(built.pack, trait)}.")
    return row._replace(
        shown="no" if narrow and spare else shown,
        note=" ".join(filter(None, notes)),
        depth=2 if narrow else 1,
        add="" if narrow else "specialization",
        spare=spare and (narrow or (bool(built.listed) and trait.id not in built.listed)),
    )


def attribute(key: str, entry: Attribute, low: int, high: int, price: int) -> Row:
    """An attribute of a custom template."""
    note = f"{die_code(low)} to {die_code(high)}. {entry.blurb}".strip()
    return Row(key, entry.name, low, low, high, price=price, note=note)


def attributes(prices: PriceList, values: Values) -> list[Row]:
    """A custom template's attributes as they are shared out, with what each rating means."""
    return [row._replace(meaning=meanings.of_attribute(row.value)) for row in prices.rows(values)]


def snap_hint(entry: Attribute, pips: int) -> str:
    """The rating that a snap describes, and an example."""
    hint = f"It is {die_code(pips)}: {meanings.of_attribute(pips)}."
    examples = entry.snaps_for(pips)
    return f"{hint} For example: {examples[0]}" if examples else hint


def skills_to_list(tree: Tree) -> PriceList:
    """Every skill under its attribute, to be marked or not."""
    lines = {}
    for trait in tree.of_kind("attribute", "skill"):
        if trait.skill:
            lines[trait.id] = Row(trait.id, trait.name, high=1, note=trait.blurb, depth=1)
        else:
            lines[trait.id] = Row(trait.id, trait.name, heading=True)

    def shown(key: str, value: int) -> str:
        if lines[key].heading:
            return ""
        return "listed" if value > 0 else "no"

    return PriceList(lines, shown=shown)


def equipment(gear: Mapping[str, Gear], most: int, values: Values) -> list[Row]:
    """The pack's equipment, then the player's own, whose names may hold a slash."""
    own = own_names(names_of(gear), values, lambda name: bool(fold(name)))
    lines = [(key, g.name, g.blurb) for key, g in gear.items()] + [(n, n, "") for n in own]
    return [Row(key, name, values.get(key, 0), high=most, note=note) for key, name, note in lines]
