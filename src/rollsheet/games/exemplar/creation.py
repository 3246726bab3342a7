"""Making an Exemplar character: every price and limit, in the order of the text.

The starting points are an option, and each attribute's range is in the pack.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from rollsheet.core.ask import Ask
from rollsheet.core.errors import Refusal
from rollsheet.core.game import Rules
from rollsheet.core.names import fold
from rollsheet.core.questions import Advice, Row, Values
from rollsheet.core.sheet import Budget, Part, total
from rollsheet.core.words import one_line
from rollsheet.games.exemplar import draft, traits
from rollsheet.games.exemplar.draft import LANGUAGES, RATINGS, Build, Hero, Picks
from rollsheet.games.exemplar.model import ExemplarPack
from rollsheet.games.exemplar.options import MOST_MONEY, MOST_POINTS, OLDEST
from rollsheet.games.exemplar.scale import scaled_value
from rollsheet.games.exemplar.traits import ADVANTAGES, ATTRIBUTE, DISADVANTAGES, SKILL, Trait
from rollsheet.games.exemplar.wording import chapters
from rollsheet.games.exemplar.wording import rows as words

ADVANTAGE_PRICE = 1
MOST_SERIOUS = 6
MOST_UNASKED_REFUND = 6
"""What the text's sample doctor gets back for lowered attributes. More is for the referee."""
NATIVE_LEVEL = 3
POCKET_MONEY = 20

Advise = Callable[[Values, str], Advice | None]


def create(hero: Hero, ask: Ask, adviser: Callable[[Hero], Advise]) -> None:
    """No dice are rolled: a character is whatever its points buy."""
    describe(hero, ask)
    hero.budget = ask.number(
        draft.BUDGET, "Points to spend", hero.budget, 0, MOST_POINTS, hint=words.BUDGET_HINT
    )
    take_free_languages(hero, ask)

    ask.chapter(*chapters.RATINGS)
    buy_ratings(hero, ask, adviser(hero))
    seek_agreement(hero, ask)
    seek_agreement_to_refund(hero, ask)
    round_out(hero, ask)


def round_out(hero: Hero, ask: Ask) -> None:
    """All that follows the ratings, whether they were bought or entered."""
    say_what_they_are(hero, ask, ADVANTAGES)

    ask.chapter(*chapters.DISADVANTAGES)
    take_disadvantages(hero, ask)
    say_what_they_are(hero, ask, DISADVANTAGES)

    ask.chapter(*chapters.EQUIPMENT)
    equip(hero, ask)
    tell_the_story(hero, ask)


def describe(hero: Hero, ask: Ask) -> None:
    """Who this is. None of it changes a rating."""
    hero.concept = ask.text(draft.CONCEPT, "Who is this, in a few words?", label="Concept")
    hero.setting = ask.text(draft.SETTING, "Setting", hint=words.setting_hint(hero.rules.pack))
    hero.age = ask.number(draft.AGE, "Age", None, 0, OLDEST, hint=words.AGE_HINT)


def tell_the_story(hero: Hero, ask: Ask) -> None:
    """The player's own account."""
    ask.chapter(*chapters.STORY)
    hero.story = ask.text(draft.STORY, "The story so far", long=True)


# Attributes


def triangle(level: int) -> int:
    """1, 3, 6, 10, 15: each level costs its own number."""
    return level * (level + 1) // 2 if level > 0 else 0


def attribute_cost(level: int, refund: bool) -> int:
    """2, 6, 12, 20, 30; or -1, -3, -6 below the average."""
    if level < 0 and refund:
        return -triangle(-level)
    return 2 * triangle(level)


def lowered(build: Build) -> list[Trait]:
    """The attributes below +0, which are disadvantages. Size is not, as being small is paid for."""
    below = [trait for trait, level in build.levels.items() if level < 0]
    attributes = [trait for trait in below if trait.tier == ATTRIBUTE and trait is not build.size]
    return sorted(attributes, key=traits.IN_ORDER)


def size_cost(size: int, strength: int, toughness: int) -> int:
    """Size is paid for by how far it falls short of the other two."""
    return triangle(strength - size) + triangle(toughness - size)


# Skills


def rate(trait: Trait) -> int:
    """Glyphics cost double, with all that is under them."""
    return 2 if trait.glyphics else 1


def tier_cost(trait: Trait, level: int, native: bool = False) -> int:
    """A skill, subskill or specialty, before any free first level."""
    free = triangle(min(level, NATIVE_LEVEL)) if native else 0
    return (triangle(level) - free) * rate(trait)


