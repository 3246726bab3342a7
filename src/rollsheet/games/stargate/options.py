"""The house rules that a campaign can choose."""

from rollsheet.core.options import Option

ATTRIBUTE_ROLL = Option(
    "attribute-roll",
    "rule",
    "To raise an attribute in play, the player pays and rolls the new rating, and the Supervisor "
    "(the referee) rolls the species' maximum. Needing no higher makes low attributes easy to "
    "raise; needing no lower makes them hard.",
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
    "Points earned in play raise a skill a step at a time, at a point for each die that it "
    "has. This is the price for a skill that was never trained.",
    words=("full", "half"),
    question="A new skill's first step costs",
    answers={"full": "the full price", "half": "half the price"},
    in_play=True,
)
WILD_DIE = Option(
    "wild-die",
    False,
    "A wild die is one of a roll's dice that brings luck: each 6 on it is rolled again and "
    "added, and a 1 may bring trouble.",
    question="A roll in play has",
    answers={False: "only plain dice", True: "one wild die"},
    in_play=True,
)
PLUS_SKILLS = Option(
    "plus-skills",
    "all",
    "A plus skill is advanced training that adds its dice to an ordinary skill, as +Surgery "
    "does to First Aid. Some skills have two or three.",
    words=("all", "best"),
    question="With several plus skills, a roll adds",
    answers={"all": "all of them", "best": "only the best"},
    added=True,
)
OPTIONS = (ATTRIBUTE_ROLL, NEW_SKILL_COST, WILD_DIE, PLUS_SKILLS)
