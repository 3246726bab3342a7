"""What the machines share: a campaign on disk, and the checks that follow every command."""

import shutil
import tempfile
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path
from random import Random
from typing import ClassVar

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.roster import Roster
from rollsheet.campaign.seats import Seats
from rollsheet.campaign.table_rules import HouseRules
from rollsheet.core.character import Character, new_id
from rollsheet.core.errors import BadInput
from rollsheet.core.evaluate import REFEREE_NOTES, Evaluation, evaluate
from rollsheet.core.figures import figures
from rollsheet.core.game import AnyRules
from rollsheet.editor import accepting, advancing, building, nights, playing, starting, trading
from rollsheet.editor.command import Command
from rollsheet.editor.editor import Change, Editor, Undo
from rollsheet.editor.for_players import for_its_player
from rollsheet.editor.merging.command import Merge
from rollsheet.editor.portraying import SetPortrait
from rollsheet.editor.requests import Requests
from rollsheet.editor.rerolling import Reroll
from rollsheet.editor.seated import SeatedEditor
from rollsheet.editor.unique import SetUnique
from rollsheet.formats.json_lines import as_dict
from rollsheet.referee.orders import Order

RANDOM = st.randoms(use_true_random=True)
"""Each rule takes a `Random`, and uses it to pick among what the character offers just then."""
PLAYER, TAG = "Ann", "crew"

_ANSWERS = ("answers", "displaced")
_ENTRY = ("ledger", "unlocked")
_TRADE = (*_ENTRY, "play")
MAY_CHANGE: dict[type[Command], tuple[str, ...]] = {
    building.Choose: (*_ANSWERS, "waivers", "role"),
    building.Roll: _ANSWERS,
    building.RollOn: _ANSWERS,
    building.SetNumber: _ANSWERS,
    building.Step: _ANSWERS,
    building.SetRow: _ANSWERS,
    building.AddRow: _ANSWERS,
    building.Trim: _ANSWERS,
    building.Forget: _ANSWERS,
    building.Finish: (*_ANSWERS, "role", "ledger"),
    starting.StartFrom: _ANSWERS,
    starting.Surprise: (*_ANSWERS, "role"),
    building.Write: ("answers",),
    Reroll: ("answers",),
    building.Describe: ("role", "player", "tags", "displaced"),
    building.Waive: ("waivers",),
    building.Unwaive: ("waivers",),
    building.Unlock: ("unlocked",),
    building.Lock: ("unlocked",),
    SetPortrait: ("portrait",),
    SetUnique: ("tags",),
    accepting.Accept: (),
    accepting.Rebuild: (),
    accepting.Keep: (),
    advancing.Grant: _TRADE,
    advancing.Buy: _ENTRY,
    advancing.Adjust: _ENTRY,
    advancing.Pay: _ENTRY,
    advancing.Correct: _TRADE,
    advancing.Cancel: _TRADE,
    advancing.TakeBack: ("ledger", "play"),
    nights.TakeBackNight: ("ledger", "play"),
    playing.NoteRoll: ("play",),
    playing.MarkUsed: ("play",),
    playing.Reload: ("play",),
    playing.PutDown: ("play",),
    playing.UseUp: ("play",),
    playing.SetCondition: ("play",),
    playing.SetCounter: ("play",),
    playing.ApplyStateChange: ("play",),
    playing.Hurt: ("play",),
    playing.Strike: ("play",),
    playing.Heal: ("play",),
    playing.EndRound: ("play",),
    playing.EndFight: ("play",),
    playing.Rest: ("play",),
    playing.Spend: _ENTRY,
    playing.LifeEvent: _ENTRY,
    trading.Gain: _TRADE,
    trading.PartWith: _TRADE,
    trading.Give: _TRADE,
    trading.EditItem: _TRADE,
    trading.Cash: _ENTRY,
    trading.Transfer: _TRADE,
    Merge: tuple(each.name for each in fields(Character) if each.name not in ("id", "game")),
}
"""The fields of a character that each command may change."""


