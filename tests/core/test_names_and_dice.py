from collections import Counter
from random import Random

import pytest

from rollsheet.core.dice import D10, TWO_D6, Dice, die_code, read_die_code
from rollsheet.core.errors import BadInput
from rollsheet.core.names import match, match_tail, unknown
from rollsheet.core.options import Option, read_options
from rollsheet.core.words import plain, whole_number

SKILLS = {"ships-boat": "Ship's Boat", "zero-g": "Zero-G", "pilot": "Pilot"}
PATHS = {"a": "Flex/Firearms/M-16", "b": "Flex/Melee/Knife", "c": "Flex/Throw/Knife"}


@pytest.mark.parametrize("typed", ["Ship’s Boat", "SHIPS BOAT", "ships_boat", " ｓｈｉｐｓboat"])
def test_a_name_matches_however_it_is_typed(typed):
    assert match(typed, SKILLS, "skill") == "ships-boat"


def test_an_unknown_name_gets_the_nearest():
    with pytest.raises(BadInput, match="unknown skill 'pilto'; did you mean 'pilot'"):
        match("pilto", SKILLS, "skill")


def test_a_path_matches_by_any_unambiguous_tail():
    assert match_tail("m16", PATHS, "skill") == "a"
    assert match_tail("throw/knife", PATHS, "skill") == "c"
    with pytest.raises(BadInput, match="could be Flex/Melee/Knife or Flex/Throw/Knife"):
        match_tail("knife", PATHS, "skill")


def test_a_word_processors_marks_read_as_a_keyboards():
    assert plain("\ufeff“Zero\u2011G”\u00a0–\u00a01\r\nIt’s") == '"Zero-G" - 1\nIt\'s'


def test_whole_numbers():
    assert [whole_number(typed) for typed in ("12", "+2", "−3", "10,000")] == [12, 2, -3, 10_000]
    for typed in ("1,5", "1.5", "", "9" * 5000):
        with pytest.raises(BadInput):
            whole_number(typed)


@pytest.mark.parametrize("typed", ["3D+1", "3d+1", "3D + 1", "3d6+1"])
def test_a_die_code_reads_however_it_is_typed(typed):
    assert read_die_code(typed) == 10


def test_die_codes_count_as_the_text_does():
    assert [die_code(pips) for pips in range(6, 10)] == ["2D", "2D+1", "2D+2", "3D"]
    with pytest.raises(BadInput, match=r"at most \+2"):
        read_die_code("2D+3")


def test_real_dice_are_typed_as_faces_or_as_a_total_and_a_total_is_never_read_as_faces():
    assert {TWO_D6.read(typed) for typed in ("3 5", "3,5", "3+5")} == {(3, 5)}
    assert [TWO_D6.total(TWO_D6.read(typed)) for typed in ("8", "11", "12")] == [8, 11, 12]
    assert D10.read("0") == D10.read("10") == (10,)
    for typed in ("1", "13", "35", "7 1", "", "x y"):
        with pytest.raises(BadInput):
            TWO_D6.read(typed)


def test_a_modifier_is_part_of_the_dice():
    assert Dice(2, plus=-2).shown((4, 6)) == "[4] [6] - 2 = 8"


@pytest.mark.parametrize(
    ("typed", "known"),
    [
        ("M-16", "M-16"),
        ("damage", "name"),
        ("Athletics", "tactics"),
        ("damage-control", "A mentor"),
    ],
)
def test_only_a_near_miss_is_suggested(typed, known):
    assert unknown(typed, [known, "zero"], "key").endswith(f"expected {known} or zero")


def test_dice_are_fair_and_reroll_a_low_total():
    rng = Random(1)
    totals = Counter(sum(Dice(2, 6, least=3).roll(rng)) for _ in range(35_000))
    assert min(totals) == 3
    assert all(abs(totals[n] - 1000 * (6 - abs(7 - n))) < 250 for n in range(3, 13))


def test_options_read_as_typed():
    known = [Option("max-terms", 20, "", numbers=range(1, 51)), Option("wild-die", False, "")]
    assert read_options(known, {"Max Terms": "7", "wild_die": "Yes"}) == {
        "max-terms": 7,
        "wild-die": True,
    }
    with pytest.raises(BadInput, match="option max-terms: expected 1 to 50, not '51'"):
        read_options(known, {"max-terms": 51})
