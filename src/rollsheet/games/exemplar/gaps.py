"""What a legal character lacks, which its player may not have noticed."""

from collections.abc import Sequence

from rollsheet.core.ideas import Gap
from rollsheet.core.names import fold
from rollsheet.core.words import listed
from rollsheet.games.exemplar.draft import EQUIPMENT, LANGUAGES, RATINGS, Hero
from rollsheet.games.exemplar.npc.world import world_called
from rollsheet.games.exemplar.traits import SKILL, Trait
from rollsheet.games.exemplar.wording.meanings import PROFESSIONAL


def gaps(hero: Hero) -> Sequence[Gap]:
    """Speech, reading, a skill to rely on, the pack's essentials and the kit to use them."""
    build, pack, found = hero.build, hero.rules.pack, []
    held = [trait for trait, level in build.levels.items() if trait.tier and level > 0]
    skills = {trait.line[SKILL] for trait in held}

    if pack.languages and not (build.tongues or any(skill.language for skill in skills)):
        if hero.rules.number("free-languages"):
            found.append(Gap("Speaks no language. The one you grew up with is free.", LANGUAGES))
        else:
            found.append(Gap("Speaks no language. Buy one under Intelligence.", RATINGS))
    if pack.has_writing and not any(skill.script for skill in skills):
        text = "Cannot read or write. Buy your language's alphabet or glyphics, under Intelligence."
        found.append(Gap(text, RATINGS))

    talents = [t for t in held if not (t.language or t.line[SKILL].script or t in build.native)]
    if not any(build.total(trait) >= PROFESSIONAL for trait in talents):
        text = f"No skill is good enough to rely on. Bring one to {PROFESSIONAL:+} in all."
        found.append(Gap(text, RATINGS))

    for essential in pack.essentials.values():
        wanted = {trait.line[SKILL] for trait in pack.traits_at(essential.paths)}
        if wanted and wanted.isdisjoint(skills):
            found.append(Gap(essential.lacking, RATINGS))
        elif missing := _missing_kit(hero, wanted):
            text = f"The equipment does not list what your training calls for: {missing}."
            found.append(Gap(text, EQUIPMENT))
    return found


def _missing_kit(hero: Hero, skills: set[Trait]) -> str:
    """The usual kit of these skills, if none of it is owned: a written list can fall behind."""
    called = world_called(hero.rules.pack, hero.setting).era.called
    tails = {skill.tail for skill in skills}
    usual = [thing for thing, tail in hero.kit.items() if tail.partition("/")[0] in tails]
    names = [called.get(thing, thing) for thing in usual]
    owned = fold("/".join(hero.equipment))
    return "" if any(fold(name) in owned for name in (*usual, *names)) else listed(names, "or")