def lacks(build: Build, trait: Trait) -> str:
    """A tier needs the one above it: why this one cannot be above 0, or nothing."""
    unheld = trait.tier > SKILL and build.level(trait.parent) < 1
    return f"needs {trait.parent.name} at +1 first" if unheld else ""


def can_rise(build: Build, trait: Trait) -> bool:
    """Whether the rules allow the next level, whatever its price."""
    return build.levels.get(trait, 0) < trait.high and not lacks(build, trait)


def costs(build: Build, order: Sequence[Trait] = ()) -> dict[Trait, int]:
    """What each trait costs, in reading order or this one, unless it is free."""
    found = {build.size: size_cost(*map(build.level, build.body))}
    # A skill comes with one level of a subskill, and a subskill with one of a specialty.
    given = {trait.parent for trait in build.native}
    for trait in order or sorted(build.levels, key=traits.IN_ORDER):
        level = build.levels[trait]
        if trait.tier > ATTRIBUTE:
            found[trait] = tier_cost(trait, level, trait in build.native)
            if trait.tier > SKILL and level > 0 and trait.parent not in given:
                given.add(trait.parent)
                found[trait] -= rate(trait)
        elif trait is not build.size:
            found[trait] = attribute_cost(level, build.refund)
    return {trait: cost for trait, cost in found.items() if cost}


def spent(build: Build) -> int:
    """What all the levels cost."""
    return sum(costs(build).values())


def price(build: Build, trait: Trait, in_play: bool = False) -> int:
    """What the trait's next level adds to the cost. In play, no level is free."""
    level = build.levels.get(trait, 0) + 1
    if trait.tier > ATTRIBUTE:
        first = level == 1 and trait.tier > SKILL and not build.held.get(trait.parent)
        free = first or (level <= NATIVE_LEVEL and trait in build.native)
        return 0 if level < 1 or (free and not in_play) else level * rate(trait)
    refund = build.refund or in_play
    step = attribute_cost(level, refund) - attribute_cost(level - 1, refund)
    if trait not in build.body:
        return step
    body = [build.levels.get(each, 0) for each in build.body]
    now = size_cost(*body)
    body[build.body.index(trait)] += 1
    return (0 if trait is build.size else step) + size_cost(*body) - now


# Spending the points: on attributes, skills and advantages


def buy_ratings(hero: Hero, ask: Ask, advise: Advise) -> None:
    """All of them come out of the one budget."""

    worked_out: dict[tuple[Part, ...], tuple[Build, Picks, Budget, dict[str, int]]] = {}

    def bought(values: Values) -> tuple[Build, Picks, Budget, dict[str, int]]:
        key = tuple(values.items())
        if key not in worked_out:
            build, advantages = rated(hero, values)
            worked_out[key] = build, advantages, *priced(hero, build, advantages)
        return worked_out[key]

    def points(values: Values) -> Budget:
        # Points may be kept, but a character with nothing chosen at all is not yet made.
        begun = any(values.values()) or hero.build.tongues or ask.answers.get(DISADVANTAGES)
        _, _, budget, _ = bought(values)
        return budget._replace(must_spend=not begun)

    rows = partial(rating_rows, hero)
    taken = ask.allocate(RATINGS, "Spend your points", rows, points, add="attribute", advise=advise)
    hero.build, hero.picks[ADVANTAGES], hero.points, hero.spent_on = bought(taken)


def rated(hero: Hero, values: Values) -> tuple[Build, Picks]:
    """The build and advantages that these ratings would give. What has no place is left out."""
    build, advantages = Build(hero.rules), {}
    for dialect in hero.build.tongues:
        speak(build, build.tree.at(dialect.id))
    # A parent's own entry settles its spelling, so shorter paths go first.
    for path in sorted(values, key=lambda path: path.count("/")):
        if path not in build.tree.listed and fold(path).startswith(f"{ADVANTAGES}/"):
            advantages[path.partition("/")[2]] = values[path]
            continue
        try:
            trait, number = build.tree.at(path), values[path]
        except Refusal:
            continue
        build.set(trait, max(number, NATIVE_LEVEL) if trait in build.native else number)
        if trait.id not in values and build.tree.moved(path):
            build.saved[trait] = path
    return build, hero.picked(ADVANTAGES, advantages)


