"""A character raised to some requirements at the least cost."""

import datetime
from collections.abc import Iterator, Mapping
from dataclasses import replace

from rollsheet.core.character import Answer, Character
from rollsheet.core.errors import BadInput, Unmet
from rollsheet.core.evaluate import Evaluation, evaluate
from rollsheet.core.game import Brief
from rollsheet.core.ledger import purchase
from rollsheet.core.names import slug
from rollsheet.core.words import counted
from rollsheet.games.exemplar.advancement import apply, offer_for
from rollsheet.games.exemplar.build import IN_ORDER, Build
from rollsheet.games.exemplar.demands import ANY, Demands, demands_of, is_on_a_trait
from rollsheet.games.exemplar.draft import Hero
from rollsheet.games.exemplar.keys import LANGUAGES, RATINGS
from rollsheet.games.exemplar.languages import tongue_id
from rollsheet.games.exemplar.solver import solve
from rollsheet.games.exemplar.traits import Trait

NATIVE_LANGUAGE = "native_language"

_ONLY_FOR_ROLLING = {
    "archetype": "the cheapest build buys only what is required, so it has no archetype; "
    "`roll` meets the requirements and spends the rest on one",
    "experience": "the cheapest build is not given experience; "
    "award it to a saved character with `advance`, or `roll` a veteran",
}


def cheapest(character: Character, brief: Brief) -> Character:
    """Raises the ratings; or, once there is a ledger, buys the levels with experience.

    A build that costs more than the budget is still given, and its sheet says by how much.
    """
    for name, reason in _ONLY_FOR_ROLLING.items():
        if name in brief.settings:
            raise BadInput(reason, f"setting {name}")
    before = evaluate(brief.rules, character)
    _refuse_another_language(before, brief)
    raised = _in_play(before, brief) if character.ledger else _at_creation(before, brief)
    if others := [each for each in brief.requirements if not is_on_a_trait(each)]:
        sheet = evaluate(brief.rules, raised).sheet
        for each in others:
            if not each.allows(value := each.measure.of(sheet)):
                raise Unmet(f"the cheapest build has {each.measure.key} {value}", str(each))
    return raised


def meet(brief: Brief, build: Build, demands: Demands) -> Build:
    """The cheapest build at creation for these demands, and any native language asked for."""
    free = brief.rules.number("free-languages")
    asked = any(each.measure.key == NATIVE_LANGUAGE for each in brief.requirements)
    if (asked or "language" in brief.settings) and not build.tongues:
        if not free:
            raise Unmet("nobody has a native language while free-languages is 0")
        build = build.copy()
        build.speak(_native_dialect(brief, demands))
    return solve(build, demands, languages=free - len(build.tongues))


def steps(build: Build, target: Build) -> Iterator[Trait]:
    """A trait for each level from one build up to another, every parent before its child."""
    for trait in sorted(target.levels, key=IN_ORDER):
        yield from [trait] * (target.level(trait) - build.level(trait))


def price_in_play(build: Build, wanted: list[Trait], bonus: Mapping[Trait, int]) -> int:
    """The general experience that these levels take, after each tier's own."""
    build = build.copy()
    prices = dict.fromkeys(wanted, 0)
    for trait in wanted:
        prices[trait] += build.price(trait, in_play=True)
        build.rise(trait)
    return sum(max(price - bonus.get(trait, 0), 0) for trait, price in prices.items())


def _refuse_another_language(before: Evaluation, brief: Brief) -> None:
    wanted = brief.settings.get("language")
    spoken = [slug(dialect.parent.name) for dialect in before.draft.build.tongues[:1]]
    if wanted and spoken != [wanted] and (spoken or before.character.ledger):
        raise Unmet("this character's native language is settled, and the search keeps it")


def _native_dialect(brief: Brief, demands: Demands) -> Trait:
    """One that is allowed: the narrowest that is asked for, or else any."""
    dialects: list[Trait] = [
        dialect
        for language in brief.rules.pack.languages
        if brief.allows(NATIVE_LANGUAGE, language.name)
        and brief.settings.get("language") in (None, slug(language.name))
        for dialect in language.children
    ]
    if not dialects:
        raise Unmet("no native language meets all that is asked of it")
    brief.rng.shuffle(dialects)
    return max(dialects, key=lambda each: [demands.get(t, ANY).low for t in each.line[::-1]])


def _at_creation(before: Evaluation, brief: Brief) -> Character:
    build: Build = before.draft.build
    best = meet(brief, build, demands_of(build.tree, brief.requirements))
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
    owed = price_in_play(hero.build, wanted, hero.bonus)
    if owed > max(hero.experience, 0):
        raise Unmet(
            "creation is closed, so further levels are bought with experience: the cheapest "
            f"way costs {counted(owed, 'point')}, and the character has {hero.experience:,}"
        )
    entries = []
    for trait in wanted:
        entries.append(
            purchase(brief.rules.in_play, offer_for(hero, trait), (), datetime.date.today())
        )
        apply(hero, entries[-1])
    return replace(before.character, ledger=(*before.character.ledger, *entries))
