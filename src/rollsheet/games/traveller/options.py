"""The house rules that a table can choose."""

from functools import lru_cache

from rollsheet.core.game import AnyRules
from rollsheet.core.options import Option

OPTIONS = (
    Option(
        "minus-two",
        "minor",
        "The text's table has no row for a margin of -2.",
        words=("minor", "major"),
        question="A term missed by exactly 2 is",
        answers={"minor": "a minor setback", "major": "a major setback"},
    ),
    Option(
        "quit-on-tie",
        False,
        "Each setback raises the target, and a career always ends once no roll can reach it.",
        question="When the best roll would only equal the target, a career",
        answers={False: "goes on", True: "ends"},
    ),
    Option(
        "retire",
        "positive",
        "A term's margin is how far its roll beat the target.",
        words=("positive", "any"),
        question="A traveller may retire",
        answers={"positive": "only after a margin of +1 or more", "any": "after any term"},
    ),
    Option(
        "effects",
        "enforced",
        "A term may bring such an effect as well as its result.",
        words=("enforced", "story"),
        question="Wounds, demotions, war and the like",
        answers={"enforced": "change the character", "story": "are only story"},
    ),
    Option(
        "max-terms",
        20,
        "Every career ends after this term.",
        numbers=range(1, 51),
        question="The most terms in a career",
    ),
    Option(
        "skill-limit",
        True,
        "The limit is on the levels of every skill added together.",
        question="A traveller's skill levels are",
        answers={True: "at most Intelligence plus Education", False: "not limited"},
    ),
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
