"""Words can change under a saved character, and its figures stay."""

import json
import warnings
from dataclasses import replace

import pytest

from rollsheet import evaluate, load_rules

POLICE = list(load_rules("dark-conspiracy").pack.careers["police"].events)


def figures(sheet):
    return (
        sheet.state,
        {stat.id: stat.code or stat.value for stat in sheet.stats()},
        [(item.id, item.quantity) for _, items in sheet.listings for item in items],
    )


def events(homebrew, phrases, career="police", rest=""):
    return homebrew(f"[careers.{career}]\nevents = {json.dumps(phrases)}\n{rest}")


def saved(life, packs, career="police"):
    """Eight terms in one career, with each event die at its highest and every point spent."""
    made = life(packs=packs)
    for _ in range(8):
        made.serve(career)
    made.stop()
    while asked := made.now(advise=False).pending:
        made.answers[asked.key] = asked.stepped(next(r.id for r in asked.rows if r.can_rise), 1)
    made.answers |= {q.key: (q.dice.sides,) for q in made.now().questions if ".event" in q.key}
    return made.now()


@pytest.mark.parametrize(
    ("career", "rest"),
    [("police", ""), ("infantry", ""), ("infantry", "contacts = 0")],
    ids=["civilian", "military", "friendless"],
)
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (POLICE, [*POLICE, "Lost a hat."]),
        (POLICE, POLICE[1:]),
        (POLICE, [POLICE[1], *POLICE[1:]]),
        (POLICE, []),
        ([], ["Lost a hat."]),
        ([*POLICE, "Lost a hat.", "Found it."], POLICE[:1]),
    ],
    ids=["added", "removed", "reworded", "none left", "the first", "homebrew's own"],
)
def test_events_can_come_and_go(life, homebrew, career, rest, before, after):
    was = saved(life, events(homebrew, before, career, rest), career)
    rules = life(packs=events(homebrew, after, career, rest)).rules
    assert list(rules.pack.careers[career].events) == after
    assert was.sheet.state == "legal"
    assert figures(evaluate(rules, was.character).sheet) == figures(was.sheet)


def test_a_new_term_still_asks_what_happened_and_refuses_a_wild_face(life):
    officer = life()
    officer.answers |= {"term.1.serve": "serve", "term.1.career": "police"}
    assert officer.now().pending.key == "term.1.police.event"
    officer.answers["term.1.police.event"] = (21,)
    assert officer.now().pending.stale == "a D6 shows 1 to 6, not 21"


REWORDED = """
attributes.strength = { name = "Might", blurb = "Lifts." }
skills.pistol = { name = "Handgun", pastime = "plinking" }
careers.police = { name = "Constable", ranks = ["bobby"], begins = "Go.", events = ["Ran."] }
circles.police = { name = "The Force", blurb = "Blue." }
pulling-strings.backup = { name = "Cavalry", blurb = "Two cars." }
equipment.revolver = { name = "Six-gun", blurb = "Old.", category = "Irons" }
shadows.door = { name = "The hatch", youth = "Saw it.", signs = ["Again."], loose-end = "Ajar." }
"""


def test_rewording_changes_neither_the_figures_nor_what_the_pack_stores(life, homebrew):
    was = saved(life, ())
    character = replace(
        was.character, answers={**was.character.answers, "equipment": {"revolver": 2}}
    )
    rules = life(packs=homebrew(REWORDED)).rules
    before, after = evaluate(was.rules, character).sheet, evaluate(rules, character).sheet
    assert (after.summary, after.attributes[0].name) == ("Bobby, 49", "Might")
    assert figures(after) == figures(before)
    with warnings.catch_warnings(action="error"):
        assert rules.pack.model_dump_json() == was.rules.pack.model_dump_json()


def test_terms_and_promotions_in_a_career_are_figures(life):
    lives = [
        life().serve("police"),
        life().serve("police", 10),
        life().serve("police").serve("police"),
    ]
    assert len({each.listing("Careers")[0].id for each in lives}) == 3
