"""Values that a player enters rather than rolls: a UPP, or a whole character made elsewhere."""

from collections.abc import Iterable
from functools import partial

from rollsheet.core import limits
from rollsheet.core.ask import Ask
from rollsheet.core.existing import ENTERED, enter_items, enter_number
from rollsheet.core.names import fold, own_names
from rollsheet.core.questions import Row, Values
from rollsheet.core.sheet import EQUIPMENT
from rollsheet.games.traveller import model
from rollsheet.games.traveller.draft import Hero
from rollsheet.games.traveller.model import NAMES, TOP_DIGIT
from rollsheet.games.traveller.tables import Book
from rollsheet.games.traveller.term import AVERAGE
from rollsheet.games.traveller.wording import meanings, purposes, story

HOOKS = "Loose ends"


def enter_existing(hero: Hero, ask: Ask) -> None:
    """A character made elsewhere keeps what is given, even an age that does not fit the terms."""
    ask.chapter("Characteristics", purposes.CHARACTERISTICS)
    enter_characteristics(hero, ask, "existing", "Characteristics", 0, TOP_DIGIT)
    book, psionics = hero.book, None
    for trait in book.dice:
        score = ask.number(book.entered_key(trait), book.characteristics[trait], None, 0, TOP_DIGIT)
        if score is not None:
            hero.add(trait, score, ENTERED)
    if not book.psionics:
        psionics = ask.number("existing.psionics", "Psionic strength", None, 0, TOP_DIGIT)
    species = ask.text("existing.species", "Species")
    hero.homeworld = ask.text("homeworld", "Homeworld")

    ask.chapter("Career", purposes.CAREER)
    hero.entered = {
        "career": ask.text("existing.career", "Career") or None,
        "rank": ask.text("existing.title", "Rank or title", label="Rank") or None,
        "age": enter_number(ask, "age", "Age"),
        "terms": enter_number(ask, "terms", "Terms"),
        "psionics": psionics,
        "credits": enter_number(ask, "credits", "Credits", money=True),
        "pension": ask.number(
            "existing.pension", "Pension, a year", None, 0, limits.NUMBER, label="Pension"
        ),
        "species": species or None,
        "homeworld": hero.homeworld or None,
    }

    ask.chapter("Skills", purposes.SKILLS)
    rows = partial(_level_rows, book)
    levels = ask.allocate("existing.skills", "Skills", rows, add="skill")
    rows, prompt = partial(_skill_rows, book, 1, levels), story.LEVEL_0
    marks = ask.allocate("existing.level-0", prompt, rows, add="skill")
    at_level_0 = {skill: 0 for skill, mark in marks.items() if mark > 0}
    for skill, level in {**at_level_0, **levels}.items():
        hero.learn(skill, level, ENTERED)

    ask.chapter("Equipment", purposes.EQUIPMENT)
    for item in enter_items(ask, "existing.equipment", EQUIPMENT):
        hero.gear[item.name] = hero.gear.get(item.name, 0) + item.quantity
    hero.hooks += enter_items(ask, "existing.loose-ends", HOOKS)


def can_name_a_skill(name: str) -> bool:
    """Whether a skill that the pack lacks could be called this. Air/Raft may keep its slash."""
    return fold(name) not in ("", *model.RESERVED) and len(name) <= limits.NAME_LENGTH


def enter_characteristics(
    hero: Hero, ask: Ask, origin: str, prompt: str, low: int, high: int
) -> None:
    """The six, each as the player sets it."""

    def rows(values: Values) -> list[Row]:
        found = []
        for trait, name in NAMES.items():
            score = values.get(trait, AVERAGE)
            meaning = meanings.of_characteristic(hero.pack, trait, score)
            found.append(Row(trait, name, score, low, high, meaning=meaning))
        return found

    values = ask.allocate(f"{origin}.characteristics", prompt, rows)
    for trait in NAMES:
        hero.add(trait, values.get(trait, AVERAGE), ENTERED if origin == "existing" else origin)


def _level_rows(book: Book, values: Values) -> list[Row]:
    """The same rows as `_skill_rows`, with what each level that is held means."""
    return [
        row._replace(meaning=meanings.of_skill(book.pack, row.id, row.value)) if row.value else row
        for row in _skill_rows(book, limits.LEVEL, (), values)
    ]


def _skill_rows(book: Book, high: int, held: Iterable[str], values: Values) -> list[Row]:
    """The pack's skills and the player's own. Another spelling of a skill gets no second row."""
    known = book.skills
    # The pack spells Air/Raft with a hyphen, so names are compared in that form.
    as_typed = {name.replace("/", "-"): name for name in reversed([*held, *values])}
    candidates = [
        name.replace("/", "-")
        for name in (*held, *values)
        if can_name_a_skill(name) and not book.find_characteristic(name)
    ]
    own = [as_typed[name] for name in own_names(known, candidates, bool)]
    names = {**known, **{name: name for name in own}}
    return [
        Row(skill, name, values.get(skill, 0), high=high, spare=skill not in values)
        for skill, name in sorted(names.items(), key=lambda pair: pair[1].casefold())
    ]
