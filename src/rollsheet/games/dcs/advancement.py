"""Learning after creation: more months, more levels, aspects, and the referee's adjustments."""

from rollsheet.core import limits
from rollsheet.core.character import Entry
from rollsheet.core.errors import Refusal
from rollsheet.core.ledger import BUY, Advancement, Grant, Offer
from rollsheet.core.names import fold, names_of, unknown
from rollsheet.core.words import counted
from rollsheet.games.dcs.aspects import OWN_ASPECTS, aspect_at, aspect_bar, most_levels
from rollsheet.games.dcs.creation import SCHOOL_TEACHING, cost, payers, pursuit
from rollsheet.games.dcs.draft import Hero
from rollsheet.games.dcs.model import LEAST_APTITUDE, Ability
from rollsheet.games.dcs.wording.rows import NOT_ONE_ABILITY, effect, results

MOST_MONTHS = 1200
ASPECT = "aspect"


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
        name, before = hero.name_of(trait), hero.aptitudes[trait].value
        if before + amount < LEAST_APTITUDE:
            raise Refusal(f"{name} {before} cannot fall below {LEAST_APTITUDE}")
        hero.aptitudes[trait].add(source, amount)
    else:
        ability = _ability(hero, trait)
        name, before = ability.title, hero.score(ability.id)
        if before + amount < 0:
            raise Refusal(f"{name} {before} cannot fall below 0")
        hero.raise_score(ability, amount, source)
    return f"{name} {before} to {before + amount}"


def offer(hero: Hero, trait: str) -> Offer:
    """The next level of an ability."""
    ability = _ability(hero, trait)
    named_as_native = ability.id not in hero.scores and hero.at(ability.path) == hero.native
    if named_as_native:
        return _offer(hero, hero.native)
    if ability.id not in hero.abilities and (listed := hero.pack.listed_elsewhere(ability)):
        raise Refusal(f"{listed.name} is on the list already, as {listed.path}")
    if ability.id not in hero.abilities and (heading := hero.pack.heading_called(ability.name)):
        raise Refusal(f"{heading} is {NOT_ONE_ABILITY}")
    return _offer(hero, ability)


def apply(hero: Hero, entry: Entry) -> str:
    """Buys a level, spends some months, or changes an aspect."""
    if entry.kind == ASPECT:
        return _change_aspect(hero, entry.trait, entry.amount)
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
    hero.tallies[ability.aptitude].write_off()
    hero.tallies[ability.aptitude].pay(ability.id, payers(hero, ability), entry.price)
    score = hero.with_aspects(ability)
    return f"{ability.title} {score - 1} to {score}"


def _spend_months(hero: Hero, entry: Entry) -> str:
    target, months, quality_name = entry.trait, entry.amount, GRANTS[entry.kind].quality
    if not target:
        raise Refusal("say which aptitude, group or ability the months go to")
    if target not in hero.pack.headings and target not in hero.abilities:
        names = [*hero.pack.headings.values(), *(each.title for each in hero.abilities.values())]
        raise Refusal(unknown(target, names, "aptitude, group or ability"))
    if not 1 <= months <= MOST_MONTHS:
        raise Refusal(f"expected 1 to {MOST_MONTHS:,} months, not {months:,}")
    if quality_name and not 1 <= entry.quality <= limits.LEVEL:
        raise Refusal(f"{entry.kind} needs a quality of 1 or more: the {quality_name}")
    if entry.quality and not quality_name:
        raise Refusal(f"{entry.kind} takes no quality; training and study do")
    way = pursuit(hero, target, entry.kind, entry.quality)
    tally = hero.tallies[hero.aptitude_of(target)]
    tally.write_off()
    points = tally.earn(way, months)
    hero.months_old += months
    doing = f"{hero.name_of(target)} {entry.kind} at {way.shown_rate}"
    return f"{counted(months, 'month')} of {doing}: {counted(points, 'point')}"


