"""The title of each step of creation, and what it decides."""

CONCEPT = ("Concept", "Say who this is, and when they live. The next steps give them abilities.")
LANGUAGE = ("Language", "Choose the language that they grew up speaking, which costs no points.")
RATINGS = (
    "Attributes, skills and advantages",
    "Buy natural gifts, and the skills beneath them. Each adds to all that is under it.",
)
ENTERED_RATINGS = (RATINGS[0], "Enter each level as it stands on the old sheet.")
DISADVANTAGES = (
    "Disadvantages",
    "Choose any flaws or ties that will get them into trouble; one or two is plenty.",
)
EQUIPMENT = ("Equipment", "List what they own; the usual tools of their skills cost nothing.")
STORY = ("Story", "Tell how they came to be here, in as few words as you like.")
