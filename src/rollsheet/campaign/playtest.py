"""Checking that a pack plays, by rolling characters from it."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from rollsheet.campaign.packs import file_at_fault, load_rules, read_chain
from rollsheet.campaign.toml_mistakes import key_path
from rollsheet.campaign.unusable import unusable_statistics
from rollsheet.core.errors import BadInput, RollsheetError
from rollsheet.core.evaluate import Evaluation, evaluate
from rollsheet.core.game import AnyRules
from rollsheet.core.pack import Crew, Post
from rollsheet.referee.orders import Order, crew_members
from rollsheet.referee.requirements import settings_of

_ROLLED_FREELY = 100
_ROLLED_FOR_EACH_SETTING = 3


class Playtest(NamedTuple):
    """How many characters a pack gave, and what went wrong."""

    game: str
    rolled: int
    faults: list[str]


def playtest(path: Path) -> Playtest:
    """Loads a pack, or raises `BadInput` with every mistake, and then rolls characters from it.

    It rolls some with no settings, some for each value of each setting, and every crew.
    """
    game, layers = read_chain(path)
    rules = load_rules(game, packs=[path])
    if unusable := unusable_statistics(rules):
        lines = [
            f"{file_at_fault(game, layers, at)}: {key_path(at)}: {why}" for at, why in unusable
        ]
        raise BadInput("\n".join(lines))
    rolled, faults = 0, {}
    for label, case in _cases(rules):
        try:
            for made in case:
                rolled += 1
                sheet = evaluate(rules, made.character).sheet
                if sheet.state != "legal":
                    reason = sheet.problems[0].message if sheet.problems else "cannot be finished"
                    faults[label] = f"{label}: {reason}"
        except RollsheetError as error:
            faults[label] = f"{label}: {error}"
    return Playtest(game.id, rolled, list(faults.values()))


def _cases(rules: AnyRules) -> Iterator[tuple[str, Iterator[Evaluation]]]:
    def some(settings: Mapping[str, object], count: int) -> Iterator[Evaluation]:
        order = Order(rules, settings)
        yield from (order.character(1, serial) for serial in range(count))

    def filled(crew: Crew, post: Post) -> Iterator[Evaluation]:
        alone = crew.model_copy(update={"roles": (post,)})
        for serial, member in enumerate(crew_members(rules, alone, 1)):
            yield member.order.character(1, serial)

    yield "any character", some({}, _ROLLED_FREELY)
    for name, setting in settings_of(rules).items():
        if isinstance(setting.values, Mapping) and name != "role":
            for value in setting.values:
                yield f"{name} {value}", some({name: value}, _ROLLED_FOR_EACH_SETTING)
    for key, crew in rules.pack.crews.items():
        for number, post in enumerate(crew.roles, 1):
            yield f"crews.{key}.roles[{number}]", filled(crew, post)
