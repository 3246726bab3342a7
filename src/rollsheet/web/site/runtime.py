"""Pyodide and the wheels that the site runs on, fetched through npm and pip and checked."""

import hashlib
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import tomli

from rollsheet.core.errors import BadInput, Missing
from rollsheet.core.words import listed

PINS = Path(__file__).with_name("pins.toml")
PYTHON = "3.14"
BROWSER = "pyemscripten_2026_0_wasm32"
LINUX = "manylinux_2_28_x86_64"
"""A package with no wheel for the browser may work from its Linux wheel, less the C part."""

_PYODIDE_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "python_stdlib.zip",
    "pyodide-lock.json",
)
_LAST_LINES = 6


class Pin(NamedTuple):
    """One release of a package, and the SHA-256 of its file."""

    name: str
    version: str
    sha256: str


class Wheel(NamedTuple):
    """A package's wheel."""

    pin: Pin
    file_name: str
    data: bytes


class Runtime(NamedTuple):
    """Pyodide's files by their names, and the wheels."""

    pyodide_version: str
    pyodide: Mapping[str, bytes]
    wheels: Sequence[Wheel]


def read_pins() -> tuple[Pin, list[Pin]]:
    """Pyodide's pin, and those of the wheels."""
    table = tomli.loads(PINS.read_text(encoding="utf-8"))
    wheels = [Pin(name, **pin) for name, pin in table["wheels"].items()]
    return Pin("pyodide", **table["npm"]["pyodide"]), wheels


def fetch_runtime() -> Runtime:
    """Asks the registries that npm and pip are set up to use. Both keep what they fetch."""
    npm = shutil.which("npm")
    lacking = []
    if not npm:
        lacking.append("npm (it comes with Node.js)")
    if not find_spec("pip"):
        lacking.append("pip (`python -m ensurepip` adds it)")
    if lacking or not npm:
        raise Missing(f"a site's runtime cannot be fetched without {listed(lacking)}")
    pyodide, wheels = read_pins()
    with tempfile.TemporaryDirectory() as scratch:
        files = _pyodide(npm, pyodide, Path(scratch))
        return Runtime(pyodide.version, files, _wheels(wheels, Path(scratch)))


def pip_download(folder: Path, platforms: Sequence[str], *arguments: str) -> list[str]:
    """The command that puts wheels for the browser's Python in a folder."""
    target = [f"--python-version={PYTHON}", *(f"--platform={each}" for each in platforms)]
    quietly = ["--quiet", "--disable-pip-version-check", "--no-deps", "--only-binary=:all:"]
    pip = [sys.executable, "-m", "pip", "download"]
    return [*pip, *quietly, *target, f"--dest={folder}", *arguments]


def _pyodide(npm: str, pin: Pin, folder: Path) -> dict[str, bytes]:
    wanted = f"{pin.name}@{pin.version}"
    _run([npm, "pack", "--prefer-offline", wanted], folder, f"npm could not fetch {wanted}")
    (packed,) = folder.glob("*.tgz")
    if hashlib.sha256(packed.read_bytes()).hexdigest() != pin.sha256:
        raise BadInput(f"npm gave a {wanted} whose hash is not the pinned one, so it was not used")
    with tarfile.open(packed) as archive:
        files = {name: archive.extractfile(f"package/{name}") for name in _PYODIDE_FILES}
        return {name: file.read() for name, file in files.items() if file}


def _wheels(pins: Sequence[Pin], folder: Path) -> list[Wheel]:
    wanted = folder / "wanted.txt"
    wanted.write_text("".join(f"{p.name}=={p.version} --hash=sha256:{p.sha256}\n" for p in pins))
    command = pip_download(folder, (BROWSER, LINUX), "--require-hashes", "-r", str(wanted))
    _run(command, folder, "pip could not fetch the pinned wheels")
    found = {hashlib.sha256(path.read_bytes()).hexdigest(): path for path in folder.glob("*.whl")}
    return [Wheel(pin, found[pin.sha256].name, found[pin.sha256].read_bytes()) for pin in pins]


def _run(command: Sequence[str], folder: Path, failure: str) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        said = done.stderr.strip().splitlines()[-_LAST_LINES:]
        raise Missing("\n".join([f"{failure}. It said:", *said]))
