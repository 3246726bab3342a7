"""Gear's figures, wounds and a fate come back from each export that carries them."""

import io
from dataclasses import replace
from functools import cache
from random import Random

import pytest

import rollsheet
from rollsheet.core.character import Entry
from rollsheet.core.entries import DEATH, GEAR, RETIRE
from rollsheet.core.existing import FREE_ENTRY
from rollsheet.core.gear_faults import rollable
from rollsheet.core.state import PlayState
from rollsheet.core.throws import fair
from rollsheet.core.typed_gear import read_gear
from rollsheet.editor.gear import gaining
from rollsheet.formats.export import Export, formats_for
from rollsheet.formats.pasted import read_characters
from rollsheet.games import SHIPPED
from tests.effort import usually

RULES = cache(rollsheet.load_rules)
WHOLE = ("json", "text", "markdown", "csv", "xlsx", "foundry")
FORMS = [(game, form) for game in SHIPPED for form in WHOLE if form in formats_for(game)]


def loot(rng, now):
    """A weapon and armour of its own, and one of the catalogue's, as it is and with other dice."""
    game, number = now.rules.game.id, rng.randint
    dice = "{}D+{}" if game == "stargate" else "{}D6+{}"
    weapon = {
        "damage": dice.format(number(1, 6), number(1, 2)),
        "skill": rng.choice(sorted(rollable(now))),
        "ranges": f"{number(1, 50)}/{number(51, 2000)}",
        "rounds": str(number(0, 40)),
        "kg": str(number(1, 90) / 10),
        "blurb": rng.choice(["", "Dented, but it works."]),
    }
    rarer = {"piercing": "1D" if game == "stargate" else "2", "bursts": "3/5", "blast": "6"}
    for key, text in (rarer | {"stun": "true"}).items():
        if key not in now.play().unused_statistics and rng.random() < 0.3:
            weapon[key] = text
    armour = {"protection": f"{number(1, 3)}D" if game == "stargate" else str(number(1, 9))}
    if game == "dark-conspiracy":
        armour["covers"] = "Chest, Left arm"
    yield read_gear(now, "Arc caster", None, weapon)
    yield read_gear(now, "Scale coat", None, armour)
    if listed := [each for each in now.rules.pack.extras.equipment.values() if each.damage]:
        yield (usual := rng.choice(listed))
        yield read_gear(now, usual.name, usual, {"damage": dice.format(9, 1)})


@cache
def armed(game):
    """Most are plain existing characters, which are quick to read. Every twentieth is rolled."""
    rules, rng, made = RULES(game), Random(game), []
    plain = rollsheet.evaluate(rules, replace(rules.blank(), answers=dict(FREE_ENTRY)))
    for serial in range(usually(40, thorough=200)):
        now = plain if serial % 20 else rollsheet.roll(rules, seed=serial)
        ledger = list(now.character.ledger)
        for place, gear in enumerate(loot(rng, now)):
            entry = Entry(GEAR, trait=gear.name, amount=rng.randint(1, 2))
            ledger.append(gaining(now, entry, gear, str(place)))
        ledger += rng.choice([[], [], [Entry(RETIRE)], [Entry(DEATH)]])
        play = now.play()
        wounds = play.hurt(rng.randint(0, 12), "", fair(rng)).state if play.hurt_by else {}
        state = PlayState(wounds, rng.choice([(), ("Lost",)]), {"Fate points": rng.randint(1, 3)})
        character = replace(now.character, ledger=tuple(ledger), play=state).with_entry_ids()
        made.append(rollsheet.evaluate(rules, character))
    return made


def read_back(game, form):
    out = io.BytesIO()
    Export(format=form).write([(each.sheet, each.character) for each in armed(game)], out)
    found = read_characters(out.getvalue(), RULES, game)
    return [(made, back) for made, (back, _) in zip(armed(game), found, strict=True)]


def figures(made, only=()):
    found = []
    for item in made.sheet.listed("Equipment"):
        held = item.gear.statistics() if item.gear else {}
        held = {key: value for key, value in held.items() if key in only or not only}
        found += [(item.name, sorted(held.items()))] * item.quantity
    return sorted(found, key=str)


@pytest.mark.parametrize(("game", "form"), FORMS)
def test_armed_and_wounded_characters_come_back_so(game, form):
    for made, back in read_back(game, form):
        assert figures(back) == figures(made)
        assert back.sheet.fate == made.sheet.fate
        if not (form == "foundry" and made.sheet.fate == "dead"):
            assert list(back.sheet.tracks) == list(made.sheet.tracks)
            assert set(back.sheet.conditions) == set(made.sheet.conditions)
        assert back.character.play.conditions == made.character.play.conditions


@pytest.mark.parametrize("game", [each for each in SHIPPED if each != "exemplar"])
def test_a_stat_block_brings_back_the_figures_that_it_prints(game):
    """Exemplar's notation prints none."""
    printed = ("damage", "protection", "ranges", "rounds")
    for made, back in read_back(game, "statblock"):
        assert figures(back, printed) == figures(made, printed)
