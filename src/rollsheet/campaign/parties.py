"""A folder's party: its player characters, or a tagged group."""

from collections.abc import Sequence

from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.roster import Broken, Member, Roster
from rollsheet.core.errors import BadInput
from rollsheet.core.names import unknown
from rollsheet.referee.party import PartyTable, in_party, party_table


def party_members(campaign: Campaign, tag: str = "") -> tuple[list[Member], list[Broken]]:
    """The party, and the files that could not be read. No party at all is bad input."""
    rows = Roster(campaign).rows()
    everyone = [row for row in rows if isinstance(row, Member)]
    broken = [row for row in rows if isinstance(row, Broken)]
    if members := [member for member in everyone if in_party(member.character, tag)]:
        return members, broken
    if tag:
        cause = unknown(tag, {each for member in everyone for each in member.character.tags}, "tag")
    else:
        cause = (
            "has no player characters. Rolled ones are NPCs unless given --set role=pc, "
            "and --tag picks another group"
        )
    raise BadInput("\n".join([cause, *(str(row.error) for row in broken)]), str(campaign.folder))


def party_tables(campaign: Campaign, members: Sequence[Member]) -> list[PartyTable]:
    """A table for each game that the members are from."""
    tables = []
    for game_id in dict.fromkeys(member.character.game for member in members):
        own = [member for member in members if member.character.game == game_id]
        readable = (campaign.table.for_character(m.character) for m in own if not m.trouble)
        tables.append(party_table([member.sheet for member in own], next(readable, None)))
    return tables
