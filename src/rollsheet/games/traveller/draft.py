"""A traveller under construction."""

from collections import defaultdict
from dataclasses import dataclass, field
from operator import itemgetter

from rollsheet.core.game import Rules
from rollsheet.core.life import Life
from rollsheet.core.sheet import Item, Part, Tally
from rollsheet.games.traveller.model import NAMES, TravellerPack, write_upp
from rollsheet.games.traveller.options import House, house_rules
from rollsheet.games.traveller.tables import Book, Tables, book
from rollsheet.games.traveller.term import FIRST_AGE, HIGHEST, LOWEST, Standing

RECRUIT = Standing()
_the_six = itemgetter(*NAMES)


@dataclass(slots=True, eq=False)
class Hero:
    """Everything that creation has settled so far.

    A trait is a pack's id, or a skill's name as typed. `characteristics` and `skills` have the
    numbers that the rules and the odds read, and `working` has the terms that add up to each.
    """

    rules: Rules[TravellerPack] = field(repr=False)
    pack: TravellerPack = field(init=False)
    book: Book = field(init=False)
    house: House = field(init=False)
    serving: Tables = field(init=False, repr=False)
    """The career of the term in hand, which in a war is not the traveller's own."""

    characteristics: dict[str, int] = field(default_factory=dict)
    skills: dict[str, int] = field(default_factory=dict)
    working: defaultdict[str, list[Part]] = field(default_factory=lambda: defaultdict(list))
    credits: Tally = field(default_factory=Tally)
    pension: Tally = field(default_factory=Tally)
    setbacks: Tally = field(default_factory=Tally)
    homeworld: str = ""
    species: str = ""
    chose_species: bool = False
    took_no_career: bool = False
    titles_held: set[str] = field(default_factory=set)
    career: Tables | None = None
    standing: Standing = RECRUIT
    age: int = FIRST_AGE
    terms: int = 0
    levels: int = 0
    major_setbacks: int = 0
    bad_investments: int = 0
    called_up: bool = False
    made_to_retire: bool = False
    happened: defaultdict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    hooks: list[Item] = field(default_factory=list)
    wounds: list[tuple[int, str]] = field(default_factory=list)
    cash_rolls: int = 0
    benefits: dict[str, int] = field(default_factory=dict)
    """The gear that mustering out gave, before any was bought."""
    gear: dict[str, int] = field(default_factory=dict)
    gear_ids: dict[str, str] = field(default_factory=dict)
    """The id of a piece of gear by its name, which may have changed since it was given that id."""
    imagined: str = ""
    """The card's id or the words that the player started from. No figure hangs on it."""
    life: Life = field(default_factory=Life)
    entered: dict[str, int | str | None] | None = None
    """The facts of an existing character, by key."""

    def __post_init__(self) -> None:
        rules = self.rules
        self.pack, self.book, self.house = rules.pack, book(rules.pack), house_rules(rules)

    @property
    def title(self) -> str:
        """The name of the rank held."""
        return self.career.title(self.standing) if self.career else ""

    @property
    def upp(self) -> str | None:
        """The six characteristics as digits, once all are known."""
        try:
            return write_upp(_the_six(self.characteristics))
        except KeyError:
            return None

    def level(self, skill: str) -> int:
        """A skill's level, or the best in a cascade. Having none counts as 0."""
        level = self.skills.get(skill, 0)
        for speciality in self.book.cascades.get(skill, ()):
            level = max(level, self.skills.get(speciality, 0))
        return level

    def load_to_spare(self) -> int:
        """The grams that could be added to a light load. It is below 0 for a heavier one."""
        known = self.book.wares_by_name
        carried = [known[name].grams * n for name, n in self.gear.items() if name in known]
        return self.book.light_load * self.characteristics["strength"] - sum(carried)

    def at_skill_limit(self) -> bool:
        """Whether the skill levels held have reached Intelligence plus Education."""
        values = self.characteristics
        return (
            self.levels >= values["intelligence"] + values["education"] and self.house.skill_limit
        )

    def add(self, trait: str, amount: int, source: str) -> None:
        """Adds to a characteristic, whatever its range."""
        self.working[trait].append((source, amount))
        self.characteristics[trait] = self.characteristics.get(trait, 0) + amount

    def change(self, trait: str, amount: int, source: str) -> int:
        """Moves a characteristic, but not out of a career's range. Gives how far it moved."""
        now = self.characteristics[trait]
        if not LOWEST <= now + amount <= HIGHEST:
            amount = max(min(amount, max(HIGHEST - now, 0)), min(LOWEST - now, 0))
        if amount:
            self.add(trait, amount, source)
        return amount

    def learn(self, skill: str, levels: int, source: str) -> int:
        """Adds to a skill, and gives its new level."""
        self.working[skill].append((source, levels))
        self.skills[skill] = level = self.skills.get(skill, 0) + levels
        self.levels += levels
        return level
