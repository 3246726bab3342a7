"""Where the players reach this computer."""

from ipaddress import IPv4Address
from typing import NamedTuple
from urllib.parse import urlsplit

import ifaddr

from rollsheet.core.errors import BadInput

TABLE_PORT = 8366
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vbox", "vmnet", "tun", "utun", "wg", "tailscale")
_VIRTUAL_ON_WINDOWS = ("virtual", "vpn", "tap-")


class Address(NamedTuple):
    """With no `port`, the first free one from `TABLE_PORT` will do."""

    host: str
    port: int | None

    @classmethod
    def read(cls, typed: str) -> "Address":
        """`HOST`, `HOST:PORT` or `:PORT`. With no host, it is this computer's in the room."""
        host, _, port = typed.strip().partition(":")
        try:
            named = IPv4Address(host) if host else None
            if port and not (port.isascii() and 0 <= int(port) <= 65_535):
                raise ValueError
        except ValueError:
            raise BadInput(
                "expected one such as 192.168.1.20:8366", "the table's address"
            ) from None
        if named and named.is_unspecified:
            raise BadInput("name the one address that the players reach", "the table's address")
        return cls(str(named or in_the_room()), int(port) if port else None)


def in_the_room() -> IPv4Address:
    """This computer's address on a private network. One on the internet is never picked."""
    found = [
        (_is_virtual(adapter.nice_name), not ip.ip.startswith("192.168."), address)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and (address := IPv4Address(ip.ip)).is_private
        if not (address.is_loopback or address.is_link_local or address.is_unspecified)
    ]
    if not found:
        raise BadInput(
            "this computer is on no local network. Join the room's Wi-Fi or a phone's hotspot, "
            "or name an address with --table-address"
        )
    return min(found)[2]


def origin(typed: str) -> str:
    """The address of a proxy that is in front, as a browser names it."""
    try:
        parts = urlsplit(typed.strip())
        port = f":{parts.port}" * (parts.port not in (None, 443 if parts.scheme == "https" else 80))
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/"):
            raise ValueError
    except ValueError:
        raise BadInput("expected one such as https://table.example.org", "--table-url") from None
    return f"{parts.scheme}://{parts.hostname}{port}"


def _is_virtual(adapter: str) -> bool:
    name = adapter.lower()
    return name.startswith(_VIRTUAL) or any(word in name for word in _VIRTUAL_ON_WINDOWS)
