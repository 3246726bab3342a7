"""Who is in the party, and why anyone else is not. Every page and command asks here."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.roster import SEPARATE_FOLDER, Broken, Member, Roster, may_be_a_character
from rollsheet.campaign.seats import seating_for
from rollsheet.campaign.standing import may_be_in_party, why_left_out
from rollsheet.core.errors import BadInput
from rollsheet.core.names import unknown
from rollsheet.referee.party import PartyTable, party_table


class LeftOut(NamedTuple):
    """One who might be expected in the party, and why it is not there."""

    member: Member
    why: str


class Party(NamedTuple):
    """The player characters or a tagged group, and the files and folders that were left out.

    `copies` are further copies of one character. `other_folders` are not covered by the roster.
    """

    members: Sequence[Member]
    left_out: Sequence[LeftOut]
    broken: Sequence[Broken]
    copies: Sequence[Member]
    other_folders: Sequence[Path]

    @classmethod
    def of(cls, roster: Roster, tag: str = "") -> "Party":
        """The party on a roster. It may have no members."""
        files, seating = roster.files(), seating_for(roster.folder)
        candidates = (
            row for row in files if isinstance(row, Broken) or may_be_in_party(row.character, tag)
        )
        rows = roster.with_sheets(candidates)
        members, left_out, copies = [], [], []
        for row in rows:
            if isinstance(row, Broken):
                continue
            if row.copy_of:
                copies.append(row)
            elif why := why_left_out(row.character, row.sheet, seating, tag):
                left_out.append(LeftOut(row, why))
            else:
                members.append(row)
        broken = [row for row in rows if isinstance(row, Broken)]
        return cls(members, left_out, broken, copies, roster.subfolders())

    def passed_over(self) -> list[str]:
        """The files and folders that could not be counted, and why."""
        return [
            *(str(row.error) for row in self.broken),
            *(f"{each.path}: is another copy of {each.copy_of}" for each in self.copies),
            *(f"{folder}: {SEPARATE_FOLDER}" for folder in self.other_folders),
        ]

    def not_members(self) -> list[str]:
        """The lines of `passed_over`, and one for each character who is left out."""
        left_out = [f"{each.path}: {each.sheet.title} {why}" for each, why in self.left_out]
        return [*self.passed_over(), *left_out]

    def require_whole(self) -> None:
        """Refuses if a file that cannot be read may hold a member, so that nobody is missed."""
        for path, error in self.broken:
            if may_be_a_character(path):
                raise BadInput(f"nobody was changed, as a member's file may be unreadable: {error}")


def party_in(roster: Roster, tag: str = "") -> Party:
    """The party on a roster, or `BadInput` if it has no members."""
    if (party := Party.of(roster, tag)).members:
        return party
    if party.left_out:
        cause = "has nobody who is in the party now"
    elif tag:
        tags = {each for filed in roster.characters() for each in filed.character.tags}
        cause = unknown(tag, tags, "tag")
    else:
        cause = (
            "has no player characters. Rolled ones are NPCs unless given --set role=pc, "
            "and --tag picks another group"
        )
    raise BadInput("\n".join([cause, *party.not_members()]), str(roster.folder))


def party_tables(campaign: Campaign, members: Sequence[Member]) -> list[PartyTable]:
    """A comparison of the members, for each game that they are from."""
    tables = []
    for game_id in dict.fromkeys(member.character.game for member in members):
        own = [member for member in members if member.character.game == game_id]
        readable = (campaign.table.for_character(m.character) for m in own if not m.trouble)
        tables.append(party_table([member.sheet for member in own], next(readable, None)))
    return tables
