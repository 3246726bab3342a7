"""`rollsheet play`: rolls, wounds, gear and life events, by flags."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from types import SimpleNamespace
from typing import Any

import click

from rollsheet.campaign.folder import open_character
from rollsheet.campaign.opening import Opened
from rollsheet.cli import console, flags, play_attack, play_report
from rollsheet.cli.files import notices
from rollsheet.core import entries
from rollsheet.core.character import new_id
from rollsheet.core.checks import rolled
from rollsheet.core.errors import BadInput, Refusal
from rollsheet.core.names import find, match, unknown
from rollsheet.core.words import listed
from rollsheet.editor import playing, rolls, trading
from rollsheet.editor.advancing import LedgerCommand
from rollsheet.editor.command import Command
from rollsheet.editor.editor import Change, Editor
from rollsheet.formats.text import Page

_ROLLS = ("roll", "weapon", "initiative", "damage")
_TRADES = ("buy", "sell", "loot", "edit")
_GOES_WITH = {
    **dict.fromkeys(("with", "choose", "difficulty", "modifier"), ("roll", "weapon")),
    **dict.fromkeys(("range", "cover", "dodge", "burst", "aim", "from_blast"), ("at",)),
    "at": ("weapon",),
    "then": _ROLLS,
    "chance": (*_ROLLS, "treat"),
    "dice": (*_ROLLS, "hit", "treat", "rest"),
    "faces": ("hit",),
    "where": ("hurt", "hit", "heal"),
    "count": (*_TRADES, "give"),
    "price": ("buy", "sell"),
    "figure": ("buy", "loot", "edit"),
    "rename": ("edit",),
    "to": ("give", "give_money"),
    "give": ("to",),
    "give_money": ("to",),
}
"""Each flag that needs another, with the flags that will do."""
_ONE_AT_A_TIME = (
    ("hurt", "hit", "heal", "rest"),
    *(("at", other) for other in ("roll", "then", "with", "difficulty")),
    *(("treat", other) for other in _ROLLS),
    (*_TRADES, "give", "give_money"),
    ("initiative", "damage", "roll"),
    ("initiative", "damage", "weapon"),
    ("chance", "dice"),
    ("chance", "then"),
    ("retire", "die"),
)
"""Groups of flags of which only one may be given."""


def _repeatable(
    flag: str, metavar: str, help_text: str
) -> Callable[[flags.Command], flags.Command]:
    return click.option(flag, multiple=True, metavar=metavar, help=help_text)


@click.command("play", cls=flags.EachFlagOnce)
@click.argument("file", type=flags.FILE)
@click.option("--roll", metavar="TRAIT", help="Roll a skill or an attribute.")
@click.option("--weapon", metavar="NAME", help="Attack with it. --roll picks another skill.")
@click.option("--at", type=flags.FILE, multiple=True, help="The target. Repeat it for a blast.")
@click.option("--range", metavar="METRES", help="The distance to them; short range by default.")
@click.option("--cover", metavar="quarter|half|three-quarters", help="The target's cover.")
@click.option("--dodge", is_flag=True, help="The target dodges, or else parries or blocks.")
@click.option("--burst", metavar="N", help="Fire so many rounds.")
@click.option("--aim", metavar="N", help="The actions spent aiming.")
@_repeatable("--from-blast", "METRES", "How far from a blast's centre each --at is, in order.")
@click.option("--damage", metavar="WEAPON", help="Roll its damage alone.")
@click.option("--initiative", is_flag=True, help="Work out initiative.")
@click.option("--with", metavar="ATTRIBUTE", help="The attribute that helps.")
@flags.pairs_flag("--choose", "choose", "Anything else that --chance lists.", "NAME=VALUE")
@click.option("--difficulty", metavar="NAME|N", help="One of the game's, or a number.")
@click.option("--modifier", metavar="N", help="Add to the roll, or with a minus take from it.")
@click.option("--chance", is_flag=True, help="Show the chance and the choices, and do not roll.")
@_repeatable("--then", "SEQUEL", "Follow the roll with another, such as its damage.")
@_repeatable("--dice", '"3 5"', "Real dice: once for each roll, in the order made.")
@flags.seed_flag
@click.option("--hurt", metavar="N", help="Take damage, ignoring armour.")
@click.option("--hit", metavar="N", help="Take damage, less armour and toughness.")
@click.option(
    "--faces", metavar='"3 5"', help="The dice of --hit, in a game where armour stops dice."
)
@click.option("--heal", metavar="N|all", help="Heal.")
@click.option("--treat", type=flags.FILE, metavar="FILE", help="Give first aid to this character.")
@click.option("--rest", metavar="DAYS", help="Rest and recover for this many days.")
@click.option("--where", metavar="PLACE", help="Where the wound is.")
@click.option("--end-round", is_flag=True, help="End effects that last a round.")
@click.option("--end-fight", is_flag=True, help="End effects that last a fight, such as a stun.")
@_repeatable("--condition", "NAME", "Take on a condition.")
@_repeatable("--end-condition", "NAME", "End a condition.")
@flags.pairs_flag(
    "--counter", "counter", "Set a counter. +N adds to it; no N removes it.", "NAME=N"
)
@_repeatable("--reload", "WEAPON", "Fill a weapon.")
@_repeatable("--put-down", "ITEM", "Stop carrying something.")
@_repeatable("--pick-up", "ITEM", "Carry it again.")
@_repeatable("--use-up", "ITEM", "Use up something such as a Pulling String.")
@_repeatable("--restore", "ITEM", "Get back something that was used up.")
@_repeatable("--used", "SKILL", "Mark a skill as used tonight.")
@_repeatable("--unused", "SKILL", "Mark a skill as not used.")
@click.option("--catalogue", is_flag=True, help="List what is for sale.")
@click.option("--buy", metavar="NAME", help="Buy gear, at the catalogue's price or --price.")
@click.option("--sell", metavar="NAME", help="Part with gear, for --price.")
@click.option("--loot", metavar="NAME", help="Gain gear for nothing.")
@click.option("--edit", metavar="ITEM", help="Change an item, by --figure or --rename.")
@click.option("--rename", metavar="NAME", help="Its new name.")
@flags.pairs_flag("--figure", "figure", "An item's statistic: damage=2D6, kg=3.5.", "KEY=VALUE")
@click.option("--count", metavar="N", help="How many, if not one.")
@click.option("--price", metavar="N", help="The total price, for all of them.")
@click.option("--cash", metavar="N", help="Find money, or with a minus spend it.")
@click.option("--give", metavar="NAME", help="Hand gear to another character.")
@click.option("--give-money", metavar="N", help="Hand money to another character.")
@click.option("--to", type=flags.FILE, metavar="FILE", help="Who is given it.")
@click.option("--age", metavar="YEARS", help="Grow older.")
@click.option("--rank", metavar="NAME", help="Take a new rank.")
@click.option("--contact", metavar="NAME", help="Gain a contact; --reason says who they are.")
@click.option("--note", metavar="TEXT", help="Write in the journal.")
@click.option("--retire", is_flag=True, help="Leave play.")
@click.option("--die", is_flag=True, help="Die.")
@click.option("--reason", help="Words for the ledger.")
@click.option("--date", metavar="YYYY-MM-DD", help="If not today.")
@flags.report_format_flag
def play_command(file: Path, format_name: str, **given: Any) -> None:
    """Roll, take wounds, and spend. With no flags, it shows how the character stands.

    \b
    rollsheet play ila.toml --roll Pilot --with Dexterity --difficulty difficult
    rollsheet play ila.toml --weapon Cutlass --then damage
    rollsheet play ila.toml --weapon Pistol --at guard.toml --range 20 --cover half
    rollsheet play ila.toml --hurt 7
    """
    named = {name for name, value in given.items() if value not in (None, False, (), {})}
    _require_compatible(named)
    asked, opened, as_json = SimpleNamespace(**given), open_character(file), format_name == "json"
    commands = list(_commands(opened, asked))
    must_be_alone = named & {*_ROLLS, "treat", "catalogue"}
    is_alone = not (commands or asked.to or ("catalogue" in named and len(named) > 1))
    if must_be_alone and not is_alone:
        raise BadInput("roll, or list the catalogue, in a command of its own")
    if asked.at:
        play_attack.attack(opened, asked, as_json)
    elif asked.treat:
        play_attack.treat(opened, asked, as_json)
    elif named & set(_ROLLS):
        _roll(opened, asked, as_json)
    elif asked.catalogue:
        play_report.catalogue(opened, as_json)
    elif commands or asked.to:
        play_report.changes(_change(opened, asked, commands), as_json)
    else:
        play_report.standing(opened, as_json)
    if opened.changes or opened.trouble:
        for line in notices(opened, Page()):
            console.tell(line)


def _require_compatible(named: set[str]) -> None:
    for name, partners in _GOES_WITH.items():
        if name in named and named.isdisjoint(partners):
            raise BadInput(f"{_as_flag(name)} goes with {listed(map(_as_flag, partners), 'or')}")
    for group in _ONE_AT_A_TIME:
        given = [_as_flag(name) for name in group if name in named]
        if len(given) > 1:
            raise BadInput(f"give {listed(given, 'and')} in separate commands")


def _as_flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _roll(opened: Opened, asked: SimpleNamespace, as_json: bool) -> None:
    made, rng = _ready(opened, asked), Random(asked.seed)
    if len(asked.dice) > 1 + len(asked.then):
        raise BadInput("give --dice once for the roll, and once for each --then")
    if asked.weapon and not made.task.trait:
        why = "names no skill, so there is no roll to hit, and this is only its damage"
        console.tell(f"{made.task.name} {why}. Name a skill with --roll.")
    if asked.chance or (made.check.roll is None and not asked.dice and not asked.then):
        play_report.chance(opened, made, as_json)
        if not asked.chance:
            console.tell("There are no dice to roll.")
        return
    # Empty dice are rolled by the program.
    first, *rest = list(asked.dice) + [""] * (1 + len(asked.then))
    outcome, mark = rolls.throw(opened, made, first, rng)
    outcomes, costs = [outcome], list[Command]()
    for typed, dice in zip(asked.then, rest, strict=False):
        offered = {key: each.label for key, each in outcomes[-1].sequels.items()}
        if key := find(typed, offered):
            sequel = outcomes[-1].sequels[key]
            if sequel.entry:
                costs.append(playing.Spend(sequel.entry))
            outcomes.append(rolled(sequel.roll, dice, False, rng))
        elif find(typed, ["damage"]) and made.task.weapon and outcomes[-1].success is False:
            console.tell("A miss does no damage.")
        elif not offered:
            raise Refusal("nothing can follow this roll, so it was not made", "--then")
        else:
            raise Refusal(unknown(typed, offered, "sequel to this roll:"), "--then")
    editor = Editor()
    change = editor.attempt(opened, mark, *costs)
    try:
        editor.save(change)
    except (BadInput, OSError) as error:
        # A roll that costs points or rounds must be saved. Any other can go ahead unrecorded.
        if costs or (made.weapon and made.weapon.rounds_left):
            raise
        console.tell(f"Could not mark {made.task.name} as used: {error}")
    play_report.rolls(made.check, outcomes, as_json)


def _ready(opened: Opened, asked: SimpleNamespace) -> rolls.Ready:
    if asked.initiative:
        return rolls.ready_initiative(opened)
    if asked.damage is not None:
        return rolls.ready_damage(opened, asked.damage)
    helper = vars(asked)["with"]
    choices = asked.choose | ({"with": helper} if helper else {})
    typed = (asked.roll, asked.weapon, asked.difficulty, asked.modifier)
    trait, weapon, difficulty, modifier = (each or "" for each in typed)
    return rolls.ready(opened, trait, weapon, difficulty, modifier, choices)


def _change(opened: Opened, asked: SimpleNamespace, commands: list[Command]) -> list[Change]:
    if not asked.to:
        return [Editor().do(opened, *commands)]
    count = asked.give_money or asked.count or ""
    # The other flags apply first, since they may reload or buy what is handed over.
    giver = Editor().attempt(opened, *commands).after
    taker, what, reason = open_character(asked.to), asked.give or "", asked.reason or ""
    # This gives each side its reason, and leaves it out where it could give a hidden NPC away.
    sides = trading.handing_over(giver, taker, what, count, new_id(), reason)
    giving, taking = (replace(command, date=asked.date or "") for _, command in sides)
    commands = [*commands, giving]
    return Editor().do_each([(opened, *commands), (taker, taking)])


def _commands(opened: Opened, asked: SimpleNamespace) -> Iterator[Command]:
    if asked.hurt is not None:
        yield playing.Hurt(asked.hurt, asked.where or "", Random(asked.seed))
    if asked.hit is not None:
        faces = playing.read_faces(asked.faces or "", "--faces")
        where, dice = asked.where or "", " ".join(asked.dice)
        yield playing.Strike(asked.hit, where, Random(asked.seed), faces, dice)
    if asked.heal is not None:
        yield playing.Heal(asked.heal, asked.where or "")
    if asked.rest is not None:
        yield playing.Rest(asked.rest, " ".join(asked.dice), Random(asked.seed))
    if asked.end_round:
        yield playing.EndRound(Random(asked.seed))
    if asked.end_fight:
        yield playing.EndFight()
    for name in asked.end_condition:
        held = opened.character.play.conditions
        yield playing.SetCondition(match(name, held, "condition to end:"), on=False)
    yield from map(playing.SetCondition, asked.condition)
    yield from (playing.SetCounter(name, value) for name, value in asked.counter.items())
    yield from _marks(asked)
    yield from (_dated(each, asked) for each in _entries(asked))


def _marks(asked: SimpleNamespace) -> Iterator[Command]:
    yield from (playing.Reload(name) for name in asked.reload)
    yield from (playing.PutDown(name) for name in asked.put_down)
    yield from (playing.PutDown(name, down=False) for name in asked.pick_up)
    yield from (playing.UseUp(name) for name in asked.use_up)
    yield from (playing.UseUp(name, back=True) for name in asked.restore)
    yield from (playing.MarkUsed(name) for name in asked.used)
    yield from (playing.MarkUsed(name, on=False) for name in asked.unused)


def _entries(asked: SimpleNamespace) -> Iterator[LedgerCommand]:
    count = asked.count or ""
    if asked.cash is not None:
        yield trading.Cash(asked.cash)
    if asked.buy is not None:
        yield trading.Gain(asked.buy, count, asked.price or "", asked.figure)
    if asked.sell is not None:
        yield trading.PartWith(asked.sell, count, asked.price or "")
    if asked.loot is not None:
        yield trading.Gain(asked.loot, count, "0", asked.figure)
    if asked.edit is not None:
        yield trading.EditItem(asked.edit, asked.rename or "", asked.figure, count)
    for kind in (entries.AGE, entries.RANK, entries.CONTACT):
        if (text := vars(asked)[kind]) is not None:
            yield playing.LifeEvent(kind, text)
    if asked.note is not None:
        yield playing.LifeEvent(entries.NOTE, reason=asked.note)
    if asked.retire or asked.die:
        yield playing.LifeEvent(entries.DEATH if asked.die else entries.RETIRE)


def _dated(command: Command, asked: SimpleNamespace) -> Command:
    if not isinstance(command, LedgerCommand):
        return command
    return replace(command, date=asked.date or "", reason=command.reason or asked.reason or "")
