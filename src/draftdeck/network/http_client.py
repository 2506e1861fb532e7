"""One request to an in-house server, with the standard library alone, so that the Dify tools can carry it."""

import http.client
import json
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

_MAX_BYTES = 64 * 2**20


@dataclass(frozen=True)
class Response:
    """If nothing answered, `status` is 0 and `body` holds the reason."""

    status: int
    body: bytes

    @property
    def text(self) -> str:
        return self.body.decode(errors="replace")

    @property
    def json(self) -> Any:
        """The parsed body, or None if it is not JSON."""
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            return None


def fetch(
    url: str, key: str | None = None, post: object = None, seconds: float | None = 15, headers: Mapping[str, str] = {}
) -> Response:
    """Gets `url`, or posts JSON to it. It takes no proxy and follows no redirect, so the key goes nowhere else."""
    headers = {"Content-Type": "application/json", **headers} | (
        {"Authorization": f"Bearer {key.strip()}"} if key else {}
    )
    method, body = ("GET", None) if post is None else ("POST", json.dumps(post))
    try:
        parts = urlsplit(url)
        connect = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
        with closing(connect(parts.netloc, timeout=seconds)) as connection:
            connection.request(method, f"{parts.path}?{parts.query}".removesuffix("?"), body, headers)
            response = connection.getresponse()
            content = response.read(_MAX_BYTES)
            if response.length or response.read(1):
                return Response(0, b"The reply was cut short, or is too large")
            return Response(response.status, content)
    except (OSError, http.client.HTTPException) as error:
        return Response(0, (getattr(error, "strerror", None) or str(error) or type(error).__name__).encode())
    except ValueError:
        # Its own message would quote the key.
        return Response(0, b"The address or the key holds a character that HTTP does not allow")
