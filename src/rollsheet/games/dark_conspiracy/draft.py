"""The character under construction."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rollsheet.core.game import Rules
from rollsheet.core.life import Life
from rollsheet.core.questions import Values
from rollsheet.core.sheet import Budget, Item, Listing, Tally
from rollsheet.games.dark_conspiracy.career_model import TIME, Career
from rollsheet.games.dark_conspiracy.ids import STANDING
from rollsheet.games.dark_conspiracy.model import DarkPack, Shadow


@dataclass(slots=True)
class Service:
    """All the time spent in one career."""

    id: str
    career: Career
    promoted_by: str
    terms: int = 0
    promotions: int = 0
    events: list[str] = field(default_factory=list)

    @property
    def rank(self) -> str:
        """The title held. Where there is no roll for promotion, it comes with time served."""
        ranks = self.career.ranks or (self.career.name.lower(),)
        steps = self.terms - 1 if self.promoted_by == TIME else self.promotions
        return ranks[min(steps, len(ranks) - 1)]


class Contact(NamedTuple):
    """Somebody met at the question `key`. `name` is empty until the player gives one."""

    id: str
    key: str
    circle: str
    who: str
    name: str
    term: int
    foreign: bool


class Past(NamedTuple):
    """What was entered for an existing character, in place of its terms."""

    career: str
    age: int | None
    terms: int | None
    listings: Sequence[Listing]
    loose_end: str


class Hero:
    """A Dark Conspiracy character. `traits` has each trait's working, and `levels` its total.

    `terms` has an entry for each term, with the same `Service` for all those in one career.
    `trained` has the careers whose first-term skills were given, and `familiar` the skills given at
    level 0. `rank` is one that was entered for an existing character.

    In play, `used` has the skills used on the last night, and `earned` each kind of experience that
    has been awarded.
    """

    def __init__(self, rules: Rules[DarkPack]) -> None:
        self.rules = rules
        self.pack = rules.pack
        self.unassigned: dict[str, int] = {}
        self.traits = {trait: Tally() for trait in STANDING}
        self.levels = dict.fromkeys(STANDING, 0)
        self.own_skills: dict[str, str] = {}
        self.build = ""
        self.imagined = ""
        """The card's id or the words that the player started from. No value depends on it."""
        self.levels_at: dict[str, dict[str, int]] = {}
        """The levels at the time of each question about skills, by the question's key."""
        self.shadow: Shadow | None = None
        self.terms: list[Service] = []
        self.services: dict[str, Service] = {}
        self.contacts: list[Contact] = []
        self.pulling_strings: list[str] = []
        self.money = Tally()
        self.equipment: dict[str, int] = {}
        self.budgets: list[Budget] = []
        self.recruited = False
        self.familiar = set(self.pack.familiar_skills)
        self.trained: set[str] = set()
        self.rolls_for_terms = False
        self.used: set[str] = set()
        self.earned: dict[str, Budget] = {}
        self.life = Life()
        self.rank = ""
        self.past: Past | None = None
        self.offsets: dict[str, int] = {}
        """How far each derived value that was entered is from its formula."""
        self.other_gear: list[Item] = []

    def level(self, trait: str) -> int:
        """A trait as it stands; 0 if it is not held."""
        return self.levels.get(trait, 0)

    def has(self, skill: str) -> bool:
        """Whether a skill is held, if only at level 0."""
        return self.levels.get(skill, 0) > 0 or skill in self.familiar

    def attribute_of(self, trait: str) -> str:
        """The attribute that governs a skill; nothing for any other trait."""
        if trait in self.pack.skills:
            return self.pack.skills[trait].attribute
        head = self.own_skills.get(trait, "").partition("/")[0]
        return next((key for key, each in self.pack.attributes.items() if each.name == head), "")

    def gain(self, trait: str, amount: int, source: str) -> None:
        """Changes a trait, and records why."""
        if (held := self.traits.get(trait)) is None:
            held = self.traits[trait] = Tally()
        held.append(source, amount)
        self.levels[trait] = held.value

    def gain_all(self, amounts: Values, source: str) -> None:
        """Changes each trait whose amount is not zero."""
        for trait, amount in amounts.items():
            if amount:
                self.gain(trait, amount, source)

    def begin_term(self, career_id: str) -> Service:
        """Counts one more term in this career."""
        if career_id not in self.services:
            career, promoted_by = self.pack.careers[career_id], self.pack.promoted_by[career_id]
            self.services[career_id] = Service(career_id, career, promoted_by)
        service = self.services[career_id]
        service.terms += 1
        self.terms.append(service)
        return service
