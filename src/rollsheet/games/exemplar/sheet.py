"""The sheet of an Exemplar character, and its stat block."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from rollsheet.core import sheet as sheets
from rollsheet.core.existing import NO_HISTORY
from rollsheet.core.play import Play, Task
from rollsheet.core.sheet import EQUIPMENT, Budget, Item, Listing, Part, Problem, Sheet, Stat, total
from rollsheet.core.words import counted, one_line, split_count
from rollsheet.games.exemplar import traits
from rollsheet.games.exemplar.draft import Hero, Pick
from rollsheet.games.exemplar.options import MOST_POINTS
from rollsheet.games.exemplar.paste.notation import is_plain, quoted
from rollsheet.games.exemplar.scale import SCALED_VALUES, scaled_value
from rollsheet.games.exemplar.traits import ADVANTAGES, DISADVANTAGES, SKILL, Trait

NATIVE = "free language"
FIGHTING_SKILLS = (
    "agility/melee-attack",
    "dexterity/ranged-attack",
    "strength/wrestling",
    "quickness/melee-defense",
    "quickness/ranged-defense",
    "toughness/damage-endurance",
)


def sheet(hero: Hero) -> Sheet:
    """Every attribute, each tier held with its total, and what follows from them."""
    build = hero.build
    attributes = [
        _stat(hero, trait)
        for trait in build.children(build.tree.root)
        if trait.listed or build.level(trait) or any(map(build.level, build.walk(trait)))
    ]
    held = [trait for trait, level in build.levels.items() if level and trait.tier]
    skills = {trait: _stat(hero, trait) for trait in sorted(held, key=traits.IN_ORDER)}
    story = [sheets.Passage("Story", hero.story)] if hero.story else []
    return Sheet(
        summary=_summary(hero, skills),
        attributes=attributes,
        skills=list(skills.values()),
        facts=_facts(hero),
        budgets=_budgets(hero),
        listings=[listing for listing in _listings(hero) if listing.items],
        passages=[*story, NO_HISTORY] if hero.existing else story,
        approvals=[Problem(f"ledger/{k}:approval", "ledger", m) for k, m in hero.invented.items()],
    )


def _stat(hero: Hero, trait: Trait) -> Stat:
    """The working runs down from the attribute, and ends with what came in play."""
    build, working = hero.build, []
    value = level = build.levels.get(trait, 0)
    for each in trait.line[:-1]:
        working.append((each.name, build.levels[each]))
        value += build.levels[each]
    source = trait.name if trait.tier else "at creation"
    if later := hero.gains.get(trait):
        working += [(source, level - later.total()), *later.items()]
    else:
        working.append((source, level))
    bought = level if trait.tier else None
    note = NATIVE if trait in build.native else ""
    return Stat(trait.path, value, working, "", sheets.BONUS, trait.id, bought, note)


def _summary(hero: Hero, skills: Mapping[Trait, Stat]) -> str:
    """The concept, and the best use of each of the three best skills."""
    best: dict[Trait, Stat] = {}
    # Training says more of a person than aptitude does, so the attribute is left out of this.
    for trait in sorted(skills, key=lambda trait: -total(skills[trait].working[SKILL:])):
        if trait.line[SKILL] not in hero.build.native and trait.line[SKILL] not in best:
            # A specialty's name seldom stands alone: `Parry (With Sword)`.
            label = f"{trait.parent.name} ({trait.name})" if trait.tier > SKILL else trait.name
            best[trait.line[SKILL]] = skills[trait]._replace(label=label)
            if len(best) == 3:
                break
    worth = counted(hero.budget + total(_experience(hero)), "point")
    who = f"{hero.concept}, {worth}" if hero.concept else worth
    ranked = sorted(best.values(), key=lambda stat: -total(stat.working))
    talents = ", ".join([f"{stat.name} {stat.shown}" for stat in ranked])
    return f"{who}: {talents}" if talents else who


def _experience(hero: Hero) -> list[Part]:
    bonus = hero.bonus.total() + hero.bonus_paid.total()
    others = [("bonus experience", bonus), ("penalties", -hero.lost)]
    return [*hero.earned.items(), *[part for part in others if part[1]]]


def _facts(hero: Hero) -> list[Stat]:
    build, listed = hero.build, hero.rules.pack.traits
    usual = hero.rules.number("budget")
    added = [("from the referee", hero.budget - usual)] if hero.budget != usual else []
    earned = _experience(hero) or [("none yet", 0)]
    language, code = None, ""
    if build.tongues:
        language, code = build.tongues[0].parent.name, build.tongues[0].parent.id
    described = []
    if hero.concept:
        described.append(Stat("concept", hero.concept, label="Concept", code=sheets.OWN_WORDS))
    if hero.setting:
        described.append(Stat("setting", hero.setting, label="Setting", code=sheets.OWN_WORDS))
    if hero.age is not None:
        described.append(Stat("age", hero.age, [("at creation", hero.age)], "Age"))
    return [
        *described,
        Stat("budget", hero.budget, [("a new character", usual), *added], "Budget"),
        Stat("points_spent", hero.points.spent, list(hero.spent_on.items()), "Points spent"),
        Stat("experience", total(earned), earned, "Experience earned"),
        Stat("native_language", language, label="Native language", code=code),
        *[
            scaled_value(key, build.level(listed[each.attribute]))
            for key, each in SCALED_VALUES.items()
        ],
        Stat("money", hero.money, [("at the start", hero.money)], "Money"),
    ]


def _budgets(hero: Hero) -> list[Budget]:
    points = hero.points
    if not (hero.earned or hero.lost or hero.paid or hero.bonus):
        return [points]
    if hero.kept:
        working = [*points.working, ("kept as experience", hero.kept)]
        points = points._replace(spent=points.total, working=working)
    gone = {**hero.paid, "penalties": hero.lost}
    budgets = [points, _account("experience", "Experience", hero.experience, gone)]
    if hero.bonus:
        budgets.append(_account("bonus", "Bonus experience", hero.bonus.total(), hero.bonus_paid))
    return budgets


def _account(key: str, label: str, left: int, paid: Mapping[str, int]) -> Budget:
    working = [(path, price) for path, price in paid.items() if price]
    return Budget(label, total(working) + left, total(working), working=working, id=key)


def _listings(hero: Hero) -> list[Listing]:
    tied = [Pick("bonus", trait.id, trait.path, points) for trait, points in hero.bonus.items()]
    counts: Counter[str] = Counter()
    for thing in hero.equipment:
        name, count = split_count(thing) if hero.existing else (thing, 1)
        counts[name] += count
    owned = counts.items()
    return [
        _rated(hero, "Advantages", hero.picks[ADVANTAGES].values(), "points", "put in"),
        _rated(hero, "Disadvantages", hero.picks[DISADVANTAGES].values(), "seriousness", "rated"),
        _rated(hero, "Bonus experience to spend", tied, "points", "unspent"),
        Listing(EQUIPMENT, [Item(it, quantity=n, id=hero.kit.get(it, "")) for it, n in owned]),
    ]


def _rated(hero: Hero, title: str, picks: Iterable[Pick], key: str, source: str) -> Listing:
    items = []
    for pick in picks:
        if pick.value > 0:
            working = [(source, pick.value - total(pick.gains)), *pick.gains]
            working, about = [part for part in working if part[1]], hero.about.get(pick.id)
            # The code tells a stat block that the note is this character's, and no mere blurb.
            code = sheets.OWN_WORDS if about else ""
            stat = Stat(key, pick.value, working, key.title(), code=code)
            items.append(Item(pick.name, about or pick.blurb, [stat], id=pick.key))
    return Listing(title, items)


def fighting_tasks(play: Play[Hero]) -> list[Task]:
    """The best use of each skill of attack and defence that is held."""
    tasks = []
    for skill in filter(None, map(play.stat, FIGHTING_SKILLS)):
        tiers = [stat for stat in play.sheet.skills if stat.id.startswith(f"{skill.id}/")]
        best = max([skill, *tiers], key=lambda stat: total(stat.working))
        tasks.append(Task(best.id, skill.name if best is skill else f"{skill.name} ({best.name})"))
    return tasks


def stat_block(sheet: Sheet) -> str:
    """A sheet in the customary notation. A line's cost is what was paid for it, in all."""
    paid: Counter[str] = Counter()
    for budget in sheet.budgets:
        for source, points in budget.working:
            paid[source] += points
    facts = {fact.key: fact.value for fact in sheet.facts}
    worth = max(0, min(int(facts["budget"] or 0) + int(facts["experience"] or 0), MOST_POINTS))
    name = sheet.title if is_plain(sheet.title) else quoted(sheet.title)
    block = [f"{name} ({worth} pts)"]
    for attribute in sheet.attributes:
        lines = _lines([stat for stat in sheet.skills if stat.key.startswith(f"{attribute.key}/")])
        if attribute.value or paid[attribute.key] or any(map(_needs_its_attribute, lines)):
            block.append(f"{_term(attribute)} = {paid[attribute.key]}")
        block += [_written(line, paid) for line in lines]
    if "concept" in facts:
        block.append(f"Concept: {facts['concept']}")
    return "\n".join([*block, *_labelled(sheet), f"Money: {facts['money']}", *_notes(sheet)])


