"""Merging the state of play: wounds, conditions, counters and rounds."""

from collections.abc import Collection
from dataclasses import replace

from rollsheet.campaign.parts import PLAY_KINDS, WOUNDS, Part
from rollsheet.editor.merging.offers import Comparison, Incoming, Side
from rollsheet.editor.merging.rounds import merge_rounds
from rollsheet.editor.merging.words import wounds_of


def merge_play(copies: Comparison, settled: Collection[Part]) -> None:
    """Offers their state of play. The items that the ledger's merge has `settled` are skipped."""
    _merge_wounds(copies)
    settled = {*settled, *merge_rounds(copies, settled)}
    for part in copies.differing(*PLAY_KINDS):
        if part.kind != WOUNDS and part not in settled:
            copies.offer_one(part)


def _merge_wounds(copies: Comparison) -> None:
    """Offers their wounds as one change.

    Wounds to different places are combined. But if both copies changed any one wound, the user must
    pick one copy's wounds as a whole.
    """
    if not (parts := copies.differing(WOUNDS)):
        return
    all_that_differ = [part for part in copies.who if part.kind == WOUNDS]
    theirs, ours = wounds_of(copies.theirs), wounds_of(copies.ours)
    note = ""
    if is_clash := any(map(copies.is_clash, parts)):
        parts = all_that_differ
    elif parts != all_that_differ and copies.ours.fresh:
        play = copies.ours_with(parts).play
        together = copies.ours.edited(replace(copies.ours.character, play=play))
        note = f"With what changed here too, theirs makes it: {wounds_of(together)}."
    kept: Side = "ours" if is_clash else "theirs"
    copies.offer(parts, Incoming(WOUNDS, "Wounds", theirs, ours, kept, is_clash, note=note))
