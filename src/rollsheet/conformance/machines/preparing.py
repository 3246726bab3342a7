"""The rules of the machines for plans, unique NPCs and the spoils."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from random import Random

from hypothesis.stateful import rule

from rollsheet.campaign.creatures import CreatureKind, creatures_in
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.plans import plan_files, read_plan
from rollsheet.campaign.spoils import HELD, LEFT, RELEASED, Spoils, read_spoils
from rollsheet.conformance.machines.base import RANDOM
from rollsheet.conformance.machines.fighting import FightingRules
from rollsheet.core.character import new_id
from rollsheet.core.errors import BadInput
from rollsheet.core.fight import FOES, PARTY
from rollsheet.core.names import fold
from rollsheet.core.pack import Gear
from rollsheet.core.stance import COVERS
from rollsheet.editor import spoils
from rollsheet.editor.aftermath import worth_taking
from rollsheet.editor.joining import Joiner
from rollsheet.editor.lineups import plan_as_turns
from rollsheet.editor.planning import PlanEditor, group_mark
from rollsheet.editor.turns import Turns
from rollsheet.editor.unique import SetUnique

_MOST_FIGHTERS = 6


class PreparingRules(FightingRules):
    """Plans of fights against the `foe`, a pack's creatures and a `villain` who may be unique."""

    villain: Path

    def __init__(self) -> None:
        super().__init__()
        self.plans = PlanEditor(self.campaign)

    def any_plan(self, rng: Random) -> str:
        """The file of one of the plans. If there is none, it makes one."""
        if shelved := plan_files(self.campaign.folder):
            return rng.choice(shelved).path.name
        file_name = self.plans.create("Ambush")
        self.plans.add(file_name, FOES, [Joiner(self.open(self.foe)), self._any_joiner(rng)])
        return file_name

    def _any_joiner(self, rng: Random) -> Joiner:
        creatures = list(creatures_in(self.game_rules))
        if creatures and rng.random() < 0.5:
            kind = CreatureKind(self.game_rules.game.id, rng.choice(creatures))
            return Joiner(kind.opened(self.campaign), rng.randint(1, 2), creature=kind.creature)
        return Joiner(self.open(self.villain), rng.randint(1, 2))

    @rule(rng=RANDOM)
    def change_a_plan(self, rng: Random) -> None:
        """Property 1: nothing else changes, no two share a name, and a deleted one comes back."""
        name, side, plans = self.any_plan(rng), rng.choice([FOES, PARTY]), self.plans
        was, title = read_plan(self.campaign.folder, name), rng.choice(["ambush", "Raid", "Siege"])
        groups, cover = was.contents.groups(side), rng.choice(list(COVERS))
        seen, joiner = group_mark(rng.choice(groups)) if groups else "", self._any_joiner(rng)
        metres, surprised = rng.choice(["", "12", "far"]), rng.choice(["", PARTY, FOES])
        changes: list[Callable[[], object]] = [
            lambda: plans.create(title),
            lambda: plans.duplicate(name, title),
            lambda: plans.rename(name, title),
            lambda: plans.write_notes(name, title),
            lambda: plans.set_scene(name, metres, surprised, cover),
            lambda: plans.add(name, side, [joiner]),
            lambda: plans.set_group(name, side, seen, "2", cover),
            lambda: plans.remove_group(name, side, seen),
        ]
        before = self._files()
        if rng.random() < 0.15:
            restored = plans.restore(plans.delete(name))
            assert read_plan(self.campaign.folder, restored).data == was.data
        elif self.request(rng.choice(changes), rng):
            self.tally["a change of a plan"] += 1
        after = self._files()
        assert all(after[path] == data for path, data in before.items() if path != was.path)
        names = [each.title.casefold() for each in plan_files(self.campaign.folder)]
        assert len(names) == len(set(names)), "two plans have one name"

    @rule(rng=RANDOM)
    def start_a_plan(self, rng: Random) -> None:
        """Property 3: the fight is the one that was shown. Property 4: it is started only once."""
        name, before = self.any_plan(rng), self.fight.now()
        if before.order and rng.random() < 0.3:
            self._send_reinforcements(name, before, rng)
            return
        ending = before.mark if before.order and rng.random() < 0.7 else ""
        plan = read_plan(self.campaign.folder, name).contents
        shown = plan_as_turns(self.campaign, self.roster, plan)
        if not self.request(lambda: self.fight.start(name, ending), rng, is_an_entry=True):
            return
        self._has_had_a_fight = True
        self.tally["the start of a plan"] += 1
        self.remember_characters()
        assert ending or not before.order, "a fight was lost"
        if not ending:
            assert _lineup(self.fight.now()) == _lineup(shown), "another fight was shown"
            if rng.random() < 0.3:
                self.fight.undo()
                self._assert_fight_is(before)

    def _send_reinforcements(self, name: str, before: Turns, rng: Random) -> None:
        request_id = new_id()
        if len(before.order) < _MOST_FIGHTERS and self.request(
            lambda: self.fight.reinforce(name, request_id), rng, is_an_entry=True
        ):
            there = before.encounter.combatants
            assert self.fight.now().encounter.combatants[: len(there)] == there

    @rule(rng=RANDOM)
    def make_someone_unique(self, rng: Random) -> None:
        """Property 1: a copy that is made unique is the same fighter, and nobody is there twice."""
        before, foe = self.fight.now(), self.open(self.foe).character.id
        copies = [each for each in before.order if each.combatant.is_copy and each.opened]
        if not (copies := [each for each in copies if each.combatant.character != foe]):
            self.send(self.referee, self.villain, SetUnique(rng.random() < 0.7), rng)
            return
        was = rng.choice(copies)
        if self.request(lambda: self.fight.make_unique(was.key), rng):
            self.tally["a copy made unique"] += 1
            after = self.fight.now()
            now = after.participant(was.key)
            assert (now.hidden, now.fighter.side) == (was.hidden, was.fighter.side)
            assert self.open(now.require_opened().path).character.play == was.play.record
            assert _gear_of(now.require_opened()) == _gear_of(was.require_opened())
            assert [e.combatant.character for e in after.order].count(now.combatant.character) == 1

    @rule(rng=RANDOM)
    def win_a_fight(self, rng: Random) -> None:
        """Property 2: the spoils gain the gear of the fallen copies. Undo takes it back."""
        if not self.fight.now().order:
            self.start_a_plan(rng)
        for each in self.fight.now().order:
            if each.is_npc and rng.random() < 0.7:
                self.fight.set_down(each.key, True)
        before, held = self.fight.now(), _to_share(self._spoils())
        fallen = [e.opened for e in before.order if e.combatant.is_copy and e.is_out and e.opened]
        if not (before.order and self.request(self.fight.end, rng, is_an_entry=True)):
            return
        self.tally["the end of a fight"] += 1
        self.remember_characters()
        assert _to_share(self._spoils()) == sum(map(_gear_of, fallen), held), "spoils went astray"
        if rng.random() < 0.3:
            self.fight.undo()
            self._assert_fight_is(before)
            assert _to_share(self._spoils()) == held, "Undo left the spoils changed"

    @rule(rng=RANDOM)
    def share_out_the_spoils(self, rng: Random) -> None:
        """Property 2: each thing is among the spoils or with one character."""
        if not self._spoils().things:
            self.win_a_fight(rng)
        before = self._all_gear()
        for _ in range(4):
            self._move_some_spoils(rng)
        if rng.random() < 0.2:
            folder, its_id = self.campaign.folder, new_id()
            self.request(
                lambda: spoils.move_gear_to_spoils(
                    self.referee, folder, self.open(self.villain), its_id
                ),
                rng,
                is_an_entry=True,
            )
        self.remember_characters()
        assert self._all_gear() == before, "gear was made or lost"
        assert self._spoils().merged_with(self._spoils()).things == self._spoils().things

    def _move_some_spoils(self, rng: Random) -> None:
        if not (piles := self._spoils().piles()):
            return
        folder, pile, its_id = self.campaign.folder, rng.choice(piles[:3]), new_id()
        path, editor, count = rng.choice(self.paths), self.either_editor(rng), rng.choice("112")
        if rng.random() < 0.3:
            status = rng.choice([RELEASED, RELEASED, HELD, LEFT])
            keys = [thing.key for thing in pile.things]
            self.request(lambda: spoils.set_status(folder, keys, status), rng)
            return

        def move() -> object:
            opened = self.as_seen_by(editor, path)
            if pile.taken_by(opened.character.id) > 0:
                return spoils.put_back(editor, folder, opened, pile.key, its_id)
            return spoils.take(editor, folder, opened, pile.key, count, its_id)

        if self.request(move, rng, is_an_entry=True):
            self.tally["a move of the spoils"] += 1
            assert editor is self.referee or pile.status == RELEASED, "a player took what was held"

    def change_what_is_prepared(self, rng: Random) -> None:
        """Changes the plans, and the spoils that are not released. Both are secrets."""
        self.change_a_plan(rng)
        kept = [thing.key for thing in self._spoils().things if thing.status != RELEASED]
        with suppress(BadInput):
            spoils.set_status(self.campaign.folder, kept, rng.choice([HELD, LEFT]))

    def _spoils(self) -> Spoils:
        return read_spoils(self.campaign.folder).contents

    def _all_gear(self) -> Counter[str]:
        everyone = map(self.open, (*self.paths, self.villain))
        return sum(map(_gear_of, everyone), _to_share(self._spoils(), with_left=True))


def _lineup(now: Turns) -> object:
    fighters = [
        (each.name, each.side, each.stance, each.play and each.play.record)
        for each in now.fight.fighters
    ]
    return fighters, now.fight.metres, now.fight.surprised


def _described(name: str, gear: Gear | None, fired: int) -> str:
    return f"{fold(name)} {sorted(gear.statistics().items()) if gear else []} {fired}"


def _gear_of(opened: Opened) -> Counter[str]:
    found = Counter[str]()
    for row in worth_taking(opened):
        found[_described(row.item.name, row.item.gear, row.lot.fired)] += row.lot.quantity
    return found


def _to_share(held: Spoils, with_left: bool = False) -> Counter[str]:
    found = Counter[str]()
    for thing in held.things:
        if thing.remaining and (with_left or thing.status != LEFT):
            found[_described(thing.name, thing.gear, thing.fired)] += thing.remaining
    return found
