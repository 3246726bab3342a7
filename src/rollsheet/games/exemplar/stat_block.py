"""A sheet in the customary notation, which `reading` takes back."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rollsheet.core.sheet import EQUIPMENT, Sheet, Stat
from rollsheet.core.words import one_line
from rollsheet.games.exemplar.draft import ADVANTAGES_TITLE, DISADVANTAGES_TITLE
from rollsheet.games.exemplar.notation import is_plain, quoted
from rollsheet.games.exemplar.options import MOST_POINTS
from rollsheet.games.exemplar.sheet import NATIVE
from rollsheet.games.exemplar.traits import SKILL, SPECIALTY


def stat_block(sheet: Sheet) -> str:
    """Each line's cost is what was paid for it, in points and in experience."""
    paid: Counter[str] = Counter()
    for budget in sheet.budgets:
        for source, points in budget.working:
            paid[source] += points
    facts = {fact.key: fact.value for fact in sheet.facts}
    worth = max(0, min(int(facts["budget"] or 0) + int(facts["experience"] or 0), MOST_POINTS))
    name = sheet.title if is_plain(sheet.title) else quoted(sheet.title)
    block = [f"{name} ({worth} pts)"]
    for attribute in sheet.attributes:
        lines = _lines([stat for stat in sheet.skills if stat.key.startswith(f"{attribute.key}/")])
        if attribute.value or paid[attribute.key] or any(map(_needs_its_attribute, lines)):
            block.append(f"{_term(attribute)} = {paid[attribute.key]}")
        block += [_written(line, paid) for line in lines]
    if "concept" in facts:
        block.append(f"Concept: {facts['concept']}")
    return "\n".join([*block, *_labelled(sheet), f"Money: {facts['money']}"])


def _lines(skills: Sequence[Stat]) -> list[list[Stat]]:
    """Each tier joins the line of its parent, if it is the first child."""
    lines: list[list[Stat]] = []
    seen: set[str] = set()
    for stat in skills:
        steps = stat.key.split("/")
        for depth in range(SKILL + 1, len(steps) + 1):
            key = "/".join(steps[:depth])
            if key not in seen:
                seen.add(key)
                # A tier can be held without its parent, as a problem; the parent then shows +0.
                trait = "/".join(stat.trait.split("/")[:depth])
                tier = stat if key == stat.key else Stat(key, 0, trait=trait, bought=0)
                if lines and lines[-1][-1].key == key.rpartition("/")[0]:
                    lines[-1].append(tier)
                else:
                    lines.append([tier])
    return lines


def _written(line: Sequence[Stat], paid: Counter[str]) -> str:
    carried = _tier(line[0]) - SKILL
    # Alone on a line, a name in quotes is an attribute's, unless a slash follows it.
    slash = "/" if not carried and len(line) == 1 and _is_quoted(line[0]) else ""
    cost = str(sum(paid[stat.key] for stat in line))
    if line[-1].note == NATIVE and _tier(line[-1]) == SPECIALTY:
        cost = "free" if cost == "0" else f"free + {cost}"
    return f"{'/' * carried}{'/'.join(map(_term, line))}{slash} = {cost}"


def _needs_its_attribute(line: Sequence[Stat]) -> bool:
    """Only a listed skill with a listed subskill is sure to be put in its place."""
    return _tier(line[0]) == SKILL and (len(line) == 1 or any(map(_is_quoted, line[:2])))


def _term(stat: Stat) -> str:
    level = stat.value if stat.bought is None else stat.bought
    return f"{level:+}{quoted(stat.name) if _is_quoted(stat) else stat.name}"


def _is_quoted(stat: Stat) -> bool:
    """A player's own name is its own id, and must not be taken for a listed one."""
    return stat.trait.rpartition("/")[2] == stat.name or not is_plain(stat.name)


def _tier(stat: Stat) -> int:
    return stat.key.count("/")


def _labelled(sheet: Sheet) -> Iterator[str]:
    for listing in sheet.listings:
        if listing.title in (ADVANTAGES_TITLE, DISADVANTAGES_TITLE):
            label = listing.title.removesuffix("s")
            yield from (f"{label}: {item.name} = {item.stats[0].value}" for item in listing.items)
        elif listing.title == EQUIPMENT:
            yield f"{EQUIPMENT}: {one_line('; '.join(i.shown for i in listing.items))}"
