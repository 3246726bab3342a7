"""The table's rules in one zip file: `campaign.toml` and its packs, and no characters."""

import io
import tempfile
import zipfile
import zlib
from pathlib import Path

from rollsheet.campaign.disk import FreeNames, locked, write_whole
from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.packs import file_in
from rollsheet.campaign.table_rules import CAMPAIGN_FILE, PACKS, TableRules, read_house_rules
from rollsheet.campaign.toml_files import read_bytes, within_size
from rollsheet.core import limits
from rollsheet.core.errors import BadInput, Conflict
from rollsheet.core.words import listed

_MOST_FILES = 100


def shared_rules(table: TableRules) -> bytes:
    """A zip of the campaign file and every pack that it uses."""
    source = table.source()
    if source is None:
        raise BadInput("there are no house rules to share", str(table.file))
    files = {CAMPAIGN_FILE: source}
    for game_id in read_house_rules(source, str(table.file)):
        files |= {f"{PACKS}/{p.name}": read_bytes(p) for p in table.for_new(game_id).pack_files}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def join(campaign: Campaign, data: bytes, place: str, *, force: bool = False) -> list[Path]:
    """Puts a table's shared rules in the folder, and returns the files written.

    A file that differs raises `Conflict`; with `force` it is replaced, and a copy goes to the bin.
    """
    try:
        files = _unpacked(within_size(data, place))
        _require_playable(files)
    except BadInput as error:
        raise error.at(place) from None
    with locked(campaign.folder):
        wanted = {_inside(campaign.folder, name): content for name, content in files.items()}
        changed = [p for p, content in wanted.items() if not p.exists() or read_bytes(p) != content]
        replaced = [path for path in changed if path.exists()]
        if replaced and not force:
            raise Conflict(f"would replace {listed(map(str, replaced))}", place)
        for path in replaced:
            campaign.bin.mkdir(exist_ok=True)
            write_whole(FreeNames(campaign.bin).take(path.stem, ".replaced"), read_bytes(path))
        # The campaign file goes last, so that it never names a pack that is not there yet.
        for path in sorted(changed, key=lambda path: path.name == CAMPAIGN_FILE):
            path.parent.mkdir(exist_ok=True)
            write_whole(path, wanted[path])
    return changed


def _unpacked(data: bytes) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            size = sum(member.file_size for member in members)
            if len(members) > _MOST_FILES or size > limits.FILE_BYTES:
                raise BadInput(f"holds over {_MOST_FILES} files or {limits.FILE_BYTES:,} bytes")
            return {m.filename: archive.open(m).read(m.file_size) for m in members}
    except (zipfile.BadZipFile, zlib.error, RuntimeError, OSError, EOFError, ValueError):
        raise BadInput("is not a zip file made by `rollsheet share`") from None


def _require_playable(files: dict[str, bytes]) -> None:
    if CAMPAIGN_FILE not in files:
        raise BadInput(f"has no {CAMPAIGN_FILE}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / PACKS).mkdir()
        try:
            for name, content in files.items():
                write_whole(_inside(folder, name), content)
            shared_rules(TableRules(folder))
        except BadInput as error:
            raise BadInput(str(error).replace(scratch, "")) from None


def _inside(folder: Path, name: str) -> Path:
    if name == CAMPAIGN_FILE:
        return file_in(folder, name)
    if not name.startswith(f"{PACKS}/") or not name.endswith(".toml"):
        raise BadInput(f"holds {name!r}, which is neither {CAMPAIGN_FILE} nor a pack")
    return file_in(file_in(folder, PACKS), name.removeprefix(f"{PACKS}/"))
