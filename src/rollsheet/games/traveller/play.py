"""Traveller in play: tasks, damage, wounds, initiative and load."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from rollsheet.core.dice import TWO_D6
from rollsheet.core.errors import Refusal
from rollsheet.core.extras import kilograms
from rollsheet.core.names import fold
from rollsheet.core.odds import at_least
from rollsheet.core.pack import Gear
from rollsheet.core.play import (
    Change,
    Check,
    Hit,
    Load,
    Outcome,
    Play,
    Task,
    Variation,
    damage_dice,
)
from rollsheet.core.sheet import Item, Part, Stat, Track, total
from rollsheet.core.throws import Throw
from rollsheet.core.words import listed
from rollsheet.games.traveller.draft import Hero
from rollsheet.games.traveller.model import JACK_OF_ALL_TRADES, NAMES, PHYSICAL
from rollsheet.games.traveller.wounds import (
    DEAD,
    DEXTERITY,
    ENDURANCE,
    STRENGTH,
    UNCONSCIOUS,
    TravellerBody,
)

OVERLOADED = "Overloaded"
NOTHING = "none"


class TravellerPlay(Play[Hero]):
    """A wound lowers a characteristic's current score, and never the UPP."""

    disabling = (UNCONSCIOUS, DEAD)
    fatal = (DEAD,)
    unused_statistics = ("covers", "stun")
    hurt_by = "Damage, less armour"

    @cached_property
    def body(self) -> TravellerBody:
        """This character's rules for wounds, as numbers."""
        full = {trait: max(self._full(trait), 0) for trait in PHYSICAL}
        return TravellerBody(full, self.draft.pack.tasks)

    def difficulties(self) -> Mapping[str, str]:
        ranked = sorted(self.draft.pack.difficulties.items(), key=lambda pair: -pair[1].dm)
        return {key: each.name for key, each in ranked}

    def usual_difficulty(self) -> str | None:
        return next((key for key, d in self.draft.pack.difficulties.items() if not d.dm), None)

    def variations(self, task: Task) -> Mapping[str, Variation]:
        known = {stat.id: stat.name for stat in self.sheet.attributes if stat.value is not None}
        if task.trait in known:
            return {}
        return {"with": Variation("Characteristic", {NOTHING: "None", **known})}

    def weapon_choices(self, weapon: Item) -> Mapping[str, str]:
        trait = self._attacks_with(weapon)
        return {"with": trait} if self._is_rolled(trait) else {}

    def check(self, task: Task) -> Check:
        """2D6 + skill + modifiers, for the target or more. A numeric difficulty replaces the
        target."""
        if UNCONSCIOUS in self.states():
            raise Refusal("is unconscious, and cannot act", self.sheet.title)
        rules = self.draft.pack.tasks
        target = rules.target
        if isinstance(task.difficulty, int):
            target = task.difficulty
            if target < TWO_D6.number:
                cause = "a number is the total to reach, from 2; give a DM as the modifier"
                raise Refusal(cause, "difficulty")
        parts = self._modifiers(task)
        title = f"{task.weapon.name}: {task.name}" if task.weapon else task.name

        def roll(throw: Throw) -> Outcome:
            faces = throw(TWO_D6)
            working = [(str(TWO_D6), sum(faces)), *parts]
            effect = total(working) - target
            words = f"Effect {effect:+}"
            if abs(effect) >= rules.exceptional:
                words += ", exceptional"
            return Outcome(title, faces, working, succeeds(effect), words, margin=effect)

        dice = TWO_D6._replace(plus=total(parts))
        needs = f"{dice.code}, for {target} or more"
        return Check(title, needs, reasons(parts), at_least(dice, target), roll, brief=dice.code)

    def _modifiers(self, task: Task) -> list[Part]:
        is_characteristic = any(stat.id == task.trait for stat in self.sheet.attributes)
        parts = [self._dm(task.trait)] if is_characteristic else self._skill(task)
        if (helping := task.choices.get("with", NOTHING)) != NOTHING:
            parts.append(self._dm(helping))
        others = []
        if isinstance(task.difficulty, str):
            level = self.draft.pack.difficulties[task.difficulty]
            others.append((level.name, level.dm))
        defending = task.stance.defences * self.draft.pack.attacks.defending
        others += [self._burden(), ("dodging or parrying", defending), ("modifier", task.modifier)]
        return parts + [(source, dm) for source, dm in others if dm]

    def _attacks_with(self, weapon: Item) -> str:
        """A shot adds Dexterity's DM, and a blow the better of Strength's and Dexterity's."""
        if self.is_shot(weapon):
            return DEXTERITY
        return max((STRENGTH, DEXTERITY), key=lambda trait: self._full(trait) - self._lost(trait))

    def skill_for(self, weapon: Item) -> str:
        """Its skill, or the best speciality held, such as Gun Combat (Slug)."""
        skill = super().skill_for(weapon)
        name = fold(self.draft.book.skills.get(skill, skill))
        cascade = self.draft.book.cascades.get(skill, ())
        held = [
            stat
            for stat in self.sheet.skills
            if stat.id in cascade or fold(stat.name.partition("(")[0]) == name
        ]
        return max(held, key=lambda stat: stat.rating).id if held else skill

    def damage(self, weapon: Item, attack: Outcome | None = None) -> Check:
        """The weapon's dice, plus the attack's effect."""
        dice, title = damage_dice(weapon), f"{weapon.name}: damage"
        effect = attack.margin if attack else 0
        parts = [part for part in ((weapon.name, dice.plus), ("effect", effect)) if part[1]]

        def roll(throw: Throw) -> Outcome:
            faces = throw(dice)
            working = [(str(dice), sum(faces)), *parts]
            return Outcome(title, faces, working, hit=Hit(max(total(working), 0), dice=faces))

        return Check(title, dice._replace(plus=total(parts)).code, reasons(parts), roll=roll)

    def resist(self, hit: Hit, throw: Throw) -> tuple[Hit, str]:
        """Less armour. Ruling: only the best that is carried counts, with any natural armour."""
        armour = sum(gear.armour for _, gear in self.armour())
        name = " and ".join(item.name for item, _ in self.armour())
        if not armour:
            return hit, f"No armour: {hit.amount} gets through"
        through = max(hit.amount - armour, 0)
        words = f"{hit.amount} less {armour} for {name}: {through or 'nothing'} gets through"
        return hit._replace(amount=through), words

    def gear_fault(self, gear: Gear) -> str:
        if gear.protection and not gear.armour:
            return f"protection is the points that it stops, such as 4, not {gear.protection!r}"
        return super().gear_fault(gear)

    def places(self) -> Mapping[str, str]:
        return {trait: NAMES[trait] for trait in PHYSICAL}

    def hurt(self, amount: int, where: str, throw: Throw) -> Change:
        return self._change(self.body.scores_after(self._scores(), amount, where), "No harm done")

    def heal(self, amount: int | None, where: str) -> Change:
        return self._change(self._healed(self._scores(), amount, where), "Nothing was healed")

    def _healed(
        self, scores: Mapping[str, int], amount: int | None, where: str = ""
    ) -> dict[str, int]:
        """Ruling: with no place named, the lowest score comes back first, a point at a time."""
        now, places = dict(scores), [where] if where else PHYSICAL
        lost = sum(self._full(trait) - now[trait] for trait in places)
        for _ in range(lost if amount is None else min(amount, lost)):
            wounded = [trait for trait in places if now[trait] < self._full(trait)]
            lowest = min(wounded, key=now.__getitem__)
            now[lowest] += 1
        return now

    def tracks(self) -> Sequence[Track]:
        return [
            Track(stat.name, self._current_score(stat), stat.value)
            for stat in self.sheet.attributes
            if stat.trait in PHYSICAL and isinstance(stat.value, int)
        ]

    def states(self) -> Sequence[str]:
        wounded = self.state and any(map(self._lost, PHYSICAL))
        states = self.body.states(self.body.scores(self.state)) if wounded else []
        name, dm = self._burden()
        return [*states, name] if dm else states

    def penalties(self) -> Sequence[str]:
        dm, words = self.draft.pack.tasks.dm, []
        for trait in PHYSICAL:
            full = self._full(trait)
            if dm(now := full - self._lost(trait)) != dm(full):
                words.append(f"{NAMES[trait]} {now} gives {dm(now):+}, down from {dm(full):+}")
        name, burden = self._burden()
        if burden:
            words.append(f"{name}: {burden:+} to tasks")
        if name == OVERLOADED:
            most = kilograms(self.draft.book.loads[-1].kg * self._full(STRENGTH) * 1000)
            words.append(f"No rule covers more than {most}; the referee decides")
        return words

    def initiative(self) -> Check:
        """2D6 + Dexterity's modifier."""
        parts = [self._dm(DEXTERITY)] if self._is_rolled(DEXTERITY) else []

        def roll(throw: Throw) -> Outcome:
            faces = throw(TWO_D6)
            return Outcome("Initiative", faces, [(str(TWO_D6), sum(faces)), *parts])

        needs = TWO_D6._replace(plus=total(parts)).code
        return Check("Initiative", needs, reasons(parts), roll=roll)

    def load(self) -> Load:
        free = [
            band.kg * self._full(STRENGTH) * 1000 for band in self.draft.book.loads if not band.dm
        ]
        name, dm = self._burden()
        return Load(self.grams_carried(), max(free, default=None), name if dm else "")

    def _skill(self, task: Task) -> list[Part]:
        """The skill's DM: its level, or a cascade's best. Jack-of-all-Trades eases having none."""
        book = self.draft.book
        ways = task.trait, *book.cascades.get(task.trait, ())
        if held := [stat for stat in self.sheet.skills if stat.id in ways]:
            best = max(held, key=lambda stat: stat.rating)
            return [(best.name, best.rating)]
        for key, cascade in book.cascades.items():
            related = task.trait in cascade and book.pack.skills[key].others_at_0
            if related and any(stat.id in cascade for stat in self.sheet.skills):
                return [(f"{task.name}, by way of {book.skills[key]}", 0)]
        unskilled = self.draft.pack.tasks.unskilled
        jacks = [stat for stat in self.sheet.skills if fold(stat.name) in JACK_OF_ALL_TRADES]
        eased = [(stat.name, min(stat.rating, -unskilled)) for stat in jacks[:1] if stat.rating]
        return [("unskilled", unskilled), *eased]

    def _dm(self, trait: str) -> Part:
        """A characteristic's modifier, at its current score."""
        stat = self.stat(trait)
        if stat is None or stat.value is None:
            raise Refusal(f"{stat.name if stat else trait} has not been rolled yet")
        now = self._current_score(stat)
        score = str(now) if now == stat.value else f"{now} of {stat.value}"
        return f"{stat.name} {score}", self.draft.pack.tasks.dm(now)

    def _burden(self) -> Part:
        """The band of the load, and its DM. Ruling: it goes by Strength unwounded."""
        bands = self.draft.book.loads
        if not bands or not (carried := self.grams_carried()):
            return "", 0
        strength = self._full(STRENGTH)
        for band in bands:
            if carried <= band.kg * strength * 1000:
                return band.name, band.dm
        return OVERLOADED, bands[-1].dm

    def _change(self, now: Mapping[str, int], if_unchanged: str) -> Change:
        """The change to these scores. `if_unchanged` is what to say when they are the same."""
        before, order = self._scores(), (ENDURANCE, STRENGTH, DEXTERITY)
        moved = [f"{NAMES[t]} {before[t]} to {now[t]}" for t in order if now[t] != before[t]]
        words = ", ".join(moved) or if_unchanged
        if any(now[t] < self._full(t) for t in order) and (states := self.body.states(now)):
            words += f": {listed(states).lower()}"
        return Change(self.body.wounds_at(self.state, before, now), words)

    def _scores(self) -> dict[str, int]:
        if unrolled := [NAMES[trait] for trait in PHYSICAL if not self._is_rolled(trait)]:
            raise Refusal(f"{unrolled[0]} has not been rolled yet")
        return self.body.scores(self.state)

    def _is_rolled(self, trait: str) -> bool:
        stat = self.stat(trait)
        return stat is not None and isinstance(stat.value, int) and stat.value >= 0

    def _full(self, trait: str) -> int:
        """A characteristic's score without wounds, or 0 if it has not been rolled."""
        stat = self.stat(trait)
        return stat.value if stat and isinstance(stat.value, int) else 0

    def _lost(self, trait: str) -> int:
        if not self.state or trait not in PHYSICAL:
            return 0
        return self.body.full[trait] - self.body.scores(self.state)[trait]

    def _current_score(self, stat: Stat) -> int:
        return stat.rating - self._lost(stat.id) if self.state else stat.rating


def succeeds(effect: int) -> bool:
    """A task succeeds if its total reaches the target."""
    return effect >= 0


def reasons(parts: Sequence[Part]) -> list[str]:
    """Each DM in words."""
    return [f"{source}: {amount:+}" for source, amount in parts]
