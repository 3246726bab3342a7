"""What a game says about attacks: the steps that it fills in, and the records that they pass on.

`core/attack.py` takes the steps in order. They deal in numbers, except those under "In words".
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from rollsheet.core.character import Entry
from rollsheet.core.dice import Dice, Faces
from rollsheet.core.forecasting import Body, Strike, Tactics
from rollsheet.core.pack import Gear
from rollsheet.core.play import Check, Draft, Play
from rollsheet.core.sheet import Item, Part, total
from rollsheet.core.stance import DEFAULT_STANCE, Stance
from rollsheet.core.state import Wounds
from rollsheet.core.throws import Throw

UNARMED = "unarmed"
"""The key of bare hands, the weapon that everybody has."""

DEFENCE, HIT, DAMAGE, PLACE = "defence", "hit", "damage", "place"
RESIST, SHOCK, MINUTES, DIVE, POINT = "resist", "shock", "minutes", "dive", "point"
"""The kinds of `Stage`. `DIVE` is what a dodge takes off a blast."""

COMPLICATION, DROP = "complication", "drop"
RULINGS = {COMPLICATION: "Add a complication", DROP: "Drop the wild die and the highest other"}
"""What the referee can make of a wild die's 1."""

Rules = TypeVar("Rules", bound="AttackRules[Any]")


class Attack(NamedTuple):
    """An attack as it is declared. It names fighters and the weapon's row by their keys.

    `burst` is how many rounds are fired, and `actions` how many the attacker takes in this round.
    `from_blast` has the distance in metres of each target who is not at the centre of a blast.
    """

    attacker: str
    weapon: str
    targets: tuple[str, ...] = ()
    burst: int = 1
    burst_for_damage: bool = False
    actions: int = 1
    modifier: int = 0
    from_blast: Mapping[str, int] = {}


class Exchange(NamedTuple, Generic[Rules]):
    """An attack against one of its targets, whose key is `key`.

    `stance` is the attacker's stance, and `guard` the target's. With no `metres`, a shot is at the
    weapon's first range. `defence` is the target's chosen defence, and `defended` their roll for
    it.
    """

    attack: Attack
    weapon: Item
    gear: Gear
    stance: Stance
    key: str
    target: Rules
    guard: Stance = DEFAULT_STANCE
    metres: int | None = None
    has_turn_to_spend: bool = True
    defence: str = ""
    defended: "Rolled | None" = None

    @property
    def from_blast(self) -> int:
        """How many metres the target is from the centre of a blast."""
        return self.attack.from_blast.get(self.key, 0)


class Stage(NamedTuple):
    """One roll of an attack: whose it is, and of what kind.

    `number` tells apart the shots of a burst, and `about` the targets of a blast.
    """

    roller: str
    kind: str
    number: int = 0
    about: str = ""

    def for_a_point(self, number: int) -> "Stage":
        """The die that a character point adds to this roll."""
        return Stage(self.roller, POINT, number, self.kind)


class Rolled(NamedTuple):
    """One roll of an attack. `working` adds up to its total, and `against` to what it needed.

    `is_opposed` says that what it needed includes a value of the target's. `points` are the
    character points spent on it. In a game that rolls under, a total up to `outstanding` is an
    outstanding success.
    """

    stage: Stage
    faces: Faces
    working: Sequence[Part]
    against: Sequence[Part] = ()
    success: bool | None = None
    margin: int = 0
    is_opposed: bool = False
    points: int = 0
    takes_a_point: bool = False
    takes_a_ruling: bool = False
    outstanding: int | None = None

    @property
    def total(self) -> int:
        """The sum of the working."""
        return total(self.working)


class Defended(NamedTuple):
    """A defender's stance afterwards, any roll, and whether it took their next turn."""

    guard: Stance
    roll: Rolled | None = None
    costs_a_turn: bool = False


class Harm(NamedTuple):
    """The damage of one hit.

    `changes` are what armour and the like add or take off. `through` is what is left to wound, or
    None if nothing is. `where` is the place that it lands on, and `is_covered` says that cover was
    in the way.
    """

    rolls: Sequence[Rolled]
    changes: Sequence[Part]
    through: int | None
    where: str = ""
    is_covered: bool = False


class Chances(NamedTuple):
    """The exact chance to hit, and to put the target out of the fight. No points are counted."""

    hit: Fraction
    drop: Fraction


class AttackInputs:
    """Where an attack gets its dice, and the decisions of the players and the referee.

    This base class asks nobody: defenders do as their game advises, and no points are spent. It
    remembers each stage's dice in `thrown`, so an attack that is run again gets the same faces.
    """

    def __init__(self, throw: Throw) -> None:
        self._throw = throw
        self.thrown: dict[Stage, list[Faces]] = {}

    def dice(self, stage: Stage) -> Throw:
        """The `Throw` for one stage. It repeats any faces that the stage has had before."""
        earlier = iter(tuple(self.thrown.get(stage, ())))

        def throw(dice: Dice) -> Faces:
            faces = next(earlier, None)
            if faces is None:
                faces = self.fresh(stage, dice)
                self.thrown.setdefault(stage, []).append(faces)
            return faces

        return throw

    def fresh(self, stage: Stage, dice: Dice) -> Faces:
        """Throws dice for the first time."""
        return self._throw(dice)

    def defence(self, exchange: Exchange[Any], options: Sequence[str]) -> str:
        """The defence that the target chooses from these options, or "" for none."""
        usual: str = exchange.target.usual_defence(exchange)
        return usual

    def points(self, stage: Stage) -> int:
        """How many character points go on a roll, whatever it shows."""
        return 0

    def points_against_a_wound(self, key: str) -> int:
        """The most character points that a defender spends, one by one, while a hit still
        wounds."""
        return 0

    def ruling(self, stage: Stage) -> str:
        """The referee's ruling on a wild die's 1, or ""."""
        return ""

    def overruled_hit(self, key: str) -> bool | None:
        """Whether this target is hit, if the referee has said."""
        return None

    def overruled_damage(self, key: str) -> int | None:
        """What gets through to this target, if the referee has said."""
        return None


