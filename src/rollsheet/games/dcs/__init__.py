"""DCS: characters who are what their months of learning made them."""

from pathlib import Path

from rollsheet.core.existing import FREE_ENTRY
from rollsheet.core.game import Game
from rollsheet.core.life import note_on_draft
from rollsheet.games.dcs import advancement, creation, ideas, options
from rollsheet.games.dcs.draft import Hero
from rollsheet.games.dcs.model import DcsPack
from rollsheet.games.dcs.npc import orders
from rollsheet.games.dcs.npc.policy import DcsPolicy
from rollsheet.games.dcs.paste.vocabulary import vocabulary
from rollsheet.games.dcs.play import DcsPlay
from rollsheet.games.dcs.sheet import fighting_tasks, sheet, stat_block
from rollsheet.games.dcs.wording.meanings import meaning

GAME = Game(
    id="dcs",
    name="DCS",
    blurb="A system for any world, in which a character is what their years have taught them.",
    credit="DCS is by David Chart.",
    folder=Path(__file__).parent,
    pack=DcsPack,
    revision=2,
    options=options.OPTIONS,
    keys=creation.KEYS,
    draft=Hero,
    create=creation.create,
    sheet=sheet,
    face=True,
    policy=DcsPolicy,
    settings=orders.settings,
    measures=orders.measures,
    open_measure=orders.open_measure,
    vet=orders.vet,
    ideas=ideas.cards,
    suited=ideas.suited,
    meaning=meaning,
    gaps=ideas.gaps,
    traits=advancement.traits,
    adjust=advancement.adjust,
    advancement=advancement.ADVANCEMENT,
    live=note_on_draft,
    play=DcsPlay,
    vocabulary=vocabulary,
    free_entry=FREE_ENTRY,
    fighting_tasks=fighting_tasks,
    stat_block=stat_block,
)
