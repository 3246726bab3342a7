"""Unique NPCs, who fight in person and so keep their wounds and gear."""

from dataclasses import dataclass, replace

from rollsheet.campaign.opening import Opened
from rollsheet.campaign.standing import UNIQUE, has_tag
from rollsheet.core.character import Character
from rollsheet.core.errors import Refusal
from rollsheet.core.names import fold
from rollsheet.editor.command import Command, Result


@dataclass(frozen=True)
class SetUnique(Command):
    """Makes an NPC unique, or lets it be copied into fights again."""

    is_unique: bool = True

    def run(self, opened: Opened) -> Result:
        name = opened.sheet.title
        if opened.character.role != "npc":
            raise Refusal("is no NPC, and always fights in person", name)
        if self.is_unique:
            notice = f"{name} is unique, and keeps their wounds and gear from fight to fight."
        else:
            notice = f"{name} is copied into each fight, and stays as they are."
        return Result(as_unique(opened.character, self.is_unique), notice)


def as_unique(character: Character, is_unique: bool = True) -> Character:
    """The character with the tag that makes it unique, or without."""
    if has_tag(character, UNIQUE) == is_unique:
        return character
    others = tuple(tag for tag in character.tags if fold(tag) != UNIQUE)
    return replace(character, tags=(*others, UNIQUE) if is_unique else others)
