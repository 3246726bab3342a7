"""Reading what format 2 stored.

Its flat `[play]` and its citing of entries by number are read with any file, by `play_model` and
`file_model`, since a table's file or a person may have them too. The rest is here.
"""

from collections.abc import Mapping
from dataclasses import replace

from rollsheet.campaign.accepted import Accepted, inputs_behind_figures, inputs_digest
from rollsheet.core.character import Character, Displaced, digest
from rollsheet.core.ledger import overspent_id
from rollsheet.core.options import OptionValue, former_defaults
from rollsheet.games import installed_game


def migrated(character: Character) -> Character:
    """A format 2 character in format 3: with the options added since, and complete `displaced`."""
    options = {**_options_since(character), **character.options}
    records = [_with_replacements(each, character) for each in character.displaced]
    return replace(character, options=options, displaced=tuple(records))


def migrated_figures(accepted: Accepted, character: Character) -> Accepted:
    """The accepted figures, as they would be had the file been saved in format 3."""
    added = _options_since(character)
    options = {name: value for name, value in character.options.items() if name not in added}
    as_saved = replace(character, options=options)
    accepted = _citing_by_id(accepted, as_saved)
    if added and accepted.inputs == inputs_digest(as_saved):
        return accepted.model_copy(update={"inputs": inputs_digest(character)})
    return accepted


def _options_since(character: Character) -> dict[str, OptionValue]:
    """The options that format 2 lacked, each at the value that its characters were made by."""
    game = installed_game(character.game)
    return former_defaults(game.options, file_format=2) if game else {}


def _citing_by_id(accepted: Accepted, character: Character) -> Accepted:
    """Format 2 cited ledger entries by number. This changes the accepted record to cite ids."""
    numbers = {entry.id: number for number, entry in enumerate(character.ledger, 1)}
    old_ids = {overspent_id(its_id): f"ledger.{n}:overspent" for its_id, n in numbers.items()}
    if not any(entry.corrects or entry.money for entry in character.ledger):
        return accepted

    inputs = inputs_behind_figures(character)
    for entry in inputs["ledger"]:
        if entry.get("corrects") in numbers:
            entry["corrects"] = numbers[entry["corrects"]]
    for waiver in inputs["waivers"] or ():
        waiver["problem"] = old_ids.get(waiver["problem"], waiver["problem"])
    if accepted.inputs == digest(list(inputs.values())):
        accepted = accepted.model_copy(update={"inputs": inputs_digest(character)})

    new_ids = {old: new for new, old in old_ids.items()}
    words, figures = {}, {}
    for key, text in accepted.words.items():
        kind, _, name = key.partition(":")
        new_key = f"{kind}:{new_ids[name]}" if name in new_ids else key
        words[new_key] = text.replace(name, new_ids[name], 1) if name in new_ids else text
        if key in accepted.figures:
            figures[new_key] = accepted.figures[key]
    return accepted.model_copy(update={"words": words, "figures": figures})


def _with_replacements(record: Displaced, character: Character) -> Displaced:
    """Fills in `instead`, the answers that were given in place of the displaced ones.

    Format 2 did not record them. A choice or a roll that now differs is assumed to be one. A
    purchase or a number is not, so changing back never overwrites it.
    """
    instead = {}
    if character.answers.get(record.key, "") != record.was:
        for key, old in record.answers.items():
            now = character.answers.get(key)
            if old and now and now != old and not isinstance(old, Mapping | int):
                instead[key] = now
    return record._replace(instead=instead)
