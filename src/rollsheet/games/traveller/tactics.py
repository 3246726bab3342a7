"""How travellers fight in a forecast. All of this is ours."""

from rollsheet.core.forecasting import Tactic, Tactics

_DEFENCE = "dodge or parry the first attack on them in each round"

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
            "fire their best bursts at enemies picked at random, and never dodge or parry",
            bursts=True,
            defend=False,
        ),
    },
    pace=18,
)
