"""Finds the trait that a loosely spelt name in a stat block means."""

import re
from collections.abc import Callable, Sequence

from rollsheet.core.errors import BadInput
from rollsheet.core.names import fold
from rollsheet.core.words import listed
from rollsheet.games.exemplar.creation import triangle
from rollsheet.games.exemplar.model import ExemplarPack
from rollsheet.games.exemplar.paste.notation import Ratings, Term
from rollsheet.games.exemplar.traits import SKILL, TIERS, Trait, Tree, did_you_mean, is_script

_JOINED_WORDS = re.compile(r"(?<=[a-z)])(?=[A-Z])")


class Placer:
    """Places the lines of one character. `remark` is told of each assumption."""

    def __init__(self, pack: ExemplarPack, tree: Tree, remark: Callable[[str], None]) -> None:
        self._pack = pack
        self._tree = tree
        self._remark = remark
        self._aliases = {fold(alias): fold(name) for alias, name in pack.aliases.items()}
        self._heads = [*tree.root.children, *pack.skill_traits.values()]
        self._attribute: Trait | None = None
        self._above: Sequence[Trait] = ()

    def place(self, line: Ratings) -> list[Trait]:
        """The trait of each term."""
        first, *rest = line.terms
        if not line.carried:
            traits = [self._head(line)]
        elif line.carried < len(self._above):
            traits = [self._under(self._above[line.carried], first)]
        else:
            raise BadInput("a slash carries on from the skill above, and there is none")
        for term in rest:
            traits.append(self._under(traits[-1], term))
        self._above = traits[-1].line
        return traits

    def knows(self, term: Term) -> bool:
        """Whether an attribute or skill of this name is listed."""
        return bool(self._like(term, self._heads))

    def _head(self, line: Ratings) -> Trait:
        term, root = line.terms[0], self._tree.root
        alone = len(line.terms) == 1 and not line.is_skill
        attributes = self._like(term, root.children)
        skills = self._like(term, self._heads[len(root.children) :])
        if attributes and (alone or not skills):
            self._attribute = self._noted(term, attributes[0])
            return self._attribute
        if skills:
            return self._noted(term, self._one_of(skills, line.terms[1:2]))
        if lower := self._lower_tier(line):
            self._remark(f"read {term.name} as {lower.path}")
            return lower
        is_a_language = line.free or fold(term.name) == "languagegroup"
        if not term.quoted and (is_script(term.name) or is_a_language):
            return self._under(self._pack.traits["intelligence"], term)
        priced_as_a_skill = term.level > 0 and line.printed == triangle(term.level)
        if alone and (term.quoted or not priced_as_a_skill):
            self._attribute = self._under(root, term)
            if not self._attribute.listed:
                self._remark(f"took {self._attribute.name} for a new attribute{self._hint(term)}")
            return self._attribute
        if self._attribute is None:
            raise BadInput(
                f"{term.name[:60]!r} is not a listed skill, so it needs its attribute on a line "
                f"above, such as +0Agility{self._hint(term)}"
            )
        skill = self._under(self._attribute, term)
        if not skill.listed:
            where = f"{self._attribute.name}, the attribute above it"
            self._remark(f"put the new skill {skill.name} under {where}{self._hint(term)}")
        return skill

    def _lower_tier(self, line: Ratings) -> Trait | None:
        """A listed tier with no slash before it: one under the line above, or a language."""
        under = [child for parent in self._above[SKILL:][::-1] for child in parent.children]
        fits = [
            t for t in (*under, *self._pack.languages) if t.tier + len(line.terms) <= len(TIERS)
        ]
        return next(iter(self._like(line.terms[0], fits)), None)

    def _one_of(self, skills: list[Trait], subskill: list[Term]) -> Trait:
        """Of skills that share a name, the subskill tells which; failing that, the line above."""
        if len(skills) == 1:
            return skills[0]
        told = [s for s in skills if any(self._like(term, s.children) for term in subskill)]
        if len(told) == 1:
            return told[0]
        if above := [skill for skill in skills if skill.parent is self._attribute]:
            return above[0]
        homes = listed([skill.parent.name for skill in skills], "or")
        self._remark(f"{skills[0].name} could be under {homes}; took {skills[0].parent.name}")
        return skills[0]

    def _under(self, parent: Trait, term: Term) -> Trait:
        if like := self._like(term, parent.children):
            return self._noted(term, like[0])
        name = term.name if term.quoted or " " in term.name else _JOINED_WORDS.sub(" ", term.name)
        return self._tree.child(parent, name)

    def _like(self, term: Term, traits: Sequence[Trait]) -> list[Trait]:
        """Those of this name; or else of this alias, or this word with another ending."""
        if term.quoted:
            return []
        typed = fold(term.name)
        if exact := [trait for trait in traits if fold(trait.name) == typed]:
            return exact
        stem = _stem(self._aliases.get(typed, typed))
        return [trait for trait in traits if _stem(fold(trait.name)) == stem]

    def _noted(self, term: Term, trait: Trait) -> Trait:
        if fold(term.name) != fold(trait.name):
            self._remark(f"read {term.name} as {trait.name}")
        return trait

    def _hint(self, term: Term) -> str:
        return "" if term.quoted else did_you_mean(term.name, self._heads)


def _stem(folded: str) -> str:
    return folded.removesuffix("s").removesuffix("ing").removesuffix("e")
