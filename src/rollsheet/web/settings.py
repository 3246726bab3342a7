"""The campaign's games, and the table's house rules and packs."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from rollsheet.campaign.disk import fingerprint
from rollsheet.campaign.own_pack import OwnPack
from rollsheet.campaign.sharing import join, shared_rules
from rollsheet.campaign.table_rules import CAMPAIGN_FILE, HouseRules, TableRules
from rollsheet.core.errors import BadInput, Conflict, Refusal
from rollsheet.core.game import AnyGame
from rollsheet.core.options import Option, OptionValue, defaults, option_text, read_options
from rollsheet.core.words import capitalised, listed
from rollsheet.editor.homebrew.drafts import Draft
from rollsheet.editor.homebrew.effects import Affected
from rollsheet.editor.typed_input import read_number_between
from rollsheet.games import all_games
from rollsheet.web.http import Response, download
from rollsheet.web.visit import ONCE, Action, Visit

_MOST_BUTTONS = 4
"""A house rule with more answers than this has a menu of them."""


class Answer(NamedTuple):
    """One answer to a house rule: what the form sends, and what the referee reads."""

    sent: str
    words: str
    is_default: bool
    is_chosen: bool


class HouseRule(NamedTuple):
    """An option as the page asks it. `number` is what its box holds, if it has one."""

    option: Option
    answers: list[Answer]
    number: str
    is_changed: bool

    @property
    def is_menu(self) -> bool:
        """Whether it has too many answers for a button each."""
        return len(self.answers) > _MOST_BUTTONS

    @property
    def bounds(self) -> str:
        """The numbers that its box takes, with the default if that is one of them."""
        numbers, default = self.option.numbers, self.option.default
        if not numbers:
            return ""
        bounds = f"{numbers[0]:,} to {numbers[-1]:,}"
        return f"{bounds} (default {default:,})" if isinstance(default, int) else bounds


class SwitchingOff(NamedTuple):
    """A save that would switch packs off, and the characters who would lose by that."""

    wanted: HouseRules
    dropped: list[str]
    losers: list[Affected]


class SwitchingOn(NamedTuple):
    """A save that would switch packs on beside others, so that their place has to be chosen."""

    wanted: HouseRules
    added: list[str]
    staying: list[str]

    @property
    def answers(self) -> list[tuple[str, int, str]]:
        """The field, the value and the label of a button for each place."""
        labels = [*(f"Before {name}" for name in self.staying), "Last"]
        return [("place", place, label) for place, label in enumerate(labels)]


def show(visit: Visit, warning: SwitchingOff | SwitchingOn | None = None) -> Response:
    """One game's options, packs, rulings and credit."""
    table, game = visit.campaign.table, _game(visit)
    house, source = HouseRules(), None
    with visit.refusals():
        source = table.source()
        house = table.house_rules(game.id)
    if warning:
        house = warning.wanted
    on_hand = table.available_packs()
    own = [name for name, its_game in on_hand.items() if its_game == game.id]
    return visit.page(
        "settings.html",
        game=game,
        house=house,
        house_rules=[_asked(option, house) for option in game.options],
        # The order of packs matters, so those in use come first, as they are listed.
        packs=list(dict.fromkeys([*house.packs, *own])),
        broken={name: why for name, why in on_hand.items() if isinstance(why, BadInput)},
        missing=[name for name in house.packs if _is_missing(table, name)],
        built_on=_built_on(table, game),
        troubles=_troubles(table),
        version=_version(source),
        has_file=source is not None,
        dropping=warning if isinstance(warning, SwitchingOff) else None,
        adding=warning if isinstance(warning, SwitchingOn) else None,
        posted=[(name, value) for name, value in visit.request.form if name != ONCE],
        elsewhere=rules_elsewhere(visit),
    )


def shared(visit: Visit) -> Response:
    """The table's rules and packs, with no characters."""
    return download(shared_rules(visit.campaign.table), "table-rules.zip", "application/zip")


def _game(visit: Visit) -> AnyGame:
    """Any game can be asked for, since one that is no longer played may still have characters."""
    return visit.game([*visit.games, *all_games()])


def _asked(option: Option, house: HouseRules) -> HouseRule:
    value = house.options.get(option.name, option.default)
    default_first = sorted(option.choices, key=lambda choice: choice != option.default)
    answers = [
        Answer(
            sent=option_text(choice),
            words=capitalised(option.answer(choice)),
            is_default=choice == option.default,
            is_chosen=choice == value,
        )
        for choice in default_first
    ]
    number = "" if value in option.choices else str(value)
    return HouseRule(option, answers, number, is_changed=value != option.default)


def _answered(visit: Visit, game: AnyGame, written: HouseRules) -> dict[str, OptionValue]:
    """The form's answers. Where a rule has both words and a box, a newly typed number wins."""
    given = visit.prefixed("option.")
    for name, number in visit.prefixed("number.").items():
        if name not in given or number != str(written.options.get(name)):
            given[name] = number
    return read_options(game.options, given)


