"""Finds a game's own names, with their values, in typed stat blocks."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rollsheet.core.errors import BadInput
from rollsheet.core.reading.lexicon import SKILLS, Lexicon
from rollsheet.core.reading.lines import cut, looks_like_a_name, undress
from rollsheet.core.sheet import PIPS
from rollsheet.core.vocabulary import Pair, Record
from rollsheet.core.words import listed

_DICE = r"[0-9]{1,4}D6?(?: ?\+ ?[0-9]{1,2})?"
_NUMBER = r"[-+]?\$?[0-9]{1,15}(?:,[0-9]{3}(?![0-9]))*+(?: ?(?:kg|cm|m|lb|met(?:re|er)s)\b)?"
_RATED = re.compile(
    rf"[\s:.]*+(?P<name>\+?[^\W\d_][^=]{{0,200}}?)"
    rf"(?:(?:[ \t]{{0,20}}[:=][ \t]{{0,20}}|[ \t]{{1,20}})(?P<value>{_DICE}|{_NUMBER}(?! {_DICE}))"
    rf"|(?<=[a-z]{{3}})-(?P<level>[0-9]{{1,4}})(?! {_DICE}))"
    r"(?![\w/%]|[-.,+][0-9])(?: ?\((?P<note>[^()]{1,200})\))?",
    re.IGNORECASE,
)
_CELLS = r"[;•·]|(?<![0-9]),|,(?![0-9]{3}(?![0-9]))"
_LABEL = re.compile(r"([^\W\d_][^:\t]{0,40}?) ?(?::|\t|$)\s*+")
_NEXT_LABEL = re.compile(r"(?:\t|  |[,;] )\s*+(?=[^\W\d_][^:,;\t]{0,30}+:)")
_LABELLED = re.compile(r"[A-Z][\w' ]{0,30}+:")
_ROLL = re.compile(rf"(?i)roll {_DICE}")


def ratings_in(text: str, line: int = 0) -> Iterator[Pair]:
    """Each name with a number or a die code, and with no label whatever else there is."""
    for _, cell in cut(text, _CELLS + r"|\n"):
        last, start, pairs = 0, 0, []
        while found := _RATED.match(cell, start):
            note = "" if _ROLL.fullmatch(found["note"] or "") else found["note"] or ""
            pairs.append(Pair(found["name"], found["value"] or found["level"], "", note, line=line))
            last, start = start, found.end()
        rest = cell[start:].strip(" \t:.")
        # `Stealth 2 is a lie` is a sentence, and `Height 6 ft` is in a unit that is not known.
        if pairs and rest[:1].islower():
            pairs, rest = pairs[:-1], cell[last:].strip(" \t:")
        yield from pairs
        yield from [Pair("", rest, line=line)] * bool(rest)


def read_blocks(words: Lexicon, text: str) -> list[Record]:
    """A record for each run of attributes, or `BadInput` if there is none."""
    plain, private = undress(text, lambda word: bool(words.attribute(word)), lambda line: False)
    lines = [list(_line(words, line, number)) for number, line in enumerate(plain, 1)]
    runs = _runs(words, lines)
    if not runs:
        names, sample = words.vocabulary.attributes.values(), words.vocabulary.unit == PIPS
        example = f"{next(iter(names))} {'3D+1' if sample else 6}"
        wanted = f"a character has {listed(names)}, each with its rating, such as {example}"
        raise BadInput(f"no character found: {wanted}")
    heads = {i for i, line in enumerate(plain) if _could_head(words, line, lines[i])}
    starts = [0, *(_start(plain, heads, last, first) for (_, last), (first, _) in pairwise(runs))]
    records = []
    for (first, last), start, end in zip(runs, starts, [*starts[1:], len(lines)], strict=True):
        block = _Block(words)
        named = any(words.folded(p.label) == "name" for line in lines[start:end] for p in line)
        head = None if named else _head(plain, lines, heads, start, first)
        for index in range(start, end):
            if private[index]:
                title = plain[index].rstrip(" (")
                block.pairs.append(Pair(title, private[index], "text", private=True))
            elif index in heads and index > last and not plain[index - 1] and not block.open:
                block.take_stranger(plain[index], index + 1)
            elif index == head:
                block.pairs += _headline(words, plain[index], index + 1)
            else:
                block.take(plain[index], lines[index], index + 1)
        records.append(Record(block.pairs, place=f"line {first + 1}"))
    return records


def _line(words: Lexicon, line: str, number: int) -> Iterator[Pair]:
    """A line's pairs. A known label takes the text after it, and the rest is read for ratings."""
    while label := _LABEL.match(line):
        title, body = label[1], line[label.end() :]
        question = words.question(title)
        if words.attribute(title):
            break
        if words.folded(title) in (SKILLS, "attributes"):
            yield Pair(title, kind="skill" if words.folded(title) == SKILLS else "rating")
            line = body
        elif words.is_list(title) or (question and question.long):
            yield Pair(title, body, "list" if words.is_list(title) else "text", line=number)
            return
        elif question and question.kind == "text":
            value, line = [*_NEXT_LABEL.split(body, 1), ""][:2]
            following = line.partition(":")[0]
            if not (words.question(following) or words.attribute(following)):
                value, line = body, ""
            yield Pair(title, value, "text", line=number)
        elif looks_like_a_name(title) and _attributes(words, [*ratings_in(body)][:1]):
            yield Pair("name", title, "text", line=number)
            line = body
        else:
            break
    yield from ratings_in(line, number)


