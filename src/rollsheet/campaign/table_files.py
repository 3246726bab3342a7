"""The files in a campaign's `table/` folder, which belong to no one character."""

from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from rollsheet.campaign.all_or_none import Replacement, recover
from rollsheet.campaign.disk import file_in
from rollsheet.campaign.toml_files import (
    editable_text,
    parse_toml,
    read_if_there,
    require_format,
    with_line_ends,
    within_size,
)
from rollsheet.campaign.toml_mistakes import validated
from rollsheet.campaign.toml_rewriting import rewritten
from rollsheet.campaign.toml_statements import comments_in
from rollsheet.campaign.toml_writing import toml_text
from rollsheet.core.errors import located
from rollsheet.core.pack import Record
from rollsheet.core.removals import Table

TABLE = "table"
_FORMAT = 2

Contents = TypeVar("Contents", bound=Record)


class TableFile(NamedTuple, Generic[Contents]):
    """A file as it was read. One that is not there yet has no `data`, and blank contents."""

    path: Path
    data: bytes | None
    contents: Contents

    def change_to(self, contents: Contents) -> Replacement:
        """The change that saves these contents in this file, keeping its comments."""

        def normalised(table: Table) -> Table:
            return table_of(_validated(table, type(contents))) | {"format": table.get("format")}

        old, wanted = editable_text(self.data or b""), table_of(contents)
        text = rewritten(old, wanted, normalised) if comments_in(old) else toml_text(wanted)
        text = with_line_ends(text, self.data)
        new = within_size(text.encode(errors="replace"), str(self.path))
        # Nothing is written that could not be read again.
        parse_table_file(self.path, new, type(contents))
        return Replacement(self.path, self.data, new)


def read_table_file(folder: Path, name: str, model: type[Contents]) -> TableFile[Contents]:
    """One of a campaign's table files, or `BadInput` with the place and cause of each mistake."""
    path = file_in(file_in(folder, TABLE), name)
    recover(path.parent)
    data = read_if_there(path)
    return TableFile(path, data, parse_table_file(path, data or b"", model))


def parse_table_file(path: Path, data: bytes, model: type[Contents]) -> Contents:
    """Parses and validates a table file's bytes, or raises `BadInput`."""
    table = parse_toml(data, str(path))
    with located(path):
        return _validated(table, model)


def _validated(table: Table, model: type[Contents]) -> Contents:
    require_format(table, _FORMAT)
    return validated(model, {key: table[key] for key in table if key != "format"})


def table_of(contents: Record) -> Table:
    """The contents as TOML tables, without any default values."""
    return {"format": _FORMAT, **contents.model_dump(by_alias=True, exclude_defaults=True)}
