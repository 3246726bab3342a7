"""The house rules that a table can choose."""

from rollsheet.core.options import Option

ATTRIBUTE_ROLL = Option(
    "attribute-roll",
    "rule",
    "The text's rule raises an attribute on a roll no higher than the Supervisor's; "
    "its example needs a roll no lower.",
    words=("rule", "example"),
    question="An attribute rises on a roll that is",
    answers={
        "rule": "no higher than the Supervisor's",
        "example": "no lower than the Supervisor's",
    },
    in_play=True,
)
NEW_SKILL_COST = Option(
    "new-skill-cost",
    "full",
    "The text's rule charges a skill's first step in full; its example charges half.",
    words=("full", "half"),
    question="A new skill's first step costs",
    answers={"full": "the full price", "half": "half the price"},
    in_play=True,
)
WILD_DIE = Option(
    "wild-die",
    False,
    "A wild die is rolled again and added on each 6, and its 1 may bring trouble.",
    question="A roll in play has",
    answers={False: "only plain dice", True: "one wild die"},
    in_play=True,
)
PLUS_SKILLS = Option(
    "plus-skills",
    "all",
    "A plus skill, such as +Surgery, adds its dice to the rolls of the skill above it.",
    words=("all", "best"),
    question="With several plus skills, a roll adds",
    answers={"all": "all of them", "best": "only the best"},
    added=True,
)
OPTIONS = (ATTRIBUTE_ROLL, NEW_SKILL_COST, WILD_DIE, PLUS_SKILLS)
