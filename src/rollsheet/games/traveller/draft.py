"""A traveller under construction."""

from collections import defaultdict

from rollsheet.core.game import Rules
from rollsheet.core.sheet import Item, Part
from rollsheet.games.traveller.characteristics import HIGHEST, LOWEST
from rollsheet.games.traveller.model import TravellerPack
from rollsheet.games.traveller.options import house_rules
from rollsheet.games.traveller.tables import Tables, book
from rollsheet.games.traveller.term import Standing

RECRUIT = Standing()


class Hero:
    """Everything that creation has settled so far.

    `characteristics` and `skills` are keyed by trait: a pack's id, or a skill's name as typed.
    `working` holds the terms that add up to each, and to the facts `credits` and `setbacks`.
    """

    serving: Tables
    """The career of the term in hand, which in a war is not the traveller's own."""

    def __init__(self, rules: Rules[TravellerPack]) -> None:
        self.book = book(rules.pack)
        self.house = house_rules(rules)
        self.characteristics: dict[str, int] = {}
        self.skills: dict[str, int] = {}
        self.levels = 0
        self.working: defaultdict[str, list[Part]] = defaultdict(list)
        self.homeworld = ""
        self.career: Tables | None = None
        self.terms = 0
        self.standing = RECRUIT
        self.major_setbacks = 0
        self.happened: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self.hooks: list[Item] = []
        self.wounds: list[tuple[int, str]] = []
        self.bad_investments = 0
        self.called_up = False
        self.made_to_retire = False
        self.credits = 0
        self.pension = 0
        self.gear: dict[str, int] = {}
        self.entered: dict[str, int | str | None] | None = None
        """The facts of an existing character, by key."""

    @property
    def title(self) -> str:
        """The name of the rank held."""
        standing = self.standing
        return self.career.titles[standing.officer][standing.rank - 1] if self.career else ""

    def at_skill_limit(self) -> bool:
        """Whether the skill levels held have reached Intelligence plus Education."""
        values = self.characteristics
        return (
            self.levels >= values["intelligence"] + values["education"] and self.house.skill_limit
        )

    def begin(self, trait: str, value: int, source: str) -> None:
        """Gives a characteristic its first value."""
        self.characteristics[trait] = value
        self.working[trait] = [(source, value)]

    def change(self, trait: str, amount: int, source: str) -> int:
        """Moves a characteristic, but not past 1 or 15. Gives how far it moved."""
        now = self.characteristics[trait]
        if not LOWEST <= now + amount <= HIGHEST:
            amount = max(min(amount, max(HIGHEST - now, 0)), min(LOWEST - now, 0))
        if amount:
            self.characteristics[trait] = now + amount
            self.working[trait].append((source, amount))
        return amount

    def learn(self, skill: str, levels: int, source: str) -> int:
        """Adds to a skill, and gives its new level."""
        self.skills[skill] = level = self.skills.get(skill, 0) + levels
        self.levels += levels
        self.working[skill].append((source, levels))
        return level

    def pay(self, amount: int, source: str) -> None:
        """Adds to the traveller's cash, or takes from it."""
        self.credits += amount
        self.working["credits"].append((source, amount))
