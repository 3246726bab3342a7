"""Who a rolled character is to be, to suit the order and whatever a player has begun."""

from collections.abc import Mapping
from typing import NamedTuple

from rollsheet.core.game import Brief
from rollsheet.core.names import find, fold, names_of
from rollsheet.games.dcs.model import CHILDHOOD_YEARS, OWN_LIFE, Archetype, DcsPack

SHARES = (1.0, 0.9, 0.8, 0.7)
"""Of the best score, for a concept's abilities in order."""
COMMON_SHARE = 0.6


class Calling(NamedTuple):
    """`abilities` gives each a share of the best score. `starts_at` is the last period's age."""

    concept: str
    background: str
    usual_age: int
    starts_at: int
    aptitudes: Mapping[str, int]
    abilities: Mapping[str, float]


def pick_calling(pack: DcsPack, brief: Brief) -> Calling:
    """The background comes first unless something hints at an archetype, so that each appears."""
    rng, backgrounds = brief.rng, _open_backgrounds(pack, brief)
    if "archetype" in brief.settings:
        archetypes = [pack.archetypes[str(brief.settings["archetype"])]]
    else:
        archetypes = list(pack.archetypes.values())
    hints = _Hints(pack, brief)
    if not hints and len(archetypes) > 1:
        backgrounds = [rng.choice(backgrounds)]
    suited = [a for a in archetypes if not a.backgrounds or set(a.backgrounds) & set(backgrounds)]
    if not suited and ("archetype" in brief.settings or backgrounds == [OWN_LIFE]):
        suited = archetypes
    if not suited:
        return _calling(pack, rng.choice(backgrounds), None, "", brief)
    pairs = [(each, concept) for each in suited for concept in each.concepts or [""]]
    archetype, concept = max(pairs, key=lambda pair: hints.fit(*pair) + rng.random())
    usual = [key for key in archetype.backgrounds if key in backgrounds]
    return _calling(pack, rng.choice(usual or backgrounds), archetype, concept, brief)


def _open_backgrounds(pack: DcsPack, brief: Brief) -> list[str]:
    names = names_of(pack.lives)
    if "background" in brief.answers and (given := find(str(brief.answers["background"]), names)):
        return [given]
    if any(key.startswith(f"period.{OWN_LIFE}.") for key in brief.answers):
        return [OWN_LIFE]
    return [k for k in pack.backgrounds if brief.allows("background", names[k])] or [OWN_LIFE]


def _calling(
    pack: DcsPack, background: str, archetype: Archetype | None, concept: str, brief: Brief
) -> Calling:
    *earlier, last = pack.stretches[background]
    # With no concept, the character lives by what the last period teaches.
    chief = archetype.concepts[concept] if archetype and concept else last.period.teaches
    abilities: dict[str, float] = {}
    for subject in (*chief, *(archetype.abilities if archetype else ())):
        if members := pack.members.get(subject):
            leading = subject in chief and len(abilities) < len(SHARES)
            share = SHARES[len(abilities)] if leading else COMMON_SHARE
            abilities.setdefault(brief.rng.choice(members), share)
    if concept and not (chief and chief[0] in pack.members):
        concept = ""
    starts_at = CHILDHOOD_YEARS + sum(each.period.years for each in earlier)
    aptitudes = archetype.aptitudes if archetype else {}
    return Calling(concept, background, pack.lives[background].age, starts_at, aptitudes, abilities)


class _Hints:
    """What a player has answered and a referee has required."""

    def __init__(self, pack: DcsPack, brief: Brief) -> None:
        self.pack = pack
        self.concept = fold(str(brief.answers.get("concept", "")))
        self.scores: dict[str, int] = {}
        for key, answer in brief.answers.items():
            if key.startswith(("abilities.", "aptitudes")) and isinstance(answer, Mapping):
                self.scores |= {row: n for row, n in answer.items() if isinstance(n, int)}
        self.shunned: list[str] = []
        for measure, comparison, value in brief.requirements:
            trait = pack.by_path.get(fold(measure.key)) or find(measure.key, pack.headings)
            if measure.key == "concept" and comparison == "=":
                self.concept = fold(str(value))
            elif trait and isinstance(value, int) and comparison in (">=", "="):
                self.scores[trait] = value
            elif trait and comparison == "<=":
                self.shunned.append(trait)

    def __bool__(self) -> bool:
        return bool(self.concept or self.scores or self.shunned)

    def fit(self, archetype: Archetype, concept: str) -> float:
        """How well a calling agrees. A difference under 1 is left to chance."""
        if not self:
            return 0
        chief = archetype.concepts.get(concept, ())
        common = [key for each in archetype.abilities for key in self.pack.members.get(each, ())]
        fit = -2.0 * sum(key in chief for key in self.shunned)
        for trait, score in self.scores.items():
            if trait in self.pack.aptitudes:
                fit -= abs(archetype.aptitudes.get(trait, 10) - score) / 4
            else:
                fit += score * (0.3 if trait in chief else 0.1 if trait in common else 0)
        names = [fold(name) for name in (concept, archetype.name) if name]
        return fit + 100 * sum(name in self.concept for name in names)
