"""Turning the flags of `rollsheet advance` into ledger entries."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random

from rollsheet.campaign.folder import WAITING, Campaign
from rollsheet.campaign.opening import Opened
from rollsheet.cli.flags import pairs
from rollsheet.core.advancement import AWARD
from rollsheet.core.amendments import ADJUST, GEAR, MONEY
from rollsheet.core.character import Character, Entry
from rollsheet.core.errors import BadInput
from rollsheet.core.evaluate import Evaluation, evaluate
from rollsheet.core.ledger import AMEND, CANCEL
from rollsheet.core.names import abbreviated, match, match_tail, names_of, tidy
from rollsheet.core.options import read_options
from rollsheet.core.words import plain
from rollsheet.editor import changes
from rollsheet.referee.requirements import read_change


@dataclass(kw_only=True)
class Request:
    """What the flags ask for. All of it is done, in the order of these fields, or none of it."""

    undo: bool
    cancel: int | None
    correct: int | None
    award: int | None
    record: str | None
    adjust: Sequence[str]
    money: int | None
    gear: str | None
    buy: Sequence[str]

    target: str | None
    amount: int | None
    quality: int
    dice: Sequence[str]
    new: bool
    reason: str
    date: datetime.date
    seed: str | None
    options: Mapping[str, str]

    def __post_init__(self) -> None:
        counting = [each for each in (self.correct, self.record, self.gear) if each is not None]
        if self.amount is not None and len(counting) != 1:
            raise BadInput("--amount goes with one of --record, --gear and --correct")
        if self.correct is not None and self.amount is None:
            raise BadInput("--correct needs the right --amount; --cancel strikes an entry out")
        if (self.target or self.quality) and not self.record:
            raise BadInput("--for and --quality go with --record")
        if self.dice and not self.buy:
            raise BadInput("--dice goes with --buy")

    @property
    def acts(self) -> bool:
        """Whether anything is to be written."""
        single = (self.cancel, self.correct, self.award, self.record, self.money, self.gear)
        return any(each is not None for each in single) or bool(
            self.undo or self.adjust or self.buy
        )

    def evaluation(self, opened: Opened) -> Evaluation:
        """The character under any options in play that were given for this command."""
        now = opened.now
        given = read_options(now.rules.game.options, self.options)
        if fixed := [name for name in given if name in now.rules.creation_options]:
            raise BadInput("is a rule of creation, which a character keeps", f"option {fixed[0]}")
        rules = replace(now.rules, options={**now.rules.options, **given})
        return evaluate(rules, now.character) if given else now

    def applied_to(self, opened: Opened) -> Character:
        """The character with the entries made, or `Refusal` with the reason."""
        now = self.evaluation(opened)
        try:
            if self.undo:
                now = evaluate(now.rules, changes.take_back(now.character))
            for entry in self._entries(now):
                dated = entry._replace(date=self.date, reason=self.reason)
                now = evaluate(now.rules, changes.enter(now, dated))
            character = self._bought(now)
        except BadInput as error:
            waiting = f" (and {WAITING})" if opened.changes else ""
            raise BadInput(error.cause + waiting, error.place).at(opened.path) from None
        Campaign.require_saveable(opened, character)
        return character

    def _entries(self, now: Evaluation) -> list[Entry]:
        entries = []
        if self.cancel is not None:
            entries.append(Entry(CANCEL, corrects=self.cancel))
        if self.correct is not None:
            entries.append(Entry(AMEND, corrects=self.correct, amount=self.amount or 0))
        if self.award is not None:
            entries.append(_grant(now, AWARD, self.award, None, 0))
        if self.record is not None:
            entries.append(_grant(now, self.record, self.amount, self.target, self.quality))
        for name, change in pairs(self.adjust, "--adjust").items():
            trait = self._trait(now, name, now.traits())
            entries.append(Entry(ADJUST, trait=trait, amount=_change(now, change)))
        if self.money is not None:
            entries.append(Entry(MONEY, amount=self.money))
        if self.gear is not None:
            count = 1 if self.amount is None else self.amount
            entries.append(Entry(GEAR, trait=self.gear.strip(), amount=count))
        return entries

    def _bought(self, now: Evaluation) -> Character:
        rng, typed = Random(self.seed), list(self.dice)
        for name in self.buy:
            offers = now.offers()
            names = {offer.trait: offer.name for offer in offers}
            offer = now.quote(self._trait(now, name, names) if offers else name)
            if self.dice and len(typed) < len(offer.rolls):
                wanted = "; ".join(f"{purpose} ({dice})" for purpose, dice in offer.rolls)
                raise BadInput(f"give it once for each roll: {wanted}", "--dice")
            faces = [d.read(typed.pop(0)) if typed else d.roll(rng) for _, d in offer.rolls]
            now = evaluate(now.rules, changes.buy(now, offer, faces, self.date, self.reason))
        if typed:
            raise BadInput("there are more dice than the purchases need", "--dice")
        return now.character

    def _trait(self, now: Evaluation, typed: str, known: Mapping[str, str]) -> str:
        try:
            return match_tail(typed, known, "trait")
        except BadInput as error:
            attributes = {stat.key: stat.trait or stat.key for stat in now.sheet.attributes}
            if attribute := abbreviated(typed, attributes):
                return attributes[attribute]
            if self.new:
                return tidy(typed)
            raise BadInput(f"{error.cause} (--new adds one of your own)") from None


def _grant(
    now: Evaluation, typed: str, amount: int | None, target: str | None, quality: int
) -> Entry:
    game = now.rules.game
    if game.advancement is None:
        raise BadInput(f"{game.name} has no experience; a referee can --adjust a trait")
    grants = game.advancement.grants
    kind = match(typed, names_of(grants), "kind of entry")
    grant = grants[kind]
    for flag, given, counts in (
        ("--amount", amount is not None, grant.amount),
        ("--for", bool(target), grant.target),
        ("--quality", bool(quality), grant.quality),
    ):
        if given and not counts:
            raise BadInput(f"{kind} takes no {flag}")
        if counts and not given:
            raise BadInput(f"{kind} needs {flag}: {counts}")
    if target and grant.targets:
        target = match_tail(target, grant.targets(now.draft), grant.target.lower())
    return Entry(kind, trait=target or "", amount=amount or 0, quality=quality)


def _change(now: Evaluation, typed: str) -> int:
    """The sign is needed, because `2` could mean "becomes 2"."""
    if plain(typed).strip()[:1] not in ("+", "-"):
        raise BadInput(f"give the change with its sign, as in +1 or -1, not {typed!r}", "--adjust")
    return read_change(typed, now.sheet)
