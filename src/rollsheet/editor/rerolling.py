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
"""Whether each question's suggestions vary: by rules, by whether entered by hand, and by key.

Finding that out means generating characters, which is too slow to do for every page.
"""


@dataclass(frozen=True)
class Reroll(QuestionCommand):
    """Gives one text question another answer, and changes nothing else."""

    rng: Random = field(default_factory=Random, compare=False)

    def run(self, opened: Opened) -> Result:
        now = opened.now
        question = self.question(now, "text")
        # An idea may allow only one answer, as with a nun's gender. If so, try without the idea.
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
        # The result is shared between characters, so it should not depend on who was opened first.
        # A blank character is tried where it has the question. One that was entered by hand is
        # tried itself, because a game writes less for those.
        own = _finished(rules, now.character)
        usual = own if entered else _finished(rules, rules.blank())
        answered = {GENDER, *usual.texts, *own.character.answers}
        for key in unknown & answered:
            varies[key] = _varies(usual if usual.texts.get(key) else own, key)
        # The rest are open in the same character, so one set of samples does for them all.
        if unanswered := unknown - answered:
            order = Order(rules, start=own.character, sampled=True)
            samples = [order.character(seed).texts for seed in range(_SAMPLES)]
            for key in unanswered:
                varies[key] = len({texts[key] for texts in samples if texts.get(key)}) > 1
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
    """The text that the game would write for this question, once for each seed."""
    start = character.with_answer(key, None)
    if key == GENDER:
        # The generator picks no gender for a character that already has a name.
        start = start.with_answer(NAME, None)
    order = Order(rules, start=start, sampled=True)
    return filter(None, (order.character(seed).texts.get(key) for seed in seeds))
