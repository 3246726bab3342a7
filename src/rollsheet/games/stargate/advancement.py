"""Character advancement: awards, the price of each step, and a referee's adjustments."""

from rollsheet.core.advancement import AWARD, BUY, NIGHT, Advancement, Grant, Offer
from rollsheet.core.character import Entry
from rollsheet.core.dice import Dice, die_code
from rollsheet.core.errors import Refusal
from rollsheet.core.questions import Advice
from rollsheet.core.spelling import counted, fold, unknown
from rollsheet.games.stargate import odds, rows
from rollsheet.games.stargate.draft import DIE, PLUS_SKILL_LEAD, Recruit
from rollsheet.games.stargate.model import MOVE, Species
from rollsheet.games.stargate.options import ATTRIBUTE_ROLL, NEW_SKILL_COST, WILD_DIE
from rollsheet.games.stargate.traits import Trait

LULL = "lull"
POINTS = "character points"
NEW_PLUS_SKILL_PRICE = 2
ATTRIBUTE_PRICE_PER_DIE = 10


def price(recruit: Recruit, trait: Trait) -> int:
    """The character points for a trait's next step."""
    if trait.kind == "attribute":
        return ATTRIBUTE_PRICE_PER_DIE * _whole_dice(recruit.rating(trait))
    dice = _whole_dice(
        recruit.rating(recruit.trait(trait.skill) if trait.kind != "skill" else trait)
    )
    if trait.kind == "specialization":
        return _half(dice)
    if trait.kind == "plus skill":
        return 2 * dice if trait.id in recruit.held else NEW_PLUS_SKILL_PRICE
    new = recruit.pips(trait.id) <= 0
    return _half(dice) if new and recruit.rules.word(NEW_SKILL_COST.name) == "half" else dice


def step(recruit: Recruit, trait: Trait) -> int:
    """A step is one pip, except that a plus skill is learnt at 1D."""
    return DIE if trait.kind == "plus skill" and trait.id not in recruit.held else 1


def objection(recruit: Recruit, trait: Trait | None, points: int) -> str:
    """Why a trait, or Move if there is none, cannot take a step now for these points."""
    species = _species(recruit)
    if not trait and recruit.move.value >= species.max_move:
        return f"{species.name} Move is at most {species.max_move}"
    if trait and trait.kind == "attribute":
        maximum = species.bounds(trait.id)[1]
        if recruit.rating(trait) >= maximum:
            return f"{species.name} {trait.name} is at most {die_code(maximum)}"
    learning_plus_skill = trait and trait.kind == "plus skill" and trait.id not in recruit.held
    if trait and learning_plus_skill and recruit.pips(trait.skill) < PLUS_SKILL_LEAD:
        return rows.short_of_plus_skill(recruit, recruit.trait(trait.skill))
    if not recruit.pause:
        return "points are spent between games; end a game night first"
    if recruit.pause == LULL and not (trait and trait.kind == "skill"):
        return "a lull allows skills only"
    if (trait.id if trait else MOVE) in recruit.stepped:
        return f"has had its one step in this {recruit.pause}"
    if points > recruit.points:
        return f"costs {counted(points, 'character point')}, with {recruit.points:,} in hand"
    return ""


def offers(recruit: Recruit) -> list[Offer]:
    """The next step of every trait, and of Move."""
    if not recruit.species:
        return []
    return [_offer(recruit, trait) for trait in (*recruit.every_trait(), None)]


def offer(recruit: Recruit, typed: str) -> Offer:
    """The next step of one trait, which may be a new skill or specialization."""
    recruit, trait = _find(recruit, typed)
    return _offer(recruit, trait)


def apply(recruit: Recruit, entry: Entry) -> str:
    """Carries out an award, a lull or a purchase."""
    if entry.kind == BUY:
        return _buy(recruit, entry)
    if entry.kind == LULL:
        recruit.pause, recruit.stepped = "lull", set()
        return "A lull, with time to practise"
    if entry.amount < 0:
        raise Refusal("an award cannot take points away; correct the earlier award instead")
    awarded = counted(entry.amount, "character point")
    if entry.kind == AWARD:
        recruit.earned.add("extra awards", entry.amount)
        return f"Awarded {awarded}"
    recruit.earned.add("game nights", entry.amount)
    recruit.pause, recruit.stepped = "break", set()
    return f"Game night: {awarded}"


def advise(recruit: Recruit, offered: Offer) -> Advice | None:
    """An attribute's chance of rising, or a skill's chances once it has."""
    recruit, trait = _find(recruit, offered.trait)
    if not trait:
        return None
    then = recruit.rating(trait) + step(recruit, trait)
    if trait.kind != "attribute":
        roll = then + sum([pips for _, pips in recruit.bonuses(trait)])
        if trait.kind == "specialization":
            roll = max(then, recruit.roll(trait))
        return odds.check_odds(recruit.pack, roll, recruit.rules.flag(WILD_DIE.name))
    if not offered.rolls:
        return None
    maximum = _species(recruit).bounds(trait.id)[1]
    chance = odds.raise_chance(then, maximum, recruit.rules.word(ATTRIBUTE_ROLL.name))
    text = f"If it fails, {offered.price // 2} of the {offered.price} points come back."
    return Advice(text, [(f"{trait.name} rises", chance)])


def traits(recruit: Recruit) -> dict[str, str]:
    """All that a referee can adjust."""
    if not recruit.species:
        return {}
    return {trait.id: trait.path for trait in recruit.every_trait()} | {MOVE: "Move"}


