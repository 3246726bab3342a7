"""The house rules on offer, and how the text is read where it is silent."""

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

RULINGS = {
    "Margins off the table": "-2 is a minor setback. Below -3 is a major one, and above +4 is a "
    "commission.",
    "Having to quit": "Checked after each term, with the next term's DM: a career ends when 12 + "
    "DM is less than 7 + setbacks.",
    "Picks a term": "Two in the first term and one after that, setback or not, plus the margin "
    "from 1 to 4.",
    "A pick": "The player names a table of the career, and 1D6 gives the entry. On special duty "
    "there is another way: 1D6 gives a service, and the player takes any of its skills.",
    "DMs": "Worked out afresh each term, from the characteristics as they stand. A Belter has +1 "
    "in the first term, +2 in the second, and so on.",
    "Rank": "Enlisted and officer ranks are two ladders. Promotion climbs a rung and demotion "
    "drops one, never past either end. A first commission starts the officers' ladder; later ones "
    "give no rank, but all clear setbacks.",
    "The skill limit": "Checked when a level is gained. A level past it is lost, but gains in "
    "characteristics still count.",
    "Routine": "Margins of +1 and +3 give no special duty and no extra picks, but still allow "
    "retiring. A margin of +2 or +4 ends it.",
    "Chased out": "Until a commission, a margin of +2 gives special duty and one extra pick, but "
    "no rank, and removes no setback.",
    "War": "A die chooses a military career for one term, with its DM and tables. Setbacks and "
    "rank carry over both ways, and nobody retires with a call-up waiting.",
    "Wounded": "The player chooses the characteristic. It can be repaired out of mustering-out "
    "cash, at the pack's price.",
    "Bad investment": "That term gives no mustering-out roll.",
    "Major setbacks": "Nobody dies of one: each is story, and leaves a loose end. After the "
    "first, the referee may swap that story for a demotion or a forced retirement, and two "
    "setbacks are added all the same.",
    "Never the same effect twice": "For each traveller. A list that is used up starts again, and "
    "a player may always write their own.",
    "Characteristics": "2D6 each, and from 1 to 15 afterwards. No career turns anyone away.",
    "Ageing": "At the end of each term from age 34, after its picks. No loss goes below 1.",
    "Mustering out": "Each term earns a roll. Officers get one extra for every two ranks, rounded "
    "up, to at most three. Only three rolls in all may be for cash. From five terms, some careers "
    "pay a pension of Cr2,000 a term.",
}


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
