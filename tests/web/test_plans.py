"""Prepared encounters: making plans, and starting them."""

import pytest

from rollsheet.campaign.plans import read_plan
from rollsheet.editor import playing
from rollsheet.editor.prepared import plan_as_turns

PLANS, PLAN = "/encounter/plans", "/encounter/plans/ambush.toml"
GUARDS = "creature.stargate.temple-guard"


@pytest.fixture
def table(table):
    """A party of one, an NPC, and a plan with three of a pack's guards."""
    table.rolled("stargate", name="Ila")
    table.rolled("stargate", "baron.toml", seed=5, role="npc", name="Baron")
    table.post(PLANS, "create", name="Ambush").raise_for_status()
    table.post(PLAN, "add-foes", **{GUARDS: "3"}).raise_for_status()
    return table


def plan_of(table, file="ambush.toml"):
    return read_plan(table.folder, file).contents


def files(table):
    return {path: path.read_bytes() for path in table.folder.rglob("*.toml")}


def names(table):
    return [each.name for each in table.workshop.fight.now().fight.fighters]


def test_a_plan_as_turns_is_the_fight_that_starting_it_gives_and_saves_nothing(table):
    table.post(PLAN, "add-allies", **{"copies.baron.toml": "2"})
    table.post(PLAN, "scene", metres="30", surprised="foes", cover="half")
    table.workshop.editor.do(table.open(), playing.Hurt("5"))
    before, roster = files(table), table.workshop.roster
    planned, again = (plan_as_turns(table.campaign, roster, plan_of(table)) for _ in range(2))
    assert files(table) == before
    assert planned.encounter == again.encounter

    table.post(PLAN, "start")
    for now in (planned, table.workshop.fight.now()):
        assert (now.fight.metres, now.fight.surprised, now.round) == (30, "foes", 0)
        assert [(f.name, f.side, f.stance.cover) for f in now.fight.fighters] == [
            ("Ila", "party", "half"),
            *((f"Temple guard {n}", "foes", "") for n in (1, 2, 3)),
            *((f"Baron {n}", "party", "") for n in (1, 2)),
        ]
        assert len({each.character for each in now.encounter.combatants}) == 3
        assert now.fight.fighters[0].play.state == table.open().character.play.wounds != {}
    assert "Ambush" in table.get("/encounter").text
