"""Abilities: what a set of them costs, and the list that a player picks from."""

from collections.abc import Iterator

from rollsheet.core.names import fold
from rollsheet.core.questions import Row, Values
from rollsheet.core.sheet import Budget, show_sum, total
from rollsheet.games.dcs.draft import Hero
from rollsheet.games.dcs.learning import Tally
from rollsheet.games.dcs.model import NATIVE_LANGUAGE, Ability

FLUENT = 5


def purchases(hero: Hero, aptitude: str, values: Values) -> Iterator[tuple[Ability, int, int]]:
    """Each ability that the values buy, with its levels and their price. No name counts twice."""
    own: set[str] = set()
    for row_id, levels in values.items():
        ability = hero.pack.catalogue.get(row_id)
        if ability is None:
            ability = hero.unlisted(row_id)
            if ability is None or fold(ability.path) in hero.pack.by_path:
                continue
            if fold(ability.path) in own:
                continue
            own.add(fold(ability.path))
        if levels > 0 and ability.aptitude == aptitude:
            start = hero.scores.get(ability.id, 0)
            yield ability, levels, hero.pack.cost(ability, start + levels, start)


def after_buying(hero: Hero, aptitude: str, values: Values) -> Tally:
    """The aptitude's tally as it would be with these levels paid for."""
    tally = hero.tallies[aptitude].trial()
    for ability, _, price in purchases(hero, aptitude, values):
        tally.pay(ability.id, hero.purses(ability), price)
    return tally


def points_budget(hero: Hero, aptitude: str, tally: Tally) -> Budget:
    """What is left is free for any of the aptitude's abilities."""
    known = hero.abilities
    working = [
        (known[key].name if key in known else key.partition("/")[2], price)
        for key, price in tally.paid.items()
    ]
    working += [
        (f"set aside for {hero.name_of(target)}", points)
        for target, points in tally.purses.items()
        if target != aptitude and points > 0
    ]
    label = f"{hero.pack.headings[aptitude]} points"
    return Budget(label, tally.earned, total(working), working=working)


def table_score(hero: Hero, aptitude: str, values: Values, row_id: str) -> int:
    """The score that a row would have at the table."""
    ability = hero.abilities.get(row_id) or hero.unlisted(row_id)
    bought = hero.scores.get(row_id, 0) + max(values.get(row_id, 0), 0)
    subject = row_id if row_id in hero.abilities else ability.group if ability else aptitude
    return bought + total(hero.aspects_on(subject, "score"))


def ability_rows(hero: Hero, aptitude: str, values: Values) -> list[Row]:
    """A heading for the aptitude and for each of its groups. A value is the levels bought."""
    pack = hero.pack
    tally = after_buying(hero, aptitude, values)
    counted = {ability.id for ability, _, _ in purchases(hero, aptitude, values)}
    under: dict[str, list[Row]] = {k: [] for k, of in pack.aptitude_of.items() if of == aptitude}
    listed = [(key, hero.abilities[key]) for key in pack.catalogue]
    own = [(key, hero.unlisted(key)) for key in values if key not in pack.catalogue]
    for row_id, ability in listed + own:
        if ability is None or ability.aptitude != aptitude:
            continue
        if row_id == hero.listed_native and row_id not in values:
            continue
        row = _row(hero, tally, ability, row_id, values)
        if row_id == hero.listed_native:
            row = row._replace(barred="this is the native language; raise that instead")
        elif row_id not in pack.catalogue and ability.id not in counted:
            row = row._replace(
                barred="on the list already; raise it there" if row.value > 0 else ""
            )
        counted.discard(ability.id)
        under[ability.group or aptitude].append(row)
    rows = []
    for parent, children in under.items():
        label = "General" if parent == aptitude else pack.headings[parent]
        note = _group_note(hero, tally, parent) if parent != aptitude else ""
        rows += [Row(parent, label, note=note, add="ability", heading=True), *children]
    return rows


def _row(hero: Hero, tally: Tally, ability: Ability, row_id: str, values: Values) -> Row:
    levels, free = values.get(row_id, 0), hero.scores.get(ability.id, 0)
    score = free + max(levels, 0)
    at_table = table_score(hero, ability.aptitude, values, row_id)
    notes = [ability.blurb]
    if at_table != levels:
        aspects = [("aspects", at_table - score)] * (at_table != score)
        notes.append(show_sum([("childhood", free)] * bool(free) + [("bought", levels), *aspects]))
    if set_aside := tally.available([ability.id]):
        notes.append(f"{set_aside:,} points set aside")
    label = f"{ability.name} (native)" if ability.id == NATIVE_LANGUAGE else ability.name
    return Row(
        row_id,
        label,
        levels,
        price=hero.pack.cost(ability, score + 1, score),
        shown=str(at_table),
        note=" ".join(filter(None, notes)),
        depth=1,
    )


def _group_note(hero: Hero, tally: Tally, group: str) -> str:
    notes = [hero.pack.groups[group].blurb]
    if group == hero.pack.languages:
        notes.append(f"A score of {FLUENT} is fluent.")
    if group in hero.slow_groups:
        notes.append("Learnt only from months given to it.")
    if set_aside := tally.available([group]):
        notes.append(f"{set_aside:,} points set aside.")
    return " ".join(filter(None, notes))
