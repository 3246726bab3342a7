"""The house rules that a campaign can choose."""

from rollsheet.core.options import Option

OPTIONS = (
    Option(
        "edition",
        "campaign",
        "The game comes in two versions. They use different dice to try something, and differ in "
        "careers, promotion and how much harm a character can take.",
        words=("campaign", "first"),
        question="The rules are those of",
        answers={"campaign": "the campaign, with 1D20", "first": "the first edition, with 1D10"},
        formerly="first",
        added=True,
    ),
    Option(
        "attributes",
        "ask",
        "Attributes are the seven things that a character is born with, such as Strength. Rolled "
        "scores can be put in any order. In sharing out, Empathy, the psychic one, costs double.",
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
        "Life before play goes by in terms of four years, each bringing skills and age. By the "
        "dice, there is another if a ten-sided die beats the number lived so far.",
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
