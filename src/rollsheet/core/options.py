"""House rules: the switches that a game offers."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from rollsheet.core.errors import BadInput, located
from rollsheet.core.names import find, match
from rollsheet.core.words import listed, whole_number

OptionValue = bool | int | str

_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Option(NamedTuple):
    """One house rule. It is true or false, unless it has `words`, `numbers` or both.

    A character keeps the options that it was made under, except those that are `in_play`:
    they follow the table, and reach only ledger entries yet to be made.
    """

    name: str
    default: OptionValue
    blurb: str
    words: tuple[str, ...] = ()
    numbers: range = range(0)
    in_play: bool = False
    formerly: OptionValue | None = None
    """The old default, if it has changed. An old file that leaves the option out means this."""
    formerly_until: int = 1
    """The last file format in which `formerly` was the default."""
    added: bool = False
    """Whether it is newer than some saved characters. It then does not make their stories stale."""
    question: str = ""
    """What it decides, as words that an answer completes: "A traveller may retire"."""
    answers: Mapping[OptionValue, str] = {}
    """Each of its `words`, or true and false, as the end of that sentence: "after any term"."""

    @property
    def title(self) -> str:
        """Its question, or its name if the game gives none."""
        return self.question or self.name

    @property
    def choices(self) -> tuple[OptionValue, ...]:
        """The values that it takes, other than numbers."""
        return (True, False) if isinstance(self.default, bool) else self.words

    def answer(self, value: OptionValue) -> str:
        """A value in words."""
        if value in self.answers:
            return self.answers[value]
        if isinstance(value, bool):
            return "yes" if value else "no"
        return str(value)

    def stated(self, value: OptionValue) -> str:
        """The question with this answer."""
        return f"{self.title}: {self.answer(value)}"

    @property
    def expected(self) -> str:
        """The values it takes, in words."""
        span = [f"{self.numbers[0]} to {self.numbers[-1]:,}"] if self.numbers else []
        return listed([*self.words, *span] or ["true", "false"], "or")

    def read(self, value: object) -> OptionValue:
        """The value as typed on a command line or written in a file."""
        text = str(value).strip()
        if isinstance(self.default, bool):
            if text.lower() in _TRUTHS:
                return _TRUTHS[text.lower()]
        elif word := find(text, self.words):
            return word
        elif text[-1:].isdigit() and (number := whole_number(text)) in self.numbers:
            return number
        raise BadInput(f"expected {self.expected}, not {text[:60]!r}")


def read_options(known: Iterable[Option], given: Mapping[str, object]) -> dict[str, OptionValue]:
    """The `given` options under their proper names, with proper values."""
    by_name = {option.name: option for option in known}
    values = {}
    for typed, value in given.items():
        name = match(typed, by_name, "option")
        if name in values:
            raise BadInput("is given twice, in different spellings", f"option {name}")
        with located(f"option {name}"):
            values[name] = by_name[name].read(value)
    return values


def defaults(known: Iterable[Option]) -> dict[str, OptionValue]:
    """Every option's default value."""
    return {option.name: option.default for option in known}


def former_defaults(known: Iterable[Option], file_format: int = 1) -> dict[str, OptionValue]:
    """The defaults in this file format, for the options whose defaults have changed since."""
    return {
        option.name: option.formerly
        for option in known
        if option.formerly is not None and option.formerly_until >= file_format
    }


def option_text(value: OptionValue) -> str:
    """A value as it is typed."""
    return str(value).lower()
