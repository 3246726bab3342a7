"""What a DCS pack holds."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import cycle, islice
from typing import Annotated, Literal, NamedTuple

from pydantic import (
    AfterValidator,
    Field,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)

from rollsheet.core import limits
from rollsheet.core.names import fold, slug
from rollsheet.core.pack import Described, Id, Mistake, Name, Pack, Record, Source, ref
from rollsheet.core.removals import Contents, contents

STANDARD_APTITUDES = ("physical", "mental", "social")
LEAST_APTITUDE, MOST_APTITUDE = 1, 20
CHILDHOOD_YEARS = 3
OLDEST = 200
YEAR = 12

NATIVE_LANGUAGE = "native-language"
"""The id of the ability that childhood gives, whatever the language is called."""
OTHER_LANGUAGE = "other"
"""The id of the choice of a native language that is not on the list."""
OWN_LIFE = "own"
"""The id of the background that starts from no sample."""

Kind = Literal["score", "improvement"]


def _one_step(name: str) -> str:
    if "/" in name:
        raise ValueError("this name is a step of a path, so it holds no slash")
    return name


Step = Annotated[Name, AfterValidator(_one_step)]


def _or_removed(*sections: str) -> WrapValidator:
    """Lets the id of a removed entry stand. What hangs from it just leaves play."""

    def check(typed: object, listed: ValidatorFunctionWrapHandler, info: ValidationInfo) -> object:
        try:
            return listed(typed)
        except ValueError:
            if any(contents(info).is_removed(section, typed) for section in sections):
                return slug(str(typed))
            raise

    return WrapValidator(check)


AptitudeId = Annotated[str, ref("aptitudes"), _or_removed("aptitudes")]
GroupId = Annotated[str, ref("groups"), _or_removed("groups")]
AbilityId = Annotated[str, ref("abilities"), _or_removed("abilities")]
Subject = Annotated[str, ref("abilities", "groups"), _or_removed("abilities", "groups")]
PeriodId = Annotated[str, ref("periods"), _or_removed("periods")]
BackgroundId = Annotated[str, ref("backgrounds"), _or_removed("backgrounds")]
Months = dict[AptitudeId, Annotated[int, Field(ge=0, le=YEAR)]]
Multiplier = Annotated[int, Field(ge=1, le=1000)]


class Learning(Record):
    """What learning costs. Level n costs multiplier × (first-level + level-step × (n − 1))."""

    multiplier: Multiplier = Field(description="For an ability that has none of its own")
    first_level: int = Field(ge=1, le=1000)
    level_step: int = Field(ge=0, le=1000)
    work_percent: int = Field(ge=0, le=200, description="Of the aptitude, for a month of work")
    source: Source = "ours"


class Aptitude(Described):
    """A general talent. It brings an Endurance ability with it."""

    name: Step
    childhood: tuple[Name, ...] = Field(
        default=(), description="A citizen's unscored everyday skills"
    )


class Group(Described):
    """Abilities of one aptitude that an aspect can change together."""

    name: Step
    aptitude: AptitudeId


class ListedAbility(Described):
    """Something learnt."""

    name: Step
    group: GroupId
    multiplier: Multiplier | None = None
    pastime: int = Field(
        default=1, ge=0, le=100, description="How readily any rolled character takes it"
    )


class Aspect(Described):
    """A knack or a failing. With no `on` it changes no number, and needs a `cost`."""

    on: Subject | None = Field(default=None, description="An ability or a group")
    changes: Kind = "score"
    penalty: bool = False
    cost: int | None = Field(default=None, ge=-1000, le=1000, description="For each level")
    most: int | None = Field(
        default=None, ge=1, le=limits.LEVEL, description="The limit on its levels"
    )


class Period(Record):
    """A stretch of a sample life. Its months are those of each year, and add up to 12."""

    name: Name
    years: int = Field(
        default=1, ge=1, le=OLDEST, description="The last period takes all that are left"
    )
    practice: Months = {}
    school: Months = {}
    work: Months = {}
    teaches: tuple[Subject, ...] = Field(
        default=(), description="What a rolled character learns in it"
    )
    events: tuple[str, ...] = Field(
        default=(), description="One goes in a rolled character's story"
    )

    @cached_property
    def months(self) -> Mapping[tuple[str, str], int]:
        """By aptitude and activity."""
        activities = {"practice": self.practice, "school": self.school, "work": self.work}
        return {
            (aptitude, activity): months
            for activity, shares in activities.items()
            for aptitude, months in shares.items()
            if months
        }


class Background(Described):
    """A sample life, from the third birthday."""

    periods: tuple[PeriodId, ...] = Field(max_length=50)
    age: int = Field(default=30, gt=CHILDHOOD_YEARS, le=OLDEST, description="A usual age for it")


class Archetype(Described):
    """A kind of person to roll."""

    backgrounds: tuple[BackgroundId, ...] = Field(default=(), description="Or any")
    aptitudes: dict[AptitudeId, Annotated[int, Field(ge=1, le=MOST_APTITUDE)]] = Field(
        default={}, description="Typical scores; 10 for any not given"
    )
    abilities: tuple[Subject, ...] = Field(default=(), description="What many of them know")
    concepts: dict[Name, tuple[AbilityId, ...]] = Field(
        default={}, description="Each calling, with the abilities it lives by, best first"
    )


class Ability(NamedTuple):
    """An ability in play: from the list, from childhood, or of a player's own naming."""

    id: str
    name: str
    path: str
    aptitude: str
    group: str
    multiplier: int
    blurb: str = ""
    from_childhood: bool = False


