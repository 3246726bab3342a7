"""Character creation, in the order of the text: concept, aptitudes, aspects, background."""

from collections.abc import Iterator
from functools import lru_cache, partial

from rollsheet.core.ask import Ask
from rollsheet.core.existing import ORIGIN, enter_items, is_existing
from rollsheet.core.game import Rules
from rollsheet.core.names import fold
from rollsheet.core.questions import PriceList, Row, Values
from rollsheet.core.sheet import EQUIPMENT, Budget, Tally, total
from rollsheet.core.words import counted
from rollsheet.games.dcs import existing, model
from rollsheet.games.dcs.aspects import aspect_rows, aspects_taken
from rollsheet.games.dcs.draft import WHOLE, Hero, Points, Pursuit, given
from rollsheet.games.dcs.model import YEAR, Ability, DcsPack
from rollsheet.games.dcs.wording import purposes, rows, story

KEYS = (
    *(ORIGIN, *existing.KEYS),
    *("concept", "language", "language.name", "aptitudes", "aspects", "background", "age"),
    *("period.*.#.name", "period.*.#.years", "period.*.#.months", "period.*.#.story"),
    *("abilities.*", "equipment"),
)

STANDARD_APTITUDES = 3
APTITUDE_POINTS = {"average": 30, "good": 35, "superb": 45}
FOR_EACH_EXTRA_APTITUDE = {"average": 10, "good": 12, "superb": 15}

ASPECT_POINTS_IF_BETTER = 10

ACTIVITIES = ("practice", "school", "work")
SCHOOL_TEACHING = 10
RESEARCH_PERCENT = 50


def create(hero: Hero, ask: Ask) -> None:
    """Nothing here stops the procedure, so a player can work in any order."""
    ask.chapter("Concept", purposes.CONCEPT)
    if is_existing(ask):
        existing.enter_existing(hero, ask)
        ask.chapter("Aspects", purposes.EXISTING_ASPECTS)
        hero.have(
            aspects_taken(hero, ask.allocate("aspects", "Aspects", partial(aspect_rows, hero)))
        )
        return
    describe_concept(hero, ask)
    assign_aptitudes(hero, ask)
    pick_aspects(hero, ask)
    spend_childhood(hero, ask)
    describe_background(hero, ask)
    for aptitude in hero.aptitudes:
        buy_abilities(hero, ask, aptitude)
    # The text puts no price on things, so a character owns what the referee agrees to.
    ask.chapter(EQUIPMENT, purposes.EQUIPMENT)
    hero.equipment = enter_items(ask, "equipment", EQUIPMENT)


def describe_concept(hero: Hero, ask: Ask) -> None:
    """Who this is, and what they speak."""
    hero.concept = ask.text("concept", "Concept, in a few words", hint="Such as: retired burglar.")
    languages, usual = hero.pack.native_languages, hero.pack.native_language
    language = ask.choose("language", languages, "Native language", meanwhile=usual)
    unlisted = language == model.OTHER_LANGUAGE
    hero.speak(language, ask.text("language.name", "The language's name") if unlisted else "")


def assign_aptitudes(hero: Hero, ask: Ask) -> None:
    """The whole pool is split between the aptitudes, and each is 1 to 20."""
    ask.chapter("Aptitudes", purposes.APTITUDES)
    pool = _aptitude_prices(hero.rules)
    values = ask.allocate(
        "aptitudes",
        purposes.aptitudes_prompt(pool.points, _starts_evenly(hero.rules)),
        lambda values: rows.aptitudes(pool.rows(values)),
        pool.budget,
    )
    hero.pools.append(pool.budget(values))
    for key, row in pool.lines.items():
        hero.aptitudes[key] = Tally(("assigned", values.get(key, row.value)))


@lru_cache(maxsize=8)
def _aptitude_prices(rules: Rules[DcsPack]) -> PriceList:
    lines, low, high = {}, model.LEAST_APTITUDE, model.MOST_APTITUDE
    for key, score in starting_aptitudes(rules).items():
        aptitude = rules.pack.aptitudes[key]
        lines[key] = Row(key, aptitude.name, score, low, high, price=1, note=aptitude.blurb)
    pool = aptitude_pool(rules)
    return PriceList(lines, "Aptitude points", pool, must_spend=True, id="aptitudes")


