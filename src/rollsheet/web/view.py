"""The state of a page that lives in its address: what is searched for, open or picked."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from urllib.parse import urlencode

from rollsheet.web.attack_panel import AT, FROM
from rollsheet.web.visit import Visit

_PICKED = ("trait", "weapon", "only")
"""The fields that say what is to be rolled."""
_TUNING = ("difficulty", "target", "modifier", "secret", "burst", "actions")
_TUNING_PREFIXES = ("choice.", AT, FROM)
"""The prefixes of the fields that are repeated for each variation or target."""


class View:
    """The query fields that every link and form on a page carries along, so that they last.

    `picked` says what is to be rolled, `tuning` how, and `rest` holds searches and open rows.
    `own` names the page's own fields for `rest`.
    """

    def __init__(self, visit: Visit, page: str, posts_to: str, own: Sequence[str]) -> None:
        self.page, self.posts_to = page, posts_to
        self.rest = {name: visit.text(name) for name in ("find", "real", *own) if visit.text(name)}
        self.picked = {name: visit.text(name) for name in _PICKED if visit.text(name)}
        tuning = [*_TUNING, *(name for name in visit.fields if name.startswith(_TUNING_PREFIXES))]
        self.tuning = {name: visit.text(name) for name in tuning if visit.text(name)}
        self.dice = visit.text("dice") if visit.error or visit.request.method == "GET" else ""
        """Real dice that have been entered, and not yet rolled."""

    @property
    def fields(self) -> dict[str, str]:
        """Every field that is carried along."""
        return self.rest | self.picked | self.tuning

    @property
    def without_tuning(self) -> dict[str, str]:
        """The fields that the roll's own form sends unchanged."""
        return self.rest | self.picked

    def kept_by_search(self, name: str, also: Mapping[str, str]) -> dict[str, str]:
        """The fields that the search box with this `name` sends besides its own."""
        fields = self.rest | dict(also)
        return {key: value for key, value in fields.items() if value and key != name}

    @property
    def address(self) -> str:
        """The page's address, with all its fields."""
        return _with_query(self.page, self.fields)

    @property
    def address_with_dice(self) -> str:
        """The address that a live page polls, so that a refresh keeps the dice in their box."""
        return _with_query(self.page, self.fields | {"dice": self.dice})

    @cached_property
    def action(self) -> str:
        """Where the page's forms post. It is cached, so do not read it before `clear_pick`."""
        return _with_query(self.posts_to, self.fields)

    def clear_pick(self) -> None:
        """Drops whatever was picked to roll."""
        self.picked, self.tuning = {}, {}

    def link(self, **fields: str) -> str:
        """A link to this page with these fields picked in place of the present pick."""
        return _with_query(self.page, self.rest | fields)


def _with_query(path: str, fields: Mapping[str, str]) -> str:
    query = urlencode({name: value for name, value in fields.items() if value}, errors="replace")
    return f"{path}?{query}" if query else path
