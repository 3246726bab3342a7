"""Picks out a character's name, and the rank, age or gender that may stand beside it.

>>> from rollsheet import load_rules
>>> from rollsheet.core.reading.lexicon import lexicon_for
>>> pairs = name_pairs(lexicon_for(load_rules("traveller")), "Captain Ila Voss (F, 34)")
>>> [(pair.label, pair.value) for pair in pairs]
[('name', 'Ila Voss'), ('rank', 'Captain'), ('gender', 'Female'), ('age', '34')]
"""

import re
from collections.abc import Iterator, Sequence

from rollsheet.core.character import NAME
from rollsheet.core.evaluate import GENDER
from rollsheet.core.reading.lexicon import Lexicon
from rollsheet.core.reading.lines import trimmed
from rollsheet.core.reading.synonyms import (
    GENDERS,
    JOINING_WORDS,
    NAME_PARTICLES,
    is_heading,
    is_rank,
)
from rollsheet.core.tokens import Cell, Line
from rollsheet.core.vocabulary import Pair
from rollsheet.core.words import lower_words

_OPENING_BRACKET = re.compile(r" [(\[]|(?<=[^\W\d]{3})\((?=[MF0-9])")
"""A bracket after a space; or straight after a name, if it holds a gender or an age."""
_NAME_SUFFIX = re.compile(r"(?:Jr|Sr|Esq|PhD|MD|II|III|IV)\.?")
_NUMBERING = re.compile(r"(?:[A-Z]\.?|#|NPC ?#?)?[0-9.]+")
"""`1.`, `A.2`, `#3` or `NPC 4`."""
_MOST_WORDS = 8


def looks_like_a_name(typed: str) -> bool:
    """Whether these are a few words, none in lower case but the likes of `van` and `the`."""
    words = typed.split()
    return (
        0 < len(words) <= _MOST_WORDS
        and any(map(str.isalpha, typed))
        and not typed.rstrip().endswith((":", "?", "!"))
        and all(not word.islower() or word in NAME_PARTICLES for word in words)
    )


def is_role(lexicon: Lexicon, typed: str) -> bool:
    """Whether these words say what somebody is or has, and so are unlikely to be a name."""
    is_known = lexicon.is_skill(typed) or lexicon.rules.pack.gear_called(typed)
    is_post = typed.lower() in (*lexicon.vocabulary.posts, *GENDERS)
    return bool(is_known) or is_post or lexicon.is_service(typed)


def before_bracket(typed: str) -> str:
    """These words up to any bracket."""
    return trimmed(_OPENING_BRACKET.split(typed.strip(), maxsplit=1)[0])


def choose_name(lexicon: Lexicon, parts: Sequence[str]) -> str:
    """The part of a line that is most likely a name: the second in `Gunner - Ulf Marr`."""
    parts = [part for part in parts[:6] if trimmed(part)]
    for part in parts:
        name = before_bracket(part)
        if not (is_role(lexicon, name) or is_heading(name) or _NUMBERING.fullmatch(name)):
            return part if part is parts[0] or looks_like_a_name(name) else parts[0]
    return parts[0] if parts else ""


def take_name(
    lexicon: Lexicon, cells: Sequence[Cell], is_labelled: bool, has_other_candidate: bool
) -> tuple[list[Pair], Sequence[Cell]]:
    """Takes the name out of these cells. It returns the name's pairs, and what is left of the
    cells.

    If the name had no label, and this line or another could hold it too, the user is told which was
    taken.
    """
    tokens = [token for cell in cells for token in cell]
    parts = [token.typed for token in tokens if not token.label and trimmed(token.typed)]
    if not parts:
        return [], cells
    place = 0 if is_labelled else parts.index(choose_name(lexicon, parts))
    name = parts[place]
    following = parts[place + 1] if place + 1 < len(parts) else ""
    # `Ro Vale, Jr.` and `Voss, Ila` go on after the comma.
    is_reversed = len(cells) == 2 and " " not in name and following.istitle()
    if not is_labelled and (" " in following or is_role(lexicon, following)):
        is_reversed = False
    taken = [name]
    if is_reversed or _NAME_SUFFIX.fullmatch(before_bracket(following)):
        taken.append(following)
    pairs = list(name_pairs(lexicon, ", ".join(taken)))
    if is_labelled:
        pairs[0] = pairs[0]._replace(kind="text")
    elif has_other_candidate or _has_a_second_name(lexicon, parts, taken):
        pairs[0] = pairs[0]._replace(remark=f"{pairs[0].value} is taken as the name")
    return pairs, [[token for token in cell if token.typed not in taken] for cell in cells]


