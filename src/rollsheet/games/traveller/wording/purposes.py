"""What each step of the builder decides, for someone who has not read the rules."""

YOUTH = (
    "Find out what your traveller is like at 18, and choose a career. The UPP is the six "
    "characteristics in a row, one sign each, with A for 10, B for 11 and so on."
)
TERM = (
    "One roll settles these four years; you choose what happened, and what to train in. The DM is "
    "a bonus to the roll, and the margin is how far the total is over or under its target."
)
MUSTERING_OUT = "The career is over: take what it owes you, in cash or in kind, and buy equipment."

CHARACTERISTICS = (
    "Enter the six characteristics from the old sheet. Its UPP has them in order, with A for 10."
)
CAREER = "Enter the career, rank, age and money from the old sheet."
SKILLS = "Enter the skills that the traveller has. Search to find one."
EQUIPMENT = "List what the traveller owns, and any unfinished business."
