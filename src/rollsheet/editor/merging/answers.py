"""Merging the answers: each text by itself, and those of creation only where they fit together."""

from collections.abc import Sequence
from dataclasses import replace

from rollsheet.campaign.lineage import ChangedBy
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.parts import ANSWER, CREATION_KINDS, RULES, Part
from rollsheet.core.character import Displaced
from rollsheet.core.evaluate import CLOSING_KEYS, REFEREE_NOTES
from rollsheet.editor.merging.offers import Comparison, Incoming, Side
from rollsheet.editor.standing_dice import dice_stand

CREATION = "creation"

_NOTES = Part(ANSWER, REFEREE_NOTES)


class AnswerMerger:
    """Offers their answers."""

    def __init__(self, copies: Comparison) -> None:
        self._copies = copies
        self._texts = _texts_of_both(copies.ours, copies.theirs)
        self._differing = [part for part in copies.who if self._is_of_creation(part)]

    def merge(self) -> None:
        """Makes the offers: for creation first, and then for the texts."""
        self._merge_creation()
        for part in self._copies.differing(ANSWER):
            if not self._is_of_creation(part):
                self._merge_text(part)

    def displaced(self) -> tuple[Displaced, ...]:
        """The `Displaced` records of the copy whose answers were kept. A mixture has none."""
        copies = self._copies
        for side, parts in ((copies.ours, copies.own), (copies.theirs, copies.other)):
            if all(copies.result.get(part) == parts.get(part) for part in self._differing):
                return side.character.displaced
        return ()

    def _is_of_creation(self, part: Part) -> bool:
        is_text = part.kind == ANSWER and (part.name in CLOSING_KEYS or part.name in self._texts)
        return part.kind in CREATION_KINDS and not is_text

    def _merge_text(self, part: Part) -> None:
        copies = self._copies
        if part == _NOTES and not any(each.value for each in copies.theirs.lineage.stamps(part)):
            # A copy that was sent to a player never had the referee's notes to remove.
            copies.undecided.add(part)
            return
        offer = copies.usual_offer(part, claim=part == _NOTES)
        is_in_both = part in copies.own and part in copies.other
        if offer.is_clash and self._texts.get(part.name) and is_in_both:
            offer = offer._replace(sides=("ours", "theirs", "both"))
        if copies.offer([part], offer) == "both":
            own = str(copies.own[part]).splitlines()
            other = str(copies.other[part]).splitlines()
            copies.result[part] = "\n".join([*own, *(line for line in other if line not in own)])

    def _merge_creation(self) -> None:
        """Combines both copies' answers if they fit together. If not, the user picks one copy's."""
        copies, differing = self._copies, self._differing
        brought = [part for part in differing if copies.who[part] is ChangedBy.THEIRS]
        clashing = [part for part in differing if copies.is_clash(part)]
        if not brought and not clashing:
            return
        if brought == differing:
            would_unfinish = bool(copies.ours.character.ledger) and not copies.theirs.sheet.finished
            note = "Their copy's creation is unfinished." if would_unfinish else ""
            self._offer(CREATION, brought, is_clash=would_unfinish, note=note)
        elif clashing == differing:
            continues_our_draft = (
                all(map(copies.only_adds, clashing)) and not copies.ours.sheet.finished
            )
            self._offer(CREATION, clashing, is_clash=True, is_taken=continues_our_draft)
        elif not clashing and self._fit_together(brought):
            self._offer(CREATION, brought, is_clash=False)
        elif (
            clashing
            and self._fit_together(brought, may_overspend=False)
            and self._fit_together([*brought, *clashing], may_overspend=False)
        ):
            # The character is sound whichever way the clash is settled, so it is a separate offer.
            if brought:
                self._offer(CREATION, brought, is_clash=False)
            self._offer(f"{CREATION}.clash", clashing, is_clash=True)
        else:
            note = "The two copies' answers do not make one character, so keep all of one."
            self._offer(CREATION, differing, is_clash=True, note=note)

    def _fit_together(self, taken: Sequence[Part], may_overspend: bool = True) -> bool:
        """Whether our answers fit with the `taken` ones, and no roll changes its meaning."""
        copies = self._copies
        ours, theirs = copies.ours.fresh, copies.theirs.fresh
        if ours is None or theirs is None or Part(RULES, "") in copies.who:
            return False
        mixed = ours.of(copies.ours_with(taken))
        misfits = {each.key for side in (ours, theirs) for each in side.questions if each.stale}
        if any(each.stale and each.key not in misfits for each in mixed.questions):
            return False
        if ours.sheet.finished and theirs.sheet.finished and not mixed.sheet.finished:
            return False
        problems = {each.id for side in (ours, theirs) for each in side.sheet.problems}
        if not may_overspend and any(each.id not in problems for each in mixed.sheet.problems):
            return False
        not_taken = [part for part in self._differing if part not in taken]
        for side, parts, kept in ((ours, copies.own, not_taken), (theirs, copies.other, taken)):
            has_rolled = any(_is_a_roll(parts.get(part)) for part in kept)
            without_ledger = replace(side, character=side.character.with_ledger(()))
            if has_rolled and not dice_stand(without_ledger, mixed):
                return False
        return True

    def _offer(
        self,
        key: str,
        parts: Sequence[Part],
        is_clash: bool,
        is_taken: bool = False,
        note: str = "",
    ) -> None:
        copies = self._copies
        replaces_a_die = any(_is_a_roll(copies.own.get(part)) for part in parts)
        what = "Creation, with a die replaced" if replaces_a_die else "Creation"
        theirs, ours = copies.there.answers(parts), copies.here.answers(parts)
        kept: Side = "theirs" if is_taken or not is_clash else "ours"
        claim = replaces_a_die or copies.ours.character.locked
        copies.offer(parts, Incoming(key, what, theirs, ours, kept, is_clash, claim, note=note))


def _is_a_roll(answer: object) -> bool:
    """Whether an answer is the faces of some dice."""
    return isinstance(answer, tuple)


def _texts_of_both(ours: Opened, theirs: Opened) -> dict[str, bool]:
    """The keys of the text questions that both copies ask, each with whether its text is long.

    A text that only one copy asks for is merged as part of that copy's creation.
    """
    asked = [
        {each.key: each.long for each in side.fresh.questions if each.kind == "text"}
        for side in (ours, theirs)
        if side.fresh
    ]
    if not asked:
        return {}
    first, last = asked[0], asked[-1]
    return {key: last[key] for key in first if key in last}
