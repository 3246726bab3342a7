"""Character creation, in the order of the text: concept, aptitudes, aspects, background."""

from rollsheet.core.ask import Ask
from rollsheet.core.questions import Advice, Row, Values
from rollsheet.core.sheet import Budget, total
from rollsheet.core.words import counted, one_line
from rollsheet.games.dcs.abilities import (
    ability_rows,
    after_buying,
    points_budget,
    purchases,
    table_score,
)
from rollsheet.games.dcs.advice import results
from rollsheet.games.dcs.aspects import aspect_budget, aspect_rows, knacks
from rollsheet.games.dcs.draft import Hero
from rollsheet.games.dcs.model import (
    CHILDHOOD_YEARS,
    LEAST_APTITUDE,
    MOST_APTITUDE,
    OLDEST,
    OTHER_LANGUAGE,
    YEAR,
)
from rollsheet.games.dcs.options import aptitude_pool
from rollsheet.games.dcs.periods import month_rows, period_in_words, spending_in_words, year_budget

KEYS = (
    "concept",
    "language",
    "language.name",
    "aptitudes",
    "aspects",
    "background",
    "age",
    "period.*.#.name",
    "period.*.#.years",
    "period.*.#.months",
    "period.*.#.story",
    "abilities.*",
)


def create(hero: Hero, ask: Ask) -> None:
    """Nothing here stops the procedure, so a player can work in any order."""
    describe_concept(hero, ask)
    assign_aptitudes(hero, ask)
    pick_aspects(hero, ask)
    spend_childhood(hero, ask)
    describe_background(hero, ask)
    for aptitude in hero.aptitudes:
        buy_abilities(hero, ask, aptitude)


def describe_concept(hero: Hero, ask: Ask) -> None:
    """Who this is, and what they speak."""
    ask.chapter("Concept")
    hero.concept = one_line(ask.text("concept", "Concept, in a few words"))
    language = ask.choose(
        "language",
        hero.pack.native_languages,
        "Native language",
        meanwhile=hero.pack.native_language,
    )
    unlisted = language == OTHER_LANGUAGE
    hero.speak(language, ask.text("language.name", "The language's name") if unlisted else "")


def assign_aptitudes(hero: Hero, ask: Ask) -> None:
    """The tone's pool is split between the aptitudes."""
    aptitudes = hero.pack.aptitudes

    def scores(values: Values) -> dict[str, int]:
        return {key: values.get(key, LEAST_APTITUDE) for key in aptitudes}

    def rows(values: Values) -> list[Row]:
        return [
            Row(key, each.name, score, LEAST_APTITUDE, MOST_APTITUDE, note=each.blurb)
            for (key, each), score in zip(aptitudes.items(), scores(values).values(), strict=True)
        ]

    def budget(values: Values) -> Budget:
        working = [(aptitudes[key].name, score) for key, score in scores(values).items()]
        spent = sum(scores(values).values())
        pool = aptitude_pool(hero.rules)
        return Budget("Aptitude points", pool, spent, must_spend=True, working=working)

    ask.chapter("Aptitudes")
    values = ask.allocate("aptitudes", "Aptitudes (10 is average)", rows, budget)
    hero.pools.append(budget(values))
    for aptitude, score in scores(values).items():
        hero.raise_aptitude(aptitude, score, "assigned")


def pick_aspects(hero: Hero, ask: Ask) -> None:
    """Bonuses are paid for from the pool, or with penalties."""
    ask.chapter("Aspects")
    values = ask.allocate(
        "aspects",
        "Aspects (penalties pay for bonuses)",
        lambda values: aspect_rows(hero, values),
        lambda values: aspect_budget(hero, values),
    )
    hero.pools.append(aspect_budget(hero, values))
    hero.aspects = list(knacks(hero, values))
    for knack in hero.aspects:
        if knack.on:
            changes = hero.changes.setdefault((knack.changes, knack.on), [])
            changes.append((knack.name, knack.amount))
    hero.slow_groups = {
        on
        for (kind, on), parts in hero.changes.items()
        if kind == "improvement" and total(parts) < 0
    }


