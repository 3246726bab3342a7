"""A free language: a group, a language and a dialect, named by one id."""

from rollsheet.core.errors import Refusal
from rollsheet.core.names import fold
from rollsheet.games.exemplar.model import ExemplarPack
from rollsheet.games.exemplar.traits import SKILL, SPECIALTY, Trait, Tree, is_script


def tongue_id(dialect: Trait) -> str:
    """`anglic/english/american`."""
    return dialect.id.partition("/")[2]


def tongue_name(dialect: Trait) -> str:
    """`English (American)`."""
    return f"{dialect.parent.name} ({dialect.name})"


def can_be_spoken(skill: Trait) -> bool:
    """Whether a skill is a language group, or is a player's own that could be one."""
    own = not skill.listed and skill.parent.id == "intelligence" and not is_script(skill.name)
    return skill.language or own


def dialect_of(pack: ExemplarPack, tree: Tree, typed: str) -> Trait | None:
    """The dialect that an id names, or that a player typed: `Elvish, Sylvan, Riverside`.

    A listed language needs no group, and missing tiers are filled in.
    """
    first, *rest = typed.split("/" if "/" in typed else ",")
    start = next((each for each in pack.languages if fold(each.name) == fold(first)), None)
    try:
        if start is None or "/" in typed:
            start = tree.child(pack.traits["intelligence"], first)
        trait = tree.under(start, rest)
    except Refusal:
        return None
    return down_to_dialect(tree, trait) if can_be_spoken(trait.line[SKILL]) else None


def down_to_dialect(tree: Tree, trait: Trait) -> Trait:
    """The first dialect of a group or language. One that has none is given one."""
    while trait.tier < SPECIALTY:
        name = trait.name if trait.tier == SKILL else "Native"
        trait = trait.children[0] if trait.children else tree.child(trait, name)
    return trait
