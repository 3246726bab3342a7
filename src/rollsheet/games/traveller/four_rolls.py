"""A term in the parent game, whose separate rolls the single roll stands in for.

Only the exact odds use this: no character is made with it. The targets are in
`pack/four-rolls.toml`.
"""

from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple

from rollsheet.games.traveller.model import FourRolls, Throw

SURVIVAL_DM, OTHER_DM = 2, 1
"""What a characteristic at its named score or better adds."""
WIDE_MARGIN = 4


class Result(Enum):
    """How one roll went."""

    FAILED = "failed"
    MADE = "made"
    MADE_WIDELY = "made by 4 or more"


PICKS = {Result.FAILED: 0, Result.MADE: 1, Result.MADE_WIDELY: 2}
"""What a commission, a promotion or a special duty adds."""


class Needs(NamedTuple):
    """What the bare 2D6 must show for each roll of a term, or None where there is no such roll."""

    survival: int | None
    commission: int | None
    promotion: int | None
    special_duty: int | None
    re_enlist: int | None


class Results(NamedTuple):
    """How each roll of a term went. `serve` passes over any that would not have been rolled."""

    survival: Result
    commission: Result
    promotion: Result
    special_duty: Result
    re_enlist: Result


class Term(NamedTuple):
    """What a term gave, and how it left the traveller."""

    picks: int
    ranks_gained: int
    officer: bool
    serves_another: bool


def needs(career: FourRolls, characteristics: Mapping[str, int], number: int) -> Needs:
    """Each target less its DMs, in the term with this number."""

    def need(throw: Throw | None, dm_for_each: int) -> int | None:
        if throw is None:
            return None
        dm = throw.dm_per_term * number
        for trait, least in throw.dm.items():
            if characteristics[trait] >= least:
                dm += dm_for_each
        return throw.target - dm

    return Needs(
        survival=need(career.survival, SURVIVAL_DM),
        commission=need(career.commission, OTHER_DM),
        promotion=need(career.promotion, OTHER_DM),
        special_duty=need(career.special_duty, OTHER_DM),
        re_enlist=need(career.re_enlist, OTHER_DM),
    )


def result(roll: int, need: int | None) -> Result:
    """How a roll of the bare 2D6 went. One that the career does not have is never made."""
    if need is None or roll < need:
        return Result.FAILED
    return Result.MADE_WIDELY if roll - need >= WIDE_MARGIN else Result.MADE


def base_picks(career: FourRolls, number: int) -> int:
    """The picks that the term with this number gives, however it goes."""
    has_ranks = career.commission is not None
    return 1 if has_ranks and number > 1 else 2


def serve(base: int, officer: bool, rolled: Results) -> Term:
    """The term that these rolls bring to one who always asks to re-enlist."""
    picks = base + PICKS[rolled.special_duty]
    ranks_gained = 0

    # The career ends, but this term keeps its base picks and its special duty.
    if rolled.survival is Result.FAILED:
        return Term(picks, ranks_gained, officer, serves_another=False)

    if not officer and rolled.commission is not Result.FAILED:
        officer = True
        ranks_gained += 1
        picks += PICKS[rolled.commission]

    # The commission may be this term's.
    if officer and rolled.promotion is not Result.FAILED:
        ranks_gained += 1
        picks += PICKS[rolled.promotion]

    return Term(picks, ranks_gained, officer, serves_another=rolled.re_enlist is not Result.FAILED)