def spend_childhood(hero: Hero, ask: Ask) -> None:
    """The first three years give the native language and each Endurance, at their aptitudes."""
    for ability in hero.abilities.values():
        if ability.from_childhood:
            hero.raise_score(ability, max(hero.aptitudes[ability.aptitude], 0), "childhood")
    hero.months_old = CHILDHOOD_YEARS * YEAR
    ask.chapter(f"To age {CHILDHOOD_YEARS}")
    if "language" in ask.answers:
        ask.note(f"Learnt to speak {hero.native.name}, and to get along in the world.")


def describe_background(hero: Hero, ask: Ask) -> None:
    """One period follows another until the character's age is reached."""
    ask.chapter("Background")
    # The choice only fills in defaults, so the rest stays open without it.
    hero.background = ask.choose(
        "background", hero.pack.lives, "A life to start from", meanwhile=hero.background
    )
    usual_age = hero.pack.lives[hero.background].age
    age = ask.number("age", "Age", usual_age, CHILDHOOD_YEARS, OLDEST)
    hero.starting_age, number = age, 0
    while years_left := age - hero.months_old // YEAR:
        number += 1
        live_period(hero, ask, number, years_left)


def live_period(hero: Hero, ask: Ask, number: int, years_left: int) -> None:
    """Some years, each spent alike in practice, school and work. The points are tallied."""
    samples = hero.pack.stretches[hero.background]
    sample = samples[number - 1] if number <= len(samples) else None
    usual_name = sample.period.name if sample else "Later years"
    usual_years = sample.period.years if sample and number < len(samples) else years_left
    usual_months = sample.months if sample else {}
    key, start = f"period.{hero.background}.{number}", hero.months_old // YEAR

    ask.chapter(f"Period {number}")
    name = ask.text(f"{key}.name", "What to call it", hint=f"By default: {usual_name}.")
    name = one_line(name) or usual_name
    hint, usual_years = f"From age {start}, with {years_left} to go.", min(usual_years, years_left)
    years = ask.number(f"{key}.years", "Years it lasted", usual_years, 1, OLDEST, hint=hint)
    years = min(years, years_left)
    changed = ask.allocate(
        f"{key}.months",
        f"{name}: the months of each year",
        lambda values: month_rows(hero, {**usual_months, **values}, years),
        lambda values: year_budget({**usual_months, **values}),
    )
    story = ask.text(f"{key}.story", "What happened")

    months = {**usual_months, **changed}
    for row_id, each_year in months.items():
        if each_year > 0:
            target, _, activity = row_id.partition("/")
            tally = hero.tallies[hero.aptitude_of(target)]
            tally.earn(hero.pursuit(target, activity), each_year * years)
    hero.months_old += years * YEAR

    ask.chapter(f"Age {start} to {start + years}: {name}")
    if told := story or period_in_words(hero, months, number):
        ask.note(told, spending_in_words(hero, months, years))


def buy_abilities(hero: Hero, ask: Ask, aptitude: str) -> None:
    """An aptitude's points buy its abilities. What is not spent is kept."""
    key, tally = f"abilities.{aptitude}", hero.tallies[aptitude]

    def advise(values: Values, row_id: str) -> Advice | None:
        return results(table_score(hero, aptitude, values, row_id)) if row_id else None

    ask.chapter("Abilities")
    values = ask.allocate(
        key,
        f"{hero.name_of(aptitude)} abilities",
        lambda values: ability_rows(hero, aptitude, values),
        lambda values: points_budget(hero, aptitude, after_buying(hero, aptitude, values)),
        advise=advise,
    )
    for ability, levels, price in list(purchases(hero, aptitude, values)):
        tally.pay(ability.id, hero.purses(ability), price)
        hero.raise_score(ability, levels, "bought")
    for group, left in tally.purses.items():
        if group != aptitude and left < 0:
            short = counted(-left, "point")
            message = f"{hero.name_of(group)} learns only from months given to it: {short} short"
            ask.problem(key, "needs-months", message, -left, group)
