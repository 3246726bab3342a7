"""The keys of a character's answers."""

CONCEPT = "concept"
BUDGET = "budget"
LANGUAGES = "free-languages"
RATINGS = "ratings"
DISADVANTAGES = "disadvantages"
EQUIPMENT = "equipment"
MONEY = "money"
