"""The title of each step of creation, and what it decides."""

TEMPLATE = (
    "Template",
    "Choose a kind of character, which settles their natural gifts, usual skills and equipment.",
)
ATTRIBUTES = (
    "Attributes",
    "Share out dice among their natural gifts: 3D+1 means that you roll three dice and add 1.",
)
TEMPLATE_SKILLS = (
    "Template skills",
    "Mark the skills that such a person would know, which costs nothing; dice go on them later.",
)
EQUIPMENT = ("Equipment", "Choose what they carry, which costs nothing.")
SKILLS = (
    "Skills",
    "Put extra dice on what they do best: 4D means that you roll four dice, and more is better.",
)
APPEARANCE = ("Appearance", "Say what they look like, none of which alters a roll.")
SNAPS = ("Snaps", "Put each attribute into a few words, called a snap, to help you picture them.")
WHO_YOU_ARE = ("Who you are", "Give them a past and something to want, in a sentence or two each.")

ENTERED_SKILLS = ("Skills", "Enter each skill as it stands on the old sheet.")
ENTERED_EQUIPMENT = ("Equipment", "List what it carries, and any money.")
