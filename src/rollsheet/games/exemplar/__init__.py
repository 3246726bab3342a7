"""Exemplar: a point-buy game with open lists of attributes and three tiers of skill."""

from functools import partial
from pathlib import Path

from rollsheet.core.game import Game
from rollsheet.games.exemplar import advancement
from rollsheet.games.exemplar.creation import create
from rollsheet.games.exemplar.draft import KEYS, Hero
from rollsheet.games.exemplar.model import ExemplarPack
from rollsheet.games.exemplar.npc import orders
from rollsheet.games.exemplar.npc.policy import ExemplarPolicy
from rollsheet.games.exemplar.options import OPTIONS
from rollsheet.games.exemplar.paste.reading import read
from rollsheet.games.exemplar.play import ExemplarPlay
from rollsheet.games.exemplar.sheet import sheet, stat_block
from rollsheet.games.exemplar.solver import adviser

GAME = Game(
    id="exemplar",
    name="Exemplar",
    blurb="Build anyone from points: open lists of attributes, skills, subskills and specialties.",
    credit="The rules and the sample skill list are by the author of Exemplar.",
    folder=Path(__file__).parent,
    pack=ExemplarPack,
    revision=2,
    options=OPTIONS,
    keys=KEYS,
    draft=Hero,
    create=partial(create, adviser=adviser),
    sheet=sheet,
    policy=ExemplarPolicy,
    settings=orders.settings,
    measures=orders.measures,
    open_measure=orders.open_measure,
    vet=orders.vet,
    traits=advancement.traits,
    adjust=advancement.adjust,
    advancement=advancement.ADVANCEMENT,
    play=ExemplarPlay,
    read=read,
    stat_block=stat_block,
    cheapest=orders.cheapest,
    referees_answers={"budget": ()},
)
