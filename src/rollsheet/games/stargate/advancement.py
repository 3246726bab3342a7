"""Character advancement: awards, the price of each step, and a referee's adjustments."""

from rollsheet.core.advancement import AWARD, BUY, NIGHT, Advancement, Grant, Offer
from rollsheet.core.character import Entry
from rollsheet.core.dice import Dice, die_code
from rollsheet.core.errors import Refusal
from rollsheet.core.names import fold, unknown
from rollsheet.core.questions import Advice
from rollsheet.core.words import counted
from rollsheet.games.stargate import advice, rows
from rollsheet.games.stargate.draft import DIE, PLUS_SKILL_LEAD, Hero
from rollsheet.games.stargate.model import MOVE, Species
from rollsheet.games.stargate.options import ATTRIBUTE_ROLL, NEW_SKILL_COST, WILD_DIE
from rollsheet.games.stargate.traits import Trait

LULL = "lull"
POINTS = "character points"
NEW_PLUS_SKILL_PRICE = 2
ATTRIBUTE_PRICE_PER_DIE = 10


def price(hero: Hero, trait: Trait) -> int:
    """The character points for a trait's next step."""
    if trait.kind == "attribute":
        return ATTRIBUTE_PRICE_PER_DIE * _whole_dice(hero.rating(trait))
    dice = _whole_dice(hero.rating(hero.trait(trait.skill) if trait.kind != "skill" else trait))
    if trait.kind == "specialization":
        return _half(dice)
    if trait.kind == "plus skill":
        return 2 * dice if trait.id in hero.held else NEW_PLUS_SKILL_PRICE
    new = hero.pips(trait.id) <= 0
    return _half(dice) if new and hero.rules.word(NEW_SKILL_COST.name) == "half" else dice


def step(hero: Hero, trait: Trait) -> int:
    """A step is one pip, except that a plus skill is learnt at 1D."""
    return DIE if trait.kind == "plus skill" and trait.id not in hero.held else 1


def objection(hero: Hero, trait: Trait | None, points: int) -> str:
    """Why a trait, or Move if there is none, cannot take a step now for these points."""
    species = _species(hero)
    if not trait and hero.move.value >= species.max_move:
        return f"{species.name} Move is at most {species.max_move}"
    if trait and trait.kind == "attribute":
        maximum = species.bounds(trait.id)[1]
        if hero.rating(trait) >= maximum:
            return f"{species.name} {trait.name} is at most {die_code(maximum)}"
    learning_plus_skill = trait and trait.kind == "plus skill" and trait.id not in hero.held
    if trait and learning_plus_skill and hero.pips(trait.skill) < PLUS_SKILL_LEAD:
        return rows.short_of_plus_skill(hero, hero.trait(trait.skill))
    if not hero.pause:
        return "points are spent between games; end a game night first"
    if hero.pause == LULL and not (trait and trait.kind == "skill"):
        return "a lull allows skills only"
    if (trait.id if trait else MOVE) in hero.stepped:
        return f"has had its one step in this {hero.pause}"
    if points > hero.points:
        return f"costs {counted(points, 'character point')}, with {hero.points:,} in hand"
    return ""


def offers(hero: Hero) -> list[Offer]:
    """The next step of every trait, and of Move."""
    if not hero.species:
        return []
    return [_offer(hero, trait) for trait in (*hero.every_trait(), None)]


def offer(hero: Hero, typed: str) -> Offer:
    """The next step of one trait, which may be a new skill or specialization."""
    hero, trait = _find(hero, typed)
    return _offer(hero, trait)


def apply(hero: Hero, entry: Entry) -> str:
    """Carries out an award, a lull or a purchase."""
    if entry.kind == BUY:
        return _buy(hero, entry)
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
    hero, trait = _find(hero, offered.trait)
    if not trait:
        return None
    then = hero.rating(trait) + step(hero, trait)
    if trait.kind != "attribute":
        roll = then + sum([pips for _, pips in hero.bonuses(trait)])
        if trait.kind == "specialization":
            roll = max(then, hero.roll(trait))
        return advice.check_odds(hero.pack, roll, hero.rules.flag(WILD_DIE.name))
    if not offered.rolls:
        return None
    maximum = _species(hero).bounds(trait.id)[1]
    chance = advice.raise_chance(then, maximum, hero.rules.word(ATTRIBUTE_ROLL.name))
    text = f"If it fails, {offered.price // 2} of the {offered.price} points come back."
    return Advice(text, [(f"{trait.name} rises", chance)])


def traits(hero: Hero) -> dict[str, str]:
    """All that a referee can adjust."""
    if not hero.species:
        return {}
    return {trait.id: trait.path for trait in hero.every_trait()} | {MOVE: "Move"}


def adjust(hero: Hero, typed: str, amount: int, source: str) -> str:
    """Adds pips to a trait, or metres to Move, whatever the limits of the rules."""
    knowing, trait = _find(hero, typed)
    now = knowing.rating(trait) if trait else hero.move.value
    if now + amount < 0:
        shown = f"{trait.name} is {die_code(now)}" if trait else f"Move is {now}"
        raise Refusal(f"{shown}, and cannot fall below nothing")
    hero.own = knowing.own
    return _change(hero, trait, amount, source)


