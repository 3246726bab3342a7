"""Character advancement: awards, the price of each step, and a referee's adjustments."""

from collections.abc import Mapping

from rollsheet.core.character import Entry
from rollsheet.core.dice import Dice, die_code
from rollsheet.core.die_code_odds import chance_against
from rollsheet.core.entries import NIGHT
from rollsheet.core.errors import BadInput, Refusal
from rollsheet.core.ledger import AWARD, BUY, Advancement, Charged, Grant, Offer
from rollsheet.core.names import match_tail
from rollsheet.core.options import OptionValue
from rollsheet.core.questions import Advice
from rollsheet.core.words import counted
from rollsheet.games.stargate.creation import PLUS_SKILL_START, out_of_reach
from rollsheet.games.stargate.draft import DIE, Hero, Trait
from rollsheet.games.stargate.options import ATTRIBUTE_ROLL, NEW_SKILL_COST, WILD_DIE
from rollsheet.games.stargate.wording import advice

LULL, SPEND = "lull", "spend"
POINTS = "character points"
NEW_PLUS_SKILL_PRICE = 2
ATTRIBUTE_PRICE_PER_DIE = 10


def price(hero: Hero, trait: Trait) -> int:
    """The character points for a trait's next step."""
    if trait.kind == "move":
        return hero.rating(trait)
    # A specialization or a plus skill is priced by its skill's dice.
    priced_by = trait.parent if trait.parent.kind == "skill" else trait
    dice = _whole_dice(hero.rating(priced_by))
    if trait.kind == "attribute":
        return ATTRIBUTE_PRICE_PER_DIE * dice
    if trait.kind == "specialization":
        return _half(dice)
    if trait.kind == "plus skill":
        return 2 * dice if trait.id in hero.held else NEW_PLUS_SKILL_PRICE
    new = hero.pips(trait.id) <= 0
    return _half(dice) if new and hero.rules.word(NEW_SKILL_COST.name) == "half" else dice


def step(hero: Hero, trait: Trait) -> int:
    """A step is one pip or one metre, except that a plus skill is learnt at 1D."""
    return PLUS_SKILL_START if trait.kind == "plus skill" and trait.id not in hero.held else 1


def maximum(hero: Hero, trait: Trait) -> int:
    """The most that the character's species can have in an attribute, or in Move."""
    species = hero.species or hero.pack.species[hero.species_id]
    return species.max_move if trait.kind == "move" else species.bounds(trait.id)[1]


def objection(hero: Hero, trait: Trait, points: int) -> str:
    """Why a trait cannot take a step now for these points."""
    if hero.species and not trait.skill and hero.rating(trait) >= (most := maximum(hero, trait)):
        return f"{hero.species.name} {trait.name} is at most {trait.show(most)}".lstrip()
    if trait.id not in hero.held and (reason := out_of_reach(hero, trait)):
        return reason
    if not hero.pause:
        return "points are spent between games; end a game night first"
    if hero.pause == LULL and trait.kind != "skill":
        return "a lull allows skills only"
    if trait.id in hero.stepped:
        return f"has had its one step in this {hero.pause}"
    if points > hero.points:
        return f"costs {counted(points, 'character point')}, with {hero.points:,} in hand"
    return ""


def offers(hero: Hero) -> list[Offer]:
    """The next step of every trait."""
    return [_offer(hero, trait) for trait in hero.every_trait()] if hero.species else []


def offer(hero: Hero, typed: str) -> Offer:
    """The next step of one trait, which may be a new skill or specialization."""
    return _offer(hero, _find(hero, typed))


def apply(hero: Hero, entry: Entry) -> str | Charged:
    """Carries out an award, a lull, a purchase, or points spent on a roll."""
    if entry.kind == BUY:
        return _buy(hero, entry)
    if entry.kind == SPEND:
        return _spend(hero, entry.amount)
    if entry.kind == LULL:
        hero.pause, hero.stepped = "lull", set()
        return "A lull, with time to practise"
    if entry.amount < 0:
        raise Refusal("an award cannot take points away; correct the earlier award instead")
    awarded = counted(entry.amount, "character point")
    if entry.kind == AWARD:
        hero.earned.add("extra awards", entry.amount)
        return f"Awarded {awarded}"
    hero.earned.add("game nights", entry.amount)
    hero.pause, hero.stepped = "break", set()
    return f"Game night: {awarded}"


def advise(hero: Hero, offered: Offer) -> Advice | None:
    """An attribute's chance of rising, or a skill's chances once it has."""
    trait = _find(hero, offered.trait)
    if trait.skill:
        gain = 0 if hero.overtaken_by(trait) else step(hero, trait)
        return advice.check_odds(hero.pack, hero.roll(trait) + gain, hero.rules.flag(WILD_DIE.name))
    if not offered.rolls:
        return None
    then = hero.rating(trait) + step(hero, trait)
    chance = chance_against(*_sides(then, maximum(hero, trait), hero.rules.options))
    text = f"If it fails, {_refund(offered.price)} of the {offered.price} points come back."
    return Advice(text, [(f"{trait.name} rises", chance)])


def traits(hero: Hero) -> dict[str, str]:
    """All that a referee can adjust."""
    return {trait.id: trait.path for trait in hero.every_trait()} if hero.species else {}


