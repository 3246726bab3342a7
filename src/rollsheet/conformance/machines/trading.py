"""The rules of the machines for gear and money."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from random import Random

from hypothesis.stateful import rule

from rollsheet.campaign.opening import Opened
from rollsheet.campaign.purse import read_purse
from rollsheet.conformance.machines.base import RANDOM, Machine
from rollsheet.core import entries
from rollsheet.core.character import new_id
from rollsheet.core.dice import Dice, Faces
from rollsheet.core.extras import OWN_ITEM
from rollsheet.core.gear_faults import find_rollable
from rollsheet.core.items import EquipmentRow
from rollsheet.core.names import fold
from rollsheet.core.play import Hit
from rollsheet.core.sheet import EQUIPMENT, Item, Listing
from rollsheet.core.state import UNTOUCHED
from rollsheet.editor import advancing, playing, rolls, trading
from rollsheet.editor.command import Command
from rollsheet.editor.editor import Change, Editor, Undo
from rollsheet.editor.purse import pay_purse

_STATISTICS = (
    {"kg": "2"},
    {"damage": "6D6", "rounds": "2"},
    {"damage": "3D6", "rounds": "2", "reloads": "false"},
    {"protection": "+5"},
    {"protection": "2", "covers": "chest"},
    # Each of these is a mistake in some game, or in all.
    {"protection": "2", "covers": "torso"},
    {"protection": "thick"},
    {"damage": "2D6", "skill": "Zapping"},
    {"damage": "2D6+"},
)
_ON_ONE_ITEM = (trading.Gain, trading.PartWith, trading.Give, trading.EditItem)
_ON_THE_LEDGER = (advancing.Correct, advancing.Cancel, advancing.TakeBack)


class TradingRules(Machine):
    """Buying, finding, editing, selling and handing over."""

    @rule(rng=RANDOM)
    def buy_and_perhaps_sell_back(self, rng: Random) -> None:
        """Property 3: the price that is listed is charged. Property 1: selling undoes buying."""
        opened = self.any_character(rng)
        wares = opened.now.rules.pack.extras.equipment
        if not wares:
            return
        armed = [key for key, gear in wares.items() if gear.rounds or gear.protection]
        key, count = rng.choice(rng.choice([armed or list(wares), list(wares)])), rng.randint(1, 2)
        bought = self.send(self.either_editor(rng), opened.path, trading.Gain(key, str(count)), rng)
        if bought is None:
            return
        price = (wares[key].price or 0) * count
        assert _money(bought.after) == _money(opened) - price, "another price was charged"
        if rng.random() < 0.3:
            last = [row for row in bought.after.play().equipment.rows if row.id == key][-1]
            sale = trading.PartWith(last.key, str(count), str(price))
            assert self.send(self.referee, opened.path, sale, rng), "it cannot be sold again"
            assert _things(self.open(opened.path)) == _things(opened), "selling took another"
            assert _money(self.open(opened.path)) == _money(opened)

    @rule(rng=RANDOM)
    def find_loot(self, rng: Random) -> None:
        """Property 1: it adds to what is held, changes none of it, and can be dropped."""
        opened = self.any_character(rng)
        count, figures = rng.choice(["1", "1", "2", "-1"]), rng.choice([{}, *_STATISTICS])
        loot = trading.Gain(_some_name(opened, rng), count, "0", figures)
        change = self.send(self.either_editor(rng), opened.path, loot, rng)
        if change is None:
            return
        assert not _things(opened) - _things(change.after), "loot changed what was held"
        assert (_things(change.after) - _things(opened)).total() == int(count)
        if rng.random() < 0.3:
            its_id = change.after.character.ledger[-1].item
            last = [row for row in change.after.play().equipment.rows if row.id == its_id][-1]
            assert self.send(self.referee, opened.path, trading.PartWith(last.key, count), rng)
            assert _things(self.open(opened.path)) == _things(opened), "another was dropped"

    @rule(rng=RANDOM)
    def edit_or_lose_an_item(self, rng: Random) -> None:
        """Edits an item, parts with one, or has the referee give or take one."""
        opened = self.any_character(rng)
        commands: list[Command] = [trading.Give(_some_name(opened, rng), reason="A gift")]
        if row := _some_row(opened, rng):
            commands += [
                trading.EditItem(row.key, figures=rng.choice(_STATISTICS), count="1"),
                trading.EditItem(row.key, rng.choice(["Harpoon", "Old Faithful"])),
                trading.PartWith(row.key, rng.choice(["1", "2", "-1"]), rng.choice(["", "5"])),
                trading.Give(row.label, "-1", reason="Stolen"),
            ]
        self.send_and_perhaps_undo(opened.path, rng.choice(commands), rng)

    @rule(rng=RANDOM)
    def put_down_or_reload(self, rng: Random) -> None:
        """Property 1: picking up undoes putting down. Property 2: no grenade is reloaded."""
        opened = self.any_character(rng)
        if (row := _some_row(opened, rng)) is None:
            return
        if rng.random() < 0.5:
            change = self.send(self.either_editor(rng), opened.path, playing.Reload(row.key), rng)
            assert bool(change) == row.can_reload, f"reloading {row}"
            return
        there = playing.PutDown(row.key, not row.lot.put_down)
        assert self.send(self.either_editor(rng), opened.path, there, rng)
        if rng.random() < 0.3:
            back = playing.PutDown(row.key, row.lot.put_down)
            assert self.send(self.either_editor(rng), opened.path, back, rng)
            # Its row may have joined the next, which then goes with it.
            if sum(each.id == row.id for each in opened.play().equipment.rows) == 1:
                assert _things(self.open(opened.path)) == _things(opened)

    @rule(rng=RANDOM)
    def hand_over(self, rng: Random) -> None:
        """Property 2: what one loses the other gains, with its rounds. Handing back undoes it."""
        giver, taker = map(self.open, rng.sample(self.paths, 2))
        row, its_id = _some_row(giver, rng), new_id()
        what, count = (row.key, "1") if row and rng.random() < 0.8 else ("", "40")

        def hand_over() -> Change:
            both = self.open(giver.path), self.open(taker.path)
            return self.referee.do_each(trading.handing_over(*both, what, count, its_id))[0]

        before = self.all_money_and_things()
        if self.request(hand_over, rng, is_an_entry=True):
            self.tally["Transfer"] += 1
            assert self.all_money_and_things() == before, f"handing over {what or count}"
            lost = _things(giver).total() - _things(self.open(giver.path)).total()
            assert lost == (1 if what else 0)

    @rule(rng=RANDOM)
    def use_the_purse(self, rng: Random) -> None:
        """Property 2: money is in a character's pocket or in the purse."""
        path, editor, its_id = rng.choice(self.paths), self.either_editor(rng), new_id()
        typed, out = rng.choice(["30", "500", "-30"]), rng.random() < 0.5

        def pay() -> Change:
            opened = self.as_seen_by(editor, path)
            return pay_purse(editor, self.campaign.folder, opened, typed, out=out, entry_id=its_id)

        before = self.all_money_and_things()
        if self.request(pay, rng, is_an_entry=True):
            assert self.all_money_and_things() == before
            assert self._in_the_purse() >= 0

    @rule(rng=RANDOM)
    def find_or_spend_money(self, rng: Random) -> None:
        """Property 1: spending undoes finding."""
        opened, amount = self.any_character(rng), rng.choice([25, 9_000])
        found = rng.choice([trading.Cash(str(amount)), advancing.Pay(str(amount), reason="Wages")])
        if change := self.send(self.either_editor(rng), opened.path, found, rng):
            assert _money(change.after) == _money(opened) + amount
            spent = trading.Cash(str(-amount))
            if rng.random() < 0.3 and self.send(self.either_editor(rng), opened.path, spent, rng):
                assert _money(self.open(opened.path)) == _money(opened)

    @rule(rng=RANDOM)
    def look_at_an_item(self, rng: Random) -> None:
        """Property 3: an item does what its row says."""
        opened = self.any_character(rng)
        row = _some_row(opened, rng)
        if row is None or row.item.gear is None:
            return
        shown = {stat.key: stat.value for stat in row.item.stats}
        is_own = row.id.startswith(OWN_ITEM)
        if "protection" in shown and _hits_through(opened, []) != _hits_through(opened, None):
            as_shown = opened.now.rules.pack.own_gear.model_validate(
                {
                    "name": "As shown",
                    "protection": shown["protection"],
                    "covers": row.item.gear.covers,
                }
            )
            through = _hits_through(opened, [row.item])
            assert through == _hits_through(opened, [Item("As shown", gear=as_shown)])
            assert not is_own or through != _hits_through(opened, []), f"{row} stops nothing"
        if "damage" in shown and is_own and opened.sheet.finished:
            assert rolls.ready_damage(opened, row.key).check.roll
            if skill := opened.play().skill_for(row.item):
                assert find_rollable(opened.now, skill)

    def check_change(self, editor: Editor, command: Command, change: Change) -> None:
        super().check_change(editor, command, change)
        before, after = change.before, change.after
        if isinstance(command, _ON_ONE_ITEM):
            entry = after.character.ledger[-1]
            named = {entry.item, entry.replaces}
            assert _things(before, but=named) == _things(after, but=named), f"{command}"
            assert _money(after) == _money(before) + entry.money
            if isinstance(command, trading.EditItem):
                assert _things(before).total() == _things(after).total(), f"{command}"
            if isinstance(command, trading.PartWith):
                assert not _things(after) - _things(before), f"{command} changed what stayed"
        elif isinstance(command, (*_ON_THE_LEDGER, Undo)):
            assert _transfers(before) <= _transfers(after), f"{command} took back half a transfer"
        elif isinstance(command, playing.StateCommand | playing.WoundCommand | playing.LifeEvent):
            assert _things(before).total() == _things(after).total(), f"{command}"
            assert _money(before) == _money(after), f"{command}"

    def _in_the_purse(self) -> int:
        return read_purse(self.campaign.folder).contents.balance(self.game_rules.game.id)

    def all_money_and_things(self) -> tuple[int, Counter[str]]:
        """What the characters and the purse hold between them."""
        everyone = list(map(self.open, self.paths))
        things = sum((_things(each, ignore_place=True) for each in everyone), Counter[str]())
        return sum(map(_money, everyone)) + self._in_the_purse(), things


