"""How people fight in a forecast. All of this is ours."""

from rollsheet.core.forecasting import Tactic, Tactics

_DEFENCE = "dodge or parry once a round if on average that beats the difficulty"

TACTICS = Tactics(
    offered={
        "steady": Tactic(
            "Steady", f"fire single shots at enemies picked at random, and {_DEFENCE}"
        ),
        "focused": Tactic(
            "Focused",
            f"all fire single shots at one enemy until that one drops, and {_DEFENCE}",
            gang_up=True,
        ),
        "all-out": Tactic(
            "All out",
            f"fire on full automatic, if they can, at enemies picked at random, and {_DEFENCE}",
            bursts=True,
        ),
    },
    pace=20,
)
