"""The commands that start a character from an idea."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from random import Random

from rollsheet.campaign.opening import WAITING, Opened
from rollsheet.core import limits
from rollsheet.core.character import NAME, Answer, Character
from rollsheet.core.errors import BadInput, Refusal
from rollsheet.core.evaluate import GENDER, NOTES, REFEREE_NOTES, Evaluation, is_answer_key
from rollsheet.core.existing import is_entered
from rollsheet.core.ideas import CONCEPT, IDEA
from rollsheet.core.questions import Question
from rollsheet.core.words import one_line
from rollsheet.editor.building import Finish
from rollsheet.editor.command import Command, Result
from rollsheet.referee.orders import Order


@dataclass(frozen=True)
class StartFrom(Command):
    """Takes a card, by its id or by words that fit it. With neither, it starts from scratch.

    In a lifepath that changes no other answer. In a point-buy game it replaces the build, and keeps
    what the referee set, the notes, and with `keeps_words` whatever else the player wrote.
    """

    idea: str = ""
    keeps_words: bool = True

    def target(self, opened: Opened) -> object:
        return sorted(opened.character.answers.items())

    def run(self, opened: Opened) -> Result:
        _require_a_beginning(opened)
        now, words = opened.now, one_line(self.idea)
        if len(words) > limits.NAME_LENGTH:
            raise BadInput(f"an idea has at most {limits.NAME_LENGTH} characters")
        card = now.rules.idea_of({IDEA: words})
        if words and card is None:
            raise Refusal(
                f"no card fits “{words}”. Say what they do for a living, or take the nearest card"
            )
        notice = f"“{words}” is nearest to {card.name}." if card and words != card.id else ""
        if now.rules.game.lifepath:
            if card and now.sheet.finished:
                notice = f"This life has been lived, so it stays. For {card.name}, build a new one."
            return Result(now.character.with_answer(IDEA, words or None), notice)

        given = now.character.answers
        kept = _own_words(now) if self.keeps_words else {}
        for key, answer in given.items():
            # An answer under a misspelt key is shown as a problem, for its writer to deal with.
            if key in (NOTES, REFEREE_NOTES) or not is_answer_key(now.rules.game, key):
                kept[key] = answer
        described = now.rules.idea_of({CONCEPT: kept.get(CONCEPT, "")})
        if card and (words != card.id or described not in (None, card)):
            kept.pop(CONCEPT, None)
        built = _built(now, words, {key: kept[key] for key in (NAME, GENDER) if key in kept})
        return Result(replace(built, answers={**built.answers, **kept}), notice)


@dataclass(frozen=True)
class Surprise(Command):
    """Takes another card at random, and finishes the character."""

    keeps_words: bool = True
    rng: Random = field(default_factory=Random, compare=False)

    def target(self, opened: Opened) -> object:
        return sorted(opened.character.answers.items())

    def run(self, opened: Opened) -> Result:
        _require_a_beginning(opened)
        now = opened.now
        others = [each for each in now.rules.ideas.values() if each != now.idea]
        if others:
            started = StartFrom(self.rng.choice(others).id, self.keeps_words).run(opened).character
            assert isinstance(started, Character)
            if not now.rules.game.lifepath:
                return Result(started)
            opened = opened.edited(started)
        return Finish(rng=self.rng).run(opened)


def answers_made_by_hand(now: Evaluation) -> list[Question]:
    """The answers that starting again would replace, and that no card gave."""
    if now.rules.game.lifepath:
        return []
    from_card, given = _from_its_card(now), now.character.answers
    return [
        question
        for question in now.questions
        if question.kind != "text"
        and question.key in given
        and question.answer is not None
        and not now.rules.game.is_referees(question.key, question.answer)
        and all(given[question.key] != build.get(question.key) for build in from_card)
    ]


def can_start(now: Evaluation) -> bool:
    """Whether the character is still one that an idea could make."""
    return not now.character.ledger and not is_entered(now.rules.game, now.character.answers)


def _require_a_beginning(opened: Opened) -> None:
    if opened.changes:
        raise Refusal(WAITING)
    if not can_start(opened.now):
        raise Refusal("this character has a past already; make a new one to start from an idea")


def _built(now: Evaluation, words: str, fixed: Mapping[str, Answer]) -> Character:
    """What these words make of the character. The same words always make the same of it."""
    rules, character = now.rules, now.character
    answers = {k: v for k, v in character.answers.items() if rules.game.is_referees(k, v)}
    start = replace(character, answers={**answers, **fixed}, displaced=())
    if not words:
        return start
    start = start.with_answer(IDEA, words)
    if words not in rules.ideas and is_answer_key(rules.game, CONCEPT):
        start = start.with_answer(CONCEPT, words)
    return Order(rules, start=start).character(f"{character.id}/{words}").character


def _from_its_card(now: Evaluation) -> list[Mapping[str, Answer]]:
    """The answers that its present card may have given, worked out again.

    A card's build suits any name and gender that were there first, so there are a few to try.
    """
    given = now.character.answers
    words = str(given.get(IDEA, ""))
    if now.card_builds or not now.rules.idea_of({IDEA: words}):
        return now.card_builds
    builds: list[Mapping[str, Answer]] = []
    for keys in ((), (NAME,), (GENDER,), (NAME, GENDER)):
        if all(key in given for key in keys):
            answers = _built(now, words, {key: given[key] for key in keys}).answers
            builds.append({key: each for key, each in answers.items() if key not in keys})
    now.card_builds[:] = builds
    return builds


def _own_words(now: Evaluation) -> dict[str, Answer]:
    """The texts that no card wrote."""
    from_card, given = _from_its_card(now), now.character.answers
    return {
        key: given[key]
        for key in now.texts
        if all(given[key] != build.get(key) for build in from_card)
    }
