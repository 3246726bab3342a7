"""The catalogue, as a player shops from it."""

from functools import lru_cache

from rollsheet.core.extras import kilograms
from rollsheet.core.names import slug
from rollsheet.core.questions import Row, Values
from rollsheet.core.sheet import show
from rollsheet.games.traveller.model import CREDITS
from rollsheet.games.traveller.stat_block import combat_statistics
from rollsheet.games.traveller.tables import Book


def catalogue(book: Book, kit: Values) -> list[Row]:
    """A row for each thing that is for sale, under a heading, with its price and statistics."""
    return [
        row._replace(value=kit[row.id]) if row.id in kit else row for row in _empty_catalogue(book)
    ]


@lru_cache(maxsize=32)
def _empty_catalogue(book: Book) -> list[Row]:
    by_heading: dict[str, list[Row]] = {}
    for key, ware in book.wares.items():
        gear = book.pack.equipment[key]
        statistics = [show(ware.price, CREDITS), combat_statistics(gear), kilograms(ware.grams)]
        note = f"{', '.join(filter(None, statistics))}. {gear.blurb}".strip()
        title = gear.category
        if gear.damage and gear.skill:
            title += f" for {book.skills[gear.skill]}"
        heading = Row(f"category:{slug(title)}", title, heading=True)
        row = Row(key, ware.name, price=ware.price, note=note, depth=1)
        by_heading.setdefault(heading.id, [heading]).append(row)
    return [row for rows in by_heading.values() for row in rows]
