"""The house rules that a campaign can choose."""

from functools import lru_cache

from rollsheet.core.game import AnyRules
from rollsheet.core.options import Option

OPTIONS = (
    Option(
        "minus-two",
        "minor",
        "One roll settles each four years of a career. Falling 1 short is a minor setback, which "
        "makes later rolls 1 harder; 3 short is a major one, which makes them 2 harder.",
        words=("minor", "major"),
        question="A career roll that falls 2 short is",
        answers={"minor": "a minor setback", "major": "a major setback"},
    ),
    Option(
        "quit-on-tie",
        False,
        "Each setback raises the number that later career rolls must reach, and a career always "
        "ends once even a 12 would fall short.",
        question="When even a 12 would only just be enough, a career",
        answers={False: "goes on", True: "ends"},
    ),
    Option(
        "retire",
        "positive",
        "A career is lived in terms of four years, with one roll for each. One who may not retire "
        "serves another term.",
        words=("positive", "any"),
        question="A traveller may retire",
        answers={"positive": "only after a roll that beat its target", "any": "after any term"},
    ),
    Option(
        "effects",
        "enforced",
        "Something happens in each four years of a career, and some of it can cost a point of "
        "Strength, a rank or some training.",
        words=("enforced", "story"),
        question="Wounds, demotions, war and the like",
        answers={"enforced": "change the character", "story": "are only story"},
    ),
    Option(
        "max-terms",
        20,
        "A term is four years, and the first begins at 18. Every career ends after this many.",
        numbers=range(1, 51),
        question="The most terms in a career",
    ),
    Option(
        "skill-limit",
        True,
        "The levels of all skills are added together. With Intelligence 7 and Education 8, any "
        "past the fifteenth would be lost.",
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