def starting_aptitudes(rules: Rules[DcsPack]) -> dict[str, int]:
    """Each aptitude until a player changes it. Points that will not divide go to the first."""
    aptitudes = rules.pack.aptitudes
    if not _starts_evenly(rules):
        return dict.fromkeys(aptitudes, model.LEAST_APTITUDE)
    share, odd = divmod(aptitude_pool(rules), len(aptitudes))
    return {key: share + 1 if place < odd else share for place, key in enumerate(aptitudes)}


def _starts_evenly(rules: Rules[DcsPack]) -> bool:
    return rules.word("aptitudes-start") == "even"


def aptitude_pool(rules: Rules[DcsPack]) -> int:
    """The campaign's tone sets it, and each added aptitude brings more; or the referee names it."""
    tone, count = rules.word("tone"), len(rules.pack.aptitudes)
    if tone not in APTITUDE_POINTS:
        # All of it must be spent, so it is no more, and no less, than the aptitudes can hold.
        return min(max(int(tone), count * model.LEAST_APTITUDE), count * model.MOST_APTITUDE)
    return APTITUDE_POINTS[tone] + (count - STANDARD_APTITUDES) * FOR_EACH_EXTRA_APTITUDE[tone]


def aspect_pool(rules: Rules[DcsPack]) -> int:
    """The referee may set it. Otherwise only characters who are better than average have one."""
    if (pool := rules.word("aspect-points")) != "tone":
        return int(pool)
    average = len(rules.pack.aptitudes) * FOR_EACH_EXTRA_APTITUDE["average"]
    return ASPECT_POINTS_IF_BETTER if aptitude_pool(rules) > average else 0


def pick_aspects(hero: Hero, ask: Ask) -> None:
    """Bonuses are paid for from the pool, or with penalties."""
    ask.chapter("Aspects", purposes.ASPECTS)
    # An aspect may name an ability of the player's own, although those are bought later.
    for aptitude in hero.aptitudes:
        if bought := given(ask.answers, f"abilities.{aptitude}"):
            for ability, _, _ in purchases(hero, aptitude, bought):
                hero.know(ability)
    values = ask.allocate(
        "aspects",
        "Aspects (a penalty gives points, which pay for a bonus)",
        lambda values: aspect_rows(hero, values),
        lambda values: aspect_budget(hero, values),
    )
    hero.pools.append(aspect_budget(hero, values))
    hero.have(aspects_taken(hero, values))


def aspect_budget(hero: Hero, values: Values) -> Budget:
    """The pool, against bonuses less penalties."""
    points = aspect_pool(hero.rules)
    costs = [(each.name, each.cost) for each in aspects_taken(hero, values)]
    return Budget("Aspect points", points, total(costs), working=costs, id="aspects")


def spend_childhood(hero: Hero, ask: Ask) -> None:
    """The first three years give the native language and each Endurance, at their aptitudes."""
    for ability in hero.abilities.values():
        if ability.from_childhood:
            hero.raise_score(ability, max(hero.aptitudes[ability.aptitude].value, 0), "childhood")
    hero.months_old = model.CHILDHOOD_YEARS * YEAR
    ask.chapter(f"To age {model.CHILDHOOD_YEARS}")
    if "language" in ask.answers:
        ask.tell(story.childhood, hero)


def describe_background(hero: Hero, ask: Ask) -> None:
    """One period follows another until the character's age is reached."""
    ask.chapter("Background", purposes.BACKGROUND)
    # The choice only fills in defaults, so the abilities stay open without it.
    lives, number = hero.pack.lives, 0
    life = ask.choose("background", lives, "A life to start from", meanwhile=model.OWN_LIFE)
    hero.background, usual = life, lives[life].age
    hero.starting_age = ask.number(
        "age", "Age", usual, model.CHILDHOOD_YEARS, model.OLDEST, hint=purposes.AGE
    )
    if "background" not in ask.answers and not any(k.startswith("period.") for k in ask.answers):
        # Until a life is chosen or begun, there are no periods to show.
        hero.months_old = hero.starting_age * YEAR
    while years_left := hero.starting_age - hero.months_old // YEAR:
        number += 1
        live_period(hero, ask, number, years_left)


