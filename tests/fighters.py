"""Fighters with chosen figures, and attacks with chosen dice, for the tests of fights."""

from dataclasses import replace
from pathlib import Path
from random import Random

from rollsheet import evaluate, load_rules
from rollsheet.campaign.opening import Opened
from rollsheet.conformance.attacks import TO_HIT, chances_by_brute_force
from rollsheet.core import attack as rules
from rollsheet.core.attack_rules import Attack
from rollsheet.core.fight import FOES, Fight, Fighter
from rollsheet.core.stance import Stance
from rollsheet.editor.advancing import Adjust
from rollsheet.editor.editor import Editor
from rollsheet.editor.script import Answer, Script, ScriptedTable, StandingDefence
from rollsheet.editor.trading import Gain


def someone(game, *kit, options=None, **changes):
    """An existing character as its game starts one, with traits moved and gear in hand.

    Traveller's starts at 777777, Stargate's at 2D, and Dark Conspiracy's at 5 (Empathy aside).
    """
    made = load_rules(game, options or {})
    now = evaluate(made, replace(made.blank(), answers={"origin": "existing"}))
    opened = Opened(Path("someone.toml"), b"", now.character, now.sheet, now)
    moves = [Adjust(k.replace("_", " "), by, reason="Set") for k, by in changes.items()]
    gear = [Gain(each, price="0") if isinstance(each, str) else each for each in kit]
    return after(opened, *moves, *gear)


def own(name, **figures):
    return Gain(name, figures={key: str(each) for key, each in figures.items()})


def after(opened, *commands):
    return Editor().attempt(opened, *commands).after


def fight_of(attacker, *targets, metres=None, cover="", **stance):
    """The attacker's key is `a`, and the targets' `b`, `c` and so on."""
    foes = [
        Fighter(key, key.upper(), each.play(), 1, FOES, Stance(cover))
        for key, each in zip("bcde", targets, strict=False)
    ]
    first = Fighter("a", "A", attacker.play(), 2, stance=Stance(**stance))
    return Fight((first, *foes), metres=metres)


def attack(fight, weapon, *dice, at="b", by="a", defence="", points=0, script=None, **how):
    """Makes an attack that takes exactly these dice, a text for each stage."""
    everyone = frozenset(each.key for each in fight.fighters)
    script = (script or Script())._replace(
        real=everyone, answers=dict.fromkeys(at, Answer(defence, points))
    )
    standing = dict.fromkeys(everyone, StandingDefence())
    table = ScriptedTable(script, standing, Random(0), dice, takes_totals=True)
    resolved = rules.resolve(fight, Attack(by, weapon, tuple(at), **how), table)
    table.script()
    assert (table.dice_asked, table.unused_dice) == (None, 0)
    return resolved


def chances(fight, weapon, defence="", **how):
    exchange = rules.exchange_with(fight, Attack("a", weapon, ("b",), **how), "b")
    return rules.chances(fight, exchange._replace(defence=defence))


def assert_chances_are_true(fight, weapon, defence="", rarest=0, **how):
    shown = chances(fight, weapon, defence, **how)
    declared = Attack("a", weapon, ("b",), **how)
    hit, _ = chances_by_brute_force(fight, declared, defence, TO_HIT, rarest)
    _, drop = chances_by_brute_force(fight, declared, defence, rarest=rarest)
    assert hit.least <= shown.hit <= hit.most < hit.least + 0.005, (
        *map(float, hit),
        float(shown.hit),
    )
    assert drop.hold(shown.drop), (float(drop.least), float(shown.drop), float(drop.most))
    assert shown.drop > 0, "this case tests nothing"


def play_of(fight, key="b"):
    return fight.fighter(key).play
