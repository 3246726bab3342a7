"""What a game gives Rollsheet, and `Rules`: a game with its pack and options settled."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from rollsheet.core.advancement import Advancement
from rollsheet.core.ask import Ask
from rollsheet.core.brief import Brief, Measure, Setting
from rollsheet.core.character import Answer, Character
from rollsheet.core.odds import Outlook
from rollsheet.core.options import Option, OptionValue
from rollsheet.core.pack import Pack
from rollsheet.core.policy import Policy
from rollsheet.core.sheet import Sheet

Draft = TypeVar("Draft")
GamePack = TypeVar("GamePack", bound=Pack)


class Reading(NamedTuple):
    """One character read from pasted text, with remarks on what was assumed or not understood."""

    answers: Mapping[str, Answer]
    remarks: Sequence[str] = ()


@dataclass(frozen=True, kw_only=True, eq=False)
class Game(Generic[GamePack, Draft]):
    """A game's table of contents. Everything after `sheet` is optional.

    `folder` holds `pack/*.toml`, and may hold `starter.toml` (for `pack new`), `page.html` (the
    workshop's page) and `sheet.typ` (the printed sheet).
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

    credit: str = ""
    options: Sequence[Option] = ()
    rulings: Mapping[str, str] = field(default_factory=dict)
    """How the text is read where it is silent or unclear: a reading for each question."""

    policy: Callable[[Draft, Brief], Policy[Draft]] = Policy
    settings: Callable[["Rules[GamePack]"], Mapping[str, Setting]] | None = None
    measures: Callable[["Rules[GamePack]"], Sequence[Measure]] | None = None
    """All that can be required. Without it, what a few rolled sheets hold."""
    vet: Callable[[Brief], None] | None = None
    """Raises `Unmet`, with the reason, for an order that the rules forbid."""
    open_measure: Callable[["Rules[GamePack]", str], Measure | None] | None = None
    """The measure for a typed path that an open list could hold, though the pack does not."""

    traits: Callable[[Draft], Mapping[str, str]] | None = None
    """The attributes and skills that a referee can adjust, held or not: id to path."""
    adjust: Callable[[Draft, str, int, str], str] | None = None
    """Changes a trait (an id, or a new name as typed) by an amount, with this source in its
    working, and returns the change in words; or raises `Refusal` and changes nothing. Without
    it, an adjustment changes the one number on the sheet."""
    equip: Callable[[Draft, str, int], bool] | None = None
    """Gives or takes gear that has rules, and says whether it did; other gear is only listed."""
    money: str = "money"
    """The key of the fact that an adjustment of money changes."""
    advancement: Advancement[Draft] | None = None
    pooled: Sequence[str] = ()
    """The keys of facts that a party adds together."""

    read: Callable[["Rules[GamePack]", str], Sequence[Reading]] | None = None
    """Reads the game's customary notation from `plain` text, or raises `BadInput`."""
    stat_block: Callable[[Sheet], str] | None = None
    foundry: Callable[[Sheet], Mapping[str, object]] | None = None
    career_odds: (
        Callable[["Rules[GamePack]", Mapping[str, str | int]], Sequence[Outlook]] | None
    ) = None
    """Exact odds for these settings: one outlook, or several, best first."""
    cheapest: Callable[[Character, Brief], Character] | None = None
    """The character raised to the brief's requirements at the least cost, or `Unmet`."""


@dataclass(frozen=True, eq=False)
class Rules(Generic[GamePack]):
    """A game as one table plays it. `options` has a value for every option of the game.

    `packs` names the packs laid over the game's own, `pack_files` holds those and the ones they
    extend, and `pack_digest` hashes all the data.
    """

    game: Game[GamePack, Any]
    pack: GamePack
    options: Mapping[str, OptionValue]
    packs: tuple[str, ...] = ()
    pack_files: tuple[Path, ...] = ()
    pack_digest: Callable[[], str] = str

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

    def blank(self) -> Character:
        """A character with no answers, under these rules."""
        return Character(self.game.id, options=self.creation_options, packs=self.packs)


AnyGame = Game[Any, Any]
AnyRules = Rules[Any]
