"""A listening socket, and the URLs under which others reach it."""

import errno
import ipaddress
import socket
from typing import Self

from draftdeck.errors import DraftDeckError

_BACKLOG = 2048


class Listener:
    """Bound at once, so that a port that is taken is found before any model is loaded. Port 0 takes a free one."""

    def __init__(self, host: str = "127.0.0.1", port: int = 0) -> None:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            self.socket = socket.create_server(
                (host.strip("[]"), port), family=family, backlog=_BACKLOG, dualstack_ipv6=host.strip("[]") == "::"
            )
        except (OSError, TypeError) as error:
            if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
                raise DraftDeckError(f"Port {port} is in use. Stop what listens there, or name another.") from None
            raise DraftDeckError(f"Cannot listen on {host}, port {port}: {error}") from None
        bound, self.port = self.socket.getsockname()[:2]
        self.address = ipaddress.ip_address(bound)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.socket.close()

    @property
    def local_url(self) -> str:
        """From this machine."""
        return self._url("127.0.0.1" if self.address.is_unspecified else None)

    @property
    def network_url(self) -> str:
        """From another machine, where the address is not loopback."""
        return self._url(socket.gethostname() if self.address.is_unspecified else None)

    @property
    def container_url(self) -> str:
        """From a container on this machine. Only Docker Desktop lets one reach the host's loopback."""
        return self._url("host.docker.internal" if self.address.is_unspecified or self.address.is_loopback else None)

    def _url(self, name: str | None) -> str:
        address = f"[{self.address}]" if self.address.version == 6 else self.address
        return f"http://{name or address}:{self.port}"
