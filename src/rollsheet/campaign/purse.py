"""The party purse: a ledger of what has been paid in and out, in each game's money."""

import datetime
from pathlib import Path

from rollsheet.campaign.file_model import Number, Text, Word
from rollsheet.campaign.table_files import TableFile, read_table_file
from rollsheet.core import limits
from rollsheet.core.errors import BadInput
from rollsheet.core.names import unknown
from rollsheet.core.pack import Id, Record
from rollsheet.games import game_ids

FULL_BYTES = limits.FILE_BYTES // 2


class Payment(Record):
    """Money paid in, or taken out if negative. `name` is the character's name at the time."""

    id: Word = ""
    date: datetime.date | None = None
    game: Id
    amount: Number
    character: Word = ""
    name: Word = ""
    reason: Text = ""


class Purse(Record):
    """What `table/purse.toml` holds. Only the file's size bounds it; see `is_full`."""

    ledger: list[Payment] = []

    def payments(self, game: str) -> list[Payment]:
        """The payments in one game's money, oldest first."""
        return [each for each in self.ledger if each.game == game]

    def balance(self, game: str) -> int:
        """How much of one game's money there is."""
        return sum(each.amount for each in self.payments(game))


def read_purse(folder: Path) -> TableFile[Purse]:
    """A campaign's purse, which starts empty."""
    return read_table_file(folder, "purse.toml", Purse)


def is_full(file: TableFile[Purse]) -> bool:
    """Whether no more may be paid in. Room is left in the file for taking the money out."""
    has_most_entries = len(file.contents.ledger) >= limits.LEDGER_ENTRIES
    return has_most_entries or len(file.data or b"") >= FULL_BYTES


def unknown_game_errors(file: TableFile[Purse]) -> list[BadInput]:
    """An error for each game that the purse names but that is not installed.

    The file is still used, since the game may be installed later.
    """
    known, mistakes = game_ids(), {}
    for number, payment in enumerate(file.contents.ledger, start=1):
        if payment.game not in known and payment.game not in mistakes:
            held = f"Its balance of {file.contents.balance(payment.game):,} is not counted"
            cause = f"{unknown(payment.game, known, 'game')}\n{held}."
            mistakes[payment.game] = BadInput(cause, f"ledger[{number}].game").at(file.path)
    return list(mistakes.values())
