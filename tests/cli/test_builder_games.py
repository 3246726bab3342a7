"""Each shipped game built by keys, and characters advanced by keys."""

import datetime
import re
from random import Random

import pytest

from rollsheet.campaign.folder import Campaign
from rollsheet.core.errors import Refusal
from rollsheet.games import SHIPPED
from rollsheet.referee.orders import Order
from tests.saved_files import without_lineage

from .builder_rig import (
    BACKSPACE,
    DOWN,
    END,
    ENTER,
    ESC,
    FINISH,
    LEFT,
    NEW_LINE,
    OVERVIEW,
    PROBLEMS,
    REDO,
    RIGHT,
    TAB,
    UNDO,
    UP,
    finished,
    new,
    playing,
)
from .builder_rig import kites as kites


def rolled(folder, game, **settings):
    campaign = Campaign(folder)
    return campaign.add(Order(campaign.table.for_new(game), settings).character(1))


def keys_for(question, given):
    """What a player would type to give this answer."""
    if given is None:
        return ""
    if question.kind == "choose":
        order = sorted(question.choices, key=lambda choice: bool(choice.barred))
        return DOWN * [choice.id for choice in order].index(given)
    if question.kind == "roll":
        return " ".join(map(str, given))
    return str(given).replace("\n", NEW_LINE)


@pytest.mark.parametrize("game", list(SHIPPED))
def test_every_question_of_a_game_can_be_answered_in_turn(tmp_path, game):
    rules = Campaign(tmp_path).table.for_new(game)
    wanted = Order(rules, start=rules.blank()).character(3).character.answers
    with playing(new(tmp_path, game)) as player:
        # A game that begins a new character unless told otherwise starts past that question.
        screen, asked = player.press(), int(player.saved.now.questions[0].answer is not None)
        while "── Overview" not in screen and asked < 40:
            question = player.saved.now.questions[asked]
            assert question.prompt[:30].strip() in screen
            if question.kind != "allocate":
                given = wanted.get(question.key)
                legal = [choice.id for choice in question.choices if not choice.barred]
                given = legal[0] if legal and given not in legal else given
                screen = player.press(keys_for(question, given), ENTER)
                assert given is None or player.answers[question.key] == given
            elif "Spend the rest for me" in (screen := player.press(END, ENTER)):
                screen = player.press("spend the rest", ENTER)
                if "yours to answer" in screen:
                    screen = player.press(ESC, "go on", ENTER)
                elif "Go on" in (screen := player.press(END, ENTER)):
                    screen = player.press("go on", ENTER)
            asked += 1
        player.press(FINISH, ENTER)
    assert asked > 5
    assert player.result.sheet.state == "legal"


def test_die_codes_are_typed_into_an_allocation(tmp_path):
    with playing(new(tmp_path, "stargate")) as player:
        assert "Skill dice: 5D of 7D left" in player.press(ENTER, "dodge", ENTER, "2d", ENTER)


def test_a_roll_shows_its_modifier(tmp_path):
    with playing(new(tmp_path, "dark-conspiracy")) as player:
        assert "Enter rolls 2D6-2." in player.press(ENTER)
        screen = player.press("3 5", ENTER)
    assert "[3] [5] - 2 = 6" in screen
    assert "So far: 6." in screen


def test_a_hint_is_shown_and_a_specialty_brings_its_tiers(tmp_path):
    with playing(new(tmp_path, "exemplar")) as player:
        assert "unless the referee gives you more" in player.press(ENTER, ENTER, ENTER)
        player.press(ENTER, "scots", RIGHT, ESC, END, ENTER)
        assert "Raised Melee Attack and Sword too" in player.press("katana", RIGHT)
    assert player.result.sheet.stat("Agility/Melee Attack/Sword/Katana").value == 3


def test_an_offer_that_cannot_be_afforded_gives_its_price_once(tmp_path):
    with playing(rolled(tmp_path, "stargate"), advancing=True, size=(120, 30)) as player:
        player.press("game night", ENTER, "1", ENTER, ENTER)
        offer = next(o for o in player.saved.now.offers() if o.rolls and "costs" in o.barred)
        screen = player.press("buy", ENTER, offer.name)
    assert offer.barred in screen
    assert max(line.count("costs") for line in screen.splitlines()) == 1
    assert f"for {offer.price}" not in screen


def test_a_draft_cannot_advance(tmp_path):
    with pytest.raises(Refusal, match="still a draft"), playing(new(tmp_path), advancing=True):
        pass


def test_a_purchase_is_charged_as_quoted_and_can_be_taken_back(tmp_path):
    with playing(rolled(tmp_path, "stargate"), advancing=True) as player:
        player.press("game night", ENTER, "12", ENTER, "Abydos", ENTER)
        before = player.saved
        offer = next(o for o in before.now.offers() if o.held and not (o.barred or o.rolls))
        assert f"costs {offer.price}" in player.press("buy", ENTER, offer.name)
        assert f"{12 - offer.price} of 12 left" in player.press(ENTER)
        entry = player.saved.character.ledger[-1]
        assert (entry.trait, entry.price) == (offer.trait, offer.price)
        assert entry.date >= datetime.date.today() - datetime.timedelta(1)
        assert "one step" in player.press(ENTER)
        player.press(ESC, "take back", ENTER)
    assert without_lineage(player.result.data) == without_lineage(before.data)


