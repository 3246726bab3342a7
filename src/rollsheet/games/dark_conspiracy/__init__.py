"""Dark Conspiracy: a life in four-year terms, and then the night that ended it."""

from pathlib import Path

from rollsheet.core.existing import FREE_ENTRY
from rollsheet.core.game import Game
from rollsheet.core.life import note_on_draft
from rollsheet.games.dark_conspiracy import advancement, creation, odds
from rollsheet.games.dark_conspiracy.attacks import DarkAttacks
from rollsheet.games.dark_conspiracy.derived import accuracy
from rollsheet.games.dark_conspiracy.draft import Hero
from rollsheet.games.dark_conspiracy.ideas.cards import ideas
from rollsheet.games.dark_conspiracy.ideas.choices import suited
from rollsheet.games.dark_conspiracy.ideas.gaps import gaps
from rollsheet.games.dark_conspiracy.ideas.policy import policy
from rollsheet.games.dark_conspiracy.model import DarkPack
from rollsheet.games.dark_conspiracy.npc import orders
from rollsheet.games.dark_conspiracy.options import OPTIONS
from rollsheet.games.dark_conspiracy.paste.vocabulary import vocabulary
from rollsheet.games.dark_conspiracy.sheet import fighting_tasks, sheet, stat_block
from rollsheet.games.dark_conspiracy.wording.meanings import meaning

GAME = Game(
    id="dark-conspiracy",
    name="Dark Conspiracy",
    blurb="Near-future horror. Live a life in four-year terms, until the dark notices you.",
    credit=(
        "Dark Conspiracy is by Lester Smith, and was first published by Game Designers' Workshop"
        " in 1991. These rules follow the campaign Shadows of the Unknown, on World Anvil."
    ),
    folder=Path(__file__).parent,
    pack=DarkPack,
    options=OPTIONS,
    keys=creation.KEYS,
    draft=Hero,
    create=creation.create,
    sheet=sheet,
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
    traits=advancement.traits,
    adjust=advancement.adjust,
    item_stats=accuracy,
    advancement=advancement.ADVANCEMENT,
    live=note_on_draft,
    play=DarkAttacks,
    pooled=("resource_points",),
    vocabulary=vocabulary,
    free_entry=FREE_ENTRY,
    fighting_tasks=fighting_tasks,
    stat_block=stat_block,
    career_odds=odds.career_odds,
)
