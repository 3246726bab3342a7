"""What a referee can set and require, and whether any life could meet it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from rollsheet.core.errors import Unmet
from rollsheet.core.game import Brief, Rules
from rollsheet.core.names import find, names_of
from rollsheet.core.order import Allowed, Measure, Setting
from rollsheet.core.words import counted, listed
from rollsheet.games.dcs import model
from rollsheet.games.dcs.creation import SCHOOL_TEACHING, aptitude_pool, cost
from rollsheet.games.dcs.draft import Hero
from rollsheet.games.dcs.model import CHILDHOOD_YEARS, LEAST_APTITUDE, MOST_APTITUDE, OLDEST
from rollsheet.games.dcs.sheet import points_key


def settings(rules: Rules[model.DcsPack]) -> dict[str, Setting]:
    """What `--set` takes."""
    backgrounds = names_of(rules.pack.backgrounds)
    return {
        "age": Setting("Age in years", range(CHILDHOOD_YEARS, OLDEST + 1), measure="age"),
        "background": Setting("The sample life to follow", backgrounds, measure="background"),
        "language": Setting("The native language", answers=partial(_language_answers, rules.pack)),
        "concept": Setting("The concept, in a few words", answers=lambda text: {"concept": text}),
    }


def _language_answers(pack: model.DcsPack, name: str) -> dict[str, str]:
    """The answers that make this the native language."""
    language = find(name, pack.native_languages)
    unlisted = {"language": model.OTHER_LANGUAGE, "language.name": name}
    return {"language": language} if language else unlisted


def measures(rules: Rules[model.DcsPack]) -> list[Measure]:
    """Abilities have no bounds: scores have no cap, and a penalty can take one below 0."""
    pack, pool = rules.pack, aptitude_pool(rules)
    others = len(pack.aptitudes) - 1
    low = max(LEAST_APTITUDE, pool - others * MOST_APTITUDE)
    high = min(MOST_APTITUDE, pool - others * LEAST_APTITUDE)
    abilities = [each for each in pack.catalogue.values() if each.id != model.NATIVE_LANGUAGE]
    return [
        *(Measure(each.name, "attribute", low=low, high=high) for each in pack.aptitudes.values()),
        *(Measure(each.path, "skill", absent="zero") for each in abilities),
        Measure("age", "fact", low=CHILDHOOD_YEARS, high=OLDEST),
        Measure("native_language", "fact", words={}),
        Measure("concept", "fact", words={}),
        Measure("background", "fact", words=names_of(pack.backgrounds)),
        *(Measure(points_key(aptitude), "fact", low=0) for aptitude in pack.aptitudes),
    ]


def open_measure(rules: Rules[model.DcsPack], typed: str) -> Measure | None:
    """An ability that is not on the list, under its aptitude: `Mental/Heraldry`."""
    hero, new = Hero(rules), rules.pack.unlisted(typed)
    known = new and hero.at(new.path)
    if not known or rules.pack.listed_elsewhere(known) or rules.pack.heading_called(known.name):
        return None
    return Measure(known.path, "skill", absent="zero")


class Required:
    """The requirements on one character, whose native language is known. Aspects play no part."""

    def __init__(self, hero: Hero, brief: Brief) -> None:
        self.hero, self.brief = hero, brief
        self.abilities: dict[str, tuple[model.Ability, Allowed]] = {}
        for measure, _, _ in brief.requirements:
            if measure.kind == "skill" and (ability := hero.at(measure.key)):
                self.abilities[ability.id] = ability, brief.allowed(measure.key)

    def points(self, aptitude: str, score: int) -> int | None:
        """What its required abilities cost at this score of the aptitude; None if it won't do."""
        if not self.brief.allows(self.hero.name_of(aptitude), score):
            return None
        points = 0
        for ability, allowed in self.abilities.values():
            if ability.aptitude == aptitude:
                start = score if ability.from_childhood else 0
                if (least := allowed.least(start)) is None:
                    return None
                points += cost(self.hero.pack, ability, least, start)
        return max(points, self.brief.allowed(points_key(aptitude)).low)

    def months(self, aptitude: str, score: int) -> int | None:
        """The months of school that earn those points."""
        points = self.points(aptitude, score)
        return None if points is None else -(-points // (score + SCHOOL_TEACHING))

    def quickest(self) -> tuple[int, Mapping[str, int]] | None:
        """The fewest months of school that can do it, and the aptitudes for that; or None."""
        # For each number of aptitude points spent so far: the fewest months, and their scores.
        best: dict[int, tuple[int, Mapping[str, int]]] = {0: (0, {})}
        for aptitude in self.hero.pack.aptitudes:
            before, best = best, {}
            for score in range(LEAST_APTITUDE, MOST_APTITUDE + 1):
                if (months := self.months(aptitude, score)) is None:
                    continue
                for spent, (so_far, scores) in before.items():
                    if spent + score not in best or so_far + months < best[spent + score][0]:
                        best[spent + score] = so_far + months, {**scores, aptitude: score}
        return best.get(aptitude_pool(self.hero.rules))


def required_words(brief: Brief, key: str) -> str:
    """The text that a fact such as the concept is required to equal, or ""."""
    for each in brief.requirements:
        if each.measure.key == key and each.comparison == "=":
            return str(each.value)
    return ""


def native_languages(brief: Brief) -> dict[str, str]:
    """The native languages worth trying, id to name: the one given or required, or any allowed."""
    names: Mapping[str, str] = brief.rules.pack.native_languages
    given = find(str(brief.answers["language"]), names) if "language" in brief.answers else None
    typed = required_words(brief, "native_language")
    if given == model.OTHER_LANGUAGE:
        return {given: str(brief.answers.get("language.name", typed))}
    if chosen := given or (typed and find(typed, names)):
        return {chosen: names[chosen]}
    known = {key: name for key, name in names.items() if key != model.OTHER_LANGUAGE and not typed}
    allowed = {key: name for key, name in known.items() if brief.allows("native_language", name)}
    return allowed or {model.OTHER_LANGUAGE: typed}


def vet(brief: Brief) -> None:
    """Refuses aptitudes that the pool cannot give, and says so if only an aspect would do."""
    natives = []
    for language in native_languages(brief).items():
        natives.append(Hero(brief.rules))
        natives[-1].speak(*language)
    fixed = {"native_language": natives[0].native.name, "concept": brief.answers.get("concept")}
    for key, value in fixed.items():
        if value is not None and not brief.allows(key, str(value)):
            raise Unmet(f"{key.replace('_', ' ')} is set to {value}, which a requirement rules out")
    asked = [r for r in brief.requirements if r.measure.words is None and r.measure.key != "age"]
    # Every game refuses, in the same words, a measure that can have no value at all.
    contradictory = any(brief.allowed(each.measure.key).nearest(0) is None for each in asked)
    ages = brief.allowed("age").within(CHILDHOOD_YEARS, OLDEST)
    if not asked or contradictory or not ages:
        return
    # No penalty can reach an Endurance, since a penalty takes a group.
    endurances = {a.path for a in natives[0].abilities.values() if a.from_childhood and not a.group}
    inborn = [r for r in asked if r.measure.kind == "attribute" or r.measure.key in endurances]
    if not Required(natives[0], replace(brief, requirements=inborn)).quickest():
        raise Unmet(
            f"{listed(map(str, inborn))} cannot be met: the aptitudes add up to "
            f"{aptitude_pool(brief.rules)}, each {LEAST_APTITUDE} to {MOST_APTITUDE}, "
            "and childhood gives each Endurance its aptitude's score"
        )
    ways = [way for hero in natives if (way := Required(hero, brief).quickest())]
    refusal = f"{listed(map(str, asked))} cannot be rolled"
    if not ways:
        raise Unmet(
            f"{refusal}: only a penalty takes an ability below 0, or the native language below "
            "its aptitude. Build this one by hand, with that aspect"
        )
    months, lived = min(months for months, _ in ways), (ages[-1] - CHILDHOOD_YEARS) * model.YEAR
    if months > lived:
        raise Unmet(
            f"{refusal}: without aspects that takes {counted(months, 'month')} of school at best, "
            f"and by age {ages[-1]} there have been {lived:,}. "
            "Ease it, or build this one by hand with a bonus aspect"
        )
