"""What a game gives Rollsheet, and what it is given: its `Rules`, and the `Brief` for an NPC."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from math import floor
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

import tomli

from rollsheet.core.ask import Ask, Budgeting, Rows
from rollsheet.core.character import Answer, Character, Entry
from rollsheet.core.entries import NIGHT
from rollsheet.core.errors import BadInput
from rollsheet.core.ideas import CONCEPT, IDEA, Gap, Idea, idea_for, starting_idea
from rollsheet.core.ledger import Advancement, Ledger
from rollsheet.core.names import find
from rollsheet.core.odds import Outlook
from rollsheet.core.options import Option, OptionValue
from rollsheet.core.order import ANY, Allowed, Measure, Requirement, Setting, match_measure
from rollsheet.core.pack import Gear, Names, Nature, Pack
from rollsheet.core.play import Play, Task
from rollsheet.core.questions import Question, Values
from rollsheet.core.sheet import Sheet, Stat
from rollsheet.core.source import SourceLine
from rollsheet.core.state import UNTOUCHED, PlayState
from rollsheet.core.variety import FEMALE, MALE, BatchPosition

if TYPE_CHECKING:
    from rollsheet.core.ages import Age
    from rollsheet.core.vocabulary import Pair, Vocabulary

Draft = TypeVar("Draft")
Each = TypeVar("Each")

NO_GENDER = "none"
GamePack = TypeVar("GamePack", bound=Pack)


class Reading(NamedTuple):
    """One character read from pasted text, with remarks on what was assumed or not understood."""

    answers: Mapping[str, Answer]
    remarks: Sequence[str] = ()
    ledger: Sequence[Entry] = ()
    """What answers cannot hold: gear with statistics of its own, and a fate."""
    play: PlayState = UNTOUCHED
    lines: Sequence[SourceLine] = ()
    error: BadInput | None = None
    """Why these lines give no character, if they do not."""


@dataclass(slots=True)
class Brief:
    """The order for one character.

    `answers` are those already given. `run` is a number drawn once for the whole batch, `serial` is
    the character's place in the batch, and `attempt` counts the tries at meeting the requirements.
    `wishes` are requirements that the game adds, which are dropped if they cannot be met. A
    `sampled` character is only counted for odds, so it has no wishes and buys no kit.
    """

    rules: "AnyRules"
    rng: Random
    answers: Mapping[str, Answer]
    settings: Mapping[str, str | int]
    requirements: Sequence[Requirement] = ()
    run: int = 0
    serial: int = 0
    attempt: int = 0
    wishes: Sequence[Requirement] = ()
    sampled: bool = False
    crew_requirements: Sequence[Requirement] = ()
    """The requirements on every member of its crew, for choices that they must all share."""
    settled: Collection[str] = ()
    """The keys of allocations to leave as they are, though they have points to spare."""
    idea: str = ""
    """The id of the card that the answers name or describe. It steers choices, and never dice."""
    wordless: bool = False
    """Whether the character is only to be measured, and so gets no story, face or name.

    A policy may then leave out any text that is not a fact on the sheet. It must make the same
    choices, and take the same numbers from `rng`, as it would with words.
    """

    @property
    def age(self) -> "Age | None":
        """The age that the player's words give, if they give one."""
        for key in (CONCEPT, IDEA):
            if key in self.answers:
                # Few orders have words to read, and the readers would slow every command's start.
                from rollsheet.core.ages import age_in

                if told := age_in(str(self.answers[key])):
                    return told
        return None

    def allowed(self, key: str) -> Allowed:
        """The numbers that the requirements allow for the measure with this key."""
        allowed = ANY
        for each in self.requirements:
            if each.measure.key == key and isinstance(each.value, int):
                allowed &= Allowed.by(each)
        return allowed

    def allows(self, key: str, value: int | str | None) -> bool:
        """Whether this value of this measure meets every requirement on it."""
        for each in self.requirements:
            if each.measure.key == key and not each.allows(value):
                return False
        return True

    def floors(self) -> dict[str, int]:
        """The least that each measure may be, by key, where there is a least."""
        keys = (each.measure.key for each in self.requirements)
        return {key: low for key in keys if (low := self.allowed(key).low) > ANY.low}

    def ceilings(self) -> dict[str, int]:
        """The most that each measure may be, by key, where there is a most."""
        keys = (each.measure.key for each in self.requirements)
        return {key: high for key in keys if (high := self.allowed(key).high) < ANY.high}


