"""How clients address the gateway and name their job. It needs only the standard library."""

import re
import secrets
import time
from urllib.parse import quote, urlsplit

from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice

JSON_HEADERS = {"Accept": "application/json", "Content-Type": "application/json"}
JOB_HEADER = "X-DraftDeck-Job"
PURPOSE_HEADER = "X-DraftDeck-Purpose"
SHARE_HEADER = "X-DraftDeck-Share-Prompt"
"""Marks a call whose prompt the next calls begin with, so that the engine reads it once for all of them."""
_LABEL_CHARACTERS = 60


def job_header(job: str) -> dict[str, str]:
    """Returns the header that files a call under a job; percent-encoding lets any name travel."""
    return {JOB_HEADER: quote(job, safe="", errors="replace")}


def new_job_id(label: str = "deck") -> str:
    """Returns a key that no other job has, and that a person can recognise in a list."""
    words = "-".join(label.split())[:_LABEL_CHARACTERS] or "deck"
    return f"{words}-{time.strftime('%m%d-%H%M%S')}-{secrets.token_hex(2)}"


def base_url(url: str) -> str:
    """Returns an OpenAI base URL, forgiving spaces, a missing scheme or `/v1`, and a pasted route."""
    typed = url.strip()
    if "@" in typed:
        raise DraftDeckError(Notice("A server address must hold no password. Give the key separately."))
    full = (typed if "://" in typed else f"http://{typed}").rstrip("/").removesuffix("/chat/completions")
    try:
        parts = urlsplit(full)
        valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and not parts.query
    except ValueError:
        valid = False
    if not valid or not re.fullmatch(r"[!-~]+", full):
        raise DraftDeckError(
            Notice('"{text}" is not a server address. It should look like http://gpu-host:8700/v1.', text=typed)
        )
    return full if full.endswith("/v1") else f"{full}/v1"
