"""The parts that `reading/scanning.py` splits a typed line into.

A `Line` is split at its labels into `Field`s, a field at commas and wide gaps into `Cell`s, and a
cell into `Token`s. `Ila Voss Age 30, Navy; Skills: Pilot-2` has two fields. The first has two
cells, and its first cell has the tokens `Ila Voss ` and `Age 30`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

FieldKind = Literal[
    "", "skills", "attributes", "list", "passage", "private", "text", "mixed", "unknown"
]
"""What follows a label.

- "": there is no label, or the field is made of facts such as `Age: 30`.
- `skills`, `attributes`: names with ratings.
- `list`: items, such as equipment.
- `passage`, `private`: long text, for everyone or for the referee.
- `text`: a short text, such as a homeworld.
- `mixed`: a short text that may have facts among its words, such as a name.
- `unknown`: the game does not know the label.
"""


class Shorthand(NamedTuple):
    """A fact that is recognised by a `pattern`, and needs no label: `4 terms`.

    `value` takes the value out of the matched text. An empty `label` marks a form that is too
    unclear to use, so that it is reported and not misread.
    """

    label: str
    pattern: str
    value: Callable[[str], str] = str


class Token(NamedTuple):
    """A fact, such as `Age 30`; or with no label, the words between facts."""

    typed: str
    label: str = ""
    value: str = ""
    note: str = ""
    is_attribute: bool = False
    """Whether it gives an attribute that every character has, or a code for all of them."""


Cell = Sequence[Token]
"""What lies between two commas, tabs or wide gaps."""


class Field(NamedTuple):
    """A label, if there is one, and what follows it. `typed` is both, as they stood."""

    kind: FieldKind
    label: str
    body: str
    typed: str
    cells: Sequence[Cell] = ()

    @property
    def is_heading(self) -> bool:
        """Whether it is a label alone, whose content is on the lines below."""
        return bool(self.label) and not self.body

    @property
    def tokens(self) -> list[Token]:
        """The tokens of all its cells, in order."""
        return [token for cell in self.cells for token in cell]


class PrivatePassage(NamedTuple):
    """Text in a typed block that only the referee should see.

    It `is_closed` if something marks its end. Otherwise, what comes later may be more of it.
    """

    title: str
    text: str
    typed: str
    is_closed: bool
    remark: str


@dataclass(slots=True, eq=False)
class Line:
    """One line of a typed block, without markup. A blank one has no fields."""

    number: int
    text: str
    margin: str = ""
    """The indents, quote marks and bullets that stood before the text."""
    fields: Sequence[Field] = ()
    tokens: Sequence[Token] = ()
    """The tokens of every field that is not a labelled list of skills."""
    has_skills: bool = False
    possible_name: str = ""
    """The words that it starts with, if they could be a character's name."""
    moved_below: str = ""
    """Text that stood here but is read with a later line: a table's headings, or half a skill."""
    private: PrivatePassage | None = None
    """The private passage that starts on it, which is never taken apart."""

    @property
    def is_blank(self) -> bool:
        """Whether nothing on it is to be read."""
        return not self.fields

    @property
    def has_attributes(self) -> bool:
        """Whether it gives an attribute that every character has, or a code for all of them."""
        return any(token.is_attribute for token in self.tokens)

    def has(self, *labels: str) -> bool:
        """Whether the line gives a value for any of these labels."""
        fields = [each.label for each in self.fields if each.body]
        return any(label in labels for label in (*fields, *(each.label for each in self.tokens)))


def text_of(cell: Cell) -> str:
    """The cell as it was typed."""
    return "".join(token.typed for token in cell).strip()
