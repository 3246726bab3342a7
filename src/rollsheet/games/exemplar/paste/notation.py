"""Parses one line of the customary notation. It knows no trait by name.

>>> line = parse("+2Craft/+2Medical/+1BoneSetting = 5")
>>> [(term.level, term.name) for term in line.terms], line.printed_cost
([(2, 'Craft'), (2, 'Medical'), (1, 'BoneSetting')], 5)
>>> parse("Mara (30 pts)")
Headline(name='Mara', points=30, rest='')
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rollsheet.core import limits
from rollsheet.core.errors import BadInput
from rollsheet.core.evaluate import FACE, GENDER
from rollsheet.core.reading.privacy import is_private, without_private_passages
from rollsheet.core.tokens import PrivatePassage
from rollsheet.core.vocabulary import NOTHING
from rollsheet.core.words import one_line, whole_number

LONGEST_LINE = 2_000

_QUOTED = r'"((?:[^"]|"")*+)"'
_POINTS = r"(?:pts?|points?)\.?"
_LEVEL = r"([+-]) ?([0-9][0-9,]*+)"
_TERM = re.compile(rf'(?:{_QUOTED}|[^/="]++|")*+')
_NUMBER = r"([0-9][0-9,]*+)"
# Mara (30 pts), a healer
_HEADLINE = re.compile(rf"(.*)[(\[] ?{_NUMBER} ?{_POINTS} ?[)\]][:*, ]*(.*)", re.IGNORECASE)
# Mara - 30 points
_BARE_HEADLINE = re.compile(rf"(.*?)(?: -|[,:]) {_NUMBER} ?{_POINTS}()", re.IGNORECASE)
_BUDGET = re.compile(rf"(?:points|budget) ?[:=] ?{_NUMBER}|{_NUMBER} ?{_POINTS}", re.IGNORECASE)
_BRACKETED_COST = re.compile(rf"(?:\t|[(\[])(-?[0-9]++) ?(?:{_POINTS})?[)\]]?$")
_RATED = re.compile(
    r"(.*?)"  # The name
    r"(?: ?[=:] ?| ?\(| (?=[0-9]$))"  # A sign, a bracket, or a space before a single digit
    rf"([+-]?[0-9][0-9,]*+) ?(?:{_POINTS})?\)?"
)
_COST = re.compile(rf"(?:free\b|[-+*x×= 0-9,]|{_POINTS})*(?<=[0-9est.])(?!\w)", re.IGNORECASE)
"""What follows a line's equals sign: `5`, `free`, `2 x 3 = 6 pts`."""
_STARTS_AS_RATINGS = re.compile(
    r"[-+/]"  # +2Craft, /+1Sword
    r'|[^"=/]* [+-][0-9]+ ?(?:$|[/=(\[0-9])'  # Craft +2
)
_RUN_ON = re.compile(
    r"([-+/][^=]*=[-*= 0-9]*[0-9])"  # A line of ratings, with its cost
    r"([^\W\d].*\([0-9]+ pts\))"  # The next headline
)
_MARKUP = re.compile(r"^(?:[>#•*\s]|-\s+(?=[^\s0-9]))+")
_CODES = re.compile(rf"({_QUOTED})|\[/?(?:[biu]|code|quote)\]|\x1b\[[0-9;]*m", re.IGNORECASE)
"""A forum's tags and a terminal's colours; or a name in quotes, which keeps them."""
_RULE = re.compile(r"[-=_`~]*|```\w+")
_IGNORED = re.compile(
    rf"(?:attributes|skills|subskills|languages)\**\s*:?|total ?[:=] ?{_NUMBER} ?(?:{_POINTS})?",
    re.IGNORECASE,
)
_LABELLED = re.compile(
    rf"(name|concept|advantages?|disadvantages?|equipment|money|notes?|{'|'.join((GENDER, *FACE))})"
    r"\**\s*:\**(.*)",
    re.IGNORECASE,
)
_ANY_LABEL = re.compile(r"""([^\W\d][^:"=/]{0,60}?)\**:\** ?(.*)""")
_BULLET = re.compile(r"[>\s]*[-*•]\s")


class Term(NamedTuple):
    """A level and a name. A `quoted` name is taken as it stands."""

    level: int
    name: str
    quoted: bool


class Ratings(NamedTuple):
    """A line of terms.

    Each of its `leading_slashes` repeats one tier of the line above. If it `ends_in_a_slash`, a
    lone term is a skill and not an attribute. `rest` is whatever follows the `printed_cost`.
    """

    terms: list[Term]
    leading_slashes: int
    ends_in_a_slash: bool
    printed_cost: int | None
    free: bool
    rest: str


class Headline(NamedTuple):
    """`Name (50 pts)`, and whatever follows that."""

    name: str
    points: int
    rest: str


class Labelled(NamedTuple):
    """`Equipment: rope`. The label is in lower case."""

    label: str
    text: str


def lines(text: str) -> Iterator[tuple[int, str | PrivatePassage, bool]]:
    """Each line without a forum's markup, with its number and whether it had a bullet.

    A rule or a heading is blank. A private passage comes whole, at the number of its first line.
    """
    typed = text.split("\n")
    public, passages = without_private_passages(
        typed, lambda index: _is_a_headline(typed[index]), _has_a_private_label, _is_known
    )
    for index, each in enumerate(public):
        line, bullet = _without_markup(each), bool(_BULLET.match(each))
        # Copied from a web page, a headline can end up on the last line of the block before.
        run_on = _RUN_ON.fullmatch(line) if len(line) <= LONGEST_LINE else None
        parts = run_on.groups() if run_on else [line]
        for part in parts:
            is_blank = _RULE.fullmatch(part) or _IGNORED.fullmatch(part)
            yield index + 1, "" if is_blank else part, bullet
        if index in passages:
            yield index + 1, passages[index], False


