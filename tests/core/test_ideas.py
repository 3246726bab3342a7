"""How a player's own words find a card, and what else they say of the character."""

from collections import Counter
from dataclasses import replace

import pytest
import tomli

import rollsheet
from rollsheet.core.everyday_words import TABLE
from rollsheet.core.genders import gender_in
from rollsheet.core.ideas import Idea, best_fit, idea_for, kind_for
from rollsheet.core.phrases import spelling
from rollsheet.games import game_ids
from rollsheet.referee.orders import Order

KEYWORDS = {
    "soldier": ["army", "veteran"],
    "doctor": [],
    "scholar": [],
    "writer": [],
    "thief": [],
    "mechanic": [],
    "hunter": [],
    "police": ["policeman"],
    "mystic": ["witch doctor"],
    "diplomat": ["attache"],
    "spy": ["agent"],
    "priest": [],
}
CARDS = {key: Idea(key, key.title(), "", words) for key, words in KEYWORDS.items()}
EVERYDAY = tomli.loads(TABLE.read_text("utf-8"))
NARROWER = EVERYDAY["narrower"]

WITH_NO_CARD = {
    "stargate": {"entertainer", *NARROWER["entertainer"], "singer", "bard"},
    "traveller": {"athlete", "mystic", "psychic", "occultist", "wizard"},
}
"""No template of Stargate's performs, and Traveller has no career in sport or the uncanny."""


def card_for(words, cards=CARDS):
    idea = idea_for(words, cards)
    return idea.id if idea else None


def finished(game, answers, seed=0, **order):
    rules = rollsheet.load_rules(game)
    return Order(rules, start=replace(rules.blank(), answers=answers), **order).character(seed)


def test_the_nearest_broader_word_that_has_a_card_finds_it():
    assert card_for("novelist") == "writer"
    assert card_for("novelist", {"scholar": CARDS["scholar"]}) == "scholar"
    assert card_for("novelist", {"thief": CARDS["thief"]}) is None


def test_a_cards_own_keyword_beats_the_table():
    cards = CARDS | {"hack": Idea("hack", "Hack", "", ["novelist"])}
    assert card_for("failed novelist", cards) == "hack"


@pytest.mark.parametrize(
    ("words", "card"),
    [
        ("army doctor", "doctor"),
        ("army novelist", "writer"),
        ("novelist who hates doctors", "writer"),
        ("old witch doctor", "mystic"),
        ("ex-cop turned poacher", "hunter"),
        ("down-on-his-luck army dentist", "doctor"),
        ("someone who was a thief with a doctor", "thief"),
        ("pickpocket's apprentice", "thief"),
        ("apprentice to a pickpocket", "thief"),
        ("apprentice", "scholar"),
        ("veteran who hates doctors", "soldier"),
    ],
)
def test_the_subjects_noun_counts_most(words, card):
    assert card_for(words) == card


@pytest.mark.parametrize(
    ("words", "card"),
    [
        ("THIEVES", "thief"),
        ("spies", "spy"),
        ("Attaché", "diplomat"),
        ("pick-pocket", "thief"),
        ("screen writers", "writer"),
        ("police-women", "police"),
        ("huntress", "hunter"),
        ("xenobotanist", "scholar"),
        ("glaciologist", "scholar"),
        ("theif", "thief"),
        ("army docter", "doctor"),
        ("mecanic", "mechanic"),
        ("novellist", "writer"),
        ("docter extraordinaire", "doctor"),
    ],
)
def test_how_it_is_typed_is_forgiven(words, card):
    assert card_for(words) == card


@pytest.mark.parametrize(
    "words", ["", "?!", "qzxv", "banana", "Victorian", "a gent", "shy person", "hunted", "dktr"]
)
def test_words_that_name_nobody_find_no_card(words):
    assert card_for(words) is None


def test_a_best_fit_takes_only_the_keywords_themselves():
    assert best_fit("two Writers", {"pen": ["writer"]}) == "pen"
    assert best_fit("novelist", {"pen": ["writer"]}) is None


def test_a_cards_general_word_is_not_taken_for_one_of_its_kinds():
    kinds = {"books": ["writer"], "pictures": ["photographer"]}
    assert kind_for("playwright", ["journalist"], kinds) == "books"
    assert kind_for("columnist", ["journalist"], kinds) is None
    assert kind_for("photographer and journalist", ["journalist"], kinds) == "pictures"


def test_each_everyday_word_is_under_one_other_and_never_under_itself():
    times = Counter(spelling(word) for words in NARROWER.values() for word in words)
    assert [word for word in times if times[word] > 1] == []
    assert set(map(spelling, EVERYDAY["vague"])) <= set(times)
    broader = {spelling(word): spelling(broad) for broad in NARROWER for word in NARROWER[broad]}
    for word in broader:
        seen = []
        while word:
            assert word not in seen
            seen.append(word)
            word = broader.get(word)


@pytest.mark.parametrize("game", game_ids())
def test_each_broad_word_finds_a_card_unless_the_game_has_nobody_like_that(game):
    rules = rollsheet.load_rules(game)
    unmatched = {word for word in NARROWER if not rules.idea_of({"idea": word})}
    assert unmatched == WITH_NO_CARD.get(game, set()) & set(NARROWER)


@pytest.mark.parametrize(
    ("words", "gender"),
    [
        ("grumpy old Nun", "Female"),
        ("policewoman", "Female"),
        ("innkeeper’s daughter", "Female"),
        ("female monk", "Female"),
        ("farm boy", "Male"),
        ("highwayman", "Male"),
        ("king of thieves", "Male"),
        ("non-binary monk", "Non-binary"),
        ("king's guard", ""),
        ("witch hunter", ""),
        ("thief who robs a queen", ""),
        ("Roman shaman", ""),
        ("doctor", ""),
    ],
)
def test_the_subject_may_give_a_gender_away(words, gender):
    assert gender_in(words) == gender


@pytest.mark.parametrize("game", game_ids())
@pytest.mark.parametrize(("idea", "gender"), [("lady doctor", "Female"), ("boy soldier", "Male")])
def test_an_idea_sets_the_gender_and_so_the_name(game, idea, gender):
    for seed in range(4):
        made = finished(game, {"idea": idea}, seed)
        given = finished(game, {"idea": idea, "gender": gender}, seed)
        assert (made.texts["gender"], made.texts["name"]) == (gender, given.texts["name"])


@pytest.mark.parametrize("game", game_ids())
def test_a_gender_that_is_given_beats_the_idea(game):
    assert finished(game, {"idea": "nun", "gender": "Male"}).texts["gender"] == "Male"
    assert finished(game, {"idea": "nun"}, settings={"gender": "Male"}).texts["gender"] == "Male"
    assert "gender" not in finished(game, {"idea": "nun"}, settings={"gender": "none"}).texts
