"""A plan's lineup: who would be in its fight if it started today, and who would not."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from rollsheet.campaign.creatures import CreatureKind
from rollsheet.campaign.encounter import Encounter
from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.party import LeftOut, Party
from rollsheet.campaign.plans import Group, Plan
from rollsheet.campaign.roster import Broken, Member, Roster, RosterRow, may_be_a_character
from rollsheet.campaign.standing import is_copied_into_fights, out_of_play
from rollsheet.campaign.table_files import TableFile
from rollsheet.core.errors import BadInput, Missing
from rollsheet.core.fight import FOES, PARTY
from rollsheet.editor.joining import Joiner, with_joiners
from rollsheet.editor.turns import Turns, find_member, turns_in

_GONE = "is no longer in the folder; restore it from the bin, or take it off the plan"


class GroupLine(NamedTuple):
    """One of a plan's groups, with its character. If there is any `trouble`, nobody comes.

    `namesakes` counts the earlier groups on the same side with the same character.
    """

    side: str
    group: Group
    namesakes: int = 0
    opened: Opened | None = None
    trouble: str = ""

    @property
    def name(self) -> str:
        """Its character's name today, or else as the plan has it."""
        return self.opened.sheet.title if self.opened else self.group.title

    @property
    def is_copied(self) -> bool:
        """Whether it joins as copies, so that there can be several."""
        return self.opened is None or is_copied_into_fights(self.opened.character)

    @property
    def coming(self) -> int:
        """How many of them would be in the fight."""
        if self.trouble:
            return 0
        return self.group.count if self.is_copied else 1


class Lineup(NamedTuple):
    """A plan with today's `party`, those who are `left_out` of that, and a line for each group.

    `unread` has the files that cannot be read, and may hold another member of the party.
    """

    plan: Plan
    party: Sequence[Opened]
    left_out: Sequence[LeftOut]
    lines: Sequence[GroupLine]
    unread: Sequence[Broken]

    @property
    def size(self) -> int:
        """How many would be in the fight."""
        return len(self.party) + sum(line.coming for line in self.lines)

    def absences(self) -> list[str]:
        """A sentence on each group that does not come, and on each file that cannot be read."""
        absent = [
            f"{each.name} did not come: {each.trouble}." for each in self.lines if each.trouble
        ]
        unread = [f"{row.path.name} cannot be read, so it did not join." for row in self.unread]
        return absent + unread

    def party_joining(self) -> list[Joiner]:
        """The party, behind the plan's cover."""
        return [Joiner(opened, cover=self.plan.party_cover) for opened in self.party]

    def others_joining(self) -> list[Joiner]:
        """The foes and allies who can come."""
        return [
            Joiner(line.opened, line.coming, line.side, line.group.cover, line.group.creature)
            for line in self.lines
            if line.opened and line.coming
        ]


def lineup_for(campaign: Campaign, roster: Roster, plan: Plan) -> Lineup:
    """Who would come if the plan were started now. It saves nothing."""
    whole_party = Party.of(roster)
    members = list(roster.as_last_read())
    in_person = {each.character.id for each in whole_party.members}
    lines = []
    for side in (FOES, PARTY):
        for place, group in enumerate(plan.groups(side)):
            namesakes = sum(map(group.is_of_one_kind, plan.groups(side)[:place]))
            line = _line(campaign, members, GroupLine(side, group, namesakes))
            if line.opened and not line.trouble and not line.is_copied:
                its_id = line.opened.character.id
                if its_id in in_person:
                    line = line._replace(trouble="is in this fight already, and comes only once")
                in_person.add(its_id)
            lines.append(line)

    # If the folder holds parties from several games, only those of the foes' game come.
    games = {line.opened.character.game for line in lines if line.opened and line.side == FOES}
    has_matching_party = any(each.character.game in games for each in whole_party.members)
    party, left_out = [], list(whole_party.left_out)
    for member in whole_party.members:
        if has_matching_party and member.character.game not in games:
            left_out.append(LeftOut(member, "is from another game than the foes"))
        elif why := _why_unable(member):
            left_out.append(LeftOut(member, why))
        else:
            party.append(campaign.open(member.path, showing=True))
    unread = [row for row in whole_party.broken if may_be_a_character(row.path)]
    return Lineup(plan, party, left_out, lines, unread)


def plan_as_turns(campaign: Campaign, roster: Roster, plan: Plan) -> Turns:
    """The fight that the plan would start now, before its first round. It saves nothing.

    The same plan and folder give the same fighters, with the same keys. Copies of one NPC or
    creature share `combatant.character`.
    """
    lineup, keys = (
        lineup_for(campaign, roster, plan),
        (f"planned-{number}" for number in count(1)),
    )
    joiners = [*lineup.party_joining(), *lineup.others_joining()]
    combatants = with_joiners(campaign, Encounter(), joiners, lambda: next(keys))
    encounter = Encounter(metres=plan.metres, surprised=plan.surprised).but(combatants=combatants)
    return turns_in(campaign, roster, TableFile(campaign.folder, None, encounter))


def _line(campaign: Campaign, members: Sequence[RosterRow], line: GroupLine) -> GroupLine:
    try:
        opened = _character_of(campaign, members, line.group)
    except BadInput as error:
        return line._replace(trouble=error.cause if isinstance(error, Missing) else str(error))
    return line._replace(opened=opened, trouble=_why_unable(opened))


def _character_of(campaign: Campaign, members: Sequence[RosterRow], group: Group) -> Opened:
    if group.creature:
        return CreatureKind(group.game, group.creature).opened(campaign)
    if group.character:
        member = find_member(campaign, members, group.character, group.file, group.name)
    else:
        member = next((m for m in members if campaign.name_of(m.path) == group.file), None)
    if member is None:
        raise Missing(_GONE)
    return campaign.open(member.path, showing=True)


def _why_unable(one: Opened | Member) -> str:
    """Why a character cannot fight, or an empty text if it can."""
    if gone := out_of_play(one.character, one.sheet):
        return f"is {gone}"
    if one.trouble:
        return f"cannot be played until this is mended: {one.trouble}"
    return "" if one.sheet.finished else "is still a draft"