def adjust(hero: Hero, typed: str, amount: int, source: str) -> str:
    """Adds pips to a trait, or metres to Move, whatever the limits of the rules."""
    trait = _find(hero, typed)
    if (now := hero.rating(trait)) + amount < 0:
        raise Refusal(f"{trait.name} is {trait.show(now)}, and cannot fall below nothing")
    return _change(hero, trait, amount, source)


def _offer(hero: Hero, trait: Trait) -> Offer:
    now, points, held = hero.rating(trait), price(hero, trait), trait.id in hero.held
    note = ""
    if trait.kind == "attribute":
        note = "Takes a roll. Its skills and specializations rise with it."
    elif trait.own and not held:
        note = f"A new {trait.kind} needs {hero.pack.approval}."
    elif hero.overtaken_by(trait):
        note = f"No gain yet: {trait.parent.name} rolls as well."
    then, barred = trait.show(now + step(hero, trait)), objection(hero, trait, points)
    rolls = _rolls(hero, trait)
    return Offer(trait.id, trait.path, trait.show(now), then, points, barred, note, held, rolls)


def _rolls(hero: Hero, trait: Trait) -> list[tuple[str, Dice]]:
    """An attribute's opposed roll: the hoped-for rating, then the species' maximum."""
    if trait.kind != "attribute" or hero.rating(trait) >= maximum(hero, trait):
        return []
    referee = f"The {hero.pack.creation.referee}'s"
    return [
        (f"{whose} roll of {die_code(pips)}", Dice(_whole_dice(pips), plus=pips % DIE))
        for whose, pips in (("Your", hero.rating(trait) + 1), (referee, maximum(hero, trait)))
    ]


def _sides(player: int, referee: int, options: Mapping[str, OptionValue]) -> tuple[int, int]:
    """The side that must roll at least as high for the attribute to rise, then the other."""
    by_the_rule = options.get(ATTRIBUTE_ROLL.name, ATTRIBUTE_ROLL.default) == "rule"
    return (referee, player) if by_the_rule else (player, referee)


def _refund(points: int) -> int:
    return points // 2


def _spend(hero: Hero, points: int) -> str:
    spent = counted(points, "character point")
    if not 0 < points <= hero.points:
        raise Refusal(f"cannot spend {spent}, with {hero.points:,} in hand")
    hero.spent.add("on rolls", points)
    return f"Spent {spent} on a roll"


def _buy(hero: Hero, entry: Entry) -> str | Charged:
    trait = _find(hero, entry.trait)
    if reason := objection(hero, trait, entry.price):
        raise Refusal(f"{trait.name}: {reason}")
    rises, rolled = _contest(hero, trait, entry) if trait.kind == "attribute" else (True, "")
    hero.stepped.add(trait.id)
    hero.spent.add(trait.name, entry.price)
    if rises:
        hero.invented += [t for t in (trait.parent, trait) if t.own and t.id not in hero.held]
        return _change(hero, trait, step(hero, trait), POINTS) + rolled
    refund = _refund(entry.price)
    hero.spent.add(f"{trait.name} refunds", -refund)
    text = f"{trait.name} stays at {die_code(hero.rating(trait))}{rolled}; {refund} points back"
    return Charged(text, entry.price - refund)


def _contest(hero: Hero, attribute: Trait, entry: Entry) -> tuple[bool, str]:
    """Whether an attribute rises, by the dice that the entry stores, and those rolls in words."""
    rolls, totals = _rolls(hero, attribute), []
    if len(entry.dice) != len(rolls):
        raise Refusal(f"{attribute.name}: takes {len(rolls)} rolls, not {len(entry.dice)}")
    for (purpose, dice), faces in zip(rolls, entry.dice, strict=True):
        if reason := dice.objection(faces):
            raise Refusal(f"{purpose}: {reason}")
        totals.append(dice.total(faces))
    mine, theirs = totals
    higher, lower = _sides(mine, theirs, entry.options)
    return higher >= lower, f" (rolled {mine} against {theirs})"


def _change(hero: Hero, trait: Trait, amount: int, source: str) -> str:
    now, new = hero.rating(trait), trait.id not in hero.held
    hero.hold(trait).add(source, amount)
    then = trait.show(now + amount)
    return f"Learnt {trait.name} at {then}" if new else f"{trait.name} {trait.show(now)} to {then}"


def _find(hero: Hero, typed: str) -> Trait:
    """The trait meant, which may be a new one."""
    if not hero.species:
        raise Refusal("the character has no template yet")
    try:
        followed = hero.tree.follow(typed, hero.own)
        return followed or hero.trait(match_tail(typed, traits(hero), "trait"))
    except BadInput as error:
        attribute, skill = (hero.tree.of_kind(kind)[0].name for kind in ("attribute", "skill"))
        how = f"a new skill is written {attribute}/Name, and a new specialization {skill}/Name"
        raise Refusal(f"{error.cause} ({how})") from None


def _whole_dice(pips: int) -> int:
    return max(pips // DIE, 1)


def _half(dice: int) -> int:
    return (dice + 1) // 2


ADVANCEMENT = Advancement[Hero](
    grants={
        NIGHT: Grant("End a game night", "Awards points, and opens the break.", POINTS),
        AWARD: Grant("Extra award", "Awards points without opening a break.", POINTS),
        LULL: Grant("Lull", "Time to practise in mid-game: each skill may take one step."),
        SPEND: Grant("Spend on a roll", "Each point buys one more die.", POINTS, listed=False),
    },
    offers=offers,
    offer=offer,
    apply=apply,
    advise=advise,
)
