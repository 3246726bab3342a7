"""Sampled odds: one attribute, skill or fact over many generated characters."""

import math
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count
from typing import NamedTuple

from rollsheet.core.order import Measure
from rollsheet.core.sheet import show
from rollsheet.referee.cores import in_order
from rollsheet.referee.orders import Order, Seed

_Z_95 = statistics.NormalDist().inv_cdf(0.975)


class Sample(NamedTuple):
    """How often each value came up. None stands for a sheet that lacks the measure."""

    measure: Measure
    counts: Counter[int | str | None]

    @property
    def size(self) -> int:
        """How many characters were generated."""
        return self.counts.total()

    @property
    def shares(self) -> dict[int | str | None, float]:
        """Each value's share: numbers in order after None, words by how common they are."""

        def order(value: int | str | None) -> tuple[int, int]:
            if isinstance(value, str):
                return 2, -self.counts[value]
            return (0, 0) if value is None else (1, value)

        return {value: self.counts[value] / self.size for value in sorted(self.counts, key=order)}

    @property
    def mean(self) -> float | None:
        """The mean, with a lacking value as 0. A measure in words has none."""
        if self.measure.words is not None:
            return None
        return sum(int(value or 0) * n for value, n in self.counts.items()) / self.size

    @property
    def interval(self) -> tuple[float, float] | None:
        """The mean's 95% interval, by the normal approximation."""
        mean = self.mean
        if mean is None or self.size < 2:
            return None
        squares = sum((int(value or 0) - mean) ** 2 * n for value, n in self.counts.items())
        margin = _Z_95 * math.sqrt(squares / (self.size - 1) / self.size)
        return mean - margin, mean + margin

    def share_interval(self, value: int | str | None) -> tuple[float, float]:
        """The 95% interval of one value's share."""
        return wilson_interval(self.counts[value], self.size)


def wilson_interval(times: int, tries: int) -> tuple[float, float]:
    """Wilson's 95% interval for the chance of what happened so many times in so many tries."""
    share, spread = times / tries, _Z_95**2 / tries
    centre = (share + spread / 2) / (1 + spread)
    margin = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    # At a share of 0 or 1, rounding could otherwise leave the share itself outside.
    return min(max(centre - margin, 0.0), share), max(min(centre + margin, 1.0), share)


def sampled_values(
    order: Order, measure: Measure, seed: Seed, count: int
) -> Iterator[int | str | None]:
    """The measure's value for each of so many characters, found on every core if they are many."""
    return in_order(partial(order.value_of, measure, seed), count)


def banded(samples: Sequence[Sample], most: int = 25) -> tuple[list[str], list[list[float]]]:
    """Labels, and each sample's share at each, for a chart of about `most` bars.

    Too many numbers go into bands of one width, and too many words into `others`.
    """
    pooled = Sample(samples[0].measure, sum((each.counts for each in samples), Counter()))
    values, unit = list(pooled.shares), pooled.measure.unit
    numbers = [value for value in values if isinstance(value, int)]
    width = _round_width(numbers[-1] - numbers[0], most) if len(numbers) > most else 1

    def label(place: int, value: int | str | None) -> str:
        if isinstance(value, int):
            low = value // width * width
            if width == 1:
                return show(low, unit)
            return f"{show(low, unit)} to {show(low + width - 1, unit)}"
        if value is None:
            return "none"
        return value if place < most else "others"

    bands: dict[str, list[int | str | None]] = {}
    for place, value in enumerate(values):
        bands.setdefault(label(place, value), []).append(value)
    return list(bands), [
        [sum(each.counts[value] for value in band) / each.size for band in bands.values()]
        for each in samples
    ]


def _round_width(span: int, most: int) -> int:
    """The smallest of 1, 2, 5, 10, 20, 50 and so on that cuts the span into under `most` bands."""
    widths = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return int(next(width for width in widths if span // width < most))
