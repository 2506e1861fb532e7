"""Decides which requests reach the dashboard at all, and tells one browser from another."""

import base64
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from draftdeck_dashboard.words import LANGUAGES

_BROWSER_COOKIE = "draftdeck-browser"
_BROWSER_SECRET = re.compile(r"[0-9a-f]{32}")
# The longest that browsers allow. Each visit starts it anew.
_COOKIE_SECONDS = 400 * 86400
_PAGE = f"/(?:{'|'.join(LANGUAGES)})"
# Gradio has dozens of routes, some of which fetch addresses or run programs. Only those that the page needs are open.
_ROUTES = re.compile(
    r"/(?:favicon\.ico|manifest\.json|jobs\.csv)?"
    rf"|(?:{_PAGE})?/(?:theme\.css|static/.+)"
    rf"|{_PAGE}(?:/|/config|/(?:assets|svelte)/.+)?"
    rf"|{_PAGE}/gradio_api/(?:info|app_id|run/predict|queue/(?:join|data)|component_server/|heartbeat/\w+)"
    r"|/decks/[\w/.]+"
)
_DOCUMENTS = re.compile(rf"/|{_PAGE}/?")
_LOOPBACK_HOST = re.compile(r"(?:localhost|127(?:\.\d{1,3}){3}|\[::1\])(?::\d+)?", re.IGNORECASE)
_HEADERS = {
    # Gradio's own scripts and templates are inline; what matters here is that no other host is ever asked.
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
_LOGIN_HELP = (
    "Sign in with any user name. The password is in the file dashboard.key in DraftDeck's data folder.\n"
    "ユーザー名は任意です。パスワードは DraftDeck のデータフォルダーにある dashboard.key に書かれています。\n"
)


@dataclass(frozen=True)
class Guard:
    """ASGI middleware."""

    app: ASGIApp
    password: str
    is_loopback: bool

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
                if _DOCUMENTS.fullmatch(scope["path"]):
                    MutableHeaders(scope=message).append("Set-Cookie", _browser_cookie(HTTPConnection(scope).cookies))
            await send(message)

        answer = self._refusal(scope["method"], scope["path"], Headers(scope=scope)) or self.app
        return await answer(scope, receive, send_with_headers)

    def _refusal(self, method: str, path: str, headers: Headers) -> Response | None:
        if path == "/health":
            return None
        follows_a_link = method == "GET" and _DOCUMENTS.fullmatch(path)
        if _is_from_another_origin(headers) and not follows_a_link:
            return PlainTextResponse("Pages of other sites may not use the dashboard.", 403)
        # Under any other name, a request has come through a proxy, or from a site whose name now points here.
        is_local = self.is_loopback and _LOOPBACK_HOST.fullmatch(headers.get("host", ""))
        is_proxied = "x-forwarded-for" in headers or "forwarded" in headers
        if (is_proxied or not is_local) and not self._has_password(headers):
            return PlainTextResponse(_LOGIN_HELP, 401, {"WWW-Authenticate": 'Basic realm="DraftDeck", charset="UTF-8"'})
        if not _ROUTES.fullmatch(path):
            return PlainTextResponse("Not found.", 404)
        return None

    def _has_password(self, headers: Headers) -> bool:
        scheme, _, encoded = headers.get("authorization", "").partition(" ")
        try:
            given = base64.b64decode(encoded).partition(b":")[2]
        except ValueError:
            return False
        return scheme.lower() == "basic" and secrets.compare_digest(given, self.password.encode())


def browser_secret(cookies: Mapping[str, str]) -> str:
    """What a browser's decks are listed under. One that brings none gets its own, and so sees nobody else's."""
    given = cookies.get(_BROWSER_COOKIE, "")
    return given if _BROWSER_SECRET.fullmatch(given) else secrets.token_hex(16)


def _browser_cookie(cookies: Mapping[str, str]) -> str:
    return f"{_BROWSER_COOKIE}={browser_secret(cookies)}; Path=/; Max-Age={_COOKIE_SECONDS}; HttpOnly; SameSite=Lax"


def _is_from_another_origin(headers: Headers) -> bool:
    """Another port of the same host counts as another origin."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    # Browsers send that header only to HTTPS and loopback addresses.
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2] != headers.get("host")
