"""The house rules that a table can choose."""

from rollsheet.core.options import Option

OPTIONS = (
    Option(
        "edition",
        "campaign",
        "The editions differ in hits, careers, promotion and the roll for a task.",
        words=("campaign", "first"),
        question="The rules are those of",
        answers={"campaign": "the campaign, with 1D20", "first": "the first edition, with 1D10"},
        formerly="first",
        added=True,
    ),
    Option(
        "attributes",
        "ask",
        "Rolled scores can be put in any order. In sharing out, Empathy costs double.",
        words=("ask", "roll", "allocate"),
        question="Attributes are",
        answers={
            "ask": "made as each player prefers",
            "roll": "rolled",
            "allocate": "shared out from 36 points",
        },
        formerly="roll",
    ),
    Option(
        "career-length",
        "ask",
        "By the dice, a life goes on while 1D10 is over the terms served.",
        words=("ask", "roll", "choose"),
        question="Another term is decided by",
        answers={
            "ask": "the dice or the player, as each prefers",
            "roll": "the dice",
            "choose": "the player",
        },
        formerly="roll",
    ),
)
