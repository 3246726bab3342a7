"""Decides how far to trust a short free text, such as a name, a career or a homeworld.

It comes in with no remark if it had a label of its own and is plain words, or if the game knows it.
So does a name of two capitalised words that are no heading or label. Any other is taken and
reported, except one that looks like a piece of something else, which goes to the notes.

>>> looks_badly_split("Ila Voss"), looks_badly_split("Voss) Age: 30")
(False, True)
"""

import re

from rollsheet.core.character import NAME
from rollsheet.core.reading.lexicon import Lexicon
from rollsheet.core.reading.naming import is_role, looks_like_a_name
from rollsheet.core.reading.synonyms import GENDERS, HEADINGS
from rollsheet.core.vocabulary import Pair
from rollsheet.core.words import lower_words

_STRAY_PUNCTUATION = re.compile(
    r"[:=|{}\\]"  # Part of a label, a table or a program's data
    r"|^[\W_]*+$"  # No letter or digit at all
)
_TERMS = re.compile(r" \([0-9]+ terms?\)")
_PLAIN_WORDS = re.compile(r"""(?:[^\W\d_]|[ ,.'’"“”()/&-]|[0-9]{1,2}(?![0-9]))++""")
"""Letters, ordinary punctuation, and numbers of one or two digits."""
_NOT_IN_A_NAME = re.compile(r"\b[0-9]|[/&]|,(?! [JS]r\b)")
_MOST_WORDS = 8
_MOST_WORDS_IN_A_NAME = 2


def looks_badly_split(text: str) -> bool:
    """Whether it looks like a piece of something longer: it has a colon, say, or half a bracket."""
    return bool(_STRAY_PUNCTUATION.search(text) or text.count('"') % 2) or _has_half_a_bracket(text)


def could_be_an_item(text: str) -> bool:
    """Whether an entry in a list of equipment is neither a sentence nor part of one."""
    name = re.split(r"[(\[:]", text)[0]
    is_short = len(name.split()) <= _MOST_WORDS
    return is_short and any(map(str.isalnum, text)) and not _has_half_a_bracket(text)


def _has_half_a_bracket(text: str) -> bool:
    return text.count("(") != text.count(")") or text.count("[") != text.count("]")


def needs_no_remark(lexicon: Lexicon, pair: Pair) -> bool:
    """Whether this value is so surely right that the user need not be told of it."""
    text = _TERMS.sub("", pair.value)
    if not _PLAIN_WORDS.fullmatch(text):
        return False
    is_short = 0 < len(lower_words(text)) <= _MOST_WORDS
    if pair.kind != "loose":
        return (is_short and any(map(str.isalpha, text))) or lexicon.is_service(text)
    if pair.label == NAME:
        return is_short and _is_only_a_name(lexicon, text)
    return text.lower() in GENDERS or lexicon.is_service(text)


def _is_only_a_name(lexicon: Lexicon, text: str) -> bool:
    parts = text.split()
    full_words = [part for part in parts if part.istitle() and len(part.strip(".")) > 2]
    if len(full_words) > _MOST_WORDS_IN_A_NAME or (parts[0].isupper() and not text.isupper()):
        # It may start with a title that we do not know: `Spacehand Ana Bell`, `WO Ana Bell`.
        return False
    if len(parts) > _MOST_WORDS or _NOT_IN_A_NAME.search(text):
        return False
    if any(part.lower() in HEADINGS | GENDERS.keys() or lexicon.is_label(part) for part in parts):
        return False
    return looks_like_a_name(text) and not (is_role(lexicon, text) or lexicon.is_service(parts[0]))
