"""The house rules on offer, and how the text is read where it is unclear."""

from rollsheet.core.options import Option

ATTRIBUTE_ROLL = Option(
    "attribute-roll",
    "rule",
    "The text's rule raises an attribute on a roll no higher than the Supervisor's; "
    "its example needs a roll no lower.",
    words=("rule", "example"),
    in_play=True,
)
NEW_SKILL_COST = Option(
    "new-skill-cost",
    "full",
    "The text's rule charges a skill's first step in full; its example charges half.",
    words=("full", "half"),
    in_play=True,
)
WILD_DIE = Option(
    "wild-die",
    False,
    "In the odds of a skill check, one die is rolled again and added on each 6.",
    in_play=True,
)
OPTIONS = (ATTRIBUTE_ROLL, NEW_SKILL_COST, WILD_DIE)

RULINGS = {
    "Can a trait pass its species' maximum?": "No. Attributes and Move stop there.",
    "What do costs count?": (
        "Whole dice only. For a specialization or a plus skill, they are its skill's dice."
    ),
    "When is a plus skill free?": (
        "At creation, a skill 2D over its attribute brings all its plus skills at 1D, and each "
        "may then take 1D or 2D. Learning one later costs 2 points."
    ),
    "What does a plus skill add to?": (
        "Rolls of its parent skill, but never a cost, a threshold or a specialization's rating."
    ),
    "What does a die of specializations buy?": (
        "Three different ones, each 1D over its skill's final rating and outside the 2D limit."
    ),
    "What if a skill overtakes its specialization?": "Roll the better of the two.",
    "Can skill dice be split or saved?": (
        "No. They go on skills whole, and a character with dice left is unfinished."
    ),
    "What needs the Supervisor's approval?": (
        "A custom template, a skill added to the template at creation, and any skill or "
        "specialization that a player invents, then or in play."
    ),
    "When can points be spent?": (
        "In the break that the end of a game night opens; an extra award opens none. Each trait "
        "takes one step in a break, at its price when that step is bought."
    ),
    "Does an attribute's step use up its skills' steps?": (
        "No. A failed roll does use up the attribute's own."
    ),
    "What does a lull allow?": (
        "One step for each skill, and none for a specialization, plus skill, attribute or Move."
    ),
}
