"""The NPCs and creatures on offer for a fight or a plan, and those that a form picks."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rollsheet.campaign.creatures import CreatureKind, creatures_in
from rollsheet.campaign.roster import Member, Roster, RosterRow
from rollsheet.campaign.standing import is_copied_into_fights, out_of_play
from rollsheet.core import limits
from rollsheet.core.errors import BadInput
from rollsheet.editor.joining import Joiner
from rollsheet.editor.typed_input import read_number
from rollsheet.referee.search import Search, searchable
from rollsheet.web.roster import having
from rollsheet.web.visit import Visit

MOST_LISTED = 40


class Candidate(NamedTuple):
    """An NPC or a creature that can join. `field` is the name of its box for how many."""

    field: str
    name: str
    about: str
    is_unique: bool = False


class Shelf(NamedTuple):
    """The creatures of one game."""

    game: str
    creatures: Sequence[Candidate]


class Candidates(NamedTuple):
    """The candidates that a search finds, and how many `more` are not listed."""

    npcs: Sequence[Candidate]
    shelves: Sequence[Shelf]
    more: int


def candidates(visit: Visit, search: str) -> Candidates:
    """The roster's NPCs, as it was last read, and the creatures of the games on offer."""
    npcs, more = _npcs(visit.workshop.roster, search)
    shelves, finds = [], Search(search).has_words
    for game in visit.games:
        try:
            rules = visit.campaign.table.for_new(game.id)
        except BadInput:
            # The roster and the settings report a game whose rules do not load.
            continue
        creatures = [
            Candidate(f"creature.{game.id}.{key}", name, rules.pack.creatures[key].blurb)
            for key, name in creatures_in(rules).items()
        ]
        if found := [each for each in creatures if not search or finds([each.name, each.about])]:
            shelves.append(Shelf(game.name, found[:MOST_LISTED]))
            more += len(found[MOST_LISTED:])
    return Candidates(list(map(_candidate, npcs)), shelves, more)


def _npcs(roster: Roster, search: str) -> tuple[list[Member], int]:
    """The first NPCs who could fight, by name, and how many more there may be.

    A search reads every NPC's sheet. Without one, only the sheets that are listed are worked out.
    """
    npcs = [
        each
        for each in roster.as_last_read()
        if each.character.role == "npc" and not each.copy_of and not out_of_play(each.character)
    ]
    if search:
        found = having(_able_among(roster, npcs), search)
        return found[:MOST_LISTED], len(found[MOST_LISTED:])
    npcs.sort(key=lambda each: searchable(each.character.title))
    listed: list[Member] = []
    while npcs and (room := MOST_LISTED - len(listed)):
        listed += _able_among(roster, npcs[:room])
        npcs = npcs[room:]
    return listed, len(npcs)


def _able_among(roster: Roster, files: Iterable[RosterRow]) -> list[Member]:
    return able(each for each in roster.with_sheets(files) if isinstance(each, Member))


def picked(visit: Visit) -> list[Joiner]:
    """Those whom a form ticks, or gives a number of. With nobody, it raises `BadInput`."""
    joiners = [Joiner(visit.open(who)) for who in visit.every("file")]
    for who, typed in visit.prefixed("copies.").items():
        if copies := _read_copies(typed):
            joiners.append(Joiner(visit.open(who), copies))
    for name, typed in visit.prefixed("creature.").items():
        game, _, creature = name.partition(".")
        if copies := _read_copies(typed):
            opened = CreatureKind(game, creature).opened(visit.campaign)
            joiners.append(Joiner(opened, copies, creature=creature))
    if not joiners:
        raise BadInput("tick someone, or type how many of an NPC or a creature")
    return joiners


def able(members: Iterable[Member]) -> list[Member]:
    """The characters who are finished, readable and in play, sorted by name."""
    found = [
        each
        for each in members
        if each.sheet.finished and not each.trouble and not out_of_play(each.character, each.sheet)
    ]
    return sorted(found, key=lambda member: searchable(member.sheet.title))


def _candidate(npc: Member) -> Candidate:
    about = f"{npc.sheet.game_title} · {npc.sheet.summary}"
    is_unique = not is_copied_into_fights(npc.character)
    return Candidate(f"copies.{npc.handle}", npc.sheet.title, about, is_unique)


def _read_copies(typed: str) -> int:
    if (copies := read_number(typed, "copies", limits.FIGHTERS)) < 0:
        raise BadInput("cannot be below zero", "copies")
    return copies
