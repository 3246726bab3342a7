"""Unique NPCs, who fight in person and so keep their wounds and gear."""

from dataclasses import dataclass, replace

from rollsheet.campaign.all_or_none import Replacement, replace_all
from rollsheet.campaign.disk import FreeNames
from rollsheet.campaign.encounter import Departed
from rollsheet.campaign.folder import Campaign, save_all
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.standing import UNIQUE, has_tag
from rollsheet.core.character import NAME, Character, new_id
from rollsheet.core.errors import Refusal
from rollsheet.core.evaluate import evaluate
from rollsheet.core.names import fold
from rollsheet.editor.command import Command, Result
from rollsheet.editor.fighter_names import copy_number
from rollsheet.editor.turns import Participant, Turns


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


def make_copy_unique(campaign: Campaign, now: Turns, who: Participant) -> str:
    """Saves a copy as a unique NPC, who takes its place in the fight. It says what was done.

    If it is the only copy that the NPC has had, the NPC's own file becomes unique. Otherwise, or if
    it was renamed or is a pack's creature, it gets a new file.
    """
    copy, original = who.combatant, who.original
    if not copy.is_copy or original is None:
        raise Refusal(who.trouble or "fights in person already", who.name)
    character = as_unique(who.require_opened().character)
    in_person = copy.but(
        number=0,
        play=None,
        costs=[],
        called="",
        game="",
        creature="",
        hidden=who.hidden,
        side=copy.fights_for,
        answer=copy.standing_answer,
    )
    is_only_copy = copy.number == 1 and len(now.encounter.copies_of(copy.character)) == 1
    if is_only_copy and not copy.called and not copy.creature:
        encounter = now.file.change_to(now.encounter.with_combatant(in_person))
        save_all([original.edited(character)], also=[encounter])
        return f"{original.sheet.title} is unique now, and will keep these wounds and this gear."

    # A letter means something only in this fight, so the new name has none.
    name = copy.called or original.sheet.title + copy_number(copy, now.encounter)
    character = replace(character.with_answer(NAME, name), id=new_id())
    made = evaluate(original.now.rules, character)
    path = FreeNames(original.path.parent).take(name)
    data = Opened(path, b"", character, made.sheet, made).written().data
    in_person = in_person.but(character=character.id, file=campaign.name_of(path), name=name)
    departed = Departed(original=copy.character, number=copy.number, hidden=who.hidden)
    after = now.encounter.with_combatant(in_person).with_departed(departed)
    replace_all([Replacement(path, None, data), now.file.change_to(after)])
    return f"{name} is on the roster now, as a unique NPC with these wounds and this gear."


def as_unique(character: Character, is_unique: bool = True) -> Character:
    """The character with the tag that makes it unique; or, if not `is_unique`, without that tag."""
    if has_tag(character, UNIQUE) == is_unique:
        return character
    others = tuple(tag for tag in character.tags if fold(tag) != UNIQUE)
    return replace(character, tags=(*others, UNIQUE) if is_unique else others)
