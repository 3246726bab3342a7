"""What a Dark Conspiracy pack holds."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Annotated, ClassVar

from pydantic import AfterValidator, Field, ValidationInfo, model_validator

from rollsheet.core.existing import Offered
from rollsheet.core.names import find, fold, names_of, unknown
from rollsheet.core.pack import (
    WORDING,
    Armour,
    Described,
    Gear,
    Group,
    Hint,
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
    Words,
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
    """Attribute: one of the seven. A pack can reword them and remove Empathy, but not add one."""

    name: Annotated[Step, WORDING]


class Skill(Described):
    """Skill: something learnt, under its controlling attribute."""

    common = frozenset({"background", "secondary"})

    name: Annotated[Step, WORDING]
    attribute: AttributeId
    """Attribute: the one that controls it."""
    keywords: Keywords = ()
    background: bool = False
    """Background skill: it is on the Background Skill List."""
    secondary: bool = False
    """Secondary activity: it is on the Secondary Activities Skill List."""
    familiar: bool = False
    """Familiar to all: everyone has it at level 0, and so is not unskilled in it."""
    pastime: Words = ""
    """Pastime: words to end the story's sentence "Spare time went on", such as "old radios"."""


class AgeBand(Record):
    """Row of the Ageing Chart: it holds from its term until the next row's."""

    common = frozenset({"skill_points", "checks"})

    from_term: Annotated[int, Field(ge=1, le=100)]
    """From term: the first term to which this row applies."""
    skill_points: Few = 0
    """Skill points: what a subsequent term in a career gives."""
    checks: Attributes = ()
    """Ageing checks: the attributes that may fall."""
    source: Credit = "ours"


class Circle(Described):
    """Type of contact: a walk of life in which a character knows someone."""

    people: dict[Id, Label] = Field(min_length=1)
    """People: those who can be met, each under a short id, such as "a discreet fence"."""


def _place(typed: str, info: ValidationInfo) -> str:
    places = contents(info).names.get("places", {})
    if not find(typed, places) and not contents(info).is_removed("places", typed):
        raise ValueError(unknown(typed, places, "place"))
    return typed


PlaceName = Annotated[Name, AfterValidator(_place), Hint(refers_to=["places"])]


class Equipment(Gear):
    """Item: a weapon, armour or other equipment."""

    common = frozenset({"piercing", "covers"})
    labels = (*Gear.labels, "everyday")

    skill: SkillId | None = None
    """Skill: what is rolled to use it. With ranges, it gives the weapon's accuracy."""
    damage: str = ""
    ranges: tuple[Annotated[int, Field(ge=1, le=100_000)], ...] = Field((), max_length=4)
    """Ranges: short, medium, long and extreme, in metres. Each is longer than the last."""
    covers: tuple[PlaceName, ...] = Field((), max_length=20)
    """Covers: the hit locations that it protects. With none, all."""
    protection: Armour = 0
    """Protection: how many dice of damage it stops, such as 2, which makes it armour."""
    everyday: Annotated[bool, WORDING] = False
    """Everyday: any rolled character may buy it."""

    __hash__ = Gear.__hash__

    @model_validator(mode="before")
    @classmethod
    def _plain_gear_without_its_skill(cls, item: object, info: ValidationInfo) -> object:
        if isinstance(item, dict) and contents(info).is_removed("skills", item.get("skill", "")):
            return item | {"skill": None, "ranges": []}
        return item


class Favour(Described):
    """Way of pulling strings: a favour that a career lets a character call in."""


class Shadow(Described):
    """Shadow: something that has followed a character since childhood. It changes no number."""

    common = frozenset({"youth", "signs", "reckoning", "loose_end"})

    group: Group = "Other shadows"
    youth: Prose = ""
    """Youth: the story's sentence for how it began."""
    signs: Phrases = ()
    """Signs: sentences for the story, one a term. In them, {haunt} is the career's haunt."""
    reckoning: Prose = ""
    """Reckoning: how it brought the character into the conspiracy."""
    loose_end: Prose = ""
    """Loose end: where an adventure could start."""


class Archetype(Described):
    """Archetype: a kind of NPC that can be ordered."""

    common = frozenset({"careers", "attributes", "skills"})

    careers: Annotated[dict[CareerId, Weight], less_removed("careers")] = {}
    """Careers: the careers to aim for, each with a weight from 1 to 100 for how likely it is. If
    you list none, any will do."""
    attributes: Attributes = ()
    """Attributes: those that get the best rolls, in order."""
    skills: Skills = ()
    """Skills: the skills to try to learn, most important first."""


