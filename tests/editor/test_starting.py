"""Starting from an idea, and starting again from another."""

from random import Random

import pytest

from rollsheet import evaluate
from rollsheet.campaign.folder import Campaign
from rollsheet.core.errors import BadInput
from rollsheet.editor.advancing import Pay
from rollsheet.editor.building import Choose, Finish, Roll, SetNumber, SetRow, Trim, Write
from rollsheet.editor.editor import Editor
from rollsheet.editor.rerolling import Reroll
from rollsheet.editor.review import remarks
from rollsheet.editor.starting import StartFrom, Surprise, answers_made_by_hand
from rollsheet.games import SHIPPED
from rollsheet.referee.orders import Order


@pytest.fixture
def make(tmp_path):
    """Sends commands to a new character of a game, and gives it as it then is."""
    campaign = Campaign(tmp_path)

    def made(game, *commands):
        rules = campaign.table.for_new(game)
        opened = campaign.open(campaign.add(evaluate(rules, rules.blank())))
        return then(opened, *commands)

    return made


def then(opened, *commands):
    return Editor().do(opened, *commands).after


def test_the_same_card_twice_or_after_another_gives_the_same_character(make):
    thief = make("exemplar", StartFrom("thief"))
    again = then(thief, StartFrom("thief"), StartFrom("knight"), StartFrom("thief"))
    assert again.character == thief.character
    assert answers_made_by_hand(again.now) == []


def test_changing_cards_makes_no_build_twice(make, monkeypatch):
    thief, builds, build = make("exemplar", StartFrom("thief")), [], Order.character

    def counted(order, seed):
        builds.append(sorted(order.start.answers.items()))
        return build(order, seed)

    monkeypatch.setattr(Order, "character", counted)
    change = Editor().attempt(thief, StartFrom("knight"))
    assert answers_made_by_hand(change.before.now) == []
    assert {builds.count(each) for each in builds} == {1}


def test_another_card_keeps_what_the_player_wrote_and_none_of_the_old_cards_writing(make):
    own = {"name": "Ila", "manner": "Hums.", "notes": "Owes Bo", "referee-notes": "A spy"}
    thief = make("exemplar", StartFrom("thief"), *(Write(*each) for each in own.items()))
    knight = then(thief, StartFrom("knight"))
    was, now = thief.character.answers, knight.character.answers
    assert {key: now[key] for key in own} == own
    assert all(was[key] != now[key] for key in ("concept", "story", "equipment"))
    # The knight was written to suit the name, and that writing is not the player's either.
    doctor = then(knight, StartFrom("physician")).character.answers
    assert doctor["story"] != now["story"]
    assert {key: doctor[key] for key in own} == own


def test_replacing_everything_still_keeps_the_notes_and_the_referees_budget(make):
    begun = make("exemplar", SetNumber("budget", "50"), Write("name", "Ila"), Write("notes", "Hm"))
    answers = then(begun, StartFrom("thief", keeps_words=False)).character.answers
    assert (answers["budget"], answers["notes"]) == (50, "Hm")
    assert answers["name"] != "Ila"


def test_from_scratch_takes_a_card_away(make):
    blank = make("stargate", StartFrom("marine"), Write("name", "Ila"), StartFrom())
    assert blank.character.answers == {"name": "Ila"}


def test_typed_words_are_the_concept(make):
    made = make("exemplar", StartFrom(" Victorian  cat burglar "))
    assert made.character.answers["concept"] == "Victorian cat burglar"
    assert made.now.idea.name == "Thief"


@pytest.mark.parametrize(("words", "cause"), [("qzxv", "no card fits"), ("x" * 201, "at most 200")])
def test_words_that_fit_nothing_are_refused(make, words, cause):
    with pytest.raises(BadInput, match=cause):
        make("exemplar", StartFrom(words))


def test_a_character_that_has_been_played_cannot_start_again(make):
    veteran = make("exemplar", StartFrom("thief"), Pay("+5", reason="Wages"))
    for command in (StartFrom("knight"), Surprise()):
        with pytest.raises(BadInput, match="has a past"):
            then(veteran, command)


def test_in_a_lifepath_a_card_leaves_the_dice_alone(make):
    begun = make("traveller", Choose("origin", "rolled"), Roll("characteristic.strength", "1 1"))
    card = next(iter(begun.now.rules.ideas))
    after = then(begun, StartFrom(card))
    assert after.character.answers == {**begun.character.answers, "idea": card}
    assert then(after, Finish()).character.answers["characteristic.strength"] == (1, 1)


@pytest.mark.parametrize("game", SHIPPED)
def test_a_surprise_is_finished_and_legal(make, game):
    made = make(game, Surprise(rng=Random(1)))
    assert made.now.idea
    assert made.sheet.state == "legal"


def test_a_legal_character_with_little_spent_is_told_so(make):
    begun = make("exemplar", Finish("free-languages"))
    assert begun.sheet.state == "legal"
    said = {remark.kind: remark.text for remark in reversed(remarks(begun.now))}
    assert said["unspent"] == "Points: 30 of 30 unspent."
    assert any("read" in remark.text for remark in remarks(begun.now))


def test_spending_the_rest_of_one_list_counts_on_no_other_being_filled(make):
    """A period with no months yet has earned no points."""
    life = make("dcs", Choose("language", "english"), Choose("background", "frontier"))
    months = life.now.question("period.frontier.3.months")
    emptied = [SetRow(months.key, row.id, "0") for row in months.rows if row.value]
    spent = then(life, *emptied, Finish("abilities.physical", rng=Random(1)))
    budget = spent.now.question("abilities.physical").budget
    assert 0 < budget.spent <= budget.total


def test_a_gender_that_the_idea_gave_can_be_rerolled(make):
    nun = make("exemplar", StartFrom("old nun"))
    assert nun.now.texts["gender"] == "Female"
    assert then(nun, Reroll("gender", rng=Random(1))).now.texts["gender"] == "Male"


@pytest.mark.parametrize(
    ("game", "card", "change"),
    [("dcs", "soldier", SetNumber("age", "19")), ("exemplar", "thief", SetNumber("budget", "20"))],
)
def test_trimming_makes_an_overspent_card_legal_and_raises_nothing(make, game, card, change):
    over = make(game, StartFrom(card), change)
    keys = {problem.where for problem in over.sheet.problems}
    assert keys
    after = then(over, *map(Trim, sorted(keys)))
    assert not after.sheet.problems
    for key in keys:
        was = {row.id: row.value for row in over.now.question(key).rows}
        assert all(row.value <= was[row.id] for row in after.now.question(key).rows)
        assert after.now.question(key).budget.spent > after.now.question(key).budget.total / 2
    with pytest.raises(BadInput, match="nothing here is over budget"):
        then(after, Trim(min(keys)))


@pytest.mark.parametrize(
    "words", ["Egyptologist, 58", "Egyptologist (58)", "Egyptologist, 58, shy"]
)
def test_a_bare_number_after_the_trade_is_an_age(make, words):
    assert make("stargate", StartFrom(words)).sheet.stat("age").value == 58


def test_a_species_outranks_any_trade(make):
    assert make("stargate", StartFrom("Jaffa defector")).sheet.stat("species").value == "Jaffa"
    assert make("stargate", StartFrom("spy who hunts Jaffa")).sheet.stat("species").value == "Human"
