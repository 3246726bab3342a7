"""Work that is spread over the cores gives what one core would, and leaves no process behind."""

import math
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest

from rollsheet import load, load_rules
from rollsheet.cli.output import Output
from rollsheet.core.errors import Unmet
from rollsheet.formats.export import Export
from rollsheet.games import SHIPPED
from rollsheet.referee import cores, workers
from rollsheet.referee.batches import Characters, Crews
from rollsheet.referee.forecast.forecast import Effort, Forecast
from rollsheet.referee.forecast.scenario import Scenario
from rollsheet.referee.orders import Order
from tests.referee.forecast.forecasts import GAMES, between, forecast_of, rolled

ROLL = [sys.executable, "-m", "rollsheet", "roll", "traveller", "--seed", "1", "--format", "json"]
with_cores_to_choose = pytest.mark.skipif(
    sys.platform != "linux" or cores.usable_cores() < 2, reason="needs Linux and two cores"
)


@pytest.fixture
def always_spread(monkeypatch):
    """However little work there is, all but the first of it goes to two workers."""
    monkeypatch.setattr(cores, "_SECONDS_ALONE", 0)
    monkeypatch.setattr(cores, "_SECONDS_TO_START", {"fork": 1e-12, "spawn": 1e-12})
    monkeypatch.setattr(cores, "usable_cores", lambda: 2)


@pytest.fixture
def sent_as_pickles(always_spread, monkeypatch):
    """Stands in for spawned workers, which are slow to start. Gives the numbers that they did."""
    done = []

    def results(work, numbers, *_):
        work = pickle.loads(pickle.dumps(work))
        for number in numbers:
            yield pickle.loads(pickle.dumps(work(number)))
            done.append(number)

    monkeypatch.setattr(workers, "results_from_workers", results)
    return done


def test_spawned_workers_give_a_batch_in_order_and_end():
    order = Order(load_rules("traveller"))
    work = partial(order.value_of, order.rules.measure("upp"), 1)
    found = workers.results_from_workers(work, range(3, 40), 4, 2, "spawn")
    assert list(found) == [work(number) for number in range(3, 40)]
    assert multiprocessing.active_children() == []


def test_work_that_no_worker_can_take_is_done_here(always_spread, monkeypatch):
    monkeypatch.setattr(cores, "_start_method", lambda: "spawn")
    assert list(cores.in_order(lambda number: number * number, 5)) == [0, 1, 4, 9, 16]


class KillsItsWorker:
    """Work that is larger than a pipe holds, and ends the process that unpickles it."""

    def __call__(self, number):
        return number * number

    def __reduce__(self):
        return os._exit, (1,), "ballast" * 100_000


def test_the_work_of_a_worker_that_dies_is_done_here(always_spread, monkeypatch):
    monkeypatch.setattr(cores, "_start_method", lambda: "spawn")
    assert list(cores.in_order(KillsItsWorker(), 9)) == [number * number for number in range(9)]


def test_a_browser_starts_no_process(monkeypatch):
    monkeypatch.setattr(sys, "platform", "emscripten")
    assert cores.usable_cores() == 1


def sheet_and_character(made):
    return made.sheet, made.character


def as_json(made):
    return Export(format="json", explain=True).as_text(made.sheet, made.character)


@pytest.mark.parametrize("game", SHIPPED)
def test_every_games_characters_and_crews_can_be_sent(game, sent_as_pickles):
    rules = load_rules(game)
    crew = next(iter(rules.pack.crews.values()))
    for batch in (Characters(1, 4, Order(rules), Order(rules)), Crews(1, 4, rules, crew, {}, ())):
        here = [[as_json(made) for made in batch.group(n)] for n in range(batch.groups)]
        assert list(batch.rolled(as_json)) == here
        export = Export(format="json", explain=True)
        sent = batch.rolled(sheet_and_character)
        assert [[export.as_text(*each) for each in group] for group in sent] == here
    assert sent_as_pickles == [2, 3] * 4


