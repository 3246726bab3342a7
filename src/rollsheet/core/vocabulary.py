"""The records that pass between the readers in `core/reading/` and a game."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rollsheet.core import limits
from rollsheet.core.character import Answer
from rollsheet.core.errors import BadInput
from rollsheet.core.sheet import Item
from rollsheet.core.source import SourceLine
from rollsheet.core.tokens import FieldKind, Line, Shorthand

Kind = Literal["", "attribute", "skill", "rating", "text", "list", "history", "play", "loose"]
"""What a value is, where the file's layout shows that.

- `rating`: an attribute or a skill.
- `list`: it may have `items`.
- `history`: a life story, for which an existing character has no place.
- `play`: a track, a counter, conditions or a fate.
- `loose`: it had no label, and is known only by where it stood.
"""
TOO_MUCH = f"a character has more than {limits.TEXT_LENGTH:,} characters of text"
NOTHING = ("none", "nothing", "nil", "n/a", "-", "unknown")
"""What people type for a value that is not there."""
_LONGEST_QUOTED = 500


class Pair(NamedTuple):
    """A label and its value, as the file has them. With no label, the value was not understood.

    A skill's label may be a path. It is `rolled` if the value is the total that is rolled in play,
    and not the rating as bought.
    """

    label: str
    value: str = ""
    kind: Kind = ""
    note: str = ""
    items: Sequence[Item] = ()
    under: str = ""
    """The attribute that it stood beneath."""
    rolled: bool = False
    private: bool = False
    line: int = 0
    typed: str = ""
    """The text that it was read from. If there is no value, that text was a heading."""
    remark: str = ""
    """What was assumed in reading it, which the user is told."""


class Record(NamedTuple):
    """One character's labelled values, with its game if the file says, and where it stands."""

    pairs: Sequence[Pair]
    game: str = ""
    place: str = ""
    remarks: Sequence[str] = ()
    tags: Sequence[str] = ()
    lines: Sequence[SourceLine] = ()
    fault: str = ""
    """Why it cannot be read, if that is known already."""
    as_own_file: Callable[[], str] | None = None
    """Returns this record alone as the text of a file, so that the user can correct it."""
    headings: Sequence[str] = ()
    """The headings of its table, if it is a row. `cells` has that row."""
    cells: Sequence[str] = ()
    may_be_private: bool = False
    """Whether it follows private text with no marked end, of which its passages may be part."""
    is_a_creature: bool = False
    """A pack's creature has no ledger or state of play, so such things stay as words."""


class ImportReport:
    """What an import puts in the character's notes, and what it tells the user.

    `line` is the number of the line that is being read, or 0.
    """

    def __init__(self) -> None:
        self.line = self._characters_kept = 0
        self.is_typed = True
        """False for data, whose values are numbered as lines though the file has no such lines."""
        self.notes: list[tuple[int, str]] = []
        self.private: list[str] = []
        self.unread: dict[int, list[str]] = {}
        self.remarks: list[tuple[int, str]] = []

    def keep(self, typed: str, line: int = 0) -> None:
        """Keeps for the notes something that was not understood."""
        self.unread.setdefault(line or self.line, []).append(typed)
        self._characters_kept += len(typed) + 1
        if self._characters_kept > limits.TEXT_LENGTH:
            raise BadInput(TOO_MUCH)

    def remark(self, remark: str) -> None:
        """Tells the user something about this line."""
        self.remarks.append((self.line, remark))

    def gathered(self) -> tuple[list[str], list[str]]:
        """The lines of the notes, and the remarks, each in the order of the text."""
        notes, remarks = list(self.notes), list(self.remarks)
        for number, unread in self.unread.items():
            # The pieces of one line are joined up again.
            texts = [", ".join(unread)] if number else unread
            for typed in filter(None, texts):
                notes.append((number, typed))
                shown = typed[:_LONGEST_QUOTED].replace("\n", " ")
                if len(typed) > _LONGEST_QUOTED:
                    shown += "…"
                remarks.append((number, f"not understood, and kept in the notes: {shown}"))
        notes.sort(key=lambda note: note[0])
        placed_remarks = [
            f"line {number}: {remark}" if number and self.is_typed else remark
            for number, remark in sorted(set(remarks))
        ]
        return [text for _, text in notes], placed_remarks


