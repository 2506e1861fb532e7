"""Relays OpenAI chat calls to the engine, and records them by job."""

from draftdeck.gateway.access import Access, guarded_app
from draftdeck.gateway.app import Gateway

__all__ = ["Access", "Gateway", "guarded_app"]