def _is_missing(table: TableRules, pack: str) -> bool:
    try:
        return not table.pack_path(pack).is_file()
    except BadInput:
        return True


def _built_on(table: TableRules, game: AnyGame) -> set[str]:
    """The packs that are not switched on, but apply since one that is extends them."""
    with suppress(BadInput):
        if packs := table.house_rules(game.id).packs:
            return {path.name for path in table.for_new(game.id).pack_files} - set(packs)
    return set()


def _troubles(table: TableRules) -> dict[str, list[AnyGame]]:
    """Each reason why the table's rules do not load, with the games that it stops."""
    found: dict[str, list[AnyGame]] = {}
    for game in all_games():
        try:
            if table.house_rules(game.id).packs:
                table.for_new(game.id)
        except BadInput as error:
            found.setdefault(str(error), []).append(game)
    return found


def _version(source: bytes | None) -> str:
    return fingerprint(source or b"")


def rules_elsewhere(visit: Visit) -> str:
    """Why the rules cannot be changed from here, if their file is above the folder."""
    root = visit.campaign.table.root
    if root == visit.campaign.folder:
        return ""
    return f"these rules belong to the campaign in {root}; open the workshop there to change them"


def _switching_off(visit: Visit, game: AnyGame, wanted: HouseRules) -> SwitchingOff | None:
    """Any warning to show first. Dropping a pack that the fight needs is refused."""
    pack = OwnPack(visit.campaign.table, game)
    if not (dropped := [name for name in pack.house.packs if name not in wanted.packs]):
        return None
    draft = Draft.of_files(pack, "Switch off", [pack.with_house_rules(wanted)])
    draft.check_against_the_fight(visit.campaign.folder)
    affected = [] if visit.text("confirmed") else draft.affected(visit.workshop.roster)
    losers = [each for each in affected if not each.only_if_rebuilt]
    return SwitchingOff(wanted, dropped, losers) if losers else None


def _save(visit: Visit) -> Response | None:
    if reason := rules_elsewhere(visit):
        raise Refusal(reason)
    table, game = visit.campaign.table, _game(visit)
    source = table.source()
    written = table.house_rules(game.id)
    usual = defaults(game.options)
    options = {
        name: value
        for name, value in _answered(visit, game, written).items()
        if name in written.options or value != usual[name]
    }
    wanted = HouseRules(options, tuple(visit.every("pack")))
    added = [name for name in wanted.packs if name not in written.packs]
    staying = [name for name in written.packs if name in wanted.packs]
    if visit.text("place"):
        place = read_number_between(visit.text("place"), "place", 0, len(staying))
        wanted = HouseRules(options, (*staying[:place], *added, *staying[place:]))
    if visit.text("version") == _version(source):
        if added and staying and not visit.text("place"):
            return replace(show(visit, SwitchingOn(wanted, added, staying)), is_preview=True)
        if warning := _switching_off(visit, game, wanted):
            return replace(show(visit, warning), is_preview=True)
        table.set_house_rules(game.id, wanted, source)
    elif wanted != written:
        raise Conflict("was changed elsewhere, so nothing was overwritten", CAMPAIGN_FILE)
    visit.say(
        f"Saved the rules for {game.name}. "
        "Characters made already keep their rules, and are offered a rebuild."
    )
    return None


def choose_games(visit: Visit) -> Response:
    """Sets the games on offer, and goes back to the page that asked."""
    if reason := rules_elsewhere(visit):
        raise Refusal(reason)
    if not (ticked := visit.every("played")):
        raise BadInput("tick at least one game first, in the box beside its name")
    table = visit.campaign.table
    source = table.source()
    # An empty folder's form has no version, as it was drawn when there was no file.
    if visit.text("version", _version(None)) == _version(source):
        table.set_games(ticked, source)
    elif set(ticked) != {game.id for game in table.games()}:
        raise Conflict("was changed elsewhere, so nothing was overwritten", CAMPAIGN_FILE)
    visit.say(f"This campaign plays {listed(game.name for game in table.games())}.")
    return visit.go(visit.url(visit.request.path))


def _join(visit: Visit) -> None:
    if reason := rules_elsewhere(visit):
        raise Refusal(reason)
    name, data = visit.upload("rules", "the zip file of a table's rules")
    try:
        written = join(visit.campaign, data, name, force=bool(visit.text("replace")))
    except Conflict as error:
        raise Refusal(f"{error.cause}; tick the box to allow that", error.place) from None
    names = listed(path.name for path in written)
    visit.say(f"Took in {names}." if written else "This folder has those rules already.")


ACTIONS: dict[str, Action] = {"save": _save, "games": choose_games, "join": _join}
