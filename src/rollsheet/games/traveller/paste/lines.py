"""Pasted lines taken apart: into fields by label, cells by punctuation, pieces and skills.

Nothing here decides what a piece of plain text means. Every repeat in a pattern is bounded or
possessive, so the time taken grows only with the length of the line.
"""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from rollsheet.core import limits
from rollsheet.core.errors import BadInput
from rollsheet.games.traveller.model import DIGITS

MOST_LINES = 100_000
CHARACTERISTICS = {
    "strength": "strength|stren|str",
    "dexterity": "dexterity|dext|dex",
    "endurance": "endurance|endur|end",
    "intelligence": "intelligence|intellect|intel|int",
    "education": "education|educ|edu",
    "social-standing": "social standing|social status|social|soc",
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
    "other": "species|race|sex|gender|home ?world|world|uwp|ship|contacts?|all(?:y|ies)|"
    "enem(?:y|ies)|rivals?|player|debts?|salary|from|to|date|subject",
    "characteristics": "characteristics|stats|attributes",
    "facts": "upp|age|terms(?: served)?|cash(?: on hand)?|credits|money|finances|funds|savings|"
    "pension|retirement pay|psionic strength|psionics|psi|psr|"
    + "|".join(CHARACTERISTICS.values()),
}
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
_PRIVATE = re.compile(
    r"(?i)(?:\breferee'?s? notes?(?: \(private\))?|\(private\)(?=:))[*_]{0,2}(?::[*_]{0,2} ?|\s*+$)"
)
_OUR_FIRST_LINE = re.compile(r"\S.{0,200}  (?:UPP )?[0-9A-Z]{6}(?:-[0-9A-Z])?(?:  Age [0-9]++)?")
_MARKUP = re.compile(
    r"\[/?(?:b|i|u|code|quote|font|size|color|list|center|\*)(?:=[^\]]{0,60})?\]|\*\*|__|`|\|",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(r"(?:[>\s]|(?:[-*+•·]|#{1,6}|[0-9]{1,2}[.)]) )*+")
_RULE = re.compile(r"[-=_*~+:#,;/•·\s]*+")
_CELL_MARK = re.compile(
    r"[(\[]|[)\]]|\s{2,}+|\t|[;•·]|(?<![0-9]),| [/-] (?!\d\b)"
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
    "upp": rf"upp{_IS}(?:[0-9a-z](?:[ -][0-9a-z]){{5}}|[0-9a-z]{{3}} ?[0-9a-z]{{3}})(?:-[0-9a-z])?",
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
    if text.count("\n") >= MOST_LINES:
        raise BadInput(f"a paste has at most {MOST_LINES:,} lines; import it in parts")
    typed = text.split("\n")
    for number, line in enumerate(typed, 1):
        if len(line) > limits.TEXT_LENGTH:
            raise BadInput(f"a line is at most {limits.TEXT_LENGTH:,} long", f"line {number}")
    private = [_take_private(typed, index) for index in range(len(typed))]
    plain = [_undressed(line) for line in typed]
    for index, secret in enumerate(private):
        _turn_table(plain, index)
        try:
            yield PastedLine(index + 1, plain[index], list(_fields(plain[index])), secret)
        except BadInput as error:
            raise error.at(f"line {index + 1}") from None


def _take_private(lines: list[str], index: int) -> str:
    """Cuts out the private passage that starts on this line, if one does.

    Its further lines are quoted in a stat block and indented on a text sheet. Bare ones could end
    anywhere, so all is taken up to the next paragraph that starts as our own stat blocks do.
    """
    if not (label := _PRIVATE.search(lines[index])):
        return ""
    passage, margin = [lines[index][label.end() :]], re.split(r"[^> ]", lines[index])[0]
    lines[index], mark = lines[index][: label.start()], ""
    for place in range(index + 1, len(lines)):
        line = "" if lines[place] == margin.rstrip() else lines[place].removeprefix(margin)
        if place == index + 1 and "(private)" in label[0]:
            mark = ">" if ":" in label[0] else "  " * line.startswith("  ")
        ended = (line or mark == ">") and not line.startswith(mark)
        if ended or (not mark and not passage[-1] and _OUR_FIRST_LINE.fullmatch(line)):
            break
        passage.append(re.sub("^> ?" if mark == ">" else f"^{mark}", "", line))
        lines[place] = ""
    return "\n".join(passage).strip()


def _turn_table(lines: list[str], index: int) -> None:
    """Rewrites a row of characteristics' names, over a row of scores, as `Str 7 Dex 8`."""
    names = lines[index].replace("Social Standing", "Soc").split(maxsplit=8)
    if len(names) not in (6, 7) or not all(map(characteristic, names[:6])):
        return
    below = next((i for i in range(index + 1, min(index + 4, len(lines))) if lines[i]), index)
    scores = re.sub(r"\([-+]?[0-9]\)", " ", lines[below]).split()
    if len(scores) == len(names) and all(len(score) <= 2 for score in scores):
        lines[index] = " ".join(f"{n} {score}" for n, score in zip(names, scores, strict=True))
        lines[below] = ""


def _undressed(line: str) -> str:
    """The line without quote marks, bullets, emphasis, table bars or BBCode; a rule is blank."""
    line = _MARKUP.sub(lambda mark: "\t" if mark[0] == "|" else "", line)
    if _RULE.fullmatch(line.lstrip("> ")):
        return ""
    lead_in = _LEAD_IN.match(line)
    line = line[lead_in.end() if lead_in else 0 :].rstrip()
    framed = line[:1] in ("*", "_", "=") and line[0] == line[-1]
    return line.strip(line[0] + " ") if framed else line


def characteristic(word: str) -> str:
    """The row id of the characteristic that `word` names, or nothing."""
    rows = CHARACTERISTICS.items()
    return next((row for row, names in rows if re.fullmatch(names, word.rstrip(".:"), re.I)), "")


def bounded(digits: str, most: int, what: str) -> int:
    """The number, unless it is more than `most`."""
    if len(digits) > 20 or int(digits) > most:
        raise BadInput(f"{what} is at most {most:,}, not {digits[:20]}{'…' * (len(digits) > 20)}")
    return int(digits)


def skills_in(cell: str) -> tuple[list[TypedSkill], str]:
    """The skills that `cell` starts with, and the text left after them."""
    if (several := _SPECIALITIES.fullmatch(cell)) and not _LEVEL.search(several[1]):
        parts = [skills_in(part.strip()) for part in several[2].split(",")]
        if all(found and not rest for found, rest in parts):
            inside = [each for found, _ in parts for each in found]
            return [each._replace(name=f"{several[1]} ({each.name})") for each in inside], ""
    skills, start = [], 0
    for mark in _LEVEL.finditer(cell):
        name = cell[start : mark.start()].strip(" ./&").removeprefix("and ")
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
        if kind == "notes":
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
    if kind in ("notes", "other"):
        return []
    # A wide gap after a label is alignment, and parts nothing.
    body = _ALIGNED.sub(r"\1 ", body)
    cells, depth, gap, start = [], 0, "", 0
    closed = body.count("(") + body.count("[") == body.count(")") + body.count("]")
    for mark in _CELL_MARK.finditer(body):
        if mark[0] in "([)]":
            depth = max(0, depth + (1 if mark[0] in "([" else -1)) if closed else 0
        elif not depth:
            if typed := body[start : mark.start()].strip():
                cells.append(Cell(gap, typed, list(_pieces(typed))))
                gap = ""
            gap, start = gap + mark[0], mark.end()
    if typed := body[start:].strip():
        cells.append(Cell(gap, typed, list(_pieces(typed))))
    return cells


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
