"""What the Play tab and the Encounter page show of one character, and the roll that is picked."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from rollsheet.core.attack import arsenal, weapon_in_hand, weapon_named
from rollsheet.core.attack_rules import AttackRules
from rollsheet.core.checks import usual_choices
from rollsheet.core.errors import BadInput
from rollsheet.core.items import EquipmentRow
from rollsheet.core.pack import Described, Gear
from rollsheet.core.play import Play, Task, Variation
from rollsheet.core.sheet import SPECIAL_ABILITIES, Item, Stat, Track
from rollsheet.editor import playing, rolls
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


class Rounds(NamedTuple):
    """What a weapon's Reload button says. `in_words` is for a screen reader."""

    left: int
    most: int | None
    caption: str
    in_words: str


class WeaponRow(NamedTuple):
    """A weapon with its roll to hit, and its damage and whatever else it `does`."""

    row: EquipmentRow
    to_hit: str
    does: str
    rounds: Rounds | None
    is_picked: bool


class Counter(NamedTuple):
    """A counter that is moved by hand. One that the game itself lists cannot be removed."""

    track: Track
    can_remove: bool


class Skill(NamedTuple):
    """A skill to press, with its specialisations or other narrower skills."""

    stat: Stat
    name: str
    narrower: list["Skill"]


