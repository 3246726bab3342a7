"""Experience: earning it, buying levels with it, and a referee's adjustments."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from rollsheet.core import limits
from rollsheet.core.character import Entry
from rollsheet.core.entries import NIGHT
from rollsheet.core.errors import BadInput, Refusal
from rollsheet.core.ledger import AWARD, BUY, Advancement, Grant, Offer
from rollsheet.core.names import find, fold, is_name, names_of, tidy, unknown
from rollsheet.core.words import counted, listed
from rollsheet.games.exemplar import creation
from rollsheet.games.exemplar.creation import ADVANTAGE_PRICE, MOST_SERIOUS, lacks
from rollsheet.games.exemplar.draft import Hero, Pick
from rollsheet.games.exemplar.options import MOST_POINTS
from rollsheet.games.exemplar.traits import (
    ADVANTAGES,
    ATTRIBUTE,
    DISADVANTAGES,
    HEADINGS,
    IN_ORDER,
    SKILL,
    Trait,
)
from rollsheet.games.exemplar.wording.rows import is_new

BONUS, TROUBLE, PENALTY = "bonus", "disadvantage", "penalty"
EXPERIENCE = "experience"
APPROVAL = "new, so it needs the referee's approval"


def traits(hero: Hero) -> dict[str, str]:
    """Every trait, advantage and disadvantage that the pack or the character has: id to path."""
    picks = {pick.id: pick.path for each in HEADINGS for pick in hero.on_offer(each).values()}
    return {trait.id: trait.path for trait in hero.build.walk()} | picks


def adjust(hero: Hero, typed: str, amount: int, source: str) -> str:
    """A referee may pass the human limits, but every tier still needs the one above it."""
    build, trait = hero.build, _locate(hero, typed)
    if isinstance(trait, Pick):
        return _change_pick(hero, trait, amount, source)
    now = build.level(trait)
    then = now + amount
    if abs(then) > limits.LEVEL:
        raise Refusal(f"a level is at most {limits.LEVEL:,}")
    if trait.tier > ATTRIBUTE:
        if then < 0:
            raise Refusal(f"{trait.name} is {now:+}, and only an attribute goes below +0")
        if amount > 0 and lacks(build, trait):
            raise Refusal(f"{trait.name} {lacks(build, trait)}")
        if then == 0 and build.held.get(trait):
            raise Refusal(f"{trait.name} stays at +1 while a tier under it is held")
    return _change(hero, trait, amount, source)


def offers(hero: Hero) -> list[Offer]:
    """The next level of every trait, and the next point of every advantage."""
    levels = [offer_for(hero, trait) for trait in hero.build.walk()]
    return levels + [_pick_offer(hero, pick) for pick in hero.on_offer(ADVANTAGES).values()]


def offer(hero: Hero, typed: str) -> Offer:
    """The next level of one trait or advantage, which may be new."""
    trait = _locate(hero, typed)
    return _pick_offer(hero, trait) if isinstance(trait, Pick) else offer_for(hero, trait)


def offer_for(hero: Hero, trait: Trait) -> Offer:
    """A level costs what it did at creation, and none is free."""
    build = hero.build
    level, price = build.level(trait), max(creation.price(build, trait, in_play=True), 0)
    bonus = min(hero.bonus[trait], price)
    note = f"{bonus:,} from its bonus experience" if bonus else ""
    return Offer(
        trait.id if trait.line[ATTRIBUTE].listed else f"/{trait.id}",
        trait.path,
        f"{level:+}",
        f"{level + 1:+}",
        price,
        _barred(hero, trait, price),
        APPROVAL if _invents(hero, trait) else note,
        held=level > 0 or (trait.tier == ATTRIBUTE and (trait.listed or trait in build.levels)),
    )


def apply(hero: Hero, entry: Entry) -> str:
    """Carries out an award, a penalty or a purchase."""
    if entry.kind == BUY:
        if entry.price < 0:
            raise Refusal("a price cannot be below 0")
        return _buy(hero, _locate(hero, entry.trait), entry.price)
    least = 0 if entry.kind == NIGHT else 1
    if entry.amount < least:
        raise Refusal(f"expected {least} or more points, not {entry.amount:,}")
    amount = f"{entry.amount:,}"
    if entry.kind == BONUS:
        trait = _locate(hero, entry.trait)
        if isinstance(trait, Pick) or trait.tier == ATTRIBUTE or hero.build.level(trait) < 1:
            raise Refusal(f"bonus experience is for a tier that is held, and {trait.path} is not")
        hero.bonus[trait] += entry.amount
        return f"{amount} bonus experience for {trait.path}"
    name = _disadvantage(hero, entry.trait) if entry.kind in (TROUBLE, PENALTY) else ""
    if entry.kind == TROUBLE:
        hero.earned["disadvantages"] += entry.amount
        return f"{amount} experience for the trouble caused by {name}"
    if entry.kind == PENALTY:
        hero.lost += entry.amount
        return f"Lost {amount} experience for ignoring {name}"
    hero.earned["awarded"] += entry.amount
    if entry.kind == NIGHT:
        return f"Game night: {amount} experience{_reward_use(hero, entry.used)}"
    return f"{amount} experience"


def _reward_use(hero: Hero, used: Sequence[str]) -> str:
    """Each known skill, subskill and specialty that was used gets bonus experience of its own."""
    build, points = hero.build, hero.rules.pack.bonus_experience.for_use
    tiers: set[Trait] = set()
    for trait in used:
        # A mark may be of a trait that a pack has since removed.
        with suppress(BadInput):
            tiers.update(build.tree.at(trait).line[SKILL:])
    hero.used = sorted((tier for tier in tiers if build.level(tier) > 0), key=IN_ORDER)
    if not hero.used:
        return ""
    names = listed([tier.name for tier in hero.used])
    if not points:
        return f"; used {names}"
    hero.bonus.update(dict.fromkeys(hero.used, points))
    each = " each" if len(hero.used) > 1 else ""
    return f"; {points} bonus experience{each} for using {names}"


def _buy(hero: Hero, trait: Trait | Pick, price: int) -> str:
    if reason := _barred(hero, trait, price):
        raise Refusal(f"{trait.name} {reason}")
    hero.invented |= {new.id: is_new(new) for new in _invents(hero, trait)}
    if isinstance(trait, Pick):
        change = _change_pick(hero, trait, 1, EXPERIENCE)
    else:
        change = _change(hero, trait, 1, EXPERIENCE)
        if from_bonus := min(hero.bonus[trait], price):
            hero.bonus[trait] -= from_bonus
            hero.bonus_paid[trait.path] += from_bonus
            price -= from_bonus
    hero.paid[trait.path] += price
    hero.paid_in_all += price
    return change


def _invents(hero: Hero, trait: Trait | Pick) -> list[Trait | Pick]:
    """The unlisted traits that this purchase would give the character for the first time."""
    if isinstance(trait, Pick):
        return [] if trait.listed or trait.value or trait.gains else [trait]
    build, new = hero.build, filter(creation.needs_agreement, trait.line)
    return [t for t in new if not (build.level(t) or build.held.get(t) or t in hero.gains)]


def _pick_offer(hero: Hero, pick: Pick) -> Offer:
    """An advantage is worth what is put into it, so it grows a point at a time."""
    now, price, barred = pick.value, ADVANTAGE_PRICE, _barred(hero, pick, ADVANTAGE_PRICE)
    note = APPROVAL if _invents(hero, pick) else "as agreed with the referee"
    return Offer(pick.id, pick.path, f"{now:,}", f"{now + 1:,}", price, barred, note, now > 0)


def _barred(hero: Hero, trait: Trait | Pick, price: int) -> str:
    # A debt holds back general experience only.
    build, available = hero.build, max(hero.experience, 0)
    if trait is build.size or (isinstance(trait, Pick) and trait.heading == DISADVANTAGES):
        return "is changed in play only by the referee"
    if isinstance(trait, Trait):
        if build.level(trait) >= trait.high:
            return f"cannot be bought past {trait.high:+}"
        if reason := lacks(build, trait):
            return reason
        available += hero.bonus.get(trait, 0)
    return (
        f"costs {counted(price, 'point')}, with {available:,} to spend" if price > available else ""
    )


def _change(hero: Hero, trait: Trait, amount: int, source: str) -> str:
    now = hero.build.level(trait)
    hero.build.set(trait, now + amount)
    hero.gains.setdefault(trait, Counter())[source] += amount
    return f"{trait.path} {now:+} to {now + amount:+}"


def _change_pick(hero: Hero, pick: Pick, amount: int, source: str) -> str:
    then, most = pick.value + amount, MOST_POINTS if pick.heading == ADVANTAGES else MOST_SERIOUS
    if not 0 <= then <= most:
        raise Refusal(f"{pick.name} is at {pick.value:,}, and runs from 0 to {most:,}")
    gains = Counter(dict(pick.gains))
    gains[source] += amount
    hero.picks[pick.heading][pick.key] = pick._replace(value=then, gains=tuple(gains.items()))
    return f"{pick.path} {pick.value:,} to {then:,}"


def _locate(hero: Hero, typed: str) -> Trait | Pick:
    """What has this id or path, which may be new: `Sword/Falchion`, `Advantages/Ally`."""
    first, _, name = typed.partition("/")
    if (heading := fold(first)) in HEADINGS:
        if not is_name(name := tidy(name)):
            limit = f"1 to {limits.NAME_LENGTH} characters"
            raise Refusal(f"expected a name of {limit}, as in {heading.title()}/Old Friend")
        known = hero.on_offer(heading)
        return known.get(find(name, names_of(known)) or name) or Pick(heading, name, name)
    try:
        return hero.build.tree.locate(typed)
    except BadInput as error:
        raise Refusal(error.cause) from None


def _held_tiers(hero: Hero) -> dict[str, str]:
    """The path of each tier that is held, by id. Those used in the last night come first."""
    tiers = (*hero.used, *hero.build.walk())
    return {t.id: t.path for t in tiers if t.tier and hero.build.level(t) > 0}


def _disadvantages(hero: Hero) -> dict[str, str]:
    """The disadvantages that were taken, and each attribute that is now below +0."""
    names = {key: each.name for key, each in hero.picks[DISADVANTAGES].items() if each.value > 0}
    for attribute in creation.lowered(hero.build):
        names.setdefault(attribute.id, f"Low {attribute.name}")
    return names


def _disadvantage(hero: Hero, typed: str) -> str:
    names = _disadvantages(hero)
    if not names:
        raise Refusal("this character has no disadvantage, and no lowered attribute")
    if (key := find(typed, names)) is None:
        raise Refusal(unknown(typed, names, "disadvantage"))
    return names[key]


def _for_a_disadvantage(name: str, blurb: str) -> Grant[Hero]:
    return Grant(name, blurb, amount="points", target="disadvantage", targets=_disadvantages)


ADVANCEMENT = Advancement(
    grants={
        AWARD: Grant("Award experience", "Points to spend on anything.", amount="points"),
        NIGHT: Grant(
            "End a game night",
            "The night's experience. Each tier marked as used earns bonus experience too.",
            amount="points",
        ),
        BONUS: Grant(
            "Bonus experience",
            "For a tier used under pressure. It can be spent on that tier alone. "
            "Those used on the last game night are listed first.",
            amount="points",
            target="skill, subskill or specialty",
            targets=_held_tiers,
        ),
        TROUBLE: _for_a_disadvantage(
            "A disadvantage caused trouble",
            "Experience for a disadvantage or a lowered attribute that put the character or the "
            "mission at risk.",
        ),
        PENALTY: _for_a_disadvantage(
            "A disadvantage was ignored", "Takes experience away. What cannot be paid now is owed."
        ),
    },
    offers=offers,
    offer=offer,
    apply=apply,
)
