"""Pasted lines taken apart: into fields by label, cells by punctuation, pieces and skills.

Nothing here decides what a piece of plain text means. Every repeat in a pattern is bounded or
possessive, so the time taken grows only with the length of the line.
"""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from rollsheet.core import limits
from rollsheet.core.errors import BadInput, located
from rollsheet.core.reading.lines import bounded, cut, undress
from rollsheet.games.traveller.model import DIGITS

CHARACTERISTICS = {
    "strength": "strength|stren|str",
    "dexterity": "dexterity|dext|dex",
    "endurance": "endurance|endur|end",
    "intelligence": "intelligence|intellect|intel|int",
    "education": "education|educ|edu",
    "social-standing": "social standing|social[ _]status|social_standing|social|soc",
}
"""Each characteristic's row id, and the names that people give it."""

_LABELS = {
    "name": "name|full name|character name|character|npc|pc",
    "career": "careers?|career path|services?|profession|occupation|prior service",
    "title": "rank|final rank|title",
    "skills": "skills?|skill list",
    "equipment": "equipment|gear|kit|possessions|belongings|inventory|weapons?|armou?r|"
    "benefits|mustering[- ]out benefits",
    "notes": "notes?|background|bio|biography|description|history",
    "secrets": "secrets?",
    "other": "species|race|sex|gender|home ?world|world|uwp|ship|contacts?|all(?:y|ies)|"
    "enem(?:y|ies)|rivals?|player|debts?|salary|from|to|date|subject",
    "characteristics": "characteristics|stats|attributes",
    "facts": "upp|age|terms(?: served)?|cash(?: on hand)?|credits|money|finances|funds|savings|"
    "pension|retirement pay|psionic strength|psionics|psi|psr|"
    + "|".join(CHARACTERISTICS.values()),
}
PROSE = ("notes", "secrets")
"""The kinds of field that run to the end of their line."""
_ANY_LABEL = "|".join(f"(?P<{kind}>{words})" for kind, words in _LABELS.items())
_LABEL = re.compile(
    rf"(?<![\w(-])(?:{_ANY_LABEL}) ?[:=]"
    r"|(?:^|(?<=[\t|;])|(?<=[ ,.] ))(?P<unknown>[^\W\d_](?:[^\W\d_]|['.-]| (?! )){0,30}+):"
    r"(?! ?[0-9]{1,4}(?:$|[,;\t]| [^\W\d]|  ))",
    re.IGNORECASE,
)
_HEADING = re.compile(
    rf"(?i:({'|'.join(_LABELS[kind] for kind in ('skills', 'equipment', 'notes', 'career'))}"
    rf"|{_LABELS['characteristics']}))(?:$|\t| - |  )|^(?i:(skills)) (?=[A-Z])"
    r"|^(WEAPONS?|ARMOU?R|EQUIPMENT|GEAR) (?=[A-Z][a-z])"
)
_OUR_FIRST_LINE = re.compile(r"\S.{0,200}  (?:UPP )?[0-9A-Z]{6}(?:-[0-9A-Z])?(?:  Age [0-9]++)?")
_GAPS = (
    r"\s{2,}+|\t|[;•·]|(?<![0-9]),| [/-] (?!\d\b)"
    r"|,(?![0-9]{3}(?![0-9]))(?!(?<=\b[0-9],)5 (?i:term))"
)

_ALIGNED = re.compile(
    rf"\b((?:{_LABELS['facts']})[.:=]?)\s++(?=[0-9]|[mk]?cr|(?-i:[A-Z]\b|[0-9A-Z]{{6}}\b))",
    re.IGNORECASE,
)

