"""The table's rules in one zip file: `campaign.toml` and its packs, and no characters."""

import io
import os
import re
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePath, PurePosixPath

from rollsheet.campaign.all_or_none import Replacement, replace_all, writing
from rollsheet.campaign.disk import FreeNames, file_in, mode_of, write_whole
from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.table_rules import CAMPAIGN_FILE, PACKS, TableRules, read_campaign_file
from rollsheet.campaign.toml_files import read_bytes, read_if_there, same_text, within_size
from rollsheet.core import limits
from rollsheet.core.errors import BadInput, Conflict, located
from rollsheet.core.words import listed

_MOST_FILES = 1_000
_BINNED_CAMPAIGN_FILE = re.compile(r"campaign(-character)?(-[0-9]+)?")
"""The stem of a campaign file's copy in the bin. Release 2 put `-character` in it."""


def shared_rules(table: TableRules) -> bytes:
    """A zip of the campaign file and every pack that it uses."""
    return zipped(files_in_use(table))


def join(
    campaign: Campaign, source: bytes | Path, place: str, *, force: bool = False
) -> list[Path]:
    """Copies in the rules from a zip's bytes or from a folder, and returns the files written.

    A file that differs raises `Conflict`; with `force` it is replaced, and a copy goes to the bin.
    All the files are written, or none.
    """
    files = _from_folder(source) if isinstance(source, Path) else _from_zip(source, place)
    with writing(campaign.folder):
        wanted = []
        for name, data in files.items():
            old = read_if_there(path := inside(campaign.folder, name))
            is_same = old is not None and same_text(old, data)
            wanted.append(Replacement(path, old, old if is_same else data))
        changed = [each for each in wanted if each.old != each.new]
        replaced = [each.path for each in changed if each.old is not None]
        if replaced and not force:
            raise Conflict(f"would replace {listed(map(str, replaced))}", place)
        replace_all([*copies_in_bin(campaign, replaced), *wanted])
    return [each.path for each in changed]


def bin_rules_file(campaign: Campaign, path: Path) -> Path:
    """Copies a pack or campaign file to the bin. The caller must hold the campaign's lock."""
    replace_all(copies := copies_in_bin(campaign, [path]))
    return copies[0].path


def copies_in_bin(campaign: Campaign, paths: Sequence[Path]) -> list[Replacement]:
    """The changes that copy packs or campaign files to the bin. The caller must hold the lock."""
    if not paths:
        return []
    names = FreeNames(campaign.bin)
    return [
        Replacement(names.take_stem(path.stem, ".replaced"), None, read_bytes(path), mode_of(path))
        for path in paths
    ]


def name_to_restore(copy: Path) -> str:
    """The name that a pack or campaign file in the bin must be given to be used again."""
    return CAMPAIGN_FILE if _BINNED_CAMPAIGN_FILE.fullmatch(copy.stem) else f"{copy.stem}.toml"


def files_in_use(table: TableRules) -> dict[str, bytes]:
    """The campaign file and its packs by their names in a zip. Each must load."""
    source = table.source()
    if source is None:
        raise BadInput("there are no house rules to share", str(table.file))
    files = {CAMPAIGN_FILE: source}
    for game_id in read_campaign_file(source, str(table.file)).house_rules:
        files |= {f"{PACKS}/{p.name}": read_bytes(p) for p in table.for_new(game_id).pack_files}
    return files


def _from_folder(folder: Path) -> dict[str, bytes]:
    found = [*folder.glob(CAMPAIGN_FILE), *folder.glob(f"*/{CAMPAIGN_FILE}")]
    with located(folder):
        root = _campaign_folder(path.relative_to(folder) for path in found)
    return files_in_use(TableRules(folder / root))


def _from_zip(data: bytes, place: str) -> dict[str, bytes]:
    within_size(data, place)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / PACKS).mkdir()
        try:
            for name, content in _rules_files(data).items():
                write_whole(inside(folder, name), content)
            return files_in_use(TableRules(folder))
        except BadInput as error:
            raise BadInput(str(error).replace(f"{scratch}{os.sep}", ""), place) from None


def _rules_files(data: bytes) -> dict[str, bytes]:
    """A zip's campaign file, and whatever beside it or in `packs/` might be a pack."""
    archive, members = open_zip(data)
    root = _campaign_folder(members)
    wanted = {
        path.relative_to(root).as_posix(): member
        for path, member in members.items()
        if path.parent in (root, root / PACKS) and path.suffix.lower() == ".toml"
    }
    size = sum(member.file_size for member in wanted.values())
    if len(wanted) > _MOST_FILES or size > limits.FILE_BYTES:
        raise BadInput(f"holds over {_MOST_FILES:,} TOML files or {limits.FILE_BYTES:,} bytes")
    with errors_as_damaged_zip():
        return {name: archive.open(each).read(each.file_size) for name, each in wanted.items()}


def zipped(files: Mapping[str, bytes]) -> bytes:
    """A zip of these files, by their names in it."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def open_zip(data: bytes) -> tuple[zipfile.ZipFile, dict[PurePosixPath, zipfile.ZipInfo]]:
    """A zip and its members by their paths, none of which leads outside it."""
    with errors_as_damaged_zip():
        archive = zipfile.ZipFile(io.BytesIO(data))
    # Some Windows programs write backslashes.
    members = {PurePosixPath(m.filename.replace("\\", "/")): m for m in archive.infolist()}
    if outside := [path for path in members if ".." in path.parts or path.is_absolute()]:
        raise BadInput(f"holds {str(outside[0])!r}, which leads outside its folder")
    return archive, members


@contextmanager
def errors_as_damaged_zip() -> Iterator[None]:
    """Reports any error as a damaged zip. Each decompressor raises errors of its own types."""
    try:
        yield
    except Exception:
        raise BadInput("is not a zip file, or is damaged or encrypted") from None


def _campaign_folder(paths: Iterable[PurePath]) -> PurePath:
    """The outermost folder that has a campaign file."""
    folders = [p.parent for p in paths if p.name == CAMPAIGN_FILE and "__MACOSX" not in p.parts]
    if not folders:
        raise BadInput(f"has no {CAMPAIGN_FILE}")
    depth = min(len(folder.parts) for folder in folders)
    outermost = sorted(folder for folder in folders if len(folder.parts) == depth)
    if len(outermost) > 1:
        raise BadInput(f"holds several campaigns: {listed(map(str, outermost))}")
    return outermost[0]


def inside(folder: Path, name: str) -> Path:
    """The file at a path within a folder. A step that leads anywhere else is refused."""
    for step in name.split("/"):
        folder = file_in(folder, step)
    return folder
