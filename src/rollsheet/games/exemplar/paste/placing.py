"""Finds the traits that the loosely spelt names in a stat block mean.

>>> from rollsheet import load_rules
>>> from rollsheet.games.exemplar.paste.notation import parse
>>> pack = load_rules("exemplar").pack
>>> placer = Placer(pack, pack.tree(), remark=print)
>>> [trait.name for trait in placer.place(parse("+1Crafts/+1cooking"))]
read Crafts as Craft
['Craft', 'Cooking']
"""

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
    """Finds the traits on one character's lines, in order. `remark` is told of each assumption."""

    def __init__(self, pack: ExemplarPack, tree: Tree, remark: Callable[[str], None]) -> None:
        self._pack = pack
        self._tree = tree
        self._remark = remark
        self._aliases = {fold(alias): fold(name) for alias, name in pack.aliases.items()}
        self._attributes_and_skills = [*tree.root.children, *pack.skill_traits.values()]
        self._attribute: Trait | None = None
        """The last attribute that was rated. A new skill goes under it."""
        self._line_above: Sequence[Trait] = ()

    def place(self, line: Ratings) -> list[Trait]:
        """The trait of each term."""
        first, *rest = line.terms
        if not line.leading_slashes:
            traits = [self._first_trait(line)]
        elif line.leading_slashes < len(self._line_above):
            traits = [self._child_of(self._line_above[line.leading_slashes], first)]
        else:
            raise BadInput("a slash carries on from the skill above, and there is none")
        for term in rest:
            traits.append(self._child_of(traits[-1], term))
        self._line_above = traits[-1].line
        return traits

    def knows(self, term: Term) -> bool:
        """Whether an attribute or skill of this name is listed."""
        return bool(self._matching(term, self._attributes_and_skills))

    def _first_trait(self, line: Ratings) -> Trait:
        """The attribute or skill that a line with no leading slash starts with."""
        term, root = line.terms[0], self._tree.root
        alone = len(line.terms) == 1 and not line.ends_in_a_slash
        attributes = self._matching(term, root.children)
        skills = self._matching(term, self._attributes_and_skills[len(root.children) :])
        if attributes and (alone or not skills):
            self._attribute = self._with_remark(term, attributes[0])
            return self._attribute
        if skills:
            return self._with_remark(term, self._choose_among(skills, line.terms[1:2]))
        if lower := self._lower_tier(line):
            self._remark(f"read {term.name} as {lower.path}")
            return lower
        is_a_language = line.free or fold(term.name) == "languagegroup"
        if not term.quoted and (is_script(term.name) or is_a_language):
            return self._child_of(self._pack.traits["intelligence"], term)
        priced_as_a_skill = term.level > 0 and line.printed_cost == triangle(term.level)
        if alone and (term.quoted or not priced_as_a_skill):
            self._attribute = self._child_of(root, term)
            if not self._attribute.listed:
                self._remark(f"took {self._attribute.name} for a new attribute{self._hint(term)}")
            return self._attribute
        if self._attribute is None:
            raise BadInput(
                f"{term.name[:60]!r} is not a listed skill, so it needs its attribute on a line "
                f"above, such as +0Agility{self._hint(term)}"
            )
        skill = self._child_of(self._attribute, term)
        if not skill.listed:
            where = f"{self._attribute.name}, the attribute above it"
            self._remark(f"put the new skill {skill.name} under {where}{self._hint(term)}")
        return skill

    def _lower_tier(self, line: Ratings) -> Trait | None:
        """A subskill or specialty typed with no slash before it: of the line above, or a
        language."""
        parents = reversed(self._line_above[SKILL:])
        candidates = [child for parent in parents for child in parent.children]
        candidates += self._pack.languages
        with_room = [each for each in candidates if each.tier + len(line.terms) <= len(TIERS)]
        return next(iter(self._matching(line.terms[0], with_room)), None)

    def _choose_among(self, skills: list[Trait], subskill: list[Term]) -> Trait:
        """Chooses among skills of one name: by the subskill, or else by the attribute above."""
        if len(skills) == 1:
            return skills[0]
        with_that_subskill = [
            s for s in skills if any(self._matching(term, s.children) for term in subskill)
        ]
        if len(with_that_subskill) == 1:
            return with_that_subskill[0]
        if above := [skill for skill in skills if skill.parent is self._attribute]:
            return above[0]
        attributes = listed([skill.parent.name for skill in skills], "or")
        self._remark(f"{skills[0].name} could be under {attributes}; took {skills[0].parent.name}")
        return skills[0]

    def _child_of(self, parent: Trait, term: Term) -> Trait:
        if matches := self._matching(term, parent.children):
            return self._with_remark(term, matches[0])
        name = term.name if term.quoted or " " in term.name else _JOINED_WORDS.sub(" ", term.name)
        return self._tree.child(parent, name)

    def _matching(self, term: Term, traits: Sequence[Trait]) -> list[Trait]:
        """The traits that have this name; or else this alias, or this word with another ending."""
        if term.quoted:
            return []
        typed = fold(term.name)
        if exact := [trait for trait in traits if fold(trait.name) == typed]:
            return exact
        stem = _stem(self._aliases.get(typed, typed))
        return [trait for trait in traits if _stem(fold(trait.name)) == stem]

    def _with_remark(self, term: Term, trait: Trait) -> Trait:
        if fold(term.name) != fold(trait.name):
            self._remark(f"read {term.name} as {trait.name}")
        return trait

    def _hint(self, term: Term) -> str:
        return "" if term.quoted else did_you_mean(term.name, self._attributes_and_skills)


def _stem(folded: str) -> str:
    return folded.removesuffix("s").removesuffix("ing").removesuffix("e")
