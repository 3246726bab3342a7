"""Stand-ins for people: a player who answers at random, and a hand that edits files badly."""

from random import Random

from hypothesis import strategies as st

from rollsheet.core import limits
from rollsheet.core.character import Answer
from rollsheet.core.questions import Question

_LEVELS = st.integers(-3, 12) | st.sampled_from([-limits.LEVEL, -20, 20, 21, limits.LEVEL])
_WORDS = st.text(max_size=12) | st.sampled_from(["a/b/c/d/e", "/", "3d+1", "7", ""])

ANY_ANSWER: st.SearchStrategy[Answer] = st.one_of(
    _WORDS,
    st.integers(-limits.NUMBER, limits.NUMBER),
    st.lists(st.integers(-1, 11), max_size=3).map(tuple),
    st.dictionaries(_WORDS, _LEVELS | _WORDS, max_size=3),
)
"""Anything that a character file could hold as an answer."""


def wild_rows(question: Question) -> st.SearchStrategy[Answer]:
    """Real rows of an allocation, and rows beneath them, at levels that may be far off."""
    ids = st.sampled_from([row.id for row in question.rows])
    rows = st.dictionaries(ids | st.builds("{}/{}".format, ids, _WORDS), _LEVELS, max_size=5)
    kept = question.answer if isinstance(question.answer, dict) else {}
    return rows.map(lambda changed: {**kept, **changed})


def some_answer(question: Question, rng: Random) -> Answer | None:
    """An answer that a builder would let a player give."""
    if question.kind == "choose":
        return rng.choice([choice.id for choice in question.choices if not choice.barred])
    if question.dice:
        return question.dice.roll(rng)
    if question.kind == "number":
        return rng.randint(question.low, min(question.high, question.low + 80))
    if question.kind == "text":
        return "Words of my own"
    if (parents := [row for row in question.rows if row.add]) and rng.random() < 0.2:
        return question.with_own_row(rng.choice(parents).id, "My Own Thing")
    rows = [row for row in question.rows if row.can_rise]
    return question.stepped(rng.choice(rows).id, 1) if rows else question.answer