def _notes(sheet: Sheet) -> list[str]:
    """What the customary notation has no place for."""
    facts = [each for each in sheet.facts if each.key in ("setting", "age", "gender")]
    notes = ["; ".join(f"{each.name}: {each.shown}" for each in facts)] if facts else []
    notes += [
        f"{item.name}: {item.note}"
        for listing in sheet.listings
        for item in listing.items
        if any(stat.code == sheets.OWN_WORDS for stat in item.stats)
    ]
    return [f"Notes: {note}" for note in notes]


def _lines(skills: Sequence[Stat]) -> list[list[Stat]]:
    """Each tier joins the line of its parent, if it is the first child."""
    lines: list[list[Stat]] = []
    seen: set[str] = set()
    for stat in skills:
        steps = stat.path
        for depth in range(SKILL + 1, len(steps) + 1):
            key = "/".join(steps[:depth])
            if key not in seen:
                seen.add(key)
                # A tier can be held without its parent, as a problem; the parent then shows +0.
                trait = "/".join(stat.trait.split("/")[:depth])
                tier = stat if key == stat.key else Stat(key, 0, trait=trait, bought=0)
                if lines and lines[-1][-1].key == key.rpartition("/")[0]:
                    lines[-1].append(tier)
                else:
                    lines.append([tier])
    return lines


