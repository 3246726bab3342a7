"""The sheet: all that is shown of a character, with the working behind every number."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from rollsheet.core.character import UNNAMED
from rollsheet.core.dice import Faces, die_code
from rollsheet.core.pack import Gear
from rollsheet.core.words import in_a_list

PIPS = "pips"
"""The unit of a die code."""
BONUS = "bonus"
"""The unit of a number that always shows its sign."""
OWN_WORDS = "own-words"
"""The code of a fact that the player typed, such as a homeworld."""

LEFT_OUT = "(Private, and left out.)"
"""What stands in an export for a private passage."""
EQUIPMENT = "Equipment"
"""The title of the listing that a referee's gifts of gear join."""
NATURAL_WEAPONS, SPECIAL_ABILITIES = "Natural weapons", "Special abilities"
"""The titles of what a species or a creature is born with. The second has its natural armour."""
CAREERS = "Careers"
"""The title of a listing of the careers followed, which a search looks through."""
PROBLEMS, APPROVALS, WAIVED = "Problems", "For the referee to approve", "Allowed by the referee"
"""The titles of a sheet's three lists of problems."""

Part = tuple[str, int]
"""One term of a sum: where it comes from, and how much it adds."""


_amount = itemgetter(1)


def show(value: int | str | None, unit: str = "") -> str:
    """A value as printed. Any unit but `PIPS` and `BONUS` is a pattern: `Cr{}`, `{} kg`."""
    if value is None:
        return "unknown"
    if isinstance(value, str):
        return value
    if unit == PIPS:
        return die_code(value)
    if unit == BONUS:
        return f"{value:+}"
    sign = "-" if value < 0 else ""
    return sign + (unit or "{}").replace("{}", f"{abs(value):,}")


def show_sum(parts: Iterable[Part], unit: str = "") -> str:
    """`3D (Flex) + 2D (bought)`."""
    unit = "" if unit == BONUS else unit
    terms = [
        f"{'-' if amount < 0 else '+'} {show(abs(amount), unit)} ({source})"
        for source, amount in parts
    ]
    return " ".join(terms).removeprefix("+ ")


class Stat(NamedTuple):
    """An attribute, skill or fact. A number's `working` adds up to its `value`.

    `key` is its name in JSON: a path such as `Flex/Dodge` where skills hang from attributes.
    `value` is what is used at the table, and `bought` the rating as bought where that differs.
    `trait` is the stable id by which the ledger knows it, if a referee can adjust it.
    `code` is the figure behind a fact in words, so that the words can change: the id of what they
    name, or `OWN_WORDS`. Without it, the words themselves are the figure.

    >>> Stat("Wading", 3, [("bought", 2), ("Coal Stairs", 1)]).explained
    'Wading 3 = 2 (bought) + 1 (Coal Stairs)'
    """

    key: str
    value: int | str | None
    working: Sequence[Part] = ()
    label: str = ""
    unit: str = ""
    trait: str = ""
    bought: int | None = None
    note: str = ""
    code: str = ""

    @property
    def id(self) -> str:
        """What it is known by, whatever it is called."""
        return self.trait or self.key

    @property
    def path(self) -> tuple[str, ...]:
        """The steps of its key."""
        return tuple(self.key.split("/"))

    @property
    def name(self) -> str:
        """What a sheet calls it: its label, or the last step of its path."""
        return self.label or self.key.rpartition("/")[2]

    @property
    def shown(self) -> str:
        """Its value as printed."""
        return show(self.value, self.unit)

    @property
    def rating(self) -> int:
        """Its number as bought; zero if it has none."""
        value = self.value if self.bought is None else self.bought
        return value if isinstance(value, int) else 0

    @property
    def explained(self) -> str:
        """`Dodge 6D = 3D (Flex) + 2D (bought) + 1D (Acrobatics)`."""
        head = f"{self.name} {self.shown}"
        return f"{head} = {show_sum(self.working, self.unit)}" if self.working else head

    def plus(self, amount: int, source: str) -> "Stat":
        """This number with one more term in its working. An unknown one counts from zero."""
        value = self.value if isinstance(self.value, int) else 0
        bought = None if self.bought is None else self.bought + amount
        working = (*self.working, (source, amount))
        return self._replace(value=value + amount, bought=bought, working=working)


def total(parts: Iterable[Part]) -> int:
    """What some working adds up to.

    >>> total([("bought", 2), ("Coal Stairs", 1), ("a limp", -1)])
    2
    """
    return sum(map(_amount, parts))


