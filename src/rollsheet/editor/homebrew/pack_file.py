"""A pack's file as text: for what no form can edit, and for mending one that cannot be read."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import tomli

from rollsheet.campaign.disk import fingerprint
from rollsheet.campaign.own_pack import OwnPack
from rollsheet.campaign.pack_merging import EXTENDS
from rollsheet.campaign.pack_text import line_of
from rollsheet.campaign.packs import file_at_fault
from rollsheet.campaign.toml_files import parse_toml, read_if_there, with_line_ends
from rollsheet.core.errors import BadInput, Missing
from rollsheet.editor.homebrew.drafts import Draft, Verdict
from rollsheet.formats.reading.encoding import decoded


class PackFile(NamedTuple):
    """One of a game's packs. Its `data` is None if there is no such file yet."""

    pack: OwnPack
    path: Path
    data: bytes | None

    @property
    def text(self) -> str:
        """The file's text, even if it was not saved as UTF-8."""
        data = self.pack.blank if self.data is None else self.data
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = decoded(data).text
        return text.replace("\r\n", "\n")

    @property
    def version(self) -> str:
        """A fingerprint of the file's contents."""
        return fingerprint(self.data or b"")

    def with_text(self, text: str) -> Draft:
        """The draft in which it holds this text."""
        data = with_line_ends(text, self.data).encode(errors="replace")
        return Draft.of_data(self.pack, f"Edit {self.path.name}", self.path, self.data, data)


def pack_files(pack: OwnPack) -> list[PackFile]:
    """The game's packs in order, each after those that it extends, as far as they can be read."""
    found: dict[Path, PackFile] = {}

    def follow(name: str, visited: Sequence[str]) -> None:
        data = read_if_there(path := pack.table.pack_path(name))
        with suppress(BadInput):
            parent = str(parse_toml(data or b"", name).get(EXTENDS))
            if parent not in visited and pack.table.pack_path(parent).is_file():
                follow(parent, [*visited, parent])
        found.setdefault(path, PackFile(pack, path, data))

    for name in pack.names:
        follow(name, [name])
    return list(found.values())


def find_file(pack: OwnPack, name: str, verdict: Verdict) -> PackFile:
    """The pack with this file name. With no name, the first with a mistake, or else the last."""
    files = {each.path.name: each for each in pack_files(pack)}
    if name:
        if name not in files:
            raise Missing(f"is not one of the packs for {pack.game.name}", name[:200])
        return files[name]
    if verdict.mistakes:
        return files[Path(file_at_fault(pack.game, pack.layers, verdict.mistakes[0].path)).name]
    *_, last = files.values()
    return next((each for each in files.values() if _is_unreadable(each)), last)


def line_at_fault(text: str, verdict: Verdict) -> int:
    """The number of the line with the first mistake, or 0 if there is none."""
    if not verdict.error:
        return 0
    try:
        parse_toml(text.encode(errors="replace"), "")
    except BadInput as error:
        cause = error.__context__
        return cause.lineno if isinstance(cause, tomli.TOMLDecodeError) else 1
    return line_of(text, verdict.mistakes[0].path if verdict.mistakes else [EXTENDS])


def _is_unreadable(file: PackFile) -> bool:
    try:
        return EXTENDS not in parse_toml(file.data or b"", "")
    except BadInput:
        return True
