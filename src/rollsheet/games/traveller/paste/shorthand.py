"""Recognises what Traveller's stat blocks leave unlabelled: a UPP, terms, credits and a pension.

Each `Shorthand` has a pattern, and a function that takes the value out of what it matched.

>>> _credits("KCr 12.5"), _terms("served four terms"), _score("Dex: B")
('12500', '4', '11')
"""

import re
from collections.abc import Sequence
from fractions import Fraction

from rollsheet.core.reading.naming import looks_like_a_name
from rollsheet.core.tokens import Line, Shorthand
from rollsheet.games.traveller.model import DIGITS

UPP = "UPP"
CHARACTERISTICS = {
    "strength": "strength|stren|str",
    "dexterity": "dexterity|dext|dex",
    "endurance": "endurance|endur|end",
    "intelligence": "intelligence|intellect|intel|int",
    "education": "education|educ|edu",
    "social-standing": "social standing|social status|social_status|social_standing|social|soc",
}
"""Each characteristic's id, and the names that people give it."""

_COLON = r"\.? ?[:=]? ?"
"""Whatever stands between a label and its value, which may be nothing."""
_AMOUNT = (
    r"(?:[0-9]{1,3}(?:[,.'][0-9]{3}(?![0-9]))++(?:\.[0-9]++)?"  # 10,000
    r"|[0-9]++(?:\.[0-9]++)?)"  # 10000, 1.5
)
_SPACED_AMOUNT = r"[0-9]{1,3}(?: [0-9]{3}(?![0-9]))++"  # 10 000
_NUMBER = rf"(?:{_SPACED_AMOUNT}|{_AMOUNT})"
_CREDITS = (
    # Cr500, MCr 1.5, Cr20k
    rf"(?:[mk]?cr(?:edits)?\.? ?{_NUMBER}(?:[mk]\b)?"
    # 500 Cr, 20k credits
    rf"|(?:(?<![a-z] ){_SPACED_AMOUNT}|{_AMOUNT}) ?[mk]? ?(?:cr|credits)\b(?!{_COLON}[0-9])\.?)"
)
_SUM = rf"(?:{_CREDITS}|{_NUMBER}[mk]?)"
_YEARLY = r"(?: ?(?:/ ?|per |a )(?:year|yr|annum)| annually| yearly)"
_PENSION = r"(?:annual |yearly )?(?:pension|retirement(?: pay)?)"
_DM = r"(?: ?[(\[](?:dm:? ?)?[-+]?[0-9][)\]]| ?/ ?[-+][0-9]| [-+][0-9]\b)?"  # (+1), /+1, +1
_SCORE = (
    r"(?:[0-9]{1,4}|(?<=[ :=-])(?-i:[A-HJ-NP-Z]))(?!\w)"  # 11, or B
    r"(?: ?\((?-i:[A-Z]|1[0-9])\))?"  # The same again in its other form
    f"{_DM}"
)
_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_POSSIBLE_UPP = re.compile(
    r"(?<![\w#/=@$-])(?<!\w[.,])"  # It is not the end of a longer word or number,
    r"(?:[0-9A-Z]{5,7}|[0-9a-f]{5,7})"  # has six digits, give or take one,
    r"(?:-[0-9A-Za-z])?"  # may have a psionic strength,
    r"(?![\w/%]|[-.,][0-9]|:\S)"  # and is not the start of something longer.
)
_WORD_IN_HEX = re.compile("ACCEDE|BEADED|BEDDED|BEEFED|DABBED|DECADE|DEEDED|DEFACE|EFFACE|FACADE")
_WORLD_PROFILE = re.compile(r"\b[A-EX][0-9A-Z]{6}-[0-9A-Z]\b")
_NEARBY = 6
"""How many lines below a code to look for something that shows it to be a UPP."""


def _score(typed: str) -> str:
    score = re.findall(r"[0-9]+|(?<=[ :=-])[A-Z]\b", typed)[0]
    return str(score if score.isdigit() else DIGITS.index(score))


