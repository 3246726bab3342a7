"""What each step of creation decides, for someone who has never seen the rules."""

CONCEPT = "Say who they are in a few words, and which language they grew up speaking."
APTITUDES = (
    "Aptitudes are inborn talents: the higher one is, the faster they learn that kind of ability."
)
ASPECTS = (
    "Aspects are special gifts and failings, such as sharp eyes or a bad knee. "
    "It is fine to have none."
)
EXISTING_ASPECTS = "Enter any special gifts and failings that the old sheet has."
BACKGROUND = (
    "Choose the life that they have led. Its years earn the points that buy their abilities."
)
AGE = "The older they are, the more they have learnt."
EQUIPMENT = "List what they own. Nothing has a price, so take what the referee agrees to."


def aptitudes_prompt(pool: int, starts_evenly: bool) -> str:
    """An even start has spent the whole pool already."""
    if starts_evenly:
        return f"{pool} points in all: lower one aptitude to raise another"
    return f"Share {pool} points among the aptitudes"


def period(start: int) -> str:
    """Of the period that starts at this age."""
    return (
        f"A period is a stretch of life, here from age {start}. "
        "Each month that you give to an aptitude earns points to spend on its abilities."
    )


def abilities(aptitude: str, earned: int) -> str:
    """Of the step that spends one aptitude's points."""
    if not earned:
        return (
            f"Abilities are learnt skills. There are no {aptitude} points to buy them with yet: "
            f"choose a background, and give {aptitude} some months."
        )
    return (
        f"Pick a level for each {aptitude} skill that they have learnt, paying from the "
        f"{earned:,} points that their life earned. Each level costs more than the last."
    )
