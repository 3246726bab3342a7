"""The builder on a phone: one step at a time, from an idea to a review."""

import re
from collections import Counter

import pytest
from playwright.sync_api import expect

from rollsheet import evaluate, load_rules
from rollsheet.editor.building import Finish
from rollsheet.editor.starting import StartFrom
from rollsheet.games import SHIPPED
from rollsheet.referee.orders import Order
from tests.effort import only_if_thorough, usually
from tests.web.accessibility import accessibility_faults
from tests.web.browsing import settle

SCREEN = 667
LIFE_STEP = 1_800
"""The most that a step of a life may take, which leaves room under three screens."""
PHONE = {"viewport": {"width": 380, "height": SCREEN}, "has_touch": True}


class Thumb:
    """Presses things, and counts. Typing in a box is the one press that it takes to get there."""

    def __init__(self, page):
        self.page, self.presses = page, 0

    def press(self, selector):
        self.page.locator(selector).locator("visible=true").first.click()
        self.presses += 1
        settle(self.page)

    def write(self, key, text):
        self.page.locator(f'[data-key="{key}"] [name=text]').fill(text)
        self.presses += 1

    def go_to(self, title):
        self.press(f'nav.steps a:has-text("{title}")')


def title(page):
    return page.locator("#step-title")


def height(page):
    return page.evaluate("document.documentElement.scrollHeight")


@pytest.mark.parametrize("game", usually(["traveller", "exemplar"], thorough=SHIPPED))
def test_a_card_takes_six_presses_and_a_name_with_three_changes_25(hosted, tabs, game):
    hosted.house_rules(f'games = ["{game}"]\n')
    page = tabs(hosted.address, **PHONE)
    thumb = Thumb(page)
    thumb.press(f'[data-game="{game}"] [value=new]')
    thumb.press(".ideas .choice")
    if load_rules(game).game.lifepath:
        thumb.press("#finish")
    expect(title(page)).to_have_text("Review")
    expect(page.locator(".title .badge")).to_have_text("legal")
    assert thumb.presses <= 6

    (file,) = set(hosted.files()) - {"campaign.toml"}
    before = hosted.open(file)
    thumb.write("name", "Ila Voss")
    # Two of the game's own texts, and one step down in the last list that has anything in it.
    texts = [q for q in before.now.questions if q.kind == "text" and q.long and q.answer][-2:]
    for question in texts:
        thumb.go_to(question.chapter)
        thumb.write(question.key, "In my own words.")
    lists = [q for q in before.now.questions if q.budget and q.answer and not q.budget.must_spend]
    spent = (lists or [q for q in before.now.questions if q.budget and q.answer])[-1]
    thumb.go_to(spent.chapter)
    if page.locator(".chapter > details:not([open]) > summary").count():
        thumb.press(".chapter > details > summary")
    lower = ".taken :is([name=step][value='-1']:not([aria-disabled]), .toggle)"
    thumb.press(f'[data-key="{spent.key}"] {lower}')
    thumb.go_to("Review")

    (file,) = set(hosted.files()) - {"campaign.toml"}
    was, now = before.character.answers, hosted.open(file).character.answers
    changed = {key for key in was if was[key] != now.get(key)}
    assert changed == {"name", spent.key, *(question.key for question in texts)}
    assert thumb.presses <= 25


@pytest.mark.parametrize("game", usually(["stargate"], thorough=SHIPPED))
def test_every_step_fits_three_screens_and_is_accessible(hosted, tabs, game):
    page, heights, faults = tabs(hosted.address, **PHONE), {}, []
    hosted.begun(game, file="blank.toml")
    cards = list(load_rules(game).ideas)
    for card in usually([cards[0]], thorough=[cards[0], cards[-1]]):
        hosted.begun(game, {"idea": card}, f"{card}.toml")
        hosted.workshop.editor.do(hosted.open(f"{card}.toml"), StartFrom(card), Finish())
    for file in hosted.files():
        page.goto(f"{hosted.address}/c/{file}/build?chapter=idea")
        while True:
            heights[file, title(page).inner_text()] = height(page)
            if file == f"{cards[0]}.toml":
                faults += accessibility_faults(page)
            assert page.locator(".purpose").inner_text().endswith(".")
            if not page.locator("#next-step").count():
                break
            Thumb(page).press("nav.steps li:has([aria-current]) + li a")
    assert {step: px for step, px in heights.items() if px > 3 * SCREEN} == {}
    assert faults == []