def _money(opened: Opened) -> int:
    return entries.purse(opened.sheet, opened.now.rules.game.money).rating


def _things(opened: Opened, but: Collection[str] = (), ignore_place: bool = False) -> Counter[str]:
    """How many there are of each different thing. One that is put down differs, unless
    `ignore_place`."""
    found = Counter[str]()
    for row in opened.play().equipment.rows:
        if row.id not in but:
            gear = row.item.gear
            statistics = sorted(gear.statistics().items()) if gear else []
            name = fold(gear.name if gear else row.item.name)
            place = "put down" if row.lot.put_down and not ignore_place else ""
            found[f"{name} {statistics} {row.lot.fired} {place}"] += row.lot.quantity
    return found


def _transfers(opened: Opened) -> set[str]:
    """The ids of its transfers that count."""
    ids = {entry.id for entry in opened.character.ledger if entry.other}
    return {line.id for line in opened.sheet.ledger if line.id in ids and not line.remark}


def _some_row(opened: Opened, rng: Random) -> EquipmentRow | None:
    """A random row of equipment. Those with statistics or a state come up more."""
    rows = opened.play().equipment.rows
    geared, touched = [r for r in rows if r.item.gear], [r for r in rows if not r.lot.is_untouched]
    own = [row for row in rows if row.id.startswith(OWN_ITEM)]
    return rng.choice(rng.choice([rows, geared, touched, own]) or rows) if rows else None


def _some_name(opened: Opened, rng: Random) -> str:
    """A random name for an item: mostly one that is held already, or is in the catalogue."""
    held = [row.item.name for row in opened.play().equipment.rows]
    listed: list[str] = [gear.name for gear in opened.now.rules.pack.extras.equipment.values()]
    return rng.choice(rng.choice([held, held, listed, []]) or ["Harpoon"])


def _hits_through(opened: Opened, items: list[Item] | None) -> list[int]:
    """The damage that a fixed hit does in each place, with only these items; or with
    None, plate."""

    def threes(dice: Dice) -> Faces:
        return (min(3, dice.sides),) * dice.number

    if items is None:
        items = [Item("Plate", gear=opened.now.rules.pack.own_gear(name="Plate", protection=9))]
    sheet = replace(opened.sheet, listings=[Listing(EQUIPMENT, items)])
    play = opened.now.rules.game.play(opened.now.draft, sheet, UNTOUCHED, opened.now.rules.pack)
    hits = [Hit(60, where, (5,) * 12) for where in play.places() or [""]]
    return [play.resist(hit, threes)[0].amount for hit in hits]
