r"""Reads characters from pasted stat blocks. Every line is priced afresh, whatever cost it prints.

>>> from rollsheet import load_rules
>>> [mara] = read(load_rules("exemplar"), "Mara (30 pts)\n+1Craft = 7")
>>> mara.answers["name"], mara.answers["budget"], mara.remarks[-1]
('Mara', 30, 'line 2: Craft is printed as 7 and costs 1')
"""

from rollsheet.core import limits
from rollsheet.core.character import NAME, Answer
from rollsheet.core.errors import BadInput
from rollsheet.core.evaluate import FACE, GENDER, NOTES, REFEREE_NOTES, REFEREE_TITLE
from rollsheet.core.game import Reading, Rules
from rollsheet.core.names import find, names_of, own_name, tidy
from rollsheet.core.reading.privacy import split_private
from rollsheet.core.source import SourceLine, marked
from rollsheet.core.tokens import PrivatePassage
from rollsheet.core.vocabulary import NOTHING
from rollsheet.core.words import whole_number
from rollsheet.games.exemplar import draft
from rollsheet.games.exemplar.creation import NATIVE_LEVEL, can_be_spoken, costs, speak
from rollsheet.games.exemplar.draft import BUDGET, Build
from rollsheet.games.exemplar.model import ExemplarPack
from rollsheet.games.exemplar.options import MOST_MONEY, MOST_POINTS
from rollsheet.games.exemplar.paste import notation
from rollsheet.games.exemplar.paste.notation import Headline, Labelled, Ratings
from rollsheet.games.exemplar.paste.placing import Placer
from rollsheet.games.exemplar.traits import ADVANTAGES, DISADVANTAGES, SKILL, SPECIALTY, Trait

_EXPECTED = "a headline such as 'Mara (30 pts)', or ratings such as '+1Craft/+1Cooking/+1Fish = 1'"


def read(rules: Rules[ExemplarPack], text: str) -> list[Reading]:
    """Each character in the text. A headline starts one, as does a bare name after a gap."""
    blocks: list[_Block] = []
    after_gap, may_be_private = True, False
    for number, line, bullet in notation.lines(text):
        try:
            if isinstance(line, PrivatePassage):
                blocks = blocks or [_Block(rules, number)]
                blocks[-1].take(number, line)
                may_be_private = may_be_private or not line.is_closed
            elif line and (after_gap or not blocks[-1].take_list_entry(number, line, bullet)):
                parsed = _parse_line(line, blocks, after_gap)
                is_a_name = isinstance(parsed, Labelled) and parsed.label == NAME
                if is_a_name or isinstance(parsed, Headline) or not blocks:
                    blocks.append(_Block(rules, number, may_be_private))
                blocks[-1].take(number, parsed)
        except BadInput as error:
            blocks = blocks or [_Block(rules, number)]
            blocks[-1].error = blocks[-1].error or BadInput(error.cause, f"line {number}")
        after_gap = not line or isinstance(line, PrivatePassage)
    if not any(block.is_a_character or block.error for block in blocks):
        place = f"line {blocks[0].start}" if blocks else ""
        raise BadInput(f"there is no character here; expected {_EXPECTED}", place)
    typed = text.split("\n")
    ends = [*(block.start - 1 for block in blocks[1:]), len(typed)]
    return [
        block.reading()._replace(lines=block.marked(typed, end))
        for block, end in zip(blocks, ends, strict=True)
    ]


def _parse_line(
    line: str, blocks: list["_Block"], after_gap: bool
) -> Headline | Labelled | Ratings:
    parsed = notation.parse(line)
    if parsed and not (isinstance(parsed, Headline) and parsed.rest and not after_gap):
        return parsed
    # Among headlines, stray words are more likely a slip than a new character.
    if not after_gap or (blocks and BUDGET in blocks[-1].answers):
        raise BadInput(f"cannot read {line[:60]!r}; expected {_EXPECTED}")
    return Labelled(NAME, line)


