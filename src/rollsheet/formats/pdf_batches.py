"""A long PDF, typeset a batch at a time and joined, since typst needs megabytes for each sheet."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pypdf import PdfReader, PdfWriter

Part = tuple[str, object]
"""The data for one sheet, after a description of it for error messages."""

BATCH_BYTES = 500_000
"""A batch's size as JSON. It is about fifty sheets, which typst sets in 200 MB."""
_DOCUMENTS_CACHED = 10
"""typst frees its cache of a document only after compiling this many others."""


def in_batches(
    parts: Iterable[Part], typeset: Callable[[Sequence[Part]], bytes], *, share_pages: bool
) -> bytes:
    """One PDF of all the parts. If they `share_pages`, as cards do, each needs one bookmark."""
    waiting = iter(parts)
    batch, following, third = (_next_batch(waiting) for _ in range(3))
    if not third:
        # Two batches fit in memory together, and so need no joining.
        return typeset([*batch, *following])
    waiting = chain(third, waiting)

    from pypdf import PdfReader, PdfWriter

    whole = PdfWriter()
    while batch:
        made = PdfReader(io.BytesIO(typeset(batch)))
        _free_memory()
        pages, done = len(made.pages), len(batch)
        if share_pages and following:
            pages, done = _last_fresh_page(made) or (pages, done)
        whole.append(made, pages=(0, pages))
        batch, following = [*batch[done:], *following], _next_batch(waiting)
    _describe(whole, made)
    whole.write(out := io.BytesIO())
    return out.getvalue()


def _next_batch(waiting: Iterator[Part]) -> list[Part]:
    batch, size = [], 0
    while size < BATCH_BYTES and (part := next(waiting, None)):
        batch.append(part)
        size += len(json.dumps(part))
    return batch


def _free_memory() -> None:
    import typst

    for _ in range(_DOCUMENTS_CACHED + 1):
        typst.compile(b"", ignore_system_fonts=True)


def _last_fresh_page(made: "PdfReader") -> tuple[int, int] | None:
    """The last page that starts with a new card, and how many cards come before it.

    That page may have room for more, so it is set again with the next batch.
    """
    marks: Sequence[Any] = made.outline
    top = max(mark.top for mark in marks)
    starts = {}
    for place in reversed(range(0, len(marks), 2)):
        # Cards are two across, so each pair of bookmarks is a row.
        if any(top - mark.top < 1 for mark in marks[place : place + 2]):
            starts[made.get_destination_page_number(marks[place]) or 0] = place
    # If that page is in the first half, too much would be set again, so the batch stays whole.
    return max(starts.items()) if max(starts) >= len(made.pages) // 2 else None


def _describe(whole: "PdfWriter", batch: "PdfReader") -> None:
    """Gives the joined file the title, language and colour profile that PDF/A asks for."""
    from pypdf.generic import NameObject

    for key in ("/OutputIntents", "/Lang", "/ViewerPreferences"):
        whole.root_object[NameObject(key)] = batch.root_object.raw_get(key).clone(whole)
    described: Any = batch.root_object["/Metadata"]
    whole.xmp_metadata = re.sub(
        rb"(?<=<xmpTPg:NPages>)[0-9]+", b"%d" % len(whole.pages), described.get_data()
    )
    whole.metadata, whole.pdf_header = batch.metadata, batch.pdf_header
    whole.generate_file_identifiers()