def priced(hero: Hero, build: Build, advantages: Picks) -> tuple[Budget, dict[str, int]]:
    """The points as spent on these, and how many go on each kind of thing."""
    working, kinds = [], {"attributes": 0, "skills": 0}
    for trait, cost in costs(build).items():
        working.append((trait.path, cost))
        kinds["skills" if trait.tier else "attributes"] += cost
    if taken := [(p.path, p.value * ADVANTAGE_PRICE) for p in advantages.values() if p.value > 0]:
        kinds[ADVANTAGES] = total(taken)
    spent = sum(kinds.values())
    return Budget("Points", hero.budget, spent, working=working + taken, id="points"), kinds


def needs_agreement(trait: Trait) -> bool:
    """The lists are open, but a new attribute or skill is agreed with the referee."""
    return not trait.listed and trait.tier <= SKILL and not trait.script


def seek_agreement(hero: Hero, ask: Ask) -> None:
    """Marks each of those that is taken, and each new advantage."""
    build = hero.build
    for trait in sorted([t for t in build.levels if not t.listed], key=traits.IN_ORDER):
        taken = build.level(trait) or build.held.get(trait)
        if taken and needs_agreement(trait) and trait not in build.native:
            ask.approval(RATINGS, "new", words.is_new(trait), trait.id)
    for pick in hero.picks[ADVANTAGES].values():
        if pick.value > 0 and not pick.listed:
            ask.approval(RATINGS, "new", words.is_new(pick), pick.id)


def seek_agreement_to_refund(hero: Hero, ask: Ask) -> None:
    """Ruling: the text grants no points for a disadvantage, and yet its sample doctor gets some."""
    build = hero.build
    refund = -sum(attribute_cost(build.level(each), build.refund) for each in lowered(build))
    if refund > MOST_UNASKED_REFUND:
        said = words.large_refund(refund, MOST_UNASKED_REFUND)
        ask.approval(RATINGS, "refund", said, amount=refund)


def rating_rows(hero: Hero, values: Values) -> list[Row]:
    build, advantages = rated(hero, values)
    untouched = _untouched(hero.rules)
    rows = []
    for attribute in build.children(build.tree.root):
        rows.append(_row(build, attribute))
        for skill in build.children(attribute):
            rows += _skill_rows(build, skill) if skill in build.levels else untouched[skill]
    offered = hero.on_offer(ADVANTAGES, advantages).values()
    return rows + words.advantage_rows(offered, MOST_POINTS, ADVANTAGE_PRICE)


@lru_cache(maxsize=16)
def _untouched(rules: Rules[ExemplarPack]) -> dict[Trait, list[Row]]:
    blank = Build(rules)
    return {skill: _skill_rows(blank, skill) for skill in rules.pack.skill_traits.values()}


def _skill_rows(build: Build, skill: Trait) -> list[Row]:
    return [_row(build, trait) for trait in (skill, *build.walk(skill))]


def _row(build: Build, trait: Trait) -> Row:
    level, barred, native = build.level(trait), lacks(build, trait), trait in build.native
    if trait is build.size:
        note = f"{scaled_value('weight_lb', level).shown}. {trait.blurb}"
    elif barred and not level:
        parents = [each for each in trait.line[SKILL:-1] if build.level(each) < 1]
        note = words.takes_too(trait, parents, sum([price(build, t) for t in (*parents, trait)]))
    else:
        note = words.standing(build, trait, NATIVE_LEVEL if native else 0)
    row = words.trait_row(build, trait, price(build, trait), note, barred)
    # Levels bought before the language became free stay in the answer, in case it is changed back.
    return row._replace(low=NATIVE_LEVEL) if native else row


# Disadvantages


def take_disadvantages(hero: Hero, ask: Ask) -> None:
    """They give no points now, but earn experience when they cause trouble in play.

    A lowered attribute counts towards those that the table requires.
    """
    required = 0 if hero.existing else hero.rules.number("required-disadvantages")

    def rows(values: Values) -> list[Row]:
        offered = hero.on_offer(DISADVANTAGES, hero.picked(DISADVANTAGES, values)).values()
        return [Row(p.key, p.name, p.value, high=MOST_SERIOUS, note=p.blurb) for p in offered]

    def owed(values: Values) -> Budget:
        taken = min(_count(values) + len(lowered(hero.build)), required)
        return Budget("Disadvantages to take", required, taken, must_spend=True)

    ratings = ask.allocate(
        DISADVANTAGES,
        "What makes life hard?",
        rows,
        owed if required else None,
        add="disadvantage",
        advise=words.overall(words.DISADVANTAGES.format(most=MOST_SERIOUS)),
    )
    taken = {key: value for key, value in ratings.items() if value > 0}
    hero.picks[DISADVANTAGES] = hero.picked(DISADVANTAGES, taken)


