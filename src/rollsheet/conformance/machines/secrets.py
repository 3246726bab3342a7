"""Rules that change a secret, and look at all that a seated player receives: property 6."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from random import Random
from urllib.parse import parse_qsl

from hypothesis.stateful import rule

from rollsheet.campaign.seats import Seats
from rollsheet.conformance.machines.base import PLAYER, RANDOM
from rollsheet.conformance.machines.calls_and_journal import CallsAndJournalRules
from rollsheet.conformance.machines.preparing import PreparingRules
from rollsheet.core.attack import arsenal
from rollsheet.core.attack_rules import UNARMED, Attack, AttackRules
from rollsheet.core.character import NAME, new_id
from rollsheet.core.errors import BadInput
from rollsheet.core.evaluate import REFEREE_NOTES, evaluate
from rollsheet.core.play import Outcome
from rollsheet.editor import attacking, building, playing, trading
from rollsheet.editor.advancing import Adjust
from rollsheet.editor.command import Command
from rollsheet.editor.encounter import is_an_ambush
from rollsheet.editor.for_players import public_order, public_turn
from rollsheet.editor.joining import Joiner
from rollsheet.editor.roll_log import Roll
from rollsheet.web.http import Request
from rollsheet.web.table.app import respond
from rollsheet.web.table.visit import PlayersVisit
from rollsheet.web.workshop import Workshop


class SecretRules(CallsAndJournalRules, PreparingRules):
    """Changes what players may not know. The `foe`'s sheet is never revealed to them."""

    def __init__(self) -> None:
        super().__init__()
        self._workshop = Workshop(self.campaign)
        self._workshop.rolls, self._workshop.fight = self.log, self.fight
        self._workshop.archive = self.archive

    @rule(rng=RANDOM)
    def change_a_secret(self, rng: Random) -> None:
        """Property 6: nothing that a player receives depends on a hidden thing."""
        own, secret = rng.choice(self.paths), f"Secret {rng.randrange(10**6)}"
        changes: list[Callable[[], object]] = [
            lambda: self._do(own, building.Write(REFEREE_NOTES, rng.choice([secret, ""]))),
            lambda: self._rename_the_foe(secret),
            lambda: self._do(self.foe, trading.Cash("7", reason=secret)),
            lambda: self._do(self.foe, playing.SetCondition(secret)),
            lambda: self.campaign.add(evaluate(self.game_rules, self.rolled_character(rng))),
            lambda: self.log.add(Roll(new_id(), "", secret, Outcome(secret, (), ()), secret=True)),
            lambda: self.fight.join([Joiner(self.open(self.foe))]),
            lambda: self._change_a_hidden_fighter(rng),
            lambda: self._change_the_foes_sheet(rng),
            lambda: self._attack_among_the_hidden(rng),
            self._pass_a_hidden_turn,
            lambda: self.change_what_is_prepared(rng),
        ]
        home = f"/c/{self.open(own).character.id}"
        tab = rng.choice(["play", "build", "advance", "export"])
        addresses = ["/", f"{home}/{tab}", f"{home}/send", "/journal"]
        addresses.append(rng.choice(["/journal/rolls", "/journal/contents", "/journal?q=secret"]))
        if isinstance(play := self.open(own).play(), AttackRules):
            addresses.append(f"{home}/play?weapon={rng.choice(arsenal(play)).key}")
        before = list(map(self._received, addresses))
        self.change_what_is_for_others(rng)
        for change in rng.sample(changes, 4):
            with suppress(BadInput):
                change()
        for address, was in zip(addresses, before, strict=True):
            now = self._received(address)
            changed = set(was.splitlines()) ^ set(now.splitlines())
            assert now == was, f"{address} gives a secret away: {changed}"
        self.tally["a change of a secret"] += 1

    @rule(rng=RANDOM)
    def attack_an_unknown_foe(self, rng: Random) -> None:
        """Property 6: with the same dice and the same result, players are told the same
        of any foe."""
        if len(self.fight.now().order) < 2:
            self.join_the_fight(rng)
        now = self.fight.now()
        copies = [each.key for each in now.order if each.combatant.is_copy]
        party = [each for each in now.order if each.is_seen and not each.hidden]
        if not (copies and party and isinstance(play := party[0].fighter.play, AttackRules)):
            return
        self.fight.hide(copies[:1], False)
        self.fight.set_standing(copies[0], "never")
        attack = Attack(party[0].key, rng.choice(arsenal(play)).key, (copies[0],), modifier=4)
        dice, told = rng.random(), []
        for _ in range(2):
            self._dice.seed(dice)
            try:
                attacking.declare(self.fight, attack)
            except BadInput:
                return
            assert self.fight.latest is not None
            (struck,), roll = self.fight.latest.resolved.struck, next(iter(self.log))
            rolls = [each.faces for each in struck.rolls() if each.stage.roller == attack.attacker]
            told.append(((rolls, struck.had_effect, struck.after.is_out()), roll.public))
            self.remember_characters()
            self.fight.undo()
            self._change_the_foes_sheet(rng)
        (result, first), (second_result, second) = told
        assert result != second_result or first == second, "an attack gives the foe's sheet away"
        self.tally["an attack on an unknown foe"] += 1

    @rule(rng=RANDOM)
    def end_a_round_with_and_without_the_hidden(self, rng: Random) -> None:
        """Property 6: hidden fighters change neither the players' turns nor their rolls."""
        if not any(each.hidden for each in self.fight.now().order):
            self.join_the_fight(rng)
        with suppress(BadInput):
            self._act_before_a_hidden_fighter(rng)
        self.remember_characters()
        hidden = [each for each in self.fight.now().order if each.hidden]
        # A dying fighter rolls at a round's end, and a hidden one's dice would shift all the
        # others.
        if not hidden or any(each.is_out for each in hidden):
            return
        # An ambush does wait for hidden fighters, but being surprised has told the players of them.
        if is_an_ambush(self.fight.now().fight):
            return
        dice = rng.random()
        with_them = self._rest_of_the_round(dice)
        for each in hidden:
            self.fight.remove(each.key)
        without_them = self._rest_of_the_round(dice)
        for _ in hidden:
            self.fight.undo()
        self.remember_characters()
        if without_them:
            assert with_them == without_them, "a hidden fighter changes what the players go by"
            self.tally["a round with and without the hidden"] += 1

    def _act_before_a_hidden_fighter(self, rng: Random) -> None:
        """Puts a hidden fighter late in the order, and spends an action on a sure miss at them."""
        if public_turn(self.fight.now()) is None:
            self.fight.next_turn()
        now = self.fight.now()
        hidden = [each.key for each in now.order if each.hidden]
        if hidden and (turn := public_turn(now)):
            self.fight.set_initiative(hidden[0], "1")
            self.carry_out(Attack(turn.key, UNARMED, (hidden[0],), modifier=-50), rng)

    def _rest_of_the_round(self, dice: float) -> list[object]:
        """Plays out the round, and undoes it. Returns what players could see after each turn."""
        self._dice.seed(dice)
        now, states = self.fight.now(), list[object]()
        this_round = now.round
        while now.round == this_round and (turn := public_turn(now)):
            try:
                self.fight.end_own_turn(turn.key)
            except BadInput:
                break
            now = self.fight.now()
            seen = [each for each in now.order if not each.hidden and each.fighter.play]
            states.append((public_order(now), [(each.stance, each.play.record) for each in seen]))
        self.remember_characters()
        for _ in states:
            self.fight.undo()
        return states

    def _rename_the_foe(self, name: str) -> None:
        """Renames the foe, unless a copy is in sight, which would make its name public."""
        if all(each.hidden for each in self.fight.now().order if each.combatant.is_copy):
            self._do(self.foe, building.Write(NAME, name))

    def _change_the_foes_sheet(self, rng: Random) -> None:
        """Changes its armour and skills. An attribute could change its hits or its initiative."""
        foe = self.open(self.foe)
        armour = trading.Gain(f"Secret {new_id()}", figures={"protection": str(rng.randint(1, 3))})
        skills = [Adjust(each.id, "+1", reason="Secret") for each in foe.sheet.skills]
        for command in (armour, *rng.sample(skills, min(len(skills), 3))):
            with suppress(BadInput):
                self._do(self.foe, command)

    def _attack_among_the_hidden(self, rng: Random) -> None:
        now = self.fight.now()
        hidden = [each for each in now.order if each.hidden and each.combatant.is_copy]
        # A new attack ends any offer of a point on the last, which a player could notice.
        if self.fight.latest is None and (
            attack := self.any_attack(now._replace(order=hidden), rng)
        ):
            self.carry_out(attack, rng)

    def _pass_a_hidden_turn(self) -> None:
        now = self.fight.now()
        if now.fight.owed and now.turn and now.turn.hidden:
            self.fight.next_turn()

    def _do(self, path: Path, command: Command) -> None:
        self.referee.do(self.open(path), command)

    def _change_a_hidden_fighter(self, rng: Random) -> None:
        copies = [each for each in self.fight.now().order if each.combatant.is_copy]
        if hidden := [each.key for each in copies if each.hidden]:
            key = rng.choice(hidden)
            if rng.random() < 0.7:
                self.fight.set_initiative(key, str(rng.randint(1, 30)))
            else:
                self.fight.remove(key)

    def _received(self, address: str) -> bytes:
        """A page or a download as the player gets it, without the random id that every page has."""
        path, _, query = address.partition("?")
        seating = Seats(self.campaign.folder).read()
        request = Request("GET", path, parse_qsl(query))
        workshop, seat = self._workshop.for_player(), seating.seat_of(PLAYER)
        visit = PlayersVisit(workshop, request, seating=seating, seat=seat)
        return respond(visit).body.replace(visit.page_id.encode(), b"")