_AMOUNT = r"(?:[0-9]{1,3}(?:[,.'][0-9]{3}(?![0-9]))++(?:\.[0-9]++)?|[0-9]++(?:\.[0-9]++)?)"
_SPACED_AMOUNT = r"[0-9]{1,3}(?: [0-9]{3}(?![0-9]))++"
_NUMBER = rf"(?:{_SPACED_AMOUNT}|{_AMOUNT})"
_CREDITS = (
    rf"(?:[mk]?cr(?:edits)?\.? ?{_NUMBER}(?:[mk]\b)?"
    rf"|(?:(?<![a-z] ){_SPACED_AMOUNT}|{_AMOUNT}) ?[mk]? ?(?:cr|credits)\b"
    r"(?!\.?\s?[:=]?\s?[0-9])\.?)"
)
_IS = r"\.?\s{0,20}[:=]?\s{0,20}"
_YEARLY = r"(?: ?(?:/|per |a )(?:year|yr|annum)| annually| yearly)?"
_DM = r"(?: ?[(\[](?:dm ?)?[-+]?[0-9][)\]]| ?/ ?[-+][0-9]| [-+][0-9]\b)?"
_SCORE = r"(?:[0-9]++|(?<=[ :=-])(?-i:[A-HJ-NP-Z]))(?!\w)(?: ?\((?-i:[A-Z]|1[0-9])\))?"
_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_FACTS = {
    "unclear": r"(?:[0-9]{1,2}(?:[.-][0-9]{1,2}|,5| ?½| [13]/[24]| and a half)|[13]/[24]|½)"
    rf"[ -]?terms?|-[mk]?cr ?{_NUMBER}|(?:[mk]?cr|credits|cash)\.? ?- ?(?:cr)?{_NUMBER}",
    "pension": rf"(?:annual )?(?:pension|retirement pay)(?: of)?{_IS}(?:{_CREDITS}|{_NUMBER})"
    rf"{_YEARLY}|{_CREDITS}{_YEARLY} (?:pension|retirement pay)(?!{_IS}(?:cr)?[0-9])",
    "credits": rf"(?:cash(?: on hand)?|credits|money|finances|funds|savings){_IS}"
    rf"(?:{_CREDITS}|{_NUMBER}[mk]?)|{_CREDITS}(?: (?:in )?cash(?!{_IS}(?:cr)?[0-9]))?",
    "age": rf"aged?{_IS}[0-9]++(?: (?:years|yrs)(?: old)?)?"
    r"|[0-9]++[ -]?(?:(?:years?|yrs?)[ -]old|y/?o)",
    "terms": r"(?:served )?[0-9]++[ -]?terms?(?: served| of service)?(?!\s?[:=]\s?[0-9])"
    rf"|terms(?: served)?{_IS}[0-9]++|(?:{'|'.join(_NUMBER_WORDS)}) terms?",
    "psionics": rf"(?:(?:psionic strength|psi|psr){_IS}|psionics ?[:=] ?){_SCORE}{_DM}",
    "score": rf"(?:{'|'.join(CHARACTERISTICS.values())})(?:-|{_IS}){_SCORE}{_DM}",
    "upp": rf"upp{_IS}(?:[0-9a-z](?:[ -][0-9a-z]){{5}}|[0-9a-z]{{3}}[ -]?[0-9a-z]{{3}})"
    r"(?:-[0-9a-z])?",
    "code": r"(?<![#/=@$])(?<!\w[.,])(?:(?-i:[0-9A-HJ-NP-Z]{6})|[0-9a-f]{6})(?:-[0-9a-z])?",
}
_FACT = re.compile(
    r"(?<![\w-])(?!(?<=[0-9][.,])[0-9])(?:"
    + "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _FACTS.items())
    + r")(?![\w/%]|[-.,][0-9])",
    re.IGNORECASE,
)
_MISTYPED_UPP = re.compile(r"\bupp ?[:=]? ?(?=[a-z]{0,8}[0-9])([0-9a-z]{5,8})\b", re.IGNORECASE)
_WORD_IN_HEX = re.compile("ACCEDE|BEADED|BEDDED|BEEFED|DABBED|DECADE|DEEDED|DEFACE|EFFACE|FACADE")
_LEVEL = re.compile(
    r"(?:(?P<hyphen> ?--? ?)|(?P<colon> ?[:=] ?)| \+?|\+|(?<=\)))(?P<level>[0-9]++)"
    r"(?![\w%)\]]|[-./][0-9]|,[0-9]{3}|-[^\W\d]|, ?[^\W\d][\w -]{0,40}\))"
    r"(?P<speciality> ?\([^\W\d][^()0-9]{0,60}\))?"
    r"| ?\((?P<bracketed>[0-9])\)"
    r"|(?<=[a-z]{3})(?P<joined>[0-9])(?![\w-])"
)
_ROMAN = re.compile(r"(?<=[a-z)]) ?- ?(I{1,3}|IV|V)$")
_SPECIALITIES = re.compile(r"([^()]{1,60}?) ?\(([^()]{1,200}[ -][0-9]{1,4})\)\.?")
_NOT_A_NAME = re.compile(r"(?i)(?:^| )(?:x|×|tl|no\.?|#|[mk]?cr|[0-9]+d6?)$|[:=]")