class Basics(Record):
    """Basics: the points for attributes, the skill for fists, and the end of the story."""

    common = frozenset({"top_up_to", "attribute_points"})

    unarmed_skill: SkillId
    """Unarmed skill: what is rolled to fight with bare hands."""
    top_up_to: Annotated[int, Field(ge=0, le=60)] = 33
    """Top up to: rolled attributes that add up to less are raised to this total."""
    attribute_points: Annotated[int, Field(ge=6, le=60)] = 36
    """Attribute points: the points for a player who shares them out and does not roll."""
    closing_title: Label = "Into the conspiracy"
    """Last chapter: its title in the story."""
    closing: Prose = "Joined the conspiracy at {age}."
    """Last words: the story's final sentence. In it, {age} is the character's age."""


class Hits(Record):
    """Hit capacity: what each place can take."""

    head: Multiples
    """Head: each attribute that counts, with what it is multiplied by."""
    chest: Multiples
    """Chest: each attribute that counts, with what it is multiplied by."""
    other: Multiples
    """Any other place: each attribute that counts, with what it is multiplied by."""
    source: Credit = "ours"


class Accuracy(Record):
    """Accuracy: the target of an attack."""

    common = frozenset({"adds_attribute"})

    times: tuple[Multiple, Multiple, Multiple, Multiple]
    """Multiples: what the skill is multiplied by at short, medium, long and extreme range."""
    adds_attribute: bool = False
    """Adds the attribute: a skill adds its controlling attribute, in every task."""
    source: Credit = "ours"


class DarkPack(Pack):
    """Dark Conspiracy: everything that its rules look up."""

    basics: Basics
    """Basics: the points for attributes, the skill for fists, and the end of the story."""
    attributes: dict[Id, Attribute]
    """Attributes: the game's seven attributes. They can be reworded, and Empathy can be removed,
    but none can be added."""
    skills: dict[Id, Skill]
    """Skills: what characters can learn."""
    careers: dict[Id, Career]
    """Careers: work, education and military service. One must be open to all."""
    ageing: dict[Id, AgeBand] = {}
    """Ageing Chart: the skill points and ageing checks of each term."""
    circles: dict[Id, Circle] = {}
    """Types of contact: the people whom careers bring."""
    pulling_strings: dict[Id, Favour] = {}
    """Pulling strings: the favours that careers let characters call in."""
    equipment: Mapping[Id, Equipment] = {}
    """Equipment: weapons, armour and other gear, priced in dollars. A rolled character buys at most
    one thing each from the categories Armour and Vehicles."""
    shadows: dict[Id, Shadow] = {}
    """Shadows: the uncanny things that follow characters through their lives."""
    archetypes: Annotated[dict[Id, Archetype], WORDING] = {}
    """Archetypes: the kinds of NPC that can be ordered."""
    ideas: dict[Id, Card] = Field({}, exclude=True)
    """Cards: ideas to start from. A card is made automatically for any career outside education
    that no card names, and for any archetype whose id is not a card's keyword."""
    anybody: Plan = Field(default_factory=Plan.model_construct, exclude=True)
    """Suggestions: what the builder suggests to a player who has taken no card."""
    military_promotion: PromotionTest | None = None
    """Military promotion: a test by which military careers promote. Without it, they go by time
    served."""
    hits: Hits
    """Hit capacity: the damage that the head, the chest and the other places can take."""
    accuracy: Accuracy
    """Accuracy: the target of an attack at each range."""
    task: Annotated[TaskRoll, WORDING]
    """Task roll: the die, and what its extremes mean."""
    difficulties: Annotated[dict[Id, Difficulty], WORDING]
    """Difficulties: what each multiplies a skill by."""
    places: Annotated[dict[Id, Place], WORDING] = Field(min_length=1, max_length=20)
    """Hit locations: where a wound can land."""
    wounds: Annotated[dict[Id, Wound], WORDING] = {}
    """Wound levels: the effects of damage to one location."""
    combat: Annotated[Combat, WORDING]
    """Combat: phases, stunning and load."""
    attacks: Attacks = Field(exclude=True)
    """Attacks: aiming, blows, blocks and blasts."""
    healing: Healing = Field(exclude=True)
    """Healing: the numbers for first aid."""

    hanging: ClassVar[Sequence[HangsFrom]] = (HangsFrom("skills", "attribute", ("attributes",)),)

    @property
    def unarmed_skill(self) -> str | None:
        return self.basics.unarmed_skill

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
        """The id and sheet key of every skill, in reading order."""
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
            yield Mistake(("skills",), f"at least {BACKGROUND_SKILLS} need `background` to be true")
        if len(self.prerequisites) == len(self.careers):
            yield Mistake(("careers",), "one career must have no ways-in, so that anyone can enter")
        first: dict[str, str] = {}
        for key, career in self.careers.items():
            if (other := first.setdefault(fold(career.name), key)) != key:
                yield Mistake(("careers", key, "name"), f"{other} has this name already")
            if key not in self.earliest_term:
                yield Mistake(("careers", key, "ways-in"), "no run of careers leads here")
            if career.promoted_by == TEST and not self.military_promotion:
                yield Mistake(("careers", key, "promoted-by"), "needs `military-promotion`")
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
