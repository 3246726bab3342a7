"""What a DCS pack holds."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import cycle, islice
from typing import Annotated, Literal, NamedTuple

from pydantic import BeforeValidator, Field, ValidationInfo, WrapValidator

from rollsheet.core import limits
from rollsheet.core.names import find, fold, names_of, own_path, slug
from rollsheet.core.pack import (
    WORDING,
    Described,
    Hint,
    Id,
    Keywords,
    Mistake,
    Name,
    Pack,
    Record,
    Source,
    Step,
    ref,
    suggests,
)
from rollsheet.core.pack import Group as Heading
from rollsheet.core.removals import HangsFrom, contents, less_removed
from rollsheet.games.dcs.era_model import Era

# These limits of creation stand here because a pack is checked against them too.
LEAST_APTITUDE, MOST_APTITUDE = 1, 20
CHILDHOOD_YEARS = 3
OLDEST = 200
YEAR = 12

AVERAGE = 10
"""An ordinary person's score in an aptitude."""
FLUENT = 5
"""The score at which a language is spoken well."""

NATIVE_LANGUAGE = "native-language"
"""The id of the ability that childhood gives, whatever the language is called."""
OTHER_LANGUAGE = "other"
"""The id of the choice of a native language that is not on the list."""
OWN_LIFE = "own"
"""The id of the background that starts from no sample."""

Kind = Literal["score", "improvement"]
_KINDS = Hint(labels={"score": "The score", "improvement": "How fast it improves"})


def _or_removed(typed: str, listed: Callable[[str], str], info: ValidationInfo) -> str:
    """A period keeps a removed aptitude's months, so that they can be dealt out to the others."""
    return slug(typed) if contents(info).is_removed("aptitudes", typed) else listed(typed)


def _still_spoken(typed: object, info: ValidationInfo) -> object:
    if contents(info).is_removed("abilities", typed):
        raise ValueError(f"{typed!r} is gone: the languages need an aptitude, a group and this one")
    return typed


def _still_followed(concepts: object, info: ValidationInfo) -> object:
    """Leaves out each concept whose first ability was removed."""
    if not isinstance(concepts, dict):
        return concepts
    chief = {name: ids[0] for name, ids in concepts.items() if isinstance(ids, list) and ids}
    gone = [name for name, key in chief.items() if contents(info).is_removed("abilities", key)]
    return {name: ids for name, ids in concepts.items() if name not in gone}


AptitudeId = Annotated[str, ref("aptitudes")]
Subject = Annotated[str, ref("abilities", "groups")]
Subjects = Annotated[tuple[Subject, ...], less_removed("abilities", "groups")]
Abilities = Annotated[tuple[Annotated[str, ref("abilities")], ...], less_removed("abilities")]
Periods = Annotated[tuple[Annotated[str, ref("periods")], ...], less_removed("periods")]
Backgrounds = Annotated[tuple[Annotated[str, ref("backgrounds")], ...], less_removed("backgrounds")]
MonthsOf = Annotated[AptitudeId, WrapValidator(_or_removed)]
Months = dict[MonthsOf, Annotated[int, Field(ge=0, le=YEAR)]]
Scores = dict[AptitudeId, Annotated[int, Field(ge=LEAST_APTITUDE, le=MOST_APTITUDE)]]
Thing = Annotated[Name, suggests("equipment")]
Multiplier = Annotated[int, Field(ge=1, le=1000)]


class Learning(Record):
    """Learning: level n costs multiplier × (first level + level step × (n − 1))."""

    multiplier: Multiplier
    """Multiplier: what a level's cost is multiplied by, unless the ability has its own
    multiplier."""
    first_level: int = Field(ge=1, le=1000)
    """First level: what level 1 costs, before the multiplier."""
    level_step: int = Field(ge=0, le=1000)
    """Level step: how much more each level costs than the last, before the multiplier."""
    work_percent: int = Field(ge=0, le=200)
    """Work: the percentage of the aptitude that a month of work earns."""
    source: Annotated[Source, WORDING] = "ours"


class Aptitude(Described):
    """Aptitude: a general talent. It brings an Endurance ability, and its share of aptitude points,
    by itself. For more abilities, add a group under it and abilities in that group. For a
    background to train it, give it months in one of that background's periods."""

    common = frozenset({"childhood"})

    name: Annotated[Step, WORDING]
    childhood: tuple[Annotated[Name, WORDING], ...] = ()
    """Childhood skills: the everyday things that any citizen can do with it. They have no score."""


