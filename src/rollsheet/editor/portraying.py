"""Giving a character a portrait, and taking it away."""

from dataclasses import dataclass, replace

from rollsheet.campaign.opening import Opened
from rollsheet.editor.command import Command, Result


@dataclass(frozen=True)
class SetPortrait(Command):
    """Names a picture that `portraits.keep` has stored, or with no name removes the portrait."""

    name: str = ""

    def target(self, opened: Opened) -> object:
        return opened.character.portrait

    def run(self, opened: Opened) -> Result:
        return Result(replace(opened.character, portrait=self.name))