class Piece(NamedTuple):
    """Plain `text`, or a fact: a `kind` from `_FACTS`, or a characteristic's row id.

    A `code` looks like a UPP but was not called one. Both have a value for each digit. What is
    `unclear` has none: part of a term, or a sum with a hyphen that may be a minus.
    """

    kind: str
    typed: str
    values: tuple[int, ...] = ()


class Cell(NamedTuple):
    """What lies between two commas, tabs or wide gaps. `gap` is what came before it."""

    gap: str
    typed: str
    pieces: Sequence[Piece]


class Field(NamedTuple):
    """A label and what follows it. `kind` is from `_LABELS`, `unknown`, or empty for no label."""

    kind: str
    label: str
    body: str
    cells: Sequence[Cell]


class PastedLine(NamedTuple):
    """A line without its forum or Markdown dressing. A blank one has no fields.

    `private` is the whole of any private passage that starts on it, which is never taken apart.
    """

    number: int
    typed: str
    fields: Sequence[Field]
    private: str = ""

    @property
    def pieces(self) -> list[Piece]:
        """Its pieces, but for those in a labelled list."""
        fields = [each for each in self.fields if each.kind not in ("skills", "equipment")]
        return [piece for each in fields for cell in each.cells for piece in cell.pieces]

    def has(self, *kinds: str) -> bool:
        """Whether it has a label or a piece of one of these kinds."""
        parts: list[Field | Piece] = [*self.fields, *self.pieces]
        return any(each.kind in kinds for each in parts)


class TypedSkill(NamedTuple):
    """A name and a level. `mark` is `hyphen`, `colon` or `space`: what stood between them."""

    name: str
    level: str
    mark: str


def take_apart(text: str) -> Iterator[PastedLine]:
    """Each line in fields, cells and pieces. A number past the limits is bad input."""
    plain, private = undress(text, _is_heading, _OUR_FIRST_LINE.fullmatch)
    for index, secret in enumerate(private):
        with located(f"line {index + 1}"):
            yield PastedLine(index + 1, plain[index], list(_fields(plain[index])), secret)


def _is_heading(word: str) -> bool:
    return bool(characteristic(word) or re.fullmatch("(?i)species|gender|sex|age|psi|psr", word))


def characteristic(word: str) -> str:
    """The row id of the characteristic that `word` names, or nothing."""
    rows = CHARACTERISTICS.items()
    return next((row for row, names in rows if re.fullmatch(names, word.rstrip(".:"), re.I)), "")


def skills_in(cell: str) -> tuple[list[TypedSkill], str]:
    """The skills that `cell` starts with, and the text left after them."""
    cell = _ROMAN.sub(lambda level: f"-{('I', 'II', 'III', 'IV', 'V').index(level[1]) + 1}", cell)
    if several := _SPECIALITIES.fullmatch(cell):
        broad, left = skills_in(several[1])
        parts = [skills_in(part.strip()) for part in several[2].split(",")]
        if not (broad and left) and all(found and not rest for found, rest in parts):
            name = broad[-1].name if broad else several[1]
            inside = [each for found, _ in parts for each in found]
            return [*broad, *(each._replace(name=f"{name} ({each.name})") for each in inside)], ""
    skills, start = [], 0
    for mark in _LEVEL.finditer(cell):
        name = cell[start : mark.start()].strip(" ./&:").removeprefix("and ")
        if len(name) > limits.NAME_LENGTH or _NOT_A_NAME.search(name):
            break
        if name.count("(") != name.count(")"):
            continue
        if not any(map(str.isalpha, name)):
            break
        name += f" {mark['speciality'].strip()}" if mark["speciality"] else ""
        style = "hyphen" if mark["hyphen"] else "colon" if mark["colon"] else "space"
        skills.append(TypedSkill(name, mark["level"] or mark["bracketed"] or mark["joined"], style))
        start = mark.end()
    return skills, cell[start:].lstrip(" .") if skills else cell


