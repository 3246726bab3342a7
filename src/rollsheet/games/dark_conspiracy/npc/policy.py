"""The decisions of a generated character, who has an archetype and a career in mind."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property

from rollsheet.core.ask import Budgeting, Rows
from rollsheet.core.game import Brief, Policy
from rollsheet.core.questions import Values
from rollsheet.games.dark_conspiracy import creation
from rollsheet.games.dark_conspiracy.creation import SERVE, STOP
from rollsheet.games.dark_conspiracy.derived import BUILDS, WEIGHT
from rollsheet.games.dark_conspiracy.draft import Hero
from rollsheet.games.dark_conspiracy.ids import ATTRIBUTES, EMPATHY, HIGHEST
from rollsheet.games.dark_conspiracy.model import Archetype
from rollsheet.games.dark_conspiracy.npc import face, goals, kit, orders
from rollsheet.games.dark_conspiracy.npc.attributes import Aims
from rollsheet.games.dark_conspiracy.npc.goals import UNWANTED, needs_of, steps_towards
from rollsheet.games.dark_conspiracy.sheet import NO_CAREER
from rollsheet.games.dark_conspiracy.term import chance_of_another

_STAYS = 0.68
_FALSE_START = 0.1
_HOBBIES = 4
_HABIT = dict.fromkeys(range(1, 7), 4.0) | dict.fromkeys(range(7, HIGHEST), 1.5)
"""How much likelier a skill is to be practised, at each level."""


class DarkPolicy(Policy[Hero]):
    """Aims at one career, schools itself for it, and drifts once it has got there."""

    def __init__(self, draft: Hero, brief: Brief) -> None:
        super().__init__(draft, brief)
        self.pack = draft.pack
        self.targets = goals.Targets(brief)
        self.random = brief.rng.random
        # What later answers already hold must not be taken from under them.
        self.spoken_for = {each for each in brief.answers.values() if isinstance(each, str)}
        self.spent = {
            key: {row: n for row, n in each.items() if isinstance(n, int)}
            for key, each in brief.answers.items()
            if isinstance(each, Mapping)
        }

    def choose(self, key: str, legal: Sequence[str]) -> str:
        question = key.rstrip(".0123456789").rpartition(".")[2]
        if question == "contact":
            return self.any_of(face.own_contacts(self.draft, self.position, self._unclaimed(legal)))
        if key == creation.ATTRIBUTE_METHOD.key:
            return orders.way_to_attributes(self.brief)
        if key == creation.LENGTH_METHOD.key:
            return orders.way_to_length(self.brief)
        if key == "shadow":
            return self.position.pick(legal, key)
        if question == "subject":
            return self.weighted(self._weights(legal, {}, 1) or dict.fromkeys(legal, 1))
        if question == "service" and self.goal in legal:
            return self.goal
        if question == "career":
            return self._career(self._fitting(legal) if self.spent else legal)
        if question == "serve":
            return SERVE if self._serves() else STOP
        if key == "build" and (WEIGHT in self.targets.floors) != (WEIGHT in self.targets.ceilings):
            pick = max if WEIGHT in self.targets.floors else min
            return pick(legal, key=lambda build: BUILDS[build].kg)
        legal = self._unclaimed(legal)
        if key.startswith("attributes."):
            meant, scores = self._assignment[question], self.draft.unassigned
            misses = [abs(scores[roll] - meant) for roll in legal]
            return legal[misses.index(min(misses))]
        return self.any_of(legal)

    def _unclaimed(self, legal: Sequence[str]) -> Sequence[str]:
        taken = self.spoken_for
        return (taken and [each for each in legal if each not in taken]) or legal

    def allocate(
        self, key: str, values: dict[str, int], rows: Rows, budget: Budgeting | None
    ) -> Values:
        left = budget(values).left if budget else 0
        question = key.rpartition(".")[2]
        if question == "equipment":
            return values or self._shop(left)
        if question in ("top-up", "points"):
            return self._aims.raised(values, left, rolled=question == "top-up")
        if question.isdigit():
            career = self.draft.terms[-1].career
            choice = career.choices[int(question) - 1]
            return self._train(values, left, career.skills_of(choice), "levels", choice.most)
        if question == "background":
            return self._train(values, left, self.pack.background_skills, question)
        if question == "secondary":
            skills = self._pastimes(left)
            return self._train(values, left, skills, question)
        return self._train(values, left, self.draft.terms[-1].career.later_skills, question)

    def text(self, key: str) -> str:
        if self.brief.wordless and key.startswith("term."):
            return ""
        if key.endswith(".name"):
            return face.contact_name(self.draft, self.position)
        if key.endswith(".reason"):
            return face.reason(self.draft, self.position, term=int(key.split(".")[1]))
        if key == "name":
            return face.name(self.draft, self.position, self.gender)
        if key == "looks":
            return face.looks(self.draft, self.position)
        if key == "manner":
            return face.manner(self.draft, self.position)
        return super().text(key)

    # Who this is. Nothing is settled until the attribute dice have fallen.

    @cached_property
    def _begun(self) -> list[str]:
        """The careers that the player has already chosen."""
        chosen = [str(each) for key, each in self.brief.answers.items() if key.endswith(".career")]
        return [each for each in chosen if each in self.pack.careers]

    @cached_property
    def _ordered(self) -> list[str]:
        """The careers that the requirements leave as the last one; none if they do not say."""
        if "career" not in self.targets.required:
            return []
        careers = self.pack.careers.items()
        return [key for key, career in careers if self.brief.allows("career", career.name)]

    @cached_property
    def archetype(self) -> Archetype:
        """The one ordered, or one that suits the order and what the player began."""
        archetypes = self.pack.archetypes
        if "archetype" in self.brief.settings:
            return archetypes[str(self.brief.settings["archetype"])]
        if not archetypes:
            return Archetype(name="Anyone", careers={})
        if not self.brief.requirements and not self.brief.answers:
            return self.any_of(list(archetypes.values()))
        careers = list(self._begun)
        if len(self._ordered) == 1:
            careers += self._ordered
        if self._begun:
            careers += self.pack.careers[self._begun[-1]].leads_to
        skills = [skill for points in self.spent.values() for skill in points]
        skills += self.targets.lacking(self.draft)
        fit = {
            key: 4 * sum(each in archetype.careers for each in careers)
            + sum(each in archetype.skills for each in skills)
            for key, archetype in archetypes.items()
        }
        return archetypes[self.weighted({key: 0.05 + n**3 for key, n in fit.items()})]

    @cached_property
    def goal(self) -> str:
        """The career aimed at."""
        careers = self.pack.careers
        liked: Mapping[str, float] = self.archetype.careers or dict.fromkeys(careers, 1)
        if self._ordered:
            liked = {key: liked.get(key, 0.01) for key in self._ordered}
        elif self._begun:
            last = careers[self._begun[-1]]
            if last.kind != "education" or not last.leads_to:
                return self._begun[-1]
            liked = {key: liked.get(key, 0.1) for key in last.leads_to}
        elif self.brief.requirements:
            liked = {key: liked.get(key, 0.02) for key in careers}
        return self.weighted({key: weight * self._prospect(key) for key, weight in liked.items()})

    def _prospect(self, career_id: str) -> float:
        """How well a career would suit the Empathy rolled and the requirements."""
        empathy = self.draft.level(EMPATHY) if EMPATHY in self.draft.traits else HIGHEST
        gift = needs_of(self.pack, career_id).get(EMPATHY, 0)
        weight = 0.01 if gift > empathy else 1.0
        if not self.brief.requirements:
            return weight
        if self.targets.spoils(self.draft, career_id):
            return UNWANTED
        if self.pack.earliest_term[career_id] > max(self._lengths, default=0):
            return UNWANTED
        worth = self.targets.worth(self.draft, career_id, self.targets.lacking(self.draft))
        return weight * (0.1 + worth) ** 3

    @cached_property
    def _lengths(self) -> list[int]:
        return orders.wanted_terms(self.brief)

    @cached_property
    def _needs(self) -> dict[str, int]:
        """The least level of each trait that the goal, the player and the order call for."""
        needs = self.targets.least | self.targets.job
        for career_id in (self.goal, *self._begun):
            for trait, level in needs_of(self.pack, career_id).items():
                needs[trait] = max(level, needs.get(trait, 0))
        return needs

    @cached_property
    def _favour(self) -> dict[str, float]:
        """How much each attribute matters to this character."""
        favour = {key: self.random() + 3 * self.targets.lean[key] for key in ATTRIBUTES}
        for key in self.archetype.attributes:
            favour[key] += 0.6
        career = self.pack.careers[self.goal]
        if career.promotion_attribute:
            favour[career.promotion_attribute] += 0.4
        for key in career.suits:
            favour[key] += 1
        return favour

    @cached_property
    def _interests(self) -> dict[str, float]:
        """How much likelier than others each skill is to be practised."""
        interests = dict.fromkeys(self.pack.careers[self.goal].later_skills, 3.0)
        return interests | dict.fromkeys(self.archetype.skills, 5.0)

    # Attributes

    @property
    def _aims(self) -> Aims:
        """Not kept: it refers to this policy, and the cycle would wait for the collector."""
        return Aims(self, self.targets, self._needs, self._favour)

    @cached_property
    def _assignment(self) -> dict[str, int]:
        return self._aims.assignment()

    # Careers

    def _serves(self) -> bool:
        """Left to choose, it stops when the roll would have, unless the order says otherwise."""
        terms = len(self.draft.terms)
        if not any(length > terms for length in self._lengths):
            return False
        if terms not in self._lengths or self._is_promised():
            return True
        career = self.draft.terms[-1].career.name if terms else NO_CAREER
        if not self.brief.allows("career", career):
            return bool(self._ordered)
        if not terms:
            return bool(self._ordered) or "career" not in self.targets.required
        return self.targets.unfulfilled(self.draft) or self.random() < chance_of_another(terms)

    def _is_promised(self) -> bool:
        """Whether answers already given call for another term."""
        terms = len(self.draft.terms)
        return f"term.{terms + 1}.career" in self.brief.answers or self._owed() > 0

    def _owed(self) -> int:
        """How far the money put by falls short of the equipment already chosen."""
        prices, bought = self.pack.prices, self.spent.get("equipment", {})
        bill = sum([prices[key] * n for key, n in bought.items() if key in prices and n > 0])
        return bill - self.draft.money.value

    def _fitting(self, legal: Sequence[str]) -> Sequence[str]:
        """The careers that best suit later answers: first careers, then points, then equipment."""
        draft, careers, term = self.draft, self.pack.careers, len(self.draft.terms) + 1
        given = [self.brief.answers.get(f"term.{n}.career") for n in self._lengths if n > term]
        later = [key for key in map(str, given) if key in careers]
        points = self._spent_from(term + 1)
        owed = self._owed() - sum([careers[key].money for key in later if key in legal])
        ways = [{*goals.preparations(draft, key)} for key in later if key not in legal]

        def misfit(key: str) -> tuple[int, bool, int]:
            first = {} if key in draft.trained else careers[key].first_term
            over = any(draft.level(k) + first[k] + points[k] > HIGHEST for k in first if points[k])
            return sum(key not in way for way in ways), over, max(owed - careers[key].money, 0)

        least = min(map(misfit, legal))
        return [key for key in legal if misfit(key) == least]

    def _career(self, legal: Sequence[str]) -> str:
        draft = self.draft
        if self.brief.requirements:
            legal = [key for key in legal if not self.targets.spoils(draft, key)] or legal
            return self._career_to_order(legal) or self._career_by_inclination(legal)
        unbidden = not (draft.terms or self._begun or "archetype" in self.brief.settings)
        if unbidden and self.random() < _FALSE_START:
            open_to_all = [key for key in legal if key not in self.pack.prerequisites]
            return self.any_of(open_to_all or legal)
        return self._career_by_inclination(legal)

    def _career_to_order(self, legal: Sequence[str]) -> str | None:
        """The career that does most for the requirements, if any does anything."""
        draft, lacking, worth = self.draft, self.targets.lacking(self.draft), self.targets.worth
        promising = self.goal not in draft.services and worth(draft, self.goal, lacking)
        steps = steps_towards(draft, self.goal, legal)
        if steps and (promising or len(self._ordered) == 1):
            return self.any_of(steps)
        legal = [key for key in legal if key in self._ordered] or legal
        worths = {key: worth(draft, key, lacking) ** 3 for key in legal}
        return self.weighted(worths) if any(worths.values()) else None

    def _career_by_inclination(self, legal: Sequence[str]) -> str:
        """A step towards the goal; after that, more of the same or something that follows."""
        draft, careers = self.draft, self.pack.careers
        if self.goal not in draft.services and (steps := steps_towards(draft, self.goal, legal)):
            return self.any_of(steps)
        legal = [key for key in legal if key in self._ordered] or legal
        current = draft.terms[-1] if draft.terms else None
        schooling = current is not None and current.career.kind == "education"
        if current and current.id in legal and not schooling and self.random() < _STAYS:
            return current.id
        weights = {key: self.archetype.careers.get(key, 0.03) for key in legal}
        for key in current.career.leads_to if current else ():
            if key in weights:
                weights[key] += 30 if schooling else 2
        for key in legal:
            # Nobody takes the same course twice, and the forces want the young.
            kind = careers[key].kind
            if kind == "education" and (key in draft.services or len(draft.terms) > 3):
                weights[key] = UNWANTED
            elif kind == "military" and len(draft.terms) > 2 and key not in draft.services:
                weights[key] *= 0.05
        return self.weighted(weights)

    # Skills and equipment

    @cached_property
    def _hobbies(self) -> list[str]:
        """The secondary activities that are known, liked or needed, and a few that might appeal."""
        skills = self.pack.secondary_skills
        liked = self.draft.levels.keys() | self._interests | self._needs.keys()
        liked.update([self.any_of(skills) for _ in range(_HOBBIES)])
        if not self.draft.level(EMPATHY):
            liked -= goals.gifts(self.pack)
        return [skill for skill in skills if skill in liked]

    def _pastimes(self, points: int) -> Sequence[str]:
        """The hobbies; or the whole list, where there are limits to keep or little room left."""
        levels = self.draft.levels
        roomy = (skill for skill in self._hobbies if levels.get(skill, 0) + points <= HIGHEST)
        if self.spent or self.targets.most or not any(roomy):
            return self.pack.secondary_skills
        return self._hobbies

    def _train(
        self,
        values: dict[str, int],
        left: int,
        skills: Sequence[str],
        kind: str,
        most: int = HIGHEST,
    ) -> Values:
        once, step = (True, creation.BACKGROUND_LEVEL) if kind == "background" else (False, 1)
        # A career lists its chief skill first.
        chief = "" if once or kind in ("secondary", "levels") else skills[0]
        most = 1 if once else most
        skills = [key for key in skills if values.get(key, 0) < most] if values else skills
        weights = self._weights(skills, values, step)
        while weights and left > 0:
            leaning = {**weights, chief: 2.5 * weights[chief]} if chief in weights else weights
            skill, left = self.weighted(leaning), left - 1
            values[skill] = step if once else values.get(skill, 0) + step
            if left and values[skill] < most and (again := self._weights([skill], values, step)):
                weights |= again
            else:
                del weights[skill]
        return values

    def _weights(self, skills: Sequence[str], added: Values, step: int) -> dict[str, float]:
        """How likely each skill with room is to rise next. People stick to what they know."""
        levels, interests, weights = self.draft.levels, self._interests, {}
        for skill in skills:
            if (level := levels.get(skill, 0) + added.get(skill, 0)) < HIGHEST:
                weights[skill] = interests.get(skill, 1) * _HABIT.get(level, 1)
        if not levels.get(EMPATHY):
            for skill in weights.keys() & goals.gifts(self.pack):
                weights[skill] = UNWANTED
        if self.spent:
            # A level added now could carry points already spent further on past 10.
            later = self._spent_from(len(self.draft.terms))
            weights |= {skill: UNWANTED for skill in later if skill in weights}
        for skill, least in self._needs.items():
            if skill in weights:
                level = self.draft.level(skill) + added.get(skill, 0)
                if level + step > self.targets.most.get(skill, HIGHEST):
                    weights[skill] = UNWANTED**2
                elif level < least:
                    weights[skill] = 1e7 if skill in self.targets.least else 1e5
        return weights

    def _spent_from(self, term: int) -> Counter[str]:
        """The levels that standing answers add to each skill, from this term on."""
        past, levels = tuple(f"term.{n}." for n in range(1, term)), Counter[str]()
        for key, points in self.spent.items():
            if key.startswith("term.") and not key.startswith(past):
                levels.update(points)
        return levels

    def _shop(self, money: int) -> Values:
        floor, ceiling = self.targets.floors.get("money"), self.targets.ceilings.get("money")
        put_by = floor if floor is not None else 0 if ceiling is not None else money // 10
        keep = None if ceiling is None else ceiling - put_by
        return kit.shopping(self.draft, self.brief.rng, self.targets.job, money - put_by, keep)
