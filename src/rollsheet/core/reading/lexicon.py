"""What each label means in one game, from its vocabulary and the questions that it asks.

>>> from rollsheet import load_rules
>>> lexicon = lexicon_for(load_rules("traveller"))
>>> lexicon.attribute("Dex"), lexicon.is_skill("pilot"), lexicon.kind_of("Gear")
('dexterity', True, 'list')
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache

from rollsheet.core.character import NAME
from rollsheet.core.errors import BadInput
from rollsheet.core.evaluate import REFEREE_NOTES, evaluate
from rollsheet.core.existing import FREE_ENTRY
from rollsheet.core.game import AnyRules
from rollsheet.core.names import abbreviated, fold
from rollsheet.core.questions import Question
from rollsheet.core.reading.lines import (
    RESTORE_COMMAS,
    name_and_quantity,
    protect_quoted_commas,
    split_outside_brackets,
)
from rollsheet.core.reading.synonyms import PROSE, SYNONYMS, is_service
from rollsheet.core.sheet import Item
from rollsheet.core.tokens import FieldKind, Shorthand
from rollsheet.core.vocabulary import Pair
from rollsheet.core.words import capitalised

EQUIPMENT, SKILLS = "equipment", "skills"
ATTRIBUTES = "attributes"
_AGE = Shorthand(
    "age",
    r"aged?\.? ?[:=]? ?[0-9]++(?: (?:years|yrs)\.?(?: old)?)?"  # Aged 30
    r"|[0-9]++[ -]?(?:(?:years?|yrs?\.?)[ -](?:old|of age)|y/?o)",  # 30 years old
    lambda typed: re.sub("[^0-9]", "", typed),
)
_MONEY = Shorthand(
    "money",
    r"(?:(?:money|cash|funds):? ?)?\$[0-9]++(?:,[0-9]{3})*+(?!\$)"  # Cash: $1,200
    r"|[0-9]++(?:,[0-9]{3})*+ credits(?! ?:)",  # 1,200 credits
    lambda typed: re.sub("[^0-9]", "", typed),
)
_NAME_AND_BRACKET = re.compile(r"(.+?) ?\(((?:[^()]|\([^()]*+\))*+)\)")


_WORD_STARTS = r"(?<![\w-])(?!(?<=[0-9][.,])[0-9])"
_WORD_ENDS = r"(?![\w/%]|[-.,][0-9])"
"""These two keep a shorthand from matching part of a longer word or number."""


class Lexicon:
    """Says what a label means under these rules."""

    def __init__(self, rules: AnyRules) -> None:
        if rules.game.vocabulary is None:
            raise BadInput(f"{rules.game.name} cannot take in a character from such a file")
        self.rules = rules
        self.vocabulary = vocabulary = rules.game.vocabulary(rules)
        self.blank = replace(rules.blank(), answers=dict(FREE_ENTRY))
        """An existing character with nothing entered yet."""
        made = evaluate(rules, self.blank)
        self.asked = made.questions
        """The questions that the game asks of an existing character."""
        self.public_passages = [
            each.key for each in self.asked if each.long and not (each.private or each.is_list)
        ]
        self.required = set(vocabulary.attributes) - set(vocabulary.optional)
        """The ids of the attributes that every character has."""

        # All these are looked up by folded label.
        self._facts = {fold(text) for fact in made.sheet.facts for text in (fact.key, fact.name)}
        self._other_labels = {fold(label): kind for label, kind in vocabulary.other_labels.items()}
        self._questions = _questions_by_label(self.asked)
        self._attributes = {
            fold(text): key for key, name in vocabulary.attributes.items() for text in (key, name)
        }
        self._paths = {fold(path): path for path in vocabulary.skills}
        self._skills = _skills_by_name(self._paths.values())
        self._familiar_skills = {*self._skills, *map(fold, vocabulary.other_skills)}
        own_labels = {*self._attributes, *self._questions, *self._skills}
        self._aliases = {
            fold(alias): fold(meant)
            for alias, meant in {**self._synonyms(), **vocabulary.aliases}.items()
            if fold(alias) not in own_labels
        }
        self._shorthand = [_AGE, *vocabulary.shorthand, _MONEY]

        # A long paste asks these about the same few words thousands of times.
        self.kind_of = lru_cache(maxsize=4096)(self._kind_of)
        self.attribute = lru_cache(maxsize=4096)(self._attribute)
        self.is_list = lru_cache(maxsize=4096)(self._is_list)
        self.is_skill = lru_cache(maxsize=4096)(self._is_skill)

    def _synonyms(self) -> dict[str, str]:
        """What each of the shared synonyms stands for in this game."""
        meanings: dict[str, str] = {}
        for row in (each.split(", ") for each in SYNONYMS):
            meant = next((label for label in row if fold(label) in self._questions), row[0])
            meanings |= dict.fromkeys(row, meant)
        return meanings

    @cached_property
    def _any_shorthand(self) -> re.Pattern[str]:
        """One pattern for every shorthand. The group `f3` matches the one at index 3."""
        groups = [f"(?P<f{index}>{each.pattern})" for index, each in enumerate(self._shorthand)]
        forms = "|".join(groups)
        return re.compile(f"(?i){_WORD_STARTS}(?:{forms}){_WORD_ENDS}")

    def shorthand_in(self, text: str) -> Iterator[tuple[re.Match[str], Shorthand]]:
        """Finds each fact in the text that needs no label, such as `4 terms`."""
        for found in self._any_shorthand.finditer(text):
            yield found, self._shorthand[int(str(found.lastgroup)[1:])]

    @property
    def mark(self) -> str:
        """A pattern that matches once in each typed character, to count them without reading.

        Unless the game gives one, it is the first attribute with its rating.
        """
        if self.vocabulary.mark:
            return self.vocabulary.mark
        first = next(iter(self.vocabulary.attributes.values()))
        spellings = "|".join(map(re.escape, (first, first[:3])))
        return rf"(?im)^[^\n:(]{{0,60}}?\b(?:{spellings})[ :=\t]{{1,9}}[0-9]"

    def folded(self, label: str) -> str:
        """The standard form of a label: `Gear:` and `KIT` both give `equipment`."""
        typed = fold(label).rstrip(":")
        return self._aliases.get(typed, typed)

    def _attribute(self, label: str) -> str:
        """The id of the attribute that this names or abbreviates, or nothing."""
        typed = self.folded(label)
        if typed not in self._attributes and typed not in self._skills:
            typed = fold(abbreviated(typed, self.vocabulary.attributes.values()) or "")
        return self._attributes.get(typed, "")

    def question(self, label: str) -> Question | None:
        """The question, for a text or a number, that a value with this label answers."""
        return self._questions.get(self.folded(label))

    def is_required(self, label: str) -> bool:
        """Whether this is an attribute that every character has, or a code for all of them."""
        return self.attribute(label) in self.required or label.upper() in self.vocabulary.codes

    def _is_skill(self, name: str) -> bool:
        """Whether this names a skill of this game or a related one, as `Melee (Axe)` does."""
        broad = re.split("[(:]", name, maxsplit=1)[0]
        is_familiar = (
            self.folded(each).replace("/", "") in self._familiar_skills for each in (name, broad)
        )
        return any(is_familiar) or bool(self.skill_in_bracket(name))

    def skill_in_bracket(self, label: str) -> str:
        """The path of Pistol for `Small Arms (Pistol)`, where skills have no narrower ones."""
        narrowed = _NAME_AND_BRACKET.fullmatch(label[:200]) if self.vocabulary.depth == 2 else None
        return self.skill(narrowed[2]) if narrowed else ""

    def is_service(self, typed: str) -> bool:
        """Whether these words are a career, a rank or both."""
        return is_service(typed, self.vocabulary.career_words)

    def is_label(self, label: str) -> bool:
        """Whether this names a value or a list."""
        return self.kind_of(label) is not None

    def _kind_of(self, label: str) -> FieldKind | None:
        """What follows this label in a typed block: "" for a number, and None if it is unknown."""
        title, question = self.folded(label), self.question(label)
        if self.attribute(label) or self.is_required(label):
            return ""
        if title in (SKILLS, ATTRIBUTES):
            return "skills" if title == SKILLS else "attributes"
        if self.is_list(label):
            return "list"
        if not question and title in PROSE:
            return "passage"
        if not question:
            return "" if title in self._facts else self._other_labels.get(title)
        if question.kind == "number":
            return ""
        if question.long:
            return "private" if question.key == REFEREE_NOTES else "passage"
        is_mixed = title == NAME or (title == "career" and self.vocabulary.refine)
        return "mixed" if is_mixed else "text"

    def meaning(self, pair: Pair) -> str:
        """What a pair is understood as, in the sheet's words."""
        question = self.question(pair.label)
        if pair.kind == "skill":
            return f"Skill: {pair.label}"
        if attribute := self.attribute(pair.label):
            return self.vocabulary.attributes[attribute]
        if question:
            return question.label or question.prompt
        return capitalised(pair.label)

    def _is_list(self, label: str) -> bool:
        """Whether this is the title of a listing."""
        question, title = self.question(label), self.folded(label)
        titles = (EQUIPMENT, *map(fold, self.vocabulary.lists))
        return title in titles or bool(self.pack_list(label) or (question and question.is_list))

    def pack_list(self, label: str) -> Question | None:
        """The question for the pack's own list of this title."""
        lists = (each for each in self.asked if each.key.startswith("list."))
        return next((each for each in lists if fold(each.chapter) == fold(label)), None)

    def skill(self, label: str, under: str = "") -> str:
        """The path of a skill that the pack has, or of a narrower one beneath it; or "".

        `under` is the attribute that it was listed beneath, which tells two skills of one name
        apart.
        """
        if self.vocabulary.depth == 1:
            return self._paths.get(fold(label.replace("/", "-")), "")
        narrowed = _NAME_AND_BRACKET.fullmatch(label) if self.vocabulary.depth > 2 else None
        steps = narrowed.groups() if narrowed and "/" not in label else re.split("/|: ", label)
        first, *rest = (step.strip() for step in steps)
        if rest and self.attribute(first):
            under, (first, *rest) = first, rest
        paths = self._skills.get(self.folded(first), [])
        if len(paths) > 1:
            head = self.vocabulary.attributes.get(self.attribute(under))
            paths = [path for path in paths if path.partition("/")[0] == head]
        if len(paths) != 1:
            return ""
        path = paths[0]
        for step in rest:
            path = self._paths.get(fold(f"{path}/{step}"), f"{path}/{step}")
        return path

    def items(self, label: str, typed: str, *, annotated: bool) -> list[Item]:
        """The items in a typed list with this label.

        A bracket after the catalogue's gear is a note. So is any bracket in a list that is not
        equipment, if it is `annotated`. Other brackets stay in the name.
        """
        items, is_equipment = [], self.folded(label) == EQUIPMENT
        for part in self._split_list(typed):
            name, note = part, ""
            if split := _NAME_AND_BRACKET.fullmatch(part[:2_000]):
                before, inside = split.groups()
                if is_equipment and inside.isdigit() and self._is_armour(label, before):
                    # `Mesh (5)` is its protection, where `Flare (5)` is five flares.
                    name, note = before, f"protection {inside}"
                elif name_and_quantity(part)[1] == 1:
                    has_a_note = self._is_gear(part) if is_equipment else annotated
                    if has_a_note:
                        name, note = before, inside
            name, quantity = name_and_quantity(name)
            items.append(Item(name, note, (), quantity))
        return items

    def _split_list(self, typed: str) -> list[str]:
        """Splits at semicolons and line ends if there are any, and otherwise at commas."""
        typed = protect_quoted_commas(typed)
        parts = [part for _, part in split_outside_brackets(typed, "[;\n]")]
        if len(parts) == 1:
            parts = []
            for _, part in split_outside_brackets(typed, r",(?![0-9]{3})"):
                # A name in the catalogue may have a comma of its own.
                if parts and self._is_gear(f"{parts[-1]}, {part}"):
                    part = f"{parts.pop()}, {part}"
                parts.append(part)
        return [part.removesuffix(".").translate(RESTORE_COMMAS) for part in parts]

    def _is_armour(self, label: str, name: str) -> bool:
        gear = self.rules.pack.gear_called(name)
        return bool(re.search(r"(?i)\barmou?r\b", f"{label} {name}") or (gear and gear.protection))

    def _is_gear(self, typed: str) -> bool:
        """Whether the catalogue has this item, leaving aside any quantity or bracket."""
        name = re.sub(r" ?\([^()]*+\)$", "", typed)
        return bool(self.rules.pack.gear_called(name_and_quantity(name)[0]))


def _questions_by_label(asked: Iterable[Question]) -> dict[str, Question]:
    """The questions for texts and numbers, by their labels and by the last step of their keys."""
    questions: dict[str, Question] = {}
    for question in asked:
        if question.kind not in ("text", "number"):
            continue
        end_of_key = question.key.rpartition(".")[2]
        for label in (question.label or question.prompt, end_of_key):
            # A key such as `species.name` must not take the label of the character's own name.
            if label != NAME or question.key == NAME:
                questions.setdefault(fold(label), question)
    return questions


def _skills_by_name(paths: Iterable[str]) -> dict[str, list[str]]:
    """The paths that each name could mean. `Flex/Dodge` is under `Dodge` and `Flex Dodge`."""
    skills: dict[str, list[str]] = {}
    for path in paths:
        if path.count("/") <= 1:
            for spelling in dict.fromkeys((path.rpartition("/")[2], path.replace("/", " "))):
                skills.setdefault(fold(spelling), []).append(path)
    return skills


lexicon_for = lru_cache(maxsize=16)(Lexicon)
"""The lexicon for some rules. Making one takes an evaluation, so the last few are kept."""
