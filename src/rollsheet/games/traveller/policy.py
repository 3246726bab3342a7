"""The decisions of a rolled traveller: a career that suits, and skills that hang together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from rollsheet.core.game import Brief, Policy
from rollsheet.games.traveller.draft import Hero
from rollsheet.games.traveller.model import OWN, effect_lists
from rollsheet.games.traveller.tables import BENEFITS, CASH, SERVICE, Book, Tables

# A pool is a sequence in which each option is repeated as often as its weight.
_AIMS = (2,) * 14 + (3,) * 12 + (4,) * 7 + (5,) * 4 + (6, 6, 7)
_WOUNDS = ("strength", "dexterity", "endurance") * 3 + ("intelligence",)
_APPEAL_BY_DM = (0.2, 0.45, 0.8, 1.0)
_SPECIAL_DUTY_SHARE = 0.55


@dataclass(frozen=True, slots=True)
class Leaning:
    """How one archetype goes about one career."""

    skills: frozenset[str]
    fit: int
    """How many places in the career's tables teach one of those skills."""
    tables: Sequence[str]
    trade: str
    """The first skill of Basic Training, without which nobody looks the part."""


@dataclass(frozen=True, slots=True)
class Habits:
    """The pools of one career."""

    leanings: Mapping[str, Leaning]
    archetypes: Sequence[Leaning]
    events: Mapping[str, Sequence[str]]


@lru_cache(maxsize=1_024)
def habits(book: Book, career: Tables) -> Habits:
    """Worked out from the tables, so that a homebrew career or archetype needs no more data."""
    leanings = {key: _leaning(career, skills) for key, skills in book.archetypes.items()}
    suited = [leaning for leaning in leanings.values() for _ in range(leaning.fit**2 // 16)]
    events = {
        kind: [
            key
            for key, event in career.events[kind].items()
            if key != OWN
            for _ in range(career.entry.effect_weight if key in its_own else 2 if event.rule else 1)
        ]
        for kind, its_own in effect_lists(career.entry).items()
    }
    return Habits(leanings, suited or [_leaning(career, ())], events)


def _leaning(career: Tables, skills: Sequence[str]) -> Leaning:
    liked = frozenset(skills)
    hits = {key: sum(map(liked.__contains__, table.entries)) for key, table in career.picks.items()}
    fit = sum(hits.values()) + sum(len(liked & each.skills.keys()) for each in career.services)
    tables = [key for key, count in hits.items() for _ in range(2 + count**2)]
    return Leaning(liked, fit, tables, career.entry.basic[0])


class TravellerPolicy(Policy[Hero]):
    """Aims for two to five terms, now and then more, and retires at the first chance after."""

    def __init__(self, draft: Hero, brief: Brief) -> None:
        self.draft, self.brief = draft, brief
        self.book = draft.book
        self.random = brief.rng.random
        self.aim = self.any_of(_AIMS)
        self.archetype = str(brief.settings.get("archetype", ""))
        self._career: Tables | None = None

    def choose(self, key: str, legal: Sequence[str]) -> str:
        match key.rpartition(".")[2]:
            case "table":
                return self.table(legal)
            case "reward":
                return self.reward(legal)
            case "skill":
                return self.skill(legal)
            case "next":
                return "stay" if self.stays() else "retire"
            case "origin":
                return "rolled"
            case "career":
                return self.career(legal)
            case "wound":
                return self.wound(legal)
            case "repair":
                return "repair" if self.repairs() else "keep"
            case kind:
                return self.effect(kind, legal)

    def text(self, key: str) -> str:
        if key == "homeworld" and self.book.homeworlds:
            return self.any_of(self.book.homeworlds)
        return super().text(key) if key == "name" else ""

    def career(self, legal: Sequence[str]) -> str:
        """Any career, but more often one with a good DM and the archetype's skills."""
        careers = self.book.careers
        if self.archetype:
            return self.weighted({key: self.appeal(careers[key]) for key in legal})
        # Drawing until one appeals gives the same weights without working out every DM.
        while self.random() > self.appeal(career := careers[self.any_of(legal)]):
            pass
        return career.id

    def appeal(self, career: Tables) -> float:
        """A career's weight. With no archetype it is at most 1."""
        appeal = _APPEAL_BY_DM[min(career.dm(self.draft.characteristics, 1), 3)]
        if self.archetype:
            appeal *= habits(self.book, career).leanings[self.archetype].fit ** 3 + 0.01
        return appeal

    def effect(self, kind: str, legal: Sequence[str]) -> str:
        """A term effect from the pack, most often one of the career's own."""
        pool = habits(self.book, self.draft.serving).events[kind]
        while (choice := pool[int(self.random() * len(pool))]) not in legal:
            pass
        return choice

    def table(self, legal: Sequence[str]) -> str:
        """A table that the archetype likes, or the one that raises characteristics at the limit."""
        random = self.random
        if self.draft.at_skill_limit():
            return "personal"
        if legal[0] == SERVICE and random() < _SPECIAL_DUTY_SHARE:
            return SERVICE
        leaning = self.leaning()
        if leaning.trade not in self.draft.working and not self.archetype and random() < 0.6:
            return "basic"
        pool = leaning.tables
        while (choice := pool[int(random() * len(pool))]) not in legal:
            pass
        return choice

    def skill(self, legal: Sequence[str]) -> str:
        """The career's trade first, then the archetype's skills, and seldom past level 3."""
        leaning, held = self.leaning(), self.draft.skills
        if leaning.trade in legal and leaning.trade not in held:
            return leaning.trade
        liked = leaning.skills
        return self.any_of([s for s in legal if s in liked and held.get(s, 0) < 3] or legal)

    def wound(self, legal: Sequence[str]) -> str:
        """A wound to the body, as a rule."""
        return self.any_of(_WOUNDS)

    def stays(self) -> bool:
        """Whether to serve on when free to retire."""
        return self.draft.terms < self.aim

    def reward(self, legal: Sequence[str]) -> str:
        """Cash first, then either."""
        wants_cash = not self.draft.credits or self.random() < 0.4
        return CASH if wants_cash and CASH in legal else BENEFITS

    def repairs(self) -> bool:
        """Whether to pay for a wound to be mended."""
        return self.random() < 0.7

    def leaning(self) -> Leaning:
        """The archetype's way with the career in hand. With none set, one that fits the past."""
        career = self.draft.serving
        if career is not self._career:
            known, held = habits(self.book, career), self.draft.skills
            if self.archetype:
                leaning = known.leanings[self.archetype]
            elif held:
                suited = [self.any_of(known.archetypes) for _ in range(12)]
                leaning = max(suited, key=lambda each: sum(held.get(s, 0) for s in each.skills))
            else:
                leaning = self.any_of(known.archetypes)
            self._career, self._leaning = career, leaning
        return self._leaning
