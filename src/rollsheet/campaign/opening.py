"""An open character: which sheet to show, when the rules may have changed since it was saved."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from rollsheet.campaign.accepted import Accepted, inputs_digest, rules_digest, story_digest
from rollsheet.campaign.character_file import Stored, character_bytes, holds_id, read_character
from rollsheet.campaign.disk import fingerprint
from rollsheet.campaign.file_model import table_of
from rollsheet.campaign.format_1 import OldAccepted
from rollsheet.campaign.lineage import Lineage
from rollsheet.campaign.table_rules import TableRules
from rollsheet.core.character import Character, digest
from rollsheet.core.errors import BadInput, Refusal, located
from rollsheet.core.evaluate import Evaluation, evaluate
from rollsheet.core.figures import Difference, differences, figures
from rollsheet.core.game import AnyRules
from rollsheet.core.holding import holding, to_hold, with_edit
from rollsheet.core.ledger import BUY
from rollsheet.core.play import Play
from rollsheet.core.sheet import Sheet

WAITING = "the rules have changed under this character; accept the change first"


@dataclass(frozen=True)
class Opened:
    """A character as it was opened. `data` is its file's bytes, and `sheet` is the one to show.

    `fresh` is what today's rules give. If the rules have changed, `changes` lists the differences,
    and `sheet` keeps the accepted figures until the user accepts them. `edited_too` says that the
    file was also edited by hand.

    `trouble` is why the rules cannot be loaded, such as a missing pack. There is then no `fresh`,
    and the character is read-only.
    """

    path: Path
    data: bytes
    character: Character
    sheet: Sheet
    fresh: Evaluation | None
    accepted: Accepted | None = None
    changes: Sequence[Difference] = ()
    edited_too: bool = False
    trouble: BadInput | None = None
    whole: "Opened | None" = field(default=None, repr=False)
    """In a player's view, which has secrets left out, the same character with its secrets."""
    is_for_a_player: bool = False
    lineage: Lineage = field(default_factory=Lineage, repr=False, compare=False)
    """The file's lineage. Edits are added to it when they are written."""
    picture: bytes = field(default=b"", repr=False)
    """A portrait that was embedded in a sent file. A save stores it in `portraits/`."""

    @cached_property
    def version(self) -> str:
        """A fingerprint of the file and its waiting changes. A player's ignores secrets."""
        if self.is_for_a_player:
            # Saving and opening can reorder the answers, so the keys are sorted.
            held = json.dumps(table_of(self.character), sort_keys=True, default=str)
        else:
            held = fingerprint(self.data)
        return digest([held, list(map(str, self.changes))])

    @property
    def advised(self) -> bool:
        """Whether its questions carry their odds."""
        return self.fresh is None or self.fresh.advised

    @property
    def handle(self) -> str:
        """What addresses use to find it: its id, or its file's name if the file has no id yet."""
        return self.character.id if holds_id(self.data, self.character) else self.path.name

    @property
    def now(self) -> Evaluation:
        """The evaluation that edits start from, or `Refusal` if the character is read-only."""
        fresh = self.require_editable()
        # A waiting change of rules may reopen a question. It is no draft until that is accepted.
        if self.is_unfinished_by(fresh):
            return replace(fresh, sheet=replace(fresh.sheet, finished=True))
        return fresh

    def is_unfinished_by(self, made: Evaluation) -> bool:
        """Whether accepting this evaluation would turn a finished character into a draft."""
        return self.sheet.finished and not made.sheet.finished

    def play(self) -> Play[Any]:
        """The rules of play for this character, using the values that its sheet shows."""
        return self.require_editable().play(self.sheet)

    def departures(self, table: TableRules) -> list[str]:
        """How its rules differ from the table's house rules and packs, in words."""
        rules = self.fresh.rules if self.fresh else None
        return table.departures(self.character, rules, finished=self.sheet.finished)

    def require_editable(self) -> Evaluation:
        """Gives `fresh`, or raises `Refusal` if the character is read-only."""
        if self.fresh is None:
            raise Refusal(f"is read-only until this is mended: {self.trouble}", str(self.path))
        return self.fresh

    def edited(self, character: Character, *, advise: bool = False) -> "Opened":
        """This character after an edit, not yet saved. An edit never accepts a change of rules.

        While a change of rules waits, text, awards and adjustments are allowed. Choices and
        purchases are refused, as is an edit to a value that the waiting change also alters.
        """
        before = self.require_editable()
        if replace(character, play=before.character.play) == before.character:
            made = before.in_state(character.play)
        else:
            made = before.of(character, advise=advise)
        if not self.changes:
            return self.accepting(made)
        if _changes_choices_or_purchases(before, character):
            raise Refusal(WAITING, str(self.path))
        try:
            sheet = made.play(with_edit(self.sheet, before.sheet, made.sheet)).marked()
        except Refusal as both:
            raise Refusal(
                f"{WAITING}, because it alters {both.cause} too", str(self.path)
            ) from None
        changes = differences(sheet, made.sheet)
        return replace(self, character=character, sheet=sheet, fresh=made, changes=changes)

    def accepting(self, made: Evaluation) -> "Opened":
        """This character with another evaluation's figures, not yet saved.

        The story keeps its stored wording, unless the answers behind it have changed.
        """
        sheet = made.sheet
        if self.fresh and not self.changes and made.rules.pack is self.fresh.rules.pack:
            is_same_story = sheet.story is self.fresh.sheet.story
            if is_same_story or story_digest(made) == story_digest(self.fresh):
                sheet = replace(sheet, story=self.sheet.story)
        return replace(
            self,
            character=made.character,
            sheet=sheet,
            fresh=made,
            changes=(),
            edited_too=False,
            trouble=None,
            whole=None,
        )

    def record(self) -> Accepted:
        """The `[accepted]` table that a save stores. A waiting change of rules goes on waiting."""
        record = Accepted.of(self.require_editable(), self.sheet)
        if not self.changes or not self.accepted:
            return record
        # An empty fingerprint matches nothing, so the change is found again on the next opening.
        rules = "" if self.accepted.rules == record.rules else self.accepted.rules
        inputs = "" if self.edited_too else record.inputs
        return record.model_copy(update={"inputs": inputs, "rules": rules})

    def written(self, carrying: bytes = b"") -> "Opened":
        """This character with the `data` to save. `carrying` is a portrait to embed in it."""
        record, fresh = self.record(), self.require_editable()
        lineage, place = self.lineage.after(self.character), str(self.path)
        data = character_bytes(fresh, self.sheet, record, lineage, place, self.data, carrying)
        return replace(self, data=data, accepted=record, lineage=lineage)


