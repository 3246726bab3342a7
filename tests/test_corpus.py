"""Characters saved by released versions. Every later one must give each the same sheet.

A folder under corpus/ is named for its format version. Its files are never changed.
"""

from pathlib import Path

import pytest

from rollsheet.campaign.character_file import FORMAT_VERSION
from rollsheet.campaign.folder import open_character
from rollsheet.campaign.roster import is_rules_file
from rollsheet.core.evaluate import evaluate
from rollsheet.core.facets import differences
from rollsheet.games import SHIPPED

CORPUS = Path(__file__).parent / "corpus"
FILES = [path for path in sorted(CORPUS.glob("*/*.toml")) if not is_rules_file(path)]


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_saved_character_evaluates_afresh_to_its_accepted_sheet(path):
    opened = open_character(path)
    fresh = evaluate(opened.now.rules, opened.character).sheet
    assert [str(each) for each in differences(opened.accepted.read_sheet(), fresh)] == []
    assert opened.accepted.read_basis() == opened.character


@pytest.mark.parametrize("game", SHIPPED)
def test_the_present_format_has_a_draft_and_a_veteran_of_each_game(game):
    present = [open_character(p) for p in FILES if p.parent.name == f"format-{FORMAT_VERSION}"]
    own = [opened for opened in present if opened.character.game == game]
    assert any(not opened.sheet.finished for opened in own)
    assert any(opened.character.ledger for opened in own)
