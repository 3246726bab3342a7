"""At the table: tasks and shots, wounds by place, armour, Initiative and load."""

import math
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from functools import cached_property

from rollsheet.core.dice import Dice, Faces
from rollsheet.core.errors import BadInput, Refusal
from rollsheet.core.names import find, names_of, unknown
from rollsheet.core.odds import Distribution, totals
from rollsheet.core.pack import Gear
from rollsheet.core.play import Change, Check, Hit, Load, Outcome, Play, Task, Variation, signed
from rollsheet.core.sheet import Item, Part, Track, total
from rollsheet.core.state import Wounds
from rollsheet.core.throws import RecordingThrow, Throw
from rollsheet.core.words import counted, listed
from rollsheet.games.dark_conspiracy.derived import RANGE_BANDS, Asset, asset
from rollsheet.games.dark_conspiracy.draft import Hero
from rollsheet.games.dark_conspiracy.existing import PULLING_STRINGS
from rollsheet.games.dark_conspiracy.ids import (
    AGILITY,
    CONSTITUTION,
    INITIATIVE,
    STANDING,
    STRENGTH,
)
from rollsheet.games.dark_conspiracy.model import DarkPack
from rollsheet.games.dark_conspiracy.play_model import Wound
from rollsheet.games.dark_conspiracy.wounds import (
    SHOCKS,
    DarkBody,
    without_shock,
    without_treatment,
)

UNCONSCIOUS, DEAD = "unconscious", "dead"


