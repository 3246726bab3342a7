"""The written parts of a rolled character, put together from the pack's sentences."""

import zlib
from collections.abc import Sequence

from rollsheet.core.game import Policy
from rollsheet.core.names import find
from rollsheet.games.stargate.draft import Hero
from rollsheet.games.stargate.model import Archetype, NameList, Template
from rollsheet.games.stargate.sheet import MEASUREMENT_FACTS


class Portrait:
    """Keeps name, gender, build and past in step with the template and species."""

    def __init__(
        self, policy: Policy[Hero], template: Template | None, archetype: Archetype | None
    ) -> None:
        self.policy = policy
        self.brief = policy.brief
        self.hero = policy.draft
        self.template = template
        self.archetype = archetype
        assert policy.draft.species
        self.species = policy.draft.species

    def text(self, key: str) -> str:
        """The answer to one of the text questions."""
        colour = self.hero.pack.colour
        species, template, archetype = self.species, self.template, self.archetype
        match key:
            case "type":
                return template.name if template else archetype.name if archetype else ""
            case "name":
                lists = self._kindred() or self._name_lists()
                return self.policy.name_from(self.policy.any_of(lists)) if lists else ""
            case "gender":
                return self._gender()
            case "description":
                return self._one_of_each(species.looks, colour.manners)
            case "background":
                return self._one_of_each(template.backgrounds if template else (), species.arrivals)
            case "personality":
                lines = [
                    line for part in (template, archetype) if part for line in part.personalities
                ]
                return self._one_of_each(lines, colour.flaws)
            case "objectives":
                return self._one_of_each(template.objectives if template else (), colour.hopes)
            case "quote":
                lines = [line for part in (template, archetype) if part for line in part.quotes]
                return self._one_of_each(lines)
            case "connections":
                return self._one_of_each(colour.connections)
        return self._snap(key.removeprefix("snap.")) if key.startswith("snap.") else ""

    def number(self, key: str, low: int, high: int) -> int | None:
        """An age, height or weight: a usual one, or the nearest that the requirements allow."""
        species, template, random = self.species, self.template, self.brief.rng.random
        share = (random() + random()) / 2
        if key == "age":
            least, most = (template and template.age) or species.age
        elif key == "height":
            least, most = next((n.height for n in self._kindred() if n.height), species.height)
        else:
            least, most = species.weight
            short, tall = species.height
            stature = (self.hero.measurements.get("height", short) - short) / (tall - short + 1)
            share = 0.6 * min(max(stature, 0), 1) + 0.4 * share
        number, fact = round(least + share * (most - least)), MEASUREMENT_FACTS[key][0]
        if self.brief.allows(fact, number):
            return number
        low, high = self.brief.floors().get(fact, low), self.brief.ceilings().get(fact, high)
        nearest = min(max(number, low), high)
        near = range(max(nearest - 5, low, 1), min(nearest + 5, high) + 1)
        return self.policy.any_of([n for n in near if self.brief.allows(fact, n)] or [number])

    def _name_lists(self) -> list[NameList]:
        names = self.hero.pack.names
        return [names[key] for key in self.species.names or names]

    def _kindred(self) -> list[NameList]:
        return [names for names in self._name_lists() if find(self.hero.gender, names.genders)]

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
        return self.policy.any_of(allowed) if allowed else ""

    def _snap(self, attribute: str) -> str:
        snaps, pips = self.hero.pack.attributes[attribute].snaps, self.hero.pips(attribute)
        reached = [rating for rating in snaps if rating <= pips]
        return self._one_of_each(snaps[max(reached)]) if reached else ""

    def _one_of_each(self, *lists: Sequence[str]) -> str:
        return " ".join([self._dealt(lines) for lines in lists if lines])

    def _dealt(self, lines: Sequence[str]) -> str:
        """Deals the lines round a run like cards, so that a crew's members seldom share one."""
        deal, place = divmod(self.brief.serial, len(lines))
        cut = zlib.crc32(f"{self.brief.run} {deal} {lines[0]}".encode())
        return lines[(cut + place) % len(lines)]
