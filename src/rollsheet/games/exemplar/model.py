"""The shape of an Exemplar pack."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Annotated, ClassVar

import pydantic
from pydantic import AfterValidator, Field, ValidationInfo

from rollsheet.core.names import fold, is_name, slug, tidy, unknown
from rollsheet.core.pack import (
    WORDING,
    Described,
    Group,
    Hint,
    Id,
    Keywords,
    Mistake,
    Name,
    Names,
    Pack,
    Record,
    Source,
    ref,
    suggests,
)
from rollsheet.core.removals import HangsFrom, Table, contents, less_removed
from rollsheet.games.exemplar import traits
from rollsheet.games.exemplar.traits import HEADINGS, HUMAN_LIMIT, Trait, Tree

NAMED_BY_THE_RULES = ("size", "strength", "toughness", "intelligence", "speed")


def _step(name: str) -> str:
    if not (is_name(name) and slug(name)):
        raise ValueError("a name needs a letter or a digit, and may hold no slash")
    return tidy(name)


Step = Annotated[Name, AfterValidator(_step)]
AttributeId = Annotated[str, ref("attributes")]
AdvantageId = Annotated[str, ref("advantages")]
DisadvantageId = Annotated[str, ref("disadvantages")]
SettingIds = Annotated[tuple[Annotated[str, ref("settings")], ...], less_removed("settings")]
ArchetypeId = Annotated[Id, suggests("archetypes")]
Thing = Annotated[Name, suggests("equipment")]
SkillPath = Annotated[Name, Hint(suggests=["skills"], examples=["craft/Cooking"])]
"""A skill's id, then any of its subskill and specialty."""
SomePaths = Annotated[tuple[SkillPath, ...], Field(max_length=100), less_removed("skills")]
Level = Annotated[int, Field(ge=-HUMAN_LIMIT, le=HUMAN_LIMIT)]
Paths = Annotated[tuple[SkillPath, ...], Field(min_length=1, max_length=100)]


class Attribute(Described):
    """Attribute: an aptitude that adds to every skill under it."""

    common = frozenset({"low", "high"})

    name: Annotated[Step, WORDING]
    low: int = Field(-HUMAN_LIMIT, ge=-19, le=0)
    """Lowest: the least level at creation, such as -3."""
    high: int = Field(HUMAN_LIMIT, ge=0, le=19)
    """Highest: the greatest level that can be bought."""


class Skill(Described):
    """Skill: a wide field, with subskills and specialties under it."""

    common = frozenset({"subskills"})

    name: Annotated[Step, WORDING]
    attribute: AttributeId
    """Attribute: the one that adds to it."""
    subskills: dict[Step, Annotated[tuple[Step, ...], Field(max_length=100)]] = Field(
        {}, max_length=100
    )
    """Subskills: each by name, with its specialties, such as Sword with Rapier and Sabre."""
    kit: dict[Name, Thing] = {}
    """Kit: under the name of a subskill or a specialty, the thing that comes with it."""
    language: bool = False
    """Language group: its subskills are languages, and their specialties are dialects. It goes
    under Intelligence."""
    pastime: Annotated[bool, WORDING] = True
    """Pastime: any rolled character may dabble in it."""
    source: Annotated[Source, WORDING] = "ours"

    @pydantic.model_validator(mode="before")
    @classmethod
    def _kit_goes_with_its_tier(cls, skill: object, info: ValidationInfo) -> object:
        if not (isinstance(skill, dict) and isinstance(kit := skill.get("kit"), dict)):
            return skill
        gone = {name for name in kit if contents(info).ends_removed("skills", name)}
        own = {slug(path.rpartition("/")[2]) for path in ExemplarPack.inner(skill) if gone}
        return skill | {"kit": {k: v for k, v in kit.items() if k not in gone or slug(k) in own}}

    @pydantic.computed_field
    def glyphics(self) -> bool:
        """Whether it is a glyphic script, which is the only part of a name that changes a price."""
        return traits.is_glyphics(self.name)


class Fortune(Described):
    """Advantage or disadvantage: what both have."""

    common = frozenset({"asks"})

    keywords: Keywords = ()
    asks: Annotated[str, WORDING] = Field("", max_length=100)
    """Asks: a question for the player who takes it, such as "Of what?" A rolled character answers
    from the phrases called about-ID."""


class Advantage(Fortune):
    """Advantage: something in a character's favour."""


class Disadvantage(Fortune):
    """Disadvantage: something that stands in a character's way."""


