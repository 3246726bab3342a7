"""The commands that take in a change of rules. Each first puts a copy in the bin."""

import datetime
from dataclasses import dataclass, replace

from rollsheet.campaign.opening import Opened
from rollsheet.campaign.table_rules import TableRules
from rollsheet.core.character import Entry
from rollsheet.core.entries import ADJUST, KEEP
from rollsheet.core.errors import Refusal
from rollsheet.core.evaluate import Evaluation, evaluate
from rollsheet.core.figures import figures, kind_of
from rollsheet.core.holding import KEPT, kept_value, to_hold
from rollsheet.core.names import fold, moved
from rollsheet.core.sheet import Sheet, Stat
from rollsheet.editor.command import Command, Result

_STAY_TRUE = ("budget", "problem", "approval", "waived", "entry", "title", "track", "condition")
"""The kinds of piece that are never kept: an overspend is an overspend."""


class WouldBecomeDraft(Refusal):
    """A change that would make a draft of a finished character, which nobody has asked for."""


@dataclass(frozen=True)
class Accept(Command):
    """Takes today's figures. Only `unfinish` lets that make a draft of a finished character."""

    unfinish: bool = False

    keeps_a_copy = True
    can_be_undone = False

    def target(self, opened: Opened) -> object:
        return figures(self.outcome(opened).sheet), bool(opened.changes)

    def outcome(self, opened: Opened) -> Evaluation:
        """What the character would be."""
        return opened.require_editable()

    def run(self, opened: Opened) -> Result:
        made = self.outcome(opened)
        if opened.is_unfinished_by(made) and not self.unfinish:
            question = made.pending.prompt if made.pending else "what is left"
            raise WouldBecomeDraft(f"this would make it a draft again, waiting at: {question}")
        return Result(opened.accepting(made), "The change is accepted." * bool(opened.changes))


@dataclass(frozen=True)
class Rebuild(Accept):
    """Puts the same answers under the table's present options and packs."""

    def target(self, opened: Opened) -> object:
        made = self.outcome(opened)
        return figures(made.sheet), made.character == opened.character

    def outcome(self, opened: Opened) -> Evaluation:
        table = TableRules(opened.path.parent)
        rebuilt = table.rebuilt(opened.character)
        return evaluate(table.for_character(rebuilt), rebuilt)

    def run(self, opened: Opened) -> Result:
        notice = "Rebuilt under the table's rules. A copy of the character as it was is in the bin."
        return super().run(opened)._replace(notice=notice)


@dataclass(frozen=True)
class Keep(Command):
    """Takes today's rules, with ledger entries that hold the sheet as it is.

    Attributes and skills are adjusted by the game's own rules where it can, so that prices and
    derived values follow them. Whatever still differs is then held on the sheet.
    """

    keeps_a_copy = True
    can_be_undone = False

    def target(self, opened: Opened) -> object:
        return Accept().target(opened)

    def run(self, opened: Opened) -> Result:
        now = opened.require_editable()
        if not opened.changes:
            return Result(opened)
        if not can_keep(opened):
            raise Refusal("a draft has no values to keep; accept the change, then finish it")
        common = Entry(ADJUST, datetime.date.today(), reason=KEPT)
        common = common._replace(pending=now.pending.key if now.pending else "")
        wanted = _followed(opened.sheet, now)
        for stat in (*wanted.attributes, *wanted.skills) if now.rules.game.adjust else ():
            now = _adjusted_to(stat, now, common)
        held = [
            common._replace(kind=KEEP, trait=each.id, value=kept_value(each))
            for each in to_hold(wanted, now.sheet)
            if kind_of(each.id) not in _STAY_TRUE
            and not (isinstance(each.old, Stat) and each.old.value is None)
        ]
        return Result(opened.accepting(_with_entries(now, *held)), "The old values are kept.")


def can_keep(opened: Opened) -> bool:
    """Whether there are finished values to keep through a change."""
    return opened.sheet.finished or bool(opened.character.ledger)


def _followed(accepted: Sheet, now: Evaluation) -> Sheet:
    """The accepted sheet with each trait where today's rules have it, renamed or moved."""
    paths = dict(now.traits()) | {stat.id: stat.key for stat in now.sheet.skills}
    held = {stat.id for stat in accepted.skills}
    unheld = {key: path for key, path in paths.items() if key not in held}

    def followed(stat: Stat) -> Stat:
        trait = stat.id if stat.id in paths else moved(stat.key, unheld) or stat.id
        key = paths.get(trait, stat.key)
        # A trait that the pack has lost may be known only by its id, and then keeps its name.
        if fold(key) == fold(stat.key) or not (now.sheet.finished or trait != stat.id):
            return stat
        return stat._replace(trait=stat.trait and trait, key=key, label="")

    attributes, skills = (
        list(map(followed, each)) for each in (accepted.attributes, accepted.skills)
    )
    return replace(accepted, attributes=attributes, skills=skills)


def _adjusted_to(wanted: Stat, now: Evaluation, entry: Entry) -> Evaluation:
    """The character with one adjustment that gives a trait its old rating, if any does."""

    def find(sheet: Sheet, trait: str) -> Stat | None:
        stats = (*sheet.attributes, *sheet.skills)
        return next((stat for stat in stats if stat.id == trait or stat.key == wanted.key), None)

    held = find(now.sheet, wanted.id)
    if not wanted.trait or (held and held.rating == wanted.rating):
        return now
    # A trait that the pack has lost can become the character's own, under its old name.
    trait = held.trait if held else wanted.trait if wanted.trait in now.traits() else wanted.key
    amount = wanted.rating - (held.rating if held else 0)
    # A new trait may start from its attribute, which only a first try shows.
    for _ in range(2):
        tried = _with_entries(now, entry._replace(trait=trait, amount=amount))
        got = find(tried.sheet, trait)
        if got and got.rating == wanted.rating:
            return tried
        amount += wanted.rating - (got.rating if got else 0)
    return now


def _with_entries(now: Evaluation, *entries: Entry) -> Evaluation:
    character = replace(now.character, ledger=(*now.character.ledger, *entries), unlocked=False)
    return evaluate(now.rules, character.with_entry_ids())
