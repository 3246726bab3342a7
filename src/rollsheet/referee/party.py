"""The party at a glance: who is best at what, and what nobody has."""

from collections.abc import Sequence
from typing import NamedTuple

from rollsheet.core.character import Character
from rollsheet.core.game import AnyRules
from rollsheet.core.sheet import Sheet, Stat, total
from rollsheet.core.spelling import fold
from rollsheet.referee.requirements import measures


class Strength(NamedTuple):
    """One skill across the party: each member's stat or None, and the places of the best."""

    key: str
    stats: Sequence[Stat | None]
    best: Sequence[int]


class PartyTable(NamedTuple):
    """The members of one game. `lacking` names the skills that none of them has learnt."""

    sheets: Sequence[Sheet]
    attributes: Sequence[Strength]
    skills: Sequence[Strength]
    lacking: Sequence[str]
    pooled: Sequence[Stat]


def in_party(character: Character, tag: str = "") -> bool:
    """Whether it is a player character or, given a tag, one of that group."""
    return fold(tag) in map(fold, character.tags) if tag else character.role == "pc"


def party_table(sheets: Sequence[Sheet], rules: AnyRules | None) -> PartyTable:
    """The table for some sheets of one game. Without the rules, nothing is known to be lacking."""
    known = [m.key for m in measures(rules).values() if m.kind == "skill"] if rules else []
    skills = _strengths([sheet.skills for sheet in sheets])
    skills.sort(key=lambda skill: skill.key.casefold().split("/"))
    held = {skill.key for skill in skills}
    # Of a tree of skills, only the broadest tier is worth naming.
    broadest = min((key.count("/") for key in known), default=0)
    lacking = sorted(key for key in known if key.count("/") == broadest and key not in held)
    pooled = [_pooled(sheets, key) for key in (rules.game.pooled if rules else ())]
    attributes = _strengths([sheet.attributes for sheet in sheets])
    return PartyTable(sheets, attributes, skills, lacking, [stat for stat in pooled if stat])


def _strengths(members: Sequence[Sequence[Stat]]) -> list[Strength]:
    by_key = [{stat.key: stat for stat in stats} for stats in members]
    strengths = []
    for key in dict.fromkeys(key for member in by_key for key in member):
        stats = [member.get(key) for member in by_key]
        values = {i: s.value for i, s in enumerate(stats) if s and isinstance(s.value, int)}
        top = max(values.values(), default=0)
        strengths.append(Strength(key, stats, [i for i, value in values.items() if value == top]))
    return strengths


def _pooled(sheets: Sequence[Sheet], key: str) -> Stat | None:
    shares = [(sheet.title, stat) for sheet in sheets if (stat := sheet.stat(key))]
    working = [(name, stat.value) for name, stat in shares if isinstance(stat.value, int)]
    return shares[0][1]._replace(value=total(working), working=working, note="") if shares else None