class Archetype(Described):
    """Archetype: a kind of character to roll, and a card for a player to start from."""

    common = frozenset({"sidelines", "advantages", "disadvantages"})

    keywords: Keywords = ()
    group: Group = ""
    settings: SettingIds = ()
    """Settings: the settings that its card suits, if not all of them."""
    by_chance: bool = True
    """Rolled by chance: one may be rolled when nobody asks for it."""
    core: Annotated[tuple[Paths, ...], Field(min_length=1, max_length=20)]
    """Best at: lists of skills, best first. A rolled character takes one from each list. Write a
    skill, or a path such as craft/Cooking. If a path stops short of a specialty, one is picked by
    chance."""
    sidelines: Annotated[tuple[SkillPath, ...], less_removed("skills")] = Field((), max_length=100)
    """Sidelines: lesser skills, or paths such as craft/Cooking. A rolled character takes some of
    them."""
    size: tuple[Level, ...] = Field((0, 0, 1), min_length=1)
    """Size: levels of Size, of which a rolled character takes one. Repeat a level to make it
    likelier."""
    weak: Annotated[tuple[AttributeId, ...], less_removed("attributes")] = ()
    """Weak in: attributes, of which a rolled character may have one below +0."""
    literate: bool = True
    """Literate: it can read and write."""
    youngest: int = Field(0, ge=0, le=100)
    """Youngest: the least age in years, for a trade with a long training."""
    advantages: Annotated[tuple[AdvantageId, ...], less_removed("advantages")] = ()
    """Advantages: those that suit it."""
    disadvantages: Annotated[tuple[DisadvantageId, ...], less_removed("disadvantages")] = ()
    """Disadvantages: those that suit it."""
    trained: tuple[str, ...] = ()
    """Trained: words for how it learnt its trade, which a teacher's name will follow, such as
    "learnt the blade from"."""


class Era(Described):
    """Setting: a period for rolled characters. It bars nothing to a player."""

    common = frozenset({"lacks", "literate"})

    keywords: Keywords = ()
    lacks: Annotated[tuple[SkillPath, ...], less_removed("skills")] = Field((), max_length=500)
    """Lacks: skills or paths such as craft/Cooking that are out of period, with all under them."""
    literate: bool = False
    """Literate: everyone reads, whatever their archetype."""
    occupations: dict[ArchetypeId, Name] = {}
    """Occupations: what each archetype is called in this setting."""
    kit: dict[ArchetypeId, tuple[Thing, ...]] = {}
    """Kit: what each archetype carries in this setting."""
    called: dict[Name, Name] = {}
    """Called: what a skill's kit is called in this setting, listed under its usual name."""
    phrases: dict[Id, tuple[str, ...]] = {}
    """Phrases: lines that are added to the general lists with the same id."""


class Cue(Record):
    """Cue: what some words in a player's idea call for, as a samurai needs a katana."""

    common = frozenset({"paths", "settings"})

    keywords: Keywords
    paths: SomePaths = ()
    """Calls for: skills or paths such as craft/Cooking to be good at, or a native language."""
    settings: SettingIds = ()
    """Settings: the settings that suit such a person."""
    lacks: SomePaths = ()
    """Rules out: skills or paths that such a person would not have."""


class Essential(Record):
    """Essential: skills of which a player's character should have one."""

    paths: SomePaths
    """Skills: any one of these skills or paths will do. A card gives the first."""
    lacking: str = Field(max_length=200)
    """Warning: what the review says of a character who has none of them."""


class Suggested(Record):
    """Suggestions: what is shown first to a player who has chosen no card."""

    common = frozenset({"skills", "disadvantages"})

    skills: SomePaths = ()
    """Skills: the skills or paths such as craft/Cooking to show first."""
    disadvantages: Annotated[tuple[DisadvantageId, ...], less_removed("disadvantages")] = ()
    """Disadvantages: those to show first."""


class People(Names):
    """List of names: for those who speak one language."""

    common = frozenset({"language"})

    language: str = ""
    """Language: a language group's id and a language in it, such as anglic/English."""
    in_era: dict[Annotated[Id, suggests("settings")], Names] = Field({}, alias="in")
    """In a setting: names for one setting only. They are ignored if the list has given names that
    suit either gender."""

    @pydantic.field_validator("language", mode="before")
    @classmethod
    def _unless_removed(cls, path: object, info: ValidationInfo) -> object:
        return "" if contents(info).is_removed("skills", path) else path


class BonusExperience(Record):
    """Bonus experience: what a tier earns by being used."""

    common = frozenset({"for_use"})

    for_use: int = Field(default=0, ge=0, le=100)
    """For use: the points that each tier earns when a game night ends, if it was used."""
    source: Annotated[Source, WORDING] = "ours"


