"""One process owns the engine of a data folder; this is how commands become that process, or reach it."""

from draftdeck.serving.service.folder import stored_key
from draftdeck.serving.service.owner import find_session, open_session
from draftdeck.serving.service.session import ServiceStatus, Session

__all__ = ["ServiceStatus", "Session", "find_session", "open_session", "stored_key"]
