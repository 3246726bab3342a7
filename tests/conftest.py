import json
import shlex

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from rollsheet.cli.main import rollsheet

settings.register_profile(
    "rollsheet",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("rollsheet")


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
