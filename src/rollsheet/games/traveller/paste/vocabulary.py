"""Traveller's names in a structured file, and how its values become answers."""

import re
from collections.abc import Iterator
from functools import partial

from rollsheet.core.character import Answer
from rollsheet.core.errors import BadInput
from rollsheet.core.game import Rules
from rollsheet.core.names import fold
from rollsheet.core.reading.lines import cut
from rollsheet.core.vocabulary import Found, Pair, Vocabulary
from rollsheet.games.traveller.existing import can_name_a_skill
from rollsheet.games.traveller.model import DIGITS, NAMES, TOP_DIGIT, TravellerPack
from rollsheet.games.traveller.paste.lines import CHARACTERISTICS, characteristic, skills_in
from rollsheet.games.traveller.tables import Book, book

_ALIASES = {
    **{name: row for row, names in CHARACTERISTICS.items() for name in names.split("|")},
    **dict.fromkeys(("cash", "money", "cr", "funds"), "credits"),
    **dict.fromkeys(("service", "profession", "occupation", "careers"), "career"),
    **dict.fromkeys(("psi", "psr"), "psionics"),
    "rank": "title",
    "terms served": "terms",
    "benefits": "equipment",
}
_UPP = re.compile(rf"([{DIGITS}]{{6}})(?:-([{DIGITS}]))?")


def vocabulary(rules: Rules[TravellerPack]) -> Vocabulary:
    """A UPP stands for the six characteristics."""
    its_book = book(rules.pack)
    psionics = its_book.characteristics.get(its_book.psionics or "")
    return Vocabulary(
        attributes=its_book.characteristics,
        skills=[name.replace("/", "-") for name in its_book.skills.values()],
        answers=partial(_answers, its_book),
        depth=1,
        optional=list(its_book.dice),
        aliases=_ALIASES | ({"psionics": psionics} if psionics else {}),
        units=dict.fromkeys(("existing.credits", "existing.pension"), r"credits|cr\.?"),
        codes=["UPP"],
        expand=_expand,
        mark=r"(?m)^.{0,200}?(?<![Cc][Rr] )(?<![\w,.])(?!...000)[0-9A-F]{6}\b",
    )


def _expand(pair: Pair) -> list[Pair] | None:
    label, typed = fold(pair.label), pair.value.upper()
    if label == "upp":
        spaced = re.sub(r"(?<=^...)-(?=...)| ", "", typed)
        if not (upp := _UPP.fullmatch(spaced)):
            wanted = "a UPP is six digits from 0-9 and A-Z, with no I or O"
            advice = "; a spreadsheet took it for a number" * bool(re.search(r"E\+|0{5}", typed))
            if "?" in typed:
                return None
            raise BadInput(f"{wanted}, not {pair.value[:30]!r}{advice}")
        scores = zip((*NAMES.values(), "psionics"), upp[1] + (upp[2] or ""), strict=False)
        return [Pair(name, str(DIGITS.index(digit))) for name, digit in scores]
    if label in ("skills", "skill") and not pair.kind:
        return list(_skills(pair.value))
    score = re.fullmatch(rf"([{DIGITS[10:]}])|([0-9]+) ?\([-+]?[0-9]\)", typed)
    if score and characteristic(pair.label):
        return [pair._replace(value=score[2] or str(DIGITS.index(score[1])))]
    return None


def _skills(typed: str) -> Iterator[Pair]:
    for _, cell in cut(typed, "[,;\n]"):
        skills, rest = skills_in(cell)
        yield from (Pair(skill.name, skill.level, "skill") for skill in skills)
        yield Pair("", rest)


def _answers(its_book: Book, found: Found) -> dict[str, Answer]:
    for key, score in found.attributes.items():
        if not 0 <= score <= TOP_DIGIT:
            raise BadInput(f"{its_book.characteristics[key]} is 0 to {TOP_DIGIT}, not {score:,}")
    ids = {name.replace("/", "-"): key for key, name in its_book.skills.items()}
    skills = {}
    for name, level in found.skills.items():
        if level >= 0 and can_name_a_skill(name) and not its_book.find_characteristic(name):
            skills[ids.get(name, name)] = level
        else:
            found.keep(f"{name} {level}")
    further = {its_book.entered_key(k): n for k, n in found.attributes.items() if k not in NAMES}
    six = {key: found.attributes[key] for key in NAMES}
    return {"existing.characteristics": six, **further, "existing.skills": skills}
