"""How many examples, seeds and steps the tests try. `scripts/check --thorough` tries more."""

import os

IS_THOROUGH = os.environ.get("ROLLSHEET_THOROUGH") == "1"


def usually(usual, *, thorough):
    """The count or the cases for this run."""
    return thorough if IS_THOROUGH else usual
