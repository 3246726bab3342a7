"""A fight of four against six, on the Encounter page."""

import statistics
from functools import partial
from random import Random

from benchmarks.keeping import scratch_campaign
from benchmarks.timing import Result, seconds
from rollsheet import load_rules, roll
from rollsheet.editor.joining import Joiner
from rollsheet.editor.playing import Heal, Reload
from rollsheet.editor.trading import Gain
from rollsheet.web.app import respond
from rollsheet.web.http import Request
from rollsheet.web.workshop import Workshop

KIT = {
    "traveller": ("Carbine", "Flak Vest"),
    "stargate": ("M-16", "Kevlar vest"),
    "dark-conspiracy": ("Assault rifle", "Ballistic vest"),
}
ATTACKS = 41


def attacks():
    medians = {game: _attack_seconds(game) for game in KIT}
    slowest = max(medians, key=medians.get)
    work = f"An attack in a fight of four against six, saved and drawn ({slowest})"
    yield Result(work, medians[slowest] * 1000, 25, " ms")


def _attack_seconds(game):
    """The sides take turns, and everyone defends. Whoever falls is healed, off the clock."""
    weapon = KIT[game][0]
    with scratch_campaign() as campaign:
        workshop = _four_against_six(campaign, game)
        fight, times, pages = workshop.fight, [], []
        keys = [each.key for each in fight.now().fight.fighters]
        party, foes = keys[:4], keys[4:]

        def post(form):
            request = Request("POST", "/encounter", form=list(form.items()), in_place=True)
            pages.append(respond(workshop, request))

        for number in range(ATTACKS):
            pair = party[number % 4], foes[number % 6]
            attacker, target = pair if number % 2 else pair[::-1]
            form = {"do": "attack", "who": attacker, "weapon": weapon, "at": target}
            times.append(seconds(partial(post, form)))
            if b"data-refused" in pages.pop().body or fight.waiting:
                raise RuntimeError(f"{form} was not carried out")
            if fight.now().participant(target).is_out:
                fight.do(target, Heal("all"), "healing")
            if number % 10 == 9:
                fight.do(attacker, Reload(weapon), "reloading")
            fight.next_turn()
    return statistics.median(times)


def armed(campaign, game, party, foes, copies):
    """A workshop with a fight at 20 m, of generated characters who all have a rifle and a vest."""
    workshop, joining = Workshop(campaign), []
    for seed in range(party + foes):
        role = "pc" if seed < party else "npc"
        path = campaign.add(roll(load_rules(game), seed=seed, settings={"role": role}))
        kit = [Gain(name, price="0") for name in KIT[game]]
        joining.append(Joiner(workshop.editor.do(campaign.open(path), *kit).after, copies))
    workshop.fight.join(joining)
    workshop.fight.set_range("20")
    return workshop


def _four_against_six(campaign, game):
    """A workshop whose fight has begun, and in which everyone defends."""
    workshop = armed(campaign, game, party=4, foes=1, copies=6)
    fight = workshop.fight
    fight.rng = Random(1)
    for each in fight.now().order:
        fight.set_standing(each.key, "always")
    fight.roll_initiative()
    fight.next_turn()
    return workshop
