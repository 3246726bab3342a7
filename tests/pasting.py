"""Reads pasted text as characters of one game."""

from rollsheet.core.errors import BadInput
from rollsheet.formats.pasted import read_characters


def read_pasted(rules, content):
    """Every character in the content, which must be for these rules."""

    def only(game):
        if game != rules.game.id:
            raise BadInput(f"this is for {game}, not {rules.game.id}")
        return rules

    return read_characters(content, only, rules.game.id)
