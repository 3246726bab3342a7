"""What each step of the builder decides, for someone who has not read the rules."""

ATTRIBUTES = "Settle what your character was born with, from 1 to 10, where 5 is average."
GROWING_UP = "Choose what they had learned by 17, and the strange thing that has followed them."
TERM = "Choose four years of study or work, and the skills and friends that come of them."
CLOSING = "Ordinary life ends here, and there is nothing to decide."
EQUIPMENT = "Spend the money put by over the years on weapons and gear; what is left is kept."

DERIVED = "Enter any of these that the old sheet gives; the rest are worked out."
BELONGINGS = "List the people that the character knows, and the things that it owns."
