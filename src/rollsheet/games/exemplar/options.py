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
        "Any character can be given a different budget.",
        numbers=range(MOST_POINTS + 1),
        question="Points for a new character",
    ),
    Option(
        "negative-refund",
        True,
        "The refund is 1 point at -1, 3 at -2, 6 at -3, and so on.",
        question="An attribute below +0",
        answers={True: "gives points back", False: "gives nothing back"},
    ),
    Option(
        "required-disadvantages",
        0,
        "A character with fewer has a problem, which the referee can waive.",
        numbers=range(11),
        question="Disadvantages that everyone must take",
    ),
    Option(
        "free-languages",
        1,
        "Each is known at +3/+3/+3.",
        numbers=range(6),
        question="Languages that cost nothing",
    ),
    Option(
        "dice",
        NO_DICE,
        "The text names no dice, so each table picks its own.",
        words=(NO_DICE, *DICE),
        question="A bonus is added to",
        answers={NO_DICE: "no dice"},
        in_play=True,
    ),
)
