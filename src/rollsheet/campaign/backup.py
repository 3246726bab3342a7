"""A whole campaign in one zip file. `editor/restoring.py` restores one."""

from collections.abc import Collection, Iterator
from pathlib import Path, PurePath, PurePosixPath

from rollsheet.campaign.all_or_none import recover_all
from rollsheet.campaign.disk import leads_outside
from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.portraits import PORTRAITS
from rollsheet.campaign.seats import Seating, Seats
from rollsheet.campaign.sharing import errors_as_damaged_zip, files_in_use, open_zip, zipped
from rollsheet.campaign.subfolders import RESERVED_FOLDERS
from rollsheet.campaign.table_files import TABLE, table_of
from rollsheet.campaign.table_rules import CAMPAIGN_FILE, PACKS, file_stamp
from rollsheet.campaign.toml_writing import toml_text
from rollsheet.campaign.unused_portraits import unused_portraits
from rollsheet.core.errors import BadInput, Conflict

_SEATS = PurePosixPath(TABLE, "seats.toml")
_MOST_FILES = 20_000
_MOST_BYTES = 200_000_000
_ATTEMPTS = 5


def backup(campaign: Campaign) -> bytes:
    """A zip that unpacks to a campaign's folder, with any house rules from a folder above it.

    If a file changes while the folder is being read, it is all read again.
    """
    recover_all(campaign.folder)
    for _ in range(_ATTEMPTS):
        before = _stamps(campaign.folder)
        files = dict(_files(campaign))
        recover_all(campaign.folder)
        if _stamps(campaign.folder) == before:
            return zipped(files)
    raise Conflict("kept changing while it was read; try again", str(campaign.folder))


def files_of(root: Path) -> Iterator[Path]:
    """Every file in a campaign's folder and beneath it that is not hidden."""
    return _walk(root, root)


def unpacked(data: bytes) -> dict[str, bytes]:
    """A backup's files, by their paths in the campaign's folder."""
    archive, members = open_zip(data)
    wanted = {
        p: member for p, member in members.items() if _is_backed_up(p) and not member.is_dir()
    }
    if not any(path.suffix.lower() == ".toml" for path in wanted):
        raise BadInput("holds no characters and no rules")
    _require_within_limits(len(wanted), sum(member.file_size for member in wanted.values()))
    top = _wrapping_folder(wanted, members)
    with errors_as_damaged_zip():
        return {
            path.relative_to(top).as_posix(): archive.open(member).read(member.file_size)
            for path, member in wanted.items()
        }


def is_seats_file(path: PurePath) -> bool:
    """Whether this is a `table/seats.toml`, in any letter case."""
    return PurePosixPath(path.as_posix().lower()).match(str(_SEATS))


def _files(campaign: Campaign) -> Iterator[tuple[str, bytes]]:
    if campaign.table.root != campaign.folder:
        yield from files_in_use(campaign.table).items()
    size, paths = 0, list(files_of(campaign.folder))
    with_portraits = {path.parent.parent for path in paths if path.parent.name == PORTRAITS}
    unused = {path for folder in with_portraits for path in unused_portraits(folder)}
    for count, path in enumerate((path for path in paths if path not in unused), 1):
        size += path.stat().st_size
        _require_within_limits(count, size, str(campaign.folder))
        name = path.relative_to(campaign.folder)
        if not is_seats_file(name):
            yield name.as_posix(), path.read_bytes()
        elif revealed := Seats(path.parent.parent).read_or_assume_players().revealed:
            # Only the revealed NPCs are kept. The players' links are secret, and tied to this
            # computer.
            yield name.as_posix(), toml_text(table_of(Seating(revealed=revealed))).encode()


def _stamps(root: Path) -> dict[Path, object]:
    return {path: file_stamp(path) for path in files_of(root)}


def _walk(folder: Path, root: Path) -> Iterator[Path]:
    for path in sorted(folder.glob("*")):
        if _is_backed_up(path.relative_to(root)):
            if path.is_dir() and not path.is_symlink():
                yield from _walk(path, root)
            elif path.is_file() and not leads_outside(path):
                yield path


def _is_backed_up(path: PurePath) -> bool:
    """Hidden files, such as locks and other programs' folders, are left out of a backup."""
    return not any(part.startswith(".") or part == "__MACOSX" for part in path.parts)


def _wrapping_folder(files: Collection[PurePosixPath], members: Collection[PurePosixPath]) -> str:
    """The one folder that holds everything in the zip, if it is the campaign's folder itself.

    A file manager makes such a zip. It either lists the folder, or has `campaign.toml`, `packs` or
    `table` in it. Any other lone folder is a subfolder of characters, and gives "".
    """
    tops = {path.parts[0] if path.parent.name else "" for path in files}
    if len(tops) > 1 or (top := tops.pop()) in ("", *RESERVED_FOLDERS):
        return ""
    has_campaigns_own = any(path.parts[1] in (CAMPAIGN_FILE, PACKS, TABLE) for path in files)
    return top if has_campaigns_own or PurePosixPath(top) in members else ""


def _require_within_limits(count: int, size: int, place: str = "") -> None:
    if count > _MOST_FILES or size > _MOST_BYTES:
        raise BadInput(f"holds over {_MOST_FILES:,} files or {_MOST_BYTES:,} bytes", place)
