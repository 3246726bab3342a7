"""Where the players reach this computer."""

from ipaddress import IPv4Address
from typing import NamedTuple
from urllib.parse import urlsplit

from rollsheet.core.errors import BadInput
from rollsheet.web.table.adapters import Kind, local_adapters

TABLE_PORT = 8366


class Address(NamedTuple):
    """Where to listen. With no `port`, the first free one from `TABLE_PORT` will do."""

    host: str
    port: int | None

    @classmethod
    def read(cls, typed: str, last: str = "") -> "Address":
        """`HOST`, `HOST:PORT` or `:PORT`. With no host, the likeliest local address is taken.

        `last` is the address at which the table was last open.
        """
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
        return cls(str(named or likeliest_host(last)), int(port) if port else None)


def likeliest_host(last: str = "") -> str:
    """This computer's likeliest local address. The `last` one is preferred, so old links work."""
    adapters = local_adapters()
    if not adapters:
        raise BadInput(
            "this computer is on no local network. Join the room's Wi-Fi or a phone's hotspot, "
            "or name an address with --table-address"
        )
    for each in adapters:
        if last.startswith(f"http://{each.host}:") and each.kind < Kind.VIRTUAL:
            return each.host
    return adapters[0].host


def origin(typed: str) -> str:
    """A proxy's address, in the form that a browser sends in its Origin header."""
    try:
        parts = urlsplit(typed.strip())
        usual_port = 443 if parts.scheme == "https" else 80
        port = "" if parts.port in (None, usual_port) else f":{parts.port}"
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/"):
            raise ValueError
    except ValueError:
        raise BadInput("expected one such as https://table.example.org", "--table-url") from None
    return f"{parts.scheme}://{parts.hostname}{port}"
