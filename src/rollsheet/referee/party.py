"""The party at a glance: who is best at what, and what nobody has."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rollsheet.core.game import AnyRules
from rollsheet.core.names import fold
from rollsheet.core.order import Measure
from rollsheet.core.sheet import Sheet, Stat, show, total
from rollsheet.referee.requirements import measures


class Strength(NamedTuple):
    """One attribute or skill across the party, with the places of the members who are best.

    `stats` has None for a member who lacks it, and `values` what each would use at the table:
    in some games, that is an attribute or a broader skill.
    """

    key: str
    stats: Sequence[Stat | None]
    values: Sequence[int | None]
    best: Sequence[int]

    @property
    def stat(self) -> Stat:
        """The stat of the first member who has it. It gives the row's name, path and unit."""
        return next(stat for stat in self.stats if stat)

    @property
    def has_stand_in(self) -> bool:
        """Whether somebody who has not learnt it would use something else in its place."""
        return any(not s and v is not None for s, v in zip(self.stats, self.values, strict=True))

    @property
    def cells(self) -> list[str]:
        """Each member's value as printed: in brackets if it is not learnt, or a dash."""
        unit, cells = self.stat.unit, []
        for stat, value in zip(self.stats, self.values, strict=True):
            if stat:
                cells.append(stat.shown)
            elif value is None:
                cells.append("-")
            else:
                cells.append(f"({show(value, unit)})")
        return cells

    def columns(self, places: Sequence[int]) -> "Strength":
        """The row for the members at these places. `best` still means best in the whole party."""
        top = set(self.best)
        stats, values = [self.stats[n] for n in places], [self.values[n] for n in places]
        return Strength(self.key, stats, values, [at for at, n in enumerate(places) if n in top])


class PartyTable(NamedTuple):
    """The members of one game. `lacking` names the skills that none of them has learnt."""

    sheets: Sequence[Sheet]
    attributes: Sequence[Strength]
    skills: Sequence[Strength]
    lacking: Sequence[str]
    pooled: Sequence[Stat]

    @property
    def lacking_names(self) -> list[str]:
        """The skills that nobody has, without their attributes."""
        return sorted(key.rpartition("/")[2] for key in self.lacking)

    def columns(self, places: Sequence[int]) -> "PartyTable":
        """The table for some of the members, with the rows that any of them has."""

        def narrowed(strengths: Sequence[Strength]) -> list[Strength]:
            rows = (each.columns(places) for each in strengths)
            return [each for each in rows if any(each.stats)]

        sheets = [self.sheets[place] for place in places]
        return self._replace(
            sheets=sheets, attributes=narrowed(self.attributes), skills=narrowed(self.skills)
        )


def party_table(sheets: Sequence[Sheet], rules: AnyRules | None) -> PartyTable:
    """The table for some sheets of one game. Without the rules, nothing is known to be lacking."""
    known = {k: m for k, m in (measures(rules) if rules else {}).items() if m.kind == "skill"}
    attribute_keys = list(dict.fromkeys(s.key for sheet in sheets for s in sheet.attributes))
    places = {key: place for place, key in enumerate(attribute_keys)}
    held = {stat.key: stat.path for sheet in sheets for stat in sheet.skills}
    in_order = sorted(
        held, key=lambda key: (places.get(held[key][0], 0), [*map(str.casefold, held[key])], key)
    )
    # Of a tree of skills, only the broadest tier is worth naming.
    broadest = min((key.count("/") for key in known), default=0)
    lacking = sorted(
        key
        for key in known
        if key.count("/") == broadest
        and key not in held
        and not _is_among(key, held.keys() - known.keys())
    )
    pooled = [_pooled(sheets, key) for key in (rules.game.pooled if rules else ())]
    by_key = [{stat.key: stat for stat in reversed([*sheet.stats()])} for sheet in sheets]
    return PartyTable(
        sheets,
        [_strength(by_key, Measure(key, "attribute")) for key in attribute_keys],
        [_strength(by_key, _measure(rules, known, key)) for key in in_order],
        lacking,
        [stat for stat in pooled if stat],
    )


def _is_among(key: str, own: set[str]) -> bool:
    """Whether an imported `Pilot (Spacecraft)` or `Medic` stands for this `Pilot` or `Medical`."""
    stems = [fold(each.partition("(")[0]) for each in own]
    return any(fold(key) == s or (len(s) >= 5 and fold(key).startswith(s)) for s in stems)


def _measure(rules: AnyRules | None, known: Mapping[str, Measure], key: str) -> Measure:
    """The measure for a skill, which may be one that a player named and the pack lacks."""
    if key in known:
        return known[key]
    if rules and rules.game.open_measure and (own := rules.game.open_measure(rules, key)):
        return Measure(key, "skill", absent=own.absent)
    return Measure(key, "skill")


def _strength(held: Sequence[Mapping[str, Stat]], measure: Measure) -> Strength:
    stats = [each.get(measure.key) for each in held]
    values = []
    for by_key, stat in zip(held, stats, strict=True):
        used = stat.value if stat else None
        if not stat and measure.absent == "parent":
            used = measure.among(by_key.get)
        values.append(used if isinstance(used, int) else None)
    top = max((value for value in values if value is not None), default=0)
    best = [place for place, value in enumerate(values) if value == top]
    return Strength(measure.key, stats, values, best)


def _pooled(sheets: Sequence[Sheet], key: str) -> Stat | None:
    """A fact added up over the party, with each member's share as its working."""
    shares = [(sheet.title, stat) for sheet in sheets if (stat := sheet.stat(key))]
    working = [(name, stat.value) for name, stat in shares if isinstance(stat.value, int)]
    return shares[0][1]._replace(value=total(working), working=working, note="") if shares else None
