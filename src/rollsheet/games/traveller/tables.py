"""A pack's careers, laid out once as the questions and tables that the rules use."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rollsheet.core.names import names_of, slug
from rollsheet.core.sheet import show
from rollsheet.games.traveller.characteristics import SHORT
from rollsheet.games.traveller.model import (
    OWN,
    Career,
    Effect,
    TravellerPack,
    effect_lists,
    read_raise,
)
from rollsheet.games.traveller.term import Ladders

CREDITS = "Cr{}"
ADVANCED, SERVICE = "advanced", "special-duty"
CASH, BENEFITS = "cash", "benefits"


class Offered(NamedTuple):
    """An option as a player sees it."""

    name: str
    blurb: str = ""


class Event(NamedTuple):
    """A term effect on offer. Its blurb is the story."""

    name: str
    blurb: str
    hook: str = ""
    rule: str = ""


class Table(NamedTuple):
    """A table for a pick: a skill or characteristic id for each face of the die."""

    name: str
    blurb: str
    entries: Sequence[str] = ()


class Service(NamedTuple):
    """A posting on special duty, with the skills to choose from."""

    name: str
    skills: Mapping[str, Offered]


@dataclass(frozen=True, slots=True, eq=False)
class Tables:
    """One career. `services` and `benefits` have an entry for each face of the die."""

    id: str
    name: str
    blurb: str
    entry: Career
    thresholds: Sequence[tuple[str, int]]
    dm_per_term: int
    ladders: Ladders
    titles: tuple[Sequence[str], Sequence[str]]
    events: Mapping[str, Mapping[str, Event]]
    picks: Mapping[str, Table]
    picks_on_duty: Mapping[str, Table]
    services: Sequence[Service]
    rewards: Mapping[str, Offered]
    benefits: Sequence[str | tuple[str, int]]

    def dm(self, characteristics: Mapping[str, int], term: int) -> int:
        """The DM for the term with this number."""
        dm = self.dm_per_term * term
        for trait, least in self.thresholds:
            if characteristics[trait] >= least:
                dm += 1
        return dm

    @property
    def teaches(self) -> set[str]:
        """Every skill and characteristic that a pick can raise."""
        rolled = {entry for table in self.picks.values() for entry in table.entries}
        return rolled.union(*[service.skills for service in self.services])


@dataclass(frozen=True, slots=True, eq=False)
class Book:
    """A whole pack, ready to play."""

    careers: Mapping[str, Tables]
    military: Sequence[Tables]
    skills: Mapping[str, str]
    gear: Mapping[str, str]
    repair_price: int
    archetypes: Mapping[str, Sequence[str]]
    homeworlds: Sequence[str]

    def describe(self, gear: str) -> str:
        """What a thing is, if the pack says."""
        return self.gear.get(slug(gear), "")


@lru_cache(maxsize=32)
def book(pack: TravellerPack) -> Book:
    """The pack's tables."""
    skills = {key: Offered(skill.name, skill.blurb) for key, skill in pack.skills.items()}
    common = {kind: _events(effects) for kind, effects in effect_lists(pack).items()}
    careers = {key: _tables(key, career, skills, common) for key, career in pack.careers.items()}
    return Book(
        careers=careers,
        military=[career for career in careers.values() if career.entry.military],
        skills=names_of(skills),
        gear={slug(gear.name): gear.blurb for gear in pack.gear.values()},
        repair_price=pack.repair_price,
        archetypes={key: archetype.skills for key, archetype in pack.archetypes.items()},
        homeworlds=pack.homeworlds,
    )


def _tables(
    key: str,
    career: Career,
    skills: Mapping[str, Offered],
    common: Mapping[str, Mapping[str, Event]],
) -> Tables:
    def table(name: str, entries: Sequence[str]) -> Table:
        shown = [f"+1 {SHORT[each]}" if each in SHORT else skills[each].name for each in entries]
        return Table(name, ", ".join(shown), entries)

    picks = {
        table_id: table(name, entries)
        for table_id, name, entries in (
            ("personal", "Personal Development", career.personal),
            ("basic", "Basic Training", career.basic),
            ("specialist", "Specialist Training", career.specialist),
            (ADVANCED, "Advanced Education", career.advanced),
        )
        if entries
    }
    services = [
        Service(name, {skill: skills[skill] for skill in taught})
        for name, taught in career.services.items()
        for _ in range(6 // len(career.services))
    ]
    duty = Table(
        "Special Duty", f"Roll a service, then choose a skill: {', '.join(career.services)}"
    )
    own = Event("Something else", "Write your own.")
    return Tables(
        id=key,
        name=career.name,
        blurb=career.blurb,
        entry=career,
        thresholds=tuple(career.dm.items()),
        dm_per_term=career.dm_per_term,
        ladders=(len(career.enlisted), len(career.officers)),
        titles=(career.enlisted, career.officers),
        events={
            # A career's effects come first, and stand in for common ones with the same id.
            kind: {**(its := _events(effects)), **common[kind], **its, OWN: own}
            for kind, effects in effect_lists(career).items()
        },
        picks=picks,
        picks_on_duty={SERVICE: duty, **picks} if services else picks,
        services=services,
        rewards={
            CASH: Offered("Cash", ", ".join([show(cash, CREDITS) for cash in career.cash])),
            BENEFITS: Offered("Benefits", ", ".join(career.benefits)),
        },
        benefits=[read_raise(benefit) or benefit for benefit in career.benefits],
    )


def _events(effects: Mapping[str, Effect]) -> dict[str, Event]:
    return {
        key: Event(
            each.name or key.replace("-", " ").capitalize(), each.story, each.hook, each.rule
        )
        for key, each in effects.items()
    }
