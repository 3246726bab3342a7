"""Checks on a pack's lists, derived values and counters that need the game's rules."""

from collections.abc import Iterator, Mapping

from rollsheet.core.evaluate import evaluate
from rollsheet.core.game import AnyRules
from rollsheet.core.names import find, fold, names_of, unknown
from rollsheet.core.pack import Mistake, Pack
from rollsheet.core.play import named
from rollsheet.core.removals import Contents
from rollsheet.core.words import listed
from rollsheet.referee.requirements import measures


def list_mistakes(pack: Pack) -> Iterator[Mistake]:
    """Mistakes in how the pack's lists are paid for."""
    for key, each in pack.extras.lists.items():
        if each.paid_with and each.paid_with not in pack.currencies:
            allowed = listed(
                [*(f'"{name}"' for name in pack.currencies), "points of its own"], "or"
            )
            said = f"cannot be {each.paid_with[:60]!r}; here a list is paid with {allowed}"
            yield Mistake(("lists", key, "paid-with"), said)
        elif each.paid_with and each.points is not None:
            yield Mistake(("lists", key, "points"), "a list has `points` or `paid-with`, not both")


def number_mistakes(pack: Pack, bare: AnyRules, held: Contents) -> Iterator[Mistake]:
    """Derived values and counters that refer to something which is not a known number.

    `bare` is the rules without the pack's derived values.
    """
    known, sheet = measures(bare), evaluate(bare, bare.blank()).sheet
    derived, tables = names_of(pack.extras.derived), pack.trait_tables
    numbers = [key.rpartition("/")[2] for key, each in known.items() if each.words is None]

    def objection(name: str, earlier: Mapping[str, str], abbreviations: bool) -> str:
        """Why a name cannot be used as a number, or "" if it can."""
        measure = bare.measure(name) or known.get(find(name, known) or "")
        if measure and measure.words is not None:
            return f"{name!r} is words, and not a number"
        if measure and not abbreviations and not fold(measure.key).endswith(fold(name)):
            return f"write {measure.key!r} in full"
        if measure or named(sheet, name) or find(name, earlier):
            return ""
        if find(name, derived):
            return f"{name!r} is not worked out yet; a value can use only those above it"
        if any(find(name, held.names.get(table, {})) for table in tables):
            return ""
        # A removed entry counts as zero, and a malformed one has its own error already.
        if any(held.is_removed(table, name) for table in (*tables, "derived")):
            return ""
        return unknown(name, {*numbers, *earlier.values()}, "attribute, skill or fact")

    facts = [key for key, each in known.items() if each.kind == "fact"]
    facts += [*(fact.key for fact in sheet.facts), bare.game.money]
    above: dict[str, str] = {}
    for key, value in pack.extras.derived.items():
        if taken := find(key, facts):
            yield Mistake(("derived", key), f"the sheet already has {taken!r}; choose another id")
        for name in value.of:
            if said := objection(name, above, abbreviations=True):
                yield Mistake(("derived", key, "of", name), said)
        above[key] = value.name
    for key, counter in pack.extras.counters.items():
        if isinstance(counter.start, str):
            if said := objection(counter.start, above, abbreviations=False):
                yield Mistake(("counters", key, "start"), said)
        elif counter.most is not None and counter.start > counter.most:
            yield Mistake(("counters", key, "start"), f"is more than its most, {counter.most:,}")