class Group(Described):
    """Group: abilities of one aptitude that an aspect can change together."""

    name: Annotated[Step, WORDING]
    aptitude: AptitudeId
    """Aptitude: the one that its abilities are learnt with."""


class ListedAbility(Described):
    """Ability: something learnt."""

    common = frozenset({"multiplier"})

    name: Annotated[Step, WORDING]
    group: Annotated[str, ref("groups")]
    """Group: the one that it belongs to, which gives its aptitude."""
    keywords: Keywords = ()
    multiplier: Multiplier | None = None
    """Multiplier: what the cost of each level is multiplied by, if not the usual."""
    pastime: Annotated[int, WORDING] = Field(default=1, ge=0, le=100)
    """Pastime: how readily any rolled character takes it up. 0 is never."""
    kit: Annotated[Thing | None, WORDING] = None
    """Kit: what a rolled character who is good at it carries."""
    trade_kit: Annotated[Thing | None, WORDING] = None
    """Trade kit: gear that is carried only by someone who makes a living from this ability, if it
    has no other kit."""


class Aspect(Described):
    """Aspect: a talent or a failing."""

    common = frozenset({"on", "changes", "penalty", "cost"})

    keywords: Keywords = ()
    on: Subject | None = None
    """Applies to: an ability or a group. With none, it changes no number, and needs a cost."""
    changes: Annotated[Kind, _KINDS] = "score"
    """Changes: what each level of it alters."""
    penalty: bool = False
    """Penalty: it lowers the number, and gives points back. A penalty must apply to a whole
    group."""
    cost: int | None = Field(default=None, ge=-1000, le=1000)
    """Cost: the points for each level, if not the usual. Below zero, it gives points back."""
    most: int | None = Field(default=None, ge=1, le=limits.LEVEL)
    """Most levels: how many can be taken."""


class Quality(Described):
    """Quality: how good a roll's total is."""

    common = frozenset({"least"})

    least: int | None = Field(default=None, ge=-limits.LEVEL, le=limits.LEVEL)
    """Least total: the lowest total that earns it, which is also its difficulty. The worst quality
    has none."""
    source: Source = "ours"


class Period(Record):
    """Period: a stretch of a sample life. Its months are those of each year, and add up to 12."""

    common = frozenset({"years", "practice", "school", "work"})

    name: Annotated[Name, WORDING]
    """Name: what it is called, such as High school."""
    years: int = Field(default=1, ge=1, le=OLDEST)
    """Years: how long it lasts. A life's last period takes all the years that are left."""
    practice: Months = {}
    """Practice: the months of each year that go on practice, by aptitude."""
    school: Months = {}
    """School: the months of each year that go on schooling, by aptitude."""
    work: Months = {}
    """Work: the months of each year that go on work, by aptitude."""
    teaches: Annotated[Subjects, WORDING] = ()
    """Teaches: the abilities or groups that a rolled character learns in it."""
    events: Annotated[tuple[str, ...], WORDING] = ()
    """Events: sentences, of which one goes in a rolled character's story."""

    @cached_property
    def months(self) -> Mapping[str, int]:
        """By row id: `mental/school`."""
        ways = {"practice": self.practice, "school": self.school, "work": self.work}
        return {f"{key}/{way}": n for way, each in ways.items() for key, n in each.items() if n}


class Background(Described):
    """Background: a sample life, from the third birthday."""

    common = frozenset({"age"})

    periods: Periods = Field(max_length=50)
    """Periods: the stages of the life, in order."""
    age: int = Field(default=30, gt=CHILDHOOD_YEARS, le=OLDEST)
    """Age: the usual age of a character with this background, in years."""
    group: Heading = ""


class Archetype(Described):
    """Archetype: a kind of person to roll, and a card for a player to start from."""

    common = frozenset({"backgrounds", "aptitudes", "abilities", "concepts"})

    backgrounds: Backgrounds = ()
    """Backgrounds: the lives that it may have led. With none, any."""
    aptitudes: Annotated[Scores, less_removed("aptitudes")] = {}
    """Aptitudes: typical scores, from 1 to 20. Any that is left out is 10."""
    abilities: Subjects = ()
    """Abilities: the abilities or groups that many of them know."""
    concepts: Annotated[dict[Name, Abilities], BeforeValidator(_still_followed)] = {}
    """Concepts: each trade by name, such as Nurse, with the abilities that it lives by, best
    first."""
    kit: dict[Name, tuple[Thing, ...]] = {}
    """Kit: what each concept carries, listed under the concept's name."""
    keywords: Keywords = ()
    words: dict[Name, tuple[Name, ...]] = {}
    """Keywords of concepts: under a concept's name, the words by which a player's idea finds it."""
    group: Heading = ""
    by_chance: bool = True
    """Rolled by chance: one may be rolled when nobody asks for it."""
    career: Name | None = None
    """Career: the name of the last period of its life."""
    events: tuple[str, ...] = ()
    """Events: sentences for the story, in place of those of its last period."""


