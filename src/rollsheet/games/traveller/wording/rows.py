"""The catalogue, as a player shops from it."""

from functools import lru_cache

from rollsheet.core.extras import kilograms
from rollsheet.core.questions import Row, Values
from rollsheet.core.sheet import show
from rollsheet.games.traveller.model import CREDITS
from rollsheet.games.traveller.stat_block import figures_in_combat
from rollsheet.games.traveller.tables import Book


def catalogue(book: Book, kit: Values) -> list[Row]:
    """A row for each thing that is for sale, with its price, figures and weight."""
    return [row._replace(value=kit[row.id]) if row.id in kit else row for row in _shelf(book)]


@lru_cache(maxsize=32)
def _shelf(book: Book) -> list[Row]:
    rows = []
    for key, ware in book.wares.items():
        gear = book.pack.equipment[key]
        figures = [show(ware.price, CREDITS), figures_in_combat(gear), kilograms(ware.grams)]
        note = f"{', '.join(filter(None, figures))}. {gear.blurb}".strip()
        rows.append(Row(key, ware.name, price=ware.price, note=note))
    return rows
