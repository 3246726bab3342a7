"""The house rules that a campaign can choose."""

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
        "Points buy attributes, skills and advantages, and a first level of a skill costs 1. Any "
        "one character can be given a different number.",
        numbers=range(MOST_POINTS + 1),
        question="Points for a new character",
    ),
    Option(
        "negative-refund",
        True,
        "An attribute, such as Strength, is +0 for an average person. Being worse can give points "
        "to spend elsewhere: 1 at -1, 3 at -2, 6 at -3, and so on.",
        question="An attribute below +0",
        answers={True: "gives points back", False: "gives nothing back"},
    ),
    Option(
        "required-disadvantages",
        0,
        "A disadvantage is a trouble, such as a debt or a phobia, and gives no points. A "
        "character with too few is flagged, and the referee can let it pass.",
        numbers=range(11),
        question="Disadvantages that everyone must take",
    ),
    Option(
        "free-languages",
        1,
        "A character speaks this many like a native, without spending points. Reading and writing "
        "are still paid for.",
        numbers=range(6),
        question="Languages that cost nothing",
    ),
    Option(
        "dice",
        NO_DICE,
        "Each skill gives a bonus, such as +5, to add to a roll. The game leaves the dice to you; "
        "with none, only the bonus is shown.",
        words=(NO_DICE, *DICE),
        question="A bonus is added to",
        answers={NO_DICE: "no dice"},
        in_play=True,
    ),
)
