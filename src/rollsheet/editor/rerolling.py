"""Another name, look or motive, as the game would write it for an NPC."""

from collections.abc import Iterable, Iterator, Mapping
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
            samples = _samples(now.rules, _with_open(character, self.key), seeds)
            for text in _suggestions(samples, self.key):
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
            made = usual if usual.texts.get(key) else own
            start = _with_open(made.character, key)
            varies[key] = _varies(_samples(rules, start, range(_SAMPLES)), key)
        # The rest are open in the same character, so one set of samples does for them all.
        if unanswered := unknown - answered:
            samples = list(_samples(rules, own.character, range(_SAMPLES)))
            for key in unanswered:
                varies[key] = _varies(samples, key)
    return {key for key in keys if varies[key]}


def _finished(rules: AnyRules, character: Character) -> Evaluation:
    return Order(rules, start=character, sampled=True).character(0)


def _with_open(character: Character, key: str) -> Character:
    """The character with this question left for the game to answer."""
    start = character.with_answer(key, None)
    # The generator picks no gender for a character that already has a name.
    return start.with_answer(NAME, None) if key == GENDER else start


def _samples(
    rules: AnyRules, start: Character, seeds: Iterable[int]
) -> Iterator[Mapping[str, str]]:
    """The texts of this character as the game would finish it, once for each seed."""
    order = Order(rules, start=start, sampled=True)
    return (order.character(seed).texts for seed in seeds)


def _suggestions(samples: Iterable[Mapping[str, str]], key: str) -> Iterator[str]:
    """What each of the samples wrote for this question, if anything."""
    return filter(None, (texts.get(key) for texts in samples))


def _varies(samples: Iterable[Mapping[str, str]], key: str) -> bool:
    texts = _suggestions(samples, key)
    first = next(texts, None)
    return any(text != first for text in texts)