def _fields(line: str) -> Iterator[Field]:
    if heading := _HEADING.match(line):
        line = f"{heading[heading.lastindex or 0]}: {line[heading.end() :]}"
    kind, label, start = "", "", 0
    for found in _LABEL.finditer(line):
        following = found.lastgroup or ""
        # In `Ila Voss Age: 30` only the last word is a label.
        inner = following == "unknown" and _LABEL.search(" " + found[0])
        if inner and inner.lastgroup == "facts":
            following = "facts"
        if kind in PROSE:
            break
        if following == "facts" and kind in ("", "facts"):
            continue
        if (body := line[start : found.start()].strip()) or label:
            yield Field(kind, label, body, _cells(body, kind))
        kind = following
        label, start = ("", found.start()) if kind == "facts" else (found[0], found.end())
    if (body := line[start:].strip()) or label:
        yield Field(kind, label, body, _cells(body, kind))


def _cells(body: str, kind: str) -> list[Cell]:
    if kind in (*PROSE, "other"):
        return []
    # A wide gap after a label is alignment, and parts nothing.
    parts = cut(_ALIGNED.sub(r"\1 ", body), _GAPS)
    return [Cell(gap, typed, list(_pieces(typed))) for gap, typed in parts]


def _pieces(cell: str) -> Iterator[Piece]:
    start = 0
    for found in _FACT.finditer(cell):
        if piece := _fact(found.lastgroup or "", found[0]):
            yield from _text(cell[start : found.start()])
            yield piece
            start = found.end()
    yield from _text(cell[start:])


def _text(typed: str) -> Iterator[Piece]:
    if mistyped := _MISTYPED_UPP.search(typed):
        raise BadInput(f"a UPP is six digits from 0-9 and A-Z, with no I or O, not {mistyped[1]!r}")
    if typed.strip():
        yield Piece("text", typed)


def _fact(kind: str, typed: str) -> Piece | None:
    if kind == "unclear":
        return Piece(kind, typed)
    if kind in ("upp", "code"):
        return _upp(kind, typed)
    if kind in ("credits", "pension"):
        amount = _money(typed)
        return None if amount is None else Piece(kind, typed, (amount,))
    if kind in ("age", "terms"):
        digits = re.search("[0-9]+", typed)
        spelt = (n for n, word in enumerate(_NUMBER_WORDS, 1) if re.match(word, typed, re.I))
        number = digits[0] if digits else str(next(spelt))
        what = "an age" if kind == "age" else "a number of terms"
        return Piece(kind, typed, (bounded(number, limits.LEVEL, what),))
    found = re.search(r"[0-9]+|(?<=[ :=-])[A-Z]\b", typed)
    assert found
    score = found[0] if found[0].isdigit() else str(DIGITS.index(found[0]))
    row = characteristic(typed[: found.start()].rstrip(".:=- \t")) or "psionics"
    return Piece(row, typed, (bounded(score, len(DIGITS) - 1, "a characteristic"),))


def _upp(kind: str, typed: str) -> Piece | None:
    digits = re.sub("[^0-9A-Z]", "", (typed[3:] if kind == "upp" else typed).upper())
    if not set(digits) <= set(DIGITS):
        return None
    if digits[:6].isalpha():
        word = kind == "code" and (max(digits[:6]) > "F" or _WORD_IN_HEX.fullmatch(digits))
        if word or not typed[-6:].isupper():
            return None
    return Piece(kind, typed, tuple(map(DIGITS.index, digits)))


def _money(typed: str) -> int | None:
    found = re.search(r"[0-9](?:[0-9,.' ]*[0-9])?", typed)
    assert found
    prefix = re.search(r"\b([mk])cr|[0-9] ?([mk]) ?(?:cr|\b)", typed.casefold())
    scale = {"m": 1_000_000, "k": 1_000}[prefix[1] or prefix[2]] if prefix else 1
    number = re.sub("[,' ]", "", found[0])
    if not prefix or number.count(".") > 1:
        # Credits are whole, so three digits after a point are thousands.
        number = re.sub(r"\.(?=[0-9]{3}(?![0-9]))", "", number)
    whole, _, fraction = number.partition(".")
    bounded(whole, limits.NUMBER, "a sum of credits")
    if len(fraction) > 6 or "." in fraction:
        return None
    amount = Fraction(number) * scale
    if amount.denominator != 1:
        return None
    return bounded(str(amount), limits.NUMBER, "a sum of credits")
