"""Another name, look or motive, as the game would write it for an NPC."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from random import Random
from weakref import WeakKeyDictionary

from rollsheet.campaign.opening import Opened
from rollsheet.core.character import NAME, Character
from rollsheet.core.errors import Refusal
from rollsheet.core.evaluate import GENDER, Evaluation
from rollsheet.core.existing import is_entered
from rollsheet.core.game import AnyRules
from rollsheet.core.ideas import CONCEPT, IDEA
from rollsheet.editor import changes
from rollsheet.editor.building import QuestionCommand
from rollsheet.editor.command import Result
from rollsheet.referee.orders import Order

_TRIES = 40
_SAMPLES = 12
_VARIES: WeakKeyDictionary[AnyRules, dict[bool, dict[str, bool]]] = WeakKeyDictionary()
"""Finding this out takes longer than drawing a page may, so it is done once for each question."""


@dataclass(frozen=True)
class Reroll(QuestionCommand):
    """Gives one text question another answer, and changes nothing else."""

    rng: Random = field(default_factory=Random, compare=False)

    def run(self, opened: Opened) -> Result:
        now = opened.now
        question = self.question(now, "text")
        # An idea may allow only the answer that it has already, as a nun's gender does.
        without_idea = now.character.with_answer(IDEA, None).with_answer(CONCEPT, None)
        for character in (now.character, without_idea):
            seeds = (self.rng.getrandbits(64) for _ in range(_TRIES))
            for text in _suggestions(now.rules, character, self.key, seeds):
                if text != question.answer:
                    return Result(*changes.answer(now, self.key, text))
        raise Refusal("the game has nothing else to suggest, so this one is yours to write")


def rerollable(now: Evaluation) -> set[str]:
    """The keys of the text questions to which the game has several answers."""
    rules, keys = now.rules, {each.key for each in now.questions if each.kind == "text"}
    entered = is_entered(rules.game, now.character.answers)
    varies = _VARIES.setdefault(rules, {}).setdefault(entered, {})
    if unknown := keys - varies.keys():
        # A game writes less for an existing character. For any other, one fixed character decides
        # where it can, so that the buttons do not hang on who was opened first.
        own = _finished(rules, now.character)
        usual = own if entered else _finished(rules, rules.blank())
        for key in unknown:
            varies[key] = _varies(usual if usual.texts.get(key) else own, key)
    return {key for key in keys if varies[key]}


def _finished(rules: AnyRules, character: Character) -> Evaluation:
    return Order(rules, start=character, sampled=True).character(0)


def _varies(made: Evaluation, key: str) -> bool:
    texts = _suggestions(made.rules, made.character, key, range(_SAMPLES))
    first = next(texts, None)
    return any(text != first for text in texts)


def _suggestions(
    rules: AnyRules, character: Character, key: str, seeds: Iterable[int]
) -> Iterator[str]:
    start = character.with_answer(key, None)
    if key == GENDER:
        # A policy gives no gender to a character that has a name for it to suit.
        start = start.with_answer(NAME, None)
    order = Order(rules, start=start, sampled=True)
    return filter(None, (order.character(seed).texts.get(key) for seed in seeds))
