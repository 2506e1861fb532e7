"""Relays OpenAI chat calls to the engine, and records them by job."""

from draftdeck.serving.gateway.access import Access, guarded_app
from draftdeck.serving.gateway.app import GatewayServer

__all__ = ["Access", "GatewayServer", "guarded_app"]
