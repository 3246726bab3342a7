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
from rollsheet.games.dark_conspiracy.npc.attributes import AttributePlanner
from rollsheet.games.dark_conspiracy.npc.goals import UNWANTED, needs_of, steps_towards
from rollsheet.games.dark_conspiracy.sheet import NO_CAREER
from rollsheet.games.dark_conspiracy.term import chance_of_another

# Attributes. Each starts with a random favour from 0 to 1, and these are added to it.
_FAVOUR_FROM_REQUIREMENT = 3
_FAVOUR_FROM_CAREER = 1
_FAVOUR_FROM_ARCHETYPE = 0.6
_FAVOUR_FROM_PROMOTION = 0.4

# Careers. A career that the archetype lists has the weight given there, and any other has these.
_UNLISTED_IF_REQUIRED = 0.01
_UNLISTED_IF_SCHOOLED_FOR = 0.1
_UNLISTED_IN_AN_ORDER = 0.02
_UNLISTED_AS_A_CHANGE = 0.03
_FOLLOWS_SCHOOLING, _FOLLOWS_WORK = 30, 2
"""What is added to the weight of a career that the current one leads to."""
_WITHOUT_THE_EMPATHY, _ENLISTING_LATE = 0.01, 0.05
"""What a career's weight is multiplied by in these cases."""
_MOST_TERMS_BEFORE_SCHOOL, _MOST_TERMS_BEFORE_ENLISTING = 3, 2
_CHANCE_OF_STAYING = 0.68
_CHANCE_OF_A_FALSE_START = 0.1

# Skills. Each has a weight of 1 for the next level, which these multiply or replace.
_CAREER_SKILL, _ARCHETYPE_SKILL, _CHIEF_SKILL = 3.0, 5.0, 2.5
_WEIGHT_AT_LEVEL = dict.fromkeys(range(1, 7), 4.0) | dict.fromkeys(range(7, HIGHEST), 1.5)
"""A skill that is already known is likelier to be practised, until it is mastered."""
_REQUIRED_SKILL, _NEEDED_SKILL = 1e7, 1e5
_RANDOM_HOBBIES = 4


