"""`Ask`: how a game's rules get what they need, from stored answers or from a policy."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import TypeVar, TypeVarTuple

from rollsheet.core.character import Answer, Character
from rollsheet.core.dice import Dice
from rollsheet.core.names import Named, find, names_of
from rollsheet.core.questions import Advice, PriceList, Row, Values
from rollsheet.core.sheet import Budget, Line, Listing, Problem, Rolled, show

Default = TypeVar("Default", int, None)
About = TypeVarTuple("About")
NO_BARS: Mapping[str, str] = MappingProxyType({})


Options = Mapping[str, str] | Mapping[str, Named]
Rows = Callable[[Values], Sequence[Row]]
Budgeting = Callable[[Values], Budget]
Told = tuple[str, str]
"""A line of the life story, and the working behind it."""


class Ask(ABC):
    """The rules' one way to reach the player.

    A key names a question by purpose and context (`term.2.navy.pick.1`), in lower case, and is
    part of the file format. `advise` and `rows` are called at once or not at all, so they may
    read the draft as it stands, and generating a character never pays for them. A `hint` is a
    sentence shown with the prompt, such as an example.

    A game is handed its `Ask` and never makes one. The examples use `ReplayAsk`, which gives
    back a character's stored answers.

    >>> from rollsheet.core.answers import ReplayAsk
    >>> ask = ReplayAsk(Character("mudlarks", {"nickname": "Eel"}), advising=False)
    >>> ask.text("nickname", "Nickname")
    'Eel'
    >>> [question.prompt for question in ask.questions]
    ['Nickname']
    """

    def __init__(self, character: Character) -> None:
        self.answers: Mapping[str, Answer] = character.answers
        self.waivers = character.waivers
        self.story: list[Line] = []
        self.problems: list[Problem] = []
        self.approvals: list[Problem] = []
        self.listings: list[Listing] = []
        self.budgets: list[Budget] = []
        self.finished = True
        self.texts: dict[str, str] = {}
        self.purposes: dict[str, str] = {}
        self.wants_words = True
        """False for a character that is only measured, whose story nobody will read."""
        self._chapter = ""
        self._rolls: list[Rolled] = []

    @abstractmethod
    def choose(
        self,
        key: str,
        options: Options,
        prompt: str,
        *,
        barred: Mapping[str, str] = NO_BARS,
        advise: Callable[[str], Advice | None] | None = None,
        meanwhile: str | None = None,
    ) -> str:
        """The id of one of the options. With no answer, the procedure stops here.

        `barred` gives the reason against each option that only a referee's waiver opens.
        `advise` is given each option's id, and "" for the question as a whole. With `meanwhile`,
        the procedure goes on with that id instead of stopping, and the character is unfinished.

        >>> from rollsheet.core.answers import ReplayAsk
        >>> ask = ReplayAsk(Character("mudlarks", {"reach": "Coal Stairs"}), advising=False)
        >>> ask.choose("reach", {"coal-stairs": "Coal Stairs", "weir": "The Weir"}, "Reach")
        'coal-stairs'
        """

    def prefer(self, key: str, options: Options, prompt: str) -> str:
        """The id of one of the options: the first, unless the player says otherwise.

        It never keeps a character unfinished, and no policy is asked.
        """
        given = key in self.answers and find(str(self.answers[key]), names_of(options))
        return given or next(iter(options))

    @abstractmethod
    def roll(
        self,
        key: str,
        dice: Dice,
        prompt: str,
        *,
        advise: Callable[[], Advice] | None = None,
        against: object = None,
    ) -> int:
        """The total of the dice, with their modifier. With no answer, the procedure stops here.

        `against` is whatever decides what the total means, such as a table and a modifier; `()`
        says that nothing does. Where dice stand, a player cannot change it once they are rolled.
        Left out, it is every earlier answer.

        >>> from rollsheet.core.answers import ReplayAsk
        >>> ask = ReplayAsk(Character("mudlarks", {"roll.grit": (4, 6)}), advising=False)
        >>> ask.roll("roll.grit", Dice(2, plus=-2), "Grit")
        8
        """

    @abstractmethod
    def allocate(
        self,
        key: str,
        prompt: str,
        rows: Rows,
        budget: Budgeting | None = None,
        *,
        unit: str = "",
        add: str = "",
        advise: Callable[[Values, str], Advice | None] | None = None,
    ) -> Values:
        """Numbers by row id; a row that the player left alone is absent.

        `rows` lays out any values at all, and so states what is legal: a value with no row is
        flagged and left out; one that is out of bounds, or above zero in a barred row, is flagged
        and kept, as is overspending. `add` names what a player may add at the top level.
        `advise` is given the values and each row's id, and "" for the question as a whole.

        >>> from rollsheet.core.answers import ReplayAsk
        >>> ask = ReplayAsk(Character("mudlarks", {"skills": {"wading": 4}}), advising=False)
        >>> def rows(levels):
        ...     return [Row("wading", "Wading", levels.get("wading", 0), high=3)]
        >>> ask.allocate("skills", "Skills", rows)
        {'wading': 4}
        >>> ask.problems[0].message
        'Wading at 4 is over the limit of 3'
        """

    @abstractmethod
    def number(
        self,
        key: str,
        prompt: str,
        default: Default,
        low: int,
        high: int,
        *,
        hint: str = "",
        label: str = "",
    ) -> int | Default:
        """A whole number from `low` to `high`, or the default.

        An import knows it by its `label`, or with none by its prompt.

        >>> from rollsheet.core.answers import ReplayAsk
        >>> ask = ReplayAsk(Character("mudlarks", {"age": 11}), advising=False)
        >>> ask.number("age", "Age", default=9, low=6, high=14)
        11
        >>> ask.number("teeth", "Teeth", default=20, low=0, high=32)
        20
        """

    @abstractmethod
    def text(
        self,
        key: str,
        prompt: str,
        *,
        long: bool = False,
        private: bool = False,
        hint: str = "",
        label: str = "",
        is_list: bool = False,
    ) -> str:
        """Free text, or "". It stays editable after creation locks, so no number may hang on it.

        Unless it is `long`, it comes on one line. Put it on the sheet as it comes: that is how it
        is known for the player's own, and kept out of what a file stores beside the answers.

        >>> from rollsheet.core.answers import ReplayAsk
        >>> ask = ReplayAsk(Character("mudlarks", {"find": " A clay  pipe "}), advising=False)
        >>> ask.text("find", "Best find")
        'A clay pipe'
        >>> ask.text("fear", "Worst fear")
        ''
        """

    def spend(
        self,
        key: str,
        prompt: str,
        prices: PriceList,
        *,
        advise: Callable[[Values, str], Advice | None] | None = None,
    ) -> Values:
        """An allocation over a flat list of rows."""
        budget = prices.budget if prices.label else None
        return self.allocate(
            key, prompt, prices.rows, budget, unit=prices.unit, add=prices.add, advise=advise
        )

    def chapter(self, title: str, purpose: str = "") -> None:
        """Heads the questions and story lines that follow, such as `Term 2`.

        A chapter is one step of the builder, and `purpose` says in a sentence what it decides.

        >>> from rollsheet.core.answers import ReplayAsk
        >>> ask = ReplayAsk(Character("mudlarks"), advising=False)
        >>> ask.chapter("Childhood", "Where you grew up.")
        >>> ask.note("Was born on a barge.")
        >>> ask.story[0].chapter
        'Childhood'
        """
        self._chapter = title
        if purpose:
            self.purposes[title] = purpose

    def note(self, text: str, working: str = "") -> None:
        """Writes a line of the life story. The dice rolled since the last line go with it.

        >>> from rollsheet.core.answers import ReplayAsk
        >>> ask = ReplayAsk(Character("mudlarks", {"tide": (2, 5)}), advising=False)
        >>> ask.note(f"Outran the tide by {ask.roll('tide', Dice(2), 'Tide')} yards.")
        >>> ask.story[0].text, ask.story[0].explained
        ('Outran the tide by 7 yards.', 'Tide [2 5]')
        """
        if self.wants_words and (text or working):
            self.story.append(Line(self._chapter, text, working, self._rolls))
            self._rolls = []

    def tell(self, write: Callable[[*About], Told | str], *about: *About) -> None:
        """Notes the line that `write(*about)` gives, with its working if it gives that too.

        `write` is not called where nobody will read the story, as in a sample, so it must change
        nothing. An empty line is left out.
        """
        if not self.wants_words:
            return
        told = write(*about)
        text, working = (told, "") if isinstance(told, str) else told
        if text:
            self.note(text, working)

    def problem(self, key: str, rule: str, message: str, amount: int = 0, row: str = "") -> None:
        """Flags the answer to `key` as breaking `rule`, a word that is part of the problem's id."""
        self.problems.append(_problem(key, rule, message, amount, row))

    def approval(self, key: str, rule: str, message: str, row: str = "", amount: int = 0) -> None:
        """Marks something that is legal once the referee agrees.

        A waiver is that agreement, and holds only while the `amount` stays the same.
        """
        self.approvals.append(_problem(key, rule, message, amount, row))

    def _settle(self, key: str, budget: Budget) -> None:
        if budget.left < 0:
            spent, over = show(budget.spent, budget.unit), show(-budget.left, budget.unit)
            whole = show(budget.total, budget.unit)
            message = f"{budget.label}: {over} over budget ({spent} spent of {whole})"
            self.problem(key, "overspent", message, -budget.left)
        elif budget.left and budget.must_spend:
            self.finished = False


def _problem(key: str, rule: str, message: str, amount: int, row: str) -> Problem:
    return Problem(f"{key}/{row}:{rule}" if row else f"{key}:{rule}", key, message, amount, row)
