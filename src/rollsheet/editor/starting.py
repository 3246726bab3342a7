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
    """Starts from an idea's card, given by its id or by words that fit it; or else from scratch.

    In a lifepath game, the idea only guides later choices, and no other answer changes. In a
    point-buy game the card's build replaces the old one. The referee's answers and the notes stay,
    and with `keeps_words` so does any other text that the player wrote.
    """

    idea: str = ""
    keeps_words: bool = True

    def target(self, opened: Opened) -> object:
        return sorted(opened.character.answers.items())

    def run(self, opened: Opened) -> Result:
        _require_can_start(opened)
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
        kept = _players_texts(now) if self.keeps_words else {}
        for key, answer in given.items():
            # An answer under a misspelt key is shown as a problem, for its writer to deal with.
            if key in (NOTES, REFEREE_NOTES) or not is_answer_key(now.rules.game, key):
                kept[key] = answer
        described = now.rules.idea_of({CONCEPT: kept.get(CONCEPT, "")})
        if card and (words != card.id or described not in (None, card)):
            kept.pop(CONCEPT, None)
        built = _built_from_idea(
            now, words, {key: kept[key] for key in (NAME, GENDER) if key in kept}
        )
        return Result(replace(built, answers={**built.answers, **kept}), notice)


@dataclass(frozen=True)
class Surprise(Command):
    """Takes another card at random, and finishes the character."""

    keeps_words: bool = True
    rng: Random = field(default_factory=Random, compare=False)

    def target(self, opened: Opened) -> object:
        return sorted(opened.character.answers.items())

    def run(self, opened: Opened) -> Result:
        _require_can_start(opened)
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
    """The questions whose answers the player chose, which starting again would replace."""
    if now.rules.game.lifepath:
        return []
    from_card, given = _possible_card_builds(now), now.character.answers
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
    """Whether an idea can be taken: the character has no ledger, and was not entered by hand."""
    return not now.character.ledger and not is_entered(now.rules.game, now.character.answers)


def _require_can_start(opened: Opened) -> None:
    if opened.changes:
        raise Refusal(WAITING)
    if not can_start(opened.now):
        raise Refusal("this character has a past already; make a new one to start from an idea")


def _built_from_idea(now: Evaluation, words: str, fixed: Mapping[str, Answer]) -> Character:
    """The character rebuilt from an idea's `words`, with the `fixed` answers.

    It is seeded by the character's id, so the same words always give the same build.
    """
    rules, character = now.rules, now.character
    referees = {
        key: answer
        for key, answer in character.answers.items()
        if rules.game.is_referees(key, answer)
    }
    start = replace(character, answers={**referees, **fixed}, displaced=())
    if not words:
        return start
    start = start.with_answer(IDEA, words)
    if words not in rules.ideas and is_answer_key(rules.game, CONCEPT):
        start = start.with_answer(CONCEPT, words)
    return Order(rules, start=start).character(f"{character.id}/{words}").character


def _possible_card_builds(now: Evaluation) -> list[Mapping[str, Answer]]:
    """The builds that the character's card may have given it, worked out again.

    A build depends on any name and gender that were typed before the card was taken. Nothing
    records whether they were, so there is a build for each case.
    """
    given = now.character.answers
    words = str(given.get(IDEA, ""))
    if now.card_builds or not now.rules.idea_of({IDEA: words}):
        return now.card_builds
    builds: list[Mapping[str, Answer]] = []
    for keys in ((), (NAME,), (GENDER,), (NAME, GENDER)):
        if all(key in given for key in keys):
            answers = _built_from_idea(now, words, {key: given[key] for key in keys}).answers
            builds.append({key: each for key, each in answers.items() if key not in keys})
    now.card_builds[:] = builds
    return builds


def _players_texts(now: Evaluation) -> dict[str, Answer]:
    """The text answers that the player wrote, as against those that the card gave."""
    from_card, given = _possible_card_builds(now), now.character.answers
    return {
        key: given[key]
        for key in now.texts
        if all(given[key] != build.get(key) for build in from_card)
    }
