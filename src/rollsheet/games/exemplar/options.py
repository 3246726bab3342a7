"""Exemplar's house rules, and how its text is read."""

from rollsheet.core.options import Option

MOST_POINTS = 10_000
MOST_EXPERIENCE = 5_000
MOST_MONEY = 1_000_000_000

OPTIONS = (
    Option(
        "budget",
        30,
        "The points that a new character starts with. Each character can be given its own.",
        numbers=range(MOST_POINTS + 1),
    ),
    Option("negative-refund", True, "An attribute below +0 gives points back: 1, 3, 6 and so on."),
    Option(
        "required-disadvantages",
        0,
        "How many disadvantages every character must take.",
        numbers=range(11),
    ),
    Option(
        "free-languages",
        1,
        "How many languages a character speaks at +3/+3/+3 for nothing.",
        numbers=range(6),
    ),
)

RULINGS = {
    "Budget": (
        "Each character has its own. Unspent points are kept, and count as experience. One with "
        "no language, rating, advantage or disadvantage is a draft."
    ),
    "A negative attribute": (
        "Gives back 1, 3, 6 and so on, as in the text's sample doctor. Buying it off in play "
        "costs the same, whatever the option."
    ),
    "Disadvantages": "Give no points. Each is rated from 1 to 6, like levels of a lost attribute.",
    "Free languages": "Each tier starts at +3, free, and is never lower. Literacy is paid for.",
    "Size": (
        "Costs 1, 3, 6 and so on for the levels by which it is under Strength, and again for "
        "Toughness. It never gives points back. In play only the referee changes it."
    ),
    "Limits": "An attribute runs from -6 to +6, and Speed to +0. A tier runs from 0 with no cap.",
    "Free levels": (
        "At creation, the first level of one subskill in each skill, and of one specialty in "
        "each subskill. A free language uses up those of its own line."
    ),
    "Glyphics": "Any skill whose name or id ends in Glyphics costs double, with all under it.",
    "A tier": "Needs the skill or subskill above it at +1 or more.",
    "Control": "Two skills, under Dexterity and under Leadership. The subskill tells which.",
    "The scale": "The 4 in the formula is a power. It scales weight, carry, lift, walk and sprint.",
    "Experience": (
        "The referee sets the amounts. A level costs what it does at creation, and none is free. "
        "A tier's bonus experience is spent first. A penalty can leave a debt."
    ),
    "Advantages in play": (
        "Experience can be put into one, point for point, as agreed with the referee. Only the "
        "referee adds or lifts a disadvantage."
    ),
}