def _has_a_second_name(lexicon: Lexicon, parts: Sequence[str], taken: Sequence[str]) -> bool:
    """Whether other words on the line could be the name, as in `Patron One - Ulf Marr`."""
    others = (
        before_bracket(part)
        for part in parts[:6]
        if not (part in taken or re.search("[0-9]", part))
    )
    return any(
        " " in other and looks_like_a_name(other) and not is_role(lexicon, other)
        for other in others
    )


def name_pairs(lexicon: Lexicon, typed: str) -> Iterator[Pair]:
    """The name in these words, then whatever is before it, after it or in a bracket."""
    words = before_bracket(typed).split(" ")
    start, end = _span_of_the_name(lexicon, words)
    name = " ".join(words[start:end])
    yield Pair(NAME, name, "loose", typed=name)
    for beside in (words[:start], words[end:]):
        for pair in description_pairs(" ".join(beside)):
            taken = f"taken as the {pair.label}, and not" if pair.label else "not taken"
            yield pair._replace(remark=f"{pair.value} is {taken} as part of the name")
    for bracket in _OPENING_BRACKET.split(typed.strip(), maxsplit=1)[1:]:
        for part in filter(None, map(trimmed, re.split(r"[,;()\[\]]", bracket))):
            yield from description_pairs(part, is_beside_name=True)


def _span_of_the_name(lexicon: Lexicon, words: Sequence[str]) -> tuple[int, int]:
    """Where the name starts and ends, once the longest description at each end is left out."""
    start, end = 0, len(words)
    if lexicon.is_service(" ".join(words)):
        return start, end
    # At least two words stay, since `Major Tom` and `Sam Noble` are all name.
    spare = len(words) - 2
    for count in range(min(spare, _MOST_WORDS), 0, -1):
        if _is_not_of_the_name(lexicon, words[:count], words[count - 1]):
            start = count
            break
    for count in range(min(spare - start, _MOST_WORDS), 0, -1):
        if _is_not_of_the_name(lexicon, words[-count:], words[-count - 1], words[-count]):
            end -= count
            break
    return start, end


def _is_not_of_the_name(lexicon: Lexicon, part: Sequence[str], *at_the_cut: str) -> bool:
    """Whether some words at one end of a name are a description, and can be cut off.

    They stay if a word `at_the_cut` joins them on, as in `Ivo the Hunter`.
    """
    is_joined = any(word.lower() in JOINING_WORDS | NAME_PARTICLES for word in at_the_cut)
    has_initial = any(len(word.strip(".")) == 1 for word in part)
    return not (is_joined or has_initial) and is_a_description(lexicon, " ".join(part))


def description_pairs(typed: str, *, is_beside_name: bool = False) -> Iterator[Pair]:
    """The gender, rank or age that these words give. Any other words come with no label."""
    text = trimmed(typed)
    bare = text.strip("()[] ").lower()
    is_bracketed = bare != text.lower()
    # A lone M or F could be anything, unless it is beside the name or in a bracket.
    if bare in GENDERS and (is_beside_name or len(bare) > 1 or is_bracketed):
        yield Pair(GENDER, GENDERS[bare], "loose", typed=text)
    elif is_beside_name and re.fullmatch("[1-9][0-9]", bare):
        yield Pair("age", bare, "loose", typed=text, remark=f"{bare} is read as an age")
    elif is_rank(text):
        yield Pair("rank", re.sub("^as (?:an? )?", "", text), "loose", typed=text)
    elif len(text.split()) <= 3 and (gender := re.search(r"(?i)\b(?:fe)?male\b", text)):
        yield from description_pairs(gender[0])
        yield from description_pairs(text.replace(gender[0], "", 1))
    elif text:
        yield Pair("", text, "loose")


def is_a_description(lexicon: Lexicon, typed: str) -> bool:
    """Whether each of these words belongs to a rank, a career or a gender."""
    other_words = [
        word for word in lower_words(typed[:200]) if word not in (*JOINING_WORDS, *GENDERS)
    ]
    return (
        lexicon.is_service(" ".join(other_words)) if other_words else any(map(str.isalpha, typed))
    )


def headline(lexicon: Lexicon, line: Line) -> list[Pair]:
    """The values in a first line that has the game's own form. It is empty for any other line."""
    pattern = lexicon.vocabulary.headline
    if not pattern or len(line.text) > 500 or line.has_attributes:
        return []
    if re.search(r"(?i)\b(?:fe)?male\b|, [0-9]{2}$", line.text):
        # The game's pattern would take a gender or a bare age for something else.
        return []
    found = re.fullmatch(pattern, line.text)
    if not found:
        return []
    pairs: list[Pair] = []
    for label, text in found.groupdict().items():
        if not text:
            continue
        if label == NAME:
            pairs += name_pairs(lexicon, text)
        elif text.lower() in GENDERS:
            pairs += description_pairs(text, is_beside_name=True)
        elif label == "rest":
            pairs.append(Pair("", text))
        else:
            pairs.append(Pair(label, text, "loose", typed=text))
    return pairs