def live_period(hero: Hero, ask: Ask, number: int, years_left: int) -> None:
    """Some years, each spent alike in practice, school and work. The points are tallied."""
    sample = hero.pack.sample(hero.background, number)
    key, start = f"period.{hero.background}.{number}", hero.months_old // YEAR

    def budget(values: Values) -> Budget:
        spent = sum({**sample.months, **values}.values())
        return Budget("Months a year", YEAR, spent, must_spend=True)

    ask.chapter(f"Period {number}", purposes.period(start))
    name = sample.period.name
    name = ask.text(f"{key}.name", "What to call it", hint=f"By default: {name}.") or name
    hint, usual = f"From age {start}, with {years_left} to go.", min(sample.years, years_left)
    years = ask.number(f"{key}.years", "Years it lasted", usual, 1, model.OLDEST, hint=hint)
    if (over := years - years_left) > 0:
        said = f"{name}: {years} years from age {start} go past the age of {hero.starting_age}"
        ask.problem(f"{key}.years", "too-long", said, over)
        years = years_left
    changed = ask.allocate(
        f"{key}.months",
        f"{name}: how the 12 months of each year were spent",
        lambda values: _month_rows(hero, {**sample.months, **values}, years),
        budget,
    )
    told = ask.text(f"{key}.story", "What happened", hint="A line for the life story, if you like.")

    months = {row: n * years for row, n in {**sample.months, **changed}.items() if n > 0}
    for row, n in months.items():
        target, _, activity = row.rpartition("/")
        hero.tallies[hero.aptitude_of(target)].earn(pursuit(hero, target, activity), n)
    hero.months_old += years * YEAR
    ask.chapter(f"Age {start} to {start + years}: {name}")
    ask.tell(story.of_period, hero, told, months, number)


def pursuit(hero: Hero, target: str, activity: str, quality: int = 0) -> Pursuit:
    """Months at today's improvement total. `quality` is the teacher's or the book's, in play."""
    aptitude = hero.aptitudes[hero.aptitude_of(target)].value
    match activity:
        case "school":
            rate = (aptitude + SCHOOL_TEACHING) * WHOLE
        case "work":
            rate = aptitude * hero.pack.learning.work_percent
        case "research":
            rate = aptitude * RESEARCH_PERCENT
        case _:
            rate = (aptitude + quality) * WHOLE
    if hero.changes:
        rate += total(hero.aspects_on(target, "improvement")) * WHOLE
    return Pursuit(target, activity, max(rate, 0))


def _month_rows(hero: Hero, months: Values, years: int) -> list[Row]:
    """Practice, school and work for each aptitude, and for what an aspect makes different."""
    special = [target for kind, target in hero.changes if kind == "improvement"]
    # Months keep their meaning when the aspect that called for them is given up.
    named = [row.rpartition("/")[0] for row in months]
    kept = [key for key in named if key in hero.pack.headings or key in hero.abilities]
    found = []
    for target in dict.fromkeys([*hero.aptitudes, *special, *kept]):
        ways = [pursuit(hero, target, each) for each in ACTIVITIES]
        found += rows.months(hero, ways, months, years)
    return found


def buy_abilities(hero: Hero, ask: Ask, aptitude: str) -> None:
    """An aptitude's points buy its abilities. What is not spent is kept."""
    key, name = f"abilities.{aptitude}", hero.name_of(aptitude)
    ask.chapter(f"{name} abilities", purposes.abilities(name, hero.tallies[aptitude].earned))
    values = ask.allocate(
        key,
        f"{name} abilities",
        lambda values: _ability_rows(hero, aptitude, values),
        lambda values: points_budget(hero, aptitude, after_buying(hero, aptitude, values)),
        advise=lambda values, row: (
            rows.results(hero.pack, _row_score(hero, values, row)) if row else None
        ),
    )
    for ability, levels, price in list(purchases(hero, aptitude, values)):
        hero.tallies[aptitude].pay(ability.id, payers(hero, ability), price)
        hero.raise_score(ability, levels, "bought")
    for group, left in hero.tallies[aptitude].unspent.items():
        if group != aptitude and left < 0:
            short = counted(-left, "point")
            said = f"{hero.name_of(group)} learns only from months given to it: {short} short"
            ask.problem(key, "needs-months", said, -left, group)


