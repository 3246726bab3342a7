"""Rules for copies of one character, which go their own ways and are merged: property 5."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from random import Random

from hypothesis.stateful import invariant, rule

from rollsheet.campaign.opening import Opened, open_bytes
from rollsheet.campaign.parts import (
    ANSWER,
    CREATION_KINDS,
    ENTRY,
    ITEMS,
    ROW,
    WAIVER,
    Part,
    Parts,
    parts_of,
)
from rollsheet.conformance.machines.base import RANDOM, Machine
from rollsheet.core.character import new_id
from rollsheet.core.entries import moves
from rollsheet.core.evaluate import REFEREE_NOTES
from rollsheet.editor.command import Command
from rollsheet.editor.editor import Change, Editor
from rollsheet.editor.for_players import file_to_send
from rollsheet.editor.merging.command import PORTRAIT, Merge
from rollsheet.editor.merging.offers import Incoming, Side

_NEVER_SENT = Part(ANSWER, REFEREE_NOTES)


class MergingRules(Machine):
    """`paths` are the copies. The machine tracks by itself which copy has seen which change."""

    def __init__(self) -> None:
        super().__init__()
        self._parts: dict[Path, Parts] = {}
        self._changes_seen: dict[Path, dict[Part, set[str]]] = defaultdict(lambda: defaultdict(set))
        self._old_copies: list[tuple[Path, bytes]] = []

    def copy_to(self, folder: str) -> None:
        """Copies the first character's file, as a sync client or a backup would."""
        path = self.campaign.make_folder(self.campaign.folder, folder) / self.paths[0].name
        path.write_bytes(self.paths[0].read_bytes())
        self.paths.append(path)

    @invariant()
    def note_what_changed(self) -> None:
        """Gives an id to each change since the last step."""
        for path in self.paths:
            now = parts_of(self.open(path).character)
            before, self._parts[path] = self._parts.get(path, now), now
            for part in before | now:
                if before.get(part) != now.get(part):
                    self._changes_seen[path][part].add(new_id())

    def check_change(self, editor: Editor, command: Command, change: Change) -> None:
        """A wound that is healed and taken again is a change, even within one step."""
        super().check_change(editor, command, change)
        if isinstance(command, Merge):
            return
        before, now = change.before.character.play.parts(), change.after.character.play.parts()
        for name in before | now:
            if before.get(name) != now.get(name):
                self._changes_seen[change.after.path][Part(*name)].add(new_id())

    @rule(rng=RANDOM)
    def edit_by_hand(self, rng: Random) -> None:
        """Adds a tag in the file's text, which must count as a change like any other."""
        path = rng.choice(self.paths)
        text = path.read_text(encoding="utf-8")
        tagged = text.replace("\ntags = [", f'\ntags = ["week {rng.randrange(10**6)}", ', 1)
        path.write_text(tagged, encoding="utf-8")

    @rule(rng=RANDOM)
    def keep_or_merge_an_old_copy(self, rng: Random) -> None:
        """Property 5: merging an older or untouched copy changes nothing, and asks nothing."""
        path = rng.choice(self.paths)
        self._old_copies.append((path, rng.choice([path.read_bytes(), self._sent(path).data])))
        path, data = rng.choice(self._old_copies)
        ours, merge = self.open(path), Merge(open_bytes(self.campaign.table, path, data))
        assert merge.outcome(ours).incoming == [], "an older copy brings something"
        assert self.referee.attempt(ours, merge).after is ours, "an older copy changes something"

    @rule(rng=RANDOM)
    def bring_a_copy_in(self, rng: Random) -> None:
        """Property 5: changes to different things all stay."""
        into, other = rng.sample(self.paths, 2)
        self._merge(into, other, rng)

    @rule(rng=RANDOM)
    def bring_it_in_and_send_it_back(self, rng: Random) -> None:
        """Property 5: on its return nothing is asked, and the two copies end the same."""
        away, home = rng.sample(self.paths, 2)
        self._merge(away, home, rng)
        incoming = self._merge(home, away, rng, as_offered=True)
        if not any(each.key.startswith("creation") and each.is_clash for each in incoming):
            assert not any(each.is_clash for each in incoming), f"asked again: {incoming}"
            assert _shared(self.open(away)) == _shared(self.open(home)), "the copies differ"
        else:
            assert not self.open(away).sheet.finished, "asked again about creation"

    def _sent(self, path: Path) -> Opened:
        return open_bytes(self.campaign.table, path, file_to_send(self.open(path)))

    def _merge(
        self, into: Path, other: Path, rng: Random, as_offered: bool = False
    ) -> list[Incoming]:
        ours, merge = self.open(into), Merge(self._sent(other))
        incoming = list(merge.outcome(ours).incoming)
        self._check_nothing_is_lost(into, other, parts_of(merge.outcome(ours).character), incoming)
        if not as_offered and rng.random() < 0.3:
            choices: dict[str, Side] = {e.key: rng.choice(e.sides) for e in incoming if e.sides}
            merge = replace(merge, choices=choices)
        self.send(self.referee, into, merge, rng)
        again = self.open(into)
        assert self.referee.attempt(again, Merge(merge.other)).after is again, "merged twice"

        before, theirs, now = self._parts[into], self._parts[other], parts_of(again.character)
        for part in {*self._changes_seen[other], *self._changes_seen[into]} - {_NEVER_SENT}:
            own, brought = self._changes_seen[into][part], self._changes_seen[other][part]
            kept_ours = own >= brought and now.get(part) == before.get(part)
            took_theirs = own <= brought and now.get(part) == theirs.get(part)
            own |= brought
            if not (kept_ours or took_theirs):
                own.add(new_id())  # Settling a clash is a change of its own.
        self._parts[into] = now
        return incoming

    def _check_nothing_is_lost(
        self, into: Path, other: Path, merged: Parts, incoming: list[Incoming]
    ) -> None:
        """With the default choices, a part that only one side changed is as that side has it."""
        ours, theirs = self._parts[into], self._parts[other]
        clashes = {each.key for each in incoming if each.is_clash}
        differing = [part for part in ours | theirs if ours.get(part) != theirs.get(part)]
        changed_here = [
            p for p in differing if self._changes_seen[into][p] - self._changes_seen[other][p]
        ]
        entries = [ours.get(p) or theirs[p] for p in differing if p.kind == ENTRY]
        # A moved item's rounds follow it to another id. Tests with fixed examples check that.
        moved = {move.item for entry in entries for move in moves(entry)}
        is_item_contested = any(key.startswith("item.") for key in clashes)
        with_rows = {part.question for part in merged if part.kind == ROW}
        for part in differing:
            if part == _NEVER_SENT or part.name == PORTRAIT:
                continue
            if part.kind == ITEMS and part.name in moved:
                continue
            if part.kind == ANSWER and part.name in with_rows:
                # An allocation is there for as long as any row of it stays.
                continue
            if self._changes_seen[into][part] >= self._changes_seen[other][part]:
                is_kept = merged.get(part) == ours.get(part)
                assert is_kept or _refers_to_a_missing_entry(part, ours, merged), (
                    f"our {part} was lost"
                )
            elif part not in changed_here and merged.get(part) != theirs.get(part):
                if is_item_contested and part.kind in (ENTRY, ITEMS):
                    is_excused = any(each.kind == ENTRY for each in changed_here)
                elif part.kind in (ENTRY, WAIVER):
                    is_excused = f"entry.{part.name}" in clashes and any(
                        each.kind == ENTRY for each in changed_here
                    )
                    is_excused = is_excused or _refers_to_a_missing_entry(part, theirs, merged)
                elif part.kind in CREATION_KINDS:
                    made_here = any(each.kind in CREATION_KINDS for each in changed_here)
                    is_excused = "creation" in clashes and (
                        made_here or not self.open(other).sheet.finished
                    )
                else:
                    hurt_here = any(each.kind == "wounds" for each in changed_here)
                    is_excused = part.kind == "wounds" and "wounds" in clashes and hurt_here
                assert is_excused, f"their {part} was lost: {incoming}"


def _refers_to_a_missing_entry(part: Part, side: Parts, merged: Parts) -> bool:
    """Whether it corrects or excuses an entry that is not in the merged ledger."""
    if part not in side:
        return False
    if part.kind == WAIVER:
        return part.name.startswith("ledger.")
    corrects = side[part].corrects if part.kind == ENTRY else ""
    return bool(corrects) and Part(ENTRY, corrects) not in merged


def _shared(opened: Opened) -> Parts:
    """All but the referee's notes, and the portrait, whose picture these rules never store."""
    parts = parts_of(opened.character)
    return {p: value for p, value in parts.items() if p != _NEVER_SENT and p.name != PORTRAIT}
