"""What a pack says of a career."""

from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, ValidationInfo

from rollsheet.core.names import find
from rollsheet.core.pack import WORDING, Described, Group, Name, Record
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
)
from rollsheet.games.dark_conspiracy.play_model import Credit, Die

ROLL, TEST, TIME = "roll", "test", "time"
"""How promotion comes: by the career's own 1D10, by the military's test, or with time served."""


class WayIn(Record):
    """One set of prerequisites, all of which must hold."""

    at_least: Annotated[dict[TraitId, Level], less_removed("attributes", "skills")] = Field(
        {}, description="The least level of each attribute or skill."
    )
    after: Careers = Field((), description="A term in any one of these careers.")


def _ways_still_open(ways: object, info: ValidationInfo) -> object:
    """A way in that needs something removed is closed. If all are, the missing needs lapse."""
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
    """Levels that the player places in a career's first term."""

    levels: Annotated[int | str, BeforeValidator(_levels)] = Field(
        description="How many, or the attribute that gives the number."
    )
    skills: Skills | None = Field(None, description="Without it, the career's later skills.")
    most: Level = Field(HIGHEST, description="The most that go to any one skill.")
    together: bool = Field(False, description="Whether they all go to one skill.")


class PromotionTest(Record):
    """How the military promotes: one die, at or under a multiple of an attribute."""

    attribute: AttributeId = Field(description="What is tested.")
    die: Die = Field(description="Its number of sides. 1 always passes, and the top face fails.")
    times: Few = Field(1, description="What the attribute is multiplied by.")
    eased_by: Careers = Field((), description="A term in any of these makes it easier.")
    eased_times: Few = Field(2, description="The multiple then.")
    source: Credit = "ours"


class Career(Described):
    """A career or a course of education."""

    kind: Literal["civilian", "education", "military"] = "civilian"
    group: Group = "Other careers"
    ways_in: Annotated[tuple[WayIn, ...], BeforeValidator(_ways_still_open)] = Field(
        (), description="Any one will do; with none, it is open."
    )
    first_term: Annotated[dict[SkillId, Few], less_removed("skills")] = Field(
        {}, description="Levels gained in the first term. At 0, a skill is no longer untrained."
    )
    choices: tuple[Choice, ...] = Field((), max_length=10, description="More, to be placed.")
    trains_for: Careers = Field((), description="The first term also gives that of one of these.")
    raises: Multiples = Field({}, description="Added to attributes after the first term, to 10.")
    later_terms: Skills = Field(
        (), description="The chief skill first. Without it, the first term's skills."
    )
    promoted_by: Literal["roll", "test", "time"] | None = Field(
        None, description="1D10, [military-promotion], or time served. Without it, as its kind is."
    )
    promotion: Level = Field(6, description="The least that 1D10 must come to.")
    suits: Annotated[tuple[AttributeId, ...], less_removed("attributes"), WORDING] = Field(
        default=(), description="Where a generated character bound here puts its good rolls"
    )
    promotion_attribute: Annotated[AttributeId | None, unless_removed("attributes")] = Field(
        None, description="Adds 1 at 7 or more."
    )
    promotion_resource_points: Few = Field(0, description="Gained with each promotion.")
    secondary_activities: Few = 1
    contacts: Few = Field(1, description="How many are made each term.")
    foreign_on: Level | None = Field(None, description="A contact is foreign if 1D10 reaches it.")
    circles: Circles = Field((), description="The types of contact on offer; with none, any.")
    resource_points: Few = Field(1, description="Gained each term.")
    pulling_strings: Annotated[tuple[StringId, ...], less_removed("pulling-strings")] = ()
    initiative: Few = Field(0, description="Added once.")
    money: Dollars = Field(5000, description="Put by each term.")

    ranks: Annotated[tuple[Name, ...], WORDING] = Field((), description="Titles, lowest first.")
    begins: Prose = Field("", description="The story's sentence for the first term.")
    haunt: Prose = Field("at work", description="Where a shadow finds the character.")
    events: Phrases = Field((), max_length=MOST_EVENTS, description="Story only; one a term.")
    leads_to: Annotated[Careers, WORDING] = Field((), description="Where rolled characters go.")
    kit: Annotated[Kit, WORDING] = Field((), description="What they buy.")
    source: Credit = "ours"

    @cached_property
    def later_skills(self) -> tuple[str, ...]:
        """The subsequent terms list."""
        chosen = [skill for choice in self.choices for skill in choice.skills or ()]
        return tuple(dict.fromkeys(self.later_terms or [*self.first_term, *chosen]))

    def skills_of(self, choice: Choice) -> tuple[str, ...]:
        """Where a choice's levels may go."""
        return self.later_skills if choice.skills is None else tuple(dict.fromkeys(choice.skills))