def _terms(typed: str) -> str:
    if digits := re.search("[0-9]+", typed):
        return digits[0]
    numbers = enumerate(_NUMBER_WORDS, 1)
    return next(str(number) for number, word in numbers if re.search(word, typed, re.IGNORECASE))


def _credits(typed: str) -> str:
    """The sum in whole credits, or "" if it is not a whole number."""
    number = re.sub("[,' ]", "", re.findall(r"[0-9](?:[0-9,.' ]*[0-9])?", typed)[0])
    prefix = re.search(r"\b([mk])cr|[0-9] ?([mk]) ?(?:cr|\b)", typed.casefold())
    scale = {"m": 1_000_000, "k": 1_000}[prefix[1] or prefix[2]] if prefix else 1
    if not prefix or number.count(".") > 1:
        # Credits are whole, so three digits after a point are thousands.
        number = re.sub(r"\.(?=[0-9]{3}(?![0-9]))", "", number)
    if len(number) > 20 or number.count(".") > 1:
        return ""
    amount = Fraction(number) * scale
    return str(amount) if amount.denominator == 1 else ""


SHORTHAND = [
    # Too unclear to use: part of a term, and a sum with a hyphen that may be a minus.
    Shorthand(
        "",
        r"(?:[0-9]{1,2}(?:[.-][0-9]{1,2}|,5| ?½| [13]/[24]| and a half)|[13]/[24]|½)[ -]?terms?"
        rf"|-[mk]?cr ?{_NUMBER}|(?:[mk]?cr|credits|cash)\.? ?- ?(?:cr)?{_NUMBER}",
    ),
    Shorthand(
        "pension",
        # Pension of Cr4,000 a year
        rf"{_PENSION}(?: of)?{_COLON}{_SUM}{_YEARLY}?|{_PENSION} \({_SUM}{_YEARLY}?\)"
        # Cr4,000 a year pension
        rf"|(?:{_CREDITS}{_YEARLY}?|{_NUMBER}{_YEARLY}) {_PENSION}(?!{_COLON}(?:cr)?[0-9])",
        _credits,
    ),
    Shorthand(
        "credits",
        rf"(?:cash(?: on hand)?|credits|money|finances|funds|savings){_COLON}{_SUM}"
        rf"|{_CREDITS}(?: (?:in )?cash(?!{_COLON}(?:cr)?[0-9]))?",
        _credits,
    ),
    Shorthand(
        "terms",
        rf"\(?(?:served )?(?:[0-9]++|{'|'.join(_NUMBER_WORDS)})[ -]?terms?"
        rf"(?: served| of service)?\)?(?! ?[:=] ?[0-9])|terms(?: served)?{_COLON}[0-9]++",
        _terms,
    ),
    Shorthand(
        "psionics", rf"(?:(?:psionic strength|psi|psr){_COLON}|psionics ?[:=] ?){_SCORE}", _score
    ),
    *(
        Shorthand(key, rf"(?:{names})(?:-|{_COLON}){_SCORE}", _score)
        for key, names in CHARACTERISTICS.items()
    ),
    Shorthand(
        UPP,
        rf"upp{_COLON}(?:"
        r"[0-9a-z](?:[ -][0-9a-z]){5}"  # 7 8 9 A 8 7
        r"|(?=[a-z]{0,5}[0-9]|(?-i:[A-Z]{6}))"  # Not an ordinary word, but
        r"(?:[0-9a-z]{5,8}|[0-9a-z]{3}[ -][0-9a-z]{3})"  # 789A87 or 789-A87
        r")(?:-[0-9a-z])?",
        lambda typed: typed[3:].strip(" .:="),
    ),
]