def not_barred(options: Collection[str], barred: Collection[str]) -> list[str]:
    """The ids of the options that may be taken, in their order."""
    legal = [*options]
    if barred:
        for each in barred:
            if each in options:
                legal.remove(each)
    return legal


class Policy(Generic[Draft]):
    """Answers the open questions of one character, at random unless a game overrides it.

    `draft` is the character as built so far.

    All randomness must come from `brief.rng`, and nothing may depend on the order of a set, so that
    a seed gives the same character in every process.
    """

    _gender: str | None = None

    def __init__(self, draft: Draft, brief: Brief) -> None:
        self.draft = draft
        self.brief = brief

    @cached_property
    def position(self) -> BatchPosition:
        """The character's place in its batch, for picking names and phrases without repeats."""
        return BatchPosition(self.brief.run, self.brief.serial)

    def decide(self, key: str, options: Collection[str], barred: Collection[str]) -> str:
        """Lists the legal options for `choose`. A policy may override it, to save listing them."""
        return self.choose(key, not_barred(options, barred))

    def choose(self, key: str, legal: Sequence[str]) -> str:
        """One of the legal options' ids."""
        return self.any_of(legal)

    def allocate(
        self, key: str, values: dict[str, int], rows: Rows, budget: Budgeting | None
    ) -> Values:
        """`values`, with points added and none taken away."""
        while budget and (left := budget(values).left) > 0:
            open_rows = [r for r in rows(values) if r.can_rise and 0 < (r.price or r.step) <= left]
            if not open_rows:
                break
            row = self.any_of(open_rows)
            values[row.id] = row.value + row.step
        return values

    def from_list(
        self, key: str, values: dict[str, int], rows: Rows, budget: Budgeting | None
    ) -> Values:
        """Like `allocate`, for one of the pack's own lists, where a drawback gives points back.

        Drawbacks are taken to clear a debt. At most one more is taken by choice, half the time, if
        that makes something affordable.
        """
        may_choose_drawback = True
        while budget:
            left, open_rows = budget(values).left, [row for row in rows(values) if row.can_rise]
            least = min((price for row in open_rows if (price := row.price or 0) > 0), default=None)
            drawbacks = [row for row in open_rows if (row.price or 0) < 0]
            if left >= 0:
                drawbacks = [r for r in drawbacks if least and least <= left - (r.price or 0)]
                if drawbacks and may_choose_drawback and self.brief.rng.random() < 0.5:
                    may_choose_drawback = False
                else:
                    drawbacks = []
            affordable = [row for row in open_rows if 0 < (row.price or 0) <= left]
            if not drawbacks and not affordable:
                break
            # A large budget goes a tenth at a time, or a long list would take minutes.
            at_once = 0 if drawbacks else left // (10 * max(r.price or 1 for r in affordable))
            if at_once > 1:
                taken = self.brief.rng.sample(affordable, min(at_once, len(affordable)))
            else:
                taken = [self.any_of(drawbacks or affordable)]
            values.update((row.id, row.value + row.step) for row in taken)
        return values

    def number(self, key: str, low: int, high: int) -> int | None:
        """A number, or None to leave the default."""
        return None

    def text(self, key: str) -> str:
        """Free text: a gender, a name from one of the pack's lists, or the phrase named `key`."""
        pack = self.brief.rules.pack
        if key == "gender":
            return self.gender
        if key == "name" and pack.names:
            return self.name_from(self.any_of(list(pack.names.values())))
        return self.position.phrase(pack.phrases, key) if key in pack.phrases else ""

    @property
    def gender(self) -> str:
        """The gender that was answered or set, or that the player's idea gives, or a random one."""
        if self._gender is None:
            self._gender = self._find_gender()
        return self._gender

    def _find_gender(self) -> str:
        brief = self.brief
        if given := str(brief.answers.get("gender", brief.settings.get("gender", ""))):
            return "" if given.lower() == NO_GENDER else given
        for key in (CONCEPT, IDEA):
            if key in brief.answers:
                from rollsheet.core.genders import gender_in

                described = gender_in(str(brief.answers[key]))
                if described and brief.allows("gender", described):
                    return described
        return self.gender_by_chance()

    def gender_by_chance(self) -> str:
        """A random gender. None if the game has no genders, or a given name might not suit it."""
        if "name" in self.brief.answers or not self.brief.rules.game.face:
            return ""
        return self.any_of((FEMALE, MALE))

    def advance(self, ledger: Ledger[Draft]) -> None:
        """Gives a veteran its past, after creation."""

    def any_of(self, options: Sequence[Each]) -> Each:
        """One of the options, each equally likely."""
        return options[floor(self.brief.rng.random() * len(options))]

    def weighted(self, weights: Mapping[Each, float]) -> Each:
        """One of the keys, with a chance in proportion to its weight."""
        left = self.brief.rng.random() * sum(weights.values())
        for option, weight in weights.items():
            if (left := left - weight) < 0:
                return option
        return list(weights)[-1]

    def name_from(self, names: Names) -> str:
        """A name to suit the gender, which no other character of this run draws from this list."""
        return self.position.name(names, self.gender)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Game(Generic[GamePack, Draft]):
    """A game's table of contents. Everything after `sheet` is optional.

    `folder` holds `pack/*.toml`, and may hold `starter.toml` (for `pack new`), `page.html` (the
    workshop's page) and `sheet.typ` (the printed sheet).

    >>> import rollsheet
    >>> from rollsheet.core.dice import TWO_D6
    >>> def create(draft, ask):
    ...     draft["Grit"] = ask.roll("grit", TWO_D6, "Grit")
    >>> def sheet(draft):
    ...     return Sheet(attributes=[Stat(name, n, [("rolled", n)]) for name, n in draft.items()])
    >>> game = Game(
    ...     id="grit", name="Grit", blurb="One roll.", folder=Path("grit"), pack=Pack,
    ...     keys=["grit"], draft=lambda rules: {}, create=create, sheet=sheet,
    ... )
    >>> rules = rollsheet.load_rules(game)
    >>> made = rollsheet.evaluate(rules, rules.blank().with_answer("grit", (3, 4)))
    >>> made.sheet.stat("Grit").explained
    'Grit 7 = 7 (rolled)'
    """

    id: str
    name: str
    blurb: str
    folder: Path
    pack: type[GamePack]
    keys: Sequence[str]
    """Every answer key that `create` may ask; `#` stands for a number and `*` for an id."""
    draft: Callable[["Rules[GamePack]"], Draft]
    """A blank character, for `create` to work on."""
    create: Callable[[Draft, Ask], None]
    """The rules of character creation. The name and notes are asked for every game afterwards."""
    sheet: Callable[[Draft], Sheet]
    """The sheet of a draft, wherever `create` stopped."""

    revision: int = 1
    """Raise it when a change of code alters a sheet's values.

    Values are compared whatever the revision. It is needed for a file that was edited by hand,
    where only the revision can tell whether the rules changed too.
    """
    credit: str = ""
    options: Sequence[Option] = ()
    rulings: Mapping[str, str] = field(default_factory=dict)
    """How the text is read where it is silent or unclear: a reading for each question. They may
    stand in `rulings.toml` instead."""

    face: bool = False
    """Whether to ask, after creation, for a gender, looks, a manner, a motive and connections.
    A rolled character takes them from the pack's `phrases` of those names."""
    policy: Callable[[Draft, Brief], Policy[Draft]] = Policy
    settings: Callable[["Rules[GamePack]"], Mapping[str, Setting]] | None = None
    measures: Callable[["Rules[GamePack]"], Sequence[Measure]] | None = None
    """All that can be required. Without it, what a few rolled sheets hold."""
    vet: Callable[[Brief], None] | None = None
    """Raises `Unmet`, with the reason, for an order that the rules forbid."""
    wishes: Callable[[Brief], Sequence[Requirement]] | None = None
    """Requirements that an order implies, such as that a doctor knows medicine. They are tried for
    like any other, but never make an order fail.
    """
    open_measure: Callable[["Rules[GamePack]", str], Measure | None] | None = None
    """The measure for a typed path that an open list could hold, though the pack does not."""

    lifepath: bool = False
    """Whether dice make the character, step by step. A card then suggests, and builds nothing."""
    ideas: Callable[["Rules[GamePack]"], Sequence[Idea]] | None = None
    """The cards that a player can start from. The policy is given one as `brief.idea`."""
    suited: Callable[[Draft, str, Question], Collection[str]] | None = None
    """The ids of the few choices or rows of a question that suit a card, or with "" anybody.

    The draft is as creation left it, which may be long after the question was asked.
    """
    meaning: Callable[[Draft, Stat], str] | None = None
    """What an attribute's or skill's rating means, in a few words."""
    gaps: Callable[[Draft], Sequence[Gap]] | None = None
    """What a finished character lacks that its player may not have noticed, such as a weapon."""

    traits: Callable[[Draft], Mapping[str, str]] | None = None
    """The attributes and skills that a referee can adjust, held or not: id to path."""
    adjust: Callable[[Draft, str, int, str], str] | None = None
    """Changes a trait (an id, or a new name as typed) by an amount, with this source in its
    working, and returns the change in words; or raises `Refusal` and changes nothing. Without
    it, an adjustment changes the one number on the sheet."""
    equip: Callable[[Draft, str, int], bool] | None = None
    """Gives or takes gear that has rules, and says whether it did; other gear is only listed."""
    item_stats: Callable[[Draft, Gear], Sequence[Stat]] | None = None
    """The numbers that the character has with gear that is gained in play, such as accuracy."""
    species: Callable[[Draft], Nature | None] | None = None
    """The character's species, whose natural armour, weapons and abilities it then has."""
    money: str = "money"
    """The key of the fact that an adjustment of money changes."""
    advancement: Advancement[Draft] | None = None
    live: Callable[[Draft, Entry], bool] | None = None
    """Applies a change of age or rank in play to the draft, and says whether it did. If not, only
    the sheet is changed. Use `core.life.note_on_draft` if they appear only in the summary.
    """
    play: type[Play[Any]] = Play
    """The rules at the table: rolls, wounds and initiative."""
    fighting_tasks: Callable[[Any], Sequence[Task]] | None = None
    """Given the game's `Play`, what a printed sheet shows beside the weapons, such as a dodge."""
    pooled: Sequence[str] = ()
    """The keys of facts that a party adds together."""

    read: Callable[["Rules[GamePack]", str], Sequence[Reading]] | None = None
    """Reads the game's customary notation from `plain` text, or raises `BadInput`."""
    vocabulary: Callable[["Rules[GamePack]"], "Vocabulary"] | None = None
    """Its names, with which the shared readers bring in an existing character: from any
    structured file, and from typed text if it has no `read`."""
    free_entry: Sequence[tuple[str, str]] = ()
    """The key and id of each choice that lets any values be entered, which a seated player may not
    take. With an empty id it is any answer to that question, such as a budget."""
    stat_block: Callable[[Sheet], str] | None = None
    foundry: Callable[[Sheet], Mapping[str, object]] | None = None
    from_foundry: Callable[[Mapping[str, Any]], Sequence["Pair"] | None] | None = None
    """An actor's values, or None if it is not a character of the game's Foundry system."""
    career_odds: (
        Callable[["Rules[GamePack]", Mapping[str, str | int]], Sequence[Outlook]] | None
    ) = None
    """Exact odds for these settings: one outlook, or several, best first."""
    odds_settings: Mapping[str, Setting] = field(default_factory=dict)
    """Choices that only `career_odds` takes, each with its default first. None is ever stored."""
    cheapest: Callable[[Character, Brief], Character] | None = None
    """The character raised to the brief's requirements at the least cost, or `Unmet`."""

    @property
    def awards_nights(self) -> bool:
        """Whether the end of a game night brings its characters points."""
        return bool(self.advancement and NIGHT in self.advancement.grants)

    def is_referees(self, key: str, answer: object) -> bool:
        """Whether only the referee may give this answer."""
        return (key, answer) in self.free_entry or (key, "") in self.free_entry

    def refuse_odds_settings(self, names: Iterable[str]) -> None:
        """Raises `BadInput` if one of these settings or house rules is only for `career_odds`."""
        for typed in names:
            if name := find(typed, list(self.odds_settings)):
                raise BadInput(
                    f"{name} is for odds only: no character is rolled with it, and it is not a "
                    f"house rule. Give it to `rollsheet odds career {self.id}` with --set"
                )

    def readings(self) -> Mapping[str, str]:
        """The rulings, from `rulings.toml` if the game has one, or else from `rulings`."""
        path = self.folder / "rulings.toml"
        return tomli.loads(path.read_text("utf-8")) if path.exists() else self.rulings


