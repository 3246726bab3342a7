"""What the Play tab and the Encounter page show of an attack: before it, during it and after."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from rollsheet.core import attack as rules
from rollsheet.core import limits
from rollsheet.core.attack_rules import HIT, Attack
from rollsheet.core.errors import BadInput
from rollsheet.core.items import EquipmentRow
from rollsheet.core.pack import Gear
from rollsheet.core.play import Check
from rollsheet.core.words import counted, listed
from rollsheet.editor import attacking
from rollsheet.editor.accounts import (
    DEFENCES,
    STAGES,
    Known,
    Knows,
    attack_title,
    knows_all,
    wounds_in_words,
)
from rollsheet.editor.for_players import players_know
from rollsheet.editor.healing import Patient
from rollsheet.editor.script import DefenceAsked, WaitingAttack
from rollsheet.editor.targets import Target, roll_to_hit, targets
from rollsheet.editor.turns import Participant, Turns
from rollsheet.editor.typed_input import read_number
from rollsheet.web.faces import most_sides
from rollsheet.web.visit import Visit

AT, FROM = "at.", "from."
"""Field prefixes: `at.KEY` puts a combatant in a blast, and `from.KEY` is their distance."""
_MOST_ACTIONS = 5
_ACTIONS = {str(number): str(number) for number in range(1, _MOST_ACTIONS + 1)}
_FOR_DAMAGE = "-damage"


def knowledge(visit: Visit) -> Knows:
    """How much this visitor knows of each fighter."""
    return knows_all if visit.referee else players_know


def attack_in(fields: Mapping[str, str], attacker: str, weapon: str) -> Attack:
    """The attack that a form describes."""
    keys = [fields["at"]] if fields.get("at") else []
    keys += [name.removeprefix(AT) for name in fields if name.startswith(AT) and fields[name]]
    metres = {key: read_number(fields.get(FROM + key) or "0", "metres") for key in keys}
    burst = fields.get("burst") or "1"
    actions = read_number(fields.get("actions") or "1", "actions", _MOST_ACTIONS)
    return Attack(
        attacker=attacker,
        weapon=weapon,
        targets=tuple(keys),
        burst=read_number(burst.removesuffix(_FOR_DAMAGE), "burst", limits.BURST),
        burst_for_damage=burst.endswith(_FOR_DAMAGE),
        actions=max(actions, 1),
        modifier=read_number(fields.get("modifier") or "0", "modifier"),
        from_blast={key: each for key, each in metres.items() if each > 0},
    )


class Aiming(NamedTuple):
    """A weapon that is picked in a fight, with its targets. With a `refusal`, there is no `check`.

    `bursts`, `zones` and `actions` are the options of their lists, by value.
    """

    weapon: EquipmentRow
    check: Check | None
    refusal: str
    likely: Sequence[Target]
    others: Sequence[Target]
    bursts: Mapping[str, str]
    zones: Mapping[str, str]
    actions: Mapping[str, str]
    aim_label: str

    @property
    def anyone_may_defend(self) -> bool:
        """Whether a likely target's chance would change if they dodged, parried or blocked."""
        return any(each.may_defend for each in self.likely)

    @classmethod
    def of(
        cls,
        visit: Visit,
        now: Turns,
        who: Participant,
        weapon: EquipmentRow,
        fields: Mapping[str, str],
    ) -> "Aiming":
        """The targets and chances of a weapon. `fields` say how the attack is to be made."""
        play, gear = rules.rules_of(who.fighter), weapon.item.gear
        assert gear is not None
        check, refusal, found = None, "", []
        try:
            attack = attack_in(fields, who.key, weapon.key)
            rules.untargeted_exchange(now.fight, attack)
            if gear.blast:
                found = targets(now, _with_distances(attack, fields), knowledge(visit))
            else:
                found = targets(now, attack, knowledge(visit))
            check = roll_to_hit(now, attack)
        except BadInput as error:
            refusal = error.cause if error.place == who.name else str(error)
        most_aim = play.most_aim() if play.is_shot(weapon.item) else 0
        return cls(
            weapon=weapon,
            check=check,
            refusal=refusal,
            likely=[each for each in found if each.is_likely and check],
            others=[each for each in found if not each.is_likely and not each.refusal],
            bursts=_bursts(gear, play.bursts_can_add_damage),
            zones=_zones(play.blast_zones(gear)) if gear.blast else {},
            actions=_ACTIONS if play.counts_actions else {},
            aim_label=_aim_label(who, most_aim),
        )


def _aim_label(who: Participant, most_aim: int) -> str:
    """The words on the Aim button, or nothing if aiming would not help."""
    if who.is_out or who.stance.aim >= most_aim:
        return ""
    return "Aim more" if who.stance.aim else "Aim"


def _with_distances(attack: Attack, fields: Mapping[str, str]) -> Attack:
    """The attack with every typed distance, so that unticked targets show the right chance."""
    typed = {name.removeprefix(FROM): fields[name] for name in fields if name.startswith(FROM)}
    return attack._replace(from_blast={k: read_number(m, "metres") for k, m in typed.items()})


def _bursts(gear: Gear, can_add_damage: bool) -> dict[str, str]:
    options = {}
    for size in gear.bursts:
        if can_add_damage:
            options[str(size)] = f"{size}, to hit"
            options[f"{size}{_FOR_DAMAGE}"] = f"{size}, for damage"
        else:
            options[str(size)] = counted(size, "round")
    return {"1": "One shot", **options} if options else {}