class Tally:
    """A number that is built up term by term, and so has its working."""

    __slots__ = ("_places", "value", "working")

    def __init__(self, *parts: Part) -> None:
        self.value = 0
        self.working: list[Part] = []
        self._places: dict[str, int] = {}
        for source, amount in parts:
            self.add(source, amount)

    def append(self, source: str, amount: int) -> None:
        """Counts an amount as a term of its own."""
        self.value += amount
        self.working.append((source, amount))

    def add(self, source: str, amount: int) -> None:
        """Counts an amount in one term with all else from its source. Zero leaves no trace."""
        if source in self._places:
            place = self._places[source]
            self.value += amount
            self.working[place] = source, self.working[place][1] + amount
        elif amount:
            self._places[source] = len(self.working)
            self.append(source, amount)


class Budget(NamedTuple):
    """Points to spend. `working` adds up to `spent`, or is empty.

    While a `must_spend` budget has points left, the character is unfinished. `id` is what it is
    known by if its label may change. One whose id is the key of the game's money is the purse of
    creation, and leaves the sheet once money changes hands in play.

    >>> Budget("Skill points", total=5, spent=3).shown
    '2 of 5 left'
    """

    label: str
    total: int
    spent: int
    unit: str = ""
    must_spend: bool = False
    working: Sequence[Part] = ()
    id: str = ""

    @property
    def left(self) -> int:
        """What is not yet spent; below zero when overspent."""
        return self.total - self.spent

    @property
    def shown(self) -> str:
        """`3 of 30 left`, or `2 over 30`; or `3 left`, if more has been gained than spent."""
        amount, whole = show(abs(self.left), self.unit), show(self.total, self.unit)
        if self.left < 0:
            return f"{amount} over {whole}"
        return f"{amount} left" if self.spent < 0 else f"{amount} of {whole} left"


class Item(NamedTuple):
    """One thing in a listing, with any numbers of its own, such as a weapon's accuracy.

    `id` is what it is known by if its name may change. The name and the note are only wording, so
    a number that belongs to the character goes in `stats`.

    >>> candles = Item("Tallow candle", quantity=3, id="candle")
    >>> candles.key, candles.shown
    ('candle', 'Tallow candle ×3')
    """

    name: str
    note: str = ""
    stats: Sequence[Stat] = ()
    quantity: int = 1
    id: str = ""
    gear: Gear | None = None
    """Its entry in the catalogue, or the figures that it was found with."""

    @property
    def key(self) -> str:
        """What it is known by."""
        return self.id or self.name

    @property
    def in_a_list(self) -> str:
        """As it is shown among others on one line."""
        return self._replace(name=in_a_list(self.name)).shown

    @property
    def shown(self) -> str:
        """`Low Passage ×2`."""
        return self.name if self.quantity == 1 else f"{self.name} ×{self.quantity}"


class Listing(NamedTuple):
    """A titled list: equipment, contacts, advantages."""

    title: str
    items: Sequence[Item]


class Passage(NamedTuple):
    """Written text. A private passage leaves the terminal and the workshop only on request."""

    title: str
    text: str
    private: bool = False


Rolled = tuple[str, Faces]
"""What a roll was for, and how the dice fell."""


class Line(NamedTuple):
    """A sentence of the life story, with the dice and the arithmetic behind it."""

    chapter: str
    text: str
    working: str = ""
    rolls: Sequence[Rolled] = ()

    @property
    def explained(self) -> str:
        """`How the term went [4 6]; 10 + DM 2 against 9`."""
        dice = [f"{purpose} [{' '.join(map(str, faces))}]" for purpose, faces in self.rolls]
        return "; ".join(filter(None, [*dice, self.working]))


class Problem(NamedTuple):
    """Something against the rules, or in need of approval.

    `where` is the key of the question at fault (or `ledger.3`), and `row` the row in it.
    `id` and `amount` are what a waiver names; `waived` is that waiver's reason.
    """

    id: str
    where: str
    message: str
    amount: int = 0
    row: str = ""
    waivable: bool = True
    waived: str = ""

    @property
    def place(self) -> str:
        """The question, and the row if there is one."""
        return f"{self.where}/{self.row}" if self.row else self.where


class LedgerLine(NamedTuple):
    """A ledger entry in words. A `remark` says that it was corrected, or why it does not count."""

    number: int
    date: str
    text: str
    price: int = 0
    reason: str = ""
    remark: str = ""
    id: str = ""

    @property
    def shown(self) -> str:
        """`Dodge 3D to 3D+1; price 3 (Drill) [cancelled by entry 4]`."""
        price = f"; price {self.price:,}" if self.price else ""
        reason = f" ({self.reason})" if self.reason else ""
        return self.text + price + reason + (f" [{self.remark}]" if self.remark else "")