class DarkPolicy(Policy[Hero]):
    """Picks a career as its goal, takes any terms that lead there, and then stays or moves on.

    When it finishes a character that a player began, some later answers may be given already. It
    must leave room for those: `answered_ids` are their choices, and `answered_points` their
    allocations.
    """

    def __init__(self, draft: Hero, brief: Brief) -> None:
        super().__init__(draft, brief)
        self.pack = draft.pack
        self.targets = goals.Targets(brief)
        self.random = brief.rng.random
        self.answered_ids = {each for each in brief.answers.values() if isinstance(each, str)}
        self.answered_points = {
            key: {row: n for row, n in each.items() if isinstance(n, int)}
            for key, each in brief.answers.items()
            if isinstance(each, Mapping)
        }

    def choose(self, key: str, legal: Sequence[str]) -> str:
        question = key.rstrip(".0123456789").rpartition(".")[2]
        if question == "contact":
            free = self._unclaimed(legal)
            return self.any_of(face.contacts_for_crew_member(self.draft, self.position, free))
        if key.startswith("attributes.assign."):
            return self._roll_for(question, self._unclaimed(legal))
        if key == creation.ATTRIBUTE_METHOD.key:
            return orders.way_to_attributes(self.brief)
        if key == creation.LENGTH_METHOD.key:
            return orders.way_to_length(self.brief)
        if key == "shadow":
            return self.position.pick(legal, key)
        if question == "subject":
            return self.weighted(self._skill_weights(legal, {}, 1) or dict.fromkeys(legal, 1))
        if question == "service" and self.goal in legal:
            return self.goal
        if question == "career":
            return self._career(
                self._careers_fitting_answers(legal) if self.answered_points else legal
            )
        if question == "serve":
            return SERVE if self._serves_another_term() else STOP
        if key == "build" and (WEIGHT in self.targets.floors) != (WEIGHT in self.targets.ceilings):
            pick = max if WEIGHT in self.targets.floors else min
            return pick(legal, key=lambda build: BUILDS[build].kg)
        return self.any_of(self._unclaimed(legal))

    def _roll_for(self, attribute: str, rolls: Sequence[str]) -> str:
        """The roll that is nearest to the score planned for this attribute."""
        meant, scores = self._assignment[attribute], self.draft.unassigned
        for roll in rolls:
            if scores[roll] == meant:
                return roll
        return min(rolls, key=lambda roll: abs(scores[roll] - meant))

    def _unclaimed(self, legal: Sequence[str]) -> Sequence[str]:
        """The options that no given answer has taken, or all of them if none is left."""
        if not self.answered_ids:
            return legal
        return [each for each in legal if each not in self.answered_ids] or legal

    def allocate(
        self, key: str, values: dict[str, int], rows: Rows, budget: Budgeting | None
    ) -> Values:
        left = budget(values).left if budget else 0
        question = key.rpartition(".")[2]
        if question == "equipment":
            return values or self._shop(left)
        if question in ("top-up", "points"):
            return self._attribute_planner.raised(values, left, rolled=question == "top-up")
        if question.isdigit():
            career = self.draft.terms[-1].career
            choice = career.choices[int(question) - 1]
            return self._train(values, left, career.skills_of(choice), "levels", choice.most)
        if question == "background":
            return self._train(values, left, self.pack.background_skills, question)
        if question == "secondary":
            skills = self._secondary_options(left)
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

    # Who this is. Each is worked out when first needed, which is after the attributes are rolled.

    @cached_property
    def _chosen_careers(self) -> list[str]:
        """The careers that the player has already chosen."""
        chosen = [str(each) for key, each in self.brief.answers.items() if key.endswith(".career")]
        return [each for each in chosen if each in self.pack.careers]

    @cached_property
    def _required_careers(self) -> list[str]:
        """The careers that the requirements allow as the last one; empty if they do not say."""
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
        careers = list(self._chosen_careers)
        if len(self._required_careers) == 1:
            careers += self._required_careers
        if self._chosen_careers:
            careers += self.pack.careers[self._chosen_careers[-1]].leads_to
        skills = [skill for points in self.answered_points.values() for skill in points]
        skills += self.targets.lacking(self.draft)
        weights = {}
        for key, archetype in archetypes.items():
            # A shared career counts as four shared skills. Cubing makes the best fit nearly sure.
            fit = 4 * sum(each in archetype.careers for each in careers)
            fit += sum(each in archetype.skills for each in skills)
            weights[key] = 0.05 + fit**3
        return archetypes[self.weighted(weights)]

    @cached_property
    def goal(self) -> str:
        """The career aimed at."""
        careers = self.pack.careers
        liked: Mapping[str, float] = self.archetype.careers or dict.fromkeys(careers, 1)
        if self._required_careers:
            liked = {key: liked.get(key, _UNLISTED_IF_REQUIRED) for key in self._required_careers}
        elif self._chosen_careers:
            last = careers[self._chosen_careers[-1]]
            if last.kind != "education" or not last.leads_to:
                return self._chosen_careers[-1]
            liked = {key: liked.get(key, _UNLISTED_IF_SCHOOLED_FOR) for key in last.leads_to}
        elif self.brief.requirements:
            liked = {key: liked.get(key, _UNLISTED_IN_AN_ORDER) for key in careers}
        return self.weighted(
            {key: weight * self._goal_weight(key) for key, weight in liked.items()}
        )

    def _goal_weight(self, career_id: str) -> float:
        """How well a career would suit the Empathy rolled and the requirements."""
        empathy = self.draft.levels.get(EMPATHY, HIGHEST)
        needed = needs_of(self.pack, career_id).get(EMPATHY, 0)
        weight = _WITHOUT_THE_EMPATHY if needed > empathy else 1.0
        if not self.brief.requirements:
            return weight
        if self.targets.breaks_a_ceiling(self.draft, career_id):
            return UNWANTED
        if self.pack.earliest_term[career_id] > max(self._allowed_terms, default=0):
            return UNWANTED
        worth = self.targets.worth(self.draft, career_id, self.targets.lacking(self.draft))
        # Cubing strongly favours the careers that do most for the order.
        return weight * (0.1 + worth) ** 3

    @cached_property
    def _allowed_terms(self) -> list[int]:
        return orders.wanted_terms(self.brief)

    @cached_property
    def _needs(self) -> dict[str, int]:
        """The least level of each trait that the goal, the player and the order call for."""
        needs = self.targets.least | self.targets.job
        for career_id in (self.goal, *self._chosen_careers):
            for trait, level in needs_of(self.pack, career_id).items():
                needs[trait] = max(level, needs.get(trait, 0))
        return needs

    @cached_property
    def _favour(self) -> dict[str, float]:
        """How much each attribute matters to this character."""
        favour = {
            key: self.random() + _FAVOUR_FROM_REQUIREMENT * self.targets.pull[key]
            for key in ATTRIBUTES
        }
        for key in self.archetype.attributes:
            favour[key] += _FAVOUR_FROM_ARCHETYPE
        career = self.pack.careers[self.goal]
        if career.promotion_attribute:
            favour[career.promotion_attribute] += _FAVOUR_FROM_PROMOTION
        for key in career.suits:
            favour[key] += _FAVOUR_FROM_CAREER
        return favour

    @cached_property
    def _interests(self) -> dict[str, float]:
        """How much likelier than others each skill is to be practised."""
        interests = dict.fromkeys(self.pack.careers[self.goal].later_skills, _CAREER_SKILL)
        return interests | dict.fromkeys(self.archetype.skills, _ARCHETYPE_SKILL)

    # Attributes

    @property
    def _attribute_planner(self) -> AttributePlanner:
        """Not cached: it refers to this policy, and such a cycle is slow to free."""
        return AttributePlanner(self, self.targets, self._needs, self._favour)

    @cached_property
    def _assignment(self) -> dict[str, int]:
        return self._attribute_planner.assignment()

    # Careers

    def _serves_another_term(self) -> bool:
        """Serves as often as the roll for another term would, unless the order decides it."""
        terms = len(self.draft.terms)
        if not any(length > terms for length in self._allowed_terms):
            return False
        if terms not in self._allowed_terms or self._answers_need_another_term():
            return True
        career = self.draft.terms[-1].career.name if terms else NO_CAREER
        if not self.brief.allows("career", career):
            return bool(self._required_careers)
        if not terms:
            return bool(self._required_careers) or "career" not in self.targets.required
        return self.targets.unfulfilled(self.draft) or self.random() < chance_of_another(terms)

    def _answers_need_another_term(self) -> bool:
        """Whether answers already given call for another term."""
        terms = len(self.draft.terms)
        return f"term.{terms + 1}.career" in self.brief.answers or self._money_short() > 0

    def _money_short(self) -> int:
        """How far the money earned falls short of the equipment already chosen."""
        prices, bought = self.pack.prices, self.answered_points.get("equipment", {})
        bill = sum([prices[key] * n for key, n in bought.items() if key in prices and n > 0])
        return bill - self.draft.money.value

    def _careers_fitting_answers(self, legal: Sequence[str]) -> Sequence[str]:
        """The careers for this term that best keep the answers for later terms valid.

        In order of importance: it should open the later careers, leave room for the later skill
        points, and help to pay for the equipment.
        """
        draft, careers, term = self.draft, self.pack.careers, len(self.draft.terms) + 1
        given = [
            self.brief.answers.get(f"term.{n}.career") for n in self._allowed_terms if n > term
        ]
        later = [key for key in map(str, given) if key in careers]
        points = self._levels_answered_from(term + 1)
        owed = self._money_short() - sum([careers[key].money for key in later if key in legal])
        ways = [set(goals.preparations(draft, key)) for key in later if key not in legal]

        def misfit(key: str) -> tuple[int, bool, int]:
            careers_left_closed = sum(key not in way for way in ways)
            first_term = {} if key in draft.trained else careers[key].first_term
            overfills_a_skill = any(
                points[skill] and draft.level(skill) + levels + points[skill] > HIGHEST
                for skill, levels in first_term.items()
            )
            return careers_left_closed, overfills_a_skill, max(owed - careers[key].money, 0)

        least = min(map(misfit, legal))
        return [key for key in legal if misfit(key) == least]

    def _career(self, legal: Sequence[str]) -> str:
        draft = self.draft
        if self.brief.requirements:
            legal = [key for key in legal if not self.targets.breaks_a_ceiling(draft, key)] or legal
            return self._career_to_order(legal) or self._career_by_inclination(legal)
        is_free_first_choice = not (
            draft.terms or self._chosen_careers or "archetype" in self.brief.settings
        )
        if is_free_first_choice and self.random() < _CHANCE_OF_A_FALSE_START:
            open_to_all = [key for key in legal if key not in self.pack.prerequisites]
            return self.any_of(open_to_all or legal)
        return self._career_by_inclination(legal)

    def _career_to_order(self, legal: Sequence[str]) -> str | None:
        """The career that does most for the requirements, if any does anything."""
        draft, lacking, worth = self.draft, self.targets.lacking(self.draft), self.targets.worth
        promising = self.goal not in draft.services and worth(draft, self.goal, lacking)
        steps = steps_towards(draft, self.goal, legal)
        if steps and (promising or len(self._required_careers) == 1):
            return self.any_of(steps)
        legal = [key for key in legal if key in self._required_careers] or legal
        worths = {key: worth(draft, key, lacking) ** 3 for key in legal}
        return self.weighted(worths) if any(worths.values()) else None

    def _career_by_inclination(self, legal: Sequence[str]) -> str:
        """A step towards the goal; after that, more of the same or something that follows."""
        draft, careers = self.draft, self.pack.careers
        if self.goal not in draft.services and (steps := steps_towards(draft, self.goal, legal)):
            return self.any_of(steps)
        legal = [key for key in legal if key in self._required_careers] or legal
        current = draft.terms[-1] if draft.terms else None
        schooling = current is not None and current.career.kind == "education"
        if current and current.id in legal and not schooling and self.random() < _CHANCE_OF_STAYING:
            return current.id
        weights = {key: self.archetype.careers.get(key, _UNLISTED_AS_A_CHANGE) for key in legal}
        if current:
            for key in current.career.leads_to:
                if key in weights:
                    weights[key] += _FOLLOWS_SCHOOLING if schooling else _FOLLOWS_WORK
        for key in legal:
            # Nobody takes the same course twice, and the forces want the young.
            kind = careers[key].kind
            if kind == "education" and (
                key in draft.services or len(draft.terms) > _MOST_TERMS_BEFORE_SCHOOL
            ):
                weights[key] = UNWANTED
            elif (
                kind == "military"
                and len(draft.terms) > _MOST_TERMS_BEFORE_ENLISTING
                and key not in draft.services
            ):
                weights[key] *= _ENLISTING_LATE
        return self.weighted(weights)

    # Skills and equipment

    @cached_property
    def _hobbies(self) -> list[str]:
        """The secondary activities that are known, liked or needed, and a few that might appeal."""
        skills = self.pack.secondary_skills
        liked = self.draft.levels.keys() | self._interests | self._needs.keys()
        liked.update([self.any_of(skills) for _ in range(_RANDOM_HOBBIES)])
        if not self.draft.level(EMPATHY):
            liked -= goals.empathic_skills(self.pack)
        return [skill for skill in skills if skill in liked]

    def _secondary_options(self, points: int) -> Sequence[str]:
        """The hobbies; or the whole list, where there are limits to keep or little room left."""
        levels = self.draft.levels
        hobbies = self._hobbies
        if not self.answered_points and not self.targets.most:
            for skill in hobbies:
                if levels.get(skill, 0) + points <= HIGHEST:
                    return hobbies
        return self.pack.secondary_skills

    def _train(
        self,
        values: dict[str, int],
        left: int,
        skills: Sequence[str],
        kind: str,
        most: int = HIGHEST,
    ) -> Values:
        """Spends `left` points on these skills, one at a time, with up to `most` on each."""
        step = 1
        if kind == "background":
            step, most = creation.BACKGROUND_LEVEL, 1
        # A career lists its chief skill first.
        chief = "" if kind in ("background", "secondary", "levels") else skills[0]
        if values:
            skills = [key for key in skills if values.get(key, 0) < most]
        weights = self._skill_weights(skills, values, step)
        if chief in weights:
            weights[chief] *= _CHIEF_SKILL
        while weights and left > 0:
            skill = self.weighted(weights)
            values[skill] = step if kind == "background" else values.get(skill, 0) + step
            left -= 1
            if not left:
                break
            if values[skill] < most and (again := self._skill_weights([skill], values, step)):
                weights[skill] = again[skill] * _CHIEF_SKILL if skill == chief else again[skill]
            else:
                del weights[skill]
        return values

    def _skill_weights(self, skills: Sequence[str], added: Values, step: int) -> dict[str, float]:
        """The weight of each skill that can still rise, for getting the next level."""
        levels, interests, weights = self.draft.levels, self._interests, {}
        for skill in skills:
            level = levels.get(skill, 0)
            if skill in added:
                level += added[skill]
            if level < HIGHEST:
                weights[skill] = interests.get(skill, 1) * _WEIGHT_AT_LEVEL.get(level, 1)
        if not levels.get(EMPATHY):
            for skill in goals.empathic_skills(self.pack).intersection(weights):
                weights[skill] = UNWANTED
        if self.answered_points:
            # A level added now could carry points already spent further on past 10.
            later = self._levels_answered_from(len(self.draft.terms))
            weights |= {skill: UNWANTED for skill in later if skill in weights}
        for skill, least in self._needs.items():
            if skill in weights:
                level = self.draft.level(skill) + added.get(skill, 0)
                if level + step > self.targets.most.get(skill, HIGHEST):
                    weights[skill] = UNWANTED**2
                elif level < least:
                    weights[skill] = (
                        _REQUIRED_SKILL if skill in self.targets.least else _NEEDED_SKILL
                    )
        return weights

    def _levels_answered_from(self, term: int) -> Counter[str]:
        """The levels that given answers add to each skill, from this term on."""
        past, levels = tuple(f"term.{n}." for n in range(1, term)), Counter[str]()
        for key, points in self.answered_points.items():
            if key.startswith("term.") and not key.startswith(past):
                levels.update(points)
        return levels

    def _shop(self, money: int) -> Values:
        """Buys a kit and saves a tenth of the money, unless the order says how much to have."""
        floor, ceiling = self.targets.floors.get("money"), self.targets.ceilings.get("money")
        if floor is not None:
            put_by = floor
        elif ceiling is not None:
            put_by = 0
        else:
            put_by = money // 10
        keep = None if ceiling is None else ceiling - put_by
        return kit.shopping(self.draft, self.brief.rng, self.targets.job, money - put_by, keep)
