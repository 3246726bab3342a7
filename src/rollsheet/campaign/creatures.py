"""A pack's creatures as characters with no file, so that they can join a fight."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.opening import Opened
from rollsheet.core.character import digest
from rollsheet.core.errors import Missing
from rollsheet.core.evaluate import evaluate
from rollsheet.core.game import AnyRules
from rollsheet.core.names import match, names_of
from rollsheet.referee.orders import Order


class CreatureKind(NamedTuple):
    """A kind of creature, by the id of its game and its own id in the table's packs."""

    game: str
    creature: str

    def opened(self, campaign: Campaign) -> Opened:
        """One such creature, under the table's current rules. It is never saved."""
        rules = campaign.table.for_new(self.game)
        if not (known := creatures_in(rules)):
            raise Missing(f"{rules.game.name} has no creatures at this table")
        return _made(rules, match(self.creature, known, "creature"), campaign.folder)


def creatures_in(rules: AnyRules) -> dict[str, str]:
    """The name of each creature that these rules offer, by its id."""
    return dict(names_of(rules.pack.creatures)) if rules.game.vocabulary else {}


@lru_cache(maxsize=256)
def _made(rules: AnyRules, key: str, folder: Path) -> Opened:
    its_id = digest(["creature", rules.game.id, key])
    made = evaluate(rules, replace(Order(rules, {"creature": key}).start, id=its_id))
    return Opened(folder / key, b"", made.character, made.sheet, made)
