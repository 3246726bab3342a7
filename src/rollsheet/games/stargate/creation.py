"""Making a character, in the text's order. The text's 7D, 2D and 3D are the pack's `creation`."""

from collections.abc import Sequence
from functools import lru_cache, partial

from rollsheet.core.ask import Ask
from rollsheet.core.dice import die_code
from rollsheet.core.existing import ORIGIN, is_existing
from rollsheet.core.extras import choose_from_lists
from rollsheet.core.game import Rules
from rollsheet.core.questions import PriceList, Row, Values
from rollsheet.core.sheet import PIPS, Budget, Item, Part, Passage, Tally, total
from rollsheet.games.stargate import existing, model
from rollsheet.games.stargate.draft import DIE, Hero, Trait, Tree, in_order
from rollsheet.games.stargate.model import CUSTOM, MOVE, SKILL_DICE, StargatePack, Template
from rollsheet.games.stargate.wording import advice, chapters, meanings, rows

KEYS = (
    *(ORIGIN, *existing.KEYS),
    *("template", "type", "species", "attributes", "listed-skills", "equipment", "skills"),
    *("gender", "age", "height", "weight", "description", "snap.*"),
    *("background", "personality", "objectives", "quote", "connections"),
)
MEASUREMENTS = {"age": model.OLDEST, "height": model.TALLEST, "weight": model.HEAVIEST}

SPECIALIZATIONS_TO_A_DIE = 3
SPECIALIZATION_LEAD = 1 * DIE
PLUS_SKILL_LEAD = 2 * DIE
PLUS_SKILL_START = 1 * DIE
MOST_OF_AN_ITEM = 99


def create(hero: Hero, ask: Ask) -> None:
    """The whole of character creation."""
    pack = hero.pack
    ask.chapter(*chapters.TEMPLATE)
    if is_existing(ask):
        existing.enter_existing(hero, ask)
        choose_from_lists(pack, ask, SKILL_DICE, PIPS)
        detail(hero, ask)
        return
    hero.template_id = ask.choose(
        "template",
        pack.template_choices,
        "Choose a template",
        advise=lambda key: advice.template(pack, key),
    )
    if hero.template_id == CUSTOM:
        create_template(hero, ask)
    else:
        copy_template(hero, pack.templates[hero.template_id])
    hero.paid += choose_from_lists(pack, ask, SKILL_DICE, PIPS)
    pick_skills(hero, ask)
    detail(hero, ask)


def copy_template(hero: Hero, template: Template) -> None:
    """A template gives the species, the attributes, a list of skills and the equipment."""
    pack, hero.template = hero.pack, template
    _set_species(hero, template.species)
    for attribute, pips in template.attributes.items():
        hero.held[attribute] = Tally((f"{template.name} template", pips))
    _list_skills(hero, [pack.skill_ids[skill] for skill in template.skills])
    hero.equipment += _issued(pack, template.equipment, basic=False)


def detail(hero: Hero, ask: Ask) -> None:
    """Detailing a character. None of it changes a rating, and only the background is private."""
    ask.chapter(*chapters.APPEARANCE)
    hero.gender = ask.text("gender", "Gender")
    for key, most in MEASUREMENTS.items():
        if number := ask.number(key, rows.PROMPTS[key], None, 1, most, label=key.title()):
            hero.measurements[key] = Tally(("chosen", number))

    def write(key: str, examples: Sequence[str] = (), private: bool = False) -> None:
        prompt = rows.PROMPTS[key].format(referee=hero.pack.creation.referee)
        hint = f"For example: {examples[0]}" if examples else ""
        if text := ask.text(
            key, prompt, long=key != "quote", private=private, hint=hint, label=key.title()
        ):
            hero.passages.append(Passage(key.title(), text, private))

    write("description")

    ask.chapter(*chapters.SNAPS)
    for key, attribute in hero.pack.attributes.items():
        prompt = f"Your {attribute.name} in ten words or fewer"
        hint = rows.snap_hint(attribute, hero.pips(key))
        hero.snaps[key] = ask.text(f"snap.{key}", prompt, hint=hint)

    ask.chapter(*chapters.WHO_YOU_ARE)
    template = hero.template
    write("background", template.backgrounds if template else (), private=True)
    write("personality", template.personalities if template else ())
    write("objectives", template.objectives if template else ())
    write("quote", template.quotes if template else ())
    write("connections")


