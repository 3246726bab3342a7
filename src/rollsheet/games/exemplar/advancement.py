"""Experience: earning it, buying levels with it, and a referee's adjustments."""

from collections import Counter

from rollsheet.core import limits
from rollsheet.core.advancement import AWARD, BUY, NIGHT, Advancement, Grant, Offer
from rollsheet.core.character import Entry
from rollsheet.core.errors import BadInput, Refusal
from rollsheet.core.names import find, unknown
from rollsheet.core.words import counted
from rollsheet.games.exemplar.draft import Hero
from rollsheet.games.exemplar.fortunes import Fortune, fortune_at, fortunes
from rollsheet.games.exemplar.traits import ATTRIBUTE, Trait

BONUS = "bonus"
TROUBLE = "disadvantage"
PENALTY = "penalty"
EXPERIENCE = "experience"


def traits(hero: Hero) -> dict[str, str]:
    """Every trait, advantage and disadvantage that the pack or the character has: id to path."""
    tree = {trait.id: trait.path for trait in hero.build.walk(hero.build.tree.root)}
    return tree | {fortune.id: fortune.path for fortune in fortunes(hero)}


def adjust(hero: Hero, typed: str, amount: int, source: str) -> str:
    """A referee may pass the human limits, but every tier still needs the one above it."""
    if fortune := fortune_at(hero, typed):
        return fortune.change(amount, source)
    build, trait = hero.build, _locate(hero, typed)
    now = build.level(trait)
    then = now + amount
    if abs(then) > limits.LEVEL:
        raise Refusal(f"a level is at most {limits.LEVEL:,}")
    if trait.tier > ATTRIBUTE:
        if then < 0:
            raise Refusal(f"{trait.name} is {now:+}, and only an attribute goes below +0")
        if amount > 0 and build.lacks(trait):
            raise Refusal(f"{trait.name} {build.lacks(trait)}")
        if then == 0 and build.held.get(trait):
            raise Refusal(f"{trait.name} stays at +1 while a tier under it is held")
    return _change(hero, trait, amount, source)


def offers(hero: Hero) -> list[Offer]:
    """The next level of every trait, and the next point of every advantage."""
    levels = [offer_for(hero, trait) for trait in hero.build.walk(hero.build.tree.root)]
    return levels + [_fortune_offer(hero, each) for each in fortunes(hero) if each.is_advantage]


def offer(hero: Hero, typed: str) -> Offer:
    """The next level of one trait or advantage, which may be new."""
    if fortune := fortune_at(hero, typed):
        return _fortune_offer(hero, fortune)
    return offer_for(hero, _locate(hero, typed))


def offer_for(hero: Hero, trait: Trait) -> Offer:
    """A level costs what it did at creation, and none is free."""
    build = hero.build
    level, price = build.level(trait), max(build.price(trait, in_play=True), 0)
    bonus = min(hero.bonus.get(trait, 0), price)
    return Offer(
        trait.id if trait.line[ATTRIBUTE].listed else f"/{trait.id}",
        trait.path,
        f"{level:+}",
        f"{level + 1:+}",
        price,
        _barred(hero, trait, price),
        f"{bonus:,} from its bonus experience" if bonus else "",
        held=level > 0 or (trait.tier == ATTRIBUTE and (trait.listed or trait in build.levels)),
    )


def apply(hero: Hero, entry: Entry) -> str:
    """Carries out an award, a penalty or a purchase."""
    if entry.kind == BUY:
        if entry.price < 0:
            raise Refusal("a price cannot be below 0")
        if fortune := fortune_at(hero, entry.trait):
            return _buy_fortune(hero, fortune, entry.price)
        return _buy(hero, _locate(hero, entry.trait), entry.price)
    least = 0 if entry.kind == NIGHT else 1
    if entry.amount < least:
        raise Refusal(f"expected {least} or more points, not {entry.amount:,}")
    amount = f"{entry.amount:,}"
    if entry.kind == BONUS:
        trait = _locate(hero, entry.trait)
        if trait.tier == ATTRIBUTE or hero.build.level(trait) < 1:
            raise Refusal(f"bonus experience is for a tier that is held, and {trait.path} is not")
        hero.bonus[trait] = hero.bonus.get(trait, 0) + entry.amount
        return f"{amount} bonus experience for {trait.path}"
    if entry.kind == TROUBLE:
        name = _disadvantage(hero, entry.trait)
        _earn(hero, "disadvantages", entry.amount)
        return f"{amount} experience for the trouble caused by {name}"
    if entry.kind == PENALTY:
        name = _disadvantage(hero, entry.trait)
        hero.lost += entry.amount
        return f"Lost {amount} experience for ignoring {name}"
    _earn(hero, "awarded", entry.amount)
    return f"Game night: {amount} experience" if entry.kind == NIGHT else f"{amount} experience"


