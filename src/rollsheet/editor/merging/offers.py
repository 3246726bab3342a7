"""Comparing two copies, and offering each of the other's changes to be taken or left."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, get_args

from rollsheet.campaign.lineage import ChangedBy
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.parts import ENTRY, PLAY_KINDS, WAIVER, Part, Parts, parts_of, with_parts
from rollsheet.core.character import Character, Entry
from rollsheet.core.entries import SOMEONE, with_a_stranger
from rollsheet.editor.merging.words import Describer

Side = Literal["ours", "theirs", "both"]
SIDES: tuple[Side, ...] = get_args(Side)


class Incoming(NamedTuple):
    """One change in the other copy: how the thing is in `theirs` and `ours`, and which is `kept`.

    `is_claim` marks what a referee will want to check, such as an award or a rerolled die. `sides`
    are the choices. If there are none, the change cannot be taken, and `note` says why.
    """

    key: str
    what: str
    theirs: str
    ours: str
    kept: Side
    is_clash: bool
    is_claim: bool = False
    sides: Sequence[Side] = ("ours", "theirs")
    is_new: bool = False
    """Whether it is an entry or a waiver that our copy does not have at all."""
    note: str = ""

    @property
    def is_taken(self) -> bool:
        """Whether their side is taken, alone or together with ours."""
        return self.kept != "ours"


class Comparison:
    """A merge in progress, which each of the mergers adds its offers to.

    `own` has the parts of our copy, and `other` those of theirs. `who` says who changed each part
    that differs. `here` and `there` put either copy's parts into words.

    `result` starts as our own parts, and each offer that is taken changes it. `incoming` lists the
    offers. The `undecided` parts stay open for a later merge.
    """

    def __init__(
        self, ours: Opened, theirs: Opened, choices: Mapping[str, Side], asked: bool
    ) -> None:
        self.ours, self.theirs = ours, theirs
        self._choices, self._asked = choices, asked
        self.own, self.other = parts_of(ours.character), parts_of(theirs.character)
        for part in self.own.keys() & self.other.keys():
            if part.kind == ENTRY and _is_one_trade(self.own[part], self.other[part]):
                self.other[part] = self.own[part]
        self.here = Describer(ours, self.own, theirs, self.other)
        self.there = Describer(theirs, self.other, ours, self.own)
        self.who = {
            part: ours.lineage.who_changed(part, theirs.lineage)
            for part in self.other | self.own
            if self.own.get(part) != self.other.get(part)
        }
        self.result = dict(self.own)
        self.incoming: list[Incoming] = []
        self.undecided: set[Part] = set()

    def differing(self, *kinds: str) -> list[Part]:
        """The parts of these kinds that differ, other than those that we alone changed."""
        return [
            part
            for part, who in self.who.items()
            if part.kind in kinds and who is not ChangedBy.OURS
        ]

    def is_clash(self, part: Part) -> bool:
        """Whether both copies changed a part, or it is not known which did."""
        return self.who[part] in (ChangedBy.BOTH, ChangedBy.UNKNOWN)

    def only_adds(self, part: Part) -> bool:
        """Whether a part's history is unknown, but taking it would replace nothing of ours."""
        return self.who[part] is ChangedBy.UNKNOWN and part not in self.own

    def usual_offer(self, part: Part, claim: bool = False) -> Incoming:
        """The usual offer for one part: take theirs, unless that would lose a change of ours."""
        is_clash = self.is_clash(part)
        is_taken = not is_clash or (self.only_adds(part) and part.kind not in PLAY_KINDS)
        key, what = self.here.heading(part)
        theirs, ours = self.there.value(part), self.here.value(part)
        kept: Side = "theirs" if is_taken else "ours"
        is_new = part.kind in (ENTRY, WAIVER) and part not in self.own
        return Incoming(key, what, theirs, ours, kept, is_clash, claim, is_new=is_new)

    def offer(self, parts: Sequence[Part], offer: Incoming) -> Side:
        """Lists an offer, and takes or leaves its parts. It returns the side that was kept.

        That is the user's choice, or if they made none the offer's default.
        """
        kept = self._choices.get(offer.key, offer.kept)
        if kept not in offer.sides:
            kept = offer.kept
        self.incoming.append(offer._replace(kept=kept))
        if kept == "theirs":
            self._take(parts, into=self.result)
        else:
            self.leave_out(parts)
        return kept

    def offer_one(self, part: Part, claim: bool = False) -> None:
        """Makes the usual offer for one part."""
        self.offer([part], self.usual_offer(part, claim))

    def withdraw(self, entry: Part, note: str) -> None:
        """Takes an entry out of the result after all. If it was offered, the `note` says why."""
        del self.result[entry]
        if entry not in self.own:
            self.leave_out([entry])
            key = self.here.heading(entry)[0]
            for place, each in enumerate(self.incoming):
                if each.key == key:
                    self.incoming[place] = each._replace(kept="ours", sides=(), note=note)

    def ours_with(self, parts: Sequence[Part]) -> Character:
        """Our character as it would be with their side of these parts, and nothing else taken."""
        mixed = dict(self.own)
        self._take(parts, into=mixed)
        return with_parts(self.ours.character, mixed)

    def _take(self, parts: Sequence[Part], into: Parts) -> None:
        for part in parts:
            if part in self.other:
                into[part] = self.other[part]
            else:
                into.pop(part, None)

    def leave_out(self, parts: Sequence[Part]) -> None:
        """Notes that their side of these parts is not taken.

        If nobody was asked, they stay open.
        """
        if not self._asked:
            self.undecided.update(parts)


def _is_one_trade(ours: Entry, theirs: Entry) -> bool:
    """Whether two entries differ only in that one copy was not told the other trader's name."""
    is_untold = SOMEONE in (ours.other, theirs.other)
    return is_untold and with_a_stranger(ours) == with_a_stranger(theirs)