def pick_skills(hero: Hero, ask: Ask) -> None:
    """Skill dice go on skills, specializations and plus skills. All of them must be spent."""
    ask.chapter(*chapters.SKILLS)
    dice = ask.allocate(
        "skills",
        "Spend the skill dice",
        lambda values: skill_rows(hero, values),
        lambda values: skill_budget(hero, values),
        unit=PIPS,
        advise=advice.on_skills(partial(supposing, hero, hero.attributes), specializations_due),
    )
    hero.budgets.append(skill_budget(hero, dice))
    hero.own = hero.knowing(dice).own
    spend_skill_dice(hero, dice)
    for trait in map(hero.trait, hero.held):
        if needs_approval(hero, trait):
            message = f"{trait.name} {rows.needs_approval(hero.pack, trait)}"
            ask.approval("skills", "approval", message, trait.id)


def needs_approval(hero: Hero, trait: Trait) -> bool:
    """A new name does, and a skill off the template. A custom template is approved as a whole."""
    return trait.own or (trait.kind == "skill" and trait.id not in hero.listed and not hero.custom)


def most_on(hero: Hero, trait: Trait) -> int:
    """A skill or plus skill takes up to its limit, and a specialization is taken once."""
    most = hero.pack.creation.most_on_a_skill
    return SPECIALIZATION_LEAD if trait.kind == "specialization" else most


def step_on(hero: Hero, trait: Trait) -> int:
    """Dice go on whole, unless the pack splits them into pips. A specialization is never split."""
    return SPECIALIZATION_LEAD if trait.kind == "specialization" else hero.pack.creation.step


