"""What each step of the builder decides, for someone who has not read the rules."""

YOUTH = "Find out what your traveller is like at 18, and choose the career that will train them."
TERM = "One roll says how these four years go; you choose what happened, and what to train in."
MUSTERING_OUT = "The career is over: take what it owes you, in cash or in kind, and buy equipment."

CHARACTERISTICS = "Enter the six characteristics as they stand on the old sheet."
CAREER = "Enter the career, rank, age and money from the old sheet."
SKILLS = "Enter the skills that the traveller has. Search to find one."
EQUIPMENT = "List what the traveller owns, and any unfinished business."