def _without_markup(line: str) -> str:
    return _MARKUP.sub("", _CODES.sub(r"\1", line)).rstrip("* \t")


def _is_a_headline(line: str) -> bool:
    return bool(_HEADLINE.fullmatch(_without_markup(line)[:LONGEST_LINE]))


def _has_a_private_label(line: str) -> bool:
    """With points after it, a plain "Secret" is one of the game's disadvantages."""
    found = _ANY_LABEL.fullmatch(_without_markup(line)[:LONGEST_LINE])
    if not found or (found[1].lower() == "secret" and _RATED.fullmatch(found[0])):
        return False
    return is_private(found[1], found[2])


def _is_known(line: str) -> bool:
    try:
        return isinstance(parse(_without_markup(line)), Labelled | Ratings)
    except BadInput:
        return False


def parse(line: str) -> Labelled | Headline | Ratings | None:
    """Parses a line, or returns None for mere words. Broken ratings raise `BadInput`."""
    if labelled := _LABELLED.fullmatch(line):
        return Labelled(labelled[1].lower(), labelled[2].strip())
    if len(line) > LONGEST_LINE:
        raise BadInput(f"a line has at most {LONGEST_LINE:,} characters")
    spaced = one_line(line)
    if budget := _BUDGET.fullmatch(spaced):
        return Labelled("points", budget[1] or budget[2])
    if re.match(r"0 ?[^\W\d]", spaced):
        spaced, line = f"+{spaced}", f"+{line}"
    if _STARTS_AS_RATINGS.match(spaced):
        return _ratings(one_line(_BRACKETED_COST.sub(r"= \1", line)))
    for pattern in (_HEADLINE, _BARE_HEADLINE):
        if headline := pattern.fullmatch(spaced):
            name, points, rest = headline.groups()
            return Headline(_unquoted(name.rstrip("* "))[0], whole_number(points), rest)
    return None


def rated(typed: str) -> tuple[str, int | None]:
    """An advantage or disadvantage and any number: `Ally = 2`, `Ally (2 pts)` or `Ally 2`."""
    if found := _RATED.fullmatch(typed := one_line(typed)[:LONGEST_LINE]):
        return found[1], level_of(found[2])
    return typed, None


def items(typed: str) -> list[str]:
    """The entries of a list. A comma inside brackets or a number does not separate them."""
    entries = re.findall(r"(?:\([^()]*+\)|(?<=[0-9]),(?=[0-9]{3})|[^;,])++", typed)
    return [each.strip() for each in entries if each.strip().lower() not in ("", *NOTHING)]


def quoted(name: str) -> str:
    """A name that will be read back exactly."""
    return '"' + name.replace('"', '""') + '"'


def is_plain(name: str) -> bool:
    """Whether a name is safe without quotes."""
    return bool(re.fullmatch(r"[^\W\d_](?:[^\W\d_]|[ '-])*", name))


def level_of(digits: str) -> int:
    """A level as typed, within the limit."""
    if len(digits) > 15 or abs(level := whole_number(digits)) > limits.LEVEL:
        raise BadInput(f"a level is at most {limits.LEVEL:,}, not {digits[:20]}")
    return level


def _ratings(line: str) -> Ratings:
    parts, place = [], 0
    while term := _TERM.match(line, place):
        parts.append(term[0].strip())
        place = term.end() + 1
        if line[term.end() : place] != "/":
            break
    leading_slashes = next((i for i, part in enumerate(parts) if part), len(parts))
    ends_in_a_slash = not parts[-1]
    if ends_in_a_slash:
        parts.pop()
    terms = [_term(part) for part in parts[leading_slashes:]]
    if not terms:
        raise BadInput("expected a level and a name after the slash, as in /+1Sword")
    after = line[place:].strip()
    cost = found[0] if (found := _COST.match(after)) else ""
    numbers = re.findall(r"-?[0-9]{1,15}", cost.rpartition("=")[2].replace(",", ""))
    free = "free" in cost.lower()
    printed_cost = None
    if len(numbers) == 1:
        printed_cost = int(numbers[0])
    elif free and not numbers:
        printed_cost = 0
    rest = after if printed_cost is None else after[len(cost) :]
    return Ratings(terms, leading_slashes, ends_in_a_slash, printed_cost, free, rest.strip(" ,;."))


def _term(typed: str) -> Term:
    if found := re.fullmatch(rf"{_LEVEL}(?![.^*]|e[0-9]) ?(.+)", typed):
        sign, digits, name = found.groups()
    elif found := re.fullmatch(rf"([^-+].*?):? {_LEVEL}", typed):
        name, sign, digits = found.groups()
    else:
        raise BadInput(f"expected a whole level and a name, as in +2Strength, not {typed[:60]!r}")
    name, was_quoted = _unquoted(name)
    if not was_quoted and re.search(r"\+ ?[0-9]| -[0-9]", name):
        raise BadInput(f"{typed[:60]!r} has two levels; put a slash or a new line between them")
    return Term(level_of(sign + digits), name, was_quoted)


def _unquoted(name: str) -> tuple[str, bool]:
    found = re.fullmatch(_QUOTED, name)
    return (found[1].replace('""', '"'), True) if found else (name, False)
