"""The encounter's editor: it loads the fight, has the rules work out a change, and saves that."""

from collections.abc import Sequence
from itertools import count, islice

from rollsheet.campaign.encounter import (
    MOST_COMBATANTS,
    MOST_METRES,
    MOST_POINTS,
    STANDING_ANSWERS,
    Combatant,
    Encounter,
    StanceModel,
)
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.seats import seating_over
from rollsheet.campaign.standing import out_of_play
from rollsheet.core import fight as rules
from rollsheet.core import limits
from rollsheet.core.character import new_id
from rollsheet.core.errors import BadInput, Conflict, Refusal, located
from rollsheet.core.fight import FOES, PARTY
from rollsheet.core.names import match, tidy
from rollsheet.core.play import RealDice, fair
from rollsheet.core.stance import COVERS, Stance
from rollsheet.editor.advancing import read_number
from rollsheet.editor.command import Command, mark
from rollsheet.editor.fight_steps import FightSteps, Orders
from rollsheet.editor.for_players import public_turn
from rollsheet.editor.playing import Restate, SetCondition, Wounding
from rollsheet.editor.roll_log import Roll, Target
from rollsheet.editor.turns import Participant, Turns, with_changes

_MOVED_ON = "the fight has moved on since you saw it, so the turn was not passed again"