class Machine(RuleBasedStateMachine):
    """A campaign with a referee, and one seated player for whom the dice stand."""

    game_rules: ClassVar[AnyRules]
    tally: ClassVar[Counter[str]]
    """How many steps there have been, and how often each command has changed a character."""

    def __init__(self) -> None:
        super().__init__()
        self.campaign = Campaign(Path(tempfile.mkdtemp(prefix="rollsheet-")))
        self.roster = Roster(self.campaign, deep=True, showing=True)
        Seats(self.campaign.folder).invite(PLAYER)
        self._requests = Requests[object]()
        self.referee = Editor(on_saving=self.campaign.remember)
        self.player = SeatedEditor(self.campaign)
        self.paths: list[Path] = []
        self._earlier_characters: dict[Path, list[Character]] = {}

    def teardown(self) -> None:
        shutil.rmtree(self.campaign.folder)

    @invariant()
    def count_the_step(self) -> None:
        """Hypothesis calls this after each step."""
        self.tally["steps"] += 1
        self.remember_characters()

    def remember_characters(self) -> None:
        """Records each character as it is now, since Undo may lead back to it."""
        for path in self.paths:
            self._earlier_characters.setdefault(path, []).append(self.open(path).character)

    def rolled_character(self, rng: Random) -> Character:
        """A rolled NPC."""
        return Order(self.game_rules).character(rng.randrange(1_000)).character

    def add(self, character: Character, name: str, folder: str = "") -> None:
        """Saves one of the player's characters."""
        own = replace(character.with_answer("name", name), role="pc", player=PLAYER, tags=(TAG,))
        path = self.campaign.add(evaluate(self.game_rules, own))
        if not self.paths:
            table, saved = self.campaign.table, self.open(path).character
            table.set_house_rules(saved.game, HouseRules(saved.options, saved.packs), None)
        if folder:
            path = self.campaign.move(path, self.campaign.make_folder(self.campaign.folder, folder))
        self.paths.append(path)

    def open(self, path: Path) -> Opened:
        """A character as its file has it."""
        return self.campaign.open(path, showing=True)

    def any_character(self, rng: Random) -> Opened:
        """One of the player's characters, picked at random."""
        return self.open(rng.choice(self.paths))

    def either_editor(self, rng: Random) -> Editor:
        """The referee's editor or the player's, picked at random."""
        return rng.choice([self.referee, self.player])

    def send(self, editor: Editor, path: Path, command: Command, rng: Random) -> Change | None:
        """Sends a command, and checks the change. It returns None if that was refused or did
        nothing."""
        before = self.open(path)
        self._earlier_characters.setdefault(path, []).append(before.character)
        done: list[Change] = []
        is_an_entry = isinstance(command, advancing.LedgerCommand)
        self.request(
            lambda: done.append(editor.do(self.as_seen_by(editor, path), command)), rng, is_an_entry
        )
        after = self.open(path)
        if not done or after.character == before.character:
            return None
        change = done[0]._replace(before=before, after=after)
        self.tally[type(command).__name__] += 1
        if not isinstance(command, Undo):
            _assert_only_these_changed(MAY_CHANGE[type(command)], before.character, after.character)
        self.check_change(editor, command, change)
        if rng.random() < 0.2:
            self._assert_opens_the_same(after)
        return change

    def request(self, action: Callable[[], object], rng: Random, is_an_entry: bool = False) -> bool:
        """Makes a request as a page would, and says whether it was carried out.

        It checks property 4: a refused request writes nothing, and nor does one that arrives a
        second time. For a ledger entry, that holds even if the server has restarted in between.
        """
        before, request_id = self._files(), new_id()
        try:
            self._requests.once(request_id, action)
        except BadInput:
            assert self._files() == before, "a command was refused, and yet wrote something"
            return False
        if rng.random() < 0.15:
            once = self._files()
            self._requests.once(request_id, action)
            if is_an_entry:
                with suppress(BadInput):
                    Requests[object]().once(request_id, action)
            assert self._files() == once, "sent twice, it acted twice"
        return True

    def as_seen_by(self, editor: Editor, path: Path) -> Opened:
        """A character as this editor gets it. A player's has no secrets in it."""
        opened = self.open(path)
        return for_its_player(opened) if editor is self.player else opened

    def check_change(self, editor: Editor, command: Command, change: Change) -> None:
        """A hook for further checks, which `send` calls after every change."""

    def send_and_perhaps_undo(self, path: Path, command: Command, rng: Random) -> None:
        """Property 1: Undo gives back the character as it was."""
        editor = self.either_editor(rng)
        change = self.send(editor, path, command, rng)
        if change and rng.random() < 0.15 and (undone := self.send(editor, path, Undo(), rng)):
            assert undone.after.character == change.before.character, f"Undo of {command}"
            assert_same_figures(undone.after, change.before, f"Undo of {command}")

    @rule(rng=RANDOM)
    def undo_or_redo(self, rng: Random) -> None:
        """Both lead only to an earlier character. A player's leave the referee's notes alone."""
        path, command = rng.choice(self.paths), Undo(redo=rng.random() < 0.3)
        editor = self.either_editor(rng)
        if change := self.send(editor, path, command, rng):
            earlier = self._earlier_characters[path]
            if editor is self.player:
                notes = change.before.character.answers.get(REFEREE_NOTES)
                earlier = [each.with_answer(REFEREE_NOTES, notes) for each in earlier]
            assert change.after.character in earlier

    def _assert_opens_the_same(self, saved: Opened) -> None:
        """Property 4: saving and opening changes nothing."""
        read = self.campaign.open(saved.path)
        assert read.character == saved.character, "the file gives another character"
        assert not read.changes, f"a change waits: {[str(each) for each in read.changes]}"
        assert as_dict(read.sheet) == as_dict(saved.sheet), "the file gives another sheet"

    def _files(self) -> dict[Path, bytes]:
        return {path: path.read_bytes() for path in self.campaign.folder.rglob("*.toml")}


def assert_same_figures(now: Opened | Evaluation, then: Opened | Evaluation, after: str) -> None:
    """Ratings, facts, quantities, budgets, problems and wounds are as they were."""
    assert figures(now.sheet) == figures(then.sheet), f"other figures after {after}"
    assert list(now.sheet.tracks) == list(then.sheet.tracks), f"other wounds after {after}"


def _assert_only_these_changed(named: tuple[str, ...], before: Character, after: Character) -> None:
    """Property 1: a command changes only what it names."""
    for each in fields(Character):
        if each.name not in named:
            assert getattr(before, each.name) == getattr(after, each.name), f"{each.name} changed"