def _change_aspect(hero: Hero, key: str, levels: int) -> str:
    """Gives or takes levels of an aspect, for the referee. It is free, and changes no
    past months."""
    if (one_level := aspect_at(hero, key, 1)) is None:
        raise Refusal(unknown(key, _aspects(hero).values(), "aspect"))
    if not levels:
        raise Refusal("give the levels gained, or with a minus those lost")
    if levels > 0 and (reason := aspect_bar(hero, one_level)):
        raise Refusal(reason)
    listed = hero.pack.aspects.get(key)
    # An aspect of a player's own can be spelt in several ways, and has one name.
    same = (a for a in hero.aspects if (a.id == key if listed else a.name == one_level.name))
    held = next(same, None)
    before = abs(held.amount) if held else 0
    after, most = before + levels, most_levels(listed) if listed else limits.LEVEL
    if after < 0 or (levels > 0 and after > most):
        raise Refusal(f"{one_level.name} is at {before:,}, and runs from 0 to {most:,}")
    changed = (held or one_level)._replace(
        amount=one_level.amount * after, cost=one_level.cost * after
    )
    aspects = [changed if each is held else each for each in hero.aspects]
    if held is None:
        aspects.append(changed)
    hero.have([each for each in aspects if each.amount])
    if not after:
        return f"Lost the aspect {one_level.name}"
    text = (
        f"{one_level.name} {before:,} to {after:,}"
        if held
        else f"Gained the aspect {one_level.name}"
    )
    return f"{text}: {effect(hero, changed)}" if one_level.on else text


def _aspects(hero: Hero) -> dict[str, str]:
    """The pack's aspects, then each that a player could make up: `Bonus to a score/Law`."""
    subjects = {key: name for key, name in hero.subjects().items() if key != hero.listed_native}
    return names_of(hero.pack.aspects) | {
        f"{kind}/{key}": f"{title}/{name}"
        for kind, (title, _, penalty) in OWN_ASPECTS.items()
        for key, name in subjects.items()
        if key in hero.pack.groups or not penalty
    }


def _learnable(hero: Hero) -> list[Ability]:
    hidden = "" if hero.listed_native in hero.scores else hero.listed_native
    order = list(hero.aptitudes)
    abilities = [ability for ability in hero.abilities.values() if ability.id != hidden]
    return sorted(abilities, key=lambda ability: order.index(ability.aptitude))


def _ability(hero: Hero, trait: str) -> Ability:
    """The ability with this id or path, or a new one under a group or an aptitude."""
    if trait in hero.abilities:
        return hero.abilities[trait]
    if trait in hero.aptitudes:
        raise Refusal("an aptitude cannot be bought; a referee can adjust it")
    if new := hero.pack.unlisted(trait):
        return hero.abilities.get(hero.by_path.get(fold(new.path), ""), new)
    advice = unknown(trait, [each.title for each in hero.abilities.values()], "ability")
    example = f"{hero.name_of(next(iter(hero.aptitudes)))}/Name"
    raise Refusal(f"{advice} (a new one goes under a group or an aptitude, as {example})")


def _offer(hero: Hero, ability: Ability) -> Offer:
    bought, score = hero.score(ability.id), hero.with_aspects(ability)
    price = cost(hero.pack, ability, bought + 1, bought)
    barred = _cannot_pay(hero, ability, price)
    now, then = str(score), str(score + 1)
    return Offer(ability.id, ability.path, now, then, price, barred, held=bought > 0)


def _cannot_pay(hero: Hero, ability: Ability, price: int) -> str:
    paying = payers(hero, ability)
    available = hero.tallies[ability.aptitude].available(paying)
    if price <= available:
        return ""
    reason = f"costs {price:,} {hero.name_of(paying[-1])} points, with {available:,} to spend"
    if paying[-1] != ability.aptitude:
        reason += "; this group learns only from months given to it"
    return reason


def _months_of(name: str, blurb: str, quality: str = "") -> Grant[Hero]:
    return Grant(name, blurb, "months", quality, "aptitude, group or ability", targets)


GRANTS = {
    "practice": _months_of("Practice", "Each month gives the aptitude"),
    "training": _months_of(
        "Training", "Each month gives the aptitude plus the teaching", "teacher's Teaching score"
    ),
    "school": _months_of("School", f"Training under ordinary teachers, who add {SCHOOL_TEACHING}"),
    "study": _months_of(
        "Study", "Each month gives the aptitude plus the book's quality", "book's quality"
    ),
    "research": _months_of("Research", "Each month gives half the aptitude"),
    "work": _months_of("Work", "Learning on the job, as in the background"),
    ASPECT: Grant(
        "Gain or lose an aspect",
        "As the referee rules, for no points. Levels with a minus are lost",
        amount="levels",
        target="aspect",
        targets=_aspects,
    ),
}

ADVANCEMENT = Advancement(
    grants=GRANTS,
    offers=lambda hero: [_offer(hero, ability) for ability in _learnable(hero)],
    offer=offer,
    apply=apply,
    advise=lambda hero, step: results(hero.pack, int(step.then)),
)
