"""`table/encounter.toml`: who is in the fight, whose turn it is, and the NPCs' wounds."""

import datetime
from pathlib import Path
from typing import Annotated, Literal, get_args

from pydantic import Field, field_validator

from rollsheet.campaign.file_model import Level, Text, Word
from rollsheet.campaign.play_model import PlayModel, play_table
from rollsheet.campaign.table_files import TableFile, read_table_file
from rollsheet.core import limits
from rollsheet.core.character import Entry
from rollsheet.core.fight import FOES, PARTY, Timer, Turn
from rollsheet.core.pack import Name, Record
from rollsheet.core.stance import Cover, Stance
from rollsheet.core.state import UNTOUCHED, PlayState

MOST_POINTS = 20

StandingAnswer = Literal["ask", "auto", "always", "never"]
"""Whether to defend against attacks: ask each time, decide as an NPC would, always, or never."""
STANDING_ANSWERS: tuple[StandingAnswer, ...] = get_args(StandingAnswer)
ASK, AUTO, ALWAYS, NEVER = STANDING_ANSWERS

Metres = Annotated[int, Field(ge=0, le=limits.METRES)]
Surprised = Literal["", "party", "foes"]

_Count = Annotated[int, Field(ge=0, le=limits.LEVEL)]
_Phase = Annotated[int, Field(ge=1, le=100)]


class Cost(Record):
    """What a copy of an NPC has paid for a roll. A copy has no ledger to enter it in."""

    kind: Name
    trait: Text = ""
    amount: Level = 0
    price: _Count = 0

    @classmethod
    def of(cls, entry: Entry) -> "Cost":
        """The cost in a ledger entry."""
        return cls(kind=entry.kind, trait=entry.trait, amount=entry.amount, price=entry.price)


class StanceModel(Record):
    """A `Stance`, as the file stores it."""

    cover: Cover = ""
    is_down: bool = False
    aim: _Count = 0
    is_aiming: bool = False
    attacks: _Count = 0
    declared: _Count = 0
    defences: _Count = 0
    dodge: Level | None = None
    parry: Level | None = None
    is_full_dodge: bool = False

    @classmethod
    def of(cls, stance: Stance) -> "StanceModel":
        """The stored form of a stance."""
        return _AT_EASE.model_copy(update=stance._asdict())

    def stance(self) -> Stance:
        """The stance that is stored."""
        return Stance(**dict(self))


_AT_EASE = StanceModel()


class TurnModel(Record):
    """A `Turn`, as the file stores it."""

    round: _Count
    phase: _Phase = 1
    key: Word = ""

    @classmethod
    def of(cls, turn: Turn) -> "TurnModel":
        """The stored form of a turn."""
        return cls(**turn._asdict())

    def turn(self) -> Turn:
        """The turn that is stored."""
        return Turn(self.round, self.phase, self.key)


class Combatant(Record):
    """One of those in the fight. `character` is its id; `file` and `name` are from when it joined.

    A copy of an NPC has a `number`, and keeps its state of `play` and its `costs` here. Anyone else
    keeps those in their own file. A copy of a pack's `creature` has a `game` and no file.

    `hidden`, `side` and `answer` are None until the referee sets them. Until then they have
    defaults that depend on who it is. `weapon` is the last one that it attacked with. `until` gives
    the turn on which each of its timed conditions ends.
    """

    key: Name
    character: Name
    file: Text = ""
    game: Word = ""
    creature: Word = ""
    name: Word = ""
    number: _Count = 0
    hidden: bool | None = None
    initiative: Level | None = None
    play: PlayModel | None = None
    costs: Annotated[list[Cost], Field(max_length=limits.ROWS)] = []
    called: Word = ""
    side: Literal["party", "foes"] | None = None
    weapon: Text = ""
    answer: StandingAnswer | None = None
    points: Annotated[int, Field(ge=0, le=MOST_POINTS)] = 0
    stance: StanceModel = _AT_EASE
    until: Annotated[dict[Text, TurnModel], Field(max_length=limits.ROWS)] = {}

    def but(self, **changes: object) -> "Combatant":
        """This combatant with some fields changed."""
        return self.model_copy(update=changes)

    @property
    def fights_for(self) -> str:
        """Its side. Copies of NPCs are foes until the referee says otherwise."""
        return self.side or (FOES if self.is_copy else PARTY)

    @property
    def standing_answer(self) -> StandingAnswer:
        """Whether it defends against attacks.

        By default, copies decide alone and others are asked.
        """
        return self.answer or (AUTO if self.is_copy else ASK)

    @property
    def timers(self) -> tuple[Timer, ...]:
        """Its timed conditions."""
        return tuple(Timer(name, ends.turn()) for name, ends in self.until.items())

    @property
    def is_copy(self) -> bool:
        """Whether it is one copy of an NPC, whose state is kept here."""
        return self.number > 0 or bool(self.creature)

    @property
    def state(self) -> PlayState:
        """A copy's state of play."""
        return self.play.state() if self.play else UNTOUCHED

    def in_state(self, state: PlayState) -> "Combatant":
        """This copy in another state of play."""
        play = PlayModel.model_validate(play_table(state)) if state else None
        return self.model_copy(update={"play": play})