class DarkPlay(Play[Hero]):
    """Both editions: the pack says which die is rolled, and whether the attribute is added."""

    pack: DarkPack
    spendable = (PULLING_STRINGS,)
    hurt_by = "points of damage, after armour"
    disabling = (UNCONSCIOUS, DEAD)
    fatal = (DEAD,)
    unused_statistics = ("stun",)
    needs_a_skill = True
    armour_stops_dice = True

    # Tasks

    def difficulties(self) -> Mapping[str, str]:
        steps = self.pack.difficulties
        return {key: steps[key].name for key in sorted(steps, key=lambda key: -steps[key].times)}

    def usual_difficulty(self) -> str:
        return self.pack.task.usual

    def weapon_difficulty(self, weapon: Item) -> str:
        if self.pack.attacks.blow and not self.is_shot(weapon):
            return self.pack.attacks.blow
        return self.pack.task.usual

    def is_shot(self, weapon: Item) -> bool:
        gear = weapon.gear
        return bool(gear and (gear.blast or max(gear.ranges, default=0) > self.pack.combat.reach))

    def idle_controls(self, task: Task) -> Collection[str]:
        return ["difficulty", "range", "with"] if isinstance(task.difficulty, int) else []

    def variations(self, task: Task) -> Mapping[str, Variation]:
        found = {}
        if self.pack.accuracy.adds_attribute and (own := self.draft.attribute_of(task.trait)):
            names = names_of(self.pack.attributes)
            found["with"] = Variation("Attribute", {own: names[own]} | names)
        if ranges := _ranges(task):
            bands = zip(RANGE_BANDS, ranges, strict=False)
            found["range"] = Variation(
                "Range", {k: f"{k.capitalize()} ({m:,} m)" for k, m in bands}
            )
        return found

    def check(self, task: Task) -> Check:
        if task.trait in STANDING:
            raise Refusal("is not rolled in this game", task.name)
        if UNCONSCIOUS in self.states():
            raise Refusal("is unconscious, and cannot act", self.sheet.title)
        rule, die = self.pack.task, Dice(1, self.pack.task.die)
        target, reasons = self._target(task)
        is_shot = max(_ranges(task), default=0) > self.pack.combat.reach
        most = self._highest_success(target, is_shot)
        if rule.extremes:
            reasons.append(f"1 always succeeds, and {die.sides} always fails")
        if rule.shot_misses and is_shot:
            reasons.append(f"a shot always misses on {rule.shot_misses} to {die.sides}")
        title = f"{task.weapon.name}: {task.name}" if task.weapon else task.name

        def roll(throw: Throw) -> Outcome:
            faces = throw(die)
            success, margin = faces[0] <= most, target - faces[0]
            words = "Success" if success else "Failure"
            if 0 < rule.margin <= (margin if success else -margin):
                words = "Outstanding success" if success else "Catastrophic failure"
            return Outcome(title, faces, [(str(die), faces[0])], success, words)

        needs, brief = f"{die}, for {most} or under", f"{most} or under"
        return Check(title, needs, reasons, Fraction(most, die.sides), roll, brief=brief)

    def opposed(self, task: Task) -> Check:
        """Ours: each rolls at the usual difficulty, and whoever is further under it wins."""
        task = task._replace(difficulty=self.usual_difficulty())
        check, die = self.check(task), Dice(1, self.pack.task.die)
        target, reasons = self._target(task)

        def roll(throw: Throw) -> Outcome:
            faces = throw(die)
            under = target - faces[0]
            words = f"{abs(under)} {'under' if under >= 0 else 'over'} the target of {target}"
            return Outcome(
                check.title, faces, [(str(die), faces[0])], None, words, counts_for=under
            )

        needs = f"{die}, as far under {target} as it will go"
        return Check(check.title, needs, reasons, roll=roll)

    def scores(self, task: Task) -> Distribution:
        target, _ = self._target(task._replace(difficulty=self.usual_difficulty()))
        faces = totals(Dice(1, self.pack.task.die))
        return {target - face: chance for face, chance in faces.items()}

    def _highest_success(self, target: int, is_shot: bool) -> int:
        """The highest face that succeeds, or 0 if none does."""
        rule = self.pack.task
        most = min(max(target, 1), rule.die - 1) if rule.extremes else min(target, rule.die)
        if rule.shot_misses and is_shot:
            most = min(most, rule.shot_misses - 1)
        return max(most, 0)

    def uses(self, task: Task) -> Sequence[str]:
        """A skill that was tried untrained can be learned."""
        return [task.trait] if self.draft.attribute_of(task.trait) else []

    def _target(self, task: Task) -> tuple[int, list[str]]:
        """The number to roll at or under, with the reasons. A numeric difficulty is that number."""
        modified = [f"modifier {task.modifier:+}"] if task.modifier else []
        if isinstance(task.difficulty, int):
            if task.difficulty < 1:
                raise BadInput("as a number it is the target, so 1 or more", "difficulty")
            return task.difficulty + task.modifier, [f"a target of {task.difficulty}", *modified]
        rating = self._asset(task)
        usual = self.pack.difficulties[self.pack.task.usual]
        step = self.pack.difficulties[task.difficulty or self.pack.task.usual]
        reasons, times = [rating.words], step.times
        if _ranges(task):
            # The usual difficulty gives the accuracy on the sheet, and the others step from it.
            band = task.choices.get("range", RANGE_BANDS[0])
            at_range = self.pack.accuracy.times[RANGE_BANDS.index(band)]
            harder = times / usual.times
            reasons.append(f"{band} range × {at_range}")
            if harder != 1:
                reasons.append(f"{step.name} × {harder}")
            times = at_range * harder
        else:
            reasons.append(f"{step.name} × {times}")
        if rating.times != 1:
            reasons.append(f"unskilled, so one step harder: × {rating.times}")
        elif not rating.value and not self.pack.accuracy.adds_attribute:
            reasons.append(
                "this edition has no rule for the unskilled; the attribute may be rolled"
            )
        if self._level(STRENGTH) != self._rating(STRENGTH) and STRENGTH in rating.traits:
            reasons.append(f"wounds have cut Strength from {self._rating(STRENGTH)}")
        return rating.target(times) + task.modifier, [*reasons, *modified]

    def _asset(self, task: Task) -> Asset:
        if task.trait in self.pack.attributes:
            return Asset.of({task.trait: (task.name, self._level(task.trait))})
        attribute = task.choices.get("with") or self.draft.attribute_of(task.trait)
        level = self._rating(task.trait) if self.stat(task.trait) else None
        return asset(self.pack, task.trait, level, attribute, self._level(attribute))

    def _rating(self, trait: str) -> int:
        return stat.rating if (stat := self.stat(trait)) else 0

    def _level(self, trait: str) -> int:
        """A trait's rating as it counts in a roll. Wounds can cut Strength."""
        worst = self._worst() if trait == STRENGTH else None
        return math.floor(self._rating(trait) * (worst.strength if worst else 1))

    # Wounds

    @cached_property
    def body(self) -> DarkBody:
        """This character's rules for wounds, as numbers."""
        capacities = {where: self._capacity(where) for where in self.pack.places}
        return DarkBody(self.pack, capacities, self._rating(AGILITY), self._rating(CONSTITUTION))

    def places(self) -> Mapping[str, str]:
        return names_of(self.pack.places)

    def tracks(self) -> Sequence[Track]:
        hits = {fact.key: fact.value for fact in self.sheet.facts}
        tracks = []
        for key, place in self.pack.places.items():
            if isinstance(most := hits.get(f"hits_{place.hits}"), int):
                taken = self.number(key) if self.state else 0
                wound = self.body.wound(key, taken) if taken else None
                tracks.append(Track(place.name, most - taken, most, wound.name if wound else ""))
        return tracks

    def wounds_of(self, lost: Mapping[str, int], states: Sequence[str]) -> Wounds:
        shocks = {each: 1 for each in SHOCKS if find(each, states)}
        return {**super().wounds_of(lost, states), **shocks}

    def states(self) -> Sequence[str]:
        worst = self._worst()
        shocks = [each for each in SHOCKS if each in self.state]
        states = [worst.condition if worst else None, *shocks]
        if worst and worst.drops:
            states = [worst.condition, DEAD if self.body.are_fatal(self.state) else UNCONSCIOUS]
        return [each for each in states if each]

    def penalties(self) -> Sequence[str]:
        if not (worst := self._worst()):
            return ()
        found = []
        if worst.initiative:
            found.append(f"Initiative {worst.initiative:+}")
        if worst.strength != 1:
            found.append(f"Strength × {worst.strength} in rolls")
        return [f"{each}, from a {worst.name} wound" for each in found]

    def resist(self, hit: Hit, throw: Throw) -> tuple[Hit, str]:
        """Each point of the best armour there stops one die: the last ones thrown."""
        places = [hit.where] if hit.where else self.pack.places
        if not hit.dice and any(self._armour[key][0] for key in places):
            raise BadInput("armour stops whole dice in this game, so give the damage's dice too")
        where = hit.where or self._roll_place(throw)
        place, hit = self.pack.places[where].name, hit._replace(where=where)
        points, armour = self._armour[where]
        if not points:
            return hit, f"{place}: no armour."
        left, stopped = hit.dice[:-points], hit.dice[-points:]
        through = past_armour(hit.amount, hit.dice, points)
        stops = f"{counted(len(stopped), 'die', 'dice')} ({listed(map(str, stopped))})"
        return Hit(through, where, left), f"{place}: {armour} stops {stops}, leaving {through}."

    def gear_fault(self, gear: Gear) -> str:
        if gear.protection and not gear.armour:
            return f"protection is how many dice it stops, such as 2, not {gear.protection!r}"
        for place in gear.covers:
            if not find(place, self.places()):
                return f"covers an {unknown(place, self.places().values(), 'place')}"
        if len(gear.ranges) > len(RANGE_BANDS):
            return f"ranges are at most {len(RANGE_BANDS)}: {listed(RANGE_BANDS)}"
        # Damage may be a plain number, as a fist's is.
        if gear.damage.isdecimal():
            gear = gear.model_copy(update={"damage": ""})
        return super().gear_fault(gear)

    def hurt(self, amount: int, where: str, throw: Throw) -> Change:
        self._require_hits()
        if not amount:
            return Change(self.state, "No damage.")
        where = where or self._roll_place(throw)
        body, recording = self.body, RecordingThrow(throw)
        wounds = body.after(self.state, (amount, where), False, recording)
        sentences = [f"Took {amount:,}. {self._place_in_words(where, int(wounds[where]))}"]
        if amount > body.agility:
            sentences.append(f"Knocked down, as that is over Agility {body.agility}.")
        for die, (face,) in recording.thrown:
            shock = f"{die} [{face}] + {amount:,}"
            if face + amount > body.constitution:
                sentences.append(f"Stunned, as {shock} is over Constitution {body.constitution}.")
            else:
                sentences.append(
                    f"Not stunned, as {shock} is within Constitution {body.constitution}."
                )
        if (wound := body.wound(where, int(wounds[where]))) and wound.drops:
            sentences.append("Dead." if self.pack.places[where].vital else "Unconscious.")
        return Change(wounds, " ".join(sentences))

    def _require_hits(self) -> None:
        if not self.tracks():
            raise Refusal("has no hits until Strength and Constitution are settled")

    def heal(self, amount: int | None, where: str) -> Change:
        """With no place named, the worst wound heals first."""
        if amount is None and not where:
            return Change({}, "All wounds are healed.")
        places = [where] if where else self._wounded_places()
        left = sum(map(self.number, places)) if amount is None else amount
        marks, sentences = dict[str, int](), []
        for key in places:
            if healed := min(left, self.number(key)):
                left, marks[key] = left - healed, self.number(key) - healed
                if not marks[key]:
                    marks |= without_treatment(key)
                sentences.append(f"Healed {healed:,}. {self._place_in_words(key, marks[key])}")
        return Change(self.with_numbers(marks), " ".join(sentences) or "There was nothing to heal.")

    def _wounded_places(self) -> list[str]:
        """The ids of the wounded places, the worst first."""
        places = [key for key in self.pack.places if self.number(key)]
        return sorted(places, key=lambda key: -Fraction(self.number(key), self._capacity(key) or 1))

    def _roll_place(self, throw: Throw) -> str:
        faces = self._places_by_face()
        return faces[throw(Dice(1, len(faces)))[0] - 1]

    def _places_by_face(self) -> list[str]:
        return [key for key, place in self.pack.places.items() for _ in range(place.faces)]

    @cached_property
    def _armour(self) -> Mapping[str, tuple[int, str]]:
        """The points and the name of the best armour on each place, with any natural armour."""
        places = self.places()
        best = dict.fromkeys(places, (0, ""))
        for item, gear in self.carried():
            if not gear.armour:
                continue
            for typed in gear.covers or places:
                if where := find(typed, places):
                    best[where] = max(best[where], (gear.armour, item.name))
        for item, gear in self.natural_armour():
            for where, (points, worn) in best.items():
                best[where] = (
                    points + gear.armour,
                    f"{worn} with {item.name}" if worn else item.name,
                )
        return best

    def _capacity(self, where: str) -> int:
        return self._rating(f"hits_{self.pack.places[where].hits}")

    def _worst(self) -> Wound | None:
        return self.body.worst(self.state) if self.state else None

    def _place_in_words(self, where: str, taken: int) -> str:
        wound, most = self.body.wound(where, taken), self._capacity(where)
        track = Track(self.pack.places[where].name, most - taken, most, wound.name if wound else "")
        return f"{track.name}: {track.shown}."

    # Initiative and load

    def initiative_now(self) -> list[Part]:
        """Initiative, less what wounds take from it."""
        working = [("Initiative", rating := self._rating(INITIATIVE))]
        if worst := self._worst():
            least = min(self.pack.combat.least_initiative, rating)
            if lost := max(worst.initiative, least - rating):
                working.append((f"{worst.name} wound", lost))
        return working

    def initiative(self) -> Check:
        working = self.initiative_now()
        acts = f"Acts in each phase at or under {total(working)}"
        return Check(
            "Initiative",
            f"{total(working)}, not rolled",
            signed(working),
            roll=lambda _: Outcome("Initiative", (), working, words=acts),
        )

    def phases(self) -> int:
        return self.pack.combat.phases

    def end_round(self) -> Change:
        over = [each for each in SHOCKS if each in self.state]
        return Change(without_shock(self.state), f"No longer {listed(over, 'or')}." if over else "")

    def end_fight(self) -> Change:
        return self.end_round()

    def load(self) -> Load:
        carried, rule = super().load().carried, self.pack.combat
        if not (free := self._rating("load_kg") * 1000):
            return Load(carried)
        bands = {
            "too laden to stand": rule.lifts,
            "too laden to move": rule.burdened,
            "burdened": 1,
        }
        for state, times_the_load in bands.items():
            if carried > free * times_the_load:
                return Load(carried, free, state)
        return Load(carried, free)


def past_armour(damage: int, faces: Faces, points: int) -> int:
    """What is left of some damage when armour has stopped so many of its dice, the last thrown."""
    if not points:
        return damage
    return max(damage - sum(faces[-points:]), 0) if len(faces) > points else 0


def _ranges(task: Task) -> Sequence[int]:
    return task.weapon.gear.ranges if task.weapon and task.weapon.gear else ()