def _attributes(words: Lexicon, pairs: Sequence[Pair]) -> list[str]:
    return [key for p in pairs if p.value and not p.kind and (key := words.attribute(p.label))]


def _runs(words: Lexicon, lines: Sequence[Sequence[Pair]]) -> list[tuple[int, int]]:
    """The first and last lines of each character's attributes. A repeat starts the next."""
    runs: list[tuple[int, int, set[str]]] = []
    for index, pairs in enumerate(lines):
        if not (keys := _attributes(words, pairs)):
            continue
        if len(keys) > len(set(keys)) > 1:
            cause = "an attribute is given twice; give each character lines of its own"
            raise BadInput(cause, f"line {index + 1}")
        if runs and runs[-1][2].isdisjoint(keys):
            runs[-1] = runs[-1][0], index, runs[-1][2].union(keys)
        else:
            runs.append((index, index, set(keys)))
    least = min(2, len(words.vocabulary.attributes))
    return [(first, last) for first, last, keys in runs if len(keys) >= least]


def _is_known(words: Lexicon, label: str, under: str = "") -> bool:
    rated = words.attribute(label) or words.skill(label, under)
    return bool(rated or words.question(label) or words.is_fact(label))


def _could_head(words: Lexicon, line: str, pairs: Sequence[Pair]) -> bool:
    if not pairs or pairs[0].kind:
        return bool(pairs) and words.folded(pairs[0].label) == "name"
    label, value = pairs[0][:2]
    rated = label and (_is_known(words, label) or "D" in value.upper() or f"{label}:" in line)
    return not rated and looks_like_a_name(re.split(r"[,(\[]", line)[0])


def _start(plain: Sequence[str], heads: set[int], last: int, first: int) -> int:
    """Where a block starts, between the last one's attributes and its own."""
    tops = [i for i in range(last + 1, first + 1) if plain[i] and not plain[i - 1]][-2:]
    near = [i for i in range(tops[0] if len(tops) > 1 else last + 1, first + 1) if i in heads]
    above_in_paragraph = [i for i in tops[-1:] if i < first]
    return max([i for i in tops if i in heads] or above_in_paragraph or near or tops or [first])


def _head(
    plain: Sequence[str], lines: Sequence[Sequence[Pair]], heads: set[int], start: int, first: int
) -> int | None:
    """The line with the name: the top of the nearest paragraph that starts with one."""
    above = [i for i in range(start, first) if lines[i]]
    named = [i for i in above if i in heads]
    tops = [i for i in named if i == start or not plain[i - 1]]
    if named:
        return tops[-1] if tops else named[0]
    bare = [i for i in above[:1] if len(plain[i]) <= 80 and not any(p.label for p in lines[i])]
    return bare[0] if bare else None


