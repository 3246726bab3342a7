import pytest

import rollsheet


def test_every_public_name_is_there_and_no_other():
    assert [getattr(rollsheet, name).__name__ for name in rollsheet.__all__] == rollsheet.__all__
    with pytest.raises(AttributeError):
        _ = rollsheet.generate


def test_roll_gives_the_commands_character_and_keeps_private_text_out(cli_json):
    made = rollsheet.roll("stargate", seed=5, serial=2)
    printed = cli_json("roll stargate --seed 5 -n 3")[2]
    assert rollsheet.as_dict(made.sheet).items() <= printed.items()
    assert rollsheet.as_dict(made.sheet, private=True)["text"] != printed["text"]


def test_as_dict_gives_what_the_command_prints_as_json(cli_json):
    (printed,) = cli_json("roll traveller --seed 1 --set tags=crew")
    assert (
        rollsheet.as_dict(rollsheet.roll("traveller", seed=1, settings={"tags": "crew"})) == printed
    )