@pytest.mark.parametrize("game", [game for game in SHIPPED if load_rules(game).game.lifepath])
def test_a_first_term_is_lived_a_press_at_a_time_within_three_screens(hosted, tabs, game):
    hosted.begun(game)
    page = tabs(f"{hosted.address}/c/hero.toml/build", **PHONE)
    thumb = Thumb(page)
    thumb.press("#from-scratch")
    while not title(page).inner_text().startswith(("Term 2", "Mustering", "Equipment", "Review")):
        assert height(page) <= LIFE_STEP, title(page).inner_text()
        if page.locator(".pending.unfolded").count():
            thumb.press(".pending :is(.choice, [data-first], .the-rest button)")
        else:
            thumb.press("#next-step.primary")


def fullest_term(game, words):
    """Of ten lives, the term with most questions: each question, with the answers before it."""
    rules = load_rules(game)
    order = Order(rules, start=rules.blank().with_answer("idea", words))
    lives = [evaluate(rules, order.character(seed).character) for seed in range(10)]
    sizes = Counter(
        (place, question.chapter)
        for place, life in enumerate(lives)
        for question in life.questions
        if question.chapter.startswith("Term")
    )
    place, term = max(sizes, key=sizes.get)
    given, so_far, moments = lives[place].character.answers, {"idea": words}, []
    for question in lives[place].questions:
        if question.chapter == term and question.kind != "text":
            moments.append((question, dict(so_far)))
        if question.key in given:
            so_far[question.key] = given[question.key]
    return moments


@pytest.mark.parametrize(
    ("game", "words"),
    [
        # The most contacts, with rolls for ageing; and the most skills to choose from.
        ("dark-conspiracy", "journalist aged 65"),
        ("dark-conspiracy", "park ranger"),
        ("traveller", "pirate aged 50"),
    ],
)
@only_if_thorough
def test_the_fullest_term_is_short_at_every_question_and_with_any_reopened(
    hosted, tabs, game, words
):
    page, heights = tabs(hosted.address, **PHONE), {}
    moments = fullest_term(game, words)
    for count, (question, answers) in enumerate(moments):
        hosted.begun(game, answers, f"{count}.toml")
        earlier = [each for each, _ in moments[:count]]
        # A list stays open after its points are spent, beside the next question.
        reopened = earlier if count == len(moments) - 1 else earlier[-1:]
        for opened in (question, *reopened):
            page.goto(f"{hosted.address}/c/{count}.toml/build?at={opened.key}")
            expect(page.locator(f'.unfolded[data-key="{opened.key}"]')).to_be_visible()
            heights[question.key, opened.key] = height(page)
    assert {moment: px for moment, px in heights.items() if px > LIFE_STEP} == {}


def test_answers_that_make_way_for_a_reopened_one_are_a_press_away(hosted, tabs):
    moments = fullest_term("dark-conspiracy", "journalist aged 65")
    waiting, answers = moments[-1]
    career = next(each for each, _ in moments if each.key.endswith(".career"))
    hosted.begun("dark-conspiracy", answers)
    page = tabs(f"{hosted.address}/c/hero.toml/build?at={career.key}", **PHONE)
    thumb, last = Thumb(page), page.locator(f'[data-key="{waiting.key}"]')
    expect(last).to_be_hidden()
    thumb.press("#later-answers")
    expect(last).to_be_visible()
    thumb.press("#next-step")
    expect(page.locator(".unfolded")).to_have_attribute("data-key", waiting.key)
    expect(page.locator(".step .story").first).to_be_visible()