def test_an_attribute_shows_its_odds_and_takes_real_dice(tmp_path):
    with playing(rolled(tmp_path, "stargate"), advancing=True) as player:
        player.press("game night", ENTER, "90", ENTER, ENTER)
        offer = next(o for o in player.saved.now.offers() if o.rolls and not o.barred)
        assert "% █" in player.press("buy", ENTER, offer.name, ENTER)
        (_, mine), (_, theirs) = offer.rolls
        player.press("1 " * mine.number, ENTER, ENTER)
    own, other = player.result.character.ledger[-1].dice
    assert (own, len(other)) == ((1,) * mine.number, theirs.number)


def test_a_trait_of_ones_own_is_quoted_and_bought(tmp_path):
    with playing(rolled(tmp_path, "exemplar"), advancing=True) as player:
        player.press("award experience", ENTER, "9", ENTER, ENTER)
        screen = player.press("buy", ENTER, "zzz", ENTER, "Agility/Stilt Walking", ENTER)
        assert "Buy Agility/Stilt Walking?" in screen
        player.press(ENTER)
    assert player.result.sheet.stat("Agility/Stilt Walking").bought == 1


def test_a_grant_asks_for_its_target_amount_and_quality(tmp_path):
    with playing(rolled(tmp_path, "dcs"), advancing=True) as player:
        player.press("study", ENTER, "mental", ENTER, "6", ENTER, "12", ENTER, ENTER)
    entry = player.result.character.ledger[-1]
    assert (entry.kind, entry.trait.lower(), entry.amount, entry.quality) == (
        "study",
        "mental",
        6,
        12,
    )


def test_a_referee_adjusts_with_a_reason_then_corrects_and_cancels(tmp_path):
    def nerve():
        return player.saved.sheet.stat("Nerve").value

    with playing(finished(tmp_path), advancing=True) as player:
        assert "needs a reason" in player.press("adjust", ENTER, "nerve", ENTER, "-2", ENTER, ENTER)
        assert "1. Nerve 7 to 5 (A fall)" in player.press("A fall", ENTER)
        player.press("correct", ENTER, ENTER, ENTER, "-1", ENTER, "A short fall", ENTER)
        assert nerve() == 6
        player.press("correct", ENTER, ENTER, "cancel", ENTER, "A dream", ENTER)
        assert nerve() == 7
        player.press(UNDO)
        assert nerve() == 6
        player.press("gear", ENTER, "Box kite", ENTER, ENTER, "A gift", ENTER)
    assert [item.shown for item in player.result.sheet.listings[0].items] == ["Box kite"]


@pytest.mark.parametrize("advancing", [False, True])
@pytest.mark.parametrize("game", list(SHIPPED))
def test_no_run_of_keys_breaks_the_builder_or_the_file(tmp_path, game, advancing):
    keys = [*[ENTER] * 6, *[DOWN, RIGHT] * 3, UP, LEFT, END, ESC, TAB, BACKSPACE, *" ?-+a13"]
    keys += [FINISH, OVERVIEW, PROBLEMS, UNDO, REDO]
    rng = Random(game)
    path = rolled(tmp_path, game) if advancing else new(tmp_path, game)
    with playing(path, advancing=advancing) as player:
        for _ in range(25):
            if not player.press(*rng.choices(keys, k=4)):
                break
    assert player.result.data == path.read_bytes()


def test_a_packs_list_is_asked_for_and_its_derived_value_shown(tmp_path):
    (pack := tmp_path / "ours.toml").write_text(
        'extends = "stargate"\n[derived.guard]\nname = "Guard"\nplus = 77\n[lists.perks]\n'
        'name = "Perks"\npoints = 2\nentries.lucky = { name = "Lucky", price = 2 }',
        "utf-8",
    )
    path = new(tmp_path / "table", "stargate", [pack], template="marine")
    with playing(path, size=(160, 70)) as player:
        screen = player.press(OVERVIEW, "perks", ENTER, "lucky", RIGHT)
        assert player.answers["list.perks"] == {"lucky": 1}
    assert "0 of 2 left" in screen
    assert re.search("Guard:? 77", screen)


def test_ctrl_r_rerolls_the_text_in_hand_and_undo_brings_back_what_was_typed(tmp_path):
    path = rolled(tmp_path, "stargate", name="Ila", experience=20)
    with playing(path) as player:
        before = player.saved.character
        assert before.locked
        assert "reroll" in player.press(END, UP, UP, ENTER, " Voss")
        screen = player.press("\x12")
        name = player.answers["name"]
        assert name in screen
        assert "Ila" not in name
        assert player.saved.character == before.with_answer("name", name)
        player.press(UNDO)
        assert player.answers["name"] == "Ila Voss"
        assert "reroll" not in player.press(OVERVIEW, END, ENTER)
