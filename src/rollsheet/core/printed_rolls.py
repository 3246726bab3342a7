"""The rolls to hit, dodge and so on for a printed sheet. They come from `Play`, and are
not stored."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from rollsheet.core.attack_rules import AttackRules
from rollsheet.core.checks import usual_choices
from rollsheet.core.errors import BadInput
from rollsheet.core.evaluate import Evaluation
from rollsheet.core.names import match_trait
from rollsheet.core.play import Check, Play, Task
from rollsheet.core.sheet import EQUIPMENT, NATURAL_WEAPONS, Item, PrintedRolls, Sheet, Stat


def with_rolls(made: Evaluation, sheet: Sheet | None = None) -> Sheet:
    """The sheet with its `rolls` filled in, wounds and load counted.

    `sheet` is the one to print, if a change of rules is waiting. A character who cannot act has no
    rolls, so theirs are given as if unhurt.
    """
    play = made.play(sheet)
    printed = play.sheet
    if play.is_out():
        play = play.in_state(replace(play.record, wounds={}))
        note = "Rolls are as if unhurt."
    elif penalties := play.penalties():
        note = f"Rolls are as they stand. {'; '.join(penalties)}."
    else:
        note = ""
    held = [*printed.listed(EQUIPMENT), *printed.listed(NATURAL_WEAPONS)]
    weapons = [item for item in held if item.gear and item.gear.damage]
    attacks = {weapon.key: _attack(made, play, weapon) for weapon in weapons}
    return replace(printed, rolls=PrintedRolls(attacks, list(_other_rolls(made, play)), note))


def _attack(made: Evaluation, play: Play[Any], weapon: Item) -> Item:
    """A weapon with its skill, roll to hit and damage as stats. Any that it lacks is left out."""
    found = []
    if skill := play.skill_for(weapon):
        with suppress(BadInput):
            task = _task_for(made, play, skill)._replace(weapon=weapon._replace(quantity=1))
            found.append(Stat("skill", task.name, label="Skill"))
            found.append(Stat("to_hit", _usual_check(play, task).needs, label="To hit"))
    with suppress(BadInput):
        found.append(Stat("damage", play.damage(weapon).needs, label="Damage"))
    return Item(weapon.name, stats=found)


def _other_rolls(made: Evaluation, play: Play[Any]) -> Iterator[Stat]:
    """Initiative, then the game's own, such as a dodge. A draft may not have them all yet."""
    with suppress(BadInput):
        if initiative := play.initiative():
            yield Stat("initiative", initiative.needs, label=initiative.title)
    if fighting_tasks := made.rules.game.fighting_tasks:
        fists = play.unarmed() if isinstance(play, AttackRules) else None
        for task in fighting_tasks(play):
            if fists and task.trait == play.skill_for(fists):
                task = task._replace(weapon=fists)
            with suppress(BadInput):
                yield Stat(task.trait, _usual_check(play, task).needs, label=task.name)


def _task_for(made: Evaluation, play: Play[Any], skill: str) -> Task:
    """The task for a skill, held or not, which gear may give by its id or by its name."""
    sheet = play.sheet
    paths = {**made.traits(), **{stat.id: stat.key for stat in (*sheet.attributes, *sheet.skills)}}
    trait = match_trait(skill, paths, {stat.key: stat.id for stat in sheet.attributes}, "trait")
    held = play.stat(trait)
    return Task(trait, held.name if held else paths[trait].rpartition("/")[2])


def _usual_check(play: Play[Any], task: Task) -> Check:
    """The roll that the Play tab offers before the player picks anything."""
    difficulty, given = play.usual_difficulty(), task.choices
    if task.weapon:
        difficulty, given = play.weapon_difficulty(task.weapon), play.weapon_choices(task.weapon)
    task = task._replace(difficulty=difficulty)
    return play.check(task._replace(choices=usual_choices(play.variations(task), given)))
