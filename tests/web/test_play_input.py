"""Whatever is typed on the Play tab or the Encounter page gets an answer, and stays text."""

import html
import re
from random import Random

import pytest

from rollsheet.games import all_games
from rollsheet.web import encounter, play
from rollsheet.web.app import respond
from rollsheet.web.http import Request
from tests.effort import usually

PLAY = "/c/hero.toml/play"
FIELDS = """
trait weapon only difficulty target modifier secret choice.with choice.range dice faces sequel find
at burst actions real defence defender asked offer struck result patient days rounds metres turn
cover answer points side its-dice figure.bursts figure.blast figure.piercing figure.stun
amount where resist name value step key count price reason words kind item shop npc to
figure.kg figure.damage figure.ranges figure.rounds figure.protection figure.covers copies.npc.toml
"""
VALUES = ["", "0", "1", "-1", "3 4", "9999", "1" * 5000, "2D", "a/b", "\x00", "²", "nan", "🎲\n"]
MARKUP = '<script>"&amp;'


@pytest.mark.parametrize(
    "game", usually(["stargate", "dcs"], thorough=[game.id for game in all_games()])
)
def test_bad_values_get_a_message_and_never_a_fault(table, game):
    rng = Random(game)
    table.rolled(game)
    table.rolled(game, "npc.toml", seed=5, role="npc")
    trait = table.open().sheet.skills[0].id
    posts = [(PLAY, do) for do in play.ACTIONS] + [("/encounter", do) for do in encounter.ACTIONS]
    for address, do in posts:
        if not table.workshop.fight.now().order:
            table.post("/encounter", "join", file="hero.toml", **{"copies.npc.toml": 1})
        key = rng.choice(table.workshop.fight.now().order).key
        fields = {"trait": trait, "who": key, "fighter": key, "name": "Rope", "amount": "3"}
        other = rng.choice(table.workshop.fight.now().order).key
        fields |= {"at": other, "patient": other, "weapon": "unarmed" if do == "attack" else ""}
        fields |= {"roll": next((roll.id for roll in table.workshop.rolls), "")}
        fields |= {name: rng.choice(VALUES) for name in FIELDS.split() if rng.random() < 0.15}
        answer = table.post(address, do, **fields)
        assert answer.status_code in (200, 400, 404, 409)
        assert answer.status_code == 200 or re.search(r'role="alert">\s*<p>\s*[^\s<]', answer.text)
    assert table.get(PLAY).status_code == table.get("/encounter").status_code == 200


def test_text_stays_text_and_every_address_is_under_the_base(table):
    table.rolled("traveller", name=MARKUP)
    table.post("/encounter", "join", file="hero.toml")
    table.post("/encounter", "next")
    table.post(PLAY, "loot", name=MARKUP, reason=MARKUP, **{"figure.damage": "1D6"})
    table.post(PLAY, "condition", name=MARKUP)
    table.post(PLAY, "counter", name=MARKUP, value="1")
    assert table.post(PLAY, "roll", weapon=MARKUP).status_code == 200
    key = table.workshop.fight.now().turn.key
    for path in (PLAY, "/encounter"):
        query = [("weapon", MARKUP), ("item", MARKUP), ("who", key), ("find", MARKUP)]
        page = respond(table.workshop, Request("GET", path, query, base="/deep")).body.decode()
        assert MARKUP in html.unescape(page)
        assert "<script>" not in page
        addresses = re.findall(r'(?:href|action|src|data-address)="([^"#][^"]*)"', page)
        assert [each for each in addresses if not each.startswith("/deep/")] == []


@pytest.mark.parametrize(
    ("game", "query", "kept"),
    [
        ("dcs", "choice.against=opponent", ['value="opponent" selected']),
        (
            "traveller",
            "choice.with=education&difficulty=difficult&modifier=2x",
            ['value="education" selected', 'value="difficult" checked'],
        ),
    ],
)
def test_a_roll_that_is_refused_keeps_what_was_chosen_for_it(table, game, query, kept):
    table.rolled(game)
    page = table.get(f"{PLAY}?trait={table.open().sheet.skills[0].id}&{query}").text
    assert 'id="needs"' not in page
    for markup in kept:
        assert markup in " ".join(page.split())