class Found(ImportReport):
    """A record's values under the game's own names. The game removes what it uses from `lists` and
    `facts`."""

    def __init__(self) -> None:
        super().__init__()
        self.attributes: dict[str, int] = {}
        """By id, or by name for one that the pack lacks."""
        self.skills: dict[str, int] = {}
        """By path, spelt as the pack spells it."""
        self.answers: dict[str, Answer] = {}
        """The texts and numbers so far."""
        self.rolled: set[str] = set()
        """The skills whose numbers are totals in play, and not ratings as bought."""
        self.lists: dict[str, list[Item]] = {}
        """By folded title."""
        self.facts: dict[str, Pair] = {}
        """The values that answer no question, by folded label."""
        self.sources: dict[str, Pair] = {}
        """The pair that gave each attribute and each skill."""

    def keep_skill(self, path: str) -> None:
        """Keeps for the notes a skill that the game cannot use."""
        pair = self.sources[path]
        self.keep(pair.typed or f"{path} {pair.value}", pair.line)


@dataclass(frozen=True, kw_only=True, eq=False)
class Vocabulary:
    """A game's names for the shared readers.

    They learn the rest from the questions that the game asks of an existing character: a value
    whose label is that of a text or a number, or the end of its key, is that answer.
    """

    attributes: Mapping[str, str]
    """Each attribute's name, by id."""
    skills: Iterable[str]
    """Each skill's path, as the sheet has it."""
    answers: Callable[[Found], Mapping[str, Answer]]
    """The answers for the ratings, and for anything else that the game takes out of `Found`."""
    depth: int = 2
    """The most steps in a skill's path: 1 where skills hang from no attribute."""
    unit: str = ""
    """The unit of a rating, such as `PIPS`."""
    optional: Sequence[str] = ()
    """The ids of the attributes that a character can be without."""
    stand_ins: Mapping[str, int] = field(default_factory=dict)
    """A rating, by id, for each attribute that related games leave out. Its use is reported."""
    open_attributes: bool = False
    """Whether a character can have attributes that the pack does not list."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    """Other labels, each with the name, label or key that it stands for."""
    units: Mapping[str, str] = field(default_factory=dict)
    """For the key of a number, a pattern for the unit that may stand before or after it."""
    lists: Sequence[str] = ()
    """The titles of the listings that `answers` takes."""
    sentences: Sequence[str] = ()
    """The keys of the short texts that may be any sentence, such as a quote."""
    other_labels: Mapping[str, FieldKind] = field(default_factory=dict)
    """Labels that answer no question and that `expand` takes, each with what follows it."""
    codes: Sequence[str] = ()
    """Labels that stand for all the attributes at once."""
    expand: Callable[[Pair], Sequence[Pair] | None] | None = None
    """Takes apart a value in the game's own shorthand, such as one of `codes`."""
    headline: str = ""
    """A pattern for the first line of a stat block. Each group's name is a label."""
    mark: str = ""
    """A pattern that matches at most once in a typed character, to count them without reading."""
    rolled: bool = False
    """Whether a typed block gives the totals rolled in play, and not the ratings as bought."""
    shorthand: Sequence[Shorthand] = ()
    """The facts that a typed block gives with no label, or in a form of the game's own."""
    label_code: Callable[[Sequence[Line], int], str] | None = None
    """Given the lines and an index, that line's text with a label before its bare code; or ""."""
    why_none: Callable[[str], str] | None = None
    """Says what a text with no character in it lacks."""
    refine: Callable[[Sequence[Pair]], Sequence[Pair]] | None = None
    """Reworks a typed block's pairs, to find careers and the like among its `loose` words."""
    other_skills: Iterable[str] = ()
    """Other editions' skills. They help to recognise a list of skills, and keep their names."""
    other_attributes: frozenset[str] = frozenset()
    """The folded names of related games' attributes that this game has no place for."""
    career_words: frozenset[str] = frozenset()
    """The words in the names of careers, in lower case and in the singular."""
    posts: frozenset[str] = frozenset()
    """Titles and jobs that are neither careers nor names, in lower case."""
    gear_words: frozenset[str] = frozenset()
    """Words for gear, in a game where a line of equipment may follow the skills with no label."""
