"""Checks for a table where dice stand: a player may neither reroll nor change what a roll meant."""

from rollsheet.core.evaluate import Evaluation


def dice_stand(before: Evaluation, after: Evaluation) -> bool:
    """Whether every roll that counted before still does, with the same dice, faces and target."""
    now = _rolls(after)
    return all(now.get(key) == die for key, die in _rolls(before).items())


def keys_before_dice(now: Evaluation) -> set[str]:
    """The keys of the questions before the last roll, whose answers may affect some roll."""
    rolled = [place for place, each in enumerate(now.questions) if each.dice and each.answer]
    return {each.key for each in now.questions[: max(rolled, default=0)]}


def rolled_too_soon(before: Evaluation, after: Evaluation) -> bool:
    """Whether a new roll skips an open question, which could then be answered to suit the roll."""
    if after.pending is None:
        return False
    later = after.questions[after.questions.index(after.pending) :]
    old_rolls = _rolls(before)
    return any(each.dice and each.answer and each.key not in old_rolls for each in later)


def _rolls(now: Evaluation) -> dict[str, object]:
    """Every roll with what it was read against, by its question's key or its entry's id."""
    found: dict[str, object] = {}
    for each in now.questions:
        if each.dice and each.answer:
            found[each.key] = (each.answer, each.dice, each.against)
    for entry in now.character.ledger:
        if entry.dice:
            found[entry.id] = entry.dice
    return found
