"""The party purse: a ledger of what has been paid in and out, in each game's money."""

import datetime
from pathlib import Path
from typing import Annotated

from pydantic import Field

from rollsheet.campaign.file_model import Number, Text, Word
from rollsheet.campaign.table_files import TableFile, read_table_file
from rollsheet.core import limits
from rollsheet.core.pack import Id, Record


class Payment(Record):
    """Money paid in, or with a minus taken out. `name` is the character's as it was then."""

    id: Word = ""
    date: datetime.date | None = None
    game: Id
    amount: Number
    character: Word = ""
    name: Word = ""
    reason: Text = ""


class Purse(Record):
    """What `table/purse.toml` holds."""

    ledger: Annotated[list[Payment], Field(max_length=limits.LEDGER_ENTRIES)] = []

    def payments(self, game: str) -> list[Payment]:
        """Those in one game's money, oldest first."""
        return [each for each in self.ledger if each.game == game]

    def balance(self, game: str) -> int:
        """How much of one game's money there is."""
        return sum(each.amount for each in self.payments(game))


def read_purse(folder: Path) -> TableFile[Purse]:
    """A campaign's purse, which starts empty."""
    return read_table_file(folder, "purse.toml", Purse)