def _zones(ends: Sequence[int]) -> dict[str, str]:
    return {str(end): f"within {end:,} m" for end in ends}


class Option(NamedTuple):
    """One answer to an attack, and the `chance` of being hit after it, if the reader may know."""

    id: str
    label: str
    words: str = ""
    chance: Fraction | None = None


class Defender(NamedTuple):
    """Someone who is asked. `points` is the most that they could spend against a wound.

    `stake` is the wound that they take if they spend none, once that is known.
    """

    key: str
    name: str
    options: Sequence[Option]
    points: int
    stake: str


class Question(NamedTuple):
    """What an attack waits for, as far as this reader can give it. `dice` says which to roll."""

    id: str
    title: str
    defenders: Sequence[Defender]
    dice: str
    sides: int
    waits_for: str


def question(visit: Visit, own: str = "") -> Question | None:
    """What a waiting attack asks of this visitor. `own` is the key of a player's combatant."""
    if (waiting := attacking.waiting_now(visit.workshop.fight)) is None:
        return None
    before, attack, knows = waiting.before, waiting.attack, knowledge(visit)
    if not visit.referee and own not in (attack.attacker, *attack.targets):
        return None
    asked = [each for each in waiting.defenders if visit.referee or each.key == own]
    dice, sides = "", 0
    if waiting.dice and (visit.referee or waiting.dice.stage.roller == own):
        stage, sides = waiting.dice.stage, waiting.dice.dice.sides
        label = STAGES[stage.kind]
        if stage.kind == HIT and len(waiting.trial.struck[0].shots) > 1:
            label += f", shot {stage.number + 1}"
        dice = f"{before.participant(stage.roller).name} rolls {waiting.dice.dice}: {label.lower()}"
    if not (asked or dice or visit.referee or own == attack.attacker):
        return None
    attacker = before.participant(attack.attacker)
    aimed_at = [before.participant(key) for key in attack.targets]
    weapon = waiting.trial.struck[0].exchange.weapon.name
    defenders = [before.participant(each.key) for each in waiting.defenders]
    names = [each.name for each in defenders if knows(each)]
    title = attack_title(attack, weapon, attacker, aimed_at, knows)
    if waiting.obstacle:
        change = f"you to change something, or to call it off ({waiting.obstacle})"
        return Question(waiting.id, title, [], "", 0, change if visit.referee else "the referee")
    return Question(
        id=waiting.id,
        title=title,
        defenders=[_defender(waiting, each, knows(attacker)) for each in asked],
        dice=dice,
        sides=sides,
        waits_for=listed(names) or "the dice",
    )


def _defender(waiting: WaitingAttack, asked: DefenceAsked, attacker: Known) -> Defender:
    struck = next(each for each in waiting.trial.struck if each.exchange.key == asked.key)
    exchange, play = struck.exchange, struck.exchange.target
    attacks = rules.rules_of(waiting.before.fight.fighter(waiting.attack.attacker))
    name = waiting.before.participant(asked.key).name
    if waiting.is_overtaken:
        go_on = Option("", "Go on", "Things have changed, and there is nothing left to choose")
        return Defender(asked.key, name, [go_on], 0, "")
    if not asked.options:
        stake = wounds_in_words(play, struck.after)
        return Defender(asked.key, name, [], play.points_in_hand(), stake)
    options, has_a_warning = [], False
    for defence in (*asked.options, ""):
        met = exchange._replace(defence=defence)
        chance = attacks.chance_to_hit(met) if attacker == Known.SHEET else None
        if defence:
            words = play.defence_in_words(defence, exchange)
            if warning := play.defence_warning(defence, exchange):
                words, has_a_warning = f"{words}. {warning}", True
            options.append(Option(defence, DEFENCES[defence], words, chance))
        else:
            options.append(Option("", "No defence", "Keep your actions", chance))
    if has_a_warning:
        # Defending may do more harm than good, so "No defence" comes first.
        options.insert(0, options.pop())
    return Defender(asked.key, name, options, play.points_in_hand(), "")


class FirstAid(NamedTuple):
    """Those who are hurt, each with a roll to treat them or the reason that there is none."""

    patients: Sequence[Patient]

    @property
    def treatable_names(self) -> list[str]:
        """The names of those who can be treated now."""
        return [each.name for each in self.patients if each.check]

    @property
    def sides(self) -> int:
        """The sides of the die that first aid is rolled with."""
        check = next((each.check for each in self.patients if each.check), None)
        return most_sides([check.roll]) if check and check.roll else 0


class FollowUps(NamedTuple):
    """What can still be done about the latest attack, which is the roll `roll_id` in the log.

    `overrulable` has the key and name of each target.
    """

    roll_id: str
    offers: Sequence[attacking.RollOffer]
    overrulable: Sequence[tuple[str, str]]


def follow_ups(visit: Visit, own: str = "", now: Turns | None = None) -> FollowUps | None:
    """What can follow the latest attack. A player gets only their `own` combatant's offers.

    `now` is the fight, if the caller has read it already.
    """
    made = visit.workshop.fight.latest
    if made is None or visit.workshop.fight.waiting:
        return None
    offers = list(attacking.offers(made))
    if not visit.referee:
        offers = [o for o in offers if o.change == attacking.POINT and o.stage.roller == own]
        return FollowUps(made.roll_id, offers, [])
    keys = attacking.overrulable(made, now or visit.workshop.fight.now())
    aimed_at = [(key, made.before.participant(key).name) for key in keys]
    return FollowUps(made.roll_id, offers, aimed_at)
