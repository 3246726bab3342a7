"""The conformance suite's tests of rolls and wounds."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from itertools import combinations_with_replacement
from math import factorial, prod
from pathlib import Path
from random import Random
from typing import Any

import pytest

from rollsheet.campaign.opening import Opened
from rollsheet.core.dice import Dice, Faces
from rollsheet.core.errors import BadInput
from rollsheet.core.evaluate import Evaluation, evaluate
from rollsheet.core.figures import figures
from rollsheet.core.play import Hit, Outcome
from rollsheet.core.state import Lot, PlayState
from rollsheet.core.throws import Throw, fair
from rollsheet.editor import playing, rolls
from rollsheet.editor.editor import Editor


class PlayConformance:
    """Part of `Conformance`."""

    def rolled(self, seed: int) -> Evaluation:
        """A generated character, with its questions."""
        raise NotImplementedError

    def opened_character(self, seed: int) -> Opened:
        """A generated character as the editor takes it. It has no file."""
        made = self.rolled(seed)
        return Opened(Path("hero.toml"), b"", made.character, made.sheet, made)

    @pytest.mark.parametrize("seed", range(12))
    def test_each_chance_shown_agrees_with_every_way_that_the_dice_can_fall(
        self, seed: int
    ) -> None:
        opened, rng = self.opened_character(seed), Random(seed)
        if opened.play().hurt_by and seed % 2:
            opened = Editor().attempt(opened, playing.Hurt("5", rng=rng)).after
        weapons = [row.key for row in opened.play().equipment.rows if row.is_weapon]
        what_to_roll: dict[str, Any] = {}
        if weapons and seed % 3 == 0:
            what_to_roll["weapon"] = rng.choice(weapons)
        else:
            what_to_roll["trait"] = rng.choice(list(opened.now.traits()))
        what_to_roll["difficulty"] = rng.choice(list(opened.play().difficulties()) or ["12"])
        try:
            variations = rolls.ready(opened, choices={}, **what_to_roll).variations
            choices = {key: rng.choice(list(each.options)) for key, each in variations.items()}
            made = rolls.ready(
                opened, modifier=str(rng.randint(-2, 2)), choices=choices, **what_to_roll
            )
        except BadInput as refusal:
            pytest.skip(f"the rules give no such roll: {refusal}")
        assert made.check.needs
        if made.check.roll and made.check.chance is not None:
            least, most = chance_by_brute_force(made.check.roll)
            assert least <= made.check.chance <= most < least + 0.001
        if made.check.roll:
            outcome, _ = rolls.throw(opened, made, rng=rng)
            for sequel in outcome.sequels.values():
                assert sequel.roll(fair(rng)).working

    @pytest.mark.parametrize("seed", range(6))
    def test_wounds_and_marks_change_no_figure_or_price_and_all_can_be_healed(
        self, seed: int
    ) -> None:
        before, rng = self.opened_character(seed), Random(seed)
        play, editor = before.play(), Editor()
        after = editor.attempt(
            before, playing.SetCondition("Prone"), playing.SetCounter("Luck", "2")
        ).after
        number_of_hits = 6 if play.hurt_by else 0
        for _ in range(number_of_hits):
            amount = rng.randint(4, 12)
            rolled = Hit(amount, rng.choice(["", *play.places()]), (amount - 1, 1))
            hit, _ = after.play().resist(rolled, fair(rng))
            after = editor.attempt(
                after, playing.Hurt(str(max(hit.amount, 1)), hit.where, rng)
            ).after
            assert all(each.most is None or each.now <= each.most for each in after.sheet.tracks)
        assert "Prone" in after.sheet.conditions
        assert figures(after.sheet) == figures(before.sheet)
        assert after.now.offers() == before.now.offers()
        if play.hurt_by:
            assert after.character.play.wounds
            healed = editor.attempt(after, playing.EndRound(), playing.Heal("all")).after
            assert list(healed.play().tracks()) == list(play.tracks())
            assert not healed.character.play.wounds

    @pytest.mark.parametrize("value", [-5, 10**12, "much"])
    def test_a_play_state_that_was_edited_badly_never_crashes(self, value: int | str) -> None:
        opened = self.opened_character(1)
        if opened.play().hurt_by:
            opened = Editor().attempt(opened, playing.Hurt("6"), playing.Hurt("9")).after
        wounds = dict.fromkeys([*opened.character.play.wounds, "nowhere"], value)
        lots = {row.id: (Lot(10**12, 10**12),) for row in opened.play().equipment.rows}
        state = PlayState(wounds, counters={"x": 10**12}, items=lots)
        for character in (opened.character, opened.now.rules.blank()):
            play = evaluate(opened.now.rules, replace(character, play=state)).play()
            assert play.load().carried >= 0
            assert all(isinstance(each, str) for each in (*play.penalties(), *play.states()))


class _NeedsDice(Exception):
    """Raised when a roll asks for more dice than the script has."""

    def __init__(self, dice: Dice) -> None:
        self.dice = dice


def chance_by_brute_force(
    roll: Callable[[Throw], Outcome], thrown: tuple[Faces, ...] = (), most_throws: int = 7
) -> tuple[Fraction, Fraction]:
    """The least and the most that a roll's chance of success can be, from trying every way to roll
    it.

    The two differ only if the roll can throw dice more than `most_throws` times, as a wild die can.
    """
    script = list(thrown)

    def throw(dice: Dice) -> Faces:
        if not script:
            raise _NeedsDice(dice)
        return script.pop(0)

    try:
        outcome = roll(throw)
    except _NeedsDice as unthrown:
        if len(thrown) == most_throws:
            return Fraction(0), Fraction(1)
        number, sides = unthrown.dice.number, unthrown.dice.sides
        least = most = Fraction(0)
        for faces in combinations_with_replacement(range(1, sides + 1), number):
            orders = factorial(number) // prod(map(factorial, Counter(faces).values()))
            low, high = chance_by_brute_force(roll, (*thrown, faces), most_throws)
            share = Fraction(orders, sides**number)
            least += low * share
            most += high * share
        return least, most
    chance = Fraction(1 if outcome.success else 0)
    return chance, chance
