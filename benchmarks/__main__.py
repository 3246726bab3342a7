"""Prints a row for each benchmark. Arguments pick benchmarks by name."""

import platform
import sys

from benchmarks import (
    bounds,
    browsing,
    fighting,
    forecasting,
    generating,
    keeping,
    limits,
    remembering,
    seating,
    working_out,
)
from benchmarks.timing import randint_seconds

# A child's peak memory starts at its parent's, so it is measured while this process is small.
BENCHMARKS = (
    generating.large_runs,
    bounds.long_pdfs,
    bounds.imports,
    bounds.refusals,
    limits.at_the_limits,
    generating.in_process,
    generating.through_json,
    generating.samples,
    generating.cold_start,
    generating.to_order,
    working_out.career_odds,
    working_out.pdf,
    keeping.edits,
    fighting.attacks,
    forecasting.forecasts,
    keeping.rosters,
    keeping.ledgers,
    keeping.merges,
    remembering.journals,
    seating.seats,
    seating.idle_phones,
    browsing.site,
)

print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}; ", end="")
print(f"one call is {randint_seconds() * 1e9:.0f} ns.\n")
print("| Work | Measured | Target |\n|---|---|---|")
for benchmark in BENCHMARKS:
    if not sys.argv[1:] or benchmark.__name__ in sys.argv[1:]:
        for result in benchmark():
            print(result, flush=True)
