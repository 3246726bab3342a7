"""What the Homebrew pages share: the game's pack, their addresses, and the check before saving."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple
from urllib.parse import urlencode

from rollsheet.campaign.own_pack import OwnPack
from rollsheet.core.errors import Refusal
from rollsheet.core.words import listed
from rollsheet.editor.homebrew.drafts import Draft, Verdict
from rollsheet.editor.homebrew.effects import Affected, AffectedCreature, players_left_behind
from rollsheet.editor.homebrew.entries import Entry, Section, find_section
from rollsheet.editor.homebrew.forms import MistakeElsewhere, mistake_elsewhere
from rollsheet.games import all_games
from rollsheet.web.http import Response
from rollsheet.web.settings import rules_elsewhere
from rollsheet.web.visit import ONCE, Visit

CONFIRMED = "confirmed"
_MOST_LISTED = 30
_MOST_NAMED = 8


class Confirmation(NamedTuple):
    """The dialog that is shown before a change is saved. `blockers` are mistakes that stop it."""

    what: str
    verb: str
    affected: Sequence[Affected] = ()
    users: Sequence[Entry] = ()
    plans: Sequence[str] = ()
    blockers: Sequence[MistakeElsewhere] = ()
    trouble: str = ""
    fighting: Sequence[AffectedCreature] = ()
    followers: int = 0
    """How many other entries take up a new name."""
    refused_by_the_fight: str = ""
    """Why the running fight does not allow it, if a creature in the fight would be gone."""

    @property
    def is_refused(self) -> bool:
        """Whether something else must be done first."""
        return bool(self.blockers or self.refused_by_the_fight)

    @property
    def is_needed(self) -> bool:
        """Whether the change has any consequence to warn of."""
        return any(
            [self.affected, self.fighting, self.users, self.plans, self.blockers, self.trouble]
        )

    @property
    def changes_a_sheet(self) -> bool:
        """Whether any character would have a change to accept."""
        return any(each.changes for each in self.affected)

    @property
    def shown(self) -> Sequence[Affected]:
        """The characters whose changes are listed."""
        return self.affected[:_MOST_LISTED]


class Frame:
    """One visit to any of the Homebrew pages. The templates know it as `h`."""

    def __init__(self, visit: Visit) -> None:
        self.visit = visit
        self.game = visit.game([*visit.games, *all_games()])
        self.pack = OwnPack(visit.campaign.table, self.game)
        self.read_only = rules_elsewhere(visit)

    @cached_property
    def verdict(self) -> Verdict:
        """Whether the game's rules load as they are now, and their mistakes."""
        return Verdict.on(self.pack.table, self.game.id)

    @property
    def section(self) -> Section:
        """The table that the address names."""
        return find_section(self.game, self.visit.text("table"))

    @property
    def is_confirmed(self) -> bool:
        """Whether the form came from the dialog's own button."""
        return bool(self.visit.text(CONFIRMED))

    @property
    def mistakes(self) -> list[MistakeElsewhere]:
        """The first few mistakes in the pack as it is saved."""
        mistakes = self.verdict.mistakes[:_MOST_LISTED]
        return [mistake_elsewhere(self.pack, self.verdict, each) for each in mistakes]

    @property
    def posted(self) -> list[tuple[str, str]]:
        """The form as it was sent, to send again once the confirmation is answered."""
        return [(name, value) for name, value in self.visit.request.form if name != ONCE]

    def url(self, page: str = "", **query: object) -> str:
        """The address of one of these pages, for this game."""
        fields = urlencode({"game": self.game.id, **query}, errors="replace")
        return self.visit.url(f"/homebrew{page}?{fields}")

    def url_of(self, entry: Entry) -> str:
        """The address of an entry's form."""
        return self.url("/entry", table=entry.section.id, id=entry.id)

    def require_writable(self) -> None:
        """Refuses a change to rules that belong to a folder above this one."""
        if self.read_only:
            raise Refusal(self.read_only)

    def confirmation(self, draft: Draft, verb: str) -> Confirmation:
        """Whom a draft would change, and the new mistakes that stop it."""
        affected = [] if self.is_confirmed else draft.affected(self.visit.workshop.roster)
        new = draft.new_mistakes()
        blockers = [mistake_elsewhere(self.pack, draft.verdict, each) for each in new]
        fighting = draft.fighting(self.visit.campaign.folder)
        confirmation = Confirmation(
            draft.what, verb, affected, blockers=blockers, fighting=fighting
        )
        if fighting:
            try:
                draft.check_against_the_fight(self.visit.campaign.folder)
            except Refusal as refusal:
                return confirmation._replace(refused_by_the_fight=refusal.cause)
        return confirmation

    def must_ask(self, confirmation: Confirmation) -> bool:
        """Whether to show the dialog in place of saving."""
        return confirmation.is_refused or (confirmation.is_needed and not self.is_confirmed)

    def save(self, draft: Draft, said: str) -> None:
        """Writes a draft, and says so on the next page."""
        self.require_writable()
        self.visit.workshop.packs.save(draft)
        self.visit.say(said if draft.does_anything else "Nothing was changed.")
        roster, table = self.visit.workshop.roster, self.visit.campaign.table
        if draft.does_anything and (names := players_left_behind(draft.pack.game, roster, table)):
            who = listed(names) if len(names) <= _MOST_NAMED else f"{len(names):,} characters"
            self.visit.say(
                f"Changes to what the game already had, such as a price, reach {who} only after "
                "a rebuild, on the Build tab."
            )

    def page(
        self, template: str, confirmation: Confirmation | None = None, **context: object
    ) -> Response:
        """Draws one of the pages. It counts as a preview, so its form can be sent again."""
        page = self.visit.page(f"homebrew/{template}", h=self, confirmation=confirmation, **context)
        return replace(page, is_preview=True)