class Panel:
    """A character at the table, and the roll that is picked.

    In a fight the character is the `fighter`, and picking a weapon lists its targets in `aiming`.
    With `armed`, the weapon in hand is aimed even while nothing is picked.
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
        self.fighter: Participant | None = None
        self._metres: int | None = None
        self.stance: list[str] = []
        """What it is doing in the fight, in words."""
        if fight:
            now, self.fighter = fight
            self._metres = now.fight.metres
            self.stance = stance_in_words(self.fighter, now.fight)
        self.play = self.fighter.play if self.fighter and visit.referee else actor.opened.play()
        self.sheet = actor.opened.sheet
        self.secret = is_secret(visit, default=secret)
        self.has_attacks = isinstance(self.play, AttackRules)
        self.ready: Ready | None = None
        self.aiming: Aiming | None = None
        self.refusal = ""
        self._usual_roll: Ready | None = None
        """While the picked roll is refused, the same roll with nothing chosen or typed."""
        try:
            if fight and self.fighter and (weapon := self._aimed(self.fighter, armed)):
                self.aiming = Aiming.of(visit, *fight, weapon, view.tuning)
            elif view.picked:
                self.ready = ready(visit, actor)
        except BadInput as error:
            self.refusal = str(error)
            # The controls stay, or whatever was chosen in them would be lost by the next press.
            if not visit.text("only"):
                with suppress(BadInput):
                    trait, weapon_key = visit.text("trait"), visit.text("weapon")
                    self._usual_roll = rolls.ready(
                        actor.opened, trait, weapon_key, as_an_attack=True
                    )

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
    def picked_trait(self) -> str | None:
        """The id of the attribute or skill that is picked, unless it is rolled for a weapon."""
        return self.ready.task.trait if self.ready and not self.ready.task.weapon else None

    @property
    def chance(self) -> Fraction | None:
        """The chance that the picked roll succeeds, if it has one."""
        return self.ready.check.chance if self.ready else None

    @property
    def variations(self) -> dict[str, Variation]:
        """The choices that would make a difference to the picked roll."""
        made = self.ready or self._usual_roll
        offered = made.variations if made else {}
        return {key: each for key, each in offered.items() if key not in self.idle}

    @property
    def choices(self) -> Mapping[str, str]:
        """The option that is picked in each of the `variations`."""
        if self._usual_roll:
            return {**self._usual_roll.task.choices, **self.visit.prefixed("choice.")}
        return self.ready.task.choices if self.ready else {}

    @property
    def difficulty(self) -> str | int | None:
        """The id of the level that is picked, or the number to beat."""
        if self._usual_roll:
            return self.visit.text("difficulty") or self._usual_roll.task.difficulty
        return self.ready.task.difficulty if self.ready else None

    @property
    def target_label(self) -> str:
        """The label of the box for a number to beat."""
        return "Own target" if self.play.difficulties() else "Difficulty"

    @cached_property
    def damage_only(self) -> str:
        """A link that rolls the picked weapon's damage with no roll to hit; or nothing."""
        weapon = ""
        if self.ready is None:
            if self.view.picked.get("only") != "damage":
                weapon = self.view.picked.get("weapon", "")
        elif self.ready.weapon and self.ready.task.trait:
            weapon = self.ready.weapon.key
        return self.view.link(weapon=weapon, only="damage") if weapon else ""

    @cached_property
    def levels(self) -> list[Level]:
        """The game's difficulties, if this roll goes by one."""
        if self._usual_roll and self._usual_roll.task.trait:
            return [Level(key, name, None) for key, name in self.play.difficulties().items()]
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
        """The id and name of each skill that the search finds and the sheet lacks."""
        if "find" not in self.view.rest:
            return []
        held = {stat.id for stat in self.sheet.stats()}
        known = self.actor.opened.now.traits().items()
        found = [(key, path) for key, path in known if key not in held and self._finds(path)]
        return [(key, path.replace("/", " › ")) for key, path in found[:_MOST_FOUND]]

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
    def conditions_to_add(self) -> list[Described]:
        """The conditions that the game lists, and this character has not got."""
        listed = self.play.pack.extras.conditions.values()
        return [each for each in listed if each.name not in self.play.record.conditions]

    @property
    def counters(self) -> list[Counter]:
        """The tracks that the table moves by hand."""
        of_the_game = self.play.pack.extras.counters
        tracks = [each for each in self.sheet.tracks if each.counter]
        return [Counter(each, can_remove=each.counter not in of_the_game) for each in tracks]

    @property
    def facts_at_hand(self) -> list[Stat]:
        """The values that the game wants in sight during play, such as points to spend."""
        return [stat for stat in self.sheet.facts if stat.key in self.play.at_hand]

    @property
    def most_points_to_resist(self) -> int:
        """The most points that its standing answer to an attack can spend against a wound."""
        if self.fighter is None or not isinstance(self.play, AttackRules):
            return 0
        if self.fighter.combatant.standing_answer == "ask":
            return 0
        return max(self.play.points_in_hand(), self.fighter.combatant.points)

    @property
    def hurt_by(self) -> str:
        """What to type as the amount of a wound, as the end of a sentence."""
        words = self.play.hurt_by.rstrip(".")
        return words[:1].lower() + words[1:]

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

    @cached_property
    def weapons(self) -> list[WeaponRow]:
        """The rows of equipment that do damage, and bare hands where the game has a rule."""
        if isinstance(self.play, AttackRules):
            return [self._weapon_row(row) for row in arsenal(self.play)]
        return [self._weapon_row(row) for row in self.play.equipment.weapons]

    def _weapon_row(self, row: EquipmentRow) -> WeaponRow:
        gear = row.item.gear
        assert gear is not None
        if row.lot.put_down:
            to_hit, does = "", "put down"
        else:
            stance = self.fighter.stance if self.fighter else None
            to_hit = self.play.to_hit(row.item, stance, self._metres)
            damage = gear.damage.removesuffix("+0D")
            does = ", ".join([f"damage {damage}", *gear.traits(), *gear.extras()])
        return WeaponRow(row, to_hit, does, _rounds(row, gear), self._is_picked(row))

    @property
    def abilities(self) -> Sequence[Item]:
        """The natural armour and the powers of its species or its kind."""
        return self.play.sheet.listed(SPECIAL_ABILITIES)

    def _is_picked(self, row: EquipmentRow) -> bool:
        picked = self.aiming or self.ready
        if picked is None or (weapon := picked.weapon) is None:
            return self.view.picked.get("weapon") == row.key
        return weapon.id == row.id and row.first <= weapon.first < row.first + row.lot.quantity

    @cached_property
    def _is_dead(self) -> bool:
        return self.play.is_dead()

    def _finds(self, path: str) -> bool:
        return self._search.has_words([path])

    @cached_property
    def _search(self) -> Search:
        return Search(self.visit.text("find"))


def _rounds(row: EquipmentRow, gear: Gear) -> Rounds | None:
    if row.rounds_left is None:
        return None
    in_words = f"{row.label}: {row.rounds_left} of {gear.shots} rounds left"
    if not gear.is_refilled:
        return Rounds(row.rounds_left, gear.shots, "left", in_words)
    caption = "Reload" if row.can_reload else "rounds"
    return Rounds(row.rounds_left, gear.shots, caption, f"Reload {in_words}")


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
