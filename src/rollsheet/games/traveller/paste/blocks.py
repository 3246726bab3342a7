"""Where one character ends and the next begins in a paste.

Every character has a UPP or a run of named characteristics: its anchor. Its block starts at the
name that goes with that anchor, and ends where the next block starts.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from rollsheet.core.errors import BadInput
from rollsheet.core.reading.lines import looks_like_a_name
from rollsheet.games.traveller.model import NAMES
from rollsheet.games.traveller.paste.findings import Words
from rollsheet.games.traveller.paste.lines import PastedLine, Piece, skills_in, take_apart

_NEARBY = 6
"""How many lines away a name, or something else that bears out a UPP, may be."""
_HEADER_FACTS = ("age", "terms", "credits", "pension", "career", "name")
_LEVELLED = re.compile(r"[a-z)]-[0-9]\b")
_COLUMN = re.compile(r"(?i)(?:attribute|characteristic|stat|detail)s? *+\t")
_WORLD = re.compile(r"\b[A-EX][0-9A-Z]{6}-[0-9A-Z]\b")


@dataclass(slots=True)
class Block:
    """One character's lines. `upp` and `scores` are the pieces that give its characteristics.

    `first` and `last` are the numbers of the first and last lines that hold them.
    """

    first: int
    last: int
    upp: Piece | None = None
    scores: dict[str, Piece] = field(default_factory=dict)
    name_line: int = 0
    lines: Sequence[PastedLine] = ()


def blocks(text: str, known: Words) -> list[Block]:
    """The characters in `text`, or `BadInput` with the reason why there are none."""
    lines = list(take_apart(text))
    found = _anchors(lines, known)
    if not found:
        raise BadInput(_why_none(lines))
    starts = []
    for before, block in zip([None, *found], found, strict=False):
        block.name_line = _name_line(lines, block, before, known)
        starts.append(min(block.name_line or block.first, block.first) - 1 if before else 0)
    for block, start, end in zip(found, starts, [*starts[1:], len(lines)], strict=True):
        block.lines = lines[start:end]
    return found


def _anchors(lines: Sequence[PastedLine], known: Words) -> list[Block]:
    found: list[Block] = []
    runs = {run.first: run for run in _runs_of_scores(lines)}
    for line in lines:
        upp = _upp(lines, line, known)
        rivals = [p for p in line.pieces if upp and p.kind == upp.kind and p.values != upp.values]
        if upp and (second := next(filter(_in_human_range, rivals), None)):
            both = " and ".join(sorted([upp.typed, second.typed], key=line.typed.find))
            cause = f"{both} both look like UPPs; give each character a line"
            raise BadInput(cause, f"line {line.number}")
        for anchor in (upp and Block(line.number, line.number, upp), runs.get(line.number)):
            if anchor and found and _same_character(found[-1], anchor, lines, known):
                found[-1].upp = found[-1].upp or anchor.upp
                found[-1].scores |= anchor.scores
                found[-1].last = max(found[-1].last, anchor.last)
            elif anchor:
                found.append(anchor)
    return found


def _runs_of_scores(lines: Sequence[PastedLine]) -> list[Block]:
    runs: list[Block] = []
    for line in lines:
        scores = {p.kind: p for p in reversed(line.pieces) if p.kind in NAMES}
        if not scores:
            continue
        run = runs[-1] if runs else None
        if run and line.number - run.last <= 3 and not scores.keys() & run.scores.keys():
            run.scores |= scores
            run.last = line.number
        else:
            runs.append(Block(line.number, line.number, scores=scores))
    # Three may be the specialities of Athletics.
    return [run for run in runs if len(run.scores) > 3]


def _upp(lines: Sequence[PastedLine], line: PastedLine, known: Words) -> Piece | None:
    pieces = line.pieces
    codes = [piece for piece in pieces if piece.kind in ("upp", "code")]
    if not codes:
        return None
    code = max(reversed(codes), key=lambda p: (p.kind == "upp", _in_human_range(p)))
    if code.kind == "upp" or line.fields[0].kind == "characteristics":
        return code
    before = [p.typed for p in pieces[: pieces.index(code)] if p.kind == "text"]
    if line.has("age", "terms") or has_skills(line, known):
        return code if len(" ".join(before).split()) <= 12 else None
    words = " ".join(piece.typed for piece in pieces if piece.kind == "text")
    alone = not any(map(str.isalpha, words))
    heads = len(words.split()) <= 2 or looks_like_a_name(" ".join(before) or words)
    if not alone and not (_in_human_range(code) and heads):
        return None
    if _in_human_range(code) and not code.typed[:6].isdigit():
        return code
    for other in lines[line.number : line.number + _NEARBY]:
        if other.has("upp", "code"):
            break
        if _bears_out(other, known):
            return code if alone or line.fields[0].kind != "unknown" else None
    above = lines[max(0, line.number - 3) : line.number - 1]
    return code if alone and any(_bears_out(other, known) for other in above) else None


def _in_human_range(code: Piece) -> bool:
    return all(1 <= value <= 15 for value in code.values[:6])


def _bears_out(line: PastedLine, known: Words) -> bool:
    return has_skills(line, known) or line.has(*_HEADER_FACTS)


def _same_character(block: Block, anchor: Block, lines: Sequence[PastedLine], known: Words) -> bool:
    """Whether a UPP and named characteristics are two ways of giving one character's."""
    if (block.upp and anchor.upp) or (block.scores and anchor.scores):
        return False
    upp = block.upp or anchor.upp
    assert upp
    by_row = dict(zip(NAMES, upp.values, strict=False))
    if all(by_row[row] == p.values[0] for row, p in (block.scores or anchor.scores).items()):
        return True
    between = lines[block.last : anchor.first]
    return not any(has_skills(line, known) or heads_with_a_name(line) for line in between)


