"""Storing every roll on disk, with what the players were told of it."""

import datetime
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import Any

from pydantic import BaseModel, ConfigDict, NaiveDatetime, ValidationError

from rollsheet.campaign.journal.roll_files import RollFiles, Stored
from rollsheet.campaign.seats import seating_for
from rollsheet.core.errors import BadInput, Missing
from rollsheet.core.play import Outcome
from rollsheet.editor.for_players import public_landing
from rollsheet.editor.roll_log import MOST_ROLLS, Account, Roll

NOT_KEPT = "that roll is no longer kept"


class _StoredRoll(BaseModel):
    """One line of a roll file. Defaults are left out, and a roll is secret unless it says not."""

    model_config = ConfigDict(defer_build=True)

    id: str
    at: NaiveDatetime
    name: str
    who: str = ""
    secret: bool = True
    private: bool = False
    player: str = ""
    typed: bool = False
    title: str = ""
    dice: tuple[int, ...] = ()
    working: list[tuple[str, int]] = []
    success: bool | None = None
    words: str = ""
    landed: str = ""
    landed_in_public: str = ""
    account: Account | None = None
    public: Account | None = None
    withdrawn: str = ""


class RollArchive:
    """A campaign's rolls. If one cannot be stored, play goes on and `trouble` says why."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._files = folder, RollFiles(folder)
        self._writing = Lock()
        self._started = datetime.datetime.now()
        self.trouble: BadInput | None = None

    def add(self, roll: Roll) -> None:
        """Stores a new roll."""
        self._write(roll, is_new=True)

    def change(self, roll: Roll) -> None:
        """Stores a recent roll again, after a change to it."""
        self._write(roll, is_new=False)

    def newest_first(self, start: str = "") -> Iterator[Roll]:
        """Every roll; or only the one with the id `start`, and those that came before it."""
        for stored in self._files.newest_first(start):
            with suppress(ValidationError):
                yield _as_a_roll(_StoredRoll.model_validate(stored))

    def find(self, roll_id: str) -> Roll:
        """The roll with this id, or `Missing`."""
        roll = next(self.newest_first(roll_id), None)
        if roll is None or roll.id != roll_id:
            raise Missing(NOT_KEPT)
        return roll

    @cached_property
    def before_the_start(self) -> list[Roll]:
        """The latest rolls from before the workshop started."""
        with suppress(BadInput, OSError):
            earlier = (roll for roll in self.newest_first() if roll.at < self._started)
            return list(islice(earlier, MOST_ROLLS))
        return []

    def _write(self, roll: Roll, is_new: bool) -> None:
        stored = self._stored(roll)
        try:
            with self._writing:
                if is_new:
                    self._files.add(stored)
                else:
                    self._files.change(stored)
        except OSError as error:
            self.trouble = BadInput(error.strerror or str(error), str(error.filename or ""))
        except BadInput as error:
            self.trouble = error

    def _stored(self, roll: Roll) -> Stored:
        outcome, landed_in_public = roll.outcome, ""
        if roll.landed:
            landed_in_public = public_landing(roll, seating_for(self._folder))
        fields = {
            "id": roll.id,
            "at": roll.at.isoformat(timespec="microseconds"),
            "name": roll.name,
            "title": outcome.title,
            "dice": outcome.dice,
            "working": outcome.working,
            "success": outcome.success,
            "words": outcome.words,
            "landed": roll.landed,
            "landed_in_public": landed_in_public,
            "account": _stored_account(roll.account) if roll.account else None,
            "public": _stored_account(roll.public) if roll.public else None,
            "withdrawn": roll.withdrawn,
            "typed": roll.typed or None,
            "private": roll.private or None,
            "player": roll.player,
            "secret": roll.secret,
            "who": roll.who,
        }
        return _without_blanks(fields)


def _stored_account(account: Account) -> dict[str, Any]:
    """An account as plain data. Its `about` is left out, since that matters only at the time."""
    lines = []
    for line in account.lines:
        required = {"label": line.label, "faces": line.faces, "total": line.total}
        lines.append(required | _without_blanks(line._asdict()))
    rest = _without_blanks({"lines": lines, "success": account.success, "remark": account.remark})
    return {"title": account.title, "verdicts": list(account.verdicts), **rest}


def _without_blanks(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value not in (None, "", (), [])}


def _as_a_roll(stored: _StoredRoll) -> Roll:
    outcome = Outcome(stored.title, stored.dice, stored.working, stored.success, stored.words)
    return Roll(
        stored.id,
        stored.who,
        stored.name,
        outcome,
        typed=stored.typed,
        secret=stored.secret or bool(stored.account and not stored.public),
        private=stored.private,
        player=stored.player,
        landed=stored.landed,
        landed_in_public=stored.landed_in_public,
        account=stored.account,
        public=stored.public,
        withdrawn=stored.withdrawn,
        at=stored.at,
    )