@pytest.mark.parametrize("target", ["all.json", "each/"])
def test_a_saved_batch_has_its_packs_and_the_ids_that_were_printed(
    target, sent_as_pickles, tmp_path
):
    pack, folder = tmp_path / "ours.toml", tmp_path / "crowd"
    pack.write_text('extends = "traveller"\n', "utf-8")
    order = Order(load_rules("traveller", packs=[pack]))
    output = Output(format_name="json", target=f"{tmp_path}/{target}")
    output.deliver_batch(Characters(1, 5, order, order), folder)
    printed = "".join(path.read_text("utf-8") for path in tmp_path.rglob("*.json"))

    assert sent_as_pickles == [2, 3, 4]
    saved = {sheet.name: sheet for sheet in map(load, folder.glob("*.toml"))}
    assert len({sheet.id for sheet in saved.values()}) == 5
    for serial in range(5):
        rolled_here = order.character(1, serial)
        sheet = saved[rolled_here.sheet.name]
        assert sheet.facts == rolled_here.sheet.facts
        assert sheet.id in printed
    assert (folder / "packs" / "ours.toml").read_bytes() == pack.read_bytes()


def test_an_order_that_fails_part_way_fails_at_the_same_place(sent_as_pickles, monkeypatch):
    monkeypatch.setattr("rollsheet.core.limits.ATTEMPTS", 4)
    order = Order(load_rules("traveller"), require=["Social Standing>=9"])
    batch = Characters(1, 500, order, order)

    def until_it_fails(groups):
        found = []
        with pytest.raises(Unmet) as refusal:
            found.extend(groups)
        return found, str(refusal.value)

    here = until_it_fails([as_json(*batch.group(number))] for number in range(500))
    assert until_it_fails(batch.rolled(as_json)) == here
    assert sent_as_pickles == list(range(2, len(here[0]))) != []


@pytest.mark.parametrize("game", GAMES)
def test_a_forecast_on_all_cores_counts_the_same_fights(game, sent_as_pickles):
    fight = between([rolled(game, 1), rolled(game, 3)], [rolled(game, 5)] * 2, metres=20)
    tactics = {"party": "focused"}
    spread = Forecast(Scenario(fight, tactics), 1, Effort(60, math.inf, 0, all_cores=True))
    spread.work(math.inf)

    def counts(tally):
        fates = [(fate.down, fate.dead) for fate in tally.fates]
        return tally.fights, tally.win, tally.mean_rounds, tally.anyone_dies, fates

    assert counts(spread.tally) == counts(forecast_of(fight, 60, tactics).tally)
    assert sent_as_pickles == list(range(1, 60))


def long_roll():
    """A roll of a million, once its workers are at work. Gives the process and the workers."""
    process = psutil.Popen(
        [*ROLL, "-n", "1000000"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    lines = []
    while len(process.children()) < 2:
        lines += [process.stdout.readline() for _ in range(100)]
        assert len(lines) < 50_000, "no workers were started"
    return process, process.children(), lines


@with_cores_to_choose
def test_a_closed_pipe_ends_it_quietly_after_the_same_output_as_one_core():
    process, its_workers, lines = long_roll()
    with process:
        lines += [process.stdout.readline() for _ in range(300)]
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0
    assert not any(each.is_running() for each in its_workers)
    one_core = partial(os.sched_setaffinity, 0, [min(os.sched_getaffinity(0))])
    alone = subprocess.check_output([*ROLL, "-n", str(len(lines))], preexec_fn=one_core)
    assert b"".join(lines) == alone


@with_cores_to_choose
def test_ctrl_c_ends_it_quietly():
    process, its_workers, _ = long_roll()
    os.killpg(process.pid, signal.SIGINT)
    _, complaints = process.communicate()
    assert (process.returncode, complaints) == (130, b"")
    assert not any(each.is_running() for each in its_workers)


@with_cores_to_choose
def test_the_workers_of_a_killed_command_end_too():
    process, _, _ = long_roll()
    process.kill()
    # The workers share its output, which is therefore not closed until they have all ended.
    assert process.communicate(timeout=60)[1] == b""


@with_cores_to_choose
def test_a_terminated_command_leaves_no_half_written_file(tmp_path):
    command = [*ROLL, "-n", "1000000", "-o", tmp_path / "all.json"]
    with psutil.Popen(command, stderr=subprocess.PIPE) as process:
        while len(process.children()) < 2:
            assert process.poll() is None
            time.sleep(0.05)
        process.terminate()
        assert process.stderr.read() == b""
    assert (process.returncode, list(tmp_path.iterdir())) == (143, [])
