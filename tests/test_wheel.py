"""A wheel built here works from outside the checkout."""

import os
import re
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import httpx2
import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def launch(site, folder, *arguments):
    # -S skips the .pth file of the editable install, so only the wheel's code can be found.
    path = os.pathsep.join([str(site), sysconfig.get_path("purelib")])
    return subprocess.Popen(
        [sys.executable, "-S", "-m", "rollsheet", *arguments],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": path},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )


def test_the_wheel_has_every_file_of_the_package(installed):
    def files(package):
        paths = (path for path in package.rglob("*") if path.is_file())
        return {path.relative_to(package) for path in paths if "__pycache__" not in path.parts}

    assert files(installed / "rollsheet") == files(ROOT / "src" / "rollsheet")


def test_it_rolls_and_prints(installed, tmp_path):
    with launch(installed, tmp_path, "roll", "stargate", "--format", "pdf") as process:
        out, errors = process.communicate(timeout=120)
    assert out.startswith(b"%PDF-"), errors


def test_it_serves(installed, tmp_path):
    with launch(installed, tmp_path, "serve", "--port", "0", "--no-browser") as process:
        try:
            lines = (line.decode() for line in process.stderr)
            address = next(found[0] for line in lines if (found := re.search(r"http://\S+", line)))
            with httpx2.Client(base_url=address, trust_env=False, timeout=60) as client:
                home = client.get("/")
                assert "Dark Conspiracy" in home.text
                style = re.search(r'href="([^"]+\.css[^"]*)"', home.text)[1]
                assert client.get(style).status_code == 200
        finally:
            process.terminate()
