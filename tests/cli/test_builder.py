"""Building by keys, on a game that the builder has never heard of."""

import pytest

from .builder_rig import (
    BACKSPACE,
    DOWN,
    END,
    ENTER,
    ESC,
    FINISH,
    LEAVE,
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


def at_lessons(folder):
    return new(folder, **{"home": "cliffs", "nerve.cliffs": (3, 4)})


def test_each_kind_of_question_is_answered_and_saved_at_once(tmp_path):
    with playing(new(tmp_path)) as player:
        assert "a gale  30% ███·······" in player.press()
        player.press("plai", ENTER)
        assert player.answers == {"home": "plains"}
        screen = player.press("6 5", ENTER)
        assert "Nerve: [6] [5] = 11" in screen
        assert "Grew up with nerve 11." in screen
        assert "Lessons: 3 of 4 left" in player.press("14", ENTER)
        assert "Lessons: 0 of 4 left" in player.press(RIGHT, DOWN, "2", ENTER)
        player.press(ENTER, "Wren", ENTER, "One?", NEW_LINE, "Two", ENTER, ENTER)
        assert player.press(ENTER) == ""
    assert player.result.sheet.state == "legal"
    assert (
        player.result.character.answers
        == player.answers
        == {
            "home": "plains",
            "nerve.plains": (6, 5),
            "age": 14,
            "skills": {"running": 2, "knots": 2},
            "name": "Wren",
            "notes": "One?\nTwo",
        }
    )


def test_what_cannot_be_used_is_explained_and_can_be_mended(tmp_path):
    with playing(new(tmp_path, home="cliffs")) as player:
        assert "A D6 shows 1 to 6, not 7" in player.press("3 7", ENTER)
        player.press(BACKSPACE, "2", ENTER)
        assert "Age: expected 8 to 99, not 7" in player.press("7", ENTER)
    assert player.answers == {"home": "cliffs", "nerve.cliffs": (3, 2)}


def test_going_back_keeps_the_dice_that_fell(tmp_path):
    with playing(new(tmp_path)) as player:
        player.press(ENTER, ENTER)
        first, second = player.answers["nerve.cliffs"]
        assert f"Nerve: [{first}] [{second}]" in player.press(ESC)
        assert ">• The cliffs" in player.press(ESC)
        assert "From 8 to 99" in player.press(ENTER, ENTER)
    assert player.answers["nerve.cliffs"] == (first, second)


def test_undo_and_redo_change_the_file_and_go_to_the_question(tmp_path):
    with playing(new(tmp_path)) as player:
        player.press(ENTER, "1 2", ENTER)
        assert "Where from?" in player.press(UNDO, UNDO)
        assert player.answers == {}
        assert "nothing to undo" in player.press(UNDO)
        player.press(REDO, REDO)
        assert player.answers == {"home": "cliffs", "nerve.cliffs": (1, 2)}


def test_a_change_shows_what_it_would_undo_before_it_is_made(tmp_path):
    with playing(finished(tmp_path)) as player:
        assert "Overview" in player.press()
        screen = player.press("where", ENTER, "plains", ENTER)
        assert "sets aside 2 later answers" in screen
        assert "Youth: Nerve → [3] [4] = 7" in screen
        assert player.answers["home"] == "cliffs"
        assert "Enter rolls 2D6" in player.press(ENTER)
        assert "Overview" in player.press("6 6", ENTER)
    assert player.result.sheet.state == "legal"
    assert player.result.sheet.stat("Nerve").value == 12


def test_a_draft_resumes_at_its_pending_question(tmp_path):
    with playing(at_lessons(tmp_path)) as player:
        assert "Take lessons" in player.press()


@pytest.mark.parametrize("key", [LEAVE, ESC, OVERVIEW, TAB + LEAVE])
def test_text_being_typed_is_kept_however_it_is_left(tmp_path, key):
    with playing(finished(tmp_path)) as player:
        player.press("referee", ENTER, "Half a sent", key)
        assert player.answers["referee-notes"] == "Half a sent"


def test_finish_for_me_keeps_answers_follows_settings_and_can_be_undone(tmp_path):
    with playing(at_lessons(tmp_path), settings={"player": "Sam"}) as player:
        assert "Finished" in player.press(DOWN, RIGHT, FINISH, ENTER)
        assert (player.saved.sheet.state, player.saved.character.player) == ("legal", "Sam")
        assert player.answers["nerve.cliffs"] == (3, 4)
        assert player.answers["skills"]["knots"] >= 1
        player.press(UNDO)
        assert player.answers["skills"] == {"knots": 1}


def test_one_question_can_be_left_to_the_builder(tmp_path):
    with playing(new(tmp_path)) as player:
        player.press(FINISH, "only", ENTER)
    assert player.answers in ({"home": "cliffs"}, {"home": "plains"})


def test_a_barred_choice_needs_a_waiver_with_a_reason(tmp_path):
    with playing(new(tmp_path)) as player:
        assert "× The palace  needs royal blood" in player.press()
        assert "needs a reason" in player.press("palace", ENTER, DOWN, ENTER, ENTER)
        assert player.answers == {}
        assert "Enter rolls" in player.press("A foundling", ENTER)
    assert player.answers == {"home": "palace"}
    assert [problem.waived for problem in player.result.sheet.waived] == ["A foundling"]


def test_spare_rows_come_by_opening_or_searching(tmp_path):
    with playing(at_lessons(tmp_path)) as player:
        screen = player.press()
        assert "Bowline" not in screen
        assert "Weather Lore" not in screen
        assert "Bowline" in player.press(DOWN, " ")
        screen = player.press("lore", RIGHT)
        assert "Running" not in screen
        assert "Weather Lore" in player.press(LEFT, ESC)
        player.press("bowl", ENTER, "2", ENTER)
    assert player.answers["skills"] == {"knots/bowline": 2}


def test_a_row_of_ones_own_by_its_parent_or_from_a_search(tmp_path):
    with playing(at_lessons(tmp_path)) as player:
        player.press(DOWN, " ", DOWN, DOWN, ENTER, "Reef", ENTER, RIGHT)
        player.press("Sheet bend", ENTER)
    assert player.answers["skills"] == {"knots/Reef": 2, "knots/Sheet bend": 1}


def test_a_row_with_a_default_steps_down_to_nothing(tmp_path):
    with playing(at_lessons(tmp_path)) as player:
        assert "Lessons: 4 of 4 left" in player.press(RIGHT, LEFT, LEFT, LEFT)


def test_points_left_are_queried_and_can_be_spent_for_the_player(tmp_path):
    with playing(at_lessons(tmp_path)) as player:
        assert "Stay here" in player.press(ENTER)
        assert "Lessons: 0 of 4 left" in player.press("spend", ENTER)


def test_a_problem_stays_in_view_and_can_be_waived_and_unwaived(tmp_path):
    with playing(at_lessons(tmp_path)) as player:
        assert "at its limit" in player.press(RIGHT, RIGHT, RIGHT)
        assert "1 problem: Running at 4 is over the limit of 3" in player.press("4", ENTER)
        player.press(PROBLEMS, ENTER, "waive", ENTER, "Long legs", ENTER)
        assert player.saved.sheet.state == "legal"
        player.press(ENTER, "back", ENTER)
        assert player.saved.sheet.state == "has problems"


def test_an_entry_with_no_row_can_be_removed(tmp_path):
    given = {"home": "cliffs", "nerve.cliffs": (3, 4), "skills": {"knots": 3, "juggling": 1}}
    with playing(new(tmp_path, **given)) as player:
        player.press(PROBLEMS, ENTER, "remove", ENTER)
    assert player.answers["skills"] == {"knots": 3}


def test_the_sheet_and_its_working_are_a_key_away(tmp_path):
    with playing(finished(tmp_path)) as player:
        assert "Life story" in player.press(TAB)
        assert "= 7 (the dice)" in player.press(" ")
        assert "Overview" in player.press(TAB)
        assert "Ctrl-Z   undo" in player.press("?")


def test_a_wide_terminal_has_the_sheet_beside_the_question(tmp_path):
    with playing(at_lessons(tmp_path), size=(120, 40)) as player:
        assert "│   Knots 1" in player.press(DOWN, RIGHT)


@pytest.mark.parametrize("size", [(80, 24), (120, 40), (40, 10), (10, 3)])
def test_users_text_stays_text_at_any_size(tmp_path, size):
    path = finished(tmp_path, notes="\x1b[2J<b>{0}</b>\u202e " + "長い " * 200)
    with playing(path, size=size) as player:
        screens = [player.press(keys) for keys in (END + UP, ENTER, TAB, ESC + ESC, ESC)]
    assert not {"\x1b", "\u202e"} & set("".join(screens))
    assert size[0] < 80 or "\\x1b[2J<b>{0}</b>\\u202e" in screens[0]
    assert player.result.data == path.read_bytes()


def test_a_console_that_is_not_utf_8_gets_what_it_can_show(tmp_path):
    with playing(new(tmp_path, name="Zoë 李"), encoding="ascii") as player:
        screen = player.press()
    assert screen.isascii()
    assert "Zoe ??" in screen
    assert "a gale  30% ###......." in screen


def test_pasted_lines_are_text_and_not_keys(tmp_path):
    with playing(finished(tmp_path)) as player:
        player.press("referee", ENTER, "\x1b[200~One\r\nTwo\x1b[201~", UP, "!", ENTER)
    assert player.answers["referee-notes"] == "One!\nTwo"


def test_a_byte_that_is_no_character_does_not_keep_a_text_from_saving(tmp_path):
    with playing(finished(tmp_path)) as player:
        assert "left out" in player.press("referee", ENTER, "Zo\udcff")
        player.press("e", ENTER)
    assert player.answers["referee-notes"] == "Zoe"
