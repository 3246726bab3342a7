"""Learning after creation: more months, more levels, and the referee's adjustments."""

from rollsheet.core import limits
from rollsheet.core.advancement import BUY, Advancement, Grant, Offer
from rollsheet.core.character import Entry
from rollsheet.core.errors import Refusal
from rollsheet.core.names import fold, unknown
from rollsheet.core.questions import Advice
from rollsheet.core.sheet import total
from rollsheet.core.words import counted
from rollsheet.games.dcs.advice import results
from rollsheet.games.dcs.draft import Hero
from rollsheet.games.dcs.learning import shown_rate
from rollsheet.games.dcs.model import LEAST_APTITUDE, Ability

MOST_MONTHS = 1200


def traits(hero: Hero) -> dict[str, str]:
    """The aptitudes, and every ability that is listed or held."""
    aptitudes = {key: hero.name_of(key) for key in hero.aptitudes}
    return aptitudes | {ability.id: ability.path for ability in _learnable(hero)}


def targets(hero: Hero) -> dict[str, str]:
    """What months can be given to: an aptitude, a group or an ability."""
    return {**hero.pack.headings, **traits(hero)}


def adjust(hero: Hero, trait: str, amount: int, source: str) -> str:
    """No amount of learning changes an aptitude, so only a referee can."""
    if trait in hero.aptitudes:
        name, before = hero.name_of(trait), hero.aptitudes[trait]
        if before + amount < LEAST_APTITUDE:
            raise Refusal(f"{name} {before} cannot fall below {LEAST_APTITUDE}")
        hero.raise_aptitude(trait, amount, source)
    else:
        ability = _ability(hero, trait)
        name, before = _title(hero, ability), hero.scores.get(ability.id, 0)
        if before + amount < 0:
            raise Refusal(f"{name} {before} cannot fall below 0")
        hero.raise_score(ability, amount, source)
    return f"{name} {before} to {before + amount}"


def offer(hero: Hero, trait: str) -> Offer:
    """The next level of an ability."""
    ability = _ability(hero, trait)
    named_as_native = ability.id not in hero.scores and hero.at(ability.path) == hero.native
    return _offer(hero, hero.native if named_as_native else ability)


def apply(hero: Hero, entry: Entry) -> str:
    """Buys a level, or spends some months."""
    if entry.kind != BUY:
        return _spend_months(hero, entry)
    ability = _ability(hero, entry.trait)
    if ability.id == hero.listed_native and ability.id not in hero.scores:
        raise Refusal(f"{ability.name} is the native language; raise that instead")
    if entry.price < 0:
        raise Refusal("a price cannot be below 0")
    if reason := _cannot_pay(hero, ability, entry.price):
        raise Refusal(reason)
    hero.raise_score(ability, 1, "learnt in play")
    hero.tallies[ability.aptitude].pay(ability.id, hero.purses(ability), entry.price)
    score = _at_table(hero, ability)
    return f"{_title(hero, ability)} {score - 1} to {score}"


def _spend_months(hero: Hero, entry: Entry) -> str:
    target, months, quality_name = entry.trait, entry.amount, GRANTS[entry.kind].quality
    if not target:
        raise Refusal("say which aptitude, group or ability the months go to")
    if target not in hero.pack.headings and target not in hero.abilities:
        raise Refusal(unknown(target, targets(hero), "aptitude, group or ability"))
    if not 1 <= months <= MOST_MONTHS:
        raise Refusal(f"expected 1 to {MOST_MONTHS:,} months, not {months:,}")
    if quality_name and not 1 <= entry.quality <= limits.LEVEL:
        raise Refusal(f"{entry.kind} needs a quality of 1 or more: the {quality_name}")
    if entry.quality and not quality_name:
        raise Refusal(f"{entry.kind} takes no quality; training and study do")
    pursuit = hero.pursuit(target, entry.kind, entry.quality)
    points = hero.tallies[hero.aptitude_of(target)].earn(pursuit, months)
    hero.months_old += months
    doing = f"{hero.name_of(target)} {entry.kind} at {shown_rate(pursuit.rate)}"
    return f"{counted(months, 'month')} of {doing}: {counted(points, 'point')}"


def _learnable(hero: Hero) -> list[Ability]:
    hidden = "" if hero.listed_native in hero.scores else hero.listed_native
    order = list(hero.aptitudes)
    abilities = [ability for ability in hero.abilities.values() if ability.id != hidden]
    return sorted(abilities, key=lambda ability: order.index(ability.aptitude))


def _ability(hero: Hero, trait: str) -> Ability:
    """By id, by path, or new under a group or an aptitude."""
    if trait in hero.abilities:
        return hero.abilities[trait]
    if trait in hero.aptitudes:
        raise Refusal("an aptitude cannot be bought; a referee can adjust it")
    if new := hero.unlisted(trait):
        return hero.abilities.get(hero.by_path.get(fold(new.path), ""), new)
    advice = unknown(trait, {each.id: each.name for each in hero.abilities.values()}, "ability")
    example = f"{hero.name_of(next(iter(hero.aptitudes)))}/Name"
    raise Refusal(f"{advice} (a new one goes under a group or an aptitude, as {example})")


def _offer(hero: Hero, ability: Ability) -> Offer:
    bought, score = hero.scores.get(ability.id, 0), _at_table(hero, ability)
    price = hero.pack.cost(ability, bought + 1, bought)
    barred = _cannot_pay(hero, ability, price)
    return Offer(
        ability.id, ability.path, str(score), str(score + 1), price, barred, "", bought > 0
    )


def _cannot_pay(hero: Hero, ability: Ability, price: int) -> str:
    purses = hero.purses(ability)
    available = hero.tallies[ability.aptitude].available(purses)
    if price <= available:
        return ""
    cost = f"costs {price:,} {hero.name_of(purses[-1])} points, with {available:,} to spend"
    slow = purses[-1] != ability.aptitude
    return cost + "; this group learns only from months given to it" * slow


def _at_table(hero: Hero, ability: Ability) -> int:
    subject = ability.id if ability.id in hero.abilities else ability.group
    return hero.scores.get(ability.id, 0) + total(hero.aspects_on(subject, "score"))


def _title(hero: Hero, ability: Ability) -> str:
    """Each aptitude has an Endurance, so what has no group is named with its aptitude."""
    return ability.name if ability.group else f"{hero.name_of(ability.aptitude)} {ability.name}"


def _advise(hero: Hero, step: Offer) -> Advice:
    return results(int(step.then))


def _months_of(name: str, blurb: str, quality: str = "") -> Grant[Hero]:
    return Grant(name, blurb, "months", quality, "aptitude, group or ability", targets)


GRANTS = {
    "practice": _months_of("Practice", "Each month gives the aptitude"),
    "training": _months_of(
        "Training", "Each month gives the aptitude plus the teaching", "teacher's Teaching score"
    ),
    "school": _months_of("School", "Training under ordinary teachers, who add 10"),
    "study": _months_of(
        "Study", "Each month gives the aptitude plus the book's quality", "book's quality"
    ),
    "research": _months_of("Research", "Each month gives half the aptitude"),
    "work": _months_of("Work", "Learning on the job, as in the background"),
}

ADVANCEMENT = Advancement(
    grants=GRANTS,
    offers=lambda hero: [_offer(hero, ability) for ability in _learnable(hero)],
    offer=offer,
    apply=apply,
    advise=_advise,
)
