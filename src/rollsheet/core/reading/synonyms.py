"""Words that people use in the stat blocks of any game. A game's own are in its vocabulary.

>>> is_rank("Lance Corporal"), is_heading("Character Sheet"), is_heading("Ila Voss")
(True, True, False)
"""

import re

from rollsheet.core.variety import FEMALE, MALE
from rollsheet.core.words import lower_words


def words_of(text: str) -> frozenset[str]:
    """The words of a list that is written with spaces between them."""
    return frozenset(text.split())


SYNONYMS = (
    "name, character name, full name, character, npc, pc",
    "gender, sex",
    "species, race",
    "looks, appearance",
    "career, careers, career path, service, services, prior service, profession, occupation",
    "rank, final rank, title, rank or title",
    "terms, terms served",
    "money, credits, cash, cash on hand, money in hand, funds, finances, savings, cr",
    "notes, note, comment, comments, remarks",
    "referee's notes, gm notes, gm's notes, gamemaster's notes, secret, secrets",
    "skills, skill, skill list, abilities",
    "attributes, stats, characteristics, aptitudes",
    "equipment, gear, kit, possessions, belongings, inventory, weapon, weapons, armour, armor, "
    "benefits, mustering out benefits",
)
"""Labels that mean the same. Each stands for the first in its row that the game has."""

PROSE = words_of("background bio biography description history")
"""Labels whose text goes to the notes, unless the game has a passage of that name."""

HEADINGS = words_of(
    """abilities ability and attribute attributes background base basic block card career
    character characteristic characteristics combat core creature current data detail details dm
    example final general generated generator history hobby info information initial level mental
    mod modifier mustering name new npc npcs other output personal physical player primary
    profile random record result results role rolled sample score scores secondary service sheet
    skill skills social special starting stat statistics stats summary trained traits upp
    value"""
)
"""A line made only of these words is a heading, and not a name."""

RANKS = words_of(
    """admiral airman brigadier cadet captain capt colonel col commander cmdr cdr commodore corporal
    cpl ensign general lieutenant lt major maj midshipman offc officer private pvt sergeant
    sgt starman sublieutenant trooper"""
)
RANK_PREFIXES = words_of(
    """1st 2nd 3rd 4th first second third fourth chief class fleet force grand gunnery lance master
    petty rear senior staff sub vice warrant"""
)
"""Words that are part of a rank, but no rank by themselves."""
JOINING_WORDS = words_of("a an and as ex former imperial in of ret retired served the then with")
"""Words to pass over in a rank or a career, as in `served in the Navy`."""

GENDERS = {"m": MALE, "male": MALE, "f": FEMALE, "female": FEMALE}
NAME_PARTICLES = words_of(
    "af al ap bin da de del della der di du el hault ibn la le of the van von y zu"
)
"""The words that a name may have in lower case."""


def _main_words(typed: str) -> set[str]:
    """The words in lower case, without `JOINING_WORDS`. `FourthOfficer` counts as two."""
    return set(lower_words(re.sub("(?<=[a-z])(?=[A-Z])", " ", typed[:200]))) - JOINING_WORDS


def is_heading(typed: str) -> bool:
    """Whether these words are a heading, such as `Creature Statistics`. `General` is a rank."""
    words = lower_words(typed[:200])
    if len(words) == 2 and words[1] in ("statistics", "stats", "attributes", "characteristics"):
        return True
    return bool(words) and set(words) <= HEADINGS and words != ["general"]


def is_rank(typed: str) -> bool:
    """Whether these words are a rank and nothing else."""
    words = _main_words(typed)
    return bool(words & RANKS) and words <= RANKS | RANK_PREFIXES


def is_service(typed: str, career_words: frozenset[str]) -> bool:
    """Whether these words are a career, a rank or both."""
    words = _main_words(typed) - RANK_PREFIXES
    return bool(words) and {word.removesuffix("s") for word in words} <= RANKS | career_words
