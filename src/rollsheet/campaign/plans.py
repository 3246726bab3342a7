"""Prepared fights. Each is a file in `table/plans/`, whose name stays if the plan is renamed."""

from pathlib import Path
from typing import Annotated, NamedTuple, Self

from pydantic import Field, model_validator

from rollsheet.campaign.all_or_none import recover
from rollsheet.campaign.disk import file_in
from rollsheet.campaign.encounter import Metres, Surprised
from rollsheet.campaign.file_model import Text, Word
from rollsheet.campaign.roster import toml_files_in
from rollsheet.campaign.subfolders import BIN
from rollsheet.campaign.table_files import TABLE, TableFile, parse_table_file
from rollsheet.campaign.toml_files import read_bytes
from rollsheet.core import limits
from rollsheet.core.errors import BadInput, Missing
from rollsheet.core.fight import FOES
from rollsheet.core.pack import Name, Record
from rollsheet.core.stance import Cover

PLANS = "plans"
MOST_PLANS = 500


class Group(Record):
    """A `count` of one `creature` of a `game`, or of one NPC.

    An NPC is found by its id, `character`, or else by its `file`. The `name` is from when it was
    added, and is shown if it goes missing.
    """

    name: Word = ""
    count: Annotated[int, Field(ge=1, le=limits.FIGHTERS)] = 1
    cover: Cover = ""
    game: Word = ""
    creature: Word = ""
    character: Word = ""
    file: Text = ""

    @model_validator(mode="after")
    def _names_one(self) -> Self:
        if bool(self.creature) == bool(self.character or self.file):
            raise ValueError("give either a creature and its game, or an NPC's file")
        if self.creature and not self.game:
            raise ValueError("a creature needs the game that it is from")
        return self

    @property
    def title(self) -> str:
        """What to call them, without looking them up."""
        return self.name or self.creature or self.file or self.character

    def is_of_one_kind(self, other: "Group") -> bool:
        """Whether the two name the same creature or NPC."""
        if self.creature or other.creature:
            return (self.game, self.creature) == (other.game, other.creature)
        if self.character and other.character:
            return self.character == other.character
        return self.file == other.file

    def but(self, **changes: object) -> "Group":
        """This group with some fields changed."""
        return self.model_copy(update=changes)


class Plan(Record):
    """What a plan's file holds. The party is not stored: it is added when the fight starts."""

    name: Name
    metres: Metres | None = None
    surprised: Surprised = ""
    party_cover: Cover = ""
    notes: Text = ""
    foes: Annotated[list[Group], Field(max_length=limits.FIGHTERS)] = []
    allies: Annotated[list[Group], Field(max_length=limits.FIGHTERS)] = []

    @model_validator(mode="after")
    def _fits_in_a_fight(self) -> Self:
        if self.size > limits.FIGHTERS:
            raise ValueError(f"has {self.size} foes and allies; a fight holds {limits.FIGHTERS}")
        return self

    @property
    def size(self) -> int:
        """How many foes and allies there are."""
        return sum(group.count for group in (*self.foes, *self.allies))

    def but(self, **changes: object) -> "Plan":
        """This plan with some fields changed."""
        return self.model_copy(update=changes)

    def groups(self, side: str) -> list[Group]:
        """The foes, or for the party's side its allies."""
        return self.foes if side == FOES else self.allies

    def with_groups(self, side: str, groups: list[Group]) -> "Plan":
        """This plan with other foes, or other allies."""
        return self.but(foes=groups) if side == FOES else self.but(allies=groups)


class PlanFile(NamedTuple):
    """A file among the plans, with its `plan` or the `trouble` in reading it."""

    path: Path
    plan: Plan | None = None
    trouble: BadInput | None = None

    @property
    def title(self) -> str:
        """The plan's name, or else the file's."""
        return self.plan.name if self.plan else self.path.name


def plans_folder(folder: Path, *, binned: bool = False) -> Path:
    """Where a campaign keeps its plans, or those that were deleted."""
    plans = file_in(file_in(folder, TABLE), PLANS)
    return file_in(plans, BIN) if binned else plans


def plan_path(folder: Path, file_name: str, *, binned: bool = False) -> Path:
    """The file of a plan, or `Missing`."""
    recover(plans := plans_folder(folder, binned=binned))
    if file_name not in (each.name for each in toml_files_in(plans)):
        where = (
            "is no longer among the deleted" if binned else "is not here; it may have been deleted"
        )
        raise Missing(f"that plan {where}")
    return file_in(plans, file_name)


def read_plan(folder: Path, file_name: str, *, binned: bool = False) -> TableFile[Plan]:
    """One plan, or `BadInput` with the place and cause of each mistake."""
    path = plan_path(folder, file_name, binned=binned)
    data = read_bytes(path)
    return TableFile(path, data, parse_table_file(path, data, Plan))


def plan_files(folder: Path, *, binned: bool = False) -> list[PlanFile]:
    """Every plan, by name. One that cannot be read does not stop the others."""
    recover(plans := plans_folder(folder, binned=binned))
    found = []
    for entry in toml_files_in(plans):
        path = plans / entry.name
        try:
            found.append(
                PlanFile(path, parse_table_file(path, read_bytes(file_in(plans, path.name)), Plan))
            )
        except BadInput as error:
            found.append(PlanFile(path, trouble=error))
    return sorted(found, key=lambda each: each.title.casefold())
