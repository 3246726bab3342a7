"""The part of the Table page that says where the table listens, and moves it to another network."""

from typing import NamedTuple

from rollsheet.web.table.adapters import Kind, local_adapters
from rollsheet.web.visit import Visit
from rollsheet.web.workshop import PlayerListener

_KINDS = {
    Kind.HOTSPOT: "an iPhone's hotspot",
    Kind.WIFI: "Wi-Fi",
    Kind.OTHER: "a cable or Wi-Fi",
    Kind.VIRTUAL: "probably a virtual network",
    Kind.TUNNEL: "probably a VPN",
}


class Network(NamedTuple):
    """One of this computer's addresses, as the page describes it."""

    host: str
    adapter: str
    kind: str


class Networks(NamedTuple):
    """`current` is None if this computer has left the network on which the table was opened."""

    current: Network | None
    others: list[Network]


def networks(server: PlayerListener) -> Networks | None:
    """What there is to choose from; or None if the table is shut, or its address was named."""
    if not server.listening or not server.can_move:
        return None
    host = server.listening[0]
    found = [Network(each.host, each.name, _KINDS[each.kind]) for each in local_adapters()]
    current = next((each for each in found if each.host == host), None)
    return Networks(current, [each for each in found if each.host != host])


def move(visit: Visit, server: PlayerListener) -> None:
    """Moves the table to the address that was pressed."""
    server.move(visit.text("host"))
    # A browser keeps a seat for one address only, so every code is unfolded to be scanned again.
    visit.workshop.heard.clear()
    visit.say(f"The table is now at {server.address}. Each player must scan their code again.")
