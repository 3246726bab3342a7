"""The conformance suite's tests of reading back what Rollsheet writes."""

import io
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import ClassVar

import pytest

from rollsheet.core.evaluate import REFEREE_NOTES, Evaluation, evaluate
from rollsheet.core.existing import FREE_ENTRY, NO_HISTORY
from rollsheet.core.game import AnyRules
from rollsheet.core.options import OptionValue
from rollsheet.core.sheet import EQUIPMENT, Sheet
from rollsheet.core.words import one_line
from rollsheet.formats.export import Export, formats_for
from rollsheet.formats.pasted import read_characters
from rollsheet.referee.orders import Order

READABLE = ("text", "json", "markdown", "csv", "xlsx", "statblock", "foundry")
_WHOLE_SHEETS = ("text", "json", "markdown", "csv", "xlsx")
_SAY_THEIR_GAME = ("json", "markdown", "csv", "xlsx", "foundry")


class RoundTripConformance:
    """Part of `Conformance`. A game with no `vocabulary` has nothing to pass here."""

    round_trips: ClassVar[int] = 200

    def rules(self, options: dict[str, OptionValue] | None = None) -> AnyRules:
        """The rules under test."""
        raise NotImplementedError

    def read_back(
        self, characters: Sequence[Evaluation], form: str, *, explain: bool = False
    ) -> list[Sheet]:
        """The sheets of these characters, once they are written and read again."""
        rules, out = self.rules(), io.BytesIO()
        if not rules.game.vocabulary or form not in formats_for(rules.game.id):
            pytest.skip(f"{rules.game.name} does not read {form}")
        export = Export(format=form, private=True, explain=explain)
        export.write([(each.sheet, each.character) for each in characters], out)
        game = "" if form in _SAY_THEIR_GAME else rules.game.id
        return [each.made.sheet for each in read_characters(out.getvalue(), lambda _: rules, game)]

    @pytest.mark.parametrize("form", READABLE)
    def test_what_is_written_is_read_back_with_the_same_values(self, form: str) -> None:
        rolled = _rolled(self.rules(), self.round_trips)
        for made, back in zip(rolled, self.read_back(rolled, form), strict=True):
            assert_same_values(made.sheet, back, whole=form in _WHOLE_SHEETS)

    @pytest.mark.parametrize("form", ["text", "json", "markdown"])
    def test_a_sheet_with_its_workings_is_read_back_too(self, form: str) -> None:
        rolled = [Order(self.rules()).character("workings", serial) for serial in range(10)]
        for made, back in zip(rolled, self.read_back(rolled, form, explain=True), strict=True):
            assert_same_values(made.sheet, back, whole=False)

    @pytest.mark.parametrize("form", READABLE)
    def test_private_text_comes_back_private(self, form: str) -> None:
        character = Order(self.rules()).character(1).character
        secret = "Sells xyzzy.\nStrength 3, to xyzzy"
        made = evaluate(self.rules(), character.with_answer(REFEREE_NOTES, secret))
        for back in self.read_back([made, made], form):
            assert [p.text for p in back.passages if "xyzzy" in p.text] == [secret]
            assert all(p.private for p in back.passages if "xyzzy" in p.text)
            assert_same_values(made.sheet, back, whole=False)

    def test_an_existing_character_is_finished_as_entered_and_says_so(self) -> None:
        rules = self.rules()
        if not rules.game.vocabulary:
            pytest.skip(f"{rules.game.name} has no existing characters")
        assert set(FREE_ENTRY) <= set(rules.game.free_entry)
        entered = evaluate(rules, replace(rules.blank(), answers=dict(FREE_ENTRY)))
        assert entered.sheet.state == "legal"
        assert NO_HISTORY in entered.sheet.passages
        finished = Order(rules, start=entered.character).character(1)
        assert list(finished.sheet.stats()) == list(entered.sheet.stats())

    def test_no_rolled_character_enters_its_own_values(self) -> None:
        rules = self.rules()
        for serial in range(30):
            answers = Order(rules).character(1, serial).character.answers
            assert not [key for key, each in rules.game.free_entry if answers.get(key) == each]


@lru_cache(maxsize=1)
def _rolled(rules: AnyRules, count: int) -> Sequence[Evaluation]:
    order = Order(rules)
    return [order.character("round trip", serial) for serial in range(count)]


def assert_same_values(sheet: Sheet, back: Sheet, *, whole: bool) -> None:
    """Checks that a sheet that was read back has the same attributes, skills and equipment.

    A `whole` sheet must also bring back its text, its listings and every fact, if only in the
    notes.
    """
    assert (back.game, back.name, back.state) == (sheet.game, sheet.name, "legal")
    for ours, theirs in ((sheet.attributes, back.attributes), (sheet.skills, back.skills)):
        assert {s.key: (s.value, s.rating) for s in theirs} == {
            s.key: (s.value, s.rating) for s in ours
        }
    assert _held(back, EQUIPMENT) == _held(sheet, EQUIPMENT)
    if not whole:
        return
    passages = {each.title: (one_line(each.text), each.private) for each in back.passages}
    notes = passages.get("Notes", ("", False))[0]
    for fact in (each for each in sheet.facts if each.value is not None):
        noted = (f"{fact.key}: {fact.value}", f"{fact.name}: {fact.shown}")
        same = back.stat(fact.key)
        assert (same and same.value == fact.value) or any(each in notes for each in noted), fact
    for passage in (each for each in sheet.passages if each.title != "Notes"):
        assert passages.get(passage.title) == (one_line(passage.text), passage.private)
    for title, items in sheet.listings:
        assert _held(back, title) == _held(sheet, title) or all(i.name in notes for i in items)


def _held(sheet: Sheet, title: str) -> Counter[str]:
    return Counter(item.name for item in sheet.listed(title) for _ in range(item.quantity))
