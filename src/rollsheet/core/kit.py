"""Buys a rolled character's kit. The game says what is for sale and what is wanted."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter

from rollsheet.core.variety import BatchPosition


@dataclass(frozen=True, slots=True)
class Ware:
    """Something for sale. Nobody buys two things with the same `use`.

    A buyer must have `times_over` times its price, which keeps luxuries from the poor.
    """

    name: str
    price: int
    grams: int
    use: str
    times_over: int = 1


def go_shopping(
    wares: Mapping[str, Ware],
    wishes: Iterable[Sequence[str]],
    money: int,
    grams: int,
    *,
    owned: Iterable[tuple[Ware, int]] = (),
    pick: Callable[[Sequence[str]], str] = itemgetter(0),
) -> dict[str, int]:
    """One of each ware that is bought, by id, within the money and the load.

    Each wish is for any one of some wares, and the most wanted comes first. What is `owned`
    already, with its quantity, counts against the load and is not bought again.
    """
    bought, uses = {}, set()
    for ware, quantity in owned:
        grams -= ware.grams * quantity
        uses.add(ware.use)
    for wish in wishes:
        fitting = []
        for key in wish:
            offered = wares.get(key)
            if offered and offered.price * offered.times_over <= money and offered.grams <= grams:
                fitting.append(key)
        if not fitting:
            continue
        ware = wares[key := pick(fitting)]
        if ware.use not in uses:
            bought[key] = 1
            uses.add(ware.use)
            money, grams = money - ware.price, grams - ware.grams
    return bought


def written_kit(
    things: Iterable[str], position: BatchPosition, phrases: Mapping[str, Sequence[str]]
) -> str:
    """For a game with no prices: a line for each thing, once, and last a keepsake."""
    lines = [*things, position.phrase(phrases, "keepsake")]
    return "\n".join(dict.fromkeys(line for line in lines if line))
