"""Who a rolled character is: its part in the team, and details from the pack's sentences."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from math import lcm

from rollsheet.core.character import NAME
from rollsheet.core.evaluate import GENDER
from rollsheet.core.game import Brief, Policy
from rollsheet.core.looks import GROWN_UP
from rollsheet.core.names import find
from rollsheet.core.order import ANY
from rollsheet.core.variety import BatchPosition, usual_gender
from rollsheet.games.stargate.draft import Hero
from rollsheet.games.stargate.model import Archetype, NameList, Species, Template
from rollsheet.games.stargate.npc.orders import order_of
from rollsheet.games.stargate.npc.planning import Plan, Planner, plan
from rollsheet.games.stargate.sheet import MEASUREMENT_FACTS

BLANK_ARCHETYPE_LINES = 21
"""Blanks added to an archetype's lines. Many templates share those, so they would repeat."""
EARLY_START = 4
"""How many years below a template's usual ages someone described as young may be."""
HUMAN_SPAN = range(18, 81)
NEAR_A_LIMIT = 5
"""A measurement that a requirement rules out is moved to within this much of the limit."""


class DetailsPolicy(Policy[Hero]):
    """Keeps name, gender, build and past in step with the template and species."""

    def __init__(self, draft: Hero, brief: Brief) -> None:
        super().__init__(draft, brief)
        self.pack, self.tree, self.order = draft.pack, draft.tree, order_of(brief)
        self.plan = plan(self.order) or Plan(Planner(draft.rules, (), False))

    @cached_property
    def species(self) -> Species:
        """The character's, which is settled before any detail is asked."""
        return self.pack.species[self.draft.species_id]

    @cached_property
    def base_template(self) -> Template | None:
        """The character's template; or for a custom one, the closest stock one of its species."""
        if self.draft.template:
            return self.draft.template
        pack, wanted = self.pack, self.brief.settings.get("archetype")
        of_species = {
            k: t.skills for k, t in pack.templates.items() if t.species == self.draft.species_id
        }
        if self.brief.idea in of_species and not wanted:
            return pack.templates[self.brief.idea]
        hints = [*self._hints(), *(pack.archetypes[str(wanted)].skills if wanted else ())]
        return pack.templates[self._closest(of_species, hints)] if of_species else None

    @cached_property
    def archetype(self) -> Archetype | None:
        """The one that was set, or else the base template's that best suits what has been begun."""
        archetypes = self.pack.archetypes
        if wanted := self.brief.settings.get("archetype"):
            return archetypes[str(wanted)]
        keys = self.base_template.archetypes if self.base_template else archetypes
        fitting = {key: archetypes[key].skills for key in keys}
        return archetypes[self._closest(fitting, self._hints())] if fitting else None

    def _hints(self) -> list[str]:
        """The pack's skills that are required, or that the player has listed or put dice on."""
        answers = [self.brief.answers.get(key) for key in ("skills", "listed-skills")]
        typed = [path for answer in answers if isinstance(answer, Mapping) for path in answer]
        traits = [trait for path in typed if (trait := self.tree.follow(path, {}))]
        traits += [need.trait for need in self.order.needs if need.floor]
        return [trait.skill.partition("/")[2] for trait in traits if trait.skill]

    def _closest(self, skill_lists: Mapping[str, Sequence[str]], begun: Sequence[str]) -> str:
        """The key of the list that has most of the `begun` skills. Ties are settled at random."""
        shared = {key: sum([s in skills for s in begun]) for key, skills in skill_lists.items()}
        most = max(shared.values())
        return self.any_of([key for key, count in shared.items() if count == most])

    def gender_by_chance(self) -> str:
        """One that the species' names suit and the order allows."""
        brief = self.brief
        wanted = [each for each in brief.requirements if each.measure.key == GENDER]
        if GENDER in brief.answers or (NAME in brief.answers and not wanted):
            return super().gender_by_chance()
        genders = [gender for names in self._name_lists() for gender in names.bearers]
        genders += [str(each.value) for each in wanted]
        allowed = [gender for gender in genders if brief.allows(GENDER, gender)]
        if any(each.comparison == "=" for each in wanted):
            allowed = allowed[:1]
        return self.any_of(allowed) if allowed else ""

    def text(self, key: str) -> str:
        if key == NAME:
            names = self._name_lists_for_gender() or self._name_lists()
            return self.name_from(self.any_of(names)) if names else ""
        if key == "type":
            part = self.base_template or self.archetype
            return part.name if part else ""
        if self._is_child() and (key.startswith("snap.") or key in self._sentences):
            return ""
        if key.startswith("snap.") and self.brief.wordless:
            return ""
        if key.startswith("snap."):
            attribute = key.removeprefix("snap.")
            snaps = self.pack.attributes[attribute].snaps_for(self.draft.pips(attribute))
            return self._line(snaps, key)
        if key not in self._sentences:
            return super().text(key)
        own, common = self._sentences[key]
        # Finding the archetype can use a random number, so it is done even without words.
        archetypal = self._archetype_line(key, own)
        if self.brief.wordless:
            return ""
        first = archetypal or self._line(own, key)
        second = self.position.pick(common, f"{key}, continued") if common else ""
        return f"{first} {second}".strip()

    def _is_child(self) -> bool:
        """Whether it is too young for the pack's sentences. Some species grow up sooner."""
        age = self.draft.measurements.get("age")
        return age is not None and age.value < min(GROWN_UP, self.species.age[0])

    def template_in_rotation(self, templates: Sequence[str]) -> str:
        """The batch's next template. It goes through them in the same order on every pass."""
        return BatchPosition(self.brief.run, self.brief.serial % len(templates)).pick(
            templates, "template"
        )

    def _line(self, lines: Sequence[str], table: str) -> str:
        """This character's line. Each template gets every line before it gets any twice."""
        if not lines:
            return ""
        run, serial = self.position
        shift = serial // lcm(len(lines), len(self.plan.templates) or 1)
        return BatchPosition(run, (serial + shift) % len(lines)).pick(lines, table)

    @cached_property
    def _sentences(self) -> Mapping[str, tuple[Sequence[str], Sequence[str]]]:
        """For each written part, the lists that give its first sentence and its second."""
        template, species, colour = self.base_template, self.species, self.pack.colour
        return {
            "description": (species.looks, colour.manners),
            "background": (template.backgrounds if template else (), species.arrivals),
            "personality": (template.personalities if template else (), colour.flaws),
            "objectives": (template.objectives if template else (), colour.hopes),
            "quote": (template.quotes if template else (), ()),
            "connections": (colour.connections, ()),
        }

    def _archetype_line(self, key: str, own: Sequence[str]) -> str:
        """Now and then, a line of the archetype's in place of one of the template's `own`."""
        if key not in ("personality", "quote") or not self.archetype:
            return ""
        lines = self.archetype.quotes if key == "quote" else self.archetype.personalities
        blanks = [""] * BLANK_ARCHETYPE_LINES if own else []
        return self._line([*lines, *blanks], f"{key} of an archetype")

    def number(self, key: str, low: int, high: int) -> int | None:
        """An age, height or weight: a usual one, or the nearest that the requirements allow."""
        species, random = self.species, self.brief.rng.random
        # How far up the usual range it is. The mean of two draws favours the middle.
        share = (random() + random()) / 2
        allowed = self.brief.allowed(MEASUREMENT_FACTS[key][0])
        if key != "age" and allowed == ANY and self._is_child():
            # The pack's heights and weights are those of adults.
            return None
        if key == "age":
            least, most = self._ages(high)
        elif key == "height":
            least, most = next(
                (n.height for n in self._name_lists_for_gender() if n.height), species.height
            )
        else:
            least, most = species.weight
            short, tall = species.height
            height = self.draft.measurements.get("height")
            stature = (height.value - short) / (tall - short + 1) if height else 0
            # Weight mostly follows height, and is partly random.
            share = 0.6 * min(max(stature, 0), 1) + 0.4 * share
        number = round(least + share * (most - least))
        if allowed.allows(number):
            return number
        nearest = min(max(number, allowed.low), allowed.high)
        near = allowed.within(max(nearest - NEAR_A_LIMIT, low), min(nearest + NEAR_A_LIMIT, high))
        return self.any_of(near or [number])

    def _ages(self, oldest: int) -> tuple[int, int]:
        """The least and the most: as the player's words have it, or else the usual ones."""
        grown_up, aged = self.species.age
        least, most = self.species.age
        if self.base_template and self.base_template.age:
            least, most = self.base_template.age
        if (told := self.brief.age) is None:
            return least, most
        years = told.years(youngest=least - EARLY_START)
        first, last = years[0], years[-1]
        if told.relative and aged > HUMAN_SPAN[-1]:
            # For a long-lived species, "old" or "young" is scaled to its own span of life.
            stretch = (aged - grown_up) / len(HUMAN_SPAN)
            first = grown_up + round(stretch * (told.least - HUMAN_SPAN[0]))
            last = grown_up + round(stretch * (told.most - HUMAN_SPAN[0]))
        # Every template is an adult's, in its dice and in its build.
        return min(max(first, GROWN_UP), oldest), min(max(last, GROWN_UP), oldest)

    def _name_lists(self) -> list[NameList]:
        names = self.pack.names
        return [names[key] for key in self.species.names or names]

    def _name_lists_for_gender(self) -> list[NameList]:
        spellings = (self.draft.gender, usual_gender(self.draft.gender))
        lists = self._name_lists()
        return [names for names in lists if any(find(each, names.bearers) for each in spellings)]
