"""What a referee can set and require, and why an order is impossible."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import replace

from rollsheet.core.dice import die_code
from rollsheet.core.errors import Unmet
from rollsheet.core.game import Brief, Rules
from rollsheet.core.names import find, names_of
from rollsheet.core.order import Allowed, Measure, Requirement, Setting
from rollsheet.core.sheet import PIPS
from rollsheet.core.to_order import generate_to_order
from rollsheet.core.words import listed
from rollsheet.games.stargate.creation import MEASUREMENTS
from rollsheet.games.stargate.draft import tree_of
from rollsheet.games.stargate.model import CUSTOM, MOVE, OLDEST, Species, StargatePack
from rollsheet.games.stargate.npc.planning import Need, WorkedOrder, plan
from rollsheet.games.stargate.sheet import MEASUREMENT_FACTS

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
    }


def measures(rules: Rules[StargatePack]) -> list[Measure]:
    """All that can be required. A skill has no top, as experience can always raise it."""
    pack = rules.pack
    species = pack.species.values()
    found = []
    for trait in tree_of(pack).of_kind("attribute", "skill", "specialization", "plus skill"):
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
            Measure(key, "fact", unit, 1, MEASUREMENTS[answer])
            for answer, (key, unit) in MEASUREMENT_FACTS.items()
        ),
        Measure(MOVE, "fact", pack.creation.move_unit, slowest, fastest),
        Measure("character_points", "fact", low=0, high=MOST_EXPERIENCE),
        Measure("experience", "fact", low=0, high=MOST_EXPERIENCE, absent="zero"),
    ]


def experience(brief: Brief) -> int:
    """The points that a character has earned: as set, or else the fewest that will do."""
    if "experience" in brief.settings:
        return int(brief.settings["experience"])
    least = brief.allowed("experience").least(max(brief.allowed("character_points").low, 0))
    return MOST_EXPERIENCE if least is None else min(least, MOST_EXPERIENCE)


def order_of(brief: Brief) -> WorkedOrder:
    """The brief as the planner takes it."""
    pack: StargatePack = brief.rules.pack
    templates, species = _open_templates(brief), list(pack.species)
    points, tree = experience(brief), tree_of(pack)
    traits = [(tree.follow(each.measure.key, {}), each) for each in _on_traits(brief)]
    needs = tuple(Need(trait, Allowed.by(each)) for trait, each in traits if trait)
    if brief.requirements:
        species = [
            key for key in species if not _why_not_species(brief, pack.species[key], needs, points)
        ]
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
    in_hand = brief.allowed("character_points").low
    if not brief.allows("experience", order.experience) or in_hand > order.experience:
        raise Unmet(f"the points required do not fit an experience of {order.experience:,}")
    if plan(order):
        if order.experience:
            _try_a_veteran(brief, order.experience)
        return
    if not order.templates and not order.species:
        wanted = listed(map(str, brief.requirements))
        raise Unmet(f"{wanted} cannot be met: {_why_nobody(brief, order)}")
    who = _who(brief, order)
    shown = [
        f"{need.trait.name}{each.comparison}{die_code(int(each.value))}"
        for need, each in zip(order.needs, _on_traits(brief), strict=True)
    ]
    for need, asked in zip(order.needs, shown, strict=True):
        if not plan(order._replace(needs=(need,))):
            raise Unmet(f"{asked} cannot be met: {_why_out_of_reach(order, need, who)}")
    raise Unmet(
        f"{listed(shown)} cannot be met together: {who} has "
        f"too few attribute dice and skill dice, or they contradict each other"
    )


def _try_a_veteran(brief: Brief, points: int) -> None:
    """Checks that a veteran can be made, in fewer attempts than usual, since each is slow."""
    attempts = min(POINTS_TO_TRY // points, MOST_TRIES)
    start = replace(brief.rules.blank(), answers=brief.answers)
    bought = [each for each in brief.requirements if each.measure.key in (MOVE, "character_points")]
    try:
        if wanted := _on_traits(brief) + bought:
            generate_to_order(start, replace(brief, wordless=True), wanted, attempts)
    except Unmet as unmet:
        raise Unmet(
            f"{unmet.cause}, or set more experience. Those were the {attempts} attempts allowed "
            f"for an experience of {points:,}, and the rules may permit it"
        ) from None


def _on_traits(brief: Brief) -> list[Requirement]:
    return [each for each in brief.requirements if each.measure.kind != "fact"]


def _given(brief: Brief, key: str, names: Mapping[str, str]) -> str | None:
    return find(str(brief.answers[key]), names) if key in brief.answers else None


def _open_templates(brief: Brief) -> list[str]:
    names = names_of(brief.rules.pack.template_choices)
    keys = [given] if (given := _given(brief, "template", names)) else list(names)
    return [key for key in keys if not brief.requirements or brief.allows("template", names[key])]


def _why_not_species(brief: Brief, species: Species, needs: tuple[Need, ...], points: int) -> str:
    """Why no member of a species can meet the brief, however built."""
    if not brief.allows("species", species.name):
        return f"the species cannot be {species.name}"
    for need in needs:
        low, high = species.bounds(need.trait.attribute)
        if need.trait.kind == "attribute" and not need.pips.within(low, high):
            return f"{species.name} {need.trait.name} is {die_code(low)} to {die_code(high)}"
    if not (moves := brief.allowed(MOVE).within(species.move, species.max_move)):
        return f"{species.name} Move is {species.move} to {species.max_move}"
    if (price := sum(range(species.move, moves[0]))) > points:
        return f"{species.name} Move {moves[0]} takes an experience of at least {price}"
    return ""


def _why_nobody(brief: Brief, order: WorkedOrder) -> str:
    pack, templates = order.rules.pack, _open_templates(brief)
    stock = [pack.templates[key] for key in templates if key != CUSTOM]
    keys = pack.species if CUSTOM in templates else dict.fromkeys(t.species for t in stock)
    species = [pack.species[key] for key in keys if brief.allows("species", pack.species[key].name)]
    if species:
        return "; ".join(
            _why_not_species(brief, each, order.needs, order.experience) for each in species
        )
    if len(templates) == len(stock) == 1:
        return f"the {stock[0].name} template is {pack.species[stock[0].species].name}"
    return "no template and species are left to choose from"


def _who(brief: Brief, order: WorkedOrder) -> str:
    """Whom the order is for, worded for an error: `a new Marine character`."""
    pack = order.rules.pack
    kind = ""
    if len(order.species) == 1:
        kind = f"{pack.species[order.species[0]].name} "
    elif not order.species and len(order.templates) == 1:
        kind = f"{pack.templates[order.templates[0]].name} "
    elif not order.species and len(order.templates) > 1 and "archetype" in brief.settings:
        kind = f"{pack.archetypes[str(brief.settings['archetype'])].name} "
    if order.experience:
        return f"any {kind}character with an experience of {order.experience:,}"
    return f"a new {kind}character"


def _why_out_of_reach(order: WorkedOrder, need: Need, who: str) -> str:
    def too_high(pips: int) -> bool:
        return not plan(order._replace(needs=(Need(need.trait, Allowed(pips)),)))

    if not need.floor or not too_high(need.floor):
        return f"the dice cannot give {who} that rating"
    if order.experience:
        return f"it is beyond {who}; set more experience"
    most = bisect_left(range(need.floor), True, key=too_high) - 1
    return f"{who} has at most {die_code(most)}; set experience to go further"
