"""The words of the rows, with their hints and advice."""

from collections.abc import Callable, Collection, Iterable, Mapping

from rollsheet.core.questions import Advice, Row, Values
from rollsheet.core.sheet import Part
from rollsheet.core.words import counted, listed
from rollsheet.games.exemplar.draft import Build, Pick
from rollsheet.games.exemplar.model import ExemplarPack
from rollsheet.games.exemplar.traits import ADVANTAGES, SKILL, TIERS, Trait, did_you_mean
from rollsheet.games.exemplar.wording import meanings

BUDGET_HINT = "Leave it, unless the referee gives you more for joining late."
AGE_HINT = "It changes no rating."
LANGUAGES = "Speaking it is free. Reading and writing it are bought with points."
DISADVANTAGES = (
    "Rate each from 1, a nuisance, to {most}, which rules your life. "
    "They earn experience in play, not points now."
)
_ADDS = (*TIERS[SKILL:], "")
"""What a player can add beneath a row of each tier."""
_ADDS_TO_A_LANGUAGE = ("", "language", "dialect", "")


def trait_row(build: Build, trait: Trait, price: int, note: str, barred: str) -> Row:
    """A trait's row in the tree. Narrow tiers and languages show once they are held."""
    level = build.level(trait)
    is_hidden_until_held = trait.tier > SKILL or trait.language or trait.script
    adds = _ADDS_TO_A_LANGUAGE if trait.language else _ADDS
    return Row(
        build.row_id(trait),
        trait.name,
        level,
        trait.low,
        trait.high,
        price=price,
        shown=f"{level:+}",
        note=note,
        depth=trait.tier,
        add=adds[trait.tier],
        spare=is_hidden_until_held and not level and not build.held.get(trait),
        barred=barred,
        meaning=meanings.of_trait(build, trait),
    )


def standing(build: Build, trait: Trait, free: int) -> str:
    """A row's note: the total of a tier that is held, or else the trait's blurb."""
    if not (trait.tier and build.level(trait)):
        return trait.blurb
    total = f"{build.total(trait):+} in all"
    return f"{total}, free to {free:+}" if free else total


def takes_too(trait: Trait, parents: Iterable[Trait], price: int) -> str:
    """The note for a tier whose parents are not held, and so must be bought with it."""
    names = listed([each.name for each in parents])
    return f"Raising it takes {names} too, for {counted(price, 'point')}. {trait.blurb}".strip()


def is_new(new: Trait | Pick) -> str:
    """Tells the referee of a new attribute, skill or advantage, for approval."""
    if isinstance(new, Pick):
        return f"{new.name} is a new advantage"
    return f"{new.path} is a new {TIERS[new.tier]}{did_you_mean(new.name, new.parent.children)}"


def large_refund(refund: int, usual: int) -> str:
    """Tells the referee of the points from lowered attributes, for approval."""
    return f"Lowered attributes give back {refund:,} points, which is more than {usual}"


def advantage_rows(offered: Iterable[Pick], most: int, price: int) -> list[Row]:
    """The advantages under their heading."""
    note = "Allies, contacts and the like, worth about what you put into them."
    return [Row(ADVANTAGES, "Advantages", note=note, add="advantage", heading=True)] + [
        Row(p.id, p.name, p.value, 0, most, price=price, note=p.blurb, depth=1, spare=not p.value)
        for p in offered
    ]


def group_row(group: Trait) -> Row:
    """The heading of a language group."""
    spoken = ", ".join(language.name for language in group.children)
    return Row(group.tail, group.name, note=spoken, heading=True)


def dialect_row(row_id: str, dialect: Trait, value: int, level: int) -> Row:
    """`English (American)`, to take or leave."""
    shown = "/".join(f"{level:+}" for _ in TIERS[SKILL:]) if value > 0 else "no"
    return Row(row_id, f"{dialect.parent.name} ({dialect.name})", value, high=1, shown=shown)


def setting_hint(pack: ExemplarPack) -> str:
    """The settings that rolled choices can follow."""
    names = listed([each.name for each in pack.settings.values()], "or")
    return f"Any words. Whatever is rolled for you will suit {names}." if names else ""


def kit_hint(kit: Collection[str]) -> str:
    """How to list equipment."""
    usual = f" Leave this empty for the usual kit: {listed(kit)}." if kit else ""
    return f"One thing a line.{usual}"


def savings_advice(savings: Mapping[Trait, tuple[int, Iterable[Part]]]) -> dict[str, Advice]:
    """Advice by row id, from the points to be had back under each attribute and the new levels."""
    if not savings:
        free = "A skill's first subskill is free at +1, as is that subskill's first specialty."
        return {"": Advice(free)}
    advice, every = {}, []
    for attribute, (points, levels) in savings.items():
        every.append(listed([f"{name} to {level:+}" for name, level in levels]))
        advice[attribute.id] = Advice(f"Save {counted(points, 'point')}: {every[-1]}.")
    less = counted(sum(points for points, _ in savings.values()), "point")
    advice[""] = Advice(f"The same bonuses can be had for {less} less: {'; '.join(every)}.")
    return advice


def overall(text: str) -> Callable[[Values, str], Advice | None]:
    """Advice on a question as a whole."""
    return lambda _, row_id: None if row_id else Advice(text)
