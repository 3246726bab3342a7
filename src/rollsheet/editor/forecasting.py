"""A forecast in words: what it found, what it assumes, and the story of one of its fights."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice
from typing import NamedTuple

from rollsheet.core.attack import rules_of
from rollsheet.core.attack_rules import UNARMED
from rollsheet.core.fight import FOES, PARTY, Fight, Fighter
from rollsheet.core.odds import percent
from rollsheet.core.stance import COVERS, Stance
from rollsheet.core.words import capitalised, counted, listed
from rollsheet.editor.accounts import Known, defence_clause, verdict_of
from rollsheet.editor.encounter import FightEditor
from rollsheet.editor.turns import Participant, Turns
from rollsheet.referee.forecast.copy_group import CopyGroup
from rollsheet.referee.forecast.forecast import Forecast, Point
from rollsheet.referee.forecast.routine import Action, Step
from rollsheet.referee.forecast.sample import Move, Sample
from rollsheet.referee.forecast.scenario import MOST_ROUNDS, SIDES, Scenario
from rollsheet.referee.forecast.tally import Fate, Tally

MOST_TURNS_TOLD = 300


def from_now_on(editor: FightEditor) -> Turns:
    """The running fight, to forecast from. If the present turn has had its attack, it is spent."""
    now, made = editor.now(), editor.latest
    due = now.fight.due
    if made and made.before.fight.due == due and made.attack.attacker == due.key:
        return now._replace(fight=replace(now.fight, spent=(*now.fight.spent, due)))
    return now


def copy_groups_among(now: Turns) -> list[CopyGroup]:
    """Each group of copies of one NPC on one side, unless all are down. The largest is first."""
    copies = defaultdict[tuple[str, str], list[Participant]](list)
    for each in now.as_joined:
        if each.combatant.is_copy:
            copies[each.combatant.character, each.fighter.side].append(each)
    found = []
    for (_, side), group in copies.items():
        standing = [each for each in group if not each.is_out]
        if standing and (original := standing[0].original):
            name, cover = original.sheet.title, standing[0].stance.cover
            template = Fighter("", name, original.play(), side=side, stance=Stance(cover))
            found.append(CopyGroup(frozenset(each.key for each in group), template))
    return sorted(found, key=lambda group: -len(group.keys))


def foes_among(groups: Sequence[CopyGroup]) -> list[CopyGroup]:
    """The groups of foes. A chart can show the chance of a win against more or fewer of them."""
    return [each for each in groups if each.template.side == FOES]


# What it found


class Risk(NamedTuple):
    """The chances that a fighter ends up down, and dead. For a group, they are for each member."""

    name: str
    down: float
    dead: float


def risks(tally: Tally, groups: Sequence[CopyGroup], side: str) -> list[Risk]:
    """The risks of one side's fighters. The unhurt members of a group share one line."""
    lines = defaultdict[object, list[Fate]](list)
    for fate in tally.fates:
        if fate.fighter.side == side:
            group = _group_of(fate.fighter, groups)
            lines[group.keys if group else fate.fighter.key].append(fate)
    found = []
    for fates in lines.values():
        first, tries = fates[0].fighter, tally.fights * len(fates)
        name = first.name
        if len(fates) > 1 and (group := _group_of(first, groups)):
            name = f"{group.name}, each of {len(fates)}"
        down, dead = sum(each.down for each in fates), sum(each.dead for each in fates)
        found.append(Risk(name, down / tries, dead / tries))
    return found


def _group_of(fighter: Fighter, groups: Sequence[CopyGroup]) -> CopyGroup | None:
    """The group that a copy is counted with. One that is wounded or down is counted by itself."""
    for group in groups:
        if fighter.key in group.keys and len(group.keys) > 1:
            is_unchanged = rules_of(fighter).state == rules_of(group.template).state
            return group if is_unchanged and not fighter.is_out else None
    return None


def sampled_percent(share: float, places: int = 0) -> str:
    """A share of the fights as a percentage. It is never 0% or 100%: a sample cannot show that."""
    return percent(min(max(share, 1e-9), 1 - 1e-9), places)


def error_in_words(tally: Tally) -> str:
    """A sentence such as `From 4,000 fights; the 95% interval of a win is 61.0% to 64.0%.`"""
    low, high = (sampled_percent(each, places=1) for each in tally.interval)
    return f"From {counted(tally.fights, 'fight')}; the 95% interval of a win is {low} to {high}."


def charts_error(chart: Sequence[Point]) -> str:
    """A sentence on the margin of error of a chart's least certain point."""
    widest = max(high - low for low, high in (each.tally.interval for each in chart))
    return f"These are rougher: each is right to within about {math.ceil(widest * 50)} in 100."


def usual_rounds(tally: Tally) -> str:
    """How long most of the fights lasted, such as `2 to 5`."""
    fewest, most = tally.usual_rounds
    return str(most) if fewest == most else f"{fewest} to {most}"


# What it assumes


