"""The rules of the machines for calls, offers between players, and the journal."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from random import Random

from hypothesis.stateful import rule

from rollsheet.campaign.journal import pages
from rollsheet.campaign.journal.waiting import BLIND, SECRECIES, Gift, Secrecy, read_waiting
from rollsheet.campaign.seats import Seats
from rollsheet.conformance.machines.base import PLAYER, RANDOM
from rollsheet.conformance.machines.fighting import FightingRules
from rollsheet.conformance.machines.trading import TradingRules
from rollsheet.core.character import new_id
from rollsheet.core.entries import NIGHT
from rollsheet.core.errors import BadInput
from rollsheet.editor import calls, gifts, rolls
from rollsheet.editor.advancing import Grant
from rollsheet.editor.calls import Called
from rollsheet.editor.for_players import Reader
from rollsheet.editor.journal import writing
from rollsheet.editor.journal.ending import end_night, take_back_night
from rollsheet.editor.journal.reading import Journal
from rollsheet.editor.rolls import Actor

OTHER_PLAYER = "Bo"
"""A second player, with a seat and no character. What is for them is secret from the first."""


class CallsAndJournalRules(TradingRules, FightingRules):
    """What passes between the referee and two seated players."""

    def __init__(self) -> None:
        super().__init__()
        self._folder = self.campaign.folder
        Seats(self._folder).invite(OTHER_PLAYER)

    @rule(rng=RANDOM)
    def call_for_a_roll(self, rng: Random) -> None:
        """Property 3: it is the roll that the sheet makes. Property 7: it is made only once."""
        path, its_id = rng.choice(self.paths), new_id()
        called = self._called(path, rng)
        difficulty = rng.choice([*called.actor.opened.play().difficulties(), "9"])
        secrecy = rng.choice(SECRECIES)

        def call() -> None:
            calls.call_for_a_roll(self._folder, its_id, [called], difficulty, secrecy)

        if not self.request(call, rng, is_an_entry=True):
            return
        dice, opened = rng.random(), self.open(path)
        on_the_sheet = rolls.ready(opened, called.trait, difficulty=difficulty)
        expected, _ = rolls.throw(opened, on_the_sheet, rng=Random(dice))
        assert self.request(lambda: self._answer(its_id, path, Random(dice)), rng, is_an_entry=True)
        assert not self.request(lambda: self._answer(its_id, path, rng), rng), "they rolled twice"
        (asked,) = calls.find(self._folder, its_id)[0].asked
        assert asked.answer is not None
        assert (asked.answer.total, asked.answer.success) == (expected.total, expected.success)
        chance = on_the_sheet.check.chance
        assert asked.chance == (None if chance is None else float(chance))
        self.tally["a call"] += 1

    @rule(rng=RANDOM)
    def roll_against_each_other(self, rng: Random) -> None:
        """Property 3: whoever wins had some chance to, and a side gains nothing by being first."""
        paths, its_id = rng.sample(self.paths, 2), new_id()
        first, second = (self._called(path, rng) for path in paths)
        if not self.request(
            lambda: calls.call_for_a_contest(self._folder, its_id, first, second, BLIND), rng
        ):
            return
        odds = calls.odds_between(first, second)
        assert odds == calls.odds_between(second, first)[::-1]
        for path in paths:
            self._answer(its_id, path, rng)
        call, _ = calls.find(self._folder, its_id)
        own, other = (each.answer.score for each in call.asked if each.answer)
        if own > other:
            assert odds.first > 0
        elif own < other:
            assert odds.second > 0
        else:
            assert odds.tie > 0
        self.tally["an opposed roll"] += 1

    @rule(rng=RANDOM)
    def offer_something(self, rng: Random) -> None:
        """Property 2: an offer moves nothing."""
        giver, taker = map(self.open, rng.sample(self.paths, 2))
        rows = giver.play().equipment.rows
        item = rng.choice(rows).key if rows and rng.random() < 0.7 else ""
        ids = {"id": new_id(), "giver": giver.character.id, "taker": taker.character.id}
        gift = Gift.model_validate({**ids, "item": item, "count": "1"})
        if self.request(
            lambda: gifts.offer(self._folder, giver, taker, gift), rng, is_an_entry=True
        ):
            assert self.open(giver.path).character == giver.character
            self.tally["an offer"] += 1

    @rule(rng=RANDOM)
    def answer_an_offer(self, rng: Random) -> None:
        """Property 2: whatever has happened since, it is handed over once or not at all."""
        if not (waiting := read_waiting(self._folder).contents.gifts):
            return
        its_id, before = rng.choice(waiting).id, self.all_money_and_things()
        paths = {self.open(path).character.id: path for path in self.paths}

        def accept() -> None:
            gift = gifts.find(self._folder, its_id)
            giver, taker = self.open(paths[gift.giver]), self.open(paths[gift.taker])
            gifts.accept(self.referee, self._folder, giver, taker, gift)

        refuse = rng.choice([gifts.decline, gifts.withdraw])
        if rng.random() < 0.3:
            self.request(lambda: refuse(self._folder, gifts.find(self._folder, its_id)), rng)
            assert not self.request(accept, rng), "it was accepted after all"
        elif self.request(accept, rng, is_an_entry=True):
            self.tally["an accepted offer"] += 1
        assert self.all_money_and_things() == before

    @rule(rng=RANDOM)
    def write_in_the_journal(self, rng: Random) -> None:
        """Property 5: merging a page with an older copy of itself changes nothing."""
        writer, its_id = rng.choice(["", PLAYER, OTHER_PLAYER]), new_id()
        audience = rng.choice([pages.EVERYONE, pages.REFEREE, f"{pages.PLAYER}:{PLAYER}"])
        names = [name for _, name in pages.page_names(self._folder)]
        older = {name: pages.read_page(self._folder, name).contents for name in names}
        key = rng.choice(self._keys(writer) or [""])
        changes: list[Callable[[Journal], object]] = [
            lambda journal: writing.write_note(journal, its_id, "", "A note", audience),
            lambda journal: writing.hand_out(journal, its_id, "A word", b"", audience),
            lambda journal: writing.write_summary(journal, "", {pages.RECAP: its_id}),
            lambda journal: writing.edit(journal, key, its_id, "Other words", audience),
            lambda journal: writing.remove(journal, key),
        ]
        change = rng.choice(changes)
        if self.request(lambda: change(self._journal(writer)), rng, is_an_entry=True):
            self.tally["a change to the journal"] += 1
        for name, was in older.items():
            now = pages.read_page(self._folder, name).contents
            assert now.merged_with(was).entries == now.entries
            assert {e.key for e in was.merged_with(now).entries} == {e.key for e in now.entries}

    @rule(rng=RANDOM)
    def end_the_night_and_perhaps_take_it_back(self, rng: Random) -> None:
        """Property 1: neither loses anything that people wrote."""
        night, written = Grant(NIGHT, "0"), self._written()

        def end() -> None:
            end_night(self.referee, self.roster, list(map(self.open, self.paths)), night)

        if not self.request(end, rng, is_an_entry=True):
            return
        self.remember_characters()
        if rng.random() < 0.5:
            everyone = list(map(self.open, self.paths))
            take_back_night(self.referee, self.roster, everyone, night.id)
        assert self._written() == written
        self.tally["a night's end"] += 1

    def change_what_is_for_others(self, rng: Random) -> None:
        """Makes some changes that the first player must learn nothing of."""
        its_id, others = new_id(), f"{pages.PLAYER}:{OTHER_PLAYER}"
        audience, writer = rng.choice([pages.REFEREE, others]), rng.choice(["", OTHER_PLAYER])
        hidden = sorted(set(self._keys("")) - set(self._keys(PLAYER)))
        secret_rolls = [roll for roll in self.log if roll.secret]
        changes: list[Callable[[], object]] = [
            lambda: writing.write_note(self._journal(writer), its_id, "", "Secret", audience),
            lambda: writing.hand_out(self._journal(), its_id, "Secret", b"", others),
            lambda: writing.write_summary(self._journal(), "", {pages.NEXT_TIME: its_id}),
            lambda: self._call_on_the_foe(its_id, rng.choice(SECRECIES), rng),
        ]
        if hidden:
            changes.append(lambda: writing.remove(self._journal(), rng.choice(hidden)))
        if secret_rolls:
            changes.append(lambda: writing.keep_roll(self._journal(), its_id, secret_rolls[0]))
        for change in rng.sample(changes, 2):
            with suppress(BadInput):
                change()

    def _call_on_the_foe(self, its_id: str, secrecy: Secrecy, rng: Random) -> None:
        called = self._called(self.foe, rng)._replace(hidden=True)
        calls.call_for_a_roll(self._folder, its_id, [called], "9", secrecy)
        self._answer(its_id, self.foe, rng)

    def _actor(self, path: Path) -> Actor:
        opened = self.open(path)
        return Actor(opened, opened.sheet.title, lambda command: self.referee.do(opened, command))

    def _called(self, path: Path, rng: Random) -> Called:
        actor = self._actor(path)
        trait = rng.choice([each.id for each in actor.opened.sheet.skills] or [""])
        return Called(actor, path.name, False, trait)

    def _answer(self, call_id: str, path: Path, rng: Random) -> None:
        call, asked = calls.find(self._folder, call_id, path.name)
        assert asked is not None
        calls.answer(self._folder, self.log, call, asked, self._actor(path), rng=rng)

    def _journal(self, player: str = "") -> Journal:
        seat = Seats(self._folder).read().seat_of(player) if player else None
        return Journal(self.roster, Reader(is_referee=not player, seat=seat))

    def _entries(self, player: str) -> list[pages.JournalEntry]:
        journal = self._journal(player)
        entries = (entry for span in journal.spans() for _, entry in journal.written(span))
        return [entry for entry in entries if entry.kind != pages.END]

    def _keys(self, player: str) -> list[str]:
        return [entry.key for entry in self._entries(player)]

    def _written(self) -> list[tuple[str, str, str]]:
        return sorted((entry.kind, entry.audience, entry.text) for entry in self._entries(""))
