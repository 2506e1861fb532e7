"""The report of a live check, fit to attach to a bug: no key, no engine log, and nothing from a user's document."""

import os
import platform
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from draftdeck import __version__
from draftdeck.serving.engine import Diagnosis
from draftdeck.serving.engine.failures import without_quotation
from draftdeck.serving.engine.hardware import probe_hardware
from draftdeck.serving.service.live.chain import LiveCheck

_TOLD_OF_A_RUN = (
    *("engine", "version", "attached", "profile", "model", "method", "drafter", "depth"),
    *("context", "slots", "parallel", "writer", "command"),
)
_SECRET_FLAG = re.compile(r"(--[\w.-]*(?:key|secret|password|[-_]token)[ =])(?:'[^']*'|\S+)", re.IGNORECASE)
_PASSWORD_IN_URL = re.compile(r"(?<=://)[^/\s@]+@")


def write_report(path: Path, check: LiveCheck, findings: Sequence[Diagnosis]) -> None:
    facts = {
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
        "draftdeck": __version__,
        "python": platform.python_version(),
        "system": platform.platform(),
        "hardware": probe_hardware(),
    }
    facts |= {name: value for name in _TOLD_OF_A_RUN if (value := getattr(check.run, name, None)) is not None}
    lines = [
        "DraftDeck: doctor --live",
        "",
        *(f"{name:10}{value}" for name, value in facts.items()),
        "",
        *(f"{finding.level:8}{finding.check:9}{finding.detail}" for finding in findings),
    ]
    path.write_text(_cleared("\n".join(lines), check) + "\n", encoding="utf-8", errors="replace")


def _cleared(text: str, check: LiveCheck) -> str:
    text = without_quotation(text)
    for secret in filter(None, [*check.keys, os.environ.get("HF_TOKEN")]):
        text = text.replace(secret, "[hidden]")
    text = _PASSWORD_IN_URL.sub("[hidden]@", _SECRET_FLAG.sub(r"\1[hidden]", text))
    return text.replace(f"{Path.home()}{os.sep}", f"~{os.sep}")
