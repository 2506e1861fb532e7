"""One process owns the engine of a data folder; this is how commands become that process, or reach it."""

from draftdeck.service.folder import stored_key
from draftdeck.service.owner import find_session, open_session
from draftdeck.service.session import ServiceStatus, Session

__all__ = ["ServiceStatus", "Session", "find_session", "open_session", "stored_key"]
