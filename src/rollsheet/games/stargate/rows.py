"""What may be bought at creation, and at what price: the rows and budgets of each allocation."""

from rollsheet.core.dice import die_code
from rollsheet.core.names import fold
from rollsheet.core.questions import Row, Values
from rollsheet.core.sheet import PIPS, Budget, Item
from rollsheet.games.stargate.draft import DIE, PLUS_SKILL_LEAD, Hero
from rollsheet.games.stargate.model import Species, StargatePack
from rollsheet.games.stargate.traits import Trait

SPECIALIZATIONS_TO_A_DIE = 3
MOST_OF_AN_ITEM = 99


def approval(pack: StargatePack) -> str:
    """Whose leave it takes, in words."""
    return f"the {pack.creation.referee}'s approval"


def needs_approval(hero: Hero, trait: Trait) -> str:
    """Why the referee must agree to this trait. A custom template is approved as a whole."""
    if trait.own:
        return f"is a new {trait.kind}"
    if trait.kind == "skill" and not hero.custom and trait.id not in hero.listed:
        return "is not on the template"
    return ""


def attribute_rows(pack: StargatePack, species: Species, values: Values) -> list[Row]:
    """Each attribute lies within the species' range, and dice can be split into pips."""
    rows = []
    for key, attribute in pack.attributes.items():
        low, high = species.bounds(key)
        note = f"{die_code(low)} to {die_code(high)}. {attribute.blurb}".strip()
        rows.append(Row(key, attribute.name, values.get(key, low), low, high, price=1, note=note))
    return rows


def attribute_budget(pack: StargatePack, species: Species, values: Values) -> Budget:
    """The species' attribute dice, and the extra dice of a template."""
    working = [
        (attribute.name, values.get(key, species.bounds(key)[0]))
        for key, attribute in pack.attributes.items()
    ]
    spent = sum([pips for _, pips in working])
    return Budget("Attribute dice", pack.attribute_dice(species), spent, PIPS, True, working)


def listing_rows(pack: StargatePack, values: Values) -> list[Row]:
    """Any skill can be listed on a custom template, for nothing."""
    rows = []
    for trait in pack.tree.traits.values():
        if trait.kind == "attribute":
            rows.append(Row(trait.id, trait.name, heading=True))
        elif trait.kind == "skill":
            value = values.get(trait.id, 0)
            shown = "listed" if value > 0 else "no"
            rows.append(
                Row(trait.id, trait.name, value, high=1, shown=shown, note=trait.blurb, depth=1)
            )
    return rows


def equipment_rows(pack: StargatePack, values: Values) -> list[Row]:
    """The pack's equipment that is not issued to everybody, then the player's own."""
    gear = {key: (g.name, g.blurb) for key, g in pack.equipment.items() if not g.basic}
    spelt = {fold(spelling) for key, (name, _) in gear.items() for spelling in (key, name)}
    for typed in values:
        if fold(typed) and fold(typed) not in spelt:
            spelt.add(fold(typed))
            gear[typed] = (typed, "")
    return [
        Row(key, name, values.get(key, 0), high=MOST_OF_AN_ITEM, note=blurb)
        for key, (name, blurb) in gear.items()
    ]


def chosen_equipment(pack: StargatePack, values: Values) -> list[Item]:
    """The items that these rows come to."""
    rows = equipment_rows(pack, values)
    return [Item(row.label, row.note, quantity=row.value) for row in rows if row.value > 0]


def skill_price(trait: Trait, pips: int) -> int:
    """What some pips on a trait take from the skill dice."""
    return -(-pips // SPECIALIZATIONS_TO_A_DIE) if trait.kind == "specialization" else pips


def skill_budget(hero: Hero, values: Values) -> Budget:
    """The skill dice, all of which must be spent."""
    named = hero.knowing(values)
    bought = [(named.trait(key), pips) for key, pips in values.items() if pips]
    bought.sort(key=lambda each: each[0].order)
    working = [(trait.name, skill_price(trait, pips)) for trait, pips in bought]
    spent = sum([pips for _, pips in working])
    return Budget("Skill dice", hero.pack.creation.skill_dice, spent, PIPS, True, working)


def skill_rows(hero: Hero, values: Values) -> list[Row]:
    """Every skill under its attribute, with its specializations and plus skills beneath it."""
    hero = hero.knowing(values)
    traits = hero.every_trait()
    dice = {t.id: values[t.id] for t in traits if t.id in values and t.kind != "attribute"}
    built = hero.supposing(hero.attributes, dice)
    return [_skill_row(hero, built, trait, dice.get(trait.id, 0)) for trait in traits]


def _skill_row(hero: Hero, built: Hero, trait: Trait, value: int) -> Row:
    rating, roll = built.rating(trait), built.roll(trait)
    shown = die_code(rating) if roll == rating else f"{die_code(rating)} (roll {die_code(roll)})"
    if trait.kind == "attribute":
        return Row(trait.id, trait.name, step=DIE, shown=shown, add="skill", heading=True)

    held = trait.id in built.held
    high, notes, barred = hero.pack.creation.most_on_a_skill, [trait.blurb], ""
    skill = hero.trait(trait.skill)
    if trait.kind == "skill":
        spare = not held and bool(hero.listed) and trait.id not in hero.listed
        if plus_skills := hero.tree.plus_skills.get(trait.id):
            names = " and ".join(plus_skill.name for plus_skill in plus_skills)
            notes.append(f"{die_code(PLUS_SKILL_LEAD)} here brings {names}.")
    elif trait.kind == "specialization":
        spare, high, shown = not held, DIE, shown if held else "no"
        notes.append(f"1D over {skill.name}. It costs a third of a die.")
        if built.bonuses(skill):
            notes.append(f"No gain yet: plus skills make {skill.name} as good.")
    else:
        spare, shown = not held, shown if held else "no"
        notes.append(f"Adds to every roll of {skill.name}.")
        if built.pips(skill.id) < PLUS_SKILL_LEAD:
            barred = short_of_plus_skill(hero, skill)
    if reason := needs_approval(hero, trait):
        notes.append(f"This {reason}, and needs {approval(hero.pack)}.")
    return Row(
        trait.id,
        trait.name,
        value,
        high=high,
        step=DIE,
        price=skill_price(trait, DIE),
        shown=shown,
        note=" ".join(filter(None, notes)),
        depth=1 if trait.kind == "skill" else 2,
        add="specialization" if trait.kind == "skill" else "",
        spare=spare,
        barred=barred,
    )


def short_of_plus_skill(hero: Hero, skill: Trait) -> str:
    """Why a skill's plus skills cannot be had."""
    attribute = hero.trait(skill.attribute)
    return f"needs {skill.name} {die_code(PLUS_SKILL_LEAD)} over {attribute.name}"