class FightEditor(FightSteps):
    """What can be done to the encounter. Attacks and healing have modules of their own."""

    # Who is in it

    def join(self, joining: Sequence[tuple[Opened, int]]) -> None:
        """Adds player characters, once each, and so many hidden copies of each NPC."""
        now = self.now()
        combatants = list(now.encounter.combatants)
        for opened, copies in joining:
            character = opened.character
            if gone := out_of_play(character, opened.sheet):
                raise Refusal(f"is {gone}, so nobody was added", opened.sheet.title)
            numbers = [each.number for each in combatants if each.character == character.id]
            if character.role == "npc":
                taken = {each.called.casefold() for each in combatants}
                later = count(max(numbers, default=0) + 1)
                free = (n for n in later if f"{opened.sheet.title} {n}".casefold() not in taken)
                for number in islice(free, copies):
                    copy = self._combatant(opened, number=number, hidden=True)
                    combatants.append(copy.in_state(opened.play().record))
            elif 0 not in numbers:
                combatants.append(self._combatant(opened))
        if len(combatants) > MOST_COMBATANTS:
            raise Refusal(f"a fight holds at most {MOST_COMBATANTS} combatants")
        self._save(now, now.encounter.but(combatants=combatants), "joining the fight")
        if not now.order:
            self.log.close_hits()

    def remove(self, key: str) -> None:
        """Takes someone out of the fight. If it was their turn, nobody has it until the next."""
        now = self.now()
        left = [each for each in now.encounter.combatants if each.key != key]
        what = f"removing {now.participant(key).name}"
        self._save(now, now.encounter.but(combatants=left), what, _leaving(now, [key]))
        if self.waiting and key in (self.waiting.attack.attacker, *self.waiting.attack.targets):
            self.waiting = None

    def end(self) -> None:
        """Clears the encounter. The party keeps its wounds, but not its stuns."""
        now = self.now()
        orders = _leaving(now, [each.key for each in now.order])
        self._save(now, Encounter(), "ending the fight", orders)
        self.log.close_hits()
        self.waiting = self.latest = None

    def hide(self, keys: Sequence[str], hidden: bool) -> None:
        """Hides some fighters from the players, or reveals them."""
        now = self.now()
        encounter = now.encounter
        for key in keys:
            encounter = encounter.with_combatant(now.participant(key).combatant.but(hidden=hidden))
        self._save(now, encounter, "hiding" if hidden else "revealing")
        if hidden and now.round and now.fight.turn in keys and not self.waiting:
            now = self.now()
            result = rules.go_past(now.fight, fair(self.rng), self._put_off(now))
            self._save_time_passing(now, result, "going on past them")

    def rename(self, key: str, typed: str) -> None:
        """Gives a copy a name of its own, or with none typed takes that away."""
        now = self.now()
        if not now.participant(key).combatant.is_copy:
            raise Refusal("only a copy of an NPC can be renamed here")
        if len(name := tidy(typed)) > limits.NAME_LENGTH:
            raise BadInput(f"a name has at most {limits.NAME_LENGTH} characters")
        for other in now.order:
            if name and other.key != key and name.casefold() in _names_of(other):
                raise Refusal("is the name of another in the fight; pick a different one", name)
        self._set(key, "name", called=name)

    def set_side(self, key: str, side: str) -> None:
        """Puts a fighter with the party or with its foes."""
        self._set(key, "side", side=match(side, (PARTY, FOES), "side"))

    def set_standing(self, key: str, answer: str, points: str = "") -> None:
        """Sets how a fighter answers attacks. That is no step for Undo."""
        most = _within(points or "0", "points", 0, MOST_POINTS)
        self._set(key, "", answer=match(answer, STANDING_ANSWERS, "answer"), points=most)

    # How they stand

    def set_range(self, typed: str) -> None:
        """Sets the metres between the sides, or with none typed forgets them."""
        now = self.now()
        metres = _within(typed, "range", 0, MOST_METRES) if typed.strip() else None
        self._save(now, now.encounter.but(metres=metres), "the range")

    def set_cover(self, key: str, cover: str) -> None:
        """Puts a fighter behind so much cover, or with none typed in the open."""
        typed = match(cover, filter(None, COVERS), "cover") if cover else ""
        chosen = next(each for each in COVERS if each == typed)
        stance = self.now().participant(key).stance
        self._set_stance(key, "cover", stance._replace(cover=chosen))

    def set_down(self, key: str, is_down: bool) -> None:
        """Marks a fighter as down whatever their wounds, or takes that mark off."""
        stance = self.now().participant(key).stance
        self._set_stance(key, "fall" if is_down else "rise", stance._replace(is_down=is_down))

    def set_condition(self, key: str, name: str, rounds: str = "") -> None:
        """Gives a fighter a condition, which may end by itself after so many rounds."""
        now, command = self.now(), SetCondition(name)
        who = now.participant(key)
        lasting = _within(rounds, "rounds", 1, limits.DAYS) if rounds.strip() else None
        timed = rules.time_condition(now.fight, key, command.named(who.require_opened()), lasting)
        encounter = with_changes(now.encounter, now.fight, timed)
        self._save(now, encounter, f"{who.name}'s condition", [(who, [command])])

    # Turns

    def set_initiative(self, key: str, typed: str) -> None:
        """Gives a fighter this initiative; or with none typed, leaves it to the rules."""
        now, number = self.now(), read_number(typed, "initiative") if typed.strip() else None
        what = f"{now.participant(key).name}'s initiative"
        self.save_result(now, rules.set_initiative(now.fight, key, number), what)

    def roll_initiative(self) -> None:
        """Rolls for those who have none yet; or, if all have, for everyone afresh."""
        now = self.now()
        self.save_result(now, rules.roll_initiative(now.fight, fair(self.rng)), "initiative")

    def next_turn(self, seen: str = "") -> list[str]:
        """Passes the turn on, and says what wore off. `seen` marks the turn that was shown."""
        now = self.now()
        if seen and seen != mark(now.fight.due):
            raise Conflict(_MOVED_ON)
        return self._end_turn(now, now.fight.due)

    def end_own_turn(self, key: str, seen: str = "") -> None:
        """Ends the turn that the players see. If a hidden fighter's comes first, that stays."""
        now = self.now()
        turn = public_turn(now)
        if turn is None or turn.key != key or (seen and seen != mark(turn)):
            raise Conflict("it is not your turn now")
        self._end_turn(now, turn)

    def _end_turn(self, now: Turns, turn: rules.Turn) -> list[str]:
        self.require_nothing_waiting()
        result = rules.end_turn(now.fight, turn, fair(self.rng), self._put_off(now))
        if not now.round:
            what = "the start"
        elif result.fight.due.round == now.fight.due.round:
            what = "the next turn"
        else:
            what = "the next round"
        return self._save_time_passing(now, result, what)

    def _put_off(self, now: Turns) -> list[str]:
        """Hidden fighters' turns are put off, so that no phone's figures wait on them."""
        has_phones = bool(seating_over(self._campaign.folder).seats)
        return [each.key for each in now.order if each.hidden and has_phones]

    def _save_time_passing(self, now: Turns, result: rules.Result, what: str) -> list[str]:
        notes = [Roll.note(now.participant(e.key), "time passes", e.words) for e in result.events]
        return self.save_result(now, result, what, rolls=notes)

    # Rolls and wounds

    def land(self, roll: Roll, key: str, dice: str = "") -> None:
        """Applies a rolled hit to nobody, or to a target who resists with fair dice or these."""
        if (hit := roll.outcome.hit) is None or roll.landed:
            raise Refusal("that hit has been applied already" if hit else "that roll is no hit")
        if roll.followed:
            raise Refusal("that total has been replaced by a later one")
        if roll.lapsed:
            raise Refusal("that damage was rolled before this fight")
        if not key:
            roll.landed = "It was applied to nobody."
            return
        now = self.now()
        target, resisting = now.participant(key), RealDice(dice, rng=self.rng)
        character = target.require_opened().character
        with located(target.name):
            result = rules.land_hit(now.fight, key, hit, resisting, fair(self.rng))
            resisting.require_all_used()

        def on_undo() -> None:
            roll.landed, roll.target = "", None

        said = self.save_result(now, result, f"the hit on {target.name}", on_undo=on_undo)
        roll.target = Target(target.name, character, target.hidden, target.is_seen)
        roll.landed = " ".join(said) or f"{target.name} is unhurt."

    def do(self, key: str, command: Command, what: str) -> list[str]:
        """Carries out a command of play, such as a wound, for one fighter."""
        who = self.now().participant(key)
        is_news = isinstance(command, Wounding) and not who.combatant.is_copy
        noted_as = what if is_news else ""
        return self.save_orders([(who, [command])], f"{who.name}'s {what}", noted_as=noted_as)

    def _combatant(self, opened: Opened, number: int = 0, hidden: bool | None = None) -> Combatant:
        return Combatant(
            key=new_id(),
            character=opened.character.id,
            file=self._campaign.name_of(opened.path),
            name=opened.sheet.title,
            number=number,
            hidden=hidden,
        )

    def _set(self, key: str, what: str, **fields: object) -> None:
        now = self.now()
        who = now.participant(key)
        encounter = now.encounter.with_combatant(who.combatant.but(**fields))
        self._save(now, encounter, what and f"{who.name}'s {what}")

    def _set_stance(self, key: str, what: str, stance: Stance) -> None:
        self._set(key, what, stance=StanceModel.of(stance))


def _names_of(who: Participant) -> set[str]:
    """Its name, and the one that a copy goes back to if its own is taken away; in lower case."""
    names = {who.name}
    if who.combatant.is_copy and who.opened:
        names.add(f"{who.opened.sheet.title} {who.combatant.number}")
    return {each.casefold() for each in names}


def _leaving(now: Turns, keys: Sequence[str]) -> Orders:
    """What ends for these as they leave the fight. A copy goes altogether."""
    orders = []
    for who in map(now.participant, keys):
        if who.fighter.play and not who.combatant.is_copy:
            after = rules.leave(now.fight, who.key).fight.fighter(who.key).play
            if after and after.record != who.play.record:
                orders.append((who, [Restate(who.play.record, after.record)]))
    return orders


def _within(typed: str, what: str, least: int, most: int) -> int:
    if not least <= (number := read_number(typed, what)) <= most:
        raise BadInput(f"goes from {least} to {most:,}", what)
    return number
