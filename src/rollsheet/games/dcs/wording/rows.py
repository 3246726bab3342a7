"""The labels, notes and advice of the rows that a player picks from."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from rollsheet.core.dice import D10
from rollsheet.core.questions import Advice, Row, Values
from rollsheet.core.sheet import Part, show_sum
from rollsheet.core.words import counted
from rollsheet.games.dcs.draft import Hero, Points, Pursuit, TakenAspect
from rollsheet.games.dcs.model import FLUENT, NATIVE_LANGUAGE, YEAR, Ability, DcsPack
from rollsheet.games.dcs.wording import meanings

NOT_ONE_ABILITY = "a whole group, not one ability; pick from its list, or name something narrower"

_WAYS = {"practice": "Self-taught", "school": "With a teacher", "work": "On the job"}


def aptitudes(plain: Sequence[Row]) -> list[Row]:
    """The rows, each with what its score means."""
    return [row._replace(meaning=meanings.of_aptitude(row.value)) for row in plain]


def effect(hero: Hero, aspect: TakenAspect) -> str:
    """`+2 to Fencing`, `-1 to the improvement total for every Combat ability`."""
    return f"{aspect.amount:+} to {affected(hero, aspect)}"


def affected(hero: Hero, aspect: TakenAspect) -> str:
    """What an aspect changes."""
    name = hero.name_of(aspect.on)
    subject = f"every {name} ability" if aspect.on in hero.pack.groups else name
    return f"the improvement total for {subject}" if aspect.changes == "improvement" else subject


def aspect_note(hero: Hero, aspect: TakenAspect) -> str:
    """What a level does, in words that need no rulebook, and then its blurb."""
    if not aspect.on:
        return aspect.blurb
    does = effect(hero, aspect)
    if aspect.changes == "improvement":
        name = hero.name_of(aspect.on)
        does = f"{aspect.amount:+} point for each month that a period gives to {name}"
        if aspect.amount < 0:
            does += ", and no other months teach it"
    return f"{does}. {aspect.blurb}" if aspect.blurb else does


def by_price(aspects: Sequence[Row]) -> list[Row]:
    """The aspects that cost points under one heading, and those that return some under another."""
    rows = []
    for title, returns in (("Bonuses", False), ("Penalties", True)):
        if listed := [row for row in aspects if ((row.price or 0) < 0) == returns]:
            rows += [Row(f"{title.lower()}:", title, heading=True), *listed]
    return rows


def own_aspects(kind: str, title: str, penalty: bool, for_one: int, for_group: int) -> Row:
    """A heading under which a player names an ability or a group."""
    if penalty:
        note = f"Make one up by naming a group of abilities. Each level gives {for_one}."
        return Row(kind, title, note=note, add="group", heading=True)
    note = f"Make one up. A level costs {for_one} for one ability, or {for_group} for a group."
    return Row(kind, title, note=note, add="ability or group", heading=True)


def months(hero: Hero, ways: Sequence[Pursuit], values: Values, years: int) -> list[Row]:
    """A heading for what the months are given to, and a row for each way to spend them."""
    target = ways[0].target
    name = hero.name_of(target)
    note = "" if target in hero.aptitudes else f"These points can be spent only on {name}."
    rows = [Row(target, name, note=note, heading=True)]
    for way in ways:
        key, rate = f"{target}/{way.activity}", way.shown_rate
        note = f"{_WAYS[way.activity]}: {rate} {'point' if rate == '1' else 'points'} a month"
        if (value := values.get(key, 0)) and years > 1:
            note += f"; {value * years:,} months in all"
        rows.append(Row(key, f"{name} {way.activity}", value, high=YEAR, note=note, depth=1))
    return rows


def group(hero: Hero, key: str, points: Points, slow: bool) -> Row:
    """The heading of a group, or of the abilities that stand straight under an aptitude."""
    if key not in hero.pack.groups:
        return Row(key, "General", add="ability", heading=True)
    set_aside = points.available([key])
    notes = [
        hero.pack.groups[key].blurb,
        f"A score of {FLUENT} is fluent." if key == hero.pack.languages else "",
        "Learnt only from months given to it." if slow else "",
        f"{set_aside:,} points set aside." if set_aside else "",
    ]
    note = " ".join(filter(None, notes))
    return Row(key, hero.name_of(key), note=note, add="ability", heading=True)


def ability(hero: Hero, ability: Ability, row: Row, in_play: int, points: Points) -> Row:
    """The row with its words: the score used in play, its parts, and what it has cost."""
    notes, free = [ability.blurb], hero.score(ability.id)
    if ability.from_childhood and not ability.group:
        notes.append("Keeping going under strain.")
    if in_play != row.value:
        aspects = in_play - free - max(row.value, 0)
        parts = [("childhood", free), ("bought", row.value), ("aspects", aspects)]
        notes.append(show_sum((source, n) for source, n in parts if n or source == "bought") + ".")
    if paid := points.paid.get(ability.id):
        notes.append(f"Level {free + row.value} has cost {counted(paid, 'point')}.")
    if set_aside := points.available([ability.id]):
        notes.append(f"{set_aside:,} points set aside.")
    return row._replace(
        label=f"{ability.name} (native)" if ability.id == NATIVE_LANGUAGE else ability.name,
        shown=str(in_play),
        note=" ".join(filter(None, notes)),
        depth=1,
        meaning=meanings.of_ability(hero.pack, ability, in_play),
    )


def spending(hero: Hero, aptitude: str, points: Points) -> list[Part]:
    """Where an aptitude's points have gone."""
    known = hero.abilities
    parts = [(known[k].name if k in known else k.split("/")[1], n) for k, n in points.paid.items()]
    for target, left in points.unspent.items():
        if target != aptitude and left > 0:
            parts.append((f"set aside for {hero.name_of(target)}", left))
    if points.written_off:
        parts.append(("overspent at creation", -points.written_off))
    return parts


@lru_cache(maxsize=256)
def results(pack: DcsPack, score: int) -> Advice:
    """The chance of each quality that this score and 1D10 can give, worst first."""
    faces = Counter(pack.quality(score + face) or "unrated" for face in range(1, D10.sides + 1))
    return Advice(f"{score} + 1D10", [(name, Fraction(n, D10.sides)) for name, n in faces.items()])
