"""Characters from text that somebody typed or pasted."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from rollsheet.core import limits
from rollsheet.core.errors import BadInput
from rollsheet.core.evaluate import Evaluation, evaluate
from rollsheet.core.game import AnyGame, AnyRules, Reading
from rollsheet.core.words import listed, plain
from rollsheet.games import all_games


class Imported(NamedTuple):
    """A character that was read, with what was assumed or not understood."""

    made: Evaluation
    remarks: Sequence[str]


def decoded(data: bytes) -> str:
    """The text of a file saved as UTF-8, UTF-16 or Windows-1252."""
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10).best()
    if best is None:
        raise BadInput("is not text in UTF-8, UTF-16 or Windows-1252")
    return str(best)


def require_notation(game: AnyGame) -> Callable[[AnyRules, str], Sequence[Reading]]:
    """What reads this game's notation, or `BadInput` naming the games that have one."""
    if game.read is None:
        games = listed(each.id for each in all_games() if each.read)
        raise BadInput(f"{game.id} has no notation to import; only {games} have one")
    return game.read


def read_pasted(rules: AnyRules, text: str) -> list[Imported]:
    """Every character in the text, in the game's customary notation. They are NPCs."""
    read = require_notation(rules.game)
    if len(text) > limits.FILE_BYTES:
        raise BadInput(f"is longer than the limit of {limits.FILE_BYTES:,} characters")
    blank = replace(rules.blank(), role="npc")
    try:
        readings = read(rules, plain(text))
    except BadInput as error:
        raise BadInput(f"{error.cause} (read as {rules.game.name})", error.place) from None
    return [
        Imported(evaluate(rules, replace(blank, answers=answers)), remarks)
        for answers, remarks in readings
    ]
