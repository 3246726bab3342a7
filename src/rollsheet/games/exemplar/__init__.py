"""Exemplar: a point-buy game with open lists of attributes and three tiers of skill."""

from pathlib import Path

from rollsheet.core.ask import Ask
from rollsheet.core.existing import FREE_ENTRY, ORIGIN, is_existing
from rollsheet.core.game import Game
from rollsheet.games.exemplar import advancement, ideas
from rollsheet.games.exemplar.creation import create
from rollsheet.games.exemplar.draft import KEYS, Hero
from rollsheet.games.exemplar.existing import enter_existing
from rollsheet.games.exemplar.gaps import gaps
from rollsheet.games.exemplar.model import ExemplarPack
from rollsheet.games.exemplar.npc import orders
from rollsheet.games.exemplar.npc.policy import ExemplarPolicy
from rollsheet.games.exemplar.options import OPTIONS
from rollsheet.games.exemplar.paste.reading import read
from rollsheet.games.exemplar.paste.vocabulary import vocabulary
from rollsheet.games.exemplar.play import ExemplarPlay
from rollsheet.games.exemplar.sheet import fighting_tasks, sheet, stat_block
from rollsheet.games.exemplar.solver import adviser
from rollsheet.games.exemplar.wording import chapters, meanings


def _create(hero: Hero, ask: Ask) -> None:
    ask.chapter(*chapters.CONCEPT)
    if is_existing(ask):
        enter_existing(hero, ask)
    else:
        create(hero, ask, adviser)


GAME = Game(
    id="exemplar",
    name="Exemplar",
    blurb="Build anyone from points: open lists of attributes, skills, subskills and specialties.",
    credit="The rules and the sample skill list are by the author of Exemplar.",
    folder=Path(__file__).parent,
    pack=ExemplarPack,
    revision=3,
    options=OPTIONS,
    keys=(ORIGIN, *KEYS),
    draft=Hero,
    create=_create,
    sheet=sheet,
    face=True,
    policy=ExemplarPolicy,
    settings=orders.settings,
    measures=orders.measures,
    open_measure=orders.open_measure,
    vet=orders.vet,
    ideas=ideas.cards,
    suited=ideas.suited,
    meaning=meanings.of_stat,
    gaps=gaps,
    traits=advancement.traits,
    adjust=advancement.adjust,
    advancement=advancement.ADVANCEMENT,
    play=ExemplarPlay,
    read=read,
    vocabulary=vocabulary,
    free_entry=(*FREE_ENTRY, ("budget", "")),
    fighting_tasks=fighting_tasks,
    stat_block=stat_block,
    cheapest=orders.cheapest,
)
