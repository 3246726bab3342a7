"""A character or creature made elsewhere: its die codes are entered as they are."""

from functools import partial

from rollsheet.core.ask import Ask
from rollsheet.core.existing import (
    ENTERED,
    NO_HISTORY,
    Offered,
    enter_attributes,
    enter_items,
    enter_number,
)
from rollsheet.core.names import names_of
from rollsheet.core.questions import Row, Values
from rollsheet.core.sheet import EQUIPMENT, PIPS, Tally
from rollsheet.games.stargate.draft import DIE, Hero, in_order
from rollsheet.games.stargate.model import MOVE, Species
from rollsheet.games.stargate.wording import chapters, meanings

KEYS = [
    f"existing.{key}"
    for key in (
        *("template", "rank", "species", "species.name", "attributes", "skills"),
        *("move", "character-points", "money", "equipment"),
    )
]
UNLISTED = "unlisted"
AVERAGE = 2 * DIE


def enter_existing(hero: Hero, ask: Ask) -> None:
    """Asks for an existing character's values. An unlisted species gets the default limits."""
    pack, hero.existing = hero.pack, True
    hero.former_template = ask.text("existing.template", "Template")
    hero.type = ask.text("type", "Type", hint="A short title for this character or creature.")
    hero.rank = ask.text("existing.rank", "Rank")
    options = {UNLISTED: Offered("Another, or not known")}
    options |= {key: Offered(each.name, each.blurb) for key, each in pack.species.items()}
    hero.species_id = ask.prefer("existing.species", options, "Species")
    hero.species = pack.species.get(hero.species_id)
    if hero.species is None:
        name = ask.text("existing.species.name", "Species, if it is another", label="Species")
        # The name may be empty, which the model would refuse.
        hero.species = Species.model_validate({"name": "-"}).model_copy(update={"name": name})

    for key, pips in enter_attributes(ask, names_of(pack.attributes), AVERAGE, PIPS).items():
        hero.held[key] = Tally((ENTERED, pips))
    move = enter_number(ask, "move", "Move")
    hero.held[MOVE] = Tally(("usual", hero.species.move) if move is None else (ENTERED, move))
    hero.earned.add(ENTERED, enter_number(ask, "character-points", "Character points") or 0)

    ask.chapter(*chapters.ENTERED_SKILLS)
    prompt = "Skills, each at its whole die code"
    ratings = ask.allocate("existing.skills", prompt, partial(_rows, hero), unit=PIPS)
    hero.own = hero.knowing(ratings).own
    for trait in in_order(hero.trait(key) for key, pips in ratings.items() if pips):
        tally = hero.hold(trait)
        tally.add(ENTERED, ratings[trait.id] - hero.rating(trait))

    ask.chapter(*chapters.ENTERED_EQUIPMENT)
    for item in enter_items(ask, "existing.equipment", EQUIPMENT):
        gear = pack.gear_called(item.name)
        hero.equipment.append(item._replace(note=gear.blurb) if gear else item)
    hero.money = enter_number(ask, "money", "Money", money=True)
    hero.passages.append(NO_HISTORY)


def _rows(hero: Hero, values: Values) -> list[Row]:
    rows = []
    for trait in hero.knowing(values).every_trait():
        if trait.kind == "attribute":
            rows.append(Row(trait.id, trait.name, add="skill", heading=True))
        elif trait.skill:
            row = Row(trait.id, trait.name, values.get(trait.id, 0), spare=trait.id not in values)
            add = "specialization" if trait.kind == "skill" else ""
            meaning = meanings.of_rating(trait, row.value)
            rows.append(row._replace(depth=trait.id.count("/"), add=add, meaning=meaning))
    return rows
