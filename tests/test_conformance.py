"""The conformance suite and a golden transcript, for every game that ships."""

import os
from pathlib import Path

import pytest

from rollsheet import load_rules
from rollsheet.conformance import Conformance, transcript
from rollsheet.games import SHIPPED

GOLDEN = Path(__file__).parent / "golden"

for game_id in SHIPPED:
    name = f"Test_{game_id.replace('-', '_')}"
    globals()[name] = type(name, (Conformance,), {"game": game_id})


@pytest.mark.parametrize("game", SHIPPED, ids=lambda game: game.replace("-", "_"))
def test_golden_transcript(game):
    path, now = GOLDEN / f"{game}.txt", transcript(load_rules(game), seed=1)
    if os.environ.get("UPDATE_GOLDEN"):
        path.write_text(now, encoding="utf-8", newline="\n")
    assert now == path.read_text(encoding="utf-8")
