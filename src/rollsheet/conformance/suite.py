"""`Conformance`: the tests of creation, files and the ledger, and the class that gathers all the
rest."""

import datetime
import io
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import ClassVar

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rollsheet.campaign.character_file import read_character
from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.packs import load_rules
from rollsheet.conformance.machines.suite import MachineConformance
from rollsheet.conformance.play import PlayConformance
from rollsheet.conformance.round_trip import RoundTripConformance
from rollsheet.core import limits
from rollsheet.core.character import Answer, Character, Entry
from rollsheet.core.entries import ADJUST, GEAR, MONEY, NIGHT
from rollsheet.core.errors import Refusal
from rollsheet.core.evaluate import Evaluation, evaluate, generate
from rollsheet.core.figures import differences
from rollsheet.core.game import AnyRules
from rollsheet.core.ideas import IDEA
from rollsheet.core.options import OptionValue
from rollsheet.core.pack.schema import unlabelled
from rollsheet.core.questions import Question
from rollsheet.core.sheet import Sheet, show, total
from rollsheet.core.state import PlayState
from rollsheet.editor import changes
from rollsheet.formats.export import Export
from rollsheet.formats.json_lines import as_dict
from rollsheet.referee.orders import Order, crew_members
from rollsheet.referee.requirements import measures

_QUICK = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
_LEVELS = st.integers(-3, 12) | st.sampled_from([-limits.LEVEL, -20, 20, 21, limits.LEVEL])
_WORDS = st.text(max_size=12) | st.sampled_from(["a/b/c/d/e", "/", "3d+1", "7", ""])

ANY_ANSWER: st.SearchStrategy[Answer] = st.one_of(
    _WORDS,
    st.integers(-limits.NUMBER, limits.NUMBER),
    st.lists(st.integers(-1, 11), max_size=3).map(tuple),
    st.dictionaries(_WORDS, _LEVELS | _WORDS, max_size=3),
)
"""Anything that a character file could hold as an answer."""
_SEEDS = st.integers(0, 10_000)
_VETERANS = 24
_DAY = datetime.date(2000, 1, 1)


