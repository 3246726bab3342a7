"""Lists of skills as people type them: `Pilot-2, Vacc Suit 1 Gun Combat (Slug 2, Energy 1)`."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rollsheet.core import limits
from rollsheet.core.names import fold
from rollsheet.games.traveller.paste_lines import bounded

_LEVEL = re.compile(
    r"(?:(?P<hyphen> ?--? ?)|(?P<colon> ?[:=] ?)| \+?|\+|(?<=\)))(?P<level>[0-9]++)"
    r"(?![\w%)\]]|[-./][0-9]|-[^\W\d]|, ?[^\W\d][\w -]{0,40}\))"
    r"(?P<speciality> ?\([^\W\d][^()]{0,60}\))?"
    r"| ?\((?P<bracketed>[0-9])\)"
    r"|(?<=[a-z]{3})(?P<joined>[0-9])(?![\w-])"
)
_SPECIALITIES = re.compile(r"([^()]{1,60}?) ?\(([^()]{1,200}[ -][0-9]{1,4})\)\.?")
_NOT_A_NAME = re.compile(r"(?i)(?:^| )(?:x|×|tl|no\.?|#)$|[:=]")

# Skills of other editions and everyday short forms. They only help to tell a list of skills from
# a list of anything else: each is still imported under the name that was typed.
_FAMILIAR = """
admin, advocate, air raft, animals, art, astrogation, athletics, atv, battle dress, blade,
blade combat, brawling, bribery, broker, carouse, carousing, communications, comms, computer,
computers, cutlass, dagger, deception, diplomat, drive, electronics, engineer, engineering,
explosives, flyer, forgery, forward observer, gambler, gambling, gun combat, gunner, gunnery,
heavy weapons, investigate, jack of all trades, jack o t, joat, jot, language, leader, leadership,
liaison, mechanic, mechanical, medic, medical, melee, navigation, persuade, pilot, profession,
recon, science, seafarer, sensors, ship's boat, stealth, steward, streetwise, survival, tactics,
vacc suit, zero g
"""


class TypedSkill(NamedTuple):
    """A name and a level. `mark` is `hyphen`, `colon` or `space`: what stood between them."""

    name: str
    level: str
    mark: str

    @property
    def number(self) -> int:
        """The level, or `BadInput` if it is past the limit."""
        return bounded(self.level, limits.LEVEL, "a skill level")


class SkillNames:
    """The pack's skills, and the others that players of the game would know."""

    def __init__(self, pack_skills: Mapping[str, str]) -> None:
        self._ids = {
            _folded(text): key for key, name in pack_skills.items() for text in (key, name)
        }
        self._familiar = {*self._ids, *map(_folded, _FAMILIAR.split(","))}

    def pack_id(self, name: str) -> str:
        """The id of the pack's skill of this name, or nothing."""
        return self._ids.get(_folded(name), "")

    def familiar(self, name: str) -> bool:
        """Whether this is a skill's name, with or without a speciality."""
        return _folded(name.partition("(")[0]) in self._familiar or _folded(name) in self._familiar


def skills_in(cell: str) -> tuple[list[TypedSkill], str]:
    """The skills that `cell` starts with, and the text left after them."""
    if (several := _SPECIALITIES.fullmatch(cell)) and (found := list(_specialities(several))):
        return found, ""
    skills, start = [], 0
    for mark in _LEVEL.finditer(cell):
        name = cell[start : mark.start()].strip(" ./&").removeprefix("and ")
        if len(name) > limits.NAME_LENGTH or _NOT_A_NAME.search(name):
            break
        if name.count("(") != name.count(")"):
            continue
        if not any(map(str.isalpha, name)):
            break
        name += f" {mark['speciality'].strip()}" if mark["speciality"] else ""
        style = "hyphen" if mark["hyphen"] else "colon" if mark["colon"] else "space"
        skills.append(TypedSkill(name, mark["level"] or mark["bracketed"] or mark["joined"], style))
        start = mark.end()
    return skills, cell[start:].lstrip(" .") if skills else cell


def _specialities(several: re.Match[str]) -> Iterator[TypedSkill]:
    skill, inside = several.groups()
    found = [skills_in(part.strip()) for part in inside.split(",")]
    if all(skills and not rest for skills, rest in found) and not _LEVEL.search(skill):
        for skills, _ in found:
            yield from (each._replace(name=f"{skill} ({each.name})") for each in skills)


def _folded(name: str) -> str:
    return fold(name).replace("/", "")
