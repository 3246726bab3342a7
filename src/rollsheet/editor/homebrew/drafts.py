"""A change to a pack that is not saved yet: what is wrong with it, and whom it would change."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from rollsheet.campaign.all_or_none import Replacement
from rollsheet.campaign.own_pack import OwnPack
from rollsheet.campaign.packs import BrokenPack
from rollsheet.campaign.roster import Roster
from rollsheet.campaign.table_rules import TableRules
from rollsheet.campaign.toml_files import within_size
from rollsheet.campaign.toml_mistakes import key_path
from rollsheet.campaign.toml_statements import KeyPath
from rollsheet.campaign.unusable import unusable_statistics
from rollsheet.core.errors import BadInput, Refusal
from rollsheet.core.game import AnyRules
from rollsheet.core.pack import Mistake, UnknownId
from rollsheet.core.words import listed
from rollsheet.editor.homebrew.effects import (
    Affected,
    AffectedCreature,
    characters_affected,
    creatures_affected,
    without_folders,
)


class Verdict(NamedTuple):
    """The result of loading a game's packs: the `rules`, or the `error` that stopped them.

    `mistakes` has each place at fault. `unknown` has the id that was not found, by mistake's
    message.
    """

    rules: AnyRules | None = None
    error: str = ""
    mistakes: Sequence[Mistake] = ()
    unknown: Mapping[str, UnknownId] = {}

    @classmethod
    def on(cls, table: TableRules, game_id: str) -> "Verdict":
        """Loads one game's rules."""
        try:
            return cls(table.for_new(game_id))
        except BrokenPack as error:
            return cls(None, without_folders(error, table), error.mistakes, error.unknown)
        except BadInput as error:
            return cls(None, without_folders(error, table))

    def with_unusable_figures(self) -> "Verdict":
        """The verdict, with a mistake for each statistic that could not be used in play."""
        mistakes = unusable_statistics(self.rules) if self.rules else []
        if not mistakes:
            return self
        error = "\n".join(f"{key_path(path)}: {why}" for path, why in mistakes)
        return self._replace(error=error, mistakes=mistakes)


@dataclass(frozen=True)
class Draft:
    """An unsaved change to a pack: `what` it does, its `files`, and the `verdict` on them."""

    pack: OwnPack
    what: str
    files: Sequence[Replacement]
    verdict: Verdict

    @classmethod
    def of_files(cls, pack: OwnPack, what: str, files: Sequence[Replacement]) -> "Draft":
        """The draft that writes these files. They are tried out in a scratch folder."""
        with pack.trial_rules(files) as table:
            return cls(pack, what, files, Verdict.on(table, pack.game.id).with_unusable_figures())

    @classmethod
    def of_data(
        cls, pack: OwnPack, what: str, path: Path, old: bytes | None, new: bytes
    ) -> "Draft":
        """The draft that gives one pack's file new contents, and switches it on if need be."""
        file = Replacement(path, old, within_size(new, path.name))
        return cls.of_files(pack, what, [file, *pack.changes_to_switch_on()])

    @classmethod
    def of_entries(cls, pack: OwnPack, what: str, entries: Mapping[KeyPath, Any]) -> "Draft":
        """The draft that sets these entries, by path. A value of None removes its entry."""
        layer = pack.with_entries(entries)
        old = None if pack.data is None else pack.layers[-1].data
        return cls.of_data(pack, what, layer.path, old, layer.data)

    @property
    def does_anything(self) -> bool:
        """Whether saving it would change a pack or switch one on."""
        if self.pack.data is None and not self.pack.house.packs:
            return self.files[0].new != self.pack.blank
        return any(each.old != each.new for each in self.files)

    def new_mistakes(self) -> list[Mistake]:
        """The mistakes that the pack did not have before.

        If it was broken already, none counts as new, since mending one mistake may uncover the
        next.
        """
        if not self.verdict.mistakes:
            return []
        if (before := Verdict.on(self.pack.table, self.pack.game.id)).rules is None:
            return []
        known = before.with_unusable_figures().mistakes
        return [each for each in self.verdict.mistakes if each not in known]

    def affected(self, roster: Roster) -> list[Affected]:
        """The characters that would change: at once, or when rebuilt under the campaign's packs."""
        if self.verdict.rules is None:
            return []
        with self.pack.trial_rules(self.files) as after:
            return characters_affected(self.pack.game, roster, self.pack.table, after)

    def fighting(self, folder: Path) -> list[AffectedCreature]:
        """The creatures in this campaign's fight that would change or be gone."""
        now = Verdict.on(self.pack.table, self.pack.game.id).rules
        after = self.verdict.rules
        return creatures_affected(folder, now, after) if now and after else []

    def check_against_the_fight(self, folder: Path) -> None:
        """Raises `Refusal` if a creature in this campaign's fight would be gone."""
        if lost := [each.name for each in self.fighting(folder) if each.is_gone]:
            advice = "take them out of it, or end it, first"
            raise Refusal(f"the fight that is running has {listed(lost)} in it; {advice}")