def _offer(hero: Hero, trait: Trait | None) -> Offer:
    if not trait:
        move = hero.move.value
        return Offer(MOVE, "Move", str(move), str(move + 1), move, objection(hero, None, move))
    now, points, held = hero.rating(trait), price(hero, trait), trait.id in hero.held
    note = ""
    if trait.kind == "attribute":
        note = "Takes a roll. Its skills and specializations rise with it."
    elif trait.own and not held:
        note = f"A new {trait.kind} needs {rows.approval(hero.pack)}."
    elif trait.kind == "specialization" and hero.roll(trait) > now:
        note = f"No gain yet: {hero.trait(trait.skill).name} rolls as well."
    then = die_code(now + step(hero, trait))
    barred = objection(hero, trait, points)
    return Offer(
        trait.id,
        trait.path,
        die_code(now),
        then,
        points,
        barred,
        note,
        held,
        _rolls(hero, trait),
    )


def _rolls(hero: Hero, trait: Trait) -> list[tuple[str, Dice]]:
    """An attribute's opposed roll: the hoped-for rating, then the species' maximum."""
    if trait.kind != "attribute":
        return []
    hoped_for, maximum = hero.rating(trait) + 1, _species(hero).bounds(trait.id)[1]
    if hoped_for > maximum:
        return []
    referee = hero.pack.creation.referee
    return [
        (f"Your roll of {die_code(hoped_for)}", Dice(_whole_dice(hoped_for))),
        (f"The {referee}'s roll of {die_code(maximum)}", Dice(_whole_dice(maximum))),
    ]


def _buy(hero: Hero, entry: Entry) -> str:
    knowing, trait = _find(hero, entry.trait)
    name = trait.name if trait else "Move"
    if reason := objection(knowing, trait, entry.price):
        raise Refusal(f"{name}: {reason}")
    rises, rolled = True, ""
    if trait and trait.kind == "attribute":
        rises, rolled = _contest(hero, trait, entry)
    hero.own = knowing.own
    hero.stepped.add(trait.id if trait else MOVE)
    hero.spent.add(name, entry.price)
    if trait and not rises:
        refund = entry.price // 2
        hero.spent.add(f"{name} refunds", -refund)
        return f"{name} stays at {die_code(hero.rating(trait))}{rolled}; {refund} points back"
    return _change(hero, trait, step(hero, trait) if trait else 1, POINTS) + rolled


def _contest(hero: Hero, attribute: Trait, entry: Entry) -> tuple[bool, str]:
    rolls = _rolls(hero, attribute)
    if len(entry.dice) != len(rolls):
        raise Refusal(f"{attribute.name}: takes {len(rolls)} rolls, not {len(entry.dice)}")
    for (purpose, dice), faces in zip(rolls, entry.dice, strict=True):
        if reason := dice.objection(faces):
            raise Refusal(f"{purpose}: {reason}")
    mine = sum(entry.dice[0]) + (hero.rating(attribute) + 1) % DIE
    theirs = sum(entry.dice[1]) + _species(hero).bounds(attribute.id)[1] % DIE
    by_the_rule = entry.options.get(ATTRIBUTE_ROLL.name, ATTRIBUTE_ROLL.default) == "rule"
    return mine <= theirs if by_the_rule else mine >= theirs, f" (rolled {mine} against {theirs})"


def _change(hero: Hero, trait: Trait | None, amount: int, source: str) -> str:
    if not trait:
        hero.move.add(source, amount)
        return f"Move {hero.move.value - amount} to {hero.move.value}"
    now, new = hero.rating(trait), trait.id not in hero.held
    hero.hold(trait).add(source, amount)
    then = die_code(now + amount)
    return f"Learnt {trait.name} at {then}" if new else f"{trait.name} {die_code(now)} to {then}"


def _find(hero: Hero, typed: str) -> tuple[Hero, Trait | None]:
    """The trait meant, or None for Move, with a character who knows of it if it is new."""
    _species(hero)
    if typed in hero.tree.traits:
        return hero, hero.tree.traits[typed]
    if fold(typed) == MOVE:
        return hero, None
    if not (path := hero.tree.follow(typed, hero.own)):
        names = {trait.name for trait in hero.every_trait()}
        attribute, skill = (hero.tree.of_kind(kind)[0].name for kind in ("attribute", "skill"))
        raise Refusal(
            f"{unknown(typed, names, 'trait')} (a new skill is written {attribute}/Name, "
            f"and a new specialization {skill}/Name)"
        )
    return hero.knowing([typed]), path[-1]


def _species(hero: Hero) -> Species:
    if not hero.species:
        raise Refusal("the character has no template yet")
    return hero.species


def _whole_dice(pips: int) -> int:
    return max(pips // DIE, 1)


def _half(dice: int) -> int:
    return (dice + 1) // 2


ADVANCEMENT = Advancement[Hero](
    grants={
        NIGHT: Grant("End a game night", "Awards points, and opens the break.", POINTS),
        AWARD: Grant("Extra award", "Awards points without opening a break.", POINTS),
        LULL: Grant("Lull", "Time to practise in mid-game: each skill may take one step."),
    },
    offers=offers,
    offer=offer,
    apply=apply,
    advise=advise,
)
