"""The command that takes another copy of a character into this one."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from rollsheet.campaign import portraits
from rollsheet.campaign.opening import WAITING, Opened
from rollsheet.campaign.parts import LABEL, TAG, Part, with_parts
from rollsheet.campaign.table_rules import TableRules
from rollsheet.core.character import Character
from rollsheet.core.errors import Refusal
from rollsheet.core.evaluate import evaluate
from rollsheet.editor.command import Command, Result
from rollsheet.editor.merging.answers import AnswerMerger
from rollsheet.editor.merging.ledger import LedgerMerger
from rollsheet.editor.merging.offers import Comparison, Incoming, Side
from rollsheet.editor.merging.play import merge_play

PORTRAIT = "portrait"
_PICTURE = Part(LABEL, PORTRAIT)


class Merged(NamedTuple):
    """The merged character, and every change of theirs that was taken or left.

    The `undecided` parts stay open for a later merge. `picture` is their portrait, if it was taken.
    """

    character: Character
    incoming: Sequence[Incoming]
    undecided: Collection[Part]
    picture: bytes


@dataclass(frozen=True)
class Merge(Command):
    """Takes in what the `other` copy changed. `choices` has the side to keep, by an offer's key.

    The character remembers how each clash was settled, and does not ask again. But if the user is
    not `asked`, as when a backup is restored, whatever is left out stays open for a later merge.
    """

    other: Opened
    choices: Mapping[str, Side] = field(default_factory=dict)
    asked: bool = True
    _latest: list[tuple[Opened, Merged]] = field(
        default_factory=list, init=False, repr=False, compare=False
    )
    """The last outcome and its character, so that a preview and `run` share the work."""

    keeps_a_copy = True
    can_be_undone = False

    def target(self, opened: Opened) -> object:
        return opened.version

    def outcome(self, opened: Opened) -> Merged:
        """What the merge would give. Nothing is saved."""
        if self.other.character.game != opened.character.game:
            games = f"{self.other.sheet.game_title}, not {opened.sheet.game_title}"
            raise Refusal(f"is a character for {games}", str(self.other.path))
        for earlier, outcome in self._latest:
            if earlier is opened:
                return outcome
        outcome = _merged(Comparison(opened, self.other, self.choices, self.asked))
        self._latest[:] = [(opened, outcome)]
        return outcome

    def run(self, opened: Opened) -> Result:
        outcome, title = self.outcome(opened), opened.sheet.title
        after = self.applied(opened, outcome)
        if after.character != opened.character:
            return Result(after, f"Merged. {title}'s old copy is in the bin.")
        if outcome.incoming:
            return Result(after, f"Merged. Nothing was taken, so {title} is as before.")
        return Result(after, f"{title} has nothing to take from that copy.")

    def applied(self, opened: Opened, outcome: Merged) -> Opened:
        """The character with an outcome applied, unsaved; or `opened` if nothing changes."""
        ours, character = opened.character, outcome.character
        lineage = opened.lineage.merged(self.other.lineage, character, outcome.undecided)
        if character == ours:
            is_as_it_was = lineage is opened.lineage or opened.fresh is None
            return opened if is_as_it_was else replace(opened, lineage=lineage)
        if (character.options, character.packs) == (ours.options, ours.packs):
            after = opened.edited(character)
        elif opened.changes:
            raise Refusal(WAITING, str(opened.path))
        else:
            rules = TableRules(opened.path.parent).for_character(character)
            after = opened.accepting(evaluate(rules, character))
        return replace(after, lineage=lineage, picture=outcome.picture or opened.picture)


def _merged(copies: Comparison) -> Merged:
    answers, ledger = AnswerMerger(copies), LedgerMerger(copies)
    answers.merge()
    picture = _merge_portrait(copies)
    for part in copies.differing(LABEL, TAG):
        if part != _PICTURE:
            copies.offer_one(part, claim=part.kind == LABEL)
    ledger.merge()
    merge_play(copies, ledger.settled)
    character = copies.ours.character
    if copies.result != copies.own:
        character = replace(with_parts(character, copies.result), displaced=answers.displaced())
        character = _in_their_order(character, copies.ours.character, copies.theirs.character)
    return Merged(character, copies.incoming, copies.undecided, picture)


def _merge_portrait(copies: Comparison) -> bytes:
    """Offers their portrait, if it differs. It returns the picture if that is taken."""
    if _PICTURE not in copies.differing(LABEL):
        return b""
    offer = copies.usual_offer(_PICTURE)
    picture = portraits.portrait_of(copies.theirs, or_in=copies.ours.path.parent)
    if _PICTURE in copies.other and not picture:
        note = "Their picture did not come with this copy. Ask for the file rather than a link."
        offer = offer._replace(kept="ours", is_clash=False, sides=(), note=note)
        copies.undecided.add(_PICTURE)
    return picture if copies.offer([_PICTURE], offer) == "theirs" else b""


def _in_their_order(merged: Character, ours: Character, theirs: Character) -> Character:
    """Puts tags and entries in their copy's order, if their copy has all of them.

    That way both copies end up the same.
    """
    if set(merged.tags) == set(theirs.tags) and set(merged.tags) != set(ours.tags):
        merged = replace(merged, tags=theirs.tags)
    our_ids = {entry.id for entry in ours.ledger}
    their_ids = dict.fromkeys(entry.id for entry in theirs.ledger)
    entries = {entry.id: entry for entry in merged.ledger}
    has_gained_entries = bool(entries.keys() - our_ids)
    if has_gained_entries and entries.keys() <= their_ids.keys():
        return merged.with_ledger(entries[each] for each in their_ids if each in entries)
    return merged