def adjust(recruit: Recruit, typed: str, amount: int, source: str) -> str:
    """Adds pips to a trait, or metres to Move, whatever the limits of the rules."""
    knowing, trait = _find(recruit, typed)
    now = knowing.rating(trait) if trait else recruit.move.value
    if now + amount < 0:
        shown = f"{trait.name} is {die_code(now)}" if trait else f"Move is {now}"
        raise Refusal(f"{shown}, and cannot fall below nothing")
    recruit.own = knowing.own
    return _change(recruit, trait, amount, source)


def _offer(recruit: Recruit, trait: Trait | None) -> Offer:
    if not trait:
        move = recruit.move.value
        return Offer(MOVE, "Move", str(move), str(move + 1), move, objection(recruit, None, move))
    now, points, held = recruit.rating(trait), price(recruit, trait), trait.id in recruit.held
    note = ""
    if trait.kind == "attribute":
        note = "Takes a roll. Its skills and specializations rise with it."
    elif trait.own and not held:
        note = f"A new {trait.kind} needs {rows.approval(recruit.pack)}."
    elif trait.kind == "specialization" and recruit.roll(trait) > now:
        note = f"No gain yet: {recruit.trait(trait.skill).name} rolls as well."
    then = die_code(now + step(recruit, trait))
    barred = objection(recruit, trait, points)
    return Offer(
        trait.id,
        trait.path,
        die_code(now),
        then,
        points,
        barred,
        note,
        held,
        _rolls(recruit, trait),
    )


def _rolls(recruit: Recruit, trait: Trait) -> list[tuple[str, Dice]]:
    """An attribute's opposed roll: the hoped-for rating, then the species' maximum."""
    if trait.kind != "attribute":
        return []
    hoped_for, maximum = recruit.rating(trait) + 1, _species(recruit).bounds(trait.id)[1]
    if hoped_for > maximum:
        return []
    referee = recruit.pack.creation.referee
    return [
        (f"Your roll of {die_code(hoped_for)}", Dice(_whole_dice(hoped_for))),
        (f"The {referee}'s roll of {die_code(maximum)}", Dice(_whole_dice(maximum))),
    ]


def _buy(recruit: Recruit, entry: Entry) -> str:
    knowing, trait = _find(recruit, entry.trait)
    name = trait.name if trait else "Move"
    if reason := objection(knowing, trait, entry.price):
        raise Refusal(f"{name}: {reason}")
    rises, rolled = True, ""
    if trait and trait.kind == "attribute":
        rises, rolled = _contest(recruit, trait, entry)
    recruit.own = knowing.own
    recruit.stepped.add(trait.id if trait else MOVE)
    recruit.spent.add(name, entry.price)
    if trait and not rises:
        refund = entry.price // 2
        recruit.spent.add(f"{name} refunds", -refund)
        return f"{name} stays at {die_code(recruit.rating(trait))}{rolled}; {refund} points back"
    return _change(recruit, trait, step(recruit, trait) if trait else 1, POINTS) + rolled


def _contest(recruit: Recruit, attribute: Trait, entry: Entry) -> tuple[bool, str]:
    rolls = _rolls(recruit, attribute)
    if len(entry.dice) != len(rolls):
        raise Refusal(f"{attribute.name}: takes {len(rolls)} rolls, not {len(entry.dice)}")
    for (purpose, dice), faces in zip(rolls, entry.dice, strict=True):
        if reason := dice.objection(faces):
            raise Refusal(f"{purpose}: {reason}")
    mine = sum(entry.dice[0]) + (recruit.rating(attribute) + 1) % DIE
    theirs = sum(entry.dice[1]) + _species(recruit).bounds(attribute.id)[1] % DIE
    by_the_rule = entry.options.get(ATTRIBUTE_ROLL.name, ATTRIBUTE_ROLL.default) == "rule"
    return mine <= theirs if by_the_rule else mine >= theirs, f" (rolled {mine} against {theirs})"


def _change(recruit: Recruit, trait: Trait | None, amount: int, source: str) -> str:
    if not trait:
        recruit.move.add(source, amount)
        return f"Move {recruit.move.value - amount} to {recruit.move.value}"
    now, new = recruit.rating(trait), trait.id not in recruit.held
    recruit.hold(trait).add(source, amount)
    then = die_code(now + amount)
    return f"Learnt {trait.name} at {then}" if new else f"{trait.name} {die_code(now)} to {then}"


def _find(recruit: Recruit, typed: str) -> tuple[Recruit, Trait | None]:
    """The trait meant, or None for Move, with a recruit who knows of it if it is new."""
    _species(recruit)
    if typed in recruit.tree.traits:
        return recruit, recruit.tree.traits[typed]
    if fold(typed) == MOVE:
        return recruit, None
    if not (path := recruit.tree.follow(typed, recruit.own)):
        names = {trait.name for trait in recruit.every_trait()}
        attribute, skill = (recruit.tree.of_kind(kind)[0].name for kind in ("attribute", "skill"))
        raise Refusal(
            f"{unknown(typed, names, 'trait')} (a new skill is written {attribute}/Name, "
            f"and a new specialization {skill}/Name)"
        )
    return recruit.knowing([typed]), path[-1]


def _species(recruit: Recruit) -> Species:
    if not recruit.species:
        raise Refusal("the character has no template yet")
    return recruit.species


def _whole_dice(pips: int) -> int:
    return max(pips // DIE, 1)


def _half(dice: int) -> int:
    return (dice + 1) // 2


ADVANCEMENT = Advancement[Recruit](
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
