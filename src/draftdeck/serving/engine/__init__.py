"""Chooses, launches and supervises the inference engine, and reads its statistics."""

from draftdeck.serving.engine.child_process import ChildProcess
from draftdeck.serving.engine.choice import METHODS, EngineChoice, EngineError, Method
from draftdeck.serving.engine.diagnosis import Diagnosis, examine
from draftdeck.serving.engine.statistics import Drafting, ServerMetrics, read_metrics, read_reply
from draftdeck.serving.engine.status import EngineRun, EngineState, EngineStatus
from draftdeck.serving.engine.supervisor import Supervisor, dry_run
from draftdeck.serving.engine.tuned import save_choice

__all__ = [
    "METHODS",
    "ChildProcess",
    "Diagnosis",
    "Drafting",
    "EngineChoice",
    "EngineError",
    "EngineRun",
    "EngineState",
    "EngineStatus",
    "Method",
    "ServerMetrics",
    "Supervisor",
    "dry_run",
    "examine",
    "read_metrics",
    "read_reply",
    "save_choice",
]