class _Block:
    """One character, as its lines are read.

    `open_label` is a label that stood alone, whose list is on the next lines. If that list
    `has_bullets`, it ends where they do.
    """

    def __init__(
        self, rules: Rules[ExemplarPack], start: int, may_be_private: bool = False
    ) -> None:
        self.rules, self.may_be_private = rules, may_be_private
        self.error: BadInput | None = None
        self.meanings: dict[int, str] = {}
        """What each line was understood as, by its number."""
        self.start = self.number = start
        self.build = Build(rules)
        self.placer = Placer(rules.pack, self.build.tree, self.remark)
        self.answers: dict[str, Answer] = {}
        self.open_label, self.has_bullets = "", False
        self.remarks: list[tuple[int, str]] = []
        self.rated: dict[Trait, int] = {}
        self.printed: list[tuple[int, int, list[Trait]]] = []
        """For each line that prints a cost: its number, that cost, and the traits that it adds."""
        self.picks: dict[str, dict[str, int]] = {ADVANTAGES: {}, DISADVANTAGES: {}}

    @property
    def is_a_character(self) -> bool:
        return bool(self.rated) or BUDGET in self.answers

    def remark(self, text: str, number: int = 0) -> None:
        self.remarks.append((number or self.number, text))

    def take(self, number: int, line: Headline | Labelled | PrivatePassage | Ratings) -> None:
        self.number, self.has_bullets = number, False
        self.open_label = line.label if isinstance(line, Labelled) and not line.text else ""
        if isinstance(line, Headline):
            self._set_name(line.name)
            self._set_number(BUDGET, line.points, MOST_POINTS)
            self._keep_comment(line.name, line.rest)
            self.meanings[number] = "Name and budget"
        elif isinstance(line, Labelled):
            self._take_labelled(*line)
            self.meanings[number] = line.label.capitalize()
        elif isinstance(line, PrivatePassage):
            self._add_text(
                REFEREE_NOTES,
                line.text if line.title == REFEREE_TITLE else f"{line.title}: {line.text}",
            )
            self.meanings |= dict.fromkeys(
                range(number, number + line.typed.count("\n") + 1), REFEREE_TITLE
            )
            if line.remark:
                self.remark(line.remark)
        else:
            self._take_ratings(line)
            self.meanings[number] = "Ratings"
        if len(self.rated) + sum(map(len, self.picks.values())) > limits.ROWS:
            raise BadInput(f"a character has at most {limits.ROWS:,} ratings")

    def take_list_entry(self, number: int, line: str, bullet: bool) -> bool:
        """Takes the line if it is an entry under the open label. `Ally (3 pts)` can be one."""
        label = self.open_label
        if not label:
            return False
        parsed = notation.parse(line)
        priced = isinstance(parsed, Headline) and label.endswith("vantages")
        if not (parsed is None or priced) or (self.has_bullets and not bullet):
            return False
        self.take(number, Labelled(label, line))
        self.open_label, self.has_bullets = label, bullet
        if priced:
            self.remark(f"took {line[:60]!r} for one of the {label}")
        return True

    def marked(self, typed: list[str], end: int) -> list[SourceLine]:
        """Its lines, down to the one numbered `end`. Each is understood whole or not at all."""
        lines = [SourceLine(number, typed[number - 1]) for number in range(self.start, end + 1)]
        return [
            marked(number, text, [(text, self.meanings[number])] if number in self.meanings else [])
            for number, text, _ in lines
        ]

    def reading(self) -> Reading:
        if self.error or not self.is_a_character:
            empty = BadInput(f"no ratings follow this; expected {_EXPECTED}", f"line {self.start}")
            return Reading({}, error=self.error or empty)
        build = self.build
        if BUDGET not in self.answers:
            usual = self.rules.number("budget")
            self.remark(f"no points are given, so the budget is {usual:,}", self.start)
        # It does not matter which sibling has the free level, so the first that was typed takes it.
        paid = costs(build, list(self.rated))
        for number, printed, traits in self.printed:
            if (cost := sum(paid.get(trait, 0) for trait in traits)) != printed:
                what = "/".join(trait.name for trait in traits)
                self.remark(f"{what} is printed as {printed:,} and costs {cost:,}", number)
        if build.size in paid and build.size not in self.rated:
            self.remark(f"Size is not given; +0 costs {paid[build.size]:,}", self.start)
        ratings = {}
        for trait, level in self.rated.items():
            if trait in build.native:
                is_the_default = level == NATIVE_LEVEL
            else:
                is_the_default = level == 0 and trait.listed
            if not is_the_default:
                ratings[trait.id] = level
        ratings |= {f"{ADVANTAGES}/{key}": n for key, n in self.picks[ADVANTAGES].items()}
        tables = {
            draft.LANGUAGES: {dialect.tail: 1 for dialect in build.tongues},
            draft.RATINGS: ratings,
            DISADVANTAGES: self.picks[DISADVANTAGES],
        }
        answers = self.answers | {key: table for key, table in tables.items() if table}
        remarks = sorted(self.remarks, key=lambda remark: remark[0])
        return Reading(answers, [f"line {number}: {text}" for number, text in remarks])

    def _take_ratings(self, line: Ratings) -> None:
        first = line.terms[0]
        if len(line.terms) == 1 and not (
            first.quoted or line.leading_slashes or line.ends_in_a_slash
        ):
            advantages = names_of(self.rules.pack.advantages)
            if find(first.name, advantages) and not self.placer.knows(first):
                self._take_pick("advantage", f"{first.name} = {first.level}")
                self.remark(f"took {first.name} for an advantage")
                self._keep_comment(first.name, line.rest)
                return
        traits = self.placer.place(line)
        new = [trait for trait in traits if trait not in self.rated]
        for trait, term in zip(traits, line.terms, strict=True):
            if (before := self.rated.setdefault(trait, term.level)) != term.level:
                raise BadInput(
                    f"{trait.path} is {term.level:+} here and {before:+} above; "
                    "if this is another character, give it a headline"
                )
            self.build.set(trait, term.level)
        if traits[-1].tier >= SKILL:
            self._take_free_language(line, traits[-1])
        if line.printed_cost is not None and new:
            self.printed.append((self.number, line.printed_cost, new))
        self._keep_comment(traits[-1].name, line.rest)

    def _keep_comment(self, subject: str, comment: str) -> None:
        if comment:
            self._add_text(NOTES, f"{subject}: {comment}")
            self.remark(f"kept {comment[:60]!r} in the notes")

    def _take_free_language(self, line: Ratings, end: Trait) -> None:
        """Makes this the free native language, if the line says so or has its levels and
        no cost."""
        build, group = self.build, end.line[SKILL]
        fluent = end.tier == SPECIALTY and all(
            build.level(trait) >= NATIVE_LEVEL for trait in end.line[SKILL:]
        )
        implied = line.printed_cost is None and group.language and fluent
        if not (line.free or implied) or not can_be_spoken(group):
            return
        if len(build.tongues) >= self.rules.number("free-languages"):
            self.remark(f"no free language is left, so {end.path} is paid for")
            return
        dialect = build.tree.dialect(end)
        if any(self.rated.get(each, NATIVE_LEVEL) < NATIVE_LEVEL for each in dialect.line[SKILL:]):
            self.remark(f"{end.path} is under the levels of a free language, so it is paid for")
            return
        speak(build, dialect)
        for trait in dialect.line[SKILL:]:
            self.rated.setdefault(trait, NATIVE_LEVEL)
        if implied or end.tier < SPECIALTY:
            self.remark(f"took {dialect.path} for the free language")

    def _take_labelled(self, label: str, text: str) -> None:
        if label in (NAME, draft.CONCEPT, draft.EQUIPMENT, GENDER):
            text, private, remarks = split_private(text)
            self._add_text(REFEREE_NOTES, private)
            self.remarks += [(self.number, remark) for remark in remarks]
        if not text:
            return
        if label == NAME:
            self._set_name(text)
        elif label == "points":
            self._set_number(BUDGET, whole_number(text), MOST_POINTS)
        elif label == draft.MONEY:
            self._set_number(draft.MONEY, whole_number(text.lstrip("$£€")), MOST_MONEY)
        elif label.endswith("vantage"):
            self._take_pick(label, text)
        elif label.endswith("vantages"):
            for each in notation.items(text):
                self._take_pick(label.removesuffix("s"), each)
        elif label == draft.EQUIPMENT:
            if text.lower().rstrip(".") not in NOTHING:
                self._add_text(draft.EQUIPMENT, "\n".join(filter(None, map(tidy, text.split(";")))))
        else:
            self._add_text(label if label in (draft.CONCEPT, GENDER, *FACE) else NOTES, text)

    def _take_pick(self, kind: str, text: str) -> None:
        name, value = notation.rated(text)
        if value is None and "=" in name:
            raise BadInput(f"expected a whole number after the = in {name[:60]!r}")
        name, taken = own_name(name), self.picks[f"{kind}s"]
        key = find(name, names_of(self.rules.pack.picks(f"{kind}s"))) or name
        if find(key, taken):
            raise BadInput(f"the {kind} {name} is given twice")
        taken[key] = 1 if value is None else value
        if value is None:
            self.remark(f"{name} has no number, so it is 1")

    def _set_name(self, name: str) -> None:
        if len(name) > limits.NAME_LENGTH:
            raise BadInput(f"a name has at most {limits.NAME_LENGTH} characters")
        self._add_text(NAME, tidy(name))

    def _add_text(self, key: str, text: str) -> None:
        if self.may_be_private and key in (NOTES, *FACE):
            key = REFEREE_NOTES
            self.remark(
                "this may be more of the private text above, so it is in the referee's notes"
            )
        if joined := f"{self.answers.get(key, '')}\n{text}".strip():
            if len(joined) > limits.TEXT_LENGTH:
                raise BadInput(f"a text has at most {limits.TEXT_LENGTH:,} characters")
            self.answers[key] = joined

    def _set_number(self, key: str, number: int, most: int) -> None:
        what = "a budget" if key == BUDGET else key
        if not 0 <= number <= most:
            raise BadInput(f"{what} is from 0 to {most:,}, not {number:,}")
        if (before := self.answers.setdefault(key, number)) != number:
            raise BadInput(f"{what} is {number:,} here and {before:,} above")
