"""Who may call, and how much they may send."""

import hmac
import ipaddress
from dataclasses import dataclass

from aiohttp import web
from aiohttp.typedefs import Handler

from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice
from draftdeck.serving.gateway.errors import ApiError

MAX_BODY_MIB = 16

# No public DNS record can be given these names, so no web page can be served from them.
_LOCAL_NAMES = {"localhost", "host.docker.internal", "host.containers.internal"}


@dataclass(frozen=True)
class Access:
    """The key always admits. Where it is not `required`, so does being a program rather than a web page."""

    key: str
    required: bool = True

    def admits(self, request: web.Request) -> bool:
        return self._has_key(request) or not (self.required or _may_be_a_web_page(request))

    def refusal(self) -> ApiError:
        if self.required:
            message = Notice("The key is missing or wrong. `draftdeck serve` prints where it is kept.")
            return ApiError(401, "authentication_error", message)
        return ApiError(
            403, "permission_error", Notice("Calls from a web page, or under another host name, need the key.")
        )

    def _has_key(self, request: web.Request) -> bool:
        scheme, _, given = request.headers.get("Authorization", "").partition(" ")
        given_bytes = given.strip().encode(errors="replace")
        return scheme.lower() == "bearer" and hmac.compare_digest(given_bytes, self.key.encode())


def guarded_app(access: Access, open_paths: tuple[str, ...] = ()) -> web.Application:
    """An application that checks access before it reads a body, and whose every error is JSON."""

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            if request.path not in open_paths and not access.admits(request):
                raise access.refusal()
            if (request.content_length or 0) > request.client_max_size:
                raise web.HTTPRequestEntityTooLarge(request.client_max_size)
            return await handler(request)
        except ApiError as error:
            return error.response()
        except DraftDeckError as error:
            return ApiError(409, "conflict_error", str(error)).response()
        except web.HTTPRequestEntityTooLarge:
            return ApiError(
                413,
                "invalid_request_error",
                Notice("A request may hold {body_mib} MiB at most.", body_mib=MAX_BODY_MIB),
            ).response()
        except web.HTTPClientError as error:
            message = f"{error.reason}: {request.method} {request.rel_url.raw_path}"
            return ApiError(error.status, "invalid_request_error", message).response()

    return web.Application(middlewares=[guard], client_max_size=MAX_BODY_MIB * 2**20)


def _may_be_a_web_page(request: web.Request) -> bool:
    if "Origin" in request.headers or request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin"):
        return True
    # A page whose DNS name was rebound to this machine counts as same-origin; only its name gives it away.
    try:
        name = request.url.host or ""
        if name not in _LOCAL_NAMES:
            ipaddress.ip_address(name)
    except ValueError:
        return True
    return False