class Track(NamedTuple):
    """Something that goes up and down at the table: what is left of it, and its `state` in words.

    `counter` is the key of a counter that the table moves by hand; other tracks follow wounds.
    """

    name: str
    now: int
    most: int | None
    state: str = ""
    counter: str = ""

    @property
    def shown(self) -> str:
        """`2 of 9 (serious)`."""
        whole = "" if self.most is None else f" of {self.most:,}"
        state = f" ({self.state})" if self.state else ""
        return f"{self.now:,}{whole}{state}"


class PrintedRolls(NamedTuple):
    """What is rolled in a fight: for each weapon by its key, and `others` such as a dodge."""

    attacks: Mapping[str, Item] = {}
    others: Sequence[Stat] = ()
    note: str = ""


class Family(NamedTuple):
    """An attribute and the skills whose paths start with it. Loose skills have no attribute."""

    title: str
    attribute: Stat | None
    skills: list[Stat]


@dataclass(slots=True, kw_only=True)
class Sheet:
    """A game fills in the fields down to `passages`, and `evaluate` the rest.

    A game may also give `approvals`, for what was invented in play.

    >>> sheet = Sheet(summary="A mudlark", attributes=[Stat("Grit", 7, [("rolled", 7)])])
    >>> sheet.stat("Grit").value, sheet.state
    (7, 'draft')
    """

    summary: str = ""
    attributes: Sequence[Stat] = ()
    skills: Sequence[Stat] = ()
    facts: Sequence[Stat] = ()
    budgets: Sequence[Budget] = ()
    listings: Sequence[Listing] = ()
    passages: Sequence[Passage] = ()

    id: str = ""
    game: str = ""
    game_title: str = ""
    name: str = ""
    finished: bool = False
    story: Sequence[Line] = ()
    problems: Sequence[Problem] = ()
    approvals: Sequence[Problem] = ()
    waived: Sequence[Problem] = ()
    ledger: Sequence[LedgerLine] = ()
    fate: str = ""
    """`retired` or `dead`, once the character has left play."""
    killed: bool = False
    """Whether its wounds are fatal, though no death may have been recorded."""
    put_down: Collection[str] = ()
    """The keys of the equipment of which none is carried."""
    tracks: Sequence[Track] = ()
    conditions: Sequence[str] = ()
    portrait: bytes = b""
    """A JPEG. `evaluate` reads no files, so it is put here when the sheet is to be printed."""
    rolls: PrintedRolls | None = None
    """Put here by `with_rolls` when the sheet is to be printed. They are no figures of its own."""

    @property
    def title(self) -> str:
        """The name, or a stand-in for it."""
        return self.name or UNNAMED

    @property
    def state(self) -> str:
        """`has problems`, `draft` or `legal`."""
        if self.problems:
            return "has problems"
        return "legal" if self.finished else "draft"

    def stats(self) -> Iterator[Stat]:
        """Attributes, then skills, then facts."""
        yield from self.attributes
        yield from self.skills
        yield from self.facts

    def stat(self, key: str) -> Stat | None:
        """The attribute, skill or fact with exactly this key."""
        for stats in (self.attributes, self.skills, self.facts):
            for stat in stats:
                if stat.key == key:
                    return stat
        return None

    def trait(self, trait_id: str) -> Stat | None:
        """The same, by its id."""
        for stats in (self.attributes, self.skills, self.facts):
            for stat in stats:
                if stat.id == trait_id:
                    return stat
        return None

    def listed(self, title: str) -> Sequence[Item]:
        """The items under this title."""
        for its_title, items in self.listings:
            if its_title == title:
                return items
        return ()

    def families(self) -> list[Family]:
        """Every attribute and every skill, once each."""
        found = {stat.key: Family(stat.name, stat, []) for stat in self.attributes}
        for skill in self.skills:
            head = skill.key.partition("/")[0] if "/" in skill.key else "Skills"
            found.setdefault(head, Family(head, None, [])).skills.append(skill)
        return list(found.values())

    def problem_lists(self) -> list[tuple[str, Sequence[Problem]]]:
        """Problems, approvals and waivers under their titles, leaving out a kind with none."""
        lists = [(PROBLEMS, self.problems), (APPROVALS, self.approvals), (WAIVED, self.waived)]
        return [(title, problems) for title, problems in lists if problems]

    def chapters(self) -> list[tuple[str, list[Line]]]:
        """The life story, a chapter at a time."""
        return [(title, list(lines)) for title, lines in groupby(self.story, lambda line: line[0])]