def assumptions(scenario: Scenario, groups: Sequence[CopyGroup]) -> list[str]:
    """The assumptions that a forecast makes, a sentence or two for each."""
    party, foes = scenario.tactic_of(PARTY), scenario.tactic_of(FOES)
    lines = [f"The party {party.words}.", f"The foes {foes.words}."]
    if party == foes:
        lines = [f"Both sides {party.words}."]
    lines.append(
        "Each uses the weapon that does most harm to the commonest enemy, and takes a turn to"
        f" reload it. {_weapons(scenario, groups)}."
    )
    lines.append(" ".join(_starting_position(scenario)))
    lines.append(
        "Nobody flees, uses a blast, spends points, gives first aid or attacks the fallen. A side"
        f" loses when none of it is standing, and after {MOST_ROUNDS} rounds it is a draw."
    )
    if dead := listed(each.name for each in scenario.left_out if each.play):
        lines.append(f"Dead already, and not counted: {dead}.")
    if missing := listed(each.name for each in scenario.left_out if not each.play):
        lines.append(f"Left out, since their files cannot be opened: {missing}.")
    return lines


def _weapons(scenario: Scenario, groups: Sequence[CopyGroup]) -> str:
    """Who uses which weapon, such as `M-16: Ila and Bo. Staff weapon: Jaffa`."""
    users = defaultdict[str, dict[str, None]](dict)
    for fighter in scenario.fight.fighters:
        if not fighter.is_out:
            name = (_group_of(fighter, groups) or fighter).name
            users[_first_weapon(scenario.first_step(fighter))][name] = None
    return ". ".join(f"{capitalised(weapon)}: {listed(names)}" for weapon, names in users.items())


def _first_weapon(step: Step) -> str:
    turns = 0
    while step.action is Action.CLOSE_IN and turns < MOST_ROUNDS:
        step, turns = step.next, turns + 1
    if step.weapon is None:
        return "no way to attack"
    name = "bare hands" if step.weapon.key == UNARMED else step.weapon.item.name
    return f"{name}, after {counted(turns, 'turn')} of closing in" if turns else name


def _starting_position(scenario: Scenario) -> Iterator[str]:
    """Sentences on the round, the range, cover and surprise."""
    fight = scenario.fight
    if fight.round:
        yield f"The fight goes on from round {fight.round}, with the wounds as they are."
    if fight.metres is None:
        yield "No range is set, so every shot is at its weapon's first range, and any blow reaches."
    else:
        pace = scenario.offered.pace
        yield f"The range is {fight.metres:,} m."
        yield f"One who would do far better close by comes {pace} m nearer in a turn."
    for side, name in SIDES.items():
        own = [each for each in fight.fighters if each.side == side and not each.is_out]
        covers = {each.stance.cover for each in own}
        if len(covers) > 1:
            yield f"{capitalised(name)} keep the cover that each has."
        elif cover := covers.pop():
            yield f"{capitalised(name)} keep {COVERS[cover].lower()}."
        if fight.is_surprised(own[0]):
            yield f"{capitalised(name)} are surprised."


# One fight


class Story(NamedTuple):
    """What happened in each round that is told, by its number, and how it ended."""

    rounds: dict[int, list[str]]
    ending: str


def story(forecast: Forecast, number: int) -> Story:
    """The story of one of the forecast's fights, numbered from 0. A long one is cut short."""
    sample = forecast.sample(number)
    fight, moves = sample.fight, sample.moves()
    rounds = {}
    for this_round, its_moves in groupby(islice(moves, MOST_TURNS_TOLD), lambda m: m.before.round):
        taken = list(its_moves)
        died_between_rounds = [name for name in _dead(taken[0].before) if name not in _dead(fight)]
        lines = [f"{name} has died of their wounds." for name in died_between_rounds]
        rounds[this_round] = [*lines, *_moves_in_words(taken)]
        fight = taken[-1].after
    if next(moves, None):
        return Story(rounds, f"It goes on, past the {MOST_TURNS_TOLD} turns that are told.")
    return Story(rounds, _ending(sample))


def _dead(fight: Fight) -> list[str]:
    return [each.name for each in fight.fighters if each.play and each.play.is_dead()]


def _moves_in_words(moves: Sequence[Move]) -> Iterator[str]:
    """A line for each move, except that those who aim one after another share a line."""
    for is_aiming, alike in groupby(moves, lambda move: move.is_aiming):
        if is_aiming:
            names = [move.fighter.name for move in alike]
            yield f"{listed(names)} {'aims' if len(names) == 1 else 'aim'}."
        else:
            yield from map(_move_in_words, alike)


def _move_in_words(move: Move) -> str:
    name, step = move.fighter.name, move.step
    if move.attack and move.struck:
        exchange = move.struck.exchange
        target = move.before.fighter(exchange.key).name + defence_clause(exchange.defence)
        burst = f", burst of {move.attack.burst}" if move.attack.burst > 1 else ""
        verdict = verdict_of(move.struck, target, Known.SHEET)
        return f"{name} ({exchange.weapon.name}{burst}) {verdict}"
    if step.action is Action.CLOSE_IN:
        return f"{name} closes in."
    if step.action is Action.RELOAD:
        return f"{name} reloads."
    return f"{name} has no way to attack."


def _ending(sample: Sample) -> str:
    outcome = f"{capitalised(SIDES[sample.winner])} win." if sample.winner else "It is a draw."
    fallen = [each for each in sample.fight.fighters if each.side == PARTY and each.is_out]
    dead = [each.name for each in fallen if each.play and each.play.is_dead()]
    down = [each.name for each in fallen if each.play and not each.play.is_dead()]
    if down:
        outcome += f" Down: {listed(down)}."
    if dead:
        outcome += f" Dead: {listed(dead)}."
    return outcome
