"""Growth in play: the campaign's experience, and a referee's adjustments."""

from rollsheet.core import limits
from rollsheet.core.character import Entry
from rollsheet.core.entries import NIGHT
from rollsheet.core.errors import Refusal
from rollsheet.core.ledger import AWARD, BUY, Advancement, Grant, Offer
from rollsheet.core.names import find, names_of, own_path, unknown
from rollsheet.core.sheet import Budget
from rollsheet.core.words import counted, listed
from rollsheet.games.dark_conspiracy.draft import Hero
from rollsheet.games.dark_conspiracy.ids import HIGHEST, INITIATIVE, PRIMARY, STANDING
from rollsheet.games.dark_conspiracy.term import initiative

EXPERIENCE, INITIATIVE_POINTS, USED = "experience", "initiative-points", "used"
POINTS = {EXPERIENCE: "Experience", INITIATIVE_POINTS: "Initiative points"}
"""Skills are bought with the first, and Initiative with the second."""


def skills(hero: Hero) -> dict[str, str]:
    """Every skill, held or not: id to path."""
    return dict(hero.pack.skill_paths) | hero.own_skills


def offers(hero: Hero) -> list[Offer]:
    """The next level of every skill, and of Initiative."""
    return [offer(hero, trait) for trait in (*skills(hero), INITIATIVE)]


def offer(hero: Hero, trait: str) -> Offer:
    """A new level costs its number, doubled above the attribute; for Initiative, its square."""
    if trait == INITIATIVE:
        level = initiative(hero).value
        step = Offer(trait, STANDING[trait], str(level), str(level + 1), (level + 1) ** 2)
        step = step._replace(note=f"Paid in {POINTS[INITIATIVE_POINTS]}.")
    elif attribute := hero.attribute_of(trait):
        level, score, held = hero.level(trait), hero.level(attribute), hero.has(trait)
        path = hero.own_skills.get(trait) or hero.pack.paths[trait]
        price, note = level + 1, ""
        if level + 1 > score:
            price *= 2
            note = f"Doubled above {hero.pack.trait_names[attribute]} {score}."
        step = Offer(trait, path, str(level), str(level + 1), price, note=note, held=held)
    else:
        raise Refusal(
            "experience buys only listed skills and Initiative; a referee can adjust others"
        )
    return step._replace(barred=_barred(hero, trait, level, step.price))


def apply(hero: Hero, entry: Entry) -> str:
    """Carries out an award, a mark or a purchase."""
    if entry.kind == BUY:
        step, points = offer(hero, entry.trait), _points(hero, _paid_in(entry.trait))
        if reason := _barred(hero, entry.trait, int(step.now), entry.price):
            raise Refusal(reason)
        hero.earned[points.id] = points._replace(spent=points.spent + entry.price)
        hero.gain(entry.trait, 1, "experience")
        return f"{_name(step.name)} {step.now} to {step.then}"
    known = skills(hero) if entry.kind == USED or entry.used else {}
    if entry.kind == USED:
        if entry.trait not in known:
            raise Refusal(unknown(entry.trait, known, "skill"))
        hero.used.add(entry.trait)
        return f"Used {_name(known[entry.trait])}"
    if entry.amount < (least := 0 if entry.kind == NIGHT else 1):
        raise Refusal(f"an award is {least} or more; correct an earlier entry to take points back")
    points = _points(hero, INITIATIVE_POINTS if entry.kind == INITIATIVE_POINTS else EXPERIENCE)
    hero.earned[points.id] = points._replace(total=points.total + entry.amount)
    if entry.kind == INITIATIVE_POINTS:
        return counted(entry.amount, "Initiative point")
    if entry.kind == AWARD:
        return f"{entry.amount:,} experience"
    hero.used = set(entry.used)
    used = listed([_name(known[skill]) for skill in entry.used if skill in known])
    awarded = f"Game night: {entry.amount:,} experience"
    return f"{awarded}; used {used}" if used else awarded


def _barred(hero: Hero, trait: str, level: int, price: int) -> str:
    if level >= HIGHEST:
        return f"nothing is bought past {HIGHEST}"
    if trait != INITIATIVE and trait not in hero.used:
        return "was not used on the last game night (the referee can mark it)"
    points = _points(hero, _paid_in(trait))
    if price > points.left:
        return f"costs {price:,}, with {points.left:,} left of {points.label}"
    return ""


def _paid_in(trait: str) -> str:
    return INITIATIVE_POINTS if trait == INITIATIVE else EXPERIENCE


def _points(hero: Hero, kind: str) -> Budget:
    return hero.earned.get(kind) or Budget(POINTS[kind], 0, 0, id=kind)


def _name(path: str) -> str:
    return path.rpartition("/")[2]


ADVANCEMENT = Advancement[Hero](
    grants={
        NIGHT: Grant("End a game night", "Experience, for the skills used tonight.", "points"),
        AWARD: Grant("Award experience", "More for the skills of the last night.", "points"),
        INITIATIVE_POINTS: Grant("Award Initiative points", "They buy only Initiative.", "points"),
        USED: Grant(
            "Mark a skill as used",
            "One that was used on the last game night, with no roll made here.",
            target="skill",
            targets=skills,
        ),
    },
    offers=offers,
    offer=offer,
    apply=apply,
    sells_new_traits=False,
)


def traits(hero: Hero) -> dict[str, str]:
    """Every attribute and skill, with Initiative and Resource Points."""
    return {**hero.pack.paths, **hero.own_skills, **STANDING}


def adjust(hero: Hero, typed: str, amount: int, source: str) -> str:
    """Changes a trait. A new skill is named with its attribute, and a referee may go past 10."""
    paths = traits(hero)
    names = {key: _name(path) for key, path in paths.items()}
    trait = typed if typed in paths else find(typed, paths) or find(typed, names)
    path = paths[trait] if trait else _new_path(hero, typed, names)
    trait, name = trait or path, _name(path)
    before = initiative(hero).value if trait == INITIATIVE else hero.level(trait)
    least = 1 if trait in (*PRIMARY, INITIATIVE) else 0
    if not least <= before + amount <= limits.LEVEL:
        bound = f"under {least}" if before + amount < least else f"over {limits.LEVEL:,}"
        raise Refusal(f"{name} is {before}, and cannot go {bound}")
    if trait not in paths:
        hero.own_skills[trait] = path
    hero.gain(trait, amount, source)
    return f"{name} {before} to {before + amount}"


def _new_path(hero: Hero, typed: str, names: dict[str, str]) -> str:
    attributes = names_of(hero.pack.attributes)
    if not (path := own_path(typed, attributes)):
        reason = unknown(typed, names.values(), "trait")
        raise Refusal(f"{reason} (a new skill takes its attribute, as in Agility/Juggling)")
    attribute, name = path
    if known := find(name, names):
        raise Refusal(f"{name} is already there, as {traits(hero)[known]}")
    return f"{attributes[attribute]}/{name}"