def skill_price(trait: Trait, pips: int) -> int:
    """A die buys a die on a skill or plus skill, or one on each of three specializations."""
    return -(-pips // SPECIALIZATIONS_TO_A_DIE) if trait.kind == "specialization" else pips


def specializations_due(hero: Hero) -> int:
    """How many more specializations it takes to use up the last die spent on them."""
    if hero.pack.creation.split_dice:
        return 0
    taken = [key for key in hero.held if hero.trait(key).kind == "specialization"]
    return -len(taken) % SPECIALIZATIONS_TO_A_DIE


def plus_skills_at(tree: Tree, skill: str, lead: int) -> Sequence[Trait]:
    """The plus skills that can be had when a skill is so many pips over its attribute."""
    return tree.plus_skills.get(skill, ()) if lead >= PLUS_SKILL_LEAD else ()


def out_of_reach(hero: Hero, trait: Trait) -> str:
    """Why a plus skill cannot be had yet; nothing for one that can, or for any other trait."""
    skill = trait.parent
    if trait.kind != "plus skill" or plus_skills_at(hero.tree, skill.id, hero.pips(skill.id)):
        return ""
    return f"needs {skill.name} {die_code(PLUS_SKILL_LEAD)} over {skill.parent.name}"


def spend_skill_dice(hero: Hero, dice: Values) -> None:
    """Skills come before what is beneath them, and bring their plus skills for nothing."""
    for trait in in_order(hero.trait(key) for key, pips in dice.items() if pips):
        if trait.kind == "plus skill" and trait.id not in hero.held:
            hero.hold(trait).add("plus skill", PLUS_SKILL_START)
        source = "specialization" if trait.kind == "specialization" else "skill dice"
        hero.hold(trait).add(source, dice[trait.id])
        for plus_skill in plus_skills_at(hero.tree, trait.id, dice[trait.id]):
            hero.hold(plus_skill).add("plus skill", PLUS_SKILL_START)


def supposing(hero: Hero, attributes: Values, dice: Values) -> Hero:
    """The character with no ratings but these attributes and skill dice."""
    other = hero.knowing(dice)
    other.held = {key: Tally(("", pips)) for key, pips in attributes.items()}
    spend_skill_dice(other, dice)
    return other


def skill_budget(hero: Hero, dice: Values) -> Budget:
    """What these take from the skill dice, with what was paid before them."""
    bought = in_order(trait for key in dice if (trait := hero.tree.follow(key, hero.own)))
    working = hero.paid + [(t.name, skill_price(t, dice[t.id])) for t in bought if dice[t.id]]
    whole = hero.pack.creation.skill_dice
    return Budget("Skill dice", whole, total(working), PIPS, True, working, "skills")


def skill_rows(hero: Hero, values: Values) -> list[Row]:
    """Every skill under its attribute, and what is beneath it."""
    hero = hero.knowing(values)
    traits = [trait for trait in hero.every_trait() if trait.kind != "move"]
    dice = {trait.id: values[trait.id] for trait in traits if trait.skill and trait.id in values}
    built = supposing(hero, hero.attributes, dice)
    touched = {trait.skill for trait in (*map(hero.trait, dice), *hero.own.values())}
    ratings = tuple(hero.attributes.items())
    untouched = _untouched(hero.rules, hero.template_id, ratings, tuple(hero.listed))
    return [
        _row(built, trait, dice.get(trait.id, 0)) if trait.skill in touched else untouched[trait.id]
        for trait in traits
    ]


@lru_cache(maxsize=128)
def _untouched(
    rules: Rules[StargatePack], template: str, ratings: tuple[Part, ...], listed: tuple[str, ...]
) -> dict[str, Row]:
    """The rows before any dice are spent, which are the same for everyone of a template."""
    hero = Hero(rules)
    hero.template_id, hero.template = template, rules.pack.templates.get(template)
    hero.listed = list(listed)
    built = supposing(hero, dict(ratings), {})
    return {trait.id: _row(built, trait, 0) for trait in hero.every_trait() if trait.kind != "move"}


def _row(built: Hero, trait: Trait, pips: int) -> Row:
    meaning = meanings.of_trait(built, trait)
    line = Row(trait.id, trait.name, pips, step=step_on(built, trait), meaning=meaning)
    if trait.kind == "attribute":
        return line._replace(shown=die_code(built.rating(trait)), add="skill", heading=True)
    most, price = most_on(built, trait), skill_price(trait, line.step)
    line = line._replace(high=most, price=price, barred=out_of_reach(built, trait))
    return rows.skill(built, trait, line, PLUS_SKILL_LEAD, needs_approval(built, trait))


def create_template(hero: Hero, ask: Ask) -> None:
    """The optional rule for building a template from the ground up."""
    pack = hero.pack
    ask.approval("template", "custom", f"A custom template needs {pack.approval}")
    choice = ask.choose(
        "species", pack.species, "Choose a species", advise=lambda key: advice.species(pack, key)
    )
    _set_species(hero, choice)
    species = pack.species[choice]
    hero.type = ask.text("type", "Type", hint="A short title for this character.")

    # Attribute dice can be split into pips, within the species' range.
    ask.chapter(*chapters.ATTRIBUTES)
    lines = {k: rows.attribute(k, a, *species.bounds(k), 1) for k, a in pack.attributes.items()}
    dice = pack.attribute_dice(species)
    prices = PriceList(lines, "Attribute dice", dice, PIPS, must_spend=True, id="attributes")
    shares = partial(rows.attributes, prices)
    prompt = "Share out the attribute dice"
    ratings = ask.allocate("attributes", prompt, shares, prices.budget, unit=PIPS)
    hero.budgets.append(prices.budget(ratings))
    for row in prices.rows(ratings):
        least = (f"{species.name} minimum", row.low)
        hero.held[row.id] = Tally(least, ("attribute dice", row.value - row.low))

    # Any skills can be listed, and any equipment carried, for nothing.
    ask.chapter(*chapters.TEMPLATE_SKILLS)
    prompt = "List several skills under each attribute"
    listed = ask.spend("listed-skills", prompt, rows.skills_to_list(hero.tree))
    _list_skills(hero, [skill for skill, marked in listed.items() if marked > 0])

    ask.chapter(*chapters.EQUIPMENT)
    gear = {key: each for key, each in pack.equipment.items() if not each.basic}
    offered = partial(rows.equipment, gear, MOST_OF_AN_ITEM)
    carried = ask.allocate(
        "equipment", "Choose equipment beyond the basic issue", offered, add="item"
    )
    hero.equipment += [
        Item(row.label, row.note, quantity=row.value, id=row.id if row.id in gear else "")
        for row in offered(carried)
        if row.value > 0
    ]


def _set_species(hero: Hero, key: str) -> None:
    hero.species_id, hero.species = key, hero.pack.species[key]
    hero.held[MOVE] = Tally((hero.species.name, hero.species.move))
    if hero.species.price:
        hero.paid.append((hero.species.name, hero.species.price))
    hero.equipment += _issued(hero.pack, tuple(hero.pack.equipment), basic=True)


@lru_cache(maxsize=256)
def _issued(pack: StargatePack, keys: tuple[str, ...], *, basic: bool) -> list[Item]:
    gear = {key: pack.equipment[key] for key in keys}
    return [Item(g.name, g.blurb, id=key) for key, g in gear.items() if g.basic == basic]


def _list_skills(hero: Hero, skills: list[str]) -> None:
    hero.listed = list(dict.fromkeys(skills))
    hero.held |= {skill: Tally() for skill in skills}
