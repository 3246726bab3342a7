"""The character under construction."""

from dataclasses import dataclass, field
from typing import NamedTuple

from rollsheet.core.game import Rules
from rollsheet.core.sheet import Budget, Part
from rollsheet.games.dark_conspiracy.model import HIGHEST, Career, DarkPack, Shadow, WayIn


@dataclass(slots=True)
class Service:
    """All the time spent in one career."""

    id: str
    career: Career
    terms: int = 0
    promotions: int = 0
    events: list[str] = field(default_factory=list)

    @property
    def rank(self) -> str:
        """The title held. Where there is no roll for promotion, it comes with time served."""
        ranks = self.career.ranks or (self.career.name.lower(),)
        steps = self.promotions if self.career.kind == "civilian" else self.terms - 1
        return ranks[min(steps, len(ranks) - 1)]


class Contact(NamedTuple):
    """Somebody met in a term. `name` is empty until the player gives one."""

    circle: str
    who: str
    name: str
    term: int


class Hero:
    """`levels` holds every trait gained so far by id, and `working` where each came from.

    `terms` has an entry for each term: the same `Service` for all those in one career.
    """

    def __init__(self, rules: Rules[DarkPack]) -> None:
        self.rules = rules
        self.pack = rules.pack
        self.unassigned: dict[str, int] = {}
        self.levels: dict[str, int] = {}
        self.working: dict[str, list[Part]] = {}
        self.own_skills: dict[str, str] = {}
        self.build = ""
        self.shadow: Shadow | None = None
        self.terms: list[Service] = []
        self.services: dict[str, Service] = {}
        self.contacts: list[Contact] = []
        self.people_met: set[str] = set()
        self.pulling_strings: list[str] = []
        self.money: list[Part] = []
        self.equipment: dict[str, int] = {}
        self.budgets: list[Budget] = []
        self.recruited = False

    def level(self, trait: str) -> int:
        """A trait as it stands; 0 if it is not held."""
        return self.levels.get(trait, 0)

    def gain(self, trait: str, amount: int, source: str) -> None:
        """Changes a trait, and records why."""
        self.levels[trait] = self.levels.get(trait, 0) + amount
        self.working.setdefault(trait, []).append((source, amount))

    def room(self, skill: str) -> int:
        """How many more levels a skill can take."""
        return max(HIGHEST - self.levels.get(skill, 0), 0)

    def meets(self, way: WayIn) -> bool:
        """Whether these prerequisites hold now."""
        for trait, least in way.at_least.items():
            if self.levels.get(trait, 0) < least:
                return False
        return not way.after or not self.services.keys().isdisjoint(way.after)

    def begin_term(self, career_id: str) -> Service:
        """Counts one more term in this career."""
        if career_id not in self.services:
            self.services[career_id] = Service(career_id, self.pack.careers[career_id])
        service = self.services[career_id]
        service.terms += 1
        self.terms.append(service)
        return service
