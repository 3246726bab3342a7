"""An Exemplar character under construction, and then in play."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from rollsheet.core.errors import Refusal
from rollsheet.core.game import Rules
from rollsheet.core.names import fold, is_name, tidy
from rollsheet.core.pack import Described
from rollsheet.core.questions import Values
from rollsheet.core.sheet import Budget, Part, total
from rollsheet.games.exemplar.build import Build
from rollsheet.games.exemplar.model import ExemplarPack
from rollsheet.games.exemplar.traits import ADVANTAGES, Trait

ADVANTAGE = f"{ADVANTAGES}/"
"""What starts an advantage's id among the ratings."""
ADVANTAGES_TITLE = "Advantages"
DISADVANTAGES_TITLE = "Disadvantages"
POCKET_MONEY = 20


class Pick(NamedTuple):
    """An advantage with its points, or a disadvantage with its seriousness.

    `gains` is the part of `value` that came in play.
    """

    name: str
    blurb: str
    value: int
    listed: bool
    gains: tuple[Part, ...] = ()


class Hero:
    """`costs` is as at creation. `gains` holds the levels that came later, by source.

    `earned` and `paid` are general experience; `bonus` is what is left of each tier's own.
    `paid` and `bonus_paid` are keyed by the path of what was bought. `lost` is the penalties.
    """

    def __init__(self, rules: Rules[ExemplarPack]) -> None:
        self.rules = rules
        self.concept = ""
        self.budget = rules.number("budget")
        self.build = Build(rules)
        self.advantages: dict[str, Pick] = {}
        self.disadvantages: dict[str, Pick] = {}
        self.points = Budget("Points", self.budget, 0)
        self.equipment: list[str] = []
        self.money = POCKET_MONEY

        self.gains: dict[Trait, Counter[str]] = {}
        self.earned: dict[str, int] = {}
        self.paid: Counter[str] = Counter()
        self.paid_in_all = 0
        self.lost = 0
        self.bonus: dict[Trait, int] = {}
        self.bonus_paid: Counter[str] = Counter()

    @property
    def kept(self) -> int:
        """The points left over from creation."""
        return max(self.points.left, 0)

    @property
    def experience(self) -> int:
        """What can be spent on anything now."""
        return self.kept + sum(self.earned.values()) - self.lost - self.paid_in_all

    def rated(self, values: Values) -> tuple[Build, dict[str, Pick]]:
        """The build and advantages that these ratings would give. What has no place is left out."""
        build = Build(self.rules)
        for dialect in self.build.tongues:
            build.speak(build.tree.at(dialect.id))
        advantages = {}
        # A parent's own entry settles its spelling, so shorter paths go first.
        for path in sorted(values, key=lambda path: path.count("/")):
            if path not in build.tree.listed and fold(path).startswith(ADVANTAGE):
                advantages[path.partition("/")[2]] = values[path]
                continue
            try:
                build.set(build.tree.at(path), values[path])
            except Refusal:
                continue
        return build, picks(self.rules.pack.advantages, advantages)

    def priced(self, build: Build, advantages: Mapping[str, Pick]) -> Budget:
        """This character's points, spent on these."""
        working: list[Part] = [(trait.path, cost) for trait, cost in build.costs().items()]
        taken = [pick for pick in advantages.values() if pick.value > 0]
        working += [(f"{ADVANTAGES_TITLE}/{pick.name}", pick.value) for pick in taken]
        return Budget("Points", self.budget, total(working), working=working)


def picks(listed: Mapping[str, Described], values: Values) -> dict[str, Pick]:
    """What was taken from an open list, by id: the pack's entries, then the player's own."""
    if not values:
        return {}
    keys = {key: key for key in values if key in listed}
    if len(keys) < len(values):
        spelt = {fold(text): key for key, each in listed.items() for text in (each.name, key)}
        names = [typed for typed in values if is_name(tidy(typed))]
        keys = {spelt.setdefault(fold(typed), tidy(typed)): typed for typed in names}
    taken = {
        key: Pick(each.name, each.blurb, values[keys[key]], True)
        for key, each in listed.items()
        if key in keys
    }
    own = sorted(key for key in keys if key not in listed)
    return taken | {key: Pick(key, "", values[keys[key]], False) for key in own}


def on_offer(listed: Mapping[str, Described], taken: Mapping[str, Pick]) -> dict[str, Pick]:
    """All of an open list, taken or not."""
    return {key: Pick(each.name, each.blurb, 0, True) for key, each in listed.items()} | dict(taken)