class Conformance(RoundTripConformance, PlayConformance, MachineConformance):
    """The tests that every game passes. Subclass it under a name that starts with `Test`.

    Set `game` to the game's id, and `packs` to try homebrew. pytest then runs every test in it.

    >>> class TestStargate(Conformance):
    ...     game = "stargate"
    >>> TestStargate().rolled(seed=1).sheet.state
    'legal'
    """

    game: ClassVar[str]
    packs: ClassVar[tuple[Path, ...]] = ()

    def rules(self, options: dict[str, OptionValue] | None = None) -> AnyRules:
        """The rules under test."""
        return load_rules(self.game, options, self.packs)

    def rolled(self, seed: int) -> Evaluation:
        """A generated character, with its questions."""
        return _rolled(self.rules(), seed)

    @_QUICK
    @given(seed=_SEEDS)
    def test_one_pass_gives_a_legal_character_and_agrees_with_evaluate(self, seed: int) -> None:
        _assert_legal_and_repeatable(Order(self.rules()).character(seed))

    def test_every_key_of_the_pack_has_a_label_and_a_description(self) -> None:
        """Its form is made from them. Write `Label: what it means.` in a docstring under each."""
        assert unlabelled(self.rules().game.pack) == []

    def test_a_seed_gives_the_same_character_whatever_came_before(self) -> None:
        order = Order(self.rules())
        first = [order.character(7, serial).character for serial in range(5)]
        again = [order.character(7, serial).character for serial in reversed(range(5))]
        assert first == again[::-1]
        assert first[0] != first[1]

    def test_a_character_has_the_same_values_without_its_words(self) -> None:
        """Samples and orders measure characters that have none. See `Brief.wordless`."""
        rules = self.rules()
        crews = [crew_members(rules, crew, 1) for crew in rules.pack.crews.values()]
        orders = [Order(rules)] * 20 + [member.order for crew in crews for member in crew]
        for serial, order in enumerate(orders):
            brief, silent = order.brief(1, serial), replace(order.brief(1, serial), wordless=True)
            whole, bare = (generate(order.start, each).sheet for each in (brief, silent))
            assert {s.key: s.value for s in bare.stats()} == {s.key: s.value for s in whole.stats()}
            assert not bare.story

    def test_every_option_gives_legal_characters(self) -> None:
        for options in _option_cases(self.rules()):
            for serial in range(5):
                _assert_legal_and_repeatable(Order(self.rules(options)).character(1, serial))

    def test_every_idea_is_found_by_its_own_words(self) -> None:
        """No keyword belongs to two cards."""
        rules = self.rules()
        for idea in rules.ideas.values():
            for words in (idea.id, idea.name, *idea.keywords):
                assert rules.idea_of({IDEA: words}) == idea, words

    def test_every_idea_gives_a_legal_character(self) -> None:
        """Also, whatever suits the idea is on offer, and each gap names a real question."""
        rules = self.rules()
        for seed, idea in enumerate(rules.ideas):
            start = rules.blank().with_answer(IDEA, idea)
            made = evaluate(rules, Order(rules, start=start).character(seed).character)
            assert made.sheet.finished, idea
            assert not made.sheet.problems, idea
            for question in made.questions:
                offered = {each.id for each in question.choices}
                offered |= {row.id for row in question.rows}
                assert made.suited(question) <= offered, question.key
            for gap in made.gaps():
                assert not gap.key or made.question(gap.key), gap

    def test_every_archetype_and_crew_can_be_rolled(self) -> None:
        rules = self.rules()
        orders = [
            Order(rules, {"archetype": each}) for each in getattr(rules.pack, "archetypes", ())
        ]
        for crew in rules.pack.crews.values():
            orders += [member.order for member in crew_members(rules, crew, 1)]
        for serial, order in enumerate([Order(rules), *orders]):
            _assert_legal_and_repeatable(order.character(1, serial))

    @settings(_QUICK, max_examples=25)
    @given(seed=_SEEDS, name=st.text(max_size=20))
    def test_save_load_save_gives_the_same_bytes(self, seed: int, name: str) -> None:
        character = replace(self.rolled(seed).character.with_answer("name", name), id="its-own")
        first = _written(evaluate(self.rules(), character.with_entry_ids()))
        loaded = read_character(first.data, first.path).character
        assert loaded == first.character
        assert _written(evaluate(self.rules(), loaded)).data == first.data

    @settings(_QUICK, max_examples=10)
    @given(seed=_SEEDS)
    def test_nothing_that_the_player_wrote_is_stored_twice(self, seed: int) -> None:
        now = self.rolled(seed)
        character = _veteran(now).with_entry_ids()
        for place, question in enumerate(q for q in now.questions if q.kind == "text"):
            character = character.with_answer(question.key, f"my  xyzzy’s no. {place}")
        extra = Entry(GEAR, _DAY, "Xyzzy key", 1, reason="For xyzzy", id="gift")
        made = evaluate(now.rules, character.with_ledger([*character.ledger, extra]))
        saved = _written(made)
        assert b"xyzzy" not in saved.data.lower().partition(b"\n[accepted]")[2]
        assert saved.accepted
        assert as_dict(saved.accepted.read_sheet(made.character)) == as_dict(made.sheet)

    def test_a_saved_character_opens_with_its_sheet(self, tmp_path: Path) -> None:
        made, campaign = self.rolled(1), Campaign(tmp_path)
        opened = campaign.open(campaign.add(made))
        assert opened.accepted
        assert not differences(opened.accepted.read_sheet(opened.character), made.sheet)
        assert not differences(opened.sheet, made.sheet)

    @_QUICK
    @given(seed=_SEEDS)
    def test_changing_an_answer_and_changing_it_back_restores_the_sheet(self, seed: int) -> None:
        before, rng = self.rolled(seed), Random(seed)
        question = rng.choice(before.questions)
        changed = before.character.with_answer(question.key, some_answer(question, rng))
        _assert_adds_up_and_prints(evaluate(self.rules(), changed, advise=True).sheet)
        back = changed.with_answer(question.key, before.character.answers.get(question.key))
        assert evaluate(self.rules(), back).sheet == before.sheet

    @settings(_QUICK, max_examples=120)
    @given(seed=_SEEDS, data=st.data())
    def test_a_deleted_or_corrupted_answer_never_crashes(
        self, seed: int, data: st.DataObject
    ) -> None:
        before, ledger = _character_and_ledger(self.rules(), seed % _VETERANS)
        question = data.draw(st.sampled_from(before.questions))
        answers = st.none() | ANY_ANSWER
        answer = data.draw(extreme_rows(question) | answers if question.rows else answers)
        character = before.character.with_answer(question.key, answer)
        _assert_adds_up_and_prints(evaluate(self.rules(), character, advise=True).sheet)
        _assert_adds_up_and_prints(Order(self.rules(), start=character).character(seed).sheet)
        veteran = evaluate(self.rules(), replace(character, ledger=ledger))
        _assert_adds_up_and_prints(veteran.sheet)
        assert len({offer.trait for offer in veteran.offers()}) == len(veteran.offers())

    @settings(_QUICK, max_examples=20)
    @given(seed=_SEEDS, steps=st.integers(0, 40))
    def test_finish_for_me_keeps_what_a_player_began(self, seed: int, steps: int) -> None:
        rules, rng = self.rules(), Random(seed)
        now = evaluate(rules, rules.blank())
        for _ in range(steps):
            question = now.pending or rng.choice(now.questions)
            tried = evaluate(
                rules, now.character.with_answer(question.key, some_answer(question, rng))
            )
            if not tried.sheet.problems:
                now = tried
        _assert_adds_up_and_prints(now.sheet)
        done = Order(rules, start=now.character).character(seed)
        assert done.sheet.finished
        assert not differences(done.sheet, evaluate(rules, done.character).sheet)
        after = evaluate(rules, done.character)
        for question in now.questions:
            if question.kind == "allocate" and (later := after.question(question.key)):
                levels = {row.id: row.value for row in later.rows}
                given_rows = question.answer if isinstance(question.answer, dict) else {}
                assert all(levels[r.id] >= r.value for r in question.rows if r.id in given_rows)
            elif question.kind in ("text", "number") and question.answer is not None:
                assert done.character.answers[question.key] == question.answer

    @settings(_QUICK, max_examples=15)
    @given(seed=_SEEDS)
    def test_every_character_to_order_meets_its_requirements(self, seed: int) -> None:
        known, rng = measures(self.rules()), Random(seed)
        # Asking for no more than some rolled character has keeps the order possible.
        sheet = self.rolled(seed).sheet
        stats = [s for s in (*sheet.attributes, *sheet.skills) if s.key in known]
        stat = rng.choice([each for each in stats if isinstance(each.value, int)])
        made = Order(
            self.rules(), require=[f"{stat.key}>={show(stat.value, stat.unit)}"]
        ).character(1)
        _assert_legal_and_repeatable(made)
        assert int(known[stat.key].of(made.sheet) or 0) >= int(stat.value or 0)

    @_QUICK
    @given(seed=_SEEDS)
    def test_no_character_is_outside_a_measures_bounds(self, seed: int) -> None:
        for stat in self.rolled(seed).sheet.stats():
            measure = measures(self.rules()).get(stat.key)
            if measure and isinstance(stat.value, int):
                assert measure.low is None or stat.value >= measure.low, stat
                assert measure.high is None or stat.value <= measure.high, stat

    @settings(_QUICK, max_examples=15)
    @given(seed=_SEEDS)
    def test_a_price_is_quoted_charged_and_recorded_alike(self, seed: int) -> None:
        now, rng = evaluate(self.rules(), _with_points(self.rolled(seed))), Random(seed)
        on_offer = [offer for offer in now.offers() if not offer.barred]
        assert bool(on_offer) == bool(now.rules.game.advancement)
        for offer in rng.sample(on_offer, min(3, len(on_offer))):
            assert now.quote(offer.trait) == offer
            dice = [each.roll(rng) for _, each in offer.rolls]
            after = evaluate(now.rules, changes.buy(now, offer, dice, _DAY))
            _assert_adds_up_and_prints(after.sheet)
            assert not after.sheet.problems
            assert after.character.ledger[-1].price == offer.price
            charged = _points_left(now.sheet) - _points_left(after.sheet)
            assert after.sheet.ledger[-1].price == charged
            # A roll that fails may give some of the price back.
            assert charged == offer.price or (offer.rolls and 0 < charged < offer.price)
            assert evaluate(now.rules, changes.take_back(after)).sheet == now.sheet

    @settings(_QUICK, max_examples=15)
    @given(seed=_SEEDS)
    def test_a_referee_can_adjust_a_trait_money_and_gear(self, seed: int) -> None:
        now = self.rolled(seed)
        held = [s for s in (*now.sheet.attributes, *now.sheet.skills) if isinstance(s.value, int)]
        stat = Random(seed).choice(held)
        assert (stat.trait or stat.key) in now.traits()
        for entry in (
            Entry(MONEY, _DAY, amount=500, reason="A reward"),
            Entry(GEAR, _DAY, "Odd brass key", 1, reason="Found"),
            Entry(ADJUST, _DAY, stat.trait or stat.key, 1, reason="Training"),
        ):
            try:
                after = evaluate(now.rules, changes.enter(now, entry))
            except Refusal:
                assert entry.kind == ADJUST, "only a trait may be at its limit"
                continue
            _assert_adds_up_and_prints(after.sheet)
            assert differences(now.sheet, after.sheet)
            assert evaluate(now.rules, changes.take_back(after)).sheet == now.sheet