def cost(pack: DcsPack, ability: Ability, score: int, start: int = 0) -> int:
    """From `start` up to `score`. Level n is multiplier × (first-level + level-step × (n − 1))."""
    if score <= start:
        return 0
    first, step = pack.learning.first_level, pack.learning.level_step
    steps = (score * (score - 1) - start * (start - 1)) // 2
    return ability.multiplier * (first * (score - start) + step * steps)


def is_slow(hero: Hero, group: str) -> bool:
    """With a penalty to its improvement total, a group learns only from months given to it."""
    parts = hero.changes.get(("improvement", group))
    return parts is not None and total(parts) < 0


def payers(hero: Hero, ability: Ability) -> tuple[str, ...]:
    """Whose months can pay for an ability, narrowest first."""
    if hero.changes and is_slow(hero, ability.group):
        return ability.id, ability.group
    return ability.id, ability.group, ability.aptitude


def purchases(hero: Hero, aptitude: str, values: Values) -> Iterator[tuple[Ability, int, int]]:
    """Each ability that the values buy, with its levels and their price. No name counts twice."""
    own: set[str] = set()
    for row, levels in values.items():
        if (ability := hero.pack.catalogue.get(row)) is None:
            ability = hero.pack.unlisted(row)
            if ability is None or (path := fold(ability.path)) in own or path in hero.pack.by_path:
                continue
            own.add(path)
        if levels > 0 and ability.aptitude == aptitude:
            start = hero.score(ability.id) if ability.from_childhood else 0
            yield ability, levels, cost(hero.pack, ability, start + levels, start)


def after_buying(hero: Hero, aptitude: str, values: Values) -> Points:
    """The aptitude's tally as it would be with these levels paid for."""
    points = hero.tallies[aptitude].copy()
    for ability, _, price in purchases(hero, aptitude, values):
        points.pay(ability.id, payers(hero, ability), price)
    return points


def points_budget(hero: Hero, aptitude: str, points: Points) -> Budget:
    """What is left is free for any of the aptitude's abilities."""
    working, label = rows.spending(hero, aptitude, points), f"{hero.name_of(aptitude)} points"
    return Budget(label, points.earned, total(working), working=working, id=f"abilities.{aptitude}")


def _row_score(hero: Hero, values: Values, row: str) -> int:
    ability = hero.abilities.get(row) or hero.pack.unlisted(row)
    return (hero.with_aspects(ability) if ability else 0) + max(values.get(row, 0), 0)


def _ability_rows(hero: Hero, aptitude: str, values: Values) -> list[Row]:
    """A heading for the aptitude and for each of its groups. A value is the levels bought."""
    pack, points = hero.pack, after_buying(hero, aptitude, values)
    counted = {ability.id for ability, _, _ in purchases(hero, aptitude, values)}
    under = {
        key: [rows.group(hero, key, points, is_slow(hero, key))]
        for key, of in pack.aptitude_of.items()
        if of == aptitude
    }
    for key in dict.fromkeys([*pack.catalogue, *values]):
        ability = hero.abilities[key] if key in pack.catalogue else pack.unlisted(key)
        native, levels, barred = key == hero.listed_native, values.get(key, 0), ""
        if ability is None or ability.aptitude != aptitude or (native and key not in values):
            continue
        if native:
            barred = "this is the native language; raise that instead"
        elif key not in pack.catalogue and levels > 0 and ability.id not in counted:
            barred = "on the list already; raise it there"
        elif key not in pack.catalogue and (listed := pack.listed_elsewhere(ability)):
            barred = f"on the list already, as {listed.path}; raise it there"
        counted.discard(ability.id)
        score = hero.score(ability.id) + max(levels, 0)
        price, duplicate = cost(pack, ability, score + 1, score), bool(barred) and not native
        row = Row(key, "", levels, price=price, barred=barred, duplicate=duplicate)
        if key not in pack.catalogue and not barred and pack.heading_called(ability.name):
            # Such a name cannot be added. `low` keeps it legal in a character saved with one.
            row = row._replace(barred=rows.NOT_ONE_ABILITY, duplicate=True, low=max(levels, 0))
        row = rows.ability(hero, ability, row, _row_score(hero, values, key), points)
        under[ability.group or aptitude].append(row)
    return [row for group in under.values() for row in group]
