"""The core's own promises, on a game small enough to check by eye."""

import datetime
from dataclasses import fields, replace
from pathlib import Path

import pytest

import rollsheet
from rollsheet.core.character import Character, Entry
from rollsheet.core.dice import D6
from rollsheet.core.errors import Refusal
from rollsheet.core.evaluate import evaluate
from rollsheet.core.figures import differences
from rollsheet.core.game import Game, Policy, Rules
from rollsheet.core.pack import Names, Pack
from rollsheet.core.questions import Row
from rollsheet.core.sheet import Budget, Line, Sheet, Stat
from rollsheet.editor import changes
from rollsheet.referee.orders import Order

DAY = datetime.date(2026, 5, 17)


def create(draft, ask):
    draft["luck"] = luck = ask.roll("luck", D6, "Luck")
    barred = {"noble": "needs Luck 5"} if luck < 5 else {}
    trade = ask.choose("trade", {"smith": "Smith", "noble": "Noble"}, "Trade", barred=barred)
    draft["skills"] = ask.allocate(
        f"{trade}.skills",
        "Skills",
        lambda values: [Row(s, s.title(), values.get(s, 0), high=3) for s in ("ride", "haggle")],
        lambda values: Budget("Points", 4, sum(values.values()), must_spend=True),
    )


def sheet(draft):
    def stat(name, value):
        return Stat(name.title(), value, [("bought", value)], trait=name)

    skills = [stat(*pair) for pair in draft.get("skills", {}).items()]
    return Sheet(attributes=[stat("luck", draft.get("luck", 0))], skills=skills)


GAME = Game(
    id="toy",
    name="Toy",
    blurb="",
    folder=Path(),
    pack=Pack,
    keys=["luck", "trade", "*.skills"],
    draft=lambda rules: {},
    create=create,
    sheet=sheet,
)
RULES = Rules(GAME, Pack(), {})
NOBLE = {"luck": (6,), "trade": "noble", "noble.skills": {"ride": 3, "haggle": 1}}


def made(answers=NOBLE, **changes):
    return evaluate(RULES, replace(RULES.blank(), answers={**answers, **changes}))


def entered(*entries):
    now = made()
    for number, entry in enumerate(entries, 1):
        dated = entry._replace(date=DAY, reason="Because", id=str(number))
        now = evaluate(RULES, changes.enter(now, dated))
    return now


def messages(now):
    return [problem.message for problem in now.sheet.problems]


def test_the_procedure_stops_at_a_missing_roll_and_still_asks_the_name():
    now = made({}, name="Ann")
    assert (now.pending.key, now.sheet.finished, now.sheet.name) == ("luck", False, "Ann")


def test_an_answer_that_no_longer_fits_is_pending_with_the_reason_and_comes_back():
    before = made()
    unlucky = changes.answer(before, "luck", (2,)).character
    assert [q.key for q in changes.dropped_answers(before, unlucky)] == ["trade", "noble.skills"]
    now = evaluate(RULES, unlucky)
    assert (now.pending.key, now.pending.stale) == ("trade", "Noble: needs Luck 5")
    assert evaluate(RULES, changes.answer(now, "luck", (6,)).character).sheet == before.sheet


def test_a_waiver_opens_a_barred_choice():
    now = evaluate(RULES, changes.waive(made(luck=(2,)), "trade/noble:barred", "A foundling"))
    assert now.sheet.state == "legal"
    assert [problem.waived for problem in now.sheet.waived] == ["A foundling"]


def test_overspending_is_a_problem_and_its_waiver_lapses_when_the_amount_changes():
    now = made(**{"noble.skills": {"ride": 3, "haggle": 2}})
    assert messages(now) == ["Points: 1 over budget (5 spent of 4)"]
    now = evaluate(RULES, changes.waive(now, "noble.skills:overspent", "A gift"))
    assert messages(now) == []
    more = now.question("noble.skills").stepped("haggle", 1)
    assert messages(evaluate(RULES, changes.answer(now, "noble.skills", more).character)) == [
        "Points: 2 over budget (6 spent of 4)"
    ]


def test_a_stepper_stops_at_the_rows_bounds():
    question = made().question("noble.skills")
    assert question.stepped("ride", 1) == {"ride": 3, "haggle": 1}
    assert question.stepped("haggle", -5) == {"ride": 3}


def test_ids_typed_in_another_case_are_read_and_misspelt_ones_reported():
    assert made(trade="NOBLE", **{"noble.skills": {"Ride": 3, "HAGGLE": 1}}).sheet == made().sheet
    now = made(traed="smith", **{"noble.skills": {"ride": 3, "hagle": 1}})
    assert messages(now) == [
        "unknown entry 'hagle'; did you mean 'haggle'?",
        "unknown answer 'traed'; did you mean 'trade'?",
    ]
    assert now.question("noble.skills").stepped("ride", -1) == {"ride": 2, "hagle": 1}


