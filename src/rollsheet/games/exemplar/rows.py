"""The rows of each allocation, which state what is legal."""

from functools import lru_cache

from rollsheet.core.game import Rules
from rollsheet.core.names import fold
from rollsheet.core.questions import Row, Values
from rollsheet.core.words import counted, listed
from rollsheet.games.exemplar.build import Build
from rollsheet.games.exemplar.draft import ADVANTAGE, Hero, on_offer, picks
from rollsheet.games.exemplar.languages import dialect_of, tongue_id, tongue_name
from rollsheet.games.exemplar.model import ExemplarPack
from rollsheet.games.exemplar.options import MOST_POINTS
from rollsheet.games.exemplar.scale import figure
from rollsheet.games.exemplar.traits import (
    ADVANTAGES,
    ATTRIBUTE,
    HUMAN_LIMIT,
    SKILL,
    SPECIALTY,
    TIERS,
    Trait,
    is_script,
)

_ADDS = (*TIERS[SKILL:], "")
_LANGUAGE_ADDS = ("", "language", "dialect", "")


def language_rows(pack: ExemplarPack, values: Values) -> list[Row]:
    """Each dialect under its group, then any of the player's own. A 1 takes it."""
    taken = {fold(key): value for key, value in values.items()}
    rows = []
    for group in dict.fromkeys(language.parent for language in pack.languages):
        spoken = ", ".join(language.name for language in group.children)
        rows.append(Row(tongue_id(group), group.name, note=spoken, heading=True))
        for dialect in group.descendants():
            if dialect.tier == SPECIALTY:
                value = taken.pop(fold(tongue_id(dialect)), 0)
                row = _language_row(tongue_id(dialect), dialect, value)
                rows.append(row._replace(depth=1, spare=not value))
    tree = pack.tree()
    for typed, value in values.items():
        if taken.pop(fold(typed), None) is not None and (own := dialect_of(pack, tree, typed)):
            rows.append(_language_row(typed, own, value))
    return rows


def rating_rows(hero: Hero, values: Values) -> list[Row]:
    """Each attribute with its skills, subskills and specialties; then the advantages."""
    build, advantages = hero.rated(values)
    untouched = _untouched(hero.rules)
    rows = []
    for attribute in build.children(build.tree.root):
        rows.append(_row(build, attribute))
        for skill in build.children(attribute):
            if skill in build.levels:
                rows += _skill_rows(build, skill)
            else:
                rows += untouched[skill]
    note = "Allies, contacts and the like, worth about what you put into them."
    rows.append(Row(ADVANTAGES, "Advantages", note=note, add="advantage", heading=True))
    for key, pick in on_offer(hero.rules.pack.advantages, advantages).items():
        row = Row(ADVANTAGE + key, pick.name, pick.value, 0, MOST_POINTS, price=1, note=pick.blurb)
        rows.append(row._replace(depth=1, spare=not pick.value))
    return rows


def disadvantage_rows(pack: ExemplarPack, values: Values) -> list[Row]:
    """Each disadvantage, rated like the levels of attribute that it is as bad as."""
    return [
        Row(key, pick.name, pick.value, high=HUMAN_LIMIT, note=pick.blurb)
        for key, pick in on_offer(pack.disadvantages, picks(pack.disadvantages, values)).items()
    ]


def _language_row(row_id: str, dialect: Trait, value: int) -> Row:
    shown = "+3/+3/+3" if value > 0 else "no"
    return Row(row_id, tongue_name(dialect), value, high=1, shown=shown)


@lru_cache(maxsize=16)
def _untouched(rules: Rules[ExemplarPack]) -> dict[Trait, list[Row]]:
    blank = Build(rules)
    return {skill: _skill_rows(blank, skill) for skill in rules.pack.skill_traits.values()}


def _skill_rows(build: Build, skill: Trait) -> list[Row]:
    return [_row(build, trait) for trait in (skill, *build.walk(skill))]


def _row(build: Build, trait: Trait) -> Row:
    level = build.level(trait)
    sought = trait.tier > SKILL or trait.language or is_script(trait.name)
    return Row(
        trait.id,
        trait.name,
        level,
        low=1 if trait in build.native else trait.low,
        high=trait.high,
        price=build.price(trait),
        shown=f"{level:+}",
        note=_note(build, trait, level),
        depth=trait.tier,
        add=(_LANGUAGE_ADDS if trait.language else _ADDS)[trait.tier],
        spare=sought and not level and not build.held.get(trait),
        barred=build.lacks(trait),
    )


def _note(build: Build, trait: Trait, level: int) -> str:
    if trait is build.size:
        return f"{figure('weight_lb', level).shown}. {trait.blurb}"
    if not level and build.lacks(trait):
        parents = [each for each in trait.line[SKILL:-1] if build.level(each) < 1]
        price = counted(sum([build.price(each) for each in (*parents, trait)]), "point")
        names = listed([each.name for each in parents])
        return f"Raising it takes {names} too, for {price}. {trait.blurb}".strip()
    if trait.tier == ATTRIBUTE or not level:
        return trait.blurb
    return f"{build.total(trait):+} in all" + ", free to +3" * (trait in build.native)