class CombatantResult(Record):
    """How one combatant came out of a fight. A copy of an NPC has no `character`."""

    name: Text
    side: Literal["party", "foes"]
    fate: Literal["standing", "left", "down", "dead"]
    wounds: Text = ""
    character: Word = ""

    @property
    def has_fallen(self) -> bool:
        """Whether it ended down or dead."""
        return self.fate in ("down", "dead")


class Departed(Record):
    """A combatant who has left the fight.

    It has no `ending` if it only became unique, or if its file had gone. If it was a copy, then
    `original` and `name` are the id and name of its NPC, and `number` is its own.
    """

    original: Word = ""
    name: Word = ""
    number: _Count = 0
    hidden: bool = False
    ending: CombatantResult | None = None


class Summary(Record):
    """How a fight ended. Its `title` is its plan's name, if it had one."""

    title: Word = ""
    date: datetime.date | None = None
    rounds: _Count = 0
    fighters: Annotated[list[CombatantResult], Field(max_length=limits.FIGHTERS + limits.ROWS)] = []

    def on(self, side: str) -> list[CombatantResult]:
        """Those who fought on one side."""
        return [each for each in self.fighters if each.side == side]

    @property
    def verdict(self) -> str:
        """Who was left standing and when, in a sentence."""
        standing = {each.side for each in self.fighters if each.fate == "standing"}
        when = f"in round {self.rounds}" if self.rounds else "before the first round"
        # Whether each has fallen, on each side.
        party = [each.has_fallen for each in self.on(PARTY)]
        foes = [each.has_fallen for each in self.on(FOES)]
        if all(party) and all(foes):
            return f"Nobody was left standing {when}."
        if party and any(foes) and (all(foes) or standing == {PARTY}):
            return f"The party won {when}."
        if party and foes and all(party):
            return f"The party fell {when}."
        if party and standing == {FOES}:
            return f"The party {'lost' if any(party) else 'withdrew'} {when}."
        if foes and standing == {PARTY}:
            return f"The foes withdrew {when}."
        return f"It broke off {when}."


class Encounter(Record):
    """What `table/encounter.toml` holds. Round 0 is before the fight starts.

    `turn` is the key of whoever is acting, and `acted` has the keys of those who have acted in this
    phase. For `spent`, `owed`, `metres` and `surprised`, see `Fight`. `plan` is the file of the
    plan that it was started from. `summary` says how the previous fight ended.
    """

    plan: Text = ""
    round: _Count = 0
    phase: _Phase = 1
    turn: Word = ""
    acted: list[Word] = []
    spent: Annotated[list[TurnModel], Field(max_length=limits.ROWS)] = []
    owed: Annotated[list[TurnModel], Field(max_length=limits.ROWS)] = []
    metres: Metres | None = None
    surprised: Surprised = ""
    combatants: Annotated[list[Combatant], Field(max_length=limits.FIGHTERS)] = []
    departed: Annotated[list[Departed], Field(max_length=limits.ROWS)] = []
    summary: Summary | None = None

    @field_validator("combatants")
    @classmethod
    def _keys_differ(cls, combatants: list[Combatant]) -> list[Combatant]:
        keys = [each.key for each in combatants]
        if twice := [key for key in keys if keys.count(key) > 1]:
            raise ValueError(f"two have the key {twice[0]!r}; give each its own")
        return combatants

    def but(self, **changes: object) -> "Encounter":
        """This encounter with some fields changed."""
        return self.model_copy(update=changes)

    def with_combatant(self, changed: Combatant) -> "Encounter":
        """This encounter with this combatant in place of any that has its key."""
        combatants = [changed if each.key == changed.key else each for each in self.combatants]
        return self.but(combatants=combatants)

    def with_departed(self, departed: Departed) -> "Encounter":
        """This encounter with a record of one more combatant who has left it."""
        return self.but(departed=[*self.departed, departed][-limits.ROWS :])

    def copies_of(self, character_id: str) -> list[Combatant | Departed]:
        """Every copy of an NPC that has been in this fight, including those that have left."""
        present = [each for each in self.combatants if each.character == character_id]
        return [*present, *(each for each in self.departed if each.original == character_id)]


def read_encounter(folder: Path) -> TableFile[Encounter]:
    """A campaign's encounter, which starts with nobody in it."""
    return read_table_file(folder, "encounter.toml", Encounter)