def open_bytes(
    table: TableRules,
    path: Path,
    data: bytes,
    *,
    advise: bool = False,
    stored: Stored | None = None,
) -> Opened:
    """Opens a file's bytes under today's rules. Pass `stored` if they are already parsed."""
    character, accepted, lineage, picture = stored or read_character(data, path)
    with located(path):
        try:
            rules = table.for_character(character)
        except BadInput as trouble:
            if accepted is None:
                raise
            sheet = accepted.read_sheet(character)
            return Opened(
                path,
                data,
                character,
                sheet,
                None,
                trouble=trouble,
                lineage=lineage,
                picture=picture,
            )

        def opened_under(rules: AnyRules) -> Opened:
            fresh = evaluate(rules, character, advise=advise)
            opened = Opened(
                path, data, character, fresh.sheet, fresh, lineage=lineage, picture=picture
            )
            if isinstance(accepted, OldAccepted):
                return _compared(table, opened, fresh, _migrated(table, accepted, fresh))
            return _compared(table, opened, fresh, accepted) if accepted else opened

        opened = opened_under(rules)
        if opened.changes and (own := table.own_rules(character)).pack is not rules.pack:
            # The table's other packs may only add things. If they alter a figure, as a new item of
            # standard issue would, the character does without them.
            without_additions = opened_under(own)
            if len(without_additions.changes) < len(opened.changes):
                return without_additions
        return opened


def _compared(table: TableRules, opened: Opened, fresh: Evaluation, accepted: Accepted) -> Opened:
    """Compares today's figures with the accepted ones, and holds back what the rules changed."""
    character, opened = opened.character, replace(opened, accepted=accepted)
    if accepted.read_figures(character) != figures(fresh.sheet):
        edited = accepted.inputs != inputs_digest(character)
        is_only_edited = edited and _has_same_rules(table, character, accepted)
        if not is_only_edited:
            old = accepted.read_sheet(character)
            if changes := differences(old, fresh.sheet):
                sheet = fresh.play(holding(fresh.sheet, to_hold(old, fresh.sheet))).marked()
                return replace(opened, sheet=sheet, changes=changes, edited_too=edited)
    if accepted.story == story_digest(fresh):
        return replace(opened, sheet=replace(fresh.sheet, story=accepted.read_story(character)))
    return opened


def _has_same_rules(table: TableRules, character: Character, accepted: Accepted) -> bool:
    """Whether the figures were accepted under today's packs, with or without their additions."""
    as_it_was = replace(character, packs=accepted.packs)
    try:
        possible = table.own_rules(as_it_was), table.for_character(as_it_was)
    except BadInput:
        return False
    return any(accepted.rules == rules_digest(rules) for rules in possible)


def _migrated(table: TableRules, old: OldAccepted, fresh: Evaluation) -> Accepted:
    """Format 1's `[accepted]` in today's form.

    Its fingerprints cannot be checked now. Instead its stored inputs are evaluated again, and any
    difference from its stored sheet means that the rules have changed.
    """
    base, basis = fresh, old.read_basis()
    if inputs_digest(basis) != inputs_digest(fresh.character):
        base = evaluate(_rules_with(table, basis) or fresh.rules, basis)
    sheet = old.read_sheet(fresh.character)
    if base.sheet.finished:
        # Format 1 still showed creation's purse after money had changed hands.
        labels = {budget.label for budget in base.sheet.budgets}
        sheet.budgets = [budget for budget in sheet.budgets if budget.label in labels]
    record = Accepted.of(base, sheet)
    return record.model_copy(update={"rules": ""}) if differences(sheet, base.sheet) else record


def _rules_with(table: TableRules, character: Character) -> AnyRules | None:
    try:
        return table.for_character(character)
    except BadInput:
        return None


def _changes_choices_or_purchases(now: Evaluation, changed: Character) -> bool:
    """Whether an edit changes an answer that is not free text, or adds a purchase."""
    before = now.character
    texts = {question.key for question in now.questions if question.kind == "text"}
    keys = (before.answers.keys() | changed.answers.keys()) - texts
    if any(before.answers.get(key) != changed.answers.get(key) for key in keys):
        return True
    return any(entry.kind == BUY for entry in changed.ledger[len(before.ledger) :])