def _rolled(rules: AnyRules, seed: int) -> Evaluation:
    return evaluate(rules, Order(rules).character(seed).character)


@lru_cache(maxsize=_VETERANS)
def _character_and_ledger(rules: AnyRules, seed: int) -> tuple[Evaluation, tuple[Entry, ...]]:
    """A character, and a ledger for it, which takes far longer to make than to replay."""
    now = _rolled(rules, seed)
    return now, _veteran(now).ledger


def _written(made: Evaluation) -> Opened:
    return Opened(Path("hero.toml"), b"", made.character, made.sheet, made).written()


def _assert_legal_and_repeatable(made: Evaluation) -> None:
    again = evaluate(made.rules, made.character)
    assert made.sheet.finished
    assert not made.sheet.problems
    assert as_dict(made.sheet, explain=True) == as_dict(again.sheet, explain=True)
    assert again.pending is None
    assert len({question.key for question in again.questions}) == len(again.questions)
    assert set(made.character.answers) <= {question.key for question in again.questions}
    _assert_adds_up_and_prints(made.sheet)


def _assert_adds_up_and_prints(sheet: Sheet) -> None:
    """Every number's working adds up, and the sheet can be printed."""
    keys = [stat.key for stat in sheet.stats()]
    assert len(set(keys)) == len(keys)
    in_listings = [stat for _, items in sheet.listings for item in items for stat in item.stats]
    for stat in (*sheet.stats(), *in_listings):
        if isinstance(stat.value, int):
            assert total(stat.working) == stat.value, stat
    for budget in sheet.budgets:
        assert not budget.working or total(budget.working) == budget.spent, budget
    for name in ("text", "json", "statblock"):
        out = io.BytesIO()
        Export(format=name, explain=True).write([(sheet, Character(sheet.game))], out)
        assert out.getvalue()


