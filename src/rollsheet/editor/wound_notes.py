"""Adding a line to the roll log when a character's wounds are changed by hand."""

from rollsheet.core.words import capitalised
from rollsheet.editor.accounts import wounds_in_words
from rollsheet.editor.editor import Change, Undo
from rollsheet.editor.playing import EndRound, Heal, Hurt, Rest
from rollsheet.editor.roll_log import Roll, RollLog
from rollsheet.editor.turns import Participant

_CAUSES = {Heal: "healing", Hurt: "a wound", Rest: "rest", EndRound: "a round's end", Undo: "Undo"}


def note_wounds(log: RollLog, change: Change, by: str = "") -> None:
    """Logs a saved change, if it altered the wounds. `by` says who made it."""
    before, after = change.before, change.after
    if before.character.play.wounds == after.character.play.wounds:
        return
    causes = (said for kind, said in _CAUSES.items() if isinstance(change.commands[-1], kind))
    what = ", ".join(filter(None, [next(causes, "a change"), by]))
    who = Participant.bystander(after)
    words = " ".join(change.notices) or capitalised(wounds_in_words(before.play(), who.play))
    log.add(Roll.note(who, what, words or "Nothing shows."))
