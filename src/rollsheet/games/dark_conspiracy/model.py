"""What a Dark Conspiracy pack holds."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Annotated, ClassVar

from pydantic import AfterValidator, Field, ValidationInfo, model_validator

from rollsheet.core.existing import Offered
from rollsheet.core.names import find, fold, names_of, unknown
from rollsheet.core.pack import (
    WORDING,
    Described,
    Gear,
    Group,
    Id,
    Keywords,
    Mistake,
    Multiple,
    Name,
    Pack,
    Record,
    Step,
)
from rollsheet.core.removals import HangsFrom, contents, less_removed
from rollsheet.core.words import listed
from rollsheet.games.dark_conspiracy.career_model import (
    ROLL,
    TEST,
    TIME,
    Career,
    PromotionTest,
    WayIn,
)
from rollsheet.games.dark_conspiracy.idea_model import Card, Plan
from rollsheet.games.dark_conspiracy.ids import (
    ATTRIBUTES,
    BACKGROUND_SKILLS,
    EMPATHY,
    HIGHEST,
    PRIMARY,
    STANDING,
    AttributeId,
    Attributes,
    CareerId,
    Few,
    Label,
    Multiples,
    Phrases,
    Prose,
    SkillId,
    Skills,
    Weight,
)
from rollsheet.games.dark_conspiracy.play_model import (
    Attacks,
    Combat,
    Credit,
    Difficulty,
    Healing,
    Place,
    TaskRoll,
    Wound,
)


class Attribute(Described):
    """One of the seven. A pack can reword them and remove Empathy, but not add one."""

    name: Annotated[Step, WORDING]


class Skill(Described):
    """A skill and its governing attribute."""

    name: Annotated[Step, WORDING]
    attribute: AttributeId
    keywords: Keywords = ()
    background: bool = Field(False, description="On the Background Skill List.")
    secondary: bool = Field(False, description="On the Secondary Activities Skill List.")
    familiar: bool = Field(False, description="Everyone has it at level 0.")
    pastime: Prose = Field("", description="For the story: 'Spare time went on ...'.")


class AgeBand(Record):
    """A row of the Ageing Chart. It holds from this term until the next row's."""

    from_term: Annotated[int, Field(ge=1, le=100)]
    skill_points: Few = Field(0, description="For a later term in a career.")
    checks: Attributes = Field((), description="The attributes that may fall.")
    source: Credit = "ours"


class Circle(Described):
    """A type of contact."""

    people: dict[Id, Label] = Field(min_length=1, description="Such as 'a discreet fence'.")


def _place(typed: str, info: ValidationInfo) -> str:
    places = contents(info).names.get("places", {})
    if not find(typed, places) and not contents(info).is_removed("places", typed):
        raise ValueError(unknown(typed, places, "place"))
    return typed


class Equipment(Gear):
    """Something to own. With a `price` it can be bought, and with `ranges` it has an accuracy."""

    labels = (*Gear.labels, "everyday")

    skill: SkillId | None = Field(None, description="What it is used with.")
    damage: str = Field("", description="Dice such as 2D6+1. With it, it is a weapon.")
    ranges: tuple[Annotated[int, Field(ge=1, le=100_000)], ...] = Field(
        (), max_length=4, description="Metres: short, medium, long and extreme."
    )
    covers: tuple[Annotated[Name, AfterValidator(_place)], ...] = Field(
        (), max_length=20, description="The places that armour protects; with none, all."
    )
    everyday: Annotated[bool, WORDING] = Field(False, description="Anyone rolled may buy it.")

    __hash__ = Gear.__hash__

    @model_validator(mode="before")
    @classmethod
    def _plain_gear_without_its_skill(cls, item: object, info: ValidationInfo) -> object:
        if isinstance(item, dict) and contents(info).is_removed("skills", item.get("skill", "")):
            return {key: each for key, each in item.items() if key not in ("skill", "ranges")}
        return item


class Shadow(Described):
    """Something that has followed a character since childhood. It changes no number."""

    group: Group = "Other shadows"
    youth: Prose = ""
    signs: Phrases = Field((), description="One a term; {haunt} is the career's haunt.")
    reckoning: Prose = Field("", description="How it brought the character into the conspiracy.")
    loose_end: Prose = Field("", description="Where an adventure could start.")


class Archetype(Described):
    """A kind of person for the generator to aim at."""

    careers: Annotated[dict[CareerId, Weight], less_removed("careers")] = Field(
        {}, description="The careers aimed at, each with its weight; with none, any."
    )
    attributes: Attributes = ()
    skills: Skills = ()


