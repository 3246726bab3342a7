"""A duel in each game, solved exactly from the rules in `docs/games/`. It uses none of our code.

A duel gives its `start`, and the `steps` of a round. Each step takes a state, and yields the states
that can follow with their chances. `solve` carries every state's chance forward, round by round.
"""

from collections import Counter, defaultdict
from functools import cache, partial
from itertools import product
from typing import NamedTuple

HERO, FOE = 0, 1
_TOO_RARE = 1e-4


class Solution(NamedTuple):
    win: float
    hero_dies: float
    rounds: float
    rounds_squared: float


def outcomes_of(step, state):
    """Each state that can follow, once, with its chance."""
    chances = defaultdict(float)
    for after, chance in step(state):
        chances[after] += chance
    return list(chances.items())


def solve(duel):
    states, steps = duel.start(), [cache(partial(outcomes_of, step)) for step in duel.steps()]
    win = hero_dies = rounds = squared = number = 0
    while sum(states.values()) > _TOO_RARE:
        number += 1
        for step in steps:
            following = defaultdict(float)
            for state, chance in states.items():
                for after, then in step(state):
                    following[after] += chance * then
            states = {}
            for state, chance in following.items():
                hero, foe = state.fighters
                if duel.is_out(hero) or duel.is_out(foe):
                    win += chance * duel.is_out(foe)
                    hero_dies += chance * duel.is_dead(hero)
                    rounds, squared = rounds + chance * number, squared + chance * number**2
                else:
                    states[state] = chance
    return Solution(win, hero_dies, rounds, squared)


class State(NamedTuple):
    """`first` is who goes first, or in Dark Conspiracy who wins a tie."""

    first: int
    fighters: tuple
    acted: tuple = ()

    def but(self, who, **changes):
        fighters = list(self.fighters)
        fighters[who] = fighters[who]._replace(**changes)
        return self._replace(fighters=tuple(fighters))


@cache
def totals(number, sides=6, plus=0):
    counts = Counter(map(sum, product(range(1, sides + 1), repeat=number)))
    return {total + plus: times / sides**number for total, times in counts.items()}


def at_least(rolls, target):
    return sum(chance for total, chance in rolls.items() if total >= target)


def by_initiative(fighters, heros, foes):
    """The higher roll goes first, and a tie is a toss."""
    higher = sum(p * at_least(heros, total + 1) for total, p in foes.items())
    tie = sum(p * heros.get(total, 0) for total, p in foes.items())
    return {State(HERO, fighters): higher + tie / 2, State(FOE, fighters): 1 - higher - tie / 2}


class Traveller(NamedTuple):
    skill: int
    damage_dice: int
    armour: int
    strength: int
    dexterity: int
    endurance: int


