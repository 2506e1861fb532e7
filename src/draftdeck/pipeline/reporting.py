"""Tells the gateway how a job ended, and gets the job's figures."""

import http.client
import json
import urllib.request
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from draftdeck.errors import DraftDeckError
from draftdeck.pipeline.decks import Outcome
from draftdeck.protocol import base_url

_TIMEOUT_SECONDS = 15

type Figures = dict[str, Any]


@dataclass(frozen=True)
class Gateway:
    """Each method returns the job's figures, or None if the gateway has none to give: a report never fails a deck."""

    url: str
    key: str | None = field(default=None, repr=False)

    def report(self, job: str, outcome: Outcome | None) -> Figures | None:
        """Ends a job, which may have made no deck."""
        if outcome is None:
            return self._call(job, {"status": "done"})
        report = {
            "status": "done",
            "slides": outcome.slides,
            "seconds": outcome.render_seconds,
            "warnings": outcome.warnings,
            "model_slides": outcome.model_slides,
            "fallback_slides": outcome.fallback_slides,
        }
        return self._call(job, report)

    def report_failure(self, job: str, message: str, cancelled: bool = False) -> Figures | None:
        return self._call(job, {"status": "cancelled" if cancelled else "failed", "error": message})

    def figures(self, job: str) -> Figures | None:
        return self._call(job, None)

    def _call(self, job: str, report: dict[str, Any] | None) -> Figures | None:
        # An in-house server must not be reached through the proxy that the environment names.
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            request = urllib.request.Request(
                f"{base_url(self.url)}/jobs/{quote(job, safe='', errors='replace')}{'/render' if report else ''}",
                data=json.dumps(report).encode() if report else None,
                headers={"Content-Type": "application/json"},
            )
            if self.key:
                request.add_unredirected_header("Authorization", f"Bearer {self.key.strip()}")
            with opener.open(request, timeout=_TIMEOUT_SECONDS) as response:
                figures = json.load(response)
        except (OSError, ValueError, http.client.HTTPException, DraftDeckError):
            return None
        return figures if isinstance(figures, dict) else None
