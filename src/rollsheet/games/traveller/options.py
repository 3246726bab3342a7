"""The house rules that a table can choose."""

from functools import lru_cache

from rollsheet.core.game import AnyRules
from rollsheet.core.options import Option

OPTIONS = (
    Option(
        "minus-two",
        "minor",
        "Which setback a margin of -2 is. The text's table has no row for it.",
        words=("minor", "major"),
    ),
    Option(
        "quit-on-tie",
        False,
        "A career also ends when the best roll would only equal the target.",
    ),
    Option(
        "retire",
        "positive",
        "When a traveller may retire: only after a margin of +1 or more, or after any term.",
        words=("positive", "any"),
    ),
    Option(
        "effects",
        "enforced",
        "Whether wounds, demotions, war and the other term effects change the character.",
        words=("enforced", "story"),
    ),
    Option("max-terms", 20, "The term after which every career ends.", numbers=range(1, 51)),
    Option("skill-limit", True, "Skill levels in all are at most Intelligence plus Education."),
)


class House:
    """The options in force."""

    def __init__(self, rules: AnyRules) -> None:
        self.minus_two_is_major = rules.word("minus-two") == "major"
        self.quit_on_tie = rules.flag("quit-on-tie")
        self.retire_after_any = rules.word("retire") == "any"
        self.effects_enforced = rules.word("effects") == "enforced"
        self.max_terms = rules.number("max-terms")
        self.skill_limit = rules.flag("skill-limit")


house_rules = lru_cache(maxsize=64)(House)
