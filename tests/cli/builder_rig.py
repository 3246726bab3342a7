"""A player at a piped terminal, and a small game that asks every kind of question."""

import queue
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.keys import Keys
from prompt_toolkit.output import DummyOutput

from rollsheet import games
from rollsheet.campaign.folder import Campaign
from rollsheet.cli.builder import advance, build
from rollsheet.core.dice import TWO_D6
from rollsheet.core.evaluate import evaluate
from rollsheet.core.game import Game
from rollsheet.core.options import Option
from rollsheet.core.pack import Pack
from rollsheet.core.questions import Advice, Row
from rollsheet.core.sheet import Budget, Sheet, Stat

ENTER, ESC, TAB, BACKSPACE = "\r", "\x1b", "\t", "\x7f"
UP, DOWN, RIGHT, LEFT, END = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\x1b[F"
LEAVE, FINISH, OVERVIEW, PROBLEMS, UNDO, REDO, NEW_LINE = "\x03\x06\x0f\x10\x1a\x19\x0e"
_LOOK = "\x1b[E"
"""A key that the builder ignores. Sent last, it says that all before it have been acted on."""
_PATIENCE = 60


class KitePack(Pack):
    wind: int = 0


@dataclass
class Flier:
    rules: object
    nerve: int | None = None
    skills: dict = field(default_factory=dict)


def _rows(values):
    def row(key, label, default=0, **rest):
        return Row(key, label, values.get(key, default), high=3, price=1, **rest)

    own = [key for key in values if key.startswith("knots/") and key != "knots/bowline"]
    return [
        row("running", "Running", 1),
        row("knots", "Knots", add="knot"),
        row("knots/bowline", "Bowline", depth=1, spare=True),
        *[row(key, key.partition("/")[2], depth=1) for key in own],
        row("weather", "Weather Lore", spare=True),
    ]


def _create(flier, ask):
    ask.chapter("Youth")
    home = ask.choose(
        "home",
        {"cliffs": "The cliffs", "palace": "The palace", "plains": "The plains"},
        "Where from?",
        barred={"palace": "needs royal blood"},
        advise=lambda key: Advice("Windy.", [("a gale", Fraction(3, 10))] * (key == "cliffs")),
    )
    flier.nerve = ask.roll(f"nerve.{home}", TWO_D6, "Nerve") + flier.rules.pack.wind
    ask.note(f"Grew up with nerve {flier.nerve}.")
    ask.chapter("Training")
    ask.number("age", "Age", 12, 8, 99)

    def budget(values):
        spent = sum({"running": 1, **values}.values())
        return Budget("Lessons", flier.rules.number("lessons"), spent, must_spend=True)

    flier.skills = ask.allocate("skills", "Take lessons", _rows, budget)


def _sheet(flier):
    working = [] if flier.nerve is None else [("the dice", flier.nerve)]
    skills = [Stat(key.title(), level) for key, level in flier.skills.items()]
    return Sheet(attributes=[Stat("Nerve", flier.nerve, working)], skills=skills)


GAME = Game(
    id="kites",
    name="Kites",
    blurb="",
    folder=Path(__file__).parent,
    pack=KitePack,
    keys=["home", "nerve.*", "age", "skills"],
    draft=Flier,
    create=_create,
    sheet=_sheet,
    options=[Option("lessons", 4, "", numbers=range(1, 9))],
)


@pytest.fixture(autouse=True)
def kites(monkeypatch):
    monkeypatch.setitem(games.SHIPPED, "kites", __name__)


class Console(DummyOutput):
    def __init__(self, columns, rows, encoding):
        self._size, self._encoding = Size(rows, columns), encoding

    def enter_alternate_screen(self):
        self.on_start()

    def get_size(self):
        return self._size

    def encoding(self):
        return self._encoding


class Player:
    """`press` sends keys down the pipe and gives the screen that they led to."""

    def __init__(self, pipe, path):
        self._pipe, self.path = pipe, path
        self._screens = queue.Queue()
        self.result = self.fault = None

    def sit(self, entry, console):
        console.on_start = lambda: self._watch(session.app)
        try:
            with create_app_session(self._pipe, console) as session:
                self.result = entry()
        except BaseException as fault:
            self.fault = fault
        self._screens.put("")

    def _watch(self, app):
        @app.key_bindings.add(Keys.Ignore)
        def look(event):
            app.render_counter += 1
            app.renderer.render(app, app.layout)
            rows, columns = app.output.get_size()
            cells = app.renderer.last_rendered_screen.data_buffer
            lines = ("".join(cells[y][x].char for x in range(columns)) for y in range(rows))
            self._screens.put("\n".join(line.rstrip() for line in lines))

    def press(self, *keys):
        self._pipe.send_bytes(("".join(keys) + _LOOK).encode(errors="surrogateescape"))
        screen = self._screens.get(timeout=_PATIENCE)
        if self.fault:
            raise self.fault
        return screen

    @property
    def saved(self):
        return Campaign(self.path.parent).open(self.path)

    @property
    def answers(self):
        return self.saved.character.answers


def new(folder, game="kites", packs=(), **answers):
    campaign = Campaign(folder)
    rules = campaign.table.for_new(game, packs=packs)
    character = rules.blank()
    for key, answer in answers.items():
        character = character.with_answer(key, answer)
    return campaign.add(evaluate(rules, character))


def finished(folder, **more):
    answers = {"home": "cliffs", "nerve.cliffs": (3, 4), "skills": {"knots": 3}, "name": "Wren"}
    return new(folder, **answers, **more)


@contextmanager
def playing(path, *, advancing=False, settings=None, size=(80, 24), encoding="utf-8"):
    campaign = Campaign(path.parent)
    opened = campaign.open(path)

    def entry():
        return advance(campaign, opened) if advancing else build(campaign, opened, settings or {})

    with create_pipe_input() as pipe:
        player = Player(pipe, path)
        thread = threading.Thread(
            target=player.sit, args=(entry, Console(*size, encoding)), daemon=True
        )
        thread.start()
        try:
            yield player
        finally:
            pipe.send_text(LEAVE * 2)
            thread.join(_PATIENCE)
    if player.fault:
        raise player.fault
    assert player.result is not None
