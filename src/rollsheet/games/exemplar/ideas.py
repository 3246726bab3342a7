"""The cards that a player can start from, and the rows that suit each."""

from collections.abc import Collection, Iterable, Sequence

from rollsheet.core.game import Rules
from rollsheet.core.ideas import Idea
from rollsheet.core.questions import Question
from rollsheet.games.exemplar.draft import LANGUAGES, RATINGS, Hero
from rollsheet.games.exemplar.model import ExemplarPack
from rollsheet.games.exemplar.npc.picture import pictured
from rollsheet.games.exemplar.npc.world import world_called
from rollsheet.games.exemplar.traits import DISADVANTAGES, SKILL, SPECIALTY, Trait

MOST_SUITED = 8


def cards(rules: Rules[ExemplarPack]) -> Sequence[Idea]:
    """A card for each archetype, which is also found by what each setting calls it."""
    pack, found = rules.pack, []
    for key, archetype in pack.archetypes.items():
        called = [era.occupations[key] for era in pack.settings.values() if key in era.occupations]
        keywords = tuple(dict.fromkeys((*archetype.keywords, *called)))
        found.append(Idea(key, archetype.name, archetype.blurb, keywords, archetype.group))
    return found


def suited(hero: Hero, idea: str, question: Question) -> Collection[str]:
    """The rows to show before the rest of a long list."""
    pack = hero.rules.pack
    if question.key == RATINGS:
        return _rows_for(hero, _skills(hero, idea))
    if question.key == LANGUAGES:
        return _dialects(hero)[:MOST_SUITED]
    if question.key == DISADVANTAGES:
        typical = pack.archetypes[idea].disadvantages if idea else ()
        return (typical or pack.suggested.disadvantages)[:MOST_SUITED]
    return ()


def _skills(hero: Hero, idea: str) -> list[Trait]:
    """The skills to suggest, best first. With no card, they include reading, which is easily
    missed."""
    pack = hero.rules.pack
    picture = pictured(pack, hero.concept)
    called_for = picture.skills
    if not idea:
        return [*called_for, *_native_script(hero), *pack.traits_at(pack.suggested.skills)]
    archetype = pack.archetypes[idea]
    world = world_called(pack, hero.setting).shunning(picture.shunned)
    sidelines = [trait for trait in pack.traits_at(archetype.sidelines) if trait not in world.lacks]
    return [*world.best_at(archetype, called_for), *sidelines]


def _native_script(hero: Hero) -> list[Trait]:
    scripts = [skill for skill in hero.rules.pack.skill_traits.values() if skill.script]
    spoken = tuple(f"{dialect.parent.name} " for dialect in hero.build.tongues[:1])
    return [script for script in scripts if script.name.startswith(spoken)]


def _rows_for(hero: Hero, traits: Iterable[Trait]) -> set[str]:
    """The rows of each trait's skill and subskill, for as many traits as there is room for."""
    rows: set[str] = set()
    for trait in traits:
        more = rows | {hero.build.row_id(tier) for tier in trait.line[SKILL:SPECIALTY]}
        if len(more) > MOST_SUITED:
            break
        rows = more
    return rows


def _dialects(hero: Hero) -> list[str]:
    """A dialect of the language that the concept calls for, and of each that has names."""
    pack = hero.rules.pack
    world = world_called(pack, hero.setting)
    languages = pack.traits_at(people.language for people in pack.names.values() if people.language)
    if called_for := pictured(pack, hero.concept).language:
        languages.insert(0, called_for)
    dialects = []
    for trait in languages:
        while trait.children:
            trait = world.suiting(trait.children)[0]
        dialects.append(trait.tail)
    return dialects
