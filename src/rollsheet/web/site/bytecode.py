"""Compiling, once, what every start would compile again. It runs in the browser's Python.

A site carries only source, which is smaller and can be written by any version of Python.
"""

import importlib
import py_compile
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from jinja2 import FileSystemBytecodeCache

from rollsheet.campaign.disk import locked
from rollsheet.campaign.packs import load_rules
from rollsheet.games import all_games
from rollsheet.web.templating import TEMPLATES

_UNCHECKED = py_compile.PycInvalidationMode.UNCHECKED_HASH


def keep_templates_in(program: str) -> None:
    """Templates are compiled into the program's folder, and read from there."""
    (folder := Path(program) / "compiled-templates").mkdir(exist_ok=True)
    TEMPLATES.bytecode_cache = FileSystemBytecodeCache(str(folder))


def compile_in_steps(program: str, library: str, compiled_library: str) -> Iterator[None]:
    """Adds bytecode to the program's folder, and to a copy of the standard library's zip.

    It yields between short steps, so that requests need not wait for it.
    """
    for name in TEMPLATES.list_templates():
        TEMPLATES.get_template(name)
        yield
    for game in all_games():
        load_rules(game)
        yield
    # The builder's odds import this on first use, which would compile it again at every visit.
    importlib.import_module("icepool")
    yield
    shutil.copyfile(library, compiled_library)
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(compiled_library, "a") as copy:
        # Only what has been imported is compiled, and a first save imports the lock.
        with locked(Path(scratch)):
            pass
        source, compiled = Path(scratch, "source.py"), Path(scratch, "source.pyc")
        specs = [getattr(module, "__spec__", None) for module in list(sys.modules.values())]
        for origin in sorted({spec.origin for spec in specs if spec and spec.origin}):
            if origin.startswith(f"{program}/") and origin.endswith(".py"):
                py_compile.compile(origin, doraise=True, invalidation_mode=_UNCHECKED)
            elif origin.startswith(f"{library}/") and origin.endswith(".py"):
                source.write_bytes(copy.read(name := origin.removeprefix(f"{library}/")))
                py_compile.compile(str(source), str(compiled), origin, True, -1, _UNCHECKED)
                copy.writestr(f"{name}c", compiled.read_bytes())
            yield
