"""Careers, terms and rank in a pasted stat block: `Scout (2 terms)`, `4 terms in the Navy`."""

import re
from collections.abc import Iterable

from rollsheet.core.words import counted, one_line
from rollsheet.games.traveller.paste_lines import Piece

_OTHER_CAREERS = "agent citizen drifter entertainer other psion scholar"
_RANKS = frozenset(
    """admiral brigadier cadet captain capt colonel col commander cmdr cdr commodore corporal cpl
    ensign general lieutenant lt major maj midshipman private pvt sergeant sgt
    sublieutenant""".split()  # noqa: SIM905
)
_PARTS_OF_RANKS = frozenset(
    """1st 2nd 3rd 4th first second third fourth chief fleet force grand gunnery lance master
    officer petty rear senior staff vice""".split()  # noqa: SIM905
)
_SERVICES = frozenset(["army", "flight", "marine", "merchant", "naval", "navy"])
_FILLERS = frozenset(
    "a an and as ex former imperial in of ret retired served the then with".split()  # noqa: SIM905
)
_LEAD_IN = re.compile(r"(?i)(?:(?:and|then|in|as|with|the|an?) )*+")
_WRITTEN_RANK = re.compile(r"(?i)rank (\w.*)")
_BRACKETED_TERMS = re.compile(r"(.{1,200}?) ?\(([0-9]{1,2})\)")


def trimmed(typed: str) -> str:
    """Text without the punctuation that joined it to its neighbours."""
    typed = one_line(typed).strip(" ,;:/&-").rstrip("([ ").lstrip(")]. ,;/&")
    if typed.endswith(".") and not re.search(r"\b(?:\w|Jr|Sr|ret|Ret)\.$", typed):
        typed = typed[:-1]
    unopened = typed.count(")") > typed.count("(")
    return typed.rstrip(") ") if unopened else typed


def split_rank(name: str) -> tuple[str, str]:
    """The rank that a full name starts with, and the rest. `Major Tom` is all name."""
    words = name.split()
    length = 0
    for count, word in enumerate(_words(word) for word in words[:-2]):
        if not word or not set(word) <= _RANKS | _PARTS_OF_RANKS | _SERVICES:
            break
        length = count + 1 if word[-1] in (*_RANKS, "officer") else length
    return " ".join(words[:length]), " ".join(words[length:])


class Words:
    """The words that speak of a career or a rank."""

    def __init__(self, careers: Iterable[str]) -> None:
        names = " ".join([*careers, _OTHER_CAREERS, "enforcement"])
        self._careers = {word.removesuffix("s") for word in _words(names)} - _FILLERS

    def is_career(self, typed: str) -> bool:
        """Whether the text is a career, perhaps with a rank or a branch in brackets."""
        words = _words(typed.partition("(")[0])
        return any(word.removesuffix("s") in self._careers for word in words) and all(
            map(self._known, words)
        )

    def mentions_career(self, typed: str) -> bool:
        """Whether any word of the text names a career."""
        return any(word.removesuffix("s") in self._careers for word in _words(typed))

    def is_rank(self, typed: str) -> bool:
        """Whether the text is a rank and nothing else."""
        words = set(_words(typed)) - _FILLERS
        return bool(words & {*_RANKS, "officer"}) and words <= _RANKS | _PARTS_OF_RANKS

    def unexplained(self, typed: str) -> bool:
        """Whether the text has a word that is no part of a career or a rank."""
        return not all(map(self._known, _words(typed))) and not _WRITTEN_RANK.match(typed.strip())

    def _known(self, word: str) -> bool:
        lists = (_RANKS, _PARTS_OF_RANKS, _FILLERS)
        return word.removesuffix("s") in self._careers or any(word in each for each in lists)


class Service:
    """Gathers careers, the terms in each, the terms in all, and the rank."""

    def __init__(self, words: Words) -> None:
        self.title = ""
        self._words = words
        self._careers: list[tuple[str, int | None]] = []
        self._loose_terms: list[Piece] = []
        self._label = ""
        self._last = ""
        """What was taken just before, on this line: `career`, `terms` or nothing."""

    def start_line(self, label: str) -> None:
        """Forgets what was beside what. `label` is the kind of label that the text follows."""
        self._label, self._last = label, ""

    def take_terms(self, piece: Piece) -> None:
        """Takes a number of terms, as the last career's if it stands right after it."""
        if self._last == "career" and piece.typed[0].casefold() != "t":
            self._careers[-1] = (self._careers[-1][0], piece.values[0])
            self._last = ""
        else:
            self._loose_terms.append(piece)
            self._last = "terms"

    def take_text(self, typed: str, following: Piece | None) -> str:
        """Takes a career or a rank, or else gives the text back."""
        before_terms = following is not None and following.kind == "terms"
        bracketed = before_terms and "(" in typed
        text = trimmed(typed)
        if not text or (following and _LEAD_IN.fullmatch(text + " ")):
            return ""
        lead_in = _LEAD_IN.match(text)
        text = text[lead_in.end() if lead_in else 0 :]
        if text.count("(") > text.count(")"):
            text += ")"
        last, self._last = self._last, ""
        written = _WRITTEN_RANK.match(text)
        if not self.title and (self._label == "title" or written or self._words.is_rank(text)):
            self.title = written[1] if written and not written[1].isdigit() else text
            self._last = last if last == "career" else ""
            return ""
        named = self._words.is_career(text) or self._label == "career" or bracketed
        beside_terms = before_terms or last == "terms"
        if not named and not (beside_terms and self._words.mentions_career(text)):
            return text
        if short := _BRACKETED_TERMS.fullmatch(text):
            self._careers.append((short[1], int(short[2])))
        elif last == "terms" and not before_terms:
            self._careers.append((text, self._loose_terms.pop().values[0]))
        else:
            self._careers.append((text, None))
            self._last = "career"
        return ""

    def careers(self) -> str:
        """`Merchant`, or `Scout (2 terms), Rogue (3 terms)`."""
        if len(self._careers) == 1 and self._careers[0][1] in (None, self.terms()):
            return self._careers[0][0]
        return ", ".join(
            name if terms is None else f"{name} ({counted(terms, 'term')})"
            for name, terms in self._careers
        )

    def terms_in_careers(self) -> int | None:
        """The sum of the careers' terms, if each has a number."""
        terms = [terms for _, terms in self._careers if terms is not None]
        return sum(terms) if terms and len(terms) == len(self._careers) else None

    def terms(self) -> int | None:
        """The terms in all: as typed, or else the careers' sum."""
        return self._loose_terms[0].values[0] if self._loose_terms else self.terms_in_careers()

    def spare_terms(self) -> list[str]:
        """Numbers of terms that belong to no career and contradict the total."""
        return [piece.typed for piece in self._loose_terms if piece.values[0] != self.terms()]


def _words(typed: str) -> list[str]:
    return re.findall(r"[^\W_]+", typed.casefold())
