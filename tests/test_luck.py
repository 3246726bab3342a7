"""No test passes or fails by luck."""

import subprocess

from rollsheet.core.character import new_id
from rollsheet.editor.building import Finish
from rollsheet.referee.orders import fresh_seed
from tests.luck import fix_luck, seeded_rollsheet


def chances(name, polls=0):
    fix_luck(name)
    for _ in range(polls):
        a_pages_id()
    return [new_id(), new_id(), fresh_seed(), fresh_seed(), Finish().rng.random()]


def a_pages_id():
    return new_id()


def test_one_name_gives_one_luck_however_often_a_page_polls():
    assert chances("one") == chances("one", polls=3)
    assert len({*chances("one"), *chances("another")}) == 10


def test_another_seed_gives_other_luck(monkeypatch):
    usual = chances("one")
    monkeypatch.setenv("ROLLSHEET_SEED", "another")
    assert set(usual).isdisjoint(chances("one"))


def test_a_command_in_its_own_process_is_seeded(tmp_path):
    def rolled(command):
        arguments = [*command, "roll", "stargate"]
        return subprocess.run(arguments, cwd=tmp_path, capture_output=True, check=True).stdout

    command = seeded_rollsheet()
    assert rolled(command) == rolled(command) != rolled(seeded_rollsheet())
