"""What a running workshop keeps between requests."""

from copy import copy
from pathlib import Path
from threading import Lock
from typing import Protocol

from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.roster import Roster
from rollsheet.campaign.seats import Seats
from rollsheet.campaign.toml_files import read_bytes
from rollsheet.editor.editor import Editor
from rollsheet.editor.encounter import FightEditor
from rollsheet.editor.homebrew.saving import PackEditor
from rollsheet.editor.recent_forecasts import RecentForecasts
from rollsheet.editor.requests import Requests
from rollsheet.editor.roll_archive import RollArchive
from rollsheet.editor.roll_log import RollLog
from rollsheet.editor.seated import SeatedEditor
from rollsheet.web.file_watch import FileWatch
from rollsheet.web.http import Response
from rollsheet.web.inbox import Inbox


class PlayerListener(Protocol):
    """A host's listener for the players."""

    address: str
    """Where it can be reached, or nothing while it is shut."""
    listening: tuple[str, int] | None
    """Its own host and port while it is open. Behind a proxy, the address has neither."""
    proxy: str
    """The address of the proxy in front of it, if there is one."""

    @property
    def can_move(self) -> bool:
        """Whether the choice of a network was left to Rollsheet."""

    def move(self, host: str) -> None:
        """Listens at another of this computer's addresses, or raises `BadInput`."""

    def open(self) -> None:
        """Starts to listen, or raises `BadInput`."""

    def shut(self) -> None:
        """Stops."""


class Workshop:
    """One campaign, with its roster, editors and fight. `notices` wait here for the next page."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.roster = Roster(campaign, deep=True, showing=True)
        self.bin = Roster(campaign, deep=True, binned=True)
        self.editor = Editor(advise=True, on_saving=campaign.remember)
        self.packs = PackEditor(self.roster, self.bin)
        self.archive = RollArchive(campaign.folder)
        self.rolls = RollLog(self.archive)
        self.fight = FightEditor(campaign, self.roster, self.editor, self.rolls)
        self.playing = Lock()
        """Held for each action of play, since those share the log and the fight."""
        self.forecasts = RecentForecasts()
        self.notices: list[str] = []
        self.requests = Requests[Response]()
        self.site = ""
        """The address of the static site that this runs in, if it does."""
        self.has_published_rules = False
        """Whether that site came with the table's rules."""
        self.inbox = Inbox()
        self.kept_cards: dict[tuple[str, str], str] = {}
        """The id of each NPC that was kept in this run, by its seed and its card's label."""
        self.seats = Seats(campaign.folder)
        self.files = FileWatch(campaign)
        self.player_server: PlayerListener | None = None
        self.keys: list[str] = []
        """The seats' keys that were made in this run. No file holds one."""
        self.heard: dict[str, float] = {}
        """When each player last made a request."""
        self._paths: dict[str, Path] = {}

    @property
    def is_live(self) -> bool:
        """Whether the players can come in. Pages then keep themselves up to date."""
        return bool(self.player_server and self.player_server.address)

    def for_player(self) -> "Workshop":
        """The same table, with a player's own editor, notices and requests."""
        own = copy(self)
        own.editor = SeatedEditor(self.campaign, self.rolls)
        own.notices, own.requests = [], Requests()
        return own

    def find(self, character_id: str) -> Path | None:
        """The file of the character with this id. The folder is read only if it has moved."""
        path = self._paths.get(character_id)
        if not (path and path.is_file() and character_id.encode() in read_bytes(path)):
            self._paths = {each.handle: each.path for each in self.roster.characters()}
        return self._paths.get(character_id)
