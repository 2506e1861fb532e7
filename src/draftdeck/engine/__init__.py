"""Chooses, launches and supervises the inference engine, and reads its statistics."""

from draftdeck.engine.choice import METHODS, EngineChoice, EngineError, Method
from draftdeck.engine.findings import Finding, examine
from draftdeck.engine.guard import GuardedProcess
from draftdeck.engine.statistics import Drafting, ReplyStatistics, ServerMetrics, read_metrics, read_reply
from draftdeck.engine.status import EngineRun, EngineState, EngineStatus
from draftdeck.engine.supervisor import Supervisor, dry_run
from draftdeck.engine.tuned import load_choice, save_choice

__all__ = [
    "METHODS",
    "Drafting",
    "EngineChoice",
    "EngineError",
    "EngineRun",
    "EngineState",
    "EngineStatus",
    "Finding",
    "GuardedProcess",
    "Method",
    "ReplyStatistics",
    "ServerMetrics",
    "Supervisor",
    "dry_run",
    "examine",
    "load_choice",
    "read_metrics",
    "read_reply",
    "save_choice",
]