def _headline(words: Lexicon, line: str, number: int) -> list[Pair]:
    found = words.vocabulary.headline and re.fullmatch(words.vocabulary.headline, line[:500])
    parts = found.groupdict() if found and len(line) <= 500 else {"name": line}
    return [Pair("" if k == "rest" else k, v, line=number) for k, v in parts.items() if v]


class _Block:
    """Gathers a character's pairs. `open` is the label that the next line may carry on."""

    def __init__(self, words: Lexicon) -> None:
        self.words = words
        self.pairs: list[Pair] = []
        self.under = self.open = self.skill = ""
        self.adrift = False

    def take_stranger(self, line: str, number: int) -> None:
        """What follows another name, which has no attributes, may be anyone's."""
        self.pairs.append(Pair("", line, line=number))
        self.adrift = True

    def take(self, line: str, pairs: Sequence[Pair], number: int) -> None:
        words = self.words
        known = [p for p in pairs if p.kind or (p.label and _is_known(words, p.label, self.under))]
        if not line:
            self.open = "" if self.pairs and self.pairs[-1].value else self.open
        elif self.adrift:
            self.take_stranger(line, number)
        elif self.open in ("text", "list") and not known and not _LABELLED.match(line):
            last = self.pairs[-1]
            joint = "\n" if self.open == "text" or not last.value.endswith((",", ";")) else " "
            self.pairs[-1] = last._replace(value=f"{last.value}{joint}{line}".strip())
        elif not known and (line.isupper() or not all(self._is_placed(p) for p in pairs)):
            # In capitals, it is an attribute of some other game.
            self.pairs.append(Pair("", line, line=number))
            self.open = self.under = ""
        else:
            self.open = self.open if self.open == "skill" else ""
            beside = bool(_attributes(words, pairs)) or any(words.skill(p.label) for p in known)
            for pair in pairs:
                self._take(pair, beside)
            # After attributes that come all together, the last heads nothing.
            together = not any(pair.kind == "skill" for pair in self.pairs)
            whole = len(_attributes(words, self.pairs)) == len(words.vocabulary.attributes)
            if len(_attributes(words, pairs)) > 1 or (together and whole):
                self.under = ""

    def _is_placed(self, pair: Pair) -> bool:
        """Whether an unknown name is shown to be a skill by where it stands."""
        dice = self.words.vocabulary.unit == PIPS and "D" in pair.value.upper()
        return bool(pair.label) and (self.open == "skill" or (dice and bool(self.under)))

    def _take(self, pair: Pair, beside: bool) -> None:
        words = self.words
        if pair.kind in ("skill", "rating"):
            self.open = pair.kind
            return
        if pair.kind:
            question = words.question(pair.label)
            goes_on = pair.kind == "list" or not pair.value or bool(question and question.long)
            self.open, self.under = pair.kind * goes_on, ""
        elif pair.label.startswith("+") and self.skill:
            pair = pair._replace(label=f"{self.skill}/{pair.label}", kind="skill")
        elif words.attribute(pair.label):
            self.under, self.open = pair.label, ""
        elif pair.label:
            path = words.skill(pair.label, self.under)
            placed = self._is_placed(pair) or (beside and bool(self.under))
            if path or (placed and not _is_known(words, pair.label, self.under)):
                under = self.under * self._heads_its_own()
                self.skill = "/".join(path.split("/")[:2]) or f"{under}/{pair.label}"
                pair = pair._replace(kind="skill", under=under, rolled=words.vocabulary.rolled)
        self.pairs.append(pair)

    def _heads_its_own(self) -> bool:
        """Whether skills stand under the last attribute, and not in one list after them all."""
        if self.open != "skill":
            return True
        heads = [pair for pair in self.pairs if self.words.attribute(pair.label)]
        return len(heads) == 1 or any(pair.kind == "skill" and pair.under for pair in self.pairs)