class Basics(Record):
    """What the rules need to find in the pack."""

    unarmed_skill: SkillId
    top_up_to: Annotated[int, Field(ge=0, le=60)] = Field(33, description="For rolled attributes.")
    attribute_points: Annotated[int, Field(ge=6, le=60)] = Field(36, description="To allocate.")
    closing_title: Label = Field("Into the conspiracy", description="The story's last chapter.")
    closing: Prose = Field(
        "Joined the conspiracy at {age}.", description="The story's last words; {age} is filled in."
    )


class Hits(Record):
    """What each place can take."""

    head: Multiples = Field(description="So many times each of these attributes.")
    chest: Multiples = Field(description="The same, for the chest.")
    other: Multiples = Field(description="The same, for each other place.")
    source: Credit = "ours"


class Accuracy(Record):
    """The target of an attack."""

    times: tuple[Multiple, Multiple, Multiple, Multiple] = Field(
        description="What the skill is multiplied by at short, medium, long and extreme range."
    )
    adds_attribute: bool = Field(False, description="Whether skills add it, in every task.")
    source: Credit = "ours"


class DarkPack(Pack):
    """The tables of Dark Conspiracy."""

    basics: Basics
    attributes: dict[Id, Attribute]
    skills: dict[Id, Skill]
    careers: dict[Id, Career]
    ageing: dict[Id, AgeBand] = {}
    circles: dict[Id, Circle] = {}
    pulling_strings: dict[Id, Described] = {}
    equipment: Mapping[Id, Equipment] = {}
    shadows: dict[Id, Shadow] = {}
    archetypes: Annotated[dict[Id, Archetype], WORDING] = {}
    ideas: dict[Id, Card] = Field({}, exclude=True, description="The cards to start from.")
    anybody: Plan = Field(
        default_factory=Plan.model_construct,
        exclude=True,
        description="What is suggested with no card.",
    )
    military_promotion: PromotionTest | None = None
    hits: Hits
    accuracy: Accuracy
    task: Annotated[TaskRoll, WORDING]
    difficulties: Annotated[dict[Id, Difficulty], WORDING]
    places: Annotated[dict[Id, Place], WORDING] = Field(min_length=1, max_length=20)
    wounds: Annotated[dict[Id, Wound], WORDING] = {}
    combat: Annotated[Combat, WORDING]
    attacks: Attacks = Field(exclude=True)
    healing: Healing = Field(exclude=True)

    hanging: ClassVar[Sequence[HangsFrom]] = (HangsFrom("skills", "attribute", ("attributes",)),)

    @cached_property
    def attribute_ids(self) -> tuple[str, ...]:
        """The seven in their order, or the six without Empathy."""
        return tuple(key for key in ATTRIBUTES if key in self.attributes)

    @cached_property
    def trait_names(self) -> Mapping[str, str]:
        """The name of every attribute and skill, by id."""
        return names_of(self.attributes) | names_of(self.skills)

    @cached_property
    def paths(self) -> Mapping[str, str]:
        """The sheet key of every attribute and skill, by id, in reading order."""
        paths = {key: self.attributes[key].name for key in self.attribute_ids}
        by_name = sorted(self.skills.items(), key=lambda pair: pair[1].name)
        for attribute in self.attribute_ids:
            for key, skill in by_name:
                if skill.attribute == attribute:
                    paths[key] = f"{paths[attribute]}/{skill.name}"
        return paths

    @cached_property
    def skill_paths(self) -> Sequence[tuple[str, str]]:
        """The same, for skills alone."""
        return [(key, path) for key, path in self.paths.items() if key in self.skills]

    @cached_property
    def background_skills(self) -> tuple[str, ...]:
        """The Background Skill List."""
        return tuple(key for key, skill in sorted(self.skills.items()) if skill.background)

    @cached_property
    def secondary_skills(self) -> tuple[str, ...]:
        """The Secondary Activities Skill List."""
        return tuple(key for key, skill in sorted(self.skills.items()) if skill.secondary)

    @cached_property
    def familiar_skills(self) -> frozenset[str]:
        """What everyone has at level 0."""
        return frozenset(key for key, skill in self.skills.items() if skill.familiar)

    @cached_property
    def promoted_by(self) -> Mapping[str, str]:
        """How each career promotes."""
        usual = {"civilian": ROLL, "military": TEST if self.military_promotion else TIME}
        return {k: c.promoted_by or usual.get(c.kind, TIME) for k, c in self.careers.items()}

    @cached_property
    def prices(self) -> Mapping[str, int]:
        """The price of everything that is for sale."""
        return {key: item.price for key, item in self.equipment.items() if item.price is not None}

    @cached_property
    def prerequisites(self) -> Mapping[str, str]:
        """What each career that is not open to all asks for, in words."""
        return {
            key: "needs " + "; or ".join(self._in_words(way) for way in career.ways_in)
            for key, career in self.careers.items()
            if career.ways_in and all(way.at_least or way.after for way in career.ways_in)
        }

    @cached_property
    def ways_in(self) -> Sequence[tuple[str, Sequence[str], Sequence[tuple[str, int]]]]:
        """Every way into those careers: its career, the terms that lead there, and the levels."""
        return [
            (key, way.after, tuple(way.at_least.items()))
            for key in self.prerequisites
            for way in self.careers[key].ways_in
        ]

    @cached_property
    def earliest_term(self) -> Mapping[str, int]:
        """The first term in which each career could be entered, going by `after` alone."""
        return self.within_reach({})

    def within_reach(self, peaks: Mapping[str, int]) -> dict[str, int]:
        """The careers that need no trait above its peak, each with its earliest term."""
        earliest: dict[str, int] = {}

        def is_open(way: WayIn) -> bool:
            able = all(peaks.get(trait, HIGHEST) >= n for trait, n in way.at_least.items())
            return able and (not way.after or not earliest.keys().isdisjoint(way.after))

        while reached := [
            key
            for key, career in self.careers.items()
            if key not in earliest and (not career.ways_in or any(map(is_open, career.ways_in)))
        ]:
            earliest |= dict.fromkeys(reached, max(earliest.values(), default=0) + 1)
        return earliest

    @cached_property
    def contacts_on_offer(self) -> Mapping[str, Mapping[str, Offered]]:
        """For each career, the contacts that it can bring: `circle/person` to words."""
        found: dict[str, dict[str, Offered]] = {key: {} for key in self.careers}
        for key, career in self.careers.items():
            for circle in career.circles or self.circles:
                name = self.circles[circle].name
                for person, who in self.circles[circle].people.items():
                    found[key][f"{circle}/{person}"] = Offered(f"{name}: {who}", group=name)
        return found

    def age_band(self, term: int) -> AgeBand:
        """The row of the Ageing Chart for this term."""
        return self._bands[min(term, len(self._bands) - 1)]

    def mistakes(self) -> Iterator[Mistake]:
        if self.attributes.keys() - {EMPATHY} != set(PRIMARY):
            reason = f"expected exactly {listed(PRIMARY)}, with or without {EMPATHY}"
            yield Mistake(("attributes",), reason)
        names = {fold(text) for pair in STANDING.items() for text in pair}
        for table, entries in (("attributes", self.attributes), ("skills", self.skills)):
            for key, entry in entries.items():
                if (own := {fold(key), fold(entry.name)}) & names:
                    yield Mistake((table, key), "another trait has this id or name")
                names |= own
        if len(self.background_skills) < BACKGROUND_SKILLS:
            yield Mistake(("skills",), f"at least {BACKGROUND_SKILLS} need background = true")
        if len(self.prerequisites) == len(self.careers):
            yield Mistake(("careers",), "one career must have no ways-in, so that anyone can enter")
        first: dict[str, str] = {}
        for key, career in self.careers.items():
            if (other := first.setdefault(fold(career.name), key)) != key:
                yield Mistake(("careers", key, "name"), f"{other} has this name already")
            if key not in self.earliest_term:
                yield Mistake(("careers", key, "ways-in"), "no run of careers leads here")
            if career.promoted_by == TEST and not self.military_promotion:
                yield Mistake(("careers", key, "promoted-by"), "needs [military-promotion]")
        starts = [band.from_term for band in self.ageing.values()]
        for key, band in self.ageing.items():
            if starts.count(band.from_term) > 1:
                yield Mistake(("ageing", key, "from-term"), "another row starts at this term")
            if len(set(band.checks)) < len(band.checks):
                yield Mistake(("ageing", key, "checks"), "an attribute is listed twice")
        for key, item in self.equipment.items():
            if list(item.ranges) != sorted(set(item.ranges)):
                yield Mistake(("equipment", key, "ranges"), "each must be longer than the last")
        for key, difficulty in self.difficulties.items():
            if difficulty.times <= 0:
                yield Mistake(("difficulties", key, "times"), "must be above zero")

    @cached_property
    def _bands(self) -> list[AgeBand]:
        """The row for each term, from 0 to the one at which the last row starts."""
        starts = {band.from_term: band for band in self.ageing.values()}
        bands = [AgeBand.model_construct(from_term=1)]
        for term in range(1, max(starts, default=0) + 1):
            bands.append(starts.get(term, bands[-1]))
        return bands

    def _in_words(self, way: WayIn) -> str:
        needs = [f"{self.trait_names[trait]} {level}" for trait, level in way.at_least.items()]
        if way.after:
            needs.append("a term of " + listed([self.careers[key].name for key in way.after], "or"))
        return listed(needs)
