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

_NEVER_KEPT = ("budget", "problem", "approval", "waived", "entry", "title", "track", "condition")
"""The kinds of piece that always follow today's rules. Keeping them could hide an overspend."""


class WouldBecomeDraft(Refusal):
    """Accepting would turn a finished character into a draft, and the user has not agreed."""


@dataclass(frozen=True)
class Accept(Command):
    """Takes the values that today's rules give.

    If that would turn a finished character into a draft, `unfinish` must be set.
    """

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
        notice = "The change is accepted." if opened.changes else ""
        return Result(opened.accepting(made), notice)


@dataclass(frozen=True)
class Rebuild(Accept):
    """Evaluates the same answers under the campaign's present house rules and packs."""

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
    """Moves to today's rules, and adds ledger entries that keep the sheet's values as they are.

    Attributes and skills get ordinary adjustments where the game allows, so that prices and derived
    values follow them. Whatever still differs gets a `keep` entry, which fixes it on the sheet.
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
        pending = now.pending.key if now.pending else ""
        template = Entry(ADJUST, datetime.date.today(), reason=KEPT, pending=pending)
        wanted = _under_todays_names(opened.sheet, now)
        if now.rules.game.adjust:
            for stat in (*wanted.attributes, *wanted.skills):
                now = _adjusted_to(stat, now, template)
        kept = []
        for each in to_hold(wanted, now.sheet):
            had_no_value = isinstance(each.old, Stat) and each.old.value is None
            if kind_of(each.id) not in _NEVER_KEPT and not had_no_value:
                kept.append(template._replace(kind=KEEP, trait=each.id, value=kept_value(each)))
        return Result(opened.accepting(_with_entries(now, *kept)), "The old values are kept.")


def can_keep(opened: Opened) -> bool:
    """Whether there are finished values to keep through a change."""
    return opened.sheet.finished or bool(opened.character.ledger)


def _under_todays_names(accepted: Sheet, now: Evaluation) -> Sheet:
    """The accepted sheet, with each trait renamed or moved to where today's rules have it."""
    paths = dict(now.traits()) | {stat.id: stat.key for stat in now.sheet.skills}
    held = {stat.id for stat in accepted.skills}
    unheld = {key: path for key, path in paths.items() if key not in held}

    def renamed(stat: Stat) -> Stat:
        trait = stat.id if stat.id in paths else moved(stat.key, unheld) or stat.id
        key = paths.get(trait, stat.key)
        # A trait that the pack has lost may be known only by its id, and then keeps its name.
        if fold(key) == fold(stat.key) or not (now.sheet.finished or trait != stat.id):
            return stat
        return stat._replace(trait=trait if stat.trait else "", key=key, label="")

    attributes = [renamed(stat) for stat in accepted.attributes]
    skills = [renamed(stat) for stat in accepted.skills]
    return replace(accepted, attributes=attributes, skills=skills)


def _adjusted_to(wanted: Stat, now: Evaluation, entry: Entry) -> Evaluation:
    """Adds an adjustment like `entry` that gives a trait its `wanted` rating, if one can."""

    def find(sheet: Sheet, trait: str) -> Stat | None:
        stats = (*sheet.attributes, *sheet.skills)
        return next((stat for stat in stats if stat.id == trait or stat.key == wanted.key), None)

    held = find(now.sheet, wanted.id)
    if not wanted.trait or (held and held.rating == wanted.rating):
        return now
    if held:
        trait = held.trait
    elif wanted.trait in now.traits():
        trait = wanted.trait
    else:
        # A trait that the pack has lost becomes the character's own, under its old name.
        trait = wanted.key
    amount = wanted.rating - (held.rating if held else 0)
    # A new trait may start at its attribute's rating and not at 0. The second try allows for that.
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
