"""What a pack says of a career."""

from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, ValidationInfo

from rollsheet.core.names import find
from rollsheet.core.pack import WORDING, Described, Group, Hint, Name, Record
from rollsheet.core.removals import contents, less_removed, unless_removed
from rollsheet.core.words import listed
from rollsheet.games.dark_conspiracy.ids import (
    HIGHEST,
    MOST_EVENTS,
    AttributeId,
    Careers,
    Circles,
    Dollars,
    Few,
    Kit,
    Level,
    Multiples,
    Phrases,
    Prose,
    SkillId,
    Skills,
    StringId,
    TraitId,
    Words,
)
from rollsheet.games.dark_conspiracy.play_model import Credit, Die

ROLL, TEST, TIME = "roll", "test", "time"
"""How promotion comes: by the career's own 1D10, by the military's test, or with time served."""
Promotion = Annotated[
    Literal["roll", "test", "time"],
    Hint(labels={ROLL: "Its own 1D10", TEST: "The military's test", TIME: "Time served"}),
]
Kind = Annotated[
    Literal["civilian", "education", "military"],
    Hint(labels={"civilian": "Civilian", "education": "Education", "military": "Military"}),
]


class WayIn(Record):
    """Way in: one set of prerequisites, all of which must hold."""

    common = frozenset({"at_least", "after"})

    at_least: Annotated[dict[TraitId, Level], less_removed("attributes", "skills")] = {}
    """At least: the least level of each attribute or skill, such as Education 5."""
    after: Careers = ()
    """After a term in: any one of these careers."""


def _ways_still_open(ways: object, info: ValidationInfo) -> object:
    """Leaves out each way in that needs something removed. If that is all of them, they
    all stay."""
    is_removed = contents(info).is_removed

    def closed(way: Any) -> bool:
        skills, after = way.get("at-least"), way.get("after")
        traits = skills if isinstance(skills, dict) else {}
        if any(is_removed(table, key) for key in traits for table in ("attributes", "skills")):
            return True
        careers = after if isinstance(after, list) else []
        return bool(careers) and all(is_removed("careers", key) for key in careers)

    if not isinstance(ways, list):
        return ways
    return [way for way in ways if not (isinstance(way, dict) and closed(way))] or ways


def _levels(typed: object, info: ValidationInfo) -> object:
    if isinstance(typed, int) and 1 <= typed <= 100:
        return typed
    if contents(info).is_removed("attributes", typed):
        return 0
    attributes = contents(info).names.get("attributes", {})
    if attribute := find(str(typed), attributes):
        return attribute
    raise ValueError(f"expected 1 to 100, or {listed(attributes, 'or')}")


class Choice(Record):
    """Choice of skills: levels that the player places in a career's first term."""

    common = frozenset({"skills"})

    levels: Annotated[
        int | Annotated[str, Hint(refers_to=["attributes"])], BeforeValidator(_levels)
    ]
    """Levels: how many, from 1 to 100, or the attribute that gives the number."""
    skills: Skills | None = None
    """Skills: where they may go. Left out, it is the skills of subsequent terms."""
    most: Level = HIGHEST
    """Most on one: the most levels that go to any one skill."""
    together: bool = False
    """All on one: they all go to a single skill."""


class PromotionTest(Record):
    """Military promotion: one die, at or under a multiple of an attribute."""

    common = frozenset({"times"})

    attribute: AttributeId
    """Attribute: what is tested."""
    die: Die
    """Die: its number of sides. 1 always passes, and the top face fails."""
    times: Few = 1
    """Multiple: what the attribute is multiplied by."""
    eased_by: Careers = ()
    """Eased by: a term in any of these careers makes it easier."""
    eased_times: Few = 2
    """Multiple when eased: what the attribute is multiplied by then."""
    source: Credit = "ours"


class Career(Described):
    """Career: a line of work, or a course of education."""

    common = frozenset(
        {"kind", "ways_in", "first_term", "later_terms", "promotion", "contacts", "money", "ranks"}
    )

    kind: Kind = "civilian"
    """Kind: which sort of career it is. That sets how it promotes, unless it says otherwise."""
    group: Group = "Other careers"
    ways_in: Annotated[tuple[WayIn, ...], BeforeValidator(_ways_still_open)] = ()
    """Prerequisites: any one of these ways in will do. With none, it is open to all."""
    first_term: Annotated[dict[SkillId, Few], less_removed("skills")] = {}
    """First term skills: the levels gained in each. At level 0, a skill is no longer untrained."""
    choices: tuple[Choice, ...] = Field((), max_length=10)
    """First term choices: further levels, which the player places."""
    trains_for: Careers = ()
    """Trains for: careers of which the player picks one, and also gains its first term skills."""
    raises: Multiples = {}
    """Attribute raises: what is added to each after the first term, up to 10."""
    later_terms: Skills = ()
    """Subsequent term skills: where later terms' points may go, the chief skill first. With none,
    it is the first term's skills."""
    promoted_by: Promotion | None = None
    """Promoted by: left out, a civilian career rolls, a military one takes the edition's test if it
    has one, and any other goes by time served."""
    promotion: Level = 6
    """Promotion roll: the least that 1D10 must come to."""
    suits: Annotated[tuple[AttributeId, ...], less_removed("attributes"), WORDING] = ()
    """Suits: the attributes that get the best rolls when a rolled character aims for this
    career."""
    promotion_attribute: Annotated[AttributeId | None, unless_removed("attributes")] = None
    """Promotion attribute: it adds 1 to the roll if it is 7 or more."""
    promotion_resource_points: Few = 0
    """Resource Points for promotion: gained with each one."""
    secondary_activities: Few = 1
    """Secondary activities: how many each term allows."""
    contacts: Few = 1
    """Contacts: how many are made each term."""
    foreign_on: Level | None = None
    """Foreign contact on: a contact is foreign if 1D10 reaches this. Left out, none is."""
    circles: Circles = ()
    """Types of contact: the types that this career offers. If you list none, it offers all."""
    resource_points: Few = 1
    """Resource Points: gained each term."""
    pulling_strings: Annotated[tuple[StringId, ...], less_removed("pulling-strings")] = ()
    """Pulling strings: the favours that it lets a character call in."""
    initiative: Few = 0
    """Initiative: added once, for having served in it."""
    money: Dollars = 5000
    """Money: the dollars put by each term."""

    ranks: Annotated[tuple[Name, ...], WORDING] = ()
    """Ranks: their titles, lowest first."""
    begins: Prose = ""
    """Beginning: the story's sentence for the first term."""
    haunt: Words = "at work"
    """Haunt: where a shadow finds the character, such as "on the night shift"."""
    events: Phrases = Field((), max_length=MOST_EVENTS)
    """Events: sentences for the story, of which a die picks one each term. They change no
    number."""
    leads_to: Annotated[Careers, WORDING] = ()
    """Leads to: the careers that rolled characters go on to."""
    kit: Annotated[Kit, WORDING] = ()
    """Kit: what rolled characters buy."""
    source: Credit = "ours"

    @cached_property
    def later_skills(self) -> tuple[str, ...]:
        """The subsequent terms list."""
        chosen = [skill for choice in self.choices for skill in choice.skills or ()]
        return tuple(dict.fromkeys(self.later_terms or [*self.first_term, *chosen]))

    def skills_of(self, choice: Choice) -> tuple[str, ...]:
        """Where a choice's levels may go."""
        return self.later_skills if choice.skills is None else tuple(dict.fromkeys(choice.skills))
