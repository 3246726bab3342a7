"""What an aspect costs, and which can be had: the pack's, and those that a player makes up."""

from rollsheet.core import limits
from rollsheet.core.names import find, unknown
from rollsheet.core.questions import Row, Values
from rollsheet.games.dcs.draft import Hero, TakenAspect
from rollsheet.games.dcs.model import Aspect, DcsPack, Kind
from rollsheet.games.dcs.wording import rows

FOR_ONE_ABILITY = {"score": 3, "improvement": 1}
FOR_A_GROUP = {"score": 15, "improvement": 5}
OWN_ASPECTS: dict[str, tuple[str, Kind, bool]] = {
    "score-bonus": ("Bonus to a score", "score", False),
    "improvement-bonus": ("Bonus to learning", "improvement", False),
    "score-penalty": ("Penalty to scores", "score", True),
    "improvement-penalty": ("Penalty to learning", "improvement", True),
}
"""Each kind of aspect that a player can make up: its name, what it changes, and if a penalty."""


def aspect_price(pack: DcsPack, aspect: Aspect) -> int:
    """The price of one level of an aspect.

    A penalty on a group gives back the price of a bonus to one ability. One on an ability gives
    nothing.
    """
    on_group = aspect.on in pack.groups
    if aspect.cost is not None:
        return aspect.cost
    if aspect.penalty:
        return -FOR_ONE_ABILITY[aspect.changes] if on_group else 0
    return (FOR_A_GROUP if on_group else FOR_ONE_ABILITY)[aspect.changes]


def most_levels(aspect: Aspect) -> int:
    """An aspect that changes no number is taken once, unless its pack says otherwise."""
    return aspect.most or (limits.LEVEL if aspect.on else 1)


def aspects_taken(hero: Hero, values: Values) -> list[TakenAspect]:
    """Each aspect that has levels in these values."""
    return [each for key, n in values.items() if n > 0 and (each := aspect_at(hero, key, n))]


def aspect_at(hero: Hero, key: str, levels: int) -> TakenAspect | None:
    """Levels of a listed aspect, or of a player's own, such as `score-bonus/Law`."""
    if (aspect := hero.pack.aspects.get(key)) is None:
        heading, _, typed = key.partition("/")
        kind, on = find(heading, OWN_ASPECTS), find(typed, hero.subjects())
        if kind is None or on is None:
            return None
        title, changes, penalty = OWN_ASPECTS[kind]
        name = f"{title} ({hero.name_of(on)})"
        aspect = Aspect.model_construct(name=name, on=on, changes=changes, penalty=penalty)
    cost = levels * aspect_price(hero.pack, aspect)
    amount = -levels if aspect.penalty else levels
    on = aspect.on or ""
    return TakenAspect(key, aspect.name, cost, on, aspect.changes, amount, aspect.blurb)


def aspect_bar(hero: Hero, aspect: TakenAspect) -> str:
    """Why an aspect of a player's own cannot be had, if it cannot."""
    if aspect.id in hero.pack.aspects:
        return ""
    if aspect.on == hero.listed_native:
        return "this is the native language; name it Native Language"
    if aspect.amount < 0 and not aspect.cost:
        return "a penalty takes a whole group"
    return ""


def aspect_rows(hero: Hero, values: Values) -> list[Row]:
    """The pack's aspects, and then the player's own under their four headings."""

    def row(key: str, label: str, high: int) -> Row:
        if one := aspect_at(hero, key, 1):
            barred = aspect_bar(hero, one)
        else:
            barred = unknown(label, hero.subjects().values(), "ability or group")
        price, note = (one.cost, rows.aspect_note(hero, one)) if one else (None, "")
        levels = values.get(key, 0)
        return Row(key, label, levels, high=high, price=price, note=note, depth=1, barred=barred)

    listed = hero.pack.aspects.items()
    found = rows.by_price([row(key, each.name, most_levels(each)) for key, each in listed])
    for kind, (title, changes, penalty) in OWN_ASPECTS.items():
        prices = FOR_ONE_ABILITY[changes], FOR_A_GROUP[changes]
        found.append(rows.own_aspects(kind, title, penalty, *prices))
        for key in values:
            heading, slash, typed = key.partition("/")
            if slash and find(heading, OWN_ASPECTS) == kind:
                found.append(row(key, typed, limits.LEVEL))
    return found
