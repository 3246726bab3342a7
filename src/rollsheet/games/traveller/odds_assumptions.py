"""What a report of exact career odds says that it assumes."""

from collections.abc import Sequence

from rollsheet.core.words import counted, listed

_COUNTING = (
    "Picks are counted before the skill limit. Rank is officer rank, 0 without a commission.",
    "Picks a term are the mean picks divided by the mean terms.",
)


def premise(last: int) -> str:
    """The main assumption, which explains why the report shows most travellers forced out."""
    return (
        f"For one who never retires, and serves until forced out or for {counted(last, 'term')}. "
        "Most travellers leave far sooner, by choice."
    )


def of_single_roll(held: Sequence[str], last: int) -> tuple[str, ...]:
    """The assumptions for the builder's own roll. `held` is the UPP, then any other
    characteristics."""
    return (
        _characteristics(held),
        "Term effects are only story.",
        f"The traveller never retires, and stops after {counted(last, 'term')} if not forced out.",
        *_COUNTING,
    )


def of_four_rolls(held: Sequence[str], last: int, left_out: Sequence[str]) -> tuple[str, ...]:
    """The assumptions for the parent game's rolls. `left_out` names the careers with no targets."""
    lines = [
        "Each term has the parent game's rolls: survival, commission, promotion and special duty. "
        "The shipped targets are MegaTraveller's. No character is made this way.",
        _characteristics(held),
        "The traveller gets into the career with no roll, always asks to re-enlist, and stops "
        f"after {counted(last, 'term')}. Failing to survive or to re-enlist before that term is "
        "being forced out.",
        "A term gives 2 picks if it is the first or the career has no ranks, and otherwise 1. "
        "A commission, a promotion and a special duty each add 1, or 2 if made by 4 or more.",
        "A term with a failed survival roll counts in full, with its base picks and special duty. "
        "A promotion at the top rank still gives its picks. Skills that come with a rank are not "
        "counted.",
        *_COUNTING,
        "Of the house rules, only max-terms counts. A pack counts for its four-rolls targets and "
        "its number of officer ranks, but not for its single-roll DMs.",
    ]
    if left_out:
        lines.append(f"Left out, with no four-rolls targets in the pack: {listed(left_out)}.")
    return tuple(lines)


def _characteristics(held: Sequence[str]) -> str:
    return f"The characteristics stay at {', '.join(held)}."
