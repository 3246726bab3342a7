"""What the Play tab and the Encounter page show of one character, and the roll that is picked."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import urlencode

from rollsheet.core.attack import arsenal, weapon_in_hand, weapon_named
from rollsheet.core.attack_rules import AttackRules
from rollsheet.core.checks import usual_choices
from rollsheet.core.errors import BadInput
from rollsheet.core.items import EquipmentRow
from rollsheet.core.play import Play, Task
from rollsheet.core.sheet import SPECIAL_ABILITIES, Item, Stat
from rollsheet.core.typed_gear import statistics_as_typed
from rollsheet.editor import playing, rolls
from rollsheet.editor.gear import fault_in_row
from rollsheet.editor.roll_log import Roll
from rollsheet.editor.rolls import Actor, Ready
from rollsheet.editor.turns import Participant, Turns
from rollsheet.referee.search import Search
from rollsheet.web.attack_panel import Aiming
from rollsheet.web.fight_rows import stance_in_words
from rollsheet.web.view import View
from rollsheet.web.visit import Visit

_MOST_FOUND = 40


class Level(NamedTuple):
    """A difficulty, with the chance that the roll would have at it."""

    id: str
    name: str
    chance: Fraction | None


class Arm(NamedTuple):
    """A row of weapons with its roll to hit, and its damage and whatever else it does."""

    row: EquipmentRow
    to_hit: str
    does: str
    is_picked: bool


class Skill(NamedTuple):
    """A skill to press, with those that hang from it, such as its specializations."""

    stat: Stat
    name: str
    narrower: list["Skill"]


class Panel:
    """A character at the table, and the roll that is picked. The templates know it as `p`.

    In a fight it is the `fighter`, and a weapon that is picked is `aiming` at the others. With
    `armed`, so is the weapon in its hand while nothing is picked.
    """

    def __init__(
        self,
        visit: Visit,
        view: View,
        actor: Actor,
        *,
        secret: bool = False,
        fight: tuple[Turns, Participant] | None = None,
        armed: bool = False,
    ) -> None:
        self.visit, self.view, self.actor = visit, view, actor
        self.fighter = fight[1] if fight else None
        self._metres = fight[0].fight.metres if fight else None
        self.stance = stance_in_words(fight[1], fight[0].fight) if fight else []
        """What it is doing in the fight, in words."""
        self.play = self.fighter.play if self.fighter and visit.referee else actor.opened.play()
        self.sheet = actor.opened.sheet
        self.secret = is_secret(visit, default=secret)
        self.has_attacks = isinstance(self.play, AttackRules)
        self.ready: Ready | None = None
        self.aiming: Aiming | None = None
        self.refusal = ""
        try:
            if fight and (weapon := self._aimed(fight[1], armed)):
                self.aiming = Aiming.of(visit, *fight, weapon, view.tuning)
            elif view.picked:
                self.ready = ready(visit, actor)
        except BadInput as error:
            self.refusal = str(error)

    def _aimed(self, fighter: Participant, armed: bool) -> EquipmentRow | None:
        picked = self.view.picked
        if not isinstance(self.play, AttackRules):
            return None
        if armed and not picked and not fighter.is_out:
            return weapon_in_hand(self.play, fighter.combatant.weapon)
        if set(picked) != {"weapon"}:
            return None
        weapon = weapon_named(self.play, picked["weapon"])
        return weapon if weapon.is_weapon else None

    @cached_property
    def idle(self) -> Collection[str]:
        """The controls that would make no difference to the roll, and so are not shown."""
        return self.play.idle_controls(self.ready.task) if self.ready else ()

    @cached_property
    def levels(self) -> list[Level]:
        """The game's difficulties, if this roll goes by one."""
        if not self.ready or not self.ready.task.trait or "difficulty" in self.idle:
            return []
        task = self.ready.task
        return [
            Level(key, name, self.play.check(task._replace(difficulty=key)).chance)
            for key, name in self.play.difficulties().items()
        ]

    @property
    def families(self) -> list[tuple[str, list[Skill]]]:
        """The skills on the sheet that the search finds, under the title of each family."""
        found = []
        for family in self.sheet.families():
            tops: dict[tuple[str, ...], Skill] = {}
            for stat in family.skills:
                if not self._finds(stat.key):
                    continue
                if top := tops.get(stat.path[:2]):
                    top.narrower.append(Skill(stat, stat.name, []))
                else:
                    above = stat.path[1:-1] if family.attribute else ()
                    tops[stat.path] = Skill(stat, " › ".join([*above, stat.name]), [])
            if tops:
                found.append((family.title, list(tops.values())))
        return found

    @property
    def untrained(self) -> list[tuple[str, str]]:
        """The id and path of each skill that the search finds and the sheet lacks."""
        if "find" not in self.view.rest:
            return []
        held = {stat.id for stat in self.sheet.stats()}
        known = self.actor.opened.now.traits().items()
        return [(k, path) for k, path in known if k not in held and self._finds(path)][:_MOST_FOUND]

    @property
    def used(self) -> list[str]:
        """The skills that are marked as used."""
        return list(self.play.record.used)

    @cached_property
    def markable(self) -> dict[str, str]:
        """The name of each skill on the sheet, and of any other that is marked, by id."""
        known = self.actor.opened.now.traits()
        held = {skill.id: skill.name for skill in self.sheet.skills}
        return held | {each: known.get(each, each) for each in self.used if each not in held}

    @property
    def own_conditions(self) -> list[str]:
        """The conditions that the table gave, and can end."""
        return list(self.play.record.conditions)

    @property
    def round_matters(self) -> bool:
        """Whether ending a round could change anything. In a fight, rounds end by themselves."""
        ended = playing.EndRound().change(self.play) if self.play.state else None
        return not self.fighter and ended is not None and ended.state != self.play.state

    def made(self, roll: Roll) -> bool:
        """Whether a roll is this character's, and of what is picked if anything is."""
        if roll.account and self.ready:
            return False
        if not self.ready or not self.actor.made(roll):
            return self.actor.made(roll)
        was, now = roll.task, self.ready.task
        return was is not None and (was.name, was.weapon) == (now.name, now.weapon)

    def can_roll(self, trait: str) -> bool:
        """Whether the rules let an attribute be rolled now."""
        return not self._is_dead and can_be_rolled(self.play, trait)

    @property
    def weapons(self) -> list[Arm]:
        """The rows of equipment that do damage, and bare hands where the game has a rule."""
        play, stance = self.play, self.fighter.stance if self.fighter else None
        arms = []
        for row in arsenal(play) if isinstance(play, AttackRules) else play.equipment.weapons:
            assert row.item.gear is not None
            damage = row.item.gear.damage.removesuffix("+0D")
            does = ", ".join([f"damage {damage}", *row.item.gear.traits(), *row.item.gear.extras()])
            arms.append(
                Arm(row, play.to_hit(row.item, stance, self._metres), does, self._is_picked(row))
            )
        return arms

    @property
    def abilities(self) -> Sequence[Item]:
        """The natural armour and the powers of its species or its kind."""
        return self.play.sheet.listed(SPECIAL_ABILITIES)

    def _is_picked(self, row: EquipmentRow) -> bool:
        picked = self.aiming or self.ready
        if picked is None or (weapon := picked.weapon) is None:
            return self.view.picked.get("weapon") == row.key
        return weapon.id == row.id and row.first <= weapon.first < row.first + row.lot.quantity

    def fault(self, row: EquipmentRow) -> str:
        """Which figure of an item does nothing here, if any."""
        return fault_in_row(self.actor.opened.now, row)

    def way_to_catalogue(self, row: EquipmentRow) -> str:
        """The form that adds an item to the catalogue, for the referee, unless it is there."""
        opened = self.actor.opened
        if not self.visit.referee or row.id in opened.now.rules.pack.extras.equipment:
            return ""
        query = {"game": opened.character.game, "table": "equipment", "item": row.key}
        query["from"] = self.visit.handle(opened)
        return self.visit.url(f"/homebrew/entry?{urlencode(query, errors='replace')}")

    def figures_as_typed(self, row: EquipmentRow) -> dict[str, str]:
        """What the boxes that edit an item start with."""
        return statistics_as_typed(self.actor.opened.now, row.item.gear)

    @cached_property
    def _is_dead(self) -> bool:
        return self.play.is_dead()

    def _finds(self, path: str) -> bool:
        return self._search.has_words([path])

    @cached_property
    def _search(self) -> Search:
        return Search(self.visit.text("find"))


def is_secret(visit: Visit, *, default: bool) -> bool:
    """Whether the Secret box is ticked. Before its form has been sent, that is the `default`."""
    if typed := visit.text("secret"):
        return typed == "1"
    return default


def can_be_rolled(play: Play[Any], trait: str) -> bool:
    """Whether the rules have a roll for an attribute, as the character stands."""
    task = Task(trait, trait, play.usual_difficulty())
    try:
        play.check(task._replace(choices=usual_choices(play.variations(task), {})))
    except BadInput:
        return False
    return True


def ready(visit: Visit, actor: Actor) -> Ready:
    """The roll that the page's fields describe."""
    if visit.text("only") == "initiative":
        return rolls.ready_initiative(actor.opened)
    if visit.text("only") == "damage":
        return rolls.ready_damage(actor.opened, visit.text("weapon"))
    return rolls.ready(
        actor.opened,
        visit.text("trait"),
        visit.text("weapon"),
        visit.text("target", visit.text("difficulty")),
        visit.text("modifier"),
        visit.prefixed("choice."),
        actor.stance,
        as_an_attack=True,
    )
