"""Where the app can be reached, and what follows from that."""

import socket
from dataclasses import dataclass
from functools import cached_property
from ipaddress import IPv4Address, IPv6Address, ip_address

from graphrec.model.settings import host_in

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8000


@dataclass(frozen=True)
class Site:
    host: str = DEFAULT_HOST  # the address that the server listens on
    url: str | None = None  # the public address, as `checked_url` gives it

    def answers_to(self, host_header: str) -> bool:
        """Refusing unknown names stops a foreign page that points its own name at this server."""
        name = host_in(f"//{host_header}")
        return bool(_address(name) or name in self._names)

    def is_own_origin(self, origin: str, host_header: str) -> bool:
        return origin in (self.url, f"http://{host_header}", f"https://{host_header}")

    def address(self, port: int) -> str:
        """What to open in a browser."""
        address = _address(self.host)
        host = f"[{self.host}]" if isinstance(address, IPv6Address) else self.host
        return self.url or f"http://{'localhost' if address and not int(address) else host}:{port}"

    @cached_property
    def _names(self) -> set[str]:
        names = {"localhost", self.host, socket.gethostname(), host_in(self.url or "")}
        return {name.lower() for name in names if name}


def _address(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None
