"""`doctor --live`: proves a running chain link by link, with real calls."""

from draftdeck.serving.service.live.chain import LiveCheck
from draftdeck.serving.service.live.report import write_report

__all__ = ["LiveCheck", "write_report"]
