"""The page's two languages, and how figures and times are written in them."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, tzinfo
from urllib.parse import unquote
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from draftdeck.messages import Notice, translated
from draftdeck.messages.transport import with_notices
from draftdeck.messages.withholding import unquoted

LANGUAGES = {"en": "English", "ja": "日本語"}


@dataclass(frozen=True)
class Words:
    """Call it with an English text to get that text in its language. Without a zone, times are the server's."""

    language: str
    zone: tzinfo | None = None

    def __call__(self, english: str, **values: object) -> str:
        """In English, `(s)` marks the plural that the value `n` decides."""
        if self.language == "ja":
            return translated(Notice(english, **values), self.language)
        return english.replace("(s)", "" if str(values.get("n")) == "1" else "s").format(**values)

    def message(self, text: str) -> str:
        """An error, a warning or another sentence that the library wrote."""
        return translated(text, self.language)

    def recorded(self, text: str, notices: Mapping[str, object] | None) -> str:
        """The error of a call or a render, whose record has its `notices` apart."""
        return self.message(unquoted(with_notices(text, notices)))

    def count(self, value: float | None) -> str:
        return self("unknown") if value is None else f"{value:,.0f}"

    def number(self, value: float | None, decimals: int = 1) -> str:
        return self("unknown") if value is None else f"{value:,.{decimals}f}"

    def percent(self, share: float | None) -> str:
        return self("unknown") if share is None else f"{share:.0%}"

    def seconds(self, value: float | None) -> str:
        return self("unknown") if value is None else self("{seconds} s", seconds=self.number(value, 1 + (value < 1)))

    def moment(self, at: float | str | datetime, pattern: str = "%Y-%m-%d %H:%M:%S") -> str:
        """`at` is seconds since the epoch, or a time with its offset."""
        at = datetime.fromisoformat(at) if isinstance(at, str) else at
        return datetime.fromtimestamp(at.timestamp() if isinstance(at, datetime) else at, self.zone).strftime(pattern)

    def status(self, name: str) -> str:
        """The status of a job, a call or the engine, or the name of a phase."""
        return self(name.replace("_", " ").capitalize())

    def drafting(self, method: str | None, depth: int | None) -> str:
        if method is None and depth:
            return self("drafting at depth {depth}", depth=depth)
        if method is None or method == "none":
            return self("no drafting") if method else self("drafting unknown")
        return self("{method}, depth {depth}", method=method, depth=depth) if depth else method


def preferred_language(cookies: Mapping[str, str], accepted: str) -> str:
    """The language last shown in this browser, or else the first of the browser's own that we have."""
    wishes = [cookies.get("draftdeck-language", ""), *(each.strip()[:2].lower() for each in accepted.split(","))]
    return next((wish for wish in wishes if wish in LANGUAGES), "en")


def browser_zone(cookies: Mapping[str, str]) -> tzinfo | None:
    """The time zone that the page's script left in a cookie."""
    try:
        return ZoneInfo(unquote(cookies.get("draftdeck-zone", "")))
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return None
