"""Dark Conspiracy's house rules, and how the text is read."""

from rollsheet.core.options import Option

OPTIONS = (
    Option(
        "attributes",
        "roll",
        "Roll the attributes and assign them, or share out 36 points, with Empathy costing double.",
        words=("roll", "allocate"),
    ),
    Option(
        "career-length",
        "roll",
        "Roll 1D10 after each term to see whether there is another, or let the player decide.",
        words=("roll", "choose"),
    ),
)

RULINGS = {
    "Does the top-up to 33 count Empathy?": (
        "Yes. It is optional, is for rolled attributes only, and stops at 10 (5 for Empathy)."
    ),
    "May a background skill be taken twice?": "No: four different skills, each at level 2.",
    "Is education a term?": "Yes, for age, the Ageing Chart and the roll for another term.",
    "When are prerequisites checked?": (
        "On entering or returning to a career, against the values at that time; not on staying."
    ),
    "Does going back to a career repeat its first term?": "No. It is a later term.",
    "Who rolls for promotion?": (
        "Every civilian term, the first included, but not education or military service. 1D10 must"
        " reach the career's target, with +1 if its named attribute is 7 or more."
    ),
    "How high can a skill go?": "To 10. A point or level with nowhere to go lapses.",
    "How does ageing work?": (
        "After a term, each attribute that the chart names loses a point if 1D10 is under it."
    ),
    "How many Pulling Strings?": "One each term from the career's list, until all on it are held.",
    "How often is a career's initiative bonus added?": "Once, however many terms are served.",
    "Does the roll for another term bind?": (
        "Yes, so a rolled career lasts 1 to 10 terms. A chosen one lasts 0 to 20."
    ),
    "How accurate is a weapon?": (
        "Skill × 2 at short range, × 1 at medium, × 1/2 at long and × 1/4 at extreme, rounded down."
    ),
}
