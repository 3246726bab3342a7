"""The files of the static site, and writing them to a folder."""

import base64
import hashlib
import io
import json
import re
import tarfile
import zipfile
from collections.abc import Iterator, Mapping
from importlib.metadata import distribution
from pathlib import Path, PurePosixPath

import typst

from rollsheet.campaign.disk import remove, write_whole
from rollsheet.core.character import digest
from rollsheet.core.errors import BadInput
from rollsheet.web.site.runtime import LINUX, Runtime, Wheel

SERVICE_WORKER = "service-worker.js"

_HERE = Path(__file__).parent
_STATIC = _HERE.parent / "static"
_PACKAGE = _HERE.parent.parent
_NOT_IN_A_BROWSER = ("cli", "conformance", "web/static", "web/site/shell", "web/site/licences")
_FETCHED_LATER = {
    "typst": "the typesetter",
    "openpyxl": "the spreadsheet reader",
    "pypdf": "the joiner of long PDFs",
}
"""Packages too large for the first page, and what the page calls them."""
_IN_THE_SERVICE_WORKER = ("files.js", "messages.js")
"""Modules that it shares with the page. Not every browser lets a service worker import."""
_ICON_SIZES = (180, 192, 512)
_MEDIA_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript",
    ".json": "application/json",
    ".mjs": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
    ".wasm": "application/wasm",
    ".webmanifest": "application/manifest+json",
}


def require_room(folder: Path) -> None:
    """Refuses a folder that holds anything but an earlier site and hidden files."""
    if any(folder.glob("[!.]*")) and not (folder / "parts" / "site.json").exists():
        raise BadInput("holds other files; name a new folder, or an earlier site's", str(folder))


def site_files(runtime: Runtime, rules: bytes | None) -> dict[str, bytes]:
    """Every file by its path, the service worker last. The same input gives the same bytes."""
    later = {w.pin.name: w for w in runtime.wheels if w.pin.name in _FETCHED_LATER}
    files = {path.name: path.read_bytes() for path in sorted((_HERE / "shell").iterdir())}
    shared = [re.sub(rb"(?m)^export ", b"", files[name]) for name in _IN_THE_SERVICE_WORKER]
    worker = b"\n".join([*shared, files.pop(SERVICE_WORKER)])
    files |= {f"parts/{path.name}": path.read_bytes() for path in sorted(_STATIC.iterdir())}
    files |= {f"parts/{name}": data for name, data in runtime.pyodide.items()}
    files |= {f"parts/{wheel.file_name}": wheel.data for wheel in later.values()}
    files["parts/program"] = _program([w for w in runtime.wheels if w.pin.name not in later])
    if rules:
        files["parts/rules.zip"] = rules
    files |= _icons() | {"licences.txt": _licences(runtime)}
    about = {
        "program": digest([runtime.pyodide_version, integrity(files["parts/program"])]),
        "rules": bool(rules),
        "later": {
            name: {"file": wheel.file_name, "title": _FETCHED_LATER[name]}
            | _details(wheel.file_name, wheel.data)
            for name, wheel in later.items()
        },
    }
    files["parts/site.json"] = json.dumps(about).encode()
    listing = {name.removesuffix("index.html"): _details(name, files[name]) for name in files}
    return files | {SERVICE_WORKER: f"const FILES = {json.dumps(listing)};\n".encode() + worker}


def _details(name: str, data: bytes) -> dict[str, object]:
    """What `shell/files.js` needs to fetch a file, check it and keep it."""
    return {
        "integrity": integrity(data),
        "size": len(data),
        "type": _MEDIA_TYPES.get(PurePosixPath(name).suffix, "application/octet-stream"),
        "later": name.endswith(".whl"),
    }


def write_site(folder: Path, files: Mapping[str, bytes]) -> None:
    """Writes a site over any earlier one. Files that are not the site's, such as CNAME, stay."""
    for name, data in files.items():
        write_whole(folder / name, data, make_folder=True)
    for path in list((folder / "parts").iterdir()):
        if f"parts/{path.name}" not in files:
            remove(path)


def _program(wheels: list[Wheel]) -> bytes:
    """Rollsheet and its libraries as one tar.xz, which is a third smaller than their zips."""
    files = dict(_own_files())
    for wheel in wheels:
        with zipfile.ZipFile(io.BytesIO(wheel.data)) as archive:
            for name in archive.namelist():
                is_native = LINUX in wheel.file_name and ".so" in PurePosixPath(name).suffixes
                if not (is_native or name.endswith(("/", ".pyi")) or ".dist-info/" in name):
                    files[name] = archive.read(name)
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:xz") as bundle:
        for name, data in sorted(files.items()):
            member = tarfile.TarInfo(name)
            member.size = len(data)
            bundle.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def _own_files() -> Iterator[tuple[str, bytes]]:
    for path in _PACKAGE.rglob("[!.]*"):
        left_out = any(path.is_relative_to(_PACKAGE / each) for each in _NOT_IN_A_BROWSER)
        if path.is_file() and not left_out and path.parent.name != "__pycache__":
            yield path.relative_to(_PACKAGE.parent).as_posix(), path.read_bytes()


def _icons() -> dict[str, bytes]:
    """A home screen wants PNGs, with room round the picture for its own mask."""
    svg = (_STATIC / "icon.svg").read_bytes()
    page = b"""#set page(width: 72pt, height: 72pt, margin: 15pt, fill: rgb("#f3f0e9"))
        #image("icon.svg", width: 100%)"""
    project = {"main.typ": page, "icon.svg": svg}
    return {
        f"parts/icon-{size}.png": typst.compile(  # type: ignore[call-overload]
            project, format="png", ppi=size, ignore_system_fonts=True
        )
        for size in _ICON_SIZES
    }


def _licences(runtime: Runtime) -> bytes:
    """The licence of everything that the site holds, in one text."""
    ours = distribution("rollsheet")
    texts = {f"Rollsheet {ours.version}": ours.read_text("licenses/LICENSE") or ""}
    for path in sorted((_HERE / "licences").iterdir()):
        texts[f"Pyodide {runtime.pyodide_version}: {path.stem}"] = path.read_text(encoding="utf-8")
    for pin, _, data in runtime.wheels:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = [name for name in archive.namelist() if _is_a_licence(name)]
            if not names:
                raise BadInput("has no licence in its wheel, so it cannot be passed on", pin.name)
            texts[f"{pin.name} {pin.version}"] = "\n".join(archive.read(n).decode() for n in names)
    return "\n\n".join(f"{'=' * 72}\n{of}\n\n{text}" for of, text in texts.items()).encode()


def _is_a_licence(name: str) -> bool:
    inside = name.partition(".dist-info/")[2].lower()
    return inside.startswith(("licen", "copying", "notice")) and not inside.endswith("/")


def integrity(data: bytes) -> str:
    """The hash by which the service worker knows a file."""
    return "sha256-" + base64.b64encode(hashlib.sha256(data).digest()).decode()