class TravellerDuel:
    """Shots within the first range. Each dodges, so the second to shoot is at -1 more."""

    def __init__(self, hero, foe):
        self.fighters = hero, foe

    def start(self):
        rolls = [totals(2, plus=each.dexterity // 3 - 2) for each in self.fighters]
        return by_initiative(self.fighters, *rolls)

    def steps(self):
        return [partial(self.shoot, 0), partial(self.shoot, 1)]

    def shoot(self, place, state):
        who = state.first ^ place
        attacker, target = state.fighters[who], state.fighters[1 - who]
        modifier = attacker.skill + attacker.dexterity // 3 - 2 - 1 - place
        harm = defaultdict(float)
        for total, p in totals(2, plus=modifier).items():
            for damage, q in totals(attacker.damage_dice).items():
                effect = total - 8
                through = max(damage + effect - target.armour, 1 if effect >= 6 else 0)
                harm[through if effect >= 0 else 0] += p * q
        for amount, chance in harm.items():
            yield state.but(1 - who, **self.wounded(target, amount)), chance

    def wounded(self, target, amount):
        others = ["strength", "dexterity"]
        if target.dexterity > target.strength:
            others.reverse()
        scores = {}
        for name in ["endurance", *others]:
            lost = min(amount, getattr(target, name))
            scores[name], amount = getattr(target, name) - lost, amount - lost
        return scores

    def is_out(self, one):
        return [one.strength, one.dexterity, one.endurance].count(0) >= 2

    def is_dead(self, one):
        return one.strength == one.dexterity == one.endurance == 0


class Soldier(NamedTuple):
    """Whole dice. `level` is 1 for wounded, 2 for twice, 3 for out and 5 for dead."""

    shoots: int
    dodges: int
    damage: int
    resists: int
    savvy: int
    level: int = 0
    stun: int = 0
    actions: int = 0

    def less_penalties(self, dice):
        return max(dice - self.level - bool(self.stun) - self.actions, 0)


class StargateDuel:
    """Shots at short range, which is Easy. One dodges if that averages over its 10."""

    def __init__(self, hero, foe):
        self.fighters = hero, foe

    def start(self):
        return by_initiative(self.fighters, *(totals(each.savvy) for each in self.fighters))

    def steps(self):
        return [partial(self.shoot, 0), partial(self.shoot, 1), self.end_round]

    def shoot(self, place, state):
        who = state.first ^ place
        attacker, target = state.fighters[who], state.fighters[1 - who]
        shot = totals(attacker.less_penalties(attacker.shoots))
        state = state.but(who, actions=attacker.actions + 1)
        hits, dodge = at_least(shot, 10), target.less_penalties(target.dodges)
        if dodge * 3.5 > 10:
            hits = sum(p * at_least(shot, total) for total, p in totals(dodge).items())
            state = state.but(1 - who, actions=target.actions + 1)
        yield state, 1 - hits
        margins = defaultdict(float)
        for damage, p in totals(attacker.damage).items():
            for resisted, q in totals(target.resists).items():
                margins[damage - resisted] += p * q
        for margin, chance in margins.items():
            yield state.but(1 - who, **self.wounded(target, margin)), hits * chance

    def wounded(self, target, margin):
        if margin < 0:
            return {}
        if margin <= 3:
            return {"stun": 2}
        if margin <= 8:
            return {"level": target.level + 1}
        return {"level": 3 if margin <= 15 else 5}

    def end_round(self, state):
        for who, each in enumerate(state.fighters):
            state = state.but(who, stun=max(each.stun - 1, 0), actions=0)
        yield state, 1

    def is_out(self, one):
        return one.level >= 3

    def is_dead(self, one):
        return one.level == 5


class Agent(NamedTuple):
    """Every attribute is 5, so the head takes 5 and an arm 10."""

    pistol: int
    initiative: int
    head: int = 0
    arm: int = 0
    has_aimed: bool = False

    @property
    def is_serious(self):
        return self.head > 5 or self.arm > 10

    @property
    def initiative_now(self):
        is_slight = self.head > 2 or self.arm > 5
        return max(self.initiative - (3 if self.is_serious else 1 if is_slight else 0), 1)


class DarkConspiracyDuel:
    """Aimed shots of 1D2+6 at short range, from cover that shows the head and the right arm."""

    def __init__(self, hero, foe):
        self.fighters = hero, foe

    def start(self):
        return {State(HERO, self.fighters): 0.5, State(FOE, self.fighters): 0.5}

    def steps(self):
        for phase in range(6, 0, -1):
            yield from (partial(self.act, phase), partial(self.act, phase), self.end_phase)

    def act(self, phase, state):
        order = sorted(
            [state.first, 1 - state.first], key=lambda n: -state.fighters[n].initiative_now
        )
        able = [
            n for n in order if state.fighters[n].initiative_now >= phase and n not in state.acted
        ]
        if not able:
            yield state, 1
            return
        who = able[0]
        attacker, target = state.fighters[who], state.fighters[1 - who]
        state = state._replace(acted=(*state.acted, who)).but(who, has_aimed=not attacker.has_aimed)
        if not attacker.has_aimed:
            yield state, 1
            return
        accuracy = (attacker.pistol + (2 if attacker.is_serious else 5)) * 2
        for (head, arm), times in self.harms(accuracy).items():
            yield state.but(1 - who, head=target.head + head, arm=target.arm + arm), times / 400

    @staticmethod
    @cache
    def harms(accuracy):
        """How many of the 400 ways that the dice can fall do so much to the head and the arm."""
        ways = Counter()
        for roll, place, damage in product(range(1, 21), range(1, 11), (7, 8)):
            amount = damage * 2 if roll <= accuracy - 10 else damage
            if roll > min(accuracy, 16) or place > 2:
                ways[0, 0] += 1
            elif place == 1:
                ways[amount, 0] += 1
            else:
                ways[0, amount] += 1
        return ways

    def end_phase(self, state):
        yield state._replace(acted=()), 1

    def is_out(self, one):
        return one.head > 10 or one.arm > 20

    def is_dead(self, one):
        return one.head > 10
