"""What the Play tab shows of a character's gear and money, and of the catalogue and the purse."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from rollsheet.campaign.opening import Opened
from rollsheet.campaign.purse import Payment, read_purse, unknown_game_errors
from rollsheet.campaign.roster import Member
from rollsheet.campaign.standing import distinct_names
from rollsheet.core import entries
from rollsheet.core.errors import BadInput
from rollsheet.core.extras import kilograms, with_gear_stats
from rollsheet.core.items import EquipmentRow
from rollsheet.core.sheet import Item, Stat, show
from rollsheet.core.typed_gear import statistics_as_typed
from rollsheet.editor.gear import fault_in_row
from rollsheet.referee.search import Search
from rollsheet.web.roll_panel import Panel
from rollsheet.web.roster import MOST_TO_CHOOSE_FROM, having
from rollsheet.web.visit import Visit

_MOST_WARES = 150
_LATEST_PAYMENTS = 8


class ItemForms(NamedTuple):
    """What the forms of an opened item start with.

    `add_to_catalogue` is the address of the homebrew form, for the referee, or else empty.
    """

    list_price: str | None
    statistics: Mapping[str, str]
    add_to_catalogue: str


class GearRow(NamedTuple):
    """One row of equipment. `fault` says which statistic does nothing in this game, if any.

    It has `rounds_left` once it has been fired, and `forms` while it is opened.
    """

    row: EquipmentRow
    traits: Sequence[str]
    rounds_left: int | None
    fault: str
    forms: ItemForms | None


class Ware(NamedTuple):
    """An item in the catalogue. `price` is the label of its button."""

    item: Item
    price: str
    is_too_dear: bool


class Shop(NamedTuple):
    """The catalogue's categories, what a search finds in each, and how much more there is."""

    categories: Sequence[str]
    shelves: Mapping[str, Sequence[Ware]]
    more: int


class Recipients(NamedTuple):
    """The options of the "To" lists, and how many `more` people a search could bring in."""

    of_gear: Sequence[tuple[str, str]]
    of_money: Sequence[tuple[str, str]]
    more: int


class PurseInView(NamedTuple):
    """What the party purse holds of one game's money, and its latest payments, newest first.

    `uncounted` tells of money that is in no known game. With a `trouble`, its file is unreadable.
    """

    balance: int = 0
    latest: Sequence[Payment] = ()
    uncounted: Sequence[BadInput] = ()
    trouble: BadInput | None = None


class GearPanel:
    """All that the Gear and Money panels draw. The caller has just read the roster."""

    def __init__(self, panel: Panel) -> None:
        visit, opened = panel.visit, panel.actor.opened
        self.rows = [_gear_row(panel, row) for row in panel.play.equipment.rows]
        self.load = panel.play.load()
        self.money = entries.purse(opened.sheet, opened.now.rules.game.money)
        self.shop = _shop(opened, visit.text("shop"), self.money)
        self.recipients = _recipients(visit, opened)
        self.purse = _purse_in_view(visit, opened.character.game)
        self.skill_names = [skill.name for skill in opened.sheet.skills]
        self.is_open = "item" in panel.view.rest or "shop" in panel.view.rest

    @property
    def carried(self) -> str:
        """The weight that is carried."""
        return kilograms(self.load.carried)

    @property
    def capacity(self) -> str:
        """The most that can be carried freely, if the game has a rule for that."""
        return "" if self.load.free is None else kilograms(self.load.free)

    @property
    def filled(self) -> int:
        """How much of the load's bar is drawn."""
        return min(self.load.carried, self.load.free or 0)

    @property
    def unusable(self) -> list[str]:
        """The items whose statistics have gone from the table's packs."""
        return [each.row.label for each in self.rows if each.row.has_lost_its_gear]


def _gear_row(panel: Panel, row: EquipmentRow) -> GearRow:
    is_open = panel.view.rest.get("item") == row.key
    return GearRow(
        row=row,
        traits=row.item.gear.traits() if row.item.gear else [],
        rounds_left=row.rounds_left if row.lot.fired else None,
        fault=fault_in_row(panel.actor.opened.now, row),
        forms=_item_forms(panel.visit, panel.actor.opened, row) if is_open else None,
    )


def _item_forms(visit: Visit, opened: Opened, row: EquipmentRow) -> ItemForms:
    gear, address = row.item.gear, ""
    if visit.referee and row.id not in opened.now.rules.pack.extras.equipment:
        query = {"game": opened.character.game, "table": "equipment", "item": row.key}
        query["from"] = visit.handle(opened)
        address = visit.url(f"/homebrew/entry?{urlencode(query, errors='replace')}")
    list_price = f"{show(gear.price)} each" if gear and gear.price else None
    return ItemForms(list_price, statistics_as_typed(opened.now, gear), address)


def _shop(opened: Opened, search: str, money: Stat) -> Shop:
    wares, finds = opened.now.rules.pack.extras.equipment, Search(search).has_words
    found = [key for key, gear in wares.items() if search and finds([gear.name, gear.category])]
    shelves: dict[str, list[Ware]] = {}
    for key in found[:_MOST_WARES]:
        gear = wares[key]
        item = with_gear_stats(Item(gear.name, id=key), gear)
        price = show(gear.price, money.unit) if gear.price else "Take"
        ware = Ware(item, price, is_too_dear=(gear.price or 0) > money.rating)
        shelves.setdefault(gear.category, []).append(ware)
    categories = list(dict.fromkeys(gear.category for gear in wares.values()))
    return Shop(categories, shelves, len(found[_MOST_WARES:]))


def _recipients(visit: Visit, opened: Opened) -> Recipients:
    """Money can go only to a character of the same game."""

    def options(members: Sequence[Member]) -> list[tuple[str, str]]:
        values = [each.handle if visit.referee else each.character.id for each in members]
        names = distinct_names([each.character for each in members])
        return list(zip(values, names, strict=True))

    others, more = _others(visit, opened)
    of_this_game = [each for each in others if each.sheet.game == opened.sheet.game]
    return Recipients(options(others), options(of_this_game), more)


def _others(visit: Visit, opened: Opened) -> tuple[list[Member], int]:
    """Those whom something can be handed to, the party first; and how many more there may be."""
    if not visit.referee:
        return visit.others_in_the_party(opened), 0
    roster, whom = visit.workshop.roster, visit.text("whom")
    found = having(roster.members(), whom) if whom else roster.as_last_read()
    others = sorted(
        (each for each in found if each.path != opened.path and not each.copy_of),
        key=lambda each: (
            each.character.role != "pc",
            each.character.game != opened.character.game,
            each.character.title.casefold(),
        ),
    )
    first = roster.with_sheets(others[:MOST_TO_CHOOSE_FROM])
    able = [m for m in first if isinstance(m, Member) and m.sheet.finished and not m.trouble]
    return able, len(others[MOST_TO_CHOOSE_FROM:])


def _purse_in_view(visit: Visit, game: str) -> PurseInView:
    try:
        file = read_purse(visit.campaign.folder)
    except BadInput as error:
        return PurseInView(trouble=error)
    latest = file.contents.payments(game)[-_LATEST_PAYMENTS:]
    mistakes = unknown_game_errors(file) if visit.referee else []
    return PurseInView(file.contents.balance(game), visit.payments(latest[::-1]), mistakes)