def test_each_step_has_an_address_and_back_returns_to_it(hosted, tabs):
    hosted.begun("stargate")
    page = tabs(f"{hosted.address}/c/hero.toml", **PHONE)
    thumb = Thumb(page)
    thumb.press("#from-scratch")
    expect(page).to_have_url(re.compile("chapter=template$"))
    thumb.press(".choices .choice")
    thumb.press("#next-step")
    expect(title(page)).to_be_focused()
    thumb.press(".up:not([aria-disabled])")
    expect(page.locator("#budgets")).to_contain_text("6D of 7D left")

    thumb.press(".to-sheet")
    expect(page.locator("#sheet")).to_be_in_viewport()
    expect(title(page)).to_be_hidden()
    for step in ("Skills", "Template", "Idea"):
        page.go_back()
        expect(title(page)).to_have_text(step)
        expect(title(page)).to_be_visible()
        expect(page.locator("#sheet")).to_be_hidden()


def test_the_review_says_what_is_unspent_and_spends_it(hosted, tabs):
    hosted.begun("stargate", {"template": "marine", "skills": {"flex/dodge": "1D"}})
    page = tabs(f"{hosted.address}/c/hero.toml/build?chapter=review", **PHONE)
    expect(page.locator("#readiness")).to_contain_text("Not finished yet")
    expect(page.locator("#remarks")).to_contain_text("Skill dice: 6D of 7D unspent")
    Thumb(page).press("#remarks button")
    expect(page.locator("#remarks")).to_have_text("No name yet.")
    page.get_by_label("Name", exact=True).fill("Ila")
    expect(page.locator("#readiness")).to_contain_text("Ready to play")


def test_another_card_asks_before_it_replaces_the_players_own_work(hosted, tabs):
    hosted.begun("exemplar")
    page = tabs(f"{hosted.address}/c/hero.toml/build", **PHONE)
    thumb = Thumb(page)
    thumb.press(".ideas [value=thief]")
    thumb.go_to("Idea")
    thumb.press(".ideas [value=knight]")
    expect(page.locator("#readiness")).to_contain_text("Ready to play")

    thumb.go_to("Concept")
    page.get_by_label("Age", exact=True).fill("99")
    thumb.go_to("Idea")
    thumb.press(".ideas [value=thief]")
    expect(page.get_by_role("dialog")).to_contain_text("Age 99")
    thumb.press("dialog .primary")
    expect(title(page)).to_have_text("Review")
    assert hosted.open().character.answers["idea"] == "thief"
    thumb.press("#undo")
    assert hosted.open().character.answers["age"] == 99


def test_a_refused_number_keeps_the_player_on_its_step(hosted, tabs):
    hosted.rolled("exemplar")
    page = tabs(f"{hosted.address}/c/hero.toml/build?chapter=concept", **PHONE)
    page.get_by_label("Age", exact=True).fill("old")
    Thumb(page).press("#next-step")
    expect(page.get_by_role("alert")).to_contain_text("Age")
    expect(page.get_by_label("Age", exact=True)).to_have_value("old")


def test_next_takes_typed_words_and_with_none_changes_nothing(hosted, tabs):
    hosted.begun("stargate")
    page = tabs(f"{hosted.address}/c/hero.toml/build", **PHONE)
    thumb = Thumb(page)
    page.get_by_label("In your own words").fill("doctor")
    thumb.press("#next-step")
    expect(page.locator("#readiness")).to_contain_text("Field Doctor")
    made = hosted.open().data
    for typed in ("doctor", ""):
        thumb.go_to("Idea")
        page.get_by_label("In your own words").fill(typed)
        thumb.press("#next-step")
        expect(title(page)).to_have_text("Template")
        assert hosted.open().data == made
