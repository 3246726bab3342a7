"""How people fight in a forecast. All of this is ours."""

from rollsheet.core.forecasting import Tactic, Tactics

_DEFENCE = "give up a turn to block one blow a round, if they have an even chance and another turn"

TACTICS = Tactics(
    offered={
        "steady": Tactic(
            "Steady",
            f"aim before each shot, at enemies picked at random, and {_DEFENCE}",
            aim=True,
        ),
        "focused": Tactic(
            "Focused",
            f"aim before each shot, all at one enemy until that one drops, and {_DEFENCE}",
            gang_up=True,
            aim=True,
        ),
        "all-out": Tactic(
            "All out",
            "fire all the quick shots that they can at enemies picked at random, and never block",
            bursts=True,
            defend=False,
        ),
    },
    pace=15,
)
