"""Traveller, with careers settled by a single roll a term."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rollsheet.core.existing import FREE_ENTRY, ORIGIN
from rollsheet.core.game import AnyRules, Game
from rollsheet.core.life import note_on_draft
from rollsheet.core.sheet import Sheet
from rollsheet.games.traveller import creation, keys
from rollsheet.games.traveller.advancement import adjust, traits
from rollsheet.games.traveller.attacks import TravellerAttacks
from rollsheet.games.traveller.draft import Hero
from rollsheet.games.traveller.ideas.cards import ideas
from rollsheet.games.traveller.ideas.choices import suited
from rollsheet.games.traveller.ideas.gaps import gaps
from rollsheet.games.traveller.ideas.policy import policy
from rollsheet.games.traveller.model import TravellerPack
from rollsheet.games.traveller.npc import orders
from rollsheet.games.traveller.odds import ODDS_SETTINGS, career_odds
from rollsheet.games.traveller.options import OPTIONS
from rollsheet.games.traveller.sheet import fighting_tasks, sheet, species
from rollsheet.games.traveller.stat_block import stat_block
from rollsheet.games.traveller.wording.meanings import meaning

if TYPE_CHECKING:
    from rollsheet.core.vocabulary import Pair, Vocabulary

# The readers and the export are imported on first use, since they would slow every command's start.


def _vocabulary(rules: AnyRules) -> "Vocabulary":
    from rollsheet.games.traveller.paste.vocabulary import vocabulary

    return vocabulary(rules)


def _from_foundry(actor: Mapping[str, Any]) -> list["Pair"] | None:
    from rollsheet.games.traveller.paste.actor import from_foundry

    return from_foundry(actor)


def _to_foundry(sheet: Sheet) -> Mapping[str, object]:
    from rollsheet.games.traveller.foundry import actor

    return actor(sheet)


GAME = Game(
    id="traveller",
    name="Traveller",
    blurb="A life among the stars, four years to a roll, with every setback on the record.",
    credit="Single-roll careers by Pierre-Louis Constantin (1996). The career tables are our own.",
    folder=Path(__file__).parent,
    pack=TravellerPack,
    options=OPTIONS,
    keys=keys.KEYS,
    draft=Hero,
    create=creation.create,
    sheet=sheet,
    species=species,
    face=True,
    policy=policy,
    settings=orders.settings,
    measures=orders.measures,
    vet=orders.vet,
    wishes=orders.wishes,
    lifepath=True,
    ideas=ideas,
    suited=suited,
    meaning=meaning,
    gaps=gaps,
    traits=traits,
    adjust=adjust,
    money="credits",
    live=note_on_draft,
    play=TravellerAttacks,
    vocabulary=_vocabulary,
    free_entry=(*FREE_ENTRY, (ORIGIN, "given")),
    fighting_tasks=fighting_tasks,
    stat_block=stat_block,
    foundry=_to_foundry,
    from_foundry=_from_foundry,
    career_odds=career_odds,
    odds_settings=ODDS_SETTINGS,
)
