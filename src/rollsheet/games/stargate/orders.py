"""What a referee can set and require, and why an order is impossible."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from rollsheet.core.dice import die_code
from rollsheet.core.errors import Unmet
from rollsheet.core.evaluate import generate
from rollsheet.core.game import Brief, Rules
from rollsheet.core.names import find, names_of
from rollsheet.core.order import Measure, Setting
from rollsheet.core.sheet import PIPS
from rollsheet.core.words import listed
from rollsheet.games.stargate import creation
from rollsheet.games.stargate.model import CUSTOM, MOVE, OLDEST, Species, StargatePack
from rollsheet.games.stargate.planning import Need, WorkedOrder, plan
from rollsheet.games.stargate.sheet import MEASUREMENT_FACTS, METRES

MOST_EXPERIENCE = 2_000
POINTS_TO_TRY, MOST_TRIES = 40_000, 400


def settings(rules: Rules[StargatePack]) -> Mapping[str, Setting]:
    """What `--set` takes."""
    pack = rules.pack
    templates = names_of(pack.template_choices)
    return {
        "template": Setting("The template", templates, lambda key: {"template": key}),
        "species": Setting("The species", names_of(pack.species), measure="species"),
        "experience": Setting(
            "Character points earned and spent before play", range(MOST_EXPERIENCE + 1)
        ),
        "age": Setting("Age in years", range(1, OLDEST + 1), lambda age: {"age": age}),
        "gender": Setting("Gender", None, lambda gender: {"gender": gender}),
    }


def measures(rules: Rules[StargatePack]) -> list[Measure]:
    """All that can be required. A skill has no top, as experience can always raise it."""
    pack = rules.pack
    species = pack.species.values()
    found = []
    for trait in pack.tree.traits.values():
        lows, highs = zip(*[each.bounds(trait.attribute) for each in species], strict=True)
        if trait.kind == "attribute":
            found.append(Measure(trait.path, "attribute", PIPS, min(lows), max(highs)))
        elif trait.kind == "plus skill":
            found.append(Measure(trait.path, "skill", PIPS, 0, absent="zero"))
        else:
            found.append(Measure(trait.path, "skill", PIPS, min(lows), absent="parent"))
    slowest, fastest = min(s.move for s in species), max(s.max_move for s in species)
    return [
        *found,
        Measure("template", "fact", words=names_of(pack.template_choices)),
        Measure("species", "fact", words=names_of(pack.species)),
        Measure("gender", "fact", words={}),
        *(
            Measure(key, "fact", unit, 1, creation.MEASUREMENTS[answer][1])
            for answer, (key, unit) in MEASUREMENT_FACTS.items()
        ),
        Measure(MOVE, "fact", METRES, slowest, fastest),
        Measure("character_points", "fact", low=0, high=MOST_EXPERIENCE),
        Measure("experience", "fact", low=0, high=MOST_EXPERIENCE, absent="zero"),
    ]


def experience(brief: Brief) -> int:
    """The points that a character has earned: as set, or else the fewest that will do."""
    if "experience" in brief.settings:
        return int(brief.settings["experience"])
    least = max(brief.floors().get(key, 0) for key in ("experience", "character_points"))
    while not brief.allows("experience", least) and least < MOST_EXPERIENCE:
        least += 1
    return min(least, MOST_EXPERIENCE)


def order_of(brief: Brief) -> WorkedOrder:
    """The brief as the planner takes it."""
    pack: StargatePack = brief.rules.pack
    templates, species = _open_templates(brief), list(pack.species)
    points, needs = experience(brief), _needs(brief)
    if brief.requirements:
        species = [key for key in species if not _against(brief, pack.species[key], needs, points)]
    stock = [key for key in templates if key != CUSTOM and pack.templates[key].species in species]
    archetype = brief.settings.get("archetype")
    if len(templates) > 1 and any(archetype in t.archetypes for t in pack.templates.values()):
        typical = [key for key in stock if archetype in pack.templates[key].archetypes]
        stock = typical if typical or CUSTOM in templates else stock
    if templates == [CUSTOM] and (given := _given(brief, "species", names_of(pack.species))):
        species = [key for key in species if key == given]
    custom = tuple(species) if CUSTOM in templates else ()
    return WorkedOrder(brief.rules, needs, tuple(stock), custom, points)


def vet(brief: Brief) -> None:
    """Refuses an order that no template, stock or custom, could meet."""
    order = order_of(brief)
    if not brief.allows("experience", order.experience) or (
        brief.floors().get("character_points", 0) > order.experience
    ):
        raise Unmet(f"the points required do not fit an experience of {order.experience:,}")
    if plan(order):
        if order.experience:
            _try_a_veteran(brief, order.experience)
        return
    if not order.templates and not order.species:
        wanted = listed(map(str, brief.requirements))
        raise Unmet(f"{wanted} cannot be met: {_nobody(brief, order)}")
    who = _who(brief, order)
    for need in order.needs:
        if not plan(order._replace(needs=(need,))):
            raise Unmet(f"{_shown(need)} cannot be met: {_out_of_reach(order, need, who)}")
    raise Unmet(
        f"{listed(map(_shown, order.needs))} cannot be met together: {who} has "
        f"too few attribute dice and skill dice, or they contradict each other"
    )


def _try_a_veteran(brief: Brief, points: int) -> None:
    """A long ledger is slow to play out, so a veteran gets fewer attempts than other orders."""
    attempts = min(POINTS_TO_TRY // points, MOST_TRIES)
    start = replace(brief.rules.blank(), answers=brief.answers)
    wanted = [
        each
        for each in brief.requirements
        if each.measure.kind != "fact" or each.measure.key in (MOVE, "character_points")
    ]
    if not wanted:
        return
    misses: Counter[str] = Counter()
    for _ in range(attempts):
        sheet = generate(start, brief).sheet
        missed = [str(each) for each in wanted if not each.allows(each.measure.of(sheet))]
        if not missed:
            return
        misses.update(missed)
    raise Unmet(
        f"gave up after the {attempts} attempts allowed for an experience of {points:,}, though "
        f"the rules may permit it. {misses.most_common(1)[0][0]} failed most: "
        "ease it, or set more experience"
    )


def _needs(brief: Brief) -> tuple[Need, ...]:
    tree = brief.rules.pack.tree
    return tuple(
        Need(tree.follow(measure.key, {})[-1], comparison, int(value))
        for measure, comparison, value in brief.requirements
        if measure.kind != "fact"
    )


def _given(brief: Brief, key: str, names: Mapping[str, str]) -> str | None:
    return find(str(brief.answers[key]), names) if key in brief.answers else None


def _open_templates(brief: Brief) -> list[str]:
    names = names_of(brief.rules.pack.template_choices)
    keys = [given] if (given := _given(brief, "template", names)) else list(names)
    return (
        [key for key in keys if brief.allows("template", names[key])]
        if brief.requirements
        else keys
    )


def _against(brief: Brief, species: Species, needs: tuple[Need, ...], points: int) -> str:
    """Why no member of a species can meet the brief, however built."""
    if not brief.allows("species", species.name):
        return f"the species cannot be {species.name}"
    for need in needs:
        low, high = species.bounds(need.trait.attribute)
        if need.trait.kind == "attribute" and not any(map(need.allows, range(low, high + 1))):
            return f"{species.name} {need.trait.name} is {die_code(low)} to {die_code(high)}"
    moves = [m for m in range(species.move, species.max_move + 1) if brief.allows(MOVE, m)]
    if not moves:
        return f"{species.name} Move is {species.move} to {species.max_move}"
    if (price := sum(range(species.move, moves[0]))) > points:
        return f"{species.name} Move {moves[0]} takes an experience of at least {price}"
    return ""


def _nobody(brief: Brief, order: WorkedOrder) -> str:
    pack, templates = order.rules.pack, _open_templates(brief)
    stock = [pack.templates[key] for key in templates if key != CUSTOM]
    keys = pack.species if CUSTOM in templates else dict.fromkeys(t.species for t in stock)
    species = [pack.species[key] for key in keys if brief.allows("species", pack.species[key].name)]
    if species:
        return "; ".join(_against(brief, each, order.needs, order.experience) for each in species)
    if len(templates) == len(stock) == 1:
        return f"the {stock[0].name} template is {pack.species[stock[0].species].name}"
    return "no template and species are left to choose from"


def _who(brief: Brief, order: WorkedOrder) -> str:
    pack = order.rules.pack
    if len(order.templates) == 1 and not order.species:
        kind = f"{pack.templates[order.templates[0]].name} "
    else:
        kind = f"{pack.species[order.species[0]].name} " if len(order.species) == 1 else ""
    if "archetype" in brief.settings and len(order.templates) > 1 and not order.species:
        kind = f"{pack.archetypes[str(brief.settings['archetype'])].name} "
    if order.experience:
        return f"any {kind}character with an experience of {order.experience:,}"
    return f"a new {kind}character"


def _out_of_reach(order: WorkedOrder, need: Need, who: str) -> str:
    def beyond(pips: int) -> bool:
        return not plan(order._replace(needs=(Need(need.trait, ">=", pips),)))

    if not need.floor or not beyond(need.pips):
        return f"the dice cannot give {who} that rating"
    if order.experience:
        return f"it is beyond {who}; set more experience"
    most = bisect_left(range(need.pips), True, key=beyond) - 1
    return f"{who} has at most {die_code(most)}; set experience to go further"


def _shown(need: Need) -> str:
    return f"{need.trait.name}{need.comparison}{die_code(need.pips)}"
