"""The Party page's grid for one game: a column for each member, and a row for each trait."""

from collections.abc import Sequence
from typing import NamedTuple

from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.party import party_tables
from rollsheet.campaign.roster import Member
from rollsheet.core.sheet import Stat
from rollsheet.referee.party import Strength


class Cell(NamedTuple):
    """One member's `stat`. If they have not learnt it, `stand_in` is what they would use."""

    stat: Stat | None
    stand_in: str
    is_best: bool


class Row(NamedTuple):
    """An attribute or a skill. `above` is the path of the traits that it comes under."""

    above: str
    name: str
    cells: Sequence[Cell]


class Grid(NamedTuple):
    """`row_groups` are the attributes and the skills, and `lacking` the skills that nobody has."""

    game: str
    game_title: str
    members: Sequence[Member]
    pooled: Sequence[Stat]
    row_groups: Sequence[Sequence[Row]]
    lacking: Sequence[str]
    marks_best: bool


def grids(campaign: Campaign, party: Sequence[Member], shown: Sequence[Member]) -> list[Grid]:
    """A grid for each game. It has columns for those who are `shown`, judged against them all."""
    paths, found = {member.path for member in shown}, []
    for game in dict.fromkeys(member.character.game for member in shown):
        own = [member for member in party if member.character.game == game]
        places = [place for place, member in enumerate(own) if member.path in paths]
        (whole,) = party_tables(campaign, own)
        table = whole.columns(places)
        marks_best = len(places) > 1 or len(shown) < len(party)
        attributes = [_row(each, marks_best) for each in table.attributes]
        skills = [_row(each, marks_best) for each in table.skills]
        grid = Grid(
            game=table.sheets[0].game,
            game_title=table.sheets[0].game_title,
            members=[own[place] for place in places],
            pooled=table.pooled,
            row_groups=[attributes, skills],
            lacking=[key.rpartition("/")[2] for key in table.lacking],
            marks_best=marks_best,
        )
        found.append(grid)
    return found


def _row(strength: Strength, marks_best: bool) -> Row:
    above, _, name = strength.key.rpartition("/")
    printed, cells = strength.cells, []
    for place, stat in enumerate(strength.stats):
        stand_in = "" if strength.values[place] is None else printed[place]
        cells.append(Cell(stat, stand_in, is_best=marks_best and place in strength.best))
    return Row(above.replace("/", " › "), name, cells)
