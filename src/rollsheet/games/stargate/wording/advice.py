"""What a player wants to know before choosing: a template's numbers, and exact chances."""

from collections.abc import Callable
from functools import lru_cache

from rollsheet.core.dice import die_code
from rollsheet.core.die_code_odds import chance_at_least
from rollsheet.core.questions import Advice, Values
from rollsheet.core.words import counted
from rollsheet.games.stargate.draft import DIE, Hero
from rollsheet.games.stargate.model import Species, StargatePack
from rollsheet.games.stargate.options import WILD_DIE

MOST_PIPS = 30 * DIE
"""Past this, no odds are shown: they are slow to work out and hold no surprise."""


def template(pack: StargatePack, key: str) -> Advice | None:
    """A template's species, attributes and skills."""
    if not (entry := pack.templates.get(key)):
        return None
    ratings = [f"{a.name} {die_code(entry.attributes[k])}" for k, a in pack.attributes.items()]
    skills = ", ".join(pack.skills[skill].name for skill in entry.skills)
    people = pack.species[entry.species]
    return Advice(f"{people.name}.{_price(people)} {', '.join(ratings)}. Skills: {skills}.")


def species(pack: StargatePack, key: str) -> Advice | None:
    """A species' dice and limits."""
    if not (entry := pack.species.get(key)):
        return None
    ranges = [
        f"{attribute.name} {' to '.join(map(die_code, entry.bounds(each)))}"
        for each, attribute in pack.attributes.items()
    ]
    return Advice(
        f"{die_code(pack.attribute_dice(entry))} to share: {', '.join(ranges)}. "
        f"Move {entry.move}, at most {entry.max_move}.{_price(entry)}"
    )


def _price(people: Species) -> str:
    verb = "Costs" if people.price > 0 else "Gives"
    return f" {verb} {die_code(abs(people.price))} of skill dice." if people.price else ""


def on_skills(
    supposing: Callable[[Values], Hero], specializations_due: Callable[[Hero], int]
) -> Callable[[Values, str], Advice | None]:
    """Says what is still due, and gives the chances of each skill and each held trait beneath."""
    built: Hero | None = None

    def advise(dice: Values, row_id: str) -> Advice | None:
        nonlocal built
        built = built or supposing(dice)
        if not row_id:
            due = specializations_due(built)
            more = f"{counted(due, 'more specialization')} {'is' if due == 1 else 'are'} due"
            return Advice(f"{more}, to use up the die spent on them.") if due else None
        trait = built.trait(row_id)
        if trait.kind != "skill" and row_id not in built.held:
            return None
        return check_odds(built.pack, built.roll(trait), built.rules.flag(WILD_DIE.name))

    return advise


@lru_cache(maxsize=512)
def check_odds(pack: StargatePack, pips: int, wild: bool) -> Advice | None:
    """A die code's chance at each difficulty."""
    if not 0 < pips <= MOST_PIPS or not pack.difficulties:
        return None
    chances = [
        (f"{each.name} ({each.number})", chance_at_least(pips, each.number, wild))
        for each in sorted(pack.difficulties.values(), key=lambda each: each.number)
    ]
    return Advice(f"Rolling {die_code(pips)}{' with the wild die' if wild else ''}", chances)
