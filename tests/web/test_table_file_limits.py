"""The purse, the encounter and the seats at their limits."""

import html

import pytest

from rollsheet.campaign.purse import read_purse
from rollsheet.core import limits
from rollsheet.web import encounter, play
from rollsheet.web.table import page as seats
from tests.effort import only_if_thorough

PLAY = "/c/hero.toml/play"
TOO_LONG = "x" * (limits.TEXT_LENGTH + 1)


@pytest.fixture
def pilot(table):
    table.rolled("traveller", name="Vane")
    return table


def write_purse(table, text):
    (table.folder / "table").mkdir(exist_ok=True)
    (table.folder / "table" / "purse.toml").write_text(text, encoding="utf-8")


def pooled(table):
    return read_purse(table.folder).contents.balance("traveller")


def test_a_reason_past_the_limit_is_refused_and_one_at_it_is_kept(pilot):
    refused = pilot.post(PLAY, "pay-in", count="5", reason=TOO_LONG)
    assert refused.status_code == 400
    assert "a text is at most 100,000 characters" in refused.text
    assert (pooled(pilot), pilot.open().character.ledger) == (0, ())
    pilot.post(PLAY, "pay-in", count="5", reason=TOO_LONG[1:])
    assert (pooled(pilot), pilot.open().character.ledger[0].reason) == (5, TOO_LONG[1:])


def test_a_long_name_written_by_hand_is_no_fault_in_the_purse_or_a_fight(pilot):
    path = pilot.folder / "hero.toml"
    path.write_bytes(path.read_bytes().replace(b'"Vane"', b'"' + b"V" * 300 + b'"'))
    assert pilot.post(PLAY, "pay-in", count="5").status_code < 500
    assert pilot.post("/encounter", "join", file="hero.toml").status_code < 500


@pytest.mark.parametrize(
    "long", [TOO_LONG, pytest.param("9" * 300, marks=only_if_thorough)], ids=["text", "digits"]
)
def test_no_long_field_is_a_fault_or_spoils_a_table_file(room, long):
    table = room.table
    table.rolled("stargate")
    table.rolled("stargate", "npc.toml", role="npc")
    room.seats.invite("Ann")
    table.post("/encounter", "join", file="hero.toml", **{"copies.npc.toml": 1})
    copy = next(each.key for each in table.workshop.fight.now().order if each.combatant.is_copy)
    usual = {"name": "Luck", "value": "1", "amount": "1", "count": "1", "where": "", "key": ""}
    usual |= {"reason": "", "fighter": copy, "player": "Ann", "file": "npc.toml", "id": ""}
    posts = [(PLAY, do) for do in play.ACTIONS if do in ("pay-in", "take-out")]
    posts += [("/encounter", do) for do in encounter.ACTIONS if do not in ("end", "remove", "undo")]
    posts += [("/table", do) for do in seats.ACTIONS if do not in ("open", "shut", "revoke")]
    for address, do in posts:
        for field in usual:
            form = {"do": do, **usual, field: long}
            answer = table.client.post(address, data=form, follow_redirects=False)
            assert answer.status_code < 500, (do, field)
    assert pooled(table) == 0
    assert table.get("/encounter").is_success
    assert table.get("/table").is_success


def test_money_of_an_unknown_game_is_reported_and_the_rest_still_counts(pilot):
    entry = '[[ledger]]\ngame = "{}"\namount = {}\n'
    write_purse(pilot, entry.format("traveller", 7) + entry.format("traveler", 25_000))
    page = html.unescape(pilot.post(PLAY, "take-out", count="2").text)
    assert "purse.toml: ledger[2].game: unknown game 'traveler'; did you mean 'traveller'?" in page
    assert "25,000 is not counted" in page
    assert [each.amount for each in read_purse(pilot.folder).contents.ledger] == [7, 25_000, -2]


@pytest.mark.parametrize(
    ("entries", "reason"), [(limits.LEDGER_ENTRIES, ""), (39, "x" * 100_000)], ids=["many", "long"]
)
def test_a_full_purse_takes_no_more_but_still_pays_out(pilot, entries, reason):
    entry = f'[[ledger]]\ngame = "traveller"\namount = 1\nreason = "{reason}"\n'
    write_purse(pilot, entry * entries)
    pilot.post(PLAY, "take-out", count="1", reason=TOO_LONG[1:]).raise_for_status()
    assert "is full" in pilot.post(PLAY, "pay-in", count="5").text
    pilot.post(PLAY, "take-out", count=entries - 1).raise_for_status()
    assert pooled(pilot) == 0
