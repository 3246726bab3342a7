"""A character raised to some requirements at the least cost."""

import datetime
from collections.abc import Iterator
from dataclasses import replace

from rollsheet.core.brief import Brief
from rollsheet.core.character import Answer, Character
from rollsheet.core.errors import Unmet
from rollsheet.core.evaluate import Evaluation, evaluate
from rollsheet.core.ledger import purchase
from rollsheet.core.spelling import counted
from rollsheet.games.exemplar.advancement import apply, offer_for
from rollsheet.games.exemplar.build import IN_ORDER, Build
from rollsheet.games.exemplar.demands import demands_of, is_on_a_trait
from rollsheet.games.exemplar.draft import LANGUAGES, RATINGS, Hero
from rollsheet.games.exemplar.languages import tongue_id
from rollsheet.games.exemplar.solver import solve
from rollsheet.games.exemplar.traits import Trait


def cheapest(character: Character, brief: Brief) -> Character:
    """Raises the ratings; or, once there is a ledger, buys the levels with experience.

    A build that costs more than the budget is still given, and its sheet says by how much.
    """
    before = evaluate(brief.rules, character)
    raised = _in_play(before, brief) if character.ledger else _at_creation(before, brief)
    if others := [each for each in brief.requirements if not is_on_a_trait(each)]:
        sheet = evaluate(brief.rules, raised).sheet
        for each in others:
            if not each.allows(value := each.measure.of(sheet)):
                raise Unmet(f"the cheapest build has {each.measure.key} {value}", str(each))
    return raised


def steps(build: Build, target: Build) -> Iterator[Trait]:
    """A trait for each level from one build up to another, every parent before its child."""
    for trait in sorted(target.levels, key=IN_ORDER):
        yield from [trait] * (target.level(trait) - build.level(trait))


def _at_creation(before: Evaluation, brief: Brief) -> Character:
    build: Build = before.draft.build
    spare = brief.rules.number("free-languages") - len(build.tongues)
    best = solve(build, demands_of(build.tree, brief.requirements), languages=spare)
    character = before.character
    if tongues := {tongue_id(each): 1 for each in best.tongues if each not in build.tongues}:
        character = character.with_answer(LANGUAGES, _joined(before, LANGUAGES, tongues))
    if levels := {trait.id: best.level(trait) for trait in steps(build, best)}:
        character = character.with_answer(RATINGS, _joined(before, RATINGS, levels))
    return character


def _joined(before: Evaluation, key: str, more: dict[str, int]) -> Answer:
    question = before.question(key)
    given = question.answer if question else None
    return {**given, **more} if isinstance(given, dict) else more


def _in_play(before: Evaluation, brief: Brief) -> Character:
    hero: Hero = before.draft
    best = solve(hero.build, demands_of(hero.build.tree, brief.requirements), bonus=hero.bonus)
    wanted = list(steps(hero.build, best))
    owed = _general_price(hero, wanted)
    if owed > max(hero.experience, 0):
        raise Unmet(
            "creation is closed, so further levels are bought with experience: the cheapest "
            f"way costs {counted(owed, 'point')}, and the character has {hero.experience:,}"
        )
    entries = []
    for trait in wanted:
        entries.append(purchase(brief.rules, offer_for(hero, trait), (), datetime.date.today()))
        apply(hero, entries[-1])
    return replace(before.character, ledger=(*before.character.ledger, *entries))


def _general_price(hero: Hero, wanted: list[Trait]) -> int:
    build = hero.build.copy()
    prices = dict.fromkeys(wanted, 0)
    for trait in wanted:
        prices[trait] += build.price(trait, in_play=True)
        build.set(trait, build.level(trait) + 1)
    return sum(max(price - hero.bonus.get(trait, 0), 0) for trait, price in prices.items())