def _written(line: Sequence[Stat], paid: Counter[str]) -> str:
    """One line of the notation. A slash leads for each tier that it shares with the line above."""
    depth = line[0].key.count("/") - SKILL
    # Alone on a line, a name in quotes is an attribute's, unless a slash follows it.
    slash = "/" if not depth and len(line) == 1 and _is_quoted(line[0]) else ""
    cost = str(sum(paid[stat.key] for stat in line))
    if line[-1].note == NATIVE and line[-1].key.count("/") == traits.SPECIALTY:
        cost = "free" if cost == "0" else f"free + {cost}"
    return f"{'/' * depth}{'/'.join(map(_term, line))}{slash} = {cost}"


def _needs_its_attribute(line: Sequence[Stat]) -> bool:
    """Whether a reader needs the attribute written out, to know where this line belongs.

    It can place only a listed skill with a listed subskill by itself.
    """
    return line[0].key.count("/") == SKILL and (len(line) == 1 or any(map(_is_quoted, line[:2])))


def _term(stat: Stat) -> str:
    return f"{stat.rating:+}{quoted(stat.name) if _is_quoted(stat) else stat.name}"


def _is_quoted(stat: Stat) -> bool:
    """A player's own name is its own id, and must not be taken for a listed one."""
    return stat.trait.rpartition("/")[2] == stat.name or not is_plain(stat.name)


def _labelled(sheet: Sheet) -> Iterator[str]:
    for listing in sheet.listings:
        if listing.title.lower() in traits.HEADINGS:
            label = listing.title.removesuffix("s")
            yield from (f"{label}: {item.name} = {item.stats[0].value}" for item in listing.items)
        elif listing.title == EQUIPMENT:
            yield f"{EQUIPMENT}: {one_line('; '.join(i.shown for i in listing.items))}"
