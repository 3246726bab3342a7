"""The house rules that a table can choose."""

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
    "One die of each roll in play is rolled again and added on each 6, and a 1 may bring trouble.",
    in_play=True,
)
PLUS_SKILLS = Option(
    "plus-skills",
    "all",
    "Which of a skill's plus skills add to its rolls: all of them, or the best alone.",
    words=("all", "best"),
    added=True,
)
OPTIONS = (ATTRIBUTE_ROLL, NEW_SKILL_COST, WILD_DIE, PLUS_SKILLS)
