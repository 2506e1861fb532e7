"""Dify's console API, which its own web app uses. It is undocumented, so only known versions are spoken to."""

import base64
import json
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import httpx
from packaging.version import InvalidVersion, Version

from draftdeck.errors import DraftDeckError

WORKSPACE = "/workspaces/current"
MANUAL_STEPS = """Do it by hand, as docs/dify.md shows:
  - Plugins > Install plugin > Local package file: upload both .difypkg files.
  - Enter the gateway's URL and key under Settings > Model Provider > DraftDeck, and Tools > DraftDeck Tools.
  - Studio > Import DSL file: import the workflows, and publish them."""
_OLDEST, _FIRST_UNKNOWN, _BROKEN = Version("1.13.3"), Version("1.17.0"), Version("1.14.0")
_SECONDS = 300


class DifyError(DraftDeckError):
    """Dify refused a request. `said` is its own reason."""

    def __init__(self, route: str, status: int, said: str) -> None:
        cure = " Sign in as an owner or admin of the workspace." if status == httpx.codes.FORBIDDEN else ""
        super().__init__(f"Dify answered HTTP {status} to {route}: {said}{cure}")
        self.status, self.said = status, said


class Console:
    """It takes no proxy and follows no redirect, so the password goes to this address alone."""

    def __init__(self, url: str) -> None:
        typed = url.strip()
        if "@" in typed:
            raise DraftDeckError("Dify's address must hold no password.")
        try:
            address = httpx.URL(typed if "://" in typed else f"http://{typed}")
        except httpx.InvalidURL:
            address = httpx.URL()
        if address.scheme not in ("http", "https") or not address.host:
            raise DraftDeckError(f'"{typed}" is not an address. It should look like http://dify-host.')
        self.host, self.url = address.host, f"{address.scheme}://{address.netloc.decode()}"
        # The system's certificates, and SSL_CERT_FILE, still count: in-house servers have their own authority.
        self.http = httpx.Client(
            base_url=self.url, trust_env=False, verify=httpx.create_ssl_context(), timeout=_SECONDS
        )

    def get(self, route: str, **query: str | int) -> Any:
        return self.call("GET", route, params=query)

    def post(self, route: str, **body: object) -> Any:
        return self.call("POST", route, json=body)

    def call(self, method: str, route: str, **options: Any) -> Any:
        with self._exchange(method, route, **options) as response:
            return json.loads(response.read() or "null")

    def events(self, route: str, **body: object) -> Iterator[dict[str, Any]]:
        with self._exchange("POST", route, json=body) as response:
            yield from (json.loads(line[5:]) for line in response.iter_lines() if line.startswith("data:"))

    def download(self, link: str) -> bytes:
        """A file's link may name an address that only Dify's containers know, so just its path is taken."""
        with self._exchange("GET", httpx.URL(link).raw_path.decode(), prefix="") as response:
            return response.read()

    def wait_until_up(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            with suppress(DraftDeckError):
                self.get("/setup")
                return
            time.sleep(2)

    def checked_version(self) -> str:
        with self._exchange("GET", "/setup") as response:
            told = str(response.headers.get("X-Version", ""))
        try:
            version = Version(told)
        except InvalidVersion:
            raise DraftDeckError(f"{self.url} answers, but not as Dify. Give the address of its web app.") from None
        if version < _OLDEST or version == _BROKEN:
            raise DraftDeckError(f"DraftDeck's tools do not work in Dify {told}. Upgrade Dify to 1.14.1 or later.")
        if version >= _FIRST_UNKNOWN:
            raise DraftDeckError(
                f"This command has not been tested with Dify {told}, so it changes nothing. {MANUAL_STEPS}"
            )
        features = self.get("/system-features")
        if features.get("sso_enforced_for_signin") or not features.get("enable_email_password_login", True):
            raise DraftDeckError(f"This Dify takes no password, as it uses single sign-on or codes. {MANUAL_STEPS}")
        return told

    def is_set_up(self) -> bool:
        return bool(self.get("/setup")["step"] == "finished")

    def set_up(self, email: str, password: str) -> None:
        if self.get("/init")["status"] != "finished":
            raise DraftDeckError(f"This Dify has an INIT_PASSWORD. Make its first account at {self.url}/install.")
        try:
            self.post("/setup", email=email, name=email.partition("@")[0][:30], password=password)
        except DifyError as error:
            # Its own reason would quote the password.
            raise DraftDeckError(
                f"Dify did not make the account (HTTP {error.status}). It needs an email address, and a password of "
                "at least 8 characters with letters and digits."
            ) from None

    def sign_in(self, email: str, password: str) -> None:
        try:
            self.post("/login", email=email, password=base64.b64encode(password.encode()).decode())
        except DifyError as error:
            raise DraftDeckError(
                f"Dify did not let {email} in (HTTP {error.status}). Check the address and the password: "
                "five wrong tries lock an account."
            ) from None
        # Under HTTPS its name has a prefix.
        token = next((one.value for one in self.http.cookies.jar if one.name.endswith("csrf_token")), None)
        if not token:
            raise DraftDeckError(f"Dify set no cookies for {self.url}. Give the address that you use in a browser.")
        self.http.headers["X-CSRF-Token"] = token

    @contextmanager
    def _exchange(
        self, method: str, route: str, prefix: str = "/console/api", **options: Any
    ) -> Iterator[httpx.Response]:
        # A link's query is its signature.
        named = route.partition("?")[0]
        try:
            with self.http.stream(method, prefix + route, **options) as response:
                if response.is_redirect:
                    raise DraftDeckError(
                        f"{self.url} redirects to {response.headers.get('Location')}. Give that address."
                    )
                if response.is_error:
                    raise DifyError(named, response.status_code, _reason(response))
                yield response
        except httpx.HTTPError as error:
            raise DraftDeckError(f"Cannot reach Dify at {self.url}: {error or type(error).__name__}") from None
        except json.JSONDecodeError:
            raise DraftDeckError(f"{self.url} answers {named}, but not as Dify does.") from None


def _reason(response: httpx.Response) -> str:
    with suppress(ValueError, LookupError, TypeError):
        return str(json.loads(response.read())["message"])[:1000]
    return response.reason_phrase