def _buy(hero: Hero, trait: Trait, price: int) -> str:
    if reason := _barred(hero, trait, price):
        raise Refusal(f"{trait.name} {reason}")
    if tied := min(hero.bonus.get(trait, 0), price):
        hero.bonus[trait] -= tied
        hero.bonus_paid[trait.path] += tied
    _pay(hero, trait.path, price - tied)
    return _change(hero, trait, 1, EXPERIENCE)


def _fortune_offer(hero: Hero, fortune: Fortune) -> Offer:
    """An advantage is worth what is put into it, so it grows a point at a time."""
    now, barred = fortune.pick.value, _fortune_barred(hero, fortune, 1)
    note = "as agreed with the referee"
    return Offer(fortune.id, fortune.path, f"{now:,}", f"{now + 1:,}", 1, barred, note, now > 0)


def _buy_fortune(hero: Hero, fortune: Fortune, price: int) -> str:
    if reason := _fortune_barred(hero, fortune, price):
        raise Refusal(f"{fortune.pick.name} {reason}")
    change = fortune.change(1, EXPERIENCE)
    _pay(hero, fortune.path, price)
    return change


def _fortune_barred(hero: Hero, fortune: Fortune, price: int) -> str:
    if not fortune.is_advantage:
        return "is changed in play only by the referee"
    return _too_dear(price, max(hero.experience, 0))


def _barred(hero: Hero, trait: Trait, price: int) -> str:
    build = hero.build
    if trait is build.size:
        return "is changed in play only by the referee"
    if build.level(trait) >= trait.high:
        return f"cannot be bought past {trait.high:+}"
    if reason := build.lacks(trait):
        return reason
    # A debt holds back general experience only.
    return _too_dear(price, max(hero.experience, 0) + hero.bonus.get(trait, 0))


def _pay(hero: Hero, path: str, points: int) -> None:
    hero.paid[path] += points
    hero.paid_in_all += points


def _too_dear(price: int, means: int) -> str:
    return f"costs {counted(price, 'point')}, with {means:,} to spend" if price > means else ""


def _change(hero: Hero, trait: Trait, amount: int, source: str) -> str:
    now = hero.build.level(trait)
    hero.build.set(trait, now + amount)
    hero.gains.setdefault(trait, Counter())[source] += amount
    return f"{trait.path} {now:+} to {now + amount:+}"


def _earn(hero: Hero, source: str, amount: int) -> None:
    hero.earned[source] = hero.earned.get(source, 0) + amount


def _locate(hero: Hero, typed: str) -> Trait:
    try:
        return hero.build.tree.locate(typed)
    except Refusal:
        raise
    except BadInput as error:
        hint = " (a new one is written as a path: Sword/Falchion, or /Luck for an attribute)"
        raise Refusal(error.cause + hint * error.cause.startswith("unknown")) from None


def _held_tiers(hero: Hero) -> dict[str, str]:
    build = hero.build
    held = (t for t in build.walk(build.tree.root) if t.tier > ATTRIBUTE and build.level(t) > 0)
    return {trait.id: trait.path for trait in held}


def _disadvantages(hero: Hero) -> dict[str, str]:
    return {key: each.name for key, each in hero.disadvantages.items() if each.value > 0}


def _disadvantage(hero: Hero, typed: str) -> str:
    names = _disadvantages(hero)
    if not names:
        raise Refusal("this character has no disadvantage")
    if (key := find(typed, names)) is None:
        raise Refusal(unknown(typed, names, "disadvantage"))
    return names[key]


ADVANCEMENT = Advancement(
    grants={
        AWARD: Grant("Award experience", "Points to spend on anything.", amount="points"),
        NIGHT: Grant("End a game night", "The night's experience.", amount="points"),
        BONUS: Grant(
            "Bonus experience",
            "For a tier used under pressure. It can be spent on that tier alone.",
            amount="points",
            target="skill, subskill or specialty",
            targets=_held_tiers,
        ),
        TROUBLE: Grant(
            "A disadvantage caused trouble",
            "Experience for a disadvantage that put the character or the mission at risk.",
            amount="points",
            target="disadvantage",
            targets=_disadvantages,
        ),
        PENALTY: Grant(
            "A disadvantage was ignored",
            "Takes experience away. What cannot be paid now is owed.",
            amount="points",
            target="disadvantage",
            targets=_disadvantages,
        ),
    },
    offers=offers,
    offer=offer,
    apply=apply,
)