def _option_cases(rules: AnyRules) -> Iterator[dict[str, OptionValue]]:
    """House rules to try, one at a time: each other choice, and numbers around the default."""
    yield {}
    for option in rules.game.options:
        others: list[OptionValue] = list(option.words)
        if isinstance(option.default, bool):
            others.append(not option.default)
        elif option.numbers:
            usual = option.default if isinstance(option.default, int) else option.numbers[0]
            others += [n for n in (usual // 2, usual + 1, usual * 2) if n in option.numbers]
        yield from ({option.name: value} for value in others if value != option.default)


def _with_points(now: Evaluation) -> Character:
    """The character with points to spend, from a generous night or from each kind of grant."""
    advancement = now.rules.game.advancement
    grants = advancement.listed if advancement else {}
    used = tuple(skill.id for skill in now.sheet.skills) if NIGHT in grants else ()
    now = evaluate(now.rules, replace(now.character, play=PlayState(used=used)))
    kinds = [NIGHT] if NIGHT in grants else list(grants)
    for kind in kinds:
        grant = grants[kind]
        target = next(iter(grant.targets(now.draft))) if grant.targets else ""
        amount = 60 if grant.amount else 0
        quality = 10 if grant.quality else 0
        entry = Entry(kind, _DAY, target, amount, quality)
        now = evaluate(now.rules, changes.enter(now, entry))
    return now.character


def _veteran(now: Evaluation) -> Character:
    """The character with some of each kind of entry in its ledger."""
    now = evaluate(now.rules, _with_points(now))
    for offer in [each for each in now.offers() if not each.barred][:1]:
        dice = [each.roll(Random(1)) for _, each in offer.rolls]
        now = evaluate(now.rules, changes.buy(now, offer, dice, _DAY))
    extra = [Entry(ADJUST, _DAY, trait, 1) for trait in list(now.traits())[::12]]
    return replace(now.character, ledger=(*now.character.ledger, *extra))


def _points_left(sheet: Sheet) -> int:
    return sum(budget.left for budget in sheet.budgets)


def extreme_rows(question: Question) -> st.SearchStrategy[Answer]:
    """Real rows of an allocation, and rows beneath them, at levels that may be far off."""
    ids = st.sampled_from([row.id for row in question.rows])
    rows = st.dictionaries(ids | st.builds("{}/{}".format, ids, _WORDS), _LEVELS, max_size=5)
    kept = question.answer if isinstance(question.answer, dict) else {}
    return rows.map(lambda changed: {**kept, **changed})


def some_answer(question: Question, rng: Random) -> Answer | None:
    """An answer that a builder would let a player give."""
    if question.kind == "choose":
        return rng.choice([choice.id for choice in question.choices if not choice.barred])
    if question.dice:
        return question.dice.roll(rng)
    if question.kind == "number":
        return rng.randint(question.low, min(question.high, question.low + 80))
    if question.kind == "text":
        return "Words of my own"
    if (parents := [row for row in question.rows if row.add]) and rng.random() < 0.2:
        return question.with_own_row(rng.choice(parents).id, "My Own Thing")
    rows = [row for row in question.rows if row.can_rise]
    return question.stepped(rng.choice(rows).id, 1) if rows else question.answer
