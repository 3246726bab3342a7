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
        "roll",
        "Roll the attributes and assign them, or share out 36 points, with Empathy costing double.",
        words=("roll", "allocate"),
    ),
    Option(
        "career-length",
        "roll",
        "Roll 1D10 after each term to see whether there is another, or let the player decide.",
        words=("roll", "choose"),
    ),
)
