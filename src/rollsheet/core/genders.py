"""The gender that a player's words give away, as "nun" and "old king" do."""

import re

from rollsheet.core.phrases import subject_of, words_in
from rollsheet.core.variety import FEMALE, MALE

NON_BINARY = "Non-binary"

_WORDS = {
    FEMALE: (
        *("female", "lady", "gal", "lass", "chick", "dame", "madam", "miss", "mrs", "maiden"),
        *("mother", "mum", "mom", "grandmother", "grandma", "granny", "daughter", "sister", "aunt"),
        *("wife", "housewife", "bride", "widow", "spinster", "matron", "matriarch", "crone"),
        *("queen", "empress", "princess", "duchess", "countess", "baroness", "dowager", "heiress"),
        *("debutante", "nun", "abbess", "prioress", "priestess", "prophetess", "sorceress"),
        *("enchantress", "witch", "actress", "ballerina", "diva", "starlet", "heroine", "fatale"),
        *("governess", "headmistress", "schoolmistress", "mistress", "seamstress", "laundress"),
        *("waitress", "hostess", "stewardess", "landlady", "shepherdess", "huntress", "murderess"),
        *("adventuress", "aviatrix", "shieldmaiden", "valkyrie", "suffragette", "geisha"),
    ),
    MALE: (
        *("male", "guy", "lad", "dude", "bloke", "gent", "sir", "mr", "father", "dad", "son"),
        *("grandfather", "grandpa", "brother", "uncle", "husband", "widower", "bachelor"),
        *("patriarch", "king", "emperor", "prince", "duke", "earl", "count", "baron", "lord"),
        *("sultan", "monk", "friar", "abbot"),
    ),
    NON_BINARY: ("nonbinary", "enby", "genderqueer", "agender"),
}
_GENDER_OF = {word: gender for gender, words in _WORDS.items() for word in words}
_ENDINGS = {
    "woman": FEMALE,
    "women": FEMALE,
    "girl": FEMALE,
    "maid": FEMALE,
    "man": MALE,
    "boy": MALE,
}
_ANY_GENDER = (
    *("human", "shaman", "talisman", "german", "roman", "norman", "ottoman", "tomboy"),
    *("airman", "corpsman", "crewman", "midshipman", "freshman"),
)
"""These have one of those endings, but say nothing of gender."""
_SOMEBODY_ELSE = re.compile(r"\b\w+['’]s\b|\b(witch|king|man)[ -](hunter|slayer)", re.IGNORECASE)
"""Nothing is said of a "king's guard" or a "witch hunter"."""
_NON_BINARY = re.compile(r"non[ -]binary", re.IGNORECASE)


def gender_in(description: str) -> str:
    """The first gender that a description's subject implies, or "". A "female monk" is a woman."""
    subject = _NON_BINARY.sub("nonbinary", subject_of(description))
    for word in words_in(_SOMEBODY_ELSE.sub("", subject)):
        if word in _GENDER_OF:
            return _GENDER_OF[word]
        for ending, gender in _ENDINGS.items():
            if word.endswith(ending) and not word.endswith(_ANY_GENDER):
                return gender
    return ""
