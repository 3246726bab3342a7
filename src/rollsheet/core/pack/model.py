"""`Pack`: the tables that every game's pack has. A game's model extends it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any, ClassVar, NamedTuple, Self

from pydantic import (
    Field,
    ValidationInfo,
    model_validator,
)

from rollsheet.core.names import fold, slug
from rollsheet.core.pack.fields import (
    WORDING,
    Described,
    Id,
    Name,
    Record,
)
from rollsheet.core.pack.gear import Gear
from rollsheet.core.pack.tables import (
    Condition,
    Counter,
    Creature,
    Crew,
    Derived,
    Names,
    Post,
    PricedList,
)
from rollsheet.core.removals import HangsFrom, Table, contents


class Mistake(NamedTuple):
    """Something wrong in a pack, at a path of keys."""

    path: tuple[str | int, ...]
    message: str


class Extras(NamedTuple):
    """The tables that a pack can add to any game."""

    derived: Mapping[str, Derived]
    lists: Mapping[str, PricedList]
    counters: Mapping[str, Counter]
    conditions: Mapping[str, Described]
    equipment: Mapping[str, Gear]


class Pack(Record):
    """Pack: what every game has. A game's model adds its tables, each keyed by `Id`."""

    title: Annotated[Name | None, WORDING] = None
    """Name of the game: a name to print on sheets in place of the game's own."""
    names: Annotated[dict[Id, Names], WORDING] = {}
    """Names: the lists that rolled characters are named from."""
    crews: Annotated[dict[Id, Crew], WORDING] = {}
    """Crews: groups of characters who are rolled together."""
    phrases: Annotated[dict[Id, tuple[str, ...]], WORDING] = {}
    """Phrases: lists of lines for rolled characters' looks, manners and stories. To insert a line
    from another list, put its id in braces, as in {scar}."""
    creatures: Annotated[dict[Id, Creature], WORDING] = Field({}, max_length=500)
    """Creatures: beasts and nameless foes, for plans and fights."""
    derived: dict[Id, Derived] = Field({}, max_length=100)
    """Derived values: numbers on the sheet that follow from others, worked out in this order."""
    lists: dict[Id, PricedList] = Field({}, max_length=20)
    """Lists to pick from: perks, flaws and other things to take at creation."""
    counters: Annotated[dict[Id, Counter], WORDING] = Field({}, max_length=20)
    """Counters: numbers that change at the table, such as hero points."""
    conditions: Annotated[dict[Id, Condition], WORDING] = Field({}, max_length=100)
    """Conditions: states to mark at the table, such as Prone."""
    equipment: Mapping[Id, Gear] = Field({}, max_length=2_000)
    """Equipment: weapons, armour and other gear."""

    own_gear: ClassVar[type[Gear]] = Gear
    """The model for gear that is gained in play with statistics of its own."""
    currencies: ClassVar[Sequence[str]] = ()
    """The game's own budgets that a list can be `paid-with`."""
    hanging: ClassVar[Sequence[HangsFrom]] = ()
    """The tables whose entries are removed with their parents. List parents before children."""
    trait_tables: ClassVar[Sequence[str]] = ("attributes", "skills")
    """The tables whose entries a crew can require."""
    open_tables: ClassVar[Sequence[str]] = (
        *("equipment", "creatures", "conditions", "counters"),
        *("skills", "abilities", "groups", "aspects", "advantages", "disadvantages"),
    )
    """The tables whose new entries reach every character in a campaign, whatever its own packs."""
    starting_tables: ClassVar[Sequence[str]] = (
        *("names", "crews", "phrases", "ideas", "archetypes", "careers", "templates", "species"),
        *("gear", "backgrounds", "periods", "shadows", "circles", "pulling-strings"),
        *("settings", "eras", "cues"),
    )
    """The tables whose new entries are of use only to a character who is still being made."""

    play_tables: ClassVar[Sequence[str]] = (
        *("attacks", "bursts", "healing", "tasks", "task", "rolls", "combat", "difficulties"),
        *("loads", "ranges", "wounds", "places"),
    )
    """The tables for the rules of play. A change to them takes effect at once, with no
    accepting."""

    @staticmethod
    def inner(entry: Table) -> Iterable[str]:
        """The paths of the parts of a raw entry that homebrew can remove, such as its
        specialties."""
        return ()

    @cached_property
    def extras(self) -> Extras:
        """The tables that work in any game. One is empty if the game uses its name for something
        else."""

        def entries_of_kind(table: object, kind: type[Any]) -> dict[str, Any]:
            entries = table.items() if isinstance(table, Mapping) else ()
            return {key: entry for key, entry in entries if isinstance(entry, kind)}

        kinds = zip(Extras._fields, (Derived, PricedList, Counter, Described, Gear), strict=True)
        return Extras(*(entries_of_kind(getattr(self, name), kind) for name, kind in kinds))

    @property
    def unarmed_skill(self) -> str | None:
        """The id of the skill for bare hands, in a game that has one."""
        return None

    def gear_called(self, *names: str) -> Gear | None:
        """The catalogue's entry with the first of these ids or names that it has."""
        for name in names:
            if gear := self.extras.equipment.get(name) or self._gear.get(fold(name)):
                return gear
        return None

    def key_of(self, gear: Gear) -> str:
        """The id of an entry of the catalogue, or "" for any other gear."""
        return self._keys.get(gear, "")

    @cached_property
    def _keys(self) -> Mapping[Gear, str]:
        return {gear: key for key, gear in self.extras.equipment.items()}

    @cached_property
    def _gear(self) -> Mapping[str, Gear]:
        return {fold(name): g for key, g in self.extras.equipment.items() for name in (g.name, key)}

    def mistakes(self) -> Iterable[Mistake]:
        """What is well-formed but against the rules, such as a template that overspends."""
        return ()

    @model_validator(mode="after")
    def _drop_what_was_removed(self, info: ValidationInfo) -> Self:
        """Crews stop asking for whatever homebrew removed, and creatures that need it go too."""
        pack_contents = contents(info)

        def is_gone(section: str, typed: object) -> bool:
            # A game's model may also drop an entry that hung from a removed one.
            key = slug(str(typed))
            dropped = key in pack_contents.names.get(section, ()) and key not in getattr(
                self, section
            )
            return dropped or pack_contents.is_removed(section, typed)

        def without_removed(post: Post) -> Post:
            settings = {}
            for name, given in post.set.items():
                values = given if isinstance(given, tuple) else (given,)
                if left := tuple(each for each in values if not is_gone(f"{name}s", each)):
                    settings[name] = given if left == values else left
            kept = []
            for requirement in post.require:
                trait = re.split("[<>=!]", requirement)[0].strip()
                if not pack_contents.has_lost(trait, self.trait_tables):
                    kept.append(requirement)
            return post.model_copy(update={"set": settings, "require": tuple(kept)})

        if not pack_contents.has_removals:
            return self
        crews = {
            key: crew.model_copy(update={"roles": tuple(map(without_removed, crew.roles))})
            for key, crew in self.crews.items()
        }
        # A creature that is rated in something removed belongs to another game.
        creatures = {
            key: each
            for key, each in self.creatures.items()
            if not any(pack_contents.has_lost(name, self.trait_tables) for name in each.values)
        }
        return self.model_copy(update={"crews": crews, "creatures": creatures})

    def __hash__(self) -> int:
        # By identity, so that a pack can key a cache.
        return id(self)

    def __eq__(self, other: Any) -> bool:
        return self is other
