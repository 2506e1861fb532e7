"""Chooses, launches and supervises the inference engine, and reads its statistics."""

from draftdeck.engine.choice import METHODS, EngineChoice, EngineError, Method
from draftdeck.engine.statistics import Drafting, ReplyStatistics, ServerMetrics, read_metrics, read_reply
from draftdeck.engine.status import EngineRun, EngineState, EngineStatus

__all__ = [
    "METHODS",
    "Drafting",
    "EngineChoice",
    "EngineError",
    "EngineRun",
    "EngineState",
    "EngineStatus",
    "Method",
    "ReplyStatistics",
    "ServerMetrics",
    "read_metrics",
    "read_reply",
]