def say_what_they_are(hero: Hero, ask: Ask, heading: str) -> None:
    """A phobia is of something, and an ally is somebody."""
    listed = hero.rules.pack.picks(heading)
    for pick in hero.picks[heading].values():
        if pick.value > 0 and pick.listed and (asks := listed[pick.key].asks):
            key = f"{draft.ABOUT}.{heading}.{pick.key}"
            hero.about[pick.id] = ask.text(key, f"{pick.name}: {asks}")


# Languages


def take_free_languages(hero: Hero, ask: Ask) -> None:
    """Group, language and dialect, for no points."""
    allowed = hero.rules.number("free-languages")
    if not allowed and LANGUAGES not in ask.answers:
        return
    ask.chapter(*chapters.LANGUAGE)
    taken = ask.allocate(
        LANGUAGES,
        "Which language did you grow up with?",
        partial(_language_rows, hero.rules),
        lambda values: Budget("Free languages", allowed, _count(values)),
        add="language",
        advise=words.overall(words.LANGUAGES),
    )
    for typed, value in taken.items():
        if value > 0 and (dialect := _dialect(hero.build, typed)):
            speak(hero.build, dialect)


def speak(build: Build, dialect: Trait) -> None:
    """Takes a free language."""
    if dialect not in build.tongues:
        build.tongues += (dialect,)
        build.native = build.native.union(dialect.line[SKILL:])
        for trait in dialect.line[SKILL:]:
            build.set(trait, max(build.level(trait), NATIVE_LEVEL))


def can_be_spoken(skill: Trait) -> bool:
    """Whether a skill is a language group, or is a player's own that could be one."""
    own = not skill.listed and skill.parent.id == "intelligence" and not skill.script
    return skill.language or own


def _dialect(build: Build, typed: str) -> Trait | None:
    """The dialect that an id names, or that a player typed: `Elvish, Sylvan, Riverside`.

    A listed language needs no group, and missing tiers are filled in.
    """
    first, *rest = typed.split("/" if "/" in typed else ",")
    pack, tree = build.rules.pack, build.tree
    listed = [t for t in pack.languages if "/" not in typed and fold(t.name) == fold(first)]
    try:
        start = listed[0] if listed else tree.child(pack.traits["intelligence"], first)
        trait = tree.under(start, rest)
    except Refusal:
        return None
    return tree.dialect(trait) if can_be_spoken(trait.line[SKILL]) else None


def _language_rows(rules: Rules[ExemplarPack], values: Values) -> list[Row]:
    """Each dialect under its group, then any of the player's own. A 1 takes it."""
    taken = {fold(key): value for key, value in values.items()}
    rows, blank = [], Build(rules)
    for group in dict.fromkeys(language.parent for language in rules.pack.languages):
        rows.append(words.group_row(group))
        for dialect in (each for language in group.children for each in language.children):
            value = taken.pop(fold(dialect.tail), 0)
            row = words.dialect_row(dialect.tail, dialect, value, NATIVE_LEVEL)
            rows.append(row._replace(depth=1, spare=not value))
    for typed, value in values.items():
        if taken.pop(fold(typed), None) is not None and (own := _dialect(blank, typed)):
            rows.append(words.dialect_row(typed, own, value, NATIVE_LEVEL))
    return rows


# Equipment


def equip(hero: Hero, ask: Ask) -> None:
    """The usual equipment for the skills, and a little money, unless something else is agreed."""
    held = set()
    if not hero.existing:
        held = {trait for trait, level in hero.build.levels.items() if trait.kit and level > 0}
    # A specialty's kit takes the place of its subskill's.
    held -= {trait.parent for trait in held}
    hero.kit = kit = {trait.kit: trait.tail for trait in sorted(held, key=traits.IN_ORDER)}
    owned = ask.text(
        draft.EQUIPMENT,
        "What do you own?",
        long=True,
        hint=words.kit_hint(kit),
        label="Equipment",
        is_list=True,
    )
    hero.equipment = list(filter(None, map(one_line, re.split(r"[;\r\n]", owned)))) or list(kit)
    usual = 0 if hero.existing else POCKET_MONEY
    hero.money = ask.number(draft.MONEY, "Money in hand", usual, 0, MOST_MONEY, label="Money")


def _count(values: Values) -> int:
    return sum(value > 0 for value in values.values())
