"""How much the tests try. `scripts/check --thorough` tries more examples, games and journeys."""

import os

import pytest

IS_THOROUGH = os.environ.get("ROLLSHEET_THOROUGH") == "1"

only_if_thorough = pytest.mark.skipif(not IS_THOROUGH, reason="slow; run check --thorough")
"""For a test that takes many seconds, nearly always because it is a long journey in a browser."""


def usually(usual, *, thorough):
    """The count or the cases for this run."""
    return thorough if IS_THOROUGH else usual