@dataclass(frozen=True, eq=False)
class Rules(Generic[GamePack]):
    """A game as one table plays it. `options` has a value for every option of the game.

    `packs` names the packs laid over the game's own, and `pack_files` holds those and the ones
    that they extend.
    """

    game: Game[GamePack, Any]
    pack: GamePack
    options: Mapping[str, OptionValue]
    packs: tuple[str, ...] = ()
    pack_files: tuple[Path, ...] = ()

    def flag(self, name: str) -> bool:
        """An option that is true or false."""
        return bool(self.options[name])

    def number(self, name: str) -> int:
        """An option that is a number."""
        return int(self.options[name])

    def word(self, name: str) -> str:
        """An option that is one of some words."""
        return str(self.options[name])

    @cached_property
    def creation_options(self) -> Mapping[str, OptionValue]:
        """The options that a character keeps for life."""
        return {o.name: self.options[o.name] for o in self.game.options if not o.in_play}

    def ledger(self, draft: Draft) -> Ledger[Draft]:
        """An empty ledger for a draft."""
        return Ledger(draft, self.game, self.pack, self.in_play)

    def measure(self, name: str) -> Measure | None:
        """The measure that a pack means by this name, in a game that lists its measures."""
        if name not in self._measures_by_name:
            known = self.game.measures(self) if self.game.measures else ()
            found = None
            with suppress(BadInput):
                found = match_measure(name, {each.key: each for each in known})
            self._measures_by_name[name] = found
        return self._measures_by_name[name]

    @cached_property
    def _measures_by_name(self) -> dict[str, Measure | None]:
        return {}

    @cached_property
    def in_play(self) -> Mapping[str, OptionValue]:
        """The options of play that are not at their defaults, which a purchase records."""
        options = [each for each in self.game.options if each.in_play]
        return {o.name: self.options[o.name] for o in options if self.options[o.name] != o.default}

    @cached_property
    def ideas(self) -> Mapping[str, Idea]:
        """The cards to start from, by id."""
        return {idea.id: idea for idea in self.game.ideas(self)} if self.game.ideas else {}

    def idea_of(self, answers: Mapping[str, Answer]) -> Idea | None:
        """The card that a character's answers name or describe."""
        words = starting_idea(answers)
        return _idea_under(self, words) if words else None

    def blank(self) -> Character:
        """A character with no answers, under these rules."""
        return Character(self.game.id, options=self.creation_options, packs=self.packs)


AnyGame = Game[Any, Any]
AnyRules = Rules[Any]


@lru_cache(maxsize=256)
def _idea_under(rules: AnyRules, words: str) -> Idea | None:
    """Remembered, because the builder asks each time that it is drawn."""
    return idea_for(words, rules.ideas)
