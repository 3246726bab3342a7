"""Stargate in play: tasks, range, damage, wounds and initiative."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from typing import Self

from rollsheet.core import limits
from rollsheet.core.dice import die_code
from rollsheet.core.die_code_odds import chance_against
from rollsheet.core.errors import Refusal
from rollsheet.core.names import find, unknown
from rollsheet.core.pack import Gear
from rollsheet.core.play import Change, Check, Hit, Outcome, Play, Task, Variation, named
from rollsheet.core.sheet import PIPS, Item, Part, Stat, Track, show_sum, total
from rollsheet.core.stance import Stance
from rollsheet.core.state import Wounds
from rollsheet.core.throws import Throw
from rollsheet.core.words import counted, listed
from rollsheet.games.stargate.creation import out_of_reach
from rollsheet.games.stargate.draft import DIE, Hero, Trait
from rollsheet.games.stargate.model import StargatePack
from rollsheet.games.stargate.options import WILD_DIE
from rollsheet.games.stargate.play_model import OwnGear
from rollsheet.games.stargate.pool import Pool
from rollsheet.games.stargate.wounds import (
    DEAD,
    INCAPACITATED,
    KNOCK_OUT,
    LEVEL,
    LEVELS,
    MORTALLY_WOUNDED,
    STABLE,
    STUN,
    STUN_ROUNDS,
    UNHURT,
    WOUNDED_TWICE,
    StargateBody,
    at_level,
    level_in,
    with_less_stun,
)

HEALTH, STUNNED, KNOCKED_OUT, NOT_DYING = "Health", "Stunned", "Knocked out", "Stable"
MOST_ACTIONS = 5


class StargatePlay(Play[Hero]):
    """A die code is rolled whole, less any dice for wounds and further actions."""

    pack: StargatePack
    at_hand = ("character_points",)
    disabling = (KNOCKED_OUT, *LEVELS[INCAPACITATED:])
    fatal = (LEVELS[DEAD],)
    unused_statistics = ("covers",)
    needs_a_skill = True
    damage_example = "4D+2"
    hurt_by = "damage less the roll to resist it"
    names_its_wounds = True

    @property
    def body(self) -> StargateBody:
        """The rules for wounds, as numbers."""
        return StargateBody(self.pack)

    def difficulties(self) -> Mapping[str, str]:
        levels = sorted(self.pack.difficulties.items(), key=lambda level: level[1].number)
        return {key: level.name for key, level in levels}

    def variations(self, task: Task) -> Mapping[str, Variation]:
        actions = {str(n): str(n) for n in range(1, MOST_ACTIONS + 1)}
        found = {"actions": Variation("Actions this round", actions)}
        if task.weapon and (bands := self._bands(task.weapon)):
            found["range"] = Variation("Range", {"none": "Go by the difficulty", **bands})
        if task.trait == self.pack.rolls.resist:
            found["for"] = Variation("Rolled for", {"task": "A task", "resist": "Resisting damage"})
        return found

    def idle_controls(self, task: Task) -> Collection[str]:
        if task.choices.get("range") in self.pack.ranges:
            return ["difficulty", "target"]
        return super().idle_controls(task)

    def check(self, task: Task) -> Check:
        """The total must reach the difficulty."""
        pool, reasons = self._pool_for(task)
        return pool.check(reasons)

    def chance_to_beat(self, task: Task, rival: Self, rivals_task: Task) -> Fraction:
        """The higher total wins. The chance counts every run of sixes on both wild dice."""
        (ours, _), (theirs, _) = self._pool_for(task), rival._pool_for(rivals_task)
        lead = 1 + theirs.modifier - ours.modifier
        return chance_against(ours.pips, theirs.pips, ours.wild, lead)

    def _pool_for(self, task: Task) -> tuple[Pool, list[str]]:
        """A task's dice, and the reasons for them."""
        stat = self._rolled_for(task)
        difficulty, reasons = self._difficulty(task)
        resisting = task.choices.get("for") == "resist"
        if resisting:
            parts = self._resistance()
        elif self.level >= INCAPACITATED:
            raise Refusal(f"is {LEVELS[self.level].lower()}, and cannot act", self.sheet.title)
        elif self.number(KNOCK_OUT):
            raise Refusal("is knocked out, and cannot act", self.sheet.title)
        else:
            parts = self._dice_for(stat, task.stance, int(task.choices.get("actions", 1)))
        if stat.id != task.trait:
            reasons.insert(0, f"{task.name} is rolled as {stat.name}")
        if task.modifier:
            reasons.append(f"Modifier {task.modifier:+}")

        takes_more_points = resisting or self._is_specialization_or_dodge(task, stat)
        pool = self._pool(task.name, parts)._replace(
            modifier=task.modifier,
            difficulty=difficulty,
            points=self._most_points(takes_more_points),
        )
        return pool, [*in_words(parts), *reasons]

    def _dice_for(self, stat: Stat, stance: Stance, declared: int = 1) -> list[Part]:
        """Ruling: a round's actions are those taken or declared, with each dodge and parry."""
        parts = [self._dice_of(stat), *self._hindrances()]
        actions = max(declared, stance.declared, stance.attacks + 1) + stance.defences
        if actions > 1:
            parts.append((f"{actions} actions", -self.pack.rolls.action_penalty * (actions - 1)))
        return parts

    def _most_points(self, takes_more_points: bool) -> int:
        """How many character points can go on a roll. Some rolls, such as a dodge, take more."""
        rules = self.pack.rolls
        in_hand = points.rating if (points := self.stat("character_points")) else 0
        return min(rules.most_points_at_best if takes_more_points else rules.most_points, in_hand)

    def skill_for(self, weapon: Item) -> str:
        """A weapon's specialization, for one who has it; or else its skill."""
        gear = weapon.gear
        if not isinstance(gear, OwnGear) or not gear.skill:
            return super().skill_for(weapon)
        skill = self.pack.skill_ids.get(gear.skill, gear.skill)
        if gear.specialization:
            trait = self.draft.tree.follow(f"{skill}/{gear.specialization}", self.draft.own)
            if trait and self.stat(trait.id):
                return trait.id
        return skill

    def damage(self, weapon: Item, attack: Outcome | None = None) -> Check:
        """A weapon's own dice, with an attribute's for a blow. Wounds take nothing off."""
        parts = self._damage_dice(weapon)
        pool = self._pool(f"{weapon.name}: damage", parts)._replace(is_damage=True)
        return pool.check(in_words(parts))

    def _damage_dice(self, weapon: Item) -> list[Part]:
        if not (isinstance(weapon.gear, OwnGear) and weapon.gear.code):
            raise Refusal("its damage is no die code, such as 4D+2 or Muscle+1D", weapon.name)
        attribute, pips = weapon.gear.code
        parts = [(weapon.name, pips)]
        if attribute:
            if not (stat := self._die_code_called(attribute)):
                raise Refusal(f"its damage adds {attribute}, which the sheet lacks", weapon.name)
            parts.insert(0, self._dice_of(stat))
        return parts

    def gear_fault(self, gear: Gear) -> str:
        if gear.protection and not gear.armour:
            return f"protection is a die code such as 1D+1, not {gear.protection!r}"
        if gear.piercing and not gear.pierces:
            return f"piercing is a die code such as 1D, not {gear.piercing!r}"
        blow = gear.difficulty if isinstance(gear, OwnGear) else None
        if blow and not find(blow, self.difficulties()):
            return f"it has an {unknown(blow, self.difficulties().values(), 'difficulty')}"
        code = gear.code if isinstance(gear, OwnGear) else None
        if code is None and any(map(str.isdigit, gear.damage)):
            return f"damage is a die code such as 4D+2 or Muscle+1D, not {gear.damage!r}"
        if code and code.adds and not self._die_code_called(code.adds):
            return f"damage adds {code.adds}, which the sheet lacks"
        if code and code.pips // DIE > limits.DICE:
            return f"damage is at most {limits.DICE}D"
        bands = [band.name.lower() for band in self.pack.ranges.values() if not band.under]
        if len(gear.ranges) > len(bands):
            return f"ranges are at most {len(bands)}: {listed(bands)}"
        return ""

    def resist(self, hit: Hit, throw: Throw) -> tuple[Hit, str]:
        """Damage less the roll of Muscle and armour. Below zero it does nothing; zero stuns."""
        parts = self._resistance()
        rolled = self._pool("Resisting", parts).roll(throw).total
        words = f"{hit.amount} damage less {rolled}, from {show_sum(parts, PIPS) or 'no dice'}."
        if not self.pack.rolls.resist:
            words += " The pack names no attribute to resist with: set resist under [rolls]."
        return hit._replace(amount=hit.amount - rolled), words

    def hurt(self, amount: int, where: str, throw: Throw) -> Change:
        bands, wounds = self.pack.wounds, self.body.after(self.state, (amount, ""), False, throw)
        if self.level == DEAD:
            return Change(wounds, "Already dead.")
        if amount < bands.stunned:
            return Change(wounds, "No harm done.")
        if amount < bands.wounded:
            words = f"{STUNNED}: {die_code(-bands.stun_penalty)} to the end of the next round."
            return Change(wounds, words)
        level = level_in(wounds)
        if level >= INCAPACITATED:
            return Change(wounds, f"{LEVELS[level]}.")
        penalty = die_code(-bands.wound_penalty * level)
        return Change(wounds, f"{LEVELS[level]}: {penalty} to rolls.")

    def heal(self, amount: int | None, where: str) -> Change:
        """Takes back so many steps of the track, and ends a stun."""
        if amount == 0 or not any(map(self.number, (LEVEL, STUN, KNOCK_OUT))):
            return Change(self.state, "Nothing is healed.")
        level = UNHURT if amount is None else max(self.level - amount, UNHURT)
        marks = at_level(level) | {STUN: 0, KNOCK_OUT: 0}
        return Change(self.with_numbers(marks), f"Now {LEVELS[level].lower()}.")

    def end_fight(self) -> Change:
        """Ruling: stuns end with the fight."""
        state = self.with_numbers({STUN: 0, KNOCK_OUT: 0})
        return Change(state, "No longer stunned." if state != self.state else "")

    def initiative(self) -> Check | None:
        """A roll of Savvy."""
        if not (stat := self.stat(self.pack.rolls.initiative or "")):
            return None
        parts = [self._dice_of(stat), *self._hindrances()]
        return self._pool("Initiative", parts).check(in_words(parts))

    def end_round(self) -> Change:
        state = with_less_stun(self.state)
        is_over = self.number(STUN) and STUN not in state
        return Change(state, "No longer stunned." if is_over else "")

    @property
    def level(self) -> int:
        """How badly wounded: a place in `LEVELS`."""
        return level_in(self.state)

    def tracks(self) -> Sequence[Track]:
        level = self.level
        return [Track(HEALTH, DEAD - level, DEAD, LEVELS[level].lower() if level else "")]

    def wounds_of(self, lost: Mapping[str, int], states: Sequence[str]) -> Wounds:
        marks = at_level(min(lost.get(HEALTH, 0), DEAD))
        if find(STUNNED, states):
            marks[STUN] = STUN_ROUNDS
        if find(NOT_DYING, states):
            marks[STABLE] = 1
        return self.with_numbers(marks)

    def states(self) -> Sequence[str]:
        if not self.state:
            return []
        held = {
            STUNNED: self.number(STUN),
            KNOCKED_OUT: self.number(KNOCK_OUT),
            LEVELS[self.level]: self.level,
            NOT_DYING: self.level == MORTALLY_WOUNDED and self.number(STABLE),
        }
        return [name for name, is_so in held.items() if is_so]

    def penalties(self) -> Sequence[str]:
        if self.level >= INCAPACITATED:
            return [f"{LEVELS[self.level]}: cannot act"]
        if minutes := self.number(KNOCK_OUT):
            return [f"{KNOCKED_OUT} for {counted(minutes, 'minute')}: cannot act"]
        return [f"{cause}: {die_code(pips)} to rolls" for cause, pips in self._hindrances()]

    def _die_code_called(self, name: str) -> Stat | None:
        stat = named(self.sheet, name)
        return stat if stat and stat.unit == PIPS else None

    def _hindrances(self) -> list[Part]:
        """The pips that a stun and wounds take off rolls."""
        rules, parts = self.pack.wounds, []
        if rules.stun_penalty and self.number(STUN):
            parts.append((STUNNED, -rules.stun_penalty))
        if lost := rules.wound_penalty * min(self.level, WOUNDED_TWICE):
            parts.append((LEVELS[self.level], -lost))
        return parts

    def _resistance(self, pierced: int = 0) -> list[Part]:
        """Muscle and armour. Wounds and actions take nothing off."""
        muscle = self.stat(self.pack.rolls.resist or "")
        armour = [(item.name, gear.armour) for item, gear in self.armour()]
        if ignored := min(pierced, total(armour)):
            armour.append(("pierced", -ignored))
        return [self._dice_of(muscle), *armour] if muscle else armour

    def _rolled_for(self, task: Task) -> Stat:
        """The stat to roll. A trait that is not held uses its parent, but a plus skill must be
        held."""
        held = self.stat(task.trait)
        if (plus_skill := self._plus_skill(task.trait)) and not (held and held.rating):
            reason = out_of_reach(self.draft, plus_skill)
            cause = "cannot be used until it is learnt"
            raise Refusal(f"{cause}, which {reason}" if reason else cause, task.name)
        steps = task.trait.split("/")
        for end in range(len(steps), 0, -1):
            stat = self.stat("/".join(steps[:end]))
            if stat and stat.unit == PIPS and stat.value is not None:
                return stat
        raise Refusal("has no die code to roll", task.name)

    def _plus_skill(self, trait_id: str) -> Trait | None:
        trait = self.draft.tree.traits.get(trait_id)
        return trait if trait and trait.kind == "plus skill" else None

    def _is_specialization_or_dodge(self, task: Task, rolled: Stat) -> bool:
        """Such a roll takes more character points. A plus skill is neither, even under Dodge."""
        if self._plus_skill(task.trait):
            return False
        is_specialization = len(rolled.id.split("/")) == 3
        return is_specialization or task.trait.split("/")[1:2] == [self.pack.rolls.dodge]

    def _difficulty(self, task: Task) -> tuple[int | None, list[str]]:
        """The number to reach, and where it comes from. A range takes the place of any other."""
        band = self.pack.ranges.get(task.choices.get("range", ""))
        key = band.difficulty if band else task.difficulty
        if not isinstance(key, str):
            return key, []
        level = self.pack.difficulties[key]
        source = f"{band.name} range is {level.name}" if band else level.name
        return level.number, [f"{source}: {level.number} or more"]

    def _bands(self, weapon: Item) -> dict[str, str]:
        """A label for each of the weapon's range bands, by id."""
        if not (weapon.gear and weapon.gear.ranges):
            return {}
        ends, bands = list(weapon.gear.ranges), {}
        for key, band in self.pack.ranges.items():
            if band.under:
                bands[key] = f"{band.name} (under {band.under:,} m)"
            elif ends:
                bands[key] = f"{band.name} (to {ends.pop(0):,} m)"
        return bands

    def _pool(self, title: str, parts: Sequence[Part]) -> Pool:
        """Penalties can take every die, but leave the pips."""
        pips, wild = total(parts), self.draft.rules.flag(WILD_DIE.name)
        if pips // DIE > limits.DICE:
            raise Refusal(f"a roll has at most {limits.DICE} dice", title)
        if pips < 0:
            _, before_penalties = parts[0]
            pips = max(before_penalties, 0) % DIE
        return Pool(title, pips, wild, referee=self.pack.creation.referee)

    @staticmethod
    def _dice_of(stat: Stat) -> Part:
        return stat.name, stat.value if isinstance(stat.value, int) else 0


def in_words(parts: Sequence[Part]) -> list[str]:
    """Each part of a die code in words."""
    return [f"{source} {die_code(pips)}" for source, pips in parts]
