"""An existing character or creature: values entered as they are, with no history and no budget."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from rollsheet.core import limits
from rollsheet.core.ask import Ask, Budgeting, Rows
from rollsheet.core.character import Answer
from rollsheet.core.game import AnyGame, Policy
from rollsheet.core.names import fold
from rollsheet.core.questions import PriceList, Row, Values
from rollsheet.core.sheet import EQUIPMENT, Item, Passage
from rollsheet.core.words import one_line, plain, split_count

ORIGIN, EXISTING = "origin", "existing"
FREE_ENTRY = ((ORIGIN, EXISTING),)
ENTERED = "as entered"
NO_HISTORY = Passage(
    "History", "An existing character: these values were entered, with no history."
)


class Offered(NamedTuple):
    """An option with a sentence about it."""

    name: str
    blurb: str = ""
    group: str = ""


_ORIGINS = {
    "new": Offered("A new character", "Made by the rules."),
    EXISTING: Offered(
        "An existing character or creature", "Enter finished values, with no history or budget."
    ),
}


def is_existing(ask: Ask) -> bool:
    """Asks whether this is an existing character, whose values are entered as they stand.

    Unless the player says otherwise, it is a new one.

    >>> from rollsheet.core.answers import ReplayAsk
    >>> from rollsheet.core.character import Character
    >>> is_existing(ReplayAsk(Character("mudlarks"), advising=False))
    False
    >>> is_existing(ReplayAsk(Character("mudlarks", {"origin": "existing"}), advising=False))
    True
    """
    return ask.prefer(ORIGIN, _ORIGINS, "How does this character begin?") == EXISTING


def is_entered(game: AnyGame, answers: Mapping[str, Answer]) -> bool:
    """Whether these are the answers of an existing character."""
    if ORIGIN not in answers:
        return False
    return (ORIGIN, EXISTING) in game.free_entry and fold(str(answers[ORIGIN])) == EXISTING


class AsEntered(Policy[Any]):
    """The policy that finishes an existing character. It adds nothing but a name."""

    def allocate(
        self, key: str, values: dict[str, int], rows: Rows, budget: Budgeting | None
    ) -> Values:
        return values

    from_list = allocate

    def text(self, key: str) -> str:
        return super().text(key) if key == "name" else ""


def enter_attributes(ask: Ask, names: Mapping[str, str], usual: int, unit: str = "") -> Values:
    """A rating for each attribute."""
    ask.chapter("Attributes", "Enter each rating as it stands on the old sheet.")
    lines = {key: Row(key, name, usual) for key, name in names.items()}
    values = ask.spend("existing.attributes", "Attributes", PriceList(lines, unit=unit))
    return {key: values.get(key, usual) for key in names}


def enter_skills(
    ask: Ask,
    headings: Mapping[str, str],
    listed: Mapping[str, tuple[str, str]],
    own: Callable[[str], tuple[str, str] | None],
) -> Values:
    """Asks for skills under their headings.

    `listed` has the heading and name of each of the pack's skills. `own` gives the same for an id
    that the player typed, or None if it is malformed.
    """

    def rows(values: Values) -> list[Row]:
        skills, found = dict(listed), []
        taken = {(heading, fold(name)) for heading, name in listed.values()}
        for key in values:
            if key not in skills and (new := own(key)):
                heading, name = new
                if (heading, fold(name)) not in taken:
                    skills[key] = new
                    taken.add((heading, fold(name)))
        for heading, title in headings.items():
            found.append(Row(heading, title, add="skill", heading=True))
            found += [
                Row(key, name, values.get(key, 0), depth=1, spare=key not in values)
                for key, (under, name) in skills.items()
                if under == heading
            ]
        return found

    ask.chapter("Skills", "Enter the skills that it has. Open a heading, or search, to find one.")
    return ask.allocate("existing.skills", "Skills", rows)


def enter_items(ask: Ask, key: str, title: str) -> list[Item]:
    """A listing, typed an item a line: `Rope x2`, or outside equipment `Name: a note`."""
    typed = ask.text(key, f"{title}, an item a line", long=True, label=title, is_list=True)
    items = []
    lines = filter(None, map(one_line, plain(typed).splitlines()))
    for place, line in enumerate(lines, 1):
        shown, note = line, ""
        if title != EQUIPMENT:
            shown, _, note = line.partition(": ")
        name, quantity = split_count(shown)
        items.append(Item(name, note, (), quantity, f"{key}.{place}"))
    return items


def enter_number(
    ask: Ask, key: str, prompt: str, *, money: bool = False, label: str = ""
) -> int | None:
    """A number that may be left unknown."""
    low, high = (-limits.NUMBER, limits.NUMBER) if money else (0, limits.LEVEL)
    return ask.number(f"existing.{key}", prompt, None, low, high, label=label)
