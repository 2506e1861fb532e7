"""Tells the gateway how a job ended, and gets the job's figures."""

from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from draftdeck.errors import DraftDeckError
from draftdeck.messages.transport import packed
from draftdeck.messages.withholding import withheld
from draftdeck.network.http_client import fetch
from draftdeck.network.protocol import base_url
from draftdeck.pipeline.decks import Outcome

type Figures = dict[str, Any]


@dataclass(frozen=True)
class GatewayClient:
    """Each method returns the job's figures, or None if the gateway has none to give: a report never fails a deck.

    Warnings and errors are sent without what they quote.
    """

    url: str
    key: str | None = field(default=None, repr=False)

    def report(
        self, job: str, outcome: Outcome | None, kind: str | None = None, writer: str | None = None
    ) -> Figures | None:
        """Ends a job. One that made no deck names its `kind`, such as `plan` or `check`, and its `writer` here."""
        if outcome is None:
            return self._call(job, {"status": "done", "kind": kind, "writer": writer})
        report = {
            "status": "done",
            "slides": outcome.slides,
            "seconds": outcome.render_seconds,
            "warnings": [withheld(warning) for warning in outcome.warnings],
            "model_slides": outcome.model_slides,
            "fallback_slides": outcome.fallback_slides,
            "kind": kind or outcome.kind,
            "writer": writer or outcome.writer,
        }
        return self._call(job, report)

    def report_failure(
        self, job: str, message: str, cancelled: bool = False, kind: str | None = None
    ) -> Figures | None:
        return self._call(
            job, {"status": "cancelled" if cancelled else "failed", "error": withheld(message), "kind": kind}
        )

    def figures(self, job: str) -> Figures | None:
        return self._call(job, None)

    def _call(self, job: str, report: dict[str, Any] | None) -> Figures | None:
        try:
            url = f"{base_url(self.url)}/jobs/{quote(job, safe='', errors='replace')}"
        except DraftDeckError:
            return None
        response = fetch(f"{url}/render" if report else url, self.key, report and packed(report))
        return response.json if response.status == 200 and isinstance(response.json, dict) else None
