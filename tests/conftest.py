import gc
import json
import os
import shlex

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from rollsheet.cli.main import rollsheet
from tests.effort import usually
from tests.luck import fix_luck

# The site's other files come later, when the first has built it and they need not wait.
SLOWEST_FILES = (
    "test_site_sequences.py",
    "test_browser_double_clicks.py",
    "test_browser_steps.py",
    "test_accessibility.py",
    "test_conformance.py",
    "test_site.py",
    "test_new_game.py",
    "test_wheel.py",
)

settings.register_profile(
    "rollsheet",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("rollsheet")

# At Python's own threshold, collecting takes an eighth of the tests' time.
gc.set_threshold(1_000_000)

# No test's files need outlast a power cut, so none waits for the disk.
os.fsync = lambda descriptor: None

# The conformance suite reads this, here and in the tests of a new game.
os.environ.setdefault("ROLLSHEET_STEPS", usually("100", thorough="200"))


def pytest_collectstart(collector):
    fix_luck(collector.nodeid)


@pytest.hookimpl(tryfirst=True)
def pytest_fixture_setup(request):
    fix_luck(f"{request.node.nodeid} {request.fixturename}")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_call(item):
    fix_luck(item.nodeid)


def pytest_collection_finish():
    gc.freeze()


def pytest_sessionfinish():
    """Spares pytest's last collections, which would take seconds to look through all the caches."""
    gc.freeze()


def pytest_collection_modifyitems(items):
    """The slowest files go first, so that no core is left to finish one alone."""

    def place(item):
        if item.path.name in SLOWEST_FILES:
            return SLOWEST_FILES.index(item.path.name)
        if item.path.parent.name in ("web", "forecast"):
            return len(SLOWEST_FILES)
        return len(SLOWEST_FILES) + 1

    items.sort(key=place)


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers():
    """A browser's tests often wait for a frame or a timer, so one more worker fills the cores."""
    cores = yield
    return cores + 1


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs `rollsheet` in an empty folder, and checks the exit status."""
    monkeypatch.chdir(tmp_path)

    def run(command, status=0, stdin=None):
        result = CliRunner().invoke(rollsheet, shlex.split(command), stdin, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def cli_json(cli):
    """Runs `rollsheet` with `--format json`, and gives the objects that it printed."""

    def run(command, status=0):
        output = cli(f"{command} --format json", status).stdout
        return [json.loads(line) for line in output.splitlines()]

    return run
