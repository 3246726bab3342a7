"""The house rules that a table can choose."""

from rollsheet.core.options import Option

OPTIONS = (
    Option(
        "edition",
        "campaign",
        "The campaign's hits, careers and 1D20 roll, or the first edition's hits and 1D10 roll.",
        words=("campaign", "first"),
        formerly="first",
        added=True,
    ),
    Option(
        "attributes",
        "ask",
        "Whether attributes are rolled, or shared out from 36 points; or ask each player.",
        words=("ask", "roll", "allocate"),
        formerly="roll",
    ),
    Option(
        "career-length",
        "ask",
        "Whether 1D10 or the player decides on another term; or ask each player which.",
        words=("ask", "roll", "choose"),
        formerly="roll",
    ),
)
