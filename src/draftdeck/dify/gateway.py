"""Where Dify's plugins will find the gateway."""

import socket
from dataclasses import dataclass, field

from draftdeck.network.protocol import base_url
from draftdeck.serving.service import find_session
from draftdeck.serving.settings import Settings


@dataclass(frozen=True)
class GatewayAddress:
    """As the plugins' container sees it. One that `replaces` takes the place of what Dify has."""

    url: str
    key: str = field(repr=False)
    replaces: bool = False


def gateway_address(given: str, dify_host: str) -> GatewayAddress | None:
    """The one that was given, or else that of the `serve` on this machine."""
    session, key = find_session(), Settings().api_key
    if given:
        return GatewayAddress(base_url(given), key.get_secret_value() if key else session.key if session else "", True)
    if session is None:
        return None
    status = session.status()
    is_here = dify_host in ("localhost", "127.0.0.1", "::1", socket.gethostname())
    return GatewayAddress(status.dify_url if is_here else status.remote_dify_url or status.dify_url, session.key)
