"""At the table, with Strength 7, Constitution 9, Agility 5 and Intelligence 5."""

from fractions import Fraction
from pathlib import Path

import pytest

from rollsheet import BadInput
from rollsheet.campaign.opening import Opened
from rollsheet.core.character import Entry
from rollsheet.core.play import Hit
from rollsheet.core.state import PlayState
from rollsheet.editor import playing, rolls, trading
from rollsheet.editor.editor import Editor

KIT = ("Pump shotgun", "Fighting knife", "Ballistic vest", "Leather jacket")


@pytest.fixture
def hero(life):
    """Stealth 4 (Agility), Rifle 2 (Strength), Initiative 5, and 9 kg of kit."""

    def made(edition="campaign", packs=(), **state):
        ledger = [Entry("adjust", trait="stealth", amount=2)]
        ledger += [Entry("adjust", trait="initiative", amount=4)]
        ledger += [Entry("gear", trait=name, amount=1) for name in KIT]
        play = PlayState({key.replace("_", "-"): n for key, n in state.items()})
        now = life(edition=edition, packs=packs).stop().now(ledger=tuple(ledger), play=play)
        return Opened(Path("hero.toml"), b"", now.character, now.sheet, now)

    return made


def chance(opened, trait="", **how):
    return rolls.ready(opened, trait, **how).check.chance


def faces(*thrown):
    left = list(thrown)
    return lambda dice: (left.pop(0),)


@pytest.mark.parametrize(
    ("edition", "trait", "difficulty", "expected"),
    [
        ("campaign", "Stealth", "Difficult", "9/20"),
        ("campaign", "Stealth", "", "9/10"),
        ("campaign", "Stealth", "Easy", "19/20"),
        ("campaign", "Stealth", "Formidable", "4/20"),
        ("campaign", "Stealth", "Impossible", "2/20"),
        ("campaign", "Stealth", "13", "13/20"),
        ("campaign", "Pilot", "Average", "5/20"),
        ("campaign", "Pilot", "Easy", "10/20"),
        ("campaign", "Pilot", "Impossible", "1/20"),
        ("campaign", "Strength", "Average", "14/20"),
        ("first", "Stealth", "Easy", "8/10"),
        ("first", "Stealth", "", "4/10"),
        ("first", "Stealth", "Difficult", "2/10"),
        ("first", "Strength", "Easy", "1"),
        ("first", "Pilot", "Easy", "0"),
    ],
)
def test_the_chance_of_a_task(hero, edition, trait, difficulty, expected):
    assert chance(hero(edition), trait, difficulty=difficulty) == Fraction(expected)


def test_another_attribute_and_a_modifier_move_the_target(hero):
    how = {"difficulty": "difficult", "modifier": "-2", "choices": {"with": "Con"}}
    assert chance(hero(), "Stealth", **how) == Fraction(4 + 9 - 2, 20)


@pytest.mark.parametrize(
    ("edition", "targets", "chances"),
    [
        ("campaign", [18, 9, 4, 2], ["16/20", "9/20", "4/20", "2/20"]),
        ("first", [4, 2, 1, 0], ["4/10", "2/10", "1/10", "0"]),
    ],
)
def test_a_shot_needs_the_sheets_accuracy_and_misses_on_17(hero, edition, targets, chances):
    opened, bands = hero(edition), ("short", "medium", "long", "extreme")
    gun = opened.play().equipment.find("shotgun").item
    assert [stat.value for stat in gun.stats if stat.key in bands] == targets
    found = [chance(opened, weapon="shotgun", choices={"range": band}) for band in bands]
    assert found == list(map(Fraction, chances))


def test_a_blow_is_not_a_shot(hero):
    # Unskilled: Strength 7 x 2 at reach, doubled for Easy, and halved again.
    assert chance(hero(), weapon="knife", difficulty="easy", modifier="4") == Fraction(18, 20)


@pytest.mark.parametrize(
    ("difficulty", "face", "words"),
    [
        ("average", "8", "Outstanding success"),
        ("average", "9", "Success"),
        ("difficult", "18", "Failure"),
        ("difficult", "19", "Catastrophic failure"),
        ("easy", "20", "Failure"),
    ],
)
def test_ten_under_is_outstanding_and_ten_over_catastrophic(hero, difficulty, face, words):
    made = rolls.ready(hero(), "Stealth", difficulty=difficulty)
    outcome, _ = rolls.throw(hero(), made, face)
    assert (outcome.words, outcome.total) == (words, int(face))


def test_a_skill_tried_untrained_is_marked_and_an_attribute_is_not(hero):
    notes = [rolls.throw(hero(), rolls.ready(hero(), t))[1] for t in ("Pilot", "Str")]
    assert [each.state(hero()).used for each in notes] == [("pilot",), ()]


