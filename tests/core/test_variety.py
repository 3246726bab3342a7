import pytest

from rollsheet.core.pack import Names
from rollsheet.core.variety import BatchPosition


@pytest.mark.parametrize("size", [1, 2, 7, 12, 50])
def test_a_table_is_dealt_whole_before_anything_comes_twice(size):
    for run in range(20):
        dealt = [BatchPosition(run, serial).pick(range(size), "hooks") for serial in range(size)]
        assert sorted(dealt) == list(range(size))


def test_a_phrase_is_filled_from_other_tables_and_from_slots():
    tables = {
        "looks": ["{Hair}, like {other}. {unknown}"],
        "hair": ["red hair"],
        "loop": ["{loop}"],
    }
    assert (
        BatchPosition(1, 0).phrase(tables, "looks", {"other": "{hair}"})
        == "Red hair, like {hair}. {unknown}"
    )
    assert BatchPosition(1, 0).phrase(tables, "loop") == "{loop}"
    assert BatchPosition(1, 0).phrase(tables, "missing") == ""


@pytest.mark.parametrize(
    ("gender", "given"),
    [("woman", {"Ann"}), ("M", {"Bob"}), ("Non-binary", {"Kit"}), ("", {"Ann", "Bob", "Kit"})],
)
def test_a_name_suits_the_gender(gender, given):
    names = Names(given=("Kit",), female=("Ann",), male=("Bob",))
    assert {BatchPosition(5, serial).name(names, gender) for serial in range(3)} == given


def test_a_rotation_spaces_out_those_who_share_an_entry():
    dealt = [BatchPosition(7, serial).in_rotation("abc") for serial in range(9)]
    assert (sorted(dealt[:3]), dealt[3:]) == (["a", "b", "c"], dealt[:6])
