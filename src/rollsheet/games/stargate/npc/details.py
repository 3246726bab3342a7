"""Who a rolled character is: its part in the team, and details from the pack's sentences."""

import zlib
from collections.abc import Mapping, Sequence
from functools import cached_property

from rollsheet.core.game import Brief, Policy
from rollsheet.core.names import find
from rollsheet.games.stargate.draft import Hero
from rollsheet.games.stargate.model import Archetype, NameList, Species, Template
from rollsheet.games.stargate.npc.orders import order_of
from rollsheet.games.stargate.sheet import MEASUREMENT_FACTS


class DetailsPolicy(Policy[Hero]):
    """Keeps name, gender, build and past in step with the template and species."""

    def __init__(self, draft: Hero, brief: Brief) -> None:
        super().__init__(draft, brief)
        self.pack, self.tree, self.order = draft.pack, draft.tree, order_of(brief)

    @cached_property
    def species(self) -> Species:
        """The character's, which is settled before any detail is asked."""
        return self.pack.species[self.draft.species_id]

    @cached_property
    def model(self) -> Template | None:
        """The character's template, or the stock one of its species that a custom one is like."""
        if self.draft.template:
            return self.draft.template
        pack, wanted = self.pack, self.brief.settings.get("archetype")
        kin = {k: t.skills for k, t in pack.templates.items() if t.species == self.draft.species_id}
        hints = [*self._hints(), *(pack.archetypes[str(wanted)].skills if wanted else ())]
        return pack.templates[self._closest(kin, hints)] if kin else None

    @cached_property
    def archetype(self) -> Archetype | None:
        """The one that was set, or else the model's that best suits what has been begun."""
        archetypes = self.pack.archetypes
        if wanted := self.brief.settings.get("archetype"):
            return archetypes[str(wanted)]
        keys = self.model.archetypes if self.model else archetypes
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
        shared = {key: sum([s in skills for s in begun]) for key, skills in skill_lists.items()}
        most = max(shared.values())
        return self.any_of([key for key, count in shared.items() if count == most])

    @cached_property
    def _sentences(self) -> Mapping[str, Sequence[Sequence[str]]]:
        """For each written part, the lists that each give it a sentence."""
        template, colour = self.model, self.pack.colour
        parts = [part for part in (template, self.archetype) if part]
        return {
            "type": [[part.name for part in parts[:1]]],
            "description": [self.species.looks, colour.manners],
            "background": [template.backgrounds if template else (), self.species.arrivals],
            "personality": [[line for part in parts for line in part.personalities], colour.flaws],
            "objectives": [template.objectives if template else (), colour.hopes],
            "quote": [[line for part in parts for line in part.quotes]],
            "connections": [colour.connections],
        }

    def text(self, key: str) -> str:
        lists = self._sentences.get(key, ())
        if key == "name":
            names = self._kindred() or self._name_lists()
            return self.name_from(self.any_of(names)) if names else ""
        if key == "gender":
            return self._gender()
        if key.startswith("snap."):
            lists = [self._snaps(key.removeprefix("snap."))]
        return " ".join([self._dealt(lines) for lines in lists if lines])

    def number(self, key: str, low: int, high: int) -> int | None:
        """An age, height or weight: a usual one, or the nearest that the requirements allow."""
        species, template, random = self.species, self.model, self.brief.rng.random
        share = (random() + random()) / 2
        if key == "age":
            least, most = (template and template.age) or species.age
        elif key == "height":
            least, most = next((n.height for n in self._kindred() if n.height), species.height)
        else:
            least, most = species.weight
            short, tall = species.height
            height = self.draft.measurements.get("height")
            stature = (height.value - short) / (tall - short + 1) if height else 0
            share = 0.6 * min(max(stature, 0), 1) + 0.4 * share
        number = round(least + share * (most - least))
        allowed = self.brief.allowed(MEASUREMENT_FACTS[key][0])
        if allowed.allows(number):
            return number
        nearest = min(max(number, allowed.low), allowed.high)
        near = allowed.within(max(nearest - 5, low), min(nearest + 5, high))
        return self.any_of(near or [number])

    def _name_lists(self) -> list[NameList]:
        names = self.pack.names
        return [names[key] for key in self.species.names or names]

    def _kindred(self) -> list[NameList]:
        return [names for names in self._name_lists() if find(self.draft.gender, names.genders)]

    def _gender(self) -> str:
        wanted = [each for each in self.brief.requirements if each.measure.key == "gender"]
        # A name that was given says nothing sure of its bearer's gender.
        if "name" in self.brief.answers and not wanted:
            return ""
        genders = [gender for names in self._name_lists() for gender in names.genders]
        genders += [str(each.value) for each in wanted]
        allowed = [gender for gender in genders if self.brief.allows("gender", gender)]
        if any(each.comparison == "=" for each in wanted):
            allowed = allowed[:1]
        return self.any_of(allowed) if allowed else ""

    def _snaps(self, attribute: str) -> Sequence[str]:
        snaps, pips = self.pack.attributes[attribute].snaps, self.draft.pips(attribute)
        reached = [rating for rating in snaps if rating <= pips]
        return snaps[max(reached)] if reached else ()

    def _dealt(self, lines: Sequence[str]) -> str:
        """Deals the lines round a run like cards, so that a crew's members seldom share one."""
        deal, place = divmod(self.brief.serial, len(lines))
        cut = zlib.crc32(f"{self.brief.run} {deal} {lines[0]}".encode())
        return lines[(cut + place) % len(lines)]
