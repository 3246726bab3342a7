"""The house rules that a table can choose."""

from rollsheet.core.options import Option

MOST_POINTS = 10_000
MOST_EXPERIENCE = 5_000
MOST_MONEY = 1_000_000_000
OLDEST = 1_000
NO_DICE = "none"
DICE = (
    *("1D6", "2D6", "3D6", "4D6", "1D8", "2D8", "1D10", "2D10", "3D10"),
    *("1D12", "2D12", "1D20", "1D100"),
)

OPTIONS = (
    Option(
        "budget",
        30,
        "The points that a new character starts with. Each character can be given its own.",
        numbers=range(MOST_POINTS + 1),
    ),
    Option("negative-refund", True, "An attribute below +0 gives points back: 1, 3, 6 and so on."),
    Option(
        "required-disadvantages",
        0,
        "How many disadvantages every character must take.",
        numbers=range(11),
    ),
    Option(
        "free-languages",
        1,
        "How many languages a character speaks at +3/+3/+3 for nothing.",
        numbers=range(6),
    ),
    Option(
        "dice",
        NO_DICE,
        "The dice that the table adds a bonus to. The text names none.",
        words=(NO_DICE, *DICE),
        in_play=True,
    ),
)