class Essential(Record):
    """Essential: something that a player's character should not be without."""

    abilities: Subjects
    """Abilities: any one of these abilities or groups will do. A card gives the first."""
    lacking: str
    """Warning: what the review says of a character who has none of them."""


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

    @property
    def title(self) -> str:
        """Each aptitude has an Endurance, so what has no group is named with its aptitude."""
        return self.name if self.group else self.path.replace("/", " ")


class Sample(NamedTuple):
    """A period as it stands until a player changes it. The last has more years than any life."""

    period: Period
    years: int
    months: Mapping[str, int]


class DcsPack(Pack):
    """DCS: a game world."""

    native_language: Annotated[str, ref("abilities"), BeforeValidator(_still_spoken)]
    """Native language: the default native language. The other languages must be in its group."""
    learning: Learning
    """Learning: what a level costs, and what work earns."""
    aptitudes: dict[Id, Aptitude] = Field(min_length=1, max_length=12)
    """Aptitudes: the general talents that abilities are learnt with."""
    groups: dict[Id, Group]
    """Groups: abilities that belong together, each under an aptitude."""
    abilities: dict[Id, ListedAbility]
    """Abilities: what characters can learn."""
    aspects: dict[Id, Aspect] = {}
    """Aspects: talents and failings."""
    periods: dict[Id, Period] = {}
    """Periods: the stages that sample lives are made of."""
    backgrounds: dict[Id, Background] = {}
    """Backgrounds: sample lives to start from."""
    archetypes: Annotated[dict[Id, Archetype], WORDING] = {}
    """Archetypes: the kinds of person to roll, each with its card."""
    essentials: dict[Id, Essential] = Field(default={}, exclude=True)
    """Essentials: what the review warns of if a character lacks it."""
    eras: dict[Id, Era] = Field(default={}, exclude=True)
    """Eras: other times that a player's idea can name."""
    qualities: Annotated[dict[Id, Quality], WORDING] = Field(default={}, max_length=50)
    """Qualities: the bands on which a roll's total is read."""

    hanging = (
        HangsFrom("groups", "aptitude", ["aptitudes"]),
        HangsFrom("abilities", "group", ["groups"]),
        HangsFrom("aspects", "on", ["abilities", "groups"]),
    )
    trait_tables = ("aptitudes", "abilities")

    def ability(self, ability_id: str, name: str, parent: str) -> Ability:
        """An ability with the usual multiplier, in a group or straight under an aptitude."""
        aptitude = self.aptitude_of[parent]
        path = f"{self.aptitudes[aptitude].name}/{name}"
        group = "" if parent == aptitude else parent
        return Ability(ability_id, name, path, aptitude, group, self.learning.multiplier)

    def unlisted(self, typed: str) -> Ability | None:
        """The ability that `Combat/Whip` or `Mental/Heraldry` would be, if that is well-formed."""
        path = own_path(typed, self.headings)
        return self.ability("/".join(path), path[1], path[0]) if path else None

    def listed_elsewhere(self, ability: Ability) -> Ability | None:
        """The listed ability that has this one's name, under another aptitude."""
        key = find(ability.name, names_of(self.abilities))
        if key is None or fold(ability.path) in self.by_path:
            return None
        return self.catalogue[key]

    def heading_called(self, name: str) -> str:
        """The name of the aptitude or group that is called this, if one is."""
        return next((each for each in self.headings.values() if fold(each) == fold(name)), "")

    def abilities_in(self, subjects: Iterable[str]) -> list[str]:
        """The listed abilities that these groups and abilities stand for, in order."""
        return [key for subject in subjects for key in self.members[subject]]

    def quality(self, result: int) -> str:
        """The word for a total, if it has one."""
        earned = [key for key, each in self.qualities.items() if each.least is None]
        earned += [key for key, least in self.difficulties.items() if result >= least]
        return self.qualities[earned[-1]].name.lower() if earned else ""

    @cached_property
    def difficulties(self) -> Mapping[str, int]:
        """The total that each quality needs, lowest first."""
        needs = {key: q.least for key, q in self.qualities.items() if q.least is not None}
        return dict(sorted(needs.items(), key=lambda pair: pair[1]))

    @cached_property
    def aptitude_of(self) -> Mapping[str, str]:
        """The aptitude of each aptitude and of each group."""
        return {k: k for k in self.aptitudes} | {k: g.aptitude for k, g in self.groups.items()}

    @cached_property
    def headings(self) -> Mapping[str, str]:
        """The name of each aptitude and of each group."""
        return {key: (self.aptitudes.get(key) or self.groups[key]).name for key in self.aptitude_of}

    @cached_property
    def languages(self) -> str:
        """The id of the group that holds the languages."""
        return self.abilities[self.native_language].group

    @cached_property
    def native_languages(self) -> Mapping[str, str]:
        """The name of each choice of native language: the usual one, the others, and "Another"."""
        keys = (self.native_language, *self.members[self.languages])
        listed = {key: self.abilities[key].name for key in keys}
        return listed | {OTHER_LANGUAGE: "Another language"}

    @cached_property
    def catalogue(self) -> Mapping[str, Ability]:
        """Every ability, by id, with childhood's first."""
        usual, spoken = self.learning.multiplier, self.abilities[self.native_language]
        native = self.ability(NATIVE_LANGUAGE, "Native Language", spoken.group)
        granted = [self.ability(f"{key}-endurance", "Endurance", key) for key in self.aptitudes]
        granted.append(native._replace(multiplier=spoken.multiplier or usual))
        catalogue = {each.id: each._replace(from_childhood=True) for each in granted}
        for key, each in self.abilities.items():
            ability = self.ability(key, each.name, each.group)
            catalogue[key] = ability._replace(multiplier=each.multiplier or usual, blurb=each.blurb)
        return catalogue

    @cached_property
    def by_path(self) -> Mapping[str, str]:
        """The id of each ability, by its folded path."""
        return {fold(ability.path): key for key, ability in self.catalogue.items()}

    @cached_property
    def members(self) -> Mapping[str, tuple[str, ...]]:
        """The listed abilities that each group or listed ability stands for."""
        return {key: (key,) for key in self.abilities} | {
            group: tuple(key for key, each in self.abilities.items() if each.group == group)
            for group in self.groups
        }

    @cached_property
    def pastimes(self) -> Mapping[str, list[str]]:
        """For each aptitude, what anyone might take up, each as often as its weight."""
        drawn = [self.catalogue[k] for k, a in self.abilities.items() for _ in range(a.pastime)]
        return {key: [a.id for a in drawn if a.aptitude == key] for key in self.aptitudes}

    @cached_property
    def lives(self) -> Mapping[str, Background]:
        """The sample backgrounds, and then a blank one."""
        own = Background.model_construct(
            name="A life of my own",
            blurb="Start from nothing, and say how every year was spent.",
            periods=(),
            age=25,
            group="Something else",
        )
        return {**self.backgrounds, OWN_LIFE: own}

    @cached_property
    def samples(self) -> Mapping[str, list[Sample]]:
        """The periods of each of `lives`."""
        blank, found = [Period(name="Growing up", years=15), Period(name="Adult life")], {}
        for key, life in self.lives.items():
            *earlier, last = [self.periods[each] for each in life.periods] or blank
            found[key] = [Sample(each, each.years, self._months(each)) for each in earlier]
            found[key].append(Sample(last, OLDEST, self._months(last)))
        return found

    def sample(self, background: str, number: int) -> Sample:
        """A life's period, counted from 1. Those after the sample's last are empty."""
        if number <= len(samples := self.samples[background]):
            return samples[number - 1]
        return Sample(Period(name="Later years"), OLDEST, {})

    def _months(self, period: Period) -> dict[str, int]:
        """A period's months by row. Those of a removed aptitude are shared among its other rows."""
        months = {row: n for row, n in period.months.items() if row.split("/")[0] in self.aptitudes}
        freed = sum(period.months.values()) - sum(months.values())
        rows = list(months) or [f"{aptitude}/practice" for aptitude in self.aptitudes]
        for row in islice(cycle(rows), freed):
            months[row] = months.get(row, 0) + 1
        return months

    def mistakes(self) -> Iterator[Mistake]:
        """Clashing ids and names, aspects with no price, and years that are not 12 months."""
        yield from self._clashes()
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
            for key, entry in getattr(self, section).items():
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