class Stretch(NamedTuple):
    """A sample period as this world has it. `months` is by row id: `mental/school`."""

    period: Period
    months: Mapping[str, int]


class DcsPack(Pack):
    """A DCS game world."""

    native_language: Annotated[str, ref("abilities")] = Field(
        description="The usual one; its group holds the languages"
    )
    learning: Learning
    aptitudes: dict[Id, Aptitude] = Field(min_length=1, max_length=12)
    groups: dict[Id, Group]
    abilities: dict[Id, ListedAbility]
    aspects: dict[Id, Aspect] = {}
    periods: dict[Id, Period] = {}
    backgrounds: dict[Id, Background] = {}
    archetypes: dict[Id, Archetype] = {}

    def has_lost(self, name: str, held: Contents) -> bool:
        """An ability also leaves play with its group or its aptitude."""
        if slug(name) in self.abilities:
            return slug(name) not in self.catalogue
        return held.is_removed("abilities", name) or held.is_removed("aptitudes", name)

    def cost(self, ability: Ability, score: int, start: int = 0) -> int:
        """The points that take an ability from `start` up to `score`."""
        if score <= start:
            return 0
        steps = (score * (score - 1) - start * (start - 1)) // 2
        first, step = self.learning.first_level, self.learning.level_step
        return ability.multiplier * (first * (score - start) + step * steps)

    def ability(self, ability_id: str, name: str, parent: str) -> Ability:
        """An ability with the usual multiplier, in a group or straight under an aptitude."""
        aptitude = self.aptitude_of[parent]
        path = f"{self.aptitudes[aptitude].name}/{name}"
        group = "" if parent == aptitude else parent
        return Ability(ability_id, name, path, aptitude, group, self.learning.multiplier)

    @cached_property
    def aptitude_of(self) -> Mapping[str, str]:
        """The aptitude of each aptitude and of each group in play."""
        groups = {key: g.aptitude for key, g in self.groups.items() if g.aptitude in self.aptitudes}
        return {key: key for key in self.aptitudes} | groups

    @cached_property
    def headings(self) -> Mapping[str, str]:
        """The name of each aptitude and of each group in play."""
        return {key: (self.aptitudes.get(key) or self.groups[key]).name for key in self.aptitude_of}

    @cached_property
    def languages(self) -> str:
        """The id of the group that holds the languages."""
        return self.abilities[self.native_language].group

    @cached_property
    def native_languages(self) -> Mapping[str, str]:
        """The name of each choice: the usual language, the other listed ones, and another."""
        keys = (self.native_language, *self.members[self.languages])
        listed = {key: self.abilities[key].name for key in keys}
        return listed | {OTHER_LANGUAGE: "Another language"}

    @cached_property
    def catalogue(self) -> Mapping[str, Ability]:
        """Every ability in play, by id, with childhood's first."""
        granted = [self.ability(f"{key}-endurance", "Endurance", key) for key in self.aptitudes]
        if self.languages in self.aptitude_of:
            native = self.ability(NATIVE_LANGUAGE, "Native Language", self.languages)
            multiplier = self.abilities[self.native_language].multiplier or native.multiplier
            granted.append(native._replace(multiplier=multiplier))
        catalogue = {each.id: each._replace(from_childhood=True) for each in granted}
        for key, each in self.abilities.items():
            if each.group in self.aptitude_of:
                catalogue[key] = self.ability(key, each.name, each.group)._replace(
                    multiplier=each.multiplier or self.learning.multiplier, blurb=each.blurb
                )
        return catalogue

    @cached_property
    def by_path(self) -> Mapping[str, str]:
        """The id of each ability in play, by its folded path."""
        return {fold(ability.path): key for key, ability in self.catalogue.items()}

    @cached_property
    def members(self) -> Mapping[str, tuple[str, ...]]:
        """The listed abilities that each group or listed ability in play stands for."""
        listed = [each for each in self.catalogue.values() if not each.from_childhood]
        groups = [key for key in self.groups if key in self.aptitude_of]
        return {each.id: (each.id,) for each in listed} | {
            key: tuple(each.id for each in listed if each.group == key) for key in groups
        }

    @cached_property
    def pastimes(self) -> Mapping[str, list[str]]:
        """For each aptitude, what anyone might take up, each as often as its weight."""
        found: dict[str, list[str]] = {key: [] for key in self.aptitudes}
        for key, each in self.abilities.items():
            if key in self.catalogue:
                found[self.catalogue[key].aptitude] += [key] * each.pastime
        return found

    @cached_property
    def aspects_in_play(self) -> Mapping[str, Aspect]:
        """The aspects that did not leave with a removed aptitude."""
        return {k: a for k, a in self.aspects.items() if a.on is None or a.on in self.members}

    @cached_property
    def lives(self) -> Mapping[str, Background]:
        """The sample backgrounds, and then a blank one."""
        own = Background.model_construct(
            name="A life of my own", blurb="Start from empty periods.", periods=(), age=25
        )
        return {**self.backgrounds, OWN_LIFE: own}

    @cached_property
    def stretches(self) -> Mapping[str, tuple[Stretch, ...]]:
        """The periods of each of `lives`."""
        blank = Period(name="Growing up", years=15), Period(name="Adult life")
        periods = {
            key: [self.periods[each] for each in life.periods if each in self.periods]
            for key, life in self.lives.items()
        }
        return {key: tuple(map(self._stretch, each or blank)) for key, each in periods.items()}

    def _stretch(self, period: Period) -> Stretch:
        """The months of a removed aptitude are dealt out among the period's other uses."""
        months = {f"{a}/{how}": n for (a, how), n in period.months.items() if a in self.aptitudes}
        freed = sum(period.months.values()) - sum(months.values())
        for row in islice(cycle(list(months) or [f"{a}/practice" for a in self.aptitudes]), freed):
            months[row] = months.get(row, 0) + 1
        return Stretch(period, months)

    def mistakes(self) -> Iterator[Mistake]:
        """Clashing ids and names, aspects with no price, and years that are not 12 months."""
        yield from self._clashes()
        if self.languages not in self.aptitude_of:
            message = "the languages need an aptitude and a group that are in play"
            yield Mistake(("groups", self.languages, "aptitude"), message)
        for key, aspect in self.aspects.items():
            if aspect.on is None and aspect.cost is None:
                yield Mistake(("aspects", key), "needs `on` (an ability or a group) or a `cost`")
            elif aspect.penalty and aspect.on in self.abilities:
                yield Mistake(("aspects", key, "on"), "a penalty takes a whole group")
        for key, period in self.periods.items():
            if (months := sum(period.months.values())) != YEAR:
                message = f"practice, school and work fill {months} months of a year, not {YEAR}"
                yield Mistake(("periods", key), message)
        if OWN_LIFE in self.backgrounds:
            yield Mistake(("backgrounds", OWN_LIFE), "this id is kept for a life with no sample")

    def _clashes(self) -> Iterator[Mistake]:
        kept = {NATIVE_LANGUAGE, OTHER_LANGUAGE, *(f"{key}-endurance" for key in self.aptitudes)}
        ids: set[str] = set()
        names = {fold(each.path) for each in self.catalogue.values() if each.from_childhood}
        for section in ("aptitudes", "groups", "abilities"):
            entries: Mapping[str, Described] = getattr(self, section)
            for key, entry in entries.items():
                listed = section == "abilities" and self.catalogue.get(key)
                name = fold(listed.path if listed else entry.name)
                if key in kept:
                    yield Mistake((section, key), "this id is kept for what childhood gives")
                elif key in ids:
                    message = "aptitudes, groups and abilities all need different ids"
                    yield Mistake((section, key), message)
                elif name in names:
                    yield Mistake((section, key, "name"), f"{entry.name!r} is taken already")
                ids.add(key)
                names.add(name)