@pytest.mark.parametrize(
    ("how", "reason"),
    [({"trait": "Initiative"}, "not rolled"), ({"trait": "Rifle", "difficulty": "0"}, "1 or more")],
)
def test_what_cannot_be_rolled_is_refused(hero, how, reason):
    with pytest.raises(BadInput, match=reason):
        rolls.ready(hero(), **how)


@pytest.mark.parametrize(("edition", "hits"), [("campaign", (9, 25, 16)), ("first", (18, 48, 32))])
def test_each_place_is_a_track(hero, edition, hits):
    others = dict.fromkeys(["Abdomen", "Right arm", "Left arm", "Right leg", "Left leg"], hits[2])
    tracks = {track.name: track.most for track in hero(edition).sheet.tracks}
    assert tracks == {"Head": hits[0], "Chest": hits[1], **others}


@pytest.mark.parametrize(
    ("taken", "state", "initiative", "strength"),
    [
        (4, "scratch", 5, 7),
        (5, "slight", 4, 7),
        (9, "slight", 4, 7),
        (10, "serious", 2, 3),
        (18, "serious", 2, 3),
        (19, "critical", 2, 3),
    ],
)
def test_each_band_of_wound_at_its_edges(hero, taken, state, initiative, strength):
    opened = hero(head=taken)
    assert opened.sheet.tracks[0][:4] == ("Head", 9 - taken, 9, state)
    assert opened.play().initiative().roll(faces()).total == initiative
    assert opened.sheet.killed == (state == "critical")
    if not opened.sheet.killed:
        assert chance(opened, "Rifle", difficulty="difficult") == Fraction(2 + strength, 20)
    assert opened.sheet.stat("Strength").value == 7


def test_where_a_wound_lands(hero):
    table = hero().play()
    landed = [next(iter(table.hurt(1, "", faces(n, 1)).state)) for n in range(1, 11)]
    places = ["head", "right-arm", "left-arm", "chest", *["abdomen"] * 2, *["right-leg"] * 2]
    assert landed == [*places, *["left-leg"] * 2]


@pytest.mark.parametrize(
    ("amount", "where", "die", "shocks"),
    [
        (5, "chest", 6, set()),
        (6, "chest", 6, {"knocked down"}),
        (4, "head", 5, set()),
        (4, "head", 6, {"stunned"}),
    ],
)
def test_shock(hero, amount, where, die, shocks):
    assert hero().play().hurt(amount, where, faces(die)).state.keys() == {where, *shocks}


def test_shock_passes_with_the_round(hero):
    after = Editor().attempt(hero(), playing.Hurt("13", "chest")).after
    assert list(after.sheet.conditions) == ["slightly wounded", "knocked down"]
    after = Editor().attempt(after, playing.EndRound()).after
    assert list(after.sheet.conditions) == ["slightly wounded"]


@pytest.mark.parametrize(("where", "through"), [("chest", 7), ("left-arm", 12), ("head", 13)])
def test_each_point_of_the_best_armour_stops_a_die(hero, where, through):
    assert hero().play().resist(Hit(13, where, (3, 4, 5, 1)), faces())[0].amount == through


def test_armour_that_stops_every_die_stops_the_rest(hero):
    assert hero().play().resist(Hit(7, "chest", (6,)), faces())[0].amount == 0


def test_healing_takes_the_worst_wound_first_unless_told(hero):
    table = hero(head=6, chest=10).play()
    assert table.heal(8, "").state == {"chest": 8}
    assert table.heal(None, "chest").state == {"head": 6}


@pytest.mark.parametrize(
    ("kg", "state"),
    [
        (48, ""),
        (49, "burdened"),
        (96, "burdened"),
        (97, "too laden to move"),
        (193, "too laden to stand"),
    ],
)
def test_load(hero, kg, state):
    after = Editor().attempt(hero(), trading.Gain("Anvil", figures={"kg": str(kg - 9)})).after
    assert after.play().load() == (kg * 1000, 48_000, state)


def test_a_table_can_replace_the_figures_of_play(hero, homebrew):
    packs = homebrew('remove = ["places.abdomen"]\n[difficulties.difficult]\ntimes = "3/2"')
    assert chance(hero(packs=packs), "Stealth", difficulty="difficult") == Fraction(13, 20)
    assert len(hero(packs=packs).sheet.tracks) == 6


def test_age_and_rank_gained_in_play_reach_the_summary(hero):
    after = (
        Editor()
        .attempt(hero(), playing.LifeEvent("age", "3"), playing.LifeEvent("rank", "Warden"))
        .after
    )
    assert (after.sheet.summary, after.sheet.stat("age").value) == ("Warden, 20", 20)
    assert after.now.rules.game.stat_block(after.sheet).startswith("Unnamed (Warden, 20)")
