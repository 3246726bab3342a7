"""The house rules that a table can choose."""

from rollsheet.core.options import Option

OPTIONS = (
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