def test_finishing_only_adds():
    begun = made(**{"noble.skills": {"haggle": 3}})
    assert not begun.sheet.finished
    done = Order(RULES, start=begun.character).character(1).character
    assert done.answers == {**NOBLE, "noble.skills": {"haggle": 3, "ride": 1}}


def test_the_first_entry_locks_all_but_text():
    now = entered(Entry("adjust", trait="ride", amount=2))
    assert now.sheet.stat("Ride").explained == "Ride 5 = 3 (bought) + 2 (referee: Because)"
    with pytest.raises(Refusal, match="locked"):
        changes.answer(now, "luck", (1,))
    assert changes.answer(now, "name", " Ann ").character.answers["name"] == "Ann"


def test_a_draft_takes_no_entry_and_an_adjustment_needs_a_reason():
    with pytest.raises(Refusal, match="still a draft"):
        changes.enter(made({}), Entry("money", DAY, amount=5, reason="Pay"))
    with pytest.raises(Refusal, match="needs a reason"):
        changes.enter(made(), Entry("money", DAY, amount=5))


def test_money_and_gear_cannot_go_below_nothing():
    with pytest.raises(Refusal, match="cannot pay 6 out of 5"):
        entered(Entry("money", amount=5), Entry("money", amount=-6))
    with pytest.raises(Refusal, match="cannot lose 3"):
        entered(Entry("gear", trait="Rope", amount=2), Entry("gear", trait="rope", amount=-3))
    gone = entered(Entry("gear", trait="Rope", amount=2), Entry("gear", trait="rope", amount=-2))
    assert not gone.sheet.listings


def test_a_correction_is_a_new_entry_and_what_it_breaks_is_kept_and_flagged():
    earlier = (Entry("money", amount=50), Entry("money", amount=-30))
    corrected = entered(*earlier, Entry("correct", corrects="1", amount=40))
    assert corrected.sheet.stat("money").value == 10
    assert corrected.sheet.ledger[0].remark == "was 50; corrected by entry 3"
    cancelled = entered(*earlier, Entry("cancel", corrects="1"))
    assert len(cancelled.character.ledger) == 3
    assert [problem.where for problem in cancelled.sheet.problems] == ["ledger.2"]
    with pytest.raises(Refusal, match="no earlier entry 9"):
        entered(*earlier, Entry("cancel", corrects="9"))


def test_an_entry_that_no_longer_fits_after_unlocking_is_kept_and_flagged():
    veteran = replace(entered(Entry("adjust", trait="haggle", amount=1)).character, unlocked=True)
    now = evaluate(
        RULES, changes.answer(evaluate(RULES, veteran), "noble.skills", {"ride": 3}).character
    )
    assert now.sheet.ledger[0].remark == "not counted: the sheet has no 'haggle'"
    assert [problem.where for problem in now.sheet.problems] == ["ledger.1"]


@pytest.mark.parametrize("sizes", [(4, 6), (5, 5), (7, 1)])
def test_a_run_uses_every_name_before_it_repeats_one(sizes):
    given, family = ([str(n) for n in range(size)] for size in sizes)
    names, count = Names(given=given, family=family), len(given) * len(family)
    for seed in range(20):
        briefs = [Order(RULES).brief(seed, serial) for serial in range(count)]
        drawn = [Policy({}, brief).name_from(names).split() for brief in briefs]
        assert len(set(map(tuple, drawn))) == count
        assert len({last for _, last in drawn[: len(family)]}) == len(family)


def test_other_words_for_the_story_are_no_difference():
    before, after = (Sheet(story=[Line("Youth", text)]) for text in ("Rode.", "Ran."))
    assert differences(before, after) == []


def test_a_budget_never_has_more_left_than_it_had():
    assert Budget("Aspect points", 0, -1).shown == "1 left"


def test_a_change_is_worked_out_once_however_often_it_is_looked_at():
    now = rollsheet.roll("traveller", seed=1)
    named, other = (now.character.with_answer("name", name) for name in ("Ila", "Bo"))
    first = now.of(named)
    assert (first.sheet.name, first.advised) == ("Ila", False)
    assert now.of(named) is first
    assert now.of(named, advise=True).advised
    assert now.of(other).sheet.name == "Bo"


def test_a_generated_character_keeps_every_field_but_its_answers_and_ledger():
    names = [field.name for field in fields(Character)]
    marked = Character(**{name: f"its {name}" for name in names})
    expected = replace(marked, answers={"name": "Ox"}, ledger=())
    assert marked.with_answers_and_ledger({"name": "Ox"}, ()) == expected