class AttackRules(Play[Draft]):
    """The `Play` of a game with rules for attacks. `core.attack.resolve` calls its steps in order.

    The defender's steps are called on the target's rules, and the attacker's on the attacker's. A
    game must fill in each method that raises `NotImplementedError`.

    A traveller's bare hands do one die of damage:

    >>> import rollsheet
    >>> play = rollsheet.roll("traveller", seed=1).play()
    >>> isinstance(play, AttackRules), play.unarmed().gear.damage
    (True, '1D6')
    """

    rolls_under: ClassVar[bool] = False
    """Whether a roll succeeds at or under what it needs."""
    adds_effect: ClassVar[bool] = False
    """Whether the margin of a hit adds to its damage."""
    sheets_aim: ClassVar[int] = 0
    """The actions of aiming that a weapon's accuracy on the sheet assumes."""
    counts_actions: ClassVar[bool] = False
    """Whether it matters how many actions one takes in a round."""
    bursts_can_add_damage: ClassVar[bool] = False
    """Whether a burst adds either to the attack or to its damage, as the attacker says."""
    tactics: ClassVar[Tactics]
    """How its people fight in a forecast."""

    @property
    def body(self) -> Body:
        """Its rules for wounds."""
        raise NotImplementedError

    def is_dying(self) -> bool:
        """Whether its wounds will kill it, unless it is helped."""
        return False

    # What there is to choose from

    def unarmed(self) -> Item:
        """Bare hands, as a weapon."""
        raise NotImplementedError

    def parrying_with(self) -> list[Item]:
        """All that the character could parry with: melee weapons, natural ones and bare hands."""
        held = [item for item, gear in self.carried() if gear.damage]
        held += [row.item for row in self.equipment.natural]
        return [*(item for item in held if not self.is_shot(item)), self.unarmed()]

    def most_aim(self) -> int:
        """How many actions of aiming count."""
        return 0

    def blast_zones(self, gear: Gear) -> Sequence[int]:
        """The far end of each ring of a blast, in metres."""
        return [gear.blast]

    def point_cost(self, points: int) -> Entry:
        """The ledger's entry for character points that went on a roll."""
        raise NotImplementedError

    def points_in_hand(self) -> int:
        """The character points that could go on a roll to resist a wound."""
        return 0

    # The defender's steps

    def defences(self, exchange: Exchange[Any]) -> Sequence[str]:
        """The defences that the character can make against this attack, best first."""
        return ()

    def usual_defence(self, exchange: Exchange[Any]) -> str:
        """The defence that an NPC chooses, or ""."""
        return ""

    def defend(self, exchange: Exchange[Any], inputs: AttackInputs) -> Defended:
        """Makes the exchange's `defence`."""
        raise NotImplementedError

    def suffer(
        self, exchange: Exchange[Any], harm: Harm, number: int, inputs: AttackInputs
    ) -> tuple[Wounds, Sequence[Rolled]]:
        """The character's wounds after a hit, and any rolls that the wound called for."""
        raise NotImplementedError

    # The attacker's steps

    def require_able(self, exchange: Exchange[Self]) -> None:
        """Raises `Refusal` if the rules allow no such attack, as at too long a range."""
        raise NotImplementedError

    def shots(self, attack: Attack) -> int:
        """How many rolls to hit the attack makes."""
        return 1

    def strike(self, exchange: Exchange[Self]) -> Strike:
        """The attack as bare numbers, for the forecast. Any defence has been made."""
        raise NotImplementedError

    def roll_to_hit(self, exchange: Exchange[Self], number: int, inputs: AttackInputs) -> Rolled:
        """The roll for the shot with this number, from 0."""
        raise NotImplementedError

    def roll_damage(self, exchange: Exchange[Self], hit: Rolled, inputs: AttackInputs) -> Harm:
        """The damage of a hit, against the target's armour and toughness."""
        raise NotImplementedError

    def chance_to_hit(self, exchange: Exchange[Self]) -> Fraction:
        """The chance of at least one hit, before the exchange's `defence` is rolled."""
        raise NotImplementedError

    def chance_to_drop(self, exchange: Exchange[Self]) -> Fraction:
        """The chance that the attack puts the target out of the fight."""
        raise NotImplementedError

    # In words

    def explain(self, exchange: Exchange[Self]) -> Check:
        """The roll to hit, with its reasons. It tells nothing of the target but their cover."""
        raise NotImplementedError

    def defence_in_words(self, defence: str, exchange: Exchange[Any]) -> str:
        """What one of its defences does, and costs."""
        raise NotImplementedError

    def defence_warning(self, defence: str, exchange: Exchange[Any]) -> str:
        """Why a defence may be worse than none, or "". It must not reveal the attacker's dice."""
        return ""

    def defence_summary(self) -> str:
        """The character's usual defence in a few words, such as `Dodge 4D`."""
        return ""

    def cover_in_words(self, exchange: Exchange[Self]) -> str:
        """What the target's cover does beyond the chance to hit, if anything."""
        return ""


def without_zeros(*parts: Part) -> list[Part]:
    """These parts of a sum, leaving out any that is zero."""
    return [part for part in parts if part[1]]
