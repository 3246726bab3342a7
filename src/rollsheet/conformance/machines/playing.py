"""The rules of the machines for rolls, wounds, growth and standing."""

from dataclasses import replace
from random import Random

from hypothesis import strategies as st
from hypothesis.stateful import rule

from rollsheet.campaign.opening import Opened
from rollsheet.campaign.party import Party
from rollsheet.conformance.machines.base import PLAYER, RANDOM, TAG, Machine, assert_same_figures
from rollsheet.conformance.play import chance_by_brute_force
from rollsheet.core.entries import NIGHT
from rollsheet.core.errors import BadInput
from rollsheet.core.throws import fair
from rollsheet.editor import accepting, advancing, building, nights, playing, rolls
from rollsheet.editor.command import Command
from rollsheet.editor.editor import Undo

_FEW_DICE = 3
"""A chance is checked by brute force only for a roll of at most this many dice."""


class PlayingRules(Machine):
    """A night of play, and what is earned by it."""

    @rule(rng=RANDOM)
    def roll(self, rng: Random) -> None:
        """Property 3: the chance is true, and a shot takes a round. Property 7: no refund."""
        opened, editor = self.any_character(rng), self.either_editor(rng)
        play = opened.play()
        weapons = [row.key for row in play.equipment.rows if row.is_weapon]
        weapon = rng.choice(weapons) if weapons and rng.random() < 0.7 else ""
        trait = "" if weapon else rng.choice(list(opened.now.traits()) or [""])
        try:
            made = rolls.ready(opened, trait, weapon, rng.choice([*play.difficulties(), "9"]))
            outcome, note = rolls.throw(opened, made, rng=rng)
        except BadInput:
            return
        assert not opened.sheet.killed, "the dead can roll"
        assert opened.sheet.fate != "dead", "the dead can roll"
        check = made.check
        if check.roll and check.chance is not None and len(outcome.dice) <= _FEW_DICE:
            least, most = chance_by_brute_force(check.roll, most_throws=3)
            assert least <= check.chance <= most, f"{check.title}: {check.needs}"

        self.send(editor, opened.path, note, rng)
        fired = 1 if made.weapon and made.weapon.rounds_left is not None else 0
        assert _rounds(self.open(opened.path)) == _rounds(opened) - fired, "rounds went astray"
        for sequel in outcome.sequels.values():
            assert sequel.roll(fair(rng)).working
            if sequel.entry and self.send(editor, opened.path, playing.Spend(sequel.entry), rng):
                assert not self.send(editor, opened.path, Undo(), rng), "Undo gave a point back"

    @rule(rng=RANDOM)
    def hurt_or_heal(self, rng: Random) -> None:
        """Property 1: wounds change no figure, and all of them can be healed."""
        opened = self.any_character(rng)
        amount, where = str(rng.randint(0, 14)), rng.choice(["", *opened.play().places()])
        commands = [
            playing.Hurt(amount, where, rng),
            playing.Strike(amount, where, rng),
            playing.Heal(amount, where),
            playing.Heal("all"),
            playing.EndRound(rng),
            playing.EndFight(),
            playing.Rest(amount, rng=rng),
        ]
        command = rng.choice(commands)
        self.send_and_perhaps_undo(opened.path, command, rng)
        now = self.open(opened.path)
        if now.sheet.killed:
            assert not self.send(self.player, opened.path, playing.Heal("all"), rng), "raised"
        assert replace(now.character.play, wounds={}) == replace(opened.character.play, wounds={})

    @rule(rng=RANDOM)
    def mark_and_perhaps_unmark(self, rng: Random) -> None:
        """Property 1: a condition, a counter or a mark can be set back as it was."""
        opened = self.any_character(rng)
        state, play = opened.character.play, opened.play()
        luck = str(state.counters.get("Luck", ""))
        prone = "Prone" in opened.sheet.conditions
        pairs: list[tuple[Command, Command]] = [
            (playing.SetCondition("Prone", not prone), playing.SetCondition("Prone", prone)),
            (
                playing.SetCounter("Luck", rng.choice(["2", "+1", ""])),
                playing.SetCounter("Luck", luck),
            ),
        ]
        for skill in rng.sample(opened.sheet.skills, min(1, len(opened.sheet.skills))):
            used = skill.id in state.used
            pairs.append((playing.MarkUsed(skill.id, not used), playing.MarkUsed(skill.id, used)))
        for title in play.spendable:
            for item in opened.sheet.listed(title)[:1]:
                pairs.append((playing.UseUp(item.key), playing.UseUp(item.key, back=True)))
        there, back = rng.choice(pairs)
        if self.send(self.either_editor(rng), opened.path, there, rng) and rng.random() < 0.4:
            self.send(self.either_editor(rng), opened.path, back, rng)
            assert self.open(opened.path).character.play.parts() == state.parts(), f"{back}"

    @rule(rng=RANDOM)
    def earn(self, rng: Random) -> None:
        """Records one of the game's own grants, or a referee's adjustment."""
        opened = self.any_character(rng)
        advancement, commands = opened.now.rules.game.advancement, list[Command]()
        for trait in rng.sample(list(opened.now.traits()), min(1, len(opened.now.traits()))):
            commands.append(advancing.Adjust(trait, rng.choice(["+1", "-1"]), reason="Because"))
        grants = advancement.listed if advancement else {}
        for kind, grant in grants.items():
            targets = list(grant.targets(opened.now.draft)) if grant.targets else []
            amount, quality = ("30" if grant.amount else ""), ("10" if grant.quality else "")
            commands.append(advancing.Grant(kind, amount, rng.choice(targets or [""]), quality))
        if commands:
            self.send(self.referee, opened.path, rng.choice(commands), rng)

    @rule(rng=RANDOM)
    def buy_a_step(self, rng: Random) -> None:
        """Property 3: the price that is offered is the one that is entered."""
        opened = self.any_character(rng)
        if offers := [offer for offer in opened.now.offers() if not offer.barred]:
            offer = rng.choice(offers)
            buy = advancing.Buy([offer.trait], new=True, rng=rng)
            if change := self.send(self.either_editor(rng), opened.path, buy, rng):
                assert change.after.character.ledger[-1].price == offer.price

    @rule(rng=RANDOM)
    def correct_the_ledger(self, rng: Random) -> None:
        """Property 1: taking a correction back gives the figures from before it."""
        opened = self.any_character(rng)
        entries = len(opened.character.ledger)
        number = str(rng.choice([entries, rng.randint(1, entries or 1)]))
        commands = [
            advancing.Cancel(number, reason="A slip"),
            advancing.Correct(number, str(rng.randint(1, 3)), reason="A slip"),
            advancing.TakeBack(),
        ]
        command = rng.choice(commands)
        change = self.send(self.referee, opened.path, command, rng)
        if change and not isinstance(command, advancing.TakeBack) and rng.random() < 0.5:
            assert self.send(self.referee, opened.path, advancing.TakeBack(), rng)
            assert_same_figures(self.open(opened.path), opened, f"taking back {command}")

    @rule(rng=RANDOM)
    def end_a_night_or_take_it_back(self, rng: Random) -> None:
        """Property 1: a night that is taken back leaves nothing behind."""
        opened = self.any_character(rng)
        if rng.random() < 0.5 and (last := nights.last_night([opened.character])):
            self.send(self.referee, opened.path, nights.TakeBackNight(last.id), rng)
            return
        night = advancing.Grant(NIGHT, "12")
        if self.send(self.referee, opened.path, night, rng) and rng.random() < 0.3:
            assert self.send(self.referee, opened.path, nights.TakeBackNight(night.id), rng)
            assert_same_figures(self.open(opened.path), opened, "taking a night back")
            assert self.open(opened.path).character.play == opened.character.play

    @rule(rng=RANDOM)
    def live(self, rng: Random) -> None:
        """Property 3: after years pass, a summary that gives the age gives the new one."""
        opened = self.any_character(rng)
        commands = [playing.LifeEvent("age", "3"), playing.LifeEvent("rank", "Major")] * 3
        commands += [
            playing.LifeEvent("contact", "The Duke"),
            playing.LifeEvent("note", reason="Rain"),
        ]
        commands.append(playing.LifeEvent(rng.choice(["retire", "death"])))
        change = self.send(self.either_editor(rng), opened.path, rng.choice(commands), rng)
        if change and (was := _age(opened)) and f"ge {was}" in opened.sheet.summary:
            assert f"ge {_age(change.after)}" in change.after.sheet.summary, "an old age is shown"

    @rule(rng=RANDOM)
    def relabel_or_accept(self, rng: Random) -> None:
        """Changes the role or player. With no change of rules, accepting one must do nothing."""
        commands = [
            building.Describe("pc", rng.choice([PLAYER, ""]), TAG),
            building.Describe(rng.choice(["pc", "pc", "retired"]), PLAYER, TAG),
            rng.choice([accepting.Accept(), accepting.Keep(), accepting.Rebuild()]),
        ]
        self.send(self.referee, rng.choice(self.paths), rng.choice(commands), rng)

    @rule(tag=st.sampled_from(["", TAG]))
    def look_at_the_party(self, tag: str) -> None:
        """Each character is a member or is named as left out, and no member is out of play."""
        party = Party.of(self.roster, tag)
        named = [each.path for each in (*party.members, *(e.member for e in party.left_out))]
        characters = {path: self.open(path).character for path in self.paths}
        if tag:
            expected = [path for path, each in characters.items() if tag in each.tags]
        else:
            expected = [path for path, each in characters.items() if each.role != "npc"]
        assert sorted(named) == sorted(expected), "someone is missing without a word"
        for member in party.members:
            assert not member.sheet.fate, "the party has someone who has left play"
            assert not member.sheet.killed, "the party has someone who was killed"
            assert tag or member.character.player, "the party has someone who is hidden"


def _rounds(opened: Opened) -> int:
    return sum((row.rounds_left or 0) * row.lot.quantity for row in opened.play().equipment.rows)


def _age(opened: Opened) -> object:
    stat = opened.sheet.stat("age")
    return stat.value if stat else None