def _name_line(
    lines: Sequence[PastedLine], block: Block, before: Block | None, known: Words
) -> int:
    """The number of the line that names this character, or 0 if none before the anchor does."""
    floor = max(before.last if before else 0, block.first - 1 - 3 * _NEARBY)
    floor = max([floor, *[line.number for line in lines[floor : block.first - 1] if line.private]])
    between = lines[floor : block.first - 1]
    above = list(takewhile(lambda line: not (before and has_skills(line, known)), between[::-1]))
    anchor = lines[block.first - 1]
    # A `Name:` under the last character's UPP is that character's, if it has none above.
    taken = before and not before.name_line and len(above) == block.first - 1 - before.last
    labelled = [line for line in (anchor, *above) if line.has("name")]
    if labelled[: -1 if taken else None]:
        return labelled[0].number
    if heads_with_a_name(anchor, any_case=True):
        return anchor.number
    # The first name-like line of the nearest paragraph that has one.
    chosen = 0
    for line in above:
        if chosen and not line.fields:
            break
        follows_skills = before and line is above[-1] and line.number - 1 > floor
        if heads_with_a_name(line) and not (
            chosen and (follows_skills or known.is_role(line.typed))
        ):
            chosen = line.number
    if chosen:
        return chosen
    if above and len(above[0].typed.split()) <= 3 and heads_with_a_name(above[0], any_case=True):
        return above[0].number
    return _name_above_skills(between, before)


def _name_above_skills(between: Sequence[PastedLine], before: Block | None) -> int:
    """Where skills come before the UPP: the last `Name:`, or the head of the paragraph."""
    labelled = [line.number for line in between if line.has("name")]
    if before and labelled[0 if before.name_line else 1 :]:
        return labelled[-1]
    blanks = [place for place, line in enumerate(between) if not line.fields]
    paragraph = between[blanks[-1] + 1 :] if blanks else []
    return paragraph[0].number if paragraph and heads_with_a_name(paragraph[0]) else 0


def heads_with_a_name(line: PastedLine, any_case: bool = False) -> bool:
    """Whether the line starts with what could be a name."""
    head = line.fields[0] if line.fields else None
    if not head or head.kind not in ("", "name", "unknown") or _COLUMN.match(line.typed):
        return False
    if head.kind == "unknown":
        return any_case and line.has("upp", "code")
    first = head.cells[0].pieces[0] if head.cells else None
    if first is None or first.kind != "text" or not any(map(str.isalpha, first.typed)):
        return False
    if first.typed.rstrip().endswith("(") and head.cells[0].pieces[1:]:
        # `Scout (2 terms)` is a career, unless the characteristics are beside it.
        return any_case or head.cells[0].pieces[1].kind != "terms"
    return any_case or (looks_like_a_name(first.typed) and not _LEVELLED.search(first.typed))


def has_skills(line: PastedLine, known: Words) -> bool:
    """Whether the line has a list of skills, by its label or by a familiar name."""
    cells = [cell for each in line.fields if each.kind in ("", "facts") for cell in each.cells]
    texts = [p.typed.strip() for cell in cells for p in cell.pieces if p.kind == "text"]
    return line.has("skills") or any(known.familiar(s.name) for t in texts for s in skills_in(t)[0])


def _why_none(lines: Sequence[PastedLine]) -> str:
    wanted = "a UPP such as 78A769, or characteristics by name such as Str 7 Dex 8"
    if world := _WORLD.search("\n".join(line.typed for line in lines)):
        return f"no character found: {world[0]} is a world's profile, and a character has {wanted}"
    for line in lines:
        if re.search(r"\S:[0-9A-F]{6}:\S", line.typed):
            advice = "add a row of headings, such as Name, UPP and Skills, and save it as CSV"
            return f"line {line.number} has fields between colons, and nothing names them; {advice}"
        if codes := [piece.typed for piece in line.pieces if piece.kind == "code"]:
            return (
                f"no character found: {codes[0]} on line {line.number} has no age, terms or "
                f"skills beside it; if it is a UPP, write UPP {codes[0]}"
            )
    return f"no character found: a character has {wanted}"
