"""The house rules that a campaign can choose."""

from rollsheet.core.options import Option
from rollsheet.games.dcs.creation import APTITUDE_POINTS, ASPECT_POINTS_IF_BETTER

OPTIONS = (
    Option(
        "tone",
        "average",
        "Each character shares these points among their aptitudes: physical, mental and social "
        "talent, where 10 is ordinary. More talent means faster learning.",
        words=tuple(APTITUDE_POINTS),
        numbers=range(1, 241),
        question="How able the characters are",
        answers={tone: f"{tone}, with {pool} points" for tone, pool in APTITUDE_POINTS.items()},
    ),
    Option(
        "aspect-points",
        "tone",
        "Aspects are gifts, such as Sharp Eyes, and failings, which give points back. "
        f"Average characters have no points for them, "
        f"and abler ones have {ASPECT_POINTS_IF_BETTER}.",
        words=("tone",),
        numbers=range(1001),
        question="Points for aspects",
        answers={"tone": "as many as suit how able they are"},
    ),
    Option(
        "aptitudes-start",
        "even",
        "Aptitudes are a character's physical, mental and social talent. This is only where the "
        "builder puts them until a player moves them.",
        words=("even", "lowest"),
        question="Aptitudes start",
        answers={"even": "evenly shared", "lowest": "at 1 each"},
        formerly="lowest",
        formerly_until=2,
        added=True,
    ),
)