class ExemplarPack(Pack):
    """Exemplar: the sample lists, and what it takes to roll a character from them."""

    attributes: dict[Id, Attribute] = Field(max_length=100)
    """Attributes: what skills come under. Size, Strength, Toughness, Intelligence and Speed cannot
    be removed."""
    skills: dict[Id, Skill] = Field(max_length=500)
    """Skills: what characters can learn, with the subskills and specialties of each."""
    aliases: Annotated[dict[Name, Name], WORDING] = {}
    """Other spellings: what an import should read a name as, such as Melee for Melee Attack."""
    advantages: dict[Id, Advantage] = {}
    """Advantages: what can be in a character's favour."""
    disadvantages: dict[Id, Disadvantage] = {}
    """Disadvantages: what can stand in a character's way."""
    settings: Annotated[dict[Id, Era], WORDING] = {}
    """Settings: the periods that characters are rolled in."""
    archetypes: Annotated[dict[Id, Archetype], WORDING] = {}
    """Archetypes: the kinds of character to roll, each with its card."""
    bookish: Annotated[tuple[SkillPath, ...], less_removed("skills"), WORDING] = Field(
        (), max_length=500
    )
    """Learnt from books: skills or paths that no rolled character takes up without learning to
    read."""
    cues: dict[Id, Cue] = Field({}, max_length=500, exclude=True)
    """Cues: what certain words in a player's idea call for."""
    essentials: dict[Id, Essential] = Field({}, max_length=20, exclude=True)
    """Essentials: what the review warns of if a character lacks it."""
    suggested: Suggested = Field(default_factory=Suggested, exclude=True)
    """Suggestions: what the builder shows first to a player who has taken no card."""
    names: Annotated[dict[Id, People], WORDING] = {}  # type: ignore[assignment]
    bonus_experience: BonusExperience = Field(default_factory=BonusExperience)
    """Bonus experience: what a skill, subskill or specialty earns by being used."""

    hanging: ClassVar[Sequence[HangsFrom]] = (HangsFrom("skills", "attribute", ["attributes"]),)

    @staticmethod
    def inner(entry: Table) -> Iterator[str]:
        subskills = entry.get("subskills")
        if not isinstance(subskills, dict):
            return
        for name, specialties in subskills.items():
            yield name
            if isinstance(specialties, list):
                yield from (f"{name}/{each}" for each in specialties)

    @pydantic.field_validator("archetypes", mode="before")
    @classmethod
    def _less_removed_cores(cls, archetypes: object, info: ValidationInfo) -> object:
        """An archetype goes when nothing is left of its core."""
        if not isinstance(archetypes, dict):
            return archetypes
        held, left = contents(info), dict(archetypes)
        for key, each in archetypes.items():
            core = each.get("core") if isinstance(each, dict) else None
            if isinstance(core, list) and core and all(isinstance(ps, list) and ps for ps in core):
                core = [[p for p in paths if not held.is_removed("skills", p)] for paths in core]
                left[key] = each | {"core": list(filter(None, core))}
                if not any(core):
                    del left[key]
        return left

    @cached_property
    def root(self) -> Trait:
        """The tree of all that is listed."""
        root = Trait()
        for key, attribute in self.attributes.items():
            trait = Trait(root, attribute.name, key)
            trait.low, trait.high, trait.blurb = attribute.low, attribute.high, attribute.blurb
        attributes = {trait.id: trait for trait in root.children}
        for key, skill in self.skills.items():
            trait = Trait(attributes[skill.attribute], skill.name, _skill_step(key, skill))
            trait.blurb, trait.language = skill.blurb, skill.language
            for name, specialties in skill.subskills.items():
                subskill = Trait(trait, name, slug(name))
                subskill.kit = skill.kit.get(name, "")
                for specialty in specialties:
                    Trait(subskill, specialty, slug(specialty)).kit = skill.kit.get(specialty, "")
        return root

    @cached_property
    def traits(self) -> dict[str, Trait]:
        """Every listed trait by id, in reading order."""
        return {trait.id: trait for trait in self.root.descendants()}

    @cached_property
    def skill_traits(self) -> dict[str, Trait]:
        """The trait of each entry in `skills`."""
        return {
            key: self.traits[f"{skill.attribute}/{_skill_step(key, skill)}"]
            for key, skill in self.skills.items()
        }

    @cached_property
    def pastimes(self) -> list[Trait]:
        """The skills that anyone may dabble in."""
        return [self.skill_traits[key] for key, skill in self.skills.items() if skill.pastime]

    @cached_property
    def bookish_traits(self) -> frozenset[Trait]:
        """The tiers that are learnt from books, with all under them."""
        heads = [self.followed[path] for path in self.bookish]
        return frozenset(trait for head in heads for trait in (head, *head.descendants()))

    @cached_property
    def has_writing(self) -> bool:
        """Whether any script is listed."""
        return any(trait.script for trait in self.skill_traits.values())

    @cached_property
    def anyone(self) -> Archetype:
        """What is rolled from a pack with no archetypes: three skills by chance."""
        skills = tuple(key for key, skill in self.skills.items() if not skill.language)
        return Archetype.model_construct(name="", core=(skills or tuple(self.skills),) * 3)

    @cached_property
    def languages(self) -> list[Trait]:
        """The subskills of the language groups."""
        return [each for t in self.skill_traits.values() if t.language for each in t.children]

    @cached_property
    def followed(self) -> dict[str, Trait]:
        """The trait of each skill's id, and of each path that the pack gives elsewhere."""
        ends = {path: self._follow(path) for _, path in self._paths()}
        return self.skill_traits | {p: end for p, end in ends.items() if isinstance(end, Trait)}

    def picks(self, heading: str) -> Mapping[str, Fortune]:
        """The advantages or the disadvantages."""
        return self.advantages if heading == traits.ADVANTAGES else self.disadvantages

    def traits_at(self, paths: Iterable[str]) -> list[Trait]:
        """The trait at the end of each of these paths of the pack's."""
        return [self.followed[path] for path in paths]

    def tree(self) -> Tree:
        """The listed traits, ready for a player to add to."""
        return Tree(self.root, self.traits, self.skill_traits)

    def mistakes(self) -> Iterator[Mistake]:
        if not self.skills:
            yield Mistake(("skills",), "no skill is left; keep one, or add your own")
        for key in NAMED_BY_THE_RULES:
            if key not in self.attributes:
                yield Mistake(("attributes", key), "the rules need this attribute")
        for key, attribute in self.attributes.items():
            if fold(key) in HEADINGS or fold(attribute.name) in HEADINGS:
                yield Mistake(("attributes", key), "this name is kept for a list of its own")
        yield from self._namesakes()
        for key, skill in self.skills.items():
            yield from _skill_mistakes(key, skill)
        for place, path in self._paths():
            if path not in self.followed:
                yield Mistake(place, str(self._follow(path)))
            elif place[0] == "names" and self.followed[path] not in self.languages:
                yield Mistake(place, "expected a group and a language, as in anglic/English")

    def _namesakes(self) -> Iterator[Mistake]:
        keys = {trait.id: key for key, trait in self.skill_traits.items()}
        for trait in self.root.descendants():
            spellings = (trait.name, trait.id.rpartition("/")[2])
            if any(trait.parent.named[fold(each)] is not trait for each in spellings):
                place = ("skills", keys[trait.line[1].id]) if trait.tier else ("attributes",)
                yield Mistake(place, f"{trait.path} is listed twice")

    def _paths(self) -> Iterator[tuple[tuple[str | int, ...], str]]:
        for key, archetype in self.archetypes.items():
            for place, paths in enumerate(archetype.core):
                yield from ((("archetypes", key, "core", place), path) for path in paths)
            yield from ((("archetypes", key, "sidelines"), path) for path in archetype.sidelines)
        for key, era in self.settings.items():
            yield from ((("settings", key, "lacks"), path) for path in era.lacks)
        yield from ((("bookish",), path) for path in self.bookish)
        for key, cue in self.cues.items():
            yield from ((("cues", key, "paths"), path) for path in cue.paths)
        for key, essential in self.essentials.items():
            yield from ((("essentials", key, "paths"), path) for path in essential.paths)
        yield from ((("suggested", "skills"), path) for path in self.suggested.skills)
        for key, people in self.names.items():
            if people.language:
                yield ("names", key, "language"), people.language

    def _follow(self, path: str) -> Trait | str:
        first, *rest = path.split("/")
        if slug(first) not in self.skills:
            return unknown(first, self.skills, "id in [skills]:")
        trait = self.skill_traits[slug(first)]
        for name in rest:
            if fold(name) not in trait.named:
                return unknown(name, [each.name for each in trait.children], f"{trait.name} tier")
            trait = trait.named[fold(name)]
        return trait


def _skill_step(key: str, skill: Skill) -> str:
    return key.removeprefix(f"{skill.attribute}-")


def _skill_mistakes(key: str, skill: Skill) -> Iterator[Mistake]:
    tiers = []
    for subskill, specialties in skill.subskills.items():
        tiers += [subskill, *specialties]
    for name in skill.kit:
        if name not in tiers:
            yield Mistake(("skills", key, "kit", name), unknown(name, tiers, "tier"))
    if skill.language and skill.attribute != "intelligence":
        yield Mistake(("skills", key, "attribute"), "a language group goes under intelligence")
    if skill.language and not (skill.subskills and all(skill.subskills.values())):
        yield Mistake(("skills", key, "subskills"), "expected languages, each with a dialect")