def with_upp_labelled(lines: Sequence[Line], index: int) -> str:
    """The line's text with `UPP` before any bare code that its context shows to be one; or ""."""
    line = lines[index]
    words = " ".join(token.typed.strip() for token in line.tokens if not token.label)
    codes = [code for code in _POSSIBLE_UPP.findall(words) if _is_valid(code) or _is_a_typo(code)]
    if not codes or line.has(UPP):
        return ""
    code = max(codes, key=lambda code: (_is_human(code), _is_valid(code)))
    before, _, after = words.partition(code)
    if not _context_shows_a_upp(lines, index, code, before.strip(" ,:-"), after.strip(" ,:-")):
        return ""
    upps = "|".join(each for each in set(codes) if each == code or _is_human(each))
    return re.sub(rf"(?<![\w,.])(?<![Cc][Rr] )(?:{upps})\b", rf"{UPP} \g<0>", line.text)


def _is_valid(code: str) -> bool:
    """Whether it is a well-formed UPP. Six capitals could be a word, so they count only up to F."""
    digits = code.partition("-")[0]
    if digits.isalpha():
        return bool(re.fullmatch("[A-F]{6}", digits)) and not _WORD_IN_HEX.fullmatch(digits)
    return len(digits) == 6 and set(code.upper()) <= {*DIGITS, "-"}


def _is_human(code: str) -> bool:
    """Whether it is a UPP within a human's range."""
    return _is_valid(code) and bool(re.match("(?i)[1-9A-F]{6}", code))


def _is_a_typo(code: str) -> bool:
    """Whether it is a UPP but for one digit too many, too few or mistyped."""
    return "-" not in code and sum(map(str.isdigit, code)) > 2 and "00" not in code


def _context_shows_a_upp(
    lines: Sequence[Line], index: int, code: str, before: str, after: str
) -> bool:
    """Whether a code is a UPP, to judge by the words `before` and `after` it and the
    lines nearby."""
    line, first = lines[index], lines[index].fields[0]
    if first.kind == "attributes":
        return True
    is_alone = not any(map(str.isalpha, before + after))
    is_named = len(f"{before} {after}".split()) <= 2 or looks_like_a_name(before or after)
    if not _is_valid(code):
        # It must start a character: otherwise it is any number in somebody else's block.
        above = lines[index - 1]
        is_headed = (line.possible_name and before) or (
            is_alone and above.possible_name and not above.has(UPP)
        )
        if first.kind == "unknown" or not (is_headed or line.has("age")):
            return False
    if line.has("age", "terms") or line.has_skills:
        return len(before.split()) <= 12
    if not is_alone and not (is_named and (_is_human(code) or not _is_valid(code))):
        return False
    if _is_human(code) and not code[:6].isdigit():
        return True
    nearby = [*lines[max(0, index - 2) : index]] if is_alone else []
    for other in lines[index + 1 : index + 1 + _NEARBY]:
        if other.has(UPP) or any(map(_is_valid, _POSSIBLE_UPP.findall(other.text))):
            if other.has("credits") and not other.has("age"):
                nearby.append(other)
            break
        nearby.append(other)
    facts = ("age", "terms", "credits", "pension", "career", "name")
    return first.kind != "unknown" and any(each.has_skills or each.has(*facts) for each in nearby)


def why_none(text: str) -> str:
    """Why no character was found in this text."""
    wanted = "a character has a UPP such as 78A769, or characteristics by name such as Str 7 Dex 8"
    if world := _WORLD_PROFILE.search(text):
        return f"{world[0]} is a world's profile, and {wanted}"
    for number, line in enumerate(text.split("\n"), 1):
        if re.search(r"\S:[0-9A-F]{6}:\S", line):
            advice = "add a row of headings, such as Name, UPP and Skills, and save it as CSV"
            return f"line {number} has fields between colons, and nothing names them; {advice}"
        for code in filter(_is_valid, _POSSIBLE_UPP.findall(line)):
            return (
                f"{code} on line {number} has no age, terms or skills beside it; "
                f"if it is a UPP, write UPP {code}"
            )
    return wanted
